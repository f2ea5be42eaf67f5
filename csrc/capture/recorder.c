#include "capture/recorder.h"

#include "capture/spool.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define POLL_SECONDS 0.005
#define READY_SECONDS 15.0 /* for the runtime to start the session */
#define FOCUS_SECONDS 1.0  /* then for focus, without which the take starts anyway */
#define HUNG_SECONDS 3.0

struct lt_recorder {
    lt_settings settings;
    int64_t opened; /* in ticks; times count from here */
    lt_thread sampler;
    lt_spool spool;

    lt_runtime xr; /* the sampler's own */
    double sampled_at;
    bool marker_down[LT_HANDS];

    lt_monitor monitor; /* guards what follows */
    lt_status status;
    bool begun, stopping, closed;
    lt_sample history[];
};

static double seconds_at(const lt_recorder *r, int64_t ticks)
{
    return (double)(ticks - r->opened) / lt_ticks_per_second();
}

static double now(const lt_recorder *r) { return seconds_at(r, lt_ticks()); }

static bool read_flag(lt_recorder *r, const bool *flag)
{
    lt_monitor_lock(&r->monitor);
    bool value = *flag;
    lt_monitor_unlock(&r->monitor);
    return value;
}

static void set_flag(lt_recorder *r, bool *flag)
{
    lt_monitor_lock(&r->monitor);
    *flag = true;
    lt_monitor_unlock(&r->monitor);
}

static void enter_phase(lt_recorder *r, lt_phase phase)
{
    lt_monitor_lock(&r->monitor);
    r->status.phase = phase;
    if (r->xr.fault.kind) {
        r->status.fault = r->xr.fault;
    }
    lt_monitor_unlock(&r->monitor);
}

static bool put_event(lt_recorder *r, double time, XrTime at, const char *kind, const char *detail)
{
    lt_event event = {.event_time = time, .event_runtime_time = at};
    snprintf(event.event_kind, sizeof event.event_kind, "%s", kind);
    snprintf(event.event_detail, sizeof event.event_detail, "%s", detail);
    return lt_spool_put(&r->spool, LT_EVENT, &event, sizeof event);
}

static void report(void *listener, const char *kind, const char *detail, XrTime at)
{
    lt_recorder *r = listener;
    bool dated = at > 0 && r->xr.now > 0;
    put_event(r, dated ? r->sampled_at + 1e-9 * (double)(at - r->xr.now) : now(r), at, kind,
              detail);
}

static bool mark_at(lt_recorder *r, double time, XrTime at, const char *label)
{
    bool kept = put_event(r, time, at, "marker", label);
    lt_monitor_lock(&r->monitor);
    r->status.markers += kept;
    lt_monitor_unlock(&r->monitor);
    return kept;
}

static void mark_on_press(lt_recorder *r, const lt_sample *sample)
{
    int button = r->settings.marker_button;
    for (int hand = 0; button >= 0 && hand < LT_HANDS; hand++) {
        bool down = sample->buttons[LT_LEFT + hand][button];
        if (down && !r->marker_down[hand]) {
            char label[32];
            snprintf(label, sizeof label, "%s %s", hand ? "right" : "left",
                     lt_button_names[button]);
            mark_at(r, sample->time, sample->runtime_time, label);
        }
        r->marker_down[hand] = down;
    }
}

static bool may_go_on(lt_recorder *r)
{
    return !read_flag(r, &r->stopping) && !lt_spool_error(&r->spool) && lt_session_poll(&r->xr) &&
           !r->xr.exited;
}

static bool wait_for_session(lt_recorder *r)
{
    double deadline = now(r) + READY_SECONDS;
    for (; may_go_on(r); lt_sleep(POLL_SECONDS)) {
        if (r->xr.running) {
            deadline = fmin(deadline, now(r) + FOCUS_SECONDS);
        }
        if (r->xr.state == XR_SESSION_STATE_FOCUSED || now(r) > deadline) {
            return r->xr.running || lt_runtime_fail(&r->xr, "no_headset", "no session started");
        }
    }
    return false;
}

static bool wait_to_begin(lt_recorder *r)
{
    enter_phase(r, LT_READY);
    for (lt_sample warm_up; may_go_on(r); lt_sleep(POLL_SECONDS)) {
        /* Runtimes bind the controllers only once they are asked about. */
        int64_t ticks = lt_ticks();
        r->sampled_at = seconds_at(r, ticks);
        if (!lt_poses_sample(&r->xr, ticks, &warm_up)) {
            return false;
        }
        if (read_flag(r, &r->begun)) {
            return true;
        }
    }
    return false;
}

static void keep(lt_recorder *r, const lt_sample *sample, double start)
{
    bool has_joints = sample->hand_active[0] || sample->hand_active[1];
    if (!lt_spool_put(&r->spool, LT_SAMPLE, sample, has_joints ? sizeof *sample : LT_BODY_BYTES)) {
        return; /* the skip in `tick` will count it as missed */
    }
    lt_monitor_lock(&r->monitor);
    r->history[r->status.samples++ % r->settings.history] = *sample;
    r->status.missed = sample->tick + 1 - r->status.samples;
    r->status.seconds = sample->time - start;
    lt_monitor_unlock(&r->monitor);
    mark_on_press(r, sample);
}

static void record(lt_recorder *r)
{
    const double rate = r->settings.rate, start = now(r);
    enter_phase(r, LT_RECORDING);
    lt_hurry_this_thread();
    for (int64_t tick = 0; tick < r->settings.ticks; tick++) {
        lt_sleep(start + (double)tick / rate - now(r));
        /* After the sleep, so that the sample knows of a recentring that came during it. */
        if (!may_go_on(r)) {
            return;
        }
        int64_t ticks = lt_ticks(), wall_clock = lt_unix_nanoseconds();
        r->sampled_at = seconds_at(r, ticks);
        /* A turn that has gone by is skipped, not made up. */
        int64_t current = (int64_t)((r->sampled_at - start) * rate);
        tick = current > tick ? current : tick;

        lt_sample sample;
        if (!lt_poses_sample(&r->xr, ticks, &sample)) {
            return;
        }
        sample.time = r->sampled_at;
        sample.wall_clock = wall_clock;
        sample.tick = tick;
        keep(r, &sample, start);
    }
}

static void run_sampler(void *argument)
{
    lt_recorder *r = argument;
    lt_runtime *xr = &r->xr;
    if (lt_runtime_connect(xr) && r->settings.rate > 0 && lt_runtime_create_session(xr) &&
        wait_for_session(r) && wait_to_begin(r)) {
        record(r);
    }
    if (xr->fault.kind) {
        report(r, "fault", xr->fault.detail, 0);
    }
    enter_phase(r, LT_ENDED);
    lt_runtime_close(xr);
    set_flag(r, &r->closed);
}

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
    r->xr.report = report;
    r->xr.listener = r;
    r->sampler = (lt_thread){.main = run_sampler, .argument = r};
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
    return lt_recorder_status(r).phase != LT_ENDED && mark_at(r, now(r), 0, label);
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
