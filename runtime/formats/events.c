/* The file is a series of TFRecords, little-endian, each holding an Event in protobuf's wire format:
 *
 *     | size: 8 bytes | its check: 4 | the Event: `size` bytes | its check: 4 |
 *
 *     Event   { 1: wall_time, 2: step, and then 3: file_version in the first, or 5: Summary }
 *     Summary { 1: Value { 1: tag, 2: simple_value }, for each scalar } */
#include "events.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include <tabula/protobuf.h>

enum { CHECK = 4, HEAD = 8 + CHECK, LARGEST_EVENT = 1 << 24 };

/* The keys, of one byte each. */
enum { WALL_TIME = 1 << 3 | TB_WIRE_8_BYTES, STEP = 2 << 3 | TB_WIRE_VARINT };
enum { FILE_VERSION = 3 << 3 | TB_WIRE_SIZED, SUMMARY = 5 << 3 | TB_WIRE_SIZED };
enum { VALUE = 1 << 3 | TB_WIRE_SIZED, TAG = 1 << 3 | TB_WIRE_SIZED, SIMPLE_VALUE = 2 << 3 | TB_WIRE_4_BYTES };

static const char VERSION[] = "brain.Event:2", RATE_TAG[] = "charts/SPS";

static uint32_t table[8][256]; /* [n][b] is the remainder of the byte b and n zeros */

static void fill_table(void) {
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t remainder = byte;
        for (int bit = 0; bit < 64; bit++) {
            remainder = remainder >> 1 ^ (remainder & 1 ? 0x82F63B78 : 0);
            table[bit / 8][byte] = remainder;
        }
    }
}

/* CRC-32C, eight bytes at a time, and then masked as TFRecords have it. */
static uint32_t check_of(const char *bytes, size_t size) {
    static pthread_once_t filled = PTHREAD_ONCE_INIT;
    pthread_once(&filled, fill_table);
    uint32_t crc = UINT32_MAX;
    for (uint64_t word = 0; size >= 8; bytes += 8, size -= 8) {
        memcpy(&word, bytes, 8);
        word ^= crc;
        crc = 0;
#pragma GCC unroll 8
        for (int i = 0; i < 8; i++) crc ^= table[7 - i][word >> 8 * i & 255];
    }
    for (; size > 0; bytes++, size--) crc = crc >> 8 ^ table[0][(crc ^ (unsigned char)*bytes) & 255];
    crc = ~crc;
    return (crc >> 15 | crc << 17) + 0xA282EAD8;
}

static char *put_check(char *end, size_t size) { return mempcpy(end, &(uint32_t){check_of(end - size, size)}, CHECK); }

static bool is_checked(const char *bytes, size_t size) {
    return memcmp(bytes + size, &(uint32_t){check_of(bytes, size)}, CHECK) == 0;
}

/* Of a field that holds `size` bytes. */
static size_t field_size(size_t size) {
    char head[1 + TB_MOST_VARINT];
    return (size_t)(tb_put_field(head, 0, size) - head) + size;
}

static size_t value_size(size_t tag_size) { return field_size(tag_size) + 1 + sizeof(float); }

static size_t scalar_size(const char *tag, double value) {
    return isfinite(value) ? field_size(value_size(strlen(tag))) : 0;
}

static char *put_scalar(char *to, const char *tag, double value) {
    if (!isfinite(value)) return to;
    size_t size = strlen(tag);
    to = mempcpy(tb_put_field(tb_put_field(to, VALUE, value_size(size)), TAG, size), tag, size);
    *to = SIMPLE_VALUE;
    return mempcpy(to + 1, &(float){(float)value}, sizeof(float));
}

static char *begin_record(char *record, double wall_time, int64_t step) {
    record[HEAD] = WALL_TIME;
    return tb_put_field(mempcpy(record + HEAD + 1, &wall_time, sizeof wall_time), STEP, (uint64_t)step);
}

static char *end_record(char *record, char *end) {
    uint64_t size = (uint64_t)(end - record - HEAD);
    put_check(mempcpy(record, &size, sizeof size), sizeof size);
    return put_check(end, size);
}

static char *put_sample(char *record, const TbProgram *program, const TbSample *sample, double origin) {
    size_t size = scalar_size(RATE_TAG, sample->rate);
    for (int i = 0; i < program->metric_count; i++) size += scalar_size(program->metrics[i].tag, sample->metrics[i]);
    char *to = begin_record(record, origin + sample->seconds, sample->iteration * program->steps_per_iteration);
    to = put_scalar(tb_put_field(to, SUMMARY, size), RATE_TAG, sample->rate);
    for (int i = 0; i < program->metric_count; i++) to = put_scalar(to, program->metrics[i].tag, sample->metrics[i]);
    return end_record(record, to);
}

static size_t largest_record(const TbProgram *program) {
    size_t size = HEAD + 1 + sizeof(double) + 2 * (1 + TB_MOST_VARINT) + scalar_size(RATE_TAG, 0) + CHECK;
    for (int i = 0; i < program->metric_count; i++) size += scalar_size(program->metrics[i].tag, 0);
    return size;
}

/* Of an event that begin_record began; -1 for any other. */
static int64_t step_of(const char *event, size_t size) {
    size_t at = 1 + sizeof(double);
    if (size <= at || event[0] != WALL_TIME || event[at++] != STEP) return -1;
    uint64_t step = 0;
    for (int shift = 0; at < size && shift < 63; shift += 7) {
        step |= (uint64_t)(event[at] & 127) << shift;
        if (!(event[at++] & 128)) return (int64_t)step;
    }
    return -1;
}

/* The bytes of the sound records up to `last_step`, with which the file begins. */
static int64_t find_end(TbEvents *events, int64_t last_step) {
    FILE *stream = fopen(events->file.path.text, "rbe");
    if (!stream) return 0;
    char head[HEAD], *event = NULL;
    int64_t bytes = 0;
    while (fread(head, HEAD, 1, stream) == 1 && is_checked(head, HEAD - CHECK)) {
        uint64_t size = 0;
        memcpy(&size, head, sizeof size);
        free(event);
        event = size <= LARGEST_EVENT ? malloc(size + CHECK) : NULL;
        if (!event || fread(event, size + CHECK, 1, stream) != 1 || !is_checked(event, size)) break;
        int64_t step = step_of(event, size);
        if (step < 0 || step > last_step) break;
        events->last_step = step;
        bytes += (int64_t)(HEAD + size + CHECK);
    }
    free(event);
    fclose(stream);
    return bytes;
}

TbStatus tb_events_open(TbEvents *events, const char *folder, const TbProgram *program, int64_t iteration,
                        TbError *error) {
    *events = (TbEvents){.program = program, .records = calloc(TB_MOST_SAMPLES, largest_record(program))};
    if (!events->records) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    TB_TRY(tb_growing_open(&events->file, tb_path("%s/" TB_EVENTS_FILE, folder).text, 0, error));
    return tb_growing_cut(&events->file, find_end(events, iteration * program->steps_per_iteration), error);
}

TbStatus tb_events_append(TbEvents *events, const TbSample *samples, int count, double origin, TbError *error) {
    char *to = events->records;
    if (events->file.bytes == 0) {
        char first[HEAD + 1 + sizeof(double) + 2 + 2 + sizeof VERSION + CHECK];
        char *version = tb_put_field(begin_record(first, origin, 0), FILE_VERSION, strlen(VERSION));
        const char *end = end_record(first, stpcpy(version, VERSION));
        TB_TRY(tb_growing_append(&events->file, first, (size_t)(end - first), error));
    }
    for (int i = 0; i < count; i++) to = put_sample(to, events->program, &samples[i], origin);
    return tb_growing_append(&events->file, events->records, (size_t)(to - events->records), error);
}

void tb_events_close(TbEvents *events) {
    tb_growing_close(&events->file);
    free(events->records);
    *events = (TbEvents){0};
}
