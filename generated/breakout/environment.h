/* An environment's header, wrapped for the kernels by tabula. */
#ifndef __CUDACC_RTC__
#pragma GCC system_header
#endif
#define TB_ENV_ALONE
#include <tabula/env.h>

/* Its names are kept apart from the kernels'. */
#define STAY tb_user_STAY
#define LEFT tb_user_LEFT
#define RIGHT tb_user_RIGHT
#define FRAMES_A_SECOND tb_user_FRAMES_A_SECOND
#define PIXEL tb_user_PIXEL
#define FIELD_WIDTH tb_user_FIELD_WIDTH
#define FIELD_HEIGHT tb_user_FIELD_HEIGHT
#define PADDLE_WIDTH tb_user_PADDLE_WIDTH
#define PADDLE_HEIGHT tb_user_PADDLE_HEIGHT
#define PADDLE_Y tb_user_PADDLE_Y
#define BALL_SIZE tb_user_BALL_SIZE
#define BALL_START_Y tb_user_BALL_START_Y
#define ROWS tb_user_ROWS
#define COLUMNS tb_user_COLUMNS
#define BRICK_WIDTH tb_user_BRICK_WIDTH
#define BRICK_HEIGHT tb_user_BRICK_HEIGHT
#define WALL_TOP tb_user_WALL_TOP
#define WALL_BOTTOM tb_user_WALL_BOTTOM
#define WALL_SCORE tb_user_WALL_SCORE
#define SPARE_LIVES tb_user_SPARE_LIVES
#define PADDLE_SPEED tb_user_PADDLE_SPEED
#define FIRST_SPEED tb_user_FIRST_SPEED
#define SPEED_GAIN tb_user_SPEED_GAIN
#define TOP_SPEED tb_user_TOP_SPEED
#define STRIDE tb_user_STRIDE
#define Env tb_user_Env
#define broken_in_row tb_user_broken_in_row
#define start_life tb_user_start_life
#define env_reset tb_user_env_reset
#define aim tb_user_aim
#define break_brick tb_user_break_brick
#define strike tb_user_strike
#define sweep_across tb_user_sweep_across
#define hit_paddle tb_user_hit_paddle
#define sweep_vertically tb_user_sweep_vertically
#define play_frame tb_user_play_frame
#define env_step tb_user_env_step
#define env_observe tb_user_env_observe
#define env_metrics tb_user_env_metrics
#define in_pixels tb_user_in_pixels
#define env_draw tb_user_env_draw

#include <tabula/canvas.h>
#define ENV_FRAMESKIP 3
/* Breakout: six lives to clear a wall of bricks twice, for a best score of 864.
 *
 * Lengths are whole numbers of 1/PIXEL of a pixel, so contacts are exact. x runs right and y runs down, and a position
 * is a top left corner. In a frame the ball is swept along x and then along y, and stops where it meets something. It
 * moves less than a brick's height, so only the cells that its leading edge enters need a test. */
#include <tabula/canvas.h>
#include <tabula/env.h>

#ifndef ENV_FRAMESKIP
#define ENV_FRAMESKIP 4 /* frames a step */
#endif
#ifndef ENV_FRAMES
#define ENV_FRAMES 54000 /* cuts off a game whose ball circles for ever; a good game takes about a third of this */
#endif
static_assert(ENV_FRAMESKIP >= 1, "frameskip must be at least 1");

/* clang-format off */
#define OBS_SIZE 118
#define OBS_BF16
#define ACTIONS { 3 }
#define METRICS { "score" }
/* clang-format on */

enum { STAY, LEFT, RIGHT };
enum { FRAMES_A_SECOND = 60, PIXEL = 64 * FRAMES_A_SECOND, FIELD_WIDTH = 576 * PIXEL, FIELD_HEIGHT = 330 * PIXEL };
enum { PADDLE_WIDTH = 62 * PIXEL, PADDLE_HEIGHT = 8 * PIXEL, PADDLE_Y = FIELD_HEIGHT - PADDLE_HEIGHT - 10 * PIXEL };
enum { BALL_SIZE = 32 * PIXEL, BALL_START_Y = 135 * PIXEL };
enum { ROWS = 6, COLUMNS = 18, BRICK_WIDTH = 32 * PIXEL, BRICK_HEIGHT = 12 * PIXEL };
enum { WALL_TOP = 50 * PIXEL, WALL_BOTTOM = WALL_TOP + ROWS * BRICK_HEIGHT, WALL_SCORE = 432, SPARE_LIVES = 5 };

/* Speeds are in pixels a second, and one of those moves STRIDE a frame. */
enum { PADDLE_SPEED = 620, FIRST_SPEED = 256, SPEED_GAIN = 64, TOP_SPEED = 448, STRIDE = PIXEL / FRAMES_A_SECOND };

typedef struct {
    uint64_t broken_high, broken_low; /* a bit for each brick of the top and the bottom three rows, in reading order */
    int paddle_x, paddle_width;
    int ball_x, ball_y;
    int move_x, move_y; /* a frame; both are 0 until the ball is launched */
    int frame;
    int16_t speed, score;
    int hits; /* of the paddle, in this life */
    int spare_lives;
} Env;

static uint32_t broken_in_row(const Env *env, int row) {
    return (uint32_t)((row < 3 ? env->broken_high : env->broken_low) >> row % 3 * COLUMNS);
}

static void start_life(Env *env) {
    env->paddle_width = PADDLE_WIDTH;
    env->paddle_x = (FIELD_WIDTH - PADDLE_WIDTH) / 2;
    env->ball_x = (FIELD_WIDTH - BALL_SIZE) / 2;
    env->ball_y = BALL_START_Y;
    env->move_x = env->move_y = 0;
    env->speed = FIRST_SPEED;
    env->hits = 0;
}

static void env_reset(Env *env, Rng *rng) {
    (void)rng;
    env->broken_high = env->broken_low = 0;
    env->frame = 0;
    env->score = 0;
    env->spare_lives = SPARE_LIVES;
    start_life(env);
}

/* Sends the ball upward at its speed, `angle` to the right of vertical. */
static void aim(Env *env, float angle) {
    float length = (float)(env->speed * STRIDE);
    env->move_x = (int)rintf(length * sinf(angle));
    env->move_y = -(int)rintf(length * cosf(angle));
}

static void break_brick(Env *env, int row, int column) {
    uint64_t bit = (uint64_t)1 << (row % 3 * COLUMNS + column);
    env->broken_high |= row < 3 ? bit : 0;
    env->broken_low |= row < 3 ? 0 : bit;
    env->score += 7 - row / 2 * 3;
    if (row < 3 && env->speed < TOP_SPEED) {
        env->move_x = env->move_x * TOP_SPEED / env->speed;
        env->move_y = env->move_y * TOP_SPEED / env->speed;
        env->speed = TOP_SPEED;
    }
}

/* Breaks one of the bricks that touch this box, whose edges belong to it, and says whether there was one. */
static bool strike(Env *env, int left, int top, int right, int bottom) {
    if (top >= WALL_BOTTOM || bottom < WALL_TOP) return false;
    int first_row = top < WALL_TOP ? 0 : (top - WALL_TOP) / BRICK_HEIGHT;
    int last_row = bottom >= WALL_BOTTOM ? ROWS - 1 : (bottom - WALL_TOP) / BRICK_HEIGHT;
    /* Of two bricks side by side, the one that the ball covers more of. */
    int nearer = (left + right) / 2 / BRICK_WIDTH, farther = left / BRICK_WIDTH + right / BRICK_WIDTH - nearer;
    for (int row = last_row; row >= first_row; row--) {
        uint32_t standing = ~broken_in_row(env, row);
        int column = standing >> nearer & 1 ? nearer : farther;
        if (standing >> column & 1) {
            break_brick(env, row, column);
            return true;
        }
    }
    return false;
}

static void sweep_across(Env *env) {
    bool rightward = env->move_x > 0;
    int x = env->ball_x + env->move_x, edge = rightward ? x + BALL_SIZE - 1 : x;
    if (edge < 0 || edge >= FIELD_WIDTH) {
        x = rightward ? FIELD_WIDTH - BALL_SIZE : 0;
        env->move_x = -env->move_x;
    } else if (strike(env, edge, env->ball_y, edge, env->ball_y + BALL_SIZE - 1)) {
        x = edge - edge % BRICK_WIDTH + (rightward ? -BALL_SIZE : BRICK_WIDTH);
        env->move_x = -env->move_x;
    }
    env->ball_x = x;
}

static void hit_paddle(Env *env) {
    if (++env->hits % 4 == 0 && env->speed < TOP_SPEED) env->speed += SPEED_GAIN;
    float lean = (float)(2 * (env->ball_x - env->paddle_x) + BALL_SIZE - env->paddle_width) / (float)env->paddle_width;
    aim(env, (float)M_PI_4 * fmaxf(-1, fminf(lean, 1)));
    if (env->score == WALL_SCORE) env->broken_high = env->broken_low = 0;
}

static void sweep_vertically(Env *env) {
    bool downward = env->move_y > 0;
    int y = env->ball_y + env->move_y, edge = downward ? y + BALL_SIZE - 1 : y;
    bool reaches_paddle = edge >= PADDLE_Y && env->ball_y + BALL_SIZE <= PADDLE_Y;
    if (edge < 0) {
        y = 0;
        env->move_y = -env->move_y;
        env->paddle_width = PADDLE_WIDTH / 2;
    } else if (reaches_paddle && env->ball_x + BALL_SIZE > env->paddle_x &&
               env->ball_x < env->paddle_x + env->paddle_width) {
        y = PADDLE_Y - BALL_SIZE;
        hit_paddle(env);
    } else if (strike(env, env->ball_x, edge, env->ball_x + BALL_SIZE - 1, edge)) {
        y = edge - (edge - WALL_TOP) % BRICK_HEIGHT + (downward ? -BALL_SIZE : BRICK_HEIGHT);
        env->move_y = -env->move_y;
    }
    env->ball_y = y;
}

static Outcome play_frame(Env *env, int choice, Rng *rng) {
    if (env->move_y == 0) {
        aim(env, (float)(M_PI / 3.25));
        env->move_y = -env->move_y;
        if (rng_int(rng, 2)) env->move_x = -env->move_x;
    }
    int paddle_x = env->paddle_x + ((choice == RIGHT) - (choice == LEFT)) * PADDLE_SPEED * STRIDE;
    int rightmost = FIELD_WIDTH - env->paddle_width;
    env->paddle_x = paddle_x < 0 ? 0 : paddle_x > rightmost ? rightmost : paddle_x;
    sweep_across(env);
    sweep_vertically(env);

    if (env->score == 2 * WALL_SCORE) return TERMINATED;
    if (env->ball_y >= PADDLE_Y + PADDLE_HEIGHT) {
        if (env->spare_lives == 0) return TERMINATED;
        env->spare_lives--;
        start_life(env);
    }
    return ++env->frame >= ENV_FRAMES ? TRUNCATED : RUNNING;
}

static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {
    Env game = *env; /* a copy stays in registers through the frames */
    Outcome outcome = RUNNING;
    for (int frame = 0; frame < ENV_FRAMESKIP && outcome == RUNNING; frame++)
        outcome = play_frame(&game, action[0].discrete[0], rng);
    reward[0] = (float)(game.score - env->score);
    *env = game;
    return outcome;
}

static void env_observe(const Env *env, int agent, float *obs) {
    (void)agent;
    obs[0] = (float)env->paddle_x * (1.0f / FIELD_WIDTH);
    obs[1] = (float)PADDLE_Y / FIELD_HEIGHT;
    obs[2] = (float)env->ball_x * (1.0f / FIELD_WIDTH);
    obs[3] = (float)env->ball_y * (1.0f / FIELD_HEIGHT);
    obs[4] = (float)env->move_x * (1.0f / (512 * STRIDE));
    obs[5] = (float)env->move_y * (1.0f / (512 * STRIDE));
    obs[6] = env->move_y == 0 ? 0 : 1.0f / 5;
    obs[7] = (float)env->score * (1.0f / (2 * WALL_SCORE));
    obs[8] = (float)env->spare_lives * (1.0f / SPARE_LIVES);
    obs[9] = env->paddle_width == PADDLE_WIDTH ? 1 : 0.5f;
    TB_UNROLLED
    for (int row = 0; row < ROWS; row++) {
        uint32_t broken = broken_in_row(env, row);
        TB_UNROLLED
        for (int column = 0; column < COLUMNS; column++) obs[10 + row * COLUMNS + column] = broken >> column & 1;
    }
}

static void env_metrics(const Env *env, float *values) { values[0] = env->score; }

/* clang-format off */
#define PICTURE { FIELD_WIDTH / PIXEL, FIELD_HEIGHT / PIXEL }
#define PICTURE_FPS ((FRAMES_A_SECOND + ENV_FRAMESKIP - 1) / ENV_FRAMESKIP)
/* clang-format on */

static float in_pixels(int length) { return (float)length / PIXEL; }

static void env_draw(const Env *env, Canvas *canvas) {
    const uint32_t colours[ROWS] = {0xe5534b, 0xf0803c, 0xf2b134, 0x4cc38a, 0x3fc1c9, 0x4f9cf9};
    canvas_clear(canvas, 0x14181f);
    canvas_number(canvas, 12, 14, 20, env->score, 0, 0xe8ecf1);
    for (int life = 0; life < env->spare_lives; life++) canvas_circle(canvas, 558 - 16 * (float)life, 24, 5, 0x5c6773);
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            if (!(broken_in_row(env, row) >> column & 1))
                canvas_rect(canvas, in_pixels(column * BRICK_WIDTH) + 1, in_pixels(WALL_TOP + row * BRICK_HEIGHT) + 1,
                            in_pixels(BRICK_WIDTH) - 2, in_pixels(BRICK_HEIGHT) - 2, colours[row]);
    canvas_rect(canvas, in_pixels(env->paddle_x), in_pixels(PADDLE_Y), in_pixels(env->paddle_width),
                in_pixels(PADDLE_HEIGHT), 0xe8ecf1);
    canvas_circle(canvas, in_pixels(env->ball_x + BALL_SIZE / 2), in_pixels(env->ball_y + BALL_SIZE / 2),
                  in_pixels(BALL_SIZE / 2), 0xe8ecf1);
}

#undef STAY
#undef LEFT
#undef RIGHT
#undef FRAMES_A_SECOND
#undef PIXEL
#undef FIELD_WIDTH
#undef FIELD_HEIGHT
#undef PADDLE_WIDTH
#undef PADDLE_HEIGHT
#undef PADDLE_Y
#undef BALL_SIZE
#undef BALL_START_Y
#undef ROWS
#undef COLUMNS
#undef BRICK_WIDTH
#undef BRICK_HEIGHT
#undef WALL_TOP
#undef WALL_BOTTOM
#undef WALL_SCORE
#undef SPARE_LIVES
#undef PADDLE_SPEED
#undef FIRST_SPEED
#undef SPEED_GAIN
#undef TOP_SPEED
#undef STRIDE
#undef Env
#undef broken_in_row
#undef start_life
#undef env_reset
#undef aim
#undef break_brick
#undef strike
#undef sweep_across
#undef hit_paddle
#undef sweep_vertically
#undef play_frame
#undef env_step
#undef env_observe
#undef env_metrics
#undef in_pixels
#undef env_draw
#undef ENV_FRAMESKIP
#undef ENV_FRAMES
#undef OBS_SIZE
#undef OBS_BF16
#undef ACTIONS
#undef METRICS
#undef PICTURE
#undef PICTURE_FPS

#define TB_ENV_BYTES 56
#define TB_ENV_OBS_SIZE 118
#define TB_ENV_OBS_TYPE float
#define TB_ENV_HEAD_COUNT 1
#define TB_ENV_HEAD_SIZES {3}
#define TB_ENV_CONTINUOUS 0
#define TB_ENV_AGENTS 1
#define TB_ENV_PASSES 0
#define TB_ENV_LARGE 0
#define TB_ENV_RECORD_BYTES 128
#define TB_ENV_MASKS 0
#define TB_ENV_TURNS 0
#define TB_ENV_RESPAWNS 0
#define TB_ENV_RULE_COUNT 1
#define TB_ENV_RESULT_COUNT 4
#define TB_ENV_OBS_PITCH 0
#define TB_ENV_RULE_PITCH 0
#define TB_ENV_PICTURE {576, 330, 20}
#define TB_ENV_METRIC_COUNT 1
#include <tabula/env/calls.h>
