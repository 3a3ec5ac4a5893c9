/* frames: decides where one frame ends and the next begins. Any thread.
 *
 * Work belongs to the frame in which it is submitted. A present ends a frame. Without presents, a
 * frame ends when a submit begins with the same pass as an earlier one of that frame. */
#ifndef GEAR_VULKAN_FRAMES_H
#define GEAR_VULKAN_FRAMES_H
#include <pthread.h>

#include "clients/hook/session.h"

enum {
    FRAMES_MAX_OPENINGS = 64,  /* submits in a frame that no present ends */
    FRAMES_MAX_SUBMITS = 4096, /* in any frame; past it, presents count as having stopped */
};

struct frames {
    pthread_mutex_t lock;   /* guards the rest */
    _Atomic int64_t number; /* of the frame in progress; may be read without the lock */
    bool is_presenting;
    int64_t began_ns; /* 0 if unknown */
    size_t submit_count;
    gear_series openings[FRAMES_MAX_OPENINGS];
};

/* The frame of a submit whose first pass is `opening`. If that ends another frame, *ended is its
 * stamp; if not, STAMP_NONE. */
struct stamp frames_join(gear_series opening, struct stamp *ended);

void frames_expect_presents(void);
struct stamp frames_present(void); /* the frame that it ends, or STAMP_NONE */

/* For work on the CPU: the frame in progress, or STAMP_NONE before the first submit. */
struct stamp frames_current(void);

#endif
