/* Queues the runs of a population's members, and sends those that are alike as one batch. <tabula/cuda/members.h> is
 * the kernels' side. */
#include "device/grid.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <tabula/env_call.h>
#include <tabula/host.h>

#include "gpu.h"
#include "graphs.h"

enum {
    MOST_MEMBERS = 65535,         /* the third axis of a launch */
    ROSTER_ROOM = 65536,          /* before the first arena */
    QUEUE_LENGTH = 4,             /* a member with more runs than this sends them */
    LANDINGS = TB_MOST_DEPTH + 1, /* batches whose copies can be on their way at once */
    MOST_SPANS = 8,
    MOST_PLAYED_BYTES = 65536, /* an evaluation that gives more is worth a copy for each member */
    GATHERING_THREADS = 128,
    SPARE_PART = 32, /* of the free memory, for graphs and the driver */
};

/* Once nothing has been queued or has landed for so long, members that have no run are taken to be away. */
static const double PATIENCE_SECONDS = 0.01;

/* A member has the slots of `read_back`, and one for what its latest rollout of an evaluation gave. */
enum { NO_SLOT = -1, PLAYED = TB_MOST_DEPTH, SLOTS };

/* What a run gives back: these spans of the arena, one after another. */
typedef struct {
    TbSpan spans[MOST_SPANS];
    int count;
    size_t bytes;
} Outputs;

typedef struct {
    char *bytes;
    int64_t batch; /* if not 0, the one that has yet to fill it */
} Slot;

typedef struct {
    TbRun run;
    int slot; /* for its outputs */
} Request;

typedef struct {
    TbDevice device;
    TbGrid *grid; /* NULL while the place is free */
    Request queue[QUEUE_LENGTH];
    int queued;
    bool is_sending; /* the first of its queue is in the batch */
    bool is_away;    /* nobody waits for it, until it has a run again */
    Slot slots[SLOTS];
    bool has_played;  /* the slot PLAYED is as the arena is */
    int64_t rollouts; /* of its evaluation so far */
} Member;

/* A batch's outputs on their way to the host, in a row for each member. */
typedef struct {
    int64_t batch; /* 0 once the members have them */
    size_t row_bytes;
    void *rows; /* pinned */
    TbCuEvent copied;
    bool is_awaited; /* by a thread, which has let go of the lock */
} Landing;

struct TbGrid {
    TbDevice pattern; /* of every member's */
    TbGpu gpu;
    const TbBufferDesc *rewards; /* of an evaluation, if there is an environment */
    size_t pitch;
    int capacity, joined, with_runs; /* the last are the members whose queues are not empty */
    Member *members;
    char *roster; /* as the GPU has it, after the work so far */
    int admitted; /* the phase of this batch that it is for, or -1 */
    Outputs outputs[SLOTS];
    int64_t batches; /* whose outputs were asked for */
    int64_t steps;   /* of an environment: no run that was sent goes beyond so many */
    bool no_graphs;
    TbStatus status;
    TbError failure, note;

    pthread_mutex_t lock; /* of all the grid and its members, and of the stream's order */
    pthread_cond_t sent, landed;
    int away;
    double news_at;      /* when a run was last queued, or a batch landed */
    bool has_timekeeper; /* one of the threads that wait for `sent` does so with a deadline */

    /* Each of these is zero until it is taken. */
    TbCuPointer memory, rows;
    TbCuFunction gather;
    TbCudaGraphs *graphs[TB_ENTRY_COUNT];
    Landing landings[LANDINGS];
};

#define CALL(...) TB_DRIVER_CALL(&grid->gpu.driver, __VA_ARGS__)

#define EACH_MEMBER(member, grid) \
    for (Member * (member) = (grid)->members; (member) < (grid)->members + (grid)->capacity; (member)++)

/* Any call of the driver may wait for an environment, or report its failure. */
static TbStatus begin_call(const TbGrid *grid, TbError *error) {
    if (grid->status != TB_OK) return TB_ERROR(error, grid->status, "%s", grid->failure.message);
    if (grid->steps) tb_call_begin(TB_CALL_GPU, 0, grid->steps < INT32_MAX ? (int)grid->steps : INT32_MAX, 0);
    return TB_OK;
}

static TbStatus end_call(TbGrid *grid, TbStatus status, TbError *error) {
    grid->status = tb_gpu_end_call(status, error);
    if (status == TB_OK) return TB_OK;
    grid->failure = *error;
    pthread_cond_broadcast(&grid->sent);
    return status;
}

/* ---- One batch ---- */

typedef struct {
    TbGrid *grid;
    TbRun run;
    TbError *error;
} Batch;

/* Puts on the roster those of the batch whose phase is due. It seldom changes, and is copied only then. */
static TbStatus admit(void *context, int every, bool *is_due) {
    TbGrid *grid = ((Batch *)context)->grid;
    TbError *error = ((Batch *)context)->error;
    size_t size = (size_t)grid->capacity;
    *is_due = every == grid->admitted;
    if (*is_due) return TB_OK;
    EACH_MEMBER(member, grid) *is_due |= member->is_sending && tb_is_due(every, member->queue->run.iteration);
    if (!*is_due) return TB_OK;
    bool differs = false;
    char *place = grid->roster + size;
    EACH_MEMBER(member, grid) {
        char takes_part = (char)(member->is_sending && tb_is_due(every, member->queue->run.iteration));
        differs |= *--place != takes_part;
        *place = takes_part;
    }
    grid->admitted = every;
    return differs ? CALL(MemcpyHtoDAsync, grid->gpu.arena - size, grid->roster, size, grid->gpu.stream) : TB_OK;
}

static TbStatus launch_kernel(void *context, int index, TbLoops loops) {
    const Batch *batch = context;
    TbGrid *grid = batch->grid;
    TbError *error = batch->error;
    TbStatus status = tb_gpu_launch(&grid->gpu, index, loops, batch->run.envs, grid->capacity, error);
    if (status == TB_OK) return TB_OK;
    return TB_ERROR(error, status, "%s for the kernel %s", error->message, grid->pattern.plan->kernels[index].name);
}

static TbStatus launch_if_due(void *context, int index, TbLoops loops) {
    bool is_due = false;
    TB_TRY(admit(context, ((Batch *)context)->grid->pattern.plan->kernels[index].every, &is_due));
    return is_due ? launch_kernel(context, index, loops) : TB_OK;
}

static TbStatus launch_batch(Batch *batch) {
    TbGrid *grid = batch->grid;
    TbEntry entry = batch->run.entry;
    TbLauncher launcher = {&grid->gpu.driver,       grid->gpu.stream, grid->gpu.first_trips, grid->pattern.plan, entry,
                           .launch = launch_kernel, .admit = admit,   .context = batch};
    bool suits_graphs = entry != TB_ENTRY_INIT && batch->run.envs == TB_ALL_ENVS;
    if (suits_graphs && !grid->no_graphs && !grid->graphs[entry] &&
        tb_cuda_graphs_capture(launcher, &grid->graphs[entry], batch->error) != TB_OK) {
        tb_error_set(&grid->note, "cannot capture the graph '%s', so kernels are launched one by one: %s",
                     tb_entry_name(entry), batch->error->message);
        grid->no_graphs = true;
    }
    if (suits_graphs && !grid->no_graphs)
        return tb_cuda_graphs_replay(grid->graphs[entry], launcher, TB_ALL_PHASES, batch->error);
    return tb_plan_walk(grid->pattern.plan, entry, TB_ALL_PHASES, launch_if_due, batch);
}

/* Waits for the rows, and hands them out. */
static TbStatus land(TbGrid *grid, Landing *landing, TbError *error) {
    if (!landing->batch) return TB_OK;
    TB_TRY(CALL(EventSynchronize, landing->copied));
    EACH_MEMBER(member, grid)
        for (Slot *slot = member->slots; slot < member->slots + SLOTS; slot++) {
            if (slot->batch != landing->batch) continue;
            size_t row = (size_t)(member - grid->members);
            memcpy(slot->bytes, (const char *)landing->rows + row * landing->row_bytes, landing->row_bytes);
            slot->batch = 0;
        }
    landing->batch = 0;
    grid->news_at = tb_now();
    return TB_OK;
}

/* `rows` are those up to the last that anyone wants. */
static TbStatus fetch_outputs(Batch *batch, const Outputs *outputs, size_t rows) {
    TbGrid *grid = batch->grid;
    TbError *error = batch->error;
    Landing *landing = &grid->landings[++grid->batches % LANDINGS];
    TB_TRY(land(grid, landing, error));
    TB_TRY(admit(batch, 0, &(bool){false}));
    landing->batch = grid->batches;
    landing->row_bytes = outputs->bytes;
    TbCuPointer to = grid->rows;
    for (const TbSpan *span = outputs->spans; span < outputs->spans + outputs->count; to += span++->bytes) {
        void *arguments[] = {&grid->gpu.arena, (void *)&span->offset, (void *)&span->bytes, &to, &landing->row_bytes};
        TB_TRY(CALL(LaunchKernel, grid->gather, 1, 1, (unsigned)rows, GATHERING_THREADS, 1, 1, 0, grid->gpu.stream,
                    arguments, NULL));
    }
    if (outputs->bytes)
        TB_TRY(CALL(MemcpyDtoHAsync, landing->rows, grid->rows, rows * outputs->bytes, grid->gpu.stream));
    EACH_MEMBER(member, grid)
        if (member->is_sending && member->queue->slot != NO_SLOT)
            member->slots[member->queue->slot].batch = landing->batch;
    return CALL(EventRecord, landing->copied, grid->gpu.stream);
}

/* Sends the first run of each queue, if it is like `run`. */
static TbStatus send_batch(TbGrid *grid, TbRun run, TbError *error) {
    Batch batch = {grid, run, error};
    const Member *last = NULL; /* that wants its outputs */
    grid->admitted = -1;
    EACH_MEMBER(member, grid) {
        const Request *first = member->queue;
        member->is_sending = member->queued && first->run.entry == run.entry && first->run.envs == run.envs;
        if (member->is_sending && first->slot != NO_SLOT) last = member;
    }
    TB_TRY(launch_batch(&batch));
    if (last) TB_TRY(fetch_outputs(&batch, &grid->outputs[last->queue->slot], (size_t)(last - grid->members) + 1));
    EACH_MEMBER(member, grid) {
        if (!member->is_sending) continue;
        memmove(member->queue, member->queue + 1, sizeof(Request) * (size_t)--member->queued);
        grid->with_runs -= member->queued == 0;
    }
    pthread_cond_broadcast(&grid->sent);
    return TB_OK;
}

/* Training goes last, so that members which had something else to do first join the others in it. */
static TbStatus send_all(TbGrid *grid, TbError *error) {
    for (;;) {
        const TbRun *next = NULL;
        EACH_MEMBER(member, grid)
            if (member->queued && (!next || next->entry == TB_ENTRY_TRAIN)) next = &member->queue->run;
        if (!next) return TB_OK;
        TB_TRY(send_batch(grid, *next, error));
    }
}

/* ---- Waiting ---- */

static bool awaits_gpu(const TbGrid *grid) {
    for (int i = 0; i < LANDINGS; i++)
        if (grid->landings[i].is_awaited) return true;
    return false;
}

/* Waits for a batch to be sent, or for patience to run out. While the GPU works, those who wait for it will be back. */
static void keep_time(TbGrid *grid) {
    double until = (awaits_gpu(grid) ? tb_now() : grid->news_at) + PATIENCE_SECONDS;
    if (until > tb_now()) {
        grid->has_timekeeper = true;
        pthread_cond_clockwait(&grid->sent, &grid->lock, CLOCK_MONOTONIC,
                               &(struct timespec){(time_t)until, (long)(fmod(until, 1) * 1e9)});
        grid->has_timekeeper = false;
        return;
    }
    EACH_MEMBER(member, grid) member->is_away = member->grid && !member->queued;
    grid->away = grid->joined - grid->with_runs;
}

static bool all_have_runs(const TbGrid *grid) { return grid->with_runs + grid->away == grid->joined; }

static bool has_queued(const Member *member, int slot) {
    for (int i = 0; i < member->queued; i++)
        if (slot == NO_SLOT || member->queue[i].slot == slot) return true;
    return false;
}

/* Until the member's run for that slot has been sent, or with NO_SLOT all its runs. */
static TbStatus await_sending(Member *member, int slot, TbError *error) {
    TbGrid *grid = member->grid;
    bool kept_time = false;
    while (grid->status == TB_OK && has_queued(member, slot) && !all_have_runs(grid)) {
        kept_time |= !grid->has_timekeeper;
        if (grid->has_timekeeper)
            pthread_cond_wait(&grid->sent, &grid->lock);
        else
            keep_time(grid);
    }
    if (kept_time) pthread_cond_signal(&grid->sent); /* to another, who takes that over */
    TB_TRY(begin_call(grid, error));
    return end_call(grid, has_queued(member, slot) ? send_all(grid, error) : TB_OK, error);
}

/* Whatever goes on the stream next follows the member's runs. */
static TbStatus catch_up(Member *member, TbError *error) { return await_sending(member, NO_SLOT, error); }

/* Meanwhile others can queue, send, and take what has landed before. */
static TbStatus await_landing(TbGrid *grid, int64_t batch, TbError *error) {
    Landing *landing = &grid->landings[batch % LANDINGS];
    while (landing->batch == batch && landing->is_awaited) pthread_cond_wait(&grid->landed, &grid->lock);
    if (landing->batch != batch) return TB_OK;
    TB_TRY(begin_call(grid, error));
    landing->is_awaited = true;
    pthread_mutex_unlock(&grid->lock);
    TbStatus status = CALL(EventSynchronize, landing->copied);
    pthread_mutex_lock(&grid->lock);
    landing->is_awaited = false;
    if (status == TB_OK && grid->status != TB_OK) status = TB_ERROR(error, grid->status, "%s", grid->failure.message);
    if (status == TB_OK && landing->batch == batch) status = land(grid, landing, error);
    pthread_cond_broadcast(&grid->landed);
    return end_call(grid, status, error);
}

static TbStatus await_slot(Member *member, int slot, TbError *error) {
    TB_TRY(await_sending(member, slot, error));
    return member->slots[slot].batch ? await_landing(member->grid, member->slots[slot].batch, error) : TB_OK;
}

/* ---- A member as a device. These hold the lock ---- */

static TbCuPointer address_of(const Member *member, TbSpan span) {
    return member->grid->gpu.arena + (size_t)(member - member->grid->members) * member->grid->pitch + span.offset;
}

static TbStatus member_start(TbDevice *device, TbSpan readback, TbError *error) {
    Member *member = (Member *)device;
    (void)readback;
    for (int slot = 0; slot < SLOTS; slot++)
        if (!(member->slots[slot].bytes = malloc(member->grid->outputs[slot].bytes + 1)))
            return TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    return TB_OK;
}

/* The driver has its own copy of bytes that are not pinned by the time that it returns. */
static TbStatus member_write(TbDevice *device, TbSpan span, const void *bytes, TbError *error) {
    Member *member = (Member *)device;
    TbGrid *grid = member->grid;
    TB_TRY(catch_up(member, error));
    member->has_played = false;
    if (!span.bytes) return TB_OK;
    TB_TRY(begin_call(grid, error));
    return end_call(grid, CALL(MemcpyHtoDAsync, address_of(member, span), bytes, span.bytes, grid->gpu.stream), error);
}

static TbStatus member_fill(TbDevice *device, TbSpan span, unsigned char byte, TbError *error) {
    Member *member = (Member *)device;
    TbGrid *grid = member->grid;
    TB_TRY(catch_up(member, error));
    member->has_played = false;
    if (!span.bytes) return TB_OK;
    TB_TRY(begin_call(grid, error));
    return end_call(grid, CALL(MemsetD8Async, address_of(member, span), byte, span.bytes, grid->gpu.stream), error);
}

/* Where the span is in the slot PLAYED, or NULL. */
static const char *played_copy(const Member *member, TbSpan wanted) {
    const Outputs *outputs = &member->grid->outputs[PLAYED];
    const char *copy = member->slots[PLAYED].bytes;
    for (const TbSpan *span = outputs->spans; span < outputs->spans + outputs->count; copy += span++->bytes)
        if (member->has_played && wanted.offset == span->offset && wanted.bytes <= span->bytes) return copy;
    return NULL;
}

static TbStatus member_read(TbDevice *device, TbSpan span, void *bytes, TbError *error) {
    Member *member = (Member *)device;
    TbGrid *grid = member->grid;
    const char *copy = played_copy(member, span);
    TB_TRY(copy ? await_slot(member, PLAYED, error) : catch_up(member, error));
    if (copy) memcpy(bytes, copy, span.bytes);
    if (copy || !span.bytes) return TB_OK;
    TB_TRY(begin_call(grid, error));
    TbStatus status = CALL(MemcpyDtoHAsync, bytes, address_of(member, span), span.bytes, grid->gpu.stream);
    return end_call(grid, status == TB_OK ? CALL(StreamSynchronize, grid->gpu.stream) : status, error);
}

static void count_steps(Member *member, TbRun run) {
    const TbProgram *program = member->device.program;
    const TbBufferDesc *rewards = member->grid->rewards;
    if (!rewards) return;
    member->rollouts = run.entry == TB_ENTRY_EVALUATE ? member->rollouts + 1 : 0;
    int64_t steps = run.entry == TB_ENTRY_TRAIN ? run.iteration * (program->steps_per_iteration / rewards->shape[0])
                                                : member->rollouts * rewards->shape[1];
    if (steps >= member->grid->steps) member->grid->steps = steps ? steps : 1;
}

static TbStatus member_run(TbDevice *device, TbRun run, TbError *error) {
    Member *member = (Member *)device;
    if (member->queued == QUEUE_LENGTH) TB_TRY(catch_up(member, error));
    count_steps(member, run);
    member->has_played =
        run.entry == TB_ENTRY_EVALUATE && run.envs == TB_ALL_ENVS && member->grid->outputs[PLAYED].count;
    member->grid->with_runs += member->queued == 0;
    member->grid->away -= member->is_away;
    member->is_away = false;
    member->grid->news_at = tb_now();
    member->queue[member->queued++] = (Request){run, member->has_played ? PLAYED : NO_SLOT};
    return TB_OK;
}

static TbStatus member_launch(TbDevice *device, int kernel, TbLoops loops, TbError *error) {
    Member *member = (Member *)device;
    TbGrid *grid = member->grid;
    TB_TRY(catch_up(member, error));
    member->has_played = false;
    member->queue->run = TB_WHOLE(TB_ENTRY_TRAIN);
    EACH_MEMBER(other, grid) other->is_sending = other == member;
    grid->admitted = -1;
    TB_TRY(begin_call(grid, error));
    return end_call(grid, launch_if_due(&(Batch){grid, member->queue->run, error}, kernel, loops), error);
}

/* There is then nobody to wait for, and the GPU can work while the host does. */
static TbStatus send_if_all_train(TbGrid *grid, TbError *error) {
    if (!all_have_runs(grid)) return TB_OK;
    EACH_MEMBER(member, grid)
        if (member->queued && (member->queue->run.entry != TB_ENTRY_TRAIN || member->queue->slot == NO_SLOT))
            return TB_OK;
    TB_TRY(begin_call(grid, error));
    return end_call(grid, send_batch(grid, TB_WHOLE(TB_ENTRY_TRAIN), error), error);
}

static TbStatus member_read_back(TbDevice *device, int slot, TbError *error) {
    Member *member = (Member *)device;
    Request *last = member->queued ? &member->queue[member->queued - 1] : NULL;
    if (last && last->run.entry == TB_ENTRY_TRAIN && last->slot == NO_SLOT) {
        last->slot = slot;
        return send_if_all_train(member->grid, error);
    }
    TB_TRY(member_read(device, member->grid->outputs[slot].spans[0], member->slots[slot].bytes, error));
    member->slots[slot].batch = 0;
    return TB_OK;
}

/* ---- The same, for any thread ---- */

static TbGrid *enter(TbDevice *device) {
    TbGrid *grid = ((Member *)device)->grid;
    pthread_mutex_lock(&grid->lock);
    return grid;
}

static TbStatus leave(TbGrid *grid, TbStatus status) { return pthread_mutex_unlock(&grid->lock), status; }

static TbStatus locked_write(TbDevice *device, TbSpan span, const void *bytes, TbError *error) {
    TbGrid *grid = enter(device);
    return leave(grid, member_write(device, span, bytes, error));
}

static TbStatus locked_read(TbDevice *device, TbSpan span, void *bytes, TbError *error) {
    TbGrid *grid = enter(device);
    return leave(grid, member_read(device, span, bytes, error));
}

static TbStatus locked_fill(TbDevice *device, TbSpan span, unsigned char byte, TbError *error) {
    TbGrid *grid = enter(device);
    return leave(grid, member_fill(device, span, byte, error));
}

static TbStatus locked_clear(TbDevice *device, TbSpan span, TbError *error) {
    return locked_fill(device, span, 0, error);
}

static TbStatus locked_run(TbDevice *device, TbRun run, TbError *error) {
    TbGrid *grid = enter(device);
    return leave(grid, member_run(device, run, error));
}

static TbStatus locked_launch(TbDevice *device, int kernel, TbLoops loops, TbError *error) {
    TbGrid *grid = enter(device);
    return leave(grid, member_launch(device, kernel, loops, error));
}

static TbStatus locked_read_back(TbDevice *device, int slot, TbError *error) {
    TbGrid *grid = enter(device);
    return leave(grid, member_read_back(device, slot, error));
}

static TbStatus locked_collect(TbDevice *device, int slot, const char **bytes, TbError *error) {
    TbGrid *grid = enter(device);
    *bytes = ((Member *)device)->slots[slot].bytes;
    return leave(grid, await_slot((Member *)device, slot, error));
}

/* Runs that were never sent are dropped. */
static TbStatus locked_close(TbDevice *device, TbError *error) {
    Member *member = (Member *)device;
    TbGrid *grid = enter(device);
    (void)error;
    for (int slot = 0; slot < SLOTS; slot++) free(member->slots[slot].bytes);
    grid->joined--;
    grid->with_runs -= member->queued > 0;
    grid->away -= member->is_away;
    *member = (Member){0};
    if (all_have_runs(grid)) pthread_cond_signal(&grid->sent);
    return leave(grid, TB_OK);
}

TbStatus tb_grid_join(TbGrid *grid, TbDevice **joined, TbError *error) {
    TB_TRY(CALL(CtxSetCurrent, grid->gpu.context));
    pthread_mutex_lock(&grid->lock);
    EACH_MEMBER(member, grid) {
        if (member->grid) continue;
        *member = (Member){.device = grid->pattern, .grid = grid};
        grid->joined++;
        *joined = &member->device;
        return leave(grid, TB_OK);
    }
    return leave(grid, TB_ERROR(error, TB_NO_RESOURCE, "the population has room for only %d", grid->capacity));
}

/* ---- The whole ---- */

static void add_output(Outputs *outputs, TbSpan span) {
    if (outputs->count == MOST_SPANS || !span.bytes) return;
    outputs->spans[outputs->count++] = span;
    outputs->bytes += span.bytes;
}

/* Gives the bytes of the longest row. */
static size_t list_outputs(TbGrid *grid) {
    const TbProgram *program = grid->pattern.program;
    Outputs *played = &grid->outputs[PLAYED];
    for (int slot = 0; slot < TB_MOST_DEPTH; slot++) add_output(&grid->outputs[slot], tb_readback_span(program));
    TB_EACH_BUFFER(buffer, program)
        if (buffer->role == TB_ROLE_FAULT || buffer->role == TB_ROLE_EVAL_REWARD || buffer->role == TB_ROLE_EVAL_DONE ||
            buffer->role == TB_ROLE_EVAL_LOG || buffer->role == TB_ROLE_EVAL_INDEX)
            add_output(played, tb_buffer_span(buffer));
    if (played->bytes > MOST_PLAYED_BYTES) *played = (Outputs){0};
    return played->bytes > grid->outputs->bytes ? played->bytes : grid->outputs->bytes;
}

/* The roster, the arenas and their rows of outputs. */
static TbStatus allocate(TbGrid *grid, int wanted, size_t row_bytes, TbError *error) {
    size_t free_bytes = 0, total_bytes = 0;
    TB_TRY(CALL(MemGetInfo, &free_bytes, &total_bytes));
    size_t room = free_bytes - free_bytes / SPARE_PART, each = grid->pitch + row_bytes;
    size_t count = room > ROSTER_ROOM + each ? (room - ROSTER_ROOM) / each : 1;
    if (wanted > MOST_MEMBERS) wanted = MOST_MEMBERS;
    if (count > (size_t)wanted) count = (size_t)wanted;
    TB_TRY(tb_gpu_allocate(&grid->gpu, &grid->memory, ROSTER_ROOM + count * each, error));
    grid->gpu.arena = grid->memory + ROSTER_ROOM;
    grid->rows = grid->gpu.arena + count * grid->pitch;
    grid->members = calloc(count, sizeof(Member));
    grid->roster = calloc(count, 1);
    if (!grid->members || !grid->roster) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    grid->capacity = (int)count;
    return CALL(MemsetD8Async, grid->memory, 0, ROSTER_ROOM, grid->gpu.stream);
}

/* The kernels and their stacks come first, since the members take what memory is left. */
static TbStatus start(TbGrid *grid, TbPrecision precision, int wanted, TbError *error) {
    TbGpu *gpu = &grid->gpu;
    TB_TRY(tb_gpu_find(gpu, &grid->pattern, precision, error));
    grid->pitch = tb_member_pitch(grid->pattern.plan);
    TB_TRY(tb_gpu_start(gpu, error));
    TB_TRY(tb_gpu_load(gpu, grid->pitch, error));
    TB_TRY(CALL(ModuleGetFunction, &grid->gather, gpu->module, "tb_gather_members"));
    size_t row_bytes = list_outputs(grid);
    TB_TRY(allocate(grid, wanted, row_bytes, error));
    for (Landing *landing = grid->landings; landing < grid->landings + LANDINGS; landing++) {
        TB_TRY(CALL(MemHostAlloc, &landing->rows, (size_t)grid->capacity * row_bytes + 1, 0));
        TB_TRY(CALL(EventCreate, &landing->copied, TB_CU_EVENT_DISABLE_TIMING));
    }
    return tb_gpu_locate_env_inputs(gpu, error);
}

const char *tb_grid_refusal(const TbProgram *program) {
    if (program->host_env) return "its environments are on the host";
    return tb_rank().count > 1 ? "it is one of several ranks" : program->not_for_gpu;
}

TbStatus tb_grid_open(const TbProgram *program, TbPrecision precision, int wanted, bool no_graphs, TbGrid **opened,
                      TbError *error) {
    static const TbDeviceMethods methods = {.start = member_start,
                                            .write = locked_write,
                                            .read = locked_read,
                                            .fill = locked_fill,
                                            .clear = locked_clear,
                                            .run = locked_run,
                                            .launch = locked_launch,
                                            .read_back = locked_read_back,
                                            .collect = locked_collect,
                                            .close = locked_close};
    const char *refusal = wanted < 1 ? "it has no members" : tb_grid_refusal(program);
    if (refusal) return TB_ERROR(error, TB_BAD_INPUT, "this run cannot be a population on a GPU: %s", refusal);
    TbGrid *grid = calloc(1, sizeof *grid);
    if (!grid) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    grid->pattern = (TbDevice){.methods = &methods,
                               .program = program,
                               .env_inputs = tb_buffer_with_role(program, TB_ROLE_ENV_INPUTS),
                               .depth = TB_MOST_DEPTH};
    grid->rewards = tb_buffer_with_role(program, TB_ROLE_EVAL_REWARD);
    grid->no_graphs = no_graphs;
    grid->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    grid->sent = grid->landed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    TbStatus status = start(grid, precision, wanted, error);
    if (status != TB_OK) return tb_grid_close(grid, status, error);
    *opened = grid;
    return TB_OK;
}

int tb_grid_capacity(const TbGrid *grid) { return grid->capacity; }

bool tb_grid_failed(TbGrid *grid) {
    pthread_mutex_lock(&grid->lock);
    return leave(grid, grid->status) != TB_OK;
}

const char *tb_grid_note(const TbGrid *grid) { return grid->note.message[0] ? grid->note.message : NULL; }

TbStatus tb_grid_close(TbGrid *grid, TbStatus status, TbError *error) {
    TbReleases releases = {.driver = &grid->gpu.driver};
    TB_RELEASE(releases, grid->gpu.stream, StreamSynchronize, grid->gpu.stream);
    for (int entry = 0; entry < TB_ENTRY_COUNT; entry++) tb_cuda_graphs_close(grid->graphs[entry], &releases);
    for (const Landing *landing = grid->landings; landing < grid->landings + LANDINGS; landing++) {
        TB_RELEASE(releases, landing->copied, EventDestroy, landing->copied);
        TB_RELEASE(releases, landing->rows, MemFreeHost, landing->rows);
    }
    TB_RELEASE(releases, grid->memory, MemFree, grid->memory);
    TbStatus closed = tb_gpu_close(&grid->gpu, releases, status == TB_OK ? error : &grid->failure);
    free(grid->members);
    free(grid->roster);
    free(grid);
    return status == TB_OK ? closed : status;
}
