#include "clients/vulkan/queries.h"

#include <stdlib.h>

#include "clients/vulkan/device.h"
#include "clients/vulkan/layer.h"

struct slab {
    struct slab *next;
    struct block blocks[QUERIES_SLAB_BLOCKS];
};

static bool grow(struct device *device)
{
    const VkQueryPoolCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
        .queryType = VK_QUERY_TYPE_TIMESTAMP,
        .queryCount = QUERIES_SLAB_BLOCKS * BLOCK_QUERIES,
    };
    struct queries *queries = &device->queries;
    struct slab *slab = queries->slab_count < QUERIES_MAX_SLABS ? malloc(sizeof *slab) : NULL;
    VkQueryPool pool;
    if (!slab || device->next.CreateQueryPool(device->handle, &info, NULL, &pool) != VK_SUCCESS) {
        free(slab);
        return false;
    }
    for (uint32_t i = QUERIES_SLAB_BLOCKS; i-- > 0;) {
        slab->blocks[i] =
            (struct block){.pool = pool, .first = i * BLOCK_QUERIES, .next_free = queries->free};
        queries->free = &slab->blocks[i];
    }
    slab->next = queries->slabs;
    queries->slabs = slab;
    queries->slab_count++;
    return true;
}

struct block *queries_take(struct device *device)
{
    if (!device->queries.free && !grow(device)) {
        layer_warn("Timestamp queries ran out, so some readings count as lost.");
        return NULL;
    }
    struct block *block = device->queries.free;
    device->queries.free = block->next_free;
    block->holders = 1;
    return block;
}

void queries_release(struct device *device, struct block *block)
{
    if (--block->holders)
        return;
    block->next_free = device->queries.free;
    device->queries.free = block;
}

void queries_free(struct device *device)
{
    for (struct slab *slab = device->queries.slabs, *next; slab; slab = next) {
        next = slab->next;
        device->next.DestroyQueryPool(device->handle, slab->blocks[0].pool, NULL);
        free(slab);
    }
}
