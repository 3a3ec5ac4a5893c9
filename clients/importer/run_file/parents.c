/* Finds each series' parent, which may be listed later, and hands the series to the builder with
 * parents first. */
#include <stdlib.h>

#include "clients/importer/run_file/document.h"

#define NOBODY SIZE_MAX
#define SEVERAL (SIZE_MAX - 1)

/* A path is its last name and the number of the path before it. ANY_PATH stands for a bare name. */
enum {
    ROOT_PATH = -1,
    ANY_PATH = -2
};

struct path_key {
    uint32_t before, name;
};

struct path {
    size_t owner, rival; /* the series that have it, or NOBODY */
    bool crowded;        /* more than those two */
};

struct links {
    struct document *document;
    struct dictionary keys;
    struct path *paths;
    size_t path_count;
    uint32_t *path_of; /* for each series */
    bool *traced;      /* for each series: whether its path is known */
};

static bool find_path(struct links *links, uint32_t before, uint32_t name, uint32_t *out,
                      struct error *err)
{
    struct path_key key = {before, name};
    if (!dictionary_add(&links->keys, DICTIONARY_KEY(key), out, err))
        return false;
    if (*out < links->path_count)
        return true;
    struct path *path = ARRAY_PUSH(links->paths, links->path_count);
    if (!path)
        return error_memory(err);
    *path = (struct path){NOBODY, NOBODY, false};
    return true;
}

static bool claim_path(struct links *links, uint32_t before, size_t index, uint32_t *out,
                       struct error *err)
{
    if (!find_path(links, before, links->document->series[index].name, out, err))
        return false;
    struct path *path = &links->paths[*out];
    path->crowded = path->rival != NOBODY;
    *(path->owner == NOBODY ? &path->owner : &path->rival) = index;
    return true;
}

/* The path or the bare name by which a series refers to its parent. */
static bool find_reference(struct links *links, const struct listed_series *series, uint32_t *out,
                           struct error *err)
{
    *out = (uint32_t)(series->parent_form == PARENT_NAME ? ANY_PATH : ROOT_PATH);
    for (size_t i = 0; i < series->parent_names.count; i++) {
        if (!find_path(links, *out, series->parent_names.items[i], out, err))
            return false;
    }
    return true;
}

/* A series may share its parent's name, so it never counts as a candidate itself. */
static size_t sole_owner(const struct path *path, size_t except)
{
    if (path->crowded || (path->rival != NOBODY && path->owner != except && path->rival != except))
        return SEVERAL;
    return path->owner == except ? path->rival : path->owner;
}

static bool resolve(struct links *links, size_t index, struct error *err)
{
    struct listed_series *series = &links->document->series[index];
    uint32_t path;
    if (!find_reference(links, series, &path, err))
        return false;
    series->parent = sole_owner(&links->paths[path], index);
    if (series->parent < SEVERAL)
        return true;

    struct buffer names = {0};
    for (size_t i = 0; i < series->parent_names.count && names.size < 400; i++)
        buffer_print(&names, "%s\"%.80s\"", i ? " > " : "",
                     document_text(links->document, series->parent_names.items[i]));
    if (series->parent == NOBODY)
        error_input(err, "its parent %s does not exist; list that series too%s",
                    buffer_text(&names),
                    series->parent_form == PARENT_PATH ? ", or give its whole path" : "");
    else
        error_input(err, "its parent %s is ambiguous; give the parent's %s", buffer_text(&names),
                    series->parent_form == PARENT_PATH ? "index in \"series\"" : "whole path");
    buffer_free(&names);
    return false;
}

static bool too_deep(struct error *err)
{
    return error_input(err, "its parents form a loop, or are nested deeper than the limit of %d",
                       MODEL_MAX_DEPTH);
}

static bool trace_path(struct links *links, size_t index, unsigned below, struct error *err)
{
    const struct listed_series *series = &links->document->series[index];
    if (links->traced[index])
        return true;
    if (below == MODEL_MAX_DEPTH)
        return too_deep(err);
    uint32_t before = (uint32_t)ROOT_PATH;
    if (series->parent_form == PARENT_PATH && !find_reference(links, series, &before, err))
        return false;
    if (series->parent_form == PARENT_NAME || series->parent_form == PARENT_INDEX) {
        if (!trace_path(links, series->parent, below + 1, err))
            return false;
        before = links->path_of[series->parent];
    }
    links->traced[index] = true;
    return claim_path(links, before, index, &links->path_of[index], err);
}

static bool declare(struct document *document, size_t index, unsigned below, struct error *err)
{
    struct listed_series *series = &document->series[index];
    struct series_spec spec = {.kind = series->kind, .flags = series->flags};
    if (series->number)
        return true;
    if (below == MODEL_MAX_DEPTH)
        return too_deep(err);
    if (series->parent_form != PARENT_NONE) {
        if (!declare(document, series->parent, below + 1, err))
            return false;
        const struct listed_series *parent = &document->series[series->parent];
        spec.parent = parent->number;
        series->track = series->track == NO_TEXT ? parent->track : series->track;
    }
    spec.track = document_text(document, series->track);
    spec.name = document_text(document, series->name);
    spec.columns = (series->starts.given ? COLUMN_STARTS : 0U) |
                   (series->frames.given ? COLUMN_FRAMES : 0U) |
                   (series->arms.given ? COLUMN_ARMS : 0U);
    uint32_t before = builder_series_count(document->builder);
    return builder_series(document->builder, &spec, &series->number, err) &&
           (series->number > before ||
            error_input(err,
                        "\"%.80s\" is listed twice with the same parent, kind and track; "
                        "join the two, or rename one",
                        spec.name));
}

static bool claim_name(struct links *links, size_t index, struct error *err)
{
    uint32_t ignored;
    return claim_path(links, (uint32_t)ANY_PATH, index, &ignored, err);
}

static bool resolve_name_or_index(struct links *links, size_t index, struct error *err)
{
    const struct listed_series *series = &links->document->series[index];
    if (series->parent_form == PARENT_INDEX && series->parent >= links->document->series_count)
        return error_input(err, "its parent, series[%zu], does not exist", series->parent);
    return series->parent_form != PARENT_NAME || resolve(links, index, err);
}

static bool trace_own_path(struct links *links, size_t index, struct error *err)
{
    return trace_path(links, index, 0, err);
}

static bool resolve_path(struct links *links, size_t index, struct error *err)
{
    return links->document->series[index].parent_form != PARENT_PATH || resolve(links, index, err);
}

static bool declare_own(struct links *links, size_t index, struct error *err)
{
    return declare(links->document, index, 0, err);
}

bool document_link_series(struct document *document, struct error *err)
{
    static bool (*const PASSES[])(struct links *, size_t, struct error *) = {
        claim_name, resolve_name_or_index, trace_own_path, resolve_path, declare_own,
    };
    struct links links = {
        .document = document,
        .path_of = calloc(document->series_count + 1, sizeof *links.path_of),
        .traced = calloc(document->series_count + 1, sizeof *links.traced),
    };
    bool ok = (links.path_of && links.traced) || error_memory(err);
    for (size_t pass = 0; pass < COUNT_OF(PASSES); pass++) {
        for (size_t i = 0; ok && i < document->series_count; i++)
            ok = PASSES[pass](&links, i, err) || document_blame_series(document, i, err);
    }
    dictionary_free(&links.keys);
    free(links.paths);
    free(links.path_of);
    free(links.traced);
    return ok;
}
