/* A walk that is kept on the heap. Each hook appends its letter to the file $LEDGER, and $FAULT chooses a mistake,
 * which every environment makes at its tenth step. */
#define HOST_ONLY
#define _GNU_SOURCE
#include <assert.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <tabula/env.h>
#include <unistd.h>

#define OBS_SIZE 2
#define ACTIONS \
    { 2 }
#define METRICS \
    { "place" }
#define HAS_MASK

#if ENV_SAVES
#define HAS_SAVE
#define SAVE_SIZE sizeof(Walk)
#endif
#if ENV_ALONE
#define NOT_THREAD_SAFE
#define WAIT_FOR_COMPANY 100
#else
#define WAIT_FOR_COMPANY 30000000 /* microseconds, which another thread cuts short however late it comes */
#endif

typedef struct {
    int place, tick, age;
} Walk;

typedef struct {
    alignas(128) Walk *walk;
    int *unset;
    const char *fault;
    int cells[2];
} Env;

static int ledger = -1, created;
static atomic_int stepping;

static void note(char letter) {
    if (ledger < 0 && getenv("LEDGER")) ledger = open(getenv("LEDGER"), O_WRONLY | O_APPEND | O_CREAT, 0600);
    if (ledger >= 0 && write(ledger, &letter, 1) != 1) abort();
}

static bool has(const Env *env, const char *fault) { return strcmp(env->fault, fault) == 0; }
static bool makes(const Env *env, const char *fault, int age) { return env->walk->age == age && has(env, fault); }

static void env_create(Env *env) {
    assert(!env->walk && (uintptr_t)env % 128 == 0);
    const char *fault = secure_getenv("FAULT"), *rank = getenv("OMPI_COMM_WORLD_RANK");
    *env = (Env){calloc(1, sizeof(Walk)), malloc(16 * sizeof(int)), fault && !(rank && *rank == '0') ? fault : ""};
    env->cells[0] = created++;
    note('c');
}

static void env_close(Env *env) {
    note('x');
    while (has(env, "hang")) sleep(1);
    free(env->walk);
    free(env->unset);
}

static void env_reset(Env *env, Rng *rng) {
    *env->walk = (Walk){.place = rng_int(rng, 5) - 2, .age = env->walk->age};
    note('r');
}

static __attribute__((noinline)) int unset_on_the_stack(void) {
    volatile int values[1024];
    volatile int index = 7;
    return values[index];
}

static void env_observe(const Env *env, int agent, float *obs) {
    if (has(env, "unwritten")) return;
    obs[0] = has(env, "zero") ? 0 : (float)env->walk->place / 4;
    if (makes(env, "observation", 9)) obs[1] = NAN;
    if (makes(env, "past_observation", 9)) obs[2] = 0;
    if (makes(env, "before_observation", 9)) obs[-1] = 0;
    if (has(env, "heap")) obs[1] = (float)(env->unset[9] & 3);
    if (has(env, "stack")) obs[1] = (float)(unset_on_the_stack() & 3);
}

static void env_mask(const Env *env, int agent, bool *legal) {
    legal[0] = legal[1] = !makes(env, "action", 9);
    if (makes(env, "past_mask", 9)) legal[2] = true;
}

static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {
    note('s');
    if (has(env, "company")) {
        assert(stepping++ == 0);
        usleep(WAIT_FOR_COMPANY);
        stepping--;
    }
    env->walk->place += 2 * action->discrete[0] - 1 + rng_int(rng, 2);
    *reward = makes(env, "reward", 9) || makes(env, "hang", 9) ? INFINITY : (float)env->walk->place;
    if (has(env, "global")) *reward += (float)env->cells[0];
    if (makes(env, "huge", 9)) *reward = FLT_MAX;
    if (makes(env, "past_rewards", 9)) reward[1] = 1;
    if (makes(env, "past_env", 9)) env[1].cells[0] = 1;
    if (makes(env, "crash", 9)) abort();
    if (makes(env, "exit", 9)) exit(0);
    env->walk->age++;
    return ++env->walk->tick == 7 ? TRUNCATED : RUNNING;
}

static void env_metrics(const Env *env, float *values) { values[has(env, "past_metrics")] = (float)env->walk->place; }

static void env_save(const Env *env, void *bytes) { memcpy(bytes, env->walk, sizeof(Walk)); }

static void env_load(Env *env, const void *bytes) {
    memcpy(env->walk, bytes, sizeof(Walk));
    note('l');
}
