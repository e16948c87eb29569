/* Looks at a shipped environment's picture. Include it after the environment's header. */
#ifndef TABULA_TEST_PICTURE_H
#define TABULA_TEST_PICTURE_H

#include "base/base.h"

enum { NIGHT = 0x14181f, WHITE = 0xe8ecf1, YELLOW = 0xf2b134, BLUE = 0x4f9cf9, RED = 0xe5534b, GREEN = 0x4cc38a };

static inline uint32_t colour_at(const Env *env, int x, int y) {
    const int sides[] = PICTURE;
    Canvas canvas = {TB_NEW(uint32_t, (sides[0] * sides[1])), sides[0], sides[1]};
    env_draw(env, &canvas);
    return canvas.pixels[y * canvas.width + x];
}

#endif
