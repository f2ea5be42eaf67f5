/* Turn a journal into an HDF5 file, in the layout of python/locotune/io/storage.py. */
#ifndef LT_TAKE_FILE_H
#define LT_TAKE_FILE_H

#include "capture/replay.h"

typedef struct {
    const char *name;
    char type; /* S, q or d, as in lt_column */
    const char *text;
    int64_t whole;
    double real;
} lt_attribute;

typedef struct {
    lt_file journal;
    int64_t samples, events; /* as an earlier replay counted them */
    double first_time;
    bool with_joints;
    const char *path; /* UTF-8 on Windows */
    const lt_attribute *attributes;
    int attribute_count;
    bool (*keep_going)(void *context);
    void *context;
} lt_take_job;

/* Return 0 or an errno value. Memory does not grow with the take. One call at a time. */
int lt_write_take(const lt_take_job *job);

#endif
