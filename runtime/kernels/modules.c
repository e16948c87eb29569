/* An entry of the kind "kernel" holds the key of a module. It is written after the module, and counts only while that
 * is intact, so a build that is killed or races with another leaves nothing wrong. */
#include <tabula/kernels/modules.h>

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include <tabula/activity.h>
#include <tabula/host.h>
#include <tabula/kernels/source.h>

#include "base/thread.h"

/* NVRTC recurses deeply, and can raise the limit only of the main thread's stack. */
static const size_t COMPILER_STACK_BYTES = (size_t)256 << 20;

/* What is known of each kernel of the source. */
typedef struct {
    bool wanted;
    TbKey key;
    int module;            /* -1 until it has one */
    const struct Job *job; /* if it is being compiled */
} Need;

typedef struct {
    const TbModuleMaker *maker;
    TbKernelSource source;
    Need *needs;
    TbModules *modules; /* with room for one for each kernel */
} Order;

typedef struct Job {
    const TbModuleMaker *maker;
    char *text;
    bool with_environment;
    TbModule *module;
    pthread_t thread;
    bool on_thread;
    TbStatus status;
    TbError error;
} Job;

static TbStatus out_of_memory(TbError *error) {
    return TB_ERROR(error, TB_NO_RESOURCE, "out of memory while compiling the kernels");
}

TbKernelSet tb_kernels_for(TbEntry entry, int ranks) {
    bool evaluates = entry == TB_ENTRY_EVALUATE_START || entry == TB_ENTRY_EVALUATE;
    return (evaluates ? TB_FOR_EVALUATION : TB_FOR_TRAINING) | (ranks > 1 ? TB_FOR_RANKS : 0);
}

const char *tb_environment_among(const TbFile *files, int count) {
    for (int i = 0; i < count; i++)
        if (strcmp(files[i].name, "environment.h") == 0) return files[i].text;
    return NULL;
}

/* The index in the source of the kernel that a launch runs, or -1 if that is not in the set. */
static int text_of(const Order *order, const TbPlan *plan, TbEntry entry, int launch, TbKernelSet set) {
    int index = plan->entries[entry].launches[launch].kernel;
    if (index < 0 || !(set >> entry & 1) || (plan->kernels[index].partial_sums && !(set & TB_FOR_RANKS))) return -1;
    return (int)(tb_kernels_find(&order->source, tb_function_of(&plan->kernels[index])) - order->source.kernels);
}

/* Those that count trips have one key, so they are found together or not at all. Gives the key of the whole order. */
static TbKey give_keys(const Order *order) {
    const TbKernelSource *source = &order->source;
    TbKey frame = order->maker->key, all = {0};
    tb_key_add_text(&frame, source->frame);
    TbKey with_environment = frame;
    tb_key_add_text(&with_environment, order->maker->environment);
    TbKey counting = with_environment;
    for (int i = 0; i < source->count; i++)
        if (order->needs[i].wanted && source->kernels[i].counts_trips)
            tb_key_add_text(&counting, source->kernels[i].text);
    for (int i = 0; i < source->count; i++) {
        Need *need = &order->needs[i];
        if (!need->wanted) continue;
        need->key = source->kernels[i].uses_environment ? with_environment : frame;
        tb_key_add_text(&need->key, source->kernels[i].text);
        if (source->kernels[i].counts_trips) need->key = counting;
        tb_key_add(&all, &need->key, sizeof need->key);
    }
    return all;
}

/* Gives the index of the module that the cache has for a kernel, or -1. */
static int recall(const Order *order, TbKey kernel) {
    TbModules *modules = order->modules;
    TbModule module = {0};
    size_t size = 0;
    char *note = tb_cache_get("kernel", kernel, &size);
    bool is_noted = note && size == sizeof module.key;
    if (is_noted) memcpy(&module.key, note, size);
    free(note);
    if (!is_noted) return -1;
    for (int i = 0; i < modules->count; i++)
        if (memcmp(&modules->items[i].key, &module.key, sizeof module.key) == 0) return i;
    module.image = tb_cache_get(order->maker->kind, module.key, &module.size);
    if (!module.image) return -1;
    modules->items[modules->count] = module;
    return modules->count++;
}

static bool is_missing(Need need) { return need.wanted && need.module < 0; }

/* Takes what the cache has, and says whether that leaves any kernel. */
static bool recall_all(const Order *order) {
    bool any = false;
    for (int i = 0, counting = -1; i < order->source.count; i++) {
        Need *need = &order->needs[i];
        const TbKernelText *kernel = &order->source.kernels[i];
        if (!need->wanted) continue;
        if (kernel->counts_trips && counting >= 0) /* another process may be changing their note */
            need->module = order->needs[counting].module;
        else if (need->module < 0)
            need->module = recall(order, need->key);
        if (kernel->counts_trips) counting = i;
        any |= is_missing(*need);
    }
    return any;
}

static void *run_job(void *argument) {
    Job *job = argument;
    const TbModuleMaker *maker = job->maker;
    TbModule *module = job->module;
    module->key = maker->key;
    tb_key_add_text(&module->key, job->text);
    tb_key_add_text(&module->key, job->with_environment ? maker->environment : NULL);
    job->status = job->text ? maker->compile(maker->context, job->text, job->with_environment, module, &job->error)
                            : out_of_memory(&job->error);
    if (job->status == TB_OK) tb_cache_put(maker->kind, module->key, module->image, module->size);
    return NULL;
}

/* The caller does the first job, and any that gets no thread. */
static void run_jobs(Job *jobs, int count) {
    for (int i = 1; i < count; i++)
        jobs[i].on_thread = tb_thread_start_with_stack(&jobs[i].thread, COMPILER_STACK_BYTES, run_job, &jobs[i]) == 0;
    for (int i = 0; i < count; i++)
        if (jobs[i].on_thread)
            pthread_join(jobs[i].thread, NULL);
        else
            run_job(&jobs[i]);
}

/* Deals the missing kernels that go with the environment, or those that go without, among their share of the CPUs. */
static void add_jobs(Order *order, bool with_environment, Job *jobs, int *count) {
    const TbModuleMaker *maker = order->maker;
    TbKernelSource *source = &order->source;
    double all = 1, own = 0;
    for (int i = 0; i < source->count; i++) {
        TbKernelText *kernel = &source->kernels[i];
        bool missing = is_missing(order->needs[i]);
        kernel->chosen = missing && with_environment == (kernel->uses_environment || !maker->sets_environment_apart);
        all += missing ? kernel->weight : 0;
        own += kernel->chosen ? kernel->weight : 0;
    }
    int first = *count,
        parts = tb_kernels_deal(source, (int)fmax(1, round(tb_host_cpus() * own / all)), maker->least_weight);
    for (int i = 0; i < parts; i++)
        jobs[(*count)++] = (Job){maker, tb_kernels_part(source, i, with_environment), with_environment,
                                 .module = &order->modules->items[order->modules->count++]};
    for (int i = 0; i < source->count; i++)
        if (source->kernels[i].chosen) order->needs[i].job = &jobs[first + source->kernels[i].part];
}

static TbStatus compile_missing(Order *order, TbError *error) {
    const TbModuleMaker *maker = order->maker;
    Job *jobs = calloc((size_t)order->source.count, sizeof *jobs);
    if (!jobs) return out_of_memory(error);
    int count = 0;
    add_jobs(order, true, jobs, &count);
    add_jobs(order, false, jobs, &count);
    if (maker->activity) tb_activity_begin("%s", maker->activity);
    run_jobs(jobs, count);
    if (maker->activity) tb_activity_end();

    for (Need *need = order->needs; need < order->needs + order->source.count; need++) {
        if (!need->job || need->job->status != TB_OK) continue;
        need->module = (int)(need->job->module - order->modules->items);
        tb_cache_put("kernel", need->key, &need->job->module->key, sizeof(TbKey));
    }
    TbStatus status = TB_OK;
    for (int i = 0; i < count; i++) {
        if (status == TB_OK && jobs[i].status != TB_OK) status = jobs[i].status, *error = jobs[i].error;
        free(jobs[i].text);
    }
    free(jobs);
    return status;
}

static atomic_llong microseconds_compiling;

double tb_seconds_compiling(void) { return 1e-6 * (double)microseconds_compiling; }

static TbStatus find_or_compile(Order *order, TbError *error) {
    TbKey key = give_keys(order);
    if (!recall_all(order)) return TB_OK;
    double began = tb_now();
    int lock = tb_cache_lock(key);
    TbStatus status = recall_all(order) ? compile_missing(order, error) : TB_OK;
    tb_cache_unlock(lock);
    microseconds_compiling += (long long)(1e6 * (tb_now() - began));
    return status;
}

static TbStatus fill(Order *order, const TbPlan *plan, TbKernelSet wanted, TbError *error) {
    TbModules *modules = order->modules;
    order->needs = calloc((size_t)order->source.count, sizeof *order->needs);
    modules->items = calloc((size_t)order->source.count, sizeof *modules->items);
    modules->of_kernel = calloc((size_t)plan->kernel_count + 1, sizeof *modules->of_kernel);
    if (!order->needs || !modules->items || !modules->of_kernel) return out_of_memory(error);
    for (TbEntry entry = 0; entry < TB_ENTRY_COUNT; entry++)
        for (int launch = 0, text; launch < plan->entries[entry].count; launch++)
            if ((text = text_of(order, plan, entry, launch, wanted)) >= 0)
                order->needs[text] = (Need){.wanted = true, .module = -1};
    TB_TRY(find_or_compile(order, error));

    modules->of_trips = -1;
    for (int i = 0; i < plan->kernel_count; i++) modules->of_kernel[i] = -1;
    for (TbEntry entry = 0; entry < TB_ENTRY_COUNT; entry++) {
        for (int launch = 0, text; launch < plan->entries[entry].count; launch++) {
            if ((text = text_of(order, plan, entry, launch, wanted)) < 0) continue;
            modules->of_kernel[plan->entries[entry].launches[launch].kernel] = order->needs[text].module;
            if (order->source.kernels[text].counts_trips) modules->of_trips = order->needs[text].module;
        }
    }
    return TB_OK;
}

TbStatus tb_modules_make(const TbModuleMaker *maker, const char *source, const TbProgram *program, const TbPlan *plan,
                         TbKernelSet wanted, TbModules *modules, TbError *error) {
    *modules = (TbModules){0};
    Order order = {.maker = maker, .modules = modules};
    TbStatus status = tb_kernels_open(&order.source, source, (int)(plan - program->plans), error);
    if (status == TB_OK) status = fill(&order, plan, wanted, error);
    tb_kernels_close(&order.source);
    free(order.needs);
    return status;
}

void tb_modules_free(TbModules *modules) {
    for (int i = 0; i < modules->count; i++) free(modules->items[i].image);
    free(modules->items);
    free(modules->of_kernel);
    *modules = (TbModules){0};
}
