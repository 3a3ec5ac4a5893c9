/* interleave: compares the two arms of one run block by block. Both arms of a block ran within a
 * few frames of each other, so state and scene cancel without being measured. */
#ifndef GEAR_INTERLEAVE_H
#define GEAR_INTERLEAVE_H
#include "daemon/analysis/verdict/overlap.h"

struct blocks {
    size_t count;
    uint32_t *block_of; /* for each slot */
    bool alternating;   /* the arms change often enough for blocks to cancel state */
    bool fixed_order;   /* every block has the same order */
};

/* The reel must have arms. */
bool blocks_make(const struct reel *reel, struct pool *pool, struct blocks *out);

/* How far work that comes in step with a fixed order could have moved the result. */
double interleave_order_effect(const struct blocks *blocks, const struct sketch *pair[SIDES]);

/* Bets, block by block, that each arm is the dearer one, and gives the peaks; see wager.h. The last
 * block is left out, as it may still grow. */
void interleave_wager(const struct blocks *blocks, const struct sketch *pair[SIDES],
                      double dearer[SIDES]);

/* As sketch_scale_change, but a series that comes and goes in both arms at once adds no error, and
 * where one arm's spikes recur, the other's strays may count for anything from nothing to all. */
struct estimate interleave_scale_change(const struct blocks *blocks,
                                        const struct sketch *pair[SIDES]);

/* Leaves *outcome alone if the series ran in both arms of too few blocks. */
bool interleave_compare(const struct blocks *blocks, const struct sketch *pair[SIDES],
                        struct pool *pool, struct outcome *outcome);

#endif
