#include "capture/sampler.h"

#include <math.h>
#include <stdio.h>

#define WAKE_SECONDS 10.0 /* at most, for a headset that the runtime does not have yet */
#define FOCUS_SECONDS 1.0 /* for focus, without which the take starts anyway */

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
    bool dated = at > 0 && r->sampled_at_runtime > 0;
    put_event(r, dated ? r->sampled_at + 1e-9 * (double)(at - r->sampled_at_runtime) : now(r), at,
              kind, detail);
}

bool lt_sampler_mark(lt_recorder *r, double time, XrTime at, const char *label)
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
            lt_sampler_mark(r, sample->time, sample->runtime_time, label);
        }
        r->marker_down[hand] = down;
    }
}

static bool is_sound(lt_recorder *r)
{
    return !lt_spool_error(&r->spool) && lt_session_poll(&r->xr) && !r->xr.exited;
}

static bool may_go_on(lt_recorder *r) { return !read_flag(r, &r->stopping) && is_sound(r); }

static bool wait_for_headset(lt_recorder *r)
{
    double deadline = now(r) + fmin(r->settings.wait, WAKE_SECONDS);
    while (now(r) < deadline && !read_flag(r, &r->stopping) && lt_runtime_lacks_headset(&r->xr)) {
        enter_phase(r, LT_WAITING);
        lt_sleep(20 * POLL_SECONDS);
    }
    enter_phase(r, LT_CONNECTING);
    return lt_runtime_find_headset(&r->xr);
}

/* Meta Link starts a session only once the headset is worn. */
static bool wait_for_session(lt_recorder *r)
{
    double deadline = now(r) + fmax(r->settings.wait, FOCUS_SECONDS);
    for (; may_go_on(r); lt_sleep(POLL_SECONDS)) {
        enter_phase(r, r->xr.running ? LT_CONNECTING : LT_WAITING);
        if (r->xr.running) {
            deadline = fmin(deadline, now(r) + FOCUS_SECONDS);
        }
        if (r->xr.state == XR_SESSION_STATE_FOCUSED || now(r) > deadline) {
            return r->xr.running || lt_runtime_fail(&r->xr, "not_worn", "it started no session");
        }
    }
    return false;
}

static bool choose_sampling(lt_recorder *r)
{
    lt_hurry_this_thread(); /* from here on, timing counts */
    bool probed = lt_history_probe(&r->xr, &r->from_history);
    r->xr.description.sampling = r->from_history ? "history" : "present";
    return probed;
}

static bool open_sample(lt_recorder *r, lt_sample *sample)
{
    int64_t ticks = lt_ticks(), wall_clock = lt_unix_nanoseconds();
    if (!lt_poses_open(&r->xr, ticks, sample)) {
        return false;
    }
    sample->time = r->sampled_at = seconds_at(r, ticks);
    sample->wall_clock = wall_clock;
    r->sampled_at_runtime = sample->runtime_time;
    return true;
}

static bool wait_to_begin(lt_recorder *r)
{
    enter_phase(r, LT_READY);
    for (lt_sample warm_up; may_go_on(r); lt_sleep(POLL_SECONDS)) {
        /* Runtimes bind the controllers only once they are asked about. */
        if (!open_sample(r, &warm_up) || !lt_poses_locate(&r->xr, &warm_up)) {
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
    r->last_kept = sample->tick;
    if (!lt_spool_put(&r->spool, LT_SAMPLE, sample, lt_stored_bytes(sample))) {
        return; /* the skip in `tick` will count it as missed */
    }
    lt_monitor_lock(&r->monitor);
    r->history[r->status.samples++ % r->settings.history] = *sample;
    r->status.missed = sample->tick + 1 - r->status.samples;
    r->status.seconds = sample->time - start;
    r->status.focused = sample->session_state == LT_FOCUSED;
    lt_monitor_unlock(&r->monitor);
}

static lt_sample *oldest_open(lt_recorder *r)
{
    return r->first_open < r->stop_open ? &r->open[r->first_open % MAX_OPEN] : NULL;
}

static double time_to_locate(lt_recorder *r)
{
    lt_sample *sample = oldest_open(r);
    return sample ? sample->time + (r->from_history ? LT_MEASURED_SECONDS : 0) : INFINITY;
}

/* Open the sample of this turn, or of a later one: a turn that has gone by is not made up. */
static bool take_turn(lt_recorder *r, double start, int64_t *tick)
{
    r->first_open += r->stop_open - r->first_open == MAX_OPEN;
    lt_sample *sample = &r->open[r->stop_open++ % MAX_OPEN];
    if (!open_sample(r, sample)) {
        return false;
    }
    int64_t current = (int64_t)((sample->time - start) * r->settings.rate);
    sample->tick = current > *tick ? current : *tick;
    *tick = sample->tick + 1;
    mark_on_press(r, sample);
    return true;
}

/* Finish the oldest sample if its time has come. One that the runtime has forgotten is missed. */
static bool finish_one(lt_recorder *r, double start)
{
    while (r->from_history && oldest_open(r) &&
           now(r) > oldest_open(r)->time + LT_FORGOTTEN_SECONDS) {
        r->first_open++;
    }
    if (now(r) < time_to_locate(r)) {
        return true;
    }
    lt_sample *sample = &r->open[r->first_open++ % MAX_OPEN];
    bool located = lt_poses_locate(&r->xr, sample);
    if (located) {
        keep(r, sample, start);
    }
    return located;
}

/* Inputs are read at a sample's time, and its poses then or, from history, a little later. */
static void record(lt_recorder *r)
{
    const double start = now(r);
    enter_phase(r, LT_RECORDING);
    r->last_kept = -1;
    for (int64_t tick = 0; r->last_kept + 1 < r->settings.ticks;) {
        bool wanted = !read_flag(r, &r->stopping) && (tick < r->settings.ticks || !oldest_open(r));
        double turn = wanted ? start + (double)tick / r->settings.rate : INFINITY;
        double next = fmin(turn, time_to_locate(r));
        if (isinf(next)) {
            return;
        }
        lt_sleep(next - now(r));
        /* Events come after the sleep, so that the sample knows of a recentring during it. */
        if (!is_sound(r) || (now(r) >= turn && !take_turn(r, start, &tick)) ||
            !finish_one(r, start)) {
            return;
        }
    }
}

void lt_sampler_run(void *recorder)
{
    lt_recorder *r = recorder;
    lt_runtime *xr = &r->xr;
    xr->report = report;
    xr->listener = r;
    if (lt_runtime_connect(xr) && wait_for_headset(r) && r->settings.rate > 0 &&
        lt_runtime_create_session(xr) && wait_for_session(r) && choose_sampling(r) &&
        wait_to_begin(r)) {
        record(r);
    }
    if (xr->fault.kind) {
        report(r, "fault", xr->fault.detail, 0);
    }
    enter_phase(r, LT_ENDED);
    lt_runtime_close(xr);
    set_flag(r, &r->closed);
}
