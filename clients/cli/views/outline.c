#include "clients/cli/views/outline.h"

#include <stdint.h>
#include <stdlib.h>

#include "clients/cli/reply.h"

#define NONE SIZE_MAX
enum {
    DEEPEST_INDENT = 12, /* deeper names would have no room left */
};

struct rank {
    double weight;
    size_t index;
};

struct node {
    size_t parent, first_child, next_sibling;
};

static int heaviest_first(const void *left, const void *right)
{
    const struct rank *a = left, *b = right;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

/* nodes[count] is the root, and the parent of the outermost series. */
static void rank_series(const json_t *list, double (*weigh)(const json_t *), struct node *nodes,
                        struct rank *ranks)
{
    size_t count = json_array_size(list);
    nodes[count] = (struct node){NONE, NONE, NONE};
    for (size_t i = 0; i < count; i++) {
        const json_t *series = json_array_get(list, i);
        double parent = reply_number(series, "parent");
        nodes[i] =
            (struct node){parent >= 0 && parent < (double)i ? (size_t)parent : count, NONE, NONE};
        ranks[i] = (struct rank){fmax(weigh(series), 0), i};
    }
    for (size_t i = count; i-- > 0;)
        ranks[nodes[i].parent].weight = fmax(ranks[nodes[i].parent].weight, ranks[i].weight);
    qsort(ranks, count, sizeof *ranks, heaviest_first);
}

static void add_children(const json_t *list, const struct node *nodes, size_t parent, size_t depth,
                         struct outline *out)
{
    for (size_t i = nodes[parent].first_child; i != NONE; i = nodes[i].next_sibling) {
        const json_t *series = json_array_get(list, i), *above = json_array_get(list, parent);
        bool own_track =
            !json_equal(json_object_get(series, "track"), json_object_get(above, "track"));
        out->lines[out->count++] = (struct outline_line){series, depth, own_track};
        add_children(list, nodes, i, depth + 1, out);
    }
}

static void arrange(const json_t *list, struct node *nodes, const struct rank *ranks,
                    struct outline *out)
{
    for (size_t i = out->shown; i-- > 0;) {
        struct node *node = &nodes[ranks[i].index];
        node->next_sibling = nodes[node->parent].first_child;
        nodes[node->parent].first_child = ranks[i].index;
    }
    add_children(list, nodes, json_array_size(list), 0, out);
    for (size_t i = out->shown; i < json_array_size(list); i++)
        out->lines[out->count++].series = json_array_get(list, ranks[i].index);
}

bool outline_make(const json_t *list, double (*weigh)(const json_t *series), size_t limit,
                  struct outline *out)
{
    size_t count = json_array_size(list);
    struct node *nodes = calloc(count + 1, sizeof *nodes);
    struct rank *ranks = calloc(count + 1, sizeof *ranks);
    *out = (struct outline){.lines = calloc(count + 1, sizeof *out->lines)};
    bool ok = nodes && ranks && out->lines;
    if (ok) {
        out->shown = count < limit ? count : limit;
        rank_series(list, weigh, nodes, ranks);
        arrange(list, nodes, ranks, out);
    }
    free(nodes);
    free(ranks);
    return ok;
}

void outline_free(struct outline *outline)
{
    free(outline->lines);
}

void outline_cell(const struct outline_line *line, struct grid *grid)
{
    const char *name = reply_text(line->series, "name"), *track = reply_text(line->series, "track");
    if (line->depth > DEEPEST_INDENT)
        grid_cell(grid, STYLE_PLAIN, "%*s(%zu deep) %s", 2 * DEEPEST_INDENT, "", line->depth, name);
    else if ((line->depth == 0 || line->own_track) && *track)
        grid_cell(grid, STYLE_PLAIN, "%*s%s [%s]", 2 * (int)line->depth, "", name, track);
    else
        grid_cell(grid, STYLE_PLAIN, "%*s%s", 2 * (int)line->depth, "", name);
}
