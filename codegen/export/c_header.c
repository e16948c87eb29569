/* Prints a policy as one C header. Views are only index arithmetic, an elementwise value with one use is written where
 * it is used, and the rest share one array on the stack. */
#include <math.h>
#include <string.h>

#include "emit/printer.h"
#include "export.h"

enum { DEEPEST_FORMULA = 8, NUMBERS_A_LINE = 6 };

typedef struct {
    const char *array; /* that has its elements, if any does yet */
    bool materialised; /* in the work array, from `offset` */
    int offset, depth;
    int last_use; /* the id of the last node that reads it */
} Value;

typedef struct {
    const TbPolicy *policy;
    const char *name;
    Value *values; /* by node id */
    TbText constants, body;
    TbNodes placed;
    int work, most_sums; /* floats */
} Header;

static const char *literal(double number) {
    if (!isfinite((float)number)) return isnan(number) ? "NAN" : number > 0 ? "INFINITY" : "(-INFINITY)";
    return tb_literal(number);
}

/* Of C or of C++, and in lower case. */
static bool is_keyword(const char *name) {
    static const char keywords[] =
        " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char16_t char32_t char8_t class"
        " co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype"
        " default delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline"
        " int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public"
        " register reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast"
        " struct switch template this thread_local throw true try typedef typeid typename typeof typeof_unqual union"
        " unsigned using virtual void volatile wchar_t while xor xor_eq ";
    return strstr(keywords, tb_format(" %s ", name)) != NULL;
}

/* Two of the spec's names may be one in C, so a port's may need its number. */
static const char *port_name(TbPorts ports, int index) {
    const TbPort *port = &ports.items[index];
    const char *name = tb_identifier(port->state ? port->state->name : port->name);
    if (is_keyword(name)) name = tb_format("%s_", name);
    for (int i = 0; i < index; i++)
        if (strcmp(port_name(ports, i), name) == 0) return tb_format("%s_%d", name, index);
    return name;
}

static const char *constant_array(Header *header, const TbNode *node) {
    Value *value = &header->values[node->id];
    if (value->array) return value->array;
    value->array = tb_format("%s_%s_%d", header->name, tb_node_label(node), node->id);
    tb_print(&header->constants, "\nstatic const float %s[%d] = {", value->array, tb_size(node));
    for (int i = 0, size = tb_size(node); i < size; i++)
        tb_print(&header->constants, "%s%s,", i % NUMBERS_A_LINE ? " " : "\n    ",
                 literal(header->policy->nodes[node->id].numbers[i]));
    tb_print(&header->constants, "\n};\n");
    return value->array;
}

static const char *viewed(const TbView *view, const char *index) {
    TbText text = {0};
    const char *whole = index[strcspn(index, " ")] ? tb_format("(%s)", index) : index;
    if (view->offset) tb_print(&text, "%d", view->offset);
    for (int axis = 0, size = (int)tb_shape_size(view->shape), inner = size; axis < view->shape.rank; axis++) {
        bool outermost = inner == size;
        inner /= view->shape.size[axis];
        if (view->shape.size[axis] == 1 || view->stride[axis] == 0) continue;
        tb_print(&text, "%s%s%s%s%s", text.size ? " + " : "", whole, inner > 1 ? tb_format(" / %d", inner) : "",
                 outermost ? "" : tb_format(" %% %d", view->shape.size[axis]),
                 view->stride[axis] == 1 ? "" : tb_format(" * %d", view->stride[axis]));
    }
    return text.size ? text.data : "0";
}

static const char *element(Header *header, const TbNode *node, const char *index);

static const char *formula(Header *header, const TbNode *node, const char *index) {
    if (node->op == TB_OP_VIEW) return element(header, tb_source_arg(node, 0), viewed(node->views, index));
    const TbMapFacts *map = &tb_maps[node->map];
    if (!map->in_c) tb_fail(node->location, "the policy cannot be exported as C, which has no `%s`", map->name);
    TbText text = {0};
    for (const char *at = map->in_c; *at; at++)
        if (*at >= 'A' && *at <= 'C')
            tb_print(&text, "%s", element(header, tb_source_arg(node, *at - 'A'), index));
        else
            tb_print(&text, "%s", *at == '@' ? header->name : (char[]){*at, '\0'});
    return text.data;
}

static const char *element(Header *header, const TbNode *node, const char *index) {
    const TbPolicyNode *facts = &header->policy->nodes[node->id];
    if (tb_is_uniform(header->policy, node)) return literal(*facts->numbers);
    bool repeats = node->op == TB_OP_VIEW && tb_size(node) > tb_size(tb_arg(node, 0));
    if (!facts->varies && node->op == TB_OP_IOTA) return tb_format("(float)(%s)", index);
    if (!facts->varies && !repeats) return tb_format("%s[%s]", constant_array(header, node), index);
    const char *array = header->values[node->id].array;
    if (!array) return formula(header, node, index);
    return facts->noise_from ? tb_format("%s[%d + %s]", array, facts->noise_from, index)
                             : tb_format("%s[%s]", array, index);
}

static bool is_input(const TbNode *node) { return node->op == TB_OP_LOAD || node->op == TB_OP_RANDOM; }

/* A view or a lookup may read an element many times. The old states are read until the end, so new ones wait apart. */
static void choose_materialised(Header *header) {
    const TbPolicy *policy = header->policy;
    TB_EACH(node, policy->steps) {
        Value *value = &header->values[node->id];
        for (int i = 0; i < node->args.count && !is_input(node); i++) {
            const TbNode *arg = tb_source_arg(node, i);
            Value *used = &header->values[arg->id];
            used->materialised |=
                policy->nodes[arg->id].varies && arg->op == TB_OP_MAP && (node->op == TB_OP_VIEW || node->windows);
            value->depth = tb_larger(value->depth, used->materialised ? 1 : used->depth + 1);
        }
        bool is_formula = node->op == TB_OP_VIEW || (node->op == TB_OP_MAP && policy->nodes[node->id].uses == 1);
        value->materialised = !is_input(node) && (!is_formula || value->depth >= DEEPEST_FORMULA);
    }
    TB_EACH(port, policy->outputs) header->values[port.node->id].last_use = INT32_MAX;
    for (int at = policy->steps.count - 1; at >= 0; at--) {
        const TbNode *node = policy->steps.items[at];
        const Value *value = &header->values[node->id];
        for (int i = 0; i < node->args.count && !is_input(node); i++) {
            Value *used = &header->values[tb_source_arg(node, i)->id];
            used->last_use = tb_larger(used->last_use, value->materialised ? node->id : value->last_use);
        }
    }
}

/* The lowest place in the work array where `size` floats meet nothing that node `id` or a later one reads. */
static int find_room(Header *header, int size, int id) {
    int offset = 0;
    for (bool moved = true; moved;) {
        moved = false;
        TB_EACH(other, header->placed) {
            const Value *value = &header->values[other->id];
            if (value->last_use < id || value->offset >= offset + size || value->offset + tb_size(other) <= offset)
                continue;
            offset = value->offset + tb_size(other);
            moved = true;
        }
    }
    header->work = tb_larger(header->work, offset + size);
    return offset;
}

static void print_loop(Header *header, int count, const char *target, const char *value) {
    tb_print(&header->body, "    for (long i = 0; i < %d; i++) %s = %s;\n", count, target, value);
}

static const char *flat_index(const char *outer, int outer_size, const char *inner, int inner_size) {
    if (outer_size == 1 || inner_size == 1) return outer_size == 1 ? inner : outer;
    return tb_format("%s * %d + %s", outer[strcspn(outer, " ")] ? tb_format("(%s)", outer) : outer, inner_size, inner);
}

static const char *pixel_text(TbSlide slide, const char *window, const char *tap) {
    return tb_format("(%s * %d + %s * %d - %d)", window, slide.stride, tap, slide.dilation, slide.padding);
}

/* An element of the node's windows. No index has a sum in it. */
static const char *window_element(Header *header, const TbNode *node, const char *window, const char *tap,
                                  const char *channel) {
    const TbWindows *windows = node->windows;
    TbSlide down = windows->down, across = windows->across;
    const char *y = pixel_text(down, tb_format("%s / %d %% %d", window, across.windows, down.windows),
                               tb_format("%s / %d", tap, across.taps)),
               *x = pixel_text(across, tb_format("%s %% %d", window, across.windows),
                               tb_format("%s %% %d", tap, across.taps));
    const char *index = tb_format("%s / %d * %d + %s * %d + %s * %d + %s", window, down.windows * across.windows,
                                  windows->image_pitch, y, down.pitch, x, across.pitch, channel);
    return tb_format("((unsigned long)%s < %d && (unsigned long)%s < %d ? %s : %s)", y, down.pixels, x, across.pixels,
                     element(header, tb_source_arg(node, 0), index), literal(tb_outside_windows(node)));
}

/* A row of the left operand is computed once, into spare room. The innermost loop runs along the right one's rows, so
 * a convolution's sums are side by side, as vectors take them. */
static void print_matmul(Header *header, const TbNode *node, const char *out) {
    int m = node->m, k = node->k, n = node->n, row = find_room(header, k, node->id);
    const char *a = node->transposed[0] ? flat_index("k", k, "m", m) : flat_index("m", m, "k", k);
    const char *b = node->transposed[1] ? flat_index("n", n, "k", k) : flat_index("k", k, "n", n);
    tb_print(&header->body, "    for (long m = 0; m < %d; m++) {\n", m);
    const char *term = node->windows ? window_element(header, node, "m", tb_format("k / %d", node->windows->channels),
                                                      tb_format("k %% %d", node->windows->channels))
                                     : element(header, tb_source_arg(node, 0), a);
    tb_print(&header->body, "        for (long k = 0; k < %d; k++) work[%d + k] = %s;\n", k, row, term);
    const char *product = tb_format("work[%d + k] * %s", row, element(header, tb_source_arg(node, 1), b));
    const char *result = tb_format("%s[%s]", out, flat_index("m", m, "n", n));
    if (node->transposed[1]) {
        tb_print(&header->body, "        for (long n = 0; n < %d; n++) {\n            float sum = 0;\n", n);
        tb_print(&header->body, "            for (long k = 0; k < %d; k++) sum += %s;\n", k, product);
        tb_print(&header->body, "            %s = sum;\n        }\n    }\n", result);
        return;
    }
    header->most_sums = tb_larger(header->most_sums, n);
    tb_print(&header->body, "        float sums[%d] = {0};\n        for (long k = 0; k < %d; k++)\n", n, k);
    tb_print(&header->body, "            for (long n = 0; n < %d; n++) sums[n] += %s;\n", n, product);
    tb_print(&header->body, "        for (long n = 0; n < %d; n++) %s = sums[n];\n    }\n", n, result);
}

static void print_reduce(Header *header, const TbNode *node, const char *out) {
    const char *m = node->n > 1 ? tb_format("i / %d", node->n) : "i", *n = tb_format("i %% %d", node->n);
    const char *term = node->windows
                           ? window_element(header, node, m, "k", n)
                           : element(header, tb_source_arg(node, 0),
                                     flat_index(flat_index(m, node->m, "k", node->k), node->m * node->k, n, node->n));
    bool adds = node->map == TB_MAP_ADD;
    tb_print(&header->body, "    for (long i = 0; i < %d; i++) {\n        %s[i] = %s;\n", tb_size(node), out,
             adds ? "0" : "-INFINITY");
    tb_print(&header->body, "        for (long k = 0; k < %d; k++) %s[i] %s;\n    }\n", node->k, out,
             adds ? tb_format("+= %s", term) : tb_format("= %s_max(%s[i], %s)", header->name, out, term));
}

static void print_prefix_sum(Header *header, const TbNode *node, const char *out) {
    print_loop(header, tb_size(node), tb_format("%s[i]", out),
               tb_format("(i / %d %% %d ? %s[i - %d] : 0) + %s", node->n, node->k, out, node->n,
                         element(header, tb_source_arg(node, 0), "i")));
}

static void print_lookup(Header *header, const TbNode *node, const char *out) {
    tb_print(&header->body, "    for (long i = 0; i < %d; i++) {\n        const float row = %s;\n", tb_size(node),
             element(header, tb_source_arg(node, 0), tb_format("i / %d", node->n)));
    tb_print(&header->body, "        %s[i] = row >= 0 && row < %d && row == floorf(row) ? %s : 0;\n    }\n", out,
             node->k, element(header, tb_source_arg(node, 1), tb_format("(long)row * %d + i %% %d", node->n, node->n)));
}

static void print_pick(Header *header, const TbNode *node, const char *out) {
    const char *from =
        tb_format("(i / %d * %d + (long)place) * %d + i %% %d", node->n * tb_picks(node), node->k, node->n, node->n);
    tb_print(&header->body, "    for (long i = 0; i < %d; i++) {\n        const float place = %s;\n", tb_size(node),
             element(header, tb_source_arg(node, 0), "i"));
    tb_print(&header->body, "        %s[i] = place >= 0 && place < %d && place == floorf(place) ? %s : 0;\n    }\n",
             out, node->k, element(header, tb_source_arg(node, 1), from));
}

static void print_materialised(Header *header, TbNode *node) {
    Value *value = &header->values[node->id];
    const char *out = tb_format("%s_%d", tb_node_label(node), node->id);
    value->offset = find_room(header, tb_size(node), node->id);
    TB_PUSH(header->placed, node);
    const char *module = tb_module_of(node->location);
    tb_print(&header->body, "    float *const %s = work + %d;%s\n", out, value->offset,
             node->location.line ? tb_format(" /* %s line %d */", module ? module : "spec", node->location.line) : "");
    switch (node->op) {
    case TB_OP_MATMUL: print_matmul(header, node, out); break;
    case TB_OP_WINDOW_REDUCE:
    case TB_OP_REDUCE: print_reduce(header, node, out); break;
    case TB_OP_PREFIX_SUM: print_prefix_sum(header, node, out); break;
    case TB_OP_LOOKUP: print_lookup(header, node, out); break;
    case TB_OP_PICK: print_pick(header, node, out); break;
    case TB_OP_JOIN:
        print_loop(header, tb_size(node), tb_format("%s[i]", out), "0");
        TB_EACH(part, node->args)
            print_loop(header, tb_size(part), tb_format("%s[%s]", out, viewed(&node->views[part_at], "i")),
                       element(header, tb_source_of(part), "i"));
        break;
    default: print_loop(header, tb_size(node), tb_format("%s[i]", out), formula(header, node, "i"));
    }
    value->array = out;
}

static void print_body(Header *header) {
    const TbPolicy *policy = header->policy;
    choose_materialised(header);
    TB_EACH(node, policy->steps) {
        int input = policy->nodes[node->id].input;
        if (is_input(node))
            header->values[node->id].array =
                tb_format("%s%s", policy->inputs.items[input].state ? "state->" : "", port_name(policy->inputs, input));
        if (header->values[node->id].materialised) print_materialised(header, node);
    }
    if (policy->states) tb_print(&header->body, "    %s_state next;\n", header->name);
    TB_EACH(port, policy->outputs) {
        int input = port_at - policy->outputs.count + policy->inputs.count;
        print_loop(header, (int)tb_shape_size(port.shape),
                   port.state ? tb_format("next.%s[i]", port_name(policy->inputs, input))
                              : tb_format("output->%s[i]", port_name(policy->outputs, port_at)),
                   element(header, port.node, "i"));
    }
    if (policy->states) tb_print(&header->body, "    *state = next;\n");
}

static void print_struct(TbText *text, const char *name, TbPorts ports, bool states) {
    tb_print(text, "typedef struct {\n");
    size_t empty = text->size;
    TB_EACH(port, ports)
        if ((port.state != NULL) == states)
            tb_print(text, "    float %s[%d];\n", port_name(ports, port_at), (int)tb_shape_size(port.shape));
    tb_print(text, "%s} %s_%s;\n", text->size == empty ? "    char unused;\n" : "", name, states ? "state" : "output");
}

TbText tb_export_c(const TbPolicy *policy, const char *name) {
    Header header = {.policy = policy, .name = name, .values = TB_NEW(Value, policy->graph->nodes.count), .work = 1};
    print_body(&header);
    TbText text = {0}, parameters = {0}, unused = {0};
    tb_print(&text,
             "/* A policy that Tabula exported, for C99 or C++. Call %s_reset when an episode starts, and %s_step at\n"
             " * each of its steps. It uses no heap, and %zu bytes of the stack for its work. */\n"
             "#ifndef %s_POLICY_H\n#define %s_POLICY_H\n\n#include <math.h>\n\n",
             name, name, sizeof(float) * (size_t)(header.work + header.most_sums), tb_upper(name), tb_upper(name));
    TB_EACH(port, policy->inputs) {
        if (port.state) continue;
        if (strcmp(port.name, "legal") == 0)
            tb_print(
                &text,
                "#if __FINITE_MATH_ONLY__\n#error \"a mask needs infinities: compile without -ffast-math\"\n#endif\n");
        tb_print(&text, "#define %s_%s_SIZE %d\n", tb_upper(name), tb_upper(port.name), (int)tb_shape_size(port.shape));
        tb_print(&parameters, "const float *%s, ", port.name);
        tb_print(&unused, ", (void)%s", port.name);
    }
    tb_print(&text, "\n/* What one agent remembers. */\n");
    print_struct(&text, name, policy->inputs, true);
    tb_print(&text, "\n");
    print_struct(&text, name, policy->outputs, false);
    tb_print(&text, "%s\n", tb_string(&header.constants));
    tb_print(&text, "static inline float %s_min(float a, float b) { return a < b ? a : b; }\n", name);
    tb_print(&text, "static inline float %s_max(float a, float b) { return a > b ? a : b; }\n\n", name);
    tb_print(&text, "static inline void %s_reset(%s_state *state) {\n", name, name);
    tb_print(&text, "    for (unsigned long i = 0; i < sizeof *state; i++) ((char *)state)[i] = 0;\n}\n\n");
    tb_print(&text, "static inline void %s_step(%s_state *state, %s%s_output *output) {\n", name, name, parameters.data,
             name);
    tb_print(&text, "    float work[%d];\n    (void)work, (void)state%s;\n%s}\n\n#endif\n", header.work, unused.data,
             header.body.data);
    return text;
}
