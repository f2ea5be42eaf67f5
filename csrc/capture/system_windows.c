#ifdef _WIN32

#include "capture/system.h"

#include <errno.h>
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#ifndef CREATE_WAITABLE_TIMER_HIGH_RESOLUTION
#define CREATE_WAITABLE_TIMER_HIGH_RESOLUTION 2
#endif

int64_t lt_ticks(void)
{
    LARGE_INTEGER ticks;
    QueryPerformanceCounter(&ticks);
    return ticks.QuadPart;
}

double lt_ticks_per_second(void)
{
    LARGE_INTEGER frequency;
    QueryPerformanceFrequency(&frequency);
    return (double)frequency.QuadPart;
}

int64_t lt_unix_nanoseconds(void)
{
    const int64_t from_1601_to_1970 = 116444736000000000;
    FILETIME now;
    GetSystemTimePreciseAsFileTime(&now);
    return (((int64_t)now.dwHighDateTime << 32 | now.dwLowDateTime) - from_1601_to_1970) * 100;
}

void lt_sleep(double seconds)
{
    if (seconds <= 0) {
        return;
    }
    /* Sleep alone wakes only every 15.6 ms. */
    HANDLE timer =
        CreateWaitableTimerExW(NULL, NULL, CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, TIMER_ALL_ACCESS);
    LARGE_INTEGER from_now = {.QuadPart = -1 - (LONGLONG)(seconds * 1e7)};
    if (timer && SetWaitableTimer(timer, &from_now, 0, NULL, NULL, FALSE)) {
        WaitForSingleObject(timer, INFINITE);
    } else {
        Sleep((DWORD)(seconds * 1e3) + 1);
    }
    if (timer) {
        CloseHandle(timer);
    }
}

void lt_hurry_this_thread(void)
{
    SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_TIME_CRITICAL);
}

static int last_error(void)
{
    DWORD error = GetLastError();
    return error == ERROR_DISK_FULL || error == ERROR_HANDLE_DISK_FULL ? ENOSPC : EIO;
}

int lt_file_append(lt_file file, const void *data, size_t size, size_t *done)
{
    while (*done < size) {
        DWORD count = 0;
        if (!WriteFile((HANDLE)file, (const char *)data + *done, (DWORD)(size - *done), &count,
                       NULL)) {
            return last_error();
        }
        *done += count;
    }
    return 0;
}

int lt_file_read(lt_file file, int64_t offset, void *data, size_t size, size_t *done)
{
    OVERLAPPED at = {.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
    DWORD count = 0;
    BOOL read = ReadFile((HANDLE)file, data, (DWORD)size, &count, &at);
    *done = count;
    return read || GetLastError() == ERROR_HANDLE_EOF ? 0 : last_error();
}

int lt_file_sync(lt_file file) { return FlushFileBuffers((HANDLE)file) ? 0 : last_error(); }

int lt_file_empty(lt_file file)
{
    LARGE_INTEGER start = {.QuadPart = 0};
    BOOL emptied =
        SetFilePointerEx((HANDLE)file, start, NULL, FILE_BEGIN) && SetEndOfFile((HANDLE)file);
    return emptied ? 0 : last_error();
}

#endif
