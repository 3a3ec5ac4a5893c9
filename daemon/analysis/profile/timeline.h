/* timeline: a run's frames and extent, and one axis on which all its samples can be placed.
 * The axis is time if the run has starts on its own clock, and otherwise a count of frames. */
#ifndef GEAR_PROFILE_TIMELINE_H
#define GEAR_PROFILE_TIMELINE_H
#include "daemon/analysis/profile/sample.h"

struct timeline {
    size_t count;       /* of the frames in which anything was recorded */
    int64_t *frames;    /* their numbers, ascending */
    int64_t *starts_ns; /* their starts, never descending; NULL if the axis is not time */
    int64_t from, to;   /* the run's extent on the axis */
};

bool timeline_make(const struct run *run, struct timeline *out, struct error *err);
void timeline_free(struct timeline *timeline);

static inline bool timeline_is_timed(const struct timeline *timeline)
{
    return timeline->starts_ns != NULL;
}

/* How many of the ascending `values` are below `value`. */
size_t count_below(const int64_t *values, size_t count, int64_t value);

/* Sorts `values`, drops the repeats and returns how many are left. */
size_t sort_distinct(int64_t *values, size_t count);

/* The frame's index in `frames`. It must be one of them. */
static inline size_t timeline_index(const struct timeline *timeline, int64_t frame)
{
    size_t guess = (size_t)(frame - timeline->frames[0]);
    if (guess < timeline->count && timeline->frames[guess] == frame)
        return guess;
    return count_below(timeline->frames, timeline->count, frame);
}

/* Where on the axis a sample of `series` lies, or TIME_UNKNOWN. */
int64_t timeline_place(const struct timeline *timeline, const struct series *series,
                       struct sample sample);

/* The number of the first frame at or after `place`, or one more than the last frame's. */
int64_t timeline_frame_from(const struct timeline *timeline, int64_t place);

#endif
