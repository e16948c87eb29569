/* The little of Open MPI that ranks use, opened with dlopen so that a binary needs it only to share a run. The types
 * are those of libmpi.so.40, which is versions 3 to 5: a handle is the address of one of the library's variables. */
#ifndef TABULA_RUNTIME_RANKS_MPI_H
#define TABULA_RUNTIME_RANKS_MPI_H

#include <tabula/status.h>

typedef void *TbMpiHandle;

enum { TB_MPI_THREAD_FUNNELED = 1 };
#define TB_MPI_IN_PLACE ((void *)1)

/* Each function without its prefix, and its parameters. A status may be NULL. */
#define TB_MPI_FUNCTIONS(X)                                                                                          \
    X(Init_thread, (int *, char ***, int, int *))                                                                    \
    X(Finalize, (void))                                                                                              \
    X(Abort, (TbMpiHandle, int))                                                                                     \
    X(Comm_rank, (TbMpiHandle, int *))                                                                               \
    X(Comm_size, (TbMpiHandle, int *))                                                                               \
    X(Comm_dup, (TbMpiHandle, TbMpiHandle *))                                                                        \
    X(Bcast, (void *, int, TbMpiHandle, int, TbMpiHandle))                                                           \
    X(Allreduce, (const void *, void *, int, TbMpiHandle, TbMpiHandle, TbMpiHandle))                                 \
    X(Allgather, (const void *, int, TbMpiHandle, void *, int, TbMpiHandle, TbMpiHandle))                            \
    X(Sendrecv, (const void *, int, TbMpiHandle, int, int, void *, int, TbMpiHandle, int, int, TbMpiHandle, void *)) \
    X(Ibarrier, (TbMpiHandle, TbMpiHandle *))                                                                        \
    X(Test, (TbMpiHandle *, int *, void *))

#define TB_MPI_HANDLES(X)            \
    X(everyone, ompi_mpi_comm_world) \
    X(byte, ompi_mpi_byte)           \
    X(word, ompi_mpi_uint64_t)       \
    X(largest, ompi_mpi_op_max)

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define TB_DECLARE_MPI_FUNCTION(name, parameters) int(*name) parameters;
#define TB_DECLARE_MPI_HANDLE(name, symbol) TbMpiHandle name;
typedef struct {
    TB_MPI_FUNCTIONS(TB_DECLARE_MPI_FUNCTION)
    TB_MPI_HANDLES(TB_DECLARE_MPI_HANDLE)
} TbMpi;

/* Loads the library, which then stays loaded. */
TbStatus tb_mpi_open(TbMpi *mpi, TbError *error);

/* The command on the PATH that is Open MPI's launcher. */
TbStatus tb_mpi_find_launcher(const char **command, TbError *error);

#endif
