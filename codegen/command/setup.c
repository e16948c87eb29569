/* What every command starts from: Tabula's own files, a scratch folder, and the compiled spec. */
#include <dirent.h>
#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <tabula/cpu_features.h>
#include <tabula/host.h>
#include <tabula/number.h>
#include <tabula/output.h>
#include <tabula/ranks.h>

#include "command.h"
#include "schedule/plan_file.h"

void tb_give_up(TbStatus status, const char *format, ...) {
    TbText message = {0};
    va_list arguments;
    va_start(arguments, format);
    tb_vprint(&message, format, arguments);
    va_end(arguments);
    fflush(stdout);
    fprintf(stderr, "tabula: %s\n", message.data);
    exit((int)status);
}

void tb_require(TbStatus status, const TbError *error) {
    if (status != TB_OK) tb_give_up(status, "%s", error->message);
}

const char *tb_own_path(void) {
    TbPath path;
    if (!realpath("/proc/self/exe", path.text))
        tb_give_up(TB_NO_RESOURCE, "cannot find its own file: %s", strerror(errno));
    return tb_format("%s", path.text);
}

const char *tb_root(void) {
    static const char *const needed[] = {"specs/lib", "codegen/prelude", "runtime/include", "build/lib"};
    static const char *root;
    if (root) return root;
    root = dirname(dirname(dirname(tb_format("%s", tb_own_path())))); /* from ROOT/build/bin/tabula */
    for (int i = 0; i < TB_COUNT(needed); i++)
        if (access(tb_format("%s/%s", root, needed[i]), R_OK) != 0)
            tb_give_up(TB_NO_RESOURCE,
                       "cannot find %s/%s: tabula must stay in its folder, so link to it instead of copying", root,
                       needed[i]);
    return root;
}

static int is_visible(const struct dirent *entry) { return entry->d_name[0] != '.'; }

TbWords tb_names_in(const char *folder) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_visible, alphasort);
    if (count < 0) tb_give_up(TB_NO_RESOURCE, "cannot list %s: %s", folder, strerror(errno));
    TbWords names = {0};
    for (int i = 0; i < count; i++) {
        TB_PUSH(names, tb_format("%s", entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return names;
}

const char *tb_read_own(const char *path, size_t *size) {
    const char *bytes = tb_read_file(path, size);
    if (!bytes) tb_give_up(TB_NO_RESOURCE, "cannot read %s: %s", path, strerror(errno));
    return bytes;
}

static void add_headers(TbFiles *files, const char *folder, const char *inner) {
    TbWords names = tb_names_in(tb_format("%s/%s", folder, inner));
    TB_EACH(name, names) {
        TbFile file = {.name = tb_format("%s/%s", inner, name)};
        if (!strchr(name, '.')) add_headers(files, folder, file.name);
        if (!tb_has_extension(name, ".h")) continue;
        file.text = tb_read_own(tb_format("%s/%s", folder, file.name), &file.size);
        TB_PUSH(*files, file);
    }
}

TbFiles tb_headers_in(const char *folder) {
    TbFiles files = {0};
    add_headers(&files, tb_format("%s/%s", tb_root(), folder), "tabula");
    return files;
}

static TbPath scratch;

void tb_scratch_remove(void) {
    if (*scratch.text) tb_folder_remove(scratch.text);
    *scratch.text = '\0';
}

const char *tb_scratch(void) {
    if (*scratch.text) return scratch.text;
    TbError error;
    tb_require(tb_folder_temporary(&scratch, &error), &error);
    atexit(tb_scratch_remove);
    return scratch.text;
}

const char *tb_write_text(const char *folder, const char *name, const char *text) {
    const char *path = tb_format("%s/%s", folder, name);
    TbError error;
    tb_require(tb_file_write(path, text, strlen(text), TB_WRITE_PLAIN, &error), &error);
    return path;
}

void tb_report_output(const TbOptions *options) {
    printf("wrote %s\n", options->out);
    if (options->json) tb_json_print(json_pack("{so}", "out", tb_json_text(options->out)));
}

void tb_refuse_to_replace_spec(const TbOptions *options) {
    TbPath spec, out;
    if (realpath(options->operand, spec.text) && realpath(options->out, out.text) && strcmp(spec.text, out.text) == 0)
        tb_give_up(TB_BAD_INPUT, "-o %s would replace the spec", options->out);
}

void tb_write_output(const TbOptions *options, const void *bytes, size_t size, TbWriteMode mode) {
    TbError error;
    tb_require(tb_output_write(options->out, bytes, size, mode, &error), &error);
    tb_report_output(options);
}

const char *tb_shell_line(TbWords words) {
    char *line = tb_command_line(words.count, (char **)words.items);
    const char *kept = tb_format("%s", line ? line : "");
    free(line);
    return kept;
}

void tb_become(TbWords words) {
    TB_PUSH(words, NULL);
    tb_scratch_remove();
    fflush(stdout);
    execv(words.items[0], (char *const *)words.items);
    tb_give_up(TB_NO_RESOURCE, "cannot run %s: %s; TABULA_CACHE chooses another folder", words.items[0],
               strerror(errno));
}

const char *tb_override_text(const json_t *value) {
    if (json_is_boolean(value)) return json_is_true(value) ? "true" : "false";
    if (json_is_integer(value)) return tb_format("%" JSON_INTEGER_FORMAT, json_integer_value(value));
    if (json_is_real(value)) return tb_format("%s", tb_show_exact(json_real_value(value)).text);
    return json_string_value(value);
}

/* `auto` looks at this CPU only when the kernels are for it. */
static bool cpu_takes_bf16(const TbOptions *options) {
    if (options->precision != TB_PRECISION_AUTO) return options->precision == TB_PRECISION_BF16;
    if (options->command == TB_COMMAND_GEN) return false;
    const char *chosen = getenv("TABULA_CPU_PRECISION");
    if (!chosen || !*chosen) return (!options->cpu || strcmp(options->cpu, "native") == 0) && tb_cpu_prefers_bf16();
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
    json_t *config = json_load_file(tb_format("%s/config.json", folder), 0, NULL);
    bool first = json_object_get(config, "iterations") && !json_object_get(config, "language");
    json_decref(config);
    return first;
}

/* NULL if no run has begun there. */
static const json_t *settings_of_run(const char *folder) {
    static TB_LIST(json_t *) configs; /* kept for the life of the process, as the options are */
    TB_PUSH(configs, json_load_file(tb_format("%s/config.json", folder), 0, NULL));
    return json_object_get(configs.items[configs.count - 1], "settings");
}

/* A binary checks its own device as it starts, since only it knows what `auto` and `cuda` come to. */
static const TbPlanFile *given_plan(const TbOptions *options) {
    const TbPlanFile *file = tb_read_plan_file(options->plan);
    const char *device = options->device == TB_DEVICE_CPU ? "cpu" : options->arch;
    bool on_cpu = file->device && strcmp(file->device, "cpu") == 0;
    if (!device && on_cpu && options->device == TB_DEVICE_CUDA) device = "cuda";
    if (device && file->device && strcmp(device, file->device) != 0)
        tb_fail((TbPlace){file->path, 0}, "this plan does not apply: it is for %s, and this is for %s", file->device,
                device);
    return file;
}

TbCompileOptions tb_compile_options(const TbOptions *options) {
    int ranks = options->ranks || options->command != TB_COMMAND_TRAIN ? (int)options->ranks : tb_ranks_launched();
    TbCompileOptions wanted = {.spec = options->operand,
                               .root = tb_root(),
                               .environment = options->environment,
                               .overrides = options->overrides,
                               .override_count = options->override_count,
                               .precision = (TbPrecision)options->precision,
                               .cpu_bf16 = cpu_takes_bf16(options),
                               .ranks = options->device == TB_DEVICE_CPU ? 1 : ranks,
                               .needs_gpu = options->device == TB_DEVICE_CUDA && options->command != TB_COMMAND_STATE,
                               .no_fuse = options->no_fuse,
                               .plan = options->plan ? given_plan(options) : NULL,
                               .dump = options->dump};
    wanted.first_edition = options->resume && tb_began_in_first_edition(options->out);
    if (options->resume) wanted.resumed_settings = settings_of_run(options->out);
    if (!wanted.plan && options->resume) tb_take_kept_plan(&wanted, options->out);
    return wanted;
}

TbTarget tb_target_in_hand(TbTarget target, const TbOptions *options) {
    if (target.processor != TB_CPU) return target;
    return tb_with_cores(target, options->threads ? (int)options->threads : tb_host_cpus());
}

/* The opening comment names the spec's file. Without it, a run folder's copy finds the original's kernels cached. */
static const char *without_banner(const char *source) {
    const char *end = strncmp(source, "/*", 2) == 0 ? strstr(source, "*/") : NULL;
    return end ? end + 2 : source;
}

TbCompiled tb_compile_to_run(const TbCompileOptions *options) {
    TbCompiled compiled = tb_compile(options);
    compiled.kernels_c = without_banner(compiled.kernels_c);
    compiled.kernels_cu = without_banner(compiled.kernels_cu);
    TbFiles files = {0}, preludes = tb_headers_in("codegen/prelude");
    TB_PUSH(files, (TbFile){"kernels.cu", compiled.kernels_cu, strlen(compiled.kernels_cu)});
    if (compiled.environment_h && !compiled.host)
        TB_PUSH(files, (TbFile){"environment.h", compiled.environment_h, strlen(compiled.environment_h)});
    TB_EACH(prelude, preludes) TB_PUSH(files, prelude);
    compiled.program.cuda_files = files.items;
    compiled.program.cuda_file_count = files.count;
    return compiled;
}
