/* Protobuf's wire format, which TensorBoard's events and ONNX have. A message is a series of fields, each a key and a
 * value. */
#ifndef TABULA_PROTOBUF_H
#define TABULA_PROTOBUF_H

#include <stdint.h>

/* A key is the field's number, shifted left by 3, and what follows: a varint, 8 bytes, a size and that many, or 4
 * bytes. */
enum { TB_WIRE_VARINT = 0, TB_WIRE_8_BYTES = 1, TB_WIRE_SIZED = 2, TB_WIRE_4_BYTES = 5 };
enum { TB_MOST_VARINT = 10, TB_MOST_FIELD_HEAD = 2 * TB_MOST_VARINT };

/* Both give the end of what they wrote. */
static inline char *tb_put_varint(char *to, uint64_t value) {
    for (; value > 127; value >>= 7) *to++ = (char)(value | 128);
    *to++ = (char)value;
    return to;
}

/* A key, and the field's value or its size. */
static inline char *tb_put_field(char *to, int key, uint64_t value) {
    return tb_put_varint(tb_put_varint(to, (uint64_t)key), value);
}

#endif
