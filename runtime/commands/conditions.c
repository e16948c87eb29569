/* The search for conditional work, and the `conditions` command, which shows what it finds. */
#include "conditions.h"

#include <inttypes.h>
#include <stdlib.h>

#include <tabula/host.h>
#include <tabula/ranks.h>

#include "commands.h"
#include "program/values.h"

/* `check` runs so many iterations in any case. */
enum { FEWEST_ITERATIONS = 4, MOST_SECONDS = 10 };

/* Notes those that held in the iteration last collected, and gives whether the search is over. */
static bool note_holds(TbReach *reach, const TbSession *session) {
    bool is_over = true;
    for (int i = 0; i < session->program->condition_count; i++) {
        TbHolds *holds = &reach->holds[i];
        if (session->held[i] > 0 && !holds->second)
            *(holds->first ? &holds->second : &holds->first) = session->iteration;
        is_over &= holds->first && session->iteration >= holds->first + TB_AFTER_FIRST_HOLD;
    }
    reach->searched = session->iteration;
    return is_over;
}

/* Why the search can go no further, as words that follow "the first N iterations"; or NULL. */
static const char *obstacle(const TbSession *session, int64_t stop_after, double deadline) {
    if (session->diverged) return ", in the last of which training diverged";
    if (session->iteration < FEWEST_ITERATIONS) return NULL;
    if (session->iteration >= session->inputs.iterations) return ", which are the whole run";
    if (stop_after != TB_UNSET) return session->iteration >= stop_after ? ", which --stop-after allows" : NULL;
    uint64_t is_late = tb_now() >= deadline;
    tb_ranks_largest(&is_late, 1);
    return is_late ? "; `check --stop-after N` looks further" : NULL;
}

static TbStatus search(TbReach *reach, TbSession *session, int64_t stop_after, TbError *error) {
    const char *cause = NULL;
    for (double deadline = tb_now() + MOST_SECONDS; !cause;) {
        TB_TRY(tb_session_iterate(session, 1, error));
        cause = note_holds(reach, session) ? "" : obstacle(session, stop_after, deadline);
    }
    snprintf(reach->extent, sizeof reach->extent, "the first %" PRId64 " iterations%s", reach->searched, cause);
    return TB_OK;
}

TbStatus tb_reach(TbReach *reach, const TbProgram *program, TbSessionOptions options, int64_t stop_after,
                  TbError *error) {
    *reach = (TbReach){.holds = calloc((size_t)program->condition_count + 1, sizeof(TbHolds))};
    TB_TRY(tb_ranks_agree(reach->holds ? TB_OK : TB_ERROR(error, TB_NO_RESOURCE, "out of memory"), error));
    if (!program->condition_count) return TB_OK;
    TbSession session;
    TB_TRY(tb_session_open(&session, program, &options, error));
    return tb_session_close(&session, search(reach, &session, stop_after, error), error);
}

static void print_reach(const TbReach *reach, const TbProgram *program, bool as_json) {
    json_t *list = json_array();
    if (!program->condition_count) puts("the spec has no conditions");
    for (int i = 0; i < program->condition_count; i++) {
        TbPath line = tb_line_of_condition(program, i);
        int64_t first = reach->holds[i].first;
        if (first)
            printf("the condition of %s first holds in iteration %" PRId64 "\n", line.text, first);
        else
            printf("the condition of %s never holds in %s\n", line.text, reach->extent);
        json_array_append_new(list, json_pack("{so so}", "place", tb_json_text(line.text), "iteration",
                                              first ? json_integer(first) : json_null()));
    }
    json_t *summary = json_pack("{sI so}", "searched", (json_int_t)reach->searched, "conditions", list);
    if (as_json) tb_json_print(json_incref(summary));
    json_decref(summary);
}

TbStatus tb_command_conditions(const TbInvocation *invocation, TbError *error) {
    const TbOptions *options = &invocation->options;
    TbReach reach;
    TbStatus status = tb_reach(&reach, invocation->program, tb_session_options(options), options->stop_after, error);
    if (status == TB_OK && tb_is_lead()) print_reach(&reach, invocation->program, options->json);
    free(reach.holds);
    return status;
}
