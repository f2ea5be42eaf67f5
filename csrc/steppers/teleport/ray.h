/* What the three rays share: follow an aim, cast, draw the line and score where it lands.
 *
 * Before this, the stepper defines PARAMS, `curve_params` and `ray_arc`; and
 * `ray_frame`, if its curve has a reference frame. */
#ifndef LT_XR_RAY_H
#define LT_XR_RAY_H

#include "steppers/teleport/line.h"
#include "steppers/teleport/targets.h"

#define BLOCK 8            /* frames that are cast together */
#define SMOOTH_CHORDS 2048 /* stand in for the curve itself, to within its bend / 1.6e7 */

/* clang-format off */

/* These follow the curve's own. */
#define RAY_PARAMS(X, usual_pitch, in_current_xri) \
    TILT_PARAM(X, ) \
    X(pitch, "degree", LT_REAL, usual_pitch, -180, 180, ALL, "With no input, or about a tremor: the aim, above level.") \
    X(height, "m", LT_REAL, 1.5, -1e4, 1e4, ALL, "The same: the hand's height.") \
    XRI_PARAM(X, in_current_xri) \
    X(posed, "1", LT_CHOICE, 0, 0, 1, ALL, "") \
    LINE_PARAMS(X, line_)

#define RAY_METRICS(X) \
    X(reach, "m", ALL, "Reach") \
    X(scatter, "m", ALL, "Scatter of the landing point") \
    X(jitter, "m", ALL, "Jitter of the landing point") \
    X(hit_share, "1", ALL, "Share of frames that hit") \
    X(pad_share, "1", ALL, "Share of attempts on a target") \
    X(sampling_error, "m", ALL, "Error from sampling the curve") \
    X(line_lag, "ms", ALL, "Lag of the line's tip") \
    X(line_jitter, "m", ALL, "Jitter of the line's tip")

#define STEP_COLUMNS(X) \
    X(aim_row, aim, ) /* in the rig; or, if `posed`, about the pitch and the height */ \
    X(float, tracked, ) X(float, attempt, )

#define START_COLUMNS(X) X(placement, rig, )

#define RAY_TABLES(X) \
    X(steps, LT_ROWS(float, ray_step), LT_BY_LANE) /* for each frame */ \
    X(start, LT_ROWS(vf, ray_start))   /* one */ \
    SCENE_TABLE(X) \
    TARGETS_TABLE(X)

/* clang-format on */

LT_DEFINE_ROW(ray_step, STEP_COLUMNS);
LT_DEFINE_ROW(ray_start, START_COLUMNS);

enum { RAY_METRICS(LT_METRIC_ID) };
enum { RAY_TABLES(LT_TABLE_ID) };

typedef struct {
    curve_params curve;
    vf tilt, pitch, height, current_xri, posed;
    line_params line;
} params;

#define ONE_MORE(...) +1
_Static_assert(sizeof(params) == (PARAMS(ONE_MORE)) * sizeof(vf), "params follows PARAMS");

#ifndef ray_frame
#define ray_frame(p, rig) ((reference_frame){v3_zero(), v3_zero()})
#endif

/* clang-format off */
enum {
    HITS, REACH, SPREAD_X, SPREAD_Y, SPREAD_Z, SPREAD, ATTEMPTS, ON_PAD, COMPARED, MISPLACED,
    TRIPLES, SHAKE, LINE_SHAKE, AGE, SUMS
};
/* clang-format on */

/* A point, and its last move. */
typedef struct {
    vec3 at, move;
} history;

typedef struct {
    vsum sums[SUMS];
    vec3 first; /* landings are summed about the first, or float32 would lose their spread */
    vmask has_first;
    vf streak; /* of hits */
    history landing, tip;
    double frames;
} ray_scores;

typedef struct {
    params p;
    placement rig;
    reference_frame frame;
    angle tilt, pitch;
    line drawn;
    arc curves[BLOCK];
    arc_hit hits[BLOCK], smooth_hits[BLOCK];
    ray_scores scores;
    scene world;
    lane_picks picks; /* of the steps */
} ray;

LT_INLINE void add_where(ray_scores *s, int sum, vmask mask, vf value)
{
    s->sums[sum].recent = vf_add(s->sums[sum].recent, vf_select(mask, value, vf_zero()));
}

/* Returns the square of the second difference. */
LT_INLINE vf history_add(history *h, vec3 point)
{
    vec3 move = v3_sub(point, h->at), change = v3_sub(move, h->move);
    *h = (history){point, move};
    return v3_length2(change);
}

LT_INLINE void score_landing(ray_scores *s, const arc *curve, const arc_hit *found, vec3 tip)
{
    const vf one = vf_set(1.0f);
    vmask hit = vf_is_on(found->shape);
    vec3 point = found->point, way = v3_sub(point, curve->origin);
    add_where(s, HITS, hit, one);
    add_where(s, REACH, hit, vf_sqrt(vf_fma(way.x, way.x, vf_mul(way.z, way.z))));

    s->first = v3_select(s->has_first, s->first, point);
    s->has_first = vm_or(s->has_first, hit);
    vec3 off = v3_sub(point, s->first);
    add_where(s, SPREAD_X, hit, off.x);
    add_where(s, SPREAD_Y, hit, off.y);
    add_where(s, SPREAD_Z, hit, off.z);
    add_where(s, SPREAD, hit, v3_length2(off));

    s->streak = vf_select(hit, vf_add(s->streak, one), vf_zero());
    vmask triple = vf_gt(s->streak, vf_set(2.0f));
    add_where(s, TRIPLES, triple, one);
    add_where(s, SHAKE, triple, history_add(&s->landing, point));
    add_where(s, LINE_SHAKE, triple, history_add(&s->tip, tip));
}

static void score_sampling(ray *r, int count)
{
    for (int i = 0; i < count; i++) {
        r->curves[i].chords = vf_set(SMOOTH_CHORDS);
    }
    arcs_cast(&r->world, r->curves, r->smooth_hits, count);
    for (int i = 0; i < count; i++) {
        const arc_hit *hit = &r->hits[i], *smooth = &r->smooth_hits[i];
        vmask both = vm_and(vf_is_on(hit->shape), vf_is_on(smooth->shape));
        add_where(&r->scores, COMPARED, both, vf_set(1.0f));
        add_where(&r->scores, MISPLACED, both, v3_length(v3_sub(smooth->point, hit->point)));
    }
}

static void flush_scores(ray_scores *s)
{
    for (int i = 0; i < SUMS; i++) {
        vsum_flush(&s->sums[i]);
    }
}

static double ratio_or(double sum, double count, double otherwise)
{
    return count > 0 ? sum / count : otherwise;
}

static void write_scores(ray_scores *s, lt_lanes lanes)
{
    flush_scores(s);
    for (int lane = 0; lane < lanes.count; lane++) {
        double sum[SUMS];
        for (int i = 0; i < SUMS; i++) {
            sum[i] = s->sums[i].total[lane];
        }
        /* Too few landings for a spread mean no error only if every frame landed. */
        double still = sum[HITS] > 0 && sum[HITS] == s->frames ? 0 : NAN, bias = 0;
        for (int i = SPREAD_X; i <= SPREAD_Z; i++) {
            bias += ratio_or(sum[i] * sum[i], sum[HITS], 0);
        }
        double values[] = {
            [METRIC_reach] = ratio_or(sum[REACH], sum[HITS], NAN),
            [METRIC_scatter] =
                sum[HITS] > 1 ? sqrt(fmax(sum[SPREAD] - bias, 0) / sum[HITS]) : still,
            [METRIC_jitter] = sqrt(ratio_or(sum[SHAKE], 4 * sum[TRIPLES], still)),
            [METRIC_hit_share] = ratio_or(sum[HITS], s->frames, 0),
            [METRIC_pad_share] = ratio_or(sum[ON_PAD], sum[ATTEMPTS], 0),
            [METRIC_sampling_error] =
                ratio_or(sum[MISPLACED], sum[COMPARED], ARC_BENT || sum[HITS] == 0 ? NAN : 0),
            [METRIC_line_lag] = ratio_or(1000 * sum[AGE], lanes.tile->batch->rate * sum[HITS], NAN),
            [METRIC_line_jitter] = sqrt(ratio_or(sum[LINE_SHAKE], 4 * sum[TRIPLES], still)),
        };
        for (int i = 0; i < LT_COUNT(values); i++) {
            lt_write_metric(lanes.tile, i, lanes.first + lane, values[i]);
        }
    }
}

LT_INLINE vec3 raised(vec3 v, angle pitch)
{
    return (vec3){v.x, vf_fnma(pitch.sine, v.z, vf_mul(pitch.cosine, v.y)),
                  vf_fma(pitch.sine, v.y, vf_mul(pitch.cosine, v.z))};
}

static void start(ray *r, lt_lanes lanes)
{
    const lt_batch *batch = lanes.tile->batch;
    lanes_read_params(lanes, &r->p, sizeof r->p);
    scene_read(&r->world, lanes.tile, TABLE_scene);
    r->picks = picks_of(lanes.tile, TABLE_steps);
    memset(&r->scores, 0, sizeof r->scores);
    memset(&r->drawn, 0, sizeof r->drawn);
    lanes_spread(&r->rig, sizeof r->rig, batch->tables[TABLE_start].data);
    r->frame = ray_frame(&r->p.curve, &r->rig);
    for (int lane = 0; lane < LT_LANES; lane++) {
        angle_put(&r->tilt, lane, LANES_EXACT(lanes, params, tilt, lane));
        angle_put(&r->pitch, lane, LANES_EXACT(lanes, params, pitch, lane));
    }
}

/* Up to a block of frames from `first`, all of them tracked. */
static void take_steps(ray *r, lt_lanes lanes, size_t first, int count)
{
    static const float at_origin[7] = {[6] = 1};
    LT_ASSERT(count >= 1 && count <= BLOCK);
    const params *p = &r->p;
    const lt_batch *batch = lanes.tile->batch;
    const ray_step *steps = (const ray_step *)batch->tables[TABLE_steps].data + first;
    const bool posed = vm_any(vf_is_on(p->posed));
    const bool placed = memcmp(batch->tables[TABLE_start].data, at_origin, sizeof at_origin) != 0;
    const vf h = vf_set((float)(1 / batch->rate));
    for (int i = 0; i < count; i++) {
        aim a = aim_tilted(aim_pick(&r->picks, &steps[i].aim), r->tilt);
        if (posed) {
            a.position.y = vf_add(a.position.y, p->height);
            a = (aim){a.position, raised(a.forward, r->pitch), raised(a.up, r->pitch)};
        }
        if (placed) {
            a = aim_in_world(a, &r->rig);
        }
        r->curves[i] = ray_arc(&p->curve, vf_is_on(p->current_xri), r->frame, a);
    }
    arcs_cast(&r->world, r->curves, r->hits, count);

    const bool draws = batch->traces[0] || vm_any(vf_is_on(p->line.smooth_movement));
    for (int i = 0; i < count; i++) {
        const arc_hit *hit = &r->hits[i];
        vmask valid = is_on_target(&batch->tables[TABLE_targets], hit);
        if (draws) {
            line_follow(&r->drawn, &p->line, h, &r->curves[i], hit);
            add_where(&r->scores, AGE, r->drawn.hit, r->drawn.age);
        }
        score_landing(&r->scores, &r->curves[i], hit, draws ? r->drawn.tip : hit->point);
        vf attempt = vf_pick(&r->picks, &steps[i].attempt);
        add_where(&r->scores, ATTEMPTS, vm_all(), attempt);
        add_where(&r->scores, ON_PAD, valid, attempt);
        if (batch->traces[0]) {
            trace_line(lanes, first + (size_t)i, &r->drawn, &r->curves[i], hit, valid);
        }
    }
    r->scores.frames += count;
    if (ARC_BENT && batch->metrics[METRIC_sampling_error]) {
        score_sampling(r, count);
    }
}

static void run_lanes(void *state, lt_lanes lanes)
{
    ray *r = state;
    const lt_table *table = &lanes.tile->batch->tables[TABLE_steps];
    const ray_step *steps = table->data;
    start(r, lanes);
    for (size_t k = 0, next_check = STEPS_PER_CHECK; k < table->rows;) {
        size_t count = 0;
        while (count < BLOCK && k + count < table->rows && steps[k + count].tracked > 0) {
            count++;
        }
        if (count > 0) {
            take_steps(r, lanes, k, (int)count);
        } else {
            r->scores.streak = r->drawn.chords = vf_zero();
        }
        k += count > 0 ? count : 1;
        if (k >= next_check) {
            next_check = k + STEPS_PER_CHECK;
            flush_scores(&r->scores);
            if (!lt_keep_going(lanes.tile)) {
                return;
            }
        }
    }
    write_scores(&r->scores, lanes);
}

static void run(const lt_tile *tile) { lanes_for_each(tile, sizeof(ray), run_lanes); }

#endif
