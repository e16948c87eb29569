/* Asynchronous copies to shared memory, from sm_80 on. Every ring of stages is made of these: a thread starts its
 * copies for a stage, commits them as a group, and awaits the oldest group before it reads that stage. A product
 * decides only where the copies go among its own instructions. */
#ifndef TABULA_CUDA_COPIES_H
#define TABULA_CUDA_COPIES_H

TB_INLINE uint32_t tb_shared_address(const void *pointer) { return (uint32_t)__cvta_generic_to_shared(pointer); }
TB_INLINE size_t tb_global_address(const void *pointer) { return __cvta_generic_to_global(pointer); }

TB_INLINE void tb_start_copy(uint32_t to, size_t from) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" : : "r"(to), "l"(from) : "memory");
}

/* The first `bytes` of SIZE, and zeros for the rest. A global address may be a pointer, for its arithmetic. */
template <int SIZE = 16, typename Global> TB_INLINE void tb_start_copy(uint32_t to, Global from, int bytes) {
    if constexpr (SIZE == 16)
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" : : "r"(to), "l"(from), "r"(bytes) : "memory");
    else
        asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" ::"r"(to), "l"(from), "n"(SIZE), "r"(bytes)
                     : "memory");
}

/* A branch on `wanted` would pin the work around it. */
TB_INLINE void tb_start_copy_if(uint32_t to, const char *from, int bytes, bool wanted) {
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %3, 0; @p cp.async.cg.shared.global [%0], [%1], 16, %2; }"
                 :
                 : "r"(to), "l"(tb_global_address(from)), "r"(bytes), "r"((unsigned)wanted));
}

/* These two do no harm before sm_80, where a copy is done at once. */
TB_INLINE void tb_commit_copies(void) {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.commit_group;" : : : "memory");
#endif
}

/* Until every thread's copies have arrived, but for its last PENDING groups. */
template <int PENDING> TB_INLINE void tb_await_stage() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_group %0;" : : "n"(PENDING) : "memory");
#endif
    __syncthreads();
}

/* All of this thread's. Those of others need a barrier too. */
TB_INLINE void tb_await_operands(void) { asm volatile("cp.async.wait_all;" : : : "memory"); }

#endif
