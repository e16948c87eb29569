/* Numbers as people type and read them. */
#ifndef TABULA_NUMBER_H
#define TABULA_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

/* Reads all of `text` as a finite decimal number: -0.5, 1e6, 1_000_000, 1M or 64k. The suffixes k or K, M, and G or B
 * are powers of 1000. On failure `value` is left alone. */
bool tb_parse_number(const char *text, double *value);

/* The same for a whole number from 0 to 2^63 - 1, which is read exactly. */
bool tb_parse_count(const char *text, int64_t *value);

typedef struct {
    char text[32];
} TbNumberText;

TbNumberText tb_show_count(double count);     /* 950, 65.5k, 3.01M */
TbNumberText tb_show_bytes(double bytes);     /* 512 B, 1.5 MiB */
TbNumberText tb_show_seconds(double seconds); /* 4.2s, 3m07s, 2h05m */
TbNumberText tb_show_exact(double value);     /* the fewest digits that read back as `value` */

#endif
