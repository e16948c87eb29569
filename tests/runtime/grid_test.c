/* The members of a grid against sessions of their own, on the simulator. */
#include <stdlib.h>
#include <string.h>

#include "base/own_files.h"
#include "base/process.h"
#include "compiler.h"
#include "device/bursts.h"
#include "device/grid.h"
#include "link/link.h"
#include "support/toy.h"

enum { MEMBERS = 3 };

static TbError error;

static void add_headers(TbFiles *files, const char *folder) {
    TbWords names = tb_names_in(tb_format("codegen/prelude/%s", folder));
    TB_EACH(name, names) {
        const char *path = tb_format("%s/%s", folder, name);
        if (strchr(name, '.'))
            TB_PUSH(*files, (TbFile){.name = path, .text = tb_test_read(tb_format("codegen/prelude/%s", path))});
        else
            add_headers(files, path);
    }
}

static const TbProgram *compiled(const char *spec, const char *settings, TbPrecision precision, const char *plan) {
    TbWords overrides = {0};
    tb_test_need_cuda();
    tb_toy_options(TB_ON_CUDA);
    tb_split_words(&overrides, settings);
    TbTraceOptions trace = {.spec = spec, .root = ".", .overrides = overrides.items, .override_count = overrides.count};
    TbCompileOptions options = {.trace = trace, .precision = precision, .needs_gpu = true};
    const char *folder = tb_test_folder();
    if (plan) tb_test_write(folder, TB_PLAN_FILE, plan);
    tb_take_kept_plan(&options, folder);
    TbCompiled made = tb_compile(&options);
    TbFiles files = {0};
    TB_PUSH(files, (TbFile){.name = "kernels.cu", .text = made.kernels_cu});
    TB_PUSH(files, (TbFile){.name = "environment.h", .text = made.environment_h});
    add_headers(&files, "tabula");
    made.program.cuda_files = files.items;
    made.program.cuda_file_count = files.count;
    return TB_COPY(made.program);
}

static const TbProgram *usual(void) {
    static const TbProgram *program;
    return program ? program : (program = compiled("tests/runtime/members.lua", "", TB_PRECISION_FP32, NULL));
}

static TbGrid *grid_of(const TbProgram *program, int members) {
    TbGrid *grid = NULL;
    tb_assert_ok(tb_grid_open(program, TB_PRECISION_AUTO, members, false, &grid, &error));
    return grid;
}

/* With no grid it is alone. Trials of the usual spec differ in what their environment pays, too. */
static TbStatus open_trial(TbSession *session, const TbProgram *program, TbGrid *grid, int seed) {
    const char *pay = tb_format("pay=%d", seed);
    TbSessionOptions options = {
        .grid = grid, .device = TB_DEVICE_CUDA, .seed = seed, .overrides = &pay, .override_count = program == usual()};
    return tb_session_open(session, program, &options, &error);
}

static void open_all(TbSession *members, const TbProgram *program, TbGrid *grid) {
    for (int i = 0; i < MEMBERS; i++) tb_assert_ok(open_trial(&members[i], program, grid, i + 1));
}

/* Two launches of each are under way at once, as in training. */
static TbStatus train_until(TbSession *members, const int *ends) {
    for (bool busy = true; busy;) {
        busy = false;
        for (int i = 0; i < MEMBERS; i++)
            while (members[i].iteration + members[i].pending < ends[i] && tb_session_has_room(&members[i]))
                TB_TRY(tb_session_launch(&members[i], ends[i] - members[i].iteration - members[i].pending, &error));
        for (int i = 0; i < MEMBERS; i++) {
            busy |= members[i].pending > 0;
            if (members[i].pending) TB_TRY(tb_session_collect(&members[i], &error));
        }
    }
    return TB_OK;
}

typedef struct {
    uint64_t hash;
    double mean_return;
} Ending;

static Ending end(TbSession *session) {
    Ending ending = {.mean_return = tb_mean_return(session)};
    tb_assert_ok(tb_session_hash(session, &ending.hash, &error));
    tb_assert_ok(tb_session_close(session, TB_OK, &error));
    return ending;
}

static Ending alone(const TbProgram *program, int seed, int iterations) {
    TbSession session;
    tb_assert_ok(open_trial(&session, program, NULL, seed));
    tb_assert_ok(tb_session_iterate(&session, iterations, &error));
    return end(&session);
}

static void expect_same(Ending member, Ending lone) {
    assert_int_equal(member.hash, lone.hash);
    assert_memory_equal(&member.mean_return, &lone.mean_return, sizeof(double));
}

static void expect_as_alone(const TbProgram *program, const int *ends) {
    TbSession members[MEMBERS];
    TbGrid *grid = grid_of(program, MEMBERS);
    open_all(members, program, grid);
    tb_assert_ok(train_until(members, ends));
    Ending endings[MEMBERS];
    for (int i = 0; i < MEMBERS; i++) endings[i] = end(&members[i]);
    tb_assert_ok(tb_grid_close(grid, TB_OK, &error));
    for (int i = 0; i < MEMBERS; i++) expect_same(endings[i], alone(program, i + 1, ends[i]));
    assert_int_not_equal(endings[0].hash, endings[MEMBERS - 1].hash);
}

/* The first leads by an iteration, the second rests, and the third gives its place to a fourth. The grid is wide enough
 * for bursts, of which the last two differ in length. */
static void members_at_different_iterations_end_as_they_would_alone(void **state) {
    (void)state;
    TbSession members[MEMBERS];
    TbGrid *grid = grid_of(usual(), 8);
    open_all(members, usual(), grid);
    assert_int_equal(members->device->burst, 3);
    tb_assert_ok(train_until(members, (int[]){1, 0, 0}));
    tb_assert_ok(train_until(members, (int[]){3, 2, 2}));
    Ending third = end(&members[2]);
    tb_assert_ok(open_trial(&members[2], usual(), grid, 4));
    tb_assert_ok(train_until(members, (int[]){5, 2, 3}));
    Ending endings[] = {end(&members[0]), end(&members[1]), third, end(&members[2])};
    assert_null(tb_grid_note(grid));
    tb_assert_ok(tb_grid_close(grid, TB_OK, &error));
    for (int i = 0; i < TB_COUNT(endings); i++) expect_same(endings[i], alone(usual(), i + 1, (int[]){5, 2, 2, 3}[i]));
}

static void a_member_diverges_alone(void **state) {
    (void)state;
    TbSession members[MEMBERS];
    TbGrid *grid = grid_of(usual(), MEMBERS);
    open_all(members, usual(), grid);
    tb_assert_ok(tb_session_write(&members[1], "level", &(float){2e9f}, sizeof(float), &error));
    tb_assert_ok(train_until(members, (int[]){1, 1, 1}));
    for (int i = 0; i < MEMBERS; i++) assert_int_equal(members[i].diverged, i == 1);
    Ending endings[] = {end(&members[0]), end(&members[1]), end(&members[2])};
    tb_assert_ok(tb_grid_close(grid, TB_OK, &error));
    for (int i = 0; i < MEMBERS; i += 2) expect_same(endings[i], alone(usual(), i + 1, 1));
}

/* Every member plays one rollout before any reads its rewards. */
static TbStatus play_all(TbSession *members) {
    const TbBufferDesc *buffer = tb_buffer_with_role(members->program, TB_ROLE_EVAL_REWARD);
    for (int i = 0; i < MEMBERS; i++)
        for (TbEntry entry = TB_ENTRY_EVALUATE_START; entry <= TB_ENTRY_EVALUATE; entry++)
            TB_TRY(members[i].device->methods->run(members[i].device, TB_WHOLE(entry), &error));
    for (int i = 0; i < MEMBERS; i++) {
        float rewards[4 * 2];
        TB_TRY(tb_session_read(&members[i], buffer->name, rewards, sizeof rewards, &error));
        for (int step = 0; step < TB_COUNT(rewards); step++) tb_assert_near(rewards[step], i + 1 + 0.1, 1e-6);
    }
    return TB_OK;
}

static void members_are_scored_and_left_as_they_were(void **state) {
    (void)state;
    TbSession members[MEMBERS];
    TbEvaluation scores[MEMBERS];
    TbEvaluationOptions options = {.episodes = 6, .max_length = 100};
    TbGrid *grid = grid_of(usual(), MEMBERS);
    open_all(members, usual(), grid);
    for (int i = 0; i < MEMBERS; i++) tb_assert_ok(tb_session_evaluate(&members[i], options, &scores[i], &error));
    tb_assert_ok(train_until(members, (int[]){1, 1, 1}));
    Ending endings[] = {end(&members[0]), end(&members[1]), end(&members[2])};
    tb_assert_ok(tb_grid_close(grid, TB_OK, &error));
    for (int i = 0; i < MEMBERS; i++) {
        tb_assert_near(scores[i].mean_return, 3 * (i + 1 + 0.1), 1e-5);
        expect_same(endings[i], alone(usual(), i + 1, 1));
    }
}

/* Trains an iteration and plays a rollout, with a call of the driver made to fail. Gives the last member's hash, or
 * else 0, and leaves any failure or note in `error`. */
static uint64_t hash_if_failing(const char *call, int use) {
    TbSession members[MEMBERS] = {0};
    TbGrid *grid = NULL;
    uint64_t hash = 0;
    const TbProgram *program = usual();
    tb_test_need_simulator();
    error.message[0] = '\0';
    setenv("GPUSIM_FAIL", tb_format("%s:%d", call, use), true);
    TbStatus status = tb_grid_open(program, TB_PRECISION_AUTO, MEMBERS, false, &grid, &error);
    unsetenv("GPUSIM_FAIL");
    if (status != TB_OK) return 0;
    for (int i = 0; status == TB_OK && i < MEMBERS; i++) status = open_trial(&members[i], program, grid, i + 1);
    if (status == TB_OK) status = train_until(members, (int[]){1, 1, 1});
    if (status == TB_OK) status = tb_session_hash(&members[MEMBERS - 1], &hash, &error);
    if (status == TB_OK) status = play_all(members);
    if (status == TB_OK && tb_grid_note(grid)) tb_error_set(&error, "%s", tb_grid_note(grid));
    for (int i = 0; i < MEMBERS; i++) status = tb_session_close(&members[i], status, &error);
    return tb_grid_close(grid, status, &error) == TB_OK ? hash : 0;
}

/* Phases cut `train` in three, and an evaluation has a start and a rollout. Those take two copies in all.
 * Each member checks its inputs as it opens, and one is hashed. */
static void members_share_their_launches_and_copies(void **state) {
    (void)state;
    static const struct {
        const char *call;
        int uses;
    } counts[] = {{"cuGraphLaunch", 3 + 2}, {"cuMemcpyDtoHAsync", 2 + MEMBERS + 1}};
    for (int i = 0; i < TB_COUNT(counts); i++) {
        assert_int_equal(hash_if_failing(counts[i].call, counts[i].uses), 0);
        assert_int_not_equal(hash_if_failing(counts[i].call, counts[i].uses + 1), 0);
    }
}

static void a_failed_capture_changes_no_result(void **state) {
    (void)state;
    static const char *const calls[] = {"cuStreamBeginCapture", "cuStreamEndCapture", "cuGraphInstantiateWithFlags"};
    uint64_t expected = alone(usual(), MEMBERS, 1).hash;
    for (int i = 0; i < TB_COUNT(calls); i++) {
        assert_int_equal(hash_if_failing(calls[i], 1 + 2 * i), expected);
        tb_assert_contains(error.message, tb_format("launched one by one: %s failed", calls[i]));
    }
}

static void any_other_failure_names_its_call(void **state) {
    (void)state;
    static const char *const calls[] = {"cuMemAlloc",     "cuMemHostAlloc", "cuModuleGetFunction", "cuMemcpyHtoDAsync",
                                        "cuLaunchKernel", "cuEventRecord",  "cuMemcpyDtoHAsync",   "cuMemsetD8Async"};
    for (int i = 0; i < TB_COUNT(calls); i++) {
        assert_int_equal(hash_if_failing(calls[i], 1), 0);
        tb_assert_contains(error.message, tb_format("%s failed", calls[i]));
    }
}

static void a_grid_holds_as_many_as_fit(void **state) {
    (void)state;
    tb_test_need_simulator();
    const TbProgram *program = usual();
    size_t burst_copies = (TB_LONGEST_BURST - 1) * tb_copy_pitch(tb_readback_span(program));
    size_t memory = 65536 + 100 * (tb_member_pitch(program->plans) + burst_copies);
    setenv("GPUSIM_MEMORY", tb_format("%zu", memory), true);
    TbGrid *grid = grid_of(program, 1000);
    unsetenv("GPUSIM_MEMORY");
    assert_in_range(tb_grid_capacity(grid), 80, 99);
    tb_assert_ok(tb_grid_close(grid, TB_OK, &error));

    TbSession first, second;
    grid = grid_of(program, 1);
    tb_assert_ok(open_trial(&first, program, grid, 1));
    assert_int_equal(open_trial(&second, program, grid, 2), TB_NO_RESOURCE);
    tb_assert_contains(error.message, "room for only 1");
    end(&first);
    tb_assert_ok(tb_grid_close(grid, TB_OK, &error));
}

static void environments_on_the_host_are_refused(void **state) {
    (void)state;
    TbGrid *grid = NULL;
    const TbProgram *program = compiled("tests/command/dial.lua", "host=true", TB_PRECISION_FP32, NULL);
    assert_int_equal(tb_grid_open(program, TB_PRECISION_AUTO, 2, false, &grid, &error), TB_BAD_INPUT);
    tb_assert_contains(error.message, "on the host");
}

/* Waves of tasks; column kernels and layers that share their code; images; large environments; and bulk state. */
static void every_kind_of_kernel_stays_apart(void **state) {
    (void)state;
    tb_test_need_full();
    static const char *const cases[][3] = {
        {"specs/breakout.lua", "hidden=128 envs=4 horizon=16 minibatch=64 minibatches=1", NULL},
        {"tests/scale/deep.lua", "layers=12 width=48", "{\"prefer\": \"cuts=layers\"}"},
        {"specs/minatar_breakout.lua", "envs=2 horizon=8 minibatch=16", "{\"members\": 2048}"},
        {"tests/envs/throng.lua", "envs=2", "{\"members\": 16}"},
        {"specs/sac.lua", "capacity=200000 start=1", "{\"members\": 2048}"},
    };
    for (int i = 0; i < TB_COUNT(cases); i++)
        expect_as_alone(compiled(cases[i][0], cases[i][1], TB_PRECISION_BF16, cases[i][2]), (int[]){2, 1, 2});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(members_at_different_iterations_end_as_they_would_alone),
        cmocka_unit_test(a_member_diverges_alone),
        cmocka_unit_test(members_are_scored_and_left_as_they_were),
        cmocka_unit_test(members_share_their_launches_and_copies),
        cmocka_unit_test(a_failed_capture_changes_no_result),
        cmocka_unit_test(any_other_failure_names_its_call),
        cmocka_unit_test(a_grid_holds_as_many_as_fit),
        cmocka_unit_test(environments_on_the_host_are_refused),
        cmocka_unit_test(every_kind_of_kernel_stays_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
