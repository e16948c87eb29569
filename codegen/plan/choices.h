/* A schedule as data: every choice that the planner made for one target, in words that it can also follow. */
#ifndef TABULA_PLAN_CHOICES_H
#define TABULA_PLAN_CHOICES_H

#include "ir/ir.h"

typedef struct {
    const char *words;
    double seconds; /* of an iteration, by estimate, that it spends on what the choice is about */
} TbCandidate;
typedef TB_LIST(TbCandidate) TbCandidates;

/* How one block is cut, or how one of its row kernels is laid out. */
typedef struct {
    const char *name;  /* such as "train 2", or "train 2.1 minibatch 1" for the kernel of its stage 1 and domain 1 */
    const char *words; /* each "key=value", with spaces between */
    double seconds;
    TbCandidates others; /* that it was chosen over */
} TbChoice;

typedef struct {
    TB_LIST(TbChoice) choices;
    const char *preferred; /* words for any choice that is not listed. It may be NULL */
} TbSchedule;

/* NULL if there is none of that name. */
const TbChoice *tb_find_choice(const TbSchedule *schedule, const char *name);

/* What the schedule asks of that choice, or NULL. */
const char *tb_wanted_words(const TbSchedule *schedule, const char *name);

/* Makes it the choice if it is the cheapest so far, and says whether it was. The loser joins the others. */
bool tb_offer(TbChoice *choice, TbCandidate candidate);

TbCandidates tb_cheapest_first(TbCandidates candidates);

/* Whether the two give the same value to each key that both have. `wanted` may be NULL. */
bool tb_words_agree(const char *words, const char *wanted);

const char *tb_block_name(const TbGraph *graph, const TbBlock *block); /* as a schedule has it */

#endif
