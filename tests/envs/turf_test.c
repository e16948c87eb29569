/* The rules of turf, with two agents in each team. */
#define ENV_AGENTS 4
#define ENV_SIZE 6
#define ENV_LIMIT 3
#include "../../specs/envs/turf.h"

#include "picture.h"
#include "rules.h"

#define AT(x, y) ((y)*ENV_SIZE + (x))

static Env standing_at(const int *cells) {
    Env env = {0};
    for (int agent = 0; agent < AGENTS; agent++) put(&env, agent, cells[agent]);
    return env;
}

static Outcome expect_moves(Env *env, const int *moves, const int *cells, const float *gains) {
    Action actions[AGENTS] = {0};
    float reward[AGENTS] = {0};
    for (int agent = 0; agent < AGENTS; agent++) actions[agent].discrete[0] = moves[agent];
    for (int pass = 0; pass < AGENT_PASSES; pass++)
        for (int agent = 0; agent < AGENTS; agent++) env_agent_step(env, agent, pass, actions, reward, NULL);
    Outcome outcome = env_step(env, actions, reward, NULL);
    expect_near(reward, gains, AGENTS, 0);
    Env expected = standing_at(cells);
    assert_memory_equal(env->cell, expected.cell, sizeof env->cell);
    assert_memory_equal(env->occupant, expected.occupant, sizeof env->occupant);
    return outcome;
}

static void a_cell_pays_unless_it_is_the_teams_own(void **state) {
    (void)state;
    Env env = standing_at((int[]){AT(0, 0), AT(2, 2), AT(3, 3), AT(5, 5)});
    assert_int_equal(expect_moves(&env, (int[]){LEFT, UP, LEFT, DOWN}, (int[]){AT(0, 0), AT(2, 1), AT(2, 3), AT(5, 5)},
                                  (float[]){0, 1, 1, 0}),
                     RUNNING); /* the first and the last meet over the edges, and neither moves */
    expect_moves(&env, (int[]){UP, RIGHT, UP, RIGHT}, (int[]){AT(0, 0), AT(3, 1), AT(2, 2), AT(5, 5)},
                 (float[]){0, 1, 1, 0});
    assert_int_equal(env.paint[AT(2, 2)], -1);
    assert_int_equal(expect_moves(&env, (int[]){LEFT, LEFT, DOWN, UP}, (int[]){AT(5, 0), AT(2, 1), AT(2, 3), AT(5, 4)},
                                  (float[]){1, 0, 0, 1}),
                     TRUNCATED);
    float painted = 0;
    env_metrics(&env, &painted);
    assert_true(painted == 9.0f / 36);
}

static void nobody_enters_a_cell_that_is_taken_as_the_step_begins(void **state) {
    (void)state;
    Env env = standing_at((int[]){AT(1, 0), AT(0, 0), AT(3, 3), AT(3, 4)});
    expect_moves(&env, (int[]){RIGHT, RIGHT, DOWN, UP}, (int[]){AT(2, 0), AT(0, 0), AT(3, 3), AT(3, 4)},
                 (float[]){1, 0, 0, 0});
}

static void each_team_sees_itself_as_one(void **state) {
    (void)state;
    Env env = standing_at((int[]){AT(0, 0), AT(3, 3), AT(5, 0), AT(0, 1)});
    env.paint[AT(1, 5)] = 1;
    float obs[2][VIEW][VIEW];
    env_observe(&env, 2, &obs[0][0][0]);
    float expected[2][VIEW][VIEW] = {{[1][4] = -1, [2][2] = 1, [2][3] = -1, [3][3] = 1},
                                     {[2][2] = 1, [2][3] = -1, [3][3] = 1}};
    expect_near(&obs[0][0][0], &expected[0][0][0], 2 * VIEW * VIEW, 0);
}

static void a_start_has_each_agent_on_a_cell_of_its_own(void **state) {
    (void)state;
    for (uint32_t index = 0; index < 100; index++) {
        Env env = start(index), expected = standing_at((int[]){env.cell[0], env.cell[1], env.cell[2], env.cell[3]});
        assert_memory_equal(&env, &expected, sizeof env);
        for (int agent = 0; agent < AGENTS; agent++) assert_int_equal(env.occupant[env.cell[agent]], 1 + agent);
    }
}

static void the_picture_has_agents_and_their_paint(void **state) {
    (void)state;
    Env env = standing_at((int[]){AT(0, 0), AT(3, 3), AT(5, 0), AT(0, 1)});
    env.paint[AT(1, 0)] = 1;
    assert_int_equal(colour_at(&env, 32, 32), YELLOW);
    assert_int_equal(colour_at(&env, 352, 32), BLUE);
    assert_int_equal(colour_at(&env, 160, 32), NIGHT);
    assert_int_not_equal(colour_at(&env, 96, 32), NIGHT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cell_pays_unless_it_is_the_teams_own),
        cmocka_unit_test(nobody_enters_a_cell_that_is_taken_as_the_step_begins),
        cmocka_unit_test(each_team_sees_itself_as_one),
        cmocka_unit_test(a_start_has_each_agent_on_a_cell_of_its_own),
        cmocka_unit_test(the_picture_has_agents_and_their_paint),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
