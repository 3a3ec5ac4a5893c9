#include "daemon/analysis/chart/layout.h"

#include <stdlib.h>

#include "daemon/analysis/crew.h"
#include "daemon/analysis/profile/tracks.h"

enum track_sort layout_sort(const struct series *series)
{
    if (kind_is_gpu(series->kind) || series->kind == KIND_PROBE)
        return SORT_GPU;
    if (series->kind == KIND_FRAME)
        return SORT_FRAMES;
    return series->kind == KIND_JS ? SORT_JS : SORT_CPU;
}

/* From top to bottom, work flows from the page through the browser to the GPU. */
static int stage_of(const struct series *series)
{
    static const int STAGES[] = {
        [TRACK_PAGE] = 1,   [TRACK_USER_TIMING] = 2, [TRACK_GPU_PROCESS] = 3,
        [TRACK_THREAD] = 4, [TRACK_ASYNC] = 6,
    };
    const int gpu_stage = 5, default_thread_stage = 1;
    if (layout_sort(series) == SORT_FRAMES || layout_sort(series) == SORT_GPU)
        return layout_sort(series) == SORT_GPU ? gpu_stage : 0;
    return *series->track ? STAGES[track_role(series->track)] : default_thread_stage;
}

static int track_order(const struct series *a, const struct series *b)
{
    int names = strcmp(a->track, b->track), sorts = (int)layout_sort(a) - (int)layout_sort(b);
    if (names == 0 && sorts == 0)
        return (int)(a->flags & SERIES_OWN_CLOCK) - (int)(b->flags & SERIES_OWN_CLOCK);
    int stages = stage_of(a) - stage_of(b);
    if (stages != 0)
        return stages;
    return names != 0 ? names : sorts;
}

static int top_first(const void *left, const void *right)
{
    const struct placing *a = *(struct placing *const *)left, *b = *(struct placing *const *)right;
    int tracks = track_order(a->series, b->series);
    if (tracks != 0)
        return tracks;
    return a->depth != b->depth ? (int)a->depth - (int)b->depth : (a > b) - (a < b);
}

static bool starts_ascend(const struct samples *samples)
{
    const int64_t *starts_ns = samples->starts_ns;
    bool ascend = starts_ns && samples->count > 0 && starts_ns[0] != TIME_UNKNOWN;
    for (size_t i = 1; ascend && i < samples->count; i++)
        ascend = starts_ns[i] >= starts_ns[i - 1];
    return ascend;
}

static bool measure(void *context, size_t worker, size_t index)
{
    (void)worker;
    const struct layout *layout = context;
    const struct series *series = &layout->view->run->series[index];
    struct placing placing = {.series = series, .first_ns = INT64_MAX, .last_ns = INT64_MIN};
    for (size_t i = 0; i < series->samples.count; i++) {
        struct sample sample;
        if (placing_sample(&placing, i, &sample)) {
            placing.first_ns = least_of(placing.first_ns, sample.start_ns);
            placing.last_ns = most_of(placing.last_ns, sample_end(sample));
            placing.longest_ns = most_of(placing.longest_ns, sample.duration_ns);
        } else {
            placing.untimed_samples += !sample_is_lost(sample);
        }
    }
    placing.drawn = placing.first_ns != INT64_MAX;
    placing.ordered = starts_ascend(&series->samples);
    layout->placings[index] = placing;
    return true;
}

static unsigned depth_of(const struct layout *layout, const struct series *series)
{
    for (size_t i = series->parent; i != SERIES_NO_PARENT; i = layout->placings[i].series->parent) {
        const struct placing *above = &layout->placings[i];
        if (above->drawn && track_order(above->series, series) == 0)
            return above->depth + 1;
    }
    return 0;
}

static void list_tracks(struct layout *layout, struct placing **drawn, size_t count)
{
    qsort(drawn, count, sizeof(struct placing *), top_first);
    for (size_t i = 0; i < count; i++) {
        const struct series *series = drawn[i]->series;
        if (i == 0 || track_order(drawn[i - 1]->series, series) != 0)
            layout->tracks[layout->track_count++] = (struct layout_track){
                series->track, layout_sort(series), series->flags & SERIES_OWN_CLOCK, drawn + i, 0};
        layout->tracks[layout->track_count - 1].count++;
    }
}

/* Raises *offset_ns until none of the series' samples starts before its frame. */
static bool follow_frames(const struct reel *reel, const struct series *series, struct pool *pool,
                          int64_t *offset_ns)
{
    uint32_t *slots;
    if (!reel->starts_ns || !reel_holds(reel, series))
        return true;
    if (!POOL_TAKE(pool, slots, series->samples.count))
        return false;
    reel_place(reel, series, slots);
    for (size_t i = 0; i < series->samples.count; i++) {
        struct sample sample = sample_at(series, i);
        if (slots[i] != NO_SLOT && sample.start_ns != TIME_UNKNOWN && !sample_is_lost(sample))
            *offset_ns = most_of(*offset_ns, reel->starts_ns[slots[i]] - sample.start_ns);
    }
    pool_rewind(pool, pool->used - 1);
    return true;
}

static bool estimate_offset(const struct reel *reel, const struct layout_track *track,
                            struct pool *pool)
{
    int64_t offset_ns = INT64_MIN, first_ns = INT64_MAX;
    for (size_t i = 0; i < track->count; i++) {
        first_ns = least_of(first_ns, track->placings[i]->first_ns);
        if (!follow_frames(reel, track->placings[i]->series, pool, &offset_ns))
            return false;
    }
    if (offset_ns == INT64_MIN)
        offset_ns = (reel->starts_ns ? reel->starts_ns[0] : 0) - first_ns;
    for (size_t i = 0; i < track->count; i++) {
        track->placings[i]->offset_ns = offset_ns;
        track->placings[i]->first_ns += offset_ns;
        track->placings[i]->last_ns += offset_ns;
    }
    return true;
}

static void find_extent(struct layout *layout)
{
    const struct reel *reel = &layout->view->reel;
    int64_t first_ns = reel->starts_ns ? reel->starts_ns[0] : INT64_MAX;
    layout->last_ns = reel->starts_ns ? reel->starts_ns[reel->count - 1] : TIME_UNKNOWN;
    for (size_t i = 0; i < reel->run->series_count; i++) {
        const struct placing *placing = &layout->placings[i];
        if (!placing->drawn)
            continue;
        first_ns = least_of(first_ns, placing->first_ns);
        layout->last_ns = most_of(layout->last_ns, placing->last_ns);
    }
    layout->first_ns = first_ns == INT64_MAX ? TIME_UNKNOWN : first_ns;
}

static const struct series *find_lead(const struct reel *reel)
{
    for (size_t i = 0; reel->numbered && reel->starts_ns && i < reel->run->series_count; i++) {
        const struct series *series = &reel->run->series[i];
        if (series->samples.starts_ns == reel->starts_ns && series->samples.frames == reel->frames)
            return series;
    }
    return NULL;
}

/* Sorts the measured placings into tracks. */
static bool arrange(struct layout *layout, struct pool *pool)
{
    const struct run *run = layout->view->run;
    struct placing **drawn;
    size_t count = 0;
    if (!POOL_TAKE(pool, layout->tracks, run->series_count) ||
        !(drawn = pool_take(pool, run->series_count, sizeof(struct placing *))))
        return false;
    for (size_t i = 0; i < run->series_count; i++) {
        struct placing *placing = &layout->placings[i];
        placing->depth = depth_of(layout, placing->series);
        layout->untimed_samples += placing->untimed_samples;
        if (placing->drawn)
            drawn[count++] = placing;
    }
    list_tracks(layout, drawn, count);
    for (size_t i = 0; i < layout->track_count; i++)
        layout->estimated |= layout->tracks[i].own_clock;
    return true;
}

bool layout_make(const struct view *view, struct pool *pool, struct layout *out)
{
    const struct run *run = view->run;
    *out = (struct layout){.view = view, .lead = find_lead(&view->reel)};
    if (!POOL_ZEROS(pool, out->placings, run->series_count))
        return false;
    crew_do((struct crew_work){measure, out, run->series_count, run_samples(run)});
    if (!arrange(out, pool))
        return false;
    for (size_t i = 0; i < out->track_count; i++) {
        if (out->tracks[i].own_clock && !estimate_offset(&view->reel, &out->tracks[i], pool))
            return false;
    }
    find_extent(out);
    return true;
}

bool layout_resume(const struct run *run, struct view *view, struct pool *pool,
                   struct layout *layout)
{
    const struct samples *lead = &layout->lead->samples;
    *view = (struct view){.run = run,
                          .reel = {.run = run,
                                   .excerpt = EXCERPT_ALL,
                                   .count = lead->count,
                                   .whole_count = lead->count,
                                   .frames = lead->frames,
                                   .starts_ns = lead->starts_ns,
                                   .numbered = true}};
    layout->view = view;
    layout->track_count = layout->untimed_samples = 0;
    return arrange(layout, pool);
}
