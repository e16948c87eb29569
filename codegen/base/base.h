/* What every part of the compiler uses: memory that lasts for the process, growing text and lists, and fatal errors. */
#ifndef TABULA_BASE_BASE_H
#define TABULA_BASE_BASE_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <tabula/status.h>

#define TB_PRINTF(format_index) __attribute__((format(printf, (format_index), (format_index) + 1)))
#define TB_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* Zeroed memory that lasts for the process, unless it is released. */
void *tb_alloc(size_t bytes);
#define TB_NEW(type, count) ((type *)tb_alloc(sizeof(type) * (size_t)(count)))
size_t tb_allocated_bytes(void); /* so far, those released included: a measure of work that is the same in every run */

/* Releasing takes back all that was allocated since the mark, so nothing older may be left pointing there. It is for
 * candidates that lose: fresh pages for each would cost more than building it does. */
typedef struct {
    struct TbChunk *chunk;
    size_t used;
} TbMark;
TbMark tb_mark(void);
void tb_release(TbMark mark);

/* Likewise for most of what was allocated between two marks, for a candidate that loses to a later one. */
void tb_release_between(TbMark from, TbMark to);

/* A copy of a variable, or a new struct with these initialisers, in such memory. */
void *tb_copy(const void *value, size_t bytes);
#define TB_COPY(variable) tb_copy(&(variable), sizeof(variable))
#define TB_MAKE(type, ...) ((type *)tb_copy(&(type){__VA_ARGS__}, sizeof(type)))

/* A growing array, empty when zeroed. TB_PUSH may move `items`, and evaluates `list` more than once. */
#define TB_LIST(type) \
    struct {          \
        type *items;  \
        int count;    \
    }
#define TB_PUSH(list, ...)                                                                 \
    do {                                                                                   \
        __typeof__((list).items[0]) tb_pushed = (__VA_ARGS__);                             \
        (list).items = tb_grow((list).items, (list).count, sizeof(__typeof__(tb_pushed))); \
        (list).items[(list).count++] = tb_pushed;                                          \
    } while (0)
void *tb_grow(void *items, int count, size_t item_bytes);

/* Declares `item` and runs the next statement for each item of `list`, those pushed meanwhile included. The inner loop
 * runs once, and leaves `_open` set only on a `break`, which then ends the outer one. */
#define TB_EACH(item, list)                                                                                 \
    for (int item##_at = 0, item##_open = 0; !item##_open && item##_at < (list).count && (item##_open = 1); \
         item##_at++)                                                                                       \
        for (__typeof__((list).items[0])(item) = (list).items[item##_at]; item##_open; item##_open = 0)

/* Whether `condition` holds for some `item` of `list`. */
#define TB_ANY(item, list, condition)                \
    __extension__({                                  \
        bool item##_found = false;                   \
        TB_EACH(item, list)                          \
            if ((item##_found = (condition))) break; \
        item##_found;                                \
    })

/* Sorts a list by rising `key`, a number made from `item`. Equal ones keep their order, which qsort may not. */
#define TB_SORT(item, list, key)                                                                       \
    do {                                                                                               \
        TbSortKey *item##_keys = TB_NEW(TbSortKey, (list).count);                                      \
        TB_EACH(item, list) item##_keys[item##_at] = (TbSortKey){(double)(key), item##_at};            \
        tb_sort((void *)(list).items, (list).count, sizeof(__typeof__((list).items[0])), item##_keys); \
    } while (0)
typedef struct {
    double key;
    int index;
} TbSortKey;
void tb_sort(void *items, int count, size_t item_bytes, TbSortKey *keys);

typedef TB_LIST(const char *) TbWords;

/* Appends `count` words, or those that are listed. */
void tb_add_words(TbWords *words, const char *const *more, int count);
#define TB_ADD_WORDS(words, ...) \
    tb_add_words(&(words), (const char *[]){__VA_ARGS__}, TB_COUNT(((const char *[]){__VA_ARGS__})))

/* A growing string, empty when zeroed. */
typedef struct {
    char *data;
    size_t size, capacity;
} TbText;

void tb_append(TbText *text, const char *bytes, size_t size);
void tb_print(TbText *text, const char *format, ...) TB_PRINTF(2);
void tb_vprint(TbText *text, const char *format, va_list arguments);
const char *tb_string(const TbText *text);
char *tb_format(const char *format, ...) TB_PRINTF(1);
const char *tb_upper(const char *text);

/* A C string literal. */
const char *tb_quoted(const char *string);
void tb_print_literal(TbText *text, const char *bytes, size_t size);

/* The whole file, which may be a pipe, and a closing zero, or NULL with errno set. `size` may be NULL. */
char *tb_read_file(const char *path, size_t *size);

/* A file that a person wrote, without a byte order mark and with every line ended by a line feed; or NULL with errno
 * set. It fails on one that is not text. */
char *tb_read_text(const char *path);

/* " (did you mean 'x'?)" for the candidate nearest to `name`, or "" when none is near. */
const char *tb_suggest(const char *name, const char *const *candidates, int count);

/* A source location in a file that the user wrote. `file` is NULL when there is none, and `line` is 0 for the whole
 * file. */
typedef struct {
    const char *file;
    int line;
} TbLocation;

/* Locations that have this very pointer for their file are in the Lua module of that name, and not in the spec. */
void tb_name_module(const char *file, const char *name);
const char *tb_module_of(TbLocation location); /* or NULL */

/* "line 3", with "of nets.lua" or "of the spec" once there is a module. It has no path, and so is the same anywhere. */
const char *tb_line_text(TbLocation location);

/* The user's mistake: prints "FILE:LINE: message" and that line of the file, then exits with 2. */
_Noreturn void tb_fail(TbLocation location, const char *format, ...) TB_PRINTF(2);

/* Exits with `status` and the message, unless the status is TB_OK. */
void tb_require(TbStatus status, const TbError *error);
_Noreturn void tb_give_up(TbStatus status, const char *format, ...) TB_PRINTF(2);

/* Calls a function of the runtime, whose last parameter is a TbError, and requires it to succeed. */
#define TB_REQUIRE(function, ...)                                    \
    do {                                                             \
        TbError tb_failure;                                          \
        tb_require(function(__VA_ARGS__, &tb_failure), &tb_failure); \
    } while (0)

/* The compiler's own mistake: says so, then exits with 70. */
_Noreturn void tb_bug(const char *format, ...) TB_PRINTF(1);

static inline int64_t tb_ceil_div(int64_t value, int64_t unit) { return (value + unit - 1) / unit; }
static inline int64_t tb_round_up(int64_t value, int64_t unit) { return tb_ceil_div(value, unit) * unit; }
static inline int tb_smaller(int a, int b) { return a < b ? a : b; }
static inline int tb_larger(int a, int b) { return a > b ? a : b; }

#endif
