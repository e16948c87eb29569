/* The CUDA kernels that Tabula generated for the spec "cartpole". Edit the spec, not this file. */
#include <tabula/cuda/cuda.h>

#include "environment.h"

#include <tabula/tile_env.h>

#if TB_PLAN == 0 /* CUDA in bf16 with 227 KiB of shared memory */
#include <tabula/cuda/fragment.h>

/*
 * Spec lines: 12-13
 * Cut: it begins the entry
 * Tasks: 16, each a block of 256 threads
 * Cost: 30.7 kFLOP, 19.8 kB, an estimated 2.98 us
 */
TB_KERNEL(tb_train_1_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    TB_TASK_MEMORY(35328, 0, 0);
    const auto product0 = [](float *operand_0, float *operand_1, float *ring_0, float *buffer_0, int tile) TB_SHARED_CODE {
        TB_IS_GLOBAL(operand_0);
        TB_IS_GLOBAL(operand_1);
        TB_IS_SHARED(ring_0);
        TB_IS_GLOBAL(buffer_0);
        using Left = TbFactor<TbMatrixLayout<32, 32>, TB_ALONG_TERMS, TB_STAGED>;
        using Right = TbFactor<TbMatrixLayout<32, 32>, TB_ALONG_TERMS, TB_STAGED>;
        using Warps = TbWarps<1, 1, 1, 1, 32, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<1, 32, 96, TB_IN_FP32, Left, Right, Warps> product(tile);
            product.multiply(operand_0, operand_1, ring_0);
            TB_PRODUCT_BATCHES(batch, product, 2, 2) {
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec body_2_1_gates_0 = TB_PRODUCT_CELL(product, i);
                    cells_0[i] = body_2_1_gates_0;
                }
                batch.write(buffer_0, cells_0);
            }
        }
    };
    const auto product1 = [](float *operand_0, float *operand_1, float *ring_0, float *buffer_0) TB_SHARED_CODE {
        TB_IS_GLOBAL(operand_0);
        TB_IS_GLOBAL(operand_1);
        TB_IS_SHARED(ring_0);
        TB_IS_SHARED(buffer_0);
        using Left = TbFactor<TbMatrixLayout<4, 4>, TB_ACROSS_TERMS, TB_STAGED>;
        using Right = TbFactor<TbMatrixLayout<32, 32>, TB_ALONG_TERMS, TB_STAGED>;
        using Warps = TbWarps<1, 4, 1, 3, 32, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<4, 32, 96, TB_IN_TF32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_1, ring_0);
            tb_barrier();
            TB_PRODUCT_BATCHES(batch, product, 2, 6) {
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec body_2_1_gates_0 = TB_PRODUCT_CELL(product, i);
                    cells_0[i] = body_2_1_gates_0;
                }
                batch.write(buffer_0, cells_0);
            }
        }
    };
    if (task < 12) {
        float *const body_1_bias_0 = (float *)(arena + 320); /* variable [32] */
        float *const body_2_1_gates_weight_0 = (float *)(arena + 960); /* variable [96][32] */
        float *const staging_0 = (float *)(shared + 0);
        float *const body_2_1_gates_0 = (float *)(arena + 185984); /* [96] */
        product0(body_1_bias_0, body_2_1_gates_weight_0, staging_0, body_2_1_gates_0, task - 0);
    } else if (task < 13) {
        float *const body_1_weight_0 = (float *)(arena + 448); /* variable [32][4] */
        float *const body_1_weight_packed_0 = (float *)(arena + 186368); /* [32][8] */
        tb_pack(body_1_weight_packed_0, body_1_weight_0, 0, 32, 4, 32, true);
    } else if (task < 14) {
        float *const actor_weight_0 = (float *)(arena + 64); /* variable [2][32] */
        float *const actor_weight_packed_0 = (float *)(arena + 187392); /* [16][16] */
        tb_pack(actor_weight_packed_0, actor_weight_0, 0, 2, 32, 2, true);
    } else if (task < 15) {
        float *const critic_weight_0 = (float *)(arena + 46080); /* variable [1][32] */
        float *const critic_weight_packed_0 = (float *)(arena + 188416); /* [16][16] */
        tb_pack(critic_weight_packed_0, critic_weight_0, 0, 1, 32, 1, true);
    } else if (task < 16) {
        float *const body_1_weight_0 = (float *)(arena + 448); /* variable [32][4] */
        float *const body_2_1_gates_weight_0 = (float *)(arena + 960); /* variable [96][32] */
        float *const staging_0 = (float *)(shared + 1536);
        float *const body_2_1_gates_0 = (float *)(shared + 0); /* [4][96] */
        float *const body_2_1_gates_packed_0 = (float *)(arena + 189440); /* [96][8] */
        product1(body_1_weight_0, body_2_1_gates_weight_0, staging_0, body_2_1_gates_0);
        tb_barrier();
        tb_pack(body_2_1_gates_packed_0, body_2_1_gates_0, 0, 96, 4, 96, false);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 12-13, 18, 20
 * Cut: every tile reads critic_weight_packed, which the kernel before computes
 * Tasks: 16, each a block of 128 threads, divided among up to 16 ranks
 * Schedule: values=registers axis=rows lanes=16 weights=resident warps=4 groups=1 width=4 rows=0 recomputed=0 ahead=0 threads=128 tasks=16
 * Tiles: 16, each 16 rows by 32 steps of a rollout of 256 by 32
 * A task's memory: 17.8 kB shared, 0 B of workspace
 * Cost: 28.3 MFLOP, 432 kB, an estimated 74.2 us
 */
TB_KERNEL(tb_train_2_rollout, 128) {
    TB_KERNEL_BEGIN(128);
    enum { LANES = 16 };
    TB_TASK_MEMORY(17840, 0, 0);
    float *const critic_bias_0 = (float *)(arena + 46016); /* variable [1] */
    float *const setting_gamma_0 = (float *)(arena + 86144); /* variable */
    int64_t *const run_iteration_0 = (int64_t *)(arena + 85888); /* variable */
    int64_t *const run_seed_0 = (int64_t *)(arena + 86080); /* variable */
    char *const env_state_0 = (char *)(arena + 46208); /* variable [256][20] */
    float *const rollout_running_0 = (float *)(arena + 84864); /* variable [256] */
    float *const rollout_episode_length_0 = (float *)(arena + 78656); /* variable [256] */
    float *const rollout_episode_low_length_0 = (float *)(arena + 80704); /* variable [256] */
    float *const rollout_latest_length_0 = (float *)(arena + 82752); /* variable [256] */
    float *const rollout_episode_return_0 = (float *)(arena + 79680); /* variable [256] */
    float *const rollout_episode_low_return_0 = (float *)(arena + 81728); /* variable [256] */
    float *const rollout_latest_return_0 = (float *)(arena + 83776); /* variable [256] */
    float *const body_2_1_state_1_0 = (float *)(arena + 13248); /* variable [256][32] */
    float *const body_2_1_state_1_1 = (float *)(arena + 192512); /* [256][32] */
    float *const obs_0 = (float *)(arena + 225280); /* [256][32][4] */
    float *const first_0 = (float *)(arena + 356352); /* [256][32] */
    float *const body_2_1_gates_0 = (float *)(arena + 185984); /* [96] */
    float *const body_1_bias_0 = (float *)(arena + 320); /* variable [32] */
    float *const body_2_1_gates_packed_0 = (float *)(arena + 189440); /* [96][8] */
    float *const body_1_weight_packed_0 = (float *)(arena + 186368); /* [32][8] */
    float *const actor_weight_packed_0 = (float *)(arena + 187392); /* [16][16] */
    float *const critic_weight_packed_0 = (float *)(arena + 188416); /* [16][16] */
    float *const actor_bias_0 = (float *)(arena + 0); /* variable [2] */
    float *const value_0 = (float *)(arena + 389120); /* [256][32][1] */
    float *const action_0 = (float *)(arena + 421888); /* [256][32] */
    float *const log_prob_0 = (float *)(arena + 454656); /* [256][32] */
    float *const all_ended_parts_0 = (float *)(arena + 487424); /* [16][16] */
    float *const all_value_parts_0 = (float *)(arena + 488448); /* [16][16] */
    float *const advantage_0 = (float *)(arena + 489472); /* [256][32] */
    float *const all_length_parts_0 = (float *)(arena + 522240); /* [16][16] */
    float *const all_length_parts_1 = (float *)(arena + 523264); /* [16][16] */
    float *const sum_parts_0 = (float *)(arena + 524288); /* [16][16] */
    float *const all_total_parts_0 = (float *)(arena + 525312); /* [16][16] */
    float *const all_waited_parts_0 = (float *)(arena + 526336); /* [16][16] */
    using Block = TbBlock<4, 1, 16, 32, TB_ALONG_ROWS, false>;
    auto tile_at = [](int index) { return TbTile{LANES, THREADS, TB_ALONG_ROWS, index * 16, 16}; };
    char *const environments_0 = (char *)(shared + 496);
    float *const obs_1 = (float *)(shared + 15216);
    const TbOperandTile<4, 1> obs_2 = {shared + 16496};
    const TbOperandTile<32, 1> output_0 = {shared + 15216};
    float *const first_1 = (float *)(shared + 17264);
    float running_carry_0[1] = {};
    float state_carry_0[4] = {};
    float *const action_1 = (float *)(shared + 17200);
    float *const actor_0 = (float *)(shared + 16496);
    float view_0[1] = {};
    float *const all_0 = (float *)(shared + 17008);
    float *const used_0 = (float *)(shared + 17264);
    float *const raw_0 = (float *)(shared + 15216);
    const TbOperandTile<4, 1> raw_1 = {shared + 16496};
    const TbOperandTile<32, 1> output_1 = {shared + 15216};
    float *const ended_0 = (float *)(shared + 15152);
    float *const ended_1 = (float *)(shared + 15472);
    float running_carry_1[1] = {};
    float where_carry_0[1] = {};
    float latest_carry_0[1] = {};
    float running_carry_2[1] = {};
    float where_carry_1[1] = {};
    float latest_carry_1[1] = {};
    float *const critic_0 = (float *)(shared + 17328);
    float *const critic_bias_1 = (float *)(shared + 448);
    float *const all_ended_0 = (float *)(shared + 0);
    float *const ended_2 = (float *)(shared + 816);
    float *const all_value_0 = (float *)(shared + 64);
    float *const value_1 = (float *)(shared + 2864);
    float value_carry_0[1] = {};
    float advantage_carry_0[1] = {};
    float *const setting_gamma_1 = (float *)(shared + 464);
    float *const all_1 = (float *)(shared + 4912);
    float *const cut_off_0 = (float *)(shared + 6960);
    float *const critic_1 = (float *)(shared + 16496);
    float value_2[1] = {};
    float *const value_3 = (float *)(shared + 9008);
    float *const all_2 = (float *)(shared + 11056);
    float *const all_3 = (float *)(shared + 13104);
    float *const mul_0 = (float *)(shared + 480);
    float *const all_length_0 = (float *)(shared + 128);
    float *const all_waited_0 = (float *)(shared + 192);
    float *const sum_0 = (float *)(shared + 256);
    float *const all_length_1 = (float *)(shared + 320);
    float *const all_total_0 = (float *)(shared + 384);
    const TbTile tile = tile_at(0);
    {
        const int64_t run_iteration_1 = run_iteration_0[0];
        const int64_t run_seed_1 = run_seed_0[0];
        const int t = 0;
        if (const Block at(tile, t); true) {
            tb_fill(at, all_ended_0, 16, 0.0f);
            tb_fill(at, all_value_0, 16, 0.0f);
            tb_fill(at, all_length_0, 16, -TB_INFINITY);
            tb_fill(at, all_waited_0, 16, -TB_INFINITY);
            tb_fill(at, sum_0, 16, 0.0f);
            tb_fill(at, all_length_1, 16, 0.0f);
            tb_fill(at, all_total_0, 16, 0.0f);
        }
        if (const TbByLane<Block> at(tile, t); at.active()) {
            float critic_bias_2[1];
            tb_by_feature(at, critic_bias_2, [=](int f) { f = 0; return critic_bias_0[f]; });
            if (at.thread == 0) *critic_bias_1 = critic_bias_2[0];
            float setting_gamma_2[1];
            tb_by_feature(at, setting_gamma_2, [=](int f) { f = 0; return setting_gamma_0[f]; });
            if (at.thread == 0) *setting_gamma_1 = setting_gamma_2[0];
            float mul_1[1];
            TB_EACH(i, 1) {
                mul_1[i] = setting_gamma_2[i] * 0.95f;
            }
            if (at.thread == 0) *mul_0 = mul_1[0];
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
                float body_2_1_state_1_2[4];
                tb_read(at, body_2_1_state_1_2, TbArray<TB_AS_FP32, 32, 32, false>(body_2_1_state_1_0), 0);
                tb_write(at, TbArray<TB_AS_FP32, 32, 32, false>(body_2_1_state_1_1), 0, body_2_1_state_1_2);
                TB_EACH(i, 4) {
                    state_carry_0[i] = body_2_1_state_1_2[i];
                }
            }
        }
        tb_barrier();
        {
            const int64_t run_iteration_1 = run_iteration_0[0];
            const int64_t run_seed_1 = run_seed_0[0];
            const TbStationaryWeights<TbFragment<Block, 32, 4, 1, 0>, 3, TbOperandTile<4, 1>::DEPTH> body_2_1_gates_1({tile, 0}, body_2_1_gates_packed_0);
            const TbStationaryWeights<TbFragment<Block, 32, 4, 1, 0>, 1, TbOperandTile<4, 1>::DEPTH> body_1_weight_0({tile, 0}, body_1_weight_packed_0);
            const TbStationaryWeights<TbFragment<Block, 8, 1, 1, 0>, 1, TbOperandTile<32, 1>::DEPTH> actor_weight_0({tile, 0}, actor_weight_packed_0);
            const TbStationaryWeights<TbFragment<Block, 8, 1, 1, 0>, 1, TbOperandTile<32, 1>::DEPTH> critic_weight_0({tile, 0}, critic_weight_packed_0);
            TB_ROLLED
            for (int t = 0; t < 32; t += 1) {
                float log_0[1] = {};
                float log_1[1] = {};
                if (const TbByLane<Block> at(tile, t); at.active()) {
                    tb_observe(tile, obs_1, environments_0, TB_NONE, (int64_t *)(arena + 185920), run_iteration_1 * 32 + t);
                    float obs_3[1];
                    tb_load(at, obs_3, obs_1, [=](int f) { f = 0; return f; });
                    tb_write(at, TbArray<TB_AS_FP32, 4, 4, true>(obs_0), 0, obs_3);
                    float obs_4[1];
                    tb_load(at, obs_4, obs_1, [=](int f) { f = 1; return f; });
                    tb_write(at, TbArray<TB_AS_FP32, 4, 4, true>(obs_0), 1, obs_4);
                    float obs_5[1];
                    tb_load(at, obs_5, obs_1, [=](int f) { f = 2; return f; });
                    tb_write(at, TbArray<TB_AS_FP32, 4, 4, true>(obs_0), 2, obs_5);
                    float obs_6[1];
                    tb_load(at, obs_6, obs_1, [=](int f) { f = 3; return f; });
                    TB_EACH(i, 1) {
                        const float features[] = {obs_3[i], obs_4[i], obs_5[i], obs_6[i]};
                        tb_pack_line<false>(at, obs_2, at.lane(i), features);
                    }
                    tb_write(at, TbArray<TB_AS_FP32, 4, 4, true>(obs_0), 3, obs_6);
                    float first_2[1];
                    TB_EACH(i, 1) {
                        const float value_4 = 0.0f;
                        value_2[i] = value_4;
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
                    float log_2[1];
                    TB_EACH(i, 1) {
                        log_2[i] = tb_log(random_1[i]);
                    }
                    float neg_0[1];
                    TB_EACH(i, 1) {
                        neg_0[i] = tb_neg(log_2[i]);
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
                    float log_3[1];
                    TB_EACH(i, 1) {
                        log_3[i] = tb_log(random_3[i]);
                    }
                    float neg_1[1];
                    TB_EACH(i, 1) {
                        neg_1[i] = tb_neg(log_3[i]);
                    }
                    TB_EACH(i, 1) {
                        log_1[i] = tb_log(neg_1[i]);
                    }
                }
                tb_barrier();
                float state_0[4] = {};
                if (const TbFragment<Block, 32, 4, 1, 0> at(tile, t); at.active()) {
                    float earlier_1[4];
                    TB_EACH(i, 4) {
                        earlier_1[i] = state_carry_0[i];
                    }
                    float body_2_1_gates_2[4];
                    tb_by_feature(at, body_2_1_gates_2, [=](int f) { return body_2_1_gates_0[f]; });
                    float body_2_1_gates_3[4];
                    tb_by_feature(at, body_2_1_gates_3, [=](int f) { f += 32; return body_2_1_gates_0[f]; });
                    float body_2_1_gates_4[4];
                    tb_by_feature(at, body_2_1_gates_4, [=](int f) { f += 64; return body_2_1_gates_0[f]; });
                    float matmul_0[3][4];
                    TB_EACH(i, 4) matmul_0[0][i] = body_2_1_gates_2[i];
                    TB_EACH(i, 4) matmul_0[1][i] = body_2_1_gates_3[i];
                    TB_EACH(i, 4) matmul_0[2][i] = body_2_1_gates_4[i];
                    tb_multiply_stationary(at, matmul_0, obs_2, body_2_1_gates_1);
                    float add_0[4];
                    float sigmoid_0[4];
                    float candidate_0[4];
                    TB_EACH(i, 4) {
                        const float add_1 = matmul_0[0][i];
                        const float add_2 = matmul_0[1][i];
                        add_0[i] = matmul_0[2][i];
                        sigmoid_0[i] = tb_quick_sigmoid(add_2);
                        const float le_0 = tb_le(0.0f, add_1);
                        const float add_3 = add_1 + 0.5f;
                        const float sigmoid_1 = tb_quick_sigmoid(add_1);
                        candidate_0[i] = tb_where(le_0, add_3, sigmoid_1);
                    }
                    float view_3[4];
                    tb_load(at, view_3, first_1, [=](int f) { f = 0; return f; });
                    float sigmoid_2[4];
                    TB_EACH(i, 4) {
                        const float memory_0 = tb_where(view_3[i], 0.0f, earlier_1[i]);
                        const float gap_0 = candidate_0[i] - memory_0;
                        state_0[i] = tb_fma(sigmoid_0[i], gap_0, memory_0);
                        state_carry_0[i] = state_0[i];
                        sigmoid_2[i] = tb_quick_sigmoid(add_0[i]);
                    }
                    float body_1_bias_1[4];
                    tb_by_feature(at, body_1_bias_1, [=](int f) { return body_1_bias_0[f]; });
                    float body_1_0[1][4];
                    TB_EACH(i, 4) body_1_0[0][i] = body_1_bias_1[i];
                    tb_multiply_stationary(at, body_1_0, obs_2, body_1_weight_0);
                    float output_2[4];
                    TB_EACH(i, 4) {
                        const float x_0 = body_1_0[0][i];
                        const float gap_1 = state_0[i] - x_0;
                        output_2[i] = tb_fma(sigmoid_2[i], gap_1, x_0);
                    }
                    tb_pack_fragment<false>(at, output_0, 0, output_2);
                }
                tb_barrier();
                if (const TbFragment<Block, 8, 1, 1, 0> at(tile, t); at.active()) {
                    float actor_1[1][4];
                    TB_EACH(i, 4) actor_1[0][i] = 0.0f;
                    tb_multiply_stationary(at, actor_1, output_0, actor_weight_0);
                    float actor_2[4];
                    TB_EACH(i, 4) {
                        actor_2[i] = actor_1[0][i];
                    }
                    tb_store(at, actor_0, actor_2, [=](int f) { return f; });
                    float critic_2[1][4];
                    TB_EACH(i, 4) critic_2[0][i] = 0.0f;
                    tb_multiply_stationary(at, critic_2, output_0, critic_weight_0);
                    float critic_3[4];
                    TB_EACH(i, 4) {
                        critic_3[i] = critic_2[0][i];
                    }
                    tb_store(at, critic_0, critic_3, [=](int f) { return f; });
                }
                __syncwarp();
                bool vote_0 = false;
                float cut_off_1[1] = {};
                if (const TbByLane<Block> at(tile, t); at.active()) {
                    float critic_4[1];
                    tb_load(at, critic_4, critic_0, [=](int f) { f = 0; return f; });
                    float critic_bias_3[1];
                    tb_by_feature(at, critic_bias_3, [=](int) { return *critic_bias_1; });
                    float value_5[1];
                    TB_EACH(i, 1) {
                        value_5[i] = critic_4[i] + critic_bias_3[i];
                    }
                    tb_write(at, TbArray<TB_AS_FP32, 1, 1, true>(value_0), 0, value_5);
                    tb_save(at, value_1, value_5, 16, t);
                    float actor_3[1];
                    tb_load(at, actor_3, actor_0, [=](int f) { f = 0; return f; });
                    float actor_bias_1[1];
                    tb_by_feature(at, actor_bias_1, [=](int f) { f = 0; return actor_bias_0[f]; });
                    float outputs_0[1];
                    TB_EACH(i, 1) {
                        outputs_0[i] = actor_3[i] + actor_bias_1[i];
                    }
                    float actor_4[1];
                    tb_load(at, actor_4, actor_0, [=](int f) { f = 1; return f; });
                    float actor_bias_2[1];
                    tb_by_feature(at, actor_bias_2, [=](int f) { f = 1; return actor_bias_0[f]; });
                    float log_probs_0[1];
                    float log_probs_1[1];
                    float lt_0[1];
                    float lt_1[1];
                    TB_EACH(i, 1) {
                        const float outputs_1 = actor_4[i] + actor_bias_2[i];
                        const float largest_0 = tb_max(outputs_0[i], outputs_1);
                        const float shifted_0 = outputs_0[i] - largest_0;
                        const float shifted_1 = outputs_1 - largest_0;
                        const float exp_0 = tb_exp(shifted_0);
                        const float exp_1 = tb_exp(shifted_1);
                        const float sum_1 = exp_0 + exp_1;
                        const float log_4 = tb_log(sum_1);
                        log_probs_0[i] = shifted_0 - log_4;
                        log_probs_1[i] = shifted_1 - log_4;
                        const float sub_0 = log_probs_0[i] - log_0[i];
                        const float sub_1 = log_probs_1[i] - log_1[i];
                        const float largest_1 = tb_max(sub_0, sub_1);
                        lt_0[i] = tb_lt(sub_0, largest_1);
                        lt_1[i] = tb_lt(sub_1, largest_1);
                    }
                    float iota_2[1];
                    tb_by_feature(at, iota_2, [=](int f) { f = 0; return (float)f; });
                    float neg_2[1];
                    TB_EACH(i, 1) {
                        const float where_0 = tb_where(lt_0[i], TB_INFINITY, iota_2[i]);
                        neg_2[i] = tb_neg(where_0);
                    }
                    float iota_3[1];
                    tb_by_feature(at, iota_3, [=](int f) { f = 1; return (float)f; });
                    float action_2[1];
                    TB_EACH(i, 1) {
                        const float where_1 = tb_where(lt_1[i], TB_INFINITY, iota_3[i]);
                        const float neg_3 = tb_neg(where_1);
                        const float largest_2 = tb_max(neg_2[i], neg_3);
                        action_2[i] = tb_neg(largest_2);
                    }
                    tb_store(at, action_1, action_2, [=](int f) { f = 0; return f; });
                    tb_step(tile, all_0, environments_0, action_1, (int64_t *)(arena + 185920), run_seed_1, 0xa61c9b54u, run_iteration_1 * 32 + t);
                    tb_write(at, TbArray<TB_AS_FP32, 1, 1, true>(action_0), 0, action_2);
                    float all_4[1];
                    tb_load(at, all_4, all_0, [=](int f) { f = 1; return f; });
                    tb_save(at, all_1, all_4, 16, t);
                    float all_5[1];
                    tb_load(at, all_5, all_0, [=](int f) { f = 0; return f; });
                    tb_save(at, all_2, all_5, 16, t);
                    float all_6[1];
                    tb_load(at, all_6, all_0, [=](int f) { f = 2; return f; });
                    tb_save(at, all_3, all_6, 16, t);
                    float ended_3[1];
                    float sub_2[1];
                    TB_EACH(i, 1) {
                        const float eq_0 = tb_eq(all_4[i], all_4[i]);
                        const float max_0 = tb_max(all_4[i], all_6[i]);
                        ended_3[i] = tb_where(eq_0, max_0, all_4[i]);
                        sub_2[i] = 1.0f - all_4[i];
                    }
                    tb_store(at, ended_0, ended_3, [=](int f) { f = 0; return f; });
                    tb_save(at, ended_2, ended_3, 16, t);
                    float eq_1[1];
                    TB_EACH(i, 1) {
                        eq_1[i] = tb_eq(all_6[i], all_6[i]);
                    }
                    float time_0[1];
                    tb_steps(at, time_0);
                    float used_1[1];
                    TB_EACH(i, 1) {
                        const float is_last_0 = tb_eq(time_0[i], 31.0f);
                        const float max_1 = tb_max(all_6[i], is_last_0);
                        cut_off_1[i] = tb_where(eq_1[i], max_1, all_6[i]);
                        used_1[i] = cut_off_1[i] * sub_2[i];
                    }
                    vote_0 = at.valid(at.lane(0)) && cut_off_1[0] != 0;
                    tb_store(at, used_0, used_1, [=](int f) { f = 0; return f; });
                    tb_save(at, cut_off_0, cut_off_1, 16, t);
                    TB_EACH(i, 1) {
                        const float earlier_2 = running_carry_1[i];
                        const float earlier_3 = where_carry_0[i];
                        const float owed_0 = earlier_3 + 1.0f;
                        const float rounded_0 = earlier_2 + owed_0;
                        const float sub_3 = rounded_0 - earlier_2;
                        const float low_0 = owed_0 - sub_3;
                        const float where_2 = tb_where(ended_3[i], 0.0f, low_0);
                        const float running_0 = tb_where(ended_3[i], 0.0f, rounded_0);
                        running_carry_1[i] = running_0;
                        where_carry_0[i] = where_2;
                        const float earlier_4 = latest_carry_0[i];
                        const float latest_0 = tb_where(ended_3[i], rounded_0, earlier_4);
                        latest_carry_0[i] = latest_0;
                        const float earlier_5 = running_carry_2[i];
                        const float earlier_6 = where_carry_1[i];
                        const float owed_1 = earlier_6 + all_5[i];
                        const float rounded_1 = earlier_5 + owed_1;
                        const float sub_4 = rounded_1 - earlier_5;
                        const float low_1 = owed_1 - sub_4;
                        const float where_3 = tb_where(ended_3[i], 0.0f, low_1);
                        const float running_1 = tb_where(ended_3[i], 0.0f, rounded_1);
                        running_carry_2[i] = running_1;
                        where_carry_1[i] = where_3;
                        const float earlier_7 = latest_carry_1[i];
                        const float latest_1 = tb_where(ended_3[i], rounded_1, earlier_7);
                        latest_carry_1[i] = latest_1;
                    }
                    float iota_4[1];
                    tb_by_feature(at, iota_4, [=](int f) { f = 0; return (float)f; });
                    float picked_0[1];
                    TB_EACH(i, 1) {
                        const float hit_0 = tb_eq(action_2[i], iota_4[i]);
                        picked_0[i] = tb_where(hit_0, log_probs_0[i], 0.0f);
                    }
                    float iota_5[1];
                    tb_by_feature(at, iota_5, [=](int f) { f = 1; return (float)f; });
                    float log_prob_1[1];
                    TB_EACH(i, 1) {
                        const float hit_1 = tb_eq(action_2[i], iota_5[i]);
                        const float picked_1 = tb_where(hit_1, log_probs_1[i], 0.0f);
                        log_prob_1[i] = picked_0[i] + picked_1;
                    }
                    tb_write(at, TbArray<TB_AS_FP32, 1, 1, true>(log_prob_0), 0, log_prob_1);
                }
                if (__syncthreads_or(vote_0)) {
                    if (const TbByLane<Block> at(tile, t); at.active()) {
                        tb_observe(tile, raw_0, environments_0, used_0, (int64_t *)(arena + 185920), run_iteration_1 * 32 + t);
                        float raw_2[1];
                        tb_load(at, raw_2, raw_0, [=](int f) { f = 0; return f; });
                        float raw_3[1];
                        tb_load(at, raw_3, raw_0, [=](int f) { f = 1; return f; });
                        float raw_4[1];
                        tb_load(at, raw_4, raw_0, [=](int f) { f = 2; return f; });
                        float raw_5[1];
                        tb_load(at, raw_5, raw_0, [=](int f) { f = 3; return f; });
                        TB_EACH(i, 1) {
                            const float features[] = {raw_2[i], raw_3[i], raw_4[i], raw_5[i]};
                            tb_pack_line<false>(at, raw_1, at.lane(i), features);
                        }
                    }
                    tb_barrier();
                    if (const TbFragment<Block, 32, 4, 1, 0> at(tile, t); at.active()) {
                        float body_2_1_gates_5[4];
                        tb_by_feature(at, body_2_1_gates_5, [=](int f) { return body_2_1_gates_0[f]; });
                        float body_2_1_gates_6[4];
                        tb_by_feature(at, body_2_1_gates_6, [=](int f) { f += 32; return body_2_1_gates_0[f]; });
                        float body_2_1_gates_7[4];
                        tb_by_feature(at, body_2_1_gates_7, [=](int f) { f += 64; return body_2_1_gates_0[f]; });
                        float matmul_1[3][4];
                        TB_EACH(i, 4) matmul_1[0][i] = body_2_1_gates_5[i];
                        TB_EACH(i, 4) matmul_1[1][i] = body_2_1_gates_6[i];
                        TB_EACH(i, 4) matmul_1[2][i] = body_2_1_gates_7[i];
                        tb_multiply_stationary(at, matmul_1, raw_1, body_2_1_gates_1);
                        float sigmoid_3[4];
                        float state_1[4];
                        TB_EACH(i, 4) {
                            const float add_4 = matmul_1[0][i];
                            const float add_5 = matmul_1[1][i];
                            const float add_6 = matmul_1[2][i];
                            sigmoid_3[i] = tb_quick_sigmoid(add_6);
                            const float sigmoid_4 = tb_quick_sigmoid(add_5);
                            const float le_1 = tb_le(0.0f, add_4);
                            const float add_7 = add_4 + 0.5f;
                            const float sigmoid_5 = tb_quick_sigmoid(add_4);
                            const float candidate_1 = tb_where(le_1, add_7, sigmoid_5);
                            const float gap_2 = candidate_1 - state_0[i];
                            state_1[i] = tb_fma(sigmoid_4, gap_2, state_0[i]);
                        }
                        float body_1_bias_2[4];
                        tb_by_feature(at, body_1_bias_2, [=](int f) { return body_1_bias_0[f]; });
                        float body_1_1[1][4];
                        TB_EACH(i, 4) body_1_1[0][i] = body_1_bias_2[i];
                        tb_multiply_stationary(at, body_1_1, raw_1, body_1_weight_0);
                        float output_3[4];
                        TB_EACH(i, 4) {
                            const float x_1 = body_1_1[0][i];
                            const float gap_3 = state_1[i] - x_1;
                            output_3[i] = tb_fma(sigmoid_3[i], gap_3, x_1);
                        }
                        tb_pack_fragment<false>(at, output_1, 0, output_3);
                    }
                    tb_barrier();
                    if (const TbFragment<Block, 8, 1, 1, 0> at(tile, t); at.active()) {
                        float critic_5[1][4];
                        TB_EACH(i, 4) critic_5[0][i] = 0.0f;
                        tb_multiply_stationary(at, critic_5, output_1, critic_weight_0);
                        float critic_6[4];
                        TB_EACH(i, 4) {
                            critic_6[i] = critic_5[0][i];
                        }
                        tb_store(at, critic_1, critic_6, [=](int f) { return f; });
                    }
                    __syncwarp();
                    if (const TbByLane<Block> at(tile, t); at.active()) {
                        float critic_7[1];
                        tb_load(at, critic_7, critic_1, [=](int f) { f = 0; return f; });
                        float critic_bias_4[1];
                        tb_by_feature(at, critic_bias_4, [=](int) { return *critic_bias_1; });
                        TB_EACH(i, 1) {
                            const float value_6 = critic_7[i] + critic_bias_4[i];
                            const float value_7 = tb_where(cut_off_1[i], value_6, 0.0f);
                            value_2[i] = value_7;
                        }
                    }
                    tb_barrier();
                }
                if (const TbByLane<Block> at(tile, t); at.active()) {
                    tb_reset(tile, ended_1, environments_0, ended_0, run_seed_1, 0x4a61ee8bu, run_iteration_1 * 32 + t);
                    float value_8[1];
                    TB_EACH(i, 1) {
                        value_8[i] = value_2[i];
                    }
                    tb_save(at, value_3, value_8, 16, t);
                    float ended_4[1];
                    tb_load(at, ended_4, ended_1, [=](int f) { f = 0; return f; });
                    TB_EACH(i, 1) {
                        const float running_2 = 1.0f - ended_4[i];
                        running_carry_0[i] = running_2;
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
                TB_EACH(i, 1) {
                    const float squares_0 = 0.0f;
                    value_carry_0[i] = squares_0;
                    advantage_carry_0[i] = squares_0;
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
                        float value_9[1];
                        tb_restore(at, value_9, value_1, 16, t);
                        tb_add_samples(at, all_value_0, 0, value_9, TB_SUM);
                        float later_0[1];
                        float later_1[1];
                        TB_EACH(i, 1) {
                            later_0[i] = value_carry_0[i];
                            value_carry_0[i] = value_9[i];
                            later_1[i] = advantage_carry_0[i];
                        }
                        float setting_gamma_3[1];
                        tb_by_feature(at, setting_gamma_3, [=](int) { return *setting_gamma_1; });
                        float all_7[1];
                        tb_restore(at, all_7, all_1, 16, t);
                        float cut_off_2[1];
                        tb_restore(at, cut_off_2, cut_off_0, 16, t);
                        float value_10[1];
                        tb_restore(at, value_10, value_3, 16, t);
                        float where_4[1];
                        TB_EACH(i, 1) {
                            const float where_5 = tb_where(cut_off_2[i], value_10[i], later_0[i]);
                            const float next_value_0 = tb_where(all_7[i], 0.0f, where_5);
                            where_4[i] = tb_where(all_7[i], 0.0f, next_value_0);
                        }
                        float all_8[1];
                        tb_restore(at, all_8, all_2, 16, t);
                        float surprise_0[1];
                        float eq_2[1];
                        TB_EACH(i, 1) {
                            const float mul_2 = all_8[i] * 0.05f;
                            const float fma_0 = tb_fma(setting_gamma_3[i], where_4[i], mul_2);
                            surprise_0[i] = fma_0 - value_9[i];
                            eq_2[i] = tb_eq(all_7[i], all_7[i]);
                        }
                        float all_9[1];
                        tb_restore(at, all_9, all_3, 16, t);
                        float ended_6[1];
                        TB_EACH(i, 1) {
                            const float max_2 = tb_max(all_7[i], all_9[i]);
                            ended_6[i] = tb_where(eq_2[i], max_2, all_7[i]);
                        }
                        float mul_3[1];
                        tb_by_feature(at, mul_3, [=](int) { return *mul_0; });
                        float advantage_1[1];
                        TB_EACH(i, 1) {
                            const float mul_4 = later_1[i] * mul_3[i];
                            const float where_6 = tb_where(ended_6[i], 0.0f, mul_4);
                            advantage_1[i] = surprise_0[i] + where_6;
                            advantage_carry_0[i] = advantage_1[i];
                        }
                        tb_write(at, TbArray<TB_AS_FP32, 1, 1, true>(advantage_0), 0, advantage_1);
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
                float earlier_8[1];
                TB_EACH(i, 1) {
                    earlier_8[i] = latest_carry_0[i];
                }
                tb_add_samples(at, all_length_0, 0, earlier_8, TB_LARGEST);
                tb_add_samples(at, all_length_1, 0, earlier_8, TB_SUM);
                float lt_2[1];
                TB_EACH(i, 1) {
                    lt_2[i] = tb_lt(0.0f, earlier_8[i]);
                }
                tb_add_samples(at, sum_0, 0, lt_2, TB_SUM);
                float earlier_9[1];
                TB_EACH(i, 1) {
                    earlier_9[i] = latest_carry_1[i];
                }
                tb_add_samples(at, all_total_0, 0, earlier_9, TB_SUM);
                float waited_0[1];
                TB_EACH(i, 1) {
                    const float earlier_10 = running_carry_1[i];
                    waited_0[i] = tb_where(earlier_8[i], earlier_10, TB_INFINITY);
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
                float earlier_11[1];
                TB_EACH(i, 1) {
                    earlier_11[i] = running_carry_0[i];
                }
                tb_write(at, TbArray<TB_AS_FP32, 1, 1, false>(rollout_running_0), 0, earlier_11);
                float earlier_12[1];
                TB_EACH(i, 1) {
                    earlier_12[i] = running_carry_1[i];
                }
                tb_write(at, TbArray<TB_AS_FP32, 1, 1, false>(rollout_episode_length_0), 0, earlier_12);
                float earlier_13[1];
                TB_EACH(i, 1) {
                    earlier_13[i] = where_carry_0[i];
                }
                tb_write(at, TbArray<TB_AS_FP32, 1, 1, false>(rollout_episode_low_length_0), 0, earlier_13);
                float earlier_14[1];
                TB_EACH(i, 1) {
                    earlier_14[i] = latest_carry_0[i];
                }
                tb_write(at, TbArray<TB_AS_FP32, 1, 1, false>(rollout_latest_length_0), 0, earlier_14);
                float earlier_15[1];
                TB_EACH(i, 1) {
                    earlier_15[i] = running_carry_2[i];
                }
                tb_write(at, TbArray<TB_AS_FP32, 1, 1, false>(rollout_episode_return_0), 0, earlier_15);
                float earlier_16[1];
                TB_EACH(i, 1) {
                    earlier_16[i] = where_carry_1[i];
                }
                tb_write(at, TbArray<TB_AS_FP32, 1, 1, false>(rollout_episode_low_return_0), 0, earlier_16);
                float earlier_17[1];
                TB_EACH(i, 1) {
                    earlier_17[i] = latest_carry_1[i];
                }
                tb_write(at, TbArray<TB_AS_FP32, 1, 1, false>(rollout_latest_return_0), 0, earlier_17);
            }
            if (const TbFragment<Block, 32, 4, 1, 0> at(tile, t); at.active()) {
                float earlier_18[4];
                TB_EACH(i, 4) {
                    earlier_18[i] = state_carry_0[i];
                }
                tb_write(at, TbArray<TB_AS_FP32, 32, 32, false>(body_2_1_state_1_0), 0, earlier_18);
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
            tb_flush_samples<TbByLane<Block>, 1>(at, 1, all_value_parts_0 + (size_t)task * 16, all_value_0, TB_SUM, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 2, all_length_parts_0 + (size_t)task * 16, all_length_0, TB_LARGEST, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 3, all_waited_parts_0 + (size_t)task * 16, all_waited_0, TB_LARGEST, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 4, sum_parts_0 + (size_t)task * 16, sum_0, TB_SUM, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 5, all_length_parts_1 + (size_t)task * 16, all_length_1, TB_SUM, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 6, all_total_parts_0 + (size_t)task * 16, all_total_0, TB_SUM, true);
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 18, 20
 * Cut: ranks exchange its results
 * Tasks: 7, each a block of 256 threads, run by each of up to 16 ranks
 * Cost: 7 FLOP, 7.2 kB, an estimated 2.35 us
 */
TB_KERNEL(tb_train_2_subtotals_16, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        float *const all_ended_parts_0 = (float *)(arena + 487424); /* [16][16] */
        float *const message_0 = (float *)(arena + 185984); /* [7] */
        tb_partial_sum(message_0 + 0, all_ended_parts_0, 0, 1, 16, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 2) {
        float *const all_value_parts_0 = (float *)(arena + 488448); /* [16][16] */
        float *const message_0 = (float *)(arena + 185984); /* [7] */
        tb_partial_sum(message_0 + 1, all_value_parts_0, 0, 1, 16, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 3) {
        float *const sum_parts_0 = (float *)(arena + 524288); /* [16][16] */
        float *const message_0 = (float *)(arena + 185984); /* [7] */
        tb_partial_sum(message_0 + 2, sum_parts_0, 0, 1, 16, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 4) {
        float *const all_length_parts_0 = (float *)(arena + 523264); /* [16][16] */
        float *const message_0 = (float *)(arena + 185984); /* [7] */
        tb_partial_sum(message_0 + 3, all_length_parts_0, 0, 1, 16, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 5) {
        float *const all_total_parts_0 = (float *)(arena + 525312); /* [16][16] */
        float *const message_0 = (float *)(arena + 185984); /* [7] */
        tb_partial_sum(message_0 + 4, all_total_parts_0, 0, 1, 16, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 6) {
        float *const all_length_parts_0 = (float *)(arena + 522240); /* [16][16] */
        float *const message_0 = (float *)(arena + 185984); /* [7] */
        tb_partial_sum(message_0 + 5, all_length_parts_0, 0, 1, 16, 16, TB_LARGEST, loops.rank, loops.ranks);
    } else if (task < 7) {
        float *const all_waited_parts_0 = (float *)(arena + 526336); /* [16][16] */
        float *const message_0 = (float *)(arena + 185984); /* [7] */
        tb_partial_sum(message_0 + 6, all_waited_parts_0, 0, 1, 16, 16, TB_LARGEST, loops.rank, loops.ranks);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 18, 20
 * Cut: it combines results over all the rows of the kernel before
 * Tasks: 4, each a block of 256 threads
 * Cost: 133 FLOP, 7.22 kB, an estimated 2.7 us
 */
TB_KERNEL(tb_train_3_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    TB_TASK_MEMORY(96, 0, 0);
    if (task < 1) {
        float *const metric_policy_loss_0 = (float *)(arena + 185280); /* variable */
        float *const metric_value_loss_0 = (float *)(arena + 185344); /* variable */
        float *const metric_entropy_0 = (float *)(arena + 184896); /* variable */
        float *const metric_approx_kl_0 = (float *)(arena + 184768); /* variable */
        float *const metric_clip_fraction_0 = (float *)(arena + 184832); /* variable */
        float *const metric_explained_variance_0 = (float *)(arena + 185024); /* variable */
        float *const metric_learning_rate_0 = (float *)(arena + 185088); /* variable */
        float *const non_finite_1_0 = (float *)(arena + 185408); /* variable */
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
        float *const all_ended_parts_0 = (float *)(arena + 487424); /* [16][16] */
        float *const message_0 = (float *)(arena + 185984); /* [7] */
        float *const all_ended_0 = (float *)(shared + 0);
        float *const metric_episodes_0 = (float *)(arena + 184960); /* variable */
        if (tb_is_warp(0)) tb_combine_ranks(all_ended_0, all_ended_parts_0, 0, 1, 16, 16, TB_SUM, message_0 + 0, loops.ranks, 16);
        tb_barrier();
        TB_ONE_ELEMENT(f, 1) {
            const TbVec add_0 = 0.0f + tb_splat(all_ended_0[0]);
            metric_episodes_0[0] = add_0;
        }
    } else if (task < 3) {
        float *const all_value_parts_0 = (float *)(arena + 488448); /* [16][16] */
        float *const message_0 = (float *)(arena + 185984); /* [7] */
        float *const all_value_0 = (float *)(shared + 0);
        float *const usual_value_0 = (float *)(arena + 186048);
        if (tb_is_warp(0)) tb_combine_ranks(all_value_0, all_value_parts_0, 0, 1, 16, 16, TB_SUM, message_0 + 1, loops.ranks, 16);
        tb_barrier();
        TB_ONE_ELEMENT(f, 1) {
            const TbVec usual_value_1 = tb_splat(all_value_0[0]) / 8192.0f;
            usual_value_0[0] = usual_value_1;
        }
    } else if (task < 4) {
        float *const all_length_parts_0 = (float *)(arena + 522240); /* [16][16] */
        float *const message_0 = (float *)(arena + 185984); /* [7] */
        float *const all_length_0 = (float *)(shared + 0);
        float *const all_waited_parts_0 = (float *)(arena + 526336); /* [16][16] */
        float *const all_waited_0 = (float *)(shared + 16);
        float *const sum_parts_0 = (float *)(arena + 524288); /* [16][16] */
        float *const sum_0 = (float *)(shared + 32);
        float *const all_length_parts_1 = (float *)(arena + 523264); /* [16][16] */
        float *const all_length_1 = (float *)(shared + 48);
        float *const all_total_parts_0 = (float *)(arena + 525312); /* [16][16] */
        float *const all_total_0 = (float *)(shared + 64);
        float *const rollout_longest_0 = (float *)(arena + 84800); /* variable */
        float *const where_0 = (float *)(shared + 80);
        float *const metric_mean_length_0 = (float *)(arena + 185152); /* variable */
        float *const metric_mean_return_0 = (float *)(arena + 185216); /* variable */
        if (tb_is_warp(0)) tb_combine_ranks(all_length_0, all_length_parts_0, 0, 1, 16, 16, TB_LARGEST, message_0 + 5, loops.ranks, 16);
        if (tb_is_warp(1)) tb_combine_ranks(all_waited_0, all_waited_parts_0, 0, 1, 16, 16, TB_LARGEST, message_0 + 6, loops.ranks, 16);
        if (tb_is_warp(2)) tb_combine_ranks(sum_0, sum_parts_0, 0, 1, 16, 16, TB_SUM, message_0 + 2, loops.ranks, 16);
        if (tb_is_warp(3)) tb_combine_ranks(all_length_1, all_length_parts_1, 0, 1, 16, 16, TB_SUM, message_0 + 3, loops.ranks, 16);
        if (tb_is_warp(4)) tb_combine_ranks(all_total_0, all_total_parts_0, 0, 1, 16, 16, TB_SUM, message_0 + 4, loops.ranks, 16);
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
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 20
 * Cut: it begins the loop of line 20
 * Tasks: 64, each a block of 32 threads, divided among up to 64 ranks
 * Schedule: values=tiles axis=time lanes=32 weights=streamed rematerialise=0 threads=32 tasks=64
 * Tiles: 64, each a segment in chunks of 32 steps of a minibatch of 64 by 32
 * A task's memory: 384 B shared, 0 B of workspace
 * Cost: 0 FLOP, 12.3 kB, an estimated 3.92 us
 */
TB_KERNEL(tb_train_4_minibatch, 32) {
    TB_KERNEL_BEGIN(32);
    enum { LANES = 32 };
    TB_TASK_MEMORY(384, 0, 0);
    int64_t *const run_seed_0 = (int64_t *)(arena + 86080); /* variable */
    int64_t *const run_iteration_0 = (int64_t *)(arena + 85888); /* variable */
    float *const advantage_0 = (float *)(arena + 489472); /* [256][32] */
    float *const all_advantage_parts_0 = (float *)(arena + 186112); /* [64][16] */
    float *const all_advantage_0 = (float *)(shared + 0); /* [1][LANES], permuted */
    float *const shuffle_0 = (float *)(shared + 128); /* [1][LANES], permuted */
    float *const advantage_1 = (float *)(shared + 256); /* [1][LANES], permuted */

    const TbTile tile = tb_segment_tile(LANES, THREADS, 0, true);
    TB_CELLS(f, 1) {
        TB_CELL(all_advantage_0, 0) = tb_splat(0.0f);
    }
    tb_barrier();
    TB_ROLLED
    for (int first = task * 1, tiles = 1, nth = 0; nth < tiles; nth++) {
        const int index = first + nth;
        const TbTile tile = tb_segment_tile(LANES, THREADS, index, true);
        const int start = 0;
        tb_shuffle(tile, shuffle_0, TB_NONE, run_seed_0[0], 0x5937a6e4u, run_iteration_0[0], (int64_t)loops.index[0], 1, 4, 1, 1, tb_seating(1, 1, 0, 1, 1), 1, 1, 0, TB_SAMPLE_INDEX);
        tb_barrier();
        TB_ROLLED
        for (int t = start; t < start + 32; t += 32) {
            tb_read(tile, advantage_1, advantage_0, shuffle_0, 1, 1, t, 32);
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec advantage_2 = TB_CELL(advantage_1, 0);
                TB_CELL(all_advantage_0, 0) += advantage_2;
            }
            tb_barrier();
        }
    }
    tb_batch_reduce(tile, all_advantage_parts_0 + (size_t)task * 16, all_advantage_0, 1, TB_SUM);
    tb_barrier();
    TB_KERNEL_END();
}

/*
 * Spec lines: 20
 * Cut: ranks exchange its results
 * Tasks: 1, each a block of 256 threads, run by each of up to 64 ranks
 * Cost: 1 FLOP, 4.1 kB, an estimated 2.35 us
 */
TB_KERNEL(tb_train_4_subtotals_64, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        float *const all_advantage_parts_0 = (float *)(arena + 186112); /* [64][16] */
        float *const message_0 = (float *)(arena + 185984); /* [1] */
        tb_partial_sum(message_0 + 0, all_advantage_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 20
 * Cut: it combines results over all the rows of the kernel before
 * Tasks: 1, each a block of 256 threads
 * Cost: 64 FLOP, 4.1 kB, an estimated 2.35 us
 */
TB_KERNEL(tb_train_5_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        float *const all_advantage_parts_0 = (float *)(arena + 186112); /* [64][16] */
        float *const message_0 = (float *)(arena + 185984); /* [1] */
        float *const all_advantage_0 = (float *)(arena + 190208);
        if (tb_is_warp(0)) tb_combine_ranks(all_advantage_0, all_advantage_parts_0, 0, 1, 64, 16, TB_SUM, message_0 + 0, loops.ranks, 64);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 20
 * Cut: every tile reads all_advantage, which the kernel before computes
 * Tasks: 32, each a block of 64 threads, divided among up to 32 ranks
 * Schedule: values=registers axis=time lanes=64 weights=resident rematerialise=0 warps=2 groups=2 width=4 rows=0 recomputed=0 threads=64 tasks=32
 * Tiles: 32, each 2 segments in chunks of 32 steps of a minibatch of 64 by 32
 * A task's memory: 656 B shared, 0 B of workspace
 * Cost: 4.16 kFLOP, 20.5 kB, an estimated 4.23 us
 */
TB_KERNEL(tb_train_6_minibatch, 64) {
    TB_KERNEL_BEGIN(64);
    enum { LANES = 64 };
    TB_TASK_MEMORY(656, 0, 0);
    float *const all_advantage_0 = (float *)(arena + 190208);
    int64_t *const run_seed_0 = (int64_t *)(arena + 86080); /* variable */
    int64_t *const run_iteration_0 = (int64_t *)(arena + 85888); /* variable */
    float *const advantage_0 = (float *)(arena + 489472); /* [256][32] */
    float *const all_centred_parts_0 = (float *)(arena + 186112); /* [32][16] */
    float *const centred_0 = (float *)(arena + 522240); /* [64][32] */
    float *const summed_parts_0 = (float *)(arena + 188160); /* [32][16] */
    using Block = TbBlock<2, 2, 32, 32, TB_ALONG_TIME, false>;
    auto tile_at = [](int index) { return TbTile{LANES, THREADS, TB_ALONG_ROWS, index * 2, 2}; };
    float *const all_centred_0 = (float *)(shared + 0);
    int *const shuffle_0 = (int *)(shared + 512);
    float *const div_0 = (float *)(shared + 640);
    float *const summed_0 = (float *)(shared + 256);
    const TbTile tile = tile_at(0);
    {
        const int64_t index_0 = loops.index[0];
        const int64_t run_seed_1 = run_seed_0[0];
        const int64_t run_iteration_1 = run_iteration_0[0];
        const int t = 0;
        if (const Block at(tile, t); true) {
            tb_fill(at, all_centred_0, 64, 0.0f);
            tb_fill(at, summed_0, 64, 0.0f);
        }
        if (const TbByLane<Block> at(tile, t); at.active()) {
            float all_advantage_1[1];
            tb_by_feature(at, all_advantage_1, [=](int f) { f = 0; return all_advantage_0[f]; });
            float div_1[1];
            TB_EACH(i, 1) {
                div_1[i] = all_advantage_1[i] / 2048.0f;
            }
            if (at.thread == 0) *div_0 = div_1[0];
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
            tb_draw<Block, 16>(shuffle_0, tile_at, index, first + tiles, [=](int row) { return tb_sample({TB_NONE, (uint64_t)run_seed_1, 0x5937a6e4u, (uint64_t)run_iteration_1, index_0, 1, 4, 1, 1, tb_seating(1, 1, 0, 1, 1)}, row, TB_SAMPLE_INDEX); });
            tb_barrier();
        }
        {
            const int64_t index_0 = loops.index[0];
            const int64_t run_seed_1 = run_seed_0[0];
            const int64_t run_iteration_1 = run_iteration_0[0];
            const int t = 0;
            if (const TbByLane<Block> at(tile, t); at.active()) {
                float advantage_1[1];
                tb_read(at, advantage_1, TbArray<TB_AS_FP32, 1, 1, true>(advantage_0, shuffle_0 + nth % 16 * Block::ROWS), 0);
                float div_2[1];
                tb_by_feature(at, div_2, [=](int) { return *div_0; });
                float centred_1[1];
                TB_EACH(i, 1) {
                    centred_1[i] = advantage_1[i] - div_2[i];
                }
                tb_add_samples(at, all_centred_0, 0, centred_1, TB_SUM);
                tb_write(at, TbArray<TB_AS_FP32, 1, 1, true>(centred_0), 0, centred_1);
                float mul_0[1];
                TB_EACH(i, 1) {
                    mul_0[i] = centred_1[i] * centred_1[i];
                }
                tb_add_samples(at, summed_0, 0, mul_0, TB_SUM);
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
            tb_flush_samples<TbByLane<Block>, 1>(at, 0, all_centred_parts_0 + (size_t)task * 16, all_centred_0, TB_SUM, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 1, summed_parts_0 + (size_t)task * 16, summed_0, TB_SUM, true);
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 20
 * Cut: ranks exchange its results
 * Tasks: 2, each a block of 256 threads, run by each of up to 32 ranks
 * Cost: 2 FLOP, 4.1 kB, an estimated 2.35 us
 */
TB_KERNEL(tb_train_6_subtotals_32, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        float *const all_centred_parts_0 = (float *)(arena + 186112); /* [32][16] */
        float *const message_0 = (float *)(arena + 185984); /* [2] */
        tb_partial_sum(message_0 + 0, all_centred_parts_0, 0, 1, 32, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 2) {
        float *const summed_parts_0 = (float *)(arena + 188160); /* [32][16] */
        float *const message_0 = (float *)(arena + 185984); /* [2] */
        tb_partial_sum(message_0 + 1, summed_parts_0, 0, 1, 32, 16, TB_SUM, loops.rank, loops.ranks);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 12-13, 20
 * Cut: it combines results over all the rows of the kernel before
 * Tasks: 18, each a block of 256 threads
 * Cost: 30.8 kFLOP, 23.9 kB, an estimated 2.98 us
 */
TB_KERNEL(tb_train_7_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    TB_TASK_MEMORY(35328, 0, 0);
    const auto product0 = [](float *operand_0, float *operand_1, float *ring_0, float *buffer_0, int tile) TB_SHARED_CODE {
        TB_IS_GLOBAL(operand_0);
        TB_IS_GLOBAL(operand_1);
        TB_IS_SHARED(ring_0);
        TB_IS_GLOBAL(buffer_0);
        using Left = TbFactor<TbMatrixLayout<32, 32>, TB_ALONG_TERMS, TB_STAGED>;
        using Right = TbFactor<TbMatrixLayout<32, 32>, TB_ALONG_TERMS, TB_STAGED>;
        using Warps = TbWarps<1, 1, 1, 1, 32, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<1, 32, 96, TB_IN_FP32, Left, Right, Warps> product(tile);
            product.multiply(operand_0, operand_1, ring_0);
            TB_PRODUCT_BATCHES(batch, product, 2, 2) {
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec body_2_1_gates_0 = TB_PRODUCT_CELL(product, i);
                    cells_0[i] = body_2_1_gates_0;
                }
                batch.write(buffer_0, cells_0);
            }
        }
    };
    const auto product1 = [](float *operand_0, float *operand_1, float *ring_0, float *buffer_0) TB_SHARED_CODE {
        TB_IS_GLOBAL(operand_0);
        TB_IS_GLOBAL(operand_1);
        TB_IS_SHARED(ring_0);
        TB_IS_SHARED(buffer_0);
        using Left = TbFactor<TbMatrixLayout<4, 4>, TB_ACROSS_TERMS, TB_STAGED>;
        using Right = TbFactor<TbMatrixLayout<32, 32>, TB_ALONG_TERMS, TB_STAGED>;
        using Warps = TbWarps<1, 4, 1, 3, 32, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<4, 32, 96, TB_IN_TF32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_1, ring_0);
            tb_barrier();
            TB_PRODUCT_BATCHES(batch, product, 2, 6) {
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec body_2_1_gates_0 = TB_PRODUCT_CELL(product, i);
                    cells_0[i] = body_2_1_gates_0;
                }
                batch.write(buffer_0, cells_0);
            }
        }
    };
    if (task < 12) {
        float *const body_1_bias_0 = (float *)(arena + 320); /* variable [32] */
        float *const body_2_1_gates_weight_0 = (float *)(arena + 960); /* variable [96][32] */
        float *const staging_0 = (float *)(shared + 0);
        float *const body_2_1_gates_0 = (float *)(arena + 190272); /* [96] */
        product0(body_1_bias_0, body_2_1_gates_weight_0, staging_0, body_2_1_gates_0, task - 0);
    } else if (task < 13) {
        float *const all_centred_parts_0 = (float *)(arena + 186112); /* [32][16] */
        float *const message_0 = (float *)(arena + 185984); /* [2] */
        float *const all_centred_0 = (float *)(arena + 190656);
        if (tb_is_warp(0)) tb_combine_ranks(all_centred_0, all_centred_parts_0, 0, 1, 32, 16, TB_SUM, message_0 + 0, loops.ranks, 32);
    } else if (task < 14) {
        float *const summed_parts_0 = (float *)(arena + 188160); /* [32][16] */
        float *const message_0 = (float *)(arena + 185984); /* [2] */
        float *const summed_0 = (float *)(arena + 190720);
        if (tb_is_warp(0)) tb_combine_ranks(summed_0, summed_parts_0, 0, 1, 32, 16, TB_SUM, message_0 + 1, loops.ranks, 32);
    } else if (task < 15) {
        float *const body_1_weight_0 = (float *)(arena + 448); /* variable [32][4] */
        float *const body_1_weight_packed_0 = (float *)(arena + 190784); /* [32][8] */
        tb_pack(body_1_weight_packed_0, body_1_weight_0, 0, 32, 4, 32, true);
    } else if (task < 16) {
        float *const actor_weight_0 = (float *)(arena + 64); /* variable [2][32] */
        float *const actor_weight_packed_0 = (float *)(arena + 487424); /* [16][16] */
        tb_pack(actor_weight_packed_0, actor_weight_0, 0, 2, 32, 2, true);
    } else if (task < 17) {
        float *const critic_weight_0 = (float *)(arena + 46080); /* variable [1][32] */
        float *const critic_weight_packed_0 = (float *)(arena + 488448); /* [16][16] */
        tb_pack(critic_weight_packed_0, critic_weight_0, 0, 1, 32, 1, true);
    } else if (task < 18) {
        float *const body_1_weight_0 = (float *)(arena + 448); /* variable [32][4] */
        float *const body_2_1_gates_weight_0 = (float *)(arena + 960); /* variable [96][32] */
        float *const staging_0 = (float *)(shared + 1536);
        float *const body_2_1_gates_0 = (float *)(shared + 0); /* [4][96] */
        float *const body_2_1_gates_packed_0 = (float *)(arena + 530432); /* [96][8] */
        product1(body_1_weight_0, body_2_1_gates_weight_0, staging_0, body_2_1_gates_0);
        tb_barrier();
        tb_pack(body_2_1_gates_packed_0, body_2_1_gates_0, 0, 96, 4, 96, false);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 12-13, 20
 * Cut: every tile reads body_2_1_gates, which the kernel before computes
 * Tasks: 64, each a block of 128 threads, divided among up to 64 ranks
 * Schedule: values=registers axis=time lanes=32 weights=resident rematerialise=0 warps=4 groups=1 width=4 rows=0 recomputed=0 threads=128 tasks=64
 * Tiles: 64, each a segment in chunks of 32 steps of a minibatch of 64 by 32
 * A task's memory: 24.8 kB shared, 0 B of workspace
 * Cost: 12.2 MFLOP, 326 kB, an estimated 7.75 us
 */
TB_KERNEL(tb_train_8_minibatch, 128) {
    TB_KERNEL_BEGIN(128);
    enum { LANES = 32 };
    TB_TASK_MEMORY(24768, 0, 0);
    float *const usual_value_0 = (float *)(arena + 186048);
    float *const critic_bias_0 = (float *)(arena + 46016); /* variable [1] */
    float *const all_centred_0 = (float *)(arena + 190656);
    float *const summed_0 = (float *)(arena + 190720);
    int64_t *const run_seed_0 = (int64_t *)(arena + 86080); /* variable */
    int64_t *const run_iteration_0 = (int64_t *)(arena + 85888); /* variable */
    float *const obs_0 = (float *)(arena + 225280); /* [256][32][4] */
    float *const first_0 = (float *)(arena + 356352); /* [256][32] */
    float *const value_0 = (float *)(arena + 389120); /* [256][32][1] */
    float *const advantage_0 = (float *)(arena + 489472); /* [256][32] */
    float *const summed_parts_0 = (float *)(arena + 186112); /* [64][16] */
    float *const summed_parts_1 = (float *)(arena + 533504); /* [64][16] */
    float *const summed_parts_2 = (float *)(arena + 537600); /* [64][16] */
    float *const body_2_1_gates_0 = (float *)(arena + 190272); /* [96] */
    float *const body_1_bias_0 = (float *)(arena + 320); /* variable [32] */
    float *const body_2_1_gates_packed_0 = (float *)(arena + 530432); /* [96][8] */
    float *const body_2_1_state_1_0 = (float *)(arena + 192512); /* [256][32] */
    float *const body_1_weight_packed_0 = (float *)(arena + 190784); /* [32][8] */
    float *const centred_0 = (float *)(arena + 522240); /* [64][32] */
    float *const action_0 = (float *)(arena + 421888); /* [256][32] */
    float *const log_prob_0 = (float *)(arena + 454656); /* [256][32] */
    float *const actor_weight_packed_0 = (float *)(arena + 487424); /* [16][16] */
    float *const critic_weight_packed_0 = (float *)(arena + 488448); /* [16][16] */
    float *const actor_bias_0 = (float *)(arena + 0); /* variable [2] */
    float *const all_miss_parts_0 = (float *)(arena + 541696); /* [64][16] */
    float *const d_critic_bias_parts_0 = (float *)(arena + 545792); /* [64][16] */
    float *const summed_parts_3 = (float *)(arena + 549888); /* [64][16] */
    float *const summed_parts_4 = (float *)(arena + 553984); /* [64][16] */
    float *const summed_parts_5 = (float *)(arena + 558080); /* [64][16] */
    float *const all_gain_parts_0 = (float *)(arena + 562176); /* [64][16] */
    float *const d_actor_bias_parts_0 = (float *)(arena + 566272); /* [64][16] */
    float *const d_critic_weight_parts_0 = (float *)(arena + 570368); /* [64][32] */
    float *const d_actor_weight_parts_0 = (float *)(arena + 578560); /* [64][64] */
    float *const d_body_1_bias_parts_0 = (float *)(arena + 594944); /* [64][32] */
    float *const d_body_2_1_gates_parts_0 = (float *)(arena + 603136); /* [64][96] */
    float *const d_body_2_1_gates_parts_1 = (float *)(arena + 627712); /* [64][384] */
    float *const d_body_1_weight_parts_0 = (float *)(arena + 726016); /* [64][128] */
    using Block = TbBlock<4, 1, 32, 32, TB_ALONG_TIME, false>;
    auto tile_at = [](int index) { return TbTile{LANES, THREADS, TB_ALONG_ROWS, index * 1, 1}; };
    const TbOperandTile<4, 1> obs_1 = {shared + 8256};
    int *const shuffle_0 = (int *)(shared + 640);
    const TbOperandTile<32, 1> output_0 = {shared + 9920};
    float *const first_1 = (float *)(shared + 9792);
    float *const summed_1 = (float *)(shared + 768);
    float *const usual_value_1 = (float *)(shared + 2048);
    float *const summed_2 = (float *)(shared + 896);
    float *const summed_3 = (float *)(shared + 1024);
    float *const all_gain_0 = (float *)(shared + 1152);
    float *const rest_0 = (float *)(shared + 2064);
    float *const add_0 = (float *)(shared + 2080);
    float *const actor_0 = (float *)(shared + 12480);
    float *const all_miss_0 = (float *)(shared + 1280);
    float *const critic_0 = (float *)(shared + 12736);
    float *const critic_bias_1 = (float *)(shared + 2096);
    float *const summed_4 = (float *)(shared + 1408);
    float *const summed_5 = (float *)(shared + 1536);
    float *const summed_6 = (float *)(shared + 1664);
    float *const d_critic_bias_0 = (float *)(shared + 1792);
    const TbOperandTile<1, 1> d_value_0 = {shared + 21696};
    float d_critic_weight_0[4] = {};
    float *const d_actor_bias_0 = (float *)(shared + 384);
    const TbOperandTile<2, 1> d_shifted_0 = {shared + 23232};
    float d_actor_weight_0[4] = {};
    float *const d_body_2_1_gates_0 = (float *)(shared + 0);
    const TbOperandTile<32, 3> d_add_0 = {shared + 12480};
    float d_body_2_1_gates_1[12] = {};
    float *const d_body_1_bias_0 = (float *)(shared + 1920);
    const TbOperandTile<32, 1> d_x_0 = {shared + 19136};
    float d_body_1_weight_0[4] = {};
    float *const body_2_1_gates_1 = (float *)(shared + 2112);
    float *const body_1_weight_0 = (float *)(shared + 5184);
    float *const actor_weight_0 = (float *)(shared + 6208);
    float *const critic_weight_0 = (float *)(shared + 7232);
    const TbTile tile = tile_at(0);
    tb_fetch_weights<Block, 3072>(body_2_1_gates_1, body_2_1_gates_packed_0);
    tb_fetch_weights<Block, 1024>(body_1_weight_0, body_1_weight_packed_0);
    tb_fetch_weights<Block, 1024>(actor_weight_0, actor_weight_packed_0);
    tb_fetch_weights<Block, 1024>(critic_weight_0, critic_weight_packed_0);
    {
        const int64_t index_0 = loops.index[0];
        const int64_t run_seed_1 = run_seed_0[0];
        const int64_t run_iteration_1 = run_iteration_0[0];
        const int t = 0;
        if (const Block at(tile, t); true) {
            tb_fill(at, summed_1, 32, 0.0f);
            tb_fill(at, summed_2, 32, 0.0f);
            tb_fill(at, summed_3, 32, 0.0f);
            tb_fill(at, all_gain_0, 32, 0.0f);
            tb_fill(at, all_miss_0, 32, 0.0f);
            tb_fill(at, summed_4, 32, 0.0f);
            tb_fill(at, summed_5, 32, 0.0f);
            tb_fill(at, summed_6, 32, 0.0f);
            tb_fill(at, d_critic_bias_0, 32, 0.0f);
            tb_fill(at, d_actor_bias_0, 64, 0.0f);
            tb_fill(at, d_body_2_1_gates_0, 96, 0.0f);
            tb_fill(at, d_body_1_bias_0, 32, 0.0f);
        }
        if (const TbByLane<Block> at(tile, t); at.active()) {
            float usual_value_2[1];
            tb_by_feature(at, usual_value_2, [=](int f) { f = 0; return usual_value_0[f]; });
            if (at.thread == 0) *usual_value_1 = usual_value_2[0];
            float critic_bias_2[1];
            tb_by_feature(at, critic_bias_2, [=](int f) { f = 0; return critic_bias_0[f]; });
            if (at.thread == 0) *critic_bias_1 = critic_bias_2[0];
            float all_centred_1[1];
            tb_by_feature(at, all_centred_1, [=](int f) { f = 0; return all_centred_0[f]; });
            float rest_1[1];
            TB_EACH(i, 1) {
                rest_1[i] = all_centred_1[i] / 2048.0f;
            }
            if (at.thread == 0) *rest_0 = rest_1[0];
            float summed_7[1];
            tb_by_feature(at, summed_7, [=](int f) { f = 0; return summed_0[f]; });
            float add_1[1];
            TB_EACH(i, 1) {
                const float div_0 = summed_7[i] / 2048.0f;
                const float fnma_0 = tb_fnma(rest_1[i], rest_1[i], div_0);
                const float variance_0 = tb_max(0.0f, fnma_0);
                const float max_0 = tb_max(1e-36f, variance_0);
                const float sqrt_0 = tb_sqrt(max_0);
                add_1[i] = sqrt_0 + 1e-08f;
            }
            if (at.thread == 0) *add_0 = add_1[0];
        }
        if (const TbPatches<Block, 1, 4, 1, 1> at(tile, t); at.active()) {
            TB_EACH(i, 4) {
                const float d_critic_weight_1 = 0.0f;
                d_critic_weight_0[i] = d_critic_weight_1;
                const float d_actor_weight_1 = 0.0f;
                d_actor_weight_0[i] = d_actor_weight_1;
            }
        }
        if (const TbPatches<Block, 1, 12, 1, 3> at(tile, t); at.active()) {
            TB_EACH(i, 12) {
                const float d_body_2_1_gates_2 = 0.0f;
                d_body_2_1_gates_1[i] = d_body_2_1_gates_2;
            }
        }
        if (const TbPatches<Block, 2, 1, 1, 1> at(tile, t); at.active()) {
            TB_EACH(i, 4) {
                const float d_body_1_weight_1 = 0.0f;
                d_body_1_weight_0[i] = d_body_1_weight_1;
            }
        }
    }
    tb_await_operands();
    tb_barrier();
    TB_ROLLED
    for (int first = task * 1, tiles = 1, nth = 0; nth < tiles; nth++) {
        const int index = first + nth;
        const TbTile tile = tile_at(index);
        if (nth % 32 == 0) {
            const int64_t index_0 = loops.index[0];
            const int64_t run_seed_1 = run_seed_0[0];
            const int64_t run_iteration_1 = run_iteration_0[0];
            tb_draw<Block, 32>(shuffle_0, tile_at, index, first + tiles, [=](int row) { return tb_sample({TB_NONE, (uint64_t)run_seed_1, 0x5937a6e4u, (uint64_t)run_iteration_1, index_0, 1, 4, 1, 1, tb_seating(1, 1, 0, 1, 1)}, row, TB_SAMPLE_INDEX); });
            tb_barrier();
        }
        {
            const int64_t index_0 = loops.index[0];
            const int64_t run_seed_1 = run_seed_0[0];
            const int64_t run_iteration_1 = run_iteration_0[0];
            const int t = 0;
            float value_1[1] = {};
            float target_0[1] = {};
            if (const TbByLane<Block> at(tile, t); at.active()) {
                float obs_2[1];
                tb_read(at, obs_2, TbArray<TB_AS_FP32, 4, 4, true>(obs_0, shuffle_0 + nth % 32 * Block::ROWS), 0);
                float obs_3[1];
                tb_read(at, obs_3, TbArray<TB_AS_FP32, 4, 4, true>(obs_0, shuffle_0 + nth % 32 * Block::ROWS), 1);
                float obs_4[1];
                tb_read(at, obs_4, TbArray<TB_AS_FP32, 4, 4, true>(obs_0, shuffle_0 + nth % 32 * Block::ROWS), 2);
                float obs_5[1];
                tb_read(at, obs_5, TbArray<TB_AS_FP32, 4, 4, true>(obs_0, shuffle_0 + nth % 32 * Block::ROWS), 3);
                float first_2[1];
                tb_read(at, first_2, TbArray<TB_AS_FP32, 1, 1, true>(first_0, shuffle_0 + nth % 32 * Block::ROWS), 0);
                tb_read(at, value_1, TbArray<TB_AS_FP32, 1, 1, true>(value_0, shuffle_0 + nth % 32 * Block::ROWS), 0);
                float advantage_1[1];
                tb_read(at, advantage_1, TbArray<TB_AS_FP32, 1, 1, true>(advantage_0, shuffle_0 + nth % 32 * Block::ROWS), 0);
                TB_EACH(i, 1) {
                    target_0[i] = value_1[i] + advantage_1[i];
                }
                float mul_0[1];
                TB_EACH(i, 1) {
                    mul_0[i] = advantage_1[i] * advantage_1[i];
                }
                TB_EACH(i, 1) {
                    const float features[] = {obs_2[i], obs_3[i], obs_4[i], obs_5[i]};
                    tb_pack_line<true>(at, obs_1, at.lane(i), features);
                }
                tb_store(at, first_1, first_2, [=](int f) { f = 0; return f; });
                tb_add_samples(at, summed_3, 0, mul_0, TB_SUM);
                float usual_value_3[1];
                tb_by_feature(at, usual_value_3, [=](int) { return *usual_value_1; });
                float sub_0[1];
                TB_EACH(i, 1) {
                    sub_0[i] = target_0[i] - usual_value_3[i];
                }
                tb_add_samples(at, summed_2, 0, sub_0, TB_SUM);
                float mul_1[1];
                TB_EACH(i, 1) {
                    mul_1[i] = sub_0[i] * sub_0[i];
                }
                tb_add_samples(at, summed_1, 0, mul_1, TB_SUM);
            }
            tb_barrier();
            float add_2[8] = {};
            float sigmoid_0[8] = {};
            float sigmoid_1[8] = {};
            float gap_0[8] = {};
            float gap_1[8] = {};
            if (const TbFragment<Block, 32, 4, 1, 0> at(tile, t); at.active()) {
                float body_2_1_gates_2[8];
                tb_by_feature(at, body_2_1_gates_2, [=](int f) { return body_2_1_gates_0[f]; });
                float body_2_1_gates_3[8];
                tb_by_feature(at, body_2_1_gates_3, [=](int f) { f += 32; return body_2_1_gates_0[f]; });
                float body_2_1_gates_4[8];
                tb_by_feature(at, body_2_1_gates_4, [=](int f) { f += 64; return body_2_1_gates_0[f]; });
                float matmul_0[3][8];
                TB_EACH(i, 8) matmul_0[0][i] = body_2_1_gates_2[i];
                TB_EACH(i, 8) matmul_0[1][i] = body_2_1_gates_3[i];
                TB_EACH(i, 8) matmul_0[2][i] = body_2_1_gates_4[i];
                tb_multiply<TB_FETCHED>(at, matmul_0, obs_1, body_2_1_gates_1);
                float candidate_0[8];
                TB_EACH(i, 8) {
                    add_2[i] = matmul_0[0][i];
                    const float add_3 = matmul_0[1][i];
                    const float add_4 = matmul_0[2][i];
                    sigmoid_0[i] = tb_quick_sigmoid(add_4);
                    sigmoid_1[i] = tb_quick_sigmoid(add_3);
                    const float le_0 = tb_le(0.0f, add_2[i]);
                    const float add_5 = add_2[i] + 0.5f;
                    const float sigmoid_2 = tb_quick_sigmoid(add_2[i]);
                    candidate_0[i] = tb_where(le_0, add_5, sigmoid_2);
                }
                float view_0[8];
                tb_load(at, view_0, first_1, [=](int f) { f = 0; return f; });
                float body_2_1_state_1_1[8];
                tb_read(at, body_2_1_state_1_1, TbArray<TB_AS_FP32, 32, 32, false>(body_2_1_state_1_0, shuffle_0 + nth % 32 * Block::ROWS), 0);
                float const_0[8];
                TB_EACH(i, 8) {
                    const_0[i] = 0.0f;
                }
                float earlier_0[8];
                tb_scan<1, TB_AFFINE, false>(at, earlier_0, body_2_1_state_1_1, nullptr, [&](int i, float &state, float &slope) {
                    const float state1 = tb_where(view_0[i], const_0[i], state), slope1 = tb_where(view_0[i], 0.0f, slope);
                    const float state2 = candidate_0[i] - state1, slope2 = 0.0f - slope1;
                    const float state3 = tb_fma(sigmoid_1[i], state2, state1), slope3 = tb_fma(sigmoid_1[i], slope2, slope1);
                    state = state3, slope = slope3;
                });
                float state_0[8];
                TB_EACH(i, 8) {
                    const float memory_0 = tb_where(view_0[i], 0.0f, earlier_0[i]);
                    gap_0[i] = candidate_0[i] - memory_0;
                    state_0[i] = tb_fma(sigmoid_1[i], gap_0[i], memory_0);
                }
                float body_1_bias_1[8];
                tb_by_feature(at, body_1_bias_1, [=](int f) { return body_1_bias_0[f]; });
                float body_1_0[1][8];
                TB_EACH(i, 8) body_1_0[0][i] = body_1_bias_1[i];
                tb_multiply<TB_FETCHED>(at, body_1_0, obs_1, body_1_weight_0);
                float output_1[8];
                TB_EACH(i, 8) {
                    const float x_0 = body_1_0[0][i];
                    gap_1[i] = state_0[i] - x_0;
                    output_1[i] = tb_fma(sigmoid_0[i], gap_1[i], x_0);
                }
                tb_pack_fragment<true>(at, output_0, 0, output_1);
            }
            tb_barrier();
            float centred_1[1] = {};
            float action_1[1] = {};
            float log_prob_1[1] = {};
            if (const TbByLane<Block> at(tile, t); at.active()) {
                tb_read(at, centred_1, TbArray<TB_AS_FP32, 1, 1, true>(centred_0), 0);
                tb_read(at, action_1, TbArray<TB_AS_FP32, 1, 1, true>(action_0, shuffle_0 + nth % 32 * Block::ROWS), 0);
                tb_read(at, log_prob_1, TbArray<TB_AS_FP32, 1, 1, true>(log_prob_0, shuffle_0 + nth % 32 * Block::ROWS), 0);
            }
            if (const TbFragment<Block, 2, 1, 1, 0> at(tile, t); at.active()) {
                float actor_1[1][8];
                TB_EACH(i, 8) actor_1[0][i] = 0.0f;
                tb_multiply<TB_FETCHED>(at, actor_1, output_0, actor_weight_0);
                float actor_2[8];
                TB_EACH(i, 8) {
                    actor_2[i] = actor_1[0][i];
                }
                tb_store(at, actor_0, actor_2, [=](int f) { return f; });
            }
            if (const TbFragment<Block, 1, 1, 1, 1> at(tile, t); at.active()) {
                float critic_1[1][8];
                TB_EACH(i, 8) critic_1[0][i] = 0.0f;
                tb_multiply<TB_FETCHED>(at, critic_1, output_0, critic_weight_0);
                float critic_2[8];
                TB_EACH(i, 8) {
                    critic_2[i] = critic_1[0][i];
                }
                tb_store(at, critic_0, critic_2, [=](int f) { return f; });
            }
            tb_barrier();
            if (const TbByLane<Block> at(tile, t); at.active()) {
                float critic_3[1];
                tb_load(at, critic_3, critic_0, [=](int f) { f = 0; return f; });
                float critic_bias_3[1];
                tb_by_feature(at, critic_bias_3, [=](int) { return *critic_bias_1; });
                float sub_1[1];
                float miss_0[1];
                float eq_0[1];
                float lt_0[1];
                float lt_1[1];
                float sub_2[1];
                float mul_2[1];
                float max_1[1];
                float miss_1[1];
                TB_EACH(i, 1) {
                    const float value_2 = critic_3[i] + critic_bias_3[i];
                    sub_1[i] = value_2 - target_0[i];
                    miss_0[i] = sub_1[i] * sub_1[i];
                    eq_0[i] = tb_eq(miss_0[i], miss_0[i]);
                    const float add_6 = value_1[i] + 0.2f;
                    const float sub_3 = value_1[i] - 0.2f;
                    lt_0[i] = tb_lt(value_2, sub_3);
                    const float where_0 = tb_where(lt_0[i], sub_3, value_2);
                    lt_1[i] = tb_lt(add_6, where_0);
                    const float where_1 = tb_where(lt_1[i], add_6, where_0);
                    sub_2[i] = where_1 - target_0[i];
                    mul_2[i] = sub_2[i] * sub_2[i];
                    max_1[i] = tb_max(miss_0[i], mul_2[i]);
                    miss_1[i] = tb_where(eq_0[i], max_1[i], miss_0[i]);
                }
                tb_add_samples(at, all_miss_0, 0, miss_1, TB_SUM);
                float d_value_1[1];
                TB_EACH(i, 1) {
                    const float d_mul_0 = tb_eq(mul_2[i], max_1[i]);
                    const float d_miss_0 = tb_eq(miss_0[i], mul_2[i]);
                    const float d_miss_1 = tb_eq(miss_0[i], max_1[i]);
                    const float d_max_0 = tb_where(eq_0[i], 0.00012207031f, 0.0f);
                    const float d_miss_2 = tb_where(eq_0[i], 0.0f, 0.00012207031f);
                    const float d_miss_3 = d_max_0 * 0.5f;
                    const float d_miss_4 = tb_where(d_miss_0, d_miss_3, d_max_0);
                    const float d_mul_1 = tb_where(d_mul_0, d_miss_4, 0.0f);
                    const float d_sub_0 = d_mul_1 * sub_2[i];
                    const float d_sub_1 = d_sub_0 + d_sub_0;
                    const float d_where_0 = tb_where(lt_1[i], 0.0f, d_sub_1);
                    const float d_value_2 = tb_where(lt_0[i], 0.0f, d_where_0);
                    const float d_miss_5 = tb_where(d_miss_1, d_miss_4, 0.0f);
                    const float d_miss_6 = d_miss_2 + d_miss_5;
                    const float d_sub_2 = d_miss_6 * sub_1[i];
                    const float d_sub_3 = d_sub_2 + d_sub_2;
                    d_value_1[i] = d_value_2 + d_sub_3;
                }
                tb_add_samples(at, d_critic_bias_0, 0, d_value_1, TB_SUM);
                TB_EACH(i, 1) {
                    const float features[] = {d_value_1[i]};
                    tb_pack_line<true>(at, d_value_0, at.lane(i), features);
                }
                float actor_3[1];
                tb_load(at, actor_3, actor_0, [=](int f) { f = 0; return f; });
                float actor_bias_1[1];
                tb_by_feature(at, actor_bias_1, [=](int f) { f = 0; return actor_bias_0[f]; });
                float outputs_0[1];
                TB_EACH(i, 1) {
                    outputs_0[i] = actor_3[i] + actor_bias_1[i];
                }
                float actor_4[1];
                tb_load(at, actor_4, actor_0, [=](int f) { f = 1; return f; });
                float actor_bias_2[1];
                tb_by_feature(at, actor_bias_2, [=](int f) { f = 1; return actor_bias_0[f]; });
                float exp_0[1];
                float exp_1[1];
                float sum_0[1];
                float log_probs_0[1];
                float log_probs_1[1];
                float probability_0[1];
                float lt_2[1];
                float d_probability_0[1];
                float probability_1[1];
                float lt_3[1];
                float neg_0[1];
                float d_probability_1[1];
                TB_EACH(i, 1) {
                    const float outputs_1 = actor_4[i] + actor_bias_2[i];
                    const float largest_0 = tb_max(outputs_0[i], outputs_1);
                    const float shifted_0 = outputs_0[i] - largest_0;
                    const float shifted_1 = outputs_1 - largest_0;
                    exp_0[i] = tb_exp(shifted_0);
                    exp_1[i] = tb_exp(shifted_1);
                    sum_0[i] = exp_0[i] + exp_1[i];
                    const float log_0 = tb_log(sum_0[i]);
                    log_probs_0[i] = shifted_0 - log_0;
                    log_probs_1[i] = shifted_1 - log_0;
                    probability_0[i] = tb_exp(log_probs_0[i]);
                    lt_2[i] = tb_lt(0.0f, probability_0[i]);
                    const float where_2 = tb_where(lt_2[i], log_probs_0[i], 0.0f);
                    const float mul_3 = probability_0[i] * where_2;
                    d_probability_0[i] = 4.8828124e-06f * where_2;
                    probability_1[i] = tb_exp(log_probs_1[i]);
                    lt_3[i] = tb_lt(0.0f, probability_1[i]);
                    const float where_3 = tb_where(lt_3[i], log_probs_1[i], 0.0f);
                    const float mul_4 = probability_1[i] * where_3;
                    const float sum_1 = mul_3 + mul_4;
                    neg_0[i] = tb_neg(sum_1);
                    d_probability_1[i] = 4.8828124e-06f * where_3;
                }
                tb_add_samples(at, summed_4, 0, neg_0, TB_SUM);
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
                float ratio_0[1];
                float sub_4[1];
                float lt_4[1];
                TB_EACH(i, 1) {
                    hit_1[i] = tb_eq(action_1[i], iota_1[i]);
                    const float picked_1 = tb_where(hit_1[i], log_probs_1[i], 0.0f);
                    const float found_0 = picked_0[i] + picked_1;
                    const float log_ratio_0 = found_0 - log_prob_1[i];
                    ratio_0[i] = tb_exp(log_ratio_0);
                    const float sub_5 = ratio_0[i] - 1.0f;
                    sub_4[i] = sub_5 - log_ratio_0;
                    const float abs_0 = tb_abs(sub_5);
                    lt_4[i] = tb_lt(0.2f, abs_0);
                }
                tb_add_samples(at, summed_5, 0, sub_4, TB_SUM);
                tb_add_samples(at, summed_6, 0, lt_4, TB_SUM);
                float rest_2[1];
                tb_by_feature(at, rest_2, [=](int) { return *rest_0; });
                float sub_6[1];
                TB_EACH(i, 1) {
                    sub_6[i] = centred_1[i] - rest_2[i];
                }
                float add_7[1];
                tb_by_feature(at, add_7, [=](int) { return *add_0; });
                float gain_0[1];
                float d_view_0[1];
                float d_view_1[1];
                TB_EACH(i, 1) {
                    const float advantage_2 = sub_6[i] / add_7[i];
                    const float loses_0 = tb_lt(advantage_2, 0.0f);
                    const float lt_5 = tb_lt(ratio_0[i], 0.8f);
                    const float lt_6 = tb_lt(1.2f, ratio_0[i]);
                    const float clipped_0 = tb_where(loses_0, lt_5, lt_6);
                    const float where_4 = tb_where(loses_0, 0.8f, 1.2f);
                    const float where_5 = tb_where(clipped_0, where_4, ratio_0[i]);
                    gain_0[i] = where_5 * advantage_2;
                    const float d_where_1 = -0.00048828125f * advantage_2;
                    const float d_ratio_0 = tb_where(clipped_0, 0.0f, d_where_1);
                    const float d_log_ratio_0 = d_ratio_0 * ratio_0[i];
                    const float d_log_ratio_1 = tb_where(d_ratio_0, d_log_ratio_0, 0.0f);
                    d_view_0[i] = tb_where(hit_0[i], d_log_ratio_1, 0.0f);
                    d_view_1[i] = tb_where(hit_1[i], d_log_ratio_1, 0.0f);
                }
                tb_add_samples(at, all_gain_0, 0, gain_0, TB_SUM);
                float d_shifted_1[1];
                float d_shifted_2[1];
                TB_EACH(i, 1) {
                    const float d_where_2 = 4.8828124e-06f * probability_0[i];
                    const float d_log_probs_0 = tb_where(lt_2[i], d_where_2, 0.0f);
                    const float d_log_probs_1 = tb_fma(d_probability_0[i], probability_0[i], d_log_probs_0);
                    const float d_log_probs_2 = d_log_probs_1 + d_view_0[i];
                    const float d_view_2 = 0.0f - d_log_probs_2;
                    const float d_where_3 = 4.8828124e-06f * probability_1[i];
                    const float d_log_probs_3 = tb_where(lt_3[i], d_where_3, 0.0f);
                    const float d_log_probs_4 = tb_fma(d_probability_1[i], probability_1[i], d_log_probs_3);
                    const float d_log_probs_5 = d_log_probs_4 + d_view_1[i];
                    const float d_view_3 = 0.0f - d_log_probs_5;
                    const float d_log_0 = d_view_2 + d_view_3;
                    const float d_sum_0 = d_log_0 / sum_0[i];
                    d_shifted_1[i] = tb_fma(d_sum_0, exp_0[i], d_log_probs_2);
                    d_shifted_2[i] = tb_fma(d_sum_0, exp_1[i], d_log_probs_5);
                }
                tb_add_samples(at, d_actor_bias_0, 0, d_shifted_1, TB_SUM);
                tb_add_samples(at, d_actor_bias_0, 1, d_shifted_2, TB_SUM);
                TB_EACH(i, 1) {
                    const float features[] = {d_shifted_1[i], d_shifted_2[i]};
                    tb_pack_line<true>(at, d_shifted_0, at.lane(i), features);
                }
            }
            tb_barrier();
            if (const TbPatches<Block, 1, 4, 1, 1> at(tile, t); at.active()) {
                tb_add_outer(at, d_critic_weight_0, d_value_0, output_0);
                tb_add_outer(at, d_actor_weight_0, d_shifted_0, output_0);
            }
            if (const TbFragment<Block, 32, 4, 1, 0> at(tile, t); at.active()) {
                float d_output_0[1][8];
                TB_EACH(i, 8) d_output_0[0][i] = 0.0f;
                tb_multiply<TB_FETCHED_TRANSPOSED>(at, d_output_0, d_value_0, critic_weight_0);
                float d_output_1[8];
                TB_EACH(i, 8) {
                    d_output_1[i] = d_output_0[0][i];
                }
                float d_output_2[1][8];
                TB_EACH(i, 8) d_output_2[0][i] = d_output_1[i];
                tb_multiply<TB_FETCHED_TRANSPOSED>(at, d_output_2, d_shifted_0, actor_weight_0);
                float d_output_3[8];
                float d_gap_0[8];
                float d_highway_0[8];
                float d_x_1[8];
                TB_EACH(i, 8) {
                    d_output_3[i] = d_output_2[0][i];
                    d_gap_0[i] = d_output_3[i] * sigmoid_0[i];
                    d_highway_0[i] = tb_fnma(sigmoid_0[i], sigmoid_0[i], sigmoid_0[i]);
                    d_x_1[i] = d_output_3[i] - d_gap_0[i];
                }
                tb_add_samples(at, d_body_1_bias_0, 0, d_x_1, TB_SUM);
                tb_pack_fragment<true>(at, d_x_0, 0, d_x_1);
                float d_highway_1[8];
                TB_EACH(i, 8) {
                    const float d_sigmoid_0 = d_output_3[i] * gap_1[i];
                    d_highway_1[i] = d_sigmoid_0 * d_highway_0[i];
                }
                tb_add_samples(at, d_body_2_1_gates_0, 2, d_highway_1, TB_SUM);
                tb_pack_fragment<true>(at, d_add_0, 2, d_highway_1);
                float const_1[8];
                TB_EACH(i, 8) {
                    const_1[i] = 0.0f;
                }
                float view_1[8];
                tb_load(at, view_1, first_1, [=](int f) { f = 0; return f; });
                float const_2[8];
                TB_EACH(i, 8) {
                    const_2[i] = 0.0f;
                }
                float d_state_0[8];
                tb_scan<-1, TB_AFFINE, false>(at, d_state_0, const_1, nullptr, [&](int i, float &state, float &slope) {
                    const float state1 = state + d_gap_0[i], slope1 = slope + 0.0f;
                    const float state2 = state1 * sigmoid_1[i], slope2 = slope1 * sigmoid_1[i];
                    const float state3 = state1 - state2, slope3 = slope1 - slope2;
                    const float state4 = tb_where(view_1[i], const_2[i], state3), slope4 = tb_where(view_1[i], 0.0f, slope3);
                    state = state4, slope = slope4;
                });
                float d_gap_1[8];
                float d_gate_0[8];
                TB_EACH(i, 8) {
                    const float d_state_1 = d_state_0[i] + d_gap_0[i];
                    const float d_sigmoid_1 = d_state_1 * gap_0[i];
                    d_gap_1[i] = d_state_1 * sigmoid_1[i];
                    const float d_gate_1 = tb_fnma(sigmoid_1[i], sigmoid_1[i], sigmoid_1[i]);
                    d_gate_0[i] = d_sigmoid_1 * d_gate_1;
                }
                tb_add_samples(at, d_body_2_1_gates_0, 1, d_gate_0, TB_SUM);
                tb_pack_fragment<true>(at, d_add_0, 1, d_gate_0);
                float d_hidden_0[8];
                TB_EACH(i, 8) {
                    const float le_1 = tb_le(0.0f, add_2[i]);
                    const float sigmoid_3 = tb_quick_sigmoid(add_2[i]);
                    const float d_hidden_1 = tb_fnma(sigmoid_3, sigmoid_3, sigmoid_3);
                    const float d_sigmoid_2 = tb_where(le_1, 0.0f, d_gap_1[i]);
                    const float d_add_1 = tb_where(le_1, d_gap_1[i], 0.0f);
                    d_hidden_0[i] = tb_fma(d_sigmoid_2, d_hidden_1, d_add_1);
                }
                tb_add_samples(at, d_body_2_1_gates_0, 0, d_hidden_0, TB_SUM);
                tb_pack_fragment<true>(at, d_add_0, 0, d_hidden_0);
            }
            tb_barrier();
            if (const TbPatches<Block, 1, 12, 1, 3> at(tile, t); at.active()) {
                tb_add_outer(at, d_body_2_1_gates_1, obs_1, d_add_0);
            }
            if (const TbPatches<Block, 2, 1, 1, 1> at(tile, t); at.active()) {
                tb_add_outer(at, d_body_1_weight_0, d_x_0, obs_1);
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
            tb_flush_samples<TbByLane<Block>, 1>(at, 0, summed_parts_2 + (size_t)task * 16, summed_1, TB_SUM, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 1, summed_parts_1 + (size_t)task * 16, summed_2, TB_SUM, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 2, summed_parts_0 + (size_t)task * 16, summed_3, TB_SUM, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 3, all_gain_parts_0 + (size_t)task * 16, all_gain_0, TB_SUM, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 4, all_miss_parts_0 + (size_t)task * 16, all_miss_0, TB_SUM, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 5, summed_parts_3 + (size_t)task * 16, summed_4, TB_SUM, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 6, summed_parts_4 + (size_t)task * 16, summed_5, TB_SUM, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 7, summed_parts_5 + (size_t)task * 16, summed_6, TB_SUM, true);
            tb_flush_samples<TbByLane<Block>, 1>(at, 8, d_critic_bias_parts_0 + (size_t)task * 16, d_critic_bias_0, TB_SUM, true);
            tb_flush_samples<TbByLane<Block>, 2>(at, 10, d_actor_bias_parts_0 + (size_t)task * 16, d_actor_bias_0, TB_SUM, true);
            tb_flush_samples<TbFragment<Block, 32, 4, 1, 0>, 3>(at, 12, d_body_2_1_gates_parts_0 + (size_t)task * 96, d_body_2_1_gates_0, TB_SUM, true);
            tb_flush_samples<TbFragment<Block, 32, 4, 1, 0>, 1>(at, 14, d_body_1_bias_parts_0 + (size_t)task * 32, d_body_1_bias_0, TB_SUM, true);
        }
        if (const TbPatches<Block, 1, 4, 1, 1> at(tile, t); at.active()) {
            tb_flush_patch<TbOperandTile<1, 1>, TbOperandTile<32, 1>>(at, d_critic_weight_parts_0 + (size_t)task * 32, d_critic_weight_0, true);
            tb_flush_patch<TbOperandTile<2, 1>, TbOperandTile<32, 1>>(at, d_actor_weight_parts_0 + (size_t)task * 64, d_actor_weight_0, true);
        }
        if (const TbPatches<Block, 1, 12, 1, 3> at(tile, t); at.active()) {
            tb_flush_patch<TbOperandTile<4, 1>, TbOperandTile<32, 3>>(at, d_body_2_1_gates_parts_1 + (size_t)task * 384, d_body_2_1_gates_1, true);
        }
        if (const TbPatches<Block, 2, 1, 1, 1> at(tile, t); at.active()) {
            tb_flush_patch<TbOperandTile<32, 1>, TbOperandTile<4, 1>>(at, d_body_1_weight_parts_0 + (size_t)task * 128, d_body_1_weight_0, true);
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 12-13, 20
 * Cut: ranks exchange its results
 * Tasks: 16, each a block of 256 threads, run by each of up to 64 ranks
 * Cost: 747 FLOP, 232 kB, an estimated 2.83 us
 */
TB_KERNEL(tb_train_8_subtotals_64, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        float *const d_critic_bias_parts_0 = (float *)(arena + 545792); /* [64][16] */
        float *const message_0 = (float *)(arena + 522240); /* [747] */
        tb_partial_sum(message_0 + 0, d_critic_bias_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 2) {
        float *const d_body_2_1_gates_parts_0 = (float *)(arena + 603136); /* [64][96] */
        float *const message_0 = (float *)(arena + 522240); /* [747] */
        tb_partial_sum(message_0 + 1, d_body_2_1_gates_parts_0, 0, 96, 64, 96, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 3) {
        float *const d_body_2_1_gates_parts_0 = (float *)(arena + 627712); /* [64][384] */
        float *const message_0 = (float *)(arena + 522240); /* [747] */
        tb_partial_sum(message_0 + 97, d_body_2_1_gates_parts_0, 0, 384, 64, 384, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 4) {
        float *const d_body_1_bias_parts_0 = (float *)(arena + 594944); /* [64][32] */
        float *const message_0 = (float *)(arena + 522240); /* [747] */
        tb_partial_sum(message_0 + 481, d_body_1_bias_parts_0, 0, 32, 64, 32, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 5) {
        float *const d_body_1_weight_parts_0 = (float *)(arena + 726016); /* [64][128] */
        float *const message_0 = (float *)(arena + 522240); /* [747] */
        tb_partial_sum(message_0 + 513, d_body_1_weight_parts_0, 0, 128, 64, 128, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 6) {
        float *const summed_parts_0 = (float *)(arena + 553984); /* [64][16] */
        float *const message_0 = (float *)(arena + 522240); /* [747] */
        tb_partial_sum(message_0 + 641, summed_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 7) {
        float *const summed_parts_0 = (float *)(arena + 558080); /* [64][16] */
        float *const message_0 = (float *)(arena + 522240); /* [747] */
        tb_partial_sum(message_0 + 642, summed_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 8) {
        float *const summed_parts_0 = (float *)(arena + 537600); /* [64][16] */
        float *const message_0 = (float *)(arena + 522240); /* [747] */
        tb_partial_sum(message_0 + 643, summed_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 9) {
        float *const summed_parts_0 = (float *)(arena + 533504); /* [64][16] */
        float *const message_0 = (float *)(arena + 522240); /* [747] */
        tb_partial_sum(message_0 + 644, summed_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 10) {
        float *const summed_parts_0 = (float *)(arena + 186112); /* [64][16] */
        float *const message_0 = (float *)(arena + 522240); /* [747] */
        tb_partial_sum(message_0 + 645, summed_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 11) {
        float *const all_gain_parts_0 = (float *)(arena + 562176); /* [64][16] */
        float *const message_0 = (float *)(arena + 522240); /* [747] */
        tb_partial_sum(message_0 + 646, all_gain_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 12) {
        float *const all_miss_parts_0 = (float *)(arena + 541696); /* [64][16] */
        float *const message_0 = (float *)(arena + 522240); /* [747] */
        tb_partial_sum(message_0 + 647, all_miss_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 13) {
        float *const summed_parts_0 = (float *)(arena + 549888); /* [64][16] */
        float *const message_0 = (float *)(arena + 522240); /* [747] */
        tb_partial_sum(message_0 + 648, summed_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 14) {
        float *const d_actor_weight_parts_0 = (float *)(arena + 578560); /* [64][64] */
        float *const message_0 = (float *)(arena + 522240); /* [747] */
        tb_partial_sum(message_0 + 649, d_actor_weight_parts_0, 0, 64, 64, 64, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 15) {
        float *const d_actor_bias_parts_0 = (float *)(arena + 566272); /* [64][16] */
        float *const message_0 = (float *)(arena + 522240); /* [747] */
        tb_partial_sum(message_0 + 713, d_actor_bias_parts_0, 0, 2, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 16) {
        float *const d_critic_weight_parts_0 = (float *)(arena + 570368); /* [64][32] */
        float *const message_0 = (float *)(arena + 522240); /* [747] */
        tb_partial_sum(message_0 + 715, d_critic_weight_parts_0, 0, 32, 64, 32, TB_SUM, loops.rank, loops.ranks);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 12-13, 20
 * Cut: it combines results over all the rows of the kernel before
 * Tasks: 22, each a block of 256 threads
 * Cost: 48.2 kFLOP, 233 kB, an estimated 2.96 us
 */
TB_KERNEL(tb_train_9_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    TB_TASK_MEMORY(48, 0, 0);
    if (task < 1) {
        float *const metric_learning_rate_0 = (float *)(arena + 185088); /* variable */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 85888); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 86016); /* variable */
        float *const setting_lr_0 = (float *)(arena + 86208); /* variable */
        TB_ONE_ELEMENT(f, 0) {
            const TbVec div_0 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec fma_0 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_0), tb_splat(0.5f));
            const TbVec far_0 = tb_le(tb_splat(0.5f), fma_0);
            const TbVec add_0 = tb_where(far_0, tb_splat(1.0f), tb_splat(0.0f)) + (fma_0 - far_0);
            const TbVec value_0 = add_0 * tb_splat(setting_lr_0[0]);
            const TbVec add_1 = tb_splat(metric_learning_rate_0[0]) + value_0;
            metric_learning_rate_0[0] = add_1;
        }
    } else if (task < 2) {
        float *const d_critic_bias_parts_0 = (float *)(arena + 545792); /* [64][16] */
        float *const message_0 = (float *)(arena + 522240); /* [747] */
        float *const d_critic_bias_0 = (float *)(arena + 185984); /* [1] */
        if (tb_is_warp(0)) tb_combine_ranks(d_critic_bias_0, d_critic_bias_parts_0, 0, 1, 64, 16, TB_SUM, message_0 + 0, loops.ranks, 64);
    } else if (task < 3) {
        float *const d_body_2_1_gates_parts_0 = (float *)(arena + 603136); /* [64][96] */
        float *const message_0 = (float *)(arena + 522240); /* [747] */
        float *const d_body_2_1_gates_0 = (float *)(arena + 190272); /* [96] */
        tb_combine_ranks(d_body_2_1_gates_0, d_body_2_1_gates_parts_0, 0, 96, 64, 96, TB_SUM, message_0 + 1, loops.ranks, 64);
    } else if (task < 5) {
        float *const d_body_2_1_gates_parts_0 = (float *)(arena + 627712); /* [64][384] */
        float *const message_0 = (float *)(arena + 522240); /* [747] */
        float *const d_body_2_1_gates_0 = (float *)(arena + 190656); /* [4][96] */
        tb_combine_ranks(d_body_2_1_gates_0, d_body_2_1_gates_parts_0, (task - 3) * 256, tb_least((task - 3) * 256 + 256, 384), 64, 384, TB_SUM, message_0 + 97, loops.ranks, 64);
    } else if (task < 6) {
        float *const d_body_1_bias_parts_0 = (float *)(arena + 594944); /* [64][32] */
        float *const message_0 = (float *)(arena + 522240); /* [747] */
        float *const d_body_1_bias_0 = (float *)(arena + 192192); /* [32] */
        tb_combine_ranks(d_body_1_bias_0, d_body_1_bias_parts_0, 0, 32, 64, 32, TB_SUM, message_0 + 481, loops.ranks, 64);
    } else if (task < 7) {
        float *const d_body_1_weight_parts_0 = (float *)(arena + 726016); /* [64][128] */
        float *const message_0 = (float *)(arena + 522240); /* [747] */
        float *const d_body_1_weight_0 = (float *)(arena + 487424); /* [32][4] */
        tb_combine_ranks(d_body_1_weight_0, d_body_1_weight_parts_0, 0, 128, 64, 128, TB_SUM, message_0 + 513, loops.ranks, 64);
    } else if (task < 8) {
        int64_t *const optimizer_critic_bias_step_0 = (int64_t *)(arena + 78208); /* variable */
        int64_t *const add_0 = (int64_t *)(arena + 192320);
        TB_ONE_ELEMENT(f, 0) {
            const int64_t add_1 = (optimizer_critic_bias_step_0[0] + 1LL);
            add_0[0] = add_1;
        }
    } else if (task < 9) {
        float *const summed_parts_0 = (float *)(arena + 553984); /* [64][16] */
        float *const message_0 = (float *)(arena + 522240); /* [747] */
        float *const summed_0 = (float *)(shared + 0);
        float *const metric_approx_kl_0 = (float *)(arena + 184768); /* variable */
        if (tb_is_warp(0)) tb_combine_ranks(summed_0, summed_parts_0, 0, 1, 64, 16, TB_SUM, message_0 + 641, loops.ranks, 64);
        tb_barrier();
        TB_ONE_ELEMENT(f, 1) {
            const TbVec add_0 = tb_splat(metric_approx_kl_0[0]) + (tb_splat(summed_0[0]) / 2048.0f);
            metric_approx_kl_0[0] = add_0;
        }
    } else if (task < 10) {
        float *const summed_parts_0 = (float *)(arena + 558080); /* [64][16] */
        float *const message_0 = (float *)(arena + 522240); /* [747] */
        float *const summed_0 = (float *)(shared + 0);
        float *const metric_clip_fraction_0 = (float *)(arena + 184832); /* variable */
        if (tb_is_warp(0)) tb_combine_ranks(summed_0, summed_parts_0, 0, 1, 64, 16, TB_SUM, message_0 + 642, loops.ranks, 64);
        tb_barrier();
        TB_ONE_ELEMENT(f, 1) {
            const TbVec add_0 = tb_splat(metric_clip_fraction_0[0]) + (tb_splat(summed_0[0]) / 2048.0f);
            metric_clip_fraction_0[0] = add_0;
        }
    } else if (task < 11) {
        float *const summed_parts_0 = (float *)(arena + 537600); /* [64][16] */
        float *const message_0 = (float *)(arena + 522240); /* [747] */
        float *const summed_0 = (float *)(shared + 0);
        float *const summed_parts_1 = (float *)(arena + 533504); /* [64][16] */
        float *const summed_1 = (float *)(shared + 16);
        float *const summed_parts_2 = (float *)(arena + 186112); /* [64][16] */
        float *const summed_2 = (float *)(shared + 32);
        float *const metric_explained_variance_0 = (float *)(arena + 185024); /* variable */
        float *const all_advantage_0 = (float *)(arena + 190208);
        if (tb_is_warp(0)) tb_combine_ranks(summed_0, summed_parts_0, 0, 1, 64, 16, TB_SUM, message_0 + 643, loops.ranks, 64);
        if (tb_is_warp(1)) tb_combine_ranks(summed_1, summed_parts_1, 0, 1, 64, 16, TB_SUM, message_0 + 644, loops.ranks, 64);
        if (tb_is_warp(2)) tb_combine_ranks(summed_2, summed_parts_2, 0, 1, 64, 16, TB_SUM, message_0 + 645, loops.ranks, 64);
        tb_barrier();
        TB_ONE_ELEMENT(f, 3) {
            const TbVec square_0 = tb_splat(summed_0[0]) / 2048.0f;
            const TbVec div_0 = tb_splat(summed_1[0]) / 2048.0f;
            const TbVec variance_0 = tb_fnma(div_0, div_0, square_0);
            const TbVec div_1 = tb_splat(all_advantage_0[0]) / 2048.0f;
            const TbVec div_2 = tb_fnma(div_1, div_1, tb_splat(summed_2[0]) / 2048.0f) / variance_0;
            const TbVec explained_0 = tb_where(tb_lt(1e-05f * square_0, variance_0), 1.0f - div_2, tb_splat(TB_NAN));
            const TbVec add_0 = tb_splat(metric_explained_variance_0[0]) + explained_0;
            metric_explained_variance_0[0] = add_0;
        }
    } else if (task < 12) {
        float *const all_gain_parts_0 = (float *)(arena + 562176); /* [64][16] */
        float *const message_0 = (float *)(arena + 522240); /* [747] */
        float *const all_gain_0 = (float *)(shared + 0);
        float *const all_miss_parts_0 = (float *)(arena + 541696); /* [64][16] */
        float *const all_miss_0 = (float *)(shared + 16);
        float *const summed_parts_0 = (float *)(arena + 549888); /* [64][16] */
        float *const summed_0 = (float *)(shared + 32);
        float *const metric_policy_loss_0 = (float *)(arena + 185280); /* variable */
        float *const metric_value_loss_0 = (float *)(arena + 185344); /* variable */
        float *const metric_entropy_0 = (float *)(arena + 184896); /* variable */
        float *const non_finite_1_0 = (float *)(arena + 185408); /* variable */
        if (tb_is_warp(0)) tb_combine_ranks(all_gain_0, all_gain_parts_0, 0, 1, 64, 16, TB_SUM, message_0 + 646, loops.ranks, 64);
        if (tb_is_warp(1)) tb_combine_ranks(all_miss_0, all_miss_parts_0, 0, 1, 64, 16, TB_SUM, message_0 + 647, loops.ranks, 64);
        if (tb_is_warp(2)) tb_combine_ranks(summed_0, summed_parts_0, 0, 1, 64, 16, TB_SUM, message_0 + 648, loops.ranks, 64);
        tb_barrier();
        TB_ONE_ELEMENT(f, 3) {
            const TbVec sub_0 = tb_splat(metric_policy_loss_0[0]) - (tb_splat(all_gain_0[0]) / 2048.0f);
            metric_policy_loss_0[0] = sub_0;
        }
        TB_ONE_ELEMENT(f, 4) {
            const TbVec value_loss_0 = 0.5f * (tb_splat(all_miss_0[0]) / 2048.0f);
            const TbVec add_0 = tb_splat(metric_value_loss_0[0]) + value_loss_0;
            metric_value_loss_0[0] = add_0;
        }
        TB_ONE_ELEMENT(f, 5) {
            const TbVec entropy_0 = tb_splat(summed_0[0]) / 2048.0f;
            const TbVec add_0 = tb_splat(metric_entropy_0[0]) + entropy_0;
            metric_entropy_0[0] = add_0;
        }
        TB_ONE_ELEMENT(f, 6) {
            const TbVec entropy_0 = tb_splat(summed_0[0]) / 2048.0f;
            const TbVec value_loss_0 = 0.5f * (tb_splat(all_miss_0[0]) / 2048.0f);
            const TbVec sub_0 = (0.5f * value_loss_0) - (tb_splat(all_gain_0[0]) / 2048.0f);
            const TbVec fma_0 = tb_fma(tb_fnma(tb_splat(0.01f), entropy_0, sub_0), tb_splat(9.094947e-13f), tb_splat(non_finite_1_0[0]));
            non_finite_1_0[0] = fma_0;
        }
    } else if (task < 13) {
        float *const d_actor_weight_parts_0 = (float *)(arena + 578560); /* [64][64] */
        float *const message_0 = (float *)(arena + 522240); /* [747] */
        float *const d_actor_weight_0 = (float *)(arena + 487936); /* [2][32] */
        float *const sum_0 = (float *)(arena + 192384);
        tb_combine_ranks(d_actor_weight_0, d_actor_weight_parts_0, 0, 64, 64, 64, TB_SUM, message_0 + 649, loops.ranks, 64);
        tb_barrier();
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 1, 1, false, 0, 64) {
                const auto read_0 = batch.read(d_actor_weight_0);
                TB_EACH_CELL(batch, i, f) {
                    const TbVec mul_0 = read_0[i] * 9.536743e-07f;
                    if (batch.has(i)) total = tb_reduce_pair(total, mul_0 * mul_0, TB_SUM);
                }
            }
            tb_total(sum_0, total, TB_SUM);
        }
    } else if (task < 14) {
        float *const d_actor_bias_parts_0 = (float *)(arena + 566272); /* [64][16] */
        float *const message_0 = (float *)(arena + 522240); /* [747] */
        float *const d_actor_bias_0 = (float *)(arena + 192448); /* [2] */
        float *const sum_0 = (float *)(arena + 488192);
        tb_combine_ranks(d_actor_bias_0, d_actor_bias_parts_0, 0, 2, 64, 16, TB_SUM, message_0 + 713, loops.ranks, 64);
        tb_barrier();
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 1, 1, false, 0, 2) {
                const auto read_0 = batch.read(d_actor_bias_0);
                TB_EACH_CELL(batch, i, f) {
                    const TbVec mul_0 = read_0[i] * 9.536743e-07f;
                    if (batch.has(i)) total = tb_reduce_pair(total, mul_0 * mul_0, TB_SUM);
                }
            }
            tb_total(sum_0, total, TB_SUM);
        }
    } else if (task < 15) {
        float *const d_critic_weight_parts_0 = (float *)(arena + 570368); /* [64][32] */
        float *const message_0 = (float *)(arena + 522240); /* [747] */
        float *const d_critic_weight_0 = (float *)(arena + 488256); /* [1][32] */
        float *const sum_0 = (float *)(arena + 488384);
        tb_combine_ranks(d_critic_weight_0, d_critic_weight_parts_0, 0, 32, 64, 32, TB_SUM, message_0 + 715, loops.ranks, 64);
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
    } else if (task < 16) {
        int64_t *const optimizer_body_1_weight_step_0 = (int64_t *)(arena + 52928); /* variable */
        int64_t *const optimizer_body_1_weight_step_1 = (int64_t *)(arena + 488448);
        int64_t *const add_0 = (int64_t *)(arena + 488512);
        TB_ONE_ELEMENT(f, 0) {
            const int64_t add_1 = optimizer_body_1_weight_step_0[0];
            optimizer_body_1_weight_step_1[0] = add_1;
        }
        TB_ONE_ELEMENT(f, 1) {
            const int64_t add_1 = (optimizer_body_1_weight_step_0[0] + 1LL);
            add_0[0] = add_1;
        }
        tb_barrier();
        TB_ONE_ELEMENT(f, 2) {
            const int64_t add_1 = add_0[0];
            optimizer_body_1_weight_step_0[0] = add_1;
        }
    } else if (task < 17) {
        int64_t *const optimizer_body_1_bias_step_0 = (int64_t *)(arena + 52224); /* variable */
        int64_t *const optimizer_body_1_bias_step_1 = (int64_t *)(arena + 488576);
        int64_t *const add_0 = (int64_t *)(arena + 488640);
        TB_ONE_ELEMENT(f, 0) {
            const int64_t add_1 = optimizer_body_1_bias_step_0[0];
            optimizer_body_1_bias_step_1[0] = add_1;
        }
        TB_ONE_ELEMENT(f, 1) {
            const int64_t add_1 = (optimizer_body_1_bias_step_0[0] + 1LL);
            add_0[0] = add_1;
        }
        tb_barrier();
        TB_ONE_ELEMENT(f, 2) {
            const int64_t add_1 = add_0[0];
            optimizer_body_1_bias_step_0[0] = add_1;
        }
    } else if (task < 18) {
        int64_t *const optimizer_body_2_1_gates_weight_step_0 = (int64_t *)(arena + 65792); /* variable */
        int64_t *const optimizer_body_2_1_gates_weight_step_1 = (int64_t *)(arena + 488704);
        int64_t *const add_0 = (int64_t *)(arena + 488768);
        TB_ONE_ELEMENT(f, 0) {
            const int64_t add_1 = optimizer_body_2_1_gates_weight_step_0[0];
            optimizer_body_2_1_gates_weight_step_1[0] = add_1;
        }
        TB_ONE_ELEMENT(f, 1) {
            const int64_t add_1 = (optimizer_body_2_1_gates_weight_step_0[0] + 1LL);
            add_0[0] = add_1;
        }
        tb_barrier();
        TB_ONE_ELEMENT(f, 2) {
            const int64_t add_1 = add_0[0];
            optimizer_body_2_1_gates_weight_step_0[0] = add_1;
        }
    } else if (task < 19) {
        int64_t *const optimizer_actor_weight_step_0 = (int64_t *)(arena + 51776); /* variable */
        int64_t *const optimizer_actor_weight_step_1 = (int64_t *)(arena + 488832);
        int64_t *const add_0 = (int64_t *)(arena + 488896);
        TB_ONE_ELEMENT(f, 0) {
            const int64_t add_1 = optimizer_actor_weight_step_0[0];
            optimizer_actor_weight_step_1[0] = add_1;
        }
        TB_ONE_ELEMENT(f, 1) {
            const int64_t add_1 = (optimizer_actor_weight_step_0[0] + 1LL);
            add_0[0] = add_1;
        }
        tb_barrier();
        TB_ONE_ELEMENT(f, 2) {
            const int64_t add_1 = add_0[0];
            optimizer_actor_weight_step_0[0] = add_1;
        }
    } else if (task < 20) {
        int64_t *const optimizer_actor_bias_step_0 = (int64_t *)(arena + 51392); /* variable */
        int64_t *const optimizer_actor_bias_step_1 = (int64_t *)(arena + 488960);
        int64_t *const add_0 = (int64_t *)(arena + 489024);
        TB_ONE_ELEMENT(f, 0) {
            const int64_t add_1 = optimizer_actor_bias_step_0[0];
            optimizer_actor_bias_step_1[0] = add_1;
        }
        TB_ONE_ELEMENT(f, 1) {
            const int64_t add_1 = (optimizer_actor_bias_step_0[0] + 1LL);
            add_0[0] = add_1;
        }
        tb_barrier();
        TB_ONE_ELEMENT(f, 2) {
            const int64_t add_1 = add_0[0];
            optimizer_actor_bias_step_0[0] = add_1;
        }
    } else if (task < 21) {
        int64_t *const optimizer_critic_weight_step_0 = (int64_t *)(arena + 78464); /* variable */
        int64_t *const optimizer_critic_weight_step_1 = (int64_t *)(arena + 489088);
        int64_t *const add_0 = (int64_t *)(arena + 489152);
        TB_ONE_ELEMENT(f, 0) {
            const int64_t add_1 = optimizer_critic_weight_step_0[0];
            optimizer_critic_weight_step_1[0] = add_1;
        }
        TB_ONE_ELEMENT(f, 1) {
            const int64_t add_1 = (optimizer_critic_weight_step_0[0] + 1LL);
            add_0[0] = add_1;
        }
        tb_barrier();
        TB_ONE_ELEMENT(f, 2) {
            const int64_t add_1 = add_0[0];
            optimizer_critic_weight_step_0[0] = add_1;
        }
    } else if (task < 22) {
        float *const task_counts_0 = (float *)(arena + 489216); /* [2] */
        {
            TB_BATCHES(batch, 1, 1, false, 0, 2) {
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    cells_0[i] = tb_splat(0.0f);
                }
                batch.write(task_counts_0, cells_0);
            }
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 12-13, 20
 * Cut: it needs add, from other tasks of the kernel before
 * Tasks: 56, each a block of 256 threads
 * Cost: 125 kFLOP, 159 kB, an estimated 7.76 us
 */
TB_KERNEL(tb_train_10_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    TB_TASK_MEMORY(16640, 0, 0);
    const auto product0 = [](float *operand_0, float *operand_1, float *ring_0, float *buffer_0, int tile) TB_SHARED_CODE {
        TB_IS_GLOBAL(operand_0);
        TB_IS_GLOBAL(operand_1);
        TB_IS_SHARED(ring_0);
        TB_IS_GLOBAL(buffer_0);
        using Left = TbFactor<TbMatrixLayout<96, 96>, TB_ALONG_TERMS, TB_STAGED>;
        using Right = TbFactor<TbMatrixLayout<32, 32>, TB_ACROSS_TERMS, TB_STAGED>;
        using Warps = TbWarps<1, 1, 1, 1, 64, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<1, 96, 32, TB_IN_FP32, Left, Right, Warps> product(tile);
            product.multiply(operand_0, operand_1, ring_0);
            TB_PRODUCT_BATCHES(batch, product, 2, 2) {
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec d_body_1_bias_0 = TB_PRODUCT_CELL(product, i);
                    cells_0[i] = d_body_1_bias_0;
                }
                batch.write(buffer_0, cells_0);
            }
        }
    };
    const auto product1 = [](float *operand_0, float *operand_1, float *ring_0, float *buffer_0, int tile) TB_SHARED_CODE {
        TB_IS_GLOBAL(operand_0);
        TB_IS_GLOBAL(operand_1);
        TB_IS_SHARED(ring_0);
        TB_IS_GLOBAL(buffer_0);
        using Left = TbFactor<TbMatrixLayout<96, 96>, TB_ACROSS_TERMS, TB_STAGED>;
        using Right = TbFactor<TbMatrixLayout<32, 32>, TB_ACROSS_TERMS, TB_STAGED>;
        using Warps = TbWarps<1, 2, 1, 1, 16, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<96, 1, 32, TB_IN_FP32, Left, Right, Warps> product(tile);
            product.multiply(operand_0, operand_1, ring_0);
            TB_PRODUCT_BATCHES(batch, product, 2, 2) {
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec d_body_2_1_gates_weight_0 = TB_PRODUCT_CELL(product, i);
                    cells_0[i] = d_body_2_1_gates_weight_0;
                }
                batch.write(buffer_0, cells_0);
            }
        }
    };
    const auto product2 = [](float *operand_0, float *operand_1, float *ring_0, float *buffer_0, int tile) TB_SHARED_CODE {
        TB_IS_GLOBAL(operand_0);
        TB_IS_GLOBAL(operand_1);
        TB_IS_SHARED(ring_0);
        TB_IS_GLOBAL(buffer_0);
        using Left = TbFactor<TbMatrixLayout<32, 32>, TB_ACROSS_TERMS, TB_STAGED>;
        using Right = TbFactor<TbMatrixLayout<96, 96>, TB_ALONG_TERMS, TB_STAGED>;
        using Warps = TbWarps<1, 1, 1, 1, 64, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<32, 96, 4, TB_IN_TF32, Left, Right, Warps> product(tile);
            product.multiply(operand_0, operand_1, ring_0);
            TB_PRODUCT_BATCHES(batch, product, 2, 2) {
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec d_body_1_weight_0 = TB_PRODUCT_CELL(product, i);
                    cells_0[i] = d_body_1_weight_0;
                }
                batch.write(buffer_0, cells_0);
            }
        }
    };
    const auto product3 = [](float *operand_0, float *operand_1, float *ring_0, float *buffer_0, int tile) TB_SHARED_CODE {
        TB_IS_GLOBAL(operand_0);
        TB_IS_GLOBAL(operand_1);
        TB_IS_SHARED(ring_0);
        TB_IS_GLOBAL(buffer_0);
        using Left = TbFactor<TbMatrixLayout<96, 96>, TB_ACROSS_TERMS, TB_STAGED>;
        using Right = TbFactor<TbMatrixLayout<4, 4>, TB_ALONG_TERMS, TB_STAGED>;
        using Warps = TbWarps<1, 1, 1, 1, 16, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<96, 4, 32, TB_IN_TF32, Left, Right, Warps> product(tile);
            product.multiply(operand_0, operand_1, ring_0);
            TB_PRODUCT_BATCHES(batch, product, 2, 2) {
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec d_body_2_1_gates_weight_0 = TB_PRODUCT_CELL(product, i);
                    cells_0[i] = d_body_2_1_gates_weight_0;
                }
                batch.write(buffer_0, cells_0);
            }
        }
    };
    {
        float *const counters = (float *)(arena + 489216);
        const int task = tb_take_task(counters);
        if (task < 42) {
            {
                float *const task_counts_0 = (float *)(arena + 489216); /* [2] */
                tb_await_tasks(task_counts_0, 0);
                tb_barrier();
            }
            if (task < 4) {
                float *const d_body_2_1_gates_0 = (float *)(arena + 190272); /* [96] */
                float *const body_2_1_gates_weight_0 = (float *)(arena + 960); /* variable [96][32] */
                float *const staging_0 = (float *)(shared + 0);
                float *const d_body_1_bias_0 = (float *)(arena + 186112); /* [1][32] */
                product0(d_body_2_1_gates_0, body_2_1_gates_weight_0, staging_0, d_body_1_bias_0, task - 0);
            } else if (task < 16) {
                float *const d_body_2_1_gates_0 = (float *)(arena + 190272); /* [96] */
                float *const body_1_bias_0 = (float *)(arena + 320); /* variable [32] */
                float *const staging_0 = (float *)(shared + 0);
                float *const d_body_2_1_gates_weight_0 = (float *)(arena + 522240); /* [96][32] */
                product1(d_body_2_1_gates_0, body_1_bias_0, staging_0, d_body_2_1_gates_weight_0, task - 4);
            } else if (task < 18) {
                float *const body_2_1_gates_weight_0 = (float *)(arena + 960); /* variable [96][32] */
                float *const d_body_2_1_gates_0 = (float *)(arena + 190656); /* [4][96] */
                float *const staging_0 = (float *)(shared + 0);
                float *const d_body_1_weight_0 = (float *)(arena + 186240); /* [32][4] */
                product2(body_2_1_gates_weight_0, d_body_2_1_gates_0, staging_0, d_body_1_weight_0, task - 16);
            } else if (task < 42) {
                float *const d_body_2_1_gates_0 = (float *)(arena + 190656); /* [4][96] */
                float *const body_1_weight_0 = (float *)(arena + 448); /* variable [32][4] */
                float *const staging_0 = (float *)(shared + 0);
                float *const d_body_2_1_gates_weight_0 = (float *)(arena + 534528); /* [96][32] */
                product3(d_body_2_1_gates_0, body_1_weight_0, staging_0, d_body_2_1_gates_weight_0, task - 18);
            }
        } else if (task < 47) {
            {
                float *const task_counts_0 = (float *)(arena + 489216); /* [2] */
                tb_await_tasks(task_counts_0, 42);
                tb_barrier();
            }
            if (task < 43) {
                float *const d_body_1_weight_0 = (float *)(arena + 186240); /* [32][4] */
                float *const d_body_1_weight_1 = (float *)(arena + 487424); /* [32][4] */
                float *const squares_0 = (float *)(arena + 186752);
                float *const d_body_1_weight_2 = (float *)(arena + 186816); /* [32][4] */
                {
                    float total = tb_no_terms(TB_SUM);
                    TB_BATCHES(batch, 1, 1, false, 0, 128) {
                        const auto read_0 = batch.read(d_body_1_weight_0);
                        const auto read_1 = batch.read(d_body_1_weight_1);
                        TB_CELLS_OF(batch) cells_0;
                        TB_EACH_CELL(batch, i, f) {
                            const TbVec d_body_1_weight_3 = read_0[i] + read_1[i];
                            const TbVec mul_0 = d_body_1_weight_3 * 9.536743e-07f;
                            cells_0[i] = d_body_1_weight_3;
                            if (batch.has(i)) total = tb_reduce_pair(total, mul_0 * mul_0, TB_SUM);
                        }
                        batch.write(d_body_1_weight_2, cells_0);
                    }
                    tb_total(squares_0, total, TB_SUM);
                }
            } else if (task < 44) {
                float *const d_body_1_bias_0 = (float *)(arena + 186112); /* [1][32] */
                float *const d_body_1_bias_1 = (float *)(arena + 192192); /* [32] */
                float *const sum_0 = (float *)(arena + 187328);
                float *const d_body_1_bias_2 = (float *)(arena + 187392); /* [32] */
                {
                    float total = tb_no_terms(TB_SUM);
                    TB_BATCHES(batch, 1, 1, false, 0, 32) {
                        const auto read_0 = batch.read(d_body_1_bias_0);
                        const auto read_1 = batch.read(d_body_1_bias_1);
                        TB_CELLS_OF(batch) cells_0;
                        TB_EACH_CELL(batch, i, f) {
                            const TbVec d_body_1_bias_3 = read_0[i] + read_1[i];
                            const TbVec mul_0 = d_body_1_bias_3 * 9.536743e-07f;
                            cells_0[i] = d_body_1_bias_3;
                            if (batch.has(i)) total = tb_reduce_pair(total, mul_0 * mul_0, TB_SUM);
                        }
                        batch.write(d_body_1_bias_2, cells_0);
                    }
                    tb_total(sum_0, total, TB_SUM);
                }
            } else if (task < 47) {
                float *const d_body_2_1_gates_weight_0 = (float *)(arena + 522240); /* [96][32] */
                float *const d_body_2_1_gates_weight_1 = (float *)(arena + 534528); /* [96][32] */
                float *const sum_parts_0 = (float *)(arena + 187520); /* [3] */
                float *const d_body_2_1_gates_weight_2 = (float *)(arena + 546816); /* [96][32] */
                {
                    float total = tb_no_terms(TB_SUM);
                    TB_BATCHES(batch, 4, 1, true, (task - 44) * 1024, tb_least((task - 44) * 1024 + 1024, 3072)) {
                        const auto read_0 = batch.read(d_body_2_1_gates_weight_0);
                        const auto read_1 = batch.read(d_body_2_1_gates_weight_1);
                        TB_CELLS_OF(batch) cells_0;
                        TB_EACH_CELL(batch, i, f) {
                            const TbVec d_body_2_1_gates_weight_3 = read_0[i] + read_1[i];
                            const TbVec mul_0 = d_body_2_1_gates_weight_3 * 9.536743e-07f;
                            cells_0[i] = d_body_2_1_gates_weight_3;
                            if (batch.has(i)) total = tb_reduce_pair(total, mul_0 * mul_0, TB_SUM);
                        }
                        batch.write(d_body_2_1_gates_weight_2, cells_0);
                    }
                    tb_total(sum_parts_0 + (task - 44), total, TB_SUM);
                }
            }
        } else if (task < 56) {
            {
                float *const task_counts_0 = (float *)(arena + 489216); /* [2] */
                float *const sum_parts_0 = (float *)(arena + 187520); /* [3] */
                float *const sum_0 = (float *)(shared + 0);
                tb_await_tasks(task_counts_0, 47);
                tb_barrier();
                if (tb_is_warp(0)) tb_combine(sum_0, sum_parts_0, 0, 1, 3, 1, TB_SUM);
                tb_barrier();
            }
            if (task < 48) {
                float *const d_body_1_weight_0 = (float *)(arena + 186816); /* [32][4] */
                float *const d_critic_bias_0 = (float *)(arena + 185984); /* [1] */
                float *const squares_0 = (float *)(arena + 186752);
                float *const sum_0 = (float *)(arena + 187328);
                float *const sum_1 = (float *)(shared + 0);
                float *const sum_2 = (float *)(arena + 192384);
                float *const sum_3 = (float *)(arena + 488192);
                float *const sum_4 = (float *)(arena + 488384);
                float *const optimizer_body_1_weight_m_0 = (float *)(arena + 52416); /* variable [32][4] */
                float *const optimizer_body_1_weight_v_0 = (float *)(arena + 52992); /* variable [32][4] */
                float *const body_1_weight_0 = (float *)(arena + 448); /* variable [32][4] */
                int64_t *const run_iteration_0 = (int64_t *)(arena + 85888); /* variable */
                int64_t *const run_iterations_0 = (int64_t *)(arena + 86016); /* variable */
                float *const setting_lr_0 = (float *)(arena + 86208); /* variable */
                int64_t *const optimizer_body_1_weight_step_0 = (int64_t *)(arena + 488448);
                {
                    TB_BATCHES(batch, 1, 1, false, 0, 128) {
                        const auto read_0 = batch.read(d_body_1_weight_0);
                        const auto read_1 = batch.read(optimizer_body_1_weight_m_0);
                        const auto read_2 = batch.read(optimizer_body_1_weight_v_0);
                        const auto read_3 = batch.read(body_1_weight_0);
                        const TbVec mul_0 = tb_splat(d_critic_bias_0[0]) * 9.536743e-07f;
                        const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
                        const TbVec squares_2 = squares_1 + tb_splat(sum_1[0]);
                        const TbVec squares_3 = squares_2 + tb_splat(sum_2[0]);
                        const TbVec squares_4 = squares_3 + tb_splat(sum_3[0]);
                        const TbVec squares_5 = squares_4 + tb_splat(sum_4[0]);
                        const TbVec squares_6 = tb_fma(mul_0, mul_0, squares_5);
                        const TbVec fma_0 = tb_fma(tb_splat(0.0f), squares_6, tb_sqrt(squares_6) * 1048576.0f);
                        const TbVec scale_0 = tb_min(tb_splat(1.0f), 0.5f / (fma_0 + 1e-06f));
                        const TbVec div_0 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
                        const TbVec fma_1 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_0), tb_splat(0.5f));
                        const TbVec far_0 = tb_le(tb_splat(0.5f), fma_1);
                        const TbVec add_0 = tb_where(far_0, tb_splat(1.0f), tb_splat(0.0f)) + (fma_1 - far_0);
                        const TbVec value_0 = add_0 * tb_splat(setting_lr_0[0]);
                        const TbVec fnma_0 = tb_fnma(value_0, tb_splat(0.0f), tb_splat(1.0f));
                        const TbVec cast_0 = tb_splat((float)(optimizer_body_1_weight_step_0[0] + 1LL));
                        const TbVec mul_1 = 0.5f * cast_0;
                        const TbVec half_0 = tb_tanh(mul_1 * -0.105360515f);
                        const TbVec rate_0 = value_0 / ((2.0f * half_0) / (half_0 - 1.0f));
                        const TbVec half_1 = tb_tanh(mul_1 * -0.0010005003f);
                        const TbVec div_1 = 1.0f / tb_sqrt((2.0f * half_1) / (half_1 - 1.0f));
                        TB_CELLS_OF(batch) cells_0;
                        TB_CELLS_OF(batch) cells_1;
                        TB_CELLS_OF(batch) cells_2;
                        TB_EACH_CELL(batch, i, f) {
                            const TbVec gradient_0 = read_0[i] * scale_0;
                            const TbVec optimizer_body_1_weight_m_1 = read_1[i];
                            const TbVec gap_0 = gradient_0 - optimizer_body_1_weight_m_1;
                            const TbVec fma_2 = tb_fma(tb_splat(0.1f), gap_0, optimizer_body_1_weight_m_1);
                            const TbVec fma_3 = tb_fma(0.001f * gradient_0, gradient_0, 0.999f * read_2[i]);
                            const TbVec deviation_0 = tb_fma(tb_sqrt(fma_3), div_1, tb_splat(1e-08f));
                            const TbVec sub_0 = (read_3[i] * fnma_0) - ((rate_0 * fma_2) / deviation_0);
                            cells_0[i] = fma_2;
                            cells_1[i] = fma_3;
                            cells_2[i] = sub_0;
                        }
                        batch.write(optimizer_body_1_weight_m_0, cells_0);
                        batch.write(optimizer_body_1_weight_v_0, cells_1);
                        batch.write(body_1_weight_0, cells_2);
                    }
                }
            } else if (task < 49) {
                float *const d_body_1_bias_0 = (float *)(arena + 187392); /* [32] */
                float *const d_critic_bias_0 = (float *)(arena + 185984); /* [1] */
                float *const squares_0 = (float *)(arena + 186752);
                float *const sum_0 = (float *)(arena + 187328);
                float *const sum_1 = (float *)(shared + 0);
                float *const sum_2 = (float *)(arena + 192384);
                float *const sum_3 = (float *)(arena + 488192);
                float *const sum_4 = (float *)(arena + 488384);
                float *const optimizer_body_1_bias_m_0 = (float *)(arena + 52096); /* variable [32] */
                float *const optimizer_body_1_bias_v_0 = (float *)(arena + 52288); /* variable [32] */
                float *const body_1_bias_0 = (float *)(arena + 320); /* variable [32] */
                int64_t *const run_iteration_0 = (int64_t *)(arena + 85888); /* variable */
                int64_t *const run_iterations_0 = (int64_t *)(arena + 86016); /* variable */
                float *const setting_lr_0 = (float *)(arena + 86208); /* variable */
                int64_t *const optimizer_body_1_bias_step_0 = (int64_t *)(arena + 488576);
                {
                    TB_BATCHES(batch, 1, 1, false, 0, 32) {
                        const auto read_0 = batch.read(d_body_1_bias_0);
                        const auto read_1 = batch.read(optimizer_body_1_bias_m_0);
                        const auto read_2 = batch.read(optimizer_body_1_bias_v_0);
                        const auto read_3 = batch.read(body_1_bias_0);
                        const TbVec mul_0 = tb_splat(d_critic_bias_0[0]) * 9.536743e-07f;
                        const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
                        const TbVec squares_2 = squares_1 + tb_splat(sum_1[0]);
                        const TbVec squares_3 = squares_2 + tb_splat(sum_2[0]);
                        const TbVec squares_4 = squares_3 + tb_splat(sum_3[0]);
                        const TbVec squares_5 = squares_4 + tb_splat(sum_4[0]);
                        const TbVec squares_6 = tb_fma(mul_0, mul_0, squares_5);
                        const TbVec fma_0 = tb_fma(tb_splat(0.0f), squares_6, tb_sqrt(squares_6) * 1048576.0f);
                        const TbVec scale_0 = tb_min(tb_splat(1.0f), 0.5f / (fma_0 + 1e-06f));
                        const TbVec div_0 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
                        const TbVec fma_1 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_0), tb_splat(0.5f));
                        const TbVec far_0 = tb_le(tb_splat(0.5f), fma_1);
                        const TbVec add_0 = tb_where(far_0, tb_splat(1.0f), tb_splat(0.0f)) + (fma_1 - far_0);
                        const TbVec value_0 = add_0 * tb_splat(setting_lr_0[0]);
                        const TbVec fnma_0 = tb_fnma(value_0, tb_splat(0.0f), tb_splat(1.0f));
                        const TbVec mul_1 = 0.5f * tb_splat((float)(optimizer_body_1_bias_step_0[0] + 1LL));
                        const TbVec half_0 = tb_tanh(mul_1 * -0.105360515f);
                        const TbVec rate_0 = value_0 / ((2.0f * half_0) / (half_0 - 1.0f));
                        const TbVec half_1 = tb_tanh(mul_1 * -0.0010005003f);
                        const TbVec div_1 = 1.0f / tb_sqrt((2.0f * half_1) / (half_1 - 1.0f));
                        TB_CELLS_OF(batch) cells_0;
                        TB_CELLS_OF(batch) cells_1;
                        TB_CELLS_OF(batch) cells_2;
                        TB_EACH_CELL(batch, i, f) {
                            const TbVec gradient_0 = read_0[i] * scale_0;
                            const TbVec optimizer_body_1_bias_m_1 = read_1[i];
                            const TbVec gap_0 = gradient_0 - optimizer_body_1_bias_m_1;
                            const TbVec fma_2 = tb_fma(tb_splat(0.1f), gap_0, optimizer_body_1_bias_m_1);
                            const TbVec fma_3 = tb_fma(0.001f * gradient_0, gradient_0, 0.999f * read_2[i]);
                            const TbVec deviation_0 = tb_fma(tb_sqrt(fma_3), div_1, tb_splat(1e-08f));
                            const TbVec sub_0 = (read_3[i] * fnma_0) - ((rate_0 * fma_2) / deviation_0);
                            cells_0[i] = fma_2;
                            cells_1[i] = fma_3;
                            cells_2[i] = sub_0;
                        }
                        batch.write(optimizer_body_1_bias_m_0, cells_0);
                        batch.write(optimizer_body_1_bias_v_0, cells_1);
                        batch.write(body_1_bias_0, cells_2);
                    }
                }
            } else if (task < 52) {
                float *const d_body_2_1_gates_weight_0 = (float *)(arena + 546816); /* [96][32] */
                float *const d_critic_bias_0 = (float *)(arena + 185984); /* [1] */
                float *const squares_0 = (float *)(arena + 186752);
                float *const sum_0 = (float *)(arena + 187328);
                float *const sum_1 = (float *)(shared + 0);
                float *const sum_2 = (float *)(arena + 192384);
                float *const sum_3 = (float *)(arena + 488192);
                float *const sum_4 = (float *)(arena + 488384);
                float *const optimizer_body_2_1_gates_weight_m_0 = (float *)(arena + 53504); /* variable [96][32] */
                float *const optimizer_body_2_1_gates_weight_v_0 = (float *)(arena + 65856); /* variable [96][32] */
                float *const body_2_1_gates_weight_0 = (float *)(arena + 960); /* variable [96][32] */
                int64_t *const run_iteration_0 = (int64_t *)(arena + 85888); /* variable */
                int64_t *const run_iterations_0 = (int64_t *)(arena + 86016); /* variable */
                float *const setting_lr_0 = (float *)(arena + 86208); /* variable */
                int64_t *const optimizer_body_2_1_gates_weight_step_0 = (int64_t *)(arena + 488704);
                {
                    TB_BATCHES(batch, 4, 1, true, (task - 49) * 1024, tb_least((task - 49) * 1024 + 1024, 3072)) {
                        const auto read_0 = batch.read(d_body_2_1_gates_weight_0);
                        const auto read_1 = batch.read(optimizer_body_2_1_gates_weight_m_0);
                        const auto read_2 = batch.read(optimizer_body_2_1_gates_weight_v_0);
                        const auto read_3 = batch.read(body_2_1_gates_weight_0);
                        const TbVec mul_0 = tb_splat(d_critic_bias_0[0]) * 9.536743e-07f;
                        const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
                        const TbVec squares_2 = squares_1 + tb_splat(sum_1[0]);
                        const TbVec squares_3 = squares_2 + tb_splat(sum_2[0]);
                        const TbVec squares_4 = squares_3 + tb_splat(sum_3[0]);
                        const TbVec squares_5 = squares_4 + tb_splat(sum_4[0]);
                        const TbVec squares_6 = tb_fma(mul_0, mul_0, squares_5);
                        const TbVec fma_0 = tb_fma(tb_splat(0.0f), squares_6, tb_sqrt(squares_6) * 1048576.0f);
                        const TbVec scale_0 = tb_min(tb_splat(1.0f), 0.5f / (fma_0 + 1e-06f));
                        const TbVec div_0 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
                        const TbVec fma_1 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_0), tb_splat(0.5f));
                        const TbVec far_0 = tb_le(tb_splat(0.5f), fma_1);
                        const TbVec add_0 = tb_where(far_0, tb_splat(1.0f), tb_splat(0.0f)) + (fma_1 - far_0);
                        const TbVec value_0 = add_0 * tb_splat(setting_lr_0[0]);
                        const TbVec fnma_0 = tb_fnma(value_0, tb_splat(0.0f), tb_splat(1.0f));
                        const TbVec cast_0 = tb_splat((float)(optimizer_body_2_1_gates_weight_step_0[0] + 1LL));
                        const TbVec mul_1 = 0.5f * cast_0;
                        const TbVec half_0 = tb_tanh(mul_1 * -0.105360515f);
                        const TbVec rate_0 = value_0 / ((2.0f * half_0) / (half_0 - 1.0f));
                        const TbVec half_1 = tb_tanh(mul_1 * -0.0010005003f);
                        const TbVec div_1 = 1.0f / tb_sqrt((2.0f * half_1) / (half_1 - 1.0f));
                        TB_CELLS_OF(batch) cells_0;
                        TB_CELLS_OF(batch) cells_1;
                        TB_CELLS_OF(batch) cells_2;
                        TB_EACH_CELL(batch, i, f) {
                            const TbVec gradient_0 = read_0[i] * scale_0;
                            const TbVec optimizer_body_2_1_gates_weight_m_1 = read_1[i];
                            const TbVec gap_0 = gradient_0 - optimizer_body_2_1_gates_weight_m_1;
                            const TbVec fma_2 = tb_fma(tb_splat(0.1f), gap_0, optimizer_body_2_1_gates_weight_m_1);
                            const TbVec fma_3 = tb_fma(0.001f * gradient_0, gradient_0, 0.999f * read_2[i]);
                            const TbVec deviation_0 = tb_fma(tb_sqrt(fma_3), div_1, tb_splat(1e-08f));
                            const TbVec sub_0 = (read_3[i] * fnma_0) - ((rate_0 * fma_2) / deviation_0);
                            cells_0[i] = fma_2;
                            cells_1[i] = fma_3;
                            cells_2[i] = sub_0;
                        }
                        batch.write(optimizer_body_2_1_gates_weight_m_0, cells_0);
                        batch.write(optimizer_body_2_1_gates_weight_v_0, cells_1);
                        batch.write(body_2_1_gates_weight_0, cells_2);
                    }
                }
            } else if (task < 53) {
                float *const d_actor_weight_0 = (float *)(arena + 487936); /* [2][32] */
                float *const d_critic_bias_0 = (float *)(arena + 185984); /* [1] */
                float *const squares_0 = (float *)(arena + 186752);
                float *const sum_0 = (float *)(arena + 187328);
                float *const sum_1 = (float *)(shared + 0);
                float *const sum_2 = (float *)(arena + 192384);
                float *const sum_3 = (float *)(arena + 488192);
                float *const sum_4 = (float *)(arena + 488384);
                float *const optimizer_actor_weight_m_0 = (float *)(arena + 51520); /* variable [2][32] */
                float *const optimizer_actor_weight_v_0 = (float *)(arena + 51840); /* variable [2][32] */
                float *const actor_weight_0 = (float *)(arena + 64); /* variable [2][32] */
                int64_t *const run_iteration_0 = (int64_t *)(arena + 85888); /* variable */
                int64_t *const run_iterations_0 = (int64_t *)(arena + 86016); /* variable */
                float *const setting_lr_0 = (float *)(arena + 86208); /* variable */
                int64_t *const optimizer_actor_weight_step_0 = (int64_t *)(arena + 488832);
                {
                    TB_BATCHES(batch, 1, 1, false, 0, 64) {
                        const auto read_0 = batch.read(d_actor_weight_0);
                        const auto read_1 = batch.read(optimizer_actor_weight_m_0);
                        const auto read_2 = batch.read(optimizer_actor_weight_v_0);
                        const auto read_3 = batch.read(actor_weight_0);
                        const TbVec mul_0 = tb_splat(d_critic_bias_0[0]) * 9.536743e-07f;
                        const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
                        const TbVec squares_2 = squares_1 + tb_splat(sum_1[0]);
                        const TbVec squares_3 = squares_2 + tb_splat(sum_2[0]);
                        const TbVec squares_4 = squares_3 + tb_splat(sum_3[0]);
                        const TbVec squares_5 = squares_4 + tb_splat(sum_4[0]);
                        const TbVec squares_6 = tb_fma(mul_0, mul_0, squares_5);
                        const TbVec fma_0 = tb_fma(tb_splat(0.0f), squares_6, tb_sqrt(squares_6) * 1048576.0f);
                        const TbVec scale_0 = tb_min(tb_splat(1.0f), 0.5f / (fma_0 + 1e-06f));
                        const TbVec div_0 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
                        const TbVec fma_1 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_0), tb_splat(0.5f));
                        const TbVec far_0 = tb_le(tb_splat(0.5f), fma_1);
                        const TbVec add_0 = tb_where(far_0, tb_splat(1.0f), tb_splat(0.0f)) + (fma_1 - far_0);
                        const TbVec value_0 = add_0 * tb_splat(setting_lr_0[0]);
                        const TbVec fnma_0 = tb_fnma(value_0, tb_splat(0.0f), tb_splat(1.0f));
                        const TbVec cast_0 = tb_splat((float)(optimizer_actor_weight_step_0[0] + 1LL));
                        const TbVec mul_1 = 0.5f * cast_0;
                        const TbVec half_0 = tb_tanh(mul_1 * -0.105360515f);
                        const TbVec rate_0 = value_0 / ((2.0f * half_0) / (half_0 - 1.0f));
                        const TbVec half_1 = tb_tanh(mul_1 * -0.0010005003f);
                        const TbVec div_1 = 1.0f / tb_sqrt((2.0f * half_1) / (half_1 - 1.0f));
                        TB_CELLS_OF(batch) cells_0;
                        TB_CELLS_OF(batch) cells_1;
                        TB_CELLS_OF(batch) cells_2;
                        TB_EACH_CELL(batch, i, f) {
                            const TbVec gradient_0 = read_0[i] * scale_0;
                            const TbVec optimizer_actor_weight_m_1 = read_1[i];
                            const TbVec gap_0 = gradient_0 - optimizer_actor_weight_m_1;
                            const TbVec fma_2 = tb_fma(tb_splat(0.1f), gap_0, optimizer_actor_weight_m_1);
                            const TbVec fma_3 = tb_fma(0.001f * gradient_0, gradient_0, 0.999f * read_2[i]);
                            const TbVec deviation_0 = tb_fma(tb_sqrt(fma_3), div_1, tb_splat(1e-08f));
                            const TbVec sub_0 = (read_3[i] * fnma_0) - ((rate_0 * fma_2) / deviation_0);
                            cells_0[i] = fma_2;
                            cells_1[i] = fma_3;
                            cells_2[i] = sub_0;
                        }
                        batch.write(optimizer_actor_weight_m_0, cells_0);
                        batch.write(optimizer_actor_weight_v_0, cells_1);
                        batch.write(actor_weight_0, cells_2);
                    }
                }
            } else if (task < 54) {
                float *const d_actor_bias_0 = (float *)(arena + 192448); /* [2] */
                float *const d_critic_bias_0 = (float *)(arena + 185984); /* [1] */
                float *const squares_0 = (float *)(arena + 186752);
                float *const sum_0 = (float *)(arena + 187328);
                float *const sum_1 = (float *)(shared + 0);
                float *const sum_2 = (float *)(arena + 192384);
                float *const sum_3 = (float *)(arena + 488192);
                float *const sum_4 = (float *)(arena + 488384);
                float *const optimizer_actor_bias_m_0 = (float *)(arena + 51328); /* variable [2] */
                float *const optimizer_actor_bias_v_0 = (float *)(arena + 51456); /* variable [2] */
                float *const actor_bias_0 = (float *)(arena + 0); /* variable [2] */
                int64_t *const run_iteration_0 = (int64_t *)(arena + 85888); /* variable */
                int64_t *const run_iterations_0 = (int64_t *)(arena + 86016); /* variable */
                float *const setting_lr_0 = (float *)(arena + 86208); /* variable */
                int64_t *const optimizer_actor_bias_step_0 = (int64_t *)(arena + 488960);
                {
                    TB_BATCHES(batch, 1, 1, false, 0, 2) {
                        const auto read_0 = batch.read(d_actor_bias_0);
                        const auto read_1 = batch.read(optimizer_actor_bias_m_0);
                        const auto read_2 = batch.read(optimizer_actor_bias_v_0);
                        const auto read_3 = batch.read(actor_bias_0);
                        const TbVec mul_0 = tb_splat(d_critic_bias_0[0]) * 9.536743e-07f;
                        const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
                        const TbVec squares_2 = squares_1 + tb_splat(sum_1[0]);
                        const TbVec squares_3 = squares_2 + tb_splat(sum_2[0]);
                        const TbVec squares_4 = squares_3 + tb_splat(sum_3[0]);
                        const TbVec squares_5 = squares_4 + tb_splat(sum_4[0]);
                        const TbVec squares_6 = tb_fma(mul_0, mul_0, squares_5);
                        const TbVec fma_0 = tb_fma(tb_splat(0.0f), squares_6, tb_sqrt(squares_6) * 1048576.0f);
                        const TbVec scale_0 = tb_min(tb_splat(1.0f), 0.5f / (fma_0 + 1e-06f));
                        const TbVec div_0 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
                        const TbVec fma_1 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_0), tb_splat(0.5f));
                        const TbVec far_0 = tb_le(tb_splat(0.5f), fma_1);
                        const TbVec add_0 = tb_where(far_0, tb_splat(1.0f), tb_splat(0.0f)) + (fma_1 - far_0);
                        const TbVec value_0 = add_0 * tb_splat(setting_lr_0[0]);
                        const TbVec fnma_0 = tb_fnma(value_0, tb_splat(0.0f), tb_splat(1.0f));
                        const TbVec mul_1 = 0.5f * tb_splat((float)(optimizer_actor_bias_step_0[0] + 1LL));
                        const TbVec half_0 = tb_tanh(mul_1 * -0.105360515f);
                        const TbVec rate_0 = value_0 / ((2.0f * half_0) / (half_0 - 1.0f));
                        const TbVec half_1 = tb_tanh(mul_1 * -0.0010005003f);
                        const TbVec div_1 = 1.0f / tb_sqrt((2.0f * half_1) / (half_1 - 1.0f));
                        TB_CELLS_OF(batch) cells_0;
                        TB_CELLS_OF(batch) cells_1;
                        TB_CELLS_OF(batch) cells_2;
                        TB_EACH_CELL(batch, i, f) {
                            const TbVec gradient_0 = read_0[i] * scale_0;
                            const TbVec optimizer_actor_bias_m_1 = read_1[i];
                            const TbVec gap_0 = gradient_0 - optimizer_actor_bias_m_1;
                            const TbVec fma_2 = tb_fma(tb_splat(0.1f), gap_0, optimizer_actor_bias_m_1);
                            const TbVec fma_3 = tb_fma(0.001f * gradient_0, gradient_0, 0.999f * read_2[i]);
                            const TbVec deviation_0 = tb_fma(tb_sqrt(fma_3), div_1, tb_splat(1e-08f));
                            const TbVec sub_0 = (read_3[i] * fnma_0) - ((rate_0 * fma_2) / deviation_0);
                            cells_0[i] = fma_2;
                            cells_1[i] = fma_3;
                            cells_2[i] = sub_0;
                        }
                        batch.write(optimizer_actor_bias_m_0, cells_0);
                        batch.write(optimizer_actor_bias_v_0, cells_1);
                        batch.write(actor_bias_0, cells_2);
                    }
                }
            } else if (task < 55) {
                float *const d_critic_weight_0 = (float *)(arena + 488256); /* [1][32] */
                float *const d_critic_bias_0 = (float *)(arena + 185984); /* [1] */
                float *const squares_0 = (float *)(arena + 186752);
                float *const sum_0 = (float *)(arena + 187328);
                float *const sum_1 = (float *)(shared + 0);
                float *const sum_2 = (float *)(arena + 192384);
                float *const sum_3 = (float *)(arena + 488192);
                float *const sum_4 = (float *)(arena + 488384);
                float *const optimizer_critic_weight_m_0 = (float *)(arena + 78336); /* variable [1][32] */
                float *const optimizer_critic_weight_v_0 = (float *)(arena + 78528); /* variable [1][32] */
                float *const critic_weight_0 = (float *)(arena + 46080); /* variable [1][32] */
                int64_t *const run_iteration_0 = (int64_t *)(arena + 85888); /* variable */
                int64_t *const run_iterations_0 = (int64_t *)(arena + 86016); /* variable */
                float *const setting_lr_0 = (float *)(arena + 86208); /* variable */
                int64_t *const optimizer_critic_weight_step_0 = (int64_t *)(arena + 489088);
                {
                    TB_BATCHES(batch, 1, 1, false, 0, 32) {
                        const auto read_0 = batch.read(d_critic_weight_0);
                        const auto read_1 = batch.read(optimizer_critic_weight_m_0);
                        const auto read_2 = batch.read(optimizer_critic_weight_v_0);
                        const auto read_3 = batch.read(critic_weight_0);
                        const TbVec mul_0 = tb_splat(d_critic_bias_0[0]) * 9.536743e-07f;
                        const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
                        const TbVec squares_2 = squares_1 + tb_splat(sum_1[0]);
                        const TbVec squares_3 = squares_2 + tb_splat(sum_2[0]);
                        const TbVec squares_4 = squares_3 + tb_splat(sum_3[0]);
                        const TbVec squares_5 = squares_4 + tb_splat(sum_4[0]);
                        const TbVec squares_6 = tb_fma(mul_0, mul_0, squares_5);
                        const TbVec fma_0 = tb_fma(tb_splat(0.0f), squares_6, tb_sqrt(squares_6) * 1048576.0f);
                        const TbVec scale_0 = tb_min(tb_splat(1.0f), 0.5f / (fma_0 + 1e-06f));
                        const TbVec div_0 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
                        const TbVec fma_1 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_0), tb_splat(0.5f));
                        const TbVec far_0 = tb_le(tb_splat(0.5f), fma_1);
                        const TbVec add_0 = tb_where(far_0, tb_splat(1.0f), tb_splat(0.0f)) + (fma_1 - far_0);
                        const TbVec value_0 = add_0 * tb_splat(setting_lr_0[0]);
                        const TbVec fnma_0 = tb_fnma(value_0, tb_splat(0.0f), tb_splat(1.0f));
                        const TbVec cast_0 = tb_splat((float)(optimizer_critic_weight_step_0[0] + 1LL));
                        const TbVec mul_1 = 0.5f * cast_0;
                        const TbVec half_0 = tb_tanh(mul_1 * -0.105360515f);
                        const TbVec rate_0 = value_0 / ((2.0f * half_0) / (half_0 - 1.0f));
                        const TbVec half_1 = tb_tanh(mul_1 * -0.0010005003f);
                        const TbVec div_1 = 1.0f / tb_sqrt((2.0f * half_1) / (half_1 - 1.0f));
                        TB_CELLS_OF(batch) cells_0;
                        TB_CELLS_OF(batch) cells_1;
                        TB_CELLS_OF(batch) cells_2;
                        TB_EACH_CELL(batch, i, f) {
                            const TbVec gradient_0 = read_0[i] * scale_0;
                            const TbVec optimizer_critic_weight_m_1 = read_1[i];
                            const TbVec gap_0 = gradient_0 - optimizer_critic_weight_m_1;
                            const TbVec fma_2 = tb_fma(tb_splat(0.1f), gap_0, optimizer_critic_weight_m_1);
                            const TbVec fma_3 = tb_fma(0.001f * gradient_0, gradient_0, 0.999f * read_2[i]);
                            const TbVec deviation_0 = tb_fma(tb_sqrt(fma_3), div_1, tb_splat(1e-08f));
                            const TbVec sub_0 = (read_3[i] * fnma_0) - ((rate_0 * fma_2) / deviation_0);
                            cells_0[i] = fma_2;
                            cells_1[i] = fma_3;
                            cells_2[i] = sub_0;
                        }
                        batch.write(optimizer_critic_weight_m_0, cells_0);
                        batch.write(optimizer_critic_weight_v_0, cells_1);
                        batch.write(critic_weight_0, cells_2);
                    }
                }
            } else if (task < 56) {
                float *const d_critic_bias_0 = (float *)(arena + 185984); /* [1] */
                float *const squares_0 = (float *)(arena + 186752);
                float *const sum_0 = (float *)(arena + 187328);
                float *const sum_1 = (float *)(shared + 0);
                float *const sum_2 = (float *)(arena + 192384);
                float *const sum_3 = (float *)(arena + 488192);
                float *const sum_4 = (float *)(arena + 488384);
                float *const optimizer_critic_bias_m_0 = (float *)(arena + 78144); /* variable [1] */
                float *const fma_0 = (float *)(shared + 16); /* [1] */
                float *const optimizer_critic_bias_v_0 = (float *)(arena + 78272); /* variable [1] */
                float *const fma_1 = (float *)(shared + 32); /* [1] */
                float *const critic_bias_0 = (float *)(arena + 46016); /* variable [1] */
                int64_t *const run_iteration_0 = (int64_t *)(arena + 85888); /* variable */
                int64_t *const run_iterations_0 = (int64_t *)(arena + 86016); /* variable */
                float *const setting_lr_0 = (float *)(arena + 86208); /* variable */
                int64_t *const optimizer_critic_bias_step_0 = (int64_t *)(arena + 78208); /* variable */
                int64_t *const add_0 = (int64_t *)(arena + 192320);
                TB_ONE_ELEMENT(f, 0) {
                    const TbVec d_critic_bias_1 = tb_splat(d_critic_bias_0[0]);
                    const TbVec mul_0 = d_critic_bias_1 * 9.536743e-07f;
                    const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
                    const TbVec squares_2 = squares_1 + tb_splat(sum_1[0]);
                    const TbVec squares_3 = squares_2 + tb_splat(sum_2[0]);
                    const TbVec squares_4 = squares_3 + tb_splat(sum_3[0]);
                    const TbVec squares_5 = squares_4 + tb_splat(sum_4[0]);
                    const TbVec squares_6 = tb_fma(mul_0, mul_0, squares_5);
                    const TbVec fma_2 = tb_fma(tb_splat(0.0f), squares_6, tb_sqrt(squares_6) * 1048576.0f);
                    const TbVec scale_0 = tb_min(tb_splat(1.0f), 0.5f / (fma_2 + 1e-06f));
                    const TbVec gradient_0 = d_critic_bias_1 * scale_0;
                    const TbVec optimizer_critic_bias_m_1 = tb_splat(optimizer_critic_bias_m_0[0]);
                    const TbVec gap_0 = gradient_0 - optimizer_critic_bias_m_1;
                    const TbVec fma_3 = tb_fma(tb_splat(0.1f), gap_0, optimizer_critic_bias_m_1);
                    fma_0[0] = fma_3;
                }
                TB_ONE_ELEMENT(f, 1) {
                    const TbVec d_critic_bias_1 = tb_splat(d_critic_bias_0[0]);
                    const TbVec mul_0 = d_critic_bias_1 * 9.536743e-07f;
                    const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
                    const TbVec squares_2 = squares_1 + tb_splat(sum_1[0]);
                    const TbVec squares_3 = squares_2 + tb_splat(sum_2[0]);
                    const TbVec squares_4 = squares_3 + tb_splat(sum_3[0]);
                    const TbVec squares_5 = squares_4 + tb_splat(sum_4[0]);
                    const TbVec squares_6 = tb_fma(mul_0, mul_0, squares_5);
                    const TbVec fma_2 = tb_fma(tb_splat(0.0f), squares_6, tb_sqrt(squares_6) * 1048576.0f);
                    const TbVec scale_0 = tb_min(tb_splat(1.0f), 0.5f / (fma_2 + 1e-06f));
                    const TbVec gradient_0 = d_critic_bias_1 * scale_0;
                    const TbVec fma_3 = tb_fma(0.001f * gradient_0, gradient_0, 0.999f * tb_splat(optimizer_critic_bias_v_0[0]));
                    fma_1[0] = fma_3;
                }
                TB_ONE_ELEMENT(f, 2) {
                    const TbVec div_0 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
                    const TbVec fma_2 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_0), tb_splat(0.5f));
                    const TbVec far_0 = tb_le(tb_splat(0.5f), fma_2);
                    const TbVec add_1 = tb_where(far_0, tb_splat(1.0f), tb_splat(0.0f)) + (fma_2 - far_0);
                    const TbVec value_0 = add_1 * tb_splat(setting_lr_0[0]);
                    const TbVec mul_0 = tb_splat(critic_bias_0[0]) * tb_fnma(value_0, tb_splat(0.0f), tb_splat(1.0f));
                    const TbVec mul_1 = 0.5f * tb_splat((float)(optimizer_critic_bias_step_0[0] + 1LL));
                    const TbVec half_0 = tb_tanh(mul_1 * -0.105360515f);
                    const TbVec rate_0 = value_0 / ((2.0f * half_0) / (half_0 - 1.0f));
                    const TbVec d_critic_bias_1 = tb_splat(d_critic_bias_0[0]);
                    const TbVec mul_2 = d_critic_bias_1 * 9.536743e-07f;
                    const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
                    const TbVec squares_2 = squares_1 + tb_splat(sum_1[0]);
                    const TbVec squares_3 = squares_2 + tb_splat(sum_2[0]);
                    const TbVec squares_4 = squares_3 + tb_splat(sum_3[0]);
                    const TbVec squares_5 = squares_4 + tb_splat(sum_4[0]);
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
                    critic_bias_0[0] = sub_0;
                }
                tb_barrier();
                TB_ONE_ELEMENT(f, 3) {
                    const int64_t add_1 = add_0[0];
                    optimizer_critic_bias_step_0[0] = add_1;
                }
                TB_ONE_ELEMENT(f, 4) {
                    const TbVec fma_2 = tb_splat(fma_0[0]);
                    optimizer_critic_bias_m_0[0] = fma_2;
                }
                TB_ONE_ELEMENT(f, 5) {
                    const TbVec fma_2 = tb_splat(fma_1[0]);
                    optimizer_critic_bias_v_0[0] = fma_2;
                }
            }
        }
        if (task < 47) tb_end_task(counters);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 7-9
 * Cut: it follows the loop of line 20
 * Tasks: 8, each a block of 256 threads
 * Cost: 6.66 kFLOP, 13.4 kB, an estimated 2.56 us
 */
TB_KERNEL(tb_train_11_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    TB_TASK_MEMORY(16, 0, 0);
    if (task < 1) {
        int64_t *const run_iteration_0 = (int64_t *)(arena + 85888); /* variable */
        TB_ONE_ELEMENT(f, 0) {
            const int64_t add_0 = (run_iteration_0[0] + 1LL);
            run_iteration_0[0] = add_0;
        }
    } else if (task < 2) {
        float *const critic_bias_0 = (float *)(arena + 46016); /* variable [1] */
        float *const non_finite_critic_bias_0 = (float *)(arena + 185792); /* variable */
        TB_ONE_ELEMENT(f, 0) {
            const TbVec mul_0 = tb_splat(critic_bias_0[0]) * 9.094947e-13f;
            non_finite_critic_bias_0[0] = mul_0;
        }
    } else if (task < 3) {
        float *const body_1_weight_0 = (float *)(arena + 448); /* variable [32][4] */
        float *const sum_0 = (float *)(shared + 0);
        float *const non_finite_body_1_weight_0 = (float *)(arena + 185664); /* variable */
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 1, 1, false, 0, 128) {
                const auto read_0 = batch.read(body_1_weight_0);
                TB_EACH_CELL(batch, i, f) {
                    if (batch.has(i)) total = tb_reduce_pair(total, read_0[i] * 9.094947e-13f, TB_SUM);
                }
            }
            tb_total(sum_0, total, TB_SUM);
        }
        tb_barrier();
        TB_ONE_ELEMENT(f, 0) {
            const TbVec sum_1 = tb_splat(sum_0[0]);
            non_finite_body_1_weight_0[0] = sum_1;
        }
    } else if (task < 4) {
        float *const body_1_bias_0 = (float *)(arena + 320); /* variable [32] */
        float *const sum_0 = (float *)(shared + 0);
        float *const non_finite_body_1_bias_0 = (float *)(arena + 185600); /* variable */
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 1, 1, false, 0, 32) {
                const auto read_0 = batch.read(body_1_bias_0);
                TB_EACH_CELL(batch, i, f) {
                    if (batch.has(i)) total = tb_reduce_pair(total, read_0[i] * 9.094947e-13f, TB_SUM);
                }
            }
            tb_total(sum_0, total, TB_SUM);
        }
        tb_barrier();
        TB_ONE_ELEMENT(f, 0) {
            const TbVec sum_1 = tb_splat(sum_0[0]);
            non_finite_body_1_bias_0[0] = sum_1;
        }
    } else if (task < 5) {
        float *const body_2_1_gates_weight_0 = (float *)(arena + 960); /* variable [96][32] */
        float *const sum_0 = (float *)(shared + 0);
        float *const non_finite_body_2_1_gates_weight_0 = (float *)(arena + 185728); /* variable */
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 4, 3, true, 0, 3072) {
                const auto read_0 = batch.read(body_2_1_gates_weight_0);
                TB_EACH_CELL(batch, i, f) {
                    if (batch.has(i)) total = tb_reduce_pair(total, read_0[i] * 9.094947e-13f, TB_SUM);
                }
            }
            tb_total(sum_0, total, TB_SUM);
        }
        tb_barrier();
        TB_ONE_ELEMENT(f, 0) {
            const TbVec sum_1 = tb_splat(sum_0[0]);
            non_finite_body_2_1_gates_weight_0[0] = sum_1;
        }
    } else if (task < 6) {
        float *const actor_weight_0 = (float *)(arena + 64); /* variable [2][32] */
        float *const sum_0 = (float *)(shared + 0);
        float *const non_finite_actor_weight_0 = (float *)(arena + 185536); /* variable */
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 1, 1, false, 0, 64) {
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
    } else if (task < 7) {
        float *const actor_bias_0 = (float *)(arena + 0); /* variable [2] */
        float *const sum_0 = (float *)(shared + 0);
        float *const non_finite_actor_bias_0 = (float *)(arena + 185472); /* variable */
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 1, 1, false, 0, 2) {
                const auto read_0 = batch.read(actor_bias_0);
                TB_EACH_CELL(batch, i, f) {
                    if (batch.has(i)) total = tb_reduce_pair(total, read_0[i] * 9.094947e-13f, TB_SUM);
                }
            }
            tb_total(sum_0, total, TB_SUM);
        }
        tb_barrier();
        TB_ONE_ELEMENT(f, 0) {
            const TbVec sum_1 = tb_splat(sum_0[0]);
            non_finite_actor_bias_0[0] = sum_1;
        }
    } else if (task < 8) {
        float *const critic_weight_0 = (float *)(arena + 46080); /* variable [1][32] */
        float *const sum_0 = (float *)(shared + 0);
        float *const non_finite_critic_weight_0 = (float *)(arena + 185856); /* variable */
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
 * Spec lines: 18
 * Cut: it begins the entry
 * Tasks: 32, each a block of 32 threads
 * Schedule: values=tiles axis=rows lanes=8 weights=streamed span=1 threads=32 tasks=32
 * Tiles: 32, each 8 rows by 1 steps of a rollout of 256 by 1
 * A task's memory: 192 B shared, 0 B of workspace
 * Cost: 256 FLOP, 11.3 kB, an estimated 2.54 us
 */
TB_KERNEL(tb_evaluate_start_1_rollout, 32) {
    TB_KERNEL_BEGIN(32);
    enum { LANES = 8 };
    TB_TASK_MEMORY(192, 0, 0);
    char *const env_state_0 = (char *)(arena + 46208); /* variable [256][20] */
    int64_t *const run_seed_0 = (int64_t *)(arena + 86080); /* variable */
    float *const rollout_running_0 = (float *)(arena + 84864); /* variable [256] */
    float *const all_0 = (float *)(shared + 0); /* [1][LANES], permuted */
    float *const reset_0 = (float *)(shared + 64); /* [1][LANES], permuted */
    float *const last_reset_0 = (float *)(shared + 128); /* [1][LANES], permuted */
    float *const sub_0 = (float *)(shared + 0); /* [1][LANES], permuted */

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
 * Tasks: 1, each a block of 256 threads
 * Cost: 0 FLOP, 8 B, an estimated 2.27 us
 */
TB_KERNEL(tb_evaluate_start_2_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        int64_t *const evaluate_round_0 = (int64_t *)(arena + 184576); /* variable */
        TB_ONE_ELEMENT(f, 0) {
            evaluate_round_0[0] = 0LL;
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 12-13
 * Cut: it begins the entry
 * Tasks: 15, each a block of 256 threads
 * Cost: 30.7 kFLOP, 18.7 kB, an estimated 2.98 us
 */
TB_KERNEL(tb_evaluate_1_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    TB_TASK_MEMORY(35328, 0, 0);
    const auto product0 = [](float *operand_0, float *operand_1, float *ring_0, float *buffer_0, int tile) TB_SHARED_CODE {
        TB_IS_GLOBAL(operand_0);
        TB_IS_GLOBAL(operand_1);
        TB_IS_SHARED(ring_0);
        TB_IS_GLOBAL(buffer_0);
        using Left = TbFactor<TbMatrixLayout<32, 32>, TB_ALONG_TERMS, TB_STAGED>;
        using Right = TbFactor<TbMatrixLayout<32, 32>, TB_ALONG_TERMS, TB_STAGED>;
        using Warps = TbWarps<1, 1, 1, 1, 32, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<1, 32, 96, TB_IN_FP32, Left, Right, Warps> product(tile);
            product.multiply(operand_0, operand_1, ring_0);
            TB_PRODUCT_BATCHES(batch, product, 2, 2) {
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec body_2_1_gates_0 = TB_PRODUCT_CELL(product, i);
                    cells_0[i] = body_2_1_gates_0;
                }
                batch.write(buffer_0, cells_0);
            }
        }
    };
    const auto product1 = [](float *operand_0, float *operand_1, float *ring_0, float *buffer_0) TB_SHARED_CODE {
        TB_IS_GLOBAL(operand_0);
        TB_IS_GLOBAL(operand_1);
        TB_IS_SHARED(ring_0);
        TB_IS_SHARED(buffer_0);
        using Left = TbFactor<TbMatrixLayout<4, 4>, TB_ACROSS_TERMS, TB_STAGED>;
        using Right = TbFactor<TbMatrixLayout<32, 32>, TB_ALONG_TERMS, TB_STAGED>;
        using Warps = TbWarps<1, 4, 1, 3, 32, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<4, 32, 96, TB_IN_TF32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_1, ring_0);
            tb_barrier();
            TB_PRODUCT_BATCHES(batch, product, 2, 6) {
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec body_2_1_gates_0 = TB_PRODUCT_CELL(product, i);
                    cells_0[i] = body_2_1_gates_0;
                }
                batch.write(buffer_0, cells_0);
            }
        }
    };
    if (task < 12) {
        float *const body_1_bias_0 = (float *)(arena + 320); /* variable [32] */
        float *const body_2_1_gates_weight_0 = (float *)(arena + 960); /* variable [96][32] */
        float *const staging_0 = (float *)(shared + 0);
        float *const body_2_1_gates_0 = (float *)(arena + 185984); /* [96] */
        product0(body_1_bias_0, body_2_1_gates_weight_0, staging_0, body_2_1_gates_0, task - 0);
    } else if (task < 13) {
        float *const body_1_weight_0 = (float *)(arena + 448); /* variable [32][4] */
        float *const body_1_weight_packed_0 = (float *)(arena + 186368); /* [32][8] */
        tb_pack(body_1_weight_packed_0, body_1_weight_0, 0, 32, 4, 32, true);
    } else if (task < 14) {
        float *const actor_weight_0 = (float *)(arena + 64); /* variable [2][32] */
        float *const actor_weight_packed_0 = (float *)(arena + 187392); /* [16][16] */
        tb_pack(actor_weight_packed_0, actor_weight_0, 0, 2, 32, 2, true);
    } else if (task < 15) {
        float *const body_1_weight_0 = (float *)(arena + 448); /* variable [32][4] */
        float *const body_2_1_gates_weight_0 = (float *)(arena + 960); /* variable [96][32] */
        float *const staging_0 = (float *)(shared + 1536);
        float *const body_2_1_gates_0 = (float *)(shared + 0); /* [4][96] */
        float *const body_2_1_gates_packed_0 = (float *)(arena + 188416); /* [96][8] */
        product1(body_1_weight_0, body_2_1_gates_weight_0, staging_0, body_2_1_gates_0);
        tb_barrier();
        tb_pack(body_2_1_gates_packed_0, body_2_1_gates_0, 0, 96, 4, 96, false);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 12-13, 18
 * Cut: every tile reads body_2_1_gates, which the kernel before computes
 * Tasks: 16, each a block of 128 threads
 * Schedule: values=registers axis=rows lanes=16 weights=resident warps=4 groups=1 width=4 rows=0 recomputed=0 ahead=0 threads=128 tasks=16
 * Tiles: 16, each 16 rows by 32 steps of a rollout of 256 by 32
 * A task's memory: 3.6 kB shared, 0 B of workspace
 * Cost: 27.5 MFLOP, 182 kB, an estimated 62.4 us
 */
TB_KERNEL(tb_evaluate_2_rollout, 128) {
    TB_KERNEL_BEGIN(128);
    enum { LANES = 16 };
    TB_TASK_MEMORY(3600, 0, 0);
    float *const evaluate_greedy_0 = (float *)(arena + 85952); /* variable */
    int64_t *const evaluate_round_0 = (int64_t *)(arena + 184576); /* variable */
    int64_t *const run_seed_0 = (int64_t *)(arena + 86080); /* variable */
    char *const env_state_0 = (char *)(arena + 46208); /* variable [256][20] */
    float *const rollout_running_0 = (float *)(arena + 84864); /* variable [256] */
    float *const body_2_1_state_1_0 = (float *)(arena + 13248); /* variable [256][32] */
    float *const body_2_1_gates_0 = (float *)(arena + 185984); /* [96] */
    float *const body_1_bias_0 = (float *)(arena + 320); /* variable [32] */
    float *const body_2_1_gates_packed_0 = (float *)(arena + 188416); /* [96][8] */
    float *const body_1_weight_packed_0 = (float *)(arena + 186368); /* [32][8] */
    float *const actor_weight_packed_0 = (float *)(arena + 187392); /* [16][16] */
    float *const actor_bias_0 = (float *)(arena + 0); /* variable [2] */
    float *const evaluate_action_0 = (float *)(arena + 86272); /* variable [256][32] */
    float *const evaluate_reward_0 = (float *)(arena + 151808); /* variable [256][32] */
    float *const evaluate_done_0 = (float *)(arena + 119040); /* variable [256][32] */
    using Block = TbBlock<4, 1, 16, 32, TB_ALONG_ROWS, false>;
    auto tile_at = [](int index) { return TbTile{LANES, THREADS, TB_ALONG_ROWS, index * 16, 16}; };
    char *const environments_0 = (char *)(shared + 16);
    float *const raw_0 = (float *)(shared + 2960);
    const TbOperandTile<4, 1> raw_1 = {shared + 1616};
    const TbOperandTile<32, 1> output_0 = {shared + 336};
    float *const first_0 = (float *)(shared + 2384);
    float running_carry_0[1] = {};
    float state_carry_0[4] = {};
    float *const action_0 = (float *)(shared + 3408);
    float *const evaluate_greedy_1 = (float *)(shared + 0);
    float *const actor_0 = (float *)(shared + 2448);
    float view_0[1] = {};
    float *const all_0 = (float *)(shared + 3216);
    float *const where_0 = (float *)(shared + 3472);
    float *const ended_0 = (float *)(shared + 3536);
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
                float body_2_1_state_1_1[4];
                tb_read(at, body_2_1_state_1_1, TbArray<TB_AS_FP32, 32, 32, false>(body_2_1_state_1_0), 0);
                TB_EACH(i, 4) {
                    state_carry_0[i] = body_2_1_state_1_1[i];
                }
            }
        }
        tb_barrier();
        {
            const int64_t evaluate_round_1 = evaluate_round_0[0];
            const int64_t run_seed_1 = run_seed_0[0];
            const TbStationaryWeights<TbFragment<Block, 32, 4, 1, 0>, 3, TbOperandTile<4, 1>::DEPTH> body_2_1_gates_1({tile, 0}, body_2_1_gates_packed_0);
            const TbStationaryWeights<TbFragment<Block, 32, 4, 1, 0>, 1, TbOperandTile<4, 1>::DEPTH> body_1_weight_0({tile, 0}, body_1_weight_packed_0);
            const TbStationaryWeights<TbFragment<Block, 8, 1, 1, 0>, 1, TbOperandTile<32, 1>::DEPTH> actor_weight_0({tile, 0}, actor_weight_packed_0);
            TB_ROLLED
            for (int t = 0; t < 32; t += 1) {
                float log_0[1] = {};
                float log_1[1] = {};
                if (const TbByLane<Block> at(tile, t); at.active()) {
                    tb_observe(tile, raw_0, environments_0, TB_NONE, (int64_t *)(arena + 185920), evaluate_round_1 * 32 + t);
                    float first_1[1];
                    TB_EACH(i, 1) {
                        const float earlier_0 = running_carry_0[i];
                        first_1[i] = 1.0f - earlier_0;
                    }
                    tb_store(at, first_0, first_1, [=](int f) { f = 0; return f; });
                    float raw_2[1];
                    tb_load(at, raw_2, raw_0, [=](int f) { f = 0; return f; });
                    float raw_3[1];
                    tb_load(at, raw_3, raw_0, [=](int f) { f = 1; return f; });
                    float raw_4[1];
                    tb_load(at, raw_4, raw_0, [=](int f) { f = 2; return f; });
                    float raw_5[1];
                    tb_load(at, raw_5, raw_0, [=](int f) { f = 3; return f; });
                    TB_EACH(i, 1) {
                        const float features[] = {raw_2[i], raw_3[i], raw_4[i], raw_5[i]};
                        tb_pack_line<false>(at, raw_1, at.lane(i), features);
                    }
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
                    float log_2[1];
                    TB_EACH(i, 1) {
                        log_2[i] = tb_log(random_1[i]);
                    }
                    float neg_0[1];
                    TB_EACH(i, 1) {
                        neg_0[i] = tb_neg(log_2[i]);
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
                    float log_3[1];
                    TB_EACH(i, 1) {
                        log_3[i] = tb_log(random_3[i]);
                    }
                    float neg_1[1];
                    TB_EACH(i, 1) {
                        neg_1[i] = tb_neg(log_3[i]);
                    }
                    TB_EACH(i, 1) {
                        log_1[i] = tb_log(neg_1[i]);
                    }
                }
                tb_barrier();
                if (const TbFragment<Block, 32, 4, 1, 0> at(tile, t); at.active()) {
                    float earlier_1[4];
                    TB_EACH(i, 4) {
                        earlier_1[i] = state_carry_0[i];
                    }
                    float body_2_1_gates_2[4];
                    tb_by_feature(at, body_2_1_gates_2, [=](int f) { return body_2_1_gates_0[f]; });
                    float body_2_1_gates_3[4];
                    tb_by_feature(at, body_2_1_gates_3, [=](int f) { f += 32; return body_2_1_gates_0[f]; });
                    float body_2_1_gates_4[4];
                    tb_by_feature(at, body_2_1_gates_4, [=](int f) { f += 64; return body_2_1_gates_0[f]; });
                    float matmul_0[3][4];
                    TB_EACH(i, 4) matmul_0[0][i] = body_2_1_gates_2[i];
                    TB_EACH(i, 4) matmul_0[1][i] = body_2_1_gates_3[i];
                    TB_EACH(i, 4) matmul_0[2][i] = body_2_1_gates_4[i];
                    tb_multiply_stationary(at, matmul_0, raw_1, body_2_1_gates_1);
                    float add_0[4];
                    float sigmoid_0[4];
                    float candidate_0[4];
                    TB_EACH(i, 4) {
                        const float add_1 = matmul_0[0][i];
                        const float add_2 = matmul_0[1][i];
                        add_0[i] = matmul_0[2][i];
                        sigmoid_0[i] = tb_quick_sigmoid(add_2);
                        const float le_0 = tb_le(0.0f, add_1);
                        const float add_3 = add_1 + 0.5f;
                        const float sigmoid_1 = tb_quick_sigmoid(add_1);
                        candidate_0[i] = tb_where(le_0, add_3, sigmoid_1);
                    }
                    float view_3[4];
                    tb_load(at, view_3, first_0, [=](int f) { f = 0; return f; });
                    float state_0[4];
                    float sigmoid_2[4];
                    TB_EACH(i, 4) {
                        const float memory_0 = tb_where(view_3[i], 0.0f, earlier_1[i]);
                        const float gap_0 = candidate_0[i] - memory_0;
                        state_0[i] = tb_fma(sigmoid_0[i], gap_0, memory_0);
                        state_carry_0[i] = state_0[i];
                        sigmoid_2[i] = tb_quick_sigmoid(add_0[i]);
                    }
                    float body_1_bias_1[4];
                    tb_by_feature(at, body_1_bias_1, [=](int f) { return body_1_bias_0[f]; });
                    float body_1_0[1][4];
                    TB_EACH(i, 4) body_1_0[0][i] = body_1_bias_1[i];
                    tb_multiply_stationary(at, body_1_0, raw_1, body_1_weight_0);
                    float output_1[4];
                    TB_EACH(i, 4) {
                        const float x_0 = body_1_0[0][i];
                        const float gap_1 = state_0[i] - x_0;
                        output_1[i] = tb_fma(sigmoid_2[i], gap_1, x_0);
                    }
                    tb_pack_fragment<false>(at, output_0, 0, output_1);
                }
                tb_barrier();
                if (const TbFragment<Block, 8, 1, 1, 0> at(tile, t); at.active()) {
                    float actor_1[1][4];
                    TB_EACH(i, 4) actor_1[0][i] = 0.0f;
                    tb_multiply_stationary(at, actor_1, output_0, actor_weight_0);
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
                    float actor_bias_1[1];
                    tb_by_feature(at, actor_bias_1, [=](int f) { f = 0; return actor_bias_0[f]; });
                    float outputs_0[1];
                    TB_EACH(i, 1) {
                        outputs_0[i] = actor_3[i] + actor_bias_1[i];
                    }
                    float actor_4[1];
                    tb_load(at, actor_4, actor_0, [=](int f) { f = 1; return f; });
                    float actor_bias_2[1];
                    tb_by_feature(at, actor_bias_2, [=](int f) { f = 1; return actor_bias_0[f]; });
                    float log_probs_0[1];
                    float log_probs_1[1];
                    float lt_0[1];
                    float lt_1[1];
                    TB_EACH(i, 1) {
                        const float outputs_1 = actor_4[i] + actor_bias_2[i];
                        const float largest_0 = tb_max(outputs_0[i], outputs_1);
                        const float shifted_0 = outputs_0[i] - largest_0;
                        const float shifted_1 = outputs_1 - largest_0;
                        const float exp_0 = tb_exp(shifted_0);
                        const float exp_1 = tb_exp(shifted_1);
                        const float sum_0 = exp_0 + exp_1;
                        const float log_4 = tb_log(sum_0);
                        log_probs_0[i] = shifted_0 - log_4;
                        log_probs_1[i] = shifted_1 - log_4;
                        const float largest_1 = tb_max(log_probs_0[i], log_probs_1[i]);
                        lt_0[i] = tb_lt(log_probs_0[i], largest_1);
                        lt_1[i] = tb_lt(log_probs_1[i], largest_1);
                    }
                    float iota_2[1];
                    tb_by_feature(at, iota_2, [=](int f) { f = 0; return (float)f; });
                    float neg_2[1];
                    TB_EACH(i, 1) {
                        const float where_1 = tb_where(lt_0[i], TB_INFINITY, iota_2[i]);
                        neg_2[i] = tb_neg(where_1);
                    }
                    float iota_3[1];
                    tb_by_feature(at, iota_3, [=](int f) { f = 1; return (float)f; });
                    float neg_3[1];
                    float lt_2[1];
                    float lt_3[1];
                    TB_EACH(i, 1) {
                        const float where_2 = tb_where(lt_1[i], TB_INFINITY, iota_3[i]);
                        const float neg_4 = tb_neg(where_2);
                        const float largest_2 = tb_max(neg_2[i], neg_4);
                        neg_3[i] = tb_neg(largest_2);
                        const float sub_0 = log_probs_0[i] - log_0[i];
                        const float sub_1 = log_probs_1[i] - log_1[i];
                        const float largest_3 = tb_max(sub_0, sub_1);
                        lt_2[i] = tb_lt(sub_0, largest_3);
                        lt_3[i] = tb_lt(sub_1, largest_3);
                    }
                    float iota_4[1];
                    tb_by_feature(at, iota_4, [=](int f) { f = 0; return (float)f; });
                    float neg_5[1];
                    TB_EACH(i, 1) {
                        const float where_3 = tb_where(lt_2[i], TB_INFINITY, iota_4[i]);
                        neg_5[i] = tb_neg(where_3);
                    }
                    float iota_5[1];
                    tb_by_feature(at, iota_5, [=](int f) { f = 1; return (float)f; });
                    float action_1[1];
                    TB_EACH(i, 1) {
                        const float where_4 = tb_where(lt_3[i], TB_INFINITY, iota_5[i]);
                        const float neg_6 = tb_neg(where_4);
                        const float largest_4 = tb_max(neg_5[i], neg_6);
                        const float action_2 = tb_neg(largest_4);
                        action_1[i] = tb_where(evaluate_greedy_3[i], neg_3[i], action_2);
                    }
                    tb_store(at, action_0, action_1, [=](int f) { f = 0; return f; });
                    tb_step(tile, all_0, environments_0, action_0, (int64_t *)(arena + 185920), run_seed_1, 0xe211f211u, evaluate_round_1 * 32 + t);
                    tb_write(at, TbArray<TB_AS_FP32, 1, 1, true>(evaluate_action_0), 0, action_1);
                    float all_1[1];
                    tb_load(at, all_1, all_0, [=](int f) { f = 0; return f; });
                    tb_write(at, TbArray<TB_AS_FP32, 1, 1, true>(evaluate_reward_0), 0, all_1);
                    float all_2[1];
                    tb_load(at, all_2, all_0, [=](int f) { f = 1; return f; });
                    float eq_0[1];
                    TB_EACH(i, 1) {
                        eq_0[i] = tb_eq(all_2[i], all_2[i]);
                    }
                    float all_3[1];
                    tb_load(at, all_3, all_0, [=](int f) { f = 2; return f; });
                    float where_5[1];
                    TB_EACH(i, 1) {
                        const float max_0 = tb_max(all_2[i], all_3[i]);
                        where_5[i] = tb_where(eq_0[i], max_0, all_2[i]);
                    }
                    tb_store(at, where_0, where_5, [=](int f) { f = 0; return f; });
                    tb_reset(tile, ended_0, environments_0, where_0, run_seed_1, 0x64961d7cu, evaluate_round_1 * 32 + t);
                    tb_write(at, TbArray<TB_AS_FP32, 1, 1, true>(evaluate_done_0), 0, where_5);
                    float ended_1[1];
                    tb_load(at, ended_1, ended_0, [=](int f) { f = 0; return f; });
                    TB_EACH(i, 1) {
                        const float running_0 = 1.0f - ended_1[i];
                        running_carry_0[i] = running_0;
                    }
                }
            }
        }
        tb_barrier();
        {
            const int64_t evaluate_round_1 = evaluate_round_0[0];
            const int64_t run_seed_1 = run_seed_0[0];
            const int t = 0;
            if (const Block at(tile, t); true) {
                tb_copy_environments(tile, tb_env_of_lane(env_state_0, tile.first), environments_0);
            }
            if (const TbByLane<Block> at(tile, t); at.active()) {
                float earlier_2[1];
                TB_EACH(i, 1) {
                    earlier_2[i] = running_carry_0[i];
                }
                tb_write(at, TbArray<TB_AS_FP32, 1, 1, false>(rollout_running_0), 0, earlier_2);
            }
            if (const TbFragment<Block, 32, 4, 1, 0> at(tile, t); at.active()) {
                float earlier_3[4];
                TB_EACH(i, 4) {
                    earlier_3[i] = state_carry_0[i];
                }
                tb_write(at, TbArray<TB_AS_FP32, 32, 32, false>(body_2_1_state_1_0), 0, earlier_3);
            }
        }
        tb_barrier();
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 18
 * Cut: it has no rows, and the kernel before has
 * Tasks: 1, each a block of 256 threads
 * Cost: 1 FLOP, 16 B, an estimated 2.27 us
 */
TB_KERNEL(tb_evaluate_3_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        int64_t *const evaluate_round_0 = (int64_t *)(arena + 184576); /* variable */
        TB_ONE_ELEMENT(f, 0) {
            const int64_t add_0 = (evaluate_round_0[0] + 1LL);
            evaluate_round_0[0] = add_0;
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 7-9
 * Cut: it begins the entry
 * Tasks: 9, each a block of 256 threads
 * Cost: 6.5 kFLOP, 13.3 kB, an estimated 2.97 us
 */
TB_KERNEL(tb_init_1_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 86080); /* variable */
        float *const body_1_weight_0 = (float *)(arena + 448); /* variable [32][4] */
        {
            TB_BATCHES(batch, 1, 1, false, 0, 128) {
                const int64_t run_seed_1 = run_seed_0[0];
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec random_0 = tb_random(run_seed_0[0], 0xb07ed1cfu, 0LL, tb_splat(0), tb_splat(0.0f), tb_splat(f));
                    const TbVec add_0 = -0.5f + random_0;
                    cells_0[i] = add_0;
                }
                batch.write(body_1_weight_0, cells_0);
            }
        }
    } else if (task < 2) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 86080); /* variable */
        float *const body_1_bias_0 = (float *)(arena + 320); /* variable [32] */
        {
            TB_BATCHES(batch, 1, 1, false, 0, 32) {
                const int64_t run_seed_1 = run_seed_0[0];
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec random_0 = tb_random(run_seed_0[0], 0x8be57050u, 0LL, tb_splat(0), tb_splat(0.0f), tb_splat(f));
                    const TbVec add_0 = -0.5f + random_0;
                    cells_0[i] = add_0;
                }
                batch.write(body_1_bias_0, cells_0);
            }
        }
    } else if (task < 5) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 86080); /* variable */
        float *const body_2_1_gates_weight_0 = (float *)(arena + 960); /* variable [96][32] */
        {
            TB_BATCHES(batch, 4, 1, true, (task - 2) * 1024, tb_least((task - 2) * 1024 + 1024, 3072)) {
                const int64_t run_seed_1 = run_seed_0[0];
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec random_0 = tb_random(run_seed_0[0], 0xb35dbea9u, 0LL, tb_splat(0), tb_splat(0.0f), tb_splat(f));
                    const TbVec fma_0 = tb_fma(random_0, tb_splat(0.35355338f), tb_splat(-0.17677669f));
                    cells_0[i] = fma_0;
                }
                batch.write(body_2_1_gates_weight_0, cells_0);
            }
        }
    } else if (task < 6) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 86080); /* variable */
        float *const actor_weight_0 = (float *)(arena + 64); /* variable [2][32] */
        {
            TB_BATCHES(batch, 1, 1, false, 0, 64) {
                const int64_t run_seed_1 = run_seed_0[0];
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec random_0 = tb_random(run_seed_0[0], 0xa9ce69cdu, 0LL, tb_splat(0), tb_splat(0.0f), tb_splat(f));
                    const TbVec fma_0 = tb_fma(random_0, tb_splat(0.03535534f), tb_splat(-0.01767767f));
                    cells_0[i] = fma_0;
                }
                batch.write(actor_weight_0, cells_0);
            }
        }
    } else if (task < 7) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 86080); /* variable */
        float *const actor_bias_0 = (float *)(arena + 0); /* variable [2] */
        {
            TB_BATCHES(batch, 1, 1, false, 0, 2) {
                const int64_t run_seed_1 = run_seed_0[0];
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec random_0 = tb_random(run_seed_0[0], 0x7c2a4ebeu, 0LL, tb_splat(0), tb_splat(0.0f), tb_splat(f));
                    const TbVec fma_0 = tb_fma(random_0, tb_splat(0.03535534f), tb_splat(-0.01767767f));
                    cells_0[i] = fma_0;
                }
                batch.write(actor_bias_0, cells_0);
            }
        }
    } else if (task < 8) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 86080); /* variable */
        float *const critic_weight_0 = (float *)(arena + 46080); /* variable [1][32] */
        {
            TB_BATCHES(batch, 1, 1, false, 0, 32) {
                const int64_t run_seed_1 = run_seed_0[0];
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec random_0 = tb_random(run_seed_0[0], 0x96fb63e2u, 0LL, tb_splat(0), tb_splat(0.0f), tb_splat(f));
                    const TbVec fma_0 = tb_fma(random_0, tb_splat(0.03535534f), tb_splat(-0.01767767f));
                    cells_0[i] = fma_0;
                }
                batch.write(critic_weight_0, cells_0);
            }
        }
    } else if (task < 9) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 86080); /* variable */
        float *const critic_bias_0 = (float *)(arena + 46016); /* variable [1] */
        TB_ONE_ELEMENT(f, 0) {
            const TbVec random_0 = tb_random(run_seed_0[0], 0x1bae7fd1u, 0LL, tb_splat(0), tb_splat(0.0f), tb_splat(0.0f));
            const TbVec fma_0 = tb_fma(random_0, tb_splat(0.03535534f), tb_splat(-0.01767767f));
            critic_bias_0[0] = fma_0;
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 18
 * Cut: it has rows, and the kernel before has none
 * Tasks: 32, each a block of 32 threads
 * Schedule: values=tiles axis=rows lanes=8 weights=streamed span=1 threads=32 tasks=32
 * Tiles: 32, each 8 rows by 1 steps of a rollout of 256 by 1
 * A task's memory: 192 B shared, 0 B of workspace
 * Cost: 256 FLOP, 11.3 kB, an estimated 2.54 us
 */
TB_KERNEL(tb_init_2_rollout, 32) {
    TB_KERNEL_BEGIN(32);
    enum { LANES = 8 };
    TB_TASK_MEMORY(192, 0, 0);
    char *const env_state_0 = (char *)(arena + 46208); /* variable [256][20] */
    int64_t *const run_seed_0 = (int64_t *)(arena + 86080); /* variable */
    float *const rollout_running_0 = (float *)(arena + 84864); /* variable [256] */
    float *const all_0 = (float *)(shared + 0); /* [1][LANES], permuted */
    float *const reset_0 = (float *)(shared + 64); /* [1][LANES], permuted */
    float *const last_reset_0 = (float *)(shared + 128); /* [1][LANES], permuted */
    float *const sub_0 = (float *)(shared + 0); /* [1][LANES], permuted */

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

#endif

#if TB_PLAN == 1 /* CUDA in fp32 with 64 KiB of shared memory */

/*
 * Spec lines: 12-13
 * Cut: it begins the entry
 * Tasks: 5, each a block of 256 threads
 * Cost: 30.7 kFLOP, 26 kB, an estimated 3.52 us
 */
TB_KERNEL(tb_train_1_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    TB_TASK_MEMORY(35328, 0, 0);
    const auto product0 = [](float *operand_0, float *operand_1, float *ring_0, float *buffer_0) TB_SHARED_CODE {
        TB_IS_GLOBAL(operand_0);
        TB_IS_GLOBAL(operand_1);
        TB_IS_SHARED(ring_0);
        TB_IS_GLOBAL(buffer_0);
        using Left = TbFactor<TbMatrixLayout<32, 32>, TB_ALONG_TERMS, TB_STAGED>;
        using Right = TbFactor<TbMatrixLayout<32, 32>, TB_ALONG_TERMS, TB_STAGED>;
        using Warps = TbWarps<1, 4, 1, 3, 32, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<1, 32, 96, TB_IN_FP32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_1, ring_0);
            tb_barrier();
            TB_PRODUCT_BATCHES(batch, product, 2, 6) {
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec body_2_1_gates_0 = TB_PRODUCT_CELL(product, i);
                    cells_0[i] = body_2_1_gates_0;
                }
                batch.write(buffer_0, cells_0);
            }
        }
    };
    const auto product1 = [](float *operand_0, float *operand_1, float *ring_0, float *buffer_0) TB_SHARED_CODE {
        TB_IS_GLOBAL(operand_0);
        TB_IS_GLOBAL(operand_1);
        TB_IS_SHARED(ring_0);
        TB_IS_SHARED(buffer_0);
        using Left = TbFactor<TbMatrixLayout<4, 4>, TB_ACROSS_TERMS, TB_STAGED>;
        using Right = TbFactor<TbMatrixLayout<32, 32>, TB_ALONG_TERMS, TB_STAGED>;
        using Warps = TbWarps<1, 4, 1, 3, 32, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<4, 32, 96, TB_IN_FP32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_1, ring_0);
            tb_barrier();
            TB_PRODUCT_BATCHES(batch, product, 2, 6) {
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec body_2_1_gates_0 = TB_PRODUCT_CELL(product, i);
                    cells_0[i] = body_2_1_gates_0;
                }
                batch.write(buffer_0, cells_0);
            }
        }
    };
    if (task < 1) {
        float *const body_1_bias_0 = (float *)(arena + 320); /* variable [32] */
        float *const body_2_1_gates_weight_0 = (float *)(arena + 960); /* variable [96][32] */
        float *const staging_0 = (float *)(shared + 0);
        float *const body_2_1_gates_0 = (float *)(arena + 185984); /* [96] */
        product0(body_1_bias_0, body_2_1_gates_weight_0, staging_0, body_2_1_gates_0);
    } else if (task < 2) {
        float *const body_1_weight_0 = (float *)(arena + 448); /* variable [32][4] */
        float *const body_1_weight_packed_0 = (float *)(arena + 186368); /* [32][16] */
        tb_pack(body_1_weight_packed_0, body_1_weight_0, 0, 32, 4, 32, true);
    } else if (task < 3) {
        float *const actor_weight_0 = (float *)(arena + 64); /* variable [2][32] */
        float *const actor_weight_packed_0 = (float *)(arena + 188416); /* [16][32] */
        tb_pack(actor_weight_packed_0, actor_weight_0, 0, 2, 32, 2, true);
    } else if (task < 4) {
        float *const critic_weight_0 = (float *)(arena + 46080); /* variable [1][32] */
        float *const critic_weight_packed_0 = (float *)(arena + 190464); /* [16][32] */
        tb_pack(critic_weight_packed_0, critic_weight_0, 0, 1, 32, 1, true);
    } else if (task < 5) {
        float *const body_1_weight_0 = (float *)(arena + 448); /* variable [32][4] */
        float *const body_2_1_gates_weight_0 = (float *)(arena + 960); /* variable [96][32] */
        float *const staging_0 = (float *)(shared + 1536);
        float *const body_2_1_gates_0 = (float *)(shared + 0); /* [4][96] */
        float *const body_2_1_gates_packed_0 = (float *)(arena + 192512); /* [96][16] */
        product1(body_1_weight_0, body_2_1_gates_weight_0, staging_0, body_2_1_gates_0);
        tb_barrier();
        tb_pack(body_2_1_gates_packed_0, body_2_1_gates_0, 0, 96, 4, 96, false);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 12-13, 18, 20
 * Cut: every tile reads body_2_1_gates, which the kernel before computes
 * Tasks: 32, each a block of 256 threads, divided among up to 32 ranks
 * Schedule: values=tiles axis=rows lanes=8 weights=streamed span=32 threads=256 tasks=32
 * Tiles: 32, each 8 rows by 32 steps of a rollout of 256 by 32
 * A task's memory: 12.9 kB shared, 7.17 kB of workspace
 * Cost: 30.3 MFLOP, 1.11 MB, an estimated 109 us
 */
TB_KERNEL(tb_train_2_rollout, 256) {
    TB_KERNEL_BEGIN(256);
    enum { LANES = 8 };
    TB_TASK_MEMORY(12928, 540672, 7168u);
    char *const env_state_0 = (char *)(arena + 46208); /* variable [256][20] */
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
    float *const first_0 = (float *)(arena + 198656); /* [256][32] */
    float *const body_1_weight_packed_0 = (float *)(arena + 186368); /* [32][16] */
    float *const body_2_1_gates_packed_0 = (float *)(arena + 192512); /* [96][16] */
    float *const obs_0 = (float *)(arena + 231424); /* [256][32][4] */
    float *const body_2_1_gates_0 = (float *)(arena + 185984); /* [96] */
    float *const body_1_bias_0 = (float *)(arena + 320); /* variable [32] */
    float *const actor_weight_packed_0 = (float *)(arena + 188416); /* [16][32] */
    float *const critic_weight_packed_0 = (float *)(arena + 190464); /* [16][32] */
    float *const actor_bias_0 = (float *)(arena + 0); /* variable [2] */
    float *const critic_bias_0 = (float *)(arena + 46016); /* variable [1] */
    float *const value_0 = (float *)(arena + 362496); /* [256][32][1] */
    float *const action_0 = (float *)(arena + 395264); /* [256][32] */
    float *const log_prob_0 = (float *)(arena + 428032); /* [256][32] */
    float *const setting_gamma_0 = (float *)(arena + 86144); /* variable */
    float *const advantage_0 = (float *)(arena + 460800); /* [256][32] */
    float *const body_2_1_state_1_1 = (float *)(arena + 493568); /* [256][32] */
    float *const all_length_parts_0 = (float *)(arena + 526336); /* [32][16] */
    float *const all_waited_parts_0 = (float *)(arena + 528384); /* [32][16] */
    float *const sum_parts_0 = (float *)(arena + 530432); /* [32][16] */
    float *const all_length_parts_1 = (float *)(arena + 532480); /* [32][16] */
    float *const all_total_parts_0 = (float *)(arena + 534528); /* [32][16] */
    float *const all_ended_parts_0 = (float *)(arena + 536576); /* [32][16] */
    float *const all_value_parts_0 = (float *)(arena + 538624); /* [32][16] */
    char *const env_state_near_0 = (char *)(shared + 11264);
    float *const all_length_0 = (float *)(shared + 11520); /* [1][LANES], permuted */
    float *const all_waited_0 = (float *)(shared + 11584); /* [1][LANES], permuted */
    float *const sum_0 = (float *)(shared + 11648); /* [1][LANES], permuted */
    float *const all_length_1 = (float *)(shared + 11712); /* [1][LANES], permuted */
    float *const all_total_0 = (float *)(shared + 11776); /* [1][LANES], permuted */
    float *const all_ended_0 = (float *)(shared + 11840); /* [1][LANES], permuted */
    float *const all_value_0 = (float *)(shared + 11904); /* [1][LANES], permuted */
    float *const rollout_running_1 = (float *)(shared + 0); /* [1][LANES], permuted */
    float *const body_2_1_state_1_2 = (float *)(shared + 6144); /* [32][LANES], permuted */
    float *const rollout_episode_length_1 = (float *)(shared + 64); /* [1][LANES], permuted */
    float *const rollout_episode_low_length_1 = (float *)(shared + 128); /* [1][LANES], permuted */
    float *const rollout_latest_length_1 = (float *)(shared + 192); /* [1][LANES], permuted */
    float *const rollout_episode_return_1 = (float *)(shared + 256); /* [1][LANES], permuted */
    float *const rollout_episode_low_return_1 = (float *)(shared + 320); /* [1][LANES], permuted */
    float *const rollout_latest_return_1 = (float *)(shared + 384); /* [1][LANES], permuted */
    float *const running_carry_0 = (float *)(shared + 11968); /* [1][LANES], permuted */
    float *const running_carry_1 = (float *)(shared + 12032); /* [1][LANES], permuted */
    float *const where_carry_0 = (float *)(shared + 12096); /* [1][LANES], permuted */
    float *const latest_carry_0 = (float *)(shared + 12160); /* [1][LANES], permuted */
    float *const running_carry_2 = (float *)(shared + 12224); /* [1][LANES], permuted */
    float *const where_carry_1 = (float *)(shared + 12288); /* [1][LANES], permuted */
    float *const latest_carry_1 = (float *)(shared + 12352); /* [1][LANES], permuted */
    float *const state_carry_0 = (float *)(shared + 7168); /* [32][LANES], permuted */
    float *const first_1 = (float *)(shared + 12416); /* [1][LANES], permuted */
    float *const random_0 = (float *)(shared + 11456); /* [2][LANES], permuted */
    float *const obs_1 = (float *)(shared + 3072); /* [4][LANES], permuted */
    float *const body_1_0 = (float *)(shared + 8192); /* [32][LANES], permuted */
    float *const matmul_0 = (float *)(shared + 0); /* [96][LANES], permuted */
    float *const add_0 = (float *)(shared + 3072); /* [96][LANES], permuted */
    float *const last_state_0 = (float *)(shared + 9216); /* [32][LANES], permuted */
    float *const output_0 = (float *)(shared + 0); /* [32][LANES], permuted */
    float *const state_0 = (float *)(shared + 10240); /* [32][LANES], permuted */
    float *const actor_0 = (float *)(shared + 1024); /* [2][LANES], permuted */
    float *const critic_0 = (float *)(shared + 1088); /* [1][LANES], permuted */
    float *const largest_0 = (float *)(shared + 128); /* [1][LANES], permuted */
    float *const outputs_0 = (float *)(shared + 0); /* [2][LANES], permuted */
    float *const sum_1 = (float *)(shared + 192); /* [1][LANES], permuted */
    float *const shifted_0 = (float *)(shared + 64); /* [2][LANES], permuted */
    float *const log_0 = (float *)(shared + 256); /* [1][LANES], permuted */
    float *const largest_1 = (float *)(shared + 192); /* [1][LANES], permuted */
    float *const sub_0 = (float *)(shared + 0); /* [2][LANES], permuted */
    float *const log_probs_0 = (float *)(shared + 128); /* [2][LANES], permuted */
    float *const largest_2 = (float *)(shared + 64); /* [1][LANES], permuted */
    float *const action_1 = (float *)(shared + 0); /* [1][LANES], permuted */
    float *const log_prob_1 = (float *)(shared + 64); /* [1][LANES], permuted */
    float *const running_0 = (float *)(shared + 12480); /* [1][LANES], permuted */
    float *const last_where_0 = (float *)(shared + 12544); /* [1][LANES], permuted */
    float *const length_0 = (float *)(shared + 12608); /* [1][LANES], permuted */
    float *const last_running_0 = (float *)(shared + 12672); /* [1][LANES], permuted */
    float *const last_where_1 = (float *)(shared + 12736); /* [1][LANES], permuted */
    float *const total_0 = (float *)(shared + 12800); /* [1][LANES], permuted */
    float *const used_0 = (float *)(shared + 0); /* [1][LANES], permuted */
    float *const raw_0 = (float *)(shared + 3072); /* [4][LANES], permuted */
    float *const body_1_1 = (float *)(shared + 8192); /* [32][LANES], permuted */
    float *const matmul_1 = (float *)(shared + 0); /* [96][LANES], permuted */
    float *const add_1 = (float *)(shared + 3072); /* [96][LANES], permuted */
    float *const output_1 = (float *)(shared + 0); /* [32][LANES], permuted */
    float *const critic_1 = (float *)(shared + 1024); /* [1][LANES], permuted */
    float *const ended_0 = (float *)(shared + 0); /* [1][LANES], permuted */
    float *const last_running_1 = (float *)(shared + 12864); /* [1][LANES], permuted */
    float *const value_carry_0 = (float *)(shared + 0); /* [1][LANES], permuted */
    float *const advantage_carry_0 = (float *)(shared + 64); /* [1][LANES], permuted */
    float *const mul_0 = (float *)(shared + 128); /* [1][LANES], permuted */
    float *const advantage_1 = (float *)(shared + 192); /* [1][LANES], permuted */
    float *const value_1 = (float *)(workspace + 3072); /* [32][1][LANES], permuted */
    float *const value_2 = (float *)(workspace + 4096); /* [32][1][LANES], permuted */
    float *const all_0 = (float *)(workspace + 0); /* [32][3][LANES], permuted */
    float *const cut_off_0 = (float *)(workspace + 5120); /* [32][1][LANES], permuted */
    float *const ended_1 = (float *)(workspace + 6144); /* [32][1][LANES], permuted */

    TB_ROLLED
    for (int first = task * 1, tiles = 1, nth = 0; nth < tiles; nth++) {
        const int index = first + nth;
        const TbTile tile = tb_row_tile(LANES, THREADS, index * LANES, 256, nth == 0);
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
            TB_CELL(all_value_0, 0) = tb_splat(0.0f);
        }
        tb_barrier();
        tb_read(tile, rollout_running_1, rollout_running_0, TB_NONE, 1, 1, 0, 1);
        tb_read(tile, body_2_1_state_1_2, body_2_1_state_1_0, TB_NONE, 32, 32, 0, 1);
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
            const TbVec body_2_1_state_1_3 = TB_CELL(body_2_1_state_1_2, f);
            TB_CELL(state_carry_0, f) = body_2_1_state_1_3;
        }
        tb_barrier();
        TB_ROLLED
        for (int t = start; t < start + 32; t += 1) {
            float *const value_1_t = value_1 + (size_t)(t - start) * 1 * LANES;
            float *const value_2_t = value_2 + (size_t)(t - start) * 1 * LANES;
            float *const all_0_t = all_0 + (size_t)(t - start) * 3 * LANES;
            float *const cut_off_0_t = cut_off_0 + (size_t)(t - start) * 1 * LANES;
            float *const ended_1_t = ended_1 + (size_t)(t - start) * 1 * LANES;
            TB_CELLS(f, 1) {
                const TbVec first_2 = 1.0f - TB_CELL(running_carry_0, 0);
                TB_CELL(value_1_t, 0) = tb_splat(0.0f);
                TB_CELL(first_1, 0) = first_2;
            }
            TB_CELLS(f, 2) {
                const TbVec row_0 = tb_count_from(tile.first + r);
                const TbVec random_1 = tb_random(run_seed_0[0], 0x5f82e3b7u, run_iteration_0[0] * 32, tb_splat(t), row_0, tb_splat(f));
                TB_CELL(random_0, f) = random_1;
            }
            tb_barrier();
            tb_observe(tile, obs_1, env_state_near_0, TB_NONE, (int64_t *)(arena + 185920), run_iteration_0[0] * 32 + t);
            tb_write(tile, first_0, first_1, 1, 1, t, 32);
            tb_barrier();
            tb_matmul(tile, body_1_0, obs_1, body_1_weight_packed_0, 1, 4, 32, TB_IN_PLACE);
            tb_matmul(tile, matmul_0, obs_1, body_2_1_gates_packed_0, 1, 4, 96, TB_IN_PLACE);
            tb_write(tile, obs_0, obs_1, 4, 4, t, 32);
            tb_barrier();
            TB_CELLS(f, 96) {
                const TbVec add_2 = TB_CELL(matmul_0, f) + tb_splat(body_2_1_gates_0[f]);
                TB_CELL(add_0, f) = add_2;
            }
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec hidden_0 = TB_CELL(add_0, f);
                const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                const TbVec memory_0 = tb_where(TB_CELL(first_1, 0), tb_splat(0.0f), TB_CELL(state_carry_0, f));
                const TbVec gap_0 = candidate_0 - memory_0;
                const TbVec state_1 = tb_fma(tb_sigmoid(TB_CELL(add_0, 32 + f)), gap_0, memory_0);
                const TbVec x_0 = TB_CELL(body_1_0, f) + tb_splat(body_1_bias_0[f]);
                const TbVec gap_1 = state_1 - x_0;
                const TbVec output_2 = tb_fma(tb_sigmoid(TB_CELL(add_0, 64 + f)), gap_1, x_0);
                TB_CELL(last_state_0, f) = state_1;
                TB_CELL(output_0, f) = output_2;
                TB_CELL(state_0, f) = state_1;
                TB_CELL(state_carry_0, f) = state_1;
            }
            tb_barrier();
            tb_matmul(tile, actor_0, output_0, actor_weight_packed_0, 1, 32, 2, TB_IN_PLACE);
            tb_matmul(tile, critic_0, output_0, critic_weight_packed_0, 1, 32, 1, TB_IN_PLACE);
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
            tb_write(tile, value_0, value_2_t, 1, 1, t, 32);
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
                TB_CELL(action_1, 0) = action_2;
            }
            tb_barrier();
            tb_step(tile, all_0_t, env_state_near_0, action_1, (int64_t *)(arena + 185920), run_seed_0[0], 0xa61c9b54u, run_iteration_0[0] * 32 + t);
            TB_CELLS(i, 1) {
                TbVec total = tb_splat(0.0f);
                TB_UNROLLED_BY_4
                for (int k = 0; k < 2; k++) {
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
            tb_write(tile, log_prob_0, log_prob_1, 1, 1, t, 32);
            tb_barrier();
            const bool any_cut_off_0_t = tb_any(tile, cut_off_0_t);
            if (any_cut_off_0_t) {
                tb_observe(tile, raw_0, env_state_near_0, used_0, (int64_t *)(arena + 185920), run_iteration_0[0] * 32 + t);
            }
            tb_barrier();
            if (any_cut_off_0_t) {
                tb_matmul(tile, body_1_1, raw_0, body_1_weight_packed_0, 1, 4, 32, TB_IN_PLACE);
                tb_matmul(tile, matmul_1, raw_0, body_2_1_gates_packed_0, 1, 4, 96, TB_IN_PLACE);
                tb_barrier();
                TB_CELLS(f, 96) {
                    const TbVec add_2 = TB_CELL(matmul_1, f) + tb_splat(body_2_1_gates_0[f]);
                    TB_CELL(add_1, f) = add_2;
                }
                tb_barrier();
                TB_CELLS(f, 32) {
                    const TbVec hidden_0 = TB_CELL(add_1, f);
                    const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                    const TbVec state_1 = TB_CELL(state_0, f);
                    const TbVec gap_0 = candidate_0 - state_1;
                    const TbVec state_2 = tb_fma(tb_sigmoid(TB_CELL(add_1, 32 + f)), gap_0, state_1);
                    const TbVec x_0 = TB_CELL(body_1_1, f) + tb_splat(body_1_bias_0[f]);
                    const TbVec gap_1 = state_2 - x_0;
                    const TbVec output_2 = tb_fma(tb_sigmoid(TB_CELL(add_1, 64 + f)), gap_1, x_0);
                    TB_CELL(output_1, f) = output_2;
                }
                tb_barrier();
                tb_matmul(tile, critic_1, output_1, critic_weight_packed_0, 1, 32, 1, TB_IN_PLACE);
                tb_barrier();
                TB_CELLS(f, 1) {
                    const TbVec value_3 = TB_CELL(critic_1, 0) + tb_splat(critic_bias_0[0]);
                    const TbVec value_4 = tb_where(TB_CELL(cut_off_0_t, 0), value_3, tb_splat(0));
                    TB_CELL(value_1_t, 0) = value_4;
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
                TB_CELL(advantage_1, 0) = advantage_2;
                TB_CELL(advantage_carry_0, 0) = advantage_2;
            }
            tb_barrier();
            tb_write(tile, advantage_0, advantage_1, 1, 1, t, 32);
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
        tb_write(tile, body_2_1_state_1_1, body_2_1_state_1_2, 32, 32, 0, 1);
        tb_write(tile, body_2_1_state_1_0, last_state_0, 32, 32, 0, 1);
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
        tb_copy_environments(tile, tb_env_of_lane(env_state_0, tile.first), env_state_near_0);
        tb_barrier();
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 18, 20
 * Cut: ranks exchange its results
 * Tasks: 7, each a block of 256 threads, run by each of up to 32 ranks
 * Cost: 7 FLOP, 14.4 kB, an estimated 2.27 us
 */
TB_KERNEL(tb_train_2_subtotals_32, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        float *const all_ended_parts_0 = (float *)(arena + 536576); /* [32][16] */
        float *const message_0 = (float *)(arena + 185984); /* [7] */
        tb_partial_sum(message_0 + 0, all_ended_parts_0, 0, 1, 32, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 2) {
        float *const all_value_parts_0 = (float *)(arena + 538624); /* [32][16] */
        float *const message_0 = (float *)(arena + 185984); /* [7] */
        tb_partial_sum(message_0 + 1, all_value_parts_0, 0, 1, 32, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 3) {
        float *const sum_parts_0 = (float *)(arena + 530432); /* [32][16] */
        float *const message_0 = (float *)(arena + 185984); /* [7] */
        tb_partial_sum(message_0 + 2, sum_parts_0, 0, 1, 32, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 4) {
        float *const all_length_parts_0 = (float *)(arena + 532480); /* [32][16] */
        float *const message_0 = (float *)(arena + 185984); /* [7] */
        tb_partial_sum(message_0 + 3, all_length_parts_0, 0, 1, 32, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 5) {
        float *const all_total_parts_0 = (float *)(arena + 534528); /* [32][16] */
        float *const message_0 = (float *)(arena + 185984); /* [7] */
        tb_partial_sum(message_0 + 4, all_total_parts_0, 0, 1, 32, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 6) {
        float *const all_length_parts_0 = (float *)(arena + 526336); /* [32][16] */
        float *const message_0 = (float *)(arena + 185984); /* [7] */
        tb_partial_sum(message_0 + 5, all_length_parts_0, 0, 1, 32, 16, TB_LARGEST, loops.rank, loops.ranks);
    } else if (task < 7) {
        float *const all_waited_parts_0 = (float *)(arena + 528384); /* [32][16] */
        float *const message_0 = (float *)(arena + 185984); /* [7] */
        tb_partial_sum(message_0 + 6, all_waited_parts_0, 0, 1, 32, 16, TB_LARGEST, loops.rank, loops.ranks);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 18, 20
 * Cut: it combines results over all the rows of the kernel before
 * Tasks: 4, each a block of 256 threads
 * Cost: 245 FLOP, 14.4 kB, an estimated 2.55 us
 */
TB_KERNEL(tb_train_3_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    TB_TASK_MEMORY(96, 0, 0);
    if (task < 1) {
        float *const metric_policy_loss_0 = (float *)(arena + 185280); /* variable */
        float *const metric_value_loss_0 = (float *)(arena + 185344); /* variable */
        float *const metric_entropy_0 = (float *)(arena + 184896); /* variable */
        float *const metric_approx_kl_0 = (float *)(arena + 184768); /* variable */
        float *const metric_clip_fraction_0 = (float *)(arena + 184832); /* variable */
        float *const metric_explained_variance_0 = (float *)(arena + 185024); /* variable */
        float *const metric_learning_rate_0 = (float *)(arena + 185088); /* variable */
        float *const non_finite_1_0 = (float *)(arena + 185408); /* variable */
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
        float *const all_ended_parts_0 = (float *)(arena + 536576); /* [32][16] */
        float *const message_0 = (float *)(arena + 185984); /* [7] */
        float *const all_ended_0 = (float *)(shared + 0);
        float *const metric_episodes_0 = (float *)(arena + 184960); /* variable */
        if (tb_is_warp(0)) tb_combine_ranks(all_ended_0, all_ended_parts_0, 0, 1, 32, 16, TB_SUM, message_0 + 0, loops.ranks, 32);
        tb_barrier();
        TB_ONE_ELEMENT(f, 1) {
            const TbVec add_0 = 0.0f + tb_splat(all_ended_0[0]);
            metric_episodes_0[0] = add_0;
        }
    } else if (task < 3) {
        float *const all_value_parts_0 = (float *)(arena + 538624); /* [32][16] */
        float *const message_0 = (float *)(arena + 185984); /* [7] */
        float *const all_value_0 = (float *)(shared + 0);
        float *const usual_value_0 = (float *)(arena + 186048);
        if (tb_is_warp(0)) tb_combine_ranks(all_value_0, all_value_parts_0, 0, 1, 32, 16, TB_SUM, message_0 + 1, loops.ranks, 32);
        tb_barrier();
        TB_ONE_ELEMENT(f, 1) {
            const TbVec usual_value_1 = tb_splat(all_value_0[0]) / 8192.0f;
            usual_value_0[0] = usual_value_1;
        }
    } else if (task < 4) {
        float *const all_length_parts_0 = (float *)(arena + 526336); /* [32][16] */
        float *const message_0 = (float *)(arena + 185984); /* [7] */
        float *const all_length_0 = (float *)(shared + 0);
        float *const all_waited_parts_0 = (float *)(arena + 528384); /* [32][16] */
        float *const all_waited_0 = (float *)(shared + 16);
        float *const sum_parts_0 = (float *)(arena + 530432); /* [32][16] */
        float *const sum_0 = (float *)(shared + 32);
        float *const all_length_parts_1 = (float *)(arena + 532480); /* [32][16] */
        float *const all_length_1 = (float *)(shared + 48);
        float *const all_total_parts_0 = (float *)(arena + 534528); /* [32][16] */
        float *const all_total_0 = (float *)(shared + 64);
        float *const rollout_longest_0 = (float *)(arena + 84800); /* variable */
        float *const where_0 = (float *)(shared + 80);
        float *const metric_mean_length_0 = (float *)(arena + 185152); /* variable */
        float *const metric_mean_return_0 = (float *)(arena + 185216); /* variable */
        if (tb_is_warp(0)) tb_combine_ranks(all_length_0, all_length_parts_0, 0, 1, 32, 16, TB_LARGEST, message_0 + 5, loops.ranks, 32);
        if (tb_is_warp(1)) tb_combine_ranks(all_waited_0, all_waited_parts_0, 0, 1, 32, 16, TB_LARGEST, message_0 + 6, loops.ranks, 32);
        if (tb_is_warp(2)) tb_combine_ranks(sum_0, sum_parts_0, 0, 1, 32, 16, TB_SUM, message_0 + 2, loops.ranks, 32);
        if (tb_is_warp(3)) tb_combine_ranks(all_length_1, all_length_parts_1, 0, 1, 32, 16, TB_SUM, message_0 + 3, loops.ranks, 32);
        if (tb_is_warp(4)) tb_combine_ranks(all_total_0, all_total_parts_0, 0, 1, 32, 16, TB_SUM, message_0 + 4, loops.ranks, 32);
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
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 20
 * Cut: it begins the loop of line 20
 * Tasks: 64, each a block of 32 threads, divided among up to 64 ranks
 * Schedule: values=tiles axis=time lanes=32 weights=streamed rematerialise=0 threads=32 tasks=64
 * Tiles: 64, each a segment in chunks of 32 steps of a minibatch of 64 by 32
 * A task's memory: 384 B shared, 0 B of workspace
 * Cost: 0 FLOP, 12.3 kB, an estimated 3.51 us
 */
TB_KERNEL(tb_train_4_minibatch, 32) {
    TB_KERNEL_BEGIN(32);
    enum { LANES = 32 };
    TB_TASK_MEMORY(384, 0, 0);
    int64_t *const run_seed_0 = (int64_t *)(arena + 86080); /* variable */
    int64_t *const run_iteration_0 = (int64_t *)(arena + 85888); /* variable */
    float *const advantage_0 = (float *)(arena + 460800); /* [256][32] */
    float *const all_advantage_parts_0 = (float *)(arena + 186112); /* [64][16] */
    float *const all_advantage_0 = (float *)(shared + 0); /* [1][LANES], permuted */
    float *const shuffle_0 = (float *)(shared + 128); /* [1][LANES], permuted */
    float *const advantage_1 = (float *)(shared + 256); /* [1][LANES], permuted */

    const TbTile tile = tb_segment_tile(LANES, THREADS, 0, true);
    TB_CELLS(f, 1) {
        TB_CELL(all_advantage_0, 0) = tb_splat(0.0f);
    }
    tb_barrier();
    TB_ROLLED
    for (int first = task * 1, tiles = 1, nth = 0; nth < tiles; nth++) {
        const int index = first + nth;
        const TbTile tile = tb_segment_tile(LANES, THREADS, index, true);
        const int start = 0;
        tb_shuffle(tile, shuffle_0, TB_NONE, run_seed_0[0], 0x5937a6e4u, run_iteration_0[0], (int64_t)loops.index[0], 1, 4, 1, 1, tb_seating(1, 1, 0, 1, 1), 1, 1, 0, TB_SAMPLE_INDEX);
        tb_barrier();
        TB_ROLLED
        for (int t = start; t < start + 32; t += 32) {
            tb_read(tile, advantage_1, advantage_0, shuffle_0, 1, 1, t, 32);
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec advantage_2 = TB_CELL(advantage_1, 0);
                TB_CELL(all_advantage_0, 0) += advantage_2;
            }
            tb_barrier();
        }
    }
    tb_batch_reduce(tile, all_advantage_parts_0 + (size_t)task * 16, all_advantage_0, 1, TB_SUM);
    tb_barrier();
    TB_KERNEL_END();
}

/*
 * Spec lines: 20
 * Cut: ranks exchange its results
 * Tasks: 1, each a block of 256 threads, run by each of up to 64 ranks
 * Cost: 1 FLOP, 4.1 kB, an estimated 2.27 us
 */
TB_KERNEL(tb_train_4_subtotals_64, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        float *const all_advantage_parts_0 = (float *)(arena + 186112); /* [64][16] */
        float *const message_0 = (float *)(arena + 185984); /* [1] */
        tb_partial_sum(message_0 + 0, all_advantage_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 20
 * Cut: it combines results over all the rows of the kernel before
 * Tasks: 1, each a block of 256 threads
 * Cost: 64 FLOP, 4.1 kB, an estimated 2.27 us
 */
TB_KERNEL(tb_train_5_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        float *const all_advantage_parts_0 = (float *)(arena + 186112); /* [64][16] */
        float *const message_0 = (float *)(arena + 185984); /* [1] */
        float *const all_advantage_0 = (float *)(arena + 190208);
        if (tb_is_warp(0)) tb_combine_ranks(all_advantage_0, all_advantage_parts_0, 0, 1, 64, 16, TB_SUM, message_0 + 0, loops.ranks, 64);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 20
 * Cut: every tile reads all_advantage, which the kernel before computes
 * Tasks: 64, each a block of 32 threads, divided among up to 64 ranks
 * Schedule: values=tiles axis=time lanes=16 weights=streamed rematerialise=0 threads=32 tasks=64
 * Tiles: 64, each a segment in chunks of 16 steps of a minibatch of 64 by 32
 * A task's memory: 384 B shared, 0 B of workspace
 * Cost: 4.16 kFLOP, 24.6 kB, an estimated 3.96 us
 */
TB_KERNEL(tb_train_6_minibatch, 32) {
    TB_KERNEL_BEGIN(32);
    enum { LANES = 16 };
    TB_TASK_MEMORY(384, 0, 0);
    int64_t *const run_seed_0 = (int64_t *)(arena + 86080); /* variable */
    int64_t *const run_iteration_0 = (int64_t *)(arena + 85888); /* variable */
    float *const all_advantage_0 = (float *)(arena + 190208);
    float *const advantage_0 = (float *)(arena + 460800); /* [256][32] */
    float *const centred_0 = (float *)(arena + 190272); /* [64][32] */
    float *const all_centred_parts_0 = (float *)(arena + 186112); /* [64][16] */
    float *const summed_parts_0 = (float *)(arena + 526336); /* [64][16] */
    float *const all_centred_0 = (float *)(shared + 0); /* [1][LANES], permuted */
    float *const summed_0 = (float *)(shared + 64); /* [1][LANES], permuted */
    float *const shuffle_0 = (float *)(shared + 128); /* [1][LANES], permuted */
    float *const div_0 = (float *)(shared + 192); /* [1][LANES], permuted */
    float *const advantage_1 = (float *)(shared + 256); /* [1][LANES], permuted */
    float *const centred_1 = (float *)(shared + 320); /* [1][LANES], permuted */

    const TbTile tile = tb_segment_tile(LANES, THREADS, 0, true);
    TB_CELLS(f, 1) {
        TB_CELL(all_centred_0, 0) = tb_splat(0.0f);
        TB_CELL(summed_0, 0) = tb_splat(0.0f);
    }
    tb_barrier();
    TB_ROLLED
    for (int first = task * 1, tiles = 1, nth = 0; nth < tiles; nth++) {
        const int index = first + nth;
        const TbTile tile = tb_segment_tile(LANES, THREADS, index, true);
        const int start = 0;
        tb_shuffle(tile, shuffle_0, TB_NONE, run_seed_0[0], 0x5937a6e4u, run_iteration_0[0], (int64_t)loops.index[0], 1, 4, 1, 1, tb_seating(1, 1, 0, 1, 1), 1, 1, 0, TB_SAMPLE_INDEX);
        TB_CELLS(f, 1) {
            const TbVec div_1 = tb_splat(all_advantage_0[0]) / 2048.0f;
            TB_CELL(div_0, 0) = div_1;
        }
        tb_barrier();
        TB_ROLLED
        for (int t = start; t < start + 32; t += 16) {
            tb_read(tile, advantage_1, advantage_0, shuffle_0, 1, 1, t, 32);
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec centred_2 = TB_CELL(advantage_1, 0) - TB_CELL(div_0, 0);
                const TbVec mul_0 = centred_2 * centred_2;
                TB_CELL(all_centred_0, 0) += centred_2;
                TB_CELL(summed_0, 0) += mul_0;
                TB_CELL(centred_1, 0) = centred_2;
            }
            tb_barrier();
            tb_write(tile, centred_0, centred_1, 1, 1, t, 32);
            tb_barrier();
        }
    }
    tb_batch_reduce(tile, all_centred_parts_0 + (size_t)task * 16, all_centred_0, 1, TB_SUM);
    tb_batch_reduce(tile, summed_parts_0 + (size_t)task * 16, summed_0, 1, TB_SUM);
    tb_barrier();
    TB_KERNEL_END();
}

/*
 * Spec lines: 20
 * Cut: ranks exchange its results
 * Tasks: 2, each a block of 256 threads, run by each of up to 64 ranks
 * Cost: 2 FLOP, 8.2 kB, an estimated 2.27 us
 */
TB_KERNEL(tb_train_6_subtotals_64, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        float *const all_centred_parts_0 = (float *)(arena + 186112); /* [64][16] */
        float *const message_0 = (float *)(arena + 185984); /* [2] */
        tb_partial_sum(message_0 + 0, all_centred_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 2) {
        float *const summed_parts_0 = (float *)(arena + 526336); /* [64][16] */
        float *const message_0 = (float *)(arena + 185984); /* [2] */
        tb_partial_sum(message_0 + 1, summed_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 12-13, 20
 * Cut: it combines results over all the rows of the kernel before
 * Tasks: 9, each a block of 256 threads
 * Cost: 30.8 kFLOP, 38.3 kB, an estimated 3.52 us
 */
TB_KERNEL(tb_train_7_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    TB_TASK_MEMORY(35328, 0, 0);
    const auto product0 = [](float *operand_0, float *operand_1, float *ring_0, float *buffer_0) TB_SHARED_CODE {
        TB_IS_GLOBAL(operand_0);
        TB_IS_GLOBAL(operand_1);
        TB_IS_SHARED(ring_0);
        TB_IS_GLOBAL(buffer_0);
        using Left = TbFactor<TbMatrixLayout<32, 32>, TB_ALONG_TERMS, TB_STAGED>;
        using Right = TbFactor<TbMatrixLayout<32, 32>, TB_ALONG_TERMS, TB_STAGED>;
        using Warps = TbWarps<1, 4, 1, 3, 32, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<1, 32, 96, TB_IN_FP32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_1, ring_0);
            tb_barrier();
            TB_PRODUCT_BATCHES(batch, product, 2, 6) {
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec body_2_1_gates_0 = TB_PRODUCT_CELL(product, i);
                    cells_0[i] = body_2_1_gates_0;
                }
                batch.write(buffer_0, cells_0);
            }
        }
    };
    const auto product1 = [](float *operand_0, float *operand_1, float *ring_0, float *buffer_0) TB_SHARED_CODE {
        TB_IS_GLOBAL(operand_0);
        TB_IS_GLOBAL(operand_1);
        TB_IS_SHARED(ring_0);
        TB_IS_SHARED(buffer_0);
        using Left = TbFactor<TbMatrixLayout<4, 4>, TB_ACROSS_TERMS, TB_STAGED>;
        using Right = TbFactor<TbMatrixLayout<32, 32>, TB_ALONG_TERMS, TB_STAGED>;
        using Warps = TbWarps<1, 4, 1, 3, 32, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<4, 32, 96, TB_IN_FP32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_1, ring_0);
            tb_barrier();
            TB_PRODUCT_BATCHES(batch, product, 2, 6) {
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec body_2_1_gates_0 = TB_PRODUCT_CELL(product, i);
                    cells_0[i] = body_2_1_gates_0;
                }
                batch.write(buffer_0, cells_0);
            }
        }
    };
    if (task < 1) {
        float *const body_1_bias_0 = (float *)(arena + 320); /* variable [32] */
        float *const body_2_1_gates_weight_0 = (float *)(arena + 960); /* variable [96][32] */
        float *const staging_0 = (float *)(shared + 0);
        float *const body_2_1_gates_0 = (float *)(arena + 530432); /* [96] */
        product0(body_1_bias_0, body_2_1_gates_weight_0, staging_0, body_2_1_gates_0);
    } else if (task < 2) {
        float *const all_centred_parts_0 = (float *)(arena + 186112); /* [64][16] */
        float *const message_0 = (float *)(arena + 185984); /* [2] */
        float *const all_centred_0 = (float *)(arena + 198464);
        if (tb_is_warp(0)) tb_combine_ranks(all_centred_0, all_centred_parts_0, 0, 1, 64, 16, TB_SUM, message_0 + 0, loops.ranks, 64);
    } else if (task < 3) {
        float *const summed_parts_0 = (float *)(arena + 526336); /* [64][16] */
        float *const message_0 = (float *)(arena + 185984); /* [2] */
        float *const summed_0 = (float *)(arena + 198528);
        if (tb_is_warp(0)) tb_combine_ranks(summed_0, summed_parts_0, 0, 1, 64, 16, TB_SUM, message_0 + 1, loops.ranks, 64);
    } else if (task < 4) {
        float *const body_1_weight_0 = (float *)(arena + 448); /* variable [32][4] */
        float *const body_1_weight_packed_0 = (float *)(arena + 530816); /* [32][16] */
        tb_pack(body_1_weight_packed_0, body_1_weight_0, 0, 32, 4, 32, true);
    } else if (task < 5) {
        float *const actor_weight_0 = (float *)(arena + 64); /* variable [2][32] */
        float *const actor_weight_packed_0 = (float *)(arena + 532864); /* [16][32] */
        tb_pack(actor_weight_packed_0, actor_weight_0, 0, 2, 32, 2, true);
    } else if (task < 6) {
        float *const critic_weight_0 = (float *)(arena + 46080); /* variable [1][32] */
        float *const critic_weight_packed_0 = (float *)(arena + 534912); /* [16][32] */
        tb_pack(critic_weight_packed_0, critic_weight_0, 0, 1, 32, 1, true);
    } else if (task < 7) {
        float *const critic_weight_0 = (float *)(arena + 46080); /* variable [1][32] */
        float *const critic_weight_packed_0 = (float *)(arena + 536960); /* [32][16] */
        tb_pack(critic_weight_packed_0, critic_weight_0, 0, 32, 1, 32, false);
    } else if (task < 8) {
        float *const actor_weight_0 = (float *)(arena + 64); /* variable [2][32] */
        float *const actor_weight_packed_0 = (float *)(arena + 539008); /* [32][16] */
        tb_pack(actor_weight_packed_0, actor_weight_0, 0, 32, 2, 32, false);
    } else if (task < 9) {
        float *const body_1_weight_0 = (float *)(arena + 448); /* variable [32][4] */
        float *const body_2_1_gates_weight_0 = (float *)(arena + 960); /* variable [96][32] */
        float *const staging_0 = (float *)(shared + 1536);
        float *const body_2_1_gates_0 = (float *)(shared + 0); /* [4][96] */
        float *const body_2_1_gates_packed_0 = (float *)(arena + 541056); /* [96][16] */
        product1(body_1_weight_0, body_2_1_gates_weight_0, staging_0, body_2_1_gates_0);
        tb_barrier();
        tb_pack(body_2_1_gates_packed_0, body_2_1_gates_0, 0, 96, 4, 96, false);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 12-13, 20
 * Cut: every tile reads body_2_1_gates, which the kernel before computes
 * Tasks: 64, each a block of 256 threads, divided among up to 64 ranks
 * Schedule: values=tiles axis=time lanes=16 weights=streamed rematerialise=0 threads=256 tasks=64
 * Tiles: 64, each a segment in chunks of 16 steps of a minibatch of 64 by 32
 * A task's memory: 36.8 kB shared, 0 B of workspace
 * Cost: 18.4 MFLOP, 336 kB, an estimated 19.2 us
 */
TB_KERNEL(tb_train_8_minibatch, 256) {
    TB_KERNEL_BEGIN(256);
    enum { LANES = 16 };
    TB_TASK_MEMORY(36800, 0, 0);
    int64_t *const run_seed_0 = (int64_t *)(arena + 86080); /* variable */
    int64_t *const run_iteration_0 = (int64_t *)(arena + 85888); /* variable */
    float *const all_centred_0 = (float *)(arena + 198464);
    float *const summed_0 = (float *)(arena + 198528);
    float *const body_2_1_state_1_0 = (float *)(arena + 493568); /* [256][32] */
    float *const first_0 = (float *)(arena + 198656); /* [256][32] */
    float *const obs_0 = (float *)(arena + 231424); /* [256][32][4] */
    float *const body_2_1_gates_packed_0 = (float *)(arena + 541056); /* [96][16] */
    float *const body_2_1_gates_0 = (float *)(arena + 530432); /* [96] */
    float *const centred_0 = (float *)(arena + 190272); /* [64][32] */
    float *const action_0 = (float *)(arena + 395264); /* [256][32] */
    float *const log_prob_0 = (float *)(arena + 428032); /* [256][32] */
    float *const value_0 = (float *)(arena + 362496); /* [256][32][1] */
    float *const advantage_0 = (float *)(arena + 460800); /* [256][32] */
    float *const body_1_weight_packed_0 = (float *)(arena + 530816); /* [32][16] */
    float *const usual_value_0 = (float *)(arena + 186048);
    float *const body_1_bias_0 = (float *)(arena + 320); /* variable [32] */
    float *const actor_weight_packed_0 = (float *)(arena + 532864); /* [16][32] */
    float *const critic_weight_packed_0 = (float *)(arena + 534912); /* [16][32] */
    float *const actor_bias_0 = (float *)(arena + 0); /* variable [2] */
    float *const critic_bias_0 = (float *)(arena + 46016); /* variable [1] */
    float *const critic_weight_packed_1 = (float *)(arena + 536960); /* [32][16] */
    float *const d_critic_weight_parts_0 = (float *)(arena + 547200); /* [64][32] */
    float *const actor_weight_packed_1 = (float *)(arena + 539008); /* [32][16] */
    float *const d_actor_weight_parts_0 = (float *)(arena + 555392); /* [64][64] */
    float *const d_body_1_weight_parts_0 = (float *)(arena + 571776); /* [64][128] */
    float *const d_body_2_1_gates_parts_0 = (float *)(arena + 604544); /* [64][384] */
    float *const summed_parts_0 = (float *)(arena + 186112); /* [64][16] */
    float *const summed_parts_1 = (float *)(arena + 526336); /* [64][16] */
    float *const summed_parts_2 = (float *)(arena + 702848); /* [64][16] */
    float *const all_gain_parts_0 = (float *)(arena + 706944); /* [64][16] */
    float *const all_miss_parts_0 = (float *)(arena + 711040); /* [64][16] */
    float *const summed_parts_3 = (float *)(arena + 715136); /* [64][16] */
    float *const summed_parts_4 = (float *)(arena + 719232); /* [64][16] */
    float *const summed_parts_5 = (float *)(arena + 723328); /* [64][16] */
    float *const d_critic_bias_parts_0 = (float *)(arena + 727424); /* [64][16] */
    float *const d_actor_bias_parts_0 = (float *)(arena + 731520); /* [64][16] */
    float *const d_body_2_1_gates_parts_1 = (float *)(arena + 735616); /* [64][96] */
    float *const d_body_1_bias_parts_0 = (float *)(arena + 760192); /* [64][32] */
    float *const summed_1 = (float *)(shared + 35968); /* [1][LANES], permuted */
    float *const summed_2 = (float *)(shared + 36032); /* [1][LANES], permuted */
    float *const summed_3 = (float *)(shared + 36096); /* [1][LANES], permuted */
    float *const all_gain_0 = (float *)(shared + 36160); /* [1][LANES], permuted */
    float *const all_miss_0 = (float *)(shared + 36224); /* [1][LANES], permuted */
    float *const summed_4 = (float *)(shared + 36288); /* [1][LANES], permuted */
    float *const summed_5 = (float *)(shared + 36352); /* [1][LANES], permuted */
    float *const summed_6 = (float *)(shared + 36416); /* [1][LANES], permuted */
    float *const d_critic_bias_0 = (float *)(shared + 36480); /* [1][LANES], permuted */
    float *const d_actor_bias_0 = (float *)(shared + 35840); /* [2][LANES], permuted */
    float *const d_body_2_1_gates_0 = (float *)(shared + 0); /* [96][LANES], permuted */
    float *const d_body_1_bias_0 = (float *)(shared + 18432); /* [32][LANES], permuted */
    float *const const_0 = (float *)(shared + 6144); /* [32][LANES], permuted */
    float *const shuffle_0 = (float *)(shared + 36544); /* [1][LANES], permuted */
    float *const rest_0 = (float *)(shared + 36608); /* [1][LANES], permuted */
    float *const add_0 = (float *)(shared + 36672); /* [1][LANES], permuted */
    float *const body_2_1_state_1_1 = (float *)(shared + 8192); /* [32][LANES], permuted */
    float *const d_earlier_carries_0 = (float *)(shared + 34816);
    float *const state_carries_0 = (float *)(shared + 35200);
    float *const first_1 = (float *)(shared + 20480); /* [1][LANES], permuted */
    float *const obs_1 = (float *)(shared + 12288); /* [4][LANES], permuted */
    float *const matmul_0 = (float *)(shared + 6144); /* [96][LANES], permuted */
    float *const add_1 = (float *)(shared + 12288); /* [96][LANES], permuted */
    float *const sigmoid_0 = (float *)(shared + 6144); /* [32][LANES], permuted */
    float *const candidate_0 = (float *)(shared + 8192); /* [32][LANES], permuted */
    float *const earlier_0 = (float *)(shared + 10240); /* [32][LANES], permuted */
    float *const centred_1 = (float *)(shared + 24576); /* [1][LANES], permuted */
    float *const first_2 = (float *)(shared + 36736); /* [1][LANES], permuted */
    float *const obs_2 = (float *)(shared + 35584); /* [4][LANES], permuted */
    float *const action_1 = (float *)(shared + 24640); /* [1][LANES], permuted */
    float *const log_prob_1 = (float *)(shared + 24704); /* [1][LANES], permuted */
    float *const value_1 = (float *)(shared + 24768); /* [1][LANES], permuted */
    float *const advantage_1 = (float *)(shared + 12288); /* [1][LANES], permuted */
    float *const body_1_0 = (float *)(shared + 20480); /* [32][LANES], permuted */
    float *const matmul_1 = (float *)(shared + 6144); /* [96][LANES], permuted */
    float *const target_0 = (float *)(shared + 24832); /* [1][LANES], permuted */
    float *const add_2 = (float *)(shared + 12288); /* [96][LANES], permuted */
    float *const sigmoid_1 = (float *)(shared + 6144); /* [32][LANES], permuted */
    float *const candidate_1 = (float *)(shared + 8192); /* [32][LANES], permuted */
    float *const earlier_1 = (float *)(shared + 22528); /* [32][LANES], permuted */
    float *const output_0 = (float *)(shared + 10240); /* [32][LANES], permuted */
    float *const actor_0 = (float *)(shared + 6144); /* [2][LANES], permuted */
    float *const critic_0 = (float *)(shared + 6272); /* [1][LANES], permuted */
    float *const largest_0 = (float *)(shared + 8576); /* [1][LANES], permuted */
    float *const outputs_0 = (float *)(shared + 8192); /* [2][LANES], permuted */
    float *const d_value_0 = (float *)(shared + 8640); /* [1][LANES], permuted */
    float *const sum_0 = (float *)(shared + 8960); /* [1][LANES], permuted */
    float *const shifted_0 = (float *)(shared + 8320); /* [2][LANES], permuted */
    float *const exp_0 = (float *)(shared + 8448); /* [2][LANES], permuted */
    float *const d_output_0 = (float *)(shared + 6144); /* [32][LANES], permuted */
    float *const log_0 = (float *)(shared + 9024); /* [1][LANES], permuted */
    float *const found_0 = (float *)(shared + 9088); /* [1][LANES], permuted */
    float *const hit_0 = (float *)(shared + 8192); /* [2][LANES], permuted */
    float *const sum_1 = (float *)(shared + 9152); /* [1][LANES], permuted */
    float *const where_0 = (float *)(shared + 8576); /* [2][LANES], permuted */
    float *const probability_0 = (float *)(shared + 8704); /* [2][LANES], permuted */
    float *const lt_0 = (float *)(shared + 8832); /* [2][LANES], permuted */
    float *const d_log_ratio_0 = (float *)(shared + 9024); /* [1][LANES], permuted */
    float *const d_log_0 = (float *)(shared + 9088); /* [1][LANES], permuted */
    float *const d_log_probs_0 = (float *)(shared + 8320); /* [2][LANES], permuted */
    float *const d_sum_0 = (float *)(shared + 8192); /* [1][LANES], permuted */
    float *const d_shifted_0 = (float *)(shared + 24576); /* [2][LANES], permuted */
    float *const d_output_1 = (float *)(shared + 8192); /* [32][LANES], permuted */
    float *const d_gap_0 = (float *)(shared + 24576); /* [32][LANES], permuted */
    float *const sigmoid_2 = (float *)(shared + 26624); /* [32][LANES], permuted */
    float *const d_x_0 = (float *)(shared + 10240); /* [32][LANES], permuted */
    float *const d_output_2 = (float *)(shared + 28672); /* [32][LANES], permuted */
    float *const sigmoid_3 = (float *)(shared + 30720); /* [32][LANES], permuted */
    float *const d_state_0 = (float *)(shared + 32768); /* [32][LANES], permuted */
    float *const d_add_0 = (float *)(shared + 6144); /* [96][LANES], permuted */
    TB_SUMS(d_critic_weight_parts_0_sums, d_critic_weight_parts_0 + (size_t)task * 32, 1, 32);
    TB_SUMS(d_actor_weight_parts_0_sums, d_actor_weight_parts_0 + (size_t)task * 64, 2, 32);
    TB_SUMS(d_body_2_1_gates_parts_0_sums, d_body_2_1_gates_parts_0 + (size_t)task * 384, 4, 96);
    TB_SUMS(d_body_1_weight_parts_0_sums, d_body_1_weight_parts_0 + (size_t)task * 128, 32, 4);

    const TbTile tile = tb_segment_tile(LANES, THREADS, 0, true);
    TB_CELLS(f, 1) {
        TB_CELL(summed_1, 0) = tb_splat(0.0f);
        TB_CELL(summed_2, 0) = tb_splat(0.0f);
        TB_CELL(summed_3, 0) = tb_splat(0.0f);
        TB_CELL(all_gain_0, 0) = tb_splat(0.0f);
        TB_CELL(all_miss_0, 0) = tb_splat(0.0f);
        TB_CELL(summed_4, 0) = tb_splat(0.0f);
        TB_CELL(summed_5, 0) = tb_splat(0.0f);
        TB_CELL(summed_6, 0) = tb_splat(0.0f);
        TB_CELL(d_critic_bias_0, 0) = tb_splat(0.0f);
    }
    TB_CELLS(f, 2) {
        TB_CELL(d_actor_bias_0, f) = tb_splat(0.0f);
    }
    TB_CELLS(f, 96) {
        TB_CELL(d_body_2_1_gates_0, f) = tb_splat(0.0f);
    }
    TB_CELLS(f, 32) {
        TB_CELL(d_body_1_bias_0, f) = tb_splat(0.0f);
    }
    tb_barrier();
    TB_ROLLED
    for (int first = task * 1, tiles = 1, nth = 0; nth < tiles; nth++) {
        const int index = first + nth;
        const TbTile tile = tb_segment_tile(LANES, THREADS, index, true);
        const int start = 0;
        TB_CELLS(f, 32) {
            TB_CELL(const_0, f) = tb_splat(0.0f);
        }
        tb_shuffle(tile, shuffle_0, TB_NONE, run_seed_0[0], 0x5937a6e4u, run_iteration_0[0], (int64_t)loops.index[0], 1, 4, 1, 1, tb_seating(1, 1, 0, 1, 1), 1, 1, 0, TB_SAMPLE_INDEX);
        TB_CELLS(f, 1) {
            const TbVec rest_1 = tb_splat(all_centred_0[0]) / 2048.0f;
            const TbVec variance_0 = tb_max(tb_splat(0.0f), tb_fnma(rest_1, rest_1, tb_splat(summed_0[0]) / 2048.0f));
            const TbVec add_3 = tb_sqrt(tb_max(tb_splat(1e-36f), variance_0)) + 1e-08f;
            TB_CELL(rest_0, 0) = rest_1;
            TB_CELL(add_0, 0) = add_3;
        }
        tb_barrier();
        tb_read(tile, body_2_1_state_1_1, body_2_1_state_1_0, shuffle_0, 32, 32, 0, 1);
        tb_first_lanes(tile, d_earlier_carries_0 + 64, const_0, 32);
        tb_barrier();
        tb_first_lanes(tile, state_carries_0 + 0, body_2_1_state_1_1, 32);
        tb_barrier();
        TB_ROLLED
        for (int t = start; t < start + 16; t += 16) {
            tb_read(tile, first_1, first_0, shuffle_0, 1, 1, t, 32);
            tb_read(tile, obs_1, obs_0, shuffle_0, 4, 4, t, 32);
            tb_barrier();
            tb_matmul(tile, matmul_0, obs_1, body_2_1_gates_packed_0, 1, 4, 96, TB_IN_PLACE);
            tb_barrier();
            TB_CELLS(f, 96) {
                const TbVec add_3 = TB_CELL(matmul_0, f) + tb_splat(body_2_1_gates_0[f]);
                TB_CELL(add_1, f) = add_3;
            }
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec hidden_0 = TB_CELL(add_1, f);
                const TbVec candidate_2 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                const TbVec sigmoid_4 = tb_sigmoid(TB_CELL(add_1, 32 + f));
                TB_CELL(sigmoid_0, f) = sigmoid_4;
                TB_CELL(candidate_0, f) = candidate_2;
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
                        const TbVec earlier_2 = carry_0;
                        const TbVec memory_0 = tb_where(steps_2[i], tb_splat(0.0f), earlier_2);
                        const TbVec gap_0 = steps_1[i] - memory_0;
                        const TbVec state_0 = tb_fma(steps_0[i], gap_0, memory_0);
                        carry_0_steps[i] = earlier_2;
                        carry_0 = state_0;
                    }
                    TB_WRITE_QUAD(earlier_0, carry_0_steps);
                }
                TB_SET_FEATURE(state_carries_0[(t / LANES + 1) * 32 + f], carry_0);
            }
            tb_barrier();
        }
        TB_ROLLED
        for (int t = start + 16; t >= start + 0; t -= 16) {
            tb_read(tile, centred_1, centred_0, TB_NONE, 1, 1, t, 32);
            tb_read(tile, first_2, first_0, shuffle_0, 1, 1, t, 32);
            tb_read(tile, obs_2, obs_0, shuffle_0, 4, 4, t, 32);
            tb_read(tile, action_1, action_0, shuffle_0, 1, 1, t, 32);
            tb_read(tile, log_prob_1, log_prob_0, shuffle_0, 1, 1, t, 32);
            tb_read(tile, value_1, value_0, shuffle_0, 1, 1, t, 32);
            tb_read(tile, advantage_1, advantage_0, shuffle_0, 1, 1, t, 32);
            tb_barrier();
            tb_matmul(tile, body_1_0, obs_2, body_1_weight_packed_0, 1, 4, 32, TB_IN_PLACE);
            tb_matmul(tile, matmul_1, obs_2, body_2_1_gates_packed_0, 1, 4, 96, TB_IN_PLACE);
            TB_CELLS(f, 1) {
                const TbVec advantage_2 = TB_CELL(advantage_1, 0);
                const TbVec target_1 = TB_CELL(value_1, 0) + advantage_2;
                const TbVec sub_0 = target_1 - tb_splat(usual_value_0[0]);
                const TbVec mul_0 = sub_0 * sub_0;
                const TbVec mul_1 = advantage_2 * advantage_2;
                TB_CELL(summed_1, 0) += mul_0;
                TB_CELL(summed_2, 0) += sub_0;
                TB_CELL(summed_3, 0) += mul_1;
                TB_CELL(target_0, 0) = target_1;
            }
            tb_barrier();
            TB_CELLS(f, 96) {
                const TbVec add_3 = TB_CELL(matmul_1, f) + tb_splat(body_2_1_gates_0[f]);
                TB_CELL(add_2, f) = add_3;
            }
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec hidden_0 = TB_CELL(add_2, f);
                const TbVec candidate_2 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                const TbVec sigmoid_4 = tb_sigmoid(TB_CELL(add_2, 32 + f));
                TB_CELL(sigmoid_1, f) = sigmoid_4;
                TB_CELL(candidate_1, f) = candidate_2;
            }
            tb_barrier();
            TB_SCANS(f, 32) {
                TbVec carry_0 = TB_BY_FEATURE(state_carries_0[(t / LANES) * 32 + f]);
                TB_IN_ORDER(r, LANES, 4, 1) {
                    TB_READ_QUAD(steps_0, sigmoid_1, f, true);
                    TB_READ_QUAD(steps_1, candidate_1, f, true);
                    TB_READ_QUAD(steps_2, first_2, 0, false);
                    TbQuad carry_0_steps;
                    TB_IN_ORDER(i, 4, 1, 1) {
                        const TbVec earlier_2 = carry_0;
                        const TbVec memory_0 = tb_where(steps_2[i], tb_splat(0.0f), earlier_2);
                        const TbVec gap_0 = steps_1[i] - memory_0;
                        const TbVec state_0 = tb_fma(steps_0[i], gap_0, memory_0);
                        carry_0_steps[i] = earlier_2;
                        carry_0 = state_0;
                    }
                    TB_WRITE_QUAD(earlier_1, carry_0_steps);
                }
                TB_SET_FEATURE(state_carries_0[(t / LANES + 1) * 32 + f], carry_0);
            }
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec memory_0 = tb_where(TB_CELL(first_2, 0), tb_splat(0.0f), TB_CELL(earlier_1, f));
                const TbVec gap_0 = TB_CELL(candidate_1, f) - memory_0;
                const TbVec state_0 = tb_fma(TB_CELL(sigmoid_1, f), gap_0, memory_0);
                const TbVec x_0 = TB_CELL(body_1_0, f) + tb_splat(body_1_bias_0[f]);
                const TbVec gap_1 = state_0 - x_0;
                const TbVec output_1 = tb_fma(tb_sigmoid(TB_CELL(add_2, 64 + f)), gap_1, x_0);
                TB_CELL(output_0, f) = output_1;
            }
            tb_barrier();
            tb_matmul(tile, actor_0, output_0, actor_weight_packed_0, 1, 32, 2, TB_IN_PLACE);
            tb_matmul(tile, critic_0, output_0, critic_weight_packed_0, 1, 32, 1, TB_IN_PLACE);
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
                const TbVec add_3 = value_3 + 0.2f;
                const TbVec sub_1 = value_3 - 0.2f;
                const TbVec lt_1 = tb_lt(value_2, sub_1);
                const TbVec where_1 = tb_where(lt_1, sub_1, value_2);
                const TbVec lt_2 = tb_lt(add_3, where_1);
                const TbVec sub_2 = tb_where(lt_2, add_3, where_1) - target_1;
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
                TB_CELL(all_miss_0, 0) += miss_1;
                TB_CELL(d_critic_bias_0, 0) += d_value_2;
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
            tb_matmul(tile, d_output_0, d_value_0, critic_weight_packed_1, 1, 1, 32, TB_IN_PLACE);
            tb_accumulate(tile, d_critic_weight_parts_0_sums, d_value_0, output_0, 1, 1, 32);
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
                TB_CELL(all_gain_0, 0) += gain_0;
                TB_CELL(summed_4, 0) += neg_0;
                TB_CELL(summed_5, 0) += sub_1;
                TB_CELL(summed_6, 0) += lt_1;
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
                TB_CELL(d_actor_bias_0, f) += d_shifted_1;
                TB_CELL(d_shifted_0, f) = d_shifted_1;
            }
            tb_barrier();
            tb_matmul(tile, d_output_1, d_shifted_0, actor_weight_packed_1, 1, 2, 32, TB_IN_PLACE);
            tb_accumulate(tile, d_actor_weight_parts_0_sums, d_shifted_0, output_0, 2, 1, 32);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec d_output_3 = TB_CELL(d_output_0, f) + TB_CELL(d_output_1, f);
                const TbVec sigmoid_4 = tb_sigmoid(TB_CELL(add_2, 64 + f));
                const TbVec d_gap_1 = d_output_3 * sigmoid_4;
                const TbVec sigmoid_5 = tb_sigmoid(TB_CELL(add_2, 32 + f));
                const TbVec d_x_1 = d_output_3 - d_gap_1;
                TB_CELL(d_body_1_bias_0, f) += d_x_1;
                TB_CELL(d_gap_0, f) = d_gap_1;
                TB_CELL(sigmoid_2, f) = sigmoid_5;
                TB_CELL(d_x_0, f) = d_x_1;
                TB_CELL(d_output_2, f) = d_output_3;
                TB_CELL(sigmoid_3, f) = sigmoid_4;
            }
            tb_barrier();
            TB_SCANS(f, 32) {
                TbVec carry_0 = TB_BY_FEATURE(d_earlier_carries_0[(t / LANES + 1) * 32 + f]);
                TB_IN_ORDER(r, LANES, 4, -1) {
                    TB_READ_QUAD(steps_0, first_2, 0, false);
                    TB_READ_QUAD(steps_1, d_gap_0, f, true);
                    TB_READ_QUAD(steps_2, sigmoid_2, f, true);
                    TbQuad carry_0_steps;
                    TB_IN_ORDER(i, 4, 1, -1) {
                        const TbVec d_state_1 = carry_0;
                        const TbVec d_state_2 = d_state_1 + steps_1[i];
                        const TbVec d_earlier_0 = tb_where(steps_0[i], tb_splat(0.0f), d_state_2 - (d_state_2 * steps_2[i]));
                        carry_0_steps[i] = d_state_1;
                        carry_0 = d_earlier_0;
                    }
                    TB_WRITE_QUAD(d_state_0, carry_0_steps);
                }
                TB_SET_FEATURE(d_earlier_carries_0[(t / LANES) * 32 + f], carry_0);
            }
            tb_accumulate(tile, d_body_1_weight_parts_0_sums, d_x_0, obs_2, 32, 1, 4);
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec sigmoid_4 = TB_CELL(sigmoid_2, f);
                const TbVec hidden_0 = TB_CELL(add_2, f);
                const TbVec le_0 = tb_le(tb_splat(0.0f), hidden_0);
                const TbVec sigmoid_5 = tb_sigmoid(hidden_0);
                const TbVec candidate_2 = tb_where(le_0, hidden_0 + 0.5f, sigmoid_5);
                const TbVec memory_0 = tb_where(TB_CELL(first_2, 0), tb_splat(0.0f), TB_CELL(earlier_1, f));
                const TbVec gap_0 = candidate_2 - memory_0;
                const TbVec state_0 = tb_fma(sigmoid_4, gap_0, memory_0);
                const TbVec x_0 = TB_CELL(body_1_0, f) + tb_splat(body_1_bias_0[f]);
                const TbVec gap_1 = state_0 - x_0;
                const TbVec sigmoid_6 = TB_CELL(sigmoid_3, f);
                const TbVec d_highway_0 = (TB_CELL(d_output_2, f) * gap_1) * (sigmoid_6 * (1.0f - sigmoid_6));
                const TbVec d_state_1 = TB_CELL(d_state_0, f) + TB_CELL(d_gap_0, f);
                const TbVec d_gate_0 = (d_state_1 * gap_0) * (sigmoid_4 * (1.0f - sigmoid_4));
                const TbVec d_gap_1 = d_state_1 * sigmoid_4;
                const TbVec d_hidden_0 = tb_fma(tb_where(le_0, tb_splat(0.0f), d_gap_1), sigmoid_5 * (1.0f - sigmoid_5), tb_where(le_0, d_gap_1, tb_splat(0.0f)));
                TB_CELL(d_add_0, 64 + f) = d_highway_0;
                TB_CELL(d_add_0, 32 + f) = d_gate_0;
                TB_CELL(d_add_0, f) = d_hidden_0;
            }
            tb_barrier();
            TB_CELLS(f, 96) {
                const TbVec d_add_1 = TB_CELL(d_add_0, f);
                TB_CELL(d_body_2_1_gates_0, f) += d_add_1;
            }
            tb_accumulate(tile, d_body_2_1_gates_parts_0_sums, obs_2, d_add_0, 4, 1, 96);
            tb_barrier();
        }
    }
    tb_batch_reduce(tile, summed_parts_0 + (size_t)task * 16, summed_1, 1, TB_SUM);
    tb_batch_reduce(tile, summed_parts_1 + (size_t)task * 16, summed_2, 1, TB_SUM);
    tb_batch_reduce(tile, summed_parts_2 + (size_t)task * 16, summed_3, 1, TB_SUM);
    tb_batch_reduce(tile, all_gain_parts_0 + (size_t)task * 16, all_gain_0, 1, TB_SUM);
    tb_batch_reduce(tile, all_miss_parts_0 + (size_t)task * 16, all_miss_0, 1, TB_SUM);
    tb_batch_reduce(tile, summed_parts_3 + (size_t)task * 16, summed_4, 1, TB_SUM);
    tb_batch_reduce(tile, summed_parts_4 + (size_t)task * 16, summed_5, 1, TB_SUM);
    tb_batch_reduce(tile, summed_parts_5 + (size_t)task * 16, summed_6, 1, TB_SUM);
    tb_batch_reduce(tile, d_critic_bias_parts_0 + (size_t)task * 16, d_critic_bias_0, 1, TB_SUM);
    tb_flush(tile, d_critic_weight_parts_0 + (size_t)task * 32, d_critic_weight_parts_0_sums, 1, 32);
    tb_batch_reduce(tile, d_actor_bias_parts_0 + (size_t)task * 16, d_actor_bias_0, 2, TB_SUM);
    tb_flush(tile, d_actor_weight_parts_0 + (size_t)task * 64, d_actor_weight_parts_0_sums, 2, 32);
    tb_batch_reduce(tile, d_body_2_1_gates_parts_1 + (size_t)task * 96, d_body_2_1_gates_0, 96, TB_SUM);
    tb_flush(tile, d_body_2_1_gates_parts_0 + (size_t)task * 384, d_body_2_1_gates_parts_0_sums, 4, 96);
    tb_batch_reduce(tile, d_body_1_bias_parts_0 + (size_t)task * 32, d_body_1_bias_0, 32, TB_SUM);
    tb_flush(tile, d_body_1_weight_parts_0 + (size_t)task * 128, d_body_1_weight_parts_0_sums, 32, 4);
    tb_barrier();
    TB_KERNEL_END();
}

/*
 * Spec lines: 12-13, 20
 * Cut: ranks exchange its results
 * Tasks: 16, each a block of 256 threads, run by each of up to 64 ranks
 * Cost: 747 FLOP, 232 kB, an estimated 2.66 us
 */
TB_KERNEL(tb_train_8_subtotals_64, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        float *const d_critic_bias_parts_0 = (float *)(arena + 727424); /* [64][16] */
        float *const message_0 = (float *)(arena + 190272); /* [747] */
        tb_partial_sum(message_0 + 0, d_critic_bias_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 2) {
        float *const d_body_2_1_gates_parts_0 = (float *)(arena + 735616); /* [64][96] */
        float *const message_0 = (float *)(arena + 190272); /* [747] */
        tb_partial_sum(message_0 + 1, d_body_2_1_gates_parts_0, 0, 96, 64, 96, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 3) {
        float *const d_body_2_1_gates_parts_0 = (float *)(arena + 604544); /* [64][384] */
        float *const message_0 = (float *)(arena + 190272); /* [747] */
        tb_partial_sum(message_0 + 97, d_body_2_1_gates_parts_0, 0, 384, 64, 384, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 4) {
        float *const d_body_1_bias_parts_0 = (float *)(arena + 760192); /* [64][32] */
        float *const message_0 = (float *)(arena + 190272); /* [747] */
        tb_partial_sum(message_0 + 481, d_body_1_bias_parts_0, 0, 32, 64, 32, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 5) {
        float *const d_body_1_weight_parts_0 = (float *)(arena + 571776); /* [64][128] */
        float *const message_0 = (float *)(arena + 190272); /* [747] */
        tb_partial_sum(message_0 + 513, d_body_1_weight_parts_0, 0, 128, 64, 128, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 6) {
        float *const summed_parts_0 = (float *)(arena + 719232); /* [64][16] */
        float *const message_0 = (float *)(arena + 190272); /* [747] */
        tb_partial_sum(message_0 + 641, summed_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 7) {
        float *const summed_parts_0 = (float *)(arena + 723328); /* [64][16] */
        float *const message_0 = (float *)(arena + 190272); /* [747] */
        tb_partial_sum(message_0 + 642, summed_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 8) {
        float *const summed_parts_0 = (float *)(arena + 186112); /* [64][16] */
        float *const message_0 = (float *)(arena + 190272); /* [747] */
        tb_partial_sum(message_0 + 643, summed_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 9) {
        float *const summed_parts_0 = (float *)(arena + 526336); /* [64][16] */
        float *const message_0 = (float *)(arena + 190272); /* [747] */
        tb_partial_sum(message_0 + 644, summed_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 10) {
        float *const summed_parts_0 = (float *)(arena + 702848); /* [64][16] */
        float *const message_0 = (float *)(arena + 190272); /* [747] */
        tb_partial_sum(message_0 + 645, summed_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 11) {
        float *const all_gain_parts_0 = (float *)(arena + 706944); /* [64][16] */
        float *const message_0 = (float *)(arena + 190272); /* [747] */
        tb_partial_sum(message_0 + 646, all_gain_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 12) {
        float *const all_miss_parts_0 = (float *)(arena + 711040); /* [64][16] */
        float *const message_0 = (float *)(arena + 190272); /* [747] */
        tb_partial_sum(message_0 + 647, all_miss_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 13) {
        float *const summed_parts_0 = (float *)(arena + 715136); /* [64][16] */
        float *const message_0 = (float *)(arena + 190272); /* [747] */
        tb_partial_sum(message_0 + 648, summed_parts_0, 0, 1, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 14) {
        float *const d_actor_weight_parts_0 = (float *)(arena + 555392); /* [64][64] */
        float *const message_0 = (float *)(arena + 190272); /* [747] */
        tb_partial_sum(message_0 + 649, d_actor_weight_parts_0, 0, 64, 64, 64, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 15) {
        float *const d_actor_bias_parts_0 = (float *)(arena + 731520); /* [64][16] */
        float *const message_0 = (float *)(arena + 190272); /* [747] */
        tb_partial_sum(message_0 + 713, d_actor_bias_parts_0, 0, 2, 64, 16, TB_SUM, loops.rank, loops.ranks);
    } else if (task < 16) {
        float *const d_critic_weight_parts_0 = (float *)(arena + 547200); /* [64][32] */
        float *const message_0 = (float *)(arena + 190272); /* [747] */
        tb_partial_sum(message_0 + 715, d_critic_weight_parts_0, 0, 32, 64, 32, TB_SUM, loops.rank, loops.ranks);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 12-13, 20
 * Cut: it combines results over all the rows of the kernel before
 * Tasks: 22, each a block of 256 threads
 * Cost: 48.2 kFLOP, 233 kB, an estimated 2.76 us
 */
TB_KERNEL(tb_train_9_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    TB_TASK_MEMORY(48, 0, 0);
    if (task < 1) {
        float *const metric_learning_rate_0 = (float *)(arena + 185088); /* variable */
        int64_t *const run_iteration_0 = (int64_t *)(arena + 85888); /* variable */
        int64_t *const run_iterations_0 = (int64_t *)(arena + 86016); /* variable */
        float *const setting_lr_0 = (float *)(arena + 86208); /* variable */
        TB_ONE_ELEMENT(f, 0) {
            const TbVec div_0 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
            const TbVec fma_0 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_0), tb_splat(0.5f));
            const TbVec far_0 = tb_le(tb_splat(0.5f), fma_0);
            const TbVec add_0 = tb_where(far_0, tb_splat(1.0f), tb_splat(0.0f)) + (fma_0 - far_0);
            const TbVec value_0 = add_0 * tb_splat(setting_lr_0[0]);
            const TbVec add_1 = tb_splat(metric_learning_rate_0[0]) + value_0;
            metric_learning_rate_0[0] = add_1;
        }
    } else if (task < 2) {
        float *const d_critic_bias_parts_0 = (float *)(arena + 727424); /* [64][16] */
        float *const message_0 = (float *)(arena + 190272); /* [747] */
        float *const d_critic_bias_0 = (float *)(arena + 185984); /* [1] */
        if (tb_is_warp(0)) tb_combine_ranks(d_critic_bias_0, d_critic_bias_parts_0, 0, 1, 64, 16, TB_SUM, message_0 + 0, loops.ranks, 64);
    } else if (task < 3) {
        float *const d_body_2_1_gates_parts_0 = (float *)(arena + 735616); /* [64][96] */
        float *const message_0 = (float *)(arena + 190272); /* [747] */
        float *const d_body_2_1_gates_0 = (float *)(arena + 193280); /* [96] */
        tb_combine_ranks(d_body_2_1_gates_0, d_body_2_1_gates_parts_0, 0, 96, 64, 96, TB_SUM, message_0 + 1, loops.ranks, 64);
    } else if (task < 5) {
        float *const d_body_2_1_gates_parts_0 = (float *)(arena + 604544); /* [64][384] */
        float *const message_0 = (float *)(arena + 190272); /* [747] */
        float *const d_body_2_1_gates_0 = (float *)(arena + 193664); /* [4][96] */
        tb_combine_ranks(d_body_2_1_gates_0, d_body_2_1_gates_parts_0, (task - 3) * 256, tb_least((task - 3) * 256 + 256, 384), 64, 384, TB_SUM, message_0 + 97, loops.ranks, 64);
    } else if (task < 6) {
        float *const d_body_1_bias_parts_0 = (float *)(arena + 760192); /* [64][32] */
        float *const message_0 = (float *)(arena + 190272); /* [747] */
        float *const d_body_1_bias_0 = (float *)(arena + 195200); /* [32] */
        tb_combine_ranks(d_body_1_bias_0, d_body_1_bias_parts_0, 0, 32, 64, 32, TB_SUM, message_0 + 481, loops.ranks, 64);
    } else if (task < 7) {
        float *const d_body_1_weight_parts_0 = (float *)(arena + 571776); /* [64][128] */
        float *const message_0 = (float *)(arena + 190272); /* [747] */
        float *const d_body_1_weight_0 = (float *)(arena + 195328); /* [32][4] */
        tb_combine_ranks(d_body_1_weight_0, d_body_1_weight_parts_0, 0, 128, 64, 128, TB_SUM, message_0 + 513, loops.ranks, 64);
    } else if (task < 8) {
        int64_t *const optimizer_critic_bias_step_0 = (int64_t *)(arena + 78208); /* variable */
        int64_t *const add_0 = (int64_t *)(arena + 195840);
        TB_ONE_ELEMENT(f, 0) {
            const int64_t add_1 = (optimizer_critic_bias_step_0[0] + 1LL);
            add_0[0] = add_1;
        }
    } else if (task < 9) {
        float *const summed_parts_0 = (float *)(arena + 719232); /* [64][16] */
        float *const message_0 = (float *)(arena + 190272); /* [747] */
        float *const summed_0 = (float *)(shared + 0);
        float *const metric_approx_kl_0 = (float *)(arena + 184768); /* variable */
        if (tb_is_warp(0)) tb_combine_ranks(summed_0, summed_parts_0, 0, 1, 64, 16, TB_SUM, message_0 + 641, loops.ranks, 64);
        tb_barrier();
        TB_ONE_ELEMENT(f, 1) {
            const TbVec add_0 = tb_splat(metric_approx_kl_0[0]) + (tb_splat(summed_0[0]) / 2048.0f);
            metric_approx_kl_0[0] = add_0;
        }
    } else if (task < 10) {
        float *const summed_parts_0 = (float *)(arena + 723328); /* [64][16] */
        float *const message_0 = (float *)(arena + 190272); /* [747] */
        float *const summed_0 = (float *)(shared + 0);
        float *const metric_clip_fraction_0 = (float *)(arena + 184832); /* variable */
        if (tb_is_warp(0)) tb_combine_ranks(summed_0, summed_parts_0, 0, 1, 64, 16, TB_SUM, message_0 + 642, loops.ranks, 64);
        tb_barrier();
        TB_ONE_ELEMENT(f, 1) {
            const TbVec add_0 = tb_splat(metric_clip_fraction_0[0]) + (tb_splat(summed_0[0]) / 2048.0f);
            metric_clip_fraction_0[0] = add_0;
        }
    } else if (task < 11) {
        float *const summed_parts_0 = (float *)(arena + 186112); /* [64][16] */
        float *const message_0 = (float *)(arena + 190272); /* [747] */
        float *const summed_0 = (float *)(shared + 0);
        float *const summed_parts_1 = (float *)(arena + 526336); /* [64][16] */
        float *const summed_1 = (float *)(shared + 16);
        float *const summed_parts_2 = (float *)(arena + 702848); /* [64][16] */
        float *const summed_2 = (float *)(shared + 32);
        float *const metric_explained_variance_0 = (float *)(arena + 185024); /* variable */
        float *const all_advantage_0 = (float *)(arena + 190208);
        if (tb_is_warp(0)) tb_combine_ranks(summed_0, summed_parts_0, 0, 1, 64, 16, TB_SUM, message_0 + 643, loops.ranks, 64);
        if (tb_is_warp(1)) tb_combine_ranks(summed_1, summed_parts_1, 0, 1, 64, 16, TB_SUM, message_0 + 644, loops.ranks, 64);
        if (tb_is_warp(2)) tb_combine_ranks(summed_2, summed_parts_2, 0, 1, 64, 16, TB_SUM, message_0 + 645, loops.ranks, 64);
        tb_barrier();
        TB_ONE_ELEMENT(f, 3) {
            const TbVec square_0 = tb_splat(summed_0[0]) / 2048.0f;
            const TbVec div_0 = tb_splat(summed_1[0]) / 2048.0f;
            const TbVec variance_0 = tb_fnma(div_0, div_0, square_0);
            const TbVec div_1 = tb_splat(all_advantage_0[0]) / 2048.0f;
            const TbVec div_2 = tb_fnma(div_1, div_1, tb_splat(summed_2[0]) / 2048.0f) / variance_0;
            const TbVec explained_0 = tb_where(tb_lt(1e-05f * square_0, variance_0), 1.0f - div_2, tb_splat(TB_NAN));
            const TbVec add_0 = tb_splat(metric_explained_variance_0[0]) + explained_0;
            metric_explained_variance_0[0] = add_0;
        }
    } else if (task < 12) {
        float *const all_gain_parts_0 = (float *)(arena + 706944); /* [64][16] */
        float *const message_0 = (float *)(arena + 190272); /* [747] */
        float *const all_gain_0 = (float *)(shared + 0);
        float *const all_miss_parts_0 = (float *)(arena + 711040); /* [64][16] */
        float *const all_miss_0 = (float *)(shared + 16);
        float *const summed_parts_0 = (float *)(arena + 715136); /* [64][16] */
        float *const summed_0 = (float *)(shared + 32);
        float *const metric_policy_loss_0 = (float *)(arena + 185280); /* variable */
        float *const metric_value_loss_0 = (float *)(arena + 185344); /* variable */
        float *const metric_entropy_0 = (float *)(arena + 184896); /* variable */
        float *const non_finite_1_0 = (float *)(arena + 185408); /* variable */
        if (tb_is_warp(0)) tb_combine_ranks(all_gain_0, all_gain_parts_0, 0, 1, 64, 16, TB_SUM, message_0 + 646, loops.ranks, 64);
        if (tb_is_warp(1)) tb_combine_ranks(all_miss_0, all_miss_parts_0, 0, 1, 64, 16, TB_SUM, message_0 + 647, loops.ranks, 64);
        if (tb_is_warp(2)) tb_combine_ranks(summed_0, summed_parts_0, 0, 1, 64, 16, TB_SUM, message_0 + 648, loops.ranks, 64);
        tb_barrier();
        TB_ONE_ELEMENT(f, 3) {
            const TbVec sub_0 = tb_splat(metric_policy_loss_0[0]) - (tb_splat(all_gain_0[0]) / 2048.0f);
            metric_policy_loss_0[0] = sub_0;
        }
        TB_ONE_ELEMENT(f, 4) {
            const TbVec value_loss_0 = 0.5f * (tb_splat(all_miss_0[0]) / 2048.0f);
            const TbVec add_0 = tb_splat(metric_value_loss_0[0]) + value_loss_0;
            metric_value_loss_0[0] = add_0;
        }
        TB_ONE_ELEMENT(f, 5) {
            const TbVec entropy_0 = tb_splat(summed_0[0]) / 2048.0f;
            const TbVec add_0 = tb_splat(metric_entropy_0[0]) + entropy_0;
            metric_entropy_0[0] = add_0;
        }
        TB_ONE_ELEMENT(f, 6) {
            const TbVec entropy_0 = tb_splat(summed_0[0]) / 2048.0f;
            const TbVec value_loss_0 = 0.5f * (tb_splat(all_miss_0[0]) / 2048.0f);
            const TbVec sub_0 = (0.5f * value_loss_0) - (tb_splat(all_gain_0[0]) / 2048.0f);
            const TbVec fma_0 = tb_fma(tb_fnma(tb_splat(0.01f), entropy_0, sub_0), tb_splat(9.094947e-13f), tb_splat(non_finite_1_0[0]));
            non_finite_1_0[0] = fma_0;
        }
    } else if (task < 13) {
        float *const d_actor_weight_parts_0 = (float *)(arena + 555392); /* [64][64] */
        float *const message_0 = (float *)(arena + 190272); /* [747] */
        float *const d_actor_weight_0 = (float *)(arena + 195904); /* [2][32] */
        float *const sum_0 = (float *)(arena + 196160);
        tb_combine_ranks(d_actor_weight_0, d_actor_weight_parts_0, 0, 64, 64, 64, TB_SUM, message_0 + 649, loops.ranks, 64);
        tb_barrier();
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 1, 1, false, 0, 64) {
                const auto read_0 = batch.read(d_actor_weight_0);
                TB_EACH_CELL(batch, i, f) {
                    const TbVec mul_0 = read_0[i] * 9.536743e-07f;
                    if (batch.has(i)) total = tb_reduce_pair(total, mul_0 * mul_0, TB_SUM);
                }
            }
            tb_total(sum_0, total, TB_SUM);
        }
    } else if (task < 14) {
        float *const d_actor_bias_parts_0 = (float *)(arena + 731520); /* [64][16] */
        float *const message_0 = (float *)(arena + 190272); /* [747] */
        float *const d_actor_bias_0 = (float *)(arena + 196224); /* [2] */
        float *const sum_0 = (float *)(arena + 196288);
        tb_combine_ranks(d_actor_bias_0, d_actor_bias_parts_0, 0, 2, 64, 16, TB_SUM, message_0 + 713, loops.ranks, 64);
        tb_barrier();
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 1, 1, false, 0, 2) {
                const auto read_0 = batch.read(d_actor_bias_0);
                TB_EACH_CELL(batch, i, f) {
                    const TbVec mul_0 = read_0[i] * 9.536743e-07f;
                    if (batch.has(i)) total = tb_reduce_pair(total, mul_0 * mul_0, TB_SUM);
                }
            }
            tb_total(sum_0, total, TB_SUM);
        }
    } else if (task < 15) {
        float *const d_critic_weight_parts_0 = (float *)(arena + 547200); /* [64][32] */
        float *const message_0 = (float *)(arena + 190272); /* [747] */
        float *const d_critic_weight_0 = (float *)(arena + 196352); /* [1][32] */
        float *const sum_0 = (float *)(arena + 196480);
        tb_combine_ranks(d_critic_weight_0, d_critic_weight_parts_0, 0, 32, 64, 32, TB_SUM, message_0 + 715, loops.ranks, 64);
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
    } else if (task < 16) {
        int64_t *const optimizer_body_1_weight_step_0 = (int64_t *)(arena + 52928); /* variable */
        int64_t *const optimizer_body_1_weight_step_1 = (int64_t *)(arena + 196544);
        int64_t *const add_0 = (int64_t *)(arena + 196608);
        TB_ONE_ELEMENT(f, 0) {
            const int64_t add_1 = optimizer_body_1_weight_step_0[0];
            optimizer_body_1_weight_step_1[0] = add_1;
        }
        TB_ONE_ELEMENT(f, 1) {
            const int64_t add_1 = (optimizer_body_1_weight_step_0[0] + 1LL);
            add_0[0] = add_1;
        }
        tb_barrier();
        TB_ONE_ELEMENT(f, 2) {
            const int64_t add_1 = add_0[0];
            optimizer_body_1_weight_step_0[0] = add_1;
        }
    } else if (task < 17) {
        int64_t *const optimizer_body_1_bias_step_0 = (int64_t *)(arena + 52224); /* variable */
        int64_t *const optimizer_body_1_bias_step_1 = (int64_t *)(arena + 196672);
        int64_t *const add_0 = (int64_t *)(arena + 196736);
        TB_ONE_ELEMENT(f, 0) {
            const int64_t add_1 = optimizer_body_1_bias_step_0[0];
            optimizer_body_1_bias_step_1[0] = add_1;
        }
        TB_ONE_ELEMENT(f, 1) {
            const int64_t add_1 = (optimizer_body_1_bias_step_0[0] + 1LL);
            add_0[0] = add_1;
        }
        tb_barrier();
        TB_ONE_ELEMENT(f, 2) {
            const int64_t add_1 = add_0[0];
            optimizer_body_1_bias_step_0[0] = add_1;
        }
    } else if (task < 18) {
        int64_t *const optimizer_body_2_1_gates_weight_step_0 = (int64_t *)(arena + 65792); /* variable */
        int64_t *const optimizer_body_2_1_gates_weight_step_1 = (int64_t *)(arena + 196800);
        int64_t *const add_0 = (int64_t *)(arena + 196864);
        TB_ONE_ELEMENT(f, 0) {
            const int64_t add_1 = optimizer_body_2_1_gates_weight_step_0[0];
            optimizer_body_2_1_gates_weight_step_1[0] = add_1;
        }
        TB_ONE_ELEMENT(f, 1) {
            const int64_t add_1 = (optimizer_body_2_1_gates_weight_step_0[0] + 1LL);
            add_0[0] = add_1;
        }
        tb_barrier();
        TB_ONE_ELEMENT(f, 2) {
            const int64_t add_1 = add_0[0];
            optimizer_body_2_1_gates_weight_step_0[0] = add_1;
        }
    } else if (task < 19) {
        int64_t *const optimizer_actor_weight_step_0 = (int64_t *)(arena + 51776); /* variable */
        int64_t *const optimizer_actor_weight_step_1 = (int64_t *)(arena + 196928);
        int64_t *const add_0 = (int64_t *)(arena + 196992);
        TB_ONE_ELEMENT(f, 0) {
            const int64_t add_1 = optimizer_actor_weight_step_0[0];
            optimizer_actor_weight_step_1[0] = add_1;
        }
        TB_ONE_ELEMENT(f, 1) {
            const int64_t add_1 = (optimizer_actor_weight_step_0[0] + 1LL);
            add_0[0] = add_1;
        }
        tb_barrier();
        TB_ONE_ELEMENT(f, 2) {
            const int64_t add_1 = add_0[0];
            optimizer_actor_weight_step_0[0] = add_1;
        }
    } else if (task < 20) {
        int64_t *const optimizer_actor_bias_step_0 = (int64_t *)(arena + 51392); /* variable */
        int64_t *const optimizer_actor_bias_step_1 = (int64_t *)(arena + 197056);
        int64_t *const add_0 = (int64_t *)(arena + 197120);
        TB_ONE_ELEMENT(f, 0) {
            const int64_t add_1 = optimizer_actor_bias_step_0[0];
            optimizer_actor_bias_step_1[0] = add_1;
        }
        TB_ONE_ELEMENT(f, 1) {
            const int64_t add_1 = (optimizer_actor_bias_step_0[0] + 1LL);
            add_0[0] = add_1;
        }
        tb_barrier();
        TB_ONE_ELEMENT(f, 2) {
            const int64_t add_1 = add_0[0];
            optimizer_actor_bias_step_0[0] = add_1;
        }
    } else if (task < 21) {
        int64_t *const optimizer_critic_weight_step_0 = (int64_t *)(arena + 78464); /* variable */
        int64_t *const optimizer_critic_weight_step_1 = (int64_t *)(arena + 197184);
        int64_t *const add_0 = (int64_t *)(arena + 197248);
        TB_ONE_ELEMENT(f, 0) {
            const int64_t add_1 = optimizer_critic_weight_step_0[0];
            optimizer_critic_weight_step_1[0] = add_1;
        }
        TB_ONE_ELEMENT(f, 1) {
            const int64_t add_1 = (optimizer_critic_weight_step_0[0] + 1LL);
            add_0[0] = add_1;
        }
        tb_barrier();
        TB_ONE_ELEMENT(f, 2) {
            const int64_t add_1 = add_0[0];
            optimizer_critic_weight_step_0[0] = add_1;
        }
    } else if (task < 22) {
        float *const task_counts_0 = (float *)(arena + 197312); /* [2] */
        {
            TB_BATCHES(batch, 1, 1, false, 0, 2) {
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    cells_0[i] = tb_splat(0.0f);
                }
                batch.write(task_counts_0, cells_0);
            }
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 12-13, 20
 * Cut: it needs add, from other tasks of the kernel before
 * Tasks: 56, each a block of 256 threads
 * Cost: 125 kFLOP, 159 kB, an estimated 6.53 us
 */
TB_KERNEL(tb_train_10_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    TB_TASK_MEMORY(16640, 0, 0);
    const auto product0 = [](float *operand_0, float *operand_1, float *ring_0, float *buffer_0, int tile) TB_SHARED_CODE {
        TB_IS_GLOBAL(operand_0);
        TB_IS_GLOBAL(operand_1);
        TB_IS_SHARED(ring_0);
        TB_IS_GLOBAL(buffer_0);
        using Left = TbFactor<TbMatrixLayout<96, 96>, TB_ALONG_TERMS, TB_STAGED>;
        using Right = TbFactor<TbMatrixLayout<32, 32>, TB_ACROSS_TERMS, TB_STAGED>;
        using Warps = TbWarps<1, 1, 1, 1, 64, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<1, 96, 32, TB_IN_FP32, Left, Right, Warps> product(tile);
            product.multiply(operand_0, operand_1, ring_0);
            TB_PRODUCT_BATCHES(batch, product, 2, 2) {
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec d_body_1_bias_0 = TB_PRODUCT_CELL(product, i);
                    cells_0[i] = d_body_1_bias_0;
                }
                batch.write(buffer_0, cells_0);
            }
        }
    };
    const auto product1 = [](float *operand_0, float *operand_1, float *ring_0, float *buffer_0, int tile) TB_SHARED_CODE {
        TB_IS_GLOBAL(operand_0);
        TB_IS_GLOBAL(operand_1);
        TB_IS_SHARED(ring_0);
        TB_IS_GLOBAL(buffer_0);
        using Left = TbFactor<TbMatrixLayout<96, 96>, TB_ACROSS_TERMS, TB_STAGED>;
        using Right = TbFactor<TbMatrixLayout<32, 32>, TB_ACROSS_TERMS, TB_STAGED>;
        using Warps = TbWarps<1, 2, 1, 1, 16, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<96, 1, 32, TB_IN_FP32, Left, Right, Warps> product(tile);
            product.multiply(operand_0, operand_1, ring_0);
            TB_PRODUCT_BATCHES(batch, product, 2, 2) {
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec d_body_2_1_gates_weight_0 = TB_PRODUCT_CELL(product, i);
                    cells_0[i] = d_body_2_1_gates_weight_0;
                }
                batch.write(buffer_0, cells_0);
            }
        }
    };
    const auto product2 = [](float *operand_0, float *operand_1, float *ring_0, float *buffer_0, int tile) TB_SHARED_CODE {
        TB_IS_GLOBAL(operand_0);
        TB_IS_GLOBAL(operand_1);
        TB_IS_SHARED(ring_0);
        TB_IS_GLOBAL(buffer_0);
        using Left = TbFactor<TbMatrixLayout<32, 32>, TB_ACROSS_TERMS, TB_STAGED>;
        using Right = TbFactor<TbMatrixLayout<96, 96>, TB_ALONG_TERMS, TB_STAGED>;
        using Warps = TbWarps<1, 1, 1, 1, 64, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<32, 96, 4, TB_IN_FP32, Left, Right, Warps> product(tile);
            product.multiply(operand_0, operand_1, ring_0);
            TB_PRODUCT_BATCHES(batch, product, 2, 2) {
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec d_body_1_weight_0 = TB_PRODUCT_CELL(product, i);
                    cells_0[i] = d_body_1_weight_0;
                }
                batch.write(buffer_0, cells_0);
            }
        }
    };
    const auto product3 = [](float *operand_0, float *operand_1, float *ring_0, float *buffer_0, int tile) TB_SHARED_CODE {
        TB_IS_GLOBAL(operand_0);
        TB_IS_GLOBAL(operand_1);
        TB_IS_SHARED(ring_0);
        TB_IS_GLOBAL(buffer_0);
        using Left = TbFactor<TbMatrixLayout<96, 96>, TB_ACROSS_TERMS, TB_STAGED>;
        using Right = TbFactor<TbMatrixLayout<4, 4>, TB_ALONG_TERMS, TB_STAGED>;
        using Warps = TbWarps<1, 1, 1, 1, 16, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<96, 4, 32, TB_IN_FP32, Left, Right, Warps> product(tile);
            product.multiply(operand_0, operand_1, ring_0);
            TB_PRODUCT_BATCHES(batch, product, 2, 2) {
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec d_body_2_1_gates_weight_0 = TB_PRODUCT_CELL(product, i);
                    cells_0[i] = d_body_2_1_gates_weight_0;
                }
                batch.write(buffer_0, cells_0);
            }
        }
    };
    {
        float *const counters = (float *)(arena + 197312);
        const int task = tb_take_task(counters);
        if (task < 42) {
            {
                float *const task_counts_0 = (float *)(arena + 197312); /* [2] */
                tb_await_tasks(task_counts_0, 0);
                tb_barrier();
            }
            if (task < 4) {
                float *const d_body_2_1_gates_0 = (float *)(arena + 193280); /* [96] */
                float *const body_2_1_gates_weight_0 = (float *)(arena + 960); /* variable [96][32] */
                float *const staging_0 = (float *)(shared + 0);
                float *const d_body_1_bias_0 = (float *)(arena + 186112); /* [1][32] */
                product0(d_body_2_1_gates_0, body_2_1_gates_weight_0, staging_0, d_body_1_bias_0, task - 0);
            } else if (task < 16) {
                float *const d_body_2_1_gates_0 = (float *)(arena + 193280); /* [96] */
                float *const body_1_bias_0 = (float *)(arena + 320); /* variable [32] */
                float *const staging_0 = (float *)(shared + 0);
                float *const d_body_2_1_gates_weight_0 = (float *)(arena + 526336); /* [96][32] */
                product1(d_body_2_1_gates_0, body_1_bias_0, staging_0, d_body_2_1_gates_weight_0, task - 4);
            } else if (task < 18) {
                float *const body_2_1_gates_weight_0 = (float *)(arena + 960); /* variable [96][32] */
                float *const d_body_2_1_gates_0 = (float *)(arena + 193664); /* [4][96] */
                float *const staging_0 = (float *)(shared + 0);
                float *const d_body_1_weight_0 = (float *)(arena + 186240); /* [32][4] */
                product2(body_2_1_gates_weight_0, d_body_2_1_gates_0, staging_0, d_body_1_weight_0, task - 16);
            } else if (task < 42) {
                float *const d_body_2_1_gates_0 = (float *)(arena + 193664); /* [4][96] */
                float *const body_1_weight_0 = (float *)(arena + 448); /* variable [32][4] */
                float *const staging_0 = (float *)(shared + 0);
                float *const d_body_2_1_gates_weight_0 = (float *)(arena + 538624); /* [96][32] */
                product3(d_body_2_1_gates_0, body_1_weight_0, staging_0, d_body_2_1_gates_weight_0, task - 18);
            }
        } else if (task < 47) {
            {
                float *const task_counts_0 = (float *)(arena + 197312); /* [2] */
                tb_await_tasks(task_counts_0, 42);
                tb_barrier();
            }
            if (task < 43) {
                float *const d_body_1_weight_0 = (float *)(arena + 186240); /* [32][4] */
                float *const d_body_1_weight_1 = (float *)(arena + 195328); /* [32][4] */
                float *const squares_0 = (float *)(arena + 186752);
                float *const d_body_1_weight_2 = (float *)(arena + 186816); /* [32][4] */
                {
                    float total = tb_no_terms(TB_SUM);
                    TB_BATCHES(batch, 1, 1, false, 0, 128) {
                        const auto read_0 = batch.read(d_body_1_weight_0);
                        const auto read_1 = batch.read(d_body_1_weight_1);
                        TB_CELLS_OF(batch) cells_0;
                        TB_EACH_CELL(batch, i, f) {
                            const TbVec d_body_1_weight_3 = read_0[i] + read_1[i];
                            const TbVec mul_0 = d_body_1_weight_3 * 9.536743e-07f;
                            cells_0[i] = d_body_1_weight_3;
                            if (batch.has(i)) total = tb_reduce_pair(total, mul_0 * mul_0, TB_SUM);
                        }
                        batch.write(d_body_1_weight_2, cells_0);
                    }
                    tb_total(squares_0, total, TB_SUM);
                }
            } else if (task < 44) {
                float *const d_body_1_bias_0 = (float *)(arena + 186112); /* [1][32] */
                float *const d_body_1_bias_1 = (float *)(arena + 195200); /* [32] */
                float *const sum_0 = (float *)(arena + 187328);
                float *const d_body_1_bias_2 = (float *)(arena + 187392); /* [32] */
                {
                    float total = tb_no_terms(TB_SUM);
                    TB_BATCHES(batch, 1, 1, false, 0, 32) {
                        const auto read_0 = batch.read(d_body_1_bias_0);
                        const auto read_1 = batch.read(d_body_1_bias_1);
                        TB_CELLS_OF(batch) cells_0;
                        TB_EACH_CELL(batch, i, f) {
                            const TbVec d_body_1_bias_3 = read_0[i] + read_1[i];
                            const TbVec mul_0 = d_body_1_bias_3 * 9.536743e-07f;
                            cells_0[i] = d_body_1_bias_3;
                            if (batch.has(i)) total = tb_reduce_pair(total, mul_0 * mul_0, TB_SUM);
                        }
                        batch.write(d_body_1_bias_2, cells_0);
                    }
                    tb_total(sum_0, total, TB_SUM);
                }
            } else if (task < 47) {
                float *const d_body_2_1_gates_weight_0 = (float *)(arena + 526336); /* [96][32] */
                float *const d_body_2_1_gates_weight_1 = (float *)(arena + 538624); /* [96][32] */
                float *const sum_parts_0 = (float *)(arena + 187520); /* [3] */
                float *const d_body_2_1_gates_weight_2 = (float *)(arena + 550912); /* [96][32] */
                {
                    float total = tb_no_terms(TB_SUM);
                    TB_BATCHES(batch, 4, 1, true, (task - 44) * 1024, tb_least((task - 44) * 1024 + 1024, 3072)) {
                        const auto read_0 = batch.read(d_body_2_1_gates_weight_0);
                        const auto read_1 = batch.read(d_body_2_1_gates_weight_1);
                        TB_CELLS_OF(batch) cells_0;
                        TB_EACH_CELL(batch, i, f) {
                            const TbVec d_body_2_1_gates_weight_3 = read_0[i] + read_1[i];
                            const TbVec mul_0 = d_body_2_1_gates_weight_3 * 9.536743e-07f;
                            cells_0[i] = d_body_2_1_gates_weight_3;
                            if (batch.has(i)) total = tb_reduce_pair(total, mul_0 * mul_0, TB_SUM);
                        }
                        batch.write(d_body_2_1_gates_weight_2, cells_0);
                    }
                    tb_total(sum_parts_0 + (task - 44), total, TB_SUM);
                }
            }
        } else if (task < 56) {
            {
                float *const task_counts_0 = (float *)(arena + 197312); /* [2] */
                float *const sum_parts_0 = (float *)(arena + 187520); /* [3] */
                float *const sum_0 = (float *)(shared + 0);
                tb_await_tasks(task_counts_0, 47);
                tb_barrier();
                if (tb_is_warp(0)) tb_combine(sum_0, sum_parts_0, 0, 1, 3, 1, TB_SUM);
                tb_barrier();
            }
            if (task < 48) {
                float *const d_body_1_weight_0 = (float *)(arena + 186816); /* [32][4] */
                float *const d_critic_bias_0 = (float *)(arena + 185984); /* [1] */
                float *const squares_0 = (float *)(arena + 186752);
                float *const sum_0 = (float *)(arena + 187328);
                float *const sum_1 = (float *)(shared + 0);
                float *const sum_2 = (float *)(arena + 196160);
                float *const sum_3 = (float *)(arena + 196288);
                float *const sum_4 = (float *)(arena + 196480);
                float *const optimizer_body_1_weight_m_0 = (float *)(arena + 52416); /* variable [32][4] */
                float *const optimizer_body_1_weight_v_0 = (float *)(arena + 52992); /* variable [32][4] */
                float *const body_1_weight_0 = (float *)(arena + 448); /* variable [32][4] */
                int64_t *const run_iteration_0 = (int64_t *)(arena + 85888); /* variable */
                int64_t *const run_iterations_0 = (int64_t *)(arena + 86016); /* variable */
                float *const setting_lr_0 = (float *)(arena + 86208); /* variable */
                int64_t *const optimizer_body_1_weight_step_0 = (int64_t *)(arena + 196544);
                {
                    TB_BATCHES(batch, 1, 1, false, 0, 128) {
                        const auto read_0 = batch.read(d_body_1_weight_0);
                        const auto read_1 = batch.read(optimizer_body_1_weight_m_0);
                        const auto read_2 = batch.read(optimizer_body_1_weight_v_0);
                        const auto read_3 = batch.read(body_1_weight_0);
                        const TbVec mul_0 = tb_splat(d_critic_bias_0[0]) * 9.536743e-07f;
                        const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
                        const TbVec squares_2 = squares_1 + tb_splat(sum_1[0]);
                        const TbVec squares_3 = squares_2 + tb_splat(sum_2[0]);
                        const TbVec squares_4 = squares_3 + tb_splat(sum_3[0]);
                        const TbVec squares_5 = squares_4 + tb_splat(sum_4[0]);
                        const TbVec squares_6 = tb_fma(mul_0, mul_0, squares_5);
                        const TbVec fma_0 = tb_fma(tb_splat(0.0f), squares_6, tb_sqrt(squares_6) * 1048576.0f);
                        const TbVec scale_0 = tb_min(tb_splat(1.0f), 0.5f / (fma_0 + 1e-06f));
                        const TbVec div_0 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
                        const TbVec fma_1 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_0), tb_splat(0.5f));
                        const TbVec far_0 = tb_le(tb_splat(0.5f), fma_1);
                        const TbVec add_0 = tb_where(far_0, tb_splat(1.0f), tb_splat(0.0f)) + (fma_1 - far_0);
                        const TbVec value_0 = add_0 * tb_splat(setting_lr_0[0]);
                        const TbVec fnma_0 = tb_fnma(value_0, tb_splat(0.0f), tb_splat(1.0f));
                        const TbVec cast_0 = tb_splat((float)(optimizer_body_1_weight_step_0[0] + 1LL));
                        const TbVec mul_1 = 0.5f * cast_0;
                        const TbVec half_0 = tb_tanh(mul_1 * -0.105360515f);
                        const TbVec rate_0 = value_0 / ((2.0f * half_0) / (half_0 - 1.0f));
                        const TbVec half_1 = tb_tanh(mul_1 * -0.0010005003f);
                        const TbVec div_1 = 1.0f / tb_sqrt((2.0f * half_1) / (half_1 - 1.0f));
                        TB_CELLS_OF(batch) cells_0;
                        TB_CELLS_OF(batch) cells_1;
                        TB_CELLS_OF(batch) cells_2;
                        TB_EACH_CELL(batch, i, f) {
                            const TbVec gradient_0 = read_0[i] * scale_0;
                            const TbVec optimizer_body_1_weight_m_1 = read_1[i];
                            const TbVec gap_0 = gradient_0 - optimizer_body_1_weight_m_1;
                            const TbVec fma_2 = tb_fma(tb_splat(0.1f), gap_0, optimizer_body_1_weight_m_1);
                            const TbVec fma_3 = tb_fma(0.001f * gradient_0, gradient_0, 0.999f * read_2[i]);
                            const TbVec deviation_0 = tb_fma(tb_sqrt(fma_3), div_1, tb_splat(1e-08f));
                            const TbVec sub_0 = (read_3[i] * fnma_0) - ((rate_0 * fma_2) / deviation_0);
                            cells_0[i] = fma_2;
                            cells_1[i] = fma_3;
                            cells_2[i] = sub_0;
                        }
                        batch.write(optimizer_body_1_weight_m_0, cells_0);
                        batch.write(optimizer_body_1_weight_v_0, cells_1);
                        batch.write(body_1_weight_0, cells_2);
                    }
                }
            } else if (task < 49) {
                float *const d_body_1_bias_0 = (float *)(arena + 187392); /* [32] */
                float *const d_critic_bias_0 = (float *)(arena + 185984); /* [1] */
                float *const squares_0 = (float *)(arena + 186752);
                float *const sum_0 = (float *)(arena + 187328);
                float *const sum_1 = (float *)(shared + 0);
                float *const sum_2 = (float *)(arena + 196160);
                float *const sum_3 = (float *)(arena + 196288);
                float *const sum_4 = (float *)(arena + 196480);
                float *const optimizer_body_1_bias_m_0 = (float *)(arena + 52096); /* variable [32] */
                float *const optimizer_body_1_bias_v_0 = (float *)(arena + 52288); /* variable [32] */
                float *const body_1_bias_0 = (float *)(arena + 320); /* variable [32] */
                int64_t *const run_iteration_0 = (int64_t *)(arena + 85888); /* variable */
                int64_t *const run_iterations_0 = (int64_t *)(arena + 86016); /* variable */
                float *const setting_lr_0 = (float *)(arena + 86208); /* variable */
                int64_t *const optimizer_body_1_bias_step_0 = (int64_t *)(arena + 196672);
                {
                    TB_BATCHES(batch, 1, 1, false, 0, 32) {
                        const auto read_0 = batch.read(d_body_1_bias_0);
                        const auto read_1 = batch.read(optimizer_body_1_bias_m_0);
                        const auto read_2 = batch.read(optimizer_body_1_bias_v_0);
                        const auto read_3 = batch.read(body_1_bias_0);
                        const TbVec mul_0 = tb_splat(d_critic_bias_0[0]) * 9.536743e-07f;
                        const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
                        const TbVec squares_2 = squares_1 + tb_splat(sum_1[0]);
                        const TbVec squares_3 = squares_2 + tb_splat(sum_2[0]);
                        const TbVec squares_4 = squares_3 + tb_splat(sum_3[0]);
                        const TbVec squares_5 = squares_4 + tb_splat(sum_4[0]);
                        const TbVec squares_6 = tb_fma(mul_0, mul_0, squares_5);
                        const TbVec fma_0 = tb_fma(tb_splat(0.0f), squares_6, tb_sqrt(squares_6) * 1048576.0f);
                        const TbVec scale_0 = tb_min(tb_splat(1.0f), 0.5f / (fma_0 + 1e-06f));
                        const TbVec div_0 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
                        const TbVec fma_1 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_0), tb_splat(0.5f));
                        const TbVec far_0 = tb_le(tb_splat(0.5f), fma_1);
                        const TbVec add_0 = tb_where(far_0, tb_splat(1.0f), tb_splat(0.0f)) + (fma_1 - far_0);
                        const TbVec value_0 = add_0 * tb_splat(setting_lr_0[0]);
                        const TbVec fnma_0 = tb_fnma(value_0, tb_splat(0.0f), tb_splat(1.0f));
                        const TbVec mul_1 = 0.5f * tb_splat((float)(optimizer_body_1_bias_step_0[0] + 1LL));
                        const TbVec half_0 = tb_tanh(mul_1 * -0.105360515f);
                        const TbVec rate_0 = value_0 / ((2.0f * half_0) / (half_0 - 1.0f));
                        const TbVec half_1 = tb_tanh(mul_1 * -0.0010005003f);
                        const TbVec div_1 = 1.0f / tb_sqrt((2.0f * half_1) / (half_1 - 1.0f));
                        TB_CELLS_OF(batch) cells_0;
                        TB_CELLS_OF(batch) cells_1;
                        TB_CELLS_OF(batch) cells_2;
                        TB_EACH_CELL(batch, i, f) {
                            const TbVec gradient_0 = read_0[i] * scale_0;
                            const TbVec optimizer_body_1_bias_m_1 = read_1[i];
                            const TbVec gap_0 = gradient_0 - optimizer_body_1_bias_m_1;
                            const TbVec fma_2 = tb_fma(tb_splat(0.1f), gap_0, optimizer_body_1_bias_m_1);
                            const TbVec fma_3 = tb_fma(0.001f * gradient_0, gradient_0, 0.999f * read_2[i]);
                            const TbVec deviation_0 = tb_fma(tb_sqrt(fma_3), div_1, tb_splat(1e-08f));
                            const TbVec sub_0 = (read_3[i] * fnma_0) - ((rate_0 * fma_2) / deviation_0);
                            cells_0[i] = fma_2;
                            cells_1[i] = fma_3;
                            cells_2[i] = sub_0;
                        }
                        batch.write(optimizer_body_1_bias_m_0, cells_0);
                        batch.write(optimizer_body_1_bias_v_0, cells_1);
                        batch.write(body_1_bias_0, cells_2);
                    }
                }
            } else if (task < 52) {
                float *const d_body_2_1_gates_weight_0 = (float *)(arena + 550912); /* [96][32] */
                float *const d_critic_bias_0 = (float *)(arena + 185984); /* [1] */
                float *const squares_0 = (float *)(arena + 186752);
                float *const sum_0 = (float *)(arena + 187328);
                float *const sum_1 = (float *)(shared + 0);
                float *const sum_2 = (float *)(arena + 196160);
                float *const sum_3 = (float *)(arena + 196288);
                float *const sum_4 = (float *)(arena + 196480);
                float *const optimizer_body_2_1_gates_weight_m_0 = (float *)(arena + 53504); /* variable [96][32] */
                float *const optimizer_body_2_1_gates_weight_v_0 = (float *)(arena + 65856); /* variable [96][32] */
                float *const body_2_1_gates_weight_0 = (float *)(arena + 960); /* variable [96][32] */
                int64_t *const run_iteration_0 = (int64_t *)(arena + 85888); /* variable */
                int64_t *const run_iterations_0 = (int64_t *)(arena + 86016); /* variable */
                float *const setting_lr_0 = (float *)(arena + 86208); /* variable */
                int64_t *const optimizer_body_2_1_gates_weight_step_0 = (int64_t *)(arena + 196800);
                {
                    TB_BATCHES(batch, 4, 1, true, (task - 49) * 1024, tb_least((task - 49) * 1024 + 1024, 3072)) {
                        const auto read_0 = batch.read(d_body_2_1_gates_weight_0);
                        const auto read_1 = batch.read(optimizer_body_2_1_gates_weight_m_0);
                        const auto read_2 = batch.read(optimizer_body_2_1_gates_weight_v_0);
                        const auto read_3 = batch.read(body_2_1_gates_weight_0);
                        const TbVec mul_0 = tb_splat(d_critic_bias_0[0]) * 9.536743e-07f;
                        const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
                        const TbVec squares_2 = squares_1 + tb_splat(sum_1[0]);
                        const TbVec squares_3 = squares_2 + tb_splat(sum_2[0]);
                        const TbVec squares_4 = squares_3 + tb_splat(sum_3[0]);
                        const TbVec squares_5 = squares_4 + tb_splat(sum_4[0]);
                        const TbVec squares_6 = tb_fma(mul_0, mul_0, squares_5);
                        const TbVec fma_0 = tb_fma(tb_splat(0.0f), squares_6, tb_sqrt(squares_6) * 1048576.0f);
                        const TbVec scale_0 = tb_min(tb_splat(1.0f), 0.5f / (fma_0 + 1e-06f));
                        const TbVec div_0 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
                        const TbVec fma_1 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_0), tb_splat(0.5f));
                        const TbVec far_0 = tb_le(tb_splat(0.5f), fma_1);
                        const TbVec add_0 = tb_where(far_0, tb_splat(1.0f), tb_splat(0.0f)) + (fma_1 - far_0);
                        const TbVec value_0 = add_0 * tb_splat(setting_lr_0[0]);
                        const TbVec fnma_0 = tb_fnma(value_0, tb_splat(0.0f), tb_splat(1.0f));
                        const TbVec cast_0 = tb_splat((float)(optimizer_body_2_1_gates_weight_step_0[0] + 1LL));
                        const TbVec mul_1 = 0.5f * cast_0;
                        const TbVec half_0 = tb_tanh(mul_1 * -0.105360515f);
                        const TbVec rate_0 = value_0 / ((2.0f * half_0) / (half_0 - 1.0f));
                        const TbVec half_1 = tb_tanh(mul_1 * -0.0010005003f);
                        const TbVec div_1 = 1.0f / tb_sqrt((2.0f * half_1) / (half_1 - 1.0f));
                        TB_CELLS_OF(batch) cells_0;
                        TB_CELLS_OF(batch) cells_1;
                        TB_CELLS_OF(batch) cells_2;
                        TB_EACH_CELL(batch, i, f) {
                            const TbVec gradient_0 = read_0[i] * scale_0;
                            const TbVec optimizer_body_2_1_gates_weight_m_1 = read_1[i];
                            const TbVec gap_0 = gradient_0 - optimizer_body_2_1_gates_weight_m_1;
                            const TbVec fma_2 = tb_fma(tb_splat(0.1f), gap_0, optimizer_body_2_1_gates_weight_m_1);
                            const TbVec fma_3 = tb_fma(0.001f * gradient_0, gradient_0, 0.999f * read_2[i]);
                            const TbVec deviation_0 = tb_fma(tb_sqrt(fma_3), div_1, tb_splat(1e-08f));
                            const TbVec sub_0 = (read_3[i] * fnma_0) - ((rate_0 * fma_2) / deviation_0);
                            cells_0[i] = fma_2;
                            cells_1[i] = fma_3;
                            cells_2[i] = sub_0;
                        }
                        batch.write(optimizer_body_2_1_gates_weight_m_0, cells_0);
                        batch.write(optimizer_body_2_1_gates_weight_v_0, cells_1);
                        batch.write(body_2_1_gates_weight_0, cells_2);
                    }
                }
            } else if (task < 53) {
                float *const d_actor_weight_0 = (float *)(arena + 195904); /* [2][32] */
                float *const d_critic_bias_0 = (float *)(arena + 185984); /* [1] */
                float *const squares_0 = (float *)(arena + 186752);
                float *const sum_0 = (float *)(arena + 187328);
                float *const sum_1 = (float *)(shared + 0);
                float *const sum_2 = (float *)(arena + 196160);
                float *const sum_3 = (float *)(arena + 196288);
                float *const sum_4 = (float *)(arena + 196480);
                float *const optimizer_actor_weight_m_0 = (float *)(arena + 51520); /* variable [2][32] */
                float *const optimizer_actor_weight_v_0 = (float *)(arena + 51840); /* variable [2][32] */
                float *const actor_weight_0 = (float *)(arena + 64); /* variable [2][32] */
                int64_t *const run_iteration_0 = (int64_t *)(arena + 85888); /* variable */
                int64_t *const run_iterations_0 = (int64_t *)(arena + 86016); /* variable */
                float *const setting_lr_0 = (float *)(arena + 86208); /* variable */
                int64_t *const optimizer_actor_weight_step_0 = (int64_t *)(arena + 196928);
                {
                    TB_BATCHES(batch, 1, 1, false, 0, 64) {
                        const auto read_0 = batch.read(d_actor_weight_0);
                        const auto read_1 = batch.read(optimizer_actor_weight_m_0);
                        const auto read_2 = batch.read(optimizer_actor_weight_v_0);
                        const auto read_3 = batch.read(actor_weight_0);
                        const TbVec mul_0 = tb_splat(d_critic_bias_0[0]) * 9.536743e-07f;
                        const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
                        const TbVec squares_2 = squares_1 + tb_splat(sum_1[0]);
                        const TbVec squares_3 = squares_2 + tb_splat(sum_2[0]);
                        const TbVec squares_4 = squares_3 + tb_splat(sum_3[0]);
                        const TbVec squares_5 = squares_4 + tb_splat(sum_4[0]);
                        const TbVec squares_6 = tb_fma(mul_0, mul_0, squares_5);
                        const TbVec fma_0 = tb_fma(tb_splat(0.0f), squares_6, tb_sqrt(squares_6) * 1048576.0f);
                        const TbVec scale_0 = tb_min(tb_splat(1.0f), 0.5f / (fma_0 + 1e-06f));
                        const TbVec div_0 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
                        const TbVec fma_1 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_0), tb_splat(0.5f));
                        const TbVec far_0 = tb_le(tb_splat(0.5f), fma_1);
                        const TbVec add_0 = tb_where(far_0, tb_splat(1.0f), tb_splat(0.0f)) + (fma_1 - far_0);
                        const TbVec value_0 = add_0 * tb_splat(setting_lr_0[0]);
                        const TbVec fnma_0 = tb_fnma(value_0, tb_splat(0.0f), tb_splat(1.0f));
                        const TbVec cast_0 = tb_splat((float)(optimizer_actor_weight_step_0[0] + 1LL));
                        const TbVec mul_1 = 0.5f * cast_0;
                        const TbVec half_0 = tb_tanh(mul_1 * -0.105360515f);
                        const TbVec rate_0 = value_0 / ((2.0f * half_0) / (half_0 - 1.0f));
                        const TbVec half_1 = tb_tanh(mul_1 * -0.0010005003f);
                        const TbVec div_1 = 1.0f / tb_sqrt((2.0f * half_1) / (half_1 - 1.0f));
                        TB_CELLS_OF(batch) cells_0;
                        TB_CELLS_OF(batch) cells_1;
                        TB_CELLS_OF(batch) cells_2;
                        TB_EACH_CELL(batch, i, f) {
                            const TbVec gradient_0 = read_0[i] * scale_0;
                            const TbVec optimizer_actor_weight_m_1 = read_1[i];
                            const TbVec gap_0 = gradient_0 - optimizer_actor_weight_m_1;
                            const TbVec fma_2 = tb_fma(tb_splat(0.1f), gap_0, optimizer_actor_weight_m_1);
                            const TbVec fma_3 = tb_fma(0.001f * gradient_0, gradient_0, 0.999f * read_2[i]);
                            const TbVec deviation_0 = tb_fma(tb_sqrt(fma_3), div_1, tb_splat(1e-08f));
                            const TbVec sub_0 = (read_3[i] * fnma_0) - ((rate_0 * fma_2) / deviation_0);
                            cells_0[i] = fma_2;
                            cells_1[i] = fma_3;
                            cells_2[i] = sub_0;
                        }
                        batch.write(optimizer_actor_weight_m_0, cells_0);
                        batch.write(optimizer_actor_weight_v_0, cells_1);
                        batch.write(actor_weight_0, cells_2);
                    }
                }
            } else if (task < 54) {
                float *const d_actor_bias_0 = (float *)(arena + 196224); /* [2] */
                float *const d_critic_bias_0 = (float *)(arena + 185984); /* [1] */
                float *const squares_0 = (float *)(arena + 186752);
                float *const sum_0 = (float *)(arena + 187328);
                float *const sum_1 = (float *)(shared + 0);
                float *const sum_2 = (float *)(arena + 196160);
                float *const sum_3 = (float *)(arena + 196288);
                float *const sum_4 = (float *)(arena + 196480);
                float *const optimizer_actor_bias_m_0 = (float *)(arena + 51328); /* variable [2] */
                float *const optimizer_actor_bias_v_0 = (float *)(arena + 51456); /* variable [2] */
                float *const actor_bias_0 = (float *)(arena + 0); /* variable [2] */
                int64_t *const run_iteration_0 = (int64_t *)(arena + 85888); /* variable */
                int64_t *const run_iterations_0 = (int64_t *)(arena + 86016); /* variable */
                float *const setting_lr_0 = (float *)(arena + 86208); /* variable */
                int64_t *const optimizer_actor_bias_step_0 = (int64_t *)(arena + 197056);
                {
                    TB_BATCHES(batch, 1, 1, false, 0, 2) {
                        const auto read_0 = batch.read(d_actor_bias_0);
                        const auto read_1 = batch.read(optimizer_actor_bias_m_0);
                        const auto read_2 = batch.read(optimizer_actor_bias_v_0);
                        const auto read_3 = batch.read(actor_bias_0);
                        const TbVec mul_0 = tb_splat(d_critic_bias_0[0]) * 9.536743e-07f;
                        const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
                        const TbVec squares_2 = squares_1 + tb_splat(sum_1[0]);
                        const TbVec squares_3 = squares_2 + tb_splat(sum_2[0]);
                        const TbVec squares_4 = squares_3 + tb_splat(sum_3[0]);
                        const TbVec squares_5 = squares_4 + tb_splat(sum_4[0]);
                        const TbVec squares_6 = tb_fma(mul_0, mul_0, squares_5);
                        const TbVec fma_0 = tb_fma(tb_splat(0.0f), squares_6, tb_sqrt(squares_6) * 1048576.0f);
                        const TbVec scale_0 = tb_min(tb_splat(1.0f), 0.5f / (fma_0 + 1e-06f));
                        const TbVec div_0 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
                        const TbVec fma_1 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_0), tb_splat(0.5f));
                        const TbVec far_0 = tb_le(tb_splat(0.5f), fma_1);
                        const TbVec add_0 = tb_where(far_0, tb_splat(1.0f), tb_splat(0.0f)) + (fma_1 - far_0);
                        const TbVec value_0 = add_0 * tb_splat(setting_lr_0[0]);
                        const TbVec fnma_0 = tb_fnma(value_0, tb_splat(0.0f), tb_splat(1.0f));
                        const TbVec mul_1 = 0.5f * tb_splat((float)(optimizer_actor_bias_step_0[0] + 1LL));
                        const TbVec half_0 = tb_tanh(mul_1 * -0.105360515f);
                        const TbVec rate_0 = value_0 / ((2.0f * half_0) / (half_0 - 1.0f));
                        const TbVec half_1 = tb_tanh(mul_1 * -0.0010005003f);
                        const TbVec div_1 = 1.0f / tb_sqrt((2.0f * half_1) / (half_1 - 1.0f));
                        TB_CELLS_OF(batch) cells_0;
                        TB_CELLS_OF(batch) cells_1;
                        TB_CELLS_OF(batch) cells_2;
                        TB_EACH_CELL(batch, i, f) {
                            const TbVec gradient_0 = read_0[i] * scale_0;
                            const TbVec optimizer_actor_bias_m_1 = read_1[i];
                            const TbVec gap_0 = gradient_0 - optimizer_actor_bias_m_1;
                            const TbVec fma_2 = tb_fma(tb_splat(0.1f), gap_0, optimizer_actor_bias_m_1);
                            const TbVec fma_3 = tb_fma(0.001f * gradient_0, gradient_0, 0.999f * read_2[i]);
                            const TbVec deviation_0 = tb_fma(tb_sqrt(fma_3), div_1, tb_splat(1e-08f));
                            const TbVec sub_0 = (read_3[i] * fnma_0) - ((rate_0 * fma_2) / deviation_0);
                            cells_0[i] = fma_2;
                            cells_1[i] = fma_3;
                            cells_2[i] = sub_0;
                        }
                        batch.write(optimizer_actor_bias_m_0, cells_0);
                        batch.write(optimizer_actor_bias_v_0, cells_1);
                        batch.write(actor_bias_0, cells_2);
                    }
                }
            } else if (task < 55) {
                float *const d_critic_weight_0 = (float *)(arena + 196352); /* [1][32] */
                float *const d_critic_bias_0 = (float *)(arena + 185984); /* [1] */
                float *const squares_0 = (float *)(arena + 186752);
                float *const sum_0 = (float *)(arena + 187328);
                float *const sum_1 = (float *)(shared + 0);
                float *const sum_2 = (float *)(arena + 196160);
                float *const sum_3 = (float *)(arena + 196288);
                float *const sum_4 = (float *)(arena + 196480);
                float *const optimizer_critic_weight_m_0 = (float *)(arena + 78336); /* variable [1][32] */
                float *const optimizer_critic_weight_v_0 = (float *)(arena + 78528); /* variable [1][32] */
                float *const critic_weight_0 = (float *)(arena + 46080); /* variable [1][32] */
                int64_t *const run_iteration_0 = (int64_t *)(arena + 85888); /* variable */
                int64_t *const run_iterations_0 = (int64_t *)(arena + 86016); /* variable */
                float *const setting_lr_0 = (float *)(arena + 86208); /* variable */
                int64_t *const optimizer_critic_weight_step_0 = (int64_t *)(arena + 197184);
                {
                    TB_BATCHES(batch, 1, 1, false, 0, 32) {
                        const auto read_0 = batch.read(d_critic_weight_0);
                        const auto read_1 = batch.read(optimizer_critic_weight_m_0);
                        const auto read_2 = batch.read(optimizer_critic_weight_v_0);
                        const auto read_3 = batch.read(critic_weight_0);
                        const TbVec mul_0 = tb_splat(d_critic_bias_0[0]) * 9.536743e-07f;
                        const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
                        const TbVec squares_2 = squares_1 + tb_splat(sum_1[0]);
                        const TbVec squares_3 = squares_2 + tb_splat(sum_2[0]);
                        const TbVec squares_4 = squares_3 + tb_splat(sum_3[0]);
                        const TbVec squares_5 = squares_4 + tb_splat(sum_4[0]);
                        const TbVec squares_6 = tb_fma(mul_0, mul_0, squares_5);
                        const TbVec fma_0 = tb_fma(tb_splat(0.0f), squares_6, tb_sqrt(squares_6) * 1048576.0f);
                        const TbVec scale_0 = tb_min(tb_splat(1.0f), 0.5f / (fma_0 + 1e-06f));
                        const TbVec div_0 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
                        const TbVec fma_1 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_0), tb_splat(0.5f));
                        const TbVec far_0 = tb_le(tb_splat(0.5f), fma_1);
                        const TbVec add_0 = tb_where(far_0, tb_splat(1.0f), tb_splat(0.0f)) + (fma_1 - far_0);
                        const TbVec value_0 = add_0 * tb_splat(setting_lr_0[0]);
                        const TbVec fnma_0 = tb_fnma(value_0, tb_splat(0.0f), tb_splat(1.0f));
                        const TbVec cast_0 = tb_splat((float)(optimizer_critic_weight_step_0[0] + 1LL));
                        const TbVec mul_1 = 0.5f * cast_0;
                        const TbVec half_0 = tb_tanh(mul_1 * -0.105360515f);
                        const TbVec rate_0 = value_0 / ((2.0f * half_0) / (half_0 - 1.0f));
                        const TbVec half_1 = tb_tanh(mul_1 * -0.0010005003f);
                        const TbVec div_1 = 1.0f / tb_sqrt((2.0f * half_1) / (half_1 - 1.0f));
                        TB_CELLS_OF(batch) cells_0;
                        TB_CELLS_OF(batch) cells_1;
                        TB_CELLS_OF(batch) cells_2;
                        TB_EACH_CELL(batch, i, f) {
                            const TbVec gradient_0 = read_0[i] * scale_0;
                            const TbVec optimizer_critic_weight_m_1 = read_1[i];
                            const TbVec gap_0 = gradient_0 - optimizer_critic_weight_m_1;
                            const TbVec fma_2 = tb_fma(tb_splat(0.1f), gap_0, optimizer_critic_weight_m_1);
                            const TbVec fma_3 = tb_fma(0.001f * gradient_0, gradient_0, 0.999f * read_2[i]);
                            const TbVec deviation_0 = tb_fma(tb_sqrt(fma_3), div_1, tb_splat(1e-08f));
                            const TbVec sub_0 = (read_3[i] * fnma_0) - ((rate_0 * fma_2) / deviation_0);
                            cells_0[i] = fma_2;
                            cells_1[i] = fma_3;
                            cells_2[i] = sub_0;
                        }
                        batch.write(optimizer_critic_weight_m_0, cells_0);
                        batch.write(optimizer_critic_weight_v_0, cells_1);
                        batch.write(critic_weight_0, cells_2);
                    }
                }
            } else if (task < 56) {
                float *const d_critic_bias_0 = (float *)(arena + 185984); /* [1] */
                float *const squares_0 = (float *)(arena + 186752);
                float *const sum_0 = (float *)(arena + 187328);
                float *const sum_1 = (float *)(shared + 0);
                float *const sum_2 = (float *)(arena + 196160);
                float *const sum_3 = (float *)(arena + 196288);
                float *const sum_4 = (float *)(arena + 196480);
                float *const optimizer_critic_bias_m_0 = (float *)(arena + 78144); /* variable [1] */
                float *const fma_0 = (float *)(shared + 16); /* [1] */
                float *const optimizer_critic_bias_v_0 = (float *)(arena + 78272); /* variable [1] */
                float *const fma_1 = (float *)(shared + 32); /* [1] */
                float *const critic_bias_0 = (float *)(arena + 46016); /* variable [1] */
                int64_t *const run_iteration_0 = (int64_t *)(arena + 85888); /* variable */
                int64_t *const run_iterations_0 = (int64_t *)(arena + 86016); /* variable */
                float *const setting_lr_0 = (float *)(arena + 86208); /* variable */
                int64_t *const optimizer_critic_bias_step_0 = (int64_t *)(arena + 78208); /* variable */
                int64_t *const add_0 = (int64_t *)(arena + 195840);
                TB_ONE_ELEMENT(f, 0) {
                    const TbVec d_critic_bias_1 = tb_splat(d_critic_bias_0[0]);
                    const TbVec mul_0 = d_critic_bias_1 * 9.536743e-07f;
                    const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
                    const TbVec squares_2 = squares_1 + tb_splat(sum_1[0]);
                    const TbVec squares_3 = squares_2 + tb_splat(sum_2[0]);
                    const TbVec squares_4 = squares_3 + tb_splat(sum_3[0]);
                    const TbVec squares_5 = squares_4 + tb_splat(sum_4[0]);
                    const TbVec squares_6 = tb_fma(mul_0, mul_0, squares_5);
                    const TbVec fma_2 = tb_fma(tb_splat(0.0f), squares_6, tb_sqrt(squares_6) * 1048576.0f);
                    const TbVec scale_0 = tb_min(tb_splat(1.0f), 0.5f / (fma_2 + 1e-06f));
                    const TbVec gradient_0 = d_critic_bias_1 * scale_0;
                    const TbVec optimizer_critic_bias_m_1 = tb_splat(optimizer_critic_bias_m_0[0]);
                    const TbVec gap_0 = gradient_0 - optimizer_critic_bias_m_1;
                    const TbVec fma_3 = tb_fma(tb_splat(0.1f), gap_0, optimizer_critic_bias_m_1);
                    fma_0[0] = fma_3;
                }
                TB_ONE_ELEMENT(f, 1) {
                    const TbVec d_critic_bias_1 = tb_splat(d_critic_bias_0[0]);
                    const TbVec mul_0 = d_critic_bias_1 * 9.536743e-07f;
                    const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
                    const TbVec squares_2 = squares_1 + tb_splat(sum_1[0]);
                    const TbVec squares_3 = squares_2 + tb_splat(sum_2[0]);
                    const TbVec squares_4 = squares_3 + tb_splat(sum_3[0]);
                    const TbVec squares_5 = squares_4 + tb_splat(sum_4[0]);
                    const TbVec squares_6 = tb_fma(mul_0, mul_0, squares_5);
                    const TbVec fma_2 = tb_fma(tb_splat(0.0f), squares_6, tb_sqrt(squares_6) * 1048576.0f);
                    const TbVec scale_0 = tb_min(tb_splat(1.0f), 0.5f / (fma_2 + 1e-06f));
                    const TbVec gradient_0 = d_critic_bias_1 * scale_0;
                    const TbVec fma_3 = tb_fma(0.001f * gradient_0, gradient_0, 0.999f * tb_splat(optimizer_critic_bias_v_0[0]));
                    fma_1[0] = fma_3;
                }
                TB_ONE_ELEMENT(f, 2) {
                    const TbVec div_0 = tb_splat((float)run_iteration_0[0]) / tb_splat((float)run_iterations_0[0]);
                    const TbVec fma_2 = tb_fma(tb_splat(0.5f), tb_cos(3.1415927f * div_0), tb_splat(0.5f));
                    const TbVec far_0 = tb_le(tb_splat(0.5f), fma_2);
                    const TbVec add_1 = tb_where(far_0, tb_splat(1.0f), tb_splat(0.0f)) + (fma_2 - far_0);
                    const TbVec value_0 = add_1 * tb_splat(setting_lr_0[0]);
                    const TbVec mul_0 = tb_splat(critic_bias_0[0]) * tb_fnma(value_0, tb_splat(0.0f), tb_splat(1.0f));
                    const TbVec mul_1 = 0.5f * tb_splat((float)(optimizer_critic_bias_step_0[0] + 1LL));
                    const TbVec half_0 = tb_tanh(mul_1 * -0.105360515f);
                    const TbVec rate_0 = value_0 / ((2.0f * half_0) / (half_0 - 1.0f));
                    const TbVec d_critic_bias_1 = tb_splat(d_critic_bias_0[0]);
                    const TbVec mul_2 = d_critic_bias_1 * 9.536743e-07f;
                    const TbVec squares_1 = tb_splat(squares_0[0]) + tb_splat(sum_0[0]);
                    const TbVec squares_2 = squares_1 + tb_splat(sum_1[0]);
                    const TbVec squares_3 = squares_2 + tb_splat(sum_2[0]);
                    const TbVec squares_4 = squares_3 + tb_splat(sum_3[0]);
                    const TbVec squares_5 = squares_4 + tb_splat(sum_4[0]);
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
                    critic_bias_0[0] = sub_0;
                }
                tb_barrier();
                TB_ONE_ELEMENT(f, 3) {
                    const int64_t add_1 = add_0[0];
                    optimizer_critic_bias_step_0[0] = add_1;
                }
                TB_ONE_ELEMENT(f, 4) {
                    const TbVec fma_2 = tb_splat(fma_0[0]);
                    optimizer_critic_bias_m_0[0] = fma_2;
                }
                TB_ONE_ELEMENT(f, 5) {
                    const TbVec fma_2 = tb_splat(fma_1[0]);
                    optimizer_critic_bias_v_0[0] = fma_2;
                }
            }
        }
        if (task < 47) tb_end_task(counters);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 7-9
 * Cut: it follows the loop of line 20
 * Tasks: 8, each a block of 256 threads
 * Cost: 6.66 kFLOP, 13.4 kB, an estimated 2.44 us
 */
TB_KERNEL(tb_train_11_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    TB_TASK_MEMORY(16, 0, 0);
    if (task < 1) {
        int64_t *const run_iteration_0 = (int64_t *)(arena + 85888); /* variable */
        TB_ONE_ELEMENT(f, 0) {
            const int64_t add_0 = (run_iteration_0[0] + 1LL);
            run_iteration_0[0] = add_0;
        }
    } else if (task < 2) {
        float *const critic_bias_0 = (float *)(arena + 46016); /* variable [1] */
        float *const non_finite_critic_bias_0 = (float *)(arena + 185792); /* variable */
        TB_ONE_ELEMENT(f, 0) {
            const TbVec mul_0 = tb_splat(critic_bias_0[0]) * 9.094947e-13f;
            non_finite_critic_bias_0[0] = mul_0;
        }
    } else if (task < 3) {
        float *const body_1_weight_0 = (float *)(arena + 448); /* variable [32][4] */
        float *const sum_0 = (float *)(shared + 0);
        float *const non_finite_body_1_weight_0 = (float *)(arena + 185664); /* variable */
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 1, 1, false, 0, 128) {
                const auto read_0 = batch.read(body_1_weight_0);
                TB_EACH_CELL(batch, i, f) {
                    if (batch.has(i)) total = tb_reduce_pair(total, read_0[i] * 9.094947e-13f, TB_SUM);
                }
            }
            tb_total(sum_0, total, TB_SUM);
        }
        tb_barrier();
        TB_ONE_ELEMENT(f, 0) {
            const TbVec sum_1 = tb_splat(sum_0[0]);
            non_finite_body_1_weight_0[0] = sum_1;
        }
    } else if (task < 4) {
        float *const body_1_bias_0 = (float *)(arena + 320); /* variable [32] */
        float *const sum_0 = (float *)(shared + 0);
        float *const non_finite_body_1_bias_0 = (float *)(arena + 185600); /* variable */
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 1, 1, false, 0, 32) {
                const auto read_0 = batch.read(body_1_bias_0);
                TB_EACH_CELL(batch, i, f) {
                    if (batch.has(i)) total = tb_reduce_pair(total, read_0[i] * 9.094947e-13f, TB_SUM);
                }
            }
            tb_total(sum_0, total, TB_SUM);
        }
        tb_barrier();
        TB_ONE_ELEMENT(f, 0) {
            const TbVec sum_1 = tb_splat(sum_0[0]);
            non_finite_body_1_bias_0[0] = sum_1;
        }
    } else if (task < 5) {
        float *const body_2_1_gates_weight_0 = (float *)(arena + 960); /* variable [96][32] */
        float *const sum_0 = (float *)(shared + 0);
        float *const non_finite_body_2_1_gates_weight_0 = (float *)(arena + 185728); /* variable */
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 4, 3, true, 0, 3072) {
                const auto read_0 = batch.read(body_2_1_gates_weight_0);
                TB_EACH_CELL(batch, i, f) {
                    if (batch.has(i)) total = tb_reduce_pair(total, read_0[i] * 9.094947e-13f, TB_SUM);
                }
            }
            tb_total(sum_0, total, TB_SUM);
        }
        tb_barrier();
        TB_ONE_ELEMENT(f, 0) {
            const TbVec sum_1 = tb_splat(sum_0[0]);
            non_finite_body_2_1_gates_weight_0[0] = sum_1;
        }
    } else if (task < 6) {
        float *const actor_weight_0 = (float *)(arena + 64); /* variable [2][32] */
        float *const sum_0 = (float *)(shared + 0);
        float *const non_finite_actor_weight_0 = (float *)(arena + 185536); /* variable */
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 1, 1, false, 0, 64) {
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
    } else if (task < 7) {
        float *const actor_bias_0 = (float *)(arena + 0); /* variable [2] */
        float *const sum_0 = (float *)(shared + 0);
        float *const non_finite_actor_bias_0 = (float *)(arena + 185472); /* variable */
        {
            float total = tb_no_terms(TB_SUM);
            TB_BATCHES(batch, 1, 1, false, 0, 2) {
                const auto read_0 = batch.read(actor_bias_0);
                TB_EACH_CELL(batch, i, f) {
                    if (batch.has(i)) total = tb_reduce_pair(total, read_0[i] * 9.094947e-13f, TB_SUM);
                }
            }
            tb_total(sum_0, total, TB_SUM);
        }
        tb_barrier();
        TB_ONE_ELEMENT(f, 0) {
            const TbVec sum_1 = tb_splat(sum_0[0]);
            non_finite_actor_bias_0[0] = sum_1;
        }
    } else if (task < 8) {
        float *const critic_weight_0 = (float *)(arena + 46080); /* variable [1][32] */
        float *const sum_0 = (float *)(shared + 0);
        float *const non_finite_critic_weight_0 = (float *)(arena + 185856); /* variable */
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
 * Spec lines: 18
 * Cut: it begins the entry
 * Tasks: 32, each a block of 32 threads
 * Schedule: values=tiles axis=rows lanes=8 weights=streamed span=1 threads=32 tasks=32
 * Tiles: 32, each 8 rows by 1 steps of a rollout of 256 by 1
 * A task's memory: 192 B shared, 0 B of workspace
 * Cost: 256 FLOP, 11.3 kB, an estimated 2.42 us
 */
TB_KERNEL(tb_evaluate_start_1_rollout, 32) {
    TB_KERNEL_BEGIN(32);
    enum { LANES = 8 };
    TB_TASK_MEMORY(192, 0, 0);
    char *const env_state_0 = (char *)(arena + 46208); /* variable [256][20] */
    int64_t *const run_seed_0 = (int64_t *)(arena + 86080); /* variable */
    float *const rollout_running_0 = (float *)(arena + 84864); /* variable [256] */
    float *const all_0 = (float *)(shared + 0); /* [1][LANES], permuted */
    float *const reset_0 = (float *)(shared + 64); /* [1][LANES], permuted */
    float *const last_reset_0 = (float *)(shared + 128); /* [1][LANES], permuted */
    float *const sub_0 = (float *)(shared + 0); /* [1][LANES], permuted */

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
 * Tasks: 1, each a block of 256 threads
 * Cost: 0 FLOP, 8 B, an estimated 2.21 us
 */
TB_KERNEL(tb_evaluate_start_2_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        int64_t *const evaluate_round_0 = (int64_t *)(arena + 184576); /* variable */
        TB_ONE_ELEMENT(f, 0) {
            evaluate_round_0[0] = 0LL;
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 12-13
 * Cut: it begins the entry
 * Tasks: 4, each a block of 256 threads
 * Cost: 30.7 kFLOP, 23.8 kB, an estimated 3.52 us
 */
TB_KERNEL(tb_evaluate_1_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    TB_TASK_MEMORY(35328, 0, 0);
    const auto product0 = [](float *operand_0, float *operand_1, float *ring_0, float *buffer_0) TB_SHARED_CODE {
        TB_IS_GLOBAL(operand_0);
        TB_IS_GLOBAL(operand_1);
        TB_IS_SHARED(ring_0);
        TB_IS_GLOBAL(buffer_0);
        using Left = TbFactor<TbMatrixLayout<32, 32>, TB_ALONG_TERMS, TB_STAGED>;
        using Right = TbFactor<TbMatrixLayout<32, 32>, TB_ALONG_TERMS, TB_STAGED>;
        using Warps = TbWarps<1, 4, 1, 3, 32, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<1, 32, 96, TB_IN_FP32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_1, ring_0);
            tb_barrier();
            TB_PRODUCT_BATCHES(batch, product, 2, 6) {
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec body_2_1_gates_0 = TB_PRODUCT_CELL(product, i);
                    cells_0[i] = body_2_1_gates_0;
                }
                batch.write(buffer_0, cells_0);
            }
        }
    };
    const auto product1 = [](float *operand_0, float *operand_1, float *ring_0, float *buffer_0) TB_SHARED_CODE {
        TB_IS_GLOBAL(operand_0);
        TB_IS_GLOBAL(operand_1);
        TB_IS_SHARED(ring_0);
        TB_IS_SHARED(buffer_0);
        using Left = TbFactor<TbMatrixLayout<4, 4>, TB_ACROSS_TERMS, TB_STAGED>;
        using Right = TbFactor<TbMatrixLayout<32, 32>, TB_ALONG_TERMS, TB_STAGED>;
        using Warps = TbWarps<1, 4, 1, 3, 32, 2>;
        TB_ROLLED
        for (int round = 0; round < 1; round++) {
            TbProduct<4, 32, 96, TB_IN_FP32, Left, Right, Warps> product(round);
            product.multiply(operand_0, operand_1, ring_0);
            tb_barrier();
            TB_PRODUCT_BATCHES(batch, product, 2, 6) {
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec body_2_1_gates_0 = TB_PRODUCT_CELL(product, i);
                    cells_0[i] = body_2_1_gates_0;
                }
                batch.write(buffer_0, cells_0);
            }
        }
    };
    if (task < 1) {
        float *const body_1_bias_0 = (float *)(arena + 320); /* variable [32] */
        float *const body_2_1_gates_weight_0 = (float *)(arena + 960); /* variable [96][32] */
        float *const staging_0 = (float *)(shared + 0);
        float *const body_2_1_gates_0 = (float *)(arena + 185984); /* [96] */
        product0(body_1_bias_0, body_2_1_gates_weight_0, staging_0, body_2_1_gates_0);
    } else if (task < 2) {
        float *const body_1_weight_0 = (float *)(arena + 448); /* variable [32][4] */
        float *const body_1_weight_packed_0 = (float *)(arena + 186368); /* [32][16] */
        tb_pack(body_1_weight_packed_0, body_1_weight_0, 0, 32, 4, 32, true);
    } else if (task < 3) {
        float *const actor_weight_0 = (float *)(arena + 64); /* variable [2][32] */
        float *const actor_weight_packed_0 = (float *)(arena + 188416); /* [16][32] */
        tb_pack(actor_weight_packed_0, actor_weight_0, 0, 2, 32, 2, true);
    } else if (task < 4) {
        float *const body_1_weight_0 = (float *)(arena + 448); /* variable [32][4] */
        float *const body_2_1_gates_weight_0 = (float *)(arena + 960); /* variable [96][32] */
        float *const staging_0 = (float *)(shared + 1536);
        float *const body_2_1_gates_0 = (float *)(shared + 0); /* [4][96] */
        float *const body_2_1_gates_packed_0 = (float *)(arena + 190464); /* [96][16] */
        product1(body_1_weight_0, body_2_1_gates_weight_0, staging_0, body_2_1_gates_0);
        tb_barrier();
        tb_pack(body_2_1_gates_packed_0, body_2_1_gates_0, 0, 96, 4, 96, false);
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 12-13, 18
 * Cut: every tile reads body_2_1_gates, which the kernel before computes
 * Tasks: 32, each a block of 256 threads
 * Schedule: values=tiles axis=rows lanes=8 weights=streamed span=32 threads=256 tasks=32
 * Tiles: 32, each 8 rows by 32 steps of a rollout of 256 by 32
 * A task's memory: 9.66 kB shared, 0 B of workspace
 * Cost: 28.7 MFLOP, 187 kB, an estimated 70.2 us
 */
TB_KERNEL(tb_evaluate_2_rollout, 256) {
    TB_KERNEL_BEGIN(256);
    enum { LANES = 8 };
    TB_TASK_MEMORY(9664, 0, 0);
    char *const env_state_0 = (char *)(arena + 46208); /* variable [256][20] */
    float *const rollout_running_0 = (float *)(arena + 84864); /* variable [256] */
    float *const body_2_1_state_1_0 = (float *)(arena + 13248); /* variable [256][32] */
    int64_t *const run_seed_0 = (int64_t *)(arena + 86080); /* variable */
    int64_t *const evaluate_round_0 = (int64_t *)(arena + 184576); /* variable */
    float *const body_1_weight_packed_0 = (float *)(arena + 186368); /* [32][16] */
    float *const body_2_1_gates_packed_0 = (float *)(arena + 190464); /* [96][16] */
    float *const body_2_1_gates_0 = (float *)(arena + 185984); /* [96] */
    float *const body_1_bias_0 = (float *)(arena + 320); /* variable [32] */
    float *const actor_weight_packed_0 = (float *)(arena + 188416); /* [16][32] */
    float *const actor_bias_0 = (float *)(arena + 0); /* variable [2] */
    float *const evaluate_greedy_0 = (float *)(arena + 85952); /* variable */
    float *const evaluate_action_0 = (float *)(arena + 86272); /* variable [256][32] */
    float *const evaluate_reward_0 = (float *)(arena + 151808); /* variable [256][32] */
    float *const evaluate_done_0 = (float *)(arena + 119040); /* variable [256][32] */
    char *const env_state_near_0 = (char *)(shared + 9216);
    float *const rollout_running_1 = (float *)(shared + 1024); /* [1][LANES], permuted */
    float *const body_2_1_state_1_1 = (float *)(shared + 0); /* [32][LANES], permuted */
    float *const running_carry_0 = (float *)(shared + 9472); /* [1][LANES], permuted */
    float *const state_carry_0 = (float *)(shared + 6144); /* [32][LANES], permuted */
    float *const first_0 = (float *)(shared + 9536); /* [1][LANES], permuted */
    float *const random_0 = (float *)(shared + 9408); /* [2][LANES], permuted */
    float *const raw_0 = (float *)(shared + 3072); /* [4][LANES], permuted */
    float *const body_1_0 = (float *)(shared + 7168); /* [32][LANES], permuted */
    float *const matmul_0 = (float *)(shared + 0); /* [96][LANES], permuted */
    float *const add_0 = (float *)(shared + 3072); /* [96][LANES], permuted */
    float *const last_state_0 = (float *)(shared + 8192); /* [32][LANES], permuted */
    float *const output_0 = (float *)(shared + 0); /* [32][LANES], permuted */
    float *const actor_0 = (float *)(shared + 1024); /* [2][LANES], permuted */
    float *const largest_0 = (float *)(shared + 128); /* [1][LANES], permuted */
    float *const outputs_0 = (float *)(shared + 0); /* [2][LANES], permuted */
    float *const sum_0 = (float *)(shared + 192); /* [1][LANES], permuted */
    float *const shifted_0 = (float *)(shared + 64); /* [2][LANES], permuted */
    float *const log_0 = (float *)(shared + 256); /* [1][LANES], permuted */
    float *const largest_1 = (float *)(shared + 192); /* [1][LANES], permuted */
    float *const sub_0 = (float *)(shared + 0); /* [2][LANES], permuted */
    float *const log_probs_0 = (float *)(shared + 128); /* [2][LANES], permuted */
    float *const largest_2 = (float *)(shared + 320); /* [1][LANES], permuted */
    float *const largest_3 = (float *)(shared + 64); /* [1][LANES], permuted */
    float *const largest_4 = (float *)(shared + 256); /* [1][LANES], permuted */
    float *const action_0 = (float *)(shared + 128); /* [1][LANES], permuted */
    float *const all_0 = (float *)(shared + 0); /* [3][LANES], permuted */
    float *const where_0 = (float *)(shared + 128); /* [1][LANES], permuted */
    float *const view_0 = (float *)(shared + 192); /* [1][LANES], permuted */
    float *const ended_0 = (float *)(shared + 0); /* [1][LANES], permuted */
    float *const last_running_0 = (float *)(shared + 9600); /* [1][LANES], permuted */

    TB_ROLLED
    for (int first = task * 1, tiles = 1, nth = 0; nth < tiles; nth++) {
        const int index = first + nth;
        const TbTile tile = tb_row_tile(LANES, THREADS, index * LANES, 256, nth == 0);
        const int start = 0;
        tb_copy_environments(tile, env_state_near_0, tb_env_of_lane(env_state_0, tile.first));
        tb_barrier();
        tb_read(tile, rollout_running_1, rollout_running_0, TB_NONE, 1, 1, 0, 1);
        tb_read(tile, body_2_1_state_1_1, body_2_1_state_1_0, TB_NONE, 32, 32, 0, 1);
        tb_barrier();
        TB_CELLS(f, 1) {
            const TbVec rollout_running_2 = TB_CELL(rollout_running_1, 0);
            TB_CELL(running_carry_0, 0) = rollout_running_2;
        }
        TB_CELLS(f, 32) {
            const TbVec body_2_1_state_1_2 = TB_CELL(body_2_1_state_1_1, f);
            TB_CELL(state_carry_0, f) = body_2_1_state_1_2;
        }
        tb_barrier();
        TB_ROLLED
        for (int t = start; t < start + 32; t += 1) {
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
            tb_observe(tile, raw_0, env_state_near_0, TB_NONE, (int64_t *)(arena + 185920), evaluate_round_0[0] * 32 + t);
            tb_barrier();
            tb_matmul(tile, body_1_0, raw_0, body_1_weight_packed_0, 1, 4, 32, TB_IN_PLACE);
            tb_matmul(tile, matmul_0, raw_0, body_2_1_gates_packed_0, 1, 4, 96, TB_IN_PLACE);
            tb_barrier();
            TB_CELLS(f, 96) {
                const TbVec add_1 = TB_CELL(matmul_0, f) + tb_splat(body_2_1_gates_0[f]);
                TB_CELL(add_0, f) = add_1;
            }
            tb_barrier();
            TB_CELLS(f, 32) {
                const TbVec hidden_0 = TB_CELL(add_0, f);
                const TbVec candidate_0 = tb_where(tb_le(tb_splat(0.0f), hidden_0), hidden_0 + 0.5f, tb_sigmoid(hidden_0));
                const TbVec memory_0 = tb_where(TB_CELL(first_0, 0), tb_splat(0.0f), TB_CELL(state_carry_0, f));
                const TbVec gap_0 = candidate_0 - memory_0;
                const TbVec state_0 = tb_fma(tb_sigmoid(TB_CELL(add_0, 32 + f)), gap_0, memory_0);
                const TbVec x_0 = TB_CELL(body_1_0, f) + tb_splat(body_1_bias_0[f]);
                const TbVec gap_1 = state_0 - x_0;
                const TbVec output_1 = tb_fma(tb_sigmoid(TB_CELL(add_0, 64 + f)), gap_1, x_0);
                TB_CELL(last_state_0, f) = state_0;
                TB_CELL(output_0, f) = output_1;
                TB_CELL(state_carry_0, f) = state_0;
            }
            tb_barrier();
            tb_matmul(tile, actor_0, output_0, actor_weight_packed_0, 1, 32, 2, TB_IN_PLACE);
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
                TB_CELL(action_0, 0) = action_2;
            }
            tb_barrier();
            tb_step(tile, all_0, env_state_near_0, action_0, (int64_t *)(arena + 185920), run_seed_0[0], 0xe211f211u, evaluate_round_0[0] * 32 + t);
            tb_write(tile, evaluate_action_0, action_0, 1, 1, t, 32);
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec all_1 = TB_CELL(all_0, 0);
                const TbVec all_2 = TB_CELL(all_0, 1);
                const TbVec where_1 = tb_where(tb_eq(all_2, all_2), tb_max(all_2, TB_CELL(all_0, 2)), all_2);
                TB_CELL(where_0, 0) = where_1;
                TB_CELL(view_0, 0) = all_1;
            }
            tb_barrier();
            tb_reset(tile, ended_0, env_state_near_0, where_0, run_seed_0[0], 0x64961d7cu, evaluate_round_0[0] * 32 + t);
            tb_write(tile, evaluate_reward_0, view_0, 1, 1, t, 32);
            tb_write(tile, evaluate_done_0, where_0, 1, 1, t, 32);
            tb_barrier();
            TB_CELLS(f, 1) {
                const TbVec running_0 = 1.0f - TB_CELL(ended_0, 0);
                TB_CELL(last_running_0, 0) = running_0;
                TB_CELL(running_carry_0, 0) = running_0;
            }
            tb_barrier();
        }
        tb_write(tile, body_2_1_state_1_0, last_state_0, 32, 32, 0, 1);
        tb_write(tile, rollout_running_0, last_running_0, 1, 1, 0, 1);
        tb_barrier();
        tb_copy_environments(tile, tb_env_of_lane(env_state_0, tile.first), env_state_near_0);
        tb_barrier();
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 18
 * Cut: it has no rows, and the kernel before has
 * Tasks: 1, each a block of 256 threads
 * Cost: 1 FLOP, 16 B, an estimated 2.22 us
 */
TB_KERNEL(tb_evaluate_3_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        int64_t *const evaluate_round_0 = (int64_t *)(arena + 184576); /* variable */
        TB_ONE_ELEMENT(f, 0) {
            const int64_t add_0 = (evaluate_round_0[0] + 1LL);
            evaluate_round_0[0] = add_0;
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 7-9
 * Cut: it begins the entry
 * Tasks: 9, each a block of 256 threads
 * Cost: 6.5 kFLOP, 13.3 kB, an estimated 2.76 us
 */
TB_KERNEL(tb_init_1_tensors, 256) {
    TB_KERNEL_BEGIN(256);
    if (task < 1) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 86080); /* variable */
        float *const body_1_weight_0 = (float *)(arena + 448); /* variable [32][4] */
        {
            TB_BATCHES(batch, 1, 1, false, 0, 128) {
                const int64_t run_seed_1 = run_seed_0[0];
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec random_0 = tb_random(run_seed_0[0], 0xb07ed1cfu, 0LL, tb_splat(0), tb_splat(0.0f), tb_splat(f));
                    const TbVec add_0 = -0.5f + random_0;
                    cells_0[i] = add_0;
                }
                batch.write(body_1_weight_0, cells_0);
            }
        }
    } else if (task < 2) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 86080); /* variable */
        float *const body_1_bias_0 = (float *)(arena + 320); /* variable [32] */
        {
            TB_BATCHES(batch, 1, 1, false, 0, 32) {
                const int64_t run_seed_1 = run_seed_0[0];
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec random_0 = tb_random(run_seed_0[0], 0x8be57050u, 0LL, tb_splat(0), tb_splat(0.0f), tb_splat(f));
                    const TbVec add_0 = -0.5f + random_0;
                    cells_0[i] = add_0;
                }
                batch.write(body_1_bias_0, cells_0);
            }
        }
    } else if (task < 5) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 86080); /* variable */
        float *const body_2_1_gates_weight_0 = (float *)(arena + 960); /* variable [96][32] */
        {
            TB_BATCHES(batch, 4, 1, true, (task - 2) * 1024, tb_least((task - 2) * 1024 + 1024, 3072)) {
                const int64_t run_seed_1 = run_seed_0[0];
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec random_0 = tb_random(run_seed_0[0], 0xb35dbea9u, 0LL, tb_splat(0), tb_splat(0.0f), tb_splat(f));
                    const TbVec fma_0 = tb_fma(random_0, tb_splat(0.35355338f), tb_splat(-0.17677669f));
                    cells_0[i] = fma_0;
                }
                batch.write(body_2_1_gates_weight_0, cells_0);
            }
        }
    } else if (task < 6) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 86080); /* variable */
        float *const actor_weight_0 = (float *)(arena + 64); /* variable [2][32] */
        {
            TB_BATCHES(batch, 1, 1, false, 0, 64) {
                const int64_t run_seed_1 = run_seed_0[0];
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec random_0 = tb_random(run_seed_0[0], 0xa9ce69cdu, 0LL, tb_splat(0), tb_splat(0.0f), tb_splat(f));
                    const TbVec fma_0 = tb_fma(random_0, tb_splat(0.03535534f), tb_splat(-0.01767767f));
                    cells_0[i] = fma_0;
                }
                batch.write(actor_weight_0, cells_0);
            }
        }
    } else if (task < 7) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 86080); /* variable */
        float *const actor_bias_0 = (float *)(arena + 0); /* variable [2] */
        {
            TB_BATCHES(batch, 1, 1, false, 0, 2) {
                const int64_t run_seed_1 = run_seed_0[0];
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec random_0 = tb_random(run_seed_0[0], 0x7c2a4ebeu, 0LL, tb_splat(0), tb_splat(0.0f), tb_splat(f));
                    const TbVec fma_0 = tb_fma(random_0, tb_splat(0.03535534f), tb_splat(-0.01767767f));
                    cells_0[i] = fma_0;
                }
                batch.write(actor_bias_0, cells_0);
            }
        }
    } else if (task < 8) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 86080); /* variable */
        float *const critic_weight_0 = (float *)(arena + 46080); /* variable [1][32] */
        {
            TB_BATCHES(batch, 1, 1, false, 0, 32) {
                const int64_t run_seed_1 = run_seed_0[0];
                TB_CELLS_OF(batch) cells_0;
                TB_EACH_CELL(batch, i, f) {
                    const TbVec random_0 = tb_random(run_seed_0[0], 0x96fb63e2u, 0LL, tb_splat(0), tb_splat(0.0f), tb_splat(f));
                    const TbVec fma_0 = tb_fma(random_0, tb_splat(0.03535534f), tb_splat(-0.01767767f));
                    cells_0[i] = fma_0;
                }
                batch.write(critic_weight_0, cells_0);
            }
        }
    } else if (task < 9) {
        int64_t *const run_seed_0 = (int64_t *)(arena + 86080); /* variable */
        float *const critic_bias_0 = (float *)(arena + 46016); /* variable [1] */
        TB_ONE_ELEMENT(f, 0) {
            const TbVec random_0 = tb_random(run_seed_0[0], 0x1bae7fd1u, 0LL, tb_splat(0), tb_splat(0.0f), tb_splat(0.0f));
            const TbVec fma_0 = tb_fma(random_0, tb_splat(0.03535534f), tb_splat(-0.01767767f));
            critic_bias_0[0] = fma_0;
        }
    }
    TB_KERNEL_END();
}

/*
 * Spec lines: 18
 * Cut: it has rows, and the kernel before has none
 * Tasks: 32, each a block of 32 threads
 * Schedule: values=tiles axis=rows lanes=8 weights=streamed span=1 threads=32 tasks=32
 * Tiles: 32, each 8 rows by 1 steps of a rollout of 256 by 1
 * A task's memory: 192 B shared, 0 B of workspace
 * Cost: 256 FLOP, 11.3 kB, an estimated 2.42 us
 */
TB_KERNEL(tb_init_2_rollout, 32) {
    TB_KERNEL_BEGIN(32);
    enum { LANES = 8 };
    TB_TASK_MEMORY(192, 0, 0);
    char *const env_state_0 = (char *)(arena + 46208); /* variable [256][20] */
    int64_t *const run_seed_0 = (int64_t *)(arena + 86080); /* variable */
    float *const rollout_running_0 = (float *)(arena + 84864); /* variable [256] */
    float *const all_0 = (float *)(shared + 0); /* [1][LANES], permuted */
    float *const reset_0 = (float *)(shared + 64); /* [1][LANES], permuted */
    float *const last_reset_0 = (float *)(shared + 128); /* [1][LANES], permuted */
    float *const sub_0 = (float *)(shared + 0); /* [1][LANES], permuted */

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

#endif
