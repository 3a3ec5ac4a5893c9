/* memo: one series of one run, as its digest holds it after the stays. */
#ifndef GEAR_MEMO_H
#define GEAR_MEMO_H
#include "daemon/analysis/verdict/response.h"
#include "daemon/analysis/verdict/stays.h"

struct memo {
    uint64_t key, instruments; /* of the series, and of what measured its state */
    float level;               /* the logarithm of its cost */
    float slowness;            /* the rank of the run's mean state; NAN if not measured */
    float swing;
    float error;           /* the standard deviation that jitter alone gives the level */
    struct response curve; /* last, since only the knots in use are stored */
};

#define MEMO_LEAST_BYTES offsetof(struct memo, curve.knots)

void memo_write(const struct memo *memo, struct buffer *digest);

/* Reads the memo at *at, which starts as 0, and moves on. False at the end, or at any damage. */
bool memo_read(const struct buffer *digest, size_t *at, struct memo *memo);

bool memo_find(const struct buffer *digest, uint64_t key, struct memo *memo);

#endif
