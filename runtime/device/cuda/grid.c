/* Opens a grid, and makes each of its members a device. */
#include <stdlib.h>
#include <string.h>

#include <tabula/host.h>

#include "batches.h"
#include "device/bursts.h"

enum {
    MOST_MEMBERS = 65535,      /* the third axis of a launch */
    ROSTER_ROOM = 65536,       /* before the first arena */
    MOST_PLAYED_BYTES = 65536, /* an evaluation that gives more is worth a copy for each member */
    SPARE_PART = 32,           /* of the free memory, for graphs and the driver */
};

/* Waking a member's thread costs the host about as much as a small member's iteration costs the GPU. So in a large
 * population it is woken once for several. */
enum { MEMBERS_AN_ITERATION_OF_BURST = 4 };

/* Of a member's slot, and so of its row. */
static size_t slot_bytes(const TbGrid *grid, int slot) {
    size_t bytes = grid->outputs[slot].bytes;
    return slot == PLAYED ? bytes : (size_t)(grid->pattern.burst - 1) * tb_copy_pitch((TbSpan){0, bytes}) + bytes;
}

/* ---- A member as a device. These hold the lock ---- */

static TbCuPointer address_of(const Member *member, TbSpan span) {
    return member->grid->gpu.arena + (size_t)(member - member->grid->members) * member->grid->pitch + span.offset;
}

static TbStatus member_start(TbDevice *device, TbSpan readback, TbError *error) {
    Member *member = (Member *)device;
    (void)readback;
    for (int slot = 0; slot < SLOTS; slot++)
        if (!(member->slots[slot].bytes = malloc(slot_bytes(member->grid, slot) + 1)))
            return TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    return TB_OK;
}

/* With `bytes`, of which the driver has its own copy by the time that it returns, or if that is NULL with `fill`. */
static TbStatus overwrite(Member *member, TbSpan span, const void *bytes, unsigned char fill, TbError *error) {
    TbGrid *grid = member->grid;
    TB_TRY(tb_member_catch_up(member, error));
    member->has_played = false;
    if (!span.bytes) return TB_OK;
    TB_TRY(tb_grid_begin_call(grid, error));
    return tb_grid_end_call(grid,
                            bytes ? CALL(MemcpyHtoDAsync, address_of(member, span), bytes, span.bytes, grid->gpu.stream)
                                  : CALL(MemsetD8Async, address_of(member, span), fill, span.bytes, grid->gpu.stream),
                            error);
}

static TbStatus member_write(TbDevice *device, TbSpan span, const void *bytes, TbError *error) {
    return overwrite((Member *)device, span, bytes, 0, error);
}

static TbStatus member_fill(TbDevice *device, TbSpan span, unsigned char byte, TbError *error) {
    return overwrite((Member *)device, span, NULL, byte, error);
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
    TB_TRY(copy ? tb_member_await(member, PLAYED, error) : tb_member_catch_up(member, error));
    if (copy) memcpy(bytes, copy, span.bytes);
    if (copy || !span.bytes) return TB_OK;
    TB_TRY(tb_grid_begin_call(grid, error));
    TbStatus status = CALL(MemcpyDtoHAsync, bytes, address_of(member, span), span.bytes, grid->gpu.stream);
    return tb_grid_end_call(grid, status == TB_OK ? CALL(StreamSynchronize, grid->gpu.stream) : status, error);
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
    if (member->queued == QUEUE_LENGTH) TB_TRY(tb_member_catch_up(member, error));
    count_steps(member, run);
    member->has_played =
        run.entry == TB_ENTRY_EVALUATE && run.envs == TB_ALL_ENVS && member->grid->outputs[PLAYED].count;
    member->grid->with_runs += member->queued == 0;
    member->grid->away -= member->is_away;
    member->is_away = false;
    member->grid->news_at = tb_now();
    member->queue[member->queued++] = (Request){run, member->has_played ? PLAYED : NO_SLOT, 1};
    return TB_OK;
}

static TbStatus member_launch(TbDevice *device, int kernel, TbLoops loops, TbError *error) {
    Member *member = (Member *)device;
    TB_TRY(tb_member_catch_up(member, error));
    member->has_played = false;
    return tb_member_launch(member, kernel, loops, error);
}

static TbStatus member_run_burst(TbDevice *device, int64_t done, int length, int slot, TbError *error) {
    Member *member = (Member *)device;
    TbRun run = {TB_ENTRY_TRAIN, TB_ALL_ENVS, done + 1, NULL};
    TB_TRY(member_run(device, run, error));
    member->queue[member->queued - 1] = (Request){run, slot, length};
    count_steps(member, (TbRun){.entry = TB_ENTRY_TRAIN, .iteration = done + length});
    return tb_grid_send_if_all_train(member->grid, error);
}

/* Only for an iteration that runs every phase, since any other is a burst. */
static TbStatus member_read_back(TbDevice *device, int slot, TbError *error) {
    Member *member = (Member *)device;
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

static TbStatus locked_run_burst(TbDevice *device, int64_t done, int length, int slot, TbError *error) {
    TbGrid *grid = enter(device);
    return leave(grid, member_run_burst(device, done, length, slot, error));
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
    return leave(grid, tb_member_await((Member *)device, slot, error));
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
    tb_grid_pass_watch(grid);
    return leave(grid, TB_OK);
}

TbStatus tb_grid_join(TbGrid *grid, TbDevice **joined, TbError *error) {
    TB_TRY(CALL(CtxSetCurrent, grid->gpu.context));
    pthread_mutex_lock(&grid->lock);
    EACH_MEMBER(member, grid) {
        if (member->grid) continue;
        *member = (Member){.device = grid->pattern, .grid = grid, .woken = PTHREAD_COND_INITIALIZER};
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
    return played->bytes > slot_bytes(grid, 0) ? played->bytes : slot_bytes(grid, 0);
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
                                            .run_burst = locked_run_burst,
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
    int burst = 1 + wanted / MEMBERS_AN_ITERATION_OF_BURST;
    grid->pattern.burst = burst < TB_LONGEST_BURST ? burst : TB_LONGEST_BURST;
    grid->rewards = tb_buffer_with_role(program, TB_ROLE_EVAL_REWARD);
    grid->no_graphs = no_graphs;
    grid->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    grid->landed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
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
