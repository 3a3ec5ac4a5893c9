/* timeline: a JSON trace while it is read. chrome_json.c walks the file, timeline.c gives each
 * event its meaning, and pytorch.c knows what PyTorch's profiler adds. */
#ifndef GEAR_CHROME_TIMELINE_H
#define GEAR_CHROME_TIMELINE_H
#include "clients/importer/chrome/event.h"
#include "clients/importer/trace/slices.h"

struct chrome_timeline {
    struct trace trace;
    struct scanner in;
    struct event event;
    int64_t event_count;
    int64_t wgpu_count; /* events of the shape that wgpu-profiler writes */
    bool may_be_wgpu;
    int64_t damaged_count;
    struct error first_damage;
    bool ends_in_damage;
    uint32_t last_category;
    struct buffer key;
    struct dictionary profile_keys;
    struct event_profile profile; /* of a .cpuprofile, whose parts are at the top level */

    /* PyTorch */
    struct pytorch_device *devices;
    size_t device_count;
    int64_t base_unix_ns; /* what its times count from, if it says */
    bool has_unix_times;
};

bool chrome_add_event(struct chrome_timeline *timeline, struct error *err);

/* Adds a profile, or a piece of one, to the process and the id of the current event. */
bool chrome_add_profile(struct chrome_timeline *timeline, const struct event_profile *piece,
                        struct error *err);

/* One thread id may stand for several tracks. */
enum chrome_row {
    ROW_THREAD,
    ROW_ASYNC,
    ROW_STREAM,
    ROW_WAITS,
};

/* A track of the current event's thread. */
bool chrome_find_track(struct chrome_timeline *timeline, enum chrome_row row, uint32_t *out,
                       struct error *err);

/* Whether a slice of this category lies on a GPU's rows. */
bool pytorch_is_on_gpu(struct view category);

/* Gives the kind and the track of the current event, which is such a slice. */
bool pytorch_place(struct chrome_timeline *timeline, uint32_t *kind, uint32_t *track,
                   struct error *err);

bool pytorch_read_devices(struct chrome_timeline *timeline); /* the value of "deviceProperties" */

/* Chooses and names the GPU, and makes the profiler's steps the frames. */
bool pytorch_interpret(struct chrome_timeline *timeline, struct error *err);

#endif
