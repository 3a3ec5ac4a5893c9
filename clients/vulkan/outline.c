#include "clients/vulkan/outline.h"

#include "clients/vulkan/layer.h"
#include "clients/vulkan/recording.h"

static const struct {
    const char *name;
    enum gear_kind kind;
} PASSES[PASS_TYPES] = {
    [PASS_RENDER] = {"render pass", GEAR_PASS},
    [PASS_DISPATCH] = {"dispatch", GEAR_DRAW},
    [PASS_RAYS] = {"trace rays", GEAR_DRAW},
    [PASS_BUILD] = {"acceleration structure build", GEAR_PASS},
    [PASS_GENERATED] = {"generated commands", GEAR_PASS},
    [PASS_TRANSFER] = {"transfer", GEAR_PASS},
};

/* The buffer or a label. It gets a series only once it proves to hold a pass. */
struct level {
    gear_series series;
    size_t span; /* 1 + its index, or 0 if it is not timed */
    uint32_t unnamed[PASS_TYPES];
};

enum {
    MAX_LEVELS = 1 + 2 * LABELS_MAX_DEPTH /* the buffer, the queue's labels, and its own */
};

struct pen {
    struct queue *queue;
    const struct recording *recording;
    uint32_t first_query; /* of that recording */
    uint32_t starts[MAX_LEVELS];
    struct level levels[MAX_LEVELS];
    size_t started, opened; /* how many of those two are set */
    struct level pass;      /* zero between passes */
    bool is_opening;        /* that pass, while it has run no more than one pipeline */
};

void labels_push(struct labels *labels, const char *name)
{
    if (labels->depth < LABELS_MAX_DEPTH)
        labels->names[labels->depth] = name;
    else
        layer_warn("Labels nest over 16 deep, and the deeper ones are left out.");
    labels->depth++;
}

void labels_pop(struct labels *labels)
{
    labels->depth -= labels->depth > 0;
}

static size_t kept(const struct labels *labels)
{
    return labels->depth < LABELS_MAX_DEPTH ? labels->depth : LABELS_MAX_DEPTH;
}

static size_t level_count(const struct queue *queue)
{
    return 1 + kept(&queue->own_labels) + kept(&queue->buffer_labels);
}

static const char *label_at(const struct queue *queue, size_t level)
{
    size_t index = level - 1, own = kept(&queue->own_labels);
    return index < own ? queue->own_labels.names[index] : queue->buffer_labels.names[index - own];
}

static struct span *span_at(const struct pen *pen, size_t number)
{
    return (struct span *)pen->queue->outline.spans.bytes + number - 1;
}

static uint32_t in_submit(const struct pen *pen, uint32_t query)
{
    return query == NO_QUERY ? NO_QUERY : pen->first_query + query;
}

static struct level open_level(struct pen *pen, struct gear_series_options options, uint32_t begin)
{
    struct level parent = pen->opened ? pen->levels[pen->opened - 1] : (struct level){0};
    options.parent = parent.series;
    options.own_clock = !pen->queue->device->clock.is_calibrated;
    options.not_measurable =
        !pen->recording->is_timed || (pen->opened && !pen->queue->device->times_passes);
    struct level level = {.series = lexicon_series(&layer.lexicon, &options)};
    if (options.not_measurable)
        return level;
    struct buffer *spans = &pen->queue->outline.spans;
    buffer_append(spans, &(struct span){level.series, begin, NO_QUERY, parent.span},
                  sizeof(struct span));
    level.span = spans->failed ? 0 : spans->size / sizeof(struct span);
    return level;
}

static struct gear_series_options describe_level(const struct pen *pen, size_t level)
{
    if (level)
        return (struct gear_series_options){.name = label_at(pen->queue, level),
                                            .kind = GEAR_GROUP};
    const char *name = pen->recording->name;
    return (struct gear_series_options){.name = name ? name : "command buffer",
                                        .kind = GEAR_COMMAND_BUFFER,
                                        .track = pen->queue->track};
}

static void start_levels(struct pen *pen, uint32_t query)
{
    for (size_t count = level_count(pen->queue); pen->started < count; pen->started++)
        pen->starts[pen->started] = query;
}

/* Moves the end of a span, and of those around it. */
static void extend(const struct pen *pen, size_t span, uint32_t query)
{
    for (; span; span = span_at(pen, span)->parent)
        span_at(pen, span)->end = query;
}

static void pass_time(struct pen *pen, const struct mark *mark)
{
    start_levels(pen, in_submit(pen, mark->query));
    if (pen->opened)
        extend(pen, pen->levels[pen->opened - 1].span, in_submit(pen, mark->query));
}

static void note_opening(struct pen *pen, enum pass_type pass)
{
    struct opening *opening = &pen->queue->outline.opening;
    bool is_transfer = pass == PASS_TRANSFER;
    bool opens =
        pen->levels[0].span && (!opening->series || (opening->is_transfer && !is_transfer));
    if (opens)
        *opening = (struct opening){.series = pen->pass.series, .is_transfer = is_transfer};
    pen->is_opening = opens;
}

static void note_opening_shaders(struct pen *pen, const void *shaders)
{
    struct opening *opening = &pen->queue->outline.opening;
    pen->is_opening = !opening->shaders || opening->shaders == shaders;
    opening->shaders = pen->is_opening ? shaders : NULL;
}

static void begin_pass(struct pen *pen, const struct mark *mark)
{
    uint32_t begin = in_submit(pen, mark->query);
    if (!pen->recording->is_timed)
        layer_warn(
            "Some work is left out of the GPU's time: its queue is only for transfers or has "
            "no timestamps, or its command buffer is protected.");
    start_levels(pen, begin);
    for (; pen->opened < pen->started; pen->opened++)
        pen->levels[pen->opened] =
            open_level(pen, describe_level(pen, pen->opened), pen->starts[pen->opened]);
    struct gear_series_options options = {.name = mark->name, .kind = PASSES[mark->pass].kind};
    if (!options.name)
        options.name = lexicon_numbered(&layer.lexicon, PASSES[mark->pass].name,
                                        ++pen->levels[pen->opened - 1].unnamed[mark->pass]);
    pen->pass = open_level(pen, options, begin);
    note_opening(pen, mark->pass);
}

static void end_pass(struct pen *pen, const struct mark *mark)
{
    extend(pen, pen->pass.span, in_submit(pen, mark->query));
    pen->pass = (struct level){0};
}

static void note_shading(struct pen *pen, const struct shading *shading)
{
    if (pen->is_opening)
        note_opening_shaders(pen, shading->shaders);
    if (!pen->pass.series || !lexicon_is_new_use(&layer.lexicon, pen->pass.series, shading))
        return;
    for (size_t i = 0; i < shading->shader_count; i++)
        session_shader(layer_session(), pen->pass.series, &shading->shaders[i]);
}

static void pop_label(struct pen *pen)
{
    labels_pop(&pen->queue->buffer_labels);
    if (pen->started > level_count(pen->queue))
        pen->started--;
    if (pen->opened > pen->started)
        pen->opened--;
}

static void draw_mark(struct pen *pen, const struct mark *mark)
{
    switch (mark->type) {
    case MARK_PUSH:
        labels_push(&pen->queue->buffer_labels, mark->name);
        break;
    case MARK_POP:
        pop_label(pen);
        break;
    case MARK_TIME:
        pass_time(pen, mark);
        break;
    case MARK_BEGIN:
        begin_pass(pen, mark);
        break;
    case MARK_SHADING:
        note_shading(pen, mark->shading);
        break;
    case MARK_END:
        end_pass(pen, mark);
        break;
    }
}

static void draw_recording(struct pen *pen, const struct recording *recording)
{
    struct buffer *leases = &pen->queue->outline.leases;
    pen->recording = recording;
    pen->first_query = (uint32_t)(leases->size / sizeof(struct lease) * BLOCK_QUERIES);
    if (recording->leases.size)
        buffer_append(leases, recording->leases.bytes, recording->leases.size);
    const struct mark *marks = (const struct mark *)recording->marks.bytes;
    for (size_t i = 0; i < recording->marks.size / sizeof *marks; i++)
        draw_mark(pen, &marks[i]);
    /* No timestamp may stand within a suspended pass, so its buffers are one span. */
    if (pen->pass.series)
        return;
    if (pen->opened && pen->levels[0].span)
        span_at(pen, pen->levels[0].span)->end = in_submit(pen, recording->take.last_query);
    pen->started = pen->opened = 0;
}

void outline_draw(struct queue *queue)
{
    struct pen pen = {.queue = queue};
    queue->outline.opening = (struct opening){0};
    buffer_clear(&queue->outline.spans);
    buffer_clear(&queue->outline.leases);
    struct recording **batch = (struct recording **)queue->batch.bytes;
    for (size_t i = 0; i < queue->batch.size / sizeof(struct recording *); i++)
        draw_recording(&pen, batch[i]);
}
