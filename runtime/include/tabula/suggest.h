/* Finds the name that a user probably meant. */
#ifndef TABULA_SUGGEST_H
#define TABULA_SUGGEST_H

/* Set `name`, leave the rest zero, and offer each candidate in any order. */
typedef struct {
    const char *name;
    const char *nearest;
    int edits;
    char hint[128]; /* " (did you mean 'x'?)", or "" while none is near */
} TbSuggestion;

void tb_suggestion_offer(TbSuggestion *suggestion, const char *candidate);

#endif
