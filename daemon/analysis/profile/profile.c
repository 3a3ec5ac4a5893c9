#include "daemon/analysis/profile/profile.h"

#include <stdlib.h>

static bool is_measured(const struct profile *profile, size_t series)
{
    return profile->figures[series].count > 0;
}

static bool is_gpu_work(const struct profile *profile, size_t series)
{
    return is_measured(profile, series) && kind_is_gpu(profile->run->series[series].kind);
}

static void link_to_parent(struct profile *profile, size_t series)
{
    struct node *nodes = profile->nodes;
    size_t parent = nodes[series].parent = profile->run->series[series].parent;
    if (parent == SERIES_NO_PARENT)
        return;
    nodes[parent].has_children = true;
    nodes[series].inside_gpu_work = nodes[parent].inside_gpu_work || is_gpu_work(profile, parent);
    if (!is_measured(profile, parent))
        nodes[series].parent = nodes[parent].parent;
}

static void tell_parent(struct profile *profile, size_t series)
{
    const struct node *node = &profile->nodes[series];
    if (node->parent == SERIES_NO_PARENT)
        return;
    struct node *parent = &profile->nodes[node->parent];
    parent->holds_gpu_work |= node->holds_gpu_work || is_gpu_work(profile, series);
    if (is_measured(profile, series))
        parent->child_count++;
    else if (!node->has_children && profile->run->series[series].flags & SERIES_NOT_MEASURABLE)
        parent->has_unmeasurable_child = true;
    else if (!node->has_children)
        parent->has_unread_child |= profile->figures[series].lost > 0;
}

bool profile_link(struct profile *profile, struct error *err)
{
    size_t count = profile->run->series_count;
    struct node *nodes = profile->nodes = calloc(count + 1, sizeof *nodes);
    profile->children = calloc(count + 1, sizeof *profile->children);
    if (!nodes || !profile->children)
        return error_memory(err);

    for (size_t i = 0; i < count; i++)
        link_to_parent(profile, i);
    for (size_t i = count; i-- > 0;)
        tell_parent(profile, i);
    /* Each parent's list is filled from its end. */
    for (size_t i = 0, end = 0; i < count; i++)
        nodes[i].first_child = end += nodes[i].child_count;
    for (size_t i = count; i-- > 0;)
        if (is_measured(profile, i) && nodes[i].parent != SERIES_NO_PARENT)
            profile->children[--nodes[nodes[i].parent].first_child] = i;
    return true;
}

void profile_free(struct profile *profile)
{
    free(profile->nodes);
    free(profile->children);
    *profile = (struct profile){0};
}

bool profile_select(const struct profile *profile, bool (*wanted)(const struct profile *, size_t),
                    struct selection *out, struct error *err)
{
    *out = (struct selection){.series = calloc(profile->run->series_count + 1, sizeof(size_t))};
    if (!out->series)
        return error_memory(err);
    for (size_t i = 0; i < profile->run->series_count; i++)
        if (is_measured(profile, i) && wanted(profile, i))
            out->series[out->count++] = i;
    return true;
}

struct selection profile_children(const struct profile *profile, size_t series)
{
    const struct node *node = &profile->nodes[series];
    return (struct selection){profile->children + node->first_child, node->child_count};
}

bool profile_on_one_clock(const struct profile *profile, struct selection selection)
{
    const struct series *all = profile->run->series;
    for (size_t i = 0; i < selection.count; i++)
        if (!profile->figures[selection.series[i]].timed ||
            !series_share_clock(&all[selection.series[0]], &all[selection.series[i]]))
            return false;
    return true;
}

bool profile_is_outermost_gpu_work(const struct profile *profile, size_t series)
{
    return is_gpu_work(profile, series) && !profile->nodes[series].inside_gpu_work;
}
