/* Notes requests to stop. */
#include "signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <time.h>

#include <tabula/host.h>

#include "terminal.h"

/* `timeout` and terminals can deliver one request twice, so only a later repeat means "do not wait". Another signal
 * does not: a scheduler that warns with SIGUSR1 follows it with SIGTERM. Nor does SIGUSR1, which launchers repeat,
 * or SIGHUP, which a terminal and its shell each send. */
enum { INSIST_AFTER_MILLISECONDS = 2000 };

static atomic_int first_signal;
static atomic_llong insistent_from[NSIG];

static void note_signal(int number) {
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    long long now = clock.tv_sec * 1000LL + clock.tv_nsec / 1000000;
    if (!first_signal) first_signal = number;
    if (!insistent_from[number]) insistent_from[number] = now + INSIST_AFTER_MILLISECONDS;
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

int tb_stop_signal(void) { return first_signal; }
