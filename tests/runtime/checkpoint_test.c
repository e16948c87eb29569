/* Checkpoints: what they carry, and the files that must be refused. */
#include <math.h>
#include <string.h>

#include <tabula/files.h>

#include "support/toy.h"

static TbError error;
static TbProgram toy;

static uint64_t hash_of(TbSession *session) {
    uint64_t hash = 0;
    tb_assert_ok(tb_session_hash(session, &hash, &error));
    return hash;
}

static const char *saved_after_three(TbTestDevice device) {
    TbSessionOptions options = tb_toy_options(device);
    options.seed = (INT64_C(1) << 53) + 1;
    options.steps = 1000;
    options.overrides = (const char *[]){"rate=0.30000000000000004"};
    options.override_count = 1;
    TbSession session = tb_toy_open(&toy, options);
    const char *path = tb_test_path("toy.safetensors");
    tb_assert_ok(tb_session_iterate(&session, 3, &error));
    tb_assert_ok(tb_session_save(&session, path, &error));
    tb_assert_ok(tb_session_close(&session, TB_OK, &error));
    return path;
}

static void a_checkpoint_carries_state_and_inputs(void **state) {
    const char *path = saved_after_three(TB_ON_CPU);
    TbSession session = tb_toy_open(&toy, tb_toy_options(tb_test_device(state)));
    tb_assert_ok(tb_session_load(&session, path, &error));
    assert_int_equal(session.iteration, 3);
    assert_int_equal(session.inputs.seed, (INT64_C(1) << 53) + 1);
    assert_int_equal(session.inputs.iterations, 42);
    assert_true(session.inputs.settings[3] == 0.1 + 0.2);
    tb_assert_ok(tb_session_iterate(&session, 1, &error));
    float weight[3];
    tb_assert_ok(tb_session_read(&session, "weight", weight, sizeof weight, &error));
    tb_assert_near(weight[0], 993 + 3 * 10 * 0.3, 1e-3);
    tb_assert_near(session.metrics[1], 4.0 / 42, 1e-7);
    tb_assert_ok(tb_session_close(&session, TB_OK, &error));
}

static void the_file_is_the_same_from_either_device(void **state) {
    (void)state;
    tb_test_need_cuda();
    tb_assert_status(tb_test_run(TB_ON_CPU, "cmp %s %s", saved_after_three(TB_ON_CPU), saved_after_three(TB_ON_CUDA)),
                     0);
}

/* As the format requires, the tensors fill the file with no gaps. Each is also aligned for its type. */
static void the_layout_is_that_of_safetensors(void **state) {
    (void)state;
    size_t size = 0;
    const char *bytes = tb_read_file(saved_after_three(TB_ON_CPU), &size);
    uint64_t header_bytes = 0;
    memcpy(&header_bytes, bytes, sizeof header_bytes);
    assert_int_equal(header_bytes % 8, 0);
    assert_int_equal(size, 8 + header_bytes + 49);
    tb_assert_contains(bytes + 8, "\"format_version\":\"2\"");
    tb_assert_contains(bytes + 8, "\"iteration\":{\"dtype\":\"I64\",\"shape\":[],\"data_offsets\":[0,8]},"
                                  "\"weight\":{\"dtype\":\"F32\",\"shape\":[3],\"data_offsets\":[8,20]},"
                                  "\"tick\":{\"dtype\":\"F32\",\"shape\":[6],\"data_offsets\":[20,44]},"
                                  "\"flags\":{\"dtype\":\"U8\",\"shape\":[5],\"data_offsets\":[44,49]}}");
}

static void expect_refusal(TbSession *session, const char *bytes, size_t size, const char *cause) {
    static const char *path;
    if (!path) path = tb_test_path("bad.safetensors");
    remove(path);
    tb_assert_ok(tb_file_write(path, bytes, size, TB_WRITE_PLAIN, &error));
    uint64_t before = hash_of(session);
    assert_int_equal(tb_session_load(session, path, &error), TB_BAD_INPUT);
    tb_assert_contains(error.message, path);
    tb_assert_contains(error.message, cause);
    assert_int_equal(hash_of(session), before);
}

static void every_cut_and_every_flipped_bit_is_refused(void **state) {
    (void)state;
    size_t size = 0;
    char *bytes = tb_read_file(saved_after_three(TB_ON_CPU), &size);
    TbSession session = tb_toy_open(&toy, tb_toy_options(TB_ON_CPU));
    for (size_t kept = 0; kept < size; kept++) expect_refusal(&session, bytes, kept, "cut short");
    expect_refusal(&session, bytes, size + 1, "corrupt");
    for (size_t bit = 0; bit < 8 * size; bit++) {
        bytes[bit / 8] ^= (char)(1 << bit % 8);
        expect_refusal(&session, bytes, size, bit / 8 >= size - 49 ? "checksum" : "");
        bytes[bit / 8] ^= (char)(1 << bit % 8);
    }
    tb_assert_ok(tb_session_close(&session, TB_OK, &error));
}

static void expect_header_refused(TbSession *session, const char *header, const char *cause) {
    TbText file = {0};
    tb_append(&file, (const char *)&(uint64_t){strlen(header)}, sizeof(uint64_t));
    tb_print(&file, "%sdata", header);
    expect_refusal(session, file.data, file.size, cause);
}

static void foreign_and_newer_files_are_refused(void **state) {
    (void)state;
    TbSession session = tb_toy_open(&toy, tb_toy_options(TB_ON_CPU));
    expect_refusal(&session, "steps = 3e6 -- a spec\n", 22, "not a safetensors file");
    const char *entry = "{\"w\":{\"dtype\":\"F32\",\"shape\":";
    expect_header_refused(&session, tb_format("%s[1],\"data_offsets\":[0,4]}}", entry), "not a Tabula checkpoint");
    expect_header_refused(&session, tb_format("%s[1],\"data_offsets\":[4,0]}}", entry), "malformed");
    expect_header_refused(&session, tb_format("%s[-1],\"data_offsets\":[0,4]}}", entry), "malformed");
    expect_header_refused(&session, tb_format("%s[1,1,1,1,1,1,1,1,1],\"data_offsets\":[0,4]}}", entry), "malformed");
    expect_header_refused(&session, tb_format("%s[1],\"data_offsets\":[1,9223372036854775807]}}", entry), "cut short");
    expect_header_refused(&session, "{\"__metadata__\":{\"format\":\"tabula\",\"format_version\":\"4\"}}", "newer");
    tb_assert_ok(tb_session_close(&session, TB_OK, &error));
}

static void another_spec_is_told_what_differs(void **state) {
    (void)state;
    size_t size = 0;
    const char *bytes = tb_read_file(saved_after_three(TB_ON_CPU), &size);
    TbProgram other = toy;
    TbBufferDesc *buffers =
        memcpy(TB_NEW(TbBufferDesc, toy.buffer_count), toy.buffers, sizeof(TbBufferDesc) * (size_t)toy.buffer_count);
    TbSetting *settings = memcpy(TB_NEW(TbSetting, 4), toy.settings, sizeof(TbSetting) * 4);
    buffers[0].name = "banners";
    buffers[1].rank = 2, buffers[1].shape[1] = 1;
    settings[2].text = "another toy";
    other.buffers = buffers, other.settings = settings;
    TbSession session = tb_toy_open(&other, tb_toy_options(TB_ON_CPU));
    expect_refusal(&session, bytes, size, "banners is missing from the file");
    tb_assert_contains(error.message, "flags is only in the file");
    tb_assert_contains(error.message, "weight is F32 [3] in the file, and F32 [3, 1] here");
    tb_assert_contains(error.message, "the setting label");
    tb_assert_ok(tb_session_close(&session, TB_OK, &error));
}

static void a_diverged_state_replaces_nothing(void **state) {
    (void)state;
    const char *path = saved_after_three(TB_ON_CPU);
    TbSession session = tb_toy_open(&toy, tb_toy_options(TB_ON_CPU));
    tb_assert_ok(tb_session_write(&session, "weight", (float[]){0, 0, NAN}, 3 * sizeof(float), &error));
    assert_int_equal(tb_session_save(&session, path, &error), TB_DIVERGED);
    tb_assert_contains(error.message, "'weight' holds NaN");
    tb_assert_near(tb_test_tensor(path, "iteration").values[0], 3, 0);
    tb_assert_ok(tb_session_close(&session, TB_OK, &error));
}

int main(void) {
    toy = tb_toy_program();
    const struct CMUnitTest tests[] = {
        TB_TEST_ON_BOTH(a_checkpoint_carries_state_and_inputs),
        cmocka_unit_test(the_file_is_the_same_from_either_device),
        cmocka_unit_test(the_layout_is_that_of_safetensors),
        cmocka_unit_test(every_cut_and_every_flipped_bit_is_refused),
        cmocka_unit_test(foreign_and_newer_files_are_refused),
        cmocka_unit_test(another_spec_is_told_what_differs),
        cmocka_unit_test(a_diverged_state_replaces_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
