/* The recorder's threads never take the GIL, so they call zlib itself. */
#include "capture/journal.h"

#include <zlib.h>

uint32_t lt_crc32(const unsigned char *data, size_t size)
{
    return (uint32_t)crc32(0, data, (uInt)size);
}
