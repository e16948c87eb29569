/* The sizes that follow from an environment of any kind. */
#include "environment.h"

enum { MOST_IN_REGISTERS = 256 };

int tb_env_rule_count(const TbEnvironment *environment) {
    int count = 1;
    TB_EACH(size, environment->heads) count += environment->masks ? size : 0;
    return count;
}

int tb_env_result_count(const TbEnvironment *environment) {
    return 3 + environment->metrics.count + (environment->scores ? 2 : 0) + (tb_env_has_seats(environment) ? 2 : 0) +
           (environment->host != NULL);
}

int tb_env_obs_size(const TbEnvironment *environment) {
    int size = 1;
    for (int i = 0; i < environment->obs_rank; i++) size *= environment->obs_shape[i];
    return size;
}

/* An odd number of words puts one element of neighbouring lanes in different banks. */
int tb_env_staged_pitch(const TbEnvironment *environment, bool rules) {
    int count = rules ? tb_env_rule_count(environment) : tb_env_obs_size(environment);
    if (environment->host || count <= MOST_IN_REGISTERS) return 0;
    int words = rules || environment->byte_observations ? (count + 3) / 4 : count;
    return 4 * (words | 1);
}

size_t tb_env_record_bytes(const TbEnvironment *environment) {
    int action = tb_larger(environment->heads.count, 1) + tb_larger(environment->continuous, 1);
    int64_t words = 3 + environment->metrics.count + (int64_t)environment->agents * (1 + action);
    return (size_t)(tb_round_up(4 * words, TB_ALIGN) + tb_round_up((int64_t)environment->state_bytes, TB_ALIGN));
}

TbEnvShape tb_env_shape(const TbEnvironment *environment) {
    return (TbEnvShape){.agents = environment->agents,
                        .waits_for_resets = environment->waits_for_resets,
                        .is_indivisible = environment->is_indivisible,
                        .obs_size = tb_env_obs_size(environment),
                        .byte_observations = environment->byte_observations,
                        .heads = environment->heads.items,
                        .head_count = environment->heads.count,
                        .continuous = environment->continuous,
                        .metric_count = environment->metrics.count,
                        .masks = environment->masks,
                        .turns = environment->turns,
                        .respawns = environment->respawns,
                        .scores = environment->scores,
                        .saved_bytes = environment->state_bytes};
}
