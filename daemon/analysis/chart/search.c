#include "daemon/analysis/chart/search.h"

#include <stdlib.h>

static int earliest_first(const void *left, const void *right)
{
    const struct search_hit *a = left, *b = right;
    if (a->sample.start_ns != b->sample.start_ns)
        return a->sample.start_ns < b->sample.start_ns ? -1 : 1;
    if (a->series != b->series)
        return a->series < b->series ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

static int costliest_first(const void *left, const void *right)
{
    const struct search_series *a = left, *b = right;
    if (a->total_ns != b->total_ns)
        return a->total_ns > b->total_ns ? -1 : 1;
    return earliest_first(&a->longest, &b->longest);
}

/* Keeps the earliest hits, and gives the start from which no later one can be among them. */
static int64_t trim_hits(struct search *search)
{
    qsort(search->hits, search->hit_count, sizeof *search->hits, earliest_first);
    if (search->hit_count < SEARCH_MAX_HITS)
        return INT64_MAX;
    search->hit_count = SEARCH_MAX_HITS;
    return search->hits[SEARCH_MAX_HITS - 1].sample.start_ns;
}

static void add_series(const struct layout *layout, size_t index, struct search_place *place,
                       int64_t *until_ns, struct search *out)
{
    const struct placing *placing = &layout->placings[index];
    struct search_series found = {0};
    struct search_hit hit = {.series = index};
    for (size_t i = 0; i < placing->series->samples.count; i++) {
        if (!placing_sample(placing, i, &hit.sample))
            continue;
        hit.index = i;
        hit.sample.frame = layout_frame(layout, placing->series, i);
        if (found.count++ == 0 || hit.sample.duration_ns > found.longest.sample.duration_ns)
            found.longest = hit;
        found.total_ns += (double)hit.sample.duration_ns;
        bool skipped = hit.sample.start_ns == place->from_ns && place->skip > 0;
        place->skip -= skipped;
        if (skipped || hit.sample.start_ns < place->from_ns)
            out->before++;
        else if (hit.sample.start_ns < *until_ns)
            out->hits[out->hit_count++] = hit;
        if (out->hit_count == COUNT_OF(out->hits))
            *until_ns = trim_hits(out);
    }
    out->count += found.count;
    out->series[out->series_count++] = found;
}

bool search_make(const struct layout *layout, const char *text, struct search_place place,
                 struct pool *pool, struct search *out)
{
    const struct run *run = layout->view->run;
    *out = (struct search){0};
    if (!POOL_TAKE(pool, out->series, run->series_count))
        return false;
    int64_t until_ns = INT64_MAX;
    for (size_t i = 0; i < run->series_count; i++) {
        if (layout->placings[i].drawn && strcasestr(run->series[i].name, text))
            add_series(layout, i, &place, &until_ns, out);
    }
    trim_hits(out);
    qsort(out->series, out->series_count, sizeof *out->series, costliest_first);
    if (out->series_count > SEARCH_MAX_SERIES)
        out->series_count = SEARCH_MAX_SERIES;
    return true;
}
