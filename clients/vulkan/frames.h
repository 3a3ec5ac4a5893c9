/* frames: decides where one frame ends and the next begins. Any thread.
 *
 * Work belongs to the frame in which it is submitted. A present ends a frame. Without presents, a
 * frame ends when a submit has the same opening as an earlier one of that frame. */
#ifndef GEAR_VULKAN_FRAMES_H
#define GEAR_VULKAN_FRAMES_H
#include <pthread.h>

#include "clients/hook/session.h"

enum {
    FRAMES_MAX_OPENINGS = 64,  /* in a frame that no present ends */
    FRAMES_MAX_SUBMITS = 4096, /* in any frame; past it, presents count as having stopped */
};

/* A submit's first pass that is no transfer, or else its first transfer. */
struct opening {
    gear_series series;
    const void *shaders; /* if it runs one pipeline; the order of several may vary */
    bool is_transfer;
};

struct frames {
    pthread_mutex_t lock;   /* guards the rest */
    _Atomic int64_t number; /* of the frame in progress; may be read without the lock */
    bool is_presenting, is_spoiled;
    bool has_shaded;  /* once it has, the app's uploads and downloads end no frame */
    int64_t began_ns; /* 0 if unknown */
    size_t submit_count, opening_count;
    struct opening openings[FRAMES_MAX_OPENINGS];
};

/* The frame of a submit. If that ends another frame, *ended is its stamp; if not, STAMP_NONE. */
struct stamp frames_join(struct opening opening, struct stamp *ended);

/* Some of that frame's work was not of its arm, so its length counts as lost too. */
void frames_spoil(int64_t number);

void frames_expect_presents(void);
struct stamp frames_present(void); /* the frame that it ends, or STAMP_NONE */

/* For work on the CPU: the frame in progress, or STAMP_NONE before the first submit. */
struct stamp frames_current(void);

#endif
