/* The CPU kernels that Tabula generated for the spec "breakout". Edit the spec, not this file. */
#include <tabula/cpu/cpu.h>

#include "environment.h"

#include <tabula/tile_env.h>

/*
 * Spec lines: 17
 * Cut: it begins the entry
 * Tasks: 3
 * Cost: 0 FLOP, 92.9 kB, an estimated 3.66 us
 */
TB_KERNEL(tb_train_1_tensors, 1) {
    TB_KERNEL_BEGIN(1);
    if (task < 1) {
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        float *const encoder_weight_packed_0 = (float *)(arena + 1086208); /* [48][128] */
        tb_pack_strips(encoder_weight_packed_0, encoder_weight_0, 0, 32, 118, 32, true);
    } else if (task < 2) {
        float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
        float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1110784); /* [112][32] */
        tb_pack_strips(memory_1_gates_weight_packed_0, memory_1_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 3) {
        float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
        float *const memory_2_gates_weight_packed_0 = (float *)(arena + 1125120); /* [112][32] */
        tb_pack_strips(memory_2_gates_weight_packed_0, memory_2_gates_weight_0, 0, 96, 32, 96, true);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 23, 25
 * Cut: every tile reads the weights that the kernel before packs
 * Tasks: 64, divided among up to 64 ranks
 * Schedule: values=tiles axis=rows lanes=16 weights=streamed span=32 threads=1 tasks=64
 * Tiles: 64, each 16 rows by 32 steps of a rollout of 1024 by 32
 * A task's memory: 43.1 kB shared, 30.7 kB of workspace
 * Cost: 826 MFLOP, 16.5 MB, an estimated 2.29e+03 us
 */
TB_KERNEL(tb_train_2_rollout, 1) {
    TB_KERNEL_BEGIN(1);
    enum { LANES = 16 };
    TB_TASK_MEMORY(43072, 0, 30720);
    float *const rollout_running_0 = (float *)(arena + 424512); /* variable [1024] */
    float *const memory_1_state_1_0 = (float *)(arena + 85248); /* variable [1024][32] */
    float *const memory_2_state_1_0 = (float *)(arena + 228608); /* variable [1024][32] */
    float *const rollout_episode_length_0 = (float *)(arena + 399872); /* variable [1024] */
    float *const rollout_episode_low_length_0 = (float *)(arena + 408064); /* variable [1024] */
    float *const rollout_latest_length_0 = (float *)(arena + 416256); /* variable [1024] */
    float *const rollout_episode_return_0 = (float *)(arena + 403968); /* variable [1024] */
    float *const rollout_episode_low_return_0 = (float *)(arena + 412160); /* variable [1024] */
    float *const rollout_latest_return_0 = (float *)(arena + 420352); /* variable [1024] */
    int64_t *const run_seed_0 = (int64_t *)(arena + 428800); /* variable */
    int64_t *const run_iteration_0 = (int64_t *)(arena + 428608); /* variable */
    char *const env_state_0 = (char *)(arena + 15616); /* variable [1024][56] */
    float *const encoder_weight_packed_0 = (float *)(arena + 1086208); /* [48][128] */
    float *const obs_0 = (float *)(arena + 1139456); /* [1024][32][118] */
    float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1110784); /* [112][32] */
    float *const memory_2_gates_weight_packed_0 = (float *)(arena + 1125120); /* [112][32] */
    float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
    float *const critic_weight_0 = (float *)(arena + 384); /* variable [1][32] */
    float *const first_0 = (float *)(arena + 16605952); /* [1024][32] */
    float *const memory_1_state_1_1 = (float *)(arena + 16737024); /* [1024][32] */
    float *const memory_2_state_1_1 = (float *)(arena + 16868096); /* [1024][32] */
    float *const critic_0 = (float *)(arena + 16999168); /* [1024][32][1] */
    float *const action_0 = (float *)(arena + 17130240); /* [1024][32] */
    float *const terminated_0 = (float *)(arena + 17261312); /* [1024][32] */
    float *const truncated_0 = (float *)(arena + 17392384); /* [1024][32] */
    float *const log_prob_0 = (float *)(arena + 17523456); /* [1024][32] */
    float *const next_value_0 = (float *)(arena + 17654528); /* [1024][32] */
    float *const field_0 = (float *)(arena + 17785600); /* [1024][32] */
    float *const all_length_parts_0 = (float *)(arena + 17916672); /* [64][16] */
    float *const all_waited_parts_0 = (float *)(arena + 17920768); /* [64][16] */
    float *const sum_parts_0 = (float *)(arena + 17924864); /* [64][16] */
    float *const all_length_parts_1 = (float *)(arena + 17928960); /* [64][16] */
    float *const all_total_parts_0 = (float *)(arena + 17933056); /* [64][16] */
    float *const all_ended_parts_0 = (float *)(arena + 17937152); /* [64][16] */
    float *const sum_parts_1 = (float *)(arena + 17941248); /* [64][16] */
    float *const all_value_parts_0 = (float *)(arena + 17945344); /* [64][16] */
    float *const all_length_0 = (float *)(shared + 41664); /* [1][LANES] */
    float *const all_waited_0 = (float *)(shared + 41728); /* [1][LANES] */
    float *const sum_0 = (float *)(shared + 41792); /* [1][LANES] */
    float *const all_length_1 = (float *)(shared + 41856); /* [1][LANES] */
    float *const all_total_0 = (float *)(shared + 41920); /* [1][LANES] */
    float *const all_ended_0 = (float *)(shared + 41984); /* [1][LANES] */
    float *const sum_1 = (float *)(shared + 42048); /* [1][LANES] */
    float *const all_value_0 = (float *)(shared + 42112); /* [1][LANES] */
    float *const rollout_running_1 = (float *)(shared + 0); /* [1][LANES] */
    float *const memory_1_state_1_2 = (float *)(shared + 7552); /* [32][LANES], row-major in [16][48] */
    float *const memory_2_state_1_2 = (float *)(shared + 10944); /* [32][LANES], row-major in [16][48] */
    float *const rollout_episode_length_1 = (float *)(shared + 64); /* [1][LANES] */
    float *const rollout_episode_low_length_1 = (float *)(shared + 128); /* [1][LANES] */
    float *const rollout_latest_length_1 = (float *)(shared + 192); /* [1][LANES] */
    float *const rollout_episode_return_1 = (float *)(shared + 256); /* [1][LANES] */
    float *const rollout_episode_low_return_1 = (float *)(shared + 320); /* [1][LANES] */
    float *const rollout_latest_return_1 = (float *)(shared + 384); /* [1][LANES] */
    float *const running_carry_0 = (float *)(shared + 42176); /* [1][LANES] */
    float *const running_carry_1 = (float *)(shared + 42240); /* [1][LANES] */
    float *const where_carry_0 = (float *)(shared + 42304); /* [1][LANES] */
    float *const latest_carry_0 = (float *)(shared + 42368); /* [1][LANES] */
    float *const running_carry_2 = (float *)(shared + 42432); /* [1][LANES] */
    float *const where_carry_1 = (float *)(shared + 42496); /* [1][LANES] */
    float *const latest_carry_1 = (float *)(shared + 42560); /* [1][LANES] */
    float *const state_carry_0 = (float *)(shared + 14336); /* [32][LANES], row-major in [16][48] */
    float *const state_carry_1 = (float *)(shared + 17728); /* [32][LANES], row-major in [16][48] */
    float *const random_0 = (float *)(shared + 41472); /* [3][LANES] */
    float *const obs_1 = (float *)(shared + 0); /* [118][LANES] */
    float *const encoder_0 = (float *)(shared + 21120); /* [32][LANES], row-major in [16][48] */
    float *const memory_1_gates_0 = (float *)(shared + 0); /* [96][LANES], row-major in [16][112] */
    float *const last_state_0 = (float *)(shared + 24512); /* [32][LANES], row-major in [16][48] */
    float *const output_0 = (float *)(shared + 27904); /* [32][LANES], row-major in [16][48] */
    float *const state_0 = (float *)(shared + 31296); /* [32][LANES], row-major in [16][48] */
    float *const memory_2_gates_0 = (float *)(shared + 0); /* [96][LANES], row-major in [16][112] */
    float *const last_state_1 = (float *)(shared + 34688); /* [32][LANES], row-major in [16][48] */
    float *const output_1 = (float *)(shared + 21120); /* [32][LANES], row-major in [16][48] */
    float *const state_1 = (float *)(shared + 38080); /* [32][LANES], row-major in [16][48] */
    float *const actor_0 = (float *)(shared + 0); /* [3][LANES] */
    float *const largest_0 = (float *)(shared + 384); /* [1][LANES] */
    float *const sum_2 = (float *)(shared + 448); /* [1][LANES] */
    float *const shifted_0 = (float *)(shared + 192); /* [3][LANES] */
    float *const log_0 = (float *)(shared + 576); /* [1][LANES] */
    float *const largest_1 = (float *)(shared + 640); /* [1][LANES] */
    float *const sub_0 = (float *)(shared + 0); /* [3][LANES] */
    float *const log_probs_0 = (float *)(shared + 384); /* [3][LANES] */
    float *const largest_2 = (float *)(shared + 192); /* [1][LANES] */
    float *const running_0 = (float *)(shared + 42624); /* [1][LANES] */
    float *const last_where_0 = (float *)(shared + 42688); /* [1][LANES] */
    float *const length_0 = (float *)(shared + 42752); /* [1][LANES] */
    float *const last_running_0 = (float *)(shared + 42816); /* [1][LANES] */
    float *const last_where_1 = (float *)(shared + 42880); /* [1][LANES] */
    float *const total_0 = (float *)(shared + 42944); /* [1][LANES] */
    float *const used_0 = (float *)(shared + 21120); /* [1][LANES] */
    float *const raw_0 = (float *)(shared + 0); /* [118][LANES] */
    float *const encoder_1 = (float *)(shared + 21120); /* [32][LANES], row-major in [16][48] */
    float *const memory_1_gates_1 = (float *)(shared + 0); /* [96][LANES], row-major in [16][112] */
    float *const output_2 = (float *)(shared + 27904); /* [32][LANES], row-major in [16][48] */
    float *const memory_2_gates_1 = (float *)(shared + 0); /* [96][LANES], row-major in [16][112] */
    float *const output_3 = (float *)(shared + 21120); /* [32][LANES], row-major in [16][48] */
    float *const critic_1 = (float *)(shared + 0); /* [1][LANES] */
    float *const ended_0 = (float *)(shared + 0); /* [1][LANES] */
    float *const last_running_1 = (float *)(shared + 43008); /* [1][LANES] */
    float *const critic_carry_0 = (float *)(shared + 0); /* [1][LANES] */
    float *const value_0 = (float *)(workspace + 8192); /* [32][1][LANES] */
    float *const first_1 = (float *)(workspace + 10240); /* [32][1][LANES] */
    float *const critic_2 = (float *)(workspace + 12288); /* [32][1][LANES] */
    float *const action_1 = (float *)(workspace + 14336); /* [32][1][LANES] */
    float *const all_0 = (float *)(workspace + 0); /* [32][4][LANES] */
    float *const log_prob_1 = (float *)(workspace + 16384); /* [32][1][LANES] */
    float *const cut_off_0 = (float *)(workspace + 18432); /* [32][1][LANES] */
    float *const ended_1 = (float *)(workspace + 20480); /* [32][1][LANES] */
    float *const terminated_1 = (float *)(workspace + 22528); /* [32][1][LANES] */
    float *const truncated_1 = (float *)(workspace + 24576); /* [32][1][LANES] */
    float *const field_1 = (float *)(workspace + 26624); /* [32][1][LANES] */
    float *const next_value_1 = (float *)(workspace + 28672); /* [32][1][LANES] */

    TB_ROLLED
    for (int first = task * 1, tiles = 1, nth = 0; nth < tiles; nth++) {
        const int index = first + nth;
        const TbTile tile = tb_row_tile(LANES, THREADS, index * LANES, 1024, nth == 0);
        const int start = 0;
        TB_CELLS(f, 1) {
            TB_CELL(all_length_0, 0) = tb_splat(-TB_INFINITY);
            TB_CELL(all_waited_0, 0) = tb_splat(-TB_INFINITY);
            TB_CELL(sum_0, 0) = tb_splat(0.0f);
            TB_CELL(all_length_1, 0) = tb_splat(0.0f);
            TB_CELL(all_total_0, 0) = tb_splat(0.0f);
            TB_CELL(all_ended_0, 0) = tb_splat(0.0f);
            TB_CELL(sum_1, 0) = tb_splat(0.0f);
            TB_CELL(all_value_0, 0) = tb_splat(0.0f);
        }
        tb_barrier();
        tb_read(tile, rollout_running_1, rollout_running_0, TB_NONE, 1, 1, 0, 1);
        tb_read_rows(tile, memory_1_state_1_2, tile.valid, memory_1_state_1_0, TB_NONE, 32, 32, 0, 1);
        tb_read_rows(tile, memory_2_state_1_2, tile.valid, memory_2_state_1_0, TB_NONE, 32, 32, 0, 1);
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
                const TbVec memory_1_state_1_3 = TB_RUN(memory_1_state_1_2, r * 48 + f);
                const TbVec memory_2_state_1_3 = TB_RUN(memory_2_state_1_2, r * 48 + f);
                TB_RUN(state_carry_0, r * 48 + f) = memory_1_state_1_3;
                TB_RUN(state_carry_1, r * 48 + f) = memory_2_state_1_3;
            }
        }
        tb_barrier();
        TB_ROLLED
        for (int t = start; t < start + 32; t += 1) {
            float *const value_0_t = value_0 + (size_t)(t - start) * 1 * LANES;
            float *const first_1_t = first_1 + (size_t)(t - start) * 1 * LANES;
            float *const critic_2_t = critic_2 + (size_t)(t - start) * 1 * LANES;
            float *const action_1_t = action_1 + (size_t)(t - start) * 1 * LANES;
            float *const all_0_t = all_0 + (size_t)(t - start) * 4 * LANES;
            float *const log_prob_1_t = log_prob_1 + (size_t)(t - start) * 1 * LANES;
            float *const cut_off_0_t = cut_off_0 + (size_t)(t - start) * 1 * LANES;
            float *const ended_1_t = ended_1 + (size_t)(t - start) * 1 * LANES;
            float *const terminated_1_t = terminated_1 + (size_t)(t - start) * 1 * LANES;
            float *const truncated_1_t = truncated_1 + (size_t)(t - start) * 1 * LANES;
            float *const field_1_t = field_1 + (size_t)(t - start) * 1 * LANES;
            TB_CELLS(f, 1) {
                const TbVec first_2 = 1.0f - TB_CELL(running_carry_0, 0);
                TB_CELL(value_0_t, 0) = tb_splat(0.0f);
                TB_CELL(first_1_t, 0) = first_2;
            }
            TB_CELLS(f, 3) {
                const TbVec row_0 = tb_count_from(tile.first + r);
                const TbVec random_1 = tb_random(run_seed_0[0], 0x5f82e3b7u, run_iteration_0[0] * 32, tb_splat(t), row_0, tb_splat(f));
                TB_CELL(random_0, f) = random_1;
            }
            tb_barrier();
            tb_observe(tile, obs_1, tb_env_of_lane(env_state_0, tile.first), TB_NONE, (int64_t *)(arena + 1086144), run_iteration_0[0] * 32 + t);
            tb_barrier();
            tb_matmul_to_rows(tile.valid, encoder_0, tb_lane_major(tile, obs_1, 118), encoder_weight_packed_0, 1, 118, 32, TB_IN_PLACE);
            tb_write(tile, obs_0, obs_1, 118, 118, t, 32);
            tb_barrier();
            tb_matmul_to_rows(tile.valid, memory_1_gates_0, tb_row_major(tile, encoder_0, 32), memory_1_gates_weight_packed_0, 1, 32, 96, TB_IN_PLACE);
            tb_barrier();
            TB_ROWS(tile.valid, 1) {
                const TbVec first_2 = TB_SPREAD(first_1_t, tb_cell(LANES, 0, r));
                TB_RUNS(f, 0, 32) {
                    const TbVec hidden_0 = TB_RUN(memory_1_gates_0, r * 112 + f);
                    const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                    const TbVec memory_0 = tb_where(first_2, tb_splat(0.0f), TB_RUN(state_carry_0, r * 48 + f));
                    const TbVec gap_0 = candidate_0 - memory_0;
                    const TbVec state_2 = tb_fma(tb_sigmoid(TB_RUN(memory_1_gates_0, r * 112 + 32 + f)), gap_0, memory_0);
                    const TbVec encoder_2 = TB_RUN(encoder_0, r * 48 + f);
                    const TbVec gap_1 = state_2 - encoder_2;
                    const TbVec output_4 = tb_fma(tb_sigmoid(TB_RUN(memory_1_gates_0, r * 112 + 64 + f)), gap_1, encoder_2);
                    TB_RUN(last_state_0, r * 48 + f) = state_2;
                    TB_RUN(output_0, r * 48 + f) = output_4;
                    TB_RUN(state_0, r * 48 + f) = state_2;
                    TB_RUN(state_carry_0, r * 48 + f) = state_2;
                }
            }
            tb_barrier();
            tb_matmul_to_rows(tile.valid, memory_2_gates_0, tb_row_major(tile, output_0, 32), memory_2_gates_weight_packed_0, 1, 32, 96, TB_IN_PLACE);
            tb_barrier();
            TB_ROWS(tile.valid, 1) {
                const TbVec first_2 = TB_SPREAD(first_1_t, tb_cell(LANES, 0, r));
                TB_RUNS(f, 0, 32) {
                    const TbVec hidden_0 = TB_RUN(memory_2_gates_0, r * 112 + f);
                    const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                    const TbVec memory_0 = tb_where(first_2, tb_splat(0.0f), TB_RUN(state_carry_1, r * 48 + f));
                    const TbVec gap_0 = candidate_0 - memory_0;
                    const TbVec state_2 = tb_fma(tb_sigmoid(TB_RUN(memory_2_gates_0, r * 112 + 32 + f)), gap_0, memory_0);
                    const TbVec output_4 = TB_RUN(output_0, r * 48 + f);
                    const TbVec gap_1 = state_2 - output_4;
                    const TbVec output_5 = tb_fma(tb_sigmoid(TB_RUN(memory_2_gates_0, r * 112 + 64 + f)), gap_1, output_4);
                    TB_RUN(last_state_1, r * 48 + f) = state_2;
                    TB_RUN(output_1, r * 48 + f) = output_5;
                    TB_RUN(state_1, r * 48 + f) = state_2;
                    TB_RUN(state_carry_1, r * 48 + f) = state_2;
                }
            }
            tb_barrier();
            tb_matmul_from_rows(LANES, tile.valid, actor_0, output_1, actor_weight_0, 1, 32, 3, TB_UNPACKED_TRANSPOSED);
            tb_matmul_from_rows(LANES, tile.valid, critic_2_t, output_1, critic_weight_0, 1, 32, 1, TB_UNPACKED_TRANSPOSED);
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
                TB_CELL(sum_2, i) = total;
            }
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec log_1 = tb_log(TB_CELL(sum_2, 0));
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
                TB_CELL(action_1_t, 0) = action_2;
            }
            tb_barrier();
            tb_step(tile, all_0_t, tb_env_of_lane(env_state_0, tile.first), action_1_t, (int64_t *)(arena + 1086144), run_seed_0[0], 0xa61c9b54u, run_iteration_0[0] * 32 + t);
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(0.0f);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    const TbVec hit_0 = tb_eq(TB_CELL(action_1_t, 0), tb_splat(f));
                    const TbVec picked_0 = tb_where(hit_0, TB_CELL(log_probs_0, f), tb_splat(0.0f));
                    total += picked_0;
                }
                TB_CELL(log_prob_1_t, i) = total;
            }
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec terminated_2 = TB_CELL(all_0_t, 1);
                const TbVec truncated_2 = TB_CELL(all_0_t, 2);
                const TbVec ended_2 = tb_where(tb_eq(terminated_2, terminated_2), tb_max(terminated_2, truncated_2), terminated_2);
                const TbVec is_last_0 = tb_eq(tb_splat(t), tb_splat(31.0f));
                const TbVec cut_off_1 = tb_where(tb_eq(truncated_2, truncated_2), tb_max(truncated_2, is_last_0), truncated_2);
                const TbVec used_1 = cut_off_1 * (1.0f - terminated_2);
                const TbVec earlier_0 = TB_CELL(running_carry_1, 0);
                const TbVec owed_0 = TB_CELL(where_carry_0, 0) + 1.0f;
                const TbVec rounded_0 = earlier_0 + owed_0;
                const TbVec running_1 = tb_where(ended_2, tb_splat(0.0f), rounded_0);
                const TbVec low_0 = owed_0 - (rounded_0 - earlier_0);
                const TbVec where_0 = tb_where(ended_2, tb_splat(0.0f), low_0);
                const TbVec latest_0 = tb_where(ended_2, rounded_0, TB_CELL(latest_carry_0, 0));
                const TbVec earlier_1 = TB_CELL(running_carry_2, 0);
                const TbVec reward_0 = TB_CELL(all_0_t, 0);
                const TbVec owed_1 = TB_CELL(where_carry_1, 0) + reward_0;
                const TbVec rounded_1 = earlier_1 + owed_1;
                const TbVec running_2 = tb_where(ended_2, tb_splat(0.0f), rounded_1);
                const TbVec low_1 = owed_1 - (rounded_1 - earlier_1);
                const TbVec where_1 = tb_where(ended_2, tb_splat(0.0f), low_1);
                const TbVec latest_1 = tb_where(ended_2, rounded_1, TB_CELL(latest_carry_1, 0));
                const TbVec where_2 = tb_where(tb_lt(reward_0, tb_splat(-1.0f)), tb_splat(-1.0f), reward_0);
                const TbVec field_2 = tb_where(tb_lt(tb_splat(1.0f), where_2), tb_splat(1.0f), where_2);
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
                TB_CELL(terminated_1_t, 0) = terminated_2;
                TB_CELL(truncated_1_t, 0) = truncated_2;
                TB_CELL(field_1_t, 0) = field_2;
            }
            tb_barrier();
            const bool any_cut_off_0_t = tb_any(tile, cut_off_0_t);
            if (any_cut_off_0_t) {
                tb_observe(tile, raw_0, tb_env_of_lane(env_state_0, tile.first), used_0, (int64_t *)(arena + 1086144), run_iteration_0[0] * 32 + t);
            }
            tb_barrier();
            if (any_cut_off_0_t) {
                tb_matmul_to_rows(tile.valid, encoder_1, tb_lane_major(tile, raw_0, 118), encoder_weight_packed_0, 1, 118, 32, TB_IN_PLACE);
                tb_barrier();
                tb_matmul_to_rows(tile.valid, memory_1_gates_1, tb_row_major(tile, encoder_1, 32), memory_1_gates_weight_packed_0, 1, 32, 96, TB_IN_PLACE);
                tb_barrier();
                TB_ROWS(tile.valid, 1) {
                    TB_RUNS(f, 0, 32) {
                        const TbVec hidden_0 = TB_RUN(memory_1_gates_1, r * 112 + f);
                        const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                        const TbVec state_2 = TB_RUN(state_0, r * 48 + f);
                        const TbVec gap_0 = candidate_0 - state_2;
                        const TbVec state_3 = tb_fma(tb_sigmoid(TB_RUN(memory_1_gates_1, r * 112 + 32 + f)), gap_0, state_2);
                        const TbVec encoder_2 = TB_RUN(encoder_1, r * 48 + f);
                        const TbVec gap_1 = state_3 - encoder_2;
                        const TbVec output_4 = tb_fma(tb_sigmoid(TB_RUN(memory_1_gates_1, r * 112 + 64 + f)), gap_1, encoder_2);
                        TB_RUN(output_2, r * 48 + f) = output_4;
                    }
                }
                tb_barrier();
                tb_matmul_to_rows(tile.valid, memory_2_gates_1, tb_row_major(tile, output_2, 32), memory_2_gates_weight_packed_0, 1, 32, 96, TB_IN_PLACE);
                tb_barrier();
                TB_ROWS(tile.valid, 1) {
                    TB_RUNS(f, 0, 32) {
                        const TbVec hidden_0 = TB_RUN(memory_2_gates_1, r * 112 + f);
                        const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                        const TbVec state_2 = TB_RUN(state_1, r * 48 + f);
                        const TbVec gap_0 = candidate_0 - state_2;
                        const TbVec state_3 = tb_fma(tb_sigmoid(TB_RUN(memory_2_gates_1, r * 112 + 32 + f)), gap_0, state_2);
                        const TbVec output_4 = TB_RUN(output_2, r * 48 + f);
                        const TbVec gap_1 = state_3 - output_4;
                        const TbVec output_5 = tb_fma(tb_sigmoid(TB_RUN(memory_2_gates_1, r * 112 + 64 + f)), gap_1, output_4);
                        TB_RUN(output_3, r * 48 + f) = output_5;
                    }
                }
                tb_barrier();
                tb_matmul_from_rows(LANES, tile.valid, critic_1, output_3, critic_weight_0, 1, 32, 1, TB_UNPACKED_TRANSPOSED);
                tb_barrier();
                TB_CELLS(f, 1) {
                    const TbVec value_1 = tb_where(TB_CELL(cut_off_0_t, 0), TB_CELL(critic_1, 0), tb_splat(0));
                    TB_CELL(value_0_t, 0) = value_1;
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
            float *const next_value_1_t = next_value_1 + (size_t)(t - start) * 1 * LANES;
            TB_CELLS(f, 1) {
                const TbVec where_0 = tb_where(TB_CELL(cut_off_0_t, 0), TB_CELL(value_0_t, 0), TB_CELL(critic_carry_0, 0));
                const TbVec next_value_2 = tb_where(TB_CELL(terminated_1_t, 0), tb_splat(0.0f), where_0);
                const TbVec ended_2 = TB_CELL(ended_1_t, 0);
                const TbVec all_1 = TB_CELL(all_0_t, 3);
                const TbVec critic_3 = TB_CELL(critic_2_t, 0);
                TB_CELL(all_ended_0, 0) += ended_2;
                TB_CELL(sum_1, 0) += all_1;
                TB_CELL(all_value_0, 0) += critic_3;
                TB_CELL(next_value_1_t, 0) = next_value_2;
            }
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec critic_3 = TB_CELL(critic_2_t, 0);
                TB_CELL(critic_carry_0, 0) = critic_3;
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
        tb_write_rows(tile, memory_1_state_1_1, memory_1_state_1_2, 32, 32, 0, 1);
        tb_write_rows(tile, memory_2_state_1_1, memory_2_state_1_2, 32, 32, 0, 1);
        tb_write(tile, critic_0 + start * 1, critic_2, 32, 32, 0, 1);
        tb_write(tile, action_0 + start * 1, action_1, 32, 32, 0, 1);
        tb_write(tile, terminated_0 + start * 1, terminated_1, 32, 32, 0, 1);
        tb_write(tile, truncated_0 + start * 1, truncated_1, 32, 32, 0, 1);
        tb_write(tile, log_prob_0 + start * 1, log_prob_1, 32, 32, 0, 1);
        tb_write(tile, next_value_0 + start * 1, next_value_1, 32, 32, 0, 1);
        tb_write(tile, field_0 + start * 1, field_1, 32, 32, 0, 1);
        tb_write_rows(tile, memory_1_state_1_0, last_state_0, 32, 32, 0, 1);
        tb_write_rows(tile, memory_2_state_1_0, last_state_1, 32, 32, 0, 1);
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
        tb_batch_reduce(tile, sum_parts_1 + (size_t)task * 16, sum_1, 1, TB_SUM);
        tb_batch_reduce(tile, all_value_parts_0 + (size_t)task * 16, all_value_0, 1, TB_SUM);
        tb_barrier();
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 23, 25
 * Cut: ranks exchange its results
 * Tasks: 8, run by each of up to 64 ranks
 * Cost: 8 FLOP, 33.3 kB, an estimated 1 us
 */
TB_KERNEL(tb_train_2_subtotals_64, 1) {
    TB_KERNEL_BEGIN(1);
    if (task < 1) {
        float *const all_ended_parts_0 = (float *)(arena + 17937152); /* [64][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [128] */
        tb_partial_sum(message_0 + 0, all_ended_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 2) {
        float *const sum_parts_0 = (float *)(arena + 17941248); /* [64][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [128] */
        tb_partial_sum(message_0 + 16, sum_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 3) {
        float *const all_value_parts_0 = (float *)(arena + 17945344); /* [64][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [128] */
        tb_partial_sum(message_0 + 32, all_value_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 4) {
        float *const sum_parts_0 = (float *)(arena + 17924864); /* [64][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [128] */
        tb_partial_sum(message_0 + 48, sum_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 5) {
        float *const all_length_parts_0 = (float *)(arena + 17928960); /* [64][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [128] */
        tb_partial_sum(message_0 + 64, all_length_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 6) {
        float *const all_total_parts_0 = (float *)(arena + 17933056); /* [64][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [128] */
        tb_partial_sum(message_0 + 80, all_total_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 7) {
        float *const all_length_parts_0 = (float *)(arena + 17916672); /* [64][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [128] */
        tb_partial_sum(message_0 + 96, all_length_parts_0, 0, 1, 64, 16, TB_LARGEST, loops.rank, loops.ranks);
    } else if (task < 8) {
        float *const all_waited_parts_0 = (float *)(arena + 17920768); /* [64][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [128] */
        tb_partial_sum(message_0 + 112, all_waited_parts_0, 0, 1, 64, 16, TB_LARGEST, loops.rank, loops.ranks);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 23, 25
 * Cut: it combines results over all the rows of the kernel before
 * Tasks: 4
 * Cost: 536 FLOP, 32.9 kB, an estimated 1.09 us
 */
TB_KERNEL(tb_train_3_tensors, 1) {
    TB_KERNEL_BEGIN(1);
    if (task < 1) {
        float *const metric_policy_loss_0 = (float *)(arena + 1085632); /* variable */
        float *const metric_value_loss_0 = (float *)(arena + 1085696); /* variable */
        float *const metric_entropy_0 = (float *)(arena + 1085184); /* variable */
        float *const metric_approx_kl_0 = (float *)(arena + 1085056); /* variable */
        float *const metric_clip_fraction_0 = (float *)(arena + 1085120); /* variable */
        float *const metric_explained_variance_0 = (float *)(arena + 1085376); /* variable */
        float *const metric_learning_rate_0 = (float *)(arena + 1085440); /* variable */
        float *const non_finite_1_0 = (float *)(arena + 1085760); /* variable */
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
        float *const all_ended_parts_0 = (float *)(arena + 17937152); /* [64][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [128] */
        float *const all_ended_0 = (float *)(arena + 1086720);
        float *const sum_parts_0 = (float *)(arena + 17941248); /* [64][16] */
        float *const sum_0 = (float *)(arena + 1086784);
        float *const metric_episodes_0 = (float *)(arena + 1085312); /* variable */
        float *const metric_env_score_0 = (float *)(arena + 1085248); /* variable */
        float *const count_env_score_0 = (float *)(arena + 1084992); /* variable */
        tb_combine_ranks(all_ended_0, all_ended_parts_0, 0, 1, 64, 16, TB_SUM, message_0 + 0, loops.ranks, 64);
        tb_combine_ranks(sum_0, sum_parts_0, 0, 1, 64, 16, TB_SUM, message_0 + 16, loops.ranks, 64);
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec add_0 = 0.0f + tb_splat(all_ended_0[0]);
            metric_episodes_0[0] = tb_first(add_0);
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec where_0 = tb_where(tb_splat(all_ended_0[0]), tb_splat(sum_0[0]), tb_splat(0.0f));
            const TbVec add_0 = 0.0f + where_0;
            metric_env_score_0[0] = tb_first(add_0);
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec add_0 = 0.0f + tb_splat(all_ended_0[0]);
            count_env_score_0[0] = tb_first(add_0);
        }
    } else if (task < 3) {
        float *const all_value_parts_0 = (float *)(arena + 17945344); /* [64][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [128] */
        float *const all_value_0 = (float *)(arena + 1086848);
        float *const usual_value_0 = (float *)(arena + 1086912);
        tb_combine_ranks(all_value_0, all_value_parts_0, 0, 1, 64, 16, TB_SUM, message_0 + 32, loops.ranks, 64);
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec usual_value_1 = tb_splat(all_value_0[0]) / 32768.0f;
            usual_value_0[0] = tb_first(usual_value_1);
        }
    } else if (task < 4) {
        float *const all_length_parts_0 = (float *)(arena + 17916672); /* [64][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [128] */
        float *const all_length_0 = (float *)(arena + 1086976);
        float *const all_waited_parts_0 = (float *)(arena + 17920768); /* [64][16] */
        float *const all_waited_0 = (float *)(arena + 1087040);
        float *const sum_parts_0 = (float *)(arena + 17924864); /* [64][16] */
        float *const sum_0 = (float *)(arena + 1087104);
        float *const all_length_parts_1 = (float *)(arena + 17928960); /* [64][16] */
        float *const all_length_1 = (float *)(arena + 1087168);
        float *const all_total_parts_0 = (float *)(arena + 17933056); /* [64][16] */
        float *const all_total_0 = (float *)(arena + 1087232);
        float *const rollout_longest_0 = (float *)(arena + 424448); /* variable */
        float *const where_0 = (float *)(arena + 1087296);
        float *const metric_mean_length_0 = (float *)(arena + 1085504); /* variable */
        float *const metric_mean_return_0 = (float *)(arena + 1085568); /* variable */
        tb_combine_ranks(all_length_0, all_length_parts_0, 0, 1, 64, 16, TB_LARGEST, message_0 + 96, loops.ranks, 64);
        tb_combine_ranks(all_waited_0, all_waited_parts_0, 0, 1, 64, 16, TB_LARGEST, message_0 + 112, loops.ranks, 64);
        tb_combine_ranks(sum_0, sum_parts_0, 0, 1, 64, 16, TB_SUM, message_0 + 48, loops.ranks, 64);
        tb_combine_ranks(all_length_1, all_length_parts_1, 0, 1, 64, 16, TB_SUM, message_0 + 64, loops.ranks, 64);
        tb_combine_ranks(all_total_0, all_total_parts_0, 0, 1, 64, 16, TB_SUM, message_0 + 80, loops.ranks, 64);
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
 * Spec lines: 17
 * Cut: it begins the loop of line 25
 * Tasks: 3
 * Cost: 0 FLOP, 92.9 kB, an estimated 3.66 us
 */
TB_KERNEL(tb_train_4_tensors, 1) {
    TB_KERNEL_BEGIN(1);
    if (task < 1) {
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        float *const encoder_weight_packed_0 = (float *)(arena + 1086976); /* [48][128] */
        tb_pack_strips(encoder_weight_packed_0, encoder_weight_0, 0, 32, 118, 32, true);
    } else if (task < 2) {
        float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
        float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1111552); /* [112][32] */
        tb_pack_strips(memory_1_gates_weight_packed_0, memory_1_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 3) {
        float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
        float *const memory_2_gates_weight_packed_0 = (float *)(arena + 17916672); /* [112][32] */
        tb_pack_strips(memory_2_gates_weight_packed_0, memory_2_gates_weight_0, 0, 96, 32, 96, true);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 25
 * Cut: every tile reads the weights that the kernel before packs
 * Tasks: 64, divided among up to 64 ranks
 * Schedule: values=tiles axis=time lanes=32 weights=streamed rematerialise=0 threads=1 tasks=64
 * Tiles: 512, each a segment in chunks of 32 steps of a minibatch of 512 by 32
 * A task's memory: 148 kB shared, 0 B of workspace
 * Cost: 965 MFLOP, 11.1 MB, an estimated 1.71e+03 us
 */
TB_KERNEL(tb_train_5_minibatch, 1) {
    TB_KERNEL_BEGIN(1);
    enum { LANES = 32 };
    TB_TASK_MEMORY(148096, 0, 0);
    float *const setting_gamma_0 = (float *)(arena + 428992); /* variable */
    float *const setting_lambda_0 = (float *)(arena + 429056); /* variable */
    float *const setting_clip_0 = (float *)(arena + 428864); /* variable */
    float *const setting_value_coef_0 = (float *)(arena + 429376); /* variable */
    float *const setting_entropy_coef_0 = (float *)(arena + 428928); /* variable */
    int64_t *const run_seed_0 = (int64_t *)(arena + 428800); /* variable */
    int64_t *const run_iteration_0 = (int64_t *)(arena + 428608); /* variable */
    float *const memory_1_state_1_0 = (float *)(arena + 16737024); /* [1024][32] */
    float *const memory_2_state_1_0 = (float *)(arena + 16868096); /* [1024][32] */
    float *const first_0 = (float *)(arena + 16605952); /* [1024][32] */
    float *const obs_0 = (float *)(arena + 1139456); /* [1024][32][118] */
    float *const action_0 = (float *)(arena + 17130240); /* [1024][32] */
    float *const log_prob_0 = (float *)(arena + 17523456); /* [1024][32] */
    float *const terminated_0 = (float *)(arena + 17261312); /* [1024][32] */
    float *const truncated_0 = (float *)(arena + 17392384); /* [1024][32] */
    float *const field_0 = (float *)(arena + 17785600); /* [1024][32] */
    float *const next_value_0 = (float *)(arena + 17654528); /* [1024][32] */
    float *const critic_0 = (float *)(arena + 16999168); /* [1024][32][1] */
    float *const encoder_weight_packed_0 = (float *)(arena + 1086976); /* [48][128] */
    float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1111552); /* [112][32] */
    float *const memory_2_gates_weight_packed_0 = (float *)(arena + 17916672); /* [112][32] */
    float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
    float *const critic_weight_0 = (float *)(arena + 384); /* variable [1][32] */
    float *const usual_value_0 = (float *)(arena + 1086912);
    float *const setting_value_clip_0 = (float *)(arena + 429312); /* variable */
    float *const d_critic_weight_parts_0 = (float *)(arena + 1125888); /* [64][32] */
    float *const d_actor_weight_parts_0 = (float *)(arena + 17931008); /* [64][96] */
    float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
    float *const d_memory_2_gates_weight_parts_0 = (float *)(arena + 17955584); /* [64][3072] */
    float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
    float *const d_memory_1_gates_weight_parts_0 = (float *)(arena + 18742016); /* [64][3072] */
    float *const d_encoder_weight_parts_0 = (float *)(arena + 19528448); /* [64][3776] */
    float *const summed_parts_0 = (float *)(arena + 1134080); /* [64][16] */
    float *const summed_parts_1 = (float *)(arena + 20495104); /* [64][16] */
    float *const summed_parts_2 = (float *)(arena + 20499200); /* [64][16] */
    float *const all_advantage_parts_0 = (float *)(arena + 20503296); /* [64][16] */
    float *const all_gain_parts_0 = (float *)(arena + 20507392); /* [64][16] */
    float *const all_miss_parts_0 = (float *)(arena + 20511488); /* [64][16] */
    float *const summed_parts_3 = (float *)(arena + 20515584); /* [64][16] */
    float *const summed_parts_4 = (float *)(arena + 20519680); /* [64][16] */
    float *const summed_parts_5 = (float *)(arena + 20523776); /* [64][16] */
    float *const summed_0 = (float *)(shared + 147328); /* [1][TB_WIDTH] */
    float *const summed_1 = (float *)(shared + 147392); /* [1][TB_WIDTH] */
    float *const summed_2 = (float *)(shared + 147456); /* [1][TB_WIDTH] */
    float *const all_advantage_0 = (float *)(shared + 147520); /* [1][TB_WIDTH] */
    float *const all_gain_0 = (float *)(shared + 147584); /* [1][TB_WIDTH] */
    float *const all_miss_0 = (float *)(shared + 147648); /* [1][TB_WIDTH] */
    float *const summed_3 = (float *)(shared + 147712); /* [1][TB_WIDTH] */
    float *const summed_4 = (float *)(shared + 147776); /* [1][TB_WIDTH] */
    float *const summed_5 = (float *)(shared + 147840); /* [1][TB_WIDTH] */
    float *const squares_0 = (float *)(shared + 1536); /* [1][LANES] in [1][48] */
    float *const mul_0 = (float *)(shared + 145792); /* [1][LANES] in [1][48] */
    float *const d_all_miss_0 = (float *)(shared + 145984); /* [1][LANES] in [1][48] */
    float *const sub_0 = (float *)(shared + 146176); /* [1][LANES] in [1][48] */
    float *const add_0 = (float *)(shared + 146368); /* [1][LANES] in [1][48] */
    float *const d_sum_0 = (float *)(shared + 146560); /* [1][LANES] in [1][48] */
    float *const const_0 = (float *)(shared + 0); /* [32][LANES], row-major in [1][48] */
    float *const shuffle_0 = (float *)(shared + 146752); /* [1][LANES] in [1][48] */
    float *const memory_1_state_1_1 = (float *)(shared + 512); /* [32][LANES], row-major in [1][48] */
    float *const memory_2_state_1_1 = (float *)(shared + 1024); /* [32][LANES], row-major in [1][48] */
    float *const known_carries_0 = (float *)(shared + 147904);
    float *const critic_carries_0 = (float *)(shared + 147968);
    float *const advantage_carries_0 = (float *)(shared + 148032);
    float *const d_earlier_carries_0 = (float *)(shared + 144768);
    float *const d_earlier_carries_1 = (float *)(shared + 145024);
    float *const state_carries_0 = (float *)(shared + 145280);
    float *const state_carries_1 = (float *)(shared + 145536);
    float *const first_1 = (float *)(shared + 146944); /* [1][LANES] in [1][48] */
    float *const obs_1 = (float *)(shared + 0); /* [118][LANES] in [118][48] */
    float *const action_1 = (float *)(shared + 61888); /* [1][LANES] in [1][48] */
    float *const log_prob_1 = (float *)(shared + 62080); /* [1][LANES] in [1][48] */
    float *const terminated_1 = (float *)(shared + 60160); /* [1][LANES] in [1][48] */
    float *const truncated_1 = (float *)(shared + 60352); /* [1][LANES] in [1][48] */
    float *const reward_0 = (float *)(shared + 60544); /* [1][LANES] in [1][48] */
    float *const next_value_1 = (float *)(shared + 60736); /* [1][LANES] in [1][48] */
    float *const value_0 = (float *)(shared + 62272); /* [1][LANES] in [1][48] */
    float *const encoder_0 = (float *)(shared + 66624); /* [32][LANES], row-major in [32][48] */
    float *const known_0 = (float *)(shared + 37312); /* [1][LANES] in [1][48] */
    float *const memory_1_gates_0 = (float *)(shared + 22656); /* [96][LANES], row-major in [32][112] */
    float *const later_0 = (float *)(shared + 60928); /* [1][LANES] in [1][48] */
    float *const sigmoid_0 = (float *)(shared + 73088); /* [32][LANES], row-major in [32][48] */
    float *const sigmoid_1 = (float *)(shared + 79552); /* [32][LANES], row-major in [32][48] */
    float *const earlier_0 = (float *)(shared + 86016); /* [32][LANES], row-major in [32][48] */
    float *const output_0 = (float *)(shared + 92480); /* [32][LANES], row-major in [32][48] */
    float *const sigmoid_2 = (float *)(shared + 98944); /* [32][LANES], row-major in [32][48] */
    float *const memory_2_gates_0 = (float *)(shared + 37312); /* [96][LANES], row-major in [32][112] */
    float *const sigmoid_3 = (float *)(shared + 105408); /* [32][LANES], row-major in [32][48] */
    float *const sigmoid_4 = (float *)(shared + 111872); /* [32][LANES], row-major in [32][48] */
    float *const earlier_1 = (float *)(shared + 118336); /* [32][LANES], row-major in [32][48] */
    float *const output_1 = (float *)(shared + 51968); /* [32][LANES], row-major in [32][48] */
    float *const sigmoid_5 = (float *)(shared + 124800); /* [32][LANES], row-major in [32][48] */
    float *const actor_0 = (float *)(shared + 58432); /* [3][LANES] in [3][48] */
    float *const critic_1 = (float *)(shared + 62464); /* [1][LANES] in [1][48] */
    float *const largest_0 = (float *)(shared + 61120); /* [1][LANES] in [1][48] */
    float *const later_1 = (float *)(shared + 61312); /* [1][LANES] in [1][48] */
    float *const sum_0 = (float *)(shared + 62656); /* [1][LANES] in [1][48] */
    float *const shifted_0 = (float *)(shared + 59008); /* [3][LANES] in [3][48] */
    float *const exp_0 = (float *)(shared + 59584); /* [3][LANES] in [3][48] */
    float *const surprise_0 = (float *)(shared + 62848); /* [1][LANES] in [1][48] */
    float *const ended_0 = (float *)(shared + 63040); /* [1][LANES] in [1][48] */
    float *const log_0 = (float *)(shared + 63232); /* [1][LANES] in [1][48] */
    float *const later_2 = (float *)(shared + 63424); /* [1][LANES] in [1][48] */
    float *const found_0 = (float *)(shared + 63616); /* [1][LANES] in [1][48] */
    float *const hit_0 = (float *)(shared + 58432); /* [3][LANES] in [3][48] */
    float *const advantage_0 = (float *)(shared + 63808); /* [1][LANES] in [1][48] */
    float *const d_value_0 = (float *)(shared + 147136); /* [1][LANES] in [1][48] */
    float *const sum_1 = (float *)(shared + 64000); /* [1][LANES] in [1][48] */
    float *const where_0 = (float *)(shared + 60160); /* [3][LANES] in [3][48] */
    float *const probability_0 = (float *)(shared + 60736); /* [3][LANES] in [3][48] */
    float *const lt_0 = (float *)(shared + 61312); /* [3][LANES] in [3][48] */
    float *const d_log_ratio_0 = (float *)(shared + 61888); /* [1][LANES] in [1][48] */
    float *const d_log_0 = (float *)(shared + 62080); /* [1][LANES] in [1][48] */
    float *const d_log_probs_0 = (float *)(shared + 59008); /* [3][LANES] in [3][48] */
    float *const d_sum_1 = (float *)(shared + 58432); /* [1][LANES] in [1][48] */
    float *const d_shifted_0 = (float *)(shared + 144192); /* [3][LANES] in [3][48] */
    float *const d_gap_0 = (float *)(shared + 131264); /* [32][LANES], row-major in [32][48] */
    float *const d_output_0 = (float *)(shared + 137728); /* [32][LANES], row-major in [32][48] */
    float *const d_memory_2_gates_0 = (float *)(shared + 51968); /* [96][LANES], row-major in [32][112] */
    float *const d_output_1 = (float *)(shared + 105408); /* [32][LANES], row-major in [32][48] */
    float *const d_gap_1 = (float *)(shared + 51968); /* [32][LANES], row-major in [32][48] */
    float *const d_output_2 = (float *)(shared + 58432); /* [32][LANES], row-major in [32][48] */
    float *const d_memory_1_gates_0 = (float *)(shared + 37312); /* [96][LANES], row-major in [32][112] */
    float *const d_encoder_0 = (float *)(shared + 22656); /* [32][LANES], row-major in [32][48] */
    float *const d_encoder_1 = (float *)(shared + 29120); /* [32][LANES], row-major in [32][48] */
    TB_SUMS(d_critic_weight_parts_0_sums, d_critic_weight_parts_0 + (size_t)task * 32, 1, 32);
    TB_SUMS(d_actor_weight_parts_0_sums, d_actor_weight_parts_0 + (size_t)task * 96, 3, 32);
    TB_SUMS(d_memory_2_gates_weight_parts_0_sums, d_memory_2_gates_weight_parts_0 + (size_t)task * 3072, 96, 32);
    TB_SUMS(d_memory_1_gates_weight_parts_0_sums, d_memory_1_gates_weight_parts_0 + (size_t)task * 3072, 96, 32);
    TB_SUMS(d_encoder_weight_parts_0_sums, d_encoder_weight_parts_0 + (size_t)task * 3776, 32, 118);

    const TbTile tile = tb_segment_tile(LANES, THREADS, 0, true);
    TB_CELLS(f, 1) {
        TB_FOLDED_CELL(summed_0, 0) = tb_splat(0.0f);
        TB_FOLDED_CELL(summed_1, 0) = tb_splat(0.0f);
        TB_FOLDED_CELL(summed_2, 0) = tb_splat(0.0f);
        TB_FOLDED_CELL(all_advantage_0, 0) = tb_splat(0.0f);
        TB_FOLDED_CELL(all_gain_0, 0) = tb_splat(0.0f);
        TB_FOLDED_CELL(all_miss_0, 0) = tb_splat(0.0f);
        TB_FOLDED_CELL(summed_3, 0) = tb_splat(0.0f);
        TB_FOLDED_CELL(summed_4, 0) = tb_splat(0.0f);
        TB_FOLDED_CELL(summed_5, 0) = tb_splat(0.0f);
    }
    tb_barrier();
    TB_ROLLED
    for (int first = task * 8, tiles = 8, nth = 0; nth < tiles; nth++) {
        const int index = first + nth;
        const TbTile tile = tb_segment_tile(LANES, THREADS, index, true);
        const int start = 0;
        TB_CELLS(f, 1) {
            const TbVec mul_1 = tb_splat(setting_gamma_0[0]) * tb_splat(setting_lambda_0[0]);
            const TbVec setting_clip_1 = tb_splat(setting_clip_0[0]);
            const TbVec sub_1 = 1.0f - setting_clip_1;
            const TbVec add_1 = 1.0f + setting_clip_1;
            const TbVec d_all_miss_1 = (tb_splat(setting_value_coef_0[0]) * 0.5f) / 16384.0f;
            const TbVec d_sum_2 = 0.0f - ((-1.0f * tb_splat(setting_entropy_coef_0[0])) / 16384.0f);
            TB_CELL(squares_0, 0) = tb_splat(0.0f);
            TB_CELL(mul_0, 0) = mul_1;
            TB_CELL(d_all_miss_0, 0) = d_all_miss_1;
            TB_CELL(sub_0, 0) = sub_1;
            TB_CELL(add_0, 0) = add_1;
            TB_CELL(d_sum_0, 0) = d_sum_2;
        }
        TB_ROWS(1, 1) {
            TB_RUNS(f, 0, 32) {
                TB_RUN(const_0, f) = tb_splat(0.0f);
            }
        }
        tb_permute_rows(tile, shuffle_0, (TbSampler){TB_NONE, run_seed_0[0], 0x5937a6e4u, run_iteration_0[0], (int64_t)loops.index[0], 8, 16, 1, 1, tb_seating(1, 1, 0, 1, 1)}, (TbPart){1, 1, 0});
        tb_barrier();
        tb_read_rows(tile, memory_1_state_1_1, 1, memory_1_state_1_0, shuffle_0, 32, 32, 0, 1);
        tb_read_rows(tile, memory_2_state_1_1, 1, memory_2_state_1_0, shuffle_0, 32, 32, 0, 1);
        tb_first_lanes(tile, known_carries_0 + 1, squares_0, 1);
        tb_first_lanes(tile, critic_carries_0 + 1, squares_0, 1);
        tb_first_lanes(tile, advantage_carries_0 + 1, squares_0, 1);
        tb_copy_runs(d_earlier_carries_0 + 32, const_0, 32);
        tb_copy_runs(d_earlier_carries_1 + 32, const_0, 32);
        tb_barrier();
        tb_copy_runs(state_carries_0 + 0, memory_1_state_1_1, 32);
        tb_copy_runs(state_carries_1 + 0, memory_2_state_1_1, 32);
        tb_barrier();
        TB_ROLLED
        for (int t = start; t < start + 32; t += 32) {
            tb_fetch_lanes(tile, first_0, shuffle_0, 0, LANES, 1, 1, t, 32);
            tb_fetch_lanes(tile, action_0, shuffle_0, 0, LANES, 1, 1, t, 32);
            tb_fetch_lanes(tile, log_prob_0, shuffle_0, 0, LANES, 1, 1, t, 32);
            tb_fetch_lanes(tile, terminated_0, shuffle_0, 0, LANES, 1, 1, t, 32);
            tb_fetch_lanes(tile, truncated_0, shuffle_0, 0, LANES, 1, 1, t, 32);
            tb_fetch_lanes(tile, field_0, shuffle_0, 0, LANES, 1, 1, t, 32);
            tb_fetch_lanes(tile, next_value_0, shuffle_0, 0, LANES, 1, 1, t, 32);
            tb_fetch_lanes(tile, critic_0, shuffle_0, 0, LANES, 1, 1, t, 32);
            tb_read(tile, first_1, first_0, shuffle_0, 1, 1, t, 32);
            tb_read(tile, obs_1, obs_0, shuffle_0, 118, 118, t, 32);
            tb_read(tile, action_1, action_0, shuffle_0, 1, 1, t, 32);
            tb_read(tile, log_prob_1, log_prob_0, shuffle_0, 1, 1, t, 32);
            tb_read(tile, terminated_1, terminated_0, shuffle_0, 1, 1, t, 32);
            tb_read(tile, truncated_1, truncated_0, shuffle_0, 1, 1, t, 32);
            tb_read(tile, reward_0, field_0, shuffle_0, 1, 1, t, 32);
            tb_read(tile, next_value_1, next_value_0, shuffle_0, 1, 1, t, 32);
            tb_read(tile, value_0, critic_0, shuffle_0, 1, 1, t, 32);
            tb_barrier();
            tb_matmul_to_rows(tile.valid, encoder_0, tb_lane_major(tile, obs_1, 118), encoder_weight_packed_0, 1, 118, 32, TB_IN_PLACE);
            TB_CELLS(f, 1) {
                const TbVec known_1 = tb_fma(tb_splat(0.0f), TB_CELL(truncated_1, 0), tb_splat(1.0f));
                TB_CELL(known_0, 0) = known_1;
            }
            tb_barrier();
            tb_matmul_to_rows(tile.valid, memory_1_gates_0, tb_row_major(tile, encoder_0, 32), memory_1_gates_weight_packed_0, 1, 32, 96, TB_IN_PLACE);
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
            TB_RUNS(f, 0, 32) TB_RUN(&state_carries_0[(t / LANES + 1) * 32 + f], 0) = TB_RUN(&state_carries_0[(t / LANES) * 32 + f], 0);
            TB_ROWS(tile.valid, 1) {
                const TbVec first_2 = TB_SPREAD(first_1, tb_cell(LANES, 0, r));
                TB_RUNS(f, 0, 32) {
                    const TbVec earlier_2 = TB_RUN(&state_carries_0[(t / LANES + 1) * 32 + f], 0);
                    const TbVec hidden_0 = TB_RUN(memory_1_gates_0, r * 112 + f);
                    const TbVec sigmoid_6 = tb_sigmoid(hidden_0);
                    const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, sigmoid_6);
                    const TbVec sigmoid_7 = tb_sigmoid(TB_RUN(memory_1_gates_0, r * 112 + 32 + f));
                    const TbVec memory_0 = tb_where(first_2, tb_splat(0.0f), earlier_2);
                    const TbVec gap_0 = candidate_0 - memory_0;
                    const TbVec state_0 = tb_fma(sigmoid_7, gap_0, memory_0);
                    const TbVec sigmoid_8 = tb_sigmoid(TB_RUN(memory_1_gates_0, r * 112 + 64 + f));
                    const TbVec encoder_1 = TB_RUN(encoder_0, r * 48 + f);
                    const TbVec gap_1 = state_0 - encoder_1;
                    const TbVec output_2 = tb_fma(sigmoid_8, gap_1, encoder_1);
                    TB_RUN(sigmoid_0, r * 48 + f) = sigmoid_7;
                    TB_RUN(sigmoid_1, r * 48 + f) = sigmoid_6;
                    TB_RUN(earlier_0, r * 48 + f) = earlier_2;
                    TB_RUN(output_0, r * 48 + f) = output_2;
                    TB_RUN(sigmoid_2, r * 48 + f) = sigmoid_8;
                    TB_RUN(&state_carries_0[(t / LANES + 1) * 32 + f], 0) = state_0;
                }
            }
            tb_barrier();
            tb_matmul_to_rows(tile.valid, memory_2_gates_0, tb_row_major(tile, output_0, 32), memory_2_gates_weight_packed_0, 1, 32, 96, TB_IN_PLACE);
            tb_barrier();
            TB_RUNS(f, 0, 32) TB_RUN(&state_carries_1[(t / LANES + 1) * 32 + f], 0) = TB_RUN(&state_carries_1[(t / LANES) * 32 + f], 0);
            TB_ROWS(tile.valid, 1) {
                const TbVec first_2 = TB_SPREAD(first_1, tb_cell(LANES, 0, r));
                TB_RUNS(f, 0, 32) {
                    const TbVec earlier_2 = TB_RUN(&state_carries_1[(t / LANES + 1) * 32 + f], 0);
                    const TbVec hidden_0 = TB_RUN(memory_2_gates_0, r * 112 + f);
                    const TbVec sigmoid_6 = tb_sigmoid(hidden_0);
                    const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, sigmoid_6);
                    const TbVec sigmoid_7 = tb_sigmoid(TB_RUN(memory_2_gates_0, r * 112 + 32 + f));
                    const TbVec memory_0 = tb_where(first_2, tb_splat(0.0f), earlier_2);
                    const TbVec gap_0 = candidate_0 - memory_0;
                    const TbVec state_0 = tb_fma(sigmoid_7, gap_0, memory_0);
                    const TbVec sigmoid_8 = tb_sigmoid(TB_RUN(memory_2_gates_0, r * 112 + 64 + f));
                    const TbVec output_2 = TB_RUN(output_0, r * 48 + f);
                    const TbVec gap_1 = state_0 - output_2;
                    const TbVec output_3 = tb_fma(sigmoid_8, gap_1, output_2);
                    TB_RUN(sigmoid_3, r * 48 + f) = sigmoid_7;
                    TB_RUN(sigmoid_4, r * 48 + f) = sigmoid_6;
                    TB_RUN(earlier_1, r * 48 + f) = earlier_2;
                    TB_RUN(output_1, r * 48 + f) = output_3;
                    TB_RUN(sigmoid_5, r * 48 + f) = sigmoid_8;
                    TB_RUN(&state_carries_1[(t / LANES + 1) * 32 + f], 0) = state_0;
                }
            }
            tb_barrier();
            tb_matmul_from_rows(LANES, tile.valid, actor_0, output_1, actor_weight_0, 1, 32, 3, TB_UNPACKED_TRANSPOSED);
            tb_matmul_from_rows(LANES, tile.valid, critic_1, output_1, critic_weight_0, 1, 32, 1, TB_UNPACKED_TRANSPOSED);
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
                const TbVec ended_1 = tb_where(tb_eq(terminated_2, terminated_2), tb_max(terminated_2, truncated_2), terminated_2);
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
                TB_CELL(found_0, i) = total;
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
                const TbVec eq_0 = tb_eq(miss_0, miss_0);
                const TbVec value_1 = TB_CELL(value_0, 0);
                const TbVec setting_value_clip_1 = tb_splat(setting_value_clip_0[0]);
                const TbVec add_1 = value_1 + setting_value_clip_1;
                const TbVec sub_3 = value_1 - setting_value_clip_1;
                const TbVec lt_1 = tb_lt(critic_2, sub_3);
                const TbVec where_2 = tb_where(lt_1, sub_3, critic_2);
                const TbVec lt_2 = tb_lt(add_1, where_2);
                const TbVec sub_4 = tb_where(lt_2, add_1, where_2) - target_0;
                const TbVec mul_3 = sub_4 * sub_4;
                const TbVec max_0 = tb_max(miss_0, mul_3);
                const TbVec miss_1 = tb_where(eq_0, max_0, miss_0);
                const TbVec d_all_miss_1 = TB_CELL(d_all_miss_0, 0);
                const TbVec d_max_0 = tb_where(eq_0, d_all_miss_1, tb_splat(0.0f));
                const TbVec d_miss_0 = tb_where(tb_eq(miss_0, mul_3), d_max_0 * 0.5f, d_max_0);
                const TbVec d_sub_0 = tb_where(tb_eq(mul_3, max_0), d_miss_0, tb_splat(0.0f)) * sub_4;
                const TbVec d_value_1 = tb_where(lt_1, tb_splat(0.0f), tb_where(lt_2, tb_splat(0.0f), d_sub_0 + d_sub_0));
                const TbVec d_miss_1 = tb_where(eq_0, tb_splat(0.0f), d_all_miss_1) + tb_where(tb_eq(miss_0, max_0), d_miss_0, tb_splat(0.0f));
                const TbVec d_sub_1 = d_miss_1 * sub_2;
                const TbVec d_value_2 = d_value_1 + (d_sub_1 + d_sub_1);
                TB_FOLDED_CELL(summed_0, 0) += mul_1;
                TB_FOLDED_CELL(summed_1, 0) += sub_1;
                TB_FOLDED_CELL(summed_2, 0) += mul_2;
                TB_FOLDED_CELL(all_advantage_0, 0) += advantage_1;
                TB_FOLDED_CELL(all_miss_0, 0) += miss_1;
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
                TB_CELL(sum_1, i) = total;
            }
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec advantage_1 = TB_CELL(advantage_0, 0);
                const TbVec loses_0 = tb_lt(advantage_1, tb_splat(0.0f));
                const TbVec log_ratio_0 = TB_CELL(found_0, 0) - TB_CELL(log_prob_1, 0);
                const TbVec ratio_0 = tb_exp(log_ratio_0);
                const TbVec sub_1 = TB_CELL(sub_0, 0);
                const TbVec add_1 = TB_CELL(add_0, 0);
                const TbVec clipped_0 = tb_where(loses_0, tb_lt(ratio_0, sub_1), tb_lt(add_1, ratio_0));
                const TbVec where_1 = tb_where(clipped_0, tb_where(loses_0, sub_1, add_1), ratio_0);
                const TbVec gain_0 = where_1 * advantage_1;
                const TbVec neg_0 = tb_neg(TB_CELL(sum_1, 0));
                const TbVec sub_2 = ratio_0 - 1.0f;
                const TbVec sub_3 = sub_2 - log_ratio_0;
                const TbVec lt_1 = tb_lt(tb_splat(setting_clip_0[0]), tb_abs(sub_2));
                const TbVec d_ratio_0 = tb_where(clipped_0, tb_splat(0.0f), -6.1035156e-05f * advantage_1);
                const TbVec d_log_ratio_1 = tb_where(d_ratio_0, d_ratio_0 * ratio_0, tb_splat(0.0f));
                TB_FOLDED_CELL(all_gain_0, 0) += gain_0;
                TB_FOLDED_CELL(summed_3, 0) += neg_0;
                TB_FOLDED_CELL(summed_4, 0) += sub_3;
                TB_FOLDED_CELL(summed_5, 0) += lt_1;
                TB_CELL(d_log_ratio_0, 0) = d_log_ratio_1;
            }
            tb_accumulate_of(tile, d_critic_weight_parts_0_sums, tb_lane_major(tile, d_value_0, 1), tb_row_major(tile, output_1, 32), 1, 1, 32);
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
            tb_accumulate_of(tile, d_actor_weight_parts_0_sums, tb_lane_major(tile, d_shifted_0, 3), tb_row_major(tile, output_1, 32), 3, 1, 32);
            tb_barrier();
            TB_RUNS(f, 0, 32) TB_RUN(&d_earlier_carries_1[(t / LANES) * 32 + f], 0) = TB_RUN(&d_earlier_carries_1[(t / LANES + 1) * 32 + f], 0);
            TB_ROWS(tile.valid, -1) {
                const TbVec d_value_1 = TB_SPREAD(d_value_0, tb_cell(LANES, 0, r));
                const TbVec d_shifted_1 = TB_SPREAD(d_shifted_0, tb_cell(LANES, 0, r));
                const TbVec d_shifted_2 = TB_SPREAD(d_shifted_0, tb_cell(LANES, 1, r));
                const TbVec d_shifted_3 = TB_SPREAD(d_shifted_0, tb_cell(LANES, 2, r));
                const TbVec first_2 = TB_SPREAD(first_1, tb_cell(LANES, 0, r));
                TB_RUNS(f, 0, 32) {
                    const TbVec d_state_0 = TB_RUN(&d_earlier_carries_1[(t / LANES) * 32 + f], 0);
                    const TbVec fma_0 = tb_fma(d_shifted_2, TB_RUN(actor_weight_0, 32 + f), d_shifted_1 * TB_RUN(actor_weight_0, f));
                    const TbVec fma_1 = tb_fma(d_shifted_3, TB_RUN(actor_weight_0, 64 + f), fma_0);
                    const TbVec d_output_3 = (d_value_1 * TB_RUN(critic_weight_0, f)) + fma_1;
                    const TbVec sigmoid_6 = TB_RUN(sigmoid_5, r * 48 + f);
                    const TbVec d_gap_2 = d_output_3 * sigmoid_6;
                    const TbVec sigmoid_7 = TB_RUN(sigmoid_3, r * 48 + f);
                    const TbVec d_state_1 = d_state_0 + d_gap_2;
                    const TbVec d_gap_3 = d_state_1 * sigmoid_7;
                    const TbVec d_earlier_0 = tb_where(first_2, tb_splat(0.0f), d_state_1 - d_gap_3);
                    const TbVec hidden_0 = TB_RUN(memory_2_gates_0, r * 112 + f);
                    const TbVec le_0 = tb_le(tb_splat(0.0f), hidden_0);
                    const TbVec sigmoid_8 = TB_RUN(sigmoid_4, r * 48 + f);
                    const TbVec candidate_0 = tb_where(le_0, hidden_0 + 0.5f, sigmoid_8);
                    const TbVec memory_0 = tb_where(first_2, tb_splat(0.0f), TB_RUN(earlier_1, r * 48 + f));
                    const TbVec gap_0 = candidate_0 - memory_0;
                    const TbVec state_0 = tb_fma(sigmoid_7, gap_0, memory_0);
                    const TbVec gap_1 = state_0 - TB_RUN(output_0, r * 48 + f);
                    const TbVec d_highway_0 = (d_output_3 * gap_1) * (sigmoid_6 * (1.0f - sigmoid_6));
                    const TbVec d_gate_0 = (d_state_1 * gap_0) * (sigmoid_7 * (1.0f - sigmoid_7));
                    const TbVec d_hidden_0 = tb_fma(tb_where(le_0, tb_splat(0.0f), d_gap_3), sigmoid_8 * (1.0f - sigmoid_8), tb_where(le_0, d_gap_3, tb_splat(0.0f)));
                    TB_RUN(d_gap_0, r * 48 + f) = d_gap_2;
                    TB_RUN(d_output_0, r * 48 + f) = d_output_3;
                    TB_RUN(d_memory_2_gates_0, r * 112 + 64 + f) = d_highway_0;
                    TB_RUN(d_memory_2_gates_0, r * 112 + 32 + f) = d_gate_0;
                    TB_RUN(d_memory_2_gates_0, r * 112 + f) = d_hidden_0;
                    TB_RUN(&d_earlier_carries_1[(t / LANES) * 32 + f], 0) = d_earlier_0;
                }
            }
            tb_barrier();
            tb_matmul_to_rows(tile.valid, d_output_1, tb_row_major(tile, d_memory_2_gates_0, 96), memory_2_gates_weight_0, 1, 96, 32, TB_UNPACKED);
            tb_accumulate_of(tile, d_memory_2_gates_weight_parts_0_sums, tb_row_major(tile, d_memory_2_gates_0, 96), tb_row_major(tile, output_0, 32), 96, 1, 32);
            tb_barrier();
            TB_RUNS(f, 0, 32) TB_RUN(&d_earlier_carries_0[(t / LANES) * 32 + f], 0) = TB_RUN(&d_earlier_carries_0[(t / LANES + 1) * 32 + f], 0);
            TB_ROWS(tile.valid, -1) {
                const TbVec first_2 = TB_SPREAD(first_1, tb_cell(LANES, 0, r));
                TB_RUNS(f, 0, 32) {
                    const TbVec d_state_0 = TB_RUN(&d_earlier_carries_0[(t / LANES) * 32 + f], 0);
                    const TbVec d_output_3 = TB_RUN(d_output_0, r * 48 + f) - TB_RUN(d_gap_0, r * 48 + f);
                    const TbVec d_output_4 = d_output_3 + TB_RUN(d_output_1, r * 48 + f);
                    const TbVec sigmoid_6 = TB_RUN(sigmoid_2, r * 48 + f);
                    const TbVec d_gap_2 = d_output_4 * sigmoid_6;
                    const TbVec sigmoid_7 = TB_RUN(sigmoid_0, r * 48 + f);
                    const TbVec d_state_1 = d_state_0 + d_gap_2;
                    const TbVec d_gap_3 = d_state_1 * sigmoid_7;
                    const TbVec d_earlier_0 = tb_where(first_2, tb_splat(0.0f), d_state_1 - d_gap_3);
                    const TbVec hidden_0 = TB_RUN(memory_1_gates_0, r * 112 + f);
                    const TbVec le_0 = tb_le(tb_splat(0.0f), hidden_0);
                    const TbVec sigmoid_8 = TB_RUN(sigmoid_1, r * 48 + f);
                    const TbVec candidate_0 = tb_where(le_0, hidden_0 + 0.5f, sigmoid_8);
                    const TbVec memory_0 = tb_where(first_2, tb_splat(0.0f), TB_RUN(earlier_0, r * 48 + f));
                    const TbVec gap_0 = candidate_0 - memory_0;
                    const TbVec state_0 = tb_fma(sigmoid_7, gap_0, memory_0);
                    const TbVec gap_1 = state_0 - TB_RUN(encoder_0, r * 48 + f);
                    const TbVec d_highway_0 = (d_output_4 * gap_1) * (sigmoid_6 * (1.0f - sigmoid_6));
                    const TbVec d_gate_0 = (d_state_1 * gap_0) * (sigmoid_7 * (1.0f - sigmoid_7));
                    const TbVec d_hidden_0 = tb_fma(tb_where(le_0, tb_splat(0.0f), d_gap_3), sigmoid_8 * (1.0f - sigmoid_8), tb_where(le_0, d_gap_3, tb_splat(0.0f)));
                    TB_RUN(d_gap_1, r * 48 + f) = d_gap_2;
                    TB_RUN(d_output_2, r * 48 + f) = d_output_4;
                    TB_RUN(d_memory_1_gates_0, r * 112 + 64 + f) = d_highway_0;
                    TB_RUN(d_memory_1_gates_0, r * 112 + 32 + f) = d_gate_0;
                    TB_RUN(d_memory_1_gates_0, r * 112 + f) = d_hidden_0;
                    TB_RUN(&d_earlier_carries_0[(t / LANES) * 32 + f], 0) = d_earlier_0;
                }
            }
            tb_barrier();
            tb_matmul_to_rows(tile.valid, d_encoder_0, tb_row_major(tile, d_memory_1_gates_0, 96), memory_1_gates_weight_0, 1, 96, 32, TB_UNPACKED);
            tb_accumulate_of(tile, d_memory_1_gates_weight_parts_0_sums, tb_row_major(tile, d_memory_1_gates_0, 96), tb_row_major(tile, encoder_0, 32), 96, 1, 32);
            tb_barrier();
            TB_ROWS(tile.valid, 1) {
                TB_RUNS(f, 0, 32) {
                    const TbVec d_encoder_2 = TB_RUN(d_output_2, r * 48 + f) - TB_RUN(d_gap_1, r * 48 + f);
                    const TbVec d_encoder_3 = d_encoder_2 + TB_RUN(d_encoder_0, r * 48 + f);
                    TB_RUN(d_encoder_1, r * 48 + f) = d_encoder_3;
                }
            }
            tb_barrier();
            tb_accumulate_of(tile, d_encoder_weight_parts_0_sums, tb_row_major(tile, d_encoder_1, 32), tb_lane_major(tile, obs_1, 118), 32, 1, 118);
            tb_barrier();
        }
    }
    tb_batch_reduce(tb_strip_of(tile), summed_parts_0 + (size_t)task * 16, summed_0, 1, TB_SUM);
    tb_batch_reduce(tb_strip_of(tile), summed_parts_1 + (size_t)task * 16, summed_1, 1, TB_SUM);
    tb_batch_reduce(tb_strip_of(tile), summed_parts_2 + (size_t)task * 16, summed_2, 1, TB_SUM);
    tb_batch_reduce(tb_strip_of(tile), all_advantage_parts_0 + (size_t)task * 16, all_advantage_0, 1, TB_SUM);
    tb_batch_reduce(tb_strip_of(tile), all_gain_parts_0 + (size_t)task * 16, all_gain_0, 1, TB_SUM);
    tb_batch_reduce(tb_strip_of(tile), all_miss_parts_0 + (size_t)task * 16, all_miss_0, 1, TB_SUM);
    tb_batch_reduce(tb_strip_of(tile), summed_parts_3 + (size_t)task * 16, summed_3, 1, TB_SUM);
    tb_batch_reduce(tb_strip_of(tile), summed_parts_4 + (size_t)task * 16, summed_4, 1, TB_SUM);
    tb_batch_reduce(tb_strip_of(tile), summed_parts_5 + (size_t)task * 16, summed_5, 1, TB_SUM);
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
 * Tasks: 31, run by each of up to 64 ranks
 * Cost: 10.1 kFLOP, 2.65 MB, an estimated 1.36 us
 */
TB_KERNEL(tb_train_5_subtotals_64, 1) {
    TB_KERNEL_BEGIN(1);
    if (task < 6) {
        float *const d_memory_2_gates_weight_parts_0 = (float *)(arena + 17955584); /* [64][3072] */
        float *const message_0 = (float *)(arena + 20527872); /* [10192] */
        tb_partial_sum(message_0 + 0, d_memory_2_gates_weight_parts_0, task * 512, tb_least(task * 512 + 512, 3072), 64, 3072, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 12) {
        float *const d_memory_1_gates_weight_parts_0 = (float *)(arena + 18742016); /* [64][3072] */
        float *const message_0 = (float *)(arena + 20527872); /* [10192] */
        tb_partial_sum(message_0 + 3072, d_memory_1_gates_weight_parts_0, (task - 6) * 512, tb_least((task - 6) * 512 + 512, 3072), 64, 3072, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 20) {
        float *const d_encoder_weight_parts_0 = (float *)(arena + 19528448); /* [64][3776] */
        float *const message_0 = (float *)(arena + 20527872); /* [10192] */
        tb_partial_sum(message_0 + 6144, d_encoder_weight_parts_0, (task - 12) * 512, tb_least((task - 12) * 512 + 512, 3776), 64, 3776, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 21) {
        float *const summed_parts_0 = (float *)(arena + 20519680); /* [64][16] */
        float *const message_0 = (float *)(arena + 20527872); /* [10192] */
        tb_partial_sum(message_0 + 9920, summed_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 22) {
        float *const summed_parts_0 = (float *)(arena + 20523776); /* [64][16] */
        float *const message_0 = (float *)(arena + 20527872); /* [10192] */
        tb_partial_sum(message_0 + 9936, summed_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 23) {
        float *const summed_parts_0 = (float *)(arena + 1134080); /* [64][16] */
        float *const message_0 = (float *)(arena + 20527872); /* [10192] */
        tb_partial_sum(message_0 + 9952, summed_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 24) {
        float *const summed_parts_0 = (float *)(arena + 20495104); /* [64][16] */
        float *const message_0 = (float *)(arena + 20527872); /* [10192] */
        tb_partial_sum(message_0 + 9968, summed_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 25) {
        float *const summed_parts_0 = (float *)(arena + 20499200); /* [64][16] */
        float *const message_0 = (float *)(arena + 20527872); /* [10192] */
        tb_partial_sum(message_0 + 9984, summed_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 26) {
        float *const all_advantage_parts_0 = (float *)(arena + 20503296); /* [64][16] */
        float *const message_0 = (float *)(arena + 20527872); /* [10192] */
        tb_partial_sum(message_0 + 10000, all_advantage_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 27) {
        float *const all_gain_parts_0 = (float *)(arena + 20507392); /* [64][16] */
        float *const message_0 = (float *)(arena + 20527872); /* [10192] */
        tb_partial_sum(message_0 + 10016, all_gain_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 28) {
        float *const all_miss_parts_0 = (float *)(arena + 20511488); /* [64][16] */
        float *const message_0 = (float *)(arena + 20527872); /* [10192] */
        tb_partial_sum(message_0 + 10032, all_miss_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 29) {
        float *const summed_parts_0 = (float *)(arena + 20515584); /* [64][16] */
        float *const message_0 = (float *)(arena + 20527872); /* [10192] */
        tb_partial_sum(message_0 + 10048, summed_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 30) {
        float *const d_actor_weight_parts_0 = (float *)(arena + 17931008); /* [64][96] */
        float *const message_0 = (float *)(arena + 20527872); /* [10192] */
        tb_partial_sum(message_0 + 10064, d_actor_weight_parts_0, 0, 96, 64, 96, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 31) {
        float *const d_critic_weight_parts_0 = (float *)(arena + 1125888); /* [64][32] */
        float *const message_0 = (float *)(arena + 20527872); /* [10192] */
        tb_partial_sum(message_0 + 10160, d_critic_weight_parts_0, 0, 32, 64, 32, TB_SUM, loops.rank, loops.ranks);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 25
 * Cut: it combines results over all the rows of the kernel before
 * Tasks: 27
 * Cost: 644 kFLOP, 2.65 MB, an estimated 24 us
 */
TB_KERNEL(tb_train_6_tensors, 1) {
    TB_KERNEL_BEGIN(1);
    if (task < 1) {
        float *const metric_learning_rate_0 = (float *)(arena + 1085440); /* variable */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 428608); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 428736); /* variable */
        float *const setting_lr_0 = (float *)(arena + 429120); /* variable */
        TB_ELEMENTS(f, 0, 1) {
            const TbVec div_0 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec fma_0 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_0), tb_splat(0.5f));
            const TbVec far_0 = tb_le(tb_splat(0.5f), fma_0);
            const TbVec add_0 = tb_where(far_0, tb_splat(1.0f), tb_splat(0.0f)) + (fma_0 - far_0);
            const TbVec value_0 = add_0 * tb_splat(setting_lr_0[0]);
            const TbVec add_1 = tb_splat(metric_learning_rate_0[0]) + value_0;
            metric_learning_rate_0[0] = tb_first(add_1);
        }
    } else if (task < 7) {
        float *const d_memory_2_gates_weight_parts_0 = (float *)(arena + 17955584); /* [64][3072] */
        float *const message_0 = (float *)(arena + 20527872); /* [10192] */
        float *const d_memory_2_gates_weight_0 = (float *)(arena + 1086976); /* [96][32] */
        tb_combine_ranks(d_memory_2_gates_weight_0, d_memory_2_gates_weight_parts_0, (task - 1) * 512, tb_least((task - 1) * 512 + 512, 3072), 64, 3072, TB_SUM, message_0 + 0, loops.ranks, 64);
    } else if (task < 13) {
        float *const d_memory_1_gates_weight_parts_0 = (float *)(arena + 18742016); /* [64][3072] */
        float *const message_0 = (float *)(arena + 20527872); /* [10192] */
        float *const d_memory_1_gates_weight_0 = (float *)(arena + 1099264); /* [96][32] */
        tb_combine_ranks(d_memory_1_gates_weight_0, d_memory_1_gates_weight_parts_0, (task - 7) * 512, tb_least((task - 7) * 512 + 512, 3072), 64, 3072, TB_SUM, message_0 + 3072, loops.ranks, 64);
    } else if (task < 21) {
        float *const d_encoder_weight_parts_0 = (float *)(arena + 19528448); /* [64][3776] */
        float *const message_0 = (float *)(arena + 20527872); /* [10192] */
        float *const d_encoder_weight_0 = (float *)(arena + 20568640); /* [32][118] */
        tb_combine_ranks(d_encoder_weight_0, d_encoder_weight_parts_0, (task - 13) * 512, tb_least((task - 13) * 512 + 512, 3776), 64, 3776, TB_SUM, message_0 + 6144, loops.ranks, 64);
    } else if (task < 22) {
        float *const summed_parts_0 = (float *)(arena + 20519680); /* [64][16] */
        float *const message_0 = (float *)(arena + 20527872); /* [10192] */
        float *const summed_0 = (float *)(arena + 1086208);
        float *const metric_approx_kl_0 = (float *)(arena + 1085056); /* variable */
        tb_combine_ranks(summed_0, summed_parts_0, 0, 1, 64, 16, TB_SUM, message_0 + 9920, loops.ranks, 64);
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec add_0 = tb_splat(metric_approx_kl_0[0]) + (tb_splat(summed_0[0]) / 16384.0f);
            metric_approx_kl_0[0] = tb_first(add_0);
        }
    } else if (task < 23) {
        float *const summed_parts_0 = (float *)(arena + 20523776); /* [64][16] */
        float *const message_0 = (float *)(arena + 20527872); /* [10192] */
        float *const summed_0 = (float *)(arena + 1086272);
        float *const metric_clip_fraction_0 = (float *)(arena + 1085120); /* variable */
        tb_combine_ranks(summed_0, summed_parts_0, 0, 1, 64, 16, TB_SUM, message_0 + 9936, loops.ranks, 64);
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec add_0 = tb_splat(metric_clip_fraction_0[0]) + (tb_splat(summed_0[0]) / 16384.0f);
            metric_clip_fraction_0[0] = tb_first(add_0);
        }
    } else if (task < 24) {
        float *const summed_parts_0 = (float *)(arena + 1134080); /* [64][16] */
        float *const message_0 = (float *)(arena + 20527872); /* [10192] */
        float *const summed_0 = (float *)(arena + 1086336);
        float *const summed_parts_1 = (float *)(arena + 20495104); /* [64][16] */
        float *const summed_1 = (float *)(arena + 1086400);
        float *const summed_parts_2 = (float *)(arena + 20499200); /* [64][16] */
        float *const summed_2 = (float *)(arena + 1086464);
        float *const all_advantage_parts_0 = (float *)(arena + 20503296); /* [64][16] */
        float *const all_advantage_0 = (float *)(arena + 1086528);
        float *const metric_explained_variance_0 = (float *)(arena + 1085376); /* variable */
        tb_combine_ranks(summed_0, summed_parts_0, 0, 1, 64, 16, TB_SUM, message_0 + 9952, loops.ranks, 64);
        tb_combine_ranks(summed_1, summed_parts_1, 0, 1, 64, 16, TB_SUM, message_0 + 9968, loops.ranks, 64);
        tb_combine_ranks(summed_2, summed_parts_2, 0, 1, 64, 16, TB_SUM, message_0 + 9984, loops.ranks, 64);
        tb_combine_ranks(all_advantage_0, all_advantage_parts_0, 0, 1, 64, 16, TB_SUM, message_0 + 10000, loops.ranks, 64);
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
    } else if (task < 25) {
        float *const all_gain_parts_0 = (float *)(arena + 20507392); /* [64][16] */
        float *const message_0 = (float *)(arena + 20527872); /* [10192] */
        float *const all_gain_0 = (float *)(arena + 1086592);
        float *const all_miss_parts_0 = (float *)(arena + 20511488); /* [64][16] */
        float *const all_miss_0 = (float *)(arena + 1086656);
        float *const summed_parts_0 = (float *)(arena + 20515584); /* [64][16] */
        float *const summed_0 = (float *)(arena + 1086720);
        float *const metric_policy_loss_0 = (float *)(arena + 1085632); /* variable */
        float *const metric_value_loss_0 = (float *)(arena + 1085696); /* variable */
        float *const metric_entropy_0 = (float *)(arena + 1085184); /* variable */
        float *const setting_entropy_coef_0 = (float *)(arena + 428928); /* variable */
        float *const setting_value_coef_0 = (float *)(arena + 429376); /* variable */
        float *const non_finite_1_0 = (float *)(arena + 1085760); /* variable */
        tb_combine_ranks(all_gain_0, all_gain_parts_0, 0, 1, 64, 16, TB_SUM, message_0 + 10016, loops.ranks, 64);
        tb_combine_ranks(all_miss_0, all_miss_parts_0, 0, 1, 64, 16, TB_SUM, message_0 + 10032, loops.ranks, 64);
        tb_combine_ranks(summed_0, summed_parts_0, 0, 1, 64, 16, TB_SUM, message_0 + 10048, loops.ranks, 64);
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
            const TbVec fma_0 = tb_fma(fnma_0, tb_splat(9.094947e-13f), tb_splat(non_finite_1_0[0]));
            non_finite_1_0[0] = tb_first(fma_0);
        }
    } else if (task < 26) {
        float *const d_actor_weight_parts_0 = (float *)(arena + 17931008); /* [64][96] */
        float *const message_0 = (float *)(arena + 20527872); /* [10192] */
        float *const d_actor_weight_0 = (float *)(arena + 1111552); /* [3][32] */
        float *const sum_0 = (float *)(arena + 1086784);
        tb_combine_ranks(d_actor_weight_0, d_actor_weight_parts_0, 0, 96, 64, 96, TB_SUM, message_0 + 10064, loops.ranks, 64);
        tb_barrier();
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 96) {
                const TbVec mul_0 = TB_RUN(d_actor_weight_0, f) * 9.536743e-07f;
                total += tb_below(f, 96, mul_0 * mul_0, 0.0f);
            }
            tb_total(sum_0, total, TB_SUM);
        }
    } else if (task < 27) {
        float *const d_critic_weight_parts_0 = (float *)(arena + 1125888); /* [64][32] */
        float *const message_0 = (float *)(arena + 20527872); /* [10192] */
        float *const d_critic_weight_0 = (float *)(arena + 1111936); /* [1][32] */
        float *const sum_0 = (float *)(arena + 1086848);
        tb_combine_ranks(d_critic_weight_0, d_critic_weight_parts_0, 0, 32, 64, 32, TB_SUM, message_0 + 10160, loops.ranks, 64);
        tb_barrier();
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 32) {
                const TbVec mul_0 = TB_RUN(d_critic_weight_0, f) * 9.536743e-07f;
                total += tb_below(f, 32, mul_0 * mul_0, 0.0f);
            }
            tb_total(sum_0, total, TB_SUM);
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 25
 * Cut: it needs sum, from other tasks of the kernel before
 * Tasks: 1
 * Cost: 39.5 kFLOP, 56.8 kB, an estimated 4.05 us
 */
TB_KERNEL(tb_train_7_tensors, 1) {
    TB_KERNEL_BEGIN(1);
    if (task < 1) {
        float *const d_encoder_weight_0 = (float *)(arena + 20568640); /* [32][118] */
        float *const squares_0 = (float *)(arena + 1086208);
        float *const d_memory_1_gates_weight_0 = (float *)(arena + 1099264); /* [96][32] */
        float *const sum_0 = (float *)(arena + 1086272);
        float *const d_memory_2_gates_weight_0 = (float *)(arena + 1086976); /* [96][32] */
        float *const sum_1 = (float *)(arena + 1086336);
        float *const setting_momentum_0 = (float *)(arena + 429248); /* variable */
        float *const optimizer_actor_weight_m_0 = (float *)(arena + 359680); /* variable [3][32] */
        float *const d_actor_weight_0 = (float *)(arena + 1111552); /* [3][32] */
        float *const setting_max_grad_norm_0 = (float *)(arena + 429184); /* variable */
        float *const sum_2 = (float *)(arena + 1086784);
        float *const sum_3 = (float *)(arena + 1086848);
        float *const fma_0 = (float *)(arena + 1086400); /* [3][32] */
        float *const gradient_0 = (float *)(arena + 1112064); /* [3][32] */
        float *const optimizer_critic_weight_m_0 = (float *)(arena + 360064); /* variable [1][32] */
        float *const d_critic_weight_0 = (float *)(arena + 1111936); /* [1][32] */
        float *const fma_1 = (float *)(arena + 1112448); /* [1][32] */
        float *const gradient_1 = (float *)(arena + 1112576); /* [1][32] */
        float *const squares_1 = (float *)(arena + 1112704);
        float *const x_0 = (float *)(arena + 1112768); /* [3][32] */
        float *const squares_2 = (float *)(arena + 1113152);
        float *const x_1 = (float *)(arena + 1113216); /* [1][32] */
        float *const mul_0 = (float *)(arena + 1113344); /* [3][32] */
        float *const mul_1 = (float *)(arena + 1113728); /* [1][32] */
        float *const gram_0 = (float *)(arena + 1113856); /* [3][3] */
        float *const gram_1 = (float *)(arena + 1113920); /* [1][1] */
        float *const matmul_0 = (float *)(arena + 1113984); /* [3][3] */
        float *const matmul_1 = (float *)(arena + 1114048); /* [1][1] */
        float *const polynomial_0 = (float *)(arena + 1114112); /* [3][3] */
        float *const polynomial_1 = (float *)(arena + 1114176); /* [1][1] */
        float *const matmul_2 = (float *)(arena + 1114240); /* [3][32] */
        float *const matmul_3 = (float *)(arena + 1114624); /* [1][32] */
        float *const fma_2 = (float *)(arena + 1114752); /* [3][32] */
        float *const fma_3 = (float *)(arena + 1115136); /* [1][32] */
        float *const gram_2 = (float *)(arena + 1115264); /* [3][3] */
        float *const gram_3 = (float *)(arena + 1115328); /* [1][1] */
        float *const matmul_4 = (float *)(arena + 1115392); /* [3][3] */
        float *const matmul_5 = (float *)(arena + 1115456); /* [1][1] */
        float *const polynomial_2 = (float *)(arena + 1115520); /* [3][3] */
        float *const polynomial_3 = (float *)(arena + 1115584); /* [1][1] */
        float *const matmul_6 = (float *)(arena + 1115648); /* [3][32] */
        float *const matmul_7 = (float *)(arena + 1116032); /* [1][32] */
        float *const fma_4 = (float *)(arena + 1116160); /* [3][32] */
        float *const fma_5 = (float *)(arena + 1116544); /* [1][32] */
        float *const gram_4 = (float *)(arena + 1116672); /* [3][3] */
        float *const gram_5 = (float *)(arena + 1116736); /* [1][1] */
        float *const matmul_8 = (float *)(arena + 1116800); /* [3][3] */
        float *const matmul_9 = (float *)(arena + 1116864); /* [1][1] */
        float *const polynomial_4 = (float *)(arena + 1116928); /* [3][3] */
        float *const polynomial_5 = (float *)(arena + 1116992); /* [1][1] */
        float *const matmul_10 = (float *)(arena + 1117056); /* [3][32] */
        float *const matmul_11 = (float *)(arena + 1117440); /* [1][32] */
        float *const fma_6 = (float *)(arena + 1117568); /* [3][32] */
        float *const fma_7 = (float *)(arena + 1117952); /* [1][32] */
        float *const gram_6 = (float *)(arena + 1118080); /* [3][3] */
        float *const gram_7 = (float *)(arena + 1118144); /* [1][1] */
        float *const matmul_12 = (float *)(arena + 1118208); /* [3][3] */
        float *const matmul_13 = (float *)(arena + 1118272); /* [1][1] */
        float *const polynomial_6 = (float *)(arena + 1118336); /* [3][3] */
        float *const polynomial_7 = (float *)(arena + 1118400); /* [1][1] */
        float *const matmul_14 = (float *)(arena + 1118464); /* [3][32] */
        float *const matmul_15 = (float *)(arena + 1118848); /* [1][32] */
        float *const fma_8 = (float *)(arena + 1118976); /* [3][32] */
        float *const fma_9 = (float *)(arena + 1119360); /* [1][32] */
        float *const gram_8 = (float *)(arena + 1119488); /* [3][3] */
        float *const gram_9 = (float *)(arena + 1119552); /* [1][1] */
        float *const matmul_16 = (float *)(arena + 1119616); /* [3][3] */
        float *const matmul_17 = (float *)(arena + 1119680); /* [1][1] */
        float *const polynomial_8 = (float *)(arena + 1119744); /* [3][3] */
        float *const polynomial_9 = (float *)(arena + 1119808); /* [1][1] */
        float *const matmul_18 = (float *)(arena + 1119872); /* [3][32] */
        float *const matmul_19 = (float *)(arena + 1120256); /* [1][32] */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 428608); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 428736); /* variable */
        float *const setting_lr_0 = (float *)(arena + 429120); /* variable */
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        float *const critic_weight_0 = (float *)(arena + 384); /* variable [1][32] */
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 3776) {
                const TbVec mul_2 = TB_RUN(d_encoder_weight_0, f) * 9.536743e-07f;
                total += tb_below(f, 3776, mul_2 * mul_2, 0.0f);
            }
            tb_total(squares_0, total, TB_SUM);
        }
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 3072) {
                const TbVec mul_2 = TB_RUN(d_memory_1_gates_weight_0, f) * 9.536743e-07f;
                total += tb_below(f, 3072, mul_2 * mul_2, 0.0f);
            }
            tb_total(sum_0, total, TB_SUM);
        }
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 3072) {
                const TbVec mul_2 = TB_RUN(d_memory_2_gates_weight_0, f) * 9.536743e-07f;
                total += tb_below(f, 3072, mul_2 * mul_2, 0.0f);
            }
            tb_total(sum_1, total, TB_SUM);
        }
        tb_barrier();
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            const TbVec squares_3 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
            const TbVec squares_4 = squares_3 + tb_splat(sum_1[0]);
            const TbVec squares_5 = squares_4 + tb_splat(sum_2[0]);
            const TbVec squares_6 = squares_5 + tb_splat(sum_3[0]);
            const TbVec fma_10 = tb_fma(tb_splat(0.0f), squares_6, tb_sqrt(squares_6) * 1048576.0f);
            const TbVec scale_0 = tb_min(tb_splat(1.0f), tb_splat(setting_max_grad_norm_0[0]) / (fma_10 + 1e-06f));
            TB_RUNS(f, 0, 96) {
                const TbVec gradient_2 = TB_RUN(d_actor_weight_0, f) * scale_0;
                const TbVec fma_11 = tb_fma(setting_momentum_1, TB_RUN(optimizer_actor_weight_m_0, f), gradient_2);
                TB_RUN(fma_0, f) = fma_11;
                TB_RUN(gradient_0, f) = gradient_2;
                TB_RUN(optimizer_actor_weight_m_0, f) = fma_11;
            }
        }
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            const TbVec squares_3 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
            const TbVec squares_4 = squares_3 + tb_splat(sum_1[0]);
            const TbVec squares_5 = squares_4 + tb_splat(sum_2[0]);
            const TbVec squares_6 = squares_5 + tb_splat(sum_3[0]);
            const TbVec fma_10 = tb_fma(tb_splat(0.0f), squares_6, tb_sqrt(squares_6) * 1048576.0f);
            const TbVec scale_0 = tb_min(tb_splat(1.0f), tb_splat(setting_max_grad_norm_0[0]) / (fma_10 + 1e-06f));
            TB_RUNS(f, 0, 32) {
                const TbVec gradient_2 = TB_RUN(d_critic_weight_0, f) * scale_0;
                const TbVec fma_11 = tb_fma(setting_momentum_1, TB_RUN(optimizer_critic_weight_m_0, f), gradient_2);
                TB_RUN(fma_1, f) = fma_11;
                TB_RUN(gradient_1, f) = gradient_2;
                TB_RUN(optimizer_critic_weight_m_0, f) = fma_11;
            }
        }
        tb_barrier();
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 96) {
                const TbVec x_2 = tb_fma(setting_momentum_1, TB_RUN(fma_0, f), TB_RUN(gradient_0, f));
                const TbVec mul_2 = x_2 * 9.536743e-07f;
                TB_RUN(x_0, f) = x_2;
                total += tb_below(f, 96, mul_2 * mul_2, 0.0f);
            }
            tb_total(squares_1, total, TB_SUM);
        }
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 32) {
                const TbVec x_2 = tb_fma(setting_momentum_1, TB_RUN(fma_1, f), TB_RUN(gradient_1, f));
                const TbVec mul_2 = x_2 * 9.536743e-07f;
                TB_RUN(x_1, f) = x_2;
                total += tb_below(f, 32, mul_2 * mul_2, 0.0f);
            }
            tb_total(squares_2, total, TB_SUM);
        }
        tb_barrier();
        {
            const TbVec squares_3 = tb_splat(squares_1[0]);
            const TbVec fma_10 = tb_fma(tb_splat(0.0f), squares_3, tb_sqrt(squares_3) * 1048576.0f);
            const TbVec div_0 = 1.0f / tb_max(tb_splat(1e-07f), fma_10);
            TB_RUNS(f, 0, 96) {
                const TbVec mul_2 = TB_RUN(x_0, f) * div_0;
                TB_RUN(mul_0, f) = mul_2;
            }
        }
        {
            const TbVec squares_3 = tb_splat(squares_2[0]);
            const TbVec fma_10 = tb_fma(tb_splat(0.0f), squares_3, tb_sqrt(squares_3) * 1048576.0f);
            const TbVec div_0 = 1.0f / tb_max(tb_splat(1e-07f), fma_10);
            TB_RUNS(f, 0, 32) {
                const TbVec mul_2 = TB_RUN(x_1, f) * div_0;
                TB_RUN(mul_1, f) = mul_2;
            }
        }
        tb_barrier();
        tb_product(gram_0, mul_0, mul_0, 0, 3, 3, 32, 3, false, true);
        tb_product(gram_1, mul_1, mul_1, 0, 1, 1, 32, 1, false, true);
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
        tb_product(matmul_2, polynomial_0, mul_0, 0, 3, 3, 3, 32, false, false);
        tb_product(matmul_3, polynomial_1, mul_1, 0, 1, 1, 1, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 96) {
            const TbVec fma_10 = tb_fma(tb_splat(4.0848f), TB_RUN(mul_0, f), TB_RUN(matmul_2, f));
            TB_RUN(fma_2, f) = fma_10;
        }
        TB_RUNS(f, 0, 32) {
            const TbVec fma_10 = tb_fma(tb_splat(4.0848f), TB_RUN(mul_1, f), TB_RUN(matmul_3, f));
            TB_RUN(fma_3, f) = fma_10;
        }
        tb_barrier();
        tb_product(gram_2, fma_2, fma_2, 0, 3, 3, 32, 3, false, true);
        tb_product(gram_3, fma_3, fma_3, 0, 1, 1, 32, 1, false, true);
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
        tb_product(matmul_6, polynomial_2, fma_2, 0, 3, 3, 3, 32, false, false);
        tb_product(matmul_7, polynomial_3, fma_3, 0, 1, 1, 1, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 96) {
            const TbVec fma_10 = tb_fma(tb_splat(3.9505f), TB_RUN(fma_2, f), TB_RUN(matmul_6, f));
            TB_RUN(fma_4, f) = fma_10;
        }
        TB_RUNS(f, 0, 32) {
            const TbVec fma_10 = tb_fma(tb_splat(3.9505f), TB_RUN(fma_3, f), TB_RUN(matmul_7, f));
            TB_RUN(fma_5, f) = fma_10;
        }
        tb_barrier();
        tb_product(gram_4, fma_4, fma_4, 0, 3, 3, 32, 3, false, true);
        tb_product(gram_5, fma_5, fma_5, 0, 1, 1, 32, 1, false, true);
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
        tb_product(matmul_10, polynomial_4, fma_4, 0, 3, 3, 3, 32, false, false);
        tb_product(matmul_11, polynomial_5, fma_5, 0, 1, 1, 1, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 96) {
            const TbVec fma_10 = tb_fma(tb_splat(3.7418f), TB_RUN(fma_4, f), TB_RUN(matmul_10, f));
            TB_RUN(fma_6, f) = fma_10;
        }
        TB_RUNS(f, 0, 32) {
            const TbVec fma_10 = tb_fma(tb_splat(3.7418f), TB_RUN(fma_5, f), TB_RUN(matmul_11, f));
            TB_RUN(fma_7, f) = fma_10;
        }
        tb_barrier();
        tb_product(gram_6, fma_6, fma_6, 0, 3, 3, 32, 3, false, true);
        tb_product(gram_7, fma_7, fma_7, 0, 1, 1, 32, 1, false, true);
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
        tb_product(matmul_14, polynomial_6, fma_6, 0, 3, 3, 3, 32, false, false);
        tb_product(matmul_15, polynomial_7, fma_7, 0, 1, 1, 1, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 96) {
            const TbVec fma_10 = tb_fma(tb_splat(2.8769f), TB_RUN(fma_6, f), TB_RUN(matmul_14, f));
            TB_RUN(fma_8, f) = fma_10;
        }
        TB_RUNS(f, 0, 32) {
            const TbVec fma_10 = tb_fma(tb_splat(2.8769f), TB_RUN(fma_7, f), TB_RUN(matmul_15, f));
            TB_RUN(fma_9, f) = fma_10;
        }
        tb_barrier();
        tb_product(gram_8, fma_8, fma_8, 0, 3, 3, 32, 3, false, true);
        tb_product(gram_9, fma_9, fma_9, 0, 1, 1, 32, 1, false, true);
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
        tb_product(matmul_18, polynomial_8, fma_8, 0, 3, 3, 3, 32, false, false);
        tb_product(matmul_19, polynomial_9, fma_9, 0, 1, 1, 1, 32, false, false);
        tb_barrier();
        {
            const TbVec div_0 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec fma_10 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_0), tb_splat(0.5f));
            const TbVec far_0 = tb_le(tb_splat(0.5f), fma_10);
            const TbVec add_0 = tb_where(far_0, tb_splat(1.0f), tb_splat(0.0f)) + (fma_10 - far_0);
            const TbVec value_0 = add_0 * tb_splat(setting_lr_0[0]);
            const TbVec fnma_0 = tb_fnma(value_0, tb_splat(0.0f), tb_splat(1.0f));
            TB_RUNS(f, 0, 96) {
                const TbVec direction_0 = tb_fma(tb_splat(2.8366f), TB_RUN(fma_8, f), TB_RUN(matmul_18, f));
                const TbVec fnma_1 = tb_fnma(value_0, direction_0, TB_RUN(actor_weight_0, f) * fnma_0);
                TB_RUN(actor_weight_0, f) = fnma_1;
            }
        }
        {
            const TbVec div_0 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec fma_10 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_0), tb_splat(0.5f));
            const TbVec far_0 = tb_le(tb_splat(0.5f), fma_10);
            const TbVec add_0 = tb_where(far_0, tb_splat(1.0f), tb_splat(0.0f)) + (fma_10 - far_0);
            const TbVec value_0 = add_0 * tb_splat(setting_lr_0[0]);
            const TbVec fnma_0 = tb_fnma(value_0, tb_splat(0.0f), tb_splat(1.0f));
            TB_RUNS(f, 0, 32) {
                const TbVec direction_0 = tb_fma(tb_splat(2.8366f), TB_RUN(fma_9, f), TB_RUN(matmul_19, f));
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
 * Tasks: 3
 * Cost: 7.6 MFLOP, 1.6 MB, an estimated 74.1 us
 */
TB_KERNEL(tb_train_8_tensors, 1) {
    TB_KERNEL_BEGIN(1);
    if (task < 1) {
        float *const setting_momentum_0 = (float *)(arena + 429248); /* variable */
        float *const optimizer_encoder_weight_m_0 = (float *)(arena + 360192); /* variable [32][118] */
        float *const d_encoder_weight_0 = (float *)(arena + 20568640); /* [32][118] */
        float *const setting_max_grad_norm_0 = (float *)(arena + 429184); /* variable */
        float *const squares_0 = (float *)(arena + 1086208);
        float *const sum_0 = (float *)(arena + 1086272);
        float *const sum_1 = (float *)(arena + 1086336);
        float *const sum_2 = (float *)(arena + 1086784);
        float *const sum_3 = (float *)(arena + 1086848);
        float *const fma_0 = (float *)(arena + 1111552); /* [32][118] */
        float *const gradient_0 = (float *)(arena + 17916672); /* [32][118] */
        float *const squares_1 = (float *)(arena + 1086400);
        float *const x_0 = (float *)(arena + 17931776); /* [32][118] */
        float *const mul_0 = (float *)(arena + 17946880); /* [32][118] */
        float *const gram_0 = (float *)(arena + 1126656); /* [32][32] */
        float *const matmul_0 = (float *)(arena + 1130752); /* [32][32] */
        float *const polynomial_0 = (float *)(arena + 1134848); /* [32][32] */
        float *const matmul_1 = (float *)(arena + 17961984); /* [32][118] */
        float *const fma_1 = (float *)(arena + 17977088); /* [32][118] */
        float *const gram_1 = (float *)(arena + 17992192); /* [32][32] */
        float *const matmul_2 = (float *)(arena + 17996288); /* [32][32] */
        float *const polynomial_1 = (float *)(arena + 18000384); /* [32][32] */
        float *const matmul_3 = (float *)(arena + 18004480); /* [32][118] */
        float *const fma_2 = (float *)(arena + 18019584); /* [32][118] */
        float *const gram_2 = (float *)(arena + 18034688); /* [32][32] */
        float *const matmul_4 = (float *)(arena + 18038784); /* [32][32] */
        float *const polynomial_2 = (float *)(arena + 18042880); /* [32][32] */
        float *const matmul_5 = (float *)(arena + 18046976); /* [32][118] */
        float *const fma_3 = (float *)(arena + 18062080); /* [32][118] */
        float *const gram_3 = (float *)(arena + 18077184); /* [32][32] */
        float *const matmul_6 = (float *)(arena + 18081280); /* [32][32] */
        float *const polynomial_3 = (float *)(arena + 18085376); /* [32][32] */
        float *const matmul_7 = (float *)(arena + 18089472); /* [32][118] */
        float *const fma_4 = (float *)(arena + 18104576); /* [32][118] */
        float *const gram_4 = (float *)(arena + 18119680); /* [32][32] */
        float *const matmul_8 = (float *)(arena + 18123776); /* [32][32] */
        float *const polynomial_4 = (float *)(arena + 18127872); /* [32][32] */
        float *const matmul_9 = (float *)(arena + 18131968); /* [32][118] */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 428608); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 428736); /* variable */
        float *const setting_lr_0 = (float *)(arena + 429120); /* variable */
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            const TbVec squares_2 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
            const TbVec squares_3 = squares_2 + tb_splat(sum_1[0]);
            const TbVec squares_4 = squares_3 + tb_splat(sum_2[0]);
            const TbVec squares_5 = squares_4 + tb_splat(sum_3[0]);
            const TbVec fma_5 = tb_fma(tb_splat(0.0f), squares_5, tb_sqrt(squares_5) * 1048576.0f);
            const TbVec scale_0 = tb_min(tb_splat(1.0f), tb_splat(setting_max_grad_norm_0[0]) / (fma_5 + 1e-06f));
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
                const TbVec x_1 = tb_fma(setting_momentum_1, TB_RUN(fma_0, f), TB_RUN(gradient_0, f));
                const TbVec mul_1 = x_1 * 9.536743e-07f;
                TB_RUN(x_0, f) = x_1;
                total += tb_below(f, 3776, mul_1 * mul_1, 0.0f);
            }
            tb_total(squares_1, total, TB_SUM);
        }
        tb_barrier();
        {
            const TbVec squares_2 = tb_splat(squares_1[0]);
            const TbVec fma_5 = tb_fma(tb_splat(0.0f), squares_2, tb_sqrt(squares_2) * 1048576.0f);
            const TbVec div_0 = 1.0f / tb_max(tb_splat(1e-07f), fma_5);
            TB_RUNS(f, 0, 3776) {
                const TbVec mul_1 = TB_RUN(x_0, f) * div_0;
                TB_RUN(mul_0, f) = mul_1;
            }
        }
        tb_barrier();
        tb_product(gram_0, mul_0, mul_0, 0, 32, 32, 118, 32, false, true);
        tb_barrier();
        tb_product(matmul_0, gram_0, gram_0, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.927f), TB_RUN(matmul_0, f), -6.8946f * TB_RUN(gram_0, f));
            TB_RUN(polynomial_0, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_1, polynomial_0, mul_0, 0, 32, 32, 32, 118, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3776) {
            const TbVec fma_5 = tb_fma(tb_splat(4.0848f), TB_RUN(mul_0, f), TB_RUN(matmul_1, f));
            TB_RUN(fma_1, f) = fma_5;
        }
        tb_barrier();
        tb_product(gram_1, fma_1, fma_1, 0, 32, 32, 118, 32, false, true);
        tb_barrier();
        tb_product(matmul_2, gram_1, gram_1, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.6377f), TB_RUN(matmul_2, f), -6.3029f * TB_RUN(gram_1, f));
            TB_RUN(polynomial_1, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_3, polynomial_1, fma_1, 0, 32, 32, 32, 118, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3776) {
            const TbVec fma_5 = tb_fma(tb_splat(3.9505f), TB_RUN(fma_1, f), TB_RUN(matmul_3, f));
            TB_RUN(fma_2, f) = fma_5;
        }
        tb_barrier();
        tb_product(gram_2, fma_2, fma_2, 0, 32, 32, 118, 32, false, true);
        tb_barrier();
        tb_product(matmul_4, gram_2, gram_2, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.3037f), TB_RUN(matmul_4, f), -5.5913f * TB_RUN(gram_2, f));
            TB_RUN(polynomial_2, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_5, polynomial_2, fma_2, 0, 32, 32, 32, 118, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3776) {
            const TbVec fma_5 = tb_fma(tb_splat(3.7418f), TB_RUN(fma_2, f), TB_RUN(matmul_5, f));
            TB_RUN(fma_3, f) = fma_5;
        }
        tb_barrier();
        tb_product(gram_3, fma_3, fma_3, 0, 32, 32, 118, 32, false, true);
        tb_barrier();
        tb_product(matmul_6, gram_3, gram_3, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(1.2046f), TB_RUN(matmul_6, f), -3.1427f * TB_RUN(gram_3, f));
            TB_RUN(polynomial_3, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_7, polynomial_3, fma_3, 0, 32, 32, 32, 118, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3776) {
            const TbVec fma_5 = tb_fma(tb_splat(2.8769f), TB_RUN(fma_3, f), TB_RUN(matmul_7, f));
            TB_RUN(fma_4, f) = fma_5;
        }
        tb_barrier();
        tb_product(gram_4, fma_4, fma_4, 0, 32, 32, 118, 32, false, true);
        tb_barrier();
        tb_product(matmul_8, gram_4, gram_4, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(1.2012f), TB_RUN(matmul_8, f), -3.0525f * TB_RUN(gram_4, f));
            TB_RUN(polynomial_4, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_9, polynomial_4, fma_4, 0, 32, 32, 32, 118, false, false);
        tb_barrier();
        {
            const TbVec div_0 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec fma_5 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_0), tb_splat(0.5f));
            const TbVec far_0 = tb_le(tb_splat(0.5f), fma_5);
            const TbVec add_0 = tb_where(far_0, tb_splat(1.0f), tb_splat(0.0f)) + (fma_5 - far_0);
            const TbVec value_0 = add_0 * tb_splat(setting_lr_0[0]);
            const TbVec fnma_0 = tb_fnma(value_0, tb_splat(0.0f), tb_splat(1.0f));
            TB_RUNS(f, 0, 3776) {
                const TbVec direction_0 = tb_fma(tb_splat(2.8366f), TB_RUN(fma_4, f), TB_RUN(matmul_9, f));
                const TbVec fnma_1 = tb_fnma(value_0, direction_0, TB_RUN(encoder_weight_0, f) * fnma_0);
                TB_RUN(encoder_weight_0, f) = fnma_1;
            }
        }
    } else if (task < 2) {
        float *const setting_momentum_0 = (float *)(arena + 429248); /* variable */
        float *const optimizer_memory_1_gates_weight_m_0 = (float *)(arena + 375296); /* variable [96][32] */
        float *const d_memory_1_gates_weight_0 = (float *)(arena + 1099264); /* [96][32] */
        float *const setting_max_grad_norm_0 = (float *)(arena + 429184); /* variable */
        float *const squares_0 = (float *)(arena + 1086208);
        float *const sum_0 = (float *)(arena + 1086272);
        float *const sum_1 = (float *)(arena + 1086336);
        float *const sum_2 = (float *)(arena + 1086784);
        float *const sum_3 = (float *)(arena + 1086848);
        float *const fma_0 = (float *)(arena + 18147072); /* [96][32] */
        float *const gradient_0 = (float *)(arena + 18159360); /* [96][32] */
        float *const squares_1 = (float *)(arena + 1086464);
        float *const x_0 = (float *)(arena + 18171648); /* [96][32] */
        float *const mul_0 = (float *)(arena + 18183936); /* [96][32] */
        float *const gram_0 = (float *)(arena + 18196224); /* [32][32] */
        float *const matmul_0 = (float *)(arena + 18200320); /* [32][32] */
        float *const polynomial_0 = (float *)(arena + 18204416); /* [32][32] */
        float *const matmul_1 = (float *)(arena + 18208512); /* [96][32] */
        float *const fma_1 = (float *)(arena + 18220800); /* [96][32] */
        float *const gram_1 = (float *)(arena + 18233088); /* [32][32] */
        float *const matmul_2 = (float *)(arena + 18237184); /* [32][32] */
        float *const polynomial_1 = (float *)(arena + 18241280); /* [32][32] */
        float *const matmul_3 = (float *)(arena + 18245376); /* [96][32] */
        float *const fma_2 = (float *)(arena + 18257664); /* [96][32] */
        float *const gram_2 = (float *)(arena + 18269952); /* [32][32] */
        float *const matmul_4 = (float *)(arena + 18274048); /* [32][32] */
        float *const polynomial_2 = (float *)(arena + 18278144); /* [32][32] */
        float *const matmul_5 = (float *)(arena + 18282240); /* [96][32] */
        float *const fma_3 = (float *)(arena + 18294528); /* [96][32] */
        float *const gram_3 = (float *)(arena + 18306816); /* [32][32] */
        float *const matmul_6 = (float *)(arena + 18310912); /* [32][32] */
        float *const polynomial_3 = (float *)(arena + 18315008); /* [32][32] */
        float *const matmul_7 = (float *)(arena + 18319104); /* [96][32] */
        float *const fma_4 = (float *)(arena + 18331392); /* [96][32] */
        float *const gram_4 = (float *)(arena + 18343680); /* [32][32] */
        float *const matmul_8 = (float *)(arena + 18347776); /* [32][32] */
        float *const polynomial_4 = (float *)(arena + 18351872); /* [32][32] */
        float *const matmul_9 = (float *)(arena + 18355968); /* [96][32] */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 428608); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 428736); /* variable */
        float *const setting_lr_0 = (float *)(arena + 429120); /* variable */
        float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            const TbVec squares_2 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
            const TbVec squares_3 = squares_2 + tb_splat(sum_1[0]);
            const TbVec squares_4 = squares_3 + tb_splat(sum_2[0]);
            const TbVec squares_5 = squares_4 + tb_splat(sum_3[0]);
            const TbVec fma_5 = tb_fma(tb_splat(0.0f), squares_5, tb_sqrt(squares_5) * 1048576.0f);
            const TbVec scale_0 = tb_min(tb_splat(1.0f), tb_splat(setting_max_grad_norm_0[0]) / (fma_5 + 1e-06f));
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
                const TbVec x_1 = tb_fma(setting_momentum_1, TB_RUN(fma_0, f), TB_RUN(gradient_0, f));
                const TbVec mul_1 = x_1 * 9.536743e-07f;
                TB_RUN(x_0, f) = x_1;
                total += tb_below(f, 3072, mul_1 * mul_1, 0.0f);
            }
            tb_total(squares_1, total, TB_SUM);
        }
        tb_barrier();
        {
            const TbVec squares_2 = tb_splat(squares_1[0]);
            const TbVec fma_5 = tb_fma(tb_splat(0.0f), squares_2, tb_sqrt(squares_2) * 1048576.0f);
            const TbVec div_0 = 1.0f / tb_max(tb_splat(1e-07f), fma_5);
            TB_RUNS(f, 0, 3072) {
                const TbVec mul_1 = TB_RUN(x_0, f) * div_0;
                TB_RUN(mul_0, f) = mul_1;
            }
        }
        tb_barrier();
        tb_product(gram_0, mul_0, mul_0, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_0, gram_0, gram_0, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.927f), TB_RUN(matmul_0, f), -6.8946f * TB_RUN(gram_0, f));
            TB_RUN(polynomial_0, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_1, mul_0, polynomial_0, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec fma_5 = tb_fma(tb_splat(4.0848f), TB_RUN(mul_0, f), TB_RUN(matmul_1, f));
            TB_RUN(fma_1, f) = fma_5;
        }
        tb_barrier();
        tb_product(gram_1, fma_1, fma_1, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_2, gram_1, gram_1, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.6377f), TB_RUN(matmul_2, f), -6.3029f * TB_RUN(gram_1, f));
            TB_RUN(polynomial_1, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_3, fma_1, polynomial_1, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec fma_5 = tb_fma(tb_splat(3.9505f), TB_RUN(fma_1, f), TB_RUN(matmul_3, f));
            TB_RUN(fma_2, f) = fma_5;
        }
        tb_barrier();
        tb_product(gram_2, fma_2, fma_2, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_4, gram_2, gram_2, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.3037f), TB_RUN(matmul_4, f), -5.5913f * TB_RUN(gram_2, f));
            TB_RUN(polynomial_2, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_5, fma_2, polynomial_2, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec fma_5 = tb_fma(tb_splat(3.7418f), TB_RUN(fma_2, f), TB_RUN(matmul_5, f));
            TB_RUN(fma_3, f) = fma_5;
        }
        tb_barrier();
        tb_product(gram_3, fma_3, fma_3, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_6, gram_3, gram_3, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(1.2046f), TB_RUN(matmul_6, f), -3.1427f * TB_RUN(gram_3, f));
            TB_RUN(polynomial_3, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_7, fma_3, polynomial_3, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec fma_5 = tb_fma(tb_splat(2.8769f), TB_RUN(fma_3, f), TB_RUN(matmul_7, f));
            TB_RUN(fma_4, f) = fma_5;
        }
        tb_barrier();
        tb_product(gram_4, fma_4, fma_4, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_8, gram_4, gram_4, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(1.2012f), TB_RUN(matmul_8, f), -3.0525f * TB_RUN(gram_4, f));
            TB_RUN(polynomial_4, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_9, fma_4, polynomial_4, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        {
            const TbVec div_0 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec fma_5 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_0), tb_splat(0.5f));
            const TbVec far_0 = tb_le(tb_splat(0.5f), fma_5);
            const TbVec add_0 = tb_where(far_0, tb_splat(1.0f), tb_splat(0.0f)) + (fma_5 - far_0);
            const TbVec value_0 = add_0 * tb_splat(setting_lr_0[0]);
            const TbVec rate_0 = value_0 * 1.7320508f;
            const TbVec fnma_0 = tb_fnma(value_0, tb_splat(0.0f), tb_splat(1.0f));
            TB_RUNS(f, 0, 3072) {
                const TbVec direction_0 = tb_fma(tb_splat(2.8366f), TB_RUN(fma_4, f), TB_RUN(matmul_9, f));
                const TbVec fnma_1 = tb_fnma(rate_0, direction_0, TB_RUN(memory_1_gates_weight_0, f) * fnma_0);
                TB_RUN(memory_1_gates_weight_0, f) = fnma_1;
            }
        }
    } else if (task < 3) {
        float *const setting_momentum_0 = (float *)(arena + 429248); /* variable */
        float *const optimizer_memory_2_gates_weight_m_0 = (float *)(arena + 387584); /* variable [96][32] */
        float *const d_memory_2_gates_weight_0 = (float *)(arena + 1086976); /* [96][32] */
        float *const setting_max_grad_norm_0 = (float *)(arena + 429184); /* variable */
        float *const squares_0 = (float *)(arena + 1086208);
        float *const sum_0 = (float *)(arena + 1086272);
        float *const sum_1 = (float *)(arena + 1086336);
        float *const sum_2 = (float *)(arena + 1086784);
        float *const sum_3 = (float *)(arena + 1086848);
        float *const fma_0 = (float *)(arena + 18368256); /* [96][32] */
        float *const gradient_0 = (float *)(arena + 18380544); /* [96][32] */
        float *const squares_1 = (float *)(arena + 1086528);
        float *const x_0 = (float *)(arena + 18392832); /* [96][32] */
        float *const mul_0 = (float *)(arena + 18405120); /* [96][32] */
        float *const gram_0 = (float *)(arena + 18417408); /* [32][32] */
        float *const matmul_0 = (float *)(arena + 18421504); /* [32][32] */
        float *const polynomial_0 = (float *)(arena + 18425600); /* [32][32] */
        float *const matmul_1 = (float *)(arena + 18429696); /* [96][32] */
        float *const fma_1 = (float *)(arena + 18441984); /* [96][32] */
        float *const gram_1 = (float *)(arena + 18454272); /* [32][32] */
        float *const matmul_2 = (float *)(arena + 18458368); /* [32][32] */
        float *const polynomial_1 = (float *)(arena + 18462464); /* [32][32] */
        float *const matmul_3 = (float *)(arena + 18466560); /* [96][32] */
        float *const fma_2 = (float *)(arena + 18478848); /* [96][32] */
        float *const gram_2 = (float *)(arena + 18491136); /* [32][32] */
        float *const matmul_4 = (float *)(arena + 18495232); /* [32][32] */
        float *const polynomial_2 = (float *)(arena + 18499328); /* [32][32] */
        float *const matmul_5 = (float *)(arena + 18503424); /* [96][32] */
        float *const fma_3 = (float *)(arena + 18515712); /* [96][32] */
        float *const gram_3 = (float *)(arena + 18528000); /* [32][32] */
        float *const matmul_6 = (float *)(arena + 18532096); /* [32][32] */
        float *const polynomial_3 = (float *)(arena + 18536192); /* [32][32] */
        float *const matmul_7 = (float *)(arena + 18540288); /* [96][32] */
        float *const fma_4 = (float *)(arena + 18552576); /* [96][32] */
        float *const gram_4 = (float *)(arena + 18564864); /* [32][32] */
        float *const matmul_8 = (float *)(arena + 18568960); /* [32][32] */
        float *const polynomial_4 = (float *)(arena + 18573056); /* [32][32] */
        float *const matmul_9 = (float *)(arena + 18577152); /* [96][32] */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 428608); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 428736); /* variable */
        float *const setting_lr_0 = (float *)(arena + 429120); /* variable */
        float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            const TbVec squares_2 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
            const TbVec squares_3 = squares_2 + tb_splat(sum_1[0]);
            const TbVec squares_4 = squares_3 + tb_splat(sum_2[0]);
            const TbVec squares_5 = squares_4 + tb_splat(sum_3[0]);
            const TbVec fma_5 = tb_fma(tb_splat(0.0f), squares_5, tb_sqrt(squares_5) * 1048576.0f);
            const TbVec scale_0 = tb_min(tb_splat(1.0f), tb_splat(setting_max_grad_norm_0[0]) / (fma_5 + 1e-06f));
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
                const TbVec x_1 = tb_fma(setting_momentum_1, TB_RUN(fma_0, f), TB_RUN(gradient_0, f));
                const TbVec mul_1 = x_1 * 9.536743e-07f;
                TB_RUN(x_0, f) = x_1;
                total += tb_below(f, 3072, mul_1 * mul_1, 0.0f);
            }
            tb_total(squares_1, total, TB_SUM);
        }
        tb_barrier();
        {
            const TbVec squares_2 = tb_splat(squares_1[0]);
            const TbVec fma_5 = tb_fma(tb_splat(0.0f), squares_2, tb_sqrt(squares_2) * 1048576.0f);
            const TbVec div_0 = 1.0f / tb_max(tb_splat(1e-07f), fma_5);
            TB_RUNS(f, 0, 3072) {
                const TbVec mul_1 = TB_RUN(x_0, f) * div_0;
                TB_RUN(mul_0, f) = mul_1;
            }
        }
        tb_barrier();
        tb_product(gram_0, mul_0, mul_0, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_0, gram_0, gram_0, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.927f), TB_RUN(matmul_0, f), -6.8946f * TB_RUN(gram_0, f));
            TB_RUN(polynomial_0, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_1, mul_0, polynomial_0, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec fma_5 = tb_fma(tb_splat(4.0848f), TB_RUN(mul_0, f), TB_RUN(matmul_1, f));
            TB_RUN(fma_1, f) = fma_5;
        }
        tb_barrier();
        tb_product(gram_1, fma_1, fma_1, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_2, gram_1, gram_1, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.6377f), TB_RUN(matmul_2, f), -6.3029f * TB_RUN(gram_1, f));
            TB_RUN(polynomial_1, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_3, fma_1, polynomial_1, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec fma_5 = tb_fma(tb_splat(3.9505f), TB_RUN(fma_1, f), TB_RUN(matmul_3, f));
            TB_RUN(fma_2, f) = fma_5;
        }
        tb_barrier();
        tb_product(gram_2, fma_2, fma_2, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_4, gram_2, gram_2, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.3037f), TB_RUN(matmul_4, f), -5.5913f * TB_RUN(gram_2, f));
            TB_RUN(polynomial_2, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_5, fma_2, polynomial_2, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec fma_5 = tb_fma(tb_splat(3.7418f), TB_RUN(fma_2, f), TB_RUN(matmul_5, f));
            TB_RUN(fma_3, f) = fma_5;
        }
        tb_barrier();
        tb_product(gram_3, fma_3, fma_3, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_6, gram_3, gram_3, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(1.2046f), TB_RUN(matmul_6, f), -3.1427f * TB_RUN(gram_3, f));
            TB_RUN(polynomial_3, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_7, fma_3, polynomial_3, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec fma_5 = tb_fma(tb_splat(2.8769f), TB_RUN(fma_3, f), TB_RUN(matmul_7, f));
            TB_RUN(fma_4, f) = fma_5;
        }
        tb_barrier();
        tb_product(gram_4, fma_4, fma_4, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_8, gram_4, gram_4, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = tb_fma(tb_splat(1.2012f), TB_RUN(matmul_8, f), -3.0525f * TB_RUN(gram_4, f));
            TB_RUN(polynomial_4, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_9, fma_4, polynomial_4, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        {
            const TbVec div_0 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec fma_5 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_0), tb_splat(0.5f));
            const TbVec far_0 = tb_le(tb_splat(0.5f), fma_5);
            const TbVec add_0 = tb_where(far_0, tb_splat(1.0f), tb_splat(0.0f)) + (fma_5 - far_0);
            const TbVec value_0 = add_0 * tb_splat(setting_lr_0[0]);
            const TbVec rate_0 = value_0 * 1.7320508f;
            const TbVec fnma_0 = tb_fnma(value_0, tb_splat(0.0f), tb_splat(1.0f));
            TB_RUNS(f, 0, 3072) {
                const TbVec direction_0 = tb_fma(tb_splat(2.8366f), TB_RUN(fma_4, f), TB_RUN(matmul_9, f));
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
 * Tasks: 6
 * Cost: 20.1 kFLOP, 40.3 kB, an estimated 1.55 us
 */
TB_KERNEL(tb_train_9_tensors, 1) {
    TB_KERNEL_BEGIN(1);
    if (task < 1) {
        int64_t *const run_iteration_0 = (int64_t *)(arena + 428608); /* variable */
        TB_ELEMENTS(f, 0, 1) {
            const int64_t add_0 = (run_iteration_0[0] + 1LL);
            run_iteration_0[0] = add_0;
        }
    } else if (task < 2) {
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        float *const sum_0 = (float *)(arena + 1086208);
        float *const non_finite_encoder_weight_0 = (float *)(arena + 1085952); /* variable */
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
            non_finite_encoder_weight_0[0] = tb_first(sum_1);
        }
    } else if (task < 3) {
        float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
        float *const sum_0 = (float *)(arena + 1086272);
        float *const non_finite_memory_1_gates_weight_0 = (float *)(arena + 1086016); /* variable */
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
            non_finite_memory_1_gates_weight_0[0] = tb_first(sum_1);
        }
    } else if (task < 4) {
        float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
        float *const sum_0 = (float *)(arena + 1086336);
        float *const non_finite_memory_2_gates_weight_0 = (float *)(arena + 1086080); /* variable */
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
            non_finite_memory_2_gates_weight_0[0] = tb_first(sum_1);
        }
    } else if (task < 5) {
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        float *const sum_0 = (float *)(arena + 1086400);
        float *const non_finite_actor_weight_0 = (float *)(arena + 1085824); /* variable */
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
            non_finite_actor_weight_0[0] = tb_first(sum_1);
        }
    } else if (task < 6) {
        float *const critic_weight_0 = (float *)(arena + 384); /* variable [1][32] */
        float *const sum_0 = (float *)(arena + 1086464);
        float *const non_finite_critic_weight_0 = (float *)(arena + 1085888); /* variable */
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
 * Spec lines: 23
 * Cut: it begins the entry
 * Tasks: 64
 * Schedule: values=tiles axis=rows lanes=16 weights=streamed span=1 threads=1 tasks=64
 * Tiles: 64, each 16 rows by 1 steps of a rollout of 1024 by 1
 * A task's memory: 192 B shared, 0 B of workspace
 * Cost: 1.02 kFLOP, 119 kB, an estimated 2.46 us
 */
TB_KERNEL(tb_evaluate_start_1_rollout, 1) {
    TB_KERNEL_BEGIN(1);
    enum { LANES = 16 };
    TB_TASK_MEMORY(192, 0, 0);
    char *const env_state_0 = (char *)(arena + 15616); /* variable [1024][56] */
    int64_t *const run_seed_0 = (int64_t *)(arena + 428800); /* variable */
    float *const rollout_running_0 = (float *)(arena + 424512); /* variable [1024] */
    float *const all_0 = (float *)(shared + 0); /* [1][LANES] */
    float *const reset_0 = (float *)(shared + 64); /* [1][LANES] */
    float *const last_reset_0 = (float *)(shared + 128); /* [1][LANES] */
    float *const sub_0 = (float *)(shared + 0); /* [1][LANES] */

    TB_ROLLED
    for (int first = task * 1, tiles = 1, nth = 0; nth < tiles; nth++) {
        const int index = first + nth;
        const TbTile tile = tb_row_tile(LANES, THREADS, index * LANES, 1024, nth == 0);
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
        int64_t *const evaluate_round_0 = (int64_t *)(arena + 1084800); /* variable */
        TB_ELEMENTS(f, 0, 1) {
            evaluate_round_0[0] = 0LL;
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17
 * Cut: it begins the entry
 * Tasks: 3
 * Cost: 0 FLOP, 92.9 kB, an estimated 3.66 us
 */
TB_KERNEL(tb_evaluate_1_tensors, 1) {
    TB_KERNEL_BEGIN(1);
    if (task < 1) {
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        float *const encoder_weight_packed_0 = (float *)(arena + 1086208); /* [48][128] */
        tb_pack_strips(encoder_weight_packed_0, encoder_weight_0, 0, 32, 118, 32, true);
    } else if (task < 2) {
        float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
        float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1110784); /* [112][32] */
        tb_pack_strips(memory_1_gates_weight_packed_0, memory_1_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 3) {
        float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
        float *const memory_2_gates_weight_packed_0 = (float *)(arena + 1125120); /* [112][32] */
        tb_pack_strips(memory_2_gates_weight_packed_0, memory_2_gates_weight_0, 0, 96, 32, 96, true);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 23
 * Cut: every tile reads the weights that the kernel before packs
 * Tasks: 64
 * Schedule: values=tiles axis=rows lanes=16 weights=streamed span=32 threads=1 tasks=64
 * Tiles: 64, each 16 rows by 32 steps of a rollout of 1024 by 32
 * A task's memory: 28.3 kB shared, 10.2 kB of workspace
 * Cost: 799 MFLOP, 721 kB, an estimated 2.07e+03 us
 */
TB_KERNEL(tb_evaluate_2_rollout, 1) {
    TB_KERNEL_BEGIN(1);
    enum { LANES = 16 };
    TB_TASK_MEMORY(28288, 0, 10240);
    float *const rollout_running_0 = (float *)(arena + 424512); /* variable [1024] */
    float *const memory_1_state_1_0 = (float *)(arena + 85248); /* variable [1024][32] */
    float *const memory_2_state_1_0 = (float *)(arena + 228608); /* variable [1024][32] */
    int64_t *const run_seed_0 = (int64_t *)(arena + 428800); /* variable */
    int64_t *const evaluate_round_0 = (int64_t *)(arena + 1084800); /* variable */
    char *const env_state_0 = (char *)(arena + 15616); /* variable [1024][56] */
    float *const encoder_weight_packed_0 = (float *)(arena + 1086208); /* [48][128] */
    float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1110784); /* [112][32] */
    float *const memory_2_gates_weight_packed_0 = (float *)(arena + 1125120); /* [112][32] */
    float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
    float *const evaluate_greedy_0 = (float *)(arena + 428672); /* variable */
    float *const evaluate_reward_0 = (float *)(arena + 953728); /* variable [1024][32] */
    float *const evaluate_done_0 = (float *)(arena + 560512); /* variable [1024][32] */
    float *const evaluate_log_0 = (float *)(arena + 691584); /* variable [1024][32][2] */
    float *const evaluate_action_0 = (float *)(arena + 429440); /* variable [1024][32] */
    float *const rollout_running_1 = (float *)(shared + 6784); /* [1][LANES] */
    float *const memory_1_state_1_1 = (float *)(shared + 0); /* [32][LANES], row-major in [16][48] */
    float *const memory_2_state_1_1 = (float *)(shared + 3392); /* [32][LANES], row-major in [16][48] */
    float *const running_carry_0 = (float *)(shared + 28096); /* [1][LANES] */
    float *const state_carry_0 = (float *)(shared + 7552); /* [32][LANES], row-major in [16][48] */
    float *const state_carry_1 = (float *)(shared + 10944); /* [32][LANES], row-major in [16][48] */
    float *const first_0 = (float *)(shared + 28160); /* [1][LANES] */
    float *const random_0 = (float *)(shared + 27904); /* [3][LANES] */
    float *const raw_0 = (float *)(shared + 0); /* [118][LANES] */
    float *const encoder_0 = (float *)(shared + 14336); /* [32][LANES], row-major in [16][48] */
    float *const memory_1_gates_0 = (float *)(shared + 0); /* [96][LANES], row-major in [16][112] */
    float *const last_state_0 = (float *)(shared + 17728); /* [32][LANES], row-major in [16][48] */
    float *const output_0 = (float *)(shared + 21120); /* [32][LANES], row-major in [16][48] */
    float *const memory_2_gates_0 = (float *)(shared + 0); /* [96][LANES], row-major in [16][112] */
    float *const last_state_1 = (float *)(shared + 24512); /* [32][LANES], row-major in [16][48] */
    float *const output_1 = (float *)(shared + 14336); /* [32][LANES], row-major in [16][48] */
    float *const actor_0 = (float *)(shared + 0); /* [3][LANES] */
    float *const largest_0 = (float *)(shared + 384); /* [1][LANES] */
    float *const sum_0 = (float *)(shared + 448); /* [1][LANES] */
    float *const shifted_0 = (float *)(shared + 192); /* [3][LANES] */
    float *const log_0 = (float *)(shared + 576); /* [1][LANES] */
    float *const largest_1 = (float *)(shared + 640); /* [1][LANES] */
    float *const sub_0 = (float *)(shared + 0); /* [3][LANES] */
    float *const log_probs_0 = (float *)(shared + 384); /* [3][LANES] */
    float *const largest_2 = (float *)(shared + 704); /* [1][LANES] */
    float *const largest_3 = (float *)(shared + 192); /* [1][LANES] */
    float *const largest_4 = (float *)(shared + 256); /* [1][LANES] */
    float *const all_0 = (float *)(shared + 0); /* [4][LANES] */
    float *const ended_0 = (float *)(shared + 0); /* [1][LANES] */
    float *const last_running_0 = (float *)(shared + 28224); /* [1][LANES] */
    float *const action_0 = (float *)(workspace + 4096); /* [32][1][LANES] */
    float *const join_0 = (float *)(workspace + 0); /* [32][2][LANES] */
    float *const value_0 = (float *)(workspace + 6144); /* [32][1][LANES] */
    float *const view_0 = (float *)(workspace + 8192); /* [32][1][LANES] */

    TB_ROLLED
    for (int first = task * 1, tiles = 1, nth = 0; nth < tiles; nth++) {
        const int index = first + nth;
        const TbTile tile = tb_row_tile(LANES, THREADS, index * LANES, 1024, nth == 0);
        const int start = 0;
        tb_read(tile, rollout_running_1, rollout_running_0, TB_NONE, 1, 1, 0, 1);
        tb_read_rows(tile, memory_1_state_1_1, tile.valid, memory_1_state_1_0, TB_NONE, 32, 32, 0, 1);
        tb_read_rows(tile, memory_2_state_1_1, tile.valid, memory_2_state_1_0, TB_NONE, 32, 32, 0, 1);
        tb_barrier();
        TB_CELLS(f, 1) {
            const TbVec rollout_running_2 = TB_CELL(rollout_running_1, 0);
            TB_CELL(running_carry_0, 0) = rollout_running_2;
        }
        TB_ROWS(tile.valid, 1) {
            TB_RUNS(f, 0, 32) {
                const TbVec memory_1_state_1_2 = TB_RUN(memory_1_state_1_1, r * 48 + f);
                const TbVec memory_2_state_1_2 = TB_RUN(memory_2_state_1_1, r * 48 + f);
                TB_RUN(state_carry_0, r * 48 + f) = memory_1_state_1_2;
                TB_RUN(state_carry_1, r * 48 + f) = memory_2_state_1_2;
            }
        }
        tb_barrier();
        TB_ROLLED
        for (int t = start; t < start + 32; t += 1) {
            float *const action_0_t = action_0 + (size_t)(t - start) * 1 * LANES;
            float *const join_0_t = join_0 + (size_t)(t - start) * 2 * LANES;
            float *const value_0_t = value_0 + (size_t)(t - start) * 1 * LANES;
            float *const view_0_t = view_0 + (size_t)(t - start) * 1 * LANES;
            TB_CELLS(f, 1) {
                const TbVec first_1 = 1.0f - TB_CELL(running_carry_0, 0);
                TB_CELL(first_0, 0) = first_1;
            }
            TB_CELLS(f, 3) {
                const TbVec row_0 = tb_count_from(tile.first + r);
                const TbVec random_1 = tb_random(run_seed_0[0], 0xfd97aaeau, evaluate_round_0[0] * 32, tb_splat(t), row_0, tb_splat(f));
                TB_CELL(random_0, f) = random_1;
            }
            tb_barrier();
            tb_observe(tile, raw_0, tb_env_of_lane(env_state_0, tile.first), TB_NONE, (int64_t *)(arena + 1086144), evaluate_round_0[0] * 32 + t);
            tb_barrier();
            tb_matmul_to_rows(tile.valid, encoder_0, tb_lane_major(tile, raw_0, 118), encoder_weight_packed_0, 1, 118, 32, TB_IN_PLACE);
            tb_barrier();
            tb_matmul_to_rows(tile.valid, memory_1_gates_0, tb_row_major(tile, encoder_0, 32), memory_1_gates_weight_packed_0, 1, 32, 96, TB_IN_PLACE);
            tb_barrier();
            TB_ROWS(tile.valid, 1) {
                const TbVec first_1 = TB_SPREAD(first_0, tb_cell(LANES, 0, r));
                TB_RUNS(f, 0, 32) {
                    const TbVec hidden_0 = TB_RUN(memory_1_gates_0, r * 112 + f);
                    const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                    const TbVec memory_0 = tb_where(first_1, tb_splat(0.0f), TB_RUN(state_carry_0, r * 48 + f));
                    const TbVec gap_0 = candidate_0 - memory_0;
                    const TbVec state_0 = tb_fma(tb_sigmoid(TB_RUN(memory_1_gates_0, r * 112 + 32 + f)), gap_0, memory_0);
                    const TbVec encoder_1 = TB_RUN(encoder_0, r * 48 + f);
                    const TbVec gap_1 = state_0 - encoder_1;
                    const TbVec output_2 = tb_fma(tb_sigmoid(TB_RUN(memory_1_gates_0, r * 112 + 64 + f)), gap_1, encoder_1);
                    TB_RUN(last_state_0, r * 48 + f) = state_0;
                    TB_RUN(output_0, r * 48 + f) = output_2;
                    TB_RUN(state_carry_0, r * 48 + f) = state_0;
                }
            }
            tb_barrier();
            tb_matmul_to_rows(tile.valid, memory_2_gates_0, tb_row_major(tile, output_0, 32), memory_2_gates_weight_packed_0, 1, 32, 96, TB_IN_PLACE);
            tb_barrier();
            TB_ROWS(tile.valid, 1) {
                const TbVec first_1 = TB_SPREAD(first_0, tb_cell(LANES, 0, r));
                TB_RUNS(f, 0, 32) {
                    const TbVec hidden_0 = TB_RUN(memory_2_gates_0, r * 112 + f);
                    const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                    const TbVec memory_0 = tb_where(first_1, tb_splat(0.0f), TB_RUN(state_carry_1, r * 48 + f));
                    const TbVec gap_0 = candidate_0 - memory_0;
                    const TbVec state_0 = tb_fma(tb_sigmoid(TB_RUN(memory_2_gates_0, r * 112 + 32 + f)), gap_0, memory_0);
                    const TbVec output_2 = TB_RUN(output_0, r * 48 + f);
                    const TbVec gap_1 = state_0 - output_2;
                    const TbVec output_3 = tb_fma(tb_sigmoid(TB_RUN(memory_2_gates_0, r * 112 + 64 + f)), gap_1, output_2);
                    TB_RUN(last_state_1, r * 48 + f) = state_0;
                    TB_RUN(output_1, r * 48 + f) = output_3;
                    TB_RUN(state_carry_1, r * 48 + f) = state_0;
                }
            }
            tb_barrier();
            tb_matmul_from_rows(LANES, tile.valid, actor_0, output_1, actor_weight_0, 1, 32, 3, TB_UNPACKED_TRANSPOSED);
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
                TB_CELL(action_0_t, 0) = action_2;
            }
            tb_barrier();
            tb_step(tile, all_0, tb_env_of_lane(env_state_0, tile.first), action_0_t, (int64_t *)(arena + 1086144), run_seed_0[0], 0xe211f211u, evaluate_round_0[0] * 32 + t);
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec all_1 = TB_CELL(all_0, 0);
                const TbVec all_2 = TB_CELL(all_0, 1);
                const TbVec value_1 = tb_where(tb_eq(all_2, all_2), tb_max(all_2, TB_CELL(all_0, 2)), all_2);
                const TbVec value_2 = TB_CELL(all_0, 3);
                TB_CELL(join_0_t, 0) = value_2;
                TB_CELL(join_0_t, 1) = value_1;
                TB_CELL(value_0_t, 0) = value_1;
                TB_CELL(view_0_t, 0) = all_1;
            }
            tb_barrier();
            tb_reset(tile, ended_0, tb_env_of_lane(env_state_0, tile.first), value_0_t, run_seed_0[0], 0x64961d7cu, evaluate_round_0[0] * 32 + t);
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec running_0 = 1.0f - TB_CELL(ended_0, 0);
                TB_CELL(last_running_0, 0) = running_0;
                TB_CELL(running_carry_0, 0) = running_0;
            }
            tb_barrier();
        }
        tb_write_rows(tile, memory_1_state_1_0, last_state_0, 32, 32, 0, 1);
        tb_write_rows(tile, memory_2_state_1_0, last_state_1, 32, 32, 0, 1);
        tb_write(tile, rollout_running_0, last_running_0, 1, 1, 0, 1);
        tb_write(tile, evaluate_reward_0 + start * 1, view_0, 32, 32, 0, 1);
        tb_write(tile, evaluate_done_0 + start * 1, value_0, 32, 32, 0, 1);
        tb_write(tile, evaluate_log_0 + start * 2, join_0, 64, 64, 0, 1);
        tb_write(tile, evaluate_action_0 + start * 1, action_0, 32, 32, 0, 1);
        tb_barrier();
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 23
 * Cut: it has no rows, and the kernel before has
 * Tasks: 1
 * Cost: 1 FLOP, 16 B, an estimated 1 us
 */
TB_KERNEL(tb_evaluate_3_tensors, 1) {
    TB_KERNEL_BEGIN(1);
    if (task < 1) {
        int64_t *const evaluate_round_0 = (int64_t *)(arena + 1084800); /* variable */
        TB_ELEMENTS(f, 0, 1) {
            const int64_t add_0 = (evaluate_round_0[0] + 1LL);
            evaluate_round_0[0] = add_0;
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 11-14
 * Cut: it begins the entry
 * Tasks: 4
 * Cost: 20.1 kFLOP, 40.2 kB, an estimated 1.89 us
 */
TB_KERNEL(tb_init_1_tensors, 1) {
    TB_KERNEL_BEGIN(1);
    if (task < 1) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 428800); /* variable */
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
        int64_t *const run_seed_0 = (int64_t *)(arena + 428800); /* variable */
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
        int64_t *const run_seed_0 = (int64_t *)(arena + 428800); /* variable */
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
        int64_t *const run_seed_0 = (int64_t *)(arena + 428800); /* variable */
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

/*
 * Spec lines: 23
 * Cut: it has rows, and the kernel before has none
 * Tasks: 64
 * Schedule: values=tiles axis=rows lanes=16 weights=streamed span=1 threads=1 tasks=64
 * Tiles: 64, each 16 rows by 1 steps of a rollout of 1024 by 1
 * A task's memory: 192 B shared, 0 B of workspace
 * Cost: 1.02 kFLOP, 119 kB, an estimated 2.46 us
 */
TB_KERNEL(tb_init_2_rollout, 1) {
    TB_KERNEL_BEGIN(1);
    enum { LANES = 16 };
    TB_TASK_MEMORY(192, 0, 0);
    char *const env_state_0 = (char *)(arena + 15616); /* variable [1024][56] */
    int64_t *const run_seed_0 = (int64_t *)(arena + 428800); /* variable */
    float *const rollout_running_0 = (float *)(arena + 424512); /* variable [1024] */
    float *const all_0 = (float *)(shared + 0); /* [1][LANES] */
    float *const reset_0 = (float *)(shared + 64); /* [1][LANES] */
    float *const last_reset_0 = (float *)(shared + 128); /* [1][LANES] */
    float *const sub_0 = (float *)(shared + 0); /* [1][LANES] */

    TB_ROLLED
    for (int first = task * 1, tiles = 1, nth = 0; nth < tiles; nth++) {
        const int index = first + nth;
        const TbTile tile = tb_row_tile(LANES, THREADS, index * LANES, 1024, nth == 0);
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
