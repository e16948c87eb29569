/* GPUSIM_TRACE, GPUSIM_SAMPLE and GPUSIM_SKIP. */
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BLOCKS = 64, HEAVY_FROM = 41, LOOP_LINE = 6 };

/* Blocks from HEAVY_FROM on loop 30 times, and the others twice. Each then adds 1 to a word of its own. */
static const char uneven[] = ".version 9.0\n.target sm_75\n.address_size 64\n"
                             ".entry uneven(.param .u64 marks) { .reg .b32 own, turns; .reg .b64 at; .reg .pred test;\n"
                             "mov.u32 own, %ctaid.x; setp.ge.u32 test, own, 41; selp.u32 turns, 30, 2, test;\n"
                             "loop: sub.s32 turns, turns, 1; setp.gt.s32 test, turns, 0; @test bra loop;\n"
                             "bar.sync 0; ld.param.u64 at, [marks]; mad.wide.u32 at, own, 4, at;\n"
                             "ld.global.u32 turns, [at];\n"
                             "add.u32 turns, turns, 1; st.global.u32 [at], turns; ret; }";

static unsigned marks[BLOCKS];

/* Launches it `launches` times under one setting, and returns the sum of the marks. */
static unsigned run_with(const char *name, const char *value, int launches) {
    setenv(name, value, 1);
    open_device(NULL);
    CUmodule module;
    CUfunction kernel;
    CUdeviceptr memory = upload(memset(marks, 0, sizeof marks), sizeof marks);
    SUCCEEDS(cuModuleLoadData(&module, uneven));
    SUCCEEDS(cuModuleGetFunction(&kernel, module, "uneven"));
    for (int turn = 0; turn < launches; turn++)
        SUCCEEDS(cuLaunchKernel(kernel, BLOCKS, 1, 1, 1, 1, 1, 0, NULL, (void *[]){&memory}, NULL));
    SUCCEEDS(cuMemcpyDtoH(marks, memory, sizeof marks));
    SUCCEEDS(cuModuleUnload(module));
    close_device(NULL);
    unsetenv(name);
    unsigned sum = 0;
    for (int block = 0; block < BLOCKS; block++) sum += marks[block];
    return sum;
}

static void a_sample_finds_where_blocks_differ(void **state) {
    (void)state;
    assert_in_range(run_with("GPUSIM_SAMPLE", "1000", 1), 4, 8);
    assert_true(marks[0] && marks[HEAVY_FROM - 1] && marks[HEAVY_FROM] && marks[BLOCKS - 1]);
    assert_int_equal(run_with("GPUSIM_SAMPLE", "10000", 1), BLOCKS);
}

static void only_the_named_kernel_is_skipped(void **state) {
    (void)state;
    assert_int_equal(run_with("GPUSIM_SKIP", "uneven_too:9,uneven:2", 5), 3 * BLOCKS);
    assert_int_equal(run_with("GPUSIM_SKIP", "un:2", 5), 5 * BLOCKS);
}

/* Reads the start of a file of the folder, and removes it. */
static void take(const char *folder, const char *name, void *contents, size_t size) {
    char path[128];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    assert_int_equal(fread(contents, 1, size, file), size);
    fclose(file);
    unlink(path);
}

static void a_trace_has_paths_and_accesses(void **state) {
    (void)state;
    char folder[] = "/tmp/gpusim-trace-XXXXXX", text[sizeof uneven] = "";
    uint32_t path[6];
    assert_non_null(mkdtemp(folder));
    run_with("GPUSIM_TRACE", folder, 1);
    take(folder, "uneven.ptx", text, sizeof text - 1);
    assert_string_equal(text, uneven);
    take(folder, "uneven.paths", path, sizeof path);
    assert_memory_equal(path, ((uint32_t[]){5, LOOP_LINE, LOOP_LINE, 7, 0, 7}), sizeof path);
    take(folder, "uneven.jsonl", text, sizeof text - 1);
    assert_mentions(text, "\"blocks\": 64");
    assert_mentions(text,
                    "\"number\": 0, \"instructions\": 16, \"mma\": 0, \"steps\": [6], \"accesses\": [[8,0,1,1,1,");
    assert_int_equal(rmdir(folder), 0);
}

static void malformed_settings_are_refused(void **state) {
    (void)state;
    static const char *const cases[][2] = {{"GPUSIM_SAMPLE", "few"},
                                           {"GPUSIM_SKIP", "uneven"},
                                           {"GPUSIM_SKIP", "a:1;b:2"},
                                           {"GPUSIM_TRACE", "/no/folder"}};
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        setenv(cases[index][0], cases[index][1], 1);
        start_listening(STDERR_FILENO);
        CUresult status = cuInit(0);
        assert_mentions(stop_listening(), cases[index][0]);
        assert_int_equal(status, CUDA_ERROR_INVALID_VALUE);
        unsetenv(cases[index][0]);
    }
}

int main(void) {
    choose_program("driver.cu", 90);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sample_finds_where_blocks_differ), cmocka_unit_test(only_the_named_kernel_is_skipped),
        cmocka_unit_test(a_trace_has_paths_and_accesses), cmocka_unit_test(malformed_settings_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
