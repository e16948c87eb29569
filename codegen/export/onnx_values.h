/* Values that vary, as an ONNX model has them. To move their elements about costs no node until they are needed. */
#ifndef TABULA_EXPORT_ONNX_VALUES_H
#define TABULA_EXPORT_ONNX_VALUES_H

#include "onnx_file.h"

enum { TB_GAP = -1 };

typedef struct {
    const char *name; /* of a tensor */
    TbShape shape;    /* its axes after the first. That is the batch, times whatever more it takes to make `held` */
    int held;         /* its elements for each of the batch */
    int size;         /* the value's own */
    const int *order; /* which of the tensor's each of those is, or TB_GAP; NULL if they are the same */
    double fill;      /* what is in a gap */
} TbOnnxValue;

static inline TbOnnxValue tb_onnx_tensor(const char *name, TbShape shape, int size) {
    return (TbOnnxValue){.name = name, .shape = shape, .held = size, .size = size};
}

static inline int tb_place_of(TbOnnxValue value, int element) {
    return value.order && element != TB_GAP ? value.order[element] : element;
}

/* Whether it has each element of its tensor once, and the tensor's first axis is only the batch. */
bool tb_is_permuted(TbOnnxValue value);

TbOnnxValue tb_onnx_viewed(TbOnnxValue value, const TbView *view);

/* The same value, as a tensor of its own with this shape after its first axis. */
TbOnnxValue tb_onnx_laid_out(TbOnnx *onnx, TbOnnxValue value, TbShape shape);

/* The view of `shape` that leaves out the axes along which the elements, of `bytes` each, only repeat. */
TbView tb_without_repeats(const void *elements, size_t bytes, TbShape shape);

const char *tb_onnx_number(TbOnnx *onnx, double number);

/* [batch, size], from a constant that is one number or that many. */
const char *tb_onnx_for_each_row(TbOnnx *onnx, const char *constant, int size);

/* These need a variable `onnx`. */
#define TB_NODE(type, ...) tb_onnx_node(onnx, (TbOnnxNode){type, .inputs = {__VA_ARGS__}})
#define TB_NODE_WITH(type, input, name, ...) \
    tb_onnx_node(onnx, (TbOnnxNode){type, {input}, .attributes = {{name, .numbers = __VA_ARGS__}}})
#define TB_INTEGERS(...) tb_onnx_integers(onnx, (int64_t[]){__VA_ARGS__}, TB_COUNT(((int64_t[]){__VA_ARGS__})))

/* A list of `first`, and then the sizes. */
const char *tb_onnx_sizes(TbOnnx *onnx, int first, TbShape shape);

#endif
