/* Reads a PTX module's directives, variables and functions, and links its kernels. */
#include "parser.h"

#include "machine/trace.h"

#include <stdlib.h>

enum { NEWEST_PTX = 90, MAX_STATIC_SHARED = 48 * 1024, MAX_FRAME = 512 * 1024 };

/* ---- Declarations ---- */

typedef struct {
    Token name;
    const Type *type;
    uint32_t alignment;
    uint32_t size; /* 0 for `name[]` */
} Declaration;

static const Type *accept_type(Parser *parser) {
    const Type *type = parser->token.text[0] == '.' ? sim_type(parser->token.text + 1, parser->token.length - 1) : NULL;
    if (type) sim_next(parser);
    return type;
}

static Declaration read_declaration(Parser *parser) {
    Declaration variable = {.alignment = 1};
    uint64_t size = 1;
    bool pointer = false; /* whose attributes describe what it points to */
    while (parser->token.text[0] == '.') {
        const Type *type = accept_type(parser);
        if (type) {
            variable.type = type;
        } else if (sim_accept(parser, ".align")) {
            uint32_t alignment = (uint32_t)sim_integer(parser);
            if (!pointer) variable.alignment = alignment;
        } else if (sim_accept(parser, ".ptr")) {
            pointer = true;
        } else if (pointer) {
            sim_next(parser);
        } else {
            break;
        }
    }
    if (!variable.type) sim_unexpected(parser, "a type");
    variable.name = sim_next(parser);
    while (sim_accept(parser, "[")) {
        size *= sim_is(parser->token, "]") ? 0 : sim_integer(parser);
        sim_expect(parser, "]");
    }
    if (size > INT32_MAX / 8) sim_reject(parser, LOAD_BAD_PTX, "the variable is too large");
    variable.size = (uint32_t)size * variable.type->size;
    if (variable.alignment < variable.type->size) variable.alignment = variable.type->size;
    return variable;
}

/* A number, an address, or one byte of an address: `0xFF00(generic(name)+4)`. */
static uint64_t read_initial_value(Parser *parser, const Type *type) {
    if (sim_at_number(parser)) {
        uint64_t value = sim_literal(parser, type);
        if (!value || !sim_accept(parser, "(")) return value;
        uint64_t whole = read_initial_value(parser, TYPE("u64"));
        sim_expect(parser, ")");
        return (whole & value) >> __builtin_ctzll(value);
    }
    bool generic = sim_accept(parser, "generic") && sim_accept(parser, "(");
    uint64_t address = sim_static_address(parser);
    if (generic) sim_expect(parser, ")");
    return address + (sim_accept(parser, "+") ? sim_integer(parser) : 0);
}

static void read_global(Parser *parser, bool read_only) {
    Declaration variable = read_declaration(parser);
    Region *region = sim_region_create(variable.size, true);
    if (!region) sim_reject(parser, LOAD_BAD_PTX, "no room for a global variable");
    region->read_only = read_only;
    sim_region_mark(region, 0, variable.size, STAMP_ANCIENT);
    *PUSH(parser->module->globals) = (GlobalVariable){sim_copy_text(variable.name.text, variable.name.length), region};
    sim_declare(parser, variable.name, SYMBOL_GLOBAL)->number = region->address;
    sim_accept(parser, "=");
    for (size_t offset = 0; !sim_accept(parser, ";");) {
        if (sim_accept(parser, "{") || sim_accept(parser, "}") || sim_accept(parser, ",")) continue;
        if (offset >= variable.size) sim_unexpected(parser, "the end of the initialiser");
        uint64_t value = read_initial_value(parser, variable.type);
        memcpy(region->data + offset, &value, variable.type->size);
        offset += variable.type->size;
    }
}

static void read_shared(Parser *parser) {
    Declaration variable = read_declaration(parser);
    sim_declare(parser, variable.name, SYMBOL_SHARED)->number = parser->module->shared.count;
    *PUSH(parser->module->shared) = (SharedVariable){variable.size, variable.alignment};
    sim_expect(parser, ";");
}

/* Variables start on a word, so that a call can copy whole words. */
static Parameter read_local(Parser *parser) {
    Declaration variable = read_declaration(parser);
    Parameter place = {round_up(round_up(parser->frame_top, 4), variable.alignment), variable.size};
    Symbol *symbol = sim_declare(parser, variable.name, SYMBOL_LOCAL);
    symbol->number = place.offset;
    symbol->size = place.size;
    parser->frame_top = round_up(place.offset + place.size, 4);
    if (parser->frame_top > MAX_FRAME) sim_reject(parser, LOAD_BAD_PTX, "too much local memory");
    if (parser->frame_top > parser->function->frame_size) parser->function->frame_size = parser->frame_top;
    return place;
}

static Parameter read_kernel_parameter(Parser *parser) {
    Declaration variable = read_declaration(parser);
    Parameter place = {round_up(parser->function->parameter_size, variable.alignment), variable.size};
    sim_declare(parser, variable.name, SYMBOL_KERNEL_PARAM)->number = place.offset;
    parser->function->parameter_size = place.offset + place.size;
    return place;
}

static void read_registers(Parser *parser) {
    const Type *type = accept_type(parser);
    if (!type) sim_unexpected(parser, "a register type");
    do {
        Symbol *symbol = sim_declare(parser, sim_next(parser), SYMBOL_REGISTER);
        symbol->value = sim_temporary(parser, type->size == 8);
        symbol->is_predicate = type->kind == 'p';
        if (!sim_accept(parser, "<")) continue;
        symbol->range = (uint32_t)sim_integer(parser);
        parser->registers += symbol->range * (type->size == 8 ? 2 : 1);
        sim_expect(parser, ">");
    } while (sim_accept(parser, ","));
    sim_expect(parser, ";");
}

/* ---- Functions ---- */

static void skip_past(Parser *parser, const char *text) {
    while (!sim_accept(parser, text))
        if (!sim_next(parser).length) sim_unexpected(parser, text);
}

static void skip_line(Parser *parser) {
    for (uint32_t line = parser->token.line; parser->token.length && parser->token.line == line;) sim_next(parser);
}

static void open_scope(Parser *parser) {
    *PUSH(parser->scope_parents) = parser->scope;
    parser->scope = parser->scope_parents.count - 1;
}

static void close_scope(Parser *parser) { parser->scope = parser->scope_parents.items[parser->scope]; }

static void read_pragma(Parser *parser) {
    static const char mask[] = "\"used_bytes_mask ";
    if (strncmp(parser->token.text, mask, strlen(mask)) == 0)
        parser->used_bytes = (uint32_t)strtoul(parser->token.text + strlen(mask), NULL, 0);
    skip_past(parser, ";");
}

static bool accept_label(Parser *parser) {
    Token name = sim_next(parser);
    if (!sim_accept(parser, ":")) {
        parser->token = name;
        return false;
    }
    if (sim_accept(parser, ".branchtargets")) {
        sim_declare(parser, name, SYMBOL_TARGETS)->list = parser->token;
        skip_past(parser, ";");
    } else if (sim_accept(parser, ".callprototype") || sim_accept(parser, ".calltargets")) {
        skip_past(parser, ";");
    } else {
        sim_jump_to_next(parser);
        sim_declare(parser, name, SYMBOL_LABEL)->number = parser->module->code.count;
    }
    return true;
}

/* From after an opening brace through its closing one. */
static void read_statements(Parser *parser) {
    uint32_t frame_top = parser->frame_top;
    open_scope(parser);
    while (!sim_accept(parser, "}")) {
        if (sim_accept(parser, "{")) {
            read_statements(parser);
        } else if (sim_accept(parser, ".reg")) {
            read_registers(parser);
        } else if (sim_accept(parser, ".local") || sim_accept(parser, ".param")) {
            read_local(parser);
            sim_expect(parser, ";");
        } else if (sim_accept(parser, ".shared")) {
            read_shared(parser);
        } else if (sim_accept(parser, ".pragma")) {
            read_pragma(parser);
        } else if (sim_is(parser->token, ".loc")) {
            skip_line(parser);
        } else if (!sim_accept(parser, ";") && !accept_label(parser)) {
            sim_decode_statement(parser);
        }
    }
    close_scope(parser);
    parser->frame_top = frame_top;
}

static void read_body(Parser *parser) {
    Function *function = parser->function;
    Module *module = parser->module;
    function->entry = module->code.count;
    parser->registers = 0;
    parser->jumps.count = 0;
    parser->carry = sim_temporary(parser, false);
    read_statements(parser);
    sim_emit_control(parser, function->is_kernel ? CONTROL_EXIT : CONTROL_RETURN, 0);
    function->end = module->code.count;
    function->defined = true;
    for (uint32_t index = 0; index < parser->jumps.count; index++) {
        const Jump *jump = &parser->jumps.items[index];
        const Symbol *label = sim_look_up(parser, jump->label, jump->scope);
        if (!label || label->kind != SYMBOL_LABEL) {
            parser->token = jump->label;
            sim_unexpected(parser, "a label");
        }
        module->edges.items[jump->edge].target = (uint32_t)label->number;
    }
    sim_mark_copies(&module->code.items[function->entry], &module->code.items[function->end], parser->registers);
    sim_analyse_function(module, function, parser->registers);
}

static void read_attributes(Parser *parser) {
    Function *function = parser->function;
    while (parser->token.text[0] == '.') {
        Token attribute = sim_next(parser);
        uint32_t sizes[3] = {1, 1, 1};
        for (int axis = 0; axis < 3 && sim_at_number(parser); axis++) {
            sizes[axis] = (uint32_t)sim_integer(parser);
            sim_accept(parser, ",");
        }
        if (sim_is(attribute, ".maxntid")) {
            function->max_threads = sizes[0] * sizes[1] * sizes[2];
        } else if (sim_is(attribute, ".reqntid")) {
            memcpy(function->required_block, sizes, sizeof sizes);
        } else if (sim_is(attribute, ".pragma")) {
            read_pragma(parser);
        } else if (!sim_is(attribute, ".minnctapersm") && !sim_is(attribute, ".maxnreg") &&
                   !sim_is(attribute, ".noreturn")) {
            parser->token = attribute;
            sim_unexpected(parser, "a known attribute");
        }
    }
}

/* A definition takes the place of an earlier declaration. */
static Function *declare_function(Parser *parser, Token name) {
    Module *module = parser->module;
    const Symbol *earlier = sim_look_up(parser, name, 0);
    if (earlier && earlier->kind == SYMBOL_FUNCTION) return &module->functions.items[earlier->number];
    sim_declare(parser, name, SYMBOL_FUNCTION)->number = module->functions.count;
    Function *function = PUSH(module->functions);
    function->name = sim_copy_text(name.text, name.length);
    function->module = module;
    function->max_threads = MAX_WARPS * LANES;
    return function;
}

static void read_function(Parser *parser, bool is_kernel) {
    Token result = parser->token;
    if (sim_is(result, "(")) skip_past(parser, ")");
    Function *function = parser->function = declare_function(parser, sim_next(parser));
    function->is_kernel = is_kernel;
    function->parameters.count = function->parameter_size = parser->frame_top = 0;
    open_scope(parser);
    if (sim_is(result, "(")) {
        Token resume = parser->token;
        parser->token = result;
        sim_next(parser);
        sim_expect(parser, ".param");
        function->result = read_local(parser);
        parser->token = resume;
    }
    for (bool listed = sim_accept(parser, "("); listed && !sim_accept(parser, ")"); sim_accept(parser, ",")) {
        sim_expect(parser, ".param");
        Parameter parameter = is_kernel ? read_kernel_parameter(parser) : read_local(parser);
        *PUSH(function->parameters) = parameter;
    }
    read_attributes(parser);
    if (sim_accept(parser, "{"))
        read_body(parser);
    else
        sim_expect(parser, ";");
    close_scope(parser);
}

/* ---- Linking: each kernel lays out the shared variables that it can reach ---- */

static void visit_function(Parser *parser, uint32_t index, bool *reached, bool *used) {
    const Module *module = parser->module;
    const Function *function = &module->functions.items[index];
    if (reached[index]) return;
    reached[index] = true;
    for (uint32_t item = 0; item < function->shared_used.count; item++) used[function->shared_used.items[item]] = true;
    for (uint32_t item = 0; item < function->callees.count; item++)
        visit_function(parser, function->callees.items[item], reached, used);
    for (uint32_t other = 0; function->calls_indirectly && other < module->functions.count; other++)
        if (!module->functions.items[other].is_kernel) visit_function(parser, other, reached, used);
}

static void link_kernel(Parser *parser, uint32_t index) {
    const Module *module = parser->module;
    Function *kernel = &module->functions.items[index];
    bool *reached = sim_allocate(module->functions.count + module->shared.count);
    bool *used = reached + module->functions.count;
    visit_function(parser, index, reached, used);
    kernel->symbols = sim_allocate(module->shared.count * sizeof(Lanes));
    uint32_t top = 0;
    uint32_t dynamic_alignment = 1;
    for (uint32_t item = 0; item < module->shared.count; item++) {
        const SharedVariable *variable = &module->shared.items[item];
        if (!used[item]) continue;
        if (!variable->size) {
            dynamic_alignment = round_up(variable->alignment, dynamic_alignment < 16 ? 16 : dynamic_alignment);
            continue;
        }
        top = round_up(top, variable->alignment);
        EACH_LANE(lane) kernel->symbols[item][lane] = top;
        top += variable->size;
    }
    free(reached);
    kernel->static_shared = top = round_up(top, dynamic_alignment);
    for (uint32_t item = 0; item < module->shared.count; item++)
        if (!module->shared.items[item].size) EACH_LANE(lane) kernel->symbols[item][lane] = top;
    if (top > MAX_STATIC_SHARED)
        sim_reject(parser, LOAD_BAD_PTX, "kernel %s uses too much shared memory: %u static bytes, above %d",
                   kernel->name, top, MAX_STATIC_SHARED);
    kernel->max_dynamic_shared = MAX_STATIC_SHARED - top;
}

/* ---- The module ---- */

static void read_header(Parser *parser) {
    if (!sim_accept(parser, ".version")) sim_reject(parser, LOAD_BAD_IMAGE, "the image is neither PTX nor a cubin");
    double version = strtod(sim_next(parser).text, NULL);
    if (version * 10 > NEWEST_PTX + 0.5)
        sim_reject(parser, LOAD_NEWER_PTX, "PTX %.1f is newer than this driver", version);
    sim_expect(parser, ".target");
    Token target = parser->token;
    if (strncmp(target.text, "sm_", 3) != 0) sim_unexpected(parser, "an architecture");
    char *suffix;
    int number = parser->module->target = (int)strtol(target.text + 3, &suffix, 10);
    if (number > parser->architecture || (*suffix == 'a' && number != parser->architecture) ||
        (*suffix == 'f' && number / 10 != parser->architecture / 10))
        sim_reject(parser, LOAD_BAD_PTX, "the target %.*s cannot run on this sm_%d device", (int)target.length,
                   target.text, parser->architecture);
    skip_line(parser);
    sim_expect(parser, ".address_size");
    sim_expect(parser, "64");
}

static void declare_specials(Parser *parser) {
#define X(name, text) text,
    static const char *const names[] = {SPECIAL_REGISTERS(X)};
#undef X
    for (uint32_t index = 0; index < SPECIALS; index++)
        sim_declare(parser, (Token){names[index], (uint32_t)strlen(names[index]), 0}, SYMBOL_REGISTER)->value =
            word_value(OPERAND(BANK_SPECIAL, index));
}

static void read_module(Parser *parser) {
    Module *module = parser->module;
    (void)PUSH(module->constants); /* ZERO */
    open_scope(parser);
    declare_specials(parser);
    sim_next(parser);
    read_header(parser);
    while (parser->token.length) {
        if (sim_accept(parser, ".visible") || sim_accept(parser, ".extern") || sim_accept(parser, ".weak")) continue;
        if (sim_accept(parser, ".entry"))
            read_function(parser, true);
        else if (sim_accept(parser, ".func"))
            read_function(parser, false);
        else if (sim_accept(parser, ".global"))
            read_global(parser, false);
        else if (sim_accept(parser, ".const"))
            read_global(parser, true);
        else if (sim_accept(parser, ".shared"))
            read_shared(parser);
        else if (sim_accept(parser, ".section"))
            skip_past(parser, "}");
        else if (sim_accept(parser, ".pragma"))
            read_pragma(parser);
        else if (sim_is(parser->token, ".file"))
            skip_line(parser);
        else
            sim_unexpected(parser, "a directive");
    }
    for (uint32_t index = 0; index < module->functions.count; index++) {
        const Function *function = &module->functions.items[index];
        if (!function->defined && !sim_is_builtin(function->name))
            sim_reject(parser, LOAD_BAD_PTX, "unresolved function %s", function->name);
        if (function->is_kernel) link_kernel(parser, index);
    }
}

static bool try_reading(Parser *parser) {
    if (setjmp(parser->escape)) return false;
    read_module(parser);
    return true;
}

Module *sim_module_parse(const char *text, int architecture, LoadError *error) {
    Module *module = sim_allocate(sizeof *module);
    Parser *parser = sim_allocate(sizeof *parser);
    parser->token = (Token){text, 0, 1};
    parser->module = module;
    parser->architecture = architecture;
    parser->error = error;
    parser->used_bytes = ~0U;
    bool read = try_reading(parser);
    free(parser->symbols.items);
    free(parser->scope_parents.items);
    free(parser->jumps.items);
    free(parser);
    if (read) module->text = sim_trace_keep(text);
    if (read) return module;
    sim_module_destroy(module);
    return NULL;
}

void sim_module_destroy(Module *module) {
    for (uint32_t index = 0; index < module->functions.count; index++) {
        Function *function = &module->functions.items[index];
        free(function->name);
        free(function->parameters.items);
        free(function->callees.items);
        free(function->shared_used.items);
        free(function->symbols);
    }
    for (uint32_t index = 0; index < module->globals.count; index++) {
        free(module->globals.items[index].name);
        sim_region_destroy(module->globals.items[index].region);
    }
    free(module->text);
    free(module->code.items);
    free(module->edges.items);
    free(module->arguments.items);
    free(module->constants.items);
    free(module->functions.items);
    free(module->shared.items);
    free(module->globals.items);
    free(module);
}
