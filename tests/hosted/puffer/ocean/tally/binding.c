/* PufferLib 4.0: agent a's episodes last length + a steps, and pay 1 a step. Each keeps its clock in its observation.
 */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "raylib.h"

typedef struct {
    float length, n, illegal, from_rand, from_rng, given;
} Log;

typedef struct {
    Log log;
    unsigned char *observations, *action_mask;
    float *actions, *rewards, *terminals;
    int num_agents, length, exit_at, unflagged;
    unsigned int rng;
    float *given;
    Texture2D *picture;
} Tally;

/* A name that the runtime's libraries have too. */
int json_object = 5;

/* The first head allows one choice. The second allows none. */
static void write_mask(Tally *env, int agent) {
    for (int i = 0; i < json_object; i++)
        env->action_mask[agent * 5 + i] = i == env->observations[agent * 2] % 3 ? 7 : 0;
}

void c_reset(Tally *env) {
    srand((unsigned)time(NULL));
    env->log.n = 9;
    for (int agent = 0; agent < env->num_agents; agent++) write_mask(env, agent);
}

void c_step(Tally *env) {
    for (int agent = 0; agent < env->num_agents; agent++) {
        unsigned char *clock = &env->observations[agent * 2];
        if (*clock == env->exit_at) exit(0);
        env->log.illegal += (int)env->actions[agent * 2] != *clock % 3;
        env->actions[agent * 2] = -1;
        env->rewards[agent] += 1;
        clock[1] = (unsigned char)(rand() % 4);
        if (++*clock == env->length + agent) {
            env->terminals[agent] = !env->unflagged;
            env->log.length += *clock;
            env->log.from_rand += (float)(rand() % 1000);
            env->log.from_rng += (float)(rand_r(&env->rng) % 1000);
            env->log.given += *env->given;
            env->log.n++;
            *clock = 0;
        }
        write_mask(env, agent);
    }
}

void c_render(Tally *env) {
    if (IsKeyDown(KEY_ESCAPE)) DrawSomethingThatNoHeaderHas(*env->picture, GetMousePosition().x, Fade(RED, PI));
}

void c_close(Tally *env) {
    if (env->picture) UnloadTexture(*env->picture);
    free(env->given);
}

#define OBS_SIZE 2
#define OBS_TENSOR_T ByteTensor
#define NUM_ATNS 2
#define ACT_SIZES \
    { 3, 2 }
#define MY_ACTION_MASK 5
#define Env Tally
#include "vecenv.h"

void my_init(Env *env, Dict *kwargs) {
    env->num_agents = (int)dict_get(kwargs, "num_agents")->value;
    env->length = (int)dict_get(kwargs, "length")->value;
    env->exit_at = (int)dict_get(kwargs, "exit_at")->value;
    env->unflagged = dict_get_unsafe(kwargs, "unflagged") != NULL;
    DictItem *extra = dict_get_unsafe(kwargs, "extra");
    FILE *file = fopen("resources/number.txt", "r");
    env->given = malloc(sizeof(float));
    if (!file || fscanf(file, "%f", env->given) != 1) exit(1);
    fclose(file);
    *env->given += (float)(dict_get(kwargs, "stride")->value + (extra ? extra->value : 0));
}

void my_log(Log *log, Dict *out) {
    dict_set(out, "length", log->length);
    dict_set(out, "illegal", log->illegal);
    dict_set(out, "from_rand", log->from_rand);
    dict_set(out, "from_rng", log->from_rng);
    dict_set(out, "given", log->given);
    dict_set(out, "n", log->n);
}
