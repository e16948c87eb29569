/* A thread turns the spinner, since the work is a call that does not return until it is done. */
#include <tabula/activity.h>

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdarg.h>
#include <time.h>
#include <unistd.h>

#include <tabula/host.h>
#include <tabula/number.h>

#include "terminal.h"

enum { TURN_NANOSECONDS = 100000000, NANOSECONDS = 1000000000 };

static struct {
    bool spinning;
    char text[256];
    double began;
    pthread_t thread;
    sem_t ended;
} activity;

static void draw(int tick) {
    static const char *const dots[] = {"⠋", "⠙", "⠸", "⠴", "⠦", "⠇"}, *const strokes[] = {"|", "/", "-", "\\"};
    TbTerminal terminal = tb_terminal_of(STDERR_FILENO);
    if (!terminal.live || terminal.columns < 4) return;
    char line[sizeof activity.text + 64];
    snprintf(line, sizeof line, "%s %s", tb_show_seconds(tb_now() - activity.began).text, activity.text);
    fprintf(stderr, "\r%s %.*s\033[K", terminal.unicode ? dots[tick % 6] : strokes[tick % 4], terminal.columns - 3,
            line);
}

static void *spin(void *unused) {
    for (int tick = 0;; tick++) {
        draw(tick);
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_sec += (until.tv_nsec + TURN_NANOSECONDS) / NANOSECONDS;
        until.tv_nsec = (until.tv_nsec + TURN_NANOSECONDS) % NANOSECONDS;
        if (sem_timedwait(&activity.ended, &until) == 0) return unused;
    }
}

static bool start_spinning(void) {
    if (!tb_terminal_of(STDERR_FILENO).live || sem_init(&activity.ended, 0, 0) != 0) return false;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(&activity.thread, NULL, spin, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!started) sem_destroy(&activity.ended);
    return started;
}

void tb_activity_begin(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(activity.text, sizeof activity.text, format, arguments);
    va_end(arguments);
    for (char *letter = activity.text; *letter; letter++) *letter = tb_one_column(*letter);
    activity.began = tb_now();
    activity.spinning = start_spinning();
    if (!activity.spinning) fprintf(stderr, "tabula: %s\n", activity.text);
}

void tb_activity_end(void) {
    if (!activity.spinning) return;
    activity.spinning = false;
    sem_post(&activity.ended);
    pthread_join(activity.thread, NULL);
    sem_destroy(&activity.ended);
    fprintf(stderr, "\r\033[Ktabula: %s took %s\n", activity.text, tb_show_seconds(tb_now() - activity.began).text);
}
