/* Writes safetensors files as other programs do. */
#ifndef TABULA_TEST_ARRAYS_H
#define TABULA_TEST_ARRAYS_H

#include <stdlib.h>

#include "support/forge.h"

typedef struct {
    const char *name, *dtype;
    const char *shape, *values; /* each has commas between. The values repeat to fill the shape */
} Array;

/* F16 and BF16 take only normal numbers that they hold exactly, and 0. An unknown type has a byte for each. */
static inline void put_element(TbText *data, const char *dtype, double value) {
    uint32_t bits = 0;
    memcpy(&bits, &(float){(float)value}, sizeof bits);
    uint16_t half = value ? (uint16_t)((bits >> 16 & 0x8000) | ((bits >> 13 & 0x3ffff) - (112 << 10))) : 0;
    if (strcmp(dtype, "F64") == 0)
        tb_append(data, (const char *)&value, sizeof value);
    else if (strcmp(dtype, "F32") == 0)
        tb_append(data, (const char *)&bits, sizeof bits);
    else if (strstr(dtype, "F16"))
        tb_append(data, (const char *)&(uint16_t){*dtype == 'B' ? (uint16_t)(bits >> 16) : half}, sizeof half);
    else
        tb_append(data, (const char *)&(int64_t){(int64_t)value},
                  strstr(dtype, "64")   ? 8
                  : strstr(dtype, "32") ? 4
                                        : 1);
}

/* The list ends with an array that has no name. */
static inline const char *write_arrays(const char *folder, const char *name, const Array *arrays) {
    TbText header = {0}, data = {0}, file = {0};
    tb_print(&header, "{\"__metadata__\":{\"format\":\"pt\"}");
    for (const Array *array = arrays; array->name; array++) {
        size_t count = 1, from = data.size;
        for (char *at = (char *)array->shape; *at; at += *at == ',') count *= strtoul(at, &at, 10);
        for (char *at = ""; count > 0; count--, at += *at == ',')
            put_element(&data, array->dtype, strtod(*at ? at : array->values, &at));
        tb_print(&header, ",\"%s\":{\"dtype\":\"%s\",\"shape\":[%s],\"data_offsets\":[%zu,%zu]}", array->name,
                 array->dtype, array->shape, from, data.size);
    }
    tb_print(&header, "}");
    tb_append(&file, (const char *)&(uint64_t){header.size}, sizeof(uint64_t));
    tb_append(&file, header.data, header.size);
    tb_append(&file, tb_string(&data), data.size);
    const char *path = tb_format("%s/%s", folder, name);
    tb_test_overwrite(path, file.data, file.size);
    return path;
}

#define ARRAYS(...) ((const Array[]){__VA_ARGS__, {0}})

/* The setting that gives a shipped spec a small dataset for its usual environment, or "" if it takes none. */
static inline const char *dataset_for(const char *spec) {
    const char *text = tb_test_read(spec), *values = "0.1,-0.4,0.3,0.9,-0.2";
    if (!strstr(text, "Dataset(")) return "";
    const Array *cartpole = ARRAYS({"obs", "F32", "9,4", values}, {"action", "I64", "9", "0,1"});
    const Array *pendulum =
        ARRAYS({"obs", "F32", "9,3", values}, {"next_obs", "F32", "9,3", "0.5,-0.3"}, {"action", "F32", "9", values},
               {"reward", "F32", "9", "-1,-2"}, {"terminated", "BOOL", "9", "0,0,1"});
    const Array *arrays = strstr(text, "\"cartpole\"") ? cartpole : pendulum;
    return tb_format("data=%s", write_arrays(tb_test_folder(), "data.safetensors", arrays));
}

#endif
