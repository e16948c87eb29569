/* The orchard's rules. */
#include "../../specs/envs/orchard.h"

#include "rules.h"

/* Each picker walks straight to its fruit, by what it observes alone. */
static void all_are_paid_the_fruit_and_the_rents(void **state) {
    (void)state;
    float picked = 0, rents = 0;
    for (uint32_t index = 0; index < 500; index++) {
        Env env = start(index);
        Rng rng = tb_rng(2, 0, 0, index);
        for (int step = 1; step <= ENV_LIMIT; step++) {
            Action actions[AGENTS];
            float obs[OBS_SIZE], rewards[AGENTS], purse = 0;
            for (int i = 0; i < AGENTS; i++) {
                env_observe(&env, i, obs);
                actions[i].discrete[0] = obs[0] < 0 ? LEFT : obs[0] > 0 ? RIGHT : obs[1] < 0 ? UP : DOWN;
                purse += ENV_RENT * obs[2] + (float)((fabsf(obs[0]) + fabsf(obs[1])) * ENV_SIZE == 1);
                rents += obs[2] / (500 * ENV_LIMIT * AGENTS);
            }
            assert_int_equal(env_step(&env, actions, rewards, &rng), step < ENV_LIMIT ? RUNNING : TRUNCATED);
            for (int i = 0; i < AGENTS; i++) assert_true(rewards[i] == purse);
        }
        float each;
        env_metrics(&env, &each);
        picked += each / 500;
    }
    assert_true(fabsf(rents) < 0.05f && picked > 5.6f && picked < 5.9f);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(all_are_paid_the_fruit_and_the_rents)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
