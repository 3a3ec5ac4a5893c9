#include "daemon/analysis/chart/flame.h"

#include <stdlib.h>

#include "daemon/analysis/profile/timeline.h"

enum {
    LEAST_PIXELS = 2,
    COARSER = 3,
};

struct painter {
    const struct layout *layout;
    struct flame_request request;
    struct flame *out;
    struct flame_slice *bins; /* short slices by their starts; empty where `count` is 0 */
    size_t bin_count;
    bool overflowed;
};

static void add_slice(struct painter *painter, const struct flame_slice *slice)
{
    if (painter->out->count < painter->request.most_slices) {
        painter->out->slices[painter->out->count++] = *slice;
        return;
    }
    painter->out->omitted += slice->count;
    painter->overflowed = true;
}

static inline void merge(struct flame_slice *into, const struct flame_slice *more)
{
    if (into->count == 0) {
        *into = *more;
        return;
    }
    into->start_ns = least_of(into->start_ns, more->start_ns);
    into->end_ns = most_of(into->end_ns, more->end_ns);
    into->frame = into->frame == more->frame ? into->frame : FRAME_NONE;
    into->series = into->series == more->series ? into->series : NO_SERIES;
    into->count += more->count;
}

static bool is_coarsest(const struct painter *painter)
{
    return painter->out->merged_below_ns >= painter->request.to_ns - painter->request.from_ns;
}

static inline bool is_in_window(struct sample sample, int64_t from_ns, int64_t to_ns)
{
    return sample.start_ns < to_ns && (sample.start_ns >= from_ns || sample_end(sample) > from_ns);
}

/* Samples mostly come in order, so those that follow a short one into its bin are taken with it.
 * Their frames ascend, which leaves only the last to compare. Returns that one's index. */
static size_t take_followers(const struct placing *placing, size_t index, int64_t until_ns,
                             int64_t short_ns, struct flame_slice *slice)
{
    int64_t end_ns = slice->end_ns;
    size_t last = index;
    for (struct sample next;
         last + 1 < placing->series->samples.count && placing_sample(placing, last + 1, &next) &&
         next.duration_ns < short_ns && next.start_ns >= slice->start_ns &&
         next.start_ns < until_ns;
         last++)
        end_ns = most_of(end_ns, sample_end(next));
    slice->end_ns = end_ns;
    slice->count += last - index;
    return last;
}

/* The samples that may reach into the window. */
static struct slot_range samples_near(const struct placing *placing, int64_t from_ns, int64_t to_ns)
{
    const struct samples *samples = &placing->series->samples;
    if (!placing->ordered)
        return (struct slot_range){0, samples->count};
    int64_t earliest_ns = from_ns - placing->offset_ns - placing->longest_ns;
    return (struct slot_range){
        count_below(samples->starts_ns, samples->count, earliest_ns),
        count_below(samples->starts_ns, samples->count, to_ns - placing->offset_ns)};
}

static void gather(struct painter *painter, const struct placing *placing)
{
    const int64_t from_ns = painter->request.from_ns, to_ns = painter->request.to_ns;
    const int64_t bin_ns = painter->out->merged_below_ns;
    const int64_t short_ns = is_coarsest(painter) ? INT64_MAX : bin_ns;
    if (placing->first_ns >= to_ns || placing->last_ns < from_ns)
        return;
    const struct slot_range near = samples_near(placing, from_ns, to_ns);
    for (size_t i = near.first; i < near.end; i++) {
        struct sample sample;
        if (!placing_sample(placing, i, &sample) || !is_in_window(sample, from_ns, to_ns))
            continue;
        struct flame_slice slice = {.start_ns = sample.start_ns,
                                    .end_ns = sample_end(sample),
                                    .frame = layout_frame(painter->layout, placing->series, i),
                                    .series = (size_t)(placing - painter->layout->placings),
                                    .count = 1};
        if (sample.duration_ns >= short_ns) {
            add_slice(painter, &slice);
            continue;
        }
        int64_t bin = most_of(sample.start_ns - from_ns, 0) / bin_ns;
        if (sample.start_ns >= from_ns)
            i = take_followers(placing, i, least_of(from_ns + (bin + 1) * bin_ns, to_ns), short_ns,
                               &slice);
        if (layout_frame(painter->layout, placing->series, i) != slice.frame)
            slice.frame = FRAME_NONE;
        merge(&painter->bins[bin], &slice);
    }
}

/* Neighbouring bins join if no gap would show between them. */
static void empty_bins(struct painter *painter)
{
    struct flame_slice block = {0};
    int64_t gap_ns = painter->out->merged_below_ns / LEAST_PIXELS;
    for (struct flame_slice *bin = painter->bins; bin < painter->bins + painter->bin_count; bin++) {
        if (bin->count == 0)
            continue;
        if (block.count > 0 && bin->start_ns - block.end_ns >= gap_ns) {
            add_slice(painter, &block);
            block.count = 0;
        }
        merge(&block, bin);
        bin->count = 0;
    }
    if (block.count > 0)
        add_slice(painter, &block);
}

static int by_lane_and_start(const void *left, const void *right)
{
    const struct flame_slice *a = left, *b = right;
    if (a->lane != b->lane)
        return a->lane < b->lane ? -1 : 1;
    if (a->start_ns != b->start_ns)
        return a->start_ns < b->start_ns ? -1 : 1;
    if (a->end_ns != b->end_ns)
        return a->end_ns > b->end_ns ? -1 : 1;
    return (a->series > b->series) - (a->series < b->series);
}

/* Each slice takes the first lane that is free. An overlap of less than a pixel does not count,
 * since rounded timestamps make those between neighbours. */
static void assign_lanes(struct flame *flame, size_t first, size_t track, unsigned depth)
{
    int64_t ends_ns[FLAME_MAX_LANES], slack_ns = flame->merged_below_ns / LEAST_PIXELS;
    unsigned lanes = 0;
    size_t kept = first;
    qsort(flame->slices + first, flame->count - first, sizeof *flame->slices, by_lane_and_start);
    for (size_t i = first; i < flame->count; i++) {
        struct flame_slice slice = flame->slices[i];
        while (slice.lane < lanes && ends_ns[slice.lane] > slice.start_ns + slack_ns)
            slice.lane++;
        if (slice.lane == FLAME_MAX_LANES) {
            flame->omitted += slice.count;
            continue;
        }
        lanes += slice.lane == lanes;
        ends_ns[slice.lane] = slice.end_ns;
        slice.track = track;
        slice.depth = depth;
        flame->slices[kept++] = slice;
    }
    flame->count = kept;
    qsort(flame->slices + first, kept - first, sizeof *flame->slices, by_lane_and_start);
}

static void paint_track(struct painter *painter, size_t index)
{
    const struct layout_track *track = &painter->layout->tracks[index];
    struct flame *out = painter->out;
    for (size_t i = 0; i < track->count;) {
        size_t first = out->count;
        unsigned depth = track->placings[i]->depth;
        for (; i < track->count && track->placings[i]->depth == depth; i++)
            gather(painter, track->placings[i]);
        empty_bins(painter);
        assign_lanes(out, first, index, depth);
    }
}

static void paint(struct painter *painter, int64_t merged_below_ns)
{
    struct flame *out = painter->out;
    int64_t window_ns = painter->request.to_ns - painter->request.from_ns;
    out->count = out->omitted = 0;
    out->merged_below_ns = merged_below_ns;
    painter->overflowed = false;
    painter->bin_count = (size_t)(window_ns / merged_below_ns) + 2;
    for (size_t i = 0; i < painter->layout->track_count; i++) {
        if (out->shown[i] && (!painter->overflowed || is_coarsest(painter)))
            paint_track(painter, i);
    }
}

bool flame_make(const struct layout *layout, const struct flame_request *request, struct pool *pool,
                struct flame *out)
{
    struct painter painter = {.layout = layout, .request = *request, .out = out};
    *out = (struct flame){0};
    if (!POOL_TAKE(pool, out->slices, request->most_slices) ||
        !POOL_TAKE(pool, out->shown, layout->track_count) ||
        !POOL_ZEROS(pool, painter.bins, request->width + 2))
        return false;
    size_t tracks[SORT_COUNT] = {0};
    for (size_t i = 0; i < layout->track_count; i++)
        out->shown[i] = tracks[layout->tracks[i].sort]++ < FLAME_MAX_TRACKS;

    int64_t window_ns = request->to_ns - request->from_ns;
    paint(&painter, LEAST_PIXELS * window_ns / (int64_t)request->width + 1);
    while (painter.overflowed && !is_coarsest(&painter))
        paint(&painter, COARSER * out->merged_below_ns);
    return true;
}
