/* Builds an ONNX model, of opset 17, in protobuf's wire format. Values go by name. */
#ifndef TABULA_EXPORT_ONNX_FILE_H
#define TABULA_EXPORT_ONNX_FILE_H

#include "ir/shape.h"

/* TensorProto.DataType */
typedef enum { TB_ONNX_FLOAT = 1, TB_ONNX_INT64 = 7, TB_ONNX_BOOL = 9 } TbOnnxType;

typedef struct {
    TbText ports;                       /* those fields of its GraphProto */
    TB_LIST(struct TbOnnxPart *) parts; /* nodes and constants, each after what it reads */
    const char *first_input;
} TbOnnx;

typedef struct {
    const char *name;
    int64_t numbers[TB_RANK + 1]; /* an integer, or with a `count` a list of them */
    int count;
} TbOnnxAttribute;

typedef struct {
    const char *type;
    const char *inputs[3];         /* up to the first NULL */
    TbWords more;                  /* further inputs */
    TbOnnxAttribute attributes[4]; /* up to the first without a name */
} TbOnnxNode;

/* Each gives the name of the result. `label` begins it. */
const char *tb_onnx_node(TbOnnx *onnx, TbOnnxNode node);
const char *tb_onnx_floats(TbOnnx *onnx, const char *label, TbShape shape, const double *numbers);
const char *tb_onnx_integers(TbOnnx *onnx, const int64_t *numbers, int count);

/* Declares floats of shape [batch, shape...]. */
void tb_onnx_input(TbOnnx *onnx, const char *name, TbShape shape);
void tb_onnx_output(TbOnnx *onnx, const char *name, TbShape shape, const char *value);

/* It leaves out what no output needs. */
TbText tb_onnx_model(TbOnnx *onnx, const char *name);

#endif
