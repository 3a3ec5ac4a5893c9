/* bulk: memory for arrays that grow with a run's samples. Any thread.
 *
 * Large ones are counted, and those that the heap has no allowance for overflow into mappings that
 * the owner supplies. As with malloc, the count is one for the whole process. */
#ifndef GEAR_BULK_H
#define GEAR_BULK_H
#include <stdbool.h>
#include <stddef.h>

#include "common/model.h"

enum {
    BULK_LARGE_BYTES = 256 << 10, /* a smaller array is not counted */
};

struct bulk_limits {
    size_t heap_bytes;
    size_t frugal_bytes; /* a frugal thread overflows from here on, as long as `map` succeeds */
    void *(*map)(void *context, size_t size); /* gives zeros for munmap to free, or NULL */
    void *context;
};

/* Call while no other thread uses this module. Until then, and without `map`, there is no limit. */
void bulk_set_limits(struct bulk_limits limits);

/* These concern the calling thread. */
void bulk_set_frugal(bool frugal);
bool bulk_is_frugal(void);

/* As malloc and calloc. */
void *bulk_allocate(size_t size);
void *bulk_zeros(size_t count, size_t item_size);

/* These also take what came from malloc, and NULL. */
void bulk_free(void *bytes);
void bulk_free_samples(struct samples *samples);

#endif
