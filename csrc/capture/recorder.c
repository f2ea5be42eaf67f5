#include "capture/recorder.h"

#include "capture/sampler.h"

#include <stdlib.h>

#define HUNG_SECONDS 3.0

static void release(lt_recorder *r)
{
    lt_spool_destroy(&r->spool);
    lt_monitor_destroy(&r->monitor);
    free(r);
}

lt_recorder *lt_recorder_open(const lt_settings *settings)
{
    lt_recorder *r = calloc(1, sizeof *r + (size_t)settings->history * sizeof(lt_sample));
    if (!r) {
        return NULL;
    }
    r->settings = *settings;
    r->opened = lt_ticks();
    r->sampler = (lt_thread){.main = lt_sampler_run, .argument = r};
    lt_monitor_init(&r->monitor);
    if (!lt_spool_init(&r->spool) || !lt_thread_start(&r->sampler)) {
        release(r);
        return NULL;
    }
    return r;
}

lt_status lt_recorder_status(lt_recorder *r)
{
    lt_monitor_lock(&r->monitor);
    lt_status status = r->status;
    lt_monitor_unlock(&r->monitor);
    status.disk_error = lt_spool_error(&r->spool);
    status.bytes = lt_spool_written(&r->spool);
    return status;
}

const lt_description *lt_recorder_description(lt_recorder *r) { return &r->xr.description; }

bool lt_recorder_begin(lt_recorder *r, lt_file journal, lt_file reserve, const char *metadata,
                       size_t size)
{
    if (read_flag(r, &r->begun) || size > LT_MAX_PAYLOAD ||
        !lt_spool_put(&r->spool, LT_METADATA, metadata, size) ||
        !lt_spool_start(&r->spool, journal, reserve)) {
        return false;
    }
    set_flag(r, &r->begun);
    return true;
}

bool lt_recorder_mark(lt_recorder *r, const char *label)
{
    return lt_recorder_status(r).phase != LT_ENDED && lt_sampler_mark(r, now(r), 0, label);
}

int lt_recorder_latest(lt_recorder *r, lt_sample *samples, int count)
{
    int64_t stop = lt_recorder_status(r).samples;
    int copied = 0;
    /* The lock is taken for each sample, so that the sampler never waits for a long copy. */
    for (int64_t i = stop > count ? stop - count : 0; i < stop; i++) {
        lt_monitor_lock(&r->monitor);
        if (i >= r->status.samples - r->settings.history) {
            samples[copied++] = r->history[i % r->settings.history];
        }
        lt_monitor_unlock(&r->monitor);
    }
    return copied;
}

void lt_recorder_stop(lt_recorder *r)
{
    if (read_flag(r, &r->stopping)) {
        return;
    }
    set_flag(r, &r->stopping);
    double deadline = now(r) + HUNG_SECONDS;
    while (!read_flag(r, &r->closed) && now(r) < deadline) {
        lt_sleep(POLL_SECONDS);
    }
    lt_spool_close(&r->spool);

    lt_monitor_lock(&r->monitor);
    if (r->status.phase != LT_ENDED) {
        r->status.fault = (lt_fault){"lost", "it stopped answering"};
    }
    lt_monitor_unlock(&r->monitor);
}

void lt_recorder_free(lt_recorder *r)
{
    lt_recorder_stop(r);
    /* A sampler that is stuck inside the runtime cannot be joined, and may yet wake up. */
    if (read_flag(r, &r->closed)) {
        lt_thread_join(&r->sampler);
        release(r);
    }
}
