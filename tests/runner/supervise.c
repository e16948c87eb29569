/* Runs a cmocka program with a time limit for each of its tests, so that a hang is a failure with a name.
 *
 * It passes on all that the program prints, and adds the CPU seconds of each test and of the whole, children included.
 * It exits as the program did, or with OUT_OF_TIME. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OUT_OF_TIME = 124, NOT_STARTED = 127, SECONDS_TO_START = 60 };

static pid_t program; /* which leads a process group */
static volatile sig_atomic_t caught;

static void end_program(int number) {
    caught = number;
    kill(-program, number == SIGALRM ? SIGKILL : number);
}

/* Gives its standard output and errors as one stream, or NULL. */
static FILE *start(char **words) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0 || (program = fork()) < 0) return NULL;
    setpgid(program, 0); /* in both processes, since either may come first */
    if (program == 0) {
        dup2(ends[1], STDOUT_FILENO);
        dup2(ends[1], STDERR_FILENO);
        execvp(words[0], words);
        perror(words[0]);
        _exit(NOT_STARTED);
    }
    close(ends[1]);
    return fdopen(ends[0], "r");
}

/* Of the program and the children that it has waited for: fields 14 to 17 of its stat, which lasts until it is reaped.
 */
static double cpu_seconds(void) {
    char text[1024];
    snprintf(text, sizeof text, "/proc/%d/stat", program);
    FILE *file = fopen(text, "re");
    const char *at = file && fgets(text, sizeof text, file) ? strrchr(text, ')') : NULL;
    if (file) fclose(file);
    double ticks = 0;
    for (int field = 3; at && field <= 17 && (at = strchr(at + 1, ' ')); field++)
        if (field >= 14) ticks += strtod(at, NULL);
    return ticks / (double)sysconf(_SC_CLK_TCK);
}

/* Copies the output until it ends or a signal comes. Gives the name of the test that was then running, or "". */
static const char *follow(FILE *output, unsigned limit) {
    static const char BEGINS[] = "[ RUN      ] ";
    static char test[256];
    char *line = NULL;
    double before = 0;
    for (size_t room = 0; !caught && getline(&line, &room, output) > 0;) {
        line[strcspn(line, "\n")] = '\0';
        const char *begins = strstr(line, BEGINS);
        fputs(line, stdout);
        if (begins) {
            alarm(limit);
            snprintf(test, sizeof test, "%s", begins + strlen(BEGINS));
            before = cpu_seconds();
        } else if (*test && (strstr(line, "[       OK ]") || strstr(line, "[  FAILED  ]"))) {
            printf(" (%.1f CPU s)", cpu_seconds() - before);
            *test = '\0';
        } else if (strstr(line, "[  SKIPPED ]")) {
            *test = '\0';
        }
        putchar('\n');
    }
    free(line);
    return test;
}

int main(int count, char **arguments) {
    unsigned limit = count > 2 ? (unsigned)strtoul(arguments[1], NULL, 10) : 0;
    if (!limit) {
        fputs("usage: supervise SECONDS PROGRAM [ARGUMENT...]\n", stderr);
        return 2;
    }
    FILE *output = start(arguments + 2);
    if (!output) {
        perror("supervise");
        return NOT_STARTED;
    }
    /* Without SA_RESTART, a signal ends a read that some stray process would keep waiting. */
    static const int endings[] = {SIGALRM, SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
        sigaction(endings[i], &(struct sigaction){.sa_handler = end_program}, NULL);
    alarm(SECONDS_TO_START + limit);
    const char *test = follow(output, limit);
    fclose(output);

    double seconds = cpu_seconds();
    int status = 0;
    while (waitpid(program, &status, 0) < 0 && errno == EINTR) {
    }
    if (caught == SIGALRM) printf("[  FAILED  ] %s ran out of time, after %u s\n", *test ? test : arguments[2], limit);
    printf("%.1f CPU s in all\n", seconds);
    if (caught == SIGALRM) return OUT_OF_TIME;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
