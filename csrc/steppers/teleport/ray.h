/* What the three rays share: follow an aim, cast, draw the line and score where it lands.
 *
 * Before this, the stepper defines PARAMS, `curve_params` and `ray_arc`; and
 * `ray_frame`, if its curve has a reference frame. */
#ifndef LT_XR_RAY_H
#define LT_XR_RAY_H

#include "steppers/teleport/line.h"
#include "steppers/teleport/targets.h"

#define FLUSH_FRAMES 8      /* sums are flushed only after a multiple of this many tracked frames */
#define FLUSHES_PER_CHECK 8 /* frames are so quick that asking at each would cost 4% */
#define SMOOTH_CHORDS 2048  /* stand in for the curve itself, to within its bend / 1.6e7 */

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

#define STEP_COLUMNS(X) X(float, tracked, ) X(float, attempt, )

#define START_COLUMNS(X) X(placement, rig, )

#define RAY_TABLES(X) \
    X(steps, LT_ROWS(float, ray_step), LT_BY_LANE) /* for each frame */ \
    X(aims, LT_ROWS(float, aim_row), LT_BY_LANE)   /* the same; in the rig, or if `posed` about the pitch and the height */ \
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
#define ray_frame(p, rig) ((reference_frame){v3_zero(), v3_zero(), false})
#endif

/* clang-format off */
enum {
    HITS, REACH, SPREAD_X, SPREAD_Y, SPREAD_Z, SPREAD, TRIPLES, SHAKE, LANDING_SUMS,
    ATTEMPTS = LANDING_SUMS, ON_PAD, COMPARED, MISPLACED, LINE_SHAKE, AGE, SUMS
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
    bool draws; /* or else the line is the ray */
    double frames;
} ray_scores;

typedef struct {
    params p;
    placement rig;
    reference_frame frame;
    angle tilt, pitch;
    bool posed, placed; /* the aims are about the pitch and the height; the rig is off the origin */
    line drawn;
    arc curves[VOLLEY];
    arc_hit hits[VOLLEY], smooth_hits[VOLLEY];
    ray_scores scores;
    scene world;
    lane_picks step_picks, aim_picks;
} ray;

LT_INLINE vf plus_where(vmask mask, vf sum, vf value)
{
    return vf_select(mask, vf_add(sum, value), sum);
}

LT_INLINE void add_where(ray_scores *s, int sum, vmask mask, vf value)
{
    s->sums[sum].recent = plus_where(mask, s->sums[sum].recent, value);
}

/* Returns the square of the second difference. */
LT_INLINE vf history_add(history *h, vec3 point)
{
    vec3 move = v3_sub(point, h->at), change = v3_sub(move, h->move);
    *h = (history){point, move};
    return v3_length2(change);
}

/* Returns the lanes whose last three frames all hit. */
LT_INLINE vmask streak_add(vf *streak, vmask hit)
{
    *streak = vf_select(hit, vf_add(*streak, vf_set(1.0f)), vf_zero());
    return vf_gt(*streak, vf_set(2.0f));
}

/* `steady` says that every lane hits in these frames and the two before. */
LT_INLINE void score_landings(ray *r, int count, bool steady)
{
    const vf one = vf_set(1.0f);
    ray_scores *s = &r->scores;
    vf sums[LANDING_SUMS], streak = s->streak; /* copies, which stay in registers */
    for (int i = 0; i < LANDING_SUMS; i++) {
        sums[i] = s->sums[i].recent;
    }
    history landing = s->landing;
    vec3 first = s->first;
    for (int k = 0; k < count; k++) {
        vec3 point = point_of(&r->curves[k], &r->hits[k]), way = v3_sub(point, r->curves[k].origin);
        vmask hit = vf_is_on(r->hits[k].shape), triple = hit;
        if (!steady) {
            triple = streak_add(&streak, hit);
            first = v3_select(s->has_first, first, point);
            s->has_first = vm_or(s->has_first, hit);
        }
        vec3 off = v3_sub(point, first);
        const vf values[LANDING_SUMS] = {
            [HITS] = one,       [REACH] = vf_sqrt(vf_fma(way.x, way.x, vf_mul(way.z, way.z))),
            [SPREAD_X] = off.x, [SPREAD_Y] = off.y,
            [SPREAD_Z] = off.z, [SPREAD] = v3_length2(off),
            [TRIPLES] = one,    [SHAKE] = history_add(&landing, point),
        };
        for (int i = 0; i < LANDING_SUMS; i++) {
            if (!steady) {
                sums[i] = plus_where(i < TRIPLES ? hit : triple, sums[i], values[i]);
            } else if (i != HITS && i != TRIPLES) {
                sums[i] = vf_add(sums[i], values[i]);
            }
        }
    }
    if (steady) {
        sums[HITS] = vf_add(sums[HITS], vf_set((float)count));
        sums[TRIPLES] = vf_add(sums[TRIPLES], vf_set((float)count));
    }
    for (int i = 0; i < LANDING_SUMS; i++) {
        s->sums[i].recent = sums[i];
    }
    s->streak = streak;
    s->landing = landing;
    s->first = first;
}

LT_INLINE bool is_steady(const ray *r, int count)
{
    vf least = vf_sub(r->scores.streak, vf_set(1.0f));
    for (int k = 0; k < count; k++) {
        least = vf_min(least, r->hits[k].shape);
    }
    return !vm_any(vf_le(least, vf_zero()));
}

LT_INLINE void score_attempts(ray *r, const lane_picks *picks, const ray_step *steps, int count,
                              const lt_table *targets)
{
    const target_row *rows = targets->data;
    vf attempts = vf_zero(), on_pad = vf_zero();
    for (int k = 0; k < count; k++) {
        attempts = vf_add(attempts, vf_pick(picks, &steps[k].attempt));
    }
    for (size_t i = 0; i < targets->rows; i++) {
        const vf target = vf_set(rows[i].shape);
        for (int k = 0; k < count; k++) {
            vmask on = vf_equals(r->hits[k].shape, target);
            on_pad = plus_where(on, on_pad, vf_pick(picks, &steps[k].attempt));
        }
    }
    add_where(&r->scores, ATTEMPTS, vm_all(), attempts);
    add_where(&r->scores, ON_PAD, vm_all(), on_pad);
}

static void draw_lines(ray *r, lt_lanes lanes, size_t first, int count)
{
    const lt_batch *batch = lanes.tile->batch;
    const vf h = vf_set((float)(1 / batch->rate));
    vf streak = r->scores.streak;
    for (int k = 0; k < count; k++) {
        arc_hit *hit = &r->hits[k];
        hit->point = point_of(&r->curves[k], hit);
        line_follow(&r->drawn, &r->p.line, h, &r->curves[k], hit);
        add_where(&r->scores, AGE, r->drawn.hit, r->drawn.age);
        add_where(&r->scores, LINE_SHAKE, streak_add(&streak, r->drawn.hit),
                  history_add(&r->scores.tip, r->drawn.tip));
        if (batch->traces[0]) {
            trace_line(lanes, first + (size_t)k, &r->drawn, &r->curves[k], hit,
                       is_on_target(&batch->tables[TABLE_targets], hit));
        }
    }
}

static void score_sampling(ray *r, int count)
{
    arcs_cast(&r->world, (volley){r->curves, r->smooth_hits, count, false, vf_set(SMOOTH_CHORDS)});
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
            [METRIC_line_jitter] =
                sqrt(ratio_or(sum[s->draws ? LINE_SHAKE : SHAKE], 4 * sum[TRIPLES], still)),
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
    static const float at_origin[7] = {[6] = 1};
    const lt_batch *batch = lanes.tile->batch;
    lanes_read_params(lanes, &r->p, sizeof r->p);
    scene_read(&r->world, lanes.tile, TABLE_scene);
    LT_ASSERT(batch->tables[TABLE_aims].rows == batch->tables[TABLE_steps].rows);
    r->step_picks = picks_of(lanes.tile, TABLE_steps);
    r->aim_picks = picks_of(lanes.tile, TABLE_aims);
    memset(&r->scores, 0, sizeof r->scores);
    memset(&r->drawn, 0, sizeof r->drawn);
    r->scores.draws = batch->traces[0] || vm_any(vf_is_on(r->p.line.smooth_movement));
    lanes_spread(&r->rig, sizeof r->rig, batch->tables[TABLE_start].data);
    r->frame = ray_frame(&r->p.curve, &r->rig);
    r->tilt = angles_of(lanes, LANES_PARAM(params, tilt), 1);
    r->pitch = angles_of(lanes, LANES_PARAM(params, pitch), 1);
    r->posed = vm_any(vf_is_on(r->p.posed));
    r->placed = memcmp(batch->tables[TABLE_start].data, at_origin, sizeof at_origin) != 0;
}

/* `plain` says that the aims are in the world as they stand. */
LT_INLINE void aim_curves(ray *r, const lane_picks *picks, const aim_row *aims, int count,
                          bool plain)
{
    const curve_params curve = r->p.curve;
    const vmask current = vf_is_on(r->p.current_xri);
    const reference_frame frame = r->frame;
    const angle tilt = r->tilt;
    for (int k = 0; k < count; k++) {
        aim a = aim_tilted(aim_pick(picks, &aims[k]), tilt);
        if (!plain && r->posed) {
            a.position.y = vf_add(a.position.y, r->p.height);
            a = (aim){a.position, raised(a.forward, r->pitch), raised(a.up, r->pitch)};
        }
        if (!plain && r->placed) {
            a = aim_in_world(a, &r->rig, false);
        }
        arc aimed = ray_arc(&curve, current, frame, a);
        r->curves[k].origin = aimed.origin;
        r->curves[k].lead = aimed.lead;
        if (ARC_BENT || !plain) {
            r->curves[k].bend = aimed.bend;
        }
        if (k == 0 || !plain) {
            r->curves[k].chords = aimed.chords;
        }
    }
}

/* Up to a volley of frames from `first`, all of them tracked. */
static void take_steps(ray *r, lt_lanes lanes, size_t first, int count)
{
    static const lane_picks shared = {.differ = false};
    LT_ASSERT(count >= 1 && count <= VOLLEY);
    const lt_batch *batch = lanes.tile->batch;
    const lt_table *targets = &batch->tables[TABLE_targets];
    const ray_step *steps = (const ray_step *)batch->tables[TABLE_steps].data + first;
    const aim_row *aims = (const aim_row *)batch->tables[TABLE_aims].data + first;
    if (r->aim_picks.differ || r->posed || r->placed || r->scores.draws) {
        aim_curves(r, &r->aim_picks, aims, count, false);
    } else {
        aim_curves(r, &shared, aims, count, true);
    }
    arcs_cast(&r->world, (volley){r->curves, r->hits, count, batch->traces[0], r->curves->chords});
    if (r->scores.draws) {
        draw_lines(r, lanes, first, count);
    }
    if (is_steady(r, count)) {
        score_landings(r, count, true);
    } else {
        score_landings(r, count, false);
    }
    if (r->step_picks.differ) {
        score_attempts(r, &r->step_picks, steps, count, targets);
    } else {
        score_attempts(r, &shared, steps, count, targets);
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
    for (size_t k = 0, flushes = 0, next_flush = STEPS_PER_CHECK; k < table->rows;) {
        size_t count = 0, most = next_flush - k <= FLUSH_FRAMES ? FLUSH_FRAMES : VOLLEY;
        while (count < most && k + count < table->rows && steps[k + count].tracked > 0) {
            count++;
        }
        if (count > 0) {
            take_steps(r, lanes, k, (int)count);
        } else {
            r->scores.streak = r->drawn.chords = vf_zero();
        }
        k += count > 0 ? count : 1;
        if (k >= next_flush) {
            next_flush = k + STEPS_PER_CHECK;
            flush_scores(&r->scores);
            if (++flushes % FLUSHES_PER_CHECK == 0 && !lt_keep_going(lanes.tile)) {
                return;
            }
        }
    }
    write_scores(&r->scores, lanes);
}

static void run(const lt_tile *tile) { lanes_for_each(tile, sizeof(ray), run_lanes); }

#endif
