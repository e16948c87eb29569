/* mpirun answers SIGINT and SIGTERM by killing its ranks within a second or two, too soon to save. So it gets a process
 * group of its own, and each request to stop reaches it as SIGUSR1, which it passes on. */
#include "commands.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <tabula/files.h>
#include <tabula/host.h>
#include <tabula/options.h>

#include "ranks/mpi.h"

enum { NOT_STARTED = 127, SIGNALLED = 128, MOST_OWN_WORDS = 24 };

/* Where Open MPI puts its temporary files. It refuses the first with either other, which a site's file may give. */
enum { PLACES = 3 };
static const char *const PLACE_VARIABLES[PLACES] = {"OMPI_MCA_orte_tmpdir_base", "OMPI_MCA_orte_local_tmpdir_base",
                                                    "OMPI_MCA_orte_remote_tmpdir_base"};

static char **mpirun_words(const char *mpirun, const char *ranks, const char *self, int count, char **arguments) {
    static const char *const passed_on[] = {TB_COMMAND_VARIABLE, TB_STARTED_VARIABLE, TB_CALLED_AS_VARIABLE,
                                            "LD_LIBRARY_PATH"};
    const char *fixed[] = {mpirun, "--oversubscribe", "--bind-to", "none", "-n", ranks};
    const char **words = calloc((size_t)count + MOST_OWN_WORDS, sizeof *words), **next = words;
    if (!words) return NULL;
    for (size_t i = 0; i < sizeof fixed / sizeof *fixed; i++) *next++ = fixed[i];
    if (geteuid() == 0) *next++ = "--allow-run-as-root";
    for (size_t i = 0; i < sizeof passed_on / sizeof *passed_on; i++) {
        if (!getenv(passed_on[i])) continue;
        *next++ = "-x";
        *next++ = passed_on[i];
    }
    *next++ = self;
    memcpy(next, arguments + 1, sizeof *words * (size_t)(count - 1));
    return (char **)words;
}

/* Open MPI 4 keeps all of a user's jobs under one folder, which each mpirun removes if it finds it empty, so one that
 * starts just then fails. This makes a folder for one job, unless the user has chosen a place. */
static bool make_session_folder(TbPath *folder) {
    for (int i = 0; i < PLACES; i++)
        if (getenv(PLACE_VARIABLES[i])) return false;
    return tb_folder_temporary(folder, &(TbError){0}) == TB_OK;
}

/* mpirun kills its ranks when a reader of its output leaves. So where stdout or stderr is a pipe, it gets another,
 * which is read to its end whatever becomes of the first. */
typedef struct {
    int stream, ends[2];
    bool is_used;
    pthread_t thread;
} Relay;

enum { RELAYS = 2 };

static void *pass_on(void *context) {
    const Relay *relay = context;
    char bytes[PIPE_BUF];
    for (ssize_t size = 0; (size = read(relay->ends[0], bytes, sizeof bytes)) > 0;)
        for (ssize_t done = 0, written = 0; done < size && written >= 0; done += written)
            written = write(relay->stream, bytes + done, (size_t)(size - done));
    return NULL;
}

static void open_relay(Relay *relay, int stream) {
    struct stat facts;
    *relay = (Relay){.stream = stream};
    if (fstat(stream, &facts) != 0 || !(S_ISFIFO(facts.st_mode) || S_ISSOCK(facts.st_mode))) return;
    if (pipe2(relay->ends, O_CLOEXEC) != 0) return;
    relay->is_used = pthread_create(&relay->thread, NULL, pass_on, relay) == 0;
    for (int i = 0; i < 2 && !relay->is_used; i++) close(relay->ends[i]);
}

static void close_relay(Relay *relay) {
    if (!relay->is_used) return;
    close(relay->ends[1]);
    pthread_join(relay->thread, NULL);
    close(relay->ends[0]);
}

/* In the child. Outside the terminal's process group, it must not read the terminal, and may write to it. */
static _Noreturn void become(char **words, bool reads, const char *session, const Relay *relays, const sigset_t *mask,
                             pid_t parent) {
    for (int i = 0; i < RELAYS; i++)
        if (relays[i].is_used) dup2(relays[i].ends[1], relays[i].stream);
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    signal(SIGTTOU, SIG_IGN);
    sigprocmask(SIG_SETMASK, mask, NULL);
    setenv("OMPI_MCA_orte_execute_quiet", "1", false); /* Open MPI 5 has no --quiet, and another name for this */
    setenv("PRTE_MCA_prte_execute_quiet", "1", false);
    for (int i = 0; session && i < PLACES; i++) setenv(PLACE_VARIABLES[i], i == 0 ? session : "", true);
    if (!reads) dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    if (getppid() == parent) execvp(words[0], words);
    _exit(NOT_STARTED);
}

/* Gives mpirun's status as a shell would, and the first signal that asked it to stop. mpirun drops a request that comes
 * before it has started the ranks, so that is repeated each second. */
static int supervise(pid_t mpirun, const sigset_t *awaited, int *asked_by) {
    double asked_at = 0;
    int status = 0;
    while (waitpid(mpirun, &status, WNOHANG) == 0) {
        int number = sigtimedwait(awaited, NULL, *asked_by ? &(struct timespec){.tv_sec = 1} : NULL);
        if (number < 0 && *asked_by) kill(mpirun, SIGUSR1);
        if (number <= 0 || number == SIGCHLD) continue;
        if (!*asked_by) {
            *asked_by = number;
            asked_at = tb_now();
            kill(mpirun, SIGUSR1);
        } else if (number != SIGHUP && tb_now() - asked_at >= TB_INSIST_AFTER_SECONDS) {
            kill(mpirun, SIGTERM);
        }
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status);
}

static TbStatus explain(int status, int asked_by, int *exit_status, TbError *error) {
    sigset_t requests = tb_stop_requests();
    bool stopped = status > SIGNALLED && sigismember(&requests, status - SIGNALLED) == 1;
    bool from_ranks = status == TB_OK || (status >= TB_BAD_INPUT && status <= TB_DIVERGED);
    *exit_status = asked_by && !from_ranks ? SIGNALLED + asked_by : status;
    if (from_ranks || stopped || asked_by) return TB_OK;
    if (status > SIGNALLED && status < SIGNALLED + NSIG)
        return TB_ERROR(error, TB_NO_RESOURCE, "a rank died (%s), so the others were stopped; --resume goes on",
                        strsignal(status - SIGNALLED));
    return TB_ERROR(error, TB_NO_RESOURCE, "mpirun failed with status %d; run it yourself to see why", status);
}

TbStatus tb_launch_ranks(int ranks, bool reads, int count, char **arguments, int *exit_status, TbError *error) {
    TbPath self, number = tb_path("%d", ranks);
    if (!realpath("/proc/self/exe", self.text))
        return TB_ERROR(error, TB_NO_RESOURCE, "cannot find this program's file: %s", strerror(errno));
    const char *mpirun = NULL;
    TB_TRY(tb_mpi_find_launcher(&mpirun, error));
    char **words = mpirun_words(mpirun, number.text, self.text, count, arguments);
    if (!words) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    sigset_t awaited = tb_stop_requests(), before;
    sigaddset(&awaited, SIGCHLD);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &awaited, &before);
    TbPath folder;
    const char *session = make_session_folder(&folder) ? folder.text : NULL;
    Relay relays[RELAYS];
    signal(SIGPIPE, SIG_IGN);
    for (int i = 0; i < RELAYS; i++) open_relay(&relays[i], STDOUT_FILENO + i);
    pid_t parent = getpid(), child = fork();
    if (child == 0) become(words, reads, session, relays, &before, parent);
    int cause = errno, asked_by = 0, status = child < 0 ? 0 : supervise(child, &awaited, &asked_by);
    for (int i = 0; i < RELAYS; i++) close_relay(&relays[i]);
    free(words);
    if (session) tb_folder_remove(session);
    if (child < 0) return TB_ERROR(error, TB_NO_RESOURCE, "cannot start mpirun: %s", strerror(cause));
    return explain(status, asked_by, exit_status, error);
}
