/* Threads with the same stack on every system, and a clock to wait by. */
#ifndef CORE_THREAD_H
#define CORE_THREAD_H
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

/* A brief one is at first kept off one core, so it must start no process, which would stay off. */
enum thread_life { THREAD_BRIEF, THREAD_LASTING };

/* Starts `work` on a stack that holds MAX_NESTING levels of any parser. False if it cannot. */
bool thread_start(pthread_t *thread, enum thread_life life, void *(*work)(void *), void *argument);
/* Calls `work` on both arguments, at the same time if that is `worth_a_thread` and one starts. */
void run_on_both(void *(*work)(void *), void *first, void *second, bool worth_a_thread);
/* From any start. */
uint64_t clock_milliseconds(void);
#endif
