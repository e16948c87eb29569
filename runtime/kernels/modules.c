/* An entry of the kind "kernel" holds the key of a module. It is written after the module, and counts only while that
 * is intact, so a build that is killed or races with another leaves nothing wrong. */
#include <tabula/kernels/modules.h>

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
    int module; /* -1 until it has one */
} Need;

typedef struct {
    const TbModuleMaker *maker;
    TbKernelSource source;
    Need *needs;
    TbModules *modules; /* with room for one for each kernel */
} Order;

typedef struct {
    const TbModuleMaker *maker;
    char *text;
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
    TbKernelSet set = entry == TB_ENTRY_INIT    ? 1 << entry
                      : entry == TB_ENTRY_TRAIN ? TB_FOR_TRAINING
                                                : TB_FOR_EVALUATION;
    return set | (ranks > 1 ? TB_FOR_RANKS : 0);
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
    TbKey counting = frame;
    for (int i = 0; i < source->count; i++)
        if (order->needs[i].wanted && source->kernels[i].counts_trips)
            tb_key_add_text(&counting, source->kernels[i].text);
    for (int i = 0; i < source->count; i++) {
        Need *need = &order->needs[i];
        if (!need->wanted) continue;
        need->key = frame;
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

/* Chooses the kernels that the cache lacks, and says whether there are any. */
static bool choose_missing(const Order *order) {
    bool any = false;
    for (int i = 0, counting = -1; i < order->source.count; i++) {
        Need *need = &order->needs[i];
        TbKernelText *kernel = &order->source.kernels[i];
        if (!need->wanted) continue;
        if (kernel->counts_trips && counting >= 0) /* another process may be changing their note */
            need->module = order->needs[counting].module;
        else if (need->module < 0)
            need->module = recall(order, need->key);
        if (kernel->counts_trips) counting = i;
        any |= kernel->chosen = need->module < 0;
    }
    return any;
}

static void *run_job(void *argument) {
    Job *job = argument;
    const TbModuleMaker *maker = job->maker;
    TbModule *module = job->module;
    module->key = maker->key;
    tb_key_add_text(&module->key, job->text);
    job->status =
        job->text ? maker->compile(maker->context, job->text, module, &job->error) : out_of_memory(&job->error);
    if (job->status == TB_OK) tb_cache_put(maker->kind, module->key, module->image, module->size);
    return NULL;
}

/* The caller does the first job, and any that gets no thread. */
static void run_jobs(Job *jobs, int count) {
    for (Job *job = jobs + 1; job < jobs + count; job++)
        job->on_thread = tb_thread_start_with_stack(&job->thread, COMPILER_STACK_BYTES, run_job, job) == 0;
    for (Job *job = jobs; job < jobs + count; job++)
        if (job->on_thread)
            pthread_join(job->thread, NULL);
        else
            run_job(job);
}

static TbStatus compile_chosen(Order *order, TbError *error) {
    const TbModuleMaker *maker = order->maker;
    TbModules *modules = order->modules;
    int count = tb_kernels_deal(&order->source, tb_host_cpus(), maker->least_weight), first = modules->count;
    Job *jobs = calloc((size_t)count, sizeof *jobs);
    if (!jobs) return out_of_memory(error);
    for (int i = 0; i < count; i++)
        jobs[i] = (Job){maker, tb_kernels_part(&order->source, i), .module = &modules->items[modules->count++]};
    if (maker->activity) tb_activity_begin("%s", maker->activity);
    run_jobs(jobs, count);
    if (maker->activity) tb_activity_end();

    for (int i = 0; i < order->source.count; i++) {
        int part = order->source.kernels[i].part;
        if (part < 0 || jobs[part].status != TB_OK) continue;
        order->needs[i].module = first + part;
        tb_cache_put("kernel", order->needs[i].key, &jobs[part].module->key, sizeof(TbKey));
    }
    TbStatus status = TB_OK;
    for (int i = 0; i < count; i++) {
        if (status == TB_OK && jobs[i].status != TB_OK) status = jobs[i].status, *error = jobs[i].error;
        free(jobs[i].text);
    }
    free(jobs);
    return status;
}

static TbStatus find_or_compile(Order *order, TbError *error) {
    TbKey key = give_keys(order);
    if (!choose_missing(order)) return TB_OK;
    int lock = tb_cache_lock(key);
    TbStatus status = choose_missing(order) ? compile_chosen(order, error) : TB_OK;
    tb_cache_unlock(lock);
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

    for (int i = 0; i < plan->kernel_count; i++) modules->of_kernel[i] = -1;
    for (TbEntry entry = 0; entry < TB_ENTRY_COUNT; entry++) {
        modules->of_trips[entry] = -1;
        for (int launch = 0, text; launch < plan->entries[entry].count; launch++) {
            if ((text = text_of(order, plan, entry, launch, wanted)) < 0) continue;
            modules->of_kernel[plan->entries[entry].launches[launch].kernel] = order->needs[text].module;
            if (order->source.kernels[text].counts_trips) modules->of_trips[entry] = order->needs[text].module;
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
