/* reel: a run's frames in order. A frame's place in it is its slot. In a run without frame
 * numbers, the samples of the longest series stand for the frames. */
#ifndef GEAR_REEL_H
#define GEAR_REEL_H
#include "daemon/analysis/run.h"
#include "daemon/analysis/verdict/pool.h"

#define NO_SLOT UINT32_MAX

struct excerpt {
    int64_t from_ns, to_ns; /* TIME_UNKNOWN leaves an end open */
    bool arrived; /* leave out the last frames of a live run, whose readings are not all in */
    bool uncut;   /* leave out the last few frames of any run, if they lack part of their work */
};

#define EXCERPT_ALL ((struct excerpt){.from_ns = TIME_UNKNOWN, .to_ns = TIME_UNKNOWN})

struct reel {
    const struct run *run;
    struct excerpt excerpt; /* open if the run has no start times to apply it to */
    size_t count;
    const int64_t *frames;    /* ascending */
    const int64_t *starts_ns; /* never descending; NULL if no start is on the run's clock */
    uint8_t *arms;            /* NULL unless the run is interleaved */
    size_t arm_frames[2];
    int64_t first_frame; /* before the excerpt was applied */
    size_t whole_count;  /* likewise */
    bool *in_step;       /* for each series: its samples are the frames, one for one; may be NULL */
    uint32_t *every_slot; /* 0, 1, 2 and so on, if `in_step` is there */
    bool numbered;        /* some series has frame numbers */
};

/* The reel borrows from the run and the pool. */
bool reel_make(const struct run *run, struct excerpt excerpt, struct pool *pool, struct reel *out);

/* Whether the first of the longest series says when each frame began. If so, no reel reads the
 * starts of any other series that has frame numbers. False also when out of memory. */
bool reel_has_enough_starts(const struct run *run);

/* Whether the series has frame numbers. If not, each of its samples counts as a frame. */
bool series_is_numbered(const struct series *series);

/* Whether each sample of the series belongs to one frame, so that it can be summed with others. */
bool reel_holds(const struct reel *reel, const struct series *series);

/* A quick test for the usual case, in which sample i lies in slot i. It may miss such a series. */
bool reel_is_in_step(const struct reel *reel, const struct series *series);

/* Fills `slots` with the slot of each sample, or NO_SLOT for one outside the reel. */
void reel_place(const struct reel *reel, const struct series *series, uint32_t *slots);

#endif
