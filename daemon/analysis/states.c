#include "daemon/analysis/states.h"

#include <stdlib.h>

#include "daemon/analysis/profile/timeline.h"

bool states_find(const struct run *run, struct states *out, struct error *err)
{
    struct timeline timeline;
    if (!timeline_make(run, &timeline, err))
        return false;
    bool timed = timeline_is_timed(&timeline);
    struct stretch whole = {
        .label = "unknown",
        .start_ns = timed ? timeline.from : TIME_UNKNOWN,
        .end_ns = timed ? timeline.to : TIME_UNKNOWN,
        .first_frame = timeline_frame_from(&timeline, timeline.from),
        .end_frame = timeline_frame_from(&timeline, INT64_MAX),
        .share = 1,
    };
    timeline_free(&timeline);
    *out = (struct states){SOURCE_TIMINGS, malloc(sizeof whole), 1};
    if (!out->stretches)
        return error_memory(err);
    *out->stretches = whole;
    return true;
}

void states_free(struct states *states)
{
    free(states->stretches);
    *states = (struct states){0};
}
