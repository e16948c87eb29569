/* Tests an environment by playing it several times from one seed. The trials run in a child, which leaves its findings
 * in shared memory, so that a crash is one more finding. */
#include <tabula/main.h>

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <tabula/json.h>

#include "base/watch.h"
#include "env_trial.h"
#include "inputs.h"

enum { STEPS = 2048, BLANK_STEPS = 256, RACE_STEPS = 256, GARBAGE = 0x42 };
static const double SECONDS_PLAYING = 2, SECONDS_TIMING = 0.1;

typedef enum { SURVIVES, IN_BOUNDS, FINITE, WRITTEN, REPEATS, INITIALISED, INDEPENDENT, CLAIM_COUNT } Claim;

static const char *const CLAIMS[] = {
    [SURVIVES] = "the environment runs without crashing",
    [IN_BOUNDS] = "the environment writes nothing out of bounds",
    [FINITE] = "the environment gives finite observations and rewards, and a legal action",
    [WRITTEN] = "the environment writes its observation",
    [REPEATS] = "the environment gives the same episodes from the same seed",
    [INITIALISED] = "the environment reads no uninitialised memory",
    [INDEPENDENT] = "the environment can step its agents at the same time",
};

typedef struct {
    struct {
        bool made, passed;
        TbError detail;
    } findings[CLAIM_COUNT];
    TbTrialPlace place;
    bool with_garbage, finished, usable;
    double rate;
    TbStatus status; /* of a failure that is no finding */
    TbError error;
    TbStepDigest first[1 + STEPS], again[1 + STEPS];
    TbElementUse uses[];
} Report;

#define FIND(report, claim, verdict, ...)                                                 \
    ((report)->findings[claim].made = true, (report)->findings[claim].passed = (verdict), \
     tb_error_set(&(report)->findings[claim].detail, __VA_ARGS__))

static TbError describe_place(const Report *report) {
    static const char *const stages[] = {[TB_CALL_CREATE] = "while being created",
                                         [TB_CALL_RESET] = "at its first reset",
                                         [TB_CALL_CLOSE] = "while being closed"};
    TbError words;
    if (report->place.stage == TB_CALL_STEP)
        tb_error_set(&words, "at step %d", report->place.step);
    else
        tb_error_set(&words, "%s", stages[report->place.stage]);
    if (report->with_garbage) tb_error_set(&words, "%s, once new heap and stack memory held garbage", words.message);
    return words;
}

static TbStatus run(Report *report, TbEnvTrial *trial) {
    TbStatus status = tb_env_trial(trial, &report->error);
    if (status != TB_CHECK_FAILED) return status;
    Claim claim = report->with_garbage ? INITIALISED
                  : trial->unusable    ? FINITE
                  : trial->seeks_races ? INDEPENDENT
                                       : IN_BOUNDS;
    FIND(report, claim, false, "%s, %s", report->error.message, describe_place(report).message);
    return status;
}

/* An observation arrives zeroed, so one that stays zero is told from an unwritten one by having it arrive otherwise. */
static TbStatus judge_writing(Report *report, TbEnvTrial trial) {
    int size = trial.shape->obs_size, constant = 0, zero = 0, first = 0;
    for (int i = 0; i < size; i++) {
        if (report->uses[i].varied) continue;
        if (constant++ == 0) first = i;
        zero += report->uses[i].first == 0;
    }
    if (constant)
        FIND(report, WRITTEN, true, "%d of its %d elements never varied, of which %d stayed zero; the first is %d",
             constant, size, zero, first);
    else
        FIND(report, WRITTEN, true, "every element varied");
    if (zero < size) return TB_OK;

    memset(report->uses, 0, sizeof *report->uses * (size_t)size);
    trial.blank = GARBAGE;
    trial.most_steps = BLANK_STEPS;
    trial.digests = NULL;
    TB_TRY(run(report, &trial));
    uint32_t blank = GARBAGE * (trial.shape->byte_observations ? 1 : 0x01010101u);
    for (int i = 0; i < size; i++)
        if (report->uses[i].varied || report->uses[i].first != blank) return TB_OK;
    FIND(report, WRITTEN, false, "no element of it was ever written");
    return TB_OK;
}

/* Plays the first trial again. `cause` is what a difference would mean. */
static TbStatus judge_repeat(Report *report, TbEnvTrial trial, Claim claim, const char *cause) {
    static const char *const parts[] = {[TB_GAVE_OBSERVATION] = "the observation",
                                        [TB_GAVE_RULES] = "the mask or the turn",
                                        [TB_GAVE_REWARD] = "the reward",
                                        [TB_GAVE_OUTCOME] = "the outcome",
                                        [TB_GAVE_METRICS] = "a metric"};
    trial.most_steps = trial.steps;
    trial.most_seconds = INFINITY;
    trial.digests = report->again;
    trial.uses = NULL;
    TB_TRY(run(report, &trial));
    FIND(report, claim, true, "%s", "");
    for (int step = 0; step <= trial.steps; step++)
        for (int part = 0; part < TB_GAVE_COUNT; part++)
            if (report->first[step].of[part] != report->again[step].of[part])
                return FIND(report, claim, false, "%s differs after %d steps; %s", parts[part], step, cause), TB_OK;
    return TB_OK;
}

static TbStatus judge_independence(Report *report, TbEnvTrial trial) {
    trial.most_steps = RACE_STEPS;
    trial.seeks_races = true;
    trial.digests = NULL;
    trial.uses = NULL;
    TB_TRY(run(report, &trial));
    FIND(report, INDEPENDENT, true, "in %d random steps", trial.steps);
    return TB_OK;
}

/* One environment plays alone, so that whatever it writes beyond its own lands in a margin. */
static TbStatus examine(Report *report, TbEnvTrial trial, int timed_envs) {
    TB_TRY(run(report, &trial));
    FIND(report, IN_BOUNDS, true, "%s", "");
    FIND(report, FINITE, true, "in %d random steps, which ended %d episodes", trial.steps, trial.episodes);
    TB_TRY(judge_writing(report, trial));
    TB_TRY(judge_repeat(report, trial, REPEATS, "look for rand(), a clock, an address or a global variable"));
    if (report->findings[REPEATS].passed) {
        report->with_garbage = true;
        trial.garbage = GARBAGE;
        TB_TRY(judge_repeat(report, trial, INITIALISED, "it depends on what malloc or the stack happened to hold"));
        report->with_garbage = false;
    }
    if (trial.backend->may_race && report->findings[INITIALISED].passed) TB_TRY(judge_independence(report, trial));
    trial = (TbEnvTrial){trial.shape, trial.backend,  trial.seed,     timed_envs,
                         INT32_MAX,   SECONDS_TIMING, .timing = true, .place = trial.place};
    TB_TRY(run(report, &trial));
    report->rate = (double)trial.steps * trial.envs * trial.shape->agents / trial.seconds_stepping;
    report->usable = true;
    return TB_OK;
}

static TbStatus examine_in_child(Report *report, TbEnvTrial trial, int timed_envs) {
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        TbWatched watched;
        tb_watch_join(&watched);
        tb_watch_activity("a trial of random actions");
        tb_watchdog_start();
        report->status = examine(report, trial, timed_envs);
        tb_watchdog_end();
        report->finished = true;
        fflush(NULL);
        _exit(0);
    }
    int ending = 0;
    if (child < 0 || waitpid(child, &ending, 0) != child)
        return TB_ERROR(&report->error, TB_NO_RESOURCE, "cannot start a process: %s", strerror(errno));
    if (report->finished) return report->status == TB_CHECK_FAILED ? TB_OK : report->status;
    if (WIFSIGNALED(ending))
        FIND(report, SURVIVES, false, "it crashed with signal %d (%s) %s", WTERMSIG(ending),
             strsignal(WTERMSIG(ending)), describe_place(report).message);
    else
        FIND(report, SURVIVES, false, "it ended the process with status %d %s", WEXITSTATUS(ending),
             describe_place(report).message);
    return TB_OK;
}

static void print_report(const Report *report) {
    json_t *checks = json_array();
    for (Claim claim = 0; claim < CLAIM_COUNT; claim++)
        if (report->findings[claim].made)
            json_array_append_new(checks, json_pack("{ss sb so}", "claim", CLAIMS[claim], "passed",
                                                    report->findings[claim].passed, "detail",
                                                    tb_json_text(report->findings[claim].detail.message)));
    putchar('\n'); /* the environment may have left a line open */
    tb_json_print(
        json_pack("{so so sb}", "checks", checks, "env_sps", tb_json_number(report->rate), "usable", report->usable));
}

int tb_env_check_main(const TbEnvShape *shape, const TbEnvBackend *backend, int count, char **arguments) {
    if (count < 3 || count > 3 + TB_MOST_ENV_INPUTS)
        return fputs("tabula: this program takes a seed, a number of environments and their inputs\n", stderr),
               TB_BAD_INPUT;
    for (int i = 3; i < count; i++) tb_env_inputs[i - 3] = strtof(arguments[i], NULL);
    size_t bytes = sizeof(Report) + sizeof(TbElementUse) * (size_t)shape->obs_size;
    Report *report = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (report == MAP_FAILED) return fputs("tabula: out of memory\n", stderr), TB_NO_RESOURCE;
    report->rate = NAN;
    report->place.stage = TB_CALL_CREATE;
    TbEnvTrial trial = {.shape = shape,
                        .backend = backend,
                        .seed = strtoull(arguments[1], NULL, 10),
                        .envs = 1,
                        .most_steps = STEPS,
                        .most_seconds = SECONDS_PLAYING,
                        .place = &report->place,
                        .digests = report->first,
                        .uses = report->uses};
    TbStatus status = examine_in_child(report, trial, (int)strtol(arguments[2], NULL, 10));
    if (status == TB_OK)
        print_report(report);
    else
        fprintf(stderr, "tabula: %s\n", report->error.message);
    munmap(report, bytes);
    return (int)status;
}
