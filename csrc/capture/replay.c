#include "capture/replay.h"

#include <math.h>
#include <string.h>

void lt_replay_rewind(lt_replay *replay, lt_file journal)
{
    replay->summary = (lt_summary){.last_tick = -1};
    replay->metadata_size = 0;
    lt_journal_rewind(&replay->reader, journal);
}

static bool has_input(const lt_sample *sample, int device)
{
    bool any = sample->trigger[device] != 0 || sample->squeeze[device] != 0 ||
               sample->thumbstick[device][0] != 0 || sample->thumbstick[device][1] != 0;
    for (int button = 0; button < LT_BUTTONS; button++) {
        any = any || sample->buttons[device][button];
    }
    return any;
}

static void count_sample(lt_summary *summary, const lt_sample *sample)
{
    if (summary->samples++ == 0) {
        summary->first_time = sample->time;
        summary->first_wall_clock = sample->wall_clock;
    } else {
        double interval = sample->time - summary->last_time;
        summary->longest_interval = fmax(summary->longest_interval, interval);
        summary->squared_intervals += interval * interval;
        summary->unfocused += sample->session_state == LT_FOCUSED ? 0 : interval;
    }
    summary->missed += sample->tick - 1 - summary->last_tick;
    summary->gaps += sample->tick - 1 > summary->last_tick;
    summary->last_time = sample->time;
    summary->last_tick = sample->tick;
    summary->with_joints += sample->hand_active[0] || sample->hand_active[1];
    summary->with_input += has_input(sample, LT_LEFT) || has_input(sample, LT_RIGHT);
    for (int device = 0; device < LT_DEVICES; device++) {
        summary->tracked[device] += sample->tracked[device] != 0;
        summary->from_palm[device] += sample->from_palm[device] != 0;
        summary->from_grip[device] += sample->tracked[device] && !sample->from_palm[device];
    }
}

static bool take_sample(lt_replay *replay, const lt_record *record)
{
    lt_sample *sample = &replay->sample;
    lt_summary *summary = &replay->summary;
    if (record->size == LT_BODY_BYTES) {
        lt_sample_clear(sample);
    } else if (record->size != sizeof *sample) {
        return false;
    }
    memcpy(sample, record->payload, record->size);
    /* A block that a file system repeats or misplaces has sound checksums, but is out of order. */
    bool in_order = isfinite(sample->time) && sample->tick > summary->last_tick &&
                    (summary->samples == 0 || sample->time > summary->last_time);
    if (in_order) {
        count_sample(summary, sample);
    }
    return in_order;
}

static bool take(lt_replay *replay, const lt_record *record)
{
    if (record->kind == LT_METADATA) {
        memcpy(replay->metadata, record->payload, replay->metadata_size = record->size);
        return true;
    }
    if (record->kind == LT_EVENT && record->size == sizeof replay->event) {
        memcpy(&replay->event, record->payload, record->size);
        return true;
    }
    return record->kind == LT_SAMPLE && take_sample(replay, record);
}

int lt_replay_next(lt_replay *replay)
{
    lt_record record;
    while (lt_journal_next(&replay->reader, &record)) {
        if (take(replay, &record)) {
            return (int)record.kind;
        }
        replay->reader.damaged_bytes += LT_HEADER_BYTES + (int64_t)record.size;
    }
    return 0;
}
