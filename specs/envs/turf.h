/* Two teams paint a grid whose edges wrap around. The first half of the agents are one team, and the rest the other. An
 * agent paints each cell that it steps on, and gains 1 if that was bare or the other team's. A move fails if its cell
 * is taken, or if another agent heads for it too.
 *
 * An agent observes two planes of the 5 x 5 cells around it: whose paint each has, and who stands there. In both, 1 is
 * its own team and -1 the other. Neither that nor its move looks any further, so more agents cost each no more. */
#include <tabula/canvas.h>
#include <tabula/env.h>

#ifndef ENV_AGENTS
#define ENV_AGENTS 16
#endif
#ifndef ENV_SIZE
#define ENV_SIZE (ENV_AGENTS <= 16 ? 12 : ENV_AGENTS <= 64 ? 24 : ENV_AGENTS <= 256 ? 48 : 96)
#endif
#ifndef ENV_LIMIT
#define ENV_LIMIT 32
#endif
static_assert(ENV_AGENTS >= 2, "agents must be at least 2");
static_assert(ENV_SIZE >= 5 && ENV_SIZE <= 255, "size must be from 5 to 255");
static_assert(ENV_SIZE * ENV_SIZE >= 2 * ENV_AGENTS, "size must leave two cells for each agent");
static_assert(ENV_LIMIT >= 1, "limit must be at least 1");

enum { REACH = 2, VIEW = 2 * REACH + 1, CELLS = ENV_SIZE * ENV_SIZE };

/* clang-format off */
#define AGENTS ENV_AGENTS
#define OBS_SHAPE { 2, VIEW, VIEW }
#define OBS_BF16
#define ACTIONS { 4 }
#define METRICS { "painted" }
#define HAS_AGENT_STEP
#define AGENT_PASSES 2
/* clang-format on */

enum { LEFT, RIGHT, UP, DOWN }; /* a direction's opposite differs in its last bit */
enum { AIM, MOVE };             /* the passes */

typedef struct {
    uint16_t cell[AGENTS], goal[AGENTS]; /* y * size + x */
    uint16_t occupant[CELLS];            /* 1 + the agent, or 0 */
    int8_t paint[CELLS];                 /* a team, or 0. An occupant's cell has its paint */
    int tick;
} Env;

static int team_of(int agent) { return agent < AGENTS / 2 ? 1 : -1; }

static int wrapped(int x) { return (x + ENV_SIZE) % ENV_SIZE; }

static int beside(int cell, int direction) {
    int x = cell % ENV_SIZE + (direction == RIGHT) - (direction == LEFT);
    int y = cell / ENV_SIZE + (direction == DOWN) - (direction == UP);
    return wrapped(y) * ENV_SIZE + wrapped(x);
}

static void put(Env *env, int agent, int cell) {
    env->cell[agent] = (uint16_t)cell;
    env->occupant[cell] = (uint16_t)(1 + agent);
    env->paint[cell] = (int8_t)team_of(agent);
}

static void env_reset(Env *env, Rng *rng) {
    memset(env, 0, sizeof *env);
    for (int agent = 0; agent < AGENTS; agent++) {
        int cell = rng_int(rng, CELLS);
        while (env->occupant[cell]) cell = rng_int(rng, CELLS);
        put(env, agent, cell);
    }
}

static void env_observe(const Env *env, int agent, float *obs) {
    int x = env->cell[agent] % ENV_SIZE, y = env->cell[agent] / ENV_SIZE, team = team_of(agent);
    int columns[VIEW];
    TB_UNROLLED
    for (int i = 0; i < VIEW; i++) columns[i] = wrapped(x + i - REACH);
    TB_UNROLLED
    for (int i = 0; i < VIEW * VIEW; i++) {
        int cell = wrapped(y + i / VIEW - REACH) * ENV_SIZE + columns[i % VIEW], paint = team * env->paint[cell];
        obs[i] = (float)paint;
        obs[VIEW * VIEW + i] = (float)(paint * (env->occupant[cell] != 0));
    }
}

static int goal_of(const Env *env, int agent, const Action *action) {
    int goal = beside(env->cell[agent], action[agent].discrete[0]), suitors = 0;
    TB_UNROLLED
    for (int direction = LEFT; direction <= DOWN; direction++) {
        int other = env->occupant[beside(goal, direction)];
        suitors += other && action[other - 1].discrete[0] == (direction ^ 1);
    }
    return suitors == 1 && !env->occupant[goal] ? goal : env->cell[agent];
}

/* The first pass only reads the grid. It leaves no cell to two agents, so in the second each writes cells of its own.
 */
static void env_agent_step(Env *env, int agent, int pass, const Action *action, float *reward, Rng *rng) {
    (void)rng;
    if (pass == AIM) {
        env->goal[agent] = (uint16_t)goal_of(env, agent, action);
    } else {
        reward[agent] = env->paint[env->goal[agent]] != team_of(agent);
        env->occupant[env->cell[agent]] = 0;
        put(env, agent, env->goal[agent]);
    }
}

static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {
    (void)action, (void)reward, (void)rng;
    return ++env->tick >= ENV_LIMIT ? TRUNCATED : RUNNING;
}

static void env_metrics(const Env *env, float *values) {
    int painted = 0;
    for (int cell = 0; cell < CELLS; cell++) painted += env->paint[cell] != 0;
    values[0] = (float)painted / CELLS;
}

enum { CELL_PIXELS = 384 / ENV_SIZE };

/* clang-format off */
#define PICTURE { CELL_PIXELS * ENV_SIZE, CELL_PIXELS * ENV_SIZE }
#define PICTURE_FPS 6
/* clang-format on */

/* An agent is a bright square on its team's dark paint. */
static void env_draw(const Env *env, Canvas *canvas) {
    const uint32_t paints[] = {0x1f4068, 0x14181f, 0x6b4d17}, agents[] = {0x4f9cf9, 0, 0xf2b134};
    for (int cell = 0; cell < CELLS; cell++) {
        int x = cell % ENV_SIZE * CELL_PIXELS, y = cell / ENV_SIZE * CELL_PIXELS;
        canvas_rect(canvas, (float)x, (float)y, CELL_PIXELS, CELL_PIXELS,
                    (env->occupant[cell] ? agents : paints)[1 + env->paint[cell]]);
    }
}
