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
    size_t series, index; /* of the sample */
};

/* A place among the matches, which go by start, then by series, then as recorded. */
struct search_place {
    int64_t from_ns;
    size_t skip; /* of those that start exactly then */
};

struct search_series {
    struct search_hit longest;
    size_t count;
    double total_ns;
};

struct search {
    size_t count, before;         /* all matches, and those before the place */
    struct search_series *series; /* the costliest first */
    size_t series_count;
    struct search_hit hits[2 * SEARCH_MAX_HITS]; /* the first ones from the place on */
    size_t hit_count;
};

bool search_make(const struct layout *layout, const char *text, struct search_place place,
                 struct pool *pool, struct search *out);

#endif
