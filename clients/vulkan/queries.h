/* queries: a device's timestamp queries, lent in blocks. Call with the device's lock held. */
#ifndef GEAR_VULKAN_QUERIES_H
#define GEAR_VULKAN_QUERIES_H
#include "clients/vulkan/dispatch.h"

enum {
    BLOCK_QUERIES = 16,
    QUERIES_SLAB_BLOCKS = 256, /* in one query pool */
    QUERIES_MAX_SLABS = 64,
};

struct device;

struct block {
    VkQueryPool pool;
    uint32_t first;
    unsigned holders; /* recordings, and copies in flight */
    struct block *next_free;

    unsigned readers;          /* copies in flight */
    const struct queue *queue; /* that they are all on, or NULL if on several */
    uint64_t last_copy;        /* the newest one's number there */
};

/* Zero is empty. */
struct queries {
    struct slab *slabs;
    size_t slab_count;
    struct block *free;
};

struct block *queries_take(struct device *device); /* with one holder; NULL if there is none */
void queries_release(struct device *device, struct block *block);
void queries_free(struct device *device);

#endif
