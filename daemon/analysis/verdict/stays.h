/* stays: the states that a run was in, and for how long. A digest opens with them. */
#ifndef GEAR_STAYS_H
#define GEAR_STAYS_H
#include "daemon/analysis/verdict/gauge.h"

enum {
    STAYS_MAX = 16,
};

struct stay {
    float state[STATE_AXES];
    float share; /* of the frames whose state is known */
};

struct stays {
    uint64_t instruments; /* the key of what measured them */
    uint32_t by_probe;    /* else by readings */
    uint32_t count;       /* 0 if state was not measured */
    struct stay items[STAYS_MAX];
};

void stays_write(const struct gauge *gauge, const struct instruments *instruments,
                 struct buffer *digest);

/* Gives how many bytes they take, or 0 if they are damaged. */
size_t stays_read(const struct buffer *digest, struct stays *out);

double stays_rank(const struct stays *stays); /* of their mean; 0 if there are none */

#endif
