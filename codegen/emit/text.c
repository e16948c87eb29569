/* Lines, names, numbers and indices of generated code. */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "printer.h"

void tb_line(TbPrinter *printer, const char *format, ...) {
    TbText text = {0};
    va_list arguments;
    va_start(arguments, format);
    tb_vprint(&text, format, arguments);
    va_end(arguments);
    printer->depth -= text.data[0] == '}';
    for (int i = 0; i < printer->depth && text.size; i++) tb_append(&printer->out, "    ", 4);
    tb_append(&printer->out, text.data, text.size);
    tb_append(&printer->out, "\n", 1);
    printer->depth += text.size && text.data[text.size - 1] == '{';
}

static void add_name(TbPrinter *printer, const void *owner, const char *name, int *twins) {
    const char **current = TB_AT(printer->by_owner, const char *, owner);
    TB_PUSH(printer->names, (TbName){owner, name, *current, twins});
    *current = name;
}

/* The number keeps a user's name apart from its twins, from keywords and from the kernel's own variables. */
const char *tb_new_name(TbPrinter *printer, const void *owner, const char *label) {
    if (printer->anonymous) label = "v";
    int *twins = TB_AT_TEXT(printer->by_label, int, label);
    const char *name = tb_format("%s_%d", label, (*twins)++);
    add_name(printer, owner, name, twins);
    return name;
}

void tb_rename(TbPrinter *printer, const void *owner, const char *name) { add_name(printer, owner, name, NULL); }

void tb_forget_names(TbPrinter *printer, int kept) {
    while (printer->names.count > kept) {
        TbName last = printer->names.items[--printer->names.count];
        *TB_AT(printer->by_owner, const char *, last.owner) = last.hides;
        if (last.twins) --*last.twins;
    }
}

const char *tb_owned_name(TbPrinter *printer, const void *owner, const char *label) {
    const char *name = *TB_AT(printer->by_owner, const char *, owner);
    return name ? name : tb_new_name(printer, owner, label);
}

const char *tb_buffer_name(TbPrinter *printer, const TbBuffer *buffer) {
    return buffer ? tb_owned_name(printer, buffer, buffer->label) : "TB_NONE";
}

const char *tb_infix(TbMap map) {
    static const char *const signs[TB_MAP_COUNT] = {
        [TB_MAP_ADD] = "+", [TB_MAP_SUB] = "-", [TB_MAP_MUL] = "*", [TB_MAP_DIV] = "/"};
    return signs[map];
}

const char *tb_row_task_text(const TbKernelPlan *kernel) { return kernel->slice_width ? "row_task" : "task"; }

const char *tb_opens_text(const TbDomain *domain) {
    return domain->parts ? tb_format("(loops.index[%d] == 0)", domain->parts->depth) : "true";
}

const char *tb_part_text(TbPrinter *printer, const TbBuffer *partials) {
    return tb_format("%s + (size_t)%s * %d", tb_buffer_name(printer, partials), tb_row_task_text(printer->kernel),
                     partials->features);
}

bool tb_is_tile(const TbPrinter *printer, const TbBuffer *buffer) {
    return printer->kernel->domain && buffer->space != TB_IN_ARENA && !tb_is_flat(buffer->layout);
}

/* The fewest digits that give the same float back. */
const char *tb_literal(double number) {
    float value = (float)number;
    if (isnan(value)) return "TB_NAN";
    if (isinf(value)) return value > 0 ? "TB_INFINITY" : "-TB_INFINITY";
    if (value == floorf(value) && fabsf(value) < 1e9F) return tb_format("%.1ff", value);
    const char *text = NULL;
    for (int digits = FLT_DIG; !text || strtof(text, NULL) != value; digits++) text = tb_format("%.*g", digits, value);
    return tb_format("%sf", text);
}

/* Where the view sends the loop's index, `f`. */
const char *tb_index_text(const TbView *view) {
    if (!view) return "f";
    TbView simple = tb_view_simplified(view);
    TbText text = {0};
    if (simple.offset) tb_print(&text, "%d", simple.offset);
    for (int axis = 0, inner = (int)tb_shape_size(simple.shape); axis < simple.shape.rank; axis++) {
        inner /= simple.shape.size[axis];
        if (!simple.stride[axis]) continue;
        tb_print(&text, "%sf", text.size ? " + " : "");
        if (inner > 1) tb_print(&text, " / %d", inner);
        if (axis) tb_print(&text, " %% %d", simple.shape.size[axis]);
        if (simple.stride[axis] > 1) tb_print(&text, " * %d", simple.stride[axis]);
    }
    return text.size ? text.data : "0";
}

const char *tb_reduction_text(const TbNode *node) { return node->map == TB_MAP_MAX ? "TB_LARGEST" : "TB_SUM"; }

void tb_declare(TbPrinter *printer, const TbBuffer *buffer) {
    static const char *const types[] = {[TB_F32] = "float", [TB_I64] = "int64_t", [TB_U8] = "char", [TB_I32] = "float"};
    static const char *const bases[] = {
        [TB_IN_ARENA] = "arena", [TB_IN_SHARED] = "shared", [TB_IN_WORKSPACE] = "workspace"};
    TbText shape = {0};
    for (int axis = 0; axis < buffer->rank; axis++) tb_print(&shape, "[%lld]", (long long)buffer->shape[axis]);
    if (buffer->per_step) tb_print(&shape, "[%d]", printer->kernel->span);
    if (tb_is_tile(printer, buffer))
        tb_print(&shape, "[%d][%s]", buffer->features, buffer->lanes ? "TB_WIDTH" : "LANES");
    if (buffer->domain || tb_is_tile(printer, buffer))
        tb_print(&shape, "%s", tb_layout_text(buffer->layout, buffer->features, printer->kernel->lanes));
    const char *note =
        tb_format("%s%s%s", buffer->var ? "variable" : "", buffer->var && shape.size ? " " : "", tb_string(&shape));
    const char *back = buffer->divided ? tb_format(" - (size_t)loops.rank * %zu", buffer->bytes) : "";
    const char *name = tb_buffer_name(printer, buffer), *offset = tb_format("%zu", buffer->offset);
    if (buffer->space == TB_IN_ARENA) offset = tb_launch_number(printer, buffer->offset, offset);
    offset = tb_hole(printer, buffer->space == TB_IN_SHARED ? "int" : "size_t", tb_format("%s_at", name), offset);
    tb_line(printer, "%s *const %s = (%s *)(%s + %s%s);%s", types[buffer->dtype], name, types[buffer->dtype],
            bases[buffer->space], offset, back, *note ? tb_format(" /* %s */", note) : "");
}

const char *tb_random_stream_text(TbPrinter *printer, const TbNode *node) {
    return tb_hole(printer, "uint32_t", "stream",
                   tb_launch_number(printer, node->stream, tb_format("0x%08xu", node->stream)));
}

static const char *step_offset(const TbBuffer *buffer) {
    if (buffer->per_step) return tb_format("(size_t)(t - start) * %d", buffer->layout.pitch);
    return tb_format("%s * %d", buffer->ring ? tb_format("(t %% %d + 1)", buffer->window) : "t",
                     buffer->features / buffer->window);
}

/* Inside a time pass, a buffer that keeps several steps goes by a second name, for this step's part. */
void tb_name_step_parts(TbPrinter *printer, TbBuffers buffers) {
    TB_EACH(buffer, buffers) {
        if (!buffer->per_step && (!tb_is_tape(buffer) || printer->kernel->along_time)) continue;
        const char *whole = tb_buffer_name(printer, buffer), *part = tb_format("%s_t", whole);
        tb_line(printer, "float *const %s = %s + %s * LANES;", part, whole, step_offset(buffer));
        tb_rename(printer, buffer, part);
    }
}
