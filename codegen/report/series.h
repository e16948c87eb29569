/* A run's log, thinned to a few hundred points however long it is. */
#ifndef TABULA_REPORT_SERIES_H
#define TABULA_REPORT_SERIES_H

#include <jansson.h>

/* Reads a metrics.jsonl, which may be missing or still growing, into at most `most_points` points; that is even.
 * Each point covers `stride` lines, the last perhaps fewer.
 *
 *     {"iteration": of the last line, "stride": 4, "damaged": lines left out,
 *      "steps": [at each point's last line], "seconds": [likewise],
 *      "metrics": [{"name": "entropy", "last": its last value, "mean": [...], "low": [...], "high": [...]}]}
 *
 * A point with no value is null. `low` and `high` keep the spikes, and are left out when the stride is 1. A metric that
 * never has a value is left out. */
json_t *tb_series_read(const char *path, int most_points);

#endif
