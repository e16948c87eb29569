/* One environment's sizes and functions, whichever interface it is written to. puffer_adapter.h defines them in the
 * environment's own translation unit, so that none of its names or macros meets the code that drives it. */
#ifndef TABULA_PUFFER_BINDING_H
#define TABULA_PUFFER_BINDING_H

#include <stddef.h>

#include "puffer_dict.h"

/* The arrays of an environment's first agent. The other agents' follow. */
typedef struct {
    void *tb_obs;
    float *tb_actions, *tb_rewards, *tb_terminals;
    unsigned char *tb_mask; /* NULL without masks */
    int tb_choices;
} TbPufferSeats;

typedef struct {
    size_t env_bytes, log_bytes;
    size_t log_at, episodes_at, agents_at, rng_at; /* within an Env */
    bool has_seed;                                 /* whether its `rng` is an integer */
    int most_agents;                               /* that an Env has room for */
    int obs_size, obs_item_bytes;
    const int *action_sizes;
    int action_count;
    int mask_bytes; /* 0 if it has none, and -1 if the interface does not say */

    void (*create)(void *env, Dict *parameters);
    void (*attach)(void *env, TbPufferSeats seats);
    void (*restart)(void *env);
    void (*advance)(void *env);
    void (*report)(void *log, Dict *out);
    void (*destroy)(void *env);

    /* Each may be NULL. The first takes the place of `create`, and gives an array from malloc. */
    void *(*create_all)(int *count, int *buffer_starts, int *buffer_counts, Dict *sizes, Dict *parameters);
    void (*destroy_all)(void *envs);
} TbPufferBinding;

/* What the compiler writes for one call of Env. The lists end with a NULL key. */
typedef struct {
    const char *checkout, *config; /* the second names the .ini file, for messages */
    const DictItem *parameters, *sizes;
    const char *const *metrics;
    bool packed; /* environments differ in their agents, so several share the seats of one of Tabula's */
} TbPufferChoices;

extern const TbPufferBinding tb_puffer_binding;
extern const TbPufferChoices tb_puffer_choices;

#endif
