#include "engine/pool.h"

#include "engine/cpu.h"
#include "engine/threads.h"

#include <stdio.h>
#include <stdlib.h>

#define POLL_SECONDS 0.05

typedef struct {
    const lt_batch *batch;
    size_t tile_size;
    bool by_lane;       /* the stepper can read all of the batch's stacks so */
    lt_monitor monitor; /* guards the rest */
    size_t claimed, finished;
    bool stopped;
    lt_outcome outcome;
} pool;

struct lt_worker {
    pool *pool;
    lt_poll poll; /* this and the rest: on the caller's thread only */
    void *context;
    double next_poll;
    lt_float_mode callers_mode;
};

static void poll_if_due(lt_worker *worker, size_t finished)
{
    if (lt_seconds() < worker->next_poll) {
        return;
    }
    lt_float_mode_restore(worker->callers_mode);
    bool go_on = worker->poll(worker->context, finished);
    lt_float_mode_enter();
    worker->next_poll = lt_seconds() + POLL_SECONDS;
    if (!go_on) {
        lt_monitor_lock(&worker->pool->monitor);
        worker->pool->stopped = true;
        lt_monitor_unlock(&worker->pool->monitor);
    }
}

bool lt_keep_going(const lt_tile *tile)
{
    lt_worker *worker = tile->worker;
    lt_monitor_lock(&worker->pool->monitor);
    bool stopped = worker->pool->stopped;
    size_t finished = worker->pool->finished;
    lt_monitor_unlock(&worker->pool->monitor);
    if (worker->poll && !stopped) {
        poll_if_due(worker, finished);
    }
    return !stopped;
}

void lt_refuse(const lt_tile *tile, int set, const char *reason)
{
    LT_ASSERT(set >= 0 && tile->first + (size_t)set < tile->batch->sets);
    pool *p = tile->worker->pool;
    lt_monitor_lock(&p->monitor);
    if (!p->stopped) {
        p->stopped = true;
        p->outcome.set = tile->first + (size_t)set;
        snprintf(p->outcome.reason, sizeof p->outcome.reason, "%s", reason);
    }
    lt_monitor_unlock(&p->monitor);
}

#define MIXED (-1) /* the pick of a tile whose sets have several */

/* How many of the next `most` sets make a tile: whole vectors with one pick, or else one vector. */
static size_t cut_at_picks(const pool *p, size_t most)
{
    const int64_t *picks = p->batch->picks + p->claimed;
    size_t alike = 1, lanes = (size_t)p->batch->stepper->lanes;
    while (alike < most && picks[alike] == picks[0]) {
        alike++;
    }
    if (!p->by_lane || alike == most) {
        return alike;
    }
    return alike >= lanes ? alike - alike % lanes : most < lanes ? most : lanes;
}

/* Count the tile as finished and replace it with the next. False when none is left. */
static bool next_tile(pool *p, lt_tile *tile)
{
    lt_monitor_lock(&p->monitor);
    p->finished += (size_t)tile->count;
    size_t left = p->stopped ? 0 : p->batch->sets - p->claimed;
    tile->first = p->claimed;
    size_t most = left < p->tile_size ? left : p->tile_size;
    tile->count = (int)(p->batch->picks && most > 0 ? cut_at_picks(p, most) : most);
    p->claimed += (size_t)tile->count;
    LT_ASSERT(p->finished <= p->claimed && p->claimed <= p->batch->sets);
    if (tile->count == 0) {
        lt_monitor_notify(&p->monitor);
    }
    lt_monitor_unlock(&p->monitor);
    return tile->count > 0;
}

static int64_t pick_of(const lt_tile *tile)
{
    const int64_t *picks = tile->batch->picks + tile->first;
    for (int set = 1; set < tile->count; set++) {
        if (picks[set] != picks[0]) {
            return MIXED;
        }
    }
    return picks[0];
}

/* Give `own` one version of each of the batch's stacks, or the stacks themselves. */
static void take_version(lt_batch *own, const lt_batch *batch, int64_t pick)
{
    for (int i = 0; i < batch->stepper->table_count; i++) {
        const lt_table_info *info = &batch->stepper->tables[i];
        lt_table *table = &own->tables[i];
        *table = batch->tables[i];
        if (table->is_stack && pick != MIXED) {
            size_t number = strcmp(info->dtype, "float32") == 0 ? 4 : 8;
            size_t size = table->rows * (size_t)info->columns * number;
            *table =
                (lt_table){(const char *)table->data + (size_t)pick * size, table->rows, false};
        }
    }
}

static void work(lt_worker *worker)
{
    const lt_batch *batch = worker->pool->batch;
    lt_batch own = *batch;
    lt_tile tile = {.batch = &own, .worker = worker};
    int64_t taken = MIXED;
    void *shared = NULL;
    while (next_tile(worker->pool, &tile)) {
        int64_t pick = batch->picks ? pick_of(&tile) : MIXED;
        if (batch->picks && (pick == MIXED || pick != taken)) {
            take_version(&own, batch, taken = pick);
            free(shared);
            own.shared = shared = batch->stepper->share ? batch->stepper->share(&tile) : NULL;
        }
        if (lt_keep_going(&tile)) {
            batch->stepper->run(&tile);
        }
    }
    free(shared);
}

static void help(void *shared)
{
    lt_float_mode_enter();
    work(&(lt_worker){.pool = shared});
}

/* A helper's last tile can take long, and Ctrl-C must still be heard. */
static void wait_for_helpers(lt_worker *caller)
{
    pool *p = caller->pool;
    lt_monitor_lock(&p->monitor);
    while (p->finished < p->claimed && !p->stopped) {
        lt_monitor_wait(&p->monitor, POLL_SECONDS / 2);
        size_t finished = p->finished;
        lt_monitor_unlock(&p->monitor);
        poll_if_due(caller, finished);
        lt_monitor_lock(&p->monitor);
    }
    lt_monitor_unlock(&p->monitor);
}

static size_t divide_up(size_t a, size_t b) { return (a + b - 1) / b; }

/* Whole vectors, in tiles that give every thread an equal share of a small batch. */
static size_t tile_size(const lt_batch *batch, size_t threads)
{
    size_t lanes = (size_t)batch->stepper->lanes;
    size_t tiles = divide_up(batch->sets, LT_TILE * threads) * threads;
    return divide_up(batch->sets, tiles * lanes) * lanes;
}

lt_outcome lt_run_batch(const lt_batch *batch, int threads, lt_poll poll, void *context)
{
    if (batch->sets == 0) {
        return (lt_outcome){.finished = true};
    }
    lt_batch own = *batch;
    pool p = {.batch = &own, .tile_size = tile_size(batch, (size_t)threads), .by_lane = true};
    for (int i = 0; i < batch->stepper->table_count; i++) {
        p.by_lane &= !batch->tables[i].is_stack || batch->stepper->tables[i].by_lane;
    }
    LT_ASSERT(p.tile_size <= LT_TILE && p.tile_size % (size_t)batch->stepper->lanes == 0);
    lt_monitor_init(&p.monitor);
    lt_worker caller = {&p, poll, context, lt_seconds() + POLL_SECONDS, lt_float_mode_enter()};
    void *shared = NULL;
    if (batch->stepper->share && !batch->picks) {
        own.shared = shared = batch->stepper->share(&(lt_tile){.batch = &own, .worker = &caller});
    }

    /* Helpers that cannot be had only make the run slower. */
    size_t tiles = p.by_lane ? divide_up(batch->sets, p.tile_size) : batch->sets;
    size_t wanted = (tiles < (size_t)threads ? tiles : (size_t)threads) - 1, started = 0;
    lt_thread *helpers = wanted ? malloc(wanted * sizeof *helpers) : NULL;
    for (; helpers && started < wanted; started++) {
        helpers[started] = (lt_thread){.main = help, .argument = &p};
        if (!lt_thread_start(&helpers[started])) {
            break;
        }
    }

    work(&caller);
    wait_for_helpers(&caller);
    lt_float_mode_restore(caller.callers_mode);

    for (size_t i = 0; i < started; i++) {
        lt_thread_join(&helpers[i]);
    }
    free(helpers);
    free(shared);
    LT_ASSERT(p.stopped || p.finished == batch->sets);
    lt_monitor_destroy(&p.monitor);
    p.outcome.finished = !p.stopped;
    return p.outcome;
}
