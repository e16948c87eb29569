/* The lines of metrics.jsonl. They are written without Jansson or printf, which would take longer than a fiftieth of a
 * GPU's iteration. */
#ifndef TABULA_RUNTIME_FORMATS_LOG_LINE_H
#define TABULA_RUNTIME_FORMATS_LOG_LINE_H

#include <tabula/program.h>

/* What is logged of an iteration. */
typedef struct {
    int64_t iteration;
    double seconds, rate;
    double *metrics; /* for each of the program's */
} TbSample;

typedef struct {
    const TbProgram *program;
    char **keys;    /* for each metric, as JSON */
    size_t longest; /* of a line */
} TbLineFormat;

/* False if memory ran out. Free it either way. */
bool tb_line_format_make(TbLineFormat *format, const TbProgram *program);
void tb_line_format_free(TbLineFormat *format);

/* Gives the end of the line, after its newline. Numbers have nine digits, from which a 32-bit float reads back. */
char *tb_line_write(char *to, const TbLineFormat *format, const TbSample *sample);

/* The iteration of a whole record on one line, which ends with a newline; or -1. Its keys may be in any order. */
int64_t tb_line_iteration(const char *line, size_t size);

/* Fills `sample`, whose `metrics` has room. What the line lacks is NaN, or 0 for the seconds. */
void tb_line_read(const char *line, size_t size, const TbProgram *program, TbSample *sample);

#endif
