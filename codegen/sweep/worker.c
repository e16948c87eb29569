/* Starts and ends a population's processes, sends them requests, and hears what they say. */
#include "worker.h"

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
#include <tabula/main.h>
#include <tabula/number.h>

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
static const char *build_in(const char *scratch, const TbCompileOptions *wanted, int ranks) {
    TbPath cache;
    TbError error;
    const char *usual = getenv("TMPDIR");
    if (tb_cache_folder(".", &cache, &error) == TB_OK) setenv("TABULA_CACHE", cache.text, true);
    if (scratch) setenv("TMPDIR", scratch, true);
    TbCompiled compiled = tb_compile_to_run(wanted);
    const char *binary = tb_binary(&compiled, tb_kernels_for(TB_ENTRY_TRAIN, ranks), false);
    if (usual) setenv("TMPDIR", usual, true);
    if (!usual) unsetenv("TMPDIR");
    return binary;
}

static const char *build(const TbStudy *study, const TbTrial *trial, const char *scratch) {
    TbOptions options = *study->options;
    TbWords overrides = tb_trial_overrides(study, trial);
    options.overrides = overrides.items;
    options.override_count = overrides.count;
    TbCompileOptions wanted = tb_compile_options(&options);
    if (!wanted.plan) tb_take_kept_plan(&wanted, tb_study_sources(study));
    if (!wanted.plan) tb_take_kept_plan(&wanted, tb_trial_folder(study, trial));
    wanted.trace.spec = study->spec;
    wanted.trace.original_spec = options.operand;
    wanted.trace.kept_environments = tb_study_sources(study);
    const char *binary = build_in(scratch, &wanted, (int)options.ranks);
    putchar(TB_POPULATION_MARK);
    tb_json_print(json_pack("{so}", "binary", tb_json_text(binary)));
    return binary;
}

static void prepare_trainer(int requests, int output, const char *gpus) {
    setenv(TB_LISTENER_VARIABLE, tb_format("%d", dup(STDERR_FILENO)), true);
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* for when the keeper is killed along with the sweep */
    dup2(requests, STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    forget_launcher();
    if (gpus) setenv("CUDA_VISIBLE_DEVICES", gpus, true);
    setenv(TB_CALLED_AS_VARIABLE, "", true);
    static const int restored[] = {SIGPIPE, SIGTERM};
    for (int i = 0; i < TB_COUNT(restored); i++) signal(restored[i], SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

static void make_pipe(int ends[2]) {
    if (pipe2(ends, O_CLOEXEC) != 0)
        tb_give_up(TB_NO_RESOURCE, "cannot make a pipe: %s; --resume will go on from here", strerror(errno));
}

TbWorker tb_worker_start(const TbStudy *study, const TbTrial *trial, const char *binary, int members,
                         const char *gpus) {
    if (lifeline[0] < 0) make_pipe(lifeline);
    TbWorker worker = {0};
    TbPath scratch;
    TbError error;
    if (!binary && tb_folder_temporary(&scratch, &error) == TB_OK) worker.scratch = tb_format("%s", scratch.text);
    worker.keeper = fork_into_group(0);
    if (worker.keeper == 0) keep_watch(worker.scratch);
    int requests[2], output[2];
    make_pipe(requests);
    make_pipe(output);
    worker.trainer = fork_into_group(worker.keeper);
    if (worker.trainer == 0) {
        prepare_trainer(requests[0], output[1], gpus);
        TbWords words = {0};
        TB_ADD_WORDS(words, binary ? binary : build(study, trial, worker.scratch), "population",
                     tb_format("%d", members));
        tb_add_words(&words, study->options->passed_on, study->options->passed_on_count);
        tb_become(words);
    }
    close(requests[0]);
    close(output[1]);
    worker.requests = requests[1];
    worker.output = output[0];
    fcntl(worker.output, F_SETFL, O_NONBLOCK);
    return worker;
}

/* A worker that cannot be written to has ended, which is noticed elsewhere. */
static void send_request(const TbWorker *worker, TbRequest request, TbWords words) {
    TB_EACH(word, words) request.size += (uint32_t)strlen(word) + 1;
    TbText bytes = {0};
    tb_append(&bytes, (const char *)&request, sizeof request);
    TB_EACH(word, words) tb_append(&bytes, word, strlen(word) + 1);
    ssize_t written = 0;
    for (size_t done = 0; done < bytes.size && written >= 0; done += (size_t)written)
        written = write(worker->requests, bytes.data + done, bytes.size - done);
}

void tb_worker_train(const TbWorker *worker, const TbStudy *study, const TbTrial *trial, int threads, int turns) {
    TbWords words = tb_trial_overrides(study, trial);
    TB_PUSH(words, tb_format("--seed=%" PRId64, trial->seed));
    TB_PUSH(words, tb_format("--out=%s", tb_trial_folder(study, trial)));
    if (threads) TB_PUSH(words, tb_format("--threads=%d", threads));
    if (study->pause_at) TB_PUSH(words, tb_format("--stop-after=%" PRId64, study->pause_at));
    TB_ADD_WORDS(words, "--resume", "--json");
    send_request(worker, (TbRequest){trial->number, TB_REQUEST_TRAIN, .turns = turns}, words);
}

void tb_worker_stop_trial(const TbWorker *worker, const TbTrial *trial) {
    send_request(worker, (TbRequest){trial->number, .kind = TB_REQUEST_STOP}, (TbWords){0});
}

void tb_worker_dismiss(const TbWorker *worker) {
    send_request(worker, (TbRequest){.kind = TB_REQUEST_END}, (TbWords){0});
}

void tb_worker_stop(const TbWorker *worker) {
    kill(worker->trainer, SIGTERM);
    tb_worker_dismiss(worker);
}

void tb_worker_kill(const TbWorker *worker) { kill(worker->trainer, SIGKILL); }

/* The keeper is collected last, so the group's number cannot have passed to a stranger when it is killed. */
bool tb_worker_ended(TbWorker *worker) {
    if (waitpid(worker->trainer, &worker->status, WNOHANG) != worker->trainer) return false;
    kill(-worker->keeper, SIGKILL);
    waitpid(worker->keeper, NULL, 0);
    remove_scratch(worker->scratch);
    worker->trainer = 0;
    return true;
}

void tb_worker_close(const TbWorker *worker) {
    close(worker->requests);
    if (worker->output >= 0) close(worker->output);
}

static bool read_more(TbWorker *worker) {
    char bytes[1 << 14];
    ssize_t size = worker->output < 0 ? -1 : read(worker->output, bytes, sizeof bytes);
    if (size == 0) close(worker->output), worker->output = -1;
    if (size <= 0) return false;
    TbText *heard = &worker->heard;
    heard->size -= worker->taken;
    if (heard->size) memmove(heard->data, heard->data + worker->taken, heard->size);
    worker->taken = 0;
    tb_append(heard, bytes, (size_t)size);
    return true;
}

/* Of the next whole line that has been read, or 0. An environment's may lack its newline, and end at a mark. */
static size_t line_size(const TbWorker *worker) {
    for (size_t at = worker->taken; at < worker->heard.size; at++) {
        if (worker->heard.data[at] == '\n') return at + 1 - worker->taken;
        if (worker->heard.data[at] == TB_POPULATION_MARK && at > worker->taken &&
            worker->heard.data[worker->taken] != TB_POPULATION_MARK)
            return at - worker->taken;
    }
    return 0;
}

bool tb_worker_hear(TbWorker *worker, TbHeard *heard) {
    size_t size = 0;
    while (!(size = line_size(worker)) && read_more(worker)) {
    }
    if (!size && !worker->trainer) size = worker->heard.size - worker->taken;
    if (!size) return false;
    const char *line = worker->heard.data + worker->taken;
    worker->taken += size;
    *heard = (TbHeard){.trial = TB_NO_TRIAL, .text = line, .size = size};
    if (*line != TB_POPULATION_MARK) return true;
    char *end = NULL;
    int64_t trial = strtoll(line + 1, &end, 10);
    if (end > line + 1 && end < line + size && *end == ' ')
        *heard = (TbHeard){.trial = trial, .text = end + 1, .size = size - (size_t)(end + 1 - line)};
    else
        heard->message = json_loadb(line + 1, size - 1, 0, NULL);
    return true;
}
