/* Streams, events and capture. Work runs at once in the order it was given, which is one of the orders that
 * its dependencies allow. Each piece is told what those put before it, so that a race with any other shows. */
#include "graph.h"

#include <stdlib.h>
#include <time.h>

typedef struct {
    uint64_t serial;
    CUstreamCaptureMode mode;
    pthread_t thread;
    bool invalid;
    CUgraph graph;
    CUstream members[MAX_MEMBERS]; /* the origin first */
    uint32_t member_count;
} Capture;

struct CUstream_st {
    Queue queue;
    Capture *capture;
    uint32_t member;
    Progress progress;
};

struct CUevent_st {
    bool timed, recorded;
    struct timespec time;
    uint64_t capture_serial; /* 0 unless it was last recorded in a capture */
    Progress progress;
    uint32_t track; /* this and the next are of a record outside a capture */
    Frontier frontier;
};

/* ---- The capture rules ---- */

static CUresult violate(Capture *capture, CUresult code, const char *cause) {
    capture->invalid = true;
    return sim_refuse(code, "%s; the capture is now invalid", cause);
}

/* Steps through the streams that are capturing. `index` starts at 0. */
static CUstream next_capturing(uint32_t *index) {
    const Device *device = sim_device();
    while (*index < device->handles.count) {
        const Handle *handle = &device->handles.items[(*index)++];
        if (handle->kind == HANDLE_STREAM && ((CUstream)handle->object)->capture) return handle->object;
    }
    return NULL;
}

CUresult sim_check_captures(Needs needs) {
    CUresult status = CUDA_SUCCESS;
    CUstream stream;
    for (uint32_t index = 0; (stream = next_capturing(&index));) {
        Capture *capture = stream->capture;
        bool own = pthread_equal(capture->thread, pthread_self());
        bool watches = capture->mode == CU_STREAM_CAPTURE_MODE_GLOBAL ||
                       (capture->mode == CU_STREAM_CAPTURE_MODE_THREAD_LOCAL && own);
        if (stream->member == 0 && (needs == NEEDS_NO_CAPTURE || watches))
            status = violate(capture, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, "forbidden during a capture");
    }
    return status;
}

static bool is_legacy(CUstream stream) { return (uintptr_t)stream <= 1; }

Queue *sim_begin_on(CUstream stream) {
    Order *order = &sim_device()->order;
    Queue *queue = is_legacy(stream) ? &order->legacy : &stream->queue;
    sim_begin_action(order, queue);
    return queue;
}

void sim_end_on(const Queue *queue) { sim_end_action(&sim_device()->order, queue); }

/* Sets `*capture` to the stream's, if it has one. The legacy stream waits for every blocking stream. */
static CUresult use_stream(CUstream stream, Capture **capture) {
    *capture = NULL;
    if (!is_legacy(stream)) {
        CUresult status = sim_require_handle(HANDLE_STREAM, stream);
        if (status == CUDA_SUCCESS) *capture = stream->capture;
        return *capture && (*capture)->invalid ? CUDA_ERROR_STREAM_CAPTURE_INVALIDATED : status;
    }
    CUstream other;
    for (uint32_t index = 0; (other = next_capturing(&index));)
        if (other->queue.blocking)
            return violate(other->capture, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT,
                           "the legacy stream would wait for a capturing stream");
    return CUDA_SUCCESS;
}

CUresult sim_use_idle_stream(CUstream stream) {
    Capture *capture;
    CUresult status = use_stream(stream, &capture);
    if (status != CUDA_SUCCESS || !capture) return status;
    return violate(capture, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, "forbidden on a capturing stream");
}

static Capture *capture_of(CUevent event) {
    CUstream stream;
    for (uint32_t index = 0; (stream = next_capturing(&index));)
        if (stream->capture->serial == event->capture_serial) return stream->capture;
    return NULL;
}

static CUresult use_real_event(CUevent event) {
    CUresult status = sim_require_handle(HANDLE_EVENT, event);
    if (status != CUDA_SUCCESS || !event->capture_serial) return status;
    Capture *capture = capture_of(event);
    const char *cause = "the event was last recorded in a capture";
    return capture ? violate(capture, CUDA_ERROR_CAPTURED_EVENT, cause)
                   : sim_refuse(CUDA_ERROR_CAPTURED_EVENT, "%s", cause);
}

static void join(Capture *capture, CUstream stream) {
    stream->capture = capture;
    stream->member = capture->member_count++;
    stream->progress = (Progress){{0}};
    capture->members[stream->member] = stream;
}

static void end_capture(Capture *capture) {
    for (uint32_t member = 0; member < capture->member_count; member++) capture->members[member]->capture = NULL;
    if (capture->graph) sim_destroy_graph(capture->graph);
    free(capture);
}

CUresult sim_submit(CUstream stream, const Work *work) {
    Capture *capture;
    CUresult status = use_stream(stream, &capture);
    if (status != CUDA_SUCCESS) return status;
    if (!capture) {
        Queue *queue = sim_begin_on(stream);
        sim_advance(&queue->frontier, queue->track, 1);
        sim_end_on(queue);
        return sim_run_work(work, queue->track, &queue->frontier, false);
    }
    status = sim_is_transfer(work) ? sim_check_transfer(work, true) : CUDA_SUCCESS;
    if (status != CUDA_SUCCESS) {
        capture->invalid = true;
        return status;
    }
    stream->progress.nodes[stream->member]++;
    sim_add_node(capture->graph, (Node){*work, stream->member, stream->progress});
    return CUDA_SUCCESS;
}

bool sim_is_capturing(CUstream stream) { return sim_find_handle(HANDLE_STREAM, stream) && stream->capture; }

static CUgraph graph_in(const Handle *handle) {
    if (handle->kind == HANDLE_GRAPH || handle->kind == HANDLE_GRAPH_EXEC) return handle->object;
    const Capture *capture = handle->kind == HANDLE_STREAM ? ((CUstream)handle->object)->capture : NULL;
    return capture ? capture->graph : NULL;
}

bool sim_is_in_a_graph(ncclComm_t comm) {
    const Device *device = sim_device();
    for (uint32_t index = 0; index < device->handles.count; index++) {
        const struct CUgraph_st *graph = graph_in(&device->handles.items[index]);
        for (uint32_t node = 0; graph && node < graph->nodes.count; node++)
            if (graph->nodes.items[node].work.collective.comm == comm) return true;
    }
    return false;
}

/* ---- Streams ---- */

static void destroy_stream(void *object) {
    CUstream stream = object;
    if (stream->capture) end_capture(stream->capture);
    free(stream->queue.frontier.items);
    free(stream);
}

CUresult cuStreamCreate(CUstream *phStream, unsigned int Flags) {
    ENTER(NEEDS_HEALTH);
    if (!phStream || Flags > CU_STREAM_NON_BLOCKING) return CUDA_ERROR_INVALID_VALUE;
    *phStream = sim_allocate(sizeof **phStream);
    (*phStream)->queue = (Queue){.track = sim_new_track(&sim_device()->order), .blocking = !Flags};
    sim_add_handle(HANDLE_STREAM, *phStream, 0, destroy_stream);
    return CUDA_SUCCESS;
}

CUresult cuStreamDestroy(CUstream hStream) {
    ENTER(NEEDS_CONTEXT);
    if (sim_find_handle(HANDLE_STREAM, hStream) && hStream->capture) {
        sim_say("leaked handle: a capture that was never ended");
        sim_counters.leaked_handles++;
    }
    return sim_destroy_handle(HANDLE_STREAM, hStream);
}

void sim_wait_for_stream(CUstream stream) {
    const Queue *queue = sim_begin_on(stream);
    sim_end_on(queue);
    sim_wait(sim_device(), queue->track, &queue->frontier);
}

/* A query always finds the work done, and so is as good as a wait. */
static CUresult await_stream(CUstream stream) {
    CUresult status = sim_use_idle_stream(stream);
    if (status == CUDA_SUCCESS) status = sim_check_captures(NEEDS_QUIET);
    if (status == CUDA_SUCCESS) sim_wait_for_stream(stream);
    return status;
}

CUresult cuStreamSynchronize(CUstream hStream) {
    ENTER(NEEDS_HEALTH);
    return await_stream(hStream);
}

CUresult cuStreamQuery(CUstream hStream) {
    ENTER(NEEDS_HEALTH);
    return await_stream(hStream);
}

static CUresult follow_event(CUstream stream, CUevent event) {
    CUresult status = use_real_event(event);
    if (status != CUDA_SUCCESS || !event->recorded) return status;
    Queue *queue = sim_begin_on(stream);
    sim_join(&queue->frontier, &event->frontier);
    sim_end_on(queue);
    return CUDA_SUCCESS;
}

CUresult cuStreamWaitEvent(CUstream hStream, CUevent hEvent, unsigned int Flags) {
    ENTER(NEEDS_HEALTH);
    Capture *capture = NULL;
    CUresult status = Flags ? CUDA_ERROR_INVALID_VALUE : sim_require_handle(HANDLE_EVENT, hEvent);
    if (status == CUDA_SUCCESS) status = use_stream(hStream, &capture);
    if (status != CUDA_SUCCESS) return status;
    Capture *source = capture_of(hEvent);
    if (!source && capture && hEvent->recorded)
        return violate(capture, CUDA_ERROR_STREAM_CAPTURE_ISOLATION, "a capture cannot wait for work outside it");
    if (!source) return follow_event(hStream, hEvent);
    if (is_legacy(hStream))
        return violate(source, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT, "the legacy stream cannot join a capture");
    if (capture && capture != source) {
        source->invalid = true;
        return violate(capture, CUDA_ERROR_STREAM_CAPTURE_MERGE, "two captures cannot merge");
    }
    if (!capture && source->member_count == MAX_MEMBERS)
        return violate(source, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, "too many streams");
    if (!capture) join(source, hStream);
    for (int member = 0; member < MAX_MEMBERS; member++)
        if (hEvent->progress.nodes[member] > hStream->progress.nodes[member])
            hStream->progress.nodes[member] = hEvent->progress.nodes[member];
    return CUDA_SUCCESS;
}

CUresult cuStreamBeginCapture(CUstream hStream, CUstreamCaptureMode mode) {
    static uint64_t serial;
    ENTER(NEEDS_HEALTH);
    if (is_legacy(hStream))
        return sim_refuse(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, "the legacy stream cannot capture");
    CUresult status = sim_require_handle(HANDLE_STREAM, hStream);
    if (status != CUDA_SUCCESS) return status;
    if (hStream->capture) return sim_refuse(CUDA_ERROR_ILLEGAL_STATE, "the stream is already capturing");
    Capture *capture = sim_allocate(sizeof *capture);
    *capture = (Capture){.serial = ++serial, .mode = mode, .thread = pthread_self()};
    capture->graph = sim_allocate(sizeof *capture->graph);
    join(capture, hStream);
    return CUDA_SUCCESS;
}

static CUresult check_ending(const Capture *capture) {
    if (capture->mode != CU_STREAM_CAPTURE_MODE_RELAXED && !pthread_equal(capture->thread, pthread_self()))
        return sim_refuse(CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD, "another thread began the capture");
    if (capture->invalid) return CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;
    for (uint32_t member = 1; member < capture->member_count; member++)
        if (capture->members[0]->progress.nodes[member] != capture->members[member]->progress.nodes[member])
            return sim_refuse(CUDA_ERROR_STREAM_CAPTURE_UNJOINED, "a forked stream was not joined");
    return CUDA_SUCCESS;
}

/* Whatever else goes wrong, an injected failure too, the origin's capture ends and the graph is null. */
CUresult cuStreamEndCapture(CUstream hStream, CUgraph *phGraph) {
    __attribute__((cleanup(sim_leave))) CUresult status = sim_enter(__func__, NEEDS_HEALTH);
    if (phGraph) *phGraph = NULL;
    Capture *capture = sim_device() && sim_find_handle(HANDLE_STREAM, hStream) ? hStream->capture : NULL;
    if (!capture)
        return status != CUDA_SUCCESS ? status : sim_refuse(CUDA_ERROR_ILLEGAL_STATE, "the stream is not capturing");
    if (hStream->member) return violate(capture, CUDA_ERROR_STREAM_CAPTURE_UNMATCHED, "the capture began elsewhere");
    if (status == CUDA_SUCCESS) status = check_ending(capture);
    if (status == CUDA_SUCCESS && phGraph) {
        *phGraph = capture->graph;
        sim_add_handle(HANDLE_GRAPH, capture->graph, 0, sim_destroy_graph);
        capture->graph = NULL;
    }
    end_capture(capture);
    return status;
}

CUresult cuStreamIsCapturing(CUstream hStream, CUstreamCaptureStatus *captureStatus) {
    ENTER(NEEDS_HEALTH);
    if (!captureStatus) return CUDA_ERROR_INVALID_VALUE;
    *captureStatus = CU_STREAM_CAPTURE_STATUS_NONE;
    if (is_legacy(hStream)) return CUDA_SUCCESS;
    CUresult status = sim_require_handle(HANDLE_STREAM, hStream);
    if (status == CUDA_SUCCESS && hStream->capture)
        *captureStatus =
            hStream->capture->invalid ? CU_STREAM_CAPTURE_STATUS_INVALIDATED : CU_STREAM_CAPTURE_STATUS_ACTIVE;
    return status;
}

/* ---- Events ---- */

static void destroy_event(void *object) {
    free(((CUevent)object)->frontier.items);
    free(object);
}

CUresult cuEventCreate(CUevent *phEvent, unsigned int Flags) {
    ENTER(NEEDS_HEALTH);
    if (!phEvent) return CUDA_ERROR_INVALID_VALUE;
    *phEvent = sim_allocate(sizeof **phEvent);
    (*phEvent)->timed = !(Flags & CU_EVENT_DISABLE_TIMING);
    sim_add_handle(HANDLE_EVENT, *phEvent, 0, destroy_event);
    return CUDA_SUCCESS;
}

CUresult cuEventDestroy(CUevent hEvent) {
    ENTER(NEEDS_CONTEXT);
    return sim_destroy_handle(HANDLE_EVENT, hEvent);
}

CUresult cuEventRecord(CUevent hEvent, CUstream hStream) {
    ENTER(NEEDS_HEALTH);
    Capture *capture = NULL;
    CUresult status = sim_require_handle(HANDLE_EVENT, hEvent);
    if (status == CUDA_SUCCESS) status = use_stream(hStream, &capture);
    if (status != CUDA_SUCCESS) return status;
    hEvent->recorded = true;
    hEvent->capture_serial = capture ? capture->serial : 0;
    if (capture) {
        hEvent->progress = hStream->progress;
    } else {
        const Queue *queue = sim_begin_on(hStream);
        hEvent->track = queue->track;
        sim_assign(&hEvent->frontier, &queue->frontier);
        sim_end_on(queue);
    }
    clock_gettime(CLOCK_MONOTONIC, &hEvent->time);
    return CUDA_SUCCESS;
}

static CUresult await_event(CUevent event) {
    CUresult status = use_real_event(event);
    if (status == CUDA_SUCCESS) status = sim_check_captures(NEEDS_QUIET);
    if (status == CUDA_SUCCESS) sim_wait(sim_device(), event->track, &event->frontier);
    return status;
}

CUresult cuEventQuery(CUevent hEvent) {
    ENTER(NEEDS_HEALTH);
    return await_event(hEvent);
}

CUresult cuEventSynchronize(CUevent hEvent) {
    ENTER(NEEDS_HEALTH);
    return await_event(hEvent);
}

/* This is the time that simulating took, and says nothing about any card. */
CUresult cuEventElapsedTime(float *pMilliseconds, CUevent hStart, CUevent hEnd) {
    ENTER(NEEDS_HEALTH);
    CUresult status = pMilliseconds ? use_real_event(hStart) : CUDA_ERROR_INVALID_VALUE;
    if (status == CUDA_SUCCESS) status = use_real_event(hEnd);
    if (status != CUDA_SUCCESS) return status;
    if (!hStart->recorded || !hEnd->recorded || !hStart->timed || !hEnd->timed)
        return sim_refuse(CUDA_ERROR_INVALID_HANDLE, "both events must be recorded, with timing");
    *pMilliseconds = (float)(hEnd->time.tv_sec - hStart->time.tv_sec) * 1e3F +
                     (float)(hEnd->time.tv_nsec - hStart->time.tv_nsec) * 1e-6F;
    return CUDA_SUCCESS;
}
