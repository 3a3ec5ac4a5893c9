#include "daemon/analysis/profile/timeline.h"

#include <stdlib.h>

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

static void extend(struct extent *extent, const struct series *series)
{
    bool timed = series_on_run_clock(series);
    for (size_t i = 0; i < series->samples.count; i++) {
        struct sample sample = sample_at(series, i);
        if (sample.frame >= 0) {
            extent->first_frame = least_of(extent->first_frame, sample.frame);
            extent->last_frame = most_of(extent->last_frame, sample.frame);
            extent->framed++;
        }
        if (timed && sample.start_ns != TIME_UNKNOWN) {
            extent->start_ns = least_of(extent->start_ns, sample.start_ns);
            extent->end_ns = most_of(extent->end_ns, sample_end(sample));
        }
    }
}

/* Frame numbers are nearly always dense, and then a table finds them without sorting. */
static bool list_frames(const struct run *run, const struct extent *extent, struct timeline *out)
{
    size_t range = extent->framed ? (size_t)(extent->last_frame - extent->first_frame) + 1 : 0;
    bool dense = range <= extent->framed;
    int64_t *frames = out->frames = calloc((dense ? range : extent->framed) + 1, sizeof *frames);
    if (!frames)
        return false;

    for (const struct series *one = run->series; one < run->series + run->series_count; one++) {
        for (size_t i = 0; i < one->samples.count; i++) {
            int64_t frame = sample_at(one, i).frame;
            if (frame >= 0 && dense)
                frames[frame - extent->first_frame] = 1;
            else if (frame >= 0)
                frames[out->count++] = frame;
        }
    }
    out->count = sort_distinct(frames, out->count);
    for (size_t i = 0; dense && i < range; i++)
        if (frames[i])
            frames[out->count++] = extent->first_frame + (int64_t)i;
    return true;
}

static void note_starts(struct timeline *timeline, const struct series *series)
{
    for (size_t i = 0; i < series->samples.count; i++) {
        struct sample sample = sample_at(series, i);
        if (sample.frame < 0 || sample.start_ns == TIME_UNKNOWN)
            continue;
        int64_t *start_ns = &timeline->starts_ns[timeline_index(timeline, sample.frame)];
        *start_ns =
            *start_ns == TIME_UNKNOWN ? sample.start_ns : least_of(*start_ns, sample.start_ns);
    }
}

static bool time_frames(const struct run *run, struct timeline *timeline)
{
    int64_t *starts_ns = timeline->starts_ns = calloc(timeline->count + 1, sizeof *starts_ns);
    if (!starts_ns)
        return false;
    for (size_t i = 0; i < timeline->count; i++)
        starts_ns[i] = TIME_UNKNOWN;
    for (size_t i = 0; i < run->series_count; i++)
        if (series_on_run_clock(&run->series[i]))
            note_starts(timeline, &run->series[i]);
    for (size_t i = 0; i < timeline->count; i++)
        starts_ns[i] = most_of(starts_ns[i], i ? starts_ns[i - 1] : timeline->from);
    return true;
}

bool timeline_make(const struct run *run, struct timeline *out, struct error *err)
{
    struct extent extent = {INT64_MAX, INT64_MIN, INT64_MAX, INT64_MIN, 0};
    for (size_t i = 0; i < run->series_count; i++)
        extend(&extent, &run->series[i]);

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
    free(timeline->frames);
    free(timeline->starts_ns);
    *timeline = (struct timeline){0};
}

size_t timeline_index(const struct timeline *timeline, int64_t frame)
{
    size_t guess = (size_t)(frame - timeline->frames[0]);
    if (guess < timeline->count && timeline->frames[guess] == frame)
        return guess;
    return count_below(timeline->frames, timeline->count, frame);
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
