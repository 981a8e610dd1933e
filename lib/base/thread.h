/* Threads with the same stack on every system. */
#ifndef BASE_THREAD_H
#define BASE_THREAD_H
#include <pthread.h>
#include <stdbool.h>

/* Starts `work` on a stack that holds MAX_NESTING levels of any parser. False if it cannot. */
bool thread_start(pthread_t *thread, void *(*work)(void *), void *argument);
#endif
