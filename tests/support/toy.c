/* The toy program's tables. */
#include "toy.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include <tabula/main.h>
#include <tabula/number.h>

#include "toy_kernels.h"

#define PLACE(field) .name = #field, .offset = offsetof(ToyArena, field), .bytes = sizeof(((ToyArena *)0)->field)

enum { RATE_ROW = 7, FAULT_ROW, RETURN_ROW, LOSS_ROW };
static const TbBufferDesc ROWS[] = {
    {PLACE(flags), .dtype = TB_U8, .rank = 1, .shape = {TOY_FLAGS}},
    {PLACE(weight), .role = TB_ROLE_PARAMETER, .rank = 1, .shape = {TOY_WEIGHTS}},
    {PLACE(iteration), .role = TB_ROLE_ITERATION, .dtype = TB_I64},
    {PLACE(tick), .rank = 1, .shape = {TOY_ENVS}, .per_env = true},
    {PLACE(iterations), .kind = TB_DERIVED, .role = TB_ROLE_ITERATIONS, .dtype = TB_I64},
    {PLACE(seed), .kind = TB_DERIVED, .role = TB_ROLE_SEED, .dtype = TB_I64},
    {PLACE(greedy), .kind = TB_DERIVED, .role = TB_ROLE_GREEDY},
    [RATE_ROW] = {PLACE(rate), .kind = TB_DERIVED, .role = TB_ROLE_SETTING},
    [FAULT_ROW] = {PLACE(fault), .kind = TB_DERIVED, .role = TB_ROLE_SETTING},
    [RETURN_ROW] = {PLACE(mean_return), .kind = TB_SCRATCH, .role = TB_ROLE_METRIC},
    [LOSS_ROW] = {PLACE(loss), .kind = TB_SCRATCH, .role = TB_ROLE_METRIC},
    {PLACE(reward), .kind = TB_SCRATCH, .role = TB_ROLE_EVAL_REWARD, .rank = 2, .shape = {TOY_ENVS, TOY_HORIZON}},
    {PLACE(done), .kind = TB_SCRATCH, .role = TB_ROLE_EVAL_DONE, .rank = 2, .shape = {TOY_ENVS, TOY_HORIZON}},
};
static const TbBufferDesc SCRATCH_ROWS[] = {
    {PLACE(partial), .kind = TB_SCRATCH, .rank = 1, .shape = {TOY_ENVS}},
    {PLACE(leftover), .kind = TB_SCRATCH},
};
static const TbSetting SETTINGS[] = {
    {.name = "envs", .type = TB_SETTING_INTEGER, .number = TOY_ENVS, .buffer = -1},
    {.name = "fault", .buffer = FAULT_ROW},
    {.name = "label", .type = TB_SETTING_STRING, .text = "a \"toy\"", .buffer = -1},
    {.name = "rate", .number = 0.5, .buffer = RATE_ROW},
};
/* The last has a name that the log itself uses. */
static const TbMetric METRICS[] = {{"mean_return", RETURN_ROW, 1, 0, "charts/episodic_return"},
                                   {"loss", LOSS_ROW, 2, 0, "losses/loss"},
                                   {"steps", LOSS_ROW, 1, 0, "charts/steps"}};

#define KERNEL(called) .name = #called, .function = (called), .threads = 32
enum { INIT, ACT, UPDATE, FINISH, EVALUATE_START, EVALUATE };
static const TbKernel KERNELS[] = {
    [INIT] = {KERNEL(toy_init), .tasks = 1},
    /* More shared memory than a kernel gets without asking. */
    [ACT] = {KERNEL(toy_act), .tasks = TOY_ENVS / TOY_TILE, .shared_bytes = 50 << 10, .rows_per_task = TOY_TILE},
    [UPDATE] = {KERNEL(toy_update), .tasks = 1},
    [FINISH] = {KERNEL(toy_finish), .tasks = 1},
    [EVALUATE_START] = {KERNEL(toy_evaluate_start), .tasks = 1},
    [EVALUATE] = {KERNEL(toy_evaluate), .tasks = TOY_ENVS / TOY_TILE, .rows_per_task = TOY_TILE},
};
static const TbLaunch TRAIN[] = {{.kernel = ACT},
                                 {.kernel = -1, .count = 2, .length = 2},
                                 {.kernel = -1, .count = TOY_WEIGHTS, .length = 1},
                                 {.kernel = UPDATE},
                                 {.kernel = FINISH}};
static const TbLaunch ALONE[] = {{.kernel = INIT}, {.kernel = EVALUATE_START}, {.kernel = EVALUATE}};
static const TbFile SOURCES[] = {{"spec.lua", "-- toy\n", 7}, {"env.h", "/* toy */\n", 10}};

static int64_t count_in(const char *variable, int64_t otherwise) {
    if (getenv(variable)) tb_parse_count(getenv(variable), &otherwise);
    return otherwise;
}

static TbPlan make_plan(TbProcessor target, TbPrecision precision, int min_arch) {
    return (TbPlan){.processor = target,
                    .precision = precision,
                    .min_arch = min_arch,
                    .buffers = SCRATCH_ROWS,
                    .buffer_count = TB_COUNT(SCRATCH_ROWS),
                    .arena_bytes = sizeof(ToyArena) + (size_t)count_in("TOY_SPARE_BYTES", 0),
                    .workspace_bytes = target == TB_CPU ? TOY_TILE * sizeof(float) : 0,
                    .kernels = KERNELS,
                    .kernel_count = TB_COUNT(KERNELS),
                    .entries = {{ALONE, 1}, {TRAIN, TB_COUNT(TRAIN)}, {ALONE + 1, 1}, {ALONE + 2, 1}}};
}

TbProgram tb_toy_program(void) {
    TbPlan *plans = TB_NEW(TbPlan, 3);
    plans[0] = make_plan(TB_CPU, TB_PRECISION_FP32, 0);
    plans[1] = make_plan(TB_CUDA, TB_PRECISION_BF16, 80);
    plans[2] = make_plan(TB_CUDA, TB_PRECISION_FP32, 75);
    TbFile *source = TB_NEW(TbFile, 1);
    *source = (TbFile){.name = "kernels.cu", .text = tb_test_read("tests/support/toy_kernels.h")};
    TbMetric *metrics = memcpy(TB_NEW(TbMetric, TB_COUNT(METRICS)), METRICS, sizeof METRICS);
    if (getenv("TOY_LOSS_TAG")) metrics[1].tag = getenv("TOY_LOSS_TAG");
    return (TbProgram){.name = "toy",
                       .buffers = ROWS,
                       .buffer_count = TB_COUNT(ROWS),
                       .state_bytes = offsetof(ToyArena, iterations),
                       .shared_bytes = offsetof(ToyArena, partial),
                       .settings = SETTINGS,
                       .setting_count = TB_COUNT(SETTINGS),
                       .metrics = metrics,
                       .metric_count = TB_COUNT(METRICS),
                       .steps = TB_TOY_ITERATIONS * TB_TOY_STEPS_PER_ITERATION,
                       .steps_setting = -1,
                       .steps_per_iteration = count_in("TOY_STEPS_PER_ITERATION", TB_TOY_STEPS_PER_ITERATION),
                       .plans = plans,
                       .plan_count = 3,
                       .sources = SOURCES,
                       .source_count = TB_COUNT(SOURCES),
                       .cuda_files = source,
                       .cuda_file_count = 1};
}

TbSessionOptions tb_toy_options(TbTestDevice device) {
    /* The loader matches a bare name against libraries that are already loaded. */
    if (device == TB_ON_CUDA && !tb_test_on_card()) assert_non_null(dlopen("build/gpusim/libcuda.so.1", RTLD_NOW));
    return (TbSessionOptions){
        .device = device == TB_ON_CUDA ? TB_DEVICE_CUDA : TB_DEVICE_CPU, .warmup = TB_USUAL_WARMUP, .seed = 1};
}

TbSession tb_toy_open(const TbProgram *program, TbSessionOptions options) {
    TbSession session;
    TbError error;
    tb_assert_ok(tb_session_open(&session, program, &options, &error));
    return session;
}

static const char *own_path;

void tb_toy_serve(int count, char **arguments) {
    own_path = arguments[0];
    if (count < 2) return;
    TbProgram program = tb_toy_program();
    exit(tb_main(&program, count, arguments));
}

TbTestRun tb_toy_run(TbTestDevice device, const char *variables, const char *format, ...) {
    TbText words = {0};
    va_list arguments;
    va_start(arguments, format);
    tb_vprint(&words, format, arguments);
    va_end(arguments);
    if (!strstr(words.data, "--device")) tb_print(&words, " --device %s", device == TB_ON_CUDA ? "cuda" : "cpu");
    return tb_test_run(device, "%s %s %s --json", variables, own_path, words.data);
}
