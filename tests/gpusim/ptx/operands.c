/* Reads operands, and emits instructions. */
#include "parser.h"

#include <stdlib.h>

Instr *sim_emit(Parser *parser, Handler run) {
    Instr *instr = PUSH(parser->module->code);
    instr->run = run;
    instr->line = parser->opcode.whole.line;
    instr->used_bytes = ~0U;
    for (int index = 0; index < OPERANDS; index++) instr->operand[index] = ZERO;
    return instr;
}

Instr *sim_emit_control(Parser *parser, Control control, uint16_t edges) {
    Instr *instr = sim_emit(parser, NULL);
    instr->control = (uint8_t)control;
    instr->first = parser->module->edges.count;
    instr->count = edges;
    /* Until a label says otherwise, an edge leads to the next instruction. */
    for (int edge = 0; edge < edges; edge++) PUSH(parser->module->edges)->target = parser->module->code.count;
    return instr;
}

static uint32_t hash_name(const char *name) {
    uint32_t hash = 0;
    for (; *name; name++) hash = (hash ^ (uint8_t)*name) * 16777619U;
    return hash;
}

const LaneOp *sim_find_op(const char *name) {
    enum { PLACES = 2048 };
    static const LaneOp *index[PLACES];
    static bool indexed;
    for (int table = 0; table < 2 && !indexed; table++) {
        for (const LaneOp *entry = table ? sim_float_ops : sim_integer_ops; entry->name; entry++) {
            uint32_t place = hash_name(entry->name);
            while (index[place % PLACES]) place++;
            index[place % PLACES] = entry;
        }
    }
    indexed = true;
    uint32_t place = hash_name(name);
    while (index[place % PLACES] && strcmp(index[place % PLACES]->name, name) != 0) place++;
    return index[place % PLACES];
}

void sim_emit_lane_op(Parser *parser, const LaneOp *lane_op, Value result, const Value *sources, int count) {
    if (lane_op->wide && result.high == ZERO) sim_reject(parser, LOAD_BAD_PTX, "the result needs a 64-bit register");
    Instr *instr = sim_emit(parser, lane_op->run);
    instr->results = 2;
    instr->operand[0] = result.low;
    if (lane_op->wide) instr->operand[1] = result.high;
    for (int index = 0; index < count; index++) {
        instr->operand[2 * index + 2] = sources[index].low;
        instr->operand[2 * index + 3] = sources[index].high;
    }
}

Value sim_apply(Parser *parser, const char *name, Value result, const Value *sources, int count) {
    const LaneOp *lane_op = sim_find_op(name);
    if (!lane_op) sim_unknown_instruction(parser);
    if (result.low == ZERO) result = sim_temporary(parser, lane_op->wide);
    sim_emit_lane_op(parser, lane_op, result, sources, count);
    return result;
}

static Operand constant_word(Parser *parser, uint32_t bits) {
    Module *module = parser->module;
    uint32_t *cached = &parser->constant_buckets[(bits * 2654435761U >> 16) % BUCKETS];
    if (bits == 0) return ZERO;
    if (module->constants.items[*cached].lanes[0] != bits) {
        *cached = module->constants.count;
        Constant *constant = PUSH(module->constants);
        EACH_LANE(lane) constant->lanes[lane] = bits;
    }
    return OPERAND(BANK_CONSTANT, *cached);
}

Value sim_constant(Parser *parser, uint64_t bits) {
    Operand low = constant_word(parser, (uint32_t)bits);
    return (Value){low, constant_word(parser, (uint32_t)(bits >> 32))};
}

Value sim_temporary(Parser *parser, bool wide) {
    uint32_t first = parser->registers;
    parser->registers += wide ? 2 : 1;
    return (Value){OPERAND(BANK_FRAME, first), wide ? OPERAND(BANK_FRAME, first + 1) : ZERO};
}

static const Symbol *known_symbol(Parser *parser) {
    const Symbol *symbol = sim_look_up(parser, parser->token, parser->scope);
    if (!symbol) sim_reject(parser, LOAD_BAD_PTX, "unknown name `%.*s`", (int)parser->token.length, parser->token.text);
    return symbol;
}

static Value register_value(const Symbol *symbol, Token name) {
    Value value = symbol->value;
    if (!symbol->range) return value;
    Operand step = (Operand)strtoul(name.text + symbol->name.length, NULL, 10) * SLOT_BYTES;
    return value.high == ZERO ? word_value(value.low + step) : (Value){value.low + 2 * step, value.high + 2 * step};
}

static uint64_t displacement(Parser *parser) {
    return sim_accept(parser, "+") || sim_is(parser->token, "-") ? sim_integer(parser) : 0;
}

uint64_t sim_static_address(Parser *parser) {
    const Symbol *symbol = known_symbol(parser);
    if (symbol->kind != SYMBOL_GLOBAL && symbol->kind != SYMBOL_FUNCTION) sim_unexpected(parser, "a global's name");
    sim_next(parser);
    return symbol->kind == SYMBOL_GLOBAL ? symbol->number : (uint64_t)WINDOW_CODE << 32 | symbol->number;
}

/* The register that is named next, or the address of the variable in its own space. */
static Value named_value(Parser *parser, const Symbol *symbol) {
    switch (symbol->kind) {
    case SYMBOL_REGISTER: return register_value(symbol, sim_next(parser));
    case SYMBOL_SHARED:
        sim_next(parser);
        *PUSH(parser->function->shared_used) = (uint32_t)symbol->number;
        return word_value(OPERAND(BANK_SYMBOL, symbol->number));
    case SYMBOL_KERNEL_PARAM: sim_next(parser); return sim_constant(parser, symbol->number);
    case SYMBOL_LOCAL: {
        sim_next(parser);
        Value address = sim_temporary(parser, false);
        Instr *instr = sim_emit(parser, sim_op_frame_address);
        instr->results = 1;
        instr->operand[0] = address.low;
        instr->offset = (int32_t)symbol->number;
        return address;
    }
    case SYMBOL_FUNCTION: *PUSH(parser->function->callees) = (uint32_t)symbol->number; break;
    default: break;
    }
    return sim_constant(parser, sim_static_address(parser));
}

Value sim_source(Parser *parser, const Type *type) {
    Value value;
    if (sim_at_number(parser)) {
        uint64_t bits = sim_literal(parser, type);
        value = sim_constant(parser, type->size == 8 ? bits : (uint32_t)bits);
    } else if (sim_accept(parser, "WARP_SZ")) {
        value = sim_constant(parser, LANES);
    } else {
        bool negated = sim_accept(parser, "!");
        value = named_value(parser, known_symbol(parser));
        uint64_t added = displacement(parser);
        if (added) value = APPLY(parser, "add_b64", NOTHING, value, sim_constant(parser, added));
        if (negated) value = APPLY(parser, "not_b32", NOTHING, value);
    }
    sim_accept(parser, ",");
    return value;
}

Value sim_destination(Parser *parser) {
    Value value;
    if (sim_accept(parser, "_")) {
        value = sim_temporary(parser, true);
    } else {
        const Symbol *symbol = known_symbol(parser);
        if (symbol->kind != SYMBOL_REGISTER || symbol->value.low % BANKS != BANK_FRAME)
            sim_unexpected(parser, "a register");
        value = register_value(symbol, sim_next(parser));
    }
    sim_accept(parser, ",");
    return value;
}

Value sim_second_destination(Parser *parser) {
    return sim_accept(parser, "|") ? sim_destination(parser) : sim_temporary(parser, false);
}

int sim_vector(Parser *parser, const Type *type, bool written, Value *values, int capacity) {
    bool braced = sim_accept(parser, "{");
    int count = 0;
    do {
        if (count == capacity) sim_unexpected(parser, "}");
        values[count++] = written ? sim_destination(parser) : sim_source(parser, type);
    } while (braced && !sim_accept(parser, "}"));
    sim_accept(parser, ",");
    return count;
}

Address sim_address(Parser *parser) {
    Address address = {NOTHING, 0, NULL};
    uint64_t offset = 0;
    sim_expect(parser, "[");
    if (sim_at_number(parser)) {
        address.base = sim_constant(parser, sim_integer(parser));
    } else {
        const Symbol *symbol = known_symbol(parser);
        if (symbol->kind != SYMBOL_REGISTER) address.symbol = symbol;
        if (symbol->kind == SYMBOL_LOCAL) {
            sim_next(parser);
            offset = symbol->number;
        } else {
            address.base = named_value(parser, symbol);
        }
    }
    offset += displacement(parser);
    if ((int64_t)offset == (int32_t)offset)
        address.offset = (int32_t)offset;
    else
        address.base = APPLY(parser, "add_b64", NOTHING, address.base, sim_constant(parser, offset));
    sim_expect(parser, "]");
    sim_accept(parser, ",");
    return address;
}
