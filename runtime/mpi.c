/* Opens Open MPI. */
#include "mpi.h"

#include <dlfcn.h>

#include "library.h"

TbStatus tb_mpi_open(TbMpi *mpi, TbError *error) {
    /* Its plugins find its symbols only if they are global. */
    void *library = dlopen("libmpi.so.40", RTLD_NOW | RTLD_GLOBAL);
    if (!library)
        return TB_ERROR(error, TB_NO_RESOURCE, "ranks need Open MPI, which is openmpi-bin on Debian (%s)", dlerror());
#define FUNCTION(name, parameters) {"MPI_" #name, (void **)&mpi->name},
#define HANDLE(name, symbol) {#symbol, &mpi->name},
    const TbSymbol wanted[] = {TB_MPI_FUNCTIONS(FUNCTION) TB_MPI_HANDLES(HANDLE){0}};
    return tb_library_resolve(library, "libmpi.so.40", wanted, error);
}
