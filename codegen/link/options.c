/* Turns a command line, and what a run folder keeps, into the compiler's options. */
#include <stdlib.h>
#include <string.h>

#include <tabula/cpu_features.h>
#include <tabula/host.h>
#include <tabula/number.h>
#include <tabula/ranks.h>
#include <tabula/run_files.h>
#include <tabula/system_info.h>

#include "link.h"
#include "schedule/plan_file.h"

const char *tb_override_text(const json_t *value) {
    if (json_is_boolean(value)) return json_is_true(value) ? "true" : "false";
    if (json_is_integer(value)) return tb_format("%" JSON_INTEGER_FORMAT, json_integer_value(value));
    if (json_is_real(value)) return tb_format("%s", tb_show_exact(json_real_value(value)).text);
    return json_string_value(value);
}

/* `auto` looks at this CPU only when the kernels are for it. */
static bool cpu_takes_bf16(const TbOptions *options) {
    if (options->precision != TB_PRECISION_AUTO) return options->precision == TB_PRECISION_BF16;
    if (strcmp(options->command->name, "gen") == 0) return false;
    const char *chosen = tb_variable("TABULA_CPU_PRECISION", NULL);
    if (!chosen) return (!options->cpu || strcmp(options->cpu, "native") == 0) && tb_cpu_prefers_bf16();
    if (strcmp(chosen, "fp32") != 0 && strcmp(chosen, "bf16") != 0)
        tb_give_up(TB_BAD_INPUT, "TABULA_CPU_PRECISION must be fp32 or bf16, not '%s'", chosen);
    return strcmp(chosen, "bf16") == 0;
}

void tb_take_kept_plan(TbCompileOptions *wanted, const char *folder) {
    if (!tb_folder_holds(folder, TB_PLAN_FILE)) return;
    wanted->plan = tb_read_plan_file(tb_format("%s/" TB_PLAN_FILE, folder));
    wanted->plan_is_kept = true;
}

bool tb_began_in_first_edition(const char *folder) {
    json_t *config = tb_run_config(folder);
    bool first = config && !json_object_get(config, "language");
    json_decref(config);
    return first;
}

/* NULL if no run has begun there. */
static const json_t *settings_of_run(const char *folder) {
    static TB_LIST(json_t *) configs; /* kept for the life of the process, as the options are */
    TB_PUSH(configs, tb_run_config(folder));
    return json_object_get(configs.items[configs.count - 1], "settings");
}

/* A binary checks its own device as it starts, since only it knows what `auto` and `cuda` come to. */
static const TbPlanFile *given_plan(const TbOptions *options) {
    const TbPlanFile *file = tb_read_plan_file(options->plan);
    const char *device = options->device == TB_DEVICE_CPU ? "cpu" : options->arch;
    bool on_cpu = file->device && strcmp(file->device, "cpu") == 0;
    if (!device && on_cpu && options->device == TB_DEVICE_CUDA) device = "cuda";
    if (device && file->device && strcmp(device, file->device) != 0)
        tb_fail((TbLocation){file->path, 0}, "this plan does not apply: it is for %s, and this is for %s", file->device,
                device);
    return file;
}

/* With no driver, `auto` can only come to the CPU, unless the result is for another machine or is only to be read. */
static bool runs_on_cpu(const TbOptions *options) {
    static const char *const elsewhere[] = {"build", "gen", "explain"};
    if (options->device != TB_DEVICE_AUTO) return options->device == TB_DEVICE_CPU;
    for (int i = 0; i < TB_COUNT(elsewhere); i++)
        if (strcmp(options->command->name, elsewhere[i]) == 0) return false;
    return !tb_system_has_driver();
}

TbCompileOptions tb_compile_options(const TbOptions *options) {
    bool on_cpu = runs_on_cpu(options);
    bool may_be_a_rank = !options->ranks && strcmp(options->command->name, "train") == 0;
    int ranks = may_be_a_rank ? tb_ranks_launched() : (int)options->ranks;
    TbCompileOptions wanted = {.trace = {.spec = options->operand,
                                         .root = tb_root(),
                                         .environment = options->environment,
                                         .overrides = options->overrides,
                                         .override_count = options->override_count},
                               .precision = (TbPrecision)options->precision,
                               .cpu_bf16 = cpu_takes_bf16(options),
                               .ranks = options->device == TB_DEVICE_CPU ? 1 : ranks,
                               .needs_gpu = options->device == TB_DEVICE_CUDA,
                               .needs_cpu = on_cpu,
                               .no_fuse = options->no_fuse,
                               .plan = options->plan ? given_plan(options) : NULL,
                               .dump = options->dump};
    wanted.trace.dumps = options->debug_values != NULL;
    wanted.trace.first_edition = options->resume && tb_began_in_first_edition(options->out);
    if (options->resume) wanted.trace.resumed_run = options->out;
    if (options->resume) wanted.trace.resumed_settings = settings_of_run(options->out);
    if (!wanted.plan && options->resume) tb_take_kept_plan(&wanted, options->out);
    return wanted;
}

TbTarget tb_target_in_hand(TbTarget target, const TbOptions *options) {
    if (target.processor != TB_CPU) return target;
    return tb_with_cores(target, options->threads ? (int)options->threads : tb_host_cpus());
}
