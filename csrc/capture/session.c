/* Follow the session's state, and report what the runtime announces. */
#include "capture/runtime.h"

#include <stdio.h>

static const char *const STATES[] = {"unknown",      "idle",         "ready",
                                     "synchronized", "visible",      "focused",
                                     "stopping",     "loss_pending", "exiting"};

static bool begin(lt_runtime *xr)
{
    XrSessionBeginInfo info = {
        .type = XR_TYPE_SESSION_BEGIN_INFO,
        .primaryViewConfigurationType = XR_VIEW_CONFIGURATION_TYPE_PRIMARY_STEREO,
    };
    xr->running = LT_XR(xr, xrBeginSession, xr->session, &info);
    return xr->running && lt_frames_start(xr);
}

static bool change_state(lt_runtime *xr, const XrEventDataSessionStateChanged *event)
{
    bool known = (unsigned)event->state <= XR_SESSION_STATE_EXITING;
    xr->report(xr->listener, "session_state", STATES[known ? event->state : 0], event->time);
    if (xr->state == XR_SESSION_STATE_FOCUSED && event->state != XR_SESSION_STATE_FOCUSED) {
        xr->report(xr->listener, "focus_lost", "", event->time);
    }
    xr->state = event->state;
    switch (event->state) {
    case XR_SESSION_STATE_READY:
        return begin(xr);
    case XR_SESSION_STATE_STOPPING:
        lt_frames_stop(xr);
        xr->running = false;
        return LT_XR(xr, xrEndSession, xr->session);
    case XR_SESSION_STATE_LOSS_PENDING:
        return lt_runtime_fail(xr, "lost", "the session was lost");
    case XR_SESSION_STATE_EXITING:
        xr->exited = true;
        return true;
    default:
        return true;
    }
}

static void recentre(lt_runtime *xr, const XrEventDataReferenceSpaceChangePending *event)
{
    XrReferenceSpaceType type = event->referenceSpaceType;
    const char *space = type == XR_REFERENCE_SPACE_TYPE_STAGE   ? "stage"
                        : type == XR_REFERENCE_SPACE_TYPE_LOCAL ? "local"
                                                                : "other";
    const XrVector3f *p = &event->poseInPreviousSpace.position;
    const XrQuaternionf *q = &event->poseInPreviousSpace.orientation;
    char detail[LT_DETAIL_BYTES];
    snprintf(detail, sizeof detail,
             event->poseValid ? "%s %.7g %.7g %.7g %.7g %.7g %.7g %.7g" : "%s", space, p->x, p->y,
             p->z, q->x, q->y, q->z, q->w);
    xr->report(xr->listener, "recentre", detail, event->changeTime);
    if (type == xr->base_type) {
        XrTime at = event->changeTime > xr->now ? event->changeTime : xr->now;
        /* Some runtimes announce several, before the samples have reached the first. */
        bool is_ahead = xr->recentred && xr->recentred >= xr->now;
        xr->first_recentred = is_ahead && xr->first_recentred < at ? xr->first_recentred : at;
        xr->recentred = is_ahead && xr->recentred > at ? xr->recentred : at;
    }
}

static bool report_profiles(lt_runtime *xr)
{
    for (int hand = 0; hand < LT_HANDS; hand++) {
        XrInteractionProfileState state = {.type = XR_TYPE_INTERACTION_PROFILE_STATE};
        char path[XR_MAX_PATH_LENGTH] = "none", detail[LT_DETAIL_BYTES];
        uint32_t length;
        if (!LT_XR(xr, xrGetCurrentInteractionProfile, xr->session, xr->hands[hand], &state) ||
            (state.interactionProfile &&
             !LT_XR(xr, xrPathToString, xr->instance, state.interactionProfile, sizeof path,
                    &length, path))) {
            return false;
        }
        snprintf(detail, sizeof detail, "%s %.200s", hand ? "right" : "left", path);
        xr->report(xr->listener, "profile", detail, 0);
    }
    return true;
}

typedef union {
    XrEventDataBuffer buffer;
    XrEventDataSessionStateChanged state;
    XrEventDataReferenceSpaceChangePending space;
} any_event;

static bool handle(lt_runtime *xr, const any_event *event)
{
    switch (event->buffer.type) {
    case XR_TYPE_EVENT_DATA_SESSION_STATE_CHANGED:
        return change_state(xr, &event->state);
    case XR_TYPE_EVENT_DATA_REFERENCE_SPACE_CHANGE_PENDING:
        recentre(xr, &event->space);
        return true;
    case XR_TYPE_EVENT_DATA_INTERACTION_PROFILE_CHANGED:
        return report_profiles(xr);
    case XR_TYPE_EVENT_DATA_INSTANCE_LOSS_PENDING:
        return lt_runtime_fail(xr, "lost", "it is shutting down");
    case XR_TYPE_EVENT_DATA_EVENTS_LOST:
        xr->report(xr->listener, "events_lost", "", 0);
        return true;
    default:
        return true;
    }
}

bool lt_session_poll(lt_runtime *xr)
{
    for (;;) {
        any_event event = {.buffer.type = XR_TYPE_EVENT_DATA_BUFFER};
        XrResult result = xrPollEvent(xr->instance, &event.buffer);
        if (result == XR_EVENT_UNAVAILABLE) {
            return lt_frames_check(xr);
        }
        if (!lt_runtime_check(xr, result, "xrPollEvent") || !handle(xr, &event)) {
            return false;
        }
    }
}
