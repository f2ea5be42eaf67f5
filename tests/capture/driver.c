/* Record without Python, for ThreadSanitizer: driver JOURNAL RATE TICKS */
#define _POSIX_C_SOURCE 200809L
#include "capture/journal.h"
#include "capture/recorder.h"
#include "capture/replay.h"

#include <stdio.h>
#include <stdlib.h>

int main(int count, char **arguments)
{
    static lt_sample latest[8];
    static lt_replay replay;
    FILE *journal = count == 4 ? fopen(arguments[1], "w+b") : NULL;
    if (!journal) {
        return 2;
    }
    lt_recorder *recorder =
        lt_recorder_open(&(lt_settings){atof(arguments[2]), atoi(arguments[3]), 1, 16, 30});
    while (lt_recorder_status(recorder).phase < LT_READY) {
        lt_sleep(0.01);
    }
    lt_recorder_begin(recorder, fileno(journal), -1, "{}", 2);
    for (; lt_recorder_status(recorder).phase != LT_ENDED; lt_sleep(0.05)) {
        lt_recorder_mark(recorder, "driver");
        lt_recorder_latest(recorder, latest, 8);
    }
    lt_recorder_stop(recorder);
    lt_status status = lt_recorder_status(recorder);
    lt_recorder_free(recorder);

    for (lt_replay_rewind(&replay, fileno(journal)); lt_replay_next(&replay);) {
    }
    printf("samples %d\nreplayed %d\n", (int)status.samples, (int)replay.summary.samples);
    fputs(status.fault.detail, stderr);
    return status.fault.kind || status.disk_error || replay.reader.error;
}
