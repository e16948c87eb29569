/* Decodes a GIF into the whole pictures that a viewer would show. */
#ifndef TABULA_TEST_MOVIE_H
#define TABULA_TEST_MOVIE_H

#include "harness.h"

typedef struct {
    const uint32_t *pixels; /* [height][width] of 0xRRGGBB */
    int delay;              /* in hundredths of a second */
    int area;               /* the pixels that the file holds for it */
} TbTestFrame;

typedef struct {
    int width, height;
    bool loops;
    TB_LIST(TbTestFrame) frames;
} TbTestMovie;

TbTestMovie tb_test_movie(const char *path);

#endif
