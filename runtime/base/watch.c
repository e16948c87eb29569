/* The handler of fatal signals, and the watchdog. */
#include "watch.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>
#include <unistd.h>

#include <tabula/host.h>
#include <tabula/number.h>
#include <tabula/status.h>

#include "signals.h"
#include "terminal.h"
#include "thread.h"

/* Time is counted in looks, so a process that was suspended has lost only one. */
enum { LOOKS_A_SECOND = 4, PAGE_BYTES = 4096 };
static const double USUAL_PATIENCE = 30;

/* strsignal is not safe in a handler. */
static const char *const FATAL[NSIG] = {
    [SIGSEGV] = "Segmentation fault", [SIGBUS] = "Bus error", [SIGFPE] = "Floating point exception",
    [SIGILL] = "Illegal instruction", [SIGABRT] = "Aborted",  [SIGTRAP] = "Trace/breakpoint trap",
    [SIGSYS] = "Bad system call"};

_Thread_local TbEnvCall tb_env_call;
static _Thread_local TbWatched *joined;   /* this thread, if it has */
static _Thread_local uintptr_t stack_end; /* the lowest address of this thread's stack, if that is known */

static struct {
    pthread_mutex_t lock; /* of the list, and of labels */
    TbWatched *threads;
    TbWatchedRun run;
    pid_t process; /* a child that an environment forks is its own affair */
    double patience;
} watch = {.lock = PTHREAD_MUTEX_INITIALIZER, .run.activity = "the run"};

static TbWatchedRun *run_of(TbWatched *thread) { return thread ? thread->run : &watch.run; }

void tb_watch_run(const char *folder, bool is_alone) {
    pthread_mutex_lock(&watch.lock);
    if (!is_alone) {
        joined->own.activity = watch.run.activity;
        joined->run = &joined->own;
    }
    snprintf(run_of(joined)->label, sizeof watch.run.label, "in %.200s, ", folder);
    pthread_mutex_unlock(&watch.lock);
}

TbWatchedRun *tb_watched_run(void) { return run_of(joined); }

void tb_watch_serve(TbWatchedRun *run) {
    pthread_mutex_lock(&watch.lock);
    joined->run = run;
    pthread_mutex_unlock(&watch.lock);
}

const char *tb_watch_activity(const char *activity) { return atomic_exchange(&run_of(joined)->activity, activity); }

static double first_patience(void) {
    double seconds = 0;
    return tb_parse_number(tb_variable("TABULA_PATIENCE", ""), &seconds) && seconds > 0 ? seconds : USUAL_PATIENCE;
}

static TbCallWords words_for(TbWatched *thread, TbEnvCall call, const char *verb) {
    static const char *const stages[] = {[TB_CALL_CREATE] = "as it was created",
                                         [TB_CALL_RESET] = "as it began its first episode",
                                         [TB_CALL_SAVE] = "as it saved itself",
                                         [TB_CALL_LOAD] = "as it loaded itself",
                                         [TB_CALL_CLOSE] = "as it closed"};
    const char *activity = run_of(thread)->activity;
    char when[96], which[64] = "";
    if (call.kind == TB_CALL_GPU && call.count > 1)
        snprintf(when, sizeof when, "in steps %" PRIu64 " to %" PRIu64 " of %s", call.step,
                 call.step + (uint64_t)call.count - 1, activity);
    else if (call.kind == TB_CALL_GPU || call.kind == TB_CALL_STEP)
        snprintf(when, sizeof when, "at step %" PRIu64 " of %s", call.step, activity);
    else
        snprintf(when, sizeof when, "%s", stages[call.kind == TB_CALL_NONE ? TB_CALL_CREATE : call.kind]);
    if (call.kind != TB_CALL_GPU && call.count == 1) snprintf(which, sizeof which, " (environment %d)", call.first);
    if (call.kind != TB_CALL_GPU && call.count > 1)
        snprintf(which, sizeof which, " (one of environments %d to %d)", call.first, call.first + call.count - 1);
    TbCallWords words;
    snprintf(words.text, sizeof words.text, "the environment %s %s%s", verb, when, which);
    return words;
}

TbCallWords tb_call_words(const char *verb) { return words_for(joined, tb_env_call, verb); }

/* Not through stderr, whose lock the environment may hold. */
static void say_to(int file, const char *label, const char *what, const char *more) {
    char line[1024];
    snprintf(line, sizeof line, "tabula: %.200s%s%s\n", label, what, more);
    tb_frame_erase();
    if (write(file, line, strlen(line)) < 0) return;
}

static void say(const char *what, const char *more) { say_to(STDERR_FILENO, "", what, more); }

static TbEnvCall read_call(const TbEnvCall *call) {
#define READ(field) .field = __atomic_load_n(&call->field, __ATOMIC_RELAXED)
    return (TbEnvCall){READ(kind), READ(first), READ(count), READ(step), READ(serial)};
#undef READ
}

static bool is_environments(TbEnvCall call) { return call.kind != TB_CALL_NONE && call.kind != TB_CALL_GPU; }

/* Ends the process if the environment is to blame. A thread that never joined may be the environment's own, but also a
 * driver's, so then the words say only what is known. Of several threads that meet one fault, only the first speaks. */
static void end_if_blamed(const char *how) {
    static atomic_flag taken = ATOMIC_FLAG_INIT;
    TbEnvCall call = tb_env_call;
    const TbWatched *others = joined ? NULL : watch.threads; /* a handler cannot take the lock */
    for (const TbWatched *thread = others; thread && !is_environments(call); thread = thread->next)
        call = read_call(thread->call);
    if (!is_environments(call) || getpid() != watch.process) return;
    while (atomic_flag_test_and_set(&taken)) pause();
    say_to(STDERR_FILENO, joined ? "" : "a thread that Tabula did not start crashed while ",
           words_for(joined, call, joined ? "crashed" : "ran").text, how);
    _exit(TB_NO_RESOURCE);
}

static bool has_overflowed(const ucontext_t *context) {
#if defined(__x86_64__)
    return (uintptr_t)context->uc_mcontext.gregs[REG_RSP] < stack_end + PAGE_BYTES;
#elif defined(__aarch64__)
    return context->uc_mcontext.sp < stack_end + PAGE_BYTES;
#else
    return (void)context, false;
#endif
}

static void take_signal(int number, siginfo_t *facts, void *context) {
    bool was_sent = facts->si_code <= 0 && facts->si_pid != getpid();
    if (!was_sent) {
        char how[128];
        snprintf(how, sizeof how, ": %ssignal %d (%s)",
                 number == SIGSEGV && has_overflowed(context) ? "it overflowed the stack, with " : "", number,
                 FATAL[number]);
        end_if_blamed(how);
    }
    tb_frame_erase();
    sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    raise(number);
}

static void take_exit(int status, void *unused) {
    (void)unused;
    char how[32];
    snprintf(how, sizeof how, ": it called exit(%d)", status);
    if (is_environments(tb_env_call)) fflush(stdout);
    end_if_blamed(how);
}

void tb_watch_crashes(void) {
    if (watch.process) return;
    watch.process = getpid();
    struct sigaction old, own = {.sa_sigaction = take_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigfillset(&own.sa_mask);
    for (int number = 1; number < NSIG; number++)
        if (FATAL[number] && sigaction(number, NULL, &old) == 0 && old.sa_handler == SIG_DFL)
            sigaction(number, &own, NULL);
    on_exit(take_exit, NULL);
}

/* Linux would run no handler for a fault whose signal is blocked. */
void tb_watch_join(TbWatched *thread) {
    sigset_t fatal;
    sigemptyset(&fatal);
    for (int number = 1; number < NSIG; number++)
        if (FATAL[number]) sigaddset(&fatal, number);
    pthread_sigmask(SIG_UNBLOCK, &fatal, NULL);
    thread->earlier = (stack_t){.ss_flags = SS_DISABLE};
    sigaltstack(&(stack_t){.ss_sp = thread->signal_stack, .ss_size = sizeof thread->signal_stack}, &thread->earlier);

    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        void *lowest = NULL;
        size_t bytes = 0;
        pthread_attr_getstack(&attributes, &lowest, &bytes);
        pthread_attr_destroy(&attributes);
        stack_end = (uintptr_t)lowest;
    }
    thread->run = &watch.run;
    joined = thread;
    thread->call = &tb_env_call;
    thread->serial = 0, thread->looks = 0, thread->named = false;
    pthread_mutex_lock(&watch.lock);
    thread->next = watch.threads;
    watch.threads = thread;
    pthread_mutex_unlock(&watch.lock);
}

void tb_watch_leave(TbWatched *thread) {
    pthread_mutex_lock(&watch.lock);
    TbWatched **link = &watch.threads;
    while (*link != thread) link = &(*link)->next;
    *link = thread->next;
    pthread_mutex_unlock(&watch.lock);
    joined = NULL;
    sigaltstack(&thread->earlier, NULL);
}

static void name_hang(TbWatched *thread, TbEnvCall call, double seconds) {
    char more[160];
    snprintf(more, sizeof more, ": %s for %s. Tabula goes on waiting, in case it is only slow",
             call.kind == TB_CALL_GPU ? "the GPU has not finished the kernels that run it" : "it has not returned",
             tb_show_seconds(seconds).text);
    const char *listener = getenv(TB_LISTENER_VARIABLE);
    int file = listener ? (int)strtol(listener, NULL, 10) : STDERR_FILENO;
    say_to(file, run_of(thread)->label, words_for(thread, call, "seems to hang").text, more);
}

/* Gives whether it named a call. A run that is asked to stop could not save before the call returns. */
static bool look_at(TbWatched *thread, double patience, bool may_name) {
    TbEnvCall call = read_call(thread->call);
    bool moved = call.kind == TB_CALL_NONE || call.serial != thread->serial;
    thread->serial = call.serial;
    thread->looks = moved ? 0 : thread->looks + 1;
    thread->named &= !moved;
    if (thread->named && tb_stop_signal() && thread->run == &watch.run) {
        say(words_for(thread, call, "hung").text, ", so the run stops without saving");
        _exit(TB_NO_RESOURCE);
    }
    double seconds = (double)thread->looks / LOOKS_A_SECOND;
    if (!may_name || thread->named || seconds < patience) return false;
    name_hang(thread, call, seconds);
    return thread->named = true;
}

/* Patience doubles with each naming, so an environment that is always slow is soon left in peace. */
static void look_at_all(void) {
    pthread_mutex_lock(&watch.lock);
    bool is_told = false;
    for (const TbWatched *thread = watch.threads; thread; thread = thread->next) is_told |= thread->named;
    for (TbWatched *thread = watch.threads; thread; thread = thread->next)
        if (look_at(thread, watch.patience, !is_told)) watch.patience *= 2, is_told = true;
    pthread_mutex_unlock(&watch.lock);
}

static TbTicker watchdog = {look_at_all, .ticks_a_second = LOOKS_A_SECOND};

void tb_watchdog_start(void) {
    watch.patience = first_patience();
    tb_ticker_start(&watchdog);
}

void tb_watchdog_end(void) { tb_ticker_end(&watchdog); }
