/* The clocks and files that a capture needs, from POSIX or Win32. */
#ifndef LT_SYSTEM_H
#define LT_SYSTEM_H

#include <stddef.h>
#include <stdint.h>

/* The steady clock that OpenXR can convert: CLOCK_MONOTONIC, or the performance counter. */
int64_t lt_ticks(void);
double lt_ticks_per_second(void);
int64_t lt_unix_nanoseconds(void);
void lt_sleep(double seconds);

/* Ask that this thread be woken ahead of ordinary work. The system may say no. */
void lt_hurry_this_thread(void);

/* A descriptor or a HANDLE, which the caller opens and closes. */
typedef intptr_t lt_file;

/* Each of these returns 0, or an errno value. */

/* Append data[*done:size], advancing *done, so that a failed write can be taken up again. */
int lt_file_append(lt_file file, const void *data, size_t size, size_t *done);
/* Read `size` bytes, or fewer at the file's end. */
int lt_file_read(lt_file file, int64_t offset, void *data, size_t size, size_t *done);
int lt_file_sync(lt_file file);
int lt_file_empty(lt_file file);

#endif
