/* Facts about the operations of kernels in registers, and their plans as text. */
#include "fragments.h"

#define OPERATION_NAME(NAME, name, effect) #name,
static const char *const operation_names[] = {TB_OPERATIONS(OPERATION_NAME)};

bool tb_has_effect(const TbOperation *operation) {
#define OPERATION_EFFECT(NAME, name, effect) effect,
    static const bool effects[] = {TB_OPERATIONS(OPERATION_EFFECT)};
    return effects[operation->kind];
}

TbInstructions tb_pass_instructions(const TbPass *pass) {
    TbInstructions all = {0};
    TB_EACH(phase, pass->phases)
        TB_EACH(region, phase->regions)
            TB_EACH(instruction, region->instructions) TB_PUSH(all, instruction);
    return all;
}

/* Elementwise work is only counted, and the slices of one tensor share a line. */
static void print_region(TbText *out, const TbRegion *region) {
    int maps = 0;
    const TbOperation *before = NULL;
    TB_EACH(instruction, region->instructions) maps += instruction->operation->kind == TB_DO_MAP;
    tb_print(out, "      %s%s\n", tb_register_layout_text(region->layout), maps ? tb_format(", %d maps", maps) : "");
    TB_EACH(instruction, region->instructions) {
        const TbOperation *operation = instruction->operation;
        bool notable = tb_has_effect(operation) || tb_is_product(operation) || operation->kind == TB_DO_SCAN ||
                       operation->kind == TB_DO_READ;
        if (!notable || operation->kind == TB_DO_DEMAND) continue;
        if (before && before->kind == operation->kind && before->node == operation->node) continue;
        tb_print(out, "        %s %s\n", operation_names[operation->kind], tb_node_label(operation->node));
        before = operation;
    }
}

void tb_print_fragments(TbText *out, const TbFragmentKernel *kernel) {
    static const char *const homes[] = {"shared memory", "registers", "the workspace", "the arena"};
    TB_EACH(pass, kernel->passes) {
        if (!pass->phases.count) continue;
        if (pass->direction)
            tb_print(out, "  %s, %d time%s\n", pass->direction > 0 ? "forwards" : "backwards", pass->steps,
                     pass->steps > 1 ? "s" : "");
        else
            tb_print(out, "  %s\n", tb_scope_text(pass->scope));
        TB_EACH(phase, pass->phases) {
            tb_print(out, "    phase %d%s\n", phase->number,
                     phase->guard ? tb_format(", if any %s", tb_node_label(phase->guard)) : "");
            TB_EACH(region, phase->regions) print_region(out, region);
        }
    }
    for (TbMemorySpace home = TB_IN_SHARED; home <= TB_IN_WORKSPACE; home++) {
        TbText labels = {0};
        TB_EACH(cell, kernel->cells)
            if (cell->home == home && cell->first && cell->kind == TB_CELL_OWN && cell->layout->kind != TB_BY_LANE)
                tb_print(&labels, " %s", cell->label);
        if (labels.size) tb_print(out, "  kept in %s:%s\n", homes[home], labels.data);
    }
}
