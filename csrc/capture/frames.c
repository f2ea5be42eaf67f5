/* A session with graphics gets input only while it submits frames. These are empty, and have a
 * thread of their own, because xrWaitFrame would hold the sampler to the display's rate. */
#include "capture/runtime.h"

static XrResult submit_frame(lt_runtime *xr)
{
    XrFrameWaitInfo wait = {.type = XR_TYPE_FRAME_WAIT_INFO};
    XrFrameBeginInfo begin = {.type = XR_TYPE_FRAME_BEGIN_INFO};
    XrFrameState frame = {.type = XR_TYPE_FRAME_STATE};
    XrResult result = xrWaitFrame(xr->session, &wait, &frame);
    if (XR_SUCCEEDED(result)) {
        result = xrBeginFrame(xr->session, &begin);
    }
    XrFrameEndInfo end = {.type = XR_TYPE_FRAME_END_INFO,
                          .displayTime = frame.predictedDisplayTime,
                          .environmentBlendMode = xr->frames.blend_mode};
    return XR_SUCCEEDED(result) ? xrEndFrame(xr->session, &end) : result;
}

static void submit_frames(void *argument)
{
    lt_runtime *xr = argument;
    for (bool wanted = true; wanted;) {
        XrResult result = submit_frame(xr);
        lt_monitor_lock(&xr->frames.monitor);
        xr->frames.failure = result;
        wanted = xr->frames.wanted && XR_SUCCEEDED(result);
        lt_monitor_unlock(&xr->frames.monitor);
    }
}

bool lt_frames_start(lt_runtime *xr)
{
    lt_frames *frames = &xr->frames;
    XrEnvironmentBlendMode modes[8];
    uint32_t count;
    lt_frames_stop(xr);
    if (!LT_XR(xr, xrEnumerateEnvironmentBlendModes, xr->instance, xr->system,
               XR_VIEW_CONFIGURATION_TYPE_PRIMARY_STEREO, 8, &count, modes)) {
        return false;
    }
    frames->blend_mode = count ? modes[0] : XR_ENVIRONMENT_BLEND_MODE_OPAQUE;
    frames->wanted = true;
    frames->thread = (lt_thread){.main = submit_frames, .argument = xr};
    lt_monitor_init(&frames->monitor);
    frames->started = lt_thread_start(&frames->thread);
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
    return lt_runtime_check(xr, failure, "submitting a frame");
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
