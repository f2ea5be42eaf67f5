/* The controllers' inputs: what each is bound to, and its state. */
#include "capture/runtime.h"

#include <stdio.h>
#include <string.h>

enum { TRIGGER, SQUEEZE, THUMBSTICK, FIRST_BUTTON };

/* A path under /user/hand/SIDE/input/ for each input, in the order of record.c. "left|right" gives
 * each hand its own, and an empty one is not bound. */
static const struct {
    const char *name, *paths[LT_INPUTS];
} PROFILES[] = {
    {"oculus/touch_controller",
     {"trigger/value", "squeeze/value", "thumbstick", "x/click|a/click", "y/click|b/click",
      "menu/click|", "thumbstick/click", "trigger/value", "squeeze/value"}},
    {"valve/index_controller",
     {"trigger/value", "squeeze/value", "thumbstick", "a/click", "b/click", "", "thumbstick/click",
      "trigger/click", "squeeze/value"}},
    {"htc/vive_controller",
     {"trigger/value", "squeeze/click", "trackpad", "", "", "menu/click", "trackpad/click",
      "trigger/click", "squeeze/click"}},
    {"microsoft/motion_controller",
     {"trigger/value", "squeeze/click", "thumbstick", "trackpad/click", "", "menu/click",
      "thumbstick/click", "trigger/value", "squeeze/click"}},
    {"khr/simple_controller",
     {"select/click", "", "", "", "", "menu/click", "", "select/click", ""}},
};
static const char *const HAND_PATHS[LT_HANDS] = {"/user/hand/left", "/user/hand/right"};

static bool create_action(lt_runtime *xr, const char *name, const char *suffix, XrActionType type,
                          XrAction *action)
{
    XrActionCreateInfo info = {.type = XR_TYPE_ACTION_CREATE_INFO,
                               .actionType = type,
                               .countSubactionPaths = LT_HANDS,
                               .subactionPaths = xr->hands};
    snprintf(info.actionName, sizeof info.actionName, "%s%s", name, suffix);
    memcpy(info.localizedActionName, info.actionName, sizeof info.actionName);
    return LT_XR(xr, xrCreateAction, xr->action_set, &info, action);
}

static bool create_actions(lt_runtime *xr)
{
    XrAction *inputs = xr->inputs;
    bool created =
        create_action(xr, "grip", "", XR_ACTION_TYPE_POSE_INPUT, &xr->poses[LT_GRIP]) &&
        create_action(xr, "aim", "", XR_ACTION_TYPE_POSE_INPUT, &xr->poses[LT_AIM]) &&
        create_action(xr, "trigger", "", XR_ACTION_TYPE_FLOAT_INPUT, &inputs[TRIGGER]) &&
        create_action(xr, "squeeze", "", XR_ACTION_TYPE_FLOAT_INPUT, &inputs[SQUEEZE]) &&
        create_action(xr, "thumbstick", "", XR_ACTION_TYPE_VECTOR2F_INPUT, &inputs[THUMBSTICK]);
    for (int i = 0; created && i < LT_BUTTONS; i++) {
        created = create_action(xr, lt_button_names[i], "_button", XR_ACTION_TYPE_BOOLEAN_INPUT,
                                &inputs[FIRST_BUTTON + i]);
    }
    return created;
}

typedef struct {
    XrActionSuggestedBinding items[LT_HANDS * (LT_POSES + LT_INPUTS)];
    uint32_t count;
} binding_list;

static bool bind_to_hands(lt_runtime *xr, binding_list *list, XrAction action, const char *paths)
{
    for (int hand = 0; hand < LT_HANDS; hand++) {
        const char *divider = strchr(paths, '|'), *own = hand && divider ? divider + 1 : paths;
        int length = (int)strcspn(own, "|");
        if (length) {
            char path[XR_MAX_PATH_LENGTH];
            XrActionSuggestedBinding *item = &list->items[list->count++];
            snprintf(path, sizeof path, "%s/input/%.*s", HAND_PATHS[hand], length, own);
            item->action = action;
            if (!LT_XR(xr, xrStringToPath, xr->instance, path, &item->binding)) {
                return false;
            }
        }
    }
    return true;
}

static bool suggest(lt_runtime *xr, const char *name, const char *const *paths)
{
    binding_list list = {.count = 0};
    XrInteractionProfileSuggestedBinding profile = {
        .type = XR_TYPE_INTERACTION_PROFILE_SUGGESTED_BINDING, .suggestedBindings = list.items};
    char path[XR_MAX_PATH_LENGTH];
    snprintf(path, sizeof path, "/interaction_profiles/%s", name);
    bool bound = LT_XR(xr, xrStringToPath, xr->instance, path, &profile.interactionProfile) &&
                 bind_to_hands(xr, &list, xr->poses[LT_GRIP], "grip/pose") &&
                 bind_to_hands(xr, &list, xr->poses[LT_AIM], "aim/pose");
    for (int i = 0; bound && i < LT_INPUTS; i++) {
        bound = bind_to_hands(xr, &list, xr->inputs[i], paths[i]);
    }
    profile.countSuggestedBindings = list.count;
    /* A runtime that does not know one controller can still record the others. */
    if (bound && XR_FAILED(xrSuggestInteractionProfileBindings(xr->instance, &profile))) {
        xr->report(xr->listener, "profile_refused", path, 0);
    }
    return bound;
}

bool lt_actions_create(lt_runtime *xr)
{
    XrActionSetCreateInfo set = {.type = XR_TYPE_ACTION_SET_CREATE_INFO,
                                 .actionSetName = "capture",
                                 .localizedActionSetName = "Capture"};
    bool made = LT_XR(xr, xrStringToPath, xr->instance, HAND_PATHS[0], &xr->hands[0]) &&
                LT_XR(xr, xrStringToPath, xr->instance, HAND_PATHS[1], &xr->hands[1]) &&
                LT_XR(xr, xrCreateActionSet, xr->instance, &set, &xr->action_set) &&
                create_actions(xr);
    for (size_t i = 0; made && i < sizeof PROFILES / sizeof *PROFILES; i++) {
        made = suggest(xr, PROFILES[i].name, PROFILES[i].paths);
    }
    XrSessionActionSetsAttachInfo attach = {.type = XR_TYPE_SESSION_ACTION_SETS_ATTACH_INFO,
                                            .countActionSets = 1,
                                            .actionSets = &xr->action_set};
    return made && LT_XR(xr, xrAttachSessionActionSets, xr->session, &attach);
}

static XrActionStateGetInfo *of(XrActionStateGetInfo *info, XrAction action)
{
    info->action = action;
    return info;
}

static bool sample_hand(lt_runtime *xr, int hand, lt_sample *sample)
{
    int device = LT_LEFT + hand;
    lt_flag *active = sample->input_active[device];
    XrActionStateGetInfo info = {.type = XR_TYPE_ACTION_STATE_GET_INFO,
                                 .subactionPath = xr->hands[hand]};
    XrActionStatePose grip = {.type = XR_TYPE_ACTION_STATE_POSE}, aim = grip;
    XrActionStateFloat trigger = {.type = XR_TYPE_ACTION_STATE_FLOAT}, squeeze = trigger;
    XrActionStateVector2f stick = {.type = XR_TYPE_ACTION_STATE_VECTOR2F};
    XrSession session = xr->session;
    bool read =
        LT_XR(xr, xrGetActionStatePose, session, of(&info, xr->poses[LT_GRIP]), &grip) &&
        LT_XR(xr, xrGetActionStatePose, session, of(&info, xr->poses[LT_AIM]), &aim) &&
        LT_XR(xr, xrGetActionStateFloat, session, of(&info, xr->inputs[TRIGGER]), &trigger) &&
        LT_XR(xr, xrGetActionStateFloat, session, of(&info, xr->inputs[SQUEEZE]), &squeeze) &&
        LT_XR(xr, xrGetActionStateVector2f, session, of(&info, xr->inputs[THUMBSTICK]), &stick);
    sample->active[device] = grip.isActive != 0;
    sample->aim_active[device] = aim.isActive != 0;
    active[TRIGGER] = trigger.isActive != 0;
    active[SQUEEZE] = squeeze.isActive != 0;
    active[THUMBSTICK] = stick.isActive != 0;
    sample->trigger[device] = trigger.currentState;
    sample->squeeze[device] = squeeze.currentState;
    sample->thumbstick[device][0] = stick.currentState.x;
    sample->thumbstick[device][1] = stick.currentState.y;

    for (int i = 0; read && i < LT_BUTTONS; i++) {
        XrActionStateBoolean button = {.type = XR_TYPE_ACTION_STATE_BOOLEAN};
        read = LT_XR(xr, xrGetActionStateBoolean, session, of(&info, xr->inputs[FIRST_BUTTON + i]),
                     &button);
        active[FIRST_BUTTON + i] = button.isActive != 0;
        sample->buttons[device][i] = button.currentState != 0;
    }
    return read;
}

bool lt_actions_sample(lt_runtime *xr, lt_sample *sample)
{
    XrActiveActionSet set = {xr->action_set, XR_NULL_PATH};
    XrActionsSyncInfo sync = {
        .type = XR_TYPE_ACTIONS_SYNC_INFO, .countActiveActionSets = 1, .activeActionSets = &set};
    return LT_XR(xr, xrSyncActions, xr->session, &sync) && sample_hand(xr, 0, sample) &&
           sample_hand(xr, 1, sample);
}
