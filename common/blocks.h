/* blocks: the form that long columns have on the wire, as schema/wire.md describes it. It takes a
 * third of the time of numbers that each have their own length. Freestanding. */
#ifndef GEAR_BLOCKS_H
#define GEAR_BLOCKS_H
#include "common/wire.h"

enum {
    BLOCKS_FLAG = 8, /* among a samples record's columns */
    BLOCK_VALUES = 64,
    BLOCK_WORD_BYTES = 8,
};

/* Gives the end of what it wrote. It may overwrite BLOCK_WORD_BYTES past that. */
uint8_t *blocks_write(const int64_t *values, size_t count, uint8_t *out);

/* Reads `count` values, and gives where they end. NULL if the bytes end first, or if a block's
 * width is over BLOCK_WORD_BYTES. *bits gets every bit that some value has. */
const uint8_t *blocks_read(const uint8_t *at, const uint8_t *end, size_t count, int64_t *values,
                           uint64_t *bits);

#endif
