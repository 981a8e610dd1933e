#include "base/core/thread.h"

#include <time.h>

/* As a main thread has. The default for others is 512 KiB on macOS and 128 KiB with musl. */
enum { STACK_BYTES = 8 << 20 };

bool thread_start(pthread_t *thread, void *(*work)(void *), void *argument)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    const bool started = pthread_attr_setstacksize(&attributes, STACK_BYTES) == 0 &&
                         pthread_create(thread, &attributes, work, argument) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

void run_on_both(void *(*work)(void *), void *first, void *second, bool worth_a_thread)
{
    pthread_t thread;
    const bool threaded = worth_a_thread && thread_start(&thread, work, first);
    if (!threaded)
        work(first);
    work(second);
    if (threaded)
        pthread_join(thread, NULL);
}

uint64_t clock_milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}
