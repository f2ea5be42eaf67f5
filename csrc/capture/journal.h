/* The journal: records that each stand alone, so that damage to one costs no other.
 * docs/capture.md gives the format. */
#ifndef LT_JOURNAL_H
#define LT_JOURNAL_H

#include "capture/system.h"

#include <stdbool.h>

enum { LT_JOURNAL_VERSION = 1, LT_HEADER_BYTES = 12, LT_MAX_PAYLOAD = 16384 };

typedef enum { LT_METADATA = 1, LT_SAMPLE = 2, LT_EVENT = 3 } lt_record_kind;

/* zlib's CRC-32, which each extension gets in its own way: see crc.c and bind/capture/journal.c. */
uint32_t lt_crc32(const unsigned char *data, size_t size);

/* Write a record of LT_HEADER_BYTES + size bytes to `out`. */
void lt_journal_encode(unsigned char *out, lt_record_kind kind, const void *payload, size_t size);

typedef struct {
    lt_file file;
    int64_t offset;        /* in the file, of buffer[stop] */
    int64_t damaged_bytes; /* that were no part of a sound record */
    int newer_version;     /* of a sound record that this release cannot read, or 0 */
    int error;             /* an errno value */
    size_t start, stop;
    unsigned char buffer[1 << 18];
} lt_journal_reader;

typedef struct {
    lt_record_kind kind;
    const unsigned char *payload; /* until the next read */
    size_t size;
} lt_record;

void lt_journal_rewind(lt_journal_reader *reader, lt_file file);
/* The next sound record. False at the end, or if the file cannot be read. */
bool lt_journal_next(lt_journal_reader *reader, lt_record *record);

#endif
