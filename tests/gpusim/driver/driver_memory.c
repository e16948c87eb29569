/* Allocations, copies and fills. */
#include "driver.h"

#include <stdlib.h>

static void destroy_region(void *region) { sim_region_destroy(region); }

CUresult cuMemGetInfo(size_t *free, size_t *total) {
    ENTER(NEEDS_HEALTH);
    if (free) *free = sim_device()->memory - sim_device()->memory_used;
    if (total) *total = sim_device()->memory;
    return CUDA_SUCCESS;
}

/* `taken` is how much of the device's memory it counts as. */
static CUresult allocate_region(CUdeviceptr *dptr, size_t bytesize, size_t taken) {
    if (!dptr || !bytesize) return CUDA_ERROR_INVALID_VALUE;
    if (taken > sim_device()->memory - sim_device()->memory_used) return CUDA_ERROR_OUT_OF_MEMORY;
    Region *region = sim_region_create(bytesize, true);
    if (!region)
        return sim_refuse(CUDA_ERROR_OUT_OF_MEMORY, "the host cannot map %zu bytes and their shadow", bytesize);
    sim_add_handle(HANDLE_MEMORY, region, taken, destroy_region);
    *dptr = region->address;
    return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr *dptr, size_t bytesize) {
    ENTER(NEEDS_QUIET);
    return allocate_region(dptr, bytesize, bytesize);
}

/* It may exceed the device's memory. Unlike a real driver's, the host cannot address it. */
CUresult cuMemAllocManaged(CUdeviceptr *dptr, size_t bytesize, unsigned int flags) {
    ENTER(NEEDS_QUIET);
    return flags == CU_MEM_ATTACH_GLOBAL ? allocate_region(dptr, bytesize, 0) : CUDA_ERROR_INVALID_VALUE;
}

/* Releasing works after a fault, and still reports it, so that a program which cleans up leaks nothing. */
CUresult cuMemFree(CUdeviceptr dptr) {
    ENTER(NEEDS_CONTEXT);
    CUresult status = sim_check_captures(NEEDS_QUIET);
    if (status != CUDA_SUCCESS || !dptr) return status;
    sim_wait_for_all(sim_device());
    const Region *region = sim_region_near(dptr);
    return sim_destroy_handle(HANDLE_MEMORY, region && region->address == dptr ? region : NULL);
}

static CUresult allocate_pinned(void **pointer, size_t size) {
    if (!pointer || !size) return CUDA_ERROR_INVALID_VALUE;
    if (posix_memalign(pointer, 4096, size) != 0) return CUDA_ERROR_OUT_OF_MEMORY;
    memset(*pointer, 0xFF, size);
    sim_add_handle(HANDLE_HOST_MEMORY, *pointer, size, free);
    return CUDA_SUCCESS;
}

CUresult cuMemAllocHost(void **pp, size_t bytesize) {
    ENTER(NEEDS_QUIET);
    return allocate_pinned(pp, bytesize);
}

CUresult cuMemHostAlloc(void **pp, size_t bytesize, unsigned int Flags) {
    ENTER(NEEDS_QUIET);
    (void)Flags;
    return allocate_pinned(pp, bytesize);
}

CUresult cuMemFreeHost(void *p) {
    ENTER(NEEDS_CONTEXT);
    CUresult status = sim_check_captures(NEEDS_QUIET);
    if (status != CUDA_SUCCESS || !p) return status;
    sim_wait_for_all(sim_device());
    return sim_destroy_handle(HANDLE_HOST_MEMORY, p);
}

/* ---- Transfers ---- */

/* The pinned allocation that a pointer is in, or null. */
static const Handle *pinned_at(const uint8_t *pointer) {
    const Device *device = sim_device();
    for (uint32_t index = 0; index < device->handles.count; index++) {
        const Handle *handle = &device->handles.items[index];
        if (handle->kind == HANDLE_HOST_MEMORY && (uintptr_t)pointer - (uintptr_t)handle->object < handle->size)
            return handle;
    }
    return NULL;
}

static CUresult check_range(CUdeviceptr address, size_t size) {
    if (sim_region_holding(address, size)) return CUDA_SUCCESS;
    return sim_refuse(CUDA_ERROR_INVALID_VALUE, "out of bounds: %zu bytes at 0x%llx are in no one live allocation",
                      size, address);
}

CUresult sim_check_transfer(const Work *work, bool captured) {
    if (!work->size) return CUDA_SUCCESS;
    CUresult status = work->kind == WORK_DOWNLOAD ? CUDA_SUCCESS : check_range(work->target, work->size);
    if (status == CUDA_SUCCESS && (work->kind == WORK_DOWNLOAD || work->kind == WORK_COPY))
        status = check_range(work->source, work->size);
    if (status != CUDA_SUCCESS || work->kind == WORK_FILL) return status;
    if (work->kind == WORK_COPY) {
        bool overlap = work->target < work->source + work->size && work->source < work->target + work->size;
        return overlap ? sim_refuse(CUDA_ERROR_INVALID_VALUE, "the source and the target overlap") : CUDA_SUCCESS;
    }
    const Handle *pinned = pinned_at(work->host);
    if (!work->host || (pinned && work->size > pinned->size - (size_t)(work->host - (uint8_t *)pinned->object)))
        return sim_refuse(CUDA_ERROR_INVALID_VALUE, "out of bounds: the host buffer is too small");
    if (captured && !pinned)
        return sim_refuse(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, "a graph's copy needs live pinned host memory");
    return CUDA_SUCCESS;
}

/* Hands over the downloads that the host has waited for, and those into a range that is about to be used. */
static void deliver(Device *device, const uint8_t *start, size_t size) {
    uint32_t kept = 0;
    for (uint32_t index = 0; index < device->deliveries.count; index++) {
        Delivery delivery = device->deliveries.items[index];
        bool needed = (uintptr_t)delivery.target < (uintptr_t)start + size &&
                      (uintptr_t)start < (uintptr_t)delivery.target + delivery.size;
        if (needed || delivery.number <= sim_passed(&device->order.waited, delivery.track)) {
            memcpy(delivery.target, delivery.data, delivery.size);
            free(delivery.data);
        } else {
            device->deliveries.items[kept++] = delivery;
        }
    }
    device->deliveries.count = kept;
}

void sim_wait(Device *device, uint32_t track, const Frontier *point) {
    sim_note_wait(&device->order, track, point);
    deliver(device, NULL, 0);
}

void sim_wait_for_all(Device *device) { sim_wait(device, TRACK_LEGACY, &device->order.submitted); }

/* A download into pinned memory arrives only when the host waits for it, so that a missing wait shows. */
static void download(const Work *work, const Region *source, const Actor *actor) {
    uint8_t *target = work->host;
    if (pinned_at(target)) {
        target = sim_allocate(work->size);
        *PUSH(sim_device()->deliveries) =
            (Delivery){work->host, target, work->size, actor->track, sim_passed(actor->frontier, actor->track)};
    }
    sim_region_download(target, source, work->source - source->address, work->size);
}

static bool watch(const Work *work, const Actor *actor) {
    bool reads = work->kind == WORK_DOWNLOAD || work->kind == WORK_COPY, writes = work->kind != WORK_DOWNLOAD;
    return (!reads || sim_watch_range(actor, work->source, work->size, ACCESS_READ)) &&
           (!writes || sim_watch_range(actor, work->target, work->size, ACCESS_WRITE));
}

void sim_run_transfer(const Work *work, const Actor *actor) {
    if (!work->size) return;
    if (!watch(work, sim_watched(actor))) {
        sim_device()->fault = CUDA_ERROR_LAUNCH_FAILED;
        return;
    }
    const Region *source = sim_region_near(work->source);
    const Region *target = sim_region_near(work->target);
    if (work->host) deliver(sim_device(), work->host, work->size);
    if (work->kind == WORK_DOWNLOAD) {
        download(work, source, actor);
        return;
    }
    size_t offset = work->target - target->address;
    if (work->kind == WORK_COPY) {
        sim_region_copy(target, offset, source, work->source - source->address, work->size);
        return;
    }
    if (work->host) {
        memcpy(target->data + offset, work->host, work->size);
    } else {
        for (size_t word = 0; word < work->size / 4; word++)
            memcpy(target->data + offset + 4 * word, &work->pattern, 4);
        memcpy(target->data + offset + work->size / 4 * 4, &work->pattern, work->size % 4);
    }
    sim_region_mark(target, offset, work->size, STAMP_ANCIENT);
}

/* An upload from pageable memory waits for earlier work, but returns once its bytes are staged, not when they land. */
static CUresult run_and_wait(const Work *work) {
    bool staged = work->kind == WORK_UPLOAD && !pinned_at(work->host);
    if (staged) sim_wait_for_stream(NULL);
    CUresult status = sim_submit(NULL, work);
    if (!staged) sim_wait_for_stream(NULL);
    return status == CUDA_SUCCESS ? sim_device()->fault : status;
}

#define UPLOAD (&(Work){.kind = WORK_UPLOAD, .target = dstDevice, .host = (uint8_t *)srcHost, .size = ByteCount})
#define DOWNLOAD (&(Work){.kind = WORK_DOWNLOAD, .host = dstHost, .source = srcDevice, .size = ByteCount})
#define COPY (&(Work){.kind = WORK_COPY, .target = dstDevice, .source = srcDevice, .size = ByteCount})
#define FILL(bytes, word) (&(Work){.kind = WORK_FILL, .target = dstDevice, .size = (bytes), .pattern = (word)})

CUresult cuMemcpyHtoD(CUdeviceptr dstDevice, const void *srcHost, size_t ByteCount) {
    ENTER(NEEDS_QUIET);
    return run_and_wait(UPLOAD);
}

CUresult cuMemcpyDtoH(void *dstHost, CUdeviceptr srcDevice, size_t ByteCount) {
    ENTER(NEEDS_QUIET);
    return run_and_wait(DOWNLOAD);
}

CUresult cuMemcpyDtoD(CUdeviceptr dstDevice, CUdeviceptr srcDevice, size_t ByteCount) {
    ENTER(NEEDS_QUIET);
    return sim_submit(NULL, COPY);
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr dstDevice, const void *srcHost, size_t ByteCount, CUstream hStream) {
    ENTER(NEEDS_HEALTH);
    return sim_submit(hStream, UPLOAD);
}

CUresult cuMemcpyDtoHAsync(void *dstHost, CUdeviceptr srcDevice, size_t ByteCount, CUstream hStream) {
    ENTER(NEEDS_HEALTH);
    return sim_submit(hStream, DOWNLOAD);
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr dstDevice, CUdeviceptr srcDevice, size_t ByteCount, CUstream hStream) {
    ENTER(NEEDS_HEALTH);
    return sim_submit(hStream, COPY);
}

CUresult cuMemsetD8(CUdeviceptr dstDevice, unsigned char uc, size_t N) {
    ENTER(NEEDS_QUIET);
    return sim_submit(NULL, FILL(N, uc * 0x01010101U));
}

CUresult cuMemsetD8Async(CUdeviceptr dstDevice, unsigned char uc, size_t N, CUstream hStream) {
    ENTER(NEEDS_HEALTH);
    return sim_submit(hStream, FILL(N, uc * 0x01010101U));
}

static CUresult fill_words(CUdeviceptr dstDevice, uint32_t word, size_t count, CUstream stream) {
    if (dstDevice % 4 || count > SIZE_MAX / 4) return sim_refuse(CUDA_ERROR_INVALID_VALUE, "misaligned or too long");
    return sim_submit(stream, FILL(4 * count, word));
}

CUresult cuMemsetD32(CUdeviceptr dstDevice, unsigned int ui, size_t N) {
    ENTER(NEEDS_QUIET);
    return fill_words(dstDevice, ui, N, NULL);
}

CUresult cuMemsetD32Async(CUdeviceptr dstDevice, unsigned int ui, size_t N, CUstream hStream) {
    ENTER(NEEDS_HEALTH);
    return fill_words(dstDevice, ui, N, hStream);
}
