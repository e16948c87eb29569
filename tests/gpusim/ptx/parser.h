/* What the parts of the PTX front end share: tokens, names, operands and emitted instructions. */
#ifndef GPUSIM_PARSER_H
#define GPUSIM_PARSER_H

#include "machine/ops.h"

enum { LOAD_BAD_IMAGE = 200, LOAD_NO_BINARY = 209, LOAD_BAD_PTX = 218, LOAD_NEWER_PTX = 222 };

typedef struct {
    const char *text;
    uint32_t length; /* 0 at the end */
    uint32_t line;
} Token;

typedef struct {
    const char *name;
    char kind;    /* b, u, s, f, p (predicate), h (16-bit floats and their pairs) or x (pairs of 16-bit integers) */
    uint8_t size; /* bytes */
} Type;

/* The two words of a register or constant; `high` is ZERO for 32 bits or fewer. */
typedef struct {
    Operand low, high;
} Value;
#define NOTHING ((Value){ZERO, ZERO})

typedef enum {
    SYMBOL_REGISTER,
    SYMBOL_GLOBAL,       /* `number` is its address */
    SYMBOL_SHARED,       /* its index */
    SYMBOL_LOCAL,        /* its offset in the frame; parameters of device functions and calls too */
    SYMBOL_KERNEL_PARAM, /* its offset */
    SYMBOL_FUNCTION,     /* its index */
    SYMBOL_LABEL,        /* its instruction */
    SYMBOL_TARGETS,      /* a brx.idx table, whose first label is at `list` */
} SymbolKind;

typedef struct {
    Token name;
    uint32_t scope;
    uint32_t next; /* in its bucket, plus one */
    SymbolKind kind;
    Value value;
    uint64_t number;
    uint32_t size;
    uint32_t range; /* of `%r<range>` */
    bool is_predicate;
    Token list;
} Symbol;

/* An edge whose label may not have been seen yet. */
typedef struct {
    Token label;
    uint32_t scope;
    uint32_t edge;
} Jump;

enum { BUCKETS = 1 << 14, MAX_MODIFIERS = 12 };

/* An opcode, cut at its dots. Decoding takes the modifiers that it understands; any left over are an error. */
typedef struct {
    Token whole;
    char base[24];
    char modifiers[MAX_MODIFIERS][24];
    int modifier_count;
    const Type *types[4];
    int type_count;
} Opcode;

typedef struct {
    Token token;
    Module *module;
    int architecture;
    LoadError *error;
    jmp_buf escape;

    LIST(Symbol) symbols;
    LIST(uint32_t) scope_parents;
    uint32_t scope;
    uint32_t buckets[BUCKETS];
    uint32_t constant_buckets[BUCKETS]; /* a cache of the constants' slots */

    /* The function being read. */
    Function *function;
    uint32_t registers;
    uint32_t frame_top;
    LIST(Jump) jumps;
    Value carry;
    Opcode opcode;
    uint32_t used_bytes; /* from a pragma, for the next load */
} Parser;

/* ---- lexer.c ---- */

_Noreturn void sim_reject(Parser *parser, int code, const char *format, ...) PRINTF_LIKE(3);
_Noreturn void sim_unexpected(Parser *parser, const char *wanted);
Token sim_next(Parser *parser); /* returns the current token and moves on */
bool sim_is(Token token, const char *text);
bool sim_accept(Parser *parser, const char *text);
void sim_expect(Parser *parser, const char *text);
bool sim_at_number(const Parser *parser);
uint64_t sim_integer(Parser *parser);
uint64_t sim_literal(Parser *parser, const Type *type); /* the bits of a number as that type */
const Type *sim_type(const char *name, size_t length);  /* null if there is none */
#define TYPE(name) sim_type(name, strlen(name))

Symbol *sim_declare(Parser *parser, Token name, SymbolKind kind);
const Symbol *sim_look_up(const Parser *parser, Token name, uint32_t scope); /* null if there is none */

/* ---- operands.c: each reader also takes the comma after its operand ---- */

Value sim_constant(Parser *parser, uint64_t bits);
Value sim_temporary(Parser *parser, bool wide);
Value sim_source(Parser *parser, const Type *type);
Value sim_destination(Parser *parser);
Value sim_second_destination(Parser *parser); /* after `|`, or a temporary */
int sim_vector(Parser *parser, const Type *type, bool written, Value *values, int capacity);
uint64_t sim_static_address(Parser *parser); /* of the global variable or function that is named next */

typedef struct {
    Value base;
    int32_t offset;
    const Symbol *symbol; /* if the base is a variable; for a local one the offset is into the frame */
} Address;
Address sim_address(Parser *parser);

/* The returned instruction is valid until the next is emitted. */
Instr *sim_emit(Parser *parser, Handler run);
Instr *sim_emit_control(Parser *parser, Control control, uint16_t edges);
const LaneOp *sim_find_op(const char *name); /* null if there is none */
void sim_emit_lane_op(Parser *parser, const LaneOp *lane_op, Value result, const Value *sources, int count);

/* Emits a LaneOp by name into `result`, or into a temporary if that is NOTHING, and returns where it went. */
Value sim_apply(Parser *parser, const char *name, Value result, const Value *sources, int count);
#define APPLY(parser, name, result, ...) \
    sim_apply(parser, name, result, (const Value[]){__VA_ARGS__}, sizeof((const Value[]){__VA_ARGS__}) / sizeof(Value))

static inline Value word_value(Operand operand) { return (Value){operand, ZERO}; }

/* ---- decode.c and decode_math.c ---- */

void sim_decode_statement(Parser *parser);
void sim_decode_math(Parser *parser);
void sim_decode_convert(Parser *parser);
void sim_jump_to_next(Parser *parser); /* ends the basic block */
bool sim_take(Parser *parser, const char *modifier);
int sim_take_one_of(Parser *parser, const char *choices); /* the index among words separated by spaces, or -1 */
const Type *sim_opcode_type(Parser *parser, int index);
void sim_require(Parser *parser, int architecture);
_Noreturn void sim_unknown_instruction(Parser *parser);

/* ---- copies.c ---- */

/* For a function whose registers do not yet share slots. */
void sim_mark_copies(Instr *first, const Instr *end, uint32_t register_count);

#endif
