/* What a run shows: the dashboard at every size and through a real terminal, plain lines, and what to try next. */
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <tabula/activity.h>
#include <tabula/main.h>

#include "commands/dashboard.h"
#include "support/toy.h"

static const char *own_path;

/* It requires that the only control codes are newlines, and styles if there is colour. */
static void expect_to_fit(const char *text, TbTerminal terminal) {
    int column = 0;
    assert_true(tb_test_count(text, "\n") < terminal.rows);
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (terminal.colour && at[0] == '\033' && at[1] == '[') {
            at += 2 + strspn((const char *)at + 2, "0123456789");
            assert_int_equal(*at, 'm');
            continue;
        }
        assert_true(*at == '\n' || (*at >= ' ' && *at < 127) || (terminal.unicode && *at > 127));
        column = *at == '\n' ? 0 : column + ((*at & 0xC0) != 0x80);
        assert_true(column < terminal.columns);
    }
}

static void the_dashboard_fits_any_terminal_whatever_the_names(void **state) {
    (void)state;
    TbProgram toy = tb_toy_program();
    const TbMetric metrics[] = {{.name = "mean_return", .tag = "charts/return"},
                                {.name = "env/score", .tag = "env/score"},
                                {.name = "\033[2J\n\xC2\x9B", .tag = "\033]0;x\a/y"},
                                {.name = tb_format("%0300d", 0), .tag = "plain"},
                                {.name = "env/lives", .tag = "env/lives"}};
    toy.metrics = metrics;
    toy.metric_count = TB_COUNT(metrics);
    TbSession session = {.program = &toy, .plan = &toy.plans[1], .device_name = "a\rcard", .iteration = 5};
    session.inputs.iterations = 10;
    TbDashboard dashboard = {.session = &session,
                             .last_iteration = 10,
                             .seconds = 2,
                             .rate = 60,
                             .host_bytes = 3 << 20,
                             .metrics = (double[]){1, 12.5, -1.23456e-30, INFINITY, NAN}};
    for (int i = 0; i < 8 * 1024; i++) tb_trend_add(&dashboard.returns, floor(i / 1024.0));
    for (int columns = 1; columns < 140; columns++)
        for (int style = 0; style < 16; style++) {
            TbTerminal terminal = {true, style & 1, style & 2, columns, (int[]){1, 2, 5, 50}[style / 4]};
            char *text = tb_dashboard_lines(&dashboard, terminal);
            expect_to_fit(text, terminal);
            free(text);
        }
    char *text = tb_dashboard_lines(&dashboard, (TbTerminal){.unicode = true, .columns = 49, .rows = 24});
    static const char *const parts[] = {"━━━━━━━━━━━━────────────  50%  2.0s left\n",
                                        "return  ▁▁▂▂▃▃▄▄▅▅▆▆▇▇██  7  best 7\n",
                                        "120 of 240   60 a second",
                                        " on the GPU   3 MiB of RAM",
                                        "a?card",
                                        "env     score",
                                        " 12.5\n        lives",
                                        " -1.235e-30\n"};
    for (int i = 0; i < TB_COUNT(parts); i++) tb_assert_contains(text, parts[i]);
    free(text);
}

typedef struct {
    int master;
    pid_t child;
    TbText shown;
} Terminal;

/* Forks. In the child, which has `child` 0, stdout and stderr are the terminal and only `variables` are set. */
static Terminal open_terminal(const char *variables) {
    Terminal terminal = {.master = posix_openpt(O_RDWR | O_NOCTTY)};
    if (terminal.master < 0 || unlockpt(terminal.master) != 0) skip();
    int screen = open(ptsname(terminal.master), O_WRONLY | O_NOCTTY);
    ioctl(screen, TIOCSWINSZ, &(struct winsize){.ws_row = 24, .ws_col = 80});
    fflush(NULL);
    terminal.child = fork();
    if (terminal.child == 0) {
        dup2(screen, STDOUT_FILENO);
        dup2(screen, STDERR_FILENO);
        close(terminal.master);
        clearenv();
        for (char *rest = tb_format("%s", variables); rest;) putenv(strsep(&rest, " "));
        signal(SIGQUIT, SIG_DFL);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    }
    close(screen);
    return terminal;
}

static Terminal train_on_terminal(const char *variables, const char *word) {
    TbProgram toy = tb_toy_program();
    const char *words[] = {"./toy",  "train", "--device=cpu",      "--threads=1",
                           "--json", "--out", tb_test_path("run"), word};
    Terminal terminal = open_terminal(variables);
    if (terminal.child == 0) _exit(tb_main(&toy, TB_COUNT(words), (char **)words));
    return terminal;
}

/* Reads until `part` has been shown, or to the end if that is NULL. */
static const char *await(Terminal *terminal, const char *part) {
    char chunk[4096];
    for (ssize_t got = 0; !part || !strstr(tb_string(&terminal->shown), part);
         tb_append(&terminal->shown, chunk, (size_t)got))
        if ((got = read(terminal->master, chunk, sizeof chunk)) <= 0) break;
    if (part) tb_assert_contains(tb_string(&terminal->shown), part);
    return tb_string(&terminal->shown);
}

/* What is left on a terminal that has been sent `codes`, without styles. A line that is drawn over is replaced. */
static const char *screen_after(const char *codes) {
    TbText lines[64] = {0}, screen = {0};
    int row = 0;
    for (bool fresh = true; *codes; codes++) {
        assert_in_range(row, 0, TB_COUNT(lines) - 1);
        if (*codes == '\033') {
            int number = (int)strtol(codes + 2, NULL, 10);
            codes += 2 + strspn(codes + 2, "?0123456789");
            if (*codes == 'A') row -= number;
            if ((*codes == 'K' || *codes == 'J') && fresh) lines[row] = (TbText){0};
            for (int below = row + 1; *codes == 'J' && below < TB_COUNT(lines); below++) lines[below] = (TbText){0};
        } else if (*codes == '\r' || *codes == '\n') {
            row += *codes == '\n';
            fresh = true;
        } else {
            if (fresh) lines[row] = (TbText){0};
            fresh = false;
            tb_append(&lines[row], codes, 1);
        }
    }
    for (int i = 0; i < TB_COUNT(lines); i++)
        if (i < row || lines[i].size) tb_print(&screen, "%s\n", tb_string(&lines[i]));
    return tb_string(&screen);
}

static const char *finish(Terminal *terminal, int expected) {
    const char *shown = await(terminal, NULL);
    int status = 0;
    assert_int_equal(waitpid(terminal->child, &status, 0), terminal->child);
    assert_int_equal(WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), expected);
    close(terminal->master);
    return shown;
}

static const char *shown_with(const char *variables) {
    Terminal terminal = train_on_terminal(variables, "rate=1");
    return finish(&terminal, 0);
}

static void a_terminal_keeps_the_last_frame_and_json_comes_last(void **state) {
    (void)state;
    const char *shown = shown_with("TERM=xterm LANG=C.UTF-8"), *screen = screen_after(shown);
    tb_assert_contains(shown, "\033[32m");
    assert_int_equal(tb_test_count(screen, "%"), 1);
    tb_assert_contains(screen, "━━  100%\nreturn  ▁▂▃▄▅▅▆▇█ ");
    tb_assert_contains(screen,
                       "losses  loss                 1\ncharts  steps                2\n\ndone after 240 steps");
    json_t *summary = json_loads(strstr(screen, "\n{"), 0, NULL);
    assert_true(tb_test_number(summary, "log_s") > 0);
    json_decref(summary);
}

static void the_users_variables_are_honoured(void **state) {
    (void)state;
    const char *shown = shown_with("TERM=xterm NO_COLOR=1 LANG=C.UTF-8 LC_ALL=C");
    tb_assert_contains(screen_after(shown), "##  100%\nreturn  _.-:==+*# ");
    assert_null(strstr(shown, "\033[0m"));
    shown = shown_with("TERM=dumb LANG=C.UTF-8");
    tb_assert_contains(shown, "\n100%    240 steps");
    assert_null(strchr(shown, '\033'));
}

static void a_message_a_resize_and_ctrl_c_leave_it_tidy(void **state) {
    (void)state;
    Terminal terminal = train_on_terminal("TERM=xterm", "--steps=1e15");
    await(&terminal, " left");
    int screen = open(ptsname(terminal.master), O_WRONLY | O_NOCTTY);
    assert_int_equal(write(screen, "a warning\n", 10), 10);
    close(screen);
    ioctl(terminal.master, TIOCSWINSZ, &(struct winsize){.ws_row = 3, .ws_col = 30});
    await(&terminal, "\033[2A");
    kill(terminal.child, SIGINT);
    const char *left = screen_after(finish(&terminal, 128 + SIGINT));
    tb_assert_contains(left, "/run\na warning\n\n...........  0%");
    assert_int_equal(tb_test_count(left, "%"), 1);
    assert_null(strstr(left, "losses"));
    tb_assert_contains(left, "\n\nstopped after");
}

static void an_error_or_a_sudden_end_leaves_it_tidy(void **state) {
    (void)state;
    Terminal terminal = train_on_terminal("TERM=xterm", "fault=4");
    tb_assert_contains(screen_after(finish(&terminal, 4)), "\n\ntabula: ");
    terminal = train_on_terminal("TERM=xterm", "--steps=1e15");
    await(&terminal, " left");
    kill(terminal.child, SIGQUIT);
    assert_int_equal(tb_test_count(screen_after(finish(&terminal, -SIGQUIT)), "\n"), 1);
}

static void slow_work_has_a_spinner_and_leaves_one_line(void **state) {
    (void)state;
    Terminal terminal = open_terminal("TERM=xterm");
    if (terminal.child == 0) {
        tb_activity_begin("compiling %s", "\033x");
        usleep(1000);
        tb_activity_end();
        _exit(0);
    }
    const char *shown = finish(&terminal, 0);
    tb_assert_contains(shown, "s compiling ?x\033[K");
    assert_int_equal(tb_test_count(screen_after(shown), "\n"), 1);
    tb_assert_contains(screen_after(shown), "tabula: compiling ?x took ");
}

static void a_pipe_gets_a_line_for_each_tenth(void **state) {
    (void)state;
    TbTestRun run = tb_toy_run(TB_ON_CPU, "", "train --steps 24k --threads 1 --out %s", tb_test_path("\033run"));
    assert_int_equal(tb_test_count(run.output, " left\n"), 10);
    assert_null(strpbrk(run.output, "\r\033"));
}

static const char *suggested(TbTestRun run, const char *purpose) {
    tb_assert_contains(run.output, purpose);
    const char *command = strstr(run.output, purpose) + strlen(purpose);
    return tb_format("%.*s", (int)strcspn(command, "\n"), command);
}

static TbTestRun run_in_shell(const char *folder, const char *command) {
    const char *script = tb_test_write(tb_test_folder(), "script", tb_format("cd %s && %s", folder, command));
    TbTestRun run = tb_test_run(TB_ON_CPU, "sh %s", script);
    tb_assert_status(run, 0);
    return run;
}

static void the_suggested_commands_work(void **state) {
    (void)state;
    static const char *const words[] = {"--stop-after 2 rate=2", "--out \"it's a run\" --stop-after=2 --resume rate=2"};
    for (int i = 0; i < TB_COUNT(words); i++) {
        const char *folder = tb_test_folder();
        tb_assert_status(tb_test_run(TB_ON_CPU, "ln -sr %s tests %s", own_path, folder), 0);
        TbTestRun run = run_in_shell(folder, tb_format("./progress_test train --device cpu --json %s", words[i]));
        assert_null(strstr(run.output, "export"));
        run = run_in_shell(folder, suggested(run, "\n  resume "));
        tb_assert_contains(run.output, "resuming after iteration 2");
        tb_assert_near(tb_test_number(run.json, "iterations"), TB_TOY_ITERATIONS, 0);
        assert_null(strstr(run.output, "--resume"));
        tb_assert_contains(run_in_shell(folder, suggested(run, "\n  score ")).output, "100 episodes");
    }
}

int main(int count, char **arguments) {
    tb_toy_serve(count, arguments);
    own_path = arguments[0];
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_dashboard_fits_any_terminal_whatever_the_names),
        cmocka_unit_test(a_terminal_keeps_the_last_frame_and_json_comes_last),
        cmocka_unit_test(the_users_variables_are_honoured),
        cmocka_unit_test(a_message_a_resize_and_ctrl_c_leave_it_tidy),
        cmocka_unit_test(an_error_or_a_sudden_end_leaves_it_tidy),
        cmocka_unit_test(slow_work_has_a_spinner_and_leaves_one_line),
        cmocka_unit_test(a_pipe_gets_a_line_for_each_tenth),
        cmocka_unit_test(the_suggested_commands_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
