/* Captures an entry as a tree of stretches, and replays it. */
#include "graphs.h"

#include <stdlib.h>

/* A graph, a part of a long loop, or else one rollout of environments on the host. Each phase has its own, so the host
 * can pass over it without waiting for the GPU. */
typedef struct Stretch {
    struct Stretch *next, *parent;
    int every;
    TbCuGraph graph;
    TbCuGraphExec replay;
    TbRepeat repeat; /* this and the next are a loop's */
    struct Stretch *body;
    int kernel; /* this and the next are a rollout's */
    TbLoops loops;
} Stretch;

struct TbCudaGraphs {
    Stretch *stretches;
};

typedef struct {
    TbLauncher launcher;
    TbError *error;
    Stretch *loop; /* the innermost that is open */
    Stretch **end; /* of its body, or of the whole list */
    Stretch *open; /* the graph being captured */
} Recorder;

#define CALL(...) TB_DRIVER_CALL(launcher->driver, __VA_ARGS__)

static TbStatus end_graph(Recorder *recorder, TbStatus queued) {
    Stretch *open = recorder->open;
    recorder->open = NULL;
    if (!open) return queued;
    return tb_driver_end_capture(recorder->launcher.driver, recorder->launcher.stream, queued, &open->graph,
                                 &open->replay, recorder->error);
}

static TbStatus add_stretch(Recorder *recorder, Stretch stretch, Stretch **added) {
    TB_TRY(end_graph(recorder, TB_OK));
    *added = *recorder->end = malloc(sizeof stretch);
    if (!*added) return TB_ERROR(recorder->error, TB_NO_RESOURCE, "out of memory");
    **added = stretch;
    (*added)->parent = recorder->loop;
    recorder->end = &(*added)->next;
    return TB_OK;
}

static TbStatus record_launch(void *context, int index, TbLoops loops) {
    Recorder *recorder = context;
    const TbLauncher *launcher = &recorder->launcher;
    TbError *error = recorder->error;
    const TbKernel *kernel = &launcher->plan->kernels[index];
    if (!recorder->open || recorder->open->every != kernel->every || kernel->host.steps) {
        Stretch *stretch = NULL;
        TB_TRY(add_stretch(recorder, (Stretch){.every = kernel->every, .kernel = index, .loops = loops}, &stretch));
        if (kernel->host.steps) return launcher->capture_rollout(launcher->context, index, loops);
        TB_TRY(CALL(StreamBeginCapture, launcher->stream, TB_CU_STREAM_CAPTURE_MODE_THREAD_LOCAL));
        recorder->open = stretch;
    }
    return launcher->launch(launcher->context, index, loops);
}

static TbStatus open_loop(void *context, TbRepeat repeat) {
    Recorder *recorder = context;
    Stretch *loop = NULL;
    TB_TRY(add_stretch(recorder, (Stretch){.every = repeat.every, .repeat = repeat}, &loop));
    recorder->loop = loop;
    recorder->end = &loop->body;
    return TB_OK;
}

static TbStatus close_loop(void *context) {
    Recorder *recorder = context;
    recorder->end = &recorder->loop->next;
    recorder->loop = recorder->loop->parent;
    return end_graph(recorder, TB_OK);
}

TbStatus tb_cuda_graphs_capture(TbLauncher launcher, TbCudaGraphs **graphs, TbError *error) {
    *graphs = calloc(1, sizeof **graphs);
    if (!*graphs) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    Recorder recorder = {.launcher = launcher, .error = error, .end = &(*graphs)->stretches};
    TbGraphVisitor visitor = {record_launch, launcher.first_trips ? open_loop : NULL, close_loop};
    return end_graph(&recorder, tb_plan_walk_graphs(launcher.plan, launcher.entry, TB_ALL_PHASES, visitor, &recorder));
}

static TbStatus replay(const TbLauncher *launcher, const Stretch *stretch, int64_t iteration, TbError *error);

/* The stream sets it, so the host never waits. */
static TbStatus set_first_trip(const TbLauncher *launcher, int depth, int trip, TbError *error) {
    TbCuPointer element = launcher->first_trips + sizeof(int32_t) * (size_t)depth;
    return CALL(MemsetD32Async, element, (unsigned)trip, 1, launcher->stream);
}

static TbStatus replay_loop(const TbLauncher *launcher, const Stretch *loop, int64_t iteration, TbError *error) {
    TbRepeat repeat = loop->repeat;
    for (int i = 0, trip = repeat.first; i < repeat.times; i++, trip += repeat.trips) {
        if (trip) TB_TRY(set_first_trip(launcher, repeat.depth, trip, error));
        TB_TRY(replay(launcher, loop->body, iteration, error));
    }
    return set_first_trip(launcher, repeat.depth, 0, error);
}

static TbStatus replay(const TbLauncher *launcher, const Stretch *stretch, int64_t iteration, TbError *error) {
    for (; stretch; stretch = stretch->next) {
        bool is_due = tb_is_due(stretch->every, iteration);
        if (launcher->admit) TB_TRY(launcher->admit(launcher->context, stretch->every, &is_due));
        if (!is_due) continue;
        if (stretch->repeat.times)
            TB_TRY(replay_loop(launcher, stretch, iteration, error));
        else if (!stretch->replay)
            TB_TRY(launcher->launch(launcher->context, stretch->kernel, stretch->loops));
        else if (CALL(GraphLaunch, stretch->replay, launcher->stream) != TB_OK)
            return TB_ERROR(error, TB_NO_RESOURCE, "%s for the graph '%s'", error->message,
                            tb_entry_name(launcher->entry));
    }
    return TB_OK;
}

TbStatus tb_cuda_graphs_replay(const TbCudaGraphs *graphs, TbLauncher launcher, int64_t iteration, TbError *error) {
    return replay(&launcher, graphs->stretches, iteration, error);
}

static void release(Stretch *stretch, TbReleases *releases) {
    for (Stretch *next = NULL; stretch; stretch = next) {
        next = stretch->next;
        release(stretch->body, releases);
        TB_RELEASE(*releases, stretch->replay, GraphExecDestroy, stretch->replay);
        TB_RELEASE(*releases, stretch->graph, GraphDestroy, stretch->graph);
        free(stretch);
    }
}

void tb_cuda_graphs_close(TbCudaGraphs *graphs, TbReleases *releases) {
    if (!graphs) return;
    release(graphs->stretches, releases);
    free(graphs);
}
