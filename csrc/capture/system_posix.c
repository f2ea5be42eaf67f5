#ifndef _WIN32

#define _POSIX_C_SOURCE 200809L
#define _DARWIN_C_SOURCE
#define _FILE_OFFSET_BITS 64

#include "capture/system.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <time.h>
#include <unistd.h>

static int64_t nanoseconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

int64_t lt_ticks(void) { return nanoseconds(CLOCK_MONOTONIC); }
double lt_ticks_per_second(void) { return 1e9; }
int64_t lt_unix_nanoseconds(void) { return nanoseconds(CLOCK_REALTIME); }

void lt_sleep(double seconds)
{
    int64_t span = seconds > 0 ? (int64_t)(seconds * 1e9) : 0;
    struct timespec left = {(time_t)(span / 1000000000), (long)(span % 1000000000)};
    while (nanosleep(&left, &left) != 0 && errno == EINTR) {
    }
}

void lt_hurry_this_thread(void)
{
    struct sched_param lowest = {.sched_priority = sched_get_priority_min(SCHED_FIFO)};
    pthread_setschedparam(pthread_self(), SCHED_FIFO, &lowest);
}

int lt_file_append(lt_file file, const void *data, size_t size, size_t *done)
{
    while (*done < size) {
        ssize_t count = write((int)file, (const char *)data + *done, size - *done);
        if (count < 0 && errno != EINTR) {
            return errno;
        }
        *done += count < 0 ? 0 : (size_t)count;
    }
    return 0;
}

int lt_file_read(lt_file file, int64_t offset, void *data, size_t size, size_t *done)
{
    for (*done = 0; *done < size;) {
        ssize_t count =
            pread((int)file, (char *)data + *done, size - *done, offset + (int64_t)*done);
        if (count == 0) {
            break;
        }
        if (count < 0 && errno != EINTR) {
            return errno;
        }
        *done += count < 0 ? 0 : (size_t)count;
    }
    return 0;
}

int lt_file_sync(lt_file file)
{
    /* EINVAL is a file system with no way to sync, which is no reason to end a take. */
    return fsync((int)file) == 0 || errno == EINVAL || errno == EINTR ? 0 : errno;
}

int lt_file_empty(lt_file file) { return ftruncate((int)file, 0) == 0 ? 0 : errno; }

#endif
