/* core: what the overlay's C modules share. They are freestanding, allocate nothing, and run on one
 * thread. Each keeps its state in zeroed memory that the caller gives. Numbers that come from
 * JavaScript are doubles, which hold every time and frame exactly and cross into wasm for free. */
#ifndef GEAR_OVERLAY_CORE_H
#define GEAR_OVERLAY_CORE_H
#include "common/model.h"

/* Marks what src/recorder/ calls. The linker exports nothing else. */
#define CORE_EXPORT __attribute__((visibility("default")))

/* Series are numbered from 1 to this. src/recorder/catalog.js hands the numbers out. */
enum {
    CORE_MAX_SERIES = 4096
};

static inline bool core_is_series(uint32_t series)
{
    return series >= 1 && series <= CORE_MAX_SERIES;
}

/* False for NaN too. */
static inline bool core_is_count(double value)
{
    return value >= 0 && value <= (double)MODEL_MAX_VALUE;
}

#endif
