/* The rows of input tables. A row lists its columns once, as X(type, name, dimensions). That makes
 * its struct, and the names by which Python fills it. All numbers of a row have one type. */
#ifndef LT_ROWS_H
#define LT_ROWS_H

#include <stddef.h>
#include <stdint.h>

/* A list of these ends with one that has no name. */
typedef struct lt_field {
    const char *name;
    size_t size;                   /* in bytes */
    const struct lt_field *fields; /* of a column that is itself a row, or an array of rows */
} lt_field;

#define LT_ROW_MEMBER(type, name, dimensions) type name dimensions;
#define LT_ROW_FIELD(type, name, dimensions) {#name, sizeof(type dimensions), type##_fields},
#define LT_DEFINE_ROW(name, COLUMNS) \
    typedef struct { \
        COLUMNS(LT_ROW_MEMBER) \
    } name; \
    static const lt_field name##_fields[] = {COLUMNS(LT_ROW_FIELD){NULL, 0, NULL}}

/* In a stepper's list of tables: X(name, LT_ROWS(float, row)). */
#define LT_ROWS(number, row) number##_dtype, (int)(sizeof(row) / sizeof(number)), row##_fields

/* A row of vectors is given once, as float32, and copied to the lanes. */
#define float_dtype "float32"
#define double_dtype "float64"
#define int64_t_dtype "int64"
#define vf_dtype "float32"

#define float_fields NULL
#define double_fields NULL
#define int64_t_fields NULL
#define vf_fields NULL
#define vec2_fields NULL
#define vec3_fields NULL
#define quat_fields NULL

#endif
