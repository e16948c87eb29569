/* Finds why a trial failed, from its status and from what it printed. */
#include <ctype.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>

#include "worker.h"

enum { LONGEST_REASON = 600, COMPILER_FAULT = 70 };

static bool starts_with(const char *text, const char *start) { return strncmp(text, start, strlen(start)) == 0; }

/* As tb_fail begins a message about a header: "FILE:LINE: ". */
static bool names_a_line(const char *text) {
    const char *colon = strchr(text, ':');
    return colon && isdigit((unsigned char)colon[1]) && starts_with(colon + 1 + strspn(colon + 1, "0123456789"), ": ");
}

/* An error is the last thing that Tabula says. It goes on in any indented lines below, and one that ends in a colon
 * goes on with a compiler's words. */
static const char *last_error(const char *output, const char *spec) {
    TbWords lines = {0};
    for (char *rest = tb_format("%s", output), *line = NULL; (line = strsep(&rest, "\n"));)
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

int tb_ending_signal(int status) {
    if (WIFSIGNALED(status)) return WTERMSIG(status);
    return WEXITSTATUS(status) > 128 ? WEXITSTATUS(status) - 128 : 0;
}

const char *tb_failure_reason(int status, const char *output, const char *log, const char *spec) {
    int number = tb_ending_signal(status), code = WEXITSTATUS(status);
    if (number == SIGKILL) return "killed by signal 9, which is what the system does when memory runs out";
    if (number > 0)
        return tb_format("%s by signal %d (%s)", WIFSIGNALED(status) ? "crashed: ended" : "stopped", number,
                         strsignal(number));
    if (code != TB_BAD_INPUT && code != TB_NO_RESOURCE && code != TB_DIVERGED && code != COMPILER_FAULT)
        return tb_format("exited with status %d; see %s", code, log);
    const char *said = last_error(output, spec);
    return code == TB_DIVERGED && !strstr(said, "diverged") ? tb_format("diverged: %s", said) : said;
}
