/* The CPU kernels that Tabula generated for the spec "breakout". Edit the spec, not this file. */
#include <tabula/cpu.h>

#include "environment.h"

#include <tabula/tile_env.h>

/*
 * Spec lines: 17-18
 * Cut: it begins the entry
 * Tasks: 7
 * Cost: 0 FLOP, 151 kB
 */
TB_KERNEL(tb_train_1_tensors, 1) {
    TB_KERNEL_BEGIN(1);
    if (task < 1) {
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        float *const encoder_weight_packed_0 = (float *)(arena + 3588032); /* [48][128] */
        tb_pack(encoder_weight_packed_0, encoder_weight_0, 0, 32, 118, 32, true);
    } else if (task < 2) {
        float *const memory_1_gates_weight_0 = (float *)(arena + 244992); /* variable [96][32] */
        float *const memory_1_gates_weight_packed_0 = (float *)(arena + 3612608); /* [112][32] */
        tb_pack(memory_1_gates_weight_packed_0, memory_1_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 3) {
        float *const memory_2_gates_weight_0 = (float *)(arena + 781568); /* variable [96][32] */
        float *const memory_2_gates_weight_packed_0 = (float *)(arena + 3626944); /* [112][32] */
        tb_pack(memory_2_gates_weight_packed_0, memory_2_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 4) {
        float *const memory_3_gates_weight_0 = (float *)(arena + 1318144); /* variable [96][32] */
        float *const memory_3_gates_weight_packed_0 = (float *)(arena + 3641280); /* [112][32] */
        tb_pack(memory_3_gates_weight_packed_0, memory_3_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 5) {
        float *const memory_4_gates_weight_0 = (float *)(arena + 1854720); /* variable [96][32] */
        float *const memory_4_gates_weight_packed_0 = (float *)(arena + 3655616); /* [112][32] */
        tb_pack(memory_4_gates_weight_packed_0, memory_4_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 6) {
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        float *const actor_weight_packed_0 = (float *)(arena + 3669952); /* [19][32] */
        tb_pack(actor_weight_packed_0, actor_weight_0, 0, 3, 32, 3, true);
    } else if (task < 7) {
        float *const critic_weight_0 = (float *)(arena + 384); /* variable [1][32] */
        float *const critic_weight_packed_0 = (float *)(arena + 3672384); /* [17][32] */
        tb_pack(critic_weight_packed_0, critic_weight_0, 0, 1, 32, 1, true);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 23, 25
 * Cut: every tile reads the weights that the kernel before packs
 * Tasks: 64
 * Tiles: 256, each 16 rows by 32 steps of a rollout of 4096 by 32
 * A task's memory: 45.6 kB fast, 18.4 kB slow
 * Cost: 5.52 GFLOP, 72.9 MB
 */
TB_KERNEL(tb_train_2_rollout, 1) {
    TB_KERNEL_BEGIN(1);
    enum { LANES = 16 };
    TB_TASK_MEMORY(45632, 0, 18432);
    float *const rollout_running_0 = (float *)(arena + 2521600); /* variable [4096] */
    float *const memory_1_state_1_0 = (float *)(arena + 257280); /* variable [4096][32] */
    float *const memory_2_state_1_0 = (float *)(arena + 793856); /* variable [4096][32] */
    float *const memory_3_state_1_0 = (float *)(arena + 1330432); /* variable [4096][32] */
    float *const memory_4_state_1_0 = (float *)(arena + 1867008); /* variable [4096][32] */
    float *const rollout_episode_length_0 = (float *)(arena + 2456064); /* variable [4096] */
    float *const rollout_latest_length_0 = (float *)(arena + 2488832); /* variable [4096] */
    float *const rollout_episode_return_0 = (float *)(arena + 2472448); /* variable [4096] */
    float *const rollout_latest_return_0 = (float *)(arena + 2505216); /* variable [4096] */
    int64_t *const run_seed_0 = (int64_t *)(arena + 2538176); /* variable */
    int64_t *const run_iteration_0 = (int64_t *)(arena + 2537984); /* variable */
    char *const env_state_0 = (char *)(arena + 15616); /* variable [4096][56] */
    float *const starts_0 = (float *)(arena + 3674560); /* [4096][32] */
    float *const encoder_weight_packed_0 = (float *)(arena + 3588032); /* [48][128] */
    float *const obs_0 = (float *)(arena + 4198848); /* [4096][32][118] */
    float *const memory_1_gates_weight_packed_0 = (float *)(arena + 3612608); /* [112][32] */
    float *const memory_2_gates_weight_packed_0 = (float *)(arena + 3626944); /* [112][32] */
    float *const memory_3_gates_weight_packed_0 = (float *)(arena + 3641280); /* [112][32] */
    float *const memory_4_gates_weight_packed_0 = (float *)(arena + 3655616); /* [112][32] */
    float *const actor_weight_packed_0 = (float *)(arena + 3669952); /* [19][32] */
    float *const critic_weight_packed_0 = (float *)(arena + 3672384); /* [17][32] */
    float *const critic_0 = (float *)(arena + 66064832); /* [4096][32][1] */
    float *const action_0 = (float *)(arena + 66589120); /* [4096][32] */
    float *const log_prob_0 = (float *)(arena + 67113408); /* [4096][32] */
    float *const terminated_0 = (float *)(arena + 67637696); /* [4096][32] */
    float *const truncated_0 = (float *)(arena + 68161984); /* [4096][32] */
    float *const field_0 = (float *)(arena + 68686272); /* [4096][32] */
    float *const next_value_0 = (float *)(arena + 69210560); /* [4096][32] */
    float *const memory_1_state_1_1 = (float *)(arena + 69734848); /* [4096][32] */
    float *const memory_2_state_1_1 = (float *)(arena + 70259136); /* [4096][32] */
    float *const memory_3_state_1_1 = (float *)(arena + 70783424); /* [4096][32] */
    float *const memory_4_state_1_1 = (float *)(arena + 71307712); /* [4096][32] */
    float *const finished_parts_0 = (float *)(arena + 71832000); /* [64][16] */
    float *const all_total_parts_0 = (float *)(arena + 71836096); /* [64][16] */
    float *const all_total_parts_1 = (float *)(arena + 71840192); /* [64][16] */
    float *const all_ended_parts_0 = (float *)(arena + 71844288); /* [64][16] */
    float *const sum_parts_0 = (float *)(arena + 71848384); /* [64][16] */
    float *const finished_0 = (float *)(fast + 44608); /* [1][LANES] */
    float *const all_total_0 = (float *)(fast + 44672); /* [1][LANES] */
    float *const all_total_1 = (float *)(fast + 44736); /* [1][LANES] */
    float *const all_ended_0 = (float *)(fast + 44800); /* [1][LANES] */
    float *const sum_0 = (float *)(fast + 44864); /* [1][LANES] */
    float *const rollout_running_1 = (float *)(fast + 0); /* [1][LANES] */
    float *const memory_1_state_1_2 = (float *)(fast + 7552); /* [32][LANES] */
    float *const memory_2_state_1_2 = (float *)(fast + 9600); /* [32][LANES] */
    float *const memory_3_state_1_2 = (float *)(fast + 11648); /* [32][LANES] */
    float *const memory_4_state_1_2 = (float *)(fast + 13696); /* [32][LANES] */
    float *const rollout_episode_length_1 = (float *)(fast + 64); /* [1][LANES] */
    float *const rollout_latest_length_1 = (float *)(fast + 128); /* [1][LANES] */
    float *const rollout_episode_return_1 = (float *)(fast + 192); /* [1][LANES] */
    float *const rollout_latest_return_1 = (float *)(fast + 256); /* [1][LANES] */
    float *const running_carry_0 = (float *)(fast + 44928); /* [1][LANES] */
    float *const where_carry_0 = (float *)(fast + 44992); /* [1][LANES] */
    float *const latest_carry_0 = (float *)(fast + 45056); /* [1][LANES] */
    float *const where_carry_1 = (float *)(fast + 45120); /* [1][LANES] */
    float *const latest_carry_1 = (float *)(fast + 45184); /* [1][LANES] */
    float *const state_carry_0 = (float *)(fast + 15744); /* [32][LANES] */
    float *const state_carry_1 = (float *)(fast + 17792); /* [32][LANES] */
    float *const state_carry_2 = (float *)(fast + 19840); /* [32][LANES] */
    float *const state_carry_3 = (float *)(fast + 21888); /* [32][LANES] */
    float *const starts_1 = (float *)(fast + 45248); /* [1][LANES] */
    float *const random_0 = (float *)(fast + 44416); /* [3][LANES] */
    float *const obs_1 = (float *)(fast + 0); /* [118][LANES] */
    float *const encoder_0 = (float *)(fast + 23936); /* [32][LANES] */
    float *const memory_1_gates_0 = (float *)(fast + 0); /* [96][LANES] */
    float *const last_state_0 = (float *)(fast + 25984); /* [32][LANES] */
    float *const output_0 = (float *)(fast + 28032); /* [32][LANES] */
    float *const state_0 = (float *)(fast + 30080); /* [32][LANES] */
    float *const memory_2_gates_0 = (float *)(fast + 0); /* [96][LANES] */
    float *const last_state_1 = (float *)(fast + 32128); /* [32][LANES] */
    float *const output_1 = (float *)(fast + 23936); /* [32][LANES] */
    float *const state_1 = (float *)(fast + 34176); /* [32][LANES] */
    float *const memory_3_gates_0 = (float *)(fast + 0); /* [96][LANES] */
    float *const last_state_2 = (float *)(fast + 36224); /* [32][LANES] */
    float *const output_2 = (float *)(fast + 28032); /* [32][LANES] */
    float *const state_2 = (float *)(fast + 38272); /* [32][LANES] */
    float *const memory_4_gates_0 = (float *)(fast + 0); /* [96][LANES] */
    float *const last_state_3 = (float *)(fast + 40320); /* [32][LANES] */
    float *const output_3 = (float *)(fast + 23936); /* [32][LANES] */
    float *const state_3 = (float *)(fast + 42368); /* [32][LANES] */
    float *const actor_0 = (float *)(fast + 0); /* [3][LANES] */
    float *const largest_0 = (float *)(fast + 384); /* [1][LANES] */
    float *const sum_1 = (float *)(fast + 448); /* [1][LANES] */
    float *const shifted_0 = (float *)(fast + 192); /* [3][LANES] */
    float *const log_0 = (float *)(fast + 576); /* [1][LANES] */
    float *const largest_1 = (float *)(fast + 640); /* [1][LANES] */
    float *const sub_0 = (float *)(fast + 0); /* [3][LANES] */
    float *const log_probs_0 = (float *)(fast + 384); /* [3][LANES] */
    float *const largest_2 = (float *)(fast + 192); /* [1][LANES] */
    float *const action_1 = (float *)(fast + 0); /* [1][LANES] */
    float *const log_prob_1 = (float *)(fast + 64); /* [1][LANES] */
    float *const last_where_0 = (float *)(fast + 45312); /* [1][LANES] */
    float *const total_0 = (float *)(fast + 45376); /* [1][LANES] */
    float *const last_where_1 = (float *)(fast + 45440); /* [1][LANES] */
    float *const total_1 = (float *)(fast + 45504); /* [1][LANES] */
    float *const truncated_1 = (float *)(fast + 23936); /* [1][LANES] */
    float *const field_1 = (float *)(fast + 24000); /* [1][LANES] */
    float *const obs_2 = (float *)(fast + 0); /* [118][LANES] */
    float *const encoder_1 = (float *)(fast + 23936); /* [32][LANES] */
    float *const memory_1_gates_1 = (float *)(fast + 0); /* [96][LANES] */
    float *const output_4 = (float *)(fast + 28032); /* [32][LANES] */
    float *const memory_2_gates_1 = (float *)(fast + 0); /* [96][LANES] */
    float *const output_5 = (float *)(fast + 23936); /* [32][LANES] */
    float *const memory_3_gates_1 = (float *)(fast + 0); /* [96][LANES] */
    float *const output_6 = (float *)(fast + 28032); /* [32][LANES] */
    float *const memory_4_gates_1 = (float *)(fast + 0); /* [96][LANES] */
    float *const output_7 = (float *)(fast + 23936); /* [32][LANES] */
    float *const critic_1 = (float *)(fast + 0); /* [1][LANES] */
    float *const ended_0 = (float *)(fast + 0); /* [1][LANES] */
    float *const last_running_0 = (float *)(fast + 45568); /* [1][LANES] */
    float *const critic_carry_0 = (float *)(fast + 0); /* [1][LANES] */
    float *const next_value_1 = (float *)(fast + 64); /* [1][LANES] */
    float *const final_value_0 = (float *)(slow + 8192); /* [32][1][LANES] */
    float *const critic_2 = (float *)(slow + 10240); /* [32][1][LANES] */
    float *const outcome_0 = (float *)(slow + 0); /* [32][4][LANES] */
    float *const cut_off_0 = (float *)(slow + 12288); /* [32][1][LANES] */
    float *const terminated_1 = (float *)(slow + 14336); /* [32][1][LANES] */
    float *const ended_1 = (float *)(slow + 16384); /* [32][1][LANES] */

    TB_ROLLED
    for (int index = task * 4, end = tb_least(index + 4, 256); index < end; index++) {
        const TbTile tile = tb_row_tile(LANES, THREADS, index * LANES, 4096, index == task * 4);
        const int start = 0;
        TB_CELLS(f, 1) {
            TB_CELL(finished_0, 0) = tb_splat(0.0f);
            TB_CELL(all_total_0, 0) = tb_splat(0.0f);
            TB_CELL(all_total_1, 0) = tb_splat(0.0f);
            TB_CELL(all_ended_0, 0) = tb_splat(0.0f);
            TB_CELL(sum_0, 0) = tb_splat(0.0f);
        }
        tb_barrier();
        tb_read(tile, rollout_running_1, rollout_running_0, TB_NONE, 1, 1, 0, 1);
        tb_read(tile, memory_1_state_1_2, memory_1_state_1_0, TB_NONE, 32, 32, 0, 1);
        tb_read(tile, memory_2_state_1_2, memory_2_state_1_0, TB_NONE, 32, 32, 0, 1);
        tb_read(tile, memory_3_state_1_2, memory_3_state_1_0, TB_NONE, 32, 32, 0, 1);
        tb_read(tile, memory_4_state_1_2, memory_4_state_1_0, TB_NONE, 32, 32, 0, 1);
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
            const TbVec memory_3_state_1_3 = TB_CELL(memory_3_state_1_2, f);
            const TbVec memory_4_state_1_3 = TB_CELL(memory_4_state_1_2, f);
            TB_CELL(state_carry_0, f) = memory_1_state_1_3;
            TB_CELL(state_carry_1, f) = memory_2_state_1_3;
            TB_CELL(state_carry_2, f) = memory_3_state_1_3;
            TB_CELL(state_carry_3, f) = memory_4_state_1_3;
        }
        tb_barrier();
        TB_ROLLED
        for (int t = start; t < start + 32; t += 1) {
            float *const final_value_0_t = final_value_0 + (size_t)(t - start) * 1 * LANES;
            float *const critic_2_t = critic_2 + (size_t)(t - start) * 1 * LANES;
            float *const outcome_0_t = outcome_0 + (size_t)(t - start) * 4 * LANES;
            float *const cut_off_0_t = cut_off_0 + (size_t)(t - start) * 1 * LANES;
            float *const terminated_1_t = terminated_1 + (size_t)(t - start) * 1 * LANES;
            float *const ended_1_t = ended_1 + (size_t)(t - start) * 1 * LANES;
            TB_CELLS(f, 1) {
                const TbVec starts_2 = 1.0f - TB_CELL(running_carry_0, 0);
                TB_CELL(final_value_0_t, 0) = tb_splat(0.0f);
                TB_CELL(starts_1, 0) = starts_2;
            }
            TB_CELLS(f, 3) {
                const TbVec random_1 = tb_random(run_seed_0[0], 0x5f82e3b7u, run_iteration_0[0] * 32, tb_splat(t), tb_count_from(tile.first + r), tb_splat(f));
                TB_CELL(random_0, f) = random_1;
            }
            tb_barrier();
            TB_OBSERVE(tile, obs_1, env_state_0 + (size_t)tile.first * TB_ENV_BYTES, 118);
            tb_write(tile, starts_0, starts_1, 1, 1, t, 32);
            tb_barrier();
            tb_matmul(tile, encoder_0, obs_1, encoder_weight_packed_0, 1, 118, 32, TB_IN_PLACE);
            tb_write(tile, obs_0, obs_1, 118, 118, t, 32);
            tb_barrier();
            tb_matmul(tile, memory_1_gates_0, encoder_0, memory_1_gates_weight_packed_0, 1, 32, 96, TB_IN_PLACE);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec memory_0 = tb_where(TB_CELL(starts_1, 0), tb_splat(0.0f), TB_CELL(state_carry_0, f));
                const TbVec hidden_0 = TB_CELL(memory_1_gates_0, f);
                const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                const TbVec mul_0 = tb_sigmoid(TB_CELL(memory_1_gates_0, 32 + f)) * (candidate_0 - memory_0);
                const TbVec state_4 = memory_0 + mul_0;
                const TbVec encoder_2 = TB_CELL(encoder_0, f);
                const TbVec mul_1 = tb_sigmoid(TB_CELL(memory_1_gates_0, 64 + f)) * (state_4 - encoder_2);
                const TbVec output_8 = encoder_2 + mul_1;
                TB_CELL(last_state_0, f) = state_4;
                TB_CELL(output_0, f) = output_8;
                TB_CELL(state_0, f) = state_4;
                TB_CELL(state_carry_0, f) = state_4;
            }
            tb_barrier();
            tb_matmul(tile, memory_2_gates_0, output_0, memory_2_gates_weight_packed_0, 1, 32, 96, TB_IN_PLACE);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec memory_0 = tb_where(TB_CELL(starts_1, 0), tb_splat(0.0f), TB_CELL(state_carry_1, f));
                const TbVec hidden_0 = TB_CELL(memory_2_gates_0, f);
                const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                const TbVec mul_0 = tb_sigmoid(TB_CELL(memory_2_gates_0, 32 + f)) * (candidate_0 - memory_0);
                const TbVec state_4 = memory_0 + mul_0;
                const TbVec output_8 = TB_CELL(output_0, f);
                const TbVec mul_1 = tb_sigmoid(TB_CELL(memory_2_gates_0, 64 + f)) * (state_4 - output_8);
                const TbVec output_9 = output_8 + mul_1;
                TB_CELL(last_state_1, f) = state_4;
                TB_CELL(output_1, f) = output_9;
                TB_CELL(state_1, f) = state_4;
                TB_CELL(state_carry_1, f) = state_4;
            }
            tb_barrier();
            tb_matmul(tile, memory_3_gates_0, output_1, memory_3_gates_weight_packed_0, 1, 32, 96, TB_IN_PLACE);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec memory_0 = tb_where(TB_CELL(starts_1, 0), tb_splat(0.0f), TB_CELL(state_carry_2, f));
                const TbVec hidden_0 = TB_CELL(memory_3_gates_0, f);
                const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                const TbVec mul_0 = tb_sigmoid(TB_CELL(memory_3_gates_0, 32 + f)) * (candidate_0 - memory_0);
                const TbVec state_4 = memory_0 + mul_0;
                const TbVec output_8 = TB_CELL(output_1, f);
                const TbVec mul_1 = tb_sigmoid(TB_CELL(memory_3_gates_0, 64 + f)) * (state_4 - output_8);
                const TbVec output_9 = output_8 + mul_1;
                TB_CELL(last_state_2, f) = state_4;
                TB_CELL(output_2, f) = output_9;
                TB_CELL(state_2, f) = state_4;
                TB_CELL(state_carry_2, f) = state_4;
            }
            tb_barrier();
            tb_matmul(tile, memory_4_gates_0, output_2, memory_4_gates_weight_packed_0, 1, 32, 96, TB_IN_PLACE);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec memory_0 = tb_where(TB_CELL(starts_1, 0), tb_splat(0.0f), TB_CELL(state_carry_3, f));
                const TbVec hidden_0 = TB_CELL(memory_4_gates_0, f);
                const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                const TbVec mul_0 = tb_sigmoid(TB_CELL(memory_4_gates_0, 32 + f)) * (candidate_0 - memory_0);
                const TbVec state_4 = memory_0 + mul_0;
                const TbVec output_8 = TB_CELL(output_2, f);
                const TbVec mul_1 = tb_sigmoid(TB_CELL(memory_4_gates_0, 64 + f)) * (state_4 - output_8);
                const TbVec output_9 = output_8 + mul_1;
                TB_CELL(last_state_3, f) = state_4;
                TB_CELL(output_3, f) = output_9;
                TB_CELL(state_3, f) = state_4;
                TB_CELL(state_carry_3, f) = state_4;
            }
            tb_barrier();
            tb_matmul(tile, actor_0, output_3, actor_weight_packed_0, 1, 32, 3, TB_IN_PLACE);
            tb_matmul(tile, critic_2_t, output_3, critic_weight_packed_0, 1, 32, 1, TB_IN_PLACE);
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
            TB_STEP(tile, outcome_0_t, env_state_0 + (size_t)tile.first * TB_ENV_BYTES, action_1, 1, 4, run_seed_0[0], 0xa61c9b54u, run_iteration_0[0] * 32 + t);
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
                const TbVec terminated_2 = TB_CELL(outcome_0_t, 1);
                const TbVec truncated_2 = TB_CELL(outcome_0_t, 2);
                const TbVec cut_off_1 = tb_max(truncated_2, tb_eq(tb_splat(t), tb_splat(31.0f)));
                const TbVec ended_2 = tb_max(terminated_2, truncated_2);
                const TbVec so_far_0 = TB_CELL(where_carry_0, 0) + 1.0f;
                const TbVec where_0 = tb_where(ended_2, tb_splat(0.0f), so_far_0);
                const TbVec latest_0 = tb_where(ended_2, so_far_0, TB_CELL(latest_carry_0, 0));
                const TbVec reward_0 = TB_CELL(outcome_0_t, 0);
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
                TB_OBSERVE(tile, obs_2, env_state_0 + (size_t)tile.first * TB_ENV_BYTES, 118);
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
                    const TbVec encoder_2 = TB_CELL(encoder_1, f);
                    const TbVec state_4 = TB_CELL(state_0, f);
                    const TbVec hidden_0 = TB_CELL(memory_1_gates_1, f);
                    const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                    const TbVec mul_0 = tb_sigmoid(TB_CELL(memory_1_gates_1, 32 + f)) * (candidate_0 - state_4);
                    const TbVec state_5 = state_4 + mul_0;
                    const TbVec mul_1 = tb_sigmoid(TB_CELL(memory_1_gates_1, 64 + f)) * (state_5 - encoder_2);
                    const TbVec output_8 = encoder_2 + mul_1;
                    TB_CELL(output_4, f) = output_8;
                }
                tb_barrier();
            }
            if (any_cut_off_0_t) {
                tb_matmul(tile, memory_2_gates_1, output_4, memory_2_gates_weight_packed_0, 1, 32, 96, TB_IN_PLACE);
                tb_barrier();
            }
            if (any_cut_off_0_t) {
                TB_CELLS(f, 32) {
                    const TbVec output_8 = TB_CELL(output_4, f);
                    const TbVec state_4 = TB_CELL(state_1, f);
                    const TbVec hidden_0 = TB_CELL(memory_2_gates_1, f);
                    const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                    const TbVec mul_0 = tb_sigmoid(TB_CELL(memory_2_gates_1, 32 + f)) * (candidate_0 - state_4);
                    const TbVec state_5 = state_4 + mul_0;
                    const TbVec mul_1 = tb_sigmoid(TB_CELL(memory_2_gates_1, 64 + f)) * (state_5 - output_8);
                    const TbVec output_9 = output_8 + mul_1;
                    TB_CELL(output_5, f) = output_9;
                }
                tb_barrier();
            }
            if (any_cut_off_0_t) {
                tb_matmul(tile, memory_3_gates_1, output_5, memory_3_gates_weight_packed_0, 1, 32, 96, TB_IN_PLACE);
                tb_barrier();
            }
            if (any_cut_off_0_t) {
                TB_CELLS(f, 32) {
                    const TbVec output_8 = TB_CELL(output_5, f);
                    const TbVec state_4 = TB_CELL(state_2, f);
                    const TbVec hidden_0 = TB_CELL(memory_3_gates_1, f);
                    const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                    const TbVec mul_0 = tb_sigmoid(TB_CELL(memory_3_gates_1, 32 + f)) * (candidate_0 - state_4);
                    const TbVec state_5 = state_4 + mul_0;
                    const TbVec mul_1 = tb_sigmoid(TB_CELL(memory_3_gates_1, 64 + f)) * (state_5 - output_8);
                    const TbVec output_9 = output_8 + mul_1;
                    TB_CELL(output_6, f) = output_9;
                }
                tb_barrier();
            }
            if (any_cut_off_0_t) {
                tb_matmul(tile, memory_4_gates_1, output_6, memory_4_gates_weight_packed_0, 1, 32, 96, TB_IN_PLACE);
                tb_barrier();
            }
            if (any_cut_off_0_t) {
                TB_CELLS(f, 32) {
                    const TbVec output_8 = TB_CELL(output_6, f);
                    const TbVec state_4 = TB_CELL(state_3, f);
                    const TbVec hidden_0 = TB_CELL(memory_4_gates_1, f);
                    const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                    const TbVec mul_0 = tb_sigmoid(TB_CELL(memory_4_gates_1, 32 + f)) * (candidate_0 - state_4);
                    const TbVec state_5 = state_4 + mul_0;
                    const TbVec mul_1 = tb_sigmoid(TB_CELL(memory_4_gates_1, 64 + f)) * (state_5 - output_8);
                    const TbVec output_9 = output_8 + mul_1;
                    TB_CELL(output_7, f) = output_9;
                }
                tb_barrier();
            }
            if (any_cut_off_0_t) {
                tb_matmul(tile, critic_1, output_7, critic_weight_packed_0, 1, 32, 1, TB_IN_PLACE);
                tb_barrier();
            }
            if (any_cut_off_0_t) {
                TB_CELLS(f, 1) {
                    const TbVec final_value_1 = tb_where(TB_CELL(cut_off_0_t, 0), TB_CELL(critic_1, 0), tb_splat(0));
                    TB_CELL(final_value_0_t, 0) = final_value_1;
                }
                tb_barrier();
            }
            tb_reset(tile, ended_0, env_state_0 + (size_t)tile.first * TB_ENV_BYTES, ended_1_t, run_seed_0[0], 0x4a61ee8bu, run_iteration_0[0] * 32 + t);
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
            float *const final_value_0_t = final_value_0 + (size_t)(t - start) * 1 * LANES;
            float *const ended_1_t = ended_1 + (size_t)(t - start) * 1 * LANES;
            float *const outcome_0_t = outcome_0 + (size_t)(t - start) * 4 * LANES;
            float *const critic_2_t = critic_2 + (size_t)(t - start) * 1 * LANES;
            TB_CELLS(f, 1) {
                const TbVec where_0 = tb_where(TB_CELL(cut_off_0_t, 0), TB_CELL(final_value_0_t, 0), TB_CELL(critic_carry_0, 0));
                const TbVec next_value_2 = tb_where(TB_CELL(terminated_1_t, 0), tb_splat(0.0f), where_0);
                const TbVec ended_2 = TB_CELL(ended_1_t, 0);
                const TbVec outcome_1 = TB_CELL(outcome_0_t, 3);
                TB_CELL(all_ended_0, 0) += ended_2;
                TB_CELL(sum_0, 0) += outcome_1;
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
        tb_write(tile, memory_3_state_1_1, memory_3_state_1_2, 32, 32, 0, 1);
        tb_write(tile, memory_4_state_1_1, memory_4_state_1_2, 32, 32, 0, 1);
        tb_write(tile, memory_1_state_1_0, last_state_0, 32, 32, 0, 1);
        tb_write(tile, memory_2_state_1_0, last_state_1, 32, 32, 0, 1);
        tb_write(tile, memory_3_state_1_0, last_state_2, 32, 32, 0, 1);
        tb_write(tile, memory_4_state_1_0, last_state_3, 32, 32, 0, 1);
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
        tb_barrier();
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 23
 * Cut: it combines results over all the rows of the kernel before
 * Tasks: 3
 * Cost: 327 FLOP, 20.6 kB
 */
TB_KERNEL(tb_train_3_tensors, 1) {
    TB_KERNEL_BEGIN(1);
    if (task < 1) {
        float *const metric_policy_loss_0 = (float *)(arena + 3587904); /* variable */
        float *const metric_value_loss_0 = (float *)(arena + 3587968); /* variable */
        float *const metric_entropy_0 = (float *)(arena + 3587584); /* variable */
        float *const metric_approx_kl_0 = (float *)(arena + 3587456); /* variable */
        float *const metric_clip_fraction_0 = (float *)(arena + 3587520); /* variable */
        TB_ELEMENTS(f, 0, 1) {
            metric_policy_loss_0[0] = tb_first(tb_splat(0.0f));
            metric_value_loss_0[0] = tb_first(tb_splat(0.0f));
            metric_entropy_0[0] = tb_first(tb_splat(0.0f));
            metric_approx_kl_0[0] = tb_first(tb_splat(0.0f));
            metric_clip_fraction_0[0] = tb_first(tb_splat(0.0f));
        }
    } else if (task < 2) {
        float *const finished_parts_0 = (float *)(arena + 71832000); /* [64][16] */
        float *const finished_0 = (float *)(arena + 3588032);
        float *const all_total_parts_0 = (float *)(arena + 71836096); /* [64][16] */
        float *const all_total_0 = (float *)(arena + 3588096);
        float *const all_total_parts_1 = (float *)(arena + 71840192); /* [64][16] */
        float *const all_total_1 = (float *)(arena + 3588160);
        float *const metric_mean_length_0 = (float *)(arena + 3587776); /* variable */
        float *const metric_mean_return_0 = (float *)(arena + 3587840); /* variable */
        tb_combine(finished_0, finished_parts_0, 0, 1, 64, 16, TB_SUM);
        tb_combine(all_total_0, all_total_parts_0, 0, 1, 64, 16, TB_SUM);
        tb_combine(all_total_1, all_total_parts_1, 0, 1, 64, 16, TB_SUM);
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
        float *const all_ended_parts_0 = (float *)(arena + 71844288); /* [64][16] */
        float *const all_ended_0 = (float *)(arena + 3588224);
        float *const sum_parts_0 = (float *)(arena + 71848384); /* [64][16] */
        float *const sum_0 = (float *)(arena + 3588288);
        float *const metric_episodes_0 = (float *)(arena + 3587712); /* variable */
        float *const metric_env_score_0 = (float *)(arena + 3587648); /* variable */
        tb_combine(all_ended_0, all_ended_parts_0, 0, 1, 64, 16, TB_SUM);
        tb_combine(sum_0, sum_parts_0, 0, 1, 64, 16, TB_SUM);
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
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18
 * Cut: it begins the loop of line 25
 * Tasks: 13
 * Cost: 0 FLOP, 281 kB
 */
TB_KERNEL(tb_train_4_tensors, 1) {
    TB_KERNEL_BEGIN(1);
    if (task < 1) {
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        float *const encoder_weight_packed_0 = (float *)(arena + 3588032); /* [48][128] */
        tb_pack(encoder_weight_packed_0, encoder_weight_0, 0, 32, 118, 32, true);
    } else if (task < 2) {
        float *const memory_1_gates_weight_0 = (float *)(arena + 244992); /* variable [96][32] */
        float *const memory_1_gates_weight_packed_0 = (float *)(arena + 3612608); /* [112][32] */
        tb_pack(memory_1_gates_weight_packed_0, memory_1_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 3) {
        float *const memory_2_gates_weight_0 = (float *)(arena + 781568); /* variable [96][32] */
        float *const memory_2_gates_weight_packed_0 = (float *)(arena + 3626944); /* [112][32] */
        tb_pack(memory_2_gates_weight_packed_0, memory_2_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 4) {
        float *const memory_3_gates_weight_0 = (float *)(arena + 1318144); /* variable [96][32] */
        float *const memory_3_gates_weight_packed_0 = (float *)(arena + 3641280); /* [112][32] */
        tb_pack(memory_3_gates_weight_packed_0, memory_3_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 5) {
        float *const memory_4_gates_weight_0 = (float *)(arena + 1854720); /* variable [96][32] */
        float *const memory_4_gates_weight_packed_0 = (float *)(arena + 3655616); /* [112][32] */
        tb_pack(memory_4_gates_weight_packed_0, memory_4_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 6) {
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        float *const actor_weight_packed_0 = (float *)(arena + 3669952); /* [19][32] */
        tb_pack(actor_weight_packed_0, actor_weight_0, 0, 3, 32, 3, true);
    } else if (task < 7) {
        float *const critic_weight_0 = (float *)(arena + 384); /* variable [1][32] */
        float *const critic_weight_packed_0 = (float *)(arena + 3672384); /* [17][32] */
        tb_pack(critic_weight_packed_0, critic_weight_0, 0, 1, 32, 1, true);
    } else if (task < 8) {
        float *const critic_weight_0 = (float *)(arena + 384); /* variable [1][32] */
        float *const critic_weight_packed_0 = (float *)(arena + 71832000); /* [48][16] */
        tb_pack(critic_weight_packed_0, critic_weight_0, 0, 32, 1, 32, false);
    } else if (task < 9) {
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        float *const actor_weight_packed_0 = (float *)(arena + 71835072); /* [48][16] */
        tb_pack(actor_weight_packed_0, actor_weight_0, 0, 32, 3, 32, false);
    } else if (task < 10) {
        float *const memory_4_gates_weight_0 = (float *)(arena + 1854720); /* variable [96][32] */
        float *const memory_4_gates_weight_packed_0 = (float *)(arena + 71838144); /* [48][96] */
        tb_pack(memory_4_gates_weight_packed_0, memory_4_gates_weight_0, 0, 32, 96, 32, false);
    } else if (task < 11) {
        float *const memory_3_gates_weight_0 = (float *)(arena + 1318144); /* variable [96][32] */
        float *const memory_3_gates_weight_packed_0 = (float *)(arena + 71856576); /* [48][96] */
        tb_pack(memory_3_gates_weight_packed_0, memory_3_gates_weight_0, 0, 32, 96, 32, false);
    } else if (task < 12) {
        float *const memory_2_gates_weight_0 = (float *)(arena + 781568); /* variable [96][32] */
        float *const memory_2_gates_weight_packed_0 = (float *)(arena + 71875008); /* [48][96] */
        tb_pack(memory_2_gates_weight_packed_0, memory_2_gates_weight_0, 0, 32, 96, 32, false);
    } else if (task < 13) {
        float *const memory_1_gates_weight_0 = (float *)(arena + 244992); /* variable [96][32] */
        float *const memory_1_gates_weight_packed_0 = (float *)(arena + 71893440); /* [48][96] */
        tb_pack(memory_1_gates_weight_packed_0, memory_1_gates_weight_0, 0, 32, 96, 32, false);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 25
 * Cut: every tile reads the weights that the kernel before packs
 * Tasks: 64
 * Tiles: 128, each 16 rows by 32 steps of a minibatch of 2048 by 32
 * A task's memory: 21.6 kB fast, 2.74 MB slow
 * Cost: 7.07 GFLOP, 38.4 MB
 */
TB_KERNEL(tb_train_5_minibatch, 1) {
    TB_KERNEL_BEGIN(1);
    enum { LANES = 16 };
    TB_TASK_MEMORY(21568, 0, 2742272);
    int64_t *const run_seed_0 = (int64_t *)(arena + 2538176); /* variable */
    int64_t *const run_iteration_0 = (int64_t *)(arena + 2537984); /* variable */
    float *const memory_1_state_1_0 = (float *)(arena + 69734848); /* [4096][32] */
    float *const memory_2_state_1_0 = (float *)(arena + 70259136); /* [4096][32] */
    float *const memory_3_state_1_0 = (float *)(arena + 70783424); /* [4096][32] */
    float *const memory_4_state_1_0 = (float *)(arena + 71307712); /* [4096][32] */
    float *const starts_0 = (float *)(arena + 3674560); /* [4096][32] */
    float *const obs_0 = (float *)(arena + 4198848); /* [4096][32][118] */
    float *const encoder_weight_packed_0 = (float *)(arena + 3588032); /* [48][128] */
    float *const memory_1_gates_weight_packed_0 = (float *)(arena + 3612608); /* [112][32] */
    float *const memory_2_gates_weight_packed_0 = (float *)(arena + 3626944); /* [112][32] */
    float *const memory_3_gates_weight_packed_0 = (float *)(arena + 3641280); /* [112][32] */
    float *const memory_4_gates_weight_packed_0 = (float *)(arena + 3655616); /* [112][32] */
    float *const setting_gamma_0 = (float *)(arena + 2538368); /* variable */
    float *const setting_lambda_0 = (float *)(arena + 2538432); /* variable */
    float *const setting_clip_0 = (float *)(arena + 2538240); /* variable */
    float *const setting_entropy_coef_0 = (float *)(arena + 2538304); /* variable */
    float *const setting_value_coef_0 = (float *)(arena + 2538752); /* variable */
    float *const truncated_0 = (float *)(arena + 68161984); /* [4096][32] */
    float *const field_0 = (float *)(arena + 68686272); /* [4096][32] */
    float *const terminated_0 = (float *)(arena + 67637696); /* [4096][32] */
    float *const next_value_0 = (float *)(arena + 69210560); /* [4096][32] */
    float *const action_0 = (float *)(arena + 66589120); /* [4096][32] */
    float *const log_prob_0 = (float *)(arena + 67113408); /* [4096][32] */
    float *const critic_0 = (float *)(arena + 66064832); /* [4096][32][1] */
    float *const actor_weight_packed_0 = (float *)(arena + 3669952); /* [19][32] */
    float *const critic_weight_packed_0 = (float *)(arena + 3672384); /* [17][32] */
    float *const setting_value_clip_0 = (float *)(arena + 2538688); /* variable */
    float *const critic_weight_packed_1 = (float *)(arena + 71832000); /* [48][16] */
    float *const actor_weight_packed_1 = (float *)(arena + 71835072); /* [48][16] */
    float *const memory_4_gates_weight_packed_1 = (float *)(arena + 71838144); /* [48][96] */
    float *const memory_3_gates_weight_packed_1 = (float *)(arena + 71856576); /* [48][96] */
    float *const memory_2_gates_weight_packed_1 = (float *)(arena + 71875008); /* [48][96] */
    float *const memory_1_gates_weight_packed_1 = (float *)(arena + 71893440); /* [48][96] */
    float *const all_gain_parts_0 = (float *)(arena + 71911872); /* [64][16] */
    float *const all_miss_parts_0 = (float *)(arena + 71915968); /* [64][16] */
    float *const summed_parts_0 = (float *)(arena + 71920064); /* [64][16] */
    float *const summed_parts_1 = (float *)(arena + 71924160); /* [64][16] */
    float *const summed_parts_2 = (float *)(arena + 71928256); /* [64][16] */
    float *const d_critic_weight_parts_0 = (float *)(arena + 71932352); /* [64][32] */
    float *const d_actor_weight_parts_0 = (float *)(arena + 71940544); /* [64][96] */
    float *const d_memory_4_gates_weight_parts_0 = (float *)(arena + 71965120); /* [64][3072] */
    float *const d_memory_3_gates_weight_parts_0 = (float *)(arena + 72751552); /* [64][3072] */
    float *const d_memory_2_gates_weight_parts_0 = (float *)(arena + 73537984); /* [64][3072] */
    float *const d_memory_1_gates_weight_parts_0 = (float *)(arena + 74324416); /* [64][3072] */
    float *const d_encoder_weight_parts_0 = (float *)(arena + 75110848); /* [64][3776] */
    float *const all_gain_0 = (float *)(fast + 20480); /* [1][LANES] */
    float *const all_miss_0 = (float *)(fast + 20544); /* [1][LANES] */
    float *const summed_0 = (float *)(fast + 20608); /* [1][LANES] */
    float *const summed_1 = (float *)(fast + 20672); /* [1][LANES] */
    float *const summed_2 = (float *)(fast + 20736); /* [1][LANES] */
    float *const shuffle_0 = (float *)(fast + 20800); /* [1][LANES] */
    float *const origin_0 = (float *)(fast + 0); /* [32][LANES] */
    float *const origin_1 = (float *)(fast + 2048); /* [32][LANES] */
    float *const origin_2 = (float *)(fast + 4096); /* [32][LANES] */
    float *const origin_3 = (float *)(fast + 6144); /* [32][LANES] */
    float *const state_carry_0 = (float *)(fast + 8192); /* [32][LANES] */
    float *const state_carry_1 = (float *)(fast + 10240); /* [32][LANES] */
    float *const state_carry_2 = (float *)(fast + 12288); /* [32][LANES] */
    float *const state_carry_3 = (float *)(fast + 14336); /* [32][LANES] */
    float *const add_carry_0 = (float *)(fast + 20864); /* [1][LANES] */
    float *const critic_carry_0 = (float *)(fast + 20928); /* [1][LANES] */
    float *const value_carry_0 = (float *)(fast + 20992); /* [1][LANES] */
    float *const mul_0 = (float *)(fast + 21056); /* [1][LANES] */
    float *const d_miss_0 = (float *)(fast + 21120); /* [1][LANES] */
    float *const d_all_miss_0 = (float *)(fast + 21184); /* [1][LANES] */
    float *const add_0 = (float *)(fast + 21248); /* [1][LANES] */
    float *const sub_0 = (float *)(fast + 21312); /* [1][LANES] */
    float *const d_sum_0 = (float *)(fast + 21376); /* [1][LANES] */
    float *const d_earlier_carry_0 = (float *)(fast + 0); /* [32][LANES] */
    float *const d_earlier_carry_1 = (float *)(fast + 2048); /* [32][LANES] */
    float *const d_earlier_carry_2 = (float *)(fast + 4096); /* [32][LANES] */
    float *const d_earlier_carry_3 = (float *)(fast + 6144); /* [32][LANES] */
    float *const sub_1 = (float *)(fast + 8192); /* [32][LANES] */
    float *const sigmoid_0 = (float *)(fast + 10240); /* [32][LANES] */
    float *const truncated_1 = (float *)(fast + 12288); /* [1][LANES] */
    float *const reward_0 = (float *)(fast + 12352); /* [1][LANES] */
    float *const terminated_1 = (float *)(fast + 12416); /* [1][LANES] */
    float *const next_value_1 = (float *)(fast + 12480); /* [1][LANES] */
    float *const action_1 = (float *)(fast + 15488); /* [1][LANES] */
    float *const log_prob_1 = (float *)(fast + 15552); /* [1][LANES] */
    float *const value_0 = (float *)(fast + 12544); /* [1][LANES] */
    float *const actor_0 = (float *)(fast + 14336); /* [3][LANES] */
    float *const critic_1 = (float *)(fast + 21440); /* [1][LANES] */
    float *const add_1 = (float *)(fast + 21504); /* [1][LANES] */
    float *const largest_0 = (float *)(fast + 14912); /* [1][LANES] */
    float *const value_1 = (float *)(fast + 15616); /* [1][LANES] */
    float *const sum_0 = (float *)(fast + 15680); /* [1][LANES] */
    float *const shifted_0 = (float *)(fast + 14528); /* [3][LANES] */
    float *const exp_0 = (float *)(fast + 14720); /* [3][LANES] */
    float *const d_output_0 = (float *)(fast + 12288); /* [32][LANES] */
    float *const log_0 = (float *)(fast + 15744); /* [1][LANES] */
    float *const sum_1 = (float *)(fast + 15808); /* [1][LANES] */
    float *const hit_0 = (float *)(fast + 14336); /* [3][LANES] */
    float *const sum_2 = (float *)(fast + 15872); /* [1][LANES] */
    float *const lt_0 = (float *)(fast + 14912); /* [3][LANES] */
    float *const probability_0 = (float *)(fast + 15104); /* [3][LANES] */
    float *const where_0 = (float *)(fast + 15296); /* [3][LANES] */
    float *const d_log_ratio_0 = (float *)(fast + 15488); /* [1][LANES] */
    float *const d_log_0 = (float *)(fast + 15552); /* [1][LANES] */
    float *const d_log_probs_0 = (float *)(fast + 14528); /* [3][LANES] */
    float *const d_sum_1 = (float *)(fast + 14336); /* [1][LANES] */
    float *const d_output_1 = (float *)(fast + 14336); /* [32][LANES] */
    float *const d_output_2 = (float *)(fast + 16384); /* [32][LANES] */
    float *const d_sub_0 = (float *)(fast + 18432); /* [32][LANES] */
    float *const d_output_3 = (float *)(fast + 8192); /* [32][LANES] */
    float *const d_output_4 = (float *)(fast + 10240); /* [32][LANES] */
    float *const d_sub_1 = (float *)(fast + 12288); /* [32][LANES] */
    float *const d_output_5 = (float *)(fast + 8192); /* [32][LANES] */
    float *const d_output_6 = (float *)(fast + 14336); /* [32][LANES] */
    float *const d_sub_2 = (float *)(fast + 16384); /* [32][LANES] */
    float *const d_output_7 = (float *)(fast + 8192); /* [32][LANES] */
    float *const d_output_8 = (float *)(fast + 10240); /* [32][LANES] */
    float *const d_sub_3 = (float *)(fast + 12288); /* [32][LANES] */
    float *const d_encoder_0 = (float *)(fast + 8192); /* [32][LANES] */
    float *const starts_1 = (float *)(slow + 2738176); /* [32][1][LANES] */
    float *const obs_1 = (float *)(slow + 0); /* [32][118][LANES] */
    float *const encoder_0 = (float *)(slow + 1814528); /* [32][32][LANES] */
    float *const memory_1_gates_0 = (float *)(slow + 241664); /* [32][96][LANES] */
    float *const output_0 = (float *)(slow + 1880064); /* [32][32][LANES] */
    float *const earlier_0 = (float *)(slow + 1945600); /* [32][32][LANES] */
    float *const state_0 = (float *)(slow + 2011136); /* [32][32][LANES] */
    float *const memory_2_gates_0 = (float *)(slow + 438272); /* [32][96][LANES] */
    float *const output_1 = (float *)(slow + 2076672); /* [32][32][LANES] */
    float *const earlier_1 = (float *)(slow + 2142208); /* [32][32][LANES] */
    float *const state_1 = (float *)(slow + 2207744); /* [32][32][LANES] */
    float *const memory_3_gates_0 = (float *)(slow + 634880); /* [32][96][LANES] */
    float *const output_2 = (float *)(slow + 2273280); /* [32][32][LANES] */
    float *const earlier_2 = (float *)(slow + 2338816); /* [32][32][LANES] */
    float *const state_2 = (float *)(slow + 2404352); /* [32][32][LANES] */
    float *const memory_4_gates_0 = (float *)(slow + 831488); /* [32][96][LANES] */
    float *const earlier_3 = (float *)(slow + 2469888); /* [32][32][LANES] */
    float *const state_3 = (float *)(slow + 2535424); /* [32][32][LANES] */
    float *const output_3 = (float *)(slow + 2600960); /* [32][32][LANES] */
    float *const d_value_0 = (float *)(slow + 2740224); /* [32][1][LANES] */
    float *const d_shifted_0 = (float *)(slow + 2732032); /* [32][3][LANES] */
    float *const d_memory_4_gates_0 = (float *)(slow + 1028096); /* [32][96][LANES] */
    float *const d_memory_3_gates_0 = (float *)(slow + 1224704); /* [32][96][LANES] */
    float *const d_memory_2_gates_0 = (float *)(slow + 1421312); /* [32][96][LANES] */
    float *const d_memory_1_gates_0 = (float *)(slow + 1617920); /* [32][96][LANES] */
    float *const d_encoder_1 = (float *)(slow + 2666496); /* [32][32][LANES] */

    TB_ROLLED
    for (int index = task * 2, end = tb_least(index + 2, 128); index < end; index++) {
        const TbTile tile = tb_row_tile(LANES, THREADS, index * LANES, 2048, index == task * 2);
        const int start = 0;
        TB_CELLS(f, 1) {
            TB_CELL(all_gain_0, 0) = tb_splat(0.0f);
            TB_CELL(all_miss_0, 0) = tb_splat(0.0f);
            TB_CELL(summed_0, 0) = tb_splat(0.0f);
            TB_CELL(summed_1, 0) = tb_splat(0.0f);
            TB_CELL(summed_2, 0) = tb_splat(0.0f);
        }
        tb_barrier();
        tb_shuffle(tile, shuffle_0, run_seed_0[0], 0x5937a6e4u, run_iteration_0[0], (int64_t)loops.index[0], 32, 64);
        tb_barrier();
        tb_read(tile, origin_0, memory_1_state_1_0, shuffle_0, 32, 32, 0, 1);
        tb_read(tile, origin_1, memory_2_state_1_0, shuffle_0, 32, 32, 0, 1);
        tb_read(tile, origin_2, memory_3_state_1_0, shuffle_0, 32, 32, 0, 1);
        tb_read(tile, origin_3, memory_4_state_1_0, shuffle_0, 32, 32, 0, 1);
        tb_barrier();
        TB_CELLS(f, 32) {
            const TbVec origin_4 = TB_CELL(origin_0, f);
            const TbVec origin_5 = TB_CELL(origin_1, f);
            const TbVec origin_6 = TB_CELL(origin_2, f);
            const TbVec origin_7 = TB_CELL(origin_3, f);
            TB_CELL(state_carry_0, f) = origin_4;
            TB_CELL(state_carry_1, f) = origin_5;
            TB_CELL(state_carry_2, f) = origin_6;
            TB_CELL(state_carry_3, f) = origin_7;
        }
        tb_barrier();
        TB_ROLLED
        for (int t = start; t < start + 32; t += 1) {
            float *const starts_1_t = starts_1 + (size_t)(t - start) * 1 * LANES;
            float *const obs_1_t = obs_1 + (size_t)(t - start) * 118 * LANES;
            float *const encoder_0_t = encoder_0 + (size_t)(t - start) * 32 * LANES;
            float *const memory_1_gates_0_t = memory_1_gates_0 + (size_t)(t - start) * 96 * LANES;
            float *const output_0_t = output_0 + (size_t)(t - start) * 32 * LANES;
            float *const earlier_0_t = earlier_0 + (size_t)(t - start) * 32 * LANES;
            float *const state_0_t = state_0 + (size_t)(t - start) * 32 * LANES;
            float *const memory_2_gates_0_t = memory_2_gates_0 + (size_t)(t - start) * 96 * LANES;
            float *const output_1_t = output_1 + (size_t)(t - start) * 32 * LANES;
            float *const earlier_1_t = earlier_1 + (size_t)(t - start) * 32 * LANES;
            float *const state_1_t = state_1 + (size_t)(t - start) * 32 * LANES;
            float *const memory_3_gates_0_t = memory_3_gates_0 + (size_t)(t - start) * 96 * LANES;
            float *const output_2_t = output_2 + (size_t)(t - start) * 32 * LANES;
            float *const earlier_2_t = earlier_2 + (size_t)(t - start) * 32 * LANES;
            float *const state_2_t = state_2 + (size_t)(t - start) * 32 * LANES;
            float *const memory_4_gates_0_t = memory_4_gates_0 + (size_t)(t - start) * 96 * LANES;
            float *const earlier_3_t = earlier_3 + (size_t)(t - start) * 32 * LANES;
            float *const state_3_t = state_3 + (size_t)(t - start) * 32 * LANES;
            tb_read(tile, starts_1_t, starts_0, shuffle_0, 1, 1, t, 32);
            tb_read(tile, obs_1_t, obs_0, shuffle_0, 118, 118, t, 32);
            tb_barrier();
            tb_matmul(tile, encoder_0_t, obs_1_t, encoder_weight_packed_0, 1, 118, 32, TB_IN_PLACE);
            tb_barrier();
            tb_matmul(tile, memory_1_gates_0_t, encoder_0_t, memory_1_gates_weight_packed_0, 1, 32, 96, TB_IN_PLACE);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec earlier_4 = TB_CELL(state_carry_0, f);
                const TbVec memory_0 = tb_where(TB_CELL(starts_1_t, 0), tb_splat(0.0f), earlier_4);
                const TbVec hidden_0 = TB_CELL(memory_1_gates_0_t, f);
                const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                const TbVec mul_1 = tb_sigmoid(TB_CELL(memory_1_gates_0_t, 32 + f)) * (candidate_0 - memory_0);
                const TbVec state_4 = memory_0 + mul_1;
                const TbVec encoder_1 = TB_CELL(encoder_0_t, f);
                const TbVec mul_2 = tb_sigmoid(TB_CELL(memory_1_gates_0_t, 64 + f)) * (state_4 - encoder_1);
                const TbVec output_4 = encoder_1 + mul_2;
                TB_CELL(output_0_t, f) = output_4;
                TB_CELL(earlier_0_t, f) = earlier_4;
                TB_CELL(state_carry_0, f) = state_4;
                TB_CELL(state_0_t, f) = state_4;
            }
            tb_barrier();
            tb_matmul(tile, memory_2_gates_0_t, output_0_t, memory_2_gates_weight_packed_0, 1, 32, 96, TB_IN_PLACE);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec earlier_4 = TB_CELL(state_carry_1, f);
                const TbVec memory_0 = tb_where(TB_CELL(starts_1_t, 0), tb_splat(0.0f), earlier_4);
                const TbVec hidden_0 = TB_CELL(memory_2_gates_0_t, f);
                const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                const TbVec mul_1 = tb_sigmoid(TB_CELL(memory_2_gates_0_t, 32 + f)) * (candidate_0 - memory_0);
                const TbVec state_4 = memory_0 + mul_1;
                const TbVec output_4 = TB_CELL(output_0_t, f);
                const TbVec mul_2 = tb_sigmoid(TB_CELL(memory_2_gates_0_t, 64 + f)) * (state_4 - output_4);
                const TbVec output_5 = output_4 + mul_2;
                TB_CELL(output_1_t, f) = output_5;
                TB_CELL(earlier_1_t, f) = earlier_4;
                TB_CELL(state_carry_1, f) = state_4;
                TB_CELL(state_1_t, f) = state_4;
            }
            tb_barrier();
            tb_matmul(tile, memory_3_gates_0_t, output_1_t, memory_3_gates_weight_packed_0, 1, 32, 96, TB_IN_PLACE);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec earlier_4 = TB_CELL(state_carry_2, f);
                const TbVec memory_0 = tb_where(TB_CELL(starts_1_t, 0), tb_splat(0.0f), earlier_4);
                const TbVec hidden_0 = TB_CELL(memory_3_gates_0_t, f);
                const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                const TbVec mul_1 = tb_sigmoid(TB_CELL(memory_3_gates_0_t, 32 + f)) * (candidate_0 - memory_0);
                const TbVec state_4 = memory_0 + mul_1;
                const TbVec output_4 = TB_CELL(output_1_t, f);
                const TbVec mul_2 = tb_sigmoid(TB_CELL(memory_3_gates_0_t, 64 + f)) * (state_4 - output_4);
                const TbVec output_5 = output_4 + mul_2;
                TB_CELL(output_2_t, f) = output_5;
                TB_CELL(earlier_2_t, f) = earlier_4;
                TB_CELL(state_carry_2, f) = state_4;
                TB_CELL(state_2_t, f) = state_4;
            }
            tb_barrier();
            tb_matmul(tile, memory_4_gates_0_t, output_2_t, memory_4_gates_weight_packed_0, 1, 32, 96, TB_IN_PLACE);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec earlier_4 = TB_CELL(state_carry_3, f);
                const TbVec memory_0 = tb_where(TB_CELL(starts_1_t, 0), tb_splat(0.0f), earlier_4);
                const TbVec hidden_0 = TB_CELL(memory_4_gates_0_t, f);
                const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                const TbVec mul_1 = tb_sigmoid(TB_CELL(memory_4_gates_0_t, 32 + f)) * (candidate_0 - memory_0);
                const TbVec state_4 = memory_0 + mul_1;
                TB_CELL(earlier_3_t, f) = earlier_4;
                TB_CELL(state_carry_3, f) = state_4;
                TB_CELL(state_3_t, f) = state_4;
            }
            tb_barrier();
        }
        TB_CELLS(f, 1) {
            const TbVec mul_1 = tb_splat(setting_gamma_0[0]) * tb_splat(setting_lambda_0[0]);
            const TbVec setting_clip_1 = tb_splat(setting_clip_0[0]);
            const TbVec sub_2 = 1.0f - setting_clip_1;
            const TbVec add_2 = 1.0f + setting_clip_1;
            const TbVec d_sum_2 = 0.0f - ((-1.0f * tb_splat(setting_entropy_coef_0[0])) / 65536.0f);
            const TbVec d_all_miss_1 = (tb_splat(setting_value_coef_0[0]) * 0.5f) / 65536.0f;
            const TbVec d_miss_1 = d_all_miss_1 * 0.5f;
            TB_CELL(add_carry_0, 0) = tb_splat(0.0f);
            TB_CELL(critic_carry_0, 0) = tb_splat(0.0f);
            TB_CELL(value_carry_0, 0) = tb_splat(0.0f);
            TB_CELL(mul_0, 0) = mul_1;
            TB_CELL(d_miss_0, 0) = d_miss_1;
            TB_CELL(d_all_miss_0, 0) = d_all_miss_1;
            TB_CELL(add_0, 0) = add_2;
            TB_CELL(sub_0, 0) = sub_2;
            TB_CELL(d_sum_0, 0) = d_sum_2;
        }
        TB_CELLS(f, 32) {
            TB_CELL(d_earlier_carry_0, f) = tb_splat(0.0f);
            TB_CELL(d_earlier_carry_1, f) = tb_splat(0.0f);
            TB_CELL(d_earlier_carry_2, f) = tb_splat(0.0f);
            TB_CELL(d_earlier_carry_3, f) = tb_splat(0.0f);
        }
        tb_barrier();
        TB_ROLLED
        for (int t = start + 31; t >= start + 0; t -= 1) {
            float *const output_2_t = output_2 + (size_t)(t - start) * 32 * LANES;
            float *const memory_4_gates_0_t = memory_4_gates_0 + (size_t)(t - start) * 96 * LANES;
            float *const state_3_t = state_3 + (size_t)(t - start) * 32 * LANES;
            float *const output_3_t = output_3 + (size_t)(t - start) * 32 * LANES;
            float *const d_value_0_t = d_value_0 + (size_t)(t - start) * 1 * LANES;
            float *const d_shifted_0_t = d_shifted_0 + (size_t)(t - start) * 3 * LANES;
            float *const starts_1_t = starts_1 + (size_t)(t - start) * 1 * LANES;
            float *const earlier_3_t = earlier_3 + (size_t)(t - start) * 32 * LANES;
            float *const d_memory_4_gates_0_t = d_memory_4_gates_0 + (size_t)(t - start) * 96 * LANES;
            float *const state_2_t = state_2 + (size_t)(t - start) * 32 * LANES;
            float *const output_1_t = output_1 + (size_t)(t - start) * 32 * LANES;
            float *const memory_3_gates_0_t = memory_3_gates_0 + (size_t)(t - start) * 96 * LANES;
            float *const earlier_2_t = earlier_2 + (size_t)(t - start) * 32 * LANES;
            float *const d_memory_3_gates_0_t = d_memory_3_gates_0 + (size_t)(t - start) * 96 * LANES;
            float *const state_1_t = state_1 + (size_t)(t - start) * 32 * LANES;
            float *const output_0_t = output_0 + (size_t)(t - start) * 32 * LANES;
            float *const memory_2_gates_0_t = memory_2_gates_0 + (size_t)(t - start) * 96 * LANES;
            float *const earlier_1_t = earlier_1 + (size_t)(t - start) * 32 * LANES;
            float *const d_memory_2_gates_0_t = d_memory_2_gates_0 + (size_t)(t - start) * 96 * LANES;
            float *const state_0_t = state_0 + (size_t)(t - start) * 32 * LANES;
            float *const encoder_0_t = encoder_0 + (size_t)(t - start) * 32 * LANES;
            float *const memory_1_gates_0_t = memory_1_gates_0 + (size_t)(t - start) * 96 * LANES;
            float *const earlier_0_t = earlier_0 + (size_t)(t - start) * 32 * LANES;
            float *const d_memory_1_gates_0_t = d_memory_1_gates_0 + (size_t)(t - start) * 96 * LANES;
            float *const d_encoder_1_t = d_encoder_1 + (size_t)(t - start) * 32 * LANES;
            TB_CELLS(f, 32) {
                const TbVec output_4 = TB_CELL(output_2_t, f);
                const TbVec sigmoid_1 = tb_sigmoid(TB_CELL(memory_4_gates_0_t, 64 + f));
                const TbVec sub_2 = TB_CELL(state_3_t, f) - output_4;
                const TbVec output_5 = output_4 + (sigmoid_1 * sub_2);
                TB_CELL(output_3_t, f) = output_5;
                TB_CELL(sub_1, f) = sub_2;
                TB_CELL(sigmoid_0, f) = sigmoid_1;
            }
            tb_read(tile, truncated_1, truncated_0, shuffle_0, 1, 1, t, 32);
            tb_read(tile, reward_0, field_0, shuffle_0, 1, 1, t, 32);
            tb_read(tile, terminated_1, terminated_0, shuffle_0, 1, 1, t, 32);
            tb_read(tile, next_value_1, next_value_0, shuffle_0, 1, 1, t, 32);
            tb_read(tile, action_1, action_0, shuffle_0, 1, 1, t, 32);
            tb_read(tile, log_prob_1, log_prob_0, shuffle_0, 1, 1, t, 32);
            tb_read(tile, value_0, critic_0, shuffle_0, 1, 1, t, 32);
            tb_barrier();
            tb_matmul(tile, actor_0, output_3_t, actor_weight_packed_0, 1, 32, 3, TB_IN_PLACE);
            tb_matmul(tile, critic_1, output_3_t, critic_weight_packed_0, 1, 32, 1, TB_IN_PLACE);
            TB_CELLS(f, 1) {
                const TbVec add_2 = (0.0f * TB_CELL(truncated_1, 0)) + 1.0f;
                TB_CELL(add_1, 0) = add_2;
            }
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
            TB_CELLS(f, 1) {
                const TbVec terminated_2 = TB_CELL(terminated_1, 0);
                const TbVec truncated_2 = TB_CELL(truncated_1, 0);
                const TbVec continues_0 = (1.0f - truncated_2) * TB_CELL(add_carry_0, 0);
                const TbVec where_1 = tb_where(continues_0, TB_CELL(critic_carry_0, 0), TB_CELL(next_value_1, 0));
                const TbVec mul_1 = tb_splat(setting_gamma_0[0]) * tb_where(terminated_2, tb_splat(0.0f), where_1);
                const TbVec critic_2 = TB_CELL(critic_1, 0);
                const TbVec surprise_0 = (TB_CELL(reward_0, 0) + mul_1) - critic_2;
                const TbVec ended_0 = tb_max(terminated_2, truncated_2);
                const TbVec where_2 = tb_where(ended_0, tb_splat(0.0f), TB_CELL(value_carry_0, 0) * TB_CELL(mul_0, 0));
                const TbVec value_2 = surprise_0 + where_2;
                const TbVec target_0 = critic_2 + value_2;
                const TbVec sub_2 = critic_2 - target_0;
                const TbVec miss_0 = sub_2 * sub_2;
                const TbVec value_3 = TB_CELL(value_0, 0);
                const TbVec setting_value_clip_1 = tb_splat(setting_value_clip_0[0]);
                const TbVec add_2 = value_3 + setting_value_clip_1;
                const TbVec sub_3 = value_3 - setting_value_clip_1;
                const TbVec lt_1 = tb_lt(critic_2, sub_3);
                const TbVec where_3 = tb_where(lt_1, sub_3, critic_2);
                const TbVec lt_2 = tb_lt(add_2, where_3);
                const TbVec sub_4 = tb_where(lt_2, add_2, where_3) - target_0;
                const TbVec mul_2 = sub_4 * sub_4;
                const TbVec miss_1 = tb_max(miss_0, mul_2);
                const TbVec d_miss_1 = tb_where(tb_eq(miss_0, mul_2), TB_CELL(d_miss_0, 0), TB_CELL(d_all_miss_0, 0));
                const TbVec d_sub_4 = tb_where(tb_eq(mul_2, miss_1), d_miss_1, tb_splat(0.0f)) * sub_4;
                const TbVec d_value_1 = tb_where(lt_1, tb_splat(0.0f), tb_where(lt_2, tb_splat(0.0f), d_sub_4 + d_sub_4));
                const TbVec d_miss_2 = tb_where(tb_eq(miss_0, miss_1), d_miss_1, tb_splat(0.0f));
                const TbVec d_sub_5 = d_miss_2 * sub_2;
                const TbVec d_value_2 = d_value_1 + (d_sub_5 + d_sub_5);
                TB_CELL(all_miss_0, 0) += miss_1;
                TB_CELL(d_value_0_t, 0) = d_value_2;
                TB_CELL(value_1, 0) = value_2;
                TB_CELL(value_carry_0, 0) = value_2;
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
            tb_matmul(tile, d_output_0, d_value_0_t, critic_weight_packed_1, 1, 1, 32, TB_IN_PLACE);
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec log_1 = tb_log(TB_CELL(sum_0, 0));
                TB_CELL(log_0, 0) = log_1;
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
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(0.0f);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    const TbVec log_probs_0 = TB_CELL(shifted_0, f) - TB_CELL(log_0, 0);
                    const TbVec probability_1 = tb_exp(log_probs_0);
                    const TbVec lt_1 = tb_lt(tb_splat(0.0f), probability_1);
                    const TbVec where_1 = tb_where(lt_1, log_probs_0, tb_splat(0.0f));
                    TB_CELL(lt_0, f) = lt_1;
                    TB_CELL(probability_0, f) = probability_1;
                    TB_CELL(where_0, f) = where_1;
                    total += probability_1 * where_1;
                }
                TB_CELL(sum_2, i) = total;
            }
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec log_ratio_0 = TB_CELL(sum_1, 0) - TB_CELL(log_prob_1, 0);
                const TbVec ratio_0 = tb_exp(log_ratio_0);
                const TbVec value_2 = TB_CELL(value_1, 0);
                const TbVec mul_1 = ratio_0 * value_2;
                const TbVec add_2 = TB_CELL(add_0, 0);
                const TbVec sub_2 = TB_CELL(sub_0, 0);
                const TbVec lt_1 = tb_lt(ratio_0, sub_2);
                const TbVec where_1 = tb_where(lt_1, sub_2, ratio_0);
                const TbVec lt_2 = tb_lt(add_2, where_1);
                const TbVec mul_2 = tb_where(lt_2, add_2, where_1) * value_2;
                const TbVec gain_0 = tb_min(mul_1, mul_2);
                const TbVec neg_0 = tb_neg(TB_CELL(sum_2, 0));
                const TbVec sub_3 = ratio_0 - 1.0f;
                const TbVec sub_4 = sub_3 - log_ratio_0;
                const TbVec lt_3 = tb_lt(tb_splat(setting_clip_0[0]), tb_abs(sub_3));
                const TbVec d_mul_0 = tb_where(tb_eq(mul_1, mul_2), tb_splat(-7.6293945e-06f), tb_splat(-1.5258789e-05f));
                const TbVec d_where_0 = tb_where(tb_eq(mul_2, gain_0), d_mul_0, tb_splat(0.0f)) * value_2;
                const TbVec d_ratio_0 = tb_where(lt_1, tb_splat(0.0f), tb_where(lt_2, tb_splat(0.0f), d_where_0));
                const TbVec d_ratio_1 = tb_where(tb_eq(mul_1, gain_0), d_mul_0, tb_splat(0.0f)) * value_2;
                const TbVec d_log_ratio_1 = (d_ratio_0 + d_ratio_1) * ratio_0;
                TB_CELL(all_gain_0, 0) += gain_0;
                TB_CELL(summed_0, 0) += neg_0;
                TB_CELL(summed_1, 0) += sub_4;
                TB_CELL(summed_2, 0) += lt_3;
                TB_CELL(d_log_ratio_0, 0) = d_log_ratio_1;
            }
            tb_barrier();
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(0.0f);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 3; k++) {
                    const int f = k;
                    const TbVec d_mul_0 = TB_CELL(d_sum_0, 0);
                    const TbVec probability_1 = TB_CELL(probability_0, f);
                    const TbVec d_log_probs_1 = tb_where(TB_CELL(lt_0, f), d_mul_0 * probability_1, tb_splat(0.0f));
                    const TbVec d_log_probs_2 = d_log_probs_1 + ((d_mul_0 * TB_CELL(where_0, f)) * probability_1);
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
                const TbVec d_shifted_1 = TB_CELL(d_log_probs_0, f) + (TB_CELL(d_sum_1, 0) * TB_CELL(exp_0, f));
                TB_CELL(d_shifted_0_t, f) = d_shifted_1;
            }
            tb_barrier();
            tb_matmul(tile, d_output_1, d_shifted_0_t, actor_weight_packed_1, 1, 3, 32, TB_IN_PLACE);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec d_output_9 = TB_CELL(d_output_0, f) + TB_CELL(d_output_1, f);
                const TbVec sigmoid_1 = TB_CELL(sigmoid_0, f);
                const TbVec d_highway_0 = (d_output_9 * TB_CELL(sub_1, f)) * (sigmoid_1 * (1.0f - sigmoid_1));
                const TbVec d_sub_4 = d_output_9 * sigmoid_1;
                const TbVec d_state_0 = TB_CELL(d_earlier_carry_3, f) + d_sub_4;
                const TbVec hidden_0 = TB_CELL(memory_4_gates_0_t, f);
                const TbVec le_0 = tb_le(tb_splat(0.0f), hidden_0);
                const TbVec sigmoid_2 = tb_sigmoid(hidden_0);
                const TbVec candidate_0 = tb_where(le_0, hidden_0 + 0.5f, sigmoid_2);
                const TbVec starts_2 = TB_CELL(starts_1_t, 0);
                const TbVec memory_0 = tb_where(starts_2, tb_splat(0.0f), TB_CELL(earlier_3_t, f));
                const TbVec sigmoid_3 = tb_sigmoid(TB_CELL(memory_4_gates_0_t, 32 + f));
                const TbVec d_gate_0 = (d_state_0 * (candidate_0 - memory_0)) * (sigmoid_3 * (1.0f - sigmoid_3));
                const TbVec d_sub_5 = d_state_0 * sigmoid_3;
                const TbVec d_hidden_0 = tb_where(le_0, tb_splat(0.0f), d_sub_5) * (sigmoid_2 * (1.0f - sigmoid_2));
                const TbVec d_hidden_1 = d_hidden_0 + tb_where(le_0, d_sub_5, tb_splat(0.0f));
                const TbVec d_earlier_0 = tb_where(starts_2, tb_splat(0.0f), d_state_0 - d_sub_5);
                TB_CELL(d_memory_4_gates_0_t, 64 + f) = d_highway_0;
                TB_CELL(d_memory_4_gates_0_t, 32 + f) = d_gate_0;
                TB_CELL(d_memory_4_gates_0_t, f) = d_hidden_1;
                TB_CELL(d_output_2, f) = d_output_9;
                TB_CELL(d_sub_0, f) = d_sub_4;
                TB_CELL(d_earlier_carry_3, f) = d_earlier_0;
            }
            tb_barrier();
            tb_matmul(tile, d_output_3, d_memory_4_gates_0_t, memory_4_gates_weight_packed_1, 1, 96, 32, TB_IN_PLACE);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec d_output_9 = (TB_CELL(d_output_2, f) - TB_CELL(d_sub_0, f)) + TB_CELL(d_output_3, f);
                const TbVec d_sigmoid_0 = d_output_9 * (TB_CELL(state_2_t, f) - TB_CELL(output_1_t, f));
                const TbVec sigmoid_1 = tb_sigmoid(TB_CELL(memory_3_gates_0_t, 64 + f));
                const TbVec d_highway_0 = d_sigmoid_0 * (sigmoid_1 * (1.0f - sigmoid_1));
                const TbVec d_sub_4 = d_output_9 * sigmoid_1;
                const TbVec d_state_0 = TB_CELL(d_earlier_carry_2, f) + d_sub_4;
                const TbVec hidden_0 = TB_CELL(memory_3_gates_0_t, f);
                const TbVec le_0 = tb_le(tb_splat(0.0f), hidden_0);
                const TbVec sigmoid_2 = tb_sigmoid(hidden_0);
                const TbVec candidate_0 = tb_where(le_0, hidden_0 + 0.5f, sigmoid_2);
                const TbVec starts_2 = TB_CELL(starts_1_t, 0);
                const TbVec memory_0 = tb_where(starts_2, tb_splat(0.0f), TB_CELL(earlier_2_t, f));
                const TbVec sigmoid_3 = tb_sigmoid(TB_CELL(memory_3_gates_0_t, 32 + f));
                const TbVec d_gate_0 = (d_state_0 * (candidate_0 - memory_0)) * (sigmoid_3 * (1.0f - sigmoid_3));
                const TbVec d_sub_5 = d_state_0 * sigmoid_3;
                const TbVec d_hidden_0 = tb_where(le_0, tb_splat(0.0f), d_sub_5) * (sigmoid_2 * (1.0f - sigmoid_2));
                const TbVec d_hidden_1 = d_hidden_0 + tb_where(le_0, d_sub_5, tb_splat(0.0f));
                const TbVec d_earlier_0 = tb_where(starts_2, tb_splat(0.0f), d_state_0 - d_sub_5);
                TB_CELL(d_memory_3_gates_0_t, 64 + f) = d_highway_0;
                TB_CELL(d_memory_3_gates_0_t, 32 + f) = d_gate_0;
                TB_CELL(d_memory_3_gates_0_t, f) = d_hidden_1;
                TB_CELL(d_output_4, f) = d_output_9;
                TB_CELL(d_sub_1, f) = d_sub_4;
                TB_CELL(d_earlier_carry_2, f) = d_earlier_0;
            }
            tb_barrier();
            tb_matmul(tile, d_output_5, d_memory_3_gates_0_t, memory_3_gates_weight_packed_1, 1, 96, 32, TB_IN_PLACE);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec d_output_9 = (TB_CELL(d_output_4, f) - TB_CELL(d_sub_1, f)) + TB_CELL(d_output_5, f);
                const TbVec d_sigmoid_0 = d_output_9 * (TB_CELL(state_1_t, f) - TB_CELL(output_0_t, f));
                const TbVec sigmoid_1 = tb_sigmoid(TB_CELL(memory_2_gates_0_t, 64 + f));
                const TbVec d_highway_0 = d_sigmoid_0 * (sigmoid_1 * (1.0f - sigmoid_1));
                const TbVec d_sub_4 = d_output_9 * sigmoid_1;
                const TbVec d_state_0 = TB_CELL(d_earlier_carry_1, f) + d_sub_4;
                const TbVec hidden_0 = TB_CELL(memory_2_gates_0_t, f);
                const TbVec le_0 = tb_le(tb_splat(0.0f), hidden_0);
                const TbVec sigmoid_2 = tb_sigmoid(hidden_0);
                const TbVec candidate_0 = tb_where(le_0, hidden_0 + 0.5f, sigmoid_2);
                const TbVec starts_2 = TB_CELL(starts_1_t, 0);
                const TbVec memory_0 = tb_where(starts_2, tb_splat(0.0f), TB_CELL(earlier_1_t, f));
                const TbVec sigmoid_3 = tb_sigmoid(TB_CELL(memory_2_gates_0_t, 32 + f));
                const TbVec d_gate_0 = (d_state_0 * (candidate_0 - memory_0)) * (sigmoid_3 * (1.0f - sigmoid_3));
                const TbVec d_sub_5 = d_state_0 * sigmoid_3;
                const TbVec d_hidden_0 = tb_where(le_0, tb_splat(0.0f), d_sub_5) * (sigmoid_2 * (1.0f - sigmoid_2));
                const TbVec d_hidden_1 = d_hidden_0 + tb_where(le_0, d_sub_5, tb_splat(0.0f));
                const TbVec d_earlier_0 = tb_where(starts_2, tb_splat(0.0f), d_state_0 - d_sub_5);
                TB_CELL(d_memory_2_gates_0_t, 64 + f) = d_highway_0;
                TB_CELL(d_memory_2_gates_0_t, 32 + f) = d_gate_0;
                TB_CELL(d_memory_2_gates_0_t, f) = d_hidden_1;
                TB_CELL(d_output_6, f) = d_output_9;
                TB_CELL(d_sub_2, f) = d_sub_4;
                TB_CELL(d_earlier_carry_1, f) = d_earlier_0;
            }
            tb_barrier();
            tb_matmul(tile, d_output_7, d_memory_2_gates_0_t, memory_2_gates_weight_packed_1, 1, 96, 32, TB_IN_PLACE);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec d_output_9 = (TB_CELL(d_output_6, f) - TB_CELL(d_sub_2, f)) + TB_CELL(d_output_7, f);
                const TbVec d_sigmoid_0 = d_output_9 * (TB_CELL(state_0_t, f) - TB_CELL(encoder_0_t, f));
                const TbVec sigmoid_1 = tb_sigmoid(TB_CELL(memory_1_gates_0_t, 64 + f));
                const TbVec d_highway_0 = d_sigmoid_0 * (sigmoid_1 * (1.0f - sigmoid_1));
                const TbVec d_sub_4 = d_output_9 * sigmoid_1;
                const TbVec d_state_0 = TB_CELL(d_earlier_carry_0, f) + d_sub_4;
                const TbVec hidden_0 = TB_CELL(memory_1_gates_0_t, f);
                const TbVec le_0 = tb_le(tb_splat(0.0f), hidden_0);
                const TbVec sigmoid_2 = tb_sigmoid(hidden_0);
                const TbVec candidate_0 = tb_where(le_0, hidden_0 + 0.5f, sigmoid_2);
                const TbVec starts_2 = TB_CELL(starts_1_t, 0);
                const TbVec memory_0 = tb_where(starts_2, tb_splat(0.0f), TB_CELL(earlier_0_t, f));
                const TbVec sigmoid_3 = tb_sigmoid(TB_CELL(memory_1_gates_0_t, 32 + f));
                const TbVec d_gate_0 = (d_state_0 * (candidate_0 - memory_0)) * (sigmoid_3 * (1.0f - sigmoid_3));
                const TbVec d_sub_5 = d_state_0 * sigmoid_3;
                const TbVec d_hidden_0 = tb_where(le_0, tb_splat(0.0f), d_sub_5) * (sigmoid_2 * (1.0f - sigmoid_2));
                const TbVec d_hidden_1 = d_hidden_0 + tb_where(le_0, d_sub_5, tb_splat(0.0f));
                const TbVec d_earlier_0 = tb_where(starts_2, tb_splat(0.0f), d_state_0 - d_sub_5);
                TB_CELL(d_memory_1_gates_0_t, 64 + f) = d_highway_0;
                TB_CELL(d_memory_1_gates_0_t, 32 + f) = d_gate_0;
                TB_CELL(d_memory_1_gates_0_t, f) = d_hidden_1;
                TB_CELL(d_output_8, f) = d_output_9;
                TB_CELL(d_sub_3, f) = d_sub_4;
                TB_CELL(d_earlier_carry_0, f) = d_earlier_0;
            }
            tb_barrier();
            tb_matmul(tile, d_encoder_0, d_memory_1_gates_0_t, memory_1_gates_weight_packed_1, 1, 96, 32, TB_IN_PLACE);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec d_encoder_2 = (TB_CELL(d_output_8, f) - TB_CELL(d_sub_3, f)) + TB_CELL(d_encoder_0, f);
                TB_CELL(d_encoder_1_t, f) = d_encoder_2;
            }
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec add_2 = TB_CELL(add_1, 0);
                const TbVec critic_2 = TB_CELL(critic_1, 0);
                TB_CELL(add_carry_0, 0) = add_2;
                TB_CELL(critic_carry_0, 0) = critic_2;
            }
            tb_barrier();
        }
        tb_across(tile, all_gain_parts_0 + (size_t)task * 16, all_gain_0, 1, TB_SUM);
        tb_across(tile, all_miss_parts_0 + (size_t)task * 16, all_miss_0, 1, TB_SUM);
        tb_across(tile, summed_parts_0 + (size_t)task * 16, summed_0, 1, TB_SUM);
        tb_across(tile, summed_parts_1 + (size_t)task * 16, summed_1, 1, TB_SUM);
        tb_across(tile, summed_parts_2 + (size_t)task * 16, summed_2, 1, TB_SUM);
        tb_contract(tile, d_critic_weight_parts_0 + (size_t)task * 32, d_value_0, output_3, 1, 1, 32, 32);
        tb_contract(tile, d_actor_weight_parts_0 + (size_t)task * 96, d_shifted_0, output_3, 3, 1, 32, 32);
        tb_contract(tile, d_memory_4_gates_weight_parts_0 + (size_t)task * 3072, d_memory_4_gates_0, output_2, 96, 1, 32, 32);
        tb_contract(tile, d_memory_3_gates_weight_parts_0 + (size_t)task * 3072, d_memory_3_gates_0, output_1, 96, 1, 32, 32);
        tb_contract(tile, d_memory_2_gates_weight_parts_0 + (size_t)task * 3072, d_memory_2_gates_0, output_0, 96, 1, 32, 32);
        tb_contract(tile, d_memory_1_gates_weight_parts_0 + (size_t)task * 3072, d_memory_1_gates_0, encoder_0, 96, 1, 32, 32);
        tb_contract(tile, d_encoder_weight_parts_0 + (size_t)task * 3776, d_encoder_1, obs_1, 32, 1, 118, 32);
        tb_barrier();
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 25
 * Cut: it combines results over all the rows of the kernel before
 * Tasks: 39
 * Cost: 1.04 MFLOP, 4.23 MB
 */
TB_KERNEL(tb_train_6_tensors, 1) {
    TB_KERNEL_BEGIN(1);
    if (task < 6) {
        float *const d_memory_4_gates_weight_parts_0 = (float *)(arena + 71965120); /* [64][3072] */
        float *const d_memory_4_gates_weight_0 = (float *)(arena + 3588032); /* [96][32] */
        tb_combine(d_memory_4_gates_weight_0, d_memory_4_gates_weight_parts_0, task * 512, tb_least(task * 512 + 512, 3072), 64, 3072, TB_SUM);
    } else if (task < 12) {
        float *const d_memory_3_gates_weight_parts_0 = (float *)(arena + 72751552); /* [64][3072] */
        float *const d_memory_3_gates_weight_0 = (float *)(arena + 3600320); /* [96][32] */
        tb_combine(d_memory_3_gates_weight_0, d_memory_3_gates_weight_parts_0, (task - 6) * 512, tb_least((task - 6) * 512 + 512, 3072), 64, 3072, TB_SUM);
    } else if (task < 18) {
        float *const d_memory_2_gates_weight_parts_0 = (float *)(arena + 73537984); /* [64][3072] */
        float *const d_memory_2_gates_weight_0 = (float *)(arena + 3612608); /* [96][32] */
        tb_combine(d_memory_2_gates_weight_0, d_memory_2_gates_weight_parts_0, (task - 12) * 512, tb_least((task - 12) * 512 + 512, 3072), 64, 3072, TB_SUM);
    } else if (task < 24) {
        float *const d_memory_1_gates_weight_parts_0 = (float *)(arena + 74324416); /* [64][3072] */
        float *const d_memory_1_gates_weight_0 = (float *)(arena + 3624896); /* [96][32] */
        tb_combine(d_memory_1_gates_weight_0, d_memory_1_gates_weight_parts_0, (task - 18) * 512, tb_least((task - 18) * 512 + 512, 3072), 64, 3072, TB_SUM);
    } else if (task < 32) {
        float *const d_encoder_weight_parts_0 = (float *)(arena + 75110848); /* [64][3776] */
        float *const d_encoder_weight_0 = (float *)(arena + 3637184); /* [32][118] */
        tb_combine(d_encoder_weight_0, d_encoder_weight_parts_0, (task - 24) * 512, tb_least((task - 24) * 512 + 512, 3776), 64, 3776, TB_SUM);
    } else if (task < 33) {
        float *const all_gain_parts_0 = (float *)(arena + 71911872); /* [64][16] */
        float *const all_gain_0 = (float *)(arena + 3652288);
        float *const metric_policy_loss_0 = (float *)(arena + 3587904); /* variable */
        tb_combine(all_gain_0, all_gain_parts_0, 0, 1, 64, 16, TB_SUM);
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec sub_0 = tb_splat(metric_policy_loss_0[0]) - (tb_splat(all_gain_0[0]) / 65536.0f);
            metric_policy_loss_0[0] = tb_first(sub_0);
        }
    } else if (task < 34) {
        float *const all_miss_parts_0 = (float *)(arena + 71915968); /* [64][16] */
        float *const all_miss_0 = (float *)(arena + 3652352);
        float *const metric_value_loss_0 = (float *)(arena + 3587968); /* variable */
        tb_combine(all_miss_0, all_miss_parts_0, 0, 1, 64, 16, TB_SUM);
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec value_loss_0 = 0.5f * (tb_splat(all_miss_0[0]) / 65536.0f);
            const TbVec add_0 = tb_splat(metric_value_loss_0[0]) + value_loss_0;
            metric_value_loss_0[0] = tb_first(add_0);
        }
    } else if (task < 35) {
        float *const summed_parts_0 = (float *)(arena + 71920064); /* [64][16] */
        float *const summed_0 = (float *)(arena + 3652416);
        float *const metric_entropy_0 = (float *)(arena + 3587584); /* variable */
        tb_combine(summed_0, summed_parts_0, 0, 1, 64, 16, TB_SUM);
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec entropy_0 = tb_splat(summed_0[0]) / 65536.0f;
            const TbVec add_0 = tb_splat(metric_entropy_0[0]) + entropy_0;
            metric_entropy_0[0] = tb_first(add_0);
        }
    } else if (task < 36) {
        float *const summed_parts_0 = (float *)(arena + 71924160); /* [64][16] */
        float *const summed_0 = (float *)(arena + 3652480);
        float *const metric_approx_kl_0 = (float *)(arena + 3587456); /* variable */
        tb_combine(summed_0, summed_parts_0, 0, 1, 64, 16, TB_SUM);
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec add_0 = tb_splat(metric_approx_kl_0[0]) + (tb_splat(summed_0[0]) / 65536.0f);
            metric_approx_kl_0[0] = tb_first(add_0);
        }
    } else if (task < 37) {
        float *const summed_parts_0 = (float *)(arena + 71928256); /* [64][16] */
        float *const summed_0 = (float *)(arena + 3652544);
        float *const metric_clip_fraction_0 = (float *)(arena + 3587520); /* variable */
        tb_combine(summed_0, summed_parts_0, 0, 1, 64, 16, TB_SUM);
        tb_barrier();
        TB_ELEMENTS(f, 0, 1) {
            const TbVec add_0 = tb_splat(metric_clip_fraction_0[0]) + (tb_splat(summed_0[0]) / 65536.0f);
            metric_clip_fraction_0[0] = tb_first(add_0);
        }
    } else if (task < 38) {
        float *const d_actor_weight_parts_0 = (float *)(arena + 71940544); /* [64][96] */
        float *const d_actor_weight_0 = (float *)(arena + 3652608); /* [3][32] */
        float *const sum_0 = (float *)(arena + 3652992);
        tb_combine(d_actor_weight_0, d_actor_weight_parts_0, 0, 96, 64, 96, TB_SUM);
        tb_barrier();
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 96) {
                const TbVec d_actor_weight_1 = TB_RUN(d_actor_weight_0, f);
                total += tb_below(f, 96, d_actor_weight_1 * d_actor_weight_1, 0.0f);
            }
            tb_total(sum_0, total, TB_SUM);
        }
    } else if (task < 39) {
        float *const d_critic_weight_parts_0 = (float *)(arena + 71932352); /* [64][32] */
        float *const d_critic_weight_0 = (float *)(arena + 3653056); /* [1][32] */
        float *const sum_0 = (float *)(arena + 3653184);
        tb_combine(d_critic_weight_0, d_critic_weight_parts_0, 0, 32, 64, 32, TB_SUM);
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
 * Tasks: 1
 * Cost: 41.7 kFLOP, 85.8 kB
 */
TB_KERNEL(tb_train_7_tensors, 1) {
    TB_KERNEL_BEGIN(1);
    if (task < 1) {
        float *const d_encoder_weight_0 = (float *)(arena + 3637184); /* [32][118] */
        float *const squares_0 = (float *)(arena + 3652288);
        float *const d_memory_1_gates_weight_0 = (float *)(arena + 3624896); /* [96][32] */
        float *const sum_0 = (float *)(arena + 3652352);
        float *const d_memory_2_gates_weight_0 = (float *)(arena + 3612608); /* [96][32] */
        float *const sum_1 = (float *)(arena + 3652416);
        float *const d_memory_3_gates_weight_0 = (float *)(arena + 3600320); /* [96][32] */
        float *const sum_2 = (float *)(arena + 3652480);
        float *const d_memory_4_gates_weight_0 = (float *)(arena + 3588032); /* [96][32] */
        float *const sum_3 = (float *)(arena + 3652544);
        float *const setting_momentum_0 = (float *)(arena + 2538624); /* variable */
        float *const optimizer_actor_weight_m_0 = (float *)(arena + 2391296); /* variable [3][32] */
        float *const d_actor_weight_0 = (float *)(arena + 3652608); /* [3][32] */
        float *const setting_max_grad_norm_0 = (float *)(arena + 2538560); /* variable */
        float *const sum_4 = (float *)(arena + 3652992);
        float *const sum_5 = (float *)(arena + 3653184);
        float *const mul_0 = (float *)(arena + 3653248); /* [3][32] */
        float *const add_0 = (float *)(arena + 3653632); /* [3][32] */
        float *const optimizer_critic_weight_m_0 = (float *)(arena + 2391680); /* variable [1][32] */
        float *const d_critic_weight_0 = (float *)(arena + 3653056); /* [1][32] */
        float *const mul_1 = (float *)(arena + 3654016); /* [1][32] */
        float *const add_1 = (float *)(arena + 3654144); /* [1][32] */
        float *const sum_6 = (float *)(arena + 3654272);
        float *const add_2 = (float *)(arena + 3654336); /* [3][32] */
        float *const sum_7 = (float *)(arena + 3654720);
        float *const add_3 = (float *)(arena + 3654784); /* [1][32] */
        float *const div_0 = (float *)(arena + 3654912); /* [3][32] */
        float *const div_1 = (float *)(arena + 3655296); /* [1][32] */
        float *const gram_0 = (float *)(arena + 3655424); /* [3][3] */
        float *const gram_1 = (float *)(arena + 3655488); /* [1][1] */
        float *const matmul_0 = (float *)(arena + 3655552); /* [3][3] */
        float *const matmul_1 = (float *)(arena + 3655616); /* [1][1] */
        float *const polynomial_0 = (float *)(arena + 3655680); /* [3][3] */
        float *const polynomial_1 = (float *)(arena + 3655744); /* [1][1] */
        float *const matmul_2 = (float *)(arena + 3655808); /* [3][32] */
        float *const matmul_3 = (float *)(arena + 3656192); /* [1][32] */
        float *const add_4 = (float *)(arena + 3656320); /* [3][32] */
        float *const add_5 = (float *)(arena + 3656704); /* [1][32] */
        float *const gram_2 = (float *)(arena + 3656832); /* [3][3] */
        float *const gram_3 = (float *)(arena + 3656896); /* [1][1] */
        float *const matmul_4 = (float *)(arena + 3656960); /* [3][3] */
        float *const matmul_5 = (float *)(arena + 3657024); /* [1][1] */
        float *const polynomial_2 = (float *)(arena + 3657088); /* [3][3] */
        float *const polynomial_3 = (float *)(arena + 3657152); /* [1][1] */
        float *const matmul_6 = (float *)(arena + 3657216); /* [3][32] */
        float *const matmul_7 = (float *)(arena + 3657600); /* [1][32] */
        float *const add_6 = (float *)(arena + 3657728); /* [3][32] */
        float *const add_7 = (float *)(arena + 3658112); /* [1][32] */
        float *const gram_4 = (float *)(arena + 3658240); /* [3][3] */
        float *const gram_5 = (float *)(arena + 3658304); /* [1][1] */
        float *const matmul_8 = (float *)(arena + 3658368); /* [3][3] */
        float *const matmul_9 = (float *)(arena + 3658432); /* [1][1] */
        float *const polynomial_4 = (float *)(arena + 3658496); /* [3][3] */
        float *const polynomial_5 = (float *)(arena + 3658560); /* [1][1] */
        float *const matmul_10 = (float *)(arena + 3658624); /* [3][32] */
        float *const matmul_11 = (float *)(arena + 3659008); /* [1][32] */
        float *const add_8 = (float *)(arena + 3659136); /* [3][32] */
        float *const add_9 = (float *)(arena + 3659520); /* [1][32] */
        float *const gram_6 = (float *)(arena + 3659648); /* [3][3] */
        float *const gram_7 = (float *)(arena + 3659712); /* [1][1] */
        float *const matmul_12 = (float *)(arena + 3659776); /* [3][3] */
        float *const matmul_13 = (float *)(arena + 3659840); /* [1][1] */
        float *const polynomial_6 = (float *)(arena + 3659904); /* [3][3] */
        float *const polynomial_7 = (float *)(arena + 3659968); /* [1][1] */
        float *const matmul_14 = (float *)(arena + 3660032); /* [3][32] */
        float *const matmul_15 = (float *)(arena + 3660416); /* [1][32] */
        float *const add_10 = (float *)(arena + 3660544); /* [3][32] */
        float *const add_11 = (float *)(arena + 3660928); /* [1][32] */
        float *const gram_8 = (float *)(arena + 3661056); /* [3][3] */
        float *const gram_9 = (float *)(arena + 3661120); /* [1][1] */
        float *const matmul_16 = (float *)(arena + 3661184); /* [3][3] */
        float *const matmul_17 = (float *)(arena + 3661248); /* [1][1] */
        float *const polynomial_8 = (float *)(arena + 3661312); /* [3][3] */
        float *const polynomial_9 = (float *)(arena + 3661376); /* [1][1] */
        float *const matmul_18 = (float *)(arena + 3661440); /* [3][32] */
        float *const matmul_19 = (float *)(arena + 3661824); /* [1][32] */
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 2537984); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 2538112); /* variable */
        float *const setting_lr_0 = (float *)(arena + 2538496); /* variable */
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
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 3072) {
                const TbVec d_memory_3_gates_weight_1 = TB_RUN(d_memory_3_gates_weight_0, f);
                total += tb_below(f, 3072, d_memory_3_gates_weight_1 * d_memory_3_gates_weight_1, 0.0f);
            }
            tb_total(sum_2, total, TB_SUM);
        }
        {
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 3072) {
                const TbVec d_memory_4_gates_weight_1 = TB_RUN(d_memory_4_gates_weight_0, f);
                total += tb_below(f, 3072, d_memory_4_gates_weight_1 * d_memory_4_gates_weight_1, 0.0f);
            }
            tb_total(sum_3, total, TB_SUM);
        }
        tb_barrier();
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
            const TbVec squares_2 = squares_1 + tb_splat(sum_1[0]);
            const TbVec squares_3 = squares_2 + tb_splat(sum_2[0]);
            const TbVec squares_4 = squares_3 + tb_splat(sum_3[0]);
            const TbVec squares_5 = squares_4 + tb_splat(sum_4[0]);
            const TbVec squares_6 = squares_5 + tb_splat(sum_5[0]);
            const TbVec div_2 = tb_splat(setting_max_grad_norm_0[0]) / (tb_sqrt(squares_6) + 1e-06f);
            const TbVec scale_0 = tb_min(tb_splat(1.0f), div_2);
            TB_RUNS(f, 0, 96) {
                const TbVec mul_2 = setting_momentum_1 * TB_RUN(optimizer_actor_weight_m_0, f);
                const TbVec mul_3 = TB_RUN(d_actor_weight_0, f) * scale_0;
                const TbVec add_12 = mul_2 + mul_3;
                TB_RUN(mul_0, f) = mul_3;
                TB_RUN(add_0, f) = add_12;
                TB_RUN(optimizer_actor_weight_m_0, f) = add_12;
            }
        }
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
            const TbVec squares_2 = squares_1 + tb_splat(sum_1[0]);
            const TbVec squares_3 = squares_2 + tb_splat(sum_2[0]);
            const TbVec squares_4 = squares_3 + tb_splat(sum_3[0]);
            const TbVec squares_5 = squares_4 + tb_splat(sum_4[0]);
            const TbVec squares_6 = squares_5 + tb_splat(sum_5[0]);
            const TbVec div_2 = tb_splat(setting_max_grad_norm_0[0]) / (tb_sqrt(squares_6) + 1e-06f);
            const TbVec scale_0 = tb_min(tb_splat(1.0f), div_2);
            TB_RUNS(f, 0, 32) {
                const TbVec mul_2 = setting_momentum_1 * TB_RUN(optimizer_critic_weight_m_0, f);
                const TbVec mul_3 = TB_RUN(d_critic_weight_0, f) * scale_0;
                const TbVec add_12 = mul_2 + mul_3;
                TB_RUN(mul_1, f) = mul_3;
                TB_RUN(add_1, f) = add_12;
                TB_RUN(optimizer_critic_weight_m_0, f) = add_12;
            }
        }
        tb_barrier();
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 96) {
                const TbVec add_12 = TB_RUN(mul_0, f) + (setting_momentum_1 * TB_RUN(add_0, f));
                TB_RUN(add_2, f) = add_12;
                total += tb_below(f, 96, add_12 * add_12, 0.0f);
            }
            tb_total(sum_6, total, TB_SUM);
        }
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 32) {
                const TbVec add_12 = TB_RUN(mul_1, f) + (setting_momentum_1 * TB_RUN(add_1, f));
                TB_RUN(add_3, f) = add_12;
                total += tb_below(f, 32, add_12 * add_12, 0.0f);
            }
            tb_total(sum_7, total, TB_SUM);
        }
        tb_barrier();
        {
            const TbVec max_0 = tb_max(tb_sqrt(tb_splat(sum_6[0])), tb_splat(1e-07f));
            TB_RUNS(f, 0, 96) {
                const TbVec div_2 = TB_RUN(add_2, f) / max_0;
                TB_RUN(div_0, f) = div_2;
            }
        }
        {
            const TbVec max_0 = tb_max(tb_sqrt(tb_splat(sum_7[0])), tb_splat(1e-07f));
            TB_RUNS(f, 0, 32) {
                const TbVec div_2 = TB_RUN(add_3, f) / max_0;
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
            const TbVec polynomial_10 = (-6.8946f * TB_RUN(gram_0, f)) + (2.927f * TB_RUN(matmul_0, f));
            TB_RUN(polynomial_0, f) = polynomial_10;
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec polynomial_10 = (-6.8946f * tb_splat(gram_1[0])) + (2.927f * tb_splat(matmul_1[0]));
            polynomial_1[0] = tb_first(polynomial_10);
        }
        tb_barrier();
        tb_product(matmul_2, polynomial_0, div_0, 0, 3, 3, 3, 32, false, false);
        tb_product(matmul_3, polynomial_1, div_1, 0, 1, 1, 1, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 96) {
            const TbVec add_12 = (4.0848f * TB_RUN(div_0, f)) + TB_RUN(matmul_2, f);
            TB_RUN(add_4, f) = add_12;
        }
        TB_RUNS(f, 0, 32) {
            const TbVec add_12 = (4.0848f * TB_RUN(div_1, f)) + TB_RUN(matmul_3, f);
            TB_RUN(add_5, f) = add_12;
        }
        tb_barrier();
        tb_product(gram_2, add_4, add_4, 0, 3, 3, 32, 3, false, true);
        tb_product(gram_3, add_5, add_5, 0, 1, 1, 32, 1, false, true);
        tb_barrier();
        tb_product(matmul_4, gram_2, gram_2, 0, 3, 3, 3, 3, false, false);
        tb_product(matmul_5, gram_3, gram_3, 0, 1, 1, 1, 1, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 9) {
            const TbVec polynomial_10 = (-6.3029f * TB_RUN(gram_2, f)) + (2.6377f * TB_RUN(matmul_4, f));
            TB_RUN(polynomial_2, f) = polynomial_10;
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec polynomial_10 = (-6.3029f * tb_splat(gram_3[0])) + (2.6377f * tb_splat(matmul_5[0]));
            polynomial_3[0] = tb_first(polynomial_10);
        }
        tb_barrier();
        tb_product(matmul_6, polynomial_2, add_4, 0, 3, 3, 3, 32, false, false);
        tb_product(matmul_7, polynomial_3, add_5, 0, 1, 1, 1, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 96) {
            const TbVec add_12 = (3.9505f * TB_RUN(add_4, f)) + TB_RUN(matmul_6, f);
            TB_RUN(add_6, f) = add_12;
        }
        TB_RUNS(f, 0, 32) {
            const TbVec add_12 = (3.9505f * TB_RUN(add_5, f)) + TB_RUN(matmul_7, f);
            TB_RUN(add_7, f) = add_12;
        }
        tb_barrier();
        tb_product(gram_4, add_6, add_6, 0, 3, 3, 32, 3, false, true);
        tb_product(gram_5, add_7, add_7, 0, 1, 1, 32, 1, false, true);
        tb_barrier();
        tb_product(matmul_8, gram_4, gram_4, 0, 3, 3, 3, 3, false, false);
        tb_product(matmul_9, gram_5, gram_5, 0, 1, 1, 1, 1, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 9) {
            const TbVec polynomial_10 = (-5.5913f * TB_RUN(gram_4, f)) + (2.3037f * TB_RUN(matmul_8, f));
            TB_RUN(polynomial_4, f) = polynomial_10;
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec polynomial_10 = (-5.5913f * tb_splat(gram_5[0])) + (2.3037f * tb_splat(matmul_9[0]));
            polynomial_5[0] = tb_first(polynomial_10);
        }
        tb_barrier();
        tb_product(matmul_10, polynomial_4, add_6, 0, 3, 3, 3, 32, false, false);
        tb_product(matmul_11, polynomial_5, add_7, 0, 1, 1, 1, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 96) {
            const TbVec add_12 = (3.7418f * TB_RUN(add_6, f)) + TB_RUN(matmul_10, f);
            TB_RUN(add_8, f) = add_12;
        }
        TB_RUNS(f, 0, 32) {
            const TbVec add_12 = (3.7418f * TB_RUN(add_7, f)) + TB_RUN(matmul_11, f);
            TB_RUN(add_9, f) = add_12;
        }
        tb_barrier();
        tb_product(gram_6, add_8, add_8, 0, 3, 3, 32, 3, false, true);
        tb_product(gram_7, add_9, add_9, 0, 1, 1, 32, 1, false, true);
        tb_barrier();
        tb_product(matmul_12, gram_6, gram_6, 0, 3, 3, 3, 3, false, false);
        tb_product(matmul_13, gram_7, gram_7, 0, 1, 1, 1, 1, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 9) {
            const TbVec polynomial_10 = (-3.1427f * TB_RUN(gram_6, f)) + (1.2046f * TB_RUN(matmul_12, f));
            TB_RUN(polynomial_6, f) = polynomial_10;
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec polynomial_10 = (-3.1427f * tb_splat(gram_7[0])) + (1.2046f * tb_splat(matmul_13[0]));
            polynomial_7[0] = tb_first(polynomial_10);
        }
        tb_barrier();
        tb_product(matmul_14, polynomial_6, add_8, 0, 3, 3, 3, 32, false, false);
        tb_product(matmul_15, polynomial_7, add_9, 0, 1, 1, 1, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 96) {
            const TbVec add_12 = (2.8769f * TB_RUN(add_8, f)) + TB_RUN(matmul_14, f);
            TB_RUN(add_10, f) = add_12;
        }
        TB_RUNS(f, 0, 32) {
            const TbVec add_12 = (2.8769f * TB_RUN(add_9, f)) + TB_RUN(matmul_15, f);
            TB_RUN(add_11, f) = add_12;
        }
        tb_barrier();
        tb_product(gram_8, add_10, add_10, 0, 3, 3, 32, 3, false, true);
        tb_product(gram_9, add_11, add_11, 0, 1, 1, 32, 1, false, true);
        tb_barrier();
        tb_product(matmul_16, gram_8, gram_8, 0, 3, 3, 3, 3, false, false);
        tb_product(matmul_17, gram_9, gram_9, 0, 1, 1, 1, 1, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 9) {
            const TbVec polynomial_10 = (-3.0525f * TB_RUN(gram_8, f)) + (1.2012f * TB_RUN(matmul_16, f));
            TB_RUN(polynomial_8, f) = polynomial_10;
        }
        TB_ELEMENTS(f, 0, 1) {
            const TbVec polynomial_10 = (-3.0525f * tb_splat(gram_9[0])) + (1.2012f * tb_splat(matmul_17[0]));
            polynomial_9[0] = tb_first(polynomial_10);
        }
        tb_barrier();
        tb_product(matmul_18, polynomial_8, add_10, 0, 3, 3, 3, 32, false, false);
        tb_product(matmul_19, polynomial_9, add_11, 0, 1, 1, 1, 32, false, false);
        tb_barrier();
        {
            const TbVec div_2 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec value_0 = (0.5f + (0.5f * tb_cos(3.1415927f * div_2))) * tb_splat(setting_lr_0[0]);
            const TbVec sub_0 = 1.0f - (value_0 * 0.0f);
            TB_RUNS(f, 0, 96) {
                const TbVec direction_0 = (2.8366f * TB_RUN(add_10, f)) + TB_RUN(matmul_18, f);
                const TbVec sub_1 = (TB_RUN(actor_weight_0, f) * sub_0) - (value_0 * direction_0);
                TB_RUN(actor_weight_0, f) = sub_1;
            }
        }
        {
            const TbVec div_2 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec value_0 = (0.5f + (0.5f * tb_cos(3.1415927f * div_2))) * tb_splat(setting_lr_0[0]);
            const TbVec sub_0 = 1.0f - (value_0 * 0.0f);
            TB_RUNS(f, 0, 32) {
                const TbVec direction_0 = (2.8366f * TB_RUN(add_11, f)) + TB_RUN(matmul_19, f);
                const TbVec sub_1 = (TB_RUN(critic_weight_0, f) * sub_0) - (value_0 * direction_0);
                TB_RUN(critic_weight_0, f) = sub_1;
            }
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17, 25
 * Cut: it needs sum, from other tasks of the kernel before
 * Tasks: 5
 * Cost: 12.3 MFLOP, 3.22 MB
 */
TB_KERNEL(tb_train_8_tensors, 1) {
    TB_KERNEL_BEGIN(1);
    if (task < 1) {
        float *const setting_momentum_0 = (float *)(arena + 2538624); /* variable */
        float *const optimizer_encoder_weight_m_0 = (float *)(arena + 2391808); /* variable [32][118] */
        float *const d_encoder_weight_0 = (float *)(arena + 3637184); /* [32][118] */
        float *const setting_max_grad_norm_0 = (float *)(arena + 2538560); /* variable */
        float *const squares_0 = (float *)(arena + 3652288);
        float *const sum_0 = (float *)(arena + 3652352);
        float *const sum_1 = (float *)(arena + 3652416);
        float *const sum_2 = (float *)(arena + 3652480);
        float *const sum_3 = (float *)(arena + 3652544);
        float *const sum_4 = (float *)(arena + 3652992);
        float *const sum_5 = (float *)(arena + 3653184);
        float *const mul_0 = (float *)(arena + 3653248); /* [32][118] */
        float *const add_0 = (float *)(arena + 71832000); /* [32][118] */
        float *const sum_6 = (float *)(arena + 3652608);
        float *const add_1 = (float *)(arena + 71847104); /* [32][118] */
        float *const div_0 = (float *)(arena + 71862208); /* [32][118] */
        float *const gram_0 = (float *)(arena + 3668352); /* [32][32] */
        float *const matmul_0 = (float *)(arena + 71877312); /* [32][32] */
        float *const polynomial_0 = (float *)(arena + 71881408); /* [32][32] */
        float *const matmul_1 = (float *)(arena + 71885504); /* [32][118] */
        float *const add_2 = (float *)(arena + 71900608); /* [32][118] */
        float *const gram_1 = (float *)(arena + 71915712); /* [32][32] */
        float *const matmul_2 = (float *)(arena + 71919808); /* [32][32] */
        float *const polynomial_1 = (float *)(arena + 71923904); /* [32][32] */
        float *const matmul_3 = (float *)(arena + 71928000); /* [32][118] */
        float *const add_3 = (float *)(arena + 71943104); /* [32][118] */
        float *const gram_2 = (float *)(arena + 71958208); /* [32][32] */
        float *const matmul_4 = (float *)(arena + 71962304); /* [32][32] */
        float *const polynomial_2 = (float *)(arena + 71966400); /* [32][32] */
        float *const matmul_5 = (float *)(arena + 71970496); /* [32][118] */
        float *const add_4 = (float *)(arena + 71985600); /* [32][118] */
        float *const gram_3 = (float *)(arena + 72000704); /* [32][32] */
        float *const matmul_6 = (float *)(arena + 72004800); /* [32][32] */
        float *const polynomial_3 = (float *)(arena + 72008896); /* [32][32] */
        float *const matmul_7 = (float *)(arena + 72012992); /* [32][118] */
        float *const add_5 = (float *)(arena + 72028096); /* [32][118] */
        float *const gram_4 = (float *)(arena + 72043200); /* [32][32] */
        float *const matmul_8 = (float *)(arena + 72047296); /* [32][32] */
        float *const polynomial_4 = (float *)(arena + 72051392); /* [32][32] */
        float *const matmul_9 = (float *)(arena + 72055488); /* [32][118] */
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 2537984); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 2538112); /* variable */
        float *const setting_lr_0 = (float *)(arena + 2538496); /* variable */
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
            const TbVec squares_2 = squares_1 + tb_splat(sum_1[0]);
            const TbVec squares_3 = squares_2 + tb_splat(sum_2[0]);
            const TbVec squares_4 = squares_3 + tb_splat(sum_3[0]);
            const TbVec squares_5 = squares_4 + tb_splat(sum_4[0]);
            const TbVec squares_6 = squares_5 + tb_splat(sum_5[0]);
            const TbVec div_1 = tb_splat(setting_max_grad_norm_0[0]) / (tb_sqrt(squares_6) + 1e-06f);
            const TbVec scale_0 = tb_min(tb_splat(1.0f), div_1);
            TB_RUNS(f, 0, 3776) {
                const TbVec mul_1 = setting_momentum_1 * TB_RUN(optimizer_encoder_weight_m_0, f);
                const TbVec mul_2 = TB_RUN(d_encoder_weight_0, f) * scale_0;
                const TbVec add_6 = mul_1 + mul_2;
                TB_RUN(mul_0, f) = mul_2;
                TB_RUN(add_0, f) = add_6;
                TB_RUN(optimizer_encoder_weight_m_0, f) = add_6;
            }
        }
        tb_barrier();
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 3776) {
                const TbVec add_6 = TB_RUN(mul_0, f) + (setting_momentum_1 * TB_RUN(add_0, f));
                TB_RUN(add_1, f) = add_6;
                total += tb_below(f, 3776, add_6 * add_6, 0.0f);
            }
            tb_total(sum_6, total, TB_SUM);
        }
        tb_barrier();
        {
            const TbVec max_0 = tb_max(tb_sqrt(tb_splat(sum_6[0])), tb_splat(1e-07f));
            TB_RUNS(f, 0, 3776) {
                const TbVec div_1 = TB_RUN(add_1, f) / max_0;
                TB_RUN(div_0, f) = div_1;
            }
        }
        tb_barrier();
        tb_product(gram_0, div_0, div_0, 0, 32, 32, 118, 32, false, true);
        tb_barrier();
        tb_product(matmul_0, gram_0, gram_0, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = (-6.8946f * TB_RUN(gram_0, f)) + (2.927f * TB_RUN(matmul_0, f));
            TB_RUN(polynomial_0, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_1, polynomial_0, div_0, 0, 32, 32, 32, 118, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3776) {
            const TbVec add_6 = (4.0848f * TB_RUN(div_0, f)) + TB_RUN(matmul_1, f);
            TB_RUN(add_2, f) = add_6;
        }
        tb_barrier();
        tb_product(gram_1, add_2, add_2, 0, 32, 32, 118, 32, false, true);
        tb_barrier();
        tb_product(matmul_2, gram_1, gram_1, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = (-6.3029f * TB_RUN(gram_1, f)) + (2.6377f * TB_RUN(matmul_2, f));
            TB_RUN(polynomial_1, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_3, polynomial_1, add_2, 0, 32, 32, 32, 118, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3776) {
            const TbVec add_6 = (3.9505f * TB_RUN(add_2, f)) + TB_RUN(matmul_3, f);
            TB_RUN(add_3, f) = add_6;
        }
        tb_barrier();
        tb_product(gram_2, add_3, add_3, 0, 32, 32, 118, 32, false, true);
        tb_barrier();
        tb_product(matmul_4, gram_2, gram_2, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = (-5.5913f * TB_RUN(gram_2, f)) + (2.3037f * TB_RUN(matmul_4, f));
            TB_RUN(polynomial_2, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_5, polynomial_2, add_3, 0, 32, 32, 32, 118, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3776) {
            const TbVec add_6 = (3.7418f * TB_RUN(add_3, f)) + TB_RUN(matmul_5, f);
            TB_RUN(add_4, f) = add_6;
        }
        tb_barrier();
        tb_product(gram_3, add_4, add_4, 0, 32, 32, 118, 32, false, true);
        tb_barrier();
        tb_product(matmul_6, gram_3, gram_3, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = (-3.1427f * TB_RUN(gram_3, f)) + (1.2046f * TB_RUN(matmul_6, f));
            TB_RUN(polynomial_3, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_7, polynomial_3, add_4, 0, 32, 32, 32, 118, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3776) {
            const TbVec add_6 = (2.8769f * TB_RUN(add_4, f)) + TB_RUN(matmul_7, f);
            TB_RUN(add_5, f) = add_6;
        }
        tb_barrier();
        tb_product(gram_4, add_5, add_5, 0, 32, 32, 118, 32, false, true);
        tb_barrier();
        tb_product(matmul_8, gram_4, gram_4, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = (-3.0525f * TB_RUN(gram_4, f)) + (1.2012f * TB_RUN(matmul_8, f));
            TB_RUN(polynomial_4, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_9, polynomial_4, add_5, 0, 32, 32, 32, 118, false, false);
        tb_barrier();
        {
            const TbVec div_1 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec value_0 = (0.5f + (0.5f * tb_cos(3.1415927f * div_1))) * tb_splat(setting_lr_0[0]);
            const TbVec sub_0 = 1.0f - (value_0 * 0.0f);
            TB_RUNS(f, 0, 3776) {
                const TbVec direction_0 = (2.8366f * TB_RUN(add_5, f)) + TB_RUN(matmul_9, f);
                const TbVec sub_1 = (TB_RUN(encoder_weight_0, f) * sub_0) - (value_0 * direction_0);
                TB_RUN(encoder_weight_0, f) = sub_1;
            }
        }
    } else if (task < 2) {
        float *const setting_momentum_0 = (float *)(arena + 2538624); /* variable */
        float *const optimizer_memory_1_gates_weight_m_0 = (float *)(arena + 2406912); /* variable [96][32] */
        float *const d_memory_1_gates_weight_0 = (float *)(arena + 3624896); /* [96][32] */
        float *const setting_max_grad_norm_0 = (float *)(arena + 2538560); /* variable */
        float *const squares_0 = (float *)(arena + 3652288);
        float *const sum_0 = (float *)(arena + 3652352);
        float *const sum_1 = (float *)(arena + 3652416);
        float *const sum_2 = (float *)(arena + 3652480);
        float *const sum_3 = (float *)(arena + 3652544);
        float *const sum_4 = (float *)(arena + 3652992);
        float *const sum_5 = (float *)(arena + 3653184);
        float *const mul_0 = (float *)(arena + 72070592); /* [96][32] */
        float *const add_0 = (float *)(arena + 72082880); /* [96][32] */
        float *const sum_6 = (float *)(arena + 3652672);
        float *const add_1 = (float *)(arena + 72095168); /* [96][32] */
        float *const div_0 = (float *)(arena + 72107456); /* [96][32] */
        float *const gram_0 = (float *)(arena + 72119744); /* [32][32] */
        float *const matmul_0 = (float *)(arena + 72123840); /* [32][32] */
        float *const polynomial_0 = (float *)(arena + 72127936); /* [32][32] */
        float *const matmul_1 = (float *)(arena + 72132032); /* [96][32] */
        float *const add_2 = (float *)(arena + 72144320); /* [96][32] */
        float *const gram_1 = (float *)(arena + 72156608); /* [32][32] */
        float *const matmul_2 = (float *)(arena + 72160704); /* [32][32] */
        float *const polynomial_1 = (float *)(arena + 72164800); /* [32][32] */
        float *const matmul_3 = (float *)(arena + 72168896); /* [96][32] */
        float *const add_3 = (float *)(arena + 72181184); /* [96][32] */
        float *const gram_2 = (float *)(arena + 72193472); /* [32][32] */
        float *const matmul_4 = (float *)(arena + 72197568); /* [32][32] */
        float *const polynomial_2 = (float *)(arena + 72201664); /* [32][32] */
        float *const matmul_5 = (float *)(arena + 72205760); /* [96][32] */
        float *const add_4 = (float *)(arena + 72218048); /* [96][32] */
        float *const gram_3 = (float *)(arena + 72230336); /* [32][32] */
        float *const matmul_6 = (float *)(arena + 72234432); /* [32][32] */
        float *const polynomial_3 = (float *)(arena + 72238528); /* [32][32] */
        float *const matmul_7 = (float *)(arena + 72242624); /* [96][32] */
        float *const add_5 = (float *)(arena + 72254912); /* [96][32] */
        float *const gram_4 = (float *)(arena + 72267200); /* [32][32] */
        float *const matmul_8 = (float *)(arena + 72271296); /* [32][32] */
        float *const polynomial_4 = (float *)(arena + 72275392); /* [32][32] */
        float *const matmul_9 = (float *)(arena + 72279488); /* [96][32] */
        float *const memory_1_gates_weight_0 = (float *)(arena + 244992); /* variable [96][32] */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 2537984); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 2538112); /* variable */
        float *const setting_lr_0 = (float *)(arena + 2538496); /* variable */
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
            const TbVec squares_2 = squares_1 + tb_splat(sum_1[0]);
            const TbVec squares_3 = squares_2 + tb_splat(sum_2[0]);
            const TbVec squares_4 = squares_3 + tb_splat(sum_3[0]);
            const TbVec squares_5 = squares_4 + tb_splat(sum_4[0]);
            const TbVec squares_6 = squares_5 + tb_splat(sum_5[0]);
            const TbVec div_1 = tb_splat(setting_max_grad_norm_0[0]) / (tb_sqrt(squares_6) + 1e-06f);
            const TbVec scale_0 = tb_min(tb_splat(1.0f), div_1);
            TB_RUNS(f, 0, 3072) {
                const TbVec mul_1 = setting_momentum_1 * TB_RUN(optimizer_memory_1_gates_weight_m_0, f);
                const TbVec mul_2 = TB_RUN(d_memory_1_gates_weight_0, f) * scale_0;
                const TbVec add_6 = mul_1 + mul_2;
                TB_RUN(mul_0, f) = mul_2;
                TB_RUN(add_0, f) = add_6;
                TB_RUN(optimizer_memory_1_gates_weight_m_0, f) = add_6;
            }
        }
        tb_barrier();
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 3072) {
                const TbVec add_6 = TB_RUN(mul_0, f) + (setting_momentum_1 * TB_RUN(add_0, f));
                TB_RUN(add_1, f) = add_6;
                total += tb_below(f, 3072, add_6 * add_6, 0.0f);
            }
            tb_total(sum_6, total, TB_SUM);
        }
        tb_barrier();
        {
            const TbVec max_0 = tb_max(tb_sqrt(tb_splat(sum_6[0])), tb_splat(1e-07f));
            TB_RUNS(f, 0, 3072) {
                const TbVec div_1 = TB_RUN(add_1, f) / max_0;
                TB_RUN(div_0, f) = div_1;
            }
        }
        tb_barrier();
        tb_product(gram_0, div_0, div_0, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_0, gram_0, gram_0, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = (-6.8946f * TB_RUN(gram_0, f)) + (2.927f * TB_RUN(matmul_0, f));
            TB_RUN(polynomial_0, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_1, div_0, polynomial_0, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec add_6 = (4.0848f * TB_RUN(div_0, f)) + TB_RUN(matmul_1, f);
            TB_RUN(add_2, f) = add_6;
        }
        tb_barrier();
        tb_product(gram_1, add_2, add_2, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_2, gram_1, gram_1, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = (-6.3029f * TB_RUN(gram_1, f)) + (2.6377f * TB_RUN(matmul_2, f));
            TB_RUN(polynomial_1, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_3, add_2, polynomial_1, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec add_6 = (3.9505f * TB_RUN(add_2, f)) + TB_RUN(matmul_3, f);
            TB_RUN(add_3, f) = add_6;
        }
        tb_barrier();
        tb_product(gram_2, add_3, add_3, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_4, gram_2, gram_2, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = (-5.5913f * TB_RUN(gram_2, f)) + (2.3037f * TB_RUN(matmul_4, f));
            TB_RUN(polynomial_2, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_5, add_3, polynomial_2, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec add_6 = (3.7418f * TB_RUN(add_3, f)) + TB_RUN(matmul_5, f);
            TB_RUN(add_4, f) = add_6;
        }
        tb_barrier();
        tb_product(gram_3, add_4, add_4, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_6, gram_3, gram_3, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = (-3.1427f * TB_RUN(gram_3, f)) + (1.2046f * TB_RUN(matmul_6, f));
            TB_RUN(polynomial_3, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_7, add_4, polynomial_3, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec add_6 = (2.8769f * TB_RUN(add_4, f)) + TB_RUN(matmul_7, f);
            TB_RUN(add_5, f) = add_6;
        }
        tb_barrier();
        tb_product(gram_4, add_5, add_5, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_8, gram_4, gram_4, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = (-3.0525f * TB_RUN(gram_4, f)) + (1.2012f * TB_RUN(matmul_8, f));
            TB_RUN(polynomial_4, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_9, add_5, polynomial_4, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        {
            const TbVec div_1 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec value_0 = (0.5f + (0.5f * tb_cos(3.1415927f * div_1))) * tb_splat(setting_lr_0[0]);
            const TbVec sub_0 = 1.0f - (value_0 * 0.0f);
            const TbVec rate_0 = value_0 * 1.7320508f;
            TB_RUNS(f, 0, 3072) {
                const TbVec direction_0 = (2.8366f * TB_RUN(add_5, f)) + TB_RUN(matmul_9, f);
                const TbVec sub_1 = (TB_RUN(memory_1_gates_weight_0, f) * sub_0) - (rate_0 * direction_0);
                TB_RUN(memory_1_gates_weight_0, f) = sub_1;
            }
        }
    } else if (task < 3) {
        float *const setting_momentum_0 = (float *)(arena + 2538624); /* variable */
        float *const optimizer_memory_2_gates_weight_m_0 = (float *)(arena + 2419200); /* variable [96][32] */
        float *const d_memory_2_gates_weight_0 = (float *)(arena + 3612608); /* [96][32] */
        float *const setting_max_grad_norm_0 = (float *)(arena + 2538560); /* variable */
        float *const squares_0 = (float *)(arena + 3652288);
        float *const sum_0 = (float *)(arena + 3652352);
        float *const sum_1 = (float *)(arena + 3652416);
        float *const sum_2 = (float *)(arena + 3652480);
        float *const sum_3 = (float *)(arena + 3652544);
        float *const sum_4 = (float *)(arena + 3652992);
        float *const sum_5 = (float *)(arena + 3653184);
        float *const mul_0 = (float *)(arena + 72291776); /* [96][32] */
        float *const add_0 = (float *)(arena + 72304064); /* [96][32] */
        float *const sum_6 = (float *)(arena + 3652736);
        float *const add_1 = (float *)(arena + 72316352); /* [96][32] */
        float *const div_0 = (float *)(arena + 72328640); /* [96][32] */
        float *const gram_0 = (float *)(arena + 72340928); /* [32][32] */
        float *const matmul_0 = (float *)(arena + 72345024); /* [32][32] */
        float *const polynomial_0 = (float *)(arena + 72349120); /* [32][32] */
        float *const matmul_1 = (float *)(arena + 72353216); /* [96][32] */
        float *const add_2 = (float *)(arena + 72365504); /* [96][32] */
        float *const gram_1 = (float *)(arena + 72377792); /* [32][32] */
        float *const matmul_2 = (float *)(arena + 72381888); /* [32][32] */
        float *const polynomial_1 = (float *)(arena + 72385984); /* [32][32] */
        float *const matmul_3 = (float *)(arena + 72390080); /* [96][32] */
        float *const add_3 = (float *)(arena + 72402368); /* [96][32] */
        float *const gram_2 = (float *)(arena + 72414656); /* [32][32] */
        float *const matmul_4 = (float *)(arena + 72418752); /* [32][32] */
        float *const polynomial_2 = (float *)(arena + 72422848); /* [32][32] */
        float *const matmul_5 = (float *)(arena + 72426944); /* [96][32] */
        float *const add_4 = (float *)(arena + 72439232); /* [96][32] */
        float *const gram_3 = (float *)(arena + 72451520); /* [32][32] */
        float *const matmul_6 = (float *)(arena + 72455616); /* [32][32] */
        float *const polynomial_3 = (float *)(arena + 72459712); /* [32][32] */
        float *const matmul_7 = (float *)(arena + 72463808); /* [96][32] */
        float *const add_5 = (float *)(arena + 72476096); /* [96][32] */
        float *const gram_4 = (float *)(arena + 72488384); /* [32][32] */
        float *const matmul_8 = (float *)(arena + 72492480); /* [32][32] */
        float *const polynomial_4 = (float *)(arena + 72496576); /* [32][32] */
        float *const matmul_9 = (float *)(arena + 72500672); /* [96][32] */
        float *const memory_2_gates_weight_0 = (float *)(arena + 781568); /* variable [96][32] */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 2537984); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 2538112); /* variable */
        float *const setting_lr_0 = (float *)(arena + 2538496); /* variable */
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
            const TbVec squares_2 = squares_1 + tb_splat(sum_1[0]);
            const TbVec squares_3 = squares_2 + tb_splat(sum_2[0]);
            const TbVec squares_4 = squares_3 + tb_splat(sum_3[0]);
            const TbVec squares_5 = squares_4 + tb_splat(sum_4[0]);
            const TbVec squares_6 = squares_5 + tb_splat(sum_5[0]);
            const TbVec div_1 = tb_splat(setting_max_grad_norm_0[0]) / (tb_sqrt(squares_6) + 1e-06f);
            const TbVec scale_0 = tb_min(tb_splat(1.0f), div_1);
            TB_RUNS(f, 0, 3072) {
                const TbVec mul_1 = setting_momentum_1 * TB_RUN(optimizer_memory_2_gates_weight_m_0, f);
                const TbVec mul_2 = TB_RUN(d_memory_2_gates_weight_0, f) * scale_0;
                const TbVec add_6 = mul_1 + mul_2;
                TB_RUN(mul_0, f) = mul_2;
                TB_RUN(add_0, f) = add_6;
                TB_RUN(optimizer_memory_2_gates_weight_m_0, f) = add_6;
            }
        }
        tb_barrier();
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 3072) {
                const TbVec add_6 = TB_RUN(mul_0, f) + (setting_momentum_1 * TB_RUN(add_0, f));
                TB_RUN(add_1, f) = add_6;
                total += tb_below(f, 3072, add_6 * add_6, 0.0f);
            }
            tb_total(sum_6, total, TB_SUM);
        }
        tb_barrier();
        {
            const TbVec max_0 = tb_max(tb_sqrt(tb_splat(sum_6[0])), tb_splat(1e-07f));
            TB_RUNS(f, 0, 3072) {
                const TbVec div_1 = TB_RUN(add_1, f) / max_0;
                TB_RUN(div_0, f) = div_1;
            }
        }
        tb_barrier();
        tb_product(gram_0, div_0, div_0, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_0, gram_0, gram_0, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = (-6.8946f * TB_RUN(gram_0, f)) + (2.927f * TB_RUN(matmul_0, f));
            TB_RUN(polynomial_0, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_1, div_0, polynomial_0, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec add_6 = (4.0848f * TB_RUN(div_0, f)) + TB_RUN(matmul_1, f);
            TB_RUN(add_2, f) = add_6;
        }
        tb_barrier();
        tb_product(gram_1, add_2, add_2, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_2, gram_1, gram_1, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = (-6.3029f * TB_RUN(gram_1, f)) + (2.6377f * TB_RUN(matmul_2, f));
            TB_RUN(polynomial_1, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_3, add_2, polynomial_1, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec add_6 = (3.9505f * TB_RUN(add_2, f)) + TB_RUN(matmul_3, f);
            TB_RUN(add_3, f) = add_6;
        }
        tb_barrier();
        tb_product(gram_2, add_3, add_3, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_4, gram_2, gram_2, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = (-5.5913f * TB_RUN(gram_2, f)) + (2.3037f * TB_RUN(matmul_4, f));
            TB_RUN(polynomial_2, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_5, add_3, polynomial_2, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec add_6 = (3.7418f * TB_RUN(add_3, f)) + TB_RUN(matmul_5, f);
            TB_RUN(add_4, f) = add_6;
        }
        tb_barrier();
        tb_product(gram_3, add_4, add_4, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_6, gram_3, gram_3, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = (-3.1427f * TB_RUN(gram_3, f)) + (1.2046f * TB_RUN(matmul_6, f));
            TB_RUN(polynomial_3, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_7, add_4, polynomial_3, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec add_6 = (2.8769f * TB_RUN(add_4, f)) + TB_RUN(matmul_7, f);
            TB_RUN(add_5, f) = add_6;
        }
        tb_barrier();
        tb_product(gram_4, add_5, add_5, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_8, gram_4, gram_4, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = (-3.0525f * TB_RUN(gram_4, f)) + (1.2012f * TB_RUN(matmul_8, f));
            TB_RUN(polynomial_4, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_9, add_5, polynomial_4, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        {
            const TbVec div_1 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec value_0 = (0.5f + (0.5f * tb_cos(3.1415927f * div_1))) * tb_splat(setting_lr_0[0]);
            const TbVec sub_0 = 1.0f - (value_0 * 0.0f);
            const TbVec rate_0 = value_0 * 1.7320508f;
            TB_RUNS(f, 0, 3072) {
                const TbVec direction_0 = (2.8366f * TB_RUN(add_5, f)) + TB_RUN(matmul_9, f);
                const TbVec sub_1 = (TB_RUN(memory_2_gates_weight_0, f) * sub_0) - (rate_0 * direction_0);
                TB_RUN(memory_2_gates_weight_0, f) = sub_1;
            }
        }
    } else if (task < 4) {
        float *const setting_momentum_0 = (float *)(arena + 2538624); /* variable */
        float *const optimizer_memory_3_gates_weight_m_0 = (float *)(arena + 2431488); /* variable [96][32] */
        float *const d_memory_3_gates_weight_0 = (float *)(arena + 3600320); /* [96][32] */
        float *const setting_max_grad_norm_0 = (float *)(arena + 2538560); /* variable */
        float *const squares_0 = (float *)(arena + 3652288);
        float *const sum_0 = (float *)(arena + 3652352);
        float *const sum_1 = (float *)(arena + 3652416);
        float *const sum_2 = (float *)(arena + 3652480);
        float *const sum_3 = (float *)(arena + 3652544);
        float *const sum_4 = (float *)(arena + 3652992);
        float *const sum_5 = (float *)(arena + 3653184);
        float *const mul_0 = (float *)(arena + 72512960); /* [96][32] */
        float *const add_0 = (float *)(arena + 72525248); /* [96][32] */
        float *const sum_6 = (float *)(arena + 3652800);
        float *const add_1 = (float *)(arena + 72537536); /* [96][32] */
        float *const div_0 = (float *)(arena + 72549824); /* [96][32] */
        float *const gram_0 = (float *)(arena + 72562112); /* [32][32] */
        float *const matmul_0 = (float *)(arena + 72566208); /* [32][32] */
        float *const polynomial_0 = (float *)(arena + 72570304); /* [32][32] */
        float *const matmul_1 = (float *)(arena + 72574400); /* [96][32] */
        float *const add_2 = (float *)(arena + 72586688); /* [96][32] */
        float *const gram_1 = (float *)(arena + 72598976); /* [32][32] */
        float *const matmul_2 = (float *)(arena + 72603072); /* [32][32] */
        float *const polynomial_1 = (float *)(arena + 72607168); /* [32][32] */
        float *const matmul_3 = (float *)(arena + 72611264); /* [96][32] */
        float *const add_3 = (float *)(arena + 72623552); /* [96][32] */
        float *const gram_2 = (float *)(arena + 72635840); /* [32][32] */
        float *const matmul_4 = (float *)(arena + 72639936); /* [32][32] */
        float *const polynomial_2 = (float *)(arena + 72644032); /* [32][32] */
        float *const matmul_5 = (float *)(arena + 72648128); /* [96][32] */
        float *const add_4 = (float *)(arena + 72660416); /* [96][32] */
        float *const gram_3 = (float *)(arena + 72672704); /* [32][32] */
        float *const matmul_6 = (float *)(arena + 72676800); /* [32][32] */
        float *const polynomial_3 = (float *)(arena + 72680896); /* [32][32] */
        float *const matmul_7 = (float *)(arena + 72684992); /* [96][32] */
        float *const add_5 = (float *)(arena + 72697280); /* [96][32] */
        float *const gram_4 = (float *)(arena + 72709568); /* [32][32] */
        float *const matmul_8 = (float *)(arena + 72713664); /* [32][32] */
        float *const polynomial_4 = (float *)(arena + 72717760); /* [32][32] */
        float *const matmul_9 = (float *)(arena + 72721856); /* [96][32] */
        float *const memory_3_gates_weight_0 = (float *)(arena + 1318144); /* variable [96][32] */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 2537984); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 2538112); /* variable */
        float *const setting_lr_0 = (float *)(arena + 2538496); /* variable */
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
            const TbVec squares_2 = squares_1 + tb_splat(sum_1[0]);
            const TbVec squares_3 = squares_2 + tb_splat(sum_2[0]);
            const TbVec squares_4 = squares_3 + tb_splat(sum_3[0]);
            const TbVec squares_5 = squares_4 + tb_splat(sum_4[0]);
            const TbVec squares_6 = squares_5 + tb_splat(sum_5[0]);
            const TbVec div_1 = tb_splat(setting_max_grad_norm_0[0]) / (tb_sqrt(squares_6) + 1e-06f);
            const TbVec scale_0 = tb_min(tb_splat(1.0f), div_1);
            TB_RUNS(f, 0, 3072) {
                const TbVec mul_1 = setting_momentum_1 * TB_RUN(optimizer_memory_3_gates_weight_m_0, f);
                const TbVec mul_2 = TB_RUN(d_memory_3_gates_weight_0, f) * scale_0;
                const TbVec add_6 = mul_1 + mul_2;
                TB_RUN(mul_0, f) = mul_2;
                TB_RUN(add_0, f) = add_6;
                TB_RUN(optimizer_memory_3_gates_weight_m_0, f) = add_6;
            }
        }
        tb_barrier();
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 3072) {
                const TbVec add_6 = TB_RUN(mul_0, f) + (setting_momentum_1 * TB_RUN(add_0, f));
                TB_RUN(add_1, f) = add_6;
                total += tb_below(f, 3072, add_6 * add_6, 0.0f);
            }
            tb_total(sum_6, total, TB_SUM);
        }
        tb_barrier();
        {
            const TbVec max_0 = tb_max(tb_sqrt(tb_splat(sum_6[0])), tb_splat(1e-07f));
            TB_RUNS(f, 0, 3072) {
                const TbVec div_1 = TB_RUN(add_1, f) / max_0;
                TB_RUN(div_0, f) = div_1;
            }
        }
        tb_barrier();
        tb_product(gram_0, div_0, div_0, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_0, gram_0, gram_0, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = (-6.8946f * TB_RUN(gram_0, f)) + (2.927f * TB_RUN(matmul_0, f));
            TB_RUN(polynomial_0, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_1, div_0, polynomial_0, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec add_6 = (4.0848f * TB_RUN(div_0, f)) + TB_RUN(matmul_1, f);
            TB_RUN(add_2, f) = add_6;
        }
        tb_barrier();
        tb_product(gram_1, add_2, add_2, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_2, gram_1, gram_1, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = (-6.3029f * TB_RUN(gram_1, f)) + (2.6377f * TB_RUN(matmul_2, f));
            TB_RUN(polynomial_1, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_3, add_2, polynomial_1, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec add_6 = (3.9505f * TB_RUN(add_2, f)) + TB_RUN(matmul_3, f);
            TB_RUN(add_3, f) = add_6;
        }
        tb_barrier();
        tb_product(gram_2, add_3, add_3, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_4, gram_2, gram_2, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = (-5.5913f * TB_RUN(gram_2, f)) + (2.3037f * TB_RUN(matmul_4, f));
            TB_RUN(polynomial_2, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_5, add_3, polynomial_2, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec add_6 = (3.7418f * TB_RUN(add_3, f)) + TB_RUN(matmul_5, f);
            TB_RUN(add_4, f) = add_6;
        }
        tb_barrier();
        tb_product(gram_3, add_4, add_4, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_6, gram_3, gram_3, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = (-3.1427f * TB_RUN(gram_3, f)) + (1.2046f * TB_RUN(matmul_6, f));
            TB_RUN(polynomial_3, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_7, add_4, polynomial_3, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec add_6 = (2.8769f * TB_RUN(add_4, f)) + TB_RUN(matmul_7, f);
            TB_RUN(add_5, f) = add_6;
        }
        tb_barrier();
        tb_product(gram_4, add_5, add_5, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_8, gram_4, gram_4, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = (-3.0525f * TB_RUN(gram_4, f)) + (1.2012f * TB_RUN(matmul_8, f));
            TB_RUN(polynomial_4, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_9, add_5, polynomial_4, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        {
            const TbVec div_1 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec value_0 = (0.5f + (0.5f * tb_cos(3.1415927f * div_1))) * tb_splat(setting_lr_0[0]);
            const TbVec sub_0 = 1.0f - (value_0 * 0.0f);
            const TbVec rate_0 = value_0 * 1.7320508f;
            TB_RUNS(f, 0, 3072) {
                const TbVec direction_0 = (2.8366f * TB_RUN(add_5, f)) + TB_RUN(matmul_9, f);
                const TbVec sub_1 = (TB_RUN(memory_3_gates_weight_0, f) * sub_0) - (rate_0 * direction_0);
                TB_RUN(memory_3_gates_weight_0, f) = sub_1;
            }
        }
    } else if (task < 5) {
        float *const setting_momentum_0 = (float *)(arena + 2538624); /* variable */
        float *const optimizer_memory_4_gates_weight_m_0 = (float *)(arena + 2443776); /* variable [96][32] */
        float *const d_memory_4_gates_weight_0 = (float *)(arena + 3588032); /* [96][32] */
        float *const setting_max_grad_norm_0 = (float *)(arena + 2538560); /* variable */
        float *const squares_0 = (float *)(arena + 3652288);
        float *const sum_0 = (float *)(arena + 3652352);
        float *const sum_1 = (float *)(arena + 3652416);
        float *const sum_2 = (float *)(arena + 3652480);
        float *const sum_3 = (float *)(arena + 3652544);
        float *const sum_4 = (float *)(arena + 3652992);
        float *const sum_5 = (float *)(arena + 3653184);
        float *const mul_0 = (float *)(arena + 72734144); /* [96][32] */
        float *const add_0 = (float *)(arena + 72746432); /* [96][32] */
        float *const sum_6 = (float *)(arena + 3652864);
        float *const add_1 = (float *)(arena + 72758720); /* [96][32] */
        float *const div_0 = (float *)(arena + 72771008); /* [96][32] */
        float *const gram_0 = (float *)(arena + 72783296); /* [32][32] */
        float *const matmul_0 = (float *)(arena + 72787392); /* [32][32] */
        float *const polynomial_0 = (float *)(arena + 72791488); /* [32][32] */
        float *const matmul_1 = (float *)(arena + 72795584); /* [96][32] */
        float *const add_2 = (float *)(arena + 72807872); /* [96][32] */
        float *const gram_1 = (float *)(arena + 72820160); /* [32][32] */
        float *const matmul_2 = (float *)(arena + 72824256); /* [32][32] */
        float *const polynomial_1 = (float *)(arena + 72828352); /* [32][32] */
        float *const matmul_3 = (float *)(arena + 72832448); /* [96][32] */
        float *const add_3 = (float *)(arena + 72844736); /* [96][32] */
        float *const gram_2 = (float *)(arena + 72857024); /* [32][32] */
        float *const matmul_4 = (float *)(arena + 72861120); /* [32][32] */
        float *const polynomial_2 = (float *)(arena + 72865216); /* [32][32] */
        float *const matmul_5 = (float *)(arena + 72869312); /* [96][32] */
        float *const add_4 = (float *)(arena + 72881600); /* [96][32] */
        float *const gram_3 = (float *)(arena + 72893888); /* [32][32] */
        float *const matmul_6 = (float *)(arena + 72897984); /* [32][32] */
        float *const polynomial_3 = (float *)(arena + 72902080); /* [32][32] */
        float *const matmul_7 = (float *)(arena + 72906176); /* [96][32] */
        float *const add_5 = (float *)(arena + 72918464); /* [96][32] */
        float *const gram_4 = (float *)(arena + 72930752); /* [32][32] */
        float *const matmul_8 = (float *)(arena + 72934848); /* [32][32] */
        float *const polynomial_4 = (float *)(arena + 72938944); /* [32][32] */
        float *const matmul_9 = (float *)(arena + 72943040); /* [96][32] */
        float *const memory_4_gates_weight_0 = (float *)(arena + 1854720); /* variable [96][32] */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 2537984); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 2538112); /* variable */
        float *const setting_lr_0 = (float *)(arena + 2538496); /* variable */
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
            const TbVec squares_2 = squares_1 + tb_splat(sum_1[0]);
            const TbVec squares_3 = squares_2 + tb_splat(sum_2[0]);
            const TbVec squares_4 = squares_3 + tb_splat(sum_3[0]);
            const TbVec squares_5 = squares_4 + tb_splat(sum_4[0]);
            const TbVec squares_6 = squares_5 + tb_splat(sum_5[0]);
            const TbVec div_1 = tb_splat(setting_max_grad_norm_0[0]) / (tb_sqrt(squares_6) + 1e-06f);
            const TbVec scale_0 = tb_min(tb_splat(1.0f), div_1);
            TB_RUNS(f, 0, 3072) {
                const TbVec mul_1 = setting_momentum_1 * TB_RUN(optimizer_memory_4_gates_weight_m_0, f);
                const TbVec mul_2 = TB_RUN(d_memory_4_gates_weight_0, f) * scale_0;
                const TbVec add_6 = mul_1 + mul_2;
                TB_RUN(mul_0, f) = mul_2;
                TB_RUN(add_0, f) = add_6;
                TB_RUN(optimizer_memory_4_gates_weight_m_0, f) = add_6;
            }
        }
        tb_barrier();
        {
            const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
            TbVec total = tb_splat(0.0f);
            TB_RUNS(f, 0, 3072) {
                const TbVec add_6 = TB_RUN(mul_0, f) + (setting_momentum_1 * TB_RUN(add_0, f));
                TB_RUN(add_1, f) = add_6;
                total += tb_below(f, 3072, add_6 * add_6, 0.0f);
            }
            tb_total(sum_6, total, TB_SUM);
        }
        tb_barrier();
        {
            const TbVec max_0 = tb_max(tb_sqrt(tb_splat(sum_6[0])), tb_splat(1e-07f));
            TB_RUNS(f, 0, 3072) {
                const TbVec div_1 = TB_RUN(add_1, f) / max_0;
                TB_RUN(div_0, f) = div_1;
            }
        }
        tb_barrier();
        tb_product(gram_0, div_0, div_0, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_0, gram_0, gram_0, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = (-6.8946f * TB_RUN(gram_0, f)) + (2.927f * TB_RUN(matmul_0, f));
            TB_RUN(polynomial_0, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_1, div_0, polynomial_0, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec add_6 = (4.0848f * TB_RUN(div_0, f)) + TB_RUN(matmul_1, f);
            TB_RUN(add_2, f) = add_6;
        }
        tb_barrier();
        tb_product(gram_1, add_2, add_2, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_2, gram_1, gram_1, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = (-6.3029f * TB_RUN(gram_1, f)) + (2.6377f * TB_RUN(matmul_2, f));
            TB_RUN(polynomial_1, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_3, add_2, polynomial_1, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec add_6 = (3.9505f * TB_RUN(add_2, f)) + TB_RUN(matmul_3, f);
            TB_RUN(add_3, f) = add_6;
        }
        tb_barrier();
        tb_product(gram_2, add_3, add_3, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_4, gram_2, gram_2, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = (-5.5913f * TB_RUN(gram_2, f)) + (2.3037f * TB_RUN(matmul_4, f));
            TB_RUN(polynomial_2, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_5, add_3, polynomial_2, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec add_6 = (3.7418f * TB_RUN(add_3, f)) + TB_RUN(matmul_5, f);
            TB_RUN(add_4, f) = add_6;
        }
        tb_barrier();
        tb_product(gram_3, add_4, add_4, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_6, gram_3, gram_3, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = (-3.1427f * TB_RUN(gram_3, f)) + (1.2046f * TB_RUN(matmul_6, f));
            TB_RUN(polynomial_3, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_7, add_4, polynomial_3, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 3072) {
            const TbVec add_6 = (2.8769f * TB_RUN(add_4, f)) + TB_RUN(matmul_7, f);
            TB_RUN(add_5, f) = add_6;
        }
        tb_barrier();
        tb_product(gram_4, add_5, add_5, 0, 32, 32, 96, 32, true, false);
        tb_barrier();
        tb_product(matmul_8, gram_4, gram_4, 0, 32, 32, 32, 32, false, false);
        tb_barrier();
        TB_RUNS(f, 0, 1024) {
            const TbVec polynomial_5 = (-3.0525f * TB_RUN(gram_4, f)) + (1.2012f * TB_RUN(matmul_8, f));
            TB_RUN(polynomial_4, f) = polynomial_5;
        }
        tb_barrier();
        tb_product(matmul_9, add_5, polynomial_4, 0, 96, 96, 32, 32, false, false);
        tb_barrier();
        {
            const TbVec div_1 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec value_0 = (0.5f + (0.5f * tb_cos(3.1415927f * div_1))) * tb_splat(setting_lr_0[0]);
            const TbVec sub_0 = 1.0f - (value_0 * 0.0f);
            const TbVec rate_0 = value_0 * 1.7320508f;
            TB_RUNS(f, 0, 3072) {
                const TbVec direction_0 = (2.8366f * TB_RUN(add_5, f)) + TB_RUN(matmul_9, f);
                const TbVec sub_1 = (TB_RUN(memory_4_gates_weight_0, f) * sub_0) - (rate_0 * direction_0);
                TB_RUN(memory_4_gates_weight_0, f) = sub_1;
            }
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: none
 * Cut: it follows the loop of line 25
 * Tasks: 1
 * Cost: 1 FLOP, 8 B
 */
TB_KERNEL(tb_train_9_tensors, 1) {
    TB_KERNEL_BEGIN(1);
    if (task < 1) {
        int64_t *const run_iteration_0 = (int64_t *)(arena + 2537984); /* variable */
        TB_ELEMENTS(f, 0, 1) {
            const int64_t add_0 = (run_iteration_0[0] + 1LL);
            run_iteration_0[0] = add_0;
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 23
 * Cut: it begins the entry
 * Tasks: 256
 * Tiles: 256, each 16 rows by 1 steps of a rollout of 4096 by 1
 * A task's memory: 192 B fast, 0 B slow
 * Cost: 4.1 kFLOP, 246 kB
 */
TB_KERNEL(tb_evaluate_start_1_rollout, 1) {
    TB_KERNEL_BEGIN(1);
    enum { LANES = 16 };
    TB_TASK_MEMORY(192, 0, 0);
    char *const env_state_0 = (char *)(arena + 15616); /* variable [4096][56] */
    int64_t *const run_seed_0 = (int64_t *)(arena + 2538176); /* variable */
    float *const rollout_running_0 = (float *)(arena + 2521600); /* variable [4096] */
    float *const all_0 = (float *)(fast + 0); /* [1][LANES] */
    float *const reset_0 = (float *)(fast + 64); /* [1][LANES] */
    float *const last_reset_0 = (float *)(fast + 128); /* [1][LANES] */
    float *const sub_0 = (float *)(fast + 0); /* [1][LANES] */

    TB_ROLLED
    for (int index = task * 1, end = tb_least(index + 1, 256); index < end; index++) {
        const TbTile tile = tb_row_tile(LANES, THREADS, index * LANES, 4096, index == task * 1);
        const int start = 0;
        TB_ROLLED
        for (int t = start; t < start + 1; t += 1) {
            TB_CELLS(f, 1) {
                TB_CELL(all_0, 0) = tb_splat(1.0f);
            }
            tb_barrier();
            tb_reset(tile, reset_0, env_state_0 + (size_t)tile.first * TB_ENV_BYTES, all_0, run_seed_0[0], 0xf537f9dfu, 0LL * 1 + t);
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
 * Cost: 0 FLOP, 8 B
 */
TB_KERNEL(tb_evaluate_start_2_tensors, 1) {
    TB_KERNEL_BEGIN(1);
    if (task < 1) {
        int64_t *const evaluate_round_0 = (int64_t *)(arena + 3587392); /* variable */
        TB_ELEMENTS(f, 0, 1) {
            evaluate_round_0[0] = 0LL;
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18
 * Cut: it begins the entry
 * Tasks: 6
 * Cost: 0 FLOP, 149 kB
 */
TB_KERNEL(tb_evaluate_1_tensors, 1) {
    TB_KERNEL_BEGIN(1);
    if (task < 1) {
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        float *const encoder_weight_packed_0 = (float *)(arena + 3588032); /* [48][128] */
        tb_pack(encoder_weight_packed_0, encoder_weight_0, 0, 32, 118, 32, true);
    } else if (task < 2) {
        float *const memory_1_gates_weight_0 = (float *)(arena + 244992); /* variable [96][32] */
        float *const memory_1_gates_weight_packed_0 = (float *)(arena + 3612608); /* [112][32] */
        tb_pack(memory_1_gates_weight_packed_0, memory_1_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 3) {
        float *const memory_2_gates_weight_0 = (float *)(arena + 781568); /* variable [96][32] */
        float *const memory_2_gates_weight_packed_0 = (float *)(arena + 3626944); /* [112][32] */
        tb_pack(memory_2_gates_weight_packed_0, memory_2_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 4) {
        float *const memory_3_gates_weight_0 = (float *)(arena + 1318144); /* variable [96][32] */
        float *const memory_3_gates_weight_packed_0 = (float *)(arena + 3641280); /* [112][32] */
        tb_pack(memory_3_gates_weight_packed_0, memory_3_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 5) {
        float *const memory_4_gates_weight_0 = (float *)(arena + 1854720); /* variable [96][32] */
        float *const memory_4_gates_weight_packed_0 = (float *)(arena + 3655616); /* [112][32] */
        tb_pack(memory_4_gates_weight_packed_0, memory_4_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 6) {
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        float *const actor_weight_packed_0 = (float *)(arena + 3669952); /* [19][32] */
        tb_pack(actor_weight_packed_0, actor_weight_0, 0, 3, 32, 3, true);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 23
 * Cut: every tile reads the weights that the kernel before packs
 * Tasks: 256
 * Tiles: 256, each 16 rows by 32 steps of a rollout of 4096 by 32
 * A task's memory: 27 kB fast, 0 B slow
 * Cost: 5.34 GFLOP, 5.59 MB
 */
TB_KERNEL(tb_evaluate_2_rollout, 1) {
    TB_KERNEL_BEGIN(1);
    enum { LANES = 16 };
    TB_TASK_MEMORY(27008, 0, 0);
    float *const rollout_running_0 = (float *)(arena + 2521600); /* variable [4096] */
    float *const memory_1_state_1_0 = (float *)(arena + 257280); /* variable [4096][32] */
    float *const memory_2_state_1_0 = (float *)(arena + 793856); /* variable [4096][32] */
    float *const memory_3_state_1_0 = (float *)(arena + 1330432); /* variable [4096][32] */
    float *const memory_4_state_1_0 = (float *)(arena + 1867008); /* variable [4096][32] */
    int64_t *const run_seed_0 = (int64_t *)(arena + 2538176); /* variable */
    int64_t *const evaluate_round_0 = (int64_t *)(arena + 3587392); /* variable */
    char *const env_state_0 = (char *)(arena + 15616); /* variable [4096][56] */
    float *const encoder_weight_packed_0 = (float *)(arena + 3588032); /* [48][128] */
    float *const memory_1_gates_weight_packed_0 = (float *)(arena + 3612608); /* [112][32] */
    float *const memory_2_gates_weight_packed_0 = (float *)(arena + 3626944); /* [112][32] */
    float *const memory_3_gates_weight_packed_0 = (float *)(arena + 3641280); /* [112][32] */
    float *const memory_4_gates_weight_packed_0 = (float *)(arena + 3655616); /* [112][32] */
    float *const actor_weight_packed_0 = (float *)(arena + 3669952); /* [19][32] */
    float *const evaluate_greedy_0 = (float *)(arena + 2538048); /* variable */
    float *const evaluate_done_0 = (float *)(arena + 2538816); /* variable [4096][32] */
    float *const evaluate_reward_0 = (float *)(arena + 3063104); /* variable [4096][32] */
    float *const rollout_running_1 = (float *)(fast + 16384); /* [1][LANES] */
    float *const memory_1_state_1_1 = (float *)(fast + 0); /* [32][LANES] */
    float *const memory_2_state_1_1 = (float *)(fast + 2048); /* [32][LANES] */
    float *const memory_3_state_1_1 = (float *)(fast + 4096); /* [32][LANES] */
    float *const memory_4_state_1_1 = (float *)(fast + 6144); /* [32][LANES] */
    float *const running_carry_0 = (float *)(fast + 26816); /* [1][LANES] */
    float *const state_carry_0 = (float *)(fast + 8192); /* [32][LANES] */
    float *const state_carry_1 = (float *)(fast + 10240); /* [32][LANES] */
    float *const state_carry_2 = (float *)(fast + 12288); /* [32][LANES] */
    float *const state_carry_3 = (float *)(fast + 14336); /* [32][LANES] */
    float *const starts_0 = (float *)(fast + 26880); /* [1][LANES] */
    float *const random_0 = (float *)(fast + 26624); /* [3][LANES] */
    float *const obs_0 = (float *)(fast + 0); /* [118][LANES] */
    float *const encoder_0 = (float *)(fast + 16384); /* [32][LANES] */
    float *const memory_1_gates_0 = (float *)(fast + 0); /* [96][LANES] */
    float *const last_state_0 = (float *)(fast + 18432); /* [32][LANES] */
    float *const output_0 = (float *)(fast + 6144); /* [32][LANES] */
    float *const memory_2_gates_0 = (float *)(fast + 0); /* [96][LANES] */
    float *const last_state_1 = (float *)(fast + 20480); /* [32][LANES] */
    float *const output_1 = (float *)(fast + 16384); /* [32][LANES] */
    float *const memory_3_gates_0 = (float *)(fast + 0); /* [96][LANES] */
    float *const last_state_2 = (float *)(fast + 22528); /* [32][LANES] */
    float *const output_2 = (float *)(fast + 6144); /* [32][LANES] */
    float *const memory_4_gates_0 = (float *)(fast + 0); /* [96][LANES] */
    float *const last_state_3 = (float *)(fast + 24576); /* [32][LANES] */
    float *const output_3 = (float *)(fast + 16384); /* [32][LANES] */
    float *const actor_0 = (float *)(fast + 0); /* [3][LANES] */
    float *const largest_0 = (float *)(fast + 384); /* [1][LANES] */
    float *const sum_0 = (float *)(fast + 448); /* [1][LANES] */
    float *const shifted_0 = (float *)(fast + 192); /* [3][LANES] */
    float *const log_0 = (float *)(fast + 576); /* [1][LANES] */
    float *const largest_1 = (float *)(fast + 640); /* [1][LANES] */
    float *const sub_0 = (float *)(fast + 0); /* [3][LANES] */
    float *const log_probs_0 = (float *)(fast + 384); /* [3][LANES] */
    float *const largest_2 = (float *)(fast + 704); /* [1][LANES] */
    float *const largest_3 = (float *)(fast + 192); /* [1][LANES] */
    float *const largest_4 = (float *)(fast + 256); /* [1][LANES] */
    float *const action_0 = (float *)(fast + 320); /* [1][LANES] */
    float *const outcome_0 = (float *)(fast + 0); /* [4][LANES] */
    float *const field_0 = (float *)(fast + 256); /* [1][LANES] */
    float *const reward_0 = (float *)(fast + 320); /* [1][LANES] */
    float *const ended_0 = (float *)(fast + 0); /* [1][LANES] */
    float *const last_running_0 = (float *)(fast + 26944); /* [1][LANES] */

    TB_ROLLED
    for (int index = task * 1, end = tb_least(index + 1, 256); index < end; index++) {
        const TbTile tile = tb_row_tile(LANES, THREADS, index * LANES, 4096, index == task * 1);
        const int start = 0;
        tb_read(tile, rollout_running_1, rollout_running_0, TB_NONE, 1, 1, 0, 1);
        tb_read(tile, memory_1_state_1_1, memory_1_state_1_0, TB_NONE, 32, 32, 0, 1);
        tb_read(tile, memory_2_state_1_1, memory_2_state_1_0, TB_NONE, 32, 32, 0, 1);
        tb_read(tile, memory_3_state_1_1, memory_3_state_1_0, TB_NONE, 32, 32, 0, 1);
        tb_read(tile, memory_4_state_1_1, memory_4_state_1_0, TB_NONE, 32, 32, 0, 1);
        tb_barrier();
        TB_CELLS(f, 1) {
            const TbVec rollout_running_2 = TB_CELL(rollout_running_1, 0);
            TB_CELL(running_carry_0, 0) = rollout_running_2;
        }
        TB_CELLS(f, 32) {
            const TbVec memory_1_state_1_2 = TB_CELL(memory_1_state_1_1, f);
            const TbVec memory_2_state_1_2 = TB_CELL(memory_2_state_1_1, f);
            const TbVec memory_3_state_1_2 = TB_CELL(memory_3_state_1_1, f);
            const TbVec memory_4_state_1_2 = TB_CELL(memory_4_state_1_1, f);
            TB_CELL(state_carry_0, f) = memory_1_state_1_2;
            TB_CELL(state_carry_1, f) = memory_2_state_1_2;
            TB_CELL(state_carry_2, f) = memory_3_state_1_2;
            TB_CELL(state_carry_3, f) = memory_4_state_1_2;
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
            TB_OBSERVE(tile, obs_0, env_state_0 + (size_t)tile.first * TB_ENV_BYTES, 118);
            tb_barrier();
            tb_matmul(tile, encoder_0, obs_0, encoder_weight_packed_0, 1, 118, 32, TB_IN_PLACE);
            tb_barrier();
            tb_matmul(tile, memory_1_gates_0, encoder_0, memory_1_gates_weight_packed_0, 1, 32, 96, TB_IN_PLACE);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec memory_0 = tb_where(TB_CELL(starts_0, 0), tb_splat(0.0f), TB_CELL(state_carry_0, f));
                const TbVec hidden_0 = TB_CELL(memory_1_gates_0, f);
                const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                const TbVec mul_0 = tb_sigmoid(TB_CELL(memory_1_gates_0, 32 + f)) * (candidate_0 - memory_0);
                const TbVec state_0 = memory_0 + mul_0;
                const TbVec encoder_1 = TB_CELL(encoder_0, f);
                const TbVec mul_1 = tb_sigmoid(TB_CELL(memory_1_gates_0, 64 + f)) * (state_0 - encoder_1);
                const TbVec output_4 = encoder_1 + mul_1;
                TB_CELL(last_state_0, f) = state_0;
                TB_CELL(output_0, f) = output_4;
                TB_CELL(state_carry_0, f) = state_0;
            }
            tb_barrier();
            tb_matmul(tile, memory_2_gates_0, output_0, memory_2_gates_weight_packed_0, 1, 32, 96, TB_IN_PLACE);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec memory_0 = tb_where(TB_CELL(starts_0, 0), tb_splat(0.0f), TB_CELL(state_carry_1, f));
                const TbVec hidden_0 = TB_CELL(memory_2_gates_0, f);
                const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                const TbVec mul_0 = tb_sigmoid(TB_CELL(memory_2_gates_0, 32 + f)) * (candidate_0 - memory_0);
                const TbVec state_0 = memory_0 + mul_0;
                const TbVec output_4 = TB_CELL(output_0, f);
                const TbVec mul_1 = tb_sigmoid(TB_CELL(memory_2_gates_0, 64 + f)) * (state_0 - output_4);
                const TbVec output_5 = output_4 + mul_1;
                TB_CELL(last_state_1, f) = state_0;
                TB_CELL(output_1, f) = output_5;
                TB_CELL(state_carry_1, f) = state_0;
            }
            tb_barrier();
            tb_matmul(tile, memory_3_gates_0, output_1, memory_3_gates_weight_packed_0, 1, 32, 96, TB_IN_PLACE);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec memory_0 = tb_where(TB_CELL(starts_0, 0), tb_splat(0.0f), TB_CELL(state_carry_2, f));
                const TbVec hidden_0 = TB_CELL(memory_3_gates_0, f);
                const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                const TbVec mul_0 = tb_sigmoid(TB_CELL(memory_3_gates_0, 32 + f)) * (candidate_0 - memory_0);
                const TbVec state_0 = memory_0 + mul_0;
                const TbVec output_4 = TB_CELL(output_1, f);
                const TbVec mul_1 = tb_sigmoid(TB_CELL(memory_3_gates_0, 64 + f)) * (state_0 - output_4);
                const TbVec output_5 = output_4 + mul_1;
                TB_CELL(last_state_2, f) = state_0;
                TB_CELL(output_2, f) = output_5;
                TB_CELL(state_carry_2, f) = state_0;
            }
            tb_barrier();
            tb_matmul(tile, memory_4_gates_0, output_2, memory_4_gates_weight_packed_0, 1, 32, 96, TB_IN_PLACE);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec memory_0 = tb_where(TB_CELL(starts_0, 0), tb_splat(0.0f), TB_CELL(state_carry_3, f));
                const TbVec hidden_0 = TB_CELL(memory_4_gates_0, f);
                const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                const TbVec mul_0 = tb_sigmoid(TB_CELL(memory_4_gates_0, 32 + f)) * (candidate_0 - memory_0);
                const TbVec state_0 = memory_0 + mul_0;
                const TbVec output_4 = TB_CELL(output_2, f);
                const TbVec mul_1 = tb_sigmoid(TB_CELL(memory_4_gates_0, 64 + f)) * (state_0 - output_4);
                const TbVec output_5 = output_4 + mul_1;
                TB_CELL(last_state_3, f) = state_0;
                TB_CELL(output_3, f) = output_5;
                TB_CELL(state_carry_3, f) = state_0;
            }
            tb_barrier();
            tb_matmul(tile, actor_0, output_3, actor_weight_packed_0, 1, 32, 3, TB_IN_PLACE);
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
            TB_STEP(tile, outcome_0, env_state_0 + (size_t)tile.first * TB_ENV_BYTES, action_0, 1, 4, run_seed_0[0], 0xe211f211u, evaluate_round_0[0] * 32 + t);
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec reward_1 = TB_CELL(outcome_0, 0);
                const TbVec field_1 = tb_max(TB_CELL(outcome_0, 1), TB_CELL(outcome_0, 2));
                TB_CELL(field_0, 0) = field_1;
                TB_CELL(reward_0, 0) = reward_1;
            }
            tb_barrier();
            tb_reset(tile, ended_0, env_state_0 + (size_t)tile.first * TB_ENV_BYTES, field_0, run_seed_0[0], 0x64961d7cu, evaluate_round_0[0] * 32 + t);
            tb_write(tile, evaluate_done_0, field_0, 1, 1, t, 32);
            tb_write(tile, evaluate_reward_0, reward_0, 1, 1, t, 32);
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
        tb_write(tile, memory_3_state_1_0, last_state_2, 32, 32, 0, 1);
        tb_write(tile, memory_4_state_1_0, last_state_3, 32, 32, 0, 1);
        tb_write(tile, rollout_running_0, last_running_0, 1, 1, 0, 1);
        tb_barrier();
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 23
 * Cut: it has no rows, and the kernel before has
 * Tasks: 1
 * Cost: 1 FLOP, 8 B
 */
TB_KERNEL(tb_evaluate_3_tensors, 1) {
    TB_KERNEL_BEGIN(1);
    if (task < 1) {
        int64_t *const evaluate_round_0 = (int64_t *)(arena + 3587392); /* variable */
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
 * Tasks: 256
 * Tiles: 256, each 16 rows by 1 steps of a rollout of 4096 by 1
 * A task's memory: 192 B fast, 0 B slow
 * Cost: 4.1 kFLOP, 246 kB
 */
TB_KERNEL(tb_init_1_rollout, 1) {
    TB_KERNEL_BEGIN(1);
    enum { LANES = 16 };
    TB_TASK_MEMORY(192, 0, 0);
    char *const env_state_0 = (char *)(arena + 15616); /* variable [4096][56] */
    int64_t *const run_seed_0 = (int64_t *)(arena + 2538176); /* variable */
    float *const rollout_running_0 = (float *)(arena + 2521600); /* variable [4096] */
    float *const all_0 = (float *)(fast + 0); /* [1][LANES] */
    float *const reset_0 = (float *)(fast + 64); /* [1][LANES] */
    float *const last_reset_0 = (float *)(fast + 128); /* [1][LANES] */
    float *const sub_0 = (float *)(fast + 0); /* [1][LANES] */

    TB_ROLLED
    for (int index = task * 1, end = tb_least(index + 1, 256); index < end; index++) {
        const TbTile tile = tb_row_tile(LANES, THREADS, index * LANES, 4096, index == task * 1);
        const int start = 0;
        TB_ROLLED
        for (int t = start; t < start + 1; t += 1) {
            TB_CELLS(f, 1) {
                TB_CELL(all_0, 0) = tb_splat(1.0f);
            }
            tb_barrier();
            tb_reset(tile, reset_0, env_state_0 + (size_t)tile.first * TB_ENV_BYTES, all_0, run_seed_0[0], 0x9517d021u, 0LL * 1 + t);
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
 * Tasks: 4
 * Cost: 32.4 kFLOP, 64.8 kB
 */
TB_KERNEL(tb_init_2_tensors, 1) {
    TB_KERNEL_BEGIN(1);
    if (task < 1) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 2538176); /* variable */
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        {
            const int64_t run_seed_1 = run_seed_0[0];
            TB_RUNS(f, 0, 3776) {
                const TbVec random_0 = tb_random(run_seed_0[0], 0x377486a0u, 0LL, tb_splat(0), tb_splat(0.0f), tb_count_from(f));
                const TbVec add_0 = -0.13018891f + (random_0 * 0.26037782f);
                TB_RUN(encoder_weight_0, f) = add_0;
            }
        }
    } else if (task < 2) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 2538176); /* variable */
        float *const memory_1_gates_weight_0 = (float *)(arena + 244992); /* variable [96][32] */
        float *const memory_2_gates_weight_0 = (float *)(arena + 781568); /* variable [96][32] */
        float *const memory_3_gates_weight_0 = (float *)(arena + 1318144); /* variable [96][32] */
        float *const memory_4_gates_weight_0 = (float *)(arena + 1854720); /* variable [96][32] */
        {
            const int64_t run_seed_1 = run_seed_0[0];
            TB_RUNS(f, 0, 3072) {
                const TbVec iota_0 = tb_count_from(f);
                const TbVec random_0 = tb_random(run_seed_0[0], 0x89f490b6u, 0LL, tb_splat(0), tb_splat(0.0f), iota_0);
                const TbVec add_0 = -0.17677669f + (random_0 * 0.35355338f);
                const TbVec random_1 = tb_random(run_seed_0[0], 0x8ee0fcebu, 0LL, tb_splat(0), tb_splat(0.0f), iota_0);
                const TbVec add_1 = -0.17677669f + (random_1 * 0.35355338f);
                const TbVec random_2 = tb_random(run_seed_0[0], 0x69d435fcu, 0LL, tb_splat(0), tb_splat(0.0f), iota_0);
                const TbVec add_2 = -0.17677669f + (random_2 * 0.35355338f);
                const TbVec random_3 = tb_random(run_seed_0[0], 0xcd516a49u, 0LL, tb_splat(0), tb_splat(0.0f), iota_0);
                const TbVec add_3 = -0.17677669f + (random_3 * 0.35355338f);
                TB_RUN(memory_1_gates_weight_0, f) = add_0;
                TB_RUN(memory_2_gates_weight_0, f) = add_1;
                TB_RUN(memory_3_gates_weight_0, f) = add_2;
                TB_RUN(memory_4_gates_weight_0, f) = add_3;
            }
        }
    } else if (task < 3) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 2538176); /* variable */
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        {
            const int64_t run_seed_1 = run_seed_0[0];
            TB_RUNS(f, 0, 96) {
                const TbVec random_0 = tb_random(run_seed_0[0], 0xa9ce69cdu, 0LL, tb_splat(0), tb_splat(0.0f), tb_count_from(f));
                const TbVec add_0 = -0.17677669f + (random_0 * 0.35355338f);
                TB_RUN(actor_weight_0, f) = add_0;
            }
        }
    } else if (task < 4) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 2538176); /* variable */
        float *const critic_weight_0 = (float *)(arena + 384); /* variable [1][32] */
        {
            const int64_t run_seed_1 = run_seed_0[0];
            TB_RUNS(f, 0, 32) {
                const TbVec random_0 = tb_random(run_seed_0[0], 0x96fb63e2u, 0LL, tb_splat(0), tb_splat(0.0f), tb_count_from(f));
                const TbVec add_0 = -0.17677669f + (random_0 * 0.35355338f);
                TB_RUN(critic_weight_0, f) = add_0;
            }
        }
    }
    TB_KERNEL_END();
}
