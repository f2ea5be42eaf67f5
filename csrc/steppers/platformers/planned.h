/* A pilot who tries one plan of a search in each lane: from rest, through a run and a jump, to
 * rest. The run ends as soon as every lane has come to rest or is lost. */

#define STILL_STEPS 3

typedef struct {
    size_t steps;
    vmask active;
    plan plan;
    vec2 position;
    vf move, last_press, next_press, on_wall;
    vf taken, still, goal_step;
    vmask held, playing, has_flown, rests;
} pilot;

static body_start pilot_start(pilot *pi, lt_lanes lanes, const params *p)
{
    (void)p;
    const lt_batch *batch = lanes.tile->batch;
    enum { WIDTH = sizeof(plan) / sizeof(vf) };
    const float (*rows)[WIDTH] = (const float (*)[WIDTH])batch->tables[TABLE_plans].data;
    memset(pi, 0, sizeof *pi);
    for (int lane = 0; lane < LT_LANES; lane++) {
        int own = lanes.first + (lane < lanes.count ? lane : lanes.count - 1);
        size_t set = lanes.tile->first + (size_t)own;
        LT_ASSERT(set < batch->tables[TABLE_plans].rows);
        for (int i = 0; i < WIDTH; i++) {
            vf_put((vf *)&pi->plan + i, lane, rows[set][i]);
        }
    }
    pi->steps = batch->traces[0] ? batch->trace_rows : (size_t)vf_get(&pi->plan.most, 0);
    pi->active = pi->playing = vm_all();
    pi->position = pi->plan.start;
    pi->move = pi->plan.move;
    pi->next_press = pi->plan.jump;
    pi->last_press = vf_set(-INFINITY);
    pi->goal_step = vf_set(INFINITY);
    return (body_start){pi->position, v2_zero(), true};
}

/* What `done` steps have come to. */
LT_INLINE void take_stock(pilot *pi, const params *p, vf done, senses felt)
{
    const plan *plan = &pi->plan;
    vf moved = v2_length(v2_sub(felt.position, pi->position));
    pi->goal_step = vf_select(vm_and(pi->active, meets_goal(p, pi->position, felt.position)),
                              vf_min(pi->goal_step, done), pi->goal_step);
    pi->position = v2_select(pi->active, felt.position, pi->position);
    pi->taken = vf_select(pi->active, done, pi->taken);
    pi->has_flown = vm_or(pi->has_flown, vm_and_not(vf_gt(done, plan->jump), felt.on_ground));
    vmask over = vm_or(vm_and(pi->has_flown, felt.on_ground), vf_ge(done, plan->stop));

    vmask still = vm_and(vm_and_not(felt.on_ground, pi->playing), vf_lt(moved, plan->still));
    pi->still = vf_select(still, vf_add(pi->still, vf_set(1.0f)), vf_zero());
    pi->rests = vm_or(pi->rests, vm_and(pi->active, vf_ge(pi->still, vf_set(STILL_STEPS))));
    pi->active = vm_and_not(pi->active, vm_or(pi->rests, vf_lt(felt.position.y, plan->lowest)));
    pi->playing = vm_and_not(vm_and(pi->playing, pi->active), over);
}

LT_INLINE pad pilot_pad(pilot *pi, const params *p, size_t k, senses felt)
{
    const plan *plan = &pi->plan;
    vf now = vf_set((float)k);
    take_stock(pi, p, now, felt);
    if (!vm_any(pi->active)) {
        pi->steps = k + 1;
    }

    vmask clings = vm_and(vm_and(pi->has_flown, felt.on_wall), vf_is_on(plan->wall));
    pi->on_wall = vf_select(clings, vf_add(pi->on_wall, vf_set(1.0f)), vf_zero());
    vmask kicks = vf_gt(pi->on_wall, plan->wall), due = vf_equals(now, pi->next_press);
    pi->on_wall = vf_select(kicks, vf_zero(), pi->on_wall);
    pi->last_press = vf_select(clings, vf_set(-INFINITY), pi->last_press);
    pi->last_press = vf_select(vm_or(due, kicks), now, pi->last_press);
    pi->next_press = vf_select(due, vf_add(now, plan->again), pi->next_press);

    pi->move = vf_select(vf_equals(now, plan->turn), plan->then, pi->move);
    pi->move =
        vf_select(vm_and(due, vf_gt(now, plan->jump)), vf_mul(pi->move, plan->swing), pi->move);
    pi->move = vf_select(kicks, vf_mul(felt.wall_side, plan->back), pi->move);
    vf move = vf_select(clings, felt.wall_side, pi->move);
    move = vf_select(kicks, vf_mul(felt.wall_side, plan->toward), move);

    vmask was_held = pi->held;
    pi->held = vm_and(pi->playing, vf_lt(vf_sub(now, pi->last_press), plan->hold));
    return (pad){vf_select(vm_and(pi->playing, vf_ge(now, plan->begin)), move, vf_zero()), pi->held,
                 vm_and_not(pi->held, was_held)};
}

static void pilot_write(const pilot *pi, lt_lanes lanes)
{
    lanes_write_metric(lanes, METRIC_end_x, vf_select(pi->rests, pi->position.x, vf_set(NAN)));
    lanes_write_metric(lanes, METRIC_end_y, pi->position.y);
    lanes_write_metric(lanes, METRIC_goal_step, pi->goal_step);
    lanes_write_metric(lanes, METRIC_steps, pi->taken);
}
