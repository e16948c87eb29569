/* The CPU as a device: the arena is one mapping, and a launch is a run of the thread pool. */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include <tabula/cpu_features.h>
#include <tabula/host.h>
#include <tabula/kernels/cc.h>
#include <tabula/number.h>

#include "base/thread_pool.h"
#include "device.h"
#include "large_envs.h"
#include "pace.h"

/* Workspaces start on pages of their own, so that no thread's prefetches pull in another's lines. */
enum { PAGE_BYTES = 4096, HUGE_PAGE_BYTES = 2 << 20 };

/* In FLOP and bytes together. A launch with less takes about as long as moving its data to another core would. */
static const double LEAST_SHARED_WORK = 1e6;

typedef struct {
    TbDevice device;
    char *mapping, *arena;
    size_t first_workspace, workspace_stride;
    TbSpan readback;
    TbThreadPool *thread_pool;
    bool paces; /* the user left the threads to it */
    TbPace pace;
    TbKernelSet loaded; /* this and the next are for a program whose kernels are not linked in */
    TbCpuKernel *const *functions;
} Cpu;

typedef struct {
    Cpu *cpu;
    TbRun run;
    TbError *error;
    const TbKernel *kernel;
    TbLoops loops;
} Launch;

static size_t round_up(size_t bytes, size_t unit) { return (bytes + unit - 1) / unit * unit; }

int tb_own_cpus(void) {
    int cpus = tb_host_cpus() / tb_rank().cpu_sharers;
    return cpus > 1 ? cpus : 1;
}

/* By all the ranks on this machine. Warming up and evaluating need a second copy of the state, but not of its bulk. */
static double bytes_needed(const TbDevice *device) {
    const TbProgram *program = device->program;
    double needed = (double)device->bytes + (double)program->state_bytes;
    TB_EACH_BUFFER(buffer, program)
        if (device->ignores_bulk && tb_only_trains(buffer)) needed -= (double)buffer->bytes;
    /* A rank touches only its own range of most scratch. */
    needed -= (double)(device->plan->arena_bytes - program->shared_bytes) * (1 - 1.0 / tb_rank().count);
    return needed * tb_rank().local_count;
}

static TbStatus refuse_memory(const TbDevice *device, const char *reason, TbError *error) {
    double needed = bytes_needed(device);
    tb_error_set(error, "not enough memory: this run needs %s (%.0f bytes), %s; %s", tb_show_bytes(needed).text, needed,
                 reason, tb_largest_buffer(device).text);
    if (tb_rank().local_count > 1 && device->program->bulk_bytes)
        tb_error_set(error, "%s in each of this machine's %d ranks", error->message, tb_rank().local_count);
    return TB_NO_RESOURCE;
}

/* Evaluation may first come in the middle of a dashboard, so it is compiled in silence. */
static TbStatus load(Cpu *cpu, TbEntry entry, TbError *error) {
    const TbProgram *program = cpu->device.program;
    if (!program->cpu_recipe || cpu->loaded >> entry & 1) return TB_OK;
    TbKernelSet wanted = tb_kernels_for(entry, tb_rank().count);
    const char *activity = cpu->loaded ? NULL : "compiling the CPU's kernels";
    TB_TRY(tb_cc_load(program, cpu->device.plan, wanted, activity, &cpu->functions, error));
    cpu->loaded |= wanted;
    return TB_OK;
}

static TbStatus cpu_start(TbDevice *device, TbSpan readback, TbError *error) {
    Cpu *cpu = (Cpu *)device;
    cpu->readback = readback;
    /* Linux would grant too much and kill the run later. */
    double available = tb_host_memory();
    if (bytes_needed(device) > available)
        return refuse_memory(device, tb_path("and %s is available", tb_show_bytes(available).text).text, error);
    TB_TRY(load(cpu, device->first_entry, error));
    if (device->will_evaluate) TB_TRY(load(cpu, TB_ENTRY_EVALUATE, error));
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | (device->ignores_bulk ? MAP_NORESERVE : 0);
    char *mapping = mmap(NULL, device->bytes + HUGE_PAGE_BYTES, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (mapping == MAP_FAILED) return refuse_memory(device, "which the system refused", error);
    cpu->mapping = mapping;
    cpu->arena = mapping + (round_up((uintptr_t)mapping, HUGE_PAGE_BYTES) - (uintptr_t)mapping);
    device->memory = cpu->arena;
    madvise(cpu->arena, device->bytes, MADV_HUGEPAGE);
    return tb_thread_pool_open(device->threads, device->threads <= tb_own_cpus(), &cpu->thread_pool, error);
}

static TbStatus cpu_write(TbDevice *device, TbSpan span, const void *bytes, TbError *error) {
    (void)error;
    memcpy(((Cpu *)device)->arena + span.offset, bytes, span.bytes);
    return TB_OK;
}

static TbStatus cpu_read(TbDevice *device, TbSpan span, void *bytes, TbError *error) {
    (void)error;
    memcpy(bytes, ((Cpu *)device)->arena + span.offset, span.bytes);
    return TB_OK;
}

static TbStatus cpu_fill(TbDevice *device, TbSpan span, unsigned char byte, TbError *error) {
    (void)error;
    memset(((Cpu *)device)->arena + span.offset, byte, span.bytes);
    return TB_OK;
}

/* The huge pages inside the span go back to the system, which zeroes each when it is next written. */
static TbStatus cpu_clear(TbDevice *device, TbSpan span, TbError *error) {
    size_t end = span.offset + span.bytes;
    size_t first = round_up(span.offset, HUGE_PAGE_BYTES), last = end / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES;
    if (first >= last || madvise(((Cpu *)device)->arena + first, last - first, MADV_DONTNEED) != 0)
        return cpu_fill(device, span, 0, error);
    TB_TRY(cpu_fill(device, (TbSpan){span.offset, first - span.offset}, 0, error));
    return cpu_fill(device, (TbSpan){last, end - last}, 0, error);
}

static void run_task(void *context, int task, int thread) {
    const Launch *launch = context;
    const Cpu *cpu = launch->cpu;
    char *workspace = cpu->arena + cpu->first_workspace + (size_t)thread * cpu->workspace_stride;
    TbCpuKernel *function =
        cpu->functions ? cpu->functions[launch->kernel - cpu->device.plan->kernels] : launch->kernel->function;
    function(cpu->arena, workspace, launch->loops.first_task + task, launch->loops);
}

typedef struct {
    Launch launch;
    int thread;
} Player;

static TbStatus launch_step(const TbPlay *play, bool with_final, TbError *error) {
    (void)with_final, (void)error;
    Player *player = play->context;
    player->launch.loops.first_task = play->range.first_task;
    for (int task = 0; task < play->range.tasks; task++) run_task(&player->launch, task, player->thread);
    return TB_OK;
}

static float *staged(const Cpu *cpu, TbRole role) {
    return (float *)(cpu->arena + tb_buffer_with_role(cpu->device.program, role)->offset);
}

/* One thread takes a group through its whole rollout, so its tiles and environments stay in that core's cache. */
static TbStatus play_group(void *context, int group, int thread, TbError *error) {
    Player player = {*(Launch *)context, thread};
    Cpu *cpu = player.launch.cpu;
    TbVectorEnv *vector_env = tb_vector_env_of(&cpu->device, player.launch.run.entry);
    TbPlay play = {.vector_env = vector_env,
                   .kernel = player.launch.kernel,
                   .range = tb_group_range(vector_env, player.launch.kernel, group),
                   .staging = {staged(cpu, TB_ROLE_STAGED_OBS), staged(cpu, TB_ROLE_STAGED_FINAL_OBS),
                               staged(cpu, TB_ROLE_STAGED_ACTIONS)},
                   .launch = launch_step,
                   .context = &player};
    return tb_vector_env_play(&play, error);
}

static TbEnvTasks own_env_tasks(const Launch *launch) {
    return tb_own_env_tasks(launch->kernel, launch->loops, launch->run.envs);
}

static void play_large_group(void *context, int index, int thread) {
    Launch launch = *(Launch *)context;
    TbEnvTasks group = tb_env_group(launch.kernel, own_env_tasks(&launch), index);
    for (; launch.loops.launch < tb_large_launches(launch.kernel); launch.loops.launch++)
        for (int task = 0, tasks = tb_aim_launch(&launch.loops, group); task < tasks; task++)
            run_task(&launch, task, thread);
}

/* Where there are groups enough for the threads, each takes one through the whole rollout, in its own cache and with no
 * wait. Otherwise all the threads share each launch, so even one environment keeps them busy. */
static void play_large(Launch launch, bool alone) {
    enum { PLENTY = 4 };
    TbEnvTasks own = own_env_tasks(&launch);
    int groups = tb_env_group_count(launch.kernel, own), threads = launch.cpu->device.threads;
    if (alone)
        for (int group = 0; group < groups; group++) play_large_group(&launch, group, 0);
    else if (groups % threads == 0 || groups >= PLENTY * threads)
        tb_thread_pool_run(launch.cpu->thread_pool, play_large_group, &launch, groups);
    else
        for (; launch.loops.launch < tb_large_launches(launch.kernel); launch.loops.launch++)
            tb_thread_pool_run(launch.cpu->thread_pool, run_task, &launch, tb_aim_launch(&launch.loops, own));
}

static void exchange(char *arena, const TbKernel *kernel) {
    for (const TbExchange *at = kernel->exchanges; at < kernel->exchanges + kernel->exchange_count; at++) {
        if (tb_rank().count < at->fewest_ranks) continue;
        if (at->kind == TB_EXCHANGE_GATHER)
            tb_ranks_gather(arena + at->offset, at->bytes);
        else
            tb_ranks_reduce((float *)(arena + at->offset), at->bytes / sizeof(float), at->kind);
    }
}

static bool conditions_hold(const char *arena, const TbKernel *kernel) {
    for (int i = 0; i < kernel->condition_count; i++)
        if (*(const float *)(arena + kernel->conditions[i]) == 0) return false;
    return true;
}

/* One with `ranges` has rows, and perhaps environments, whose work is not counted. */
static bool is_slight(const TbKernel *kernel) {
    return !kernel->ranges && kernel->flops + kernel->bytes < LEAST_SHARED_WORK;
}

static TbStatus launch_kernel(void *context, int index, TbLoops loops) {
    Launch *launch = context;
    Cpu *cpu = launch->cpu;
    const TbKernel *kernel = launch->kernel = &cpu->device.plan->kernels[index];
    if (!conditions_hold(cpu->arena, kernel)) return TB_OK;
    TB_TRY(tb_fetch_env_inputs(&cpu->device, launch->error));
    launch->loops = loops;
    double began = launch->run.seconds ? tb_now() : 0;
    cpu->pace.launches++;
    bool alone = cpu->pace.alone && launch->run.entry == TB_ENTRY_TRAIN;
    if (kernel->host.steps)
        TB_TRY(tb_each_group(cpu->thread_pool,
                             tb_groups_for(tb_vector_env_of(&cpu->device, launch->run.entry), launch->run.envs),
                             play_group, launch, launch->error));
    else if (kernel->large.steps)
        play_large(*launch, alone);
    else if (alone || is_slight(kernel))
        for (int task = 0; task < tb_tasks_for(kernel, launch->run.envs); task++) run_task(launch, task, 0);
    else
        tb_thread_pool_run(cpu->thread_pool, run_task, launch, tb_tasks_for(kernel, launch->run.envs));
    if (kernel->exchange_count && tb_is_divided(kernel)) exchange(cpu->arena, kernel);
    if (launch->run.seconds) launch->run.seconds[index] += tb_now() - began;
    return TB_OK;
}

static TbStatus cpu_run(TbDevice *device, TbRun run, TbError *error) {
    Cpu *cpu = (Cpu *)device;
    TB_TRY(load(cpu, run.entry, error));
    if (cpu->paces && run.entry == TB_ENTRY_TRAIN) tb_pace(&cpu->pace, tb_now());
    return tb_plan_walk(device->plan, run.entry, run.iteration, launch_kernel,
                        &(Launch){.cpu = cpu, .run = run, .error = error});
}

static TbStatus cpu_launch(TbDevice *device, int kernel, TbLoops loops, TbError *error) {
    TB_TRY(load((Cpu *)device, TB_ENTRY_TRAIN, error));
    return launch_kernel(&(Launch){.cpu = (Cpu *)device, .run = TB_WHOLE(TB_ENTRY_TRAIN), .error = error}, kernel,
                         loops);
}

/* With one iteration under way at most, the arena itself is the copy. */
static TbStatus cpu_read_back(TbDevice *device, int slot, TbError *error) {
    (void)device, (void)slot, (void)error;
    return TB_OK;
}

static TbStatus cpu_collect(TbDevice *device, int slot, const char **bytes, TbError *error) {
    (void)slot, (void)error;
    const Cpu *cpu = (Cpu *)device;
    *bytes = cpu->arena + cpu->readback.offset;
    return TB_OK;
}

static TbStatus cpu_close(TbDevice *device, TbError *error) {
    (void)error;
    Cpu *cpu = (Cpu *)device;
    tb_thread_pool_close(cpu->thread_pool);
    if (cpu->mapping) munmap(cpu->mapping, device->bytes + HUGE_PAGE_BYTES);
    free(cpu);
    return TB_OK;
}

static void name_cpu(TbDevice *device) {
    snprintf(device->arch, sizeof device->arch, "cpu");
    snprintf(device->name, sizeof device->name, "CPU");
    FILE *facts = fopen("/proc/cpuinfo", "re");
    if (!facts) return;
    char line[256];
    while (fgets(line, sizeof line, facts) && line[0] != '\n') sscanf(line, "model name : %127[^\n]", device->name);
    fclose(facts);
}

/* Threads beyond the widest launch would only spin. */
static int default_threads(const TbPlan *plan) {
    int widest = 1, cpus = tb_own_cpus();
    for (int i = 0; i < plan->kernel_count; i++) {
        int tasks = tb_tasks_for(&plan->kernels[i], TB_ALL_ENVS);
        if (tasks > widest && !plan->kernels[i].partial_sums) widest = tasks;
    }
    return widest < cpus ? widest : cpus;
}

TbStatus tb_cpu_find(const TbProgram *program, TbPrecision precision, int threads, TbDevice **found, TbError *error) {
    static const TbDeviceMethods methods = {.start = cpu_start,
                                            .write = cpu_write,
                                            .read = cpu_read,
                                            .fill = cpu_fill,
                                            .clear = cpu_clear,
                                            .run = cpu_run,
                                            .launch = cpu_launch,
                                            .read_back = cpu_read_back,
                                            .collect = cpu_collect,
                                            .close = cpu_close};
    const TbPlan *plan = NULL;
    TB_TRY(tb_plan_choose(program, (TbCapability){.processor = TB_CPU}, precision, &plan, error));
    TB_TRY(tb_cpu_require(program->cpu_features, error));
    Cpu *cpu = calloc(1, sizeof *cpu);
    if (!cpu) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    cpu->paces = threads <= 0 && default_threads(plan) > 1 && tb_rank().count == 1;
    if (threads <= 0) threads = default_threads(plan);
    cpu->first_workspace = round_up(plan->arena_bytes, PAGE_BYTES);
    cpu->workspace_stride = round_up(plan->workspace_bytes, PAGE_BYTES);
    cpu->device = (TbDevice){.methods = &methods,
                             .program = program,
                             .plan = plan,
                             .bytes = cpu->first_workspace + (size_t)threads * cpu->workspace_stride,
                             .depth = 1,
                             .threads = threads};
    name_cpu(&cpu->device);
    *found = &cpu->device;
    return TB_OK;
}
