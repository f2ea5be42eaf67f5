#if !defined(_WIN32) && !defined(_POSIX_C_SOURCE)
#define _POSIX_C_SOURCE 200809L
#endif

#include "engine/threads.h"

/* Steppers keep a tile's state on the stack, and musl's default is only 128 kB. */
#define STACK_BYTES (2u << 20)

#ifdef _WIN32

static DWORD WINAPI enter(void *argument)
{
    lt_thread *thread = argument;
    thread->main(thread->argument);
    return 0;
}

bool lt_thread_start(lt_thread *thread)
{
    thread->handle =
        CreateThread(NULL, STACK_BYTES, enter, thread, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->handle != NULL;
}

void lt_thread_join(lt_thread *thread)
{
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

void lt_monitor_init(lt_monitor *monitor)
{
    InitializeSRWLock(&monitor->lock);
    InitializeConditionVariable(&monitor->changed);
}

void lt_monitor_destroy(lt_monitor *monitor) { (void)monitor; }
void lt_monitor_lock(lt_monitor *monitor) { AcquireSRWLockExclusive(&monitor->lock); }
void lt_monitor_unlock(lt_monitor *monitor) { ReleaseSRWLockExclusive(&monitor->lock); }
void lt_monitor_notify(lt_monitor *monitor) { WakeAllConditionVariable(&monitor->changed); }

void lt_monitor_wait(lt_monitor *monitor, double seconds)
{
    SleepConditionVariableSRW(&monitor->changed, &monitor->lock, (DWORD)(seconds * 1e3), 0);
}

double lt_seconds(void)
{
    LARGE_INTEGER ticks, frequency;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&frequency);
    return (double)ticks.QuadPart / (double)frequency.QuadPart;
}

#else

#include <time.h>

static void *enter(void *argument)
{
    lt_thread *thread = argument;
    thread->main(thread->argument);
    return NULL;
}

bool lt_thread_start(lt_thread *thread)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) {
        return false;
    }
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    bool started = pthread_create(&thread->handle, &attributes, enter, thread) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

void lt_thread_join(lt_thread *thread) { pthread_join(thread->handle, NULL); }

void lt_monitor_init(lt_monitor *monitor)
{
    pthread_mutex_init(&monitor->lock, NULL);
    pthread_cond_init(&monitor->changed, NULL);
}

void lt_monitor_destroy(lt_monitor *monitor)
{
    pthread_cond_destroy(&monitor->changed);
    pthread_mutex_destroy(&monitor->lock);
}

void lt_monitor_lock(lt_monitor *monitor) { pthread_mutex_lock(&monitor->lock); }
void lt_monitor_unlock(lt_monitor *monitor) { pthread_mutex_unlock(&monitor->lock); }
void lt_monitor_notify(lt_monitor *monitor) { pthread_cond_broadcast(&monitor->changed); }

void lt_monitor_wait(lt_monitor *monitor, double seconds)
{
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    long long nanoseconds = until.tv_nsec + (long long)(seconds * 1e9);
    until.tv_sec += (time_t)(nanoseconds / 1000000000);
    until.tv_nsec = (long)(nanoseconds % 1000000000);
    pthread_cond_timedwait(&monitor->changed, &monitor->lock, &until);
}

double lt_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

#endif
