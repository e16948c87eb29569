/* Reads a header as a spec's Env would. */
#ifndef TABULA_TEST_READ_H
#define TABULA_TEST_READ_H

#include "env/environment.h"

/* `parameter` may be NULL. */
static inline const TbEnvironment *read_with(const char *path, const TbEnvParameter *parameter, TbLocation place) {
    TbEnvRequest request = {.name = path, .folder = ".", .root = ".", .location = place};
    if (parameter) TB_PUSH(request.defines, *parameter);
    return tb_header_environment(&request);
}

#endif
