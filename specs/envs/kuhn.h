/* Kuhn poker: two seats put in 1 each and get one of three cards. In turn they pass or bet 1 more. A pass after a bet
 * folds; two passes or two bets show the cards, and the higher takes the pot. The seat that opens is drawn at random,
 * so the seats are alike.
 *
 * An observation is two one-hot groups, and their 3 x 4 pairs are the game's 12 information states.
 *
 *   obs[0...2]   the seat's own card: jack, queen, king
 *   obs[3]       nothing has been played     the opener acts
 *   obs[4]       a pass                      the second player acts
 *   obs[5]       a bet                       the second player acts
 *   obs[6]       a pass, then a bet          the opener acts */
#include <tabula/env.h>

/* clang-format off */
#define AGENTS 2
#define HAS_TURNS
#define OBS_SIZE 7
#define OBS_BF16
#define ACTIONS { 2 } /* pass (check or fold), bet (or call) */
/* clang-format on */

enum { CARDS = 3 };
enum { OPENING, AFTER_PASS, AFTER_BET, AFTER_PASS_BET };

typedef struct {
    int cards[2];
    int mover, history;
} Env;

static void env_reset(Env *env, Rng *rng) {
    env->cards[0] = rng_int(rng, CARDS);
    env->cards[1] = (env->cards[0] + 1 + rng_int(rng, CARDS - 1)) % CARDS;
    env->mover = rng_int(rng, 2);
    env->history = OPENING;
}

static bool env_acts(const Env *env, int agent) { return agent == env->mover; }

static void env_observe(const Env *env, int agent, float *obs) {
    obs[env->cards[agent]] = 1;
    obs[CARDS + env->history] = 1;
}

static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {
    (void)rng;
    int mover = env->mover, other = 1 - mover;
    bool bets = action[mover].discrete[0] == 1, faces_bet = env->history >= AFTER_BET;
    if (env->history == OPENING || (bets && !faces_bet)) {
        env->history = env->history == AFTER_PASS ? AFTER_PASS_BET : bets ? AFTER_BET : AFTER_PASS;
        env->mover = other;
        return RUNNING;
    }
    bool folds = faces_bet && !bets;
    float stake = bets ? 2 : 1;
    reward[mover] = !folds && env->cards[mover] > env->cards[other] ? stake : -stake;
    reward[other] = -reward[mover];
    return TERMINATED;
}
