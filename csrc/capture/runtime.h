/* A session with the OpenXR runtime. One thread owns it; runtime.c opens it, session.c follows its
 * state, actions.c and poses.c sample it, history.c asks what it remembers, and frames.c keeps it
 * awake. */
#ifndef LT_RUNTIME_H
#define LT_RUNTIME_H

#include "capture/record.h"
#include "engine/threads.h"

#ifdef _WIN32
#define COBJMACROS
#include <d3d11.h>
#define XR_USE_PLATFORM_WIN32
#define XR_USE_GRAPHICS_API_D3D11
#define LT_CLOCK_EXTENSION XR_KHR_WIN32_CONVERT_PERFORMANCE_COUNTER_TIME_EXTENSION_NAME
#else
#include <time.h>
#define XR_USE_TIMESPEC
#define LT_CLOCK_EXTENSION XR_KHR_CONVERT_TIMESPEC_TIME_EXTENSION_NAME
#endif
#include <openxr/openxr.h>
#include <openxr/openxr_platform.h>

/* Python words each kind for the user; see faults.py. */
typedef struct {
    const char *kind; /* NULL while all is well */
    char detail[160];
} lt_fault;

typedef struct {
    char runtime[XR_MAX_RUNTIME_NAME_SIZE], version[32], system[XR_MAX_SYSTEM_NAME_SIZE];
    char extensions[8192]; /* each followed by a space */
    const char *session, *space, *sampling;
    bool hand_tracking;
} lt_description;

typedef struct {
    lt_thread thread;
    lt_monitor monitor;
    bool started, wanted;
    XrResult failure;
    XrEnvironmentBlendMode blend_mode;
    PFN_xrWaitFrame wait;
    PFN_xrBeginFrame begin;
    PFN_xrEndFrame end;
    void *device;
} lt_frames;

enum { LT_GRIP, LT_AIM, LT_POSES };

typedef struct {
    /* `at` is the runtime's time of the event, or 0. */
    void (*report)(void *listener, const char *kind, const char *detail, XrTime at);
    void *listener;

    lt_description description;
    lt_fault fault;
    XrInstance instance;
    XrSystemId system;
    XrSession session;
    XrSessionState state;
    bool headless, running, exited;
    lt_frames frames;

    PFN_xrVoidFunction convert_time;
    PFN_xrLocateHandJointsEXT locate_joints;
    XrReferenceSpaceType base_type;
    XrSpace base, head, spaces[LT_HANDS][LT_POSES];
    XrHandTrackerEXT hand_trackers[LT_HANDS];
    bool joints_failed[LT_HANDS];
    XrPath hands[LT_HANDS];
    XrActionSet action_set;
    XrAction poses[LT_POSES], inputs[LT_INPUTS];

    XrTime now, before;                /* of the sample last located, and of the one before it */
    XrTime first_recentred, recentred; /* the latest run of moves of the reference space */
    XrTime last_tracked[LT_HANDS][2];  /* by the grip and by the palm */
} lt_runtime;

/* Each function that returns bool gives false once it has set the fault. */

/* Find the runtime, and describe it. */
bool lt_runtime_connect(lt_runtime *xr);
/* Whether the runtime says that its headset is away for now. This sets no fault. */
bool lt_runtime_lacks_headset(lt_runtime *xr);
bool lt_runtime_find_headset(lt_runtime *xr);
bool lt_runtime_create_session(lt_runtime *xr);
void lt_runtime_close(lt_runtime *xr);
bool lt_runtime_fail(lt_runtime *xr, const char *kind, const char *detail);
bool lt_runtime_check(lt_runtime *xr, XrResult result, const char *call);
PFN_xrVoidFunction lt_runtime_function(lt_runtime *xr, const char *name);
#define LT_XR(xr, function, ...) lt_runtime_check(xr, function(__VA_ARGS__), #function)

/* Handle the events that are waiting. */
bool lt_session_poll(lt_runtime *xr);

bool lt_actions_create(lt_runtime *xr);
bool lt_actions_sample(lt_runtime *xr, lt_sample *sample);

bool lt_poses_create(lt_runtime *xr);
/* Start a sample for this reading of lt_ticks, with what cannot be asked for later: the runtime's
 * time, the session's state and the inputs. */
bool lt_poses_open(lt_runtime *xr, int64_t ticks, lt_sample *sample);
/* Fill in its poses, as they were at its time. */
bool lt_poses_locate(lt_runtime *xr, lt_sample *sample);

/* A pose at the present is a prediction, since tracking takes time to arrive. By the first age it
 * has been measured, and after the second OpenXR no longer promises to remember it. */
#define LT_MEASURED_SECONDS 0.03
#define LT_FORGOTTEN_SECONDS 0.05
/* Find out whether the runtime really remembers poses. This takes a few times that long. */
bool lt_history_probe(lt_runtime *xr, bool *remembers);

/* The extension for a session that is not headless, or NULL where there is none. */
extern const char *const lt_graphics_extension;
bool lt_graphics_create_session(lt_runtime *xr);
void lt_graphics_release(lt_runtime *xr);

bool lt_frames_start(lt_runtime *xr);
bool lt_frames_check(lt_runtime *xr);
void lt_frames_stop(lt_runtime *xr);

#endif
