/* Seeded random programs agree across the interpreter, unfused, fused and simulated CUDA.
 *
 * To try other programs, give a range and any overrides: build/tests/compiler/program_test 100 120 "length=3".
 * A last argument, such as "*ranks", chooses among the tests, with a range or without. */
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/process.h"
#include "compiler.h"
#include "oracle/oracle.h"
#include "plan/plan.h"
#include "schedule/schedule.h"
#include "support/graph.h"
#include "support/harness.h"

enum { ITERATIONS = 2, FIRST_SEED = 11, SHOWN_BYTES = 600 };
static const char SPEC[] = "tests/compiler/random_program.lua";
static const double RELATIVE = 1e-4, ABSOLUTE = 3e-6;

/* The oracle rounds to bf16 too, but now and then an operand falls the other way, which moves it by up to 2^-7. */
static const double BF16_ROOM = 80;

typedef struct {
    TbTestDevice device;
    const char *variables, *flags;
    bool bf16;
} Way;

static const Way FUSED = {TB_ON_CPU, TB_OPTIMISED_C, "--precision fp32", false};
static const Way FUSED_QUICKLY = {TB_ON_CPU, "", "--precision fp32", false};
static const Way UNFUSED = {TB_ON_CPU, "", "--precision fp32 --no-fuse", false};
static const Way CPU_BF16 = {TB_ON_CPU, "", "--precision bf16", true};
static const Way CUDA = {TB_ON_CUDA, "", "--precision fp32", false};
static const Way CUDA_BF16 = {TB_ON_CUDA, "", "--precision bf16", true};
static const Way CUDA_UNFUSED = {TB_ON_CUDA, "", "--precision fp32 --no-fuse", false};

typedef struct {
    int first, last;
    const char *overrides;
} Programs;

/* A tall one, a wide one, one without a rollout and two plain ones. */
static const Programs ORDINARY = {59, 63, ""};

static const Programs SCANS = {18, 19, "scans=true"};

/* A CPU takes up to 128 steps at once. */
static const Programs LONG_SCANS = {18, 19, "scans=true horizon=144"};

/* A CPU has their wide values row-major. */
static const Programs STRIPS = {2, 2, "strips=true"}, SCANNED_STRIPS = {5, 5, "strips=true scans=true horizon=57"};

static const Programs SCHEMES = {1, 1, "schemes=true"};
static const Programs LAYERS = {8, 8, "layers=true"}, SCANNED_LAYERS = {4, 4, "layers=true scans=true"};
static const Programs HISTORIES = {8, 8, "histories=true"}, SCANNED_HISTORIES = {8, 8, "histories=true scans=true"};
static const Programs AGENTS = {1, 1, "agents=3 length=3"}, TEAMS = {4, 4, "agents=3 length=3 teams=true"};
static const Programs PICKS = {1, 24, "picks=true"};
static const Programs SINGLE_STEPS = {4, 4, "envs=70 horizon=1"};
static const Programs CRITICS = {1, 2, "critic=true length=3 horizon=5"};

/* The state after the iterations, or NULL if this seed makes an action a close call. */
static TbOracle *interpret(const char *overrides, int seed, Way way) {
    TbOracle *oracle = tb_oracle_open(SPEC, overrides, seed);
    oracle->bf16 = way.bf16;
    oracle->tf32 = way.device == TB_ON_CUDA;
    bool close = false;
    for (int i = 0; i < ITERATIONS && !close; i++) {
        tb_oracle_run(oracle, TB_ENTRY_TRAIN);
        close = oracle->graph->environment && *tb_oracle_var(oracle, "metric.close_calls")->values > 0;
    }
    tb_oracle_close(oracle);
    return close ? NULL : oracle;
}

static const char *differences(const TbOracle *oracle, const char *overrides, int seed, Way way) {
    const char *folder = tb_test_path("run");
    TbTestRun run = tb_test_tabula(way.device, "%s train %s %s %s --seed %d --warmup 0 --stop-after %d --out %s",
                                   way.variables, SPEC, overrides, way.flags, seed, ITERATIONS, folder);
    double room = way.bf16 ? BF16_ROOM : 1;
    const char *cause = run.errors + tb_larger((int)strlen(run.errors) - SHOWN_BYTES / 2, 0); /* after any warnings */
    const char *wrong = run.status ? tb_format("status %d: %s", run.status, cause)
                                   : tb_oracle_differences(oracle, folder, room * RELATIVE, room * ABSOLUTE);
    return *wrong ? tb_format("%s\n%.*s\n", run.command, SHOWN_BYTES, wrong) : "";
}

static void assert_agreement(Programs programs, Way way) {
    int wrong = 0;
    for (int program = programs.first; program <= programs.last; program++) {
        const char *overrides = tb_format("program=%d %s", program, programs.overrides);
        int seed = FIRST_SEED;
        const TbOracle *oracle = NULL;
        while (!(oracle = interpret(overrides, seed, way))) seed++;
        const char *report = differences(oracle, overrides, seed, way);
        fputs(report, stderr);
        wrong += *report != '\0';
    }
    assert_int_equal(wrong, 0);
}

/* `more` is other overrides, with spaces between. */
static TbCompileOptions options_for(int program, const char *more) {
    TbWords overrides = {0};
    tb_split_words(&overrides, tb_format("program=%d %s", program, more));
    return (TbCompileOptions){
        .trace = {.spec = SPEC, .root = ".", .overrides = overrides.items, .override_count = overrides.count}};
}

/* In a process of its own, since the compiler exits when its checks fail and keeps most of its memory. */
static bool plans(int program, const char *more) {
    TbCompileOptions options = options_for(program, more);
    options.no_fuse = program % 5 == 0;
    options.trace.probe = program % 7 == 0;
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        tb_compile(&options);
        _exit(0);
    }
    int status = -1;
    waitpid(child, &status, 0);
    if (status)
        fprintf(stderr, "program=%d %s cannot be planned (no_fuse %d, probe %d)\n", program, more, options.no_fuse,
                options.trace.probe);
    return !status;
}

static void assert_planned(Programs programs) {
    int wrong = 0;
    for (int program = programs.first; program <= programs.last; program++)
        wrong += !plans(program, programs.overrides);
    assert_int_equal(wrong, 0);
}

static void fused_on_the_cpu(void **state) {
    (void)state;
    assert_agreement(ORDINARY, FUSED);
}

static void unfused_on_the_cpu(void **state) {
    (void)state;
    assert_agreement(ORDINARY, UNFUSED);
}

static void in_bf16_on_the_cpu(void **state) {
    (void)state;
    assert_agreement((Programs){ORDINARY.first + 1, ORDINARY.first + 2, ""}, CPU_BF16);
    assert_agreement(SCANS, CPU_BF16);
}

static void fused_on_cuda(void **state) {
    (void)state;
    assert_agreement(ORDINARY, CUDA);
}

/* At these sizes tiles are often cheaper. An sm_75 has no bf16, and so no values in registers. */
static Way in_registers_on(int arch, const char *more) {
    const char *variables = tb_format("GPUSIM_ARCH=sm_%d", arch);
    return (Way){TB_ON_CUDA, variables, tb_format("%s %s", more, *more ? "" : tb_test_prefer("values=registers")),
                 arch > 75};
}

static void fused_on_tensor_cores(void **state) {
    (void)state;
    Way way = in_registers_on(90, "");
    way.variables = tb_format(TB_OPTIMISED_CUDA "%s", way.variables);
    assert_agreement((Programs){ORDINARY.first + 1, ORDINARY.first + 2, ""}, way);
}

static void on_every_architecture_fused_and_not(void **state) {
    static const int architectures[] = {75, 80, 86, 89, 90, 100, 120};
    (void)state;
    tb_test_need_full();
    for (int i = 0; i < TB_COUNT(architectures); i++) {
        Programs plain = {8 * i + 1, 8 * i + 2, ""}, scans = {20 + i, 20 + i, SCANS.overrides};
        assert_agreement(plain, in_registers_on(architectures[i], ""));
        assert_agreement(scans, in_registers_on(architectures[i], ""));
        assert_agreement((Programs){plain.first, plain.first, ""}, in_registers_on(architectures[i], "--no-fuse"));
    }
}

static void along_time(void **state) {
    assert_agreement(SCANS, tb_test_device(state) == TB_ON_CPU ? FUSED : CUDA);
    if (tb_test_device(state) == TB_ON_CUDA) assert_agreement(SCANS, in_registers_on(90, ""));
    if (tb_test_device(state) == TB_ON_CPU) assert_agreement(LONG_SCANS, FUSED_QUICKLY);
    if (tb_test_device(state) == TB_ON_CUDA) assert_agreement((Programs){19, 19, LONG_SCANS.overrides}, CUDA);
}

/* At these sizes it is mostly cheaper to have steps in the lanes. */
static const char BY_ROWS[] = "axis=rows", BY_TIME[] = "axis=time";

static Way by_rows(Way way) {
    way.flags = tb_format("%s %s", way.flags, tb_test_prefer(BY_ROWS));
    return way;
}

static Way by_time(Way way) {
    way.flags = tb_format("%s %s", way.flags, tb_test_prefer(BY_TIME));
    return way;
}

static const char SHORT_CHUNKS[] = "axis=time lanes=32 weights=streamed";

static Way in_short_chunks(Way way) {
    way.flags = tb_format("%s %s", way.flags, tb_test_prefer(SHORT_CHUNKS));
    return way;
}

static void assert_spec_agrees(TbTestDevice device, const char *spec, const char *overrides, const char *flags) {
    TbOracle *oracle = tb_oracle_open(spec, overrides, 1);
    for (int iteration = 0; iteration < ITERATIONS; iteration++) tb_oracle_run(oracle, TB_ENTRY_TRAIN);
    tb_oracle_close(oracle);
    TbTestRun run = tb_test_train(device, spec, "%s %s --precision fp32 --stop-after %d", overrides, flags, ITERATIONS);
    assert_string_equal(tb_oracle_differences(oracle, run.folder, RELATIVE, ABSOLUTE), "");
}

static void row_major_on_the_cpu(void **state) {
    (void)state;
    assert_agreement(STRIPS, by_rows(FUSED_QUICKLY));
    assert_agreement(STRIPS, CPU_BF16);
    assert_agreement(SCANNED_STRIPS, in_short_chunks(FUSED_QUICKLY));
    assert_spec_agrees(TB_ON_CPU, "specs/yardstick.lua", "envs=4 horizon=42 hidden=32 minibatch=84",
                       tb_test_prefer("axis=time lanes=16 weights=streamed"));
    assert_spec_agrees(TB_ON_CPU, "tests/bench/lstm.lua", "envs=20 horizon=6 hidden=32 minibatch=120",
                       tb_test_prefer("weights=streamed"));
}

/* They stay bytes in the arena, however few they are and whatever reads them. */
static void with_observations_in_bytes(void **state) {
    (void)state;
    assert_spec_agrees(TB_ON_CPU, "tests/compiler/inputs/bytes.lua", "size=4", "");
    assert_spec_agrees(TB_ON_CPU, "tests/compiler/inputs/bytes.lua", "size=16", "");
}

static void with_a_broadcast_in_merged_loops(void **state) {
    (void)state;
    assert_spec_agrees(TB_ON_CPU, "tests/compiler/inputs/spread.lua", "", tb_test_prefer(BY_TIME));
}

static void with_windows_and_lookups(void **state) {
    bool cpu = tb_test_device(state) == TB_ON_CPU;
    assert_agreement(LAYERS, by_rows(cpu ? FUSED_QUICKLY : CUDA_BF16));
    assert_agreement(LAYERS, cpu ? FUSED_QUICKLY : CUDA);
    assert_agreement(SCANNED_LAYERS, by_time(cpu ? FUSED_QUICKLY : CUDA_BF16));
    if (cpu) assert_agreement((Programs){10, 10, LAYERS.overrides}, CPU_BF16);
}

static void with_histories(void **state) {
    bool cpu = tb_test_device(state) == TB_ON_CPU;
    assert_agreement(HISTORIES, by_rows(cpu ? FUSED_QUICKLY : CUDA));
    assert_agreement(SCANNED_HISTORIES, by_time(cpu ? FUSED_QUICKLY : CUDA_BF16));
    if (cpu) assert_agreement((Programs){12, 12, "histories=true scans=true horizon=150"}, FUSED_QUICKLY);
}

static const char ACTING[] = "cuts=acting";

static Way acting_alone(Way way, const char *more) {
    way.flags = tb_format("%s %s", way.flags, tb_test_prefer(tb_format("%s %s", ACTING, more)));
    return way;
}

static void with_a_critic_after_the_rollout(void **state) {
    if (tb_test_device(state) == TB_ON_CPU)
        assert_agreement(CRITICS, acting_alone(FUSED_QUICKLY, ""));
    else
        assert_agreement((Programs){1, 1, CRITICS.overrides}, acting_alone(CUDA_BF16, "values=registers"));
}

static const char MANY_ROWS[] = "lanes=48";

static void with_many_rows_in_a_tile(void **state) {
    (void)state;
    Way way = FUSED_QUICKLY;
    way.flags = tb_format("%s %s", way.flags, tb_test_prefer(MANY_ROWS));
    assert_agreement(SINGLE_STEPS, way);
}

static void across_agents(void **state) {
    bool cpu = tb_test_device(state) == TB_ON_CPU;
    assert_agreement(AGENTS, cpu ? FUSED_QUICKLY : CUDA);
    if (cpu) assert_agreement(TEAMS, FUSED_QUICKLY);
}

static void in_parts_and_phases(void **state) {
    assert_agreement(SCHEMES, tb_test_device(state) == TB_ON_CPU ? FUSED_QUICKLY : CUDA);
}

/* Scratch starts as zeros on a CPU and unwritten on the simulator, so a rank that reads another's rows goes wrong. */
static void assert_agreement_among_ranks(Programs programs, TbTestDevice device, int ranks) {
    tb_test_need_ranks(device, ranks);
    const char *overrides = tb_format("%s shards=%d", programs.overrides, ranks);
    Way way = {device, "", tb_format("--precision fp32 --ranks %d", ranks), false};
    for (int program = programs.first; program <= programs.last; program++) {
        bool has_rows = tb_test_graph(SPEC, tb_format("program=%d %s", program, overrides))->environment;
        if (has_rows) {
            assert_agreement((Programs){program, program, overrides}, way);
            continue;
        }
        TbTestRun run = tb_test_tabula(device, "train %s program=%d %s %s --out %s", SPEC, program, overrides,
                                       way.flags, tb_test_path("run"));
        tb_assert_status(run, 2);
        tb_assert_contains(run.errors, "ranks cannot divide");
    }
}

static void among_ranks(void **state) {
    assert_agreement_among_ranks((Programs){2, 2, SCHEMES.overrides}, tb_test_device(state), 2);
    if (tb_test_device(state) == TB_ON_CPU) assert_agreement_among_ranks((Programs){59, 60, ""}, TB_ON_CPU, 4);
}

static void the_shipped_specs(void **state) {
    static const char *const specs[][2] = {
        {"specs/breakout.lua", "envs=20 horizon=12 hidden=17 layers=2 minibatch=120"},
        {"specs/cartpole.lua", "envs=20 horizon=12 hidden=17 layers=2 minibatch=120"},
        {"specs/custom.lua", "envs=20 horizon=12 hidden=17 minibatch=120"},
    };
    tb_test_need_full();
    for (int i = 0; i < TB_COUNT(specs); i++) assert_spec_agrees(tb_test_device(state), specs[i][0], specs[i][1], "");
}

static void many_programs_can_be_planned(void **state) {
    (void)state;
    assert_planned((Programs){1, 200, ""});
    assert_planned((Programs){1, 60, SCANS.overrides});
    assert_planned((Programs){1, 60, SCHEMES.overrides});
    assert_planned((Programs){1, 60, LAYERS.overrides});
    assert_planned(PICKS);
    assert_planned((Programs){1, 30, "critic=true"});
    assert_planned((Programs){1, 30, SCANNED_LAYERS.overrides});
    assert_planned((Programs){1073, 1073, "length=12"}); /* a spread scalar is held for a later block */
}

static void many_more(void **state) {
    (void)state;
    tb_test_need_full();
    assert_planned((Programs){201, 2000, ""});
    assert_agreement((Programs){1, 48, ""}, FUSED);
    assert_agreement((Programs){49, 300, ""}, FUSED_QUICKLY);
    assert_agreement((Programs){1000, 1100, "length=12"}, FUSED_QUICKLY);
    assert_agreement((Programs){1, 100, ""}, UNFUSED);
    assert_agreement((Programs){1, 24, ""}, CPU_BF16);
    assert_agreement((Programs){1, 100, ""}, CUDA);
    assert_agreement((Programs){1, 24, ""}, CUDA_BF16);
    assert_agreement((Programs){1, 16, ""}, CUDA_UNFUSED);
    assert_agreement((Programs){3, 60, SCANS.overrides}, FUSED_QUICKLY);
    assert_agreement((Programs){3, 12, LONG_SCANS.overrides}, FUSED_QUICKLY);
    assert_agreement((Programs){3, 30, SCHEMES.overrides}, FUSED_QUICKLY);
    assert_agreement((Programs){1, 24, LAYERS.overrides}, FUSED_QUICKLY);
    assert_agreement((Programs){10, 13, LAYERS.overrides}, CUDA_BF16);
    assert_agreement((Programs){1, 4, SCANNED_LAYERS.overrides}, CUDA);
    assert_agreement(PICKS, FUSED_QUICKLY);
    assert_agreement((Programs){1, 24, STRIPS.overrides}, FUSED_QUICKLY);
    assert_agreement((Programs){1, 24, "strips=true scans=true"}, by_time(FUSED_QUICKLY));
    assert_agreement((Programs){1, 24, SCANNED_STRIPS.overrides}, in_short_chunks(FUSED_QUICKLY));
    assert_agreement((Programs){1, 40, "critic=true"}, acting_alone(FUSED_QUICKLY, ""));
    assert_agreement((Programs){1, 8, "critic=true histories=true"}, acting_alone(FUSED_QUICKLY, ""));
    assert_agreement((Programs){1, 4, "critic=true agents=3 length=3"}, acting_alone(FUSED_QUICKLY, ""));
    assert_agreement((Programs){1, 12, "critic=true"}, acting_alone(CUDA_BF16, ""));
    assert_planned((Programs){1, 100, HISTORIES.overrides});
    assert_agreement((Programs){8, 12, AGENTS.overrides}, FUSED_QUICKLY);
    assert_agreement((Programs){8, 10, AGENTS.overrides}, UNFUSED);
    assert_agreement((Programs){1, 2, "agents=2 length=2 schemes=true"}, FUSED_QUICKLY);
    assert_agreement((Programs){1, 2, "agents=72 length=2 envs=2"}, FUSED_QUICKLY);
    assert_agreement((Programs){8, 12, TEAMS.overrides}, FUSED_QUICKLY);
    assert_agreement(TEAMS, CUDA_BF16);
    assert_agreement_among_ranks((Programs){4, 4, "agents=3 length=2 envs=2 shards=4"}, TB_ON_CPU, 4);
    assert_agreement_among_ranks((Programs){4, 4, "agents=3 length=2 envs=2 shards=4 teams=true"}, TB_ON_CPU, 4);
    assert_agreement((Programs){1, 24, HISTORIES.overrides}, by_rows(FUSED_QUICKLY));
    assert_agreement((Programs){1, 24, SCANNED_HISTORIES.overrides}, FUSED_QUICKLY);
    assert_agreement((Programs){1, 8, HISTORIES.overrides}, UNFUSED);
    assert_agreement((Programs){1, 8, SCANNED_HISTORIES.overrides}, CUDA);
    assert_agreement((Programs){1, 8, PICKS.overrides}, CUDA_BF16);
    assert_agreement((Programs){3, 20, SCANS.overrides}, CUDA);
    assert_agreement((Programs){3, 12, SCANS.overrides}, CUDA_BF16);
    assert_agreement_among_ranks((Programs){1, 24, ""}, TB_ON_CPU, 2);
    assert_agreement_among_ranks((Programs){3, 12, SCHEMES.overrides}, TB_ON_CPU, 4);
    assert_agreement_among_ranks((Programs){3, 8, SCANS.overrides}, TB_ON_CUDA, 2);
    assert_agreement_among_ranks((Programs){3, 8, LAYERS.overrides}, TB_ON_CUDA, 2);
}

typedef struct {
    int several_tiles, ragged_tile, workspace, pieces, time_split, both_directions, nested_loops, two_rollouts;
    int coupled_scans, chunks, put_off, many_rows;
    int windows[2], scatter_adds[2]; /* with rows in the lanes, and along time */
    int row_major_sums, merged_scans, shallow_products;
} Stress;

static void count_stress(Stress *stress, const TbMachinePlan *plan) {
    TB_EACH(kernel, plan->kernels) {
        bool forwards = false, backwards = false;
        TB_EACH(section, kernel->sections) {
            stress->pieces += !kernel->domain && section->tasks > 1;
            TB_EACH(step, section->steps) stress->coupled_scans += step->carries.count > 1;
            TB_EACH(step, section->steps) {
                stress->windows[kernel->along_time] += step->kind == TB_STEP_WEIGHT_GRAD && step->node->windows;
                stress->row_major_sums += step->kind == TB_STEP_WEIGHT_GRAD && tb_is_row_major(step->in[1]);
                stress->merged_scans += step->carries.count && TB_ANY(output, step->outputs, output.expr->args[0]);
                stress->shallow_products += TB_ANY(expr, step->exprs, expr->buffer && expr->buffer->in_strips);
                stress->scatter_adds[kernel->along_time] += step->kind == TB_STEP_SCATTER_ADD;
            }
            stress->chunks += kernel->along_time && section->direction && section->length < kernel->span;
            forwards |= section->direction > 0;
            backwards |= section->direction < 0;
        }
        if (!kernel->domain) continue;
        stress->put_off += strstr(kernel->reason, "acting does not need it") != NULL;
        stress->many_rows += kernel->lanes == 48 && kernel->rows == 36;
        stress->several_tiles += kernel->tiles_per_task > 1;
        stress->ragged_tile += !kernel->along_time && kernel->domain->rows % kernel->lanes != 0;
        stress->workspace += kernel->workspace_bytes > 0;
        stress->time_split += kernel->span < kernel->domain->steps;
        stress->both_directions += forwards && backwards;
        stress->nested_loops += kernel->block->loop && kernel->block->loop->parent;
    }
}

static void survey(Stress *stress, Programs programs, const char *words) {
    const TbTarget machines[] = {tb_class_target(TB_FP32_CPUS), tb_class_target(TB_FP32_CARDS)};
    for (int program = programs.first; program <= programs.last; program++) {
        const TbGraph *graph = tb_test_graph(SPEC, tb_format("program=%d %s", program, programs.overrides));
        for (int i = 0; i < TB_COUNT(machines); i++) {
            count_stress(&stress[i], tb_plan_as(graph, machines[i], true, &(TbSchedule){.preferred = words}));
            const TbDomain *rollout = graph->environment ? graph->domains.items[0] : NULL;
            stress[i].two_rollouts += rollout && graph->steps_per_iteration > rollout->rows * rollout->steps;
        }
    }
}

/* A change to the generator or to the planner's limits could otherwise leave the tests above with nothing hard. */
static void the_ordinary_programs_reach_the_hard_cases(void **state) {
    (void)state;
    Stress stress[2] = {0};
    survey(stress, ORDINARY, NULL);
    survey(stress, SCANS, NULL);
    survey(stress, LONG_SCANS, NULL);
    survey(stress, LAYERS, NULL);
    survey(stress, LAYERS, BY_ROWS);
    survey(stress, SCANNED_LAYERS, BY_TIME);
    survey(stress, CRITICS, ACTING);
    survey(stress, SINGLE_STEPS, MANY_ROWS);
    assert_true(stress[0].many_rows);
    survey(stress, STRIPS, BY_ROWS);
    assert_true(stress[0].row_major_sums);
    Stress scanned[2] = {0};
    survey(scanned, SCANNED_STRIPS, SHORT_CHUNKS);
    assert_true(scanned[0].merged_scans && scanned[0].shallow_products);
    for (const Stress *seen = stress; seen < stress + 2; seen++) {
        assert_true(seen->several_tiles && seen->ragged_tile && seen->workspace && seen->pieces);
        assert_true(seen->time_split && seen->both_directions && seen->nested_loops && seen->two_rollouts);
        assert_true(seen->coupled_scans && seen->chunks && seen->put_off);
        assert_true(seen->windows[0] && seen->windows[1]);
        assert_true(seen->scatter_adds[0] && seen->scatter_adds[1]);
    }
}

static void the_chosen_programs_quickly(void **state) { assert_agreement(*(Programs *)*state, FUSED_QUICKLY); }

static void the_chosen_programs_by_rows(void **state) { assert_agreement(*(Programs *)*state, by_rows(FUSED_QUICKLY)); }

static void the_chosen_programs_in_short_chunks(void **state) {
    assert_agreement(*(Programs *)*state, in_short_chunks(FUSED_QUICKLY));
}

static void the_chosen_programs_in_bf16(void **state) { assert_agreement(*(Programs *)*state, CPU_BF16); }

static void the_chosen_programs(void **state) {
    assert_agreement(*(Programs *)*state, UNFUSED);
    assert_agreement(*(Programs *)*state, CUDA);
    assert_agreement(*(Programs *)*state, CUDA_BF16);
}

static void the_chosen_programs_in_registers(void **state) {
    assert_agreement(*(Programs *)*state, in_registers_on(90, ""));
}

static void the_chosen_programs_among_ranks(void **state) {
    assert_agreement_among_ranks(*(Programs *)*state, TB_ON_CPU, 4);
    assert_agreement_among_ranks(*(Programs *)*state, TB_ON_CUDA, 2);
}

int main(int count, char **arguments) {
    if (count > 2) {
        Programs chosen = {(int)strtol(arguments[1], NULL, 10), (int)strtol(arguments[2], NULL, 10),
                           count > 3 ? arguments[3] : ""};
        const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(the_chosen_programs_quickly, &chosen),
                                           cmocka_unit_test_prestate(the_chosen_programs_by_rows, &chosen),
                                           cmocka_unit_test_prestate(the_chosen_programs_in_short_chunks, &chosen),
                                           cmocka_unit_test_prestate(the_chosen_programs_in_bf16, &chosen),
                                           cmocka_unit_test_prestate(the_chosen_programs, &chosen),
                                           cmocka_unit_test_prestate(the_chosen_programs_in_registers, &chosen),
                                           cmocka_unit_test_prestate(the_chosen_programs_among_ranks, &chosen)};
        if (count > 4) cmocka_set_test_filter(arguments[4]);
        return cmocka_run_group_tests(tests, NULL, NULL);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_ordinary_programs_reach_the_hard_cases),
        cmocka_unit_test(many_programs_can_be_planned),
        cmocka_unit_test(fused_on_the_cpu),
        cmocka_unit_test(unfused_on_the_cpu),
        cmocka_unit_test(in_bf16_on_the_cpu),
        cmocka_unit_test(row_major_on_the_cpu),
        cmocka_unit_test(with_observations_in_bytes),
        cmocka_unit_test(with_a_broadcast_in_merged_loops),
        cmocka_unit_test(fused_on_cuda),
        cmocka_unit_test(fused_on_tensor_cores),
        TB_TEST_ON_BOTH(along_time),
        TB_TEST_ON_BOTH(with_windows_and_lookups),
        TB_TEST_ON_BOTH(with_histories),
        TB_TEST_ON_BOTH(with_a_critic_after_the_rollout),
        cmocka_unit_test(with_many_rows_in_a_tile),
        TB_TEST_ON_BOTH(across_agents),
        TB_TEST_ON_BOTH(in_parts_and_phases),
        TB_TEST_ON_BOTH(among_ranks),
        TB_TEST_ON_BOTH(the_shipped_specs),
        cmocka_unit_test(on_every_architecture_fused_and_not),
        cmocka_unit_test(many_more),
    };
    if (count == 2) cmocka_set_test_filter(arguments[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
