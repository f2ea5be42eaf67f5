#include "capture/runtime.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool lt_runtime_fail(lt_runtime *xr, const char *kind, const char *detail)
{
    if (!xr->fault.kind) {
        xr->fault.kind = kind;
        snprintf(xr->fault.detail, sizeof xr->fault.detail, "%s", detail);
    }
    return false;
}

static const char *kind_of_failure(const lt_runtime *xr, XrResult result)
{
    if (!xr->instance) {
        return result == XR_ERROR_LIMIT_REACHED ? "busy" : "no_runtime";
    }
    switch (result) {
    case XR_ERROR_FORM_FACTOR_UNAVAILABLE:
    case XR_ERROR_FORM_FACTOR_UNSUPPORTED:
        return "no_headset";
    case XR_ERROR_INSTANCE_LOST:
    case XR_ERROR_SESSION_LOST:
        return "lost";
    default:
        return xr->session ? "failed" : "no_session";
    }
}

bool lt_runtime_check(lt_runtime *xr, XrResult result, const char *call)
{
    if (XR_SUCCEEDED(result)) {
        return true;
    }
    char name[XR_MAX_RESULT_STRING_SIZE], detail[sizeof xr->fault.detail];
    if (!xr->instance || XR_FAILED(xrResultToString(xr->instance, result, name))) {
        snprintf(name, sizeof name, "error %d", (int)result);
    }
    snprintf(detail, sizeof detail, "%s gave %s", call, name);
    return lt_runtime_fail(xr, kind_of_failure(xr, result), detail);
}

PFN_xrVoidFunction lt_runtime_function(lt_runtime *xr, const char *name)
{
    PFN_xrVoidFunction function = NULL;
    return lt_runtime_check(xr, xrGetInstanceProcAddr(xr->instance, name, &function), name)
               ? function
               : NULL;
}

static bool list_extensions(lt_runtime *xr)
{
    uint32_t count = 0;
    if (!LT_XR(xr, xrEnumerateInstanceExtensionProperties, NULL, 0, &count, NULL)) {
        return false;
    }
    XrExtensionProperties *found = calloc((size_t)count + 1, sizeof *found);
    if (!found) {
        return lt_runtime_fail(xr, "resources", "no memory");
    }
    for (uint32_t i = 0; i < count; i++) {
        found[i].type = XR_TYPE_EXTENSION_PROPERTIES;
    }
    bool listed = LT_XR(xr, xrEnumerateInstanceExtensionProperties, NULL, count, &count, found);
    char *text = xr->description.extensions;
    for (uint32_t i = 0; listed && i < count; i++) {
        size_t used = strlen(text);
        snprintf(text + used, sizeof xr->description.extensions - used, "%s ",
                 found[i].extensionName);
    }
    free(found);
    return listed;
}

static bool offers(const lt_runtime *xr, const char *extension)
{
    char word[XR_MAX_EXTENSION_NAME_SIZE];
    return extension && snprintf(word, sizeof word, "%s ", extension) > 0 &&
           strstr(xr->description.extensions, word);
}

static bool create_instance(lt_runtime *xr)
{
    xr->headless = offers(xr, XR_MND_HEADLESS_EXTENSION_NAME);
    const char *wanted[] = {xr->headless ? XR_MND_HEADLESS_EXTENSION_NAME : lt_graphics_extension,
                            LT_CLOCK_EXTENSION, XR_EXT_HAND_TRACKING_EXTENSION_NAME};
    const char *enabled[3];
    XrInstanceCreateInfo info = {
        .type = XR_TYPE_INSTANCE_CREATE_INFO,
        .applicationInfo = {.applicationName = "locotune", .apiVersion = XR_MAKE_VERSION(1, 0, 0)},
        .enabledExtensionNames = enabled,
    };
    for (int i = 0; i < 3; i++) {
        if (offers(xr, wanted[i])) {
            enabled[info.enabledExtensionCount++] = wanted[i];
        }
    }
    XrInstance instance;
    if (!LT_XR(xr, xrCreateInstance, &info, &instance)) {
        return false;
    }
    xr->instance = instance;
    return true;
}

static bool describe_runtime(lt_runtime *xr)
{
    lt_description *text = &xr->description;
    XrInstanceProperties found = {.type = XR_TYPE_INSTANCE_PROPERTIES};
    if (!LT_XR(xr, xrGetInstanceProperties, xr->instance, &found)) {
        return false;
    }
    memcpy(text->runtime, found.runtimeName, sizeof text->runtime - 1);
    snprintf(text->version, sizeof text->version, "%u.%u.%u",
             (unsigned)XR_VERSION_MAJOR(found.runtimeVersion),
             (unsigned)XR_VERSION_MINOR(found.runtimeVersion),
             (unsigned)XR_VERSION_PATCH(found.runtimeVersion));
    return true;
}

static const XrSystemGetInfo HEADSET = {.type = XR_TYPE_SYSTEM_GET_INFO,
                                        .formFactor = XR_FORM_FACTOR_HEAD_MOUNTED_DISPLAY};

bool lt_runtime_lacks_headset(lt_runtime *xr)
{
    return xrGetSystem(xr->instance, &HEADSET, &xr->system) == XR_ERROR_FORM_FACTOR_UNAVAILABLE;
}

static bool describe_headset(lt_runtime *xr)
{
    XrSystemHandTrackingPropertiesEXT hands = {.type = XR_TYPE_SYSTEM_HAND_TRACKING_PROPERTIES_EXT};
    XrSystemProperties found = {
        .type = XR_TYPE_SYSTEM_PROPERTIES,
        .next = offers(xr, XR_EXT_HAND_TRACKING_EXTENSION_NAME) ? &hands : NULL,
    };
    if (!LT_XR(xr, xrGetSystem, xr->instance, &HEADSET, &xr->system) ||
        !LT_XR(xr, xrGetSystemProperties, xr->instance, xr->system, &found)) {
        return false;
    }
    memcpy(xr->description.system, found.systemName, sizeof xr->description.system - 1);
    xr->description.hand_tracking = hands.supportsHandTracking;
    return true;
}

static bool choose_session(lt_runtime *xr)
{
    if (!xr->headless && !offers(xr, lt_graphics_extension)) {
        return lt_runtime_fail(xr, "no_session",
                               lt_graphics_extension ? "it has neither XR_MND_headless nor D3D11"
                                                     : "it lacks XR_MND_headless");
    }
    if (!offers(xr, LT_CLOCK_EXTENSION)) {
        return lt_runtime_fail(xr, "no_session", "it lacks " LT_CLOCK_EXTENSION);
    }
    xr->description.session = xr->headless ? "headless" : "D3D11";
    return true;
}

bool lt_runtime_connect(lt_runtime *xr)
{
    return list_extensions(xr) && create_instance(xr) && describe_runtime(xr);
}

bool lt_runtime_find_headset(lt_runtime *xr) { return describe_headset(xr) && choose_session(xr); }

bool lt_runtime_create_session(lt_runtime *xr)
{
    XrSessionCreateInfo info = {.type = XR_TYPE_SESSION_CREATE_INFO, .systemId = xr->system};
    bool created = xr->headless ? LT_XR(xr, xrCreateSession, xr->instance, &info, &xr->session)
                                : lt_graphics_create_session(xr);
    return created && lt_actions_create(xr) && lt_poses_create(xr);
}

void lt_runtime_close(lt_runtime *xr)
{
    lt_frames_stop(xr);
    /* Destroying a handle destroys all that were made from it, in any state. */
    if (xr->session) {
        xrDestroySession(xr->session);
    }
    if (xr->instance) {
        xrDestroyInstance(xr->instance);
    }
    lt_graphics_release(xr);
}
