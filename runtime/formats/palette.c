/* Halves the widest box of colours until there are enough boxes, and lets each box's mean stand for it. */
#include "palette.h"

typedef struct {
    TbDot *dots;
    size_t count;
    int shift, least, width; /* of the channel that varies most */
    uint32_t mean;
} Box;

static int channel(TbDot dot, int shift) { return (int)(dot.colour >> shift & 0xff); }

static Box box_around(TbDot *dots, size_t count) {
    Box box = {.dots = dots, .count = count};
    for (int shift = 0; shift < 24; shift += 8) {
        int least = 0xff, most = 0;
        uint64_t sum = 0;
        for (size_t i = 0; i < count; i++) {
            int value = channel(dots[i], shift);
            least = value < least ? value : least;
            most = value > most ? value : most;
            sum += (uint64_t)value;
        }
        box.mean |= (uint32_t)((sum + count / 2) / count) << shift;
        if (most - least > box.width) box = (Box){dots, count, shift, least, most - least, box.mean};
    }
    return box;
}

/* Moves the dots of the box's lower half to its front, and counts them. */
static size_t partition(Box box) {
    size_t lower = 0;
    for (size_t i = 0; i < box.count; i++) {
        TbDot dot = box.dots[i];
        if (channel(dot, box.shift) > box.least + box.width / 2) continue;
        box.dots[i] = box.dots[lower];
        box.dots[lower++] = dot;
    }
    return lower;
}

int tb_palette_choose(TbDot *dots, size_t count, uint32_t palette[TB_MOST_COLOURS], uint8_t *indices) {
    if (!count) return 0;
    Box boxes[TB_MOST_COLOURS] = {box_around(dots, count)};
    int made = 1;
    while (made < TB_MOST_COLOURS) {
        Box *widest = boxes;
        for (Box *box = boxes; box < boxes + made; box++)
            if (box->width > widest->width) widest = box;
        size_t lower = widest->width ? partition(*widest) : widest->count;
        if (lower == 0 || lower == widest->count) break;
        boxes[made++] = box_around(widest->dots + lower, widest->count - lower);
        *widest = box_around(widest->dots, lower);
    }
    for (int entry = 0; entry < made; entry++) {
        palette[entry] = boxes[entry].mean;
        for (size_t i = 0; i < boxes[entry].count; i++) indices[boxes[entry].dots[i].place] = (uint8_t)entry;
    }
    return made;
}
