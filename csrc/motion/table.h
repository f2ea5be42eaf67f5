/* Split the rows of a CSV or TSV into numbers, vectors and text, in one pass. */
#ifndef LT_TABLE_H
#define LT_TABLE_H

#include <stddef.h>
#include <stdint.h>

/* What a cell is, and so what its value holds. readers/cells.py has the same list. */
enum {
    LT_EMPTY,  /* NaN */
    LT_NUMBER, /* the number */
    LT_LONG,   /* the bits of an int64, for a whole number that a double would round */
    LT_VECTOR, /* x of "(x, y, z)" or "[x, y, z, w]"; the rest, or NaN, is in the next planes */
    LT_TEXT,   /* where it starts times LT_LONGEST_TEXT, plus its length. Repeats may share one. */
};

#define LT_LONGEST_TEXT 4096 /* longer text is cut short */

typedef struct {
    char separator; /* a space stands for any run of blanks */
    char decimal;
    size_t planes, columns, capacity; /* without four planes, a vector is text */
    double *values;                   /* [planes][columns][capacity] */
    uint8_t *kinds;                   /* [columns][capacity] */
    int64_t *starts;                  /* of each row, in the text */
    int64_t *counts; /* each row's cells; empty ones past the columns are not counted */
} lt_cells;

/* Read from `start` on, and return the number of rows. Empty rows and comments are left out. */
size_t lt_scan_table(const char *text, size_t start, size_t size, const lt_cells *out);

#endif
