/* What the files of a swap share. swap.c and swap_choice.c run on the layer's thread, swap_bind.c
 * on the app's, and swap_originals.c on both. */
#ifndef GEAR_VULKAN_SWAP_STATE_H
#define GEAR_VULKAN_SWAP_STATE_H
#include <stdatomic.h>

#include "clients/hook/watcher.h"
#include "clients/vulkan/swap.h"
#include "clients/vulkan/twin.h"

/* Any buffer may still hold a twin. So it lasts as long as its original, which the app keeps until
 * the GPU is done with it. */
struct twin {
    struct twin *older;
    uint32_t trial;
    VkPipeline handle;
    int64_t first_frame; /* in which it ran */
};

struct original {
    struct device *device;
    const struct program *program;
    struct blueprint *blueprint; /* or NULL, and then: */
    char *obstacle;

    size_t holds;
    struct twin *twins; /* the newest first */
};

/* Counts the frames in a row whose work with the target was, or was not, newly recorded. */
struct habit {
    int64_t frame;
    bool is_reused; /* in that frame, so far */
    unsigned fresh_frames, reused_frames;
};

/* One edit against one of the app's modules. */
struct trial {
    uint32_t number;
    const struct module *target; /* NULL if there is no trial */
    uint32_t experiment;         /* 0 until it begins */
    size_t twin_count;           /* of the pipelines that the app has now */
    bool is_generated;           /* device-generated commands have run the target */
    struct habit habit;
};

/* The search for the module that a file is an edit of. Zero has seen none. */
struct choice {
    size_t seen;
    const struct shader *nearest, *rival;
    double distance, rival_distance;
};

/* The file, as it was last saved. */
struct edition {
    struct spirv *code;
    bool was_found; /* so it may be the app's own, or be for a shader that comes later */
    int64_t since_ns;
    struct choice choice;
    uint64_t changes_seen;
    bool was_measured, is_refused;
    struct error obstacle; /* why it is not being measured, or "" */
    uint64_t told_hash;    /* of the obstacle last told of */
};

struct swap {
    struct session *session;
    atomic_bool has_drawn; /* until then the app is starting, and nothing is chosen */

    /* The layer's thread's. */
    struct watcher watcher;
    const char *name;
    struct edition edition;
    uint64_t found_hash;              /* of the file when the app began */
    const struct module *found_alike; /* the one module that it then differed from in ids alone */

    pthread_mutex_t lock; /* guards the rest, and the originals' holds and twins */
    struct table originals, modules;
    struct buffer shaders; /* one for each of `modules`, as they came */
    uint64_t changes;      /* to `originals` */
    struct trial trial;
};

/* Brings the edition's choice up to date. Gives its shader, or NULL and why there is none. */
const struct shader *swap_choose(struct swap *swap, struct error *err);

/* Builds one twin that the trial lacks, and says if there may be more to build. */
bool swap_build_next(struct swap *swap, bool *has_more, struct error *err);

struct twin *swap_twin(const struct swap *swap, const struct original *original); /* or NULL */

#endif
