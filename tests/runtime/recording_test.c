/* Which states a recording keeps, for how long, and in what colours, as a decoder finds them. */
#include <stdlib.h>
#include <string.h>

#include <tabula/recording.h>

#include "support/movie.h"
#include "support/toy.h"

static TbTestMovie save(TbRecording *recording) {
    const char *path = tb_format("%s/new folder/recording.gif", tb_test_folder());
    TbError error;
    tb_assert_ok(tb_recording_save(recording, path, &error));
    TbTestMovie movie = tb_test_movie(path);
    assert_int_equal(movie.frames.count, recording->frames);
    assert_true(movie.loops);
    tb_recording_free(recording);
    return movie;
}

/* Each episode has `length` states, and pixel 0 counts them all. */
static TbTestMovie count_states(TbRecording recording, int length) {
    for (uint32_t shown = 0; !tb_recording_is_over(&recording); shown++) {
        uint32_t *pixels = tb_recording_frame(&recording, (TbPicture){3, 2, 30}, (shown + 1) % (uint32_t)length == 0);
        if (!pixels) continue;
        assert_int_equal(pixels[0], 0);
        pixels[0] = shown;
        tb_recording_take(&recording);
    }
    assert_null(tb_recording_frame(&recording, (TbPicture){3, 2, 30}, true));
    return save(&recording);
}

static const char *summary(TbTestMovie movie) {
    TbText text = {0};
    TB_EACH(frame, movie.frames) tb_print(&text, "%s%u:%d", frame_at ? " " : "", frame.pixels[0], frame.delay);
    return text.data;
}

static void frames_keep_the_rate_and_the_last_is_held(void **state) {
    (void)state;
    assert_string_equal(summary(count_states((TbRecording){.most_episodes = 2, .most_frames = 99}, 4)),
                        "0:3 1:3 2:4 3:100 4:3 5:3 6:4 7:100");
    assert_string_equal(summary(count_states((TbRecording){.most_episodes = 2, .most_frames = 99, .rate = 120}, 8)),
                        "0:2 3:3 6:2 7:100 8:2 11:3 14:2 15:100");
}

static void the_limit_on_frames_cuts_only_a_first_episode(void **state) {
    (void)state;
    static const int limits[][2] = {{1, 1}, {3, 3}, {4, 4}, {7, 4}, {8, 8}, {11, 8}, {13, 12}};
    for (int i = 0; i < TB_COUNT(limits); i++)
        assert_int_equal(count_states((TbRecording){.most_episodes = 3, .most_frames = limits[i][0]}, 4).frames.count,
                         limits[i][1]);
}

enum { WIDTH = 67, HEIGHT = 41, PIXELS = WIDTH * HEIGHT };

static void add(TbRecording *recording, const uint32_t *pixels) {
    memcpy(tb_recording_frame(recording, (TbPicture){WIDTH, HEIGHT, 30}, false), pixels, PIXELS * sizeof *pixels);
    tb_recording_take(recording);
}

static void up_to_255_colours_are_exact_and_only_changes_are_kept(void **state) {
    (void)state;
    enum { FRAMES = 256 };
    static uint32_t pictures[FRAMES][PIXELS];
    int areas[FRAMES] = {PIXELS};
    unsigned seed = 7;
    TbRecording recording = {.most_episodes = 1, .most_frames = FRAMES};
    add(&recording, pictures[0]);
    for (int colours = 1; colours < FRAMES; colours++) {
        uint32_t *picture = memcpy(pictures[colours], pictures[colours - 1], sizeof *pictures);
        int left = rand_r(&seed) % (WIDTH - 19), top = rand_r(&seed) % (HEIGHT - 19);
        uint32_t step = colours % 2 ? 1 : 0x9e3779;
        for (uint32_t i = 0; i < 400 && colours != 100; i++)
            picture[(top + i / 20) * WIDTH + left + i % 20] = (colours * 0x10101 + i % colours * step) & 0xffffff;
        areas[colours] = colours == 100 ? 1 : 400;
        add(&recording, picture);
    }
    TbTestMovie movie = save(&recording);
    assert_true(movie.width == WIDTH && movie.height == HEIGHT && movie.frames.count == FRAMES);
    TB_EACH(frame, movie.frames) {
        assert_memory_equal(frame.pixels, pictures[frame_at], sizeof *pictures);
        assert_int_equal(frame.area, areas[frame_at]);
    }
}

/* A gradient's 2,747 colours fill a plane, which 255 boxes cut into squares about 16 wide. */
static void more_colours_stay_near_and_the_top_byte_is_ignored(void **state) {
    (void)state;
    uint32_t picture[PIXELS];
    for (uint32_t i = 0; i < PIXELS; i++)
        picture[i] = 0xff000080 | i % WIDTH * 255 / (WIDTH - 1) << 16 | i / WIDTH * 255 / (HEIGHT - 1) << 8;
    TbRecording recording = {.most_episodes = 1, .most_frames = 2};
    add(&recording, picture);
    add(&recording, picture);
    TbTestMovie movie = save(&recording);
    assert_int_equal(movie.frames.items[1].area, 1);
    for (int i = 0; i < PIXELS; i++)
        for (int shift = 0; shift < 24; shift += 8)
            tb_assert_near(movie.frames.items[1].pixels[i] >> shift & 0xff, picture[i] >> shift & 0xff, 16);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_keep_the_rate_and_the_last_is_held),
        cmocka_unit_test(the_limit_on_frames_cuts_only_a_first_episode),
        cmocka_unit_test(up_to_255_colours_are_exact_and_only_changes_are_kept),
        cmocka_unit_test(more_colours_stay_near_and_the_top_byte_is_ignored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
