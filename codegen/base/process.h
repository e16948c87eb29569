/* Runs other programs, without a shell, several at once, and collects what they print. */
#ifndef TABULA_BASE_PROCESS_H
#define TABULA_BASE_PROCESS_H

#include <jansson.h>

#include "base.h"

typedef struct {
    const char *const *arguments; /* ends with NULL; the first is sought on the PATH */
    const char *input;            /* its standard input; NULL for none */
    const char *folder;           /* where it runs; NULL for here */
    const char *const *variables; /* "NAME=value" to set for it, ending with NULL; or NULL */

    /* Filled in by the run. */
    int status;    /* its exit status; 128 + n after signal n; TB_NOT_STARTED, with the cause in `errors` */
    TbText output; /* stdout */
    TbText errors; /* stderr */
} TbProcess;

enum { TB_NOT_STARTED = 127 };

/* One with these arguments, which have no closing NULL. */
TbProcess tb_process_of(TbWords words);

/* The last line of a child's output that is a JSON object, to be released; or NULL. `before`, unless it is NULL, gets
 * the length of the output before that line, or of all of it. */
json_t *tb_last_json(const char *output, int *before);

/* Starts them all, waits for them all, and says whether every status is 0. */
bool tb_process_run(TbProcess *processes, int count);

/* Calls `function` in a copy of this process, which it may spoil or end. Gives the copy's exit status, which is the
 * function's result if it returns; or -1 if there is none. */
int tb_call_in_child(int (*function)(const void *), const void *argument);

/* Appends the words of `text`, which may be NULL, split at white space. Quotes keep a word together. */
void tb_split_words(TbWords *words, const char *text);

/* The words as a shell would need them. */
const char *tb_shell_line(TbWords words);

/* Replaces this process by the program that the first word names. There is no closing NULL. */
_Noreturn void tb_become(TbWords words);

#endif
