/* Calls an environment's code so that its failures come back as errors, and creates environments. */
#ifndef TABULA_PUFFER_CALLS_H
#define TABULA_PUFFER_CALLS_H

#include "puffer_binding.h"

/* The environment's flags send these to the functions below. */
#undef rand
#undef srand
#undef exit
#undef fopen
FILE *fopen(const char *path, const char *mode);

typedef struct {
    char text[1024];
    bool exited;
    int status; /* with which */
} TbPufferFailure;

/* False if the environment exits or lacks a parameter, or if `body` calls tb_puffer_fail. */
bool tb_puffer_try(void (*body)(void *context), void *context, TbPufferFailure *failure);
_Noreturn void tb_puffer_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The state behind rand() on this thread. Point it at an environment's own before calling that environment. */
extern _Thread_local uint64_t *tb_puffer_stream;

typedef struct {
    char *envs;
    int count; /* that have been created */
    Dict parameters, sizes;
} TbPufferHerd;

static inline char *tb_puffer_env(const TbPufferHerd *herd, int index) {
    return herd->envs + (size_t)index * tb_puffer_binding.env_bytes;
}

/* The rest may fail, and so are called within tb_puffer_try. A herd begins zeroed. */
void *tb_puffer_allocate(size_t count, size_t each);

/* Makes room for so many. Each tb_puffer_add then creates one, seeded from tb_puffer_stream. */
void tb_puffer_reserve(TbPufferHerd *herd, int count);
void tb_puffer_add(TbPufferHerd *herd);

/* In place of those two, where the binding has `create_all`. */
void tb_puffer_add_all(TbPufferHerd *herd, int agents, int buffers);

/* Sets the `rng` of an environment from tb_puffer_stream. */
void tb_puffer_seed(char *env);

int tb_puffer_agents(const char *env);

/* Calls none of the environment's code, and so cannot fail. */
void tb_puffer_free(TbPufferHerd *herd);

#endif
