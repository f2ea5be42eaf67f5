#include "capture/spool.h"

#include <stdlib.h>

/* 30 s at the highest rate. Its pages cost nothing until a stalled disk makes it fill. */
#define CAPACITY ((size_t)64 << 20)
#define WRITE_SECONDS 0.02
#define SYNC_SECONDS 0.5

bool lt_spool_init(lt_spool *spool)
{
    *spool = (lt_spool){.filling = malloc(CAPACITY), .draining = malloc(CAPACITY)};
    lt_monitor_init(&spool->monitor);
    return spool->filling && spool->draining;
}

bool lt_spool_put(lt_spool *spool, lt_record_kind kind, const void *payload, size_t size)
{
    lt_monitor_lock(&spool->monitor);
    bool taken =
        !spool->error && !spool->closing && spool->filled + LT_HEADER_BYTES + size <= CAPACITY;
    if (taken) {
        lt_journal_encode(spool->filling + spool->filled, kind, payload, size);
        spool->filled += LT_HEADER_BYTES + size;
    }
    lt_monitor_unlock(&spool->monitor);
    return taken;
}

static void note(lt_spool *spool, size_t written, int error)
{
    lt_monitor_lock(&spool->monitor);
    spool->written += (int64_t)written;
    spool->error = spool->error ? spool->error : error;
    lt_monitor_unlock(&spool->monitor);
}

/* Write what has come since the last call. True if no more can come. */
static bool drain(lt_spool *spool)
{
    lt_monitor_lock(&spool->monitor);
    unsigned char *data = spool->filling;
    size_t size = spool->filled, done = 0;
    bool last = spool->closing || spool->error;
    spool->filling = spool->draining;
    spool->draining = data;
    spool->filled = 0;
    lt_monitor_unlock(&spool->monitor);

    int error = lt_file_append(spool->journal, data, size, &done);
    if (error) {
        note(spool, 0, error);
        lt_file_empty(spool->reserve);
        lt_file_sync(spool->reserve); /* some file systems free blocks only then */
        lt_file_append(spool->journal, data, size, &done);
    }
    note(spool, done, 0);
    return last;
}

static void write_journal(void *argument)
{
    lt_spool *spool = argument;
    double synced = lt_seconds();
    while (!drain(spool)) {
        if (lt_seconds() - synced < SYNC_SECONDS) {
            lt_sleep(WRITE_SECONDS);
        } else {
            synced = lt_seconds();
            note(spool, 0, lt_file_sync(spool->journal));
        }
    }
    note(spool, 0, lt_file_sync(spool->journal));
}

bool lt_spool_start(lt_spool *spool, lt_file journal, lt_file reserve)
{
    spool->journal = journal;
    spool->reserve = reserve;
    spool->thread = (lt_thread){.main = write_journal, .argument = spool};
    return spool->started = lt_thread_start(&spool->thread);
}

int lt_spool_error(lt_spool *spool)
{
    lt_monitor_lock(&spool->monitor);
    int error = spool->error;
    lt_monitor_unlock(&spool->monitor);
    return error;
}

int64_t lt_spool_written(lt_spool *spool)
{
    lt_monitor_lock(&spool->monitor);
    int64_t written = spool->written;
    lt_monitor_unlock(&spool->monitor);
    return written;
}

void lt_spool_close(lt_spool *spool)
{
    lt_monitor_lock(&spool->monitor);
    spool->closing = true;
    lt_monitor_unlock(&spool->monitor);
    if (spool->started) {
        lt_thread_join(&spool->thread);
        spool->started = false;
    }
}

void lt_spool_destroy(lt_spool *spool)
{
    lt_monitor_destroy(&spool->monitor);
    free(spool->filling);
    free(spool->draining);
}
