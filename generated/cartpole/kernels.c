/* The CPU kernels that Tabula generated for the spec "cartpole". Edit the spec, not this file. */
#include <tabula/cpu/cpu.h>

#include "environment.h"

#include <tabula/tile_env.h>

/*
 * Spec lines: 12
 * Cut: it begins the entry
 * Tasks: 3
 * Cost: 30.7 kFLOP, 17.9 kB, an estimated 3.43 us
 */
TB_KERNEL(tb_train_1_tensors, 1) {
    TB_KERNEL_BEGIN(1);
    if (task < 1) {
        float *const body_1_weight_0 = (float *)(arena + 448); /* variable [32][4] */
        float *const body_2_1_gates_weight_0 = (float *)(arena + 960); /* variable [96][32] */
        float *const body_2_1_gates_0 = (float *)(arena + 185984); /* [4][96] */
        tb_product(body_2_1_gates_0, body_1_weight_0, body_2_1_gates_weight_0, 0, 4, 4, 32, 96, true, true);
    } else if (task < 2) {
        float *const body_1_bias_0 = (float *)(arena + 320); /* variable [32] */
        float *const body_2_1_gates_weight_0 = (float *)(arena + 960); /* variable [96][32] */
        float *const body_2_1_gates_0 = (float *)(arena + 187520); /* [96] */
        tb_product(body_2_1_gates_0, body_1_bias_0, body_2_1_gates_weight_0, 0, 1, 1, 32, 96, false, true);
    } else if (task < 3) {
        float *const body_1_weight_0 = (float *)(arena + 448); /* variable [32][4] */
        float *const body_1_weight_packed_0 = (float *)(arena + 187904); /* [48][16] */
        tb_pack_strips(body_1_weight_packed_0, body_1_weight_0, 0, 32, 4, 32, true);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 12-13, 18, 20
 * Cut: every tile reads body_1_weight_packed, which the kernel before computes
 * Tasks: 16, divided among up to 16 ranks
 * Schedule: values=tiles axis=rows lanes=16 weights=streamed span=32 threads=1 tasks=16
 * Tiles: 16, each 16 rows by 32 steps of a rollout of 256 by 32
 * A task's memory: 26 kB shared, 30.7 kB of workspace
 * Cost: 29.2 MFLOP, 145 kB, an estimated 152 us
 */
TB_KERNEL(tb_train_2_rollout, 1) {
    TB_KERNEL_BEGIN(1);
    enum { LANES = 16 };
    TB_TASK_MEMORY(26048, 0, 30720);
    float *const rollout_running_0 = (float *)(arena + 84864); /* variable [256] */
    float *const body_2_1_state_1_0 = (float *)(arena + 13248); /* variable [256][32] */
    float *const rollout_episode_length_0 = (float *)(arena + 78656); /* variable [256] */
    float *const rollout_episode_low_length_0 = (float *)(arena + 80704); /* variable [256] */
    float *const rollout_latest_length_0 = (float *)(arena + 82752); /* variable [256] */
    float *const rollout_episode_return_0 = (float *)(arena + 79680); /* variable [256] */
    float *const rollout_episode_low_return_0 = (float *)(arena + 81728); /* variable [256] */
    float *const rollout_latest_return_0 = (float *)(arena + 83776); /* variable [256] */
    int64_t *const run_seed_0 = (int64_t *)(arena + 86080); /* variable */
    int64_t *const run_iteration_0 = (int64_t *)(arena + 85888); /* variable */
    char *const env_state_0 = (char *)(arena + 46208); /* variable [256][20] */
    float *const body_2_1_gates_0 = (float *)(arena + 185984); /* [4][96] */
    float *const body_2_1_gates_1 = (float *)(arena + 187520); /* [96] */
    float *const body_1_weight_packed_0 = (float *)(arena + 187904); /* [48][16] */
    float *const body_1_bias_0 = (float *)(arena + 320); /* variable [32] */
    float *const actor_weight_0 = (float *)(arena + 64); /* variable [2][32] */
    float *const critic_weight_0 = (float *)(arena + 46080); /* variable [1][32] */
    float *const actor_bias_0 = (float *)(arena + 0); /* variable [2] */
    float *const critic_bias_0 = (float *)(arena + 46016); /* variable [1] */
    float *const setting_gamma_0 = (float *)(arena + 86144); /* variable */
    float *const first_0 = (float *)(arena + 190976); /* [256][32] */
    float *const obs_0 = (float *)(arena + 223744); /* [256][32][4] */
    float *const body_2_1_state_1_1 = (float *)(arena + 354816); /* [256][32] */
    float *const value_0 = (float *)(arena + 387584); /* [256][32][1] */
    float *const action_0 = (float *)(arena + 420352); /* [256][32] */
    float *const log_prob_0 = (float *)(arena + 453120); /* [256][32] */
    float *const advantage_0 = (float *)(arena + 485888); /* [256][32] */
    float *const all_length_parts_0 = (float *)(arena + 518656); /* [16][16] */
    float *const all_waited_parts_0 = (float *)(arena + 519680); /* [16][16] */
    float *const sum_parts_0 = (float *)(arena + 520704); /* [16][16] */
    float *const all_length_parts_1 = (float *)(arena + 521728); /* [16][16] */
    float *const all_total_parts_0 = (float *)(arena + 522752); /* [16][16] */
    float *const all_ended_parts_0 = (float *)(arena + 523776); /* [16][16] */
    float *const all_value_parts_0 = (float *)(arena + 524800); /* [16][16] */
    float *const all_length_0 = (float *)(shared + 24704); /* [1][LANES] */
    float *const all_waited_0 = (float *)(shared + 24768); /* [1][LANES] */
    float *const sum_0 = (float *)(shared + 24832); /* [1][LANES] */
    float *const all_length_1 = (float *)(shared + 24896); /* [1][LANES] */
    float *const all_total_0 = (float *)(shared + 24960); /* [1][LANES] */
    float *const all_ended_0 = (float *)(shared + 25024); /* [1][LANES] */
    float *const all_value_0 = (float *)(shared + 25088); /* [1][LANES] */
    float *const rollout_running_1 = (float *)(shared + 0); /* [1][LANES] */
    float *const body_2_1_state_1_2 = (float *)(shared + 7488); /* [32][LANES], row-major in [16][48] */
    float *const rollout_episode_length_1 = (float *)(shared + 64); /* [1][LANES] */
    float *const rollout_episode_low_length_1 = (float *)(shared + 128); /* [1][LANES] */
    float *const rollout_latest_length_1 = (float *)(shared + 192); /* [1][LANES] */
    float *const rollout_episode_return_1 = (float *)(shared + 256); /* [1][LANES] */
    float *const rollout_episode_low_return_1 = (float *)(shared + 320); /* [1][LANES] */
    float *const rollout_latest_return_1 = (float *)(shared + 384); /* [1][LANES] */
    float *const running_carry_0 = (float *)(shared + 25152); /* [1][LANES] */
    float *const running_carry_1 = (float *)(shared + 25216); /* [1][LANES] */
    float *const where_carry_0 = (float *)(shared + 25280); /* [1][LANES] */
    float *const latest_carry_0 = (float *)(shared + 25344); /* [1][LANES] */
    float *const running_carry_2 = (float *)(shared + 25408); /* [1][LANES] */
    float *const where_carry_1 = (float *)(shared + 25472); /* [1][LANES] */
    float *const latest_carry_1 = (float *)(shared + 25536); /* [1][LANES] */
    float *const state_carry_0 = (float *)(shared + 10880); /* [32][LANES], row-major in [16][48] */
    float *const random_0 = (float *)(shared + 24448); /* [2][LANES] */
    float *const add_0 = (float *)(shared + 0); /* [96][LANES], row-major in [16][112] */
    float *const last_state_0 = (float *)(shared + 14272); /* [32][LANES], row-major in [16][48] */
    float *const output_0 = (float *)(shared + 17664); /* [32][LANES], row-major in [16][48] */
    float *const state_0 = (float *)(shared + 21056); /* [32][LANES], row-major in [16][48] */
    float *const actor_0 = (float *)(shared + 0); /* [2][LANES] */
    float *const critic_0 = (float *)(shared + 256); /* [1][LANES] */
    float *const largest_0 = (float *)(shared + 320); /* [1][LANES] */
    float *const outputs_0 = (float *)(shared + 128); /* [2][LANES] */
    float *const sum_1 = (float *)(shared + 256); /* [1][LANES] */
    float *const shifted_0 = (float *)(shared + 0); /* [2][LANES] */
    float *const log_0 = (float *)(shared + 384); /* [1][LANES] */
    float *const largest_1 = (float *)(shared + 448); /* [1][LANES] */
    float *const sub_0 = (float *)(shared + 128); /* [2][LANES] */
    float *const log_probs_0 = (float *)(shared + 256); /* [2][LANES] */
    float *const largest_2 = (float *)(shared + 0); /* [1][LANES] */
    float *const running_0 = (float *)(shared + 25600); /* [1][LANES] */
    float *const last_where_0 = (float *)(shared + 25664); /* [1][LANES] */
    float *const length_0 = (float *)(shared + 25728); /* [1][LANES] */
    float *const last_running_0 = (float *)(shared + 25792); /* [1][LANES] */
    float *const last_where_1 = (float *)(shared + 25856); /* [1][LANES] */
    float *const total_0 = (float *)(shared + 25920); /* [1][LANES] */
    float *const used_0 = (float *)(shared + 0); /* [1][LANES] */
    float *const raw_0 = (float *)(shared + 24448); /* [4][LANES] */
    float *const add_1 = (float *)(shared + 0); /* [96][LANES], row-major in [16][112] */
    float *const output_1 = (float *)(shared + 17664); /* [32][LANES], row-major in [16][48] */
    float *const critic_1 = (float *)(shared + 0); /* [1][LANES] */
    float *const ended_0 = (float *)(shared + 0); /* [1][LANES] */
    float *const last_running_1 = (float *)(shared + 25984); /* [1][LANES] */
    float *const value_carry_0 = (float *)(shared + 0); /* [1][LANES] */
    float *const advantage_carry_0 = (float *)(shared + 64); /* [1][LANES] */
    float *const mul_0 = (float *)(shared + 128); /* [1][LANES] */
    float *const value_1 = (float *)(workspace + 14336); /* [32][1][LANES] */
    float *const first_1 = (float *)(workspace + 16384); /* [32][1][LANES] */
    float *const obs_1 = (float *)(workspace + 0); /* [32][4][LANES] */
    float *const value_2 = (float *)(workspace + 18432); /* [32][1][LANES] */
    float *const action_1 = (float *)(workspace + 20480); /* [32][1][LANES] */
    float *const all_0 = (float *)(workspace + 8192); /* [32][3][LANES] */
    float *const log_prob_1 = (float *)(workspace + 22528); /* [32][1][LANES] */
    float *const cut_off_0 = (float *)(workspace + 24576); /* [32][1][LANES] */
    float *const ended_1 = (float *)(workspace + 26624); /* [32][1][LANES] */
    float *const advantage_1 = (float *)(workspace + 28672); /* [32][1][LANES] */

    TB_ROLLED
    for (int first = task * 1, tiles = 1, nth = 0; nth < tiles; nth++) {
        const int index = first + nth;
        const TbTile tile = tb_row_tile(LANES, THREADS, index * LANES, 256, nth == 0);
        const int start = 0;
        TB_CELLS(f, 1) {
            TB_CELL(all_length_0, 0) = tb_splat(-TB_INFINITY);
            TB_CELL(all_waited_0, 0) = tb_splat(-TB_INFINITY);
            TB_CELL(sum_0, 0) = tb_splat(0.0f);
            TB_CELL(all_length_1, 0) = tb_splat(0.0f);
            TB_CELL(all_total_0, 0) = tb_splat(0.0f);
            TB_CELL(all_ended_0, 0) = tb_splat(0.0f);
            TB_CELL(all_value_0, 0) = tb_splat(0.0f);
        }
        tb_barrier();
        tb_read(tile, rollout_running_1, rollout_running_0, TB_NONE, 1, 1, 0, 1);
        tb_read_rows(tile, body_2_1_state_1_2, tile.valid, body_2_1_state_1_0, TB_NONE, 32, 32, 0, 1);
        tb_read(tile, rollout_episode_length_1, rollout_episode_length_0, TB_NONE, 1, 1, 0, 1);
        tb_read(tile, rollout_episode_low_length_1, rollout_episode_low_length_0, TB_NONE, 1, 1, 0, 1);
        tb_read(tile, rollout_latest_length_1, rollout_latest_length_0, TB_NONE, 1, 1, 0, 1);
        tb_read(tile, rollout_episode_return_1, rollout_episode_return_0, TB_NONE, 1, 1, 0, 1);
        tb_read(tile, rollout_episode_low_return_1, rollout_episode_low_return_0, TB_NONE, 1, 1, 0, 1);
        tb_read(tile, rollout_latest_return_1, rollout_latest_return_0, TB_NONE, 1, 1, 0, 1);
        tb_barrier();
        TB_CELLS(f, 1) {
            const TbVec rollout_running_2 = TB_CELL(rollout_running_1, 0);
            const TbVec rollout_episode_length_2 = TB_CELL(rollout_episode_length_1, 0);
            const TbVec rollout_episode_low_length_2 = TB_CELL(rollout_episode_low_length_1, 0);
            const TbVec rollout_latest_length_2 = TB_CELL(rollout_latest_length_1, 0);
            const TbVec rollout_episode_return_2 = TB_CELL(rollout_episode_return_1, 0);
            const TbVec rollout_episode_low_return_2 = TB_CELL(rollout_episode_low_return_1, 0);
            const TbVec rollout_latest_return_2 = TB_CELL(rollout_latest_return_1, 0);
            TB_CELL(running_carry_0, 0) = rollout_running_2;
            TB_CELL(running_carry_1, 0) = rollout_episode_length_2;
            TB_CELL(where_carry_0, 0) = rollout_episode_low_length_2;
            TB_CELL(latest_carry_0, 0) = rollout_latest_length_2;
            TB_CELL(running_carry_2, 0) = rollout_episode_return_2;
            TB_CELL(where_carry_1, 0) = rollout_episode_low_return_2;
            TB_CELL(latest_carry_1, 0) = rollout_latest_return_2;
        }
        TB_ROWS(tile.valid, 1) {
            TB_RUNS(f, 0, 32) {
                const TbVec body_2_1_state_1_3 = TB_RUN(body_2_1_state_1_2, r * 48 + f);
                TB_RUN(state_carry_0, r * 48 + f) = body_2_1_state_1_3;
            }
        }
        tb_barrier();
        TB_ROLLED
        for (int t = start; t < start + 32; t += 1) {
            float *const value_1_t = value_1 + (size_t)(t - start) * 1 * LANES;
            float *const first_1_t = first_1 + (size_t)(t - start) * 1 * LANES;
            float *const obs_1_t = obs_1 + (size_t)(t - start) * 4 * LANES;
            float *const value_2_t = value_2 + (size_t)(t - start) * 1 * LANES;
            float *const action_1_t = action_1 + (size_t)(t - start) * 1 * LANES;
            float *const all_0_t = all_0 + (size_t)(t - start) * 3 * LANES;
            float *const log_prob_1_t = log_prob_1 + (size_t)(t - start) * 1 * LANES;
            float *const cut_off_0_t = cut_off_0 + (size_t)(t - start) * 1 * LANES;
            float *const ended_1_t = ended_1 + (size_t)(t - start) * 1 * LANES;
            TB_CELLS(f, 1) {
                const TbVec first_2 = 1.0f - TB_CELL(running_carry_0, 0);
                TB_CELL(value_1_t, 0) = tb_splat(0.0f);
                TB_CELL(first_1_t, 0) = first_2;
            }
            TB_CELLS(f, 2) {
                const TbVec row_0 = tb_count_from(tile.first + r);
                const TbVec random_1 = tb_random(run_seed_0[0], 0x5f82e3b7u, run_iteration_0[0] * 32, tb_splat(t), row_0, tb_splat(f));
                TB_CELL(random_0, f) = random_1;
            }
            tb_barrier();
            tb_observe(tile, obs_1_t, tb_env_of_lane(env_state_0, tile.first), TB_NONE, (int64_t *)(arena + 185920), run_iteration_0[0] * 32 + t);
            tb_barrier();
            TB_ROWS(tile.valid, 1) {
                const TbVec obs_2 = TB_SPREAD(obs_1_t, tb_cell(LANES, 0, r));
                const TbVec obs_3 = TB_SPREAD(obs_1_t, tb_cell(LANES, 1, r));
                const TbVec obs_4 = TB_SPREAD(obs_1_t, tb_cell(LANES, 2, r));
                const TbVec obs_5 = TB_SPREAD(obs_1_t, tb_cell(LANES, 3, r));
                TB_RUNS(f, 0, 96) {
                    const TbVec fma_0 = tb_fma(obs_3, TB_RUN(body_2_1_gates_0, 96 + f), obs_2 * TB_RUN(body_2_1_gates_0, f));
                    const TbVec fma_1 = tb_fma(obs_5, TB_RUN(body_2_1_gates_0, 288 + f), tb_fma(obs_4, TB_RUN(body_2_1_gates_0, 192 + f), fma_0));
                    const TbVec add_2 = fma_1 + TB_RUN(body_2_1_gates_1, f);
                    TB_RUN(add_0, r * 112 + f) = add_2;
                }
            }
            tb_barrier();
            TB_ROWS(tile.valid, 1) {
                const TbVec first_2 = TB_SPREAD(first_1_t, tb_cell(LANES, 0, r));
                const TbVec obs_2 = TB_SPREAD(obs_1_t, tb_cell(LANES, 0, r));
                const TbVec obs_3 = TB_SPREAD(obs_1_t, tb_cell(LANES, 1, r));
                const TbVec obs_4 = TB_SPREAD(obs_1_t, tb_cell(LANES, 2, r));
                const TbVec obs_5 = TB_SPREAD(obs_1_t, tb_cell(LANES, 3, r));
                TB_RUNS(f, 0, 32) {
                    const TbVec hidden_0 = TB_RUN(add_0, r * 112 + f);
                    const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                    const TbVec memory_0 = tb_where(first_2, tb_splat(0.0f), TB_RUN(state_carry_0, r * 48 + f));
                    const TbVec gap_0 = candidate_0 - memory_0;
                    const TbVec state_1 = tb_fma(tb_sigmoid(TB_RUN(add_0, r * 112 + 32 + f)), gap_0, memory_0);
                    const TbVec mul_1 = obs_2 * TB_RUN(body_1_weight_packed_0, f / 16 * 64 + f % 16);
                    const TbVec body_1_weight_0 = TB_RUN(body_1_weight_packed_0, 16 + f / 16 * 64 + f % 16);
                    const TbVec body_1_weight_1 = TB_RUN(body_1_weight_packed_0, 32 + f / 16 * 64 + f % 16);
                    const TbVec fma_0 = tb_fma(obs_4, body_1_weight_1, tb_fma(obs_3, body_1_weight_0, mul_1));
                    const TbVec body_1_weight_2 = TB_RUN(body_1_weight_packed_0, 48 + f / 16 * 64 + f % 16);
                    const TbVec x_0 = tb_fma(obs_5, body_1_weight_2, fma_0) + TB_RUN(body_1_bias_0, f);
                    const TbVec gap_1 = state_1 - x_0;
                    const TbVec output_2 = tb_fma(tb_sigmoid(TB_RUN(add_0, r * 112 + 64 + f)), gap_1, x_0);
                    TB_RUN(last_state_0, r * 48 + f) = state_1;
                    TB_RUN(output_0, r * 48 + f) = output_2;
                    TB_RUN(state_0, r * 48 + f) = state_1;
                    TB_RUN(state_carry_0, r * 48 + f) = state_1;
                }
            }
            tb_barrier();
            tb_matmul_from_rows(LANES, tile.valid, actor_0, output_0, actor_weight_0, 1, 32, 2, TB_UNPACKED_TRANSPOSED);
            tb_matmul_from_rows(LANES, tile.valid, critic_0, output_0, critic_weight_0, 1, 32, 1, TB_UNPACKED_TRANSPOSED);
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(-TB_INFINITY);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 2; k++) {
                    const int f = k;
                    const TbVec outputs_1 = TB_CELL(actor_0, f) + tb_splat(actor_bias_0[f]);
                    TB_CELL(outputs_0, f) = outputs_1;
                    total = tb_max(total, outputs_1);
                }
                TB_CELL(largest_0, i) = total;
            }
            TB_CELLS(f, 1) {
                const TbVec value_3 = TB_CELL(critic_0, 0) + tb_splat(critic_bias_0[0]);
                TB_CELL(value_2_t, 0) = value_3;
            }
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(0.0f);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 2; k++) {
                    const int f = k;
                    const TbVec shifted_1 = TB_CELL(outputs_0, f) - TB_CELL(largest_0, 0);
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
                for (int k = 0; k < 2; k++) {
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
                for (int k = 0; k < 2; k++) {
                    const int f = k;
                    const TbVec where_0 = tb_where(tb_lt(TB_CELL(sub_0, f), TB_CELL(largest_1, 0)), tb_splat(TB_INFINITY), tb_splat(f));
                    total = tb_max(total, tb_neg(where_0));
                }
                TB_CELL(largest_2, i) = total;
            }
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec action_2 = tb_neg(TB_CELL(largest_2, 0));
                TB_CELL(action_1_t, 0) = action_2;
            }
            tb_barrier();
            tb_step(tile, all_0_t, tb_env_of_lane(env_state_0, tile.first), action_1_t, (int64_t *)(arena + 185920), run_seed_0[0], 0xa61c9b54u, run_iteration_0[0] * 32 + t);
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(0.0f);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 2; k++) {
                    const int f = k;
                    const TbVec hit_0 = tb_eq(TB_CELL(action_1_t, 0), tb_splat(f));
                    const TbVec picked_0 = tb_where(hit_0, TB_CELL(log_probs_0, f), tb_splat(0.0f));
                    total += picked_0;
                }
                TB_CELL(log_prob_1_t, i) = total;
            }
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec terminated_0 = TB_CELL(all_0_t, 1);
                const TbVec truncated_0 = TB_CELL(all_0_t, 2);
                const TbVec ended_2 = tb_where(tb_eq(terminated_0, terminated_0), tb_max(terminated_0, truncated_0), terminated_0);
                const TbVec is_last_0 = tb_eq(tb_splat(t), tb_splat(31.0f));
                const TbVec cut_off_1 = tb_where(tb_eq(truncated_0, truncated_0), tb_max(truncated_0, is_last_0), truncated_0);
                const TbVec used_1 = cut_off_1 * (1.0f - terminated_0);
                const TbVec earlier_0 = TB_CELL(running_carry_1, 0);
                const TbVec owed_0 = TB_CELL(where_carry_0, 0) + 1.0f;
                const TbVec rounded_0 = earlier_0 + owed_0;
                const TbVec running_1 = tb_where(ended_2, tb_splat(0.0f), rounded_0);
                const TbVec low_0 = owed_0 - (rounded_0 - earlier_0);
                const TbVec where_0 = tb_where(ended_2, tb_splat(0.0f), low_0);
                const TbVec latest_0 = tb_where(ended_2, rounded_0, TB_CELL(latest_carry_0, 0));
                const TbVec earlier_1 = TB_CELL(running_carry_2, 0);
                const TbVec owed_1 = TB_CELL(where_carry_1, 0) + TB_CELL(all_0_t, 0);
                const TbVec rounded_1 = earlier_1 + owed_1;
                const TbVec running_2 = tb_where(ended_2, tb_splat(0.0f), rounded_1);
                const TbVec low_1 = owed_1 - (rounded_1 - earlier_1);
                const TbVec where_1 = tb_where(ended_2, tb_splat(0.0f), low_1);
                const TbVec latest_1 = tb_where(ended_2, rounded_1, TB_CELL(latest_carry_1, 0));
                TB_CELL(cut_off_0_t, 0) = cut_off_1;
                TB_CELL(running_0, 0) = running_1;
                TB_CELL(last_where_0, 0) = where_0;
                TB_CELL(length_0, 0) = latest_0;
                TB_CELL(last_running_0, 0) = running_2;
                TB_CELL(last_where_1, 0) = where_1;
                TB_CELL(total_0, 0) = latest_1;
                TB_CELL(used_0, 0) = used_1;
                TB_CELL(ended_1_t, 0) = ended_2;
                TB_CELL(running_carry_1, 0) = running_1;
                TB_CELL(where_carry_0, 0) = where_0;
                TB_CELL(latest_carry_0, 0) = latest_0;
                TB_CELL(running_carry_2, 0) = running_2;
                TB_CELL(where_carry_1, 0) = where_1;
                TB_CELL(latest_carry_1, 0) = latest_1;
            }
            tb_barrier();
            const bool any_cut_off_0_t = tb_any(tile, cut_off_0_t);
            if (any_cut_off_0_t) {
                tb_observe(tile, raw_0, tb_env_of_lane(env_state_0, tile.first), used_0, (int64_t *)(arena + 185920), run_iteration_0[0] * 32 + t);
            }
            tb_barrier();
            if (any_cut_off_0_t) {
                TB_ROWS(tile.valid, 1) {
                    const TbVec raw_1 = TB_SPREAD(raw_0, tb_cell(LANES, 0, r));
                    const TbVec raw_2 = TB_SPREAD(raw_0, tb_cell(LANES, 1, r));
                    const TbVec raw_3 = TB_SPREAD(raw_0, tb_cell(LANES, 2, r));
                    const TbVec raw_4 = TB_SPREAD(raw_0, tb_cell(LANES, 3, r));
                    TB_RUNS(f, 0, 96) {
                        const TbVec fma_0 = tb_fma(raw_2, TB_RUN(body_2_1_gates_0, 96 + f), raw_1 * TB_RUN(body_2_1_gates_0, f));
                        const TbVec fma_1 = tb_fma(raw_4, TB_RUN(body_2_1_gates_0, 288 + f), tb_fma(raw_3, TB_RUN(body_2_1_gates_0, 192 + f), fma_0));
                        const TbVec add_2 = fma_1 + TB_RUN(body_2_1_gates_1, f);
                        TB_RUN(add_1, r * 112 + f) = add_2;
                    }
                }
                tb_barrier();
                TB_ROWS(tile.valid, 1) {
                    const TbVec raw_1 = TB_SPREAD(raw_0, tb_cell(LANES, 0, r));
                    const TbVec raw_2 = TB_SPREAD(raw_0, tb_cell(LANES, 1, r));
                    const TbVec raw_3 = TB_SPREAD(raw_0, tb_cell(LANES, 2, r));
                    const TbVec raw_4 = TB_SPREAD(raw_0, tb_cell(LANES, 3, r));
                    TB_RUNS(f, 0, 32) {
                        const TbVec hidden_0 = TB_RUN(add_1, r * 112 + f);
                        const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                        const TbVec state_1 = TB_RUN(state_0, r * 48 + f);
                        const TbVec gap_0 = candidate_0 - state_1;
                        const TbVec state_2 = tb_fma(tb_sigmoid(TB_RUN(add_1, r * 112 + 32 + f)), gap_0, state_1);
                        const TbVec mul_1 = raw_1 * TB_RUN(body_1_weight_packed_0, f / 16 * 64 + f % 16);
                        const TbVec body_1_weight_0 = TB_RUN(body_1_weight_packed_0, 16 + f / 16 * 64 + f % 16);
                        const TbVec body_1_weight_1 = TB_RUN(body_1_weight_packed_0, 32 + f / 16 * 64 + f % 16);
                        const TbVec fma_0 = tb_fma(raw_3, body_1_weight_1, tb_fma(raw_2, body_1_weight_0, mul_1));
                        const TbVec body_1_weight_2 = TB_RUN(body_1_weight_packed_0, 48 + f / 16 * 64 + f % 16);
                        const TbVec x_0 = tb_fma(raw_4, body_1_weight_2, fma_0) + TB_RUN(body_1_bias_0, f);
                        const TbVec gap_1 = state_2 - x_0;
                        const TbVec output_2 = tb_fma(tb_sigmoid(TB_RUN(add_1, r * 112 + 64 + f)), gap_1, x_0);
                        TB_RUN(output_1, r * 48 + f) = output_2;
                    }
                }
                tb_barrier();
                tb_matmul_from_rows(LANES, tile.valid, critic_1, output_1, critic_weight_0, 1, 32, 1, TB_UNPACKED_TRANSPOSED);
                tb_barrier();
                TB_CELLS(f, 1) {
                    const TbVec value_3 = TB_CELL(critic_1, 0) + tb_splat(critic_bias_0[0]);
                    const TbVec value_4 = tb_where(TB_CELL(cut_off_0_t, 0), value_3, tb_splat(0));
                    TB_CELL(value_1_t, 0) = value_4;
                }
                tb_barrier();
            }
            tb_reset(tile, ended_0, tb_env_of_lane(env_state_0, tile.first), ended_1_t, run_seed_0[0], 0x4a61ee8bu, run_iteration_0[0] * 32 + t);
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec running_1 = 1.0f - TB_CELL(ended_0, 0);
                TB_CELL(last_running_1, 0) = running_1;
                TB_CELL(running_carry_0, 0) = running_1;
            }
            tb_barrier();
        }
        TB_CELLS(f, 1) {
            const TbVec mul_1 = tb_splat(setting_gamma_0[0]) * 0.95f;
            TB_CELL(value_carry_0, 0) = tb_splat(0.0f);
            TB_CELL(advantage_carry_0, 0) = tb_splat(0.0f);
            TB_CELL(mul_0, 0) = mul_1;
        }
        tb_barrier();
        TB_ROLLED
        for (int t = start + 31; t >= start + 0; t -= 1) {
            float *const ended_1_t = ended_1 + (size_t)(t - start) * 1 * LANES;
            float *const all_0_t = all_0 + (size_t)(t - start) * 3 * LANES;
            float *const cut_off_0_t = cut_off_0 + (size_t)(t - start) * 1 * LANES;
            float *const value_1_t = value_1 + (size_t)(t - start) * 1 * LANES;
            float *const value_2_t = value_2 + (size_t)(t - start) * 1 * LANES;
            float *const advantage_1_t = advantage_1 + (size_t)(t - start) * 1 * LANES;
            TB_CELLS(f, 1) {
                const TbVec ended_2 = TB_CELL(ended_1_t, 0);
                const TbVec terminated_0 = TB_CELL(all_0_t, 1);
                const TbVec where_0 = tb_where(TB_CELL(cut_off_0_t, 0), TB_CELL(value_1_t, 0), TB_CELL(value_carry_0, 0));
                const TbVec next_value_0 = tb_where(terminated_0, tb_splat(0.0f), where_0);
                const TbVec fma_0 = tb_fma(tb_splat(setting_gamma_0[0]), tb_where(terminated_0, tb_splat(0.0f), next_value_0), TB_CELL(all_0_t, 0) * 0.05f);
                const TbVec value_3 = TB_CELL(value_2_t, 0);
                const TbVec surprise_0 = fma_0 - value_3;
                const TbVec ended_3 = tb_where(tb_eq(terminated_0, terminated_0), tb_max(terminated_0, TB_CELL(all_0_t, 2)), terminated_0);
                const TbVec where_1 = tb_where(ended_3, tb_splat(0.0f), TB_CELL(advantage_carry_0, 0) * TB_CELL(mul_0, 0));
                const TbVec advantage_2 = surprise_0 + where_1;
                TB_CELL(all_ended_0, 0) += ended_2;
                TB_CELL(all_value_0, 0) += value_3;
                TB_CELL(advantage_carry_0, 0) = advantage_2;
                TB_CELL(advantage_1_t, 0) = advantage_2;
            }
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec value_3 = TB_CELL(value_2_t, 0);
                TB_CELL(value_carry_0, 0) = value_3;
            }
            tb_barrier();
        }
        TB_CELLS(f, 1) {
            const TbVec length_1 = TB_CELL(length_0, 0);
            const TbVec waited_0 = tb_where(length_1, TB_CELL(running_0, 0), tb_splat(TB_INFINITY));
            const TbVec lt_0 = tb_lt(tb_splat(0.0f), length_1);
            const TbVec total_1 = TB_CELL(total_0, 0);
            TB_CELL(all_length_0, 0) = tb_max(TB_CELL(all_length_0, 0), length_1);
            TB_CELL(all_waited_0, 0) = tb_max(TB_CELL(all_waited_0, 0), waited_0);
            TB_CELL(sum_0, 0) += lt_0;
            TB_CELL(all_length_1, 0) += length_1;
            TB_CELL(all_total_0, 0) += total_1;
        }
        tb_barrier();
        tb_write(tile, first_0 + start * 1, first_1, 32, 32, 0, 1);
        tb_write(tile, obs_0 + start * 4, obs_1, 128, 128, 0, 1);
        tb_write_rows(tile, body_2_1_state_1_1, body_2_1_state_1_2, 32, 32, 0, 1);
        tb_write(tile, value_0 + start * 1, value_2, 32, 32, 0, 1);
        tb_write(tile, action_0 + start * 1, action_1, 32, 32, 0, 1);
        tb_write(tile, log_prob_0 + start * 1, log_prob_1, 32, 32, 0, 1);
        tb_write(tile, advantage_0 + start * 1, advantage_1, 32, 32, 0, 1);
        tb_write_rows(tile, body_2_1_state_1_0, last_state_0, 32, 32, 0, 1);
        tb_write(tile, rollout_running_0, last_running_1, 1, 1, 0, 1);
        tb_write(tile, rollout_episode_length_0, running_0, 1, 1, 0, 1);
        tb_write(tile, rollout_episode_low_length_0, last_where_0, 1, 1, 0, 1);
        tb_write(tile, rollout_latest_length_0, length_0, 1, 1, 0, 1);
        tb_write(tile, rollout_episode_return_0, last_running_0, 1, 1, 0, 1);
        tb_write(tile, rollout_episode_low_return_0, last_where_1, 1, 1, 0, 1);
        tb_write(tile, rollout_latest_return_0, total_0, 1, 1, 0, 1);
        tb_batch_reduce(tile, all_length_parts_0 + (size_t)task * 16, all_length_0, 1, TB_LARGEST);
        tb_batch_reduce(tile, all_waited_parts_0 + (size_t)task * 16, all_waited_0, 1, TB_LARGEST);
        tb_batch_reduce(tile, sum_parts_0 + (size_t)task * 16, sum_0, 1, TB_SUM);
        tb_batch_reduce(tile, all_length_parts_1 + (size_t)task * 16, all_length_1, 1, TB_SUM);
        tb_batch_reduce(tile, all_total_parts_0 + (size_t)task * 16, all_total_0, 1, TB_SUM);
        tb_batch_reduce(tile, all_ended_parts_0 + (size_t)task * 16, all_ended_0, 1, TB_SUM);
        tb_batch_reduce(tile, all_value_parts_0 + (size_t)task * 16, all_value_0, 1, TB_SUM);
        tb_barrier();
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 18, 20
 * Cut: ranks exchange its results
 * Tasks: 7, run by each of up to 16 ranks
 * Cost: 7 FLOP, 7.62 kB, an estimated 1 us
 */
TB_KERNEL(tb_train_2_subtotals_16, 1) {
    TB_KERNEL_BEGIN(1);
    if (task < 1) {
        float *const all_ended_parts_0 = (float *)(arena + 523776); /* [16][16] */
        float *const message_0 = (float *)(arena + 185984); /* [112] */
        tb_partial_sum(message_0 + 0, all_ended_parts_0, 0, 1, 16, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 2) {
        float *const all_value_parts_0 = (float *)(arena + 524800); /* [16][16] */
        float *const message_0 = (float *)(arena + 185984); /* [112] */
        tb_partial_sum(message_0 + 16, all_value_parts_0, 0, 1, 16, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 3) {
        float *const sum_parts_0 = (float *)(arena + 520704); /* [16][16] */
        float *const message_0 = (float *)(arena + 185984); /* [112] */
        tb_partial_sum(message_0 + 32, sum_parts_0, 0, 1, 16, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 4) {
        float *const all_length_parts_0 = (float *)(arena + 521728); /* [16][16] */
        float *const message_0 = (float *)(arena + 185984); /* [112] */
        tb_partial_sum(message_0 + 48, all_length_parts_0, 0, 1, 16, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 5) {
        float *const all_total_parts_0 = (float *)(arena + 522752); /* [16][16] */
        float *const message_0 = (float *)(arena + 185984); /* [112] */
        tb_partial_sum(message_0 + 64, all_total_parts_0, 0, 1, 16, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 6) {
        float *const all_length_parts_0 = (float *)(arena + 518656); /* [16][16] */
        float *const message_0 = (float *)(arena + 185984); /* [112] */
        tb_partial_sum(message_0 + 80, all_length_parts_0, 0, 1, 16, 16, TB_LARGEST, loops.rank, loops.ranks);
    } else if (task < 7) {
        float *const all_waited_parts_0 = (float *)(arena + 519680); /* [16][16] */
        float *const message_0 = (float *)(arena + 185984); /* [112] */
        tb_partial_sum(message_0 + 96, all_waited_parts_0, 0, 1, 16, 16, TB_LARGEST, loops.rank, loops.ranks);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 18, 20
 * Cut: it combines results over all the rows of the kernel before
 * Tasks: 4
 * Cost: 133 FLOP, 7.29 kB, an estimated 1.03 us
 */
TB_KERNEL(tb_train_3_tensors, 1) {
    TB_KERNEL_BEGIN(1);
    if (task < 1) {
        float *const metric_policy_loss_0 = (float *)(arena + 185280); /* variable */
        float *const metric_value_loss_0 = (float *)(arena + 185344); /* variable */
        float *const metric_entropy_0 = (float *)(arena + 184896); /* variable */
        float *const metric_approx_kl_0 = (float *)(arena + 184768); /* variable */
        float *const metric_clip_fraction_0 = (float *)(arena + 184832); /* variable */
        float *const metric_explained_variance_0 = (float *)(arena + 185024); /* variable */
        float *const metric_learning_rate_0 = (float *)(arena + 185088); /* variable */
        float *const non_finite_1_0 = (float *)(arena + 185408); /* variable */
        TB_ELEMENTS(f, 0, 1) {
            metric_policy_loss_0[0] = tb_first(tb_splat(0.0f));
            metric_value_loss_0[0] = tb_first(tb_splat(0.0f));
            metric_entropy_0[0] = tb_first(tb_splat(0.0f));
            metric_approx_kl_0[0] = tb_first(tb_splat(0.0f));
            metric_clip_fraction_0[0] = tb_first(tb_splat(0.0f));
            metric_explained_variance_0[0] = tb_first(tb_splat(0.0f));
            metric_learning_rate_0[0] = tb_first(tb_splat(0.0f));
            non_finite_1_0[0] = tb_first(tb_splat(0.0f));
        }
    } else if (task < 2) {
        float *const all_ended_parts_0 = (float *)(arena + 523776); /* [16][16] */
        float *const message_0 = (float *)(arena + 185984); /* [112] */
        float *const all_ended_0 = (float *)(arena + 186432);
        float *const metric_episodes_0 = (float *)(arena + 184960); /* variable */
        tb_combine_ranks(all_ended_0, all_ended_parts_0, 0, 1, 16, 16, TB_SUM, message_0 + 0, loops.ranks, 16);
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec add_0 = 0.0f + tb_splat(all_ended_0[0]);
            metric_episodes_0[0] = tb_first(add_0);
        }
    } else if (task < 3) {
        float *const all_value_parts_0 = (float *)(arena + 524800); /* [16][16] */
        float *const message_0 = (float *)(arena + 185984); /* [112] */
        float *const all_value_0 = (float *)(arena + 186496);
        float *const usual_value_0 = (float *)(arena + 186560);
        tb_combine_ranks(all_value_0, all_value_parts_0, 0, 1, 16, 16, TB_SUM, message_0 + 16, loops.ranks, 16);
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec usual_value_1 = tb_splat(all_value_0[0]) / 8192.0f;
            usual_value_0[0] = tb_first(usual_value_1);
        }
    } else if (task < 4) {
        float *const all_length_parts_0 = (float *)(arena + 518656); /* [16][16] */
        float *const message_0 = (float *)(arena + 185984); /* [112] */
        float *const all_length_0 = (float *)(arena + 186624);
        float *const all_waited_parts_0 = (float *)(arena + 519680); /* [16][16] */
        float *const all_waited_0 = (float *)(arena + 186688);
        float *const sum_parts_0 = (float *)(arena + 520704); /* [16][16] */
        float *const sum_0 = (float *)(arena + 186752);
        float *const all_length_parts_1 = (float *)(arena + 521728); /* [16][16] */
        float *const all_length_1 = (float *)(arena + 186816);
        float *const all_total_parts_0 = (float *)(arena + 522752); /* [16][16] */
        float *const all_total_0 = (float *)(arena + 186880);
        float *const rollout_longest_0 = (float *)(arena + 84800); /* variable */
        float *const where_0 = (float *)(arena + 186944);
        float *const metric_mean_length_0 = (float *)(arena + 185152); /* variable */
        float *const metric_mean_return_0 = (float *)(arena + 185216); /* variable */
        tb_combine_ranks(all_length_0, all_length_parts_0, 0, 1, 16, 16, TB_LARGEST, message_0 + 80, loops.ranks, 16);
        tb_combine_ranks(all_waited_0, all_waited_parts_0, 0, 1, 16, 16, TB_LARGEST, message_0 + 96, loops.ranks, 16);
        tb_combine_ranks(sum_0, sum_parts_0, 0, 1, 16, 16, TB_SUM, message_0 + 32, loops.ranks, 16);
        tb_combine_ranks(all_length_1, all_length_parts_1, 0, 1, 16, 16, TB_SUM, message_0 + 48, loops.ranks, 16);
        tb_combine_ranks(all_total_0, all_total_parts_0, 0, 1, 16, 16, TB_SUM, message_0 + 64, loops.ranks, 16);
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec rollout_longest_1 = tb_splat(rollout_longest_0[0]);
            const TbVec where_1 = tb_where(tb_eq(rollout_longest_1, rollout_longest_1), tb_max(rollout_longest_1, tb_splat(all_length_0[0])), rollout_longest_1);
            where_0[0] = tb_first(where_1);
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec rollout_longest_1 = tb_splat(rollout_longest_0[0]);
            const TbVec where_1 = tb_where(tb_eq(rollout_longest_1, rollout_longest_1), tb_max(rollout_longest_1, tb_splat(all_length_0[0])), rollout_longest_1);
            const TbVec finished_0 = tb_where(tb_le(tb_splat(all_waited_0[0]), 2.0f * where_1), tb_splat(sum_0[0]), tb_splat(TB_NAN));
            const TbVec add_0 = 0.0f + (tb_splat(all_length_1[0]) / finished_0);
            metric_mean_length_0[0] = tb_first(add_0);
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec rollout_longest_1 = tb_splat(rollout_longest_0[0]);
            const TbVec where_1 = tb_where(tb_eq(rollout_longest_1, rollout_longest_1), tb_max(rollout_longest_1, tb_splat(all_length_0[0])), rollout_longest_1);
            const TbVec finished_0 = tb_where(tb_le(tb_splat(all_waited_0[0]), 2.0f * where_1), tb_splat(sum_0[0]), tb_splat(TB_NAN));
            const TbVec add_0 = 0.0f + (tb_splat(all_total_0[0]) / finished_0);
            metric_mean_return_0[0] = tb_first(add_0);
        }
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec where_1 = tb_splat(where_0[0]);
            rollout_longest_0[0] = tb_first(where_1);
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 20
 * Cut: it begins the loop of line 20
 * Tasks: 8, divided among up to 8 ranks
 * Schedule: values=tiles axis=time lanes=32 weights=streamed rematerialise=0 threads=1 tasks=8
 * Tiles: 64, each a segment in chunks of 32 steps of a minibatch of 64 by 32
 * A task's memory: 448 B shared, 0 B of workspace
 * Cost: 0 FLOP, 8.72 kB, an estimated 1.45 us
 */
TB_KERNEL(tb_train_4_minibatch, 1) {
    TB_KERNEL_BEGIN(1);
    enum { LANES = 32 };
    TB_TASK_MEMORY(448, 0, 0);
    int64_t *const run_seed_0 = (int64_t *)(arena + 86080); /* variable */
    int64_t *const run_iteration_0 = (int64_t *)(arena + 85888); /* variable */
    float *const advantage_0 = (float *)(arena + 485888); /* [256][32] */
    float *const all_advantage_parts_0 = (float *)(arena + 185984); /* [8][16] */
    float *const all_advantage_0 = (float *)(shared + 384); /* [1][TB_WIDTH] */
    float *const shuffle_0 = (float *)(shared + 0); /* [1][LANES] in [1][48] */
    float *const advantage_1 = (float *)(shared + 192); /* [1][LANES] in [1][48] */

    const TbTile tile = tb_segment_tile(LANES, THREADS, 0, true);
    TB_CELLS(f, 1) {
        TB_FOLDED_CELL(all_advantage_0, 0) = tb_splat(0.0f);
    }
    tb_barrier();
    TB_ROLLED
    for (int first = task * 8, tiles = 8, nth = 0; nth < tiles; nth++) {
        const int index = first + nth;
        const TbTile tile = tb_segment_tile(LANES, THREADS, index, true);
        const int start = 0;
        tb_permute_rows(tile, shuffle_0, (TbSampler){TB_NONE, run_seed_0[0], 0x5937a6e4u, run_iteration_0[0], (int64_t)loops.index[0], 1, 4, 1, 1, tb_seating(1, 1, 0, 1, 1)}, (TbPart){1, 1, 0});
        tb_barrier();
        TB_ROLLED
        for (int t = start; t < start + 32; t += 32) {
            tb_fetch_lanes(tile, advantage_0, shuffle_0, 0, LANES, 1, 1, t, 32);
            tb_read(tile, advantage_1, advantage_0, shuffle_0, 1, 1, t, 32);
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec advantage_2 = TB_CELL(advantage_1, 0);
                TB_FOLDED_CELL(all_advantage_0, 0) += advantage_2;
            }
            tb_barrier();
        }
    }
    tb_batch_reduce(tb_strip_of(tile), all_advantage_parts_0 + (size_t)task * 16, all_advantage_0, 1, TB_SUM);
    tb_barrier();
    TB_KERNEL_END();
}

/*
 * Spec lines: 20
 * Cut: ranks exchange its results
 * Tasks: 1, run by each of up to 8 ranks
 * Cost: 1 FLOP, 576 B, an estimated 1 us
 */
TB_KERNEL(tb_train_4_subtotals_8, 1) {
    TB_KERNEL_BEGIN(1);
    if (task < 1) {
        float *const all_advantage_parts_0 = (float *)(arena + 185984); /* [8][16] */
        float *const message_0 = (float *)(arena + 186496); /* [16] */
        tb_partial_sum(message_0 + 0, all_advantage_parts_0, 0, 1, 8, 16, TB_SUM, loops.rank, loops.ranks);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 20
 * Cut: it combines results over all the rows of the kernel before
 * Tasks: 1
 * Cost: 8 FLOP, 516 B, an estimated 1 us
 */
TB_KERNEL(tb_train_5_tensors, 1) {
    TB_KERNEL_BEGIN(1);
    if (task < 1) {
        float *const all_advantage_parts_0 = (float *)(arena + 185984); /* [8][16] */
        float *const message_0 = (float *)(arena + 186496); /* [16] */
        float *const all_advantage_0 = (float *)(arena + 186624);
        tb_combine_ranks(all_advantage_0, all_advantage_parts_0, 0, 1, 8, 16, TB_SUM, message_0 + 0, loops.ranks, 8);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 20
 * Cut: every tile reads all_advantage, which the kernel before computes
 * Tasks: 8, divided among up to 8 ranks
 * Schedule: values=tiles axis=time lanes=32 weights=streamed rematerialise=0 threads=1 tasks=8
 * Tiles: 64, each a segment in chunks of 32 steps of a minibatch of 64 by 32
 * A task's memory: 896 B shared, 0 B of workspace
 * Cost: 4.16 kFLOP, 17.4 kB, an estimated 2.07 us
 */
TB_KERNEL(tb_train_6_minibatch, 1) {
    TB_KERNEL_BEGIN(1);
    enum { LANES = 32 };
    TB_TASK_MEMORY(896, 0, 0);
    int64_t *const run_seed_0 = (int64_t *)(arena + 86080); /* variable */
    int64_t *const run_iteration_0 = (int64_t *)(arena + 85888); /* variable */
    float *const all_advantage_0 = (float *)(arena + 186624);
    float *const advantage_0 = (float *)(arena + 485888); /* [256][32] */
    float *const centred_0 = (float *)(arena + 518656); /* [64][32] */
    float *const all_centred_parts_0 = (float *)(arena + 185984); /* [8][16] */
    float *const summed_parts_0 = (float *)(arena + 186688); /* [8][16] */
    float *const all_centred_0 = (float *)(shared + 768); /* [1][TB_WIDTH] */
    float *const summed_0 = (float *)(shared + 832); /* [1][TB_WIDTH] */
    float *const shuffle_0 = (float *)(shared + 0); /* [1][LANES] in [1][48] */
    float *const div_0 = (float *)(shared + 192); /* [1][LANES] in [1][48] */
    float *const advantage_1 = (float *)(shared + 384); /* [1][LANES] in [1][48] */
    float *const centred_1 = (float *)(shared + 576); /* [1][LANES] in [1][48] */

    const TbTile tile = tb_segment_tile(LANES, THREADS, 0, true);
    TB_CELLS(f, 1) {
        TB_FOLDED_CELL(all_centred_0, 0) = tb_splat(0.0f);
        TB_FOLDED_CELL(summed_0, 0) = tb_splat(0.0f);
    }
    tb_barrier();
    TB_ROLLED
    for (int first = task * 8, tiles = 8, nth = 0; nth < tiles; nth++) {
        const int index = first + nth;
        const TbTile tile = tb_segment_tile(LANES, THREADS, index, true);
        const int start = 0;
        tb_permute_rows(tile, shuffle_0, (TbSampler){TB_NONE, run_seed_0[0], 0x5937a6e4u, run_iteration_0[0], (int64_t)loops.index[0], 1, 4, 1, 1, tb_seating(1, 1, 0, 1, 1)}, (TbPart){1, 1, 0});
        TB_CELLS(f, 1) {
            const TbVec div_1 = tb_splat(all_advantage_0[0]) / 2048.0f;
            TB_CELL(div_0, 0) = div_1;
        }
        tb_barrier();
        TB_ROLLED
        for (int t = start; t < start + 32; t += 32) {
            tb_fetch_lanes(tile, advantage_0, shuffle_0, 0, LANES, 1, 1, t, 32);
            tb_read(tile, advantage_1, advantage_0, shuffle_0, 1, 1, t, 32);
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec centred_2 = TB_CELL(advantage_1, 0) - TB_CELL(div_0, 0);
                const TbVec mul_0 = centred_2 * centred_2;
                TB_FOLDED_CELL(all_centred_0, 0) += centred_2;
                TB_FOLDED_CELL(summed_0, 0) += mul_0;
                TB_CELL(centred_1, 0) = centred_2;
            }
            tb_barrier();
            tb_write(tile, centred_0, centred_1, 1, 1, t, 32);
            tb_barrier();
        }
    }
    tb_batch_reduce(tb_strip_of(tile), all_centred_parts_0 + (size_t)task * 16, all_centred_0, 1, TB_SUM);
    tb_batch_reduce(tb_strip_of(tile), summed_parts_0 + (size_t)task * 16, summed_0, 1, TB_SUM);
    tb_barrier();
    TB_KERNEL_END();
}

/*
 * Spec lines: 20
 * Cut: ranks exchange its results
 * Tasks: 2, run by each of up to 8 ranks
 * Cost: 2 FLOP, 1.15 kB, an estimated 1 us
 */
TB_KERNEL(tb_train_6_subtotals_8, 1) {
    TB_KERNEL_BEGIN(1);
    if (task < 1) {
        float *const all_centred_parts_0 = (float *)(arena + 185984); /* [8][16] */
        float *const message_0 = (float *)(arena + 187200); /* [32] */
        tb_partial_sum(message_0 + 0, all_centred_parts_0, 0, 1, 8, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 2) {
        float *const summed_parts_0 = (float *)(arena + 186688); /* [8][16] */
        float *const message_0 = (float *)(arena + 187200); /* [32] */
        tb_partial_sum(message_0 + 16, summed_parts_0, 0, 1, 8, 16, TB_SUM, loops.rank, loops.ranks);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 12, 20
 * Cut: it combines results over all the rows of the kernel before
 * Tasks: 5
 * Cost: 30.7 kFLOP, 19 kB, an estimated 3.43 us
 */
TB_KERNEL(tb_train_7_tensors, 1) {
    TB_KERNEL_BEGIN(1);
    if (task < 1) {
        float *const body_1_weight_0 = (float *)(arena + 448); /* variable [32][4] */
        float *const body_2_1_gates_weight_0 = (float *)(arena + 960); /* variable [96][32] */
        float *const body_2_1_gates_0 = (float *)(arena + 187328); /* [4][96] */
        tb_product(body_2_1_gates_0, body_1_weight_0, body_2_1_gates_weight_0, 0, 4, 4, 32, 96, true, true);
    } else if (task < 2) {
        float *const body_1_bias_0 = (float *)(arena + 320); /* variable [32] */
        float *const body_2_1_gates_weight_0 = (float *)(arena + 960); /* variable [96][32] */
        float *const body_2_1_gates_0 = (float *)(arena + 188864); /* [96] */
        tb_product(body_2_1_gates_0, body_1_bias_0, body_2_1_gates_weight_0, 0, 1, 1, 32, 96, false, true);
    } else if (task < 3) {
        float *const all_centred_parts_0 = (float *)(arena + 185984); /* [8][16] */
        float *const message_0 = (float *)(arena + 187200); /* [32] */
        float *const all_centred_0 = (float *)(arena + 186496);
        tb_combine_ranks(all_centred_0, all_centred_parts_0, 0, 1, 8, 16, TB_SUM, message_0 + 0, loops.ranks, 8);
    } else if (task < 4) {
        float *const summed_parts_0 = (float *)(arena + 186688); /* [8][16] */
        float *const message_0 = (float *)(arena + 187200); /* [32] */
        float *const summed_0 = (float *)(arena + 189248);
        tb_combine_ranks(summed_0, summed_parts_0, 0, 1, 8, 16, TB_SUM, message_0 + 16, loops.ranks, 8);
    } else if (task < 5) {
        float *const body_1_weight_0 = (float *)(arena + 448); /* variable [32][4] */
        float *const body_1_weight_packed_0 = (float *)(arena + 526848); /* [48][16] */
        tb_pack_strips(body_1_weight_packed_0, body_1_weight_0, 0, 32, 4, 32, true);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 12-13, 20
 * Cut: every tile reads body_1_weight_packed, which the kernel before computes
 * Tasks: 8, divided among up to 8 ranks
 * Schedule: values=tiles axis=time lanes=32 weights=streamed rematerialise=0 threads=1 tasks=8
 * Tiles: 64, each a segment in chunks of 32 steps of a minibatch of 64 by 32
 * A task's memory: 75.8 kB shared, 0 B of workspace
 * Cost: 12.3 MFLOP, 124 kB, an estimated 45.6 us
 */
TB_KERNEL(tb_train_8_minibatch, 1) {
    TB_KERNEL_BEGIN(1);
    enum { LANES = 32 };
    TB_TASK_MEMORY(75840, 0, 0);
    int64_t *const run_seed_0 = (int64_t *)(arena + 86080); /* variable */
    int64_t *const run_iteration_0 = (int64_t *)(arena + 85888); /* variable */
    float *const all_centred_0 = (float *)(arena + 186496);
    float *const summed_0 = (float *)(arena + 189248);
    float *const body_2_1_state_1_0 = (float *)(arena + 354816); /* [256][32] */
    float *const centred_0 = (float *)(arena + 518656); /* [64][32] */
    float *const first_0 = (float *)(arena + 190976); /* [256][32] */
    float *const obs_0 = (float *)(arena + 223744); /* [256][32][4] */
    float *const action_0 = (float *)(arena + 420352); /* [256][32] */
    float *const log_prob_0 = (float *)(arena + 453120); /* [256][32] */
    float *const value_0 = (float *)(arena + 387584); /* [256][32][1] */
    float *const advantage_0 = (float *)(arena + 485888); /* [256][32] */
    float *const usual_value_0 = (float *)(arena + 186560);
    float *const body_2_1_gates_0 = (float *)(arena + 187328); /* [4][96] */
    float *const body_2_1_gates_1 = (float *)(arena + 188864); /* [96] */
    float *const body_1_weight_packed_0 = (float *)(arena + 526848); /* [48][16] */
    float *const body_1_bias_0 = (float *)(arena + 320); /* variable [32] */
    float *const actor_weight_0 = (float *)(arena + 64); /* variable [2][32] */
    float *const critic_weight_0 = (float *)(arena + 46080); /* variable [1][32] */
    float *const actor_bias_0 = (float *)(arena + 0); /* variable [2] */
    float *const critic_bias_0 = (float *)(arena + 46016); /* variable [1] */
    float *const d_critic_weight_parts_0 = (float *)(arena + 189312); /* [8][32] */
    float *const d_actor_weight_parts_0 = (float *)(arena + 529920); /* [8][64] */
    float *const d_body_1_weight_parts_0 = (float *)(arena + 531968); /* [8][128] */
    float *const d_body_2_1_gates_parts_0 = (float *)(arena + 536064); /* [8][384] */
    float *const summed_parts_0 = (float *)(arena + 185984); /* [8][16] */
    float *const summed_parts_1 = (float *)(arena + 186688); /* [8][16] */
    float *const summed_parts_2 = (float *)(arena + 190336); /* [8][16] */
    float *const all_gain_parts_0 = (float *)(arena + 548352); /* [8][16] */
    float *const all_miss_parts_0 = (float *)(arena + 548864); /* [8][16] */
    float *const summed_parts_3 = (float *)(arena + 549376); /* [8][16] */
    float *const summed_parts_4 = (float *)(arena + 549888); /* [8][16] */
    float *const summed_parts_5 = (float *)(arena + 550400); /* [8][16] */
    float *const d_critic_bias_parts_0 = (float *)(arena + 550912); /* [8][16] */
    float *const d_actor_bias_parts_0 = (float *)(arena + 551424); /* [8][16] */
    float *const d_body_2_1_gates_parts_1 = (float *)(arena + 551936); /* [8][96] */
    float *const d_body_1_bias_parts_0 = (float *)(arena + 555008); /* [8][32] */
    float *const summed_1 = (float *)(shared + 75264); /* [1][TB_WIDTH] */
    float *const summed_2 = (float *)(shared + 75328); /* [1][TB_WIDTH] */
    float *const summed_3 = (float *)(shared + 75392); /* [1][TB_WIDTH] */
    float *const all_gain_0 = (float *)(shared + 75456); /* [1][TB_WIDTH] */
    float *const all_miss_0 = (float *)(shared + 75520); /* [1][TB_WIDTH] */
    float *const summed_4 = (float *)(shared + 75584); /* [1][TB_WIDTH] */
    float *const summed_5 = (float *)(shared + 75648); /* [1][TB_WIDTH] */
    float *const summed_6 = (float *)(shared + 75712); /* [1][TB_WIDTH] */
    float *const d_critic_bias_0 = (float *)(shared + 75776); /* [1][TB_WIDTH] */
    float *const d_actor_bias_0 = (float *)(shared + 75136); /* [2][TB_WIDTH] */
    float *const d_body_2_1_gates_0 = (float *)(shared + 29312); /* [96][TB_WIDTH], row-major in [16][112] */
    float *const d_body_1_bias_0 = (float *)(shared + 69120); /* [32][TB_WIDTH], row-major in [16][48] */
    float *const const_0 = (float *)(shared + 0); /* [32][LANES], row-major in [1][48] */
    float *const shuffle_0 = (float *)(shared + 74176); /* [1][LANES] in [1][48] */
    float *const rest_0 = (float *)(shared + 74368); /* [1][LANES] in [1][48] */
    float *const add_0 = (float *)(shared + 74560); /* [1][LANES] in [1][48] */
    float *const body_2_1_state_1_1 = (float *)(shared + 512); /* [32][LANES], row-major in [1][48] */
    float *const d_earlier_carries_0 = (float *)(shared + 73664);
    float *const state_carries_0 = (float *)(shared + 73920);
    float *const centred_1 = (float *)(shared + 23424); /* [1][LANES] in [1][48] */
    float *const first_1 = (float *)(shared + 74752); /* [1][LANES] in [1][48] */
    float *const obs_1 = (float *)(shared + 72512); /* [4][LANES] in [4][48] */
    float *const action_1 = (float *)(shared + 23616); /* [1][LANES] in [1][48] */
    float *const log_prob_1 = (float *)(shared + 23808); /* [1][LANES] in [1][48] */
    float *const value_1 = (float *)(shared + 21888); /* [1][LANES] in [1][48] */
    float *const advantage_1 = (float *)(shared + 0); /* [1][LANES] in [1][48] */
    float *const target_0 = (float *)(shared + 22080); /* [1][LANES] in [1][48] */
    float *const add_1 = (float *)(shared + 0); /* [96][LANES], row-major in [32][112] */
    float *const sigmoid_0 = (float *)(shared + 36800); /* [32][LANES], row-major in [32][48] */
    float *const sigmoid_1 = (float *)(shared + 43264); /* [32][LANES], row-major in [32][48] */
    float *const earlier_0 = (float *)(shared + 49728); /* [32][LANES], row-major in [32][48] */
    float *const output_0 = (float *)(shared + 14656); /* [32][LANES], row-major in [32][48] */
    float *const sigmoid_2 = (float *)(shared + 56192); /* [32][LANES], row-major in [32][48] */
    float *const actor_0 = (float *)(shared + 21120); /* [2][LANES] in [2][48] */
    float *const critic_0 = (float *)(shared + 22272); /* [1][LANES] in [1][48] */
    float *const largest_0 = (float *)(shared + 22464); /* [1][LANES] in [1][48] */
    float *const outputs_0 = (float *)(shared + 21504); /* [2][LANES] in [2][48] */
    float *const d_value_0 = (float *)(shared + 74944); /* [1][LANES] in [1][48] */
    float *const sum_0 = (float *)(shared + 24000); /* [1][LANES] in [1][48] */
    float *const shifted_0 = (float *)(shared + 21120); /* [2][LANES] in [2][48] */
    float *const exp_0 = (float *)(shared + 21888); /* [2][LANES] in [2][48] */
    float *const log_0 = (float *)(shared + 24192); /* [1][LANES] in [1][48] */
    float *const found_0 = (float *)(shared + 24384); /* [1][LANES] in [1][48] */
    float *const hit_0 = (float *)(shared + 21504); /* [2][LANES] in [2][48] */
    float *const sum_1 = (float *)(shared + 24576); /* [1][LANES] in [1][48] */
    float *const where_0 = (float *)(shared + 22272); /* [2][LANES] in [2][48] */
    float *const probability_0 = (float *)(shared + 22656); /* [2][LANES] in [2][48] */
    float *const lt_0 = (float *)(shared + 23040); /* [2][LANES] in [2][48] */
    float *const d_log_ratio_0 = (float *)(shared + 23616); /* [1][LANES] in [1][48] */
    float *const d_log_0 = (float *)(shared + 23424); /* [1][LANES] in [1][48] */
    float *const d_log_probs_0 = (float *)(shared + 21120); /* [2][LANES] in [2][48] */
    float *const d_sum_0 = (float *)(shared + 21504); /* [1][LANES] in [1][48] */
    float *const d_shifted_0 = (float *)(shared + 73280); /* [2][LANES] in [2][48] */
    float *const d_x_0 = (float *)(shared + 62656); /* [32][LANES], row-major in [32][48] */
    float *const d_add_0 = (float *)(shared + 14656); /* [96][LANES], row-major in [32][112] */
    TB_SUMS(d_critic_weight_parts_0_sums, d_critic_weight_parts_0 + (size_t)task * 32, 1, 32);
    TB_SUMS(d_actor_weight_parts_0_sums, d_actor_weight_parts_0 + (size_t)task * 64, 2, 32);
    TB_SUMS(d_body_2_1_gates_parts_0_sums, d_body_2_1_gates_parts_0 + (size_t)task * 384, 4, 96);
    TB_SUMS(d_body_1_weight_parts_0_sums, d_body_1_weight_parts_0 + (size_t)task * 128, 32, 4);

    const TbTile tile = tb_segment_tile(LANES, THREADS, 0, true);
    TB_CELLS(f, 1) {
        TB_FOLDED_CELL(summed_1, 0) = tb_splat(0.0f);
        TB_FOLDED_CELL(summed_2, 0) = tb_splat(0.0f);
        TB_FOLDED_CELL(summed_3, 0) = tb_splat(0.0f);
        TB_FOLDED_CELL(all_gain_0, 0) = tb_splat(0.0f);
        TB_FOLDED_CELL(all_miss_0, 0) = tb_splat(0.0f);
        TB_FOLDED_CELL(summed_4, 0) = tb_splat(0.0f);
        TB_FOLDED_CELL(summed_5, 0) = tb_splat(0.0f);
        TB_FOLDED_CELL(summed_6, 0) = tb_splat(0.0f);
        TB_FOLDED_CELL(d_critic_bias_0, 0) = tb_splat(0.0f);
    }
    TB_CELLS(f, 2) {
        TB_FOLDED_CELL(d_actor_bias_0, f) = tb_splat(0.0f);
    }
    TB_ROWS(tile.valid, 1) {
        TB_RUNS(f, 0, 96) {
            TB_RUN(d_body_2_1_gates_0, r % TB_WIDTH * 112 + f) = tb_splat(0.0f);
        }
    }
    TB_ROWS(tile.valid, 1) {
        TB_RUNS(f, 0, 32) {
            TB_RUN(d_body_1_bias_0, r % TB_WIDTH * 48 + f) = tb_splat(0.0f);
        }
    }
    tb_barrier();
    TB_ROLLED
    for (int first = task * 8, tiles = 8, nth = 0; nth < tiles; nth++) {
        const int index = first + nth;
        const TbTile tile = tb_segment_tile(LANES, THREADS, index, true);
        const int start = 0;
        TB_ROWS(1, 1) {
            TB_RUNS(f, 0, 32) {
                TB_RUN(const_0, f) = tb_splat(0.0f);
            }
        }
        tb_permute_rows(tile, shuffle_0, (TbSampler){TB_NONE, run_seed_0[0], 0x5937a6e4u, run_iteration_0[0], (int64_t)loops.index[0], 1, 4, 1, 1, tb_seating(1, 1, 0, 1, 1)}, (TbPart){1, 1, 0});
        TB_CELLS(f, 1) {
            const TbVec rest_1 = tb_splat(all_centred_0[0]) / 2048.0f;
            const TbVec variance_0 = tb_max(tb_splat(0.0f), tb_fnma(rest_1, rest_1, tb_splat(summed_0[0]) / 2048.0f));
            const TbVec add_2 = tb_sqrt(tb_max(tb_splat(1e-36f), variance_0)) + 1e-08f;
            TB_CELL(rest_0, 0) = rest_1;
            TB_CELL(add_0, 0) = add_2;
        }
        tb_barrier();
        tb_read_rows(tile, body_2_1_state_1_1, 1, body_2_1_state_1_0, shuffle_0, 32, 32, 0, 1);
        tb_copy_runs(d_earlier_carries_0 + 32, const_0, 32);
        tb_barrier();
        tb_copy_runs(state_carries_0 + 0, body_2_1_state_1_1, 32);
        tb_barrier();
        TB_ROLLED
        for (int t = start; t < start + 32; t += 32) {
            tb_fetch_lanes(tile, centred_0, TB_NONE, 0, LANES, 1, 1, t, 32);
            tb_fetch_lanes(tile, first_0, shuffle_0, 0, LANES, 1, 1, t, 32);
            tb_fetch_lanes(tile, obs_0, shuffle_0, 0, LANES, 4, 4, t, 32);
            tb_fetch_lanes(tile, action_0, shuffle_0, 0, LANES, 1, 1, t, 32);
            tb_fetch_lanes(tile, log_prob_0, shuffle_0, 0, LANES, 1, 1, t, 32);
            tb_fetch_lanes(tile, value_0, shuffle_0, 0, LANES, 1, 1, t, 32);
            tb_fetch_lanes(tile, advantage_0, shuffle_0, 0, LANES, 1, 1, t, 32);
            tb_read(tile, centred_1, centred_0, TB_NONE, 1, 1, t, 32);
            tb_read(tile, first_1, first_0, shuffle_0, 1, 1, t, 32);
            tb_read(tile, obs_1, obs_0, shuffle_0, 4, 4, t, 32);
            tb_read(tile, action_1, action_0, shuffle_0, 1, 1, t, 32);
            tb_read(tile, log_prob_1, log_prob_0, shuffle_0, 1, 1, t, 32);
            tb_read(tile, value_1, value_0, shuffle_0, 1, 1, t, 32);
            tb_read(tile, advantage_1, advantage_0, shuffle_0, 1, 1, t, 32);
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec advantage_2 = TB_CELL(advantage_1, 0);
                const TbVec target_1 = TB_CELL(value_1, 0) + advantage_2;
                const TbVec sub_0 = target_1 - tb_splat(usual_value_0[0]);
                const TbVec mul_0 = sub_0 * sub_0;
                const TbVec mul_1 = advantage_2 * advantage_2;
                TB_FOLDED_CELL(summed_1, 0) += mul_0;
                TB_FOLDED_CELL(summed_2, 0) += sub_0;
                TB_FOLDED_CELL(summed_3, 0) += mul_1;
                TB_CELL(target_0, 0) = target_1;
            }
            tb_barrier();
            TB_ROWS(tile.valid, 1) {
                const TbVec obs_2 = TB_SPREAD(obs_1, tb_cell(LANES, 0, r));
                const TbVec obs_3 = TB_SPREAD(obs_1, tb_cell(LANES, 1, r));
                const TbVec obs_4 = TB_SPREAD(obs_1, tb_cell(LANES, 2, r));
                const TbVec obs_5 = TB_SPREAD(obs_1, tb_cell(LANES, 3, r));
                TB_RUNS(f, 0, 96) {
                    const TbVec fma_0 = tb_fma(obs_3, TB_RUN(body_2_1_gates_0, 96 + f), obs_2 * TB_RUN(body_2_1_gates_0, f));
                    const TbVec fma_1 = tb_fma(obs_5, TB_RUN(body_2_1_gates_0, 288 + f), tb_fma(obs_4, TB_RUN(body_2_1_gates_0, 192 + f), fma_0));
                    const TbVec add_2 = fma_1 + TB_RUN(body_2_1_gates_1, f);
                    TB_RUN(add_1, r * 112 + f) = add_2;
                }
            }
            tb_barrier();
            TB_RUNS(f, 0, 32) TB_RUN(&state_carries_0[(t / LANES + 1) * 32 + f], 0) = TB_RUN(&state_carries_0[(t / LANES) * 32 + f], 0);
            TB_ROWS(tile.valid, 1) {
                const TbVec first_2 = TB_SPREAD(first_1, tb_cell(LANES, 0, r));
                const TbVec obs_2 = TB_SPREAD(obs_1, tb_cell(LANES, 0, r));
                const TbVec obs_3 = TB_SPREAD(obs_1, tb_cell(LANES, 1, r));
                const TbVec obs_4 = TB_SPREAD(obs_1, tb_cell(LANES, 2, r));
                const TbVec obs_5 = TB_SPREAD(obs_1, tb_cell(LANES, 3, r));
                TB_RUNS(f, 0, 32) {
                    const TbVec earlier_1 = TB_RUN(&state_carries_0[(t / LANES + 1) * 32 + f], 0);
                    const TbVec hidden_0 = TB_RUN(add_1, r * 112 + f);
                    const TbVec sigmoid_3 = tb_sigmoid(hidden_0);
                    const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, sigmoid_3);
                    const TbVec sigmoid_4 = tb_sigmoid(TB_RUN(add_1, r * 112 + 32 + f));
                    const TbVec memory_0 = tb_where(first_2, tb_splat(0.0f), earlier_1);
                    const TbVec gap_0 = candidate_0 - memory_0;
                    const TbVec state_0 = tb_fma(sigmoid_4, gap_0, memory_0);
                    const TbVec sigmoid_5 = tb_sigmoid(TB_RUN(add_1, r * 112 + 64 + f));
                    const TbVec mul_0 = obs_2 * TB_RUN(body_1_weight_packed_0, f / 16 * 64 + f % 16);
                    const TbVec body_1_weight_0 = TB_RUN(body_1_weight_packed_0, 16 + f / 16 * 64 + f % 16);
                    const TbVec body_1_weight_1 = TB_RUN(body_1_weight_packed_0, 32 + f / 16 * 64 + f % 16);
                    const TbVec fma_0 = tb_fma(obs_4, body_1_weight_1, tb_fma(obs_3, body_1_weight_0, mul_0));
                    const TbVec body_1_weight_2 = TB_RUN(body_1_weight_packed_0, 48 + f / 16 * 64 + f % 16);
                    const TbVec x_0 = tb_fma(obs_5, body_1_weight_2, fma_0) + TB_RUN(body_1_bias_0, f);
                    const TbVec gap_1 = state_0 - x_0;
                    const TbVec output_1 = tb_fma(sigmoid_5, gap_1, x_0);
                    TB_RUN(sigmoid_0, r * 48 + f) = sigmoid_4;
                    TB_RUN(sigmoid_1, r * 48 + f) = sigmoid_3;
                    TB_RUN(earlier_0, r * 48 + f) = earlier_1;
                    TB_RUN(output_0, r * 48 + f) = output_1;
                    TB_RUN(sigmoid_2, r * 48 + f) = sigmoid_5;
                    TB_RUN(&state_carries_0[(t / LANES + 1) * 32 + f], 0) = state_0;
                }
            }
            tb_barrier();
            tb_matmul_from_rows(LANES, tile.valid, actor_0, output_0, actor_weight_0, 1, 32, 2, TB_UNPACKED_TRANSPOSED);
            tb_matmul_from_rows(LANES, tile.valid, critic_0, output_0, critic_weight_0, 1, 32, 1, TB_UNPACKED_TRANSPOSED);
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(-TB_INFINITY);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 2; k++) {
                    const int f = k;
                    const TbVec outputs_1 = TB_CELL(actor_0, f) + tb_splat(actor_bias_0[f]);
                    TB_CELL(outputs_0, f) = outputs_1;
                    total = tb_max(total, outputs_1);
                }
                TB_CELL(largest_0, i) = total;
            }
            TB_CELLS(f, 1) {
                const TbVec value_2 = TB_CELL(critic_0, 0) + tb_splat(critic_bias_0[0]);
                const TbVec target_1 = TB_CELL(target_0, 0);
                const TbVec sub_0 = value_2 - target_1;
                const TbVec miss_0 = sub_0 * sub_0;
                const TbVec eq_0 = tb_eq(miss_0, miss_0);
                const TbVec value_3 = TB_CELL(value_1, 0);
                const TbVec add_2 = value_3 + 0.2f;
                const TbVec sub_1 = value_3 - 0.2f;
                const TbVec lt_1 = tb_lt(value_2, sub_1);
                const TbVec where_1 = tb_where(lt_1, sub_1, value_2);
                const TbVec lt_2 = tb_lt(add_2, where_1);
                const TbVec sub_2 = tb_where(lt_2, add_2, where_1) - target_1;
                const TbVec mul_0 = sub_2 * sub_2;
                const TbVec max_0 = tb_max(miss_0, mul_0);
                const TbVec miss_1 = tb_where(eq_0, max_0, miss_0);
                const TbVec d_max_0 = tb_where(eq_0, tb_splat(0.00012207031f), tb_splat(0.0f));
                const TbVec d_miss_0 = tb_where(tb_eq(miss_0, mul_0), d_max_0 * 0.5f, d_max_0);
                const TbVec d_sub_0 = tb_where(tb_eq(mul_0, max_0), d_miss_0, tb_splat(0.0f)) * sub_2;
                const TbVec d_value_1 = tb_where(lt_1, tb_splat(0.0f), tb_where(lt_2, tb_splat(0.0f), d_sub_0 + d_sub_0));
                const TbVec d_miss_1 = tb_where(eq_0, tb_splat(0.0f), tb_splat(0.00012207031f)) + tb_where(tb_eq(miss_0, max_0), d_miss_0, tb_splat(0.0f));
                const TbVec d_sub_1 = d_miss_1 * sub_0;
                const TbVec d_value_2 = d_value_1 + (d_sub_1 + d_sub_1);
                TB_FOLDED_CELL(all_miss_0, 0) += miss_1;
                TB_FOLDED_CELL(d_critic_bias_0, 0) += d_value_2;
                TB_CELL(d_value_0, 0) = d_value_2;
            }
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(0.0f);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 2; k++) {
                    const int f = k;
                    const TbVec shifted_1 = TB_CELL(outputs_0, f) - TB_CELL(largest_0, 0);
                    const TbVec exp_1 = tb_exp(shifted_1);
                    TB_CELL(shifted_0, f) = shifted_1;
                    TB_CELL(exp_0, f) = exp_1;
                    total += exp_1;
                }
                TB_CELL(sum_0, i) = total;
            }
            tb_accumulate_of(tile, d_critic_weight_parts_0_sums, tb_lane_major(tile, d_value_0, 1), tb_row_major(tile, output_0, 32), 1, 1, 32);
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec log_1 = tb_log(TB_CELL(sum_0, 0));
                TB_CELL(log_0, 0) = log_1;
            }
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(0.0f);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 2; k++) {
                    const int f = k;
                    const TbVec hit_1 = tb_eq(TB_CELL(action_1, 0), tb_splat(f));
                    const TbVec log_probs_0 = TB_CELL(shifted_0, f) - TB_CELL(log_0, 0);
                    const TbVec picked_0 = tb_where(hit_1, log_probs_0, tb_splat(0.0f));
                    TB_CELL(hit_0, f) = hit_1;
                    total += picked_0;
                }
                TB_CELL(found_0, i) = total;
            }
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(0.0f);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 2; k++) {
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
                TB_CELL(sum_1, i) = total;
            }
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec advantage_2 = (TB_CELL(centred_1, 0) - TB_CELL(rest_0, 0)) / TB_CELL(add_0, 0);
                const TbVec loses_0 = tb_lt(advantage_2, tb_splat(0.0f));
                const TbVec log_ratio_0 = TB_CELL(found_0, 0) - TB_CELL(log_prob_1, 0);
                const TbVec ratio_0 = tb_exp(log_ratio_0);
                const TbVec clipped_0 = tb_where(loses_0, tb_lt(ratio_0, tb_splat(0.8f)), tb_lt(tb_splat(1.2f), ratio_0));
                const TbVec where_1 = tb_where(clipped_0, tb_where(loses_0, tb_splat(0.8f), tb_splat(1.2f)), ratio_0);
                const TbVec gain_0 = where_1 * advantage_2;
                const TbVec neg_0 = tb_neg(TB_CELL(sum_1, 0));
                const TbVec sub_0 = ratio_0 - 1.0f;
                const TbVec sub_1 = sub_0 - log_ratio_0;
                const TbVec lt_1 = tb_lt(tb_splat(0.2f), tb_abs(sub_0));
                const TbVec d_ratio_0 = tb_where(clipped_0, tb_splat(0.0f), -0.00048828125f * advantage_2);
                const TbVec d_log_ratio_1 = tb_where(d_ratio_0, d_ratio_0 * ratio_0, tb_splat(0.0f));
                TB_FOLDED_CELL(all_gain_0, 0) += gain_0;
                TB_FOLDED_CELL(summed_4, 0) += neg_0;
                TB_FOLDED_CELL(summed_5, 0) += sub_1;
                TB_FOLDED_CELL(summed_6, 0) += lt_1;
                TB_CELL(d_log_ratio_0, 0) = d_log_ratio_1;
            }
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(0.0f);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 2; k++) {
                    const int f = k;
                    const TbVec probability_1 = TB_CELL(probability_0, f);
                    const TbVec d_log_probs_1 = tb_where(TB_CELL(lt_0, f), 4.8828124e-06f * probability_1, tb_splat(0.0f));
                    const TbVec d_log_probs_2 = tb_fma(4.8828124e-06f * TB_CELL(where_0, f), probability_1, d_log_probs_1);
                    const TbVec d_view_0 = tb_where(TB_CELL(hit_0, f), TB_CELL(d_log_ratio_0, 0), tb_splat(0.0f));
                    const TbVec d_log_probs_3 = d_log_probs_2 + d_view_0;
                    TB_CELL(d_log_probs_0, f) = d_log_probs_3;
                    total += 0.0f - d_log_probs_3;
                }
                TB_CELL(d_log_0, i) = total;
            }
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec d_sum_1 = TB_CELL(d_log_0, 0) / TB_CELL(sum_0, 0);
                TB_CELL(d_sum_0, 0) = d_sum_1;
            }
            tb_barrier();
            TB_CELLS(f, 2) {
                const TbVec d_shifted_1 = tb_fma(TB_CELL(d_sum_0, 0), TB_CELL(exp_0, f), TB_CELL(d_log_probs_0, f));
                TB_FOLDED_CELL(d_actor_bias_0, f) += d_shifted_1;
                TB_CELL(d_shifted_0, f) = d_shifted_1;
            }
            tb_barrier();
            tb_accumulate_of(tile, d_actor_weight_parts_0_sums, tb_lane_major(tile, d_shifted_0, 2), tb_row_major(tile, output_0, 32), 2, 1, 32);
            tb_barrier();
            TB_RUNS(f, 0, 32) TB_RUN(&d_earlier_carries_0[(t / LANES) * 32 + f], 0) = TB_RUN(&d_earlier_carries_0[(t / LANES + 1) * 32 + f], 0);
            TB_ROWS(tile.valid, -1) {
                const TbVec d_value_1 = TB_SPREAD(d_value_0, tb_cell(LANES, 0, r));
                const TbVec d_shifted_1 = TB_SPREAD(d_shifted_0, tb_cell(LANES, 0, r));
                const TbVec d_shifted_2 = TB_SPREAD(d_shifted_0, tb_cell(LANES, 1, r));
                const TbVec first_2 = TB_SPREAD(first_1, tb_cell(LANES, 0, r));
                const TbVec obs_2 = TB_SPREAD(obs_1, tb_cell(LANES, 0, r));
                const TbVec obs_3 = TB_SPREAD(obs_1, tb_cell(LANES, 1, r));
                const TbVec obs_4 = TB_SPREAD(obs_1, tb_cell(LANES, 2, r));
                const TbVec obs_5 = TB_SPREAD(obs_1, tb_cell(LANES, 3, r));
                TB_RUNS(f, 0, 32) {
                    const TbVec d_state_0 = TB_RUN(&d_earlier_carries_0[(t / LANES) * 32 + f], 0);
                    const TbVec fma_0 = tb_fma(d_shifted_2, TB_RUN(actor_weight_0, 32 + f), d_shifted_1 * TB_RUN(actor_weight_0, f));
                    const TbVec d_output_0 = (d_value_1 * TB_RUN(critic_weight_0, f)) + fma_0;
                    const TbVec sigmoid_3 = TB_RUN(sigmoid_2, r * 48 + f);
                    const TbVec d_gap_0 = d_output_0 * sigmoid_3;
                    const TbVec sigmoid_4 = TB_RUN(sigmoid_0, r * 48 + f);
                    const TbVec d_x_1 = d_output_0 - d_gap_0;
                    const TbVec d_state_1 = d_state_0 + d_gap_0;
                    const TbVec d_gap_1 = d_state_1 * sigmoid_4;
                    const TbVec d_earlier_0 = tb_where(first_2, tb_splat(0.0f), d_state_1 - d_gap_1);
                    const TbVec hidden_0 = TB_RUN(add_1, r * 112 + f);
                    const TbVec le_0 = tb_le(tb_splat(0.0f), hidden_0);
                    const TbVec sigmoid_5 = TB_RUN(sigmoid_1, r * 48 + f);
                    const TbVec candidate_0 = tb_where(le_0, hidden_0 + 0.5f, sigmoid_5);
                    const TbVec memory_0 = tb_where(first_2, tb_splat(0.0f), TB_RUN(earlier_0, r * 48 + f));
                    const TbVec gap_0 = candidate_0 - memory_0;
                    const TbVec state_0 = tb_fma(sigmoid_4, gap_0, memory_0);
                    const TbVec mul_0 = obs_2 * TB_RUN(body_1_weight_packed_0, f / 16 * 64 + f % 16);
                    const TbVec body_1_weight_0 = TB_RUN(body_1_weight_packed_0, 16 + f / 16 * 64 + f % 16);
                    const TbVec body_1_weight_1 = TB_RUN(body_1_weight_packed_0, 32 + f / 16 * 64 + f % 16);
                    const TbVec fma_1 = tb_fma(obs_4, body_1_weight_1, tb_fma(obs_3, body_1_weight_0, mul_0));
                    const TbVec body_1_weight_2 = TB_RUN(body_1_weight_packed_0, 48 + f / 16 * 64 + f % 16);
                    const TbVec x_0 = tb_fma(obs_5, body_1_weight_2, fma_1) + TB_RUN(body_1_bias_0, f);
                    const TbVec gap_1 = state_0 - x_0;
                    const TbVec d_highway_0 = (d_output_0 * gap_1) * (sigmoid_3 * (1.0f - sigmoid_3));
                    const TbVec d_gate_0 = (d_state_1 * gap_0) * (sigmoid_4 * (1.0f - sigmoid_4));
                    const TbVec d_hidden_0 = tb_fma(tb_where(le_0, tb_splat(0.0f), d_gap_1), sigmoid_5 * (1.0f - sigmoid_5), tb_where(le_0, d_gap_1, tb_splat(0.0f)));
                    TB_RUN(d_body_1_bias_0, r % TB_WIDTH * 48 + f) += d_x_1;
                    TB_RUN(d_x_0, r * 48 + f) = d_x_1;
                    TB_RUN(d_add_0, r * 112 + 64 + f) = d_highway_0;
                    TB_RUN(d_add_0, r * 112 + 32 + f) = d_gate_0;
                    TB_RUN(d_add_0, r * 112 + f) = d_hidden_0;
                    TB_RUN(&d_earlier_carries_0[(t / LANES) * 32 + f], 0) = d_earlier_0;
                }
            }
            tb_barrier();
            tb_accumulate_of(tile, d_body_1_weight_parts_0_sums, tb_row_major(tile, d_x_0, 32), tb_lane_major(tile, obs_1, 4), 32, 1, 4);
            tb_barrier();
            TB_ROWS(tile.valid, 1) {
                TB_RUNS(f, 0, 96) {
                    const TbVec d_add_1 = TB_RUN(d_add_0, r * 112 + f);
                    TB_RUN(d_body_2_1_gates_0, r % TB_WIDTH * 112 + f) += d_add_1;
                }
            }
            tb_accumulate_of(tile, d_body_2_1_gates_parts_0_sums, tb_lane_major(tile, obs_1, 4), tb_row_major(tile, d_add_0, 96), 4, 1, 96);
            tb_barrier();
        }
    }
    tb_batch_reduce(tb_strip_of(tile), summed_parts_0 + (size_t)task * 16, summed_1, 1, TB_SUM);
    tb_batch_reduce(tb_strip_of(tile), summed_parts_1 + (size_t)task * 16, summed_2, 1, TB_SUM);
    tb_batch_reduce(tb_strip_of(tile), summed_parts_2 + (size_t)task * 16, summed_3, 1, TB_SUM);
    tb_batch_reduce(tb_strip_of(tile), all_gain_parts_0 + (size_t)task * 16, all_gain_0, 1, TB_SUM);
    tb_batch_reduce(tb_strip_of(tile), all_miss_parts_0 + (size_t)task * 16, all_miss_0, 1, TB_SUM);
    tb_batch_reduce(tb_strip_of(tile), summed_parts_3 + (size_t)task * 16, summed_4, 1, TB_SUM);
    tb_batch_reduce(tb_strip_of(tile), summed_parts_4 + (size_t)task * 16, summed_5, 1, TB_SUM);
    tb_batch_reduce(tb_strip_of(tile), summed_parts_5 + (size_t)task * 16, summed_6, 1, TB_SUM);
    tb_batch_reduce(tb_strip_of(tile), d_critic_bias_parts_0 + (size_t)task * 16, d_critic_bias_0, 1, TB_SUM);
    tb_flush(tile, d_critic_weight_parts_0 + (size_t)task * 32, d_critic_weight_parts_0_sums, 1, 32);
    tb_batch_reduce(tb_strip_of(tile), d_actor_bias_parts_0 + (size_t)task * 16, d_actor_bias_0, 2, TB_SUM);
    tb_flush(tile, d_actor_weight_parts_0 + (size_t)task * 64, d_actor_weight_parts_0_sums, 2, 32);
    tb_batch_reduce_rows(tb_strip_of(tile), d_body_2_1_gates_parts_1 + (size_t)task * 96, d_body_2_1_gates_0, 96, TB_SUM);
    tb_flush(tile, d_body_2_1_gates_parts_0 + (size_t)task * 384, d_body_2_1_gates_parts_0_sums, 4, 96);
    tb_batch_reduce_rows(tb_strip_of(tile), d_body_1_bias_parts_0 + (size_t)task * 32, d_body_1_bias_0, 32, TB_SUM);
    tb_flush(tile, d_body_1_weight_parts_0 + (size_t)task * 128, d_body_1_weight_parts_0_sums, 32, 4);
    tb_barrier();
    TB_KERNEL_END();
}

/*
 * Spec lines: 12-13, 20
 * Cut: ranks exchange its results
 * Tasks: 16, run by each of up to 8 ranks
 * Cost: 747 FLOP, 32.3 kB, an estimated 1.11 us
 */
TB_KERNEL(tb_train_8_subtotals_8, 1) {
    TB_KERNEL_BEGIN(1);
    if (task < 1) {
        float *const summed_parts_0 = (float *)(arena + 549888); /* [8][16] */
        float *const message_0 = (float *)(arena + 518656); /* [896] */
        tb_partial_sum(message_0 + 0, summed_parts_0, 0, 1, 8, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 2) {
        float *const summed_parts_0 = (float *)(arena + 550400); /* [8][16] */
        float *const message_0 = (float *)(arena + 518656); /* [896] */
        tb_partial_sum(message_0 + 16, summed_parts_0, 0, 1, 8, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 3) {
        float *const summed_parts_0 = (float *)(arena + 185984); /* [8][16] */
        float *const message_0 = (float *)(arena + 518656); /* [896] */
        tb_partial_sum(message_0 + 32, summed_parts_0, 0, 1, 8, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 4) {
        float *const summed_parts_0 = (float *)(arena + 186688); /* [8][16] */
        float *const message_0 = (float *)(arena + 518656); /* [896] */
        tb_partial_sum(message_0 + 48, summed_parts_0, 0, 1, 8, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 5) {
        float *const summed_parts_0 = (float *)(arena + 190336); /* [8][16] */
        float *const message_0 = (float *)(arena + 518656); /* [896] */
        tb_partial_sum(message_0 + 64, summed_parts_0, 0, 1, 8, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 6) {
        float *const all_gain_parts_0 = (float *)(arena + 548352); /* [8][16] */
        float *const message_0 = (float *)(arena + 518656); /* [896] */
        tb_partial_sum(message_0 + 80, all_gain_parts_0, 0, 1, 8, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 7) {
        float *const all_miss_parts_0 = (float *)(arena + 548864); /* [8][16] */
        float *const message_0 = (float *)(arena + 518656); /* [896] */
        tb_partial_sum(message_0 + 96, all_miss_parts_0, 0, 1, 8, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 8) {
        float *const summed_parts_0 = (float *)(arena + 549376); /* [8][16] */
        float *const message_0 = (float *)(arena + 518656); /* [896] */
        tb_partial_sum(message_0 + 112, summed_parts_0, 0, 1, 8, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 9) {
        float *const d_critic_bias_parts_0 = (float *)(arena + 550912); /* [8][16] */
        float *const message_0 = (float *)(arena + 518656); /* [896] */
        tb_partial_sum(message_0 + 128, d_critic_bias_parts_0, 0, 1, 8, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 10) {
        float *const d_critic_weight_parts_0 = (float *)(arena + 189312); /* [8][32] */
        float *const message_0 = (float *)(arena + 518656); /* [896] */
        tb_partial_sum(message_0 + 144, d_critic_weight_parts_0, 0, 32, 8, 32, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 11) {
        float *const d_actor_bias_parts_0 = (float *)(arena + 551424); /* [8][16] */
        float *const message_0 = (float *)(arena + 518656); /* [896] */
        tb_partial_sum(message_0 + 176, d_actor_bias_parts_0, 0, 2, 8, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 12) {
        float *const d_actor_weight_parts_0 = (float *)(arena + 529920); /* [8][64] */
        float *const message_0 = (float *)(arena + 518656); /* [896] */
        tb_partial_sum(message_0 + 192, d_actor_weight_parts_0, 0, 64, 8, 64, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 13) {
        float *const d_body_2_1_gates_parts_0 = (float *)(arena + 551936); /* [8][96] */
        float *const message_0 = (float *)(arena + 518656); /* [896] */
        tb_partial_sum(message_0 + 256, d_body_2_1_gates_parts_0, 0, 96, 8, 96, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 14) {
        float *const d_body_2_1_gates_parts_0 = (float *)(arena + 536064); /* [8][384] */
        float *const message_0 = (float *)(arena + 518656); /* [896] */
        tb_partial_sum(message_0 + 352, d_body_2_1_gates_parts_0, 0, 384, 8, 384, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 15) {
        float *const d_body_1_bias_parts_0 = (float *)(arena + 555008); /* [8][32] */
        float *const message_0 = (float *)(arena + 518656); /* [896] */
        tb_partial_sum(message_0 + 736, d_body_1_bias_parts_0, 0, 32, 8, 32, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 16) {
        float *const d_body_1_weight_parts_0 = (float *)(arena + 531968); /* [8][128] */
        float *const message_0 = (float *)(arena + 518656); /* [896] */
        tb_partial_sum(message_0 + 768, d_body_1_weight_parts_0, 0, 128, 8, 128, TB_SUM, loops.rank, loops.ranks);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 12-13, 20
 * Cut: it combines results over all the rows of the kernel before
 * Tasks: 6
 * Cost: 132 kFLOP, 191 kB, an estimated 10.6 us
 */
TB_KERNEL(tb_train_9_tensors, 1) {
    TB_KERNEL_BEGIN(1);
    if (task < 1) {
        float *const metric_learning_rate_0 = (float *)(arena + 185088); /* variable */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 85888); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 86016); /* variable */
        float *const setting_lr_0 = (float *)(arena + 86208); /* variable */
        TB_ELEMENTS(f, 0, 1) {
            const TbVec div_0 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec fma_0 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_0), tb_splat(0.5f));
            const TbVec far_0 = tb_le(tb_splat(0.5f), fma_0);
            const TbVec add_0 = tb_where(far_0, tb_splat(1.0f), tb_splat(0.0f)) + (fma_0 - far_0);
            const TbVec value_0 = add_0 * tb_splat(setting_lr_0[0]);
            const TbVec add_1 = tb_splat(metric_learning_rate_0[0]) + value_0;
            metric_learning_rate_0[0] = tb_first(add_1);
        }
    } else if (task < 2) {
        float *const summed_parts_0 = (float *)(arena + 549888); /* [8][16] */
        float *const message_0 = (float *)(arena + 518656); /* [896] */
        float *const summed_0 = (float *)(arena + 186496);
        float *const metric_approx_kl_0 = (float *)(arena + 184768); /* variable */
        tb_combine_ranks(summed_0, summed_parts_0, 0, 1, 8, 16, TB_SUM, message_0 + 0, loops.ranks, 8);
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec add_0 = tb_splat(metric_approx_kl_0[0]) + (tb_splat(summed_0[0]) / 2048.0f);
            metric_approx_kl_0[0] = tb_first(add_0);
        }
    } else if (task < 3) {
        float *const summed_parts_0 = (float *)(arena + 550400); /* [8][16] */
        float *const message_0 = (float *)(arena + 518656); /* [896] */
        float *const summed_0 = (float *)(arena + 187200);
        float *const metric_clip_fraction_0 = (float *)(arena + 184832); /* variable */
        tb_combine_ranks(summed_0, summed_parts_0, 0, 1, 8, 16, TB_SUM, message_0 + 16, loops.ranks, 8);
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec add_0 = tb_splat(metric_clip_fraction_0[0]) + (tb_splat(summed_0[0]) / 2048.0f);
            metric_clip_fraction_0[0] = tb_first(add_0);
        }
    } else if (task < 4) {
        float *const summed_parts_0 = (float *)(arena + 185984); /* [8][16] */
        float *const message_0 = (float *)(arena + 518656); /* [896] */
        float *const summed_0 = (float *)(arena + 187264);
        float *const summed_parts_1 = (float *)(arena + 186688); /* [8][16] */
        float *const summed_1 = (float *)(arena + 187328);
        float *const summed_parts_2 = (float *)(arena + 190336); /* [8][16] */
        float *const summed_2 = (float *)(arena + 187392);
        float *const metric_explained_variance_0 = (float *)(arena + 185024); /* variable */
        float *const all_advantage_0 = (float *)(arena + 186624);
        tb_combine_ranks(summed_0, summed_parts_0, 0, 1, 8, 16, TB_SUM, message_0 + 32, loops.ranks, 8);
        tb_combine_ranks(summed_1, summed_parts_1, 0, 1, 8, 16, TB_SUM, message_0 + 48, loops.ranks, 8);
        tb_combine_ranks(summed_2, summed_parts_2, 0, 1, 8, 16, TB_SUM, message_0 + 64, loops.ranks, 8);
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec square_0 = tb_splat(summed_0[0]) / 2048.0f;
            const TbVec div_0 = tb_splat(summed_1[0]) / 2048.0f;
            const TbVec variance_0 = tb_fnma(div_0, div_0, square_0);
            const TbVec div_1 = tb_splat(all_advantage_0[0]) / 2048.0f;
            const TbVec div_2 = tb_fnma(div_1, div_1, tb_splat(summed_2[0]) / 2048.0f) / variance_0;
            const TbVec explained_0 = tb_where(tb_lt(1e-05f * square_0, variance_0), 1.0f - div_2, tb_splat(TB_NAN));
            const TbVec add_0 = tb_splat(metric_explained_variance_0[0]) + explained_0;
            metric_explained_variance_0[0] = tb_first(add_0);
        }
    } else if (task < 5) {
        float *const all_gain_parts_0 = (float *)(arena + 548352); /* [8][16] */
        float *const message_0 = (float *)(arena + 518656); /* [896] */
        float *const all_gain_0 = (float *)(arena + 187456);
        float *const all_miss_parts_0 = (float *)(arena + 548864); /* [8][16] */
        float *const all_miss_0 = (float *)(arena + 187520);
        float *const summed_parts_0 = (float *)(arena + 549376); /* [8][16] */
        float *const summed_0 = (float *)(arena + 187584);
        float *const metric_policy_loss_0 = (float *)(arena + 185280); /* variable */
        float *const metric_value_loss_0 = (float *)(arena + 185344); /* variable */
        float *const metric_entropy_0 = (float *)(arena + 184896); /* variable */
        float *const non_finite_1_0 = (float *)(arena + 185408); /* variable */
        tb_combine_ranks(all_gain_0, all_gain_parts_0, 0, 1, 8, 16, TB_SUM, message_0 + 80, loops.ranks, 8);
        tb_combine_ranks(all_miss_0, all_miss_parts_0, 0, 1, 8, 16, TB_SUM, message_0 + 96, loops.ranks, 8);
        tb_combine_ranks(summed_0, summed_parts_0, 0, 1, 8, 16, TB_SUM, message_0 + 112, loops.ranks, 8);
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec sub_0 = tb_splat(metric_policy_loss_0[0]) - (tb_splat(all_gain_0[0]) / 2048.0f);
            metric_policy_loss_0[0] = tb_first(sub_0);
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec value_loss_0 = 0.5f * (tb_splat(all_miss_0[0]) / 2048.0f);
            const TbVec add_0 = tb_splat(metric_value_loss_0[0]) + value_loss_0;
            metric_value_loss_0[0] = tb_first(add_0);
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec entropy_0 = tb_splat(summed_0[0]) / 2048.0f;
            const TbVec add_0 = tb_splat(metric_entropy_0[0]) + entropy_0;
            metric_entropy_0[0] = tb_first(add_0);
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec entropy_0 = tb_splat(summed_0[0]) / 2048.0f;
            const TbVec value_loss_0 = 0.5f * (tb_splat(all_miss_0[0]) / 2048.0f);
            const TbVec sub_0 = (0.5f * value_loss_0) - (tb_splat(all_gain_0[0]) / 2048.0f);
            const TbVec fma_0 = tb_fma(tb_fnma(tb_splat(0.01f), entropy_0, sub_0), tb_splat(9.094947e-13f), tb_splat(non_finite_1_0[0]));
            non_finite_1_0[0] = tb_first(fma_0);
        }
    } else if (task < 6) {
        float *const d_critic_bias_parts_0 = (float *)(arena + 550912); /* [8][16] */
        float *const message_0 = (float *)(arena + 518656); /* [896] */
        float *const d_critic_bias_0 = (float *)(arena + 187648); /* [1] */
        float *const d_critic_weight_parts_0 = (float *)(arena + 189312); /* [8][32] */
        float *const d_critic_weight_0 = (float *)(arena + 187712); /* [1][32] */
        float *const d_actor_bias_parts_0 = (float *)(arena + 551424); /* [8][16] */
        float *const d_actor_bias_0 = (float *)(arena + 187840); /* [2] */
        float *const d_actor_weight_parts_0 = (float *)(arena + 529920); /* [8][64] */
        float *const d_actor_weight_0 = (float *)(arena + 187904); /* [2][32] */
        float *const d_body_2_1_gates_parts_0 = (float *)(arena + 551936); /* [8][96] */
        float *const d_body_2_1_gates_0 = (float *)(arena + 188160); /* [96] */
        float *const d_body_2_1_gates_parts_1 = (float *)(arena + 536064); /* [8][384] */
        float *const d_body_2_1_gates_1 = (float *)(arena + 522240); /* [4][96] */
        float *const d_body_1_bias_parts_0 = (float *)(arena + 555008); /* [8][32] */
        float *const d_body_1_bias_0 = (float *)(arena + 188544); /* [32] */
        float *const d_body_1_weight_parts_0 = (float *)(arena + 531968); /* [8][128] */
        float *const d_body_1_weight_0 = (float *)(arena + 188672); /* [32][4] */
        int64_t *const optimizer_body_1_weight_step_0 = (int64_t *)(arena + 52928); /* variable */
        int64_t *const add_0 = (int64_t *)(arena + 189184);
        int64_t *const optimizer_body_1_bias_step_0 = (int64_t *)(arena + 52224); /* variable */
        int64_t *const add_1 = (int64_t *)(arena + 189248);
        int64_t *const optimizer_body_2_1_gates_weight_step_0 = (int64_t *)(arena + 65792); /* variable */
        int64_t *const add_2 = (int64_t *)(arena + 190848);
        int64_t *const optimizer_actor_weight_step_0 = (int64_t *)(arena + 51776); /* variable */
        int64_t *const add_3 = (int64_t *)(arena + 190912);
        int64_t *const optimizer_actor_bias_step_0 = (int64_t *)(arena + 51392); /* variable */
        int64_t *const add_4 = (int64_t *)(arena + 523776);
        int64_t *const optimizer_critic_weight_step_0 = (int64_t *)(arena + 78464); /* variable */
        int64_t *const add_5 = (int64_t *)(arena + 523840);
        int64_t *const optimizer_critic_bias_step_0 = (int64_t *)(arena + 78208); /* variable */
        int64_t *const add_6 = (int64_t *)(arena + 523904);
        float *const body_2_1_gates_weight_0 = (float *)(arena + 960); /* variable [96][32] */
        float *const d_body_1_bias_1 = (float *)(arena + 523968); /* [1][32] */
        float *const body_1_bias_0 = (float *)(arena + 320); /* variable [32] */
        float *const d_body_2_1_gates_weight_0 = (float *)(arena + 556032); /* [96][32] */
        float *const d_body_1_weight_1 = (float *)(arena + 524096); /* [32][4] */
        float *const body_1_weight_0 = (float *)(arena + 448); /* variable [32][4] */
        float *const d_body_2_1_gates_weight_1 = (float *)(arena + 568320); /* [96][32] */
        float *const sum_0 = (float *)(arena + 524608);
        float *const sum_1 = (float *)(arena + 524672);
        float *const sum_2 = (float *)(arena + 524736);
        float *const squares_0 = (float *)(arena + 524800);
        float *const d_body_1_weight_2 = (float *)(arena + 524864); /* [32][4] */
        float *const sum_3 = (float *)(arena + 525376);
        float *const d_body_1_bias_2 = (float *)(arena + 525440); /* [32] */
        float *const sum_4 = (float *)(arena + 525568);
        float *const d_body_2_1_gates_weight_2 = (float *)(arena + 580608); /* [96][32] */
        float *const optimizer_body_1_weight_m_0 = (float *)(arena + 52416); /* variable [32][4] */
        float *const optimizer_body_1_weight_v_0 = (float *)(arena + 52992); /* variable [32][4] */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 85888); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 86016); /* variable */
        float *const setting_lr_0 = (float *)(arena + 86208); /* variable */
        float *const optimizer_body_1_bias_m_0 = (float *)(arena + 52096); /* variable [32] */
        float *const optimizer_body_1_bias_v_0 = (float *)(arena + 52288); /* variable [32] */
        float *const optimizer_body_2_1_gates_weight_m_0 = (float *)(arena + 53504); /* variable [96][32] */
        float *const optimizer_body_2_1_gates_weight_v_0 = (float *)(arena + 65856); /* variable [96][32] */
        float *const optimizer_actor_weight_m_0 = (float *)(arena + 51520); /* variable [2][32] */
        float *const optimizer_actor_weight_v_0 = (float *)(arena + 51840); /* variable [2][32] */
        float *const actor_weight_0 = (float *)(arena + 64); /* variable [2][32] */
        float *const optimizer_actor_bias_m_0 = (float *)(arena + 51328); /* variable [2] */
        float *const optimizer_actor_bias_v_0 = (float *)(arena + 51456); /* variable [2] */
        float *const actor_bias_0 = (float *)(arena + 0); /* variable [2] */
        float *const optimizer_critic_weight_m_0 = (float *)(arena + 78336); /* variable [1][32] */
        float *const optimizer_critic_weight_v_0 = (float *)(arena + 78528); /* variable [1][32] */
        float *const critic_weight_0 = (float *)(arena + 46080); /* variable [1][32] */
        float *const optimizer_critic_bias_m_0 = (float *)(arena + 78144); /* variable [1] */
        float *const fma_0 = (float *)(arena + 525632); /* [1] */
        float *const optimizer_critic_bias_v_0 = (float *)(arena + 78272); /* variable [1] */
        float *const fma_1 = (float *)(arena + 525696); /* [1] */
        float *const critic_bias_0 = (float *)(arena + 46016); /* variable [1] */
        tb_combine_ranks(d_critic_bias_0, d_critic_bias_parts_0, 0, 1, 8, 16, TB_SUM, message_0 + 128, loops.ranks, 8);
        tb_combine_ranks(d_critic_weight_0, d_critic_weight_parts_0, 0, 32, 8, 32, TB_SUM, message_0 + 144, loops.ranks, 8);
        tb_combine_ranks(d_actor_bias_0, d_actor_bias_parts_0, 0, 2, 8, 16, TB_SUM, message_0 + 176, loops.ranks, 8);
        tb_combine_ranks(d_actor_weight_0, d_actor_weight_parts_0, 0, 64, 8, 64, TB_SUM, message_0 + 192, loops.ranks, 8);
        tb_combine_ranks(d_body_2_1_gates_0, d_body_2_1_gates_parts_0, 0, 96, 8, 96, TB_SUM, message_0 + 256, loops.ranks, 8);
        tb_combine_ranks(d_body_2_1_gates_1, d_body_2_1_gates_parts_1, 0, 384, 8, 384, TB_SUM, message_0 + 352, loops.ranks, 8);
        tb_combine_ranks(d_body_1_bias_0, d_body_1_bias_parts_0, 0, 32, 8, 32, TB_SUM, message_0 + 736, loops.ranks, 8);
        tb_combine_ranks(d_body_1_weight_0, d_body_1_weight_parts_0, 0, 128, 8, 128, TB_SUM, message_0 + 768, loops.ranks, 8);
        TB_ELEMENTS(f, 0, 1) {
            const int64_t add_7 = (optimizer_body_1_weight_step_0[0] + 1LL);
            add_0[0] = add_7;
        }
        TB_ELEMENTS(f, 0, 1) {
            const int64_t add_7 = (optimizer_body_1_bias_step_0[0] + 1LL);
            add_1[0] = add_7;
        }
        TB_ELEMENTS(f, 0, 1) {
            const int64_t add_7 = (optimizer_body_2_1_gates_weight_step_0[0] + 1LL);
            add_2[0] = add_7;
        }
        TB_ELEMENTS(f, 0, 1) {
            const int64_t add_7 = (optimizer_actor_weight_step_0[0] + 1LL);
            add_3[0] = add_7;
        }
        TB_ELEMENTS(f, 0, 1) {
            const int64_t add_7 = (optimizer_actor_bias_step_0[0] + 1LL);
            add_4[0] = add_7;
        }
        TB_ELEMENTS(f, 0, 1) {
            const int64_t add_7 = (optimizer_critic_weight_step_0[0] + 1LL);
            add_5[0] = add_7;
        }
        TB_ELEMENTS(f, 0, 1) {
            const int64_t add_7 = (optimizer_critic_bias_step_0[0] + 1LL);
            add_6[0] = add_7;
        }
        tb_barrier();
        tb_product(d_body_1_bias_1, d_body_2_1_gates_0, body_2_1_gates_weight_0, 0, 1, 1, 96, 32, false, false);
        tb_product(d_body_2_1_gates_weight_0, d_body_2_1_gates_0, body_1_bias_0, 0, 96, 96, 1, 32, true, false);
        tb_product(d_body_1_weight_1, body_2_1_gates_weight_0, d_body_2_1_gates_1, 0, 32, 32, 96, 4, true, true);
        tb_product(d_body_2_1_gates_weight_1, d_body_2_1_gates_1, body_1_weight_0, 0, 96, 96, 4, 32, true, true);
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 64) {
                const TbVec mul_0 = TB_RUN(d_actor_weight_0, f) * 9.536743e-07f;
                total += tb_below(f, 64, mul_0 * mul_0, 0.0f);
            }
            tb_total(sum_0, total, TB_SUM);
        }
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 2) {
                const TbVec mul_0 = TB_RUN(d_actor_bias_0, f) * 9.536743e-07f;
                total += tb_below(f, 2, mul_0 * mul_0, 0.0f);
            }
            tb_total(sum_1, total, TB_SUM);
        }
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 32) {
                const TbVec mul_0 = TB_RUN(d_critic_weight_0, f) * 9.536743e-07f;
                total += tb_below(f, 32, mul_0 * mul_0, 0.0f);
            }
            tb_total(sum_2, total, TB_SUM);
        }
        tb_barrier();
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 128) {
                const TbVec d_body_1_weight_3 = TB_RUN(d_body_1_weight_1, f) + TB_RUN(d_body_1_weight_0, f);
                const TbVec mul_0 = d_body_1_weight_3 * 9.536743e-07f;
                TB_RUN(d_body_1_weight_2, f) = d_body_1_weight_3;
                total += tb_below(f, 128, mul_0 * mul_0, 0.0f);
            }
            tb_total(squares_0, total, TB_SUM);
        }
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 32) {
                const TbVec d_body_1_bias_3 = TB_RUN(d_body_1_bias_1, f) + TB_RUN(d_body_1_bias_0, f);
                const TbVec mul_0 = d_body_1_bias_3 * 9.536743e-07f;
                TB_RUN(d_body_1_bias_2, f) = d_body_1_bias_3;
                total += tb_below(f, 32, mul_0 * mul_0, 0.0f);
            }
            tb_total(sum_3, total, TB_SUM);
        }
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 3072) {
                const TbVec d_body_2_1_gates_weight_3 = TB_RUN(d_body_2_1_gates_weight_0, f) + TB_RUN(d_body_2_1_gates_weight_1, f);
                const TbVec mul_0 = d_body_2_1_gates_weight_3 * 9.536743e-07f;
                TB_RUN(d_body_2_1_gates_weight_2, f) = d_body_2_1_gates_weight_3;
                total += tb_below(f, 3072, mul_0 * mul_0, 0.0f);
            }
            tb_total(sum_4, total, TB_SUM);
        }
        tb_barrier();
        {
            const TbVec mul_0 = tb_splat(d_critic_bias_0[0]) * 9.536743e-07f;
            const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_3[0]);
            const TbVec squares_2 = squares_1 + tb_splat(sum_4[0]);
            const TbVec squares_3 = squares_2 + tb_splat(sum_0[0]);
            const TbVec squares_4 = squares_3 + tb_splat(sum_1[0]);
            const TbVec squares_5 = squares_4 + tb_splat(sum_2[0]);
            const TbVec squares_6 = tb_fma(mul_0, mul_0, squares_5);
            const TbVec fma_2 = tb_fma(tb_splat(0.0f), squares_6, tb_sqrt(squares_6) * 1048576.0f);
            const TbVec scale_0 = tb_min(tb_splat(1.0f), 0.5f / (fma_2 + 1e-06f));
            const TbVec div_0 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec fma_3 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_0), tb_splat(0.5f));
            const TbVec far_0 = tb_le(tb_splat(0.5f), fma_3);
            const TbVec add_7 = tb_where(far_0, tb_splat(1.0f), tb_splat(0.0f)) + (fma_3 - far_0);
            const TbVec value_0 = add_7 * tb_splat(setting_lr_0[0]);
            const TbVec fnma_0 = tb_fnma(value_0, tb_splat(0.0f), tb_splat(1.0f));
            const TbVec cast_0 = tb_splat((float)(optimizer_body_1_weight_step_0[0] + 1LL));
            const TbVec mul_1 = 0.5f * cast_0;
            const TbVec half_0 = tb_tanh(mul_1 * -0.105360515f);
            const TbVec rate_0 = value_0 / ((2.0f * half_0) / (half_0 - 1.0f));
            const TbVec half_1 = tb_tanh(mul_1 * -0.0010005003f);
            const TbVec div_1 = 1.0f / tb_sqrt((2.0f * half_1) / (half_1 - 1.0f));
            TB_RUNS(f, 0, 128) {
                const TbVec gradient_0 = TB_RUN(d_body_1_weight_2, f) * scale_0;
                const TbVec optimizer_body_1_weight_m_1 = TB_RUN(optimizer_body_1_weight_m_0, f);
                const TbVec gap_0 = gradient_0 - optimizer_body_1_weight_m_1;
                const TbVec fma_4 = tb_fma(tb_splat(0.1f), gap_0, optimizer_body_1_weight_m_1);
                const TbVec fma_5 = tb_fma(0.001f * gradient_0, gradient_0, 0.999f * TB_RUN(optimizer_body_1_weight_v_0, f));
                const TbVec deviation_0 = tb_fma(tb_sqrt(fma_5), div_1, tb_splat(1e-08f));
                const TbVec sub_0 = (TB_RUN(body_1_weight_0, f) * fnma_0) - ((rate_0 * fma_4) / deviation_0);
                TB_RUN(optimizer_body_1_weight_m_0, f) = fma_4;
                TB_RUN(optimizer_body_1_weight_v_0, f) = fma_5;
                TB_RUN(body_1_weight_0, f) = sub_0;
            }
        }
        {
            const TbVec mul_0 = tb_splat(d_critic_bias_0[0]) * 9.536743e-07f;
            const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_3[0]);
            const TbVec squares_2 = squares_1 + tb_splat(sum_4[0]);
            const TbVec squares_3 = squares_2 + tb_splat(sum_0[0]);
            const TbVec squares_4 = squares_3 + tb_splat(sum_1[0]);
            const TbVec squares_5 = squares_4 + tb_splat(sum_2[0]);
            const TbVec squares_6 = tb_fma(mul_0, mul_0, squares_5);
            const TbVec fma_2 = tb_fma(tb_splat(0.0f), squares_6, tb_sqrt(squares_6) * 1048576.0f);
            const TbVec scale_0 = tb_min(tb_splat(1.0f), 0.5f / (fma_2 + 1e-06f));
            const TbVec div_0 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec fma_3 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_0), tb_splat(0.5f));
            const TbVec far_0 = tb_le(tb_splat(0.5f), fma_3);
            const TbVec add_7 = tb_where(far_0, tb_splat(1.0f), tb_splat(0.0f)) + (fma_3 - far_0);
            const TbVec value_0 = add_7 * tb_splat(setting_lr_0[0]);
            const TbVec fnma_0 = tb_fnma(value_0, tb_splat(0.0f), tb_splat(1.0f));
            const TbVec mul_1 = 0.5f * tb_splat((float)(optimizer_body_1_bias_step_0[0] + 1LL));
            const TbVec half_0 = tb_tanh(mul_1 * -0.105360515f);
            const TbVec rate_0 = value_0 / ((2.0f * half_0) / (half_0 - 1.0f));
            const TbVec half_1 = tb_tanh(mul_1 * -0.0010005003f);
            const TbVec div_1 = 1.0f / tb_sqrt((2.0f * half_1) / (half_1 - 1.0f));
            TB_RUNS(f, 0, 32) {
                const TbVec gradient_0 = TB_RUN(d_body_1_bias_2, f) * scale_0;
                const TbVec optimizer_body_1_bias_m_1 = TB_RUN(optimizer_body_1_bias_m_0, f);
                const TbVec gap_0 = gradient_0 - optimizer_body_1_bias_m_1;
                const TbVec fma_4 = tb_fma(tb_splat(0.1f), gap_0, optimizer_body_1_bias_m_1);
                const TbVec fma_5 = tb_fma(0.001f * gradient_0, gradient_0, 0.999f * TB_RUN(optimizer_body_1_bias_v_0, f));
                const TbVec deviation_0 = tb_fma(tb_sqrt(fma_5), div_1, tb_splat(1e-08f));
                const TbVec sub_0 = (TB_RUN(body_1_bias_0, f) * fnma_0) - ((rate_0 * fma_4) / deviation_0);
                TB_RUN(optimizer_body_1_bias_m_0, f) = fma_4;
                TB_RUN(optimizer_body_1_bias_v_0, f) = fma_5;
                TB_RUN(body_1_bias_0, f) = sub_0;
            }
        }
        {
            const TbVec mul_0 = tb_splat(d_critic_bias_0[0]) * 9.536743e-07f;
            const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_3[0]);
            const TbVec squares_2 = squares_1 + tb_splat(sum_4[0]);
            const TbVec squares_3 = squares_2 + tb_splat(sum_0[0]);
            const TbVec squares_4 = squares_3 + tb_splat(sum_1[0]);
            const TbVec squares_5 = squares_4 + tb_splat(sum_2[0]);
            const TbVec squares_6 = tb_fma(mul_0, mul_0, squares_5);
            const TbVec fma_2 = tb_fma(tb_splat(0.0f), squares_6, tb_sqrt(squares_6) * 1048576.0f);
            const TbVec scale_0 = tb_min(tb_splat(1.0f), 0.5f / (fma_2 + 1e-06f));
            const TbVec div_0 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec fma_3 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_0), tb_splat(0.5f));
            const TbVec far_0 = tb_le(tb_splat(0.5f), fma_3);
            const TbVec add_7 = tb_where(far_0, tb_splat(1.0f), tb_splat(0.0f)) + (fma_3 - far_0);
            const TbVec value_0 = add_7 * tb_splat(setting_lr_0[0]);
            const TbVec fnma_0 = tb_fnma(value_0, tb_splat(0.0f), tb_splat(1.0f));
            const TbVec cast_0 = tb_splat((float)(optimizer_body_2_1_gates_weight_step_0[0] + 1LL));
            const TbVec mul_1 = 0.5f * cast_0;
            const TbVec half_0 = tb_tanh(mul_1 * -0.105360515f);
            const TbVec rate_0 = value_0 / ((2.0f * half_0) / (half_0 - 1.0f));
            const TbVec half_1 = tb_tanh(mul_1 * -0.0010005003f);
            const TbVec div_1 = 1.0f / tb_sqrt((2.0f * half_1) / (half_1 - 1.0f));
            TB_RUNS(f, 0, 3072) {
                const TbVec gradient_0 = TB_RUN(d_body_2_1_gates_weight_2, f) * scale_0;
                const TbVec optimizer_body_2_1_gates_weight_m_1 = TB_RUN(optimizer_body_2_1_gates_weight_m_0, f);
                const TbVec gap_0 = gradient_0 - optimizer_body_2_1_gates_weight_m_1;
                const TbVec fma_4 = tb_fma(tb_splat(0.1f), gap_0, optimizer_body_2_1_gates_weight_m_1);
                const TbVec fma_5 = tb_fma(0.001f * gradient_0, gradient_0, 0.999f * TB_RUN(optimizer_body_2_1_gates_weight_v_0, f));
                const TbVec deviation_0 = tb_fma(tb_sqrt(fma_5), div_1, tb_splat(1e-08f));
                const TbVec sub_0 = (TB_RUN(body_2_1_gates_weight_0, f) * fnma_0) - ((rate_0 * fma_4) / deviation_0);
                TB_RUN(optimizer_body_2_1_gates_weight_m_0, f) = fma_4;
                TB_RUN(optimizer_body_2_1_gates_weight_v_0, f) = fma_5;
                TB_RUN(body_2_1_gates_weight_0, f) = sub_0;
            }
        }
        {
            const TbVec mul_0 = tb_splat(d_critic_bias_0[0]) * 9.536743e-07f;
            const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_3[0]);
            const TbVec squares_2 = squares_1 + tb_splat(sum_4[0]);
            const TbVec squares_3 = squares_2 + tb_splat(sum_0[0]);
            const TbVec squares_4 = squares_3 + tb_splat(sum_1[0]);
            const TbVec squares_5 = squares_4 + tb_splat(sum_2[0]);
            const TbVec squares_6 = tb_fma(mul_0, mul_0, squares_5);
            const TbVec fma_2 = tb_fma(tb_splat(0.0f), squares_6, tb_sqrt(squares_6) * 1048576.0f);
            const TbVec scale_0 = tb_min(tb_splat(1.0f), 0.5f / (fma_2 + 1e-06f));
            const TbVec div_0 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec fma_3 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_0), tb_splat(0.5f));
            const TbVec far_0 = tb_le(tb_splat(0.5f), fma_3);
            const TbVec add_7 = tb_where(far_0, tb_splat(1.0f), tb_splat(0.0f)) + (fma_3 - far_0);
            const TbVec value_0 = add_7 * tb_splat(setting_lr_0[0]);
            const TbVec fnma_0 = tb_fnma(value_0, tb_splat(0.0f), tb_splat(1.0f));
            const TbVec cast_0 = tb_splat((float)(optimizer_actor_weight_step_0[0] + 1LL));
            const TbVec mul_1 = 0.5f * cast_0;
            const TbVec half_0 = tb_tanh(mul_1 * -0.105360515f);
            const TbVec rate_0 = value_0 / ((2.0f * half_0) / (half_0 - 1.0f));
            const TbVec half_1 = tb_tanh(mul_1 * -0.0010005003f);
            const TbVec div_1 = 1.0f / tb_sqrt((2.0f * half_1) / (half_1 - 1.0f));
            TB_RUNS(f, 0, 64) {
                const TbVec gradient_0 = TB_RUN(d_actor_weight_0, f) * scale_0;
                const TbVec optimizer_actor_weight_m_1 = TB_RUN(optimizer_actor_weight_m_0, f);
                const TbVec gap_0 = gradient_0 - optimizer_actor_weight_m_1;
                const TbVec fma_4 = tb_fma(tb_splat(0.1f), gap_0, optimizer_actor_weight_m_1);
                const TbVec fma_5 = tb_fma(0.001f * gradient_0, gradient_0, 0.999f * TB_RUN(optimizer_actor_weight_v_0, f));
                const TbVec deviation_0 = tb_fma(tb_sqrt(fma_5), div_1, tb_splat(1e-08f));
                const TbVec sub_0 = (TB_RUN(actor_weight_0, f) * fnma_0) - ((rate_0 * fma_4) / deviation_0);
                TB_RUN(optimizer_actor_weight_m_0, f) = fma_4;
                TB_RUN(optimizer_actor_weight_v_0, f) = fma_5;
                TB_RUN(actor_weight_0, f) = sub_0;
            }
        }
        {
            const TbVec mul_0 = tb_splat(d_critic_bias_0[0]) * 9.536743e-07f;
            const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_3[0]);
            const TbVec squares_2 = squares_1 + tb_splat(sum_4[0]);
            const TbVec squares_3 = squares_2 + tb_splat(sum_0[0]);
            const TbVec squares_4 = squares_3 + tb_splat(sum_1[0]);
            const TbVec squares_5 = squares_4 + tb_splat(sum_2[0]);
            const TbVec squares_6 = tb_fma(mul_0, mul_0, squares_5);
            const TbVec fma_2 = tb_fma(tb_splat(0.0f), squares_6, tb_sqrt(squares_6) * 1048576.0f);
            const TbVec scale_0 = tb_min(tb_splat(1.0f), 0.5f / (fma_2 + 1e-06f));
            const TbVec div_0 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec fma_3 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_0), tb_splat(0.5f));
            const TbVec far_0 = tb_le(tb_splat(0.5f), fma_3);
            const TbVec add_7 = tb_where(far_0, tb_splat(1.0f), tb_splat(0.0f)) + (fma_3 - far_0);
            const TbVec value_0 = add_7 * tb_splat(setting_lr_0[0]);
            const TbVec fnma_0 = tb_fnma(value_0, tb_splat(0.0f), tb_splat(1.0f));
            const TbVec mul_1 = 0.5f * tb_splat((float)(optimizer_actor_bias_step_0[0] + 1LL));
            const TbVec half_0 = tb_tanh(mul_1 * -0.105360515f);
            const TbVec rate_0 = value_0 / ((2.0f * half_0) / (half_0 - 1.0f));
            const TbVec half_1 = tb_tanh(mul_1 * -0.0010005003f);
            const TbVec div_1 = 1.0f / tb_sqrt((2.0f * half_1) / (half_1 - 1.0f));
            TB_RUNS(f, 0, 2) {
                const TbVec gradient_0 = TB_RUN(d_actor_bias_0, f) * scale_0;
                const TbVec optimizer_actor_bias_m_1 = TB_RUN(optimizer_actor_bias_m_0, f);
                const TbVec gap_0 = gradient_0 - optimizer_actor_bias_m_1;
                const TbVec fma_4 = tb_fma(tb_splat(0.1f), gap_0, optimizer_actor_bias_m_1);
                const TbVec fma_5 = tb_fma(0.001f * gradient_0, gradient_0, 0.999f * TB_RUN(optimizer_actor_bias_v_0, f));
                const TbVec deviation_0 = tb_fma(tb_sqrt(fma_5), div_1, tb_splat(1e-08f));
                const TbVec sub_0 = (TB_RUN(actor_bias_0, f) * fnma_0) - ((rate_0 * fma_4) / deviation_0);
                TB_RUN(optimizer_actor_bias_m_0, f) = fma_4;
                TB_RUN(optimizer_actor_bias_v_0, f) = fma_5;
                TB_RUN(actor_bias_0, f) = sub_0;
            }
        }
        {
            const TbVec mul_0 = tb_splat(d_critic_bias_0[0]) * 9.536743e-07f;
            const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_3[0]);
            const TbVec squares_2 = squares_1 + tb_splat(sum_4[0]);
            const TbVec squares_3 = squares_2 + tb_splat(sum_0[0]);
            const TbVec squares_4 = squares_3 + tb_splat(sum_1[0]);
            const TbVec squares_5 = squares_4 + tb_splat(sum_2[0]);
            const TbVec squares_6 = tb_fma(mul_0, mul_0, squares_5);
            const TbVec fma_2 = tb_fma(tb_splat(0.0f), squares_6, tb_sqrt(squares_6) * 1048576.0f);
            const TbVec scale_0 = tb_min(tb_splat(1.0f), 0.5f / (fma_2 + 1e-06f));
            const TbVec div_0 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec fma_3 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_0), tb_splat(0.5f));
            const TbVec far_0 = tb_le(tb_splat(0.5f), fma_3);
            const TbVec add_7 = tb_where(far_0, tb_splat(1.0f), tb_splat(0.0f)) + (fma_3 - far_0);
            const TbVec value_0 = add_7 * tb_splat(setting_lr_0[0]);
            const TbVec fnma_0 = tb_fnma(value_0, tb_splat(0.0f), tb_splat(1.0f));
            const TbVec cast_0 = tb_splat((float)(optimizer_critic_weight_step_0[0] + 1LL));
            const TbVec mul_1 = 0.5f * cast_0;
            const TbVec half_0 = tb_tanh(mul_1 * -0.105360515f);
            const TbVec rate_0 = value_0 / ((2.0f * half_0) / (half_0 - 1.0f));
            const TbVec half_1 = tb_tanh(mul_1 * -0.0010005003f);
            const TbVec div_1 = 1.0f / tb_sqrt((2.0f * half_1) / (half_1 - 1.0f));
            TB_RUNS(f, 0, 32) {
                const TbVec gradient_0 = TB_RUN(d_critic_weight_0, f) * scale_0;
                const TbVec optimizer_critic_weight_m_1 = TB_RUN(optimizer_critic_weight_m_0, f);
                const TbVec gap_0 = gradient_0 - optimizer_critic_weight_m_1;
                const TbVec fma_4 = tb_fma(tb_splat(0.1f), gap_0, optimizer_critic_weight_m_1);
                const TbVec fma_5 = tb_fma(0.001f * gradient_0, gradient_0, 0.999f * TB_RUN(optimizer_critic_weight_v_0, f));
                const TbVec deviation_0 = tb_fma(tb_sqrt(fma_5), div_1, tb_splat(1e-08f));
                const TbVec sub_0 = (TB_RUN(critic_weight_0, f) * fnma_0) - ((rate_0 * fma_4) / deviation_0);
                TB_RUN(optimizer_critic_weight_m_0, f) = fma_4;
                TB_RUN(optimizer_critic_weight_v_0, f) = fma_5;
                TB_RUN(critic_weight_0, f) = sub_0;
            }
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec d_critic_bias_1 = tb_splat(d_critic_bias_0[0]);
            const TbVec mul_0 = d_critic_bias_1 * 9.536743e-07f;
            const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_3[0]);
            const TbVec squares_2 = squares_1 + tb_splat(sum_4[0]);
            const TbVec squares_3 = squares_2 + tb_splat(sum_0[0]);
            const TbVec squares_4 = squares_3 + tb_splat(sum_1[0]);
            const TbVec squares_5 = squares_4 + tb_splat(sum_2[0]);
            const TbVec squares_6 = tb_fma(mul_0, mul_0, squares_5);
            const TbVec fma_2 = tb_fma(tb_splat(0.0f), squares_6, tb_sqrt(squares_6) * 1048576.0f);
            const TbVec scale_0 = tb_min(tb_splat(1.0f), 0.5f / (fma_2 + 1e-06f));
            const TbVec gradient_0 = d_critic_bias_1 * scale_0;
            const TbVec optimizer_critic_bias_m_1 = tb_splat(optimizer_critic_bias_m_0[0]);
            const TbVec gap_0 = gradient_0 - optimizer_critic_bias_m_1;
            const TbVec fma_3 = tb_fma(tb_splat(0.1f), gap_0, optimizer_critic_bias_m_1);
            fma_0[0] = tb_first(fma_3);
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec d_critic_bias_1 = tb_splat(d_critic_bias_0[0]);
            const TbVec mul_0 = d_critic_bias_1 * 9.536743e-07f;
            const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_3[0]);
            const TbVec squares_2 = squares_1 + tb_splat(sum_4[0]);
            const TbVec squares_3 = squares_2 + tb_splat(sum_0[0]);
            const TbVec squares_4 = squares_3 + tb_splat(sum_1[0]);
            const TbVec squares_5 = squares_4 + tb_splat(sum_2[0]);
            const TbVec squares_6 = tb_fma(mul_0, mul_0, squares_5);
            const TbVec fma_2 = tb_fma(tb_splat(0.0f), squares_6, tb_sqrt(squares_6) * 1048576.0f);
            const TbVec scale_0 = tb_min(tb_splat(1.0f), 0.5f / (fma_2 + 1e-06f));
            const TbVec gradient_0 = d_critic_bias_1 * scale_0;
            const TbVec fma_3 = tb_fma(0.001f * gradient_0, gradient_0, 0.999f * tb_splat(optimizer_critic_bias_v_0[0]));
            fma_1[0] = tb_first(fma_3);
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec div_0 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec fma_2 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_0), tb_splat(0.5f));
            const TbVec far_0 = tb_le(tb_splat(0.5f), fma_2);
            const TbVec add_7 = tb_where(far_0, tb_splat(1.0f), tb_splat(0.0f)) + (fma_2 - far_0);
            const TbVec value_0 = add_7 * tb_splat(setting_lr_0[0]);
            const TbVec mul_0 = tb_splat(critic_bias_0[0]) * tb_fnma(value_0, tb_splat(0.0f), tb_splat(1.0f));
            const TbVec mul_1 = 0.5f * tb_splat((float)(optimizer_critic_bias_step_0[0] + 1LL));
            const TbVec half_0 = tb_tanh(mul_1 * -0.105360515f);
            const TbVec rate_0 = value_0 / ((2.0f * half_0) / (half_0 - 1.0f));
            const TbVec d_critic_bias_1 = tb_splat(d_critic_bias_0[0]);
            const TbVec mul_2 = d_critic_bias_1 * 9.536743e-07f;
            const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_3[0]);
            const TbVec squares_2 = squares_1 + tb_splat(sum_4[0]);
            const TbVec squares_3 = squares_2 + tb_splat(sum_0[0]);
            const TbVec squares_4 = squares_3 + tb_splat(sum_1[0]);
            const TbVec squares_5 = squares_4 + tb_splat(sum_2[0]);
            const TbVec squares_6 = tb_fma(mul_2, mul_2, squares_5);
            const TbVec fma_3 = tb_fma(tb_splat(0.0f), squares_6, tb_sqrt(squares_6) * 1048576.0f);
            const TbVec scale_0 = tb_min(tb_splat(1.0f), 0.5f / (fma_3 + 1e-06f));
            const TbVec gradient_0 = d_critic_bias_1 * scale_0;
            const TbVec optimizer_critic_bias_m_1 = tb_splat(optimizer_critic_bias_m_0[0]);
            const TbVec gap_0 = gradient_0 - optimizer_critic_bias_m_1;
            const TbVec mul_3 = rate_0 * tb_fma(tb_splat(0.1f), gap_0, optimizer_critic_bias_m_1);
            const TbVec fma_4 = tb_fma(0.001f * gradient_0, gradient_0, 0.999f * tb_splat(optimizer_critic_bias_v_0[0]));
            const TbVec half_1 = tb_tanh(mul_1 * -0.0010005003f);
            const TbVec deviation_0 = tb_fma(tb_sqrt(fma_4), 1.0f / tb_sqrt((2.0f * half_1) / (half_1 - 1.0f)), tb_splat(1e-08f));
            const TbVec sub_0 = mul_0 - (mul_3 / deviation_0);
            critic_bias_0[0] = tb_first(sub_0);
        }
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const int64_t add_7 = add_0[0];
            optimizer_body_1_weight_step_0[0] = add_7;
        }
        TB_ELEMENTS(f, 0, 1) {
            const int64_t add_7 = add_1[0];
            optimizer_body_1_bias_step_0[0] = add_7;
        }
        TB_ELEMENTS(f, 0, 1) {
            const int64_t add_7 = add_2[0];
            optimizer_body_2_1_gates_weight_step_0[0] = add_7;
        }
        TB_ELEMENTS(f, 0, 1) {
            const int64_t add_7 = add_3[0];
            optimizer_actor_weight_step_0[0] = add_7;
        }
        TB_ELEMENTS(f, 0, 1) {
            const int64_t add_7 = add_4[0];
            optimizer_actor_bias_step_0[0] = add_7;
        }
        TB_ELEMENTS(f, 0, 1) {
            const int64_t add_7 = add_5[0];
            optimizer_critic_weight_step_0[0] = add_7;
        }
        TB_ELEMENTS(f, 0, 1) {
            const int64_t add_7 = add_6[0];
            optimizer_critic_bias_step_0[0] = add_7;
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec fma_2 = tb_splat(fma_0[0]);
            optimizer_critic_bias_m_0[0] = tb_first(fma_2);
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec fma_2 = tb_splat(fma_1[0]);
            optimizer_critic_bias_v_0[0] = tb_first(fma_2);
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 7-9
 * Cut: it follows the loop of line 20
 * Tasks: 8
 * Cost: 6.66 kFLOP, 13.4 kB, an estimated 1.45 us
 */
TB_KERNEL(tb_train_10_tensors, 1) {
    TB_KERNEL_BEGIN(1);
    if (task < 1) {
        int64_t *const run_iteration_0 = (int64_t *)(arena + 85888); /* variable */
        TB_ELEMENTS(f, 0, 1) {
            const int64_t add_0 = (run_iteration_0[0] + 1LL);
            run_iteration_0[0] = add_0;
        }
    } else if (task < 2) {
        float *const critic_bias_0 = (float *)(arena + 46016); /* variable [1] */
        float *const non_finite_critic_bias_0 = (float *)(arena + 185792); /* variable */
        TB_ELEMENTS(f, 0, 1) {
            const TbVec mul_0 = tb_splat(critic_bias_0[0]) * 9.094947e-13f;
            non_finite_critic_bias_0[0] = tb_first(mul_0);
        }
    } else if (task < 3) {
        float *const body_1_weight_0 = (float *)(arena + 448); /* variable [32][4] */
        float *const sum_0 = (float *)(arena + 185984);
        float *const non_finite_body_1_weight_0 = (float *)(arena + 185664); /* variable */
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 128) {
                total += tb_below(f, 128, TB_RUN(body_1_weight_0, f) * 9.094947e-13f, 0.0f);
            }
            tb_total(sum_0, total, TB_SUM);
        }
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec sum_1 = tb_splat(sum_0[0]);
            non_finite_body_1_weight_0[0] = tb_first(sum_1);
        }
    } else if (task < 4) {
        float *const body_1_bias_0 = (float *)(arena + 320); /* variable [32] */
        float *const sum_0 = (float *)(arena + 186048);
        float *const non_finite_body_1_bias_0 = (float *)(arena + 185600); /* variable */
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 32) {
                total += tb_below(f, 32, TB_RUN(body_1_bias_0, f) * 9.094947e-13f, 0.0f);
            }
            tb_total(sum_0, total, TB_SUM);
        }
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec sum_1 = tb_splat(sum_0[0]);
            non_finite_body_1_bias_0[0] = tb_first(sum_1);
        }
    } else if (task < 5) {
        float *const body_2_1_gates_weight_0 = (float *)(arena + 960); /* variable [96][32] */
        float *const sum_0 = (float *)(arena + 186112);
        float *const non_finite_body_2_1_gates_weight_0 = (float *)(arena + 185728); /* variable */
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 3072) {
                total += tb_below(f, 3072, TB_RUN(body_2_1_gates_weight_0, f) * 9.094947e-13f, 0.0f);
            }
            tb_total(sum_0, total, TB_SUM);
        }
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec sum_1 = tb_splat(sum_0[0]);
            non_finite_body_2_1_gates_weight_0[0] = tb_first(sum_1);
        }
    } else if (task < 6) {
        float *const actor_weight_0 = (float *)(arena + 64); /* variable [2][32] */
        float *const sum_0 = (float *)(arena + 186176);
        float *const non_finite_actor_weight_0 = (float *)(arena + 185536); /* variable */
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 64) {
                total += tb_below(f, 64, TB_RUN(actor_weight_0, f) * 9.094947e-13f, 0.0f);
            }
            tb_total(sum_0, total, TB_SUM);
        }
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec sum_1 = tb_splat(sum_0[0]);
            non_finite_actor_weight_0[0] = tb_first(sum_1);
        }
    } else if (task < 7) {
        float *const actor_bias_0 = (float *)(arena + 0); /* variable [2] */
        float *const sum_0 = (float *)(arena + 186240);
        float *const non_finite_actor_bias_0 = (float *)(arena + 185472); /* variable */
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 2) {
                total += tb_below(f, 2, TB_RUN(actor_bias_0, f) * 9.094947e-13f, 0.0f);
            }
            tb_total(sum_0, total, TB_SUM);
        }
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec sum_1 = tb_splat(sum_0[0]);
            non_finite_actor_bias_0[0] = tb_first(sum_1);
        }
    } else if (task < 8) {
        float *const critic_weight_0 = (float *)(arena + 46080); /* variable [1][32] */
        float *const sum_0 = (float *)(arena + 186304);
        float *const non_finite_critic_weight_0 = (float *)(arena + 185856); /* variable */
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
            non_finite_critic_weight_0[0] = tb_first(sum_1);
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 18
 * Cut: it begins the entry
 * Tasks: 16
 * Schedule: values=tiles axis=rows lanes=16 weights=streamed span=1 threads=1 tasks=16
 * Tiles: 16, each 16 rows by 1 steps of a rollout of 256 by 1
 * A task's memory: 192 B shared, 0 B of workspace
 * Cost: 256 FLOP, 11.3 kB, an estimated 1.35 us
 */
TB_KERNEL(tb_evaluate_start_1_rollout, 1) {
    TB_KERNEL_BEGIN(1);
    enum { LANES = 16 };
    TB_TASK_MEMORY(192, 0, 0);
    char *const env_state_0 = (char *)(arena + 46208); /* variable [256][20] */
    int64_t *const run_seed_0 = (int64_t *)(arena + 86080); /* variable */
    float *const rollout_running_0 = (float *)(arena + 84864); /* variable [256] */
    float *const all_0 = (float *)(shared + 0); /* [1][LANES] */
    float *const reset_0 = (float *)(shared + 64); /* [1][LANES] */
    float *const last_reset_0 = (float *)(shared + 128); /* [1][LANES] */
    float *const sub_0 = (float *)(shared + 0); /* [1][LANES] */

    TB_ROLLED
    for (int first = task * 1, tiles = 1, nth = 0; nth < tiles; nth++) {
        const int index = first + nth;
        const TbTile tile = tb_row_tile(LANES, THREADS, index * LANES, 256, nth == 0);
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
 * Tasks: 1
 * Cost: 0 FLOP, 8 B, an estimated 1 us
 */
TB_KERNEL(tb_evaluate_start_2_tensors, 1) {
    TB_KERNEL_BEGIN(1);
    if (task < 1) {
        int64_t *const evaluate_round_0 = (int64_t *)(arena + 184576); /* variable */
        TB_ELEMENTS(f, 0, 1) {
            evaluate_round_0[0] = 0LL;
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 12
 * Cut: it begins the entry
 * Tasks: 3
 * Cost: 30.7 kFLOP, 17.9 kB, an estimated 3.43 us
 */
TB_KERNEL(tb_evaluate_1_tensors, 1) {
    TB_KERNEL_BEGIN(1);
    if (task < 1) {
        float *const body_1_weight_0 = (float *)(arena + 448); /* variable [32][4] */
        float *const body_2_1_gates_weight_0 = (float *)(arena + 960); /* variable [96][32] */
        float *const body_2_1_gates_0 = (float *)(arena + 185984); /* [4][96] */
        tb_product(body_2_1_gates_0, body_1_weight_0, body_2_1_gates_weight_0, 0, 4, 4, 32, 96, true, true);
    } else if (task < 2) {
        float *const body_1_bias_0 = (float *)(arena + 320); /* variable [32] */
        float *const body_2_1_gates_weight_0 = (float *)(arena + 960); /* variable [96][32] */
        float *const body_2_1_gates_0 = (float *)(arena + 187520); /* [96] */
        tb_product(body_2_1_gates_0, body_1_bias_0, body_2_1_gates_weight_0, 0, 1, 1, 32, 96, false, true);
    } else if (task < 3) {
        float *const body_1_weight_0 = (float *)(arena + 448); /* variable [32][4] */
        float *const body_1_weight_packed_0 = (float *)(arena + 187904); /* [48][16] */
        tb_pack_strips(body_1_weight_packed_0, body_1_weight_0, 0, 32, 4, 32, true);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 12-13, 18
 * Cut: every tile reads body_1_weight_packed, which the kernel before computes
 * Tasks: 16
 * Schedule: values=tiles axis=rows lanes=16 weights=streamed span=32 threads=1 tasks=16
 * Tiles: 16, each 16 rows by 32 steps of a rollout of 256 by 32
 * A task's memory: 18.2 kB shared, 6.14 kB of workspace
 * Cost: 27.7 MFLOP, 86.3 kB, an estimated 138 us
 */
TB_KERNEL(tb_evaluate_2_rollout, 1) {
    TB_KERNEL_BEGIN(1);
    enum { LANES = 16 };
    TB_TASK_MEMORY(18240, 0, 6144);
    float *const rollout_running_0 = (float *)(arena + 84864); /* variable [256] */
    float *const body_2_1_state_1_0 = (float *)(arena + 13248); /* variable [256][32] */
    int64_t *const run_seed_0 = (int64_t *)(arena + 86080); /* variable */
    int64_t *const evaluate_round_0 = (int64_t *)(arena + 184576); /* variable */
    char *const env_state_0 = (char *)(arena + 46208); /* variable [256][20] */
    float *const body_2_1_gates_0 = (float *)(arena + 185984); /* [4][96] */
    float *const body_2_1_gates_1 = (float *)(arena + 187520); /* [96] */
    float *const body_1_weight_packed_0 = (float *)(arena + 187904); /* [48][16] */
    float *const body_1_bias_0 = (float *)(arena + 320); /* variable [32] */
    float *const actor_weight_0 = (float *)(arena + 64); /* variable [2][32] */
    float *const actor_bias_0 = (float *)(arena + 0); /* variable [2] */
    float *const evaluate_greedy_0 = (float *)(arena + 85952); /* variable */
    float *const evaluate_reward_0 = (float *)(arena + 151808); /* variable [256][32] */
    float *const evaluate_done_0 = (float *)(arena + 119040); /* variable [256][32] */
    float *const evaluate_action_0 = (float *)(arena + 86272); /* variable [256][32] */
    float *const rollout_running_1 = (float *)(shared + 3392); /* [1][LANES] */
    float *const body_2_1_state_1_1 = (float *)(shared + 0); /* [32][LANES], row-major in [16][48] */
    float *const running_carry_0 = (float *)(shared + 18048); /* [1][LANES] */
    float *const state_carry_0 = (float *)(shared + 7488); /* [32][LANES], row-major in [16][48] */
    float *const first_0 = (float *)(shared + 18112); /* [1][LANES] */
    float *const random_0 = (float *)(shared + 17920); /* [2][LANES] */
    float *const raw_0 = (float *)(shared + 17664); /* [4][LANES] */
    float *const add_0 = (float *)(shared + 0); /* [96][LANES], row-major in [16][112] */
    float *const last_state_0 = (float *)(shared + 10880); /* [32][LANES], row-major in [16][48] */
    float *const output_0 = (float *)(shared + 14272); /* [32][LANES], row-major in [16][48] */
    float *const actor_0 = (float *)(shared + 0); /* [2][LANES] */
    float *const largest_0 = (float *)(shared + 256); /* [1][LANES] */
    float *const outputs_0 = (float *)(shared + 128); /* [2][LANES] */
    float *const sum_0 = (float *)(shared + 320); /* [1][LANES] */
    float *const shifted_0 = (float *)(shared + 0); /* [2][LANES] */
    float *const log_0 = (float *)(shared + 384); /* [1][LANES] */
    float *const largest_1 = (float *)(shared + 448); /* [1][LANES] */
    float *const sub_0 = (float *)(shared + 128); /* [2][LANES] */
    float *const log_probs_0 = (float *)(shared + 256); /* [2][LANES] */
    float *const largest_2 = (float *)(shared + 512); /* [1][LANES] */
    float *const largest_3 = (float *)(shared + 0); /* [1][LANES] */
    float *const largest_4 = (float *)(shared + 64); /* [1][LANES] */
    float *const all_0 = (float *)(shared + 0); /* [3][LANES] */
    float *const ended_0 = (float *)(shared + 0); /* [1][LANES] */
    float *const last_running_0 = (float *)(shared + 18176); /* [1][LANES] */
    float *const action_0 = (float *)(workspace + 0); /* [32][1][LANES] */
    float *const where_0 = (float *)(workspace + 2048); /* [32][1][LANES] */
    float *const view_0 = (float *)(workspace + 4096); /* [32][1][LANES] */

    TB_ROLLED
    for (int first = task * 1, tiles = 1, nth = 0; nth < tiles; nth++) {
        const int index = first + nth;
        const TbTile tile = tb_row_tile(LANES, THREADS, index * LANES, 256, nth == 0);
        const int start = 0;
        tb_read(tile, rollout_running_1, rollout_running_0, TB_NONE, 1, 1, 0, 1);
        tb_read_rows(tile, body_2_1_state_1_1, tile.valid, body_2_1_state_1_0, TB_NONE, 32, 32, 0, 1);
        tb_barrier();
        TB_CELLS(f, 1) {
            const TbVec rollout_running_2 = TB_CELL(rollout_running_1, 0);
            TB_CELL(running_carry_0, 0) = rollout_running_2;
        }
        TB_ROWS(tile.valid, 1) {
            TB_RUNS(f, 0, 32) {
                const TbVec body_2_1_state_1_2 = TB_RUN(body_2_1_state_1_1, r * 48 + f);
                TB_RUN(state_carry_0, r * 48 + f) = body_2_1_state_1_2;
            }
        }
        tb_barrier();
        TB_ROLLED
        for (int t = start; t < start + 32; t += 1) {
            float *const action_0_t = action_0 + (size_t)(t - start) * 1 * LANES;
            float *const where_0_t = where_0 + (size_t)(t - start) * 1 * LANES;
            float *const view_0_t = view_0 + (size_t)(t - start) * 1 * LANES;
            TB_CELLS(f, 1) {
                const TbVec first_1 = 1.0f - TB_CELL(running_carry_0, 0);
                TB_CELL(first_0, 0) = first_1;
            }
            TB_CELLS(f, 2) {
                const TbVec row_0 = tb_count_from(tile.first + r);
                const TbVec random_1 = tb_random(run_seed_0[0], 0xfd97aaeau, evaluate_round_0[0] * 32, tb_splat(t), row_0, tb_splat(f));
                TB_CELL(random_0, f) = random_1;
            }
            tb_barrier();
            tb_observe(tile, raw_0, tb_env_of_lane(env_state_0, tile.first), TB_NONE, (int64_t *)(arena + 185920), evaluate_round_0[0] * 32 + t);
            tb_barrier();
            TB_ROWS(tile.valid, 1) {
                const TbVec raw_1 = TB_SPREAD(raw_0, tb_cell(LANES, 0, r));
                const TbVec raw_2 = TB_SPREAD(raw_0, tb_cell(LANES, 1, r));
                const TbVec raw_3 = TB_SPREAD(raw_0, tb_cell(LANES, 2, r));
                const TbVec raw_4 = TB_SPREAD(raw_0, tb_cell(LANES, 3, r));
                TB_RUNS(f, 0, 96) {
                    const TbVec fma_0 = tb_fma(raw_2, TB_RUN(body_2_1_gates_0, 96 + f), raw_1 * TB_RUN(body_2_1_gates_0, f));
                    const TbVec fma_1 = tb_fma(raw_4, TB_RUN(body_2_1_gates_0, 288 + f), tb_fma(raw_3, TB_RUN(body_2_1_gates_0, 192 + f), fma_0));
                    const TbVec add_1 = fma_1 + TB_RUN(body_2_1_gates_1, f);
                    TB_RUN(add_0, r * 112 + f) = add_1;
                }
            }
            tb_barrier();
            TB_ROWS(tile.valid, 1) {
                const TbVec first_1 = TB_SPREAD(first_0, tb_cell(LANES, 0, r));
                const TbVec raw_1 = TB_SPREAD(raw_0, tb_cell(LANES, 0, r));
                const TbVec raw_2 = TB_SPREAD(raw_0, tb_cell(LANES, 1, r));
                const TbVec raw_3 = TB_SPREAD(raw_0, tb_cell(LANES, 2, r));
                const TbVec raw_4 = TB_SPREAD(raw_0, tb_cell(LANES, 3, r));
                TB_RUNS(f, 0, 32) {
                    const TbVec hidden_0 = TB_RUN(add_0, r * 112 + f);
                    const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                    const TbVec memory_0 = tb_where(first_1, tb_splat(0.0f), TB_RUN(state_carry_0, r * 48 + f));
                    const TbVec gap_0 = candidate_0 - memory_0;
                    const TbVec state_0 = tb_fma(tb_sigmoid(TB_RUN(add_0, r * 112 + 32 + f)), gap_0, memory_0);
                    const TbVec mul_0 = raw_1 * TB_RUN(body_1_weight_packed_0, f / 16 * 64 + f % 16);
                    const TbVec body_1_weight_0 = TB_RUN(body_1_weight_packed_0, 16 + f / 16 * 64 + f % 16);
                    const TbVec body_1_weight_1 = TB_RUN(body_1_weight_packed_0, 32 + f / 16 * 64 + f % 16);
                    const TbVec fma_0 = tb_fma(raw_3, body_1_weight_1, tb_fma(raw_2, body_1_weight_0, mul_0));
                    const TbVec body_1_weight_2 = TB_RUN(body_1_weight_packed_0, 48 + f / 16 * 64 + f % 16);
                    const TbVec x_0 = tb_fma(raw_4, body_1_weight_2, fma_0) + TB_RUN(body_1_bias_0, f);
                    const TbVec gap_1 = state_0 - x_0;
                    const TbVec output_1 = tb_fma(tb_sigmoid(TB_RUN(add_0, r * 112 + 64 + f)), gap_1, x_0);
                    TB_RUN(last_state_0, r * 48 + f) = state_0;
                    TB_RUN(output_0, r * 48 + f) = output_1;
                    TB_RUN(state_carry_0, r * 48 + f) = state_0;
                }
            }
            tb_barrier();
            tb_matmul_from_rows(LANES, tile.valid, actor_0, output_0, actor_weight_0, 1, 32, 2, TB_UNPACKED_TRANSPOSED);
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(-TB_INFINITY);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 2; k++) {
                    const int f = k;
                    const TbVec outputs_1 = TB_CELL(actor_0, f) + tb_splat(actor_bias_0[f]);
                    TB_CELL(outputs_0, f) = outputs_1;
                    total = tb_max(total, outputs_1);
                }
                TB_CELL(largest_0, i) = total;
            }
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(0.0f);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 2; k++) {
                    const int f = k;
                    const TbVec shifted_1 = TB_CELL(outputs_0, f) - TB_CELL(largest_0, 0);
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
                for (int k = 0; k < 2; k++) {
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
                for (int k = 0; k < 2; k++) {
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
                for (int k = 0; k < 2; k++) {
                    const int f = k;
                    const TbVec where_1 = tb_where(tb_lt(TB_CELL(sub_0, f), TB_CELL(largest_1, 0)), tb_splat(TB_INFINITY), tb_splat(f));
                    total = tb_max(total, tb_neg(where_1));
                }
                TB_CELL(largest_3, i) = total;
            }
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(-TB_INFINITY);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 2; k++) {
                    const int f = k;
                    const TbVec where_1 = tb_where(tb_lt(TB_CELL(log_probs_0, f), TB_CELL(largest_2, 0)), tb_splat(TB_INFINITY), tb_splat(f));
                    total = tb_max(total, tb_neg(where_1));
                }
                TB_CELL(largest_4, i) = total;
            }
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec action_1 = tb_neg(TB_CELL(largest_3, 0));
                const TbVec action_2 = tb_where(tb_splat(evaluate_greedy_0[0]), tb_neg(TB_CELL(largest_4, 0)), action_1);
                TB_CELL(action_0_t, 0) = action_2;
            }
            tb_barrier();
            tb_step(tile, all_0, tb_env_of_lane(env_state_0, tile.first), action_0_t, (int64_t *)(arena + 185920), run_seed_0[0], 0xe211f211u, evaluate_round_0[0] * 32 + t);
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec all_1 = TB_CELL(all_0, 0);
                const TbVec all_2 = TB_CELL(all_0, 1);
                const TbVec where_1 = tb_where(tb_eq(all_2, all_2), tb_max(all_2, TB_CELL(all_0, 2)), all_2);
                TB_CELL(where_0_t, 0) = where_1;
                TB_CELL(view_0_t, 0) = all_1;
            }
            tb_barrier();
            tb_reset(tile, ended_0, tb_env_of_lane(env_state_0, tile.first), where_0_t, run_seed_0[0], 0x64961d7cu, evaluate_round_0[0] * 32 + t);
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec running_0 = 1.0f - TB_CELL(ended_0, 0);
                TB_CELL(last_running_0, 0) = running_0;
                TB_CELL(running_carry_0, 0) = running_0;
            }
            tb_barrier();
        }
        tb_write_rows(tile, body_2_1_state_1_0, last_state_0, 32, 32, 0, 1);
        tb_write(tile, rollout_running_0, last_running_0, 1, 1, 0, 1);
        tb_write(tile, evaluate_reward_0 + start * 1, view_0, 32, 32, 0, 1);
        tb_write(tile, evaluate_done_0 + start * 1, where_0, 32, 32, 0, 1);
        tb_write(tile, evaluate_action_0 + start * 1, action_0, 32, 32, 0, 1);
        tb_barrier();
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 18
 * Cut: it has no rows, and the kernel before has
 * Tasks: 1
 * Cost: 1 FLOP, 16 B, an estimated 1 us
 */
TB_KERNEL(tb_evaluate_3_tensors, 1) {
    TB_KERNEL_BEGIN(1);
    if (task < 1) {
        int64_t *const evaluate_round_0 = (int64_t *)(arena + 184576); /* variable */
        TB_ELEMENTS(f, 0, 1) {
            const int64_t add_0 = (evaluate_round_0[0] + 1LL);
            evaluate_round_0[0] = add_0;
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 7-9
 * Cut: it begins the entry
 * Tasks: 7
 * Cost: 6.5 kFLOP, 13.3 kB, an estimated 1.45 us
 */
TB_KERNEL(tb_init_1_tensors, 1) {
    TB_KERNEL_BEGIN(1);
    if (task < 1) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 86080); /* variable */
        float *const body_1_weight_0 = (float *)(arena + 448); /* variable [32][4] */
        {
            const int64_t run_seed_1 = run_seed_0[0];
            TB_RUNS(f, 0, 128) {
                const TbVec random_0 = tb_random(run_seed_0[0], 0xb07ed1cfu, 0LL, tb_splat(0), tb_splat(0.0f), tb_count_from(f));
                const TbVec add_0 = -0.5f + random_0;
                TB_RUN(body_1_weight_0, f) = add_0;
            }
        }
    } else if (task < 2) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 86080); /* variable */
        float *const body_1_bias_0 = (float *)(arena + 320); /* variable [32] */
        {
            const int64_t run_seed_1 = run_seed_0[0];
            TB_RUNS(f, 0, 32) {
                const TbVec random_0 = tb_random(run_seed_0[0], 0x8be57050u, 0LL, tb_splat(0), tb_splat(0.0f), tb_count_from(f));
                const TbVec add_0 = -0.5f + random_0;
                TB_RUN(body_1_bias_0, f) = add_0;
            }
        }
    } else if (task < 3) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 86080); /* variable */
        float *const body_2_1_gates_weight_0 = (float *)(arena + 960); /* variable [96][32] */
        {
            const int64_t run_seed_1 = run_seed_0[0];
            TB_RUNS(f, 0, 3072) {
                const TbVec random_0 = tb_random(run_seed_0[0], 0xb35dbea9u, 0LL, tb_splat(0), tb_splat(0.0f), tb_count_from(f));
                const TbVec fma_0 = tb_fma(random_0, tb_splat(0.35355338f), tb_splat(-0.17677669f));
                TB_RUN(body_2_1_gates_weight_0, f) = fma_0;
            }
        }
    } else if (task < 4) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 86080); /* variable */
        float *const actor_weight_0 = (float *)(arena + 64); /* variable [2][32] */
        {
            const int64_t run_seed_1 = run_seed_0[0];
            TB_RUNS(f, 0, 64) {
                const TbVec random_0 = tb_random(run_seed_0[0], 0xa9ce69cdu, 0LL, tb_splat(0), tb_splat(0.0f), tb_count_from(f));
                const TbVec fma_0 = tb_fma(random_0, tb_splat(0.03535534f), tb_splat(-0.01767767f));
                TB_RUN(actor_weight_0, f) = fma_0;
            }
        }
    } else if (task < 5) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 86080); /* variable */
        float *const actor_bias_0 = (float *)(arena + 0); /* variable [2] */
        {
            const int64_t run_seed_1 = run_seed_0[0];
            TB_RUNS(f, 0, 2) {
                const TbVec random_0 = tb_random(run_seed_0[0], 0x7c2a4ebeu, 0LL, tb_splat(0), tb_splat(0.0f), tb_count_from(f));
                const TbVec fma_0 = tb_fma(random_0, tb_splat(0.03535534f), tb_splat(-0.01767767f));
                TB_RUN(actor_bias_0, f) = fma_0;
            }
        }
    } else if (task < 6) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 86080); /* variable */
        float *const critic_weight_0 = (float *)(arena + 46080); /* variable [1][32] */
        {
            const int64_t run_seed_1 = run_seed_0[0];
            TB_RUNS(f, 0, 32) {
                const TbVec random_0 = tb_random(run_seed_0[0], 0x96fb63e2u, 0LL, tb_splat(0), tb_splat(0.0f), tb_count_from(f));
                const TbVec fma_0 = tb_fma(random_0, tb_splat(0.03535534f), tb_splat(-0.01767767f));
                TB_RUN(critic_weight_0, f) = fma_0;
            }
        }
    } else if (task < 7) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 86080); /* variable */
        float *const critic_bias_0 = (float *)(arena + 46016); /* variable [1] */
        TB_ELEMENTS(f, 0, 1) {
            const TbVec random_0 = tb_random(run_seed_0[0], 0x1bae7fd1u, 0LL, tb_splat(0), tb_splat(0.0f), tb_splat(0.0f));
            const TbVec fma_0 = tb_fma(random_0, tb_splat(0.03535534f), tb_splat(-0.01767767f));
            critic_bias_0[0] = tb_first(fma_0);
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 18
 * Cut: it has rows, and the kernel before has none
 * Tasks: 16
 * Schedule: values=tiles axis=rows lanes=16 weights=streamed span=1 threads=1 tasks=16
 * Tiles: 16, each 16 rows by 1 steps of a rollout of 256 by 1
 * A task's memory: 192 B shared, 0 B of workspace
 * Cost: 256 FLOP, 11.3 kB, an estimated 1.35 us
 */
TB_KERNEL(tb_init_2_rollout, 1) {
    TB_KERNEL_BEGIN(1);
    enum { LANES = 16 };
    TB_TASK_MEMORY(192, 0, 0);
    char *const env_state_0 = (char *)(arena + 46208); /* variable [256][20] */
    int64_t *const run_seed_0 = (int64_t *)(arena + 86080); /* variable */
    float *const rollout_running_0 = (float *)(arena + 84864); /* variable [256] */
    float *const all_0 = (float *)(shared + 0); /* [1][LANES] */
    float *const reset_0 = (float *)(shared + 64); /* [1][LANES] */
    float *const last_reset_0 = (float *)(shared + 128); /* [1][LANES] */
    float *const sub_0 = (float *)(shared + 0); /* [1][LANES] */

    TB_ROLLED
    for (int first = task * 1, tiles = 1, nth = 0; nth < tiles; nth++) {
        const int index = first + nth;
        const TbTile tile = tb_row_tile(LANES, THREADS, index * LANES, 256, nth == 0);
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
