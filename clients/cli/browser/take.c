#include "clients/cli/browser/take.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "clients/cli/interrupt.h"
#include "clients/cli/scratch.h"
#include "common/batch.h"
#include "common/buffer.h"
#include "common/system.h"
#include "common/units.h"

#define PAUSED_FRAME_NS NS_PER_S /* how much of a trace counts towards such a frame */

struct take {
    int spool_fd, out_fd;
    struct batch_reader *reader;
    struct wire_header last; /* of the overlay's latest batch */
    int64_t origin_unix_ns;
    uint8_t *kinds; /* of each series, by its number */
    uint32_t last_series, frame_series;
    struct import_frame *frames;
    size_t frame_count;
    int64_t *work_ends_ns; /* by frame number: when the page's own code last ran in it */
    size_t work_end_count;
    int64_t last_gpu_frame, last_kept_frame;
    bool ended;
    struct batcher out;
};

static int64_t later(int64_t one_ns, int64_t other_ns)
{
    return one_ns > other_ns ? one_ns : other_ns;
}

static bool cannot_write(struct error *err)
{
    return error_set(err, "cannot write the recording: %s; make room in TMPDIR", strerror(errno));
}

static bool write_batch(void *context, const uint8_t *batch, size_t size)
{
    return system_write_all(*(const int *)context, batch, size);
}

bool take_open(struct take **out, struct error *err)
{
    struct take *take = malloc(sizeof *take);
    if (!take)
        return error_memory(err);
    *out = take;
    *take = (struct take){
        .spool_fd = -1,
        .reader = batch_reader_new(),
        .kinds = calloc(MODEL_MAX_SERIES + 1, sizeof *take->kinds),
        .last_gpu_frame = FRAME_NONE,
        .out = {.memory = malloc(WIRE_MAX_MESSAGE_BYTES),
                .run = TAKE_RUN,
                .writer = 1,
                .sink = write_batch,
                .context = &take->out_fd},
    };
    if (((take->reader && take->kinds && take->out.memory) || error_memory(err)) &&
        scratch_file(&take->spool_fd, err))
        return true;
    take_close(take);
    *out = NULL;
    return false;
}

void take_close(struct take *take)
{
    if (!take)
        return;
    if (take->spool_fd >= 0)
        close(take->spool_fd);
    batch_reader_free(take->reader);
    free(take->kinds);
    free(take->frames);
    free(take->work_ends_ns);
    free(take->out.memory);
    free(take);
}

static bool note_series(struct take *take, const struct series_record *series, struct error *err)
{
    if (series->number > MODEL_MAX_SERIES)
        return error_limit(err, "too many series; the limit is %d", MODEL_MAX_SERIES);
    take->kinds[series->number] = (uint8_t)series->kind;
    take->last_series = series->number > take->last_series ? series->number : take->last_series;
    if (series->kind == KIND_FRAME && !take->frame_series)
        take->frame_series = series->number;
    return true;
}

static bool note_frames(struct take *take, const struct samples *samples, struct error *err)
{
    for (size_t i = 0; samples->starts_ns && i < samples->count; i++) {
        int64_t start_ns = samples->starts_ns[i], length_ns = samples->durations_ns[i];
        if (start_ns == TIME_UNKNOWN)
            continue;
        if (length_ns == DURATION_LOST) /* the page paused in it */
            length_ns = PAUSED_FRAME_NS;
        struct import_frame *frame = ARRAY_PUSH(take->frames, take->frame_count);
        if (!frame)
            return error_memory(err);
        *frame = (struct import_frame){samples->frames[i], start_ns, start_ns + length_ns};
    }
    return true;
}

static bool note_work(struct take *take, const struct samples *samples, struct error *err)
{
    for (size_t i = 0; samples->starts_ns && i < samples->count; i++) {
        int64_t frame = samples->frames[i];
        if (frame < 0 || frame > MODEL_MAX_SAMPLES || samples->starts_ns[i] == TIME_UNKNOWN)
            continue;
        while (take->work_end_count <= (size_t)frame) {
            if (!ARRAY_PUSH(take->work_ends_ns, take->work_end_count))
                return error_memory(err);
        }
        take->work_ends_ns[frame] =
            later(take->work_ends_ns[frame], samples->starts_ns[i] + samples->durations_ns[i]);
    }
    return true;
}

static bool note_samples(struct take *take, const struct samples_record *record, struct error *err)
{
    const struct samples *samples = &record->columns;
    if (!samples->frames || record->series > take->last_series)
        return true;
    for (size_t i = 0; kind_is_gpu(take->kinds[record->series]) && i < samples->count; i++) {
        if (samples->frames[i] > take->last_gpu_frame && samples->durations_ns[i] != DURATION_LOST)
            take->last_gpu_frame = samples->frames[i];
    }
    if (take->kinds[record->series] == KIND_CPU)
        return note_work(take, samples, err);
    return record->series != take->frame_series || note_frames(take, samples, err);
}

static bool note(void *context, struct record *record, struct error *err)
{
    struct take *take = context;
    take->ended = take->ended || record->type == RECORD_END;
    if (record->type == RECORD_CLOCK)
        take->origin_unix_ns = record->origin_unix_ns;
    if (record->type == RECORD_SERIES)
        return note_series(take, &record->series, err);
    return record->type != RECORD_SAMPLES || note_samples(take, &record->samples, err);
}

bool take_add(struct take *take, const char *batch, size_t size, struct error *err)
{
    struct wire_header header;
    if (!batch_header(batch, size, &header, err))
        return error_at(err, "the overlay");
    if ((take->last.run && header.run != take->last.run) || header.sequence <= take->last.sequence)
        return true;
    take->last = header;
    return (batch_read(take->reader, batch, size, note, take, err) ||
            error_at(err, "the overlay")) &&
           (system_write_all(take->spool_fd, batch, size) || cannot_write(err));
}

static bool put(struct take *take, const struct record *record, struct error *err)
{
    return batcher_add(&take->out, record) || cannot_write(err);
}

/* Visits the records of the spool's batches, and empties it. */
static bool replay(struct take *take, record_visitor *visit, struct error *err)
{
    uint8_t *batch = malloc(WIRE_MAX_MESSAGE_BYTES);
    int fd = take->spool_fd;
    bool ok = (batch || error_memory(err)) && (lseek(fd, 0, SEEK_SET) == 0 || cannot_write(err));
    struct wire_header header;
    size_t got;
    while (ok && system_read_all(fd, batch, WIRE_HEADER_BYTES, &got) && got > 0) {
        ok = batch_header(batch, got, &header, err) &&
             (system_read_all(fd, batch + got, header.size - got, &got) || cannot_write(err)) &&
             batch_read(take->reader, batch, WIRE_HEADER_BYTES + got, visit, take, err);
    }
    free(batch);
    return ok && ((ftruncate(fd, 0) == 0 && lseek(fd, 0, SEEK_SET) == 0) || cannot_write(err));
}

static void drop_frames_after(struct samples *samples, int64_t last_frame)
{
    struct samples kept = *samples;
    kept.count = 0;
    for (size_t i = 0; i < samples->count; i++) {
        if (samples->frames[i] > last_frame)
            continue;
        kept.durations_ns[kept.count] = samples->durations_ns[i];
        if (kept.starts_ns)
            kept.starts_ns[kept.count] = samples->starts_ns[i];
        if (kept.arms)
            kept.arms[kept.count] = samples->arms[i];
        kept.frames[kept.count++] = samples->frames[i];
    }
    *samples = kept;
}

static bool copy_from_page(void *context, struct record *record, struct error *err)
{
    struct take *take = context;
    if (record->type == RECORD_SAMPLES && record->samples.columns.frames)
        drop_frames_after(&record->samples.columns, take->last_kept_frame);
    return record->type == RECORD_END || record->type == RECORD_UNKNOWN || put(take, record, err);
}

/* A frame that lacks its late readings would pass for a cheap one. */
static void drop_unfinished_frames(struct take *take)
{
    while (take->last_gpu_frame != FRAME_NONE && take->frame_count > 0 &&
           take->frames[take->frame_count - 1].number >= take->last_gpu_frame)
        take->frame_count--;
}

bool take_write(struct take *take, int fd, struct error *err)
{
    take->out_fd = fd;
    if (!take->ended)
        drop_unfinished_frames(take);
    if (take->frame_count == 0)
        return error_input(err, "the page drew no whole frame while it was recorded; record for "
                                "longer, or with --warmup 0 if it draws only at first");
    take->last_kept_frame = take->frames[take->frame_count - 1].number;
    return replay(take, copy_from_page, err);
}

bool take_write_field(struct take *take, const char *key, const char *value, struct error *err)
{
    return put(take, &(struct record){.type = RECORD_FIELD, .field = {key, value}}, err);
}

bool take_write_warning(struct take *take, const char *text, struct error *err)
{
    return put(take, &(struct record){.type = RECORD_WARNING, .warning = text}, err);
}

/* The page has named the device and the clock, and nobody chose this file or can mend it, so its
 * fields and its warnings stay out. */
static bool copy_from_trace(void *context, struct record *record, struct error *err)
{
    struct take *take = context;
    if (record->type == RECORD_SERIES) {
        record->series.number += take->last_series;
        record->series.parent += record->series.parent ? take->last_series : 0;
    } else if (record->type == RECORD_SAMPLES) {
        record->samples.series += take->last_series;
    } else {
        return true;
    }
    return put(take, record, err);
}

/* A frame begins at the display's tick, and a late callback runs past the next. The trace must
 * still count that callback towards the frame that the overlay does. */
static void stretch_frames(struct take *take)
{
    int64_t busy_until_ns = INT64_MIN;
    for (struct import_frame *at = take->frames; at < take->frames + take->frame_count; at++) {
        at->start_ns = later(at->start_ns, busy_until_ns);
        if (at->number >= 0 && (size_t)at->number < take->work_end_count)
            busy_until_ns = later(busy_until_ns, take->work_ends_ns[at->number]);
        at->end_ns = later(at->end_ns, busy_until_ns);
    }
}

bool take_write_trace(struct take *take, int trace_fd, int64_t mark_unix_ns, struct error *err)
{
    stretch_frames(take);
    const struct import_host host = {mark_unix_ns - take->origin_unix_ns, take->frames,
                                     take->frame_count};
    const struct import_request request = {
        .fd = trace_fd, .host = &host, .run = 1, .sink = write_batch, .context = &take->spool_fd};
    if (lseek(trace_fd, 0, SEEK_SET) != 0)
        return cannot_write(err);
    interrupt_breaks(trace_fd);
    bool ok = importer_run(&request, err);
    interrupt_breaks(-1);
    return ok && replay(take, copy_from_trace, err);
}

bool take_finish(struct take *take, struct error *err)
{
    return put(take, &(struct record){.type = RECORD_END, .outcome = OUTCOME_COMPLETE}, err) &&
           (batcher_flush(&take->out) || cannot_write(err));
}
