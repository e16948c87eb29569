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

/* Runs `BIN check`, shows its lines and gives its JSON: `passed`, `checks` and, without probes, `device`. */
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
    if (!json_is_true(json_object_get(more, "passed"))) json_object_set_new(results, "passed", json_false());
    if (json_object_get(more, "device")) json_object_set(results, "device", json_object_get(more, "device"));
    json_decref(more);
}

/* Says whether the other checks can run with it. */
static bool check_environment(const TbOptions *options, const TbCompiled *compiled, json_t *results) {
    /* The C library fills new memory with the garbage that is asked for, except what comes from this cache. */
    static const char *const uncached[] = {"GLIBC_TUNABLES=glibc.malloc.tcache_count=0", NULL};
    int envs = (int)tb_ceil_div(TIMED_SEATS, compiled->environment->agents), shown = 0;
    const char *words[] = {tb_environment_tester(*compiled), tb_format("%" PRId64, tb_seed_of(options)),
                           tb_format("%d", envs), NULL};
    TbProcess child = {.arguments = words, .variables = uncached};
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

/* Trains for so many iterations through the command itself, from the weights in `init` unless that is NULL. False if it
 * diverged. */
static bool train(const TbOptions *options, const char *device, const char *flags, const char *init,
                  TbCheckpoint *result) {
    static int runs;
    const char *folder = tb_format("%s/run-%d", tb_scratch(), ++runs);
    TbWords words = {0};
    TB_ADD_WORDS(words, tb_own_path(), "train", options->operand, "--out", folder);
    tb_add_words(&words, options->overrides, options->override_count);
    tb_add_words(&words, options->passed_on, options->passed_on_count);
    tb_split_words(&words, tb_format("--device %s --precision fp32 --warmup 0 %s", device, flags));
    if (options->environment) TB_PUSH(words, tb_format("--env=%s", options->environment));
    if (init) TB_PUSH(words, tb_format("--init=%s", init));
    TbProcess child = tb_process_of(words);
    if (!tb_process_run(&child, 1) && child.status != TB_DIVERGED) fail_like(&child);
    if (child.status == TB_OK) TB_REQUIRE(tb_checkpoint_open, result, tb_checkpoint_of(folder).text);
    return child.status == TB_OK;
}

static void check_fusion(const TbOptions *options, const TbProgram *program, json_t *results) {
    static const char claim[] = "the fused and unfused plans agree after one fp32 iteration";
    static const char *const plans[] = {"--stop-after 1", "--stop-after 1 --no-fuse"};
    const char *device = tb_json_text_at(results, "device");
    TbCheckpoint ends[2] = {0}, other;
    bool fused = train(options, device, plans[0], NULL, &ends[0]),
         unfused = train(options, device, plans[1], NULL, &ends[1]);
    TbAgreement agreement = {.detail = tb_format("the %s plan diverged", fused ? "unfused" : "fused")};
    TbRounding *rounding = tb_rounding_new(program);
    if (fused && unfused) agreement = tb_agreement(rounding, &ends[0].file, &ends[1].file);
    if (agreement.may_be_rounding && train(options, device, "--stop-after 0", NULL, &other)) {
        const char *nudged[] = {tb_write_nudged(program, &other.file, 0), tb_write_nudged(program, &other.file, 1)};
        tb_checkpoint_close(&other);
        for (int i = 0; i < TB_COUNT(plans); i++) {
            if (!train(options, device, plans[i], nudged[i], &other)) continue;
            tb_rounding_add(rounding, &ends[i].file, &other.file);
            tb_checkpoint_close(&other);
        }
        agreement = tb_agreement(rounding, &ends[0].file, &ends[1].file);
    }
    TbAgreement bulk = agreement.holds ? tb_bulk_agreement(program, &ends[0], &ends[1]) : agreement;
    if (!bulk.holds) agreement = bulk;
    tb_checks_add(results, claim, agreement.holds, agreement.detail);
    for (int i = 0; i < TB_COUNT(ends); i++) tb_checkpoint_close(&ends[i]);
}

static int check_spec(const TbOptions *options) {
    TbCompileOptions wanted = tb_compile_options(options);
    TbCompiled compiled = tb_compile_to_run(&wanted);
    json_t *results = json_pack("{sb sn sn s[]}", "passed", true, "device", "env_sps", "checks");
    if (!compiled.environment || check_environment(options, &compiled, results)) {
        add_results(results, check_binary(options, &compiled, ""));
        check_probes(options, results);
        check_fusion(options, &compiled.program, results);
    }
    bool passed = json_is_true(json_object_get(results, "passed"));
    puts(passed ? "all checks passed" : "some checks FAILED");
    if (options->json) tb_json_print(json_incref(results));
    json_decref(results);
    return passed ? TB_OK : TB_CHECK_FAILED;
}

const TbCommand tb_check_command = {.name = "check",
                                    .usage = "SPEC [key=value...]",
                                    .summary = TB_CHECK_SUMMARY,
                                    .options = {TB_RUN_OPTIONS, TB_SPEC_OPTIONS, "--steps"},
                                    .examples = {"cartpole --device cpu"},
                                    .run = check_spec};
