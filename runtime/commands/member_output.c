/* Gathers what each thread prints into lines, and marks them. */
#include "member_output.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <tabula/main.h>

/* The process's own, while `stdout` and `stderr` are one that sorts by thread. */
static FILE *real_stdout, *real_stderr;

static _Thread_local struct {
    int64_t member;
    FILE *stream; /* NULL unless the thread is a member's */
    char *text;
    size_t size;
} line;

static void send_line(void) {
    fflush(line.stream);
    flockfile(real_stdout);
    fprintf(real_stdout, "%c%" PRId64 " %.*s\n", TB_POPULATION_MARK, line.member, (int)line.size, line.text);
    fflush(real_stdout);
    funlockfile(real_stdout);
    rewind(line.stream);
}

/* The stream has no buffer, so this runs on the thread that prints. */
static ssize_t take_bytes(void *unused, const char *bytes, size_t size) {
    (void)unused;
    if (!line.stream) return (ssize_t)fwrite(bytes, 1, size, real_stderr);
    for (const char *byte = bytes; byte < bytes + size; byte++)
        if (*byte == '\n')
            send_line();
        else
            fputc(*byte, line.stream);
    return (ssize_t)size;
}

TbStatus tb_member_output_open(bool several, TbError *error) {
    dup2(STDOUT_FILENO, STDERR_FILENO); /* mpirun would not keep their order */
    if (!several) return TB_OK;
    FILE *sorter = fopencookie(NULL, "w", (cookie_io_functions_t){.write = take_bytes});
    if (!sorter) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    setvbuf(sorter, NULL, _IONBF, 0);
    real_stdout = stdout;
    real_stderr = stderr;
    stdout = stderr = sorter;
    return TB_OK;
}

void tb_member_output_close(void) {
    if (!real_stdout) return;
    fclose(stdout);
    stdout = real_stdout;
    stderr = real_stderr;
    real_stdout = real_stderr = NULL;
}

void tb_member_output_begin(int64_t member) {
    line.member = member;
    if (real_stdout) line.stream = open_memstream(&line.text, &line.size);
}

void tb_member_output_end(void) {
    if (!line.stream) return;
    if (ftell(line.stream) > 0) send_line();
    fclose(line.stream);
    free(line.text);
    line.stream = NULL;
}

void tb_population_say(json_t *message) {
    FILE *stream = real_stdout ? real_stdout : stdout;
    char *text = tb_json_dump(message, 0);
    flockfile(stream);
    fflush(stream); /* so that the message is one write, which no other process's can cut */
    fprintf(stream, "%c%s\n", TB_POPULATION_MARK, text ? text : "");
    fflush(stream);
    funlockfile(stream);
    free(text);
}
