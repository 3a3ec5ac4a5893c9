/* layer: one step between a descriptor and the content, such as unpacking. Only input.c uses it. */
#ifndef GEAR_LAYER_H
#define GEAR_LAYER_H
#include "clients/importer/core/input.h"

struct layer {
    /* Appends about `size` bytes made from `below`, and none only at the end. */
    bool (*produce)(struct layer *layer, struct input *below, struct buffer *out, size_t size,
                    struct error *err);
    void (*free)(struct layer *layer);
    bool cut_off;
};

/* Each gives a layer if the input, of which `head` is the start, needs it, and else NULL. */
bool gzip_layer_open(struct view head, struct layer **out, struct error *err);
bool unicode_layer_open(struct view head, struct layer **out, struct error *err);

#endif
