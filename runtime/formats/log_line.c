/* Writes and reads one line of metrics.jsonl. */
#include "log_line.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <tabula/json.h>

enum { DIGITS = 9, LONGEST_NUMBER = 24, OWN_KEYS = 4, EXACT_POWERS = 23 };
static const char OPENING[] = "{\"iteration\":";

/* A metric gives way to the log's own keys. */
static json_t *key_of(const TbMetric *metric) {
    static const char *const own[OWN_KEYS] = {"iteration", "steps", "seconds", "sps"};
    for (int i = 0; i < OWN_KEYS; i++)
        if (strcmp(metric->name, own[i]) == 0) return json_sprintf("metric.%s", own[i]);
    return tb_json_text(metric->name);
}

bool tb_line_format_make(TbLineFormat *format, const TbProgram *program) {
    *format = (TbLineFormat){.program = program,
                             .keys = calloc((size_t)program->metric_count + 1, sizeof(char *)),
                             .longest = OWN_KEYS * (sizeof OPENING + 2 + LONGEST_NUMBER)};
    for (int i = 0; format->keys && i < program->metric_count; i++) {
        format->keys[i] = tb_json_dump(key_of(&program->metrics[i]), JSON_ENCODE_ANY);
        if (!format->keys[i]) return false;
        format->longest += strlen(", : ") + strlen(format->keys[i]) + LONGEST_NUMBER;
    }
    return format->keys != NULL;
}

void tb_line_format_free(TbLineFormat *format) {
    for (char **key = format->keys; key && *key; key++) free(*key);
    free(format->keys);
    *format = (TbLineFormat){0};
}

static char *put_count(char *to, uint64_t count) {
    char digits[LONGEST_NUMBER], *end = digits + sizeof digits, *first = end;
    do *--first = (char)('0' + count % 10);
    while ((count /= 10) > 0);
    return mempcpy(to, first, (size_t)(end - first));
}

static double times_ten_to(double value, int power) {
    static const double powers[EXACT_POWERS] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                                1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    for (; power >= EXACT_POWERS; power -= EXACT_POWERS - 1) value *= powers[EXACT_POWERS - 1];
    for (; power <= -EXACT_POWERS; power += EXACT_POWERS - 1) value /= powers[EXACT_POWERS - 1];
    return power >= 0 ? value * powers[power] : value / powers[-power];
}

/* Rounds a positive number to d.dddddddd, and gives the power of ten that goes with that. */
static int round_to_digits(double value, char digits[DIGITS]) {
    int exponent = (ilogb(value) * 78913 + (400 << 18)) / (1 << 18) - 400; /* floor(log10(2) * n): right or one short */
    double scaled = times_ten_to(value, DIGITS - 1 - exponent);
    if (scaled >= 999999999.5) scaled = times_ten_to(value, DIGITS - 1 - ++exponent);
    uint32_t whole = (uint32_t)lrint(scaled);
    for (int i = DIGITS - 1; i >= 0; i--, whole /= 10) digits[i] = (char)('0' + whole % 10);
    return exponent;
}

/* As Jansson does: 0.0, 125997.149, 0.000126166269, 5.36898151e-5, 1e20. */
static char *put_number(char *to, double value) {
    if (!isfinite(value)) return stpcpy(to, "null");
    if (signbit(value)) *to++ = '-';
    if (value == 0) return stpcpy(to, "0.0");
    char digits[DIGITS];
    int exponent = round_to_digits(fabs(value), digits), count = DIGITS;
    while (digits[count - 1] == '0') count--;
    bool scientific = exponent < -4 || exponent >= DIGITS;
    int before = scientific ? 1 : exponent + 1; /* the digits before the point */
    if (before <= 0) return mempcpy(mempcpy(to, "0.000", (size_t)(2 - before)), digits, (size_t)count);
    to = mempcpy(to, digits, (size_t)before);
    if (count > before) to = mempcpy(stpcpy(to, "."), digits + before, (size_t)(count - before));
    if (scientific) return put_count(stpcpy(to, exponent < 0 ? "e-" : "e"), (uint64_t)abs(exponent));
    return count > before ? to : stpcpy(to, ".0");
}

char *tb_line_write(char *to, const TbLineFormat *format, const TbSample *sample) {
    to = put_count(stpcpy(stpcpy(to, OPENING), " "), (uint64_t)sample->iteration);
    to = put_count(stpcpy(to, ", \"steps\": "), (uint64_t)(sample->iteration * format->program->steps_per_iteration));
    to = put_number(stpcpy(to, ", \"seconds\": "), sample->seconds);
    to = put_number(stpcpy(to, ", \"sps\": "), sample->rate);
    for (int i = 0; format->keys[i]; i++)
        to = put_number(stpcpy(stpcpy(stpcpy(to, ", "), format->keys[i]), ": "), sample->metrics[i]);
    return stpcpy(to, "}\n");
}

/* A log may have millions of lines, so the key is sought and not parsed. A quote in a string follows a backslash. */
int64_t tb_line_iteration(const char *line, size_t size) {
    static const char key[] = "\"iteration\"";
    if (size < sizeof key || line[0] != '{' || line[size - 2] != '}') return -1;
    for (const char *at = line; (at = memmem(at, size - (size_t)(at - line), key, sizeof key - 1)); at++) {
        const char *colon = at + sizeof key - 1 + strspn(at + sizeof key - 1, " \t");
        if (at[-1] == '\\' || *colon != ':') continue;
        long double iteration = strtold(colon + 1, NULL);
        return iteration >= 1 && iteration < 0x1p63L ? (int64_t)iteration : -1;
    }
    return -1;
}

void tb_line_read(const char *line, size_t size, const TbProgram *program, TbSample *sample) {
    json_t *record = json_loadb(line, size, 0, NULL);
    sample->iteration = tb_line_iteration(line, size);
    sample->seconds = json_number_value(json_object_get(record, "seconds"));
    sample->rate = tb_json_number_at(record, "sps");
    for (int i = 0; i < program->metric_count; i++) {
        json_t *key = key_of(&program->metrics[i]);
        sample->metrics[i] = (float)tb_json_number_at(record, json_string_value(key));
        json_decref(key);
    }
    json_decref(record);
}
