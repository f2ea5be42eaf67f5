/* The little that the pool needs from pthreads or Win32. */
#ifndef LT_THREADS_H
#define LT_THREADS_H

#include <stdbool.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
typedef HANDLE lt_thread_handle;
typedef struct {
    SRWLOCK lock;
    CONDITION_VARIABLE changed;
} lt_monitor;
#else
#include <pthread.h>
typedef pthread_t lt_thread_handle;
typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
} lt_monitor;
#endif

typedef struct {
    void (*main)(void *argument);
    void *argument;
    lt_thread_handle handle;
} lt_thread;

/* Run thread->main(thread->argument). False if the system has no thread to give. */
bool lt_thread_start(lt_thread *thread);
void lt_thread_join(lt_thread *thread);

void lt_monitor_init(lt_monitor *monitor);
void lt_monitor_destroy(lt_monitor *monitor);
void lt_monitor_lock(lt_monitor *monitor);
void lt_monitor_unlock(lt_monitor *monitor);
void lt_monitor_notify(lt_monitor *monitor);
/* With the lock held, wait for a notification or for the time to pass. */
void lt_monitor_wait(lt_monitor *monitor, double seconds);

/* A clock that never goes back. */
double lt_seconds(void);

#endif
