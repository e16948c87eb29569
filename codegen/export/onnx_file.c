/* Writes the messages of onnx.proto, whose numbers these are. */
#include "onnx_file.h"

#include <stdlib.h>
#include <string.h>

#include <tabula/options.h>
#include <tabula/protobuf.h>

enum { IR_VERSION = 8, OPSET = 17 };
enum { MODEL_IR_VERSION = 1, MODEL_PRODUCER = 2, MODEL_PRODUCER_VERSION = 3, MODEL_GRAPH = 7, MODEL_OPSET = 8 };
enum { OPSET_VERSION = 2 };
enum { GRAPH_NODE = 1, GRAPH_NAME = 2, GRAPH_INITIALIZER = 5, GRAPH_INPUT = 11, GRAPH_OUTPUT = 12 };
enum { NODE_INPUT = 1, NODE_OUTPUT = 2, NODE_TYPE = 4, NODE_ATTRIBUTE = 5 };
enum { ATTRIBUTE_NAME = 1, ATTRIBUTE_INTEGER = 3, ATTRIBUTE_INTEGERS = 8, ATTRIBUTE_KIND = 20 };
enum { KIND_INTEGER = 2, KIND_INTEGERS = 7 };
enum { TENSOR_SIZES = 1, TENSOR_TYPE = 2, TENSOR_NAME = 8, TENSOR_BYTES = 9 };
enum { VALUE_NAME = 1, VALUE_TYPE = 2, TYPE_TENSOR = 1, TYPE_ELEMENT = 1, TYPE_SHAPE = 2 };
enum { SHAPE_AXIS = 1, AXIS_SIZE = 1, AXIS_NAME = 2 };

static void put_head(TbText *message, int key, uint64_t value) {
    char head[TB_MOST_FIELD_HEAD];
    tb_append(message, head, (size_t)(tb_put_field(head, key, value) - head));
}

static void put_integer(TbText *message, int field, int64_t value) {
    put_head(message, field << 3 | TB_WIRE_VARINT, (uint64_t)value);
}

static void put_bytes(TbText *message, int field, const void *bytes, size_t size) {
    put_head(message, field << 3 | TB_WIRE_SIZED, size);
    tb_append(message, bytes, size);
}

static void put_text(TbText *message, int field, const char *text) { put_bytes(message, field, text, strlen(text)); }
static void put_message(TbText *message, int field, TbText inner) { put_bytes(message, field, inner.data, inner.size); }

typedef struct TbOnnxPart {
    int field;
    TbText message;
    TbWords inputs;
    bool is_needed;
} Part;

/* A name ends in its part's number, after a #, which no name of the spec's has. */
static const char *next_name(const TbOnnx *onnx, const char *label) {
    return tb_format("%s#%d", label, onnx->parts.count);
}

static void need(TbOnnx *onnx, const char *name) {
    const char *mark = strrchr(name, '#');
    if (mark) onnx->parts.items[strtol(mark + 1, NULL, 10)]->is_needed = true;
}

static void put_attribute(TbText *message, const TbOnnxAttribute *given) {
    TbText attribute = {0};
    put_text(&attribute, ATTRIBUTE_NAME, given->name);
    if (!given->count) put_integer(&attribute, ATTRIBUTE_INTEGER, given->numbers[0]);
    for (int i = 0; i < given->count; i++) put_integer(&attribute, ATTRIBUTE_INTEGERS, given->numbers[i]);
    put_integer(&attribute, ATTRIBUTE_KIND, given->count ? KIND_INTEGERS : KIND_INTEGER);
    put_message(message, NODE_ATTRIBUTE, attribute);
}

static Part *add_node(TbOnnx *onnx, const TbOnnxNode *node, const char *output) {
    Part *part = TB_MAKE(Part, .field = GRAPH_NODE);
    for (int i = 0; i < TB_COUNT(node->inputs) && node->inputs[i]; i++) TB_PUSH(part->inputs, node->inputs[i]);
    tb_add_words(&part->inputs, node->more.items, node->more.count);
    TB_EACH(input, part->inputs) put_text(&part->message, NODE_INPUT, input);
    put_text(&part->message, NODE_OUTPUT, output);
    put_text(&part->message, NODE_TYPE, node->type);
    for (int i = 0; i < TB_COUNT(node->attributes) && node->attributes[i].name; i++)
        put_attribute(&part->message, &node->attributes[i]);
    TB_PUSH(onnx->parts, part);
    return part;
}

const char *tb_onnx_node(TbOnnx *onnx, TbOnnxNode node) {
    const char *output = next_name(onnx, node.type);
    add_node(onnx, &node, output);
    return output;
}

static const char *add_tensor(TbOnnx *onnx, const char *label, TbShape shape, TbOnnxType type, const void *elements) {
    Part *part = TB_MAKE(Part, .field = GRAPH_INITIALIZER);
    const char *name = next_name(onnx, label);
    for (int axis = 0; axis < shape.rank; axis++) put_integer(&part->message, TENSOR_SIZES, shape.size[axis]);
    put_integer(&part->message, TENSOR_TYPE, type);
    put_text(&part->message, TENSOR_NAME, name);
    size_t each = type == TB_ONNX_FLOAT ? sizeof(float) : sizeof(int64_t);
    put_bytes(&part->message, TENSOR_BYTES, elements, each * (size_t)tb_shape_size(shape));
    TB_PUSH(onnx->parts, part);
    return name;
}

const char *tb_onnx_floats(TbOnnx *onnx, const char *label, TbShape shape, const double *numbers) {
    int64_t size = tb_shape_size(shape);
    float *floats = TB_NEW(float, size);
    for (int64_t i = 0; i < size; i++) floats[i] = (float)numbers[i];
    return add_tensor(onnx, label, shape, TB_ONNX_FLOAT, floats);
}

const char *tb_onnx_integers(TbOnnx *onnx, const int64_t *numbers, int count) {
    return add_tensor(onnx, "integers", (TbShape){1, {count}}, TB_ONNX_INT64, numbers);
}

static void declare(TbOnnx *onnx, int field, const char *name, TbShape shape) {
    TbText axes = {0}, tensor = {0}, type = {0}, value = {0};
    for (int i = -1; i < shape.rank; i++) {
        TbText axis = {0};
        if (i < 0)
            put_text(&axis, AXIS_NAME, "batch");
        else
            put_integer(&axis, AXIS_SIZE, shape.size[i]);
        put_message(&axes, SHAPE_AXIS, axis);
    }
    put_integer(&tensor, TYPE_ELEMENT, TB_ONNX_FLOAT);
    put_message(&tensor, TYPE_SHAPE, axes);
    put_message(&type, TYPE_TENSOR, tensor);
    put_text(&value, VALUE_NAME, name);
    put_message(&value, VALUE_TYPE, type);
    put_message(&onnx->ports, field, value);
}

void tb_onnx_input(TbOnnx *onnx, const char *name, TbShape shape) {
    if (!onnx->first_input) onnx->first_input = name;
    declare(onnx, GRAPH_INPUT, name, shape);
}

void tb_onnx_output(TbOnnx *onnx, const char *name, TbShape shape, const char *value) {
    add_node(onnx, &(TbOnnxNode){"Identity", .inputs = {value}}, name)->is_needed = true;
    declare(onnx, GRAPH_OUTPUT, name, shape);
}

TbText tb_onnx_model(TbOnnx *onnx, const char *name) {
    TbText model = {0}, graph = {0}, opset = {0};
    for (int i = onnx->parts.count - 1; i >= 0; i--)
        TB_EACH(input, onnx->parts.items[i]->inputs)
            if (onnx->parts.items[i]->is_needed) need(onnx, input);
    TB_EACH(part, onnx->parts)
        if (part->is_needed) put_message(&graph, part->field, part->message);
    tb_append(&graph, onnx->ports.data, onnx->ports.size);
    put_text(&graph, GRAPH_NAME, name);
    put_integer(&model, MODEL_IR_VERSION, IR_VERSION);
    put_text(&model, MODEL_PRODUCER, "tabula");
    put_text(&model, MODEL_PRODUCER_VERSION, TB_VERSION);
    put_message(&model, MODEL_GRAPH, graph);
    put_integer(&opset, OPSET_VERSION, OPSET);
    put_message(&model, MODEL_OPSET, opset);
    if (model.size > INT32_MAX) tb_fail((TbLocation){0}, "the policy is too large for an ONNX file, which holds 2 GiB");
    return model;
}
