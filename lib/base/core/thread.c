#include "base/core/thread.h"

#include <sched.h>
#include <time.h>

/* As a main thread has. The default for others is 512 KiB on macOS and 128 KiB with musl. */
enum { STACK_BYTES = 8 << 20 };

/* Linux often queues a new thread behind its maker for a millisecond, which is all that a short
 * step takes. Starting it on another core saves a tenth of a large comparison. It may then move
 * freely. */
static bool create_elsewhere(pthread_t *thread, pthread_attr_t *attributes, void *(*work)(void *),
                             void *argument)
{
#ifdef __GLIBC__
    cpu_set_t allowed;
    const int here = sched_getcpu();
    if (here >= 0 && sched_getaffinity(0, sizeof allowed, &allowed) == 0 &&
        CPU_COUNT(&allowed) > 1) {
        cpu_set_t others = allowed;
        CPU_CLR(here, &others);
        pthread_attr_setaffinity_np(attributes, sizeof others, &others);
        const bool started = pthread_create(thread, attributes, work, argument) == 0;
        if (started)
            pthread_setaffinity_np(*thread, sizeof allowed, &allowed);
        return started;
    }
#endif
    return pthread_create(thread, attributes, work, argument) == 0;
}

bool thread_start(pthread_t *thread, enum thread_life life, void *(*work)(void *), void *argument)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    const bool started =
        pthread_attr_setstacksize(&attributes, STACK_BYTES) == 0 &&
        (life == THREAD_BRIEF ? create_elsewhere(thread, &attributes, work, argument)
                              : pthread_create(thread, &attributes, work, argument) == 0);
    pthread_attr_destroy(&attributes);
    return started;
}

void run_on_both(void *(*work)(void *), void *first, void *second, bool worth_a_thread)
{
    pthread_t thread;
    const bool threaded = worth_a_thread && thread_start(&thread, THREAD_BRIEF, work, first);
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
