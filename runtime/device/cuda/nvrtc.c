/* Finds NVRTC, compiles with it, and makes a plan's modules. */
#include <tabula/nvrtc.h>

#include <dlfcn.h>
#include <glob.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <tabula/cache.h>

#include "base/library.h"

#ifndef TB_CUDA_HOME
#define TB_CUDA_HOME NULL
#endif

/* Values of nvrtcResult. The few types are spelt out so that a build without the toolkit can still use one. */
enum { NVRTC_INVALID_OPTION = 5, NVRTC_COMPILATION = 6, MOST_ARCHS = 128 };
enum { FIRST_WITH_CACHE = 12090, FIRST_WITH_THREADS = 13000 };

/* A module's kernels should take well longer than the headers, which each module reads anew. */
static const double LEAST_WEIGHT = 16000;

typedef struct NvrtcProgram *Program;
typedef int GetSize(Program, size_t *);
typedef int GetBytes(Program, char *);

#define NVRTC_FUNCTIONS(X)                                                                                        \
    X(int, Version, (int *, int *))                                                                               \
    X(const char *, GetErrorString, (int))                                                                        \
    X(int, GetNumSupportedArchs, (int *))                                                                         \
    X(int, GetSupportedArchs, (int *))                                                                            \
    X(int, CreateProgram, (Program *, const char *, const char *, int, const char *const *, const char *const *)) \
    X(int, DestroyProgram, (Program *))                                                                           \
    X(int, CompileProgram, (Program, int, const char *const *))                                                   \
    X(int, GetProgramLogSize, (Program, size_t *))                                                                \
    X(int, GetProgramLog, (Program, char *))                                                                      \
    X(int, GetPTXSize, (Program, size_t *))                                                                       \
    X(int, GetPTX, (Program, char *))                                                                             \
    X(int, GetCUBINSize, (Program, size_t *))                                                                     \
    X(int, GetCUBIN, (Program, char *))

static struct {
    void *library;
    int version; /* as the driver counts: 12090 for 12.9 */
    TbKey identity;
    TbPath description;
#define DECLARE(result, name, parameters) result(*name) parameters; /* NOLINT(bugprone-macro-parentheses) */
    NVRTC_FUNCTIONS(DECLARE)
#undef DECLARE
} nvrtc;

/* `folder` ends in a slash, or is empty for the loader's path. */
static void *open_in(const char *folder) {
    static const char *const names[] = {"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so"};
    void *library = NULL;
    for (size_t i = 0; !library && i < sizeof names / sizeof *names; i++)
        library = dlopen(tb_path("%s%s", folder, names[i]).text, RTLD_LAZY);
    return library;
}

static void *open_under(const char *home) {
    if (!home || !*home) return NULL;
    void *library = open_in(tb_path("%s/lib64/", home).text);
    return library ? library : open_in(tb_path("%s/lib/", home).text);
}

static void *find_library(void) {
    const char *chosen = getenv("TABULA_NVRTC");
    if (chosen && *chosen) return dlopen(chosen, RTLD_LAZY);
    void *library = open_under(getenv("CUDA_HOME"));
    if (!library) library = open_in("");
    const char *others[] = {getenv("CUDA_PATH"), TB_CUDA_HOME, "/usr/local/cuda", getenv("CONDA_PREFIX")};
    for (size_t i = 0; !library && i < sizeof others / sizeof *others; i++) library = open_under(others[i]);
    return library;
}

/* NVRTC opens its builtins by bare name, which fails off the loader's path unless they are loaded already. */
static void load_builtins_beside(TbPath library) {
    glob_t found;
    if (glob(tb_path("%s/libnvrtc-builtins.so.*", dirname(library.text)).text, 0, NULL, &found) != 0) return;
    for (size_t i = 0; i < found.gl_pathc; i++) dlopen(found.gl_pathv[i], RTLD_LAZY);
    globfree(&found);
}

/* nvrtcVersion leaves out the patch level, so the library's size stands in for it. */
static void identify(void *library) {
    int version[2] = {0};
    nvrtc.Version(&version[0], &version[1]);
    nvrtc.version = 1000 * version[0] + 10 * version[1];
    tb_key_add(&nvrtc.identity, version, sizeof version);
    Dl_info place;
    struct stat facts;
    if (!dladdr(dlsym(library, "nvrtcVersion"), &place) || stat(place.dli_fname, &facts) != 0) return;
    tb_key_add(&nvrtc.identity, &facts.st_size, sizeof facts.st_size);
    nvrtc.description = tb_path("%d.%d, at %s", version[0], version[1], place.dli_fname);
    load_builtins_beside(tb_path("%s", place.dli_fname));
}

TbStatus tb_nvrtc_open(TbError *error) {
    if (nvrtc.library) return TB_OK;
    void *library = find_library();
    if (!library)
        return TB_ERROR(error, TB_NO_RESOURCE, "NVRTC was not found (%s): install the CUDA toolkit or set CUDA_HOME",
                        dlerror());
#define WANT(result, name, parameters) {"nvrtc" #name, (void **)&nvrtc.name},
    if (tb_library_resolve(library, "this NVRTC", (const TbSymbol[]){NVRTC_FUNCTIONS(WANT){0}}, error) != TB_OK) {
        dlclose(library);
        return TB_ERROR(error, TB_NO_RESOURCE, "%s: CUDA 12 or later is needed", error->message);
    }
    identify(library);
    nvrtc.library = library;
    return TB_OK;
}

const char *tb_nvrtc_description(void) { return nvrtc.description.text; }

/* Code from a later minor version loads, as a cubin. */
TbStatus tb_nvrtc_check_driver(int version, TbError *error) {
    int major = nvrtc.version / 1000;
    if (major <= version / 1000) return TB_OK;
    return TB_ERROR(error, TB_NO_RESOURCE,
                    "the driver is for CUDA %d.%d, and cannot load the code of NVRTC %s: install %s, or set CUDA_HOME "
                    "to a toolkit of CUDA %d, such as conda-forge's cuda-nvrtc=%d",
                    version / 1000, version % 1000 / 10, nvrtc.description.text,
                    major == 13 ? "driver 580 or later" : "a newer driver", version / 1000, version / 1000);
}

int tb_nvrtc_nearest_arch(int arch) {
    TbError ignored;
    int known[MOST_ARCHS], count = 0, nearest = 0;
    if (tb_nvrtc_open(&ignored) != TB_OK || nvrtc.GetNumSupportedArchs(&count) != 0) return 0;
    if (count > MOST_ARCHS || nvrtc.GetSupportedArchs(known) != 0) return 0;
    for (int i = 0; i < count; i++)
        if (known[i] <= arch && known[i] > nearest) nearest = known[i];
    return nearest;
}

void tb_nvrtc_free(TbNvrtcOutput *output) {
    free(output->cubin);
    free(output->ptx);
    free(output->log);
    *output = (TbNvrtcOutput){0};
}

static char *fetch(Program program, GetSize *get_size, GetBytes *get_bytes, size_t *size) {
    if (get_size(program, size) != 0) return NULL;
    char *bytes = calloc(*size + 1, 1);
    if (!bytes || *size == 0 || get_bytes(program, bytes) == 0) return bytes;
    free(bytes);
    return NULL;
}

static TbStatus create_program(const TbNvrtcJob *job, Program *program, TbError *error) {
    int count = job->header_count;
    const char **texts = calloc(2 * (size_t)count + 1, sizeof *texts);
    if (!texts) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory while compiling %s", job->source.name);
    const char **names = texts + count;
    for (int i = 0; i < count; i++) {
        texts[i] = job->headers[i].text;
        names[i] = job->headers[i].name;
    }
    int result = nvrtc.CreateProgram(program, job->source.text, job->source.name, count, texts, names);
    free(texts);
    if (result == 0) return TB_OK;
    return TB_ERROR(error, TB_NO_RESOURCE, "nvrtcCreateProgram failed: %s", nvrtc.GetErrorString(result));
}

/* NVRTC's own cache starts the driver, which no child that is forked later can use, and a hit in it has no log. */
static TbStatus compile_program(const TbNvrtcJob *job, Program program, TbNvrtcOutput *output, TbError *error) {
    const char **options = calloc((size_t)job->option_count + 1, sizeof *options);
    if (!options) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory while compiling %s", job->source.name);
    for (int i = 0; i < job->option_count; i++) options[i] = job->options[i];
    options[job->option_count] = "--no-cache";
    int result = nvrtc.CompileProgram(program, job->option_count + (nvrtc.version >= FIRST_WITH_CACHE), options);
    free(options);
    size_t size = 0;
    output->log = fetch(program, nvrtc.GetProgramLogSize, nvrtc.GetProgramLog, &size);
    if (result != 0) {
        bool refused = output->log && (result == NVRTC_COMPILATION || result == NVRTC_INVALID_OPTION);
        return TB_ERROR(error, refused ? TB_BAD_INPUT : TB_NO_RESOURCE, "NVRTC could not compile %s (%s):\n%s",
                        job->source.name, nvrtc.GetErrorString(result), output->log ? output->log : "");
    }
    output->ptx = fetch(program, nvrtc.GetPTXSize, nvrtc.GetPTX, &size);
    output->cubin = fetch(program, nvrtc.GetCUBINSize, nvrtc.GetCUBIN, &output->cubin_size);
    if (output->log && output->ptx && output->cubin) return TB_OK;
    return TB_ERROR(error, TB_NO_RESOURCE, "NVRTC compiled %s but could not return the result", job->source.name);
}

TbStatus tb_nvrtc_compile(const TbNvrtcJob *job, TbNvrtcOutput *output, TbError *error) {
    *output = (TbNvrtcOutput){0};
    Program program = NULL;
    TB_TRY(tb_nvrtc_open(error));
    TB_TRY(create_program(job, &program, error));
    TbStatus status = compile_program(job, program, output, error);
    nvrtc.DestroyProgram(&program);
    return status;
}

/* A module's image is
 *
 *     | PTX | 0 | log | 0 | zeros to a multiple of TB_ALIGN | cubin | */
static size_t cubin_offset(const char *ptx, const char *log) {
    return (strlen(ptx) + strlen(log) + 2 + TB_ALIGN - 1) / TB_ALIGN * TB_ALIGN;
}

TbNvrtcOutput tb_nvrtc_output_of(const TbModule *module) {
    char *log = strchr(module->image, '\0') + 1;
    size_t offset = cubin_offset(module->image, log);
    return (TbNvrtcOutput){module->image + offset, module->size - offset, module->image, log};
}

static TbStatus pack(const TbNvrtcOutput *output, TbModule *module, TbError *error) {
    size_t offset = cubin_offset(output->ptx, output->log);
    module->size = offset + output->cubin_size;
    module->image = calloc(module->size, 1);
    if (!module->image) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory while compiling the kernels");
    stpcpy(stpcpy(module->image, output->ptx) + 1, output->log);
    memcpy(module->image + offset, output->cubin, output->cubin_size);
    return TB_OK;
}

static TbStatus compile_module(const void *pattern, const char *source, bool with_environment, TbModule *module,
                               TbError *error) {
    (void)with_environment;
    TbNvrtcJob job = *(const TbNvrtcJob *)pattern;
    job.source.text = source;
    TbNvrtcOutput output;
    TbStatus status = tb_nvrtc_compile(&job, &output, error);
    if (status == TB_OK) status = pack(&output, module, error);
    tb_nvrtc_free(&output);
    return status;
}

static TbKey key_of_rest(const TbNvrtcJob *job, const char *environment) {
    TbKey key = nvrtc.identity;
    for (int i = 0; i < job->header_count; i++) {
        tb_key_add_text(&key, job->headers[i].name);
        tb_key_add_text(&key, job->headers[i].text == environment ? NULL : job->headers[i].text);
    }
    for (int i = 0; i < job->option_count; i++) tb_key_add_text(&key, job->options[i]);
    return key;
}

TbStatus tb_nvrtc_make_modules(const TbProgram *program, const TbPlan *plan, TbNvrtcOrder order, TbModules *modules,
                               TbError *error) {
    *modules = (TbModules){0};
    TB_TRY(tb_nvrtc_open(error));
    int arch = order.arch, nearest = tb_nvrtc_nearest_arch(arch);
    if (!nearest) return TB_ERROR(error, TB_NO_RESOURCE, "sm_%d is older than any GPU that this NVRTC supports", arch);
    const TbFile *files = program->cuda_files;
    char target[32], pitch[48], activity[64];
    snprintf(activity, sizeof activity, "compiling the CUDA kernels for sm_%d", arch);
    const char *forced = getenv("CUDA_FORCE_PTX_JIT"), *flags = getenv("TABULA_NVRTC_FLAGS");
    bool wants_cubin = nearest == arch && !(forced && strcmp(forced, "1") == 0);
    snprintf(target, sizeof target, "-arch=%s_%d", wants_cubin ? "sm" : "compute", nearest);
    const char *bf16 = plan->precision == TB_PRECISION_BF16 ? "-DTB_BF16=1" : "-DTB_BF16=0";
    TbPath added = tb_path("%s", flags ? flags : "");
    const char *options[sizeof added.text] = {target,        "-default-device",    "-std=c++20",
                                              "-fmad=false", "--ptxas-options=-v", bf16};
    int count = 0;
    while (options[count]) count++;
    snprintf(pitch, sizeof pitch, "-DTB_MEMBER_PITCH=%zuull", order.member_pitch);
    if (order.member_pitch) options[count++] = pitch;
    /* Only a program whose layers share code has kernels long enough to repay more threads for each. */
    if (nvrtc.version >= FIRST_WITH_THREADS && strstr(files[0].text, "\nTB_ROUTINE("))
        options[count++] = "--split-compile=0";
    for (char *rest = added.text; (options[count] = strtok_r(rest, " ", &rest));) count++;
    TbNvrtcJob job = {files[0], files + 1, program->cuda_file_count - 1, options, count};
    const char *environment = tb_environment_among(files, program->cuda_file_count);
    TbModuleMaker maker = {"cuda",
                           key_of_rest(&job, environment),
                           environment,
                           .least_weight = LEAST_WEIGHT,
                           .activity = order.silent ? NULL : activity,
                           .compile = compile_module,
                           .context = &job};
    return tb_modules_make(&maker, files[0].text, program, plan, order.wanted, modules, error);
}
