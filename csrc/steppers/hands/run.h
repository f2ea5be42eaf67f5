/* The state of one tile of hands, and how it is set up. Included by kernel.h. */

#define BLOCK 16 /* steps that position and rotation take in turn */

typedef struct {
    vec3 error, stride;
    mover mover;
} translating;

typedef struct {
    quat error; /* target times the inverse of the hand */
    vec3 stride;
    vf stride2; /* known a pass early, so that a wrong guess at the branch on it costs little */
    mover mover;
} rotating;

typedef struct {
    translating positions[VECTORS];
    rotating rotations[VECTORS];
    vmask limited[BLOCK][VECTORS];
    float safe_error2;
    bool any_cap;
    bool is_turned; /* the rotations' errors already have the next step's target */
    bool any_limit; /* has acted in this block */
    hand_scores scores;
} hand_run;

static void prepare_set(hand_run *run, const lt_tile *tile, int set)
{
    int v = set / LT_LANES, lane = set % LT_LANES;
    params p;
    lt_read_params(tile, set, &p, sizeof p);
    hand_params body;
    memcpy(&body, (const char *)&p + offsetof(params, gravity), sizeof body);
    bool stable = true;
    if (tile->batch->parts & POSITION) {
        stable &= mover_prepare(&run->positions[v].mover, lane, &p, &body, run->scores.h, false);
    }
    if (tile->batch->parts & ROTATION) {
        stable &= mover_prepare(&run->rotations[v].mover, lane, &p, &body, run->scores.h, true);
        run->any_cap |= run->rotations[v].mover.body.cap.any;
    }
    run->scores.diverged[set] = !stable;
}

/* No move of the target is longer. Every tile asks, so this goes through the table's cells in a
 * way that compilers vectorise. */
static double bound_on_moves(const lt_table *steps)
{
    enum { ROW = sizeof(hand_change) / sizeof(float), CELLS = 16 * ROW };
    float most[CELLS] = {0}, along_axis = 0;
    for (size_t first = 0, all = steps->rows * ROW; first < all; first += CELLS) {
        const float *cells = (const float *)steps->data + first;
        for (size_t i = 0, count = all - first < CELLS ? all - first : CELLS; i < count; i++) {
            most[i] = most[i] > fabsf(cells[i]) ? most[i] : fabsf(cells[i]);
        }
    }
    for (int i = 0; i < CELLS; i++) {
        along_axis = i % ROW < 3 && most[i] > along_axis ? most[i] : along_axis;
    }
    return sqrt(3.0) * along_axis;
}

/* A stride is the error before, plus the target's move, less the error after. So while errors stay
 * under this, no speed can have run away, and the steps need not look. */
static float safe_error2(const hand_scores *s)
{
    const lt_table *tables = s->tile->batch->tables;
    const hand_start *start = tables[TABLE_start].data;
    if (s->picks.differ) {
        return INFINITY; /* then every step looks anyway */
    }
    double allowed = 0.99 * DIVERGED_SPEED * s->h - bound_on_moves(&tables[TABLE_steps]) -
                     sqrt(length2(start->to_target.move));
    return allowed > 0 ? (float)(allowed * allowed / 4) : -1;
}

static void prepare(hand_run *run, const lt_tile *tile)
{
    memset(run, 0, offsetof(hand_run, scores));
    scores_prepare(&run->scores, tile);
    run->safe_error2 = run->scores.parts & POSITION ? safe_error2(&run->scores) : 0;
    for (int set = 0; set < run->scores.vectors * LT_LANES; set++) {
        prepare_set(run, tile, set);
    }
}

/* A step counts once if either part is limited, so both are noted before the count. */
LT_INLINE void note_limit(hand_run *run, int64_t k, int v, vmask limited)
{
    if (vm_any(limited)) {
        run->limited[k % BLOCK][v] = vm_or(run->limited[k % BLOCK][v], limited);
        run->any_limit = true;
    }
}

static void count_limits(hand_run *run)
{
    for (int k = 0; k < BLOCK; k++) {
        for (int v = 0; v < run->scores.vectors; v++) {
            score_limit(&run->scores, v, run->limited[k][v]);
            run->limited[k][v] = vm_none();
        }
    }
    run->any_limit = false;
}
