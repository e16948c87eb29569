/* Decodes arithmetic, comparisons, moves and conversions into LaneOps. The common forms are one operation each. Rare
 * modifiers, pairs and 16-bit floats become short sequences, which keeps the tables of operations small. */
#include "parser.h"

#include <stdio.h>

enum { NAME_SIZE = 384, MAX_SOURCES = 4 };

static bool is_base(const Parser *parser, const char *base) { return strcmp(parser->opcode.base, base) == 0; }
static bool is_integer(const Type *type) { return type->kind == 'u' || type->kind == 's'; }
static bool is_bfloat(const Type *type) { return type->kind == 'h' && type->name[0] == 'b'; }

/* The operation for `stem` and a type, or null. */
static const LaneOp *typed_op(const char *stem, const Type *type) {
    char name[2 * NAME_SIZE];
    (void)snprintf(name, sizeof name, "%s_%s", stem, type->name);
    const LaneOp *exact = sim_find_op(name);
    bool moves_bits = strcmp(stem, "mov") == 0 || strcmp(stem, "selp") == 0;
    if (exact || type->kind == 'x' || (type->kind == 'f' && !moves_bits)) return exact;
    (void)snprintf(name, sizeof name, "%s_b%d", stem, 8 * type->size);
    return sim_find_op(name);
}

static Value apply_typed(Parser *parser, const char *stem, const Type *type, Value result, const Value *sources,
                         int count) {
    const LaneOp *lane_op = typed_op(stem, type);
    if (!lane_op) sim_unknown_instruction(parser);
    return sim_apply(parser, lane_op->name, result, sources, count);
}
#define APPLY_TYPED(parser, stem, type, result, ...)                      \
    apply_typed(parser, stem, type, result, (const Value[]){__VA_ARGS__}, \
                sizeof((const Value[]){__VA_ARGS__}) / sizeof(Value))

/* Joins the base with every modifier still there, and every type but the last. */
static void take_stem(Parser *parser, const char *base, char *stem) {
    Opcode *opcode = &parser->opcode;
    char *end = stpcpy(stem, base);
    for (int index = 0; index < opcode->modifier_count; index++)
        end = stpcpy(stpcpy(end, "_"), opcode->modifiers[index]);
    for (int index = 0; index + 1 < opcode->type_count; index++)
        end = stpcpy(stpcpy(end, "_"), opcode->types[index]->name);
    opcode->modifier_count = 0;
}

static Rounding take_rounding(Parser *parser) {
    int choice = sim_take_one_of(parser, "rn rz rm rp");
    return choice < 0 ? ROUND_NEAREST : (Rounding)choice;
}

/* Between the two calls of a pair, the host rounds the instruction's way. */
static void switch_rounding(Parser *parser, Rounding rounding, bool starting) {
    if (rounding != ROUND_NEAREST) sim_emit(parser, sim_op_set_rounding)->mode = starting ? rounding : ROUND_NEAREST;
}

static int read_sources(Parser *parser, const Type *type, Value *sources) {
    int count = 0;
    for (; !sim_is(parser->token, ";"); count++) {
        if (count == MAX_SOURCES) sim_unexpected(parser, ";");
        /* Constants keep 64 bits for mad.wide's addend, and selp's last source is a predicate whatever its type. */
        bool selects = count == 2 && (is_base(parser, "selp") || is_base(parser, "setp") || is_base(parser, "set"));
        sources[count] = sim_source(parser, selects ? TYPE("pred") : is_integer(type) ? TYPE("s64") : type);
    }
    return count;
}

/* ---- 16-bit floats: widen, compute, round once ---- */

static Value widen_half(Parser *parser, const Type *type, Value packed, int element) {
    if (element) packed = APPLY(parser, "shr_b32", NOTHING, packed, sim_constant(parser, 16));
    return APPLY(parser, is_bfloat(type) ? "cvt_f32_bf16" : "cvt_f32_f16", NOTHING, packed);
}

static Value narrow_to_half(Parser *parser, const Type *type, Value value, Rounding rounding, Value result) {
    bool wide = value.high != ZERO;
    if (!wide && is_bfloat(type) && rounding == ROUND_NEAREST) return APPLY(parser, "cvt_bf16_f32", result, value);
    if (!wide) value = APPLY(parser, "cvt_f64_f32", NOTHING, value);
    return APPLY(parser, is_bfloat(type) ? "narrow_bf16" : "narrow_f16", result, value, sim_constant(parser, rounding));
}

typedef struct {
    bool flush, saturate, relu;
    Rounding rounding;
} Style;

static Style take_style(Parser *parser) {
    Style style;
    style.flush = sim_take(parser, "ftz");
    style.saturate = sim_take(parser, "sat");
    style.relu = sim_take(parser, "relu");
    style.rounding = take_rounding(parser);
    return style;
}

/* Applies .sat and .relu to a float or a double in a temporary. */
static Value limit(Parser *parser, Style style, Value value) {
    bool wide = value.high != ZERO;
    if (style.saturate) value = APPLY(parser, wide ? "saturate_f64" : "saturate_f32", NOTHING, value);
    if (style.relu) value = APPLY(parser, wide ? "relu_f64" : "relu_f32", NOTHING, value);
    return value;
}

static void emit_half_math(Parser *parser, const char *stem, Style style, Value result, const Value *sources,
                           int count) {
    const Type *type = sim_opcode_type(parser, 0);
    bool fused = strcmp(stem, "fma") == 0; /* a float would round its sum twice */
    if (style.flush && !is_bfloat(type)) sim_unknown_instruction(parser);
    if (is_bfloat(type)) sim_require(parser, 80);
    Value halves[2] = {NOTHING, NOTHING};
    for (int element = 0; element < type->size / 2; element++) {
        Value wide[MAX_SOURCES];
        for (int index = 0; index < count; index++) {
            wide[index] = widen_half(parser, type, sources[index], element);
            if (fused) wide[index] = APPLY(parser, "cvt_f64_f32", NOTHING, wide[index]);
        }
        Value value = apply_typed(parser, stem, fused ? TYPE("f64") : TYPE("f32"), NOTHING, wide, count);
        if (style.flush) value = APPLY(parser, "flush_f32", NOTHING, value);
        halves[element] = narrow_to_half(parser, type, limit(parser, style, value), style.rounding, NOTHING);
    }
    APPLY(parser, "pack_halves", result, halves[0], halves[1]);
}

/* ---- Arithmetic ---- */

static void emit_float_math(Parser *parser, const char *stem, const Type *type, Style style, Value result,
                            Value *sources, int count) {
    char flushing[2 * NAME_SIZE];
    (void)snprintf(flushing, sizeof flushing, "%s_ftz", stem);
    if (style.flush && typed_op(flushing, type)) {
        stem = flushing;
        style.flush = false;
    }
    for (int index = 0; index < count && style.flush; index++)
        sources[index] = APPLY_TYPED(parser, "flush", type, NOTHING, sources[index]);
    switch_rounding(parser, style.rounding, true);
    apply_typed(parser, stem, type, result, sources, count);
    switch_rounding(parser, style.rounding, false);
    if (style.flush) APPLY_TYPED(parser, "flush", type, result, result);
    if (style.saturate) APPLY_TYPED(parser, "saturate", type, result, result);
}

static void decode_float(Parser *parser, const Type *type) {
    Style style = take_style(parser);
    char stem[NAME_SIZE];
    take_stem(parser, is_base(parser, "mad") ? "fma" : parser->opcode.base, stem);
    if (type->kind != 'h' && !typed_op(stem, type->kind == 'f' ? type : TYPE("f32")) && !style.flush)
        sim_unknown_instruction(parser);
    Value result = sim_destination(parser);
    Value sources[MAX_SOURCES];
    int count = read_sources(parser, type, sources);
    if (count == 3 && (is_base(parser, "min") || is_base(parser, "max"))) {
        sources[1] = APPLY_TYPED(parser, stem, type, NOTHING, sources[1], sources[2]);
        count = 2;
    }
    if (type->kind == 'h') {
        emit_half_math(parser, stem, style, result, sources, count);
    } else if (type->kind == 'f') {
        emit_float_math(parser, stem, type, style, result, sources, count);
    } else {
        sim_require(parser, 100); /* f32x2 */
        if (result.high == ZERO) sim_reject(parser, LOAD_BAD_PTX, "the result needs a 64-bit register");
        for (int element = 0; element < 2; element++) {
            Value parts[MAX_SOURCES];
            for (int index = 0; index < count; index++)
                parts[index] = word_value(element ? sources[index].high : sources[index].low);
            emit_float_math(parser, stem, TYPE("f32"), style, word_value(element ? result.high : result.low), parts,
                            count);
        }
    }
}

/* add.cc, addc, sub.cc, subc, mad.cc and madc. */
static void decode_with_carry(Parser *parser, const Type *type, bool carry_in, bool carry_out) {
    bool subtracts = parser->opcode.base[0] == 's';
    Value result = sim_destination(parser);
    Value sources[MAX_SOURCES] = {NOTHING, NOTHING, NOTHING, NOTHING};
    read_sources(parser, type, sources);
    if (parser->opcode.base[0] == 'm') {
        const char *stem = sim_take_one_of(parser, "lo hi") == 1 ? "mul_hi" : "mul_lo";
        sources[0] = APPLY_TYPED(parser, stem, type, NOTHING, sources[0], sources[1]);
        sources[1] = sources[2];
    }
    sources[2] = carry_in ? parser->carry : NOTHING;
    Value total = apply_typed(parser, subtracts ? "difference" : "sum", type, NOTHING, sources, 3);
    if (carry_out) apply_typed(parser, subtracts ? "borrow" : "carry", type, parser->carry, sources, 3);
    APPLY_TYPED(parser, "mov", type, result, total);
}

/* ---- Comparisons ---- */

static void take_comparison(Parser *parser, char *stem) {
    static const char *const unsigned_names[] = {"setp_lt", "setp_le", "setp_gt", "setp_ge"};
    int choice = sim_take_one_of(parser, "lo ls hi hs");
    parser->opcode.type_count = 1;
    take_stem(parser, choice < 0 ? "setp" : unsigned_names[choice], stem);
}

static Value compare(Parser *parser, const char *stem, const Type *type, bool flush, const Value *sources, int element,
                     Value result) {
    Value sides[2] = {sources[0], sources[1]};
    for (int side = 0; side < 2; side++) {
        if (type->kind == 'h') sides[side] = widen_half(parser, type, sides[side], element);
        if (flush) sides[side] = APPLY_TYPED(parser, "flush", type, NOTHING, sides[side]);
    }
    return apply_typed(parser, stem, type->kind == 'h' ? TYPE("f32") : type, result, sides, 2);
}

/* What `set` gives for true. */
static uint32_t true_bits(const Type *target, bool paired) {
    uint32_t half_one = is_bfloat(target) ? 0x3F80 : 0x3C00;
    return target->kind == 'f' ? bits_of(1) : target->kind == 'h' ? half_one : paired ? 0xFFFF : ~0U;
}

static void decode_comparison(Parser *parser) {
    static const char *const joins[] = {"and_b32", "or_b32", "xor_b32"};
    const Type *target = sim_opcode_type(parser, 0);
    const Type *type = sim_opcode_type(parser, parser->opcode.type_count - 1);
    bool paired = type->kind == 'h' && type->size == 4;
    bool flush = sim_take(parser, "ftz");
    int join = sim_take_one_of(parser, "and or xor");
    char stem[NAME_SIZE];
    take_comparison(parser, stem);
    Value first = sim_destination(parser);
    Value second = sim_accept(parser, "|") ? sim_destination(parser) : NOTHING;
    Value sources[MAX_SOURCES] = {NOTHING, NOTHING, NOTHING, NOTHING};
    read_sources(parser, type, sources);
    if (is_base(parser, "setp") && join < 0 && second.low == ZERO) {
        compare(parser, stem, type, flush, sources, 0, first);
        return;
    }
    Value tests[2];
    tests[0] = compare(parser, stem, type, flush, sources, 0, NOTHING);
    tests[1] =
        paired ? compare(parser, stem, type, flush, sources, 1, NOTHING) : APPLY(parser, "not_b32", NOTHING, tests[0]);
    for (int index = 0; index < 2; index++) {
        if (join >= 0) APPLY(parser, joins[join], tests[index], tests[index], sources[2]);
        if (is_base(parser, "set"))
            APPLY(parser, "and_b32", tests[index], tests[index], sim_constant(parser, true_bits(target, paired)));
    }
    APPLY(parser, paired && is_base(parser, "set") ? "pack_halves" : "mov_b32", first, tests[0], tests[1]);
    if (second.low != ZERO) APPLY(parser, "mov_b32", second, tests[1]);
}

/* ---- Moves ---- */

static void unpack(Parser *parser, const Type *type) {
    Value parts[4];
    int count = sim_vector(parser, type, true, parts, 4);
    Value whole = sim_source(parser, type);
    int bits = 8 * type->size / count;
    for (int index = 0; index < count; index++) {
        if (bits == 64)
            APPLY(parser, "mov_b64", parts[index], whole);
        else
            APPLY(parser, "shr_b32", parts[index], word_value(index * bits < 32 ? whole.low : whole.high),
                  sim_constant(parser, (uint64_t)(index * bits % 32)));
    }
}

static void pack(Parser *parser, const Type *type, Value result) {
    Value parts[4] = {NOTHING, NOTHING, NOTHING, NOTHING};
    int count = sim_vector(parser, TYPE("b32"), false, parts, 4);
    int bits = 8 * type->size / count;
    if (count == 1) {
        APPLY_TYPED(parser, "mov", type, result, parts[0]);
    } else if (bits == 32) {
        APPLY(parser, "mov_b64", result, {parts[0].low, parts[1].low});
    } else if (type->size < 8) {
        sim_apply(parser, bits == 16 ? "pack_halves" : "pack_bytes", result, parts, 4);
    } else {
        Value low = APPLY(parser, "pack_halves", NOTHING, parts[0], parts[1]);
        Value high = APPLY(parser, "pack_halves", NOTHING, parts[2], parts[3]);
        APPLY(parser, "mov_b64", result, {low.low, high.low});
    }
}

static void decode_move(Parser *parser, const Type *type) {
    if (sim_is(parser->token, "{")) {
        unpack(parser, type);
        return;
    }
    Value result = sim_destination(parser);
    if (sim_is(parser->token, "{")) {
        pack(parser, type, result);
        return;
    }
    Value source = sim_source(parser, type);
    APPLY(parser, type->size == 8 ? "mov_b64" : "mov_b32", result, source);
}

void sim_decode_math(Parser *parser) {
    const Type *type = sim_opcode_type(parser, parser->opcode.type_count - 1);
    bool carry_in = is_base(parser, "addc") || is_base(parser, "subc") || is_base(parser, "madc");
    bool carry_out = (carry_in || is_base(parser, "add") || is_base(parser, "sub") || is_base(parser, "mad")) &&
                     sim_take(parser, "cc");
    if (is_base(parser, "mov")) {
        decode_move(parser, type);
    } else if (is_base(parser, "setp") || is_base(parser, "set")) {
        decode_comparison(parser);
    } else if (carry_in || carry_out) {
        decode_with_carry(parser, type, carry_in, carry_out);
    } else if (type->kind == 'f' || type->kind == 'h' || type == TYPE("f32x2")) {
        decode_float(parser, type);
    } else {
        char stem[NAME_SIZE];
        take_stem(parser, parser->opcode.base, stem);
        if (!typed_op(stem, type)) sim_unknown_instruction(parser);
        Value result = sim_destination(parser);
        Value sources[MAX_SOURCES];
        apply_typed(parser, stem, type, result, sources, read_sources(parser, type, sources));
    }
}

/* ---- Conversions ---- */

/* Extends an integer of the given type to 32 bits, if it has fewer. */
static Value extend(Parser *parser, const Type *type, Value value, Value result) {
    return type->size < 4 ? APPLY_TYPED(parser, "extend", type, result, value) : value;
}

static const Type *at_least_32(const Type *type) {
    return type->size >= 4 ? type : type->kind == 's' ? TYPE("s32") : TYPE("u32");
}

/* Clamps a 32-bit or 64-bit integer of type `from` to what `target` can hold. */
static Value clamp_integer(Parser *parser, const Type *target, const Type *from, Value value) {
    uint64_t most = ~0ULL >> (64 - 8 * target->size + (target->kind == 's'));
    uint64_t from_most = ~0ULL >> (64 - 8 * from->size + (from->kind == 's'));
    if (from->kind == 's' && (target->kind == 'u' || target->size < from->size))
        value = APPLY_TYPED(parser, "max", from, NOTHING, value, sim_constant(parser, target->kind == 's' ? ~most : 0));
    if (most < from_most) value = APPLY_TYPED(parser, "min", from, NOTHING, value, sim_constant(parser, most));
    return value;
}

/* A register wider than the target type is filled by extending. */
static void convert_integer(Parser *parser, const Type *target, const Type *from, bool saturate, Value result,
                            Value value) {
    if (from->size < target->size && target->size < 8 && !saturate &&
        (target->size == 4 || from->kind == target->kind) && result.high == ZERO) {
        extend(parser, from, value, result);
        return;
    }
    if (from->size < target->size || saturate) value = extend(parser, from, value, NOTHING);
    if (saturate) value = clamp_integer(parser, target, at_least_32(from), value);
    if (target->size == 8) {
        APPLY_TYPED(parser, from->size == 8 ? "mov" : "extend", at_least_32(from), result, value);
    } else if (result.high != ZERO) {
        APPLY_TYPED(parser, "extend", at_least_32(target), result, extend(parser, target, value, NOTHING));
    } else {
        APPLY_TYPED(parser, target->size == 4 ? "mov" : "extend", target, result, value);
    }
}

static Value convert_to(Parser *parser, const Type *target, const Type *from, Value result, Value value) {
    char stem[16];
    (void)snprintf(stem, sizeof stem, "cvt_%s", target->name);
    return APPLY_TYPED(parser, target == from ? "mov" : stem, from, result, value);
}

static void convert_float_to_integer(Parser *parser, const Type *target, const Type *from, Value result, Value value) {
    const Type *whole = at_least_32(target);
    if (whole == target && (target->size == 8 || result.high == ZERO))
        convert_to(parser, target, from, result, value);
    else
        convert_integer(parser, target, whole, true, result, convert_to(parser, whole, from, NOTHING, value));
}

static void convert_to_halves(Parser *parser, const Type *target, const Type *from, Style style, Value result,
                              Value value) {
    if (is_bfloat(target)) sim_require(parser, 80);
    Value values[2] = {value, target->size == 4 ? sim_source(parser, from) : NOTHING}; /* high, low */
    if (target == TYPE("bf16x2") && style.rounding == ROUND_NEAREST && !style.relu) {
        sim_apply(parser, "cvt_bf16x2_f32", result, values, 2);
        return;
    }
    for (int index = 0; index < target->size / 2; index++) {
        /* A temporary's shape tells a float from a double, which a constant's does not. */
        Value exact = convert_to(parser, from == TYPE("f32") ? from : TYPE("f64"), from, NOTHING, values[index]);
        values[index] = narrow_to_half(parser, target, limit(parser, style, exact), style.rounding,
                                       target->size == 2 ? result : NOTHING);
    }
    if (target->size == 4) APPLY(parser, "pack_halves", result, values[1], values[0]);
}

static void convert_to_tf32(Parser *parser) {
    static const char *const names[] = {"", "cvt_rna_tf32", "cvt_rn_tf32", "cvt_rz_tf32"};
    int choice = 1 + sim_take_one_of(parser, "rna rn rz");
    sim_require(parser, choice > 1 ? 90 : 80);
    Value result = sim_destination(parser);
    Value value = sim_source(parser, TYPE("f32"));
    APPLY(parser, names[choice], result, value);
}

void sim_decode_convert(Parser *parser) {
    static const char *const to_whole[] = {"rni", "rzi", "rmi", "rpi"};
    const Type *target = sim_opcode_type(parser, 0);
    const Type *from = sim_opcode_type(parser, 1);
    if (target == TYPE("tf32")) {
        convert_to_tf32(parser);
        return;
    }
    Style style = take_style(parser);
    int whole = sim_take_one_of(parser, "rni rzi rmi rpi");
    if (parser->opcode.modifier_count || (from->kind == 'h' && from->size == 4)) sim_unknown_instruction(parser);
    Value result = sim_destination(parser);
    Value value = sim_source(parser, from);
    if (is_integer(from) && is_integer(target)) {
        convert_integer(parser, target, from, style.saturate, result, value);
        return;
    }
    if (from->kind == 'h') {
        value = widen_half(parser, from, value, 0);
        from = TYPE("f32");
    } else if (is_integer(from)) {
        value = extend(parser, from, value, NOTHING);
        from = at_least_32(from);
    }
    if (style.flush && from == TYPE("f32")) value = APPLY(parser, "flush_f32", NOTHING, value);
    if (whole >= 0 && !(is_integer(target) && whole == ROUND_ZERO))
        value = APPLY_TYPED(parser, to_whole[whole], from, NOTHING, value);
    if (is_integer(target)) {
        convert_float_to_integer(parser, target, from, result, value);
    } else if (target->kind == 'h') {
        convert_to_halves(parser, target, from, style, result, value);
    } else {
        switch_rounding(parser, style.rounding, true);
        convert_to(parser, target, from, result, value);
        switch_rounding(parser, style.rounding, false);
        if (style.flush && target->size == 4) APPLY(parser, "flush_f32", result, result);
        if (style.saturate) APPLY_TYPED(parser, "saturate", target, result, result);
    }
}
