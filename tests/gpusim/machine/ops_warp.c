/* Instructions that work across a warp's lanes: shuffles, votes, reductions and the tensor cores.
 * The scheduler has already gathered every lane that they name. */
#include "ops.h"

void sim_op_shuffle(Warp *warp, const Instr *instr) {
    const uint32_t *value = lanes_of(warp, instr->operand[2]);
    const uint32_t *distance = lanes_of(warp, instr->operand[3]);
    const uint32_t *bounds = lanes_of(warp, instr->operand[4]);
    const uint32_t *members = lanes_of(warp, instr->operand[OPERAND_MEMBERS]);
    uint32_t upward = truth(instr->mode == SHUFFLE_UP);
    uint32_t downward = truth(instr->mode == SHUFFLE_DOWN);
    uint32_t across = truth(instr->mode == SHUFFLE_BUTTERFLY);
    Lanes source, inside, result;
    EACH_LANE(lane) {
        uint32_t self = (uint32_t)lane;
        uint32_t step = distance[lane] & 31;
        uint32_t segment = (bounds[lane] >> 8) & 31;
        int32_t limit = (int32_t)((self & segment) | (bounds[lane] & 31 & ~segment));
        uint32_t other = blend(across, self ^ step, (self & segment) | (step & ~segment));
        other = blend(upward, self - step, blend(downward, self + step, other));
        inside[lane] = blend(upward, truth((int32_t)other >= limit), truth((int32_t)other <= limit));
        source[lane] = blend(inside[lane], other, self);
    }
    /* What comes from a lane that takes no part is undefined, and legal so long as it goes unused: make it a NaN. */
    uint32_t mask = warp->mask;
    EACH_LANE(lane) result[lane] = value[source[lane]];
    EACH_LANE(lane) result[lane] |= (((members[lane] & mask) >> source[lane]) & 1) - 1;
    put_result(warp, instr->operand[0], result);
    put_result(warp, instr->operand[1], inside);
}

void sim_op_vote(Warp *warp, const Instr *instr) {
    uint32_t votes = mask_of(lanes_of(warp, instr->operand[2]));
    const uint32_t *members = lanes_of(warp, instr->operand[OPERAND_MEMBERS]);
    Lanes result;
    EACH_LANE(lane) {
        uint32_t voters = members[lane] & warp->mask;
        uint32_t ballot = votes & voters;
        switch (instr->mode) {
        case VOTE_ALL: result[lane] = truth(ballot == voters); break;
        case VOTE_ANY: result[lane] = truth(ballot != 0); break;
        case VOTE_UNIFORM: result[lane] = truth(ballot == 0 || ballot == voters); break;
        default: result[lane] = ballot;
        }
    }
    put_result(warp, instr->operand[0], result);
}

static uint32_t combine(const Instr *instr, uint32_t left, uint32_t right) {
    bool less = instr->flags & FLAG_SIGNED ? (int32_t)left < (int32_t)right : left < right;
    switch (instr->mode) {
    case REDUCE_ADD: return left + right;
    case REDUCE_MIN: return less ? left : right;
    case REDUCE_MAX: return less ? right : left;
    case REDUCE_AND: return left & right;
    case REDUCE_OR: return left | right;
    default: return left ^ right;
    }
}

void sim_op_reduce(Warp *warp, const Instr *instr) {
    const uint32_t *value = lanes_of(warp, instr->operand[2]);
    const uint32_t *members = lanes_of(warp, instr->operand[OPERAND_MEMBERS]);
    Lanes result = {0};
    for (uint32_t left = warp->mask; left;) {
        int first = __builtin_ctz(left);
        uint32_t team = members[first] & warp->mask;
        uint32_t total = value[first];
        EACH_LANE_IN(lane, team & ~(1U << first)) total = combine(instr, total, value[lane]);
        EACH_LANE_IN(lane, team) result[lane] = total;
        left &= ~team;
    }
    put_result(warp, instr->operand[0], result);
}

void sim_op_match(Warp *warp, const Instr *instr) {
    const uint32_t *low = lanes_of(warp, instr->operand[2]);
    const uint32_t *high = lanes_of(warp, instr->operand[3]);
    const uint32_t *members = lanes_of(warp, instr->operand[OPERAND_MEMBERS]);
    Lanes result, unanimous;
    EACH_LANE(lane) {
        uint32_t team = members[lane] & warp->mask;
        uint32_t same = 0;
        EACH_LANE(other) same |= (uint32_t)((low[other] == low[lane]) & (high[other] == high[lane])) << other;
        unanimous[lane] = truth((same & team) == team);
        result[lane] = instr->mode == MATCH_ANY ? same & team : team & unanimous[lane];
    }
    put_result(warp, instr->operand[0], result);
    put_result(warp, instr->operand[1], unanimous);
}

void sim_op_active_mask(Warp *warp, const Instr *instr) {
    Lanes result;
    EACH_LANE(lane) result[lane] = warp->mask;
    put_result(warp, instr->operand[0], result);
}

void sim_op_trap(Warp *warp, const Instr *instr) {
    sim_fault(warp, instr, __builtin_ctz(warp->mask), FAULT_FAILED, "the kernel trapped");
}

void sim_op_move_matrix(Warp *warp, const Instr *instr) {
    uint16_t matrix[8][8];
    memcpy(matrix, lanes_of(warp, instr->operand[1]), sizeof matrix);
    uint32_t *result = lanes_of(warp, instr->operand[0]);
    EACH_LANE(lane) {
        int row = lane % 4 * 2;
        result[lane] = matrix[row][lane / 4] | (uint32_t)matrix[row + 1][lane / 4] << 16;
    }
}

/* Eight lanes, which are two rows of a fragment. Wider vectors would be emulated badly on hosts that lack them. */
typedef uint32_t Words __attribute__((vector_size(32), may_alias));
typedef float Floats __attribute__((vector_size(32), may_alias));
enum { PARTS = LANES / 8 };

/* One of a register's elements as floats. There are two of the 16-bit types, and one of tf32, whose low bits the
 * hardware ignores. */
ALWAYS_INLINE void unpack(const Words *packed, int type, int element, Floats *values) {
    if (type == MMA_F16) {
        for (int lane = 0; lane < 8; lane++) (*values)[lane] = sim_half_to_float((*packed)[lane] >> 16 * element);
    } else if (type == MMA_BF16 && element == 0) {
        *values = (Floats)(*packed << 16);
    } else {
        *values = (Floats)(*packed & (type == MMA_TF32 ? ~0x1FFFU : 0xFFFF0000U));
    }
}

/* Gives lane q of each quad the word of lane 8q + first. */
#define FROM_COLUMN(parts, first)                                                                                      \
    __builtin_shufflevector(                                                                                           \
        __builtin_shufflevector((parts)[0], (parts)[1], first, 8 + (first), -1, -1, -1, -1, -1, -1),                   \
        __builtin_shufflevector((parts)[2], (parts)[3], first, 8 + (first), -1, -1, -1, -1, -1, -1), 0, 1, 8, 9, 0, 1, \
        8, 9)

/* Adds the products for the k that lane `k` of every quad holds. The sums stay in their fragments' own layout. */
#define ACCUMULATE(k)                                                                                        \
    for (size_t rows = 0; rows < 2; rows++) {                                                                \
        Floats factor =                                                                                      \
            __builtin_shufflevector(left[rows], left[rows], k, k, k, k, 4 + (k), 4 + (k), 4 + (k), 4 + (k)); \
        sums[2 * rows] += factor * right[step][element][k];                                                  \
        sums[2 * rows + 1] += factor * right[step][element][4 + (k)];                                        \
    }

ALWAYS_INLINE void multiply(const Warp *warp, const Instr *instr, int type, int steps) {
    int elements = type == MMA_TF32 ? 1 : 2;
    Floats right[2][2][8]; /* [step][element][4 * (column % 2) + k] */
    for (int step = 0; step < steps; step++) {
        const Words *parts = (const Words *)lanes_of(warp, instr->operand[8 + step]);
        const Words columns[8] = {FROM_COLUMN(parts, 0), FROM_COLUMN(parts, 1), FROM_COLUMN(parts, 2),
                                  FROM_COLUMN(parts, 3), FROM_COLUMN(parts, 4), FROM_COLUMN(parts, 5),
                                  FROM_COLUMN(parts, 6), FROM_COLUMN(parts, 7)};
        for (int index = 0; index < 8; index++)
            for (int element = 0; element < elements; element++)
                unpack(&columns[index], type, element, &right[step][element][index]);
    }
    Words *fragments[OPERANDS];
    for (int index = 0; index < OPERANDS; index++) fragments[index] = (Words *)lanes_of(warp, instr->operand[index]);
    for (int part = 0; part < PARTS; part++) {
        Floats sums[4];
        for (int index = 0; index < 4; index++) sums[index] = (Floats)fragments[10 + index][part];
        for (int step = 0; step < steps; step++) {
            for (int element = 0; element < elements; element++) {
                Floats left[2];
                unpack(&fragments[4 + 2 * step][part], type, element, &left[0]);
                unpack(&fragments[5 + 2 * step][part], type, element, &left[1]);
                ACCUMULATE(0)
                ACCUMULATE(1)
                ACCUMULATE(2)
                ACCUMULATE(3)
            }
        }
        for (int index = 0; index < 4; index++) fragments[index][part] = (Words)sums[index];
    }
}

void sim_op_mma(Warp *warp, const Instr *instr) {
    if (instr->mode == MMA_BF16 && instr->count == 2)
        multiply(warp, instr, MMA_BF16, 2);
    else if (instr->mode == MMA_TF32 && instr->count == 2)
        multiply(warp, instr, MMA_TF32, 2);
    else
        multiply(warp, instr, instr->mode, instr->count == 2 ? 2 : 1);
    warp->block->counters->mma_instructions++;
}
