/* Defines tb_puffer_binding. It comes after the environment's source, whose macros are still defined. */
#ifndef TABULA_PUFFER_ADAPTER_H
#define TABULA_PUFFER_ADAPTER_H

#if !defined(TB_PUFFER_VERSION)
#error "it includes neither vecenv.h, as a binding.c of PufferLib 4.0 does, nor pufferenv.h, as a header of 5.0 does"
#elif !defined(OBS_SIZE)
#error "it must define OBS_SIZE"
#elif !defined(NUM_ATNS)
#error "it must define NUM_ATNS"
#elif !defined(ACT_SIZES)
#error "it must define ACT_SIZES"
#elif TB_PUFFER_VERSION == 4 && !defined(OBS_TENSOR_T)
#error "it must define OBS_TENSOR_T; a binding with OBS_TYPE in its place is older than PufferLib 4.0"
#else

#include "puffer_binding.h"

#define TB_FIELD(name) (((Env *)0)->name)
#define TB_HAS_TYPE(value, type) __builtin_types_compatible_p(__typeof__(value), type)

static const int tb_action_sizes[] = ACT_SIZES;
_Static_assert(sizeof tb_action_sizes / sizeof(int) == (NUM_ATNS), "ACT_SIZES must list NUM_ATNS sizes");
_Static_assert(TB_HAS_TYPE(TB_FIELD(num_agents), int), "num_agents must be an int");
_Static_assert(TB_HAS_TYPE(TB_FIELD(log.n), float), "a Log must hold only floats");

#if TB_PUFFER_VERSION == 4

typedef __typeof__(*((OBS_TENSOR_T *)0)->data) TbObservation;
_Static_assert(TB_HAS_TYPE(TB_FIELD(actions), float *) && TB_HAS_TYPE(TB_FIELD(rewards), float *) &&
                   TB_HAS_TYPE(TB_FIELD(terminals), float *),
               "actions, rewards and terminals must each be a float *");
_Static_assert(sizeof *TB_FIELD(observations) == sizeof(TbObservation), "observations must match OBS_TENSOR_T");

#define TB_MOST_AGENTS __INT_MAX__
#define TB_CALL(four, five) four
#ifdef MY_ACTION_MASK
#define TB_MASK_BYTES (MY_ACTION_MASK)
#else
#define TB_MASK_BYTES 0
#endif

static void tb_attach(void *tb_any, TbPufferSeats tb_seats) {
    Env *tb_env = tb_any;
    tb_env->observations = tb_seats.tb_obs;
    tb_env->actions = tb_seats.tb_actions;
    tb_env->rewards = tb_seats.tb_rewards;
    tb_env->terminals = tb_seats.tb_terminals;
#ifdef MY_ACTION_MASK
    tb_env->action_mask = tb_seats.tb_mask;
#endif
}

#else

typedef obs_t TbObservation;
_Static_assert(TB_HAS_TYPE(obs_t, float) || TB_HAS_TYPE(obs_t, unsigned char), "obs_t must be float or unsigned char");

#define TB_MOST_AGENTS ((int)(sizeof TB_FIELD(agents) / sizeof(Agent)))
#define TB_CALL(four, five) five
#define TB_MASK_BYTES (-1)

/* The mask is set by its offset, since the compiler takes any use of the member to mean that there are masks. */
static void tb_attach(void *tb_any, TbPufferSeats tb_seats) {
    Env *tb_env = tb_any;
    for (size_t tb_at = 0; tb_at < (size_t)tb_env->num_agents; tb_at++) {
        Agent *tb_agent = &tb_env->agents[tb_at];
        tb_agent->observations = (obs_t *)tb_seats.tb_obs + tb_at * (OBS_SIZE);
        tb_agent->actions = tb_seats.tb_actions + tb_at * (NUM_ATNS);
        tb_agent->rewards = tb_seats.tb_rewards + tb_at;
        tb_agent->terminals = tb_seats.tb_terminals + tb_at;
        *(unsigned char **)((char *)tb_agent + offsetof(Agent, action_mask)) =
            tb_seats.tb_mask ? tb_seats.tb_mask + tb_at * tb_seats.tb_choices : NULL;
    }
}

#endif

static void tb_restart(void *tb_env) { TB_CALL(c_reset, puf_reset)((Env *)tb_env); }
static void tb_advance(void *tb_env) { TB_CALL(c_step, puf_step)((Env *)tb_env); }
static void tb_destroy(void *tb_env) { TB_CALL(c_close, puf_close)((Env *)tb_env); }
static void tb_report(void *tb_log, Dict *tb_out) { TB_CALL(my_log, puf_log)((Log *)tb_log, tb_out); }

#ifdef MY_VEC_INIT
Env *my_vec_init(int *, int *, int *, Dict *, Dict *);
static void *tb_create_all(int *tb_count, int *tb_starts, int *tb_counts, Dict *tb_sizes, Dict *tb_parameters) {
    return my_vec_init(tb_count, tb_starts, tb_counts, tb_sizes, tb_parameters);
}
#define tb_create NULL
#else
static void tb_create(void *tb_env, Dict *tb_parameters) { TB_CALL(my_init, puf_init)((Env *)tb_env, tb_parameters); }
#define tb_create_all NULL
#endif

#ifdef MY_VEC_CLOSE
static void tb_destroy_all(void *tb_envs) { my_vec_close((Env *)tb_envs); }
#else
#define tb_destroy_all NULL
#endif

/* In order, because the environment may have a macro with a member's name. */
const TbPufferBinding tb_puffer_binding = {
    sizeof(Env),
    sizeof TB_FIELD(log),
    offsetof(Env, log),
    offsetof(Env, log.n),
    offsetof(Env, num_agents),
    offsetof(Env, rng),
    TB_HAS_TYPE(TB_FIELD(rng), unsigned int) || TB_HAS_TYPE(TB_FIELD(rng), int) || TB_HAS_TYPE(TB_FIELD(rng), uint64_t),
    TB_MOST_AGENTS,
    OBS_SIZE,
    sizeof(TbObservation),
    tb_action_sizes,
    NUM_ATNS,
    TB_MASK_BYTES,
    tb_create,
    tb_attach,
    tb_restart,
    tb_advance,
    tb_report,
    tb_destroy,
    tb_create_all,
    tb_destroy_all,
};

#endif
#endif
