/* Reads safetensors files, trusting nothing in them.
 *
 *     | header size, 8 bytes, little-endian | JSON header | the tensors' bytes, with no gaps | */
#ifndef TABULA_SAFETENSORS_H
#define TABULA_SAFETENSORS_H

#include <tabula/files.h>
#include <tabula/json.h>
#include <tabula/program.h>
#include <tabula/status.h>

/* A tensor also has at most TB_BUFFER_RANK axes, and Jansson nests at most 2,048 deep. */
enum { TB_MOST_HEADER_BYTES = 16 << 20, TB_MOST_TENSORS = 20000 };

typedef struct {
    const char *name, *dtype;
    int rank;
    int64_t shape[TB_BUFFER_RANK];
    const char *data; /* inside the file, at any alignment */
    size_t bytes;
} TbTensor;

typedef struct {
    const char *bytes; /* the whole file */
    size_t size;
    json_t *header;
    TbTensor *tensors;
    int tensor_count;
} TbTensorFile;

/* Every refusal is TB_BAD_INPUT and names `path`. On failure nothing is left to close. */
TbStatus tb_tensors_open(TbTensorFile *file, const char *path, TbError *error);
void tb_tensors_close(TbTensorFile *file);

/* Each gives NULL when there is none. */
const TbTensor *tb_tensors_find(const TbTensorFile *file, const char *name);
const char *tb_tensors_metadata(const TbTensorFile *file, const char *key);

/* The size of one element; or 0 if the type is no integer, no boolean, and no float of 16 bits or more. */
size_t tb_element_bytes(const TbTensor *tensor);

/* Converts some of the elements, which must be of such a type. */
void tb_tensor_numbers(const TbTensor *tensor, size_t first, size_t count, double *numbers);

/* For a tensor of an open file. Pages that have been read count as the process's memory until they are released, after
 * which they can still be read. A checksum releases them itself. */
void tb_tensor_release(const TbTensor *tensor, size_t from, size_t bytes);
uint64_t tb_tensor_checksum(const TbTensor *tensor);

/* A tensor's entry in a header, for those who write one. */
json_t *tb_tensor_entry(const char *dtype, const int64_t *shape, int rank, size_t offset, size_t bytes);

/* Opens a draft and writes the text of its header, which is NULL if memory ran out. The tensors' bytes come next. */
TbStatus tb_tensors_begin(TbDraft *draft, const char *path, const char *header, TbWriteMode mode, TbError *error);

#endif
