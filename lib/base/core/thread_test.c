#include "base/core/thread.h"

#include "base/core/error.h"
#include "base/core/testing.h"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

enum { FRAME_BYTES = 16 * 1024, PAGE_BYTES = 1024, SMALL_STACK_BYTES = 512 * 1024 };

static unsigned descend(unsigned levels)
{
    volatile unsigned char frame[FRAME_BYTES];
    for (size_t end = FRAME_BYTES; end > 0; end -= PAGE_BYTES)
        frame[end - PAGE_BYTES] = 1;
    const unsigned below = levels > 1 ? descend(levels - 1) : 0;
    return below + frame[0];
}

static void *count_levels(void *levels)
{
    *(unsigned *)levels = 1000 + descend(*(unsigned *)levels);
    return NULL;
}

TEST(a_thread_holds_the_deepest_nesting_whatever_the_default_stack)
{
    unsigned on_thread = MAX_NESTING, here = 1;
    run_on_both(count_levels, &on_thread, &here, true);
    assert_int_equal(on_thread, 1000 + MAX_NESTING);
    assert_int_equal(here, 1001);
}

#ifdef __GLIBC__
static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;

static void *read_cores(void *cores)
{
    pthread_mutex_lock(&gate);
    sched_getaffinity(0, sizeof(cpu_set_t), cores);
    pthread_mutex_unlock(&gate);
    return NULL;
}

TEST(a_brief_thread_may_use_every_core_once_it_is_started)
{
    cpu_set_t ours, theirs;
    pthread_t thread;
    read_cores(&ours);
    pthread_mutex_lock(&gate);
    assert_true(thread_start(&thread, THREAD_BRIEF, read_cores, &theirs));
    pthread_mutex_unlock(&gate);
    pthread_join(thread, NULL);
    assert_true(CPU_EQUAL(&ours, &theirs));
}
#endif

int main(int argc, char **argv)
{
    /* glibc takes its default from the limit at start-up, so this gives it that of macOS. */
    if (argc == 1) {
        if (setrlimit(RLIMIT_STACK, &(struct rlimit){SMALL_STACK_BYTES, SMALL_STACK_BYTES}) == 0)
            execv(argv[0], (char *[]){argv[0], "limited", NULL});
        return 1;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thread_holds_the_deepest_nesting_whatever_the_default_stack),
#ifdef __GLIBC__
        cmocka_unit_test(a_brief_thread_may_use_every_core_once_it_is_started),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
