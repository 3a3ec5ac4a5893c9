#include "clients/importer/trace/stacks.h"

#include <stdlib.h>

#include "clients/importer/trace/sending.h"

enum {
    MAX_NODES = 5000000,
    MAX_WALK = 4 * MODEL_MAX_DEPTH,
};

struct stack_node {
    uint32_t name;   /* 0 if the node was never defined */
    uint32_t parent; /* an index plus 1, or 0 */
    uint32_t series; /* its own, or that of the nearest ancestor that has one, or 0 */
    bool placed;
};

struct call {
    uint32_t parent; /* a series, or 0 */
    uint32_t depth;  /* from 1 */
};

struct stack_sender {
    struct trace *trace;
    struct stack_profile *profile;
    const char *track;
    struct call *calls; /* indexed by series */
    struct {
        uint32_t series;
        int64_t start_ns;
    } open[MODEL_MAX_DEPTH];
    uint32_t depth;
};

bool stacks_new_profile(struct trace *trace, uint32_t track, uint32_t *out, struct error *err)
{
    struct stack_profile *profile = ARRAY_PUSH(trace->profiles, trace->profile_count);
    if (!profile)
        return error_memory(err);
    *profile = (struct stack_profile){.track = track, .start_ns = TIME_UNKNOWN};
    *out = (uint32_t)trace->profile_count - 1;
    return true;
}

static bool find_node(struct stack_profile *profile, int64_t id, uint32_t *out, struct error *err)
{
    if (!dictionary_add(&profile->node_ids, DICTIONARY_KEY(id), out, err))
        return false;
    if (*out == MAX_NODES)
        return error_limit(err, "too many distinct call stacks; the limit is %d", MAX_NODES);
    return *out < profile->node_count || ARRAY_PUSH(profile->nodes, profile->node_count) ||
           error_memory(err);
}

bool stacks_name_node(struct stack_profile *profile, int64_t id, uint32_t name, struct error *err)
{
    uint32_t node;
    if (!find_node(profile, id, &node, err))
        return false;
    profile->nodes[node].name = name;
    return true;
}

bool stacks_link_nodes(struct stack_profile *profile, int64_t parent, int64_t child,
                       struct error *err)
{
    uint32_t above, below;
    if (!find_node(profile, parent, &above, err) || !find_node(profile, child, &below, err))
        return false;
    profile->nodes[below].parent = above + 1;
    return true;
}

static bool push(struct trace *trace, struct marks *marks, struct mark mark, struct error *err)
{
    if (!trace_count_mark(trace, err))
        return false;
    mark.order = marks->count & 0x3FFFFFFF;
    if (!ARRAY_PUSH(marks->items, marks->count))
        return error_memory(err);
    marks->items[marks->count - 1] = mark;
    return true;
}

/* A chunk is a mark whose style is its first sample, and whose value is their count. */
bool stacks_add_chunk(struct trace *trace, struct stack_profile *profile, int64_t time_ns,
                      struct error *err)
{
    struct mark chunk = {.start_ns = time_ns, .style = (uint32_t)profile->samples.count};
    return push(trace, &profile->chunks, chunk, err);
}

/* A sample is a mark whose style is its node, and whose value is its delta. */
bool stacks_add_sample(struct trace *trace, struct stack_profile *profile, int64_t leaf,
                       int64_t delta_ns, struct error *err)
{
    struct mark sample = {.value = delta_ns};
    profile->chunks.items[profile->chunks.count - 1].value++;
    return find_node(profile, leaf, &sample.style, err) &&
           push(trace, &profile->samples, sample, err);
}

static int64_t start_of(const struct stack_profile *profile)
{
    return profile->start_ns != TIME_UNKNOWN ? profile->start_ns
                                             : profile->chunks.items[0].start_ns;
}

int64_t stacks_earliest(const struct trace *trace)
{
    int64_t earliest_ns = INT64_MAX;
    for (size_t i = 0; i < trace->profile_count; i++) {
        const struct stack_profile *profile = &trace->profiles[i];
        if (profile->samples.count > 0 && start_of(profile) < earliest_ns)
            earliest_ns = start_of(profile);
    }
    return earliest_ns;
}

static bool order_samples(struct stack_profile *profile, struct error *err)
{
    marks_sort(profile->chunks, BY_TIME);
    int64_t time_ns = start_of(profile);
    for (size_t i = 0; i < profile->chunks.count; i++) {
        const struct mark *chunk = &profile->chunks.items[i];
        struct mark *samples = profile->samples.items + chunk->style;
        for (int64_t j = 0; j < chunk->value; j++) {
            if (__builtin_add_overflow(time_ns, samples[j].value, &time_ns) ||
                time_ns > INT64_MAX / 2 || time_ns < INT64_MIN / 2 + 1)
                return error_input(err, "the times of the sampled stacks are out of range");
            samples[j].start_ns = time_ns;
        }
    }
    marks_sort(profile->samples, BY_TIME);
    return true;
}

/* Stacks are the least of a trace, so at a limit they lose detail rather than fail the import. */
static bool place_node(struct stack_sender *sender, struct stack_node *node, uint32_t parent,
                       struct error *err)
{
    struct builder *builder = sender->trace->import->builder;
    struct view name = trace_text_at(sender->trace, node->name);
    uint32_t depth = sender->calls[parent].depth;
    node->placed = true;
    node->series = parent;
    if (view_among(name, "|(root)|(program)|(idle)"))
        return true;
    if (depth == MODEL_MAX_DEPTH || builder_series_count(builder) == MODEL_MAX_SERIES) {
        builder_tally(builder, "Sampled functions past the limits, counted with their callers", 1);
        return true;
    }
    struct series_spec spec = {.parent = parent, .kind = KIND_JS, .track = sender->track};
    if (!trace_series(sender->trace, spec, name, &node->series, err))
        return false;
    sender->calls[node->series] = (struct call){parent, depth + 1};
    return true;
}

static struct stack_node *parent_of(const struct stack_profile *profile,
                                    const struct stack_node *node)
{
    return node->parent ? &profile->nodes[node->parent - 1] : NULL;
}

/* Places the node's ancestors first. The bound on the walk also ends a loop of parents. */
static bool place_path(struct stack_sender *sender, struct stack_node *leaf, struct error *err)
{
    struct stack_node *path[MAX_WALK], *node = leaf;
    size_t count = 0;
    for (; node && !node->placed && count < MAX_WALK; node = parent_of(sender->profile, node))
        path[count++] = node;
    for (uint32_t parent = node ? node->series : 0; count-- > 0; parent = path[count]->series) {
        if (!path[count]->placed && !place_node(sender, path[count], parent, err))
            return false;
    }
    return true;
}

/* Ends the spans that the new stack has left, and begins those that it has entered. */
static bool move_to(struct stack_sender *sender, uint32_t leaf, int64_t time_ns, struct error *err)
{
    uint32_t shared = leaf;
    for (; shared; shared = sender->calls[shared].parent) {
        uint32_t depth = sender->calls[shared].depth;
        if (depth <= sender->depth && sender->open[depth - 1].series == shared)
            break;
    }
    while (sender->depth > sender->calls[shared].depth) {
        int64_t start_ns = sender->open[--sender->depth].start_ns;
        if (time_ns > start_ns && !trace_sample(sender->trace, sender->open[sender->depth].series,
                                                start_ns, time_ns - start_ns, err))
            return false;
    }
    sender->depth = sender->calls[leaf].depth;
    for (; leaf != shared; leaf = sender->calls[leaf].parent) {
        sender->open[sender->calls[leaf].depth - 1].series = leaf;
        sender->open[sender->calls[leaf].depth - 1].start_ns = time_ns;
    }
    return true;
}

/* A sample lasts until the next, so the last one only ends what came before it. */
static bool send_samples(struct stack_sender *sender, struct error *err)
{
    struct marks samples = sender->profile->samples;
    for (size_t i = 0; i + 1 < samples.count; i++) {
        struct stack_node *node = &sender->profile->nodes[samples.items[i].style];
        if (!node->name)
            builder_tally(sender->trace->import->builder, "Skipped samples of unknown stacks", 1);
        if ((!node->placed && !place_path(sender, node, err)) ||
            !move_to(sender, node->series, samples.items[i].start_ns, err))
            return false;
    }
    return move_to(sender, 0, samples.items[samples.count - 1].start_ns, err);
}

static bool send_profile(struct stack_sender *sender, struct error *err)
{
    const struct trace_track *track = &sender->trace->tracks[sender->profile->track];
    if (sender->profile->samples.count == 0 || sender->trace->processes[track->process].left_out)
        return true;
    struct buffer name = {0};
    trace_track_name(sender->trace, track, false, &name);
    sender->track = buffer_text(&name);
    bool ok = order_samples(sender->profile, err) && send_samples(sender, err);
    buffer_free(&name);
    return ok;
}

bool stacks_send(struct trace *trace, struct error *err)
{
    if (trace->profile_count == 0)
        return true;
    struct stack_sender sender = {trace,
                                  .calls = calloc(MODEL_MAX_SERIES + 1, sizeof(struct call))};
    bool ok = sender.calls || error_memory(err);
    for (size_t i = 0; ok && i < trace->profile_count; i++) {
        sender.profile = &trace->profiles[i];
        ok = send_profile(&sender, err);
    }
    free(sender.calls);
    return ok;
}

void stacks_free(struct trace *trace)
{
    for (size_t i = 0; i < trace->profile_count; i++) {
        struct stack_profile *profile = &trace->profiles[i];
        dictionary_free(&profile->node_ids);
        free(profile->nodes);
        free(profile->chunks.items);
        free(profile->samples.items);
    }
    free(trace->profiles);
}
