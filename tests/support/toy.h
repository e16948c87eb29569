/* A program written by hand, so that the runtime can be tested without the compiler and against known numbers.
 *
 * Its `weight` [3] starts at the seed, and iteration n adds 3 * n * rate * (i + 1) to element i. The metric `loss` is
 * the fraction of the run that is done, and `mean_return` is n, though NaN at first. In evaluation, the episodes of
 * environment i, of 6, last 3 * (i + 1) steps, and each step pays `rate`, and 100 more when greedy. The setting `fault`
 * plants one: 1 keeps state in scratch, 2 keeps it in padding, 3 ends no episode, and 4 diverges in iteration 3. */
#ifndef TABULA_TEST_TOY_H
#define TABULA_TEST_TOY_H

#include "session/session.h"

#include "harness.h"

enum { TB_TOY_STEPS_PER_ITERATION = 24, TB_TOY_ITERATIONS = 10 };

TbProgram tb_toy_program(void);

/* Options for a session in this process. For TB_ON_CUDA it makes sure that the driver will be found. */
TbSessionOptions tb_toy_options(TbTestDevice device);

/* Opens a session, or fails the test. */
TbSession tb_toy_open(const TbProgram *program, TbSessionOptions options);

/* A test program that calls this first can stand in for the toy's training binary: tb_toy_run starts it again as that,
 * with `variables` and then the words, to which it adds --json and, unless they have one, --device. TOY_SPARE_BYTES
 * enlarges the arena, TOY_STEPS_PER_ITERATION replaces that count, and TOY_LOSS_TAG that tag. */
void tb_toy_serve(int count, char **arguments);
TbTestRun tb_toy_run(TbTestDevice device, const char *variables, const char *format, ...) TB_PRINTF(3);

/* Fails the test, showing the message, unless the call gives TB_OK. `error` must be in scope. */
#define tb_assert_ok(call)                                             \
    do {                                                               \
        if ((call) != TB_OK) fail_msg("%s: %s", #call, error.message); \
    } while (0)

#endif
