/* Writing bulk state before a save, from a device that is only an array. */
#include <string.h>

#include <tabula/host.h>

#include "device/device.h"
#include "run/write_ahead.h"
#include "session/bulk.h"
#include "support/toy.h"

enum { PIECE = TB_FEWEST_PIECE_BYTES, FIRST = 64, SECOND = FIRST + 3 * PIECE, END = SECOND + PIECE + 100 };

static const TbBufferDesc BUFFERS[] = {
    {.name = "small", .dtype = TB_U8, .bytes = FIRST},
    {.name = "first", .kind = TB_BULK, .dtype = TB_U8, .offset = FIRST, .bytes = SECOND - FIRST},
    {.name = "second", .kind = TB_BULK, .dtype = TB_U8, .offset = SECOND, .bytes = END - SECOND},
};
static const TbProgram PROGRAM = {
    .buffers = BUFFERS, .buffer_count = TB_COUNT(BUFFERS), .state_bytes = FIRST, .bulk_bytes = END - FIRST};

static char arena[END];
static TbError error;

static TbStatus read_arena(TbDevice *device, TbSpan span, void *bytes, TbError *failure) {
    (void)device, (void)failure;
    memcpy(bytes, arena + span.offset, span.bytes);
    return TB_OK;
}

static int files_in(const char *folder) {
    return tb_test_count(tb_test_run(TB_ON_CPU, "find %s -type f", folder).output, "\n");
}

/* On a GPU the host cannot read the arena in place. */
static void a_save_finds_what_has_not_changed_since(void **state) {
    TbDevice device = {.methods = &(TbDeviceMethods){.read = read_arena},
                       .memory = tb_test_device(state) == TB_ON_CPU ? arena : NULL};
    TbSession session = {.program = &PROGRAM, .device = &device, .iteration = 1};
    memset(arena, 0, sizeof arena);
    arena[0] = 1, arena[FIRST] = 2, arena[SECOND - 1] = 3, arena[SECOND] = 4, arena[END - 1] = 5;
    const char *folder = tb_test_folder();

    double seconds = 0;
    TbWriteAhead ahead = {.first_call = tb_now() - 60, .calls = 100000};
    tb_assert_ok(tb_write_ahead(&ahead, &session, folder, 20, &seconds, &error));
    assert_null(ahead.buffer);
    do tb_assert_ok(tb_write_ahead(&ahead, &session, folder, 0, &seconds, &error));
    while (ahead.is_writing);
    assert_true(tb_write_ahead_end(&ahead));
    assert_int_equal(files_in(folder), 4);

    arena[SECOND]++;
    json_t *list = NULL;
    tb_assert_ok(tb_bulk_save(&session, tb_format("%s/latest.safetensors", folder), &list, &error));
    json_decref(list);
    assert_int_equal(files_in(folder), 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {TB_TEST_ON_BOTH(a_save_finds_what_has_not_changed_since)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
