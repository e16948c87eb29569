/* Fills in a TbProgram. */
#include "emit.h"

#include <errno.h>
#include <string.h>

#include <tabula/sources.h>

#include "front/trace.h"

static const TbExchange *exchanges_of(const TbKernelPlan *kernel) {
    TB_LIST(TbExchange) exchanges = {0};
    TB_EACH(passed, kernel->exchanges) {
        size_t bytes = passed.kind == TB_EXCHANGE_GATHER ? passed.buffer->bytes : passed.bytes;
        TB_PUSH(exchanges,
                (TbExchange){passed.kind, passed.buffer->offset + passed.offset, bytes, passed.fewest_ranks});
    }
    return exchanges.items;
}

/* The one of this kind in an entry that starts episodes, or in a rollout's own time loop. */
static uint32_t stream_of(TbNodes nodes, TbOp op) {
    TB_EACH(node, nodes)
        if (node->op == op) return node->stream;
    return 0;
}

uint32_t tb_reset_stream(const TbNode *step) { return stream_of(step->group->nodes, TB_OP_RESET); }

static TbHostCalls host_calls_of(const TbKernelPlan *kernel) {
    if (!kernel->pause || kernel->large_envs) return (TbHostCalls){0};
    const TbNode *step = kernel->pause->node;
    return (TbHostCalls){kernel->span, step->stream, tb_reset_stream(step)};
}

static TbLargeEnvs large_envs_of(const TbKernelPlan *kernel) {
    if (!kernel->domain || !kernel->large_envs) return (TbLargeEnvs){0};
    return (TbLargeEnvs){kernel->span, kernel->large_envs, kernel->domain->rows / kernel->large_envs};
}

static const TbEnvShape *env_shape_of(const TbGraph *graph) {
    TbEnvShape *shape = TB_NEW(TbEnvShape, 1);
    *shape = tb_env_shape(graph->environment);
    shape->sees_endings = graph->sees_endings;
    TB_EACH(block, graph->blocks)
        if (block->entry == TB_ENTRY_INIT || block->entry == TB_ENTRY_EVALUATE_START)
            shape->start_streams[block->entry] |= stream_of(block->nodes, TB_OP_RESET);
    return shape;
}

static void add_resimulation(TbProgram *program, const TbGraph *graph) {
    TB_EACH(var, graph->vars) {
        if (var->role != TB_ROLE_EVAL_ACTION) continue;
        program->resimulated_env = env_shape_of(graph);
        program->resimulated_calls.steps = var->steps;
    }
    TB_EACH(block, graph->blocks) {
        if (!program->resimulated_env || block->entry != TB_ENTRY_EVALUATE) continue;
        program->resimulated_calls.step_stream |= stream_of(block->nodes, TB_OP_STEP);
        program->resimulated_calls.reset_stream |= stream_of(block->nodes, TB_OP_RESET);
    }
}

static TbKernel kernel_of(const TbKernelPlan *kernel, const TbTarget *target) {
    bool own_environments = kernel->domain && kernel->block->entry != TB_ENTRY_TRAIN && !kernel->slice_width;
    const TbLoop *phase = tb_phase_of(kernel->block->loop);
    TbKernel table = {
        .name = kernel->name,
        .tasks = kernel->tasks,
        .threads = kernel->threads,
        .shared_bytes = target->scratchpad ? kernel->shared_bytes : 0,
        .rows_per_task = own_environments || kernel->pause ? kernel->rows * kernel->tiles_per_task : 0,
        .every = phase ? phase->every : 0,
        .flops = kernel->flops,
        .bytes = kernel->bytes,
        .sample_bytes = kernel->sample_bytes,
        .reason = kernel->reason,
        .ranges = kernel->ranges,
        .partial_sums = kernel->partial_sums,
        .exchanges = exchanges_of(kernel),
        .exchange_count = kernel->exchanges.count,
        .host = host_calls_of(kernel),
        .large = large_envs_of(kernel),
    };
    if (kernel->first_twin) {
        table.first_twin = kernel->first_twin->name;
        table.numbers = kernel->numbers.items;
        table.number_count = kernel->numbers.count;
    }
    TbLoopList conditionals = tb_conditionals(kernel->block->loop);
    TB_EACH(loop, conditionals) table.conditions[table.condition_count++] = loop->condition->offset;
    return table;
}

static bool is_nan_source(const TbBuffer *buffer, TbNanSources nan_sources) {
    if (buffer->space != TB_IN_ARENA || buffer->dtype != TB_F32 || buffer->layout.kind != TB_LAYOUT_PLAIN) return false;
    return buffer->var ? nan_sources.vars[buffer->var->id] : buffer->node && nan_sources.nodes[buffer->node->id];
}

static void list_nan_sources(TbKernel *table, const TbKernelPlan *kernel, const TbGraph *graph,
                             TbNanSources nan_sources) {
    TbBuffers written = tb_kernel_access(kernel).writes;
    TB_LIST(int) indices = {0};
    TB_EACH(buffer, written)
        if (is_nan_source(buffer, nan_sources))
            TB_PUSH(indices, buffer->var ? buffer->var->buffer : graph->table.count + buffer->index);
    table->nan_sources = indices.items;
    table->nan_source_count = indices.count;
}

static TbPlan plan_of(const TbMachinePlan *plan, const TbGraph *graph, TbNanSources nan_sources) {
    TB_LIST(TbKernel) kernels = {0};
    TB_EACH(kernel, plan->kernels) TB_PUSH(kernels, kernel_of(kernel, &plan->target));
    TB_EACH(kernel, plan->kernels)
        if (kernel->block->entry == TB_ENTRY_TRAIN)
            list_nan_sources(&kernels.items[kernel_at], kernel, graph, nan_sources);
    TbPlan table = {
        .processor = plan->target.processor,
        .precision = plan->target.precision,
        .min_arch = plan->target.min_arch,
        .ranks = plan->target.ranks,
        .buffers = plan->buffers.items,
        .buffer_count = plan->buffers.count,
        .arena_bytes = plan->arena_bytes,
        .workspace_bytes = plan->workspace_bytes,
        .kernels = kernels.items,
        .kernel_count = kernels.count,
    };
    for (int entry = 0; entry < TB_ENTRY_COUNT; entry++)
        table.entries[entry] = (TbLaunchList){plan->launches[entry].items, plan->launches[entry].count};
    return table;
}

static void add_plans(TbProgram *program, const TbGraph *graph, TbMachinePlans plans) {
    TB_LIST(TbPlan) tables = {0};
    TB_EACH(plan, plans)
        TB_PUSH(tables, plan_of(plan, graph, tb_find_nan_sources(tb_graph_for(graph, plan->target.precision))));
    program->plans = tables.items;
    program->plan_count = tables.count;
}

static void add_settings(TbProgram *program, const TbGraph *graph) {
    TB_LIST(TbSetting) settings = {0};
    program->steps = graph->steps;
    program->steps_setting = -1;
    TB_EACH(hyper, graph->hypers) {
        if (hyper == graph->steps_hyper) program->steps_setting = settings.count;
        TB_PUSH(settings, hyper->setting);
        settings.items[settings.count - 1].buffer = hyper->var ? hyper->var->buffer : -1;
    }
    program->settings = settings.items;
    program->setting_count = settings.count;
    program->limits = graph->limits.items;
    program->limit_count = graph->limits.count;
}

static void add_conditions(TbProgram *program, const TbGraph *graph) {
    TB_LIST(TbCondition) conditions = {0};
    TB_EACH(loop, graph->conditionals)
        TB_PUSH(conditions, (TbCondition){loop->condition->offset, loop->runs->buffer, tb_trip_count(loop)});
    program->conditions = conditions.items;
    program->condition_count = conditions.count;
}

static bool lacks_mode(const TbGraph *graph) {
    return TB_ANY(var, graph->vars, var->role == TB_ROLE_EVAL_REWARD) &&
           !TB_ANY(node, graph->nodes, node->var == graph->greedy && node->block);
}

static void add_source(TbProgram *program, TbFile *files, const char *name, const char *text) {
    files[program->source_count++] = (TbFile){name, text, strlen(text)};
}

static void add_sources(TbProgram *program, const char *spec, const TbGraph *graph) {
    TbFile *files = TB_NEW(TbFile, TB_SOURCE_COUNT + 2) /* with origin.json and a plan */;
    files[0].name = "spec.lua";
    files[0].text = tb_read_file(spec, &files[0].size);
    if (!files[0].text) tb_fail((TbLocation){spec, 0}, "cannot read it: %s", strerror(errno));
    program->sources = files;
    program->source_count = 1;
    if (graph->environment && graph->environment->source)
        add_source(program, files, "env.h", graph->environment->source);
    else if (graph->environment && graph->environment->modules)
        add_source(program, files, tb_source_name(TB_SOURCE_MODULES), graph->environment->modules);
    if (graph->files) add_source(program, files, tb_source_name(TB_SOURCE_FILES), graph->files);
    if (graph->origin) add_source(program, files, TB_ORIGIN_FILE, graph->origin);
}

void tb_keep_plan_file(TbProgram *program, const char *text) {
    add_source(program, (TbFile *)program->sources, TB_PLAN_FILE, text);
}

static const char *stem(const char *path) {
    const char *file = strrchr(path, '/') ? strrchr(path, '/') + 1 : path, *dot = strrchr(file, '.');
    return dot && dot != file ? tb_format("%.*s", (int)(dot - file), file) : file;
}

static const char *not_for_gpu(const TbEnvironment *environment) {
    if (!environment || !environment->not_for_gpu.cause) return NULL;
    TbLocation location = environment->not_for_gpu.location;
    return tb_format("%s:%d: %s", location.file, location.line, environment->not_for_gpu.cause);
}

TbProgram tb_make_program(const char *spec, const TbGraph *graph, TbMachinePlans plans) {
    TB_LIST(TbMetric) metrics = {0};
    TB_EACH(sum, graph->metrics)
        TB_PUSH(metrics, (TbMetric){sum->name, sum->var ? sum->var->buffer : -1, sum->count,
                                    sum->counts ? sum->counts->buffer : 0, sum->tag});
    TbProgram program = {
        .name = stem(spec),
        .buffers = graph->table.items,
        .buffer_count = graph->table.count,
        .state_bytes = graph->state_bytes,
        .bulk_bytes = graph->bulk_bytes,
        .shared_bytes = graph->shared_bytes,
        .metrics = metrics.items,
        .metric_count = metrics.count,
        .evaluating = graph->evaluating,
        .env_metrics = graph->environment ? graph->environment->metrics.items : NULL,
        .env_metric_count = graph->environment ? graph->environment->metrics.count : 0,
        .steps_per_iteration = graph->steps_per_iteration ? graph->steps_per_iteration : 1,
        .agents = graph->environment ? graph->environment->agents : 0,
        .most_ranks = tb_most_ranks(graph),
        .lacks_mode = lacks_mode(graph),
        .not_for_gpu = not_for_gpu(graph->environment),
        .host_env = graph->staged_obs ? env_shape_of(graph) : NULL,
    };
    if (graph->environment && graph->environment->is_fed) {
        program.env_inputs = graph->environment->inputs.items;
        program.env_input_count = graph->environment->inputs.count;
    }
    add_resimulation(&program, graph);
    add_settings(&program, graph);
    add_conditions(&program, graph);
    add_plans(&program, graph, plans);
    add_sources(&program, spec, graph);
    return program;
}
