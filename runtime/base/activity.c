/* A thread turns the spinner, since the work is a call that does not return until it is done. */
#include <tabula/activity.h>

#include <stdarg.h>
#include <unistd.h>

#include <tabula/host.h>
#include <tabula/number.h>

#include "terminal.h"
#include "thread.h"

static struct {
    char text[256];
    double began;
    int ticks;
} activity;

static void draw(void) {
    int tick = activity.ticks++;
    static const char *const dots[] = {"⠋", "⠙", "⠸", "⠴", "⠦", "⠇"}, *const strokes[] = {"|", "/", "-", "\\"};
    TbTerminal terminal = tb_terminal_of(STDERR_FILENO);
    if (!terminal.live || terminal.columns < 4) return;
    char line[sizeof activity.text + 64];
    snprintf(line, sizeof line, "%s %s", tb_show_seconds(tb_now() - activity.began).text, activity.text);
    fprintf(stderr, "\r%s %.*s\033[K", terminal.unicode ? dots[tick % 6] : strokes[tick % 4], terminal.columns - 3,
            line);
}

static TbTicker spinner = {draw, .ticks_a_second = 10};

void tb_activity_begin(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(activity.text, sizeof activity.text, format, arguments);
    va_end(arguments);
    for (char *letter = activity.text; *letter; letter++) *letter = tb_one_column(*letter);
    activity.began = tb_now();
    activity.ticks = 0;
    draw();
    if (!tb_terminal_of(STDERR_FILENO).live || !tb_ticker_start(&spinner))
        fprintf(stderr, "tabula: %s\n", activity.text);
}

void tb_activity_end(void) {
    if (!tb_ticker_end(&spinner)) return;
    fprintf(stderr, "\r\033[Ktabula: %s took %s\n", activity.text, tb_show_seconds(tb_now() - activity.began).text);
}
