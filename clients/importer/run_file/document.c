#include "clients/importer/run_file/document.h"

#include <stdlib.h>

void document_unknown_key(struct document *document, struct view key, const char *where,
                          const char *similar)
{
    if (similar)
        builder_warn(document->builder, "Ignored the unknown key \"%.*s\" %s. Did you mean \"%s\"?",
                     VIEW_QUOTED(key), where, similar);
    else
        builder_warn(document->builder, "Ignored the unknown key \"%.*s\" %s.", VIEW_QUOTED(key),
                     where);
    scan_skip(&document->in);
}

bool document_refuse_repeat(struct document *document, struct view key, const char *where)
{
    return scan_refuse(&document->in, "\"%.*s\" is given twice %s; keep one", VIEW_QUOTED(key),
                       where);
}

bool document_key_is_new(struct document *document, struct dictionary *seen, struct view key,
                         const char *where)
{
    size_t before = seen->count;
    uint32_t number;
    if (!dictionary_add(seen, key, &number, document->in.err))
        return scan_blame(&document->in);
    return number == before || document_refuse_repeat(document, key, where);
}

static const char *similar_key(const struct member *members, size_t count, struct view key)
{
    for (size_t i = 0; i < count; i++) {
        if (view_resembles(key, members[i].key))
            return members[i].key;
    }
    return NULL;
}

bool document_object(struct document *document, const struct member *members, size_t count,
                     const char *where, void *object)
{
    struct scanner *in = &document->in;
    uint64_t seen = 0;
    scan_enter(in, SCAN_OBJECT);
    for (struct view key; scan_key(in, &key);) {
        size_t i = 0;
        while (i < count && !view_is(key, members[i].key))
            i++;
        if (i == count) {
            document_unknown_key(document, key, where, similar_key(members, count, key));
            continue;
        }
        if (seen >> i & 1)
            return document_refuse_repeat(document, key, where);
        seen |= UINT64_C(1) << i;
        if (!scan_null(in) && !members[i].read(document, members[i].key, object))
            return false;
    }
    return !in->failed;
}

bool document_keep(struct document *document, struct view text, uint32_t *out)
{
    struct buffer repaired = {0};
    view_append_utf8(text, &repaired);
    struct error *err = document->in.err;
    bool ok = repaired.failed
                  ? error_memory(err)
                  : dictionary_add(&document->texts, view_of_buffer(&repaired), out, err);
    buffer_free(&repaired);
    return ok || scan_blame(&document->in);
}

bool document_take_text(struct document *document, uint32_t *out)
{
    struct view text;
    return scan_text(&document->in, &text) && document_keep(document, text, out);
}

const char *document_text(const struct document *document, uint32_t text)
{
    return text == NO_TEXT ? "" : dictionary_key(&document->texts, text).bytes;
}

bool document_refuse_time(struct error *err)
{
    return error_input(err, "it is more than 104 days. Check the unit. If these are Unix times, "
                            "subtract the first from each, and give it as \"started_at\"");
}

bool document_time(const struct document *document, struct decimal time, int64_t *ns,
                   struct error *err)
{
    return (decimal_scale(time, document->unit, ns) && llabs(*ns) <= MODEL_MAX_VALUE) ||
           document_refuse_time(err);
}

bool document_blame_series(const struct document *document, size_t index, struct error *err)
{
    const char *name = document_text(document, document->series[index].name);
    return *name ? error_at(err, "series[%zu] \"%.80s\"", index, name)
                 : error_at(err, "series[%zu]", index);
}

void document_free(struct document *document)
{
    for (size_t i = 0; i < document->series_count; i++) {
        struct listed_series *series = &document->series[i];
        free(series->parent_names.items);
        free(series->shaders[0].items);
        free(series->shaders[1].items);
        buffer_free(&series->durations.packed);
        buffer_free(&series->starts.packed);
        buffer_free(&series->frames.packed);
        buffer_free(&series->arms.packed);
    }
    free(document->series);
    free(document->readings);
    dictionary_free(&document->texts);
    scan_free(&document->in);
}
