/* Reads the elements of a safetensors tensor as numbers, whatever their type. */
#include <tabula/safetensors.h>

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xxhash.h>

static double from_f16(uint16_t bits) {
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
    if (exponent == 31) size = fraction ? NAN : INFINITY;
    return bits >> 15 ? -size : size;
}

static double from_bf16(uint16_t bits) {
    float value = 0;
    memcpy(&value, &(uint32_t){(uint32_t)bits << 16}, sizeof value);
    return value;
}

/* The name of each type, what holds its bits, and what makes a number of those. */
#define TYPES(X)                 \
    X(BOOL, uint8_t, (bool))     \
    X(U8, uint8_t, (double))     \
    X(I8, int8_t, (double))      \
    X(U16, uint16_t, (double))   \
    X(I16, int16_t, (double))    \
    X(U32, uint32_t, (double))   \
    X(I32, int32_t, (double))    \
    X(U64, uint64_t, (double))   \
    X(I64, int64_t, (double))    \
    X(F16, uint16_t, from_f16)   \
    X(BF16, uint16_t, from_bf16) \
    X(F32, float, (double))      \
    X(F64, double, (double))

#define READER(name, Bits, convert)                                         \
    static void read_##name(const char *bytes, size_t count, double *out) { \
        for (size_t i = 0; i < count; i++) {                                \
            Bits bits;                                                      \
            memcpy(&bits, bytes + i * sizeof bits, sizeof bits);            \
            out[i] = convert(bits);                                         \
        }                                                                   \
    }
TYPES(READER)

typedef struct {
    const char *name;
    size_t bytes;
    void (*read)(const char *bytes, size_t count, double *out);
} Type;

static const Type *type_of(const TbTensor *tensor) {
#define ROW(name, Bits, convert) {#name, sizeof(Bits), read_##name},
    static const Type types[] = {TYPES(ROW)};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (strcmp(tensor->dtype, types[i].name) == 0) return &types[i];
    return NULL;
}

size_t tb_element_bytes(const TbTensor *tensor) { return type_of(tensor) ? type_of(tensor)->bytes : 0; }

void tb_tensor_numbers(const TbTensor *tensor, size_t first, size_t count, double *numbers) {
    const Type *type = type_of(tensor);
    type->read(tensor->data + first * type->bytes, count, numbers);
}

void tb_tensor_release(const TbTensor *tensor, size_t from, size_t bytes) {
    size_t slack = (uintptr_t)(tensor->data + from) % (size_t)getpagesize();
    madvise((void *)(tensor->data + from - slack), slack + bytes, MADV_DONTNEED);
}

/* Each piece is hashed with the hash of those before it for a seed. */
uint64_t tb_tensor_checksum(const TbTensor *tensor) {
    enum { PIECE_BYTES = 1 << 20 };
    uint64_t checksum = 0;
    for (size_t from = 0; from < tensor->bytes; from += PIECE_BYTES) {
        size_t bytes = tensor->bytes - from < PIECE_BYTES ? tensor->bytes - from : PIECE_BYTES;
        checksum = XXH3_64bits_withSeed(tensor->data + from, bytes, checksum);
        tb_tensor_release(tensor, from, bytes);
    }
    return checksum;
}
