/* Chooses a few colours to stand for many. */
#ifndef TABULA_RUNTIME_FORMATS_PALETTE_H
#define TABULA_RUNTIME_FORMATS_PALETTE_H

#include <stddef.h>
#include <stdint.h>

enum { TB_MOST_COLOURS = 255 };

typedef struct {
    uint32_t colour; /* 0xRRGGBB */
    uint32_t place;
} TbDot;

/* Fills `palette`, gives its size, and sets indices[place] to each dot's entry. Every colour is kept exactly if there
 * are at most TB_MOST_COLOURS. The dots are reordered. */
int tb_palette_choose(TbDot *dots, size_t count, uint32_t palette[TB_MOST_COLOURS], uint8_t *indices);

#endif
