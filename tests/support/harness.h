/* What end-to-end tests share: scratch folders, running `tabula` on either device, and reading what a run wrote.
 *
 * Tests run from the repository's root. Anything that goes wrong here fails the current test, and nothing needs
 * freeing. CUDA means the simulator in build/gpusim, or the real card when TABULA_TEST_GPU=1. For example:
 *
 *     static void a_weight_falls(void **state) {
 *         TbTestRun run = tb_test_train(tb_test_device(state), "steps = 3 ...", "--seed %d", 7);
 *         tb_assert_near(tb_test_tensor(run.folder, "weight").values[0], -0.3, 1e-6);
 *     }
 *     const struct CMUnitTest tests[] = {TB_TEST_ON_BOTH(a_weight_falls)}; */
#ifndef TABULA_TEST_HARNESS_H
#define TABULA_TEST_HARNESS_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <unistd.h>

#include <cmocka.h>
#include <jansson.h>

#include <tabula/program.h>

#include "base/base.h"

typedef enum { TB_ON_CPU, TB_ON_CUDA } TbTestDevice;

/* Two entries for a list of tests, in which tb_test_device(state) tells the test which one it is. */
#define TB_TEST_ON_BOTH(test)                                             \
    {#test " (cpu)", test, NULL, NULL, &(TbTestDevice){TB_ON_CPU}}, {     \
#test " (cuda)", test, NULL, NULL, &(TbTestDevice) { TB_ON_CUDA } \
    }
TbTestDevice tb_test_device(void **state);

/* Optimising a kernel takes many times longer than a small test runs it for. So the CPU's kernels are compiled at -O0,
 * and the GPU's, except on a card and with --full, quickly and only as far as the PTX that the simulator runs. A test
 * of the code that users get, or one that trains for long, begins its command line with one of these. */
#define TB_OPTIMISED_C "TABULA_CFLAGS= "
#define TB_OPTIMISED_PTX "TABULA_NVRTC_FLAGS= " /* all that the simulator runs */
#define TB_OPTIMISED_CUDA TB_OPTIMISED_PTX "CUDA_FORCE_PTX_JIT=0 "

/* Says whether the simulated runs from now on are so brief that their kernels are best not optimised at all. They then
 * compile in about half the time, and run five to thirty times slower: measure before and after. */
void tb_test_brief_on_cuda(bool brief);

/* Each skips the test when the thing is not to be had. Running anything on CUDA implies the first. */
void tb_test_need_cuda(void);
void tb_test_need_simulator(void);
void tb_test_need_full(void);
void tb_test_need_ranks(TbTestDevice device, int count);

/* The path of a Python that has these modules of tests/interop/requirements.txt, given as "numpy gymnasium". It is
 * $TABULA_TEST_PYTHON, or else the one that .ci/run installs, or python3. Without one it skips, or fails if CI=true. */
const char *tb_test_python(const char *modules);

bool tb_test_on_card(void);

/* Waits for another process to bring something about. It has no deadline, which a busy machine could miss: the runner
 * ends a test that hangs, and names it. */
#define TB_AWAIT(condition) \
    while (!(condition)) usleep(2000)

/* A new empty folder, and a path that does not exist yet. They are removed at exit, unless TABULA_TEST_KEEP=1. */
const char *tb_test_folder(void);
const char *tb_test_path(const char *name);

/* Writes FOLDER/NAME and gives its path. */
const char *tb_test_write(const char *folder, const char *name, const char *text);

/* Writes spec.lua in a new folder and gives its path. `environment`, unless NULL, goes beside it as env.h. */
const char *tb_test_spec(const char *spec, const char *environment);

/* The option by which each choice of a schedule has these words if it can, as in "cuts=whole axis=time". */
const char *tb_test_prefer(const char *words);

/* A file's text. */
const char *tb_test_read(const char *path);
bool tb_test_exists(const char *path);

/* How many times `part` is in `text`, with no overlap. */
int tb_test_count(const char *text, const char *part);

/* The first fenced block of `language` after `heading`, in a page of the manual. */
const char *tb_test_example(const char *page, const char *heading, const char *language);

typedef struct {
    const char *command;
    int status; /* 128 + n after signal n */
    const char *output, *errors;
    json_t *json;       /* the last line of the output, if that is an object */
    const char *folder; /* the run folder, from tb_test_train */
} TbTestRun;

/* Runs a command line without a shell: words split at spaces, quotes keep a word whole, and NAME=value words before the
 * program set variables. On TB_ON_CUDA the driver can be found. */
TbTestRun tb_test_run(TbTestDevice device, const char *format, ...) TB_PRINTF(2);

/* The same for `build/bin/tabula ...`, whose name is left out. It adds --json, and adds --device to the commands that
 * take one unless the line has it: tb_test_tabula(device, "GPUSIM_ARCH=sm_89 eval %s", folder). */
TbTestRun tb_test_tabula(TbTestDevice device, const char *format, ...) TB_PRINTF(2);

/* Trains into a new folder, and requires success. `spec` is a path that ends in ".lua", or else a spec's text. The
 * rest are more words, led by any variables; give "%s", "" for none. */
TbTestRun tb_test_train(TbTestDevice device, const char *spec, const char *format, ...) TB_PRINTF(3);

/* A member of an object, which must be there. A null number is NaN. */
double tb_test_number(const json_t *object, const char *key);
const char *tb_test_string(const json_t *object, const char *key);
json_t *tb_test_json_file(const char *path);

typedef struct {
    const char *dtype;
    int rank;
    int64_t shape[TB_BUFFER_RANK];
    size_t count, bytes;
    const double *values; /* each element, whatever its type */
    const void *data;     /* aligned */
} TbTestTensor;

/* `run` is a run folder or a checkpoint. */
TbTestTensor tb_test_tensor(const char *run, const char *name);

typedef TB_LIST(const char *) TbTestNames;
TbTestNames tb_test_tensor_names(const char *run);

/* A key's value on each line of a run's metrics.jsonl. */
typedef TB_LIST(double) TbTestSeries;
TbTestSeries tb_test_metric(const char *folder, const char *name);

/* These show the values, or the command and its output, when they fail. NaN is near nothing. */
#define tb_assert_status(run, expected) tb_test_check_status((run), (expected), __FILE__, __LINE__)
#define tb_assert_contains(text, part) tb_test_check_contains((text), (part), __FILE__, __LINE__)
#define tb_assert_near(value, expected, tolerance) \
    tb_test_check_near((value), (expected), (tolerance), __FILE__, __LINE__)
void tb_test_check_status(TbTestRun run, int expected, const char *file, int line);
void tb_test_check_contains(const char *text, const char *part, const char *file, int line);
void tb_test_check_near(double value, double expected, double tolerance, const char *file, int line);

#endif
