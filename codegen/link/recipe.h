/* What a binary needs to compile its own CPU kernels, and the *primitives* that those call: the prelude's TB_OUTLINED
 * functions, such as the matmuls, which are the same for every spec and so are compiled once. */
#ifndef TABULA_LINK_RECIPE_H
#define TABULA_LINK_RECIPE_H

#include <tabula/kernels/cc.h>

#include "compiler.h"

typedef struct {
    const char *object; /* NULL if each module is to have its own copies */
    TbKey key;
} TbPrimitives;

/* They are compiled if the cache lacks them, unless TABULA_CFLAGS has -O0. */
TbPrimitives tb_primitives(TbPrecision precision);

/* For a program with a CPU plan. */
const TbCpuRecipe *tb_cpu_recipe(const TbCompiled *compiled, TbPrimitives primitives);

#endif
