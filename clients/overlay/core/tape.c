#include "clients/overlay/core/tape.h"

#include "clients/overlay/core/spool.h"
#include "clients/overlay/core/stage.h"
#include "common/batcher.h"

enum {
    SAMPLE_MOST_BYTES = 48, /* as the only one in its record */
    ENDING_BYTES = 4096,    /* kept for the last records, and the headers of open batches */
};

struct tape {
    struct batcher batcher;
    struct spool spool;
    struct tape_view view;
    uint64_t lost, lost_written;
    bool ended;
    bool declared[CORE_MAX_SERIES + 1];
    struct stage stage;
    uint8_t ping[WIRE_HEADER_BYTES];
    char texts[TAPE_TEXT_BYTES];
    uint8_t batch[WIRE_MAX_MESSAGE_BYTES];
    uint8_t spool_memory[];
};

size_t tape_bytes(size_t spool_bytes)
{
    return sizeof(struct tape) + spool_bytes;
}

static bool has_room(const struct tape *tape, size_t size)
{
    return !tape->ended && spool_room(&tape->spool) >= tape->batcher.used + size + ENDING_BYTES;
}

static bool add(struct tape *tape, const struct record *record)
{
    size_t most_bytes = record->type == RECORD_SHADER
                            ? TAPE_TEXT_BYTES
                            : MODEL_MAX_NAME_BYTES + MODEL_MAX_CONFIG_BYTES;
    return has_room(tape, most_bytes) && batcher_add(&tape->batcher, record);
}

void tape_open(struct tape *tape, size_t spool_bytes, uint64_t run, uint64_t writer,
               int64_t origin_unix_ns)
{
    tape->spool = (struct spool){.memory = tape->spool_memory, .capacity_bytes = spool_bytes};
    tape->batcher = (struct batcher){
        .memory = tape->batch,
        .run = run,
        .writer = writer,
        .sink = spool_add,
        .context = &tape->spool,
    };
    add(tape, &(struct record){RECORD_CLOCK, .origin_unix_ns = origin_unix_ns});
}

char *tape_texts(struct tape *tape)
{
    return tape->texts;
}

static bool is_declared(const struct tape *tape, uint32_t series)
{
    return core_is_series(series) && tape->declared[series];
}

static int64_t whole(double value)
{
    return (int64_t)__builtin_rint(value);
}

static int64_t to_time(double time_ns)
{
    /* Half of the range is left for the daemon's shift to the run's clock. */
    return core_is_count(2 * __builtin_fabs(time_ns)) ? whole(time_ns) : TIME_UNKNOWN;
}

bool tape_field(struct tape *tape, const char *key, const char *value)
{
    return add(tape, &(struct record){RECORD_FIELD, .field = {key, value}});
}

bool tape_warning(struct tape *tape, const char *text)
{
    return add(tape, &(struct record){RECORD_WARNING, .warning = text});
}

bool tape_series(struct tape *tape, uint32_t series, uint32_t parent, enum kind kind,
                 unsigned flags, const char *track, const char *name)
{
    if (!core_is_series(series) || (parent && !is_declared(tape, parent)))
        return false;
    struct record record = {RECORD_SERIES, .series = {series, parent, kind, flags, track, name}};
    tape->declared[series] = tape->declared[series] || add(tape, &record);
    return tape->declared[series];
}

bool tape_shader(struct tape *tape, const char *name, const char *language, const char *source)
{
    return add(tape, &(struct record){RECORD_SHADER, .shader = {name, language, NULL, source}});
}

bool tape_uses(struct tape *tape, uint32_t series, bool modified, const char *shader)
{
    return is_declared(tape, series) &&
           add(tape, &(struct record){RECORD_USES, .uses = {series, modified, shader}});
}

bool tape_reading(struct tape *tape, enum state_field field, double start_ns, double value)
{
    struct reading reading = {to_time(start_ns), TIME_UNKNOWN, value, field};
    return reading.start_ns != TIME_UNKNOWN &&
           add(tape, &(struct record){RECORD_READING, .reading = reading});
}

static void add_lost(const struct tape *tape, struct batcher *batcher)
{
    if (tape->lost > tape->lost_written)
        batcher_add(batcher,
                    &(struct record){RECORD_LOST, .lost = tape->lost - tape->lost_written});
}

/* Keeps all of the staged samples or none, so that a gap is the same stretch for every series. */
static void pack_samples(struct tape *tape)
{
    struct stage *stage = &tape->stage;
    if (has_room(tape, TAPE_RESERVE_BYTES + (size_t)stage->count * SAMPLE_MOST_BYTES)) {
        for (uint32_t series = 1; stage->count && series <= CORE_MAX_SERIES; series++) {
            if (!stage->first[series])
                continue;
            struct samples_record samples = {series, stage_columns(stage, series)};
            batcher_add(&tape->batcher, &(struct record){RECORD_SAMPLES, .samples = samples});
        }
        add_lost(tape, &tape->batcher);
        tape->lost_written = tape->lost;
    } else {
        tape->lost += stage->count;
    }
    stage_clear(stage);
}

void tape_flush(struct tape *tape)
{
    pack_samples(tape);
    batcher_flush(&tape->batcher);
}

void tape_sample(struct tape *tape, uint32_t series, double frame, double start_ns,
                 double duration_ns, int arm)
{
    if (tape->ended || !is_declared(tape, series)) {
        tape_lose(tape, 1);
        return;
    }
    if (tape->stage.count == STAGE_SAMPLES)
        tape_flush(tape);
    struct staged_sample sample = {
        .duration_ns = core_is_count(duration_ns) ? whole(duration_ns) : DURATION_LOST,
        .start_ns = to_time(start_ns),
        .frame = core_is_count(frame) ? whole(frame) : FRAME_NONE,
        .arm = (int8_t)(arm == 0 || arm == 1 ? arm : -1),
    };
    stage_add(&tape->stage, series, sample);
}

void tape_lose(struct tape *tape, double count)
{
    if (!tape->ended && core_is_count(count))
        tape->lost += (uint64_t)count;
}

double tape_lost(const struct tape *tape)
{
    return (double)tape->lost;
}

static void add_ending(const struct tape *tape, struct batcher *batcher, enum outcome outcome)
{
    add_lost(tape, batcher);
    batcher_add(batcher, &(struct record){RECORD_END, .outcome = outcome});
    batcher_flush(batcher);
}

void tape_end(struct tape *tape, bool interrupted)
{
    if (tape->ended)
        return;
    pack_samples(tape);
    add_ending(tape, &tape->batcher, interrupted ? OUTCOME_INTERRUPTED : OUTCOME_COMPLETE);
    tape->ended = true;
}

static const struct tape_view *view(struct tape *tape, const uint8_t *bytes, size_t size)
{
    tape->view = (struct tape_view){bytes, size};
    return &tape->view;
}

const struct tape_view *tape_waiting(struct tape *tape, size_t most_bytes)
{
    const struct spool *spool = &tape->spool;
    return view(tape, spool->memory + spool->stored_bytes, spool_waiting(spool, most_bytes));
}

size_t tape_waiting_bytes(const struct tape *tape)
{
    return tape->spool.used_bytes - tape->spool.stored_bytes;
}

const struct tape_view *tape_ping(struct tape *tape)
{
    struct wire_header header = {
        .type = WIRE_BATCH,
        .size = WIRE_HEADER_BYTES,
        .run = tape->batcher.run,
        .writer = tape->batcher.writer,
    };
    wire_header_write(&header, tape->ping);
    return view(tape, tape->ping, header.size);
}

bool tape_acknowledge(struct tape *tape, uint32_t sequence)
{
    return spool_acknowledge(&tape->spool, sequence);
}

const struct tape_view *tape_all(struct tape *tape)
{
    tape_flush(tape);
    return view(tape, tape->spool.memory, tape->spool.trimmed ? 0 : tape->spool.used_bytes);
}

static bool show_batch(void *tape, const uint8_t *batch, size_t size)
{
    return view(tape, batch, size) != NULL;
}

const struct tape_view *tape_ending(struct tape *tape)
{
    tape_flush(tape);
    struct batcher copy = tape->batcher;
    copy.sink = show_batch;
    copy.context = tape;
    view(tape, tape->batch, 0);
    if (!tape->ended)
        add_ending(tape, &copy, OUTCOME_COMPLETE);
    return &tape->view;
}
