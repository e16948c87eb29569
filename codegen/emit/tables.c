/* Prints tables.c and the `main` that follows it. Fields that are zero are left out where zero means "none". */
#include "tables.h"

#include <inttypes.h>
#include <math.h>

#include <tabula/kernels/cc.h>
#include <tabula/limits.h>
#include <tabula/maps.h>
#include <tabula/number.h>
#include <tabula/plan.h>

/* An array that has been printed. Plans may share theirs. */
typedef struct {
    const void *items;
    int count;
    const char *name;
} Array;

typedef struct {
    TbText text;
    TB_LIST(Array) arrays;
} Printer;

static const char *number(double value) {
    if (isnan(value)) return "NAN";
    if (isinf(value)) return value > 0 ? "INFINITY" : "-INFINITY";
    return value == 0 && signbit(value) ? "-0.0" : tb_format("%s", tb_show_exact(value).text);
}

static const char *role_name(TbRole role) {
#define NAME(role) \
    case role: return #role
    switch (role) {
        NAME(TB_ROLE_NONE);
        NAME(TB_ROLE_PARAMETER);
        NAME(TB_ROLE_ITERATION);
        NAME(TB_ROLE_ITERATIONS);
        NAME(TB_ROLE_SEED);
        NAME(TB_ROLE_GREEDY);
        NAME(TB_ROLE_VERSUS);
        NAME(TB_ROLE_RIVAL);
        NAME(TB_ROLE_SETTING);
        NAME(TB_ROLE_LOADED);
        NAME(TB_ROLE_DATASET);
        NAME(TB_ROLE_METRIC);
        NAME(TB_ROLE_FAULT);
        NAME(TB_ROLE_NON_FINITE);
        NAME(TB_ROLE_INDEX);
        NAME(TB_ROLE_EVAL_INDEX);
        NAME(TB_ROLE_EVAL_REWARD);
        NAME(TB_ROLE_EVAL_DONE);
        NAME(TB_ROLE_EVAL_ACTION);
        NAME(TB_ROLE_EVAL_LOG);
        NAME(TB_ROLE_EVAL_RECORD);
        NAME(TB_ROLE_EPISODE);
        NAME(TB_ROLE_TABLE);
        NAME(TB_ROLE_DUMP);
        NAME(TB_ROLE_NUMBER);
        NAME(TB_ROLE_ENV_INPUTS);
        NAME(TB_ROLE_GIVEN_INPUTS);
        NAME(TB_ROLE_SAVED_ENVS);
        NAME(TB_ROLE_STAGED_OBS);
        NAME(TB_ROLE_STAGED_FINAL_OBS);
        NAME(TB_ROLE_STAGED_ACTIONS);
    }
#undef NAME
    tb_bug("a buffer has the unknown role %d", role);
}

static const char *name_of(const Printer *printer, const void *items, int count) {
    TB_EACH(array, printer->arrays)
        if (array.items == items && array.count == count) return array.name;
    return count ? NULL : "NULL";
}

/* Starts an array's definition, unless it is empty or has been printed. */
static bool open_array(Printer *printer, const char *type, const char *name, const void *items, int count) {
    if (name_of(printer, items, count)) return false;
    TB_PUSH(printer->arrays, (Array){items, count, name});
    tb_print(&printer->text, "\nstatic const %s %s[] = {\n", type, name);
    return true;
}

static void print_buffers(Printer *printer, const char *name, const TbBufferDesc *buffers, int count) {
    if (!open_array(printer, "TbBufferDesc", name, buffers, count)) return;
    TbText *text = &printer->text;
    for (const TbBufferDesc *buffer = buffers; buffer < buffers + count; buffer++) {
        tb_print(text, "    {.name = %s, .kind = TB_%s", tb_quoted(buffer->name), tb_upper(tb_kind_name(buffer->kind)));
        if (buffer->role != TB_ROLE_NONE) tb_print(text, ", .role = %s", role_name(buffer->role));
        if (buffer->per_env) tb_print(text, ", .per_env = true");
        if (buffer->repeats) tb_print(text, ", .repeats = true");
        if (buffer->line) tb_print(text, ", .line = %d", buffer->line);
        if (buffer->module) tb_print(text, ", .module = %s", tb_quoted(buffer->module));
        if (buffer->copy_of) tb_print(text, ", .copy_of = %s", tb_quoted(buffer->copy_of));
        if (buffer->raw_place) tb_print(text, ", .raw_place = %" PRId64, buffer->raw_place);
        if (buffer->source)
            tb_print(text, ",\n     .source = &(const TbFileTensor){%s, %s, %s, 0x%016" PRIx64 "}",
                     tb_quoted(buffer->source->path), tb_quoted(buffer->source->name), tb_quoted(buffer->source->dtype),
                     buffer->source->checksum);
        if (buffer->role == TB_ROLE_NUMBER) tb_print(text, ", .number = %s", number(buffer->number));
        if (buffer->travel)
            tb_print(text, ", .travel = TB_POLICY_%s", buffer->travel == TB_POLICY_READS ? "READS" : "KEEPS");
        if (buffer->meant) tb_print(text, ", .meant = %u", buffer->meant);
        tb_print(text, ",\n     .dtype = TB_%s", tb_dtype_name(buffer->dtype));
        if (buffer->rank) tb_print(text, ", .rank = %d, .shape = {", buffer->rank);
        for (int axis = 0; axis < buffer->rank; axis++)
            tb_print(text, "%" PRId64 "%s", buffer->shape[axis], axis + 1 < buffer->rank ? ", " : "}");
        tb_print(text, ", .offset = %zu, .bytes = %zu},\n", buffer->offset, buffer->bytes);
    }
    tb_print(text, "};\n");
}

static void print_settings(Printer *printer, const TbSetting *settings, int count) {
    static const char *const types[] = {[TB_SETTING_FLOAT] = "FLOAT",
                                        [TB_SETTING_INTEGER] = "INTEGER",
                                        [TB_SETTING_BOOLEAN] = "BOOLEAN",
                                        [TB_SETTING_STRING] = "STRING"};
    if (!open_array(printer, "TbSetting", "settings", settings, count)) return;
    for (const TbSetting *setting = settings; setting < settings + count; setting++) {
        bool is_text = setting->type == TB_SETTING_STRING;
        tb_print(&printer->text, "    {.name = %s, .type = TB_SETTING_%s, .%s = %s, .buffer = %d},\n",
                 tb_quoted(setting->name), types[setting->type], is_text ? "text" : "number",
                 is_text ? tb_quoted(setting->text) : number(setting->number), setting->buffer);
    }
    tb_print(&printer->text, "};\n");
}

static const char *expr_text(const TbLimitExpr *expr) {
    if (expr->kind == TB_LIMIT_NUMBER) return tb_format("TB_LIMIT_NUMBER, .number = %s", number(expr->number));
    if (expr->kind == TB_LIMIT_SETTING) return tb_format("TB_LIMIT_SETTING, .index = %d", expr->index);
    if (expr->kind != TB_LIMIT_MAP)
        return expr->kind == TB_LIMIT_ITERATION ? "TB_LIMIT_ITERATION" : "TB_LIMIT_ITERATIONS";
    return tb_format("TB_LIMIT_MAP, .index = TB_MAP_%s, .arguments = {%d, %d, %d}", tb_upper(tb_maps[expr->index].name),
                     expr->arguments[0], expr->arguments[1], expr->arguments[2]);
}

static void print_limits(Printer *printer, const TbLimit *limits, int count) {
    if (!open_array(printer, "TbLimit", "limits", limits, count)) return;
    TbText *text = &printer->text;
    for (const TbLimit *limit = limits; limit < limits + count; limit++) {
        tb_print(text, "    {.rule = %s, .line = %d,\n", tb_quoted(limit->rule), limit->line);
        if (limit->module) tb_print(text, "     .module = %s,\n", tb_quoted(limit->module));
        tb_print(text, "     .low = %s, .high = %s, .holds_low = %d, .holds_high = %d, .expr_count = %d,\n",
                 number(limit->low), number(limit->high), limit->holds_low, limit->holds_high, limit->expr_count);
        tb_print(text, "     .exprs = (const TbLimitExpr[]){");
        for (int i = 0; i < limit->expr_count; i++)
            tb_print(text, "%s{.kind = %s}", i ? ",\n                               " : "",
                     expr_text(&limit->exprs[i]));
        tb_print(text, "}},\n");
    }
    tb_print(text, "};\n");
}

static void print_metrics(Printer *printer, const TbMetric *metrics, int count) {
    if (!open_array(printer, "TbMetric", "metrics", metrics, count)) return;
    for (const TbMetric *metric = metrics; metric < metrics + count; metric++)
        tb_print(&printer->text, "    {.name = %s, .tag = %s, .buffer = %d, .count = %" PRId64 "%s},\n",
                 tb_quoted(metric->name), tb_quoted(metric->tag), metric->buffer, metric->count,
                 metric->count_buffer ? tb_format(", .count_buffer = %d", metric->count_buffer) : "");
    tb_print(&printer->text, "};\n");
}

static void print_conditions(Printer *printer, const TbCondition *conditions, int count) {
    if (!open_array(printer, "TbCondition", "conditions", conditions, count)) return;
    for (const TbCondition *at = conditions; at < conditions + count; at++)
        tb_print(&printer->text, "    {.offset = %zu, .runs_buffer = %d, .most_runs = %" PRId64 "},\n", at->offset,
                 at->runs_buffer, at->most_runs);
    tb_print(&printer->text, "};\n");
}

static void print_exchanges(Printer *printer, const char *name, const TbKernel *kernel) {
    static const char *const kinds[] = {"SUM", "LARGEST", "GATHER"};
    if (!open_array(printer, "TbExchange", name, kernel->exchanges, kernel->exchange_count)) return;
    for (const TbExchange *at = kernel->exchanges; at < kernel->exchanges + kernel->exchange_count; at++)
        tb_print(&printer->text, "    {.kind = TB_EXCHANGE_%s, .offset = %zu, .bytes = %zu, .fewest_ranks = %d},\n",
                 kinds[at->kind], at->offset, at->bytes, at->fewest_ranks);
    tb_print(&printer->text, "};\n");
}

static const char *calls_text(TbHostCalls calls) {
    return tb_format("{.steps = %d, .step_stream = 0x%08x, .reset_stream = 0x%08x}", calls.steps, calls.step_stream,
                     calls.reset_stream);
}

static void print_twin(TbText *text, const TbKernel *kernel) {
    tb_print(text, ",\n     .first_twin = %s, .number_count = %d, .numbers = (const uint64_t[]){",
             tb_quoted(kernel->first_twin), kernel->number_count);
    for (int i = 0; i < kernel->number_count; i++)
        tb_print(text, "%" PRIu64 "%s", kernel->numbers[i], i + 1 < kernel->number_count ? ", " : "}");
}

static void print_kernels(Printer *printer, const char *name, const TbPlan *plan, bool linked) {
    TbText *text = &printer->text;
    const TbKernel *kernels = plan->kernels, *end = kernels + plan->kernel_count;
    for (const TbKernel *kernel = kernels; kernel < end; kernel++)
        print_exchanges(printer, tb_format("%s_%d_exchanges", name, (int)(kernel - kernels)), kernel);
    if (linked) tb_print(text, "\n");
    for (const TbKernel *kernel = kernels; linked && kernel < end; kernel++)
        tb_print(text, "TbCpuKernel %s;\n", kernel->name);
    if (!open_array(printer, "TbKernel", name, kernels, plan->kernel_count)) return;
    for (const TbKernel *kernel = kernels; kernel < end; kernel++) {
        tb_print(text, "    {.name = %s", tb_quoted(kernel->name));
        if (linked) tb_print(text, ", .function = %s", kernel->name);
        tb_print(text, ",\n     .tasks = %d", kernel->tasks);
        if (kernel->threads) tb_print(text, ", .threads = %d", kernel->threads);
        if (kernel->shared_bytes) tb_print(text, ", .shared_bytes = %zu", kernel->shared_bytes);
        if (kernel->rows_per_task) tb_print(text, ", .rows_per_task = %d", kernel->rows_per_task);
        if (kernel->every) tb_print(text, ", .every = %d", kernel->every);
        if (kernel->condition_count) tb_print(text, ", .condition_count = %d", kernel->condition_count);
        for (int i = 0; i < kernel->condition_count; i++)
            tb_print(text, ", .conditions[%d] = %zu", i, kernel->conditions[i]);
        tb_print(text, ", .flops = %s, .bytes = %s", number(kernel->flops), number(kernel->bytes));
        if (kernel->sample_bytes > 0) tb_print(text, ", .sample_bytes = %s", number(kernel->sample_bytes));
        if (kernel->ranges) tb_print(text, ", .ranges = %d", kernel->ranges);
        if (kernel->partial_sums) tb_print(text, ", .partial_sums = true");
        if (kernel->exchange_count)
            tb_print(text, ",\n     .exchanges = %s, .exchange_count = %d",
                     name_of(printer, kernel->exchanges, kernel->exchange_count), kernel->exchange_count);
        if (kernel->nan_source_count)
            tb_print(text, ",\n     .nan_source_count = %d, .nan_sources = (const int[]){", kernel->nan_source_count);
        for (int i = 0; i < kernel->nan_source_count; i++)
            tb_print(text, "%d%s", kernel->nan_sources[i], i + 1 < kernel->nan_source_count ? ", " : "}");
        if (kernel->host.steps) tb_print(text, ",\n     .host = %s", calls_text(kernel->host));
        if (kernel->large.steps)
            tb_print(text, ",\n     .large = {.steps = %d, .envs = %d, .agents = %d}", kernel->large.steps,
                     kernel->large.envs, kernel->large.agents);
        if (kernel->first_twin) print_twin(text, kernel);
        if (kernel->reason) tb_print(text, ",\n     .reason = %s", tb_quoted(kernel->reason));
        tb_print(text, "},\n");
    }
    tb_print(text, "};\n");
}

static void print_launches(TbText *text, const TbPlan *plan, const TbLaunch *launches, int count, int indent) {
    for (int i = 0; i < count; i++) {
        const TbLaunch *launch = &launches[i];
        if (launch->kernel >= 0) {
            tb_print(text, "%*s{.kernel = %d}, /* %s */\n", indent, "", launch->kernel,
                     plan->kernels[launch->kernel].name);
            continue;
        }
        tb_print(text, "%*s{.kernel = -1, .count = %d, .length = %d},\n", indent, "", launch->count, launch->length);
        print_launches(text, plan, launch + 1, launch->length, indent + 4);
        i += launch->length;
    }
}

static void print_plan_arrays(Printer *printer, const TbProgram *program, const TbPlan *plan) {
    const char *prefix = plan->processor == TB_CPU ? "cpu" : tb_format("sm%d", plan->min_arch);
    prefix = tb_format("%s_%s", prefix, tb_precision_name(plan->precision));
    int twins = 0;
    for (const TbPlan *other = program->plans; other < plan; other++)
        twins += other->processor == plan->processor && other->precision == plan->precision &&
                 other->min_arch == plan->min_arch;
    if (twins) prefix = tb_format("%s_%d", prefix, twins + 1);

    print_buffers(printer, tb_format("%s_buffers", prefix), plan->buffers, plan->buffer_count);
    print_kernels(printer, tb_format("%s_kernels", prefix), plan, plan->processor == TB_CPU && !program->cpu_recipe);
    for (TbEntry entry = 0; entry < TB_ENTRY_COUNT; entry++) {
        const TbLaunchList *schedule = &plan->entries[entry];
        const char *name = tb_format("%s_%s", prefix, tb_entry_name(entry));
        if (!open_array(printer, "TbLaunch", name, schedule->launches, schedule->count)) continue;
        print_launches(&printer->text, plan, schedule->launches, schedule->count, 4);
        tb_print(&printer->text, "};\n");
    }
}

static void print_plan(Printer *printer, const TbPlan *plan) {
    TbText *text = &printer->text;
    tb_print(text, "    {\n        .processor = TB_%s, .precision = TB_PRECISION_%s, .min_arch = %d,\n",
             tb_upper(tb_processor_name(plan->processor)), tb_upper(tb_precision_name(plan->precision)),
             plan->min_arch);
    if (plan->ranks > 1) tb_print(text, "        .ranks = %d,\n", plan->ranks);
    tb_print(text, "        .buffers = %s, .buffer_count = %d,\n", name_of(printer, plan->buffers, plan->buffer_count),
             plan->buffer_count);
    tb_print(text, "        .arena_bytes = %zu, .workspace_bytes = %zu,\n", plan->arena_bytes, plan->workspace_bytes);
    tb_print(text, "        .kernels = %s, .kernel_count = %d,\n", name_of(printer, plan->kernels, plan->kernel_count),
             plan->kernel_count);
    for (TbEntry entry = 0; entry < TB_ENTRY_COUNT; entry++) {
        const TbLaunchList *schedule = &plan->entries[entry];
        tb_print(text, "        .entries[TB_ENTRY_%s] = {%s, %d},\n", tb_upper(tb_entry_name(entry)),
                 name_of(printer, schedule->launches, schedule->count), schedule->count);
    }
    tb_print(text, "    },\n");
}

static void print_host_env(TbText *text, const TbEnvShape *shape) {
    tb_print(text, "\nstatic const TbEnvShape host_env = {\n");
    tb_print(text, "    .agents = %d, .obs_size = %d, .byte_observations = %d,\n    ", shape->agents, shape->obs_size,
             shape->byte_observations);
    for (int i = 0; i < shape->head_count; i++)
        tb_print(text, "%s%d%s", i ? "" : ".heads = (const int[]){", shape->heads[i],
                 i + 1 < shape->head_count ? ", " : "}, ");
    tb_print(text, ".head_count = %d, .continuous = %d, .metric_count = %d,\n", shape->head_count, shape->continuous,
             shape->metric_count);
    tb_print(text, "    .masks = %d, .turns = %d, .respawns = %d, .saved_bytes = %zu,\n", shape->masks, shape->turns,
             shape->respawns, shape->saved_bytes);
    if (shape->sees_endings) tb_print(text, "    .sees_endings = true,\n");
    if (shape->waits_for_resets) tb_print(text, "    .waits_for_resets = true,\n");
    if (shape->is_indivisible) tb_print(text, "    .is_indivisible = true,\n");
    if (shape->scores) tb_print(text, "    .scores = true,\n");
    for (TbEntry entry = 0; entry < TB_ENTRY_COUNT; entry++)
        if (shape->start_streams[entry])
            tb_print(text, "    .start_streams[TB_ENTRY_%s] = 0x%08x,\n", tb_upper(tb_entry_name(entry)),
                     shape->start_streams[entry]);
    tb_print(text, "};\n");
}

static void print_evaluating(TbText *text, TbEvaluating evaluating) {
    tb_print(text,
             "    .evaluating = {.every = %" PRId64 ", .episodes = %" PRId64 ", .greedy = %d, .first_metric = %d,\n",
             evaluating.every, evaluating.episodes, evaluating.greedy, evaluating.first_metric);
    tb_print(text, "                   .module = %s, .line = %d},\n",
             evaluating.module ? tb_quoted(evaluating.module) : "NULL", evaluating.line);
}

static void print_names(TbText *text, const char *noun, const char *const *names, int count) {
    if (count) tb_print(text, "    .%s_count = %d, .%ss = (const char *const[]){", noun, count, noun);
    for (int i = 0; i < count; i++) tb_print(text, "%s%s", tb_quoted(names[i]), i + 1 < count ? ", " : "},\n");
}

static const TbEnvShape *shape_on_host(const TbProgram *program) {
    return program->host_env ? program->host_env : program->resimulated_env;
}

const char *tb_print_tables(const TbProgram *program) {
    Printer printer = {0};
    TbText *text = &printer.text;
    tb_print(
        text,
        "/* Generated by Tabula: the buffers, the kernels and their launch lists. See tabula/program.h. */\n"
        "#include <math.h>\n\n#include <tabula/limits.h>\n#include <tabula/maps.h>\n#include <tabula/program.h>\n");
    print_buffers(&printer, "buffers", program->buffers, program->buffer_count);
    print_settings(&printer, program->settings, program->setting_count);
    print_limits(&printer, program->limits, program->limit_count);
    print_metrics(&printer, program->metrics, program->metric_count);
    print_conditions(&printer, program->conditions, program->condition_count);
    if (shape_on_host(program)) print_host_env(text, shape_on_host(program));
    /* The CPU's come first, so that an array it shares with another plan has the functions. */
    for (TbProcessor processor = TB_CPU; processor <= TB_CUDA; processor++)
        for (int i = 0; i < program->plan_count; i++)
            if (program->plans[i].processor == processor) print_plan_arrays(&printer, program, &program->plans[i]);
    tb_print(text, "\nstatic const TbPlan plans[] = {\n");
    for (int i = 0; i < program->plan_count; i++) print_plan(&printer, &program->plans[i]);
    tb_print(text, "};\n\nconst TbProgram tb_program = {\n    .name = %s,\n", tb_quoted(program->name));
    tb_print(text, "    .buffers = buffers, .buffer_count = %d,\n", program->buffer_count);
    tb_print(text, "    .state_bytes = %zu, .shared_bytes = %zu,\n", program->state_bytes, program->shared_bytes);
    if (program->bulk_bytes) tb_print(text, "    .bulk_bytes = %zu,\n", program->bulk_bytes);
    tb_print(text, "    .settings = %s, .setting_count = %d,\n",
             name_of(&printer, program->settings, program->setting_count), program->setting_count);
    if (program->limit_count) tb_print(text, "    .limits = limits, .limit_count = %d,\n", program->limit_count);
    if (program->condition_count)
        tb_print(text, "    .conditions = conditions, .condition_count = %d,\n", program->condition_count);
    if (program->lacks_mode) tb_print(text, "    .lacks_mode = true,\n");
    tb_print(text, "    .metrics = %s, .metric_count = %d,\n",
             name_of(&printer, program->metrics, program->metric_count), program->metric_count);
    if (program->evaluating.every) print_evaluating(text, program->evaluating);
    print_names(text, "env_metric", program->env_metrics, program->env_metric_count);
    print_names(text, "env_input", program->env_inputs, program->env_input_count);
    tb_print(text, "    .steps = %s, .steps_setting = %d, .steps_per_iteration = %" PRId64 ",\n",
             number(program->steps), program->steps_setting, program->steps_per_iteration);
    tb_print(text, "    .agents = %d, .most_ranks = %d,\n", program->agents, program->most_ranks);
    if (program->has_rival_spec) tb_print(text, "    .has_rival_spec = true,\n");
    if (program->has_changed_env) tb_print(text, "    .has_changed_env = true,\n");
    if (program->tuned_for) tb_print(text, "    .tuned_for = %s,\n", tb_quoted(program->tuned_for));
    if (program->not_for_gpu) tb_print(text, "    .not_for_gpu = %s,\n", tb_quoted(program->not_for_gpu));
    if (program->host_env) tb_print(text, "    .host_env = &host_env,\n");
    if (program->resimulated_env)
        tb_print(text, "    .resimulated_env = &host_env,\n    .resimulated_calls = %s,\n",
                 calls_text(program->resimulated_calls));
    tb_print(text, "    .plans = plans, .plan_count = %d,\n};\n", program->plan_count);
    return text->data;
}

static void print_files(Printer *printer, const char *name, const TbFile *files, int count, TbText *embedded) {
    if (!open_array(printer, "TbFile", name, files, count)) return;
    for (const TbFile *file = files; file < files + count; file++) {
        tb_print(&printer->text, "    {.name = %s, .size = %zu, .text = tb_embedded + %zu},\n", tb_quoted(file->name),
                 file->size, embedded->size);
        tb_append(embedded, file->text, file->size);
        tb_append(embedded, "", 1);
    }
    tb_print(&printer->text, "};\n");
}

static void print_command(TbText *text, const char *name, const char *const *words) {
    tb_print(text, "    .%s = (const char *const[]){", name);
    for (; *words; words++) tb_print(text, "%s, ", tb_quoted(*words));
    tb_print(text, "NULL},\n");
}

static void print_recipe(Printer *printer, const TbCpuRecipe *recipe, TbText *embedded) {
    TbText *text = &printer->text;
    print_files(printer, "cpu_files", recipe->files, recipe->file_count, embedded);
    tb_print(text, "\nstatic const TbCpuRecipe cpu_recipe = {\n");
    print_command(text, "command", recipe->command);
    if (recipe->bare_command) print_command(text, "bare_command", recipe->bare_command);
    tb_print(text, "    .key = {0x%016" PRIx64 ", 0x%016" PRIx64 "}, .least_weight = %s,\n", recipe->key.low,
             recipe->key.high, number(recipe->least_weight));
    tb_print(text, "    .files = cpu_files, .file_count = %d,\n};\n", recipe->file_count);
}

const char *tb_print_main(const TbProgram *program, bool has_backend, TbText *embedded) {
    Printer printer = {0};
    tb_print(&printer.text, "#include <tabula/backend.h>\n#include <tabula/cpu_features.h>\n"
                            "#include <tabula/kernels/cc.h>\n#include <tabula/main.h>\n\n"
                            "extern const char tb_embedded[];\n");
    print_files(&printer, "sources", program->sources, program->source_count, embedded);
    print_files(&printer, "cuda_files", program->cuda_files, program->cuda_file_count, embedded);
    if (program->cpu_recipe) print_recipe(&printer, program->cpu_recipe, embedded);
    tb_print(
        &printer.text,
        "\nstatic const TbProgram linked = {\n"
        "    .sources = %s, .source_count = %d,\n"
        "    .cuda_files = %s, .cuda_file_count = %d,\n"
        "    .cpu_recipe = %s, .cpu_features = TB_COMPILED_FEATURES,\n"
        "    .backend = %s,\n"
        "};\n\n"
        "int main(int count, char **arguments) { return tb_main_linked(&tb_program, &linked, count, arguments); }\n",
        name_of(&printer, program->sources, program->source_count), program->source_count,
        name_of(&printer, program->cuda_files, program->cuda_file_count), program->cuda_file_count,
        program->cpu_recipe ? "&cpu_recipe" : "NULL", has_backend ? "&tb_env_backend" : "NULL");
    return printer.text.data;
}

const char *tb_print_embedding(const char *path) {
    const char *lines =
        tb_format(".pushsection .rodata\n.globl tb_embedded\ntb_embedded: .incbin %s\n.popsection", tb_quoted(path));
    return tb_format("__asm__(%s);\n", tb_quoted(lines));
}

static const char *after_host_env(const TbEnvShape *shape, const char *entry) {
    TbText text = {0};
    tb_print(&text, "#include <tabula/main.h>\n");
    print_host_env(&text, shape);
    return tb_format("%s\n%s", text.data, entry);
}

const char *tb_print_environment_opener(const TbEnvShape *shape) {
    return after_host_env(
        shape, "TbEnvLibrary *tabula_environment_open(int count, int waits, const TbCallersArrays *arrays) {\n"
               "    return tb_env_library_open(&host_env, &tb_env_backend, count, waits, arrays);\n}\n");
}

const char *tb_print_environment_tester(const TbEnvShape *shape) {
    return after_host_env(shape, "int main(int count, char **arguments) {\n"
                                 "    return tb_env_check_main(&host_env, &tb_env_backend, count, arguments);\n}\n");
}
