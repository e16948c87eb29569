/* Notes requests to stop. */
#include "signals.h"

#include <signal.h>
#include <stddef.h>
#include <time.h>

#include <tabula/host.h>

#include "terminal.h"

static atomic_int first_signal;
static _Thread_local const atomic_int *own_request;
static atomic_llong insistent_from[NSIG];

/* Only a repeat of one signal insists: a scheduler that warns with SIGUSR1 follows it with SIGTERM. SIGUSR1 never does,
 * since launchers repeat it, nor SIGHUP, which a terminal and its shell each send. */
static void note_signal(int number) {
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    long long now = clock.tv_sec * 1000LL + clock.tv_nsec / 1000000;
    if (!first_signal) first_signal = number;
    if (!insistent_from[number]) insistent_from[number] = now + 1000LL * TB_INSIST_AFTER_SECONDS;
    if (now < insistent_from[number] || number == SIGUSR1 || number == SIGHUP) return;
    tb_frame_erase();
    sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    raise(number);
}

void tb_signals_catch(void) {
    struct sigaction stop = {.sa_handler = note_signal, .sa_flags = SA_RESTART}, ignore = {.sa_handler = SIG_IGN};
    sigfillset(&stop.sa_mask);
    sigset_t requests = tb_stop_requests();
    for (int number = 1; number < NSIG; number++)
        if (sigismember(&requests, number) == 1) sigaction(number, &stop, NULL);
    sigaction(SIGPIPE, &ignore, NULL);
    sigaction(SIGXFSZ, &ignore, NULL);
}

void tb_signals_heed(const atomic_int *request) { own_request = request; }

int tb_stop_signal(void) { return first_signal || !own_request ? first_signal : *own_request; }
