/* Divides kernels.c, so that several compilers can work on it at once. */
#ifndef TABULA_LINK_PARTS_H
#define TABULA_LINK_PARTS_H

#include "base/process.h"

/* Up to `most` sources of about equal size, and at least one. Each kernel is in one of them, and all other text is in
 * every one. */
TbWords tb_split_kernels(const char *source, int most);

#endif
