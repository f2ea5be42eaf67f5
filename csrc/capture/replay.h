/* Read a journal back as samples and events, and sum it up on the way. */
#ifndef LT_REPLAY_H
#define LT_REPLAY_H

#include "capture/journal.h"
#include "capture/record.h"

typedef struct {
    int64_t samples, with_joints, with_input;
    int64_t missed, gaps; /* samples that the schedule lacks, and the runs that they form */
    int64_t tracked[LT_DEVICES], from_palm[LT_DEVICES], from_grip[LT_DEVICES];
    double first_time, last_time, longest_interval, squared_intervals;
    double unfocused; /* seconds */
    int64_t first_wall_clock, last_tick;
} lt_summary;

typedef struct {
    lt_summary summary;
    lt_sample sample;
    lt_event event;
    size_t metadata_size;
    char metadata[LT_MAX_PAYLOAD];
    lt_journal_reader reader;
} lt_replay;

void lt_replay_rewind(lt_replay *replay, lt_file journal);
/* Read on to the next record, into the member of its kind. Return the kind, or 0 at the end. */
int lt_replay_next(lt_replay *replay);

#endif
