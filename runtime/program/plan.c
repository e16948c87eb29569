/* Looks things up in a program's tables. */
#include <tabula/plan.h>

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

#include <tabula/number.h>

const char *tb_dtype_name(TbDtype dtype) {
    return (const char *[]){[TB_F32] = "F32", [TB_I64] = "I64", [TB_U8] = "U8", [TB_I32] = "I32"}[dtype];
}

size_t tb_dtype_bytes(TbDtype dtype) {
    return (size_t[]){[TB_F32] = 4, [TB_I64] = 8, [TB_U8] = 1, [TB_I32] = 4}[dtype];
}

const char *tb_kind_name(TbKind kind) {
    return (const char *[]){
        [TB_STATE] = "state", [TB_BULK] = "bulk", [TB_DERIVED] = "derived", [TB_SCRATCH] = "scratch"}[kind];
}

const char *tb_processor_name(TbProcessor processor) { return processor == TB_CPU ? "cpu" : "cuda"; }

const char *tb_precision_name(TbPrecision precision) {
    if (precision == TB_PRECISION_AUTO) return "auto";
    return precision == TB_PRECISION_FP32 ? "fp32" : "bf16";
}

const char *tb_entry_name(TbEntry entry) {
    static const char *const names[TB_ENTRY_COUNT] = {
        [TB_ENTRY_INIT] = "init",
        [TB_ENTRY_TRAIN] = "train",
        [TB_ENTRY_EVALUATE_START] = "evaluate_start",
        [TB_ENTRY_EVALUATE] = "evaluate",
    };
    return names[entry];
}

TbShapeText tb_show_shape(const int64_t *shape, int rank) {
    TbShapeText shown = {"["};
    size_t used = 1;
    for (int axis = 0; axis < rank; axis++)
        used +=
            (size_t)snprintf(shown.text + used, sizeof shown.text - used, "%s%" PRId64, axis ? ", " : "", shape[axis]);
    shown.text[used] = ']';
    return shown;
}

const TbBufferDesc *tb_buffer_with_role(const TbProgram *program, TbRole role) {
    TB_EACH_BUFFER(buffer, program)
        if (buffer->role == role) return buffer;
    return NULL;
}

const TbBufferDesc *tb_state_buffer(const TbProgram *program, const char *name) {
    TB_EACH_BUFFER(buffer, program)
        if (name && buffer->kind == TB_STATE && strcmp(buffer->name, name) == 0) return buffer;
    return NULL;
}

int tb_metric_index(const TbProgram *program, const char *name) {
    for (int i = 0; i < program->metric_count; i++)
        if (strcmp(program->metrics[i].name, name) == 0) return i;
    return -1;
}

int tb_condition_index(const TbProgram *program, const TbKernel *kernel) {
    for (int i = 0; kernel->condition_count && i < program->condition_count; i++)
        if (program->conditions[i].offset == kernel->conditions[kernel->condition_count - 1]) return i;
    return -1;
}

const TbBufferDesc *tb_buffer_at(const TbProgram *program, const TbPlan *plan, int index) {
    if (index < program->buffer_count) return &program->buffers[index];
    index -= program->buffer_count;
    return index < plan->buffer_count ? &plan->buffers[index] : NULL;
}

static bool fits(const TbPlan *plan, TbCapability device) {
    if (device.processor == TB_CPU) return true;
    for (int i = 0; i < plan->kernel_count; i++)
        if (plan->kernels[i].shared_bytes > device.shared_bytes) return false;
    return plan->min_arch <= device.arch;
}

TbStatus tb_plan_choose(const TbProgram *program, TbCapability device, TbPrecision precision, const TbPlan **plan,
                        TbError *error) {
    const TbPlan *humblest = NULL;
    for (int i = 0; i < program->plan_count; i++) {
        const TbPlan *candidate = &program->plans[i];
        if (candidate->processor != device.processor) continue;
        if (precision != TB_PRECISION_AUTO && candidate->precision != precision) continue;
        humblest = candidate;
        if (!fits(candidate, device)) continue;
        *plan = candidate;
        return TB_OK;
    }
    const char *wanted = tb_precision_name(precision);
    if (!humblest)
        return TB_ERROR(error, TB_BAD_INPUT, "this binary has no %s plan for --precision %s, which is chosen at build",
                        tb_processor_name(device.processor), wanted);
    if (humblest->min_arch > device.arch)
        return TB_ERROR(error, TB_NO_RESOURCE, "the %s plan needs sm_%d or later, and this GPU is sm_%d",
                        tb_precision_name(humblest->precision), humblest->min_arch, device.arch);
    return TB_ERROR(error, TB_NO_RESOURCE, "every plan needs more shared memory a block than the %s of sm_%d",
                    tb_show_bytes((double)device.shared_bytes).text, device.arch);
}

void tb_print_buffers(FILE *stream, const TbProgram *program, const TbPlan *plan) {
    int width = 4;
    const TbBufferDesc *buffer = NULL;
    for (int i = 0; (buffer = tb_buffer_at(program, plan, i)); i++)
        if ((int)strlen(buffer->name) > width) width = (int)strlen(buffer->name);
    fprintf(stream, "%-*s  %-7s  %-5s  %-20s %12s %12s\n", width, "name", "kind", "dtype", "shape", "offset", "bytes");
    size_t parameters = 0;
    for (int i = 0; (buffer = tb_buffer_at(program, plan, i)); i++) {
        bool trained = buffer->role == TB_ROLE_PARAMETER;
        if (trained) parameters += buffer->bytes / tb_dtype_bytes(buffer->dtype);
        fprintf(stream, "%-*s  %-7s  %-5s  %-20s %12zu %12zu%s%s\n", width, buffer->name, tb_kind_name(buffer->kind),
                tb_dtype_name(buffer->dtype), tb_show_shape(buffer->shape, buffer->rank).text, buffer->offset,
                buffer->bytes, trained ? "  parameter" : "", buffer->per_env ? "  per environment" : "");
    }
    fprintf(stream, "\n%zu parameters; %s of state in an arena of %s", parameters,
            tb_show_bytes((double)(program->state_bytes + program->bulk_bytes)).text,
            tb_show_bytes((double)plan->arena_bytes).text);
    if (plan->workspace_bytes) fprintf(stream, ", and %s a thread", tb_show_bytes((double)plan->workspace_bytes).text);
    fputc('\n', stream);
}

json_t *tb_json_buffers(const TbProgram *program, const TbPlan *plan) {
    json_t *buffers = json_array();
    const TbBufferDesc *buffer = NULL;
    for (int i = 0; (buffer = tb_buffer_at(program, plan, i)); i++) {
        json_t *shape = json_array();
        for (int axis = 0; axis < buffer->rank; axis++) json_array_append_new(shape, json_integer(buffer->shape[axis]));
        json_array_append_new(buffers,
                              json_pack("{so ss ss so sI sI sb sb}", "name", tb_json_text(buffer->name), "kind",
                                        tb_kind_name(buffer->kind), "dtype", tb_dtype_name(buffer->dtype), "shape",
                                        shape, "offset", (json_int_t)buffer->offset, "bytes", (json_int_t)buffer->bytes,
                                        "parameter", buffer->role == TB_ROLE_PARAMETER, "per_env", buffer->per_env));
    }
    return buffers;
}

uint64_t tb_hash_chain(uint64_t hash, uint64_t next) {
    uint64_t chain[] = {hash, next};
    return XXH3_64bits(chain, sizeof chain);
}

uint64_t tb_state_hash(const TbProgram *program, const char *state) {
    uint64_t hash = 0;
    TB_EACH_BUFFER(buffer, program)
        if (buffer->kind == TB_STATE) hash = tb_hash_chain(hash, XXH3_64bits(state + buffer->offset, buffer->bytes));
    return hash;
}
