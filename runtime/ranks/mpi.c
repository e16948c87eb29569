/* Finds Open MPI's library and its launcher. */
#include "mpi.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "base/library.h"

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

/* Gives the first line that it prints, which is empty if there is no such command. */
static bool is_open_mpi(const char *command, char *line, int size) {
    char words[64];
    snprintf(words, sizeof words, "%s --version 2>/dev/null </dev/null", command);
    FILE *output = popen(words, "re"); /* NOLINT(cert-env33-c) */
    if (!output || !fgets(line, size, output)) line[0] = '\0';
    if (output) pclose(output);
    line[strcspn(line, ":\n")] = '\0';
    return strstr(line, "(Open MPI)") || strstr(line, "(OpenRTE)") || strstr(line, "(PRRTE)");
}

/* Debian keeps the second name for when another MPI has the first. */
TbStatus tb_mpi_find_launcher(const char **command, TbError *error) {
    static const char *const names[] = {"mpirun", "mpirun.openmpi"};
    char said[2][128];
    for (int i = 0; i < 2; i++) {
        *command = names[i];
        if (is_open_mpi(names[i], said[i], sizeof said[i])) return TB_OK;
    }
    if (!said[0][0])
        return TB_ERROR(error, TB_NO_RESOURCE, "--ranks needs Open MPI's mpirun on the PATH; Debian's is openmpi-bin");
    return TB_ERROR(
        error, TB_NO_RESOURCE,
        "Tabula is built for Open MPI, but the mpirun on the PATH is another MPI's (it says '%s'): put Open "
        "MPI's first, as `module load openmpi` does, or install Debian's openmpi-bin",
        said[0]);
}
