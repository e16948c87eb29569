/* Kuhn poker's whole game tree. */
#include "../../specs/envs/kuhn.h"

#include "rules.h"

/* The five ways to play a hand, and what the opener wins with the higher card and with the lower. */
static const struct {
    const char *moves;
    float higher, lower;
} HANDS[] = {{"pp", 1, -1}, {"pbp", -1, -1}, {"pbb", 2, -2}, {"bp", 1, 1}, {"bb", 2, -2}};

static void expect_seen(const Env *env, int seat, const char *moves, int played) {
    float obs[OBS_SIZE] = {0}, expected[OBS_SIZE] = {0};
    expected[env->cards[seat]] = 1;
    expected[3 + (played == 0 ? 0 : played == 2 ? 3 : moves[0] == 'p' ? 1 : 2)] = 1;
    env_observe(env, seat, obs);
    expect_near(obs, expected, OBS_SIZE, 0);
}

static void play(Env env, const char *moves, float opener_wins) {
    int opener = env_acts(&env, 1);
    for (int i = 0, seat = opener; moves[i]; i++, seat = 1 - seat) {
        assert_true(env_acts(&env, seat) && !env_acts(&env, 1 - seat));
        expect_seen(&env, seat, moves, i);
        Action actions[2] = {0};
        actions[moves[i] == 'b' ? seat : 1 - seat].discrete[0] = 1;
        float reward[2] = {0};
        assert_int_equal(env_step(&env, actions, reward, NULL), moves[i + 1] ? RUNNING : TERMINATED);
        assert_true(reward[opener] == (moves[i + 1] ? 0 : opener_wins) && reward[1 - opener] == -reward[opener]);
    }
}

static void every_deal_is_as_likely_and_pays_by_the_rules(void **state) {
    (void)state;
    int deals[2][3][3] = {0};
    for (uint32_t index = 0; index < 6000; index++) {
        Env env = start(index);
        int opener = env_acts(&env, 1), first = env.cards[opener], second = env.cards[1 - opener];
        deals[opener][first][second]++;
        for (int i = 0; i < 5; i++) play(env, HANDS[i].moves, first > second ? HANDS[i].higher : HANDS[i].lower);
    }
    for (int i = 0; i < 18; i++) {
        int first = i / 3 % 3, second = i % 3, count = deals[i / 9][first][second];
        assert_true(first == second ? count == 0 : count > 430 && count < 570);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_deal_is_as_likely_and_pays_by_the_rules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
