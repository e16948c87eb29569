/* Gymnasium's backend, driven with no kernels: spaces, the ends of episodes, seeds, and what it refuses. */
#include <fcntl.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <tabula/gym.h>

#include "env/gym/modules.h"
#include "python.h"
#include "support/movie.h"

/* The parameters of small_envs:Spaces. Gymnasium's own checker would warn of some cases, and refuse others first. */
#define CASE(name) "'case': '" name "', 'disable_env_checker': true"

enum { ROOM = 1024 };

typedef struct {
    TbGym gym;
    json_t *description;
    TbEnvShape shape;
    TbEnvSetup setup;
    void *self;
    TbError error;
    TbRecording *recording;
} Envs;

static const TbEnvKey KEY = {7, 3, 0};

/* JSON is written with single quotes. */
static TbStatus describe(Envs *envs, const char *name, const char *parameters, const char *options) {
    need_gymnasium();
    char *task =
        tb_format("{'kind': 'gym', 'id': '%s', 'folder': 'tests/interop', 'parameters': {%s}, 'options': {%s}}", name,
                  parameters, options);
    for (char *quote = task; (quote = strchr(quote, '\''));) *quote = '"';
    *envs = (Envs){.gym = {tb_gym_program(&(TbEnvRequest){.root = ".", .folder = "."}, NULL), task, NULL}};
    char *text = NULL;
    TB_TRY(tb_gym_describe(&envs->gym, &text, &envs->error));
    envs->description = json_object_get(tb_test_json_file(tb_test_write(tb_test_folder(), "all.json", text)), "built");
    free(text);
    text = json_dumps(envs->description, 0);
    envs->gym.built = tb_format("%s", text);
    free(text);
    int *heads = TB_NEW(int, ROOM);
    TbEnvShape *shape = &envs->shape;
    *shape = (TbEnvShape){.agents = 1,
                          .obs_size = 1,
                          .byte_observations = json_is_true(json_object_get(envs->description, "byte_observations")),
                          .heads = heads,
                          .continuous = (int)tb_test_number(envs->description, "continuous"),
                          .metric_count = (int)json_array_size(json_object_get(envs->description, "metrics")),
                          .masks = json_is_true(json_object_get(envs->description, "masks")),
                          .scores = json_is_true(json_object_get(envs->description, "scores"))};
    size_t i = 0;
    json_t *item = NULL;
    json_array_foreach(json_object_get(envs->description, "obs_shape"), i, item) shape->obs_size *=
        (int)json_integer_value(item);
    json_array_foreach(json_object_get(envs->description, "heads"), i, item) heads[shape->head_count++] =
        (int)json_integer_value(item);
    return TB_OK;
}

/* Opens them as one buffer, and resets them. */
static TbStatus begin(Envs *envs, TbEnvRange range, int threads) {
    int *cuts = TB_NEW(int, 2);
    cuts[1] = range.count;
    TbEnvArrays arrays = {.actions = tb_alloc(ROOM),
                          .now = {.obs = tb_alloc(ROOM), .legal = tb_alloc(ROOM)},
                          .last = {.obs = tb_alloc(ROOM), .legal = tb_alloc(ROOM)},
                          .rewards = tb_alloc(ROOM),
                          .outcomes = tb_alloc(ROOM),
                          .over = tb_alloc(ROOM),
                          .episodes = tb_alloc(ROOM),
                          .metrics = tb_alloc(ROOM),
                          .games = tb_alloc(ROOM)};
    envs->setup =
        (TbEnvSetup){&envs->shape, arrays, range.first, range.count, threads, cuts, 1, .recording = envs->recording};
    TB_TRY(tb_gym_open(&envs->gym, &envs->setup, &envs->self, &envs->error));
    return tb_gym_reset(envs->self, KEY, &envs->error);
}

static TbStatus step(Envs *envs) {
    return tb_gym_step(envs->self, (TbEnvRange){0, envs->setup.count}, KEY, KEY, &envs->error);
}

static void expect_ok(const Envs *envs, TbStatus status) {
    if (status != TB_OK) fail_msg("%s", envs->error.message);
}

static const struct {
    const char *name, *options;
    const char *described;
    float obs[8], action[8];
} SPACES[] = {
    {"image",
     "",
     "[2, 1, 3], \"byte_observations\": true, \"heads\": [3], \"continuous\": 0",
     {0, 50, 100, 150, 200, 255},
     {2}},
    {"discrete",
     "",
     "[4], \"byte_observations\": false, \"heads\": [], \"continuous\": 3",
     {0, 0, 1, 0},
     {0.5f, -1, 0.3f}},
    {"multi",
     "",
     "[5], \"byte_observations\": false, \"heads\": [2, 3, 4, 5], \"continuous\": 0",
     {0, 1, 1, 0, 0},
     {1, 0, 3, 4}},
    {"binary",
     "",
     "[2, 2], \"byte_observations\": false, \"heads\": [2, 2, 2], \"continuous\": 0",
     {1, 0, 0, 1},
     {1, 0, 1}},
    {"nested",
     "",
     "[5], \"byte_observations\": false, \"heads\": [3, 2], \"continuous\": 2",
     {7, 200, 0, 1, -2.5f},
     {2, 1, 0.5f, 0.75f}},
    {"unbounded",
     "'action_limit': 4",
     "[1], \"byte_observations\": false, \"heads\": [], \"continuous\": 3",
     {1},
     {-0.5f, 0.5f, 1}},
    {"beyond",
     "'action_limit': 4",
     "[1], \"byte_observations\": true, \"heads\": [], \"continuous\": 4",
     {7},
     {1, 1, 1, -1}},
};

/* The environment itself refuses any action but the one that it expects. */
static void each_space_is_read_and_written(void **state) {
    (void)state;
    for (int i = 0; i < TB_COUNT(SPACES); i++) {
        Envs envs;
        expect_ok(&envs,
                  describe(&envs, "small_envs:Spaces", tb_format(CASE("%s"), SPACES[i].name), SPACES[i].options));
        tb_assert_contains(envs.gym.built, tb_format("\"obs_shape\": %s,", SPACES[i].described));
        expect_ok(&envs, begin(&envs, (TbEnvRange){0, 2}, 1));
        const TbEnvArrays *arrays = &envs.setup.arrays;
        int width = envs.shape.head_count + envs.shape.continuous, size = envs.shape.obs_size;
        for (int j = 0; j < 2 * width; j++) arrays->actions[j] = SPACES[i].action[j % width];
        expect_ok(&envs, step(&envs));
        for (int j = 0; j < 2 * size; j++)
            tb_assert_near(envs.shape.byte_observations ? ((uint8_t *)arrays->now.obs)[j]
                                                        : ((float *)arrays->now.obs)[j],
                           SPACES[i].obs[j % size], 0);
        tb_assert_near(arrays->rewards[1], 1.5, 0);
        tb_gym_close(envs.self);
    }
}

/* Environment 0 meets the limit of 4 steps, 1 ends itself at step 2, and 2 does both at once. */
static void episodes_end_with_their_last_observation_mask_and_metrics(void **state) {
    (void)state;
    static const struct {
        float actions[3], steps[3];
        uint8_t outcomes[3];
    } script[] = {{{0, 0, 0}, {1, 1, 1}, {0}}, {{0, 1, 0}, {2, 0, 2}, {0, TB_TERMINATED, 0}},
                  {{0, 0, 0}, {3, 1, 3}, {0}}, {{0, 0, 1}, {0, 2, 0}, {TB_TRUNCATED, 0, TB_TERMINATED}},
                  {{0, 0, 0}, {1, 3, 1}, {0}}, {{0, 0, 0}, {2, 0, 2}, {0, TB_TRUNCATED, 0}}};
    Envs envs;
    expect_ok(&envs, describe(&envs, "small_envs:Counter-v0", "", "'mask': true, 'metrics': ['twice']"));
    expect_ok(&envs, begin(&envs, (TbEnvRange){0, 3}, 2));
    const TbEnvArrays *arrays = &envs.setup.arrays;
    for (int i = 0; i < TB_COUNT(script); i++) {
        memcpy(arrays->actions, script[i].actions, sizeof script[i].actions);
        expect_ok(&envs, step(&envs));
        for (int env = 0; env < 3; env++) {
            int outcome = script[i].outcomes[env];
            tb_assert_near(((float *)arrays->now.obs)[2 * env], script[i].steps[env], 0);
            assert_memory_equal(arrays->now.legal + 3 * env, ((bool[]){true, (int)script[i].steps[env] % 2, false}), 3);
            assert_int_equal(arrays->outcomes[env], outcome);
            assert_int_equal(arrays->over[env], outcome != TB_RUNNING);
            tb_assert_near(arrays->episodes[env], outcome != TB_RUNNING, 0);
            if (outcome) tb_assert_near(arrays->metrics[env], 2 * (script[i - 1].steps[env] + 1), 0);
            if (outcome != TB_TRUNCATED) continue;
            tb_assert_near(((float *)arrays->last.obs)[2 * env], 4, 0);
            assert_memory_equal(arrays->last.legal + 3 * env, ((bool[]){true, false, false}), 3);
        }
    }
    tb_gym_close(envs.self);
}

static void a_mask_with_keys_follows_the_order_of_the_space(void **state) {
    (void)state;
    Envs envs;
    expect_ok(&envs, describe(&envs, "small_envs:Keyed", "", "'mask': true"));
    expect_ok(&envs, begin(&envs, (TbEnvRange){0, 1}, 1));
    assert_memory_equal(envs.setup.arrays.now.legal, ((bool[]){true, false, false, false, true}), 5);
    tb_gym_close(envs.self);
}

static float draw(const Envs *envs, int env) { return ((const float *)envs->setup.arrays.now.obs)[2 * env + 1]; }

static void a_seed_is_of_the_whole_key_and_the_index_in_the_run(void **state) {
    (void)state;
    Envs all;
    expect_ok(&all, describe(&all, "small_envs:Counter-v0", "", ""));
    Envs some = all;
    expect_ok(&all, begin(&all, (TbEnvRange){0, 4}, 1));
    expect_ok(&some, begin(&some, (TbEnvRange){2, 2}, 5));
    float first = draw(&all, 0);
    for (int i = 0; i < 6; i++) {
        for (int env = 0; env < 2; env++) tb_assert_near(draw(&some, env), draw(&all, 2 + env), 0);
        assert_true(draw(&all, 2) != draw(&all, 3));
        expect_ok(&all, step(&all));
        expect_ok(&some, step(&some));
    }
    const TbEnvKey keys[] = {KEY, {KEY.seed + (1ULL << 63), 3, 0}, {7, 4, 0}, {7, 3, 1}};
    for (int i = 0; i < TB_COUNT(keys); i++) {
        expect_ok(&all, tb_gym_reset(all.self, keys[i], &all.error));
        assert_int_equal(draw(&all, 0) == first, i == 0);
    }
    tb_gym_close(all.self);
    tb_gym_close(some.self);
}

static void what_is_drawn_before_the_first_reset_repeats_too(void **state) {
    (void)state;
    enum { DRAWS = 6 };
    Envs all;
    expect_ok(&all, describe(&all, "small_envs:Terrain", "'disable_env_checker': true", ""));
    Envs one = all;
    expect_ok(&all, begin(&all, (TbEnvRange){0, 2}, 1));
    expect_ok(&one, begin(&one, (TbEnvRange){1, 1}, 1));
    expect_ok(&all, step(&all));
    expect_ok(&one, step(&one));
    const float *both = all.setup.arrays.now.obs;
    assert_memory_equal(both + DRAWS, one.setup.arrays.now.obs, DRAWS * sizeof(float));
    for (int i = 1; i < DRAWS; i++) assert_true(both[i] != both[DRAWS + i]);
    tb_gym_close(all.self);
    tb_gym_close(one.self);
}

/* Each step of a game is worth 10, and it has three unless a limit outside the recorder cuts it short. */
static void the_score_is_the_games(void **state) {
    (void)state;
    static const struct {
        const char *name, *parameters;
        float reward;
        int length;
    } cases[] = {{"clipped", "'max_episode_steps': 2", 1, 2}, {"recorded_outside", "", 10, 3}};
    for (int i = 0; i < TB_COUNT(cases); i++) {
        Envs envs;
        expect_ok(&envs, describe(&envs, tb_format("wrapped_envs:%s", cases[i].name), cases[i].parameters,
                                  "'metrics': ['episode']"));
        expect_ok(&envs, begin(&envs, (TbEnvRange){0, 1}, 1));
        const TbEnvArrays *arrays = &envs.setup.arrays;
        for (int steps = 1; steps <= 6; steps++) {
            expect_ok(&envs, step(&envs));
            tb_assert_near(*arrays->rewards, cases[i].reward, 0);
            tb_assert_near(arrays->games->score, 10, 0);
            tb_assert_near(arrays->games->over, steps % cases[i].length == 0, 0);
        }
        tb_assert_near(*arrays->metrics, 10 * cases[i].length, 0);
        tb_gym_close(envs.self);
    }
}

static void wrappers_that_learn_nothing_are_left_alone(void **state) {
    (void)state;
    static const char *const names[] = {"frozen", "noisy", "clipped_actions"};
    for (int i = 0; i < TB_COUNT(names); i++) {
        Envs envs;
        expect_ok(&envs, describe(&envs, tb_format("wrapped_envs:%s", names[i]), "", ""));
        tb_assert_contains(envs.gym.built, "\"normalizers\": {}");
    }
}

static const char *description_of(const char *task) {
    need_gymnasium();
    TbGym gym = {tb_gym_program(&(TbEnvRequest){.root = ".", .folder = "."}, NULL), task, NULL};
    char *text = NULL;
    TbError error;
    if (tb_gym_describe(&gym, &text, &error) != TB_OK) fail_msg("%s", error.message);
    const char *kept = tb_format("%s", text);
    free(text);
    return kept;
}

#define TASK(id, more) "{\"kind\": \"gym\", \"id\": \"" id "\", \"folder\": \"tests/interop\", " more "}"

static void a_run_of_the_first_edition_keeps_its_meaning(void **state) {
    (void)state;
    tb_assert_contains(
        description_of(TASK("wrapped_envs:stacked", "\"parameters\": {}, \"options\": {}, \"first_edition\": true")),
        "\"normalizers\": {}");
    tb_assert_contains(
        description_of(
            TASK("Pendulum-v1", "\"parameters\": {}, \"options\": {\"action_limit\": 1}, \"first_edition\": true")),
        "from [-1.] to [1.]");
}

static void choices_that_a_float_cannot_hold_are_not_for_export(void **state) {
    (void)state;
    tb_assert_contains(
        description_of(TASK("small_envs:Spaces", "\"parameters\": {\"case\": \"far\"}, \"options\": {}")),
        "\"not_for_export\": \"fp32 cannot hold each choice of observation");
}

static int shared_mappings(void) {
    return tb_test_count(tb_test_run(TB_ON_CPU, "cat /proc/%d/maps", getpid()).output, "tabula-gym");
}
static int open_files(void) {
    int count = 0;
    for (int file = 0; file < 1024; file++) count += fcntl(file, F_GETFD) >= 0;
    return count;
}

static void spare_threads_become_workers_and_closing_leaves_nothing(void **state) {
    (void)state;
    Envs envs;
    int files = open_files();
    expect_ok(&envs, describe(&envs, "CartPole-v1", "", ""));
    expect_ok(&envs, begin(&envs, (TbEnvRange){0, 16}, 3));
    assert_int_equal(shared_mappings(), 3);
    assert_int_equal(tb_gym_step(envs.self, (TbEnvRange){0, 2}, KEY, KEY, &envs.error), TB_BAD_INPUT);
    tb_gym_close(envs.self);
    assert_int_equal(shared_mappings(), 0);
    assert_int_equal(open_files(), files);
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
}

static void mistakes_are_named(void **state) {
    (void)state;
    static const char *const mistakes[][4] = {
        {"CartPol-v1", "", "", "Did you mean: `CartPole`"},
        {"CartPole-v1", "'gravity': 1", "", "it has no parameter 'gravity'"},
        {"absent:Thing-v0", "", "", "there is no module 'absent' in tests/interop"},
        {"small_envs:", "", "", "write its name as gym:Id or gym:module:Id"},
        {"small_envs:broken", "", "", "in broken\n    raise RuntimeError(\"no licence\")"},
        {"small_envs:Spaces", CASE("text"), "", "the space of observation['note'] is Text("},
        {"small_envs:Spaces", CASE("unbounded"), "", "give Env the option `action_limit`"},
        {"small_envs:Spaces", CASE("misshapen"), "", "has the shape (3, 2), but its space has (2, 3)"},
        {"small_envs:Spaces", CASE("outside"), "", "observation is 2, which is not in Discrete(2)"},
        {"small_envs:Spaces", CASE("incomplete"), "", "observation['b'] is missing"},
        {"small_envs:Spaces", CASE("between"), "", "observation is 0.5, which is not in Discrete(2)"},
        {"small_envs:Spaces", CASE("scaled"), "", "observation has the value 0.75, but its space is of uint8"},
        {"small_envs:Spaces", CASE("wrapped"), "", "observation has the value 256, but its space is of uint8"},
        {"small_envs:Spaces", CASE("huge"), "", "observation has a value of size 1e+39, which is too large for fp32"},
        {"small_envs:Counter", "'reward': 1e39", "", "the reward has a value of size 1e+39"},
        {"small_envs:Counter", "'reward': [1, 2], 'disable_env_checker': true", "",
         "the reward must be one number, not [1, 2]"},
        {"wrapped_envs:rescaled", "", "", "a wrapper around it (TransformObservation) does more to its observation"},
        {"wrapped_envs:stacked", "", "",
         "make NormalizeObservation the outermost, or take it out, and use RunningNorm"},
        {"wrapped_envs:centred", "", "", "what Centred makes of an observation depends on earlier episodes"},
        {"Pendulum-v1", "", "'mask': true", "`mask` needs discrete actions"},
        {"CartPole-v1", "", "'mask': true", "environment 0: its info has no 'action_mask'"},
        {"small_envs:Keyed", "'move': 'walk'", "'mask': true", "action_mask has the keys ['aim', 'walk', 'fire']"},
        {"CartPole-v1", "", "'metrics': ['a', 'a']", "`metrics` must be a list"},
        {"small_envs:Counter-v0", "'max_episode_steps': 1", "'metrics': ['word']",
         "'word' must be a number or an array of them, not 'no'"},
    };
    for (int i = 0; i < TB_COUNT(mistakes); i++) {
        Envs envs;
        TbStatus status = describe(&envs, mistakes[i][0], mistakes[i][1], mistakes[i][2]);
        if (status == TB_OK) status = begin(&envs, (TbEnvRange){0, 1}, 1);
        if (status == TB_OK) status = step(&envs);
        tb_gym_close(envs.self);
        tb_assert_contains(envs.error.message, tb_format("gym:%s", mistakes[i][0]));
        tb_assert_contains(envs.error.message, mistakes[i][3]);
        assert_int_equal(status, TB_BAD_INPUT);
    }
}

static TbStatus recording_two_episodes(Envs *envs, const char *name, const char *parameters, const char *path) {
    TbRecording recording = {.most_episodes = 2, .most_frames = 100};
    expect_ok(envs, describe(envs, name, parameters, ""));
    envs->recording = &recording;
    TbStatus status = begin(envs, (TbEnvRange){0, 3}, 2);
    while (status == TB_OK && !tb_recording_is_over(&recording)) status = step(envs);
    if (status == TB_OK) status = tb_recording_save(&recording, path, &envs->error);
    tb_gym_close(envs->self);
    tb_recording_free(&recording);
    envs->recording = envs->setup.recording = NULL;
    return status;
}

static void a_recording_has_what_the_first_environment_renders(void **state) {
    (void)state;
    Envs envs;
    const char *path = tb_test_path("play.gif");
    expect_ok(&envs, recording_two_episodes(&envs, "small_envs:Painted-v0", "", path));
    TbTestMovie movie = tb_test_movie(path);
    assert_true(movie.width == 3 && movie.height == 2 && movie.frames.count == 6);
    TB_EACH(frame, movie.frames) {
        assert_int_equal(frame.pixels[5], 0x800007 | frame_at % 3 << 8);
        assert_int_equal(frame.delay, frame_at % 3 == 2 ? 100 : 4);
    }
    assert_int_equal(recording_two_episodes(&envs, "small_envs:Painted-v0", "'grown': 1", path), TB_BAD_INPUT);
    tb_assert_contains(envs.error.message, "was 3 x 2, and is now 4 x 2");
    assert_int_equal(recording_two_episodes(&envs, "small_envs:Counter-v0", "", path), TB_BAD_INPUT);
    tb_assert_contains(envs.error.message, "must take `render_mode` and pass it on");
    assert_int_equal(recording_two_episodes(&envs, "wrapped_envs:undrawn", "", path), TB_BAD_INPUT);
    tb_assert_contains(envs.error.message, "must take `render_mode` and pass it on");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spare_threads_become_workers_and_closing_leaves_nothing),
        cmocka_unit_test(each_space_is_read_and_written),
        cmocka_unit_test(episodes_end_with_their_last_observation_mask_and_metrics),
        cmocka_unit_test(a_mask_with_keys_follows_the_order_of_the_space),
        cmocka_unit_test(a_seed_is_of_the_whole_key_and_the_index_in_the_run),
        cmocka_unit_test(what_is_drawn_before_the_first_reset_repeats_too),
        cmocka_unit_test(the_score_is_the_games),
        cmocka_unit_test(wrappers_that_learn_nothing_are_left_alone),
        cmocka_unit_test(a_run_of_the_first_edition_keeps_its_meaning),
        cmocka_unit_test(choices_that_a_float_cannot_hold_are_not_for_export),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(a_recording_has_what_the_first_environment_renders),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
