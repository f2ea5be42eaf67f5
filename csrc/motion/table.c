#include "motion/table.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

#define LONGEST_VECTOR 200
#define KNOWN_TEXTS 256

typedef struct {
    const char *from, *to;
} span;

typedef struct {
    const char *text, *end;
    char separator, decimal;
    span known[KNOWN_TEXTS]; /* by their hash, so that Python decodes a label once */
} scanner;

static inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

static inline bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }

static inline bool is_separator(const scanner *s, char c)
{
    return c == s->separator || (s->separator == ' ' && is_blank(c));
}

static inline bool ends_cell(const scanner *s, const char *at)
{
    return at == s->end || *at == '\n' || is_separator(s, *at);
}

static inline const char *skip_padding(const scanner *s, const char *at)
{
    while (!ends_cell(s, at) && is_blank(*at)) {
        at++;
    }
    return at;
}

static double scaled(uint64_t digits, int64_t exponent)
{
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (exponent > 0 || exponent < -22) {
        return digits ? (double)digits * pow(10, (double)exponent) : 0;
    }
    /* Both are exact, so the quotient is rounded correctly. More digits need more bits. */
    return digits >> 53 ? (double)((long double)digits / powers[-exponent])
                        : (double)(int64_t)digits / powers[-exponent];
}

/* Returns where the number ends, or NULL. Unlike strtod it ignores the locale. Without a `kind`,
 * a long whole number is rounded like any other. */
static inline const char *read_number(const char *at, const char *end, char decimal, double *value,
                                      uint8_t *kind)
{
    const uint64_t full = 1000000000000000000;
    bool negative = at < end && *at == '-';
    at += at < end && (negative || *at == '+');
    const char *first = at;
    uint64_t digits = 0;
    int64_t exponent = 0;
    for (; at < end && is_digit(*at); at++) {
        exponent += digits >= full;
        digits = digits >= full ? digits : 10 * digits + (uint64_t)(*at - '0');
    }
    bool has_point = at < end && *at == decimal;
    for (at += has_point; at < end && is_digit(*at); at++) {
        if (digits < full) {
            digits = 10 * digits + (uint64_t)(*at - '0');
            exponent--;
        }
    }
    if (at - first == has_point) {
        return NULL;
    }
    if (end - at > 1 && (*at == 'e' || *at == 'E')) {
        bool down = at[1] == '-';
        int64_t power = 0;
        for (first = at += 1 + (down || at[1] == '+'); at < end && is_digit(*at); at++) {
            power = power < 100000 ? 10 * power + (*at - '0') : power;
        }
        if (at == first) {
            return NULL;
        }
        exponent += down ? -power : power;
    }
    for (; digits >> 53 && exponent < 0 && digits % 10 == 0; exponent++) {
        digits /= 10;
    }
    if (kind && digits >> 53 && !(digits >> 63) && !exponent && !negative) {
        *kind = LT_LONG;
        memcpy(value, &digits, sizeof digits);
    } else {
        double size = scaled(digits, exponent);
        *value = negative ? -size : size;
    }
    return at;
}

static inline bool parts_numbers(char c)
{
    return c == ',' || c == ' ' || c == ';' || c == '/' || c == '|' || c == '\t' || c == '"';
}

/* Three or four numbers, from after an opening bracket. Returns what follows the closing one. */
static const char *read_components(const char *at, const char *end, char decimal, double *xyzw)
{
    static const char *const words[] = {"NaN", "nan", "-Infinity", "Infinity", "-inf", "inf"};
    xyzw[3] = NAN;
    for (int count = 0;; count++) {
        const char *gap = at;
        while (at < end && parts_numbers(*at)) {
            at++;
        }
        if (at < end && (*at == ')' || *at == ']')) {
            return count >= 3 ? at + 1 : NULL;
        }
        if (count == 4 || (count && at == gap)) {
            return NULL;
        }
        const char *next = read_number(at, end, decimal, &xyzw[count], NULL);
        for (size_t i = 0; !next && i < sizeof words / sizeof *words; i++) {
            size_t length = strlen(words[i]);
            next =
                (size_t)(end - at) >= length && !memcmp(at, words[i], length) ? at + length : NULL;
            xyzw[count] = NAN;
        }
        if (!(at = next)) {
            return NULL;
        }
    }
}

/* In "(0,5, 1,2, 0)" or "(0,5; 1; 2)" something else parts the numbers, so commas are decimal. */
static bool has_decimal_commas(const char *at, const char *end)
{
    bool tight = false, loose = false;
    for (at++; at + 1 < end && *at != ')' && *at != ']' && *at != '\n'; at++) {
        if (*at == '.') {
            return false;
        }
        bool between_digits = *at == ',' && is_digit(at[-1]) && is_digit(at[1]);
        tight |= between_digits;
        loose |= *at != ',' && *at != '"' && parts_numbers(*at);
    }
    return tight && loose;
}

/* Returns where the cell ends, or NULL if it is no vector. */
static const char *read_vector(const scanner *s, const char *at, double *xyzw)
{
    at += *at == '"';
    if (at == s->end || (*at != '(' && *at != '[')) {
        return NULL;
    }
    const char *end = s->end - at > LONGEST_VECTOR ? at + LONGEST_VECTOR : s->end;
    at = read_components(at + 1, end, has_decimal_commas(at, end) ? ',' : '.', xyzw);
    at = at ? skip_padding(s, at + (at < s->end && *at == '"')) : NULL;
    return at && ends_cell(s, at) ? at : NULL;
}

/* A cell without its quotes and padding. Returns where it ends. A quote that is not closed at the
 * end of a cell, and soon, is an ordinary character. */
static const char *read_span(const scanner *s, const char *at, span *cell)
{
    const char *next = NULL, *limit = s->end - at > LT_LONGEST_TEXT ? at + LT_LONGEST_TEXT : s->end;
    for (const char *c = at + 1; *at == '"' && c < limit; c++) {
        if (*c == '"' && (c + 1 == limit || *++c != '"')) {
            *cell = (span){at + 1, c - (*c != '"')};
            next = skip_padding(s, cell->to + 1);
            break;
        }
    }
    if (!next || !ends_cell(s, next)) {
        for (next = at; !ends_cell(s, next);) {
            next++;
        }
        *cell = (span){at, next};
    }
    while (cell->from < cell->to && is_blank(*cell->from)) {
        cell->from++;
    }
    while (cell->from < cell->to && is_blank(cell->to[-1])) {
        cell->to--;
    }
    return next;
}

static double text_code(scanner *s, span cell)
{
    size_t length = (size_t)(cell.to - cell.from), hash = 0;
    length = length < LT_LONGEST_TEXT ? length : LT_LONGEST_TEXT - 1;
    for (size_t i = 0; i < length; i++) {
        hash = 31 * hash + (unsigned char)cell.from[i];
    }
    span *known = &s->known[hash % KNOWN_TEXTS];
    if (!known->from || (size_t)(known->to - known->from) != length ||
        memcmp(known->from, cell.from, length)) {
        *known = (span){cell.from, cell.from + length};
    }
    return (double)(known->from - s->text) * LT_LONGEST_TEXT + (double)length;
}

static inline const char *read_cell(scanner *s, const char *at, bool vectors, double *xyzw,
                                    uint8_t *kind)
{
    *kind = LT_NUMBER;
    const char *next =
        read_number(at, s->end, s->decimal == s->separator ? '.' : s->decimal, xyzw, kind);
    if (next && ends_cell(s, next = skip_padding(s, next))) {
        return next;
    }
    span cell = {at, at};
    if (ends_cell(s, at)) {
        next = at;
    } else if (vectors && (next = read_vector(s, at, xyzw))) {
        *kind = LT_VECTOR;
        return next;
    } else {
        next = read_span(s, at, &cell);
    }
    *kind = LT_NUMBER;
    if (read_number(cell.from, cell.to, s->decimal, xyzw, kind) != cell.to) {
        *kind = cell.from == cell.to ? LT_EMPTY : LT_TEXT;
        xyzw[0] = cell.from == cell.to ? NAN : text_code(s, cell);
    }
    return next;
}

/* Returns where the row ends. Its count is 0 if all its cells are empty. */
static const char *read_row(scanner *s, const char *at, const lt_cells *out, size_t row)
{
    size_t column = 0, filled = 0, plane = out->columns * out->capacity;
    for (bool more = true; more; column++) {
        while (at < s->end && is_blank(*at) && (s->separator == ' ' || *at != s->separator)) {
            at++;
        }
        if (s->separator == ' ' && ends_cell(s, at)) {
            break;
        }
        double xyzw[4];
        uint8_t kind;
        at = read_cell(s, at, out->planes == 4, xyzw, &kind);
        filled = kind == LT_EMPTY ? filled : column + 1;
        if (column < out->columns) {
            size_t place = column * out->capacity + row;
            out->kinds[place] = kind;
            for (size_t i = 0; i < (kind == LT_VECTOR ? 4u : 1u); i++) {
                memcpy(&out->values[i * plane + place], &xyzw[i], sizeof *xyzw);
            }
        }
        more = at < s->end && *at != '\n';
        at += more;
    }
    size_t named = column < out->columns ? column : out->columns;
    out->counts[row] = filled ? (int64_t)(filled > named ? filled : named) : 0;
    for (; filled && column < out->columns; column++) {
        out->kinds[column * out->capacity + row] = LT_EMPTY;
        out->values[column * out->capacity + row] = NAN;
    }
    return at;
}

size_t lt_scan_table(const char *text, size_t start, size_t size, const lt_cells *out)
{
    scanner s = {text, text + size, out->separator, out->decimal, {{NULL, NULL}}};
    size_t rows = 0;
    for (const char *at = text + start; at < s.end && rows < out->capacity; at += at < s.end) {
        if (*at == '#' && (s.end - at < 4 || memcmp(at, "#N/A", 4))) {
            const char *line_end = memchr(at, '\n', (size_t)(s.end - at));
            at = line_end ? line_end : s.end;
            continue;
        }
        out->starts[rows] = at - text;
        at = read_row(&s, at, out, rows);
        rows += out->counts[rows] > 0;
    }
    return rows;
}
