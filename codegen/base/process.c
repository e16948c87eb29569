/* Child processes. Their streams are files in memory, so none can block on a full pipe. */
#include "process.h"

#include <ctype.h>
#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <tabula/options.h>

#include "own_files.h"

enum { STREAMS = 3 };

typedef struct {
    pid_t pid;            /* 0 if it did not start */
    int streams[STREAMS]; /* by file descriptor: input, output, errors */
} Child;

static char *const *child_variables(const char *const *changes) {
    TbWords all = {0};
    for (char **variable = environ; *variable; variable++) {
        bool replaced = false;
        for (int i = 0; changes && changes[i]; i++)
            replaced |= strncmp(*variable, changes[i], strcspn(changes[i], "=") + 1) == 0;
        if (!replaced) TB_PUSH(all, *variable);
    }
    for (int i = 0; changes && changes[i]; i++) TB_PUSH(all, changes[i]);
    TB_PUSH(all, NULL);
    return (char *const *)all.items;
}

/* Returns 0 or an errno. */
static int start(const TbProcess *process, Child *child) {
    for (int i = 0; i < STREAMS; i++) child->streams[i] = memfd_create("tabula", MFD_CLOEXEC);
    for (int i = 0; i < STREAMS; i++)
        if (child->streams[i] < 0) return errno;
    size_t size = process->input ? strlen(process->input) : 0;
    if (size && pwrite(child->streams[STDIN_FILENO], process->input, size, 0) != (ssize_t)size) return ENOMEM;

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < STREAMS; i++) posix_spawn_file_actions_adddup2(&actions, child->streams[i], i);
    if (process->folder) posix_spawn_file_actions_addchdir_np(&actions, process->folder);
    int cause = posix_spawnp(&child->pid, process->arguments[0], &actions, NULL, (char *const *)process->arguments,
                             child_variables(process->variables));
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

static void collect(int stream, TbText *text) {
    size_t size = (size_t)lseek(stream, 0, SEEK_END);
    char *bytes = tb_alloc(size + 1);
    if (size && pread(stream, bytes, size, 0) == (ssize_t)size) *text = (TbText){bytes, size, size + 1};
}

static void finish(TbProcess *process, const Child *child) {
    if (child->pid) {
        int status = 0;
        pid_t ended = 0;
        do ended = waitpid(child->pid, &status, 0);
        while (ended < 0 && errno == EINTR);
        if (ended == child->pid) process->status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
        collect(child->streams[STDOUT_FILENO], &process->output);
        collect(child->streams[STDERR_FILENO], &process->errors);
    }
    for (int i = 0; i < STREAMS; i++)
        if (child->streams[i] >= 0) close(child->streams[i]);
}

TbProcess tb_process_of(TbWords words) {
    TB_PUSH(words, NULL);
    return (TbProcess){.arguments = words.items};
}

json_t *tb_last_json(const char *output, int *before) {
    json_t *found = NULL;
    int size = (int)strlen(output), at = size;
    while (!found && at-- > 0)
        if (output[at] == '{' && (at == 0 || output[at - 1] == '\n'))
            found = json_loads(output + at, JSON_DISABLE_EOF_CHECK, NULL);
    if (before) *before = found ? at : size;
    return found;
}

bool tb_process_run(TbProcess *processes, int count) {
    Child *children = TB_NEW(Child, count);
    for (int i = 0; i < count; i++) {
        TbProcess *process = &processes[i];
        process->status = TB_NOT_STARTED;
        process->output = process->errors = (TbText){0};
        int cause = start(process, &children[i]);
        if (cause == 0) continue;
        children[i].pid = 0;
        tb_print(&process->errors, "cannot run %s: %s\n", process->arguments[0], strerror(cause));
    }
    bool succeeded = true;
    for (int i = 0; i < count; i++) {
        finish(&processes[i], &children[i]);
        succeeded &= processes[i].status == 0;
    }
    return succeeded;
}

int tb_call_in_child(int (*function)(const void *), const void *argument) {
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        int result = function(argument);
        tb_scratch_remove();
        _exit(result);
    }
    int status = 0;
    return child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

void tb_split_words(TbWords *words, const char *text) {
    while (text && *text) {
        if (isspace((unsigned char)*text)) {
            text++;
            continue;
        }
        TbText word = {0};
        for (char quote = 0; *text && (quote || !isspace((unsigned char)*text)); text++) {
            if (*text == quote)
                quote = 0;
            else if (!quote && (*text == '"' || *text == '\''))
                quote = *text;
            else
                tb_append(&word, text, 1);
        }
        TB_PUSH(*words, tb_string(&word));
    }
}

const char *tb_shell_line(TbWords words) {
    char *line = tb_command_line(words.count, (char **)words.items);
    const char *kept = tb_format("%s", line ? line : "");
    free(line);
    return kept;
}

void tb_become(TbWords words) {
    TB_PUSH(words, NULL);
    tb_scratch_remove();
    fflush(stdout);
    execv(words.items[0], (char *const *)words.items);
    tb_give_up(TB_NO_RESOURCE, "cannot run %s: %s; TABULA_CACHE chooses another folder", words.items[0],
               strerror(errno));
}
