/* top: chooses the series that matter most, for a reply that need not list them all. */
#ifndef GEAR_TOP_H
#define GEAR_TOP_H
#include <stdint.h>

#include "common/model.h"

#define TOP_NONE SIZE_MAX
enum {
    TOP_MAX_KEPT = 8,
    TOP_PARTS = 8,
};

/* What a request asks for. Zero asks for every series. */
struct top {
    size_t count;               /* of each kind */
    int64_t kept[TOP_MAX_KEPT]; /* the rows of series to give in any case */
    size_t kept_count;
};

struct top_item {
    enum kind kind;
    size_t parent; /* an earlier item, or TOP_NONE */
    double weight; /* not NAN */
    bool required;
    bool with_parts; /* if it is required or among the heaviest, its TOP_PARTS heaviest come too */
    size_t place;    /* set by top_choose: its index among the chosen, or TOP_NONE */
};

bool top_keeps(const struct top *top, int64_t row);

/* Chooses the required items, the `each_kind` heaviest of each kind, and their ancestors. The
 * chosen keep their order. False when out of memory. */
bool top_choose(struct top_item *items, size_t count, size_t each_kind);

#endif
