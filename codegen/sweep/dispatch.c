/* Keeps the populations: starts them, fills them, hears them, and ends those that are idle, late or stuck. */
#include "dispatch.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <tabula/host.h>
#include <tabula/number.h>

#include "builds.h"
#include "worker.h"

static const double SECONDS_TO_SAVE = 10;       /* from asking a trial to stop, to forcing it */
static const double SECONDS_TO_SAVE_LATE = 1;   /* likewise, for one that has timed out among others */
static const double SECONDS_FOR_OWN_SIGNAL = 1; /* a cluster signals every process of a job, in no promised order */

typedef struct TbPopulation {
    TbWorker worker;
    TbBuild build;
    int slot;
    int wanted;            /* the members that it was asked to make room for */
    TB_LIST(TbJob *) jobs; /* until it is ready, only the one for which it builds */
    int promised;          /* waiting jobs that count on it meanwhile */
    bool is_ready, is_dismissed;
    double asked_at; /* when it was asked to stop, or since then last ended a job; or 0 */
} Population;

struct TbDispatcher {
    TbStudy *study;
    TbSlots slots;
    TB_LIST(Population *) populations;
    int trials, unstarted; /* in all, and of those */
    double counted_until;  /* in the study's training_seconds; 0 until a job has been sent */
    bool has_told_limit;

    int signals; /* a signalfd */
    struct pollfd *polled;
    int stopped_by;
    double stopped_at;
    bool insisted;
};

/* Signals */

static void take_signal(TbDispatcher *dispatcher, int number) {
    if (number <= 0 || number == SIGCHLD) return;
    if (dispatcher->stopped_by) {
        dispatcher->insisted |= number != SIGHUP && tb_now() - dispatcher->stopped_at >= TB_INSIST_AFTER_SECONDS;
        return;
    }
    dispatcher->stopped_by = number;
    dispatcher->stopped_at = tb_now();
}

static void take_signals(TbDispatcher *dispatcher) {
    for (struct signalfd_siginfo facts; read(dispatcher->signals, &facts, sizeof facts) > 0;)
        take_signal(dispatcher, (int)facts.ssi_signo);
}

static void await_own_signal(TbDispatcher *dispatcher) {
    sigset_t requests = tb_stop_requests();
    if (dispatcher->stopped_by) return;
    take_signal(dispatcher,
                sigtimedwait(&requests, NULL, &(struct timespec){.tv_sec = (time_t)SECONDS_FOR_OWN_SIGNAL}));
}

/* Ending */

static void dismiss(Population *population) {
    if (!population->is_dismissed && population->worker.trainer) tb_worker_dismiss(&population->worker);
    population->is_dismissed = true;
}

static void stop(Population *population) {
    if (population->asked_at) return;
    if (population->worker.trainer) tb_worker_stop(&population->worker);
    population->asked_at = tb_now();
    population->is_dismissed = true;
}

void tb_job_stop(TbJob *job) {
    if (job->asked_at) return;
    job->asked_at = tb_now();
    if (job->population->is_ready)
        tb_worker_stop_trial(&job->population->worker, job->trial);
    else
        stop(job->population);
}

static TbPath log_of(const TbStudy *study, const TbJob *job) {
    return tb_path("%s/output.log", tb_trial_place(study, job->trial));
}

/* Of this attempt. */
static const char *output_of(const TbStudy *study, const TbJob *job) {
    size_t size = 0;
    const char *text = tb_read_file(log_of(study, job).text, &size);
    return text && size >= (size_t)job->log_start ? text + job->log_start : "";
}

static void release(Population *population, TbJob *job, TbJobState state) {
    TB_EACH(other, population->jobs)
        if (other == job) population->jobs.items[other_at] = population->jobs.items[--population->jobs.count];
    if (population->asked_at) population->asked_at = tb_now();
    job->population = NULL;
    job->state = state;
    job->wall_seconds = round((tb_now() - job->began) * 1000) / 1000;
}

static void finish(const TbStudy *study, TbJob *job) {
    json_t *summary = tb_last_json(output_of(study, job), NULL);
    const char *hash = tb_json_text_at(summary, "state_hash"), *device = tb_json_text_at(summary, "device");
    job->state_hash = hash ? tb_format("%s", hash) : NULL;
    job->device = device ? tb_format("%s", device) : NULL;
    json_decref(summary);
    release(job->population, job, TB_JOB_FINISHED);
}

/* Of a job that did not finish. `status` is as waitpid gives it. A stranger's signal fails only a job that is alone. */
static void end_early(TbDispatcher *dispatcher, TbJob *job, int status) {
    const TbStudy *study = dispatcher->study;
    Population *population = job->population;
    sigset_t requests = tb_stop_requests();
    int number = tb_ending_signal(status);
    bool on_request = number && sigismember(&requests, number) == 1, was_asked = job->asked_at || population->asked_at;
    if (on_request && !was_asked) {
        await_own_signal(dispatcher);
        was_asked = population->jobs.count > 1;
        stop(population);
    }
    bool stopped = (on_request || number == SIGKILL) && !job->is_late && (was_asked || dispatcher->stopped_by);
    if (job->is_late)
        job->reason = tb_format("timeout: still running after %s s", tb_show_exact(study->options->trial_timeout).text);
    else if (!stopped)
        job->reason = tb_failure_reason(status, output_of(study, job),
                                        tb_format("%s/output.log", tb_trial_folder(study, job->trial)), study->spec);
    release(population, job, stopped ? TB_JOB_STOPPED : TB_JOB_FAILED);
}

/* A CPU loses nothing by a program for each core. A GPU would, so there the suspects are halved until one is alone. */
static void scatter(TbDispatcher *dispatcher, Population *population) {
    int count = population->jobs.count;
    if (!dispatcher->stopped_by)
        fprintf(stderr, "tabula: a population died, so its %ss go on from their checkpoints, further apart\n",
                dispatcher->study->noun);
    if (!population->build.on_gpu) dispatcher->slots.members = 1;
    for (int i = count - 1; i >= 0; i--) {
        population->jobs.items[i]->most_members = (count + 1) / 2;
        release(population, population->jobs.items[i], TB_JOB_STOPPED);
    }
}

static void enforce_limits(const TbDispatcher *dispatcher, Population *population) {
    double now = tb_now(), limit = dispatcher->study->options->trial_timeout;
    bool is_stuck = false;
    if (dispatcher->stopped_by) stop(population);
    TB_EACH(job, population->jobs) {
        bool overdue = limit && now - job->began >= limit;
        job->is_late |= overdue && !job->asked_at && !population->asked_at;
        if (job->is_late && population->jobs.count > 1) tb_job_stop(job);
        double allowed = job->is_late ? SECONDS_TO_SAVE_LATE : SECONDS_TO_SAVE;
        is_stuck |= (overdue && population->jobs.count == 1) || (job->asked_at && now - job->asked_at >= allowed);
    }
    /* A thread cannot be killed, so the others save first. */
    if (is_stuck && population->jobs.count > 1) stop(population);
    if ((is_stuck && population->jobs.count == 1) || dispatcher->insisted ||
        (population->asked_at && now - population->asked_at >= SECONDS_TO_SAVE))
        tb_worker_kill(&population->worker);
}

/* Starting */

/* On the CPU, by all the jobs but those of populations that are not ready. */
static double bytes_in_use(const TbDispatcher *dispatcher) {
    double bytes = 0;
    TB_EACH(population, dispatcher->populations)
        bytes += population->is_ready ? population->build.bytes * population->jobs.count : 0;
    return bytes;
}

/* A trial that is too large for the machine is run alone, and says so itself. */
static bool has_memory_for(const TbDispatcher *dispatcher, const TbBuild *build) {
    double used = bytes_in_use(dispatcher);
    return used == 0 || used + build->bytes <= dispatcher->slots.bytes;
}

/* The trials that will share the cores with the job. Those that wait for no results go in waves, and the last may be
 * smaller. */
static int at_once_for(const TbDispatcher *dispatcher, const TbBuild *build, const TbJob *job) {
    const TbSlots *slots = &dispatcher->slots;
    int room = build->on_gpu ? slots->programs : (int)fmin(slots->trials, fmax(1, slots->bytes / build->bytes));
    if (job->most_at_once) return tb_smaller(room, job->most_at_once);
    int last_wave = dispatcher->trials % room;
    return dispatcher->unstarted < last_wave ? last_wave : room;
}

/* 0 leaves them to the options or the trial. */
static int threads_for(const TbDispatcher *dispatcher, const TbBuild *build, int at_once) {
    const TbOptions *options = dispatcher->study->options;
    if (options->threads || at_once == 1) return 0;
    int share = tb_larger(1, dispatcher->slots.cores / at_once / tb_larger(1, (int)options->ranks));
    return build->threads ? tb_smaller(share, build->threads) : share;
}

/* More members than cores would only evict each other from the caches. But a wait would count against a timeout. */
static int turns_for(const TbDispatcher *dispatcher, const TbBuild *build, int at_once) {
    const TbOptions *options = dispatcher->study->options;
    if (build->on_gpu || options->jobs || options->trial_timeout) return 0;
    return tb_smaller(at_once, dispatcher->slots.programs);
}

static void send_job(TbDispatcher *dispatcher, Population *population, const TbJob *job) {
    int at_once = at_once_for(dispatcher, &population->build, job);
    if (!dispatcher->counted_until) dispatcher->counted_until = tb_now();
    tb_worker_train(&population->worker, dispatcher->study, job->trial,
                    threads_for(dispatcher, &population->build, at_once),
                    turns_for(dispatcher, &population->build, at_once));
    if (population->build.serves_once || dispatcher->study->options->together == 1) dismiss(population);
}

static void admit(TbDispatcher *dispatcher, Population *population, TbJob *job) {
    const TbStudy *study = dispatcher->study;
    struct stat log;
    if (!study->space.count || !tb_folder_holds(tb_trial_place(study, job->trial), "trial.json"))
        tb_trial_begin(study, job->trial);
    job->log_start = stat(log_of(study, job).text, &log) == 0 ? log.st_size : 0;
    job->state = TB_JOB_RUNNING;
    job->population = population;
    job->began = tb_now();
    job->asked_at = 0;
    job->is_late = false;
    TB_PUSH(population->jobs, job);
    dispatcher->unstarted--;
}

static int members_for(const TbDispatcher *dispatcher, const TbJob *job) {
    return job->most_members ? tb_smaller(job->most_members, dispatcher->slots.members) : dispatcher->slots.members;
}

static void start_population(TbDispatcher *dispatcher, TbJob *job) {
    const TbStudy *study = dispatcher->study;
    Population *population = TB_MAKE(Population, .build = tb_build_for(study, job->trial, job->has_plan),
                                     .wanted = members_for(dispatcher, job));
    while (TB_ANY(other, dispatcher->populations, other->slot == population->slot)) population->slot++;
    admit(dispatcher, population, job);
    population->worker = tb_worker_start(study, job->trial, population->build.binary, population->wanted,
                                         tb_gpus_of_slot(study, &dispatcher->slots, population->slot));
    TB_PUSH(dispatcher->populations, population);
}

static int load_of(const Population *population) { return population->jobs.count + population->promised; }

/* The emptiest that has a place for the job, or NULL. */
static Population *population_for(const TbDispatcher *dispatcher, const TbJob *job) {
    Population *best = NULL;
    TB_EACH(population, dispatcher->populations) {
        const TbBuild *build = &population->build;
        int places = build->places ? tb_smaller(build->places, population->wanted) : population->wanted;
        if (population->is_dismissed || population->wanted != members_for(dispatcher, job)) continue;
        if (load_of(population) >= places || !tb_build_serves(dispatcher->study, build, job->trial, job->has_plan))
            continue;
        if (!best || load_of(population) < load_of(best)) best = population;
    }
    return best;
}

/* Frees a slot for a job that needs another build. Each population that is `leaving` already will free one. */
static void make_way(TbDispatcher *dispatcher, int *leaving) {
    if ((*leaving)-- > 0) return;
    TB_EACH(population, dispatcher->populations) {
        if (population->is_dismissed || load_of(population) > 0) continue;
        dismiss(population);
        break;
    }
}

void tb_dispatch(TbDispatcher *dispatcher, TbJob *const *jobs, int count, int later) {
    const TbSlots *slots = &dispatcher->slots;
    int busy = 0, leaving = 0;
    TB_EACH(population, dispatcher->populations) {
        population->promised = 0;
        busy += population->jobs.count;
        leaving += population->is_dismissed && population->jobs.count == 0;
    }
    dispatcher->unstarted = count + later;
    for (int i = 0; i < count && busy < slots->trials + slots->spares && !dispatcher->stopped_by; i++, busy++) {
        Population *population = population_for(dispatcher, jobs[i]);
        bool has_slot = dispatcher->populations.count < slots->programs;
        if (busy >= slots->trials && !(population && dispatcher->populations.count == 1)) return;
        if (population && !has_memory_for(dispatcher, &population->build)) return;
        if (has_slot && (!population || (slots->gpus.count && load_of(population) > 0))) {
            start_population(dispatcher, jobs[i]);
        } else if (!population) {
            make_way(dispatcher, &leaving);
        } else if (!population->is_ready) {
            population->promised++;
        } else {
            admit(dispatcher, population, jobs[i]);
            send_job(dispatcher, population, jobs[i]);
        }
    }
}

/* Hearing */

static void take_readiness(TbDispatcher *dispatcher, Population *population, const json_t *message) {
    TbStudy *study = dispatcher->study;
    const char *limit = tb_json_text_at(message, "limit");
    tb_build_learn(study, &population->build, message);
    if (limit && study->options->together && !dispatcher->has_told_limit) {
        fprintf(stderr, "tabula: a program takes only %d %s%s at a time, since %s\n", population->build.places,
                study->noun, population->build.places == 1 ? "" : "s", limit);
        dispatcher->has_told_limit = true;
    }
    if (dispatcher->slots.gpus.count && !population->build.on_gpu)
        dispatcher->slots = tb_divide_machine(study, dispatcher->trials, false);
    TbJob *job = population->jobs.items[0];
    bool goes_on =
        !population->asked_at && population->worker.trainer && has_memory_for(dispatcher, &population->build);
    population->is_ready = true;
    tb_study_follow(study);
    if (goes_on)
        send_job(dispatcher, population, job);
    else if (population->worker.trainer && !job->is_late)
        release(population, job, TB_JOB_STOPPED);
}

static TbJob *job_numbered(const Population *population, int64_t number) {
    TB_EACH(job, population->jobs)
        if (job->trial->number == number) return job;
    return NULL;
}

static void take_ending(TbDispatcher *dispatcher, TbJob *job, const json_t *message) {
    int status = (int)tb_json_integer_at(message, "status");
    dispatcher->study->trained_steps += tb_json_integer_at(message, "steps");
    dispatcher->study->training_seconds += tb_now() - dispatcher->counted_until;
    dispatcher->counted_until = tb_now();
    if (status == 0)
        finish(dispatcher->study, job);
    else
        end_early(dispatcher, job, W_EXITCODE(status, 0));
}

static void take_message(TbDispatcher *dispatcher, Population *population, const json_t *message) {
    const json_t *ended = json_object_get(message, "ended");
    const char *binary = tb_json_text_at(message, "binary");
    TbJob *job = ended ? job_numbered(population, json_integer_value(ended)) : NULL;
    if (job)
        take_ending(dispatcher, job, message);
    else if (binary && !population->is_ready)
        population->build.binary = tb_format("%s", binary);
    else if (json_object_get(message, "places") && !population->is_ready)
        take_readiness(dispatcher, population, message);
}

/* What is nobody's, such as the last words of a program with several members, is for the user. */
static void take_output(const TbStudy *study, const Population *population, TbHeard heard) {
    const TbJob *job = heard.trial != TB_NO_TRIAL    ? job_numbered(population, heard.trial)
                       : population->jobs.count == 1 ? population->jobs.items[0]
                                                     : NULL;
    FILE *log = job ? fopen(log_of(study, job).text, "ae") : NULL;
    bool is_kept = log && fwrite(heard.text, 1, heard.size, log) == heard.size;
    if (log && fclose(log) != 0) is_kept = false;
    if (!is_kept) fwrite(heard.text, 1, heard.size, stderr);
}

/* Only a program with one place shows whose fault its death is, and has its last words in that trial's log. */
static bool has_suspects(const Population *population) {
    if (population->jobs.count != 1) return population->jobs.count > 1;
    return population->is_ready && population->build.places > 1 && !population->jobs.items[0]->is_late;
}

/* Gives whether it has ended. One that talks without end must not keep the dispatcher from the rest. */
static bool tend(TbDispatcher *dispatcher, Population *population, double seconds) {
    bool has_ended = tb_worker_ended(&population->worker);
    double until = has_ended ? INFINITY : tb_now() + seconds;
    for (TbHeard heard; tb_now() < until && tb_worker_hear(&population->worker, &heard); json_decref(heard.message))
        if (heard.message)
            take_message(dispatcher, population, heard.message);
        else
            take_output(dispatcher->study, population, heard);
    if (!has_ended) return enforce_limits(dispatcher, population), false;
    if (has_suspects(population)) scatter(dispatcher, population);
    if (population->jobs.count == 1) end_early(dispatcher, population->jobs.items[0], population->worker.status);
    tb_worker_close(&population->worker);
    return true;
}

void tb_dispatcher_wait(TbDispatcher *dispatcher, double seconds) {
    int count = 0;
    dispatcher->polled[count++] = (struct pollfd){dispatcher->signals, .events = POLLIN};
    TB_EACH(population, dispatcher->populations)
        dispatcher->polled[count++] = (struct pollfd){population->worker.output, .events = POLLIN};
    poll(dispatcher->polled, (nfds_t)count, (int)(seconds * 1000));
    take_signals(dispatcher);
    int kept = 0;
    TB_EACH(population, dispatcher->populations)
        if (tend(dispatcher, population, seconds)) population->slot = -1;
    TB_EACH(population, dispatcher->populations)
        if (population->slot >= 0) dispatcher->populations.items[kept++] = population;
    dispatcher->populations.count = kept;
}

TbDispatcher *tb_dispatcher_open(TbStudy *study, int trials) {
    sigset_t signals = tb_stop_requests();
    sigaddset(&signals, SIGCHLD);
    signal(SIGCHLD, SIG_DFL); /* if it was inherited as ignored, there would be no statuses to collect */
    sigprocmask(SIG_BLOCK, &signals, NULL);
    TbDispatcher *dispatcher = TB_MAKE(TbDispatcher, .study = study, .slots = tb_divide_machine(study, trials, true),
                                       .trials = trials, .signals = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK),
                                       .polled = TB_NEW(struct pollfd, trials + 1));
    if (dispatcher->signals < 0) tb_give_up(TB_NO_RESOURCE, "cannot wait for signals: %s", strerror(errno));
    take_signals(dispatcher);
    return dispatcher;
}

const TbSlots *tb_dispatcher_slots(const TbDispatcher *dispatcher) { return &dispatcher->slots; }

int tb_dispatcher_signal(const TbDispatcher *dispatcher) { return dispatcher->stopped_by; }

int tb_dispatcher_close(TbDispatcher *dispatcher) {
    TB_EACH(population, dispatcher->populations) {
        dismiss(population);
        population->asked_at = tb_now();
    }
    while (dispatcher->populations.count) tb_dispatcher_wait(dispatcher, 1);
    close(dispatcher->signals);
    return dispatcher->stopped_by;
}
