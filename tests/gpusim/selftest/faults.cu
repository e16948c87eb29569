/* Kernels that are correct when `planted` is 0 and have one fault when it is 1. Each runs as two blocks of 64
 * threads with 256 dynamic shared bytes. `output` is 1024 unwritten bytes, and `input` is 1024 zeros. */
#include "tiles.cuh"

#define KERNEL(name) extern "C" __global__ void name(int *output, int *input, int planted)
#define SELF (blockIdx.x * blockDim.x + threadIdx.x)

extern __shared__ __align__(16) int shared[];

/* Stops the compiler from moving or dropping memory accesses, and synchronises nothing. */
static __device__ __forceinline__ void keep_order() { asm volatile("" ::: "memory"); }

static __device__ __noinline__ int read_at(const int *values, int index) { return values[index]; }

/* ---- Addresses ---- */

KERNEL(read_past_global) { output[SELF] = input[128 + SELF + planted]; }
KERNEL(write_before_global) { output[(int)SELF - planted] = 1; }
KERNEL(write_past_shared) { shared[threadIdx.x + planted] = 1; }
KERNEL(read_through_null) { output[SELF] = read_at(planted ? nullptr : input, 0); }

KERNEL(read_past_local) {
    int values[4] = {1, 2, 3, 4};
    output[SELF] = read_at(values, threadIdx.x % 4 + 1000 * planted);
}

static __device__ __noinline__ int descend(int depth) { return depth ? descend(depth - 1) ^ descend(depth / 999) : 1; }
KERNEL(overflow_the_stack) { output[SELF] = descend(5 + 900 * planted); }

KERNEL(misalign_global) { output[SELF] = *(long long *)(input + planted) % 7; }
KERNEL(misalign_shared) { *(short *)((char *)shared + 2 * threadIdx.x + planted) = 1; }

KERNEL(misalign_matrix) {
    shared[threadIdx.x] = 1;
    __syncthreads();
    output[SELF] = load_one(shared + threadIdx.x % 8 * 4 + 2 * planted);
}

/* ---- Uninitialised memory ---- */

KERNEL(read_unwritten_global) { output[SELF] = (planted ? output : input)[128 + SELF]; }

KERNEL(read_unwritten_shared) {
    if (!planted || blockIdx.x == 0 || threadIdx.x != 37) shared[threadIdx.x] = 1;
    __syncthreads();
    output[SELF] = shared[63 - threadIdx.x];
}

KERNEL(read_half_written_shared) {
    for (int half = 0; half < 2 - planted; half++) ((short *)shared)[2 * threadIdx.x + half] = 1;
    __syncthreads();
    output[SELF] = shared[threadIdx.x];
}

KERNEL(read_unwritten_local) {
    int values[8];
    for (int index = 0; index < 8 - planted; index++) values[index] = index;
    output[SELF] = read_at(values, threadIdx.x % 8);
}

/* As unoptimised code copies each member of a struct, and its padding. */
static __device__ void copy_word(int *target, const int *source) {
    asm volatile("{ .reg .b32 word; ld.u32 word, [%1]; st.u32 [%0], word; }" : : "l"(target), "l"(source) : "memory");
}

KERNEL(read_a_copy_of_unwritten_local) {
    int values[2], copies[2] = {1, 1};
    values[0] = 1;
    for (int index = 0; index < 2; index++) copy_word(copies + index, values + index);
    output[SELF] = read_at(copies, planted) + 1;
}

KERNEL(read_a_copy_by_lane) {
    int values[8], copies[8] = {};
    for (int index = 0; index < 7; index++) values[index] = index;
    copy_word(copies + threadIdx.x % 8, values + threadIdx.x % 8);
    output[SELF] = read_at(copies, 6 + planted) + 1;
}

KERNEL(copy_unwritten_global_in) {
    int value;
    copy_word(&value, (planted ? output : input) + 128 + SELF);
}

KERNEL(copy_unwritten_local_out) {
    int values[2];
    values[0] = 1;
    copy_word(output + SELF, values + planted);
}

/* ---- Races within a block ---- */

template <typename Value> static __device__ void swap_through(Value *memory, int *output, int distance, int skip) {
    memory[threadIdx.x] = threadIdx.x;
    keep_order();
    if (skip != 1) distance < 32 ? __syncwarp() : __syncthreads();
    output[SELF] = memory[threadIdx.x ^ distance];
    keep_order();
    if (skip != 2) distance < 32 ? __syncwarp() : __syncthreads();
    memory[threadIdx.x] = 99;
}

static __device__ int *filled_shared() {
    shared[threadIdx.x] = -1;
    __syncthreads();
    return shared;
}

KERNEL(read_without_syncthreads) { swap_through(filled_shared(), output, 32, planted); }
KERNEL(overwrite_without_syncthreads) { swap_through(filled_shared(), output, 32, 2 * planted); }
KERNEL(read_without_syncwarp) { swap_through(filled_shared(), output, 1, planted); }
KERNEL(overwrite_without_syncwarp) { swap_through(filled_shared(), output, 1, 2 * planted); }
KERNEL(read_bytes_without_syncwarp) { swap_through((char *)filled_shared(), output, 1, planted); }
KERNEL(read_global_without_syncthreads) { swap_through(input + 64 * blockIdx.x, output, 32, planted); }

KERNEL(overwrite_after_a_shared_read) {
    output[SELF] = filled_shared()[threadIdx.x | 1];
    keep_order();
    if (!planted) __syncwarp();
    if (threadIdx.x % 2) shared[threadIdx.x] = 5;
}

KERNEL(sync_the_wrong_lanes) {
    filled_shared()[threadIdx.x] = 1;
    __syncwarp(threadIdx.x % 32 < 16 ? 0xFFFF : 0xFFFF0000);
    output[SELF] = shared[threadIdx.x ^ (planted ? 16 : 8)];
}

KERNEL(read_halves_of_another_warp) {
    for (int half = 0; half < 2; half++) ((short *)shared)[threadIdx.x / 32 * 64 + half * 32 + threadIdx.x % 32] = 1;
    __syncwarp();
    output[SELF] = shared[threadIdx.x % (planted ? 32 : 64)];
}

KERNEL(write_one_place_together) { shared[threadIdx.x / 2] = planted ? threadIdx.x : threadIdx.x / 2; }

KERNEL(load_matrix_without_syncwarp) {
    shared[threadIdx.x] = 1;
    if (!planted) __syncwarp();
    output[SELF] = load_one(shared + threadIdx.x / 32 * 32 + threadIdx.x % 8 * 4);
}

/* ---- Asynchronous copies ---- */

static __device__ void copy_and_read(int *output, int *input, int fault) {
    if (threadIdx.x < 16) copy_async(shared + 4 * threadIdx.x, input + 4 * threadIdx.x);
    if (fault != 2) commit_copies();
    if (fault == 1)
        wait_for_all_but<1>();
    else
        wait_for_all_but<0>();
    if (fault != 3) __syncthreads();
    output[SELF] = shared[threadIdx.x];
}

KERNEL(read_before_the_wait) { copy_and_read(output, input, planted); }
KERNEL(wait_without_commit) { copy_and_read(output, input, 2 * planted); }
KERNEL(read_anothers_copy) { copy_and_read(output, input, 3 * planted); }

/* ---- Races between blocks ---- */

KERNEL(blocks_write_one_place) { output[planted ? threadIdx.x : SELF] = input[threadIdx.x]; }

KERNEL(block_reads_anothers_write) {
    input[SELF] = 1;
    keep_order();
    output[SELF] = input[planted ? threadIdx.x : SELF];
}

KERNEL(block_overwrites_anothers_read) {
    output[SELF] = input[threadIdx.x];
    if (blockIdx.x == 1) input[threadIdx.x + (planted ? 0 : 64)] = 1;
}

static __device__ void hand_over(int *output, int *input, int fault) {
    if (fault == 2) __threadfence();
    output[SELF] = 1;
    if (fault == 0 || fault == 3) __threadfence();
    __syncthreads();
    bool last = threadIdx.x == 0 && atomicAdd(input + (fault == 3 ? blockIdx.x : 0), 1) == (fault != 3);
    if (__syncthreads_or(last) && blockIdx.x) output[128 + threadIdx.x] = output[threadIdx.x];
}

KERNEL(hand_over_without_a_fence) { hand_over(output, input, planted); }
KERNEL(fence_before_the_write) { hand_over(output, input, 2 * planted); }
KERNEL(hand_over_by_another_counter) { hand_over(output, input, 3 * planted); }

KERNEL(wait_for_a_later_block) {
    if (threadIdx.x) return;
    if (blockIdx.x == planted)
        atomicExch(input, 1);
    else
        while (!*(volatile int *)input) continue;
}

/* ---- Divergence ---- */

KERNEL(skip_a_barrier) {
    if (threadIdx.x < 64 - 32 * planted) __syncthreads();
}

KERNEL(split_between_barriers) {
    if (threadIdx.x < 64 - 5 * planted)
        asm volatile("bar.sync 0; // one");
    else
        asm volatile("bar.sync 0; // another");
}

static __device__ __noinline__ void wait_for_block() { __syncthreads(); }

KERNEL(split_between_calls_of_a_barrier) {
    if (threadIdx.x < 64 - 32 * planted) {
        asm volatile("// one");
        wait_for_block();
        asm volatile("// one");
    } else {
        asm volatile("// another");
        wait_for_block();
        asm volatile("// another");
    }
}

KERNEL(shuffle_with_absent_lanes) {
    if (threadIdx.x < 64 - 5 * planted) output[SELF] = __shfl_xor_sync(0xFFFFFFFF, SELF, 1);
    __syncthreads();
}

KERNEL(shuffle_outside_the_mask) { output[SELF] = __shfl_xor_sync(0xFFFFFFFF >> planted, SELF, 1); }

KERNEL(multiply_with_part_of_a_warp) {
    if (threadIdx.x >= 64 - planted) return;
    float sums[4] = {0, 0, 0, 0};
    unsigned left[4] = {0, 0, 0, 0}, right[2] = {0, 0};
    MMA_BF16(sums, left, right);
    output[SELF] = sums[0];
}

/* ---- The kernel's own checks ---- */

KERNEL(fail_an_assertion) { assert(planted == 0); }

KERNEL(trap) {
    if (planted) __trap();
}
