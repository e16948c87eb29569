/* Starts, talks to and ends a Python process. */
#include "python.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include <tabula/env_call.h>
#include <tabula/gym.h>
#include <tabula/host.h>

/* The program comes on its input, which keeps it out of `ps`. */
static const char READ_PROGRAM[] = "import sys; exec(compile(sys.stdin.read(), '<tabula gym worker>', 'exec'))";

/* Unless the user has set them: the workers already fill the CPUs, and a set's order must not vary by process. */
static const char *const USUAL_VARIABLES[] = {"OMP_NUM_THREADS=1", "PYTHONHASHSEED=0"};

/* A worker's own children may hold its socket open after it dies, so a long wait looks at the process too. */
static const struct timeval LOOK_EVERY = {.tv_usec = 250000};
static const double SECONDS_TO_DIE = 5;

/* Waking an idle CPU can take longer than a quick environment's step, so a wait begins by polling. That only wastes
 * time if the step is slow, or the worker needs this CPU, so each miss doubles the waits that go without. */
static const double SECONDS_TO_POLL = 250e-6;
enum { MOST_UNPOLLED = 1024 };

enum { REPLY_BYTES = 1 << 15, STACK_BYTES = 3500 };

/* What a start opens. The child inherits those up to CRASH, and we keep those from CRASH on. */
enum { PROGRAM, MEMORY, ITS_SOCKET, ITS_LIFELINE, CRASH, OUR_SOCKET, OUR_LIFELINE, FILES };

const char *tb_gym_python(void) { return tb_variable("TABULA_PYTHON", "python3"); }

/* On failure it leaves the cause in errno. */
static bool open_files(int *files, const char *source, size_t shared_bytes) {
    int pair[2];
    if ((files[PROGRAM] = memfd_create("tabula-gym", MFD_CLOEXEC)) < 0) return false;
    if ((files[MEMORY] = memfd_create("tabula-gym", MFD_CLOEXEC)) < 0) return false;
    if ((files[CRASH] = memfd_create("tabula-gym", MFD_CLOEXEC)) < 0) return false;
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, pair) != 0) return false;
    files[ITS_SOCKET] = pair[0], files[OUR_SOCKET] = pair[1];
    if (pipe2(pair, O_CLOEXEC) != 0) return false;
    files[ITS_LIFELINE] = pair[0], files[OUR_LIFELINE] = pair[1];
    errno = ENOMEM;
    return pwrite(files[PROGRAM], source, strlen(source), 0) == (ssize_t)strlen(source) &&
           ftruncate(files[MEMORY], (off_t)shared_bytes) == 0 &&
           setsockopt(files[OUR_SOCKET], SOL_SOCKET, SO_RCVTIMEO, &LOOK_EVERY, sizeof LOOK_EVERY) == 0;
}

static const char **list_variables(void) {
    size_t count = 0, usual = sizeof USUAL_VARIABLES / sizeof *USUAL_VARIABLES;
    while (environ[count]) count++;
    const char **all = calloc(count + usual + 1, sizeof *all);
    if (!all) return NULL;
    memcpy(all, environ, count * sizeof *all);
    for (size_t i = 0; i < usual; i++) {
        bool is_set = false;
        for (size_t j = 0; j < count; j++)
            is_set |= strncmp(all[j], USUAL_VARIABLES[i], strcspn(USUAL_VARIABLES[i], "=") + 1) == 0;
        if (!is_set) all[count++] = USUAL_VARIABLES[i];
    }
    return all;
}

/* Returns 0 or an errno. With SIGTTOU blocked, it may print from the background whatever the terminal's mode. */
static int spawn(const int *files, pid_t *pid) {
    char socket[16], memory[16], crash[16];
    snprintf(socket, sizeof socket, "%d", files[ITS_SOCKET]);
    snprintf(memory, sizeof memory, "%d", files[MEMORY]);
    snprintf(crash, sizeof crash, "%d", files[CRASH]);
    const char *arguments[] = {tb_gym_python(), "-u", "-c", READ_PROGRAM, socket, memory, crash, NULL};
    const char **variables = list_variables();
    if (!variables) return ENOMEM;

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int cause = posix_spawn_file_actions_adddup2(&actions, files[PROGRAM], STDIN_FILENO);
    if (!cause) cause = posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    for (int i = MEMORY; i <= CRASH && !cause; i++)
        cause = posix_spawn_file_actions_adddup2(&actions, files[i], files[i]);

    posix_spawnattr_t attributes;
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGTTOU);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &blocked);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    if (!cause)
        cause =
            posix_spawnp(pid, *arguments, &actions, &attributes, (char *const *)arguments, (char *const *)variables);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    free(variables);
    return cause;
}

/* Nothing is written to the pipe. When our end closes, as it does however we die, Linux kills the whole group, even if
 * it is stuck in C. Where that cannot be had, a worker still leaves when it finds its socket closed. */
static void arm_lifeline(int lifeline, pid_t group) {
    if (fcntl(lifeline, F_SETOWN, -group) == 0 && fcntl(lifeline, F_SETSIG, SIGKILL) == 0)
        fcntl(lifeline, F_SETFL, O_ASYNC);
}

static TbStatus start_with(TbPython *python, int *files, const char *source, TbError *error) {
    void *memory = NULL;
    if (!open_files(files, source, python->bytes) ||
        (memory = mmap(NULL, python->bytes, PROT_READ | PROT_WRITE, MAP_SHARED, files[MEMORY], 0)) == MAP_FAILED)
        return TB_ERROR(error, TB_NO_RESOURCE, "cannot start a Python worker: %s", strerror(errno));
    *(int *)memory = -1;
    pid_t pid = 0;
    int cause = spawn(files, &pid);
    if (cause) {
        munmap(memory, python->bytes);
        return TB_ERROR(error, cause == ENOMEM || cause == EAGAIN ? TB_NO_RESOURCE : TB_BAD_INPUT,
                        "a Gymnasium environment needs Python, and '%s' cannot be run: %s; TABULA_PYTHON names another",
                        tb_gym_python(), strerror(cause));
    }
    arm_lifeline(files[ITS_LIFELINE], pid);
    *python = (TbPython){.pid = pid,
                         .socket = files[OUR_SOCKET],
                         .lifeline = files[OUR_LIFELINE],
                         .crash = files[CRASH],
                         .memory = memory,
                         .bytes = python->bytes};
    return TB_OK;
}

TbStatus tb_python_start(TbPython *python, const char *source, size_t shared_bytes, TbError *error) {
    int files[FILES];
    for (int i = 0; i < FILES; i++) files[i] = -1;
    *python = (TbPython){.bytes = shared_bytes};
    TbStatus status = start_with(python, files, source, error);
    for (int i = 0; i < (status == TB_OK ? CRASH : FILES); i++)
        if (files[i] >= 0) close(files[i]);
    return status;
}

/* It is not reaped, so that its group's number stays its own. If it cannot be waited for, `ending` stays zero. */
static bool ends_by(const TbPython *python, double deadline, siginfo_t *ending) {
    for (;;) {
        *ending = (siginfo_t){0};
        if (waitid(P_PID, (id_t)python->pid, ending, WEXITED | WNOHANG | WNOWAIT) != 0 || ending->si_pid) return true;
        if (tb_now() >= deadline) return false;
        nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
    }
}

typedef struct {
    char text[STACK_BYTES];
} Stack;

/* Gives it once, and is empty if there was no crash. The innermost call comes first, so a cut spares what matters. */
static Stack take_stack(const TbPython *python) {
    Stack stack = {0};
    ssize_t size = pread(python->crash, stack.text, sizeof stack.text - 1, 0);
    while (size > 0 && stack.text[size - 1] == '\n') stack.text[--size] = '\0';
    return size > 0 && ftruncate(python->crash, 0) == 0 ? stack : (Stack){0};
}

/* A worker that goes from one environment to the next is not hanging. */
static void follow(const TbPython *python) {
    int running = __atomic_load_n((const int *)python->memory, __ATOMIC_RELAXED);
    if (running >= 0 && (tb_env_call.first != running || tb_env_call.count != 1)) tb_call_narrow(running, 1);
}

static TbStatus explain_silence(const TbPython *python, TbError *error) {
    siginfo_t ending;
    char how[96] = "stopped answering";
    if (ends_by(python, tb_now() + SECONDS_TO_DIE, &ending) && ending.si_pid) {
        if (ending.si_code == CLD_EXITED)
            snprintf(how, sizeof how, "exited with status %d", ending.si_status);
        else
            snprintf(how, sizeof how, "was killed by signal %d (%s)", ending.si_status, strsignal(ending.si_status));
    }
    Stack stack = take_stack(python);
    if (python->greeted || ending.si_code != CLD_EXITED)
        return TB_ERROR(error, TB_NO_RESOURCE, "%s: a Python worker (process %d) %s%s%s", tb_call_words("crashed").text,
                        (int)python->pid, how, *stack.text ? ":\n" : "", stack.text);
    return TB_ERROR(error, TB_BAD_INPUT,
                    "a Gymnasium environment needs Python 3.10 or later, and '%s' %s as it started; TABULA_PYTHON "
                    "names another",
                    tb_gym_python(), how);
}

void tb_python_ask(TbPython *python, const char *request) {
    ssize_t sent = 0;
    do sent = send(python->socket, request, strlen(request), MSG_NOSIGNAL);
    while (sent < 0 && errno == EINTR);
    if (sent < 0) tb_python_dismiss(python);
}

static void poll_for_reply(TbPython *python) {
    if (python->unpolled++ < python->backoff) return;
    double deadline = tb_now() + SECONDS_TO_POLL;
    while (poll(&(struct pollfd){python->socket, POLLIN, 0}, 1, 0) == 0 && tb_now() < deadline) continue;
    python->unpolled = 0;
    if (tb_now() < deadline)
        python->backoff /= 2;
    else if (python->backoff < MOST_UNPOLLED)
        python->backoff = 2 * python->backoff + 1;
}

/* One that leaves a request unread resets the connection, but what it said before is still to be had. */
static TbStatus receive(TbPython *python, TbError *error) {
    char reply[REPLY_BYTES];
    ssize_t size = 0;
    siginfo_t ending;
    for (bool ended = false; (size = recv(python->socket, reply, REPLY_BYTES - 1, 0)) < 0 && !ended;) {
        if (errno != EINTR && errno != EAGAIN && errno != ECONNRESET) break;
        ended = ends_by(python, 0, &ending);
        follow(python);
    }
    if (size > 0 && *reply == '+') return TB_OK;
    follow(python);
    if (size <= 0) return explain_silence(python, error);
    reply[size] = '\0';
    if (*reply == '!') return TB_ERROR(error, TB_NO_RESOURCE, "%s: %s", tb_call_words("crashed").text, reply + 1);
    return TB_ERROR(error, TB_BAD_INPUT, "%s", reply + 1);
}

TbStatus tb_python_await(TbPython *python, TbError *error) {
    if (!python->greeted) TB_TRY(receive(python, error));
    python->greeted = true;
    poll_for_reply(python);
    return receive(python, error);
}

void tb_python_dismiss(TbPython *python) {
    if (python->pid) shutdown(python->socket, SHUT_WR);
}

void tb_python_end(TbPython *python, double deadline) {
    if (!python->pid) return;
    siginfo_t ending;
    if (!ends_by(python, deadline, &ending) || ending.si_pid) {
        kill(-python->pid, SIGKILL);
        kill(python->pid, SIGKILL); /* in case it has left the group */
        while (waitpid(python->pid, NULL, 0) < 0 && errno == EINTR) continue;
    }
    Stack stack = take_stack(python);
    if (*stack.text)
        fprintf(stderr, "tabula: a Python worker (process %d) crashed as it closed:\n%s\n", (int)python->pid,
                stack.text);
    close(python->crash);
    close(python->socket);
    close(python->lifeline);
    munmap(python->memory, python->bytes);
    *python = (TbPython){0};
}
