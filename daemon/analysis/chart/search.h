/* search: the slices of a timeline whose names hold some text, whatever the case of A to Z. */
#ifndef GEAR_CHART_SEARCH_H
#define GEAR_CHART_SEARCH_H
#include "daemon/analysis/chart/layout.h"

enum {
    SEARCH_MAX_SERIES = 50,
    SEARCH_MAX_HITS = 200,
};

struct search_hit {
    struct sample sample;
    size_t series;
};

struct search_series {
    struct search_hit longest;
    size_t count;
    double total_ns;
};

struct search {
    size_t count, before;         /* all matches, and those that start before from_ns */
    struct search_series *series; /* the costliest first */
    size_t series_count;
    struct search_hit hits[2 * SEARCH_MAX_HITS]; /* the first ones from from_ns on */
    size_t hit_count;
};

bool search_make(const struct layout *layout, const char *text, int64_t from_ns, struct pool *pool,
                 struct search *out);

#endif
