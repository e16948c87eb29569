/* Reads a file of JSON lines as Tabula wrote it, or as an editor or `jq` saved it: with a byte-order mark, CRLF, blank
 * lines, or each record spread over several lines. */
#ifndef TABULA_RECORDS_H
#define TABULA_RECORDS_H

#include <stdbool.h>
#include <stdio.h>

/* It starts zeroed, but for the stream. */
typedef struct {
    FILE *stream;
    char *text; /* the record as one line, with a newline and then a zero. It need not be JSON */
    size_t size;
    bool is_last;  /* the file ends here without a newline, so the record may be cut short */
    bool was_tidy; /* the file has exactly `text` here, right after the record before */
    char *more;    /* a further line of it */
    size_t capacity, more_capacity;
} TbRecords;

/* False at the end, or if reading failed, which feof tells apart. */
bool tb_records_next(TbRecords *records);

/* It leaves the stream open. */
void tb_records_free(TbRecords *records);

#endif
