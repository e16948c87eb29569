/* Each planted fault is caught, named and sticky, while the same kernel without it runs in silence. */
#include "harness.h"

#include <unistd.h>

typedef struct {
    const char *kernel;
    CUresult code;
    const char *cause;
    const char *detail;
} Fault;

#define ADDRESS CUDA_ERROR_ILLEGAL_ADDRESS
#define MISALIGNED CUDA_ERROR_MISALIGNED_ADDRESS
#define FAILED CUDA_ERROR_LAUNCH_FAILED

static const Fault faults[] = {
    {"read_past_global", ADDRESS, "block (1,0,0), thread (63,0,0): out of bounds", "offset 1024 of 1024 bytes"},
    {"write_before_global", ADDRESS, "out of bounds", "offset -4"},
    {"write_past_shared", ADDRESS, "out of bounds", "shared"},
    {"read_through_null", ADDRESS, "out of bounds", "no live device allocation"},
    {"read_past_local", ADDRESS, "out of bounds", "local"},
    {"overflow_the_stack", ADDRESS, "stack overflow", "descend"},
    {"misalign_global", MISALIGNED, "misaligned", "global"},
    {"misalign_shared", MISALIGNED, "misaligned", "shared"},
    {"misalign_matrix", MISALIGNED, "misaligned", "16 bytes"},
    {"read_unwritten_global", FAILED, "uninitialised", "global"},
    {"read_unwritten_shared", FAILED, "block (1,0,0), thread (26,0,0): uninitialised", "shared"},
    {"read_half_written_shared", FAILED, "uninitialised", "shared memory at offset 2"},
    {"read_unwritten_local", FAILED, "thread (7,0,0): uninitialised", "local"},
    {"read_a_copy_of_unwritten_local", FAILED, "uninitialised", "read of local"},
    {"read_a_copy_by_lane", FAILED, "thread (7,0,0): uninitialised", "read of local"},
    {"copy_unwritten_global_in", FAILED, "uninitialised", "global"},
    {"copy_unwritten_local_out", FAILED, "uninitialised", "goes to global"},
    {"read_without_syncthreads", FAILED, "race", "no __syncthreads"},
    {"overwrite_without_syncthreads", FAILED, "race", "no __syncthreads"},
    {"read_without_syncwarp", FAILED, "race: read", "thread 1 wrote with no __syncwarp"},
    {"overwrite_without_syncwarp", FAILED, "race: write", "thread 1 read with no __syncwarp"},
    {"read_bytes_without_syncwarp", FAILED, "race: read", "no __syncwarp"},
    {"read_global_without_syncthreads", FAILED, "global", "no __syncthreads"},
    {"overwrite_after_a_shared_read", FAILED, "race: write", "several threads read"},
    {"sync_the_wrong_lanes", FAILED, "race: read", "thread 16 wrote with no __syncwarp"},
    {"read_halves_of_another_warp", FAILED, "thread (32,0,0): race: read", "no __syncthreads"},
    {"write_one_place_together", FAILED, "race: write", "thread 0 wrote"},
    {"load_matrix_without_syncwarp", FAILED, "race: read", "no __syncwarp"},
    {"read_before_the_wait", FAILED, "missing cp.async wait", "shared"},
    {"wait_without_commit", FAILED, "missing cp.async wait", "shared"},
    {"read_anothers_copy", FAILED, "race: read", "thread 0 wrote"},
    {"blocks_write_one_place", FAILED, "race between blocks: write", "of block 0 wrote"},
    {"block_reads_anothers_write", FAILED, "race between blocks: read", "of block 0 wrote"},
    {"block_overwrites_anothers_read", FAILED, "race between blocks: write", "of block 0 read"},
    {"hand_over_without_a_fence", FAILED, "race between blocks: read", "of block 0 wrote"},
    {"fence_before_the_write", FAILED, "race between blocks: read", "of block 0 wrote"},
    {"hand_over_by_another_counter", FAILED, "race between blocks: read", "of block 0 wrote"},
    {"wait_for_a_later_block", CUDA_ERROR_LAUNCH_TIMEOUT, "spins", "other blocks"},
    {"skip_a_barrier", FAILED, "divergent barrier", "thread 32 exited"},
    {"split_between_barriers", FAILED, "divergent barrier", "other threads wait"},
    {"split_between_calls_of_a_barrier", FAILED, "divergent barrier", "other threads wait"},
    {"shuffle_with_absent_lanes", FAILED, "divergent warp", "only 0x07ffffff"},
    {"shuffle_outside_the_mask", CUDA_ERROR_ILLEGAL_INSTRUCTION, "thread (31,0,0)", "member mask"},
    {"multiply_with_part_of_a_warp", FAILED, "divergent warp", "only 0x7fffffff"},
    {"fail_an_assertion", CUDA_ERROR_ASSERT, "faults.cu", "`planted == 0`"},
    {"trap", FAILED, "trapped", "block (0,0,0)"},
};

static CUresult run(const char *kernel, int planted, const char **message) {
    static const int zeros[256];
    CUdeviceptr output = allocate(sizeof zeros);
    CUdeviceptr input = upload(zeros, sizeof zeros);
    start_listening(STDERR_FILENO);
    CUresult status = launch(kernel, (Shape){2, 64, 256}, output, input, planted);
    *message = stop_listening();
    return status;
}

static void fault_is_caught(void **state) {
    const Fault *fault = *state;
    const char *message;
    CUresult status = run(fault->kernel, 0, &message);
    assert_string_equal(message, "");
    SUCCEEDS(status);

    status = run(fault->kernel, 1, &message);
    assert_mentions(message, fault->kernel);
    assert_mentions(message, "PTX line");
    assert_mentions(message, fault->cause);
    assert_mentions(message, fault->detail);
    assert_int_equal(status, fault->code);
    assert_int_equal(cuMemAlloc(&(CUdeviceptr){0}, 4), fault->code);
}

int main(void) {
    choose_stack(16384);
    struct CMUnitTest tests[COUNT_OF(faults)];
    for (size_t index = 0; index < COUNT_OF(faults); index++)
        tests[index] = (struct CMUnitTest){faults[index].kernel, fault_is_caught, open_device, close_device,
                                           (void *)&faults[index]};
    return run_on_each_architecture("faults.cu", tests, COUNT_OF(tests));
}
