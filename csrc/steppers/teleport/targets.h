/* Which shapes of a scene are teleport areas and anchors, and where they send the player. */
#ifndef LT_XR_TARGETS_H
#define LT_XR_TARGETS_H

#include "geometry/arcs.h"

/* clang-format off */
#define TARGET_COLUMNS(X) \
    X(float, shape, ) /* counted from 1 */ \
    X(float, is_anchor, ) X(float, position, [3]) X(float, up, [3]) X(float, forward, [3]) \
    X(float, match_orientation, ) X(float, on_select_enter, )

#define DESTINATION_COLUMNS(X) \
    X(vec3, position, ) X(vec3, up, ) X(vec3, forward, ) X(vf, match_orientation, )

/* Versions differ only in where they send the player. */
#define TARGETS_TABLE(X) X(targets, LT_ROWS(float, target_row), LT_BY_LANE)
/* clang-format on */

LT_DEFINE_ROW(target_row, TARGET_COLUMNS); /* for each shape that is a target */
LT_DEFINE_ROW(destination, DESTINATION_COLUMNS);

LT_INLINE destination destination_select(vmask mask, destination yes, destination no)
{
    return (destination){v3_select(mask, yes.position, no.position), v3_select(mask, yes.up, no.up),
                         v3_select(mask, yes.forward, no.forward),
                         vf_select(mask, yes.match_orientation, no.match_orientation)};
}

LT_INLINE vmask is_on_target(const lt_table *targets, const arc_hit *hit)
{
    const target_row *rows = targets->data;
    vmask valid = vm_none();
    for (size_t i = 0; i < targets->rows; i++) {
        valid = vm_or(valid, vf_equals(hit->shape, vf_set(rows[i].shape)));
    }
    return valid;
}

/* Off the targets, just the hit point. */
static inline destination destination_of(const lt_table *targets, const lane_picks *picks,
                                         const arc_hit *hit, vmask *on_select_enter)
{
    const target_row *rows = targets->data;
    destination found = {hit->point, v3_zero(), v3_zero(), vf_zero()};
    *on_select_enter = vm_none();
    for (size_t i = 0; i < targets->rows; i++) {
        const target_row *row = &rows[i];
        vmask here = vf_equals(hit->shape, vf_set(row->shape));
        destination own = {row->is_anchor > 0 ? v3_pick(picks, row->position) : hit->point,
                           v3_pick(picks, row->up), v3_pick(picks, row->forward),
                           vf_set(row->match_orientation)};
        found = destination_select(here, own, found);
        if (row->on_select_enter > 0) {
            *on_select_enter = vm_or(*on_select_enter, here);
        }
    }
    return found;
}

#endif
