#include "daemon/analysis/chart/nesting.h"

#include <stdlib.h>

#define NO_SLICE UINT32_MAX

static int outer_first(const void *left, const void *right)
{
    const struct nested_slice *a = left, *b = right;
    if (a->start_ns != b->start_ns)
        return a->start_ns < b->start_ns ? -1 : 1;
    if (a->end_ns != b->end_ns)
        return a->end_ns > b->end_ns ? -1 : 1;
    if (a->depth != b->depth)
        return a->depth - b->depth;
    return (a->series > b->series) - (a->series < b->series);
}

static bool holds(const struct run *run, const struct nested_slice *outer,
                  const struct nested_slice *inner)
{
    size_t above = run->series[inner->series].parent;
    while (above != SERIES_NO_PARENT && above != outer->series)
        above = run->series[above].parent;
    return above != SERIES_NO_PARENT && outer->end_ns >= inner->end_ns;
}

/* `tops` has the innermost open slice of each lane. */
static uint16_t choose_lane(const struct run *run, const struct nesting *nesting, uint32_t *tops,
                            const struct nested_slice *slice)
{
    size_t free_lane = nesting->lanes;
    for (size_t lane = 0; lane < nesting->lanes; lane++) {
        while (tops[lane] != NO_SLICE && nesting->slices[tops[lane]].end_ns <= slice->start_ns)
            tops[lane] = nesting->slices[tops[lane]].under;
        if (tops[lane] != NO_SLICE && holds(run, &nesting->slices[tops[lane]], slice))
            return (uint16_t)lane;
        if (tops[lane] == NO_SLICE && lane < free_lane)
            free_lane = lane;
    }
    return (uint16_t)free_lane;
}

static void assign_lanes(const struct run *run, struct nesting *nesting)
{
    uint32_t tops[NESTING_MAX_LANES];
    memset(tops, 0xff, sizeof tops);
    for (size_t i = 0; i < nesting->count; i++) {
        struct nested_slice *slice = &nesting->slices[i];
        slice->lane = choose_lane(run, nesting, tops, slice);
        if (slice->lane == NESTING_NO_LANE)
            continue;
        nesting->lanes += slice->lane == nesting->lanes;
        slice->under = tops[slice->lane];
        tops[slice->lane] = (uint32_t)i;
    }
}

static void add_series(const struct layout *layout, const struct placing *placing,
                       struct nesting *out)
{
    for (size_t i = 0; i < placing->series->samples.count; i++) {
        struct sample sample;
        if (placing_sample(placing, i, &sample))
            out->slices[out->count++] = (struct nested_slice){
                .start_ns = sample.start_ns,
                .end_ns = sample_end(sample),
                .series = (uint32_t)(placing - layout->placings),
                .index = (uint32_t)i,
                .under = NO_SLICE,
                .depth = (uint16_t)placing->depth,
            };
    }
}

bool nesting_make(const struct layout *layout, const struct layout_track *track, struct pool *pool,
                  struct nesting *out)
{
    size_t samples = 0;
    for (size_t i = 0; i < track->count; i++)
        samples += track->placings[i]->series->samples.count;
    *out = (struct nesting){0};
    if (!POOL_TAKE(pool, out->slices, samples))
        return false;
    for (size_t i = 0; i < track->count; i++)
        add_series(layout, track->placings[i], out);
    qsort(out->slices, out->count, sizeof *out->slices, outer_first);
    assign_lanes(layout->view->run, out);
    return true;
}
