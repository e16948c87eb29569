/* The end-to-end tests' harness. */
#include "harness.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef TB_HAVE_CUDA
#include <cuda.h>
#endif

#include <tabula/checkpoint.h>

#include "base/process.h"

/* cmocka's own messages are cut at a kilobyte, and its `fail` is not marked as never returning. */
static _Noreturn void TB_PRINTF(3) fail_at(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    _fail(file, line);
    abort();
}
#define FAIL(...) fail_at(__FILE__, __LINE__, __VA_ARGS__)

#define FORMAT_INTO(text, format)              \
    do {                                       \
        va_list arguments;                     \
        va_start(arguments, format);           \
        tb_vprint(&(text), format, arguments); \
        va_end(arguments);                     \
    } while (0)

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && strcmp(value, "1") == 0;
}

bool tb_test_on_card(void) { return is_set("TABULA_TEST_GPU"); }

static bool chooses_nvrtc_flags;

/* harness.h gives the reason. What is set already wins, so that any test can be run with other flags. */
static __attribute__((constructor)) void compile_quickly(void) {
    setenv("TABULA_CFLAGS", "-O0", false);
    if (tb_test_on_card() || is_set("TABULA_TEST_FULL")) return;
    setenv("CUDA_FORCE_PTX_JIT", "1", false);
    setenv("GLIBC_TUNABLES", "glibc.malloc.tcache_count=65535", false); /* which saves NVRTC about 3% */
#if CUDA_VERSION >= 13000
    chooses_nvrtc_flags = !getenv("TABULA_NVRTC_FLAGS");
#endif
    tb_test_brief_on_cuda(false);
}

void tb_test_brief_on_cuda(bool brief) {
    if (chooses_nvrtc_flags) setenv("TABULA_NVRTC_FLAGS", brief ? "--Ofast-compile=max" : "--Ofast-compile=mid", true);
}

void tb_test_need_cuda(void) {
#ifndef TB_HAVE_CUDA
    skip();
#endif
}

void tb_test_need_simulator(void) {
    tb_test_need_cuda();
    if (tb_test_on_card()) skip();
}

void tb_test_need_ranks(TbTestDevice device, int count) {
    if (tb_test_run(TB_ON_CPU, "mpirun --version").status != 0) {
        if (getenv("CI")) FAIL("mpirun is missing");
        skip();
    }
    if (device == TB_ON_CUDA) tb_test_need_cuda();
    if (device == TB_ON_CUDA && tb_test_on_card() && tb_test_run(TB_ON_CPU, "nvidia-smi -i %d", count - 1).status != 0)
        skip();
}

/* Finding a module takes a small part of the time that importing it would. */
const char *tb_test_python(const char *modules) {
    static const char PROBE[] = "import sys, importlib.util as u; "
                                "all(map(u.find_spec, sys.argv[1:])) and print(end=sys.executable)";
    const char *chosen = getenv("TABULA_TEST_PYTHON"), *home = getenv("HOME"), *ci = getenv("CI");
    const char *tried[] = {chosen ? chosen : tb_format("%s/.cache/tabula-ci/python/bin/python", home ? home : ""),
                           "python3"};
    for (int i = 0; i < (chosen ? 1 : TB_COUNT(tried)); i++) {
        TbTestRun run = tb_test_run(TB_ON_CPU, "'%s' -c '%s' %s", tried[i], PROBE, modules);
        if (run.status == 0 && *run.output) return run.output;
    }
    if (ci && strcmp(ci, "true") == 0) FAIL("no Python has %s; `.ci/run --install` installs one", modules);
    skip();
    return NULL;
}

void tb_test_need_full(void) {
    if (!is_set("TABULA_TEST_FULL")) skip();
}

TbTestDevice tb_test_device(void **state) {
    TbTestDevice device = *(TbTestDevice *)*state;
    if (device == TB_ON_CUDA) tb_test_need_cuda();
    return device;
}

static TbPath scratch;
static pid_t scratch_owner;

static void remove_scratch(void) {
    if (getpid() != scratch_owner) return;
    if (is_set("TABULA_TEST_KEEP"))
        fprintf(stderr, "kept %s\n", scratch.text);
    else
        tb_folder_remove(scratch.text);
}

const char *tb_test_folder(void) {
    static int count;
    TbError error;
    if (!scratch_owner) {
        if (tb_folder_temporary(&scratch, &error) != TB_OK) FAIL("%s", error.message);
        scratch_owner = getpid();
        atexit(remove_scratch);
    }
    const char *folder = tb_format("%s/%d", scratch.text, ++count);
    if (tb_folder_make(folder, &error) != TB_OK) FAIL("%s", error.message);
    return folder;
}

const char *tb_test_path(const char *name) { return tb_format("%s/%s", tb_test_folder(), name); }

const char *tb_test_write(const char *folder, const char *name, const char *text) {
    const char *path = tb_format("%s/%s", folder, name);
    TbError error;
    if (tb_file_write(path, text, strlen(text), TB_WRITE_PLAIN, &error) != TB_OK) FAIL("%s", error.message);
    return path;
}

const char *tb_test_spec(const char *spec, const char *environment) {
    const char *folder = tb_test_folder();
    if (environment) tb_test_write(folder, "env.h", environment);
    return tb_test_write(folder, "spec.lua", spec);
}

const char *tb_test_read(const char *path) {
    const char *text = tb_read_file(path, NULL);
    if (!text) FAIL("cannot read %s: %s", path, strerror(errno));
    return text;
}

bool tb_test_exists(const char *path) { return access(path, F_OK) == 0; }

int tb_test_count(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)); text += strlen(part)) count++;
    return count;
}

const char *tb_test_example(const char *page, const char *heading, const char *language) {
    const char *fence = tb_format("```%s\n", language), *section = strstr(tb_test_read(page), heading);
    const char *start = section ? strstr(section, fence) : NULL;
    if (!start) FAIL("%s has no %s under '%s'", page, language, heading);
    start += strlen(fence);
    return tb_format("%.*s", (int)(strstr(start, "```") - start), start);
}

/* Keeps JSON reachable, so that tests need not release it and leak checkers stay quiet. */
static json_t *keep(json_t *value) {
    static json_t *kept;
    if (!kept) kept = json_array();
    if (value) json_array_append_new(kept, value);
    return value;
}

static json_t *last_line_json(const char *output) {
    size_t end = strlen(output);
    if (end > 0 && output[end - 1] == '\n') end--;
    size_t start = end;
    while (start > 0 && output[start - 1] != '\n') start--;
    return output[start] == '{' ? keep(json_loadb(output + start, end - start, 0, NULL)) : NULL;
}

typedef struct {
    TbWords variables, words;
} Line;

static Line split_line(const char *text) {
    TbWords all = {0};
    Line line = {0};
    tb_split_words(&all, text);
    TB_EACH(word, all) {
        bool variable =
            isupper((unsigned char)*word) && word[strspn(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789")] == '=';
        if (variable && line.words.count == 0)
            TB_PUSH(line.variables, word);
        else
            TB_PUSH(line.words, word);
    }
    return line;
}

static const char *from_root(const char *path) {
    char root[4096];
    if (!getcwd(root, sizeof root)) FAIL("cannot name the current folder");
    return tb_format("%s/%s", root, path);
}

static TbTestRun run_line(TbTestDevice device, Line line) {
    if (device == TB_ON_CUDA) tb_test_need_cuda();
    if (device == TB_ON_CUDA && !tb_test_on_card()) {
        const char *others = getenv("LD_LIBRARY_PATH");
        TB_PUSH(line.variables, "GPUSIM_OVERLAP=1"); /* a race between buffers then shows under any schedule */
        TB_PUSH(line.variables, tb_format("LD_LIBRARY_PATH=%s%s%s", from_root("build/gpusim"), others ? ":" : "",
                                          others ? others : ""));
    }
    TbText command = {0};
    TB_EACH(word, line.variables) tb_print(&command, "%s ", word);
    TB_EACH(word, line.words) tb_print(&command, "%s ", word);
    TB_PUSH(line.variables, NULL);
    TB_PUSH(line.words, NULL);
    TbProcess process = {.arguments = line.words.items, .variables = line.variables.items};
    tb_process_run(&process, 1);
    return (TbTestRun){.command = tb_string(&command),
                       .status = process.status,
                       .output = tb_string(&process.output),
                       .errors = tb_string(&process.errors),
                       .json = last_line_json(tb_string(&process.output))};
}

TbTestRun tb_test_run(TbTestDevice device, const char *format, ...) {
    TbText text = {0};
    FORMAT_INTO(text, format);
    return run_line(device, split_line(tb_string(&text)));
}

static TbTestRun run_tabula(TbTestDevice device, TbWords variables, TbWords words) {
    Line line = {.variables = variables};
    bool takes_device =
        words.count > 0 && strstr(" train eval check explain sweep tune ", tb_format(" %s ", words.items[0]));
    TB_PUSH(line.words, "build/bin/tabula");
    TB_EACH(word, words) {
        if (strncmp(word, "--device", strlen("--device")) == 0) takes_device = false;
        TB_PUSH(line.words, word);
    }
    if (takes_device) TB_PUSH(line.words, device == TB_ON_CUDA ? "--device=cuda" : "--device=cpu");
    TB_PUSH(line.words, "--json");
    return run_line(device, line);
}

const char *tb_test_prefer(const char *words) {
    return tb_format("--plan=%s",
                     tb_test_write(tb_test_folder(), "plan.json", tb_format("{\"prefer\": \"%s\"}", words)));
}

TbTestRun tb_test_tabula(TbTestDevice device, const char *format, ...) {
    TbText text = {0};
    FORMAT_INTO(text, format);
    Line line = split_line(tb_string(&text));
    return run_tabula(device, line.variables, line.words);
}

TbTestRun tb_test_train(TbTestDevice device, const char *spec, const char *format, ...) {
    TbText text = {0};
    FORMAT_INTO(text, format);
    Line line = split_line(tb_string(&text));
    size_t length = strlen(spec);
    bool is_path = length > 4 && strcmp(spec + length - 4, ".lua") == 0 && !strchr(spec, '\n');
    const char *folder = tb_test_path("run");
    TbWords words = {0};
    TB_PUSH(words, "train");
    TB_PUSH(words, is_path ? spec : tb_test_spec(spec, NULL));
    TB_PUSH(words, tb_format("--out=%s", folder));
    TB_EACH(word, line.words) TB_PUSH(words, word);
    TbTestRun run = run_tabula(device, line.variables, words);
    tb_assert_status(run, 0);
    run.folder = folder;
    return run;
}

double tb_test_number(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    if (!json_is_number(value) && !json_is_null(value)) FAIL("the JSON has no number '%s'", key);
    return json_is_null(value) ? NAN : json_number_value(value);
}

const char *tb_test_string(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    if (!text) FAIL("the JSON has no string '%s'", key);
    return text;
}

json_t *tb_test_json_file(const char *path) {
    json_error_t fault;
    json_t *value = keep(json_loads(tb_test_read(path), 0, &fault));
    if (!value) FAIL("%s is not JSON: %s", path, fault.text);
    return value;
}

static TbTensorFile open_tensors(const char *run) {
    TbTensorFile file;
    TbError error;
    if (tb_tensors_open(&file, tb_checkpoint_of(run).text, &error) != TB_OK) FAIL("%s", error.message);
    return file;
}

TbTestNames tb_test_tensor_names(const char *run) {
    TbTensorFile file = open_tensors(run);
    TbTestNames names = {0};
    for (int i = 0; i < file.tensor_count; i++) TB_PUSH(names, tb_format("%s", file.tensors[i].name));
    tb_tensors_close(&file);
    return names;
}

static double element(const TbTestTensor *tensor, size_t index) {
    if (strcmp(tensor->dtype, "F32") == 0) return ((const float *)tensor->data)[index];
    if (strcmp(tensor->dtype, "I64") == 0) return (double)((const int64_t *)tensor->data)[index];
    return ((const uint8_t *)tensor->data)[index];
}

TbTestTensor tb_test_tensor(const char *run, const char *name) {
    TbTensorFile file = open_tensors(run);
    const TbTensor *found = tb_tensors_find(&file, name);
    if (!found) {
        TbText names = {0};
        for (int i = 0; i < file.tensor_count; i++) tb_print(&names, " %s", file.tensors[i].name);
        FAIL("%s has no tensor '%s', only%s", run, name, tb_string(&names));
    }
    TbTestTensor tensor = {.dtype = tb_format("%s", found->dtype),
                           .rank = found->rank,
                           .count = 1,
                           .bytes = found->bytes,
                           .data = memcpy(tb_alloc(found->bytes), found->data, found->bytes)};
    for (int axis = 0; axis < tensor.rank; axis++) tensor.count *= (size_t)(tensor.shape[axis] = found->shape[axis]);
    tb_tensors_close(&file);
    double *values = TB_NEW(double, tensor.count);
    for (size_t i = 0; i < tensor.count; i++) values[i] = element(&tensor, i);
    tensor.values = values;
    return tensor;
}

TbTestSeries tb_test_metric(const char *folder, const char *name) {
    TbTestSeries series = {0};
    for (const char *line = tb_test_read(tb_format("%s/metrics.jsonl", folder)); *line;) {
        size_t length = strcspn(line, "\n");
        json_t *record = json_loadb(line, length, 0, NULL);
        if (!record || !line[length]) FAIL("a line of %s/metrics.jsonl is not whole: %.*s", folder, (int)length, line);
        TB_PUSH(series, tb_test_number(record, name));
        json_decref(record);
        line += length + 1;
    }
    return series;
}

void tb_test_check_status(TbTestRun run, int expected, const char *file, int line) {
    if (run.status == expected) return;
    fail_at(file, line, "%s\nexited with %d, not %d:\n%s%s", run.command, run.status, expected, run.output, run.errors);
}

void tb_test_check_contains(const char *text, const char *part, const char *file, int line) {
    if (!strstr(text, part)) fail_at(file, line, "expected \"%s\" in:\n%s", part, text);
}

void tb_test_check_near(double value, double expected, double tolerance, const char *file, int line) {
    if (!(fabs(value - expected) <= tolerance))
        fail_at(file, line, "%.9g is not within %g of %.9g", value, tolerance, expected);
}
