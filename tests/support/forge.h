/* Making and spoiling safetensors files, and checking what a resumed run logged. */
#ifndef TABULA_TEST_FORGE_H
#define TABULA_TEST_FORGE_H

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

#include <tabula/files.h>
#include <tabula/safetensors.h>

#include "harness.h"

/* Gives a checkpoint's bytes the checksum that fits them. */
static inline void tb_test_reseal(char *bytes, size_t size) {
    enum { DIGITS = 16, AT = sizeof(uint64_t) + sizeof "{\"__metadata__\":{\"checksum\":\"" - 1 };
    if (size < AT + DIGITS) return;
    memcpy(bytes + AT, tb_format("%016" PRIx64, XXH3_64bits(bytes + AT + DIGITS, size - AT - DIGITS)), DIGITS);
}

/* Writes in place, as a failing disk would, so every link to the file changes. */
static inline void tb_test_overwrite(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

static inline void tb_test_flip_last_bit(const char *path) {
    size_t size = 0;
    char *bytes = tb_read_file(path, &size);
    bytes[size - 1] ^= 1;
    tb_test_overwrite(path, bytes, size);
}

/* Changes the first `old` in a checkpoint's header to as long a text, and the file stays sound. */
static inline void tb_test_forge_header(const char *path, const char *old, const char *new) {
    size_t size = 0;
    char *bytes = tb_read_file(path, &size), *found = strstr(bytes + sizeof(uint64_t), old);
    assert_non_null(found);
    memcpy(found, new, strlen(old));
    tb_test_reseal(bytes, size);
    tb_test_overwrite(path, bytes, size);
}

/* Changes one tensor of a checkpoint, which stays sound. */
static inline void tb_test_forge(const char *path, const char *name, const void *value) {
    TbTensorFile file;
    TbError error;
    assert_int_equal(tb_tensors_open(&file, path, &error), TB_OK);
    const TbTensor *tensor = tb_tensors_find(&file, name);
    assert_non_null(tensor);
    size_t size = file.size;
    char *bytes = memcpy(TB_NEW(char, size), file.bytes, size);
    memcpy(bytes + (tensor->data - file.bytes), value, tensor->bytes);
    tb_tensors_close(&file);
    tb_test_reseal(bytes, size);
    tb_test_overwrite(path, bytes, size);
}

/* The log goes up to `last` in order, and its clock never goes back. It lacks no line: only after iteration 5,000 do
 * iterations share one, and never more than a 500th of those so far. */
static inline void tb_assert_whole_log(const char *folder, int last) {
    TbTestSeries logged = tb_test_metric(folder, "iteration"), seconds = tb_test_metric(folder, "seconds");
    int before = 0;
    for (int i = 0; i < logged.count; before = (int)logged.items[i++]) {
        assert_in_range(logged.items[i], before + 1, before + (before < 5000 ? 1 : before / 500));
        assert_true(i == 0 || seconds.items[i] >= seconds.items[i - 1]);
    }
    assert_int_equal(before, last);
}

#endif
