/* Starts and ends a trial's processes, and reads what they said. */
#include "worker.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <tabula/cache.h>
#include <tabula/env_call.h>
#include <tabula/host.h>
#include <tabula/number.h>

enum { LONGEST_REASON = 600, COMPILER_FAULT = 70 };

/* A pipe that is never written. Only the sweep holds its writing end, so a read returns when the sweep has ended. */
static int lifeline[2] = {-1, -1};

static pid_t fork_into_group(pid_t group) {
    fflush(NULL);
    pid_t child = fork();
    if (child < 0)
        tb_give_up(TB_NO_RESOURCE, "cannot start a process: %s; --resume will go on from here", strerror(errno));
    setpgid(child, group); /* on both sides, since either may run first */
    if (child == 0) close(lifeline[1]);
    return child;
}

/* A process that has just been killed may still add a file. */
static void remove_scratch(const char *scratch) {
    for (int tries = 0; scratch && access(scratch, F_OK) == 0 && tries < 3; tries++) tb_folder_remove(scratch);
}

static _Noreturn void keep_watch(const char *scratch) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    char byte = 0;
    while (read(lifeline[0], &byte, 1) < 0 && errno == EINTR) {
    }
    /* A group's leader cannot leave it, so a child does, to outlive the trial and tidy up. */
    pid_t group = getpid();
    if (fork() > 0) _exit(0);
    setpgid(0, 0);
    kill(-group, SIGKILL);
    remove_scratch(scratch);
    _exit(0);
}

/* A sweep may itself have been started by mpirun or srun, and its trials are no ranks of that job. */
static void forget_launcher(void) {
    static const char *const prefixes[] = {
        "OMPI_COMM_WORLD_", "OMPI_UNIVERSE_SIZE=", "OMPI_MCA_ess", "OMPI_MCA_orte_", "OMPI_MCA_pmix=", "PMIX_", "PMI_",
        "SLURM_PROCID=",    "SLURM_LOCALID=",      "SLURM_STEP"};
    TbWords names = {0};
    for (char **variable = environ; *variable; variable++)
        for (int i = 0; i < TB_COUNT(prefixes); i++)
            if (strncmp(*variable, prefixes[i], strlen(prefixes[i])) == 0)
                TB_PUSH(names, tb_format("%.*s", (int)strcspn(*variable, "="), *variable));
    TB_EACH(name, names) unsetenv(name);
}

/* With its temporary files and the C compiler's in `scratch`. A cache that fell back on TMPDIR stays where it is. */
static TbWords build(const TbCompileOptions *wanted, const TbOptions *options, const char *scratch) {
    TbPath cache;
    TbError error;
    const char *usual = getenv("TMPDIR");
    if (tb_cache_folder(".", &cache, &error) == TB_OK) setenv("TABULA_CACHE", cache.text, true);
    if (scratch) setenv("TMPDIR", scratch, true);
    TbCompiled compiled = tb_compile_to_run(wanted);
    TbWords words = tb_binary_words(&compiled, "train", options);
    if (usual) setenv("TMPDIR", usual, true);
    if (!usual) unsetenv("TMPDIR");
    return words;
}

/* Of two options with one name the later wins, so the trial's own follow the user's. */
static _Noreturn void train(const TbStudy *study, const TbTrial *trial, TbSlot slot, const char *scratch) {
    TbOptions options = *study->options;
    TbWords overrides = tb_trial_overrides(study, trial);
    options.overrides = overrides.items;
    options.override_count = overrides.count;
    TbCompileOptions wanted = tb_compile_options(&options);
    if (!wanted.plan) tb_take_kept_plan(&wanted, tb_trial_folder(study, trial));
    wanted.trace.spec = study->spec;
    wanted.trace.original_spec = options.operand;
    wanted.trace.kept_environments = tb_study_sources(study);

    TbWords words = build(&wanted, &options, scratch);
    TB_PUSH(words, tb_format("--seed=%" PRId64, trial->seed));
    TbStudy moved = *study; /* perhaps, during the build */
    tb_study_follow(&moved);
    TB_PUSH(words, tb_format("--out=%s", tb_trial_folder(&moved, trial)));
    if (slot.threads) TB_PUSH(words, tb_format("--threads=%d", slot.threads));
    if (study->pause_at) TB_PUSH(words, tb_format("--stop-after=%" PRId64, study->pause_at));
    TB_ADD_WORDS(words, "--resume", "--json");
    tb_become(words);
}

static void prepare_trainer(int log, TbSlot slot, const char *folder) {
    setenv(TB_LISTENER_VARIABLE, tb_format("%din %s, ", dup(STDERR_FILENO), folder), true);
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* for when the keeper is killed along with the sweep */
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    forget_launcher();
    if (slot.gpus) setenv("CUDA_VISIBLE_DEVICES", slot.gpus, true);
    setenv(TB_STARTED_VARIABLE, tb_show_exact(tb_now()).text, true);
    setenv(TB_CALLED_AS_VARIABLE, "", true);
    static const int restored[] = {SIGPIPE, SIGTERM};
    for (int i = 0; i < TB_COUNT(restored); i++) signal(restored[i], SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

TbWorker tb_worker_start(const TbStudy *study, const TbTrial *trial, TbSlot slot) {
    if (lifeline[0] < 0 && pipe2(lifeline, O_CLOEXEC) != 0)
        tb_give_up(TB_NO_RESOURCE, "cannot make a pipe: %s", strerror(errno));
    TbWorker worker = {.log = tb_format("%s/output.log", tb_trial_folder(study, trial)),
                       .log_place = tb_format("%s/output.log", tb_trial_place(study, trial))};
    int log = open(worker.log, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (log < 0) tb_give_up(TB_NO_RESOURCE, "cannot write %s: %s", worker.log, strerror(errno));
    worker.log_start = lseek(log, 0, SEEK_END);
    TbPath scratch;
    TbError error;
    if (tb_folder_temporary(&scratch, &error) == TB_OK) worker.scratch = tb_format("%s", scratch.text);
    worker.keeper = fork_into_group(0);
    if (worker.keeper == 0) keep_watch(worker.scratch);
    worker.trainer = fork_into_group(worker.keeper);
    if (worker.trainer == 0) {
        prepare_trainer(log, slot, tb_trial_folder(study, trial));
        train(study, trial, slot, worker.scratch);
    }
    close(log);
    return worker;
}

void tb_worker_stop(const TbWorker *worker) { kill(worker->trainer, SIGTERM); }
void tb_worker_kill(const TbWorker *worker) { kill(worker->trainer, SIGKILL); }

/* The keeper is collected last, so the group's number cannot have passed to a stranger when it is killed. */
bool tb_worker_ended(TbWorker *worker) {
    if (waitpid(worker->trainer, &worker->status, WNOHANG) != worker->trainer) return false;
    kill(-worker->keeper, SIGKILL);
    waitpid(worker->keeper, NULL, 0);
    remove_scratch(worker->scratch);
    return true;
}

/* Of this attempt. */
static char *output_of(const TbWorker *worker) {
    size_t size = 0;
    char *text = tb_read_file(worker->log_place, &size);
    return text && size >= (size_t)worker->log_start ? text + worker->log_start : tb_format("%s", "");
}

json_t *tb_worker_summary(const TbWorker *worker) { return tb_last_json(output_of(worker), NULL); }

static bool starts_with(const char *text, const char *start) { return strncmp(text, start, strlen(start)) == 0; }

/* As tb_fail begins a message about a header: "FILE:LINE: ". */
static bool names_a_line(const char *text) {
    const char *colon = strchr(text, ':');
    return colon && isdigit((unsigned char)colon[1]) && starts_with(colon + 1 + strspn(colon + 1, "0123456789"), ": ");
}

/* An error is the last thing that Tabula says. It goes on in any indented lines below, and one that ends in a colon
 * goes on with a compiler's words. */
static const char *last_error(const TbWorker *worker, const char *spec) {
    TbWords lines = {0};
    for (char *rest = output_of(worker), *line = NULL; (line = strsep(&rest, "\n"));)
        if (*line) TB_PUSH(lines, line);
    int own = -1, placed = -1;
    for (int i = 0; i < lines.count; i++) {
        if (starts_with(lines.items[i], "tabula: ")) own = i;
        if (placed < 0 && (starts_with(lines.items[i], spec) || names_a_line(lines.items[i]))) placed = i;
    }
    if (lines.count == 0) return "it said nothing";
    int first = own >= 0 ? own : placed >= 0 ? placed : lines.count - 1;
    TbText message = {0};
    tb_print(&message, "%s", lines.items[first] + (own >= 0 ? strlen("tabula: ") : 0));
    bool goes_on = message.size && message.data[message.size - 1] == ':';
    for (int i = first + 1; i < lines.count && message.size < LONGEST_REASON; i++) {
        size_t indent = strspn(lines.items[i], " ");
        if (!goes_on && !(own >= 0 && indent)) break;
        tb_print(&message, "%s %s", goes_on ? "" : ";", lines.items[i] + indent);
    }
    return tb_format("%.*s", LONGEST_REASON, tb_string(&message));
}

const char *tb_worker_failure(const TbWorker *worker, const char *spec) {
    bool signalled = WIFSIGNALED(worker->status);
    int number = signalled ? WTERMSIG(worker->status) : WEXITSTATUS(worker->status) - 128;
    if (number == SIGKILL) return "killed by signal 9, which is what the system does when memory runs out";
    if (number > 0)
        return tb_format("%s by signal %d (%s)", signalled ? "crashed: ended" : "stopped", number, strsignal(number));
    int status = WEXITSTATUS(worker->status);
    if (status != TB_BAD_INPUT && status != TB_NO_RESOURCE && status != TB_DIVERGED && status != COMPILER_FAULT)
        return tb_format("exited with status %d; see %s", status, worker->log);
    const char *said = last_error(worker, spec);
    return status == TB_DIVERGED && !strstr(said, "diverged") ? tb_format("diverged: %s", said) : said;
}
