/* Reads and shows counts, sizes and times. */
#include <tabula/number.h>

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_DIGITS = 80, LARGEST_EXPONENT = 9999 };

/* digits * 10^exponent. Staying in decimal keeps 1.1M whole and 2^53 + 1 exact. */
typedef struct {
    bool negative;
    char digits[MOST_DIGITS + 1];
    int count, exponent;
} Decimal;

static bool is_digit(char letter) { return isdigit((unsigned char)letter) != 0; }

static const char *read_digits(const char *text, Decimal *decimal, bool fraction) {
    for (; is_digit(*text) && decimal->count < MOST_DIGITS; text++) {
        decimal->digits[decimal->count++] = *text;
        decimal->exponent -= fraction;
        if (text[1] == '_' && is_digit(text[2])) text++;
    }
    return text;
}

static int suffix_exponent(char suffix) {
    if (suffix == 'k' || suffix == 'K') return 3;
    if (suffix == 'M') return 6;
    return suffix == 'G' || suffix == 'B' ? 9 : 0;
}

static bool read_decimal(const char *text, Decimal *decimal) {
    *decimal = (Decimal){.negative = *text == '-'};
    if (*text == '-' || *text == '+') text++;
    text = read_digits(text, decimal, false);
    if (*text == '.') text = read_digits(text + 1, decimal, true);
    if (decimal->count == 0) return false;
    if (*text == 'e' || *text == 'E') {
        if (!is_digit(text[1 + (text[1] == '-' || text[1] == '+')])) return false;
        char *end = NULL;
        long exponent = strtol(text + 1, &end, 10);
        if (exponent > LARGEST_EXPONENT || exponent < -LARGEST_EXPONENT) return false;
        decimal->exponent += (int)exponent;
        return *end == '\0';
    }
    int suffix = suffix_exponent(*text);
    decimal->exponent += suffix;
    return text[suffix > 0] == '\0';
}

bool tb_parse_number(const char *text, double *value) {
    Decimal decimal;
    if (!read_decimal(text, &decimal)) return false;
    char plain[MOST_DIGITS + 16];
    snprintf(plain, sizeof plain, "%s%se%d", decimal.negative ? "-" : "", decimal.digits, decimal.exponent);
    double number = strtod(plain, NULL);
    if (!isfinite(number)) return false;
    *value = number;
    return true;
}

bool tb_parse_count(const char *text, int64_t *value) {
    Decimal decimal;
    if (!read_decimal(text, &decimal) || decimal.negative) return false;
    int whole_digits = decimal.count + decimal.exponent;
    int64_t count = 0;
    for (int i = 0; i < decimal.count || i < whole_digits; i++) {
        int digit = i < decimal.count ? decimal.digits[i] - '0' : 0;
        if (i >= whole_digits && digit != 0) return false;
        if (i >= whole_digits) continue;
        if (count > (INT64_MAX - digit) / 10) return false;
        count = count * 10 + digit;
    }
    *value = count;
    return true;
}

static TbNumberText show_scaled(double value, double base, const char *const units[5]) {
    int unit = 0;
    for (; unit < 4 && fabs(value) >= 999.5; unit++) value /= base;
    TbNumberText shown;
    snprintf(shown.text, sizeof shown.text, "%.3g%s", value, units[unit]);
    return shown;
}

TbNumberText tb_show_count(double count) { return show_scaled(count, 1000, (const char *[]){"", "k", "M", "G", "T"}); }

TbNumberText tb_show_bytes(double bytes) {
    return show_scaled(bytes, 1024, (const char *[]){" B", " KiB", " MiB", " GiB", " TiB"});
}

TbNumberText tb_show_seconds(double seconds) {
    TbNumberText shown;
    if (seconds < 60)
        snprintf(shown.text, sizeof shown.text, "%.1fs", seconds);
    else if (seconds < 3600)
        snprintf(shown.text, sizeof shown.text, "%.0fm%02.0fs", floor(seconds / 60), floor(fmod(seconds, 60)));
    else
        snprintf(shown.text, sizeof shown.text, "%.0fh%02.0fm", floor(seconds / 3600), floor(fmod(seconds / 60, 60)));
    return shown;
}

TbNumberText tb_show_exact(double value) {
    TbNumberText shown;
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(shown.text, sizeof shown.text, "%.*g", digits, value);
        if (strtod(shown.text, NULL) == value) break;
    }
    return shown;
}
