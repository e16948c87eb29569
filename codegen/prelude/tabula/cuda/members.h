/* The members of a population as the third axis of the grid. Each has an arena of its own, and a launch is given the
 * first:
 *
 *     | roster, last member first | arena 0 | arena 1 | ...
 *                                 ^ arena   ^ arena + TB_MEMBER_PITCH
 *
 * The roster has a byte for each member, which is 0 if that one sits the launch out. So one graph serves any of them.
 * TB_MEMBER_PITCH is defined only for a population, and a lone run pays for none of this. */
#ifndef TABULA_CUDA_MEMBERS_H
#define TABULA_CUDA_MEMBERS_H

#ifdef TB_MEMBER_PITCH

#define TB_MEMBER_OFFSET (blockIdx.z * TB_MEMBER_PITCH)
#define TB_ENTER_MEMBER(arena)                  \
    if (!(arena)[-1 - (int)blockIdx.z]) return; \
    (arena) += TB_MEMBER_OFFSET

/* Puts a span of each arena in its member's row of `rows`, so that one copy takes them all to the host. */
extern "C" __global__ void tb_gather_members(char *arena, size_t offset, size_t bytes, char *rows, size_t row_bytes) {
    TB_ENTER_MEMBER(arena);
    for (unsigned i = threadIdx.x; i < bytes / sizeof(unsigned); i += blockDim.x)
        ((unsigned *)(rows + blockIdx.z * row_bytes))[i] = ((const unsigned *)(arena + offset))[i];
}

#else

#define TB_MEMBER_OFFSET 0
#define TB_ENTER_MEMBER(arena)

#endif

#endif
