/* outline: the spans of one submit, as series and pairs of queries: buffer > labels > passes.
 * It needs the queue's lock.
 *
 * A label covers its passes, and the binds and barriers around them. One that outlasts a buffer has
 * a piece in each, so that no span holds time in which the queue was idle. */
#ifndef GEAR_VULKAN_OUTLINE_H
#define GEAR_VULKAN_OUTLINE_H
#include "clients/hook/session.h"
#include "clients/vulkan/frames.h"
#include "common/buffer.h"

enum {
    LABELS_MAX_DEPTH = 16 /* deeper ones are ignored */
};

struct labels {
    const char *names[LABELS_MAX_DEPTH];
    size_t depth; /* counts the ignored ones too */
};

void labels_push(struct labels *labels, const char *name);
void labels_pop(struct labels *labels); /* even if there is none */

struct span {
    gear_series series;
    uint32_t begin, end; /* queries, numbered as in a mark, or NO_QUERY */
    size_t parent;       /* 1 + its index, or 0 in a command buffer's span */
};

struct outline {
    struct stamp stamp;
    struct opening opening; /* zero if it has no spans */
    struct buffer spans, leases;
};

struct queue;

/* Makes the queue's outline, but for the stamp, from its batch. It moves its labels on too. */
void outline_draw(struct queue *queue);

#endif
