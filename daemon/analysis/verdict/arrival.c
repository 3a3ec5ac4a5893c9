#include "daemon/analysis/verdict/arrival.h"

enum {
    MOST_LATE_FRAMES = 256, /* a series that is further behind has stopped running */
};

/* The series' last frame, or INT64_MAX unless it ran in at least half of the frames up to there. */
static int64_t last_regular_frame(const struct series *series, int64_t first)
{
    const struct samples *samples = &series->samples;
    if (!series_is_numbered(series) || series->kind == KIND_PROBE)
        return INT64_MAX;
    int64_t last = first - 1;
    for (size_t i = 0; i < samples->count; i++)
        last = samples->frames[i] > last ? samples->frames[i] : last;
    return last >= first && 2 * (int64_t)samples->count > last - first ? last : INT64_MAX;
}

size_t arrival_whole_frames(const struct reel *reel)
{
    size_t count = reel->count;
    for (size_t i = 0; count > 0 && i < reel->run->series_count; i++) {
        int64_t last = last_regular_frame(&reel->run->series[i], reel->first_frame);
        if (last < reel->frames[reel->count - 1] - MOST_LATE_FRAMES)
            continue;
        while (count > 0 && reel->frames[count - 1] > last)
            count--;
    }
    return count;
}

/* The last frame that has all of the series' calls, or INT64_MAX if it skips frames. */
static int64_t last_full_frame(const struct samples *samples)
{
    int64_t first = INT64_MAX, last = INT64_MIN, calls = 0, last_calls = 0;
    for (size_t i = 0; i < samples->count; i++) {
        int64_t frame = samples->frames[i];
        if (frame == FRAME_NONE)
            continue;
        calls++;
        last_calls = frame > last ? 1 : last_calls + (frame == last);
        first = frame < first ? frame : first;
        last = frame > last ? frame : last;
    }
    int64_t earlier_frames = last - first, earlier_calls = calls - last_calls;
    if (earlier_frames < FRAMES_IN_FLIGHT || earlier_calls < earlier_frames)
        return INT64_MAX;
    bool steady = earlier_calls % earlier_frames == 0;
    return steady && last_calls < earlier_calls / earlier_frames ? last - 1 : last;
}

size_t arrival_uncut_frames(const struct reel *reel)
{
    size_t count = reel->count;
    size_t most = count / 8 < FRAMES_IN_FLIGHT ? count / 8 : FRAMES_IN_FLIGHT;
    for (size_t i = 0; most > 0 && i < reel->run->series_count; i++) {
        const struct series *series = &reel->run->series[i];
        if (!kind_is_gpu(series->kind) || reel_is_in_step(reel, series) ||
            !series_is_numbered(series))
            continue;
        int64_t last = last_full_frame(&series->samples);
        if (last < reel->frames[reel->count - 1 - most])
            continue;
        while (reel->frames[count - 1] > last)
            count--;
    }
    return count;
}
