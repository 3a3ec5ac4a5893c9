/* Sends the columns of a run file's series, once its unit is known. */
#include "clients/importer/run_file/document.h"
#include "common/samples.h"

static bool take_times(const struct document *document, const char *key, struct numbers *column,
                       int64_t for_null, size_t first, size_t count, int64_t *out,
                       struct error *err)
{
    size_t taken = numbers_take(column, document->unit, for_null, out, count);
    if (taken == count)
        return true;
    document_refuse_time(err);
    return error_at(err, "%s[%zu]", key, first + taken);
}

/* `room` has every column, for a record's worth of samples. */
static bool send_record(struct document *document, struct listed_series *series, size_t first,
                        struct samples room, struct error *err)
{
    size_t left = series->durations.count - first;
    size_t count = room.count = left < WIRE_MAX_RECORD_SAMPLES ? left : WIRE_MAX_RECORD_SAMPLES;
    if (series->arms.given) {
        numbers_take(&series->arms, 0, 0, room.frames, count);
        for (size_t i = 0; i < count; i++)
            room.arms[i] = (uint8_t)room.frames[i];
    }
    if (series->frames.given)
        numbers_take(&series->frames, 0, FRAME_NONE, room.frames, count);
    room.starts_ns = series->starts.given ? room.starts_ns : NULL;
    room.frames = series->frames.given ? room.frames : NULL;
    room.arms = series->arms.given ? room.arms : NULL;
    return take_times(document, "durations", &series->durations, DURATION_LOST, first, count,
                      room.durations_ns, err) &&
           (!room.starts_ns || take_times(document, "starts", &series->starts, TIME_UNKNOWN, first,
                                          count, room.starts_ns, err)) &&
           builder_samples(document->builder, series->number, &room, err);
}

static bool send_series(struct document *document, struct listed_series *series,
                        struct samples room, struct error *err)
{
    for (uint8_t arm = 0; arm < 2; arm++) {
        for (size_t i = 0; i < series->shaders[arm].count; i++) {
            const char *shader = document_text(document, series->shaders[arm].items[i]);
            struct uses_record uses = {series->number, arm, shader};
            if (!builder_uses(document->builder, &uses, err))
                return false;
        }
    }
    for (size_t i = 0; i < series->durations.count; i += WIRE_MAX_RECORD_SAMPLES) {
        if (!send_record(document, series, i, room, err))
            return false;
    }
    return true;
}

/* CPU work has no need to run once in each frame, so it is left out. */
static void warn_of_unequal_lengths(struct document *document)
{
    const struct listed_series *first = NULL;
    for (size_t i = 0; i < document->series_count; i++) {
        const struct listed_series *series = &document->series[i];
        if (series->frames.given || series->durations.count == 0 || series->kind > KIND_PROBE)
            continue;
        first = first ? first : series;
        if (series->durations.count == first->durations.count)
            continue;
        builder_warn(document->builder,
                     "The series have unequal lengths (\"%.80s\" %zu, \"%.80s\" %zu), and each "
                     "sample counts as a frame. Add \"frames\" to say which belong together.",
                     document_text(document, first->name), first->durations.count,
                     document_text(document, series->name), series->durations.count);
        return;
    }
}

bool document_send_samples(struct document *document, struct error *err)
{
    warn_of_unequal_lengths(document);
    struct samples room = {0};
    bool ok = samples_new(WIRE_MAX_RECORD_SAMPLES, COLUMN_ALL, &room, err);
    for (size_t i = 0; ok && i < document->series_count; i++)
        ok = send_series(document, &document->series[i], room, err) ||
             document_blame_series(document, i, err);
    samples_free(&room);
    return ok;
}
