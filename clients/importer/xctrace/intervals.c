#include <ctype.h>
#include <stdlib.h>

#include "clients/importer/trace/clean_name.h"
#include "clients/importer/xctrace/recording.h"
#include "common/fields.h"

static struct view before(struct view text, const char *mark)
{
    const char *at = memmem(text.bytes, text.size, mark, strlen(mark));
    return at ? (struct view){text.bytes, (size_t)(at - text.bytes)} : text;
}

/* The label ends with "(name (123)) 0xabc". */
static struct view without_process(struct view label)
{
    struct view rest = label;
    while (rest.size > 0 && isxdigit((unsigned char)rest.bytes[rest.size - 1]))
        rest.size--;
    bool numbered = rest.size >= 3 && view_is(view_after(rest, rest.size - 3), " 0x");
    rest = numbered ? view_trim((struct view){rest.bytes, rest.size - 3}) : label;
    if (rest.size < 2 || !view_is(view_after(rest, rest.size - 2), "))"))
        return rest;
    for (size_t i = rest.size, depth = 0; i-- > 0;) {
        depth += rest.bytes[i] == ')';
        if (rest.bytes[i] == '(' && --depth == 0)
            return (struct view){rest.bytes, i};
    }
    return rest;
}

struct view label_steady_part(struct view label)
{
    label = before(before(without_process(label), "Read Surface:"), "Write Surface:");
    return view_trim(before(label, "(Clear)"));
}

struct labels {
    struct view buffer, encoder;
};

/* "BUFFER:ENCODER", unless the list of encoders has them apart. A "::" parts nothing. */
static struct labels labels_of(const struct recording *recording, const struct interval *interval)
{
    uint32_t index;
    if (dictionary_find(&recording->encoder_ids, DICTIONARY_KEY(interval->encoder), &index) &&
        recording->encoders[index].label)
        return (struct labels){recording_text(recording, recording->encoders[index].buffer_label),
                               recording_text(recording, recording->encoders[index].label)};
    struct view label = recording_text(recording, interval->label);
    for (size_t i = 0; i < label.size; i++) {
        if (label.bytes[i] == ':' && label.bytes[i + 1] != ':')
            return (struct labels){{label.bytes, i}, view_after(label, i + 1)};
        i += label.bytes[i] == ':';
    }
    return (struct labels){view_of(""), label};
}

struct place_in_run {
    uint32_t parent;
    enum kind kind;
    const char *process; /* NULL where there is only one */
    const char *track;
};

static bool add(struct recording *recording, struct place_in_run place, struct view name,
                struct sample sample, uint32_t *series, struct error *err)
{
    struct builder *builder = recording->import->builder;
    struct buffer clean = {0}, track = {0};
    clean_name(name, &clean);
    buffer_print(&track, "%s%s%.200s", place.process ? place.process : "",
                 place.process && *place.track ? "/" : "", place.track);
    struct series_spec spec = {
        place.parent,        place.kind, buffer_text(&track),
        buffer_text(&clean), 0,          COLUMN_STARTS | COLUMN_FRAMES,
    };
    bool ok = ((!clean.failed && !track.failed) || error_memory(err)) &&
              builder_series(builder, &spec, series, err) &&
              builder_sample(builder, *series, sample, err);
    buffer_free(&clean);
    buffer_free(&track);
    return ok;
}

static struct view or_else(struct view name, const char *otherwise)
{
    return view_trim(name).size ? name : view_of(otherwise);
}

/* The table has no rows for command buffers, so one spans the intervals that name it. */
static bool add_buffer(struct recording *recording, const struct interval *first, size_t count,
                       struct place_in_run *place, struct error *err)
{
    struct sample span = {0, first->start_ns, first->frame, 0};
    struct view name = view_of("");
    bool lost = false;
    for (const struct interval *one = first; one < first + count; one++) {
        int64_t reach_ns = one->start_ns + one->duration_ns - span.start_ns;
        span.duration_ns = reach_ns > span.duration_ns ? reach_ns : span.duration_ns;
        lost = lost || one->duration_ns == DURATION_LOST;
        name = name.size ? name : labels_of(recording, one).buffer;
    }
    span.duration_ns = lost ? DURATION_LOST : span.duration_ns;
    return add(recording, *place, or_else(name, "Command buffer"), span, &place->parent, err);
}

static bool add_group(struct recording *recording, const struct interval *first, size_t count,
                      const char *process, struct error *err)
{
    struct place_in_run place = {0, KIND_COMMAND_BUFFER, process, ""};
    bool ok = first->buffer <= 0 || add_buffer(recording, first, count, &place, err);
    place.kind = KIND_PASS;
    for (const struct interval *one = first; ok && one < first + count; one++) {
        uint32_t series;
        place.track = recording_text(recording, one->channel).bytes;
        struct view name =
            or_else(labels_of(recording, one).encoder, *place.track ? place.track : "Encoder");
        ok = add(recording, place, name,
                 (struct sample){one->duration_ns, one->start_ns, one->frame, 0}, &series, err);
    }
    return ok;
}

static int compare(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static int by_buffer(const void *left, const void *right)
{
    const struct interval *a = left, *b = right;
    int order =
        a->process != b->process ? compare(a->process, b->process) : compare(a->buffer, b->buffer);
    return order ? order : compare(a->start_ns, b->start_ns);
}

static int by_frame(const void *left, const void *right)
{
    const struct interval *a = left, *b = right;
    return a->frame != b->frame ? compare(a->frame, b->frame) : compare(a->start_ns, b->start_ns);
}

/* From one frame's first GPU work to the next one's. Where nothing is drawn, the numbers count
 * command buffers, and the time between them is no frame time. */
static bool add_frames(struct recording *recording, struct interval *all, size_t count,
                       const char *process, struct error *err)
{
    bool draws = false, ok = true;
    for (size_t i = 0; i < count; i++)
        draws = draws || view_is(recording_text(recording, all[i].channel), "Fragment");
    qsort(all, count, sizeof *all, by_frame);
    for (size_t i = 1, first = 0; draws && ok && i < count; i++) {
        struct sample frame = {all[i].start_ns - all[first].start_ns, all[first].start_ns,
                               all[first].frame, 0};
        uint32_t series;
        if (frame.frame != FRAME_NONE && all[i].frame == frame.frame + 1 && frame.duration_ns > 0)
            ok = add(recording, (struct place_in_run){0, KIND_FRAME, process, ""},
                     view_of("Frame interval"), frame, &series, err);
        first = all[i].frame == frame.frame ? first : i;
    }
    return ok;
}

static bool add_process(struct recording *recording, struct interval *all, size_t count,
                        struct error *err)
{
    struct builder *builder = recording->import->builder;
    const char *process = recording->processes.items[all->process].name;
    if (!import_switch(recording->import, "all") || recording->processes.count == 1)
        process = NULL;
    for (size_t first = 0, next = 0; first < count; first = next) {
        while (next < count && all[next].buffer == all[first].buffer)
            next++;
        if (!add_group(recording, all + first, next - first, process, err))
            return false;
        if (all[first].gpu != all->gpu)
            builder_warn(builder, "The work ran on several GPUs, and the run names only one.");
    }
    return (!all->gpu || builder_field(builder, field_name(FIELD_GPU),
                                       recording_text(recording, all->gpu).bytes, err)) &&
           add_frames(recording, all, count, process, err);
}

bool intervals_send(struct recording *recording, const char *target, struct error *err)
{
    struct interval *all = recording->intervals;
    size_t count = recording->interval_count;
    if (count == 0 || import_setting(recording->import, "into"))
        return true;
    struct process_choice choice = {.counted = "intervals", .target = target};
    if (!processes_choose(&recording->processes, recording->import, choice, err))
        return false;
    qsort(all, count, sizeof *all, by_buffer);
    for (size_t first = 0, next = 0; first < count; first = next) {
        const struct process *process = &recording->processes.items[all[first].process];
        next += (size_t)process->count;
        if (process->kept && !add_process(recording, all + first, next - first, err))
            return false;
    }
    return builder_field(recording->import->builder, field_name(FIELD_API), "Metal", err);
}

/* A display shows every program's frames, so they count as the run's only where it has no others.
 * A track that ends in "/async" holds no thread's work. */
bool showings_send(struct recording *recording, struct error *err)
{
    int64_t frames = 0;
    for (size_t i = 0; i < recording->showing_count; i++) {
        const struct showing *one = &recording->showings[i];
        bool is_frame = !one->vsync && recording->interval_count == 0;
        const char *display = or_else(recording_text(recording, one->display), "Display").bytes;
        struct place_in_run place = {0, is_frame ? KIND_FRAME : KIND_CPU, display,
                                     is_frame ? "" : "async"};
        struct sample sample = {one->duration_ns, one->start_ns, is_frame ? frames++ : FRAME_NONE,
                                0};
        uint32_t series;
        if (!add(recording, place, view_of(one->vsync ? "Vsync" : "Surface on screen"), sample,
                 &series, err))
            return false;
    }
    return true;
}
