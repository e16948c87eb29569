/* The handlers that the decoder can choose from. */
#ifndef GPUSIM_OPS_H
#define GPUSIM_OPS_H

#include "machine.h"

/* An operation that works a lane at a time. Its name is the PTX opcode with underscores for dots, where a `b` type
 * also serves `s` and `u`. Value n (the result is 0) has its low and high words in operands 2n and 2n + 1. */
typedef struct {
    const char *name;
    Handler run;
    bool wide; /* the result has 64 bits */
} LaneOp;

/* Each table ends with a null name. */
extern const LaneOp sim_integer_ops[];
extern const LaneOp sim_float_ops[];

typedef enum { ROUND_NEAREST, ROUND_ZERO, ROUND_DOWN, ROUND_UP } Rounding;
void sim_op_set_rounding(Warp *warp, const Instr *instr); /* mode: a Rounding */
float sim_half_to_float(uint32_t bits);

/* Memory. Data is in operands 0 to 7, a word or a narrow element each, and the address in OPERAND_ADDRESS. The `mode`
 * of a load or a store has a bit for each operand that is only being copied: see ptx/copies.c. */
ALWAYS_INLINE uint32_t sim_operand_bytes(const Instr *instr) { return instr->width < 4 ? instr->width : 4; }
void sim_op_load(Warp *warp, const Instr *instr);
void sim_op_store(Warp *warp, const Instr *instr);
void sim_op_atomic(Warp *warp, const Instr *instr); /* `inner` is a LaneOp of the old value and values 2 and 3 */
void sim_op_frame_address(Warp *warp, const Instr *instr);
void sim_op_load_matrix(Warp *warp, const Instr *instr);
void sim_op_store_matrix(Warp *warp, const Instr *instr);
void sim_op_async_copy(Warp *warp, const Instr *instr); /* operand 0: the shared address; 1: the bytes to read */
void sim_op_async_commit(Warp *warp, const Instr *instr);
void sim_op_async_wait(Warp *warp, const Instr *instr);
void sim_op_prefetch(Warp *warp, const Instr *instr);
void sim_op_fence(Warp *warp, const Instr *instr);
void sim_op_sync_warp(Warp *warp, const Instr *instr);

/* Across lanes; `mode` picks the variant. */
enum { SHUFFLE_UP, SHUFFLE_DOWN, SHUFFLE_BUTTERFLY, SHUFFLE_INDEX };
enum { VOTE_ALL, VOTE_ANY, VOTE_UNIFORM, VOTE_BALLOT };
enum { REDUCE_ADD, REDUCE_MIN, REDUCE_MAX, REDUCE_AND, REDUCE_OR, REDUCE_XOR };
enum { MATCH_ANY, MATCH_ALL };
enum { BARRIER_PLAIN, BARRIER_COUNT, BARRIER_AND, BARRIER_OR };
enum { MMA_BF16, MMA_F16, MMA_TF32 };
void sim_op_shuffle(Warp *warp, const Instr *instr);
void sim_op_vote(Warp *warp, const Instr *instr);
void sim_op_reduce(Warp *warp, const Instr *instr);
void sim_op_match(Warp *warp, const Instr *instr);
void sim_op_active_mask(Warp *warp, const Instr *instr);
void sim_op_trap(Warp *warp, const Instr *instr);
void sim_op_move_matrix(Warp *warp, const Instr *instr);
void sim_op_mma(Warp *warp, const Instr *instr); /* D in 0-3, A in 4-7, B in 8-9, C in 10-13; `count` B registers */

#endif
