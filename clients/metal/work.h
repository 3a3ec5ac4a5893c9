/* work: what one command buffer holds, noted as it is encoded and recorded when it completes.
 * Metal lets one thread at a time encode a buffer, and the same goes for its record. */
#ifndef GEAR_METAL_WORK_H
#define GEAR_METAL_WORK_H
#include "clients/metal/hook.h"
#include "clients/metal/queues.h"

enum {
    WORK_MAX_GROUP_DEPTH = 32, /* deeper groups count as their parent */
    WORK_MAX_USES = 4096,      /* of a shader by a pass */
};

struct pass {
    enum pass_type type;
    const char *label;    /* or NULL */
    const char *function; /* that names its first pipeline, or NULL */
    bool has_several_pipelines;
    size_t group; /* counted from 1; 0 for none */
    size_t first_use;
    const struct range *range; /* NULL if it got no slots */
    size_t slot;               /* the first of 2, or of 4 in a render pass */
};

struct group {
    const char *name;
    size_t parent;

    /* Filled at completion. */
    gear_series series;
    int64_t start_ns, end_ns;
    bool has_passes, has_lost;
};

struct work {
    id queue; /* the buffer keeps it alive */
    struct queue_record *queue_record;
    struct device *device;
    struct buffer_name name;
    bool has_frame;
    struct steering steering;
    unsigned presents;
    bool has_scheduled_handler; /* of the app's */

    struct group *groups;
    size_t group_count, open_group, depth;
    struct pass *passes;
    size_t pass_count;
    struct range *ranges; /* the newest first */

    id encoder;                /* of the last pass, until that ends */
    atomic_uint open_children; /* of a parallel encoder */
    pthread_mutex_t bind_lock; /* for those children: guards the last pass's shaders */
    const struct shader **uses;
    size_t use_count;
};

struct work *work_new(id queue, struct queue_record *record); /* or NULL */
void work_free(struct work *work);                            /* accepts NULL */

/* Reads the label as it is now. The first call also fixes the track and the frame. Needs a pool. */
void work_place(struct work *work, id buffer);

void work_push_group(struct work *work, const char *name);
void work_pop_group(struct work *work);

/* Adds a pass, with slots if `timed` and any are left. NULL when out of memory. */
struct pass *work_add_pass(struct work *work, enum pass_type type, bool timed);
void work_bind(struct work *work, const struct pipeline *pipeline);

/* Records it all. `timed` has the GPU's times and any error: the buffer, or Metal 4's feedback. */
void work_record(struct work *work, id timed);

#endif
