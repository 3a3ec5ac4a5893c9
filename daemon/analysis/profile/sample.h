/* sample: reads one sample whichever columns its series has, and measures unions of spans. */
#ifndef GEAR_PROFILE_SAMPLE_H
#define GEAR_PROFILE_SAMPLE_H
#include <string.h>

#include "daemon/analysis/run.h"

#define NO_SERIES SIZE_MAX

struct sample {
    int64_t frame;       /* or FRAME_NONE */
    int64_t start_ns;    /* or TIME_UNKNOWN */
    int64_t duration_ns; /* or DURATION_LOST */
};

/* Whatever is recorded for work that cannot be timed is no reading. */
static inline struct sample sample_at(const struct series *series, size_t index)
{
    const struct samples *samples = &series->samples;
    return (struct sample){
        .frame = samples->frames ? samples->frames[index] : (int64_t)index,
        .start_ns = samples->starts_ns ? samples->starts_ns[index] : TIME_UNKNOWN,
        .duration_ns =
            series->flags & SERIES_NOT_MEASURABLE ? DURATION_LOST : samples->durations_ns[index],
    };
}

static inline bool sample_is_lost(struct sample sample)
{
    return sample.duration_ns < 0;
}

/* Needs a start. A lost sample ends where it starts. */
static inline int64_t sample_end(struct sample sample)
{
    return sample.start_ns + (sample_is_lost(sample) ? 0 : sample.duration_ns);
}

static inline bool series_on_run_clock(const struct series *series)
{
    return series->samples.starts_ns && !(series->flags & SERIES_OWN_CLOCK);
}

static inline bool series_share_clock(const struct series *a, const struct series *b)
{
    bool own = a->flags & SERIES_OWN_CLOCK;
    return own == !!(b->flags & SERIES_OWN_CLOCK) && (!own || strcmp(a->track, b->track) == 0);
}

static inline int64_t least_of(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t most_of(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* The union of spans that are added in the order of their starts. Zero is empty. */
struct span_union {
    int64_t first_ns, last_ns, length_ns;
    bool any;
};

static inline void span_union_add(struct span_union *all, int64_t start_ns, int64_t end_ns)
{
    if (!all->any)
        *all = (struct span_union){.first_ns = start_ns, .last_ns = start_ns, .any = true};
    if (end_ns > all->last_ns) {
        all->length_ns += end_ns - most_of(start_ns, all->last_ns);
        all->last_ns = end_ns;
    }
}

#endif
