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

/* A register's elements as floats: two for the 16-bit types, and for tf32 one, whose low bits the hardware ignores. */
ALWAYS_INLINE void unpack(const uint32_t *packed, int type, float elements[2][LANES]) {
    if (type == MMA_BF16) {
        EACH_LANE(lane) elements[0][lane] = float_of(packed[lane] << 16);
        EACH_LANE(lane) elements[1][lane] = float_of(packed[lane] & 0xFFFF0000U);
    } else if (type == MMA_F16) {
        EACH_LANE(lane) elements[0][lane] = sim_half_to_float(packed[lane]);
        EACH_LANE(lane) elements[1][lane] = sim_half_to_float(packed[lane] >> 16);
    } else {
        EACH_LANE(lane) elements[0][lane] = float_of(packed[lane] & ~0x1FFFU);
    }
}

/* Half of a warp's lanes: four rows of a fragment. */
typedef float Half __attribute__((vector_size(64), may_alias));

/* Gives each lane the value of the lane `k` of its quad. */
#define FROM_QUAD(half, k)                                                                                         \
    __builtin_shufflevector(half, half, k, k, k, k, 4 + (k), 4 + (k), 4 + (k), 4 + (k), 8 + (k), 8 + (k), 8 + (k), \
                            8 + (k), 12 + (k), 12 + (k), 12 + (k), 12 + (k))
/* Gives lane q of each quad the value of lane 8q + first. */
#define FROM_COLUMN(halves, first) \
    __builtin_shufflevector((halves)[0], (halves)[1], COLUMNS(first), COLUMNS(first), COLUMNS(first), COLUMNS(first))
#define COLUMNS(first) first, 8 + (first), 16 + (first), 24 + (first)

/* Adds the products for the k that lane `k` of every quad holds. The sums stay in their fragments' own layout. */
#define ACCUMULATE(k)                                                     \
    for (size_t part = 0; part < 4; part++) {                             \
        size_t rows = part / 2, half = part % 2;                          \
        Half factor = FROM_QUAD(left[rows][half], k);                     \
        sums[2 * rows][half] += factor * FROM_COLUMN(right, k);           \
        sums[2 * rows + 1][half] += factor * FROM_COLUMN(right, 4 + (k)); \
    }

void sim_op_mma(Warp *warp, const Instr *instr) {
    Half sums[4][2];
    for (int index = 0; index < 4; index++) memcpy(sums[index], lanes_of(warp, instr->operand[10 + index]), SLOT_BYTES);
    for (int step = 0; step < instr->count; step++) {
        _Alignas(64) float upper[2][LANES], lower[2][LANES], columns[2][LANES];
        unpack(lanes_of(warp, instr->operand[4 + 2 * step]), instr->mode, upper);
        unpack(lanes_of(warp, instr->operand[5 + 2 * step]), instr->mode, lower);
        unpack(lanes_of(warp, instr->operand[8 + step]), instr->mode, columns);
        for (int element = 0; element < (instr->mode == MMA_TF32 ? 1 : 2); element++) {
            const Half *left[2] = {(const Half *)upper[element], (const Half *)lower[element]};
            const Half *right = (const Half *)columns[element];
            ACCUMULATE(0)
            ACCUMULATE(1)
            ACCUMULATE(2)
            ACCUMULATE(3)
        }
    }
    for (int index = 0; index < 4; index++) memcpy(lanes_of(warp, instr->operand[index]), sums[index], SLOT_BYTES);
    warp->block->counters->mma_instructions++;
}
