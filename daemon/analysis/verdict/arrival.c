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
