/* frames: decides where one frame ends and the next begins. Any thread, inside an autorelease pool.
 *
 * A present ends a frame. Without presents a frame ends when one of its command buffers recurs,
 * by queue and label.
 *
 * A present from a scheduled handler comes late, when the next frame may have begun. Once the app
 * has made one, the commit of a buffer with such a handler stands for it, once for each drawable.
 */
#ifndef GEAR_METAL_FRAMES_H
#define GEAR_METAL_FRAMES_H
#include <pthread.h>

#include "clients/hook/session.h"
#include "clients/metal/objc.h"

enum {
    FRAMES_MAX_NAMES = 64,     /* in a frame that no present ends */
    FRAMES_MAX_BUFFERS = 4096, /* in any frame; past it, presents count as having stopped */
};

/* What tells a command buffer from the others of its frame. Both are from names.h. */
struct buffer_name {
    const char *track, *label;
};

struct frames {
    pthread_mutex_t lock; /* guards the rest */
    bool open, presenting, begun;
    struct stamp current; /* the last that began */
    struct buffer_name names[FRAMES_MAX_NAMES];
    size_t buffer_count;

    int64_t presented_ns; /* when the frame before was, or 0 */
    unsigned owed;        /* presents to come, which commits have stood for */

    bool presents_late; /* from its scheduled handlers */
    bool has_drawable;  /* one was taken since the last present */

    bool has_untold; /* steer has yet to hear of this frame's end */
    struct stamp untold;
};

/* The frame of a command buffer whose first work is being encoded. */
struct stamp frames_join(struct buffer_name name);

/* For work on the CPU: the frame in progress, or STAMP_NONE before the first. */
struct stamp frames_current(void);

/* Call these around the commit of a buffer with that many drawables.
 * `queue` is where probes may run, or NULL. */
void frames_will_commit(unsigned presents, bool has_scheduled_handler);
void frames_did_commit(id queue);

/* The calling thread enters, or leaves, one of the app's scheduled handlers. */
void frames_note_handler(bool enters);

void frames_watch_layers(void);
void frames_watch_drawable(id drawable);

#endif
