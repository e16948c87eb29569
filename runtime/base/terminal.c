/* Speaks to a terminal, in codes that all have had since the VT100. */
#include "terminal.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <tabula/host.h>

#define ERASE_LINE "\033[K"
#define ERASE_BELOW "\033[J"
#define WRAP_OFF "\033[?7l"
#define WRAP_ON "\033[?7h"

static atomic_bool frame_is_up;

/* setlocale would also change how an environment's code reads and prints numbers. */
static bool locale_is_utf8(void) {
    const char *locale = tb_variable("LC_ALL", tb_variable("LC_CTYPE", tb_variable("LANG", "")));
    return strcasestr(locale, "utf-8") || strcasestr(locale, "utf8");
}

TbTerminal tb_terminal_of(int file) {
    struct winsize size;
    if (strcmp(tb_variable("TERM", "dumb"), "dumb") == 0 || ioctl(file, TIOCGWINSZ, &size) != 0) return (TbTerminal){0};
    pid_t foreground = tcgetpgrp(file);
    return (TbTerminal){.live = foreground <= 0 || foreground == getpgrp(),
                        .colour = !tb_variable("NO_COLOR", NULL),
                        .unicode = locale_is_utf8(),
                        .columns = size.ws_col ? size.ws_col : 80,
                        .rows = size.ws_row ? size.ws_row : 24};
}

static void send(const char *text, size_t size) {
    for (ssize_t written = 0; size > 0; text += written, size -= (size_t)written)
        if ((written = write(STDOUT_FILENO, text, size)) <= 0) return;
}

void tb_frame_erase(void) {
    static const char codes[] = "\r" ERASE_BELOW;
    if (atomic_exchange(&frame_is_up, false)) send(codes, sizeof codes - 1);
}

static void erase_before(int number);

/* If the signal stayed blocked, it would come after this handler is back, for ever. ThreadSanitizer blocks it in spite
 * of SA_NODEFER. */
static void erase_and_raise(int number) {
    int cause = errno;
    sigset_t own;
    sigemptyset(&own);
    sigaddset(&own, number);
    tb_frame_erase();
    pthread_sigmask(SIG_UNBLOCK, &own, NULL);
    raise(number);
    erase_before(number); /* the process was only suspended */
    errno = cause;
}

/* A signal that someone else handles or ignores is left to them. */
static void erase_before(int number) {
    struct sigaction old, once = {.sa_handler = erase_and_raise, .sa_flags = SA_RESETHAND | SA_RESTART};
    if (sigaction(number, NULL, &old) == 0 && old.sa_handler == SIG_DFL) sigaction(number, &once, NULL);
}

static void erase_before_any_end(void) {
    static const int numbers[] = {SIGTSTP, SIGQUIT, SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    static bool arranged;
    if (arranged) return;
    arranged = true;
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) erase_before(numbers[i]);
    atexit(tb_frame_erase);
}

/* One write, so that nothing comes between its parts. Wrapping is off in case the terminal has just been narrowed. */
void tb_frame_draw(const char *lines, bool stays) {
    char *codes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&codes, &size);
    if (!stream) return;
    int count = 0;
    fputs("\r" WRAP_OFF ERASE_LINE, stream);
    for (const char *end = NULL; (end = strchr(lines, '\n')); lines = end + 1, count++)
        fprintf(stream, "\r\n%.*s" ERASE_LINE, (int)(end - lines), lines);
    fputs(ERASE_BELOW WRAP_ON "\r", stream);
    if (count && stays) fputs("\n\n", stream);
    if (count && !stays) fprintf(stream, "\033[%dA", count);
    if (fclose(stream) == 0) {
        erase_before_any_end();
        fflush(stdout);
        frame_is_up = !stays;
        send(codes, size);
    }
    free(codes);
}

void tb_put_printable(const char *text, FILE *stream) {
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        bool wide_control = at[0] == 0xC2 && at[1] >= 0x80 && at[1] < 0xA0; /* U+0080 to U+009F */
        fputc(wide_control || *at < ' ' || *at == 127 ? '?' : *at, stream);
        at += wide_control;
    }
}
