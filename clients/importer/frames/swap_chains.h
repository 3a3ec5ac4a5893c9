/* swap_chains: which of a frame log's swap chains to keep, and when their frames began. */
#ifndef GEAR_SWAP_CHAINS_H
#define GEAR_SWAP_CHAINS_H
#include "clients/importer/frames/frame_log.h"

enum {
    ADDRESS_BYTES = 24,
};

/* One spelling for "0x00000AB0" and "0xab0". */
void address_normalise(struct view address, char out[ADDRESS_BYTES]);

/* Moves those to keep to the front, the busiest first, and gives their number: at least 1. */
bool swap_chains_choose(struct frame_log *log, size_t *count, struct error *err);

/* Turns the times of the first `count` chains into starts that never go back, in nanoseconds from
 * the earliest. Returns how long after the log's zero that is. */
int64_t swap_chains_place(struct frame_log *log, size_t count);

#endif
