/* Looks into the safetensors files that a spec names. */
#include <stdlib.h>
#include <string.h>

#include <tabula/checkpoint.h>
#include <tabula/plan.h>

#include "beside.h"

typedef struct TbArrays {
    const char *path;
    TbTensorFile file;
    json_t *facts;
} TbArrays;

static const char *saving_hint(const char *path) {
    static const char *const others[] = {".npz", ".npy", ".pt", ".pth", ".pkl", ".h5", ".hdf5", ".zip", ".csv"};
    for (int i = 0; i < TB_COUNT(others); i++)
        if (tb_has_extension(path, others[i]))
            return "; in Python, safetensors.numpy.save_file or safetensors.torch.save_file writes one";
    return "";
}

static json_t *describe_tensor(const TbTensor *tensor, const char *path, TbLocation location) {
    double bytes = (double)tb_element_bytes(tensor);
    json_t *shape = json_array();
    for (int axis = 0; axis < tensor->rank; axis++) {
        json_array_append_new(shape, json_integer(tensor->shape[axis]));
        bytes *= (double)tensor->shape[axis];
    }
    if (tb_element_bytes(tensor) && bytes != (double)tensor->bytes)
        tb_fail(location, "%s is corrupt: '%s' is %s %s, but has %zu bytes", path, tensor->name, tensor->dtype,
                tb_show_shape(tensor->shape, tensor->rank).text, tensor->bytes);
    return json_pack("{ss so so}", "dtype", tensor->dtype, "shape", shape, "checksum",
                     tb_json_hash(tb_tensor_checksum(tensor)));
}

static void describe_checkpoint(TbArrays *arrays, TbLocation location) {
    TbCheckpoint checkpoint;
    TbError error;
    if (tb_checkpoint_open(&checkpoint, arrays->path, &error) != TB_OK) tb_fail(location, "%s", error.message);
    tb_checkpoint_close(&checkpoint);
    const char *policy = tb_tensors_metadata(&arrays->file, "policy");
    tb_json_set(arrays->facts, "is_checkpoint", json_true());
    if (policy) tb_json_set(arrays->facts, "policy", json_loads(policy, 0, NULL));
}

const TbArrays *tb_open_arrays(const char *path, TbLocation location) {
    static TB_LIST(TbArrays *) opened; /* a spec may be traced more than once */
    TB_EACH(known, opened)
        if (strcmp(known->path, path) == 0) return known;
    TbArrays *arrays = TB_MAKE(TbArrays, .path = path);
    TbError error;
    if (tb_tensors_open(&arrays->file, path, &error) != TB_OK)
        tb_fail(location, "%s%s", error.message, saving_hint(path));
    json_t *tensors = json_object();
    arrays->facts = json_pack("{so so}", "path", tb_json_text(path), "tensors", tensors);
    if (tb_tensors_metadata(&arrays->file, "total_iterations")) describe_checkpoint(arrays, location);
    for (int i = 0; i < arrays->file.tensor_count; i++)
        tb_json_set(tensors, arrays->file.tensors[i].name, describe_tensor(&arrays->file.tensors[i], path, location));
    TB_PUSH(opened, arrays);
    return arrays;
}

json_t *tb_arrays_facts(const TbArrays *arrays) { return json_incref(arrays->facts); }

int64_t tb_first_outside(const TbArrays *arrays, const char *name, const TbBounds *bounds, int count, double *value) {
    enum { PIECE = 1 << 15 };
    static double numbers[PIECE];
    const TbTensor *tensor = tb_tensors_find(&arrays->file, name);
    size_t width = tb_element_bytes(tensor), total = tensor->bytes / width;
    const TbBounds *next = bounds;
    for (size_t first = 0; first < total; first += PIECE) {
        size_t size = total - first < PIECE ? total - first : PIECE;
        tb_tensor_numbers(tensor, first, size, numbers);
        tb_tensor_release(tensor, first * width, size * width);
        for (size_t i = 0; i < size; i++) {
            double number = *value = numbers[i];
            if (!(number >= next->low && number <= next->high) || (next->whole && number != floor(number)))
                return (int64_t)(first + i);
            if (++next == bounds + count) next = bounds;
        }
    }
    return -1;
}
