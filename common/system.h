/* system: clocks, randomness, whole writes and threads, over POSIX. Any thread. */
#ifndef GEAR_SYSTEM_H
#define GEAR_SYSTEM_H
#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

int64_t system_monotonic_ns(void);
int64_t system_unix_ns(void);

/* An id for a run or a writer: random, and never 0. */
uint64_t system_random_id(void);

/* These retry after signals and short transfers, and leave the cause of a failure in errno. */
bool system_write_all(int fd, const void *bytes, size_t size);
bool system_read_all(int fd, void *bytes, size_t size, size_t *got); /* *got < size at the end */

/* As pthread_create, and with its result, but the thread takes no signals. */
int system_start_thread(pthread_t *thread, void *(*run)(void *context), void *context);

#endif
