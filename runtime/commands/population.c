/* The `population` command, which <tabula/main.h> describes. A member is `train` itself, on a thread of its own and
 * with its own session, so on a CPU it shares nothing with the others, and on a GPU only a grid. */
#include <fcntl.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include <tabula/host.h>
#include <tabula/kernels/cc.h>
#include <tabula/main.h>
#include <tabula/number.h>
#include <tabula/ranks.h>
#include <tabula/settings.h>

#include "base/signals.h"
#include "base/thread.h"
#include "base/watch.h"
#include "commands.h"
#include "device/grid.h"
#include "member_output.h"

/* What a member may need of the host besides its state, and what the process needs besides its members. */
enum { FILES_A_MEMBER = 8, OTHER_FILES = 128, BYTES_A_MEMBER = 1 << 19 };

typedef struct Member {
    struct Member *next;
    TbRequest request;
    atomic_int stop_signal;
    struct Population *population;
    bool wants_turn, has_turn;
    pthread_cond_t called; /* to its turn, or to stop */
    char words[];
} Member;

typedef struct Population {
    const TbInvocation *invocation;
    const TbCommand *train;
    bool on_gpu;
    TbGrid *grid; /* NULL unless there are several places on a GPU */
    int places;
    const char *limit; /* why there are no more, or NULL if there are all that were wanted */
    int requests;      /* the descriptor that was stdin */

    pthread_mutex_t lock; /* of the rest */
    pthread_cond_t changed;
    int turns; /* that members have now */
    Member *waiting, **last_waiting, *running;
    bool is_ending;
    TbStatus status; /* of a failure that ends the whole population, with its message */
    TbError failure;
} Population;

/* Hearing requests */

static bool read_whole(int file, void *bytes, size_t size) {
    ssize_t got = 0;
    for (size_t done = 0; done < size; done += (size_t)got)
        if ((got = read(file, (char *)bytes + done, size - done)) <= 0) return false;
    return true;
}

static Member *new_member(TbRequest request) {
    Member *member = calloc(1, sizeof *member + request.size + 1);
    if (member) *member = (Member){.request = request, .called = PTHREAD_COND_INITIALIZER};
    return member;
}

static void ask_to_stop(Member *list, int64_t id) {
    for (Member *member = list; member; member = member->next) {
        if (member->request.member != id) continue;
        member->stop_signal = SIGTERM;
        pthread_cond_signal(&member->called);
    }
}

/* Gives whether more may follow. */
static bool hear_request(Population *population) {
    TbRequest request = {.kind = TB_REQUEST_END};
    bool is_heard = read_whole(population->requests, &request, sizeof request);
    Member *member = is_heard && request.kind == TB_REQUEST_TRAIN ? new_member(request) : NULL;
    bool trains = member && read_whole(population->requests, member->words, request.size);
    bool stops = is_heard && request.kind == TB_REQUEST_STOP;
    if (!trains) free(member);
    pthread_mutex_lock(&population->lock);
    if (trains) {
        *population->last_waiting = member;
        population->last_waiting = &member->next;
        pthread_cond_signal(&population->changed);
    } else if (stops) {
        ask_to_stop(population->waiting, request.member);
        ask_to_stop(population->running, request.member);
    } else {
        population->is_ending = true;
        for (Member *other = population->running; other; other = other->next) pthread_cond_signal(&other->called);
        pthread_cond_broadcast(&population->changed);
    }
    pthread_mutex_unlock(&population->lock);
    return trains || stops;
}

static void *hear_requests(void *population) {
    while (hear_request(population)) {
    }
    return NULL;
}

/* Training members */

/* Waits for one. NULL means that there will be no more. */
static Member *take_member(Population *population) {
    pthread_mutex_lock(&population->lock);
    while (!population->waiting && !population->is_ending && population->status == TB_OK)
        pthread_cond_wait(&population->changed, &population->lock);
    Member *member = population->status == TB_OK ? population->waiting : NULL;
    if (member) {
        population->waiting = member->next;
        if (!member->next) population->last_waiting = &population->waiting;
        member->next = population->running;
        population->running = member;
    }
    pthread_mutex_unlock(&population->lock);
    return member;
}

static void release_member(Population *population, Member *member) {
    pthread_mutex_lock(&population->lock);
    Member **link = &population->running;
    while (*link && *link != member) link = &(*link)->next;
    if (*link) *link = member->next;
    pthread_mutex_unlock(&population->lock);
    free(member);
}

static void give_up(Population *population, TbStatus status, const TbError *error) {
    pthread_mutex_lock(&population->lock);
    if (population->status == TB_OK) population->status = status, population->failure = *error;
    pthread_cond_broadcast(&population->changed);
    pthread_mutex_unlock(&population->lock);
}

/* Collective: every rank gets the member that the lead takes. */
static Member *next_member(Population *population) {
    Member *member = tb_is_lead() ? take_member(population) : NULL;
    TbRequest request = member ? member->request : (TbRequest){.kind = TB_REQUEST_END};
    tb_ranks_broadcast(&request, sizeof request);
    if (request.kind == TB_REQUEST_END) return NULL;
    if (!member) member = new_member(request);
    if (member)
        tb_ranks_broadcast(member->words, request.size);
    else
        give_up(population, TB_NO_RESOURCE, &(TbError){"out of memory"});
    return member;
}

/* The member's options follow the population's, and so win. Settings that the build fixed are in the binary. */
static TbStatus parse_member(const Population *population, Member *member, TbOptions *options, TbError *error) {
    const TbInvocation *whole = population->invocation;
    const char **words = calloc(2 + (size_t)whole->options.passed_on_count + member->request.size, sizeof *words);
    if (!words) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    int count = 0;
    words[count++] = whole->program->name;
    words[count++] = population->train->name;
    for (int i = 0; i < whole->options.passed_on_count; i++) words[count++] = whole->options.passed_on[i];
    for (const char *word = member->words; word < member->words + member->request.size; word += strlen(word) + 1) {
        const TbSetting *setting = tb_setting_for(whole->program, word);
        if (!setting || setting->buffer >= 0) words[count++] = word;
    }
    const TbCommand *commands[] = {population->train, NULL};
    TbStatus status = tb_options_parse(options, TB_FOR_BINARY, commands, count, (char **)words, error);
    free(words);
    if (population->places > 1 && !population->on_gpu) options->device = TB_DEVICE_CPU;
    return status;
}

/* To those that were asked for first, which are the last in the list. */
static void give_turns(Population *population) {
    for (;;) {
        Member *next = NULL;
        for (Member *member = population->running; member; member = member->next)
            if (member->wants_turn) next = member;
        if (!next || population->turns >= next->request.turns) return;
        population->turns++;
        next->wants_turn = false;
        next->has_turn = true;
        pthread_cond_signal(&next->called);
    }
}

static void take_turn(void *context, bool begins) {
    Member *member = context;
    Population *population = member->population;
    if (!member->request.turns || population->places == 1) return;
    pthread_mutex_lock(&population->lock);
    population->turns -= member->has_turn;
    member->has_turn = false;
    member->wants_turn = begins;
    give_turns(population);
    while (member->wants_turn && !tb_stop_signal()) pthread_cond_wait(&member->called, &population->lock);
    member->wants_turn = false;
    pthread_mutex_unlock(&population->lock);
}

static TbStatus train_member(Population *population, Member *member, TbTrained *trained, TbError *error) {
    TbInvocation invocation = *population->invocation;
    invocation.options = (TbOptions){0};
    invocation.started = tb_now();
    TbStatus status = parse_member(population, member, &invocation.options, error);
    if (status == TB_OK) {
        bool is_alone = population->places == 1;
        if (is_alone || !population->on_gpu) tb_watch_run(invocation.options.out, is_alone);
        tb_signals_heed(&member->stop_signal);
        member->population = population;
        status = tb_command_train(&invocation, (TbCompany){population->grid, take_turn, member}, trained, error);
        take_turn(member, false);
        tb_signals_heed(NULL);
    }
    tb_options_free(&invocation.options);
    return status;
}

/* A lone member that fails ends the process, which may have lost its device or its other ranks. A grid's failure is
 * no member's own. */
static void host_member(Population *population, Member *member) {
    TbError error;
    TbTrained trained = {0};
    tb_member_output_begin(member->request.member);
    TbStatus status = train_member(population, member, &trained, &error);
    bool ends_all = status != TB_OK && (population->grid ? tb_grid_failed(population->grid) : population->places == 1);
    if (status != TB_OK && !ends_all) fprintf(stderr, "tabula: %s\n", error.message);
    tb_member_output_end();
    int exit_status = status != TB_OK ? (int)status : trained.stopped_by ? 128 + trained.stopped_by : 0;
    if (ends_all)
        give_up(population, status, &error);
    else if (tb_is_lead())
        tb_population_say(json_pack("{sI si sI}", "ended", (json_int_t)member->request.member, "status", exit_status,
                                    "steps", (json_int_t)trained.steps));
}

static void host_members(Population *population) {
    for (Member *member = NULL; (member = next_member(population)); release_member(population, member))
        host_member(population, member);
}

static void *host_members_watched(void *population) {
    TbWatched watched;
    tb_watch_join(&watched);
    host_members(population);
    tb_watch_leave(&watched);
    return NULL;
}

/* Starting */

static void limit_places(Population *population, double most, const char *why) {
    if (most >= population->places) return;
    population->places = (int)fmax(1, most);
    population->limit = why;
}

static double files_allowed(void) {
    struct rlimit files = {0};
    getrlimit(RLIMIT_NOFILE, &files);
    rlim_t before = files.rlim_cur;
    files.rlim_cur = files.rlim_max;
    return (double)(setrlimit(RLIMIT_NOFILE, &files) == 0 ? files.rlim_cur : before);
}

/* Whether a session would be on a GPU, or would fail for want of one. */
static bool takes_gpu(const TbProgram *program, const TbOptions *options) {
    TbDeviceChoice choice = tb_training_device(program, options);
    if (choice != TB_DEVICE_AUTO) return choice == TB_DEVICE_CUDA;
    TbDevice *device = NULL;
    TbError unused;
    if (program->not_for_gpu || tb_cuda_find(program, (TbPrecision)options->precision, &device, &unused) != TB_OK)
        return false;
    device->methods->close(device, &unused);
    return true;
}

static void choose_places(Population *population) {
    const TbProgram *program = population->invocation->program;
    if (program->host_env) limit_places(population, 1, "an environment on the host needs a process to itself");
    if (tb_rank().count > 1) limit_places(population, 1, "ranks train one run at a time");
    if (population->invocation->options.profile) limit_places(population, 1, "--profile times one run at a time");
    if (!population->on_gpu && program->env_input_count)
        limit_places(population, 1, "on a CPU, the environments of a process share their inputs");
    if (population->places == 1) return;
    limit_places(population, (files_allowed() - OTHER_FILES) / FILES_A_MEMBER, "`ulimit -n` allows no more files");
    limit_places(population, tb_host_memory() / (2 * (double)program->state_bytes + BYTES_A_MEMBER),
                 "the host's memory holds no more");
}

/* If it cannot be had, each member tries the GPU alone, and says what is wrong. */
static void open_grid(Population *population) {
    const TbOptions *options = &population->invocation->options;
    TbError error;
    if (tb_grid_open(population->invocation->program, (TbPrecision)options->precision, population->places,
                     options->no_graphs, &population->grid, &error) == TB_OK)
        limit_places(population, tb_grid_capacity(population->grid), "the GPU's memory holds no more");
    else
        limit_places(population, 1, "the GPU could not be readied for more");
}

/* Loads the kernels, and says what one member would take if the threads were left to it. A member reports any failure
 * itself. */
static void prepare_cpu(const TbInvocation *invocation, json_t *readiness) {
    const TbProgram *program = invocation->program;
    TbDevice *device = NULL;
    TbCpuKernel *const *functions = NULL;
    TbError unused;
    if (tb_cpu_find(program, (TbPrecision)invocation->options.precision, 0, &device, &unused) != TB_OK) return;
    TbKernelSet kernels = tb_kernels_for(TB_ENTRY_TRAIN, tb_rank().count);
    if (tb_needs_scores(program, &invocation->options)) kernels |= TB_FOR_EVALUATION;
    if (program->cpu_recipe)
        tb_cc_load(program, device->plan, kernels, "compiling the CPU's kernels", &functions, &unused);
    size_t bytes = (device->bytes + program->state_bytes + BYTES_A_MEMBER) * (size_t)tb_rank().local_count;
    tb_json_set(readiness, "bytes", json_integer((json_int_t)bytes));
    if (!program->host_env) tb_json_set(readiness, "threads", json_integer(device->threads));
    device->methods->close(device, &unused);
}

static void say_ready(const Population *population) {
    const TbProgram *program = population->invocation->program;
    json_t *floats = json_object();
    for (const TbSetting *setting = program->settings; setting < program->settings + program->setting_count; setting++)
        if (setting->buffer >= 0) tb_json_set(floats, setting->name, json_true());
    json_t *readiness = json_pack("{si ss? sb sb so}", "places", population->places, "limit", population->limit,
                                  "on_gpu", population->on_gpu, "once", program->host_env != NULL, "floats", floats);
    if (!population->on_gpu) prepare_cpu(population->invocation, readiness);
    tb_population_say(readiness);
}

/* Nothing can wake it from its read, so it may outlast the command. An environment must not find requests on stdin. */
static TbStatus start_hearing(Population *population, TbError *error) {
    population->requests = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
    pthread_t thread;
    if (!freopen("/dev/null", "r", stdin) || tb_thread_start(&thread, hear_requests, population) != 0)
        return TB_ERROR(error, TB_NO_RESOURCE, "cannot start a thread");
    pthread_detach(thread);
    return TB_OK;
}

/* This thread has a place too: ranks need the one that joined them. */
static TbStatus serve(Population *population, TbError *error) {
    pthread_t *threads = calloc((size_t)population->places, sizeof *threads);
    int started = 0;
    while (threads && started + 1 < population->places &&
           tb_thread_start(&threads[started], host_members_watched, population) == 0)
        started++;
    limit_places(population, started + 1, "the system allows no more threads");
    TbStatus status = tb_member_output_open(population->places > 1, error);
    if (status == TB_OK) status = TB_ON_LEAD(start_hearing(population, error), error);
    if (status != TB_OK) give_up(population, status, error);
    if (status == TB_OK && tb_is_lead()) say_ready(population);
    if (status == TB_OK) host_members(population);
    while (started > 0) pthread_join(threads[--started], NULL);
    free(threads);
    tb_member_output_close();
    if (population->status != TB_OK) *error = population->failure;
    return population->status;
}

TbStatus tb_command_population(const TbInvocation *invocation, const TbCommand *train, TbError *error) {
    static Population population = {
        .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER, .last_waiting = &population.waiting};
    int64_t wanted = 0;
    if (!tb_parse_count(invocation->options.operand, &wanted) || wanted < 1 || wanted > TB_MOST_TRIALS)
        return TB_ERROR(error, TB_BAD_INPUT, "a population has from 1 to %d members", TB_MOST_TRIALS);
    tb_signals_catch();
    population.invocation = invocation;
    population.train = train;
    population.places = (int)wanted;
    population.on_gpu = takes_gpu(invocation->program, &invocation->options);
    choose_places(&population);
    if (population.on_gpu && population.places > 1) open_grid(&population);
    TbStatus status = serve(&population, error);
    if (!population.grid) return status;
    if (tb_grid_note(population.grid)) fprintf(stderr, "tabula: %s\n", tb_grid_note(population.grid));
    return tb_grid_close(population.grid, status, error);
}
