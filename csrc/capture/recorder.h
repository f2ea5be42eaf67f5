/* Samples the runtime on a thread of its own. No call here waits on the runtime for long, and none
 * can hold up the sampler. */
#ifndef LT_RECORDER_H
#define LT_RECORDER_H

#include "capture/runtime.h"
#include "capture/system.h"

typedef struct {
    double rate;       /* 0 describes the runtime and makes no session */
    int64_t ticks;     /* after which the take ends by itself */
    int marker_button; /* an index into lt_button_names, or -1 */
    int history;       /* samples kept for lt_recorder_latest */
    double wait;       /* seconds for the headset to be put on */
} lt_settings;

typedef enum { LT_CONNECTING, LT_WAITING, LT_READY, LT_RECORDING, LT_ENDED } lt_phase;

typedef struct {
    lt_phase phase;
    lt_fault fault;
    int disk_error; /* an errno value */
    int64_t samples, missed, markers, bytes;
    double seconds;
    bool focused;
} lt_status;

typedef struct lt_recorder lt_recorder;

/* Start to connect. NULL if there is no memory or no thread. */
lt_recorder *lt_recorder_open(const lt_settings *settings);
lt_status lt_recorder_status(lt_recorder *recorder);
/* It is whole once the phase is LT_READY or later, and may not be read before. */
const lt_description *lt_recorder_description(lt_recorder *recorder);

/* Start the take. The files must stay open until lt_recorder_stop; see spool.h for `reserve`. */
bool lt_recorder_begin(lt_recorder *recorder, lt_file journal, lt_file reserve,
                       const char *metadata, size_t size);
/* False if the take has ended. */
bool lt_recorder_mark(lt_recorder *recorder, const char *label);
/* Copy up to `count` of the newest samples, oldest first, and return their number. */
int lt_recorder_latest(lt_recorder *recorder, lt_sample *samples, int count);

/* End the take, with all of it on the disk. */
void lt_recorder_stop(lt_recorder *recorder);
void lt_recorder_free(lt_recorder *recorder);

#endif
