/* rounds: the runs of `samegear ab`, which come as one of each side in a random order, again and
 * again. Two rounds make a block, A B B A or B A A B. Runs that are neighbours in time share most
 * of their state, so their differences say more than the sides' means do. */
#ifndef GEAR_ROUNDS_H
#define GEAR_ROUNDS_H
#include "daemon/analysis/verdict/result.h"
#include "daemon/analysis/verdict/sketch.h"

enum {
    /* Before anything is settled. In fewer, a rhythm of the machine too often matches the order. */
    ROUNDS_TO_SETTLE = 6,
};

/* How many rounds a sequential comparison holds. 0 unless the sides have as many runs, all with the
 * tag of one experiment. */
size_t rounds_count(const struct comparison *comparison);

/* For an estimate that takes runs or rounds to be independent. One coin orders both rounds of a
 * block, so a rhythm of about four runs makes them err alike, which doubles the variance. */
struct estimate rounds_allow_for_rhythm(const struct comparison *comparison,
                                        struct estimate estimate);

/* Replaces the row's estimate with the one from the differences within rounds, or within blocks,
 * where that is sharper. Returns whether it did. */
bool rounds_sharpen(const struct comparison *comparison, const struct sketches sides[SIDES],
                    struct row *row);

#endif
