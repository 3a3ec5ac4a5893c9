/* outline: the spans of one submit, as series and pairs of queries: buffer > labels > passes.
 * For the thread that the app has given the queue to. */
#ifndef GEAR_VULKAN_OUTLINE_H
#define GEAR_VULKAN_OUTLINE_H
#include "clients/vulkan/recording.h"

struct span {
    gear_series series;
    uint32_t begin, end; /* queries, numbered as in a mark, or NO_QUERY */
    bool is_buffer;
};

struct outline {
    struct stamp stamp;
    gear_series opening; /* its first pass, or 0 if it has no work */
    struct buffer spans, leases;
};

/* Replaces all but the stamp. It also moves the queue's labels on. */
void outline_draw(struct outline *outline, struct queue *queue, struct recording *const *recordings,
                  size_t count);

void labels_push(struct labels *labels, const char *name);
void labels_pop(struct labels *labels);

#endif
