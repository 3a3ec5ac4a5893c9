/* tracks: what the names that importers give to tracks say of the work on them. */
#ifndef GEAR_PROFILE_TRACKS_H
#define GEAR_PROFILE_TRACKS_H
#include "daemon/analysis/profile/profile.h"

enum track_role {
    TRACK_THREAD,
    TRACK_PAGE,        /* a browser page's main thread */
    TRACK_GPU_PROCESS, /* a thread of a browser's GPU process */
    TRACK_USER_TIMING, /* the page's own labels for spans of time */
    TRACK_ASYNC,       /* spans during which no thread need be busy */
};

enum track_role track_role(const char *track);

/* Whether the series is time in which a CPU thread was busy. */
bool series_is_thread_work(const struct series *series);

/* Reorders the selection so that the series of each track lie together. */
bool selection_sort_by_track(const struct run *run, struct selection selection, struct error *err);

/* The series from `first` on that share its track, in a sorted selection. */
struct selection selection_track_from(const struct run *run, struct selection all, size_t first);

#endif
