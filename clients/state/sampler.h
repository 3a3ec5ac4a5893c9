/* sampler: one source of readings of a GPU's state, such as a driver's library or its files.
 * Samplers only read. survey.h finds them, and feed.h records them. One thread at a time. */
#ifndef GEAR_SAMPLER_H
#define GEAR_SAMPLER_H
#include <stddef.h>

#include "common/model.h"

#define SAMPLER_FIELD(field) (1u << (field))

struct sampler_reading {
    double values[STATE_FIELD_COUNT]; /* NAN is unknown, as is the clock of an idle GPU */
    bool clock_gated;                 /* the GPU was between two pieces of work, or asleep */
};

enum {
    SAMPLER_MAX_USERS = 256,
};

/* The processes on a GPU. One that neither computes nor draws has left it. */
struct gpu_users {
    struct gpu_user {
        unsigned pid; /* the driver's, which in a container may not be ours */
        bool computes, draws;
        double share; /* of the GPU's time, from 0 to 1 */
    } items[SAMPLER_MAX_USERS];
    size_t count;
    int64_t until_ns; /* the end of the time that the shares are of, by the wall clock */
};

struct sampler {
    const char *name; /* "nvml", "amdgpu", "i915", "xe", "devfreq", "ioreport" or "thermal" */
    char id[64];      /* unique, and what a user picks it by: "nvml:0", "card1" */
    char gpu[128];    /* its GPU's name; "" if it describes the whole machine */
    char address[64]; /* another way to pick it, such as a PCI address; or "" */
    char caveat[160]; /* what it cannot read here, and why; or "" */
    unsigned fields;  /* SAMPLER_FIELD of each field that it can read */
    int period_ms;    /* how often it is worth reading */
    bool hidden;      /* the environment keeps programs from its GPU, so only a user picks it */
    bool averages;    /* a reading covers the time since the one before, and not an instant */

    /* `read` finds every value unknown, and fills in what it learns. */
    void (*read)(void *context, struct sampler_reading *reading);
    /* May be NULL. It finds no users, and `until_ns` at `since_ns`, and fills in what it learns. */
    void (*list_users)(void *context, int64_t since_ns, struct gpu_users *users);
    void (*close)(void *context);
    void *context;
};

/* Never fails: what cannot be read, or is impossible, is unknown. */
struct sampler_reading sampler_read(const struct sampler *sampler);

/* One reading for a person to look at. It waits for a period if the sampler averages. */
struct sampler_reading sampler_glance(const struct sampler *sampler);

#endif
