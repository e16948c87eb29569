/* Decodes opcodes, and the instructions for control, memory and whole warps. decode_math.c has the rest. */
#include "parser.h"

#include <stdio.h>

/* ---- Opcodes ---- */

void sim_unknown_instruction(Parser *parser) {
    Token whole = parser->token = parser->opcode.whole;
    sim_reject(parser, LOAD_BAD_PTX, "unknown instruction `%.*s`", (int)whole.length, whole.text);
}

void sim_require(Parser *parser, int architecture) {
    Token whole = parser->opcode.whole;
    if (parser->module->target < architecture)
        sim_reject(parser, LOAD_BAD_PTX, "`%.*s` needs sm_%d or later", (int)whole.length, whole.text, architecture);
}

static void read_opcode(Parser *parser) {
    Opcode *opcode = &parser->opcode;
    *opcode = (Opcode){.whole = sim_next(parser)};
    const char *end = opcode->whole.text + opcode->whole.length;
    for (const char *part = opcode->whole.text; part < end; part++) {
        size_t length = 0;
        while (part + length < end && part[length] != '.') length++;
        const Type *type = sim_type(part, length);
        if (length >= sizeof opcode->base || opcode->modifier_count == MAX_MODIFIERS ||
            (type && opcode->type_count == COUNT_OF(opcode->types)))
            sim_unknown_instruction(parser);
        if (part == opcode->whole.text)
            memcpy(opcode->base, part, length);
        else if (type)
            opcode->types[opcode->type_count++] = type;
        else
            memcpy(opcode->modifiers[opcode->modifier_count++], part, length);
        part += length;
    }
}

int sim_take_one_of(Parser *parser, const char *choices) {
    Opcode *opcode = &parser->opcode;
    for (int choice = 0; *choices; choice++) {
        Token word = {choices, (uint32_t)strcspn(choices, " "), 0};
        for (int index = 0; index < opcode->modifier_count; index++) {
            if (!sim_is(word, opcode->modifiers[index])) continue;
            opcode->modifier_count--;
            memmove(&opcode->modifiers[index], &opcode->modifiers[index + 1],
                    (size_t)(opcode->modifier_count - index) * sizeof opcode->modifiers[0]);
            return choice;
        }
        choices += word.length + (choices[word.length] == ' ');
    }
    return -1;
}

bool sim_take(Parser *parser, const char *modifier) { return sim_take_one_of(parser, modifier) >= 0; }

static int take_required(Parser *parser, const char *choices) {
    int choice = sim_take_one_of(parser, choices);
    if (choice < 0) sim_unknown_instruction(parser);
    return choice;
}

const Type *sim_opcode_type(Parser *parser, int index) {
    if (index < 0 || index >= parser->opcode.type_count) sim_unknown_instruction(parser);
    return parser->opcode.types[index];
}

/* ---- Control ---- */

void sim_jump_to_next(Parser *parser) {
    const Module *module = parser->module;
    uint8_t last =
        module->code.count > parser->function->entry ? module->code.items[module->code.count - 1].control : 0;
    if (last == CONTROL_NONE || last > CONTROL_RETURN) sim_emit_control(parser, CONTROL_JUMP, 1);
}

static void aim_at_label(Parser *parser, uint32_t edge) {
    *PUSH(parser->jumps) = (Jump){sim_next(parser), parser->scope, edge};
}

static void decode_jump(Parser *parser) {
    sim_take(parser, "uni");
    aim_at_label(parser, sim_emit_control(parser, CONTROL_JUMP, 1)->first);
}

static void decode_switch(Parser *parser) {
    take_required(parser, "idx");
    sim_take(parser, "uni");
    Value choice = sim_source(parser, TYPE("u32"));
    const Symbol *table = sim_look_up(parser, parser->token, parser->scope);
    if (!table || table->kind != SYMBOL_TARGETS) sim_unexpected(parser, "a table of branch targets");
    Token resume = parser->token;
    Instr *instr = sim_emit_control(parser, CONTROL_SWITCH, 0);
    instr->operand[0] = choice.low;
    parser->token = table->list;
    do {
        (void)PUSH(parser->module->edges);
        aim_at_label(parser, instr->first + instr->count++);
    } while (sim_accept(parser, ","));
    parser->token = resume;
    sim_next(parser);
}

static void decode_return(Parser *parser) {
    sim_take(parser, "uni");
    sim_emit_control(parser, parser->function->is_kernel ? CONTROL_EXIT : CONTROL_RETURN, 0);
}

static void decode_exit(Parser *parser) { sim_emit_control(parser, CONTROL_EXIT, 0); }
static void decode_trap(Parser *parser) { sim_emit(parser, sim_op_trap); }

static void read_argument(Parser *parser) {
    const Symbol *symbol = sim_look_up(parser, parser->token, parser->scope);
    if (!symbol || symbol->kind != SYMBOL_LOCAL) sim_unexpected(parser, "a .param variable");
    *PUSH(parser->module->arguments) = (Parameter){(uint32_t)symbol->number, symbol->size};
    sim_next(parser);
    sim_accept(parser, ",");
}

static void decode_call(Parser *parser) {
    sim_take(parser, "uni");
    uint32_t first = parser->module->arguments.count;
    if (sim_accept(parser, "(")) {
        read_argument(parser);
        sim_expect(parser, ")");
        sim_expect(parser, ",");
    } else {
        (void)PUSH(parser->module->arguments);
    }
    Value callee = sim_source(parser, TYPE("u64"));
    if (callee.low % BANKS == BANK_FRAME) parser->function->calls_indirectly = true;
    if (sim_accept(parser, "("))
        while (!sim_accept(parser, ")")) read_argument(parser);
    if (sim_accept(parser, ",")) sim_next(parser); /* the prototype */
    Instr *instr = sim_emit_control(parser, CONTROL_CALL, 0);
    instr->operand[0] = callee.low;
    instr->operand[1] = callee.high;
    instr->first = first;
    instr->count = (uint16_t)(parser->module->arguments.count - first);
}

/* ---- Memory ---- */

static Space take_space(Parser *parser) {
    static const Space spaces[] = {SPACE_GENERIC, SPACE_GLOBAL, SPACE_CONST, SPACE_SHARED, SPACE_SHARED,
                                   SPACE_LOCAL,   SPACE_PARAM,  SPACE_PARAM, SPACE_PARAM};
    return spaces[1 + sim_take_one_of(parser, "global const shared shared::cta local param param::entry param::func")];
}

static void take_cache_hints(Parser *parser) {
    while (sim_take(parser, "nc ca cg cs lu cv wb wt L1::evict_normal L1::evict_first L1::evict_last "
                            "L1::evict_unchanged L1::no_allocate L2::64B L2::128B L2::256B"))
        continue;
}

typedef enum { ORDER_WEAK, ORDER_VOLATILE, ORDER_RELAXED, ORDER_ACQUIRE, ORDER_RELEASE, ORDER_BOTH } Order;

static Order take_order(Parser *parser) {
    int order = sim_take_one_of(parser, "weak volatile relaxed acquire release acq_rel");
    bool local_scope = sim_take_one_of(parser, "cta gpu sys") == 0;
    if (order >= ORDER_RELEASE && !local_scope) sim_emit(parser, sim_op_fence);
    return order < 0 ? ORDER_WEAK : (Order)order;
}

/* A variable's name says which space it is in, whatever the opcode says. */
static Instr *emit_access(Parser *parser, Handler run, Space space, Address address) {
    Instr *instr = sim_emit(parser, run);
    if (space == SPACE_PARAM && !parser->function->is_kernel) instr->flags |= FLAG_UNCHECKED;
    if (address.symbol && address.symbol->kind == SYMBOL_LOCAL)
        instr->flags |= FLAG_IN_FRAME | (space == SPACE_PARAM ? FLAG_UNCHECKED : 0);
    if (address.symbol && address.symbol->kind == SYMBOL_SHARED) space = SPACE_SHARED;
    instr->space = (uint8_t)(instr->flags ? SPACE_LOCAL : space);
    instr->operand[OPERAND_ADDRESS] = address.base.low;
    instr->operand[OPERAND_ADDRESS + 1] = address.base.high;
    instr->offset = address.offset;
    return instr;
}

static void check_in_variable(Parser *parser, Address address, int size) {
    if (!address.symbol || address.symbol->kind != SYMBOL_LOCAL) return;
    int64_t offset = address.offset - (int64_t)address.symbol->number;
    if (offset < 0 || offset + size > round_up(address.symbol->size, 4) || address.offset % (size < 4 ? size : 4))
        sim_reject(parser, LOAD_BAD_PTX, "the access is out of bounds or misaligned");
}

static void decode_transfer(Parser *parser) {
    bool loads = parser->opcode.base[0] == 'l';
    const Type *type = sim_opcode_type(parser, 0);
    Space space = take_space(parser);
    Order order = take_order(parser);
    take_cache_hints(parser);
    int count = 1 << (1 + sim_take_one_of(parser, "v2 v4 v8"));
    if (count * type->size > 32) sim_unknown_instruction(parser);
    if (count * type->size == 32) sim_require(parser, 100);

    Value values[8];
    int found = loads ? sim_vector(parser, type, true, values, 8) : 0;
    Address address = sim_address(parser);
    if (!loads) found = sim_vector(parser, type, false, values, 8);
    if (found != count) sim_reject(parser, LOAD_BAD_PTX, "expected %d values", count);
    check_in_variable(parser, address, count * type->size);

    Instr *instr = emit_access(parser, loads ? sim_op_load : sim_op_store, space, address);
    instr->width = type->size;
    instr->count = (uint16_t)count;
    if (type->kind == 's') instr->flags |= FLAG_SIGNED;
    /* A volatile store orders nothing, so it is checked like any other. */
    if (order > (loads ? ORDER_WEAK : ORDER_VOLATILE)) instr->flags |= FLAG_STRONG;
    int words = 0;
    for (int index = 0; index < count; index++) {
        instr->operand[words++] = values[index].low;
        if (type->size < 8) continue;
        if (loads && values[index].high == ZERO) sim_reject(parser, LOAD_BAD_PTX, "expected a 64-bit register");
        instr->operand[words++] = values[index].high;
    }
    if (!loads) return;
    instr->results = (uint8_t)words;
    instr->used_bytes = parser->used_bytes;
    parser->used_bytes = ~0U;
    for (int index = 0; index < count && type->size < 8; index++)
        if (values[index].high != ZERO)
            APPLY(parser, type->kind == 's' ? "extend_s32" : "extend_u32", values[index],
                  word_value(values[index].low));
}

static const LaneOp *atomic_arithmetic(Parser *parser, const Type *type, bool *compares) {
    static const char *const names[] = {"add", "and",      "or",       "xor",       "min",
                                        "max", "atom_inc", "atom_dec", "atom_exch", "atom_cas"};
    size_t choice = (size_t)take_required(parser, "add and or xor min max inc dec exch cas");
    *compares = choice == COUNT_OF(names) - 1;
    char name[48];
    if (choice == 0 && (type->kind == 'u' || type->kind == 's'))
        (void)snprintf(name, sizeof name, "add_b%d", 8 * type->size);
    else
        (void)snprintf(name, sizeof name, "%s%s_%s", type->kind == 'h' ? "atom_" : "", names[choice], type->name);
    const LaneOp *arithmetic = sim_find_op(name);
    if (!arithmetic) sim_unknown_instruction(parser);
    return arithmetic;
}

static void decode_atomic(Parser *parser) {
    const Type *type = sim_opcode_type(parser, 0);
    Space space = take_space(parser);
    take_order(parser);
    sim_take(parser, "noftz");
    bool compares;
    const LaneOp *arithmetic = atomic_arithmetic(parser, type, &compares);
    Value result = parser->opcode.base[0] == 'a' ? sim_destination(parser) : NOTHING;
    Address address = sim_address(parser);
    Value values[4] = {NOTHING, NOTHING, NOTHING, NOTHING}; /* new, old, and two sources */
    for (int index = 0; index < (compares ? 4 : 3); index++)
        values[index] = index < 2 ? sim_temporary(parser, true) : sim_source(parser, type);
    Instr *instr = emit_access(parser, sim_op_atomic, space, address);
    for (size_t index = 0; index < 4; index++) {
        instr->operand[2 * index] = values[index].low;
        instr->operand[2 * index + 1] = values[index].high;
    }
    instr->inner = arithmetic->run;
    instr->results = 4;
    instr->width = type->size;
    instr->count = 1;
    if (compares) instr->flags |= FLAG_STRONG;
    if (result.low != ZERO) APPLY(parser, type->size == 8 ? "mov_b64" : "mov_b32", result, values[1]);
}

static uint32_t window_of(const Parser *parser, Space space) {
    if (space == SPACE_PARAM && parser->function->is_kernel) return WINDOW_PARAM;
    return space == SPACE_SHARED ? WINDOW_SHARED : space >= SPACE_LOCAL ? WINDOW_LOCAL : 0;
}

static void decode_convert_address(Parser *parser) {
    bool from_generic = sim_take(parser, "to");
    uint32_t window = window_of(parser, take_space(parser));
    Value result = sim_destination(parser);
    Value address = sim_source(parser, sim_opcode_type(parser, 0));
    if (window) address.high = from_generic ? ZERO : sim_constant(parser, window).low;
    APPLY(parser, result.high == ZERO ? "mov_b32" : "mov_b64", result, address);
}

static void decode_is_space(Parser *parser) {
    uint32_t window = window_of(parser, take_space(parser));
    Value result = sim_destination(parser);
    Value high = word_value(sim_source(parser, TYPE("u64")).high);
    APPLY(parser, window ? "setp_eq_b32" : "setp_gt_u32", result, high,
          sim_constant(parser, window ? window : WINDOW_CODE));
}

/* A fence within the block orders nothing that a barrier does not. */
static void decode_fence(Parser *parser) {
    sim_take(parser, "sc acq_rel acquire release");
    if (take_required(parser, "cta gl gpu sys") > 0) sim_emit(parser, sim_op_fence);
}

static void decode_prefetch(Parser *parser) {
    Space space = take_space(parser);
    sim_take(parser, "L1 L2 L2::evict_last L2::evict_normal");
    emit_access(parser, sim_op_prefetch, space, sim_address(parser));
}

static void decode_sleep(Parser *parser) { sim_source(parser, TYPE("u32")); }

static void decode_async(Parser *parser) {
    take_required(parser, "async");
    sim_require(parser, 80);
    int action = sim_take_one_of(parser, "commit_group wait_all wait_group");
    if (action == 0 || action == 1) sim_emit(parser, sim_op_async_commit);
    if (action >= 1) sim_emit(parser, sim_op_async_wait)->offset = action == 2 ? (int32_t)sim_integer(parser) : 0;
    if (action >= 0) return;

    bool bypasses_cache = take_required(parser, "ca cg");
    take_required(parser, "shared shared::cta");
    take_required(parser, "global");
    take_cache_hints(parser);
    Address target = sim_address(parser);
    Address source = sim_address(parser);
    uint64_t size = sim_integer(parser);
    if (size != 16 && (bypasses_cache || (size != 4 && size != 8)))
        sim_reject(parser, LOAD_BAD_PTX, "cp.async cannot copy %d bytes", (int)size);
    Value length = sim_constant(parser, size);
    if (sim_accept(parser, ",")) {
        const Symbol *symbol = sim_look_up(parser, parser->token, parser->scope);
        bool ignores = sim_is(parser->token, "!") || (symbol && symbol->is_predicate);
        Value given = sim_source(parser, TYPE("u32"));
        length = ignores ? APPLY(parser, "selp_b32", NOTHING, NOTHING, length, given) : given;
    }
    Value shared = APPLY(parser, "add_b32", NOTHING, target.base, sim_constant(parser, (uint32_t)target.offset));
    Instr *instr = emit_access(parser, sim_op_async_copy, SPACE_GLOBAL, source);
    instr->operand[0] = shared.low;
    instr->operand[1] = length.low;
    instr->width = (uint8_t)size;
}

/* ---- Whole warps ---- */

/* Reads `sources` operands of the given type, then the member mask. */
static Instr *emit_collective(Parser *parser, Handler inner, int mode, const Type *type, int sources) {
    Operand operands[OPERAND_MEMBERS + 1] = {ZERO, ZERO, ZERO, ZERO, ZERO, ZERO};
    if (sources) {
        operands[0] = sim_destination(parser).low;
        operands[1] = sim_second_destination(parser).low;
    }
    for (int index = 0; index < sources; index++) {
        Value value = sim_source(parser, type);
        operands[2 + index] = value.low;
        if (type->size == 8) operands[3] = value.high;
    }
    operands[OPERAND_MEMBERS] = sim_source(parser, TYPE("u32")).low;
    take_required(parser, "sync");
    Instr *instr = sim_emit_control(parser, CONTROL_COLLECTIVE, 0);
    memcpy(instr->operand, operands, sizeof operands);
    instr->inner = inner;
    instr->mode = (uint8_t)mode;
    instr->results = sources ? 2 : 0;
    return instr;
}

static void decode_shuffle(Parser *parser) {
    emit_collective(parser, sim_op_shuffle, take_required(parser, "up down bfly idx"), TYPE("b32"), 3);
}

static void decode_vote(Parser *parser) {
    emit_collective(parser, sim_op_vote, take_required(parser, "all any uni ballot"), TYPE("pred"), 1);
}

static void decode_match(Parser *parser) {
    emit_collective(parser, sim_op_match, take_required(parser, "any all"), sim_opcode_type(parser, 0), 1);
}

static void decode_reduce(Parser *parser) {
    const Type *type = sim_opcode_type(parser, 0);
    sim_require(parser, 80);
    if (type->kind == 'f') sim_unknown_instruction(parser);
    Instr *instr = emit_collective(parser, sim_op_reduce, take_required(parser, "add min max and or xor"), type, 1);
    if (type->kind == 's') instr->flags |= FLAG_SIGNED;
}

static void decode_active_mask(Parser *parser) {
    Value result = sim_destination(parser);
    Instr *instr = sim_emit(parser, sim_op_active_mask);
    instr->results = 1;
    instr->operand[0] = result.low;
}

static void decode_barrier(Parser *parser) {
    if (sim_take(parser, "warp")) {
        emit_collective(parser, sim_op_sync_warp, 0, TYPE("b32"), 0);
        return;
    }
    sim_take(parser, "cta");
    bool aligned = sim_take(parser, "aligned") || strcmp(parser->opcode.base, "bar") == 0;
    bool reduces = take_required(parser, "sync red");
    int mode = reduces ? 1 + take_required(parser, "popc and or") : BARRIER_PLAIN;
    Value result = reduces ? sim_destination(parser) : NOTHING;
    Value number = sim_source(parser, TYPE("u32"));
    Value predicate = reduces ? sim_source(parser, TYPE("pred")) : NOTHING;
    if (!sim_is(parser->token, ";")) sim_reject(parser, LOAD_BAD_PTX, "barriers for part of a block are not simulated");
    Instr *instr = sim_emit_control(parser, CONTROL_BARRIER, 0);
    instr->operand[0] = result.low;
    instr->operand[1] = number.low;
    instr->operand[2] = predicate.low;
    instr->results = 1;
    instr->mode = (uint8_t)mode;
    instr->flags = aligned ? 0 : FLAG_ANY_PLACE;
}

/* Makes the instruction wait for all 32 lanes. */
static void make_aligned(Parser *parser, Instr *instr) {
    take_required(parser, "sync");
    take_required(parser, "aligned");
    instr->inner = instr->run;
    instr->run = NULL;
    instr->control = CONTROL_ALIGNED;
}

static void read_fragment(Parser *parser, bool written, Operand *operands, int count) {
    Value values[4];
    if (sim_vector(parser, TYPE("f32"), written, values, 4) != count)
        sim_reject(parser, LOAD_BAD_PTX, "expected a fragment of %d registers", count);
    for (int index = 0; index < count; index++) operands[index] = values[index].low;
}

static void decode_matrix_transfer(Parser *parser) {
    bool loads = parser->opcode.base[0] == 'l';
    sim_require(parser, loads ? 75 : 90);
    take_required(parser, "m8n8");
    int count = 1 << take_required(parser, "x1 x2 x4");
    Operand fragment[4];
    if (loads) read_fragment(parser, true, fragment, count);
    Address address = sim_address(parser);
    if (!loads) read_fragment(parser, false, fragment, count);
    Instr *instr = emit_access(parser, loads ? sim_op_load_matrix : sim_op_store_matrix, take_space(parser), address);
    memcpy(instr->operand, fragment, (size_t)count * sizeof *fragment);
    instr->count = (uint16_t)count;
    instr->results = (uint8_t)(loads ? count : 0);
    if (sim_take(parser, "trans")) instr->flags |= FLAG_TRANSPOSE;
    make_aligned(parser, instr);
}

static void decode_matrix_move(Parser *parser) {
    take_required(parser, "m8n8");
    take_required(parser, "trans");
    Value result = sim_destination(parser);
    Value source = sim_source(parser, TYPE("b32"));
    Instr *instr = sim_emit(parser, sim_op_move_matrix);
    instr->operand[0] = result.low;
    instr->operand[1] = source.low;
    instr->results = 1;
    make_aligned(parser, instr);
}

static void decode_mma(Parser *parser) {
    const Type *type = sim_opcode_type(parser, 1);
    int mode = type == TYPE("bf16") ? MMA_BF16 : type == TYPE("f16") ? MMA_F16 : MMA_TF32;
    if ((mode == MMA_TF32 && type != TYPE("tf32")) || sim_opcode_type(parser, 2) != type ||
        sim_opcode_type(parser, 0) != TYPE("f32") || sim_opcode_type(parser, 3) != TYPE("f32"))
        sim_unknown_instruction(parser);
    int steps = 1 + take_required(parser, mode == MMA_TF32 ? "m16n8k4 m16n8k8" : "m16n8k8 m16n8k16");
    sim_require(parser, mode == MMA_F16 && steps == 1 ? 75 : 80);
    take_required(parser, "row");
    take_required(parser, "col");
    Operand operands[OPERANDS];
    for (int index = 0; index < OPERANDS; index++) operands[index] = ZERO;
    read_fragment(parser, true, operands, 4);
    read_fragment(parser, false, operands + 4, 2 * steps);
    read_fragment(parser, false, operands + 8, steps);
    read_fragment(parser, false, operands + 10, 4);
    Instr *instr = sim_emit(parser, sim_op_mma);
    memcpy(instr->operand, operands, sizeof operands);
    instr->results = 4;
    instr->mode = (uint8_t)mode;
    instr->count = (uint16_t)steps;
    make_aligned(parser, instr);
}

/* ---- Statements ---- */

static void decode_by_name(Parser *parser) {
    static const struct {
        const char *base;
        void (*decode)(Parser *parser);
    } decoders[] = {
        {"ld", decode_transfer},
        {"st", decode_transfer},
        {"ldu", decode_transfer},
        {"cvt", sim_decode_convert},
        {"bra", decode_jump},
        {"brx", decode_switch},
        {"ret", decode_return},
        {"exit", decode_exit},
        {"trap", decode_trap},
        {"call", decode_call},
        {"atom", decode_atomic},
        {"red", decode_atomic},
        {"cvta", decode_convert_address},
        {"isspacep", decode_is_space},
        {"membar", decode_fence},
        {"fence", decode_fence},
        {"prefetch", decode_prefetch},
        {"nanosleep", decode_sleep},
        {"cp", decode_async},
        {"shfl", decode_shuffle},
        {"vote", decode_vote},
        {"match", decode_match},
        {"redux", decode_reduce},
        {"activemask", decode_active_mask},
        {"bar", decode_barrier},
        {"barrier", decode_barrier},
        {"ldmatrix", decode_matrix_transfer},
        {"stmatrix", decode_matrix_transfer},
        {"movmatrix", decode_matrix_move},
        {"mma", decode_mma},
    };
    for (size_t index = 0; index < COUNT_OF(decoders); index++) {
        if (strcmp(decoders[index].base, parser->opcode.base) != 0) continue;
        decoders[index].decode(parser);
        return;
    }
    sim_decode_math(parser);
}

/* A guard becomes a branch around its instruction, so that no handler has to know about guards. */
void sim_decode_statement(Parser *parser) {
    Module *module = parser->module;
    uint32_t start = module->code.count;
    bool guarded = sim_accept(parser, "@");
    bool negated = guarded && sim_accept(parser, "!");
    Value guard = guarded ? sim_source(parser, TYPE("pred")) : NOTHING;
    if (!parser->token.length) sim_unexpected(parser, "an instruction");
    read_opcode(parser);
    if (!guarded) {
        decode_by_name(parser);
    } else {
        Instr *branch = sim_emit_control(parser, CONTROL_BRANCH, 2);
        branch->operand[0] = guard.low;
        uint32_t when_guard_holds = branch->first + negated;
        uint32_t otherwise = branch->first + !negated;
        if (strcmp(parser->opcode.base, "bra") == 0) {
            sim_take(parser, "uni");
            aim_at_label(parser, when_guard_holds);
        } else {
            decode_by_name(parser);
            sim_jump_to_next(parser);
            module->edges.items[otherwise].target = module->code.count;
        }
    }
    if (parser->opcode.modifier_count) sim_unknown_instruction(parser);
    sim_expect(parser, ";");
    if (start < module->code.count) module->code.items[start].weight = 1;
}
