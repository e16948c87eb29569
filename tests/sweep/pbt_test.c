/* Population-based training. */
#include <math.h>
#include <signal.h>

#include <tabula/checkpoint.h>

#include "background.h"
#include "sweep/pbt.h"

/* Each iteration climbs by the rate, so a height tells what rates its state has had. A rate over 0.8 diverges. */
#define CLIFF                                                                                            \
    "hp = Hyper{ rate = 0.5, mood = 1.0, count = 1, size = 2.0, length = 12.0 }\n"                       \
    "sweep = { rate = Uniform(0, 1), mood = Choice{ 1.0, 2.0 }, count = Uniform(1, 9), "                 \
    "size = Choice{ 2.0, 3.0 }, length = Uniform(8, 16) }\n"                                             \
    "steps = hp.length\n"                                                                                \
    "height, luck = Var({}, 0), Var({ hp.size }, rand)\n"                                                \
    "function train()\n"                                                                                 \
    "  height:set(height + hp.rate); luck:set(luck + hp.mood * sqrt(0.8 - hp.rate) * rand{ hp.size })\n" \
    "  metric('height', height)\n"                                                                       \
    "end\n"
#define PINNED "count=1 size=2 length=12 --metric height"

static const json_t *member_of(const json_t *round, int64_t number) {
    return json_array_get(json_object_get(round, "members"), (size_t)number - 1);
}

static const json_t *last_of(const json_t *list) { return json_array_get(list, json_array_size(list) - 1); }
static double rate_in(const json_t *record, const char *key) {
    return tb_test_number(json_object_get(record, key), "rate");
}
static json_t *rounds_of(const char *folder) { return lines_of(tb_format("%s/rounds.jsonl", folder)); }

static const char *folder_of(const char *sweep, const json_t *member) {
    return tb_format("%s/%s", sweep, tb_test_string(member, "run"));
}

/* Each member's height must be its source's, and then the round's iterations at the rate that it was given. */
static void expect_descent(const json_t *before, const json_t *round, double iterations) {
    EACH_RECORD(member, json_object_get(round, "members")) {
        const json_t *own = member_of(before, (int64_t)member_at + 1);
        int64_t source = tb_json_integer_at(own, "replaced_by");
        double start = own ? tb_test_number(source ? member_of(before, source) : own, "score") : 0;
        double rate = rate_in(member, "params");
        if (own) tb_assert_near(rate, rate_in(own, source ? "next_params" : "params"), 0);
        if (own && has_status(own, "failed")) assert_int_not_equal(source, 0);
        if (rate > 0.8)
            tb_assert_contains(tb_test_string(member, "reason"), "diverged");
        else
            tb_assert_near(tb_test_number(member, "score"), start + iterations * rate, 1e-4);
    }
}

static void expect_own_run(const char *sweep, const json_t *member) {
    TbCheckpoint checkpoint;
    TB_REQUIRE(tb_checkpoint_open, &checkpoint, tb_checkpoint_of(folder_of(sweep, member)).text);
    assert_int_equal(checkpoint.seed, 6 * 4 + tb_test_number(member, "trial") - 1);
    tb_assert_near(tb_test_number(checkpoint.settings, "rate"), rate_in(member, "params"), 0);
    tb_checkpoint_close(&checkpoint);
    TbTestSeries heights = tb_test_metric(folder_of(sweep, member), "height");
    assert_int_equal(heights.count, 12);
    for (int i = 1; i < heights.count; i++) assert_true(heights.items[i] >= heights.items[i - 1]);
}

static void the_worst_go_on_from_the_best(void **state) {
    TbTestDevice device = tb_test_device(state);
    const char *folder = tb_test_path("pbt"), *spec = tb_test_spec(CLIFF, NULL), *again = tb_test_path("again");
    TbTestRun run = tb_test_tabula(device, "sweep %s " PINNED " --pbt 6 --rounds 3 --seed 4 --out %s", spec, folder);
    tb_assert_status(run, 0);
    const json_t *rounds = rounds_of(folder), *best = json_object_get(run.json, "best");
    assert_int_equal(json_array_size(rounds), 3);
    assert_true(tb_test_number(run.json, "failed") > 0 && tb_test_number(run.json, "replaced") >= 2);
    EACH_RECORD(round, rounds) expect_descent(json_array_get(rounds, round_at - 1), round, 4);
    assert_true(json_equal(records_of(folder), json_object_get(last_of(rounds), "members")));
    EACH_RECORD(member, records_of(folder)) {
        if (!has_status(member, "ok")) continue;
        expect_own_run(folder, member);
        assert_true(tb_test_number(member, "score") <= tb_test_number(best, "score"));
    }

    /* The winner's log, its schedule and the script all tell the same story, which began in another member. */
    assert_true(tb_test_number(json_array_get(json_object_get(run.json, "schedule"), 0), "trial") !=
                tb_test_number(best, "trial"));
    TbTestSeries heights = tb_test_metric(folder_of(folder, best), "height");
    EACH_RECORD(stretch, json_object_get(run.json, "schedule"))
        tb_assert_near(heights.items[4 * stretch_at + 3], tb_test_number(stretch, "score"), 0);
    tb_assert_contains(run.output, tb_format("\n  sh %s/schedule.sh --seed N --out DIR\n", folder));
    tb_assert_status(tb_test_run(device, "sh %s/schedule.sh --seed 99 --out %s", folder, again), 0);
    assert_memory_equal(tb_test_metric(again, "height").items, heights.items, 12 * sizeof(double));

    tb_assert_status(tb_test_tabula(device, "train %s --resume --steps 13 --out %s", spec, folder_of(folder, best)), 0);
    tb_assert_near(tb_test_tensor(folder_of(folder, best), "height").values[0],
                   heights.items[11] + rate_in(best, "params"), 1e-4);
}

static void expect_same_rounds(const char *folder, const char *unbroken) {
    static const char *const keys[] = {"params", "status", "score", "state_hash", "replaced_by", "next_params"};
    const json_t *expected = rounds_of(unbroken);
    assert_int_equal(json_array_size(rounds_of(folder)), json_array_size(expected));
    EACH_RECORD(round, rounds_of(folder))
        EACH_RECORD(member, json_object_get(round, "members"))
            for (int i = 0; i < TB_COUNT(keys); i++) {
                const json_t *own = json_object_get(member, keys[i]),
                             *other = json_object_get(
                                 member_of(json_array_get(expected, round_at), (int64_t)member_at + 1), keys[i]);
                if (own != other && !json_equal(own, other))
                    fail_msg("round %zu, member %zu differs in %s", round_at + 1, member_at + 1, keys[i]);
            }
    assert_int_equal(json_array_size(records_of(folder)), json_array_size(records_of(unbroken)));
}

static bool has_rounds(const char *folder, int count) {
    const char *text = tb_read_file(tb_format("%s/rounds.jsonl", folder), NULL);
    return text && tb_test_count(text, "\n") >= count;
}

/* What a kill leaves while a member's old folder is being removed. */
static void undo_replacements(const char *folder) {
    const json_t *rounds = rounds_of(folder);
    const char *room = tb_format("%s/.after-round-%zu", folder, json_array_size(rounds));
    TB_REQUIRE(tb_folder_make, room);
    EACH_RECORD(member, json_object_get(last_of(rounds), "members")) {
        const char *clone = tb_format("%s/%zu", room, member_at + 1);
        if (!json_object_get(member, "replaced_by") || tb_test_exists(clone)) continue;
        assert_int_equal(rename(folder_of(folder, member), clone), 0);
        TB_REQUIRE(tb_folder_make, tb_format("%s/checkpoints", folder_of(folder, member)));
    }
}

/* The moments are wherever the sweep has got to, and no result may depend on them. */
static void stops_and_kills_change_no_result(void **state) {
    (void)state;
    const char *line =
        tb_format("sweep %s " PINNED " --pbt 4 --rounds 10 --steps 200 --resume --out", tb_test_spec(CLIFF, NULL));
    const char *unbroken = tb_test_path("pbt"), *folder = tb_test_path("pbt");
    TbTestRun whole = tb_test_tabula(TB_ON_CPU, "%s %s --together 1", line, unbroken);
    tb_assert_status(whole, 0);
    for (int round = 1; round <= 8; round++) {
        start_in_background(tb_format("%s %s", line, folder));
        TB_AWAIT(has_rounds(folder, round) ||
                 (round % 2 == 0 && tb_test_exists(tb_format("%s/.after-round-%d", folder, round))));
        if (round % 2) usleep((useconds_t)(round * 3000));
        int number = round == 3 ? SIGINT : SIGKILL, status = end_with(number);
        assert_true(status == 0 || status == -number || status == 128 + number);
        if (round == 3) undo_replacements(folder);
    }
    TbTestRun resumed = tb_test_tabula(TB_ON_CPU, "%s %s", line, folder);
    tb_assert_status(resumed, 0);
    expect_same_rounds(folder, unbroken);
    assert_false(tb_test_exists(tb_format("%s/.after-round-3", folder)));

    /* As if the power had gone while the last round was being recorded. */
    tb_assert_status(tb_test_run(TB_ON_CPU, "truncate -s -9 %s/rounds.jsonl", folder), 0);
    tb_assert_status(tb_test_run(TB_ON_CPU, "truncate -s -9 %s/trials.jsonl", folder), 0);
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "%s %s", line, folder), 0);
    expect_same_rounds(folder, unbroken);
}

/* Its replay is bulk state, and its rounds must end where it evaluates. */
static void a_replay_goes_with_its_learner_and_all_play_the_same_episodes(void **state) {
    (void)state;
    const char *spec = tb_test_spec(
        "hp = Hyper{ lr = 0.1 }\nsweep = { lr = LogUniform(0.01, 1) }\nsteps = 80\nenv = Env('pendulum', { limit = 5 "
        "})\n"
        "push, seen = Param({ 1 }, 0), Var({}, 0)\n"
        "function policy(obs) return Gaussian(push + 0 * obs:slice(1, 1), push) end\n"
        "optimizer, replay = SGD{ lr = hp.lr }, Replay{ capacity = 1 << 19 }\n"
        "rollout = Rollout{ env = env, policy = policy, envs = 8, horizon = 1 }\n"
        "evaluation = Evaluate{ every = 4, episodes = 8 }\n"
        "function train()\n  replay:add(rollout())\n"
        "  for b in replay:samples{ size = 8 } do optimizer:step(mean((push:sum(-1) - b.reward / 9) ^ 2)) end\nend\n",
        NULL);
    const char *folder = tb_test_path("pbt");
    TbTestRun run = tb_test_tabula(TB_ON_CPU, "sweep %s --pbt 2 --seed 5 --out %s", spec, folder);
    tb_assert_status(run, 0);
    const json_t *rounds = rounds_of(folder);
    assert_int_equal(json_array_size(rounds), 3);
    assert_int_equal(tb_test_number(json_array_get(rounds, 1), "iteration"), 8);
    assert_int_equal(tb_test_number(run.json, "replaced"), 2);
    assert_int_equal(tb_test_number(run.json, "failed"), 0);
    EACH_RECORD(member, records_of(folder)) {
        const char *own = folder_of(folder, member);
        assert_true(tb_test_exists(tb_format("%s/bulk", own)));
        TbTestRun played = tb_test_tabula(TB_ON_CPU, "eval %s --seed 5 --episodes 8", own);
        tb_assert_near(tb_test_number(played.json, "mean_return"), tb_test_number(member, "score"), 1e-4);
        tb_assert_status(tb_test_tabula(TB_ON_CPU, "export %s/best.safetensors -o %s", own, tb_test_path("policy.h")),
                         0);
    }
}

static void what_cannot_work_is_refused(void **state) {
    (void)state;
    const char *spec = tb_test_spec(CLIFF, NULL), *folder = tb_test_path("pbt");
    static const char *const cases[][2] = {
        {"--pbt 4 size=2 length=12 --metric height", "'count' is fixed at build: take it out of the sweep with count="},
        {"--pbt 4 count=1 length=12 --metric height", "'size' is fixed at build"},
        {"--pbt 4 count=1 size=2 --metric height", "'length' sets the length of the run"},
        {"--pbt 1 " PINNED, "--pbt takes a whole number from 2"},
        {"--pbt 4 --trials 4 " PINNED, "give --trials or --pbt, not both"},
        {"--trials 4 --rounds 4 " PINNED, "--rounds needs --pbt"},
    };
    for (int i = 0; i < TB_COUNT(cases); i++) {
        TbTestRun run = tb_test_tabula(TB_ON_CPU, "sweep %s %s --out %s", spec, cases[i][0], folder);
        tb_assert_status(run, 2);
        tb_assert_contains(run.errors, cases[i][1]);
        assert_false(tb_test_exists(folder));
    }
    const char *line = tb_format("sweep %s " PINNED " rate=0.9 --resume --out %s", spec, folder);
    TbTestRun run = tb_test_tabula(TB_ON_CPU, "%s --pbt 2", line);
    tb_assert_status(run, 1);
    tb_assert_contains(run.errors, "every member failed in round 1; the first's reason: training diverged");
    run = tb_test_tabula(TB_ON_CPU, "%s --pbt 3 --rounds 2", line);
    tb_assert_status(run, 2);
    tb_assert_contains(run.errors, "members was 2, and is now 3\n  rounds was 10, and is now 2");
    tb_assert_contains(tb_test_tabula(TB_ON_CPU, "%s --trials 2", line).errors,
                       "kind was \"pbt\", and is now \"sweep\"");
}

static TbRound random_round(const TbStudy *study, int count, unsigned *seed) {
    TbRound round = {0};
    for (int i = 0; i < count; i++) {
        int score = rand_r(seed) % 12;
        double *point = TB_NEW(double, 1);
        *point = tb_value_at(study->space.items, rand_r(seed) % 5 / 4.0);
        TbTrialStatus status = i > 0 && score < 2 ? TB_TRIAL_FAILED : TB_TRIAL_OK;
        TB_PUSH(round.members, (TbStanding){.trial = {.point = point, .status = status, .result.value = score}});
    }
    return round;
}

static int count_better(const TbStudy *study, TbRound round, const TbTrial *trial, bool or_equal) {
    int count = 0;
    TB_EACH(other, round.members) {
        double lead = tb_merit(study, other.trial.result.value) - tb_merit(study, trial->result.value);
        count += other.trial.status == TB_TRIAL_OK && (lead > 0 || (or_equal && lead == 0));
    }
    return count;
}

static void selection_keeps_its_rules(void **state) {
    (void)state;
    TbDimension rate = {"rate", TB_LOG_UNIFORM, 1e-4, 1, false, NULL};
    unsigned seed = 1;
    int replaced = 0, raised = 0, lowered = 0;
    for (int number = 1; number <= 400; number++) {
        TbStudy study = {.options = &(TbOptions){.minimize = number % 2}, .space = {&rate, 1}};
        int count = 2 + number % 19, share = tb_larger(1, count / 4);
        TbRound round = random_round(&study, count, &seed);
        tb_round_select(&study, round, 1, number);
        TB_EACH(member, round.members) {
            const TbStanding *source = &round.members.items[member.source];
            if (member.source == member_at) {
                assert_true(member.trial.status == TB_TRIAL_OK && *member.next == *member.trial.point);
                continue;
            }
            assert_true(source->trial.status == TB_TRIAL_OK && source->source == member.source);
            assert_in_range(count_better(&study, round, &source->trial, false), 0, share - 1);
            if (member.trial.status == TB_TRIAL_OK) {
                assert_true(tb_merit(&study, source->trial.result.value) > tb_merit(&study, member.trial.result.value));
                assert_true(count_better(&study, round, &member.trial, true) > count - share);
            }
            assert_true(*member.next >= rate.low && *member.next <= rate.high);
            replaced++;
            lowered += *member.next < *source->trial.point;
            raised += *member.next > *source->trial.point;
        }
    }
    assert_in_range(raised, replaced * 2 / 5, replaced * 3 / 5);
    assert_true(replaced > 800 && raised + lowered > 0.99 * replaced);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(selection_keeps_its_rules),
        TB_TEST_ON_BOTH(the_worst_go_on_from_the_best),
        cmocka_unit_test_teardown(stops_and_kills_change_no_result, leave_nothing_running),
        cmocka_unit_test(a_replay_goes_with_its_learner_and_all_play_the_same_episodes),
        cmocka_unit_test(what_cannot_work_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
