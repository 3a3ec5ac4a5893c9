/* sieve: turns a sampler's many readings into the few that are worth keeping. It does no I/O. */
#ifndef GEAR_SIEVE_H
#define GEAR_SIEVE_H
#include <stddef.h>

#include "clients/state/sampler.h"

enum {
    SIEVE_MOST_CHANGES = 2 * STATE_FIELD_COUNT
}; /* from one reading */

/* The members are private. */
struct sieve {
    bool averages;
    int64_t read_ns, gated_ns; /* the last reading; the start of this spell without a clock */
    struct reading kept[STATE_FIELD_COUNT];
};

struct sieve sieve_for(const struct sampler *sampler);

/* Gives the changes that a reading taken at `now_ns` shows, and their count. They are open-ended,
 * and those of one field never go back in time. */
size_t sieve_pass(struct sieve *sieve, const struct sampler_reading *reading, int64_t now_ns,
                  struct reading changes[SIEVE_MOST_CHANGES]);

#endif
