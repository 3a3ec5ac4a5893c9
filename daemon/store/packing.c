#include "daemon/store/packing.h"

#include <string.h>

#include "common/samples.h"
#include "daemon/analysis/bulk.h"

size_t packing_size(struct chunk_order order)
{
    if (order.count >= BULK_LARGE_BYTES / sizeof(int64_t))
        return 0;
    size_t words = order.count;
    words += order.columns & COLUMN_STARTS ? order.count : 0;
    words += order.columns & COLUMN_FRAMES ? order.count : 0;
    words += order.columns & COLUMN_ARMS ? order.count / sizeof(int64_t) + 1 : 0;
    return words * sizeof(int64_t);
}

static void *move(char **room, const void *column, size_t size, bool written)
{
    if (!column)
        return NULL;
    void *moved = written ? memcpy(*room, column, size) : *room;
    *room += size;
    return moved;
}

void packing_move(struct series *series, bool has_frames, void *room)
{
    struct samples loose = series->samples, *packed = &series->samples;
    size_t size = loose.count * sizeof(int64_t);
    char *next = room;
    packed->durations_ns = move(&next, loose.durations_ns, size, true);
    packed->starts_ns = move(&next, loose.starts_ns, size, true);
    packed->frames = move(&next, loose.frames, size, has_frames);
    packed->arms = move(&next, loose.arms, loose.count, true);
    series->is_packed = true;
    bulk_free_samples(&loose);
}
