/* Compiles the code of an environment on the host into one object. */
#ifndef TABULA_LINK_HOST_CODE_H
#define TABULA_LINK_HOST_CODE_H

#include <tabula/cache.h>

#include "link.h"

typedef struct {
    const char *object; /* its path */
    TbKey key;          /* of all that went into it, and of the libraries that it is to be linked with */
} TbHostObject;

/* `shared` identifies the compiler, and `flags` are those of every object. The user's mistakes exit with 2. */
TbHostObject tb_host_object(const TbCompiled *compiled, TbKey shared, const char *flags);

/* Exits with 2 if what the linker said is the environment's fault. */
void tb_blame_link_failure(const TbHostCode *host, const char *said);

#endif
