/* The bandit's rules, by the best that a policy without memory can do. */
#include "../../specs/envs/bandit.h"

#include "rules.h"

/* Staying after a win and switching after a loss finds the good arm three times in four, from the second pull on. */
static void win_stay_lose_switch_wins_12_375(void **state) {
    (void)state;
    enum { EPISODES = 20000 };
    float total = 0;
    for (uint32_t index = 0; index < EPISODES; index++) {
        Env env = start(index);
        Rng rng = tb_rng(2, 0, 0, index);
        Action action = {.discrete = {0}};
        for (int pull = 1; pull <= ENV_PULLS; pull++) {
            float obs, reward;
            env_observe(&env, 0, &obs);
            assert_true(obs == 0);
            assert_int_equal(env_step(&env, &action, &reward, &rng), pull < ENV_PULLS ? RUNNING : TERMINATED);
            action.discrete[0] ^= reward == 0;
            total += reward;
        }
    }
    assert_true(fabsf(total / EPISODES - 12.375f) < 0.06f);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(win_stay_lose_switch_wins_12_375)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
