/* The contract between the engine and a stepper. A stepper describes itself in tables, from which
 * the binding, the validation and the reference docs follow, and runs one tile of sets at a time.
 *
 * A stepper may fall into parts that do not affect each other, such as a hand's position and its
 * rotation. Each part is a bit. A parameter names the parts it affects and a metric the parts it
 * needs, so a grid is run once for each part, over that part's axes alone. */
#ifndef LT_STEPPER_H
#define LT_STEPPER_H

#include "engine/check.h"
#include "engine/rows.h"

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#define LT_TILE 128 /* most sets in one call of a stepper: their state stays in L1 */
#define LT_MAX_PARAMS 160
#define LT_MAX_OUTPUTS 32
#define LT_MAX_TABLES 16
#define LT_REASON_SIZE 160

#define DIVERGED_SPEED 1000.0f /* m/s */
#define DEGREES (180 / 3.14159265358979323846)

/* A choice is not swept: the Python class sets it, to one value for the whole batch. */
typedef enum { LT_REAL, LT_WHOLE, LT_SWITCH, LT_CHOICE } lt_kind;

typedef struct {
    const char *name, *unit;
    lt_kind kind;
    double preset, low, high;
    unsigned parts;
    const char *doc;
} lt_param_info;

typedef struct {
    const char *name, *unit;
    unsigned parts;
    const char *doc;
    bool is_signed; /* it can be negative, so the least of it is the nearest to zero */
} lt_metric_info;

#define LT_SIGNED .is_signed = true

/* State recorded at every row of a run, as `width` float64 values. */
typedef struct {
    const char *name, *unit;
    int width;
    const char *doc;
} lt_trace_info;

/* Input: rows of `columns` values of NumPy's type `dtype`. */
typedef struct {
    const char *name, *dtype;
    int columns;
    const lt_field *fields; /* the columns' names, unless the table is plain numbers */
    bool by_lane;           /* the stepper reads it through engine/picks.h */
} lt_table_info;

#define LT_BY_LANE .by_lane = true

/* A table is shared by all sets, unless it is a stack: versions of one size, one after another, of
 * which each set picks one. A stepper meets a stack only in a table that it reads by lane, and only
 * in a tile of one vector. Any other tile gets just the version that its sets have in common. */
typedef struct {
    const void *data;
    size_t rows; /* of one version */
    bool is_stack;
} lt_table;

typedef struct {
    const double *values;
    size_t stride; /* 0 where all sets share one value */
} lt_column;

typedef struct lt_stepper lt_stepper;

/* Sets that run together. An output that is not wanted is NULL. */
typedef struct {
    const lt_stepper *stepper;
    size_t sets;
    double rate;
    unsigned parts; /* parameters of other parts hold no meaningful value */
    lt_column params[LT_MAX_PARAMS];
    lt_table tables[LT_MAX_TABLES];
    const int64_t *picks; /* each set's version of every stack; NULL if there is none */
    bool *diverged;
    double *metrics[LT_MAX_OUTPUTS];
    double *traces[LT_MAX_OUTPUTS]; /* all or none; [set][row][width] */
    size_t trace_rows;
    const void *shared; /* what the stepper's `share` made */
} lt_batch;

typedef struct lt_worker lt_worker;

typedef struct {
    const lt_batch *batch;
    size_t first;
    int count;
    lt_worker *worker;
} lt_tile;

struct lt_stepper {
    const char *name;
    int lanes;
    void (*run)(const lt_tile *tile);
    const lt_param_info *params;
    int param_count;
    const lt_metric_info *metrics;
    int metric_count;
    const lt_trace_info *traces;
    int trace_count;
    const lt_table_info *tables;
    int table_count;
    /* Optional: work out once what all tiles with these tables need, as one block from malloc. */
    void *(*share)(const lt_tile *tile);
};

/* A stepper asks this about once a millisecond, and returns at once on false. */
bool lt_keep_going(const lt_tile *tile);

/* Stop the whole run, because this set of the tile makes no sense. */
void lt_refuse(const lt_tile *tile, int set, const char *reason);

/* Fill a struct made with LT_PARAM_FIELD, from parameter `first` on. Spare lanes of a last vector
 * repeat the last set. */
static inline void lt_read_params_from(const lt_tile *tile, int set, int first, void *params,
                                       size_t size)
{
    int count = (int)(size / sizeof(double));
    LT_ASSERT(set >= 0 && first >= 0 && first + count <= tile->batch->stepper->param_count);
    size_t index = tile->first + (size_t)(set < tile->count ? set : tile->count - 1);
    for (int i = 0; i < count; i++) {
        const lt_column *column = &tile->batch->params[first + i];
        memcpy((double *)params + i, column->values + index * column->stride, sizeof(double));
    }
}

static inline void lt_read_params(const lt_tile *tile, int set, void *params, size_t size)
{
    lt_read_params_from(tile, set, 0, params, size);
}

static inline void lt_write_metric(const lt_tile *tile, int metric, int set, double value)
{
    LT_ASSERT(metric >= 0 && metric < tile->batch->stepper->metric_count);
    LT_ASSERT(set >= 0 && set < tile->count);
    if (tile->batch->metrics[metric]) {
        tile->batch->metrics[metric][tile->first + (size_t)set] = value;
    }
}

static inline double *lt_trace_at(const lt_tile *tile, int trace, int set, size_t row)
{
    const lt_batch *batch = tile->batch;
    LT_ASSERT(trace >= 0 && trace < batch->stepper->trace_count && batch->traces[trace]);
    LT_ASSERT(set >= 0 && set < tile->count && row < batch->trace_rows);
    size_t width = (size_t)batch->stepper->traces[trace].width;
    return batch->traces[trace] + ((tile->first + (size_t)set) * batch->trace_rows + row) * width;
}

/* A stepper lists each of its tables once, as X(name, the rest of the lt_*_info), for these. */
#define LT_INFO(id, ...) {.name = #id, __VA_ARGS__},
#define LT_PARAM_FIELD(name, ...) double name;
#define LT_METRIC_ID(name, ...) METRIC_##name,
#define LT_TRACE_ID(name, ...) TRACE_##name,
#define LT_TABLE_ID(name, ...) TABLE_##name,

#define LT_COUNT(array) ((int)(sizeof(array) / sizeof *(array)))
#define LT_SYMBOL_(name, backend) lt_##name##_##backend
#define LT_SYMBOL(name, backend) LT_SYMBOL_(name, backend)

/* Define the stepper `name` for the instruction set that is being compiled. */
#define LT_DEFINE_STEPPER(name, run, PARAMS, METRICS, TRACES, TABLES) \
    LT_DEFINE_SHARING_STEPPER(name, run, NULL, PARAMS, METRICS, TRACES, TABLES)

#define LT_DEFINE_SHARING_STEPPER(name, run, share, PARAMS, METRICS, TRACES, TABLES) \
    static const lt_param_info param_info[] = {PARAMS(LT_INFO)}; \
    static const lt_metric_info metric_info[] = {METRICS(LT_INFO)}; \
    static const lt_trace_info trace_info[] = {TRACES(LT_INFO)}; \
    static const lt_table_info table_info[] = {TABLES(LT_INFO)}; \
    _Static_assert( \
        LT_COUNT(param_info) <= LT_MAX_PARAMS && LT_COUNT(metric_info) <= LT_MAX_OUTPUTS && \
            LT_COUNT(trace_info) <= LT_MAX_OUTPUTS && LT_COUNT(table_info) <= LT_MAX_TABLES, \
        "a table is too long for lt_batch"); \
    const lt_stepper LT_SYMBOL(name, LT_BACKEND) = {#name, \
                                                    LT_LANES, \
                                                    run, \
                                                    param_info, \
                                                    LT_COUNT(param_info), \
                                                    metric_info, \
                                                    LT_COUNT(metric_info), \
                                                    trace_info, \
                                                    LT_COUNT(trace_info), \
                                                    table_info, \
                                                    LT_COUNT(table_info), \
                                                    share}

#endif
