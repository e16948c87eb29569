/* Each thread notes when it runs an environment's code, or waits for it, so that a crash or a hang can be named.
 * runtime/base/watch.c reads the notes, from a signal handler and from another thread. */
#ifndef TABULA_ENV_CALL_H
#define TABULA_ENV_CALL_H

#include <stdint.h>

#include <tabula/status.h>

/* For a process whose stderr nobody sees until it ends: a descriptor on which to name a hang, and then any words that
 * are to come first. */
#define TB_LISTENER_VARIABLE "TABULA_LISTENER"

typedef enum {
    TB_CALL_NONE,
    TB_CALL_CREATE,
    TB_CALL_RESET,
    TB_CALL_STEP,
    TB_CALL_SAVE,
    TB_CALL_LOAD,
    TB_CALL_CLOSE,
    TB_CALL_GPU, /* a wait for kernels that have an environment in them */
} TbCallKind;

typedef struct {
    TbCallKind kind;
    int first, count; /* the environments, among all the run's; for TB_CALL_GPU, `count` is of steps instead */
    uint64_t step;
    unsigned serial; /* it changes with any progress */
} TbEnvCall;

extern _Thread_local TbEnvCall tb_env_call;

#define TB_NOTE(field, value) __atomic_store_n(&tb_env_call.field, (value), __ATOMIC_RELAXED)

/* Within a call, says which environments it has come to. */
static inline void tb_call_narrow(int first, int count) {
    TB_NOTE(first, first);
    TB_NOTE(count, count);
    TB_NOTE(serial, tb_env_call.serial + 1);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

static inline void tb_call_begin(TbCallKind kind, int first, int count, uint64_t step) {
    TB_NOTE(step, step);
    TB_NOTE(kind, kind);
    tb_call_narrow(first, count);
}

static inline void tb_call_end(void) {
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    TB_NOTE(kind, TB_CALL_NONE);
}

/* Ends a call that gave this. */
static inline TbStatus tb_call_result(TbStatus status) { return tb_call_end(), status; }

typedef struct {
    char text[192];
} TbCallWords;

/* For this thread's call, such as "the environment crashed at step 39 of the run (environment 2)". */
TbCallWords tb_call_words(const char *verb);

#endif
