/* A session with graphics gets input only while it submits frames, and some runtimes (VDXR) notice
 * a recentring or a lost headset only in xrWaitFrame, even in a headless one. The frames are empty,
 * and have a thread of their own, because xrWaitFrame would hold the sampler to the display's rate.
 * A headless session needs none by the specification, so it goes on if they are refused. */
#include "capture/runtime.h"
#include "capture/system.h"

/* With no display, xrWaitFrame may return at once. */
#define HEADLESS_FRAME_SECONDS 0.01

static XrResult submit_frame(lt_runtime *xr, bool *has_frames)
{
    XrFrameWaitInfo wait = {.type = XR_TYPE_FRAME_WAIT_INFO};
    XrFrameBeginInfo begin = {.type = XR_TYPE_FRAME_BEGIN_INFO};
    XrFrameState frame = {.type = XR_TYPE_FRAME_STATE};
    XrResult result = xr->frames.wait(xr->session, &wait, &frame);
    /* Headless, Monado gives a time of 0, and no frame that could be begun. */
    *has_frames = !xr->headless || frame.predictedDisplayTime > 0;
    if (XR_FAILED(result) || !*has_frames) {
        return result;
    }
    result = xr->frames.begin(xr->session, &begin);
    XrFrameEndInfo end = {.type = XR_TYPE_FRAME_END_INFO,
                          .displayTime = frame.predictedDisplayTime,
                          .environmentBlendMode = xr->frames.blend_mode};
    return XR_SUCCEEDED(result) ? xr->frames.end(xr->session, &end) : result;
}

static void submit_frames(void *argument)
{
    lt_runtime *xr = argument;
    for (bool wanted = true; wanted;) {
        double start = lt_seconds();
        XrResult result = submit_frame(xr, &wanted);
        lt_sleep(xr->headless ? start + HEADLESS_FRAME_SECONDS - lt_seconds() : 0);
        lt_monitor_lock(&xr->frames.monitor);
        xr->frames.failure = result;
        wanted = wanted && xr->frames.wanted && XR_SUCCEEDED(result);
        lt_monitor_unlock(&xr->frames.monitor);
    }
}

static bool refused(lt_runtime *xr, XrResult result)
{
    bool is_lost = result == XR_ERROR_SESSION_LOST || result == XR_ERROR_INSTANCE_LOST;
    if (!xr->headless || is_lost) {
        return lt_runtime_check(xr, result, "submitting a frame");
    }
    lt_frames_stop(xr);
    xr->report(xr->listener, "frames_refused", "", 0);
    return true;
}

/* By name, since the loader's own entry points call a runtime's without checking that it has them.
 */
static XrResult prepare(lt_runtime *xr)
{
    static const char *const names[] = {"xrWaitFrame", "xrBeginFrame", "xrEndFrame",
                                        "xrEnumerateEnvironmentBlendModes"};
    PFN_xrVoidFunction found[4] = {NULL};
    for (int i = 0; i < 4; i++) {
        if (XR_FAILED(xrGetInstanceProcAddr(xr->instance, names[i], &found[i])) && i < 3) {
            return XR_ERROR_FUNCTION_UNSUPPORTED;
        }
    }
    xr->frames.wait = (PFN_xrWaitFrame)found[0];
    xr->frames.begin = (PFN_xrBeginFrame)found[1];
    xr->frames.end = (PFN_xrEndFrame)found[2];

    XrEnvironmentBlendMode modes[8];
    uint32_t count = 0;
    bool listed = found[3] && XR_SUCCEEDED(((PFN_xrEnumerateEnvironmentBlendModes)found[3])(
                                  xr->instance, xr->system,
                                  XR_VIEW_CONFIGURATION_TYPE_PRIMARY_STEREO, 8, &count, modes));
    xr->frames.blend_mode = listed && count ? modes[0] : XR_ENVIRONMENT_BLEND_MODE_OPAQUE;
    return XR_SUCCESS;
}

bool lt_frames_start(lt_runtime *xr)
{
    lt_frames *frames = &xr->frames;
    lt_frames_stop(xr);
    frames->failure = prepare(xr);
    if (XR_FAILED(frames->failure)) {
        return refused(xr, frames->failure);
    }
    frames->wanted = true;
    frames->thread = (lt_thread){.main = submit_frames, .argument = xr};
    lt_monitor_init(&frames->monitor);
    frames->started = lt_thread_start(&frames->thread);
    if (!frames->started) {
        lt_monitor_destroy(&frames->monitor);
    }
    return frames->started || lt_runtime_fail(xr, "resources", "no thread");
}

bool lt_frames_check(lt_runtime *xr)
{
    if (!xr->frames.started) {
        return true;
    }
    lt_monitor_lock(&xr->frames.monitor);
    XrResult failure = xr->frames.failure;
    lt_monitor_unlock(&xr->frames.monitor);
    return XR_SUCCEEDED(failure) || refused(xr, failure);
}

void lt_frames_stop(lt_runtime *xr)
{
    lt_frames *frames = &xr->frames;
    if (frames->started) {
        lt_monitor_lock(&frames->monitor);
        frames->wanted = false;
        lt_monitor_unlock(&frames->monitor);
        lt_thread_join(&frames->thread);
        lt_monitor_destroy(&frames->monitor);
        frames->started = false;
    }
}
