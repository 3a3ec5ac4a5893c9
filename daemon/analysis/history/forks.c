#include "daemon/analysis/history/forks.h"

#define NO_PARENT SIZE_MAX

struct node {
    const struct commit *commit;
    size_t parent; /* an earlier node */
    enum {
        UNJUDGED,
        KEPT,
        REPLACED
    } fate;
};

static bool is_dated_between(const struct commit *commit, const struct commit *parent,
                             const struct commit *child)
{
    return commit->dated && parent->dated && child->dated && parent->at_ns < commit->at_ns &&
           commit->at_ns < child->at_ns;
}

/* One line has no two children of one parent, and nothing between a parent and its child. */
static bool has_rival(const struct node *nodes, size_t count, const struct commit *commit)
{
    for (const struct node *node = nodes; node < nodes + count; node++) {
        if (node->fate == KEPT &&
            (lineage_is_same(node->commit->parent, commit->parent) ||
             (node->parent != NO_PARENT &&
              is_dated_between(commit, nodes[node->parent].commit, node->commit))))
            return true;
    }
    return false;
}

/* A commit that stays keeps its ancestors, and one that goes takes its descendants along. */
static void judge_line(struct node *nodes, size_t count, size_t tip)
{
    size_t stop = tip;
    while (stop != NO_PARENT && nodes[stop].fate == UNJUDGED &&
           !has_rival(nodes, count, nodes[stop].commit))
        stop = nodes[stop].parent;
    for (size_t i = tip; i != stop; i = nodes[i].parent)
        nodes[i].fate = stop == NO_PARENT ? KEPT : REPLACED;
    if (stop != NO_PARENT && nodes[stop].fate == UNJUDGED)
        nodes[stop].fate = REPLACED;
}

bool forks_prune(struct commits *commits, struct pool *pool, struct replaced *out)
{
    size_t count = commits->count;
    struct node *nodes;
    if (!POOL_TAKE(pool, nodes, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        size_t parent = lineage_find(commits, commits->items[i].parent);
        nodes[i] = (struct node){&commits->items[i], parent < i ? parent : NO_PARENT, UNJUDGED};
    }
    for (size_t i = count; i-- > 0;)
        judge_line(nodes, count, i);

    *out = (struct replaced){0};
    commits->count = 0;
    for (size_t i = 0; i < count; i++) {
        if (nodes[i].fate == KEPT)
            commits->items[commits->count++] = commits->items[i];
        else
            *out = (struct replaced){out->count + 1, commits->items[i].id};
    }
    return true;
}
