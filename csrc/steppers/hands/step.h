/* One step of a hand's position or rotation: its law, then the engine. Included by kernel.h. */

enum { LAW_HAS_LIMIT = LAW_ACTS != BY_LINEAR_FORCE };

typedef struct {
    law law;
    hand_body body;
} mover;

typedef struct {
    vec3 stride, command;
    vmask limited;
} hand_step;

typedef enum { MOVES, TURNS, TURNS_CAPPED } mover_kind;

/* Returns whether the lane is stable. */
static bool mover_prepare(mover *m, int lane, const params *p, const hand_params *body, double h,
                          bool turning)
{
    hand_world world = body_put(&m->body, lane, body, h, turning);
    return law_prepare(&m->law, lane, p, &world);
}

LT_INLINE hand_step mover_step(mover *m, hand_error error, vec3 stride, mover_kind kind)
{
    hand_step step;
    step.limited = vm_none();
#if LAW_ACTS == BY_DRIVE
    step.stride = coast(&m->body.flight, stride);
#else
    step.command = law_command(&m->law, error, stride, &step.limited);
#endif
#if LAW_ACTS == BY_FORCE
    step.stride = coast_pushed(&m->body.flight, stride, step.command);
#elif LAW_ACTS == BY_LINEAR_FORCE
    step.stride = coast_folded(&m->law.folded, error.scale, error.axis, stride, kind == MOVES);
#elif LAW_ACTS == BY_VELOCITY
    step.stride = coast(&m->body.flight, v3_add(stride, step.command));
#endif
    if (kind == TURNS_CAPPED) {
        step.stride = body_cap(&m->body, step.stride, &step.limited);
    }
#if LAW_ACTS == BY_DRIVE
    step.command = law_command(&m->law, error, step.stride, &step.limited);
    step.stride = v3_add(step.stride, step.command);
#endif
    return step;
}

LT_INLINE hand_error position_error(vec3 error) { return (hand_error){error, vf_set(1.0f)}; }

LT_INLINE hand_error rotation_error(quat error)
{
    vf scale = LAW_ACTS == BY_LINEAR_FORCE ? quat_log_scale_in_units(error) : quat_log_scale(error);
    return (hand_error){error.v, scale};
}

#ifndef LAW_HAS_MEMORY
LT_INLINE void law_restart(law *l, hand_error error)
{
    (void)l;
    (void)error;
}
#endif
