/* What an environment is written with. docs/environments.md describes the hooks and macros that it must define. */
#ifndef TABULA_ENV_H
#define TABULA_ENV_H

#include <tabula/env/libc.h>
#include <tabula/random.h>

#ifdef TB_ENV_INPUT_COUNT
#include <tabula/env/inputs.h>
#endif

/* The compiler may have defined these as no more than the environment uses. */
#ifndef TB_ACTION_HEADS
#define TB_ACTION_HEADS 32
#define TB_ACTION_NUMBERS 32
#endif

/* One agent's choice: discrete[i] is in [0, size of head i), and continuous[i] in [-1, 1]. */
typedef struct {
    int discrete[TB_ACTION_HEADS];
    float continuous[TB_ACTION_NUMBERS];
} Action;

/* TERMINATED is an end by the task's own rules. TRUNCATED is a cut, such as a time limit, after which more reward could
 * have come, so the trainer still values the last observation. */
typedef enum { RUNNING, TERMINATED, TRUNCATED } Outcome;

/* What env_draw is given. <tabula/canvas.h> has the functions that paint on it. */
typedef struct Canvas Canvas;

#endif
