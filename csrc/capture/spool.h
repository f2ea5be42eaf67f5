/* Carries records to the journal on a thread of its own, so that nobody waits for the disk. */
#ifndef LT_SPOOL_H
#define LT_SPOOL_H

#include "capture/journal.h"
#include "engine/threads.h"

typedef struct {
    lt_file journal, reserve;
    lt_thread thread;
    bool started;

    lt_monitor monitor; /* guards what follows */
    unsigned char *filling, *draining;
    size_t filled;
    int64_t written;
    int error; /* an errno value; once it is set, only what is already held gets written */
    bool closing;
} lt_spool;

bool lt_spool_init(lt_spool *spool);
/* Start writing. If the disk fills, `reserve` is emptied to make room for what is still held. */
bool lt_spool_start(lt_spool *spool, lt_file journal, lt_file reserve);
/* False if the record was not taken: the disk has failed, or is far behind. */
bool lt_spool_put(lt_spool *spool, lt_record_kind kind, const void *payload, size_t size);
int lt_spool_error(lt_spool *spool);
int64_t lt_spool_written(lt_spool *spool);
/* Write and sync all that is held. */
void lt_spool_close(lt_spool *spool);
void lt_spool_destroy(lt_spool *spool);

#endif
