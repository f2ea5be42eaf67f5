/* Run a batch on several threads. */
#ifndef LT_POOL_H
#define LT_POOL_H

#include "engine/stepper.h"

#define LT_MAX_THREADS 1024

/* Called on the caller's thread, in its floating-point mode, some twenty times a second, with the
 * number of sets finished. Returning false stops the run. */
typedef bool (*lt_poll)(void *context, size_t finished);

typedef struct {
    bool finished;
    char reason[LT_REASON_SIZE]; /* empty unless a stepper refused `set` */
    size_t set;
} lt_outcome;

/* The caller works too, and its helpers live only for this call:
 * so nothing is shared between calls, and there is nothing to mend after a fork. */
lt_outcome lt_run_batch(const lt_batch *batch, int threads, lt_poll poll, void *context);

#endif
