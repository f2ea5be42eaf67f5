/* The inside of a recorder: what its own thread (sampler.c) shares with its callers (recorder.c).
 */
#ifndef LT_SAMPLER_H
#define LT_SAMPLER_H

#include "capture/recorder.h"
#include "capture/spool.h"

#define POLL_SECONDS 0.005

enum { MAX_OPEN = 64 }; /* more than LT_FORGOTTEN_SECONDS at the highest rate */

struct lt_recorder {
    lt_settings settings;
    int64_t opened; /* in ticks; times count from here */
    lt_thread sampler;
    lt_spool spool;

    lt_runtime xr; /* the sampler's own */
    bool from_history;
    lt_sample open[MAX_OPEN]; /* a ring of samples that wait for their poses */
    int64_t first_open, stop_open, last_kept;
    double sampled_at; /* the newest sample's time, on our clock and the runtime's */
    XrTime sampled_at_runtime;
    bool marker_down[LT_HANDS];

    lt_monitor monitor; /* guards what follows */
    lt_status status;
    bool begun, stopping, closed;
    lt_sample history[];
};

static inline double seconds_at(const lt_recorder *r, int64_t ticks)
{
    return (double)(ticks - r->opened) / lt_ticks_per_second();
}

static inline double now(const lt_recorder *r) { return seconds_at(r, lt_ticks()); }

static inline bool read_flag(lt_recorder *r, const bool *flag)
{
    lt_monitor_lock(&r->monitor);
    bool value = *flag;
    lt_monitor_unlock(&r->monitor);
    return value;
}

static inline void set_flag(lt_recorder *r, bool *flag)
{
    lt_monitor_lock(&r->monitor);
    *flag = true;
    lt_monitor_unlock(&r->monitor);
}

/* The thread's whole life, from connecting to closing the runtime. */
void lt_sampler_run(void *recorder);
/* Any thread may add a marker. `at` is the runtime's time of it, or 0. */
bool lt_sampler_mark(lt_recorder *r, double time, XrTime at, const char *label);

#endif
