/* Asks a binary when its conditional work first runs. */
#include <string.h>

#include "command.h"

json_t *tb_find_conditions(const TbCompiled *compiled, const TbOptions *options, const char *flags) {
    if (!compiled->program.condition_count) return NULL;
    TbWords given = tb_binary_words(compiled, "conditions", options), words = {0};
    for (int i = 0; i < given.count; i++) {
        if (strcmp(given.items[i], "--out") == 0)
            i++; /* which is for `tune` itself */
        else
            TB_PUSH(words, given.items[i]);
    }
    tb_split_words(&words, tb_format("--json %s", flags));
    TbProcess child = tb_process_of(words);
    json_t *found = tb_process_run(&child, 1) ? tb_last_json(tb_string(&child.output), NULL) : NULL;
    if (found) return found;
    fputs(tb_string(&child.errors), stderr);
    tb_give_up(child.status && child.status < TB_NOT_STARTED ? (TbStatus)child.status : TB_NO_RESOURCE,
               "a run to reach the spec's conditions ended with status %d", child.status);
}
