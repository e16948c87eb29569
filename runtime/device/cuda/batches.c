/* Sends those of the members' runs that are alike as one batch, and hands out what it gives back.
 * <tabula/cuda/members.h> is the kernels' side. */
#include "batches.h"

#include <math.h>
#include <string.h>
#include <time.h>

#include <tabula/env_call.h>
#include <tabula/host.h>

enum { GATHERING_THREADS = 128 };

/* Once nothing has been queued or has landed for so long, members that have no run are taken to be away. */
static const double PATIENCE_SECONDS = 0.01;

TbStatus tb_grid_begin_call(const TbGrid *grid, TbError *error) {
    if (grid->status != TB_OK) return TB_ERROR(error, grid->status, "%s", grid->failure.message);
    if (grid->steps) tb_call_begin(TB_CALL_GPU, 0, grid->steps < INT32_MAX ? (int)grid->steps : INT32_MAX, 0);
    return TB_OK;
}

TbStatus tb_grid_end_call(TbGrid *grid, TbStatus status, TbError *error) {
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

static bool has_queued(const Member *member, int slot) {
    for (int i = 0; i < member->queued; i++)
        if (slot == NO_SLOT || member->queue[i].slot == slot) return true;
    return false;
}

/* Until the member's run for that slot has been sent, or with NO_SLOT all its runs. */
static TbStatus await_sending(Member *member, int slot, TbError *error) {
    TbGrid *grid = member->grid;
    bool kept_time = false;
    while (grid->status == TB_OK && has_queued(member, slot) && !tb_all_have_runs(grid)) {
        kept_time |= !grid->has_timekeeper;
        if (grid->has_timekeeper)
            pthread_cond_wait(&grid->sent, &grid->lock);
        else
            keep_time(grid);
    }
    if (kept_time) pthread_cond_signal(&grid->sent); /* to another, who takes that over */
    TB_TRY(tb_grid_begin_call(grid, error));
    return tb_grid_end_call(grid, has_queued(member, slot) ? send_all(grid, error) : TB_OK, error);
}

TbStatus tb_member_catch_up(Member *member, TbError *error) { return await_sending(member, NO_SLOT, error); }

/* Meanwhile others can queue, send, and take what has landed before. */
static TbStatus await_landing(TbGrid *grid, int64_t batch, TbError *error) {
    Landing *landing = &grid->landings[batch % LANDINGS];
    while (landing->batch == batch && landing->is_awaited) pthread_cond_wait(&grid->landed, &grid->lock);
    if (landing->batch != batch) return TB_OK;
    TB_TRY(tb_grid_begin_call(grid, error));
    landing->is_awaited = true;
    pthread_mutex_unlock(&grid->lock);
    TbStatus status = CALL(EventSynchronize, landing->copied);
    pthread_mutex_lock(&grid->lock);
    landing->is_awaited = false;
    if (status == TB_OK && grid->status != TB_OK) status = TB_ERROR(error, grid->status, "%s", grid->failure.message);
    if (status == TB_OK && landing->batch == batch) status = land(grid, landing, error);
    pthread_cond_broadcast(&grid->landed);
    return tb_grid_end_call(grid, status, error);
}

TbStatus tb_member_await(Member *member, int slot, TbError *error) {
    TB_TRY(await_sending(member, slot, error));
    return member->slots[slot].batch ? await_landing(member->grid, member->slots[slot].batch, error) : TB_OK;
}

TbStatus tb_grid_send_if_all_train(TbGrid *grid, TbError *error) {
    if (!tb_all_have_runs(grid)) return TB_OK;
    EACH_MEMBER(member, grid)
        if (member->queued && (member->queue->run.entry != TB_ENTRY_TRAIN || member->queue->slot == NO_SLOT))
            return TB_OK;
    TB_TRY(tb_grid_begin_call(grid, error));
    return tb_grid_end_call(grid, send_batch(grid, TB_WHOLE(TB_ENTRY_TRAIN), error), error);
}

TbStatus tb_member_launch(Member *member, int kernel, TbLoops loops, TbError *error) {
    TbGrid *grid = member->grid;
    member->queue->run = TB_WHOLE(TB_ENTRY_TRAIN);
    EACH_MEMBER(other, grid) other->is_sending = other == member;
    grid->admitted = -1;
    TB_TRY(tb_grid_begin_call(grid, error));
    return tb_grid_end_call(grid, launch_if_due(&(Batch){grid, member->queue->run, error}, kernel, loops), error);
}
