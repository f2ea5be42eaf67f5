#include "capture/journal.h"

#include <string.h>

static const unsigned char MAGIC[4] = {0x89, 'L', 'T', 'J'};
enum { AT_CHECKSUM = 4, AT_VERSION = 8, AT_KIND = 9, AT_SIZE = 10 };

static uint32_t remainders[8][256];

void lt_journal_init(void)
{
    for (int slice = 0; slice < 8; slice++) {
        for (uint32_t byte = 0; byte < 256; byte++) {
            uint32_t remainder = slice ? remainders[slice - 1][byte] : byte;
            for (int bit = 0; bit < 8; bit++) {
                remainder = remainder >> 1 ^ (remainder & 1 ? 0xEDB88320u : 0);
            }
            remainders[slice][byte] = remainder;
        }
    }
}

/* zlib's CRC-32, eight bytes at a time. Like the records, it assumes little-endian. */
static uint32_t checksum(const unsigned char *data, size_t size)
{
    uint32_t crc = ~0u;
    for (; size >= 8; data += 8, size -= 8) {
        uint64_t word;
        memcpy(&word, data, sizeof word);
        word ^= crc;
        crc = 0;
        for (int i = 0; i < 8; i++) {
            crc ^= remainders[7 - i][word >> 8 * i & 0xFF];
        }
    }
    for (; size; data++, size--) {
        crc = crc >> 8 ^ remainders[0][(crc ^ *data) & 0xFF];
    }
    return ~crc;
}

static uint32_t checksum_of_record(const unsigned char *record, size_t size)
{
    return checksum(record + AT_VERSION, LT_HEADER_BYTES - AT_VERSION + size);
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
