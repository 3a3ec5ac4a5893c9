/* stacks: sampled call stacks. They become a KIND_JS tree on their thread's track, where each
 * stretch of consecutive samples in a function is one span. */
#ifndef GEAR_STACKS_H
#define GEAR_STACKS_H
#include "clients/importer/trace/slices.h"

/* Its parts may be added in any order. */
struct stack_profile {
    uint32_t track;
    int64_t start_ns; /* the deltas count from here; TIME_UNKNOWN selects the first chunk's time */

    struct dictionary node_ids;
    struct stack_node *nodes;
    size_t node_count;
    struct marks chunks, samples;
};

/* Adds one to the trace's `profiles`. */
bool stacks_new_profile(struct trace *trace, uint32_t track, uint32_t *out, struct error *err);

/* `name` is a text of the trace. "(root)", "(program)" and "(idle)" get no span. */
bool stacks_name_node(struct stack_profile *profile, int64_t id, uint32_t name, struct error *err);
bool stacks_link_nodes(struct stack_profile *profile, int64_t parent, int64_t child,
                       struct error *err);

/* Samples belong to the latest chunk, and chunks follow each other by their times. A delta is
 * the time since the sample before, and may be negative. */
bool stacks_add_chunk(struct trace *trace, struct stack_profile *profile, int64_t time_ns,
                      struct error *err);
bool stacks_add_sample(struct trace *trace, struct stack_profile *profile, int64_t leaf,
                       int64_t delta_ns, struct error *err);

#endif
