/* Memory, text and fatal errors for the compiler. */
#include "base.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <tabula/files.h>
#include <tabula/suggest.h>

enum { CHUNK_BYTES = 1 << 20, ALIGNMENT = 16, FIRST_CAPACITY = 4 };

/* All that is not in use is zero, the chunks after the current one included. */
typedef struct TbChunk {
    struct TbChunk *next;
    char *bytes;
    size_t size, used;
} TbChunk;

static TbChunk first_chunk, *current = &first_chunk;
static size_t allocated;

static TbChunk *new_chunk(size_t size) {
    TbChunk *chunk = calloc(1, sizeof *chunk + size);
    if (!chunk) {
        fprintf(stderr, "tabula: out of memory while compiling (%zu bytes more were needed)\n", size);
        exit(TB_NO_RESOURCE);
    }
    *chunk = (TbChunk){NULL, (char *)(chunk + 1), size, 0};
    return chunk;
}

/* The first free chunk that has room, or else a new one. */
static void move_on(size_t bytes) {
    TbChunk **link = &current->next;
    while (*link && (*link)->size < bytes) link = &(*link)->next;
    TbChunk *chunk = *link ? *link : new_chunk(bytes > CHUNK_BYTES ? bytes : CHUNK_BYTES);
    *link = chunk->next;
    chunk->next = current->next;
    current->next = chunk;
    current = chunk;
}

void *tb_alloc(size_t bytes) {
    bytes = (bytes + ALIGNMENT) / ALIGNMENT * ALIGNMENT;
    if (bytes > current->size - current->used) move_on(bytes);
    current->used += bytes;
    allocated += bytes;
    return current->bytes + current->used - bytes;
}

size_t tb_allocated_bytes(void) { return allocated; }

TbMark tb_mark(void) { return (TbMark){current, current->used}; }

void tb_release(TbMark mark) {
    for (TbChunk *chunk = mark.chunk; chunk != current->next; chunk = chunk->next) {
        size_t kept = chunk == mark.chunk ? mark.used : 0;
        if (chunk->used > kept) memset(chunk->bytes + kept, 0, chunk->used - kept);
        chunk->used = kept;
    }
    current = mark.chunk;
}

void tb_release_between(TbMark from, TbMark to) {
    while (from.chunk != to.chunk && from.chunk->next != to.chunk) {
        TbChunk *chunk = from.chunk->next;
        from.chunk->next = chunk->next;
        memset(chunk->bytes, 0, chunk->used);
        *chunk = (TbChunk){current->next, chunk->bytes, chunk->size, 0};
        current->next = chunk;
    }
}

void *tb_copy(const void *value, size_t bytes) { return memcpy(tb_alloc(bytes), value, bytes); }

/* A list stores no capacity: it is the first power of two that holds `count`. */
void *tb_grow(void *items, int count, size_t item_bytes) {
    bool full = !items || (count >= FIRST_CAPACITY && (count & (count - 1)) == 0);
    if (!full) return items;
    void *grown = tb_alloc(item_bytes * (size_t)tb_larger(2 * count, FIRST_CAPACITY));
    if (items) memcpy(grown, items, item_bytes * (size_t)count);
    return grown;
}

static int by_key(const void *left, const void *right) {
    const TbSortKey *a = left, *b = right;
    return a->key < b->key ? -1 : a->key > b->key ? 1 : a->index - b->index;
}

void tb_sort(void *items, int count, size_t item_bytes, TbSortKey *keys) {
    if (count < 2) return;
    qsort(keys, (size_t)count, sizeof *keys, by_key);
    const char *unsorted = tb_copy(items, item_bytes * (size_t)count);
    for (int i = 0; i < count; i++)
        memcpy((char *)items + item_bytes * (size_t)i, unsorted + item_bytes * (size_t)keys[i].index, item_bytes);
}

void tb_add_words(TbWords *words, const char *const *more, int count) {
    for (int i = 0; i < count; i++) TB_PUSH(*words, more[i]);
}

static char *extend(TbText *text, size_t size) {
    if (!text->data || text->size + size >= text->capacity) {
        text->capacity = text->data ? 2 * (text->size + size + 1) : size + 1;
        char *grown = tb_alloc(text->capacity);
        if (text->data) memcpy(grown, text->data, text->size);
        text->data = grown;
    }
    text->size += size;
    text->data[text->size] = '\0';
    return text->data + text->size - size;
}

void tb_append(TbText *text, const char *bytes, size_t size) { memcpy(extend(text, size), bytes, size); }

/* Formatting is much of the compiler's time, so a short text is formatted only once. */
void tb_vprint(TbText *text, const char *format, va_list arguments) {
    char line[512];
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(line, sizeof line, format, again);
    va_end(again);
    if (size < sizeof line)
        tb_append(text, line, size);
    else
        vsnprintf(extend(text, size), size + 1, format, arguments);
}

void tb_print(TbText *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    tb_vprint(text, format, arguments);
    va_end(arguments);
}

const char *tb_string(const TbText *text) { return text->data ? text->data : ""; }

char *tb_format(const char *format, ...) {
    TbText text = {0};
    va_list arguments;
    va_start(arguments, format);
    tb_vprint(&text, format, arguments);
    va_end(arguments);
    return text.data;
}

const char *tb_upper(const char *text) {
    char *copy = tb_format("%s", text);
    for (char *letter = copy; *letter; letter++) *letter = (char)toupper((unsigned char)*letter);
    return copy;
}

char *tb_read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    if (!file) return NULL;
    TbText text = {0};
    tb_append(&text, "", 0);
    char chunk[4096];
    for (size_t got; (got = fread(chunk, 1, sizeof chunk, file)) > 0;) tb_append(&text, chunk, got);
    int error = ferror(file) ? errno : 0;
    fclose(file);
    errno = error;
    if (size) *size = text.size;
    return error ? NULL : text.data;
}

char *tb_read_text(const char *path) {
    size_t size = 0;
    const char *bytes = tb_read_file(path, &size);
    if (!bytes) return NULL;
    if (strlen(bytes) != size) tb_fail((TbLocation){path, 0}, "this file has zero bytes in it; save it as UTF-8 text");
    TbText text = {0};
    for (const char *at = bytes + tb_mark_bytes(bytes); *at; at++)
        if (at[0] != '\r' || at[1] != '\n') tb_append(&text, *at == '\r' ? "\n" : at, 1);
    if (!text.size || text.data[text.size - 1] != '\n') tb_print(&text, "\n");
    return text.data;
}

const char *tb_suggest(const char *name, const char *const *candidates, int count) {
    TbSuggestion suggestion = {.name = name};
    for (int i = 0; i < count; i++) tb_suggestion_offer(&suggestion, candidates[i]);
    return tb_format("%s", suggestion.hint);
}

static void show_line(TbLocation location) {
    const char *text = tb_read_file(location.file, NULL);
    for (int line = 1; text && line < location.line; line++) {
        text = strchr(text, '\n');
        if (text) text++;
    }
    if (text && *text)
        fprintf(stderr, "%5d | %.*s\n", location.line, tb_smaller((int)strcspn(text, "\r\n"), 200), text);
}

void tb_fail(TbLocation location, const char *format, ...) {
    if (!location.file) fputs("tabula: ", stderr);
    if (location.file && location.line <= 0) fprintf(stderr, "%s: ", location.file);
    if (location.file && location.line > 0) fprintf(stderr, "%s:%d: ", location.file, location.line);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    if (location.file && location.line > 0) show_line(location);
    exit(TB_BAD_INPUT);
}

void tb_bug(const char *format, ...) {
    fputs("tabula: internal compiler error: ", stderr);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputs("\nThis is a fault in Tabula, not in the spec. Please report it with the spec.\n", stderr);
    exit(70);
}

void tb_give_up(TbStatus status, const char *format, ...) {
    TbText message = {0};
    va_list arguments;
    va_start(arguments, format);
    tb_vprint(&message, format, arguments);
    va_end(arguments);
    fflush(stdout);
    fprintf(stderr, "tabula: %s\n", message.data);
    exit((int)status);
}

void tb_require(TbStatus status, const TbError *error) {
    if (status != TB_OK) tb_give_up(status, "%s", error->message);
}

void tb_print_literal(TbText *text, const char *bytes, size_t size) {
    tb_append(text, "\"", 1);
    for (size_t i = 0; i < size; i++) {
        char letter = bytes[i];
        bool trigraph = letter == '?' && i > 0 && bytes[i - 1] == '?';
        if (letter == '\n')
            tb_print(text, "\\n%s", i + 1 < size ? "\"\n    \"" : "");
        else if (letter == '"' || letter == '\\' || trigraph)
            tb_print(text, "\\%c", letter);
        else if (letter < ' ' || letter > '~')
            tb_print(text, "\\%03o", (unsigned char)letter);
        else
            tb_append(text, &letter, 1);
    }
    tb_append(text, "\"", 1);
}

const char *tb_quoted(const char *string) {
    TbText text = {0};
    tb_print_literal(&text, string, strlen(string));
    return text.data;
}
