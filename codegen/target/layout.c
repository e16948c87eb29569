/* Pads arrays and tiles. */
#include "layout.h"

/* The features of each row and step begin a sector, unless they are fewer floats than fill one. */
TbLayout tb_array_layout(const TbTarget *target, int features, TbLayoutKind kind) {
    if (kind == TB_LAYOUT_PLAIN && !tb_fills_sectors(target, features)) return (TbLayout){.pitch = features};
    int in_word = kind == TB_LAYOUT_PLAIN ? 1 : kind == TB_LAYOUT_BYTES ? 4 : 2;
    int words = (int)tb_round_up(tb_ceil_div(features, in_word), target->sector_floats);
    return (TbLayout){kind, .pitch = kind == TB_LAYOUT_SPLIT ? 2 * words : words};
}

/* A permutation exchanges features within pairs, from the fifth on. In a cache, features lie an odd number of lines
 * apart, or a strip of them would crowd into a few sets. */
TbLayout tb_tile_layout(const TbTarget *target, int features, int lanes) {
    if (!target->scratchpad) return (TbLayout){.pitch = features, .lane_pitch = lanes | target->lane_unit};
    return (TbLayout){
        .pitch = features > 4 ? (int)tb_round_up(features, 2) : features, .lane_pitch = lanes, .permuted = true};
}

TbLayout tb_row_major_layout(const TbTarget *target, int features, int lanes) {
    return (TbLayout){TB_LAYOUT_ROW_MAJOR, .pitch = features | target->lane_unit, .lane_pitch = lanes};
}

const char *tb_layout_text(TbLayout layout, int features, int lanes) {
    if (layout.kind == TB_LAYOUT_ROW_MAJOR)
        return tb_format(", row-major in [%d][%d]", layout.lane_pitch, layout.pitch);
    if (layout.lane_pitch) {
        bool padded = layout.pitch > features || layout.lane_pitch > lanes;
        return tb_format("%s%s", padded ? tb_format(" in [%d][%d]", layout.pitch, layout.lane_pitch) : "",
                         layout.permuted ? ", permuted" : "");
    }
    if (layout.kind == TB_LAYOUT_BYTES) return tb_format(", %d features in bytes", features);
    if (tb_has_bf16(layout))
        return tb_format(", %d features in bf16%s", features,
                         layout.kind == TB_LAYOUT_SPLIT ? " and their low bits" : "");
    return layout.pitch > features ? tb_format(", %d features", features) : "";
}
