/* Small helpers that every part of the simulator uses. */
#ifndef GPUSIM_SUPPORT_H
#define GPUSIM_SUPPORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))
#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* A growable array; all zeros is empty. PUSH gives a pointer to a new zeroed item, and may move the others. */
#define LIST(Type)         \
    struct {               \
        Type *items;       \
        uint32_t count;    \
        uint32_t capacity; \
    }
#define PUSH(list)                                                                                \
    ((list).items = sim_grow((list).items, (list).count, &(list).capacity, sizeof *(list).items), \
     &(list).items[(list).count++])

/* Zeroed, 64-byte aligned bookkeeping memory. A host that has none left ends the process with a message. */
void *sim_allocate(size_t bytes) __attribute__((returns_nonnull));
void *sim_grow(void *items, uint32_t count, uint32_t *capacity, size_t item_size) __attribute__((returns_nonnull));
char *sim_copy_text(const char *text, size_t length);

/* Prints one line to stderr, after "gpusim: ". */
void sim_say(const char *format, ...) PRINTF_LIKE(1);

static inline uint32_t round_up(uint32_t value, uint32_t step) { return (value + step - 1) / step * step; }

#endif
