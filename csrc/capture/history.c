/* Every runtime answers for a time in the past, but some give their newest pose, or extrapolate or
 * fit one. A remembered pose differs from the present one, and stays the same when asked again. */
#include "capture/runtime.h"
#include "capture/system.h"

#include <math.h>

enum { TRIALS = 3, ATTEMPTS = 12 };

/* Long enough for a new measurement to arrive between the two questions. */
#define ASK_AGAIN_SECONDS (LT_MEASURED_SECONDS + 0.012)
/* How far a remembered pose may move, as a share of the motion since. */
#define STEADY 0.01

typedef struct {
    XrSpaceLocation of[LT_DEVICES];
} answer;

static bool ask(lt_runtime *xr, XrTime time, answer *out)
{
    const XrSpace spaces[LT_DEVICES] = {xr->head, xr->spaces[0][LT_GRIP], xr->spaces[1][LT_GRIP]};
    bool asked = true;
    for (int device = 0; asked && device < LT_DEVICES; device++) {
        XrSpaceVelocity moving = {.type = XR_TYPE_SPACE_VELOCITY}; /* as a sample asks */
        XrSpaceLocation found = {.type = XR_TYPE_SPACE_LOCATION, .next = &moving};
        asked = LT_XR(xr, xrLocateSpace, spaces[device], xr->base, time, &found);
        out->of[device] = found;
    }
    return asked;
}

static double distance(const answer *from, const answer *to)
{
    double sum = 0;
    for (int device = 0; device < LT_DEVICES; device++) {
        const XrVector3f *a = &from->of[device].pose.position, *b = &to->of[device].pose.position;
        if (from->of[device].locationFlags & to->of[device].locationFlags & LT_POSITION_VALID) {
            sum += fabsf(a->x - b->x) + fabsf(a->y - b->y) + fabsf(a->z - b->z);
        }
    }
    return sum;
}

bool lt_history_probe(lt_runtime *xr, bool *remembers)
{
    *remembers = false;
    for (int attempt = 0, trials = 0; attempt < ATTEMPTS && trials < TRIALS; attempt++) {
        lt_sample moment;
        answer first, again, present;
        double start = lt_seconds();
        if (!lt_poses_open(xr, lt_ticks(), &moment)) {
            return false;
        }
        lt_sleep(start + LT_MEASURED_SECONDS - lt_seconds());
        bool asked = ask(xr, moment.runtime_time, &first);
        lt_sleep(ASK_AGAIN_SECONDS - LT_MEASURED_SECONDS);
        if (!asked || !ask(xr, moment.runtime_time, &again) ||
            !ask(xr, moment.runtime_time + (XrTime)(1e9 * ASK_AGAIN_SECONDS), &present)) {
            return false;
        }
        if (distance(&first, &again) < STEADY * distance(&again, &present)) {
            return *remembers = true;
        }
        trials += lt_seconds() - start < LT_FORGOTTEN_SECONDS; /* a late answer proves nothing */
    }
    return true;
}
