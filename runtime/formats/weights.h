/* Named tensors from a file of weights, whoever wrote it. All that knows a format is behind this header. */
#ifndef TABULA_RUNTIME_FORMATS_WEIGHTS_H
#define TABULA_RUNTIME_FORMATS_WEIGHTS_H

#include <tabula/safetensors.h>

/* A Tabula checkpoint must also pass its own checks. A file whose name ends in ".bin", and that is not safetensors, is
 * bare floats, which the program's buffers name. Close the file with tb_tensors_close, unless this fails. */
TbStatus tb_weights_open(TbTensorFile *file, const char *path, const TbProgram *program, TbError *error);

/* Converts a tensor of numbers. It is false if its type is unknown, or if its bytes are not `count` elements. With NULL
 * for `values` it only says whether it could. */
bool tb_weights_read(const TbTensor *tensor, float *values, size_t count);

#endif
