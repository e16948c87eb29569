/* A sweep that a test starts, and ends with a signal. */
#ifndef TABULA_TEST_BACKGROUND_H
#define TABULA_TEST_BACKGROUND_H

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>

#include "sweeping.h"

static pid_t sweeper;

static inline void start_in_background(const char *line) {
    TbWords words = {0};
    tb_split_words(&words, tb_format("build/bin/tabula %s --device cpu", line));
    TB_PUSH(words, NULL);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    assert_int_equal(posix_spawn(&sweeper, words.items[0], &actions, NULL, (char *const *)words.items, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
}

/* Gives its exit status, or minus the signal that killed it. */
static inline int end_with(int number) {
    int status = 0;
    kill(sweeper, number);
    waitpid(sweeper, &status, 0);
    sweeper = 0;
    return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
}

static inline int leave_nothing_running(void **state) {
    (void)state;
    if (sweeper) end_with(SIGKILL);
    return 0;
}

#endif
