/* Spells out commands for a run that has just ended. */
#include "commands.h"

#include <stdlib.h>
#include <string.h>

#include <tabula/backend.h>
#include <tabula/files.h>

#include "base/terminal.h"

/* The length of the first word of a line that tb_command_line made. */
static size_t word_length(const char *line) {
    size_t length = 0;
    for (bool quoted = false; line[length] && (quoted || line[length] != ' '); length++) {
        if (line[length] == '\'') quoted = !quoted;
        if (line[length] == '\\' && !quoted && line[length + 1]) length++;
    }
    return length;
}

static const char *next_word(const char *line) {
    line += word_length(line);
    return line + (*line == ' ');
}

static bool is_option(const char *word, const char *name) {
    word += *word == '\'';
    return strncmp(word, name, strlen(name)) == 0 && strchr(" =", word[strlen(name)]);
}

/* The user's own command, without what would stop the run again or applies only to its start. */
static void put_resume(FILE *stream, const TbInvocation *invocation, const char *program, const char *folder) {
    fprintf(stream, "  resume   %s", program);
    for (const char *word = next_word(invocation->command_line); *word; word = next_word(word)) {
        size_t length = word_length(word);
        if (!is_option(word, "--stop-after") && !is_option(word, "--init") && !is_option(word, "--init-parts"))
            fprintf(stream, " %.*s", (int)length, word);
        else if (!memchr(word, '=', length))
            word = next_word(word);
    }
    if (!invocation->options.out) fprintf(stream, " --out %s", folder);
    fputs(invocation->options.resume ? "" : " --resume", stream);
    fputc('\0', stream);
}

/* Each line ends with a zero, since a folder's name may hold a newline. */
static void put_commands(FILE *stream, const TbInvocation *invocation, const TbSession *session, const char *program,
                         const char *folder, bool by_tabula) {
    bool has_policy = session->plan->entries[TB_ENTRY_EVALUATE].count > 0;
    if (session->iteration < session->inputs.iterations) put_resume(stream, invocation, program, folder);
    if (has_policy) fprintf(stream, "  score    %s eval %s%c", program, folder, 0);
    const TbEnvBackend *backend = session->program->backend;
    if (has_policy && (session->program->resimulated_env || (backend && backend->draws)))
        fprintf(stream, "  watch    %s eval %s --gif policy.gif%c", program, folder, 0);
    if (!by_tabula) return;
    if (session->iteration > 0) fprintf(stream, "  plot     %s report %s -o report.html%c", program, folder, 0);
    fprintf(stream, "  export   %s export %s -o policy.%s%c", program, folder, has_policy ? "onnx" : "safetensors", 0);
}

void tb_print_next_steps(const TbInvocation *invocation, const TbSession *session, const char *folder) {
    fputs("saved ", stdout);
    tb_put_printable(folder, stdout);
    puts("/latest.safetensors");

    const char *tabula = getenv(TB_CALLED_AS_VARIABLE), *line = invocation->command_line;
    if (tabula && !*tabula) return;
    TbPath path = tb_path("%s%s", *folder == '-' ? "./" : "", folder);
    char *program = tabula ? tb_command_line(1, (char *[]){(char *)tabula}) : strndup(line, word_length(line));
    char *quoted = tb_command_line(1, (char *[]){path.text}), *lines = NULL;
    size_t size = 0;
    FILE *stream = program && quoted ? open_memstream(&lines, &size) : NULL;
    if (stream) put_commands(stream, invocation, session, program, quoted, tabula != NULL);
    if (stream && fclose(stream) == 0 && size > 0) {
        puts("next:");
        for (const char *command = lines; command < lines + size; command += strlen(command) + 1) {
            tb_put_printable(command, stdout);
            putchar('\n');
        }
    }
    free(lines);
    free(quoted);
    free(program);
}
