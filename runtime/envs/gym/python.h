/* A Python process that answers requests, one at a time, over a socket that keeps messages apart.
 *
 * It runs as `PYTHON -u -c ... SOCKET MEMORY CRASH`, which are descriptors, and says "+" once it has started. Each
 * reply is "+", or "-" and what is wrong with the user's input, or "!" and how an environment crashed. What it prints
 * goes to stderr. If it crashes itself, it leaves its stack in the file CRASH, which becomes part of the error.
 *
 * It leads a process group, which a terminal's Ctrl-C does not reach, and which is killed if this process is. */
#ifndef TABULA_RUNTIME_ENVS_GYM_PYTHON_H
#define TABULA_RUNTIME_ENVS_GYM_PYTHON_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

#include <tabula/status.h>

typedef struct {
    pid_t pid; /* 0 unless it started */
    int socket, lifeline, crash;
    bool greeted;
    int unpolled, backoff; /* waits since the last that polled, and how many are to pass */
    char *memory;          /* shared with it. It has no name, so it goes with the last process that uses it */
    size_t bytes;
} TbPython;

/* The memory begins with an int, `running`: the environment that the worker has come to, among the run's, or -1. */
enum { TB_PYTHON_RESERVED = 64 };

/* Starts $TABULA_PYTHON, or python3, on the program `source`, and does not wait for it. A failure leaves nothing. */
TbStatus tb_python_start(TbPython *python, const char *source, size_t shared_bytes, TbError *error);

/* Any failure shows in the reply, which must be awaited before the next request. */
void tb_python_ask(TbPython *python, const char *request);

/* The caller has begun a call of <tabula/env_call.h>, which this narrows. */
TbStatus tb_python_await(TbPython *python, TbError *error);

/* Tells it to finish, so that several can do so at once. */
void tb_python_dismiss(TbPython *python);

/* Waits for a dismissed one until `deadline`, by tb_now. Then kills what is left of its group, and releases it.
 * A crash that no error has told of goes to stderr. */
void tb_python_end(TbPython *python, double deadline);

#endif
