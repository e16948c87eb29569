/* The CUDA kernels that Tabula generated for the spec "breakout". Edit the spec, not this file. */
#include <tabula/cuda/cuda.h>

#include "environment.h"

#include <tabula/tile_env.h>

#if TB_PLAN == 0 /* CUDA in bf16 with 227 KiB of shared memory */
#include <tabula/cuda/fragment.h>

/*
 * Spec lines: 17-18
 * Cut: it begins the entry
 * Tasks: 5, each a block of 256 threads
 * Cost: 0 FLOP, 62.7 kB, an estimated 3.02 us
 */
TB_KERNEL(tb_train_1_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        float *const encoder_weight_packed_0 = (float *)(arena + 1086208); /* [32][64] */
        tb_pack(encoder_weight_packed_0, encoder_weight_0, 0, 32, 118, 32, true);
    } else if (task < 2) {
        float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
        float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1094400); /* [96][16] */
        tb_pack(memory_1_gates_weight_packed_0, memory_1_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 3) {
        float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
        float *const memory_2_gates_weight_packed_0 = (float *)(arena + 1100544); /* [96][16] */
        tb_pack(memory_2_gates_weight_packed_0, memory_2_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 4) {
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        float *const actor_weight_packed_0 = (float *)(arena + 1106688); /* [16][16] */
        tb_pack(actor_weight_packed_0, actor_weight_0, 0, 3, 32, 3, true);
    } else if (task < 5) {
        float *const critic_weight_0 = (float *)(arena + 384); /* variable [1][32] */
        float *const critic_weight_packed_0 = (float *)(arena + 1107712); /* [16][16] */
        tb_pack(critic_weight_packed_0, critic_weight_0, 0, 1, 32, 1, true);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 23, 25
 * Cut: every tile reads critic_weight_packed, which the kernel before computes
 * Tasks: 64, each a block of 128 threads, divided among up to 64 ranks
 * Schedule: values=registers axis=rows lanes=16 weights=resident warps=4 groups=1 width=4 rows=0 recomputed=0 ahead=0 threads=128 tasks=64
 * Tiles: 64, each 16 rows by 32 steps of a rollout of 1024 by 32
 * A task's memory: 19.4 kB shared, 0 B of workspace
 * Cost: 801 MFLOP, 10.5 MB, an estimated 95.8 us
 */
TB_KERNEL(tb_train_2_rollout, 128) {
    TB_KERNEL_BEGIN(128);
    enum { LANES = 16 };
    TB_TASK_MEMORY(19392, 0, 0);
    int64_t *const run_iteration_0 = (int64_t *)(arena + 428608); /* variable */
    int64_t *const run_seed_0 = (int64_t *)(arena + 428800); /* variable */
    char *const env_state_0 = (char *)(arena + 15616); /* variable [1024][56] */
    float *const rollout_running_0 = (float *)(arena + 424512); /* variable [1024] */
    float *const rollout_episode_length_0 = (float *)(arena + 399872); /* variable [1024] */
    float *const rollout_episode_low_length_0 = (float *)(arena + 408064); /* variable [1024] */
    float *const rollout_latest_length_0 = (float *)(arena + 416256); /* variable [1024] */
    float *const rollout_episode_return_0 = (float *)(arena + 403968); /* variable [1024] */
    float *const rollout_episode_low_return_0 = (float *)(arena + 412160); /* variable [1024] */
    float *const rollout_latest_return_0 = (float *)(arena + 420352); /* variable [1024] */
    float *const memory_1_state_1_0 = (float *)(arena + 85248); /* variable [1024][32] */
    float *const memory_1_state_1_1 = (float *)(arena + 1108736); /* [1024][32] */
    float *const memory_2_state_1_0 = (float *)(arena + 228608); /* variable [1024][32] */
    float *const memory_2_state_1_1 = (float *)(arena + 1239808); /* [1024][32] */
    float *const first_0 = (float *)(arena + 1370880); /* [1024][32] */
    float *const obs_0 = (float *)(arena + 1501952); /* [1024][32][64], 118 features in bf16 */
    float *const encoder_weight_packed_0 = (float *)(arena + 1086208); /* [32][64] */
    float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1094400); /* [96][16] */
    float *const memory_2_gates_weight_packed_0 = (float *)(arena + 1100544); /* [96][16] */
    float *const actor_weight_packed_0 = (float *)(arena + 1106688); /* [16][16] */
    float *const critic_weight_packed_0 = (float *)(arena + 1107712); /* [16][16] */
    float *const critic_0 = (float *)(arena + 9890560); /* [1024][32][1] */
    float *const action_0 = (float *)(arena + 10021632); /* [1024][32] */
    float *const terminated_0 = (float *)(arena + 10152704); /* [1024][32] */
    float *const truncated_0 = (float *)(arena + 10283776); /* [1024][32] */
    float *const field_0 = (float *)(arena + 10414848); /* [1024][32] */
    float *const log_prob_0 = (float *)(arena + 10545920); /* [1024][32] */
    float *const all_ended_parts_0 = (float *)(arena + 10676992); /* [64][16] */
    float *const sum_parts_0 = (float *)(arena + 10681088); /* [64][16] */
    float *const all_value_parts_0 = (float *)(arena + 10685184); /* [64][16] */
    float *const next_value_0 = (float *)(arena + 10689280); /* [1024][32] */
    float *const all_length_parts_0 = (float *)(arena + 10820352); /* [64][16] */
    float *const all_length_parts_1 = (float *)(arena + 10824448); /* [64][16] */
    float *const sum_parts_1 = (float *)(arena + 10828544); /* [64][16] */
    float *const all_total_parts_0 = (float *)(arena + 10832640); /* [64][16] */
    float *const all_waited_parts_0 = (float *)(arena + 10836736); /* [64][16] */
    using Block = TbBlock<4, 1, 16, 32, TB_ALONG_ROWS, false>;
    auto tile_at = [](int index) { return TbTile{LANES, THREADS, TB_ALONG_ROWS, index * 16, 16}; };
    char *const environments_0 = (char *)(shared + 512);
    const TbOperandTile<118, 1> obs_1 = {shared + 13760};
    const TbOperandTile<32, 1> encoder_0 = {shared + 18112};
    const TbOperandTile<32, 1> output_0 = {shared + 13760};
    float *const first_1 = (float *)(shared + 13696);
    float running_carry_0[1] = {};
    float state_carry_0[4] = {};
    const TbOperandTile<32, 1> output_1 = {shared + 15040};
    float state_carry_1[4] = {};
    float *const action_1 = (float *)(shared + 16320);
    float *const actor_0 = (float *)(shared + 13760);
    float view_0[1] = {};
    float *const all_0 = (float *)(shared + 14784);
    float *const used_0 = (float *)(shared + 18112);
    const TbOperandTile<118, 1> raw_0 = {shared + 13760};
    const TbOperandTile<32, 1> encoder_1 = {shared + 18112};
    const TbOperandTile<32, 1> output_2 = {shared + 13760};
    const TbOperandTile<32, 1> output_3 = {shared + 15040};
    float *const ended_0 = (float *)(shared + 13696);
    float *const ended_1 = (float *)(shared + 13760);
    float running_carry_1[1] = {};
    float where_carry_0[1] = {};
    float latest_carry_0[1] = {};
    float running_carry_2[1] = {};
    float where_carry_1[1] = {};
    float latest_carry_1[1] = {};
    float *const critic_1 = (float *)(shared + 14272);
    float *const all_ended_0 = (float *)(shared + 0);
    float *const ended_2 = (float *)(shared + 1408);
    float *const sum_0 = (float *)(shared + 64);
    float *const all_1 = (float *)(shared + 3456);
    float *const all_value_0 = (float *)(shared + 128);
    float *const critic_2 = (float *)(shared + 5504);
    float critic_carry_0[1] = {};
    float *const all_2 = (float *)(shared + 7552);
    float *const cut_off_0 = (float *)(shared + 9600);
    float *const critic_3 = (float *)(shared + 13760);
    float value_0[1] = {};
    float *const value_1 = (float *)(shared + 11648);
    float *const all_length_0 = (float *)(shared + 192);
    float *const all_waited_0 = (float *)(shared + 256);
    float *const sum_1 = (float *)(shared + 320);
    float *const all_length_1 = (float *)(shared + 384);
    float *const all_total_0 = (float *)(shared + 448);
    const TbTile tile = tile_at(0);
    {
        const int64_t run_iteration_1 = run_iteration_0[0];
        const int64_t run_seed_1 = run_seed_0[0];
        const int t = 0;
        if (const Block at(tile, t); true) {
            tb_fill(at, all_ended_0, 16, 0.0f);
            tb_fill(at, sum_0, 16, 0.0f);
            tb_fill(at, all_value_0, 16, 0.0f);
            tb_fill(at, all_length_0, 16, -TB_INFINITY);
            tb_fill(at, all_waited_0, 16, -TB_INFINITY);
            tb_fill(at, sum_1, 16, 0.0f);
            tb_fill(at, all_length_1, 16, 0.0f);
            tb_fill(at, all_total_0, 16, 0.0f);
        }
    }
    tb_await_operands();
    tb_barrier();
    TB_ROLLED
    for (int first = task * 1, tiles = 1, nth = 0; nth < tiles; nth++) {
        const int index = first + nth;
        const TbTile tile = tile_at(index);
        {
            const int64_t run_iteration_1 = run_iteration_0[0];
            const int64_t run_seed_1 = run_seed_0[0];
            const int t = 0;
            if (const Block at(tile, t); true) {
                tb_copy_environments(tile, environments_0, tb_env_of_lane(env_state_0, tile.first));
            }
            if (const TbByLane<Block> at(tile, t); at.active()) {
                float rollout_running_1[1];
                tb_read(at, rollout_running_1, TbArray<TB_AS_FP32, 1, 1, false>(rollout_running_0), 0);
                float rollout_episode_length_1[1];
                tb_read(at, rollout_episode_length_1, TbArray<TB_AS_FP32, 1, 1, false>(rollout_episode_length_0), 0);
                float rollout_episode_low_length_1[1];
                tb_read(at, rollout_episode_low_length_1, TbArray<TB_AS_FP32, 1, 1, false>(rollout_episode_low_length_0), 0);
                float rollout_latest_length_1[1];
                tb_read(at, rollout_latest_length_1, TbArray<TB_AS_FP32, 1, 1, false>(rollout_latest_length_0), 0);
                float rollout_episode_return_1[1];
                tb_read(at, rollout_episode_return_1, TbArray<TB_AS_FP32, 1, 1, false>(rollout_episode_return_0), 0);
                float rollout_episode_low_return_1[1];
                tb_read(at, rollout_episode_low_return_1, TbArray<TB_AS_FP32, 1, 1, false>(rollout_episode_low_return_0), 0);
                float rollout_latest_return_1[1];
                tb_read(at, rollout_latest_return_1, TbArray<TB_AS_FP32, 1, 1, false>(rollout_latest_return_0), 0);
                TB_EACH(i, 1) {
                    running_carry_0[i] = rollout_running_1[i];
                    running_carry_1[i] = rollout_episode_length_1[i];
                    where_carry_0[i] = rollout_episode_low_length_1[i];
                    latest_carry_0[i] = rollout_latest_length_1[i];
                    running_carry_2[i] = rollout_episode_return_1[i];
                    where_carry_1[i] = rollout_episode_low_return_1[i];
                    latest_carry_1[i] = rollout_latest_return_1[i];
                }
                float row_0[1];
                tb_rows(at, row_0);
                TB_EACH(i, 1) {
                    view_0[i] = row_0[i];
                }
            }
            if (const TbFragment<Block, 32, 4, 1, 0> at(tile, t); at.active()) {
                float memory_1_state_1_2[4];
                tb_read(at, memory_1_state_1_2, TbArray<TB_AS_FP32, 32, 32, false>(memory_1_state_1_0), 0);
                tb_write(at, TbArray<TB_AS_FP32, 32, 32, false>(memory_1_state_1_1), 0, memory_1_state_1_2);
                TB_EACH(i, 4) {
                    state_carry_0[i] = memory_1_state_1_2[i];
                }
                float memory_2_state_1_2[4];
                tb_read(at, memory_2_state_1_2, TbArray<TB_AS_FP32, 32, 32, false>(memory_2_state_1_0), 0);
                tb_write(at, TbArray<TB_AS_FP32, 32, 32, false>(memory_2_state_1_1), 0, memory_2_state_1_2);
                TB_EACH(i, 4) {
                    state_carry_1[i] = memory_2_state_1_2[i];
                }
            }
        }
        tb_barrier();
        {
            const int64_t run_iteration_1 = run_iteration_0[0];
            const int64_t run_seed_1 = run_seed_0[0];
            const TbStationaryWeights<TbFragment<Block, 32, 4, 1, 0>, 1, TbOperandTile<118, 1>::DEPTH> encoder_weight_0({tile, 0}, encoder_weight_packed_0);
            const TbStationaryWeights<TbFragment<Block, 32, 4, 1, 0>, 3, TbOperandTile<32, 1>::DEPTH> memory_1_gates_weight_0({tile, 0}, memory_1_gates_weight_packed_0);
            const TbStationaryWeights<TbFragment<Block, 32, 4, 1, 0>, 3, TbOperandTile<32, 1>::DEPTH> memory_2_gates_weight_0({tile, 0}, memory_2_gates_weight_packed_0);
            const TbStationaryWeights<TbFragment<Block, 8, 1, 1, 0>, 1, TbOperandTile<32, 1>::DEPTH> actor_weight_0({tile, 0}, actor_weight_packed_0);
            const TbStationaryWeights<TbFragment<Block, 8, 1, 1, 0>, 1, TbOperandTile<32, 1>::DEPTH> critic_weight_0({tile, 0}, critic_weight_packed_0);
            TB_ROLLED
            for (int t = 0; t < 32; t += 1) {
                if (const Block at(tile, t); true) {
                    tb_observe_operand<3>(at, obs_1, environments_0, TB_NONE, (int64_t *)(arena + 1086144), run_iteration_1 * 32 + t);
                }
                float log_0[1] = {};
                float log_1[1] = {};
                float log_2[1] = {};
                if (const TbByLane<Block> at(tile, t); at.active()) {
                    float first_2[1];
                    TB_EACH(i, 1) {
                        const float value_2 = 0.0f;
                        value_0[i] = value_2;
                        const float earlier_0 = running_carry_0[i];
                        first_2[i] = 1.0f - earlier_0;
                    }
                    tb_store(at, first_1, first_2, [=](int f) { f = 0; return f; });
                    tb_write(at, TbArray<TB_AS_FP32, 1, 1, true>(first_0), 0, first_2);
                    float random_0[1];
                    tb_steps(at, random_0);
                    float view_1[1];
                    TB_EACH(i, 1) {
                        view_1[i] = view_0[i];
                    }
                    float iota_0[1];
                    tb_by_feature(at, iota_0, [=](int f) { f = 0; return (float)f; });
                    float random_1[1];
                    TB_EACH(i, 1) {
                        random_1[i] = tb_random_lane(run_seed_1, 0x5f82e3b7u, run_iteration_1 * 32 + (int)random_0[i], view_1[i], iota_0[i]);
                    }
                    float log_3[1];
                    TB_EACH(i, 1) {
                        log_3[i] = tb_log(random_1[i]);
                    }
                    float neg_0[1];
                    TB_EACH(i, 1) {
                        neg_0[i] = tb_neg(log_3[i]);
                    }
                    TB_EACH(i, 1) {
                        log_0[i] = tb_log(neg_0[i]);
                    }
                    float random_2[1];
                    tb_steps(at, random_2);
                    float view_2[1];
                    TB_EACH(i, 1) {
                        view_2[i] = view_0[i];
                    }
                    float iota_1[1];
                    tb_by_feature(at, iota_1, [=](int f) { f = 1; return (float)f; });
                    float random_3[1];
                    TB_EACH(i, 1) {
                        random_3[i] = tb_random_lane(run_seed_1, 0x5f82e3b7u, run_iteration_1 * 32 + (int)random_2[i], view_2[i], iota_1[i]);
                    }
                    float log_4[1];
                    TB_EACH(i, 1) {
                        log_4[i] = tb_log(random_3[i]);
                    }
                    float neg_1[1];
                    TB_EACH(i, 1) {
                        neg_1[i] = tb_neg(log_4[i]);
                    }
                    TB_EACH(i, 1) {
                        log_1[i] = tb_log(neg_1[i]);
                    }
                    float random_4[1];
                    tb_steps(at, random_4);
                    float view_3[1];
                    TB_EACH(i, 1) {
                        view_3[i] = view_0[i];
                    }
                    float iota_2[1];
                    tb_by_feature(at, iota_2, [=](int f) { f = 2; return (float)f; });
                    float random_5[1];
                    TB_EACH(i, 1) {
                        random_5[i] = tb_random_lane(run_seed_1, 0x5f82e3b7u, run_iteration_1 * 32 + (int)random_4[i], view_3[i], iota_2[i]);
                    }
                    float log_5[1];
                    TB_EACH(i, 1) {
                        log_5[i] = tb_log(random_5[i]);
                    }
                    float neg_2[1];
                    TB_EACH(i, 1) {
                        neg_2[i] = tb_neg(log_5[i]);
                    }
                    TB_EACH(i, 1) {
                        log_2[i] = tb_log(neg_2[i]);
                    }
                }
                tb_barrier();
                if (const Block at(tile, t); true) {
                    tb_write_operand(at, TbArray<TB_AS_BF16, 118, 64, true>(obs_0), obs_1);
                }
                float encoder_2[4] = {};
                if (const TbFragment<Block, 32, 4, 1, 0> at(tile, t); at.active()) {
                    float encoder_3[1][4];
                    TB_EACH(i, 4) encoder_3[0][i] = 0.0f;
                    tb_multiply_stationary(at, encoder_3, obs_1, encoder_weight_0);
                    TB_EACH(i, 4) {
                        encoder_2[i] = encoder_3[0][i];
                    }
                    tb_pack_fragment<false>(at, encoder_0, 0, encoder_2);
                }
                tb_barrier();
                float state_0[4] = {};
                float output_4[4] = {};
                if (const TbFragment<Block, 32, 4, 1, 0> at(tile, t); at.active()) {
                    float earlier_1[4];
                    TB_EACH(i, 4) {
                        earlier_1[i] = state_carry_0[i];
                    }
                    float memory_1_gates_0[3][4];
                    TB_EACH(i, 4) memory_1_gates_0[0][i] = 0.0f;
                    TB_EACH(i, 4) memory_1_gates_0[1][i] = 0.0f;
                    TB_EACH(i, 4) memory_1_gates_0[2][i] = 0.0f;
                    tb_multiply_stationary(at, memory_1_gates_0, encoder_0, memory_1_gates_weight_0);
                    float memory_1_gates_1[4];
                    float sigmoid_0[4];
                    float candidate_0[4];
                    TB_EACH(i, 4) {
                        const float memory_1_gates_2 = memory_1_gates_0[0][i];
                        const float memory_1_gates_3 = memory_1_gates_0[1][i];
                        memory_1_gates_1[i] = memory_1_gates_0[2][i];
                        sigmoid_0[i] = tb_quick_sigmoid(memory_1_gates_3);
                        const float le_0 = tb_le(0.0f, memory_1_gates_2);
                        const float add_0 = memory_1_gates_2 + 0.5f;
                        const float sigmoid_1 = tb_quick_sigmoid(memory_1_gates_2);
                        candidate_0[i] = tb_where(le_0, add_0, sigmoid_1);
                    }
                    float view_4[4];
                    tb_load(at, view_4, first_1, [=](int f) { f = 0; return f; });
                    TB_EACH(i, 4) {
                        const float memory_0 = tb_where(view_4[i], 0.0f, earlier_1[i]);
                        const float gap_0 = candidate_0[i] - memory_0;
                        state_0[i] = tb_fma(sigmoid_0[i], gap_0, memory_0);
                        state_carry_0[i] = state_0[i];
                        const float sigmoid_2 = tb_quick_sigmoid(memory_1_gates_1[i]);
                        const float gap_1 = state_0[i] - encoder_2[i];
                        output_4[i] = tb_fma(sigmoid_2, gap_1, encoder_2[i]);
                    }
                    tb_pack_fragment<false>(at, output_0, 0, output_4);
                }
                tb_barrier();
                float state_1[4] = {};
                if (const TbFragment<Block, 32, 4, 1, 0> at(tile, t); at.active()) {
                    float earlier_2[4];
                    TB_EACH(i, 4) {
                        earlier_2[i] = state_carry_1[i];
                    }
                    float memory_2_gates_0[3][4];
                    TB_EACH(i, 4) memory_2_gates_0[0][i] = 0.0f;
                    TB_EACH(i, 4) memory_2_gates_0[1][i] = 0.0f;
                    TB_EACH(i, 4) memory_2_gates_0[2][i] = 0.0f;
                    tb_multiply_stationary(at, memory_2_gates_0, output_0, memory_2_gates_weight_0);
                    float memory_2_gates_1[4];
                    float sigmoid_3[4];
                    float candidate_1[4];
                    TB_EACH(i, 4) {
                        const float memory_2_gates_2 = memory_2_gates_0[0][i];
                        const float memory_2_gates_3 = memory_2_gates_0[1][i];
                        memory_2_gates_1[i] = memory_2_gates_0[2][i];
                        sigmoid_3[i] = tb_quick_sigmoid(memory_2_gates_3);
                        const float le_1 = tb_le(0.0f, memory_2_gates_2);
                        const float add_1 = memory_2_gates_2 + 0.5f;
                        const float sigmoid_4 = tb_quick_sigmoid(memory_2_gates_2);
                        candidate_1[i] = tb_where(le_1, add_1, sigmoid_4);
                    }
                    float view_5[4];
                    tb_load(at, view_5, first_1, [=](int f) { f = 0; return f; });
                    float output_5[4];
                    TB_EACH(i, 4) {
                        const float memory_1 = tb_where(view_5[i], 0.0f, earlier_2[i]);
                        const float gap_2 = candidate_1[i] - memory_1;
                        state_1[i] = tb_fma(sigmoid_3[i], gap_2, memory_1);
                        state_carry_1[i] = state_1[i];
                        const float sigmoid_5 = tb_quick_sigmoid(memory_2_gates_1[i]);
                        const float gap_3 = state_1[i] - output_4[i];
                        output_5[i] = tb_fma(sigmoid_5, gap_3, output_4[i]);
                    }
                    tb_pack_fragment<false>(at, output_1, 0, output_5);
                }
                tb_barrier();
                if (const TbFragment<Block, 8, 1, 1, 0> at(tile, t); at.active()) {
                    float actor_1[1][4];
                    TB_EACH(i, 4) actor_1[0][i] = 0.0f;
                    tb_multiply_stationary(at, actor_1, output_1, actor_weight_0);
                    float actor_2[4];
                    TB_EACH(i, 4) {
                        actor_2[i] = actor_1[0][i];
                    }
                    tb_store(at, actor_0, actor_2, [=](int f) { return f; });
                    float critic_4[1][4];
                    TB_EACH(i, 4) critic_4[0][i] = 0.0f;
                    tb_multiply_stationary(at, critic_4, output_1, critic_weight_0);
                    float critic_5[4];
                    TB_EACH(i, 4) {
                        critic_5[i] = critic_4[0][i];
                    }
                    tb_store(at, critic_1, critic_5, [=](int f) { return f; });
                }
                __syncwarp();
                bool vote_0 = false;
                float cut_off_1[1] = {};
                if (const TbByLane<Block> at(tile, t); at.active()) {
                    float critic_6[1];
                    tb_load(at, critic_6, critic_1, [=](int f) { f = 0; return f; });
                    tb_write(at, TbArray<TB_AS_FP32, 1, 1, true>(critic_0), 0, critic_6);
                    tb_save(at, critic_2, critic_6, 16, t);
                    float actor_3[1];
                    tb_load(at, actor_3, actor_0, [=](int f) { f = 0; return f; });
                    float actor_4[1];
                    tb_load(at, actor_4, actor_0, [=](int f) { f = 1; return f; });
                    float largest_0[1];
                    TB_EACH(i, 1) {
                        largest_0[i] = tb_max(actor_3[i], actor_4[i]);
                    }
                    float actor_5[1];
                    tb_load(at, actor_5, actor_0, [=](int f) { f = 2; return f; });
                    float log_probs_0[1];
                    float log_probs_1[1];
                    float log_probs_2[1];
                    float lt_0[1];
                    float lt_1[1];
                    float lt_2[1];
                    TB_EACH(i, 1) {
                        const float largest_1 = tb_max(largest_0[i], actor_5[i]);
                        const float shifted_0 = actor_3[i] - largest_1;
                        const float shifted_1 = actor_4[i] - largest_1;
                        const float shifted_2 = actor_5[i] - largest_1;
                        const float exp_0 = tb_exp(shifted_0);
                        const float exp_1 = tb_exp(shifted_1);
                        const float sum_2 = exp_0 + exp_1;
                        const float exp_2 = tb_exp(shifted_2);
                        const float sum_3 = sum_2 + exp_2;
                        const float log_6 = tb_log(sum_3);
                        log_probs_0[i] = shifted_0 - log_6;
                        log_probs_1[i] = shifted_1 - log_6;
                        log_probs_2[i] = shifted_2 - log_6;
                        const float sub_0 = log_probs_0[i] - log_0[i];
                        const float sub_1 = log_probs_1[i] - log_1[i];
                        const float largest_2 = tb_max(sub_0, sub_1);
                        const float sub_2 = log_probs_2[i] - log_2[i];
                        const float largest_3 = tb_max(largest_2, sub_2);
                        lt_0[i] = tb_lt(sub_0, largest_3);
                        lt_1[i] = tb_lt(sub_1, largest_3);
                        lt_2[i] = tb_lt(sub_2, largest_3);
                    }
                    float iota_3[1];
                    tb_by_feature(at, iota_3, [=](int f) { f = 0; return (float)f; });
                    float neg_3[1];
                    TB_EACH(i, 1) {
                        const float where_0 = tb_where(lt_0[i], TB_INFINITY, iota_3[i]);
                        neg_3[i] = tb_neg(where_0);
                    }
                    float iota_4[1];
                    tb_by_feature(at, iota_4, [=](int f) { f = 1; return (float)f; });
                    float largest_4[1];
                    TB_EACH(i, 1) {
                        const float where_1 = tb_where(lt_1[i], TB_INFINITY, iota_4[i]);
                        const float neg_4 = tb_neg(where_1);
                        largest_4[i] = tb_max(neg_3[i], neg_4);
                    }
                    float iota_5[1];
                    tb_by_feature(at, iota_5, [=](int f) { f = 2; return (float)f; });
                    float action_2[1];
                    TB_EACH(i, 1) {
                        const float where_2 = tb_where(lt_2[i], TB_INFINITY, iota_5[i]);
                        const float neg_5 = tb_neg(where_2);
                        const float largest_5 = tb_max(largest_4[i], neg_5);
                        action_2[i] = tb_neg(largest_5);
                    }
                    tb_store(at, action_1, action_2, [=](int f) { f = 0; return f; });
                    tb_step(tile, all_0, environments_0, action_1, (int64_t *)(arena + 1086144), run_seed_1, 0xa61c9b54u, run_iteration_1 * 32 + t);
                    tb_write(at, TbArray<TB_AS_FP32, 1, 1, true>(action_0), 0, action_2);
                    float all_3[1];
                    tb_load(at, all_3, all_0, [=](int f) { f = 1; return f; });
                    tb_write(at, TbArray<TB_AS_FP32, 1, 1, true>(terminated_0), 0, all_3);
                    tb_save(at, all_2, all_3, 16, t);
                    float all_4[1];
                    tb_load(at, all_4, all_0, [=](int f) { f = 2; return f; });
                    tb_write(at, TbArray<TB_AS_FP32, 1, 1, true>(truncated_0), 0, all_4);
                    float all_5[1];
                    tb_load(at, all_5, all_0, [=](int f) { f = 3; return f; });
                    tb_save(at, all_1, all_5, 16, t);
                    float ended_3[1];
                    float sub_3[1];
                    TB_EACH(i, 1) {
                        const float eq_0 = tb_eq(all_3[i], all_3[i]);
                        const float max_0 = tb_max(all_3[i], all_4[i]);
                        ended_3[i] = tb_where(eq_0, max_0, all_3[i]);
                        sub_3[i] = 1.0f - all_3[i];
                    }
                    tb_store(at, ended_0, ended_3, [=](int f) { f = 0; return f; });
                    tb_save(at, ended_2, ended_3, 16, t);
                    float eq_1[1];
                    TB_EACH(i, 1) {
                        eq_1[i] = tb_eq(all_4[i], all_4[i]);
                    }
                    float time_0[1];
                    tb_steps(at, time_0);
                    float used_1[1];
                    TB_EACH(i, 1) {
                        const float is_last_0 = tb_eq(time_0[i], 31.0f);
                        const float max_1 = tb_max(all_4[i], is_last_0);
                        cut_off_1[i] = tb_where(eq_1[i], max_1, all_4[i]);
                        used_1[i] = cut_off_1[i] * sub_3[i];
                    }
                    vote_0 = at.valid(at.lane(0)) && cut_off_1[0] != 0;
                    tb_store(at, used_0, used_1, [=](int f) { f = 0; return f; });
                    tb_save(at, cut_off_0, cut_off_1, 16, t);
                    TB_EACH(i, 1) {
                        const float earlier_3 = running_carry_1[i];
                        const float earlier_4 = where_carry_0[i];
                        const float owed_0 = earlier_4 + 1.0f;
                        const float rounded_0 = earlier_3 + owed_0;
                        const float sub_4 = rounded_0 - earlier_3;
                        const float low_0 = owed_0 - sub_4;
                        const float where_3 = tb_where(ended_3[i], 0.0f, low_0);
                        const float running_0 = tb_where(ended_3[i], 0.0f, rounded_0);
                        running_carry_1[i] = running_0;
                        where_carry_0[i] = where_3;
                        const float earlier_5 = latest_carry_0[i];
                        const float latest_0 = tb_where(ended_3[i], rounded_0, earlier_5);
                        latest_carry_0[i] = latest_0;
                    }
                    float all_6[1];
                    tb_load(at, all_6, all_0, [=](int f) { f = 0; return f; });
                    float field_1[1];
                    TB_EACH(i, 1) {
                        const float lt_3 = tb_lt(all_6[i], -1.0f);
                        const float where_4 = tb_where(lt_3, -1.0f, all_6[i]);
                        const float lt_4 = tb_lt(1.0f, where_4);
                        field_1[i] = tb_where(lt_4, 1.0f, where_4);
                    }
                    tb_write(at, TbArray<TB_AS_FP32, 1, 1, true>(field_0), 0, field_1);
                    TB_EACH(i, 1) {
                        const float earlier_6 = running_carry_2[i];
                        const float earlier_7 = where_carry_1[i];
                        const float owed_1 = earlier_7 + all_6[i];
                        const float rounded_1 = earlier_6 + owed_1;
                        const float sub_5 = rounded_1 - earlier_6;
                        const float low_1 = owed_1 - sub_5;
                        const float where_5 = tb_where(ended_3[i], 0.0f, low_1);
                        const float running_1 = tb_where(ended_3[i], 0.0f, rounded_1);
                        running_carry_2[i] = running_1;
                        where_carry_1[i] = where_5;
                        const float earlier_8 = latest_carry_1[i];
                        const float latest_1 = tb_where(ended_3[i], rounded_1, earlier_8);
                        latest_carry_1[i] = latest_1;
                    }
                    float iota_6[1];
                    tb_by_feature(at, iota_6, [=](int f) { f = 0; return (float)f; });
                    float picked_0[1];
                    TB_EACH(i, 1) {
                        const float hit_0 = tb_eq(action_2[i], iota_6[i]);
                        picked_0[i] = tb_where(hit_0, log_probs_0[i], 0.0f);
                    }
                    float iota_7[1];
                    tb_by_feature(at, iota_7, [=](int f) { f = 1; return (float)f; });
                    float log_prob_1[1];
                    TB_EACH(i, 1) {
                        const float hit_1 = tb_eq(action_2[i], iota_7[i]);
                        const float picked_1 = tb_where(hit_1, log_probs_1[i], 0.0f);
                        log_prob_1[i] = picked_0[i] + picked_1;
                    }
                    float iota_8[1];
                    tb_by_feature(at, iota_8, [=](int f) { f = 2; return (float)f; });
                    float log_prob_2[1];
                    TB_EACH(i, 1) {
                        const float hit_2 = tb_eq(action_2[i], iota_8[i]);
                        const float picked_2 = tb_where(hit_2, log_probs_2[i], 0.0f);
                        log_prob_2[i] = log_prob_1[i] + picked_2;
                    }
                    tb_write(at, TbArray<TB_AS_FP32, 1, 1, true>(log_prob_0), 0, log_prob_2);
                }
                if (__syncthreads_or(vote_0)) {
                    if (const TbByLane<Block> at(tile, t); at.active()) {
                        tb_observe_operand<1>(at, raw_0, environments_0, used_0, (int64_t *)(arena + 1086144), run_iteration_1 * 32 + t);
                    }
                    tb_barrier();
                    float encoder_4[4] = {};
                    if (const TbFragment<Block, 32, 4, 1, 0> at(tile, t); at.active()) {
                        float encoder_5[1][4];
                        TB_EACH(i, 4) encoder_5[0][i] = 0.0f;
                        tb_multiply_stationary(at, encoder_5, raw_0, encoder_weight_0);
                        TB_EACH(i, 4) {
                            encoder_4[i] = encoder_5[0][i];
                        }
                        tb_pack_fragment<false>(at, encoder_1, 0, encoder_4);
                    }
                    tb_barrier();
                    float output_6[4] = {};
                    if (const TbFragment<Block, 32, 4, 1, 0> at(tile, t); at.active()) {
                        float memory_1_gates_4[3][4];
                        TB_EACH(i, 4) memory_1_gates_4[0][i] = 0.0f;
                        TB_EACH(i, 4) memory_1_gates_4[1][i] = 0.0f;
                        TB_EACH(i, 4) memory_1_gates_4[2][i] = 0.0f;
                        tb_multiply_stationary(at, memory_1_gates_4, encoder_1, memory_1_gates_weight_0);
                        TB_EACH(i, 4) {
                            const float memory_1_gates_5 = memory_1_gates_4[0][i];
                            const float memory_1_gates_6 = memory_1_gates_4[1][i];
                            const float memory_1_gates_7 = memory_1_gates_4[2][i];
                            const float sigmoid_6 = tb_quick_sigmoid(memory_1_gates_7);
                            const float sigmoid_7 = tb_quick_sigmoid(memory_1_gates_6);
                            const float le_2 = tb_le(0.0f, memory_1_gates_5);
                            const float add_2 = memory_1_gates_5 + 0.5f;
                            const float sigmoid_8 = tb_quick_sigmoid(memory_1_gates_5);
                            const float candidate_2 = tb_where(le_2, add_2, sigmoid_8);
                            const float gap_4 = candidate_2 - state_0[i];
                            const float state_2 = tb_fma(sigmoid_7, gap_4, state_0[i]);
                            const float gap_5 = state_2 - encoder_4[i];
                            output_6[i] = tb_fma(sigmoid_6, gap_5, encoder_4[i]);
                        }
                        tb_pack_fragment<false>(at, output_2, 0, output_6);
                    }
                    tb_barrier();
                    if (const TbFragment<Block, 32, 4, 1, 0> at(tile, t); at.active()) {
                        float memory_2_gates_4[3][4];
                        TB_EACH(i, 4) memory_2_gates_4[0][i] = 0.0f;
                        TB_EACH(i, 4) memory_2_gates_4[1][i] = 0.0f;
                        TB_EACH(i, 4) memory_2_gates_4[2][i] = 0.0f;
                        tb_multiply_stationary(at, memory_2_gates_4, output_2, memory_2_gates_weight_0);
                        float output_7[4];
                        TB_EACH(i, 4) {
                            const float memory_2_gates_5 = memory_2_gates_4[0][i];
                            const float memory_2_gates_6 = memory_2_gates_4[1][i];
                            const float memory_2_gates_7 = memory_2_gates_4[2][i];
                            const float sigmoid_9 = tb_quick_sigmoid(memory_2_gates_7);
                            const float sigmoid_10 = tb_quick_sigmoid(memory_2_gates_6);
                            const float le_3 = tb_le(0.0f, memory_2_gates_5);
                            const float add_3 = memory_2_gates_5 + 0.5f;
                            const float sigmoid_11 = tb_quick_sigmoid(memory_2_gates_5);
                            const float candidate_3 = tb_where(le_3, add_3, sigmoid_11);
                            const float gap_6 = candidate_3 - state_1[i];
                            const float state_3 = tb_fma(sigmoid_10, gap_6, state_1[i]);
                            const float gap_7 = state_3 - output_6[i];
                            output_7[i] = tb_fma(sigmoid_9, gap_7, output_6[i]);
                        }
                        tb_pack_fragment<false>(at, output_3, 0, output_7);
                    }
                    tb_barrier();
                    if (const TbFragment<Block, 8, 1, 1, 0> at(tile, t); at.active()) {
                        float critic_7[1][4];
                        TB_EACH(i, 4) critic_7[0][i] = 0.0f;
                        tb_multiply_stationary(at, critic_7, output_3, critic_weight_0);
                        float critic_8[4];
                        TB_EACH(i, 4) {
                            critic_8[i] = critic_7[0][i];
                        }
                        tb_store(at, critic_3, critic_8, [=](int f) { return f; });
                    }
                    __syncwarp();
                    if (const TbByLane<Block> at(tile, t); at.active()) {
                        float critic_9[1];
                        tb_load(at, critic_9, critic_3, [=](int f) { f = 0; return f; });
                        TB_EACH(i, 1) {
                            const float value_3 = tb_where(cut_off_1[i], critic_9[i], 0.0f);
                            value_0[i] = value_3;
                        }
                    }
                    tb_barrier();
                }
                if (const TbByLane<Block> at(tile, t); at.active()) {
                    tb_reset(tile, ended_1, environments_0, ended_0, run_seed_1, 0x4a61ee8bu, run_iteration_1 * 32 + t);
                    float value_4[1];
                    TB_EACH(i, 1) {
                        value_4[i] = value_0[i];
                    }
                    tb_save(at, value_1, value_4, 16, t);
                    float ended_4[1];
                    tb_load(at, ended_4, ended_1, [=](int f) { f = 0; return f; });
                    TB_EACH(i, 1) {
                        const float running_2 = 1.0f - ended_4[i];
                        running_carry_0[i] = running_2;
                    }
                }
                tb_barrier();
            }
        }
        {
            const int64_t run_iteration_1 = run_iteration_0[0];
            const int64_t run_seed_1 = run_seed_0[0];
            const int t = 0;
            if (const TbByLane<Block> at(tile, t); at.active()) {
                TB_EACH(i, 1) {
                    const float squares_0 = 0.0f;
                    critic_carry_0[i] = squares_0;
                }
            }
        }
        tb_barrier();
        {
            const int64_t run_iteration_1 = run_iteration_0[0];
            const int64_t run_seed_1 = run_seed_0[0];
            if (TbByLane<Block>(tile, 0).active()) {
                TB_UNROLLED_BY_4
                for (int t = 31; t > -1; t -= 1) {
                    if (const TbByLane<Block> at(tile, t); true) {
                        float ended_5[1];
                        tb_restore(at, ended_5, ended_2, 16, t);
                        tb_add_samples(at, all_ended_0, 0, ended_5, TB_SUM);
                        float all_7[1];
                        tb_restore(at, all_7, all_1, 16, t);
                        tb_add_samples(at, sum_0, 0, all_7, TB_SUM);
                        float critic_10[1];
                        tb_restore(at, critic_10, critic_2, 16, t);
                        tb_add_samples(at, all_value_0, 0, critic_10, TB_SUM);
                        float later_0[1];
                        TB_EACH(i, 1) {
                            later_0[i] = critic_carry_0[i];
                            critic_carry_0[i] = critic_10[i];
                        }
                        float all_8[1];
                        tb_restore(at, all_8, all_2, 16, t);
                        float cut_off_2[1];
                        tb_restore(at, cut_off_2, cut_off_0, 16, t);
                        float value_5[1];
                        tb_restore(at, value_5, value_1, 16, t);
                        float next_value_1[1];
                        TB_EACH(i, 1) {
                            const float where_6 = tb_where(cut_off_2[i], value_5[i], later_0[i]);
                            next_value_1[i] = tb_where(all_8[i], 0.0f, where_6);
                        }
                        tb_write(at, TbArray<TB_AS_FP32, 1, 1, true>(next_value_0), 0, next_value_1);
                    }
                }
            }
        }
        tb_barrier();
        {
            const int64_t run_iteration_1 = run_iteration_0[0];
            const int64_t run_seed_1 = run_seed_0[0];
            const int t = 0;
            if (const TbByLane<Block> at(tile, t); at.active()) {
                float earlier_9[1];
                TB_EACH(i, 1) {
                    earlier_9[i] = latest_carry_0[i];
                }
                tb_add_samples(at, all_length_0, 0, earlier_9, TB_LARGEST);
                tb_add_samples(at, all_length_1, 0, earlier_9, TB_SUM);
                float lt_5[1];
                TB_EACH(i, 1) {
                    lt_5[i] = tb_lt(0.0f, earlier_9[i]);
                }
                tb_add_samples(at, sum_1, 0, lt_5, TB_SUM);
                float earlier_10[1];
                TB_EACH(i, 1) {
                    earlier_10[i] = latest_carry_1[i];
                }
                tb_add_samples(at, all_total_0, 0, earlier_10, TB_SUM);
                float waited_0[1];
                TB_EACH(i, 1) {
                    const float earlier_11 = running_carry_1[i];
                    waited_0[i] = tb_where(earlier_9[i], earlier_11, TB_INFINITY);
                }
                tb_add_samples(at, all_waited_0, 0, waited_0, TB_LARGEST);
            }
        }
        tb_barrier();
        {
            const int64_t run_iteration_1 = run_iteration_0[0];
            const int64_t run_seed_1 = run_seed_0[0];
            const int t = 0;
            if (const Block at(tile, t); true) {
                tb_copy_environments(tile, tb_env_of_lane(env_state_0, tile.first), environments_0);
            }
            if (const TbByLane<Block> at(tile, t); at.active()) {
                float earlier_12[1];
                TB_EACH(i, 1) {
                    earlier_12[i] = running_carry_0[i];
                }
                tb_write(at, TbArray<TB_AS_FP32, 1, 1, false>(rollout_running_0), 0, earlier_12);
                float earlier_13[1];
                TB_EACH(i, 1) {
                    earlier_13[i] = running_carry_1[i];
                }
                tb_write(at, TbArray<TB_AS_FP32, 1, 1, false>(rollout_episode_length_0), 0, earlier_13);
                float earlier_14[1];
                TB_EACH(i, 1) {
                    earlier_14[i] = where_carry_0[i];
                }
                tb_write(at, TbArray<TB_AS_FP32, 1, 1, false>(rollout_episode_low_length_0), 0, earlier_14);
                float earlier_15[1];
                TB_EACH(i, 1) {
                    earlier_15[i] = latest_carry_0[i];
                }
                tb_write(at, TbArray<TB_AS_FP32, 1, 1, false>(rollout_latest_length_0), 0, earlier_15);
                float earlier_16[1];
                TB_EACH(i, 1) {
                    earlier_16[i] = running_carry_2[i];
                }
                tb_write(at, TbArray<TB_AS_FP32, 1, 1, false>(rollout_episode_return_0), 0, earlier_16);
                float earlier_17[1];
                TB_EACH(i, 1) {
                    earlier_17[i] = where_carry_1[i];
                }
                tb_write(at, TbArray<TB_AS_FP32, 1, 1, false>(rollout_episode_low_return_0), 0, earlier_17);
                float earlier_18[1];
                TB_EACH(i, 1) {
                    earlier_18[i] = latest_carry_1[i];
                }
                tb_write(at, TbArray<TB_AS_FP32, 1, 1, false>(rollout_latest_return_0), 0, earlier_18);
            }
            if (const TbFragment<Block, 32, 4, 1, 0> at(tile, t); at.active()) {
                float earlier_19[4];
                TB_EACH(i, 4) {
                    earlier_19[i] = state_carry_0[i];
                }
                tb_write(at, TbArray<TB_AS_FP32, 32, 32, false>(memory_1_state_1_0), 0, earlier_19);
                float earlier_20[4];
                TB_EACH(i, 4) {
                    earlier_20[i] = state_carry_1[i];
                }
                tb_write(at, TbArray<TB_AS_FP32, 32, 32, false>(memory_2_state_1_0), 0, earlier_20);
            }
        }
        tb_barrier();
    }
    {
        const int64_t run_iteration_1 = run_iteration_0[0];
        const int64_t run_seed_1 = run_seed_0[0];
        const int t = 0;
        const int task = loops.first_task + tb_block_index();
        if (const Block at(tile, t); true) {
            tb_flush_samples<TbByLane<Block>, 1>(at, 0, all_ended_parts_0 + (size_t)task * 16, all_ended_0, TB_SUM, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 1, sum_parts_0 + (size_t)task * 16, sum_0, TB_SUM, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 2, all_value_parts_0 + (size_t)task * 16, all_value_0, TB_SUM, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 3, all_length_parts_0 + (size_t)task * 16, all_length_0, TB_LARGEST, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 4, all_waited_parts_0 + (size_t)task * 16, all_waited_0, TB_LARGEST, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 5, sum_parts_1 + (size_t)task * 16, sum_1, TB_SUM, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 6, all_length_parts_1 + (size_t)task * 16, all_length_1, TB_SUM, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 7, all_total_parts_0 + (size_t)task * 16, all_total_0, TB_SUM, true);
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 23, 25
 * Cut: ranks exchange its results
 * Tasks: 8, each a block of 256 threads, run by each of up to 64 ranks
 * Cost: 8 FLOP, 32.8 kB, an estimated 2.35 us
 */
TB_KERNEL(tb_train_2_subtotals_64, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        float *const all_ended_parts_0 = (float *)(arena + 10676992); /* [64][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [8] */
        tb_partial_sum(message_0 + 0, all_ended_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 2) {
        float *const sum_parts_0 = (float *)(arena + 10681088); /* [64][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [8] */
        tb_partial_sum(message_0 + 1, sum_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 3) {
        float *const all_value_parts_0 = (float *)(arena + 10685184); /* [64][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [8] */
        tb_partial_sum(message_0 + 2, all_value_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 4) {
        float *const sum_parts_0 = (float *)(arena + 10828544); /* [64][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [8] */
        tb_partial_sum(message_0 + 3, sum_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 5) {
        float *const all_length_parts_0 = (float *)(arena + 10824448); /* [64][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [8] */
        tb_partial_sum(message_0 + 4, all_length_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 6) {
        float *const all_total_parts_0 = (float *)(arena + 10832640); /* [64][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [8] */
        tb_partial_sum(message_0 + 5, all_total_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 7) {
        float *const all_length_parts_0 = (float *)(arena + 10820352); /* [64][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [8] */
        tb_partial_sum(message_0 + 6, all_length_parts_0, 0, 1, 64, 16, TB_LARGEST, loops.rank, loops.ranks);
    } else if (task < 8) {
        float *const all_waited_parts_0 = (float *)(arena + 10836736); /* [64][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [8] */
        tb_partial_sum(message_0 + 7, all_waited_parts_0, 0, 1, 64, 16, TB_LARGEST, loops.rank, loops.ranks);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 23, 25
 * Cut: it combines results over all the rows of the kernel before
 * Tasks: 9, each a block of 256 threads
 * Cost: 536 FLOP, 95.6 kB, an estimated 3.02 us
 */
TB_KERNEL(tb_train_3_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    TB_TASK_MEMORY(96, 0, 0);
    if (task < 1) {
        float *const metric_policy_loss_0 = (float *)(arena + 1085632); /* variable */
        float *const metric_value_loss_0 = (float *)(arena + 1085696); /* variable */
        float *const metric_entropy_0 = (float *)(arena + 1085184); /* variable */
        float *const metric_approx_kl_0 = (float *)(arena + 1085056); /* variable */
        float *const metric_clip_fraction_0 = (float *)(arena + 1085120); /* variable */
        float *const metric_explained_variance_0 = (float *)(arena + 1085376); /* variable */
        float *const metric_learning_rate_0 = (float *)(arena + 1085440); /* variable */
        float *const non_finite_1_0 = (float *)(arena + 1085760); /* variable */
        TB_ONE_ELEMENT(f, 0) {
            metric_policy_loss_0[0] = tb_splat(0.0f);
            metric_value_loss_0[0] = tb_splat(0.0f);
            metric_entropy_0[0] = tb_splat(0.0f);
            metric_approx_kl_0[0] = tb_splat(0.0f);
            metric_clip_fraction_0[0] = tb_splat(0.0f);
            metric_explained_variance_0[0] = tb_splat(0.0f);
            metric_learning_rate_0[0] = tb_splat(0.0f);
            non_finite_1_0[0] = tb_splat(0.0f);
        }
    } else if (task < 2) {
        float *const all_ended_parts_0 = (float *)(arena + 10676992); /* [64][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [8] */
        float *const all_ended_0 = (float *)(shared + 0);
        float *const sum_parts_0 = (float *)(arena + 10681088); /* [64][16] */
        float *const sum_0 = (float *)(shared + 16);
        float *const metric_episodes_0 = (float *)(arena + 1085312); /* variable */
        float *const metric_env_score_0 = (float *)(arena + 1085248); /* variable */
        float *const count_env_score_0 = (float *)(arena + 1084992); /* variable */
        if (tb_is_warp(0)) tb_combine_ranks(all_ended_0, all_ended_parts_0, 0, 1, 64, 16, TB_SUM, message_0 + 0, loops.ranks, 64);
        if (tb_is_warp(1)) tb_combine_ranks(sum_0, sum_parts_0, 0, 1, 64, 16, TB_SUM, message_0 + 1, loops.ranks, 64);
        tb_barrier();
        TB_ONE_ELEMENT(f, 2) {
            const TbVec add_0 = 0.0f + tb_splat(all_ended_0[0]);
            metric_episodes_0[0] = add_0;
        }
        TB_ONE_ELEMENT(f, 3) {
            const TbVec where_0 = tb_where(tb_splat(all_ended_0[0]), tb_splat(sum_0[0]), tb_splat(0.0f));
            const TbVec add_0 = 0.0f + where_0;
            metric_env_score_0[0] = add_0;
        }
        TB_ONE_ELEMENT(f, 4) {
            const TbVec add_0 = 0.0f + tb_splat(all_ended_0[0]);
            count_env_score_0[0] = add_0;
        }
    } else if (task < 3) {
        float *const all_value_parts_0 = (float *)(arena + 10685184); /* [64][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [8] */
        float *const all_value_0 = (float *)(shared + 0);
        float *const usual_value_0 = (float *)(arena + 1086272);
        if (tb_is_warp(0)) tb_combine_ranks(all_value_0, all_value_parts_0, 0, 1, 64, 16, TB_SUM, message_0 + 2, loops.ranks, 64);
        tb_barrier();
        TB_ONE_ELEMENT(f, 1) {
            const TbVec usual_value_1 = tb_splat(all_value_0[0]) / 32768.0f;
            usual_value_0[0] = usual_value_1;
        }
    } else if (task < 4) {
        float *const all_length_parts_0 = (float *)(arena + 10820352); /* [64][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [8] */
        float *const all_length_0 = (float *)(shared + 0);
        float *const all_waited_parts_0 = (float *)(arena + 10836736); /* [64][16] */
        float *const all_waited_0 = (float *)(shared + 16);
        float *const sum_parts_0 = (float *)(arena + 10828544); /* [64][16] */
        float *const sum_0 = (float *)(shared + 32);
        float *const all_length_parts_1 = (float *)(arena + 10824448); /* [64][16] */
        float *const all_length_1 = (float *)(shared + 48);
        float *const all_total_parts_0 = (float *)(arena + 10832640); /* [64][16] */
        float *const all_total_0 = (float *)(shared + 64);
        float *const rollout_longest_0 = (float *)(arena + 424448); /* variable */
        float *const where_0 = (float *)(shared + 80);
        float *const metric_mean_length_0 = (float *)(arena + 1085504); /* variable */
        float *const metric_mean_return_0 = (float *)(arena + 1085568); /* variable */
        if (tb_is_warp(0)) tb_combine_ranks(all_length_0, all_length_parts_0, 0, 1, 64, 16, TB_LARGEST, message_0 + 6, loops.ranks, 64);
        if (tb_is_warp(1)) tb_combine_ranks(all_waited_0, all_waited_parts_0, 0, 1, 64, 16, TB_LARGEST, message_0 + 7, loops.ranks, 64);
        if (tb_is_warp(2)) tb_combine_ranks(sum_0, sum_parts_0, 0, 1, 64, 16, TB_SUM, message_0 + 3, loops.ranks, 64);
        if (tb_is_warp(3)) tb_combine_ranks(all_length_1, all_length_parts_1, 0, 1, 64, 16, TB_SUM, message_0 + 4, loops.ranks, 64);
        if (tb_is_warp(4)) tb_combine_ranks(all_total_0, all_total_parts_0, 0, 1, 64, 16, TB_SUM, message_0 + 5, loops.ranks, 64);
        tb_barrier();
        TB_ONE_ELEMENT(f, 5) {
            const TbVec rollout_longest_1 = tb_splat(rollout_longest_0[0]);
            const TbVec where_1 = tb_where(tb_eq(rollout_longest_1, rollout_longest_1), tb_max(rollout_longest_1, tb_splat(all_length_0[0])), rollout_longest_1);
            where_0[0] = where_1;
        }
        TB_ONE_ELEMENT(f, 6) {
            const TbVec rollout_longest_1 = tb_splat(rollout_longest_0[0]);
            const TbVec where_1 = tb_where(tb_eq(rollout_longest_1, rollout_longest_1), tb_max(rollout_longest_1, tb_splat(all_length_0[0])), rollout_longest_1);
            const TbVec finished_0 = tb_where(tb_le(tb_splat(all_waited_0[0]), 2.0f * where_1), tb_splat(sum_0[0]), tb_splat(TB_NAN));
            const TbVec add_0 = 0.0f + (tb_splat(all_length_1[0]) / finished_0);
            metric_mean_length_0[0] = add_0;
        }
        TB_ONE_ELEMENT(f, 7) {
            const TbVec rollout_longest_1 = tb_splat(rollout_longest_0[0]);
            const TbVec where_1 = tb_where(tb_eq(rollout_longest_1, rollout_longest_1), tb_max(rollout_longest_1, tb_splat(all_length_0[0])), rollout_longest_1);
            const TbVec finished_0 = tb_where(tb_le(tb_splat(all_waited_0[0]), 2.0f * where_1), tb_splat(sum_0[0]), tb_splat(TB_NAN));
            const TbVec add_0 = 0.0f + (tb_splat(all_total_0[0]) / finished_0);
            metric_mean_return_0[0] = add_0;
        }
        tb_barrier();
        TB_ONE_ELEMENT(f, 8) {
            const TbVec where_1 = tb_splat(where_0[0]);
            rollout_longest_0[0] = where_1;
        }
    } else if (task < 5) {
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        float *const encoder_weight_packed_0 = (float *)(arena + 1086336); /* [32][64] */
        tb_pack(encoder_weight_packed_0, encoder_weight_0, 0, 32, 118, 32, true);
    } else if (task < 6) {
        float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
        float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1094528); /* [96][16] */
        tb_pack(memory_1_gates_weight_packed_0, memory_1_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 7) {
        float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
        float *const memory_2_gates_weight_packed_0 = (float *)(arena + 1100672); /* [96][16] */
        tb_pack(memory_2_gates_weight_packed_0, memory_2_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 8) {
        float *const critic_weight_0 = (float *)(arena + 384); /* variable [1][32] */
        float *const critic_weight_packed_0 = (float *)(arena + 1106816); /* [16][16] */
        tb_pack(critic_weight_packed_0, critic_weight_0, 0, 1, 32, 1, true);
    } else if (task < 9) {
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        float *const actor_weight_packed_0 = (float *)(arena + 10840832); /* [16][16] */
        tb_pack(actor_weight_packed_0, actor_weight_0, 0, 3, 32, 3, true);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 25
 * Cut: it begins the loop of line 25
 * Tasks: 256, each a block of 128 threads, divided among up to 64 ranks
 * Schedule: values=registers axis=time lanes=64 weights=resident rematerialise=0 warps=4 groups=2 width=4 rows=0 recomputed=0 threads=128 tasks=256
 * Tiles: 256, each 2 segments in chunks of 32 steps of a minibatch of 512 by 32
 * A task's memory: 102 kB shared, 0 B of workspace
 * Cost: 971 MFLOP, 15.3 MB, an estimated 13.3 us
 */
TB_KERNEL(tb_train_4_minibatch, 128) {
    TB_KERNEL_BEGIN(128);
    enum { LANES = 64 };
    TB_TASK_MEMORY(102160, 0, 0);
    float *const setting_gamma_0 = (float *)(arena + 428992); /* variable */
    float *const usual_value_0 = (float *)(arena + 1086272);
    float *const setting_value_clip_0 = (float *)(arena + 429312); /* variable */
    float *const setting_clip_0 = (float *)(arena + 428864); /* variable */
    float *const setting_lambda_0 = (float *)(arena + 429056); /* variable */
    float *const setting_value_coef_0 = (float *)(arena + 429376); /* variable */
    float *const setting_entropy_coef_0 = (float *)(arena + 428928); /* variable */
    int64_t *const run_seed_0 = (int64_t *)(arena + 428800); /* variable */
    int64_t *const run_iteration_0 = (int64_t *)(arena + 428608); /* variable */
    float *const obs_0 = (float *)(arena + 1501952); /* [1024][32][64], 118 features in bf16 */
    float *const first_0 = (float *)(arena + 1370880); /* [1024][32] */
    float *const encoder_weight_packed_0 = (float *)(arena + 1086336); /* [32][64] */
    float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1094528); /* [96][16] */
    float *const memory_1_state_1_0 = (float *)(arena + 1108736); /* [1024][32] */
    float *const memory_2_gates_weight_packed_0 = (float *)(arena + 1100672); /* [96][16] */
    float *const memory_2_state_1_0 = (float *)(arena + 1239808); /* [1024][32] */
    float *const terminated_0 = (float *)(arena + 10152704); /* [1024][32] */
    float *const truncated_0 = (float *)(arena + 10283776); /* [1024][32] */
    float *const next_value_0 = (float *)(arena + 10689280); /* [1024][32] */
    float *const field_0 = (float *)(arena + 10414848); /* [1024][32] */
    float *const action_0 = (float *)(arena + 10021632); /* [1024][32] */
    float *const log_prob_0 = (float *)(arena + 10545920); /* [1024][32] */
    float *const critic_0 = (float *)(arena + 9890560); /* [1024][32][1] */
    float *const critic_weight_packed_0 = (float *)(arena + 1106816); /* [16][16] */
    float *const actor_weight_packed_0 = (float *)(arena + 10840832); /* [16][16] */
    float *const summed_parts_0 = (float *)(arena + 10820352); /* [256][16] */
    float *const summed_parts_1 = (float *)(arena + 10841856); /* [256][16] */
    float *const summed_parts_2 = (float *)(arena + 10858240); /* [256][16] */
    float *const all_advantage_parts_0 = (float *)(arena + 10874624); /* [256][16] */
    float *const summed_parts_3 = (float *)(arena + 10891008); /* [256][16] */
    float *const summed_parts_4 = (float *)(arena + 10907392); /* [256][16] */
    float *const summed_parts_5 = (float *)(arena + 10923776); /* [256][16] */
    float *const all_gain_parts_0 = (float *)(arena + 10940160); /* [256][16] */
    float *const all_miss_parts_0 = (float *)(arena + 10956544); /* [256][16] */
    float *const d_critic_weight_parts_0 = (float *)(arena + 10972928); /* [256][32] */
    float *const d_actor_weight_parts_0 = (float *)(arena + 11005696); /* [256][96] */
    float *const d_memory_2_gates_weight_parts_0 = (float *)(arena + 11104000); /* [256][3072] */
    float *const d_memory_1_gates_weight_parts_0 = (float *)(arena + 14249728); /* [256][3072] */
    float *const d_encoder_weight_parts_0 = (float *)(arena + 17395456); /* [256][3776] */
    using Block = TbBlock<4, 2, 32, 32, TB_ALONG_TIME, false>;
    auto tile_at = [](int index) { return TbTile{LANES, THREADS, TB_ALONG_ROWS, index * 2, 2}; };
    const TbOperandTile<118, 1> obs_1 = {shared + 25104};
    int *const shuffle_0 = (int *)(shared + 2304);
    const TbOperandTile<32, 1> encoder_0 = {shared + 42512};
    const TbOperandTile<32, 1> output_0 = {shared + 47888};
    float *const first_1 = (float *)(shared + 47632);
    const TbOperandTile<32, 1> output_1 = {shared + 69392};
    float *const summed_0 = (float *)(shared + 0);
    float *const critic_1 = (float *)(shared + 83472);
    float *const setting_gamma_1 = (float *)(shared + 2432);
    float *const mul_0 = (float *)(shared + 2448);
    float *const usual_value_1 = (float *)(shared + 2464);
    float *const summed_1 = (float *)(shared + 256);
    float *const summed_2 = (float *)(shared + 512);
    float *const all_advantage_0 = (float *)(shared + 768);
    float *const all_gain_0 = (float *)(shared + 1024);
    float *const actor_0 = (float *)(shared + 82704);
    float *const sub_0 = (float *)(shared + 2480);
    float *const add_0 = (float *)(shared + 2496);
    float *const all_miss_0 = (float *)(shared + 1280);
    float *const setting_value_clip_1 = (float *)(shared + 2512);
    float *const summed_3 = (float *)(shared + 1536);
    float *const summed_4 = (float *)(shared + 1792);
    float *const summed_5 = (float *)(shared + 2048);
    float *const setting_clip_1 = (float *)(shared + 2528);
    const TbOperandTile<1, 1> d_value_0 = {shared + 96016};
    float *const d_all_miss_0 = (float *)(shared + 2544);
    float d_critic_weight_0[4] = {};
    const TbOperandTile<3, 1> d_shifted_0 = {shared + 99088};
    float *const d_sum_0 = (float *)(shared + 2560);
    float d_actor_weight_0[4] = {};
    const TbOperandTile<32, 3> d_memory_2_gates_0 = {shared + 82704};
    float d_memory_2_gates_weight_0[24] = {};
    const TbOperandTile<32, 3> d_memory_1_gates_0 = {shared + 69392};
    float d_memory_1_gates_weight_0[24] = {};
    const TbOperandTile<32, 1> d_encoder_0 = {shared + 47632};
    float d_encoder_weight_0[32] = {};
    float *const encoder_weight_0 = (float *)(shared + 2576);
    float *const memory_1_gates_weight_0 = (float *)(shared + 10768);
    float *const memory_2_gates_weight_0 = (float *)(shared + 16912);
    float *const critic_weight_0 = (float *)(shared + 23056);
    float *const actor_weight_0 = (float *)(shared + 24080);
    float *const sigmoid_0 = (float *)(shared + 53008);
    float *const gap_0 = (float *)(shared + 61200);
    float *const gap_1 = (float *)(shared + 65296);
    float *const gap_2 = (float *)(shared + 74512);
    float *const gap_3 = (float *)(shared + 78608);
    const TbTile tile = tile_at(0);
    tb_fetch_weights<Block, 8192>(encoder_weight_0, encoder_weight_packed_0);
    tb_fetch_weights<Block, 6144>(memory_1_gates_weight_0, memory_1_gates_weight_packed_0);
    tb_fetch_weights<Block, 6144>(memory_2_gates_weight_0, memory_2_gates_weight_packed_0);
    tb_fetch_weights<Block, 1024>(critic_weight_0, critic_weight_packed_0);
    tb_fetch_weights<Block, 1024>(actor_weight_0, actor_weight_packed_0);
    {
        const int64_t index_0 = loops.index[0];
        const int64_t run_seed_1 = run_seed_0[0];
        const int64_t run_iteration_1 = run_iteration_0[0];
        const int t = 0;
        if (const Block at(tile, t); true) {
            tb_fill(at, summed_0, 64, 0.0f);
            tb_fill(at, summed_1, 64, 0.0f);
            tb_fill(at, summed_2, 64, 0.0f);
            tb_fill(at, all_advantage_0, 64, 0.0f);
            tb_fill(at, all_gain_0, 64, 0.0f);
            tb_fill(at, all_miss_0, 64, 0.0f);
            tb_fill(at, summed_3, 64, 0.0f);
            tb_fill(at, summed_4, 64, 0.0f);
            tb_fill(at, summed_5, 64, 0.0f);
        }
        if (const TbByLane<Block> at(tile, t); at.active()) {
            float setting_gamma_2[1];
            tb_by_feature(at, setting_gamma_2, [=](int f) { f = 0; return setting_gamma_0[f]; });
            if (at.thread == 0) *setting_gamma_1 = setting_gamma_2[0];
            float usual_value_2[1];
            tb_by_feature(at, usual_value_2, [=](int f) { f = 0; return usual_value_0[f]; });
            if (at.thread == 0) *usual_value_1 = usual_value_2[0];
            float setting_value_clip_2[1];
            tb_by_feature(at, setting_value_clip_2, [=](int f) { f = 0; return setting_value_clip_0[f]; });
            if (at.thread == 0) *setting_value_clip_1 = setting_value_clip_2[0];
            float setting_clip_2[1];
            tb_by_feature(at, setting_clip_2, [=](int f) { f = 0; return setting_clip_0[f]; });
            if (at.thread == 0) *setting_clip_1 = setting_clip_2[0];
            float sub_1[1];
            float add_1[1];
            TB_EACH(i, 1) {
                sub_1[i] = 1.0f - setting_clip_2[i];
                add_1[i] = 1.0f + setting_clip_2[i];
            }
            if (at.thread == 0) *sub_0 = sub_1[0];
            if (at.thread == 0) *add_0 = add_1[0];
            float setting_lambda_1[1];
            tb_by_feature(at, setting_lambda_1, [=](int f) { f = 0; return setting_lambda_0[f]; });
            float mul_1[1];
            TB_EACH(i, 1) {
                mul_1[i] = setting_gamma_2[i] * setting_lambda_1[i];
            }
            if (at.thread == 0) *mul_0 = mul_1[0];
            float setting_value_coef_1[1];
            tb_by_feature(at, setting_value_coef_1, [=](int f) { f = 0; return setting_value_coef_0[f]; });
            float d_all_miss_1[1];
            TB_EACH(i, 1) {
                const float d_div_0 = setting_value_coef_1[i] * 0.5f;
                d_all_miss_1[i] = d_div_0 / 16384.0f;
            }
            if (at.thread == 0) *d_all_miss_0 = d_all_miss_1[0];
            float setting_entropy_coef_1[1];
            tb_by_feature(at, setting_entropy_coef_1, [=](int f) { f = 0; return setting_entropy_coef_0[f]; });
            float d_sum_1[1];
            TB_EACH(i, 1) {
                const float d_entropy_0 = -1.0f * setting_entropy_coef_1[i];
                const float d_summed_0 = d_entropy_0 / 16384.0f;
                d_sum_1[i] = 0.0f - d_summed_0;
            }
            if (at.thread == 0) *d_sum_0 = d_sum_1[0];
        }
        if (const TbPatches<Block, 1, 4, 1, 1> at(tile, t); at.active()) {
            TB_EACH(i, 4) {
                const float d_critic_weight_1 = 0.0f;
                d_critic_weight_0[i] = d_critic_weight_1;
                const float d_actor_weight_1 = 0.0f;
                d_actor_weight_0[i] = d_actor_weight_1;
            }
        }
        if (const TbPatches<Block, 6, 4, 3, 2> at(tile, t); at.active()) {
            TB_EACH(i, 24) {
                const float d_memory_2_gates_weight_1 = 0.0f;
                d_memory_2_gates_weight_0[i] = d_memory_2_gates_weight_1;
                const float d_memory_1_gates_weight_1 = 0.0f;
                d_memory_1_gates_weight_0[i] = d_memory_1_gates_weight_1;
            }
        }
        if (const TbPatches<Block, 2, 15, 2, 4> at(tile, t); at.active()) {
            TB_EACH(i, 32) {
                const float d_encoder_weight_1 = 0.0f;
                d_encoder_weight_0[i] = d_encoder_weight_1;
            }
        }
    }
    tb_await_operands();
    tb_barrier();
    TB_ROLLED
    for (int first = task * 1, tiles = 1, nth = 0; nth < tiles; nth++) {
        const int index = first + nth;
        const TbTile tile = tile_at(index);
        if (nth % 16 == 0) {
            const int64_t index_0 = loops.index[0];
            const int64_t run_seed_1 = run_seed_0[0];
            const int64_t run_iteration_1 = run_iteration_0[0];
            tb_draw<Block, 16>(shuffle_0, tile_at, index, first + tiles, [=](int row) { return tb_sample({TB_NONE, (uint64_t)run_seed_1, 0x5937a6e4u, (uint64_t)run_iteration_1, index_0, 8, 16, 1, 1, tb_seating(1, 1, 0, 1, 1)}, row, TB_SAMPLE_INDEX); });
            tb_barrier();
        }
        {
            const int64_t index_0 = loops.index[0];
            const int64_t run_seed_1 = run_seed_0[0];
            const int64_t run_iteration_1 = run_iteration_0[0];
            const int t = 0;
            if (const Block at(tile, t); true) {
                tb_fetch_operand(at, obs_1, TbArray<TB_AS_BF16, 118, 64, true>(obs_0, shuffle_0 + nth % 16 * Block::ROWS));
            }
            if (const TbByLane<Block> at(tile, t); at.active()) {
                float first_2[1];
                tb_read(at, first_2, TbArray<TB_AS_FP32, 1, 1, true>(first_0, shuffle_0 + nth % 16 * Block::ROWS), 0);
                tb_store(at, first_1, first_2, [=](int f) { f = 0; return f; });
            }
            tb_await_operands();
            tb_barrier();
            float encoder_1[16] = {};
            if (const TbFragment<Block, 32, 4, 2, 0> at(tile, t); at.active()) {
                float encoder_2[1][16];
                TB_EACH(i, 16) encoder_2[0][i] = 0.0f;
                tb_multiply<TB_FETCHED>(at, encoder_2, obs_1, encoder_weight_0);
                TB_EACH(i, 16) {
                    encoder_1[i] = encoder_2[0][i];
                }
                tb_pack_fragment<true>(at, encoder_0, 0, encoder_1);
            }
            tb_barrier();
            float memory_1_gates_0[16] = {};
            float sigmoid_1[16] = {};
            float output_2[16] = {};
            if (const TbFragment<Block, 32, 4, 2, 0> at(tile, t); at.active()) {
                float memory_1_gates_1[3][16];
                TB_EACH(i, 16) memory_1_gates_1[0][i] = 0.0f;
                TB_EACH(i, 16) memory_1_gates_1[1][i] = 0.0f;
                TB_EACH(i, 16) memory_1_gates_1[2][i] = 0.0f;
                tb_multiply<TB_FETCHED>(at, memory_1_gates_1, encoder_0, memory_1_gates_weight_0);
                float sigmoid_2[16];
                float candidate_0[16];
                TB_EACH(i, 16) {
                    memory_1_gates_0[i] = memory_1_gates_1[0][i];
                    const float memory_1_gates_2 = memory_1_gates_1[1][i];
                    const float memory_1_gates_3 = memory_1_gates_1[2][i];
                    sigmoid_1[i] = tb_quick_sigmoid(memory_1_gates_3);
                    sigmoid_2[i] = tb_quick_sigmoid(memory_1_gates_2);
                    const float le_0 = tb_le(0.0f, memory_1_gates_0[i]);
                    const float add_2 = memory_1_gates_0[i] + 0.5f;
                    const float sigmoid_3 = tb_quick_sigmoid(memory_1_gates_0[i]);
                    candidate_0[i] = tb_where(le_0, add_2, sigmoid_3);
                }
                tb_save(at, sigmoid_0, sigmoid_2);
                float view_0[16];
                tb_load(at, view_0, first_1, [=](int f) { f = 0; return f; });
                float memory_1_state_1_1[16];
                tb_read(at, memory_1_state_1_1, TbArray<TB_AS_FP32, 32, 32, false>(memory_1_state_1_0, shuffle_0 + nth % 16 * Block::ROWS), 0);
                float const_0[16];
                TB_EACH(i, 16) {
                    const_0[i] = 0.0f;
                }
                float earlier_0[16];
                tb_scan<1, TB_AFFINE, false>(at, earlier_0, memory_1_state_1_1, nullptr, [&](int i, float &state, float &slope) {
                    const float state1 = tb_where(view_0[i], const_0[i], state), slope1 = tb_where(view_0[i], 0.0f, slope);
                    const float state2 = candidate_0[i] - state1, slope2 = 0.0f - slope1;
                    const float state3 = tb_fma(sigmoid_2[i], state2, state1), slope3 = tb_fma(sigmoid_2[i], slope2, slope1);
                    state = state3, slope = slope3;
                });
                float gap_4[16];
                float gap_5[16];
                TB_EACH(i, 16) {
                    const float memory_0 = tb_where(view_0[i], 0.0f, earlier_0[i]);
                    gap_4[i] = candidate_0[i] - memory_0;
                    const float state_0 = tb_fma(sigmoid_2[i], gap_4[i], memory_0);
                    gap_5[i] = state_0 - encoder_1[i];
                    output_2[i] = tb_fma(sigmoid_1[i], gap_5[i], encoder_1[i]);
                }
                tb_save_bf16(at, gap_0, gap_4);
                tb_save_bf16(at, gap_1, gap_5);
                tb_pack_fragment<true>(at, output_0, 0, output_2);
            }
            tb_barrier();
            float memory_2_gates_0[16] = {};
            float sigmoid_4[16] = {};
            float sigmoid_5[16] = {};
            if (const TbFragment<Block, 32, 4, 2, 0> at(tile, t); at.active()) {
                float memory_2_gates_1[3][16];
                TB_EACH(i, 16) memory_2_gates_1[0][i] = 0.0f;
                TB_EACH(i, 16) memory_2_gates_1[1][i] = 0.0f;
                TB_EACH(i, 16) memory_2_gates_1[2][i] = 0.0f;
                tb_multiply<TB_FETCHED>(at, memory_2_gates_1, output_0, memory_2_gates_weight_0);
                float candidate_1[16];
                TB_EACH(i, 16) {
                    memory_2_gates_0[i] = memory_2_gates_1[0][i];
                    const float memory_2_gates_2 = memory_2_gates_1[1][i];
                    const float memory_2_gates_3 = memory_2_gates_1[2][i];
                    sigmoid_4[i] = tb_quick_sigmoid(memory_2_gates_3);
                    sigmoid_5[i] = tb_quick_sigmoid(memory_2_gates_2);
                    const float le_1 = tb_le(0.0f, memory_2_gates_0[i]);
                    const float add_3 = memory_2_gates_0[i] + 0.5f;
                    const float sigmoid_6 = tb_quick_sigmoid(memory_2_gates_0[i]);
                    candidate_1[i] = tb_where(le_1, add_3, sigmoid_6);
                }
                float view_1[16];
                tb_load(at, view_1, first_1, [=](int f) { f = 0; return f; });
                float memory_2_state_1_1[16];
                tb_read(at, memory_2_state_1_1, TbArray<TB_AS_FP32, 32, 32, false>(memory_2_state_1_0, shuffle_0 + nth % 16 * Block::ROWS), 0);
                float const_1[16];
                TB_EACH(i, 16) {
                    const_1[i] = 0.0f;
                }
                float earlier_1[16];
                tb_scan<1, TB_AFFINE, false>(at, earlier_1, memory_2_state_1_1, nullptr, [&](int i, float &state, float &slope) {
                    const float state1 = tb_where(view_1[i], const_1[i], state), slope1 = tb_where(view_1[i], 0.0f, slope);
                    const float state2 = candidate_1[i] - state1, slope2 = 0.0f - slope1;
                    const float state3 = tb_fma(sigmoid_5[i], state2, state1), slope3 = tb_fma(sigmoid_5[i], slope2, slope1);
                    state = state3, slope = slope3;
                });
                float gap_6[16];
                float gap_7[16];
                float output_3[16];
                TB_EACH(i, 16) {
                    const float memory_1 = tb_where(view_1[i], 0.0f, earlier_1[i]);
                    gap_6[i] = candidate_1[i] - memory_1;
                    const float state_1 = tb_fma(sigmoid_5[i], gap_6[i], memory_1);
                    gap_7[i] = state_1 - output_2[i];
                    output_3[i] = tb_fma(sigmoid_4[i], gap_7[i], output_2[i]);
                }
                tb_save_bf16(at, gap_2, gap_6);
                tb_save_bf16(at, gap_3, gap_7);
                tb_pack_fragment<true>(at, output_1, 0, output_3);
            }
            tb_barrier();
            float terminated_1[1] = {};
            float truncated_1[1] = {};
            float next_value_1[1] = {};
            float reward_0[1] = {};
            float action_1[1] = {};
            float log_prob_1[1] = {};
            float value_0[1] = {};
            if (const TbByLane<Block> at(tile, t); at.active()) {
                tb_read(at, terminated_1, TbArray<TB_AS_FP32, 1, 1, true>(terminated_0, shuffle_0 + nth % 16 * Block::ROWS), 0);
                tb_read(at, truncated_1, TbArray<TB_AS_FP32, 1, 1, true>(truncated_0, shuffle_0 + nth % 16 * Block::ROWS), 0);
                tb_read(at, next_value_1, TbArray<TB_AS_FP32, 1, 1, true>(next_value_0, shuffle_0 + nth % 16 * Block::ROWS), 0);
                tb_read(at, reward_0, TbArray<TB_AS_FP32, 1, 1, true>(field_0, shuffle_0 + nth % 16 * Block::ROWS), 0);
                tb_read(at, action_1, TbArray<TB_AS_FP32, 1, 1, true>(action_0, shuffle_0 + nth % 16 * Block::ROWS), 0);
                tb_read(at, log_prob_1, TbArray<TB_AS_FP32, 1, 1, true>(log_prob_0, shuffle_0 + nth % 16 * Block::ROWS), 0);
                tb_read(at, value_0, TbArray<TB_AS_FP32, 1, 1, true>(critic_0, shuffle_0 + nth % 16 * Block::ROWS), 0);
            }
            if (const TbFragment<Block, 1, 1, 1, 0> at(tile, t); at.active()) {
                float critic_2[1][8];
                TB_EACH(i, 8) critic_2[0][i] = 0.0f;
                tb_multiply<TB_FETCHED>(at, critic_2, output_1, critic_weight_0);
                float critic_3[8];
                TB_EACH(i, 8) {
                    critic_3[i] = critic_2[0][i];
                }
                tb_store(at, critic_1, critic_3, [=](int f) { return f; });
            }
            if (const TbFragment<Block, 3, 1, 1, 1> at(tile, t); at.active()) {
                float actor_1[1][8];
                TB_EACH(i, 8) actor_1[0][i] = 0.0f;
                tb_multiply<TB_FETCHED>(at, actor_1, output_1, actor_weight_0);
                float actor_2[8];
                TB_EACH(i, 8) {
                    actor_2[i] = actor_1[0][i];
                }
                tb_store(at, actor_0, actor_2, [=](int f) { return f; });
            }
            tb_barrier();
            if (const TbByLane<Block> at(tile, t); at.active()) {
                float actor_3[1];
                tb_load(at, actor_3, actor_0, [=](int f) { f = 0; return f; });
                float actor_4[1];
                tb_load(at, actor_4, actor_0, [=](int f) { f = 1; return f; });
                float largest_0[1];
                TB_EACH(i, 1) {
                    largest_0[i] = tb_max(actor_3[i], actor_4[i]);
                }
                float actor_5[1];
                tb_load(at, actor_5, actor_0, [=](int f) { f = 2; return f; });
                float exp_0[1];
                float exp_1[1];
                float exp_2[1];
                float sum_0[1];
                float log_probs_0[1];
                float log_probs_1[1];
                float log_probs_2[1];
                float probability_0[1];
                float lt_0[1];
                float where_0[1];
                float probability_1[1];
                float lt_1[1];
                float where_1[1];
                float probability_2[1];
                float lt_2[1];
                float where_2[1];
                float neg_0[1];
                TB_EACH(i, 1) {
                    const float largest_1 = tb_max(largest_0[i], actor_5[i]);
                    const float shifted_0 = actor_3[i] - largest_1;
                    const float shifted_1 = actor_4[i] - largest_1;
                    const float shifted_2 = actor_5[i] - largest_1;
                    exp_0[i] = tb_exp(shifted_0);
                    exp_1[i] = tb_exp(shifted_1);
                    const float sum_1 = exp_0[i] + exp_1[i];
                    exp_2[i] = tb_exp(shifted_2);
                    sum_0[i] = sum_1 + exp_2[i];
                    const float log_0 = tb_log(sum_0[i]);
                    log_probs_0[i] = shifted_0 - log_0;
                    log_probs_1[i] = shifted_1 - log_0;
                    log_probs_2[i] = shifted_2 - log_0;
                    probability_0[i] = tb_exp(log_probs_0[i]);
                    lt_0[i] = tb_lt(0.0f, probability_0[i]);
                    where_0[i] = tb_where(lt_0[i], log_probs_0[i], 0.0f);
                    const float mul_2 = probability_0[i] * where_0[i];
                    probability_1[i] = tb_exp(log_probs_1[i]);
                    lt_1[i] = tb_lt(0.0f, probability_1[i]);
                    where_1[i] = tb_where(lt_1[i], log_probs_1[i], 0.0f);
                    const float mul_3 = probability_1[i] * where_1[i];
                    const float sum_2 = mul_2 + mul_3;
                    probability_2[i] = tb_exp(log_probs_2[i]);
                    lt_2[i] = tb_lt(0.0f, probability_2[i]);
                    where_2[i] = tb_where(lt_2[i], log_probs_2[i], 0.0f);
                    const float mul_4 = probability_2[i] * where_2[i];
                    const float sum_3 = sum_2 + mul_4;
                    neg_0[i] = tb_neg(sum_3);
                }
                tb_add_samples(at, summed_3, 0, neg_0, TB_SUM);
                float iota_0[1];
                tb_by_feature(at, iota_0, [=](int f) { f = 0; return (float)f; });
                float hit_0[1];
                float picked_0[1];
                TB_EACH(i, 1) {
                    hit_0[i] = tb_eq(action_1[i], iota_0[i]);
                    picked_0[i] = tb_where(hit_0[i], log_probs_0[i], 0.0f);
                }
                float iota_1[1];
                tb_by_feature(at, iota_1, [=](int f) { f = 1; return (float)f; });
                float hit_1[1];
                float found_0[1];
                TB_EACH(i, 1) {
                    hit_1[i] = tb_eq(action_1[i], iota_1[i]);
                    const float picked_1 = tb_where(hit_1[i], log_probs_1[i], 0.0f);
                    found_0[i] = picked_0[i] + picked_1;
                }
                float iota_2[1];
                tb_by_feature(at, iota_2, [=](int f) { f = 2; return (float)f; });
                float hit_2[1];
                float ratio_0[1];
                float sub_2[1];
                float abs_0[1];
                TB_EACH(i, 1) {
                    hit_2[i] = tb_eq(action_1[i], iota_2[i]);
                    const float picked_2 = tb_where(hit_2[i], log_probs_2[i], 0.0f);
                    const float found_1 = found_0[i] + picked_2;
                    const float log_ratio_0 = found_1 - log_prob_1[i];
                    ratio_0[i] = tb_exp(log_ratio_0);
                    const float sub_3 = ratio_0[i] - 1.0f;
                    sub_2[i] = sub_3 - log_ratio_0;
                    abs_0[i] = tb_abs(sub_3);
                }
                tb_add_samples(at, summed_4, 0, sub_2, TB_SUM);
                float setting_clip_3[1];
                tb_by_feature(at, setting_clip_3, [=](int) { return *setting_clip_1; });
                float lt_3[1];
                TB_EACH(i, 1) {
                    lt_3[i] = tb_lt(setting_clip_3[i], abs_0[i]);
                }
                tb_add_samples(at, summed_5, 0, lt_3, TB_SUM);
                float setting_gamma_3[1];
                tb_by_feature(at, setting_gamma_3, [=](int) { return *setting_gamma_1; });
                float sub_4[1];
                float squares_0[1];
                float known_0[1];
                TB_EACH(i, 1) {
                    sub_4[i] = 1.0f - truncated_1[i];
                    squares_0[i] = 0.0f;
                    known_0[i] = tb_fma(0.0f, truncated_1[i], 1.0f);
                }
                float later_0[1];
                tb_scan<-1, TB_FORGETS, false>(at, later_0, squares_0, nullptr, [&](int i, float &state, float &slope) {
                    state = known_0[i];
                });
                float mul_5[1];
                TB_EACH(i, 1) {
                    mul_5[i] = sub_4[i] * later_0[i];
                }
                float critic_4[1];
                tb_load(at, critic_4, critic_1, [=](int f) { f = 0; return f; });
                float later_1[1];
                tb_scan<-1, TB_FORGETS, false>(at, later_1, squares_0, nullptr, [&](int i, float &state, float &slope) {
                    state = critic_4[i];
                });
                float surprise_0[1];
                float ended_0[1];
                TB_EACH(i, 1) {
                    const float where_3 = tb_where(mul_5[i], later_1[i], next_value_1[i]);
                    const float where_4 = tb_where(terminated_1[i], 0.0f, where_3);
                    const float max_0 = tb_max(terminated_1[i], truncated_1[i]);
                    const float fma_0 = tb_fma(setting_gamma_3[i], where_4, reward_0[i]);
                    surprise_0[i] = fma_0 - critic_4[i];
                    const float eq_0 = tb_eq(terminated_1[i], terminated_1[i]);
                    ended_0[i] = tb_where(eq_0, max_0, terminated_1[i]);
                }
                float mul_6[1];
                tb_by_feature(at, mul_6, [=](int) { return *mul_0; });
                float later_2[1];
                tb_scan<-1, TB_AFFINE, false>(at, later_2, squares_0, nullptr, [&](int i, float &state, float &slope) {
                    const float state1 = state * mul_6[i], slope1 = slope * mul_6[i];
                    const float state2 = tb_where(ended_0[i], squares_0[i], state1), slope2 = tb_where(ended_0[i], 0.0f, slope1);
                    const float state3 = surprise_0[i] + state2, slope3 = 0.0f + slope2;
                    state = state3, slope = slope3;
                });
                float advantage_0[1];
                TB_EACH(i, 1) {
                    const float mul_7 = later_2[i] * mul_6[i];
                    const float where_5 = tb_where(ended_0[i], 0.0f, mul_7);
                    advantage_0[i] = surprise_0[i] + where_5;
                }
                tb_add_samples(at, all_advantage_0, 0, advantage_0, TB_SUM);
                float mul_8[1];
                TB_EACH(i, 1) {
                    mul_8[i] = advantage_0[i] * advantage_0[i];
                }
                tb_add_samples(at, summed_2, 0, mul_8, TB_SUM);
                float target_0[1];
                TB_EACH(i, 1) {
                    target_0[i] = critic_4[i] + advantage_0[i];
                }
                float usual_value_3[1];
                tb_by_feature(at, usual_value_3, [=](int) { return *usual_value_1; });
                float sub_5[1];
                TB_EACH(i, 1) {
                    sub_5[i] = target_0[i] - usual_value_3[i];
                }
                tb_add_samples(at, summed_1, 0, sub_5, TB_SUM);
                float mul_9[1];
                TB_EACH(i, 1) {
                    mul_9[i] = sub_5[i] * sub_5[i];
                }
                tb_add_samples(at, summed_0, 0, mul_9, TB_SUM);
                float loses_0[1];
                TB_EACH(i, 1) {
                    loses_0[i] = tb_lt(advantage_0[i], 0.0f);
                }
                float sub_6[1];
                tb_by_feature(at, sub_6, [=](int) { return *sub_0; });
                float lt_4[1];
                TB_EACH(i, 1) {
                    lt_4[i] = tb_lt(ratio_0[i], sub_6[i]);
                }
                float add_4[1];
                tb_by_feature(at, add_4, [=](int) { return *add_0; });
                float gain_0[1];
                float d_view_0[1];
                float d_view_1[1];
                float d_view_2[1];
                TB_EACH(i, 1) {
                    const float where_6 = tb_where(loses_0[i], sub_6[i], add_4[i]);
                    const float lt_5 = tb_lt(add_4[i], ratio_0[i]);
                    const float clipped_0 = tb_where(loses_0[i], lt_4[i], lt_5);
                    const float where_7 = tb_where(clipped_0, where_6, ratio_0[i]);
                    gain_0[i] = where_7 * advantage_0[i];
                    const float d_where_0 = -6.1035156e-05f * advantage_0[i];
                    const float d_ratio_0 = tb_where(clipped_0, 0.0f, d_where_0);
                    const float d_log_ratio_0 = d_ratio_0 * ratio_0[i];
                    const float d_log_ratio_1 = tb_where(d_ratio_0, d_log_ratio_0, 0.0f);
                    d_view_0[i] = tb_where(hit_0[i], d_log_ratio_1, 0.0f);
                    d_view_1[i] = tb_where(hit_1[i], d_log_ratio_1, 0.0f);
                    d_view_2[i] = tb_where(hit_2[i], d_log_ratio_1, 0.0f);
                }
                tb_add_samples(at, all_gain_0, 0, gain_0, TB_SUM);
                float sub_7[1];
                float miss_0[1];
                float eq_1[1];
                TB_EACH(i, 1) {
                    sub_7[i] = critic_4[i] - target_0[i];
                    miss_0[i] = sub_7[i] * sub_7[i];
                    eq_1[i] = tb_eq(miss_0[i], miss_0[i]);
                }
                float setting_value_clip_3[1];
                tb_by_feature(at, setting_value_clip_3, [=](int) { return *setting_value_clip_1; });
                float lt_6[1];
                float lt_7[1];
                float sub_8[1];
                float mul_10[1];
                float max_1[1];
                float miss_1[1];
                TB_EACH(i, 1) {
                    const float add_5 = value_0[i] + setting_value_clip_3[i];
                    const float sub_9 = value_0[i] - setting_value_clip_3[i];
                    lt_6[i] = tb_lt(critic_4[i], sub_9);
                    const float where_8 = tb_where(lt_6[i], sub_9, critic_4[i]);
                    lt_7[i] = tb_lt(add_5, where_8);
                    const float where_9 = tb_where(lt_7[i], add_5, where_8);
                    sub_8[i] = where_9 - target_0[i];
                    mul_10[i] = sub_8[i] * sub_8[i];
                    max_1[i] = tb_max(miss_0[i], mul_10[i]);
                    miss_1[i] = tb_where(eq_1[i], max_1[i], miss_0[i]);
                }
                tb_add_samples(at, all_miss_0, 0, miss_1, TB_SUM);
                float d_mul_0[1];
                float d_miss_0[1];
                float d_miss_1[1];
                TB_EACH(i, 1) {
                    d_mul_0[i] = tb_eq(mul_10[i], max_1[i]);
                    d_miss_0[i] = tb_eq(miss_0[i], mul_10[i]);
                    d_miss_1[i] = tb_eq(miss_0[i], max_1[i]);
                }
                float d_all_miss_2[1];
                tb_by_feature(at, d_all_miss_2, [=](int) { return *d_all_miss_0; });
                float d_value_1[1];
                TB_EACH(i, 1) {
                    const float d_max_0 = tb_where(eq_1[i], d_all_miss_2[i], 0.0f);
                    const float d_miss_2 = tb_where(eq_1[i], 0.0f, d_all_miss_2[i]);
                    const float d_miss_3 = d_max_0 * 0.5f;
                    const float d_miss_4 = tb_where(d_miss_0[i], d_miss_3, d_max_0);
                    const float d_mul_1 = tb_where(d_mul_0[i], d_miss_4, 0.0f);
                    const float d_sub_0 = d_mul_1 * sub_8[i];
                    const float d_sub_1 = d_sub_0 + d_sub_0;
                    const float d_where_1 = tb_where(lt_7[i], 0.0f, d_sub_1);
                    const float d_value_2 = tb_where(lt_6[i], 0.0f, d_where_1);
                    const float d_miss_5 = tb_where(d_miss_1[i], d_miss_4, 0.0f);
                    const float d_miss_6 = d_miss_2 + d_miss_5;
                    const float d_sub_2 = d_miss_6 * sub_7[i];
                    const float d_sub_3 = d_sub_2 + d_sub_2;
                    d_value_1[i] = d_value_2 + d_sub_3;
                }
                TB_EACH(i, 1) {
                    const float features[] = {d_value_1[i]};
                    tb_pack_line<true>(at, d_value_0, at.lane(i), features);
                }
                float d_mul_2[1];
                tb_by_feature(at, d_mul_2, [=](int) { return *d_sum_0; });
                float d_probability_0[1];
                TB_EACH(i, 1) {
                    d_probability_0[i] = d_mul_2[i] * where_0[i];
                }
                float d_mul_3[1];
                tb_by_feature(at, d_mul_3, [=](int) { return *d_sum_0; });
                float d_log_probs_0[1];
                float d_view_3[1];
                TB_EACH(i, 1) {
                    const float d_where_2 = d_mul_3[i] * probability_0[i];
                    const float d_log_probs_1 = tb_where(lt_0[i], d_where_2, 0.0f);
                    const float d_log_probs_2 = tb_fma(d_probability_0[i], probability_0[i], d_log_probs_1);
                    d_log_probs_0[i] = d_log_probs_2 + d_view_0[i];
                    d_view_3[i] = 0.0f - d_log_probs_0[i];
                }
                float d_mul_4[1];
                tb_by_feature(at, d_mul_4, [=](int) { return *d_sum_0; });
                float d_probability_1[1];
                TB_EACH(i, 1) {
                    d_probability_1[i] = d_mul_4[i] * where_1[i];
                }
                float d_mul_5[1];
                tb_by_feature(at, d_mul_5, [=](int) { return *d_sum_0; });
                float d_log_probs_3[1];
                float d_log_0[1];
                TB_EACH(i, 1) {
                    const float d_where_3 = d_mul_5[i] * probability_1[i];
                    const float d_log_probs_4 = tb_where(lt_1[i], d_where_3, 0.0f);
                    const float d_log_probs_5 = tb_fma(d_probability_1[i], probability_1[i], d_log_probs_4);
                    d_log_probs_3[i] = d_log_probs_5 + d_view_1[i];
                    const float d_view_4 = 0.0f - d_log_probs_3[i];
                    d_log_0[i] = d_view_3[i] + d_view_4;
                }
                float d_mul_6[1];
                tb_by_feature(at, d_mul_6, [=](int) { return *d_sum_0; });
                float d_probability_2[1];
                TB_EACH(i, 1) {
                    d_probability_2[i] = d_mul_6[i] * where_2[i];
                }
                float d_mul_7[1];
                tb_by_feature(at, d_mul_7, [=](int) { return *d_sum_0; });
                float d_shifted_1[1];
                float d_shifted_2[1];
                float d_shifted_3[1];
                TB_EACH(i, 1) {
                    const float d_where_4 = d_mul_7[i] * probability_2[i];
                    const float d_log_probs_6 = tb_where(lt_2[i], d_where_4, 0.0f);
                    const float d_log_probs_7 = tb_fma(d_probability_2[i], probability_2[i], d_log_probs_6);
                    const float d_log_probs_8 = d_log_probs_7 + d_view_2[i];
                    const float d_view_5 = 0.0f - d_log_probs_8;
                    const float d_log_1 = d_log_0[i] + d_view_5;
                    const float d_sum_2 = d_log_1 / sum_0[i];
                    d_shifted_1[i] = tb_fma(d_sum_2, exp_0[i], d_log_probs_0[i]);
                    d_shifted_2[i] = tb_fma(d_sum_2, exp_1[i], d_log_probs_3[i]);
                    d_shifted_3[i] = tb_fma(d_sum_2, exp_2[i], d_log_probs_8);
                }
                TB_EACH(i, 1) {
                    const float features[] = {d_shifted_1[i], d_shifted_2[i], d_shifted_3[i]};
                    tb_pack_line<true>(at, d_shifted_0, at.lane(i), features);
                }
            }
            tb_barrier();
            if (const TbPatches<Block, 1, 4, 1, 1> at(tile, t); at.active()) {
                tb_add_outer(at, d_critic_weight_0, d_value_0, output_1);
                tb_add_outer(at, d_actor_weight_0, d_shifted_0, output_1);
            }
            float d_output_0[16] = {};
            if (const TbFragment<Block, 32, 4, 2, 0> at(tile, t); at.active()) {
                float d_output_1[1][16];
                TB_EACH(i, 16) d_output_1[0][i] = 0.0f;
                tb_multiply<TB_FETCHED_TRANSPOSED>(at, d_output_1, d_value_0, critic_weight_0);
                float d_output_2[16];
                TB_EACH(i, 16) {
                    d_output_2[i] = d_output_1[0][i];
                }
                float d_output_3[1][16];
                TB_EACH(i, 16) d_output_3[0][i] = d_output_2[i];
                tb_multiply<TB_FETCHED_TRANSPOSED>(at, d_output_3, d_shifted_0, actor_weight_0);
                float d_output_4[16];
                float d_gap_0[16];
                float d_highway_0[16];
                TB_EACH(i, 16) {
                    d_output_4[i] = d_output_3[0][i];
                    d_gap_0[i] = d_output_4[i] * sigmoid_4[i];
                    d_highway_0[i] = tb_fnma(sigmoid_4[i], sigmoid_4[i], sigmoid_4[i]);
                    d_output_0[i] = d_output_4[i] - d_gap_0[i];
                }
                float gap_7[16];
                tb_restore_bf16(at, gap_7, gap_3);
                float d_highway_1[16];
                TB_EACH(i, 16) {
                    const float d_sigmoid_0 = d_output_4[i] * gap_7[i];
                    d_highway_1[i] = d_sigmoid_0 * d_highway_0[i];
                }
                tb_pack_fragment<true>(at, d_memory_2_gates_0, 2, d_highway_1);
                float const_2[16];
                TB_EACH(i, 16) {
                    const_2[i] = 0.0f;
                }
                float view_2[16];
                tb_load(at, view_2, first_1, [=](int f) { f = 0; return f; });
                float const_3[16];
                TB_EACH(i, 16) {
                    const_3[i] = 0.0f;
                }
                float d_state_0[16];
                tb_scan<-1, TB_AFFINE, false>(at, d_state_0, const_2, nullptr, [&](int i, float &state, float &slope) {
                    const float state1 = state + d_gap_0[i], slope1 = slope + 0.0f;
                    const float state2 = state1 * sigmoid_5[i], slope2 = slope1 * sigmoid_5[i];
                    const float state3 = state1 - state2, slope3 = slope1 - slope2;
                    const float state4 = tb_where(view_2[i], const_3[i], state3), slope4 = tb_where(view_2[i], 0.0f, slope3);
                    state = state4, slope = slope4;
                });
                float d_state_1[16];
                TB_EACH(i, 16) {
                    d_state_1[i] = d_state_0[i] + d_gap_0[i];
                }
                float gap_6[16];
                tb_restore_bf16(at, gap_6, gap_2);
                float d_gap_1[16];
                float d_gate_0[16];
                TB_EACH(i, 16) {
                    const float d_sigmoid_1 = d_state_1[i] * gap_6[i];
                    d_gap_1[i] = d_state_1[i] * sigmoid_5[i];
                    const float d_gate_1 = tb_fnma(sigmoid_5[i], sigmoid_5[i], sigmoid_5[i]);
                    d_gate_0[i] = d_sigmoid_1 * d_gate_1;
                }
                tb_pack_fragment<true>(at, d_memory_2_gates_0, 1, d_gate_0);
                float d_hidden_0[16];
                TB_EACH(i, 16) {
                    const float le_2 = tb_le(0.0f, memory_2_gates_0[i]);
                    const float sigmoid_7 = tb_quick_sigmoid(memory_2_gates_0[i]);
                    const float d_hidden_1 = tb_fnma(sigmoid_7, sigmoid_7, sigmoid_7);
                    const float d_sigmoid_2 = tb_where(le_2, 0.0f, d_gap_1[i]);
                    const float d_add_0 = tb_where(le_2, d_gap_1[i], 0.0f);
                    d_hidden_0[i] = tb_fma(d_sigmoid_2, d_hidden_1, d_add_0);
                }
                tb_pack_fragment<true>(at, d_memory_2_gates_0, 0, d_hidden_0);
            }
            tb_barrier();
            if (const TbPatches<Block, 6, 4, 3, 2> at(tile, t); at.active()) {
                tb_add_outer(at, d_memory_2_gates_weight_0, d_memory_2_gates_0, output_0);
            }
            float d_encoder_1[16] = {};
            if (const TbFragment<Block, 32, 4, 2, 0> at(tile, t); at.active()) {
                float d_output_5[1][16];
                TB_EACH(i, 16) d_output_5[0][i] = d_output_0[i];
                tb_multiply<TB_FETCHED_TRANSPOSED>(at, d_output_5, d_memory_2_gates_0, memory_2_gates_weight_0);
                float d_output_6[16];
                float d_gap_2[16];
                float d_highway_2[16];
                TB_EACH(i, 16) {
                    d_output_6[i] = d_output_5[0][i];
                    d_gap_2[i] = d_output_6[i] * sigmoid_1[i];
                    d_highway_2[i] = tb_fnma(sigmoid_1[i], sigmoid_1[i], sigmoid_1[i]);
                    d_encoder_1[i] = d_output_6[i] - d_gap_2[i];
                }
                float gap_5[16];
                tb_restore_bf16(at, gap_5, gap_1);
                float d_highway_3[16];
                TB_EACH(i, 16) {
                    const float d_sigmoid_3 = d_output_6[i] * gap_5[i];
                    d_highway_3[i] = d_sigmoid_3 * d_highway_2[i];
                }
                tb_pack_fragment<true>(at, d_memory_1_gates_0, 2, d_highway_3);
                float const_4[16];
                TB_EACH(i, 16) {
                    const_4[i] = 0.0f;
                }
                float view_3[16];
                tb_load(at, view_3, first_1, [=](int f) { f = 0; return f; });
                float const_5[16];
                TB_EACH(i, 16) {
                    const_5[i] = 0.0f;
                }
                float sigmoid_2[16];
                tb_restore(at, sigmoid_2, sigmoid_0);
                float d_state_2[16];
                tb_scan<-1, TB_AFFINE, false>(at, d_state_2, const_4, nullptr, [&](int i, float &state, float &slope) {
                    const float state1 = state + d_gap_2[i], slope1 = slope + 0.0f;
                    const float state2 = state1 * sigmoid_2[i], slope2 = slope1 * sigmoid_2[i];
                    const float state3 = state1 - state2, slope3 = slope1 - slope2;
                    const float state4 = tb_where(view_3[i], const_5[i], state3), slope4 = tb_where(view_3[i], 0.0f, slope3);
                    state = state4, slope = slope4;
                });
                float d_state_3[16];
                TB_EACH(i, 16) {
                    d_state_3[i] = d_state_2[i] + d_gap_2[i];
                }
                float gap_4[16];
                tb_restore_bf16(at, gap_4, gap_0);
                float d_gap_3[16];
                float d_gate_2[16];
                TB_EACH(i, 16) {
                    const float d_sigmoid_4 = d_state_3[i] * gap_4[i];
                    d_gap_3[i] = d_state_3[i] * sigmoid_2[i];
                    const float d_gate_3 = tb_fnma(sigmoid_2[i], sigmoid_2[i], sigmoid_2[i]);
                    d_gate_2[i] = d_sigmoid_4 * d_gate_3;
                }
                tb_pack_fragment<true>(at, d_memory_1_gates_0, 1, d_gate_2);
                float d_hidden_2[16];
                TB_EACH(i, 16) {
                    const float le_3 = tb_le(0.0f, memory_1_gates_0[i]);
                    const float sigmoid_8 = tb_quick_sigmoid(memory_1_gates_0[i]);
                    const float d_hidden_3 = tb_fnma(sigmoid_8, sigmoid_8, sigmoid_8);
                    const float d_sigmoid_5 = tb_where(le_3, 0.0f, d_gap_3[i]);
                    const float d_add_1 = tb_where(le_3, d_gap_3[i], 0.0f);
                    d_hidden_2[i] = tb_fma(d_sigmoid_5, d_hidden_3, d_add_1);
                }
                tb_pack_fragment<true>(at, d_memory_1_gates_0, 0, d_hidden_2);
            }
            tb_barrier();
            if (const TbPatches<Block, 6, 4, 3, 2> at(tile, t); at.active()) {
                tb_add_outer(at, d_memory_1_gates_weight_0, d_memory_1_gates_0, encoder_0);
            }
            if (const TbFragment<Block, 32, 4, 2, 0> at(tile, t); at.active()) {
                float d_encoder_2[1][16];
                TB_EACH(i, 16) d_encoder_2[0][i] = d_encoder_1[i];
                tb_multiply<TB_FETCHED_TRANSPOSED>(at, d_encoder_2, d_memory_1_gates_0, memory_1_gates_weight_0);
                float d_encoder_3[16];
                TB_EACH(i, 16) {
                    d_encoder_3[i] = d_encoder_2[0][i];
                }
                tb_pack_fragment<true>(at, d_encoder_0, 0, d_encoder_3);
            }
            tb_barrier();
            if (const TbPatches<Block, 2, 15, 2, 4> at(tile, t); at.active()) {
                tb_add_outer(at, d_encoder_weight_0, d_encoder_0, obs_1);
            }
        }
        tb_barrier();
    }
    {
        const int64_t index_0 = loops.index[0];
        const int64_t run_seed_1 = run_seed_0[0];
        const int64_t run_iteration_1 = run_iteration_0[0];
        const int t = 0;
        const int task = loops.first_task + tb_block_index();
        if (const Block at(tile, t); true) {
            tb_flush_samples<TbByLane<Block>, 1>(at, 0, summed_parts_5 + (size_t)task * 16, summed_0, TB_SUM, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 1, summed_parts_4 + (size_t)task * 16, summed_1, TB_SUM, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 2, summed_parts_3 + (size_t)task * 16, summed_2, TB_SUM, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 3, all_advantage_parts_0 + (size_t)task * 16, all_advantage_0, TB_SUM, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 4, all_gain_parts_0 + (size_t)task * 16, all_gain_0, TB_SUM, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 5, all_miss_parts_0 + (size_t)task * 16, all_miss_0, TB_SUM, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 6, summed_parts_0 + (size_t)task * 16, summed_3, TB_SUM, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 7, summed_parts_1 + (size_t)task * 16, summed_4, TB_SUM, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 8, summed_parts_2 + (size_t)task * 16, summed_5, TB_SUM, true);
        }
        if (const TbPatches<Block, 1, 4, 1, 1> at(tile, t); at.active()) {
            tb_flush_patch<TbOperandTile<1, 1>, TbOperandTile<32, 1>>(at, d_critic_weight_parts_0 + (size_t)task * 32, d_critic_weight_0, true);
            tb_flush_patch<TbOperandTile<3, 1>, TbOperandTile<32, 1>>(at, d_actor_weight_parts_0 + (size_t)task * 96, d_actor_weight_0, true);
        }
        if (const TbPatches<Block, 6, 4, 3, 2> at(tile, t); at.active()) {
            tb_flush_patch<TbOperandTile<32, 3>, TbOperandTile<32, 1>>(at, d_memory_2_gates_weight_parts_0 + (size_t)task * 3072, d_memory_2_gates_weight_0, true);
            tb_flush_patch<TbOperandTile<32, 3>, TbOperandTile<32, 1>>(at, d_memory_1_gates_weight_parts_0 + (size_t)task * 3072, d_memory_1_gates_weight_0, true);
        }
        if (const TbPatches<Block, 2, 15, 2, 4> at(tile, t); at.active()) {
            tb_flush_patch<TbOperandTile<32, 1>, TbOperandTile<118, 1>>(at, d_encoder_weight_parts_0 + (size_t)task * 3776, d_encoder_weight_0, true);
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 25
 * Cut: ranks exchange its results
 * Tasks: 50, each a block of 256 threads, run by each of up to 64 ranks
 * Cost: 40.2 kFLOP, 10.5 MB, an estimated 5.4 us
 */
TB_KERNEL(tb_train_4_subtotals_64, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 12) {
        float *const d_memory_2_gates_weight_parts_0 = (float *)(arena + 11104000); /* [256][3072] */
        float *const message_0 = (float *)(arena + 21262080); /* [10057] */
        tb_partial_sum(message_0 + 0, d_memory_2_gates_weight_parts_0, task * 256, tb_least(task * 256 + 256, 3072), 256, 3072, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 24) {
        float *const d_memory_1_gates_weight_parts_0 = (float *)(arena + 14249728); /* [256][3072] */
        float *const message_0 = (float *)(arena + 21262080); /* [10057] */
        tb_partial_sum(message_0 + 3072, d_memory_1_gates_weight_parts_0, (task - 12) * 256, tb_least((task - 12) * 256 + 256, 3072), 256, 3072, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 39) {
        float *const d_encoder_weight_parts_0 = (float *)(arena + 17395456); /* [256][3776] */
        float *const message_0 = (float *)(arena + 21262080); /* [10057] */
        tb_partial_sum(message_0 + 6144, d_encoder_weight_parts_0, (task - 24) * 256, tb_least((task - 24) * 256 + 256, 3776), 256, 3776, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 40) {
        float *const summed_parts_0 = (float *)(arena + 10841856); /* [256][16] */
        float *const message_0 = (float *)(arena + 21262080); /* [10057] */
        tb_partial_sum(message_0 + 9920, summed_parts_0, 0, 1, 256, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 41) {
        float *const summed_parts_0 = (float *)(arena + 10858240); /* [256][16] */
        float *const message_0 = (float *)(arena + 21262080); /* [10057] */
        tb_partial_sum(message_0 + 9921, summed_parts_0, 0, 1, 256, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 42) {
        float *const summed_parts_0 = (float *)(arena + 10923776); /* [256][16] */
        float *const message_0 = (float *)(arena + 21262080); /* [10057] */
        tb_partial_sum(message_0 + 9922, summed_parts_0, 0, 1, 256, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 43) {
        float *const summed_parts_0 = (float *)(arena + 10907392); /* [256][16] */
        float *const message_0 = (float *)(arena + 21262080); /* [10057] */
        tb_partial_sum(message_0 + 9923, summed_parts_0, 0, 1, 256, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 44) {
        float *const summed_parts_0 = (float *)(arena + 10891008); /* [256][16] */
        float *const message_0 = (float *)(arena + 21262080); /* [10057] */
        tb_partial_sum(message_0 + 9924, summed_parts_0, 0, 1, 256, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 45) {
        float *const all_advantage_parts_0 = (float *)(arena + 10874624); /* [256][16] */
        float *const message_0 = (float *)(arena + 21262080); /* [10057] */
        tb_partial_sum(message_0 + 9925, all_advantage_parts_0, 0, 1, 256, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 46) {
        float *const all_gain_parts_0 = (float *)(arena + 10940160); /* [256][16] */
        float *const message_0 = (float *)(arena + 21262080); /* [10057] */
        tb_partial_sum(message_0 + 9926, all_gain_parts_0, 0, 1, 256, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 47) {
        float *const all_miss_parts_0 = (float *)(arena + 10956544); /* [256][16] */
        float *const message_0 = (float *)(arena + 21262080); /* [10057] */
        tb_partial_sum(message_0 + 9927, all_miss_parts_0, 0, 1, 256, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 48) {
        float *const summed_parts_0 = (float *)(arena + 10820352); /* [256][16] */
        float *const message_0 = (float *)(arena + 21262080); /* [10057] */
        tb_partial_sum(message_0 + 9928, summed_parts_0, 0, 1, 256, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 49) {
        float *const d_actor_weight_parts_0 = (float *)(arena + 11005696); /* [256][96] */
        float *const message_0 = (float *)(arena + 21262080); /* [10057] */
        tb_partial_sum(message_0 + 9929, d_actor_weight_parts_0, 0, 96, 256, 96, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 50) {
        float *const d_critic_weight_parts_0 = (float *)(arena + 10972928); /* [256][32] */
        float *const message_0 = (float *)(arena + 21262080); /* [10057] */
        tb_partial_sum(message_0 + 10025, d_critic_weight_parts_0, 0, 32, 256, 32, TB_SUM, loops.rank, loops.ranks);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 25
 * Cut: it combines results over all the rows of the kernel before
 * Tasks: 85, each a block of 256 threads
 * Cost: 2.6 MFLOP, 10.5 MB, an estimated 5.41 us
 */
TB_KERNEL(tb_train_5_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    TB_TASK_MEMORY(64, 0, 0);
    if (task < 1) {
        float *const metric_learning_rate_0 = (float *)(arena + 1085440); /* variable */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 428608); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 428736); /* variable */
        float *const setting_lr_0 = (float *)(arena + 429120); /* variable */
        TB_ONE_ELEMENT(f, 0) {
            const TbVec div_0 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec fma_0 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_0), tb_splat(0.5f));
            const TbVec far_0 = tb_le(tb_splat(0.5f), fma_0);
            const TbVec add_0 = tb_where(far_0, tb_splat(1.0f), tb_splat(0.0f)) + (fma_0 - far_0);
            const TbVec value_0 = add_0 * tb_splat(setting_lr_0[0]);
            const TbVec add_1 = tb_splat(metric_learning_rate_0[0]) + value_0;
            metric_learning_rate_0[0] = add_1;
        }
    } else if (task < 25) {
        float *const d_memory_2_gates_weight_parts_0 = (float *)(arena + 11104000); /* [256][3072] */
        float *const message_0 = (float *)(arena + 21262080); /* [10057] */
        float *const d_memory_2_gates_weight_0 = (float *)(arena + 10676992); /* [96][32] */
        float *const sum_parts_0 = (float *)(arena + 1107840); /* [24] */
        tb_combine_ranks(d_memory_2_gates_weight_0, d_memory_2_gates_weight_parts_0, (task - 1) * 128, tb_least((task - 1) * 128 + 128, 3072), 256, 3072, TB_SUM, message_0 + 0, loops.ranks, 64);
        tb_barrier();
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 1, 1, false, (task - 1) * 128, tb_least((task - 1) * 128 + 128, 3072)) {
                const auto read_0 = batch.read(d_memory_2_gates_weight_0);
                TB_EACH_CELL(batch, i, f) {
                    const TbVec mul_0 = read_0[i] * 9.536743e-07f;
                    if (batch.has(i)) total = tb_reduce_pair(total, mul_0 * mul_0, TB_SUM);
                }
            }
            tb_total(sum_parts_0 + (task - 1), total, TB_SUM);
        }
    } else if (task < 49) {
        float *const d_memory_1_gates_weight_parts_0 = (float *)(arena + 14249728); /* [256][3072] */
        float *const message_0 = (float *)(arena + 21262080); /* [10057] */
        float *const d_memory_1_gates_weight_0 = (float *)(arena + 21302336); /* [96][32] */
        float *const sum_parts_0 = (float *)(arena + 1107968); /* [24] */
        tb_combine_ranks(d_memory_1_gates_weight_0, d_memory_1_gates_weight_parts_0, (task - 25) * 128, tb_least((task - 25) * 128 + 128, 3072), 256, 3072, TB_SUM, message_0 + 3072, loops.ranks, 64);
        tb_barrier();
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 1, 1, false, (task - 25) * 128, tb_least((task - 25) * 128 + 128, 3072)) {
                const auto read_0 = batch.read(d_memory_1_gates_weight_0);
                TB_EACH_CELL(batch, i, f) {
                    const TbVec mul_0 = read_0[i] * 9.536743e-07f;
                    if (batch.has(i)) total = tb_reduce_pair(total, mul_0 * mul_0, TB_SUM);
                }
            }
            tb_total(sum_parts_0 + (task - 25), total, TB_SUM);
        }
    } else if (task < 79) {
        float *const d_encoder_weight_parts_0 = (float *)(arena + 17395456); /* [256][3776] */
        float *const message_0 = (float *)(arena + 21262080); /* [10057] */
        float *const d_encoder_weight_0 = (float *)(arena + 21314624); /* [32][118] */
        float *const squares_parts_0 = (float *)(arena + 1108096); /* [30] */
        tb_combine_ranks(d_encoder_weight_0, d_encoder_weight_parts_0, (task - 49) * 128, tb_least((task - 49) * 128 + 128, 3776), 256, 3776, TB_SUM, message_0 + 6144, loops.ranks, 64);
        tb_barrier();
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 1, 1, false, (task - 49) * 128, tb_least((task - 49) * 128 + 128, 3776)) {
                const auto read_0 = batch.read(d_encoder_weight_0);
                TB_EACH_CELL(batch, i, f) {
                    const TbVec mul_0 = read_0[i] * 9.536743e-07f;
                    if (batch.has(i)) total = tb_reduce_pair(total, mul_0 * mul_0, TB_SUM);
                }
            }
            tb_total(squares_parts_0 + (task - 49), total, TB_SUM);
        }
    } else if (task < 80) {
        float *const summed_parts_0 = (float *)(arena + 10841856); /* [256][16] */
        float *const message_0 = (float *)(arena + 21262080); /* [10057] */
        float *const summed_0 = (float *)(shared + 0);
        float *const metric_approx_kl_0 = (float *)(arena + 1085056); /* variable */
        if (tb_is_warp(0)) tb_combine_ranks(summed_0, summed_parts_0, 0, 1, 256, 16, TB_SUM, message_0 + 9920, loops.ranks, 64);
        tb_barrier();
        TB_ONE_ELEMENT(f, 1) {
            const TbVec add_0 = tb_splat(metric_approx_kl_0[0]) + (tb_splat(summed_0[0]) / 16384.0f);
            metric_approx_kl_0[0] = add_0;
        }
    } else if (task < 81) {
        float *const summed_parts_0 = (float *)(arena + 10858240); /* [256][16] */
        float *const message_0 = (float *)(arena + 21262080); /* [10057] */
        float *const summed_0 = (float *)(shared + 0);
        float *const metric_clip_fraction_0 = (float *)(arena + 1085120); /* variable */
        if (tb_is_warp(0)) tb_combine_ranks(summed_0, summed_parts_0, 0, 1, 256, 16, TB_SUM, message_0 + 9921, loops.ranks, 64);
        tb_barrier();
        TB_ONE_ELEMENT(f, 1) {
            const TbVec add_0 = tb_splat(metric_clip_fraction_0[0]) + (tb_splat(summed_0[0]) / 16384.0f);
            metric_clip_fraction_0[0] = add_0;
        }
    } else if (task < 82) {
        float *const summed_parts_0 = (float *)(arena + 10923776); /* [256][16] */
        float *const message_0 = (float *)(arena + 21262080); /* [10057] */
        float *const summed_0 = (float *)(shared + 0);
        float *const summed_parts_1 = (float *)(arena + 10907392); /* [256][16] */
        float *const summed_1 = (float *)(shared + 16);
        float *const summed_parts_2 = (float *)(arena + 10891008); /* [256][16] */
        float *const summed_2 = (float *)(shared + 32);
        float *const all_advantage_parts_0 = (float *)(arena + 10874624); /* [256][16] */
        float *const all_advantage_0 = (float *)(shared + 48);
        float *const metric_explained_variance_0 = (float *)(arena + 1085376); /* variable */
        if (tb_is_warp(0)) tb_combine_ranks(summed_0, summed_parts_0, 0, 1, 256, 16, TB_SUM, message_0 + 9922, loops.ranks, 64);
        if (tb_is_warp(1)) tb_combine_ranks(summed_1, summed_parts_1, 0, 1, 256, 16, TB_SUM, message_0 + 9923, loops.ranks, 64);
        if (tb_is_warp(2)) tb_combine_ranks(summed_2, summed_parts_2, 0, 1, 256, 16, TB_SUM, message_0 + 9924, loops.ranks, 64);
        if (tb_is_warp(3)) tb_combine_ranks(all_advantage_0, all_advantage_parts_0, 0, 1, 256, 16, TB_SUM, message_0 + 9925, loops.ranks, 64);
        tb_barrier();
        TB_ONE_ELEMENT(f, 4) {
            const TbVec square_0 = tb_splat(summed_0[0]) / 16384.0f;
            const TbVec div_0 = tb_splat(summed_1[0]) / 16384.0f;
            const TbVec variance_0 = tb_fnma(div_0, div_0, square_0);
            const TbVec div_1 = tb_splat(all_advantage_0[0]) / 16384.0f;
            const TbVec div_2 = tb_fnma(div_1, div_1, tb_splat(summed_2[0]) / 16384.0f) / variance_0;
            const TbVec explained_0 = tb_where(tb_lt(1e-05f * square_0, variance_0), 1.0f - div_2, tb_splat(TB_NAN));
            const TbVec add_0 = tb_splat(metric_explained_variance_0[0]) + explained_0;
            metric_explained_variance_0[0] = add_0;
        }
    } else if (task < 83) {
        float *const all_gain_parts_0 = (float *)(arena + 10940160); /* [256][16] */
        float *const message_0 = (float *)(arena + 21262080); /* [10057] */
        float *const all_gain_0 = (float *)(shared + 0);
        float *const all_miss_parts_0 = (float *)(arena + 10956544); /* [256][16] */
        float *const all_miss_0 = (float *)(shared + 16);
        float *const summed_parts_0 = (float *)(arena + 10820352); /* [256][16] */
        float *const summed_0 = (float *)(shared + 32);
        float *const metric_policy_loss_0 = (float *)(arena + 1085632); /* variable */
        float *const metric_value_loss_0 = (float *)(arena + 1085696); /* variable */
        float *const metric_entropy_0 = (float *)(arena + 1085184); /* variable */
        float *const setting_entropy_coef_0 = (float *)(arena + 428928); /* variable */
        float *const setting_value_coef_0 = (float *)(arena + 429376); /* variable */
        float *const non_finite_1_0 = (float *)(arena + 1085760); /* variable */
        if (tb_is_warp(0)) tb_combine_ranks(all_gain_0, all_gain_parts_0, 0, 1, 256, 16, TB_SUM, message_0 + 9926, loops.ranks, 64);
        if (tb_is_warp(1)) tb_combine_ranks(all_miss_0, all_miss_parts_0, 0, 1, 256, 16, TB_SUM, message_0 + 9927, loops.ranks, 64);
        if (tb_is_warp(2)) tb_combine_ranks(summed_0, summed_parts_0, 0, 1, 256, 16, TB_SUM, message_0 + 9928, loops.ranks, 64);
        tb_barrier();
        TB_ONE_ELEMENT(f, 3) {
            const TbVec sub_0 = tb_splat(metric_policy_loss_0[0]) - (tb_splat(all_gain_0[0]) / 16384.0f);
            metric_policy_loss_0[0] = sub_0;
        }
        TB_ONE_ELEMENT(f, 4) {
            const TbVec value_loss_0 = 0.5f * (tb_splat(all_miss_0[0]) / 16384.0f);
            const TbVec add_0 = tb_splat(metric_value_loss_0[0]) + value_loss_0;
            metric_value_loss_0[0] = add_0;
        }
        TB_ONE_ELEMENT(f, 5) {
            const TbVec entropy_0 = tb_splat(summed_0[0]) / 16384.0f;
            const TbVec add_0 = tb_splat(metric_entropy_0[0]) + entropy_0;
            metric_entropy_0[0] = add_0;
        }
        TB_ONE_ELEMENT(f, 6) {
            const TbVec entropy_0 = tb_splat(summed_0[0]) / 16384.0f;
            const TbVec value_loss_0 = 0.5f * (tb_splat(all_miss_0[0]) / 16384.0f);
            const TbVec sub_0 = (tb_splat(setting_value_coef_0[0]) * value_loss_0) - (tb_splat(all_gain_0[0]) / 16384.0f);
            const TbVec fnma_0 = tb_fnma(tb_splat(setting_entropy_coef_0[0]), entropy_0, sub_0);
            const TbVec fma_0 = tb_fma(fnma_0, tb_splat(9.094947e-13f), tb_splat(non_finite_1_0[0]));
            non_finite_1_0[0] = fma_0;
        }
    } else if (task < 84) {
        float *const d_actor_weight_parts_0 = (float *)(arena + 11005696); /* [256][96] */
        float *const message_0 = (float *)(arena + 21262080); /* [10057] */
        float *const d_actor_weight_0 = (float *)(arena + 1108224); /* [3][32] */
        float *const sum_0 = (float *)(arena + 1086208);
        tb_combine_ranks(d_actor_weight_0, d_actor_weight_parts_0, 0, 96, 256, 96, TB_SUM, message_0 + 9929, loops.ranks, 64);
        tb_barrier();
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 1, 1, false, 0, 96) {
                const auto read_0 = batch.read(d_actor_weight_0);
                TB_EACH_CELL(batch, i, f) {
                    const TbVec mul_0 = read_0[i] * 9.536743e-07f;
                    if (batch.has(i)) total = tb_reduce_pair(total, mul_0 * mul_0, TB_SUM);
                }
            }
            tb_total(sum_0, total, TB_SUM);
        }
    } else if (task < 85) {
        float *const d_critic_weight_parts_0 = (float *)(arena + 10972928); /* [256][32] */
        float *const message_0 = (float *)(arena + 21262080); /* [10057] */
        float *const d_critic_weight_0 = (float *)(arena + 1108608); /* [1][32] */
        float *const sum_0 = (float *)(arena + 10836736);
        tb_combine_ranks(d_critic_weight_0, d_critic_weight_parts_0, 0, 32, 256, 32, TB_SUM, message_0 + 10025, loops.ranks, 64);
        tb_barrier();
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 1, 1, false, 0, 32) {
                const auto read_0 = batch.read(d_critic_weight_0);
                TB_EACH_CELL(batch, i, f) {
                    const TbVec mul_0 = read_0[i] * 9.536743e-07f;
                    if (batch.has(i)) total = tb_reduce_pair(total, mul_0 * mul_0, TB_SUM);
                }
            }
            tb_total(sum_0, total, TB_SUM);
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 25
 * Cut: it needs sum, from other tasks of the kernel before
 * Tasks: 5, each a block of 256 threads
 * Cost: 7.43 MFLOP, 224 kB, an estimated 11.7 us
 */
TB_KERNEL(tb_train_6_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    TB_TASK_MEMORY(36368, 0, 0);
    const auto product0 = [](float *operand_0, float *buffer_0) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(buffer_0);
        using Left = TbFactor<TbMatrixLayout<118, 124, true>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<118, 124, true>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<2, 2, 1, 2, 120, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<32, 118, 32, TB_IN_TF32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_0, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 2, 4) {
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec gram_0 = TB_PRODUCT_CELL(product, i);
                    cells_0[i] = gram_0;
                }
                batch.write<TbMatrixLayout<32, 36, true>>(buffer_0, cells_0);
            }
        }
    };
    const auto product1 = [](float *operand_0, float *buffer_0, float number_0, float number_1) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(buffer_0);
        using Left = TbFactor<TbMatrixLayout<32, 36, true>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<32, 36, true>, TB_ACROSS_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<2, 2, 1, 2, 32, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<32, 32, 32, TB_IN_TF32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_0, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 2, 4) {
                const auto read_0 = batch.read<TbMatrixLayout<32, 36, true>>(operand_0);
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec polynomial_0 = tb_fma(number_0, TB_PRODUCT_CELL(product, i), number_1 * read_0[i]);
                    cells_0[i] = polynomial_0;
                }
                batch.write<TbMatrixLayout<32, 36, true>>(buffer_0, cells_0);
            }
        }
    };
    const auto product2 = [](float *operand_0, float *operand_1, float *buffer_0, float number_0) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(operand_1);
        TB_IS_SHARED(buffer_0);
        using Left = TbFactor<TbMatrixLayout<32, 36, true>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<118, 124, true>, TB_ACROSS_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<1, 4, 2, 4, 32, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<32, 32, 118, TB_IN_TF32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_1, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 2, 16) {
                const auto read_0 = batch.read<TbMatrixLayout<118, 124, true>>(operand_1);
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec fma_0 = tb_fma(number_0, read_0[i], TB_PRODUCT_CELL(product, i));
                    cells_0[i] = fma_0;
                }
                batch.write<TbMatrixLayout<118, 124, true>>(buffer_0, cells_0);
            }
        }
    };
    const auto product3 = [](float *operand_0, float *operand_1, int64_t *buffer_0, int64_t *buffer_1, float *buffer_2, float *buffer_3, float *buffer_4, float number_0, float number_1, float number_2, float number_3, float number_4) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(operand_1);
        TB_IS_GLOBAL(buffer_0);
        TB_IS_GLOBAL(buffer_1);
        TB_IS_GLOBAL(buffer_2);
        TB_IS_GLOBAL(buffer_3);
        TB_IS_GLOBAL(buffer_4);
        using Left = TbFactor<TbMatrixLayout<32, 36, true>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<118, 124, true>, TB_ACROSS_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<1, 4, 2, 4, 32, 2>;
        const TbVec div_0 = tb_splat((float)buffer_0[0]) / tb_splat((float)buffer_1[0]);
        const TbVec fma_0 = tb_fma(number_0, tb_cos(number_1 * div_0), number_0);
        const TbVec far_0 = tb_le(number_0, fma_0);
        const TbVec value_0 = (tb_where(far_0, number_2, number_3) + (fma_0 - far_0)) * tb_splat(buffer_2[0]);
        const TbVec fnma_0 = tb_fnma(value_0, number_3, number_2);
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<32, 32, 118, TB_IN_TF32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_1, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 2, 16) {
                const auto read_0 = batch.read<TbMatrixLayout<118, 124, true>>(operand_1);
                const auto read_1 = batch.read(buffer_3);
                TB_CELLS_OF(batch) cells_0;
                TB_CELLS_OF(batch) cells_1;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec direction_0 = tb_fma(number_4, read_0[i], TB_PRODUCT_CELL(product, i));
                    const TbVec fnma_1 = tb_fnma(value_0, direction_0, read_1[i] * fnma_0);
                    cells_0[i] = fnma_1;
                    cells_1[i] = fnma_1;
                }
                batch.write(buffer_3, cells_0);
                batch.pack<118, 32, true, 118, 32>(buffer_4, cells_1);
            }
        }
    };
    const auto product4 = [](float *operand_0, float *buffer_0) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(buffer_0);
        using Left = TbFactor<TbMatrixLayout<32, 36, true>, TB_ACROSS_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<32, 36, true>, TB_ACROSS_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<2, 2, 1, 2, 96, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<32, 96, 32, TB_IN_TF32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_0, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 2, 4) {
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec gram_0 = TB_PRODUCT_CELL(product, i);
                    cells_0[i] = gram_0;
                }
                batch.write<TbMatrixLayout<32, 36, true>>(buffer_0, cells_0);
            }
        }
    };
    const auto product5 = [](float *operand_0, float *operand_1, float *buffer_0, float number_0) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(operand_1);
        TB_IS_SHARED(buffer_0);
        using Left = TbFactor<TbMatrixLayout<32, 36, true>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<32, 36, true>, TB_ACROSS_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<2, 2, 3, 2, 32, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<96, 32, 32, TB_IN_TF32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_1, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 2, 12) {
                const auto read_0 = batch.read<TbMatrixLayout<32, 36, true>>(operand_0);
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec fma_0 = tb_fma(number_0, read_0[i], TB_PRODUCT_CELL(product, i));
                    cells_0[i] = fma_0;
                }
                batch.write<TbMatrixLayout<32, 36, true>>(buffer_0, cells_0);
            }
        }
    };
    const auto product6 = [](float *operand_0, float *operand_1, int64_t *buffer_0, int64_t *buffer_1, float *buffer_2, float *buffer_3, float *buffer_4, float number_0, float number_1, float number_2, float number_3, float number_4, float number_5) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(operand_1);
        TB_IS_GLOBAL(buffer_0);
        TB_IS_GLOBAL(buffer_1);
        TB_IS_GLOBAL(buffer_2);
        TB_IS_GLOBAL(buffer_3);
        TB_IS_GLOBAL(buffer_4);
        using Left = TbFactor<TbMatrixLayout<32, 36, true>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<32, 36, true>, TB_ACROSS_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<2, 2, 3, 2, 32, 2>;
        const TbVec div_0 = tb_splat((float)buffer_0[0]) / tb_splat((float)buffer_1[0]);
        const TbVec fma_0 = tb_fma(number_0, tb_cos(number_1 * div_0), number_0);
        const TbVec far_0 = tb_le(number_0, fma_0);
        const TbVec value_0 = (tb_where(far_0, number_2, number_3) + (fma_0 - far_0)) * tb_splat(buffer_2[0]);
        const TbVec rate_0 = value_0 * number_4;
        const TbVec fnma_0 = tb_fnma(value_0, number_3, number_2);
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<96, 32, 32, TB_IN_TF32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_1, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 2, 12) {
                const auto read_0 = batch.read<TbMatrixLayout<32, 36, true>>(operand_0);
                const auto read_1 = batch.read(buffer_3);
                TB_CELLS_OF(batch) cells_0;
                TB_CELLS_OF(batch) cells_1;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec direction_0 = tb_fma(number_5, read_0[i], TB_PRODUCT_CELL(product, i));
                    const TbVec fnma_1 = tb_fnma(rate_0, direction_0, read_1[i] * fnma_0);
                    cells_0[i] = fnma_1;
                    cells_1[i] = fnma_1;
                }
                batch.write(buffer_3, cells_0);
                batch.pack<32, 96, true, 32, 96>(buffer_4, cells_1);
            }
        }
    };
    const auto product7 = [](float *operand_0, float *buffer_0) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(buffer_0);
        using Left = TbFactor<TbMatrixLayout<32, 36>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<32, 36>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<1, 1, 1, 1, 32, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<3, 32, 3, TB_IN_FP32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_0, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 1, 4) {
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec gram_0 = TB_PRODUCT_CELL(product, i);
                    cells_0[i] = gram_0;
                }
                batch.write(buffer_0, cells_0);
            }
        }
    };
    const auto product8 = [](float *operand_0, float *buffer_0, float number_0, float number_1) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(buffer_0);
        using Left = TbFactor<TbMatrixLayout<3, 3>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<3, 3>, TB_ACROSS_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<1, 1, 1, 1, 8, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<3, 3, 3, TB_IN_FP32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_0, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 1, 4) {
                const auto read_0 = batch.read(operand_0);
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec polynomial_0 = tb_fma(number_0, TB_PRODUCT_CELL(product, i), number_1 * read_0[i]);
                    cells_0[i] = polynomial_0;
                }
                batch.write(buffer_0, cells_0);
            }
        }
    };
    const auto product9 = [](float *operand_0, float *operand_1, float *buffer_0, float number_0) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(operand_1);
        TB_IS_SHARED(buffer_0);
        using Left = TbFactor<TbMatrixLayout<3, 3>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<32, 36>, TB_ACROSS_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<1, 4, 1, 1, 8, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<3, 3, 32, TB_IN_FP32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_1, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 2, 2) {
                const auto read_0 = batch.read<TbMatrixLayout<32, 36>>(operand_1);
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec fma_0 = tb_fma(number_0, read_0[i], TB_PRODUCT_CELL(product, i));
                    cells_0[i] = fma_0;
                }
                batch.write<TbMatrixLayout<32, 36>>(buffer_0, cells_0);
            }
        }
    };
    const auto product10 = [](float *operand_0, float *operand_1, int64_t *buffer_0, int64_t *buffer_1, float *buffer_2, float *buffer_3, float *buffer_4, float number_0, float number_1, float number_2, float number_3, float number_4) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(operand_1);
        TB_IS_GLOBAL(buffer_0);
        TB_IS_GLOBAL(buffer_1);
        TB_IS_GLOBAL(buffer_2);
        TB_IS_GLOBAL(buffer_3);
        TB_IS_GLOBAL(buffer_4);
        using Left = TbFactor<TbMatrixLayout<3, 3>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<32, 36>, TB_ACROSS_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<1, 4, 1, 1, 8, 2>;
        const TbVec div_0 = tb_splat((float)buffer_0[0]) / tb_splat((float)buffer_1[0]);
        const TbVec fma_0 = tb_fma(number_0, tb_cos(number_1 * div_0), number_0);
        const TbVec far_0 = tb_le(number_0, fma_0);
        const TbVec value_0 = (tb_where(far_0, number_2, number_3) + (fma_0 - far_0)) * tb_splat(buffer_2[0]);
        const TbVec fnma_0 = tb_fnma(value_0, number_3, number_2);
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<3, 3, 32, TB_IN_FP32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_1, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 2, 2) {
                const auto read_0 = batch.read<TbMatrixLayout<32, 36>>(operand_1);
                const auto read_1 = batch.read(buffer_3);
                TB_CELLS_OF(batch) cells_0;
                TB_CELLS_OF(batch) cells_1;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec direction_0 = tb_fma(number_4, read_0[i], TB_PRODUCT_CELL(product, i));
                    const TbVec fnma_1 = tb_fnma(value_0, direction_0, read_1[i] * fnma_0);
                    cells_0[i] = fnma_1;
                    cells_1[i] = fnma_1;
                }
                batch.write(buffer_3, cells_0);
                batch.pack<32, 3, true, 32, 3>(buffer_4, cells_1);
            }
        }
    };
    const auto product11 = [](float *operand_0, float *buffer_0) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(buffer_0);
        using Left = TbFactor<TbMatrixLayout<32, 36>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<32, 36>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<1, 1, 1, 1, 32, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<1, 32, 1, TB_IN_FP32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_0, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 1, 4) {
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec gram_0 = TB_PRODUCT_CELL(product, i);
                    cells_0[i] = gram_0;
                }
                batch.write(buffer_0, cells_0);
            }
        }
    };
    const auto product12 = [](float *operand_0, float *buffer_0) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(buffer_0);
        using Left = TbFactor<TbMatrixLayout<1, 1>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<1, 1>, TB_ACROSS_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<1, 1, 1, 1, 8, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<1, 1, 1, TB_IN_FP32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_0, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 1, 4) {
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec matmul_0 = TB_PRODUCT_CELL(product, i);
                    cells_0[i] = matmul_0;
                }
                batch.write(buffer_0, cells_0);
            }
        }
    };
    const auto product13 = [](float *operand_0, float *operand_1, float *buffer_0, float number_0) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(operand_1);
        TB_IS_SHARED(buffer_0);
        using Left = TbFactor<TbMatrixLayout<1, 1>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<32, 36>, TB_ACROSS_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<1, 4, 1, 1, 8, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<1, 1, 32, TB_IN_FP32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_1, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 2, 2) {
                const auto read_0 = batch.read<TbMatrixLayout<32, 36>>(operand_1);
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec fma_0 = tb_fma(number_0, read_0[i], TB_PRODUCT_CELL(product, i));
                    cells_0[i] = fma_0;
                }
                batch.write<TbMatrixLayout<32, 36>>(buffer_0, cells_0);
            }
        }
    };
    const auto product14 = [](float *operand_0, float *operand_1, int64_t *buffer_0, int64_t *buffer_1, float *buffer_2, float *buffer_3, float *buffer_4, float number_0, float number_1, float number_2, float number_3, float number_4) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(operand_1);
        TB_IS_GLOBAL(buffer_0);
        TB_IS_GLOBAL(buffer_1);
        TB_IS_GLOBAL(buffer_2);
        TB_IS_GLOBAL(buffer_3);
        TB_IS_GLOBAL(buffer_4);
        using Left = TbFactor<TbMatrixLayout<1, 1>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<32, 36>, TB_ACROSS_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<1, 4, 1, 1, 8, 2>;
        const TbVec div_0 = tb_splat((float)buffer_0[0]) / tb_splat((float)buffer_1[0]);
        const TbVec fma_0 = tb_fma(number_0, tb_cos(number_1 * div_0), number_0);
        const TbVec far_0 = tb_le(number_0, fma_0);
        const TbVec value_0 = (tb_where(far_0, number_2, number_3) + (fma_0 - far_0)) * tb_splat(buffer_2[0]);
        const TbVec fnma_0 = tb_fnma(value_0, number_3, number_2);
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<1, 1, 32, TB_IN_FP32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_1, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 2, 2) {
                const auto read_0 = batch.read<TbMatrixLayout<32, 36>>(operand_1);
                const auto read_1 = batch.read(buffer_3);
                TB_CELLS_OF(batch) cells_0;
                TB_CELLS_OF(batch) cells_1;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec direction_0 = tb_fma(number_4, read_0[i], TB_PRODUCT_CELL(product, i));
                    const TbVec fnma_1 = tb_fnma(value_0, direction_0, read_1[i] * fnma_0);
                    cells_0[i] = fnma_1;
                    cells_1[i] = fnma_1;
                }
                batch.write(buffer_3, cells_0);
                batch.pack<32, 1, true, 32, 1>(buffer_4, cells_1);
            }
        }
    };
    {
        float *const sum_parts_0 = (float *)(arena + 1107840); /* [24] */
        float *const sum_0 = (float *)(shared + 0);
        float *const sum_parts_1 = (float *)(arena + 1107968); /* [24] */
        float *const sum_1 = (float *)(shared + 4);
        float *const squares_parts_0 = (float *)(arena + 1108096); /* [30] */
        float *const squares_0 = (float *)(shared + 8);
        if (tb_is_warp(0)) tb_combine(sum_0, sum_parts_0, 0, 1, 24, 1, TB_SUM);
        if (tb_is_warp(1)) tb_combine(sum_1, sum_parts_1, 0, 1, 24, 1, TB_SUM);
        if (tb_is_warp(2)) tb_combine(squares_0, squares_parts_0, 0, 1, 30, 1, TB_SUM);
        tb_barrier();
    }
    if (task < 1) {
        float *const setting_momentum_0 = (float *)(arena + 429248); /* variable */
        float *const optimizer_encoder_weight_m_0 = (float *)(arena + 360192); /* variable [32][118] */
        float *const d_encoder_weight_0 = (float *)(arena + 21314624); /* [32][118] */
        float *const setting_max_grad_norm_0 = (float *)(arena + 429184); /* variable */
        float *const squares_0 = (float *)(shared + 8);
        float *const sum_0 = (float *)(shared + 4);
        float *const sum_1 = (float *)(shared + 0);
        float *const sum_2 = (float *)(arena + 1086208);
        float *const sum_3 = (float *)(arena + 10836736);
        float *const squares_1 = (float *)(shared + 15888);
        float *const x_0 = (float *)(shared + 16); /* [32][124] */
        float *const mul_0 = (float *)(shared + 16); /* [32][124] */
        float *const gram_0 = (float *)(shared + 15888); /* [32][36] */
        float *const polynomial_0 = (float *)(shared + 31760); /* [32][36] */
        float *const fma_0 = (float *)(shared + 15888); /* [32][124] */
        float *const gram_1 = (float *)(shared + 16); /* [32][36] */
        float *const polynomial_1 = (float *)(shared + 31760); /* [32][36] */
        float *const fma_1 = (float *)(shared + 16); /* [32][124] */
        float *const gram_2 = (float *)(shared + 15888); /* [32][36] */
        float *const polynomial_2 = (float *)(shared + 31760); /* [32][36] */
        float *const fma_2 = (float *)(shared + 15888); /* [32][124] */
        float *const gram_3 = (float *)(shared + 16); /* [32][36] */
        float *const polynomial_3 = (float *)(shared + 31760); /* [32][36] */
        float *const fma_3 = (float *)(shared + 16); /* [32][124] */
        float *const gram_4 = (float *)(shared + 15888); /* [32][36] */
        float *const polynomial_4 = (float *)(shared + 20496); /* [32][36] */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 428608); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 428736); /* variable */
        float *const setting_lr_0 = (float *)(arena + 429120); /* variable */
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        float *const encoder_weight_packed_0 = (float *)(arena + 1086336); /* [32][64] */
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 2, 8, false, 0, 3776) {
                const auto read_0 = batch.read(optimizer_encoder_weight_m_0);
                const auto read_1 = batch.read(d_encoder_weight_0);
                const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
                const TbVec squares_2 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
                const TbVec squares_3 = squares_2 + tb_splat(sum_1[0]);
                const TbVec squares_4 = squares_3 + tb_splat(sum_2[0]);
                const TbVec squares_5 = squares_4 + tb_splat(sum_3[0]);
                const TbVec fma_4 = tb_fma(tb_splat(0.0f), squares_5, tb_sqrt(squares_5) * 1048576.0f);
                const TbVec scale_0 = tb_min(tb_splat(1.0f), tb_splat(setting_max_grad_norm_0[0]) / (fma_4 + 1e-06f));
                TB_CELLS_OF(batch) cells_0;
                TB_CELLS_OF(batch) cells_1;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec gradient_0 = read_1[i] * scale_0;
                    const TbVec fma_5 = tb_fma(setting_momentum_1, read_0[i], gradient_0);
                    const TbVec x_1 = tb_fma(setting_momentum_1, fma_5, gradient_0);
                    const TbVec mul_1 = x_1 * 9.536743e-07f;
                    cells_0[i] = fma_5;
                    cells_1[i] = x_1;
                    if (batch.has(i)) total = tb_reduce_pair(total, mul_1 * mul_1, TB_SUM);
                }
                batch.write(optimizer_encoder_weight_m_0, cells_0);
                batch.write<TbMatrixLayout<118, 124>>(x_0, cells_1);
            }
            tb_total(squares_1, total, TB_SUM);
        }
        tb_barrier();
        {
            TB_BATCHES(batch, 2, 8, false, 0, 3776) {
                const auto read_0 = batch.read<TbMatrixLayout<118, 124>>(x_0);
                const TbVec squares_2 = tb_splat(squares_1[0]);
                const TbVec fma_4 = tb_fma(tb_splat(0.0f), squares_2, tb_sqrt(squares_2) * 1048576.0f);
                const TbVec div_0 = 1.0f / tb_max(tb_splat(1e-07f), fma_4);
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec mul_1 = read_0[i] * div_0;
                    cells_0[i] = mul_1;
                }
                batch.write<TbMatrixLayout<118, 124, true>>(mul_0, cells_0);
            }
        }
        tb_barrier();
        product0(mul_0, gram_0);
        tb_barrier();
        product1(gram_0, polynomial_0, 2.927f, -6.8946f);
        tb_barrier();
        product2(polynomial_0, mul_0, fma_0, 4.0848f);
        tb_barrier();
        product0(fma_0, gram_1);
        tb_barrier();
        product1(gram_1, polynomial_1, 2.6377f, -6.3029f);
        tb_barrier();
        product2(polynomial_1, fma_0, fma_1, 3.9505f);
        tb_barrier();
        product0(fma_1, gram_2);
        tb_barrier();
        product1(gram_2, polynomial_2, 2.3037f, -5.5913f);
        tb_barrier();
        product2(polynomial_2, fma_1, fma_2, 3.7418f);
        tb_barrier();
        product0(fma_2, gram_3);
        tb_barrier();
        product1(gram_3, polynomial_3, 1.2046f, -3.1427f);
        tb_barrier();
        product2(polynomial_3, fma_2, fma_3, 2.8769f);
        tb_barrier();
        product0(fma_3, gram_4);
        tb_barrier();
        product1(gram_4, polynomial_4, 1.2012f, -3.0525f);
        tb_barrier();
        product3(polynomial_4, fma_3, run_iteration_0, run_iterations_0, setting_lr_0, encoder_weight_0, encoder_weight_packed_0, 0.5f, 3.1415927f, 1.0f, 0.0f, 2.8366f);
    } else if (task < 2) {
        float *const setting_momentum_0 = (float *)(arena + 429248); /* variable */
        float *const optimizer_memory_1_gates_weight_m_0 = (float *)(arena + 375296); /* variable [96][32] */
        float *const d_memory_1_gates_weight_0 = (float *)(arena + 21302336); /* [96][32] */
        float *const setting_max_grad_norm_0 = (float *)(arena + 429184); /* variable */
        float *const squares_0 = (float *)(shared + 8);
        float *const sum_0 = (float *)(shared + 4);
        float *const sum_1 = (float *)(shared + 0);
        float *const sum_2 = (float *)(arena + 1086208);
        float *const sum_3 = (float *)(arena + 10836736);
        float *const squares_1 = (float *)(shared + 13840);
        float *const x_0 = (float *)(shared + 16); /* [96][36] */
        float *const mul_0 = (float *)(shared + 16); /* [96][36] */
        float *const gram_0 = (float *)(shared + 13840); /* [32][36] */
        float *const polynomial_0 = (float *)(shared + 27664); /* [32][36] */
        float *const fma_0 = (float *)(shared + 13840); /* [96][36] */
        float *const gram_1 = (float *)(shared + 16); /* [32][36] */
        float *const polynomial_1 = (float *)(shared + 27664); /* [32][36] */
        float *const fma_1 = (float *)(shared + 16); /* [96][36] */
        float *const gram_2 = (float *)(shared + 13840); /* [32][36] */
        float *const polynomial_2 = (float *)(shared + 27664); /* [32][36] */
        float *const fma_2 = (float *)(shared + 13840); /* [96][36] */
        float *const gram_3 = (float *)(shared + 16); /* [32][36] */
        float *const polynomial_3 = (float *)(shared + 27664); /* [32][36] */
        float *const fma_3 = (float *)(shared + 16); /* [96][36] */
        float *const gram_4 = (float *)(shared + 13840); /* [32][36] */
        float *const polynomial_4 = (float *)(shared + 18448); /* [32][36] */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 428608); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 428736); /* variable */
        float *const setting_lr_0 = (float *)(arena + 429120); /* variable */
        float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
        float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1094528); /* [96][16] */
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 4, 3, true, 0, 3072) {
                const auto read_0 = batch.read(optimizer_memory_1_gates_weight_m_0);
                const auto read_1 = batch.read(d_memory_1_gates_weight_0);
                const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
                const TbVec squares_2 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
                const TbVec squares_3 = squares_2 + tb_splat(sum_1[0]);
                const TbVec squares_4 = squares_3 + tb_splat(sum_2[0]);
                const TbVec squares_5 = squares_4 + tb_splat(sum_3[0]);
                const TbVec fma_4 = tb_fma(tb_splat(0.0f), squares_5, tb_sqrt(squares_5) * 1048576.0f);
                const TbVec scale_0 = tb_min(tb_splat(1.0f), tb_splat(setting_max_grad_norm_0[0]) / (fma_4 + 1e-06f));
                TB_CELLS_OF(batch) cells_0;
                TB_CELLS_OF(batch) cells_1;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec gradient_0 = read_1[i] * scale_0;
                    const TbVec fma_5 = tb_fma(setting_momentum_1, read_0[i], gradient_0);
                    const TbVec x_1 = tb_fma(setting_momentum_1, fma_5, gradient_0);
                    const TbVec mul_1 = x_1 * 9.536743e-07f;
                    cells_0[i] = fma_5;
                    cells_1[i] = x_1;
                    if (batch.has(i)) total = tb_reduce_pair(total, mul_1 * mul_1, TB_SUM);
                }
                batch.write(optimizer_memory_1_gates_weight_m_0, cells_0);
                batch.write<TbMatrixLayout<32, 36>>(x_0, cells_1);
            }
            tb_total(squares_1, total, TB_SUM);
        }
        tb_barrier();
        {
            TB_BATCHES(batch, 4, 3, true, 0, 3072) {
                const auto read_0 = batch.read<TbMatrixLayout<32, 36>>(x_0);
                const TbVec squares_2 = tb_splat(squares_1[0]);
                const TbVec fma_4 = tb_fma(tb_splat(0.0f), squares_2, tb_sqrt(squares_2) * 1048576.0f);
                const TbVec div_0 = 1.0f / tb_max(tb_splat(1e-07f), fma_4);
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec mul_1 = read_0[i] * div_0;
                    cells_0[i] = mul_1;
                }
                batch.write<TbMatrixLayout<32, 36, true>>(mul_0, cells_0);
            }
        }
        tb_barrier();
        product4(mul_0, gram_0);
        tb_barrier();
        product1(gram_0, polynomial_0, 2.927f, -6.8946f);
        tb_barrier();
        product5(mul_0, polynomial_0, fma_0, 4.0848f);
        tb_barrier();
        product4(fma_0, gram_1);
        tb_barrier();
        product1(gram_1, polynomial_1, 2.6377f, -6.3029f);
        tb_barrier();
        product5(fma_0, polynomial_1, fma_1, 3.9505f);
        tb_barrier();
        product4(fma_1, gram_2);
        tb_barrier();
        product1(gram_2, polynomial_2, 2.3037f, -5.5913f);
        tb_barrier();
        product5(fma_1, polynomial_2, fma_2, 3.7418f);
        tb_barrier();
        product4(fma_2, gram_3);
        tb_barrier();
        product1(gram_3, polynomial_3, 1.2046f, -3.1427f);
        tb_barrier();
        product5(fma_2, polynomial_3, fma_3, 2.8769f);
        tb_barrier();
        product4(fma_3, gram_4);
        tb_barrier();
        product1(gram_4, polynomial_4, 1.2012f, -3.0525f);
        tb_barrier();
        product6(fma_3, polynomial_4, run_iteration_0, run_iterations_0, setting_lr_0, memory_1_gates_weight_0, memory_1_gates_weight_packed_0, 0.5f, 3.1415927f, 1.0f, 0.0f, 1.7320508f, 2.8366f);
    } else if (task < 3) {
        float *const setting_momentum_0 = (float *)(arena + 429248); /* variable */
        float *const optimizer_memory_2_gates_weight_m_0 = (float *)(arena + 387584); /* variable [96][32] */
        float *const d_memory_2_gates_weight_0 = (float *)(arena + 10676992); /* [96][32] */
        float *const setting_max_grad_norm_0 = (float *)(arena + 429184); /* variable */
        float *const squares_0 = (float *)(shared + 8);
        float *const sum_0 = (float *)(shared + 4);
        float *const sum_1 = (float *)(shared + 0);
        float *const sum_2 = (float *)(arena + 1086208);
        float *const sum_3 = (float *)(arena + 10836736);
        float *const squares_1 = (float *)(shared + 13840);
        float *const x_0 = (float *)(shared + 16); /* [96][36] */
        float *const mul_0 = (float *)(shared + 16); /* [96][36] */
        float *const gram_0 = (float *)(shared + 13840); /* [32][36] */
        float *const polynomial_0 = (float *)(shared + 27664); /* [32][36] */
        float *const fma_0 = (float *)(shared + 13840); /* [96][36] */
        float *const gram_1 = (float *)(shared + 16); /* [32][36] */
        float *const polynomial_1 = (float *)(shared + 27664); /* [32][36] */
        float *const fma_1 = (float *)(shared + 16); /* [96][36] */
        float *const gram_2 = (float *)(shared + 13840); /* [32][36] */
        float *const polynomial_2 = (float *)(shared + 27664); /* [32][36] */
        float *const fma_2 = (float *)(shared + 13840); /* [96][36] */
        float *const gram_3 = (float *)(shared + 16); /* [32][36] */
        float *const polynomial_3 = (float *)(shared + 27664); /* [32][36] */
        float *const fma_3 = (float *)(shared + 16); /* [96][36] */
        float *const gram_4 = (float *)(shared + 13840); /* [32][36] */
        float *const polynomial_4 = (float *)(shared + 18448); /* [32][36] */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 428608); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 428736); /* variable */
        float *const setting_lr_0 = (float *)(arena + 429120); /* variable */
        float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
        float *const memory_2_gates_weight_packed_0 = (float *)(arena + 1100672); /* [96][16] */
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 4, 3, true, 0, 3072) {
                const auto read_0 = batch.read(optimizer_memory_2_gates_weight_m_0);
                const auto read_1 = batch.read(d_memory_2_gates_weight_0);
                const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
                const TbVec squares_2 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
                const TbVec squares_3 = squares_2 + tb_splat(sum_1[0]);
                const TbVec squares_4 = squares_3 + tb_splat(sum_2[0]);
                const TbVec squares_5 = squares_4 + tb_splat(sum_3[0]);
                const TbVec fma_4 = tb_fma(tb_splat(0.0f), squares_5, tb_sqrt(squares_5) * 1048576.0f);
                const TbVec scale_0 = tb_min(tb_splat(1.0f), tb_splat(setting_max_grad_norm_0[0]) / (fma_4 + 1e-06f));
                TB_CELLS_OF(batch) cells_0;
                TB_CELLS_OF(batch) cells_1;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec gradient_0 = read_1[i] * scale_0;
                    const TbVec fma_5 = tb_fma(setting_momentum_1, read_0[i], gradient_0);
                    const TbVec x_1 = tb_fma(setting_momentum_1, fma_5, gradient_0);
                    const TbVec mul_1 = x_1 * 9.536743e-07f;
                    cells_0[i] = fma_5;
                    cells_1[i] = x_1;
                    if (batch.has(i)) total = tb_reduce_pair(total, mul_1 * mul_1, TB_SUM);
                }
                batch.write(optimizer_memory_2_gates_weight_m_0, cells_0);
                batch.write<TbMatrixLayout<32, 36>>(x_0, cells_1);
            }
            tb_total(squares_1, total, TB_SUM);
        }
        tb_barrier();
        {
            TB_BATCHES(batch, 4, 3, true, 0, 3072) {
                const auto read_0 = batch.read<TbMatrixLayout<32, 36>>(x_0);
                const TbVec squares_2 = tb_splat(squares_1[0]);
                const TbVec fma_4 = tb_fma(tb_splat(0.0f), squares_2, tb_sqrt(squares_2) * 1048576.0f);
                const TbVec div_0 = 1.0f / tb_max(tb_splat(1e-07f), fma_4);
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec mul_1 = read_0[i] * div_0;
                    cells_0[i] = mul_1;
                }
                batch.write<TbMatrixLayout<32, 36, true>>(mul_0, cells_0);
            }
        }
        tb_barrier();
        product4(mul_0, gram_0);
        tb_barrier();
        product1(gram_0, polynomial_0, 2.927f, -6.8946f);
        tb_barrier();
        product5(mul_0, polynomial_0, fma_0, 4.0848f);
        tb_barrier();
        product4(fma_0, gram_1);
        tb_barrier();
        product1(gram_1, polynomial_1, 2.6377f, -6.3029f);
        tb_barrier();
        product5(fma_0, polynomial_1, fma_1, 3.9505f);
        tb_barrier();
        product4(fma_1, gram_2);
        tb_barrier();
        product1(gram_2, polynomial_2, 2.3037f, -5.5913f);
        tb_barrier();
        product5(fma_1, polynomial_2, fma_2, 3.7418f);
        tb_barrier();
        product4(fma_2, gram_3);
        tb_barrier();
        product1(gram_3, polynomial_3, 1.2046f, -3.1427f);
        tb_barrier();
        product5(fma_2, polynomial_3, fma_3, 2.8769f);
        tb_barrier();
        product4(fma_3, gram_4);
        tb_barrier();
        product1(gram_4, polynomial_4, 1.2012f, -3.0525f);
        tb_barrier();
        product6(fma_3, polynomial_4, run_iteration_0, run_iterations_0, setting_lr_0, memory_2_gates_weight_0, memory_2_gates_weight_packed_0, 0.5f, 3.1415927f, 1.0f, 0.0f, 1.7320508f, 2.8366f);
    } else if (task < 4) {
        float *const setting_momentum_0 = (float *)(arena + 429248); /* variable */
        float *const optimizer_actor_weight_m_0 = (float *)(arena + 359680); /* variable [3][32] */
        float *const d_actor_weight_0 = (float *)(arena + 1108224); /* [3][32] */
        float *const setting_max_grad_norm_0 = (float *)(arena + 429184); /* variable */
        float *const squares_0 = (float *)(shared + 8);
        float *const sum_0 = (float *)(shared + 4);
        float *const sum_1 = (float *)(shared + 0);
        float *const sum_2 = (float *)(arena + 1086208);
        float *const sum_3 = (float *)(arena + 10836736);
        float *const squares_1 = (float *)(shared + 448);
        float *const x_0 = (float *)(shared + 16); /* [3][36] */
        float *const mul_0 = (float *)(shared + 16); /* [3][36] */
        float *const gram_0 = (float *)(shared + 448); /* [3][3] */
        float *const polynomial_0 = (float *)(shared + 880); /* [3][3] */
        float *const fma_0 = (float *)(shared + 448); /* [3][36] */
        float *const gram_1 = (float *)(shared + 16); /* [3][3] */
        float *const polynomial_1 = (float *)(shared + 880); /* [3][3] */
        float *const fma_1 = (float *)(shared + 16); /* [3][36] */
        float *const gram_2 = (float *)(shared + 448); /* [3][3] */
        float *const polynomial_2 = (float *)(shared + 880); /* [3][3] */
        float *const fma_2 = (float *)(shared + 448); /* [3][36] */
        float *const gram_3 = (float *)(shared + 16); /* [3][3] */
        float *const polynomial_3 = (float *)(shared + 880); /* [3][3] */
        float *const fma_3 = (float *)(shared + 16); /* [3][36] */
        float *const gram_4 = (float *)(shared + 448); /* [3][3] */
        float *const polynomial_4 = (float *)(shared + 496); /* [3][3] */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 428608); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 428736); /* variable */
        float *const setting_lr_0 = (float *)(arena + 429120); /* variable */
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        float *const actor_weight_packed_0 = (float *)(arena + 10840832); /* [16][16] */
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 1, 1, false, 0, 96) {
                const auto read_0 = batch.read(optimizer_actor_weight_m_0);
                const auto read_1 = batch.read(d_actor_weight_0);
                const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
                const TbVec squares_2 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
                const TbVec squares_3 = squares_2 + tb_splat(sum_1[0]);
                const TbVec squares_4 = squares_3 + tb_splat(sum_2[0]);
                const TbVec squares_5 = squares_4 + tb_splat(sum_3[0]);
                const TbVec fma_4 = tb_fma(tb_splat(0.0f), squares_5, tb_sqrt(squares_5) * 1048576.0f);
                const TbVec scale_0 = tb_min(tb_splat(1.0f), tb_splat(setting_max_grad_norm_0[0]) / (fma_4 + 1e-06f));
                TB_CELLS_OF(batch) cells_0;
                TB_CELLS_OF(batch) cells_1;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec gradient_0 = read_1[i] * scale_0;
                    const TbVec fma_5 = tb_fma(setting_momentum_1, read_0[i], gradient_0);
                    const TbVec x_1 = tb_fma(setting_momentum_1, fma_5, gradient_0);
                    const TbVec mul_1 = x_1 * 9.536743e-07f;
                    cells_0[i] = fma_5;
                    cells_1[i] = x_1;
                    if (batch.has(i)) total = tb_reduce_pair(total, mul_1 * mul_1, TB_SUM);
                }
                batch.write(optimizer_actor_weight_m_0, cells_0);
                batch.write<TbMatrixLayout<32, 36>>(x_0, cells_1);
            }
            tb_total(squares_1, total, TB_SUM);
        }
        tb_barrier();
        {
            TB_BATCHES(batch, 1, 1, false, 0, 96) {
                const auto read_0 = batch.read<TbMatrixLayout<32, 36>>(x_0);
                const TbVec squares_2 = tb_splat(squares_1[0]);
                const TbVec fma_4 = tb_fma(tb_splat(0.0f), squares_2, tb_sqrt(squares_2) * 1048576.0f);
                const TbVec div_0 = 1.0f / tb_max(tb_splat(1e-07f), fma_4);
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec mul_1 = read_0[i] * div_0;
                    cells_0[i] = mul_1;
                }
                batch.write<TbMatrixLayout<32, 36>>(mul_0, cells_0);
            }
        }
        tb_barrier();
        product7(mul_0, gram_0);
        tb_barrier();
        product8(gram_0, polynomial_0, 2.927f, -6.8946f);
        tb_barrier();
        product9(polynomial_0, mul_0, fma_0, 4.0848f);
        tb_barrier();
        product7(fma_0, gram_1);
        tb_barrier();
        product8(gram_1, polynomial_1, 2.6377f, -6.3029f);
        tb_barrier();
        product9(polynomial_1, fma_0, fma_1, 3.9505f);
        tb_barrier();
        product7(fma_1, gram_2);
        tb_barrier();
        product8(gram_2, polynomial_2, 2.3037f, -5.5913f);
        tb_barrier();
        product9(polynomial_2, fma_1, fma_2, 3.7418f);
        tb_barrier();
        product7(fma_2, gram_3);
        tb_barrier();
        product8(gram_3, polynomial_3, 1.2046f, -3.1427f);
        tb_barrier();
        product9(polynomial_3, fma_2, fma_3, 2.8769f);
        tb_barrier();
        product7(fma_3, gram_4);
        tb_barrier();
        product8(gram_4, polynomial_4, 1.2012f, -3.0525f);
        tb_barrier();
        product10(polynomial_4, fma_3, run_iteration_0, run_iterations_0, setting_lr_0, actor_weight_0, actor_weight_packed_0, 0.5f, 3.1415927f, 1.0f, 0.0f, 2.8366f);
    } else if (task < 5) {
        float *const setting_momentum_0 = (float *)(arena + 429248); /* variable */
        float *const optimizer_critic_weight_m_0 = (float *)(arena + 360064); /* variable [1][32] */
        float *const d_critic_weight_0 = (float *)(arena + 1108608); /* [1][32] */
        float *const setting_max_grad_norm_0 = (float *)(arena + 429184); /* variable */
        float *const squares_0 = (float *)(shared + 8);
        float *const sum_0 = (float *)(shared + 4);
        float *const sum_1 = (float *)(shared + 0);
        float *const sum_2 = (float *)(arena + 1086208);
        float *const sum_3 = (float *)(arena + 10836736);
        float *const squares_1 = (float *)(shared + 160);
        float *const x_0 = (float *)(shared + 16); /* [1][36] */
        float *const mul_0 = (float *)(shared + 16); /* [1][36] */
        float *const gram_0 = (float *)(shared + 160); /* [1][1] */
        float *const matmul_0 = (float *)(shared + 176); /* [1][1] */
        float *const polynomial_0 = (float *)(shared + 304); /* [1][1] */
        float *const fma_0 = (float *)(shared + 160); /* [1][36] */
        float *const gram_1 = (float *)(shared + 16); /* [1][1] */
        float *const matmul_1 = (float *)(shared + 32); /* [1][1] */
        float *const polynomial_1 = (float *)(shared + 304); /* [1][1] */
        float *const fma_1 = (float *)(shared + 16); /* [1][36] */
        float *const gram_2 = (float *)(shared + 160); /* [1][1] */
        float *const matmul_2 = (float *)(shared + 176); /* [1][1] */
        float *const polynomial_2 = (float *)(shared + 304); /* [1][1] */
        float *const fma_2 = (float *)(shared + 160); /* [1][36] */
        float *const gram_3 = (float *)(shared + 16); /* [1][1] */
        float *const matmul_3 = (float *)(shared + 32); /* [1][1] */
        float *const polynomial_3 = (float *)(shared + 304); /* [1][1] */
        float *const fma_3 = (float *)(shared + 16); /* [1][36] */
        float *const gram_4 = (float *)(shared + 160); /* [1][1] */
        float *const matmul_4 = (float *)(shared + 176); /* [1][1] */
        float *const polynomial_4 = (float *)(shared + 192); /* [1][1] */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 428608); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 428736); /* variable */
        float *const setting_lr_0 = (float *)(arena + 429120); /* variable */
        float *const critic_weight_0 = (float *)(arena + 384); /* variable [1][32] */
        float *const critic_weight_packed_0 = (float *)(arena + 1106816); /* [16][16] */
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 1, 1, false, 0, 32) {
                const auto read_0 = batch.read(optimizer_critic_weight_m_0);
                const auto read_1 = batch.read(d_critic_weight_0);
                const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
                const TbVec squares_2 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
                const TbVec squares_3 = squares_2 + tb_splat(sum_1[0]);
                const TbVec squares_4 = squares_3 + tb_splat(sum_2[0]);
                const TbVec squares_5 = squares_4 + tb_splat(sum_3[0]);
                const TbVec fma_4 = tb_fma(tb_splat(0.0f), squares_5, tb_sqrt(squares_5) * 1048576.0f);
                const TbVec scale_0 = tb_min(tb_splat(1.0f), tb_splat(setting_max_grad_norm_0[0]) / (fma_4 + 1e-06f));
                TB_CELLS_OF(batch) cells_0;
                TB_CELLS_OF(batch) cells_1;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec gradient_0 = read_1[i] * scale_0;
                    const TbVec fma_5 = tb_fma(setting_momentum_1, read_0[i], gradient_0);
                    const TbVec x_1 = tb_fma(setting_momentum_1, fma_5, gradient_0);
                    const TbVec mul_1 = x_1 * 9.536743e-07f;
                    cells_0[i] = fma_5;
                    cells_1[i] = x_1;
                    if (batch.has(i)) total = tb_reduce_pair(total, mul_1 * mul_1, TB_SUM);
                }
                batch.write(optimizer_critic_weight_m_0, cells_0);
                batch.write<TbMatrixLayout<32, 36>>(x_0, cells_1);
            }
            tb_total(squares_1, total, TB_SUM);
        }
        tb_barrier();
        {
            TB_BATCHES(batch, 1, 1, false, 0, 32) {
                const auto read_0 = batch.read<TbMatrixLayout<32, 36>>(x_0);
                const TbVec squares_2 = tb_splat(squares_1[0]);
                const TbVec fma_4 = tb_fma(tb_splat(0.0f), squares_2, tb_sqrt(squares_2) * 1048576.0f);
                const TbVec div_0 = 1.0f / tb_max(tb_splat(1e-07f), fma_4);
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec mul_1 = read_0[i] * div_0;
                    cells_0[i] = mul_1;
                }
                batch.write<TbMatrixLayout<32, 36>>(mul_0, cells_0);
            }
        }
        tb_barrier();
        product11(mul_0, gram_0);
        tb_barrier();
        product12(gram_0, matmul_0);
        tb_barrier();
        TB_ONE_ELEMENT(f, 0) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.927f), tb_splat(matmul_0[0]), -6.8946f * tb_splat(gram_0[0]));
            polynomial_0[0] = polynomial_5;
        }
        tb_barrier();
        product13(polynomial_0, mul_0, fma_0, 4.0848f);
        tb_barrier();
        product11(fma_0, gram_1);
        tb_barrier();
        product12(gram_1, matmul_1);
        tb_barrier();
        TB_ONE_ELEMENT(f, 1) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.6377f), tb_splat(matmul_1[0]), -6.3029f * tb_splat(gram_1[0]));
            polynomial_1[0] = polynomial_5;
        }
        tb_barrier();
        product13(polynomial_1, fma_0, fma_1, 3.9505f);
        tb_barrier();
        product11(fma_1, gram_2);
        tb_barrier();
        product12(gram_2, matmul_2);
        tb_barrier();
        TB_ONE_ELEMENT(f, 2) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.3037f), tb_splat(matmul_2[0]), -5.5913f * tb_splat(gram_2[0]));
            polynomial_2[0] = polynomial_5;
        }
        tb_barrier();
        product13(polynomial_2, fma_1, fma_2, 3.7418f);
        tb_barrier();
        product11(fma_2, gram_3);
        tb_barrier();
        product12(gram_3, matmul_3);
        tb_barrier();
        TB_ONE_ELEMENT(f, 3) {
            const TbVec polynomial_5 = tb_fma(tb_splat(1.2046f), tb_splat(matmul_3[0]), -3.1427f * tb_splat(gram_3[0]));
            polynomial_3[0] = polynomial_5;
        }
        tb_barrier();
        product13(polynomial_3, fma_2, fma_3, 2.8769f);
        tb_barrier();
        product11(fma_3, gram_4);
        tb_barrier();
        product12(gram_4, matmul_4);
        tb_barrier();
        TB_ONE_ELEMENT(f, 4) {
            const TbVec polynomial_5 = tb_fma(tb_splat(1.2012f), tb_splat(matmul_4[0]), -3.0525f * tb_splat(gram_4[0]));
            polynomial_4[0] = polynomial_5;
        }
        tb_barrier();
        product14(polynomial_4, fma_3, run_iteration_0, run_iterations_0, setting_lr_0, critic_weight_0, critic_weight_packed_0, 0.5f, 3.1415927f, 1.0f, 0.0f, 2.8366f);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 11-14
 * Cut: it follows the loop of line 25
 * Tasks: 6, each a block of 256 threads
 * Cost: 20.1 kFLOP, 40.2 kB, an estimated 2.59 us
 */
TB_KERNEL(tb_train_7_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    TB_TASK_MEMORY(16, 0, 0);
    if (task < 1) {
        int64_t *const run_iteration_0 = (int64_t *)(arena + 428608); /* variable */
        TB_ONE_ELEMENT(f, 0) {
            const int64_t add_0 = (run_iteration_0[0] + 1LL);
            run_iteration_0[0] = add_0;
        }
    } else if (task < 2) {
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        float *const sum_0 = (float *)(shared + 0);
        float *const non_finite_encoder_weight_0 = (float *)(arena + 1085952); /* variable */
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 4, 4, false, 0, 3776) {
                const auto read_0 = batch.read(encoder_weight_0);
                TB_EACH_CELL(batch, i, f) {
                    if (batch.has(i)) total = tb_reduce_pair(total, read_0[i] * 9.094947e-13f, TB_SUM);
                }
            }
            tb_total(sum_0, total, TB_SUM);
        }
        tb_barrier();
        TB_ONE_ELEMENT(f, 0) {
            const TbVec sum_1 = tb_splat(sum_0[0]);
            non_finite_encoder_weight_0[0] = sum_1;
        }
    } else if (task < 3) {
        float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
        float *const sum_0 = (float *)(shared + 0);
        float *const non_finite_memory_1_gates_weight_0 = (float *)(arena + 1086016); /* variable */
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 4, 3, true, 0, 3072) {
                const auto read_0 = batch.read(memory_1_gates_weight_0);
                TB_EACH_CELL(batch, i, f) {
                    if (batch.has(i)) total = tb_reduce_pair(total, read_0[i] * 9.094947e-13f, TB_SUM);
                }
            }
            tb_total(sum_0, total, TB_SUM);
        }
        tb_barrier();
        TB_ONE_ELEMENT(f, 0) {
            const TbVec sum_1 = tb_splat(sum_0[0]);
            non_finite_memory_1_gates_weight_0[0] = sum_1;
        }
    } else if (task < 4) {
        float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
        float *const sum_0 = (float *)(shared + 0);
        float *const non_finite_memory_2_gates_weight_0 = (float *)(arena + 1086080); /* variable */
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 4, 3, true, 0, 3072) {
                const auto read_0 = batch.read(memory_2_gates_weight_0);
                TB_EACH_CELL(batch, i, f) {
                    if (batch.has(i)) total = tb_reduce_pair(total, read_0[i] * 9.094947e-13f, TB_SUM);
                }
            }
            tb_total(sum_0, total, TB_SUM);
        }
        tb_barrier();
        TB_ONE_ELEMENT(f, 0) {
            const TbVec sum_1 = tb_splat(sum_0[0]);
            non_finite_memory_2_gates_weight_0[0] = sum_1;
        }
    } else if (task < 5) {
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        float *const sum_0 = (float *)(shared + 0);
        float *const non_finite_actor_weight_0 = (float *)(arena + 1085824); /* variable */
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 1, 1, false, 0, 96) {
                const auto read_0 = batch.read(actor_weight_0);
                TB_EACH_CELL(batch, i, f) {
                    if (batch.has(i)) total = tb_reduce_pair(total, read_0[i] * 9.094947e-13f, TB_SUM);
                }
            }
            tb_total(sum_0, total, TB_SUM);
        }
        tb_barrier();
        TB_ONE_ELEMENT(f, 0) {
            const TbVec sum_1 = tb_splat(sum_0[0]);
            non_finite_actor_weight_0[0] = sum_1;
        }
    } else if (task < 6) {
        float *const critic_weight_0 = (float *)(arena + 384); /* variable [1][32] */
        float *const sum_0 = (float *)(shared + 0);
        float *const non_finite_critic_weight_0 = (float *)(arena + 1085888); /* variable */
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 1, 1, false, 0, 32) {
                const auto read_0 = batch.read(critic_weight_0);
                TB_EACH_CELL(batch, i, f) {
                    if (batch.has(i)) total = tb_reduce_pair(total, read_0[i] * 9.094947e-13f, TB_SUM);
                }
            }
            tb_total(sum_0, total, TB_SUM);
        }
        tb_barrier();
        TB_ONE_ELEMENT(f, 0) {
            const TbVec sum_1 = tb_splat(sum_0[0]);
            non_finite_critic_weight_0[0] = sum_1;
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 23
 * Cut: it begins the entry
 * Tasks: 128, each a block of 32 threads
 * Schedule: values=tiles axis=rows lanes=8 weights=streamed span=1 threads=32 tasks=128
 * Tiles: 128, each 8 rows by 1 steps of a rollout of 1024 by 1
 * A task's memory: 192 B shared, 0 B of workspace
 * Cost: 1.02 kFLOP, 119 kB, an estimated 2.54 us
 */
TB_KERNEL(tb_evaluate_start_1_rollout, 32) {
    TB_KERNEL_BEGIN(32);
    enum { LANES = 8 };
    TB_TASK_MEMORY(192, 0, 0);
    char *const env_state_0 = (char *)(arena + 15616); /* variable [1024][56] */
    int64_t *const run_seed_0 = (int64_t *)(arena + 428800); /* variable */
    float *const rollout_running_0 = (float *)(arena + 424512); /* variable [1024] */
    float *const all_0 = (float *)(shared + 0); /* [1][LANES], permuted */
    float *const reset_0 = (float *)(shared + 64); /* [1][LANES], permuted */
    float *const last_reset_0 = (float *)(shared + 128); /* [1][LANES], permuted */
    float *const sub_0 = (float *)(shared + 0); /* [1][LANES], permuted */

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
 * Tasks: 1, each a block of 256 threads
 * Cost: 0 FLOP, 8 B, an estimated 2.27 us
 */
TB_KERNEL(tb_evaluate_start_2_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        int64_t *const evaluate_round_0 = (int64_t *)(arena + 1084800); /* variable */
        TB_ONE_ELEMENT(f, 0) {
            evaluate_round_0[0] = 0LL;
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18
 * Cut: it begins the entry
 * Tasks: 4, each a block of 256 threads
 * Cost: 0 FLOP, 61.6 kB, an estimated 3.02 us
 */
TB_KERNEL(tb_evaluate_1_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        float *const encoder_weight_packed_0 = (float *)(arena + 1086208); /* [32][64] */
        tb_pack(encoder_weight_packed_0, encoder_weight_0, 0, 32, 118, 32, true);
    } else if (task < 2) {
        float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
        float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1094400); /* [96][16] */
        tb_pack(memory_1_gates_weight_packed_0, memory_1_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 3) {
        float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
        float *const memory_2_gates_weight_packed_0 = (float *)(arena + 1100544); /* [96][16] */
        tb_pack(memory_2_gates_weight_packed_0, memory_2_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 4) {
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        float *const actor_weight_packed_0 = (float *)(arena + 1106688); /* [16][16] */
        tb_pack(actor_weight_packed_0, actor_weight_0, 0, 3, 32, 3, true);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 23
 * Cut: every tile reads the weights that the kernel before packs
 * Tasks: 64, each a block of 128 threads
 * Schedule: values=registers axis=rows lanes=16 weights=resident warps=4 groups=1 width=4 rows=0 recomputed=0 ahead=0 threads=128 tasks=64
 * Tiles: 64, each 16 rows by 32 steps of a rollout of 1024 by 32
 * A task's memory: 6.61 kB shared, 0 B of workspace
 * Cost: 798 MFLOP, 1.32 MB, an estimated 82.8 us
 */
TB_KERNEL(tb_evaluate_2_rollout, 128) {
    TB_KERNEL_BEGIN(128);
    enum { LANES = 16 };
    TB_TASK_MEMORY(6608, 0, 0);
    float *const evaluate_greedy_0 = (float *)(arena + 428672); /* variable */
    int64_t *const evaluate_round_0 = (int64_t *)(arena + 1084800); /* variable */
    int64_t *const run_seed_0 = (int64_t *)(arena + 428800); /* variable */
    char *const env_state_0 = (char *)(arena + 15616); /* variable [1024][56] */
    float *const rollout_running_0 = (float *)(arena + 424512); /* variable [1024] */
    float *const memory_1_state_1_0 = (float *)(arena + 85248); /* variable [1024][32] */
    float *const memory_2_state_1_0 = (float *)(arena + 228608); /* variable [1024][32] */
    float *const encoder_weight_packed_0 = (float *)(arena + 1086208); /* [32][64] */
    float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1094400); /* [96][16] */
    float *const memory_2_gates_weight_packed_0 = (float *)(arena + 1100544); /* [96][16] */
    float *const actor_weight_packed_0 = (float *)(arena + 1106688); /* [16][16] */
    float *const evaluate_action_0 = (float *)(arena + 429440); /* variable [1024][32] */
    float *const evaluate_reward_0 = (float *)(arena + 953728); /* variable [1024][32] */
    float *const evaluate_log_0 = (float *)(arena + 691584); /* variable [1024][32][2] */
    float *const evaluate_done_0 = (float *)(arena + 560512); /* variable [1024][32] */
    using Block = TbBlock<4, 1, 16, 32, TB_ALONG_ROWS, false>;
    auto tile_at = [](int index) { return TbTile{LANES, THREADS, TB_ALONG_ROWS, index * 16, 16}; };
    char *const environments_0 = (char *)(shared + 16);
    const TbOperandTile<118, 1> raw_0 = {shared + 976};
    const TbOperandTile<32, 1> encoder_0 = {shared + 5328};
    const TbOperandTile<32, 1> output_0 = {shared + 976};
    float *const first_0 = (float *)(shared + 912);
    float running_carry_0[1] = {};
    float state_carry_0[4] = {};
    const TbOperandTile<32, 1> output_1 = {shared + 2256};
    float state_carry_1[4] = {};
    float *const action_0 = (float *)(shared + 1680);
    float *const evaluate_greedy_1 = (float *)(shared + 0);
    float *const actor_0 = (float *)(shared + 912);
    float view_0[1] = {};
    float *const all_0 = (float *)(shared + 1424);
    float *const value_0 = (float *)(shared + 1744);
    float *const ended_0 = (float *)(shared + 1808);
    const TbTile tile = tile_at(0);
    {
        const int64_t evaluate_round_1 = evaluate_round_0[0];
        const int64_t run_seed_1 = run_seed_0[0];
        const int t = 0;
        if (const TbByLane<Block> at(tile, t); at.active()) {
            float evaluate_greedy_2[1];
            tb_by_feature(at, evaluate_greedy_2, [=](int f) { f = 0; return evaluate_greedy_0[f]; });
            if (at.thread == 0) *evaluate_greedy_1 = evaluate_greedy_2[0];
        }
    }
    tb_await_operands();
    tb_barrier();
    TB_ROLLED
    for (int first = task * 1, tiles = 1, nth = 0; nth < tiles; nth++) {
        const int index = first + nth;
        const TbTile tile = tile_at(index);
        {
            const int64_t evaluate_round_1 = evaluate_round_0[0];
            const int64_t run_seed_1 = run_seed_0[0];
            const int t = 0;
            if (const Block at(tile, t); true) {
                tb_copy_environments(tile, environments_0, tb_env_of_lane(env_state_0, tile.first));
            }
            if (const TbByLane<Block> at(tile, t); at.active()) {
                float rollout_running_1[1];
                tb_read(at, rollout_running_1, TbArray<TB_AS_FP32, 1, 1, false>(rollout_running_0), 0);
                TB_EACH(i, 1) {
                    running_carry_0[i] = rollout_running_1[i];
                }
                float row_0[1];
                tb_rows(at, row_0);
                TB_EACH(i, 1) {
                    view_0[i] = row_0[i];
                }
            }
            if (const TbFragment<Block, 32, 4, 1, 0> at(tile, t); at.active()) {
                float memory_1_state_1_1[4];
                tb_read(at, memory_1_state_1_1, TbArray<TB_AS_FP32, 32, 32, false>(memory_1_state_1_0), 0);
                TB_EACH(i, 4) {
                    state_carry_0[i] = memory_1_state_1_1[i];
                }
                float memory_2_state_1_1[4];
                tb_read(at, memory_2_state_1_1, TbArray<TB_AS_FP32, 32, 32, false>(memory_2_state_1_0), 0);
                TB_EACH(i, 4) {
                    state_carry_1[i] = memory_2_state_1_1[i];
                }
            }
        }
        tb_barrier();
        {
            const int64_t evaluate_round_1 = evaluate_round_0[0];
            const int64_t run_seed_1 = run_seed_0[0];
            const TbStationaryWeights<TbFragment<Block, 32, 4, 1, 0>, 1, TbOperandTile<118, 1>::DEPTH> encoder_weight_0({tile, 0}, encoder_weight_packed_0);
            const TbStationaryWeights<TbFragment<Block, 32, 4, 1, 0>, 3, TbOperandTile<32, 1>::DEPTH> memory_1_gates_weight_0({tile, 0}, memory_1_gates_weight_packed_0);
            const TbStationaryWeights<TbFragment<Block, 32, 4, 1, 0>, 3, TbOperandTile<32, 1>::DEPTH> memory_2_gates_weight_0({tile, 0}, memory_2_gates_weight_packed_0);
            const TbStationaryWeights<TbFragment<Block, 8, 1, 1, 0>, 1, TbOperandTile<32, 1>::DEPTH> actor_weight_0({tile, 0}, actor_weight_packed_0);
            TB_ROLLED
            for (int t = 0; t < 32; t += 1) {
                if (const Block at(tile, t); true) {
                    tb_observe_operand<3>(at, raw_0, environments_0, TB_NONE, (int64_t *)(arena + 1086144), evaluate_round_1 * 32 + t);
                }
                float log_0[1] = {};
                float log_1[1] = {};
                float log_2[1] = {};
                if (const TbByLane<Block> at(tile, t); at.active()) {
                    float first_1[1];
                    TB_EACH(i, 1) {
                        const float earlier_0 = running_carry_0[i];
                        first_1[i] = 1.0f - earlier_0;
                    }
                    tb_store(at, first_0, first_1, [=](int f) { f = 0; return f; });
                    float random_0[1];
                    tb_steps(at, random_0);
                    float view_1[1];
                    TB_EACH(i, 1) {
                        view_1[i] = view_0[i];
                    }
                    float iota_0[1];
                    tb_by_feature(at, iota_0, [=](int f) { f = 0; return (float)f; });
                    float random_1[1];
                    TB_EACH(i, 1) {
                        random_1[i] = tb_random_lane(run_seed_1, 0xfd97aaeau, evaluate_round_1 * 32 + (int)random_0[i], view_1[i], iota_0[i]);
                    }
                    float log_3[1];
                    TB_EACH(i, 1) {
                        log_3[i] = tb_log(random_1[i]);
                    }
                    float neg_0[1];
                    TB_EACH(i, 1) {
                        neg_0[i] = tb_neg(log_3[i]);
                    }
                    TB_EACH(i, 1) {
                        log_0[i] = tb_log(neg_0[i]);
                    }
                    float random_2[1];
                    tb_steps(at, random_2);
                    float view_2[1];
                    TB_EACH(i, 1) {
                        view_2[i] = view_0[i];
                    }
                    float iota_1[1];
                    tb_by_feature(at, iota_1, [=](int f) { f = 1; return (float)f; });
                    float random_3[1];
                    TB_EACH(i, 1) {
                        random_3[i] = tb_random_lane(run_seed_1, 0xfd97aaeau, evaluate_round_1 * 32 + (int)random_2[i], view_2[i], iota_1[i]);
                    }
                    float log_4[1];
                    TB_EACH(i, 1) {
                        log_4[i] = tb_log(random_3[i]);
                    }
                    float neg_1[1];
                    TB_EACH(i, 1) {
                        neg_1[i] = tb_neg(log_4[i]);
                    }
                    TB_EACH(i, 1) {
                        log_1[i] = tb_log(neg_1[i]);
                    }
                    float random_4[1];
                    tb_steps(at, random_4);
                    float view_3[1];
                    TB_EACH(i, 1) {
                        view_3[i] = view_0[i];
                    }
                    float iota_2[1];
                    tb_by_feature(at, iota_2, [=](int f) { f = 2; return (float)f; });
                    float random_5[1];
                    TB_EACH(i, 1) {
                        random_5[i] = tb_random_lane(run_seed_1, 0xfd97aaeau, evaluate_round_1 * 32 + (int)random_4[i], view_3[i], iota_2[i]);
                    }
                    float log_5[1];
                    TB_EACH(i, 1) {
                        log_5[i] = tb_log(random_5[i]);
                    }
                    float neg_2[1];
                    TB_EACH(i, 1) {
                        neg_2[i] = tb_neg(log_5[i]);
                    }
                    TB_EACH(i, 1) {
                        log_2[i] = tb_log(neg_2[i]);
                    }
                }
                tb_barrier();
                float encoder_1[4] = {};
                if (const TbFragment<Block, 32, 4, 1, 0> at(tile, t); at.active()) {
                    float encoder_2[1][4];
                    TB_EACH(i, 4) encoder_2[0][i] = 0.0f;
                    tb_multiply_stationary(at, encoder_2, raw_0, encoder_weight_0);
                    TB_EACH(i, 4) {
                        encoder_1[i] = encoder_2[0][i];
                    }
                    tb_pack_fragment<false>(at, encoder_0, 0, encoder_1);
                }
                tb_barrier();
                float output_2[4] = {};
                if (const TbFragment<Block, 32, 4, 1, 0> at(tile, t); at.active()) {
                    float earlier_1[4];
                    TB_EACH(i, 4) {
                        earlier_1[i] = state_carry_0[i];
                    }
                    float memory_1_gates_0[3][4];
                    TB_EACH(i, 4) memory_1_gates_0[0][i] = 0.0f;
                    TB_EACH(i, 4) memory_1_gates_0[1][i] = 0.0f;
                    TB_EACH(i, 4) memory_1_gates_0[2][i] = 0.0f;
                    tb_multiply_stationary(at, memory_1_gates_0, encoder_0, memory_1_gates_weight_0);
                    float memory_1_gates_1[4];
                    float sigmoid_0[4];
                    float candidate_0[4];
                    TB_EACH(i, 4) {
                        const float memory_1_gates_2 = memory_1_gates_0[0][i];
                        const float memory_1_gates_3 = memory_1_gates_0[1][i];
                        memory_1_gates_1[i] = memory_1_gates_0[2][i];
                        sigmoid_0[i] = tb_quick_sigmoid(memory_1_gates_3);
                        const float le_0 = tb_le(0.0f, memory_1_gates_2);
                        const float add_0 = memory_1_gates_2 + 0.5f;
                        const float sigmoid_1 = tb_quick_sigmoid(memory_1_gates_2);
                        candidate_0[i] = tb_where(le_0, add_0, sigmoid_1);
                    }
                    float view_4[4];
                    tb_load(at, view_4, first_0, [=](int f) { f = 0; return f; });
                    TB_EACH(i, 4) {
                        const float memory_0 = tb_where(view_4[i], 0.0f, earlier_1[i]);
                        const float gap_0 = candidate_0[i] - memory_0;
                        const float state_0 = tb_fma(sigmoid_0[i], gap_0, memory_0);
                        state_carry_0[i] = state_0;
                        const float sigmoid_2 = tb_quick_sigmoid(memory_1_gates_1[i]);
                        const float gap_1 = state_0 - encoder_1[i];
                        output_2[i] = tb_fma(sigmoid_2, gap_1, encoder_1[i]);
                    }
                    tb_pack_fragment<false>(at, output_0, 0, output_2);
                }
                tb_barrier();
                if (const TbFragment<Block, 32, 4, 1, 0> at(tile, t); at.active()) {
                    float earlier_2[4];
                    TB_EACH(i, 4) {
                        earlier_2[i] = state_carry_1[i];
                    }
                    float memory_2_gates_0[3][4];
                    TB_EACH(i, 4) memory_2_gates_0[0][i] = 0.0f;
                    TB_EACH(i, 4) memory_2_gates_0[1][i] = 0.0f;
                    TB_EACH(i, 4) memory_2_gates_0[2][i] = 0.0f;
                    tb_multiply_stationary(at, memory_2_gates_0, output_0, memory_2_gates_weight_0);
                    float memory_2_gates_1[4];
                    float sigmoid_3[4];
                    float candidate_1[4];
                    TB_EACH(i, 4) {
                        const float memory_2_gates_2 = memory_2_gates_0[0][i];
                        const float memory_2_gates_3 = memory_2_gates_0[1][i];
                        memory_2_gates_1[i] = memory_2_gates_0[2][i];
                        sigmoid_3[i] = tb_quick_sigmoid(memory_2_gates_3);
                        const float le_1 = tb_le(0.0f, memory_2_gates_2);
                        const float add_1 = memory_2_gates_2 + 0.5f;
                        const float sigmoid_4 = tb_quick_sigmoid(memory_2_gates_2);
                        candidate_1[i] = tb_where(le_1, add_1, sigmoid_4);
                    }
                    float view_5[4];
                    tb_load(at, view_5, first_0, [=](int f) { f = 0; return f; });
                    float output_3[4];
                    TB_EACH(i, 4) {
                        const float memory_1 = tb_where(view_5[i], 0.0f, earlier_2[i]);
                        const float gap_2 = candidate_1[i] - memory_1;
                        const float state_1 = tb_fma(sigmoid_3[i], gap_2, memory_1);
                        state_carry_1[i] = state_1;
                        const float sigmoid_5 = tb_quick_sigmoid(memory_2_gates_1[i]);
                        const float gap_3 = state_1 - output_2[i];
                        output_3[i] = tb_fma(sigmoid_5, gap_3, output_2[i]);
                    }
                    tb_pack_fragment<false>(at, output_1, 0, output_3);
                }
                tb_barrier();
                if (const TbFragment<Block, 8, 1, 1, 0> at(tile, t); at.active()) {
                    float actor_1[1][4];
                    TB_EACH(i, 4) actor_1[0][i] = 0.0f;
                    tb_multiply_stationary(at, actor_1, output_1, actor_weight_0);
                    float actor_2[4];
                    TB_EACH(i, 4) {
                        actor_2[i] = actor_1[0][i];
                    }
                    tb_store(at, actor_0, actor_2, [=](int f) { return f; });
                }
                __syncwarp();
                if (const TbByLane<Block> at(tile, t); at.active()) {
                    float evaluate_greedy_3[1];
                    tb_by_feature(at, evaluate_greedy_3, [=](int) { return *evaluate_greedy_1; });
                    float actor_3[1];
                    tb_load(at, actor_3, actor_0, [=](int f) { f = 0; return f; });
                    float actor_4[1];
                    tb_load(at, actor_4, actor_0, [=](int f) { f = 1; return f; });
                    float largest_0[1];
                    TB_EACH(i, 1) {
                        largest_0[i] = tb_max(actor_3[i], actor_4[i]);
                    }
                    float actor_5[1];
                    tb_load(at, actor_5, actor_0, [=](int f) { f = 2; return f; });
                    float log_probs_0[1];
                    float log_probs_1[1];
                    float log_probs_2[1];
                    float largest_1[1];
                    float lt_0[1];
                    TB_EACH(i, 1) {
                        const float largest_2 = tb_max(largest_0[i], actor_5[i]);
                        const float shifted_0 = actor_3[i] - largest_2;
                        const float shifted_1 = actor_4[i] - largest_2;
                        const float shifted_2 = actor_5[i] - largest_2;
                        const float exp_0 = tb_exp(shifted_0);
                        const float exp_1 = tb_exp(shifted_1);
                        const float sum_0 = exp_0 + exp_1;
                        const float exp_2 = tb_exp(shifted_2);
                        const float sum_1 = sum_0 + exp_2;
                        const float log_6 = tb_log(sum_1);
                        log_probs_0[i] = shifted_0 - log_6;
                        log_probs_1[i] = shifted_1 - log_6;
                        log_probs_2[i] = shifted_2 - log_6;
                        const float largest_3 = tb_max(log_probs_0[i], log_probs_1[i]);
                        largest_1[i] = tb_max(largest_3, log_probs_2[i]);
                        lt_0[i] = tb_lt(log_probs_0[i], largest_1[i]);
                    }
                    float iota_3[1];
                    tb_by_feature(at, iota_3, [=](int f) { f = 0; return (float)f; });
                    float neg_3[1];
                    float lt_1[1];
                    float lt_2[1];
                    TB_EACH(i, 1) {
                        const float where_0 = tb_where(lt_0[i], TB_INFINITY, iota_3[i]);
                        neg_3[i] = tb_neg(where_0);
                        lt_1[i] = tb_lt(log_probs_1[i], largest_1[i]);
                        lt_2[i] = tb_lt(log_probs_2[i], largest_1[i]);
                    }
                    float iota_4[1];
                    tb_by_feature(at, iota_4, [=](int f) { f = 1; return (float)f; });
                    float largest_4[1];
                    TB_EACH(i, 1) {
                        const float where_1 = tb_where(lt_1[i], TB_INFINITY, iota_4[i]);
                        const float neg_4 = tb_neg(where_1);
                        largest_4[i] = tb_max(neg_3[i], neg_4);
                    }
                    float iota_5[1];
                    tb_by_feature(at, iota_5, [=](int f) { f = 2; return (float)f; });
                    float neg_5[1];
                    float lt_3[1];
                    float lt_4[1];
                    float lt_5[1];
                    TB_EACH(i, 1) {
                        const float where_2 = tb_where(lt_2[i], TB_INFINITY, iota_5[i]);
                        const float neg_6 = tb_neg(where_2);
                        const float largest_5 = tb_max(largest_4[i], neg_6);
                        neg_5[i] = tb_neg(largest_5);
                        const float sub_0 = log_probs_0[i] - log_0[i];
                        const float sub_1 = log_probs_1[i] - log_1[i];
                        const float largest_6 = tb_max(sub_0, sub_1);
                        const float sub_2 = log_probs_2[i] - log_2[i];
                        const float largest_7 = tb_max(largest_6, sub_2);
                        lt_3[i] = tb_lt(sub_0, largest_7);
                        lt_4[i] = tb_lt(sub_1, largest_7);
                        lt_5[i] = tb_lt(sub_2, largest_7);
                    }
                    float iota_6[1];
                    tb_by_feature(at, iota_6, [=](int f) { f = 0; return (float)f; });
                    float neg_7[1];
                    TB_EACH(i, 1) {
                        const float where_3 = tb_where(lt_3[i], TB_INFINITY, iota_6[i]);
                        neg_7[i] = tb_neg(where_3);
                    }
                    float iota_7[1];
                    tb_by_feature(at, iota_7, [=](int f) { f = 1; return (float)f; });
                    float largest_8[1];
                    TB_EACH(i, 1) {
                        const float where_4 = tb_where(lt_4[i], TB_INFINITY, iota_7[i]);
                        const float neg_8 = tb_neg(where_4);
                        largest_8[i] = tb_max(neg_7[i], neg_8);
                    }
                    float iota_8[1];
                    tb_by_feature(at, iota_8, [=](int f) { f = 2; return (float)f; });
                    float action_1[1];
                    TB_EACH(i, 1) {
                        const float where_5 = tb_where(lt_5[i], TB_INFINITY, iota_8[i]);
                        const float neg_9 = tb_neg(where_5);
                        const float largest_9 = tb_max(largest_8[i], neg_9);
                        const float action_2 = tb_neg(largest_9);
                        action_1[i] = tb_where(evaluate_greedy_3[i], neg_5[i], action_2);
                    }
                    tb_store(at, action_0, action_1, [=](int f) { f = 0; return f; });
                    tb_step(tile, all_0, environments_0, action_0, (int64_t *)(arena + 1086144), run_seed_1, 0xe211f211u, evaluate_round_1 * 32 + t);
                    tb_write(at, TbArray<TB_AS_FP32, 1, 1, true>(evaluate_action_0), 0, action_1);
                    float all_1[1];
                    tb_load(at, all_1, all_0, [=](int f) { f = 0; return f; });
                    tb_write(at, TbArray<TB_AS_FP32, 1, 1, true>(evaluate_reward_0), 0, all_1);
                    float all_2[1];
                    tb_load(at, all_2, all_0, [=](int f) { f = 3; return f; });
                    tb_write(at, TbArray<TB_AS_FP32, 2, 2, true>(evaluate_log_0), 0, all_2);
                    float all_3[1];
                    tb_load(at, all_3, all_0, [=](int f) { f = 1; return f; });
                    float eq_0[1];
                    TB_EACH(i, 1) {
                        eq_0[i] = tb_eq(all_3[i], all_3[i]);
                    }
                    float all_4[1];
                    tb_load(at, all_4, all_0, [=](int f) { f = 2; return f; });
                    float value_1[1];
                    TB_EACH(i, 1) {
                        const float max_0 = tb_max(all_3[i], all_4[i]);
                        value_1[i] = tb_where(eq_0[i], max_0, all_3[i]);
                    }
                    tb_store(at, value_0, value_1, [=](int f) { f = 0; return f; });
                    tb_reset(tile, ended_0, environments_0, value_0, run_seed_1, 0x64961d7cu, evaluate_round_1 * 32 + t);
                    tb_write(at, TbArray<TB_AS_FP32, 1, 1, true>(evaluate_done_0), 0, value_1);
                    tb_write(at, TbArray<TB_AS_FP32, 2, 2, true>(evaluate_log_0), 1, value_1);
                    float ended_1[1];
                    tb_load(at, ended_1, ended_0, [=](int f) { f = 0; return f; });
                    TB_EACH(i, 1) {
                        const float running_0 = 1.0f - ended_1[i];
                        running_carry_0[i] = running_0;
                    }
                }
                tb_barrier();
            }
        }
        {
            const int64_t evaluate_round_1 = evaluate_round_0[0];
            const int64_t run_seed_1 = run_seed_0[0];
            const int t = 0;
            if (const Block at(tile, t); true) {
                tb_copy_environments(tile, tb_env_of_lane(env_state_0, tile.first), environments_0);
            }
            if (const TbByLane<Block> at(tile, t); at.active()) {
                float earlier_3[1];
                TB_EACH(i, 1) {
                    earlier_3[i] = running_carry_0[i];
                }
                tb_write(at, TbArray<TB_AS_FP32, 1, 1, false>(rollout_running_0), 0, earlier_3);
            }
            if (const TbFragment<Block, 32, 4, 1, 0> at(tile, t); at.active()) {
                float earlier_4[4];
                TB_EACH(i, 4) {
                    earlier_4[i] = state_carry_0[i];
                }
                tb_write(at, TbArray<TB_AS_FP32, 32, 32, false>(memory_1_state_1_0), 0, earlier_4);
                float earlier_5[4];
                TB_EACH(i, 4) {
                    earlier_5[i] = state_carry_1[i];
                }
                tb_write(at, TbArray<TB_AS_FP32, 32, 32, false>(memory_2_state_1_0), 0, earlier_5);
            }
        }
        tb_barrier();
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 23
 * Cut: it has no rows, and the kernel before has
 * Tasks: 1, each a block of 256 threads
 * Cost: 1 FLOP, 16 B, an estimated 2.27 us
 */
TB_KERNEL(tb_evaluate_3_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        int64_t *const evaluate_round_0 = (int64_t *)(arena + 1084800); /* variable */
        TB_ONE_ELEMENT(f, 0) {
            const int64_t add_0 = (evaluate_round_0[0] + 1LL);
            evaluate_round_0[0] = add_0;
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 11-14
 * Cut: it begins the entry
 * Tasks: 9, each a block of 256 threads
 * Cost: 20.1 kFLOP, 40.2 kB, an estimated 3.64 us
 */
TB_KERNEL(tb_init_1_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 4) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 428800); /* variable */
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        {
            TB_BATCHES(batch, 4, 1, false, task * 1024, tb_least(task * 1024 + 1024, 3776)) {
                const int64_t run_seed_1 = run_seed_0[0];
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec random_0 = tb_random(run_seed_0[0], 0x377486a0u, 0LL, tb_splat(0), tb_splat(0.0f), tb_splat(f));
                    const TbVec fma_0 = tb_fma(random_0, tb_splat(0.26037782f), tb_splat(-0.13018891f));
                    cells_0[i] = fma_0;
                }
                batch.write(encoder_weight_0, cells_0);
            }
        }
    } else if (task < 7) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 428800); /* variable */
        float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
        float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
        {
            TB_BATCHES(batch, 4, 1, true, (task - 4) * 1024, tb_least((task - 4) * 1024 + 1024, 3072)) {
                const int64_t run_seed_1 = run_seed_0[0];
                TB_CELLS_OF(batch) cells_0;
                TB_CELLS_OF(batch) cells_1;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec iota_0 = tb_splat(f);
                    const TbVec random_0 = tb_random(run_seed_0[0], 0x89f490b6u, 0LL, tb_splat(0), tb_splat(0.0f), iota_0);
                    const TbVec fma_0 = tb_fma(random_0, tb_splat(0.35355338f), tb_splat(-0.17677669f));
                    const TbVec random_1 = tb_random(run_seed_0[0], 0x8ee0fcebu, 0LL, tb_splat(0), tb_splat(0.0f), iota_0);
                    const TbVec fma_1 = tb_fma(random_1, tb_splat(0.35355338f), tb_splat(-0.17677669f));
                    cells_0[i] = fma_0;
                    cells_1[i] = fma_1;
                }
                batch.write(memory_1_gates_weight_0, cells_0);
                batch.write(memory_2_gates_weight_0, cells_1);
            }
        }
    } else if (task < 8) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 428800); /* variable */
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        {
            TB_BATCHES(batch, 1, 1, false, 0, 96) {
                const int64_t run_seed_1 = run_seed_0[0];
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec random_0 = tb_random(run_seed_0[0], 0xa9ce69cdu, 0LL, tb_splat(0), tb_splat(0.0f), tb_splat(f));
                    const TbVec fma_0 = tb_fma(random_0, tb_splat(0.35355338f), tb_splat(-0.17677669f));
                    cells_0[i] = fma_0;
                }
                batch.write(actor_weight_0, cells_0);
            }
        }
    } else if (task < 9) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 428800); /* variable */
        float *const critic_weight_0 = (float *)(arena + 384); /* variable [1][32] */
        {
            TB_BATCHES(batch, 1, 1, false, 0, 32) {
                const int64_t run_seed_1 = run_seed_0[0];
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec random_0 = tb_random(run_seed_0[0], 0x96fb63e2u, 0LL, tb_splat(0), tb_splat(0.0f), tb_splat(f));
                    const TbVec fma_0 = tb_fma(random_0, tb_splat(0.35355338f), tb_splat(-0.17677669f));
                    cells_0[i] = fma_0;
                }
                batch.write(critic_weight_0, cells_0);
            }
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 23
 * Cut: it has rows, and the kernel before has none
 * Tasks: 128, each a block of 32 threads
 * Schedule: values=tiles axis=rows lanes=8 weights=streamed span=1 threads=32 tasks=128
 * Tiles: 128, each 8 rows by 1 steps of a rollout of 1024 by 1
 * A task's memory: 192 B shared, 0 B of workspace
 * Cost: 1.02 kFLOP, 119 kB, an estimated 2.54 us
 */
TB_KERNEL(tb_init_2_rollout, 32) {
    TB_KERNEL_BEGIN(32);
    enum { LANES = 8 };
    TB_TASK_MEMORY(192, 0, 0);
    char *const env_state_0 = (char *)(arena + 15616); /* variable [1024][56] */
    int64_t *const run_seed_0 = (int64_t *)(arena + 428800); /* variable */
    float *const rollout_running_0 = (float *)(arena + 424512); /* variable [1024] */
    float *const all_0 = (float *)(shared + 0); /* [1][LANES], permuted */
    float *const reset_0 = (float *)(shared + 64); /* [1][LANES], permuted */
    float *const last_reset_0 = (float *)(shared + 128); /* [1][LANES], permuted */
    float *const sub_0 = (float *)(shared + 0); /* [1][LANES], permuted */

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

#endif

#if TB_PLAN == 1 /* CUDA in bf16 with 99 KiB of shared memory */
#include <tabula/cuda/fragment.h>

/*
 * Spec lines: 17-18
 * Cut: it begins the entry
 * Tasks: 5, each a block of 256 threads
 * Cost: 0 FLOP, 62.7 kB, an estimated 2.8 us
 */
TB_KERNEL(tb_train_1_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        float *const encoder_weight_packed_0 = (float *)(arena + 1086208); /* [32][64] */
        tb_pack(encoder_weight_packed_0, encoder_weight_0, 0, 32, 118, 32, true);
    } else if (task < 2) {
        float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
        float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1094400); /* [96][16] */
        tb_pack(memory_1_gates_weight_packed_0, memory_1_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 3) {
        float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
        float *const memory_2_gates_weight_packed_0 = (float *)(arena + 1100544); /* [96][16] */
        tb_pack(memory_2_gates_weight_packed_0, memory_2_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 4) {
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        float *const actor_weight_packed_0 = (float *)(arena + 1106688); /* [16][16] */
        tb_pack(actor_weight_packed_0, actor_weight_0, 0, 3, 32, 3, true);
    } else if (task < 5) {
        float *const critic_weight_0 = (float *)(arena + 384); /* variable [1][32] */
        float *const critic_weight_packed_0 = (float *)(arena + 1107712); /* [16][16] */
        tb_pack(critic_weight_packed_0, critic_weight_0, 0, 1, 32, 1, true);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 23, 25
 * Cut: every tile reads critic_weight_packed, which the kernel before computes
 * Tasks: 64, each a block of 128 threads, divided among up to 64 ranks
 * Schedule: values=registers axis=rows lanes=16 weights=resident warps=4 groups=1 width=4 rows=0 recomputed=0 ahead=0 threads=128 tasks=64
 * Tiles: 64, each 16 rows by 32 steps of a rollout of 1024 by 32
 * A task's memory: 19.4 kB shared, 0 B of workspace
 * Cost: 801 MFLOP, 10.5 MB, an estimated 83.5 us
 */
TB_KERNEL(tb_train_2_rollout, 128) {
    TB_KERNEL_BEGIN(128);
    enum { LANES = 16 };
    TB_TASK_MEMORY(19392, 0, 0);
    int64_t *const run_iteration_0 = (int64_t *)(arena + 428608); /* variable */
    int64_t *const run_seed_0 = (int64_t *)(arena + 428800); /* variable */
    char *const env_state_0 = (char *)(arena + 15616); /* variable [1024][56] */
    float *const rollout_running_0 = (float *)(arena + 424512); /* variable [1024] */
    float *const rollout_episode_length_0 = (float *)(arena + 399872); /* variable [1024] */
    float *const rollout_episode_low_length_0 = (float *)(arena + 408064); /* variable [1024] */
    float *const rollout_latest_length_0 = (float *)(arena + 416256); /* variable [1024] */
    float *const rollout_episode_return_0 = (float *)(arena + 403968); /* variable [1024] */
    float *const rollout_episode_low_return_0 = (float *)(arena + 412160); /* variable [1024] */
    float *const rollout_latest_return_0 = (float *)(arena + 420352); /* variable [1024] */
    float *const memory_1_state_1_0 = (float *)(arena + 85248); /* variable [1024][32] */
    float *const memory_1_state_1_1 = (float *)(arena + 1108736); /* [1024][32] */
    float *const memory_2_state_1_0 = (float *)(arena + 228608); /* variable [1024][32] */
    float *const memory_2_state_1_1 = (float *)(arena + 1239808); /* [1024][32] */
    float *const first_0 = (float *)(arena + 1370880); /* [1024][32] */
    float *const obs_0 = (float *)(arena + 1501952); /* [1024][32][64], 118 features in bf16 */
    float *const encoder_weight_packed_0 = (float *)(arena + 1086208); /* [32][64] */
    float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1094400); /* [96][16] */
    float *const memory_2_gates_weight_packed_0 = (float *)(arena + 1100544); /* [96][16] */
    float *const actor_weight_packed_0 = (float *)(arena + 1106688); /* [16][16] */
    float *const critic_weight_packed_0 = (float *)(arena + 1107712); /* [16][16] */
    float *const critic_0 = (float *)(arena + 9890560); /* [1024][32][1] */
    float *const action_0 = (float *)(arena + 10021632); /* [1024][32] */
    float *const terminated_0 = (float *)(arena + 10152704); /* [1024][32] */
    float *const truncated_0 = (float *)(arena + 10283776); /* [1024][32] */
    float *const field_0 = (float *)(arena + 10414848); /* [1024][32] */
    float *const log_prob_0 = (float *)(arena + 10545920); /* [1024][32] */
    float *const all_ended_parts_0 = (float *)(arena + 10676992); /* [64][16] */
    float *const sum_parts_0 = (float *)(arena + 10681088); /* [64][16] */
    float *const all_value_parts_0 = (float *)(arena + 10685184); /* [64][16] */
    float *const next_value_0 = (float *)(arena + 10689280); /* [1024][32] */
    float *const all_length_parts_0 = (float *)(arena + 10820352); /* [64][16] */
    float *const all_length_parts_1 = (float *)(arena + 10824448); /* [64][16] */
    float *const sum_parts_1 = (float *)(arena + 10828544); /* [64][16] */
    float *const all_total_parts_0 = (float *)(arena + 10832640); /* [64][16] */
    float *const all_waited_parts_0 = (float *)(arena + 10836736); /* [64][16] */
    using Block = TbBlock<4, 1, 16, 32, TB_ALONG_ROWS, false>;
    auto tile_at = [](int index) { return TbTile{LANES, THREADS, TB_ALONG_ROWS, index * 16, 16}; };
    char *const environments_0 = (char *)(shared + 512);
    const TbOperandTile<118, 1> obs_1 = {shared + 13760};
    const TbOperandTile<32, 1> encoder_0 = {shared + 18112};
    const TbOperandTile<32, 1> output_0 = {shared + 13760};
    float *const first_1 = (float *)(shared + 13696);
    float running_carry_0[1] = {};
    float state_carry_0[4] = {};
    const TbOperandTile<32, 1> output_1 = {shared + 15040};
    float state_carry_1[4] = {};
    float *const action_1 = (float *)(shared + 16320);
    float *const actor_0 = (float *)(shared + 13760);
    float view_0[1] = {};
    float *const all_0 = (float *)(shared + 14784);
    float *const used_0 = (float *)(shared + 18112);
    const TbOperandTile<118, 1> raw_0 = {shared + 13760};
    const TbOperandTile<32, 1> encoder_1 = {shared + 18112};
    const TbOperandTile<32, 1> output_2 = {shared + 13760};
    const TbOperandTile<32, 1> output_3 = {shared + 15040};
    float *const ended_0 = (float *)(shared + 13696);
    float *const ended_1 = (float *)(shared + 13760);
    float running_carry_1[1] = {};
    float where_carry_0[1] = {};
    float latest_carry_0[1] = {};
    float running_carry_2[1] = {};
    float where_carry_1[1] = {};
    float latest_carry_1[1] = {};
    float *const critic_1 = (float *)(shared + 14272);
    float *const all_ended_0 = (float *)(shared + 0);
    float *const ended_2 = (float *)(shared + 1408);
    float *const sum_0 = (float *)(shared + 64);
    float *const all_1 = (float *)(shared + 3456);
    float *const all_value_0 = (float *)(shared + 128);
    float *const critic_2 = (float *)(shared + 5504);
    float critic_carry_0[1] = {};
    float *const all_2 = (float *)(shared + 7552);
    float *const cut_off_0 = (float *)(shared + 9600);
    float *const critic_3 = (float *)(shared + 13760);
    float value_0[1] = {};
    float *const value_1 = (float *)(shared + 11648);
    float *const all_length_0 = (float *)(shared + 192);
    float *const all_waited_0 = (float *)(shared + 256);
    float *const sum_1 = (float *)(shared + 320);
    float *const all_length_1 = (float *)(shared + 384);
    float *const all_total_0 = (float *)(shared + 448);
    const TbTile tile = tile_at(0);
    {
        const int64_t run_iteration_1 = run_iteration_0[0];
        const int64_t run_seed_1 = run_seed_0[0];
        const int t = 0;
        if (const Block at(tile, t); true) {
            tb_fill(at, all_ended_0, 16, 0.0f);
            tb_fill(at, sum_0, 16, 0.0f);
            tb_fill(at, all_value_0, 16, 0.0f);
            tb_fill(at, all_length_0, 16, -TB_INFINITY);
            tb_fill(at, all_waited_0, 16, -TB_INFINITY);
            tb_fill(at, sum_1, 16, 0.0f);
            tb_fill(at, all_length_1, 16, 0.0f);
            tb_fill(at, all_total_0, 16, 0.0f);
        }
    }
    tb_await_operands();
    tb_barrier();
    TB_ROLLED
    for (int first = task * 1, tiles = 1, nth = 0; nth < tiles; nth++) {
        const int index = first + nth;
        const TbTile tile = tile_at(index);
        {
            const int64_t run_iteration_1 = run_iteration_0[0];
            const int64_t run_seed_1 = run_seed_0[0];
            const int t = 0;
            if (const Block at(tile, t); true) {
                tb_copy_environments(tile, environments_0, tb_env_of_lane(env_state_0, tile.first));
            }
            if (const TbByLane<Block> at(tile, t); at.active()) {
                float rollout_running_1[1];
                tb_read(at, rollout_running_1, TbArray<TB_AS_FP32, 1, 1, false>(rollout_running_0), 0);
                float rollout_episode_length_1[1];
                tb_read(at, rollout_episode_length_1, TbArray<TB_AS_FP32, 1, 1, false>(rollout_episode_length_0), 0);
                float rollout_episode_low_length_1[1];
                tb_read(at, rollout_episode_low_length_1, TbArray<TB_AS_FP32, 1, 1, false>(rollout_episode_low_length_0), 0);
                float rollout_latest_length_1[1];
                tb_read(at, rollout_latest_length_1, TbArray<TB_AS_FP32, 1, 1, false>(rollout_latest_length_0), 0);
                float rollout_episode_return_1[1];
                tb_read(at, rollout_episode_return_1, TbArray<TB_AS_FP32, 1, 1, false>(rollout_episode_return_0), 0);
                float rollout_episode_low_return_1[1];
                tb_read(at, rollout_episode_low_return_1, TbArray<TB_AS_FP32, 1, 1, false>(rollout_episode_low_return_0), 0);
                float rollout_latest_return_1[1];
                tb_read(at, rollout_latest_return_1, TbArray<TB_AS_FP32, 1, 1, false>(rollout_latest_return_0), 0);
                TB_EACH(i, 1) {
                    running_carry_0[i] = rollout_running_1[i];
                    running_carry_1[i] = rollout_episode_length_1[i];
                    where_carry_0[i] = rollout_episode_low_length_1[i];
                    latest_carry_0[i] = rollout_latest_length_1[i];
                    running_carry_2[i] = rollout_episode_return_1[i];
                    where_carry_1[i] = rollout_episode_low_return_1[i];
                    latest_carry_1[i] = rollout_latest_return_1[i];
                }
                float row_0[1];
                tb_rows(at, row_0);
                TB_EACH(i, 1) {
                    view_0[i] = row_0[i];
                }
            }
            if (const TbFragment<Block, 32, 4, 1, 0> at(tile, t); at.active()) {
                float memory_1_state_1_2[4];
                tb_read(at, memory_1_state_1_2, TbArray<TB_AS_FP32, 32, 32, false>(memory_1_state_1_0), 0);
                tb_write(at, TbArray<TB_AS_FP32, 32, 32, false>(memory_1_state_1_1), 0, memory_1_state_1_2);
                TB_EACH(i, 4) {
                    state_carry_0[i] = memory_1_state_1_2[i];
                }
                float memory_2_state_1_2[4];
                tb_read(at, memory_2_state_1_2, TbArray<TB_AS_FP32, 32, 32, false>(memory_2_state_1_0), 0);
                tb_write(at, TbArray<TB_AS_FP32, 32, 32, false>(memory_2_state_1_1), 0, memory_2_state_1_2);
                TB_EACH(i, 4) {
                    state_carry_1[i] = memory_2_state_1_2[i];
                }
            }
        }
        tb_barrier();
        {
            const int64_t run_iteration_1 = run_iteration_0[0];
            const int64_t run_seed_1 = run_seed_0[0];
            const TbStationaryWeights<TbFragment<Block, 32, 4, 1, 0>, 1, TbOperandTile<118, 1>::DEPTH> encoder_weight_0({tile, 0}, encoder_weight_packed_0);
            const TbStationaryWeights<TbFragment<Block, 32, 4, 1, 0>, 3, TbOperandTile<32, 1>::DEPTH> memory_1_gates_weight_0({tile, 0}, memory_1_gates_weight_packed_0);
            const TbStationaryWeights<TbFragment<Block, 32, 4, 1, 0>, 3, TbOperandTile<32, 1>::DEPTH> memory_2_gates_weight_0({tile, 0}, memory_2_gates_weight_packed_0);
            const TbStationaryWeights<TbFragment<Block, 8, 1, 1, 0>, 1, TbOperandTile<32, 1>::DEPTH> actor_weight_0({tile, 0}, actor_weight_packed_0);
            const TbStationaryWeights<TbFragment<Block, 8, 1, 1, 0>, 1, TbOperandTile<32, 1>::DEPTH> critic_weight_0({tile, 0}, critic_weight_packed_0);
            TB_ROLLED
            for (int t = 0; t < 32; t += 1) {
                if (const Block at(tile, t); true) {
                    tb_observe_operand<3>(at, obs_1, environments_0, TB_NONE, (int64_t *)(arena + 1086144), run_iteration_1 * 32 + t);
                }
                float log_0[1] = {};
                float log_1[1] = {};
                float log_2[1] = {};
                if (const TbByLane<Block> at(tile, t); at.active()) {
                    float first_2[1];
                    TB_EACH(i, 1) {
                        const float value_2 = 0.0f;
                        value_0[i] = value_2;
                        const float earlier_0 = running_carry_0[i];
                        first_2[i] = 1.0f - earlier_0;
                    }
                    tb_store(at, first_1, first_2, [=](int f) { f = 0; return f; });
                    tb_write(at, TbArray<TB_AS_FP32, 1, 1, true>(first_0), 0, first_2);
                    float random_0[1];
                    tb_steps(at, random_0);
                    float view_1[1];
                    TB_EACH(i, 1) {
                        view_1[i] = view_0[i];
                    }
                    float iota_0[1];
                    tb_by_feature(at, iota_0, [=](int f) { f = 0; return (float)f; });
                    float random_1[1];
                    TB_EACH(i, 1) {
                        random_1[i] = tb_random_lane(run_seed_1, 0x5f82e3b7u, run_iteration_1 * 32 + (int)random_0[i], view_1[i], iota_0[i]);
                    }
                    float log_3[1];
                    TB_EACH(i, 1) {
                        log_3[i] = tb_log(random_1[i]);
                    }
                    float neg_0[1];
                    TB_EACH(i, 1) {
                        neg_0[i] = tb_neg(log_3[i]);
                    }
                    TB_EACH(i, 1) {
                        log_0[i] = tb_log(neg_0[i]);
                    }
                    float random_2[1];
                    tb_steps(at, random_2);
                    float view_2[1];
                    TB_EACH(i, 1) {
                        view_2[i] = view_0[i];
                    }
                    float iota_1[1];
                    tb_by_feature(at, iota_1, [=](int f) { f = 1; return (float)f; });
                    float random_3[1];
                    TB_EACH(i, 1) {
                        random_3[i] = tb_random_lane(run_seed_1, 0x5f82e3b7u, run_iteration_1 * 32 + (int)random_2[i], view_2[i], iota_1[i]);
                    }
                    float log_4[1];
                    TB_EACH(i, 1) {
                        log_4[i] = tb_log(random_3[i]);
                    }
                    float neg_1[1];
                    TB_EACH(i, 1) {
                        neg_1[i] = tb_neg(log_4[i]);
                    }
                    TB_EACH(i, 1) {
                        log_1[i] = tb_log(neg_1[i]);
                    }
                    float random_4[1];
                    tb_steps(at, random_4);
                    float view_3[1];
                    TB_EACH(i, 1) {
                        view_3[i] = view_0[i];
                    }
                    float iota_2[1];
                    tb_by_feature(at, iota_2, [=](int f) { f = 2; return (float)f; });
                    float random_5[1];
                    TB_EACH(i, 1) {
                        random_5[i] = tb_random_lane(run_seed_1, 0x5f82e3b7u, run_iteration_1 * 32 + (int)random_4[i], view_3[i], iota_2[i]);
                    }
                    float log_5[1];
                    TB_EACH(i, 1) {
                        log_5[i] = tb_log(random_5[i]);
                    }
                    float neg_2[1];
                    TB_EACH(i, 1) {
                        neg_2[i] = tb_neg(log_5[i]);
                    }
                    TB_EACH(i, 1) {
                        log_2[i] = tb_log(neg_2[i]);
                    }
                }
                tb_barrier();
                if (const Block at(tile, t); true) {
                    tb_write_operand(at, TbArray<TB_AS_BF16, 118, 64, true>(obs_0), obs_1);
                }
                float encoder_2[4] = {};
                if (const TbFragment<Block, 32, 4, 1, 0> at(tile, t); at.active()) {
                    float encoder_3[1][4];
                    TB_EACH(i, 4) encoder_3[0][i] = 0.0f;
                    tb_multiply_stationary(at, encoder_3, obs_1, encoder_weight_0);
                    TB_EACH(i, 4) {
                        encoder_2[i] = encoder_3[0][i];
                    }
                    tb_pack_fragment<false>(at, encoder_0, 0, encoder_2);
                }
                tb_barrier();
                float state_0[4] = {};
                float output_4[4] = {};
                if (const TbFragment<Block, 32, 4, 1, 0> at(tile, t); at.active()) {
                    float earlier_1[4];
                    TB_EACH(i, 4) {
                        earlier_1[i] = state_carry_0[i];
                    }
                    float memory_1_gates_0[3][4];
                    TB_EACH(i, 4) memory_1_gates_0[0][i] = 0.0f;
                    TB_EACH(i, 4) memory_1_gates_0[1][i] = 0.0f;
                    TB_EACH(i, 4) memory_1_gates_0[2][i] = 0.0f;
                    tb_multiply_stationary(at, memory_1_gates_0, encoder_0, memory_1_gates_weight_0);
                    float memory_1_gates_1[4];
                    float sigmoid_0[4];
                    float candidate_0[4];
                    TB_EACH(i, 4) {
                        const float memory_1_gates_2 = memory_1_gates_0[0][i];
                        const float memory_1_gates_3 = memory_1_gates_0[1][i];
                        memory_1_gates_1[i] = memory_1_gates_0[2][i];
                        sigmoid_0[i] = tb_quick_sigmoid(memory_1_gates_3);
                        const float le_0 = tb_le(0.0f, memory_1_gates_2);
                        const float add_0 = memory_1_gates_2 + 0.5f;
                        const float sigmoid_1 = tb_quick_sigmoid(memory_1_gates_2);
                        candidate_0[i] = tb_where(le_0, add_0, sigmoid_1);
                    }
                    float view_4[4];
                    tb_load(at, view_4, first_1, [=](int f) { f = 0; return f; });
                    TB_EACH(i, 4) {
                        const float memory_0 = tb_where(view_4[i], 0.0f, earlier_1[i]);
                        const float gap_0 = candidate_0[i] - memory_0;
                        state_0[i] = tb_fma(sigmoid_0[i], gap_0, memory_0);
                        state_carry_0[i] = state_0[i];
                        const float sigmoid_2 = tb_quick_sigmoid(memory_1_gates_1[i]);
                        const float gap_1 = state_0[i] - encoder_2[i];
                        output_4[i] = tb_fma(sigmoid_2, gap_1, encoder_2[i]);
                    }
                    tb_pack_fragment<false>(at, output_0, 0, output_4);
                }
                tb_barrier();
                float state_1[4] = {};
                if (const TbFragment<Block, 32, 4, 1, 0> at(tile, t); at.active()) {
                    float earlier_2[4];
                    TB_EACH(i, 4) {
                        earlier_2[i] = state_carry_1[i];
                    }
                    float memory_2_gates_0[3][4];
                    TB_EACH(i, 4) memory_2_gates_0[0][i] = 0.0f;
                    TB_EACH(i, 4) memory_2_gates_0[1][i] = 0.0f;
                    TB_EACH(i, 4) memory_2_gates_0[2][i] = 0.0f;
                    tb_multiply_stationary(at, memory_2_gates_0, output_0, memory_2_gates_weight_0);
                    float memory_2_gates_1[4];
                    float sigmoid_3[4];
                    float candidate_1[4];
                    TB_EACH(i, 4) {
                        const float memory_2_gates_2 = memory_2_gates_0[0][i];
                        const float memory_2_gates_3 = memory_2_gates_0[1][i];
                        memory_2_gates_1[i] = memory_2_gates_0[2][i];
                        sigmoid_3[i] = tb_quick_sigmoid(memory_2_gates_3);
                        const float le_1 = tb_le(0.0f, memory_2_gates_2);
                        const float add_1 = memory_2_gates_2 + 0.5f;
                        const float sigmoid_4 = tb_quick_sigmoid(memory_2_gates_2);
                        candidate_1[i] = tb_where(le_1, add_1, sigmoid_4);
                    }
                    float view_5[4];
                    tb_load(at, view_5, first_1, [=](int f) { f = 0; return f; });
                    float output_5[4];
                    TB_EACH(i, 4) {
                        const float memory_1 = tb_where(view_5[i], 0.0f, earlier_2[i]);
                        const float gap_2 = candidate_1[i] - memory_1;
                        state_1[i] = tb_fma(sigmoid_3[i], gap_2, memory_1);
                        state_carry_1[i] = state_1[i];
                        const float sigmoid_5 = tb_quick_sigmoid(memory_2_gates_1[i]);
                        const float gap_3 = state_1[i] - output_4[i];
                        output_5[i] = tb_fma(sigmoid_5, gap_3, output_4[i]);
                    }
                    tb_pack_fragment<false>(at, output_1, 0, output_5);
                }
                tb_barrier();
                if (const TbFragment<Block, 8, 1, 1, 0> at(tile, t); at.active()) {
                    float actor_1[1][4];
                    TB_EACH(i, 4) actor_1[0][i] = 0.0f;
                    tb_multiply_stationary(at, actor_1, output_1, actor_weight_0);
                    float actor_2[4];
                    TB_EACH(i, 4) {
                        actor_2[i] = actor_1[0][i];
                    }
                    tb_store(at, actor_0, actor_2, [=](int f) { return f; });
                    float critic_4[1][4];
                    TB_EACH(i, 4) critic_4[0][i] = 0.0f;
                    tb_multiply_stationary(at, critic_4, output_1, critic_weight_0);
                    float critic_5[4];
                    TB_EACH(i, 4) {
                        critic_5[i] = critic_4[0][i];
                    }
                    tb_store(at, critic_1, critic_5, [=](int f) { return f; });
                }
                __syncwarp();
                bool vote_0 = false;
                float cut_off_1[1] = {};
                if (const TbByLane<Block> at(tile, t); at.active()) {
                    float critic_6[1];
                    tb_load(at, critic_6, critic_1, [=](int f) { f = 0; return f; });
                    tb_write(at, TbArray<TB_AS_FP32, 1, 1, true>(critic_0), 0, critic_6);
                    tb_save(at, critic_2, critic_6, 16, t);
                    float actor_3[1];
                    tb_load(at, actor_3, actor_0, [=](int f) { f = 0; return f; });
                    float actor_4[1];
                    tb_load(at, actor_4, actor_0, [=](int f) { f = 1; return f; });
                    float largest_0[1];
                    TB_EACH(i, 1) {
                        largest_0[i] = tb_max(actor_3[i], actor_4[i]);
                    }
                    float actor_5[1];
                    tb_load(at, actor_5, actor_0, [=](int f) { f = 2; return f; });
                    float log_probs_0[1];
                    float log_probs_1[1];
                    float log_probs_2[1];
                    float lt_0[1];
                    float lt_1[1];
                    float lt_2[1];
                    TB_EACH(i, 1) {
                        const float largest_1 = tb_max(largest_0[i], actor_5[i]);
                        const float shifted_0 = actor_3[i] - largest_1;
                        const float shifted_1 = actor_4[i] - largest_1;
                        const float shifted_2 = actor_5[i] - largest_1;
                        const float exp_0 = tb_exp(shifted_0);
                        const float exp_1 = tb_exp(shifted_1);
                        const float sum_2 = exp_0 + exp_1;
                        const float exp_2 = tb_exp(shifted_2);
                        const float sum_3 = sum_2 + exp_2;
                        const float log_6 = tb_log(sum_3);
                        log_probs_0[i] = shifted_0 - log_6;
                        log_probs_1[i] = shifted_1 - log_6;
                        log_probs_2[i] = shifted_2 - log_6;
                        const float sub_0 = log_probs_0[i] - log_0[i];
                        const float sub_1 = log_probs_1[i] - log_1[i];
                        const float largest_2 = tb_max(sub_0, sub_1);
                        const float sub_2 = log_probs_2[i] - log_2[i];
                        const float largest_3 = tb_max(largest_2, sub_2);
                        lt_0[i] = tb_lt(sub_0, largest_3);
                        lt_1[i] = tb_lt(sub_1, largest_3);
                        lt_2[i] = tb_lt(sub_2, largest_3);
                    }
                    float iota_3[1];
                    tb_by_feature(at, iota_3, [=](int f) { f = 0; return (float)f; });
                    float neg_3[1];
                    TB_EACH(i, 1) {
                        const float where_0 = tb_where(lt_0[i], TB_INFINITY, iota_3[i]);
                        neg_3[i] = tb_neg(where_0);
                    }
                    float iota_4[1];
                    tb_by_feature(at, iota_4, [=](int f) { f = 1; return (float)f; });
                    float largest_4[1];
                    TB_EACH(i, 1) {
                        const float where_1 = tb_where(lt_1[i], TB_INFINITY, iota_4[i]);
                        const float neg_4 = tb_neg(where_1);
                        largest_4[i] = tb_max(neg_3[i], neg_4);
                    }
                    float iota_5[1];
                    tb_by_feature(at, iota_5, [=](int f) { f = 2; return (float)f; });
                    float action_2[1];
                    TB_EACH(i, 1) {
                        const float where_2 = tb_where(lt_2[i], TB_INFINITY, iota_5[i]);
                        const float neg_5 = tb_neg(where_2);
                        const float largest_5 = tb_max(largest_4[i], neg_5);
                        action_2[i] = tb_neg(largest_5);
                    }
                    tb_store(at, action_1, action_2, [=](int f) { f = 0; return f; });
                    tb_step(tile, all_0, environments_0, action_1, (int64_t *)(arena + 1086144), run_seed_1, 0xa61c9b54u, run_iteration_1 * 32 + t);
                    tb_write(at, TbArray<TB_AS_FP32, 1, 1, true>(action_0), 0, action_2);
                    float all_3[1];
                    tb_load(at, all_3, all_0, [=](int f) { f = 1; return f; });
                    tb_write(at, TbArray<TB_AS_FP32, 1, 1, true>(terminated_0), 0, all_3);
                    tb_save(at, all_2, all_3, 16, t);
                    float all_4[1];
                    tb_load(at, all_4, all_0, [=](int f) { f = 2; return f; });
                    tb_write(at, TbArray<TB_AS_FP32, 1, 1, true>(truncated_0), 0, all_4);
                    float all_5[1];
                    tb_load(at, all_5, all_0, [=](int f) { f = 3; return f; });
                    tb_save(at, all_1, all_5, 16, t);
                    float ended_3[1];
                    float sub_3[1];
                    TB_EACH(i, 1) {
                        const float eq_0 = tb_eq(all_3[i], all_3[i]);
                        const float max_0 = tb_max(all_3[i], all_4[i]);
                        ended_3[i] = tb_where(eq_0, max_0, all_3[i]);
                        sub_3[i] = 1.0f - all_3[i];
                    }
                    tb_store(at, ended_0, ended_3, [=](int f) { f = 0; return f; });
                    tb_save(at, ended_2, ended_3, 16, t);
                    float eq_1[1];
                    TB_EACH(i, 1) {
                        eq_1[i] = tb_eq(all_4[i], all_4[i]);
                    }
                    float time_0[1];
                    tb_steps(at, time_0);
                    float used_1[1];
                    TB_EACH(i, 1) {
                        const float is_last_0 = tb_eq(time_0[i], 31.0f);
                        const float max_1 = tb_max(all_4[i], is_last_0);
                        cut_off_1[i] = tb_where(eq_1[i], max_1, all_4[i]);
                        used_1[i] = cut_off_1[i] * sub_3[i];
                    }
                    vote_0 = at.valid(at.lane(0)) && cut_off_1[0] != 0;
                    tb_store(at, used_0, used_1, [=](int f) { f = 0; return f; });
                    tb_save(at, cut_off_0, cut_off_1, 16, t);
                    TB_EACH(i, 1) {
                        const float earlier_3 = running_carry_1[i];
                        const float earlier_4 = where_carry_0[i];
                        const float owed_0 = earlier_4 + 1.0f;
                        const float rounded_0 = earlier_3 + owed_0;
                        const float sub_4 = rounded_0 - earlier_3;
                        const float low_0 = owed_0 - sub_4;
                        const float where_3 = tb_where(ended_3[i], 0.0f, low_0);
                        const float running_0 = tb_where(ended_3[i], 0.0f, rounded_0);
                        running_carry_1[i] = running_0;
                        where_carry_0[i] = where_3;
                        const float earlier_5 = latest_carry_0[i];
                        const float latest_0 = tb_where(ended_3[i], rounded_0, earlier_5);
                        latest_carry_0[i] = latest_0;
                    }
                    float all_6[1];
                    tb_load(at, all_6, all_0, [=](int f) { f = 0; return f; });
                    float field_1[1];
                    TB_EACH(i, 1) {
                        const float lt_3 = tb_lt(all_6[i], -1.0f);
                        const float where_4 = tb_where(lt_3, -1.0f, all_6[i]);
                        const float lt_4 = tb_lt(1.0f, where_4);
                        field_1[i] = tb_where(lt_4, 1.0f, where_4);
                    }
                    tb_write(at, TbArray<TB_AS_FP32, 1, 1, true>(field_0), 0, field_1);
                    TB_EACH(i, 1) {
                        const float earlier_6 = running_carry_2[i];
                        const float earlier_7 = where_carry_1[i];
                        const float owed_1 = earlier_7 + all_6[i];
                        const float rounded_1 = earlier_6 + owed_1;
                        const float sub_5 = rounded_1 - earlier_6;
                        const float low_1 = owed_1 - sub_5;
                        const float where_5 = tb_where(ended_3[i], 0.0f, low_1);
                        const float running_1 = tb_where(ended_3[i], 0.0f, rounded_1);
                        running_carry_2[i] = running_1;
                        where_carry_1[i] = where_5;
                        const float earlier_8 = latest_carry_1[i];
                        const float latest_1 = tb_where(ended_3[i], rounded_1, earlier_8);
                        latest_carry_1[i] = latest_1;
                    }
                    float iota_6[1];
                    tb_by_feature(at, iota_6, [=](int f) { f = 0; return (float)f; });
                    float picked_0[1];
                    TB_EACH(i, 1) {
                        const float hit_0 = tb_eq(action_2[i], iota_6[i]);
                        picked_0[i] = tb_where(hit_0, log_probs_0[i], 0.0f);
                    }
                    float iota_7[1];
                    tb_by_feature(at, iota_7, [=](int f) { f = 1; return (float)f; });
                    float log_prob_1[1];
                    TB_EACH(i, 1) {
                        const float hit_1 = tb_eq(action_2[i], iota_7[i]);
                        const float picked_1 = tb_where(hit_1, log_probs_1[i], 0.0f);
                        log_prob_1[i] = picked_0[i] + picked_1;
                    }
                    float iota_8[1];
                    tb_by_feature(at, iota_8, [=](int f) { f = 2; return (float)f; });
                    float log_prob_2[1];
                    TB_EACH(i, 1) {
                        const float hit_2 = tb_eq(action_2[i], iota_8[i]);
                        const float picked_2 = tb_where(hit_2, log_probs_2[i], 0.0f);
                        log_prob_2[i] = log_prob_1[i] + picked_2;
                    }
                    tb_write(at, TbArray<TB_AS_FP32, 1, 1, true>(log_prob_0), 0, log_prob_2);
                }
                if (__syncthreads_or(vote_0)) {
                    if (const TbByLane<Block> at(tile, t); at.active()) {
                        tb_observe_operand<1>(at, raw_0, environments_0, used_0, (int64_t *)(arena + 1086144), run_iteration_1 * 32 + t);
                    }
                    tb_barrier();
                    float encoder_4[4] = {};
                    if (const TbFragment<Block, 32, 4, 1, 0> at(tile, t); at.active()) {
                        float encoder_5[1][4];
                        TB_EACH(i, 4) encoder_5[0][i] = 0.0f;
                        tb_multiply_stationary(at, encoder_5, raw_0, encoder_weight_0);
                        TB_EACH(i, 4) {
                            encoder_4[i] = encoder_5[0][i];
                        }
                        tb_pack_fragment<false>(at, encoder_1, 0, encoder_4);
                    }
                    tb_barrier();
                    float output_6[4] = {};
                    if (const TbFragment<Block, 32, 4, 1, 0> at(tile, t); at.active()) {
                        float memory_1_gates_4[3][4];
                        TB_EACH(i, 4) memory_1_gates_4[0][i] = 0.0f;
                        TB_EACH(i, 4) memory_1_gates_4[1][i] = 0.0f;
                        TB_EACH(i, 4) memory_1_gates_4[2][i] = 0.0f;
                        tb_multiply_stationary(at, memory_1_gates_4, encoder_1, memory_1_gates_weight_0);
                        TB_EACH(i, 4) {
                            const float memory_1_gates_5 = memory_1_gates_4[0][i];
                            const float memory_1_gates_6 = memory_1_gates_4[1][i];
                            const float memory_1_gates_7 = memory_1_gates_4[2][i];
                            const float sigmoid_6 = tb_quick_sigmoid(memory_1_gates_7);
                            const float sigmoid_7 = tb_quick_sigmoid(memory_1_gates_6);
                            const float le_2 = tb_le(0.0f, memory_1_gates_5);
                            const float add_2 = memory_1_gates_5 + 0.5f;
                            const float sigmoid_8 = tb_quick_sigmoid(memory_1_gates_5);
                            const float candidate_2 = tb_where(le_2, add_2, sigmoid_8);
                            const float gap_4 = candidate_2 - state_0[i];
                            const float state_2 = tb_fma(sigmoid_7, gap_4, state_0[i]);
                            const float gap_5 = state_2 - encoder_4[i];
                            output_6[i] = tb_fma(sigmoid_6, gap_5, encoder_4[i]);
                        }
                        tb_pack_fragment<false>(at, output_2, 0, output_6);
                    }
                    tb_barrier();
                    if (const TbFragment<Block, 32, 4, 1, 0> at(tile, t); at.active()) {
                        float memory_2_gates_4[3][4];
                        TB_EACH(i, 4) memory_2_gates_4[0][i] = 0.0f;
                        TB_EACH(i, 4) memory_2_gates_4[1][i] = 0.0f;
                        TB_EACH(i, 4) memory_2_gates_4[2][i] = 0.0f;
                        tb_multiply_stationary(at, memory_2_gates_4, output_2, memory_2_gates_weight_0);
                        float output_7[4];
                        TB_EACH(i, 4) {
                            const float memory_2_gates_5 = memory_2_gates_4[0][i];
                            const float memory_2_gates_6 = memory_2_gates_4[1][i];
                            const float memory_2_gates_7 = memory_2_gates_4[2][i];
                            const float sigmoid_9 = tb_quick_sigmoid(memory_2_gates_7);
                            const float sigmoid_10 = tb_quick_sigmoid(memory_2_gates_6);
                            const float le_3 = tb_le(0.0f, memory_2_gates_5);
                            const float add_3 = memory_2_gates_5 + 0.5f;
                            const float sigmoid_11 = tb_quick_sigmoid(memory_2_gates_5);
                            const float candidate_3 = tb_where(le_3, add_3, sigmoid_11);
                            const float gap_6 = candidate_3 - state_1[i];
                            const float state_3 = tb_fma(sigmoid_10, gap_6, state_1[i]);
                            const float gap_7 = state_3 - output_6[i];
                            output_7[i] = tb_fma(sigmoid_9, gap_7, output_6[i]);
                        }
                        tb_pack_fragment<false>(at, output_3, 0, output_7);
                    }
                    tb_barrier();
                    if (const TbFragment<Block, 8, 1, 1, 0> at(tile, t); at.active()) {
                        float critic_7[1][4];
                        TB_EACH(i, 4) critic_7[0][i] = 0.0f;
                        tb_multiply_stationary(at, critic_7, output_3, critic_weight_0);
                        float critic_8[4];
                        TB_EACH(i, 4) {
                            critic_8[i] = critic_7[0][i];
                        }
                        tb_store(at, critic_3, critic_8, [=](int f) { return f; });
                    }
                    __syncwarp();
                    if (const TbByLane<Block> at(tile, t); at.active()) {
                        float critic_9[1];
                        tb_load(at, critic_9, critic_3, [=](int f) { f = 0; return f; });
                        TB_EACH(i, 1) {
                            const float value_3 = tb_where(cut_off_1[i], critic_9[i], 0.0f);
                            value_0[i] = value_3;
                        }
                    }
                    tb_barrier();
                }
                if (const TbByLane<Block> at(tile, t); at.active()) {
                    tb_reset(tile, ended_1, environments_0, ended_0, run_seed_1, 0x4a61ee8bu, run_iteration_1 * 32 + t);
                    float value_4[1];
                    TB_EACH(i, 1) {
                        value_4[i] = value_0[i];
                    }
                    tb_save(at, value_1, value_4, 16, t);
                    float ended_4[1];
                    tb_load(at, ended_4, ended_1, [=](int f) { f = 0; return f; });
                    TB_EACH(i, 1) {
                        const float running_2 = 1.0f - ended_4[i];
                        running_carry_0[i] = running_2;
                    }
                }
                tb_barrier();
            }
        }
        {
            const int64_t run_iteration_1 = run_iteration_0[0];
            const int64_t run_seed_1 = run_seed_0[0];
            const int t = 0;
            if (const TbByLane<Block> at(tile, t); at.active()) {
                TB_EACH(i, 1) {
                    const float squares_0 = 0.0f;
                    critic_carry_0[i] = squares_0;
                }
            }
        }
        tb_barrier();
        {
            const int64_t run_iteration_1 = run_iteration_0[0];
            const int64_t run_seed_1 = run_seed_0[0];
            if (TbByLane<Block>(tile, 0).active()) {
                TB_UNROLLED_BY_4
                for (int t = 31; t > -1; t -= 1) {
                    if (const TbByLane<Block> at(tile, t); true) {
                        float ended_5[1];
                        tb_restore(at, ended_5, ended_2, 16, t);
                        tb_add_samples(at, all_ended_0, 0, ended_5, TB_SUM);
                        float all_7[1];
                        tb_restore(at, all_7, all_1, 16, t);
                        tb_add_samples(at, sum_0, 0, all_7, TB_SUM);
                        float critic_10[1];
                        tb_restore(at, critic_10, critic_2, 16, t);
                        tb_add_samples(at, all_value_0, 0, critic_10, TB_SUM);
                        float later_0[1];
                        TB_EACH(i, 1) {
                            later_0[i] = critic_carry_0[i];
                            critic_carry_0[i] = critic_10[i];
                        }
                        float all_8[1];
                        tb_restore(at, all_8, all_2, 16, t);
                        float cut_off_2[1];
                        tb_restore(at, cut_off_2, cut_off_0, 16, t);
                        float value_5[1];
                        tb_restore(at, value_5, value_1, 16, t);
                        float next_value_1[1];
                        TB_EACH(i, 1) {
                            const float where_6 = tb_where(cut_off_2[i], value_5[i], later_0[i]);
                            next_value_1[i] = tb_where(all_8[i], 0.0f, where_6);
                        }
                        tb_write(at, TbArray<TB_AS_FP32, 1, 1, true>(next_value_0), 0, next_value_1);
                    }
                }
            }
        }
        tb_barrier();
        {
            const int64_t run_iteration_1 = run_iteration_0[0];
            const int64_t run_seed_1 = run_seed_0[0];
            const int t = 0;
            if (const TbByLane<Block> at(tile, t); at.active()) {
                float earlier_9[1];
                TB_EACH(i, 1) {
                    earlier_9[i] = latest_carry_0[i];
                }
                tb_add_samples(at, all_length_0, 0, earlier_9, TB_LARGEST);
                tb_add_samples(at, all_length_1, 0, earlier_9, TB_SUM);
                float lt_5[1];
                TB_EACH(i, 1) {
                    lt_5[i] = tb_lt(0.0f, earlier_9[i]);
                }
                tb_add_samples(at, sum_1, 0, lt_5, TB_SUM);
                float earlier_10[1];
                TB_EACH(i, 1) {
                    earlier_10[i] = latest_carry_1[i];
                }
                tb_add_samples(at, all_total_0, 0, earlier_10, TB_SUM);
                float waited_0[1];
                TB_EACH(i, 1) {
                    const float earlier_11 = running_carry_1[i];
                    waited_0[i] = tb_where(earlier_9[i], earlier_11, TB_INFINITY);
                }
                tb_add_samples(at, all_waited_0, 0, waited_0, TB_LARGEST);
            }
        }
        tb_barrier();
        {
            const int64_t run_iteration_1 = run_iteration_0[0];
            const int64_t run_seed_1 = run_seed_0[0];
            const int t = 0;
            if (const Block at(tile, t); true) {
                tb_copy_environments(tile, tb_env_of_lane(env_state_0, tile.first), environments_0);
            }
            if (const TbByLane<Block> at(tile, t); at.active()) {
                float earlier_12[1];
                TB_EACH(i, 1) {
                    earlier_12[i] = running_carry_0[i];
                }
                tb_write(at, TbArray<TB_AS_FP32, 1, 1, false>(rollout_running_0), 0, earlier_12);
                float earlier_13[1];
                TB_EACH(i, 1) {
                    earlier_13[i] = running_carry_1[i];
                }
                tb_write(at, TbArray<TB_AS_FP32, 1, 1, false>(rollout_episode_length_0), 0, earlier_13);
                float earlier_14[1];
                TB_EACH(i, 1) {
                    earlier_14[i] = where_carry_0[i];
                }
                tb_write(at, TbArray<TB_AS_FP32, 1, 1, false>(rollout_episode_low_length_0), 0, earlier_14);
                float earlier_15[1];
                TB_EACH(i, 1) {
                    earlier_15[i] = latest_carry_0[i];
                }
                tb_write(at, TbArray<TB_AS_FP32, 1, 1, false>(rollout_latest_length_0), 0, earlier_15);
                float earlier_16[1];
                TB_EACH(i, 1) {
                    earlier_16[i] = running_carry_2[i];
                }
                tb_write(at, TbArray<TB_AS_FP32, 1, 1, false>(rollout_episode_return_0), 0, earlier_16);
                float earlier_17[1];
                TB_EACH(i, 1) {
                    earlier_17[i] = where_carry_1[i];
                }
                tb_write(at, TbArray<TB_AS_FP32, 1, 1, false>(rollout_episode_low_return_0), 0, earlier_17);
                float earlier_18[1];
                TB_EACH(i, 1) {
                    earlier_18[i] = latest_carry_1[i];
                }
                tb_write(at, TbArray<TB_AS_FP32, 1, 1, false>(rollout_latest_return_0), 0, earlier_18);
            }
            if (const TbFragment<Block, 32, 4, 1, 0> at(tile, t); at.active()) {
                float earlier_19[4];
                TB_EACH(i, 4) {
                    earlier_19[i] = state_carry_0[i];
                }
                tb_write(at, TbArray<TB_AS_FP32, 32, 32, false>(memory_1_state_1_0), 0, earlier_19);
                float earlier_20[4];
                TB_EACH(i, 4) {
                    earlier_20[i] = state_carry_1[i];
                }
                tb_write(at, TbArray<TB_AS_FP32, 32, 32, false>(memory_2_state_1_0), 0, earlier_20);
            }
        }
        tb_barrier();
    }
    {
        const int64_t run_iteration_1 = run_iteration_0[0];
        const int64_t run_seed_1 = run_seed_0[0];
        const int t = 0;
        const int task = loops.first_task + tb_block_index();
        if (const Block at(tile, t); true) {
            tb_flush_samples<TbByLane<Block>, 1>(at, 0, all_ended_parts_0 + (size_t)task * 16, all_ended_0, TB_SUM, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 1, sum_parts_0 + (size_t)task * 16, sum_0, TB_SUM, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 2, all_value_parts_0 + (size_t)task * 16, all_value_0, TB_SUM, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 3, all_length_parts_0 + (size_t)task * 16, all_length_0, TB_LARGEST, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 4, all_waited_parts_0 + (size_t)task * 16, all_waited_0, TB_LARGEST, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 5, sum_parts_1 + (size_t)task * 16, sum_1, TB_SUM, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 6, all_length_parts_1 + (size_t)task * 16, all_length_1, TB_SUM, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 7, all_total_parts_0 + (size_t)task * 16, all_total_0, TB_SUM, true);
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 23, 25
 * Cut: ranks exchange its results
 * Tasks: 8, each a block of 256 threads, run by each of up to 64 ranks
 * Cost: 8 FLOP, 32.8 kB, an estimated 2.27 us
 */
TB_KERNEL(tb_train_2_subtotals_64, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        float *const all_ended_parts_0 = (float *)(arena + 10676992); /* [64][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [8] */
        tb_partial_sum(message_0 + 0, all_ended_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 2) {
        float *const sum_parts_0 = (float *)(arena + 10681088); /* [64][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [8] */
        tb_partial_sum(message_0 + 1, sum_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 3) {
        float *const all_value_parts_0 = (float *)(arena + 10685184); /* [64][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [8] */
        tb_partial_sum(message_0 + 2, all_value_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 4) {
        float *const sum_parts_0 = (float *)(arena + 10828544); /* [64][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [8] */
        tb_partial_sum(message_0 + 3, sum_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 5) {
        float *const all_length_parts_0 = (float *)(arena + 10824448); /* [64][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [8] */
        tb_partial_sum(message_0 + 4, all_length_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 6) {
        float *const all_total_parts_0 = (float *)(arena + 10832640); /* [64][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [8] */
        tb_partial_sum(message_0 + 5, all_total_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 7) {
        float *const all_length_parts_0 = (float *)(arena + 10820352); /* [64][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [8] */
        tb_partial_sum(message_0 + 6, all_length_parts_0, 0, 1, 64, 16, TB_LARGEST, loops.rank, loops.ranks);
    } else if (task < 8) {
        float *const all_waited_parts_0 = (float *)(arena + 10836736); /* [64][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [8] */
        tb_partial_sum(message_0 + 7, all_waited_parts_0, 0, 1, 64, 16, TB_LARGEST, loops.rank, loops.ranks);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 23, 25
 * Cut: it combines results over all the rows of the kernel before
 * Tasks: 9, each a block of 256 threads
 * Cost: 536 FLOP, 95.6 kB, an estimated 2.8 us
 */
TB_KERNEL(tb_train_3_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    TB_TASK_MEMORY(96, 0, 0);
    if (task < 1) {
        float *const metric_policy_loss_0 = (float *)(arena + 1085632); /* variable */
        float *const metric_value_loss_0 = (float *)(arena + 1085696); /* variable */
        float *const metric_entropy_0 = (float *)(arena + 1085184); /* variable */
        float *const metric_approx_kl_0 = (float *)(arena + 1085056); /* variable */
        float *const metric_clip_fraction_0 = (float *)(arena + 1085120); /* variable */
        float *const metric_explained_variance_0 = (float *)(arena + 1085376); /* variable */
        float *const metric_learning_rate_0 = (float *)(arena + 1085440); /* variable */
        float *const non_finite_1_0 = (float *)(arena + 1085760); /* variable */
        TB_ONE_ELEMENT(f, 0) {
            metric_policy_loss_0[0] = tb_splat(0.0f);
            metric_value_loss_0[0] = tb_splat(0.0f);
            metric_entropy_0[0] = tb_splat(0.0f);
            metric_approx_kl_0[0] = tb_splat(0.0f);
            metric_clip_fraction_0[0] = tb_splat(0.0f);
            metric_explained_variance_0[0] = tb_splat(0.0f);
            metric_learning_rate_0[0] = tb_splat(0.0f);
            non_finite_1_0[0] = tb_splat(0.0f);
        }
    } else if (task < 2) {
        float *const all_ended_parts_0 = (float *)(arena + 10676992); /* [64][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [8] */
        float *const all_ended_0 = (float *)(shared + 0);
        float *const sum_parts_0 = (float *)(arena + 10681088); /* [64][16] */
        float *const sum_0 = (float *)(shared + 16);
        float *const metric_episodes_0 = (float *)(arena + 1085312); /* variable */
        float *const metric_env_score_0 = (float *)(arena + 1085248); /* variable */
        float *const count_env_score_0 = (float *)(arena + 1084992); /* variable */
        if (tb_is_warp(0)) tb_combine_ranks(all_ended_0, all_ended_parts_0, 0, 1, 64, 16, TB_SUM, message_0 + 0, loops.ranks, 64);
        if (tb_is_warp(1)) tb_combine_ranks(sum_0, sum_parts_0, 0, 1, 64, 16, TB_SUM, message_0 + 1, loops.ranks, 64);
        tb_barrier();
        TB_ONE_ELEMENT(f, 2) {
            const TbVec add_0 = 0.0f + tb_splat(all_ended_0[0]);
            metric_episodes_0[0] = add_0;
        }
        TB_ONE_ELEMENT(f, 3) {
            const TbVec where_0 = tb_where(tb_splat(all_ended_0[0]), tb_splat(sum_0[0]), tb_splat(0.0f));
            const TbVec add_0 = 0.0f + where_0;
            metric_env_score_0[0] = add_0;
        }
        TB_ONE_ELEMENT(f, 4) {
            const TbVec add_0 = 0.0f + tb_splat(all_ended_0[0]);
            count_env_score_0[0] = add_0;
        }
    } else if (task < 3) {
        float *const all_value_parts_0 = (float *)(arena + 10685184); /* [64][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [8] */
        float *const all_value_0 = (float *)(shared + 0);
        float *const usual_value_0 = (float *)(arena + 1086272);
        if (tb_is_warp(0)) tb_combine_ranks(all_value_0, all_value_parts_0, 0, 1, 64, 16, TB_SUM, message_0 + 2, loops.ranks, 64);
        tb_barrier();
        TB_ONE_ELEMENT(f, 1) {
            const TbVec usual_value_1 = tb_splat(all_value_0[0]) / 32768.0f;
            usual_value_0[0] = usual_value_1;
        }
    } else if (task < 4) {
        float *const all_length_parts_0 = (float *)(arena + 10820352); /* [64][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [8] */
        float *const all_length_0 = (float *)(shared + 0);
        float *const all_waited_parts_0 = (float *)(arena + 10836736); /* [64][16] */
        float *const all_waited_0 = (float *)(shared + 16);
        float *const sum_parts_0 = (float *)(arena + 10828544); /* [64][16] */
        float *const sum_0 = (float *)(shared + 32);
        float *const all_length_parts_1 = (float *)(arena + 10824448); /* [64][16] */
        float *const all_length_1 = (float *)(shared + 48);
        float *const all_total_parts_0 = (float *)(arena + 10832640); /* [64][16] */
        float *const all_total_0 = (float *)(shared + 64);
        float *const rollout_longest_0 = (float *)(arena + 424448); /* variable */
        float *const where_0 = (float *)(shared + 80);
        float *const metric_mean_length_0 = (float *)(arena + 1085504); /* variable */
        float *const metric_mean_return_0 = (float *)(arena + 1085568); /* variable */
        if (tb_is_warp(0)) tb_combine_ranks(all_length_0, all_length_parts_0, 0, 1, 64, 16, TB_LARGEST, message_0 + 6, loops.ranks, 64);
        if (tb_is_warp(1)) tb_combine_ranks(all_waited_0, all_waited_parts_0, 0, 1, 64, 16, TB_LARGEST, message_0 + 7, loops.ranks, 64);
        if (tb_is_warp(2)) tb_combine_ranks(sum_0, sum_parts_0, 0, 1, 64, 16, TB_SUM, message_0 + 3, loops.ranks, 64);
        if (tb_is_warp(3)) tb_combine_ranks(all_length_1, all_length_parts_1, 0, 1, 64, 16, TB_SUM, message_0 + 4, loops.ranks, 64);
        if (tb_is_warp(4)) tb_combine_ranks(all_total_0, all_total_parts_0, 0, 1, 64, 16, TB_SUM, message_0 + 5, loops.ranks, 64);
        tb_barrier();
        TB_ONE_ELEMENT(f, 5) {
            const TbVec rollout_longest_1 = tb_splat(rollout_longest_0[0]);
            const TbVec where_1 = tb_where(tb_eq(rollout_longest_1, rollout_longest_1), tb_max(rollout_longest_1, tb_splat(all_length_0[0])), rollout_longest_1);
            where_0[0] = where_1;
        }
        TB_ONE_ELEMENT(f, 6) {
            const TbVec rollout_longest_1 = tb_splat(rollout_longest_0[0]);
            const TbVec where_1 = tb_where(tb_eq(rollout_longest_1, rollout_longest_1), tb_max(rollout_longest_1, tb_splat(all_length_0[0])), rollout_longest_1);
            const TbVec finished_0 = tb_where(tb_le(tb_splat(all_waited_0[0]), 2.0f * where_1), tb_splat(sum_0[0]), tb_splat(TB_NAN));
            const TbVec add_0 = 0.0f + (tb_splat(all_length_1[0]) / finished_0);
            metric_mean_length_0[0] = add_0;
        }
        TB_ONE_ELEMENT(f, 7) {
            const TbVec rollout_longest_1 = tb_splat(rollout_longest_0[0]);
            const TbVec where_1 = tb_where(tb_eq(rollout_longest_1, rollout_longest_1), tb_max(rollout_longest_1, tb_splat(all_length_0[0])), rollout_longest_1);
            const TbVec finished_0 = tb_where(tb_le(tb_splat(all_waited_0[0]), 2.0f * where_1), tb_splat(sum_0[0]), tb_splat(TB_NAN));
            const TbVec add_0 = 0.0f + (tb_splat(all_total_0[0]) / finished_0);
            metric_mean_return_0[0] = add_0;
        }
        tb_barrier();
        TB_ONE_ELEMENT(f, 8) {
            const TbVec where_1 = tb_splat(where_0[0]);
            rollout_longest_0[0] = where_1;
        }
    } else if (task < 5) {
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        float *const encoder_weight_packed_0 = (float *)(arena + 1086336); /* [32][64] */
        tb_pack(encoder_weight_packed_0, encoder_weight_0, 0, 32, 118, 32, true);
    } else if (task < 6) {
        float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
        float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1094528); /* [96][16] */
        tb_pack(memory_1_gates_weight_packed_0, memory_1_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 7) {
        float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
        float *const memory_2_gates_weight_packed_0 = (float *)(arena + 1100672); /* [96][16] */
        tb_pack(memory_2_gates_weight_packed_0, memory_2_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 8) {
        float *const critic_weight_0 = (float *)(arena + 384); /* variable [1][32] */
        float *const critic_weight_packed_0 = (float *)(arena + 1106816); /* [16][16] */
        tb_pack(critic_weight_packed_0, critic_weight_0, 0, 1, 32, 1, true);
    } else if (task < 9) {
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        float *const actor_weight_packed_0 = (float *)(arena + 10840832); /* [16][16] */
        tb_pack(actor_weight_packed_0, actor_weight_0, 0, 3, 32, 3, true);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 25
 * Cut: it begins the loop of line 25
 * Tasks: 128, each a block of 256 threads, divided among up to 64 ranks
 * Schedule: values=registers axis=time lanes=64 weights=resident rematerialise=0 warps=8 groups=2 width=4 rows=0 recomputed=0 threads=256 tasks=128
 * Tiles: 256, each 2 segments in chunks of 32 steps of a minibatch of 512 by 32
 * A task's memory: 84.8 kB shared, 0 B of workspace
 * Cost: 971 MFLOP, 10.1 MB, an estimated 19.3 us
 */
TB_KERNEL(tb_train_4_minibatch, 256) {
    TB_KERNEL_BEGIN(256);
    enum { LANES = 64 };
    TB_TASK_MEMORY(84752, 0, 0);
    float *const setting_gamma_0 = (float *)(arena + 428992); /* variable */
    float *const usual_value_0 = (float *)(arena + 1086272);
    float *const setting_value_clip_0 = (float *)(arena + 429312); /* variable */
    float *const setting_clip_0 = (float *)(arena + 428864); /* variable */
    float *const setting_lambda_0 = (float *)(arena + 429056); /* variable */
    float *const setting_value_coef_0 = (float *)(arena + 429376); /* variable */
    float *const setting_entropy_coef_0 = (float *)(arena + 428928); /* variable */
    int64_t *const run_seed_0 = (int64_t *)(arena + 428800); /* variable */
    int64_t *const run_iteration_0 = (int64_t *)(arena + 428608); /* variable */
    float *const obs_0 = (float *)(arena + 1501952); /* [1024][32][64], 118 features in bf16 */
    float *const first_0 = (float *)(arena + 1370880); /* [1024][32] */
    float *const encoder_weight_packed_0 = (float *)(arena + 1086336); /* [32][64] */
    float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1094528); /* [96][16] */
    float *const memory_1_state_1_0 = (float *)(arena + 1108736); /* [1024][32] */
    float *const memory_2_gates_weight_packed_0 = (float *)(arena + 1100672); /* [96][16] */
    float *const memory_2_state_1_0 = (float *)(arena + 1239808); /* [1024][32] */
    float *const terminated_0 = (float *)(arena + 10152704); /* [1024][32] */
    float *const truncated_0 = (float *)(arena + 10283776); /* [1024][32] */
    float *const next_value_0 = (float *)(arena + 10689280); /* [1024][32] */
    float *const field_0 = (float *)(arena + 10414848); /* [1024][32] */
    float *const action_0 = (float *)(arena + 10021632); /* [1024][32] */
    float *const log_prob_0 = (float *)(arena + 10545920); /* [1024][32] */
    float *const critic_0 = (float *)(arena + 9890560); /* [1024][32][1] */
    float *const critic_weight_packed_0 = (float *)(arena + 1106816); /* [16][16] */
    float *const actor_weight_packed_0 = (float *)(arena + 10840832); /* [16][16] */
    float *const summed_parts_0 = (float *)(arena + 10676992); /* [128][16] */
    float *const summed_parts_1 = (float *)(arena + 10820352); /* [128][16] */
    float *const summed_parts_2 = (float *)(arena + 10828544); /* [128][16] */
    float *const all_advantage_parts_0 = (float *)(arena + 10841856); /* [128][16] */
    float *const summed_parts_3 = (float *)(arena + 10850048); /* [128][16] */
    float *const summed_parts_4 = (float *)(arena + 10858240); /* [128][16] */
    float *const summed_parts_5 = (float *)(arena + 10866432); /* [128][16] */
    float *const all_gain_parts_0 = (float *)(arena + 10874624); /* [128][16] */
    float *const all_miss_parts_0 = (float *)(arena + 10882816); /* [128][16] */
    float *const d_critic_weight_parts_0 = (float *)(arena + 10891008); /* [128][32] */
    float *const d_actor_weight_parts_0 = (float *)(arena + 10907392); /* [128][96] */
    float *const d_memory_2_gates_weight_parts_0 = (float *)(arena + 10956544); /* [128][3072] */
    float *const d_memory_1_gates_weight_parts_0 = (float *)(arena + 12529408); /* [128][3072] */
    float *const d_encoder_weight_parts_0 = (float *)(arena + 14102272); /* [128][3776] */
    using Block = TbBlock<8, 2, 32, 32, TB_ALONG_TIME, false>;
    auto tile_at = [](int index) { return TbTile{LANES, THREADS, TB_ALONG_ROWS, index * 2, 2}; };
    const TbOperandTile<118, 1> obs_1 = {shared + 25104};
    int *const shuffle_0 = (int *)(shared + 2304);
    const TbOperandTile<32, 1> encoder_0 = {shared + 42512};
    const TbOperandTile<32, 1> output_0 = {shared + 47888};
    float *const first_1 = (float *)(shared + 47632);
    const TbOperandTile<32, 1> output_1 = {shared + 53008};
    float *const summed_0 = (float *)(shared + 0);
    float *const critic_1 = (float *)(shared + 58896);
    float *const setting_gamma_1 = (float *)(shared + 2432);
    float *const mul_0 = (float *)(shared + 2448);
    float *const usual_value_1 = (float *)(shared + 2464);
    float *const summed_1 = (float *)(shared + 256);
    float *const summed_2 = (float *)(shared + 512);
    float *const all_advantage_0 = (float *)(shared + 768);
    float *const all_gain_0 = (float *)(shared + 1024);
    float *const actor_0 = (float *)(shared + 58128);
    float *const sub_0 = (float *)(shared + 2480);
    float *const add_0 = (float *)(shared + 2496);
    float *const all_miss_0 = (float *)(shared + 1280);
    float *const setting_value_clip_1 = (float *)(shared + 2512);
    float *const summed_3 = (float *)(shared + 1536);
    float *const summed_4 = (float *)(shared + 1792);
    float *const summed_5 = (float *)(shared + 2048);
    float *const setting_clip_1 = (float *)(shared + 2528);
    const TbOperandTile<1, 1> d_value_0 = {shared + 71440};
    float *const d_all_miss_0 = (float *)(shared + 2544);
    float d_critic_weight_0[4] = {};
    const TbOperandTile<3, 1> d_shifted_0 = {shared + 74512};
    float *const d_sum_0 = (float *)(shared + 2560);
    float d_actor_weight_0[4] = {};
    const TbOperandTile<32, 3> d_memory_2_gates_0 = {shared + 58128};
    float d_memory_2_gates_weight_0[12] = {};
    const TbOperandTile<32, 3> d_memory_1_gates_0 = {shared + 71440};
    float d_memory_1_gates_weight_0[12] = {};
    const TbOperandTile<32, 1> d_encoder_0 = {shared + 47632};
    float d_encoder_weight_0[16] = {};
    float *const encoder_weight_0 = (float *)(shared + 2576);
    float *const memory_1_gates_weight_0 = (float *)(shared + 10768);
    float *const memory_2_gates_weight_0 = (float *)(shared + 16912);
    float *const critic_weight_0 = (float *)(shared + 23056);
    float *const actor_weight_0 = (float *)(shared + 24080);
    const TbTile tile = tile_at(0);
    tb_fetch_weights<Block, 8192>(encoder_weight_0, encoder_weight_packed_0);
    tb_fetch_weights<Block, 6144>(memory_1_gates_weight_0, memory_1_gates_weight_packed_0);
    tb_fetch_weights<Block, 6144>(memory_2_gates_weight_0, memory_2_gates_weight_packed_0);
    tb_fetch_weights<Block, 1024>(critic_weight_0, critic_weight_packed_0);
    tb_fetch_weights<Block, 1024>(actor_weight_0, actor_weight_packed_0);
    {
        const int64_t index_0 = loops.index[0];
        const int64_t run_seed_1 = run_seed_0[0];
        const int64_t run_iteration_1 = run_iteration_0[0];
        const int t = 0;
        if (const Block at(tile, t); true) {
            tb_fill(at, summed_0, 64, 0.0f);
            tb_fill(at, summed_1, 64, 0.0f);
            tb_fill(at, summed_2, 64, 0.0f);
            tb_fill(at, all_advantage_0, 64, 0.0f);
            tb_fill(at, all_gain_0, 64, 0.0f);
            tb_fill(at, all_miss_0, 64, 0.0f);
            tb_fill(at, summed_3, 64, 0.0f);
            tb_fill(at, summed_4, 64, 0.0f);
            tb_fill(at, summed_5, 64, 0.0f);
        }
        if (const TbByLane<Block> at(tile, t); at.active()) {
            float setting_gamma_2[1];
            tb_by_feature(at, setting_gamma_2, [=](int f) { f = 0; return setting_gamma_0[f]; });
            if (at.thread == 0) *setting_gamma_1 = setting_gamma_2[0];
            float usual_value_2[1];
            tb_by_feature(at, usual_value_2, [=](int f) { f = 0; return usual_value_0[f]; });
            if (at.thread == 0) *usual_value_1 = usual_value_2[0];
            float setting_value_clip_2[1];
            tb_by_feature(at, setting_value_clip_2, [=](int f) { f = 0; return setting_value_clip_0[f]; });
            if (at.thread == 0) *setting_value_clip_1 = setting_value_clip_2[0];
            float setting_clip_2[1];
            tb_by_feature(at, setting_clip_2, [=](int f) { f = 0; return setting_clip_0[f]; });
            if (at.thread == 0) *setting_clip_1 = setting_clip_2[0];
            float sub_1[1];
            float add_1[1];
            TB_EACH(i, 1) {
                sub_1[i] = 1.0f - setting_clip_2[i];
                add_1[i] = 1.0f + setting_clip_2[i];
            }
            if (at.thread == 0) *sub_0 = sub_1[0];
            if (at.thread == 0) *add_0 = add_1[0];
            float setting_lambda_1[1];
            tb_by_feature(at, setting_lambda_1, [=](int f) { f = 0; return setting_lambda_0[f]; });
            float mul_1[1];
            TB_EACH(i, 1) {
                mul_1[i] = setting_gamma_2[i] * setting_lambda_1[i];
            }
            if (at.thread == 0) *mul_0 = mul_1[0];
            float setting_value_coef_1[1];
            tb_by_feature(at, setting_value_coef_1, [=](int f) { f = 0; return setting_value_coef_0[f]; });
            float d_all_miss_1[1];
            TB_EACH(i, 1) {
                const float d_div_0 = setting_value_coef_1[i] * 0.5f;
                d_all_miss_1[i] = d_div_0 / 16384.0f;
            }
            if (at.thread == 0) *d_all_miss_0 = d_all_miss_1[0];
            float setting_entropy_coef_1[1];
            tb_by_feature(at, setting_entropy_coef_1, [=](int f) { f = 0; return setting_entropy_coef_0[f]; });
            float d_sum_1[1];
            TB_EACH(i, 1) {
                const float d_entropy_0 = -1.0f * setting_entropy_coef_1[i];
                const float d_summed_0 = d_entropy_0 / 16384.0f;
                d_sum_1[i] = 0.0f - d_summed_0;
            }
            if (at.thread == 0) *d_sum_0 = d_sum_1[0];
        }
        if (const TbPatches<Block, 1, 4, 1, 1> at(tile, t); at.active()) {
            TB_EACH(i, 4) {
                const float d_critic_weight_1 = 0.0f;
                d_critic_weight_0[i] = d_critic_weight_1;
                const float d_actor_weight_1 = 0.0f;
                d_actor_weight_0[i] = d_actor_weight_1;
            }
        }
        if (const TbPatches<Block, 6, 4, 3, 1> at(tile, t); at.active()) {
            TB_EACH(i, 12) {
                const float d_memory_2_gates_weight_1 = 0.0f;
                d_memory_2_gates_weight_0[i] = d_memory_2_gates_weight_1;
                const float d_memory_1_gates_weight_1 = 0.0f;
                d_memory_1_gates_weight_0[i] = d_memory_1_gates_weight_1;
            }
        }
        if (const TbPatches<Block, 2, 15, 1, 4> at(tile, t); at.active()) {
            TB_EACH(i, 16) {
                const float d_encoder_weight_1 = 0.0f;
                d_encoder_weight_0[i] = d_encoder_weight_1;
            }
        }
    }
    tb_await_operands();
    tb_barrier();
    TB_ROLLED
    for (int first = task * 2, tiles = 2, nth = 0; nth < tiles; nth++) {
        const int index = first + nth;
        const TbTile tile = tile_at(index);
        if (nth % 16 == 0) {
            const int64_t index_0 = loops.index[0];
            const int64_t run_seed_1 = run_seed_0[0];
            const int64_t run_iteration_1 = run_iteration_0[0];
            tb_draw<Block, 16>(shuffle_0, tile_at, index, first + tiles, [=](int row) { return tb_sample({TB_NONE, (uint64_t)run_seed_1, 0x5937a6e4u, (uint64_t)run_iteration_1, index_0, 8, 16, 1, 1, tb_seating(1, 1, 0, 1, 1)}, row, TB_SAMPLE_INDEX); });
            tb_barrier();
        }
        {
            const int64_t index_0 = loops.index[0];
            const int64_t run_seed_1 = run_seed_0[0];
            const int64_t run_iteration_1 = run_iteration_0[0];
            const int t = 0;
            if (const Block at(tile, t); true) {
                tb_fetch_operand(at, obs_1, TbArray<TB_AS_BF16, 118, 64, true>(obs_0, shuffle_0 + nth % 16 * Block::ROWS));
            }
            if (const TbByLane<Block> at(tile, t); at.active()) {
                float first_2[1];
                tb_read(at, first_2, TbArray<TB_AS_FP32, 1, 1, true>(first_0, shuffle_0 + nth % 16 * Block::ROWS), 0);
                tb_store(at, first_1, first_2, [=](int f) { f = 0; return f; });
            }
            tb_await_operands();
            tb_barrier();
            float encoder_1[8] = {};
            if (const TbFragment<Block, 32, 4, 1, 0> at(tile, t); at.active()) {
                float encoder_2[1][8];
                TB_EACH(i, 8) encoder_2[0][i] = 0.0f;
                tb_multiply<TB_FETCHED>(at, encoder_2, obs_1, encoder_weight_0);
                TB_EACH(i, 8) {
                    encoder_1[i] = encoder_2[0][i];
                }
                tb_pack_fragment<true>(at, encoder_0, 0, encoder_1);
            }
            tb_barrier();
            float memory_1_gates_0[8] = {};
            float sigmoid_0[8] = {};
            float sigmoid_1[8] = {};
            float gap_0[8] = {};
            float gap_1[8] = {};
            float output_2[8] = {};
            if (const TbFragment<Block, 32, 4, 1, 0> at(tile, t); at.active()) {
                float memory_1_gates_1[3][8];
                TB_EACH(i, 8) memory_1_gates_1[0][i] = 0.0f;
                TB_EACH(i, 8) memory_1_gates_1[1][i] = 0.0f;
                TB_EACH(i, 8) memory_1_gates_1[2][i] = 0.0f;
                tb_multiply<TB_FETCHED>(at, memory_1_gates_1, encoder_0, memory_1_gates_weight_0);
                float candidate_0[8];
                TB_EACH(i, 8) {
                    memory_1_gates_0[i] = memory_1_gates_1[0][i];
                    const float memory_1_gates_2 = memory_1_gates_1[1][i];
                    const float memory_1_gates_3 = memory_1_gates_1[2][i];
                    sigmoid_0[i] = tb_quick_sigmoid(memory_1_gates_3);
                    sigmoid_1[i] = tb_quick_sigmoid(memory_1_gates_2);
                    const float le_0 = tb_le(0.0f, memory_1_gates_0[i]);
                    const float add_2 = memory_1_gates_0[i] + 0.5f;
                    const float sigmoid_2 = tb_quick_sigmoid(memory_1_gates_0[i]);
                    candidate_0[i] = tb_where(le_0, add_2, sigmoid_2);
                }
                float view_0[8];
                tb_load(at, view_0, first_1, [=](int f) { f = 0; return f; });
                float memory_1_state_1_1[8];
                tb_read(at, memory_1_state_1_1, TbArray<TB_AS_FP32, 32, 32, false>(memory_1_state_1_0, shuffle_0 + nth % 16 * Block::ROWS), 0);
                float const_0[8];
                TB_EACH(i, 8) {
                    const_0[i] = 0.0f;
                }
                float earlier_0[8];
                tb_scan<1, TB_AFFINE, false>(at, earlier_0, memory_1_state_1_1, nullptr, [&](int i, float &state, float &slope) {
                    const float state1 = tb_where(view_0[i], const_0[i], state), slope1 = tb_where(view_0[i], 0.0f, slope);
                    const float state2 = candidate_0[i] - state1, slope2 = 0.0f - slope1;
                    const float state3 = tb_fma(sigmoid_1[i], state2, state1), slope3 = tb_fma(sigmoid_1[i], slope2, slope1);
                    state = state3, slope = slope3;
                });
                TB_EACH(i, 8) {
                    const float memory_0 = tb_where(view_0[i], 0.0f, earlier_0[i]);
                    gap_0[i] = candidate_0[i] - memory_0;
                    const float state_0 = tb_fma(sigmoid_1[i], gap_0[i], memory_0);
                    gap_1[i] = state_0 - encoder_1[i];
                    output_2[i] = tb_fma(sigmoid_0[i], gap_1[i], encoder_1[i]);
                }
                tb_pack_fragment<true>(at, output_0, 0, output_2);
            }
            tb_barrier();
            float memory_2_gates_0[8] = {};
            float sigmoid_3[8] = {};
            float sigmoid_4[8] = {};
            float gap_2[8] = {};
            float gap_3[8] = {};
            if (const TbFragment<Block, 32, 4, 1, 0> at(tile, t); at.active()) {
                float memory_2_gates_1[3][8];
                TB_EACH(i, 8) memory_2_gates_1[0][i] = 0.0f;
                TB_EACH(i, 8) memory_2_gates_1[1][i] = 0.0f;
                TB_EACH(i, 8) memory_2_gates_1[2][i] = 0.0f;
                tb_multiply<TB_FETCHED>(at, memory_2_gates_1, output_0, memory_2_gates_weight_0);
                float candidate_1[8];
                TB_EACH(i, 8) {
                    memory_2_gates_0[i] = memory_2_gates_1[0][i];
                    const float memory_2_gates_2 = memory_2_gates_1[1][i];
                    const float memory_2_gates_3 = memory_2_gates_1[2][i];
                    sigmoid_3[i] = tb_quick_sigmoid(memory_2_gates_3);
                    sigmoid_4[i] = tb_quick_sigmoid(memory_2_gates_2);
                    const float le_1 = tb_le(0.0f, memory_2_gates_0[i]);
                    const float add_3 = memory_2_gates_0[i] + 0.5f;
                    const float sigmoid_5 = tb_quick_sigmoid(memory_2_gates_0[i]);
                    candidate_1[i] = tb_where(le_1, add_3, sigmoid_5);
                }
                float view_1[8];
                tb_load(at, view_1, first_1, [=](int f) { f = 0; return f; });
                float memory_2_state_1_1[8];
                tb_read(at, memory_2_state_1_1, TbArray<TB_AS_FP32, 32, 32, false>(memory_2_state_1_0, shuffle_0 + nth % 16 * Block::ROWS), 0);
                float const_1[8];
                TB_EACH(i, 8) {
                    const_1[i] = 0.0f;
                }
                float earlier_1[8];
                tb_scan<1, TB_AFFINE, false>(at, earlier_1, memory_2_state_1_1, nullptr, [&](int i, float &state, float &slope) {
                    const float state1 = tb_where(view_1[i], const_1[i], state), slope1 = tb_where(view_1[i], 0.0f, slope);
                    const float state2 = candidate_1[i] - state1, slope2 = 0.0f - slope1;
                    const float state3 = tb_fma(sigmoid_4[i], state2, state1), slope3 = tb_fma(sigmoid_4[i], slope2, slope1);
                    state = state3, slope = slope3;
                });
                float output_3[8];
                TB_EACH(i, 8) {
                    const float memory_1 = tb_where(view_1[i], 0.0f, earlier_1[i]);
                    gap_2[i] = candidate_1[i] - memory_1;
                    const float state_1 = tb_fma(sigmoid_4[i], gap_2[i], memory_1);
                    gap_3[i] = state_1 - output_2[i];
                    output_3[i] = tb_fma(sigmoid_3[i], gap_3[i], output_2[i]);
                }
                tb_pack_fragment<true>(at, output_1, 0, output_3);
            }
            tb_barrier();
            float terminated_1[1] = {};
            float truncated_1[1] = {};
            float next_value_1[1] = {};
            float reward_0[1] = {};
            float action_1[1] = {};
            float log_prob_1[1] = {};
            float value_0[1] = {};
            if (const TbByLane<Block> at(tile, t); at.active()) {
                tb_read(at, terminated_1, TbArray<TB_AS_FP32, 1, 1, true>(terminated_0, shuffle_0 + nth % 16 * Block::ROWS), 0);
                tb_read(at, truncated_1, TbArray<TB_AS_FP32, 1, 1, true>(truncated_0, shuffle_0 + nth % 16 * Block::ROWS), 0);
                tb_read(at, next_value_1, TbArray<TB_AS_FP32, 1, 1, true>(next_value_0, shuffle_0 + nth % 16 * Block::ROWS), 0);
                tb_read(at, reward_0, TbArray<TB_AS_FP32, 1, 1, true>(field_0, shuffle_0 + nth % 16 * Block::ROWS), 0);
                tb_read(at, action_1, TbArray<TB_AS_FP32, 1, 1, true>(action_0, shuffle_0 + nth % 16 * Block::ROWS), 0);
                tb_read(at, log_prob_1, TbArray<TB_AS_FP32, 1, 1, true>(log_prob_0, shuffle_0 + nth % 16 * Block::ROWS), 0);
                tb_read(at, value_0, TbArray<TB_AS_FP32, 1, 1, true>(critic_0, shuffle_0 + nth % 16 * Block::ROWS), 0);
            }
            if (const TbFragment<Block, 1, 1, 1, 0> at(tile, t); at.active()) {
                float critic_2[1][8];
                TB_EACH(i, 8) critic_2[0][i] = 0.0f;
                tb_multiply<TB_FETCHED>(at, critic_2, output_1, critic_weight_0);
                float critic_3[8];
                TB_EACH(i, 8) {
                    critic_3[i] = critic_2[0][i];
                }
                tb_store(at, critic_1, critic_3, [=](int f) { return f; });
            }
            if (const TbFragment<Block, 3, 1, 1, 1> at(tile, t); at.active()) {
                float actor_1[1][8];
                TB_EACH(i, 8) actor_1[0][i] = 0.0f;
                tb_multiply<TB_FETCHED>(at, actor_1, output_1, actor_weight_0);
                float actor_2[8];
                TB_EACH(i, 8) {
                    actor_2[i] = actor_1[0][i];
                }
                tb_store(at, actor_0, actor_2, [=](int f) { return f; });
            }
            tb_barrier();
            if (const int next = nth + 1, nth = next, index = first + nth; t == 0 && nth < tiles && nth % 16) {
                tb_prefetch(Block(tile_at(index), 0), 0, TbArray<TB_AS_BF16, 118, 64, true>(obs_0, shuffle_0 + nth % 16 * Block::ROWS));
                tb_prefetch(Block(tile_at(index), 0), 1, TbArray<TB_AS_FP32, 1, 1, true>(first_0, shuffle_0 + nth % 16 * Block::ROWS));
                tb_prefetch(Block(tile_at(index), 0), 2, TbArray<TB_AS_FP32, 1, 1, true>(terminated_0, shuffle_0 + nth % 16 * Block::ROWS));
                tb_prefetch(Block(tile_at(index), 0), 3, TbArray<TB_AS_FP32, 1, 1, true>(truncated_0, shuffle_0 + nth % 16 * Block::ROWS));
                tb_prefetch(Block(tile_at(index), 0), 4, TbArray<TB_AS_FP32, 1, 1, true>(next_value_0, shuffle_0 + nth % 16 * Block::ROWS));
                tb_prefetch(Block(tile_at(index), 0), 5, TbArray<TB_AS_FP32, 1, 1, true>(field_0, shuffle_0 + nth % 16 * Block::ROWS));
                tb_prefetch(Block(tile_at(index), 0), 6, TbArray<TB_AS_FP32, 1, 1, true>(action_0, shuffle_0 + nth % 16 * Block::ROWS));
                tb_prefetch(Block(tile_at(index), 0), 7, TbArray<TB_AS_FP32, 1, 1, true>(log_prob_0, shuffle_0 + nth % 16 * Block::ROWS));
                tb_prefetch(Block(tile_at(index), 0), 8, TbArray<TB_AS_FP32, 1, 1, true>(critic_0, shuffle_0 + nth % 16 * Block::ROWS));
            }
            if (const TbByLane<Block> at(tile, t); at.active()) {
                float actor_3[1];
                tb_load(at, actor_3, actor_0, [=](int f) { f = 0; return f; });
                float actor_4[1];
                tb_load(at, actor_4, actor_0, [=](int f) { f = 1; return f; });
                float largest_0[1];
                TB_EACH(i, 1) {
                    largest_0[i] = tb_max(actor_3[i], actor_4[i]);
                }
                float actor_5[1];
                tb_load(at, actor_5, actor_0, [=](int f) { f = 2; return f; });
                float exp_0[1];
                float exp_1[1];
                float exp_2[1];
                float sum_0[1];
                float log_probs_0[1];
                float log_probs_1[1];
                float log_probs_2[1];
                float probability_0[1];
                float lt_0[1];
                float where_0[1];
                float probability_1[1];
                float lt_1[1];
                float where_1[1];
                float probability_2[1];
                float lt_2[1];
                float where_2[1];
                float neg_0[1];
                TB_EACH(i, 1) {
                    const float largest_1 = tb_max(largest_0[i], actor_5[i]);
                    const float shifted_0 = actor_3[i] - largest_1;
                    const float shifted_1 = actor_4[i] - largest_1;
                    const float shifted_2 = actor_5[i] - largest_1;
                    exp_0[i] = tb_exp(shifted_0);
                    exp_1[i] = tb_exp(shifted_1);
                    const float sum_1 = exp_0[i] + exp_1[i];
                    exp_2[i] = tb_exp(shifted_2);
                    sum_0[i] = sum_1 + exp_2[i];
                    const float log_0 = tb_log(sum_0[i]);
                    log_probs_0[i] = shifted_0 - log_0;
                    log_probs_1[i] = shifted_1 - log_0;
                    log_probs_2[i] = shifted_2 - log_0;
                    probability_0[i] = tb_exp(log_probs_0[i]);
                    lt_0[i] = tb_lt(0.0f, probability_0[i]);
                    where_0[i] = tb_where(lt_0[i], log_probs_0[i], 0.0f);
                    const float mul_2 = probability_0[i] * where_0[i];
                    probability_1[i] = tb_exp(log_probs_1[i]);
                    lt_1[i] = tb_lt(0.0f, probability_1[i]);
                    where_1[i] = tb_where(lt_1[i], log_probs_1[i], 0.0f);
                    const float mul_3 = probability_1[i] * where_1[i];
                    const float sum_2 = mul_2 + mul_3;
                    probability_2[i] = tb_exp(log_probs_2[i]);
                    lt_2[i] = tb_lt(0.0f, probability_2[i]);
                    where_2[i] = tb_where(lt_2[i], log_probs_2[i], 0.0f);
                    const float mul_4 = probability_2[i] * where_2[i];
                    const float sum_3 = sum_2 + mul_4;
                    neg_0[i] = tb_neg(sum_3);
                }
                tb_add_samples(at, summed_3, 0, neg_0, TB_SUM);
                float iota_0[1];
                tb_by_feature(at, iota_0, [=](int f) { f = 0; return (float)f; });
                float hit_0[1];
                float picked_0[1];
                TB_EACH(i, 1) {
                    hit_0[i] = tb_eq(action_1[i], iota_0[i]);
                    picked_0[i] = tb_where(hit_0[i], log_probs_0[i], 0.0f);
                }
                float iota_1[1];
                tb_by_feature(at, iota_1, [=](int f) { f = 1; return (float)f; });
                float hit_1[1];
                float found_0[1];
                TB_EACH(i, 1) {
                    hit_1[i] = tb_eq(action_1[i], iota_1[i]);
                    const float picked_1 = tb_where(hit_1[i], log_probs_1[i], 0.0f);
                    found_0[i] = picked_0[i] + picked_1;
                }
                float iota_2[1];
                tb_by_feature(at, iota_2, [=](int f) { f = 2; return (float)f; });
                float hit_2[1];
                float ratio_0[1];
                float sub_2[1];
                float abs_0[1];
                TB_EACH(i, 1) {
                    hit_2[i] = tb_eq(action_1[i], iota_2[i]);
                    const float picked_2 = tb_where(hit_2[i], log_probs_2[i], 0.0f);
                    const float found_1 = found_0[i] + picked_2;
                    const float log_ratio_0 = found_1 - log_prob_1[i];
                    ratio_0[i] = tb_exp(log_ratio_0);
                    const float sub_3 = ratio_0[i] - 1.0f;
                    sub_2[i] = sub_3 - log_ratio_0;
                    abs_0[i] = tb_abs(sub_3);
                }
                tb_add_samples(at, summed_4, 0, sub_2, TB_SUM);
                float setting_clip_3[1];
                tb_by_feature(at, setting_clip_3, [=](int) { return *setting_clip_1; });
                float lt_3[1];
                TB_EACH(i, 1) {
                    lt_3[i] = tb_lt(setting_clip_3[i], abs_0[i]);
                }
                tb_add_samples(at, summed_5, 0, lt_3, TB_SUM);
                float setting_gamma_3[1];
                tb_by_feature(at, setting_gamma_3, [=](int) { return *setting_gamma_1; });
                float sub_4[1];
                float squares_0[1];
                float known_0[1];
                TB_EACH(i, 1) {
                    sub_4[i] = 1.0f - truncated_1[i];
                    squares_0[i] = 0.0f;
                    known_0[i] = tb_fma(0.0f, truncated_1[i], 1.0f);
                }
                float later_0[1];
                tb_scan<-1, TB_FORGETS, false>(at, later_0, squares_0, nullptr, [&](int i, float &state, float &slope) {
                    state = known_0[i];
                });
                float mul_5[1];
                TB_EACH(i, 1) {
                    mul_5[i] = sub_4[i] * later_0[i];
                }
                float critic_4[1];
                tb_load(at, critic_4, critic_1, [=](int f) { f = 0; return f; });
                float later_1[1];
                tb_scan<-1, TB_FORGETS, false>(at, later_1, squares_0, nullptr, [&](int i, float &state, float &slope) {
                    state = critic_4[i];
                });
                float surprise_0[1];
                float ended_0[1];
                TB_EACH(i, 1) {
                    const float where_3 = tb_where(mul_5[i], later_1[i], next_value_1[i]);
                    const float where_4 = tb_where(terminated_1[i], 0.0f, where_3);
                    const float max_0 = tb_max(terminated_1[i], truncated_1[i]);
                    const float fma_0 = tb_fma(setting_gamma_3[i], where_4, reward_0[i]);
                    surprise_0[i] = fma_0 - critic_4[i];
                    const float eq_0 = tb_eq(terminated_1[i], terminated_1[i]);
                    ended_0[i] = tb_where(eq_0, max_0, terminated_1[i]);
                }
                float mul_6[1];
                tb_by_feature(at, mul_6, [=](int) { return *mul_0; });
                float later_2[1];
                tb_scan<-1, TB_AFFINE, false>(at, later_2, squares_0, nullptr, [&](int i, float &state, float &slope) {
                    const float state1 = state * mul_6[i], slope1 = slope * mul_6[i];
                    const float state2 = tb_where(ended_0[i], squares_0[i], state1), slope2 = tb_where(ended_0[i], 0.0f, slope1);
                    const float state3 = surprise_0[i] + state2, slope3 = 0.0f + slope2;
                    state = state3, slope = slope3;
                });
                float advantage_0[1];
                TB_EACH(i, 1) {
                    const float mul_7 = later_2[i] * mul_6[i];
                    const float where_5 = tb_where(ended_0[i], 0.0f, mul_7);
                    advantage_0[i] = surprise_0[i] + where_5;
                }
                tb_add_samples(at, all_advantage_0, 0, advantage_0, TB_SUM);
                float mul_8[1];
                TB_EACH(i, 1) {
                    mul_8[i] = advantage_0[i] * advantage_0[i];
                }
                tb_add_samples(at, summed_2, 0, mul_8, TB_SUM);
                float target_0[1];
                TB_EACH(i, 1) {
                    target_0[i] = critic_4[i] + advantage_0[i];
                }
                float usual_value_3[1];
                tb_by_feature(at, usual_value_3, [=](int) { return *usual_value_1; });
                float sub_5[1];
                TB_EACH(i, 1) {
                    sub_5[i] = target_0[i] - usual_value_3[i];
                }
                tb_add_samples(at, summed_1, 0, sub_5, TB_SUM);
                float mul_9[1];
                TB_EACH(i, 1) {
                    mul_9[i] = sub_5[i] * sub_5[i];
                }
                tb_add_samples(at, summed_0, 0, mul_9, TB_SUM);
                float loses_0[1];
                TB_EACH(i, 1) {
                    loses_0[i] = tb_lt(advantage_0[i], 0.0f);
                }
                float sub_6[1];
                tb_by_feature(at, sub_6, [=](int) { return *sub_0; });
                float lt_4[1];
                TB_EACH(i, 1) {
                    lt_4[i] = tb_lt(ratio_0[i], sub_6[i]);
                }
                float add_4[1];
                tb_by_feature(at, add_4, [=](int) { return *add_0; });
                float gain_0[1];
                float d_view_0[1];
                float d_view_1[1];
                float d_view_2[1];
                TB_EACH(i, 1) {
                    const float where_6 = tb_where(loses_0[i], sub_6[i], add_4[i]);
                    const float lt_5 = tb_lt(add_4[i], ratio_0[i]);
                    const float clipped_0 = tb_where(loses_0[i], lt_4[i], lt_5);
                    const float where_7 = tb_where(clipped_0, where_6, ratio_0[i]);
                    gain_0[i] = where_7 * advantage_0[i];
                    const float d_where_0 = -6.1035156e-05f * advantage_0[i];
                    const float d_ratio_0 = tb_where(clipped_0, 0.0f, d_where_0);
                    const float d_log_ratio_0 = d_ratio_0 * ratio_0[i];
                    const float d_log_ratio_1 = tb_where(d_ratio_0, d_log_ratio_0, 0.0f);
                    d_view_0[i] = tb_where(hit_0[i], d_log_ratio_1, 0.0f);
                    d_view_1[i] = tb_where(hit_1[i], d_log_ratio_1, 0.0f);
                    d_view_2[i] = tb_where(hit_2[i], d_log_ratio_1, 0.0f);
                }
                tb_add_samples(at, all_gain_0, 0, gain_0, TB_SUM);
                float sub_7[1];
                float miss_0[1];
                float eq_1[1];
                TB_EACH(i, 1) {
                    sub_7[i] = critic_4[i] - target_0[i];
                    miss_0[i] = sub_7[i] * sub_7[i];
                    eq_1[i] = tb_eq(miss_0[i], miss_0[i]);
                }
                float setting_value_clip_3[1];
                tb_by_feature(at, setting_value_clip_3, [=](int) { return *setting_value_clip_1; });
                float lt_6[1];
                float lt_7[1];
                float sub_8[1];
                float mul_10[1];
                float max_1[1];
                float miss_1[1];
                TB_EACH(i, 1) {
                    const float add_5 = value_0[i] + setting_value_clip_3[i];
                    const float sub_9 = value_0[i] - setting_value_clip_3[i];
                    lt_6[i] = tb_lt(critic_4[i], sub_9);
                    const float where_8 = tb_where(lt_6[i], sub_9, critic_4[i]);
                    lt_7[i] = tb_lt(add_5, where_8);
                    const float where_9 = tb_where(lt_7[i], add_5, where_8);
                    sub_8[i] = where_9 - target_0[i];
                    mul_10[i] = sub_8[i] * sub_8[i];
                    max_1[i] = tb_max(miss_0[i], mul_10[i]);
                    miss_1[i] = tb_where(eq_1[i], max_1[i], miss_0[i]);
                }
                tb_add_samples(at, all_miss_0, 0, miss_1, TB_SUM);
                float d_mul_0[1];
                float d_miss_0[1];
                float d_miss_1[1];
                TB_EACH(i, 1) {
                    d_mul_0[i] = tb_eq(mul_10[i], max_1[i]);
                    d_miss_0[i] = tb_eq(miss_0[i], mul_10[i]);
                    d_miss_1[i] = tb_eq(miss_0[i], max_1[i]);
                }
                float d_all_miss_2[1];
                tb_by_feature(at, d_all_miss_2, [=](int) { return *d_all_miss_0; });
                float d_value_1[1];
                TB_EACH(i, 1) {
                    const float d_max_0 = tb_where(eq_1[i], d_all_miss_2[i], 0.0f);
                    const float d_miss_2 = tb_where(eq_1[i], 0.0f, d_all_miss_2[i]);
                    const float d_miss_3 = d_max_0 * 0.5f;
                    const float d_miss_4 = tb_where(d_miss_0[i], d_miss_3, d_max_0);
                    const float d_mul_1 = tb_where(d_mul_0[i], d_miss_4, 0.0f);
                    const float d_sub_0 = d_mul_1 * sub_8[i];
                    const float d_sub_1 = d_sub_0 + d_sub_0;
                    const float d_where_1 = tb_where(lt_7[i], 0.0f, d_sub_1);
                    const float d_value_2 = tb_where(lt_6[i], 0.0f, d_where_1);
                    const float d_miss_5 = tb_where(d_miss_1[i], d_miss_4, 0.0f);
                    const float d_miss_6 = d_miss_2 + d_miss_5;
                    const float d_sub_2 = d_miss_6 * sub_7[i];
                    const float d_sub_3 = d_sub_2 + d_sub_2;
                    d_value_1[i] = d_value_2 + d_sub_3;
                }
                TB_EACH(i, 1) {
                    const float features[] = {d_value_1[i]};
                    tb_pack_line<true>(at, d_value_0, at.lane(i), features);
                }
                float d_mul_2[1];
                tb_by_feature(at, d_mul_2, [=](int) { return *d_sum_0; });
                float d_probability_0[1];
                TB_EACH(i, 1) {
                    d_probability_0[i] = d_mul_2[i] * where_0[i];
                }
                float d_mul_3[1];
                tb_by_feature(at, d_mul_3, [=](int) { return *d_sum_0; });
                float d_log_probs_0[1];
                float d_view_3[1];
                TB_EACH(i, 1) {
                    const float d_where_2 = d_mul_3[i] * probability_0[i];
                    const float d_log_probs_1 = tb_where(lt_0[i], d_where_2, 0.0f);
                    const float d_log_probs_2 = tb_fma(d_probability_0[i], probability_0[i], d_log_probs_1);
                    d_log_probs_0[i] = d_log_probs_2 + d_view_0[i];
                    d_view_3[i] = 0.0f - d_log_probs_0[i];
                }
                float d_mul_4[1];
                tb_by_feature(at, d_mul_4, [=](int) { return *d_sum_0; });
                float d_probability_1[1];
                TB_EACH(i, 1) {
                    d_probability_1[i] = d_mul_4[i] * where_1[i];
                }
                float d_mul_5[1];
                tb_by_feature(at, d_mul_5, [=](int) { return *d_sum_0; });
                float d_log_probs_3[1];
                float d_log_0[1];
                TB_EACH(i, 1) {
                    const float d_where_3 = d_mul_5[i] * probability_1[i];
                    const float d_log_probs_4 = tb_where(lt_1[i], d_where_3, 0.0f);
                    const float d_log_probs_5 = tb_fma(d_probability_1[i], probability_1[i], d_log_probs_4);
                    d_log_probs_3[i] = d_log_probs_5 + d_view_1[i];
                    const float d_view_4 = 0.0f - d_log_probs_3[i];
                    d_log_0[i] = d_view_3[i] + d_view_4;
                }
                float d_mul_6[1];
                tb_by_feature(at, d_mul_6, [=](int) { return *d_sum_0; });
                float d_probability_2[1];
                TB_EACH(i, 1) {
                    d_probability_2[i] = d_mul_6[i] * where_2[i];
                }
                float d_mul_7[1];
                tb_by_feature(at, d_mul_7, [=](int) { return *d_sum_0; });
                float d_shifted_1[1];
                float d_shifted_2[1];
                float d_shifted_3[1];
                TB_EACH(i, 1) {
                    const float d_where_4 = d_mul_7[i] * probability_2[i];
                    const float d_log_probs_6 = tb_where(lt_2[i], d_where_4, 0.0f);
                    const float d_log_probs_7 = tb_fma(d_probability_2[i], probability_2[i], d_log_probs_6);
                    const float d_log_probs_8 = d_log_probs_7 + d_view_2[i];
                    const float d_view_5 = 0.0f - d_log_probs_8;
                    const float d_log_1 = d_log_0[i] + d_view_5;
                    const float d_sum_2 = d_log_1 / sum_0[i];
                    d_shifted_1[i] = tb_fma(d_sum_2, exp_0[i], d_log_probs_0[i]);
                    d_shifted_2[i] = tb_fma(d_sum_2, exp_1[i], d_log_probs_3[i]);
                    d_shifted_3[i] = tb_fma(d_sum_2, exp_2[i], d_log_probs_8);
                }
                TB_EACH(i, 1) {
                    const float features[] = {d_shifted_1[i], d_shifted_2[i], d_shifted_3[i]};
                    tb_pack_line<true>(at, d_shifted_0, at.lane(i), features);
                }
            }
            tb_barrier();
            if (const TbPatches<Block, 1, 4, 1, 1> at(tile, t); at.active()) {
                tb_add_outer(at, d_critic_weight_0, d_value_0, output_1);
                tb_add_outer(at, d_actor_weight_0, d_shifted_0, output_1);
            }
            float d_output_0[8] = {};
            if (const TbFragment<Block, 32, 4, 1, 0> at(tile, t); at.active()) {
                float d_output_1[1][8];
                TB_EACH(i, 8) d_output_1[0][i] = 0.0f;
                tb_multiply<TB_FETCHED_TRANSPOSED>(at, d_output_1, d_value_0, critic_weight_0);
                float d_output_2[8];
                TB_EACH(i, 8) {
                    d_output_2[i] = d_output_1[0][i];
                }
                float d_output_3[1][8];
                TB_EACH(i, 8) d_output_3[0][i] = d_output_2[i];
                tb_multiply<TB_FETCHED_TRANSPOSED>(at, d_output_3, d_shifted_0, actor_weight_0);
                float d_gap_0[8];
                float d_highway_0[8];
                TB_EACH(i, 8) {
                    const float d_output_4 = d_output_3[0][i];
                    d_gap_0[i] = d_output_4 * sigmoid_3[i];
                    const float d_highway_1 = tb_fnma(sigmoid_3[i], sigmoid_3[i], sigmoid_3[i]);
                    d_output_0[i] = d_output_4 - d_gap_0[i];
                    const float d_sigmoid_0 = d_output_4 * gap_3[i];
                    d_highway_0[i] = d_sigmoid_0 * d_highway_1;
                }
                tb_pack_fragment<true>(at, d_memory_2_gates_0, 2, d_highway_0);
                float const_2[8];
                TB_EACH(i, 8) {
                    const_2[i] = 0.0f;
                }
                float view_2[8];
                tb_load(at, view_2, first_1, [=](int f) { f = 0; return f; });
                float const_3[8];
                TB_EACH(i, 8) {
                    const_3[i] = 0.0f;
                }
                float d_state_0[8];
                tb_scan<-1, TB_AFFINE, false>(at, d_state_0, const_2, nullptr, [&](int i, float &state, float &slope) {
                    const float state1 = state + d_gap_0[i], slope1 = slope + 0.0f;
                    const float state2 = state1 * sigmoid_4[i], slope2 = slope1 * sigmoid_4[i];
                    const float state3 = state1 - state2, slope3 = slope1 - slope2;
                    const float state4 = tb_where(view_2[i], const_3[i], state3), slope4 = tb_where(view_2[i], 0.0f, slope3);
                    state = state4, slope = slope4;
                });
                float d_gap_1[8];
                float d_gate_0[8];
                TB_EACH(i, 8) {
                    const float d_state_1 = d_state_0[i] + d_gap_0[i];
                    const float d_sigmoid_1 = d_state_1 * gap_2[i];
                    d_gap_1[i] = d_state_1 * sigmoid_4[i];
                    const float d_gate_1 = tb_fnma(sigmoid_4[i], sigmoid_4[i], sigmoid_4[i]);
                    d_gate_0[i] = d_sigmoid_1 * d_gate_1;
                }
                tb_pack_fragment<true>(at, d_memory_2_gates_0, 1, d_gate_0);
                float d_hidden_0[8];
                TB_EACH(i, 8) {
                    const float le_2 = tb_le(0.0f, memory_2_gates_0[i]);
                    const float sigmoid_6 = tb_quick_sigmoid(memory_2_gates_0[i]);
                    const float d_hidden_1 = tb_fnma(sigmoid_6, sigmoid_6, sigmoid_6);
                    const float d_sigmoid_2 = tb_where(le_2, 0.0f, d_gap_1[i]);
                    const float d_add_0 = tb_where(le_2, d_gap_1[i], 0.0f);
                    d_hidden_0[i] = tb_fma(d_sigmoid_2, d_hidden_1, d_add_0);
                }
                tb_pack_fragment<true>(at, d_memory_2_gates_0, 0, d_hidden_0);
            }
            tb_barrier();
            if (const TbPatches<Block, 6, 4, 3, 1> at(tile, t); at.active()) {
                tb_add_outer(at, d_memory_2_gates_weight_0, d_memory_2_gates_0, output_0);
            }
            float d_encoder_1[8] = {};
            if (const TbFragment<Block, 32, 4, 1, 0> at(tile, t); at.active()) {
                float d_output_5[1][8];
                TB_EACH(i, 8) d_output_5[0][i] = d_output_0[i];
                tb_multiply<TB_FETCHED_TRANSPOSED>(at, d_output_5, d_memory_2_gates_0, memory_2_gates_weight_0);
                float d_gap_2[8];
                float d_highway_2[8];
                TB_EACH(i, 8) {
                    const float d_output_6 = d_output_5[0][i];
                    d_gap_2[i] = d_output_6 * sigmoid_0[i];
                    const float d_highway_3 = tb_fnma(sigmoid_0[i], sigmoid_0[i], sigmoid_0[i]);
                    d_encoder_1[i] = d_output_6 - d_gap_2[i];
                    const float d_sigmoid_3 = d_output_6 * gap_1[i];
                    d_highway_2[i] = d_sigmoid_3 * d_highway_3;
                }
                tb_pack_fragment<true>(at, d_memory_1_gates_0, 2, d_highway_2);
                float const_4[8];
                TB_EACH(i, 8) {
                    const_4[i] = 0.0f;
                }
                float view_3[8];
                tb_load(at, view_3, first_1, [=](int f) { f = 0; return f; });
                float const_5[8];
                TB_EACH(i, 8) {
                    const_5[i] = 0.0f;
                }
                float d_state_2[8];
                tb_scan<-1, TB_AFFINE, false>(at, d_state_2, const_4, nullptr, [&](int i, float &state, float &slope) {
                    const float state1 = state + d_gap_2[i], slope1 = slope + 0.0f;
                    const float state2 = state1 * sigmoid_1[i], slope2 = slope1 * sigmoid_1[i];
                    const float state3 = state1 - state2, slope3 = slope1 - slope2;
                    const float state4 = tb_where(view_3[i], const_5[i], state3), slope4 = tb_where(view_3[i], 0.0f, slope3);
                    state = state4, slope = slope4;
                });
                float d_gap_3[8];
                float d_gate_2[8];
                TB_EACH(i, 8) {
                    const float d_state_3 = d_state_2[i] + d_gap_2[i];
                    const float d_sigmoid_4 = d_state_3 * gap_0[i];
                    d_gap_3[i] = d_state_3 * sigmoid_1[i];
                    const float d_gate_3 = tb_fnma(sigmoid_1[i], sigmoid_1[i], sigmoid_1[i]);
                    d_gate_2[i] = d_sigmoid_4 * d_gate_3;
                }
                tb_pack_fragment<true>(at, d_memory_1_gates_0, 1, d_gate_2);
                float d_hidden_2[8];
                TB_EACH(i, 8) {
                    const float le_3 = tb_le(0.0f, memory_1_gates_0[i]);
                    const float sigmoid_7 = tb_quick_sigmoid(memory_1_gates_0[i]);
                    const float d_hidden_3 = tb_fnma(sigmoid_7, sigmoid_7, sigmoid_7);
                    const float d_sigmoid_5 = tb_where(le_3, 0.0f, d_gap_3[i]);
                    const float d_add_1 = tb_where(le_3, d_gap_3[i], 0.0f);
                    d_hidden_2[i] = tb_fma(d_sigmoid_5, d_hidden_3, d_add_1);
                }
                tb_pack_fragment<true>(at, d_memory_1_gates_0, 0, d_hidden_2);
            }
            tb_barrier();
            if (const TbPatches<Block, 6, 4, 3, 1> at(tile, t); at.active()) {
                tb_add_outer(at, d_memory_1_gates_weight_0, d_memory_1_gates_0, encoder_0);
            }
            if (const TbFragment<Block, 32, 4, 1, 0> at(tile, t); at.active()) {
                float d_encoder_2[1][8];
                TB_EACH(i, 8) d_encoder_2[0][i] = d_encoder_1[i];
                tb_multiply<TB_FETCHED_TRANSPOSED>(at, d_encoder_2, d_memory_1_gates_0, memory_1_gates_weight_0);
                float d_encoder_3[8];
                TB_EACH(i, 8) {
                    d_encoder_3[i] = d_encoder_2[0][i];
                }
                tb_pack_fragment<true>(at, d_encoder_0, 0, d_encoder_3);
            }
            tb_barrier();
            if (const TbPatches<Block, 2, 15, 1, 4> at(tile, t); at.active()) {
                tb_add_outer(at, d_encoder_weight_0, d_encoder_0, obs_1);
            }
        }
        tb_barrier();
    }
    {
        const int64_t index_0 = loops.index[0];
        const int64_t run_seed_1 = run_seed_0[0];
        const int64_t run_iteration_1 = run_iteration_0[0];
        const int t = 0;
        const int task = loops.first_task + tb_block_index();
        if (const Block at(tile, t); true) {
            tb_flush_samples<TbByLane<Block>, 1>(at, 0, summed_parts_5 + (size_t)task * 16, summed_0, TB_SUM, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 1, summed_parts_4 + (size_t)task * 16, summed_1, TB_SUM, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 2, summed_parts_3 + (size_t)task * 16, summed_2, TB_SUM, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 3, all_advantage_parts_0 + (size_t)task * 16, all_advantage_0, TB_SUM, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 4, all_gain_parts_0 + (size_t)task * 16, all_gain_0, TB_SUM, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 5, all_miss_parts_0 + (size_t)task * 16, all_miss_0, TB_SUM, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 6, summed_parts_0 + (size_t)task * 16, summed_3, TB_SUM, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 7, summed_parts_1 + (size_t)task * 16, summed_4, TB_SUM, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 8, summed_parts_2 + (size_t)task * 16, summed_5, TB_SUM, true);
        }
        if (const TbPatches<Block, 1, 4, 1, 1> at(tile, t); at.active()) {
            tb_flush_patch<TbOperandTile<1, 1>, TbOperandTile<32, 1>>(at, d_critic_weight_parts_0 + (size_t)task * 32, d_critic_weight_0, true);
            tb_flush_patch<TbOperandTile<3, 1>, TbOperandTile<32, 1>>(at, d_actor_weight_parts_0 + (size_t)task * 96, d_actor_weight_0, true);
        }
        if (const TbPatches<Block, 6, 4, 3, 1> at(tile, t); at.active()) {
            tb_flush_patch<TbOperandTile<32, 3>, TbOperandTile<32, 1>>(at, d_memory_2_gates_weight_parts_0 + (size_t)task * 3072, d_memory_2_gates_weight_0, true);
            tb_flush_patch<TbOperandTile<32, 3>, TbOperandTile<32, 1>>(at, d_memory_1_gates_weight_parts_0 + (size_t)task * 3072, d_memory_1_gates_weight_0, true);
        }
        if (const TbPatches<Block, 2, 15, 1, 4> at(tile, t); at.active()) {
            tb_flush_patch<TbOperandTile<32, 1>, TbOperandTile<118, 1>>(at, d_encoder_weight_parts_0 + (size_t)task * 3776, d_encoder_weight_0, true);
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 25
 * Cut: ranks exchange its results
 * Tasks: 50, each a block of 256 threads, run by each of up to 64 ranks
 * Cost: 20.1 kFLOP, 5.26 MB, an estimated 7.43 us
 */
TB_KERNEL(tb_train_4_subtotals_64, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 12) {
        float *const d_memory_2_gates_weight_parts_0 = (float *)(arena + 10956544); /* [128][3072] */
        float *const message_0 = (float *)(arena + 16035584); /* [10057] */
        tb_partial_sum(message_0 + 0, d_memory_2_gates_weight_parts_0, task * 256, tb_least(task * 256 + 256, 3072), 128, 3072, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 24) {
        float *const d_memory_1_gates_weight_parts_0 = (float *)(arena + 12529408); /* [128][3072] */
        float *const message_0 = (float *)(arena + 16035584); /* [10057] */
        tb_partial_sum(message_0 + 3072, d_memory_1_gates_weight_parts_0, (task - 12) * 256, tb_least((task - 12) * 256 + 256, 3072), 128, 3072, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 39) {
        float *const d_encoder_weight_parts_0 = (float *)(arena + 14102272); /* [128][3776] */
        float *const message_0 = (float *)(arena + 16035584); /* [10057] */
        tb_partial_sum(message_0 + 6144, d_encoder_weight_parts_0, (task - 24) * 256, tb_least((task - 24) * 256 + 256, 3776), 128, 3776, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 40) {
        float *const summed_parts_0 = (float *)(arena + 10820352); /* [128][16] */
        float *const message_0 = (float *)(arena + 16035584); /* [10057] */
        tb_partial_sum(message_0 + 9920, summed_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 41) {
        float *const summed_parts_0 = (float *)(arena + 10828544); /* [128][16] */
        float *const message_0 = (float *)(arena + 16035584); /* [10057] */
        tb_partial_sum(message_0 + 9921, summed_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 42) {
        float *const summed_parts_0 = (float *)(arena + 10866432); /* [128][16] */
        float *const message_0 = (float *)(arena + 16035584); /* [10057] */
        tb_partial_sum(message_0 + 9922, summed_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 43) {
        float *const summed_parts_0 = (float *)(arena + 10858240); /* [128][16] */
        float *const message_0 = (float *)(arena + 16035584); /* [10057] */
        tb_partial_sum(message_0 + 9923, summed_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 44) {
        float *const summed_parts_0 = (float *)(arena + 10850048); /* [128][16] */
        float *const message_0 = (float *)(arena + 16035584); /* [10057] */
        tb_partial_sum(message_0 + 9924, summed_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 45) {
        float *const all_advantage_parts_0 = (float *)(arena + 10841856); /* [128][16] */
        float *const message_0 = (float *)(arena + 16035584); /* [10057] */
        tb_partial_sum(message_0 + 9925, all_advantage_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 46) {
        float *const all_gain_parts_0 = (float *)(arena + 10874624); /* [128][16] */
        float *const message_0 = (float *)(arena + 16035584); /* [10057] */
        tb_partial_sum(message_0 + 9926, all_gain_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 47) {
        float *const all_miss_parts_0 = (float *)(arena + 10882816); /* [128][16] */
        float *const message_0 = (float *)(arena + 16035584); /* [10057] */
        tb_partial_sum(message_0 + 9927, all_miss_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 48) {
        float *const summed_parts_0 = (float *)(arena + 10676992); /* [128][16] */
        float *const message_0 = (float *)(arena + 16035584); /* [10057] */
        tb_partial_sum(message_0 + 9928, summed_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 49) {
        float *const d_actor_weight_parts_0 = (float *)(arena + 10907392); /* [128][96] */
        float *const message_0 = (float *)(arena + 16035584); /* [10057] */
        tb_partial_sum(message_0 + 9929, d_actor_weight_parts_0, 0, 96, 128, 96, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 50) {
        float *const d_critic_weight_parts_0 = (float *)(arena + 10891008); /* [128][32] */
        float *const message_0 = (float *)(arena + 16035584); /* [10057] */
        tb_partial_sum(message_0 + 10025, d_critic_weight_parts_0, 0, 32, 128, 32, TB_SUM, loops.rank, loops.ranks);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 25
 * Cut: it combines results over all the rows of the kernel before
 * Tasks: 85, each a block of 256 threads
 * Cost: 1.32 MFLOP, 5.3 MB, an estimated 7.47 us
 */
TB_KERNEL(tb_train_5_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    TB_TASK_MEMORY(64, 0, 0);
    if (task < 1) {
        float *const metric_learning_rate_0 = (float *)(arena + 1085440); /* variable */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 428608); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 428736); /* variable */
        float *const setting_lr_0 = (float *)(arena + 429120); /* variable */
        TB_ONE_ELEMENT(f, 0) {
            const TbVec div_0 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec fma_0 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_0), tb_splat(0.5f));
            const TbVec far_0 = tb_le(tb_splat(0.5f), fma_0);
            const TbVec add_0 = tb_where(far_0, tb_splat(1.0f), tb_splat(0.0f)) + (fma_0 - far_0);
            const TbVec value_0 = add_0 * tb_splat(setting_lr_0[0]);
            const TbVec add_1 = tb_splat(metric_learning_rate_0[0]) + value_0;
            metric_learning_rate_0[0] = add_1;
        }
    } else if (task < 25) {
        float *const d_memory_2_gates_weight_parts_0 = (float *)(arena + 10956544); /* [128][3072] */
        float *const message_0 = (float *)(arena + 16035584); /* [10057] */
        float *const d_memory_2_gates_weight_0 = (float *)(arena + 16075840); /* [96][32] */
        float *const sum_parts_0 = (float *)(arena + 1107840); /* [24] */
        tb_combine_ranks(d_memory_2_gates_weight_0, d_memory_2_gates_weight_parts_0, (task - 1) * 128, tb_least((task - 1) * 128 + 128, 3072), 128, 3072, TB_SUM, message_0 + 0, loops.ranks, 64);
        tb_barrier();
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 1, 1, false, (task - 1) * 128, tb_least((task - 1) * 128 + 128, 3072)) {
                const auto read_0 = batch.read(d_memory_2_gates_weight_0);
                TB_EACH_CELL(batch, i, f) {
                    const TbVec mul_0 = read_0[i] * 9.536743e-07f;
                    if (batch.has(i)) total = tb_reduce_pair(total, mul_0 * mul_0, TB_SUM);
                }
            }
            tb_total(sum_parts_0 + (task - 1), total, TB_SUM);
        }
    } else if (task < 49) {
        float *const d_memory_1_gates_weight_parts_0 = (float *)(arena + 12529408); /* [128][3072] */
        float *const message_0 = (float *)(arena + 16035584); /* [10057] */
        float *const d_memory_1_gates_weight_0 = (float *)(arena + 16088128); /* [96][32] */
        float *const sum_parts_0 = (float *)(arena + 1107968); /* [24] */
        tb_combine_ranks(d_memory_1_gates_weight_0, d_memory_1_gates_weight_parts_0, (task - 25) * 128, tb_least((task - 25) * 128 + 128, 3072), 128, 3072, TB_SUM, message_0 + 3072, loops.ranks, 64);
        tb_barrier();
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 1, 1, false, (task - 25) * 128, tb_least((task - 25) * 128 + 128, 3072)) {
                const auto read_0 = batch.read(d_memory_1_gates_weight_0);
                TB_EACH_CELL(batch, i, f) {
                    const TbVec mul_0 = read_0[i] * 9.536743e-07f;
                    if (batch.has(i)) total = tb_reduce_pair(total, mul_0 * mul_0, TB_SUM);
                }
            }
            tb_total(sum_parts_0 + (task - 25), total, TB_SUM);
        }
    } else if (task < 79) {
        float *const d_encoder_weight_parts_0 = (float *)(arena + 14102272); /* [128][3776] */
        float *const message_0 = (float *)(arena + 16035584); /* [10057] */
        float *const d_encoder_weight_0 = (float *)(arena + 16100416); /* [32][118] */
        float *const squares_parts_0 = (float *)(arena + 1108096); /* [30] */
        tb_combine_ranks(d_encoder_weight_0, d_encoder_weight_parts_0, (task - 49) * 128, tb_least((task - 49) * 128 + 128, 3776), 128, 3776, TB_SUM, message_0 + 6144, loops.ranks, 64);
        tb_barrier();
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 1, 1, false, (task - 49) * 128, tb_least((task - 49) * 128 + 128, 3776)) {
                const auto read_0 = batch.read(d_encoder_weight_0);
                TB_EACH_CELL(batch, i, f) {
                    const TbVec mul_0 = read_0[i] * 9.536743e-07f;
                    if (batch.has(i)) total = tb_reduce_pair(total, mul_0 * mul_0, TB_SUM);
                }
            }
            tb_total(squares_parts_0 + (task - 49), total, TB_SUM);
        }
    } else if (task < 80) {
        float *const summed_parts_0 = (float *)(arena + 10820352); /* [128][16] */
        float *const message_0 = (float *)(arena + 16035584); /* [10057] */
        float *const summed_0 = (float *)(shared + 0);
        float *const metric_approx_kl_0 = (float *)(arena + 1085056); /* variable */
        if (tb_is_warp(0)) tb_combine_ranks(summed_0, summed_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 9920, loops.ranks, 64);
        tb_barrier();
        TB_ONE_ELEMENT(f, 1) {
            const TbVec add_0 = tb_splat(metric_approx_kl_0[0]) + (tb_splat(summed_0[0]) / 16384.0f);
            metric_approx_kl_0[0] = add_0;
        }
    } else if (task < 81) {
        float *const summed_parts_0 = (float *)(arena + 10828544); /* [128][16] */
        float *const message_0 = (float *)(arena + 16035584); /* [10057] */
        float *const summed_0 = (float *)(shared + 0);
        float *const metric_clip_fraction_0 = (float *)(arena + 1085120); /* variable */
        if (tb_is_warp(0)) tb_combine_ranks(summed_0, summed_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 9921, loops.ranks, 64);
        tb_barrier();
        TB_ONE_ELEMENT(f, 1) {
            const TbVec add_0 = tb_splat(metric_clip_fraction_0[0]) + (tb_splat(summed_0[0]) / 16384.0f);
            metric_clip_fraction_0[0] = add_0;
        }
    } else if (task < 82) {
        float *const summed_parts_0 = (float *)(arena + 10866432); /* [128][16] */
        float *const message_0 = (float *)(arena + 16035584); /* [10057] */
        float *const summed_0 = (float *)(shared + 0);
        float *const summed_parts_1 = (float *)(arena + 10858240); /* [128][16] */
        float *const summed_1 = (float *)(shared + 16);
        float *const summed_parts_2 = (float *)(arena + 10850048); /* [128][16] */
        float *const summed_2 = (float *)(shared + 32);
        float *const all_advantage_parts_0 = (float *)(arena + 10841856); /* [128][16] */
        float *const all_advantage_0 = (float *)(shared + 48);
        float *const metric_explained_variance_0 = (float *)(arena + 1085376); /* variable */
        if (tb_is_warp(0)) tb_combine_ranks(summed_0, summed_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 9922, loops.ranks, 64);
        if (tb_is_warp(1)) tb_combine_ranks(summed_1, summed_parts_1, 0, 1, 128, 16, TB_SUM, message_0 + 9923, loops.ranks, 64);
        if (tb_is_warp(2)) tb_combine_ranks(summed_2, summed_parts_2, 0, 1, 128, 16, TB_SUM, message_0 + 9924, loops.ranks, 64);
        if (tb_is_warp(3)) tb_combine_ranks(all_advantage_0, all_advantage_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 9925, loops.ranks, 64);
        tb_barrier();
        TB_ONE_ELEMENT(f, 4) {
            const TbVec square_0 = tb_splat(summed_0[0]) / 16384.0f;
            const TbVec div_0 = tb_splat(summed_1[0]) / 16384.0f;
            const TbVec variance_0 = tb_fnma(div_0, div_0, square_0);
            const TbVec div_1 = tb_splat(all_advantage_0[0]) / 16384.0f;
            const TbVec div_2 = tb_fnma(div_1, div_1, tb_splat(summed_2[0]) / 16384.0f) / variance_0;
            const TbVec explained_0 = tb_where(tb_lt(1e-05f * square_0, variance_0), 1.0f - div_2, tb_splat(TB_NAN));
            const TbVec add_0 = tb_splat(metric_explained_variance_0[0]) + explained_0;
            metric_explained_variance_0[0] = add_0;
        }
    } else if (task < 83) {
        float *const all_gain_parts_0 = (float *)(arena + 10874624); /* [128][16] */
        float *const message_0 = (float *)(arena + 16035584); /* [10057] */
        float *const all_gain_0 = (float *)(shared + 0);
        float *const all_miss_parts_0 = (float *)(arena + 10882816); /* [128][16] */
        float *const all_miss_0 = (float *)(shared + 16);
        float *const summed_parts_0 = (float *)(arena + 10676992); /* [128][16] */
        float *const summed_0 = (float *)(shared + 32);
        float *const metric_policy_loss_0 = (float *)(arena + 1085632); /* variable */
        float *const metric_value_loss_0 = (float *)(arena + 1085696); /* variable */
        float *const metric_entropy_0 = (float *)(arena + 1085184); /* variable */
        float *const setting_entropy_coef_0 = (float *)(arena + 428928); /* variable */
        float *const setting_value_coef_0 = (float *)(arena + 429376); /* variable */
        float *const non_finite_1_0 = (float *)(arena + 1085760); /* variable */
        if (tb_is_warp(0)) tb_combine_ranks(all_gain_0, all_gain_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 9926, loops.ranks, 64);
        if (tb_is_warp(1)) tb_combine_ranks(all_miss_0, all_miss_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 9927, loops.ranks, 64);
        if (tb_is_warp(2)) tb_combine_ranks(summed_0, summed_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 9928, loops.ranks, 64);
        tb_barrier();
        TB_ONE_ELEMENT(f, 3) {
            const TbVec sub_0 = tb_splat(metric_policy_loss_0[0]) - (tb_splat(all_gain_0[0]) / 16384.0f);
            metric_policy_loss_0[0] = sub_0;
        }
        TB_ONE_ELEMENT(f, 4) {
            const TbVec value_loss_0 = 0.5f * (tb_splat(all_miss_0[0]) / 16384.0f);
            const TbVec add_0 = tb_splat(metric_value_loss_0[0]) + value_loss_0;
            metric_value_loss_0[0] = add_0;
        }
        TB_ONE_ELEMENT(f, 5) {
            const TbVec entropy_0 = tb_splat(summed_0[0]) / 16384.0f;
            const TbVec add_0 = tb_splat(metric_entropy_0[0]) + entropy_0;
            metric_entropy_0[0] = add_0;
        }
        TB_ONE_ELEMENT(f, 6) {
            const TbVec entropy_0 = tb_splat(summed_0[0]) / 16384.0f;
            const TbVec value_loss_0 = 0.5f * (tb_splat(all_miss_0[0]) / 16384.0f);
            const TbVec sub_0 = (tb_splat(setting_value_coef_0[0]) * value_loss_0) - (tb_splat(all_gain_0[0]) / 16384.0f);
            const TbVec fnma_0 = tb_fnma(tb_splat(setting_entropy_coef_0[0]), entropy_0, sub_0);
            const TbVec fma_0 = tb_fma(fnma_0, tb_splat(9.094947e-13f), tb_splat(non_finite_1_0[0]));
            non_finite_1_0[0] = fma_0;
        }
    } else if (task < 84) {
        float *const d_actor_weight_parts_0 = (float *)(arena + 10907392); /* [128][96] */
        float *const message_0 = (float *)(arena + 16035584); /* [10057] */
        float *const d_actor_weight_0 = (float *)(arena + 1108224); /* [3][32] */
        float *const sum_0 = (float *)(arena + 1086208);
        tb_combine_ranks(d_actor_weight_0, d_actor_weight_parts_0, 0, 96, 128, 96, TB_SUM, message_0 + 9929, loops.ranks, 64);
        tb_barrier();
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 1, 1, false, 0, 96) {
                const auto read_0 = batch.read(d_actor_weight_0);
                TB_EACH_CELL(batch, i, f) {
                    const TbVec mul_0 = read_0[i] * 9.536743e-07f;
                    if (batch.has(i)) total = tb_reduce_pair(total, mul_0 * mul_0, TB_SUM);
                }
            }
            tb_total(sum_0, total, TB_SUM);
        }
    } else if (task < 85) {
        float *const d_critic_weight_parts_0 = (float *)(arena + 10891008); /* [128][32] */
        float *const message_0 = (float *)(arena + 16035584); /* [10057] */
        float *const d_critic_weight_0 = (float *)(arena + 1108608); /* [1][32] */
        float *const sum_0 = (float *)(arena + 10685184);
        tb_combine_ranks(d_critic_weight_0, d_critic_weight_parts_0, 0, 32, 128, 32, TB_SUM, message_0 + 10025, loops.ranks, 64);
        tb_barrier();
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 1, 1, false, 0, 32) {
                const auto read_0 = batch.read(d_critic_weight_0);
                TB_EACH_CELL(batch, i, f) {
                    const TbVec mul_0 = read_0[i] * 9.536743e-07f;
                    if (batch.has(i)) total = tb_reduce_pair(total, mul_0 * mul_0, TB_SUM);
                }
            }
            tb_total(sum_0, total, TB_SUM);
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 25
 * Cut: it needs sum, from other tasks of the kernel before
 * Tasks: 5, each a block of 256 threads
 * Cost: 7.43 MFLOP, 224 kB, an estimated 12 us
 */
TB_KERNEL(tb_train_6_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    TB_TASK_MEMORY(36368, 0, 0);
    const auto product0 = [](float *operand_0, float *buffer_0) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(buffer_0);
        using Left = TbFactor<TbMatrixLayout<118, 124, true>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<118, 124, true>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<2, 4, 1, 1, 120, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<32, 118, 32, TB_IN_TF32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_0, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 2, 2) {
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec gram_0 = TB_PRODUCT_CELL(product, i);
                    cells_0[i] = gram_0;
                }
                batch.write<TbMatrixLayout<32, 36, true>>(buffer_0, cells_0);
            }
        }
    };
    const auto product1 = [](float *operand_0, float *buffer_0, float number_0, float number_1) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(buffer_0);
        using Left = TbFactor<TbMatrixLayout<32, 36, true>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<32, 36, true>, TB_ACROSS_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<2, 4, 1, 1, 32, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<32, 32, 32, TB_IN_TF32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_0, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 2, 2) {
                const auto read_0 = batch.read<TbMatrixLayout<32, 36, true>>(operand_0);
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec polynomial_0 = tb_fma(number_0, TB_PRODUCT_CELL(product, i), number_1 * read_0[i]);
                    cells_0[i] = polynomial_0;
                }
                batch.write<TbMatrixLayout<32, 36, true>>(buffer_0, cells_0);
            }
        }
    };
    const auto product2 = [](float *operand_0, float *operand_1, float *buffer_0, float number_0) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(operand_1);
        TB_IS_SHARED(buffer_0);
        using Left = TbFactor<TbMatrixLayout<32, 36, true>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<118, 124, true>, TB_ACROSS_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<1, 8, 2, 2, 32, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<32, 32, 118, TB_IN_TF32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_1, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 2, 8) {
                const auto read_0 = batch.read<TbMatrixLayout<118, 124, true>>(operand_1);
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec fma_0 = tb_fma(number_0, read_0[i], TB_PRODUCT_CELL(product, i));
                    cells_0[i] = fma_0;
                }
                batch.write<TbMatrixLayout<118, 124, true>>(buffer_0, cells_0);
            }
        }
    };
    const auto product3 = [](float *operand_0, float *operand_1, int64_t *buffer_0, int64_t *buffer_1, float *buffer_2, float *buffer_3, float *buffer_4, float number_0, float number_1, float number_2, float number_3, float number_4) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(operand_1);
        TB_IS_GLOBAL(buffer_0);
        TB_IS_GLOBAL(buffer_1);
        TB_IS_GLOBAL(buffer_2);
        TB_IS_GLOBAL(buffer_3);
        TB_IS_GLOBAL(buffer_4);
        using Left = TbFactor<TbMatrixLayout<32, 36, true>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<118, 124, true>, TB_ACROSS_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<1, 8, 2, 2, 32, 2>;
        const TbVec div_0 = tb_splat((float)buffer_0[0]) / tb_splat((float)buffer_1[0]);
        const TbVec fma_0 = tb_fma(number_0, tb_cos(number_1 * div_0), number_0);
        const TbVec far_0 = tb_le(number_0, fma_0);
        const TbVec value_0 = (tb_where(far_0, number_2, number_3) + (fma_0 - far_0)) * tb_splat(buffer_2[0]);
        const TbVec fnma_0 = tb_fnma(value_0, number_3, number_2);
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<32, 32, 118, TB_IN_TF32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_1, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 2, 8) {
                const auto read_0 = batch.read<TbMatrixLayout<118, 124, true>>(operand_1);
                const auto read_1 = batch.read(buffer_3);
                TB_CELLS_OF(batch) cells_0;
                TB_CELLS_OF(batch) cells_1;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec direction_0 = tb_fma(number_4, read_0[i], TB_PRODUCT_CELL(product, i));
                    const TbVec fnma_1 = tb_fnma(value_0, direction_0, read_1[i] * fnma_0);
                    cells_0[i] = fnma_1;
                    cells_1[i] = fnma_1;
                }
                batch.write(buffer_3, cells_0);
                batch.pack<118, 32, true, 118, 32>(buffer_4, cells_1);
            }
        }
    };
    const auto product4 = [](float *operand_0, float *buffer_0) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(buffer_0);
        using Left = TbFactor<TbMatrixLayout<32, 36, true>, TB_ACROSS_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<32, 36, true>, TB_ACROSS_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<2, 4, 1, 1, 96, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<32, 96, 32, TB_IN_TF32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_0, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 2, 2) {
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec gram_0 = TB_PRODUCT_CELL(product, i);
                    cells_0[i] = gram_0;
                }
                batch.write<TbMatrixLayout<32, 36, true>>(buffer_0, cells_0);
            }
        }
    };
    const auto product5 = [](float *operand_0, float *operand_1, float *buffer_0, float number_0) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(operand_1);
        TB_IS_SHARED(buffer_0);
        using Left = TbFactor<TbMatrixLayout<32, 36, true>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<32, 36, true>, TB_ACROSS_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<2, 4, 3, 1, 32, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<96, 32, 32, TB_IN_TF32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_1, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 2, 6) {
                const auto read_0 = batch.read<TbMatrixLayout<32, 36, true>>(operand_0);
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec fma_0 = tb_fma(number_0, read_0[i], TB_PRODUCT_CELL(product, i));
                    cells_0[i] = fma_0;
                }
                batch.write<TbMatrixLayout<32, 36, true>>(buffer_0, cells_0);
            }
        }
    };
    const auto product6 = [](float *operand_0, float *operand_1, int64_t *buffer_0, int64_t *buffer_1, float *buffer_2, float *buffer_3, float *buffer_4, float number_0, float number_1, float number_2, float number_3, float number_4, float number_5) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(operand_1);
        TB_IS_GLOBAL(buffer_0);
        TB_IS_GLOBAL(buffer_1);
        TB_IS_GLOBAL(buffer_2);
        TB_IS_GLOBAL(buffer_3);
        TB_IS_GLOBAL(buffer_4);
        using Left = TbFactor<TbMatrixLayout<32, 36, true>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<32, 36, true>, TB_ACROSS_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<2, 4, 3, 1, 32, 2>;
        const TbVec div_0 = tb_splat((float)buffer_0[0]) / tb_splat((float)buffer_1[0]);
        const TbVec fma_0 = tb_fma(number_0, tb_cos(number_1 * div_0), number_0);
        const TbVec far_0 = tb_le(number_0, fma_0);
        const TbVec value_0 = (tb_where(far_0, number_2, number_3) + (fma_0 - far_0)) * tb_splat(buffer_2[0]);
        const TbVec rate_0 = value_0 * number_4;
        const TbVec fnma_0 = tb_fnma(value_0, number_3, number_2);
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<96, 32, 32, TB_IN_TF32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_1, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 2, 6) {
                const auto read_0 = batch.read<TbMatrixLayout<32, 36, true>>(operand_0);
                const auto read_1 = batch.read(buffer_3);
                TB_CELLS_OF(batch) cells_0;
                TB_CELLS_OF(batch) cells_1;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec direction_0 = tb_fma(number_5, read_0[i], TB_PRODUCT_CELL(product, i));
                    const TbVec fnma_1 = tb_fnma(rate_0, direction_0, read_1[i] * fnma_0);
                    cells_0[i] = fnma_1;
                    cells_1[i] = fnma_1;
                }
                batch.write(buffer_3, cells_0);
                batch.pack<32, 96, true, 32, 96>(buffer_4, cells_1);
            }
        }
    };
    const auto product7 = [](float *operand_0, float *buffer_0) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(buffer_0);
        using Left = TbFactor<TbMatrixLayout<32, 36>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<32, 36>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<1, 1, 1, 1, 32, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<3, 32, 3, TB_IN_FP32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_0, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 1, 4) {
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec gram_0 = TB_PRODUCT_CELL(product, i);
                    cells_0[i] = gram_0;
                }
                batch.write(buffer_0, cells_0);
            }
        }
    };
    const auto product8 = [](float *operand_0, float *buffer_0, float number_0, float number_1) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(buffer_0);
        using Left = TbFactor<TbMatrixLayout<3, 3>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<3, 3>, TB_ACROSS_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<1, 1, 1, 1, 8, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<3, 3, 3, TB_IN_FP32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_0, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 1, 4) {
                const auto read_0 = batch.read(operand_0);
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec polynomial_0 = tb_fma(number_0, TB_PRODUCT_CELL(product, i), number_1 * read_0[i]);
                    cells_0[i] = polynomial_0;
                }
                batch.write(buffer_0, cells_0);
            }
        }
    };
    const auto product9 = [](float *operand_0, float *operand_1, float *buffer_0, float number_0) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(operand_1);
        TB_IS_SHARED(buffer_0);
        using Left = TbFactor<TbMatrixLayout<3, 3>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<32, 36>, TB_ACROSS_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<1, 4, 1, 1, 8, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<3, 3, 32, TB_IN_FP32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_1, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 2, 2) {
                const auto read_0 = batch.read<TbMatrixLayout<32, 36>>(operand_1);
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec fma_0 = tb_fma(number_0, read_0[i], TB_PRODUCT_CELL(product, i));
                    cells_0[i] = fma_0;
                }
                batch.write<TbMatrixLayout<32, 36>>(buffer_0, cells_0);
            }
        }
    };
    const auto product10 = [](float *operand_0, float *operand_1, int64_t *buffer_0, int64_t *buffer_1, float *buffer_2, float *buffer_3, float *buffer_4, float number_0, float number_1, float number_2, float number_3, float number_4) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(operand_1);
        TB_IS_GLOBAL(buffer_0);
        TB_IS_GLOBAL(buffer_1);
        TB_IS_GLOBAL(buffer_2);
        TB_IS_GLOBAL(buffer_3);
        TB_IS_GLOBAL(buffer_4);
        using Left = TbFactor<TbMatrixLayout<3, 3>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<32, 36>, TB_ACROSS_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<1, 4, 1, 1, 8, 2>;
        const TbVec div_0 = tb_splat((float)buffer_0[0]) / tb_splat((float)buffer_1[0]);
        const TbVec fma_0 = tb_fma(number_0, tb_cos(number_1 * div_0), number_0);
        const TbVec far_0 = tb_le(number_0, fma_0);
        const TbVec value_0 = (tb_where(far_0, number_2, number_3) + (fma_0 - far_0)) * tb_splat(buffer_2[0]);
        const TbVec fnma_0 = tb_fnma(value_0, number_3, number_2);
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<3, 3, 32, TB_IN_FP32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_1, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 2, 2) {
                const auto read_0 = batch.read<TbMatrixLayout<32, 36>>(operand_1);
                const auto read_1 = batch.read(buffer_3);
                TB_CELLS_OF(batch) cells_0;
                TB_CELLS_OF(batch) cells_1;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec direction_0 = tb_fma(number_4, read_0[i], TB_PRODUCT_CELL(product, i));
                    const TbVec fnma_1 = tb_fnma(value_0, direction_0, read_1[i] * fnma_0);
                    cells_0[i] = fnma_1;
                    cells_1[i] = fnma_1;
                }
                batch.write(buffer_3, cells_0);
                batch.pack<32, 3, true, 32, 3>(buffer_4, cells_1);
            }
        }
    };
    const auto product11 = [](float *operand_0, float *buffer_0) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(buffer_0);
        using Left = TbFactor<TbMatrixLayout<32, 36>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<32, 36>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<1, 1, 1, 1, 32, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<1, 32, 1, TB_IN_FP32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_0, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 1, 4) {
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec gram_0 = TB_PRODUCT_CELL(product, i);
                    cells_0[i] = gram_0;
                }
                batch.write(buffer_0, cells_0);
            }
        }
    };
    const auto product12 = [](float *operand_0, float *buffer_0) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(buffer_0);
        using Left = TbFactor<TbMatrixLayout<1, 1>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<1, 1>, TB_ACROSS_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<1, 1, 1, 1, 8, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<1, 1, 1, TB_IN_FP32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_0, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 1, 4) {
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec matmul_0 = TB_PRODUCT_CELL(product, i);
                    cells_0[i] = matmul_0;
                }
                batch.write(buffer_0, cells_0);
            }
        }
    };
    const auto product13 = [](float *operand_0, float *operand_1, float *buffer_0, float number_0) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(operand_1);
        TB_IS_SHARED(buffer_0);
        using Left = TbFactor<TbMatrixLayout<1, 1>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<32, 36>, TB_ACROSS_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<1, 4, 1, 1, 8, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<1, 1, 32, TB_IN_FP32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_1, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 2, 2) {
                const auto read_0 = batch.read<TbMatrixLayout<32, 36>>(operand_1);
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec fma_0 = tb_fma(number_0, read_0[i], TB_PRODUCT_CELL(product, i));
                    cells_0[i] = fma_0;
                }
                batch.write<TbMatrixLayout<32, 36>>(buffer_0, cells_0);
            }
        }
    };
    const auto product14 = [](float *operand_0, float *operand_1, int64_t *buffer_0, int64_t *buffer_1, float *buffer_2, float *buffer_3, float *buffer_4, float number_0, float number_1, float number_2, float number_3, float number_4) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(operand_1);
        TB_IS_GLOBAL(buffer_0);
        TB_IS_GLOBAL(buffer_1);
        TB_IS_GLOBAL(buffer_2);
        TB_IS_GLOBAL(buffer_3);
        TB_IS_GLOBAL(buffer_4);
        using Left = TbFactor<TbMatrixLayout<1, 1>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<32, 36>, TB_ACROSS_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<1, 4, 1, 1, 8, 2>;
        const TbVec div_0 = tb_splat((float)buffer_0[0]) / tb_splat((float)buffer_1[0]);
        const TbVec fma_0 = tb_fma(number_0, tb_cos(number_1 * div_0), number_0);
        const TbVec far_0 = tb_le(number_0, fma_0);
        const TbVec value_0 = (tb_where(far_0, number_2, number_3) + (fma_0 - far_0)) * tb_splat(buffer_2[0]);
        const TbVec fnma_0 = tb_fnma(value_0, number_3, number_2);
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<1, 1, 32, TB_IN_FP32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_1, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 2, 2) {
                const auto read_0 = batch.read<TbMatrixLayout<32, 36>>(operand_1);
                const auto read_1 = batch.read(buffer_3);
                TB_CELLS_OF(batch) cells_0;
                TB_CELLS_OF(batch) cells_1;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec direction_0 = tb_fma(number_4, read_0[i], TB_PRODUCT_CELL(product, i));
                    const TbVec fnma_1 = tb_fnma(value_0, direction_0, read_1[i] * fnma_0);
                    cells_0[i] = fnma_1;
                    cells_1[i] = fnma_1;
                }
                batch.write(buffer_3, cells_0);
                batch.pack<32, 1, true, 32, 1>(buffer_4, cells_1);
            }
        }
    };
    {
        float *const sum_parts_0 = (float *)(arena + 1107840); /* [24] */
        float *const sum_0 = (float *)(shared + 0);
        float *const sum_parts_1 = (float *)(arena + 1107968); /* [24] */
        float *const sum_1 = (float *)(shared + 4);
        float *const squares_parts_0 = (float *)(arena + 1108096); /* [30] */
        float *const squares_0 = (float *)(shared + 8);
        if (tb_is_warp(0)) tb_combine(sum_0, sum_parts_0, 0, 1, 24, 1, TB_SUM);
        if (tb_is_warp(1)) tb_combine(sum_1, sum_parts_1, 0, 1, 24, 1, TB_SUM);
        if (tb_is_warp(2)) tb_combine(squares_0, squares_parts_0, 0, 1, 30, 1, TB_SUM);
        tb_barrier();
    }
    if (task < 1) {
        float *const setting_momentum_0 = (float *)(arena + 429248); /* variable */
        float *const optimizer_encoder_weight_m_0 = (float *)(arena + 360192); /* variable [32][118] */
        float *const d_encoder_weight_0 = (float *)(arena + 16100416); /* [32][118] */
        float *const setting_max_grad_norm_0 = (float *)(arena + 429184); /* variable */
        float *const squares_0 = (float *)(shared + 8);
        float *const sum_0 = (float *)(shared + 4);
        float *const sum_1 = (float *)(shared + 0);
        float *const sum_2 = (float *)(arena + 1086208);
        float *const sum_3 = (float *)(arena + 10685184);
        float *const squares_1 = (float *)(shared + 15888);
        float *const x_0 = (float *)(shared + 16); /* [32][124] */
        float *const mul_0 = (float *)(shared + 16); /* [32][124] */
        float *const gram_0 = (float *)(shared + 15888); /* [32][36] */
        float *const polynomial_0 = (float *)(shared + 31760); /* [32][36] */
        float *const fma_0 = (float *)(shared + 15888); /* [32][124] */
        float *const gram_1 = (float *)(shared + 16); /* [32][36] */
        float *const polynomial_1 = (float *)(shared + 31760); /* [32][36] */
        float *const fma_1 = (float *)(shared + 16); /* [32][124] */
        float *const gram_2 = (float *)(shared + 15888); /* [32][36] */
        float *const polynomial_2 = (float *)(shared + 31760); /* [32][36] */
        float *const fma_2 = (float *)(shared + 15888); /* [32][124] */
        float *const gram_3 = (float *)(shared + 16); /* [32][36] */
        float *const polynomial_3 = (float *)(shared + 31760); /* [32][36] */
        float *const fma_3 = (float *)(shared + 16); /* [32][124] */
        float *const gram_4 = (float *)(shared + 15888); /* [32][36] */
        float *const polynomial_4 = (float *)(shared + 20496); /* [32][36] */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 428608); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 428736); /* variable */
        float *const setting_lr_0 = (float *)(arena + 429120); /* variable */
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        float *const encoder_weight_packed_0 = (float *)(arena + 1086336); /* [32][64] */
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 2, 8, false, 0, 3776) {
                const auto read_0 = batch.read(optimizer_encoder_weight_m_0);
                const auto read_1 = batch.read(d_encoder_weight_0);
                const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
                const TbVec squares_2 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
                const TbVec squares_3 = squares_2 + tb_splat(sum_1[0]);
                const TbVec squares_4 = squares_3 + tb_splat(sum_2[0]);
                const TbVec squares_5 = squares_4 + tb_splat(sum_3[0]);
                const TbVec fma_4 = tb_fma(tb_splat(0.0f), squares_5, tb_sqrt(squares_5) * 1048576.0f);
                const TbVec scale_0 = tb_min(tb_splat(1.0f), tb_splat(setting_max_grad_norm_0[0]) / (fma_4 + 1e-06f));
                TB_CELLS_OF(batch) cells_0;
                TB_CELLS_OF(batch) cells_1;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec gradient_0 = read_1[i] * scale_0;
                    const TbVec fma_5 = tb_fma(setting_momentum_1, read_0[i], gradient_0);
                    const TbVec x_1 = tb_fma(setting_momentum_1, fma_5, gradient_0);
                    const TbVec mul_1 = x_1 * 9.536743e-07f;
                    cells_0[i] = fma_5;
                    cells_1[i] = x_1;
                    if (batch.has(i)) total = tb_reduce_pair(total, mul_1 * mul_1, TB_SUM);
                }
                batch.write(optimizer_encoder_weight_m_0, cells_0);
                batch.write<TbMatrixLayout<118, 124>>(x_0, cells_1);
            }
            tb_total(squares_1, total, TB_SUM);
        }
        tb_barrier();
        {
            TB_BATCHES(batch, 2, 8, false, 0, 3776) {
                const auto read_0 = batch.read<TbMatrixLayout<118, 124>>(x_0);
                const TbVec squares_2 = tb_splat(squares_1[0]);
                const TbVec fma_4 = tb_fma(tb_splat(0.0f), squares_2, tb_sqrt(squares_2) * 1048576.0f);
                const TbVec div_0 = 1.0f / tb_max(tb_splat(1e-07f), fma_4);
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec mul_1 = read_0[i] * div_0;
                    cells_0[i] = mul_1;
                }
                batch.write<TbMatrixLayout<118, 124, true>>(mul_0, cells_0);
            }
        }
        tb_barrier();
        product0(mul_0, gram_0);
        tb_barrier();
        product1(gram_0, polynomial_0, 2.927f, -6.8946f);
        tb_barrier();
        product2(polynomial_0, mul_0, fma_0, 4.0848f);
        tb_barrier();
        product0(fma_0, gram_1);
        tb_barrier();
        product1(gram_1, polynomial_1, 2.6377f, -6.3029f);
        tb_barrier();
        product2(polynomial_1, fma_0, fma_1, 3.9505f);
        tb_barrier();
        product0(fma_1, gram_2);
        tb_barrier();
        product1(gram_2, polynomial_2, 2.3037f, -5.5913f);
        tb_barrier();
        product2(polynomial_2, fma_1, fma_2, 3.7418f);
        tb_barrier();
        product0(fma_2, gram_3);
        tb_barrier();
        product1(gram_3, polynomial_3, 1.2046f, -3.1427f);
        tb_barrier();
        product2(polynomial_3, fma_2, fma_3, 2.8769f);
        tb_barrier();
        product0(fma_3, gram_4);
        tb_barrier();
        product1(gram_4, polynomial_4, 1.2012f, -3.0525f);
        tb_barrier();
        product3(polynomial_4, fma_3, run_iteration_0, run_iterations_0, setting_lr_0, encoder_weight_0, encoder_weight_packed_0, 0.5f, 3.1415927f, 1.0f, 0.0f, 2.8366f);
    } else if (task < 2) {
        float *const setting_momentum_0 = (float *)(arena + 429248); /* variable */
        float *const optimizer_memory_1_gates_weight_m_0 = (float *)(arena + 375296); /* variable [96][32] */
        float *const d_memory_1_gates_weight_0 = (float *)(arena + 16088128); /* [96][32] */
        float *const setting_max_grad_norm_0 = (float *)(arena + 429184); /* variable */
        float *const squares_0 = (float *)(shared + 8);
        float *const sum_0 = (float *)(shared + 4);
        float *const sum_1 = (float *)(shared + 0);
        float *const sum_2 = (float *)(arena + 1086208);
        float *const sum_3 = (float *)(arena + 10685184);
        float *const squares_1 = (float *)(shared + 13840);
        float *const x_0 = (float *)(shared + 16); /* [96][36] */
        float *const mul_0 = (float *)(shared + 16); /* [96][36] */
        float *const gram_0 = (float *)(shared + 13840); /* [32][36] */
        float *const polynomial_0 = (float *)(shared + 27664); /* [32][36] */
        float *const fma_0 = (float *)(shared + 13840); /* [96][36] */
        float *const gram_1 = (float *)(shared + 16); /* [32][36] */
        float *const polynomial_1 = (float *)(shared + 27664); /* [32][36] */
        float *const fma_1 = (float *)(shared + 16); /* [96][36] */
        float *const gram_2 = (float *)(shared + 13840); /* [32][36] */
        float *const polynomial_2 = (float *)(shared + 27664); /* [32][36] */
        float *const fma_2 = (float *)(shared + 13840); /* [96][36] */
        float *const gram_3 = (float *)(shared + 16); /* [32][36] */
        float *const polynomial_3 = (float *)(shared + 27664); /* [32][36] */
        float *const fma_3 = (float *)(shared + 16); /* [96][36] */
        float *const gram_4 = (float *)(shared + 13840); /* [32][36] */
        float *const polynomial_4 = (float *)(shared + 18448); /* [32][36] */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 428608); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 428736); /* variable */
        float *const setting_lr_0 = (float *)(arena + 429120); /* variable */
        float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
        float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1094528); /* [96][16] */
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 4, 3, true, 0, 3072) {
                const auto read_0 = batch.read(optimizer_memory_1_gates_weight_m_0);
                const auto read_1 = batch.read(d_memory_1_gates_weight_0);
                const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
                const TbVec squares_2 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
                const TbVec squares_3 = squares_2 + tb_splat(sum_1[0]);
                const TbVec squares_4 = squares_3 + tb_splat(sum_2[0]);
                const TbVec squares_5 = squares_4 + tb_splat(sum_3[0]);
                const TbVec fma_4 = tb_fma(tb_splat(0.0f), squares_5, tb_sqrt(squares_5) * 1048576.0f);
                const TbVec scale_0 = tb_min(tb_splat(1.0f), tb_splat(setting_max_grad_norm_0[0]) / (fma_4 + 1e-06f));
                TB_CELLS_OF(batch) cells_0;
                TB_CELLS_OF(batch) cells_1;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec gradient_0 = read_1[i] * scale_0;
                    const TbVec fma_5 = tb_fma(setting_momentum_1, read_0[i], gradient_0);
                    const TbVec x_1 = tb_fma(setting_momentum_1, fma_5, gradient_0);
                    const TbVec mul_1 = x_1 * 9.536743e-07f;
                    cells_0[i] = fma_5;
                    cells_1[i] = x_1;
                    if (batch.has(i)) total = tb_reduce_pair(total, mul_1 * mul_1, TB_SUM);
                }
                batch.write(optimizer_memory_1_gates_weight_m_0, cells_0);
                batch.write<TbMatrixLayout<32, 36>>(x_0, cells_1);
            }
            tb_total(squares_1, total, TB_SUM);
        }
        tb_barrier();
        {
            TB_BATCHES(batch, 4, 3, true, 0, 3072) {
                const auto read_0 = batch.read<TbMatrixLayout<32, 36>>(x_0);
                const TbVec squares_2 = tb_splat(squares_1[0]);
                const TbVec fma_4 = tb_fma(tb_splat(0.0f), squares_2, tb_sqrt(squares_2) * 1048576.0f);
                const TbVec div_0 = 1.0f / tb_max(tb_splat(1e-07f), fma_4);
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec mul_1 = read_0[i] * div_0;
                    cells_0[i] = mul_1;
                }
                batch.write<TbMatrixLayout<32, 36, true>>(mul_0, cells_0);
            }
        }
        tb_barrier();
        product4(mul_0, gram_0);
        tb_barrier();
        product1(gram_0, polynomial_0, 2.927f, -6.8946f);
        tb_barrier();
        product5(mul_0, polynomial_0, fma_0, 4.0848f);
        tb_barrier();
        product4(fma_0, gram_1);
        tb_barrier();
        product1(gram_1, polynomial_1, 2.6377f, -6.3029f);
        tb_barrier();
        product5(fma_0, polynomial_1, fma_1, 3.9505f);
        tb_barrier();
        product4(fma_1, gram_2);
        tb_barrier();
        product1(gram_2, polynomial_2, 2.3037f, -5.5913f);
        tb_barrier();
        product5(fma_1, polynomial_2, fma_2, 3.7418f);
        tb_barrier();
        product4(fma_2, gram_3);
        tb_barrier();
        product1(gram_3, polynomial_3, 1.2046f, -3.1427f);
        tb_barrier();
        product5(fma_2, polynomial_3, fma_3, 2.8769f);
        tb_barrier();
        product4(fma_3, gram_4);
        tb_barrier();
        product1(gram_4, polynomial_4, 1.2012f, -3.0525f);
        tb_barrier();
        product6(fma_3, polynomial_4, run_iteration_0, run_iterations_0, setting_lr_0, memory_1_gates_weight_0, memory_1_gates_weight_packed_0, 0.5f, 3.1415927f, 1.0f, 0.0f, 1.7320508f, 2.8366f);
    } else if (task < 3) {
        float *const setting_momentum_0 = (float *)(arena + 429248); /* variable */
        float *const optimizer_memory_2_gates_weight_m_0 = (float *)(arena + 387584); /* variable [96][32] */
        float *const d_memory_2_gates_weight_0 = (float *)(arena + 16075840); /* [96][32] */
        float *const setting_max_grad_norm_0 = (float *)(arena + 429184); /* variable */
        float *const squares_0 = (float *)(shared + 8);
        float *const sum_0 = (float *)(shared + 4);
        float *const sum_1 = (float *)(shared + 0);
        float *const sum_2 = (float *)(arena + 1086208);
        float *const sum_3 = (float *)(arena + 10685184);
        float *const squares_1 = (float *)(shared + 13840);
        float *const x_0 = (float *)(shared + 16); /* [96][36] */
        float *const mul_0 = (float *)(shared + 16); /* [96][36] */
        float *const gram_0 = (float *)(shared + 13840); /* [32][36] */
        float *const polynomial_0 = (float *)(shared + 27664); /* [32][36] */
        float *const fma_0 = (float *)(shared + 13840); /* [96][36] */
        float *const gram_1 = (float *)(shared + 16); /* [32][36] */
        float *const polynomial_1 = (float *)(shared + 27664); /* [32][36] */
        float *const fma_1 = (float *)(shared + 16); /* [96][36] */
        float *const gram_2 = (float *)(shared + 13840); /* [32][36] */
        float *const polynomial_2 = (float *)(shared + 27664); /* [32][36] */
        float *const fma_2 = (float *)(shared + 13840); /* [96][36] */
        float *const gram_3 = (float *)(shared + 16); /* [32][36] */
        float *const polynomial_3 = (float *)(shared + 27664); /* [32][36] */
        float *const fma_3 = (float *)(shared + 16); /* [96][36] */
        float *const gram_4 = (float *)(shared + 13840); /* [32][36] */
        float *const polynomial_4 = (float *)(shared + 18448); /* [32][36] */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 428608); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 428736); /* variable */
        float *const setting_lr_0 = (float *)(arena + 429120); /* variable */
        float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
        float *const memory_2_gates_weight_packed_0 = (float *)(arena + 1100672); /* [96][16] */
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 4, 3, true, 0, 3072) {
                const auto read_0 = batch.read(optimizer_memory_2_gates_weight_m_0);
                const auto read_1 = batch.read(d_memory_2_gates_weight_0);
                const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
                const TbVec squares_2 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
                const TbVec squares_3 = squares_2 + tb_splat(sum_1[0]);
                const TbVec squares_4 = squares_3 + tb_splat(sum_2[0]);
                const TbVec squares_5 = squares_4 + tb_splat(sum_3[0]);
                const TbVec fma_4 = tb_fma(tb_splat(0.0f), squares_5, tb_sqrt(squares_5) * 1048576.0f);
                const TbVec scale_0 = tb_min(tb_splat(1.0f), tb_splat(setting_max_grad_norm_0[0]) / (fma_4 + 1e-06f));
                TB_CELLS_OF(batch) cells_0;
                TB_CELLS_OF(batch) cells_1;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec gradient_0 = read_1[i] * scale_0;
                    const TbVec fma_5 = tb_fma(setting_momentum_1, read_0[i], gradient_0);
                    const TbVec x_1 = tb_fma(setting_momentum_1, fma_5, gradient_0);
                    const TbVec mul_1 = x_1 * 9.536743e-07f;
                    cells_0[i] = fma_5;
                    cells_1[i] = x_1;
                    if (batch.has(i)) total = tb_reduce_pair(total, mul_1 * mul_1, TB_SUM);
                }
                batch.write(optimizer_memory_2_gates_weight_m_0, cells_0);
                batch.write<TbMatrixLayout<32, 36>>(x_0, cells_1);
            }
            tb_total(squares_1, total, TB_SUM);
        }
        tb_barrier();
        {
            TB_BATCHES(batch, 4, 3, true, 0, 3072) {
                const auto read_0 = batch.read<TbMatrixLayout<32, 36>>(x_0);
                const TbVec squares_2 = tb_splat(squares_1[0]);
                const TbVec fma_4 = tb_fma(tb_splat(0.0f), squares_2, tb_sqrt(squares_2) * 1048576.0f);
                const TbVec div_0 = 1.0f / tb_max(tb_splat(1e-07f), fma_4);
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec mul_1 = read_0[i] * div_0;
                    cells_0[i] = mul_1;
                }
                batch.write<TbMatrixLayout<32, 36, true>>(mul_0, cells_0);
            }
        }
        tb_barrier();
        product4(mul_0, gram_0);
        tb_barrier();
        product1(gram_0, polynomial_0, 2.927f, -6.8946f);
        tb_barrier();
        product5(mul_0, polynomial_0, fma_0, 4.0848f);
        tb_barrier();
        product4(fma_0, gram_1);
        tb_barrier();
        product1(gram_1, polynomial_1, 2.6377f, -6.3029f);
        tb_barrier();
        product5(fma_0, polynomial_1, fma_1, 3.9505f);
        tb_barrier();
        product4(fma_1, gram_2);
        tb_barrier();
        product1(gram_2, polynomial_2, 2.3037f, -5.5913f);
        tb_barrier();
        product5(fma_1, polynomial_2, fma_2, 3.7418f);
        tb_barrier();
        product4(fma_2, gram_3);
        tb_barrier();
        product1(gram_3, polynomial_3, 1.2046f, -3.1427f);
        tb_barrier();
        product5(fma_2, polynomial_3, fma_3, 2.8769f);
        tb_barrier();
        product4(fma_3, gram_4);
        tb_barrier();
        product1(gram_4, polynomial_4, 1.2012f, -3.0525f);
        tb_barrier();
        product6(fma_3, polynomial_4, run_iteration_0, run_iterations_0, setting_lr_0, memory_2_gates_weight_0, memory_2_gates_weight_packed_0, 0.5f, 3.1415927f, 1.0f, 0.0f, 1.7320508f, 2.8366f);
    } else if (task < 4) {
        float *const setting_momentum_0 = (float *)(arena + 429248); /* variable */
        float *const optimizer_actor_weight_m_0 = (float *)(arena + 359680); /* variable [3][32] */
        float *const d_actor_weight_0 = (float *)(arena + 1108224); /* [3][32] */
        float *const setting_max_grad_norm_0 = (float *)(arena + 429184); /* variable */
        float *const squares_0 = (float *)(shared + 8);
        float *const sum_0 = (float *)(shared + 4);
        float *const sum_1 = (float *)(shared + 0);
        float *const sum_2 = (float *)(arena + 1086208);
        float *const sum_3 = (float *)(arena + 10685184);
        float *const squares_1 = (float *)(shared + 448);
        float *const x_0 = (float *)(shared + 16); /* [3][36] */
        float *const mul_0 = (float *)(shared + 16); /* [3][36] */
        float *const gram_0 = (float *)(shared + 448); /* [3][3] */
        float *const polynomial_0 = (float *)(shared + 880); /* [3][3] */
        float *const fma_0 = (float *)(shared + 448); /* [3][36] */
        float *const gram_1 = (float *)(shared + 16); /* [3][3] */
        float *const polynomial_1 = (float *)(shared + 880); /* [3][3] */
        float *const fma_1 = (float *)(shared + 16); /* [3][36] */
        float *const gram_2 = (float *)(shared + 448); /* [3][3] */
        float *const polynomial_2 = (float *)(shared + 880); /* [3][3] */
        float *const fma_2 = (float *)(shared + 448); /* [3][36] */
        float *const gram_3 = (float *)(shared + 16); /* [3][3] */
        float *const polynomial_3 = (float *)(shared + 880); /* [3][3] */
        float *const fma_3 = (float *)(shared + 16); /* [3][36] */
        float *const gram_4 = (float *)(shared + 448); /* [3][3] */
        float *const polynomial_4 = (float *)(shared + 496); /* [3][3] */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 428608); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 428736); /* variable */
        float *const setting_lr_0 = (float *)(arena + 429120); /* variable */
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        float *const actor_weight_packed_0 = (float *)(arena + 10840832); /* [16][16] */
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 1, 1, false, 0, 96) {
                const auto read_0 = batch.read(optimizer_actor_weight_m_0);
                const auto read_1 = batch.read(d_actor_weight_0);
                const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
                const TbVec squares_2 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
                const TbVec squares_3 = squares_2 + tb_splat(sum_1[0]);
                const TbVec squares_4 = squares_3 + tb_splat(sum_2[0]);
                const TbVec squares_5 = squares_4 + tb_splat(sum_3[0]);
                const TbVec fma_4 = tb_fma(tb_splat(0.0f), squares_5, tb_sqrt(squares_5) * 1048576.0f);
                const TbVec scale_0 = tb_min(tb_splat(1.0f), tb_splat(setting_max_grad_norm_0[0]) / (fma_4 + 1e-06f));
                TB_CELLS_OF(batch) cells_0;
                TB_CELLS_OF(batch) cells_1;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec gradient_0 = read_1[i] * scale_0;
                    const TbVec fma_5 = tb_fma(setting_momentum_1, read_0[i], gradient_0);
                    const TbVec x_1 = tb_fma(setting_momentum_1, fma_5, gradient_0);
                    const TbVec mul_1 = x_1 * 9.536743e-07f;
                    cells_0[i] = fma_5;
                    cells_1[i] = x_1;
                    if (batch.has(i)) total = tb_reduce_pair(total, mul_1 * mul_1, TB_SUM);
                }
                batch.write(optimizer_actor_weight_m_0, cells_0);
                batch.write<TbMatrixLayout<32, 36>>(x_0, cells_1);
            }
            tb_total(squares_1, total, TB_SUM);
        }
        tb_barrier();
        {
            TB_BATCHES(batch, 1, 1, false, 0, 96) {
                const auto read_0 = batch.read<TbMatrixLayout<32, 36>>(x_0);
                const TbVec squares_2 = tb_splat(squares_1[0]);
                const TbVec fma_4 = tb_fma(tb_splat(0.0f), squares_2, tb_sqrt(squares_2) * 1048576.0f);
                const TbVec div_0 = 1.0f / tb_max(tb_splat(1e-07f), fma_4);
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec mul_1 = read_0[i] * div_0;
                    cells_0[i] = mul_1;
                }
                batch.write<TbMatrixLayout<32, 36>>(mul_0, cells_0);
            }
        }
        tb_barrier();
        product7(mul_0, gram_0);
        tb_barrier();
        product8(gram_0, polynomial_0, 2.927f, -6.8946f);
        tb_barrier();
        product9(polynomial_0, mul_0, fma_0, 4.0848f);
        tb_barrier();
        product7(fma_0, gram_1);
        tb_barrier();
        product8(gram_1, polynomial_1, 2.6377f, -6.3029f);
        tb_barrier();
        product9(polynomial_1, fma_0, fma_1, 3.9505f);
        tb_barrier();
        product7(fma_1, gram_2);
        tb_barrier();
        product8(gram_2, polynomial_2, 2.3037f, -5.5913f);
        tb_barrier();
        product9(polynomial_2, fma_1, fma_2, 3.7418f);
        tb_barrier();
        product7(fma_2, gram_3);
        tb_barrier();
        product8(gram_3, polynomial_3, 1.2046f, -3.1427f);
        tb_barrier();
        product9(polynomial_3, fma_2, fma_3, 2.8769f);
        tb_barrier();
        product7(fma_3, gram_4);
        tb_barrier();
        product8(gram_4, polynomial_4, 1.2012f, -3.0525f);
        tb_barrier();
        product10(polynomial_4, fma_3, run_iteration_0, run_iterations_0, setting_lr_0, actor_weight_0, actor_weight_packed_0, 0.5f, 3.1415927f, 1.0f, 0.0f, 2.8366f);
    } else if (task < 5) {
        float *const setting_momentum_0 = (float *)(arena + 429248); /* variable */
        float *const optimizer_critic_weight_m_0 = (float *)(arena + 360064); /* variable [1][32] */
        float *const d_critic_weight_0 = (float *)(arena + 1108608); /* [1][32] */
        float *const setting_max_grad_norm_0 = (float *)(arena + 429184); /* variable */
        float *const squares_0 = (float *)(shared + 8);
        float *const sum_0 = (float *)(shared + 4);
        float *const sum_1 = (float *)(shared + 0);
        float *const sum_2 = (float *)(arena + 1086208);
        float *const sum_3 = (float *)(arena + 10685184);
        float *const squares_1 = (float *)(shared + 160);
        float *const x_0 = (float *)(shared + 16); /* [1][36] */
        float *const mul_0 = (float *)(shared + 16); /* [1][36] */
        float *const gram_0 = (float *)(shared + 160); /* [1][1] */
        float *const matmul_0 = (float *)(shared + 176); /* [1][1] */
        float *const polynomial_0 = (float *)(shared + 304); /* [1][1] */
        float *const fma_0 = (float *)(shared + 160); /* [1][36] */
        float *const gram_1 = (float *)(shared + 16); /* [1][1] */
        float *const matmul_1 = (float *)(shared + 32); /* [1][1] */
        float *const polynomial_1 = (float *)(shared + 304); /* [1][1] */
        float *const fma_1 = (float *)(shared + 16); /* [1][36] */
        float *const gram_2 = (float *)(shared + 160); /* [1][1] */
        float *const matmul_2 = (float *)(shared + 176); /* [1][1] */
        float *const polynomial_2 = (float *)(shared + 304); /* [1][1] */
        float *const fma_2 = (float *)(shared + 160); /* [1][36] */
        float *const gram_3 = (float *)(shared + 16); /* [1][1] */
        float *const matmul_3 = (float *)(shared + 32); /* [1][1] */
        float *const polynomial_3 = (float *)(shared + 304); /* [1][1] */
        float *const fma_3 = (float *)(shared + 16); /* [1][36] */
        float *const gram_4 = (float *)(shared + 160); /* [1][1] */
        float *const matmul_4 = (float *)(shared + 176); /* [1][1] */
        float *const polynomial_4 = (float *)(shared + 192); /* [1][1] */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 428608); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 428736); /* variable */
        float *const setting_lr_0 = (float *)(arena + 429120); /* variable */
        float *const critic_weight_0 = (float *)(arena + 384); /* variable [1][32] */
        float *const critic_weight_packed_0 = (float *)(arena + 1106816); /* [16][16] */
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 1, 1, false, 0, 32) {
                const auto read_0 = batch.read(optimizer_critic_weight_m_0);
                const auto read_1 = batch.read(d_critic_weight_0);
                const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
                const TbVec squares_2 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
                const TbVec squares_3 = squares_2 + tb_splat(sum_1[0]);
                const TbVec squares_4 = squares_3 + tb_splat(sum_2[0]);
                const TbVec squares_5 = squares_4 + tb_splat(sum_3[0]);
                const TbVec fma_4 = tb_fma(tb_splat(0.0f), squares_5, tb_sqrt(squares_5) * 1048576.0f);
                const TbVec scale_0 = tb_min(tb_splat(1.0f), tb_splat(setting_max_grad_norm_0[0]) / (fma_4 + 1e-06f));
                TB_CELLS_OF(batch) cells_0;
                TB_CELLS_OF(batch) cells_1;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec gradient_0 = read_1[i] * scale_0;
                    const TbVec fma_5 = tb_fma(setting_momentum_1, read_0[i], gradient_0);
                    const TbVec x_1 = tb_fma(setting_momentum_1, fma_5, gradient_0);
                    const TbVec mul_1 = x_1 * 9.536743e-07f;
                    cells_0[i] = fma_5;
                    cells_1[i] = x_1;
                    if (batch.has(i)) total = tb_reduce_pair(total, mul_1 * mul_1, TB_SUM);
                }
                batch.write(optimizer_critic_weight_m_0, cells_0);
                batch.write<TbMatrixLayout<32, 36>>(x_0, cells_1);
            }
            tb_total(squares_1, total, TB_SUM);
        }
        tb_barrier();
        {
            TB_BATCHES(batch, 1, 1, false, 0, 32) {
                const auto read_0 = batch.read<TbMatrixLayout<32, 36>>(x_0);
                const TbVec squares_2 = tb_splat(squares_1[0]);
                const TbVec fma_4 = tb_fma(tb_splat(0.0f), squares_2, tb_sqrt(squares_2) * 1048576.0f);
                const TbVec div_0 = 1.0f / tb_max(tb_splat(1e-07f), fma_4);
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec mul_1 = read_0[i] * div_0;
                    cells_0[i] = mul_1;
                }
                batch.write<TbMatrixLayout<32, 36>>(mul_0, cells_0);
            }
        }
        tb_barrier();
        product11(mul_0, gram_0);
        tb_barrier();
        product12(gram_0, matmul_0);
        tb_barrier();
        TB_ONE_ELEMENT(f, 0) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.927f), tb_splat(matmul_0[0]), -6.8946f * tb_splat(gram_0[0]));
            polynomial_0[0] = polynomial_5;
        }
        tb_barrier();
        product13(polynomial_0, mul_0, fma_0, 4.0848f);
        tb_barrier();
        product11(fma_0, gram_1);
        tb_barrier();
        product12(gram_1, matmul_1);
        tb_barrier();
        TB_ONE_ELEMENT(f, 1) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.6377f), tb_splat(matmul_1[0]), -6.3029f * tb_splat(gram_1[0]));
            polynomial_1[0] = polynomial_5;
        }
        tb_barrier();
        product13(polynomial_1, fma_0, fma_1, 3.9505f);
        tb_barrier();
        product11(fma_1, gram_2);
        tb_barrier();
        product12(gram_2, matmul_2);
        tb_barrier();
        TB_ONE_ELEMENT(f, 2) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.3037f), tb_splat(matmul_2[0]), -5.5913f * tb_splat(gram_2[0]));
            polynomial_2[0] = polynomial_5;
        }
        tb_barrier();
        product13(polynomial_2, fma_1, fma_2, 3.7418f);
        tb_barrier();
        product11(fma_2, gram_3);
        tb_barrier();
        product12(gram_3, matmul_3);
        tb_barrier();
        TB_ONE_ELEMENT(f, 3) {
            const TbVec polynomial_5 = tb_fma(tb_splat(1.2046f), tb_splat(matmul_3[0]), -3.1427f * tb_splat(gram_3[0]));
            polynomial_3[0] = polynomial_5;
        }
        tb_barrier();
        product13(polynomial_3, fma_2, fma_3, 2.8769f);
        tb_barrier();
        product11(fma_3, gram_4);
        tb_barrier();
        product12(gram_4, matmul_4);
        tb_barrier();
        TB_ONE_ELEMENT(f, 4) {
            const TbVec polynomial_5 = tb_fma(tb_splat(1.2012f), tb_splat(matmul_4[0]), -3.0525f * tb_splat(gram_4[0]));
            polynomial_4[0] = polynomial_5;
        }
        tb_barrier();
        product14(polynomial_4, fma_3, run_iteration_0, run_iterations_0, setting_lr_0, critic_weight_0, critic_weight_packed_0, 0.5f, 3.1415927f, 1.0f, 0.0f, 2.8366f);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 11-14
 * Cut: it follows the loop of line 25
 * Tasks: 6, each a block of 256 threads
 * Cost: 20.1 kFLOP, 40.2 kB, an estimated 2.47 us
 */
TB_KERNEL(tb_train_7_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    TB_TASK_MEMORY(16, 0, 0);
    if (task < 1) {
        int64_t *const run_iteration_0 = (int64_t *)(arena + 428608); /* variable */
        TB_ONE_ELEMENT(f, 0) {
            const int64_t add_0 = (run_iteration_0[0] + 1LL);
            run_iteration_0[0] = add_0;
        }
    } else if (task < 2) {
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        float *const sum_0 = (float *)(shared + 0);
        float *const non_finite_encoder_weight_0 = (float *)(arena + 1085952); /* variable */
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 4, 4, false, 0, 3776) {
                const auto read_0 = batch.read(encoder_weight_0);
                TB_EACH_CELL(batch, i, f) {
                    if (batch.has(i)) total = tb_reduce_pair(total, read_0[i] * 9.094947e-13f, TB_SUM);
                }
            }
            tb_total(sum_0, total, TB_SUM);
        }
        tb_barrier();
        TB_ONE_ELEMENT(f, 0) {
            const TbVec sum_1 = tb_splat(sum_0[0]);
            non_finite_encoder_weight_0[0] = sum_1;
        }
    } else if (task < 3) {
        float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
        float *const sum_0 = (float *)(shared + 0);
        float *const non_finite_memory_1_gates_weight_0 = (float *)(arena + 1086016); /* variable */
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 4, 3, true, 0, 3072) {
                const auto read_0 = batch.read(memory_1_gates_weight_0);
                TB_EACH_CELL(batch, i, f) {
                    if (batch.has(i)) total = tb_reduce_pair(total, read_0[i] * 9.094947e-13f, TB_SUM);
                }
            }
            tb_total(sum_0, total, TB_SUM);
        }
        tb_barrier();
        TB_ONE_ELEMENT(f, 0) {
            const TbVec sum_1 = tb_splat(sum_0[0]);
            non_finite_memory_1_gates_weight_0[0] = sum_1;
        }
    } else if (task < 4) {
        float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
        float *const sum_0 = (float *)(shared + 0);
        float *const non_finite_memory_2_gates_weight_0 = (float *)(arena + 1086080); /* variable */
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 4, 3, true, 0, 3072) {
                const auto read_0 = batch.read(memory_2_gates_weight_0);
                TB_EACH_CELL(batch, i, f) {
                    if (batch.has(i)) total = tb_reduce_pair(total, read_0[i] * 9.094947e-13f, TB_SUM);
                }
            }
            tb_total(sum_0, total, TB_SUM);
        }
        tb_barrier();
        TB_ONE_ELEMENT(f, 0) {
            const TbVec sum_1 = tb_splat(sum_0[0]);
            non_finite_memory_2_gates_weight_0[0] = sum_1;
        }
    } else if (task < 5) {
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        float *const sum_0 = (float *)(shared + 0);
        float *const non_finite_actor_weight_0 = (float *)(arena + 1085824); /* variable */
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 1, 1, false, 0, 96) {
                const auto read_0 = batch.read(actor_weight_0);
                TB_EACH_CELL(batch, i, f) {
                    if (batch.has(i)) total = tb_reduce_pair(total, read_0[i] * 9.094947e-13f, TB_SUM);
                }
            }
            tb_total(sum_0, total, TB_SUM);
        }
        tb_barrier();
        TB_ONE_ELEMENT(f, 0) {
            const TbVec sum_1 = tb_splat(sum_0[0]);
            non_finite_actor_weight_0[0] = sum_1;
        }
    } else if (task < 6) {
        float *const critic_weight_0 = (float *)(arena + 384); /* variable [1][32] */
        float *const sum_0 = (float *)(shared + 0);
        float *const non_finite_critic_weight_0 = (float *)(arena + 1085888); /* variable */
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 1, 1, false, 0, 32) {
                const auto read_0 = batch.read(critic_weight_0);
                TB_EACH_CELL(batch, i, f) {
                    if (batch.has(i)) total = tb_reduce_pair(total, read_0[i] * 9.094947e-13f, TB_SUM);
                }
            }
            tb_total(sum_0, total, TB_SUM);
        }
        tb_barrier();
        TB_ONE_ELEMENT(f, 0) {
            const TbVec sum_1 = tb_splat(sum_0[0]);
            non_finite_critic_weight_0[0] = sum_1;
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 23
 * Cut: it begins the entry
 * Tasks: 128, each a block of 32 threads
 * Schedule: values=tiles axis=rows lanes=8 weights=streamed span=1 threads=32 tasks=128
 * Tiles: 128, each 8 rows by 1 steps of a rollout of 1024 by 1
 * A task's memory: 192 B shared, 0 B of workspace
 * Cost: 1.02 kFLOP, 119 kB, an estimated 2.43 us
 */
TB_KERNEL(tb_evaluate_start_1_rollout, 32) {
    TB_KERNEL_BEGIN(32);
    enum { LANES = 8 };
    TB_TASK_MEMORY(192, 0, 0);
    char *const env_state_0 = (char *)(arena + 15616); /* variable [1024][56] */
    int64_t *const run_seed_0 = (int64_t *)(arena + 428800); /* variable */
    float *const rollout_running_0 = (float *)(arena + 424512); /* variable [1024] */
    float *const all_0 = (float *)(shared + 0); /* [1][LANES], permuted */
    float *const reset_0 = (float *)(shared + 64); /* [1][LANES], permuted */
    float *const last_reset_0 = (float *)(shared + 128); /* [1][LANES], permuted */
    float *const sub_0 = (float *)(shared + 0); /* [1][LANES], permuted */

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
 * Tasks: 1, each a block of 256 threads
 * Cost: 0 FLOP, 8 B, an estimated 2.21 us
 */
TB_KERNEL(tb_evaluate_start_2_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        int64_t *const evaluate_round_0 = (int64_t *)(arena + 1084800); /* variable */
        TB_ONE_ELEMENT(f, 0) {
            evaluate_round_0[0] = 0LL;
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18
 * Cut: it begins the entry
 * Tasks: 4, each a block of 256 threads
 * Cost: 0 FLOP, 61.6 kB, an estimated 2.8 us
 */
TB_KERNEL(tb_evaluate_1_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        float *const encoder_weight_packed_0 = (float *)(arena + 1086208); /* [32][64] */
        tb_pack(encoder_weight_packed_0, encoder_weight_0, 0, 32, 118, 32, true);
    } else if (task < 2) {
        float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
        float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1094400); /* [96][16] */
        tb_pack(memory_1_gates_weight_packed_0, memory_1_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 3) {
        float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
        float *const memory_2_gates_weight_packed_0 = (float *)(arena + 1100544); /* [96][16] */
        tb_pack(memory_2_gates_weight_packed_0, memory_2_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 4) {
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        float *const actor_weight_packed_0 = (float *)(arena + 1106688); /* [16][16] */
        tb_pack(actor_weight_packed_0, actor_weight_0, 0, 3, 32, 3, true);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 23
 * Cut: every tile reads the weights that the kernel before packs
 * Tasks: 64, each a block of 128 threads
 * Schedule: values=registers axis=rows lanes=16 weights=resident warps=4 groups=1 width=4 rows=0 recomputed=0 ahead=0 threads=128 tasks=64
 * Tiles: 64, each 16 rows by 32 steps of a rollout of 1024 by 32
 * A task's memory: 6.61 kB shared, 0 B of workspace
 * Cost: 798 MFLOP, 1.32 MB, an estimated 71.9 us
 */
TB_KERNEL(tb_evaluate_2_rollout, 128) {
    TB_KERNEL_BEGIN(128);
    enum { LANES = 16 };
    TB_TASK_MEMORY(6608, 0, 0);
    float *const evaluate_greedy_0 = (float *)(arena + 428672); /* variable */
    int64_t *const evaluate_round_0 = (int64_t *)(arena + 1084800); /* variable */
    int64_t *const run_seed_0 = (int64_t *)(arena + 428800); /* variable */
    char *const env_state_0 = (char *)(arena + 15616); /* variable [1024][56] */
    float *const rollout_running_0 = (float *)(arena + 424512); /* variable [1024] */
    float *const memory_1_state_1_0 = (float *)(arena + 85248); /* variable [1024][32] */
    float *const memory_2_state_1_0 = (float *)(arena + 228608); /* variable [1024][32] */
    float *const encoder_weight_packed_0 = (float *)(arena + 1086208); /* [32][64] */
    float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1094400); /* [96][16] */
    float *const memory_2_gates_weight_packed_0 = (float *)(arena + 1100544); /* [96][16] */
    float *const actor_weight_packed_0 = (float *)(arena + 1106688); /* [16][16] */
    float *const evaluate_action_0 = (float *)(arena + 429440); /* variable [1024][32] */
    float *const evaluate_reward_0 = (float *)(arena + 953728); /* variable [1024][32] */
    float *const evaluate_log_0 = (float *)(arena + 691584); /* variable [1024][32][2] */
    float *const evaluate_done_0 = (float *)(arena + 560512); /* variable [1024][32] */
    using Block = TbBlock<4, 1, 16, 32, TB_ALONG_ROWS, false>;
    auto tile_at = [](int index) { return TbTile{LANES, THREADS, TB_ALONG_ROWS, index * 16, 16}; };
    char *const environments_0 = (char *)(shared + 16);
    const TbOperandTile<118, 1> raw_0 = {shared + 976};
    const TbOperandTile<32, 1> encoder_0 = {shared + 5328};
    const TbOperandTile<32, 1> output_0 = {shared + 976};
    float *const first_0 = (float *)(shared + 912);
    float running_carry_0[1] = {};
    float state_carry_0[4] = {};
    const TbOperandTile<32, 1> output_1 = {shared + 2256};
    float state_carry_1[4] = {};
    float *const action_0 = (float *)(shared + 1680);
    float *const evaluate_greedy_1 = (float *)(shared + 0);
    float *const actor_0 = (float *)(shared + 912);
    float view_0[1] = {};
    float *const all_0 = (float *)(shared + 1424);
    float *const value_0 = (float *)(shared + 1744);
    float *const ended_0 = (float *)(shared + 1808);
    const TbTile tile = tile_at(0);
    {
        const int64_t evaluate_round_1 = evaluate_round_0[0];
        const int64_t run_seed_1 = run_seed_0[0];
        const int t = 0;
        if (const TbByLane<Block> at(tile, t); at.active()) {
            float evaluate_greedy_2[1];
            tb_by_feature(at, evaluate_greedy_2, [=](int f) { f = 0; return evaluate_greedy_0[f]; });
            if (at.thread == 0) *evaluate_greedy_1 = evaluate_greedy_2[0];
        }
    }
    tb_await_operands();
    tb_barrier();
    TB_ROLLED
    for (int first = task * 1, tiles = 1, nth = 0; nth < tiles; nth++) {
        const int index = first + nth;
        const TbTile tile = tile_at(index);
        {
            const int64_t evaluate_round_1 = evaluate_round_0[0];
            const int64_t run_seed_1 = run_seed_0[0];
            const int t = 0;
            if (const Block at(tile, t); true) {
                tb_copy_environments(tile, environments_0, tb_env_of_lane(env_state_0, tile.first));
            }
            if (const TbByLane<Block> at(tile, t); at.active()) {
                float rollout_running_1[1];
                tb_read(at, rollout_running_1, TbArray<TB_AS_FP32, 1, 1, false>(rollout_running_0), 0);
                TB_EACH(i, 1) {
                    running_carry_0[i] = rollout_running_1[i];
                }
                float row_0[1];
                tb_rows(at, row_0);
                TB_EACH(i, 1) {
                    view_0[i] = row_0[i];
                }
            }
            if (const TbFragment<Block, 32, 4, 1, 0> at(tile, t); at.active()) {
                float memory_1_state_1_1[4];
                tb_read(at, memory_1_state_1_1, TbArray<TB_AS_FP32, 32, 32, false>(memory_1_state_1_0), 0);
                TB_EACH(i, 4) {
                    state_carry_0[i] = memory_1_state_1_1[i];
                }
                float memory_2_state_1_1[4];
                tb_read(at, memory_2_state_1_1, TbArray<TB_AS_FP32, 32, 32, false>(memory_2_state_1_0), 0);
                TB_EACH(i, 4) {
                    state_carry_1[i] = memory_2_state_1_1[i];
                }
            }
        }
        tb_barrier();
        {
            const int64_t evaluate_round_1 = evaluate_round_0[0];
            const int64_t run_seed_1 = run_seed_0[0];
            const TbStationaryWeights<TbFragment<Block, 32, 4, 1, 0>, 1, TbOperandTile<118, 1>::DEPTH> encoder_weight_0({tile, 0}, encoder_weight_packed_0);
            const TbStationaryWeights<TbFragment<Block, 32, 4, 1, 0>, 3, TbOperandTile<32, 1>::DEPTH> memory_1_gates_weight_0({tile, 0}, memory_1_gates_weight_packed_0);
            const TbStationaryWeights<TbFragment<Block, 32, 4, 1, 0>, 3, TbOperandTile<32, 1>::DEPTH> memory_2_gates_weight_0({tile, 0}, memory_2_gates_weight_packed_0);
            const TbStationaryWeights<TbFragment<Block, 8, 1, 1, 0>, 1, TbOperandTile<32, 1>::DEPTH> actor_weight_0({tile, 0}, actor_weight_packed_0);
            TB_ROLLED
            for (int t = 0; t < 32; t += 1) {
                if (const Block at(tile, t); true) {
                    tb_observe_operand<3>(at, raw_0, environments_0, TB_NONE, (int64_t *)(arena + 1086144), evaluate_round_1 * 32 + t);
                }
                float log_0[1] = {};
                float log_1[1] = {};
                float log_2[1] = {};
                if (const TbByLane<Block> at(tile, t); at.active()) {
                    float first_1[1];
                    TB_EACH(i, 1) {
                        const float earlier_0 = running_carry_0[i];
                        first_1[i] = 1.0f - earlier_0;
                    }
                    tb_store(at, first_0, first_1, [=](int f) { f = 0; return f; });
                    float random_0[1];
                    tb_steps(at, random_0);
                    float view_1[1];
                    TB_EACH(i, 1) {
                        view_1[i] = view_0[i];
                    }
                    float iota_0[1];
                    tb_by_feature(at, iota_0, [=](int f) { f = 0; return (float)f; });
                    float random_1[1];
                    TB_EACH(i, 1) {
                        random_1[i] = tb_random_lane(run_seed_1, 0xfd97aaeau, evaluate_round_1 * 32 + (int)random_0[i], view_1[i], iota_0[i]);
                    }
                    float log_3[1];
                    TB_EACH(i, 1) {
                        log_3[i] = tb_log(random_1[i]);
                    }
                    float neg_0[1];
                    TB_EACH(i, 1) {
                        neg_0[i] = tb_neg(log_3[i]);
                    }
                    TB_EACH(i, 1) {
                        log_0[i] = tb_log(neg_0[i]);
                    }
                    float random_2[1];
                    tb_steps(at, random_2);
                    float view_2[1];
                    TB_EACH(i, 1) {
                        view_2[i] = view_0[i];
                    }
                    float iota_1[1];
                    tb_by_feature(at, iota_1, [=](int f) { f = 1; return (float)f; });
                    float random_3[1];
                    TB_EACH(i, 1) {
                        random_3[i] = tb_random_lane(run_seed_1, 0xfd97aaeau, evaluate_round_1 * 32 + (int)random_2[i], view_2[i], iota_1[i]);
                    }
                    float log_4[1];
                    TB_EACH(i, 1) {
                        log_4[i] = tb_log(random_3[i]);
                    }
                    float neg_1[1];
                    TB_EACH(i, 1) {
                        neg_1[i] = tb_neg(log_4[i]);
                    }
                    TB_EACH(i, 1) {
                        log_1[i] = tb_log(neg_1[i]);
                    }
                    float random_4[1];
                    tb_steps(at, random_4);
                    float view_3[1];
                    TB_EACH(i, 1) {
                        view_3[i] = view_0[i];
                    }
                    float iota_2[1];
                    tb_by_feature(at, iota_2, [=](int f) { f = 2; return (float)f; });
                    float random_5[1];
                    TB_EACH(i, 1) {
                        random_5[i] = tb_random_lane(run_seed_1, 0xfd97aaeau, evaluate_round_1 * 32 + (int)random_4[i], view_3[i], iota_2[i]);
                    }
                    float log_5[1];
                    TB_EACH(i, 1) {
                        log_5[i] = tb_log(random_5[i]);
                    }
                    float neg_2[1];
                    TB_EACH(i, 1) {
                        neg_2[i] = tb_neg(log_5[i]);
                    }
                    TB_EACH(i, 1) {
                        log_2[i] = tb_log(neg_2[i]);
                    }
                }
                tb_barrier();
                float encoder_1[4] = {};
                if (const TbFragment<Block, 32, 4, 1, 0> at(tile, t); at.active()) {
                    float encoder_2[1][4];
                    TB_EACH(i, 4) encoder_2[0][i] = 0.0f;
                    tb_multiply_stationary(at, encoder_2, raw_0, encoder_weight_0);
                    TB_EACH(i, 4) {
                        encoder_1[i] = encoder_2[0][i];
                    }
                    tb_pack_fragment<false>(at, encoder_0, 0, encoder_1);
                }
                tb_barrier();
                float output_2[4] = {};
                if (const TbFragment<Block, 32, 4, 1, 0> at(tile, t); at.active()) {
                    float earlier_1[4];
                    TB_EACH(i, 4) {
                        earlier_1[i] = state_carry_0[i];
                    }
                    float memory_1_gates_0[3][4];
                    TB_EACH(i, 4) memory_1_gates_0[0][i] = 0.0f;
                    TB_EACH(i, 4) memory_1_gates_0[1][i] = 0.0f;
                    TB_EACH(i, 4) memory_1_gates_0[2][i] = 0.0f;
                    tb_multiply_stationary(at, memory_1_gates_0, encoder_0, memory_1_gates_weight_0);
                    float memory_1_gates_1[4];
                    float sigmoid_0[4];
                    float candidate_0[4];
                    TB_EACH(i, 4) {
                        const float memory_1_gates_2 = memory_1_gates_0[0][i];
                        const float memory_1_gates_3 = memory_1_gates_0[1][i];
                        memory_1_gates_1[i] = memory_1_gates_0[2][i];
                        sigmoid_0[i] = tb_quick_sigmoid(memory_1_gates_3);
                        const float le_0 = tb_le(0.0f, memory_1_gates_2);
                        const float add_0 = memory_1_gates_2 + 0.5f;
                        const float sigmoid_1 = tb_quick_sigmoid(memory_1_gates_2);
                        candidate_0[i] = tb_where(le_0, add_0, sigmoid_1);
                    }
                    float view_4[4];
                    tb_load(at, view_4, first_0, [=](int f) { f = 0; return f; });
                    TB_EACH(i, 4) {
                        const float memory_0 = tb_where(view_4[i], 0.0f, earlier_1[i]);
                        const float gap_0 = candidate_0[i] - memory_0;
                        const float state_0 = tb_fma(sigmoid_0[i], gap_0, memory_0);
                        state_carry_0[i] = state_0;
                        const float sigmoid_2 = tb_quick_sigmoid(memory_1_gates_1[i]);
                        const float gap_1 = state_0 - encoder_1[i];
                        output_2[i] = tb_fma(sigmoid_2, gap_1, encoder_1[i]);
                    }
                    tb_pack_fragment<false>(at, output_0, 0, output_2);
                }
                tb_barrier();
                if (const TbFragment<Block, 32, 4, 1, 0> at(tile, t); at.active()) {
                    float earlier_2[4];
                    TB_EACH(i, 4) {
                        earlier_2[i] = state_carry_1[i];
                    }
                    float memory_2_gates_0[3][4];
                    TB_EACH(i, 4) memory_2_gates_0[0][i] = 0.0f;
                    TB_EACH(i, 4) memory_2_gates_0[1][i] = 0.0f;
                    TB_EACH(i, 4) memory_2_gates_0[2][i] = 0.0f;
                    tb_multiply_stationary(at, memory_2_gates_0, output_0, memory_2_gates_weight_0);
                    float memory_2_gates_1[4];
                    float sigmoid_3[4];
                    float candidate_1[4];
                    TB_EACH(i, 4) {
                        const float memory_2_gates_2 = memory_2_gates_0[0][i];
                        const float memory_2_gates_3 = memory_2_gates_0[1][i];
                        memory_2_gates_1[i] = memory_2_gates_0[2][i];
                        sigmoid_3[i] = tb_quick_sigmoid(memory_2_gates_3);
                        const float le_1 = tb_le(0.0f, memory_2_gates_2);
                        const float add_1 = memory_2_gates_2 + 0.5f;
                        const float sigmoid_4 = tb_quick_sigmoid(memory_2_gates_2);
                        candidate_1[i] = tb_where(le_1, add_1, sigmoid_4);
                    }
                    float view_5[4];
                    tb_load(at, view_5, first_0, [=](int f) { f = 0; return f; });
                    float output_3[4];
                    TB_EACH(i, 4) {
                        const float memory_1 = tb_where(view_5[i], 0.0f, earlier_2[i]);
                        const float gap_2 = candidate_1[i] - memory_1;
                        const float state_1 = tb_fma(sigmoid_3[i], gap_2, memory_1);
                        state_carry_1[i] = state_1;
                        const float sigmoid_5 = tb_quick_sigmoid(memory_2_gates_1[i]);
                        const float gap_3 = state_1 - output_2[i];
                        output_3[i] = tb_fma(sigmoid_5, gap_3, output_2[i]);
                    }
                    tb_pack_fragment<false>(at, output_1, 0, output_3);
                }
                tb_barrier();
                if (const TbFragment<Block, 8, 1, 1, 0> at(tile, t); at.active()) {
                    float actor_1[1][4];
                    TB_EACH(i, 4) actor_1[0][i] = 0.0f;
                    tb_multiply_stationary(at, actor_1, output_1, actor_weight_0);
                    float actor_2[4];
                    TB_EACH(i, 4) {
                        actor_2[i] = actor_1[0][i];
                    }
                    tb_store(at, actor_0, actor_2, [=](int f) { return f; });
                }
                __syncwarp();
                if (const TbByLane<Block> at(tile, t); at.active()) {
                    float evaluate_greedy_3[1];
                    tb_by_feature(at, evaluate_greedy_3, [=](int) { return *evaluate_greedy_1; });
                    float actor_3[1];
                    tb_load(at, actor_3, actor_0, [=](int f) { f = 0; return f; });
                    float actor_4[1];
                    tb_load(at, actor_4, actor_0, [=](int f) { f = 1; return f; });
                    float largest_0[1];
                    TB_EACH(i, 1) {
                        largest_0[i] = tb_max(actor_3[i], actor_4[i]);
                    }
                    float actor_5[1];
                    tb_load(at, actor_5, actor_0, [=](int f) { f = 2; return f; });
                    float log_probs_0[1];
                    float log_probs_1[1];
                    float log_probs_2[1];
                    float largest_1[1];
                    float lt_0[1];
                    TB_EACH(i, 1) {
                        const float largest_2 = tb_max(largest_0[i], actor_5[i]);
                        const float shifted_0 = actor_3[i] - largest_2;
                        const float shifted_1 = actor_4[i] - largest_2;
                        const float shifted_2 = actor_5[i] - largest_2;
                        const float exp_0 = tb_exp(shifted_0);
                        const float exp_1 = tb_exp(shifted_1);
                        const float sum_0 = exp_0 + exp_1;
                        const float exp_2 = tb_exp(shifted_2);
                        const float sum_1 = sum_0 + exp_2;
                        const float log_6 = tb_log(sum_1);
                        log_probs_0[i] = shifted_0 - log_6;
                        log_probs_1[i] = shifted_1 - log_6;
                        log_probs_2[i] = shifted_2 - log_6;
                        const float largest_3 = tb_max(log_probs_0[i], log_probs_1[i]);
                        largest_1[i] = tb_max(largest_3, log_probs_2[i]);
                        lt_0[i] = tb_lt(log_probs_0[i], largest_1[i]);
                    }
                    float iota_3[1];
                    tb_by_feature(at, iota_3, [=](int f) { f = 0; return (float)f; });
                    float neg_3[1];
                    float lt_1[1];
                    float lt_2[1];
                    TB_EACH(i, 1) {
                        const float where_0 = tb_where(lt_0[i], TB_INFINITY, iota_3[i]);
                        neg_3[i] = tb_neg(where_0);
                        lt_1[i] = tb_lt(log_probs_1[i], largest_1[i]);
                        lt_2[i] = tb_lt(log_probs_2[i], largest_1[i]);
                    }
                    float iota_4[1];
                    tb_by_feature(at, iota_4, [=](int f) { f = 1; return (float)f; });
                    float largest_4[1];
                    TB_EACH(i, 1) {
                        const float where_1 = tb_where(lt_1[i], TB_INFINITY, iota_4[i]);
                        const float neg_4 = tb_neg(where_1);
                        largest_4[i] = tb_max(neg_3[i], neg_4);
                    }
                    float iota_5[1];
                    tb_by_feature(at, iota_5, [=](int f) { f = 2; return (float)f; });
                    float neg_5[1];
                    float lt_3[1];
                    float lt_4[1];
                    float lt_5[1];
                    TB_EACH(i, 1) {
                        const float where_2 = tb_where(lt_2[i], TB_INFINITY, iota_5[i]);
                        const float neg_6 = tb_neg(where_2);
                        const float largest_5 = tb_max(largest_4[i], neg_6);
                        neg_5[i] = tb_neg(largest_5);
                        const float sub_0 = log_probs_0[i] - log_0[i];
                        const float sub_1 = log_probs_1[i] - log_1[i];
                        const float largest_6 = tb_max(sub_0, sub_1);
                        const float sub_2 = log_probs_2[i] - log_2[i];
                        const float largest_7 = tb_max(largest_6, sub_2);
                        lt_3[i] = tb_lt(sub_0, largest_7);
                        lt_4[i] = tb_lt(sub_1, largest_7);
                        lt_5[i] = tb_lt(sub_2, largest_7);
                    }
                    float iota_6[1];
                    tb_by_feature(at, iota_6, [=](int f) { f = 0; return (float)f; });
                    float neg_7[1];
                    TB_EACH(i, 1) {
                        const float where_3 = tb_where(lt_3[i], TB_INFINITY, iota_6[i]);
                        neg_7[i] = tb_neg(where_3);
                    }
                    float iota_7[1];
                    tb_by_feature(at, iota_7, [=](int f) { f = 1; return (float)f; });
                    float largest_8[1];
                    TB_EACH(i, 1) {
                        const float where_4 = tb_where(lt_4[i], TB_INFINITY, iota_7[i]);
                        const float neg_8 = tb_neg(where_4);
                        largest_8[i] = tb_max(neg_7[i], neg_8);
                    }
                    float iota_8[1];
                    tb_by_feature(at, iota_8, [=](int f) { f = 2; return (float)f; });
                    float action_1[1];
                    TB_EACH(i, 1) {
                        const float where_5 = tb_where(lt_5[i], TB_INFINITY, iota_8[i]);
                        const float neg_9 = tb_neg(where_5);
                        const float largest_9 = tb_max(largest_8[i], neg_9);
                        const float action_2 = tb_neg(largest_9);
                        action_1[i] = tb_where(evaluate_greedy_3[i], neg_5[i], action_2);
                    }
                    tb_store(at, action_0, action_1, [=](int f) { f = 0; return f; });
                    tb_step(tile, all_0, environments_0, action_0, (int64_t *)(arena + 1086144), run_seed_1, 0xe211f211u, evaluate_round_1 * 32 + t);
                    tb_write(at, TbArray<TB_AS_FP32, 1, 1, true>(evaluate_action_0), 0, action_1);
                    float all_1[1];
                    tb_load(at, all_1, all_0, [=](int f) { f = 0; return f; });
                    tb_write(at, TbArray<TB_AS_FP32, 1, 1, true>(evaluate_reward_0), 0, all_1);
                    float all_2[1];
                    tb_load(at, all_2, all_0, [=](int f) { f = 3; return f; });
                    tb_write(at, TbArray<TB_AS_FP32, 2, 2, true>(evaluate_log_0), 0, all_2);
                    float all_3[1];
                    tb_load(at, all_3, all_0, [=](int f) { f = 1; return f; });
                    float eq_0[1];
                    TB_EACH(i, 1) {
                        eq_0[i] = tb_eq(all_3[i], all_3[i]);
                    }
                    float all_4[1];
                    tb_load(at, all_4, all_0, [=](int f) { f = 2; return f; });
                    float value_1[1];
                    TB_EACH(i, 1) {
                        const float max_0 = tb_max(all_3[i], all_4[i]);
                        value_1[i] = tb_where(eq_0[i], max_0, all_3[i]);
                    }
                    tb_store(at, value_0, value_1, [=](int f) { f = 0; return f; });
                    tb_reset(tile, ended_0, environments_0, value_0, run_seed_1, 0x64961d7cu, evaluate_round_1 * 32 + t);
                    tb_write(at, TbArray<TB_AS_FP32, 1, 1, true>(evaluate_done_0), 0, value_1);
                    tb_write(at, TbArray<TB_AS_FP32, 2, 2, true>(evaluate_log_0), 1, value_1);
                    float ended_1[1];
                    tb_load(at, ended_1, ended_0, [=](int f) { f = 0; return f; });
                    TB_EACH(i, 1) {
                        const float running_0 = 1.0f - ended_1[i];
                        running_carry_0[i] = running_0;
                    }
                }
                tb_barrier();
            }
        }
        {
            const int64_t evaluate_round_1 = evaluate_round_0[0];
            const int64_t run_seed_1 = run_seed_0[0];
            const int t = 0;
            if (const Block at(tile, t); true) {
                tb_copy_environments(tile, tb_env_of_lane(env_state_0, tile.first), environments_0);
            }
            if (const TbByLane<Block> at(tile, t); at.active()) {
                float earlier_3[1];
                TB_EACH(i, 1) {
                    earlier_3[i] = running_carry_0[i];
                }
                tb_write(at, TbArray<TB_AS_FP32, 1, 1, false>(rollout_running_0), 0, earlier_3);
            }
            if (const TbFragment<Block, 32, 4, 1, 0> at(tile, t); at.active()) {
                float earlier_4[4];
                TB_EACH(i, 4) {
                    earlier_4[i] = state_carry_0[i];
                }
                tb_write(at, TbArray<TB_AS_FP32, 32, 32, false>(memory_1_state_1_0), 0, earlier_4);
                float earlier_5[4];
                TB_EACH(i, 4) {
                    earlier_5[i] = state_carry_1[i];
                }
                tb_write(at, TbArray<TB_AS_FP32, 32, 32, false>(memory_2_state_1_0), 0, earlier_5);
            }
        }
        tb_barrier();
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 23
 * Cut: it has no rows, and the kernel before has
 * Tasks: 1, each a block of 256 threads
 * Cost: 1 FLOP, 16 B, an estimated 2.22 us
 */
TB_KERNEL(tb_evaluate_3_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        int64_t *const evaluate_round_0 = (int64_t *)(arena + 1084800); /* variable */
        TB_ONE_ELEMENT(f, 0) {
            const int64_t add_0 = (evaluate_round_0[0] + 1LL);
            evaluate_round_0[0] = add_0;
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 11-14
 * Cut: it begins the entry
 * Tasks: 9, each a block of 256 threads
 * Cost: 20.1 kFLOP, 40.2 kB, an estimated 3.29 us
 */
TB_KERNEL(tb_init_1_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 4) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 428800); /* variable */
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        {
            TB_BATCHES(batch, 4, 1, false, task * 1024, tb_least(task * 1024 + 1024, 3776)) {
                const int64_t run_seed_1 = run_seed_0[0];
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec random_0 = tb_random(run_seed_0[0], 0x377486a0u, 0LL, tb_splat(0), tb_splat(0.0f), tb_splat(f));
                    const TbVec fma_0 = tb_fma(random_0, tb_splat(0.26037782f), tb_splat(-0.13018891f));
                    cells_0[i] = fma_0;
                }
                batch.write(encoder_weight_0, cells_0);
            }
        }
    } else if (task < 7) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 428800); /* variable */
        float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
        float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
        {
            TB_BATCHES(batch, 4, 1, true, (task - 4) * 1024, tb_least((task - 4) * 1024 + 1024, 3072)) {
                const int64_t run_seed_1 = run_seed_0[0];
                TB_CELLS_OF(batch) cells_0;
                TB_CELLS_OF(batch) cells_1;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec iota_0 = tb_splat(f);
                    const TbVec random_0 = tb_random(run_seed_0[0], 0x89f490b6u, 0LL, tb_splat(0), tb_splat(0.0f), iota_0);
                    const TbVec fma_0 = tb_fma(random_0, tb_splat(0.35355338f), tb_splat(-0.17677669f));
                    const TbVec random_1 = tb_random(run_seed_0[0], 0x8ee0fcebu, 0LL, tb_splat(0), tb_splat(0.0f), iota_0);
                    const TbVec fma_1 = tb_fma(random_1, tb_splat(0.35355338f), tb_splat(-0.17677669f));
                    cells_0[i] = fma_0;
                    cells_1[i] = fma_1;
                }
                batch.write(memory_1_gates_weight_0, cells_0);
                batch.write(memory_2_gates_weight_0, cells_1);
            }
        }
    } else if (task < 8) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 428800); /* variable */
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        {
            TB_BATCHES(batch, 1, 1, false, 0, 96) {
                const int64_t run_seed_1 = run_seed_0[0];
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec random_0 = tb_random(run_seed_0[0], 0xa9ce69cdu, 0LL, tb_splat(0), tb_splat(0.0f), tb_splat(f));
                    const TbVec fma_0 = tb_fma(random_0, tb_splat(0.35355338f), tb_splat(-0.17677669f));
                    cells_0[i] = fma_0;
                }
                batch.write(actor_weight_0, cells_0);
            }
        }
    } else if (task < 9) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 428800); /* variable */
        float *const critic_weight_0 = (float *)(arena + 384); /* variable [1][32] */
        {
            TB_BATCHES(batch, 1, 1, false, 0, 32) {
                const int64_t run_seed_1 = run_seed_0[0];
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec random_0 = tb_random(run_seed_0[0], 0x96fb63e2u, 0LL, tb_splat(0), tb_splat(0.0f), tb_splat(f));
                    const TbVec fma_0 = tb_fma(random_0, tb_splat(0.35355338f), tb_splat(-0.17677669f));
                    cells_0[i] = fma_0;
                }
                batch.write(critic_weight_0, cells_0);
            }
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 23
 * Cut: it has rows, and the kernel before has none
 * Tasks: 128, each a block of 32 threads
 * Schedule: values=tiles axis=rows lanes=8 weights=streamed span=1 threads=32 tasks=128
 * Tiles: 128, each 8 rows by 1 steps of a rollout of 1024 by 1
 * A task's memory: 192 B shared, 0 B of workspace
 * Cost: 1.02 kFLOP, 119 kB, an estimated 2.43 us
 */
TB_KERNEL(tb_init_2_rollout, 32) {
    TB_KERNEL_BEGIN(32);
    enum { LANES = 8 };
    TB_TASK_MEMORY(192, 0, 0);
    char *const env_state_0 = (char *)(arena + 15616); /* variable [1024][56] */
    int64_t *const run_seed_0 = (int64_t *)(arena + 428800); /* variable */
    float *const rollout_running_0 = (float *)(arena + 424512); /* variable [1024] */
    float *const all_0 = (float *)(shared + 0); /* [1][LANES], permuted */
    float *const reset_0 = (float *)(shared + 64); /* [1][LANES], permuted */
    float *const last_reset_0 = (float *)(shared + 128); /* [1][LANES], permuted */
    float *const sub_0 = (float *)(shared + 0); /* [1][LANES], permuted */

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

#endif

#if TB_PLAN == 2 /* CUDA in fp32 with 64 KiB of shared memory */

/*
 * Spec lines: 17-18
 * Cut: it begins the entry
 * Tasks: 5, each a block of 256 threads
 * Cost: 0 FLOP, 85.2 kB, an estimated 5.81 us
 */
TB_KERNEL(tb_train_1_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        float *const encoder_weight_packed_0 = (float *)(arena + 1086208); /* [32][128] */
        tb_pack(encoder_weight_packed_0, encoder_weight_0, 0, 32, 118, 32, true);
    } else if (task < 2) {
        float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
        float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1102592); /* [96][32] */
        tb_pack(memory_1_gates_weight_packed_0, memory_1_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 3) {
        float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
        float *const memory_2_gates_weight_packed_0 = (float *)(arena + 1114880); /* [96][32] */
        tb_pack(memory_2_gates_weight_packed_0, memory_2_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 4) {
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        float *const actor_weight_packed_0 = (float *)(arena + 1127168); /* [16][32] */
        tb_pack(actor_weight_packed_0, actor_weight_0, 0, 3, 32, 3, true);
    } else if (task < 5) {
        float *const critic_weight_0 = (float *)(arena + 384); /* variable [1][32] */
        float *const critic_weight_packed_0 = (float *)(arena + 1129216); /* [16][32] */
        tb_pack(critic_weight_packed_0, critic_weight_0, 0, 1, 32, 1, true);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 23, 25
 * Cut: every tile reads the weights that the kernel before packs
 * Tasks: 128, each a block of 256 threads, divided among up to 64 ranks
 * Schedule: values=tiles axis=rows lanes=8 weights=streamed span=32 threads=256 tasks=128
 * Tiles: 128, each 8 rows by 32 steps of a rollout of 1024 by 32
 * A task's memory: 16.1 kB shared, 9.22 kB of workspace
 * Cost: 826 MFLOP, 21.3 MB, an estimated 216 us
 */
TB_KERNEL(tb_train_2_rollout, 256) {
    TB_KERNEL_BEGIN(256);
    enum { LANES = 8 };
    TB_TASK_MEMORY(16064, 18236160, 9216u);
    char *const env_state_0 = (char *)(arena + 15616); /* variable [1024][56] */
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
    float *const first_0 = (float *)(arena + 1131264); /* [1024][32] */
    float *const encoder_weight_packed_0 = (float *)(arena + 1086208); /* [32][128] */
    float *const obs_0 = (float *)(arena + 1262336); /* [1024][32][120], 118 features */
    float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1102592); /* [96][32] */
    float *const memory_2_gates_weight_packed_0 = (float *)(arena + 1114880); /* [96][32] */
    float *const actor_weight_packed_0 = (float *)(arena + 1127168); /* [16][32] */
    float *const critic_weight_packed_0 = (float *)(arena + 1129216); /* [16][32] */
    float *const critic_0 = (float *)(arena + 16990976); /* [1024][32][1] */
    float *const action_0 = (float *)(arena + 17122048); /* [1024][32] */
    float *const log_prob_0 = (float *)(arena + 17253120); /* [1024][32] */
    float *const terminated_0 = (float *)(arena + 17384192); /* [1024][32] */
    float *const truncated_0 = (float *)(arena + 17515264); /* [1024][32] */
    float *const field_0 = (float *)(arena + 17646336); /* [1024][32] */
    float *const next_value_0 = (float *)(arena + 17777408); /* [1024][32] */
    float *const memory_1_state_1_1 = (float *)(arena + 17908480); /* [1024][32] */
    float *const memory_2_state_1_1 = (float *)(arena + 18039552); /* [1024][32] */
    float *const all_length_parts_0 = (float *)(arena + 18170624); /* [128][16] */
    float *const all_waited_parts_0 = (float *)(arena + 18178816); /* [128][16] */
    float *const sum_parts_0 = (float *)(arena + 18187008); /* [128][16] */
    float *const all_length_parts_1 = (float *)(arena + 18195200); /* [128][16] */
    float *const all_total_parts_0 = (float *)(arena + 18203392); /* [128][16] */
    float *const all_ended_parts_0 = (float *)(arena + 18211584); /* [128][16] */
    float *const sum_parts_1 = (float *)(arena + 18219776); /* [128][16] */
    float *const all_value_parts_0 = (float *)(arena + 18227968); /* [128][16] */
    char *const env_state_near_0 = (char *)(shared + 14016);
    float *const all_length_0 = (float *)(shared + 14592); /* [1][LANES], permuted */
    float *const all_waited_0 = (float *)(shared + 14656); /* [1][LANES], permuted */
    float *const sum_0 = (float *)(shared + 14720); /* [1][LANES], permuted */
    float *const all_length_1 = (float *)(shared + 14784); /* [1][LANES], permuted */
    float *const all_total_0 = (float *)(shared + 14848); /* [1][LANES], permuted */
    float *const all_ended_0 = (float *)(shared + 14912); /* [1][LANES], permuted */
    float *const sum_1 = (float *)(shared + 14976); /* [1][LANES], permuted */
    float *const all_value_0 = (float *)(shared + 15040); /* [1][LANES], permuted */
    float *const rollout_running_1 = (float *)(shared + 0); /* [1][LANES], permuted */
    float *const memory_1_state_1_2 = (float *)(shared + 3776); /* [32][LANES], permuted */
    float *const memory_2_state_1_2 = (float *)(shared + 4800); /* [32][LANES], permuted */
    float *const rollout_episode_length_1 = (float *)(shared + 64); /* [1][LANES], permuted */
    float *const rollout_episode_low_length_1 = (float *)(shared + 128); /* [1][LANES], permuted */
    float *const rollout_latest_length_1 = (float *)(shared + 192); /* [1][LANES], permuted */
    float *const rollout_episode_return_1 = (float *)(shared + 256); /* [1][LANES], permuted */
    float *const rollout_episode_low_return_1 = (float *)(shared + 320); /* [1][LANES], permuted */
    float *const rollout_latest_return_1 = (float *)(shared + 384); /* [1][LANES], permuted */
    float *const running_carry_0 = (float *)(shared + 15104); /* [1][LANES], permuted */
    float *const running_carry_1 = (float *)(shared + 15168); /* [1][LANES], permuted */
    float *const where_carry_0 = (float *)(shared + 15232); /* [1][LANES], permuted */
    float *const latest_carry_0 = (float *)(shared + 15296); /* [1][LANES], permuted */
    float *const running_carry_2 = (float *)(shared + 15360); /* [1][LANES], permuted */
    float *const where_carry_1 = (float *)(shared + 15424); /* [1][LANES], permuted */
    float *const latest_carry_1 = (float *)(shared + 15488); /* [1][LANES], permuted */
    float *const state_carry_0 = (float *)(shared + 5824); /* [32][LANES], permuted */
    float *const state_carry_1 = (float *)(shared + 6848); /* [32][LANES], permuted */
    float *const first_1 = (float *)(shared + 15552); /* [1][LANES], permuted */
    float *const random_0 = (float *)(shared + 14464); /* [3][LANES], permuted */
    float *const obs_1 = (float *)(shared + 0); /* [118][LANES], permuted */
    float *const encoder_0 = (float *)(shared + 7872); /* [32][LANES], permuted */
    float *const memory_1_gates_0 = (float *)(shared + 0); /* [96][LANES], permuted */
    float *const last_state_0 = (float *)(shared + 8896); /* [32][LANES], permuted */
    float *const output_0 = (float *)(shared + 9920); /* [32][LANES], permuted */
    float *const state_0 = (float *)(shared + 10944); /* [32][LANES], permuted */
    float *const memory_2_gates_0 = (float *)(shared + 0); /* [96][LANES], permuted */
    float *const last_state_1 = (float *)(shared + 11968); /* [32][LANES], permuted */
    float *const output_1 = (float *)(shared + 7872); /* [32][LANES], permuted */
    float *const state_1 = (float *)(shared + 12992); /* [32][LANES], permuted */
    float *const actor_0 = (float *)(shared + 0); /* [3][LANES], permuted */
    float *const largest_0 = (float *)(shared + 256); /* [1][LANES], permuted */
    float *const sum_2 = (float *)(shared + 320); /* [1][LANES], permuted */
    float *const shifted_0 = (float *)(shared + 128); /* [3][LANES], permuted */
    float *const log_0 = (float *)(shared + 384); /* [1][LANES], permuted */
    float *const largest_1 = (float *)(shared + 448); /* [1][LANES], permuted */
    float *const sub_0 = (float *)(shared + 0); /* [3][LANES], permuted */
    float *const log_probs_0 = (float *)(shared + 256); /* [3][LANES], permuted */
    float *const largest_2 = (float *)(shared + 128); /* [1][LANES], permuted */
    float *const action_1 = (float *)(shared + 0); /* [1][LANES], permuted */
    float *const log_prob_1 = (float *)(shared + 64); /* [1][LANES], permuted */
    float *const running_0 = (float *)(shared + 15616); /* [1][LANES], permuted */
    float *const last_where_0 = (float *)(shared + 15680); /* [1][LANES], permuted */
    float *const length_0 = (float *)(shared + 15744); /* [1][LANES], permuted */
    float *const last_running_0 = (float *)(shared + 15808); /* [1][LANES], permuted */
    float *const last_where_1 = (float *)(shared + 15872); /* [1][LANES], permuted */
    float *const total_0 = (float *)(shared + 15936); /* [1][LANES], permuted */
    float *const used_0 = (float *)(shared + 7872); /* [1][LANES], permuted */
    float *const truncated_1 = (float *)(shared + 7936); /* [1][LANES], permuted */
    float *const field_1 = (float *)(shared + 8000); /* [1][LANES], permuted */
    float *const raw_0 = (float *)(shared + 0); /* [118][LANES], permuted */
    float *const encoder_1 = (float *)(shared + 7872); /* [32][LANES], permuted */
    float *const memory_1_gates_1 = (float *)(shared + 0); /* [96][LANES], permuted */
    float *const output_2 = (float *)(shared + 9920); /* [32][LANES], permuted */
    float *const memory_2_gates_1 = (float *)(shared + 0); /* [96][LANES], permuted */
    float *const output_3 = (float *)(shared + 7872); /* [32][LANES], permuted */
    float *const critic_1 = (float *)(shared + 0); /* [1][LANES], permuted */
    float *const ended_0 = (float *)(shared + 0); /* [1][LANES], permuted */
    float *const last_running_1 = (float *)(shared + 16000); /* [1][LANES], permuted */
    float *const critic_carry_0 = (float *)(shared + 0); /* [1][LANES], permuted */
    float *const next_value_1 = (float *)(shared + 64); /* [1][LANES], permuted */
    float *const value_0 = (float *)(workspace + 4096); /* [32][1][LANES], permuted */
    float *const critic_2 = (float *)(workspace + 5120); /* [32][1][LANES], permuted */
    float *const all_0 = (float *)(workspace + 0); /* [32][4][LANES], permuted */
    float *const cut_off_0 = (float *)(workspace + 6144); /* [32][1][LANES], permuted */
    float *const terminated_1 = (float *)(workspace + 7168); /* [32][1][LANES], permuted */
    float *const ended_1 = (float *)(workspace + 8192); /* [32][1][LANES], permuted */

    TB_ROLLED
    for (int first = task * 1, tiles = 1, nth = 0; nth < tiles; nth++) {
        const int index = first + nth;
        const TbTile tile = tb_row_tile(LANES, THREADS, index * LANES, 1024, nth == 0);
        const int start = 0;
        tb_copy_environments(tile, env_state_near_0, tb_env_of_lane(env_state_0, tile.first));
        tb_barrier();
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
        tb_read(tile, memory_1_state_1_2, memory_1_state_1_0, TB_NONE, 32, 32, 0, 1);
        tb_read(tile, memory_2_state_1_2, memory_2_state_1_0, TB_NONE, 32, 32, 0, 1);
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
                const TbVec first_2 = 1.0f - TB_CELL(running_carry_0, 0);
                TB_CELL(value_0_t, 0) = tb_splat(0.0f);
                TB_CELL(first_1, 0) = first_2;
            }
            TB_CELLS(f, 3) {
                const TbVec row_0 = tb_count_from(tile.first + r);
                const TbVec random_1 = tb_random(run_seed_0[0], 0x5f82e3b7u, run_iteration_0[0] * 32, tb_splat(t), row_0, tb_splat(f));
                TB_CELL(random_0, f) = random_1;
            }
            tb_barrier();
            tb_observe(tile, obs_1, env_state_near_0, TB_NONE, (int64_t *)(arena + 1086144), run_iteration_0[0] * 32 + t);
            tb_write(tile, first_0, first_1, 1, 1, t, 32);
            tb_barrier();
            tb_matmul(tile, encoder_0, obs_1, encoder_weight_packed_0, 1, 118, 32, TB_IN_PLACE);
            tb_write(tile, obs_0, obs_1, 118, 120, t, 32);
            tb_barrier();
            tb_matmul(tile, memory_1_gates_0, encoder_0, memory_1_gates_weight_packed_0, 1, 32, 96, TB_IN_PLACE);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec hidden_0 = TB_CELL(memory_1_gates_0, f);
                const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                const TbVec memory_0 = tb_where(TB_CELL(first_1, 0), tb_splat(0.0f), TB_CELL(state_carry_0, f));
                const TbVec gap_0 = candidate_0 - memory_0;
                const TbVec state_2 = tb_fma(tb_sigmoid(TB_CELL(memory_1_gates_0, 32 + f)), gap_0, memory_0);
                const TbVec encoder_2 = TB_CELL(encoder_0, f);
                const TbVec gap_1 = state_2 - encoder_2;
                const TbVec output_4 = tb_fma(tb_sigmoid(TB_CELL(memory_1_gates_0, 64 + f)), gap_1, encoder_2);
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
                const TbVec memory_0 = tb_where(TB_CELL(first_1, 0), tb_splat(0.0f), TB_CELL(state_carry_1, f));
                const TbVec gap_0 = candidate_0 - memory_0;
                const TbVec state_2 = tb_fma(tb_sigmoid(TB_CELL(memory_2_gates_0, 32 + f)), gap_0, memory_0);
                const TbVec output_4 = TB_CELL(output_0, f);
                const TbVec gap_1 = state_2 - output_4;
                const TbVec output_5 = tb_fma(tb_sigmoid(TB_CELL(memory_2_gates_0, 64 + f)), gap_1, output_4);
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
                TB_CELL(action_1, 0) = action_2;
            }
            tb_barrier();
            tb_step(tile, all_0_t, env_state_near_0, action_1, (int64_t *)(arena + 1086144), run_seed_0[0], 0xa61c9b54u, run_iteration_0[0] * 32 + t);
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
                TB_CELL(terminated_1_t, 0) = terminated_2;
                TB_CELL(truncated_1, 0) = truncated_2;
                TB_CELL(field_1, 0) = field_2;
                TB_CELL(ended_1_t, 0) = ended_2;
                TB_CELL(running_carry_1, 0) = running_1;
                TB_CELL(where_carry_0, 0) = where_0;
                TB_CELL(latest_carry_0, 0) = latest_0;
                TB_CELL(running_carry_2, 0) = running_2;
                TB_CELL(where_carry_1, 0) = where_1;
                TB_CELL(latest_carry_1, 0) = latest_1;
            }
            tb_write(tile, log_prob_0, log_prob_1, 1, 1, t, 32);
            tb_barrier();
            const bool any_cut_off_0_t = tb_any(tile, cut_off_0_t);
            if (any_cut_off_0_t) {
                tb_observe(tile, raw_0, env_state_near_0, used_0, (int64_t *)(arena + 1086144), run_iteration_0[0] * 32 + t);
            }
            tb_write(tile, terminated_0, terminated_1_t, 1, 1, t, 32);
            tb_write(tile, truncated_0, truncated_1, 1, 1, t, 32);
            tb_write(tile, field_0, field_1, 1, 1, t, 32);
            tb_barrier();
            if (any_cut_off_0_t) {
                tb_matmul(tile, encoder_1, raw_0, encoder_weight_packed_0, 1, 118, 32, TB_IN_PLACE);
                tb_barrier();
                tb_matmul(tile, memory_1_gates_1, encoder_1, memory_1_gates_weight_packed_0, 1, 32, 96, TB_IN_PLACE);
                tb_barrier();
                TB_CELLS(f, 32) {
                    const TbVec hidden_0 = TB_CELL(memory_1_gates_1, f);
                    const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                    const TbVec state_2 = TB_CELL(state_0, f);
                    const TbVec gap_0 = candidate_0 - state_2;
                    const TbVec state_3 = tb_fma(tb_sigmoid(TB_CELL(memory_1_gates_1, 32 + f)), gap_0, state_2);
                    const TbVec encoder_2 = TB_CELL(encoder_1, f);
                    const TbVec gap_1 = state_3 - encoder_2;
                    const TbVec output_4 = tb_fma(tb_sigmoid(TB_CELL(memory_1_gates_1, 64 + f)), gap_1, encoder_2);
                    TB_CELL(output_2, f) = output_4;
                }
                tb_barrier();
                tb_matmul(tile, memory_2_gates_1, output_2, memory_2_gates_weight_packed_0, 1, 32, 96, TB_IN_PLACE);
                tb_barrier();
                TB_CELLS(f, 32) {
                    const TbVec hidden_0 = TB_CELL(memory_2_gates_1, f);
                    const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                    const TbVec state_2 = TB_CELL(state_1, f);
                    const TbVec gap_0 = candidate_0 - state_2;
                    const TbVec state_3 = tb_fma(tb_sigmoid(TB_CELL(memory_2_gates_1, 32 + f)), gap_0, state_2);
                    const TbVec output_4 = TB_CELL(output_2, f);
                    const TbVec gap_1 = state_3 - output_4;
                    const TbVec output_5 = tb_fma(tb_sigmoid(TB_CELL(memory_2_gates_1, 64 + f)), gap_1, output_4);
                    TB_CELL(output_3, f) = output_5;
                }
                tb_barrier();
                tb_matmul(tile, critic_1, output_3, critic_weight_packed_0, 1, 32, 1, TB_IN_PLACE);
                tb_barrier();
                TB_CELLS(f, 1) {
                    const TbVec value_1 = tb_where(TB_CELL(cut_off_0_t, 0), TB_CELL(critic_1, 0), tb_splat(0));
                    TB_CELL(value_0_t, 0) = value_1;
                }
                tb_barrier();
            }
            tb_reset(tile, ended_0, env_state_near_0, ended_1_t, run_seed_0[0], 0x4a61ee8bu, run_iteration_0[0] * 32 + t);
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
            TB_CELLS(f, 1) {
                const TbVec where_0 = tb_where(TB_CELL(cut_off_0_t, 0), TB_CELL(value_0_t, 0), TB_CELL(critic_carry_0, 0));
                const TbVec next_value_2 = tb_where(TB_CELL(terminated_1_t, 0), tb_splat(0.0f), where_0);
                const TbVec ended_2 = TB_CELL(ended_1_t, 0);
                const TbVec all_1 = TB_CELL(all_0_t, 3);
                const TbVec critic_3 = TB_CELL(critic_2_t, 0);
                TB_CELL(all_ended_0, 0) += ended_2;
                TB_CELL(sum_1, 0) += all_1;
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
        tb_write(tile, memory_1_state_1_1, memory_1_state_1_2, 32, 32, 0, 1);
        tb_write(tile, memory_2_state_1_1, memory_2_state_1_2, 32, 32, 0, 1);
        tb_write(tile, memory_1_state_1_0, last_state_0, 32, 32, 0, 1);
        tb_write(tile, memory_2_state_1_0, last_state_1, 32, 32, 0, 1);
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
        tb_copy_environments(tile, tb_env_of_lane(env_state_0, tile.first), env_state_near_0);
        tb_barrier();
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 23, 25
 * Cut: ranks exchange its results
 * Tasks: 8, each a block of 256 threads, run by each of up to 64 ranks
 * Cost: 16 FLOP, 65.6 kB, an estimated 2.28 us
 */
TB_KERNEL(tb_train_2_subtotals_64, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        float *const all_ended_parts_0 = (float *)(arena + 18211584); /* [128][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [8] */
        tb_partial_sum(message_0 + 0, all_ended_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 2) {
        float *const sum_parts_0 = (float *)(arena + 18219776); /* [128][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [8] */
        tb_partial_sum(message_0 + 1, sum_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 3) {
        float *const all_value_parts_0 = (float *)(arena + 18227968); /* [128][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [8] */
        tb_partial_sum(message_0 + 2, all_value_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 4) {
        float *const sum_parts_0 = (float *)(arena + 18187008); /* [128][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [8] */
        tb_partial_sum(message_0 + 3, sum_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 5) {
        float *const all_length_parts_0 = (float *)(arena + 18195200); /* [128][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [8] */
        tb_partial_sum(message_0 + 4, all_length_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 6) {
        float *const all_total_parts_0 = (float *)(arena + 18203392); /* [128][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [8] */
        tb_partial_sum(message_0 + 5, all_total_parts_0, 0, 1, 128, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 7) {
        float *const all_length_parts_0 = (float *)(arena + 18170624); /* [128][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [8] */
        tb_partial_sum(message_0 + 6, all_length_parts_0, 0, 1, 128, 16, TB_LARGEST, loops.rank, loops.ranks);
    } else if (task < 8) {
        float *const all_waited_parts_0 = (float *)(arena + 18178816); /* [128][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [8] */
        tb_partial_sum(message_0 + 7, all_waited_parts_0, 0, 1, 128, 16, TB_LARGEST, loops.rank, loops.ranks);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 23, 25
 * Cut: it combines results over all the rows of the kernel before
 * Tasks: 13, each a block of 256 threads
 * Cost: 1.05 kFLOP, 180 kB, an estimated 5.81 us
 */
TB_KERNEL(tb_train_3_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    TB_TASK_MEMORY(96, 0, 0);
    if (task < 1) {
        float *const metric_policy_loss_0 = (float *)(arena + 1085632); /* variable */
        float *const metric_value_loss_0 = (float *)(arena + 1085696); /* variable */
        float *const metric_entropy_0 = (float *)(arena + 1085184); /* variable */
        float *const metric_approx_kl_0 = (float *)(arena + 1085056); /* variable */
        float *const metric_clip_fraction_0 = (float *)(arena + 1085120); /* variable */
        float *const metric_explained_variance_0 = (float *)(arena + 1085376); /* variable */
        float *const metric_learning_rate_0 = (float *)(arena + 1085440); /* variable */
        float *const non_finite_1_0 = (float *)(arena + 1085760); /* variable */
        TB_ONE_ELEMENT(f, 0) {
            metric_policy_loss_0[0] = tb_splat(0.0f);
            metric_value_loss_0[0] = tb_splat(0.0f);
            metric_entropy_0[0] = tb_splat(0.0f);
            metric_approx_kl_0[0] = tb_splat(0.0f);
            metric_clip_fraction_0[0] = tb_splat(0.0f);
            metric_explained_variance_0[0] = tb_splat(0.0f);
            metric_learning_rate_0[0] = tb_splat(0.0f);
            non_finite_1_0[0] = tb_splat(0.0f);
        }
    } else if (task < 2) {
        float *const all_ended_parts_0 = (float *)(arena + 18211584); /* [128][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [8] */
        float *const all_ended_0 = (float *)(shared + 0);
        float *const sum_parts_0 = (float *)(arena + 18219776); /* [128][16] */
        float *const sum_0 = (float *)(shared + 16);
        float *const metric_episodes_0 = (float *)(arena + 1085312); /* variable */
        float *const metric_env_score_0 = (float *)(arena + 1085248); /* variable */
        float *const count_env_score_0 = (float *)(arena + 1084992); /* variable */
        if (tb_is_warp(0)) tb_combine_ranks(all_ended_0, all_ended_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 0, loops.ranks, 64);
        if (tb_is_warp(1)) tb_combine_ranks(sum_0, sum_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 1, loops.ranks, 64);
        tb_barrier();
        TB_ONE_ELEMENT(f, 2) {
            const TbVec add_0 = 0.0f + tb_splat(all_ended_0[0]);
            metric_episodes_0[0] = add_0;
        }
        TB_ONE_ELEMENT(f, 3) {
            const TbVec where_0 = tb_where(tb_splat(all_ended_0[0]), tb_splat(sum_0[0]), tb_splat(0.0f));
            const TbVec add_0 = 0.0f + where_0;
            metric_env_score_0[0] = add_0;
        }
        TB_ONE_ELEMENT(f, 4) {
            const TbVec add_0 = 0.0f + tb_splat(all_ended_0[0]);
            count_env_score_0[0] = add_0;
        }
    } else if (task < 3) {
        float *const all_value_parts_0 = (float *)(arena + 18227968); /* [128][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [8] */
        float *const all_value_0 = (float *)(shared + 0);
        float *const usual_value_0 = (float *)(arena + 1086272);
        if (tb_is_warp(0)) tb_combine_ranks(all_value_0, all_value_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 2, loops.ranks, 64);
        tb_barrier();
        TB_ONE_ELEMENT(f, 1) {
            const TbVec usual_value_1 = tb_splat(all_value_0[0]) / 32768.0f;
            usual_value_0[0] = usual_value_1;
        }
    } else if (task < 4) {
        float *const all_length_parts_0 = (float *)(arena + 18170624); /* [128][16] */
        float *const message_0 = (float *)(arena + 1086208); /* [8] */
        float *const all_length_0 = (float *)(shared + 0);
        float *const all_waited_parts_0 = (float *)(arena + 18178816); /* [128][16] */
        float *const all_waited_0 = (float *)(shared + 16);
        float *const sum_parts_0 = (float *)(arena + 18187008); /* [128][16] */
        float *const sum_0 = (float *)(shared + 32);
        float *const all_length_parts_1 = (float *)(arena + 18195200); /* [128][16] */
        float *const all_length_1 = (float *)(shared + 48);
        float *const all_total_parts_0 = (float *)(arena + 18203392); /* [128][16] */
        float *const all_total_0 = (float *)(shared + 64);
        float *const rollout_longest_0 = (float *)(arena + 424448); /* variable */
        float *const where_0 = (float *)(shared + 80);
        float *const metric_mean_length_0 = (float *)(arena + 1085504); /* variable */
        float *const metric_mean_return_0 = (float *)(arena + 1085568); /* variable */
        if (tb_is_warp(0)) tb_combine_ranks(all_length_0, all_length_parts_0, 0, 1, 128, 16, TB_LARGEST, message_0 + 6, loops.ranks, 64);
        if (tb_is_warp(1)) tb_combine_ranks(all_waited_0, all_waited_parts_0, 0, 1, 128, 16, TB_LARGEST, message_0 + 7, loops.ranks, 64);
        if (tb_is_warp(2)) tb_combine_ranks(sum_0, sum_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 3, loops.ranks, 64);
        if (tb_is_warp(3)) tb_combine_ranks(all_length_1, all_length_parts_1, 0, 1, 128, 16, TB_SUM, message_0 + 4, loops.ranks, 64);
        if (tb_is_warp(4)) tb_combine_ranks(all_total_0, all_total_parts_0, 0, 1, 128, 16, TB_SUM, message_0 + 5, loops.ranks, 64);
        tb_barrier();
        TB_ONE_ELEMENT(f, 5) {
            const TbVec rollout_longest_1 = tb_splat(rollout_longest_0[0]);
            const TbVec where_1 = tb_where(tb_eq(rollout_longest_1, rollout_longest_1), tb_max(rollout_longest_1, tb_splat(all_length_0[0])), rollout_longest_1);
            where_0[0] = where_1;
        }
        TB_ONE_ELEMENT(f, 6) {
            const TbVec rollout_longest_1 = tb_splat(rollout_longest_0[0]);
            const TbVec where_1 = tb_where(tb_eq(rollout_longest_1, rollout_longest_1), tb_max(rollout_longest_1, tb_splat(all_length_0[0])), rollout_longest_1);
            const TbVec finished_0 = tb_where(tb_le(tb_splat(all_waited_0[0]), 2.0f * where_1), tb_splat(sum_0[0]), tb_splat(TB_NAN));
            const TbVec add_0 = 0.0f + (tb_splat(all_length_1[0]) / finished_0);
            metric_mean_length_0[0] = add_0;
        }
        TB_ONE_ELEMENT(f, 7) {
            const TbVec rollout_longest_1 = tb_splat(rollout_longest_0[0]);
            const TbVec where_1 = tb_where(tb_eq(rollout_longest_1, rollout_longest_1), tb_max(rollout_longest_1, tb_splat(all_length_0[0])), rollout_longest_1);
            const TbVec finished_0 = tb_where(tb_le(tb_splat(all_waited_0[0]), 2.0f * where_1), tb_splat(sum_0[0]), tb_splat(TB_NAN));
            const TbVec add_0 = 0.0f + (tb_splat(all_total_0[0]) / finished_0);
            metric_mean_return_0[0] = add_0;
        }
        tb_barrier();
        TB_ONE_ELEMENT(f, 8) {
            const TbVec where_1 = tb_splat(where_0[0]);
            rollout_longest_0[0] = where_1;
        }
    } else if (task < 5) {
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        float *const encoder_weight_packed_0 = (float *)(arena + 1086336); /* [32][128] */
        tb_pack(encoder_weight_packed_0, encoder_weight_0, 0, 32, 118, 32, true);
    } else if (task < 6) {
        float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
        float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1102720); /* [96][32] */
        tb_pack(memory_1_gates_weight_packed_0, memory_1_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 7) {
        float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
        float *const memory_2_gates_weight_packed_0 = (float *)(arena + 1115008); /* [96][32] */
        tb_pack(memory_2_gates_weight_packed_0, memory_2_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 8) {
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        float *const actor_weight_packed_0 = (float *)(arena + 1127296); /* [16][32] */
        tb_pack(actor_weight_packed_0, actor_weight_0, 0, 3, 32, 3, true);
    } else if (task < 9) {
        float *const critic_weight_0 = (float *)(arena + 384); /* variable [1][32] */
        float *const critic_weight_packed_0 = (float *)(arena + 18236160); /* [16][32] */
        tb_pack(critic_weight_packed_0, critic_weight_0, 0, 1, 32, 1, true);
    } else if (task < 10) {
        float *const critic_weight_0 = (float *)(arena + 384); /* variable [1][32] */
        float *const critic_weight_packed_0 = (float *)(arena + 18238208); /* [32][16] */
        tb_pack(critic_weight_packed_0, critic_weight_0, 0, 32, 1, 32, false);
    } else if (task < 11) {
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        float *const actor_weight_packed_0 = (float *)(arena + 18240256); /* [32][16] */
        tb_pack(actor_weight_packed_0, actor_weight_0, 0, 32, 3, 32, false);
    } else if (task < 12) {
        float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
        float *const memory_2_gates_weight_packed_0 = (float *)(arena + 18242304); /* [32][96] */
        tb_pack(memory_2_gates_weight_packed_0, memory_2_gates_weight_0, 0, 32, 96, 32, false);
    } else if (task < 13) {
        float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
        float *const memory_1_gates_weight_packed_0 = (float *)(arena + 18254592); /* [32][96] */
        tb_pack(memory_1_gates_weight_packed_0, memory_1_gates_weight_0, 0, 32, 96, 32, false);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 25
 * Cut: it begins the loop of line 25
 * Tasks: 256, each a block of 128 threads, divided among up to 64 ranks
 * Schedule: values=tiles axis=time lanes=16 weights=streamed rematerialise=0 threads=128 tasks=256
 * Tiles: 512, each a segment in chunks of 16 steps of a minibatch of 512 by 32
 * A task's memory: 47.2 kB shared, 0 B of workspace
 * Cost: 1.22 GFLOP, 19 MB, an estimated 129 us
 */
TB_KERNEL(tb_train_4_minibatch, 128) {
    TB_KERNEL_BEGIN(128);
    enum { LANES = 16 };
    TB_TASK_MEMORY(47168, 0, 0);
    float *const setting_gamma_0 = (float *)(arena + 428992); /* variable */
    float *const setting_lambda_0 = (float *)(arena + 429056); /* variable */
    float *const setting_clip_0 = (float *)(arena + 428864); /* variable */
    float *const setting_value_coef_0 = (float *)(arena + 429376); /* variable */
    float *const setting_entropy_coef_0 = (float *)(arena + 428928); /* variable */
    int64_t *const run_seed_0 = (int64_t *)(arena + 428800); /* variable */
    int64_t *const run_iteration_0 = (int64_t *)(arena + 428608); /* variable */
    float *const memory_1_state_1_0 = (float *)(arena + 17908480); /* [1024][32] */
    float *const memory_2_state_1_0 = (float *)(arena + 18039552); /* [1024][32] */
    float *const first_0 = (float *)(arena + 1131264); /* [1024][32] */
    float *const obs_0 = (float *)(arena + 1262336); /* [1024][32][120], 118 features */
    float *const encoder_weight_packed_0 = (float *)(arena + 1086336); /* [32][128] */
    float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1102720); /* [96][32] */
    float *const memory_2_gates_weight_packed_0 = (float *)(arena + 1115008); /* [96][32] */
    float *const action_0 = (float *)(arena + 17122048); /* [1024][32] */
    float *const log_prob_0 = (float *)(arena + 17253120); /* [1024][32] */
    float *const terminated_0 = (float *)(arena + 17384192); /* [1024][32] */
    float *const truncated_0 = (float *)(arena + 17515264); /* [1024][32] */
    float *const field_0 = (float *)(arena + 17646336); /* [1024][32] */
    float *const next_value_0 = (float *)(arena + 17777408); /* [1024][32] */
    float *const critic_0 = (float *)(arena + 16990976); /* [1024][32][1] */
    float *const actor_weight_packed_0 = (float *)(arena + 1127296); /* [16][32] */
    float *const critic_weight_packed_0 = (float *)(arena + 18236160); /* [16][32] */
    float *const usual_value_0 = (float *)(arena + 1086272);
    float *const setting_value_clip_0 = (float *)(arena + 429312); /* variable */
    float *const critic_weight_packed_1 = (float *)(arena + 18238208); /* [32][16] */
    float *const d_critic_weight_parts_0 = (float *)(arena + 18170624); /* [256][32] */
    float *const actor_weight_packed_1 = (float *)(arena + 18240256); /* [32][16] */
    float *const d_actor_weight_parts_0 = (float *)(arena + 18266880); /* [256][96] */
    float *const memory_2_gates_weight_packed_1 = (float *)(arena + 18242304); /* [32][96] */
    float *const d_memory_2_gates_weight_parts_0 = (float *)(arena + 18365184); /* [256][3072] */
    float *const memory_1_gates_weight_packed_1 = (float *)(arena + 18254592); /* [32][96] */
    float *const d_memory_1_gates_weight_parts_0 = (float *)(arena + 21510912); /* [256][3072] */
    float *const d_encoder_weight_parts_0 = (float *)(arena + 24656640); /* [256][3776] */
    float *const summed_parts_0 = (float *)(arena + 18203392); /* [256][16] */
    float *const summed_parts_1 = (float *)(arena + 18219776); /* [256][16] */
    float *const summed_parts_2 = (float *)(arena + 28523264); /* [256][16] */
    float *const all_advantage_parts_0 = (float *)(arena + 28539648); /* [256][16] */
    float *const all_gain_parts_0 = (float *)(arena + 28556032); /* [256][16] */
    float *const all_miss_parts_0 = (float *)(arena + 28572416); /* [256][16] */
    float *const summed_parts_3 = (float *)(arena + 28588800); /* [256][16] */
    float *const summed_parts_4 = (float *)(arena + 28605184); /* [256][16] */
    float *const summed_parts_5 = (float *)(arena + 28621568); /* [256][16] */
    float *const summed_0 = (float *)(shared + 45952); /* [1][LANES], permuted */
    float *const summed_1 = (float *)(shared + 46016); /* [1][LANES], permuted */
    float *const summed_2 = (float *)(shared + 46080); /* [1][LANES], permuted */
    float *const all_advantage_0 = (float *)(shared + 46144); /* [1][LANES], permuted */
    float *const all_gain_0 = (float *)(shared + 46208); /* [1][LANES], permuted */
    float *const all_miss_0 = (float *)(shared + 46272); /* [1][LANES], permuted */
    float *const summed_3 = (float *)(shared + 46336); /* [1][LANES], permuted */
    float *const summed_4 = (float *)(shared + 46400); /* [1][LANES], permuted */
    float *const summed_5 = (float *)(shared + 46464); /* [1][LANES], permuted */
    float *const squares_0 = (float *)(shared + 6144); /* [1][LANES], permuted */
    float *const mul_0 = (float *)(shared + 46528); /* [1][LANES], permuted */
    float *const d_all_miss_0 = (float *)(shared + 46592); /* [1][LANES], permuted */
    float *const sub_0 = (float *)(shared + 46656); /* [1][LANES], permuted */
    float *const add_0 = (float *)(shared + 46720); /* [1][LANES], permuted */
    float *const d_sum_0 = (float *)(shared + 46784); /* [1][LANES], permuted */
    float *const const_0 = (float *)(shared + 0); /* [32][LANES], permuted */
    float *const shuffle_0 = (float *)(shared + 46848); /* [1][LANES], permuted */
    float *const memory_1_state_1_1 = (float *)(shared + 2048); /* [32][LANES], permuted */
    float *const memory_2_state_1_1 = (float *)(shared + 4096); /* [32][LANES], permuted */
    float *const known_carries_0 = (float *)(shared + 46976);
    float *const critic_carries_0 = (float *)(shared + 47040);
    float *const advantage_carries_0 = (float *)(shared + 47104);
    float *const d_earlier_carries_0 = (float *)(shared + 44416);
    float *const d_earlier_carries_1 = (float *)(shared + 44800);
    float *const state_carries_0 = (float *)(shared + 45184);
    float *const state_carries_1 = (float *)(shared + 45568);
    float *const first_1 = (float *)(shared + 17792); /* [1][LANES], permuted */
    float *const obs_1 = (float *)(shared + 0); /* [118][LANES], permuted */
    float *const encoder_0 = (float *)(shared + 7552); /* [32][LANES], permuted */
    float *const memory_1_gates_0 = (float *)(shared + 0); /* [96][LANES], permuted */
    float *const sigmoid_0 = (float *)(shared + 9600); /* [32][LANES], permuted */
    float *const candidate_0 = (float *)(shared + 11648); /* [32][LANES], permuted */
    float *const earlier_0 = (float *)(shared + 13696); /* [32][LANES], permuted */
    float *const output_0 = (float *)(shared + 15744); /* [32][LANES], permuted */
    float *const memory_2_gates_0 = (float *)(shared + 0); /* [96][LANES], permuted */
    float *const sigmoid_1 = (float *)(shared + 6144); /* [32][LANES], permuted */
    float *const candidate_1 = (float *)(shared + 8192); /* [32][LANES], permuted */
    float *const earlier_1 = (float *)(shared + 0); /* [32][LANES], permuted */
    float *const first_2 = (float *)(shared + 46912); /* [1][LANES], permuted */
    float *const obs_2 = (float *)(shared + 0); /* [118][LANES], permuted */
    float *const action_1 = (float *)(shared + 34176); /* [1][LANES], permuted */
    float *const log_prob_1 = (float *)(shared + 34240); /* [1][LANES], permuted */
    float *const terminated_1 = (float *)(shared + 34304); /* [1][LANES], permuted */
    float *const truncated_1 = (float *)(shared + 34368); /* [1][LANES], permuted */
    float *const reward_0 = (float *)(shared + 34432); /* [1][LANES], permuted */
    float *const next_value_1 = (float *)(shared + 34496); /* [1][LANES], permuted */
    float *const value_0 = (float *)(shared + 34560); /* [1][LANES], permuted */
    float *const encoder_1 = (float *)(shared + 25984); /* [32][LANES], permuted */
    float *const known_0 = (float *)(shared + 13696); /* [1][LANES], permuted */
    float *const memory_1_gates_1 = (float *)(shared + 7552); /* [96][LANES], permuted */
    float *const later_0 = (float *)(shared + 34624); /* [1][LANES], permuted */
    float *const sigmoid_2 = (float *)(shared + 13696); /* [32][LANES], permuted */
    float *const candidate_2 = (float *)(shared + 15744); /* [32][LANES], permuted */
    float *const earlier_2 = (float *)(shared + 28032); /* [32][LANES], permuted */
    float *const output_1 = (float *)(shared + 30080); /* [32][LANES], permuted */
    float *const memory_2_gates_1 = (float *)(shared + 13696); /* [96][LANES], permuted */
    float *const sigmoid_3 = (float *)(shared + 19840); /* [32][LANES], permuted */
    float *const candidate_3 = (float *)(shared + 21888); /* [32][LANES], permuted */
    float *const earlier_3 = (float *)(shared + 32128); /* [32][LANES], permuted */
    float *const output_2 = (float *)(shared + 23936); /* [32][LANES], permuted */
    float *const actor_0 = (float *)(shared + 19840); /* [3][LANES], permuted */
    float *const critic_1 = (float *)(shared + 20224); /* [1][LANES], permuted */
    float *const largest_0 = (float *)(shared + 20288); /* [1][LANES], permuted */
    float *const later_1 = (float *)(shared + 20352); /* [1][LANES], permuted */
    float *const sum_0 = (float *)(shared + 23040); /* [1][LANES], permuted */
    float *const shifted_0 = (float *)(shared + 20032); /* [3][LANES], permuted */
    float *const exp_0 = (float *)(shared + 21888); /* [3][LANES], permuted */
    float *const surprise_0 = (float *)(shared + 20416); /* [1][LANES], permuted */
    float *const ended_0 = (float *)(shared + 20480); /* [1][LANES], permuted */
    float *const log_0 = (float *)(shared + 19840); /* [1][LANES], permuted */
    float *const later_2 = (float *)(shared + 19904); /* [1][LANES], permuted */
    float *const found_0 = (float *)(shared + 22848); /* [1][LANES], permuted */
    float *const hit_0 = (float *)(shared + 22080); /* [3][LANES], permuted */
    float *const advantage_0 = (float *)(shared + 22912); /* [1][LANES], permuted */
    float *const d_value_0 = (float *)(shared + 22976); /* [1][LANES], permuted */
    float *const sum_1 = (float *)(shared + 23104); /* [1][LANES], permuted */
    float *const where_0 = (float *)(shared + 22272); /* [3][LANES], permuted */
    float *const probability_0 = (float *)(shared + 22464); /* [3][LANES], permuted */
    float *const lt_0 = (float *)(shared + 22656); /* [3][LANES], permuted */
    float *const d_log_ratio_0 = (float *)(shared + 23168); /* [1][LANES], permuted */
    float *const d_output_0 = (float *)(shared + 19840); /* [32][LANES], permuted */
    float *const d_log_0 = (float *)(shared + 23104); /* [1][LANES], permuted */
    float *const d_log_probs_0 = (float *)(shared + 22848); /* [3][LANES], permuted */
    float *const d_sum_1 = (float *)(shared + 22080); /* [1][LANES], permuted */
    float *const d_shifted_0 = (float *)(shared + 34176); /* [3][LANES], permuted */
    float *const d_output_1 = (float *)(shared + 21888); /* [32][LANES], permuted */
    float *const d_gap_0 = (float *)(shared + 34176); /* [32][LANES], permuted */
    float *const sigmoid_4 = (float *)(shared + 36224); /* [32][LANES], permuted */
    float *const d_output_2 = (float *)(shared + 38272); /* [32][LANES], permuted */
    float *const sigmoid_5 = (float *)(shared + 40320); /* [32][LANES], permuted */
    float *const d_state_0 = (float *)(shared + 42368); /* [32][LANES], permuted */
    float *const d_memory_2_gates_0 = (float *)(shared + 19840); /* [96][LANES], permuted */
    float *const d_output_3 = (float *)(shared + 13696); /* [32][LANES], permuted */
    float *const d_gap_1 = (float *)(shared + 19840); /* [32][LANES], permuted */
    float *const sigmoid_6 = (float *)(shared + 21888); /* [32][LANES], permuted */
    float *const d_output_4 = (float *)(shared + 23936); /* [32][LANES], permuted */
    float *const sigmoid_7 = (float *)(shared + 30080); /* [32][LANES], permuted */
    float *const d_state_1 = (float *)(shared + 32128); /* [32][LANES], permuted */
    float *const d_memory_1_gates_0 = (float *)(shared + 13696); /* [96][LANES], permuted */
    float *const d_encoder_0 = (float *)(shared + 7552); /* [32][LANES], permuted */
    float *const d_encoder_1 = (float *)(shared + 9600); /* [32][LANES], permuted */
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
    for (int first = task * 2, tiles = 2, nth = 0; nth < tiles; nth++) {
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
        TB_CELLS(f, 32) {
            TB_CELL(const_0, f) = tb_splat(0.0f);
        }
        tb_shuffle(tile, shuffle_0, TB_NONE, run_seed_0[0], 0x5937a6e4u, run_iteration_0[0], (int64_t)loops.index[0], 8, 16, 1, 1, tb_seating(1, 1, 0, 1, 1), 1, 1, 0, TB_SAMPLE_INDEX);
        tb_barrier();
        tb_read(tile, memory_1_state_1_1, memory_1_state_1_0, shuffle_0, 32, 32, 0, 1);
        tb_read(tile, memory_2_state_1_1, memory_2_state_1_0, shuffle_0, 32, 32, 0, 1);
        tb_first_lanes(tile, known_carries_0 + 2, squares_0, 1);
        tb_first_lanes(tile, critic_carries_0 + 2, squares_0, 1);
        tb_first_lanes(tile, advantage_carries_0 + 2, squares_0, 1);
        tb_first_lanes(tile, d_earlier_carries_0 + 64, const_0, 32);
        tb_first_lanes(tile, d_earlier_carries_1 + 64, const_0, 32);
        tb_barrier();
        tb_first_lanes(tile, state_carries_0 + 0, memory_1_state_1_1, 32);
        tb_first_lanes(tile, state_carries_1 + 0, memory_2_state_1_1, 32);
        tb_barrier();
        TB_ROLLED
        for (int t = start; t < start + 16; t += 16) {
            tb_read(tile, first_1, first_0, shuffle_0, 1, 1, t, 32);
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
                    TB_READ_QUAD(steps_2, first_1, 0, false);
                    TbQuad carry_0_steps;
                    TB_IN_ORDER(i, 4, 1, 1) {
                        const TbVec earlier_4 = carry_0;
                        const TbVec memory_0 = tb_where(steps_2[i], tb_splat(0.0f), earlier_4);
                        const TbVec gap_0 = steps_1[i] - memory_0;
                        const TbVec state_0 = tb_fma(steps_0[i], gap_0, memory_0);
                        carry_0_steps[i] = earlier_4;
                        carry_0 = state_0;
                    }
                    TB_WRITE_QUAD(earlier_0, carry_0_steps);
                }
                TB_SET_FEATURE(state_carries_0[(t / LANES + 1) * 32 + f], carry_0);
            }
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec memory_0 = tb_where(TB_CELL(first_1, 0), tb_splat(0.0f), TB_CELL(earlier_0, f));
                const TbVec gap_0 = TB_CELL(candidate_0, f) - memory_0;
                const TbVec state_0 = tb_fma(TB_CELL(sigmoid_0, f), gap_0, memory_0);
                const TbVec encoder_2 = TB_CELL(encoder_0, f);
                const TbVec gap_1 = state_0 - encoder_2;
                const TbVec output_3 = tb_fma(tb_sigmoid(TB_CELL(memory_1_gates_0, 64 + f)), gap_1, encoder_2);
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
                    TB_READ_QUAD(steps_2, first_1, 0, false);
                    TbQuad carry_0_steps;
                    TB_IN_ORDER(i, 4, 1, 1) {
                        const TbVec earlier_4 = carry_0;
                        const TbVec memory_0 = tb_where(steps_2[i], tb_splat(0.0f), earlier_4);
                        const TbVec gap_0 = steps_1[i] - memory_0;
                        const TbVec state_0 = tb_fma(steps_0[i], gap_0, memory_0);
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
            tb_read(tile, first_2, first_0, shuffle_0, 1, 1, t, 32);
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
                    TB_READ_QUAD(steps_2, first_2, 0, false);
                    TbQuad carry_0_steps;
                    TB_IN_ORDER(i, 4, 1, 1) {
                        const TbVec earlier_4 = carry_0;
                        const TbVec memory_0 = tb_where(steps_2[i], tb_splat(0.0f), earlier_4);
                        const TbVec gap_0 = steps_1[i] - memory_0;
                        const TbVec state_0 = tb_fma(steps_0[i], gap_0, memory_0);
                        carry_0_steps[i] = earlier_4;
                        carry_0 = state_0;
                    }
                    TB_WRITE_QUAD(earlier_2, carry_0_steps);
                }
                TB_SET_FEATURE(state_carries_0[(t / LANES + 1) * 32 + f], carry_0);
            }
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec memory_0 = tb_where(TB_CELL(first_2, 0), tb_splat(0.0f), TB_CELL(earlier_2, f));
                const TbVec gap_0 = TB_CELL(candidate_2, f) - memory_0;
                const TbVec state_0 = tb_fma(TB_CELL(sigmoid_2, f), gap_0, memory_0);
                const TbVec encoder_2 = TB_CELL(encoder_1, f);
                const TbVec gap_1 = state_0 - encoder_2;
                const TbVec output_3 = tb_fma(tb_sigmoid(TB_CELL(memory_1_gates_1, 64 + f)), gap_1, encoder_2);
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
                    TB_READ_QUAD(steps_2, first_2, 0, false);
                    TbQuad carry_0_steps;
                    TB_IN_ORDER(i, 4, 1, 1) {
                        const TbVec earlier_4 = carry_0;
                        const TbVec memory_0 = tb_where(steps_2[i], tb_splat(0.0f), earlier_4);
                        const TbVec gap_0 = steps_1[i] - memory_0;
                        const TbVec state_0 = tb_fma(steps_0[i], gap_0, memory_0);
                        carry_0_steps[i] = earlier_4;
                        carry_0 = state_0;
                    }
                    TB_WRITE_QUAD(earlier_3, carry_0_steps);
                }
                TB_SET_FEATURE(state_carries_1[(t / LANES + 1) * 32 + f], carry_0);
            }
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec memory_0 = tb_where(TB_CELL(first_2, 0), tb_splat(0.0f), TB_CELL(earlier_3, f));
                const TbVec gap_0 = TB_CELL(candidate_3, f) - memory_0;
                const TbVec state_0 = tb_fma(TB_CELL(sigmoid_3, f), gap_0, memory_0);
                const TbVec output_3 = TB_CELL(output_1, f);
                const TbVec gap_1 = state_0 - output_3;
                const TbVec output_4 = tb_fma(tb_sigmoid(TB_CELL(memory_2_gates_1, 64 + f)), gap_1, output_3);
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
                TB_CELL(all_gain_0, 0) += gain_0;
                TB_CELL(summed_3, 0) += neg_0;
                TB_CELL(summed_4, 0) += sub_3;
                TB_CELL(summed_5, 0) += lt_1;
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
                const TbVec d_gap_2 = d_output_5 * sigmoid_8;
                const TbVec sigmoid_9 = tb_sigmoid(TB_CELL(memory_2_gates_1, 32 + f));
                TB_CELL(d_gap_0, f) = d_gap_2;
                TB_CELL(sigmoid_4, f) = sigmoid_9;
                TB_CELL(d_output_2, f) = d_output_5;
                TB_CELL(sigmoid_5, f) = sigmoid_8;
            }
            tb_barrier();
            TB_SCANS(f, 32) {
                TbVec carry_0 = TB_BY_FEATURE(d_earlier_carries_1[(t / LANES + 1) * 32 + f]);
                TB_IN_ORDER(r, LANES, 4, -1) {
                    TB_READ_QUAD(steps_0, first_2, 0, false);
                    TB_READ_QUAD(steps_1, d_gap_0, f, true);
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
                const TbVec memory_0 = tb_where(TB_CELL(first_2, 0), tb_splat(0.0f), TB_CELL(earlier_3, f));
                const TbVec gap_0 = candidate_4 - memory_0;
                const TbVec state_0 = tb_fma(sigmoid_8, gap_0, memory_0);
                const TbVec gap_1 = state_0 - TB_CELL(output_1, f);
                const TbVec sigmoid_10 = TB_CELL(sigmoid_5, f);
                const TbVec d_highway_0 = (TB_CELL(d_output_2, f) * gap_1) * (sigmoid_10 * (1.0f - sigmoid_10));
                const TbVec d_state_2 = TB_CELL(d_state_0, f) + TB_CELL(d_gap_0, f);
                const TbVec d_gate_0 = (d_state_2 * gap_0) * (sigmoid_8 * (1.0f - sigmoid_8));
                const TbVec d_gap_2 = d_state_2 * sigmoid_8;
                const TbVec d_hidden_0 = tb_fma(tb_where(le_0, tb_splat(0.0f), d_gap_2), sigmoid_9 * (1.0f - sigmoid_9), tb_where(le_0, d_gap_2, tb_splat(0.0f)));
                TB_CELL(d_memory_2_gates_0, 64 + f) = d_highway_0;
                TB_CELL(d_memory_2_gates_0, 32 + f) = d_gate_0;
                TB_CELL(d_memory_2_gates_0, f) = d_hidden_0;
            }
            tb_barrier();
            tb_matmul(tile, d_output_3, d_memory_2_gates_0, memory_2_gates_weight_packed_1, 1, 96, 32, TB_IN_PLACE);
            tb_accumulate(tile, d_memory_2_gates_weight_parts_0_sums, d_memory_2_gates_0, output_1, 96, 1, 32);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec d_output_5 = (TB_CELL(d_output_2, f) - TB_CELL(d_gap_0, f)) + TB_CELL(d_output_3, f);
                const TbVec sigmoid_8 = tb_sigmoid(TB_CELL(memory_1_gates_1, 64 + f));
                const TbVec d_gap_2 = d_output_5 * sigmoid_8;
                const TbVec sigmoid_9 = tb_sigmoid(TB_CELL(memory_1_gates_1, 32 + f));
                TB_CELL(d_gap_1, f) = d_gap_2;
                TB_CELL(sigmoid_6, f) = sigmoid_9;
                TB_CELL(d_output_4, f) = d_output_5;
                TB_CELL(sigmoid_7, f) = sigmoid_8;
            }
            tb_barrier();
            TB_SCANS(f, 32) {
                TbVec carry_0 = TB_BY_FEATURE(d_earlier_carries_0[(t / LANES + 1) * 32 + f]);
                TB_IN_ORDER(r, LANES, 4, -1) {
                    TB_READ_QUAD(steps_0, first_2, 0, false);
                    TB_READ_QUAD(steps_1, d_gap_1, f, true);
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
                const TbVec memory_0 = tb_where(TB_CELL(first_2, 0), tb_splat(0.0f), TB_CELL(earlier_2, f));
                const TbVec gap_0 = candidate_4 - memory_0;
                const TbVec state_0 = tb_fma(sigmoid_8, gap_0, memory_0);
                const TbVec gap_1 = state_0 - TB_CELL(encoder_1, f);
                const TbVec sigmoid_10 = TB_CELL(sigmoid_7, f);
                const TbVec d_highway_0 = (TB_CELL(d_output_4, f) * gap_1) * (sigmoid_10 * (1.0f - sigmoid_10));
                const TbVec d_state_2 = TB_CELL(d_state_1, f) + TB_CELL(d_gap_1, f);
                const TbVec d_gate_0 = (d_state_2 * gap_0) * (sigmoid_8 * (1.0f - sigmoid_8));
                const TbVec d_gap_2 = d_state_2 * sigmoid_8;
                const TbVec d_hidden_0 = tb_fma(tb_where(le_0, tb_splat(0.0f), d_gap_2), sigmoid_9 * (1.0f - sigmoid_9), tb_where(le_0, d_gap_2, tb_splat(0.0f)));
                TB_CELL(d_memory_1_gates_0, 64 + f) = d_highway_0;
                TB_CELL(d_memory_1_gates_0, 32 + f) = d_gate_0;
                TB_CELL(d_memory_1_gates_0, f) = d_hidden_0;
            }
            tb_barrier();
            tb_matmul(tile, d_encoder_0, d_memory_1_gates_0, memory_1_gates_weight_packed_1, 1, 96, 32, TB_IN_PLACE);
            tb_accumulate(tile, d_memory_1_gates_weight_parts_0_sums, d_memory_1_gates_0, encoder_1, 96, 1, 32);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec d_encoder_2 = (TB_CELL(d_output_4, f) - TB_CELL(d_gap_1, f)) + TB_CELL(d_encoder_0, f);
                TB_CELL(d_encoder_1, f) = d_encoder_2;
            }
            tb_barrier();
            tb_accumulate(tile, d_encoder_weight_parts_0_sums, d_encoder_1, obs_2, 32, 1, 118);
            tb_barrier();
        }
    }
    tb_batch_reduce(tile, summed_parts_0 + (size_t)task * 16, summed_0, 1, TB_SUM);
    tb_batch_reduce(tile, summed_parts_1 + (size_t)task * 16, summed_1, 1, TB_SUM);
    tb_batch_reduce(tile, summed_parts_2 + (size_t)task * 16, summed_2, 1, TB_SUM);
    tb_batch_reduce(tile, all_advantage_parts_0 + (size_t)task * 16, all_advantage_0, 1, TB_SUM);
    tb_batch_reduce(tile, all_gain_parts_0 + (size_t)task * 16, all_gain_0, 1, TB_SUM);
    tb_batch_reduce(tile, all_miss_parts_0 + (size_t)task * 16, all_miss_0, 1, TB_SUM);
    tb_batch_reduce(tile, summed_parts_3 + (size_t)task * 16, summed_3, 1, TB_SUM);
    tb_batch_reduce(tile, summed_parts_4 + (size_t)task * 16, summed_4, 1, TB_SUM);
    tb_batch_reduce(tile, summed_parts_5 + (size_t)task * 16, summed_5, 1, TB_SUM);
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
 * Cost: 40.2 kFLOP, 10.5 MB, an estimated 12.6 us
 */
TB_KERNEL(tb_train_4_subtotals_64, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 12) {
        float *const d_memory_2_gates_weight_parts_0 = (float *)(arena + 18365184); /* [256][3072] */
        float *const message_0 = (float *)(arena + 28637952); /* [10057] */
        tb_partial_sum(message_0 + 0, d_memory_2_gates_weight_parts_0, task * 256, tb_least(task * 256 + 256, 3072), 256, 3072, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 24) {
        float *const d_memory_1_gates_weight_parts_0 = (float *)(arena + 21510912); /* [256][3072] */
        float *const message_0 = (float *)(arena + 28637952); /* [10057] */
        tb_partial_sum(message_0 + 3072, d_memory_1_gates_weight_parts_0, (task - 12) * 256, tb_least((task - 12) * 256 + 256, 3072), 256, 3072, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 39) {
        float *const d_encoder_weight_parts_0 = (float *)(arena + 24656640); /* [256][3776] */
        float *const message_0 = (float *)(arena + 28637952); /* [10057] */
        tb_partial_sum(message_0 + 6144, d_encoder_weight_parts_0, (task - 24) * 256, tb_least((task - 24) * 256 + 256, 3776), 256, 3776, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 40) {
        float *const summed_parts_0 = (float *)(arena + 28605184); /* [256][16] */
        float *const message_0 = (float *)(arena + 28637952); /* [10057] */
        tb_partial_sum(message_0 + 9920, summed_parts_0, 0, 1, 256, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 41) {
        float *const summed_parts_0 = (float *)(arena + 28621568); /* [256][16] */
        float *const message_0 = (float *)(arena + 28637952); /* [10057] */
        tb_partial_sum(message_0 + 9921, summed_parts_0, 0, 1, 256, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 42) {
        float *const summed_parts_0 = (float *)(arena + 18203392); /* [256][16] */
        float *const message_0 = (float *)(arena + 28637952); /* [10057] */
        tb_partial_sum(message_0 + 9922, summed_parts_0, 0, 1, 256, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 43) {
        float *const summed_parts_0 = (float *)(arena + 18219776); /* [256][16] */
        float *const message_0 = (float *)(arena + 28637952); /* [10057] */
        tb_partial_sum(message_0 + 9923, summed_parts_0, 0, 1, 256, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 44) {
        float *const summed_parts_0 = (float *)(arena + 28523264); /* [256][16] */
        float *const message_0 = (float *)(arena + 28637952); /* [10057] */
        tb_partial_sum(message_0 + 9924, summed_parts_0, 0, 1, 256, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 45) {
        float *const all_advantage_parts_0 = (float *)(arena + 28539648); /* [256][16] */
        float *const message_0 = (float *)(arena + 28637952); /* [10057] */
        tb_partial_sum(message_0 + 9925, all_advantage_parts_0, 0, 1, 256, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 46) {
        float *const all_gain_parts_0 = (float *)(arena + 28556032); /* [256][16] */
        float *const message_0 = (float *)(arena + 28637952); /* [10057] */
        tb_partial_sum(message_0 + 9926, all_gain_parts_0, 0, 1, 256, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 47) {
        float *const all_miss_parts_0 = (float *)(arena + 28572416); /* [256][16] */
        float *const message_0 = (float *)(arena + 28637952); /* [10057] */
        tb_partial_sum(message_0 + 9927, all_miss_parts_0, 0, 1, 256, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 48) {
        float *const summed_parts_0 = (float *)(arena + 28588800); /* [256][16] */
        float *const message_0 = (float *)(arena + 28637952); /* [10057] */
        tb_partial_sum(message_0 + 9928, summed_parts_0, 0, 1, 256, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 49) {
        float *const d_actor_weight_parts_0 = (float *)(arena + 18266880); /* [256][96] */
        float *const message_0 = (float *)(arena + 28637952); /* [10057] */
        tb_partial_sum(message_0 + 9929, d_actor_weight_parts_0, 0, 96, 256, 96, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 50) {
        float *const d_critic_weight_parts_0 = (float *)(arena + 18170624); /* [256][32] */
        float *const message_0 = (float *)(arena + 28637952); /* [10057] */
        tb_partial_sum(message_0 + 10025, d_critic_weight_parts_0, 0, 32, 256, 32, TB_SUM, loops.rank, loops.ranks);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 25
 * Cut: it combines results over all the rows of the kernel before
 * Tasks: 85, each a block of 256 threads
 * Cost: 2.6 MFLOP, 10.5 MB, an estimated 12.6 us
 */
TB_KERNEL(tb_train_5_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    TB_TASK_MEMORY(64, 0, 0);
    if (task < 1) {
        float *const metric_learning_rate_0 = (float *)(arena + 1085440); /* variable */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 428608); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 428736); /* variable */
        float *const setting_lr_0 = (float *)(arena + 429120); /* variable */
        TB_ONE_ELEMENT(f, 0) {
            const TbVec div_0 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec fma_0 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_0), tb_splat(0.5f));
            const TbVec far_0 = tb_le(tb_splat(0.5f), fma_0);
            const TbVec add_0 = tb_where(far_0, tb_splat(1.0f), tb_splat(0.0f)) + (fma_0 - far_0);
            const TbVec value_0 = add_0 * tb_splat(setting_lr_0[0]);
            const TbVec add_1 = tb_splat(metric_learning_rate_0[0]) + value_0;
            metric_learning_rate_0[0] = add_1;
        }
    } else if (task < 25) {
        float *const d_memory_2_gates_weight_parts_0 = (float *)(arena + 18365184); /* [256][3072] */
        float *const message_0 = (float *)(arena + 28637952); /* [10057] */
        float *const d_memory_2_gates_weight_0 = (float *)(arena + 28678208); /* [96][32] */
        float *const sum_parts_0 = (float *)(arena + 1129344); /* [24] */
        tb_combine_ranks(d_memory_2_gates_weight_0, d_memory_2_gates_weight_parts_0, (task - 1) * 128, tb_least((task - 1) * 128 + 128, 3072), 256, 3072, TB_SUM, message_0 + 0, loops.ranks, 64);
        tb_barrier();
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 1, 1, false, (task - 1) * 128, tb_least((task - 1) * 128 + 128, 3072)) {
                const auto read_0 = batch.read(d_memory_2_gates_weight_0);
                TB_EACH_CELL(batch, i, f) {
                    const TbVec mul_0 = read_0[i] * 9.536743e-07f;
                    if (batch.has(i)) total = tb_reduce_pair(total, mul_0 * mul_0, TB_SUM);
                }
            }
            tb_total(sum_parts_0 + (task - 1), total, TB_SUM);
        }
    } else if (task < 49) {
        float *const d_memory_1_gates_weight_parts_0 = (float *)(arena + 21510912); /* [256][3072] */
        float *const message_0 = (float *)(arena + 28637952); /* [10057] */
        float *const d_memory_1_gates_weight_0 = (float *)(arena + 28690496); /* [96][32] */
        float *const sum_parts_0 = (float *)(arena + 1129472); /* [24] */
        tb_combine_ranks(d_memory_1_gates_weight_0, d_memory_1_gates_weight_parts_0, (task - 25) * 128, tb_least((task - 25) * 128 + 128, 3072), 256, 3072, TB_SUM, message_0 + 3072, loops.ranks, 64);
        tb_barrier();
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 1, 1, false, (task - 25) * 128, tb_least((task - 25) * 128 + 128, 3072)) {
                const auto read_0 = batch.read(d_memory_1_gates_weight_0);
                TB_EACH_CELL(batch, i, f) {
                    const TbVec mul_0 = read_0[i] * 9.536743e-07f;
                    if (batch.has(i)) total = tb_reduce_pair(total, mul_0 * mul_0, TB_SUM);
                }
            }
            tb_total(sum_parts_0 + (task - 25), total, TB_SUM);
        }
    } else if (task < 79) {
        float *const d_encoder_weight_parts_0 = (float *)(arena + 24656640); /* [256][3776] */
        float *const message_0 = (float *)(arena + 28637952); /* [10057] */
        float *const d_encoder_weight_0 = (float *)(arena + 28702784); /* [32][118] */
        float *const squares_parts_0 = (float *)(arena + 1129600); /* [30] */
        tb_combine_ranks(d_encoder_weight_0, d_encoder_weight_parts_0, (task - 49) * 128, tb_least((task - 49) * 128 + 128, 3776), 256, 3776, TB_SUM, message_0 + 6144, loops.ranks, 64);
        tb_barrier();
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 1, 1, false, (task - 49) * 128, tb_least((task - 49) * 128 + 128, 3776)) {
                const auto read_0 = batch.read(d_encoder_weight_0);
                TB_EACH_CELL(batch, i, f) {
                    const TbVec mul_0 = read_0[i] * 9.536743e-07f;
                    if (batch.has(i)) total = tb_reduce_pair(total, mul_0 * mul_0, TB_SUM);
                }
            }
            tb_total(squares_parts_0 + (task - 49), total, TB_SUM);
        }
    } else if (task < 80) {
        float *const summed_parts_0 = (float *)(arena + 28605184); /* [256][16] */
        float *const message_0 = (float *)(arena + 28637952); /* [10057] */
        float *const summed_0 = (float *)(shared + 0);
        float *const metric_approx_kl_0 = (float *)(arena + 1085056); /* variable */
        if (tb_is_warp(0)) tb_combine_ranks(summed_0, summed_parts_0, 0, 1, 256, 16, TB_SUM, message_0 + 9920, loops.ranks, 64);
        tb_barrier();
        TB_ONE_ELEMENT(f, 1) {
            const TbVec add_0 = tb_splat(metric_approx_kl_0[0]) + (tb_splat(summed_0[0]) / 16384.0f);
            metric_approx_kl_0[0] = add_0;
        }
    } else if (task < 81) {
        float *const summed_parts_0 = (float *)(arena + 28621568); /* [256][16] */
        float *const message_0 = (float *)(arena + 28637952); /* [10057] */
        float *const summed_0 = (float *)(shared + 0);
        float *const metric_clip_fraction_0 = (float *)(arena + 1085120); /* variable */
        if (tb_is_warp(0)) tb_combine_ranks(summed_0, summed_parts_0, 0, 1, 256, 16, TB_SUM, message_0 + 9921, loops.ranks, 64);
        tb_barrier();
        TB_ONE_ELEMENT(f, 1) {
            const TbVec add_0 = tb_splat(metric_clip_fraction_0[0]) + (tb_splat(summed_0[0]) / 16384.0f);
            metric_clip_fraction_0[0] = add_0;
        }
    } else if (task < 82) {
        float *const summed_parts_0 = (float *)(arena + 18203392); /* [256][16] */
        float *const message_0 = (float *)(arena + 28637952); /* [10057] */
        float *const summed_0 = (float *)(shared + 0);
        float *const summed_parts_1 = (float *)(arena + 18219776); /* [256][16] */
        float *const summed_1 = (float *)(shared + 16);
        float *const summed_parts_2 = (float *)(arena + 28523264); /* [256][16] */
        float *const summed_2 = (float *)(shared + 32);
        float *const all_advantage_parts_0 = (float *)(arena + 28539648); /* [256][16] */
        float *const all_advantage_0 = (float *)(shared + 48);
        float *const metric_explained_variance_0 = (float *)(arena + 1085376); /* variable */
        if (tb_is_warp(0)) tb_combine_ranks(summed_0, summed_parts_0, 0, 1, 256, 16, TB_SUM, message_0 + 9922, loops.ranks, 64);
        if (tb_is_warp(1)) tb_combine_ranks(summed_1, summed_parts_1, 0, 1, 256, 16, TB_SUM, message_0 + 9923, loops.ranks, 64);
        if (tb_is_warp(2)) tb_combine_ranks(summed_2, summed_parts_2, 0, 1, 256, 16, TB_SUM, message_0 + 9924, loops.ranks, 64);
        if (tb_is_warp(3)) tb_combine_ranks(all_advantage_0, all_advantage_parts_0, 0, 1, 256, 16, TB_SUM, message_0 + 9925, loops.ranks, 64);
        tb_barrier();
        TB_ONE_ELEMENT(f, 4) {
            const TbVec square_0 = tb_splat(summed_0[0]) / 16384.0f;
            const TbVec div_0 = tb_splat(summed_1[0]) / 16384.0f;
            const TbVec variance_0 = tb_fnma(div_0, div_0, square_0);
            const TbVec div_1 = tb_splat(all_advantage_0[0]) / 16384.0f;
            const TbVec div_2 = tb_fnma(div_1, div_1, tb_splat(summed_2[0]) / 16384.0f) / variance_0;
            const TbVec explained_0 = tb_where(tb_lt(1e-05f * square_0, variance_0), 1.0f - div_2, tb_splat(TB_NAN));
            const TbVec add_0 = tb_splat(metric_explained_variance_0[0]) + explained_0;
            metric_explained_variance_0[0] = add_0;
        }
    } else if (task < 83) {
        float *const all_gain_parts_0 = (float *)(arena + 28556032); /* [256][16] */
        float *const message_0 = (float *)(arena + 28637952); /* [10057] */
        float *const all_gain_0 = (float *)(shared + 0);
        float *const all_miss_parts_0 = (float *)(arena + 28572416); /* [256][16] */
        float *const all_miss_0 = (float *)(shared + 16);
        float *const summed_parts_0 = (float *)(arena + 28588800); /* [256][16] */
        float *const summed_0 = (float *)(shared + 32);
        float *const metric_policy_loss_0 = (float *)(arena + 1085632); /* variable */
        float *const metric_value_loss_0 = (float *)(arena + 1085696); /* variable */
        float *const metric_entropy_0 = (float *)(arena + 1085184); /* variable */
        float *const setting_entropy_coef_0 = (float *)(arena + 428928); /* variable */
        float *const setting_value_coef_0 = (float *)(arena + 429376); /* variable */
        float *const non_finite_1_0 = (float *)(arena + 1085760); /* variable */
        if (tb_is_warp(0)) tb_combine_ranks(all_gain_0, all_gain_parts_0, 0, 1, 256, 16, TB_SUM, message_0 + 9926, loops.ranks, 64);
        if (tb_is_warp(1)) tb_combine_ranks(all_miss_0, all_miss_parts_0, 0, 1, 256, 16, TB_SUM, message_0 + 9927, loops.ranks, 64);
        if (tb_is_warp(2)) tb_combine_ranks(summed_0, summed_parts_0, 0, 1, 256, 16, TB_SUM, message_0 + 9928, loops.ranks, 64);
        tb_barrier();
        TB_ONE_ELEMENT(f, 3) {
            const TbVec sub_0 = tb_splat(metric_policy_loss_0[0]) - (tb_splat(all_gain_0[0]) / 16384.0f);
            metric_policy_loss_0[0] = sub_0;
        }
        TB_ONE_ELEMENT(f, 4) {
            const TbVec value_loss_0 = 0.5f * (tb_splat(all_miss_0[0]) / 16384.0f);
            const TbVec add_0 = tb_splat(metric_value_loss_0[0]) + value_loss_0;
            metric_value_loss_0[0] = add_0;
        }
        TB_ONE_ELEMENT(f, 5) {
            const TbVec entropy_0 = tb_splat(summed_0[0]) / 16384.0f;
            const TbVec add_0 = tb_splat(metric_entropy_0[0]) + entropy_0;
            metric_entropy_0[0] = add_0;
        }
        TB_ONE_ELEMENT(f, 6) {
            const TbVec entropy_0 = tb_splat(summed_0[0]) / 16384.0f;
            const TbVec value_loss_0 = 0.5f * (tb_splat(all_miss_0[0]) / 16384.0f);
            const TbVec sub_0 = (tb_splat(setting_value_coef_0[0]) * value_loss_0) - (tb_splat(all_gain_0[0]) / 16384.0f);
            const TbVec fnma_0 = tb_fnma(tb_splat(setting_entropy_coef_0[0]), entropy_0, sub_0);
            const TbVec fma_0 = tb_fma(fnma_0, tb_splat(9.094947e-13f), tb_splat(non_finite_1_0[0]));
            non_finite_1_0[0] = fma_0;
        }
    } else if (task < 84) {
        float *const d_actor_weight_parts_0 = (float *)(arena + 18266880); /* [256][96] */
        float *const message_0 = (float *)(arena + 28637952); /* [10057] */
        float *const d_actor_weight_0 = (float *)(arena + 1129728); /* [3][32] */
        float *const sum_0 = (float *)(arena + 1086208);
        tb_combine_ranks(d_actor_weight_0, d_actor_weight_parts_0, 0, 96, 256, 96, TB_SUM, message_0 + 9929, loops.ranks, 64);
        tb_barrier();
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 1, 1, false, 0, 96) {
                const auto read_0 = batch.read(d_actor_weight_0);
                TB_EACH_CELL(batch, i, f) {
                    const TbVec mul_0 = read_0[i] * 9.536743e-07f;
                    if (batch.has(i)) total = tb_reduce_pair(total, mul_0 * mul_0, TB_SUM);
                }
            }
            tb_total(sum_0, total, TB_SUM);
        }
    } else if (task < 85) {
        float *const d_critic_weight_parts_0 = (float *)(arena + 18170624); /* [256][32] */
        float *const message_0 = (float *)(arena + 28637952); /* [10057] */
        float *const d_critic_weight_0 = (float *)(arena + 1130112); /* [1][32] */
        float *const sum_0 = (float *)(arena + 1130240);
        tb_combine_ranks(d_critic_weight_0, d_critic_weight_parts_0, 0, 32, 256, 32, TB_SUM, message_0 + 10025, loops.ranks, 64);
        tb_barrier();
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 1, 1, false, 0, 32) {
                const auto read_0 = batch.read(d_critic_weight_0);
                TB_EACH_CELL(batch, i, f) {
                    const TbVec mul_0 = read_0[i] * 9.536743e-07f;
                    if (batch.has(i)) total = tb_reduce_pair(total, mul_0 * mul_0, TB_SUM);
                }
            }
            tb_total(sum_0, total, TB_SUM);
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 25
 * Cut: it needs sum, from other tasks of the kernel before
 * Tasks: 5, each a block of 256 threads
 * Cost: 7.43 MFLOP, 275 kB, an estimated 20.8 us
 */
TB_KERNEL(tb_train_6_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    TB_TASK_MEMORY(36368, 0, 0);
    const auto product0 = [](float *operand_0, float *buffer_0) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(buffer_0);
        using Left = TbFactor<TbMatrixLayout<118, 124>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<118, 124>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<2, 4, 1, 1, 120, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<32, 118, 32, TB_IN_FP32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_0, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 2, 2) {
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec gram_0 = TB_PRODUCT_CELL(product, i);
                    cells_0[i] = gram_0;
                }
                batch.write<TbMatrixLayout<32, 36>>(buffer_0, cells_0);
            }
        }
    };
    const auto product1 = [](float *operand_0, float *buffer_0, float number_0, float number_1) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(buffer_0);
        using Left = TbFactor<TbMatrixLayout<32, 36>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<32, 36>, TB_ACROSS_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<2, 4, 1, 1, 32, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<32, 32, 32, TB_IN_FP32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_0, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 2, 2) {
                const auto read_0 = batch.read<TbMatrixLayout<32, 36>>(operand_0);
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec polynomial_0 = tb_fma(number_0, TB_PRODUCT_CELL(product, i), number_1 * read_0[i]);
                    cells_0[i] = polynomial_0;
                }
                batch.write<TbMatrixLayout<32, 36>>(buffer_0, cells_0);
            }
        }
    };
    const auto product2 = [](float *operand_0, float *operand_1, float *buffer_0, float number_0) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(operand_1);
        TB_IS_SHARED(buffer_0);
        using Left = TbFactor<TbMatrixLayout<32, 36>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<118, 124>, TB_ACROSS_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<1, 8, 2, 2, 32, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<32, 32, 118, TB_IN_FP32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_1, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 2, 8) {
                const auto read_0 = batch.read<TbMatrixLayout<118, 124>>(operand_1);
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec fma_0 = tb_fma(number_0, read_0[i], TB_PRODUCT_CELL(product, i));
                    cells_0[i] = fma_0;
                }
                batch.write<TbMatrixLayout<118, 124>>(buffer_0, cells_0);
            }
        }
    };
    const auto product3 = [](float *operand_0, float *operand_1, int64_t *buffer_0, int64_t *buffer_1, float *buffer_2, float *buffer_3, float *buffer_4, float number_0, float number_1, float number_2, float number_3, float number_4) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(operand_1);
        TB_IS_GLOBAL(buffer_0);
        TB_IS_GLOBAL(buffer_1);
        TB_IS_GLOBAL(buffer_2);
        TB_IS_GLOBAL(buffer_3);
        TB_IS_GLOBAL(buffer_4);
        using Left = TbFactor<TbMatrixLayout<32, 36>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<118, 124>, TB_ACROSS_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<1, 8, 2, 2, 32, 2>;
        const TbVec div_0 = tb_splat((float)buffer_0[0]) / tb_splat((float)buffer_1[0]);
        const TbVec fma_0 = tb_fma(number_0, tb_cos(number_1 * div_0), number_0);
        const TbVec far_0 = tb_le(number_0, fma_0);
        const TbVec value_0 = (tb_where(far_0, number_2, number_3) + (fma_0 - far_0)) * tb_splat(buffer_2[0]);
        const TbVec fnma_0 = tb_fnma(value_0, number_3, number_2);
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<32, 32, 118, TB_IN_FP32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_1, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 2, 8) {
                const auto read_0 = batch.read<TbMatrixLayout<118, 124>>(operand_1);
                const auto read_1 = batch.read(buffer_3);
                TB_CELLS_OF(batch) cells_0;
                TB_CELLS_OF(batch) cells_1;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec direction_0 = tb_fma(number_4, read_0[i], TB_PRODUCT_CELL(product, i));
                    const TbVec fnma_1 = tb_fnma(value_0, direction_0, read_1[i] * fnma_0);
                    cells_0[i] = fnma_1;
                    cells_1[i] = fnma_1;
                }
                batch.write(buffer_3, cells_0);
                batch.pack<118, 32, true, 118, 32>(buffer_4, cells_1);
            }
        }
    };
    const auto product4 = [](float *operand_0, float *buffer_0) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(buffer_0);
        using Left = TbFactor<TbMatrixLayout<32, 36>, TB_ACROSS_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<32, 36>, TB_ACROSS_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<2, 4, 1, 1, 96, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<32, 96, 32, TB_IN_FP32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_0, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 2, 2) {
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec gram_0 = TB_PRODUCT_CELL(product, i);
                    cells_0[i] = gram_0;
                }
                batch.write<TbMatrixLayout<32, 36>>(buffer_0, cells_0);
            }
        }
    };
    const auto product5 = [](float *operand_0, float *operand_1, float *buffer_0, float number_0) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(operand_1);
        TB_IS_SHARED(buffer_0);
        using Left = TbFactor<TbMatrixLayout<32, 36>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<32, 36>, TB_ACROSS_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<2, 4, 3, 1, 32, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<96, 32, 32, TB_IN_FP32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_1, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 2, 6) {
                const auto read_0 = batch.read<TbMatrixLayout<32, 36>>(operand_0);
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec fma_0 = tb_fma(number_0, read_0[i], TB_PRODUCT_CELL(product, i));
                    cells_0[i] = fma_0;
                }
                batch.write<TbMatrixLayout<32, 36>>(buffer_0, cells_0);
            }
        }
    };
    const auto product6 = [](float *operand_0, float *operand_1, int64_t *buffer_0, int64_t *buffer_1, float *buffer_2, float *buffer_3, float *buffer_4, float *buffer_5, float number_0, float number_1, float number_2, float number_3, float number_4, float number_5) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(operand_1);
        TB_IS_GLOBAL(buffer_0);
        TB_IS_GLOBAL(buffer_1);
        TB_IS_GLOBAL(buffer_2);
        TB_IS_GLOBAL(buffer_3);
        TB_IS_GLOBAL(buffer_4);
        TB_IS_GLOBAL(buffer_5);
        using Left = TbFactor<TbMatrixLayout<32, 36>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<32, 36>, TB_ACROSS_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<2, 4, 3, 1, 32, 2>;
        const TbVec div_0 = tb_splat((float)buffer_0[0]) / tb_splat((float)buffer_1[0]);
        const TbVec fma_0 = tb_fma(number_0, tb_cos(number_1 * div_0), number_0);
        const TbVec far_0 = tb_le(number_0, fma_0);
        const TbVec value_0 = (tb_where(far_0, number_2, number_3) + (fma_0 - far_0)) * tb_splat(buffer_2[0]);
        const TbVec rate_0 = value_0 * number_4;
        const TbVec fnma_0 = tb_fnma(value_0, number_3, number_2);
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<96, 32, 32, TB_IN_FP32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_1, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 2, 6) {
                const auto read_0 = batch.read<TbMatrixLayout<32, 36>>(operand_0);
                const auto read_1 = batch.read(buffer_3);
                TB_CELLS_OF(batch) cells_0;
                TB_CELLS_OF(batch) cells_1;
                TB_CELLS_OF(batch) cells_2;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec direction_0 = tb_fma(number_5, read_0[i], TB_PRODUCT_CELL(product, i));
                    const TbVec fnma_1 = tb_fnma(rate_0, direction_0, read_1[i] * fnma_0);
                    cells_0[i] = fnma_1;
                    cells_1[i] = fnma_1;
                    cells_2[i] = fnma_1;
                }
                batch.write(buffer_3, cells_0);
                batch.pack<32, 96, true, 32, 96>(buffer_4, cells_1);
                batch.pack<96, 32, false, 96, 32>(buffer_5, cells_2);
            }
        }
    };
    const auto product7 = [](float *operand_0, float *buffer_0) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(buffer_0);
        using Left = TbFactor<TbMatrixLayout<32, 36>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<32, 36>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<1, 1, 1, 1, 32, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<3, 32, 3, TB_IN_FP32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_0, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 1, 4) {
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec gram_0 = TB_PRODUCT_CELL(product, i);
                    cells_0[i] = gram_0;
                }
                batch.write(buffer_0, cells_0);
            }
        }
    };
    const auto product8 = [](float *operand_0, float *buffer_0, float number_0, float number_1) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(buffer_0);
        using Left = TbFactor<TbMatrixLayout<3, 3>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<3, 3>, TB_ACROSS_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<1, 1, 1, 1, 8, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<3, 3, 3, TB_IN_FP32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_0, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 1, 4) {
                const auto read_0 = batch.read(operand_0);
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec polynomial_0 = tb_fma(number_0, TB_PRODUCT_CELL(product, i), number_1 * read_0[i]);
                    cells_0[i] = polynomial_0;
                }
                batch.write(buffer_0, cells_0);
            }
        }
    };
    const auto product9 = [](float *operand_0, float *operand_1, float *buffer_0, float number_0) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(operand_1);
        TB_IS_SHARED(buffer_0);
        using Left = TbFactor<TbMatrixLayout<3, 3>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<32, 36>, TB_ACROSS_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<1, 4, 1, 1, 8, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<3, 3, 32, TB_IN_FP32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_1, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 2, 2) {
                const auto read_0 = batch.read<TbMatrixLayout<32, 36>>(operand_1);
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec fma_0 = tb_fma(number_0, read_0[i], TB_PRODUCT_CELL(product, i));
                    cells_0[i] = fma_0;
                }
                batch.write<TbMatrixLayout<32, 36>>(buffer_0, cells_0);
            }
        }
    };
    const auto product10 = [](float *operand_0, float *operand_1, int64_t *buffer_0, int64_t *buffer_1, float *buffer_2, float *buffer_3, float *buffer_4, float *buffer_5, float number_0, float number_1, float number_2, float number_3, float number_4) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(operand_1);
        TB_IS_GLOBAL(buffer_0);
        TB_IS_GLOBAL(buffer_1);
        TB_IS_GLOBAL(buffer_2);
        TB_IS_GLOBAL(buffer_3);
        TB_IS_GLOBAL(buffer_4);
        TB_IS_GLOBAL(buffer_5);
        using Left = TbFactor<TbMatrixLayout<3, 3>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<32, 36>, TB_ACROSS_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<1, 4, 1, 1, 8, 2>;
        const TbVec div_0 = tb_splat((float)buffer_0[0]) / tb_splat((float)buffer_1[0]);
        const TbVec fma_0 = tb_fma(number_0, tb_cos(number_1 * div_0), number_0);
        const TbVec far_0 = tb_le(number_0, fma_0);
        const TbVec value_0 = (tb_where(far_0, number_2, number_3) + (fma_0 - far_0)) * tb_splat(buffer_2[0]);
        const TbVec fnma_0 = tb_fnma(value_0, number_3, number_2);
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<3, 3, 32, TB_IN_FP32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_1, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 2, 2) {
                const auto read_0 = batch.read<TbMatrixLayout<32, 36>>(operand_1);
                const auto read_1 = batch.read(buffer_3);
                TB_CELLS_OF(batch) cells_0;
                TB_CELLS_OF(batch) cells_1;
                TB_CELLS_OF(batch) cells_2;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec direction_0 = tb_fma(number_4, read_0[i], TB_PRODUCT_CELL(product, i));
                    const TbVec fnma_1 = tb_fnma(value_0, direction_0, read_1[i] * fnma_0);
                    cells_0[i] = fnma_1;
                    cells_1[i] = fnma_1;
                    cells_2[i] = fnma_1;
                }
                batch.write(buffer_3, cells_0);
                batch.pack<32, 3, true, 32, 3>(buffer_4, cells_1);
                batch.pack<3, 32, false, 3, 32>(buffer_5, cells_2);
            }
        }
    };
    const auto product11 = [](float *operand_0, float *buffer_0) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(buffer_0);
        using Left = TbFactor<TbMatrixLayout<32, 36>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<32, 36>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<1, 1, 1, 1, 32, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<1, 32, 1, TB_IN_FP32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_0, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 1, 4) {
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec gram_0 = TB_PRODUCT_CELL(product, i);
                    cells_0[i] = gram_0;
                }
                batch.write(buffer_0, cells_0);
            }
        }
    };
    const auto product12 = [](float *operand_0, float *buffer_0) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(buffer_0);
        using Left = TbFactor<TbMatrixLayout<1, 1>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<1, 1>, TB_ACROSS_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<1, 1, 1, 1, 8, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<1, 1, 1, TB_IN_FP32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_0, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 1, 4) {
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec matmul_0 = TB_PRODUCT_CELL(product, i);
                    cells_0[i] = matmul_0;
                }
                batch.write(buffer_0, cells_0);
            }
        }
    };
    const auto product13 = [](float *operand_0, float *operand_1, float *buffer_0, float number_0) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(operand_1);
        TB_IS_SHARED(buffer_0);
        using Left = TbFactor<TbMatrixLayout<1, 1>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<32, 36>, TB_ACROSS_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<1, 4, 1, 1, 8, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<1, 1, 32, TB_IN_FP32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_1, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 2, 2) {
                const auto read_0 = batch.read<TbMatrixLayout<32, 36>>(operand_1);
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec fma_0 = tb_fma(number_0, read_0[i], TB_PRODUCT_CELL(product, i));
                    cells_0[i] = fma_0;
                }
                batch.write<TbMatrixLayout<32, 36>>(buffer_0, cells_0);
            }
        }
    };
    const auto product14 = [](float *operand_0, float *operand_1, int64_t *buffer_0, int64_t *buffer_1, float *buffer_2, float *buffer_3, float *buffer_4, float *buffer_5, float number_0, float number_1, float number_2, float number_3, float number_4) TB_SHARED_CODE {
        TB_IS_SHARED(operand_0);
        TB_IS_SHARED(operand_1);
        TB_IS_GLOBAL(buffer_0);
        TB_IS_GLOBAL(buffer_1);
        TB_IS_GLOBAL(buffer_2);
        TB_IS_GLOBAL(buffer_3);
        TB_IS_GLOBAL(buffer_4);
        TB_IS_GLOBAL(buffer_5);
        using Left = TbFactor<TbMatrixLayout<1, 1>, TB_ALONG_TERMS, TB_RESIDENT>;
        using Right = TbFactor<TbMatrixLayout<32, 36>, TB_ACROSS_TERMS, TB_RESIDENT>;
        using Warps = TbWarps<1, 4, 1, 1, 8, 2>;
        const TbVec div_0 = tb_splat((float)buffer_0[0]) / tb_splat((float)buffer_1[0]);
        const TbVec fma_0 = tb_fma(number_0, tb_cos(number_1 * div_0), number_0);
        const TbVec far_0 = tb_le(number_0, fma_0);
        const TbVec value_0 = (tb_where(far_0, number_2, number_3) + (fma_0 - far_0)) * tb_splat(buffer_2[0]);
        const TbVec fnma_0 = tb_fnma(value_0, number_3, number_2);
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<1, 1, 32, TB_IN_FP32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_1, nullptr);
            TB_PRODUCT_BATCHES(batch, product, 2, 2) {
                const auto read_0 = batch.read<TbMatrixLayout<32, 36>>(operand_1);
                const auto read_1 = batch.read(buffer_3);
                TB_CELLS_OF(batch) cells_0;
                TB_CELLS_OF(batch) cells_1;
                TB_CELLS_OF(batch) cells_2;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec direction_0 = tb_fma(number_4, read_0[i], TB_PRODUCT_CELL(product, i));
                    const TbVec fnma_1 = tb_fnma(value_0, direction_0, read_1[i] * fnma_0);
                    cells_0[i] = fnma_1;
                    cells_1[i] = fnma_1;
                    cells_2[i] = fnma_1;
                }
                batch.write(buffer_3, cells_0);
                batch.pack<32, 1, true, 32, 1>(buffer_4, cells_1);
                batch.pack<1, 32, false, 1, 32>(buffer_5, cells_2);
            }
        }
    };
    {
        float *const sum_parts_0 = (float *)(arena + 1129344); /* [24] */
        float *const sum_0 = (float *)(shared + 0);
        float *const sum_parts_1 = (float *)(arena + 1129472); /* [24] */
        float *const sum_1 = (float *)(shared + 4);
        float *const squares_parts_0 = (float *)(arena + 1129600); /* [30] */
        float *const squares_0 = (float *)(shared + 8);
        if (tb_is_warp(0)) tb_combine(sum_0, sum_parts_0, 0, 1, 24, 1, TB_SUM);
        if (tb_is_warp(1)) tb_combine(sum_1, sum_parts_1, 0, 1, 24, 1, TB_SUM);
        if (tb_is_warp(2)) tb_combine(squares_0, squares_parts_0, 0, 1, 30, 1, TB_SUM);
        tb_barrier();
    }
    if (task < 1) {
        float *const setting_momentum_0 = (float *)(arena + 429248); /* variable */
        float *const optimizer_encoder_weight_m_0 = (float *)(arena + 360192); /* variable [32][118] */
        float *const d_encoder_weight_0 = (float *)(arena + 28702784); /* [32][118] */
        float *const setting_max_grad_norm_0 = (float *)(arena + 429184); /* variable */
        float *const squares_0 = (float *)(shared + 8);
        float *const sum_0 = (float *)(shared + 4);
        float *const sum_1 = (float *)(shared + 0);
        float *const sum_2 = (float *)(arena + 1086208);
        float *const sum_3 = (float *)(arena + 1130240);
        float *const squares_1 = (float *)(shared + 15888);
        float *const x_0 = (float *)(shared + 16); /* [32][124] */
        float *const mul_0 = (float *)(shared + 16); /* [32][124] */
        float *const gram_0 = (float *)(shared + 15888); /* [32][36] */
        float *const polynomial_0 = (float *)(shared + 31760); /* [32][36] */
        float *const fma_0 = (float *)(shared + 15888); /* [32][124] */
        float *const gram_1 = (float *)(shared + 16); /* [32][36] */
        float *const polynomial_1 = (float *)(shared + 31760); /* [32][36] */
        float *const fma_1 = (float *)(shared + 16); /* [32][124] */
        float *const gram_2 = (float *)(shared + 15888); /* [32][36] */
        float *const polynomial_2 = (float *)(shared + 31760); /* [32][36] */
        float *const fma_2 = (float *)(shared + 15888); /* [32][124] */
        float *const gram_3 = (float *)(shared + 16); /* [32][36] */
        float *const polynomial_3 = (float *)(shared + 31760); /* [32][36] */
        float *const fma_3 = (float *)(shared + 16); /* [32][124] */
        float *const gram_4 = (float *)(shared + 15888); /* [32][36] */
        float *const polynomial_4 = (float *)(shared + 20496); /* [32][36] */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 428608); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 428736); /* variable */
        float *const setting_lr_0 = (float *)(arena + 429120); /* variable */
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        float *const encoder_weight_packed_0 = (float *)(arena + 1086336); /* [32][128] */
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 2, 8, false, 0, 3776) {
                const auto read_0 = batch.read(optimizer_encoder_weight_m_0);
                const auto read_1 = batch.read(d_encoder_weight_0);
                const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
                const TbVec squares_2 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
                const TbVec squares_3 = squares_2 + tb_splat(sum_1[0]);
                const TbVec squares_4 = squares_3 + tb_splat(sum_2[0]);
                const TbVec squares_5 = squares_4 + tb_splat(sum_3[0]);
                const TbVec fma_4 = tb_fma(tb_splat(0.0f), squares_5, tb_sqrt(squares_5) * 1048576.0f);
                const TbVec scale_0 = tb_min(tb_splat(1.0f), tb_splat(setting_max_grad_norm_0[0]) / (fma_4 + 1e-06f));
                TB_CELLS_OF(batch) cells_0;
                TB_CELLS_OF(batch) cells_1;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec gradient_0 = read_1[i] * scale_0;
                    const TbVec fma_5 = tb_fma(setting_momentum_1, read_0[i], gradient_0);
                    const TbVec x_1 = tb_fma(setting_momentum_1, fma_5, gradient_0);
                    const TbVec mul_1 = x_1 * 9.536743e-07f;
                    cells_0[i] = fma_5;
                    cells_1[i] = x_1;
                    if (batch.has(i)) total = tb_reduce_pair(total, mul_1 * mul_1, TB_SUM);
                }
                batch.write(optimizer_encoder_weight_m_0, cells_0);
                batch.write<TbMatrixLayout<118, 124>>(x_0, cells_1);
            }
            tb_total(squares_1, total, TB_SUM);
        }
        tb_barrier();
        {
            TB_BATCHES(batch, 2, 8, false, 0, 3776) {
                const auto read_0 = batch.read<TbMatrixLayout<118, 124>>(x_0);
                const TbVec squares_2 = tb_splat(squares_1[0]);
                const TbVec fma_4 = tb_fma(tb_splat(0.0f), squares_2, tb_sqrt(squares_2) * 1048576.0f);
                const TbVec div_0 = 1.0f / tb_max(tb_splat(1e-07f), fma_4);
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec mul_1 = read_0[i] * div_0;
                    cells_0[i] = mul_1;
                }
                batch.write<TbMatrixLayout<118, 124>>(mul_0, cells_0);
            }
        }
        tb_barrier();
        product0(mul_0, gram_0);
        tb_barrier();
        product1(gram_0, polynomial_0, 2.927f, -6.8946f);
        tb_barrier();
        product2(polynomial_0, mul_0, fma_0, 4.0848f);
        tb_barrier();
        product0(fma_0, gram_1);
        tb_barrier();
        product1(gram_1, polynomial_1, 2.6377f, -6.3029f);
        tb_barrier();
        product2(polynomial_1, fma_0, fma_1, 3.9505f);
        tb_barrier();
        product0(fma_1, gram_2);
        tb_barrier();
        product1(gram_2, polynomial_2, 2.3037f, -5.5913f);
        tb_barrier();
        product2(polynomial_2, fma_1, fma_2, 3.7418f);
        tb_barrier();
        product0(fma_2, gram_3);
        tb_barrier();
        product1(gram_3, polynomial_3, 1.2046f, -3.1427f);
        tb_barrier();
        product2(polynomial_3, fma_2, fma_3, 2.8769f);
        tb_barrier();
        product0(fma_3, gram_4);
        tb_barrier();
        product1(gram_4, polynomial_4, 1.2012f, -3.0525f);
        tb_barrier();
        product3(polynomial_4, fma_3, run_iteration_0, run_iterations_0, setting_lr_0, encoder_weight_0, encoder_weight_packed_0, 0.5f, 3.1415927f, 1.0f, 0.0f, 2.8366f);
    } else if (task < 2) {
        float *const setting_momentum_0 = (float *)(arena + 429248); /* variable */
        float *const optimizer_memory_1_gates_weight_m_0 = (float *)(arena + 375296); /* variable [96][32] */
        float *const d_memory_1_gates_weight_0 = (float *)(arena + 28690496); /* [96][32] */
        float *const setting_max_grad_norm_0 = (float *)(arena + 429184); /* variable */
        float *const squares_0 = (float *)(shared + 8);
        float *const sum_0 = (float *)(shared + 4);
        float *const sum_1 = (float *)(shared + 0);
        float *const sum_2 = (float *)(arena + 1086208);
        float *const sum_3 = (float *)(arena + 1130240);
        float *const squares_1 = (float *)(shared + 13840);
        float *const x_0 = (float *)(shared + 16); /* [96][36] */
        float *const mul_0 = (float *)(shared + 16); /* [96][36] */
        float *const gram_0 = (float *)(shared + 13840); /* [32][36] */
        float *const polynomial_0 = (float *)(shared + 27664); /* [32][36] */
        float *const fma_0 = (float *)(shared + 13840); /* [96][36] */
        float *const gram_1 = (float *)(shared + 16); /* [32][36] */
        float *const polynomial_1 = (float *)(shared + 27664); /* [32][36] */
        float *const fma_1 = (float *)(shared + 16); /* [96][36] */
        float *const gram_2 = (float *)(shared + 13840); /* [32][36] */
        float *const polynomial_2 = (float *)(shared + 27664); /* [32][36] */
        float *const fma_2 = (float *)(shared + 13840); /* [96][36] */
        float *const gram_3 = (float *)(shared + 16); /* [32][36] */
        float *const polynomial_3 = (float *)(shared + 27664); /* [32][36] */
        float *const fma_3 = (float *)(shared + 16); /* [96][36] */
        float *const gram_4 = (float *)(shared + 13840); /* [32][36] */
        float *const polynomial_4 = (float *)(shared + 18448); /* [32][36] */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 428608); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 428736); /* variable */
        float *const setting_lr_0 = (float *)(arena + 429120); /* variable */
        float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
        float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1102720); /* [96][32] */
        float *const memory_1_gates_weight_packed_1 = (float *)(arena + 18254592); /* [32][96] */
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 4, 3, true, 0, 3072) {
                const auto read_0 = batch.read(optimizer_memory_1_gates_weight_m_0);
                const auto read_1 = batch.read(d_memory_1_gates_weight_0);
                const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
                const TbVec squares_2 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
                const TbVec squares_3 = squares_2 + tb_splat(sum_1[0]);
                const TbVec squares_4 = squares_3 + tb_splat(sum_2[0]);
                const TbVec squares_5 = squares_4 + tb_splat(sum_3[0]);
                const TbVec fma_4 = tb_fma(tb_splat(0.0f), squares_5, tb_sqrt(squares_5) * 1048576.0f);
                const TbVec scale_0 = tb_min(tb_splat(1.0f), tb_splat(setting_max_grad_norm_0[0]) / (fma_4 + 1e-06f));
                TB_CELLS_OF(batch) cells_0;
                TB_CELLS_OF(batch) cells_1;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec gradient_0 = read_1[i] * scale_0;
                    const TbVec fma_5 = tb_fma(setting_momentum_1, read_0[i], gradient_0);
                    const TbVec x_1 = tb_fma(setting_momentum_1, fma_5, gradient_0);
                    const TbVec mul_1 = x_1 * 9.536743e-07f;
                    cells_0[i] = fma_5;
                    cells_1[i] = x_1;
                    if (batch.has(i)) total = tb_reduce_pair(total, mul_1 * mul_1, TB_SUM);
                }
                batch.write(optimizer_memory_1_gates_weight_m_0, cells_0);
                batch.write<TbMatrixLayout<32, 36>>(x_0, cells_1);
            }
            tb_total(squares_1, total, TB_SUM);
        }
        tb_barrier();
        {
            TB_BATCHES(batch, 4, 3, true, 0, 3072) {
                const auto read_0 = batch.read<TbMatrixLayout<32, 36>>(x_0);
                const TbVec squares_2 = tb_splat(squares_1[0]);
                const TbVec fma_4 = tb_fma(tb_splat(0.0f), squares_2, tb_sqrt(squares_2) * 1048576.0f);
                const TbVec div_0 = 1.0f / tb_max(tb_splat(1e-07f), fma_4);
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec mul_1 = read_0[i] * div_0;
                    cells_0[i] = mul_1;
                }
                batch.write<TbMatrixLayout<32, 36>>(mul_0, cells_0);
            }
        }
        tb_barrier();
        product4(mul_0, gram_0);
        tb_barrier();
        product1(gram_0, polynomial_0, 2.927f, -6.8946f);
        tb_barrier();
        product5(mul_0, polynomial_0, fma_0, 4.0848f);
        tb_barrier();
        product4(fma_0, gram_1);
        tb_barrier();
        product1(gram_1, polynomial_1, 2.6377f, -6.3029f);
        tb_barrier();
        product5(fma_0, polynomial_1, fma_1, 3.9505f);
        tb_barrier();
        product4(fma_1, gram_2);
        tb_barrier();
        product1(gram_2, polynomial_2, 2.3037f, -5.5913f);
        tb_barrier();
        product5(fma_1, polynomial_2, fma_2, 3.7418f);
        tb_barrier();
        product4(fma_2, gram_3);
        tb_barrier();
        product1(gram_3, polynomial_3, 1.2046f, -3.1427f);
        tb_barrier();
        product5(fma_2, polynomial_3, fma_3, 2.8769f);
        tb_barrier();
        product4(fma_3, gram_4);
        tb_barrier();
        product1(gram_4, polynomial_4, 1.2012f, -3.0525f);
        tb_barrier();
        product6(fma_3, polynomial_4, run_iteration_0, run_iterations_0, setting_lr_0, memory_1_gates_weight_0, memory_1_gates_weight_packed_0, memory_1_gates_weight_packed_1, 0.5f, 3.1415927f, 1.0f, 0.0f, 1.7320508f, 2.8366f);
    } else if (task < 3) {
        float *const setting_momentum_0 = (float *)(arena + 429248); /* variable */
        float *const optimizer_memory_2_gates_weight_m_0 = (float *)(arena + 387584); /* variable [96][32] */
        float *const d_memory_2_gates_weight_0 = (float *)(arena + 28678208); /* [96][32] */
        float *const setting_max_grad_norm_0 = (float *)(arena + 429184); /* variable */
        float *const squares_0 = (float *)(shared + 8);
        float *const sum_0 = (float *)(shared + 4);
        float *const sum_1 = (float *)(shared + 0);
        float *const sum_2 = (float *)(arena + 1086208);
        float *const sum_3 = (float *)(arena + 1130240);
        float *const squares_1 = (float *)(shared + 13840);
        float *const x_0 = (float *)(shared + 16); /* [96][36] */
        float *const mul_0 = (float *)(shared + 16); /* [96][36] */
        float *const gram_0 = (float *)(shared + 13840); /* [32][36] */
        float *const polynomial_0 = (float *)(shared + 27664); /* [32][36] */
        float *const fma_0 = (float *)(shared + 13840); /* [96][36] */
        float *const gram_1 = (float *)(shared + 16); /* [32][36] */
        float *const polynomial_1 = (float *)(shared + 27664); /* [32][36] */
        float *const fma_1 = (float *)(shared + 16); /* [96][36] */
        float *const gram_2 = (float *)(shared + 13840); /* [32][36] */
        float *const polynomial_2 = (float *)(shared + 27664); /* [32][36] */
        float *const fma_2 = (float *)(shared + 13840); /* [96][36] */
        float *const gram_3 = (float *)(shared + 16); /* [32][36] */
        float *const polynomial_3 = (float *)(shared + 27664); /* [32][36] */
        float *const fma_3 = (float *)(shared + 16); /* [96][36] */
        float *const gram_4 = (float *)(shared + 13840); /* [32][36] */
        float *const polynomial_4 = (float *)(shared + 18448); /* [32][36] */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 428608); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 428736); /* variable */
        float *const setting_lr_0 = (float *)(arena + 429120); /* variable */
        float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
        float *const memory_2_gates_weight_packed_0 = (float *)(arena + 1115008); /* [96][32] */
        float *const memory_2_gates_weight_packed_1 = (float *)(arena + 18242304); /* [32][96] */
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 4, 3, true, 0, 3072) {
                const auto read_0 = batch.read(optimizer_memory_2_gates_weight_m_0);
                const auto read_1 = batch.read(d_memory_2_gates_weight_0);
                const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
                const TbVec squares_2 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
                const TbVec squares_3 = squares_2 + tb_splat(sum_1[0]);
                const TbVec squares_4 = squares_3 + tb_splat(sum_2[0]);
                const TbVec squares_5 = squares_4 + tb_splat(sum_3[0]);
                const TbVec fma_4 = tb_fma(tb_splat(0.0f), squares_5, tb_sqrt(squares_5) * 1048576.0f);
                const TbVec scale_0 = tb_min(tb_splat(1.0f), tb_splat(setting_max_grad_norm_0[0]) / (fma_4 + 1e-06f));
                TB_CELLS_OF(batch) cells_0;
                TB_CELLS_OF(batch) cells_1;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec gradient_0 = read_1[i] * scale_0;
                    const TbVec fma_5 = tb_fma(setting_momentum_1, read_0[i], gradient_0);
                    const TbVec x_1 = tb_fma(setting_momentum_1, fma_5, gradient_0);
                    const TbVec mul_1 = x_1 * 9.536743e-07f;
                    cells_0[i] = fma_5;
                    cells_1[i] = x_1;
                    if (batch.has(i)) total = tb_reduce_pair(total, mul_1 * mul_1, TB_SUM);
                }
                batch.write(optimizer_memory_2_gates_weight_m_0, cells_0);
                batch.write<TbMatrixLayout<32, 36>>(x_0, cells_1);
            }
            tb_total(squares_1, total, TB_SUM);
        }
        tb_barrier();
        {
            TB_BATCHES(batch, 4, 3, true, 0, 3072) {
                const auto read_0 = batch.read<TbMatrixLayout<32, 36>>(x_0);
                const TbVec squares_2 = tb_splat(squares_1[0]);
                const TbVec fma_4 = tb_fma(tb_splat(0.0f), squares_2, tb_sqrt(squares_2) * 1048576.0f);
                const TbVec div_0 = 1.0f / tb_max(tb_splat(1e-07f), fma_4);
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec mul_1 = read_0[i] * div_0;
                    cells_0[i] = mul_1;
                }
                batch.write<TbMatrixLayout<32, 36>>(mul_0, cells_0);
            }
        }
        tb_barrier();
        product4(mul_0, gram_0);
        tb_barrier();
        product1(gram_0, polynomial_0, 2.927f, -6.8946f);
        tb_barrier();
        product5(mul_0, polynomial_0, fma_0, 4.0848f);
        tb_barrier();
        product4(fma_0, gram_1);
        tb_barrier();
        product1(gram_1, polynomial_1, 2.6377f, -6.3029f);
        tb_barrier();
        product5(fma_0, polynomial_1, fma_1, 3.9505f);
        tb_barrier();
        product4(fma_1, gram_2);
        tb_barrier();
        product1(gram_2, polynomial_2, 2.3037f, -5.5913f);
        tb_barrier();
        product5(fma_1, polynomial_2, fma_2, 3.7418f);
        tb_barrier();
        product4(fma_2, gram_3);
        tb_barrier();
        product1(gram_3, polynomial_3, 1.2046f, -3.1427f);
        tb_barrier();
        product5(fma_2, polynomial_3, fma_3, 2.8769f);
        tb_barrier();
        product4(fma_3, gram_4);
        tb_barrier();
        product1(gram_4, polynomial_4, 1.2012f, -3.0525f);
        tb_barrier();
        product6(fma_3, polynomial_4, run_iteration_0, run_iterations_0, setting_lr_0, memory_2_gates_weight_0, memory_2_gates_weight_packed_0, memory_2_gates_weight_packed_1, 0.5f, 3.1415927f, 1.0f, 0.0f, 1.7320508f, 2.8366f);
    } else if (task < 4) {
        float *const setting_momentum_0 = (float *)(arena + 429248); /* variable */
        float *const optimizer_actor_weight_m_0 = (float *)(arena + 359680); /* variable [3][32] */
        float *const d_actor_weight_0 = (float *)(arena + 1129728); /* [3][32] */
        float *const setting_max_grad_norm_0 = (float *)(arena + 429184); /* variable */
        float *const squares_0 = (float *)(shared + 8);
        float *const sum_0 = (float *)(shared + 4);
        float *const sum_1 = (float *)(shared + 0);
        float *const sum_2 = (float *)(arena + 1086208);
        float *const sum_3 = (float *)(arena + 1130240);
        float *const squares_1 = (float *)(shared + 448);
        float *const x_0 = (float *)(shared + 16); /* [3][36] */
        float *const mul_0 = (float *)(shared + 16); /* [3][36] */
        float *const gram_0 = (float *)(shared + 448); /* [3][3] */
        float *const polynomial_0 = (float *)(shared + 880); /* [3][3] */
        float *const fma_0 = (float *)(shared + 448); /* [3][36] */
        float *const gram_1 = (float *)(shared + 16); /* [3][3] */
        float *const polynomial_1 = (float *)(shared + 880); /* [3][3] */
        float *const fma_1 = (float *)(shared + 16); /* [3][36] */
        float *const gram_2 = (float *)(shared + 448); /* [3][3] */
        float *const polynomial_2 = (float *)(shared + 880); /* [3][3] */
        float *const fma_2 = (float *)(shared + 448); /* [3][36] */
        float *const gram_3 = (float *)(shared + 16); /* [3][3] */
        float *const polynomial_3 = (float *)(shared + 880); /* [3][3] */
        float *const fma_3 = (float *)(shared + 16); /* [3][36] */
        float *const gram_4 = (float *)(shared + 448); /* [3][3] */
        float *const polynomial_4 = (float *)(shared + 496); /* [3][3] */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 428608); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 428736); /* variable */
        float *const setting_lr_0 = (float *)(arena + 429120); /* variable */
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        float *const actor_weight_packed_0 = (float *)(arena + 1127296); /* [16][32] */
        float *const actor_weight_packed_1 = (float *)(arena + 18240256); /* [32][16] */
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 1, 1, false, 0, 96) {
                const auto read_0 = batch.read(optimizer_actor_weight_m_0);
                const auto read_1 = batch.read(d_actor_weight_0);
                const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
                const TbVec squares_2 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
                const TbVec squares_3 = squares_2 + tb_splat(sum_1[0]);
                const TbVec squares_4 = squares_3 + tb_splat(sum_2[0]);
                const TbVec squares_5 = squares_4 + tb_splat(sum_3[0]);
                const TbVec fma_4 = tb_fma(tb_splat(0.0f), squares_5, tb_sqrt(squares_5) * 1048576.0f);
                const TbVec scale_0 = tb_min(tb_splat(1.0f), tb_splat(setting_max_grad_norm_0[0]) / (fma_4 + 1e-06f));
                TB_CELLS_OF(batch) cells_0;
                TB_CELLS_OF(batch) cells_1;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec gradient_0 = read_1[i] * scale_0;
                    const TbVec fma_5 = tb_fma(setting_momentum_1, read_0[i], gradient_0);
                    const TbVec x_1 = tb_fma(setting_momentum_1, fma_5, gradient_0);
                    const TbVec mul_1 = x_1 * 9.536743e-07f;
                    cells_0[i] = fma_5;
                    cells_1[i] = x_1;
                    if (batch.has(i)) total = tb_reduce_pair(total, mul_1 * mul_1, TB_SUM);
                }
                batch.write(optimizer_actor_weight_m_0, cells_0);
                batch.write<TbMatrixLayout<32, 36>>(x_0, cells_1);
            }
            tb_total(squares_1, total, TB_SUM);
        }
        tb_barrier();
        {
            TB_BATCHES(batch, 1, 1, false, 0, 96) {
                const auto read_0 = batch.read<TbMatrixLayout<32, 36>>(x_0);
                const TbVec squares_2 = tb_splat(squares_1[0]);
                const TbVec fma_4 = tb_fma(tb_splat(0.0f), squares_2, tb_sqrt(squares_2) * 1048576.0f);
                const TbVec div_0 = 1.0f / tb_max(tb_splat(1e-07f), fma_4);
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec mul_1 = read_0[i] * div_0;
                    cells_0[i] = mul_1;
                }
                batch.write<TbMatrixLayout<32, 36>>(mul_0, cells_0);
            }
        }
        tb_barrier();
        product7(mul_0, gram_0);
        tb_barrier();
        product8(gram_0, polynomial_0, 2.927f, -6.8946f);
        tb_barrier();
        product9(polynomial_0, mul_0, fma_0, 4.0848f);
        tb_barrier();
        product7(fma_0, gram_1);
        tb_barrier();
        product8(gram_1, polynomial_1, 2.6377f, -6.3029f);
        tb_barrier();
        product9(polynomial_1, fma_0, fma_1, 3.9505f);
        tb_barrier();
        product7(fma_1, gram_2);
        tb_barrier();
        product8(gram_2, polynomial_2, 2.3037f, -5.5913f);
        tb_barrier();
        product9(polynomial_2, fma_1, fma_2, 3.7418f);
        tb_barrier();
        product7(fma_2, gram_3);
        tb_barrier();
        product8(gram_3, polynomial_3, 1.2046f, -3.1427f);
        tb_barrier();
        product9(polynomial_3, fma_2, fma_3, 2.8769f);
        tb_barrier();
        product7(fma_3, gram_4);
        tb_barrier();
        product8(gram_4, polynomial_4, 1.2012f, -3.0525f);
        tb_barrier();
        product10(polynomial_4, fma_3, run_iteration_0, run_iterations_0, setting_lr_0, actor_weight_0, actor_weight_packed_0, actor_weight_packed_1, 0.5f, 3.1415927f, 1.0f, 0.0f, 2.8366f);
    } else if (task < 5) {
        float *const setting_momentum_0 = (float *)(arena + 429248); /* variable */
        float *const optimizer_critic_weight_m_0 = (float *)(arena + 360064); /* variable [1][32] */
        float *const d_critic_weight_0 = (float *)(arena + 1130112); /* [1][32] */
        float *const setting_max_grad_norm_0 = (float *)(arena + 429184); /* variable */
        float *const squares_0 = (float *)(shared + 8);
        float *const sum_0 = (float *)(shared + 4);
        float *const sum_1 = (float *)(shared + 0);
        float *const sum_2 = (float *)(arena + 1086208);
        float *const sum_3 = (float *)(arena + 1130240);
        float *const squares_1 = (float *)(shared + 160);
        float *const x_0 = (float *)(shared + 16); /* [1][36] */
        float *const mul_0 = (float *)(shared + 16); /* [1][36] */
        float *const gram_0 = (float *)(shared + 160); /* [1][1] */
        float *const matmul_0 = (float *)(shared + 176); /* [1][1] */
        float *const polynomial_0 = (float *)(shared + 304); /* [1][1] */
        float *const fma_0 = (float *)(shared + 160); /* [1][36] */
        float *const gram_1 = (float *)(shared + 16); /* [1][1] */
        float *const matmul_1 = (float *)(shared + 32); /* [1][1] */
        float *const polynomial_1 = (float *)(shared + 304); /* [1][1] */
        float *const fma_1 = (float *)(shared + 16); /* [1][36] */
        float *const gram_2 = (float *)(shared + 160); /* [1][1] */
        float *const matmul_2 = (float *)(shared + 176); /* [1][1] */
        float *const polynomial_2 = (float *)(shared + 304); /* [1][1] */
        float *const fma_2 = (float *)(shared + 160); /* [1][36] */
        float *const gram_3 = (float *)(shared + 16); /* [1][1] */
        float *const matmul_3 = (float *)(shared + 32); /* [1][1] */
        float *const polynomial_3 = (float *)(shared + 304); /* [1][1] */
        float *const fma_3 = (float *)(shared + 16); /* [1][36] */
        float *const gram_4 = (float *)(shared + 160); /* [1][1] */
        float *const matmul_4 = (float *)(shared + 176); /* [1][1] */
        float *const polynomial_4 = (float *)(shared + 192); /* [1][1] */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 428608); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 428736); /* variable */
        float *const setting_lr_0 = (float *)(arena + 429120); /* variable */
        float *const critic_weight_0 = (float *)(arena + 384); /* variable [1][32] */
        float *const critic_weight_packed_0 = (float *)(arena + 18236160); /* [16][32] */
        float *const critic_weight_packed_1 = (float *)(arena + 18238208); /* [32][16] */
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 1, 1, false, 0, 32) {
                const auto read_0 = batch.read(optimizer_critic_weight_m_0);
                const auto read_1 = batch.read(d_critic_weight_0);
                const TbVec setting_momentum_1 = tb_splat(setting_momentum_0[0]);
                const TbVec squares_2 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
                const TbVec squares_3 = squares_2 + tb_splat(sum_1[0]);
                const TbVec squares_4 = squares_3 + tb_splat(sum_2[0]);
                const TbVec squares_5 = squares_4 + tb_splat(sum_3[0]);
                const TbVec fma_4 = tb_fma(tb_splat(0.0f), squares_5, tb_sqrt(squares_5) * 1048576.0f);
                const TbVec scale_0 = tb_min(tb_splat(1.0f), tb_splat(setting_max_grad_norm_0[0]) / (fma_4 + 1e-06f));
                TB_CELLS_OF(batch) cells_0;
                TB_CELLS_OF(batch) cells_1;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec gradient_0 = read_1[i] * scale_0;
                    const TbVec fma_5 = tb_fma(setting_momentum_1, read_0[i], gradient_0);
                    const TbVec x_1 = tb_fma(setting_momentum_1, fma_5, gradient_0);
                    const TbVec mul_1 = x_1 * 9.536743e-07f;
                    cells_0[i] = fma_5;
                    cells_1[i] = x_1;
                    if (batch.has(i)) total = tb_reduce_pair(total, mul_1 * mul_1, TB_SUM);
                }
                batch.write(optimizer_critic_weight_m_0, cells_0);
                batch.write<TbMatrixLayout<32, 36>>(x_0, cells_1);
            }
            tb_total(squares_1, total, TB_SUM);
        }
        tb_barrier();
        {
            TB_BATCHES(batch, 1, 1, false, 0, 32) {
                const auto read_0 = batch.read<TbMatrixLayout<32, 36>>(x_0);
                const TbVec squares_2 = tb_splat(squares_1[0]);
                const TbVec fma_4 = tb_fma(tb_splat(0.0f), squares_2, tb_sqrt(squares_2) * 1048576.0f);
                const TbVec div_0 = 1.0f / tb_max(tb_splat(1e-07f), fma_4);
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec mul_1 = read_0[i] * div_0;
                    cells_0[i] = mul_1;
                }
                batch.write<TbMatrixLayout<32, 36>>(mul_0, cells_0);
            }
        }
        tb_barrier();
        product11(mul_0, gram_0);
        tb_barrier();
        product12(gram_0, matmul_0);
        tb_barrier();
        TB_ONE_ELEMENT(f, 0) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.927f), tb_splat(matmul_0[0]), -6.8946f * tb_splat(gram_0[0]));
            polynomial_0[0] = polynomial_5;
        }
        tb_barrier();
        product13(polynomial_0, mul_0, fma_0, 4.0848f);
        tb_barrier();
        product11(fma_0, gram_1);
        tb_barrier();
        product12(gram_1, matmul_1);
        tb_barrier();
        TB_ONE_ELEMENT(f, 1) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.6377f), tb_splat(matmul_1[0]), -6.3029f * tb_splat(gram_1[0]));
            polynomial_1[0] = polynomial_5;
        }
        tb_barrier();
        product13(polynomial_1, fma_0, fma_1, 3.9505f);
        tb_barrier();
        product11(fma_1, gram_2);
        tb_barrier();
        product12(gram_2, matmul_2);
        tb_barrier();
        TB_ONE_ELEMENT(f, 2) {
            const TbVec polynomial_5 = tb_fma(tb_splat(2.3037f), tb_splat(matmul_2[0]), -5.5913f * tb_splat(gram_2[0]));
            polynomial_2[0] = polynomial_5;
        }
        tb_barrier();
        product13(polynomial_2, fma_1, fma_2, 3.7418f);
        tb_barrier();
        product11(fma_2, gram_3);
        tb_barrier();
        product12(gram_3, matmul_3);
        tb_barrier();
        TB_ONE_ELEMENT(f, 3) {
            const TbVec polynomial_5 = tb_fma(tb_splat(1.2046f), tb_splat(matmul_3[0]), -3.1427f * tb_splat(gram_3[0]));
            polynomial_3[0] = polynomial_5;
        }
        tb_barrier();
        product13(polynomial_3, fma_2, fma_3, 2.8769f);
        tb_barrier();
        product11(fma_3, gram_4);
        tb_barrier();
        product12(gram_4, matmul_4);
        tb_barrier();
        TB_ONE_ELEMENT(f, 4) {
            const TbVec polynomial_5 = tb_fma(tb_splat(1.2012f), tb_splat(matmul_4[0]), -3.0525f * tb_splat(gram_4[0]));
            polynomial_4[0] = polynomial_5;
        }
        tb_barrier();
        product14(polynomial_4, fma_3, run_iteration_0, run_iterations_0, setting_lr_0, critic_weight_0, critic_weight_packed_0, critic_weight_packed_1, 0.5f, 3.1415927f, 1.0f, 0.0f, 2.8366f);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 11-14
 * Cut: it follows the loop of line 25
 * Tasks: 6, each a block of 256 threads
 * Cost: 20.1 kFLOP, 40.2 kB, an estimated 2.47 us
 */
TB_KERNEL(tb_train_7_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    TB_TASK_MEMORY(16, 0, 0);
    if (task < 1) {
        int64_t *const run_iteration_0 = (int64_t *)(arena + 428608); /* variable */
        TB_ONE_ELEMENT(f, 0) {
            const int64_t add_0 = (run_iteration_0[0] + 1LL);
            run_iteration_0[0] = add_0;
        }
    } else if (task < 2) {
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        float *const sum_0 = (float *)(shared + 0);
        float *const non_finite_encoder_weight_0 = (float *)(arena + 1085952); /* variable */
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 4, 4, false, 0, 3776) {
                const auto read_0 = batch.read(encoder_weight_0);
                TB_EACH_CELL(batch, i, f) {
                    if (batch.has(i)) total = tb_reduce_pair(total, read_0[i] * 9.094947e-13f, TB_SUM);
                }
            }
            tb_total(sum_0, total, TB_SUM);
        }
        tb_barrier();
        TB_ONE_ELEMENT(f, 0) {
            const TbVec sum_1 = tb_splat(sum_0[0]);
            non_finite_encoder_weight_0[0] = sum_1;
        }
    } else if (task < 3) {
        float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
        float *const sum_0 = (float *)(shared + 0);
        float *const non_finite_memory_1_gates_weight_0 = (float *)(arena + 1086016); /* variable */
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 4, 3, true, 0, 3072) {
                const auto read_0 = batch.read(memory_1_gates_weight_0);
                TB_EACH_CELL(batch, i, f) {
                    if (batch.has(i)) total = tb_reduce_pair(total, read_0[i] * 9.094947e-13f, TB_SUM);
                }
            }
            tb_total(sum_0, total, TB_SUM);
        }
        tb_barrier();
        TB_ONE_ELEMENT(f, 0) {
            const TbVec sum_1 = tb_splat(sum_0[0]);
            non_finite_memory_1_gates_weight_0[0] = sum_1;
        }
    } else if (task < 4) {
        float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
        float *const sum_0 = (float *)(shared + 0);
        float *const non_finite_memory_2_gates_weight_0 = (float *)(arena + 1086080); /* variable */
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 4, 3, true, 0, 3072) {
                const auto read_0 = batch.read(memory_2_gates_weight_0);
                TB_EACH_CELL(batch, i, f) {
                    if (batch.has(i)) total = tb_reduce_pair(total, read_0[i] * 9.094947e-13f, TB_SUM);
                }
            }
            tb_total(sum_0, total, TB_SUM);
        }
        tb_barrier();
        TB_ONE_ELEMENT(f, 0) {
            const TbVec sum_1 = tb_splat(sum_0[0]);
            non_finite_memory_2_gates_weight_0[0] = sum_1;
        }
    } else if (task < 5) {
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        float *const sum_0 = (float *)(shared + 0);
        float *const non_finite_actor_weight_0 = (float *)(arena + 1085824); /* variable */
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 1, 1, false, 0, 96) {
                const auto read_0 = batch.read(actor_weight_0);
                TB_EACH_CELL(batch, i, f) {
                    if (batch.has(i)) total = tb_reduce_pair(total, read_0[i] * 9.094947e-13f, TB_SUM);
                }
            }
            tb_total(sum_0, total, TB_SUM);
        }
        tb_barrier();
        TB_ONE_ELEMENT(f, 0) {
            const TbVec sum_1 = tb_splat(sum_0[0]);
            non_finite_actor_weight_0[0] = sum_1;
        }
    } else if (task < 6) {
        float *const critic_weight_0 = (float *)(arena + 384); /* variable [1][32] */
        float *const sum_0 = (float *)(shared + 0);
        float *const non_finite_critic_weight_0 = (float *)(arena + 1085888); /* variable */
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 1, 1, false, 0, 32) {
                const auto read_0 = batch.read(critic_weight_0);
                TB_EACH_CELL(batch, i, f) {
                    if (batch.has(i)) total = tb_reduce_pair(total, read_0[i] * 9.094947e-13f, TB_SUM);
                }
            }
            tb_total(sum_0, total, TB_SUM);
        }
        tb_barrier();
        TB_ONE_ELEMENT(f, 0) {
            const TbVec sum_1 = tb_splat(sum_0[0]);
            non_finite_critic_weight_0[0] = sum_1;
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 23
 * Cut: it begins the entry
 * Tasks: 128, each a block of 32 threads
 * Schedule: values=tiles axis=rows lanes=8 weights=streamed span=1 threads=32 tasks=128
 * Tiles: 128, each 8 rows by 1 steps of a rollout of 1024 by 1
 * A task's memory: 192 B shared, 0 B of workspace
 * Cost: 1.02 kFLOP, 119 kB, an estimated 2.43 us
 */
TB_KERNEL(tb_evaluate_start_1_rollout, 32) {
    TB_KERNEL_BEGIN(32);
    enum { LANES = 8 };
    TB_TASK_MEMORY(192, 0, 0);
    char *const env_state_0 = (char *)(arena + 15616); /* variable [1024][56] */
    int64_t *const run_seed_0 = (int64_t *)(arena + 428800); /* variable */
    float *const rollout_running_0 = (float *)(arena + 424512); /* variable [1024] */
    float *const all_0 = (float *)(shared + 0); /* [1][LANES], permuted */
    float *const reset_0 = (float *)(shared + 64); /* [1][LANES], permuted */
    float *const last_reset_0 = (float *)(shared + 128); /* [1][LANES], permuted */
    float *const sub_0 = (float *)(shared + 0); /* [1][LANES], permuted */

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
 * Tasks: 1, each a block of 256 threads
 * Cost: 0 FLOP, 8 B, an estimated 2.21 us
 */
TB_KERNEL(tb_evaluate_start_2_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        int64_t *const evaluate_round_0 = (int64_t *)(arena + 1084800); /* variable */
        TB_ONE_ELEMENT(f, 0) {
            evaluate_round_0[0] = 0LL;
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18
 * Cut: it begins the entry
 * Tasks: 4, each a block of 256 threads
 * Cost: 0 FLOP, 83.1 kB, an estimated 5.81 us
 */
TB_KERNEL(tb_evaluate_1_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        float *const encoder_weight_packed_0 = (float *)(arena + 1086208); /* [32][128] */
        tb_pack(encoder_weight_packed_0, encoder_weight_0, 0, 32, 118, 32, true);
    } else if (task < 2) {
        float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
        float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1102592); /* [96][32] */
        tb_pack(memory_1_gates_weight_packed_0, memory_1_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 3) {
        float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
        float *const memory_2_gates_weight_packed_0 = (float *)(arena + 1114880); /* [96][32] */
        tb_pack(memory_2_gates_weight_packed_0, memory_2_gates_weight_0, 0, 96, 32, 96, true);
    } else if (task < 4) {
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        float *const actor_weight_packed_0 = (float *)(arena + 1127168); /* [16][32] */
        tb_pack(actor_weight_packed_0, actor_weight_0, 0, 3, 32, 3, true);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 17-18, 23
 * Cut: every tile reads the weights that the kernel before packs
 * Tasks: 128, each a block of 256 threads
 * Schedule: values=tiles axis=rows lanes=8 weights=streamed span=32 threads=256 tasks=128
 * Tiles: 128, each 8 rows by 32 steps of a rollout of 1024 by 32
 * A task's memory: 10.7 kB shared, 0 B of workspace
 * Cost: 799 MFLOP, 1.35 MB, an estimated 165 us
 */
TB_KERNEL(tb_evaluate_2_rollout, 256) {
    TB_KERNEL_BEGIN(256);
    enum { LANES = 8 };
    TB_TASK_MEMORY(10688, 0, 0);
    char *const env_state_0 = (char *)(arena + 15616); /* variable [1024][56] */
    float *const rollout_running_0 = (float *)(arena + 424512); /* variable [1024] */
    float *const memory_1_state_1_0 = (float *)(arena + 85248); /* variable [1024][32] */
    float *const memory_2_state_1_0 = (float *)(arena + 228608); /* variable [1024][32] */
    int64_t *const run_seed_0 = (int64_t *)(arena + 428800); /* variable */
    int64_t *const evaluate_round_0 = (int64_t *)(arena + 1084800); /* variable */
    float *const encoder_weight_packed_0 = (float *)(arena + 1086208); /* [32][128] */
    float *const memory_1_gates_weight_packed_0 = (float *)(arena + 1102592); /* [96][32] */
    float *const memory_2_gates_weight_packed_0 = (float *)(arena + 1114880); /* [96][32] */
    float *const actor_weight_packed_0 = (float *)(arena + 1127168); /* [16][32] */
    float *const evaluate_greedy_0 = (float *)(arena + 428672); /* variable */
    float *const evaluate_action_0 = (float *)(arena + 429440); /* variable [1024][32] */
    float *const evaluate_reward_0 = (float *)(arena + 953728); /* variable [1024][32] */
    float *const evaluate_done_0 = (float *)(arena + 560512); /* variable [1024][32] */
    float *const evaluate_log_0 = (float *)(arena + 691584); /* variable [1024][32][2] */
    char *const env_state_near_0 = (char *)(shared + 9920);
    float *const rollout_running_1 = (float *)(shared + 2048); /* [1][LANES], permuted */
    float *const memory_1_state_1_1 = (float *)(shared + 0); /* [32][LANES], permuted */
    float *const memory_2_state_1_1 = (float *)(shared + 1024); /* [32][LANES], permuted */
    float *const running_carry_0 = (float *)(shared + 10496); /* [1][LANES], permuted */
    float *const state_carry_0 = (float *)(shared + 3776); /* [32][LANES], permuted */
    float *const state_carry_1 = (float *)(shared + 4800); /* [32][LANES], permuted */
    float *const first_0 = (float *)(shared + 10560); /* [1][LANES], permuted */
    float *const random_0 = (float *)(shared + 10368); /* [3][LANES], permuted */
    float *const raw_0 = (float *)(shared + 0); /* [118][LANES], permuted */
    float *const encoder_0 = (float *)(shared + 5824); /* [32][LANES], permuted */
    float *const memory_1_gates_0 = (float *)(shared + 0); /* [96][LANES], permuted */
    float *const last_state_0 = (float *)(shared + 6848); /* [32][LANES], permuted */
    float *const output_0 = (float *)(shared + 7872); /* [32][LANES], permuted */
    float *const memory_2_gates_0 = (float *)(shared + 0); /* [96][LANES], permuted */
    float *const last_state_1 = (float *)(shared + 8896); /* [32][LANES], permuted */
    float *const output_1 = (float *)(shared + 5824); /* [32][LANES], permuted */
    float *const actor_0 = (float *)(shared + 0); /* [3][LANES], permuted */
    float *const largest_0 = (float *)(shared + 256); /* [1][LANES], permuted */
    float *const sum_0 = (float *)(shared + 320); /* [1][LANES], permuted */
    float *const shifted_0 = (float *)(shared + 128); /* [3][LANES], permuted */
    float *const log_0 = (float *)(shared + 384); /* [1][LANES], permuted */
    float *const largest_1 = (float *)(shared + 448); /* [1][LANES], permuted */
    float *const sub_0 = (float *)(shared + 0); /* [3][LANES], permuted */
    float *const log_probs_0 = (float *)(shared + 256); /* [3][LANES], permuted */
    float *const largest_2 = (float *)(shared + 512); /* [1][LANES], permuted */
    float *const largest_3 = (float *)(shared + 128); /* [1][LANES], permuted */
    float *const largest_4 = (float *)(shared + 192); /* [1][LANES], permuted */
    float *const action_0 = (float *)(shared + 256); /* [1][LANES], permuted */
    float *const all_0 = (float *)(shared + 0); /* [4][LANES], permuted */
    float *const join_0 = (float *)(shared + 128); /* [2][LANES], permuted */
    float *const value_0 = (float *)(shared + 192); /* [1][LANES], permuted */
    float *const view_0 = (float *)(shared + 256); /* [1][LANES], permuted */
    float *const ended_0 = (float *)(shared + 0); /* [1][LANES], permuted */
    float *const last_running_0 = (float *)(shared + 10624); /* [1][LANES], permuted */

    TB_ROLLED
    for (int first = task * 1, tiles = 1, nth = 0; nth < tiles; nth++) {
        const int index = first + nth;
        const TbTile tile = tb_row_tile(LANES, THREADS, index * LANES, 1024, nth == 0);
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
                const TbVec first_1 = 1.0f - TB_CELL(running_carry_0, 0);
                TB_CELL(first_0, 0) = first_1;
            }
            TB_CELLS(f, 3) {
                const TbVec row_0 = tb_count_from(tile.first + r);
                const TbVec random_1 = tb_random(run_seed_0[0], 0xfd97aaeau, evaluate_round_0[0] * 32, tb_splat(t), row_0, tb_splat(f));
                TB_CELL(random_0, f) = random_1;
            }
            tb_barrier();
            tb_observe(tile, raw_0, env_state_near_0, TB_NONE, (int64_t *)(arena + 1086144), evaluate_round_0[0] * 32 + t);
            tb_barrier();
            tb_matmul(tile, encoder_0, raw_0, encoder_weight_packed_0, 1, 118, 32, TB_IN_PLACE);
            tb_barrier();
            tb_matmul(tile, memory_1_gates_0, encoder_0, memory_1_gates_weight_packed_0, 1, 32, 96, TB_IN_PLACE);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec hidden_0 = TB_CELL(memory_1_gates_0, f);
                const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                const TbVec memory_0 = tb_where(TB_CELL(first_0, 0), tb_splat(0.0f), TB_CELL(state_carry_0, f));
                const TbVec gap_0 = candidate_0 - memory_0;
                const TbVec state_0 = tb_fma(tb_sigmoid(TB_CELL(memory_1_gates_0, 32 + f)), gap_0, memory_0);
                const TbVec encoder_1 = TB_CELL(encoder_0, f);
                const TbVec gap_1 = state_0 - encoder_1;
                const TbVec output_2 = tb_fma(tb_sigmoid(TB_CELL(memory_1_gates_0, 64 + f)), gap_1, encoder_1);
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
                const TbVec memory_0 = tb_where(TB_CELL(first_0, 0), tb_splat(0.0f), TB_CELL(state_carry_1, f));
                const TbVec gap_0 = candidate_0 - memory_0;
                const TbVec state_0 = tb_fma(tb_sigmoid(TB_CELL(memory_2_gates_0, 32 + f)), gap_0, memory_0);
                const TbVec output_2 = TB_CELL(output_0, f);
                const TbVec gap_1 = state_0 - output_2;
                const TbVec output_3 = tb_fma(tb_sigmoid(TB_CELL(memory_2_gates_0, 64 + f)), gap_1, output_2);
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
            tb_step(tile, all_0, env_state_near_0, action_0, (int64_t *)(arena + 1086144), run_seed_0[0], 0xe211f211u, evaluate_round_0[0] * 32 + t);
            tb_write(tile, evaluate_action_0, action_0, 1, 1, t, 32);
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec all_1 = TB_CELL(all_0, 0);
                const TbVec all_2 = TB_CELL(all_0, 1);
                const TbVec value_1 = tb_where(tb_eq(all_2, all_2), tb_max(all_2, TB_CELL(all_0, 2)), all_2);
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
 * Cost: 1 FLOP, 16 B, an estimated 2.22 us
 */
TB_KERNEL(tb_evaluate_3_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        int64_t *const evaluate_round_0 = (int64_t *)(arena + 1084800); /* variable */
        TB_ONE_ELEMENT(f, 0) {
            const int64_t add_0 = (evaluate_round_0[0] + 1LL);
            evaluate_round_0[0] = add_0;
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 11-14
 * Cut: it begins the entry
 * Tasks: 9, each a block of 256 threads
 * Cost: 20.1 kFLOP, 40.2 kB, an estimated 3.29 us
 */
TB_KERNEL(tb_init_1_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 4) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 428800); /* variable */
        float *const encoder_weight_0 = (float *)(arena + 512); /* variable [32][118] */
        {
            TB_BATCHES(batch, 4, 1, false, task * 1024, tb_least(task * 1024 + 1024, 3776)) {
                const int64_t run_seed_1 = run_seed_0[0];
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec random_0 = tb_random(run_seed_0[0], 0x377486a0u, 0LL, tb_splat(0), tb_splat(0.0f), tb_splat(f));
                    const TbVec fma_0 = tb_fma(random_0, tb_splat(0.26037782f), tb_splat(-0.13018891f));
                    cells_0[i] = fma_0;
                }
                batch.write(encoder_weight_0, cells_0);
            }
        }
    } else if (task < 7) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 428800); /* variable */
        float *const memory_1_gates_weight_0 = (float *)(arena + 72960); /* variable [96][32] */
        float *const memory_2_gates_weight_0 = (float *)(arena + 216320); /* variable [96][32] */
        {
            TB_BATCHES(batch, 4, 1, true, (task - 4) * 1024, tb_least((task - 4) * 1024 + 1024, 3072)) {
                const int64_t run_seed_1 = run_seed_0[0];
                TB_CELLS_OF(batch) cells_0;
                TB_CELLS_OF(batch) cells_1;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec iota_0 = tb_splat(f);
                    const TbVec random_0 = tb_random(run_seed_0[0], 0x89f490b6u, 0LL, tb_splat(0), tb_splat(0.0f), iota_0);
                    const TbVec fma_0 = tb_fma(random_0, tb_splat(0.35355338f), tb_splat(-0.17677669f));
                    const TbVec random_1 = tb_random(run_seed_0[0], 0x8ee0fcebu, 0LL, tb_splat(0), tb_splat(0.0f), iota_0);
                    const TbVec fma_1 = tb_fma(random_1, tb_splat(0.35355338f), tb_splat(-0.17677669f));
                    cells_0[i] = fma_0;
                    cells_1[i] = fma_1;
                }
                batch.write(memory_1_gates_weight_0, cells_0);
                batch.write(memory_2_gates_weight_0, cells_1);
            }
        }
    } else if (task < 8) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 428800); /* variable */
        float *const actor_weight_0 = (float *)(arena + 0); /* variable [3][32] */
        {
            TB_BATCHES(batch, 1, 1, false, 0, 96) {
                const int64_t run_seed_1 = run_seed_0[0];
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec random_0 = tb_random(run_seed_0[0], 0xa9ce69cdu, 0LL, tb_splat(0), tb_splat(0.0f), tb_splat(f));
                    const TbVec fma_0 = tb_fma(random_0, tb_splat(0.35355338f), tb_splat(-0.17677669f));
                    cells_0[i] = fma_0;
                }
                batch.write(actor_weight_0, cells_0);
            }
        }
    } else if (task < 9) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 428800); /* variable */
        float *const critic_weight_0 = (float *)(arena + 384); /* variable [1][32] */
        {
            TB_BATCHES(batch, 1, 1, false, 0, 32) {
                const int64_t run_seed_1 = run_seed_0[0];
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec random_0 = tb_random(run_seed_0[0], 0x96fb63e2u, 0LL, tb_splat(0), tb_splat(0.0f), tb_splat(f));
                    const TbVec fma_0 = tb_fma(random_0, tb_splat(0.35355338f), tb_splat(-0.17677669f));
                    cells_0[i] = fma_0;
                }
                batch.write(critic_weight_0, cells_0);
            }
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 23
 * Cut: it has rows, and the kernel before has none
 * Tasks: 128, each a block of 32 threads
 * Schedule: values=tiles axis=rows lanes=8 weights=streamed span=1 threads=32 tasks=128
 * Tiles: 128, each 8 rows by 1 steps of a rollout of 1024 by 1
 * A task's memory: 192 B shared, 0 B of workspace
 * Cost: 1.02 kFLOP, 119 kB, an estimated 2.43 us
 */
TB_KERNEL(tb_init_2_rollout, 32) {
    TB_KERNEL_BEGIN(32);
    enum { LANES = 8 };
    TB_TASK_MEMORY(192, 0, 0);
    char *const env_state_0 = (char *)(arena + 15616); /* variable [1024][56] */
    int64_t *const run_seed_0 = (int64_t *)(arena + 428800); /* variable */
    float *const rollout_running_0 = (float *)(arena + 424512); /* variable [1024] */
    float *const all_0 = (float *)(shared + 0); /* [1][LANES], permuted */
    float *const reset_0 = (float *)(shared + 64); /* [1][LANES], permuted */
    float *const last_reset_0 = (float *)(shared + 128); /* [1][LANES], permuted */
    float *const sub_0 = (float *)(shared + 0); /* [1][LANES], permuted */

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

#endif
