/* The names of the operations. */
#include "ops.h"

#define OP_NAME(NAME, name) #name,
const char *const tb_op_names[TB_OP_COUNT] = {TB_OPS(OP_NAME)};
