/* A kernel runs from a line that begins "TB_KERNEL(" to the next line that is only a brace. Its routines come just
 * before it, and go with it. */
#include "parts.h"

#include <string.h>

/* Each part pays for reading the headers, which takes as long as compiling this much. */
enum { LEAST_PART_BYTES = 24000 };

static const char ROUTINE[] = "\nTB_ROUTINE(";

typedef struct {
    const char *start;
    size_t bytes;
    int part; /* -1 until it has one */
} Kernel;

typedef TB_LIST(Kernel) Kernels;

static Kernels find_kernels(const char *source) {
    Kernels kernels = {0};
    for (const char *start = NULL; (start = strstr(source, "\nTB_KERNEL("));) {
        const char *end = strstr(start, "\n}\n");
        if (!end) tb_bug("a kernel does not end: %.80s", start + 1);
        const char *routines = memmem(source, (size_t)(start - source), ROUTINE, strlen(ROUTINE));
        if (routines) start = routines;
        source = end + strlen("\n}");
        TB_PUSH(kernels, (Kernel){start, (size_t)(source - start), -1});
    }
    return kernels;
}

/* The largest kernel that is left goes to the lightest part. */
static void share_out(Kernels kernels, int count) {
    size_t *loads = TB_NEW(size_t, count);
    for (int placed = 0; placed < kernels.count; placed++) {
        Kernel *largest = kernels.items;
        for (Kernel *kernel = kernels.items; kernel < kernels.items + kernels.count; kernel++)
            if (largest->part >= 0 || (kernel->part < 0 && kernel->bytes > largest->bytes)) largest = kernel;
        largest->part = 0;
        for (int part = 1; part < count; part++)
            if (loads[part] < loads[largest->part]) largest->part = part;
        loads[largest->part] += largest->bytes;
    }
}

TbWords tb_split_kernels(const char *source, int most) {
    Kernels kernels = find_kernels(source);
    int count = tb_larger(1, tb_smaller(tb_smaller(most, kernels.count), (int)(strlen(source) / LEAST_PART_BYTES)));
    share_out(kernels, count);
    TbWords parts = {0};
    for (int part = 0; part < count; part++) {
        TbText text = {0};
        const char *rest = source;
        TB_EACH(kernel, kernels) {
            if (kernel.part == part) continue;
            tb_append(&text, rest, (size_t)(kernel.start - rest));
            rest = kernel.start + kernel.bytes;
        }
        tb_print(&text, "%s", rest);
        TB_PUSH(parts, tb_string(&text));
    }
    return parts;
}
