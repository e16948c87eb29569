/* The CUDA kernels that Tabula generated for the spec "breakout". Edit the spec, not this file. */
#include <tabula/cuda.h>

#include "environment.h"

#include <tabula/tile_env.h>

#if TB_PLAN == 0 /* CUDA in bf16 with 227 KiB of shared memory */

/*
 * Spec lines: 17-18
 * Cut: it begins the entry
 * Tasks: 5, each a block of 256 threads
 * Cost: 0 FLOP, 62.7 kB
 */
TB_KERNEL(tb_train_1_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        float *const encoder_weight_packed_0 = (float *)(arena + 1077760); /* [32][64] */
        tb_pack(encoder_weight_packed_0, encoder_weight_0, 0, 32, 118, 32, true);
    } else if (task < 2) {
        float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
        float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1085952); /* [96][16] */
        tb_pack(memory_1_gates_weight_packed_0, memory_1_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 3) {
        float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
        float *const memory_2_gates_weight_packed_0 = (float *)(arena + 1092096); /* [96][16] */
        tb_pack(memory_2_gates_weight_packed_0, memory_2_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 4) {
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        float *const actor_weight_packed_0 = (float *)(arena + 1098240); /* [16][16] */
        tb_pack(actor_weight_packed_0, actor_weight_0, 0, 3, 32, 3, true);
    } else if (task < 5) {
        float *const critic_weight_0 = (float *)(arena + 384); /* variable [1][32] */
        float *const critic_weight_packed_0 = (float *)(arena + 1099264); /* [16][16] */
        tb_pack(critic_weight_packed_0, critic_weight_0, 0, 1, 32, 1, true);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 23, 25
 * Cut: every tile reads critic_weight_packed, which the kernel before computes
 * Tasks: 128, each a block of 256 threads, divided among up to 64 ranks
 * Tiles: 128, each 8 rows by 32 steps of a rollout of 1024 by 32
 * A task's memory: 38.2 kB fast, 9.22 kB slow
 * Cost: 825 MFLOP, 13.9 MB
 */
TB_KERNEL(tb_train_2_rollout, 256) {
    TB_KERNEL_BEGIN(256);
    enum { LANES = 8 };
    TB_TASK_MEMORY(38208, 10848768, 9216);
    float *const encoder_weight_packed_0 = (float *)(arena + 1077760); /* [32][64] */
    float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1085952); /* [96][16] */
    float *const memory_2_gates_weight_packed_0 = (float *)(arena + 1092096); /* [96][16] */
    float *const actor_weight_packed_0 = (float *)(arena + 1098240); /* [16][16] */
    float *const critic_weight_packed_0 = (float *)(arena + 1099264); /* [16][16] */
    char *const env_state_0 = (char *)(arena + 15616); /* variable [1024][56] */
    float *const rollout_running_0 = (float *)(arena + 416256); /* variable [1024] */
    float *const memory_1_state_1_0 = (float *)(arena + 85248); /* variable [1024][32] */
    float *const memory_2_state_1_0 = (float *)(arena + 228608); /* variable [1024][32] */
    float *const rollout_episode_length_0 = (float *)(arena + 399872); /* variable [1024] */
    float *const rollout_latest_length_0 = (float *)(arena + 408064); /* variable [1024] */
    float *const rollout_episode_return_0 = (float *)(arena + 403968); /* variable [1024] */
    float *const rollout_latest_return_0 = (float *)(arena + 412160); /* variable [1024] */
    int64_t *const run_seed_0 = (int64_t *)(arena + 420544); /* variable */
    int64_t *const run_iteration_0 = (int64_t *)(arena + 420352); /* variable */
    float *const starts_0 = (float *)(arena + 1100288); /* [1024][32] */
    float *const obs_0 = (float *)(arena + 1231360); /* [1024][32][64] */
    float *const critic_0 = (float *)(arena + 9619968); /* [1024][32][1] */
    float *const action_0 = (float *)(arena + 9751040); /* [1024][32] */
    float *const log_prob_0 = (float *)(arena + 9882112); /* [1024][32] */
    float *const terminated_0 = (float *)(arena + 10013184); /* [1024][32] */
    float *const truncated_0 = (float *)(arena + 10144256); /* [1024][32] */
    float *const field_0 = (float *)(arena + 10275328); /* [1024][32] */
    float *const next_value_0 = (float *)(arena + 10406400); /* [1024][32] */
    float *const memory_1_state_1_1 = (float *)(arena + 10537472); /* [1024][32] */
    float *const memory_2_state_1_1 = (float *)(arena + 10668544); /* [1024][32] */
    float *const finished_parts_0 = (float *)(arena + 10799616); /* [128][16] */
    float *const all_total_parts_0 = (float *)(arena + 10807808); /* [128][16] */
    float *const all_total_parts_1 = (float *)(arena + 10816000); /* [128][16] */
    float *const all_ended_parts_0 = (float *)(arena + 10824192); /* [128][16] */
    float *const sum_parts_0 = (float *)(arena + 10832384); /* [128][16] */
    float *const all_value_parts_0 = (float *)(arena + 10840576); /* [128][16] */
    float *const encoder_weight_packed_near_0 = (float *)(fast + 0);
    float *const memory_1_gates_weight_packed_near_0 = (float *)(fast + 8192);
    float *const memory_2_gates_weight_packed_near_0 = (float *)(fast + 14336);
    float *const actor_weight_packed_near_0 = (float *)(fast + 24256);
    float *const critic_weight_packed_near_0 = (float *)(fast + 25280);
    char *const env_state_near_0 = (char *)(fast + 36544);
    float *const finished_0 = (float *)(fast + 37120); /* [1][LANES] */
    float *const all_total_0 = (float *)(fast + 37184); /* [1][LANES] */
    float *const all_total_1 = (float *)(fast + 37248); /* [1][LANES] */
    float *const all_ended_0 = (float *)(fast + 37312); /* [1][LANES] */
    float *const sum_0 = (float *)(fast + 37376); /* [1][LANES] */
    float *const all_value_0 = (float *)(fast + 37440); /* [1][LANES] */
    float *const rollout_running_1 = (float *)(fast + 20480); /* [1][LANES] */
    float *const memory_1_state_1_2 = (float *)(fast + 26304); /* [32][LANES] */
    float *const memory_2_state_1_2 = (float *)(fast + 27328); /* [32][LANES] */
    float *const rollout_episode_length_1 = (float *)(fast + 20544); /* [1][LANES] */
    float *const rollout_latest_length_1 = (float *)(fast + 20608); /* [1][LANES] */
    float *const rollout_episode_return_1 = (float *)(fast + 20672); /* [1][LANES] */
    float *const rollout_latest_return_1 = (float *)(fast + 20736); /* [1][LANES] */
    float *const running_carry_0 = (float *)(fast + 37504); /* [1][LANES] */
    float *const where_carry_0 = (float *)(fast + 37568); /* [1][LANES] */
    float *const latest_carry_0 = (float *)(fast + 37632); /* [1][LANES] */
    float *const where_carry_1 = (float *)(fast + 37696); /* [1][LANES] */
    float *const latest_carry_1 = (float *)(fast + 37760); /* [1][LANES] */
    float *const state_carry_0 = (float *)(fast + 28352); /* [32][LANES] */
    float *const state_carry_1 = (float *)(fast + 29376); /* [32][LANES] */
    float *const starts_1 = (float *)(fast + 37824); /* [1][LANES] */
    float *const random_0 = (float *)(fast + 36992); /* [3][LANES] */
    float *const obs_1 = (float *)(fast + 20480); /* [118][LANES] */
    float *const encoder_0 = (float *)(fast + 30400); /* [32][LANES] */
    float *const memory_1_gates_0 = (float *)(fast + 20480); /* [96][LANES] */
    float *const last_state_0 = (float *)(fast + 31424); /* [32][LANES] */
    float *const output_0 = (float *)(fast + 32448); /* [32][LANES] */
    float *const state_0 = (float *)(fast + 33472); /* [32][LANES] */
    float *const memory_2_gates_0 = (float *)(fast + 20480); /* [96][LANES] */
    float *const last_state_1 = (float *)(fast + 34496); /* [32][LANES] */
    float *const output_1 = (float *)(fast + 30400); /* [32][LANES] */
    float *const state_1 = (float *)(fast + 35520); /* [32][LANES] */
    float *const actor_0 = (float *)(fast + 20480); /* [3][LANES] */
    float *const largest_0 = (float *)(fast + 20736); /* [1][LANES] */
    float *const sum_1 = (float *)(fast + 20800); /* [1][LANES] */
    float *const shifted_0 = (float *)(fast + 20608); /* [3][LANES] */
    float *const log_0 = (float *)(fast + 20864); /* [1][LANES] */
    float *const largest_1 = (float *)(fast + 20928); /* [1][LANES] */
    float *const sub_0 = (float *)(fast + 20480); /* [3][LANES] */
    float *const log_probs_0 = (float *)(fast + 20736); /* [3][LANES] */
    float *const largest_2 = (float *)(fast + 20608); /* [1][LANES] */
    float *const action_1 = (float *)(fast + 20480); /* [1][LANES] */
    float *const log_prob_1 = (float *)(fast + 20544); /* [1][LANES] */
    float *const last_where_0 = (float *)(fast + 37888); /* [1][LANES] */
    float *const total_0 = (float *)(fast + 37952); /* [1][LANES] */
    float *const last_where_1 = (float *)(fast + 38016); /* [1][LANES] */
    float *const total_1 = (float *)(fast + 38080); /* [1][LANES] */
    float *const used_0 = (float *)(fast + 30400); /* [1][LANES] */
    float *const truncated_1 = (float *)(fast + 30464); /* [1][LANES] */
    float *const field_1 = (float *)(fast + 30528); /* [1][LANES] */
    float *const obs_2 = (float *)(fast + 20480); /* [118][LANES] */
    float *const encoder_1 = (float *)(fast + 30400); /* [32][LANES] */
    float *const memory_1_gates_1 = (float *)(fast + 20480); /* [96][LANES] */
    float *const output_2 = (float *)(fast + 32448); /* [32][LANES] */
    float *const memory_2_gates_1 = (float *)(fast + 20480); /* [96][LANES] */
    float *const output_3 = (float *)(fast + 30400); /* [32][LANES] */
    float *const critic_1 = (float *)(fast + 20480); /* [1][LANES] */
    float *const ended_0 = (float *)(fast + 20480); /* [1][LANES] */
    float *const last_running_0 = (float *)(fast + 38144); /* [1][LANES] */
    float *const critic_carry_0 = (float *)(fast + 20480); /* [1][LANES] */
    float *const next_value_1 = (float *)(fast + 20544); /* [1][LANES] */
    float *const value_0 = (float *)(slow + 4096); /* [32][1][LANES] */
    float *const critic_2 = (float *)(slow + 5120); /* [32][1][LANES] */
    float *const all_0 = (float *)(slow + 0); /* [32][4][LANES] */
    float *const cut_off_0 = (float *)(slow + 6144); /* [32][1][LANES] */
    float *const terminated_1 = (float *)(slow + 7168); /* [32][1][LANES] */
    float *const ended_1 = (float *)(slow + 8192); /* [32][1][LANES] */

    tb_fetch(encoder_weight_packed_near_0, encoder_weight_packed_0, 8192);
    tb_fetch(memory_1_gates_weight_packed_near_0, memory_1_gates_weight_packed_0, 6144);
    tb_fetch(memory_2_gates_weight_packed_near_0, memory_2_gates_weight_packed_0, 6144);
    tb_fetch(actor_weight_packed_near_0, actor_weight_packed_0, 1024);
    tb_fetch(critic_weight_packed_near_0, critic_weight_packed_0, 1024);
    tb_barrier();
    TB_ROLLED
    for (int first = task * 1, index = first, end = tb_least(first + 1, 128); index < end; index++) {
        const TbTile tile = tb_row_tile(LANES, THREADS, index * LANES, 1024, index == first);
        const int start = 0;
        tb_copy_environments(tile, env_state_near_0, tb_env_of_lane(env_state_0, tile.first));
        tb_barrier();
        TB_CELLS(f, 1) {
            TB_CELL(finished_0, 0) = tb_splat(0.0f);
            TB_CELL(all_total_0, 0) = tb_splat(0.0f);
            TB_CELL(all_total_1, 0) = tb_splat(0.0f);
            TB_CELL(all_ended_0, 0) = tb_splat(0.0f);
            TB_CELL(sum_0, 0) = tb_splat(0.0f);
            TB_CELL(all_value_0, 0) = tb_splat(0.0f);
        }
        tb_barrier();
        tb_read(tile, rollout_running_1, rollout_running_0, TB_NONE, 1, 1, 0, 1);
        tb_read(tile, memory_1_state_1_2, memory_1_state_1_0, TB_NONE, 32, 32, 0, 1);
        tb_read(tile, memory_2_state_1_2, memory_2_state_1_0, TB_NONE, 32, 32, 0, 1);
        tb_read(tile, rollout_episode_length_1, rollout_episode_length_0, TB_NONE, 1, 1, 0, 1);
        tb_read(tile, rollout_latest_length_1, rollout_latest_length_0, TB_NONE, 1, 1, 0, 1);
        tb_read(tile, rollout_episode_return_1, rollout_episode_return_0, TB_NONE, 1, 1, 0, 1);
        tb_read(tile, rollout_latest_return_1, rollout_latest_return_0, TB_NONE, 1, 1, 0, 1);
        tb_barrier();
        TB_CELLS(f, 1) {
            const TbVec rollout_running_2 = TB_CELL(rollout_running_1, 0);
            const TbVec rollout_episode_length_2 = TB_CELL(rollout_episode_length_1, 0);
            const TbVec rollout_latest_length_2 = TB_CELL(rollout_latest_length_1, 0);
            const TbVec rollout_episode_return_2 = TB_CELL(rollout_episode_return_1, 0);
            const TbVec rollout_latest_return_2 = TB_CELL(rollout_latest_return_1, 0);
            TB_CELL(running_carry_0, 0) = rollout_running_2;
            TB_CELL(where_carry_0, 0) = rollout_episode_length_2;
            TB_CELL(latest_carry_0, 0) = rollout_latest_length_2;
            TB_CELL(where_carry_1, 0) = rollout_episode_return_2;
            TB_CELL(latest_carry_1, 0) = rollout_latest_return_2;
        }
        TB_CELLS(f, 32) {
            const TbVec memory_1_state_1_3 = TB_CELL(memory_1_state_1_2, f);
            const TbVec memory_2_state_1_3 = TB_CELL(memory_2_state_1_2, f);
            TB_CELL(state_carry_0, f) = memory_1_state_1_3;
            TB_CELL(state_carry_1, f) = memory_2_state_1_3;
        }
        tb_barrier();
        TB_ROLLED
        for (int t = start; t < start + 32; t += 1) {
            float *const value_0_t = value_0 + (size_t)(t - start) * 1 * LANES;
            float *const critic_2_t = critic_2 + (size_t)(t - start) * 1 * LANES;
            float *const all_0_t = all_0 + (size_t)(t - start) * 4 * LANES;
            float *const cut_off_0_t = cut_off_0 + (size_t)(t - start) * 1 * LANES;
            float *const terminated_1_t = terminated_1 + (size_t)(t - start) * 1 * LANES;
            float *const ended_1_t = ended_1 + (size_t)(t - start) * 1 * LANES;
            TB_CELLS(f, 1) {
                const TbVec starts_2 = 1.0f - TB_CELL(running_carry_0, 0);
                TB_CELL(value_0_t, 0) = tb_splat(0.0f);
                TB_CELL(starts_1, 0) = starts_2;
            }
            TB_CELLS(f, 3) {
                const TbVec random_1 = tb_random(run_seed_0[0], 0x5f82e3b7u, run_iteration_0[0] * 32, tb_splat(t), tb_count_from(tile.first + r), tb_splat(f));
                TB_CELL(random_0, f) = random_1;
            }
            tb_barrier();
            tb_observe(tile, obs_1, env_state_near_0, TB_NONE, (int64_t *)(arena + 1077696), run_iteration_0[0] * 32 + t);
            tb_write(tile, starts_0, starts_1, 1, 1, t, 32);
            tb_barrier();
            tb_matmul(tile, encoder_0, obs_1, encoder_weight_packed_near_0, 1, 118, 32, TB_FETCHED);
            tb_write_bf16(tile, obs_0, obs_1, 118, 64, t, 32);
            tb_barrier();
            tb_matmul(tile, memory_1_gates_0, encoder_0, memory_1_gates_weight_packed_near_0, 1, 32, 96, TB_FETCHED);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec hidden_0 = TB_CELL(memory_1_gates_0, f);
                const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                const TbVec memory_0 = tb_where(TB_CELL(starts_1, 0), tb_splat(0.0f), TB_CELL(state_carry_0, f));
                const TbVec state_2 = tb_fma(tb_sigmoid(TB_CELL(memory_1_gates_0, 32 + f)), candidate_0 - memory_0, memory_0);
                const TbVec encoder_2 = TB_CELL(encoder_0, f);
                const TbVec output_4 = tb_fma(tb_sigmoid(TB_CELL(memory_1_gates_0, 64 + f)), state_2 - encoder_2, encoder_2);
                TB_CELL(last_state_0, f) = state_2;
                TB_CELL(output_0, f) = output_4;
                TB_CELL(state_0, f) = state_2;
                TB_CELL(state_carry_0, f) = state_2;
            }
            tb_barrier();
            tb_matmul(tile, memory_2_gates_0, output_0, memory_2_gates_weight_packed_near_0, 1, 32, 96, TB_FETCHED);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec hidden_0 = TB_CELL(memory_2_gates_0, f);
                const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                const TbVec memory_0 = tb_where(TB_CELL(starts_1, 0), tb_splat(0.0f), TB_CELL(state_carry_1, f));
                const TbVec state_2 = tb_fma(tb_sigmoid(TB_CELL(memory_2_gates_0, 32 + f)), candidate_0 - memory_0, memory_0);
                const TbVec output_4 = TB_CELL(output_0, f);
                const TbVec output_5 = tb_fma(tb_sigmoid(TB_CELL(memory_2_gates_0, 64 + f)), state_2 - output_4, output_4);
                TB_CELL(last_state_1, f) = state_2;
                TB_CELL(output_1, f) = output_5;
                TB_CELL(state_1, f) = state_2;
                TB_CELL(state_carry_1, f) = state_2;
            }
            tb_barrier();
            tb_matmul(tile, actor_0, output_1, actor_weight_packed_near_0, 1, 32, 3, TB_FETCHED);
            tb_matmul(tile, critic_2_t, output_1, critic_weight_packed_near_0, 1, 32, 1, TB_FETCHED);
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(-TB_INFINITY);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    total = tb_max(total, TB_CELL(actor_0, f));
                }
                TB_CELL(largest_0, i) = total;
            }
            tb_write(tile, critic_0, critic_2_t, 1, 1, t, 32);
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(0.0f);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    const TbVec shifted_1 = TB_CELL(actor_0, f) - TB_CELL(largest_0, 0);
                    TB_CELL(shifted_0, f) = shifted_1;
                    total += tb_exp(shifted_1);
                }
                TB_CELL(sum_1, i) = total;
            }
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec log_1 = tb_log(TB_CELL(sum_1, 0));
                TB_CELL(log_0, 0) = log_1;
            }
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(-TB_INFINITY);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    const TbVec log_probs_1 = TB_CELL(shifted_0, f) - TB_CELL(log_0, 0);
                    const TbVec sub_1 = log_probs_1 - tb_log(tb_neg(tb_log(TB_CELL(random_0, f))));
                    TB_CELL(sub_0, f) = sub_1;
                    TB_CELL(log_probs_0, f) = log_probs_1;
                    total = tb_max(total, sub_1);
                }
                TB_CELL(largest_1, i) = total;
            }
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(-TB_INFINITY);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    const TbVec where_0 = tb_where(tb_lt(TB_CELL(sub_0, f), TB_CELL(largest_1, 0)), tb_splat(TB_INFINITY), tb_splat(f));
                    total = tb_max(total, tb_neg(where_0));
                }
                TB_CELL(largest_2, i) = total;
            }
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec action_2 = tb_neg(TB_CELL(largest_2, 0));
                TB_CELL(action_1, 0) = action_2;
            }
            tb_barrier();
            tb_step(tile, all_0_t, env_state_near_0, action_1, (int64_t *)(arena + 1077696), run_seed_0[0], 0xa61c9b54u, run_iteration_0[0] * 32 + t);
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(0.0f);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    const TbVec hit_0 = tb_eq(TB_CELL(action_1, 0), tb_splat(f));
                    const TbVec picked_0 = tb_where(hit_0, TB_CELL(log_probs_0, f), tb_splat(0.0f));
                    total += picked_0;
                }
                TB_CELL(log_prob_1, i) = total;
            }
            tb_write(tile, action_0, action_1, 1, 1, t, 32);
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec terminated_2 = TB_CELL(all_0_t, 1);
                const TbVec truncated_2 = TB_CELL(all_0_t, 2);
                const TbVec ended_2 = tb_max(terminated_2, truncated_2);
                const TbVec cut_off_1 = tb_max(truncated_2, tb_eq(tb_splat(t), tb_splat(31.0f)));
                const TbVec used_1 = cut_off_1 * (1.0f - terminated_2);
                const TbVec so_far_0 = TB_CELL(where_carry_0, 0) + 1.0f;
                const TbVec where_0 = tb_where(ended_2, tb_splat(0.0f), so_far_0);
                const TbVec latest_0 = tb_where(ended_2, so_far_0, TB_CELL(latest_carry_0, 0));
                const TbVec reward_0 = TB_CELL(all_0_t, 0);
                const TbVec so_far_1 = TB_CELL(where_carry_1, 0) + reward_0;
                const TbVec where_1 = tb_where(ended_2, tb_splat(0.0f), so_far_1);
                const TbVec latest_1 = tb_where(ended_2, so_far_1, TB_CELL(latest_carry_1, 0));
                const TbVec where_2 = tb_where(tb_lt(reward_0, tb_splat(-1.0f)), tb_splat(-1.0f), reward_0);
                const TbVec field_2 = tb_where(tb_lt(tb_splat(1.0f), where_2), tb_splat(1.0f), where_2);
                TB_CELL(cut_off_0_t, 0) = cut_off_1;
                TB_CELL(last_where_0, 0) = where_0;
                TB_CELL(total_0, 0) = latest_0;
                TB_CELL(last_where_1, 0) = where_1;
                TB_CELL(total_1, 0) = latest_1;
                TB_CELL(used_0, 0) = used_1;
                TB_CELL(terminated_1_t, 0) = terminated_2;
                TB_CELL(truncated_1, 0) = truncated_2;
                TB_CELL(field_1, 0) = field_2;
                TB_CELL(ended_1_t, 0) = ended_2;
                TB_CELL(where_carry_0, 0) = where_0;
                TB_CELL(latest_carry_0, 0) = latest_0;
                TB_CELL(where_carry_1, 0) = where_1;
                TB_CELL(latest_carry_1, 0) = latest_1;
            }
            tb_write(tile, log_prob_0, log_prob_1, 1, 1, t, 32);
            tb_barrier();
            const bool any_cut_off_0_t = tb_any(tile, cut_off_0_t);
            if (any_cut_off_0_t) {
                tb_observe(tile, obs_2, env_state_near_0, used_0, (int64_t *)(arena + 1077696), run_iteration_0[0] * 32 + t);
            }
            tb_write(tile, terminated_0, terminated_1_t, 1, 1, t, 32);
            tb_write(tile, truncated_0, truncated_1, 1, 1, t, 32);
            tb_write(tile, field_0, field_1, 1, 1, t, 32);
            tb_barrier();
            if (any_cut_off_0_t) {
                tb_matmul(tile, encoder_1, obs_2, encoder_weight_packed_near_0, 1, 118, 32, TB_FETCHED);
                tb_barrier();
            }
            if (any_cut_off_0_t) {
                tb_matmul(tile, memory_1_gates_1, encoder_1, memory_1_gates_weight_packed_near_0, 1, 32, 96, TB_FETCHED);
                tb_barrier();
            }
            if (any_cut_off_0_t) {
                TB_CELLS(f, 32) {
                    const TbVec hidden_0 = TB_CELL(memory_1_gates_1, f);
                    const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                    const TbVec state_2 = TB_CELL(state_0, f);
                    const TbVec state_3 = tb_fma(tb_sigmoid(TB_CELL(memory_1_gates_1, 32 + f)), candidate_0 - state_2, state_2);
                    const TbVec encoder_2 = TB_CELL(encoder_1, f);
                    const TbVec output_4 = tb_fma(tb_sigmoid(TB_CELL(memory_1_gates_1, 64 + f)), state_3 - encoder_2, encoder_2);
                    TB_CELL(output_2, f) = output_4;
                }
                tb_barrier();
            }
            if (any_cut_off_0_t) {
                tb_matmul(tile, memory_2_gates_1, output_2, memory_2_gates_weight_packed_near_0, 1, 32, 96, TB_FETCHED);
                tb_barrier();
            }
            if (any_cut_off_0_t) {
                TB_CELLS(f, 32) {
                    const TbVec hidden_0 = TB_CELL(memory_2_gates_1, f);
                    const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                    const TbVec state_2 = TB_CELL(state_1, f);
                    const TbVec state_3 = tb_fma(tb_sigmoid(TB_CELL(memory_2_gates_1, 32 + f)), candidate_0 - state_2, state_2);
                    const TbVec output_4 = TB_CELL(output_2, f);
                    const TbVec output_5 = tb_fma(tb_sigmoid(TB_CELL(memory_2_gates_1, 64 + f)), state_3 - output_4, output_4);
                    TB_CELL(output_3, f) = output_5;
                }
                tb_barrier();
            }
            if (any_cut_off_0_t) {
                tb_matmul(tile, critic_1, output_3, critic_weight_packed_near_0, 1, 32, 1, TB_FETCHED);
                tb_barrier();
            }
            if (any_cut_off_0_t) {
                TB_CELLS(f, 1) {
                    const TbVec value_1 = tb_where(TB_CELL(cut_off_0_t, 0), TB_CELL(critic_1, 0), tb_splat(0));
                    TB_CELL(value_0_t, 0) = value_1;
                }
                tb_barrier();
            }
            tb_reset(tile, ended_0, env_state_near_0, ended_1_t, run_seed_0[0], 0x4a61ee8bu, run_iteration_0[0] * 32 + t);
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec running_0 = 1.0f - TB_CELL(ended_0, 0);
                TB_CELL(last_running_0, 0) = running_0;
                TB_CELL(running_carry_0, 0) = running_0;
            }
            tb_barrier();
        }
        TB_CELLS(f, 1) {
            TB_CELL(critic_carry_0, 0) = tb_splat(0.0f);
        }
        tb_barrier();
        TB_ROLLED
        for (int t = start + 31; t >= start + 0; t -= 1) {
            float *const terminated_1_t = terminated_1 + (size_t)(t - start) * 1 * LANES;
            float *const cut_off_0_t = cut_off_0 + (size_t)(t - start) * 1 * LANES;
            float *const value_0_t = value_0 + (size_t)(t - start) * 1 * LANES;
            float *const ended_1_t = ended_1 + (size_t)(t - start) * 1 * LANES;
            float *const all_0_t = all_0 + (size_t)(t - start) * 4 * LANES;
            float *const critic_2_t = critic_2 + (size_t)(t - start) * 1 * LANES;
            TB_CELLS(f, 1) {
                const TbVec where_0 = tb_where(TB_CELL(cut_off_0_t, 0), TB_CELL(value_0_t, 0), TB_CELL(critic_carry_0, 0));
                const TbVec next_value_2 = tb_where(TB_CELL(terminated_1_t, 0), tb_splat(0.0f), where_0);
                const TbVec ended_2 = TB_CELL(ended_1_t, 0);
                const TbVec all_1 = TB_CELL(all_0_t, 3);
                const TbVec critic_3 = TB_CELL(critic_2_t, 0);
                TB_CELL(all_ended_0, 0) += ended_2;
                TB_CELL(sum_0, 0) += all_1;
                TB_CELL(all_value_0, 0) += critic_3;
                TB_CELL(next_value_1, 0) = next_value_2;
            }
            tb_barrier();
            tb_write(tile, next_value_0, next_value_1, 1, 1, t, 32);
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec critic_3 = TB_CELL(critic_2_t, 0);
                TB_CELL(critic_carry_0, 0) = critic_3;
            }
            tb_barrier();
        }
        TB_CELLS(f, 1) {
            const TbVec total_2 = TB_CELL(total_0, 0);
            const TbVec lt_0 = tb_lt(tb_splat(0.0f), total_2);
            const TbVec total_3 = TB_CELL(total_1, 0);
            TB_CELL(finished_0, 0) += lt_0;
            TB_CELL(all_total_0, 0) += total_2;
            TB_CELL(all_total_1, 0) += total_3;
        }
        tb_barrier();
        tb_write(tile, memory_1_state_1_1, memory_1_state_1_2, 32, 32, 0, 1);
        tb_write(tile, memory_2_state_1_1, memory_2_state_1_2, 32, 32, 0, 1);
        tb_write(tile, memory_1_state_1_0, last_state_0, 32, 32, 0, 1);
        tb_write(tile, memory_2_state_1_0, last_state_1, 32, 32, 0, 1);
        tb_write(tile, rollout_running_0, last_running_0, 1, 1, 0, 1);
        tb_write(tile, rollout_episode_length_0, last_where_0, 1, 1, 0, 1);
        tb_write(tile, rollout_latest_length_0, total_0, 1, 1, 0, 1);
        tb_write(tile, rollout_episode_return_0, last_where_1, 1, 1, 0, 1);
        tb_write(tile, rollout_latest_return_0, total_1, 1, 1, 0, 1);
        tb_across(tile, finished_parts_0 + (size_t)task * 16, finished_0, 1, TB_SUM);
        tb_across(tile, all_total_parts_0 + (size_t)task * 16, all_total_0, 1, TB_SUM);
        tb_across(tile, all_total_parts_1 + (size_t)task * 16, all_total_1, 1, TB_SUM);
        tb_across(tile, all_ended_parts_0 + (size_t)task * 16, all_ended_0, 1, TB_SUM);
        tb_across(tile, sum_parts_0 + (size_t)task * 16, sum_0, 1, TB_SUM);
        tb_across(tile, all_value_parts_0 + (size_t)task * 16, all_value_0, 1, TB_SUM);
        tb_barrier();
        tb_copy_environments(tile, tb_env_of_lane(env_state_0, tile.first), env_state_near_0);
        tb_barrier();
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 23, 25
 * Cut: ranks exchange its results
 * Tasks: 6, each a block of 256 threads, run by each of up to 64 ranks
 * Cost: 12 FLOP, 49.2 kB
 */
TB_KERNEL(tb_train_2_subtotals_64, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        float *const finished_parts_0 = (float *)(arena + 10799616); /* [128][16] */
        float *const message_0 = (float *)(arena + 1077760); /* [6] */
        tb_subtotal(message_0 + 0, finished_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 2) {
        float *const all_total_parts_0 = (float *)(arena + 10807808); /* [128][16] */
        float *const message_0 = (float *)(arena + 1077760); /* [6] */
        tb_subtotal(message_0 + 1, all_total_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 3) {
        float *const all_total_parts_0 = (float *)(arena + 10816000); /* [128][16] */
        float *const message_0 = (float *)(arena + 1077760); /* [6] */
        tb_subtotal(message_0 + 2, all_total_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 4) {
        float *const all_ended_parts_0 = (float *)(arena + 10824192); /* [128][16] */
        float *const message_0 = (float *)(arena + 1077760); /* [6] */
        tb_subtotal(message_0 + 3, all_ended_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 5) {
        float *const sum_parts_0 = (float *)(arena + 10832384); /* [128][16] */
        float *const message_0 = (float *)(arena + 1077760); /* [6] */
        tb_subtotal(message_0 + 4, sum_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 6) {
        float *const all_value_parts_0 = (float *)(arena + 10840576); /* [128][16] */
        float *const message_0 = (float *)(arena + 1077760); /* [6] */
        tb_subtotal(message_0 + 5, all_value_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 23, 25
 * Cut: it combines results over all the rows of the kernel before
 * Tasks: 4, each a block of 256 threads
 * Cost: 776 FLOP, 49.2 kB
 */
TB_KERNEL(tb_train_3_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    TB_TASK_MEMORY(192, 0, 0);
    if (task < 1) {
        float *const metric_policy_loss_0 = (float *)(arena + 1077568); /* variable */
        float *const metric_value_loss_0 = (float *)(arena + 1077632); /* variable */
        float *const metric_entropy_0 = (float *)(arena + 1077120); /* variable */
        float *const metric_approx_kl_0 = (float *)(arena + 1076992); /* variable */
        float *const metric_clip_fraction_0 = (float *)(arena + 1077056); /* variable */
        float *const metric_explained_variance_0 = (float *)(arena + 1077312); /* variable */
        float *const metric_learning_rate_0 = (float *)(arena + 1077376); /* variable */
        float *const alarm_1_0 = (float *)(arena + 1076608); /* variable */
        TB_ELEMENTS(f, 0, 1) {
            metric_policy_loss_0[0] = tb_first(tb_splat(0.0f));
            metric_value_loss_0[0] = tb_first(tb_splat(0.0f));
            metric_entropy_0[0] = tb_first(tb_splat(0.0f));
            metric_approx_kl_0[0] = tb_first(tb_splat(0.0f));
            metric_clip_fraction_0[0] = tb_first(tb_splat(0.0f));
            metric_explained_variance_0[0] = tb_first(tb_splat(0.0f));
            metric_learning_rate_0[0] = tb_first(tb_splat(0.0f));
            alarm_1_0[0] = tb_first(tb_splat(0.0f));
        }
    } else if (task < 2) {
        float *const finished_parts_0 = (float *)(arena + 10799616); /* [128][16] */
        float *const message_0 = (float *)(arena + 1077760); /* [6] */
        float *const finished_0 = (float *)(fast + 0);
        float *const all_total_parts_0 = (float *)(arena + 10807808); /* [128][16] */
        float *const all_total_0 = (float *)(fast + 64);
        float *const all_total_parts_1 = (float *)(arena + 10816000); /* [128][16] */
        float *const all_total_1 = (float *)(fast + 128);
        float *const metric_mean_length_0 = (float *)(arena + 1077440); /* variable */
        float *const metric_mean_return_0 = (float *)(arena + 1077504); /* variable */
        tb_combine_shared(finished_0, finished_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 0, loops.ranks, 64);
        tb_combine_shared(all_total_0, all_total_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 1, loops.ranks, 64);
        tb_combine_shared(all_total_1, all_total_parts_1, 0, 1, 128, 16, TB_SUM, message_0 + 2, loops.ranks, 64);
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec add_0 = 0.0f + (tb_splat(all_total_0[0]) / tb_splat(finished_0[0]));
            metric_mean_length_0[0] = tb_first(add_0);
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec add_0 = 0.0f + (tb_splat(all_total_1[0]) / tb_splat(finished_0[0]));
            metric_mean_return_0[0] = tb_first(add_0);
        }
    } else if (task < 3) {
        float *const all_ended_parts_0 = (float *)(arena + 10824192); /* [128][16] */
        float *const message_0 = (float *)(arena + 1077760); /* [6] */
        float *const all_ended_0 = (float *)(fast + 0);
        float *const sum_parts_0 = (float *)(arena + 10832384); /* [128][16] */
        float *const sum_0 = (float *)(fast + 64);
        float *const metric_episodes_0 = (float *)(arena + 1077248); /* variable */
        float *const metric_env_score_0 = (float *)(arena + 1077184); /* variable */
        tb_combine_shared(all_ended_0, all_ended_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 3, loops.ranks, 64);
        tb_combine_shared(sum_0, sum_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 4, loops.ranks, 64);
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec add_0 = 0.0f + tb_splat(all_ended_0[0]);
            metric_episodes_0[0] = tb_first(add_0);
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec summed_0 = tb_splat(sum_0[0]) / tb_splat(all_ended_0[0]);
            const TbVec add_0 = 0.0f + summed_0;
            metric_env_score_0[0] = tb_first(add_0);
        }
    } else if (task < 4) {
        float *const all_value_parts_0 = (float *)(arena + 10840576); /* [128][16] */
        float *const message_0 = (float *)(arena + 1077760); /* [6] */
        float *const all_value_0 = (float *)(fast + 0);
        float *const usual_value_0 = (float *)(arena + 1077824);
        tb_combine_shared(all_value_0, all_value_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 5, loops.ranks, 64);
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec usual_value_1 = tb_splat(all_value_0[0]) / 32768.0f;
            usual_value_0[0] = tb_first(usual_value_1);
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18
 * Cut: it begins the loop of line 25
 * Tasks: 5, each a block of 256 threads
 * Cost: 0 FLOP, 62.7 kB
 */
TB_KERNEL(tb_train_4_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        float *const encoder_weight_packed_0 = (float *)(arena + 1077888); /* [32][64] */
        tb_pack(encoder_weight_packed_0, encoder_weight_0, 0, 32, 118, 32, true);
    } else if (task < 2) {
        float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
        float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1086080); /* [96][16] */
        tb_pack(memory_1_gates_weight_packed_0, memory_1_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 3) {
        float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
        float *const memory_2_gates_weight_packed_0 = (float *)(arena + 1092224); /* [96][16] */
        tb_pack(memory_2_gates_weight_packed_0, memory_2_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 4) {
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        float *const actor_weight_packed_0 = (float *)(arena + 1098368); /* [16][16] */
        tb_pack(actor_weight_packed_0, actor_weight_0, 0, 3, 32, 3, true);
    } else if (task < 5) {
        float *const critic_weight_0 = (float *)(arena + 384); /* variable [1][32] */
        float *const critic_weight_packed_0 = (float *)(arena + 10799616); /* [16][16] */
        tb_pack(critic_weight_packed_0, critic_weight_0, 0, 1, 32, 1, true);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 25
 * Cut: every tile reads critic_weight_packed, which the kernel before computes
 * Tasks: 128, each a block of 256 threads, divided among up to 64 ranks
 * Tiles: 512, each a segment in chunks of 32 steps of a minibatch of 512 by 32
 * A task's memory: 115 kB fast, 0 B slow
 * Cost: 1.03 GFLOP, 10.1 MB
 */
TB_KERNEL(tb_train_5_minibatch, 256) {
    TB_KERNEL_BEGIN(256);
    enum { LANES = 32 };
    TB_TASK_MEMORY(114752, 0, 0);
    float *const encoder_weight_packed_0 = (float *)(arena + 1077888); /* [32][64] */
    float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1086080); /* [96][16] */
    float *const memory_2_gates_weight_packed_0 = (float *)(arena + 1092224); /* [96][16] */
    float *const actor_weight_packed_0 = (float *)(arena + 1098368); /* [16][16] */
    float *const critic_weight_packed_0 = (float *)(arena + 10799616); /* [16][16] */
    float *const setting_gamma_0 = (float *)(arena + 420736); /* variable */
    float *const setting_lambda_0 = (float *)(arena + 420800); /* variable */
    float *const setting_clip_0 = (float *)(arena + 420608); /* variable */
    float *const setting_value_coef_0 = (float *)(arena + 421120); /* variable */
    float *const setting_entropy_coef_0 = (float *)(arena + 420672); /* variable */
    int64_t *const run_seed_0 = (int64_t *)(arena + 420544); /* variable */
    int64_t *const run_iteration_0 = (int64_t *)(arena + 420352); /* variable */
    float *const memory_1_state_1_0 = (float *)(arena + 10537472); /* [1024][32] */
    float *const memory_2_state_1_0 = (float *)(arena + 10668544); /* [1024][32] */
    float *const starts_0 = (float *)(arena + 1100288); /* [1024][32] */
    float *const obs_0 = (float *)(arena + 1231360); /* [1024][32][64] */
    float *const action_0 = (float *)(arena + 9751040); /* [1024][32] */
    float *const log_prob_0 = (float *)(arena + 9882112); /* [1024][32] */
    float *const terminated_0 = (float *)(arena + 10013184); /* [1024][32] */
    float *const truncated_0 = (float *)(arena + 10144256); /* [1024][32] */
    float *const field_0 = (float *)(arena + 10275328); /* [1024][32] */
    float *const next_value_0 = (float *)(arena + 10406400); /* [1024][32] */
    float *const critic_0 = (float *)(arena + 9619968); /* [1024][32][1] */
    float *const usual_value_0 = (float *)(arena + 1077824);
    float *const setting_value_clip_0 = (float *)(arena + 421056); /* variable */
    float *const d_critic_weight_parts_0 = (float *)(arena + 10800640); /* [128][32] */
    float *const d_actor_weight_parts_0 = (float *)(arena + 10817024); /* [128][96] */
    float *const d_memory_2_gates_weight_parts_0 = (float *)(arena + 10866176); /* [128][3072] */
    float *const d_memory_1_gates_weight_parts_0 = (float *)(arena + 12439040); /* [128][3072] */
    float *const d_encoder_weight_parts_0 = (float *)(arena + 14011904); /* [128][3776] */
    float *const summed_parts_0 = (float *)(arena + 15945216); /* [128][16] */
    float *const summed_parts_1 = (float *)(arena + 15953408); /* [128][16] */
    float *const summed_parts_2 = (float *)(arena + 15961600); /* [128][16] */
    float *const all_advantage_parts_0 = (float *)(arena + 15969792); /* [128][16] */
    float *const all_gain_parts_0 = (float *)(arena + 15977984); /* [128][16] */
    float *const all_miss_parts_0 = (float *)(arena + 15986176); /* [128][16] */
    float *const summed_parts_3 = (float *)(arena + 15994368); /* [128][16] */
    float *const summed_parts_4 = (float *)(arena + 16002560); /* [128][16] */
    float *const summed_parts_5 = (float *)(arena + 16010752); /* [128][16] */
    float *const encoder_weight_packed_near_0 = (float *)(fast + 51968);
    float *const memory_1_gates_weight_packed_near_0 = (float *)(fast + 60160);
    float *const memory_2_gates_weight_packed_near_0 = (float *)(fast + 66304);
    float *const actor_weight_packed_near_0 = (float *)(fast + 109312);
    float *const critic_weight_packed_near_0 = (float *)(fast + 110336);
    float *const summed_0 = (float *)(fast + 112384); /* [1][LANES] */
    float *const summed_1 = (float *)(fast + 112512); /* [1][LANES] */
    float *const summed_2 = (float *)(fast + 112640); /* [1][LANES] */
    float *const all_advantage_0 = (float *)(fast + 112768); /* [1][LANES] */
    float *const all_gain_0 = (float *)(fast + 112896); /* [1][LANES] */
    float *const all_miss_0 = (float *)(fast + 113024); /* [1][LANES] */
    float *const summed_3 = (float *)(fast + 113152); /* [1][LANES] */
    float *const summed_4 = (float *)(fast + 113280); /* [1][LANES] */
    float *const summed_5 = (float *)(fast + 113408); /* [1][LANES] */
    float *const squares_0 = (float *)(fast + 12288); /* [1][LANES] */
    float *const mul_0 = (float *)(fast + 113536); /* [1][LANES] */
    float *const d_miss_0 = (float *)(fast + 113664); /* [1][LANES] */
    float *const d_all_miss_0 = (float *)(fast + 113792); /* [1][LANES] */
    float *const add_0 = (float *)(fast + 113920); /* [1][LANES] */
    float *const sub_0 = (float *)(fast + 114048); /* [1][LANES] */
    float *const d_sum_0 = (float *)(fast + 114176); /* [1][LANES] */
    float *const const_0 = (float *)(fast + 0); /* [32][LANES] */
    float *const shuffle_0 = (float *)(fast + 114304); /* [1][LANES] */
    float *const origin_0 = (float *)(fast + 4096); /* [32][LANES] */
    float *const origin_1 = (float *)(fast + 8192); /* [32][LANES] */
    float *const known_carries_0 = (float *)(fast + 114560);
    float *const critic_carries_0 = (float *)(fast + 114624);
    float *const advantage_carries_0 = (float *)(fast + 114688);
    float *const d_earlier_carries_0 = (float *)(fast + 111360);
    float *const d_earlier_carries_1 = (float *)(fast + 111616);
    float *const state_carries_0 = (float *)(fast + 111872);
    float *const state_carries_1 = (float *)(fast + 112128);
    float *const starts_1 = (float *)(fast + 114432); /* [1][LANES] */
    float *const obs_1 = (float *)(fast + 0); /* [118][LANES] */
    float *const action_1 = (float *)(fast + 88832); /* [1][LANES] */
    float *const log_prob_1 = (float *)(fast + 88960); /* [1][LANES] */
    float *const terminated_1 = (float *)(fast + 89088); /* [1][LANES] */
    float *const truncated_1 = (float *)(fast + 89216); /* [1][LANES] */
    float *const reward_0 = (float *)(fast + 89344); /* [1][LANES] */
    float *const next_value_1 = (float *)(fast + 89472); /* [1][LANES] */
    float *const value_0 = (float *)(fast + 89600); /* [1][LANES] */
    float *const encoder_0 = (float *)(fast + 72448); /* [32][LANES] */
    float *const known_0 = (float *)(fast + 27392); /* [1][LANES] */
    float *const memory_1_gates_0 = (float *)(fast + 15104); /* [96][LANES] */
    float *const later_0 = (float *)(fast + 89728); /* [1][LANES] */
    float *const sigmoid_0 = (float *)(fast + 27392); /* [32][LANES] */
    float *const candidate_0 = (float *)(fast + 31488); /* [32][LANES] */
    float *const earlier_0 = (float *)(fast + 76544); /* [32][LANES] */
    float *const output_0 = (float *)(fast + 80640); /* [32][LANES] */
    float *const memory_2_gates_0 = (float *)(fast + 27392); /* [96][LANES] */
    float *const sigmoid_1 = (float *)(fast + 39680); /* [32][LANES] */
    float *const candidate_1 = (float *)(fast + 43776); /* [32][LANES] */
    float *const earlier_1 = (float *)(fast + 84736); /* [32][LANES] */
    float *const output_1 = (float *)(fast + 47872); /* [32][LANES] */
    float *const actor_0 = (float *)(fast + 39680); /* [3][LANES] */
    float *const critic_1 = (float *)(fast + 40448); /* [1][LANES] */
    float *const largest_0 = (float *)(fast + 40576); /* [1][LANES] */
    float *const later_1 = (float *)(fast + 40704); /* [1][LANES] */
    float *const sum_0 = (float *)(fast + 46080); /* [1][LANES] */
    float *const shifted_0 = (float *)(fast + 40064); /* [3][LANES] */
    float *const exp_0 = (float *)(fast + 43776); /* [3][LANES] */
    float *const surprise_0 = (float *)(fast + 40832); /* [1][LANES] */
    float *const ended_0 = (float *)(fast + 40960); /* [1][LANES] */
    float *const log_0 = (float *)(fast + 39680); /* [1][LANES] */
    float *const later_2 = (float *)(fast + 39808); /* [1][LANES] */
    float *const sum_1 = (float *)(fast + 45696); /* [1][LANES] */
    float *const hit_0 = (float *)(fast + 44160); /* [3][LANES] */
    float *const advantage_0 = (float *)(fast + 45824); /* [1][LANES] */
    float *const d_value_0 = (float *)(fast + 45952); /* [1][LANES] */
    float *const sum_2 = (float *)(fast + 46208); /* [1][LANES] */
    float *const where_0 = (float *)(fast + 44544); /* [3][LANES] */
    float *const probability_0 = (float *)(fast + 44928); /* [3][LANES] */
    float *const lt_0 = (float *)(fast + 45312); /* [3][LANES] */
    float *const d_log_ratio_0 = (float *)(fast + 46336); /* [1][LANES] */
    float *const d_output_0 = (float *)(fast + 39680); /* [32][LANES] */
    float *const d_log_0 = (float *)(fast + 46208); /* [1][LANES] */
    float *const d_log_probs_0 = (float *)(fast + 45696); /* [3][LANES] */
    float *const d_sum_1 = (float *)(fast + 44160); /* [1][LANES] */
    float *const d_shifted_0 = (float *)(fast + 88832); /* [3][LANES] */
    float *const d_output_1 = (float *)(fast + 43776); /* [32][LANES] */
    float *const d_sub_0 = (float *)(fast + 88832); /* [32][LANES] */
    float *const sigmoid_2 = (float *)(fast + 92928); /* [32][LANES] */
    float *const d_output_2 = (float *)(fast + 97024); /* [32][LANES] */
    float *const sigmoid_3 = (float *)(fast + 101120); /* [32][LANES] */
    float *const d_state_0 = (float *)(fast + 105216); /* [32][LANES] */
    float *const d_memory_2_gates_0 = (float *)(fast + 39680); /* [96][LANES] */
    float *const d_output_3 = (float *)(fast + 27392); /* [32][LANES] */
    float *const d_sub_1 = (float *)(fast + 39680); /* [32][LANES] */
    float *const sigmoid_4 = (float *)(fast + 43776); /* [32][LANES] */
    float *const d_output_4 = (float *)(fast + 47872); /* [32][LANES] */
    float *const sigmoid_5 = (float *)(fast + 80640); /* [32][LANES] */
    float *const d_state_1 = (float *)(fast + 84736); /* [32][LANES] */
    float *const d_memory_1_gates_0 = (float *)(fast + 27392); /* [96][LANES] */
    float *const d_encoder_0 = (float *)(fast + 15104); /* [32][LANES] */
    float *const d_encoder_1 = (float *)(fast + 19200); /* [32][LANES] */
    TB_SUMS(d_critic_weight_parts_0_sums, d_critic_weight_parts_0 + (size_t)task * 32, 1, 32);
    TB_SUMS(d_actor_weight_parts_0_sums, d_actor_weight_parts_0 + (size_t)task * 96, 3, 32);
    TB_SUMS(d_memory_2_gates_weight_parts_0_sums, d_memory_2_gates_weight_parts_0 + (size_t)task * 3072, 96, 32);
    TB_SUMS(d_memory_1_gates_weight_parts_0_sums, d_memory_1_gates_weight_parts_0 + (size_t)task * 3072, 96, 32);
    TB_SUMS(d_encoder_weight_parts_0_sums, d_encoder_weight_parts_0 + (size_t)task * 3776, 32, 118);

    const TbTile tile = tb_segment_tile(LANES, THREADS, 0, true);
    tb_fetch(encoder_weight_packed_near_0, encoder_weight_packed_0, 8192);
    tb_fetch(memory_1_gates_weight_packed_near_0, memory_1_gates_weight_packed_0, 6144);
    tb_fetch(memory_2_gates_weight_packed_near_0, memory_2_gates_weight_packed_0, 6144);
    tb_fetch(actor_weight_packed_near_0, actor_weight_packed_0, 1024);
    tb_fetch(critic_weight_packed_near_0, critic_weight_packed_0, 1024);
    tb_barrier();
    TB_CELLS(f, 1) {
        TB_CELL(summed_0, 0) = tb_splat(0.0f);
        TB_CELL(summed_1, 0) = tb_splat(0.0f);
        TB_CELL(summed_2, 0) = tb_splat(0.0f);
        TB_CELL(all_advantage_0, 0) = tb_splat(0.0f);
        TB_CELL(all_gain_0, 0) = tb_splat(0.0f);
        TB_CELL(all_miss_0, 0) = tb_splat(0.0f);
        TB_CELL(summed_3, 0) = tb_splat(0.0f);
        TB_CELL(summed_4, 0) = tb_splat(0.0f);
        TB_CELL(summed_5, 0) = tb_splat(0.0f);
    }
    tb_barrier();
    TB_ROLLED
    for (int first = task * 4, index = first, end = tb_least(first + 4, 512); index < end; index++) {
        const TbTile tile = tb_segment_tile(LANES, THREADS, index, true);
        const int start = 0;
        TB_CELLS(f, 1) {
            const TbVec mul_1 = tb_splat(setting_gamma_0[0]) * tb_splat(setting_lambda_0[0]);
            const TbVec setting_clip_1 = tb_splat(setting_clip_0[0]);
            const TbVec sub_1 = 1.0f - setting_clip_1;
            const TbVec add_1 = 1.0f + setting_clip_1;
            const TbVec d_all_miss_1 = (tb_splat(setting_value_coef_0[0]) * 0.5f) / 16384.0f;
            const TbVec d_miss_1 = d_all_miss_1 * 0.5f;
            const TbVec d_sum_2 = 0.0f - ((-1.0f * tb_splat(setting_entropy_coef_0[0])) / 16384.0f);
            TB_CELL(squares_0, 0) = tb_splat(0.0f);
            TB_CELL(mul_0, 0) = mul_1;
            TB_CELL(d_miss_0, 0) = d_miss_1;
            TB_CELL(d_all_miss_0, 0) = d_all_miss_1;
            TB_CELL(add_0, 0) = add_1;
            TB_CELL(sub_0, 0) = sub_1;
            TB_CELL(d_sum_0, 0) = d_sum_2;
        }
        TB_CELLS(f, 32) {
            TB_CELL(const_0, f) = tb_splat(0.0f);
        }
        tb_shuffle(tile, shuffle_0, TB_NONE, run_seed_0[0], 0x5937a6e4u, run_iteration_0[0], (int64_t)loops.index[0], 8, 16, 1, 1, 0, TB_PICKED_ROW);
        tb_barrier();
        tb_read(tile, origin_0, memory_1_state_1_0, shuffle_0, 32, 32, 0, 1);
        tb_read(tile, origin_1, memory_2_state_1_0, shuffle_0, 32, 32, 0, 1);
        tb_first_lanes(tile, known_carries_0 + 1, squares_0, 1);
        tb_first_lanes(tile, critic_carries_0 + 1, squares_0, 1);
        tb_first_lanes(tile, advantage_carries_0 + 1, squares_0, 1);
        tb_first_lanes(tile, d_earlier_carries_0 + 32, const_0, 32);
        tb_first_lanes(tile, d_earlier_carries_1 + 32, const_0, 32);
        tb_barrier();
        tb_first_lanes(tile, state_carries_0 + 0, origin_0, 32);
        tb_first_lanes(tile, state_carries_1 + 0, origin_1, 32);
        tb_barrier();
        TB_ROLLED
        for (int t = start; t < start + 32; t += 32) {
            tb_read(tile, starts_1, starts_0, shuffle_0, 1, 1, t, 32);
            tb_read_bf16(tile, obs_1, obs_0, shuffle_0, 118, 64, t, 32);
            tb_read(tile, action_1, action_0, shuffle_0, 1, 1, t, 32);
            tb_read(tile, log_prob_1, log_prob_0, shuffle_0, 1, 1, t, 32);
            tb_read(tile, terminated_1, terminated_0, shuffle_0, 1, 1, t, 32);
            tb_read(tile, truncated_1, truncated_0, shuffle_0, 1, 1, t, 32);
            tb_read(tile, reward_0, field_0, shuffle_0, 1, 1, t, 32);
            tb_read(tile, next_value_1, next_value_0, shuffle_0, 1, 1, t, 32);
            tb_read(tile, value_0, critic_0, shuffle_0, 1, 1, t, 32);
            tb_barrier();
            tb_matmul(tile, encoder_0, obs_1, encoder_weight_packed_near_0, 1, 118, 32, TB_FETCHED);
            TB_CELLS(f, 1) {
                const TbVec known_1 = tb_fma(tb_splat(0.0f), TB_CELL(truncated_1, 0), tb_splat(1.0f));
                TB_CELL(known_0, 0) = known_1;
            }
            tb_barrier();
            tb_matmul(tile, memory_1_gates_0, encoder_0, memory_1_gates_weight_packed_near_0, 1, 32, 96, TB_FETCHED);
            TB_SCANS(f, 1) {
                TbVec carry_0 = TB_BY_FEATURE(known_carries_0[(t / LANES + 1) * 1 + f]);
                TB_IN_ORDER(r, LANES, 4, -1) {
                    TB_READ_QUAD(steps_0, known_0, 0, false);
                    TbQuad carry_0_steps;
                    TB_IN_ORDER(i, 4, 1, -1) {
                        const TbVec later_3 = carry_0;
                        const TbVec known_1 = steps_0[i];
                        carry_0_steps[i] = later_3;
                        carry_0 = known_1;
                    }
                    TB_WRITE_QUAD(later_0, carry_0_steps);
                }
                TB_SET_FEATURE(known_carries_0[(t / LANES) * 1 + f], carry_0);
            }
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec hidden_0 = TB_CELL(memory_1_gates_0, f);
                const TbVec candidate_2 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                const TbVec sigmoid_6 = tb_sigmoid(TB_CELL(memory_1_gates_0, 32 + f));
                TB_CELL(sigmoid_0, f) = sigmoid_6;
                TB_CELL(candidate_0, f) = candidate_2;
            }
            tb_barrier();
            TB_SCANS(f, 32) {
                TbVec carry_0 = TB_BY_FEATURE(state_carries_0[(t / LANES) * 32 + f]);
                TB_IN_ORDER(r, LANES, 4, 1) {
                    TB_READ_QUAD(steps_0, sigmoid_0, f, true);
                    TB_READ_QUAD(steps_1, candidate_0, f, true);
                    TB_READ_QUAD(steps_2, starts_1, 0, false);
                    TbQuad carry_0_steps;
                    TB_IN_ORDER(i, 4, 1, 1) {
                        const TbVec earlier_2 = carry_0;
                        const TbVec memory_0 = tb_where(steps_2[i], tb_splat(0.0f), earlier_2);
                        const TbVec state_0 = tb_fma(steps_0[i], steps_1[i] - memory_0, memory_0);
                        carry_0_steps[i] = earlier_2;
                        carry_0 = state_0;
                    }
                    TB_WRITE_QUAD(earlier_0, carry_0_steps);
                }
                TB_SET_FEATURE(state_carries_0[(t / LANES + 1) * 32 + f], carry_0);
            }
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec memory_0 = tb_where(TB_CELL(starts_1, 0), tb_splat(0.0f), TB_CELL(earlier_0, f));
                const TbVec state_0 = tb_fma(TB_CELL(sigmoid_0, f), TB_CELL(candidate_0, f) - memory_0, memory_0);
                const TbVec encoder_1 = TB_CELL(encoder_0, f);
                const TbVec output_2 = tb_fma(tb_sigmoid(TB_CELL(memory_1_gates_0, 64 + f)), state_0 - encoder_1, encoder_1);
                TB_CELL(output_0, f) = output_2;
            }
            tb_barrier();
            tb_matmul(tile, memory_2_gates_0, output_0, memory_2_gates_weight_packed_near_0, 1, 32, 96, TB_FETCHED);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec hidden_0 = TB_CELL(memory_2_gates_0, f);
                const TbVec candidate_2 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                const TbVec sigmoid_6 = tb_sigmoid(TB_CELL(memory_2_gates_0, 32 + f));
                TB_CELL(sigmoid_1, f) = sigmoid_6;
                TB_CELL(candidate_1, f) = candidate_2;
            }
            tb_barrier();
            TB_SCANS(f, 32) {
                TbVec carry_0 = TB_BY_FEATURE(state_carries_1[(t / LANES) * 32 + f]);
                TB_IN_ORDER(r, LANES, 4, 1) {
                    TB_READ_QUAD(steps_0, sigmoid_1, f, true);
                    TB_READ_QUAD(steps_1, candidate_1, f, true);
                    TB_READ_QUAD(steps_2, starts_1, 0, false);
                    TbQuad carry_0_steps;
                    TB_IN_ORDER(i, 4, 1, 1) {
                        const TbVec earlier_2 = carry_0;
                        const TbVec memory_0 = tb_where(steps_2[i], tb_splat(0.0f), earlier_2);
                        const TbVec state_0 = tb_fma(steps_0[i], steps_1[i] - memory_0, memory_0);
                        carry_0_steps[i] = earlier_2;
                        carry_0 = state_0;
                    }
                    TB_WRITE_QUAD(earlier_1, carry_0_steps);
                }
                TB_SET_FEATURE(state_carries_1[(t / LANES + 1) * 32 + f], carry_0);
            }
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec memory_0 = tb_where(TB_CELL(starts_1, 0), tb_splat(0.0f), TB_CELL(earlier_1, f));
                const TbVec state_0 = tb_fma(TB_CELL(sigmoid_1, f), TB_CELL(candidate_1, f) - memory_0, memory_0);
                const TbVec output_2 = TB_CELL(output_0, f);
                const TbVec output_3 = tb_fma(tb_sigmoid(TB_CELL(memory_2_gates_0, 64 + f)), state_0 - output_2, output_2);
                TB_CELL(output_1, f) = output_3;
            }
            tb_barrier();
            tb_matmul(tile, actor_0, output_1, actor_weight_packed_near_0, 1, 32, 3, TB_FETCHED);
            tb_matmul(tile, critic_1, output_1, critic_weight_packed_near_0, 1, 32, 1, TB_FETCHED);
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(-TB_INFINITY);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    total = tb_max(total, TB_CELL(actor_0, f));
                }
                TB_CELL(largest_0, i) = total;
            }
            TB_SCANS(f, 1) {
                TbVec carry_0 = TB_BY_FEATURE(critic_carries_0[(t / LANES + 1) * 1 + f]);
                TB_IN_ORDER(r, LANES, 4, -1) {
                    TB_READ_QUAD(steps_0, critic_1, 0, false);
                    TbQuad carry_0_steps;
                    TB_IN_ORDER(i, 4, 1, -1) {
                        const TbVec later_3 = carry_0;
                        const TbVec critic_2 = steps_0[i];
                        carry_0_steps[i] = later_3;
                        carry_0 = critic_2;
                    }
                    TB_WRITE_QUAD(later_1, carry_0_steps);
                }
                TB_SET_FEATURE(critic_carries_0[(t / LANES) * 1 + f], carry_0);
            }
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(0.0f);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    const TbVec shifted_1 = TB_CELL(actor_0, f) - TB_CELL(largest_0, 0);
                    const TbVec exp_1 = tb_exp(shifted_1);
                    TB_CELL(shifted_0, f) = shifted_1;
                    TB_CELL(exp_0, f) = exp_1;
                    total += exp_1;
                }
                TB_CELL(sum_0, i) = total;
            }
            TB_CELLS(f, 1) {
                const TbVec terminated_2 = TB_CELL(terminated_1, 0);
                const TbVec truncated_2 = TB_CELL(truncated_1, 0);
                const TbVec ended_1 = tb_max(terminated_2, truncated_2);
                const TbVec where_1 = tb_where((1.0f - truncated_2) * TB_CELL(later_0, 0), TB_CELL(later_1, 0), TB_CELL(next_value_1, 0));
                const TbVec fma_0 = tb_fma(tb_splat(setting_gamma_0[0]), tb_where(terminated_2, tb_splat(0.0f), where_1), TB_CELL(reward_0, 0));
                const TbVec surprise_1 = fma_0 - TB_CELL(critic_1, 0);
                TB_CELL(surprise_0, 0) = surprise_1;
                TB_CELL(ended_0, 0) = ended_1;
            }
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec log_1 = tb_log(TB_CELL(sum_0, 0));
                TB_CELL(log_0, 0) = log_1;
            }
            TB_SCANS(f, 1) {
                TbVec carry_0 = TB_BY_FEATURE(advantage_carries_0[(t / LANES + 1) * 1 + f]);
                TB_IN_ORDER(r, LANES, 4, -1) {
                    TB_READ_QUAD(steps_0, surprise_0, 0, false);
                    TB_READ_QUAD(steps_1, ended_0, 0, false);
                    TB_READ_QUAD(steps_2, mul_0, 0, false);
                    TbQuad carry_0_steps;
                    TB_IN_ORDER(i, 4, 1, -1) {
                        const TbVec later_3 = carry_0;
                        const TbVec where_1 = tb_where(steps_1[i], tb_splat(0.0f), later_3 * steps_2[i]);
                        const TbVec advantage_1 = steps_0[i] + where_1;
                        carry_0_steps[i] = later_3;
                        carry_0 = advantage_1;
                    }
                    TB_WRITE_QUAD(later_2, carry_0_steps);
                }
                TB_SET_FEATURE(advantage_carries_0[(t / LANES) * 1 + f], carry_0);
            }
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(0.0f);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    const TbVec hit_1 = tb_eq(TB_CELL(action_1, 0), tb_splat(f));
                    const TbVec log_probs_0 = TB_CELL(shifted_0, f) - TB_CELL(log_0, 0);
                    const TbVec picked_0 = tb_where(hit_1, log_probs_0, tb_splat(0.0f));
                    TB_CELL(hit_0, f) = hit_1;
                    total += picked_0;
                }
                TB_CELL(sum_1, i) = total;
            }
            TB_CELLS(f, 1) {
                const TbVec critic_2 = TB_CELL(critic_1, 0);
                const TbVec where_1 = tb_where(TB_CELL(ended_0, 0), tb_splat(0.0f), TB_CELL(later_2, 0) * TB_CELL(mul_0, 0));
                const TbVec advantage_1 = TB_CELL(surprise_0, 0) + where_1;
                const TbVec target_0 = critic_2 + advantage_1;
                const TbVec sub_1 = target_0 - tb_splat(usual_value_0[0]);
                const TbVec mul_1 = sub_1 * sub_1;
                const TbVec mul_2 = advantage_1 * advantage_1;
                const TbVec sub_2 = critic_2 - target_0;
                const TbVec miss_0 = sub_2 * sub_2;
                const TbVec value_1 = TB_CELL(value_0, 0);
                const TbVec setting_value_clip_1 = tb_splat(setting_value_clip_0[0]);
                const TbVec add_1 = value_1 + setting_value_clip_1;
                const TbVec sub_3 = value_1 - setting_value_clip_1;
                const TbVec lt_1 = tb_lt(critic_2, sub_3);
                const TbVec where_2 = tb_where(lt_1, sub_3, critic_2);
                const TbVec lt_2 = tb_lt(add_1, where_2);
                const TbVec sub_4 = tb_where(lt_2, add_1, where_2) - target_0;
                const TbVec mul_3 = sub_4 * sub_4;
                const TbVec miss_1 = tb_max(miss_0, mul_3);
                const TbVec d_miss_1 = tb_where(tb_eq(miss_0, mul_3), TB_CELL(d_miss_0, 0), TB_CELL(d_all_miss_0, 0));
                const TbVec d_sub_2 = tb_where(tb_eq(mul_3, miss_1), d_miss_1, tb_splat(0.0f)) * sub_4;
                const TbVec d_value_1 = tb_where(lt_1, tb_splat(0.0f), tb_where(lt_2, tb_splat(0.0f), d_sub_2 + d_sub_2));
                const TbVec d_miss_2 = tb_where(tb_eq(miss_0, miss_1), d_miss_1, tb_splat(0.0f));
                const TbVec d_sub_3 = d_miss_2 * sub_2;
                const TbVec d_value_2 = d_value_1 + (d_sub_3 + d_sub_3);
                TB_CELL(summed_0, 0) += mul_1;
                TB_CELL(summed_1, 0) += sub_1;
                TB_CELL(summed_2, 0) += mul_2;
                TB_CELL(all_advantage_0, 0) += advantage_1;
                TB_CELL(all_miss_0, 0) += miss_1;
                TB_CELL(advantage_0, 0) = advantage_1;
                TB_CELL(d_value_0, 0) = d_value_2;
            }
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(0.0f);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    const TbVec log_probs_0 = TB_CELL(shifted_0, f) - TB_CELL(log_0, 0);
                    const TbVec probability_1 = tb_exp(log_probs_0);
                    const TbVec lt_1 = tb_lt(tb_splat(0.0f), probability_1);
                    const TbVec where_1 = tb_where(lt_1, log_probs_0, tb_splat(0.0f));
                    TB_CELL(where_0, f) = where_1;
                    TB_CELL(probability_0, f) = probability_1;
                    TB_CELL(lt_0, f) = lt_1;
                    total += probability_1 * where_1;
                }
                TB_CELL(sum_2, i) = total;
            }
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec log_ratio_0 = TB_CELL(sum_1, 0) - TB_CELL(log_prob_1, 0);
                const TbVec ratio_0 = tb_exp(log_ratio_0);
                const TbVec advantage_1 = TB_CELL(advantage_0, 0);
                const TbVec mul_1 = ratio_0 * advantage_1;
                const TbVec add_1 = TB_CELL(add_0, 0);
                const TbVec sub_1 = TB_CELL(sub_0, 0);
                const TbVec lt_1 = tb_lt(ratio_0, sub_1);
                const TbVec where_1 = tb_where(lt_1, sub_1, ratio_0);
                const TbVec lt_2 = tb_lt(add_1, where_1);
                const TbVec mul_2 = tb_where(lt_2, add_1, where_1) * advantage_1;
                const TbVec gain_0 = tb_min(mul_1, mul_2);
                const TbVec neg_0 = tb_neg(TB_CELL(sum_2, 0));
                const TbVec sub_2 = ratio_0 - 1.0f;
                const TbVec sub_3 = sub_2 - log_ratio_0;
                const TbVec lt_3 = tb_lt(tb_splat(setting_clip_0[0]), tb_abs(sub_2));
                const TbVec d_mul_0 = tb_where(tb_eq(mul_1, mul_2), tb_splat(-3.0517578e-05f), tb_splat(-6.1035156e-05f));
                const TbVec d_where_0 = tb_where(tb_eq(mul_2, gain_0), d_mul_0, tb_splat(0.0f)) * advantage_1;
                const TbVec d_ratio_0 = tb_where(lt_1, tb_splat(0.0f), tb_where(lt_2, tb_splat(0.0f), d_where_0));
                const TbVec d_ratio_1 = tb_fma(tb_where(tb_eq(mul_1, gain_0), d_mul_0, tb_splat(0.0f)), advantage_1, d_ratio_0);
                const TbVec d_log_ratio_1 = d_ratio_1 * ratio_0;
                TB_CELL(all_gain_0, 0) += gain_0;
                TB_CELL(summed_3, 0) += neg_0;
                TB_CELL(summed_4, 0) += sub_3;
                TB_CELL(summed_5, 0) += lt_3;
                TB_CELL(d_log_ratio_0, 0) = d_log_ratio_1;
            }
            tb_matmul(tile, d_output_0, d_value_0, critic_weight_packed_near_0, 1, 1, 32, TB_FETCHED_TURNED);
            tb_accumulate(tile, d_critic_weight_parts_0_sums, d_value_0, output_1, 1, 1, 32);
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(0.0f);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    const TbVec d_mul_0 = TB_CELL(d_sum_0, 0);
                    const TbVec probability_1 = TB_CELL(probability_0, f);
                    const TbVec d_log_probs_1 = tb_where(TB_CELL(lt_0, f), d_mul_0 * probability_1, tb_splat(0.0f));
                    const TbVec d_log_probs_2 = tb_fma(d_mul_0 * TB_CELL(where_0, f), probability_1, d_log_probs_1);
                    const TbVec d_view_0 = tb_where(TB_CELL(hit_0, f), TB_CELL(d_log_ratio_0, 0), tb_splat(0.0f));
                    const TbVec d_log_probs_3 = d_log_probs_2 + d_view_0;
                    TB_CELL(d_log_probs_0, f) = d_log_probs_3;
                    total += 0.0f - d_log_probs_3;
                }
                TB_CELL(d_log_0, i) = total;
            }
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec d_sum_2 = TB_CELL(d_log_0, 0) / TB_CELL(sum_0, 0);
                TB_CELL(d_sum_1, 0) = d_sum_2;
            }
            tb_barrier();
            TB_CELLS(f, 3) {
                const TbVec d_shifted_1 = tb_fma(TB_CELL(d_sum_1, 0), TB_CELL(exp_0, f), TB_CELL(d_log_probs_0, f));
                TB_CELL(d_shifted_0, f) = d_shifted_1;
            }
            tb_barrier();
            tb_matmul(tile, d_output_1, d_shifted_0, actor_weight_packed_near_0, 1, 3, 32, TB_FETCHED_TURNED);
            tb_accumulate(tile, d_actor_weight_parts_0_sums, d_shifted_0, output_1, 3, 1, 32);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec d_output_5 = TB_CELL(d_output_0, f) + TB_CELL(d_output_1, f);
                const TbVec sigmoid_6 = tb_sigmoid(TB_CELL(memory_2_gates_0, 64 + f));
                const TbVec d_sub_2 = d_output_5 * sigmoid_6;
                const TbVec sigmoid_7 = tb_sigmoid(TB_CELL(memory_2_gates_0, 32 + f));
                TB_CELL(d_sub_0, f) = d_sub_2;
                TB_CELL(sigmoid_2, f) = sigmoid_7;
                TB_CELL(d_output_2, f) = d_output_5;
                TB_CELL(sigmoid_3, f) = sigmoid_6;
            }
            tb_barrier();
            TB_SCANS(f, 32) {
                TbVec carry_0 = TB_BY_FEATURE(d_earlier_carries_1[(t / LANES + 1) * 32 + f]);
                TB_IN_ORDER(r, LANES, 4, -1) {
                    TB_READ_QUAD(steps_0, starts_1, 0, false);
                    TB_READ_QUAD(steps_1, d_sub_0, f, true);
                    TB_READ_QUAD(steps_2, sigmoid_2, f, true);
                    TbQuad carry_0_steps;
                    TB_IN_ORDER(i, 4, 1, -1) {
                        const TbVec d_state_2 = carry_0;
                        const TbVec d_state_3 = d_state_2 + steps_1[i];
                        const TbVec d_earlier_0 = tb_where(steps_0[i], tb_splat(0.0f), d_state_3 - (d_state_3 * steps_2[i]));
                        carry_0_steps[i] = d_state_2;
                        carry_0 = d_earlier_0;
                    }
                    TB_WRITE_QUAD(d_state_0, carry_0_steps);
                }
                TB_SET_FEATURE(d_earlier_carries_1[(t / LANES) * 32 + f], carry_0);
            }
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec sigmoid_6 = TB_CELL(sigmoid_2, f);
                const TbVec hidden_0 = TB_CELL(memory_2_gates_0, f);
                const TbVec le_0 = tb_le(tb_splat(0.0f), hidden_0);
                const TbVec sigmoid_7 = tb_sigmoid(hidden_0);
                const TbVec candidate_2 = tb_where(le_0, hidden_0 + 0.5f, sigmoid_7);
                const TbVec memory_0 = tb_where(TB_CELL(starts_1, 0), tb_splat(0.0f), TB_CELL(earlier_1, f));
                const TbVec sub_1 = candidate_2 - memory_0;
                const TbVec state_0 = tb_fma(sigmoid_6, sub_1, memory_0);
                const TbVec d_sigmoid_0 = TB_CELL(d_output_2, f) * (state_0 - TB_CELL(output_0, f));
                const TbVec sigmoid_8 = TB_CELL(sigmoid_3, f);
                const TbVec d_highway_0 = d_sigmoid_0 * (sigmoid_8 * (1.0f - sigmoid_8));
                const TbVec d_state_2 = TB_CELL(d_state_0, f) + TB_CELL(d_sub_0, f);
                const TbVec d_gate_0 = (d_state_2 * sub_1) * (sigmoid_6 * (1.0f - sigmoid_6));
                const TbVec d_sub_2 = d_state_2 * sigmoid_6;
                const TbVec d_hidden_0 = tb_fma(tb_where(le_0, tb_splat(0.0f), d_sub_2), sigmoid_7 * (1.0f - sigmoid_7), tb_where(le_0, d_sub_2, tb_splat(0.0f)));
                TB_CELL(d_memory_2_gates_0, 64 + f) = d_highway_0;
                TB_CELL(d_memory_2_gates_0, 32 + f) = d_gate_0;
                TB_CELL(d_memory_2_gates_0, f) = d_hidden_0;
            }
            tb_barrier();
            tb_matmul(tile, d_output_3, d_memory_2_gates_0, memory_2_gates_weight_packed_near_0, 1, 96, 32, TB_FETCHED_TURNED);
            tb_accumulate(tile, d_memory_2_gates_weight_parts_0_sums, d_memory_2_gates_0, output_0, 96, 1, 32);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec d_output_5 = (TB_CELL(d_output_2, f) - TB_CELL(d_sub_0, f)) + TB_CELL(d_output_3, f);
                const TbVec sigmoid_6 = tb_sigmoid(TB_CELL(memory_1_gates_0, 64 + f));
                const TbVec d_sub_2 = d_output_5 * sigmoid_6;
                const TbVec sigmoid_7 = tb_sigmoid(TB_CELL(memory_1_gates_0, 32 + f));
                TB_CELL(d_sub_1, f) = d_sub_2;
                TB_CELL(sigmoid_4, f) = sigmoid_7;
                TB_CELL(d_output_4, f) = d_output_5;
                TB_CELL(sigmoid_5, f) = sigmoid_6;
            }
            tb_barrier();
            TB_SCANS(f, 32) {
                TbVec carry_0 = TB_BY_FEATURE(d_earlier_carries_0[(t / LANES + 1) * 32 + f]);
                TB_IN_ORDER(r, LANES, 4, -1) {
                    TB_READ_QUAD(steps_0, starts_1, 0, false);
                    TB_READ_QUAD(steps_1, d_sub_1, f, true);
                    TB_READ_QUAD(steps_2, sigmoid_4, f, true);
                    TbQuad carry_0_steps;
                    TB_IN_ORDER(i, 4, 1, -1) {
                        const TbVec d_state_2 = carry_0;
                        const TbVec d_state_3 = d_state_2 + steps_1[i];
                        const TbVec d_earlier_0 = tb_where(steps_0[i], tb_splat(0.0f), d_state_3 - (d_state_3 * steps_2[i]));
                        carry_0_steps[i] = d_state_2;
                        carry_0 = d_earlier_0;
                    }
                    TB_WRITE_QUAD(d_state_1, carry_0_steps);
                }
                TB_SET_FEATURE(d_earlier_carries_0[(t / LANES) * 32 + f], carry_0);
            }
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec sigmoid_6 = TB_CELL(sigmoid_4, f);
                const TbVec hidden_0 = TB_CELL(memory_1_gates_0, f);
                const TbVec le_0 = tb_le(tb_splat(0.0f), hidden_0);
                const TbVec sigmoid_7 = tb_sigmoid(hidden_0);
                const TbVec candidate_2 = tb_where(le_0, hidden_0 + 0.5f, sigmoid_7);
                const TbVec memory_0 = tb_where(TB_CELL(starts_1, 0), tb_splat(0.0f), TB_CELL(earlier_0, f));
                const TbVec sub_1 = candidate_2 - memory_0;
                const TbVec state_0 = tb_fma(sigmoid_6, sub_1, memory_0);
                const TbVec d_sigmoid_0 = TB_CELL(d_output_4, f) * (state_0 - TB_CELL(encoder_0, f));
                const TbVec sigmoid_8 = TB_CELL(sigmoid_5, f);
                const TbVec d_highway_0 = d_sigmoid_0 * (sigmoid_8 * (1.0f - sigmoid_8));
                const TbVec d_state_2 = TB_CELL(d_state_1, f) + TB_CELL(d_sub_1, f);
                const TbVec d_gate_0 = (d_state_2 * sub_1) * (sigmoid_6 * (1.0f - sigmoid_6));
                const TbVec d_sub_2 = d_state_2 * sigmoid_6;
                const TbVec d_hidden_0 = tb_fma(tb_where(le_0, tb_splat(0.0f), d_sub_2), sigmoid_7 * (1.0f - sigmoid_7), tb_where(le_0, d_sub_2, tb_splat(0.0f)));
                TB_CELL(d_memory_1_gates_0, 64 + f) = d_highway_0;
                TB_CELL(d_memory_1_gates_0, 32 + f) = d_gate_0;
                TB_CELL(d_memory_1_gates_0, f) = d_hidden_0;
            }
            tb_barrier();
            tb_matmul(tile, d_encoder_0, d_memory_1_gates_0, memory_1_gates_weight_packed_near_0, 1, 96, 32, TB_FETCHED_TURNED);
            tb_accumulate(tile, d_memory_1_gates_weight_parts_0_sums, d_memory_1_gates_0, encoder_0, 96, 1, 32);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec d_encoder_2 = (TB_CELL(d_output_4, f) - TB_CELL(d_sub_1, f)) + TB_CELL(d_encoder_0, f);
                TB_CELL(d_encoder_1, f) = d_encoder_2;
            }
            tb_barrier();
            tb_accumulate(tile, d_encoder_weight_parts_0_sums, d_encoder_1, obs_1, 32, 1, 118);
            tb_barrier();
        }
    }
    tb_across(tile, summed_parts_0 + (size_t)task * 16, summed_0, 1, TB_SUM);
    tb_across(tile, summed_parts_1 + (size_t)task * 16, summed_1, 1, TB_SUM);
    tb_across(tile, summed_parts_2 + (size_t)task * 16, summed_2, 1, TB_SUM);
    tb_across(tile, all_advantage_parts_0 + (size_t)task * 16, all_advantage_0, 1, TB_SUM);
    tb_across(tile, all_gain_parts_0 + (size_t)task * 16, all_gain_0, 1, TB_SUM);
    tb_across(tile, all_miss_parts_0 + (size_t)task * 16, all_miss_0, 1, TB_SUM);
    tb_across(tile, summed_parts_3 + (size_t)task * 16, summed_3, 1, TB_SUM);
    tb_across(tile, summed_parts_4 + (size_t)task * 16, summed_4, 1, TB_SUM);
    tb_across(tile, summed_parts_5 + (size_t)task * 16, summed_5, 1, TB_SUM);
    tb_flush(tile, d_critic_weight_parts_0 + (size_t)task * 32, d_critic_weight_parts_0_sums, 1, 32);
    tb_flush(tile, d_actor_weight_parts_0 + (size_t)task * 96, d_actor_weight_parts_0_sums, 3, 32);
    tb_flush(tile, d_memory_2_gates_weight_parts_0 + (size_t)task * 3072, d_memory_2_gates_weight_parts_0_sums, 96, 32);
    tb_flush(tile, d_memory_1_gates_weight_parts_0 + (size_t)task * 3072, d_memory_1_gates_weight_parts_0_sums, 96, 32);
    tb_flush(tile, d_encoder_weight_parts_0 + (size_t)task * 3776, d_encoder_weight_parts_0_sums, 32, 118);
    tb_barrier();
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 25
 * Cut: ranks exchange its results
 * Tasks: 50, each a block of 256 threads, run by each of up to 64 ranks
 * Cost: 20.1 kFLOP, 5.26 MB
 */
TB_KERNEL(tb_train_5_subtotals_64, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 12) {
        float *const d_memory_2_gates_weight_parts_0 = (float *)(arena + 10866176); /* [128][3072] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        tb_subtotal(message_0 + 0, d_memory_2_gates_weight_parts_0, task * 256, tb_least(task * 256 + 256, 3072), 128, 3072, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 24) {
        float *const d_memory_1_gates_weight_parts_0 = (float *)(arena + 12439040); /* [128][3072] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        tb_subtotal(message_0 + 3072, d_memory_1_gates_weight_parts_0, (task - 12) * 256, tb_least((task - 12) * 256 + 256, 3072), 128, 3072, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 39) {
        float *const d_encoder_weight_parts_0 = (float *)(arena + 14011904); /* [128][3776] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        tb_subtotal(message_0 + 6144, d_encoder_weight_parts_0, (task - 24) * 256, tb_least((task - 24) * 256 + 256, 3776), 128, 3776, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 40) {
        float *const summed_parts_0 = (float *)(arena + 16002560); /* [128][16] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        tb_subtotal(message_0 + 9920, summed_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 41) {
        float *const summed_parts_0 = (float *)(arena + 16010752); /* [128][16] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        tb_subtotal(message_0 + 9921, summed_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 42) {
        float *const summed_parts_0 = (float *)(arena + 15945216); /* [128][16] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        tb_subtotal(message_0 + 9922, summed_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 43) {
        float *const summed_parts_0 = (float *)(arena + 15953408); /* [128][16] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        tb_subtotal(message_0 + 9923, summed_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 44) {
        float *const summed_parts_0 = (float *)(arena + 15961600); /* [128][16] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        tb_subtotal(message_0 + 9924, summed_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 45) {
        float *const all_advantage_parts_0 = (float *)(arena + 15969792); /* [128][16] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        tb_subtotal(message_0 + 9925, all_advantage_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 46) {
        float *const all_gain_parts_0 = (float *)(arena + 15977984); /* [128][16] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        tb_subtotal(message_0 + 9926, all_gain_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 47) {
        float *const all_miss_parts_0 = (float *)(arena + 15986176); /* [128][16] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        tb_subtotal(message_0 + 9927, all_miss_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 48) {
        float *const summed_parts_0 = (float *)(arena + 15994368); /* [128][16] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        tb_subtotal(message_0 + 9928, summed_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 49) {
        float *const d_actor_weight_parts_0 = (float *)(arena + 10817024); /* [128][96] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        tb_subtotal(message_0 + 9929, d_actor_weight_parts_0, 0, 96, 128, 96, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 50) {
        float *const d_critic_weight_parts_0 = (float *)(arena + 10800640); /* [128][32] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        tb_subtotal(message_0 + 10025, d_critic_weight_parts_0, 0, 32, 128, 32, TB_SUM, loops.rank, loops.ranks);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 25
 * Cut: it combines results over all the rows of the kernel before
 * Tasks: 46, each a block of 256 threads
 * Cost: 1.29 MFLOP, 5.26 MB
 */
TB_KERNEL(tb_train_6_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    TB_TASK_MEMORY(256, 0, 0);
    if (task < 1) {
        float *const metric_learning_rate_0 = (float *)(arena + 1077376); /* variable */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 420352); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 420480); /* variable */
        float *const setting_lr_0 = (float *)(arena + 420864); /* variable */
        TB_ELEMENTS(f, 0, 1) {
            const TbVec div_0 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec fma_0 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_0), tb_splat(0.5f));
            const TbVec value_0 = fma_0 * tb_splat(setting_lr_0[0]);
            const TbVec add_0 = tb_splat(metric_learning_rate_0[0]) + value_0;
            metric_learning_rate_0[0] = tb_first(add_0);
        }
    } else if (task < 13) {
        float *const d_memory_2_gates_weight_parts_0 = (float *)(arena + 10866176); /* [128][3072] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        float *const d_memory_2_gates_weight_0 = (float *)(arena + 1077888); /* [96][32] */
        tb_combine_shared(d_memory_2_gates_weight_0, d_memory_2_gates_weight_parts_0, (task - 1) * 256, tb_least((task - 1) * 256 + 256, 3072), 128, 3072, TB_SUM, message_0 + 0, loops.ranks, 64);
    } else if (task < 25) {
        float *const d_memory_1_gates_weight_parts_0 = (float *)(arena + 12439040); /* [128][3072] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        float *const d_memory_1_gates_weight_0 = (float *)(arena + 16059200); /* [96][32] */
        tb_combine_shared(d_memory_1_gates_weight_0, d_memory_1_gates_weight_parts_0, (task - 13) * 256, tb_least((task - 13) * 256 + 256, 3072), 128, 3072, TB_SUM, message_0 + 3072, loops.ranks, 64);
    } else if (task < 40) {
        float *const d_encoder_weight_parts_0 = (float *)(arena + 14011904); /* [128][3776] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        float *const d_encoder_weight_0 = (float *)(arena + 16071488); /* [32][118] */
        tb_combine_shared(d_encoder_weight_0, d_encoder_weight_parts_0, (task - 25) * 256, tb_least((task - 25) * 256 + 256, 3776), 128, 3776, TB_SUM, message_0 + 6144, loops.ranks, 64);
    } else if (task < 41) {
        float *const summed_parts_0 = (float *)(arena + 16002560); /* [128][16] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        float *const summed_0 = (float *)(fast + 0);
        float *const metric_approx_kl_0 = (float *)(arena + 1076992); /* variable */
        tb_combine_shared(summed_0, summed_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 9920, loops.ranks, 64);
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec add_0 = tb_splat(metric_approx_kl_0[0]) + (tb_splat(summed_0[0]) / 16384.0f);
            metric_approx_kl_0[0] = tb_first(add_0);
        }
    } else if (task < 42) {
        float *const summed_parts_0 = (float *)(arena + 16010752); /* [128][16] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        float *const summed_0 = (float *)(fast + 0);
        float *const metric_clip_fraction_0 = (float *)(arena + 1077056); /* variable */
        tb_combine_shared(summed_0, summed_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 9921, loops.ranks, 64);
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec add_0 = tb_splat(metric_clip_fraction_0[0]) + (tb_splat(summed_0[0]) / 16384.0f);
            metric_clip_fraction_0[0] = tb_first(add_0);
        }
    } else if (task < 43) {
        float *const summed_parts_0 = (float *)(arena + 15945216); /* [128][16] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        float *const summed_0 = (float *)(fast + 0);
        float *const summed_parts_1 = (float *)(arena + 15953408); /* [128][16] */
        float *const summed_1 = (float *)(fast + 64);
        float *const summed_parts_2 = (float *)(arena + 15961600); /* [128][16] */
        float *const summed_2 = (float *)(fast + 128);
        float *const all_advantage_parts_0 = (float *)(arena + 15969792); /* [128][16] */
        float *const all_advantage_0 = (float *)(fast + 192);
        float *const metric_explained_variance_0 = (float *)(arena + 1077312); /* variable */
        tb_combine_shared(summed_0, summed_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 9922, loops.ranks, 64);
        tb_combine_shared(summed_1, summed_parts_1, 0, 1, 128, 16, TB_SUM, message_0 + 9923, loops.ranks, 64);
        tb_combine_shared(summed_2, summed_parts_2, 0, 1, 128, 16, TB_SUM, message_0 + 9924, loops.ranks, 64);
        tb_combine_shared(all_advantage_0, all_advantage_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 9925, loops.ranks, 64);
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec square_0 = tb_splat(summed_0[0]) / 16384.0f;
            const TbVec div_0 = tb_splat(summed_1[0]) / 16384.0f;
            const TbVec variance_0 = tb_fnma(div_0, div_0, square_0);
            const TbVec div_1 = tb_splat(all_advantage_0[0]) / 16384.0f;
            const TbVec div_2 = tb_fnma(div_1, div_1, tb_splat(summed_2[0]) / 16384.0f) / variance_0;
            const TbVec explained_0 = tb_where(tb_lt(1e-05f * square_0, variance_0), 1.0f - div_2, tb_splat(TB_NAN));
            const TbVec add_0 = tb_splat(metric_explained_variance_0[0]) + explained_0;
            metric_explained_variance_0[0] = tb_first(add_0);
        }
    } else if (task < 44) {
        float *const all_gain_parts_0 = (float *)(arena + 15977984); /* [128][16] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        float *const all_gain_0 = (float *)(fast + 0);
        float *const all_miss_parts_0 = (float *)(arena + 15986176); /* [128][16] */
        float *const all_miss_0 = (float *)(fast + 64);
        float *const summed_parts_0 = (float *)(arena + 15994368); /* [128][16] */
        float *const summed_0 = (float *)(fast + 128);
        float *const metric_policy_loss_0 = (float *)(arena + 1077568); /* variable */
        float *const metric_value_loss_0 = (float *)(arena + 1077632); /* variable */
        float *const metric_entropy_0 = (float *)(arena + 1077120); /* variable */
        float *const setting_entropy_coef_0 = (float *)(arena + 420672); /* variable */
        float *const setting_value_coef_0 = (float *)(arena + 421120); /* variable */
        float *const alarm_1_0 = (float *)(arena + 1076608); /* variable */
        tb_combine_shared(all_gain_0, all_gain_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 9926, loops.ranks, 64);
        tb_combine_shared(all_miss_0, all_miss_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 9927, loops.ranks, 64);
        tb_combine_shared(summed_0, summed_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 9928, loops.ranks, 64);
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec sub_0 = tb_splat(metric_policy_loss_0[0]) - (tb_splat(all_gain_0[0]) / 16384.0f);
            metric_policy_loss_0[0] = tb_first(sub_0);
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec value_loss_0 = 0.5f * (tb_splat(all_miss_0[0]) / 16384.0f);
            const TbVec add_0 = tb_splat(metric_value_loss_0[0]) + value_loss_0;
            metric_value_loss_0[0] = tb_first(add_0);
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec entropy_0 = tb_splat(summed_0[0]) / 16384.0f;
            const TbVec add_0 = tb_splat(metric_entropy_0[0]) + entropy_0;
            metric_entropy_0[0] = tb_first(add_0);
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec entropy_0 = tb_splat(summed_0[0]) / 16384.0f;
            const TbVec value_loss_0 = 0.5f * (tb_splat(all_miss_0[0]) / 16384.0f);
            const TbVec sub_0 = (tb_splat(setting_value_coef_0[0]) * value_loss_0) - (tb_splat(all_gain_0[0]) / 16384.0f);
            const TbVec fnma_0 = tb_fnma(tb_splat(setting_entropy_coef_0[0]), entropy_0, sub_0);
            const TbVec fma_0 = tb_fma(fnma_0, tb_splat(9.094947e-13f), tb_splat(alarm_1_0[0]));
            alarm_1_0[0] = tb_first(fma_0);
        }
    } else if (task < 45) {
        float *const d_actor_weight_parts_0 = (float *)(arena + 10817024); /* [128][96] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        float *const d_actor_weight_0 = (float *)(arena + 1090176); /* [3][32] */
        float *const sum_0 = (float *)(arena + 1077760);
        tb_combine_shared(d_actor_weight_0, d_actor_weight_parts_0, 0, 96, 128, 96, TB_SUM, message_0 + 9929, loops.ranks, 64);
        tb_barrier();
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 96) {
                const TbVec d_actor_weight_1 = TB_RUN(d_actor_weight_0, f);
                total += tb_below(f, 96, d_actor_weight_1 * d_actor_weight_1, 0.0f);
            }
            tb_total(sum_0, total, TB_SUM);
        }
    } else if (task < 46) {
        float *const d_critic_weight_parts_0 = (float *)(arena + 10800640); /* [128][32] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        float *const d_critic_weight_0 = (float *)(arena + 1090560); /* [1][32] */
        float *const sum_0 = (float *)(arena + 1090688);
        tb_combine_shared(d_critic_weight_0, d_critic_weight_parts_0, 0, 32, 128, 32, TB_SUM, message_0 + 10025, loops.ranks, 64);
        tb_barrier();
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 32) {
                const TbVec d_critic_weight_1 = TB_RUN(d_critic_weight_0, f);
                total += tb_below(f, 32, d_critic_weight_1 * d_critic_weight_1, 0.0f);
            }
            tb_total(sum_0, total, TB_SUM);
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 25
 * Cut: it needs sum, from other tasks of the kernel before
 * Tasks: 1, each a block of 256 threads
 * Cost: 29.4 kFLOP, 42.3 kB
 */
TB_KERNEL(tb_train_7_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    TB_TASK_MEMORY(1664, 0, 0);
    if (task < 1) {
        float *const d_encoder_weight_0 = (float *)(arena + 16071488); /* [32][118] */
        float *const squares_0 = (float *)(arena + 1090752);
        float *const d_memory_1_gates_weight_0 = (float *)(arena + 16059200); /* [96][32] */
        float *const sum_0 = (float *)(arena + 1090816);
        float *const d_memory_2_gates_weight_0 = (float *)(arena + 1077888); /* [96][32] */
        float *const sum_1 = (float *)(arena + 1090880);
        float *const setting_momentum_0 = (float *)(arena + 420992); /* variable */
        float *const optimizer_actor_weight_m_0 = (float *)(arena + 359680); /* variable [3][32] */
        float *const d_actor_weight_0 = (float *)(arena + 1090176); /* [3][32] */
        float *const setting_max_grad_norm_0 = (float *)(arena + 420928); /* variable */
        float *const sum_2 = (float *)(arena + 1077760);
        float *const sum_3 = (float *)(arena + 1090688);
        float *const fma_0 = (float *)(fast + 0); /* [3][32] */
        float *const gradient_0 = (float *)(fast + 384); /* [3][32] */
        float *const optimizer_critic_weight_m_0 = (float *)(arena + 360064); /* variable [1][32] */
        float *const d_critic_weight_0 = (float *)(arena + 1090560); /* [1][32] */
        float *const fma_1 = (float *)(fast + 1152); /* [1][32] */
        float *const gradient_1 = (float *)(fast + 1280); /* [1][32] */
        float *const sum_4 = (float *)(fast + 1536);
        float *const fma_2 = (float *)(fast + 768); /* [3][32] */
        float *const sum_5 = (float *)(fast + 1600);
        float *const fma_3 = (float *)(fast + 1408); /* [1][32] */
        float *const div_0 = (float *)(fast + 0); /* [3][32] */
        float *const div_1 = (float *)(fast + 1152); /* [1][32] */
        float *const gram_0 = (float *)(fast + 384); /* [3][3] */
        float *const gram_1 = (float *)(fast + 512); /* [1][1] */
        float *const matmul_0 = (float *)(fast + 448); /* [3][3] */
        float *const matmul_1 = (float *)(fast + 576); /* [1][1] */
        float *const polynomial_0 = (float *)(fast + 768); /* [3][3] */
        float *const polynomial_1 = (float *)(fast + 832); /* [1][1] */
        float *const matmul_2 = (float *)(fast + 384); /* [3][32] */
        float *const matmul_3 = (float *)(fast + 1280); /* [1][32] */
        float *const fma_4 = (float *)(fast + 768); /* [3][32] */
        float *const fma_5 = (float *)(fast + 1408); /* [1][32] */
        float *const gram_2 = (float *)(fast + 0); /* [3][3] */
        float *const gram_3 = (float *)(fast + 128); /* [1][1] */
        float *const matmul_4 = (float *)(fast + 64); /* [3][3] */
        float *const matmul_5 = (float *)(fast + 192); /* [1][1] */
        float *const polynomial_2 = (float *)(fast + 384); /* [3][3] */
        float *const polynomial_3 = (float *)(fast + 448); /* [1][1] */
        float *const matmul_6 = (float *)(fast + 0); /* [3][32] */
        float *const matmul_7 = (float *)(fast + 1152); /* [1][32] */
        float *const fma_6 = (float *)(fast + 384); /* [3][32] */
        float *const fma_7 = (float *)(fast + 1280); /* [1][32] */
        float *const gram_4 = (float *)(fast + 0); /* [3][3] */
        float *const gram_5 = (float *)(fast + 128); /* [1][1] */
        float *const matmul_8 = (float *)(fast + 64); /* [3][3] */
        float *const matmul_9 = (float *)(fast + 192); /* [1][1] */
        float *const polynomial_4 = (float *)(fast + 768); /* [3][3] */
        float *const polynomial_5 = (float *)(fast + 832); /* [1][1] */
        float *const matmul_10 = (float *)(fast + 0); /* [3][32] */
        float *const matmul_11 = (float *)(fast + 1152); /* [1][32] */
        float *const fma_8 = (float *)(fast + 768); /* [3][32] */
        float *const fma_9 = (float *)(fast + 1408); /* [1][32] */
        float *const gram_6 = (float *)(fast + 0); /* [3][3] */
        float *const gram_7 = (float *)(fast + 128); /* [1][1] */
        float *const matmul_12 = (float *)(fast + 64); /* [3][3] */
        float *const matmul_13 = (float *)(fast + 192); /* [1][1] */
        float *const polynomial_6 = (float *)(fast + 384); /* [3][3] */
        float *const polynomial_7 = (float *)(fast + 448); /* [1][1] */
        float *const matmul_14 = (float *)(fast + 0); /* [3][32] */
        float *const matmul_15 = (float *)(fast + 1152); /* [1][32] */
        float *const fma_10 = (float *)(fast + 384); /* [3][32] */
        float *const fma_11 = (float *)(fast + 1280); /* [1][32] */
        float *const gram_8 = (float *)(fast + 0); /* [3][3] */
        float *const gram_9 = (float *)(fast + 128); /* [1][1] */
        float *const matmul_16 = (float *)(fast + 64); /* [3][3] */
        float *const matmul_17 = (float *)(fast + 192); /* [1][1] */
        float *const polynomial_8 = (float *)(fast + 896); /* [3][3] */
        float *const polynomial_9 = (float *)(fast + 960); /* [1][1] */
        float *const matmul_18 = (float *)(fast + 0); /* [3][32] */
        float *const matmul_19 = (float *)(fast + 768); /* [1][32] */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 420352); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 420480); /* variable */
        float *const setting_lr_0 = (float *)(arena + 420864); /* variable */
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        float *const critic_weight_0 = (float *)(arena + 384); /* variable [1][32] */
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 3776) {
                const TbVec d_encoder_weight_1 = TB_RUN(d_encoder_weight_0, f);
                total += tb_below(f, 3776, d_encoder_weight_1 * d_encoder_weight_1, 0.0f);
            }
            tb_total(squares_0, total, TB_SUM);
        }
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 3072) {
                const TbVec d_memory_1_gates_weight_1 = TB_RUN(d_memory_1_gates_weight_0, f);
                total += tb_below(f, 3072, d_memory_1_gates_weight_1 * d_memory_1_gates_weight_1, 0.0f);
            }
            tb_total(sum_0, total, TB_SUM);
        }
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 3072) {
                const TbVec d_memory_2_gates_weight_1 = TB_RUN(d_memory_2_gates_weight_0, f);
                total += tb_below(f, 3072, d_memory_2_gates_weight_1 * d_memory_2_gates_weight_1, 0.0f);
            }
            tb_total(sum_1, total, TB_SUM);
        }
        tb_barrier();
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
            const TbVec squares_2 = squares_1 + tb_splat(sum_1[0]);
            const TbVec squares_3 = squares_2 + tb_splat(sum_2[0]);
            const TbVec squares_4 = squares_3 + tb_splat(sum_3[0]);
            const TbVec div_2 = tb_splat(setting_max_grad_norm_0[0]) / (tb_sqrt(squares_4) + 1e-06f);
            const TbVec scale_0 = tb_min(tb_splat(1.0f), div_2);
            TB_RUNS(f, 0, 96) {
                const TbVec gradient_2 = TB_RUN(d_actor_weight_0, f) * scale_0;
                const TbVec fma_12 = tb_fma(setting_momentum_1, TB_RUN(optimizer_actor_weight_m_0, f), gradient_2);
                TB_RUN(fma_0, f) = fma_12;
                TB_RUN(gradient_0, f) = gradient_2;
                TB_RUN(optimizer_actor_weight_m_0, f) = fma_12;
            }
        }
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
            const TbVec squares_2 = squares_1 + tb_splat(sum_1[0]);
            const TbVec squares_3 = squares_2 + tb_splat(sum_2[0]);
            const TbVec squares_4 = squares_3 + tb_splat(sum_3[0]);
            const TbVec div_2 = tb_splat(setting_max_grad_norm_0[0]) / (tb_sqrt(squares_4) + 1e-06f);
            const TbVec scale_0 = tb_min(tb_splat(1.0f), div_2);
            TB_RUNS(f, 0, 32) {
                const TbVec gradient_2 = TB_RUN(d_critic_weight_0, f) * scale_0;
                const TbVec fma_12 = tb_fma(setting_momentum_1, TB_RUN(optimizer_critic_weight_m_0, f), gradient_2);
                TB_RUN(fma_1, f) = fma_12;
                TB_RUN(gradient_1, f) = gradient_2;
                TB_RUN(optimizer_critic_weight_m_0, f) = fma_12;
            }
        }
        tb_barrier();
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 96) {
                const TbVec fma_12 = tb_fma(setting_momentum_1, TB_RUN(fma_0, f), TB_RUN(gradient_0, f));
                TB_RUN(fma_2, f) = fma_12;
                total += tb_below(f, 96, fma_12 * fma_12, 0.0f);
            }
            tb_total(sum_4, total, TB_SUM);
        }
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 32) {
                const TbVec fma_12 = tb_fma(setting_momentum_1, TB_RUN(fma_1, f), TB_RUN(gradient_1, f));
                TB_RUN(fma_3, f) = fma_12;
                total += tb_below(f, 32, fma_12 * fma_12, 0.0f);
            }
            tb_total(sum_5, total, TB_SUM);
        }
        tb_barrier();
        {
            const TbVec max_0 = tb_max(tb_sqrt(tb_splat(sum_4[0])), tb_splat(1e-07f));
            TB_RUNS(f, 0, 96) {
                const TbVec div_2 = TB_RUN(fma_2, f) / max_0;
                TB_RUN(div_0, f) = div_2;
            }
        }
        {
            const TbVec max_0 = tb_max(tb_sqrt(tb_splat(sum_5[0])), tb_splat(1e-07f));
            TB_RUNS(f, 0, 32) {
                const TbVec div_2 = TB_RUN(fma_3, f) / max_0;
                TB_RUN(div_1, f) = div_2;
            }
        }
        tb_barrier();
        tb_product(gram_0, div_0, div_0, 0, 3, 3, 32, 3, false, true);
        tb_product(gram_1, div_1, div_1, 0, 1, 1, 32, 1, false, true);
        tb_barrier();
        tb_product(matmul_0, gram_0, gram_0, 0, 3, 3, 3, 3, false, false);
        tb_product(matmul_1, gram_1, gram_1, 0, 1, 1, 1, 1, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 9) {
            const TbVec polynomial_10 = tb_fma(tb_splat(2.927f), TB_RUN(matmul_0, f), -6.8946f * TB_RUN(gram_0, f));
            TB_RUN(polynomial_0, f) = polynomial_10;
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec polynomial_10 = tb_fma(tb_splat(2.927f), tb_splat(matmul_1[0]), -6.8946f * tb_splat(gram_1[0]));
            polynomial_1[0] = tb_first(polynomial_10);
        }
        tb_barrier();
        tb_product(matmul_2, polynomial_0, div_0, 0, 3, 3, 3, 32, false, false);
        tb_product(matmul_3, polynomial_1, div_1, 0, 1, 1, 1, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 96) {
            const TbVec fma_12 = tb_fma(tb_splat(4.0848f), TB_RUN(div_0, f), TB_RUN(matmul_2, f));
            TB_RUN(fma_4, f) = fma_12;
        }
        TB_RUNS(f, 0, 32) {
            const TbVec fma_12 = tb_fma(tb_splat(4.0848f), TB_RUN(div_1, f), TB_RUN(matmul_3, f));
            TB_RUN(fma_5, f) = fma_12;
        }
        tb_barrier();
        tb_product(gram_2, fma_4, fma_4, 0, 3, 3, 32, 3, false, true);
        tb_product(gram_3, fma_5, fma_5, 0, 1, 1, 32, 1, false, true);
        tb_barrier();
        tb_product(matmul_4, gram_2, gram_2, 0, 3, 3, 3, 3, false, false);
        tb_product(matmul_5, gram_3, gram_3, 0, 1, 1, 1, 1, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 9) {
            const TbVec polynomial_10 = tb_fma(tb_splat(2.6377f), TB_RUN(matmul_4, f), -6.3029f * TB_RUN(gram_2, f));
            TB_RUN(polynomial_2, f) = polynomial_10;
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec polynomial_10 = tb_fma(tb_splat(2.6377f), tb_splat(matmul_5[0]), -6.3029f * tb_splat(gram_3[0]));
            polynomial_3[0] = tb_first(polynomial_10);
        }
        tb_barrier();
        tb_product(matmul_6, polynomial_2, fma_4, 0, 3, 3, 3, 32, false, false);
        tb_product(matmul_7, polynomial_3, fma_5, 0, 1, 1, 1, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 96) {
            const TbVec fma_12 = tb_fma(tb_splat(3.9505f), TB_RUN(fma_4, f), TB_RUN(matmul_6, f));
            TB_RUN(fma_6, f) = fma_12;
        }
        TB_RUNS(f, 0, 32) {
            const TbVec fma_12 = tb_fma(tb_splat(3.9505f), TB_RUN(fma_5, f), TB_RUN(matmul_7, f));
            TB_RUN(fma_7, f) = fma_12;
        }
        tb_barrier();
        tb_product(gram_4, fma_6, fma_6, 0, 3, 3, 32, 3, false, true);
        tb_product(gram_5, fma_7, fma_7, 0, 1, 1, 32, 1, false, true);
        tb_barrier();
        tb_product(matmul_8, gram_4, gram_4, 0, 3, 3, 3, 3, false, false);
        tb_product(matmul_9, gram_5, gram_5, 0, 1, 1, 1, 1, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 9) {
            const TbVec polynomial_10 = tb_fma(tb_splat(2.3037f), TB_RUN(matmul_8, f), -5.5913f * TB_RUN(gram_4, f));
            TB_RUN(polynomial_4, f) = polynomial_10;
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec polynomial_10 = tb_fma(tb_splat(2.3037f), tb_splat(matmul_9[0]), -5.5913f * tb_splat(gram_5[0]));
            polynomial_5[0] = tb_first(polynomial_10);
        }
        tb_barrier();
        tb_product(matmul_10, polynomial_4, fma_6, 0, 3, 3, 3, 32, false, false);
        tb_product(matmul_11, polynomial_5, fma_7, 0, 1, 1, 1, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 96) {
            const TbVec fma_12 = tb_fma(tb_splat(3.7418f), TB_RUN(fma_6, f), TB_RUN(matmul_10, f));
            TB_RUN(fma_8, f) = fma_12;
        }
        TB_RUNS(f, 0, 32) {
            const TbVec fma_12 = tb_fma(tb_splat(3.7418f), TB_RUN(fma_7, f), TB_RUN(matmul_11, f));
            TB_RUN(fma_9, f) = fma_12;
        }
        tb_barrier();
        tb_product(gram_6, fma_8, fma_8, 0, 3, 3, 32, 3, false, true);
        tb_product(gram_7, fma_9, fma_9, 0, 1, 1, 32, 1, false, true);
        tb_barrier();
        tb_product(matmul_12, gram_6, gram_6, 0, 3, 3, 3, 3, false, false);
        tb_product(matmul_13, gram_7, gram_7, 0, 1, 1, 1, 1, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 9) {
            const TbVec polynomial_10 = tb_fma(tb_splat(1.2046f), TB_RUN(matmul_12, f), -3.1427f * TB_RUN(gram_6, f));
            TB_RUN(polynomial_6, f) = polynomial_10;
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec polynomial_10 = tb_fma(tb_splat(1.2046f), tb_splat(matmul_13[0]), -3.1427f * tb_splat(gram_7[0]));
            polynomial_7[0] = tb_first(polynomial_10);
        }
        tb_barrier();
        tb_product(matmul_14, polynomial_6, fma_8, 0, 3, 3, 3, 32, false, false);
        tb_product(matmul_15, polynomial_7, fma_9, 0, 1, 1, 1, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 96) {
            const TbVec fma_12 = tb_fma(tb_splat(2.8769f), TB_RUN(fma_8, f), TB_RUN(matmul_14, f));
            TB_RUN(fma_10, f) = fma_12;
        }
        TB_RUNS(f, 0, 32) {
            const TbVec fma_12 = tb_fma(tb_splat(2.8769f), TB_RUN(fma_9, f), TB_RUN(matmul_15, f));
            TB_RUN(fma_11, f) = fma_12;
        }
        tb_barrier();
        tb_product(gram_8, fma_10, fma_10, 0, 3, 3, 32, 3, false, true);
        tb_product(gram_9, fma_11, fma_11, 0, 1, 1, 32, 1, false, true);
        tb_barrier();
        tb_product(matmul_16, gram_8, gram_8, 0, 3, 3, 3, 3, false, false);
        tb_product(matmul_17, gram_9, gram_9, 0, 1, 1, 1, 1, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 9) {
            const TbVec polynomial_10 = tb_fma(tb_splat(1.2012f), TB_RUN(matmul_16, f), -3.0525f * TB_RUN(gram_8, f));
            TB_RUN(polynomial_8, f) = polynomial_10;
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec polynomial_10 = tb_fma(tb_splat(1.2012f), tb_splat(matmul_17[0]), -3.0525f * tb_splat(gram_9[0]));
            polynomial_9[0] = tb_first(polynomial_10);
        }
        tb_barrier();
        tb_product(matmul_18, polynomial_8, fma_10, 0, 3, 3, 3, 32, false, false);
        tb_product(matmul_19, polynomial_9, fma_11, 0, 1, 1, 1, 32, false, false);
        tb_barrier();
        {
            const TbVec div_2 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec fma_12 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_2), tb_splat(0.5f));
            const TbVec value_0 = fma_12 * tb_splat(setting_lr_0[0]);
            const TbVec fnma_0 = tb_fnma(value_0, tb_splat(0.0f), tb_splat(1.0f));
            TB_RUNS(f, 0, 96) {
                const TbVec direction_0 = tb_fma(tb_splat(2.8366f), TB_RUN(fma_10, f), TB_RUN(matmul_18, f));
                const TbVec fnma_1 = tb_fnma(value_0, direction_0, TB_RUN(actor_weight_0, f) * fnma_0);
                TB_RUN(actor_weight_0, f) = fnma_1;
            }
        }
        {
            const TbVec div_2 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec fma_12 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_2), tb_splat(0.5f));
            const TbVec value_0 = fma_12 * tb_splat(setting_lr_0[0]);
            const TbVec fnma_0 = tb_fnma(value_0, tb_splat(0.0f), tb_splat(1.0f));
            TB_RUNS(f, 0, 32) {
                const TbVec direction_0 = tb_fma(tb_splat(2.8366f), TB_RUN(fma_11, f), TB_RUN(matmul_19, f));
                const TbVec fnma_1 = tb_fnma(value_0, direction_0, TB_RUN(critic_weight_0, f) * fnma_0);
                TB_RUN(critic_weight_0, f) = fnma_1;
            }
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17, 25
 * Cut: it needs sum, from other tasks of the kernel before
 * Tasks: 3, each a block of 256 threads
 * Cost: 7.59 MFLOP, 198 kB
 */
TB_KERNEL(tb_train_8_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    TB_TASK_MEMORY(45376, 0, 0);
    if (task < 1) {
        float *const setting_momentum_0 = (float *)(arena + 420992); /* variable */
        float *const optimizer_encoder_weight_m_0 = (float *)(arena + 360192); /* variable [32][118] */
        float *const d_encoder_weight_0 = (float *)(arena + 16071488); /* [32][118] */
        float *const setting_max_grad_norm_0 = (float *)(arena + 420928); /* variable */
        float *const squares_0 = (float *)(arena + 1090752);
        float *const sum_0 = (float *)(arena + 1090816);
        float *const sum_1 = (float *)(arena + 1090880);
        float *const sum_2 = (float *)(arena + 1077760);
        float *const sum_3 = (float *)(arena + 1090688);
        float *const fma_0 = (float *)(fast + 0); /* [32][118] */
        float *const gradient_0 = (float *)(fast + 15104); /* [32][118] */
        float *const sum_4 = (float *)(fast + 45312);
        float *const fma_1 = (float *)(fast + 30208); /* [32][118] */
        float *const div_0 = (float *)(fast + 0); /* [32][118] */
        float *const gram_0 = (float *)(fast + 15104); /* [32][32] */
        float *const matmul_0 = (float *)(fast + 19200); /* [32][32] */
        float *const polynomial_0 = (float *)(fast + 30208); /* [32][32] */
        float *const matmul_1 = (float *)(fast + 15104); /* [32][118] */
        float *const fma_2 = (float *)(fast + 30208); /* [32][118] */
        float *const gram_1 = (float *)(fast + 0); /* [32][32] */
        float *const matmul_2 = (float *)(fast + 4096); /* [32][32] */
        float *const polynomial_1 = (float *)(fast + 15104); /* [32][32] */
        float *const matmul_3 = (float *)(fast + 0); /* [32][118] */
        float *const fma_3 = (float *)(fast + 15104); /* [32][118] */
        float *const gram_2 = (float *)(fast + 0); /* [32][32] */
        float *const matmul_4 = (float *)(fast + 4096); /* [32][32] */
        float *const polynomial_2 = (float *)(fast + 30208); /* [32][32] */
        float *const matmul_5 = (float *)(fast + 0); /* [32][118] */
        float *const fma_4 = (float *)(fast + 30208); /* [32][118] */
        float *const gram_3 = (float *)(fast + 0); /* [32][32] */
        float *const matmul_6 = (float *)(fast + 4096); /* [32][32] */
        float *const polynomial_3 = (float *)(fast + 15104); /* [32][32] */
        float *const matmul_7 = (float *)(fast + 0); /* [32][118] */
        float *const fma_5 = (float *)(fast + 15104); /* [32][118] */
        float *const gram_4 = (float *)(fast + 0); /* [32][32] */
        float *const matmul_8 = (float *)(fast + 4096); /* [32][32] */
        float *const polynomial_4 = (float *)(fast + 30208); /* [32][32] */
        float *const matmul_9 = (float *)(fast + 0); /* [32][118] */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 420352); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 420480); /* variable */
        float *const setting_lr_0 = (float *)(arena + 420864); /* variable */
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
            const TbVec squares_2 = squares_1 + tb_splat(sum_1[0]);
            const TbVec squares_3 = squares_2 + tb_splat(sum_2[0]);
            const TbVec squares_4 = squares_3 + tb_splat(sum_3[0]);
            const TbVec div_1 = tb_splat(setting_max_grad_norm_0[0]) / (tb_sqrt(squares_4) + 1e-06f);
            const TbVec scale_0 = tb_min(tb_splat(1.0f), div_1);
            TB_RUNS(f, 0, 3776) {
                const TbVec gradient_1 = TB_RUN(d_encoder_weight_0, f) * scale_0;
                const TbVec fma_6 = tb_fma(setting_momentum_1, TB_RUN(optimizer_encoder_weight_m_0, f), gradient_1);
                TB_RUN(fma_0, f) = fma_6;
                TB_RUN(gradient_0, f) = gradient_1;
                TB_RUN(optimizer_encoder_weight_m_0, f) = fma_6;
            }
        }
        tb_barrier();
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 3776) {
                const TbVec fma_6 = tb_fma(setting_momentum_1, TB_RUN(fma_0, f), TB_RUN(gradient_0, f));
                TB_RUN(fma_1, f) = fma_6;
                total += tb_below(f, 3776, fma_6 * fma_6, 0.0f);
            }
            tb_total(sum_4, total, TB_SUM);
        }
        tb_barrier();
        {
            const TbVec max_0 = tb_max(tb_sqrt(tb_splat(sum_4[0])), tb_splat(1e-07f));
            TB_RUNS(f, 0, 3776) {
                const TbVec div_1 = TB_RUN(fma_1, f) / max_0;
                TB_RUN(div_0, f) = div_1;
            }
        }
        tb_barrier();
        tb_product(gram_0, div_0, div_0, 0, 32, 32, 118, 32, false, true);
        tb_barrier();
        tb_product(matmul_0, gram_0, gram_0, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.927f), TB_RUN(matmul_0, f), -6.8946f * TB_RUN(gram_0, f));
            TB_RUN(polynomial_0, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_1, polynomial_0, div_0, 0, 32, 32, 32, 118, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3776) {
            const TbVec fma_6 = tb_fma(tb_splat(4.0848f), TB_RUN(div_0, f), TB_RUN(matmul_1, f));
            TB_RUN(fma_2, f) = fma_6;
        }
        tb_barrier();
        tb_product(gram_1, fma_2, fma_2, 0, 32, 32, 118, 32, false, true);
        tb_barrier();
        tb_product(matmul_2, gram_1, gram_1, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.6377f), TB_RUN(matmul_2, f), -6.3029f * TB_RUN(gram_1, f));
            TB_RUN(polynomial_1, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_3, polynomial_1, fma_2, 0, 32, 32, 32, 118, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3776) {
            const TbVec fma_6 = tb_fma(tb_splat(3.9505f), TB_RUN(fma_2, f), TB_RUN(matmul_3, f));
            TB_RUN(fma_3, f) = fma_6;
        }
        tb_barrier();
        tb_product(gram_2, fma_3, fma_3, 0, 32, 32, 118, 32, false, true);
        tb_barrier();
        tb_product(matmul_4, gram_2, gram_2, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.3037f), TB_RUN(matmul_4, f), -5.5913f * TB_RUN(gram_2, f));
            TB_RUN(polynomial_2, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_5, polynomial_2, fma_3, 0, 32, 32, 32, 118, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3776) {
            const TbVec fma_6 = tb_fma(tb_splat(3.7418f), TB_RUN(fma_3, f), TB_RUN(matmul_5, f));
            TB_RUN(fma_4, f) = fma_6;
        }
        tb_barrier();
        tb_product(gram_3, fma_4, fma_4, 0, 32, 32, 118, 32, false, true);
        tb_barrier();
        tb_product(matmul_6, gram_3, gram_3, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(1.2046f), TB_RUN(matmul_6, f), -3.1427f * TB_RUN(gram_3, f));
            TB_RUN(polynomial_3, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_7, polynomial_3, fma_4, 0, 32, 32, 32, 118, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3776) {
            const TbVec fma_6 = tb_fma(tb_splat(2.8769f), TB_RUN(fma_4, f), TB_RUN(matmul_7, f));
            TB_RUN(fma_5, f) = fma_6;
        }
        tb_barrier();
        tb_product(gram_4, fma_5, fma_5, 0, 32, 32, 118, 32, false, true);
        tb_barrier();
        tb_product(matmul_8, gram_4, gram_4, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(1.2012f), TB_RUN(matmul_8, f), -3.0525f * TB_RUN(gram_4, f));
            TB_RUN(polynomial_4, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_9, polynomial_4, fma_5, 0, 32, 32, 32, 118, false, false);
        tb_barrier();
        {
            const TbVec div_1 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec fma_6 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_1), tb_splat(0.5f));
            const TbVec value_0 = fma_6 * tb_splat(setting_lr_0[0]);
            const TbVec fnma_0 = tb_fnma(value_0, tb_splat(0.0f), tb_splat(1.0f));
            TB_RUNS(f, 0, 3776) {
                const TbVec direction_0 = tb_fma(tb_splat(2.8366f), TB_RUN(fma_5, f), TB_RUN(matmul_9, f));
                const TbVec fnma_1 = tb_fnma(value_0, direction_0, TB_RUN(encoder_weight_0, f) * fnma_0);
                TB_RUN(encoder_weight_0, f) = fnma_1;
            }
        }
    } else if (task < 2) {
        float *const setting_momentum_0 = (float *)(arena + 420992); /* variable */
        float *const optimizer_memory_1_gates_weight_m_0 = (float *)(arena + 375296); /* variable [96][32] */
        float *const d_memory_1_gates_weight_0 = (float *)(arena + 16059200); /* [96][32] */
        float *const setting_max_grad_norm_0 = (float *)(arena + 420928); /* variable */
        float *const squares_0 = (float *)(arena + 1090752);
        float *const sum_0 = (float *)(arena + 1090816);
        float *const sum_1 = (float *)(arena + 1090880);
        float *const sum_2 = (float *)(arena + 1077760);
        float *const sum_3 = (float *)(arena + 1090688);
        float *const fma_0 = (float *)(fast + 0); /* [96][32] */
        float *const gradient_0 = (float *)(fast + 12288); /* [96][32] */
        float *const sum_4 = (float *)(fast + 36864);
        float *const fma_1 = (float *)(fast + 24576); /* [96][32] */
        float *const div_0 = (float *)(fast + 0); /* [96][32] */
        float *const gram_0 = (float *)(fast + 12288); /* [32][32] */
        float *const matmul_0 = (float *)(fast + 16384); /* [32][32] */
        float *const polynomial_0 = (float *)(fast + 24576); /* [32][32] */
        float *const matmul_1 = (float *)(fast + 12288); /* [96][32] */
        float *const fma_2 = (float *)(fast + 24576); /* [96][32] */
        float *const gram_1 = (float *)(fast + 0); /* [32][32] */
        float *const matmul_2 = (float *)(fast + 4096); /* [32][32] */
        float *const polynomial_1 = (float *)(fast + 12288); /* [32][32] */
        float *const matmul_3 = (float *)(fast + 0); /* [96][32] */
        float *const fma_3 = (float *)(fast + 12288); /* [96][32] */
        float *const gram_2 = (float *)(fast + 0); /* [32][32] */
        float *const matmul_4 = (float *)(fast + 4096); /* [32][32] */
        float *const polynomial_2 = (float *)(fast + 24576); /* [32][32] */
        float *const matmul_5 = (float *)(fast + 0); /* [96][32] */
        float *const fma_4 = (float *)(fast + 24576); /* [96][32] */
        float *const gram_3 = (float *)(fast + 0); /* [32][32] */
        float *const matmul_6 = (float *)(fast + 4096); /* [32][32] */
        float *const polynomial_3 = (float *)(fast + 12288); /* [32][32] */
        float *const matmul_7 = (float *)(fast + 0); /* [96][32] */
        float *const fma_5 = (float *)(fast + 12288); /* [96][32] */
        float *const gram_4 = (float *)(fast + 0); /* [32][32] */
        float *const matmul_8 = (float *)(fast + 4096); /* [32][32] */
        float *const polynomial_4 = (float *)(fast + 24576); /* [32][32] */
        float *const matmul_9 = (float *)(fast + 0); /* [96][32] */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 420352); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 420480); /* variable */
        float *const setting_lr_0 = (float *)(arena + 420864); /* variable */
        float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
            const TbVec squares_2 = squares_1 + tb_splat(sum_1[0]);
            const TbVec squares_3 = squares_2 + tb_splat(sum_2[0]);
            const TbVec squares_4 = squares_3 + tb_splat(sum_3[0]);
            const TbVec div_1 = tb_splat(setting_max_grad_norm_0[0]) / (tb_sqrt(squares_4) + 1e-06f);
            const TbVec scale_0 = tb_min(tb_splat(1.0f), div_1);
            TB_RUNS(f, 0, 3072) {
                const TbVec gradient_1 = TB_RUN(d_memory_1_gates_weight_0, f) * scale_0;
                const TbVec fma_6 = tb_fma(setting_momentum_1, TB_RUN(optimizer_memory_1_gates_weight_m_0, f), gradient_1);
                TB_RUN(fma_0, f) = fma_6;
                TB_RUN(gradient_0, f) = gradient_1;
                TB_RUN(optimizer_memory_1_gates_weight_m_0, f) = fma_6;
            }
        }
        tb_barrier();
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 3072) {
                const TbVec fma_6 = tb_fma(setting_momentum_1, TB_RUN(fma_0, f), TB_RUN(gradient_0, f));
                TB_RUN(fma_1, f) = fma_6;
                total += tb_below(f, 3072, fma_6 * fma_6, 0.0f);
            }
            tb_total(sum_4, total, TB_SUM);
        }
        tb_barrier();
        {
            const TbVec max_0 = tb_max(tb_sqrt(tb_splat(sum_4[0])), tb_splat(1e-07f));
            TB_RUNS(f, 0, 3072) {
                const TbVec div_1 = TB_RUN(fma_1, f) / max_0;
                TB_RUN(div_0, f) = div_1;
            }
        }
        tb_barrier();
        tb_product(gram_0, div_0, div_0, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_0, gram_0, gram_0, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.927f), TB_RUN(matmul_0, f), -6.8946f * TB_RUN(gram_0, f));
            TB_RUN(polynomial_0, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_1, div_0, polynomial_0, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec fma_6 = tb_fma(tb_splat(4.0848f), TB_RUN(div_0, f), TB_RUN(matmul_1, f));
            TB_RUN(fma_2, f) = fma_6;
        }
        tb_barrier();
        tb_product(gram_1, fma_2, fma_2, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_2, gram_1, gram_1, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.6377f), TB_RUN(matmul_2, f), -6.3029f * TB_RUN(gram_1, f));
            TB_RUN(polynomial_1, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_3, fma_2, polynomial_1, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec fma_6 = tb_fma(tb_splat(3.9505f), TB_RUN(fma_2, f), TB_RUN(matmul_3, f));
            TB_RUN(fma_3, f) = fma_6;
        }
        tb_barrier();
        tb_product(gram_2, fma_3, fma_3, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_4, gram_2, gram_2, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.3037f), TB_RUN(matmul_4, f), -5.5913f * TB_RUN(gram_2, f));
            TB_RUN(polynomial_2, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_5, fma_3, polynomial_2, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec fma_6 = tb_fma(tb_splat(3.7418f), TB_RUN(fma_3, f), TB_RUN(matmul_5, f));
            TB_RUN(fma_4, f) = fma_6;
        }
        tb_barrier();
        tb_product(gram_3, fma_4, fma_4, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_6, gram_3, gram_3, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(1.2046f), TB_RUN(matmul_6, f), -3.1427f * TB_RUN(gram_3, f));
            TB_RUN(polynomial_3, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_7, fma_4, polynomial_3, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec fma_6 = tb_fma(tb_splat(2.8769f), TB_RUN(fma_4, f), TB_RUN(matmul_7, f));
            TB_RUN(fma_5, f) = fma_6;
        }
        tb_barrier();
        tb_product(gram_4, fma_5, fma_5, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_8, gram_4, gram_4, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(1.2012f), TB_RUN(matmul_8, f), -3.0525f * TB_RUN(gram_4, f));
            TB_RUN(polynomial_4, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_9, fma_5, polynomial_4, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        {
            const TbVec div_1 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec fma_6 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_1), tb_splat(0.5f));
            const TbVec value_0 = fma_6 * tb_splat(setting_lr_0[0]);
            const TbVec rate_0 = value_0 * 1.7320508f;
            const TbVec fnma_0 = tb_fnma(value_0, tb_splat(0.0f), tb_splat(1.0f));
            TB_RUNS(f, 0, 3072) {
                const TbVec direction_0 = tb_fma(tb_splat(2.8366f), TB_RUN(fma_5, f), TB_RUN(matmul_9, f));
                const TbVec fnma_1 = tb_fnma(rate_0, direction_0, TB_RUN(memory_1_gates_weight_0, f) * fnma_0);
                TB_RUN(memory_1_gates_weight_0, f) = fnma_1;
            }
        }
    } else if (task < 3) {
        float *const setting_momentum_0 = (float *)(arena + 420992); /* variable */
        float *const optimizer_memory_2_gates_weight_m_0 = (float *)(arena + 387584); /* variable [96][32] */
        float *const d_memory_2_gates_weight_0 = (float *)(arena + 1077888); /* [96][32] */
        float *const setting_max_grad_norm_0 = (float *)(arena + 420928); /* variable */
        float *const squares_0 = (float *)(arena + 1090752);
        float *const sum_0 = (float *)(arena + 1090816);
        float *const sum_1 = (float *)(arena + 1090880);
        float *const sum_2 = (float *)(arena + 1077760);
        float *const sum_3 = (float *)(arena + 1090688);
        float *const fma_0 = (float *)(fast + 0); /* [96][32] */
        float *const gradient_0 = (float *)(fast + 12288); /* [96][32] */
        float *const sum_4 = (float *)(fast + 36864);
        float *const fma_1 = (float *)(fast + 24576); /* [96][32] */
        float *const div_0 = (float *)(fast + 0); /* [96][32] */
        float *const gram_0 = (float *)(fast + 12288); /* [32][32] */
        float *const matmul_0 = (float *)(fast + 16384); /* [32][32] */
        float *const polynomial_0 = (float *)(fast + 24576); /* [32][32] */
        float *const matmul_1 = (float *)(fast + 12288); /* [96][32] */
        float *const fma_2 = (float *)(fast + 24576); /* [96][32] */
        float *const gram_1 = (float *)(fast + 0); /* [32][32] */
        float *const matmul_2 = (float *)(fast + 4096); /* [32][32] */
        float *const polynomial_1 = (float *)(fast + 12288); /* [32][32] */
        float *const matmul_3 = (float *)(fast + 0); /* [96][32] */
        float *const fma_3 = (float *)(fast + 12288); /* [96][32] */
        float *const gram_2 = (float *)(fast + 0); /* [32][32] */
        float *const matmul_4 = (float *)(fast + 4096); /* [32][32] */
        float *const polynomial_2 = (float *)(fast + 24576); /* [32][32] */
        float *const matmul_5 = (float *)(fast + 0); /* [96][32] */
        float *const fma_4 = (float *)(fast + 24576); /* [96][32] */
        float *const gram_3 = (float *)(fast + 0); /* [32][32] */
        float *const matmul_6 = (float *)(fast + 4096); /* [32][32] */
        float *const polynomial_3 = (float *)(fast + 12288); /* [32][32] */
        float *const matmul_7 = (float *)(fast + 0); /* [96][32] */
        float *const fma_5 = (float *)(fast + 12288); /* [96][32] */
        float *const gram_4 = (float *)(fast + 0); /* [32][32] */
        float *const matmul_8 = (float *)(fast + 4096); /* [32][32] */
        float *const polynomial_4 = (float *)(fast + 24576); /* [32][32] */
        float *const matmul_9 = (float *)(fast + 0); /* [96][32] */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 420352); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 420480); /* variable */
        float *const setting_lr_0 = (float *)(arena + 420864); /* variable */
        float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
            const TbVec squares_2 = squares_1 + tb_splat(sum_1[0]);
            const TbVec squares_3 = squares_2 + tb_splat(sum_2[0]);
            const TbVec squares_4 = squares_3 + tb_splat(sum_3[0]);
            const TbVec div_1 = tb_splat(setting_max_grad_norm_0[0]) / (tb_sqrt(squares_4) + 1e-06f);
            const TbVec scale_0 = tb_min(tb_splat(1.0f), div_1);
            TB_RUNS(f, 0, 3072) {
                const TbVec gradient_1 = TB_RUN(d_memory_2_gates_weight_0, f) * scale_0;
                const TbVec fma_6 = tb_fma(setting_momentum_1, TB_RUN(optimizer_memory_2_gates_weight_m_0, f), gradient_1);
                TB_RUN(fma_0, f) = fma_6;
                TB_RUN(gradient_0, f) = gradient_1;
                TB_RUN(optimizer_memory_2_gates_weight_m_0, f) = fma_6;
            }
        }
        tb_barrier();
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 3072) {
                const TbVec fma_6 = tb_fma(setting_momentum_1, TB_RUN(fma_0, f), TB_RUN(gradient_0, f));
                TB_RUN(fma_1, f) = fma_6;
                total += tb_below(f, 3072, fma_6 * fma_6, 0.0f);
            }
            tb_total(sum_4, total, TB_SUM);
        }
        tb_barrier();
        {
            const TbVec max_0 = tb_max(tb_sqrt(tb_splat(sum_4[0])), tb_splat(1e-07f));
            TB_RUNS(f, 0, 3072) {
                const TbVec div_1 = TB_RUN(fma_1, f) / max_0;
                TB_RUN(div_0, f) = div_1;
            }
        }
        tb_barrier();
        tb_product(gram_0, div_0, div_0, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_0, gram_0, gram_0, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.927f), TB_RUN(matmul_0, f), -6.8946f * TB_RUN(gram_0, f));
            TB_RUN(polynomial_0, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_1, div_0, polynomial_0, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec fma_6 = tb_fma(tb_splat(4.0848f), TB_RUN(div_0, f), TB_RUN(matmul_1, f));
            TB_RUN(fma_2, f) = fma_6;
        }
        tb_barrier();
        tb_product(gram_1, fma_2, fma_2, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_2, gram_1, gram_1, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.6377f), TB_RUN(matmul_2, f), -6.3029f * TB_RUN(gram_1, f));
            TB_RUN(polynomial_1, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_3, fma_2, polynomial_1, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec fma_6 = tb_fma(tb_splat(3.9505f), TB_RUN(fma_2, f), TB_RUN(matmul_3, f));
            TB_RUN(fma_3, f) = fma_6;
        }
        tb_barrier();
        tb_product(gram_2, fma_3, fma_3, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_4, gram_2, gram_2, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.3037f), TB_RUN(matmul_4, f), -5.5913f * TB_RUN(gram_2, f));
            TB_RUN(polynomial_2, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_5, fma_3, polynomial_2, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec fma_6 = tb_fma(tb_splat(3.7418f), TB_RUN(fma_3, f), TB_RUN(matmul_5, f));
            TB_RUN(fma_4, f) = fma_6;
        }
        tb_barrier();
        tb_product(gram_3, fma_4, fma_4, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_6, gram_3, gram_3, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(1.2046f), TB_RUN(matmul_6, f), -3.1427f * TB_RUN(gram_3, f));
            TB_RUN(polynomial_3, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_7, fma_4, polynomial_3, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec fma_6 = tb_fma(tb_splat(2.8769f), TB_RUN(fma_4, f), TB_RUN(matmul_7, f));
            TB_RUN(fma_5, f) = fma_6;
        }
        tb_barrier();
        tb_product(gram_4, fma_5, fma_5, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_8, gram_4, gram_4, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(1.2012f), TB_RUN(matmul_8, f), -3.0525f * TB_RUN(gram_4, f));
            TB_RUN(polynomial_4, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_9, fma_5, polynomial_4, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        {
            const TbVec div_1 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec fma_6 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_1), tb_splat(0.5f));
            const TbVec value_0 = fma_6 * tb_splat(setting_lr_0[0]);
            const TbVec rate_0 = value_0 * 1.7320508f;
            const TbVec fnma_0 = tb_fnma(value_0, tb_splat(0.0f), tb_splat(1.0f));
            TB_RUNS(f, 0, 3072) {
                const TbVec direction_0 = tb_fma(tb_splat(2.8366f), TB_RUN(fma_5, f), TB_RUN(matmul_9, f));
                const TbVec fnma_1 = tb_fnma(rate_0, direction_0, TB_RUN(memory_2_gates_weight_0, f) * fnma_0);
                TB_RUN(memory_2_gates_weight_0, f) = fnma_1;
            }
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 11-14
 * Cut: it follows the loop of line 25
 * Tasks: 6, each a block of 256 threads
 * Cost: 20.1 kFLOP, 40.2 kB
 */
TB_KERNEL(tb_train_9_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    TB_TASK_MEMORY(64, 0, 0);
    if (task < 1) {
        int64_t *const run_iteration_0 = (int64_t *)(arena + 420352); /* variable */
        TB_ELEMENTS(f, 0, 1) {
            const int64_t add_0 = (run_iteration_0[0] + 1LL);
            run_iteration_0[0] = add_0;
        }
    } else if (task < 2) {
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        float *const sum_0 = (float *)(fast + 0);
        float *const alarm_encoder_weight_0 = (float *)(arena + 1076800); /* variable */
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 3776) {
                total += tb_below(f, 3776, TB_RUN(encoder_weight_0, f) * 9.094947e-13f, 0.0f);
            }
            tb_total(sum_0, total, TB_SUM);
        }
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec sum_1 = tb_splat(sum_0[0]);
            alarm_encoder_weight_0[0] = tb_first(sum_1);
        }
    } else if (task < 3) {
        float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
        float *const sum_0 = (float *)(fast + 0);
        float *const alarm_memory_1_gates_weight_0 = (float *)(arena + 1076864); /* variable */
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 3072) {
                total += tb_below(f, 3072, TB_RUN(memory_1_gates_weight_0, f) * 9.094947e-13f, 0.0f);
            }
            tb_total(sum_0, total, TB_SUM);
        }
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec sum_1 = tb_splat(sum_0[0]);
            alarm_memory_1_gates_weight_0[0] = tb_first(sum_1);
        }
    } else if (task < 4) {
        float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
        float *const sum_0 = (float *)(fast + 0);
        float *const alarm_memory_2_gates_weight_0 = (float *)(arena + 1076928); /* variable */
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 3072) {
                total += tb_below(f, 3072, TB_RUN(memory_2_gates_weight_0, f) * 9.094947e-13f, 0.0f);
            }
            tb_total(sum_0, total, TB_SUM);
        }
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec sum_1 = tb_splat(sum_0[0]);
            alarm_memory_2_gates_weight_0[0] = tb_first(sum_1);
        }
    } else if (task < 5) {
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        float *const sum_0 = (float *)(fast + 0);
        float *const alarm_actor_weight_0 = (float *)(arena + 1076672); /* variable */
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 96) {
                total += tb_below(f, 96, TB_RUN(actor_weight_0, f) * 9.094947e-13f, 0.0f);
            }
            tb_total(sum_0, total, TB_SUM);
        }
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec sum_1 = tb_splat(sum_0[0]);
            alarm_actor_weight_0[0] = tb_first(sum_1);
        }
    } else if (task < 6) {
        float *const critic_weight_0 = (float *)(arena + 384); /* variable [1][32] */
        float *const sum_0 = (float *)(fast + 0);
        float *const alarm_critic_weight_0 = (float *)(arena + 1076736); /* variable */
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 32) {
                total += tb_below(f, 32, TB_RUN(critic_weight_0, f) * 9.094947e-13f, 0.0f);
            }
            tb_total(sum_0, total, TB_SUM);
        }
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec sum_1 = tb_splat(sum_0[0]);
            alarm_critic_weight_0[0] = tb_first(sum_1);
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 23
 * Cut: it begins the entry
 * Tasks: 128, each a block of 32 threads
 * Tiles: 128, each 8 rows by 1 steps of a rollout of 1024 by 1
 * A task's memory: 192 B fast, 0 B slow
 * Cost: 1.02 kFLOP, 119 kB
 */
TB_KERNEL(tb_evaluate_start_1_rollout, 32) {
    TB_KERNEL_BEGIN(32);
    enum { LANES = 8 };
    TB_TASK_MEMORY(192, 0, 0);
    char *const env_state_0 = (char *)(arena + 15616); /* variable [1024][56] */
    int64_t *const run_seed_0 = (int64_t *)(arena + 420544); /* variable */
    float *const rollout_running_0 = (float *)(arena + 416256); /* variable [1024] */
    float *const all_0 = (float *)(fast + 0); /* [1][LANES] */
    float *const reset_0 = (float *)(fast + 64); /* [1][LANES] */
    float *const last_reset_0 = (float *)(fast + 128); /* [1][LANES] */
    float *const sub_0 = (float *)(fast + 0); /* [1][LANES] */

    TB_ROLLED
    for (int first = task * 1, index = first, end = tb_least(first + 1, 128); index < end; index++) {
        const TbTile tile = tb_row_tile(LANES, THREADS, index * LANES, 1024, index == first);
        const int start = 0;
        TB_ROLLED
        for (int t = start; t < start + 1; t += 1) {
            TB_CELLS(f, 1) {
                TB_CELL(all_0, 0) = tb_splat(1.0f);
            }
            tb_barrier();
            tb_reset(tile, reset_0, tb_env_of_lane(env_state_0, tile.first), all_0, run_seed_0[0], 0xf537f9dfu, 0LL * 1 + t);
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec reset_1 = TB_CELL(reset_0, 0);
                TB_CELL(last_reset_0, 0) = reset_1;
            }
            tb_barrier();
        }
        TB_CELLS(f, 1) {
            const TbVec sub_1 = 1.0f - TB_CELL(last_reset_0, 0);
            TB_CELL(sub_0, 0) = sub_1;
        }
        tb_barrier();
        tb_write(tile, rollout_running_0, sub_0, 1, 1, 0, 1);
        tb_barrier();
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: none
 * Cut: it has no rows, and the kernel before has
 * Tasks: 1, each a block of 256 threads
 * Cost: 0 FLOP, 8 B
 */
TB_KERNEL(tb_evaluate_start_2_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        int64_t *const evaluate_round_0 = (int64_t *)(arena + 1076544); /* variable */
        TB_ELEMENTS(f, 0, 1) {
            evaluate_round_0[0] = 0LL;
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18
 * Cut: it begins the entry
 * Tasks: 4, each a block of 256 threads
 * Cost: 0 FLOP, 61.6 kB
 */
TB_KERNEL(tb_evaluate_1_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        float *const encoder_weight_packed_0 = (float *)(arena + 1077760); /* [32][64] */
        tb_pack(encoder_weight_packed_0, encoder_weight_0, 0, 32, 118, 32, true);
    } else if (task < 2) {
        float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
        float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1085952); /* [96][16] */
        tb_pack(memory_1_gates_weight_packed_0, memory_1_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 3) {
        float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
        float *const memory_2_gates_weight_packed_0 = (float *)(arena + 1092096); /* [96][16] */
        tb_pack(memory_2_gates_weight_packed_0, memory_2_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 4) {
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        float *const actor_weight_packed_0 = (float *)(arena + 1098240); /* [16][16] */
        tb_pack(actor_weight_packed_0, actor_weight_0, 0, 3, 32, 3, true);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 23
 * Cut: every tile reads actor_weight_packed, which the kernel before computes
 * Tasks: 128, each a block of 256 threads
 * Tiles: 128, each 8 rows by 32 steps of a rollout of 1024 by 32
 * A task's memory: 32.2 kB fast, 0 B slow
 * Cost: 799 MFLOP, 1.32 MB
 */
TB_KERNEL(tb_evaluate_2_rollout, 256) {
    TB_KERNEL_BEGIN(256);
    enum { LANES = 8 };
    TB_TASK_MEMORY(32192, 0, 0);
    float *const encoder_weight_packed_0 = (float *)(arena + 1077760); /* [32][64] */
    float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1085952); /* [96][16] */
    float *const memory_2_gates_weight_packed_0 = (float *)(arena + 1092096); /* [96][16] */
    float *const actor_weight_packed_0 = (float *)(arena + 1098240); /* [16][16] */
    char *const env_state_0 = (char *)(arena + 15616); /* variable [1024][56] */
    float *const rollout_running_0 = (float *)(arena + 416256); /* variable [1024] */
    float *const memory_1_state_1_0 = (float *)(arena + 85248); /* variable [1024][32] */
    float *const memory_2_state_1_0 = (float *)(arena + 228608); /* variable [1024][32] */
    int64_t *const run_seed_0 = (int64_t *)(arena + 420544); /* variable */
    int64_t *const evaluate_round_0 = (int64_t *)(arena + 1076544); /* variable */
    float *const evaluate_greedy_0 = (float *)(arena + 420416); /* variable */
    float *const evaluate_action_0 = (float *)(arena + 421184); /* variable [1024][32] */
    float *const evaluate_reward_0 = (float *)(arena + 945472); /* variable [1024][32] */
    float *const evaluate_done_0 = (float *)(arena + 552256); /* variable [1024][32] */
    float *const evaluate_log_0 = (float *)(arena + 683328); /* variable [1024][32][2] */
    float *const encoder_weight_packed_near_0 = (float *)(fast + 0);
    float *const memory_1_gates_weight_packed_near_0 = (float *)(fast + 8192);
    float *const memory_2_gates_weight_packed_near_0 = (float *)(fast + 14336);
    float *const actor_weight_packed_near_0 = (float *)(fast + 24256);
    char *const env_state_near_0 = (char *)(fast + 31424);
    float *const rollout_running_1 = (float *)(fast + 22528); /* [1][LANES] */
    float *const memory_1_state_1_1 = (float *)(fast + 20480); /* [32][LANES] */
    float *const memory_2_state_1_1 = (float *)(fast + 21504); /* [32][LANES] */
    float *const running_carry_0 = (float *)(fast + 32000); /* [1][LANES] */
    float *const state_carry_0 = (float *)(fast + 25280); /* [32][LANES] */
    float *const state_carry_1 = (float *)(fast + 26304); /* [32][LANES] */
    float *const starts_0 = (float *)(fast + 32064); /* [1][LANES] */
    float *const random_0 = (float *)(fast + 31872); /* [3][LANES] */
    float *const obs_0 = (float *)(fast + 20480); /* [118][LANES] */
    float *const encoder_0 = (float *)(fast + 27328); /* [32][LANES] */
    float *const memory_1_gates_0 = (float *)(fast + 20480); /* [96][LANES] */
    float *const last_state_0 = (float *)(fast + 28352); /* [32][LANES] */
    float *const output_0 = (float *)(fast + 29376); /* [32][LANES] */
    float *const memory_2_gates_0 = (float *)(fast + 20480); /* [96][LANES] */
    float *const last_state_1 = (float *)(fast + 30400); /* [32][LANES] */
    float *const output_1 = (float *)(fast + 27328); /* [32][LANES] */
    float *const actor_0 = (float *)(fast + 20480); /* [3][LANES] */
    float *const largest_0 = (float *)(fast + 20736); /* [1][LANES] */
    float *const sum_0 = (float *)(fast + 20800); /* [1][LANES] */
    float *const shifted_0 = (float *)(fast + 20608); /* [3][LANES] */
    float *const log_0 = (float *)(fast + 20864); /* [1][LANES] */
    float *const largest_1 = (float *)(fast + 20928); /* [1][LANES] */
    float *const sub_0 = (float *)(fast + 20480); /* [3][LANES] */
    float *const log_probs_0 = (float *)(fast + 20736); /* [3][LANES] */
    float *const largest_2 = (float *)(fast + 20992); /* [1][LANES] */
    float *const largest_3 = (float *)(fast + 20608); /* [1][LANES] */
    float *const largest_4 = (float *)(fast + 20672); /* [1][LANES] */
    float *const action_0 = (float *)(fast + 20736); /* [1][LANES] */
    float *const all_0 = (float *)(fast + 20480); /* [4][LANES] */
    float *const join_0 = (float *)(fast + 20608); /* [2][LANES] */
    float *const value_0 = (float *)(fast + 20672); /* [1][LANES] */
    float *const view_0 = (float *)(fast + 20736); /* [1][LANES] */
    float *const ended_0 = (float *)(fast + 20480); /* [1][LANES] */
    float *const last_running_0 = (float *)(fast + 32128); /* [1][LANES] */

    tb_fetch(encoder_weight_packed_near_0, encoder_weight_packed_0, 8192);
    tb_fetch(memory_1_gates_weight_packed_near_0, memory_1_gates_weight_packed_0, 6144);
    tb_fetch(memory_2_gates_weight_packed_near_0, memory_2_gates_weight_packed_0, 6144);
    tb_fetch(actor_weight_packed_near_0, actor_weight_packed_0, 1024);
    tb_barrier();
    TB_ROLLED
    for (int first = task * 1, index = first, end = tb_least(first + 1, 128); index < end; index++) {
        const TbTile tile = tb_row_tile(LANES, THREADS, index * LANES, 1024, index == first);
        const int start = 0;
        tb_copy_environments(tile, env_state_near_0, tb_env_of_lane(env_state_0, tile.first));
        tb_barrier();
        tb_read(tile, rollout_running_1, rollout_running_0, TB_NONE, 1, 1, 0, 1);
        tb_read(tile, memory_1_state_1_1, memory_1_state_1_0, TB_NONE, 32, 32, 0, 1);
        tb_read(tile, memory_2_state_1_1, memory_2_state_1_0, TB_NONE, 32, 32, 0, 1);
        tb_barrier();
        TB_CELLS(f, 1) {
            const TbVec rollout_running_2 = TB_CELL(rollout_running_1, 0);
            TB_CELL(running_carry_0, 0) = rollout_running_2;
        }
        TB_CELLS(f, 32) {
            const TbVec memory_1_state_1_2 = TB_CELL(memory_1_state_1_1, f);
            const TbVec memory_2_state_1_2 = TB_CELL(memory_2_state_1_1, f);
            TB_CELL(state_carry_0, f) = memory_1_state_1_2;
            TB_CELL(state_carry_1, f) = memory_2_state_1_2;
        }
        tb_barrier();
        TB_ROLLED
        for (int t = start; t < start + 32; t += 1) {
            TB_CELLS(f, 1) {
                const TbVec starts_1 = 1.0f - TB_CELL(running_carry_0, 0);
                TB_CELL(starts_0, 0) = starts_1;
            }
            TB_CELLS(f, 3) {
                const TbVec random_1 = tb_random(run_seed_0[0], 0xfd97aaeau, evaluate_round_0[0] * 32, tb_splat(t), tb_count_from(tile.first + r), tb_splat(f));
                TB_CELL(random_0, f) = random_1;
            }
            tb_barrier();
            tb_observe(tile, obs_0, env_state_near_0, TB_NONE, (int64_t *)(arena + 1077696), evaluate_round_0[0] * 32 + t);
            tb_barrier();
            tb_matmul(tile, encoder_0, obs_0, encoder_weight_packed_near_0, 1, 118, 32, TB_FETCHED);
            tb_barrier();
            tb_matmul(tile, memory_1_gates_0, encoder_0, memory_1_gates_weight_packed_near_0, 1, 32, 96, TB_FETCHED);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec hidden_0 = TB_CELL(memory_1_gates_0, f);
                const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                const TbVec memory_0 = tb_where(TB_CELL(starts_0, 0), tb_splat(0.0f), TB_CELL(state_carry_0, f));
                const TbVec state_0 = tb_fma(tb_sigmoid(TB_CELL(memory_1_gates_0, 32 + f)), candidate_0 - memory_0, memory_0);
                const TbVec encoder_1 = TB_CELL(encoder_0, f);
                const TbVec output_2 = tb_fma(tb_sigmoid(TB_CELL(memory_1_gates_0, 64 + f)), state_0 - encoder_1, encoder_1);
                TB_CELL(last_state_0, f) = state_0;
                TB_CELL(output_0, f) = output_2;
                TB_CELL(state_carry_0, f) = state_0;
            }
            tb_barrier();
            tb_matmul(tile, memory_2_gates_0, output_0, memory_2_gates_weight_packed_near_0, 1, 32, 96, TB_FETCHED);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec hidden_0 = TB_CELL(memory_2_gates_0, f);
                const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                const TbVec memory_0 = tb_where(TB_CELL(starts_0, 0), tb_splat(0.0f), TB_CELL(state_carry_1, f));
                const TbVec state_0 = tb_fma(tb_sigmoid(TB_CELL(memory_2_gates_0, 32 + f)), candidate_0 - memory_0, memory_0);
                const TbVec output_2 = TB_CELL(output_0, f);
                const TbVec output_3 = tb_fma(tb_sigmoid(TB_CELL(memory_2_gates_0, 64 + f)), state_0 - output_2, output_2);
                TB_CELL(last_state_1, f) = state_0;
                TB_CELL(output_1, f) = output_3;
                TB_CELL(state_carry_1, f) = state_0;
            }
            tb_barrier();
            tb_matmul(tile, actor_0, output_1, actor_weight_packed_near_0, 1, 32, 3, TB_FETCHED);
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(-TB_INFINITY);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    total = tb_max(total, TB_CELL(actor_0, f));
                }
                TB_CELL(largest_0, i) = total;
            }
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(0.0f);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    const TbVec shifted_1 = TB_CELL(actor_0, f) - TB_CELL(largest_0, 0);
                    TB_CELL(shifted_0, f) = shifted_1;
                    total += tb_exp(shifted_1);
                }
                TB_CELL(sum_0, i) = total;
            }
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec log_1 = tb_log(TB_CELL(sum_0, 0));
                TB_CELL(log_0, 0) = log_1;
            }
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(-TB_INFINITY);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    const TbVec log_probs_1 = TB_CELL(shifted_0, f) - TB_CELL(log_0, 0);
                    const TbVec sub_1 = log_probs_1 - tb_log(tb_neg(tb_log(TB_CELL(random_0, f))));
                    TB_CELL(sub_0, f) = sub_1;
                    TB_CELL(log_probs_0, f) = log_probs_1;
                    total = tb_max(total, sub_1);
                }
                TB_CELL(largest_1, i) = total;
            }
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(-TB_INFINITY);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    const TbVec log_probs_1 = TB_CELL(shifted_0, f) - TB_CELL(log_0, 0);
                    total = tb_max(total, log_probs_1);
                }
                TB_CELL(largest_2, i) = total;
            }
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(-TB_INFINITY);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    const TbVec where_0 = tb_where(tb_lt(TB_CELL(sub_0, f), TB_CELL(largest_1, 0)), tb_splat(TB_INFINITY), tb_splat(f));
                    total = tb_max(total, tb_neg(where_0));
                }
                TB_CELL(largest_3, i) = total;
            }
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(-TB_INFINITY);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    const TbVec where_0 = tb_where(tb_lt(TB_CELL(log_probs_0, f), TB_CELL(largest_2, 0)), tb_splat(TB_INFINITY), tb_splat(f));
                    total = tb_max(total, tb_neg(where_0));
                }
                TB_CELL(largest_4, i) = total;
            }
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec action_1 = tb_neg(TB_CELL(largest_3, 0));
                const TbVec action_2 = tb_where(tb_splat(evaluate_greedy_0[0]), tb_neg(TB_CELL(largest_4, 0)), action_1);
                TB_CELL(action_0, 0) = action_2;
            }
            tb_barrier();
            tb_step(tile, all_0, env_state_near_0, action_0, (int64_t *)(arena + 1077696), run_seed_0[0], 0xe211f211u, evaluate_round_0[0] * 32 + t);
            tb_write(tile, evaluate_action_0, action_0, 1, 1, t, 32);
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec all_1 = TB_CELL(all_0, 0);
                const TbVec value_1 = tb_max(TB_CELL(all_0, 1), TB_CELL(all_0, 2));
                const TbVec value_2 = TB_CELL(all_0, 3);
                TB_CELL(join_0, 0) = value_2;
                TB_CELL(join_0, 1) = value_1;
                TB_CELL(value_0, 0) = value_1;
                TB_CELL(view_0, 0) = all_1;
            }
            tb_barrier();
            tb_reset(tile, ended_0, env_state_near_0, value_0, run_seed_0[0], 0x64961d7cu, evaluate_round_0[0] * 32 + t);
            tb_write(tile, evaluate_reward_0, view_0, 1, 1, t, 32);
            tb_write(tile, evaluate_done_0, value_0, 1, 1, t, 32);
            tb_write(tile, evaluate_log_0, join_0, 2, 2, t, 32);
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec running_0 = 1.0f - TB_CELL(ended_0, 0);
                TB_CELL(last_running_0, 0) = running_0;
                TB_CELL(running_carry_0, 0) = running_0;
            }
            tb_barrier();
        }
        tb_write(tile, memory_1_state_1_0, last_state_0, 32, 32, 0, 1);
        tb_write(tile, memory_2_state_1_0, last_state_1, 32, 32, 0, 1);
        tb_write(tile, rollout_running_0, last_running_0, 1, 1, 0, 1);
        tb_barrier();
        tb_copy_environments(tile, tb_env_of_lane(env_state_0, tile.first), env_state_near_0);
        tb_barrier();
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 23
 * Cut: it has no rows, and the kernel before has
 * Tasks: 1, each a block of 256 threads
 * Cost: 1 FLOP, 16 B
 */
TB_KERNEL(tb_evaluate_3_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        int64_t *const evaluate_round_0 = (int64_t *)(arena + 1076544); /* variable */
        TB_ELEMENTS(f, 0, 1) {
            const int64_t add_0 = (evaluate_round_0[0] + 1LL);
            evaluate_round_0[0] = add_0;
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 23
 * Cut: it begins the entry
 * Tasks: 128, each a block of 32 threads
 * Tiles: 128, each 8 rows by 1 steps of a rollout of 1024 by 1
 * A task's memory: 192 B fast, 0 B slow
 * Cost: 1.02 kFLOP, 119 kB
 */
TB_KERNEL(tb_init_1_rollout, 32) {
    TB_KERNEL_BEGIN(32);
    enum { LANES = 8 };
    TB_TASK_MEMORY(192, 0, 0);
    char *const env_state_0 = (char *)(arena + 15616); /* variable [1024][56] */
    int64_t *const run_seed_0 = (int64_t *)(arena + 420544); /* variable */
    float *const rollout_running_0 = (float *)(arena + 416256); /* variable [1024] */
    float *const all_0 = (float *)(fast + 0); /* [1][LANES] */
    float *const reset_0 = (float *)(fast + 64); /* [1][LANES] */
    float *const last_reset_0 = (float *)(fast + 128); /* [1][LANES] */
    float *const sub_0 = (float *)(fast + 0); /* [1][LANES] */

    TB_ROLLED
    for (int first = task * 1, index = first, end = tb_least(first + 1, 128); index < end; index++) {
        const TbTile tile = tb_row_tile(LANES, THREADS, index * LANES, 1024, index == first);
        const int start = 0;
        TB_ROLLED
        for (int t = start; t < start + 1; t += 1) {
            TB_CELLS(f, 1) {
                TB_CELL(all_0, 0) = tb_splat(1.0f);
            }
            tb_barrier();
            tb_reset(tile, reset_0, tb_env_of_lane(env_state_0, tile.first), all_0, run_seed_0[0], 0x9517d021u, 0LL * 1 + t);
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec reset_1 = TB_CELL(reset_0, 0);
                TB_CELL(last_reset_0, 0) = reset_1;
            }
            tb_barrier();
        }
        TB_CELLS(f, 1) {
            const TbVec sub_1 = 1.0f - TB_CELL(last_reset_0, 0);
            TB_CELL(sub_0, 0) = sub_1;
        }
        tb_barrier();
        tb_write(tile, rollout_running_0, sub_0, 1, 1, 0, 1);
        tb_barrier();
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 11-14, 23
 * Cut: it has no rows, and the kernel before has
 * Tasks: 4, each a block of 256 threads
 * Cost: 20.1 kFLOP, 40.2 kB
 */
TB_KERNEL(tb_init_2_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 420544); /* variable */
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        {
            const int64_t run_seed_1 = run_seed_0[0];
            TB_RUNS(f, 0, 3776) {
                const TbVec random_0 = tb_random(run_seed_0[0], 0x377486a0u, 0LL, tb_splat(0), tb_splat(0.0f), tb_count_from(f));
                const TbVec fma_0 = tb_fma(random_0, tb_splat(0.26037782f), tb_splat(-0.13018891f));
                TB_RUN(encoder_weight_0, f) = fma_0;
            }
        }
    } else if (task < 2) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 420544); /* variable */
        float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
        float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
        {
            const int64_t run_seed_1 = run_seed_0[0];
            TB_RUNS(f, 0, 3072) {
                const TbVec iota_0 = tb_count_from(f);
                const TbVec random_0 = tb_random(run_seed_0[0], 0x89f490b6u, 0LL, tb_splat(0), tb_splat(0.0f), iota_0);
                const TbVec fma_0 = tb_fma(random_0, tb_splat(0.35355338f), tb_splat(-0.17677669f));
                const TbVec random_1 = tb_random(run_seed_0[0], 0x8ee0fcebu, 0LL, tb_splat(0), tb_splat(0.0f), iota_0);
                const TbVec fma_1 = tb_fma(random_1, tb_splat(0.35355338f), tb_splat(-0.17677669f));
                TB_RUN(memory_1_gates_weight_0, f) = fma_0;
                TB_RUN(memory_2_gates_weight_0, f) = fma_1;
            }
        }
    } else if (task < 3) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 420544); /* variable */
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        {
            const int64_t run_seed_1 = run_seed_0[0];
            TB_RUNS(f, 0, 96) {
                const TbVec random_0 = tb_random(run_seed_0[0], 0xa9ce69cdu, 0LL, tb_splat(0), tb_splat(0.0f), tb_count_from(f));
                const TbVec fma_0 = tb_fma(random_0, tb_splat(0.35355338f), tb_splat(-0.17677669f));
                TB_RUN(actor_weight_0, f) = fma_0;
            }
        }
    } else if (task < 4) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 420544); /* variable */
        float *const critic_weight_0 = (float *)(arena + 384); /* variable [1][32] */
        {
            const int64_t run_seed_1 = run_seed_0[0];
            TB_RUNS(f, 0, 32) {
                const TbVec random_0 = tb_random(run_seed_0[0], 0x96fb63e2u, 0LL, tb_splat(0), tb_splat(0.0f), tb_count_from(f));
                const TbVec fma_0 = tb_fma(random_0, tb_splat(0.35355338f), tb_splat(-0.17677669f));
                TB_RUN(critic_weight_0, f) = fma_0;
            }
        }
    }
    TB_KERNEL_END();
}

#endif

#if TB_PLAN == 1 /* CUDA in bf16 with 99 KiB of shared memory */

/*
 * Spec lines: 17-18
 * Cut: it begins the entry
 * Tasks: 5, each a block of 256 threads
 * Cost: 0 FLOP, 62.7 kB
 */
TB_KERNEL(tb_train_1_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        float *const encoder_weight_packed_0 = (float *)(arena + 1077760); /* [32][64] */
        tb_pack(encoder_weight_packed_0, encoder_weight_0, 0, 32, 118, 32, true);
    } else if (task < 2) {
        float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
        float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1085952); /* [96][16] */
        tb_pack(memory_1_gates_weight_packed_0, memory_1_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 3) {
        float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
        float *const memory_2_gates_weight_packed_0 = (float *)(arena + 1092096); /* [96][16] */
        tb_pack(memory_2_gates_weight_packed_0, memory_2_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 4) {
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        float *const actor_weight_packed_0 = (float *)(arena + 1098240); /* [16][16] */
        tb_pack(actor_weight_packed_0, actor_weight_0, 0, 3, 32, 3, true);
    } else if (task < 5) {
        float *const critic_weight_0 = (float *)(arena + 384); /* variable [1][32] */
        float *const critic_weight_packed_0 = (float *)(arena + 1099264); /* [16][16] */
        tb_pack(critic_weight_packed_0, critic_weight_0, 0, 1, 32, 1, true);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 23, 25
 * Cut: every tile reads critic_weight_packed, which the kernel before computes
 * Tasks: 128, each a block of 256 threads, divided among up to 64 ranks
 * Tiles: 128, each 8 rows by 32 steps of a rollout of 1024 by 32
 * A task's memory: 38.2 kB fast, 9.22 kB slow
 * Cost: 825 MFLOP, 13.9 MB
 */
TB_KERNEL(tb_train_2_rollout, 256) {
    TB_KERNEL_BEGIN(256);
    enum { LANES = 8 };
    TB_TASK_MEMORY(38208, 10848768, 9216);
    float *const encoder_weight_packed_0 = (float *)(arena + 1077760); /* [32][64] */
    float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1085952); /* [96][16] */
    float *const memory_2_gates_weight_packed_0 = (float *)(arena + 1092096); /* [96][16] */
    float *const actor_weight_packed_0 = (float *)(arena + 1098240); /* [16][16] */
    float *const critic_weight_packed_0 = (float *)(arena + 1099264); /* [16][16] */
    char *const env_state_0 = (char *)(arena + 15616); /* variable [1024][56] */
    float *const rollout_running_0 = (float *)(arena + 416256); /* variable [1024] */
    float *const memory_1_state_1_0 = (float *)(arena + 85248); /* variable [1024][32] */
    float *const memory_2_state_1_0 = (float *)(arena + 228608); /* variable [1024][32] */
    float *const rollout_episode_length_0 = (float *)(arena + 399872); /* variable [1024] */
    float *const rollout_latest_length_0 = (float *)(arena + 408064); /* variable [1024] */
    float *const rollout_episode_return_0 = (float *)(arena + 403968); /* variable [1024] */
    float *const rollout_latest_return_0 = (float *)(arena + 412160); /* variable [1024] */
    int64_t *const run_seed_0 = (int64_t *)(arena + 420544); /* variable */
    int64_t *const run_iteration_0 = (int64_t *)(arena + 420352); /* variable */
    float *const starts_0 = (float *)(arena + 1100288); /* [1024][32] */
    float *const obs_0 = (float *)(arena + 1231360); /* [1024][32][64] */
    float *const critic_0 = (float *)(arena + 9619968); /* [1024][32][1] */
    float *const action_0 = (float *)(arena + 9751040); /* [1024][32] */
    float *const log_prob_0 = (float *)(arena + 9882112); /* [1024][32] */
    float *const terminated_0 = (float *)(arena + 10013184); /* [1024][32] */
    float *const truncated_0 = (float *)(arena + 10144256); /* [1024][32] */
    float *const field_0 = (float *)(arena + 10275328); /* [1024][32] */
    float *const next_value_0 = (float *)(arena + 10406400); /* [1024][32] */
    float *const memory_1_state_1_1 = (float *)(arena + 10537472); /* [1024][32] */
    float *const memory_2_state_1_1 = (float *)(arena + 10668544); /* [1024][32] */
    float *const finished_parts_0 = (float *)(arena + 10799616); /* [128][16] */
    float *const all_total_parts_0 = (float *)(arena + 10807808); /* [128][16] */
    float *const all_total_parts_1 = (float *)(arena + 10816000); /* [128][16] */
    float *const all_ended_parts_0 = (float *)(arena + 10824192); /* [128][16] */
    float *const sum_parts_0 = (float *)(arena + 10832384); /* [128][16] */
    float *const all_value_parts_0 = (float *)(arena + 10840576); /* [128][16] */
    float *const encoder_weight_packed_near_0 = (float *)(fast + 0);
    float *const memory_1_gates_weight_packed_near_0 = (float *)(fast + 8192);
    float *const memory_2_gates_weight_packed_near_0 = (float *)(fast + 14336);
    float *const actor_weight_packed_near_0 = (float *)(fast + 24256);
    float *const critic_weight_packed_near_0 = (float *)(fast + 25280);
    char *const env_state_near_0 = (char *)(fast + 36544);
    float *const finished_0 = (float *)(fast + 37120); /* [1][LANES] */
    float *const all_total_0 = (float *)(fast + 37184); /* [1][LANES] */
    float *const all_total_1 = (float *)(fast + 37248); /* [1][LANES] */
    float *const all_ended_0 = (float *)(fast + 37312); /* [1][LANES] */
    float *const sum_0 = (float *)(fast + 37376); /* [1][LANES] */
    float *const all_value_0 = (float *)(fast + 37440); /* [1][LANES] */
    float *const rollout_running_1 = (float *)(fast + 20480); /* [1][LANES] */
    float *const memory_1_state_1_2 = (float *)(fast + 26304); /* [32][LANES] */
    float *const memory_2_state_1_2 = (float *)(fast + 27328); /* [32][LANES] */
    float *const rollout_episode_length_1 = (float *)(fast + 20544); /* [1][LANES] */
    float *const rollout_latest_length_1 = (float *)(fast + 20608); /* [1][LANES] */
    float *const rollout_episode_return_1 = (float *)(fast + 20672); /* [1][LANES] */
    float *const rollout_latest_return_1 = (float *)(fast + 20736); /* [1][LANES] */
    float *const running_carry_0 = (float *)(fast + 37504); /* [1][LANES] */
    float *const where_carry_0 = (float *)(fast + 37568); /* [1][LANES] */
    float *const latest_carry_0 = (float *)(fast + 37632); /* [1][LANES] */
    float *const where_carry_1 = (float *)(fast + 37696); /* [1][LANES] */
    float *const latest_carry_1 = (float *)(fast + 37760); /* [1][LANES] */
    float *const state_carry_0 = (float *)(fast + 28352); /* [32][LANES] */
    float *const state_carry_1 = (float *)(fast + 29376); /* [32][LANES] */
    float *const starts_1 = (float *)(fast + 37824); /* [1][LANES] */
    float *const random_0 = (float *)(fast + 36992); /* [3][LANES] */
    float *const obs_1 = (float *)(fast + 20480); /* [118][LANES] */
    float *const encoder_0 = (float *)(fast + 30400); /* [32][LANES] */
    float *const memory_1_gates_0 = (float *)(fast + 20480); /* [96][LANES] */
    float *const last_state_0 = (float *)(fast + 31424); /* [32][LANES] */
    float *const output_0 = (float *)(fast + 32448); /* [32][LANES] */
    float *const state_0 = (float *)(fast + 33472); /* [32][LANES] */
    float *const memory_2_gates_0 = (float *)(fast + 20480); /* [96][LANES] */
    float *const last_state_1 = (float *)(fast + 34496); /* [32][LANES] */
    float *const output_1 = (float *)(fast + 30400); /* [32][LANES] */
    float *const state_1 = (float *)(fast + 35520); /* [32][LANES] */
    float *const actor_0 = (float *)(fast + 20480); /* [3][LANES] */
    float *const largest_0 = (float *)(fast + 20736); /* [1][LANES] */
    float *const sum_1 = (float *)(fast + 20800); /* [1][LANES] */
    float *const shifted_0 = (float *)(fast + 20608); /* [3][LANES] */
    float *const log_0 = (float *)(fast + 20864); /* [1][LANES] */
    float *const largest_1 = (float *)(fast + 20928); /* [1][LANES] */
    float *const sub_0 = (float *)(fast + 20480); /* [3][LANES] */
    float *const log_probs_0 = (float *)(fast + 20736); /* [3][LANES] */
    float *const largest_2 = (float *)(fast + 20608); /* [1][LANES] */
    float *const action_1 = (float *)(fast + 20480); /* [1][LANES] */
    float *const log_prob_1 = (float *)(fast + 20544); /* [1][LANES] */
    float *const last_where_0 = (float *)(fast + 37888); /* [1][LANES] */
    float *const total_0 = (float *)(fast + 37952); /* [1][LANES] */
    float *const last_where_1 = (float *)(fast + 38016); /* [1][LANES] */
    float *const total_1 = (float *)(fast + 38080); /* [1][LANES] */
    float *const used_0 = (float *)(fast + 30400); /* [1][LANES] */
    float *const truncated_1 = (float *)(fast + 30464); /* [1][LANES] */
    float *const field_1 = (float *)(fast + 30528); /* [1][LANES] */
    float *const obs_2 = (float *)(fast + 20480); /* [118][LANES] */
    float *const encoder_1 = (float *)(fast + 30400); /* [32][LANES] */
    float *const memory_1_gates_1 = (float *)(fast + 20480); /* [96][LANES] */
    float *const output_2 = (float *)(fast + 32448); /* [32][LANES] */
    float *const memory_2_gates_1 = (float *)(fast + 20480); /* [96][LANES] */
    float *const output_3 = (float *)(fast + 30400); /* [32][LANES] */
    float *const critic_1 = (float *)(fast + 20480); /* [1][LANES] */
    float *const ended_0 = (float *)(fast + 20480); /* [1][LANES] */
    float *const last_running_0 = (float *)(fast + 38144); /* [1][LANES] */
    float *const critic_carry_0 = (float *)(fast + 20480); /* [1][LANES] */
    float *const next_value_1 = (float *)(fast + 20544); /* [1][LANES] */
    float *const value_0 = (float *)(slow + 4096); /* [32][1][LANES] */
    float *const critic_2 = (float *)(slow + 5120); /* [32][1][LANES] */
    float *const all_0 = (float *)(slow + 0); /* [32][4][LANES] */
    float *const cut_off_0 = (float *)(slow + 6144); /* [32][1][LANES] */
    float *const terminated_1 = (float *)(slow + 7168); /* [32][1][LANES] */
    float *const ended_1 = (float *)(slow + 8192); /* [32][1][LANES] */

    tb_fetch(encoder_weight_packed_near_0, encoder_weight_packed_0, 8192);
    tb_fetch(memory_1_gates_weight_packed_near_0, memory_1_gates_weight_packed_0, 6144);
    tb_fetch(memory_2_gates_weight_packed_near_0, memory_2_gates_weight_packed_0, 6144);
    tb_fetch(actor_weight_packed_near_0, actor_weight_packed_0, 1024);
    tb_fetch(critic_weight_packed_near_0, critic_weight_packed_0, 1024);
    tb_barrier();
    TB_ROLLED
    for (int first = task * 1, index = first, end = tb_least(first + 1, 128); index < end; index++) {
        const TbTile tile = tb_row_tile(LANES, THREADS, index * LANES, 1024, index == first);
        const int start = 0;
        tb_copy_environments(tile, env_state_near_0, tb_env_of_lane(env_state_0, tile.first));
        tb_barrier();
        TB_CELLS(f, 1) {
            TB_CELL(finished_0, 0) = tb_splat(0.0f);
            TB_CELL(all_total_0, 0) = tb_splat(0.0f);
            TB_CELL(all_total_1, 0) = tb_splat(0.0f);
            TB_CELL(all_ended_0, 0) = tb_splat(0.0f);
            TB_CELL(sum_0, 0) = tb_splat(0.0f);
            TB_CELL(all_value_0, 0) = tb_splat(0.0f);
        }
        tb_barrier();
        tb_read(tile, rollout_running_1, rollout_running_0, TB_NONE, 1, 1, 0, 1);
        tb_read(tile, memory_1_state_1_2, memory_1_state_1_0, TB_NONE, 32, 32, 0, 1);
        tb_read(tile, memory_2_state_1_2, memory_2_state_1_0, TB_NONE, 32, 32, 0, 1);
        tb_read(tile, rollout_episode_length_1, rollout_episode_length_0, TB_NONE, 1, 1, 0, 1);
        tb_read(tile, rollout_latest_length_1, rollout_latest_length_0, TB_NONE, 1, 1, 0, 1);
        tb_read(tile, rollout_episode_return_1, rollout_episode_return_0, TB_NONE, 1, 1, 0, 1);
        tb_read(tile, rollout_latest_return_1, rollout_latest_return_0, TB_NONE, 1, 1, 0, 1);
        tb_barrier();
        TB_CELLS(f, 1) {
            const TbVec rollout_running_2 = TB_CELL(rollout_running_1, 0);
            const TbVec rollout_episode_length_2 = TB_CELL(rollout_episode_length_1, 0);
            const TbVec rollout_latest_length_2 = TB_CELL(rollout_latest_length_1, 0);
            const TbVec rollout_episode_return_2 = TB_CELL(rollout_episode_return_1, 0);
            const TbVec rollout_latest_return_2 = TB_CELL(rollout_latest_return_1, 0);
            TB_CELL(running_carry_0, 0) = rollout_running_2;
            TB_CELL(where_carry_0, 0) = rollout_episode_length_2;
            TB_CELL(latest_carry_0, 0) = rollout_latest_length_2;
            TB_CELL(where_carry_1, 0) = rollout_episode_return_2;
            TB_CELL(latest_carry_1, 0) = rollout_latest_return_2;
        }
        TB_CELLS(f, 32) {
            const TbVec memory_1_state_1_3 = TB_CELL(memory_1_state_1_2, f);
            const TbVec memory_2_state_1_3 = TB_CELL(memory_2_state_1_2, f);
            TB_CELL(state_carry_0, f) = memory_1_state_1_3;
            TB_CELL(state_carry_1, f) = memory_2_state_1_3;
        }
        tb_barrier();
        TB_ROLLED
        for (int t = start; t < start + 32; t += 1) {
            float *const value_0_t = value_0 + (size_t)(t - start) * 1 * LANES;
            float *const critic_2_t = critic_2 + (size_t)(t - start) * 1 * LANES;
            float *const all_0_t = all_0 + (size_t)(t - start) * 4 * LANES;
            float *const cut_off_0_t = cut_off_0 + (size_t)(t - start) * 1 * LANES;
            float *const terminated_1_t = terminated_1 + (size_t)(t - start) * 1 * LANES;
            float *const ended_1_t = ended_1 + (size_t)(t - start) * 1 * LANES;
            TB_CELLS(f, 1) {
                const TbVec starts_2 = 1.0f - TB_CELL(running_carry_0, 0);
                TB_CELL(value_0_t, 0) = tb_splat(0.0f);
                TB_CELL(starts_1, 0) = starts_2;
            }
            TB_CELLS(f, 3) {
                const TbVec random_1 = tb_random(run_seed_0[0], 0x5f82e3b7u, run_iteration_0[0] * 32, tb_splat(t), tb_count_from(tile.first + r), tb_splat(f));
                TB_CELL(random_0, f) = random_1;
            }
            tb_barrier();
            tb_observe(tile, obs_1, env_state_near_0, TB_NONE, (int64_t *)(arena + 1077696), run_iteration_0[0] * 32 + t);
            tb_write(tile, starts_0, starts_1, 1, 1, t, 32);
            tb_barrier();
            tb_matmul(tile, encoder_0, obs_1, encoder_weight_packed_near_0, 1, 118, 32, TB_FETCHED);
            tb_write_bf16(tile, obs_0, obs_1, 118, 64, t, 32);
            tb_barrier();
            tb_matmul(tile, memory_1_gates_0, encoder_0, memory_1_gates_weight_packed_near_0, 1, 32, 96, TB_FETCHED);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec hidden_0 = TB_CELL(memory_1_gates_0, f);
                const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                const TbVec memory_0 = tb_where(TB_CELL(starts_1, 0), tb_splat(0.0f), TB_CELL(state_carry_0, f));
                const TbVec state_2 = tb_fma(tb_sigmoid(TB_CELL(memory_1_gates_0, 32 + f)), candidate_0 - memory_0, memory_0);
                const TbVec encoder_2 = TB_CELL(encoder_0, f);
                const TbVec output_4 = tb_fma(tb_sigmoid(TB_CELL(memory_1_gates_0, 64 + f)), state_2 - encoder_2, encoder_2);
                TB_CELL(last_state_0, f) = state_2;
                TB_CELL(output_0, f) = output_4;
                TB_CELL(state_0, f) = state_2;
                TB_CELL(state_carry_0, f) = state_2;
            }
            tb_barrier();
            tb_matmul(tile, memory_2_gates_0, output_0, memory_2_gates_weight_packed_near_0, 1, 32, 96, TB_FETCHED);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec hidden_0 = TB_CELL(memory_2_gates_0, f);
                const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                const TbVec memory_0 = tb_where(TB_CELL(starts_1, 0), tb_splat(0.0f), TB_CELL(state_carry_1, f));
                const TbVec state_2 = tb_fma(tb_sigmoid(TB_CELL(memory_2_gates_0, 32 + f)), candidate_0 - memory_0, memory_0);
                const TbVec output_4 = TB_CELL(output_0, f);
                const TbVec output_5 = tb_fma(tb_sigmoid(TB_CELL(memory_2_gates_0, 64 + f)), state_2 - output_4, output_4);
                TB_CELL(last_state_1, f) = state_2;
                TB_CELL(output_1, f) = output_5;
                TB_CELL(state_1, f) = state_2;
                TB_CELL(state_carry_1, f) = state_2;
            }
            tb_barrier();
            tb_matmul(tile, actor_0, output_1, actor_weight_packed_near_0, 1, 32, 3, TB_FETCHED);
            tb_matmul(tile, critic_2_t, output_1, critic_weight_packed_near_0, 1, 32, 1, TB_FETCHED);
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(-TB_INFINITY);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    total = tb_max(total, TB_CELL(actor_0, f));
                }
                TB_CELL(largest_0, i) = total;
            }
            tb_write(tile, critic_0, critic_2_t, 1, 1, t, 32);
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(0.0f);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    const TbVec shifted_1 = TB_CELL(actor_0, f) - TB_CELL(largest_0, 0);
                    TB_CELL(shifted_0, f) = shifted_1;
                    total += tb_exp(shifted_1);
                }
                TB_CELL(sum_1, i) = total;
            }
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec log_1 = tb_log(TB_CELL(sum_1, 0));
                TB_CELL(log_0, 0) = log_1;
            }
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(-TB_INFINITY);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    const TbVec log_probs_1 = TB_CELL(shifted_0, f) - TB_CELL(log_0, 0);
                    const TbVec sub_1 = log_probs_1 - tb_log(tb_neg(tb_log(TB_CELL(random_0, f))));
                    TB_CELL(sub_0, f) = sub_1;
                    TB_CELL(log_probs_0, f) = log_probs_1;
                    total = tb_max(total, sub_1);
                }
                TB_CELL(largest_1, i) = total;
            }
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(-TB_INFINITY);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    const TbVec where_0 = tb_where(tb_lt(TB_CELL(sub_0, f), TB_CELL(largest_1, 0)), tb_splat(TB_INFINITY), tb_splat(f));
                    total = tb_max(total, tb_neg(where_0));
                }
                TB_CELL(largest_2, i) = total;
            }
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec action_2 = tb_neg(TB_CELL(largest_2, 0));
                TB_CELL(action_1, 0) = action_2;
            }
            tb_barrier();
            tb_step(tile, all_0_t, env_state_near_0, action_1, (int64_t *)(arena + 1077696), run_seed_0[0], 0xa61c9b54u, run_iteration_0[0] * 32 + t);
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(0.0f);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    const TbVec hit_0 = tb_eq(TB_CELL(action_1, 0), tb_splat(f));
                    const TbVec picked_0 = tb_where(hit_0, TB_CELL(log_probs_0, f), tb_splat(0.0f));
                    total += picked_0;
                }
                TB_CELL(log_prob_1, i) = total;
            }
            tb_write(tile, action_0, action_1, 1, 1, t, 32);
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec terminated_2 = TB_CELL(all_0_t, 1);
                const TbVec truncated_2 = TB_CELL(all_0_t, 2);
                const TbVec ended_2 = tb_max(terminated_2, truncated_2);
                const TbVec cut_off_1 = tb_max(truncated_2, tb_eq(tb_splat(t), tb_splat(31.0f)));
                const TbVec used_1 = cut_off_1 * (1.0f - terminated_2);
                const TbVec so_far_0 = TB_CELL(where_carry_0, 0) + 1.0f;
                const TbVec where_0 = tb_where(ended_2, tb_splat(0.0f), so_far_0);
                const TbVec latest_0 = tb_where(ended_2, so_far_0, TB_CELL(latest_carry_0, 0));
                const TbVec reward_0 = TB_CELL(all_0_t, 0);
                const TbVec so_far_1 = TB_CELL(where_carry_1, 0) + reward_0;
                const TbVec where_1 = tb_where(ended_2, tb_splat(0.0f), so_far_1);
                const TbVec latest_1 = tb_where(ended_2, so_far_1, TB_CELL(latest_carry_1, 0));
                const TbVec where_2 = tb_where(tb_lt(reward_0, tb_splat(-1.0f)), tb_splat(-1.0f), reward_0);
                const TbVec field_2 = tb_where(tb_lt(tb_splat(1.0f), where_2), tb_splat(1.0f), where_2);
                TB_CELL(cut_off_0_t, 0) = cut_off_1;
                TB_CELL(last_where_0, 0) = where_0;
                TB_CELL(total_0, 0) = latest_0;
                TB_CELL(last_where_1, 0) = where_1;
                TB_CELL(total_1, 0) = latest_1;
                TB_CELL(used_0, 0) = used_1;
                TB_CELL(terminated_1_t, 0) = terminated_2;
                TB_CELL(truncated_1, 0) = truncated_2;
                TB_CELL(field_1, 0) = field_2;
                TB_CELL(ended_1_t, 0) = ended_2;
                TB_CELL(where_carry_0, 0) = where_0;
                TB_CELL(latest_carry_0, 0) = latest_0;
                TB_CELL(where_carry_1, 0) = where_1;
                TB_CELL(latest_carry_1, 0) = latest_1;
            }
            tb_write(tile, log_prob_0, log_prob_1, 1, 1, t, 32);
            tb_barrier();
            const bool any_cut_off_0_t = tb_any(tile, cut_off_0_t);
            if (any_cut_off_0_t) {
                tb_observe(tile, obs_2, env_state_near_0, used_0, (int64_t *)(arena + 1077696), run_iteration_0[0] * 32 + t);
            }
            tb_write(tile, terminated_0, terminated_1_t, 1, 1, t, 32);
            tb_write(tile, truncated_0, truncated_1, 1, 1, t, 32);
            tb_write(tile, field_0, field_1, 1, 1, t, 32);
            tb_barrier();
            if (any_cut_off_0_t) {
                tb_matmul(tile, encoder_1, obs_2, encoder_weight_packed_near_0, 1, 118, 32, TB_FETCHED);
                tb_barrier();
            }
            if (any_cut_off_0_t) {
                tb_matmul(tile, memory_1_gates_1, encoder_1, memory_1_gates_weight_packed_near_0, 1, 32, 96, TB_FETCHED);
                tb_barrier();
            }
            if (any_cut_off_0_t) {
                TB_CELLS(f, 32) {
                    const TbVec hidden_0 = TB_CELL(memory_1_gates_1, f);
                    const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                    const TbVec state_2 = TB_CELL(state_0, f);
                    const TbVec state_3 = tb_fma(tb_sigmoid(TB_CELL(memory_1_gates_1, 32 + f)), candidate_0 - state_2, state_2);
                    const TbVec encoder_2 = TB_CELL(encoder_1, f);
                    const TbVec output_4 = tb_fma(tb_sigmoid(TB_CELL(memory_1_gates_1, 64 + f)), state_3 - encoder_2, encoder_2);
                    TB_CELL(output_2, f) = output_4;
                }
                tb_barrier();
            }
            if (any_cut_off_0_t) {
                tb_matmul(tile, memory_2_gates_1, output_2, memory_2_gates_weight_packed_near_0, 1, 32, 96, TB_FETCHED);
                tb_barrier();
            }
            if (any_cut_off_0_t) {
                TB_CELLS(f, 32) {
                    const TbVec hidden_0 = TB_CELL(memory_2_gates_1, f);
                    const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                    const TbVec state_2 = TB_CELL(state_1, f);
                    const TbVec state_3 = tb_fma(tb_sigmoid(TB_CELL(memory_2_gates_1, 32 + f)), candidate_0 - state_2, state_2);
                    const TbVec output_4 = TB_CELL(output_2, f);
                    const TbVec output_5 = tb_fma(tb_sigmoid(TB_CELL(memory_2_gates_1, 64 + f)), state_3 - output_4, output_4);
                    TB_CELL(output_3, f) = output_5;
                }
                tb_barrier();
            }
            if (any_cut_off_0_t) {
                tb_matmul(tile, critic_1, output_3, critic_weight_packed_near_0, 1, 32, 1, TB_FETCHED);
                tb_barrier();
            }
            if (any_cut_off_0_t) {
                TB_CELLS(f, 1) {
                    const TbVec value_1 = tb_where(TB_CELL(cut_off_0_t, 0), TB_CELL(critic_1, 0), tb_splat(0));
                    TB_CELL(value_0_t, 0) = value_1;
                }
                tb_barrier();
            }
            tb_reset(tile, ended_0, env_state_near_0, ended_1_t, run_seed_0[0], 0x4a61ee8bu, run_iteration_0[0] * 32 + t);
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec running_0 = 1.0f - TB_CELL(ended_0, 0);
                TB_CELL(last_running_0, 0) = running_0;
                TB_CELL(running_carry_0, 0) = running_0;
            }
            tb_barrier();
        }
        TB_CELLS(f, 1) {
            TB_CELL(critic_carry_0, 0) = tb_splat(0.0f);
        }
        tb_barrier();
        TB_ROLLED
        for (int t = start + 31; t >= start + 0; t -= 1) {
            float *const terminated_1_t = terminated_1 + (size_t)(t - start) * 1 * LANES;
            float *const cut_off_0_t = cut_off_0 + (size_t)(t - start) * 1 * LANES;
            float *const value_0_t = value_0 + (size_t)(t - start) * 1 * LANES;
            float *const ended_1_t = ended_1 + (size_t)(t - start) * 1 * LANES;
            float *const all_0_t = all_0 + (size_t)(t - start) * 4 * LANES;
            float *const critic_2_t = critic_2 + (size_t)(t - start) * 1 * LANES;
            TB_CELLS(f, 1) {
                const TbVec where_0 = tb_where(TB_CELL(cut_off_0_t, 0), TB_CELL(value_0_t, 0), TB_CELL(critic_carry_0, 0));
                const TbVec next_value_2 = tb_where(TB_CELL(terminated_1_t, 0), tb_splat(0.0f), where_0);
                const TbVec ended_2 = TB_CELL(ended_1_t, 0);
                const TbVec all_1 = TB_CELL(all_0_t, 3);
                const TbVec critic_3 = TB_CELL(critic_2_t, 0);
                TB_CELL(all_ended_0, 0) += ended_2;
                TB_CELL(sum_0, 0) += all_1;
                TB_CELL(all_value_0, 0) += critic_3;
                TB_CELL(next_value_1, 0) = next_value_2;
            }
            tb_barrier();
            tb_write(tile, next_value_0, next_value_1, 1, 1, t, 32);
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec critic_3 = TB_CELL(critic_2_t, 0);
                TB_CELL(critic_carry_0, 0) = critic_3;
            }
            tb_barrier();
        }
        TB_CELLS(f, 1) {
            const TbVec total_2 = TB_CELL(total_0, 0);
            const TbVec lt_0 = tb_lt(tb_splat(0.0f), total_2);
            const TbVec total_3 = TB_CELL(total_1, 0);
            TB_CELL(finished_0, 0) += lt_0;
            TB_CELL(all_total_0, 0) += total_2;
            TB_CELL(all_total_1, 0) += total_3;
        }
        tb_barrier();
        tb_write(tile, memory_1_state_1_1, memory_1_state_1_2, 32, 32, 0, 1);
        tb_write(tile, memory_2_state_1_1, memory_2_state_1_2, 32, 32, 0, 1);
        tb_write(tile, memory_1_state_1_0, last_state_0, 32, 32, 0, 1);
        tb_write(tile, memory_2_state_1_0, last_state_1, 32, 32, 0, 1);
        tb_write(tile, rollout_running_0, last_running_0, 1, 1, 0, 1);
        tb_write(tile, rollout_episode_length_0, last_where_0, 1, 1, 0, 1);
        tb_write(tile, rollout_latest_length_0, total_0, 1, 1, 0, 1);
        tb_write(tile, rollout_episode_return_0, last_where_1, 1, 1, 0, 1);
        tb_write(tile, rollout_latest_return_0, total_1, 1, 1, 0, 1);
        tb_across(tile, finished_parts_0 + (size_t)task * 16, finished_0, 1, TB_SUM);
        tb_across(tile, all_total_parts_0 + (size_t)task * 16, all_total_0, 1, TB_SUM);
        tb_across(tile, all_total_parts_1 + (size_t)task * 16, all_total_1, 1, TB_SUM);
        tb_across(tile, all_ended_parts_0 + (size_t)task * 16, all_ended_0, 1, TB_SUM);
        tb_across(tile, sum_parts_0 + (size_t)task * 16, sum_0, 1, TB_SUM);
        tb_across(tile, all_value_parts_0 + (size_t)task * 16, all_value_0, 1, TB_SUM);
        tb_barrier();
        tb_copy_environments(tile, tb_env_of_lane(env_state_0, tile.first), env_state_near_0);
        tb_barrier();
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 23, 25
 * Cut: ranks exchange its results
 * Tasks: 6, each a block of 256 threads, run by each of up to 64 ranks
 * Cost: 12 FLOP, 49.2 kB
 */
TB_KERNEL(tb_train_2_subtotals_64, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        float *const finished_parts_0 = (float *)(arena + 10799616); /* [128][16] */
        float *const message_0 = (float *)(arena + 1077760); /* [6] */
        tb_subtotal(message_0 + 0, finished_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 2) {
        float *const all_total_parts_0 = (float *)(arena + 10807808); /* [128][16] */
        float *const message_0 = (float *)(arena + 1077760); /* [6] */
        tb_subtotal(message_0 + 1, all_total_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 3) {
        float *const all_total_parts_0 = (float *)(arena + 10816000); /* [128][16] */
        float *const message_0 = (float *)(arena + 1077760); /* [6] */
        tb_subtotal(message_0 + 2, all_total_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 4) {
        float *const all_ended_parts_0 = (float *)(arena + 10824192); /* [128][16] */
        float *const message_0 = (float *)(arena + 1077760); /* [6] */
        tb_subtotal(message_0 + 3, all_ended_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 5) {
        float *const sum_parts_0 = (float *)(arena + 10832384); /* [128][16] */
        float *const message_0 = (float *)(arena + 1077760); /* [6] */
        tb_subtotal(message_0 + 4, sum_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 6) {
        float *const all_value_parts_0 = (float *)(arena + 10840576); /* [128][16] */
        float *const message_0 = (float *)(arena + 1077760); /* [6] */
        tb_subtotal(message_0 + 5, all_value_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 23, 25
 * Cut: it combines results over all the rows of the kernel before
 * Tasks: 4, each a block of 256 threads
 * Cost: 776 FLOP, 49.2 kB
 */
TB_KERNEL(tb_train_3_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    TB_TASK_MEMORY(192, 0, 0);
    if (task < 1) {
        float *const metric_policy_loss_0 = (float *)(arena + 1077568); /* variable */
        float *const metric_value_loss_0 = (float *)(arena + 1077632); /* variable */
        float *const metric_entropy_0 = (float *)(arena + 1077120); /* variable */
        float *const metric_approx_kl_0 = (float *)(arena + 1076992); /* variable */
        float *const metric_clip_fraction_0 = (float *)(arena + 1077056); /* variable */
        float *const metric_explained_variance_0 = (float *)(arena + 1077312); /* variable */
        float *const metric_learning_rate_0 = (float *)(arena + 1077376); /* variable */
        float *const alarm_1_0 = (float *)(arena + 1076608); /* variable */
        TB_ELEMENTS(f, 0, 1) {
            metric_policy_loss_0[0] = tb_first(tb_splat(0.0f));
            metric_value_loss_0[0] = tb_first(tb_splat(0.0f));
            metric_entropy_0[0] = tb_first(tb_splat(0.0f));
            metric_approx_kl_0[0] = tb_first(tb_splat(0.0f));
            metric_clip_fraction_0[0] = tb_first(tb_splat(0.0f));
            metric_explained_variance_0[0] = tb_first(tb_splat(0.0f));
            metric_learning_rate_0[0] = tb_first(tb_splat(0.0f));
            alarm_1_0[0] = tb_first(tb_splat(0.0f));
        }
    } else if (task < 2) {
        float *const finished_parts_0 = (float *)(arena + 10799616); /* [128][16] */
        float *const message_0 = (float *)(arena + 1077760); /* [6] */
        float *const finished_0 = (float *)(fast + 0);
        float *const all_total_parts_0 = (float *)(arena + 10807808); /* [128][16] */
        float *const all_total_0 = (float *)(fast + 64);
        float *const all_total_parts_1 = (float *)(arena + 10816000); /* [128][16] */
        float *const all_total_1 = (float *)(fast + 128);
        float *const metric_mean_length_0 = (float *)(arena + 1077440); /* variable */
        float *const metric_mean_return_0 = (float *)(arena + 1077504); /* variable */
        tb_combine_shared(finished_0, finished_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 0, loops.ranks, 64);
        tb_combine_shared(all_total_0, all_total_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 1, loops.ranks, 64);
        tb_combine_shared(all_total_1, all_total_parts_1, 0, 1, 128, 16, TB_SUM, message_0 + 2, loops.ranks, 64);
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec add_0 = 0.0f + (tb_splat(all_total_0[0]) / tb_splat(finished_0[0]));
            metric_mean_length_0[0] = tb_first(add_0);
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec add_0 = 0.0f + (tb_splat(all_total_1[0]) / tb_splat(finished_0[0]));
            metric_mean_return_0[0] = tb_first(add_0);
        }
    } else if (task < 3) {
        float *const all_ended_parts_0 = (float *)(arena + 10824192); /* [128][16] */
        float *const message_0 = (float *)(arena + 1077760); /* [6] */
        float *const all_ended_0 = (float *)(fast + 0);
        float *const sum_parts_0 = (float *)(arena + 10832384); /* [128][16] */
        float *const sum_0 = (float *)(fast + 64);
        float *const metric_episodes_0 = (float *)(arena + 1077248); /* variable */
        float *const metric_env_score_0 = (float *)(arena + 1077184); /* variable */
        tb_combine_shared(all_ended_0, all_ended_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 3, loops.ranks, 64);
        tb_combine_shared(sum_0, sum_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 4, loops.ranks, 64);
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec add_0 = 0.0f + tb_splat(all_ended_0[0]);
            metric_episodes_0[0] = tb_first(add_0);
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec summed_0 = tb_splat(sum_0[0]) / tb_splat(all_ended_0[0]);
            const TbVec add_0 = 0.0f + summed_0;
            metric_env_score_0[0] = tb_first(add_0);
        }
    } else if (task < 4) {
        float *const all_value_parts_0 = (float *)(arena + 10840576); /* [128][16] */
        float *const message_0 = (float *)(arena + 1077760); /* [6] */
        float *const all_value_0 = (float *)(fast + 0);
        float *const usual_value_0 = (float *)(arena + 1077824);
        tb_combine_shared(all_value_0, all_value_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 5, loops.ranks, 64);
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec usual_value_1 = tb_splat(all_value_0[0]) / 32768.0f;
            usual_value_0[0] = tb_first(usual_value_1);
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18
 * Cut: it begins the loop of line 25
 * Tasks: 5, each a block of 256 threads
 * Cost: 0 FLOP, 62.7 kB
 */
TB_KERNEL(tb_train_4_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        float *const encoder_weight_packed_0 = (float *)(arena + 1077888); /* [32][64] */
        tb_pack(encoder_weight_packed_0, encoder_weight_0, 0, 32, 118, 32, true);
    } else if (task < 2) {
        float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
        float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1086080); /* [96][16] */
        tb_pack(memory_1_gates_weight_packed_0, memory_1_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 3) {
        float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
        float *const memory_2_gates_weight_packed_0 = (float *)(arena + 1092224); /* [96][16] */
        tb_pack(memory_2_gates_weight_packed_0, memory_2_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 4) {
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        float *const actor_weight_packed_0 = (float *)(arena + 1098368); /* [16][16] */
        tb_pack(actor_weight_packed_0, actor_weight_0, 0, 3, 32, 3, true);
    } else if (task < 5) {
        float *const critic_weight_0 = (float *)(arena + 384); /* variable [1][32] */
        float *const critic_weight_packed_0 = (float *)(arena + 10799616); /* [16][16] */
        tb_pack(critic_weight_packed_0, critic_weight_0, 0, 1, 32, 1, true);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 25
 * Cut: every tile reads critic_weight_packed, which the kernel before computes
 * Tasks: 128, each a block of 256 threads, divided among up to 64 ranks
 * Tiles: 512, each a segment in chunks of 16 steps of a minibatch of 512 by 32
 * A task's memory: 69.8 kB fast, 0 B slow
 * Cost: 1.22 GFLOP, 10.1 MB
 */
TB_KERNEL(tb_train_5_minibatch, 256) {
    TB_KERNEL_BEGIN(256);
    enum { LANES = 16 };
    TB_TASK_MEMORY(69760, 0, 0);
    float *const encoder_weight_packed_0 = (float *)(arena + 1077888); /* [32][64] */
    float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1086080); /* [96][16] */
    float *const memory_2_gates_weight_packed_0 = (float *)(arena + 1092224); /* [96][16] */
    float *const actor_weight_packed_0 = (float *)(arena + 1098368); /* [16][16] */
    float *const critic_weight_packed_0 = (float *)(arena + 10799616); /* [16][16] */
    float *const setting_gamma_0 = (float *)(arena + 420736); /* variable */
    float *const setting_lambda_0 = (float *)(arena + 420800); /* variable */
    float *const setting_clip_0 = (float *)(arena + 420608); /* variable */
    float *const setting_value_coef_0 = (float *)(arena + 421120); /* variable */
    float *const setting_entropy_coef_0 = (float *)(arena + 420672); /* variable */
    int64_t *const run_seed_0 = (int64_t *)(arena + 420544); /* variable */
    int64_t *const run_iteration_0 = (int64_t *)(arena + 420352); /* variable */
    float *const memory_1_state_1_0 = (float *)(arena + 10537472); /* [1024][32] */
    float *const memory_2_state_1_0 = (float *)(arena + 10668544); /* [1024][32] */
    float *const starts_0 = (float *)(arena + 1100288); /* [1024][32] */
    float *const obs_0 = (float *)(arena + 1231360); /* [1024][32][64] */
    float *const action_0 = (float *)(arena + 9751040); /* [1024][32] */
    float *const log_prob_0 = (float *)(arena + 9882112); /* [1024][32] */
    float *const terminated_0 = (float *)(arena + 10013184); /* [1024][32] */
    float *const truncated_0 = (float *)(arena + 10144256); /* [1024][32] */
    float *const field_0 = (float *)(arena + 10275328); /* [1024][32] */
    float *const next_value_0 = (float *)(arena + 10406400); /* [1024][32] */
    float *const critic_0 = (float *)(arena + 9619968); /* [1024][32][1] */
    float *const usual_value_0 = (float *)(arena + 1077824);
    float *const setting_value_clip_0 = (float *)(arena + 421056); /* variable */
    float *const d_critic_weight_parts_0 = (float *)(arena + 10800640); /* [128][32] */
    float *const d_actor_weight_parts_0 = (float *)(arena + 10817024); /* [128][96] */
    float *const d_memory_2_gates_weight_parts_0 = (float *)(arena + 10866176); /* [128][3072] */
    float *const d_memory_1_gates_weight_parts_0 = (float *)(arena + 12439040); /* [128][3072] */
    float *const d_encoder_weight_parts_0 = (float *)(arena + 14011904); /* [128][3776] */
    float *const summed_parts_0 = (float *)(arena + 15945216); /* [128][16] */
    float *const summed_parts_1 = (float *)(arena + 15953408); /* [128][16] */
    float *const summed_parts_2 = (float *)(arena + 15961600); /* [128][16] */
    float *const all_advantage_parts_0 = (float *)(arena + 15969792); /* [128][16] */
    float *const all_gain_parts_0 = (float *)(arena + 15977984); /* [128][16] */
    float *const all_miss_parts_0 = (float *)(arena + 15986176); /* [128][16] */
    float *const summed_parts_3 = (float *)(arena + 15994368); /* [128][16] */
    float *const summed_parts_4 = (float *)(arena + 16002560); /* [128][16] */
    float *const summed_parts_5 = (float *)(arena + 16010752); /* [128][16] */
    float *const encoder_weight_packed_near_0 = (float *)(fast + 0);
    float *const memory_1_gates_weight_packed_near_0 = (float *)(fast + 15744);
    float *const memory_2_gates_weight_packed_near_0 = (float *)(fast + 21888);
    float *const actor_weight_packed_near_0 = (float *)(fast + 64896);
    float *const critic_weight_packed_near_0 = (float *)(fast + 65920);
    float *const summed_0 = (float *)(fast + 68480); /* [1][LANES] */
    float *const summed_1 = (float *)(fast + 68544); /* [1][LANES] */
    float *const summed_2 = (float *)(fast + 68608); /* [1][LANES] */
    float *const all_advantage_0 = (float *)(fast + 68672); /* [1][LANES] */
    float *const all_gain_0 = (float *)(fast + 68736); /* [1][LANES] */
    float *const all_miss_0 = (float *)(fast + 68800); /* [1][LANES] */
    float *const summed_3 = (float *)(fast + 68864); /* [1][LANES] */
    float *const summed_4 = (float *)(fast + 68928); /* [1][LANES] */
    float *const summed_5 = (float *)(fast + 68992); /* [1][LANES] */
    float *const squares_0 = (float *)(fast + 14336); /* [1][LANES] */
    float *const mul_0 = (float *)(fast + 69056); /* [1][LANES] */
    float *const d_miss_0 = (float *)(fast + 69120); /* [1][LANES] */
    float *const d_all_miss_0 = (float *)(fast + 69184); /* [1][LANES] */
    float *const add_0 = (float *)(fast + 69248); /* [1][LANES] */
    float *const sub_0 = (float *)(fast + 69312); /* [1][LANES] */
    float *const d_sum_0 = (float *)(fast + 69376); /* [1][LANES] */
    float *const const_0 = (float *)(fast + 8192); /* [32][LANES] */
    float *const shuffle_0 = (float *)(fast + 69440); /* [1][LANES] */
    float *const origin_0 = (float *)(fast + 10240); /* [32][LANES] */
    float *const origin_1 = (float *)(fast + 12288); /* [32][LANES] */
    float *const known_carries_0 = (float *)(fast + 69568);
    float *const critic_carries_0 = (float *)(fast + 69632);
    float *const advantage_carries_0 = (float *)(fast + 69696);
    float *const d_earlier_carries_0 = (float *)(fast + 66944);
    float *const d_earlier_carries_1 = (float *)(fast + 67328);
    float *const state_carries_0 = (float *)(fast + 67712);
    float *const state_carries_1 = (float *)(fast + 68096);
    float *const starts_1 = (float *)(fast + 38272); /* [1][LANES] */
    float *const obs_1 = (float *)(fast + 8192); /* [118][LANES] */
    float *const encoder_0 = (float *)(fast + 28032); /* [32][LANES] */
    float *const memory_1_gates_0 = (float *)(fast + 8192); /* [96][LANES] */
    float *const sigmoid_0 = (float *)(fast + 30080); /* [32][LANES] */
    float *const candidate_0 = (float *)(fast + 32128); /* [32][LANES] */
    float *const earlier_0 = (float *)(fast + 34176); /* [32][LANES] */
    float *const output_0 = (float *)(fast + 36224); /* [32][LANES] */
    float *const memory_2_gates_0 = (float *)(fast + 8192); /* [96][LANES] */
    float *const sigmoid_1 = (float *)(fast + 28032); /* [32][LANES] */
    float *const candidate_1 = (float *)(fast + 30080); /* [32][LANES] */
    float *const earlier_1 = (float *)(fast + 8192); /* [32][LANES] */
    float *const starts_2 = (float *)(fast + 69504); /* [1][LANES] */
    float *const obs_2 = (float *)(fast + 8192); /* [118][LANES] */
    float *const action_1 = (float *)(fast + 54656); /* [1][LANES] */
    float *const log_prob_1 = (float *)(fast + 54720); /* [1][LANES] */
    float *const terminated_1 = (float *)(fast + 54784); /* [1][LANES] */
    float *const truncated_1 = (float *)(fast + 54848); /* [1][LANES] */
    float *const reward_0 = (float *)(fast + 54912); /* [1][LANES] */
    float *const next_value_1 = (float *)(fast + 54976); /* [1][LANES] */
    float *const value_0 = (float *)(fast + 55040); /* [1][LANES] */
    float *const encoder_1 = (float *)(fast + 46464); /* [32][LANES] */
    float *const known_0 = (float *)(fast + 34176); /* [1][LANES] */
    float *const memory_1_gates_1 = (float *)(fast + 28032); /* [96][LANES] */
    float *const later_0 = (float *)(fast + 55104); /* [1][LANES] */
    float *const sigmoid_2 = (float *)(fast + 34176); /* [32][LANES] */
    float *const candidate_2 = (float *)(fast + 36224); /* [32][LANES] */
    float *const earlier_2 = (float *)(fast + 48512); /* [32][LANES] */
    float *const output_1 = (float *)(fast + 50560); /* [32][LANES] */
    float *const memory_2_gates_1 = (float *)(fast + 34176); /* [96][LANES] */
    float *const sigmoid_3 = (float *)(fast + 40320); /* [32][LANES] */
    float *const candidate_3 = (float *)(fast + 42368); /* [32][LANES] */
    float *const earlier_3 = (float *)(fast + 52608); /* [32][LANES] */
    float *const output_2 = (float *)(fast + 44416); /* [32][LANES] */
    float *const actor_0 = (float *)(fast + 40320); /* [3][LANES] */
    float *const critic_1 = (float *)(fast + 40704); /* [1][LANES] */
    float *const largest_0 = (float *)(fast + 40768); /* [1][LANES] */
    float *const later_1 = (float *)(fast + 40832); /* [1][LANES] */
    float *const sum_0 = (float *)(fast + 43520); /* [1][LANES] */
    float *const shifted_0 = (float *)(fast + 40512); /* [3][LANES] */
    float *const exp_0 = (float *)(fast + 42368); /* [3][LANES] */
    float *const surprise_0 = (float *)(fast + 40896); /* [1][LANES] */
    float *const ended_0 = (float *)(fast + 40960); /* [1][LANES] */
    float *const log_0 = (float *)(fast + 40320); /* [1][LANES] */
    float *const later_2 = (float *)(fast + 40384); /* [1][LANES] */
    float *const sum_1 = (float *)(fast + 43328); /* [1][LANES] */
    float *const hit_0 = (float *)(fast + 42560); /* [3][LANES] */
    float *const advantage_0 = (float *)(fast + 43392); /* [1][LANES] */
    float *const d_value_0 = (float *)(fast + 43456); /* [1][LANES] */
    float *const sum_2 = (float *)(fast + 43584); /* [1][LANES] */
    float *const where_0 = (float *)(fast + 42752); /* [3][LANES] */
    float *const probability_0 = (float *)(fast + 42944); /* [3][LANES] */
    float *const lt_0 = (float *)(fast + 43136); /* [3][LANES] */
    float *const d_log_ratio_0 = (float *)(fast + 43648); /* [1][LANES] */
    float *const d_output_0 = (float *)(fast + 40320); /* [32][LANES] */
    float *const d_log_0 = (float *)(fast + 43584); /* [1][LANES] */
    float *const d_log_probs_0 = (float *)(fast + 43328); /* [3][LANES] */
    float *const d_sum_1 = (float *)(fast + 42560); /* [1][LANES] */
    float *const d_shifted_0 = (float *)(fast + 54656); /* [3][LANES] */
    float *const d_output_1 = (float *)(fast + 42368); /* [32][LANES] */
    float *const d_sub_0 = (float *)(fast + 54656); /* [32][LANES] */
    float *const sigmoid_4 = (float *)(fast + 56704); /* [32][LANES] */
    float *const d_output_2 = (float *)(fast + 58752); /* [32][LANES] */
    float *const sigmoid_5 = (float *)(fast + 60800); /* [32][LANES] */
    float *const d_state_0 = (float *)(fast + 62848); /* [32][LANES] */
    float *const d_memory_2_gates_0 = (float *)(fast + 40320); /* [96][LANES] */
    float *const d_output_3 = (float *)(fast + 34176); /* [32][LANES] */
    float *const d_sub_1 = (float *)(fast + 40320); /* [32][LANES] */
    float *const sigmoid_6 = (float *)(fast + 42368); /* [32][LANES] */
    float *const d_output_4 = (float *)(fast + 44416); /* [32][LANES] */
    float *const sigmoid_7 = (float *)(fast + 50560); /* [32][LANES] */
    float *const d_state_1 = (float *)(fast + 52608); /* [32][LANES] */
    float *const d_memory_1_gates_0 = (float *)(fast + 34176); /* [96][LANES] */
    float *const d_encoder_0 = (float *)(fast + 28032); /* [32][LANES] */
    float *const d_encoder_1 = (float *)(fast + 30080); /* [32][LANES] */
    TB_SUMS(d_critic_weight_parts_0_sums, d_critic_weight_parts_0 + (size_t)task * 32, 1, 32);
    TB_SUMS(d_actor_weight_parts_0_sums, d_actor_weight_parts_0 + (size_t)task * 96, 3, 32);
    TB_SUMS(d_memory_2_gates_weight_parts_0_sums, d_memory_2_gates_weight_parts_0 + (size_t)task * 3072, 96, 32);
    TB_SUMS(d_memory_1_gates_weight_parts_0_sums, d_memory_1_gates_weight_parts_0 + (size_t)task * 3072, 96, 32);
    TB_SUMS(d_encoder_weight_parts_0_sums, d_encoder_weight_parts_0 + (size_t)task * 3776, 32, 118);

    const TbTile tile = tb_segment_tile(LANES, THREADS, 0, true);
    tb_fetch(encoder_weight_packed_near_0, encoder_weight_packed_0, 8192);
    tb_fetch(memory_1_gates_weight_packed_near_0, memory_1_gates_weight_packed_0, 6144);
    tb_fetch(memory_2_gates_weight_packed_near_0, memory_2_gates_weight_packed_0, 6144);
    tb_fetch(actor_weight_packed_near_0, actor_weight_packed_0, 1024);
    tb_fetch(critic_weight_packed_near_0, critic_weight_packed_0, 1024);
    tb_barrier();
    TB_CELLS(f, 1) {
        TB_CELL(summed_0, 0) = tb_splat(0.0f);
        TB_CELL(summed_1, 0) = tb_splat(0.0f);
        TB_CELL(summed_2, 0) = tb_splat(0.0f);
        TB_CELL(all_advantage_0, 0) = tb_splat(0.0f);
        TB_CELL(all_gain_0, 0) = tb_splat(0.0f);
        TB_CELL(all_miss_0, 0) = tb_splat(0.0f);
        TB_CELL(summed_3, 0) = tb_splat(0.0f);
        TB_CELL(summed_4, 0) = tb_splat(0.0f);
        TB_CELL(summed_5, 0) = tb_splat(0.0f);
    }
    tb_barrier();
    TB_ROLLED
    for (int first = task * 4, index = first, end = tb_least(first + 4, 512); index < end; index++) {
        const TbTile tile = tb_segment_tile(LANES, THREADS, index, true);
        const int start = 0;
        TB_CELLS(f, 1) {
            const TbVec mul_1 = tb_splat(setting_gamma_0[0]) * tb_splat(setting_lambda_0[0]);
            const TbVec setting_clip_1 = tb_splat(setting_clip_0[0]);
            const TbVec sub_1 = 1.0f - setting_clip_1;
            const TbVec add_1 = 1.0f + setting_clip_1;
            const TbVec d_all_miss_1 = (tb_splat(setting_value_coef_0[0]) * 0.5f) / 16384.0f;
            const TbVec d_miss_1 = d_all_miss_1 * 0.5f;
            const TbVec d_sum_2 = 0.0f - ((-1.0f * tb_splat(setting_entropy_coef_0[0])) / 16384.0f);
            TB_CELL(squares_0, 0) = tb_splat(0.0f);
            TB_CELL(mul_0, 0) = mul_1;
            TB_CELL(d_miss_0, 0) = d_miss_1;
            TB_CELL(d_all_miss_0, 0) = d_all_miss_1;
            TB_CELL(add_0, 0) = add_1;
            TB_CELL(sub_0, 0) = sub_1;
            TB_CELL(d_sum_0, 0) = d_sum_2;
        }
        TB_CELLS(f, 32) {
            TB_CELL(const_0, f) = tb_splat(0.0f);
        }
        tb_shuffle(tile, shuffle_0, TB_NONE, run_seed_0[0], 0x5937a6e4u, run_iteration_0[0], (int64_t)loops.index[0], 8, 16, 1, 1, 0, TB_PICKED_ROW);
        tb_barrier();
        tb_read(tile, origin_0, memory_1_state_1_0, shuffle_0, 32, 32, 0, 1);
        tb_read(tile, origin_1, memory_2_state_1_0, shuffle_0, 32, 32, 0, 1);
        tb_first_lanes(tile, known_carries_0 + 2, squares_0, 1);
        tb_first_lanes(tile, critic_carries_0 + 2, squares_0, 1);
        tb_first_lanes(tile, advantage_carries_0 + 2, squares_0, 1);
        tb_first_lanes(tile, d_earlier_carries_0 + 64, const_0, 32);
        tb_first_lanes(tile, d_earlier_carries_1 + 64, const_0, 32);
        tb_barrier();
        tb_first_lanes(tile, state_carries_0 + 0, origin_0, 32);
        tb_first_lanes(tile, state_carries_1 + 0, origin_1, 32);
        tb_barrier();
        TB_ROLLED
        for (int t = start; t < start + 16; t += 16) {
            tb_read(tile, starts_1, starts_0, shuffle_0, 1, 1, t, 32);
            tb_read_bf16(tile, obs_1, obs_0, shuffle_0, 118, 64, t, 32);
            tb_barrier();
            tb_matmul(tile, encoder_0, obs_1, encoder_weight_packed_near_0, 1, 118, 32, TB_FETCHED);
            tb_barrier();
            tb_matmul(tile, memory_1_gates_0, encoder_0, memory_1_gates_weight_packed_near_0, 1, 32, 96, TB_FETCHED);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec hidden_0 = TB_CELL(memory_1_gates_0, f);
                const TbVec candidate_4 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                const TbVec sigmoid_8 = tb_sigmoid(TB_CELL(memory_1_gates_0, 32 + f));
                TB_CELL(sigmoid_0, f) = sigmoid_8;
                TB_CELL(candidate_0, f) = candidate_4;
            }
            tb_barrier();
            TB_SCANS(f, 32) {
                TbVec carry_0 = TB_BY_FEATURE(state_carries_0[(t / LANES) * 32 + f]);
                TB_IN_ORDER(r, LANES, 4, 1) {
                    TB_READ_QUAD(steps_0, sigmoid_0, f, true);
                    TB_READ_QUAD(steps_1, candidate_0, f, true);
                    TB_READ_QUAD(steps_2, starts_1, 0, false);
                    TbQuad carry_0_steps;
                    TB_IN_ORDER(i, 4, 1, 1) {
                        const TbVec earlier_4 = carry_0;
                        const TbVec memory_0 = tb_where(steps_2[i], tb_splat(0.0f), earlier_4);
                        const TbVec state_0 = tb_fma(steps_0[i], steps_1[i] - memory_0, memory_0);
                        carry_0_steps[i] = earlier_4;
                        carry_0 = state_0;
                    }
                    TB_WRITE_QUAD(earlier_0, carry_0_steps);
                }
                TB_SET_FEATURE(state_carries_0[(t / LANES + 1) * 32 + f], carry_0);
            }
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec memory_0 = tb_where(TB_CELL(starts_1, 0), tb_splat(0.0f), TB_CELL(earlier_0, f));
                const TbVec state_0 = tb_fma(TB_CELL(sigmoid_0, f), TB_CELL(candidate_0, f) - memory_0, memory_0);
                const TbVec encoder_2 = TB_CELL(encoder_0, f);
                const TbVec output_3 = tb_fma(tb_sigmoid(TB_CELL(memory_1_gates_0, 64 + f)), state_0 - encoder_2, encoder_2);
                TB_CELL(output_0, f) = output_3;
            }
            tb_barrier();
            tb_matmul(tile, memory_2_gates_0, output_0, memory_2_gates_weight_packed_near_0, 1, 32, 96, TB_FETCHED);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec hidden_0 = TB_CELL(memory_2_gates_0, f);
                const TbVec candidate_4 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                const TbVec sigmoid_8 = tb_sigmoid(TB_CELL(memory_2_gates_0, 32 + f));
                TB_CELL(sigmoid_1, f) = sigmoid_8;
                TB_CELL(candidate_1, f) = candidate_4;
            }
            tb_barrier();
            TB_SCANS(f, 32) {
                TbVec carry_0 = TB_BY_FEATURE(state_carries_1[(t / LANES) * 32 + f]);
                TB_IN_ORDER(r, LANES, 4, 1) {
                    TB_READ_QUAD(steps_0, sigmoid_1, f, true);
                    TB_READ_QUAD(steps_1, candidate_1, f, true);
                    TB_READ_QUAD(steps_2, starts_1, 0, false);
                    TbQuad carry_0_steps;
                    TB_IN_ORDER(i, 4, 1, 1) {
                        const TbVec earlier_4 = carry_0;
                        const TbVec memory_0 = tb_where(steps_2[i], tb_splat(0.0f), earlier_4);
                        const TbVec state_0 = tb_fma(steps_0[i], steps_1[i] - memory_0, memory_0);
                        carry_0_steps[i] = earlier_4;
                        carry_0 = state_0;
                    }
                    TB_WRITE_QUAD(earlier_1, carry_0_steps);
                }
                TB_SET_FEATURE(state_carries_1[(t / LANES + 1) * 32 + f], carry_0);
            }
            tb_barrier();
        }
        TB_ROLLED
        for (int t = start + 16; t >= start + 0; t -= 16) {
            tb_read(tile, starts_2, starts_0, shuffle_0, 1, 1, t, 32);
            tb_read_bf16(tile, obs_2, obs_0, shuffle_0, 118, 64, t, 32);
            tb_read(tile, action_1, action_0, shuffle_0, 1, 1, t, 32);
            tb_read(tile, log_prob_1, log_prob_0, shuffle_0, 1, 1, t, 32);
            tb_read(tile, terminated_1, terminated_0, shuffle_0, 1, 1, t, 32);
            tb_read(tile, truncated_1, truncated_0, shuffle_0, 1, 1, t, 32);
            tb_read(tile, reward_0, field_0, shuffle_0, 1, 1, t, 32);
            tb_read(tile, next_value_1, next_value_0, shuffle_0, 1, 1, t, 32);
            tb_read(tile, value_0, critic_0, shuffle_0, 1, 1, t, 32);
            tb_barrier();
            tb_matmul(tile, encoder_1, obs_2, encoder_weight_packed_near_0, 1, 118, 32, TB_FETCHED);
            TB_CELLS(f, 1) {
                const TbVec known_1 = tb_fma(tb_splat(0.0f), TB_CELL(truncated_1, 0), tb_splat(1.0f));
                TB_CELL(known_0, 0) = known_1;
            }
            tb_barrier();
            tb_matmul(tile, memory_1_gates_1, encoder_1, memory_1_gates_weight_packed_near_0, 1, 32, 96, TB_FETCHED);
            TB_SCANS(f, 1) {
                TbVec carry_0 = TB_BY_FEATURE(known_carries_0[(t / LANES + 1) * 1 + f]);
                TB_IN_ORDER(r, LANES, 4, -1) {
                    TB_READ_QUAD(steps_0, known_0, 0, false);
                    TbQuad carry_0_steps;
                    TB_IN_ORDER(i, 4, 1, -1) {
                        const TbVec later_3 = carry_0;
                        const TbVec known_1 = steps_0[i];
                        carry_0_steps[i] = later_3;
                        carry_0 = known_1;
                    }
                    TB_WRITE_QUAD(later_0, carry_0_steps);
                }
                TB_SET_FEATURE(known_carries_0[(t / LANES) * 1 + f], carry_0);
            }
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec hidden_0 = TB_CELL(memory_1_gates_1, f);
                const TbVec candidate_4 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                const TbVec sigmoid_8 = tb_sigmoid(TB_CELL(memory_1_gates_1, 32 + f));
                TB_CELL(sigmoid_2, f) = sigmoid_8;
                TB_CELL(candidate_2, f) = candidate_4;
            }
            tb_barrier();
            TB_SCANS(f, 32) {
                TbVec carry_0 = TB_BY_FEATURE(state_carries_0[(t / LANES) * 32 + f]);
                TB_IN_ORDER(r, LANES, 4, 1) {
                    TB_READ_QUAD(steps_0, sigmoid_2, f, true);
                    TB_READ_QUAD(steps_1, candidate_2, f, true);
                    TB_READ_QUAD(steps_2, starts_2, 0, false);
                    TbQuad carry_0_steps;
                    TB_IN_ORDER(i, 4, 1, 1) {
                        const TbVec earlier_4 = carry_0;
                        const TbVec memory_0 = tb_where(steps_2[i], tb_splat(0.0f), earlier_4);
                        const TbVec state_0 = tb_fma(steps_0[i], steps_1[i] - memory_0, memory_0);
                        carry_0_steps[i] = earlier_4;
                        carry_0 = state_0;
                    }
                    TB_WRITE_QUAD(earlier_2, carry_0_steps);
                }
                TB_SET_FEATURE(state_carries_0[(t / LANES + 1) * 32 + f], carry_0);
            }
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec memory_0 = tb_where(TB_CELL(starts_2, 0), tb_splat(0.0f), TB_CELL(earlier_2, f));
                const TbVec state_0 = tb_fma(TB_CELL(sigmoid_2, f), TB_CELL(candidate_2, f) - memory_0, memory_0);
                const TbVec encoder_2 = TB_CELL(encoder_1, f);
                const TbVec output_3 = tb_fma(tb_sigmoid(TB_CELL(memory_1_gates_1, 64 + f)), state_0 - encoder_2, encoder_2);
                TB_CELL(output_1, f) = output_3;
            }
            tb_barrier();
            tb_matmul(tile, memory_2_gates_1, output_1, memory_2_gates_weight_packed_near_0, 1, 32, 96, TB_FETCHED);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec hidden_0 = TB_CELL(memory_2_gates_1, f);
                const TbVec candidate_4 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                const TbVec sigmoid_8 = tb_sigmoid(TB_CELL(memory_2_gates_1, 32 + f));
                TB_CELL(sigmoid_3, f) = sigmoid_8;
                TB_CELL(candidate_3, f) = candidate_4;
            }
            tb_barrier();
            TB_SCANS(f, 32) {
                TbVec carry_0 = TB_BY_FEATURE(state_carries_1[(t / LANES) * 32 + f]);
                TB_IN_ORDER(r, LANES, 4, 1) {
                    TB_READ_QUAD(steps_0, sigmoid_3, f, true);
                    TB_READ_QUAD(steps_1, candidate_3, f, true);
                    TB_READ_QUAD(steps_2, starts_2, 0, false);
                    TbQuad carry_0_steps;
                    TB_IN_ORDER(i, 4, 1, 1) {
                        const TbVec earlier_4 = carry_0;
                        const TbVec memory_0 = tb_where(steps_2[i], tb_splat(0.0f), earlier_4);
                        const TbVec state_0 = tb_fma(steps_0[i], steps_1[i] - memory_0, memory_0);
                        carry_0_steps[i] = earlier_4;
                        carry_0 = state_0;
                    }
                    TB_WRITE_QUAD(earlier_3, carry_0_steps);
                }
                TB_SET_FEATURE(state_carries_1[(t / LANES + 1) * 32 + f], carry_0);
            }
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec memory_0 = tb_where(TB_CELL(starts_2, 0), tb_splat(0.0f), TB_CELL(earlier_3, f));
                const TbVec state_0 = tb_fma(TB_CELL(sigmoid_3, f), TB_CELL(candidate_3, f) - memory_0, memory_0);
                const TbVec output_3 = TB_CELL(output_1, f);
                const TbVec output_4 = tb_fma(tb_sigmoid(TB_CELL(memory_2_gates_1, 64 + f)), state_0 - output_3, output_3);
                TB_CELL(output_2, f) = output_4;
            }
            tb_barrier();
            tb_matmul(tile, actor_0, output_2, actor_weight_packed_near_0, 1, 32, 3, TB_FETCHED);
            tb_matmul(tile, critic_1, output_2, critic_weight_packed_near_0, 1, 32, 1, TB_FETCHED);
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(-TB_INFINITY);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    total = tb_max(total, TB_CELL(actor_0, f));
                }
                TB_CELL(largest_0, i) = total;
            }
            TB_SCANS(f, 1) {
                TbVec carry_0 = TB_BY_FEATURE(critic_carries_0[(t / LANES + 1) * 1 + f]);
                TB_IN_ORDER(r, LANES, 4, -1) {
                    TB_READ_QUAD(steps_0, critic_1, 0, false);
                    TbQuad carry_0_steps;
                    TB_IN_ORDER(i, 4, 1, -1) {
                        const TbVec later_3 = carry_0;
                        const TbVec critic_2 = steps_0[i];
                        carry_0_steps[i] = later_3;
                        carry_0 = critic_2;
                    }
                    TB_WRITE_QUAD(later_1, carry_0_steps);
                }
                TB_SET_FEATURE(critic_carries_0[(t / LANES) * 1 + f], carry_0);
            }
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(0.0f);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    const TbVec shifted_1 = TB_CELL(actor_0, f) - TB_CELL(largest_0, 0);
                    const TbVec exp_1 = tb_exp(shifted_1);
                    TB_CELL(shifted_0, f) = shifted_1;
                    TB_CELL(exp_0, f) = exp_1;
                    total += exp_1;
                }
                TB_CELL(sum_0, i) = total;
            }
            TB_CELLS(f, 1) {
                const TbVec terminated_2 = TB_CELL(terminated_1, 0);
                const TbVec truncated_2 = TB_CELL(truncated_1, 0);
                const TbVec ended_1 = tb_max(terminated_2, truncated_2);
                const TbVec where_1 = tb_where((1.0f - truncated_2) * TB_CELL(later_0, 0), TB_CELL(later_1, 0), TB_CELL(next_value_1, 0));
                const TbVec fma_0 = tb_fma(tb_splat(setting_gamma_0[0]), tb_where(terminated_2, tb_splat(0.0f), where_1), TB_CELL(reward_0, 0));
                const TbVec surprise_1 = fma_0 - TB_CELL(critic_1, 0);
                TB_CELL(surprise_0, 0) = surprise_1;
                TB_CELL(ended_0, 0) = ended_1;
            }
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec log_1 = tb_log(TB_CELL(sum_0, 0));
                TB_CELL(log_0, 0) = log_1;
            }
            TB_SCANS(f, 1) {
                TbVec carry_0 = TB_BY_FEATURE(advantage_carries_0[(t / LANES + 1) * 1 + f]);
                TB_IN_ORDER(r, LANES, 4, -1) {
                    TB_READ_QUAD(steps_0, surprise_0, 0, false);
                    TB_READ_QUAD(steps_1, ended_0, 0, false);
                    TB_READ_QUAD(steps_2, mul_0, 0, false);
                    TbQuad carry_0_steps;
                    TB_IN_ORDER(i, 4, 1, -1) {
                        const TbVec later_3 = carry_0;
                        const TbVec where_1 = tb_where(steps_1[i], tb_splat(0.0f), later_3 * steps_2[i]);
                        const TbVec advantage_1 = steps_0[i] + where_1;
                        carry_0_steps[i] = later_3;
                        carry_0 = advantage_1;
                    }
                    TB_WRITE_QUAD(later_2, carry_0_steps);
                }
                TB_SET_FEATURE(advantage_carries_0[(t / LANES) * 1 + f], carry_0);
            }
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(0.0f);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    const TbVec hit_1 = tb_eq(TB_CELL(action_1, 0), tb_splat(f));
                    const TbVec log_probs_0 = TB_CELL(shifted_0, f) - TB_CELL(log_0, 0);
                    const TbVec picked_0 = tb_where(hit_1, log_probs_0, tb_splat(0.0f));
                    TB_CELL(hit_0, f) = hit_1;
                    total += picked_0;
                }
                TB_CELL(sum_1, i) = total;
            }
            TB_CELLS(f, 1) {
                const TbVec critic_2 = TB_CELL(critic_1, 0);
                const TbVec where_1 = tb_where(TB_CELL(ended_0, 0), tb_splat(0.0f), TB_CELL(later_2, 0) * TB_CELL(mul_0, 0));
                const TbVec advantage_1 = TB_CELL(surprise_0, 0) + where_1;
                const TbVec target_0 = critic_2 + advantage_1;
                const TbVec sub_1 = target_0 - tb_splat(usual_value_0[0]);
                const TbVec mul_1 = sub_1 * sub_1;
                const TbVec mul_2 = advantage_1 * advantage_1;
                const TbVec sub_2 = critic_2 - target_0;
                const TbVec miss_0 = sub_2 * sub_2;
                const TbVec value_1 = TB_CELL(value_0, 0);
                const TbVec setting_value_clip_1 = tb_splat(setting_value_clip_0[0]);
                const TbVec add_1 = value_1 + setting_value_clip_1;
                const TbVec sub_3 = value_1 - setting_value_clip_1;
                const TbVec lt_1 = tb_lt(critic_2, sub_3);
                const TbVec where_2 = tb_where(lt_1, sub_3, critic_2);
                const TbVec lt_2 = tb_lt(add_1, where_2);
                const TbVec sub_4 = tb_where(lt_2, add_1, where_2) - target_0;
                const TbVec mul_3 = sub_4 * sub_4;
                const TbVec miss_1 = tb_max(miss_0, mul_3);
                const TbVec d_miss_1 = tb_where(tb_eq(miss_0, mul_3), TB_CELL(d_miss_0, 0), TB_CELL(d_all_miss_0, 0));
                const TbVec d_sub_2 = tb_where(tb_eq(mul_3, miss_1), d_miss_1, tb_splat(0.0f)) * sub_4;
                const TbVec d_value_1 = tb_where(lt_1, tb_splat(0.0f), tb_where(lt_2, tb_splat(0.0f), d_sub_2 + d_sub_2));
                const TbVec d_miss_2 = tb_where(tb_eq(miss_0, miss_1), d_miss_1, tb_splat(0.0f));
                const TbVec d_sub_3 = d_miss_2 * sub_2;
                const TbVec d_value_2 = d_value_1 + (d_sub_3 + d_sub_3);
                TB_CELL(summed_0, 0) += mul_1;
                TB_CELL(summed_1, 0) += sub_1;
                TB_CELL(summed_2, 0) += mul_2;
                TB_CELL(all_advantage_0, 0) += advantage_1;
                TB_CELL(all_miss_0, 0) += miss_1;
                TB_CELL(advantage_0, 0) = advantage_1;
                TB_CELL(d_value_0, 0) = d_value_2;
            }
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(0.0f);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    const TbVec log_probs_0 = TB_CELL(shifted_0, f) - TB_CELL(log_0, 0);
                    const TbVec probability_1 = tb_exp(log_probs_0);
                    const TbVec lt_1 = tb_lt(tb_splat(0.0f), probability_1);
                    const TbVec where_1 = tb_where(lt_1, log_probs_0, tb_splat(0.0f));
                    TB_CELL(where_0, f) = where_1;
                    TB_CELL(probability_0, f) = probability_1;
                    TB_CELL(lt_0, f) = lt_1;
                    total += probability_1 * where_1;
                }
                TB_CELL(sum_2, i) = total;
            }
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec log_ratio_0 = TB_CELL(sum_1, 0) - TB_CELL(log_prob_1, 0);
                const TbVec ratio_0 = tb_exp(log_ratio_0);
                const TbVec advantage_1 = TB_CELL(advantage_0, 0);
                const TbVec mul_1 = ratio_0 * advantage_1;
                const TbVec add_1 = TB_CELL(add_0, 0);
                const TbVec sub_1 = TB_CELL(sub_0, 0);
                const TbVec lt_1 = tb_lt(ratio_0, sub_1);
                const TbVec where_1 = tb_where(lt_1, sub_1, ratio_0);
                const TbVec lt_2 = tb_lt(add_1, where_1);
                const TbVec mul_2 = tb_where(lt_2, add_1, where_1) * advantage_1;
                const TbVec gain_0 = tb_min(mul_1, mul_2);
                const TbVec neg_0 = tb_neg(TB_CELL(sum_2, 0));
                const TbVec sub_2 = ratio_0 - 1.0f;
                const TbVec sub_3 = sub_2 - log_ratio_0;
                const TbVec lt_3 = tb_lt(tb_splat(setting_clip_0[0]), tb_abs(sub_2));
                const TbVec d_mul_0 = tb_where(tb_eq(mul_1, mul_2), tb_splat(-3.0517578e-05f), tb_splat(-6.1035156e-05f));
                const TbVec d_where_0 = tb_where(tb_eq(mul_2, gain_0), d_mul_0, tb_splat(0.0f)) * advantage_1;
                const TbVec d_ratio_0 = tb_where(lt_1, tb_splat(0.0f), tb_where(lt_2, tb_splat(0.0f), d_where_0));
                const TbVec d_ratio_1 = tb_fma(tb_where(tb_eq(mul_1, gain_0), d_mul_0, tb_splat(0.0f)), advantage_1, d_ratio_0);
                const TbVec d_log_ratio_1 = d_ratio_1 * ratio_0;
                TB_CELL(all_gain_0, 0) += gain_0;
                TB_CELL(summed_3, 0) += neg_0;
                TB_CELL(summed_4, 0) += sub_3;
                TB_CELL(summed_5, 0) += lt_3;
                TB_CELL(d_log_ratio_0, 0) = d_log_ratio_1;
            }
            tb_matmul(tile, d_output_0, d_value_0, critic_weight_packed_near_0, 1, 1, 32, TB_FETCHED_TURNED);
            tb_accumulate(tile, d_critic_weight_parts_0_sums, d_value_0, output_2, 1, 1, 32);
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(0.0f);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    const TbVec d_mul_0 = TB_CELL(d_sum_0, 0);
                    const TbVec probability_1 = TB_CELL(probability_0, f);
                    const TbVec d_log_probs_1 = tb_where(TB_CELL(lt_0, f), d_mul_0 * probability_1, tb_splat(0.0f));
                    const TbVec d_log_probs_2 = tb_fma(d_mul_0 * TB_CELL(where_0, f), probability_1, d_log_probs_1);
                    const TbVec d_view_0 = tb_where(TB_CELL(hit_0, f), TB_CELL(d_log_ratio_0, 0), tb_splat(0.0f));
                    const TbVec d_log_probs_3 = d_log_probs_2 + d_view_0;
                    TB_CELL(d_log_probs_0, f) = d_log_probs_3;
                    total += 0.0f - d_log_probs_3;
                }
                TB_CELL(d_log_0, i) = total;
            }
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec d_sum_2 = TB_CELL(d_log_0, 0) / TB_CELL(sum_0, 0);
                TB_CELL(d_sum_1, 0) = d_sum_2;
            }
            tb_barrier();
            TB_CELLS(f, 3) {
                const TbVec d_shifted_1 = tb_fma(TB_CELL(d_sum_1, 0), TB_CELL(exp_0, f), TB_CELL(d_log_probs_0, f));
                TB_CELL(d_shifted_0, f) = d_shifted_1;
            }
            tb_barrier();
            tb_matmul(tile, d_output_1, d_shifted_0, actor_weight_packed_near_0, 1, 3, 32, TB_FETCHED_TURNED);
            tb_accumulate(tile, d_actor_weight_parts_0_sums, d_shifted_0, output_2, 3, 1, 32);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec d_output_5 = TB_CELL(d_output_0, f) + TB_CELL(d_output_1, f);
                const TbVec sigmoid_8 = tb_sigmoid(TB_CELL(memory_2_gates_1, 64 + f));
                const TbVec d_sub_2 = d_output_5 * sigmoid_8;
                const TbVec sigmoid_9 = tb_sigmoid(TB_CELL(memory_2_gates_1, 32 + f));
                TB_CELL(d_sub_0, f) = d_sub_2;
                TB_CELL(sigmoid_4, f) = sigmoid_9;
                TB_CELL(d_output_2, f) = d_output_5;
                TB_CELL(sigmoid_5, f) = sigmoid_8;
            }
            tb_barrier();
            TB_SCANS(f, 32) {
                TbVec carry_0 = TB_BY_FEATURE(d_earlier_carries_1[(t / LANES + 1) * 32 + f]);
                TB_IN_ORDER(r, LANES, 4, -1) {
                    TB_READ_QUAD(steps_0, starts_2, 0, false);
                    TB_READ_QUAD(steps_1, d_sub_0, f, true);
                    TB_READ_QUAD(steps_2, sigmoid_4, f, true);
                    TbQuad carry_0_steps;
                    TB_IN_ORDER(i, 4, 1, -1) {
                        const TbVec d_state_2 = carry_0;
                        const TbVec d_state_3 = d_state_2 + steps_1[i];
                        const TbVec d_earlier_0 = tb_where(steps_0[i], tb_splat(0.0f), d_state_3 - (d_state_3 * steps_2[i]));
                        carry_0_steps[i] = d_state_2;
                        carry_0 = d_earlier_0;
                    }
                    TB_WRITE_QUAD(d_state_0, carry_0_steps);
                }
                TB_SET_FEATURE(d_earlier_carries_1[(t / LANES) * 32 + f], carry_0);
            }
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec sigmoid_8 = TB_CELL(sigmoid_4, f);
                const TbVec hidden_0 = TB_CELL(memory_2_gates_1, f);
                const TbVec le_0 = tb_le(tb_splat(0.0f), hidden_0);
                const TbVec sigmoid_9 = tb_sigmoid(hidden_0);
                const TbVec candidate_4 = tb_where(le_0, hidden_0 + 0.5f, sigmoid_9);
                const TbVec memory_0 = tb_where(TB_CELL(starts_2, 0), tb_splat(0.0f), TB_CELL(earlier_3, f));
                const TbVec sub_1 = candidate_4 - memory_0;
                const TbVec state_0 = tb_fma(sigmoid_8, sub_1, memory_0);
                const TbVec d_sigmoid_0 = TB_CELL(d_output_2, f) * (state_0 - TB_CELL(output_1, f));
                const TbVec sigmoid_10 = TB_CELL(sigmoid_5, f);
                const TbVec d_highway_0 = d_sigmoid_0 * (sigmoid_10 * (1.0f - sigmoid_10));
                const TbVec d_state_2 = TB_CELL(d_state_0, f) + TB_CELL(d_sub_0, f);
                const TbVec d_gate_0 = (d_state_2 * sub_1) * (sigmoid_8 * (1.0f - sigmoid_8));
                const TbVec d_sub_2 = d_state_2 * sigmoid_8;
                const TbVec d_hidden_0 = tb_fma(tb_where(le_0, tb_splat(0.0f), d_sub_2), sigmoid_9 * (1.0f - sigmoid_9), tb_where(le_0, d_sub_2, tb_splat(0.0f)));
                TB_CELL(d_memory_2_gates_0, 64 + f) = d_highway_0;
                TB_CELL(d_memory_2_gates_0, 32 + f) = d_gate_0;
                TB_CELL(d_memory_2_gates_0, f) = d_hidden_0;
            }
            tb_barrier();
            tb_matmul(tile, d_output_3, d_memory_2_gates_0, memory_2_gates_weight_packed_near_0, 1, 96, 32, TB_FETCHED_TURNED);
            tb_accumulate(tile, d_memory_2_gates_weight_parts_0_sums, d_memory_2_gates_0, output_1, 96, 1, 32);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec d_output_5 = (TB_CELL(d_output_2, f) - TB_CELL(d_sub_0, f)) + TB_CELL(d_output_3, f);
                const TbVec sigmoid_8 = tb_sigmoid(TB_CELL(memory_1_gates_1, 64 + f));
                const TbVec d_sub_2 = d_output_5 * sigmoid_8;
                const TbVec sigmoid_9 = tb_sigmoid(TB_CELL(memory_1_gates_1, 32 + f));
                TB_CELL(d_sub_1, f) = d_sub_2;
                TB_CELL(sigmoid_6, f) = sigmoid_9;
                TB_CELL(d_output_4, f) = d_output_5;
                TB_CELL(sigmoid_7, f) = sigmoid_8;
            }
            tb_barrier();
            TB_SCANS(f, 32) {
                TbVec carry_0 = TB_BY_FEATURE(d_earlier_carries_0[(t / LANES + 1) * 32 + f]);
                TB_IN_ORDER(r, LANES, 4, -1) {
                    TB_READ_QUAD(steps_0, starts_2, 0, false);
                    TB_READ_QUAD(steps_1, d_sub_1, f, true);
                    TB_READ_QUAD(steps_2, sigmoid_6, f, true);
                    TbQuad carry_0_steps;
                    TB_IN_ORDER(i, 4, 1, -1) {
                        const TbVec d_state_2 = carry_0;
                        const TbVec d_state_3 = d_state_2 + steps_1[i];
                        const TbVec d_earlier_0 = tb_where(steps_0[i], tb_splat(0.0f), d_state_3 - (d_state_3 * steps_2[i]));
                        carry_0_steps[i] = d_state_2;
                        carry_0 = d_earlier_0;
                    }
                    TB_WRITE_QUAD(d_state_1, carry_0_steps);
                }
                TB_SET_FEATURE(d_earlier_carries_0[(t / LANES) * 32 + f], carry_0);
            }
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec sigmoid_8 = TB_CELL(sigmoid_6, f);
                const TbVec hidden_0 = TB_CELL(memory_1_gates_1, f);
                const TbVec le_0 = tb_le(tb_splat(0.0f), hidden_0);
                const TbVec sigmoid_9 = tb_sigmoid(hidden_0);
                const TbVec candidate_4 = tb_where(le_0, hidden_0 + 0.5f, sigmoid_9);
                const TbVec memory_0 = tb_where(TB_CELL(starts_2, 0), tb_splat(0.0f), TB_CELL(earlier_2, f));
                const TbVec sub_1 = candidate_4 - memory_0;
                const TbVec state_0 = tb_fma(sigmoid_8, sub_1, memory_0);
                const TbVec d_sigmoid_0 = TB_CELL(d_output_4, f) * (state_0 - TB_CELL(encoder_1, f));
                const TbVec sigmoid_10 = TB_CELL(sigmoid_7, f);
                const TbVec d_highway_0 = d_sigmoid_0 * (sigmoid_10 * (1.0f - sigmoid_10));
                const TbVec d_state_2 = TB_CELL(d_state_1, f) + TB_CELL(d_sub_1, f);
                const TbVec d_gate_0 = (d_state_2 * sub_1) * (sigmoid_8 * (1.0f - sigmoid_8));
                const TbVec d_sub_2 = d_state_2 * sigmoid_8;
                const TbVec d_hidden_0 = tb_fma(tb_where(le_0, tb_splat(0.0f), d_sub_2), sigmoid_9 * (1.0f - sigmoid_9), tb_where(le_0, d_sub_2, tb_splat(0.0f)));
                TB_CELL(d_memory_1_gates_0, 64 + f) = d_highway_0;
                TB_CELL(d_memory_1_gates_0, 32 + f) = d_gate_0;
                TB_CELL(d_memory_1_gates_0, f) = d_hidden_0;
            }
            tb_barrier();
            tb_matmul(tile, d_encoder_0, d_memory_1_gates_0, memory_1_gates_weight_packed_near_0, 1, 96, 32, TB_FETCHED_TURNED);
            tb_accumulate(tile, d_memory_1_gates_weight_parts_0_sums, d_memory_1_gates_0, encoder_1, 96, 1, 32);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec d_encoder_2 = (TB_CELL(d_output_4, f) - TB_CELL(d_sub_1, f)) + TB_CELL(d_encoder_0, f);
                TB_CELL(d_encoder_1, f) = d_encoder_2;
            }
            tb_barrier();
            tb_accumulate(tile, d_encoder_weight_parts_0_sums, d_encoder_1, obs_2, 32, 1, 118);
            tb_barrier();
        }
    }
    tb_across(tile, summed_parts_0 + (size_t)task * 16, summed_0, 1, TB_SUM);
    tb_across(tile, summed_parts_1 + (size_t)task * 16, summed_1, 1, TB_SUM);
    tb_across(tile, summed_parts_2 + (size_t)task * 16, summed_2, 1, TB_SUM);
    tb_across(tile, all_advantage_parts_0 + (size_t)task * 16, all_advantage_0, 1, TB_SUM);
    tb_across(tile, all_gain_parts_0 + (size_t)task * 16, all_gain_0, 1, TB_SUM);
    tb_across(tile, all_miss_parts_0 + (size_t)task * 16, all_miss_0, 1, TB_SUM);
    tb_across(tile, summed_parts_3 + (size_t)task * 16, summed_3, 1, TB_SUM);
    tb_across(tile, summed_parts_4 + (size_t)task * 16, summed_4, 1, TB_SUM);
    tb_across(tile, summed_parts_5 + (size_t)task * 16, summed_5, 1, TB_SUM);
    tb_flush(tile, d_critic_weight_parts_0 + (size_t)task * 32, d_critic_weight_parts_0_sums, 1, 32);
    tb_flush(tile, d_actor_weight_parts_0 + (size_t)task * 96, d_actor_weight_parts_0_sums, 3, 32);
    tb_flush(tile, d_memory_2_gates_weight_parts_0 + (size_t)task * 3072, d_memory_2_gates_weight_parts_0_sums, 96, 32);
    tb_flush(tile, d_memory_1_gates_weight_parts_0 + (size_t)task * 3072, d_memory_1_gates_weight_parts_0_sums, 96, 32);
    tb_flush(tile, d_encoder_weight_parts_0 + (size_t)task * 3776, d_encoder_weight_parts_0_sums, 32, 118);
    tb_barrier();
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 25
 * Cut: ranks exchange its results
 * Tasks: 50, each a block of 256 threads, run by each of up to 64 ranks
 * Cost: 20.1 kFLOP, 5.26 MB
 */
TB_KERNEL(tb_train_5_subtotals_64, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 12) {
        float *const d_memory_2_gates_weight_parts_0 = (float *)(arena + 10866176); /* [128][3072] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        tb_subtotal(message_0 + 0, d_memory_2_gates_weight_parts_0, task * 256, tb_least(task * 256 + 256, 3072), 128, 3072, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 24) {
        float *const d_memory_1_gates_weight_parts_0 = (float *)(arena + 12439040); /* [128][3072] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        tb_subtotal(message_0 + 3072, d_memory_1_gates_weight_parts_0, (task - 12) * 256, tb_least((task - 12) * 256 + 256, 3072), 128, 3072, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 39) {
        float *const d_encoder_weight_parts_0 = (float *)(arena + 14011904); /* [128][3776] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        tb_subtotal(message_0 + 6144, d_encoder_weight_parts_0, (task - 24) * 256, tb_least((task - 24) * 256 + 256, 3776), 128, 3776, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 40) {
        float *const summed_parts_0 = (float *)(arena + 16002560); /* [128][16] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        tb_subtotal(message_0 + 9920, summed_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 41) {
        float *const summed_parts_0 = (float *)(arena + 16010752); /* [128][16] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        tb_subtotal(message_0 + 9921, summed_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 42) {
        float *const summed_parts_0 = (float *)(arena + 15945216); /* [128][16] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        tb_subtotal(message_0 + 9922, summed_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 43) {
        float *const summed_parts_0 = (float *)(arena + 15953408); /* [128][16] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        tb_subtotal(message_0 + 9923, summed_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 44) {
        float *const summed_parts_0 = (float *)(arena + 15961600); /* [128][16] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        tb_subtotal(message_0 + 9924, summed_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 45) {
        float *const all_advantage_parts_0 = (float *)(arena + 15969792); /* [128][16] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        tb_subtotal(message_0 + 9925, all_advantage_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 46) {
        float *const all_gain_parts_0 = (float *)(arena + 15977984); /* [128][16] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        tb_subtotal(message_0 + 9926, all_gain_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 47) {
        float *const all_miss_parts_0 = (float *)(arena + 15986176); /* [128][16] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        tb_subtotal(message_0 + 9927, all_miss_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 48) {
        float *const summed_parts_0 = (float *)(arena + 15994368); /* [128][16] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        tb_subtotal(message_0 + 9928, summed_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 49) {
        float *const d_actor_weight_parts_0 = (float *)(arena + 10817024); /* [128][96] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        tb_subtotal(message_0 + 9929, d_actor_weight_parts_0, 0, 96, 128, 96, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 50) {
        float *const d_critic_weight_parts_0 = (float *)(arena + 10800640); /* [128][32] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        tb_subtotal(message_0 + 10025, d_critic_weight_parts_0, 0, 32, 128, 32, TB_SUM, loops.rank, loops.ranks);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 25
 * Cut: it combines results over all the rows of the kernel before
 * Tasks: 46, each a block of 256 threads
 * Cost: 1.29 MFLOP, 5.26 MB
 */
TB_KERNEL(tb_train_6_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    TB_TASK_MEMORY(256, 0, 0);
    if (task < 1) {
        float *const metric_learning_rate_0 = (float *)(arena + 1077376); /* variable */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 420352); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 420480); /* variable */
        float *const setting_lr_0 = (float *)(arena + 420864); /* variable */
        TB_ELEMENTS(f, 0, 1) {
            const TbVec div_0 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec fma_0 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_0), tb_splat(0.5f));
            const TbVec value_0 = fma_0 * tb_splat(setting_lr_0[0]);
            const TbVec add_0 = tb_splat(metric_learning_rate_0[0]) + value_0;
            metric_learning_rate_0[0] = tb_first(add_0);
        }
    } else if (task < 13) {
        float *const d_memory_2_gates_weight_parts_0 = (float *)(arena + 10866176); /* [128][3072] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        float *const d_memory_2_gates_weight_0 = (float *)(arena + 1077888); /* [96][32] */
        tb_combine_shared(d_memory_2_gates_weight_0, d_memory_2_gates_weight_parts_0, (task - 1) * 256, tb_least((task - 1) * 256 + 256, 3072), 128, 3072, TB_SUM, message_0 + 0, loops.ranks, 64);
    } else if (task < 25) {
        float *const d_memory_1_gates_weight_parts_0 = (float *)(arena + 12439040); /* [128][3072] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        float *const d_memory_1_gates_weight_0 = (float *)(arena + 16059200); /* [96][32] */
        tb_combine_shared(d_memory_1_gates_weight_0, d_memory_1_gates_weight_parts_0, (task - 13) * 256, tb_least((task - 13) * 256 + 256, 3072), 128, 3072, TB_SUM, message_0 + 3072, loops.ranks, 64);
    } else if (task < 40) {
        float *const d_encoder_weight_parts_0 = (float *)(arena + 14011904); /* [128][3776] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        float *const d_encoder_weight_0 = (float *)(arena + 16071488); /* [32][118] */
        tb_combine_shared(d_encoder_weight_0, d_encoder_weight_parts_0, (task - 25) * 256, tb_least((task - 25) * 256 + 256, 3776), 128, 3776, TB_SUM, message_0 + 6144, loops.ranks, 64);
    } else if (task < 41) {
        float *const summed_parts_0 = (float *)(arena + 16002560); /* [128][16] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        float *const summed_0 = (float *)(fast + 0);
        float *const metric_approx_kl_0 = (float *)(arena + 1076992); /* variable */
        tb_combine_shared(summed_0, summed_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 9920, loops.ranks, 64);
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec add_0 = tb_splat(metric_approx_kl_0[0]) + (tb_splat(summed_0[0]) / 16384.0f);
            metric_approx_kl_0[0] = tb_first(add_0);
        }
    } else if (task < 42) {
        float *const summed_parts_0 = (float *)(arena + 16010752); /* [128][16] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        float *const summed_0 = (float *)(fast + 0);
        float *const metric_clip_fraction_0 = (float *)(arena + 1077056); /* variable */
        tb_combine_shared(summed_0, summed_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 9921, loops.ranks, 64);
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec add_0 = tb_splat(metric_clip_fraction_0[0]) + (tb_splat(summed_0[0]) / 16384.0f);
            metric_clip_fraction_0[0] = tb_first(add_0);
        }
    } else if (task < 43) {
        float *const summed_parts_0 = (float *)(arena + 15945216); /* [128][16] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        float *const summed_0 = (float *)(fast + 0);
        float *const summed_parts_1 = (float *)(arena + 15953408); /* [128][16] */
        float *const summed_1 = (float *)(fast + 64);
        float *const summed_parts_2 = (float *)(arena + 15961600); /* [128][16] */
        float *const summed_2 = (float *)(fast + 128);
        float *const all_advantage_parts_0 = (float *)(arena + 15969792); /* [128][16] */
        float *const all_advantage_0 = (float *)(fast + 192);
        float *const metric_explained_variance_0 = (float *)(arena + 1077312); /* variable */
        tb_combine_shared(summed_0, summed_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 9922, loops.ranks, 64);
        tb_combine_shared(summed_1, summed_parts_1, 0, 1, 128, 16, TB_SUM, message_0 + 9923, loops.ranks, 64);
        tb_combine_shared(summed_2, summed_parts_2, 0, 1, 128, 16, TB_SUM, message_0 + 9924, loops.ranks, 64);
        tb_combine_shared(all_advantage_0, all_advantage_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 9925, loops.ranks, 64);
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec square_0 = tb_splat(summed_0[0]) / 16384.0f;
            const TbVec div_0 = tb_splat(summed_1[0]) / 16384.0f;
            const TbVec variance_0 = tb_fnma(div_0, div_0, square_0);
            const TbVec div_1 = tb_splat(all_advantage_0[0]) / 16384.0f;
            const TbVec div_2 = tb_fnma(div_1, div_1, tb_splat(summed_2[0]) / 16384.0f) / variance_0;
            const TbVec explained_0 = tb_where(tb_lt(1e-05f * square_0, variance_0), 1.0f - div_2, tb_splat(TB_NAN));
            const TbVec add_0 = tb_splat(metric_explained_variance_0[0]) + explained_0;
            metric_explained_variance_0[0] = tb_first(add_0);
        }
    } else if (task < 44) {
        float *const all_gain_parts_0 = (float *)(arena + 15977984); /* [128][16] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        float *const all_gain_0 = (float *)(fast + 0);
        float *const all_miss_parts_0 = (float *)(arena + 15986176); /* [128][16] */
        float *const all_miss_0 = (float *)(fast + 64);
        float *const summed_parts_0 = (float *)(arena + 15994368); /* [128][16] */
        float *const summed_0 = (float *)(fast + 128);
        float *const metric_policy_loss_0 = (float *)(arena + 1077568); /* variable */
        float *const metric_value_loss_0 = (float *)(arena + 1077632); /* variable */
        float *const metric_entropy_0 = (float *)(arena + 1077120); /* variable */
        float *const setting_entropy_coef_0 = (float *)(arena + 420672); /* variable */
        float *const setting_value_coef_0 = (float *)(arena + 421120); /* variable */
        float *const alarm_1_0 = (float *)(arena + 1076608); /* variable */
        tb_combine_shared(all_gain_0, all_gain_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 9926, loops.ranks, 64);
        tb_combine_shared(all_miss_0, all_miss_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 9927, loops.ranks, 64);
        tb_combine_shared(summed_0, summed_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 9928, loops.ranks, 64);
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec sub_0 = tb_splat(metric_policy_loss_0[0]) - (tb_splat(all_gain_0[0]) / 16384.0f);
            metric_policy_loss_0[0] = tb_first(sub_0);
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec value_loss_0 = 0.5f * (tb_splat(all_miss_0[0]) / 16384.0f);
            const TbVec add_0 = tb_splat(metric_value_loss_0[0]) + value_loss_0;
            metric_value_loss_0[0] = tb_first(add_0);
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec entropy_0 = tb_splat(summed_0[0]) / 16384.0f;
            const TbVec add_0 = tb_splat(metric_entropy_0[0]) + entropy_0;
            metric_entropy_0[0] = tb_first(add_0);
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec entropy_0 = tb_splat(summed_0[0]) / 16384.0f;
            const TbVec value_loss_0 = 0.5f * (tb_splat(all_miss_0[0]) / 16384.0f);
            const TbVec sub_0 = (tb_splat(setting_value_coef_0[0]) * value_loss_0) - (tb_splat(all_gain_0[0]) / 16384.0f);
            const TbVec fnma_0 = tb_fnma(tb_splat(setting_entropy_coef_0[0]), entropy_0, sub_0);
            const TbVec fma_0 = tb_fma(fnma_0, tb_splat(9.094947e-13f), tb_splat(alarm_1_0[0]));
            alarm_1_0[0] = tb_first(fma_0);
        }
    } else if (task < 45) {
        float *const d_actor_weight_parts_0 = (float *)(arena + 10817024); /* [128][96] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        float *const d_actor_weight_0 = (float *)(arena + 1090176); /* [3][32] */
        float *const sum_0 = (float *)(arena + 1077760);
        tb_combine_shared(d_actor_weight_0, d_actor_weight_parts_0, 0, 96, 128, 96, TB_SUM, message_0 + 9929, loops.ranks, 64);
        tb_barrier();
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 96) {
                const TbVec d_actor_weight_1 = TB_RUN(d_actor_weight_0, f);
                total += tb_below(f, 96, d_actor_weight_1 * d_actor_weight_1, 0.0f);
            }
            tb_total(sum_0, total, TB_SUM);
        }
    } else if (task < 46) {
        float *const d_critic_weight_parts_0 = (float *)(arena + 10800640); /* [128][32] */
        float *const message_0 = (float *)(arena + 16018944); /* [10057] */
        float *const d_critic_weight_0 = (float *)(arena + 1090560); /* [1][32] */
        float *const sum_0 = (float *)(arena + 1090688);
        tb_combine_shared(d_critic_weight_0, d_critic_weight_parts_0, 0, 32, 128, 32, TB_SUM, message_0 + 10025, loops.ranks, 64);
        tb_barrier();
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 32) {
                const TbVec d_critic_weight_1 = TB_RUN(d_critic_weight_0, f);
                total += tb_below(f, 32, d_critic_weight_1 * d_critic_weight_1, 0.0f);
            }
            tb_total(sum_0, total, TB_SUM);
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 25
 * Cut: it needs sum, from other tasks of the kernel before
 * Tasks: 1, each a block of 256 threads
 * Cost: 29.4 kFLOP, 42.3 kB
 */
TB_KERNEL(tb_train_7_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    TB_TASK_MEMORY(1664, 0, 0);
    if (task < 1) {
        float *const d_encoder_weight_0 = (float *)(arena + 16071488); /* [32][118] */
        float *const squares_0 = (float *)(arena + 1090752);
        float *const d_memory_1_gates_weight_0 = (float *)(arena + 16059200); /* [96][32] */
        float *const sum_0 = (float *)(arena + 1090816);
        float *const d_memory_2_gates_weight_0 = (float *)(arena + 1077888); /* [96][32] */
        float *const sum_1 = (float *)(arena + 1090880);
        float *const setting_momentum_0 = (float *)(arena + 420992); /* variable */
        float *const optimizer_actor_weight_m_0 = (float *)(arena + 359680); /* variable [3][32] */
        float *const d_actor_weight_0 = (float *)(arena + 1090176); /* [3][32] */
        float *const setting_max_grad_norm_0 = (float *)(arena + 420928); /* variable */
        float *const sum_2 = (float *)(arena + 1077760);
        float *const sum_3 = (float *)(arena + 1090688);
        float *const fma_0 = (float *)(fast + 0); /* [3][32] */
        float *const gradient_0 = (float *)(fast + 384); /* [3][32] */
        float *const optimizer_critic_weight_m_0 = (float *)(arena + 360064); /* variable [1][32] */
        float *const d_critic_weight_0 = (float *)(arena + 1090560); /* [1][32] */
        float *const fma_1 = (float *)(fast + 1152); /* [1][32] */
        float *const gradient_1 = (float *)(fast + 1280); /* [1][32] */
        float *const sum_4 = (float *)(fast + 1536);
        float *const fma_2 = (float *)(fast + 768); /* [3][32] */
        float *const sum_5 = (float *)(fast + 1600);
        float *const fma_3 = (float *)(fast + 1408); /* [1][32] */
        float *const div_0 = (float *)(fast + 0); /* [3][32] */
        float *const div_1 = (float *)(fast + 1152); /* [1][32] */
        float *const gram_0 = (float *)(fast + 384); /* [3][3] */
        float *const gram_1 = (float *)(fast + 512); /* [1][1] */
        float *const matmul_0 = (float *)(fast + 448); /* [3][3] */
        float *const matmul_1 = (float *)(fast + 576); /* [1][1] */
        float *const polynomial_0 = (float *)(fast + 768); /* [3][3] */
        float *const polynomial_1 = (float *)(fast + 832); /* [1][1] */
        float *const matmul_2 = (float *)(fast + 384); /* [3][32] */
        float *const matmul_3 = (float *)(fast + 1280); /* [1][32] */
        float *const fma_4 = (float *)(fast + 768); /* [3][32] */
        float *const fma_5 = (float *)(fast + 1408); /* [1][32] */
        float *const gram_2 = (float *)(fast + 0); /* [3][3] */
        float *const gram_3 = (float *)(fast + 128); /* [1][1] */
        float *const matmul_4 = (float *)(fast + 64); /* [3][3] */
        float *const matmul_5 = (float *)(fast + 192); /* [1][1] */
        float *const polynomial_2 = (float *)(fast + 384); /* [3][3] */
        float *const polynomial_3 = (float *)(fast + 448); /* [1][1] */
        float *const matmul_6 = (float *)(fast + 0); /* [3][32] */
        float *const matmul_7 = (float *)(fast + 1152); /* [1][32] */
        float *const fma_6 = (float *)(fast + 384); /* [3][32] */
        float *const fma_7 = (float *)(fast + 1280); /* [1][32] */
        float *const gram_4 = (float *)(fast + 0); /* [3][3] */
        float *const gram_5 = (float *)(fast + 128); /* [1][1] */
        float *const matmul_8 = (float *)(fast + 64); /* [3][3] */
        float *const matmul_9 = (float *)(fast + 192); /* [1][1] */
        float *const polynomial_4 = (float *)(fast + 768); /* [3][3] */
        float *const polynomial_5 = (float *)(fast + 832); /* [1][1] */
        float *const matmul_10 = (float *)(fast + 0); /* [3][32] */
        float *const matmul_11 = (float *)(fast + 1152); /* [1][32] */
        float *const fma_8 = (float *)(fast + 768); /* [3][32] */
        float *const fma_9 = (float *)(fast + 1408); /* [1][32] */
        float *const gram_6 = (float *)(fast + 0); /* [3][3] */
        float *const gram_7 = (float *)(fast + 128); /* [1][1] */
        float *const matmul_12 = (float *)(fast + 64); /* [3][3] */
        float *const matmul_13 = (float *)(fast + 192); /* [1][1] */
        float *const polynomial_6 = (float *)(fast + 384); /* [3][3] */
        float *const polynomial_7 = (float *)(fast + 448); /* [1][1] */
        float *const matmul_14 = (float *)(fast + 0); /* [3][32] */
        float *const matmul_15 = (float *)(fast + 1152); /* [1][32] */
        float *const fma_10 = (float *)(fast + 384); /* [3][32] */
        float *const fma_11 = (float *)(fast + 1280); /* [1][32] */
        float *const gram_8 = (float *)(fast + 0); /* [3][3] */
        float *const gram_9 = (float *)(fast + 128); /* [1][1] */
        float *const matmul_16 = (float *)(fast + 64); /* [3][3] */
        float *const matmul_17 = (float *)(fast + 192); /* [1][1] */
        float *const polynomial_8 = (float *)(fast + 896); /* [3][3] */
        float *const polynomial_9 = (float *)(fast + 960); /* [1][1] */
        float *const matmul_18 = (float *)(fast + 0); /* [3][32] */
        float *const matmul_19 = (float *)(fast + 768); /* [1][32] */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 420352); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 420480); /* variable */
        float *const setting_lr_0 = (float *)(arena + 420864); /* variable */
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        float *const critic_weight_0 = (float *)(arena + 384); /* variable [1][32] */
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 3776) {
                const TbVec d_encoder_weight_1 = TB_RUN(d_encoder_weight_0, f);
                total += tb_below(f, 3776, d_encoder_weight_1 * d_encoder_weight_1, 0.0f);
            }
            tb_total(squares_0, total, TB_SUM);
        }
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 3072) {
                const TbVec d_memory_1_gates_weight_1 = TB_RUN(d_memory_1_gates_weight_0, f);
                total += tb_below(f, 3072, d_memory_1_gates_weight_1 * d_memory_1_gates_weight_1, 0.0f);
            }
            tb_total(sum_0, total, TB_SUM);
        }
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 3072) {
                const TbVec d_memory_2_gates_weight_1 = TB_RUN(d_memory_2_gates_weight_0, f);
                total += tb_below(f, 3072, d_memory_2_gates_weight_1 * d_memory_2_gates_weight_1, 0.0f);
            }
            tb_total(sum_1, total, TB_SUM);
        }
        tb_barrier();
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
            const TbVec squares_2 = squares_1 + tb_splat(sum_1[0]);
            const TbVec squares_3 = squares_2 + tb_splat(sum_2[0]);
            const TbVec squares_4 = squares_3 + tb_splat(sum_3[0]);
            const TbVec div_2 = tb_splat(setting_max_grad_norm_0[0]) / (tb_sqrt(squares_4) + 1e-06f);
            const TbVec scale_0 = tb_min(tb_splat(1.0f), div_2);
            TB_RUNS(f, 0, 96) {
                const TbVec gradient_2 = TB_RUN(d_actor_weight_0, f) * scale_0;
                const TbVec fma_12 = tb_fma(setting_momentum_1, TB_RUN(optimizer_actor_weight_m_0, f), gradient_2);
                TB_RUN(fma_0, f) = fma_12;
                TB_RUN(gradient_0, f) = gradient_2;
                TB_RUN(optimizer_actor_weight_m_0, f) = fma_12;
            }
        }
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
            const TbVec squares_2 = squares_1 + tb_splat(sum_1[0]);
            const TbVec squares_3 = squares_2 + tb_splat(sum_2[0]);
            const TbVec squares_4 = squares_3 + tb_splat(sum_3[0]);
            const TbVec div_2 = tb_splat(setting_max_grad_norm_0[0]) / (tb_sqrt(squares_4) + 1e-06f);
            const TbVec scale_0 = tb_min(tb_splat(1.0f), div_2);
            TB_RUNS(f, 0, 32) {
                const TbVec gradient_2 = TB_RUN(d_critic_weight_0, f) * scale_0;
                const TbVec fma_12 = tb_fma(setting_momentum_1, TB_RUN(optimizer_critic_weight_m_0, f), gradient_2);
                TB_RUN(fma_1, f) = fma_12;
                TB_RUN(gradient_1, f) = gradient_2;
                TB_RUN(optimizer_critic_weight_m_0, f) = fma_12;
            }
        }
        tb_barrier();
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 96) {
                const TbVec fma_12 = tb_fma(setting_momentum_1, TB_RUN(fma_0, f), TB_RUN(gradient_0, f));
                TB_RUN(fma_2, f) = fma_12;
                total += tb_below(f, 96, fma_12 * fma_12, 0.0f);
            }
            tb_total(sum_4, total, TB_SUM);
        }
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 32) {
                const TbVec fma_12 = tb_fma(setting_momentum_1, TB_RUN(fma_1, f), TB_RUN(gradient_1, f));
                TB_RUN(fma_3, f) = fma_12;
                total += tb_below(f, 32, fma_12 * fma_12, 0.0f);
            }
            tb_total(sum_5, total, TB_SUM);
        }
        tb_barrier();
        {
            const TbVec max_0 = tb_max(tb_sqrt(tb_splat(sum_4[0])), tb_splat(1e-07f));
            TB_RUNS(f, 0, 96) {
                const TbVec div_2 = TB_RUN(fma_2, f) / max_0;
                TB_RUN(div_0, f) = div_2;
            }
        }
        {
            const TbVec max_0 = tb_max(tb_sqrt(tb_splat(sum_5[0])), tb_splat(1e-07f));
            TB_RUNS(f, 0, 32) {
                const TbVec div_2 = TB_RUN(fma_3, f) / max_0;
                TB_RUN(div_1, f) = div_2;
            }
        }
        tb_barrier();
        tb_product(gram_0, div_0, div_0, 0, 3, 3, 32, 3, false, true);
        tb_product(gram_1, div_1, div_1, 0, 1, 1, 32, 1, false, true);
        tb_barrier();
        tb_product(matmul_0, gram_0, gram_0, 0, 3, 3, 3, 3, false, false);
        tb_product(matmul_1, gram_1, gram_1, 0, 1, 1, 1, 1, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 9) {
            const TbVec polynomial_10 = tb_fma(tb_splat(2.927f), TB_RUN(matmul_0, f), -6.8946f * TB_RUN(gram_0, f));
            TB_RUN(polynomial_0, f) = polynomial_10;
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec polynomial_10 = tb_fma(tb_splat(2.927f), tb_splat(matmul_1[0]), -6.8946f * tb_splat(gram_1[0]));
            polynomial_1[0] = tb_first(polynomial_10);
        }
        tb_barrier();
        tb_product(matmul_2, polynomial_0, div_0, 0, 3, 3, 3, 32, false, false);
        tb_product(matmul_3, polynomial_1, div_1, 0, 1, 1, 1, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 96) {
            const TbVec fma_12 = tb_fma(tb_splat(4.0848f), TB_RUN(div_0, f), TB_RUN(matmul_2, f));
            TB_RUN(fma_4, f) = fma_12;
        }
        TB_RUNS(f, 0, 32) {
            const TbVec fma_12 = tb_fma(tb_splat(4.0848f), TB_RUN(div_1, f), TB_RUN(matmul_3, f));
            TB_RUN(fma_5, f) = fma_12;
        }
        tb_barrier();
        tb_product(gram_2, fma_4, fma_4, 0, 3, 3, 32, 3, false, true);
        tb_product(gram_3, fma_5, fma_5, 0, 1, 1, 32, 1, false, true);
        tb_barrier();
        tb_product(matmul_4, gram_2, gram_2, 0, 3, 3, 3, 3, false, false);
        tb_product(matmul_5, gram_3, gram_3, 0, 1, 1, 1, 1, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 9) {
            const TbVec polynomial_10 = tb_fma(tb_splat(2.6377f), TB_RUN(matmul_4, f), -6.3029f * TB_RUN(gram_2, f));
            TB_RUN(polynomial_2, f) = polynomial_10;
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec polynomial_10 = tb_fma(tb_splat(2.6377f), tb_splat(matmul_5[0]), -6.3029f * tb_splat(gram_3[0]));
            polynomial_3[0] = tb_first(polynomial_10);
        }
        tb_barrier();
        tb_product(matmul_6, polynomial_2, fma_4, 0, 3, 3, 3, 32, false, false);
        tb_product(matmul_7, polynomial_3, fma_5, 0, 1, 1, 1, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 96) {
            const TbVec fma_12 = tb_fma(tb_splat(3.9505f), TB_RUN(fma_4, f), TB_RUN(matmul_6, f));
            TB_RUN(fma_6, f) = fma_12;
        }
        TB_RUNS(f, 0, 32) {
            const TbVec fma_12 = tb_fma(tb_splat(3.9505f), TB_RUN(fma_5, f), TB_RUN(matmul_7, f));
            TB_RUN(fma_7, f) = fma_12;
        }
        tb_barrier();
        tb_product(gram_4, fma_6, fma_6, 0, 3, 3, 32, 3, false, true);
        tb_product(gram_5, fma_7, fma_7, 0, 1, 1, 32, 1, false, true);
        tb_barrier();
        tb_product(matmul_8, gram_4, gram_4, 0, 3, 3, 3, 3, false, false);
        tb_product(matmul_9, gram_5, gram_5, 0, 1, 1, 1, 1, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 9) {
            const TbVec polynomial_10 = tb_fma(tb_splat(2.3037f), TB_RUN(matmul_8, f), -5.5913f * TB_RUN(gram_4, f));
            TB_RUN(polynomial_4, f) = polynomial_10;
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec polynomial_10 = tb_fma(tb_splat(2.3037f), tb_splat(matmul_9[0]), -5.5913f * tb_splat(gram_5[0]));
            polynomial_5[0] = tb_first(polynomial_10);
        }
        tb_barrier();
        tb_product(matmul_10, polynomial_4, fma_6, 0, 3, 3, 3, 32, false, false);
        tb_product(matmul_11, polynomial_5, fma_7, 0, 1, 1, 1, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 96) {
            const TbVec fma_12 = tb_fma(tb_splat(3.7418f), TB_RUN(fma_6, f), TB_RUN(matmul_10, f));
            TB_RUN(fma_8, f) = fma_12;
        }
        TB_RUNS(f, 0, 32) {
            const TbVec fma_12 = tb_fma(tb_splat(3.7418f), TB_RUN(fma_7, f), TB_RUN(matmul_11, f));
            TB_RUN(fma_9, f) = fma_12;
        }
        tb_barrier();
        tb_product(gram_6, fma_8, fma_8, 0, 3, 3, 32, 3, false, true);
        tb_product(gram_7, fma_9, fma_9, 0, 1, 1, 32, 1, false, true);
        tb_barrier();
        tb_product(matmul_12, gram_6, gram_6, 0, 3, 3, 3, 3, false, false);
        tb_product(matmul_13, gram_7, gram_7, 0, 1, 1, 1, 1, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 9) {
            const TbVec polynomial_10 = tb_fma(tb_splat(1.2046f), TB_RUN(matmul_12, f), -3.1427f * TB_RUN(gram_6, f));
            TB_RUN(polynomial_6, f) = polynomial_10;
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec polynomial_10 = tb_fma(tb_splat(1.2046f), tb_splat(matmul_13[0]), -3.1427f * tb_splat(gram_7[0]));
            polynomial_7[0] = tb_first(polynomial_10);
        }
        tb_barrier();
        tb_product(matmul_14, polynomial_6, fma_8, 0, 3, 3, 3, 32, false, false);
        tb_product(matmul_15, polynomial_7, fma_9, 0, 1, 1, 1, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 96) {
            const TbVec fma_12 = tb_fma(tb_splat(2.8769f), TB_RUN(fma_8, f), TB_RUN(matmul_14, f));
            TB_RUN(fma_10, f) = fma_12;
        }
        TB_RUNS(f, 0, 32) {
            const TbVec fma_12 = tb_fma(tb_splat(2.8769f), TB_RUN(fma_9, f), TB_RUN(matmul_15, f));
            TB_RUN(fma_11, f) = fma_12;
        }
        tb_barrier();
        tb_product(gram_8, fma_10, fma_10, 0, 3, 3, 32, 3, false, true);
        tb_product(gram_9, fma_11, fma_11, 0, 1, 1, 32, 1, false, true);
        tb_barrier();
        tb_product(matmul_16, gram_8, gram_8, 0, 3, 3, 3, 3, false, false);
        tb_product(matmul_17, gram_9, gram_9, 0, 1, 1, 1, 1, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 9) {
            const TbVec polynomial_10 = tb_fma(tb_splat(1.2012f), TB_RUN(matmul_16, f), -3.0525f * TB_RUN(gram_8, f));
            TB_RUN(polynomial_8, f) = polynomial_10;
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec polynomial_10 = tb_fma(tb_splat(1.2012f), tb_splat(matmul_17[0]), -3.0525f * tb_splat(gram_9[0]));
            polynomial_9[0] = tb_first(polynomial_10);
        }
        tb_barrier();
        tb_product(matmul_18, polynomial_8, fma_10, 0, 3, 3, 3, 32, false, false);
        tb_product(matmul_19, polynomial_9, fma_11, 0, 1, 1, 1, 32, false, false);
        tb_barrier();
        {
            const TbVec div_2 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec fma_12 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_2), tb_splat(0.5f));
            const TbVec value_0 = fma_12 * tb_splat(setting_lr_0[0]);
            const TbVec fnma_0 = tb_fnma(value_0, tb_splat(0.0f), tb_splat(1.0f));
            TB_RUNS(f, 0, 96) {
                const TbVec direction_0 = tb_fma(tb_splat(2.8366f), TB_RUN(fma_10, f), TB_RUN(matmul_18, f));
                const TbVec fnma_1 = tb_fnma(value_0, direction_0, TB_RUN(actor_weight_0, f) * fnma_0);
                TB_RUN(actor_weight_0, f) = fnma_1;
            }
        }
        {
            const TbVec div_2 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec fma_12 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_2), tb_splat(0.5f));
            const TbVec value_0 = fma_12 * tb_splat(setting_lr_0[0]);
            const TbVec fnma_0 = tb_fnma(value_0, tb_splat(0.0f), tb_splat(1.0f));
            TB_RUNS(f, 0, 32) {
                const TbVec direction_0 = tb_fma(tb_splat(2.8366f), TB_RUN(fma_11, f), TB_RUN(matmul_19, f));
                const TbVec fnma_1 = tb_fnma(value_0, direction_0, TB_RUN(critic_weight_0, f) * fnma_0);
                TB_RUN(critic_weight_0, f) = fnma_1;
            }
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17, 25
 * Cut: it needs sum, from other tasks of the kernel before
 * Tasks: 3, each a block of 256 threads
 * Cost: 7.59 MFLOP, 198 kB
 */
TB_KERNEL(tb_train_8_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    TB_TASK_MEMORY(45376, 0, 0);
    if (task < 1) {
        float *const setting_momentum_0 = (float *)(arena + 420992); /* variable */
        float *const optimizer_encoder_weight_m_0 = (float *)(arena + 360192); /* variable [32][118] */
        float *const d_encoder_weight_0 = (float *)(arena + 16071488); /* [32][118] */
        float *const setting_max_grad_norm_0 = (float *)(arena + 420928); /* variable */
        float *const squares_0 = (float *)(arena + 1090752);
        float *const sum_0 = (float *)(arena + 1090816);
        float *const sum_1 = (float *)(arena + 1090880);
        float *const sum_2 = (float *)(arena + 1077760);
        float *const sum_3 = (float *)(arena + 1090688);
        float *const fma_0 = (float *)(fast + 0); /* [32][118] */
        float *const gradient_0 = (float *)(fast + 15104); /* [32][118] */
        float *const sum_4 = (float *)(fast + 45312);
        float *const fma_1 = (float *)(fast + 30208); /* [32][118] */
        float *const div_0 = (float *)(fast + 0); /* [32][118] */
        float *const gram_0 = (float *)(fast + 15104); /* [32][32] */
        float *const matmul_0 = (float *)(fast + 19200); /* [32][32] */
        float *const polynomial_0 = (float *)(fast + 30208); /* [32][32] */
        float *const matmul_1 = (float *)(fast + 15104); /* [32][118] */
        float *const fma_2 = (float *)(fast + 30208); /* [32][118] */
        float *const gram_1 = (float *)(fast + 0); /* [32][32] */
        float *const matmul_2 = (float *)(fast + 4096); /* [32][32] */
        float *const polynomial_1 = (float *)(fast + 15104); /* [32][32] */
        float *const matmul_3 = (float *)(fast + 0); /* [32][118] */
        float *const fma_3 = (float *)(fast + 15104); /* [32][118] */
        float *const gram_2 = (float *)(fast + 0); /* [32][32] */
        float *const matmul_4 = (float *)(fast + 4096); /* [32][32] */
        float *const polynomial_2 = (float *)(fast + 30208); /* [32][32] */
        float *const matmul_5 = (float *)(fast + 0); /* [32][118] */
        float *const fma_4 = (float *)(fast + 30208); /* [32][118] */
        float *const gram_3 = (float *)(fast + 0); /* [32][32] */
        float *const matmul_6 = (float *)(fast + 4096); /* [32][32] */
        float *const polynomial_3 = (float *)(fast + 15104); /* [32][32] */
        float *const matmul_7 = (float *)(fast + 0); /* [32][118] */
        float *const fma_5 = (float *)(fast + 15104); /* [32][118] */
        float *const gram_4 = (float *)(fast + 0); /* [32][32] */
        float *const matmul_8 = (float *)(fast + 4096); /* [32][32] */
        float *const polynomial_4 = (float *)(fast + 30208); /* [32][32] */
        float *const matmul_9 = (float *)(fast + 0); /* [32][118] */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 420352); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 420480); /* variable */
        float *const setting_lr_0 = (float *)(arena + 420864); /* variable */
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
            const TbVec squares_2 = squares_1 + tb_splat(sum_1[0]);
            const TbVec squares_3 = squares_2 + tb_splat(sum_2[0]);
            const TbVec squares_4 = squares_3 + tb_splat(sum_3[0]);
            const TbVec div_1 = tb_splat(setting_max_grad_norm_0[0]) / (tb_sqrt(squares_4) + 1e-06f);
            const TbVec scale_0 = tb_min(tb_splat(1.0f), div_1);
            TB_RUNS(f, 0, 3776) {
                const TbVec gradient_1 = TB_RUN(d_encoder_weight_0, f) * scale_0;
                const TbVec fma_6 = tb_fma(setting_momentum_1, TB_RUN(optimizer_encoder_weight_m_0, f), gradient_1);
                TB_RUN(fma_0, f) = fma_6;
                TB_RUN(gradient_0, f) = gradient_1;
                TB_RUN(optimizer_encoder_weight_m_0, f) = fma_6;
            }
        }
        tb_barrier();
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 3776) {
                const TbVec fma_6 = tb_fma(setting_momentum_1, TB_RUN(fma_0, f), TB_RUN(gradient_0, f));
                TB_RUN(fma_1, f) = fma_6;
                total += tb_below(f, 3776, fma_6 * fma_6, 0.0f);
            }
            tb_total(sum_4, total, TB_SUM);
        }
        tb_barrier();
        {
            const TbVec max_0 = tb_max(tb_sqrt(tb_splat(sum_4[0])), tb_splat(1e-07f));
            TB_RUNS(f, 0, 3776) {
                const TbVec div_1 = TB_RUN(fma_1, f) / max_0;
                TB_RUN(div_0, f) = div_1;
            }
        }
        tb_barrier();
        tb_product(gram_0, div_0, div_0, 0, 32, 32, 118, 32, false, true);
        tb_barrier();
        tb_product(matmul_0, gram_0, gram_0, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.927f), TB_RUN(matmul_0, f), -6.8946f * TB_RUN(gram_0, f));
            TB_RUN(polynomial_0, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_1, polynomial_0, div_0, 0, 32, 32, 32, 118, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3776) {
            const TbVec fma_6 = tb_fma(tb_splat(4.0848f), TB_RUN(div_0, f), TB_RUN(matmul_1, f));
            TB_RUN(fma_2, f) = fma_6;
        }
        tb_barrier();
        tb_product(gram_1, fma_2, fma_2, 0, 32, 32, 118, 32, false, true);
        tb_barrier();
        tb_product(matmul_2, gram_1, gram_1, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.6377f), TB_RUN(matmul_2, f), -6.3029f * TB_RUN(gram_1, f));
            TB_RUN(polynomial_1, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_3, polynomial_1, fma_2, 0, 32, 32, 32, 118, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3776) {
            const TbVec fma_6 = tb_fma(tb_splat(3.9505f), TB_RUN(fma_2, f), TB_RUN(matmul_3, f));
            TB_RUN(fma_3, f) = fma_6;
        }
        tb_barrier();
        tb_product(gram_2, fma_3, fma_3, 0, 32, 32, 118, 32, false, true);
        tb_barrier();
        tb_product(matmul_4, gram_2, gram_2, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.3037f), TB_RUN(matmul_4, f), -5.5913f * TB_RUN(gram_2, f));
            TB_RUN(polynomial_2, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_5, polynomial_2, fma_3, 0, 32, 32, 32, 118, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3776) {
            const TbVec fma_6 = tb_fma(tb_splat(3.7418f), TB_RUN(fma_3, f), TB_RUN(matmul_5, f));
            TB_RUN(fma_4, f) = fma_6;
        }
        tb_barrier();
        tb_product(gram_3, fma_4, fma_4, 0, 32, 32, 118, 32, false, true);
        tb_barrier();
        tb_product(matmul_6, gram_3, gram_3, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(1.2046f), TB_RUN(matmul_6, f), -3.1427f * TB_RUN(gram_3, f));
            TB_RUN(polynomial_3, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_7, polynomial_3, fma_4, 0, 32, 32, 32, 118, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3776) {
            const TbVec fma_6 = tb_fma(tb_splat(2.8769f), TB_RUN(fma_4, f), TB_RUN(matmul_7, f));
            TB_RUN(fma_5, f) = fma_6;
        }
        tb_barrier();
        tb_product(gram_4, fma_5, fma_5, 0, 32, 32, 118, 32, false, true);
        tb_barrier();
        tb_product(matmul_8, gram_4, gram_4, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(1.2012f), TB_RUN(matmul_8, f), -3.0525f * TB_RUN(gram_4, f));
            TB_RUN(polynomial_4, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_9, polynomial_4, fma_5, 0, 32, 32, 32, 118, false, false);
        tb_barrier();
        {
            const TbVec div_1 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec fma_6 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_1), tb_splat(0.5f));
            const TbVec value_0 = fma_6 * tb_splat(setting_lr_0[0]);
            const TbVec fnma_0 = tb_fnma(value_0, tb_splat(0.0f), tb_splat(1.0f));
            TB_RUNS(f, 0, 3776) {
                const TbVec direction_0 = tb_fma(tb_splat(2.8366f), TB_RUN(fma_5, f), TB_RUN(matmul_9, f));
                const TbVec fnma_1 = tb_fnma(value_0, direction_0, TB_RUN(encoder_weight_0, f) * fnma_0);
                TB_RUN(encoder_weight_0, f) = fnma_1;
            }
        }
    } else if (task < 2) {
        float *const setting_momentum_0 = (float *)(arena + 420992); /* variable */
        float *const optimizer_memory_1_gates_weight_m_0 = (float *)(arena + 375296); /* variable [96][32] */
        float *const d_memory_1_gates_weight_0 = (float *)(arena + 16059200); /* [96][32] */
        float *const setting_max_grad_norm_0 = (float *)(arena + 420928); /* variable */
        float *const squares_0 = (float *)(arena + 1090752);
        float *const sum_0 = (float *)(arena + 1090816);
        float *const sum_1 = (float *)(arena + 1090880);
        float *const sum_2 = (float *)(arena + 1077760);
        float *const sum_3 = (float *)(arena + 1090688);
        float *const fma_0 = (float *)(fast + 0); /* [96][32] */
        float *const gradient_0 = (float *)(fast + 12288); /* [96][32] */
        float *const sum_4 = (float *)(fast + 36864);
        float *const fma_1 = (float *)(fast + 24576); /* [96][32] */
        float *const div_0 = (float *)(fast + 0); /* [96][32] */
        float *const gram_0 = (float *)(fast + 12288); /* [32][32] */
        float *const matmul_0 = (float *)(fast + 16384); /* [32][32] */
        float *const polynomial_0 = (float *)(fast + 24576); /* [32][32] */
        float *const matmul_1 = (float *)(fast + 12288); /* [96][32] */
        float *const fma_2 = (float *)(fast + 24576); /* [96][32] */
        float *const gram_1 = (float *)(fast + 0); /* [32][32] */
        float *const matmul_2 = (float *)(fast + 4096); /* [32][32] */
        float *const polynomial_1 = (float *)(fast + 12288); /* [32][32] */
        float *const matmul_3 = (float *)(fast + 0); /* [96][32] */
        float *const fma_3 = (float *)(fast + 12288); /* [96][32] */
        float *const gram_2 = (float *)(fast + 0); /* [32][32] */
        float *const matmul_4 = (float *)(fast + 4096); /* [32][32] */
        float *const polynomial_2 = (float *)(fast + 24576); /* [32][32] */
        float *const matmul_5 = (float *)(fast + 0); /* [96][32] */
        float *const fma_4 = (float *)(fast + 24576); /* [96][32] */
        float *const gram_3 = (float *)(fast + 0); /* [32][32] */
        float *const matmul_6 = (float *)(fast + 4096); /* [32][32] */
        float *const polynomial_3 = (float *)(fast + 12288); /* [32][32] */
        float *const matmul_7 = (float *)(fast + 0); /* [96][32] */
        float *const fma_5 = (float *)(fast + 12288); /* [96][32] */
        float *const gram_4 = (float *)(fast + 0); /* [32][32] */
        float *const matmul_8 = (float *)(fast + 4096); /* [32][32] */
        float *const polynomial_4 = (float *)(fast + 24576); /* [32][32] */
        float *const matmul_9 = (float *)(fast + 0); /* [96][32] */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 420352); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 420480); /* variable */
        float *const setting_lr_0 = (float *)(arena + 420864); /* variable */
        float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
            const TbVec squares_2 = squares_1 + tb_splat(sum_1[0]);
            const TbVec squares_3 = squares_2 + tb_splat(sum_2[0]);
            const TbVec squares_4 = squares_3 + tb_splat(sum_3[0]);
            const TbVec div_1 = tb_splat(setting_max_grad_norm_0[0]) / (tb_sqrt(squares_4) + 1e-06f);
            const TbVec scale_0 = tb_min(tb_splat(1.0f), div_1);
            TB_RUNS(f, 0, 3072) {
                const TbVec gradient_1 = TB_RUN(d_memory_1_gates_weight_0, f) * scale_0;
                const TbVec fma_6 = tb_fma(setting_momentum_1, TB_RUN(optimizer_memory_1_gates_weight_m_0, f), gradient_1);
                TB_RUN(fma_0, f) = fma_6;
                TB_RUN(gradient_0, f) = gradient_1;
                TB_RUN(optimizer_memory_1_gates_weight_m_0, f) = fma_6;
            }
        }
        tb_barrier();
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 3072) {
                const TbVec fma_6 = tb_fma(setting_momentum_1, TB_RUN(fma_0, f), TB_RUN(gradient_0, f));
                TB_RUN(fma_1, f) = fma_6;
                total += tb_below(f, 3072, fma_6 * fma_6, 0.0f);
            }
            tb_total(sum_4, total, TB_SUM);
        }
        tb_barrier();
        {
            const TbVec max_0 = tb_max(tb_sqrt(tb_splat(sum_4[0])), tb_splat(1e-07f));
            TB_RUNS(f, 0, 3072) {
                const TbVec div_1 = TB_RUN(fma_1, f) / max_0;
                TB_RUN(div_0, f) = div_1;
            }
        }
        tb_barrier();
        tb_product(gram_0, div_0, div_0, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_0, gram_0, gram_0, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.927f), TB_RUN(matmul_0, f), -6.8946f * TB_RUN(gram_0, f));
            TB_RUN(polynomial_0, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_1, div_0, polynomial_0, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec fma_6 = tb_fma(tb_splat(4.0848f), TB_RUN(div_0, f), TB_RUN(matmul_1, f));
            TB_RUN(fma_2, f) = fma_6;
        }
        tb_barrier();
        tb_product(gram_1, fma_2, fma_2, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_2, gram_1, gram_1, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.6377f), TB_RUN(matmul_2, f), -6.3029f * TB_RUN(gram_1, f));
            TB_RUN(polynomial_1, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_3, fma_2, polynomial_1, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec fma_6 = tb_fma(tb_splat(3.9505f), TB_RUN(fma_2, f), TB_RUN(matmul_3, f));
            TB_RUN(fma_3, f) = fma_6;
        }
        tb_barrier();
        tb_product(gram_2, fma_3, fma_3, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_4, gram_2, gram_2, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.3037f), TB_RUN(matmul_4, f), -5.5913f * TB_RUN(gram_2, f));
            TB_RUN(polynomial_2, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_5, fma_3, polynomial_2, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec fma_6 = tb_fma(tb_splat(3.7418f), TB_RUN(fma_3, f), TB_RUN(matmul_5, f));
            TB_RUN(fma_4, f) = fma_6;
        }
        tb_barrier();
        tb_product(gram_3, fma_4, fma_4, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_6, gram_3, gram_3, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(1.2046f), TB_RUN(matmul_6, f), -3.1427f * TB_RUN(gram_3, f));
            TB_RUN(polynomial_3, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_7, fma_4, polynomial_3, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec fma_6 = tb_fma(tb_splat(2.8769f), TB_RUN(fma_4, f), TB_RUN(matmul_7, f));
            TB_RUN(fma_5, f) = fma_6;
        }
        tb_barrier();
        tb_product(gram_4, fma_5, fma_5, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_8, gram_4, gram_4, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(1.2012f), TB_RUN(matmul_8, f), -3.0525f * TB_RUN(gram_4, f));
            TB_RUN(polynomial_4, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_9, fma_5, polynomial_4, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        {
            const TbVec div_1 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec fma_6 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_1), tb_splat(0.5f));
            const TbVec value_0 = fma_6 * tb_splat(setting_lr_0[0]);
            const TbVec rate_0 = value_0 * 1.7320508f;
            const TbVec fnma_0 = tb_fnma(value_0, tb_splat(0.0f), tb_splat(1.0f));
            TB_RUNS(f, 0, 3072) {
                const TbVec direction_0 = tb_fma(tb_splat(2.8366f), TB_RUN(fma_5, f), TB_RUN(matmul_9, f));
                const TbVec fnma_1 = tb_fnma(rate_0, direction_0, TB_RUN(memory_1_gates_weight_0, f) * fnma_0);
                TB_RUN(memory_1_gates_weight_0, f) = fnma_1;
            }
        }
    } else if (task < 3) {
        float *const setting_momentum_0 = (float *)(arena + 420992); /* variable */
        float *const optimizer_memory_2_gates_weight_m_0 = (float *)(arena + 387584); /* variable [96][32] */
        float *const d_memory_2_gates_weight_0 = (float *)(arena + 1077888); /* [96][32] */
        float *const setting_max_grad_norm_0 = (float *)(arena + 420928); /* variable */
        float *const squares_0 = (float *)(arena + 1090752);
        float *const sum_0 = (float *)(arena + 1090816);
        float *const sum_1 = (float *)(arena + 1090880);
        float *const sum_2 = (float *)(arena + 1077760);
        float *const sum_3 = (float *)(arena + 1090688);
        float *const fma_0 = (float *)(fast + 0); /* [96][32] */
        float *const gradient_0 = (float *)(fast + 12288); /* [96][32] */
        float *const sum_4 = (float *)(fast + 36864);
        float *const fma_1 = (float *)(fast + 24576); /* [96][32] */
        float *const div_0 = (float *)(fast + 0); /* [96][32] */
        float *const gram_0 = (float *)(fast + 12288); /* [32][32] */
        float *const matmul_0 = (float *)(fast + 16384); /* [32][32] */
        float *const polynomial_0 = (float *)(fast + 24576); /* [32][32] */
        float *const matmul_1 = (float *)(fast + 12288); /* [96][32] */
        float *const fma_2 = (float *)(fast + 24576); /* [96][32] */
        float *const gram_1 = (float *)(fast + 0); /* [32][32] */
        float *const matmul_2 = (float *)(fast + 4096); /* [32][32] */
        float *const polynomial_1 = (float *)(fast + 12288); /* [32][32] */
        float *const matmul_3 = (float *)(fast + 0); /* [96][32] */
        float *const fma_3 = (float *)(fast + 12288); /* [96][32] */
        float *const gram_2 = (float *)(fast + 0); /* [32][32] */
        float *const matmul_4 = (float *)(fast + 4096); /* [32][32] */
        float *const polynomial_2 = (float *)(fast + 24576); /* [32][32] */
        float *const matmul_5 = (float *)(fast + 0); /* [96][32] */
        float *const fma_4 = (float *)(fast + 24576); /* [96][32] */
        float *const gram_3 = (float *)(fast + 0); /* [32][32] */
        float *const matmul_6 = (float *)(fast + 4096); /* [32][32] */
        float *const polynomial_3 = (float *)(fast + 12288); /* [32][32] */
        float *const matmul_7 = (float *)(fast + 0); /* [96][32] */
        float *const fma_5 = (float *)(fast + 12288); /* [96][32] */
        float *const gram_4 = (float *)(fast + 0); /* [32][32] */
        float *const matmul_8 = (float *)(fast + 4096); /* [32][32] */
        float *const polynomial_4 = (float *)(fast + 24576); /* [32][32] */
        float *const matmul_9 = (float *)(fast + 0); /* [96][32] */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 420352); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 420480); /* variable */
        float *const setting_lr_0 = (float *)(arena + 420864); /* variable */
        float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
            const TbVec squares_2 = squares_1 + tb_splat(sum_1[0]);
            const TbVec squares_3 = squares_2 + tb_splat(sum_2[0]);
            const TbVec squares_4 = squares_3 + tb_splat(sum_3[0]);
            const TbVec div_1 = tb_splat(setting_max_grad_norm_0[0]) / (tb_sqrt(squares_4) + 1e-06f);
            const TbVec scale_0 = tb_min(tb_splat(1.0f), div_1);
            TB_RUNS(f, 0, 3072) {
                const TbVec gradient_1 = TB_RUN(d_memory_2_gates_weight_0, f) * scale_0;
                const TbVec fma_6 = tb_fma(setting_momentum_1, TB_RUN(optimizer_memory_2_gates_weight_m_0, f), gradient_1);
                TB_RUN(fma_0, f) = fma_6;
                TB_RUN(gradient_0, f) = gradient_1;
                TB_RUN(optimizer_memory_2_gates_weight_m_0, f) = fma_6;
            }
        }
        tb_barrier();
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 3072) {
                const TbVec fma_6 = tb_fma(setting_momentum_1, TB_RUN(fma_0, f), TB_RUN(gradient_0, f));
                TB_RUN(fma_1, f) = fma_6;
                total += tb_below(f, 3072, fma_6 * fma_6, 0.0f);
            }
            tb_total(sum_4, total, TB_SUM);
        }
        tb_barrier();
        {
            const TbVec max_0 = tb_max(tb_sqrt(tb_splat(sum_4[0])), tb_splat(1e-07f));
            TB_RUNS(f, 0, 3072) {
                const TbVec div_1 = TB_RUN(fma_1, f) / max_0;
                TB_RUN(div_0, f) = div_1;
            }
        }
        tb_barrier();
        tb_product(gram_0, div_0, div_0, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_0, gram_0, gram_0, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.927f), TB_RUN(matmul_0, f), -6.8946f * TB_RUN(gram_0, f));
            TB_RUN(polynomial_0, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_1, div_0, polynomial_0, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec fma_6 = tb_fma(tb_splat(4.0848f), TB_RUN(div_0, f), TB_RUN(matmul_1, f));
            TB_RUN(fma_2, f) = fma_6;
        }
        tb_barrier();
        tb_product(gram_1, fma_2, fma_2, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_2, gram_1, gram_1, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.6377f), TB_RUN(matmul_2, f), -6.3029f * TB_RUN(gram_1, f));
            TB_RUN(polynomial_1, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_3, fma_2, polynomial_1, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec fma_6 = tb_fma(tb_splat(3.9505f), TB_RUN(fma_2, f), TB_RUN(matmul_3, f));
            TB_RUN(fma_3, f) = fma_6;
        }
        tb_barrier();
        tb_product(gram_2, fma_3, fma_3, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_4, gram_2, gram_2, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.3037f), TB_RUN(matmul_4, f), -5.5913f * TB_RUN(gram_2, f));
            TB_RUN(polynomial_2, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_5, fma_3, polynomial_2, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec fma_6 = tb_fma(tb_splat(3.7418f), TB_RUN(fma_3, f), TB_RUN(matmul_5, f));
            TB_RUN(fma_4, f) = fma_6;
        }
        tb_barrier();
        tb_product(gram_3, fma_4, fma_4, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_6, gram_3, gram_3, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(1.2046f), TB_RUN(matmul_6, f), -3.1427f * TB_RUN(gram_3, f));
            TB_RUN(polynomial_3, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_7, fma_4, polynomial_3, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec fma_6 = tb_fma(tb_splat(2.8769f), TB_RUN(fma_4, f), TB_RUN(matmul_7, f));
            TB_RUN(fma_5, f) = fma_6;
        }
        tb_barrier();
        tb_product(gram_4, fma_5, fma_5, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_8, gram_4, gram_4, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(1.2012f), TB_RUN(matmul_8, f), -3.0525f * TB_RUN(gram_4, f));
            TB_RUN(polynomial_4, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_9, fma_5, polynomial_4, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        {
            const TbVec div_1 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec fma_6 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_1), tb_splat(0.5f));
            const TbVec value_0 = fma_6 * tb_splat(setting_lr_0[0]);
            const TbVec rate_0 = value_0 * 1.7320508f;
            const TbVec fnma_0 = tb_fnma(value_0, tb_splat(0.0f), tb_splat(1.0f));
            TB_RUNS(f, 0, 3072) {
                const TbVec direction_0 = tb_fma(tb_splat(2.8366f), TB_RUN(fma_5, f), TB_RUN(matmul_9, f));
                const TbVec fnma_1 = tb_fnma(rate_0, direction_0, TB_RUN(memory_2_gates_weight_0, f) * fnma_0);
                TB_RUN(memory_2_gates_weight_0, f) = fnma_1;
            }
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 11-14
 * Cut: it follows the loop of line 25
 * Tasks: 6, each a block of 256 threads
 * Cost: 20.1 kFLOP, 40.2 kB
 */
TB_KERNEL(tb_train_9_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    TB_TASK_MEMORY(64, 0, 0);
    if (task < 1) {
        int64_t *const run_iteration_0 = (int64_t *)(arena + 420352); /* variable */
        TB_ELEMENTS(f, 0, 1) {
            const int64_t add_0 = (run_iteration_0[0] + 1LL);
            run_iteration_0[0] = add_0;
        }
    } else if (task < 2) {
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        float *const sum_0 = (float *)(fast + 0);
        float *const alarm_encoder_weight_0 = (float *)(arena + 1076800); /* variable */
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 3776) {
                total += tb_below(f, 3776, TB_RUN(encoder_weight_0, f) * 9.094947e-13f, 0.0f);
            }
            tb_total(sum_0, total, TB_SUM);
        }
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec sum_1 = tb_splat(sum_0[0]);
            alarm_encoder_weight_0[0] = tb_first(sum_1);
        }
    } else if (task < 3) {
        float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
        float *const sum_0 = (float *)(fast + 0);
        float *const alarm_memory_1_gates_weight_0 = (float *)(arena + 1076864); /* variable */
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 3072) {
                total += tb_below(f, 3072, TB_RUN(memory_1_gates_weight_0, f) * 9.094947e-13f, 0.0f);
            }
            tb_total(sum_0, total, TB_SUM);
        }
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec sum_1 = tb_splat(sum_0[0]);
            alarm_memory_1_gates_weight_0[0] = tb_first(sum_1);
        }
    } else if (task < 4) {
        float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
        float *const sum_0 = (float *)(fast + 0);
        float *const alarm_memory_2_gates_weight_0 = (float *)(arena + 1076928); /* variable */
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 3072) {
                total += tb_below(f, 3072, TB_RUN(memory_2_gates_weight_0, f) * 9.094947e-13f, 0.0f);
            }
            tb_total(sum_0, total, TB_SUM);
        }
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec sum_1 = tb_splat(sum_0[0]);
            alarm_memory_2_gates_weight_0[0] = tb_first(sum_1);
        }
    } else if (task < 5) {
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        float *const sum_0 = (float *)(fast + 0);
        float *const alarm_actor_weight_0 = (float *)(arena + 1076672); /* variable */
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 96) {
                total += tb_below(f, 96, TB_RUN(actor_weight_0, f) * 9.094947e-13f, 0.0f);
            }
            tb_total(sum_0, total, TB_SUM);
        }
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec sum_1 = tb_splat(sum_0[0]);
            alarm_actor_weight_0[0] = tb_first(sum_1);
        }
    } else if (task < 6) {
        float *const critic_weight_0 = (float *)(arena + 384); /* variable [1][32] */
        float *const sum_0 = (float *)(fast + 0);
        float *const alarm_critic_weight_0 = (float *)(arena + 1076736); /* variable */
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 32) {
                total += tb_below(f, 32, TB_RUN(critic_weight_0, f) * 9.094947e-13f, 0.0f);
            }
            tb_total(sum_0, total, TB_SUM);
        }
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec sum_1 = tb_splat(sum_0[0]);
            alarm_critic_weight_0[0] = tb_first(sum_1);
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 23
 * Cut: it begins the entry
 * Tasks: 128, each a block of 32 threads
 * Tiles: 128, each 8 rows by 1 steps of a rollout of 1024 by 1
 * A task's memory: 192 B fast, 0 B slow
 * Cost: 1.02 kFLOP, 119 kB
 */
TB_KERNEL(tb_evaluate_start_1_rollout, 32) {
    TB_KERNEL_BEGIN(32);
    enum { LANES = 8 };
    TB_TASK_MEMORY(192, 0, 0);
    char *const env_state_0 = (char *)(arena + 15616); /* variable [1024][56] */
    int64_t *const run_seed_0 = (int64_t *)(arena + 420544); /* variable */
    float *const rollout_running_0 = (float *)(arena + 416256); /* variable [1024] */
    float *const all_0 = (float *)(fast + 0); /* [1][LANES] */
    float *const reset_0 = (float *)(fast + 64); /* [1][LANES] */
    float *const last_reset_0 = (float *)(fast + 128); /* [1][LANES] */
    float *const sub_0 = (float *)(fast + 0); /* [1][LANES] */

    TB_ROLLED
    for (int first = task * 1, index = first, end = tb_least(first + 1, 128); index < end; index++) {
        const TbTile tile = tb_row_tile(LANES, THREADS, index * LANES, 1024, index == first);
        const int start = 0;
        TB_ROLLED
        for (int t = start; t < start + 1; t += 1) {
            TB_CELLS(f, 1) {
                TB_CELL(all_0, 0) = tb_splat(1.0f);
            }
            tb_barrier();
            tb_reset(tile, reset_0, tb_env_of_lane(env_state_0, tile.first), all_0, run_seed_0[0], 0xf537f9dfu, 0LL * 1 + t);
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec reset_1 = TB_CELL(reset_0, 0);
                TB_CELL(last_reset_0, 0) = reset_1;
            }
            tb_barrier();
        }
        TB_CELLS(f, 1) {
            const TbVec sub_1 = 1.0f - TB_CELL(last_reset_0, 0);
            TB_CELL(sub_0, 0) = sub_1;
        }
        tb_barrier();
        tb_write(tile, rollout_running_0, sub_0, 1, 1, 0, 1);
        tb_barrier();
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: none
 * Cut: it has no rows, and the kernel before has
 * Tasks: 1, each a block of 256 threads
 * Cost: 0 FLOP, 8 B
 */
TB_KERNEL(tb_evaluate_start_2_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        int64_t *const evaluate_round_0 = (int64_t *)(arena + 1076544); /* variable */
        TB_ELEMENTS(f, 0, 1) {
            evaluate_round_0[0] = 0LL;
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18
 * Cut: it begins the entry
 * Tasks: 4, each a block of 256 threads
 * Cost: 0 FLOP, 61.6 kB
 */
TB_KERNEL(tb_evaluate_1_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        float *const encoder_weight_packed_0 = (float *)(arena + 1077760); /* [32][64] */
        tb_pack(encoder_weight_packed_0, encoder_weight_0, 0, 32, 118, 32, true);
    } else if (task < 2) {
        float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
        float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1085952); /* [96][16] */
        tb_pack(memory_1_gates_weight_packed_0, memory_1_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 3) {
        float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
        float *const memory_2_gates_weight_packed_0 = (float *)(arena + 1092096); /* [96][16] */
        tb_pack(memory_2_gates_weight_packed_0, memory_2_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 4) {
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        float *const actor_weight_packed_0 = (float *)(arena + 1098240); /* [16][16] */
        tb_pack(actor_weight_packed_0, actor_weight_0, 0, 3, 32, 3, true);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 23
 * Cut: every tile reads actor_weight_packed, which the kernel before computes
 * Tasks: 128, each a block of 256 threads
 * Tiles: 128, each 8 rows by 32 steps of a rollout of 1024 by 32
 * A task's memory: 32.2 kB fast, 0 B slow
 * Cost: 799 MFLOP, 1.32 MB
 */
TB_KERNEL(tb_evaluate_2_rollout, 256) {
    TB_KERNEL_BEGIN(256);
    enum { LANES = 8 };
    TB_TASK_MEMORY(32192, 0, 0);
    float *const encoder_weight_packed_0 = (float *)(arena + 1077760); /* [32][64] */
    float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1085952); /* [96][16] */
    float *const memory_2_gates_weight_packed_0 = (float *)(arena + 1092096); /* [96][16] */
    float *const actor_weight_packed_0 = (float *)(arena + 1098240); /* [16][16] */
    char *const env_state_0 = (char *)(arena + 15616); /* variable [1024][56] */
    float *const rollout_running_0 = (float *)(arena + 416256); /* variable [1024] */
    float *const memory_1_state_1_0 = (float *)(arena + 85248); /* variable [1024][32] */
    float *const memory_2_state_1_0 = (float *)(arena + 228608); /* variable [1024][32] */
    int64_t *const run_seed_0 = (int64_t *)(arena + 420544); /* variable */
    int64_t *const evaluate_round_0 = (int64_t *)(arena + 1076544); /* variable */
    float *const evaluate_greedy_0 = (float *)(arena + 420416); /* variable */
    float *const evaluate_action_0 = (float *)(arena + 421184); /* variable [1024][32] */
    float *const evaluate_reward_0 = (float *)(arena + 945472); /* variable [1024][32] */
    float *const evaluate_done_0 = (float *)(arena + 552256); /* variable [1024][32] */
    float *const evaluate_log_0 = (float *)(arena + 683328); /* variable [1024][32][2] */
    float *const encoder_weight_packed_near_0 = (float *)(fast + 0);
    float *const memory_1_gates_weight_packed_near_0 = (float *)(fast + 8192);
    float *const memory_2_gates_weight_packed_near_0 = (float *)(fast + 14336);
    float *const actor_weight_packed_near_0 = (float *)(fast + 24256);
    char *const env_state_near_0 = (char *)(fast + 31424);
    float *const rollout_running_1 = (float *)(fast + 22528); /* [1][LANES] */
    float *const memory_1_state_1_1 = (float *)(fast + 20480); /* [32][LANES] */
    float *const memory_2_state_1_1 = (float *)(fast + 21504); /* [32][LANES] */
    float *const running_carry_0 = (float *)(fast + 32000); /* [1][LANES] */
    float *const state_carry_0 = (float *)(fast + 25280); /* [32][LANES] */
    float *const state_carry_1 = (float *)(fast + 26304); /* [32][LANES] */
    float *const starts_0 = (float *)(fast + 32064); /* [1][LANES] */
    float *const random_0 = (float *)(fast + 31872); /* [3][LANES] */
    float *const obs_0 = (float *)(fast + 20480); /* [118][LANES] */
    float *const encoder_0 = (float *)(fast + 27328); /* [32][LANES] */
    float *const memory_1_gates_0 = (float *)(fast + 20480); /* [96][LANES] */
    float *const last_state_0 = (float *)(fast + 28352); /* [32][LANES] */
    float *const output_0 = (float *)(fast + 29376); /* [32][LANES] */
    float *const memory_2_gates_0 = (float *)(fast + 20480); /* [96][LANES] */
    float *const last_state_1 = (float *)(fast + 30400); /* [32][LANES] */
    float *const output_1 = (float *)(fast + 27328); /* [32][LANES] */
    float *const actor_0 = (float *)(fast + 20480); /* [3][LANES] */
    float *const largest_0 = (float *)(fast + 20736); /* [1][LANES] */
    float *const sum_0 = (float *)(fast + 20800); /* [1][LANES] */
    float *const shifted_0 = (float *)(fast + 20608); /* [3][LANES] */
    float *const log_0 = (float *)(fast + 20864); /* [1][LANES] */
    float *const largest_1 = (float *)(fast + 20928); /* [1][LANES] */
    float *const sub_0 = (float *)(fast + 20480); /* [3][LANES] */
    float *const log_probs_0 = (float *)(fast + 20736); /* [3][LANES] */
    float *const largest_2 = (float *)(fast + 20992); /* [1][LANES] */
    float *const largest_3 = (float *)(fast + 20608); /* [1][LANES] */
    float *const largest_4 = (float *)(fast + 20672); /* [1][LANES] */
    float *const action_0 = (float *)(fast + 20736); /* [1][LANES] */
    float *const all_0 = (float *)(fast + 20480); /* [4][LANES] */
    float *const join_0 = (float *)(fast + 20608); /* [2][LANES] */
    float *const value_0 = (float *)(fast + 20672); /* [1][LANES] */
    float *const view_0 = (float *)(fast + 20736); /* [1][LANES] */
    float *const ended_0 = (float *)(fast + 20480); /* [1][LANES] */
    float *const last_running_0 = (float *)(fast + 32128); /* [1][LANES] */

    tb_fetch(encoder_weight_packed_near_0, encoder_weight_packed_0, 8192);
    tb_fetch(memory_1_gates_weight_packed_near_0, memory_1_gates_weight_packed_0, 6144);
    tb_fetch(memory_2_gates_weight_packed_near_0, memory_2_gates_weight_packed_0, 6144);
    tb_fetch(actor_weight_packed_near_0, actor_weight_packed_0, 1024);
    tb_barrier();
    TB_ROLLED
    for (int first = task * 1, index = first, end = tb_least(first + 1, 128); index < end; index++) {
        const TbTile tile = tb_row_tile(LANES, THREADS, index * LANES, 1024, index == first);
        const int start = 0;
        tb_copy_environments(tile, env_state_near_0, tb_env_of_lane(env_state_0, tile.first));
        tb_barrier();
        tb_read(tile, rollout_running_1, rollout_running_0, TB_NONE, 1, 1, 0, 1);
        tb_read(tile, memory_1_state_1_1, memory_1_state_1_0, TB_NONE, 32, 32, 0, 1);
        tb_read(tile, memory_2_state_1_1, memory_2_state_1_0, TB_NONE, 32, 32, 0, 1);
        tb_barrier();
        TB_CELLS(f, 1) {
            const TbVec rollout_running_2 = TB_CELL(rollout_running_1, 0);
            TB_CELL(running_carry_0, 0) = rollout_running_2;
        }
        TB_CELLS(f, 32) {
            const TbVec memory_1_state_1_2 = TB_CELL(memory_1_state_1_1, f);
            const TbVec memory_2_state_1_2 = TB_CELL(memory_2_state_1_1, f);
            TB_CELL(state_carry_0, f) = memory_1_state_1_2;
            TB_CELL(state_carry_1, f) = memory_2_state_1_2;
        }
        tb_barrier();
        TB_ROLLED
        for (int t = start; t < start + 32; t += 1) {
            TB_CELLS(f, 1) {
                const TbVec starts_1 = 1.0f - TB_CELL(running_carry_0, 0);
                TB_CELL(starts_0, 0) = starts_1;
            }
            TB_CELLS(f, 3) {
                const TbVec random_1 = tb_random(run_seed_0[0], 0xfd97aaeau, evaluate_round_0[0] * 32, tb_splat(t), tb_count_from(tile.first + r), tb_splat(f));
                TB_CELL(random_0, f) = random_1;
            }
            tb_barrier();
            tb_observe(tile, obs_0, env_state_near_0, TB_NONE, (int64_t *)(arena + 1077696), evaluate_round_0[0] * 32 + t);
            tb_barrier();
            tb_matmul(tile, encoder_0, obs_0, encoder_weight_packed_near_0, 1, 118, 32, TB_FETCHED);
            tb_barrier();
            tb_matmul(tile, memory_1_gates_0, encoder_0, memory_1_gates_weight_packed_near_0, 1, 32, 96, TB_FETCHED);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec hidden_0 = TB_CELL(memory_1_gates_0, f);
                const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                const TbVec memory_0 = tb_where(TB_CELL(starts_0, 0), tb_splat(0.0f), TB_CELL(state_carry_0, f));
                const TbVec state_0 = tb_fma(tb_sigmoid(TB_CELL(memory_1_gates_0, 32 + f)), candidate_0 - memory_0, memory_0);
                const TbVec encoder_1 = TB_CELL(encoder_0, f);
                const TbVec output_2 = tb_fma(tb_sigmoid(TB_CELL(memory_1_gates_0, 64 + f)), state_0 - encoder_1, encoder_1);
                TB_CELL(last_state_0, f) = state_0;
                TB_CELL(output_0, f) = output_2;
                TB_CELL(state_carry_0, f) = state_0;
            }
            tb_barrier();
            tb_matmul(tile, memory_2_gates_0, output_0, memory_2_gates_weight_packed_near_0, 1, 32, 96, TB_FETCHED);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec hidden_0 = TB_CELL(memory_2_gates_0, f);
                const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                const TbVec memory_0 = tb_where(TB_CELL(starts_0, 0), tb_splat(0.0f), TB_CELL(state_carry_1, f));
                const TbVec state_0 = tb_fma(tb_sigmoid(TB_CELL(memory_2_gates_0, 32 + f)), candidate_0 - memory_0, memory_0);
                const TbVec output_2 = TB_CELL(output_0, f);
                const TbVec output_3 = tb_fma(tb_sigmoid(TB_CELL(memory_2_gates_0, 64 + f)), state_0 - output_2, output_2);
                TB_CELL(last_state_1, f) = state_0;
                TB_CELL(output_1, f) = output_3;
                TB_CELL(state_carry_1, f) = state_0;
            }
            tb_barrier();
            tb_matmul(tile, actor_0, output_1, actor_weight_packed_near_0, 1, 32, 3, TB_FETCHED);
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(-TB_INFINITY);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    total = tb_max(total, TB_CELL(actor_0, f));
                }
                TB_CELL(largest_0, i) = total;
            }
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(0.0f);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    const TbVec shifted_1 = TB_CELL(actor_0, f) - TB_CELL(largest_0, 0);
                    TB_CELL(shifted_0, f) = shifted_1;
                    total += tb_exp(shifted_1);
                }
                TB_CELL(sum_0, i) = total;
            }
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec log_1 = tb_log(TB_CELL(sum_0, 0));
                TB_CELL(log_0, 0) = log_1;
            }
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(-TB_INFINITY);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    const TbVec log_probs_1 = TB_CELL(shifted_0, f) - TB_CELL(log_0, 0);
                    const TbVec sub_1 = log_probs_1 - tb_log(tb_neg(tb_log(TB_CELL(random_0, f))));
                    TB_CELL(sub_0, f) = sub_1;
                    TB_CELL(log_probs_0, f) = log_probs_1;
                    total = tb_max(total, sub_1);
                }
                TB_CELL(largest_1, i) = total;
            }
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(-TB_INFINITY);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    const TbVec log_probs_1 = TB_CELL(shifted_0, f) - TB_CELL(log_0, 0);
                    total = tb_max(total, log_probs_1);
                }
                TB_CELL(largest_2, i) = total;
            }
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(-TB_INFINITY);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    const TbVec where_0 = tb_where(tb_lt(TB_CELL(sub_0, f), TB_CELL(largest_1, 0)), tb_splat(TB_INFINITY), tb_splat(f));
                    total = tb_max(total, tb_neg(where_0));
                }
                TB_CELL(largest_3, i) = total;
            }
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(-TB_INFINITY);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    const TbVec where_0 = tb_where(tb_lt(TB_CELL(log_probs_0, f), TB_CELL(largest_2, 0)), tb_splat(TB_INFINITY), tb_splat(f));
                    total = tb_max(total, tb_neg(where_0));
                }
                TB_CELL(largest_4, i) = total;
            }
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec action_1 = tb_neg(TB_CELL(largest_3, 0));
                const TbVec action_2 = tb_where(tb_splat(evaluate_greedy_0[0]), tb_neg(TB_CELL(largest_4, 0)), action_1);
                TB_CELL(action_0, 0) = action_2;
            }
            tb_barrier();
            tb_step(tile, all_0, env_state_near_0, action_0, (int64_t *)(arena + 1077696), run_seed_0[0], 0xe211f211u, evaluate_round_0[0] * 32 + t);
            tb_write(tile, evaluate_action_0, action_0, 1, 1, t, 32);
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec all_1 = TB_CELL(all_0, 0);
                const TbVec value_1 = tb_max(TB_CELL(all_0, 1), TB_CELL(all_0, 2));
                const TbVec value_2 = TB_CELL(all_0, 3);
                TB_CELL(join_0, 0) = value_2;
                TB_CELL(join_0, 1) = value_1;
                TB_CELL(value_0, 0) = value_1;
                TB_CELL(view_0, 0) = all_1;
            }
            tb_barrier();
            tb_reset(tile, ended_0, env_state_near_0, value_0, run_seed_0[0], 0x64961d7cu, evaluate_round_0[0] * 32 + t);
            tb_write(tile, evaluate_reward_0, view_0, 1, 1, t, 32);
            tb_write(tile, evaluate_done_0, value_0, 1, 1, t, 32);
            tb_write(tile, evaluate_log_0, join_0, 2, 2, t, 32);
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec running_0 = 1.0f - TB_CELL(ended_0, 0);
                TB_CELL(last_running_0, 0) = running_0;
                TB_CELL(running_carry_0, 0) = running_0;
            }
            tb_barrier();
        }
        tb_write(tile, memory_1_state_1_0, last_state_0, 32, 32, 0, 1);
        tb_write(tile, memory_2_state_1_0, last_state_1, 32, 32, 0, 1);
        tb_write(tile, rollout_running_0, last_running_0, 1, 1, 0, 1);
        tb_barrier();
        tb_copy_environments(tile, tb_env_of_lane(env_state_0, tile.first), env_state_near_0);
        tb_barrier();
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 23
 * Cut: it has no rows, and the kernel before has
 * Tasks: 1, each a block of 256 threads
 * Cost: 1 FLOP, 16 B
 */
TB_KERNEL(tb_evaluate_3_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        int64_t *const evaluate_round_0 = (int64_t *)(arena + 1076544); /* variable */
        TB_ELEMENTS(f, 0, 1) {
            const int64_t add_0 = (evaluate_round_0[0] + 1LL);
            evaluate_round_0[0] = add_0;
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 23
 * Cut: it begins the entry
 * Tasks: 128, each a block of 32 threads
 * Tiles: 128, each 8 rows by 1 steps of a rollout of 1024 by 1
 * A task's memory: 192 B fast, 0 B slow
 * Cost: 1.02 kFLOP, 119 kB
 */
TB_KERNEL(tb_init_1_rollout, 32) {
    TB_KERNEL_BEGIN(32);
    enum { LANES = 8 };
    TB_TASK_MEMORY(192, 0, 0);
    char *const env_state_0 = (char *)(arena + 15616); /* variable [1024][56] */
    int64_t *const run_seed_0 = (int64_t *)(arena + 420544); /* variable */
    float *const rollout_running_0 = (float *)(arena + 416256); /* variable [1024] */
    float *const all_0 = (float *)(fast + 0); /* [1][LANES] */
    float *const reset_0 = (float *)(fast + 64); /* [1][LANES] */
    float *const last_reset_0 = (float *)(fast + 128); /* [1][LANES] */
    float *const sub_0 = (float *)(fast + 0); /* [1][LANES] */

    TB_ROLLED
    for (int first = task * 1, index = first, end = tb_least(first + 1, 128); index < end; index++) {
        const TbTile tile = tb_row_tile(LANES, THREADS, index * LANES, 1024, index == first);
        const int start = 0;
        TB_ROLLED
        for (int t = start; t < start + 1; t += 1) {
            TB_CELLS(f, 1) {
                TB_CELL(all_0, 0) = tb_splat(1.0f);
            }
            tb_barrier();
            tb_reset(tile, reset_0, tb_env_of_lane(env_state_0, tile.first), all_0, run_seed_0[0], 0x9517d021u, 0LL * 1 + t);
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec reset_1 = TB_CELL(reset_0, 0);
                TB_CELL(last_reset_0, 0) = reset_1;
            }
            tb_barrier();
        }
        TB_CELLS(f, 1) {
            const TbVec sub_1 = 1.0f - TB_CELL(last_reset_0, 0);
            TB_CELL(sub_0, 0) = sub_1;
        }
        tb_barrier();
        tb_write(tile, rollout_running_0, sub_0, 1, 1, 0, 1);
        tb_barrier();
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 11-14, 23
 * Cut: it has no rows, and the kernel before has
 * Tasks: 4, each a block of 256 threads
 * Cost: 20.1 kFLOP, 40.2 kB
 */
TB_KERNEL(tb_init_2_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 420544); /* variable */
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        {
            const int64_t run_seed_1 = run_seed_0[0];
            TB_RUNS(f, 0, 3776) {
                const TbVec random_0 = tb_random(run_seed_0[0], 0x377486a0u, 0LL, tb_splat(0), tb_splat(0.0f), tb_count_from(f));
                const TbVec fma_0 = tb_fma(random_0, tb_splat(0.26037782f), tb_splat(-0.13018891f));
                TB_RUN(encoder_weight_0, f) = fma_0;
            }
        }
    } else if (task < 2) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 420544); /* variable */
        float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
        float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
        {
            const int64_t run_seed_1 = run_seed_0[0];
            TB_RUNS(f, 0, 3072) {
                const TbVec iota_0 = tb_count_from(f);
                const TbVec random_0 = tb_random(run_seed_0[0], 0x89f490b6u, 0LL, tb_splat(0), tb_splat(0.0f), iota_0);
                const TbVec fma_0 = tb_fma(random_0, tb_splat(0.35355338f), tb_splat(-0.17677669f));
                const TbVec random_1 = tb_random(run_seed_0[0], 0x8ee0fcebu, 0LL, tb_splat(0), tb_splat(0.0f), iota_0);
                const TbVec fma_1 = tb_fma(random_1, tb_splat(0.35355338f), tb_splat(-0.17677669f));
                TB_RUN(memory_1_gates_weight_0, f) = fma_0;
                TB_RUN(memory_2_gates_weight_0, f) = fma_1;
            }
        }
    } else if (task < 3) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 420544); /* variable */
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        {
            const int64_t run_seed_1 = run_seed_0[0];
            TB_RUNS(f, 0, 96) {
                const TbVec random_0 = tb_random(run_seed_0[0], 0xa9ce69cdu, 0LL, tb_splat(0), tb_splat(0.0f), tb_count_from(f));
                const TbVec fma_0 = tb_fma(random_0, tb_splat(0.35355338f), tb_splat(-0.17677669f));
                TB_RUN(actor_weight_0, f) = fma_0;
            }
        }
    } else if (task < 4) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 420544); /* variable */
        float *const critic_weight_0 = (float *)(arena + 384); /* variable [1][32] */
        {
            const int64_t run_seed_1 = run_seed_0[0];
            TB_RUNS(f, 0, 32) {
                const TbVec random_0 = tb_random(run_seed_0[0], 0x96fb63e2u, 0LL, tb_splat(0), tb_splat(0.0f), tb_count_from(f));
                const TbVec fma_0 = tb_fma(random_0, tb_splat(0.35355338f), tb_splat(-0.17677669f));
                TB_RUN(critic_weight_0, f) = fma_0;
            }
        }
    }
    TB_KERNEL_END();
}

#endif

#if TB_PLAN == 2 /* CUDA in fp32 with 64 KiB of shared memory */

/*
 * Spec lines: 17-18
 * Cut: it begins the entry
 * Tasks: 5, each a block of 256 threads
 * Cost: 0 FLOP, 85.2 kB
 */
TB_KERNEL(tb_train_1_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        float *const encoder_weight_packed_0 = (float *)(arena + 1077760); /* [32][128] */
        tb_pack(encoder_weight_packed_0, encoder_weight_0, 0, 32, 118, 32, true);
    } else if (task < 2) {
        float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
        float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1094144); /* [96][32] */
        tb_pack(memory_1_gates_weight_packed_0, memory_1_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 3) {
        float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
        float *const memory_2_gates_weight_packed_0 = (float *)(arena + 1106432); /* [96][32] */
        tb_pack(memory_2_gates_weight_packed_0, memory_2_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 4) {
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        float *const actor_weight_packed_0 = (float *)(arena + 1118720); /* [16][32] */
        tb_pack(actor_weight_packed_0, actor_weight_0, 0, 3, 32, 3, true);
    } else if (task < 5) {
        float *const critic_weight_0 = (float *)(arena + 384); /* variable [1][32] */
        float *const critic_weight_packed_0 = (float *)(arena + 1120768); /* [16][32] */
        tb_pack(critic_weight_packed_0, critic_weight_0, 0, 1, 32, 1, true);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 23, 25
 * Cut: every tile reads the weights that the kernel before packs
 * Tasks: 128, each a block of 256 threads, divided among up to 64 ranks
 * Tiles: 128, each 8 rows by 32 steps of a rollout of 1024 by 32
 * A task's memory: 15.7 kB fast, 9.22 kB slow
 * Cost: 825 MFLOP, 21.3 MB
 */
TB_KERNEL(tb_train_2_rollout, 256) {
    TB_KERNEL_BEGIN(256);
    enum { LANES = 8 };
    TB_TASK_MEMORY(15680, 18211328, 9216);
    char *const env_state_0 = (char *)(arena + 15616); /* variable [1024][56] */
    float *const rollout_running_0 = (float *)(arena + 416256); /* variable [1024] */
    float *const memory_1_state_1_0 = (float *)(arena + 85248); /* variable [1024][32] */
    float *const memory_2_state_1_0 = (float *)(arena + 228608); /* variable [1024][32] */
    float *const rollout_episode_length_0 = (float *)(arena + 399872); /* variable [1024] */
    float *const rollout_latest_length_0 = (float *)(arena + 408064); /* variable [1024] */
    float *const rollout_episode_return_0 = (float *)(arena + 403968); /* variable [1024] */
    float *const rollout_latest_return_0 = (float *)(arena + 412160); /* variable [1024] */
    int64_t *const run_seed_0 = (int64_t *)(arena + 420544); /* variable */
    int64_t *const run_iteration_0 = (int64_t *)(arena + 420352); /* variable */
    float *const starts_0 = (float *)(arena + 1122816); /* [1024][32] */
    float *const encoder_weight_packed_0 = (float *)(arena + 1077760); /* [32][128] */
    float *const obs_0 = (float *)(arena + 1253888); /* [1024][32][120] */
    float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1094144); /* [96][32] */
    float *const memory_2_gates_weight_packed_0 = (float *)(arena + 1106432); /* [96][32] */
    float *const actor_weight_packed_0 = (float *)(arena + 1118720); /* [16][32] */
    float *const critic_weight_packed_0 = (float *)(arena + 1120768); /* [16][32] */
    float *const critic_0 = (float *)(arena + 16982528); /* [1024][32][1] */
    float *const action_0 = (float *)(arena + 17113600); /* [1024][32] */
    float *const log_prob_0 = (float *)(arena + 17244672); /* [1024][32] */
    float *const terminated_0 = (float *)(arena + 17375744); /* [1024][32] */
    float *const truncated_0 = (float *)(arena + 17506816); /* [1024][32] */
    float *const field_0 = (float *)(arena + 17637888); /* [1024][32] */
    float *const next_value_0 = (float *)(arena + 17768960); /* [1024][32] */
    float *const memory_1_state_1_1 = (float *)(arena + 17900032); /* [1024][32] */
    float *const memory_2_state_1_1 = (float *)(arena + 18031104); /* [1024][32] */
    float *const finished_parts_0 = (float *)(arena + 18162176); /* [128][16] */
    float *const all_total_parts_0 = (float *)(arena + 18170368); /* [128][16] */
    float *const all_total_parts_1 = (float *)(arena + 18178560); /* [128][16] */
    float *const all_ended_parts_0 = (float *)(arena + 18186752); /* [128][16] */
    float *const sum_parts_0 = (float *)(arena + 18194944); /* [128][16] */
    float *const all_value_parts_0 = (float *)(arena + 18203136); /* [128][16] */
    char *const env_state_near_0 = (char *)(fast + 14016);
    float *const finished_0 = (float *)(fast + 14592); /* [1][LANES] */
    float *const all_total_0 = (float *)(fast + 14656); /* [1][LANES] */
    float *const all_total_1 = (float *)(fast + 14720); /* [1][LANES] */
    float *const all_ended_0 = (float *)(fast + 14784); /* [1][LANES] */
    float *const sum_0 = (float *)(fast + 14848); /* [1][LANES] */
    float *const all_value_0 = (float *)(fast + 14912); /* [1][LANES] */
    float *const rollout_running_1 = (float *)(fast + 0); /* [1][LANES] */
    float *const memory_1_state_1_2 = (float *)(fast + 3776); /* [32][LANES] */
    float *const memory_2_state_1_2 = (float *)(fast + 4800); /* [32][LANES] */
    float *const rollout_episode_length_1 = (float *)(fast + 64); /* [1][LANES] */
    float *const rollout_latest_length_1 = (float *)(fast + 128); /* [1][LANES] */
    float *const rollout_episode_return_1 = (float *)(fast + 192); /* [1][LANES] */
    float *const rollout_latest_return_1 = (float *)(fast + 256); /* [1][LANES] */
    float *const running_carry_0 = (float *)(fast + 14976); /* [1][LANES] */
    float *const where_carry_0 = (float *)(fast + 15040); /* [1][LANES] */
    float *const latest_carry_0 = (float *)(fast + 15104); /* [1][LANES] */
    float *const where_carry_1 = (float *)(fast + 15168); /* [1][LANES] */
    float *const latest_carry_1 = (float *)(fast + 15232); /* [1][LANES] */
    float *const state_carry_0 = (float *)(fast + 5824); /* [32][LANES] */
    float *const state_carry_1 = (float *)(fast + 6848); /* [32][LANES] */
    float *const starts_1 = (float *)(fast + 15296); /* [1][LANES] */
    float *const random_0 = (float *)(fast + 14464); /* [3][LANES] */
    float *const obs_1 = (float *)(fast + 0); /* [118][LANES] */
    float *const encoder_0 = (float *)(fast + 7872); /* [32][LANES] */
    float *const memory_1_gates_0 = (float *)(fast + 0); /* [96][LANES] */
    float *const last_state_0 = (float *)(fast + 8896); /* [32][LANES] */
    float *const output_0 = (float *)(fast + 9920); /* [32][LANES] */
    float *const state_0 = (float *)(fast + 10944); /* [32][LANES] */
    float *const memory_2_gates_0 = (float *)(fast + 0); /* [96][LANES] */
    float *const last_state_1 = (float *)(fast + 11968); /* [32][LANES] */
    float *const output_1 = (float *)(fast + 7872); /* [32][LANES] */
    float *const state_1 = (float *)(fast + 12992); /* [32][LANES] */
    float *const actor_0 = (float *)(fast + 0); /* [3][LANES] */
    float *const largest_0 = (float *)(fast + 256); /* [1][LANES] */
    float *const sum_1 = (float *)(fast + 320); /* [1][LANES] */
    float *const shifted_0 = (float *)(fast + 128); /* [3][LANES] */
    float *const log_0 = (float *)(fast + 384); /* [1][LANES] */
    float *const largest_1 = (float *)(fast + 448); /* [1][LANES] */
    float *const sub_0 = (float *)(fast + 0); /* [3][LANES] */
    float *const log_probs_0 = (float *)(fast + 256); /* [3][LANES] */
    float *const largest_2 = (float *)(fast + 128); /* [1][LANES] */
    float *const action_1 = (float *)(fast + 0); /* [1][LANES] */
    float *const log_prob_1 = (float *)(fast + 64); /* [1][LANES] */
    float *const last_where_0 = (float *)(fast + 15360); /* [1][LANES] */
    float *const total_0 = (float *)(fast + 15424); /* [1][LANES] */
    float *const last_where_1 = (float *)(fast + 15488); /* [1][LANES] */
    float *const total_1 = (float *)(fast + 15552); /* [1][LANES] */
    float *const used_0 = (float *)(fast + 7872); /* [1][LANES] */
    float *const truncated_1 = (float *)(fast + 7936); /* [1][LANES] */
    float *const field_1 = (float *)(fast + 8000); /* [1][LANES] */
    float *const obs_2 = (float *)(fast + 0); /* [118][LANES] */
    float *const encoder_1 = (float *)(fast + 7872); /* [32][LANES] */
    float *const memory_1_gates_1 = (float *)(fast + 0); /* [96][LANES] */
    float *const output_2 = (float *)(fast + 9920); /* [32][LANES] */
    float *const memory_2_gates_1 = (float *)(fast + 0); /* [96][LANES] */
    float *const output_3 = (float *)(fast + 7872); /* [32][LANES] */
    float *const critic_1 = (float *)(fast + 0); /* [1][LANES] */
    float *const ended_0 = (float *)(fast + 0); /* [1][LANES] */
    float *const last_running_0 = (float *)(fast + 15616); /* [1][LANES] */
    float *const critic_carry_0 = (float *)(fast + 0); /* [1][LANES] */
    float *const next_value_1 = (float *)(fast + 64); /* [1][LANES] */
    float *const value_0 = (float *)(slow + 4096); /* [32][1][LANES] */
    float *const critic_2 = (float *)(slow + 5120); /* [32][1][LANES] */
    float *const all_0 = (float *)(slow + 0); /* [32][4][LANES] */
    float *const cut_off_0 = (float *)(slow + 6144); /* [32][1][LANES] */
    float *const terminated_1 = (float *)(slow + 7168); /* [32][1][LANES] */
    float *const ended_1 = (float *)(slow + 8192); /* [32][1][LANES] */

    TB_ROLLED
    for (int first = task * 1, index = first, end = tb_least(first + 1, 128); index < end; index++) {
        const TbTile tile = tb_row_tile(LANES, THREADS, index * LANES, 1024, index == first);
        const int start = 0;
        tb_copy_environments(tile, env_state_near_0, tb_env_of_lane(env_state_0, tile.first));
        tb_barrier();
        TB_CELLS(f, 1) {
            TB_CELL(finished_0, 0) = tb_splat(0.0f);
            TB_CELL(all_total_0, 0) = tb_splat(0.0f);
            TB_CELL(all_total_1, 0) = tb_splat(0.0f);
            TB_CELL(all_ended_0, 0) = tb_splat(0.0f);
            TB_CELL(sum_0, 0) = tb_splat(0.0f);
            TB_CELL(all_value_0, 0) = tb_splat(0.0f);
        }
        tb_barrier();
        tb_read(tile, rollout_running_1, rollout_running_0, TB_NONE, 1, 1, 0, 1);
        tb_read(tile, memory_1_state_1_2, memory_1_state_1_0, TB_NONE, 32, 32, 0, 1);
        tb_read(tile, memory_2_state_1_2, memory_2_state_1_0, TB_NONE, 32, 32, 0, 1);
        tb_read(tile, rollout_episode_length_1, rollout_episode_length_0, TB_NONE, 1, 1, 0, 1);
        tb_read(tile, rollout_latest_length_1, rollout_latest_length_0, TB_NONE, 1, 1, 0, 1);
        tb_read(tile, rollout_episode_return_1, rollout_episode_return_0, TB_NONE, 1, 1, 0, 1);
        tb_read(tile, rollout_latest_return_1, rollout_latest_return_0, TB_NONE, 1, 1, 0, 1);
        tb_barrier();
        TB_CELLS(f, 1) {
            const TbVec rollout_running_2 = TB_CELL(rollout_running_1, 0);
            const TbVec rollout_episode_length_2 = TB_CELL(rollout_episode_length_1, 0);
            const TbVec rollout_latest_length_2 = TB_CELL(rollout_latest_length_1, 0);
            const TbVec rollout_episode_return_2 = TB_CELL(rollout_episode_return_1, 0);
            const TbVec rollout_latest_return_2 = TB_CELL(rollout_latest_return_1, 0);
            TB_CELL(running_carry_0, 0) = rollout_running_2;
            TB_CELL(where_carry_0, 0) = rollout_episode_length_2;
            TB_CELL(latest_carry_0, 0) = rollout_latest_length_2;
            TB_CELL(where_carry_1, 0) = rollout_episode_return_2;
            TB_CELL(latest_carry_1, 0) = rollout_latest_return_2;
        }
        TB_CELLS(f, 32) {
            const TbVec memory_1_state_1_3 = TB_CELL(memory_1_state_1_2, f);
            const TbVec memory_2_state_1_3 = TB_CELL(memory_2_state_1_2, f);
            TB_CELL(state_carry_0, f) = memory_1_state_1_3;
            TB_CELL(state_carry_1, f) = memory_2_state_1_3;
        }
        tb_barrier();
        TB_ROLLED
        for (int t = start; t < start + 32; t += 1) {
            float *const value_0_t = value_0 + (size_t)(t - start) * 1 * LANES;
            float *const critic_2_t = critic_2 + (size_t)(t - start) * 1 * LANES;
            float *const all_0_t = all_0 + (size_t)(t - start) * 4 * LANES;
            float *const cut_off_0_t = cut_off_0 + (size_t)(t - start) * 1 * LANES;
            float *const terminated_1_t = terminated_1 + (size_t)(t - start) * 1 * LANES;
            float *const ended_1_t = ended_1 + (size_t)(t - start) * 1 * LANES;
            TB_CELLS(f, 1) {
                const TbVec starts_2 = 1.0f - TB_CELL(running_carry_0, 0);
                TB_CELL(value_0_t, 0) = tb_splat(0.0f);
                TB_CELL(starts_1, 0) = starts_2;
            }
            TB_CELLS(f, 3) {
                const TbVec random_1 = tb_random(run_seed_0[0], 0x5f82e3b7u, run_iteration_0[0] * 32, tb_splat(t), tb_count_from(tile.first + r), tb_splat(f));
                TB_CELL(random_0, f) = random_1;
            }
            tb_barrier();
            tb_observe(tile, obs_1, env_state_near_0, TB_NONE, (int64_t *)(arena + 1077696), run_iteration_0[0] * 32 + t);
            tb_write(tile, starts_0, starts_1, 1, 1, t, 32);
            tb_barrier();
            tb_matmul(tile, encoder_0, obs_1, encoder_weight_packed_0, 1, 118, 32, TB_IN_PLACE);
            tb_write(tile, obs_0, obs_1, 118, 120, t, 32);
            tb_barrier();
            tb_matmul(tile, memory_1_gates_0, encoder_0, memory_1_gates_weight_packed_0, 1, 32, 96, TB_IN_PLACE);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec hidden_0 = TB_CELL(memory_1_gates_0, f);
                const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                const TbVec memory_0 = tb_where(TB_CELL(starts_1, 0), tb_splat(0.0f), TB_CELL(state_carry_0, f));
                const TbVec state_2 = tb_fma(tb_sigmoid(TB_CELL(memory_1_gates_0, 32 + f)), candidate_0 - memory_0, memory_0);
                const TbVec encoder_2 = TB_CELL(encoder_0, f);
                const TbVec output_4 = tb_fma(tb_sigmoid(TB_CELL(memory_1_gates_0, 64 + f)), state_2 - encoder_2, encoder_2);
                TB_CELL(last_state_0, f) = state_2;
                TB_CELL(output_0, f) = output_4;
                TB_CELL(state_0, f) = state_2;
                TB_CELL(state_carry_0, f) = state_2;
            }
            tb_barrier();
            tb_matmul(tile, memory_2_gates_0, output_0, memory_2_gates_weight_packed_0, 1, 32, 96, TB_IN_PLACE);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec hidden_0 = TB_CELL(memory_2_gates_0, f);
                const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                const TbVec memory_0 = tb_where(TB_CELL(starts_1, 0), tb_splat(0.0f), TB_CELL(state_carry_1, f));
                const TbVec state_2 = tb_fma(tb_sigmoid(TB_CELL(memory_2_gates_0, 32 + f)), candidate_0 - memory_0, memory_0);
                const TbVec output_4 = TB_CELL(output_0, f);
                const TbVec output_5 = tb_fma(tb_sigmoid(TB_CELL(memory_2_gates_0, 64 + f)), state_2 - output_4, output_4);
                TB_CELL(last_state_1, f) = state_2;
                TB_CELL(output_1, f) = output_5;
                TB_CELL(state_1, f) = state_2;
                TB_CELL(state_carry_1, f) = state_2;
            }
            tb_barrier();
            tb_matmul(tile, actor_0, output_1, actor_weight_packed_0, 1, 32, 3, TB_IN_PLACE);
            tb_matmul(tile, critic_2_t, output_1, critic_weight_packed_0, 1, 32, 1, TB_IN_PLACE);
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(-TB_INFINITY);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    total = tb_max(total, TB_CELL(actor_0, f));
                }
                TB_CELL(largest_0, i) = total;
            }
            tb_write(tile, critic_0, critic_2_t, 1, 1, t, 32);
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(0.0f);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    const TbVec shifted_1 = TB_CELL(actor_0, f) - TB_CELL(largest_0, 0);
                    TB_CELL(shifted_0, f) = shifted_1;
                    total += tb_exp(shifted_1);
                }
                TB_CELL(sum_1, i) = total;
            }
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec log_1 = tb_log(TB_CELL(sum_1, 0));
                TB_CELL(log_0, 0) = log_1;
            }
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(-TB_INFINITY);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    const TbVec log_probs_1 = TB_CELL(shifted_0, f) - TB_CELL(log_0, 0);
                    const TbVec sub_1 = log_probs_1 - tb_log(tb_neg(tb_log(TB_CELL(random_0, f))));
                    TB_CELL(sub_0, f) = sub_1;
                    TB_CELL(log_probs_0, f) = log_probs_1;
                    total = tb_max(total, sub_1);
                }
                TB_CELL(largest_1, i) = total;
            }
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(-TB_INFINITY);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    const TbVec where_0 = tb_where(tb_lt(TB_CELL(sub_0, f), TB_CELL(largest_1, 0)), tb_splat(TB_INFINITY), tb_splat(f));
                    total = tb_max(total, tb_neg(where_0));
                }
                TB_CELL(largest_2, i) = total;
            }
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec action_2 = tb_neg(TB_CELL(largest_2, 0));
                TB_CELL(action_1, 0) = action_2;
            }
            tb_barrier();
            tb_step(tile, all_0_t, env_state_near_0, action_1, (int64_t *)(arena + 1077696), run_seed_0[0], 0xa61c9b54u, run_iteration_0[0] * 32 + t);
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(0.0f);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    const TbVec hit_0 = tb_eq(TB_CELL(action_1, 0), tb_splat(f));
                    const TbVec picked_0 = tb_where(hit_0, TB_CELL(log_probs_0, f), tb_splat(0.0f));
                    total += picked_0;
                }
                TB_CELL(log_prob_1, i) = total;
            }
            tb_write(tile, action_0, action_1, 1, 1, t, 32);
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec terminated_2 = TB_CELL(all_0_t, 1);
                const TbVec truncated_2 = TB_CELL(all_0_t, 2);
                const TbVec ended_2 = tb_max(terminated_2, truncated_2);
                const TbVec cut_off_1 = tb_max(truncated_2, tb_eq(tb_splat(t), tb_splat(31.0f)));
                const TbVec used_1 = cut_off_1 * (1.0f - terminated_2);
                const TbVec so_far_0 = TB_CELL(where_carry_0, 0) + 1.0f;
                const TbVec where_0 = tb_where(ended_2, tb_splat(0.0f), so_far_0);
                const TbVec latest_0 = tb_where(ended_2, so_far_0, TB_CELL(latest_carry_0, 0));
                const TbVec reward_0 = TB_CELL(all_0_t, 0);
                const TbVec so_far_1 = TB_CELL(where_carry_1, 0) + reward_0;
                const TbVec where_1 = tb_where(ended_2, tb_splat(0.0f), so_far_1);
                const TbVec latest_1 = tb_where(ended_2, so_far_1, TB_CELL(latest_carry_1, 0));
                const TbVec where_2 = tb_where(tb_lt(reward_0, tb_splat(-1.0f)), tb_splat(-1.0f), reward_0);
                const TbVec field_2 = tb_where(tb_lt(tb_splat(1.0f), where_2), tb_splat(1.0f), where_2);
                TB_CELL(cut_off_0_t, 0) = cut_off_1;
                TB_CELL(last_where_0, 0) = where_0;
                TB_CELL(total_0, 0) = latest_0;
                TB_CELL(last_where_1, 0) = where_1;
                TB_CELL(total_1, 0) = latest_1;
                TB_CELL(used_0, 0) = used_1;
                TB_CELL(terminated_1_t, 0) = terminated_2;
                TB_CELL(truncated_1, 0) = truncated_2;
                TB_CELL(field_1, 0) = field_2;
                TB_CELL(ended_1_t, 0) = ended_2;
                TB_CELL(where_carry_0, 0) = where_0;
                TB_CELL(latest_carry_0, 0) = latest_0;
                TB_CELL(where_carry_1, 0) = where_1;
                TB_CELL(latest_carry_1, 0) = latest_1;
            }
            tb_write(tile, log_prob_0, log_prob_1, 1, 1, t, 32);
            tb_barrier();
            const bool any_cut_off_0_t = tb_any(tile, cut_off_0_t);
            if (any_cut_off_0_t) {
                tb_observe(tile, obs_2, env_state_near_0, used_0, (int64_t *)(arena + 1077696), run_iteration_0[0] * 32 + t);
            }
            tb_write(tile, terminated_0, terminated_1_t, 1, 1, t, 32);
            tb_write(tile, truncated_0, truncated_1, 1, 1, t, 32);
            tb_write(tile, field_0, field_1, 1, 1, t, 32);
            tb_barrier();
            if (any_cut_off_0_t) {
                tb_matmul(tile, encoder_1, obs_2, encoder_weight_packed_0, 1, 118, 32, TB_IN_PLACE);
                tb_barrier();
            }
            if (any_cut_off_0_t) {
                tb_matmul(tile, memory_1_gates_1, encoder_1, memory_1_gates_weight_packed_0, 1, 32, 96, TB_IN_PLACE);
                tb_barrier();
            }
            if (any_cut_off_0_t) {
                TB_CELLS(f, 32) {
                    const TbVec hidden_0 = TB_CELL(memory_1_gates_1, f);
                    const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                    const TbVec state_2 = TB_CELL(state_0, f);
                    const TbVec state_3 = tb_fma(tb_sigmoid(TB_CELL(memory_1_gates_1, 32 + f)), candidate_0 - state_2, state_2);
                    const TbVec encoder_2 = TB_CELL(encoder_1, f);
                    const TbVec output_4 = tb_fma(tb_sigmoid(TB_CELL(memory_1_gates_1, 64 + f)), state_3 - encoder_2, encoder_2);
                    TB_CELL(output_2, f) = output_4;
                }
                tb_barrier();
            }
            if (any_cut_off_0_t) {
                tb_matmul(tile, memory_2_gates_1, output_2, memory_2_gates_weight_packed_0, 1, 32, 96, TB_IN_PLACE);
                tb_barrier();
            }
            if (any_cut_off_0_t) {
                TB_CELLS(f, 32) {
                    const TbVec hidden_0 = TB_CELL(memory_2_gates_1, f);
                    const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                    const TbVec state_2 = TB_CELL(state_1, f);
                    const TbVec state_3 = tb_fma(tb_sigmoid(TB_CELL(memory_2_gates_1, 32 + f)), candidate_0 - state_2, state_2);
                    const TbVec output_4 = TB_CELL(output_2, f);
                    const TbVec output_5 = tb_fma(tb_sigmoid(TB_CELL(memory_2_gates_1, 64 + f)), state_3 - output_4, output_4);
                    TB_CELL(output_3, f) = output_5;
                }
                tb_barrier();
            }
            if (any_cut_off_0_t) {
                tb_matmul(tile, critic_1, output_3, critic_weight_packed_0, 1, 32, 1, TB_IN_PLACE);
                tb_barrier();
            }
            if (any_cut_off_0_t) {
                TB_CELLS(f, 1) {
                    const TbVec value_1 = tb_where(TB_CELL(cut_off_0_t, 0), TB_CELL(critic_1, 0), tb_splat(0));
                    TB_CELL(value_0_t, 0) = value_1;
                }
                tb_barrier();
            }
            tb_reset(tile, ended_0, env_state_near_0, ended_1_t, run_seed_0[0], 0x4a61ee8bu, run_iteration_0[0] * 32 + t);
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec running_0 = 1.0f - TB_CELL(ended_0, 0);
                TB_CELL(last_running_0, 0) = running_0;
                TB_CELL(running_carry_0, 0) = running_0;
            }
            tb_barrier();
        }
        TB_CELLS(f, 1) {
            TB_CELL(critic_carry_0, 0) = tb_splat(0.0f);
        }
        tb_barrier();
        TB_ROLLED
        for (int t = start + 31; t >= start + 0; t -= 1) {
            float *const terminated_1_t = terminated_1 + (size_t)(t - start) * 1 * LANES;
            float *const cut_off_0_t = cut_off_0 + (size_t)(t - start) * 1 * LANES;
            float *const value_0_t = value_0 + (size_t)(t - start) * 1 * LANES;
            float *const ended_1_t = ended_1 + (size_t)(t - start) * 1 * LANES;
            float *const all_0_t = all_0 + (size_t)(t - start) * 4 * LANES;
            float *const critic_2_t = critic_2 + (size_t)(t - start) * 1 * LANES;
            TB_CELLS(f, 1) {
                const TbVec where_0 = tb_where(TB_CELL(cut_off_0_t, 0), TB_CELL(value_0_t, 0), TB_CELL(critic_carry_0, 0));
                const TbVec next_value_2 = tb_where(TB_CELL(terminated_1_t, 0), tb_splat(0.0f), where_0);
                const TbVec ended_2 = TB_CELL(ended_1_t, 0);
                const TbVec all_1 = TB_CELL(all_0_t, 3);
                const TbVec critic_3 = TB_CELL(critic_2_t, 0);
                TB_CELL(all_ended_0, 0) += ended_2;
                TB_CELL(sum_0, 0) += all_1;
                TB_CELL(all_value_0, 0) += critic_3;
                TB_CELL(next_value_1, 0) = next_value_2;
            }
            tb_barrier();
            tb_write(tile, next_value_0, next_value_1, 1, 1, t, 32);
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec critic_3 = TB_CELL(critic_2_t, 0);
                TB_CELL(critic_carry_0, 0) = critic_3;
            }
            tb_barrier();
        }
        TB_CELLS(f, 1) {
            const TbVec total_2 = TB_CELL(total_0, 0);
            const TbVec lt_0 = tb_lt(tb_splat(0.0f), total_2);
            const TbVec total_3 = TB_CELL(total_1, 0);
            TB_CELL(finished_0, 0) += lt_0;
            TB_CELL(all_total_0, 0) += total_2;
            TB_CELL(all_total_1, 0) += total_3;
        }
        tb_barrier();
        tb_write(tile, memory_1_state_1_1, memory_1_state_1_2, 32, 32, 0, 1);
        tb_write(tile, memory_2_state_1_1, memory_2_state_1_2, 32, 32, 0, 1);
        tb_write(tile, memory_1_state_1_0, last_state_0, 32, 32, 0, 1);
        tb_write(tile, memory_2_state_1_0, last_state_1, 32, 32, 0, 1);
        tb_write(tile, rollout_running_0, last_running_0, 1, 1, 0, 1);
        tb_write(tile, rollout_episode_length_0, last_where_0, 1, 1, 0, 1);
        tb_write(tile, rollout_latest_length_0, total_0, 1, 1, 0, 1);
        tb_write(tile, rollout_episode_return_0, last_where_1, 1, 1, 0, 1);
        tb_write(tile, rollout_latest_return_0, total_1, 1, 1, 0, 1);
        tb_across(tile, finished_parts_0 + (size_t)task * 16, finished_0, 1, TB_SUM);
        tb_across(tile, all_total_parts_0 + (size_t)task * 16, all_total_0, 1, TB_SUM);
        tb_across(tile, all_total_parts_1 + (size_t)task * 16, all_total_1, 1, TB_SUM);
        tb_across(tile, all_ended_parts_0 + (size_t)task * 16, all_ended_0, 1, TB_SUM);
        tb_across(tile, sum_parts_0 + (size_t)task * 16, sum_0, 1, TB_SUM);
        tb_across(tile, all_value_parts_0 + (size_t)task * 16, all_value_0, 1, TB_SUM);
        tb_barrier();
        tb_copy_environments(tile, tb_env_of_lane(env_state_0, tile.first), env_state_near_0);
        tb_barrier();
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 23, 25
 * Cut: ranks exchange its results
 * Tasks: 6, each a block of 256 threads, run by each of up to 64 ranks
 * Cost: 12 FLOP, 49.2 kB
 */
TB_KERNEL(tb_train_2_subtotals_64, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        float *const finished_parts_0 = (float *)(arena + 18162176); /* [128][16] */
        float *const message_0 = (float *)(arena + 1077760); /* [6] */
        tb_subtotal(message_0 + 0, finished_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 2) {
        float *const all_total_parts_0 = (float *)(arena + 18170368); /* [128][16] */
        float *const message_0 = (float *)(arena + 1077760); /* [6] */
        tb_subtotal(message_0 + 1, all_total_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 3) {
        float *const all_total_parts_0 = (float *)(arena + 18178560); /* [128][16] */
        float *const message_0 = (float *)(arena + 1077760); /* [6] */
        tb_subtotal(message_0 + 2, all_total_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 4) {
        float *const all_ended_parts_0 = (float *)(arena + 18186752); /* [128][16] */
        float *const message_0 = (float *)(arena + 1077760); /* [6] */
        tb_subtotal(message_0 + 3, all_ended_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 5) {
        float *const sum_parts_0 = (float *)(arena + 18194944); /* [128][16] */
        float *const message_0 = (float *)(arena + 1077760); /* [6] */
        tb_subtotal(message_0 + 4, sum_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 6) {
        float *const all_value_parts_0 = (float *)(arena + 18203136); /* [128][16] */
        float *const message_0 = (float *)(arena + 1077760); /* [6] */
        tb_subtotal(message_0 + 5, all_value_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 23, 25
 * Cut: it combines results over all the rows of the kernel before
 * Tasks: 4, each a block of 256 threads
 * Cost: 776 FLOP, 49.2 kB
 */
TB_KERNEL(tb_train_3_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    TB_TASK_MEMORY(192, 0, 0);
    if (task < 1) {
        float *const metric_policy_loss_0 = (float *)(arena + 1077568); /* variable */
        float *const metric_value_loss_0 = (float *)(arena + 1077632); /* variable */
        float *const metric_entropy_0 = (float *)(arena + 1077120); /* variable */
        float *const metric_approx_kl_0 = (float *)(arena + 1076992); /* variable */
        float *const metric_clip_fraction_0 = (float *)(arena + 1077056); /* variable */
        float *const metric_explained_variance_0 = (float *)(arena + 1077312); /* variable */
        float *const metric_learning_rate_0 = (float *)(arena + 1077376); /* variable */
        float *const alarm_1_0 = (float *)(arena + 1076608); /* variable */
        TB_ELEMENTS(f, 0, 1) {
            metric_policy_loss_0[0] = tb_first(tb_splat(0.0f));
            metric_value_loss_0[0] = tb_first(tb_splat(0.0f));
            metric_entropy_0[0] = tb_first(tb_splat(0.0f));
            metric_approx_kl_0[0] = tb_first(tb_splat(0.0f));
            metric_clip_fraction_0[0] = tb_first(tb_splat(0.0f));
            metric_explained_variance_0[0] = tb_first(tb_splat(0.0f));
            metric_learning_rate_0[0] = tb_first(tb_splat(0.0f));
            alarm_1_0[0] = tb_first(tb_splat(0.0f));
        }
    } else if (task < 2) {
        float *const finished_parts_0 = (float *)(arena + 18162176); /* [128][16] */
        float *const message_0 = (float *)(arena + 1077760); /* [6] */
        float *const finished_0 = (float *)(fast + 0);
        float *const all_total_parts_0 = (float *)(arena + 18170368); /* [128][16] */
        float *const all_total_0 = (float *)(fast + 64);
        float *const all_total_parts_1 = (float *)(arena + 18178560); /* [128][16] */
        float *const all_total_1 = (float *)(fast + 128);
        float *const metric_mean_length_0 = (float *)(arena + 1077440); /* variable */
        float *const metric_mean_return_0 = (float *)(arena + 1077504); /* variable */
        tb_combine_shared(finished_0, finished_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 0, loops.ranks, 64);
        tb_combine_shared(all_total_0, all_total_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 1, loops.ranks, 64);
        tb_combine_shared(all_total_1, all_total_parts_1, 0, 1, 128, 16, TB_SUM, message_0 + 2, loops.ranks, 64);
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec add_0 = 0.0f + (tb_splat(all_total_0[0]) / tb_splat(finished_0[0]));
            metric_mean_length_0[0] = tb_first(add_0);
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec add_0 = 0.0f + (tb_splat(all_total_1[0]) / tb_splat(finished_0[0]));
            metric_mean_return_0[0] = tb_first(add_0);
        }
    } else if (task < 3) {
        float *const all_ended_parts_0 = (float *)(arena + 18186752); /* [128][16] */
        float *const message_0 = (float *)(arena + 1077760); /* [6] */
        float *const all_ended_0 = (float *)(fast + 0);
        float *const sum_parts_0 = (float *)(arena + 18194944); /* [128][16] */
        float *const sum_0 = (float *)(fast + 64);
        float *const metric_episodes_0 = (float *)(arena + 1077248); /* variable */
        float *const metric_env_score_0 = (float *)(arena + 1077184); /* variable */
        tb_combine_shared(all_ended_0, all_ended_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 3, loops.ranks, 64);
        tb_combine_shared(sum_0, sum_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 4, loops.ranks, 64);
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec add_0 = 0.0f + tb_splat(all_ended_0[0]);
            metric_episodes_0[0] = tb_first(add_0);
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec summed_0 = tb_splat(sum_0[0]) / tb_splat(all_ended_0[0]);
            const TbVec add_0 = 0.0f + summed_0;
            metric_env_score_0[0] = tb_first(add_0);
        }
    } else if (task < 4) {
        float *const all_value_parts_0 = (float *)(arena + 18203136); /* [128][16] */
        float *const message_0 = (float *)(arena + 1077760); /* [6] */
        float *const all_value_0 = (float *)(fast + 0);
        float *const usual_value_0 = (float *)(arena + 1077824);
        tb_combine_shared(all_value_0, all_value_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 5, loops.ranks, 64);
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec usual_value_1 = tb_splat(all_value_0[0]) / 32768.0f;
            usual_value_0[0] = tb_first(usual_value_1);
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18
 * Cut: it begins the loop of line 25
 * Tasks: 9, each a block of 256 threads
 * Cost: 0 FLOP, 114 kB
 */
TB_KERNEL(tb_train_4_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        float *const encoder_weight_packed_0 = (float *)(arena + 1077888); /* [32][128] */
        tb_pack(encoder_weight_packed_0, encoder_weight_0, 0, 32, 118, 32, true);
    } else if (task < 2) {
        float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
        float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1094272); /* [96][32] */
        tb_pack(memory_1_gates_weight_packed_0, memory_1_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 3) {
        float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
        float *const memory_2_gates_weight_packed_0 = (float *)(arena + 1106560); /* [96][32] */
        tb_pack(memory_2_gates_weight_packed_0, memory_2_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 4) {
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        float *const actor_weight_packed_0 = (float *)(arena + 1118848); /* [16][32] */
        tb_pack(actor_weight_packed_0, actor_weight_0, 0, 3, 32, 3, true);
    } else if (task < 5) {
        float *const critic_weight_0 = (float *)(arena + 384); /* variable [1][32] */
        float *const critic_weight_packed_0 = (float *)(arena + 18162176); /* [16][32] */
        tb_pack(critic_weight_packed_0, critic_weight_0, 0, 1, 32, 1, true);
    } else if (task < 6) {
        float *const critic_weight_0 = (float *)(arena + 384); /* variable [1][32] */
        float *const critic_weight_packed_0 = (float *)(arena + 18164224); /* [32][16] */
        tb_pack(critic_weight_packed_0, critic_weight_0, 0, 32, 1, 32, false);
    } else if (task < 7) {
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        float *const actor_weight_packed_0 = (float *)(arena + 18166272); /* [32][16] */
        tb_pack(actor_weight_packed_0, actor_weight_0, 0, 32, 3, 32, false);
    } else if (task < 8) {
        float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
        float *const memory_2_gates_weight_packed_0 = (float *)(arena + 18168320); /* [32][96] */
        tb_pack(memory_2_gates_weight_packed_0, memory_2_gates_weight_0, 0, 32, 96, 32, false);
    } else if (task < 9) {
        float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
        float *const memory_1_gates_weight_packed_0 = (float *)(arena + 18180608); /* [32][96] */
        tb_pack(memory_1_gates_weight_packed_0, memory_1_gates_weight_0, 0, 32, 96, 32, false);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 25
 * Cut: every tile reads the weights that the kernel before packs
 * Tasks: 128, each a block of 256 threads, divided among up to 64 ranks
 * Tiles: 512, each a segment in chunks of 16 steps of a minibatch of 512 by 32
 * A task's memory: 47.2 kB fast, 0 B slow
 * Cost: 1.22 GFLOP, 13.8 MB
 */
TB_KERNEL(tb_train_5_minibatch, 256) {
    TB_KERNEL_BEGIN(256);
    enum { LANES = 16 };
    TB_TASK_MEMORY(47232, 0, 0);
    float *const setting_gamma_0 = (float *)(arena + 420736); /* variable */
    float *const setting_lambda_0 = (float *)(arena + 420800); /* variable */
    float *const setting_clip_0 = (float *)(arena + 420608); /* variable */
    float *const setting_value_coef_0 = (float *)(arena + 421120); /* variable */
    float *const setting_entropy_coef_0 = (float *)(arena + 420672); /* variable */
    int64_t *const run_seed_0 = (int64_t *)(arena + 420544); /* variable */
    int64_t *const run_iteration_0 = (int64_t *)(arena + 420352); /* variable */
    float *const memory_1_state_1_0 = (float *)(arena + 17900032); /* [1024][32] */
    float *const memory_2_state_1_0 = (float *)(arena + 18031104); /* [1024][32] */
    float *const starts_0 = (float *)(arena + 1122816); /* [1024][32] */
    float *const obs_0 = (float *)(arena + 1253888); /* [1024][32][120] */
    float *const encoder_weight_packed_0 = (float *)(arena + 1077888); /* [32][128] */
    float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1094272); /* [96][32] */
    float *const memory_2_gates_weight_packed_0 = (float *)(arena + 1106560); /* [96][32] */
    float *const action_0 = (float *)(arena + 17113600); /* [1024][32] */
    float *const log_prob_0 = (float *)(arena + 17244672); /* [1024][32] */
    float *const terminated_0 = (float *)(arena + 17375744); /* [1024][32] */
    float *const truncated_0 = (float *)(arena + 17506816); /* [1024][32] */
    float *const field_0 = (float *)(arena + 17637888); /* [1024][32] */
    float *const next_value_0 = (float *)(arena + 17768960); /* [1024][32] */
    float *const critic_0 = (float *)(arena + 16982528); /* [1024][32][1] */
    float *const actor_weight_packed_0 = (float *)(arena + 1118848); /* [16][32] */
    float *const critic_weight_packed_0 = (float *)(arena + 18162176); /* [16][32] */
    float *const usual_value_0 = (float *)(arena + 1077824);
    float *const setting_value_clip_0 = (float *)(arena + 421056); /* variable */
    float *const critic_weight_packed_1 = (float *)(arena + 18164224); /* [32][16] */
    float *const d_critic_weight_parts_0 = (float *)(arena + 18192896); /* [128][32] */
    float *const actor_weight_packed_1 = (float *)(arena + 18166272); /* [32][16] */
    float *const d_actor_weight_parts_0 = (float *)(arena + 18209280); /* [128][96] */
    float *const memory_2_gates_weight_packed_1 = (float *)(arena + 18168320); /* [32][96] */
    float *const d_memory_2_gates_weight_parts_0 = (float *)(arena + 18258432); /* [128][3072] */
    float *const memory_1_gates_weight_packed_1 = (float *)(arena + 18180608); /* [32][96] */
    float *const d_memory_1_gates_weight_parts_0 = (float *)(arena + 19831296); /* [128][3072] */
    float *const d_encoder_weight_parts_0 = (float *)(arena + 21404160); /* [128][3776] */
    float *const summed_parts_0 = (float *)(arena + 23337472); /* [128][16] */
    float *const summed_parts_1 = (float *)(arena + 23345664); /* [128][16] */
    float *const summed_parts_2 = (float *)(arena + 23353856); /* [128][16] */
    float *const all_advantage_parts_0 = (float *)(arena + 23362048); /* [128][16] */
    float *const all_gain_parts_0 = (float *)(arena + 23370240); /* [128][16] */
    float *const all_miss_parts_0 = (float *)(arena + 23378432); /* [128][16] */
    float *const summed_parts_3 = (float *)(arena + 23386624); /* [128][16] */
    float *const summed_parts_4 = (float *)(arena + 23394816); /* [128][16] */
    float *const summed_parts_5 = (float *)(arena + 23403008); /* [128][16] */
    float *const summed_0 = (float *)(fast + 45952); /* [1][LANES] */
    float *const summed_1 = (float *)(fast + 46016); /* [1][LANES] */
    float *const summed_2 = (float *)(fast + 46080); /* [1][LANES] */
    float *const all_advantage_0 = (float *)(fast + 46144); /* [1][LANES] */
    float *const all_gain_0 = (float *)(fast + 46208); /* [1][LANES] */
    float *const all_miss_0 = (float *)(fast + 46272); /* [1][LANES] */
    float *const summed_3 = (float *)(fast + 46336); /* [1][LANES] */
    float *const summed_4 = (float *)(fast + 46400); /* [1][LANES] */
    float *const summed_5 = (float *)(fast + 46464); /* [1][LANES] */
    float *const squares_0 = (float *)(fast + 6144); /* [1][LANES] */
    float *const mul_0 = (float *)(fast + 46528); /* [1][LANES] */
    float *const d_miss_0 = (float *)(fast + 46592); /* [1][LANES] */
    float *const d_all_miss_0 = (float *)(fast + 46656); /* [1][LANES] */
    float *const add_0 = (float *)(fast + 46720); /* [1][LANES] */
    float *const sub_0 = (float *)(fast + 46784); /* [1][LANES] */
    float *const d_sum_0 = (float *)(fast + 46848); /* [1][LANES] */
    float *const const_0 = (float *)(fast + 0); /* [32][LANES] */
    float *const shuffle_0 = (float *)(fast + 46912); /* [1][LANES] */
    float *const origin_0 = (float *)(fast + 2048); /* [32][LANES] */
    float *const origin_1 = (float *)(fast + 4096); /* [32][LANES] */
    float *const known_carries_0 = (float *)(fast + 47040);
    float *const critic_carries_0 = (float *)(fast + 47104);
    float *const advantage_carries_0 = (float *)(fast + 47168);
    float *const d_earlier_carries_0 = (float *)(fast + 44416);
    float *const d_earlier_carries_1 = (float *)(fast + 44800);
    float *const state_carries_0 = (float *)(fast + 45184);
    float *const state_carries_1 = (float *)(fast + 45568);
    float *const starts_1 = (float *)(fast + 17792); /* [1][LANES] */
    float *const obs_1 = (float *)(fast + 0); /* [118][LANES] */
    float *const encoder_0 = (float *)(fast + 7552); /* [32][LANES] */
    float *const memory_1_gates_0 = (float *)(fast + 0); /* [96][LANES] */
    float *const sigmoid_0 = (float *)(fast + 9600); /* [32][LANES] */
    float *const candidate_0 = (float *)(fast + 11648); /* [32][LANES] */
    float *const earlier_0 = (float *)(fast + 13696); /* [32][LANES] */
    float *const output_0 = (float *)(fast + 15744); /* [32][LANES] */
    float *const memory_2_gates_0 = (float *)(fast + 0); /* [96][LANES] */
    float *const sigmoid_1 = (float *)(fast + 6144); /* [32][LANES] */
    float *const candidate_1 = (float *)(fast + 8192); /* [32][LANES] */
    float *const earlier_1 = (float *)(fast + 0); /* [32][LANES] */
    float *const starts_2 = (float *)(fast + 46976); /* [1][LANES] */
    float *const obs_2 = (float *)(fast + 0); /* [118][LANES] */
    float *const action_1 = (float *)(fast + 34176); /* [1][LANES] */
    float *const log_prob_1 = (float *)(fast + 34240); /* [1][LANES] */
    float *const terminated_1 = (float *)(fast + 34304); /* [1][LANES] */
    float *const truncated_1 = (float *)(fast + 34368); /* [1][LANES] */
    float *const reward_0 = (float *)(fast + 34432); /* [1][LANES] */
    float *const next_value_1 = (float *)(fast + 34496); /* [1][LANES] */
    float *const value_0 = (float *)(fast + 34560); /* [1][LANES] */
    float *const encoder_1 = (float *)(fast + 25984); /* [32][LANES] */
    float *const known_0 = (float *)(fast + 13696); /* [1][LANES] */
    float *const memory_1_gates_1 = (float *)(fast + 7552); /* [96][LANES] */
    float *const later_0 = (float *)(fast + 34624); /* [1][LANES] */
    float *const sigmoid_2 = (float *)(fast + 13696); /* [32][LANES] */
    float *const candidate_2 = (float *)(fast + 15744); /* [32][LANES] */
    float *const earlier_2 = (float *)(fast + 28032); /* [32][LANES] */
    float *const output_1 = (float *)(fast + 30080); /* [32][LANES] */
    float *const memory_2_gates_1 = (float *)(fast + 13696); /* [96][LANES] */
    float *const sigmoid_3 = (float *)(fast + 19840); /* [32][LANES] */
    float *const candidate_3 = (float *)(fast + 21888); /* [32][LANES] */
    float *const earlier_3 = (float *)(fast + 32128); /* [32][LANES] */
    float *const output_2 = (float *)(fast + 23936); /* [32][LANES] */
    float *const actor_0 = (float *)(fast + 19840); /* [3][LANES] */
    float *const critic_1 = (float *)(fast + 20224); /* [1][LANES] */
    float *const largest_0 = (float *)(fast + 20288); /* [1][LANES] */
    float *const later_1 = (float *)(fast + 20352); /* [1][LANES] */
    float *const sum_0 = (float *)(fast + 23040); /* [1][LANES] */
    float *const shifted_0 = (float *)(fast + 20032); /* [3][LANES] */
    float *const exp_0 = (float *)(fast + 21888); /* [3][LANES] */
    float *const surprise_0 = (float *)(fast + 20416); /* [1][LANES] */
    float *const ended_0 = (float *)(fast + 20480); /* [1][LANES] */
    float *const log_0 = (float *)(fast + 19840); /* [1][LANES] */
    float *const later_2 = (float *)(fast + 19904); /* [1][LANES] */
    float *const sum_1 = (float *)(fast + 22848); /* [1][LANES] */
    float *const hit_0 = (float *)(fast + 22080); /* [3][LANES] */
    float *const advantage_0 = (float *)(fast + 22912); /* [1][LANES] */
    float *const d_value_0 = (float *)(fast + 22976); /* [1][LANES] */
    float *const sum_2 = (float *)(fast + 23104); /* [1][LANES] */
    float *const where_0 = (float *)(fast + 22272); /* [3][LANES] */
    float *const probability_0 = (float *)(fast + 22464); /* [3][LANES] */
    float *const lt_0 = (float *)(fast + 22656); /* [3][LANES] */
    float *const d_log_ratio_0 = (float *)(fast + 23168); /* [1][LANES] */
    float *const d_output_0 = (float *)(fast + 19840); /* [32][LANES] */
    float *const d_log_0 = (float *)(fast + 23104); /* [1][LANES] */
    float *const d_log_probs_0 = (float *)(fast + 22848); /* [3][LANES] */
    float *const d_sum_1 = (float *)(fast + 22080); /* [1][LANES] */
    float *const d_shifted_0 = (float *)(fast + 34176); /* [3][LANES] */
    float *const d_output_1 = (float *)(fast + 21888); /* [32][LANES] */
    float *const d_sub_0 = (float *)(fast + 34176); /* [32][LANES] */
    float *const sigmoid_4 = (float *)(fast + 36224); /* [32][LANES] */
    float *const d_output_2 = (float *)(fast + 38272); /* [32][LANES] */
    float *const sigmoid_5 = (float *)(fast + 40320); /* [32][LANES] */
    float *const d_state_0 = (float *)(fast + 42368); /* [32][LANES] */
    float *const d_memory_2_gates_0 = (float *)(fast + 19840); /* [96][LANES] */
    float *const d_output_3 = (float *)(fast + 13696); /* [32][LANES] */
    float *const d_sub_1 = (float *)(fast + 19840); /* [32][LANES] */
    float *const sigmoid_6 = (float *)(fast + 21888); /* [32][LANES] */
    float *const d_output_4 = (float *)(fast + 23936); /* [32][LANES] */
    float *const sigmoid_7 = (float *)(fast + 30080); /* [32][LANES] */
    float *const d_state_1 = (float *)(fast + 32128); /* [32][LANES] */
    float *const d_memory_1_gates_0 = (float *)(fast + 13696); /* [96][LANES] */
    float *const d_encoder_0 = (float *)(fast + 7552); /* [32][LANES] */
    float *const d_encoder_1 = (float *)(fast + 9600); /* [32][LANES] */
    TB_SUMS(d_critic_weight_parts_0_sums, d_critic_weight_parts_0 + (size_t)task * 32, 1, 32);
    TB_SUMS(d_actor_weight_parts_0_sums, d_actor_weight_parts_0 + (size_t)task * 96, 3, 32);
    TB_SUMS(d_memory_2_gates_weight_parts_0_sums, d_memory_2_gates_weight_parts_0 + (size_t)task * 3072, 96, 32);
    TB_SUMS(d_memory_1_gates_weight_parts_0_sums, d_memory_1_gates_weight_parts_0 + (size_t)task * 3072, 96, 32);
    TB_SUMS(d_encoder_weight_parts_0_sums, d_encoder_weight_parts_0 + (size_t)task * 3776, 32, 118);

    const TbTile tile = tb_segment_tile(LANES, THREADS, 0, true);
    TB_CELLS(f, 1) {
        TB_CELL(summed_0, 0) = tb_splat(0.0f);
        TB_CELL(summed_1, 0) = tb_splat(0.0f);
        TB_CELL(summed_2, 0) = tb_splat(0.0f);
        TB_CELL(all_advantage_0, 0) = tb_splat(0.0f);
        TB_CELL(all_gain_0, 0) = tb_splat(0.0f);
        TB_CELL(all_miss_0, 0) = tb_splat(0.0f);
        TB_CELL(summed_3, 0) = tb_splat(0.0f);
        TB_CELL(summed_4, 0) = tb_splat(0.0f);
        TB_CELL(summed_5, 0) = tb_splat(0.0f);
    }
    tb_barrier();
    TB_ROLLED
    for (int first = task * 4, index = first, end = tb_least(first + 4, 512); index < end; index++) {
        const TbTile tile = tb_segment_tile(LANES, THREADS, index, true);
        const int start = 0;
        TB_CELLS(f, 1) {
            const TbVec mul_1 = tb_splat(setting_gamma_0[0]) * tb_splat(setting_lambda_0[0]);
            const TbVec setting_clip_1 = tb_splat(setting_clip_0[0]);
            const TbVec sub_1 = 1.0f - setting_clip_1;
            const TbVec add_1 = 1.0f + setting_clip_1;
            const TbVec d_all_miss_1 = (tb_splat(setting_value_coef_0[0]) * 0.5f) / 16384.0f;
            const TbVec d_miss_1 = d_all_miss_1 * 0.5f;
            const TbVec d_sum_2 = 0.0f - ((-1.0f * tb_splat(setting_entropy_coef_0[0])) / 16384.0f);
            TB_CELL(squares_0, 0) = tb_splat(0.0f);
            TB_CELL(mul_0, 0) = mul_1;
            TB_CELL(d_miss_0, 0) = d_miss_1;
            TB_CELL(d_all_miss_0, 0) = d_all_miss_1;
            TB_CELL(add_0, 0) = add_1;
            TB_CELL(sub_0, 0) = sub_1;
            TB_CELL(d_sum_0, 0) = d_sum_2;
        }
        TB_CELLS(f, 32) {
            TB_CELL(const_0, f) = tb_splat(0.0f);
        }
        tb_shuffle(tile, shuffle_0, TB_NONE, run_seed_0[0], 0x5937a6e4u, run_iteration_0[0], (int64_t)loops.index[0], 8, 16, 1, 1, 0, TB_PICKED_ROW);
        tb_barrier();
        tb_read(tile, origin_0, memory_1_state_1_0, shuffle_0, 32, 32, 0, 1);
        tb_read(tile, origin_1, memory_2_state_1_0, shuffle_0, 32, 32, 0, 1);
        tb_first_lanes(tile, known_carries_0 + 2, squares_0, 1);
        tb_first_lanes(tile, critic_carries_0 + 2, squares_0, 1);
        tb_first_lanes(tile, advantage_carries_0 + 2, squares_0, 1);
        tb_first_lanes(tile, d_earlier_carries_0 + 64, const_0, 32);
        tb_first_lanes(tile, d_earlier_carries_1 + 64, const_0, 32);
        tb_barrier();
        tb_first_lanes(tile, state_carries_0 + 0, origin_0, 32);
        tb_first_lanes(tile, state_carries_1 + 0, origin_1, 32);
        tb_barrier();
        TB_ROLLED
        for (int t = start; t < start + 16; t += 16) {
            tb_read(tile, starts_1, starts_0, shuffle_0, 1, 1, t, 32);
            tb_read(tile, obs_1, obs_0, shuffle_0, 118, 120, t, 32);
            tb_barrier();
            tb_matmul(tile, encoder_0, obs_1, encoder_weight_packed_0, 1, 118, 32, TB_IN_PLACE);
            tb_barrier();
            tb_matmul(tile, memory_1_gates_0, encoder_0, memory_1_gates_weight_packed_0, 1, 32, 96, TB_IN_PLACE);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec hidden_0 = TB_CELL(memory_1_gates_0, f);
                const TbVec candidate_4 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                const TbVec sigmoid_8 = tb_sigmoid(TB_CELL(memory_1_gates_0, 32 + f));
                TB_CELL(sigmoid_0, f) = sigmoid_8;
                TB_CELL(candidate_0, f) = candidate_4;
            }
            tb_barrier();
            TB_SCANS(f, 32) {
                TbVec carry_0 = TB_BY_FEATURE(state_carries_0[(t / LANES) * 32 + f]);
                TB_IN_ORDER(r, LANES, 4, 1) {
                    TB_READ_QUAD(steps_0, sigmoid_0, f, true);
                    TB_READ_QUAD(steps_1, candidate_0, f, true);
                    TB_READ_QUAD(steps_2, starts_1, 0, false);
                    TbQuad carry_0_steps;
                    TB_IN_ORDER(i, 4, 1, 1) {
                        const TbVec earlier_4 = carry_0;
                        const TbVec memory_0 = tb_where(steps_2[i], tb_splat(0.0f), earlier_4);
                        const TbVec state_0 = tb_fma(steps_0[i], steps_1[i] - memory_0, memory_0);
                        carry_0_steps[i] = earlier_4;
                        carry_0 = state_0;
                    }
                    TB_WRITE_QUAD(earlier_0, carry_0_steps);
                }
                TB_SET_FEATURE(state_carries_0[(t / LANES + 1) * 32 + f], carry_0);
            }
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec memory_0 = tb_where(TB_CELL(starts_1, 0), tb_splat(0.0f), TB_CELL(earlier_0, f));
                const TbVec state_0 = tb_fma(TB_CELL(sigmoid_0, f), TB_CELL(candidate_0, f) - memory_0, memory_0);
                const TbVec encoder_2 = TB_CELL(encoder_0, f);
                const TbVec output_3 = tb_fma(tb_sigmoid(TB_CELL(memory_1_gates_0, 64 + f)), state_0 - encoder_2, encoder_2);
                TB_CELL(output_0, f) = output_3;
            }
            tb_barrier();
            tb_matmul(tile, memory_2_gates_0, output_0, memory_2_gates_weight_packed_0, 1, 32, 96, TB_IN_PLACE);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec hidden_0 = TB_CELL(memory_2_gates_0, f);
                const TbVec candidate_4 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                const TbVec sigmoid_8 = tb_sigmoid(TB_CELL(memory_2_gates_0, 32 + f));
                TB_CELL(sigmoid_1, f) = sigmoid_8;
                TB_CELL(candidate_1, f) = candidate_4;
            }
            tb_barrier();
            TB_SCANS(f, 32) {
                TbVec carry_0 = TB_BY_FEATURE(state_carries_1[(t / LANES) * 32 + f]);
                TB_IN_ORDER(r, LANES, 4, 1) {
                    TB_READ_QUAD(steps_0, sigmoid_1, f, true);
                    TB_READ_QUAD(steps_1, candidate_1, f, true);
                    TB_READ_QUAD(steps_2, starts_1, 0, false);
                    TbQuad carry_0_steps;
                    TB_IN_ORDER(i, 4, 1, 1) {
                        const TbVec earlier_4 = carry_0;
                        const TbVec memory_0 = tb_where(steps_2[i], tb_splat(0.0f), earlier_4);
                        const TbVec state_0 = tb_fma(steps_0[i], steps_1[i] - memory_0, memory_0);
                        carry_0_steps[i] = earlier_4;
                        carry_0 = state_0;
                    }
                    TB_WRITE_QUAD(earlier_1, carry_0_steps);
                }
                TB_SET_FEATURE(state_carries_1[(t / LANES + 1) * 32 + f], carry_0);
            }
            tb_barrier();
        }
        TB_ROLLED
        for (int t = start + 16; t >= start + 0; t -= 16) {
            tb_read(tile, starts_2, starts_0, shuffle_0, 1, 1, t, 32);
            tb_read(tile, obs_2, obs_0, shuffle_0, 118, 120, t, 32);
            tb_read(tile, action_1, action_0, shuffle_0, 1, 1, t, 32);
            tb_read(tile, log_prob_1, log_prob_0, shuffle_0, 1, 1, t, 32);
            tb_read(tile, terminated_1, terminated_0, shuffle_0, 1, 1, t, 32);
            tb_read(tile, truncated_1, truncated_0, shuffle_0, 1, 1, t, 32);
            tb_read(tile, reward_0, field_0, shuffle_0, 1, 1, t, 32);
            tb_read(tile, next_value_1, next_value_0, shuffle_0, 1, 1, t, 32);
            tb_read(tile, value_0, critic_0, shuffle_0, 1, 1, t, 32);
            tb_barrier();
            tb_matmul(tile, encoder_1, obs_2, encoder_weight_packed_0, 1, 118, 32, TB_IN_PLACE);
            TB_CELLS(f, 1) {
                const TbVec known_1 = tb_fma(tb_splat(0.0f), TB_CELL(truncated_1, 0), tb_splat(1.0f));
                TB_CELL(known_0, 0) = known_1;
            }
            tb_barrier();
            tb_matmul(tile, memory_1_gates_1, encoder_1, memory_1_gates_weight_packed_0, 1, 32, 96, TB_IN_PLACE);
            TB_SCANS(f, 1) {
                TbVec carry_0 = TB_BY_FEATURE(known_carries_0[(t / LANES + 1) * 1 + f]);
                TB_IN_ORDER(r, LANES, 4, -1) {
                    TB_READ_QUAD(steps_0, known_0, 0, false);
                    TbQuad carry_0_steps;
                    TB_IN_ORDER(i, 4, 1, -1) {
                        const TbVec later_3 = carry_0;
                        const TbVec known_1 = steps_0[i];
                        carry_0_steps[i] = later_3;
                        carry_0 = known_1;
                    }
                    TB_WRITE_QUAD(later_0, carry_0_steps);
                }
                TB_SET_FEATURE(known_carries_0[(t / LANES) * 1 + f], carry_0);
            }
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec hidden_0 = TB_CELL(memory_1_gates_1, f);
                const TbVec candidate_4 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                const TbVec sigmoid_8 = tb_sigmoid(TB_CELL(memory_1_gates_1, 32 + f));
                TB_CELL(sigmoid_2, f) = sigmoid_8;
                TB_CELL(candidate_2, f) = candidate_4;
            }
            tb_barrier();
            TB_SCANS(f, 32) {
                TbVec carry_0 = TB_BY_FEATURE(state_carries_0[(t / LANES) * 32 + f]);
                TB_IN_ORDER(r, LANES, 4, 1) {
                    TB_READ_QUAD(steps_0, sigmoid_2, f, true);
                    TB_READ_QUAD(steps_1, candidate_2, f, true);
                    TB_READ_QUAD(steps_2, starts_2, 0, false);
                    TbQuad carry_0_steps;
                    TB_IN_ORDER(i, 4, 1, 1) {
                        const TbVec earlier_4 = carry_0;
                        const TbVec memory_0 = tb_where(steps_2[i], tb_splat(0.0f), earlier_4);
                        const TbVec state_0 = tb_fma(steps_0[i], steps_1[i] - memory_0, memory_0);
                        carry_0_steps[i] = earlier_4;
                        carry_0 = state_0;
                    }
                    TB_WRITE_QUAD(earlier_2, carry_0_steps);
                }
                TB_SET_FEATURE(state_carries_0[(t / LANES + 1) * 32 + f], carry_0);
            }
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec memory_0 = tb_where(TB_CELL(starts_2, 0), tb_splat(0.0f), TB_CELL(earlier_2, f));
                const TbVec state_0 = tb_fma(TB_CELL(sigmoid_2, f), TB_CELL(candidate_2, f) - memory_0, memory_0);
                const TbVec encoder_2 = TB_CELL(encoder_1, f);
                const TbVec output_3 = tb_fma(tb_sigmoid(TB_CELL(memory_1_gates_1, 64 + f)), state_0 - encoder_2, encoder_2);
                TB_CELL(output_1, f) = output_3;
            }
            tb_barrier();
            tb_matmul(tile, memory_2_gates_1, output_1, memory_2_gates_weight_packed_0, 1, 32, 96, TB_IN_PLACE);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec hidden_0 = TB_CELL(memory_2_gates_1, f);
                const TbVec candidate_4 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                const TbVec sigmoid_8 = tb_sigmoid(TB_CELL(memory_2_gates_1, 32 + f));
                TB_CELL(sigmoid_3, f) = sigmoid_8;
                TB_CELL(candidate_3, f) = candidate_4;
            }
            tb_barrier();
            TB_SCANS(f, 32) {
                TbVec carry_0 = TB_BY_FEATURE(state_carries_1[(t / LANES) * 32 + f]);
                TB_IN_ORDER(r, LANES, 4, 1) {
                    TB_READ_QUAD(steps_0, sigmoid_3, f, true);
                    TB_READ_QUAD(steps_1, candidate_3, f, true);
                    TB_READ_QUAD(steps_2, starts_2, 0, false);
                    TbQuad carry_0_steps;
                    TB_IN_ORDER(i, 4, 1, 1) {
                        const TbVec earlier_4 = carry_0;
                        const TbVec memory_0 = tb_where(steps_2[i], tb_splat(0.0f), earlier_4);
                        const TbVec state_0 = tb_fma(steps_0[i], steps_1[i] - memory_0, memory_0);
                        carry_0_steps[i] = earlier_4;
                        carry_0 = state_0;
                    }
                    TB_WRITE_QUAD(earlier_3, carry_0_steps);
                }
                TB_SET_FEATURE(state_carries_1[(t / LANES + 1) * 32 + f], carry_0);
            }
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec memory_0 = tb_where(TB_CELL(starts_2, 0), tb_splat(0.0f), TB_CELL(earlier_3, f));
                const TbVec state_0 = tb_fma(TB_CELL(sigmoid_3, f), TB_CELL(candidate_3, f) - memory_0, memory_0);
                const TbVec output_3 = TB_CELL(output_1, f);
                const TbVec output_4 = tb_fma(tb_sigmoid(TB_CELL(memory_2_gates_1, 64 + f)), state_0 - output_3, output_3);
                TB_CELL(output_2, f) = output_4;
            }
            tb_barrier();
            tb_matmul(tile, actor_0, output_2, actor_weight_packed_0, 1, 32, 3, TB_IN_PLACE);
            tb_matmul(tile, critic_1, output_2, critic_weight_packed_0, 1, 32, 1, TB_IN_PLACE);
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(-TB_INFINITY);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    total = tb_max(total, TB_CELL(actor_0, f));
                }
                TB_CELL(largest_0, i) = total;
            }
            TB_SCANS(f, 1) {
                TbVec carry_0 = TB_BY_FEATURE(critic_carries_0[(t / LANES + 1) * 1 + f]);
                TB_IN_ORDER(r, LANES, 4, -1) {
                    TB_READ_QUAD(steps_0, critic_1, 0, false);
                    TbQuad carry_0_steps;
                    TB_IN_ORDER(i, 4, 1, -1) {
                        const TbVec later_3 = carry_0;
                        const TbVec critic_2 = steps_0[i];
                        carry_0_steps[i] = later_3;
                        carry_0 = critic_2;
                    }
                    TB_WRITE_QUAD(later_1, carry_0_steps);
                }
                TB_SET_FEATURE(critic_carries_0[(t / LANES) * 1 + f], carry_0);
            }
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(0.0f);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    const TbVec shifted_1 = TB_CELL(actor_0, f) - TB_CELL(largest_0, 0);
                    const TbVec exp_1 = tb_exp(shifted_1);
                    TB_CELL(shifted_0, f) = shifted_1;
                    TB_CELL(exp_0, f) = exp_1;
                    total += exp_1;
                }
                TB_CELL(sum_0, i) = total;
            }
            TB_CELLS(f, 1) {
                const TbVec terminated_2 = TB_CELL(terminated_1, 0);
                const TbVec truncated_2 = TB_CELL(truncated_1, 0);
                const TbVec ended_1 = tb_max(terminated_2, truncated_2);
                const TbVec where_1 = tb_where((1.0f - truncated_2) * TB_CELL(later_0, 0), TB_CELL(later_1, 0), TB_CELL(next_value_1, 0));
                const TbVec fma_0 = tb_fma(tb_splat(setting_gamma_0[0]), tb_where(terminated_2, tb_splat(0.0f), where_1), TB_CELL(reward_0, 0));
                const TbVec surprise_1 = fma_0 - TB_CELL(critic_1, 0);
                TB_CELL(surprise_0, 0) = surprise_1;
                TB_CELL(ended_0, 0) = ended_1;
            }
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec log_1 = tb_log(TB_CELL(sum_0, 0));
                TB_CELL(log_0, 0) = log_1;
            }
            TB_SCANS(f, 1) {
                TbVec carry_0 = TB_BY_FEATURE(advantage_carries_0[(t / LANES + 1) * 1 + f]);
                TB_IN_ORDER(r, LANES, 4, -1) {
                    TB_READ_QUAD(steps_0, surprise_0, 0, false);
                    TB_READ_QUAD(steps_1, ended_0, 0, false);
                    TB_READ_QUAD(steps_2, mul_0, 0, false);
                    TbQuad carry_0_steps;
                    TB_IN_ORDER(i, 4, 1, -1) {
                        const TbVec later_3 = carry_0;
                        const TbVec where_1 = tb_where(steps_1[i], tb_splat(0.0f), later_3 * steps_2[i]);
                        const TbVec advantage_1 = steps_0[i] + where_1;
                        carry_0_steps[i] = later_3;
                        carry_0 = advantage_1;
                    }
                    TB_WRITE_QUAD(later_2, carry_0_steps);
                }
                TB_SET_FEATURE(advantage_carries_0[(t / LANES) * 1 + f], carry_0);
            }
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(0.0f);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    const TbVec hit_1 = tb_eq(TB_CELL(action_1, 0), tb_splat(f));
                    const TbVec log_probs_0 = TB_CELL(shifted_0, f) - TB_CELL(log_0, 0);
                    const TbVec picked_0 = tb_where(hit_1, log_probs_0, tb_splat(0.0f));
                    TB_CELL(hit_0, f) = hit_1;
                    total += picked_0;
                }
                TB_CELL(sum_1, i) = total;
            }
            TB_CELLS(f, 1) {
                const TbVec critic_2 = TB_CELL(critic_1, 0);
                const TbVec where_1 = tb_where(TB_CELL(ended_0, 0), tb_splat(0.0f), TB_CELL(later_2, 0) * TB_CELL(mul_0, 0));
                const TbVec advantage_1 = TB_CELL(surprise_0, 0) + where_1;
                const TbVec target_0 = critic_2 + advantage_1;
                const TbVec sub_1 = target_0 - tb_splat(usual_value_0[0]);
                const TbVec mul_1 = sub_1 * sub_1;
                const TbVec mul_2 = advantage_1 * advantage_1;
                const TbVec sub_2 = critic_2 - target_0;
                const TbVec miss_0 = sub_2 * sub_2;
                const TbVec value_1 = TB_CELL(value_0, 0);
                const TbVec setting_value_clip_1 = tb_splat(setting_value_clip_0[0]);
                const TbVec add_1 = value_1 + setting_value_clip_1;
                const TbVec sub_3 = value_1 - setting_value_clip_1;
                const TbVec lt_1 = tb_lt(critic_2, sub_3);
                const TbVec where_2 = tb_where(lt_1, sub_3, critic_2);
                const TbVec lt_2 = tb_lt(add_1, where_2);
                const TbVec sub_4 = tb_where(lt_2, add_1, where_2) - target_0;
                const TbVec mul_3 = sub_4 * sub_4;
                const TbVec miss_1 = tb_max(miss_0, mul_3);
                const TbVec d_miss_1 = tb_where(tb_eq(miss_0, mul_3), TB_CELL(d_miss_0, 0), TB_CELL(d_all_miss_0, 0));
                const TbVec d_sub_2 = tb_where(tb_eq(mul_3, miss_1), d_miss_1, tb_splat(0.0f)) * sub_4;
                const TbVec d_value_1 = tb_where(lt_1, tb_splat(0.0f), tb_where(lt_2, tb_splat(0.0f), d_sub_2 + d_sub_2));
                const TbVec d_miss_2 = tb_where(tb_eq(miss_0, miss_1), d_miss_1, tb_splat(0.0f));
                const TbVec d_sub_3 = d_miss_2 * sub_2;
                const TbVec d_value_2 = d_value_1 + (d_sub_3 + d_sub_3);
                TB_CELL(summed_0, 0) += mul_1;
                TB_CELL(summed_1, 0) += sub_1;
                TB_CELL(summed_2, 0) += mul_2;
                TB_CELL(all_advantage_0, 0) += advantage_1;
                TB_CELL(all_miss_0, 0) += miss_1;
                TB_CELL(advantage_0, 0) = advantage_1;
                TB_CELL(d_value_0, 0) = d_value_2;
            }
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(0.0f);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    const TbVec log_probs_0 = TB_CELL(shifted_0, f) - TB_CELL(log_0, 0);
                    const TbVec probability_1 = tb_exp(log_probs_0);
                    const TbVec lt_1 = tb_lt(tb_splat(0.0f), probability_1);
                    const TbVec where_1 = tb_where(lt_1, log_probs_0, tb_splat(0.0f));
                    TB_CELL(where_0, f) = where_1;
                    TB_CELL(probability_0, f) = probability_1;
                    TB_CELL(lt_0, f) = lt_1;
                    total += probability_1 * where_1;
                }
                TB_CELL(sum_2, i) = total;
            }
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec log_ratio_0 = TB_CELL(sum_1, 0) - TB_CELL(log_prob_1, 0);
                const TbVec ratio_0 = tb_exp(log_ratio_0);
                const TbVec advantage_1 = TB_CELL(advantage_0, 0);
                const TbVec mul_1 = ratio_0 * advantage_1;
                const TbVec add_1 = TB_CELL(add_0, 0);
                const TbVec sub_1 = TB_CELL(sub_0, 0);
                const TbVec lt_1 = tb_lt(ratio_0, sub_1);
                const TbVec where_1 = tb_where(lt_1, sub_1, ratio_0);
                const TbVec lt_2 = tb_lt(add_1, where_1);
                const TbVec mul_2 = tb_where(lt_2, add_1, where_1) * advantage_1;
                const TbVec gain_0 = tb_min(mul_1, mul_2);
                const TbVec neg_0 = tb_neg(TB_CELL(sum_2, 0));
                const TbVec sub_2 = ratio_0 - 1.0f;
                const TbVec sub_3 = sub_2 - log_ratio_0;
                const TbVec lt_3 = tb_lt(tb_splat(setting_clip_0[0]), tb_abs(sub_2));
                const TbVec d_mul_0 = tb_where(tb_eq(mul_1, mul_2), tb_splat(-3.0517578e-05f), tb_splat(-6.1035156e-05f));
                const TbVec d_where_0 = tb_where(tb_eq(mul_2, gain_0), d_mul_0, tb_splat(0.0f)) * advantage_1;
                const TbVec d_ratio_0 = tb_where(lt_1, tb_splat(0.0f), tb_where(lt_2, tb_splat(0.0f), d_where_0));
                const TbVec d_ratio_1 = tb_fma(tb_where(tb_eq(mul_1, gain_0), d_mul_0, tb_splat(0.0f)), advantage_1, d_ratio_0);
                const TbVec d_log_ratio_1 = d_ratio_1 * ratio_0;
                TB_CELL(all_gain_0, 0) += gain_0;
                TB_CELL(summed_3, 0) += neg_0;
                TB_CELL(summed_4, 0) += sub_3;
                TB_CELL(summed_5, 0) += lt_3;
                TB_CELL(d_log_ratio_0, 0) = d_log_ratio_1;
            }
            tb_matmul(tile, d_output_0, d_value_0, critic_weight_packed_1, 1, 1, 32, TB_IN_PLACE);
            tb_accumulate(tile, d_critic_weight_parts_0_sums, d_value_0, output_2, 1, 1, 32);
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(0.0f);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    const TbVec d_mul_0 = TB_CELL(d_sum_0, 0);
                    const TbVec probability_1 = TB_CELL(probability_0, f);
                    const TbVec d_log_probs_1 = tb_where(TB_CELL(lt_0, f), d_mul_0 * probability_1, tb_splat(0.0f));
                    const TbVec d_log_probs_2 = tb_fma(d_mul_0 * TB_CELL(where_0, f), probability_1, d_log_probs_1);
                    const TbVec d_view_0 = tb_where(TB_CELL(hit_0, f), TB_CELL(d_log_ratio_0, 0), tb_splat(0.0f));
                    const TbVec d_log_probs_3 = d_log_probs_2 + d_view_0;
                    TB_CELL(d_log_probs_0, f) = d_log_probs_3;
                    total += 0.0f - d_log_probs_3;
                }
                TB_CELL(d_log_0, i) = total;
            }
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec d_sum_2 = TB_CELL(d_log_0, 0) / TB_CELL(sum_0, 0);
                TB_CELL(d_sum_1, 0) = d_sum_2;
            }
            tb_barrier();
            TB_CELLS(f, 3) {
                const TbVec d_shifted_1 = tb_fma(TB_CELL(d_sum_1, 0), TB_CELL(exp_0, f), TB_CELL(d_log_probs_0, f));
                TB_CELL(d_shifted_0, f) = d_shifted_1;
            }
            tb_barrier();
            tb_matmul(tile, d_output_1, d_shifted_0, actor_weight_packed_1, 1, 3, 32, TB_IN_PLACE);
            tb_accumulate(tile, d_actor_weight_parts_0_sums, d_shifted_0, output_2, 3, 1, 32);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec d_output_5 = TB_CELL(d_output_0, f) + TB_CELL(d_output_1, f);
                const TbVec sigmoid_8 = tb_sigmoid(TB_CELL(memory_2_gates_1, 64 + f));
                const TbVec d_sub_2 = d_output_5 * sigmoid_8;
                const TbVec sigmoid_9 = tb_sigmoid(TB_CELL(memory_2_gates_1, 32 + f));
                TB_CELL(d_sub_0, f) = d_sub_2;
                TB_CELL(sigmoid_4, f) = sigmoid_9;
                TB_CELL(d_output_2, f) = d_output_5;
                TB_CELL(sigmoid_5, f) = sigmoid_8;
            }
            tb_barrier();
            TB_SCANS(f, 32) {
                TbVec carry_0 = TB_BY_FEATURE(d_earlier_carries_1[(t / LANES + 1) * 32 + f]);
                TB_IN_ORDER(r, LANES, 4, -1) {
                    TB_READ_QUAD(steps_0, starts_2, 0, false);
                    TB_READ_QUAD(steps_1, d_sub_0, f, true);
                    TB_READ_QUAD(steps_2, sigmoid_4, f, true);
                    TbQuad carry_0_steps;
                    TB_IN_ORDER(i, 4, 1, -1) {
                        const TbVec d_state_2 = carry_0;
                        const TbVec d_state_3 = d_state_2 + steps_1[i];
                        const TbVec d_earlier_0 = tb_where(steps_0[i], tb_splat(0.0f), d_state_3 - (d_state_3 * steps_2[i]));
                        carry_0_steps[i] = d_state_2;
                        carry_0 = d_earlier_0;
                    }
                    TB_WRITE_QUAD(d_state_0, carry_0_steps);
                }
                TB_SET_FEATURE(d_earlier_carries_1[(t / LANES) * 32 + f], carry_0);
            }
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec sigmoid_8 = TB_CELL(sigmoid_4, f);
                const TbVec hidden_0 = TB_CELL(memory_2_gates_1, f);
                const TbVec le_0 = tb_le(tb_splat(0.0f), hidden_0);
                const TbVec sigmoid_9 = tb_sigmoid(hidden_0);
                const TbVec candidate_4 = tb_where(le_0, hidden_0 + 0.5f, sigmoid_9);
                const TbVec memory_0 = tb_where(TB_CELL(starts_2, 0), tb_splat(0.0f), TB_CELL(earlier_3, f));
                const TbVec sub_1 = candidate_4 - memory_0;
                const TbVec state_0 = tb_fma(sigmoid_8, sub_1, memory_0);
                const TbVec d_sigmoid_0 = TB_CELL(d_output_2, f) * (state_0 - TB_CELL(output_1, f));
                const TbVec sigmoid_10 = TB_CELL(sigmoid_5, f);
                const TbVec d_highway_0 = d_sigmoid_0 * (sigmoid_10 * (1.0f - sigmoid_10));
                const TbVec d_state_2 = TB_CELL(d_state_0, f) + TB_CELL(d_sub_0, f);
                const TbVec d_gate_0 = (d_state_2 * sub_1) * (sigmoid_8 * (1.0f - sigmoid_8));
                const TbVec d_sub_2 = d_state_2 * sigmoid_8;
                const TbVec d_hidden_0 = tb_fma(tb_where(le_0, tb_splat(0.0f), d_sub_2), sigmoid_9 * (1.0f - sigmoid_9), tb_where(le_0, d_sub_2, tb_splat(0.0f)));
                TB_CELL(d_memory_2_gates_0, 64 + f) = d_highway_0;
                TB_CELL(d_memory_2_gates_0, 32 + f) = d_gate_0;
                TB_CELL(d_memory_2_gates_0, f) = d_hidden_0;
            }
            tb_barrier();
            tb_matmul(tile, d_output_3, d_memory_2_gates_0, memory_2_gates_weight_packed_1, 1, 96, 32, TB_IN_PLACE);
            tb_accumulate(tile, d_memory_2_gates_weight_parts_0_sums, d_memory_2_gates_0, output_1, 96, 1, 32);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec d_output_5 = (TB_CELL(d_output_2, f) - TB_CELL(d_sub_0, f)) + TB_CELL(d_output_3, f);
                const TbVec sigmoid_8 = tb_sigmoid(TB_CELL(memory_1_gates_1, 64 + f));
                const TbVec d_sub_2 = d_output_5 * sigmoid_8;
                const TbVec sigmoid_9 = tb_sigmoid(TB_CELL(memory_1_gates_1, 32 + f));
                TB_CELL(d_sub_1, f) = d_sub_2;
                TB_CELL(sigmoid_6, f) = sigmoid_9;
                TB_CELL(d_output_4, f) = d_output_5;
                TB_CELL(sigmoid_7, f) = sigmoid_8;
            }
            tb_barrier();
            TB_SCANS(f, 32) {
                TbVec carry_0 = TB_BY_FEATURE(d_earlier_carries_0[(t / LANES + 1) * 32 + f]);
                TB_IN_ORDER(r, LANES, 4, -1) {
                    TB_READ_QUAD(steps_0, starts_2, 0, false);
                    TB_READ_QUAD(steps_1, d_sub_1, f, true);
                    TB_READ_QUAD(steps_2, sigmoid_6, f, true);
                    TbQuad carry_0_steps;
                    TB_IN_ORDER(i, 4, 1, -1) {
                        const TbVec d_state_2 = carry_0;
                        const TbVec d_state_3 = d_state_2 + steps_1[i];
                        const TbVec d_earlier_0 = tb_where(steps_0[i], tb_splat(0.0f), d_state_3 - (d_state_3 * steps_2[i]));
                        carry_0_steps[i] = d_state_2;
                        carry_0 = d_earlier_0;
                    }
                    TB_WRITE_QUAD(d_state_1, carry_0_steps);
                }
                TB_SET_FEATURE(d_earlier_carries_0[(t / LANES) * 32 + f], carry_0);
            }
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec sigmoid_8 = TB_CELL(sigmoid_6, f);
                const TbVec hidden_0 = TB_CELL(memory_1_gates_1, f);
                const TbVec le_0 = tb_le(tb_splat(0.0f), hidden_0);
                const TbVec sigmoid_9 = tb_sigmoid(hidden_0);
                const TbVec candidate_4 = tb_where(le_0, hidden_0 + 0.5f, sigmoid_9);
                const TbVec memory_0 = tb_where(TB_CELL(starts_2, 0), tb_splat(0.0f), TB_CELL(earlier_2, f));
                const TbVec sub_1 = candidate_4 - memory_0;
                const TbVec state_0 = tb_fma(sigmoid_8, sub_1, memory_0);
                const TbVec d_sigmoid_0 = TB_CELL(d_output_4, f) * (state_0 - TB_CELL(encoder_1, f));
                const TbVec sigmoid_10 = TB_CELL(sigmoid_7, f);
                const TbVec d_highway_0 = d_sigmoid_0 * (sigmoid_10 * (1.0f - sigmoid_10));
                const TbVec d_state_2 = TB_CELL(d_state_1, f) + TB_CELL(d_sub_1, f);
                const TbVec d_gate_0 = (d_state_2 * sub_1) * (sigmoid_8 * (1.0f - sigmoid_8));
                const TbVec d_sub_2 = d_state_2 * sigmoid_8;
                const TbVec d_hidden_0 = tb_fma(tb_where(le_0, tb_splat(0.0f), d_sub_2), sigmoid_9 * (1.0f - sigmoid_9), tb_where(le_0, d_sub_2, tb_splat(0.0f)));
                TB_CELL(d_memory_1_gates_0, 64 + f) = d_highway_0;
                TB_CELL(d_memory_1_gates_0, 32 + f) = d_gate_0;
                TB_CELL(d_memory_1_gates_0, f) = d_hidden_0;
            }
            tb_barrier();
            tb_matmul(tile, d_encoder_0, d_memory_1_gates_0, memory_1_gates_weight_packed_1, 1, 96, 32, TB_IN_PLACE);
            tb_accumulate(tile, d_memory_1_gates_weight_parts_0_sums, d_memory_1_gates_0, encoder_1, 96, 1, 32);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec d_encoder_2 = (TB_CELL(d_output_4, f) - TB_CELL(d_sub_1, f)) + TB_CELL(d_encoder_0, f);
                TB_CELL(d_encoder_1, f) = d_encoder_2;
            }
            tb_barrier();
            tb_accumulate(tile, d_encoder_weight_parts_0_sums, d_encoder_1, obs_2, 32, 1, 118);
            tb_barrier();
        }
    }
    tb_across(tile, summed_parts_0 + (size_t)task * 16, summed_0, 1, TB_SUM);
    tb_across(tile, summed_parts_1 + (size_t)task * 16, summed_1, 1, TB_SUM);
    tb_across(tile, summed_parts_2 + (size_t)task * 16, summed_2, 1, TB_SUM);
    tb_across(tile, all_advantage_parts_0 + (size_t)task * 16, all_advantage_0, 1, TB_SUM);
    tb_across(tile, all_gain_parts_0 + (size_t)task * 16, all_gain_0, 1, TB_SUM);
    tb_across(tile, all_miss_parts_0 + (size_t)task * 16, all_miss_0, 1, TB_SUM);
    tb_across(tile, summed_parts_3 + (size_t)task * 16, summed_3, 1, TB_SUM);
    tb_across(tile, summed_parts_4 + (size_t)task * 16, summed_4, 1, TB_SUM);
    tb_across(tile, summed_parts_5 + (size_t)task * 16, summed_5, 1, TB_SUM);
    tb_flush(tile, d_critic_weight_parts_0 + (size_t)task * 32, d_critic_weight_parts_0_sums, 1, 32);
    tb_flush(tile, d_actor_weight_parts_0 + (size_t)task * 96, d_actor_weight_parts_0_sums, 3, 32);
    tb_flush(tile, d_memory_2_gates_weight_parts_0 + (size_t)task * 3072, d_memory_2_gates_weight_parts_0_sums, 96, 32);
    tb_flush(tile, d_memory_1_gates_weight_parts_0 + (size_t)task * 3072, d_memory_1_gates_weight_parts_0_sums, 96, 32);
    tb_flush(tile, d_encoder_weight_parts_0 + (size_t)task * 3776, d_encoder_weight_parts_0_sums, 32, 118);
    tb_barrier();
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 25
 * Cut: ranks exchange its results
 * Tasks: 50, each a block of 256 threads, run by each of up to 64 ranks
 * Cost: 20.1 kFLOP, 5.26 MB
 */
TB_KERNEL(tb_train_5_subtotals_64, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 12) {
        float *const d_memory_2_gates_weight_parts_0 = (float *)(arena + 18258432); /* [128][3072] */
        float *const message_0 = (float *)(arena + 1077888); /* [10057] */
        tb_subtotal(message_0 + 0, d_memory_2_gates_weight_parts_0, task * 256, tb_least(task * 256 + 256, 3072), 128, 3072, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 24) {
        float *const d_memory_1_gates_weight_parts_0 = (float *)(arena + 19831296); /* [128][3072] */
        float *const message_0 = (float *)(arena + 1077888); /* [10057] */
        tb_subtotal(message_0 + 3072, d_memory_1_gates_weight_parts_0, (task - 12) * 256, tb_least((task - 12) * 256 + 256, 3072), 128, 3072, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 39) {
        float *const d_encoder_weight_parts_0 = (float *)(arena + 21404160); /* [128][3776] */
        float *const message_0 = (float *)(arena + 1077888); /* [10057] */
        tb_subtotal(message_0 + 6144, d_encoder_weight_parts_0, (task - 24) * 256, tb_least((task - 24) * 256 + 256, 3776), 128, 3776, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 40) {
        float *const summed_parts_0 = (float *)(arena + 23394816); /* [128][16] */
        float *const message_0 = (float *)(arena + 1077888); /* [10057] */
        tb_subtotal(message_0 + 9920, summed_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 41) {
        float *const summed_parts_0 = (float *)(arena + 23403008); /* [128][16] */
        float *const message_0 = (float *)(arena + 1077888); /* [10057] */
        tb_subtotal(message_0 + 9921, summed_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 42) {
        float *const summed_parts_0 = (float *)(arena + 23337472); /* [128][16] */
        float *const message_0 = (float *)(arena + 1077888); /* [10057] */
        tb_subtotal(message_0 + 9922, summed_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 43) {
        float *const summed_parts_0 = (float *)(arena + 23345664); /* [128][16] */
        float *const message_0 = (float *)(arena + 1077888); /* [10057] */
        tb_subtotal(message_0 + 9923, summed_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 44) {
        float *const summed_parts_0 = (float *)(arena + 23353856); /* [128][16] */
        float *const message_0 = (float *)(arena + 1077888); /* [10057] */
        tb_subtotal(message_0 + 9924, summed_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 45) {
        float *const all_advantage_parts_0 = (float *)(arena + 23362048); /* [128][16] */
        float *const message_0 = (float *)(arena + 1077888); /* [10057] */
        tb_subtotal(message_0 + 9925, all_advantage_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 46) {
        float *const all_gain_parts_0 = (float *)(arena + 23370240); /* [128][16] */
        float *const message_0 = (float *)(arena + 1077888); /* [10057] */
        tb_subtotal(message_0 + 9926, all_gain_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 47) {
        float *const all_miss_parts_0 = (float *)(arena + 23378432); /* [128][16] */
        float *const message_0 = (float *)(arena + 1077888); /* [10057] */
        tb_subtotal(message_0 + 9927, all_miss_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 48) {
        float *const summed_parts_0 = (float *)(arena + 23386624); /* [128][16] */
        float *const message_0 = (float *)(arena + 1077888); /* [10057] */
        tb_subtotal(message_0 + 9928, summed_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 49) {
        float *const d_actor_weight_parts_0 = (float *)(arena + 18209280); /* [128][96] */
        float *const message_0 = (float *)(arena + 1077888); /* [10057] */
        tb_subtotal(message_0 + 9929, d_actor_weight_parts_0, 0, 96, 128, 96, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 50) {
        float *const d_critic_weight_parts_0 = (float *)(arena + 18192896); /* [128][32] */
        float *const message_0 = (float *)(arena + 1077888); /* [10057] */
        tb_subtotal(message_0 + 10025, d_critic_weight_parts_0, 0, 32, 128, 32, TB_SUM, loops.rank, loops.ranks);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 25
 * Cut: it combines results over all the rows of the kernel before
 * Tasks: 46, each a block of 256 threads
 * Cost: 1.29 MFLOP, 5.26 MB
 */
TB_KERNEL(tb_train_6_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    TB_TASK_MEMORY(256, 0, 0);
    if (task < 1) {
        float *const metric_learning_rate_0 = (float *)(arena + 1077376); /* variable */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 420352); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 420480); /* variable */
        float *const setting_lr_0 = (float *)(arena + 420864); /* variable */
        TB_ELEMENTS(f, 0, 1) {
            const TbVec div_0 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec fma_0 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_0), tb_splat(0.5f));
            const TbVec value_0 = fma_0 * tb_splat(setting_lr_0[0]);
            const TbVec add_0 = tb_splat(metric_learning_rate_0[0]) + value_0;
            metric_learning_rate_0[0] = tb_first(add_0);
        }
    } else if (task < 13) {
        float *const d_memory_2_gates_weight_parts_0 = (float *)(arena + 18258432); /* [128][3072] */
        float *const message_0 = (float *)(arena + 1077888); /* [10057] */
        float *const d_memory_2_gates_weight_0 = (float *)(arena + 18162176); /* [96][32] */
        tb_combine_shared(d_memory_2_gates_weight_0, d_memory_2_gates_weight_parts_0, (task - 1) * 256, tb_least((task - 1) * 256 + 256, 3072), 128, 3072, TB_SUM, message_0 + 0, loops.ranks, 64);
    } else if (task < 25) {
        float *const d_memory_1_gates_weight_parts_0 = (float *)(arena + 19831296); /* [128][3072] */
        float *const message_0 = (float *)(arena + 1077888); /* [10057] */
        float *const d_memory_1_gates_weight_0 = (float *)(arena + 18174464); /* [96][32] */
        tb_combine_shared(d_memory_1_gates_weight_0, d_memory_1_gates_weight_parts_0, (task - 13) * 256, tb_least((task - 13) * 256 + 256, 3072), 128, 3072, TB_SUM, message_0 + 3072, loops.ranks, 64);
    } else if (task < 40) {
        float *const d_encoder_weight_parts_0 = (float *)(arena + 21404160); /* [128][3776] */
        float *const message_0 = (float *)(arena + 1077888); /* [10057] */
        float *const d_encoder_weight_0 = (float *)(arena + 23411200); /* [32][118] */
        tb_combine_shared(d_encoder_weight_0, d_encoder_weight_parts_0, (task - 25) * 256, tb_least((task - 25) * 256 + 256, 3776), 128, 3776, TB_SUM, message_0 + 6144, loops.ranks, 64);
    } else if (task < 41) {
        float *const summed_parts_0 = (float *)(arena + 23394816); /* [128][16] */
        float *const message_0 = (float *)(arena + 1077888); /* [10057] */
        float *const summed_0 = (float *)(fast + 0);
        float *const metric_approx_kl_0 = (float *)(arena + 1076992); /* variable */
        tb_combine_shared(summed_0, summed_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 9920, loops.ranks, 64);
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec add_0 = tb_splat(metric_approx_kl_0[0]) + (tb_splat(summed_0[0]) / 16384.0f);
            metric_approx_kl_0[0] = tb_first(add_0);
        }
    } else if (task < 42) {
        float *const summed_parts_0 = (float *)(arena + 23403008); /* [128][16] */
        float *const message_0 = (float *)(arena + 1077888); /* [10057] */
        float *const summed_0 = (float *)(fast + 0);
        float *const metric_clip_fraction_0 = (float *)(arena + 1077056); /* variable */
        tb_combine_shared(summed_0, summed_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 9921, loops.ranks, 64);
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec add_0 = tb_splat(metric_clip_fraction_0[0]) + (tb_splat(summed_0[0]) / 16384.0f);
            metric_clip_fraction_0[0] = tb_first(add_0);
        }
    } else if (task < 43) {
        float *const summed_parts_0 = (float *)(arena + 23337472); /* [128][16] */
        float *const message_0 = (float *)(arena + 1077888); /* [10057] */
        float *const summed_0 = (float *)(fast + 0);
        float *const summed_parts_1 = (float *)(arena + 23345664); /* [128][16] */
        float *const summed_1 = (float *)(fast + 64);
        float *const summed_parts_2 = (float *)(arena + 23353856); /* [128][16] */
        float *const summed_2 = (float *)(fast + 128);
        float *const all_advantage_parts_0 = (float *)(arena + 23362048); /* [128][16] */
        float *const all_advantage_0 = (float *)(fast + 192);
        float *const metric_explained_variance_0 = (float *)(arena + 1077312); /* variable */
        tb_combine_shared(summed_0, summed_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 9922, loops.ranks, 64);
        tb_combine_shared(summed_1, summed_parts_1, 0, 1, 128, 16, TB_SUM, message_0 + 9923, loops.ranks, 64);
        tb_combine_shared(summed_2, summed_parts_2, 0, 1, 128, 16, TB_SUM, message_0 + 9924, loops.ranks, 64);
        tb_combine_shared(all_advantage_0, all_advantage_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 9925, loops.ranks, 64);
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec square_0 = tb_splat(summed_0[0]) / 16384.0f;
            const TbVec div_0 = tb_splat(summed_1[0]) / 16384.0f;
            const TbVec variance_0 = tb_fnma(div_0, div_0, square_0);
            const TbVec div_1 = tb_splat(all_advantage_0[0]) / 16384.0f;
            const TbVec div_2 = tb_fnma(div_1, div_1, tb_splat(summed_2[0]) / 16384.0f) / variance_0;
            const TbVec explained_0 = tb_where(tb_lt(1e-05f * square_0, variance_0), 1.0f - div_2, tb_splat(TB_NAN));
            const TbVec add_0 = tb_splat(metric_explained_variance_0[0]) + explained_0;
            metric_explained_variance_0[0] = tb_first(add_0);
        }
    } else if (task < 44) {
        float *const all_gain_parts_0 = (float *)(arena + 23370240); /* [128][16] */
        float *const message_0 = (float *)(arena + 1077888); /* [10057] */
        float *const all_gain_0 = (float *)(fast + 0);
        float *const all_miss_parts_0 = (float *)(arena + 23378432); /* [128][16] */
        float *const all_miss_0 = (float *)(fast + 64);
        float *const summed_parts_0 = (float *)(arena + 23386624); /* [128][16] */
        float *const summed_0 = (float *)(fast + 128);
        float *const metric_policy_loss_0 = (float *)(arena + 1077568); /* variable */
        float *const metric_value_loss_0 = (float *)(arena + 1077632); /* variable */
        float *const metric_entropy_0 = (float *)(arena + 1077120); /* variable */
        float *const setting_entropy_coef_0 = (float *)(arena + 420672); /* variable */
        float *const setting_value_coef_0 = (float *)(arena + 421120); /* variable */
        float *const alarm_1_0 = (float *)(arena + 1076608); /* variable */
        tb_combine_shared(all_gain_0, all_gain_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 9926, loops.ranks, 64);
        tb_combine_shared(all_miss_0, all_miss_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 9927, loops.ranks, 64);
        tb_combine_shared(summed_0, summed_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 9928, loops.ranks, 64);
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec sub_0 = tb_splat(metric_policy_loss_0[0]) - (tb_splat(all_gain_0[0]) / 16384.0f);
            metric_policy_loss_0[0] = tb_first(sub_0);
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec value_loss_0 = 0.5f * (tb_splat(all_miss_0[0]) / 16384.0f);
            const TbVec add_0 = tb_splat(metric_value_loss_0[0]) + value_loss_0;
            metric_value_loss_0[0] = tb_first(add_0);
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec entropy_0 = tb_splat(summed_0[0]) / 16384.0f;
            const TbVec add_0 = tb_splat(metric_entropy_0[0]) + entropy_0;
            metric_entropy_0[0] = tb_first(add_0);
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec entropy_0 = tb_splat(summed_0[0]) / 16384.0f;
            const TbVec value_loss_0 = 0.5f * (tb_splat(all_miss_0[0]) / 16384.0f);
            const TbVec sub_0 = (tb_splat(setting_value_coef_0[0]) * value_loss_0) - (tb_splat(all_gain_0[0]) / 16384.0f);
            const TbVec fnma_0 = tb_fnma(tb_splat(setting_entropy_coef_0[0]), entropy_0, sub_0);
            const TbVec fma_0 = tb_fma(fnma_0, tb_splat(9.094947e-13f), tb_splat(alarm_1_0[0]));
            alarm_1_0[0] = tb_first(fma_0);
        }
    } else if (task < 45) {
        float *const d_actor_weight_parts_0 = (float *)(arena + 18209280); /* [128][96] */
        float *const message_0 = (float *)(arena + 1077888); /* [10057] */
        float *const d_actor_weight_0 = (float *)(arena + 1118144); /* [3][32] */
        float *const sum_0 = (float *)(arena + 1077760);
        tb_combine_shared(d_actor_weight_0, d_actor_weight_parts_0, 0, 96, 128, 96, TB_SUM, message_0 + 9929, loops.ranks, 64);
        tb_barrier();
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 96) {
                const TbVec d_actor_weight_1 = TB_RUN(d_actor_weight_0, f);
                total += tb_below(f, 96, d_actor_weight_1 * d_actor_weight_1, 0.0f);
            }
            tb_total(sum_0, total, TB_SUM);
        }
    } else if (task < 46) {
        float *const d_critic_weight_parts_0 = (float *)(arena + 18192896); /* [128][32] */
        float *const message_0 = (float *)(arena + 1077888); /* [10057] */
        float *const d_critic_weight_0 = (float *)(arena + 1118528); /* [1][32] */
        float *const sum_0 = (float *)(arena + 1118656);
        tb_combine_shared(d_critic_weight_0, d_critic_weight_parts_0, 0, 32, 128, 32, TB_SUM, message_0 + 10025, loops.ranks, 64);
        tb_barrier();
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 32) {
                const TbVec d_critic_weight_1 = TB_RUN(d_critic_weight_0, f);
                total += tb_below(f, 32, d_critic_weight_1 * d_critic_weight_1, 0.0f);
            }
            tb_total(sum_0, total, TB_SUM);
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 25
 * Cut: it needs sum, from other tasks of the kernel before
 * Tasks: 1, each a block of 256 threads
 * Cost: 29.4 kFLOP, 42.3 kB
 */
TB_KERNEL(tb_train_7_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    TB_TASK_MEMORY(1664, 0, 0);
    if (task < 1) {
        float *const d_encoder_weight_0 = (float *)(arena + 23411200); /* [32][118] */
        float *const squares_0 = (float *)(arena + 1077888);
        float *const d_memory_1_gates_weight_0 = (float *)(arena + 18174464); /* [96][32] */
        float *const sum_0 = (float *)(arena + 1077952);
        float *const d_memory_2_gates_weight_0 = (float *)(arena + 18162176); /* [96][32] */
        float *const sum_1 = (float *)(arena + 1078016);
        float *const setting_momentum_0 = (float *)(arena + 420992); /* variable */
        float *const optimizer_actor_weight_m_0 = (float *)(arena + 359680); /* variable [3][32] */
        float *const d_actor_weight_0 = (float *)(arena + 1118144); /* [3][32] */
        float *const setting_max_grad_norm_0 = (float *)(arena + 420928); /* variable */
        float *const sum_2 = (float *)(arena + 1077760);
        float *const sum_3 = (float *)(arena + 1118656);
        float *const fma_0 = (float *)(fast + 0); /* [3][32] */
        float *const gradient_0 = (float *)(fast + 384); /* [3][32] */
        float *const optimizer_critic_weight_m_0 = (float *)(arena + 360064); /* variable [1][32] */
        float *const d_critic_weight_0 = (float *)(arena + 1118528); /* [1][32] */
        float *const fma_1 = (float *)(fast + 1152); /* [1][32] */
        float *const gradient_1 = (float *)(fast + 1280); /* [1][32] */
        float *const sum_4 = (float *)(fast + 1536);
        float *const fma_2 = (float *)(fast + 768); /* [3][32] */
        float *const sum_5 = (float *)(fast + 1600);
        float *const fma_3 = (float *)(fast + 1408); /* [1][32] */
        float *const div_0 = (float *)(fast + 0); /* [3][32] */
        float *const div_1 = (float *)(fast + 1152); /* [1][32] */
        float *const gram_0 = (float *)(fast + 384); /* [3][3] */
        float *const gram_1 = (float *)(fast + 512); /* [1][1] */
        float *const matmul_0 = (float *)(fast + 448); /* [3][3] */
        float *const matmul_1 = (float *)(fast + 576); /* [1][1] */
        float *const polynomial_0 = (float *)(fast + 768); /* [3][3] */
        float *const polynomial_1 = (float *)(fast + 832); /* [1][1] */
        float *const matmul_2 = (float *)(fast + 384); /* [3][32] */
        float *const matmul_3 = (float *)(fast + 1280); /* [1][32] */
        float *const fma_4 = (float *)(fast + 768); /* [3][32] */
        float *const fma_5 = (float *)(fast + 1408); /* [1][32] */
        float *const gram_2 = (float *)(fast + 0); /* [3][3] */
        float *const gram_3 = (float *)(fast + 128); /* [1][1] */
        float *const matmul_4 = (float *)(fast + 64); /* [3][3] */
        float *const matmul_5 = (float *)(fast + 192); /* [1][1] */
        float *const polynomial_2 = (float *)(fast + 384); /* [3][3] */
        float *const polynomial_3 = (float *)(fast + 448); /* [1][1] */
        float *const matmul_6 = (float *)(fast + 0); /* [3][32] */
        float *const matmul_7 = (float *)(fast + 1152); /* [1][32] */
        float *const fma_6 = (float *)(fast + 384); /* [3][32] */
        float *const fma_7 = (float *)(fast + 1280); /* [1][32] */
        float *const gram_4 = (float *)(fast + 0); /* [3][3] */
        float *const gram_5 = (float *)(fast + 128); /* [1][1] */
        float *const matmul_8 = (float *)(fast + 64); /* [3][3] */
        float *const matmul_9 = (float *)(fast + 192); /* [1][1] */
        float *const polynomial_4 = (float *)(fast + 768); /* [3][3] */
        float *const polynomial_5 = (float *)(fast + 832); /* [1][1] */
        float *const matmul_10 = (float *)(fast + 0); /* [3][32] */
        float *const matmul_11 = (float *)(fast + 1152); /* [1][32] */
        float *const fma_8 = (float *)(fast + 768); /* [3][32] */
        float *const fma_9 = (float *)(fast + 1408); /* [1][32] */
        float *const gram_6 = (float *)(fast + 0); /* [3][3] */
        float *const gram_7 = (float *)(fast + 128); /* [1][1] */
        float *const matmul_12 = (float *)(fast + 64); /* [3][3] */
        float *const matmul_13 = (float *)(fast + 192); /* [1][1] */
        float *const polynomial_6 = (float *)(fast + 384); /* [3][3] */
        float *const polynomial_7 = (float *)(fast + 448); /* [1][1] */
        float *const matmul_14 = (float *)(fast + 0); /* [3][32] */
        float *const matmul_15 = (float *)(fast + 1152); /* [1][32] */
        float *const fma_10 = (float *)(fast + 384); /* [3][32] */
        float *const fma_11 = (float *)(fast + 1280); /* [1][32] */
        float *const gram_8 = (float *)(fast + 0); /* [3][3] */
        float *const gram_9 = (float *)(fast + 128); /* [1][1] */
        float *const matmul_16 = (float *)(fast + 64); /* [3][3] */
        float *const matmul_17 = (float *)(fast + 192); /* [1][1] */
        float *const polynomial_8 = (float *)(fast + 896); /* [3][3] */
        float *const polynomial_9 = (float *)(fast + 960); /* [1][1] */
        float *const matmul_18 = (float *)(fast + 0); /* [3][32] */
        float *const matmul_19 = (float *)(fast + 768); /* [1][32] */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 420352); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 420480); /* variable */
        float *const setting_lr_0 = (float *)(arena + 420864); /* variable */
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        float *const critic_weight_0 = (float *)(arena + 384); /* variable [1][32] */
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 3776) {
                const TbVec d_encoder_weight_1 = TB_RUN(d_encoder_weight_0, f);
                total += tb_below(f, 3776, d_encoder_weight_1 * d_encoder_weight_1, 0.0f);
            }
            tb_total(squares_0, total, TB_SUM);
        }
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 3072) {
                const TbVec d_memory_1_gates_weight_1 = TB_RUN(d_memory_1_gates_weight_0, f);
                total += tb_below(f, 3072, d_memory_1_gates_weight_1 * d_memory_1_gates_weight_1, 0.0f);
            }
            tb_total(sum_0, total, TB_SUM);
        }
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 3072) {
                const TbVec d_memory_2_gates_weight_1 = TB_RUN(d_memory_2_gates_weight_0, f);
                total += tb_below(f, 3072, d_memory_2_gates_weight_1 * d_memory_2_gates_weight_1, 0.0f);
            }
            tb_total(sum_1, total, TB_SUM);
        }
        tb_barrier();
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
            const TbVec squares_2 = squares_1 + tb_splat(sum_1[0]);
            const TbVec squares_3 = squares_2 + tb_splat(sum_2[0]);
            const TbVec squares_4 = squares_3 + tb_splat(sum_3[0]);
            const TbVec div_2 = tb_splat(setting_max_grad_norm_0[0]) / (tb_sqrt(squares_4) + 1e-06f);
            const TbVec scale_0 = tb_min(tb_splat(1.0f), div_2);
            TB_RUNS(f, 0, 96) {
                const TbVec gradient_2 = TB_RUN(d_actor_weight_0, f) * scale_0;
                const TbVec fma_12 = tb_fma(setting_momentum_1, TB_RUN(optimizer_actor_weight_m_0, f), gradient_2);
                TB_RUN(fma_0, f) = fma_12;
                TB_RUN(gradient_0, f) = gradient_2;
                TB_RUN(optimizer_actor_weight_m_0, f) = fma_12;
            }
        }
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
            const TbVec squares_2 = squares_1 + tb_splat(sum_1[0]);
            const TbVec squares_3 = squares_2 + tb_splat(sum_2[0]);
            const TbVec squares_4 = squares_3 + tb_splat(sum_3[0]);
            const TbVec div_2 = tb_splat(setting_max_grad_norm_0[0]) / (tb_sqrt(squares_4) + 1e-06f);
            const TbVec scale_0 = tb_min(tb_splat(1.0f), div_2);
            TB_RUNS(f, 0, 32) {
                const TbVec gradient_2 = TB_RUN(d_critic_weight_0, f) * scale_0;
                const TbVec fma_12 = tb_fma(setting_momentum_1, TB_RUN(optimizer_critic_weight_m_0, f), gradient_2);
                TB_RUN(fma_1, f) = fma_12;
                TB_RUN(gradient_1, f) = gradient_2;
                TB_RUN(optimizer_critic_weight_m_0, f) = fma_12;
            }
        }
        tb_barrier();
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 96) {
                const TbVec fma_12 = tb_fma(setting_momentum_1, TB_RUN(fma_0, f), TB_RUN(gradient_0, f));
                TB_RUN(fma_2, f) = fma_12;
                total += tb_below(f, 96, fma_12 * fma_12, 0.0f);
            }
            tb_total(sum_4, total, TB_SUM);
        }
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 32) {
                const TbVec fma_12 = tb_fma(setting_momentum_1, TB_RUN(fma_1, f), TB_RUN(gradient_1, f));
                TB_RUN(fma_3, f) = fma_12;
                total += tb_below(f, 32, fma_12 * fma_12, 0.0f);
            }
            tb_total(sum_5, total, TB_SUM);
        }
        tb_barrier();
        {
            const TbVec max_0 = tb_max(tb_sqrt(tb_splat(sum_4[0])), tb_splat(1e-07f));
            TB_RUNS(f, 0, 96) {
                const TbVec div_2 = TB_RUN(fma_2, f) / max_0;
                TB_RUN(div_0, f) = div_2;
            }
        }
        {
            const TbVec max_0 = tb_max(tb_sqrt(tb_splat(sum_5[0])), tb_splat(1e-07f));
            TB_RUNS(f, 0, 32) {
                const TbVec div_2 = TB_RUN(fma_3, f) / max_0;
                TB_RUN(div_1, f) = div_2;
            }
        }
        tb_barrier();
        tb_product(gram_0, div_0, div_0, 0, 3, 3, 32, 3, false, true);
        tb_product(gram_1, div_1, div_1, 0, 1, 1, 32, 1, false, true);
        tb_barrier();
        tb_product(matmul_0, gram_0, gram_0, 0, 3, 3, 3, 3, false, false);
        tb_product(matmul_1, gram_1, gram_1, 0, 1, 1, 1, 1, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 9) {
            const TbVec polynomial_10 = tb_fma(tb_splat(2.927f), TB_RUN(matmul_0, f), -6.8946f * TB_RUN(gram_0, f));
            TB_RUN(polynomial_0, f) = polynomial_10;
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec polynomial_10 = tb_fma(tb_splat(2.927f), tb_splat(matmul_1[0]), -6.8946f * tb_splat(gram_1[0]));
            polynomial_1[0] = tb_first(polynomial_10);
        }
        tb_barrier();
        tb_product(matmul_2, polynomial_0, div_0, 0, 3, 3, 3, 32, false, false);
        tb_product(matmul_3, polynomial_1, div_1, 0, 1, 1, 1, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 96) {
            const TbVec fma_12 = tb_fma(tb_splat(4.0848f), TB_RUN(div_0, f), TB_RUN(matmul_2, f));
            TB_RUN(fma_4, f) = fma_12;
        }
        TB_RUNS(f, 0, 32) {
            const TbVec fma_12 = tb_fma(tb_splat(4.0848f), TB_RUN(div_1, f), TB_RUN(matmul_3, f));
            TB_RUN(fma_5, f) = fma_12;
        }
        tb_barrier();
        tb_product(gram_2, fma_4, fma_4, 0, 3, 3, 32, 3, false, true);
        tb_product(gram_3, fma_5, fma_5, 0, 1, 1, 32, 1, false, true);
        tb_barrier();
        tb_product(matmul_4, gram_2, gram_2, 0, 3, 3, 3, 3, false, false);
        tb_product(matmul_5, gram_3, gram_3, 0, 1, 1, 1, 1, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 9) {
            const TbVec polynomial_10 = tb_fma(tb_splat(2.6377f), TB_RUN(matmul_4, f), -6.3029f * TB_RUN(gram_2, f));
            TB_RUN(polynomial_2, f) = polynomial_10;
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec polynomial_10 = tb_fma(tb_splat(2.6377f), tb_splat(matmul_5[0]), -6.3029f * tb_splat(gram_3[0]));
            polynomial_3[0] = tb_first(polynomial_10);
        }
        tb_barrier();
        tb_product(matmul_6, polynomial_2, fma_4, 0, 3, 3, 3, 32, false, false);
        tb_product(matmul_7, polynomial_3, fma_5, 0, 1, 1, 1, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 96) {
            const TbVec fma_12 = tb_fma(tb_splat(3.9505f), TB_RUN(fma_4, f), TB_RUN(matmul_6, f));
            TB_RUN(fma_6, f) = fma_12;
        }
        TB_RUNS(f, 0, 32) {
            const TbVec fma_12 = tb_fma(tb_splat(3.9505f), TB_RUN(fma_5, f), TB_RUN(matmul_7, f));
            TB_RUN(fma_7, f) = fma_12;
        }
        tb_barrier();
        tb_product(gram_4, fma_6, fma_6, 0, 3, 3, 32, 3, false, true);
        tb_product(gram_5, fma_7, fma_7, 0, 1, 1, 32, 1, false, true);
        tb_barrier();
        tb_product(matmul_8, gram_4, gram_4, 0, 3, 3, 3, 3, false, false);
        tb_product(matmul_9, gram_5, gram_5, 0, 1, 1, 1, 1, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 9) {
            const TbVec polynomial_10 = tb_fma(tb_splat(2.3037f), TB_RUN(matmul_8, f), -5.5913f * TB_RUN(gram_4, f));
            TB_RUN(polynomial_4, f) = polynomial_10;
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec polynomial_10 = tb_fma(tb_splat(2.3037f), tb_splat(matmul_9[0]), -5.5913f * tb_splat(gram_5[0]));
            polynomial_5[0] = tb_first(polynomial_10);
        }
        tb_barrier();
        tb_product(matmul_10, polynomial_4, fma_6, 0, 3, 3, 3, 32, false, false);
        tb_product(matmul_11, polynomial_5, fma_7, 0, 1, 1, 1, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 96) {
            const TbVec fma_12 = tb_fma(tb_splat(3.7418f), TB_RUN(fma_6, f), TB_RUN(matmul_10, f));
            TB_RUN(fma_8, f) = fma_12;
        }
        TB_RUNS(f, 0, 32) {
            const TbVec fma_12 = tb_fma(tb_splat(3.7418f), TB_RUN(fma_7, f), TB_RUN(matmul_11, f));
            TB_RUN(fma_9, f) = fma_12;
        }
        tb_barrier();
        tb_product(gram_6, fma_8, fma_8, 0, 3, 3, 32, 3, false, true);
        tb_product(gram_7, fma_9, fma_9, 0, 1, 1, 32, 1, false, true);
        tb_barrier();
        tb_product(matmul_12, gram_6, gram_6, 0, 3, 3, 3, 3, false, false);
        tb_product(matmul_13, gram_7, gram_7, 0, 1, 1, 1, 1, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 9) {
            const TbVec polynomial_10 = tb_fma(tb_splat(1.2046f), TB_RUN(matmul_12, f), -3.1427f * TB_RUN(gram_6, f));
            TB_RUN(polynomial_6, f) = polynomial_10;
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec polynomial_10 = tb_fma(tb_splat(1.2046f), tb_splat(matmul_13[0]), -3.1427f * tb_splat(gram_7[0]));
            polynomial_7[0] = tb_first(polynomial_10);
        }
        tb_barrier();
        tb_product(matmul_14, polynomial_6, fma_8, 0, 3, 3, 3, 32, false, false);
        tb_product(matmul_15, polynomial_7, fma_9, 0, 1, 1, 1, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 96) {
            const TbVec fma_12 = tb_fma(tb_splat(2.8769f), TB_RUN(fma_8, f), TB_RUN(matmul_14, f));
            TB_RUN(fma_10, f) = fma_12;
        }
        TB_RUNS(f, 0, 32) {
            const TbVec fma_12 = tb_fma(tb_splat(2.8769f), TB_RUN(fma_9, f), TB_RUN(matmul_15, f));
            TB_RUN(fma_11, f) = fma_12;
        }
        tb_barrier();
        tb_product(gram_8, fma_10, fma_10, 0, 3, 3, 32, 3, false, true);
        tb_product(gram_9, fma_11, fma_11, 0, 1, 1, 32, 1, false, true);
        tb_barrier();
        tb_product(matmul_16, gram_8, gram_8, 0, 3, 3, 3, 3, false, false);
        tb_product(matmul_17, gram_9, gram_9, 0, 1, 1, 1, 1, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 9) {
            const TbVec polynomial_10 = tb_fma(tb_splat(1.2012f), TB_RUN(matmul_16, f), -3.0525f * TB_RUN(gram_8, f));
            TB_RUN(polynomial_8, f) = polynomial_10;
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec polynomial_10 = tb_fma(tb_splat(1.2012f), tb_splat(matmul_17[0]), -3.0525f * tb_splat(gram_9[0]));
            polynomial_9[0] = tb_first(polynomial_10);
        }
        tb_barrier();
        tb_product(matmul_18, polynomial_8, fma_10, 0, 3, 3, 3, 32, false, false);
        tb_product(matmul_19, polynomial_9, fma_11, 0, 1, 1, 1, 32, false, false);
        tb_barrier();
        {
            const TbVec div_2 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec fma_12 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_2), tb_splat(0.5f));
            const TbVec value_0 = fma_12 * tb_splat(setting_lr_0[0]);
            const TbVec fnma_0 = tb_fnma(value_0, tb_splat(0.0f), tb_splat(1.0f));
            TB_RUNS(f, 0, 96) {
                const TbVec direction_0 = tb_fma(tb_splat(2.8366f), TB_RUN(fma_10, f), TB_RUN(matmul_18, f));
                const TbVec fnma_1 = tb_fnma(value_0, direction_0, TB_RUN(actor_weight_0, f) * fnma_0);
                TB_RUN(actor_weight_0, f) = fnma_1;
            }
        }
        {
            const TbVec div_2 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec fma_12 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_2), tb_splat(0.5f));
            const TbVec value_0 = fma_12 * tb_splat(setting_lr_0[0]);
            const TbVec fnma_0 = tb_fnma(value_0, tb_splat(0.0f), tb_splat(1.0f));
            TB_RUNS(f, 0, 32) {
                const TbVec direction_0 = tb_fma(tb_splat(2.8366f), TB_RUN(fma_11, f), TB_RUN(matmul_19, f));
                const TbVec fnma_1 = tb_fnma(value_0, direction_0, TB_RUN(critic_weight_0, f) * fnma_0);
                TB_RUN(critic_weight_0, f) = fnma_1;
            }
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17, 25
 * Cut: it needs sum, from other tasks of the kernel before
 * Tasks: 3, each a block of 256 threads
 * Cost: 7.59 MFLOP, 198 kB
 */
TB_KERNEL(tb_train_8_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    TB_TASK_MEMORY(45376, 0, 0);
    if (task < 1) {
        float *const setting_momentum_0 = (float *)(arena + 420992); /* variable */
        float *const optimizer_encoder_weight_m_0 = (float *)(arena + 360192); /* variable [32][118] */
        float *const d_encoder_weight_0 = (float *)(arena + 23411200); /* [32][118] */
        float *const setting_max_grad_norm_0 = (float *)(arena + 420928); /* variable */
        float *const squares_0 = (float *)(arena + 1077888);
        float *const sum_0 = (float *)(arena + 1077952);
        float *const sum_1 = (float *)(arena + 1078016);
        float *const sum_2 = (float *)(arena + 1077760);
        float *const sum_3 = (float *)(arena + 1118656);
        float *const fma_0 = (float *)(fast + 0); /* [32][118] */
        float *const gradient_0 = (float *)(fast + 15104); /* [32][118] */
        float *const sum_4 = (float *)(fast + 45312);
        float *const fma_1 = (float *)(fast + 30208); /* [32][118] */
        float *const div_0 = (float *)(fast + 0); /* [32][118] */
        float *const gram_0 = (float *)(fast + 15104); /* [32][32] */
        float *const matmul_0 = (float *)(fast + 19200); /* [32][32] */
        float *const polynomial_0 = (float *)(fast + 30208); /* [32][32] */
        float *const matmul_1 = (float *)(fast + 15104); /* [32][118] */
        float *const fma_2 = (float *)(fast + 30208); /* [32][118] */
        float *const gram_1 = (float *)(fast + 0); /* [32][32] */
        float *const matmul_2 = (float *)(fast + 4096); /* [32][32] */
        float *const polynomial_1 = (float *)(fast + 15104); /* [32][32] */
        float *const matmul_3 = (float *)(fast + 0); /* [32][118] */
        float *const fma_3 = (float *)(fast + 15104); /* [32][118] */
        float *const gram_2 = (float *)(fast + 0); /* [32][32] */
        float *const matmul_4 = (float *)(fast + 4096); /* [32][32] */
        float *const polynomial_2 = (float *)(fast + 30208); /* [32][32] */
        float *const matmul_5 = (float *)(fast + 0); /* [32][118] */
        float *const fma_4 = (float *)(fast + 30208); /* [32][118] */
        float *const gram_3 = (float *)(fast + 0); /* [32][32] */
        float *const matmul_6 = (float *)(fast + 4096); /* [32][32] */
        float *const polynomial_3 = (float *)(fast + 15104); /* [32][32] */
        float *const matmul_7 = (float *)(fast + 0); /* [32][118] */
        float *const fma_5 = (float *)(fast + 15104); /* [32][118] */
        float *const gram_4 = (float *)(fast + 0); /* [32][32] */
        float *const matmul_8 = (float *)(fast + 4096); /* [32][32] */
        float *const polynomial_4 = (float *)(fast + 30208); /* [32][32] */
        float *const matmul_9 = (float *)(fast + 0); /* [32][118] */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 420352); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 420480); /* variable */
        float *const setting_lr_0 = (float *)(arena + 420864); /* variable */
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
            const TbVec squares_2 = squares_1 + tb_splat(sum_1[0]);
            const TbVec squares_3 = squares_2 + tb_splat(sum_2[0]);
            const TbVec squares_4 = squares_3 + tb_splat(sum_3[0]);
            const TbVec div_1 = tb_splat(setting_max_grad_norm_0[0]) / (tb_sqrt(squares_4) + 1e-06f);
            const TbVec scale_0 = tb_min(tb_splat(1.0f), div_1);
            TB_RUNS(f, 0, 3776) {
                const TbVec gradient_1 = TB_RUN(d_encoder_weight_0, f) * scale_0;
                const TbVec fma_6 = tb_fma(setting_momentum_1, TB_RUN(optimizer_encoder_weight_m_0, f), gradient_1);
                TB_RUN(fma_0, f) = fma_6;
                TB_RUN(gradient_0, f) = gradient_1;
                TB_RUN(optimizer_encoder_weight_m_0, f) = fma_6;
            }
        }
        tb_barrier();
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 3776) {
                const TbVec fma_6 = tb_fma(setting_momentum_1, TB_RUN(fma_0, f), TB_RUN(gradient_0, f));
                TB_RUN(fma_1, f) = fma_6;
                total += tb_below(f, 3776, fma_6 * fma_6, 0.0f);
            }
            tb_total(sum_4, total, TB_SUM);
        }
        tb_barrier();
        {
            const TbVec max_0 = tb_max(tb_sqrt(tb_splat(sum_4[0])), tb_splat(1e-07f));
            TB_RUNS(f, 0, 3776) {
                const TbVec div_1 = TB_RUN(fma_1, f) / max_0;
                TB_RUN(div_0, f) = div_1;
            }
        }
        tb_barrier();
        tb_product(gram_0, div_0, div_0, 0, 32, 32, 118, 32, false, true);
        tb_barrier();
        tb_product(matmul_0, gram_0, gram_0, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.927f), TB_RUN(matmul_0, f), -6.8946f * TB_RUN(gram_0, f));
            TB_RUN(polynomial_0, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_1, polynomial_0, div_0, 0, 32, 32, 32, 118, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3776) {
            const TbVec fma_6 = tb_fma(tb_splat(4.0848f), TB_RUN(div_0, f), TB_RUN(matmul_1, f));
            TB_RUN(fma_2, f) = fma_6;
        }
        tb_barrier();
        tb_product(gram_1, fma_2, fma_2, 0, 32, 32, 118, 32, false, true);
        tb_barrier();
        tb_product(matmul_2, gram_1, gram_1, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.6377f), TB_RUN(matmul_2, f), -6.3029f * TB_RUN(gram_1, f));
            TB_RUN(polynomial_1, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_3, polynomial_1, fma_2, 0, 32, 32, 32, 118, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3776) {
            const TbVec fma_6 = tb_fma(tb_splat(3.9505f), TB_RUN(fma_2, f), TB_RUN(matmul_3, f));
            TB_RUN(fma_3, f) = fma_6;
        }
        tb_barrier();
        tb_product(gram_2, fma_3, fma_3, 0, 32, 32, 118, 32, false, true);
        tb_barrier();
        tb_product(matmul_4, gram_2, gram_2, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.3037f), TB_RUN(matmul_4, f), -5.5913f * TB_RUN(gram_2, f));
            TB_RUN(polynomial_2, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_5, polynomial_2, fma_3, 0, 32, 32, 32, 118, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3776) {
            const TbVec fma_6 = tb_fma(tb_splat(3.7418f), TB_RUN(fma_3, f), TB_RUN(matmul_5, f));
            TB_RUN(fma_4, f) = fma_6;
        }
        tb_barrier();
        tb_product(gram_3, fma_4, fma_4, 0, 32, 32, 118, 32, false, true);
        tb_barrier();
        tb_product(matmul_6, gram_3, gram_3, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(1.2046f), TB_RUN(matmul_6, f), -3.1427f * TB_RUN(gram_3, f));
            TB_RUN(polynomial_3, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_7, polynomial_3, fma_4, 0, 32, 32, 32, 118, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3776) {
            const TbVec fma_6 = tb_fma(tb_splat(2.8769f), TB_RUN(fma_4, f), TB_RUN(matmul_7, f));
            TB_RUN(fma_5, f) = fma_6;
        }
        tb_barrier();
        tb_product(gram_4, fma_5, fma_5, 0, 32, 32, 118, 32, false, true);
        tb_barrier();
        tb_product(matmul_8, gram_4, gram_4, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(1.2012f), TB_RUN(matmul_8, f), -3.0525f * TB_RUN(gram_4, f));
            TB_RUN(polynomial_4, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_9, polynomial_4, fma_5, 0, 32, 32, 32, 118, false, false);
        tb_barrier();
        {
            const TbVec div_1 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec fma_6 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_1), tb_splat(0.5f));
            const TbVec value_0 = fma_6 * tb_splat(setting_lr_0[0]);
            const TbVec fnma_0 = tb_fnma(value_0, tb_splat(0.0f), tb_splat(1.0f));
            TB_RUNS(f, 0, 3776) {
                const TbVec direction_0 = tb_fma(tb_splat(2.8366f), TB_RUN(fma_5, f), TB_RUN(matmul_9, f));
                const TbVec fnma_1 = tb_fnma(value_0, direction_0, TB_RUN(encoder_weight_0, f) * fnma_0);
                TB_RUN(encoder_weight_0, f) = fnma_1;
            }
        }
    } else if (task < 2) {
        float *const setting_momentum_0 = (float *)(arena + 420992); /* variable */
        float *const optimizer_memory_1_gates_weight_m_0 = (float *)(arena + 375296); /* variable [96][32] */
        float *const d_memory_1_gates_weight_0 = (float *)(arena + 18174464); /* [96][32] */
        float *const setting_max_grad_norm_0 = (float *)(arena + 420928); /* variable */
        float *const squares_0 = (float *)(arena + 1077888);
        float *const sum_0 = (float *)(arena + 1077952);
        float *const sum_1 = (float *)(arena + 1078016);
        float *const sum_2 = (float *)(arena + 1077760);
        float *const sum_3 = (float *)(arena + 1118656);
        float *const fma_0 = (float *)(fast + 0); /* [96][32] */
        float *const gradient_0 = (float *)(fast + 12288); /* [96][32] */
        float *const sum_4 = (float *)(fast + 36864);
        float *const fma_1 = (float *)(fast + 24576); /* [96][32] */
        float *const div_0 = (float *)(fast + 0); /* [96][32] */
        float *const gram_0 = (float *)(fast + 12288); /* [32][32] */
        float *const matmul_0 = (float *)(fast + 16384); /* [32][32] */
        float *const polynomial_0 = (float *)(fast + 24576); /* [32][32] */
        float *const matmul_1 = (float *)(fast + 12288); /* [96][32] */
        float *const fma_2 = (float *)(fast + 24576); /* [96][32] */
        float *const gram_1 = (float *)(fast + 0); /* [32][32] */
        float *const matmul_2 = (float *)(fast + 4096); /* [32][32] */
        float *const polynomial_1 = (float *)(fast + 12288); /* [32][32] */
        float *const matmul_3 = (float *)(fast + 0); /* [96][32] */
        float *const fma_3 = (float *)(fast + 12288); /* [96][32] */
        float *const gram_2 = (float *)(fast + 0); /* [32][32] */
        float *const matmul_4 = (float *)(fast + 4096); /* [32][32] */
        float *const polynomial_2 = (float *)(fast + 24576); /* [32][32] */
        float *const matmul_5 = (float *)(fast + 0); /* [96][32] */
        float *const fma_4 = (float *)(fast + 24576); /* [96][32] */
        float *const gram_3 = (float *)(fast + 0); /* [32][32] */
        float *const matmul_6 = (float *)(fast + 4096); /* [32][32] */
        float *const polynomial_3 = (float *)(fast + 12288); /* [32][32] */
        float *const matmul_7 = (float *)(fast + 0); /* [96][32] */
        float *const fma_5 = (float *)(fast + 12288); /* [96][32] */
        float *const gram_4 = (float *)(fast + 0); /* [32][32] */
        float *const matmul_8 = (float *)(fast + 4096); /* [32][32] */
        float *const polynomial_4 = (float *)(fast + 24576); /* [32][32] */
        float *const matmul_9 = (float *)(fast + 0); /* [96][32] */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 420352); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 420480); /* variable */
        float *const setting_lr_0 = (float *)(arena + 420864); /* variable */
        float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
            const TbVec squares_2 = squares_1 + tb_splat(sum_1[0]);
            const TbVec squares_3 = squares_2 + tb_splat(sum_2[0]);
            const TbVec squares_4 = squares_3 + tb_splat(sum_3[0]);
            const TbVec div_1 = tb_splat(setting_max_grad_norm_0[0]) / (tb_sqrt(squares_4) + 1e-06f);
            const TbVec scale_0 = tb_min(tb_splat(1.0f), div_1);
            TB_RUNS(f, 0, 3072) {
                const TbVec gradient_1 = TB_RUN(d_memory_1_gates_weight_0, f) * scale_0;
                const TbVec fma_6 = tb_fma(setting_momentum_1, TB_RUN(optimizer_memory_1_gates_weight_m_0, f), gradient_1);
                TB_RUN(fma_0, f) = fma_6;
                TB_RUN(gradient_0, f) = gradient_1;
                TB_RUN(optimizer_memory_1_gates_weight_m_0, f) = fma_6;
            }
        }
        tb_barrier();
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 3072) {
                const TbVec fma_6 = tb_fma(setting_momentum_1, TB_RUN(fma_0, f), TB_RUN(gradient_0, f));
                TB_RUN(fma_1, f) = fma_6;
                total += tb_below(f, 3072, fma_6 * fma_6, 0.0f);
            }
            tb_total(sum_4, total, TB_SUM);
        }
        tb_barrier();
        {
            const TbVec max_0 = tb_max(tb_sqrt(tb_splat(sum_4[0])), tb_splat(1e-07f));
            TB_RUNS(f, 0, 3072) {
                const TbVec div_1 = TB_RUN(fma_1, f) / max_0;
                TB_RUN(div_0, f) = div_1;
            }
        }
        tb_barrier();
        tb_product(gram_0, div_0, div_0, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_0, gram_0, gram_0, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.927f), TB_RUN(matmul_0, f), -6.8946f * TB_RUN(gram_0, f));
            TB_RUN(polynomial_0, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_1, div_0, polynomial_0, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec fma_6 = tb_fma(tb_splat(4.0848f), TB_RUN(div_0, f), TB_RUN(matmul_1, f));
            TB_RUN(fma_2, f) = fma_6;
        }
        tb_barrier();
        tb_product(gram_1, fma_2, fma_2, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_2, gram_1, gram_1, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.6377f), TB_RUN(matmul_2, f), -6.3029f * TB_RUN(gram_1, f));
            TB_RUN(polynomial_1, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_3, fma_2, polynomial_1, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec fma_6 = tb_fma(tb_splat(3.9505f), TB_RUN(fma_2, f), TB_RUN(matmul_3, f));
            TB_RUN(fma_3, f) = fma_6;
        }
        tb_barrier();
        tb_product(gram_2, fma_3, fma_3, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_4, gram_2, gram_2, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.3037f), TB_RUN(matmul_4, f), -5.5913f * TB_RUN(gram_2, f));
            TB_RUN(polynomial_2, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_5, fma_3, polynomial_2, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec fma_6 = tb_fma(tb_splat(3.7418f), TB_RUN(fma_3, f), TB_RUN(matmul_5, f));
            TB_RUN(fma_4, f) = fma_6;
        }
        tb_barrier();
        tb_product(gram_3, fma_4, fma_4, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_6, gram_3, gram_3, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(1.2046f), TB_RUN(matmul_6, f), -3.1427f * TB_RUN(gram_3, f));
            TB_RUN(polynomial_3, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_7, fma_4, polynomial_3, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec fma_6 = tb_fma(tb_splat(2.8769f), TB_RUN(fma_4, f), TB_RUN(matmul_7, f));
            TB_RUN(fma_5, f) = fma_6;
        }
        tb_barrier();
        tb_product(gram_4, fma_5, fma_5, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_8, gram_4, gram_4, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(1.2012f), TB_RUN(matmul_8, f), -3.0525f * TB_RUN(gram_4, f));
            TB_RUN(polynomial_4, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_9, fma_5, polynomial_4, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        {
            const TbVec div_1 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec fma_6 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_1), tb_splat(0.5f));
            const TbVec value_0 = fma_6 * tb_splat(setting_lr_0[0]);
            const TbVec rate_0 = value_0 * 1.7320508f;
            const TbVec fnma_0 = tb_fnma(value_0, tb_splat(0.0f), tb_splat(1.0f));
            TB_RUNS(f, 0, 3072) {
                const TbVec direction_0 = tb_fma(tb_splat(2.8366f), TB_RUN(fma_5, f), TB_RUN(matmul_9, f));
                const TbVec fnma_1 = tb_fnma(rate_0, direction_0, TB_RUN(memory_1_gates_weight_0, f) * fnma_0);
                TB_RUN(memory_1_gates_weight_0, f) = fnma_1;
            }
        }
    } else if (task < 3) {
        float *const setting_momentum_0 = (float *)(arena + 420992); /* variable */
        float *const optimizer_memory_2_gates_weight_m_0 = (float *)(arena + 387584); /* variable [96][32] */
        float *const d_memory_2_gates_weight_0 = (float *)(arena + 18162176); /* [96][32] */
        float *const setting_max_grad_norm_0 = (float *)(arena + 420928); /* variable */
        float *const squares_0 = (float *)(arena + 1077888);
        float *const sum_0 = (float *)(arena + 1077952);
        float *const sum_1 = (float *)(arena + 1078016);
        float *const sum_2 = (float *)(arena + 1077760);
        float *const sum_3 = (float *)(arena + 1118656);
        float *const fma_0 = (float *)(fast + 0); /* [96][32] */
        float *const gradient_0 = (float *)(fast + 12288); /* [96][32] */
        float *const sum_4 = (float *)(fast + 36864);
        float *const fma_1 = (float *)(fast + 24576); /* [96][32] */
        float *const div_0 = (float *)(fast + 0); /* [96][32] */
        float *const gram_0 = (float *)(fast + 12288); /* [32][32] */
        float *const matmul_0 = (float *)(fast + 16384); /* [32][32] */
        float *const polynomial_0 = (float *)(fast + 24576); /* [32][32] */
        float *const matmul_1 = (float *)(fast + 12288); /* [96][32] */
        float *const fma_2 = (float *)(fast + 24576); /* [96][32] */
        float *const gram_1 = (float *)(fast + 0); /* [32][32] */
        float *const matmul_2 = (float *)(fast + 4096); /* [32][32] */
        float *const polynomial_1 = (float *)(fast + 12288); /* [32][32] */
        float *const matmul_3 = (float *)(fast + 0); /* [96][32] */
        float *const fma_3 = (float *)(fast + 12288); /* [96][32] */
        float *const gram_2 = (float *)(fast + 0); /* [32][32] */
        float *const matmul_4 = (float *)(fast + 4096); /* [32][32] */
        float *const polynomial_2 = (float *)(fast + 24576); /* [32][32] */
        float *const matmul_5 = (float *)(fast + 0); /* [96][32] */
        float *const fma_4 = (float *)(fast + 24576); /* [96][32] */
        float *const gram_3 = (float *)(fast + 0); /* [32][32] */
        float *const matmul_6 = (float *)(fast + 4096); /* [32][32] */
        float *const polynomial_3 = (float *)(fast + 12288); /* [32][32] */
        float *const matmul_7 = (float *)(fast + 0); /* [96][32] */
        float *const fma_5 = (float *)(fast + 12288); /* [96][32] */
        float *const gram_4 = (float *)(fast + 0); /* [32][32] */
        float *const matmul_8 = (float *)(fast + 4096); /* [32][32] */
        float *const polynomial_4 = (float *)(fast + 24576); /* [32][32] */
        float *const matmul_9 = (float *)(fast + 0); /* [96][32] */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 420352); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 420480); /* variable */
        float *const setting_lr_0 = (float *)(arena + 420864); /* variable */
        float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
            const TbVec squares_2 = squares_1 + tb_splat(sum_1[0]);
            const TbVec squares_3 = squares_2 + tb_splat(sum_2[0]);
            const TbVec squares_4 = squares_3 + tb_splat(sum_3[0]);
            const TbVec div_1 = tb_splat(setting_max_grad_norm_0[0]) / (tb_sqrt(squares_4) + 1e-06f);
            const TbVec scale_0 = tb_min(tb_splat(1.0f), div_1);
            TB_RUNS(f, 0, 3072) {
                const TbVec gradient_1 = TB_RUN(d_memory_2_gates_weight_0, f) * scale_0;
                const TbVec fma_6 = tb_fma(setting_momentum_1, TB_RUN(optimizer_memory_2_gates_weight_m_0, f), gradient_1);
                TB_RUN(fma_0, f) = fma_6;
                TB_RUN(gradient_0, f) = gradient_1;
                TB_RUN(optimizer_memory_2_gates_weight_m_0, f) = fma_6;
            }
        }
        tb_barrier();
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 3072) {
                const TbVec fma_6 = tb_fma(setting_momentum_1, TB_RUN(fma_0, f), TB_RUN(gradient_0, f));
                TB_RUN(fma_1, f) = fma_6;
                total += tb_below(f, 3072, fma_6 * fma_6, 0.0f);
            }
            tb_total(sum_4, total, TB_SUM);
        }
        tb_barrier();
        {
            const TbVec max_0 = tb_max(tb_sqrt(tb_splat(sum_4[0])), tb_splat(1e-07f));
            TB_RUNS(f, 0, 3072) {
                const TbVec div_1 = TB_RUN(fma_1, f) / max_0;
                TB_RUN(div_0, f) = div_1;
            }
        }
        tb_barrier();
        tb_product(gram_0, div_0, div_0, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_0, gram_0, gram_0, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.927f), TB_RUN(matmul_0, f), -6.8946f * TB_RUN(gram_0, f));
            TB_RUN(polynomial_0, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_1, div_0, polynomial_0, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec fma_6 = tb_fma(tb_splat(4.0848f), TB_RUN(div_0, f), TB_RUN(matmul_1, f));
            TB_RUN(fma_2, f) = fma_6;
        }
        tb_barrier();
        tb_product(gram_1, fma_2, fma_2, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_2, gram_1, gram_1, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.6377f), TB_RUN(matmul_2, f), -6.3029f * TB_RUN(gram_1, f));
            TB_RUN(polynomial_1, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_3, fma_2, polynomial_1, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec fma_6 = tb_fma(tb_splat(3.9505f), TB_RUN(fma_2, f), TB_RUN(matmul_3, f));
            TB_RUN(fma_3, f) = fma_6;
        }
        tb_barrier();
        tb_product(gram_2, fma_3, fma_3, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_4, gram_2, gram_2, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.3037f), TB_RUN(matmul_4, f), -5.5913f * TB_RUN(gram_2, f));
            TB_RUN(polynomial_2, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_5, fma_3, polynomial_2, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec fma_6 = tb_fma(tb_splat(3.7418f), TB_RUN(fma_3, f), TB_RUN(matmul_5, f));
            TB_RUN(fma_4, f) = fma_6;
        }
        tb_barrier();
        tb_product(gram_3, fma_4, fma_4, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_6, gram_3, gram_3, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(1.2046f), TB_RUN(matmul_6, f), -3.1427f * TB_RUN(gram_3, f));
            TB_RUN(polynomial_3, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_7, fma_4, polynomial_3, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec fma_6 = tb_fma(tb_splat(2.8769f), TB_RUN(fma_4, f), TB_RUN(matmul_7, f));
            TB_RUN(fma_5, f) = fma_6;
        }
        tb_barrier();
        tb_product(gram_4, fma_5, fma_5, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_8, gram_4, gram_4, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(1.2012f), TB_RUN(matmul_8, f), -3.0525f * TB_RUN(gram_4, f));
            TB_RUN(polynomial_4, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_9, fma_5, polynomial_4, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        {
            const TbVec div_1 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec fma_6 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_1), tb_splat(0.5f));
            const TbVec value_0 = fma_6 * tb_splat(setting_lr_0[0]);
            const TbVec rate_0 = value_0 * 1.7320508f;
            const TbVec fnma_0 = tb_fnma(value_0, tb_splat(0.0f), tb_splat(1.0f));
            TB_RUNS(f, 0, 3072) {
                const TbVec direction_0 = tb_fma(tb_splat(2.8366f), TB_RUN(fma_5, f), TB_RUN(matmul_9, f));
                const TbVec fnma_1 = tb_fnma(rate_0, direction_0, TB_RUN(memory_2_gates_weight_0, f) * fnma_0);
                TB_RUN(memory_2_gates_weight_0, f) = fnma_1;
            }
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 11-14
 * Cut: it follows the loop of line 25
 * Tasks: 6, each a block of 256 threads
 * Cost: 20.1 kFLOP, 40.2 kB
 */
TB_KERNEL(tb_train_9_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    TB_TASK_MEMORY(64, 0, 0);
    if (task < 1) {
        int64_t *const run_iteration_0 = (int64_t *)(arena + 420352); /* variable */
        TB_ELEMENTS(f, 0, 1) {
            const int64_t add_0 = (run_iteration_0[0] + 1LL);
            run_iteration_0[0] = add_0;
        }
    } else if (task < 2) {
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        float *const sum_0 = (float *)(fast + 0);
        float *const alarm_encoder_weight_0 = (float *)(arena + 1076800); /* variable */
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 3776) {
                total += tb_below(f, 3776, TB_RUN(encoder_weight_0, f) * 9.094947e-13f, 0.0f);
            }
            tb_total(sum_0, total, TB_SUM);
        }
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec sum_1 = tb_splat(sum_0[0]);
            alarm_encoder_weight_0[0] = tb_first(sum_1);
        }
    } else if (task < 3) {
        float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
        float *const sum_0 = (float *)(fast + 0);
        float *const alarm_memory_1_gates_weight_0 = (float *)(arena + 1076864); /* variable */
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 3072) {
                total += tb_below(f, 3072, TB_RUN(memory_1_gates_weight_0, f) * 9.094947e-13f, 0.0f);
            }
            tb_total(sum_0, total, TB_SUM);
        }
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec sum_1 = tb_splat(sum_0[0]);
            alarm_memory_1_gates_weight_0[0] = tb_first(sum_1);
        }
    } else if (task < 4) {
        float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
        float *const sum_0 = (float *)(fast + 0);
        float *const alarm_memory_2_gates_weight_0 = (float *)(arena + 1076928); /* variable */
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 3072) {
                total += tb_below(f, 3072, TB_RUN(memory_2_gates_weight_0, f) * 9.094947e-13f, 0.0f);
            }
            tb_total(sum_0, total, TB_SUM);
        }
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec sum_1 = tb_splat(sum_0[0]);
            alarm_memory_2_gates_weight_0[0] = tb_first(sum_1);
        }
    } else if (task < 5) {
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        float *const sum_0 = (float *)(fast + 0);
        float *const alarm_actor_weight_0 = (float *)(arena + 1076672); /* variable */
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 96) {
                total += tb_below(f, 96, TB_RUN(actor_weight_0, f) * 9.094947e-13f, 0.0f);
            }
            tb_total(sum_0, total, TB_SUM);
        }
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec sum_1 = tb_splat(sum_0[0]);
            alarm_actor_weight_0[0] = tb_first(sum_1);
        }
    } else if (task < 6) {
        float *const critic_weight_0 = (float *)(arena + 384); /* variable [1][32] */
        float *const sum_0 = (float *)(fast + 0);
        float *const alarm_critic_weight_0 = (float *)(arena + 1076736); /* variable */
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 32) {
                total += tb_below(f, 32, TB_RUN(critic_weight_0, f) * 9.094947e-13f, 0.0f);
            }
            tb_total(sum_0, total, TB_SUM);
        }
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec sum_1 = tb_splat(sum_0[0]);
            alarm_critic_weight_0[0] = tb_first(sum_1);
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 23
 * Cut: it begins the entry
 * Tasks: 128, each a block of 32 threads
 * Tiles: 128, each 8 rows by 1 steps of a rollout of 1024 by 1
 * A task's memory: 192 B fast, 0 B slow
 * Cost: 1.02 kFLOP, 119 kB
 */
TB_KERNEL(tb_evaluate_start_1_rollout, 32) {
    TB_KERNEL_BEGIN(32);
    enum { LANES = 8 };
    TB_TASK_MEMORY(192, 0, 0);
    char *const env_state_0 = (char *)(arena + 15616); /* variable [1024][56] */
    int64_t *const run_seed_0 = (int64_t *)(arena + 420544); /* variable */
    float *const rollout_running_0 = (float *)(arena + 416256); /* variable [1024] */
    float *const all_0 = (float *)(fast + 0); /* [1][LANES] */
    float *const reset_0 = (float *)(fast + 64); /* [1][LANES] */
    float *const last_reset_0 = (float *)(fast + 128); /* [1][LANES] */
    float *const sub_0 = (float *)(fast + 0); /* [1][LANES] */

    TB_ROLLED
    for (int first = task * 1, index = first, end = tb_least(first + 1, 128); index < end; index++) {
        const TbTile tile = tb_row_tile(LANES, THREADS, index * LANES, 1024, index == first);
        const int start = 0;
        TB_ROLLED
        for (int t = start; t < start + 1; t += 1) {
            TB_CELLS(f, 1) {
                TB_CELL(all_0, 0) = tb_splat(1.0f);
            }
            tb_barrier();
            tb_reset(tile, reset_0, tb_env_of_lane(env_state_0, tile.first), all_0, run_seed_0[0], 0xf537f9dfu, 0LL * 1 + t);
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec reset_1 = TB_CELL(reset_0, 0);
                TB_CELL(last_reset_0, 0) = reset_1;
            }
            tb_barrier();
        }
        TB_CELLS(f, 1) {
            const TbVec sub_1 = 1.0f - TB_CELL(last_reset_0, 0);
            TB_CELL(sub_0, 0) = sub_1;
        }
        tb_barrier();
        tb_write(tile, rollout_running_0, sub_0, 1, 1, 0, 1);
        tb_barrier();
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: none
 * Cut: it has no rows, and the kernel before has
 * Tasks: 1, each a block of 256 threads
 * Cost: 0 FLOP, 8 B
 */
TB_KERNEL(tb_evaluate_start_2_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        int64_t *const evaluate_round_0 = (int64_t *)(arena + 1076544); /* variable */
        TB_ELEMENTS(f, 0, 1) {
            evaluate_round_0[0] = 0LL;
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18
 * Cut: it begins the entry
 * Tasks: 4, each a block of 256 threads
 * Cost: 0 FLOP, 83.1 kB
 */
TB_KERNEL(tb_evaluate_1_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        float *const encoder_weight_packed_0 = (float *)(arena + 1077760); /* [32][128] */
        tb_pack(encoder_weight_packed_0, encoder_weight_0, 0, 32, 118, 32, true);
    } else if (task < 2) {
        float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
        float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1094144); /* [96][32] */
        tb_pack(memory_1_gates_weight_packed_0, memory_1_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 3) {
        float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
        float *const memory_2_gates_weight_packed_0 = (float *)(arena + 1106432); /* [96][32] */
        tb_pack(memory_2_gates_weight_packed_0, memory_2_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 4) {
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        float *const actor_weight_packed_0 = (float *)(arena + 1118720); /* [16][32] */
        tb_pack(actor_weight_packed_0, actor_weight_0, 0, 3, 32, 3, true);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 23
 * Cut: every tile reads the weights that the kernel before packs
 * Tasks: 128, each a block of 256 threads
 * Tiles: 128, each 8 rows by 32 steps of a rollout of 1024 by 32
 * A task's memory: 10.7 kB fast, 0 B slow
 * Cost: 799 MFLOP, 1.35 MB
 */
TB_KERNEL(tb_evaluate_2_rollout, 256) {
    TB_KERNEL_BEGIN(256);
    enum { LANES = 8 };
    TB_TASK_MEMORY(10688, 0, 0);
    char *const env_state_0 = (char *)(arena + 15616); /* variable [1024][56] */
    float *const rollout_running_0 = (float *)(arena + 416256); /* variable [1024] */
    float *const memory_1_state_1_0 = (float *)(arena + 85248); /* variable [1024][32] */
    float *const memory_2_state_1_0 = (float *)(arena + 228608); /* variable [1024][32] */
    int64_t *const run_seed_0 = (int64_t *)(arena + 420544); /* variable */
    int64_t *const evaluate_round_0 = (int64_t *)(arena + 1076544); /* variable */
    float *const encoder_weight_packed_0 = (float *)(arena + 1077760); /* [32][128] */
    float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1094144); /* [96][32] */
    float *const memory_2_gates_weight_packed_0 = (float *)(arena + 1106432); /* [96][32] */
    float *const actor_weight_packed_0 = (float *)(arena + 1118720); /* [16][32] */
    float *const evaluate_greedy_0 = (float *)(arena + 420416); /* variable */
    float *const evaluate_action_0 = (float *)(arena + 421184); /* variable [1024][32] */
    float *const evaluate_reward_0 = (float *)(arena + 945472); /* variable [1024][32] */
    float *const evaluate_done_0 = (float *)(arena + 552256); /* variable [1024][32] */
    float *const evaluate_log_0 = (float *)(arena + 683328); /* variable [1024][32][2] */
    char *const env_state_near_0 = (char *)(fast + 9920);
    float *const rollout_running_1 = (float *)(fast + 2048); /* [1][LANES] */
    float *const memory_1_state_1_1 = (float *)(fast + 0); /* [32][LANES] */
    float *const memory_2_state_1_1 = (float *)(fast + 1024); /* [32][LANES] */
    float *const running_carry_0 = (float *)(fast + 10496); /* [1][LANES] */
    float *const state_carry_0 = (float *)(fast + 3776); /* [32][LANES] */
    float *const state_carry_1 = (float *)(fast + 4800); /* [32][LANES] */
    float *const starts_0 = (float *)(fast + 10560); /* [1][LANES] */
    float *const random_0 = (float *)(fast + 10368); /* [3][LANES] */
    float *const obs_0 = (float *)(fast + 0); /* [118][LANES] */
    float *const encoder_0 = (float *)(fast + 5824); /* [32][LANES] */
    float *const memory_1_gates_0 = (float *)(fast + 0); /* [96][LANES] */
    float *const last_state_0 = (float *)(fast + 6848); /* [32][LANES] */
    float *const output_0 = (float *)(fast + 7872); /* [32][LANES] */
    float *const memory_2_gates_0 = (float *)(fast + 0); /* [96][LANES] */
    float *const last_state_1 = (float *)(fast + 8896); /* [32][LANES] */
    float *const output_1 = (float *)(fast + 5824); /* [32][LANES] */
    float *const actor_0 = (float *)(fast + 0); /* [3][LANES] */
    float *const largest_0 = (float *)(fast + 256); /* [1][LANES] */
    float *const sum_0 = (float *)(fast + 320); /* [1][LANES] */
    float *const shifted_0 = (float *)(fast + 128); /* [3][LANES] */
    float *const log_0 = (float *)(fast + 384); /* [1][LANES] */
    float *const largest_1 = (float *)(fast + 448); /* [1][LANES] */
    float *const sub_0 = (float *)(fast + 0); /* [3][LANES] */
    float *const log_probs_0 = (float *)(fast + 256); /* [3][LANES] */
    float *const largest_2 = (float *)(fast + 512); /* [1][LANES] */
    float *const largest_3 = (float *)(fast + 128); /* [1][LANES] */
    float *const largest_4 = (float *)(fast + 192); /* [1][LANES] */
    float *const action_0 = (float *)(fast + 256); /* [1][LANES] */
    float *const all_0 = (float *)(fast + 0); /* [4][LANES] */
    float *const join_0 = (float *)(fast + 128); /* [2][LANES] */
    float *const value_0 = (float *)(fast + 192); /* [1][LANES] */
    float *const view_0 = (float *)(fast + 256); /* [1][LANES] */
    float *const ended_0 = (float *)(fast + 0); /* [1][LANES] */
    float *const last_running_0 = (float *)(fast + 10624); /* [1][LANES] */

    TB_ROLLED
    for (int first = task * 1, index = first, end = tb_least(first + 1, 128); index < end; index++) {
        const TbTile tile = tb_row_tile(LANES, THREADS, index * LANES, 1024, index == first);
        const int start = 0;
        tb_copy_environments(tile, env_state_near_0, tb_env_of_lane(env_state_0, tile.first));
        tb_barrier();
        tb_read(tile, rollout_running_1, rollout_running_0, TB_NONE, 1, 1, 0, 1);
        tb_read(tile, memory_1_state_1_1, memory_1_state_1_0, TB_NONE, 32, 32, 0, 1);
        tb_read(tile, memory_2_state_1_1, memory_2_state_1_0, TB_NONE, 32, 32, 0, 1);
        tb_barrier();
        TB_CELLS(f, 1) {
            const TbVec rollout_running_2 = TB_CELL(rollout_running_1, 0);
            TB_CELL(running_carry_0, 0) = rollout_running_2;
        }
        TB_CELLS(f, 32) {
            const TbVec memory_1_state_1_2 = TB_CELL(memory_1_state_1_1, f);
            const TbVec memory_2_state_1_2 = TB_CELL(memory_2_state_1_1, f);
            TB_CELL(state_carry_0, f) = memory_1_state_1_2;
            TB_CELL(state_carry_1, f) = memory_2_state_1_2;
        }
        tb_barrier();
        TB_ROLLED
        for (int t = start; t < start + 32; t += 1) {
            TB_CELLS(f, 1) {
                const TbVec starts_1 = 1.0f - TB_CELL(running_carry_0, 0);
                TB_CELL(starts_0, 0) = starts_1;
            }
            TB_CELLS(f, 3) {
                const TbVec random_1 = tb_random(run_seed_0[0], 0xfd97aaeau, evaluate_round_0[0] * 32, tb_splat(t), tb_count_from(tile.first + r), tb_splat(f));
                TB_CELL(random_0, f) = random_1;
            }
            tb_barrier();
            tb_observe(tile, obs_0, env_state_near_0, TB_NONE, (int64_t *)(arena + 1077696), evaluate_round_0[0] * 32 + t);
            tb_barrier();
            tb_matmul(tile, encoder_0, obs_0, encoder_weight_packed_0, 1, 118, 32, TB_IN_PLACE);
            tb_barrier();
            tb_matmul(tile, memory_1_gates_0, encoder_0, memory_1_gates_weight_packed_0, 1, 32, 96, TB_IN_PLACE);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec hidden_0 = TB_CELL(memory_1_gates_0, f);
                const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                const TbVec memory_0 = tb_where(TB_CELL(starts_0, 0), tb_splat(0.0f), TB_CELL(state_carry_0, f));
                const TbVec state_0 = tb_fma(tb_sigmoid(TB_CELL(memory_1_gates_0, 32 + f)), candidate_0 - memory_0, memory_0);
                const TbVec encoder_1 = TB_CELL(encoder_0, f);
                const TbVec output_2 = tb_fma(tb_sigmoid(TB_CELL(memory_1_gates_0, 64 + f)), state_0 - encoder_1, encoder_1);
                TB_CELL(last_state_0, f) = state_0;
                TB_CELL(output_0, f) = output_2;
                TB_CELL(state_carry_0, f) = state_0;
            }
            tb_barrier();
            tb_matmul(tile, memory_2_gates_0, output_0, memory_2_gates_weight_packed_0, 1, 32, 96, TB_IN_PLACE);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec hidden_0 = TB_CELL(memory_2_gates_0, f);
                const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                const TbVec memory_0 = tb_where(TB_CELL(starts_0, 0), tb_splat(0.0f), TB_CELL(state_carry_1, f));
                const TbVec state_0 = tb_fma(tb_sigmoid(TB_CELL(memory_2_gates_0, 32 + f)), candidate_0 - memory_0, memory_0);
                const TbVec output_2 = TB_CELL(output_0, f);
                const TbVec output_3 = tb_fma(tb_sigmoid(TB_CELL(memory_2_gates_0, 64 + f)), state_0 - output_2, output_2);
                TB_CELL(last_state_1, f) = state_0;
                TB_CELL(output_1, f) = output_3;
                TB_CELL(state_carry_1, f) = state_0;
            }
            tb_barrier();
            tb_matmul(tile, actor_0, output_1, actor_weight_packed_0, 1, 32, 3, TB_IN_PLACE);
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(-TB_INFINITY);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    total = tb_max(total, TB_CELL(actor_0, f));
                }
                TB_CELL(largest_0, i) = total;
            }
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(0.0f);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    const TbVec shifted_1 = TB_CELL(actor_0, f) - TB_CELL(largest_0, 0);
                    TB_CELL(shifted_0, f) = shifted_1;
                    total += tb_exp(shifted_1);
                }
                TB_CELL(sum_0, i) = total;
            }
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec log_1 = tb_log(TB_CELL(sum_0, 0));
                TB_CELL(log_0, 0) = log_1;
            }
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(-TB_INFINITY);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    const TbVec log_probs_1 = TB_CELL(shifted_0, f) - TB_CELL(log_0, 0);
                    const TbVec sub_1 = log_probs_1 - tb_log(tb_neg(tb_log(TB_CELL(random_0, f))));
                    TB_CELL(sub_0, f) = sub_1;
                    TB_CELL(log_probs_0, f) = log_probs_1;
                    total = tb_max(total, sub_1);
                }
                TB_CELL(largest_1, i) = total;
            }
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(-TB_INFINITY);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    const TbVec log_probs_1 = TB_CELL(shifted_0, f) - TB_CELL(log_0, 0);
                    total = tb_max(total, log_probs_1);
                }
                TB_CELL(largest_2, i) = total;
            }
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(-TB_INFINITY);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    const TbVec where_0 = tb_where(tb_lt(TB_CELL(sub_0, f), TB_CELL(largest_1, 0)), tb_splat(TB_INFINITY), tb_splat(f));
                    total = tb_max(total, tb_neg(where_0));
                }
                TB_CELL(largest_3, i) = total;
            }
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(-TB_INFINITY);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    const TbVec where_0 = tb_where(tb_lt(TB_CELL(log_probs_0, f), TB_CELL(largest_2, 0)), tb_splat(TB_INFINITY), tb_splat(f));
                    total = tb_max(total, tb_neg(where_0));
                }
                TB_CELL(largest_4, i) = total;
            }
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec action_1 = tb_neg(TB_CELL(largest_3, 0));
                const TbVec action_2 = tb_where(tb_splat(evaluate_greedy_0[0]), tb_neg(TB_CELL(largest_4, 0)), action_1);
                TB_CELL(action_0, 0) = action_2;
            }
            tb_barrier();
            tb_step(tile, all_0, env_state_near_0, action_0, (int64_t *)(arena + 1077696), run_seed_0[0], 0xe211f211u, evaluate_round_0[0] * 32 + t);
            tb_write(tile, evaluate_action_0, action_0, 1, 1, t, 32);
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec all_1 = TB_CELL(all_0, 0);
                const TbVec value_1 = tb_max(TB_CELL(all_0, 1), TB_CELL(all_0, 2));
                const TbVec value_2 = TB_CELL(all_0, 3);
                TB_CELL(join_0, 0) = value_2;
                TB_CELL(join_0, 1) = value_1;
                TB_CELL(value_0, 0) = value_1;
                TB_CELL(view_0, 0) = all_1;
            }
            tb_barrier();
            tb_reset(tile, ended_0, env_state_near_0, value_0, run_seed_0[0], 0x64961d7cu, evaluate_round_0[0] * 32 + t);
            tb_write(tile, evaluate_reward_0, view_0, 1, 1, t, 32);
            tb_write(tile, evaluate_done_0, value_0, 1, 1, t, 32);
            tb_write(tile, evaluate_log_0, join_0, 2, 2, t, 32);
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec running_0 = 1.0f - TB_CELL(ended_0, 0);
                TB_CELL(last_running_0, 0) = running_0;
                TB_CELL(running_carry_0, 0) = running_0;
            }
            tb_barrier();
        }
        tb_write(tile, memory_1_state_1_0, last_state_0, 32, 32, 0, 1);
        tb_write(tile, memory_2_state_1_0, last_state_1, 32, 32, 0, 1);
        tb_write(tile, rollout_running_0, last_running_0, 1, 1, 0, 1);
        tb_barrier();
        tb_copy_environments(tile, tb_env_of_lane(env_state_0, tile.first), env_state_near_0);
        tb_barrier();
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 23
 * Cut: it has no rows, and the kernel before has
 * Tasks: 1, each a block of 256 threads
 * Cost: 1 FLOP, 16 B
 */
TB_KERNEL(tb_evaluate_3_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        int64_t *const evaluate_round_0 = (int64_t *)(arena + 1076544); /* variable */
        TB_ELEMENTS(f, 0, 1) {
            const int64_t add_0 = (evaluate_round_0[0] + 1LL);
            evaluate_round_0[0] = add_0;
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 23
 * Cut: it begins the entry
 * Tasks: 128, each a block of 32 threads
 * Tiles: 128, each 8 rows by 1 steps of a rollout of 1024 by 1
 * A task's memory: 192 B fast, 0 B slow
 * Cost: 1.02 kFLOP, 119 kB
 */
TB_KERNEL(tb_init_1_rollout, 32) {
    TB_KERNEL_BEGIN(32);
    enum { LANES = 8 };
    TB_TASK_MEMORY(192, 0, 0);
    char *const env_state_0 = (char *)(arena + 15616); /* variable [1024][56] */
    int64_t *const run_seed_0 = (int64_t *)(arena + 420544); /* variable */
    float *const rollout_running_0 = (float *)(arena + 416256); /* variable [1024] */
    float *const all_0 = (float *)(fast + 0); /* [1][LANES] */
    float *const reset_0 = (float *)(fast + 64); /* [1][LANES] */
    float *const last_reset_0 = (float *)(fast + 128); /* [1][LANES] */
    float *const sub_0 = (float *)(fast + 0); /* [1][LANES] */

    TB_ROLLED
    for (int first = task * 1, index = first, end = tb_least(first + 1, 128); index < end; index++) {
        const TbTile tile = tb_row_tile(LANES, THREADS, index * LANES, 1024, index == first);
        const int start = 0;
        TB_ROLLED
        for (int t = start; t < start + 1; t += 1) {
            TB_CELLS(f, 1) {
                TB_CELL(all_0, 0) = tb_splat(1.0f);
            }
            tb_barrier();
            tb_reset(tile, reset_0, tb_env_of_lane(env_state_0, tile.first), all_0, run_seed_0[0], 0x9517d021u, 0LL * 1 + t);
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec reset_1 = TB_CELL(reset_0, 0);
                TB_CELL(last_reset_0, 0) = reset_1;
            }
            tb_barrier();
        }
        TB_CELLS(f, 1) {
            const TbVec sub_1 = 1.0f - TB_CELL(last_reset_0, 0);
            TB_CELL(sub_0, 0) = sub_1;
        }
        tb_barrier();
        tb_write(tile, rollout_running_0, sub_0, 1, 1, 0, 1);
        tb_barrier();
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 11-14, 23
 * Cut: it has no rows, and the kernel before has
 * Tasks: 4, each a block of 256 threads
 * Cost: 20.1 kFLOP, 40.2 kB
 */
TB_KERNEL(tb_init_2_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 420544); /* variable */
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        {
            const int64_t run_seed_1 = run_seed_0[0];
            TB_RUNS(f, 0, 3776) {
                const TbVec random_0 = tb_random(run_seed_0[0], 0x377486a0u, 0LL, tb_splat(0), tb_splat(0.0f), tb_count_from(f));
                const TbVec fma_0 = tb_fma(random_0, tb_splat(0.26037782f), tb_splat(-0.13018891f));
                TB_RUN(encoder_weight_0, f) = fma_0;
            }
        }
    } else if (task < 2) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 420544); /* variable */
        float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
        float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
        {
            const int64_t run_seed_1 = run_seed_0[0];
            TB_RUNS(f, 0, 3072) {
                const TbVec iota_0 = tb_count_from(f);
                const TbVec random_0 = tb_random(run_seed_0[0], 0x89f490b6u, 0LL, tb_splat(0), tb_splat(0.0f), iota_0);
                const TbVec fma_0 = tb_fma(random_0, tb_splat(0.35355338f), tb_splat(-0.17677669f));
                const TbVec random_1 = tb_random(run_seed_0[0], 0x8ee0fcebu, 0LL, tb_splat(0), tb_splat(0.0f), iota_0);
                const TbVec fma_1 = tb_fma(random_1, tb_splat(0.35355338f), tb_splat(-0.17677669f));
                TB_RUN(memory_1_gates_weight_0, f) = fma_0;
                TB_RUN(memory_2_gates_weight_0, f) = fma_1;
            }
        }
    } else if (task < 3) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 420544); /* variable */
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        {
            const int64_t run_seed_1 = run_seed_0[0];
            TB_RUNS(f, 0, 96) {
                const TbVec random_0 = tb_random(run_seed_0[0], 0xa9ce69cdu, 0LL, tb_splat(0), tb_splat(0.0f), tb_count_from(f));
                const TbVec fma_0 = tb_fma(random_0, tb_splat(0.35355338f), tb_splat(-0.17677669f));
                TB_RUN(actor_weight_0, f) = fma_0;
            }
        }
    } else if (task < 4) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 420544); /* variable */
        float *const critic_weight_0 = (float *)(arena + 384); /* variable [1][32] */
        {
            const int64_t run_seed_1 = run_seed_0[0];
            TB_RUNS(f, 0, 32) {
                const TbVec random_0 = tb_random(run_seed_0[0], 0x96fb63e2u, 0LL, tb_splat(0), tb_splat(0.0f), tb_count_from(f));
                const TbVec fma_0 = tb_fma(random_0, tb_splat(0.35355338f), tb_splat(-0.17677669f));
                TB_RUN(critic_weight_0, f) = fma_0;
            }
        }
    }
    TB_KERNEL_END();
}

#endif
