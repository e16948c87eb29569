#include "fragment.h"

/* A patch that is loaded and stored around each use must leave room for the values that are live then. */
enum { MOST_PATCH_TILES = 24, MOST_TILES_IN_ROUNDS = 12 };

TbRegisterLayout tb_block_layout(TbBlockShape block) {
    return (TbRegisterLayout){.kind = TB_WHOLE_BLOCK, .rounds = 1, .owners = TB_WARP * block.warps};
}

TbRegisterLayout tb_lane_layout(TbBlockShape block) {
    int slots = block.along_time ? tb_larger(block.chunk / TB_WARP, 1) : 1;
    return (TbRegisterLayout){.kind = TB_BY_LANE,
                              .slice_width = 1,
                              .rounds = 1,
                              .slots = slots,
                              .owners = block.groups * block.chunk / slots};
}

TbRegisterLayout tb_fragment_layout(TbBlockShape block, int slice_width, int most_width, int rotation) {
    int down = block.warps / block.groups,
        tiles = slice_width <= TB_MMA_COLUMNS ? 1 : 2 * tb_operand_steps(slice_width, 1);
    int rounds = (int)tb_ceil_div(tiles, (int64_t)down * most_width);
    int width = (int)tb_ceil_div(tiles, (int64_t)down * rounds);
    return (TbRegisterLayout){.kind = TB_BY_FRAGMENT,
                              .slice_width = slice_width,
                              .tiles = tiles,
                              .width = width,
                              .blocks = (int)tb_ceil_div(tiles, width),
                              .rotation = rotation % down,
                              .rounds = rounds,
                              .slots = block.chunk / 4 * width,
                              .owners = TB_WARP * block.warps};
}

TbRegisterLayout tb_column_layout(TbBlockShape block, int slice_width, int width) {
    TbRegisterLayout layout = tb_fragment_layout(block, slice_width, width, 0);
    layout.across = layout.rounds;
    layout.rounds = 1;
    layout.blocks = block.warps / block.groups;
    return layout;
}

/* The patch with the fewest products and loads for the busiest warp. */
TbRegisterLayout tb_patch_layout(TbBlockShape block, int rows, int tiles) {
    TbRegisterLayout best = {.kind = TB_BY_PATCH, .rows = rows, .tiles = tiles, .owners = TB_WARP * block.warps};
    int64_t least = INT64_MAX;
    for (int tall = 1; tall <= tb_smaller(rows, MOST_PATCH_TILES); tall++)
        for (int width = 1; width <= tb_smaller(tiles, MOST_PATCH_TILES / tall); width++) {
            int blocks = (int)(tb_ceil_div(rows, tall) * tb_ceil_div(tiles, width));
            int rounds = (int)tb_ceil_div(blocks, block.warps);
            int64_t cost = (int64_t)rounds * (4 * tall * width + 2 * tall + width);
            if (cost >= least || (rounds > 1 && tall * width > MOST_TILES_IN_ROUNDS)) continue;
            least = cost;
            best.tall = tall;
            best.width = width;
            best.blocks = blocks;
            best.rounds = rounds;
        }
    best.slots = 4 * best.tall * best.width;
    return best;
}

int tb_working_warps(TbBlockShape block, const TbRegisterLayout *layout) {
    if (layout->kind == TB_BY_FRAGMENT) return tb_smaller(block.warps, layout->blocks * block.groups);
    return layout->kind == TB_BY_PATCH ? tb_smaller(block.warps, layout->blocks)
                                       : (int)tb_ceil_div(layout->owners, TB_WARP);
}

const char *tb_register_layout_text(const TbRegisterLayout *layout) {
    switch (layout->kind) {
    case TB_BY_LANE: return "TbByLane<Block>";
    case TB_BY_FRAGMENT:
        return tb_format("TbFragment<Block, %d, %d, %d, %d%s>", layout->slice_width, layout->tiles, layout->width,
                         layout->rotation, layout->across ? tb_format(", %d", layout->across) : "");
    case TB_BY_PATCH:
        return tb_format("TbPatches<Block, %d, %d, %d, %d>", layout->rows, layout->tiles, layout->tall, layout->width);
    default: return "Block";
    }
}
