/* Calls the environments of a tile, whose lanes are consecutive seats. It holds whole environments unless they are
 * large, for which see <tabula/env/large.h>. It comes after the generated "environment.h".
 *
 * `envs` is the first of the tile's environments, `step` counts their steps, and `fault` is the TB_ROLE_FAULT word.
 * `last` is TB_NONE for a state that the agents act on. For one that may end an episode, it is the tile that says where
 * the observation is used. */
#ifndef TABULA_TILE_ENV_H
#define TABULA_TILE_ENV_H

#ifdef __CUDACC_RTC__
/* As in <tabula/program.h>, which NVRTC cannot read. */
typedef enum { TB_FAULT_NO_ACTION, TB_FAULT_OBSERVATION, TB_FAULT_REWARD, TB_FAULT_FINAL_OBSERVATION } TbFaultCause;
enum { TB_FAULT_SEAT_BIT = 2, TB_FAULT_STEP_BIT = 30 };
#else
#include <tabula/env_call.h>
/* It is in the executable, so a module needs no call to find it. */
extern _Thread_local TbEnvCall tb_env_call __attribute__((tls_model("initial-exec")));
#endif

/* A lane's seat, counted from the first agent of the tile's first environment. */
TB_INLINE int tb_seat_of_lane(TbTile tile, int r) { return (TB_ENV_LARGE ? tile.first % TB_ENV_AGENTS : 0) + r; }
TB_INLINE int tb_agent_of_lane(TbTile tile, int r) { return tb_seat_of_lane(tile, r) % TB_ENV_AGENTS; }

TB_INLINE char *tb_env_of_lane(char *envs, int seat) { return envs + (size_t)(seat / TB_ENV_AGENTS) * TB_ENV_BYTES; }

/* A CPU notes the whole tile, since a store for each lane could keep the lanes from being vectorised. */
TB_INLINE TbFloatMode tb_enter_environments(TbTile tile, uint64_t step) {
#ifndef __CUDACC_RTC__
    tb_call_begin(TB_CALL_STEP, tile.first / TB_ENV_AGENTS, tb_seat_of_lane(tile, tile.valid - 1) / TB_ENV_AGENTS + 1,
                  step);
#endif
    return tb_exact_mode();
}

TB_INLINE void tb_leave_environments(TbFloatMode mode) {
    tb_restore_mode(mode);
#ifndef __CUDACC_RTC__
    tb_call_end();
#endif
}

/* The earliest fault stays, in whatever order the tasks run. */
TB_INLINE void tb_record_fault(int64_t *fault, uint64_t step, int row, TbFaultCause cause) {
    uint64_t *kept = (uint64_t *)fault,
             mark = ~(step << TB_FAULT_STEP_BIT | (uint64_t)row << TB_FAULT_SEAT_BIT | cause);
#ifdef __CUDACC_RTC__
    atomicMax(kept, mark);
#else
    uint64_t seen = __atomic_load_n(kept, __ATOMIC_RELAXED);
    while (seen < mark && !__atomic_compare_exchange_n(kept, &seen, mark, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
#endif
}

TB_INLINE bool tb_is_finite(float x) { return fabsf(x) <= FLT_MAX; }

TB_INLINE void tb_copy_state(char *to, const char *from, int bytes) {
    if (TB_ENV_BYTES % 4) {
        TB_ELEMENTS(i, 0, bytes) to[i] = from[i];
    } else {
        TB_ELEMENTS(i, 0, bytes / 4)((uint32_t *)to)[i] = ((const uint32_t *)from)[i];
    }
}

TB_INLINE void tb_copy_environments(TbTile tile, char *to, const char *from) {
    tb_copy_state(to, from, tile.valid / TB_ENV_AGENTS * TB_ENV_BYTES);
}

TB_INLINE void tb_fill_lane(TbTile tile, float *out, int r, const float *row, int features) {
    if (r < tile.valid) {
        TB_LANE_FEATURES(f, features) out[tb_cell(tile.lanes, f, r)] = row[f];
    } else {
        TB_ROLLED
        for (int f = 0; f < features; f++) out[tb_cell(tile.lanes, f, r)] = 0;
    }
}

#if TB_ENV_LARGE
#include <tabula/env/large.h>
#else
typedef char *TbEnvs;

/* The state that a lane's agent sees. */
TB_INLINE const char *tb_env_seen(TbTile tile, TbEnvs envs, int r, bool is_last) { return tb_env_of_lane(envs, r); }
#endif

TB_INLINE void tb_rules(TbTile tile, float *out, TbEnvs envs, const float *last, int64_t *fault, uint64_t step) {
    TbFloatMode mode = tb_enter_environments(tile, step);
    TB_ELEMENTS(r, 0, tile.lanes) {
        float row[TB_ENV_RULE_COUNT];
        if (r < tile.valid && !tb_env_rules(tb_env_seen(tile, envs, r, last), tb_agent_of_lane(tile, r), row, 1) &&
            !last)
            tb_record_fault(fault, step, tile.first + r, TB_FAULT_NO_ACTION);
        tb_fill_lane(tile, out, r, row, TB_ENV_RULE_COUNT);
    }
    tb_leave_environments(mode);
}

TB_INLINE void tb_blame_observation(TbTile tile, int r, const float *last, int64_t *fault, uint64_t step) {
    if (r < tile.valid && (!last || last[r] != 0))
        tb_record_fault(fault, step, tile.first + r, last ? TB_FAULT_FINAL_OBSERVATION : TB_FAULT_OBSERVATION);
}

#ifndef __CUDACC_RTC__
/* A CPU transposes a vector's observations together if they are bytes, and its stack has room for them. */
enum { TB_SEES_BYTE_ROWS = sizeof(TB_ENV_OBS_TYPE) == 1 && TB_ENV_OBS_SIZE >= 64 && TB_ENV_OBS_SIZE <= 64 << 10 };

TB_OUTLINED void tb_observe_bytes(TbTile tile, float *out, TbEnvs envs, bool is_last) {
    TB_ENV_OBS_TYPE seen[TB_LANES][TB_SEES_BYTE_ROWS ? TB_ENV_OBS_SIZE : 1];
    TB_RUNS(first, 0, tile.lanes) {
        const uint8_t *rows[TB_LANES] = {0};
        __builtin_memset(seen, 0, sizeof seen);
        TB_ELEMENTS(r, first, tb_least(first + TB_LANES, tile.valid)) {
            tb_user_env_observe((const tb_user_Env *)tb_env_seen(tile, envs, r, is_last), tb_agent_of_lane(tile, r),
                                seen[r - first]);
            rows[r - first] = (const uint8_t *)seen[r - first];
        }
        tb_widen_rows(out + first, tb_pitch(tile.lanes), rows, TB_ENV_OBS_SIZE);
    }
}
#endif

/* A GPU tests an observation while it is in registers, and a CPU tests a vector of them at once. */
TB_INLINE void tb_observe(TbTile tile, float *out, TbEnvs envs, const float *last, int64_t *fault, uint64_t step) {
    const int tested = sizeof(TB_ENV_OBS_TYPE) == sizeof(float) ? TB_ENV_OBS_SIZE : 0;
    TbFloatMode mode = tb_enter_environments(tile, step);
#ifndef __CUDACC_RTC__
    if (TB_SEES_BYTE_ROWS) {
        tb_observe_bytes(tile, out, envs, last);
        tb_leave_environments(mode);
        return;
    }
#endif
    TB_ELEMENTS(r, 0, tile.lanes) {
        float row[TB_ENV_OBS_SIZE];
        if (r < tile.valid) {
            tb_env_observe(tb_env_seen(tile, envs, r, last), tb_agent_of_lane(tile, r), row, 1);
#ifdef __CUDACC_RTC__
            bool finite = true;
            TB_LANE_FEATURES(f, tested) finite &= tb_is_finite(row[f]);
            if (!finite) tb_blame_observation(tile, r, last, fault, step);
#endif
        }
        tb_fill_lane(tile, out, r, row, TB_ENV_OBS_SIZE);
    }
    tb_leave_environments(mode);
#ifndef __CUDACC_RTC__
    TB_RUNS(r, 0, tile.lanes) {
        TbMask finite = ~(TbMask){0};
        TB_ELEMENTS(f, 0, tested) finite &= tb_abs(TB_RUN(out, tb_cell(tile.lanes, f, r))) <= FLT_MAX;
        TB_ROLLED
        for (int lane = 0; lane < TB_LANES; lane++)
            if (!finite[lane]) tb_blame_observation(tile, r + lane, last, fault, step);
    }
#endif
}

#ifdef __CUDACC_RTC__
#include <tabula/env/staged.h>
#endif

#if !TB_ENV_LARGE
/* The lane of an environment's first agent steps it, for them all. */
TB_INLINE void tb_step(TbTile tile, float *out, char *envs, const float *actions, int64_t *fault, uint64_t seed,
                       uint32_t stream, uint64_t step) {
    TbFloatMode mode = tb_enter_environments(tile, step);
    TB_ELEMENTS(r, 0, tile.lanes) {
        float chosen[TB_ENV_AGENTS][TB_ENV_ACTION_COUNT], results[TB_ENV_AGENTS][TB_ENV_RESULT_COUNT];
        if (r >= tile.valid) tb_fill_lane(tile, out, r, TB_NONE, TB_ENV_RESULT_COUNT);
        if (r >= tile.valid || r % TB_ENV_AGENTS) continue;
        Rng rng = tb_rng(seed, stream, step, (uint32_t)(tile.first + r) / TB_ENV_AGENTS);
        TB_LANE_FEATURES(agent, TB_ENV_AGENTS) {
            TB_LANE_FEATURES(f, TB_ENV_ACTION_COUNT) chosen[agent][f] = actions[tb_cell(tile.lanes, f, r + agent)];
        }
        tb_env_step(tb_env_of_lane(envs, r), (const float *)chosen, (float *)results, 1, &rng);
        TB_LANE_FEATURES(agent, TB_ENV_AGENTS) {
            if (!tb_is_finite(results[agent][0])) tb_record_fault(fault, step, tile.first + r + agent, TB_FAULT_REWARD);
            TB_LANE_FEATURES(f, TB_ENV_RESULT_COUNT) out[tb_cell(tile.lanes, f, r + agent)] = results[agent][f];
        }
    }
    tb_leave_environments(mode);
}
#endif

TB_INLINE void tb_reset(TbTile tile, float *out, char *envs, const float *ended, uint64_t seed, uint32_t stream,
                        uint64_t step) {
    TbFloatMode mode = tb_enter_environments(tile, step);
    TB_ELEMENTS(r, 0, tile.lanes) {
        Rng rng = tb_rng(seed, stream, step, (uint32_t)(tile.first + r) / TB_ENV_AGENTS);
        if (r < tile.valid && tb_agent_of_lane(tile, r) == 0 && ended[r] != 0)
            tb_env_reset(tb_env_of_lane(envs, tb_seat_of_lane(tile, r)), &rng);
        out[r] = ended[r];
    }
    tb_leave_environments(mode);
}

#endif
