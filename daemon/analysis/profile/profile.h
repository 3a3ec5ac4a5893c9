/* profile: what every part of one run's analysis starts from. It borrows the run and the figures.
 */
#ifndef GEAR_PROFILE_PROFILE_H
#define GEAR_PROFILE_PROFILE_H
#include "daemon/analysis/profile/figures.h"
#include "daemon/analysis/profile/timeline.h"

/* Where a series stands among the measured ones. A series without a single reading, such as a
 * group that the API cannot time, hands its children to its own parent. */
struct node {
    size_t parent;                   /* or SERIES_NO_PARENT */
    size_t first_child, child_count; /* in the profile's `children` */
    bool has_children;               /* measured or not */
    bool has_unread_child;           /* every reading of a child was lost */
    bool has_unmeasurable_child;
    bool holds_gpu_work; /* a measured descendant is GPU work */
    bool inside_gpu_work;
};

struct profile {
    const struct run *run;
    const struct series_summary *figures;
    const struct timeline *timeline;
    struct node *nodes;
    size_t *children;
};

/* Fills `nodes` and `children` from the other members. */
bool profile_link(struct profile *profile, struct error *err);
void profile_free(struct profile *profile);

struct selection {
    size_t *series;
    size_t count;
};

/* The measured series that are `wanted`. The caller frees out->series. */
bool profile_select(const struct profile *profile, bool (*wanted)(const struct profile *, size_t),
                    struct selection *out, struct error *err);
struct selection profile_children(const struct profile *profile, size_t series); /* borrowed */

/* Whether every sample of these series has a start, and all on one clock. */
bool profile_on_one_clock(const struct profile *profile, struct selection selection);

bool profile_is_outermost_gpu_work(const struct profile *profile, size_t series);

#endif
