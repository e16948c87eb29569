/* Gives each record of a file of JSON lines in one form. */
#include <tabula/json.h>

#include <stdlib.h>
#include <string.h>

/* Takes white space off both ends of a line of `size` bytes, and gives its new size. */
static size_t trim(char *line, size_t size) {
    size_t start = tb_mark_bytes(line);
    start += strspn(line + start, " \t\r\n");
    while (size > start && line[size - 1] && strchr(" \t\r\n", line[size - 1])) size--;
    if (start) memmove(line, line + start, size - start);
    return size - start;
}

static bool append(TbRecords *records, const char *text, size_t size) {
    if (records->size + size >= records->capacity) {
        size_t capacity = 2 * (records->size + size + 1);
        char *grown = realloc(records->text, capacity);
        if (!grown) return false;
        records->text = grown;
        records->capacity = capacity;
    }
    memcpy(records->text + records->size, text, size);
    records->size += size;
    records->text[records->size] = '\0';
    return true;
}

/* A record that is spread out has a brace alone on its first line, and a brace at the very start of its last. */
static bool join_lines(TbRecords *records) {
    for (ssize_t size = 0; (size = getline(&records->more, &records->more_capacity, records->stream)) > 0;) {
        records->lines++;
        bool closes = *records->more == '}', spaced = !closes && records->size > 1;
        if (spaced && !append(records, " ", 1)) return false;
        if (!append(records, records->more, trim(records->more, (size_t)size))) return false;
        if (closes) return true;
    }
    records->is_last = true;
    return true;
}

bool tb_records_next(TbRecords *records) {
    records->was_tidy = true;
    for (records->size = 0; records->size == 0;) {
        ssize_t size = getline(&records->text, &records->capacity, records->stream);
        if (size <= 0) return false;
        records->line = ++records->lines;
        records->is_last = records->text[size - 1] != '\n';
        records->size = trim(records->text, (size_t)size);
        records->was_tidy &= !records->is_last && records->size > 0 && records->size + 1 == (size_t)size;
    }
    bool spread = records->size == 1 && *records->text == '{';
    records->was_tidy &= !spread;
    return (!spread || join_lines(records)) && append(records, "\n", 1);
}

void tb_records_close(TbRecords *records) {
    if (records->stream) fclose(records->stream);
    free(records->text);
    free(records->more);
}
