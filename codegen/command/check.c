/* `tabula check`: the environment's checks, the binary's own of its state, and then those that take more than one
 * build. */
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <tabula/checkpoint.h>
#include <tabula/env_call.h>
#include <tabula/number.h>
#include <tabula/probe.h>

#include "agreement.h"
#include "command.h"

/* The environment is timed in about so many seats. */
enum { TIMED_SEATS = 64 };

/* Shows what a failed child said, and exits as it did. */
static _Noreturn void fail_like(const TbProcess *child) {
    fflush(stdout);
    fputs(tb_string(&child->errors), stderr);
    int cause = child->status - 128;
    if (cause == SIGSEGV || cause == SIGABRT || cause == SIGBUS || cause == SIGFPE || cause == SIGILL)
        tb_give_up(TB_CHECK_FAILED, "the training binary crashed with signal %d (%s), outside the environment's code",
                   cause, strsignal(cause));
    exit(child->status);
}

/* Runs it, and gives the JSON of its last line. `*shown` is the length of the output before that. */
static json_t *results_of(TbProcess *child, int *shown) {
    int listener = dup(STDERR_FILENO);
    setenv(TB_LISTENER_VARIABLE, tb_format("%d", listener), true);
    tb_process_run(child, 1);
    unsetenv(TB_LISTENER_VARIABLE);
    close(listener);
    return tb_last_json(tb_string(&child->output), shown);
}

/* Runs `BIN check`, shows its lines and gives its JSON: `passed`, `checks`, `unchecked` and, without probes, `device`.
 */
static json_t *check_binary(const TbOptions *options, const TbCompiled *compiled, const char *flags) {
    TbWords words = tb_binary_words(compiled, "check", options);
    tb_split_words(&words, flags);
    TB_PUSH(words, "--json");
    TbProcess child = tb_process_of(words);
    int shown = 0;
    json_t *results = results_of(&child, &shown);
    if (results && child.status == TB_OK) fputs(tb_string(&child.errors), stderr);
    printf("%.*s", shown, tb_string(&child.output));
    if (!results || child.status > TB_CHECK_FAILED) fail_like(&child);
    fflush(stdout);
    return results;
}

/* It releases `more`. */
static void add_results(json_t *results, json_t *more) {
    json_array_extend(json_object_get(results, "checks"), json_object_get(more, "checks"));
    json_array_extend(json_object_get(results, "unchecked"), json_object_get(more, "unchecked"));
    if (!json_is_true(json_object_get(more, "passed"))) json_object_set_new(results, "passed", json_false());
    if (json_object_get(more, "device")) json_object_set(results, "device", json_object_get(more, "device"));
    json_decref(more);
}

/* One iteration, in which the fused and unfused plans start from the same state. */
typedef struct {
    const TbOptions *options;
    const TbProgram *program;
    const char *device;
    int64_t iteration;
} Comparison;

/* Trains through the command itself. False if it diverged. */
static bool train(const Comparison *comparison, const char *folder, int64_t stop_after, const char *flags) {
    const TbOptions *options = comparison->options;
    TbWords words = {0};
    TB_ADD_WORDS(words, tb_own_path(), "train", options->operand, "--out", folder, "--resume");
    tb_add_words(&words, options->overrides, options->override_count);
    tb_add_words(&words, options->passed_on, options->passed_on_count);
    tb_split_words(&words, tb_format("--device %s --precision fp32 --warmup 0 --stop-after %" PRId64 " %s",
                                     comparison->device, stop_after, flags));
    if (options->environment) TB_PUSH(words, tb_format("--env=%s", options->environment));
    TbProcess child = tb_process_of(words);
    if (!tb_process_run(&child, 1) && child.status != TB_DIVERGED) fail_like(&child);
    return child.status == TB_OK;
}

/* The environment is tested with the inputs that the run starts from, which only its kernels can compute. */
static void add_first_inputs(TbWords *words, const TbOptions *options, const TbProgram *program) {
    static const char *const devices[] = {
        [TB_DEVICE_AUTO] = "auto", [TB_DEVICE_CPU] = "cpu", [TB_DEVICE_CUDA] = "cuda"};
    const TbBufferDesc *buffer = tb_buffer_with_role(program, TB_ROLE_ENV_INPUTS);
    if (!buffer) return;
    const char *folder = tb_format("%s/start", tb_scratch());
    if (!train(&(Comparison){options, program, devices[options->device], 0}, folder, 0, ""))
        tb_give_up(TB_DIVERGED, "the run diverged as it started, so the environment's first inputs are not known");
    TbCheckpoint start;
    TB_REQUIRE(tb_checkpoint_open, &start, tb_checkpoint_of(folder).text);
    float inputs[TB_MOST_ENV_INPUTS];
    memcpy(inputs, tb_tensors_find(&start.file, buffer->name)->data, buffer->bytes);
    tb_checkpoint_close(&start);
    for (int i = 0; i < program->env_input_count; i++) TB_PUSH(*words, tb_format("%a", inputs[i]));
}

/* Says whether the other checks can run with it. */
static bool check_environment(const TbOptions *options, const TbCompiled *compiled, json_t *results) {
    /* The C library fills new memory with the garbage that is asked for, except what comes from this cache. */
    static const char *const uncached[] = {"GLIBC_TUNABLES=glibc.malloc.tcache_count=0", NULL};
    int envs = (int)tb_ceil_div(TIMED_SEATS, compiled->environment->agents), shown = 0;
    TbWords words = {0};
    TB_ADD_WORDS(words, tb_environment_tester(*compiled), tb_format("%" PRId64, tb_seed_of(options)),
                 tb_format("%d", envs));
    add_first_inputs(&words, options, &compiled->program);
    TbProcess child = tb_process_of(words);
    child.variables = uncached;
    json_t *found = results_of(&child, &shown), *check = NULL, *rate = json_object_get(found, "env_sps");
    if (!found || child.status != TB_OK) fail_like(&child);
    size_t index = 0;
    json_array_foreach(json_object_get(found, "checks"), index, check)
        tb_checks_add(results, tb_json_text_at(check, "claim"), json_is_true(json_object_get(check, "passed")),
                      tb_json_text_at(check, "detail"));
    json_object_set(results, "env_sps", rate);
    bool usable = json_is_true(json_object_get(found, "usable"));
    if (usable)
        printf("by itself, the environment takes %s agent steps a second on one thread\n",
               tb_show_count(json_number_value(rate)).text);
    fflush(stdout);
    if (!usable) fputs(tb_string(&child.errors), stderr);
    json_decref(found);
    return usable;
}

static void check_probes_of(const TbOptions *options, TbCompileOptions wanted, const char *flags, json_t *results) {
    TbCompiled compiled = tb_compile_to_run(&wanted);
    add_results(results, check_binary(options, &compiled, flags));
}

/* Gradients are checked in fp32 whatever the precision asked for. A build can have every CUDA plan, but has only one
 * for the CPU. */
static void check_probes(const TbOptions *options, json_t *results) {
    TbCompileOptions wanted = tb_compile_options(options);
    wanted.trace.probe = true;
    wanted.precision = TB_PRECISION_AUTO;
    wanted.dump = NULL;
    check_probes_of(options, wanted, "", results);
    if (!wanted.cpu_bf16 || strcmp(tb_json_text_at(results, "device"), "cpu") != 0) return;
    wanted.cpu_bf16 = false;
    check_probes_of(options, wanted, "--precision fp32", results);
}

/* Runs the iteration by one plan, and opens the state that it leaves. False if it diverged. */
static bool run_plan(const Comparison *comparison, bool fused, bool nudged, TbCheckpoint *result) {
    static int runs;
    const char *folder = tb_format("%s/run-%d", tb_scratch(), ++runs),
               *latest = tb_format("%s/latest.safetensors", folder);
    if ((nudged || comparison->iteration > 1) && !train(comparison, folder, comparison->iteration - 1, ""))
        return false;
    if (nudged) tb_nudge(comparison->program, latest, !fused);
    if (!train(comparison, folder, comparison->iteration, fused ? "" : "--no-fuse")) return false;
    TB_REQUIRE(tb_checkpoint_open, result, latest);
    return true;
}

static TbAgreement compare_plans(const Comparison *comparison) {
    TbCheckpoint ends[2] = {0}, other;
    bool fused = run_plan(comparison, true, false, &ends[0]), unfused = run_plan(comparison, false, false, &ends[1]);
    TbAgreement agreement = {.detail = tb_format("the %s plan diverged", fused ? "unfused" : "fused")};
    TbRounding *rounding = tb_rounding_new(comparison->program);
    if (fused && unfused) agreement = tb_agreement(rounding, &ends[0].file, &ends[1].file);
    if (agreement.may_be_rounding) {
        for (int i = 0; i < TB_COUNT(ends); i++) {
            if (!run_plan(comparison, i == 0, true, &other)) continue;
            tb_rounding_add(rounding, &ends[i].file, &other.file);
            tb_checkpoint_close(&other);
        }
        agreement = tb_agreement(rounding, &ends[0].file, &ends[1].file);
    }
    TbAgreement bulk = agreement.holds ? tb_bulk_agreement(comparison->program, &ends[0], &ends[1]) : agreement;
    for (int i = 0; i < TB_COUNT(ends); i++) tb_checkpoint_close(&ends[i]);
    return bulk.holds ? agreement : bulk;
}

/* When a condition first holds may depend on the precision. */
static json_t *find_conditions(const Comparison *comparison) {
    if (!comparison->program->condition_count) return NULL;
    TbCompileOptions wanted = tb_compile_options(comparison->options);
    if (wanted.precision == TB_PRECISION_BF16) wanted.precision = TB_PRECISION_FP32;
    wanted.cpu_bf16 = false;
    wanted.dump = NULL;
    TbCompiled compiled = tb_compile_to_run(&wanted);
    return tb_find_conditions(&compiled, comparison->options,
                              tb_format("--device %s --precision fp32", comparison->device));
}

/* The plans are compared in the first iteration, and in each in which a condition first holds. */
static void check_fusion(const TbOptions *options, const TbProgram *program, json_t *results) {
    Comparison comparison = {options, program, tb_json_text_at(results, "device"), 1};
    TbAgreement agreement = compare_plans(&comparison);
    tb_checks_add(results, "the fused and unfused plans agree after one fp32 iteration", agreement.holds,
                  agreement.detail);
    TB_LIST(int64_t) compared = {0};
    TB_PUSH(compared, 1);
    json_t *found = find_conditions(&comparison), *condition = NULL;
    size_t index = 0;
    json_array_foreach(json_object_get(found, "conditions"), index, condition) {
        const char *claim = tb_format("the fused and unfused plans agree where the condition of %s first holds",
                                      tb_json_text_at(condition, "place"));
        comparison.iteration = tb_json_integer_at(condition, "iteration");
        if (!comparison.iteration) tb_checks_skip(results, claim, "it never did");
        if (!comparison.iteration || TB_ANY(earlier, compared, earlier == comparison.iteration)) continue;
        TB_PUSH(compared, comparison.iteration);
        agreement = compare_plans(&comparison);
        tb_checks_add(results, claim, agreement.holds, agreement.detail);
    }
    json_decref(found);
}

static int check_spec(const TbOptions *options) {
    TbCompileOptions wanted = tb_compile_options(options);
    TbCompiled compiled = tb_compile_to_run(&wanted);
    json_t *results = json_pack("{sb sn sn s[] s[]}", "passed", true, "device", "env_sps", "checks", "unchecked");
    if (!compiled.environment || check_environment(options, &compiled, results)) {
        add_results(results, check_binary(options, &compiled, ""));
        check_probes(options, results);
        check_fusion(options, &compiled.program, results);
    }
    bool passed = json_is_true(json_object_get(results, "passed"));
    bool is_whole = json_array_size(json_object_get(results, "unchecked")) == 0;
    puts(!passed    ? "some checks FAILED"
         : is_whole ? "all checks passed"
                    : "no check failed, but some work was NOT CHECKED");
    if (options->json) tb_json_print(json_incref(results));
    json_decref(results);
    return passed ? TB_OK : TB_CHECK_FAILED;
}

const TbCommand tb_check_command = {.name = "check",
                                    .usage = "SPEC [key=value...]",
                                    .summary = TB_CHECK_SUMMARY,
                                    .options = {TB_CHECK_OPTIONS, TB_SPEC_OPTIONS},
                                    .examples = {"cartpole --device cpu"},
                                    .run = check_spec};
