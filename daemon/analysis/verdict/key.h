/* key: 64-bit names for things that are matched across runs. Digests store them. */
#ifndef GEAR_KEY_H
#define GEAR_KEY_H
#include "daemon/analysis/run.h"
#include "daemon/analysis/verdict/pool.h"

#define KEY_START UINT64_C(0xcbf29ce484222325)
#define KEY_OF_TOTAL KEY_START

uint64_t key_add_number(uint64_t key, uint64_t number);
uint64_t key_add_text(uint64_t key, const char *text);

/* The key of each of the run's series, from its kind, track and path. NULL when out of memory. */
uint64_t *keys_of_series(const struct run *run, struct pool *pool);

#endif
