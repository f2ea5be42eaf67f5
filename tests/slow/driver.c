/* Run one batch, read from standard input, and write its
 * outputs to standard output. tests/emulation.py is the other end. */
#include "engine/pool.h"
#include "engine/registry.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    void *data;
    uint64_t size;
} blob;

static blob blobs[LT_MAX_PARAMS + LT_MAX_TABLES + 2 * LT_MAX_OUTPUTS + 3];
static int blob_count;

static void read_exactly(void *data, size_t size)
{
    if (size && fread(data, size, 1, stdin) != 1) {
        fputs("the job is cut short\n", stderr);
        exit(1);
    }
}

static blob read_blob(void)
{
    blob *b = &blobs[blob_count++];
    read_exactly(&b->size, sizeof b->size);
    b->data = b->size ? malloc(b->size) : NULL;
    read_exactly(b->data, b->size);
    return *b;
}

/* With LT_STOP set, the first poll stops the run, as Ctrl-C would. */
static bool poll(void *context, size_t finished)
{
    (void)context;
    (void)finished;
    return getenv("LT_STOP") == NULL;
}

int main(int argc, char **argv)
{
    const lt_stepper *stepper = argc == 3 ? lt_find_stepper(argv[1], argv[2]) : NULL;
    if (!stepper) {
        fputs("usage: driver BACKEND STEPPER, for a backend in this build\n", stderr);
        return 1;
    }
    struct {
        double rate;
        uint64_t parts, sets, rows, threads;
    } job;
    read_exactly(&job, sizeof job);
    lt_batch batch = {.stepper = stepper,
                      .sets = job.sets,
                      .rate = job.rate,
                      .parts = (unsigned)job.parts,
                      .trace_rows = job.rows};

    for (int i = 0; i < stepper->param_count; i++) {
        blob b = read_blob();
        batch.params[i] = (lt_column){b.data, b.size > sizeof(double)};
    }
    const uint64_t *versions = read_blob().data; /* of each table; 0 if it is no stack */
    const int64_t *picks = read_blob().data;
    for (int i = 0; i < stepper->table_count; i++) {
        blob b = read_blob();
        size_t item = strcmp(stepper->tables[i].dtype, "float32") == 0 ? 4 : 8;
        size_t rows = b.size / item / (size_t)stepper->tables[i].columns;
        batch.tables[i] =
            (lt_table){b.data, versions[i] ? rows / versions[i] : rows, versions[i] > 0};
        batch.picks = versions[i] ? picks : batch.picks;
    }
    int first_output = blob_count;
    batch.diverged = read_blob().data;
    for (int i = 0; i < stepper->metric_count; i++) {
        batch.metrics[i] = read_blob().data;
    }
    for (int i = 0; job.rows && i < stepper->trace_count; i++) {
        batch.traces[i] = read_blob().data;
    }

    lt_outcome outcome = lt_run_batch(&batch, (int)job.threads, poll, NULL);
    if (!outcome.finished) {
        fprintf(stderr, "stopped\n%s", outcome.reason);
        return 3;
    }
    for (int i = first_output; i < blob_count; i++) {
        if (blobs[i].size && fwrite(blobs[i].data, blobs[i].size, 1, stdout) != 1) {
            return 1;
        }
    }
    return 0;
}
