/* Writing bulk state before a save, from a device that is only an array. */
#include <string.h>

#include <tabula/host.h>

#include "device/device.h"
#include "run/write_ahead.h"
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

static int pieces_in(const char *folder) {
    return tb_test_count(tb_test_run(TB_ON_CPU, "find %s -path */bulk/*", folder).output, "\n");
}

static void expect_saved(const char *folder, const TbBufferDesc *buffer, size_t start) {
    static char bytes[PIECE];
    TbCheckpoint checkpoint;
    size_t size = 0;
    tb_assert_ok(tb_checkpoint_open(&checkpoint, tb_checkpoint_of(folder).text, &error));
    tb_assert_ok(tb_checkpoint_piece(&checkpoint, buffer, start, bytes, &size, &error));
    tb_checkpoint_close(&checkpoint);
    assert_int_equal(size, PIECE);
    assert_memory_equal(bytes, arena + buffer->offset + start, size);
}

static void sweep(TbWriteAhead *ahead, const TbSession *session, const char *folder, double seconds_left) {
    double seconds = 0;
    do tb_assert_ok(tb_write_ahead(ahead, session, folder, seconds_left, &seconds, &error));
    while (ahead->is_busy);
}

static void save(TbWriteAhead *ahead, const TbSession *session, const char *folder) {
    tb_write_ahead_stop(ahead);
    tb_assert_ok(tb_state_save(session, arena, tb_checkpoint_of(folder).text, NULL, &error));
}

/* A minute after a save, with a disk that would take five seconds. */
static void wait_a_minute(TbWriteAhead *ahead) {
    ahead->sweeps = (TbSweeps){.first_call = tb_now() - 60, .calls = 100000};
    ahead->bytes_written = 1e3 * END, ahead->seconds_writing = 5e3;
}

/* On a GPU the host cannot read the arena in place. */
static void a_save_writes_only_what_the_sweeps_missed(void **state) {
    TbDevice device = {.methods = &(TbDeviceMethods){.read = read_arena},
                       .memory = tb_test_device(state) == TB_ON_CPU ? arena : NULL};
    TbSession session = {.program = &PROGRAM, .device = &device, .inputs.iterations = 1, .iteration = 1};
    memset(arena, 0, sizeof arena);
    arena[0] = 1, arena[FIRST + PIECE - 1] = 2, arena[SECOND - 1] = 3, arena[END - 1] = 4;
    const char *folder = tb_test_folder();

    TbWriteAhead ahead = {0};
    wait_a_minute(&ahead);
    sweep(&ahead, &session, folder, 20);
    assert_int_equal(pieces_in(folder), 0);
    sweep(&ahead, &session, folder, 9);
    assert_int_equal(pieces_in(folder), 3);
    arena[SECOND - 1]++, arena[FIRST + 2 * PIECE - 1] = 6;
    sweep(&ahead, &session, folder, 4);
    assert_int_equal(pieces_in(folder), 3);
    sweep(&ahead, &session, folder, 2);
    assert_int_equal(pieces_in(folder), 4); /* one is new, and one has taken another's place */

    arena[SECOND] = 5, arena[FIRST] = 7; /* which no sample sees */
    save(&ahead, &session, folder);
    assert_int_equal(pieces_in(folder), 6);
    tb_write_ahead_prune(&ahead, folder);
    tb_write_ahead_stop(&ahead);
    assert_int_equal(pieces_in(folder), 5);

    arena[SECOND - 1]++; /* its file is now the checkpoint's, and must stay */
    wait_a_minute(&ahead);
    sweep(&ahead, &session, folder, 9);
    assert_int_equal(pieces_in(folder), 6);
    tb_write_ahead_close(&ahead);
    assert_int_equal(pieces_in(folder), 5);
    arena[SECOND - 1]--;
    expect_saved(folder, &BUFFERS[1], 2 * (size_t)PIECE);
    expect_saved(folder, &BUFFERS[2], 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {TB_TEST_ON_BOTH(a_save_writes_only_what_the_sweeps_missed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
