#include "daemon/analysis/profile/timeline.h"

#include <stdlib.h>

#include "daemon/analysis/bulk.h"

size_t count_below(const int64_t *values, size_t count, int64_t value)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (values[middle] < value)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static int value_compare(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

size_t sort_distinct(int64_t *values, size_t count)
{
    if (count == 0)
        return 0;
    qsort(values, count, sizeof *values, value_compare);
    size_t kept = 1;
    for (size_t i = 1; i < count; i++)
        if (values[i] != values[kept - 1])
            values[kept++] = values[i];
    return kept;
}

struct extent {
    int64_t first_frame, last_frame, start_ns, end_ns;
    size_t framed; /* samples that lie in a frame */
};

/* Series are passed by value here, so that the compiler knows that no store changes them. */
static struct extent extended(struct extent extent, const struct series series)
{
    for (size_t i = 0; i < series.samples.count; i++) {
        int64_t frame = sample_at(&series, i).frame;
        if (frame >= 0) {
            extent.first_frame = least_of(extent.first_frame, frame);
            extent.last_frame = most_of(extent.last_frame, frame);
            extent.framed++;
        }
    }
    for (size_t i = 0; series_on_run_clock(&series) && i < series.samples.count; i++) {
        struct sample sample = sample_at(&series, i);
        if (sample.start_ns != TIME_UNKNOWN) {
            extent.start_ns = least_of(extent.start_ns, sample.start_ns);
            extent.end_ns = most_of(extent.end_ns, sample_end(sample));
        }
    }
    return extent;
}

static void mark_frames(int64_t *table, int64_t first_frame, const struct series series)
{
    for (size_t i = 0; i < series.samples.count; i++)
        if (sample_at(&series, i).frame >= 0)
            table[sample_at(&series, i).frame - first_frame] = 1;
}

static size_t copy_frames(int64_t *out, const struct series series)
{
    size_t count = 0;
    for (size_t i = 0; i < series.samples.count; i++)
        if (sample_at(&series, i).frame >= 0)
            out[count++] = sample_at(&series, i).frame;
    return count;
}

/* Frame numbers are nearly always dense, and then a table finds them without sorting. */
static bool list_frames(const struct run *run, const struct extent *extent, struct timeline *out)
{
    size_t range = extent->framed ? (size_t)(extent->last_frame - extent->first_frame) + 1 : 0;
    bool dense = range <= extent->framed;
    int64_t *frames = out->frames =
        bulk_zeros((dense ? range : extent->framed) + 1, sizeof *frames);
    if (!frames)
        return false;

    for (size_t i = 0; i < run->series_count; i++) {
        if (dense)
            mark_frames(frames, extent->first_frame, run->series[i]);
        else
            out->count += copy_frames(frames + out->count, run->series[i]);
    }
    out->count = sort_distinct(frames, out->count);
    for (size_t i = 0; dense && i < range; i++)
        if (frames[i])
            frames[out->count++] = extent->first_frame + (int64_t)i;
    return true;
}

static void note_starts(const struct timeline timeline, const struct series series)
{
    for (size_t i = 0; i < series.samples.count; i++) {
        struct sample sample = sample_at(&series, i);
        if (sample.frame >= 0 && sample.start_ns != TIME_UNKNOWN) {
            int64_t *start_ns = &timeline.starts_ns[timeline_index(&timeline, sample.frame)];
            *start_ns = least_of(*start_ns, sample.start_ns);
        }
    }
}

static bool time_frames(const struct run *run, struct timeline *timeline)
{
    int64_t *starts_ns = timeline->starts_ns = bulk_zeros(timeline->count + 1, sizeof *starts_ns);
    if (!starts_ns)
        return false;
    for (size_t i = 0; i < timeline->count; i++)
        starts_ns[i] = INT64_MAX;
    for (size_t i = 0; i < run->series_count; i++)
        if (series_on_run_clock(&run->series[i]))
            note_starts(*timeline, run->series[i]);
    for (size_t i = 0; i < timeline->count; i++) {
        int64_t before_ns = i ? starts_ns[i - 1] : timeline->from;
        starts_ns[i] = starts_ns[i] == INT64_MAX ? before_ns : most_of(starts_ns[i], before_ns);
    }
    return true;
}

bool timeline_make(const struct run *run, struct timeline *out, struct error *err)
{
    struct extent extent = {INT64_MAX, INT64_MIN, INT64_MAX, INT64_MIN, 0};
    for (size_t i = 0; i < run->series_count; i++)
        extent = extended(extent, run->series[i]);

    struct timeline timeline = {0};
    bool timed = extent.start_ns <= extent.end_ns;
    bool ok = list_frames(run, &extent, &timeline);
    timeline.from = timed ? extent.start_ns : 0;
    timeline.to = timed ? extent.end_ns : (int64_t)timeline.count;
    if (!ok || (timed && !time_frames(run, &timeline))) {
        timeline_free(&timeline);
        return error_memory(err);
    }
    *out = timeline;
    return true;
}

void timeline_free(struct timeline *timeline)
{
    bulk_free(timeline->frames);
    bulk_free(timeline->starts_ns);
    *timeline = (struct timeline){0};
}

int64_t timeline_place(const struct timeline *timeline, const struct series *series,
                       struct sample sample)
{
    if (sample.start_ns != TIME_UNKNOWN && series_on_run_clock(series))
        return sample.start_ns;
    if (sample.frame < 0)
        return TIME_UNKNOWN;
    size_t index = timeline_index(timeline, sample.frame);
    return timeline_is_timed(timeline) ? timeline->starts_ns[index] : (int64_t)index;
}

int64_t timeline_frame_from(const struct timeline *timeline, int64_t place)
{
    size_t index = timeline_is_timed(timeline)
                       ? count_below(timeline->starts_ns, timeline->count, place)
                       : (size_t)most_of(place, 0);
    if (index < timeline->count)
        return timeline->frames[index];
    return timeline->count ? timeline->frames[timeline->count - 1] + 1 : 0;
}
