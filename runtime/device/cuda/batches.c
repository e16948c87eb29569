/* Sends those of the members' runs that are alike as one batch, and hands out what it gives back.
 * <tabula/cuda/members.h> is the kernels' side. */
#include "batches.h"

#include <math.h>
#include <string.h>
#include <time.h>

#include <tabula/env_call.h>
#include <tabula/host.h>

enum { GATHERING_THREADS = 128 };

/* An evaluation is a hundred brief launches or more, each of which waits for the one before. It would hold a member's
 * place for most of a run if it got only one of them for each burst of the others' iterations. */
enum { ROUNDS_ASIDE_AN_ITERATION = 2 };

/* Once nothing has been queued or has landed for so long, members that have no run are taken to be away. */
static const double PATIENCE_SECONDS = 0.01;

static void wake(Member *member) {
    if (!member->is_asleep) return;
    member->is_asleep = false;
    member->grid->asleep--;
    pthread_cond_signal(&member->woken);
}

TbStatus tb_grid_begin_call(const TbGrid *grid, TbError *error) {
    if (grid->status != TB_OK) return TB_ERROR(error, grid->status, "%s", grid->failure.message);
    if (grid->steps) tb_call_begin(TB_CALL_GPU, 0, grid->steps < INT32_MAX ? (int)grid->steps : INT32_MAX, 0);
    return TB_OK;
}

TbStatus tb_grid_end_call(TbGrid *grid, TbStatus status, TbError *error) {
    grid->status = tb_gpu_end_call(status, error);
    if (status == TB_OK) return TB_OK;
    grid->failure = *error;
    EACH_MEMBER(member, grid) wake(member);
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

/* Into each member's row, from `start` on. `rows` are those up to the last that anyone wants. */
static TbStatus gather(Batch *batch, const Outputs *outputs, size_t start, size_t row_bytes, size_t rows) {
    TbGrid *grid = batch->grid;
    TbError *error = batch->error;
    TB_TRY(admit(batch, 0, &(bool){false}));
    TbCuPointer to = grid->rows + start;
    for (const TbSpan *span = outputs->spans; span < outputs->spans + outputs->count; to += span++->bytes) {
        void *arguments[] = {&grid->gpu.arena, (void *)&span->offset, (void *)&span->bytes, &to, &row_bytes};
        TB_TRY(CALL(LaunchKernel, grid->gather, 1, 1, (unsigned)rows, GATHERING_THREADS, 1, 1, 0, grid->gpu.stream,
                    arguments, NULL));
    }
    return TB_OK;
}

static TbStatus fetch_rows(TbGrid *grid, size_t row_bytes, size_t rows, TbError *error) {
    Landing *landing = &grid->landings[++grid->batches % LANDINGS];
    TB_TRY(land(grid, landing, error));
    landing->batch = grid->batches;
    landing->row_bytes = row_bytes;
    if (row_bytes) TB_TRY(CALL(MemcpyDtoHAsync, landing->rows, grid->rows, rows * row_bytes, grid->gpu.stream));
    return CALL(EventRecord, landing->copied, grid->gpu.stream);
}

static bool is_like(const Member *member, TbRun run) {
    return member->queued && member->queue->run.entry == run.entry && member->queue->run.envs == run.envs;
}

/* Sends the first run of each queue, if it is like `run`. A member leaves the roster when its own burst is over. */
static TbStatus send_batch(TbGrid *grid, TbRun run, TbError *error) {
    static const Outputs none;
    Batch batch = {grid, run, error};
    const Outputs *outputs = &none;
    size_t rows = 0;
    int longest = 1;
    EACH_MEMBER(member, grid) {
        member->is_sending = is_like(member, run);
        if (!member->is_sending || member->queue->slot == NO_SLOT) continue;
        outputs = &grid->outputs[member->queue->slot];
        rows = (size_t)(member - grid->members) + 1;
        if (member->queue->length > longest) longest = member->queue->length;
    }
    size_t pitch = tb_copy_pitch((TbSpan){0, outputs->bytes}),
           row_bytes = (size_t)(longest - 1) * pitch + outputs->bytes;
    for (int i = 0; i < longest; i++) {
        grid->admitted = -1;
        TB_TRY(launch_batch(&batch));
        if (rows) TB_TRY(gather(&batch, outputs, (size_t)i * pitch, row_bytes, rows));
        EACH_MEMBER(member, grid) {
            member->is_sending = member->is_sending && --member->queue->length > 0;
            member->queue->run.iteration += member->is_sending;
        }
    }
    if (rows) TB_TRY(fetch_rows(grid, row_bytes, rows, error));
    if (run.entry == TB_ENTRY_TRAIN) grid->rounds_aside += ROUNDS_ASIDE_AN_ITERATION * longest;
    EACH_MEMBER(member, grid) {
        if (!is_like(member, run)) continue;
        if (member->queue->slot != NO_SLOT) member->slots[member->queue->slot].batch = grid->batches;
        memmove(member->queue, member->queue + 1, sizeof(Request) * (size_t)--member->queued);
        grid->with_runs -= member->queued == 0;
        wake(member);
    }
    return TB_OK;
}

/* The first run of some queue, and one of `train` only if there is no other; or NULL. */
static const TbRun *next_run(const TbGrid *grid) {
    const TbRun *next = NULL;
    EACH_MEMBER(member, grid)
        if (member->queued && (!next || next->entry == TB_ENTRY_TRAIN)) next = &member->queue->run;
    return next;
}

/* Training goes last, so that members which had something else to do first join the others in it. */
static TbStatus send_round(TbGrid *grid, TbError *error) {
    const TbRun *next = next_run(grid);
    bool holds_back = next->entry != TB_ENTRY_TRAIN && grid->rounds_aside > 0;
    grid->rounds_aside = holds_back ? grid->rounds_aside - 1 : 0;
    for (; next && !(holds_back && next->entry == TB_ENTRY_TRAIN); next = next_run(grid))
        TB_TRY(send_batch(grid, *next, error));
    return TB_OK;
}

/* ---- Waiting ---- */

static bool awaits_gpu(const TbGrid *grid) {
    for (int i = 0; i < LANDINGS; i++)
        if (grid->landings[i].is_awaited) return true;
    return false;
}

/* Until it is woken, or unless that is 0, until then. */
static void sleep_until(Member *member, double until) {
    TbGrid *grid = member->grid;
    member->is_asleep = true;
    grid->asleep++;
    if (until)
        pthread_cond_clockwait(&member->woken, &grid->lock, CLOCK_MONOTONIC,
                               &(struct timespec){(time_t)until, (long)(fmod(until, 1) * 1e9)});
    else
        pthread_cond_wait(&member->woken, &grid->lock);
    grid->asleep -= member->is_asleep;
    member->is_asleep = false;
}

void tb_grid_pass_watch(TbGrid *grid) {
    if (!grid->asleep || (grid->has_timekeeper && !tb_all_have_runs(grid))) return;
    Member *member = grid->members;
    while (!member->is_asleep) member++;
    wake(member);
}

/* Sleeps until patience runs out. While the GPU works, those who wait for it will be back. */
static void keep_time(Member *keeper) {
    TbGrid *grid = keeper->grid;
    double until = (awaits_gpu(grid) ? tb_now() : grid->news_at) + PATIENCE_SECONDS;
    if (until > tb_now()) {
        grid->has_timekeeper = true;
        sleep_until(keeper, until);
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
    while (grid->status == TB_OK && has_queued(member, slot)) {
        if (tb_all_have_runs(grid)) {
            TB_TRY(tb_grid_begin_call(grid, error));
            TB_TRY(tb_grid_end_call(grid, send_round(grid, error), error));
        } else if (grid->has_timekeeper) {
            sleep_until(member, 0);
        } else {
            keep_time(member);
        }
    }
    tb_grid_pass_watch(grid);
    return grid->status == TB_OK ? TB_OK : TB_ERROR(error, grid->status, "%s", grid->failure.message);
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
        if (member->queued && member->queue->run.entry != TB_ENTRY_TRAIN) return TB_OK;
    grid->rounds_aside = 0;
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
