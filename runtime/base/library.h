/* Looks up what the runtime needs of a library that it has opened with dlopen. */
#ifndef TABULA_RUNTIME_BASE_LIBRARY_H
#define TABULA_RUNTIME_BASE_LIBRARY_H

#include <dlfcn.h>

#include <tabula/status.h>

typedef struct {
    const char *name;
    void **address;
} TbSymbol;

/* `wanted` ends at an entry with no name. */
static inline TbStatus tb_library_resolve(void *library, const char *title, const TbSymbol *wanted, TbError *error) {
    for (; wanted->name; wanted++)
        if (!(*wanted->address = dlsym(library, wanted->name)))
            return TB_ERROR(error, TB_NO_RESOURCE, "%s has no %s; it may be too old", title, wanted->name);
    return TB_OK;
}

#endif
