/* Prints a region: its values, the loops over their slots, and what waits in memory for other regions. */
#include <string.h>

#include "fragments.h"

typedef struct {
    TbPrinter *printer;
    const TbRegion *region;
    TbInstructions fetched; /* values of earlier regions that it has restored */
} Body;

static bool waits_in(const TbInstruction *value, bool registers) {
    return value->cell && (value->cell->home == TB_IN_REGISTERS) == registers;
}

static void name_value(Body *body, TbInstruction *value) {
    if (!value->name) value->name = tb_new_name(body->printer, value, tb_node_label(value->operation->node));
}

static void declare(Body *body, TbInstruction *value) {
    if (waits_in(value, true)) return;
    name_value(body, value);
    int slices = value->operation->results.count;
    tb_line(body->printer, "float %s%s[%d];", value->name, slices ? tb_format("[%d]", slices) : "",
            body->region->layout->slots);
}

static void put_away(Body *body, const TbInstruction *value) {
    if (waits_in(value, false))
        tb_line(body->printer, "tb_save%s(at, %s, %s);", value->cell->bf16 ? "_bf16" : "",
                tb_cell_name(body->printer, value->cell), value->name);
}

static bool is_absent(const Body *body, const TbInstruction *value) {
    return value && value->region != body->region && waits_in(value, false) &&
           !TB_ANY(known, body->fetched, known == value);
}

static void fetch_arguments(Body *body, const TbInstruction *instruction) {
    TB_EACH(arg, instruction->args) {
        if (!is_absent(body, arg)) continue;
        declare(body, arg);
        tb_line(body->printer, "tb_restore%s(at, %s, %s);", arg->cell->bf16 ? "_bf16" : "", arg->name,
                tb_cell_name(body->printer, arg->cell));
        TB_PUSH(body->fetched, arg);
    }
}

/* ---- Slot by slot ---- */

enum { MOST_ARGUMENTS = 3 };

static const char *map_text(const TbPrinter *printer, const TbNode *node, TbMap map,
                            const char *const args[MOST_ARGUMENTS]) {
    const char *name = tb_is_map(node, map) ? tb_function_name(printer, node) : tb_maps[map].name;
    if (map == TB_MAP_COPY) return args[0];
    if (tb_infix(map) && strcmp(name, tb_maps[map].name) == 0)
        return tb_format("%s %s %s", args[0], tb_infix(map), args[1]);
    TbText text = {0};
    for (int i = 0; i < MOST_ARGUMENTS && i < tb_maps[map].arity; i++) tb_print(&text, "%s%s", i ? ", " : "", args[i]);
    return tb_format("tb_%s(%s)", name, text.data);
}

static bool goes_by_slot(const TbInstruction *instruction) {
    const TbOperation *operation = instruction->operation;
    if (operation->kind == TB_DO_RESTORE) return operation->from[0]->home == TB_IN_REGISTERS;
    if (operation->kind == TB_DO_SAVE) return operation->to->home == TB_IN_REGISTERS;
    return operation->kind == TB_DO_MAP || operation->kind == TB_DO_CONST || operation->kind == TB_DO_TAKE ||
           operation->kind == TB_DO_RANDOM;
}

/* A loop over the slots has the instructions with places from `first` to `last`. What only it uses is no array. */
typedef struct {
    int first, last;
} Loop;

static bool is_within(Loop loop, const TbInstruction *value) {
    return value->place >= loop.first &&
           (!value->users.count || value->users.items[value->users.count - 1]->place <= loop.last);
}

static const char *slot_text(Body *body, Loop loop, const TbInstruction *instruction) {
    const TbOperation *operation = instruction->operation;
    const TbNode *node = operation->node;
    const char *args[MOST_ARGUMENTS] = {0};
    TB_EACH(arg, instruction->args)
        args[arg_at] = !arg                   ? tb_literal(operation->args.items[arg_at]->number)
                       : is_within(loop, arg) ? arg->name
                                              : tb_format("%s[i]", arg->name);
    switch (operation->kind) {
    case TB_DO_CONST: return tb_literal(operation->number);
    case TB_DO_TAKE: return tb_format("%s[%d][i]", instruction->args.items[0]->name, operation->slice);
    case TB_DO_RESTORE: return tb_format("%s[i]", tb_cell_name(body->printer, operation->from[0]));
    case TB_DO_SAVE: return args[0];
    case TB_DO_RANDOM:
        return tb_format("tb_random_lane(%s, %s, %s * %d + (int)%s, %s, %s)",
                         tb_integer_name(body->printer, tb_arg(node, 0)), tb_random_stream_text(body->printer, node),
                         tb_integer_name(body->printer, tb_arg(node, 1)), node->timed ? node->domain->steps : 1,
                         args[0], args[1], args[2]);
    default:
        if (operation->map == TB_MAP_CAST)
            return tb_format("(float)%s", tb_integer_name(body->printer, tb_arg(node, 0)));
        return map_text(body->printer, node, operation->map, args);
    }
}

/* Prints the loop that begins with instruction `start`, and gives the first one after it. */
static int print_loop(Body *body, int start) {
    TbInstructions all = body->region->instructions;
    int end = start + 1;
    for (bool goes_on = true; goes_on && end < all.count; end += goes_on) {
        goes_on = goes_by_slot(all.items[end]);
        TB_EACH(arg, all.items[end]->args) goes_on &= !is_absent(body, arg);
    }
    Loop loop = {all.items[start]->place, all.items[end - 1]->place};
    for (int at = start; at < end; at++)
        if (!is_within(loop, all.items[at])) declare(body, all.items[at]);
    tb_line(body->printer, "TB_EACH(i, %d) {", body->region->layout->slots);
    for (int at = start; at < end; at++) {
        TbInstruction *instruction = all.items[at];
        const char *text = slot_text(body, loop, instruction);
        if (instruction->operation->kind == TB_DO_SAVE) {
            tb_line(body->printer, "%s[i] = %s;", tb_cell_name(body->printer, instruction->operation->to), text);
        } else if (instruction->users.count) {
            name_value(body, instruction);
            tb_line(body->printer, is_within(loop, instruction) ? "const float %s = %s;" : "%s[i] = %s;",
                    instruction->name, text);
        }
    }
    tb_line(body->printer, "}");
    for (int at = start; at < end; at++) put_away(body, all.items[at]);
    return end;
}

/* ---- Scans ---- */

/* An argument within a scan's step, and its derivative by the state, which is NULL if it has none. */
typedef struct {
    const char *value, *slope;
} Dual;

static Dual dual_of(const TbInstruction *scan, const TbNode *node) {
    const TbOperation *operation = scan->operation;
    if (node == operation->node) return (Dual){"state", "slope"};
    TB_EACH(input, operation->inputs)
        if (input == node) return (Dual){tb_format("%s[i]", scan->args.items[1 + input_at]->name), NULL};
    int place = 0;
    while (node->group->nodes.items[place] != node) place++;
    return (Dual){tb_format("state%d", place), tb_format("slope%d", place)};
}

/* An affine map is its own derivative, once what it only adds is taken as zero. */
static const char *slope_text(const TbPrinter *printer, const TbNode *node, const Dual *args) {
    const char *texts[MOST_ARGUMENTS] = {0};
    bool multiplies = tb_is_map_of_kind(node, TB_PRODUCT_MAP);
    if (multiplies && !args[0].slope && !args[1].slope) return args[2].slope;
    for (int i = 0; i < node->args.count; i++) {
        bool scales =
            (multiplies && i < 2) || (node->map == TB_MAP_DIV && i == 1) || (node->map == TB_MAP_WHERE && i == 0);
        texts[i] = args[i].slope ? args[i].slope : scales ? args[i].value : "0.0f";
    }
    return map_text(printer, node, node->map, texts);
}

static void print_scan(Body *body, const TbInstruction *scan) {
    static const char *const kinds[] = {"TB_FORGETS", "TB_AFFINE", "TB_GENERAL"};
    TbPrinter *printer = body->printer;
    const TbOperation *operation = scan->operation;
    const TbNode *shift = operation->node;
    bool affine = operation->recurrence == TB_AFFINE;
    tb_line(printer, "tb_scan<%d, %s, %s>(at, %s, %s, %s, [&](int i, float &state, float &slope) {", shift->direction,
            kinds[operation->recurrence], tb_bool_text(operation->passes_on), scan->name, scan->args.items[0]->name,
            operation->to ? tb_cell_name(printer, operation->to) : "nullptr");
    TB_EACH(node, shift->group->nodes) {
        if (node == shift) continue;
        Dual args[3] = {0}, own = dual_of(scan, node);
        TB_EACH(arg, node->args) args[arg_at] = dual_of(scan, arg);
        const char *value =
            map_text(printer, node, node->map, (const char *[]){args[0].value, args[1].value, args[2].value});
        tb_line(printer, "const float %s = %s%s;", own.value, value,
                affine ? tb_format(", %s = %s", own.slope, slope_text(printer, node, args)) : "");
    }
    Dual next = dual_of(scan, tb_arg(shift, 1));
    tb_line(printer, "state = %s%s;", next.value, affine ? tb_format(", slope = %s", next.slope) : "");
    tb_line(printer, "});");
}

/* ---- The rest ---- */

static void print_narrow_pack(Body *body, const TbInstruction *pack) {
    const TbCell *operand = pack->operation->to;
    TbText features = {0};
    TB_EACH(arg, pack->args) tb_print(&features, "%s%s[i]", arg_at ? ", " : "", arg->name);
    tb_line(body->printer, "TB_EACH(i, %d) {", body->region->layout->slots);
    tb_line(body->printer, "const float features[] = {%s};", features.data);
    tb_line(body->printer, "tb_pack_line<%s>(at, %s, at.lane(i), features);", tb_bool_text(operand->summed),
            tb_cell_name(body->printer, operand));
    tb_line(body->printer, "}");
}

/* A weight gradient that has no registers of its own passes through some. */
static void print_patch(Body *body, const TbOperation *operation) {
    TbPrinter *printer = body->printer;
    bool adds = operation->kind == TB_DO_OUTER;
    const TbCell *cell = adds ? operation->to : operation->from[0];
    const char *home = tb_cell_name(printer, cell), *sums = home;
    if (cell->home != TB_IN_REGISTERS) {
        sums = tb_new_name(printer, NULL, "patch");
        tb_line(printer, "float %s[%d];", sums, cell->layout->slots);
        tb_line(printer, "tb_restore(at, %s, %s);", sums, home);
    }
    if (adds)
        tb_line(printer, "tb_add_outer(at, %s, %s, %s);", sums, tb_cell_name(printer, operation->from[0]),
                tb_cell_name(printer, operation->from[1]));
    else
        tb_line(printer, "tb_flush_patch<%s, %s>(at, %s, %s, %s);", tb_cell_type(operation->after.items[0]->from[0]),
                tb_cell_type(operation->after.items[0]->from[1]), tb_part_text(printer, operation->buffer), sums,
                tb_opens_text(printer->kernel->domain));
    if (adds && sums != home) tb_line(printer, "tb_save(at, %s, %s);", home, sums);
}

static void print_instruction(Body *body, TbInstruction *instruction) {
    const TbOperation *operation = instruction->operation;
    if (!tb_has_effect(operation)) declare(body, instruction);
    for (int slice = 0; slice < operation->results.count; slice++)
        tb_line(body->printer, "TB_EACH(i, %d) %s[%d][i] = %s;", operation->layout->slots, instruction->name, slice,
                instruction->args.count ? tb_format("%s[i]", instruction->args.items[slice]->name) : "0.0f");
    if (operation->kind == TB_DO_STREAM &&
        body->printer->kernel->fragments->passes.items[operation->pass]->opens != instruction)
        tb_line(body->printer, "%s.start();", tb_stream_text(body->printer, operation, "at"));
    const char *call = tb_fragment_call(body->printer, instruction);
    if (call)
        tb_line(body->printer, "%s;", call);
    else if (operation->kind == TB_DO_SCAN)
        print_scan(body, instruction);
    else if (operation->kind == TB_DO_PACK)
        print_narrow_pack(body, instruction);
    else if (operation->kind != TB_DO_DEMAND)
        print_patch(body, operation);
    put_away(body, instruction);
}

void tb_emit_region(TbPrinter *printer, const TbRegion *region, bool for_all) {
    Body body = {.printer = printer, .region = region};
    const TbRegisterLayout *layout = region->layout;
    const char *type = tb_register_layout_text(layout);
    TB_EACH(value, region->instructions) {
        value->name = NULL;
        if (!waits_in(value, true)) continue;
        name_value(&body, value);
        tb_line(printer, "float %s[%d] = {};", value->name, layout->slots);
    }
    if (layout->rounds > 1) tb_line(printer, "TB_ROLLED");
    if (layout->rounds > 1)
        tb_line(printer, "for (%s at(tile, t); at.active(); at.next()) {", type);
    else
        tb_line(printer, "if (const %s at(tile, t); %s) {", type, for_all ? "true" : "at.active()");
    for (int at = 0; at < region->instructions.count;) {
        fetch_arguments(&body, region->instructions.items[at]);
        if (goes_by_slot(region->instructions.items[at]))
            at = print_loop(&body, at);
        else
            print_instruction(&body, region->instructions.items[at++]);
    }
    tb_line(printer, "}");
}
