/* Finds the parameters that each phase of an iteration changes, and each conditional. */
#include <stdio.h>

#include "ir.h"

const TbLoop *tb_phase_of(const TbLoop *loop) {
    while (loop && loop->parent) loop = loop->parent;
    return loop && loop->every ? loop : NULL;
}

static bool changes(const TbGraph *graph, const TbLoop *phase, const TbVar *var) {
    TB_EACH(block, graph->blocks)
        if (block->entry == TB_ENTRY_TRAIN && tb_skippable(block->loop) == phase && tb_store_of(block, var))
            return true;
    return false;
}

static TbPhase describe(const TbGraph *graph, const TbLoop *loop, bool *reached) {
    TbPhase phase = {.every = tb_phase_of(loop) ? tb_phase_of(loop)->every : 1,
                     .is_conditional = loop && loop->condition,
                     .location = loop ? loop->location : (TbLocation){0}};
    TB_EACH(var, graph->vars) {
        if (var->role != TB_ROLE_PARAMETER || !changes(graph, loop, var)) continue;
        TB_PUSH(phase.parameters, var->name);
        reached[var->id] = true;
    }
    return phase;
}

TbPhases tb_find_phases(const TbGraph *graph, bool warn) {
    TbPhases phases = {0};
    bool *reached = TB_NEW(bool, graph->vars.count);
    TbLoopList seen = {0};
    TB_PUSH(phases, describe(graph, NULL, reached));
    TB_EACH(block, graph->blocks) {
        const TbLoop *loop = tb_skippable(block->loop);
        if (!loop || TB_ANY(earlier, seen, earlier == loop)) continue;
        TB_PUSH(seen, loop);
        TB_PUSH(phases, describe(graph, loop, reached));
    }
    TB_EACH(var, graph->vars)
        if (warn && var->role == TB_ROLE_PARAMETER && !var->frozen && !reached[var->id])
            fprintf(stderr, "%s:%d: warning: no phase updates the parameter '%s'; if that is meant, freeze it\n",
                    var->location.file, var->location.line, var->name);
    return phases;
}
