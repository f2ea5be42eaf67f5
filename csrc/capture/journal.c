#include "capture/journal.h"

#include <string.h>

static const unsigned char MAGIC[4] = {0x89, 'L', 'T', 'J'};
enum { AT_CHECKSUM = 4, AT_VERSION = 8, AT_KIND = 9, AT_SIZE = 10 };

static uint32_t checksum_of_record(const unsigned char *record, size_t size)
{
    return lt_crc32(record + AT_VERSION, LT_HEADER_BYTES - AT_VERSION + size);
}

void lt_journal_encode(unsigned char *out, lt_record_kind kind, const void *payload, size_t size)
{
    uint16_t short_size = (uint16_t)size;
    memcpy(out, MAGIC, sizeof MAGIC);
    out[AT_VERSION] = LT_JOURNAL_VERSION;
    out[AT_KIND] = (unsigned char)kind;
    memcpy(out + AT_SIZE, &short_size, sizeof short_size);
    memcpy(out + LT_HEADER_BYTES, payload, size);
    uint32_t crc = checksum_of_record(out, size);
    memcpy(out + AT_CHECKSUM, &crc, sizeof crc);
}

void lt_journal_rewind(lt_journal_reader *reader, lt_file file)
{
    memset(reader, 0, offsetof(lt_journal_reader, buffer));
    reader->file = file;
}

/* Whether `size` bytes are in the buffer, after reading more if need be. */
static bool have(lt_journal_reader *reader, size_t size)
{
    size_t held = reader->stop - reader->start, count = 0;
    if (held < size && !reader->error) {
        memmove(reader->buffer, reader->buffer + reader->start, held);
        reader->error = lt_file_read(reader->file, reader->offset, reader->buffer + held,
                                     sizeof reader->buffer - held, &count);
        reader->offset += (int64_t)count;
        reader->start = 0;
        reader->stop = held + count;
    }
    return held + count >= size;
}

/* The payload's size if a sound record starts here, or else -1. */
static int sound_size(lt_journal_reader *reader)
{
    uint16_t size;
    uint32_t crc;
    if (memcmp(reader->buffer + reader->start, MAGIC, sizeof MAGIC) != 0) {
        return -1;
    }
    memcpy(&size, reader->buffer + reader->start + AT_SIZE, sizeof size);
    memcpy(&crc, reader->buffer + reader->start + AT_CHECKSUM, sizeof crc);
    bool sound = size <= LT_MAX_PAYLOAD && have(reader, LT_HEADER_BYTES + (size_t)size) &&
                 checksum_of_record(reader->buffer + reader->start, size) == crc;
    return sound ? size : -1;
}

bool lt_journal_next(lt_journal_reader *reader, lt_record *record)
{
    while (have(reader, LT_HEADER_BYTES)) {
        int size = sound_size(reader);
        if (size < 0) {
            reader->start++;
            reader->damaged_bytes++;
            continue;
        }
        const unsigned char *found = reader->buffer + reader->start;
        if (found[AT_VERSION] > LT_JOURNAL_VERSION) {
            reader->newer_version = found[AT_VERSION];
            return false;
        }
        reader->start += LT_HEADER_BYTES + (size_t)size;
        *record = (lt_record){found[AT_KIND], found + LT_HEADER_BYTES, (size_t)size};
        return true;
    }
    reader->damaged_bytes += (int64_t)(reader->stop - reader->start);
    reader->start = reader->stop;
    return false;
}
