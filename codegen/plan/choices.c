/* Looks things up in a schedule. */
#include "choices.h"

#include <string.h>

const TbChoice *tb_find_choice(const TbSchedule *schedule, const char *name) {
    for (int i = 0; i < schedule->choices.count; i++)
        if (strcmp(schedule->choices.items[i].name, name) == 0) return &schedule->choices.items[i];
    return NULL;
}

const char *tb_wanted_words(const TbSchedule *schedule, const char *name) {
    const TbChoice *given = tb_find_choice(schedule, name);
    return given ? given->words : schedule->preferred;
}

bool tb_offer(TbChoice *choice, TbCandidate candidate) {
    bool wins = !choice->words || candidate.seconds < choice->seconds;
    if (choice->words) TB_PUSH(choice->others, wins ? (TbCandidate){choice->words, choice->seconds} : candidate);
    if (!wins) return false;
    choice->words = candidate.words;
    choice->seconds = candidate.seconds;
    return true;
}

TbCandidates tb_cheapest_first(TbCandidates candidates) {
    TbCandidates sorted = {0};
    TB_EACH(candidate, candidates) TB_PUSH(sorted, candidate);
    TB_SORT(candidate, sorted, candidate.seconds);
    return sorted;
}

static const char *next_word(const char *word) {
    word += strcspn(word, " ");
    return word + strspn(word, " ");
}

bool tb_words_agree(const char *words, const char *wanted) {
    if (wanted) wanted += strspn(wanted, " ");
    for (; wanted && *wanted; wanted = next_word(wanted)) {
        size_t key = strcspn(wanted, "= ") + 1, length = strcspn(wanted, " ");
        for (const char *word = words; *word; word = next_word(word))
            if (strncmp(word, wanted, key) == 0 && (strcspn(word, " ") != length || strncmp(word, wanted, length) != 0))
                return false;
    }
    return true;
}

const char *tb_block_name(const TbGraph *graph, const TbBlock *block) {
    int first = block->id;
    while (first > 0 && graph->blocks.items[first - 1]->entry == block->entry) first--;
    return tb_format("%s %d", tb_entry_name(block->entry), block->id - first + 1);
}
