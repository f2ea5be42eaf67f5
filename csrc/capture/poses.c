/* Where the head, the controllers and the hands' joints are. */
#include "capture/runtime.h"

#include <math.h>
#include <string.h>

/* After a pose has jumped through no motion of the user's, it counts as lost for this long, so
 * that a sweep at any rate from 10 Hz starts afresh and does not chase the jump. */
#define JUMP_NANOSECONDS 100000000

static const XrPosef IDENTITY = {.orientation.w = 1};

static XrResult create_reference(lt_runtime *xr, XrReferenceSpaceType type, XrSpace *space)
{
    XrReferenceSpaceCreateInfo info = {.type = XR_TYPE_REFERENCE_SPACE_CREATE_INFO,
                                       .referenceSpaceType = type,
                                       .poseInReferenceSpace = IDENTITY};
    return xrCreateReferenceSpace(xr->session, &info, space);
}

static bool create_references(lt_runtime *xr)
{
    XrResult result =
        create_reference(xr, xr->base_type = XR_REFERENCE_SPACE_TYPE_STAGE, &xr->base);
    xr->description.space = "stage";
    if (result == XR_ERROR_REFERENCE_SPACE_UNSUPPORTED) {
        result = create_reference(xr, xr->base_type = XR_REFERENCE_SPACE_TYPE_LOCAL, &xr->base);
        xr->description.space = "local";
    }
    if (XR_SUCCEEDED(result)) {
        result = create_reference(xr, XR_REFERENCE_SPACE_TYPE_VIEW, &xr->head);
    }
    return lt_runtime_check(xr, result, "xrCreateReferenceSpace");
}

static bool create_hand_trackers(lt_runtime *xr)
{
    PFN_xrCreateHandTrackerEXT create =
        (PFN_xrCreateHandTrackerEXT)lt_runtime_function(xr, "xrCreateHandTrackerEXT");
    xr->locate_joints = (PFN_xrLocateHandJointsEXT)lt_runtime_function(xr, "xrLocateHandJointsEXT");
    for (int hand = 0; !xr->fault.kind && hand < LT_HANDS; hand++) {
        XrHandTrackerCreateInfoEXT info = {.type = XR_TYPE_HAND_TRACKER_CREATE_INFO_EXT,
                                           .hand = hand ? XR_HAND_RIGHT_EXT : XR_HAND_LEFT_EXT};
        /* The controllers are still worth recording without it. */
        if (XR_FAILED(create(xr->session, &info, &xr->hand_trackers[hand]))) {
            xr->hand_trackers[hand] = XR_NULL_HANDLE;
            xr->report(xr->listener, "hand_refused", hand ? "right" : "left", 0);
        }
    }
    return !xr->fault.kind;
}

#ifdef _WIN32
#define CONVERTER "xrConvertWin32PerformanceCounterToTimeKHR"
static XrResult convert(lt_runtime *xr, int64_t ticks, XrTime *time)
{
    LARGE_INTEGER counter = {.QuadPart = ticks};
    return ((PFN_xrConvertWin32PerformanceCounterToTimeKHR)xr->convert_time)(xr->instance, &counter,
                                                                             time);
}
#else
#define CONVERTER "xrConvertTimespecTimeToTimeKHR"
static XrResult convert(lt_runtime *xr, int64_t ticks, XrTime *time)
{
    struct timespec instant = {(time_t)(ticks / 1000000000), (long)(ticks % 1000000000)};
    return ((PFN_xrConvertTimespecTimeToTimeKHR)xr->convert_time)(xr->instance, &instant, time);
}
#endif

bool lt_poses_create(lt_runtime *xr)
{
    xr->convert_time = lt_runtime_function(xr, CONVERTER);
    bool made = xr->convert_time && create_references(xr);
    for (int hand = 0; hand < LT_HANDS; hand++) {
        for (int pose = 0; made && pose < LT_POSES; pose++) {
            XrActionSpaceCreateInfo info = {.type = XR_TYPE_ACTION_SPACE_CREATE_INFO,
                                            .action = xr->poses[pose],
                                            .subactionPath = xr->hands[hand],
                                            .poseInActionSpace = IDENTITY};
            made = LT_XR(xr, xrCreateActionSpace, xr->session, &info, &xr->spaces[hand][pose]);
        }
    }
    return made && (!xr->description.hand_tracking || create_hand_trackers(xr));
}

/* Where one pose goes in a sample. */
typedef struct {
    float *position, *rotation, *velocity, *angular_velocity;
    uint8_t *flags;
    lt_flag *tracked;
} slot;

static slot grip_slot(lt_sample *s, int device)
{
    return (slot){s->position[device],         s->rotation[device], s->velocity[device],
                  s->angular_velocity[device], &s->flags[device],   &s->tracked[device]};
}

static slot aim_slot(lt_sample *s, int device)
{
    return (slot){s->aim_position[device], s->aim_rotation[device],
                  s->aim_velocity[device], s->aim_angular_velocity[device],
                  &s->aim_flags[device],   &s->aim_tracked[device]};
}

/* What is not valid may be anything, so it stays NaN. */
static void store_pose(slot to, XrSpaceLocationFlags flags, const XrPosef *pose)
{
    *to.flags = (uint8_t)(flags & LT_FULLY_TRACKED);
    *to.tracked = *to.flags == LT_FULLY_TRACKED;
    if (flags & LT_POSITION_VALID) {
        memcpy(to.position, &pose->position, sizeof pose->position);
    }
    if (flags & LT_ROTATION_VALID) {
        memcpy(to.rotation, &pose->orientation, sizeof pose->orientation);
    }
}

static void store_velocity(slot to, XrSpaceVelocityFlags flags, XrVector3f linear,
                           XrVector3f angular)
{
    *to.flags |= (uint8_t)((flags & 3) << LT_VELOCITY_SHIFT);
    if (flags & XR_SPACE_VELOCITY_LINEAR_VALID_BIT) {
        memcpy(to.velocity, &linear, sizeof linear);
    }
    if (flags & XR_SPACE_VELOCITY_ANGULAR_VALID_BIT) {
        memcpy(to.angular_velocity, &angular, sizeof angular);
    }
}

static bool locate(lt_runtime *xr, XrSpace space, slot to, bool active)
{
    XrSpaceVelocity moving = {.type = XR_TYPE_SPACE_VELOCITY};
    XrSpaceLocation found = {.type = XR_TYPE_SPACE_LOCATION, .next = &moving};
    if (!LT_XR(xr, xrLocateSpace, space, xr->base, xr->now, &found)) {
        return false;
    }
    store_pose(to, found.locationFlags, &found.pose);
    store_velocity(to, moving.velocityFlags, moving.linearVelocity, moving.angularVelocity);
    *to.tracked = *to.tracked && active;
    return true;
}

static void locate_joints(lt_runtime *xr, int hand, lt_sample *s)
{
    XrHandJointLocationEXT joints[LT_JOINTS] = {{0}};
    XrHandJointVelocityEXT velocities[LT_JOINTS];
    for (int j = 0; j < LT_JOINTS; j++) {
        /* The validation layer refuses flags of 0, even though these are outputs. */
        velocities[j] =
            (XrHandJointVelocityEXT){XR_SPACE_VELOCITY_LINEAR_VALID_BIT, .linearVelocity.x = NAN};
    }
    XrHandJointVelocitiesEXT moving = {.type = XR_TYPE_HAND_JOINT_VELOCITIES_EXT,
                                       .jointCount = LT_JOINTS,
                                       .jointVelocities = velocities};
    XrHandJointLocationsEXT found = {.type = XR_TYPE_HAND_JOINT_LOCATIONS_EXT,
                                     .next = &moving,
                                     .jointCount = LT_JOINTS,
                                     .jointLocations = joints};
    XrHandJointsLocateInfoEXT info = {
        .type = XR_TYPE_HAND_JOINTS_LOCATE_INFO_EXT, .baseSpace = xr->base, .time = xr->now};
    XrResult result = xr->locate_joints(xr->hand_trackers[hand], &info, &found);
    /* The controllers are still worth recording. If the runtime is lost, its next call says so. */
    if (XR_FAILED(result) && !xr->joints_failed[hand]) {
        xr->report(xr->listener, "hand_refused", hand ? "right" : "left", xr->now);
        xr->joints_failed[hand] = true;
    }
    if (XR_FAILED(result) || !found.isActive) {
        return;
    }
    /* isActive promises valid joints, but some runtimes break that: each joint's flags decide. */
    s->hand_active[hand] = true;
    for (int j = 0; j < LT_JOINTS; j++) {
        slot to = {.position = s->joint_position[hand][j],
                   .rotation = s->joint_rotation[hand][j],
                   .flags = &s->joint_flags[hand][j],
                   .tracked = &s->joint_tracked[hand][j]};
        store_pose(to, joints[j].locationFlags, &joints[j].pose);
        if (*to.flags & LT_POSITION_VALID) {
            s->joint_radius[hand][j] = joints[j].radius;
        }
    }

    int device = LT_LEFT + hand, palm = XR_HAND_JOINT_PALM_EXT;
    bool has_controller = s->flags[device] & (LT_POSITION_VALID | LT_ROTATION_VALID);
    if (!has_controller && joints[palm].locationFlags & LT_POSITION_VALID) {
        slot to = grip_slot(s, device);
        store_pose(to, joints[palm].locationFlags, &joints[palm].pose);
        const XrHandJointVelocityEXT *v = &velocities[palm];
        store_velocity(to, isnan(v->linearVelocity.x) ? 0 : v->velocityFlags, v->linearVelocity,
                       v->angularVelocity);
        s->from_palm[device] = true;
    }
}

/* The first sample after a moment counts, however late it comes. */
static bool just_after(const lt_runtime *xr, XrTime moment)
{
    return moment && moment <= xr->now &&
           (xr->now - moment < JUMP_NANOSECONDS || moment >= xr->before);
}

static void mark_jumps(lt_runtime *xr, lt_sample *s)
{
    for (int hand = 0; hand < LT_HANDS; hand++) {
        int device = LT_LEFT + hand, source = s->from_palm[device];
        if (s->tracked[device]) {
            xr->last_tracked[hand][source] = xr->now;
            s->tracked[device] = !just_after(xr, xr->last_tracked[hand][!source]);
        }
    }
    bool is_moving = xr->first_recentred <= xr->now && xr->now <= xr->recentred;
    if (is_moving || just_after(xr, xr->recentred)) {
        memset(s->tracked, 0, sizeof s->tracked);
        memset(s->aim_tracked, 0, sizeof s->aim_tracked);
        memset(s->joint_tracked, 0, sizeof s->joint_tracked);
    }
}

static bool locate_all(lt_runtime *xr, lt_sample *s)
{
    /* The head aims where it looks. */
    s->active[LT_HEAD] = s->aim_active[LT_HEAD] = true;
    if (!locate(xr, xr->head, grip_slot(s, LT_HEAD), true)) {
        return false;
    }
    memcpy(s->aim_position[LT_HEAD], s->position[LT_HEAD], sizeof *s->position);
    memcpy(s->aim_rotation[LT_HEAD], s->rotation[LT_HEAD], sizeof *s->rotation);
    memcpy(s->aim_velocity[LT_HEAD], s->velocity[LT_HEAD], sizeof *s->velocity);
    memcpy(s->aim_angular_velocity[LT_HEAD], s->angular_velocity[LT_HEAD], sizeof *s->velocity);
    s->aim_flags[LT_HEAD] = s->flags[LT_HEAD];
    s->aim_tracked[LT_HEAD] = s->tracked[LT_HEAD];

    for (int hand = 0; hand < LT_HANDS; hand++) {
        int device = LT_LEFT + hand;
        if (!locate(xr, xr->spaces[hand][LT_GRIP], grip_slot(s, device), s->active[device]) ||
            !locate(xr, xr->spaces[hand][LT_AIM], aim_slot(s, device), s->aim_active[device])) {
            return false;
        }
        if (xr->hand_trackers[hand]) {
            locate_joints(xr, hand, s);
        }
    }
    mark_jumps(xr, s);
    return true;
}

bool lt_poses_open(lt_runtime *xr, int64_t ticks, lt_sample *sample)
{
    lt_sample_clear(sample);
    sample->session_state = (uint8_t)xr->state;
    /* The runtime's clock may drift from ours, so each sample is converted afresh. */
    return lt_runtime_check(xr, convert(xr, ticks, &sample->runtime_time), CONVERTER) &&
           (!xr->running || lt_actions_sample(xr, sample));
}

bool lt_poses_locate(lt_runtime *xr, lt_sample *sample)
{
    xr->before = xr->now;
    xr->now = sample->runtime_time;
    return !xr->running || locate_all(xr, sample);
}
