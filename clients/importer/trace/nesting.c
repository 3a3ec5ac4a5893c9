#include <stdlib.h>

#include "clients/importer/trace/sending.h"

#define NOT_PLACED UINT32_MAX

/* Traces round to microseconds, so a child may seem to outlast its parent by one. */
enum {
    ROUNDING_NS = 1000
};

struct nest_key {
    uint32_t parent, style, track;
};

struct nest {
    uint32_t series;
    uint32_t labelled; /* a parent of the same extent that adds the label to the name, or 0 */
    bool childless, gpu;
};

struct open_slice {
    int64_t end_ns;
    uint32_t series;
};

static bool add_labelled(struct trace *trace, struct series_spec spec,
                         const struct slice_style *style, uint32_t *out, struct error *err)
{
    struct buffer name = {0};
    buffer_print(&name, "%s: %s", trace_text_at(trace, style->name).bytes,
                 trace_text_at(trace, style->label).bytes);
    bool ok = name.failed ? error_memory(err)
                          : trace_series(trace, spec, view_of_buffer(&name), out, err);
    buffer_free(&name);
    return ok;
}

static bool is_user_timing(const struct trace *trace, struct nest_key key)
{
    return trace->tracks[key.track].async &&
           view_contains(trace_text_at(trace, trace->styles[key.style].category), "user_timing");
}

/* Measures share a browser's track by chance, so nesting them would give one several paths. */
static bool add_nest(struct trace *trace, struct nest_key key, struct nest *nest, struct error *err)
{
    const struct slice_style *style = &trace->styles[key.style];
    bool user_timing = is_user_timing(trace, key);
    struct buffer track = {0};
    trace_track_name(trace, &trace->tracks[key.track], user_timing, &track);
    struct series_spec spec = {
        .parent = user_timing ? 0 : key.parent,
        .kind = (enum kind)style->kind,
        .track = buffer_text(&track),
    };
    nest->childless = user_timing || spec.kind == KIND_DRAW;
    nest->gpu = kind_is_gpu(spec.kind);
    bool ok = !track.failed || error_memory(err);
    if (ok && spec.kind == KIND_COMPILE && style->label) {
        ok = add_labelled(trace, spec, style, &nest->labelled, err);
        spec.parent = nest->labelled;
    }
    ok = ok && trace_series(trace, spec, trace_text_at(trace, style->name), &nest->series, err);
    buffer_free(&track);
    return ok;
}

static bool find_nest(struct nester *nester, struct nest_key key, uint32_t *out, struct error *err)
{
    if (!dictionary_add(&nester->keys, DICTIONARY_KEY(key), out, err))
        return false;
    if (*out < nester->nest_count)
        return true;
    struct nest *nest = ARRAY_PUSH(nester->nests, nester->nest_count);
    return nest ? add_nest(nester->trace, key, nest, err) : error_memory(err);
}

/* Work that only overlaps the slice before it is its sibling. */
static bool contains(const struct open_slice *outer, const struct mark *mark)
{
    if (outer->end_ns <= mark->start_ns)
        return false;
    int64_t inside_ns = outer->end_ns - mark->start_ns, outside_ns = mark->value - inside_ns;
    return outside_ns <= ROUNDING_NS && outside_ns < inside_ns;
}

bool nester_place(struct nester *nester, struct marks marks, const uint32_t *track,
                  struct error *err)
{
    const struct trace *trace = nester->trace;
    struct open_slice open[MODEL_MAX_DEPTH]; /* the builder refuses a deeper series */
    size_t depth = 0;
    for (size_t i = 0; i < marks.count; i++) {
        struct mark *mark = &marks.items[i];
        struct nest_key key = {0, mark->style, track ? *track : trace->styles[mark->style].track};
        mark->style = NOT_PLACED;
        if (mark->phase != MARK_COMPLETE ||
            trace->processes[trace->tracks[key.track].process].left_out)
            continue;
        while (depth > 0 && !contains(&open[depth - 1], mark))
            depth--;
        key.parent = depth ? open[depth - 1].series : 0;
        if (!find_nest(nester, key, &mark->style, err))
            return false;
        const struct nest *nest = &nester->nests[mark->style];
        if (!nest->childless)
            open[depth++] = (struct open_slice){mark->start_ns + mark->value, nest->series};
    }
    return true;
}

static bool send_mark(struct trace *trace, const struct nest *nest, const struct mark *mark,
                      struct error *err)
{
    if (nest->gpu && mark->start_ns == 0 && mark->value == 0) {
        builder_tally(trace->import->builder,
                      "GPU slices with timing unavailable, as both timestamps are 0", 1);
        return trace_sample(trace, nest->series, TIME_UNKNOWN, DURATION_LOST, err);
    }
    return (!nest->labelled ||
            trace_sample(trace, nest->labelled, mark->start_ns, mark->value, err)) &&
           trace_sample(trace, nest->series, mark->start_ns, mark->value, err);
}

bool nester_send(struct nester *nester, struct marks marks, struct error *err)
{
    for (size_t i = 0; i < marks.count; i++) {
        const struct mark *mark = &marks.items[i];
        if (mark->style != NOT_PLACED &&
            !send_mark(nester->trace, &nester->nests[mark->style], mark, err))
            return false;
    }
    return true;
}

void nester_free(struct nester *nester)
{
    dictionary_free(&nester->keys);
    free(nester->nests);
}
