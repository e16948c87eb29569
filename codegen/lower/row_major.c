/* Finds the buffers of a CPU's tile that can be row-major, as <tabula/cpu/row_major.h> describes.
 *
 * A loop has one kind of vector, so all its wide buffers share a layout, and so in turn do all the loops over those.
 * Such a set is row-major unless some step cannot take one of them so. Products and copies take either layout for each
 * operand, and so join no sets. */
#include "lower.h"

typedef struct {
    const TbLowering *lowering;
    int strip;
    TbDict numbers; /* by buffer, from 1 */
    TB_LIST(int) parents;
    TB_LIST(bool) barred;
    TbDict has_rows; /* the buffers whose lanes may differ, or of which a step needs them all */
} Sets;

static bool is_tile(const TbBuffer *buffer) {
    return buffer && buffer->space != TB_IN_ARENA && !tb_is_flat(buffer->layout);
}

static bool is_wide(const Sets *sets, const TbBuffer *buffer) {
    return is_tile(buffer) && !tb_is_tape(buffer) && buffer->features % sets->strip == 0;
}

static int set_of(Sets *sets, const TbBuffer *buffer) {
    int *number = TB_AT(sets->numbers, int, buffer);
    if (!*number) {
        TB_PUSH(sets->parents, sets->parents.count);
        TB_PUSH(sets->barred, false);
        *number = sets->parents.count;
    }
    return tb_set_of(sets->parents.items, *number - 1);
}

static void bar(Sets *sets, const TbBuffer *buffer) {
    if (!is_wide(sets, buffer)) return;
    int set = set_of(sets, buffer);
    sets->barred.items[set] = true;
}

static void join(Sets *sets, const TbBuffer *first, const TbBuffer *second) {
    int kept = set_of(sets, first), gone = set_of(sets, second);
    sets->parents.items[gone] = kept;
    sets->barred.items[kept] |= sets->barred.items[gone];
}

/* Whether each strip of a loop's elements is a strip of neighbours. */
static bool keeps_strips(const Sets *sets, const TbView *view) {
    if (!view) return true;
    TbView simple = tb_view_simplified(view);
    int last = simple.shape.rank - 1;
    return last >= 0 && simple.stride[last] == 1 && simple.shape.size[last] % sets->strip == 0;
}

static bool can_take_rows(const Sets *sets, const TbStep *loop) {
    TB_EACH(expr, loop->exprs) {
        if (tb_is_tape(expr->buffer)) return false;
        if (expr->varies &&
            (!keeps_strips(sets, expr->view) || (is_tile(expr->buffer) && !is_wide(sets, expr->buffer))))
            return false;
    }
    TB_EACH(output, loop->outputs)
        if (!is_wide(sets, output.buffer) || !keeps_strips(sets, output.view)) return false;
    return loop->size % sets->strip == 0 && loop->outputs.count;
}

static bool is_loop(const TbStep *step) { return step->kind == TB_STEP_LOOP || step->kind == TB_STEP_SCAN; }

static void note_product(Sets *sets, const TbStep *step) {
    const TbNode *node = step->node;
    bool multiplies = step->kind == TB_STEP_MATMUL;
    const TbBuffer *second = multiplies ? step->out : step->in[1];
    bool reads_across =
        multiplies && sets->lowering->tiling.unpacked && tb_can_be_unpacked(node) && node->transposed[1];
    if (node->windows || (multiplies ? node->k : node->m) % sets->strip) bar(sets, step->in[0]);
    if (node->windows || node->n % sets->strip || reads_across) bar(sets, second);
    tb_set_add(&sets->has_rows, step->in[0]);
    tb_set_add(&sets->has_rows, second);
}

static void note_step(Sets *sets, const TbStep *step) {
    if (step->kind == TB_STEP_MATMUL || step->kind == TB_STEP_WEIGHT_GRAD) {
        note_product(sets, step);
        return;
    }
    const TbPlanner *planner = sets->lowering->planner;
    bool joins = is_loop(step) && can_take_rows(sets, step);
    bool copies = step->kind == TB_STEP_EDGE || step->kind == TB_STEP_BATCH_REDUCE ||
                  (step->kind == TB_STEP_READ && tb_stays_plain(planner, step->in[0])) ||
                  (step->kind == TB_STEP_WRITE && tb_stays_plain(planner, step->out) && !step->in[1]);
    TbBuffers buffers = tb_step_buffers(step);
    TB_EACH(buffer, buffers) {
        if (joins && is_wide(sets, buffer)) join(sets, step->outputs.items[0].buffer, buffer);
        if (!joins && !copies) bar(sets, buffer);
        if (buffer->timed || step->kind == TB_STEP_BATCH_REDUCE || step->kind == TB_STEP_WRITE)
            tb_set_add(&sets->has_rows, buffer);
    }
}

/* Along time, a value without steps is the same in every lane, so it needs only one. */
void tb_make_row_major(const TbLowering *lowering, const TbKernelPlan *kernel) {
    const TbTarget *target = &lowering->planner->plan->target;
    Sets sets = {.lowering = lowering, .strip = target->lane_unit};
    TB_EACH_STEP(step, kernel) note_step(&sets, step);
    TbBuffers buffers = tb_kernel_buffers(kernel);
    TB_EACH(buffer, buffers) {
        if (!is_wide(&sets, buffer)) continue;
        int set = set_of(&sets, buffer), lanes = buffer->lanes ? buffer->lanes : kernel->lanes;
        if (kernel->along_time && !tb_set_has(&sets.has_rows, buffer)) lanes = 1;
        if (!sets.barred.items[set]) buffer->layout = tb_row_major_layout(target, buffer->features, lanes);
    }
    TB_EACH_STEP(step, kernel)
        step->row_major = is_loop(step) && step->outputs.count && tb_is_row_major(step->outputs.items[0].buffer);
}
