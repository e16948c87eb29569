/* `eval --gif` shows the episodes that the evaluation played, wherever the environment runs. */
#include "hosted/walker.h"
#include "support/movie.h"
#include "support/toy.h"

#define FUSED "Env('tally.h')"

static const char *spec_with(const char *call) {
    const char *folder = tb_test_folder();
    tb_test_write(folder, "tally.h", tb_test_read("tests/command/tally.h"));
    return walker_in(folder, call);
}

static const char *run_of(const char *call) {
    return tb_test_train(TB_ON_CPU, spec_with(call), "envs=16 --precision fp32 --stop-after 1").folder;
}

static const char *fused_run(void) {
    static const char *folder;
    return folder ? folder : (folder = run_of(FUSED));
}

static TbTestRun evaluate(TbTestDevice device, const char *run, const char *words) {
    return tb_test_tabula(device, "eval %s --precision fp32 %s", run, words);
}

/* With one episode, the evaluation's is the recording's first. It gives the final returns of the recording's three. */
static const char *recording(TbTestDevice device, const char *run, const char *words) {
    const char *path = tb_test_path("play.gif");
    TbTestRun recorded = evaluate(device, run, tb_format("--episodes 1 %s --gif %s", words, path));
    tb_assert_status(recorded, 0);
    TbTestMovie movie = tb_test_movie(path);
    assert_true(movie.width == 3 && movie.height == 1);
    tb_assert_contains(recorded.errors, tb_format("3 episodes in %d frames", movie.frames.count));
    TbText returns = {0};
    uint32_t tick = 0, episodes = 0;
    TB_EACH(frame, movie.frames) {
        bool is_last = tick == frame.pixels[2];
        assert_int_equal(frame.pixels[0], tick);
        assert_int_equal(frame.delay, is_last ? 100 : 5);
        if (is_last && episodes++ == 0) {
            assert_int_equal(tick, tb_test_number(recorded.json, "mean_length"));
            assert_int_equal(frame.pixels[1], tb_test_number(recorded.json, "mean_return"));
        }
        if (is_last) tb_print(&returns, "%u ", frame.pixels[1]);
        tick = is_last ? 0 : tick + 1;
    }
    assert_true(episodes == 3 && tick == 0);
    return returns.data;
}

static void it_follows_the_seed_the_choice_of_actions_and_the_other_side(void **state) {
    static const char *const ways[] = {"--greedy", "--seed 5", "--versus random"};
    const char *plain = recording(tb_test_device(state), fused_run(), "");
    for (int i = 0; i < TB_COUNT(ways); i++)
        assert_string_not_equal(recording(tb_test_device(state), fused_run(), ways[i]), plain);
}

static void expect_the_fused_recording(TbTestDevice device, const char *call) {
    assert_string_equal(recording(device, run_of(call), "--versus random --threads 2"),
                        recording(device, fused_run(), "--versus random"));
}

static void host_only_gives_the_same_recording(void **state) {
    if (tb_test_device(state) == TB_ON_CUDA) tb_test_need_full();
    expect_the_fused_recording(tb_test_device(state), "Env('tally.h', { host_only = true })");
}

static void a_header_on_the_host_gives_the_same_recording(void **state) {
    tb_test_need_full();
    expect_the_fused_recording(tb_test_device(state), "Env('tally.h', {}, { host = true })");
}

static void a_binary_takes_limits_and_prints_the_same_results(void **state) {
    (void)state;
    const char *binary = tb_test_path("binary"), *path = tb_test_path("play.gif"), *run = fused_run();
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "build %s envs=16 --precision fp32 -o %s", spec_with(FUSED), binary), 0);
    const char *line = tb_format("PATH=/absent %s eval %s --device cpu --json", binary, run);
    TbTestRun recorded = tb_test_run(TB_ON_CPU, "%s --gif %s --gif-frames 4 --gif-fps 100", line, path);
    tb_assert_status(recorded, 0);
    assert_string_equal(recorded.output, tb_test_run(TB_ON_CPU, "%s", line).output);
    TbTestMovie movie = tb_test_movie(path);
    assert_int_equal(movie.frames.count, 4);
    assert_true(movie.frames.items[2].pixels[0] == 4 && movie.frames.items[2].delay == 2);
    tb_assert_contains(recorded.errors, "raise --gif-frames");
    tb_assert_contains(tb_test_run(TB_ON_CPU, "%s --gif %s --gif-episodes 20", line, path).errors, "20 episodes");

    recorded = tb_test_run(TB_ON_CPU, "%s --gif %s", line, run);
    tb_assert_status(recorded, 2);
    tb_assert_contains(recorded.errors, "not a regular file");
    recorded = tb_test_run(TB_ON_CPU, "%s --gif %s/latest.safetensors", line, run);
    tb_assert_status(recorded, 2);
    tb_assert_contains(recorded.errors, "would replace part of a run");
}

static void what_cannot_be_drawn_is_refused(void **state) {
    (void)state;
    const char *path = tb_test_path("play.gif");
    TbTestRun run = tb_toy_run(TB_ON_CPU, "", "eval absent --gif %s", path);
    tb_assert_status(run, 2);
    tb_assert_contains(run.errors, "PICTURE and env_draw");
    assert_false(tb_test_exists(path));
    run = tb_toy_run(TB_ON_CPU, "", "eval absent --gif-fps 10");
    tb_assert_status(run, 2);
    tb_assert_contains(run.errors, "need --gif");
}

static void a_picture_can_be_added_later_and_changes_no_state(void **state) {
    (void)state;
    tb_test_need_full();
    const char *header = tb_test_read("tests/command/tally.h"), *folder = tb_test_folder();
    const char *words = "envs=16 --precision fp32 --stop-after 1";
    tb_test_write(folder, "tally.h", replace(header, "#define PICTURE {", "#define OTHER {"));
    TbTestRun bare = tb_test_train(TB_ON_CPU, walker_in(folder, FUSED), "%s", words);
    assert_string_equal(hash(bare), hash(tb_test_train(TB_ON_CPU, spec_with(FUSED), "%s", words)));
    tb_assert_status(evaluate(TB_ON_CPU, bare.folder, tb_format("--gif %s", tb_test_path("play.gif"))), 2);
    tb_test_write(bare.folder, "env.h", header);
    assert_string_equal(recording(TB_ON_CPU, bare.folder, ""), recording(TB_ON_CPU, fused_run(), ""));
}

static void steps_that_the_host_cannot_repeat_are_refused(void **state) {
    (void)state;
    tb_test_need_full();
    const char *path = tb_test_write(tb_test_folder(), "play.gif", "earlier");
    TbTestRun run = evaluate(TB_ON_CUDA, run_of("Env('tally.h', { differs = true })"), tb_format("--gif %s", path));
    tb_assert_status(run, 2);
    tb_assert_contains(run.errors, "step 0 of the environment went differently");
    assert_string_equal(tb_test_read(path), "earlier");
}

int main(int count, char **arguments) {
    tb_toy_serve(count, arguments);
    const struct CMUnitTest tests[] = {
        TB_TEST_ON_BOTH(it_follows_the_seed_the_choice_of_actions_and_the_other_side),
        TB_TEST_ON_BOTH(host_only_gives_the_same_recording),
        TB_TEST_ON_BOTH(a_header_on_the_host_gives_the_same_recording),
        cmocka_unit_test(a_binary_takes_limits_and_prints_the_same_results),
        cmocka_unit_test(what_cannot_be_drawn_is_refused),
        cmocka_unit_test(a_picture_can_be_added_later_and_changes_no_state),
        cmocka_unit_test(steps_that_the_host_cannot_repeat_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
