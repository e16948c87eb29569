/* Threads' stacks. A card reserves one for every thread that it can hold, however few a launch has. */
#include "driver.h"

#include <stdlib.h>

enum { DEFAULT_STACK = 1024, LARGEST_STACK = 512 * 1024 };

typedef struct {
    enum { UNSEEN, OPEN, CLOSED } state;
    size_t bytes;
} Visit;

/* The frames of the deepest chain of calls that takes no function twice. */
static size_t deepest_chain(const Module *module, uint32_t index, Visit *visits, const char **recursive) {
    const Function *function = &module->functions.items[index];
    Visit *visit = &visits[index];
    if (visit->state == OPEN) *recursive = function->name;
    if (visit->state != UNSEEN) return visit->bytes;
    visit->state = OPEN;
    size_t deepest = 0;
    for (uint32_t item = 0; item < function->callees.count; item++) {
        size_t bytes = deepest_chain(module, function->callees.items[item], visits, recursive);
        if (bytes > deepest) deepest = bytes;
    }
    *visit = (Visit){CLOSED, function->frame_size + deepest};
    return visit->bytes;
}

Stack sim_stack_of(const Function *kernel) {
    const Module *module = kernel->module;
    Visit *visits = sim_allocate(module->functions.count * sizeof *visits);
    Stack stack = {0};
    stack.bytes = deepest_chain(module, (uint32_t)(kernel - module->functions.items), visits, &stack.recursive);
    free(visits);
    return stack;
}

/* Stacks only grow. The default ones come with the context, and are not counted. */
static CUresult reserve(size_t bytes) {
    Device *device = sim_device();
    if (bytes <= DEFAULT_STACK + device->stack_growth) return CUDA_SUCCESS;
    if (bytes > LARGEST_STACK)
        return sim_refuse(CUDA_ERROR_INVALID_VALUE, "a stack of %zu bytes is more than a thread can have", bytes);
    size_t threads = (size_t)device->architecture->processors * (size_t)device->architecture->processor_threads;
    size_t more = (bytes - DEFAULT_STACK - device->stack_growth) * threads;
    if (more > device->memory - device->memory_used)
        return sim_refuse(CUDA_ERROR_OUT_OF_MEMORY, "no room for a stack of %zu bytes for each of %zu threads", bytes,
                          threads);
    device->memory_used += more;
    device->stack_growth = bytes - DEFAULT_STACK;
    return CUDA_SUCCESS;
}

/* How deep a recursion may go in the default stack depends on ptxas's frames, so none is trusted to fit. */
CUresult sim_prepare_stack(const Function *kernel) {
    Stack stack = sim_stack_of(kernel);
    if (!stack.recursive || sim_device()->stack_growth) return reserve(stack.bytes);
    return sim_refuse(CUDA_ERROR_ILLEGAL_ADDRESS, "kernel %s recurses in %s, with the default stack of %d bytes",
                      kernel->name, stack.recursive, DEFAULT_STACK);
}

CUresult cuCtxSetLimit(CUlimit limit, size_t value) {
    ENTER(NEEDS_NO_CAPTURE);
    if (limit != CU_LIMIT_STACK_SIZE) return sim_refuse(CUDA_ERROR_INVALID_VALUE, "limit %d is not simulated", limit);
    return reserve(value);
}
