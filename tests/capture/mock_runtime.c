/* A small OpenXR runtime, for what a real one cannot be made to do on request.
 *
 * It does what the words in the file $LT_MOCK say, and reads that file at each xrPollEvent.
 * Every pose is a function of the time that is asked for; mock.py has the same function.
 * Frames come on another thread, so they see only what is atomic. */
#define _POSIX_C_SOURCE 200809L
#include "capture/runtime.h"
#include "capture/system.h"

#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define HANDLE_OF(type, number) ((type)(uintptr_t)(number))
#define NUMBER_OF(handle) ((int)(uintptr_t)(handle))

static const XrTime EPOCH = 7000000000000; /* so that a clock left unconverted shows */
enum { STAGE = 1, VIEW, GRIP, AIM = GRIP + 2, PALM = AIM + 2 };

static struct {
    char words[512], paths[256][XR_MAX_PATH_LENGTH], actions[32][XR_MAX_ACTION_NAME_SIZE];
    int path_count, action_count;
    XrSessionState state;
    XrTime moves_at, synced_at;
    bool headless, has_session, running, recentred, bare;
    atomic_int frames, frame_stage;
    atomic_bool refuses_frames, jumped, unplugged, noticed_loss;
    _Atomic XrTime noticed_jump;
} mock;

static void read_words(void)
{
    FILE *file = fopen(getenv("LT_MOCK"), "r");
    mock.words[0] = ' ';
    strcpy(mock.words + 1 + (file ? fread(mock.words + 1, 1, 500, file) : 0), " ");
    if (file) {
        fclose(file);
    }
}

static bool told(const char *word)
{
    char spaced[64];
    snprintf(spaced, sizeof spaced, " %s ", word);
    return strstr(mock.words, spaced);
}

static XrTime time_at(int64_t ticks)
{
    return EPOCH + (XrTime)((double)ticks * (1e9 / lt_ticks_per_second()));
}

static XrPosef pose_at(int number, XrTime time)
{
    double angle = 1e-9 * (double)(time % 1000000000000) + number;
    return (XrPosef){
        {0, (float)sin(angle / 2), 0, (float)cos(angle / 2)},
        {(float)(0.3 * sin(angle)), (float)(1 + 0.01 * number), (float)(0.3 * cos(angle))}};
}

/* What a runtime answers, now, when it is asked about a time. */
static XrPosef answer(int number, XrTime time)
{
    XrTime now = time_at(lt_ticks()), newest = now - 20000000; /* tracking takes time to arrive */
    XrPosef pose = pose_at(number, told("no_history") ? now : time);
    if (told("predicting") && (time > newest || time < newest - 50000000)) {
        pose.position.y += 0.01f;
    }
    if (told("wivrn")) { /* a curve through what has come so far */
        pose.position.y += 0.001f * (float)sin(1e-7 * (double)(now - time));
    }
    pose.position.x += (float)mock.jumped;
    return pose;
}

static int hand_of(XrPath path) { return strstr(mock.paths[path - 1], "right") != NULL; }

XrResult xrEnumerateInstanceExtensionProperties(const char *layer, uint32_t capacity,
                                                uint32_t *count, XrExtensionProperties *out)
{
    const char *offers[][2] = {{"no_headless", XR_MND_HEADLESS_EXTENSION_NAME},
                               {"no_clock", LT_CLOCK_EXTENSION},
                               {"no_hand_tracking", XR_EXT_HAND_TRACKING_EXTENSION_NAME},
                               {"no_d3d11", "XR_KHR_D3D11_enable"}};
    read_words();
    *count = 0;
    for (int i = 0; i < 4; i++) {
        if (!told(offers[i][0]) && (*count)++ < capacity) {
            strcpy(out[*count - 1].extensionName, offers[i][1]);
        }
    }
    return XR_SUCCESS;
}

XrResult xrCreateInstance(const XrInstanceCreateInfo *info, XrInstance *instance)
{
    memset(&mock, 0, sizeof mock);
    read_words();
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++) {
        mock.headless |= !strcmp(info->enabledExtensionNames[i], XR_MND_HEADLESS_EXTENSION_NAME);
    }
    *instance = HANDLE_OF(XrInstance, 1);
    return XR_SUCCESS;
}

XrResult xrGetInstanceProperties(XrInstance instance, XrInstanceProperties *out)
{
    out->runtimeVersion = XR_MAKE_VERSION(1, 2, 3);
    strcpy(out->runtimeName, told("vdxr")    ? "VirtualDesktopXR"
                             : told("wivrn") ? "WiVRn 'v25'"
                             : told("link")  ? "Oculus"
                                             : "Mock");
    return XR_SUCCESS;
}

XrResult xrResultToString(XrInstance instance, XrResult value, char out[XR_MAX_RESULT_STRING_SIZE])
{
    return XR_ERROR_FUNCTION_UNSUPPORTED;
}

XrResult xrGetSystem(XrInstance instance, const XrSystemGetInfo *info, XrSystemId *system)
{
    read_words();
    *system = 1;
    return told("no_headset") ? XR_ERROR_FORM_FACTOR_UNAVAILABLE : XR_SUCCESS;
}

XrResult xrGetSystemProperties(XrInstance instance, XrSystemId system, XrSystemProperties *out)
{
    strcpy(out->systemName, "Mock headset");
    if (out->next) {
        ((XrSystemHandTrackingPropertiesEXT *)out->next)->supportsHandTracking = XR_TRUE;
    }
    return XR_SUCCESS;
}

XrResult xrCreateSession(XrInstance instance, const XrSessionCreateInfo *info, XrSession *session)
{
    bool has_device = false;
#ifdef _WIN32
    const XrGraphicsBindingD3D11KHR *binding = info->next;
    has_device = binding && binding->type == XR_TYPE_GRAPHICS_BINDING_D3D11_KHR &&
                 ID3D11Device_GetFeatureLevel(binding->device) >= D3D_FEATURE_LEVEL_10_0;
#endif
    if (told("no_session") || mock.headless == has_device) {
        return XR_ERROR_GRAPHICS_DEVICE_INVALID;
    }
    mock.has_session = true;
    mock.refuses_frames = told("no_frames");
    *session = HANDLE_OF(XrSession, 1);
    return XR_SUCCESS;
}

XrResult xrBeginSession(XrSession session, const XrSessionBeginInfo *info)
{
    mock.running = mock.state == XR_SESSION_STATE_READY;
    return mock.running ? XR_SUCCESS : XR_ERROR_SESSION_NOT_READY;
}

XrResult xrEndSession(XrSession session)
{
    mock.running = false;
    return mock.state == XR_SESSION_STATE_STOPPING ? XR_SUCCESS : XR_ERROR_SESSION_NOT_STOPPING;
}

XrResult xrDestroySession(XrSession session)
{
    if (!mock.headless) {
        printf("frames %d\n", mock.frames);
        fflush(stdout);
    }
    return XR_SUCCESS;
}

XrResult xrDestroyInstance(XrInstance instance) { return XR_SUCCESS; }

static XrSessionState next_state(void)
{
    bool leaving = told("stopped") || told("exit");
    if (told("session_loss") || mock.noticed_loss) {
        return XR_SESSION_STATE_LOSS_PENDING;
    }
    switch (mock.state) {
    case XR_SESSION_STATE_UNKNOWN:
        return XR_SESSION_STATE_IDLE;
    case XR_SESSION_STATE_IDLE:
        return told("exit") ? XR_SESSION_STATE_EXITING : mock.state + !(leaving || told("unworn"));
    case XR_SESSION_STATE_READY:
        return mock.state + (mock.running && (mock.headless || mock.frames >= 3));
    case XR_SESSION_STATE_SYNCHRONIZED:
        return leaving ? XR_SESSION_STATE_STOPPING : XR_SESSION_STATE_VISIBLE;
    case XR_SESSION_STATE_VISIBLE:
        return leaving ? mock.state - 1 : mock.state + !told("unfocused");
    case XR_SESSION_STATE_FOCUSED:
        return mock.state - (leaving || told("unfocused"));
    case XR_SESSION_STATE_STOPPING:
        return mock.running ? mock.state : XR_SESSION_STATE_IDLE;
    default:
        return mock.state;
    }
}

/* Some runtimes give no notice of a recentring, and announce it once it has happened. */
static bool has_moved(XrTime now) { return mock.moves_at && now >= mock.moves_at; }

XrResult xrPollEvent(XrInstance instance, XrEventDataBuffer *out)
{
    for (read_words(); told("hang"); read_words()) {
        lt_sleep(0.01);
    }
    XrTime now = time_at(lt_ticks());
    if (told("sudden_recentre") && !mock.moves_at) {
        mock.moves_at = now + 30000000;
    }
    /* VDXR looks for these two only in xrWaitFrame. */
    mock.jumped = told("jump");
    mock.unplugged = told("unplugged");
    mock.moves_at = mock.noticed_jump ? mock.noticed_jump : mock.moves_at;
    if (told("instance_lost")) {
        return XR_ERROR_INSTANCE_LOST;
    }
    if (mock.has_session && next_state() != mock.state) {
        XrEventDataSessionStateChanged event = {XR_TYPE_EVENT_DATA_SESSION_STATE_CHANGED,
                                                .state = mock.state = next_state(), .time = now};
        memcpy(out, &event, sizeof event);
    } else if (told("recentre") && !mock.recentred) {
        XrEventDataReferenceSpaceChangePending event = {
            XR_TYPE_EVENT_DATA_REFERENCE_SPACE_CHANGE_PENDING,
            .referenceSpaceType = XR_REFERENCE_SPACE_TYPE_STAGE, .changeTime = now + 50000000,
            .poseValid = XR_TRUE, .poseInPreviousSpace = {{0, 0, 0, 1}, {0.5f, 0, -2}}};
        memcpy(out, &event, sizeof event);
        mock.recentred = true;
    } else if (has_moved(now) && !mock.recentred) {
        XrEventDataReferenceSpaceChangePending event = {
            XR_TYPE_EVENT_DATA_REFERENCE_SPACE_CHANGE_PENDING,
            .referenceSpaceType = XR_REFERENCE_SPACE_TYPE_STAGE, .changeTime = mock.moves_at};
        memcpy(out, &event, sizeof event);
        mock.recentred = true;
    } else if (told("bare") != mock.bare) {
        out->type = XR_TYPE_EVENT_DATA_INTERACTION_PROFILE_CHANGED;
        mock.bare = !mock.bare;
    } else {
        return XR_EVENT_UNAVAILABLE;
    }
    return XR_SUCCESS;
}

XrResult xrStringToPath(XrInstance instance, const char *text, XrPath *path)
{
    int i = 0;
    while (i < mock.path_count && strcmp(mock.paths[i], text)) {
        i++;
    }
    strcpy(mock.paths[i], text);
    mock.path_count += i == mock.path_count;
    *path = (XrPath)i + 1;
    return XR_SUCCESS;
}

XrResult xrPathToString(XrInstance instance, XrPath path, uint32_t capacity, uint32_t *count,
                        char *out)
{
    *count = (uint32_t)snprintf(out, capacity, "%s", mock.paths[path - 1]) + 1;
    return XR_SUCCESS;
}

XrResult xrGetCurrentInteractionProfile(XrSession session, XrPath hand,
                                        XrInteractionProfileState *out)
{
    const char *touch = "/interaction_profiles/oculus/touch_controller";
    out->interactionProfile = XR_NULL_PATH;
    return mock.bare ? XR_SUCCESS : xrStringToPath(NULL, touch, &out->interactionProfile);
}

XrResult xrCreateActionSet(XrInstance instance, const XrActionSetCreateInfo *info, XrActionSet *set)
{
    *set = HANDLE_OF(XrActionSet, 1);
    return XR_SUCCESS;
}

XrResult xrCreateAction(XrActionSet set, const XrActionCreateInfo *info, XrAction *action)
{
    strcpy(mock.actions[++mock.action_count], info->actionName);
    *action = HANDLE_OF(XrAction, mock.action_count);
    return XR_SUCCESS;
}

XrResult xrSuggestInteractionProfileBindings(XrInstance instance,
                                             const XrInteractionProfileSuggestedBinding *info)
{
    bool refuse = told("no_vive") && strstr(mock.paths[info->interactionProfile - 1], "vive");
    return refuse ? XR_ERROR_PATH_UNSUPPORTED : XR_SUCCESS;
}

XrResult xrAttachSessionActionSets(XrSession session, const XrSessionActionSetsAttachInfo *info)
{
    return XR_SUCCESS;
}

XrResult xrCreateReferenceSpace(XrSession session, const XrReferenceSpaceCreateInfo *info,
                                XrSpace *space)
{
    if (told("no_stage") && info->referenceSpaceType == XR_REFERENCE_SPACE_TYPE_STAGE) {
        return XR_ERROR_REFERENCE_SPACE_UNSUPPORTED;
    }
    *space =
        HANDLE_OF(XrSpace, info->referenceSpaceType == XR_REFERENCE_SPACE_TYPE_VIEW ? VIEW : STAGE);
    return XR_SUCCESS;
}

XrResult xrCreateActionSpace(XrSession session, const XrActionSpaceCreateInfo *info, XrSpace *space)
{
    int first = strcmp(mock.actions[NUMBER_OF(info->action)], "aim") ? GRIP : AIM;
    *space = HANDLE_OF(XrSpace, first + hand_of(info->subactionPath));
    return XR_SUCCESS;
}

static bool focused(void) { return mock.state == XR_SESSION_STATE_FOCUSED; }
static bool controllers_active(void) { return focused() && !mock.bare; }
static bool has_input(void) { return controllers_active() && !told("no_video"); }

XrResult xrSyncActions(XrSession session, const XrActionsSyncInfo *info)
{
    mock.synced_at = time_at(lt_ticks());
    return !mock.running ? XR_ERROR_SESSION_NOT_RUNNING
           : focused()   ? XR_SUCCESS
                         : XR_SESSION_NOT_FOCUSED;
}

XrResult xrGetActionStatePose(XrSession session, const XrActionStateGetInfo *info,
                              XrActionStatePose *out)
{
    out->isActive = controllers_active();
    return XR_SUCCESS;
}

XrResult xrGetActionStateFloat(XrSession session, const XrActionStateGetInfo *info,
                               XrActionStateFloat *out)
{
    float own = strcmp(mock.actions[NUMBER_OF(info->action)], "trigger") ? 0.125f : 0.25f;
    out->isActive = controllers_active();
    out->currentState = has_input() ? own + 0.5f * (float)hand_of(info->subactionPath) : 0;
    if (told("clocked_input")) { /* the fraction of the second in which it was read */
        out->currentState = 1e-9f * (float)(mock.synced_at % 1000000000);
    }
    return XR_SUCCESS;
}

XrResult xrGetActionStateVector2f(XrSession session, const XrActionStateGetInfo *info,
                                  XrActionStateVector2f *out)
{
    out->isActive = controllers_active();
    out->currentState = has_input() ? (XrVector2f){0.5f, -0.75f} : (XrVector2f){0, 0};
    return XR_SUCCESS;
}

XrResult xrGetActionStateBoolean(XrSession session, const XrActionStateGetInfo *info,
                                 XrActionStateBoolean *out)
{
    out->isActive = controllers_active();
    out->currentState = hand_of(info->subactionPath) && told(mock.actions[NUMBER_OF(info->action)]);
    return XR_SUCCESS;
}

/* A pose comes back even where the flags say that it is not valid, and must not be believed. */
XrResult xrLocateSpace(XrSpace space, XrSpace base, XrTime time, XrSpaceLocation *out)
{
    int number = NUMBER_OF(space);
    bool gone = told("blind") || (number != VIEW && !controllers_active()) ||
                (number == GRIP + 1 && told("lost"));
    out->locationFlags = gone ? 0 : number == GRIP + 1 && told("inferred") ? 3 : 15;
    out->pose = answer(number, time);
    XrSpaceVelocity *moving = out->next;
    moving->velocityFlags = gone ? 0 : 3;
    moving->linearVelocity = (XrVector3f){out->pose.position.z, 0, -out->pose.position.x};
    moving->angularVelocity = (XrVector3f){0, 1, 0};
    return XR_SUCCESS;
}

static XrResult create_tracker(XrSession session, const XrHandTrackerCreateInfoEXT *info,
                               XrHandTrackerEXT *tracker)
{
    *tracker = HANDLE_OF(XrHandTrackerEXT, PALM + LT_JOINTS * (info->hand == XR_HAND_RIGHT_EXT));
    return XR_SUCCESS;
}

static XrResult locate_joints(XrHandTrackerEXT tracker, const XrHandJointsLocateInfoEXT *info,
                              XrHandJointLocationsEXT *out)
{
    if (told("joints_fail")) {
        return XR_ERROR_RUNTIME_FAILURE;
    }
    out->isActive = focused() && !told("no_joints");
    for (int j = 0; j < LT_JOINTS; j++) {
        out->jointLocations[j] = (XrHandJointLocationEXT){
            out->isActive && !told("hollow") ? 15 : 0, answer(NUMBER_OF(tracker) + j, info->time),
            0.001f * (float)(j + 1)};
    }
    return XR_SUCCESS;
}

XrResult xrEnumerateEnvironmentBlendModes(XrInstance instance, XrSystemId system,
                                          XrViewConfigurationType type, uint32_t capacity,
                                          uint32_t *count, XrEnvironmentBlendMode *out)
{
    *count = 1;
    *out = XR_ENVIRONMENT_BLEND_MODE_ADDITIVE;
    return XR_SUCCESS;
}

static XrResult in_turn(int stage)
{
    return mock.running && mock.frame_stage++ % 3 == stage ? XR_SUCCESS
                                                           : XR_ERROR_CALL_ORDER_INVALID;
}

XrResult xrWaitFrame(XrSession session, const XrFrameWaitInfo *info, XrFrameState *out)
{
    if (mock.refuses_frames) {
        return XR_ERROR_RUNTIME_FAILURE;
    }
    if (mock.jumped && !mock.noticed_jump) {
        mock.noticed_jump = time_at(lt_ticks());
    }
    mock.noticed_loss = mock.unplugged;
    lt_sleep(mock.headless ? 1.0 / 72 : 1.0 / 30);
    out->predictedDisplayTime = EPOCH + mock.frames;
    return in_turn(0);
}

XrResult xrBeginFrame(XrSession session, const XrFrameBeginInfo *info) { return in_turn(1); }

XrResult xrEndFrame(XrSession session, const XrFrameEndInfo *info)
{
    bool is_right = info->displayTime == EPOCH + mock.frames++ && info->layerCount == 0 &&
                    info->environmentBlendMode == XR_ENVIRONMENT_BLEND_MODE_ADDITIVE;
    return is_right ? in_turn(2) : XR_ERROR_VALIDATION_FAILURE;
}

#ifdef _WIN32
static XrResult convert(XrInstance instance, const LARGE_INTEGER *counter, XrTime *time)
{
    *time = time_at(counter->QuadPart);
    return XR_SUCCESS;
}

static XrResult get_needs(XrInstance instance, XrSystemId system,
                          XrGraphicsRequirementsD3D11KHR *out)
{
    IDXGIFactory1 *factory;
    IDXGIAdapter1 *adapter;
    DXGI_ADAPTER_DESC1 first;
    if (FAILED(CreateDXGIFactory1(&IID_IDXGIFactory1, (void **)&factory)) ||
        FAILED(IDXGIFactory1_EnumAdapters1(factory, 0, &adapter)) ||
        FAILED(IDXGIAdapter1_GetDesc1(adapter, &first))) {
        return XR_ERROR_RUNTIME_FAILURE;
    }
    out->adapterLuid = first.AdapterLuid;
    out->minFeatureLevel = D3D_FEATURE_LEVEL_10_0;
    return XR_SUCCESS;
}
#else
static XrResult convert(XrInstance instance, const struct timespec *instant, XrTime *time)
{
    *time = time_at((int64_t)instant->tv_sec * 1000000000 + instant->tv_nsec);
    return XR_SUCCESS;
}
#endif

XrResult xrGetInstanceProcAddr(XrInstance instance, const char *name, PFN_xrVoidFunction *out)
{
    /* clang-format off */
#define AS(text, function) {text, (PFN_xrVoidFunction)function}
#define F(function) AS(#function, function)
    static const struct { const char *name; PFN_xrVoidFunction function; } all[] = {
        F(xrEnumerateInstanceExtensionProperties), F(xrCreateInstance), F(xrDestroyInstance),
        F(xrGetInstanceProperties), F(xrResultToString), F(xrGetSystem), F(xrGetSystemProperties),
        F(xrCreateSession), F(xrBeginSession), F(xrEndSession), F(xrDestroySession), F(xrPollEvent),
        F(xrStringToPath), F(xrPathToString), F(xrGetCurrentInteractionProfile), F(xrCreateAction),
        F(xrCreateActionSet), F(xrSuggestInteractionProfileBindings), F(xrAttachSessionActionSets),
        F(xrCreateReferenceSpace), F(xrCreateActionSpace), F(xrSyncActions), F(xrLocateSpace),
        F(xrGetActionStatePose), F(xrGetActionStateFloat), F(xrGetActionStateVector2f),
        F(xrGetActionStateBoolean), F(xrGetInstanceProcAddr), F(xrWaitFrame), F(xrBeginFrame),
        F(xrEndFrame), F(xrEnumerateEnvironmentBlendModes),
        AS("xrCreateHandTrackerEXT", create_tracker), AS("xrLocateHandJointsEXT", locate_joints),
#ifdef _WIN32
        AS("xrConvertWin32PerformanceCounterToTimeKHR", convert),
        AS("xrGetD3D11GraphicsRequirementsKHR", get_needs),
#else
        AS("xrConvertTimespecTimeToTimeKHR", convert),
#endif
    };
    /* clang-format on */
    *out = NULL;
    for (size_t i = 0; i < sizeof all / sizeof *all; i++) {
        *out = strcmp(all[i].name, name) ? *out : all[i].function;
    }
    return *out ? XR_SUCCESS : XR_ERROR_FUNCTION_UNSUPPORTED;
}

/* The loader's XrNegotiateRuntimeRequest, which SDKs before 1.0.33 keep private. */
typedef struct {
    uint32_t type, version;
    size_t size;
    uint32_t interface_version;
    XrVersion api_version;
    PFN_xrGetInstanceProcAddr get_function;
} negotiation;

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED __attribute__((visibility("default")))
#endif

EXPORTED XrResult xrNegotiateLoaderRuntimeInterface(const void *loader, negotiation *runtime)
{
    runtime->interface_version = 1;
    runtime->api_version = XR_MAKE_VERSION(1, 0, 0);
    runtime->get_function = xrGetInstanceProcAddr;
    return XR_SUCCESS;
}
