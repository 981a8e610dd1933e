#include "base/thread.h"

#include <sched.h>

/* As a main thread has. The default for others is 512 KiB on macOS and 128 KiB with musl. */
enum { STACK_BYTES = 8 << 20 };

/* Linux may queue a new thread behind its maker for milliseconds while another core idles. So it
 * starts on one of the others, and is then free to move. */
static bool start_elsewhere(pthread_t *thread, pthread_attr_t *attributes, void *(*work)(void *),
                            void *argument)
{
#ifdef __GLIBC__
    cpu_set_t allowed;
    const int here = sched_getcpu();
    if (here >= 0 && sched_getaffinity(0, sizeof allowed, &allowed) == 0 &&
        CPU_COUNT(&allowed) > 1) {
        cpu_set_t others = allowed;
        CPU_CLR((size_t)here, &others);
        pthread_attr_setaffinity_np(attributes, sizeof others, &others);
        const bool started = pthread_create(thread, attributes, work, argument) == 0;
        if (started)
            pthread_setaffinity_np(*thread, sizeof allowed, &allowed);
        return started;
    }
#endif
    return pthread_create(thread, attributes, work, argument) == 0;
}

bool thread_start(pthread_t *thread, void *(*work)(void *), void *argument)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    const bool started = pthread_attr_setstacksize(&attributes, STACK_BYTES) == 0 &&
                         start_elsewhere(thread, &attributes, work, argument);
    pthread_attr_destroy(&attributes);
    return started;
}
