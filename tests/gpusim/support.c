/* Bookkeeping memory and messages. */
#include "support.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *sim_allocate(size_t bytes) {
    size_t padded = (bytes / 64 + 1) * 64;
    void *memory = aligned_alloc(64, padded);
    if (!memory) {
        sim_say("the host is out of memory");
        abort();
    }
    return memset(memory, 0, padded);
}

void *sim_grow(void *items, uint32_t count, uint32_t *capacity, size_t item_size) {
    if (count == *capacity) {
        *capacity = count ? 2 * count : 16;
        void *larger = sim_allocate(*capacity * item_size);
        if (count) memcpy(larger, items, count * item_size);
        free(items);
        items = larger;
    }
    memset((char *)items + count * item_size, 0, item_size);
    return items;
}

char *sim_copy_text(const char *text, size_t length) { return memcpy(sim_allocate(length + 1), text, length); }

void sim_say(const char *format, ...) {
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "gpusim: %s\n", line);
}
