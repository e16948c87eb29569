/* The names of raylib's drawing layer. See raylib.h. */
#ifndef TABULA_RLGL_H
#define TABULA_RLGL_H

#include "raylib.h"

// clang-format off
enum {
    RL_LINES, RL_TRIANGLES, RL_QUADS, RL_MODELVIEW, RL_PROJECTION, RL_ZERO, RL_ONE, RL_SRC_ALPHA,
    RL_ONE_MINUS_SRC_ALPHA, RL_FUNC_ADD, RL_MIN, RL_MAX, RL_BLEND_ALPHA, RL_BLEND_ADDITIVE, RL_BLEND_CUSTOM,
    RL_BLEND_CUSTOM_SEPARATE
};
// clang-format on

Matrix rlGetMatrixModelview(), rlGetMatrixProjection(), rlGetMatrixTransform();

#endif
