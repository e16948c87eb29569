/* Environments with more agents than a tile holds. A tile may then begin and end in the middle of one, so the rollout's
 * kernel pauses at each step, and its launches alternate:
 *
 *     2t        a task has tiles, which collect the results of step t - 1, observe, and submit the actions of step t
 *     2t + 1    a task is an environment, which takes step t, and is reset if that ended its episode
 *
 * <tabula/tile_env.h> includes this, and describes the arguments. */
#ifndef TABULA_ENV_LARGE_H
#define TABULA_ENV_LARGE_H

/* What passes between an environment and its tiles. */
typedef struct {
    float rewards[TB_ENV_AGENTS], total, metrics[TB_ENV_METRIC_COUNT + 1];
    Outcome whole;
    Action chosen[TB_ENV_AGENTS];
    alignas(64) tb_user_Env last; /* the state that ended the episode, if the step did */
} TbEnvRecord;
static_assert(sizeof(TbEnvRecord) == TB_ENV_RECORD_BYTES, "tb_env_record_bytes does not match TbEnvRecord");

typedef struct {
    char *states;
    TbEnvRecord *records;
} TbEnvs;

/* Those from the one that has this seat. */
TB_INLINE TbEnvs tb_envs_from(char *states, char *records, int seat) {
    TbEnvs envs = {tb_env_of_lane(states, seat), (TbEnvRecord *)records + seat / TB_ENV_AGENTS};
    return envs;
}

TB_INLINE TbEnvRecord *tb_record_of_lane(TbTile tile, TbEnvs envs, int r) {
    return envs.records + tb_seat_of_lane(tile, r) / TB_ENV_AGENTS;
}

/* The state that a lane's agent acts on, or else the one that the latest step left. */
TB_INLINE const char *tb_env_seen(TbTile tile, TbEnvs envs, int r, bool is_last) {
    const TbEnvRecord *record = tb_record_of_lane(tile, envs, r);
    if (is_last && record->whole != RUNNING) return (const char *)&record->last;
    return tb_env_of_lane(envs.states, tb_seat_of_lane(tile, r));
}

TB_INLINE void tb_submit(TbTile tile, TbEnvs envs, const float *actions) {
    TbFloatMode mode = tb_exact_mode();
    TB_ELEMENTS(r, 0, tile.valid) {
        float row[TB_ENV_ACTION_COUNT];
        TB_LANE_FEATURES(f, TB_ENV_ACTION_COUNT) row[f] = actions[tb_cell(tile.lanes, f, r)];
        Action chosen = {{0}, {0}};
        tb_env_choose(&chosen, row, 1);
        TbEnvRecord *record = tb_record_of_lane(tile, envs, r);
        record->chosen[tb_agent_of_lane(tile, r)] = chosen;
        record->rewards[tb_agent_of_lane(tile, r)] = 0;
    }
    tb_restore_mode(mode);
}

TB_INLINE void tb_keep_last_state(TbEnvRecord *record, const char *env) {
#ifdef __CUDACC_RTC__
    tb_copy_state((char *)&record->last, env, TB_ENV_BYTES);
#else
    __builtin_memcpy(&record->last, env, TB_ENV_BYTES);
#endif
}

/* The task's threads share out the agents of each pass, and one of them does the rest. */
TB_INLINE void tb_step_large(char *states, char *records, int index, uint64_t seed, uint32_t stream, uint64_t step,
                             uint32_t reset_stream) {
    const TbTile seats = {TB_ENV_AGENTS, 1, TB_ALONG_ROWS, index * TB_ENV_AGENTS, TB_ENV_AGENTS, false};
    const TbEnvs own = tb_envs_from(states, records, seats.first);
    char *const env = own.states;
    TbEnvRecord *const record = own.records;
    TbFloatMode mode = tb_enter_environments(seats, step);
    Rng rng = tb_rng(seed, stream, step, (uint32_t)index);
    TB_EACH(pass, TB_ENV_PASSES) {
        TB_ELEMENTS(agent, 0, TB_ENV_AGENTS) tb_env_step_agent(env, agent, pass, record->chosen, record->rewards, &rng);
        tb_barrier();
    }
    TB_ELEMENTS(first, 0, 1) {
        record->whole = tb_user_env_step((tb_user_Env *)env, record->chosen, record->rewards, &rng);
        record->total = tb_env_total(record->rewards);
        tb_env_metrics(env, record->whole, record->metrics);
    }
    tb_barrier();
    if (record->whole != RUNNING) {
        tb_keep_last_state(record, env);
        tb_barrier();
        rng = tb_rng(seed, reset_stream, step, (uint32_t)index);
        TB_ELEMENTS(first, 0, 1) tb_env_reset(env, &rng);
    }
    tb_leave_environments(mode);
}

TB_INLINE void tb_collect(TbTile tile, float *out, TbEnvs envs, int64_t *fault, uint64_t step) {
    TbFloatMode mode = tb_enter_environments(tile, step);
    TB_ELEMENTS(r, 0, tile.lanes) {
        float row[TB_ENV_RESULT_COUNT];
        if (r < tile.valid) {
            const TbEnvRecord *record = tb_record_of_lane(tile, envs, r);
            tb_env_report(tb_env_seen(tile, envs, r, true), tb_agent_of_lane(tile, r), record->whole, record->rewards,
                          record->total, record->metrics, row, 1);
            if (!tb_is_finite(row[0])) tb_record_fault(fault, step, tile.first + r, TB_FAULT_REWARD);
        }
        tb_fill_lane(tile, out, r, row, TB_ENV_RESULT_COUNT);
    }
    tb_leave_environments(mode);
}

#include <tabula/tile_staging.h> /* for tb_note_reset */

#endif
