/* The memory chain's rules, with three bits so that the query matters. */
#define ENV_BITS 3
#include "../../specs/envs/memory_chain.h"

#include "rules.h"

/* Plays an episode as a policy with perfect memory would, or its opposite, and gives the query times 8 plus the bits.
 */
static int play(uint32_t index, bool truthful) {
    Env env = start(index);
    float first[OBS_SIZE], obs[OBS_SIZE];
    env_observe(&env, 0, first);
    int bits = 0;
    for (int i = 0; i < 3; i++) {
        assert_true(fabsf(first[2 + i]) == 1);
        bits |= (first[2 + i] > 0) << i;
    }
    for (int step = 0; step <= 10; step++) {
        env_observe(&env, 0, obs);
        float expected[OBS_SIZE] = {step < 2 ? 1 : (float)(11 - step) / 10, step == 10 ? obs[1] : 0};
        if (step < 2) memcpy(expected + 2, first + 2, 3 * sizeof(float));
        expect_near(obs, expected, OBS_SIZE, 1e-7f);

        Action action = {.discrete = {(bits >> (int)obs[1] & 1) == truthful}};
        float reward = 0;
        assert_int_equal(env_step(&env, &action, &reward, NULL), step < 10 ? RUNNING : TERMINATED);
        assert_true(reward == (step < 10 ? 0 : truthful ? 1 : -1));
    }
    return (int)obs[1] * 8 + bits;
}

static void only_the_remembered_bit_pays(void **state) {
    (void)state;
    int counts[3 * 8] = {0};
    for (uint32_t index = 0; index < 4800; index++) counts[play(index, index % 2)]++;
    for (int i = 0; i < 3 * 8; i++) assert_in_range(counts[i], 150, 250);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_remembered_bit_pays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
