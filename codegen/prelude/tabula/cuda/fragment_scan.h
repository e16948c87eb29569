/* Recurrences along a chunk of steps, whose runs are in neighbouring threads of one warp.
 *
 * Each thread first learns the state at which its run begins, and then takes its steps in order, as a rollout does. */
#ifndef TABULA_CUDA_FRAGMENT_SCAN_H
#define TABULA_CUDA_FRAGMENT_SCAN_H

typedef enum {
    TB_FORGETS, /* the next state does not depend on this one */
    TB_AFFINE,  /* so runs compose, in a number of shuffles that grows with the logarithm of the threads */
    TB_GENERAL, /* each thread waits for the one before */
} TbRecurrence;

template <int DIRECTION, typename At> struct TbRuns {
    static constexpr int COUNT = At::CHUNK / At::RUN, WIDTH = COUNT * At::RUN_DISTANCE;

    static __device__ __forceinline__ int order(const At &at) {
        const int place = at.thread % WIDTH / At::RUN_DISTANCE;
        return DIRECTION > 0 ? place : COUNT - 1 - place;
    }
    static __device__ __forceinline__ float earlier(float x, int runs) {
        return DIRECTION > 0 ? __shfl_up_sync(At::MEMBERS, x, runs * At::RUN_DISTANCE, WIDTH)
                             : __shfl_down_sync(At::MEMBERS, x, runs * At::RUN_DISTANCE, WIDTH);
    }
};

/* `out` gets the state before each step. `step(slot, state, slope)` advances the state, and its derivative by an
 * earlier one. `carries` has the state at which each chunk begins, as [chunk][group][feature], and with PASSES_ON the
 * next chunk's is written. */
template <int DIRECTION, TbRecurrence KIND, bool PASSES_ON, typename At, typename Step>
TB_INLINE void tb_scan(const At &at, float *out, const float *edge, float *carries, Step step) {
    using Runs = TbRuns<DIRECTION, At>;
    constexpr int CHUNKS = tb_parts(At::STEPS, At::CHUNK), STRIDE = At::GROUPS * At::OWN;
    const int order = Runs::order(at), chunk = at.t / At::CHUNK, done = DIRECTION > 0 ? chunk : CHUNKS - 1 - chunk;
    auto carry = [&](int c) {
        return chunk * STRIDE + at.row(at.lane(0)) * At::OWN + at.feature(c) - At::first_feature();
    };
    float starts[At::COLUMNS], states[At::COLUMNS], slopes[At::COLUMNS];
    TB_EACH(c, At::COLUMNS) {
        starts[c] = CHUNKS > 1 && done ? carries[carry(c)] : edge[At::slot(c, 0)];
        states[c] = KIND == TB_AFFINE && order ? 0.0f : starts[c];
        slopes[c] = order ? 1.0f : 0.0f; /* the first run has the true start, and so takes nothing from others */
    }
    /* The columns go side by side, so that each hides the others' latency. */
    auto run = [&]() {
        TB_EACH(i, At::RUN)
            TB_EACH(c, At::COLUMNS) {
                const int r = DIRECTION > 0 ? i : At::RUN - 1 - i;
                float state = out[At::slot(c, r)] = states[c], slope = slopes[c];
                step(At::slot(c, r), state, slope);
                if (DIRECTION > 0 || at.has_step(at.lane(r))) states[c] = state, slopes[c] = slope;
            }
    };
    /* ptxas fills the shuffles' waits with later work until it spills, unless it takes the one round for a loop. */
    const int once = At::SPREAD > 1 && At::SLOTS >= 32 ? gridDim.y : 1;
    TB_ROLLED
    for (int round = 0; round < (KIND == TB_GENERAL ? Runs::COUNT - 1 : once); round++) {
        run();
        TB_UNROLLED
        for (int runs = 1; KIND == TB_AFFINE && runs < Runs::COUNT; runs *= 2)
            TB_EACH(c, At::COLUMNS) {
                const float before = Runs::earlier(states[c], runs), slope_before = Runs::earlier(slopes[c], runs);
                /* What a run forgets must not reach the next, even if it is not finite. */
                if (slopes[c] != 0) states[c] = fmaf(slopes[c], before, states[c]), slopes[c] *= slope_before;
            }
        TB_EACH(c, At::COLUMNS) {
            const float before = Runs::earlier(states[c], 1);
            states[c] = order ? before : starts[c];
        }
    }
    run();
    TB_EACH(c, At::COLUMNS)
        if (PASSES_ON && order == Runs::COUNT - 1 && done < CHUNKS - 1)
            carries[carry(c) + DIRECTION * STRIDE] = states[c];
    if (PASSES_ON) __syncwarp(At::MEMBERS);
}

#endif
