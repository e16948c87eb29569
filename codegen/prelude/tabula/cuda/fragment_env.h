/* An observation that only products need goes from its thread's registers to an operand. It comes after
 * <tabula/tile_env.h>, whose arguments it shares. */
#ifndef TABULA_CUDA_FRAGMENT_ENV_H
#define TABULA_CUDA_FRAGMENT_ENV_H

/* Pieces `first` to `end` of it. The compiler drops whatever the hook computes for the others. */
template <typename At, typename Operand>
TB_INLINE void tb_observe_pieces(const At &at, Operand operand, int r, int first, int end, char *envs,
                                 const float *last, int64_t *fault, uint64_t step) {
    float row[TB_ENV_OBS_SIZE] = {}, poison[4] = {};
    if (at.valid(r)) tb_env_observe(tb_env_of_lane(envs, r), r % TB_ENV_AGENTS, row, 1);
    tb_pack_line<false>(at, operand, r, row, first, end);
    if (sizeof(TB_ENV_OBS_TYPE) != sizeof(float)) return;
    /* Zero times a number is zero only if it is finite. */
    TB_EACH(f, TB_ENV_OBS_SIZE)
        if (f / 8 >= first && f / 8 < end) poison[f % 4] = fmaf(row[f], 0.0f, poison[f % 4]);
    if (poison[0] + poison[1] + poison[2] + poison[3] != 0 && (!last || last[r] != 0))
        tb_record_fault(fault, step, at.first + r, last ? TB_FAULT_FINAL_OBSERVATION : TB_FAULT_OBSERVATION);
}

/* With one part, each lane's own thread observes. Otherwise the block's last warps take a part each, and leave the
 * first to other work. */
template <int PARTS, typename At, typename Operand>
TB_INLINE void tb_observe_operand(const At &at, Operand operand, char *envs, const float *last, int64_t *fault,
                                  uint64_t step) {
    constexpr int EACH = tb_parts(Operand::PADDED / 8, PARTS), THREADS = tb_parts(At::LANES, 32) * 32;
    const unsigned r = at.thread % THREADS, own = PARTS == 1 ? 0 : (At::THREADS - 1 - at.thread) / THREADS;
    TB_EACH(part, PARTS)
        if (own == part && r < At::LANES)
            tb_observe_pieces(at, operand, r, part * EACH, (part + 1) * EACH, envs, last, fault, step);
}

#endif
