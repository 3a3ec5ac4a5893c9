#include "daemon/store/apply.h"

#include <inttypes.h>

#include "common/names.h"
#include "daemon/store/chunks.h"
#include "daemon/store/edit.h"

_Static_assert((int)WIRE_MAX_RECORD_SAMPLES <= (int)CHUNK_MAX_SAMPLES, "a record fits one chunk");

struct applying {
    struct db *db;
    struct chunk_codec *codec;
    struct writer writer;
    const struct packed_chunk *next_packed;  /* NULL unless the batch is only skimmed */
    int64_t samples, series, readings, lost; /* in the whole run */

    /* Why an end was refused. That is about the whole import, so it is told without a place. */
    bool end_refused;
    struct error end_cause;
};

struct known_series {
    int64_t row, depth, flags;
};

static bool count_within(int64_t *count, int64_t more, int64_t limit, const char *what,
                         struct error *err)
{
    *count += more;
    return *count <= limit ||
           error_limit(err, "a run can have at most %" PRId64 " %s", limit, what);
}

static bool find_series(struct applying *a, uint32_t number, struct known_series *out,
                        struct error *err)
{
    struct rows *row = db_query(a->db,
                                "SELECT s.id, s.depth, s.flags FROM writer_series w "
                                "JOIN series s ON s.id = w.series WHERE writer = ? AND number = ?",
                                ARGS(sql_int(a->writer.row), sql_int(number)));
    if (!db_next(a->db, row))
        return error_input(
            err, "series %" PRIu32 " has not been named; send its series record first", number);
    *out = (struct known_series){row_int(row, 0), row_int(row, 1), row_int(row, 2)};
    return true;
}

static bool find_or_add_series(struct applying *a, const struct series_record *series,
                               const struct known_series *parent, int64_t *row, struct error *err)
{
#define IDENTITY                                                                                   \
    sql_int(a->writer.run), sql_int(parent->row), sql_text(kind_name(series->kind)),               \
        sql_text(series->track), sql_text(series->name), sql_int(series->flags)
    *row = db_int(a->db,
                  "UPDATE series SET flags = flags | ?6 WHERE run = ?1 AND parent = ?2 "
                  "AND kind = ?3 AND track = ?4 AND name = ?5 RETURNING id",
                  ARGS(IDENTITY));
    if (*row != 0)
        return true;
    *row = db_int(a->db,
                  "INSERT INTO series (run, parent, kind, track, name, flags, depth) "
                  "VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id",
                  ARGS(IDENTITY, sql_int(parent->depth + 1)));
#undef IDENTITY
    return count_within(&a->series, 1, MODEL_MAX_SERIES, "series", err);
}

static bool apply_series(struct applying *a, const struct series_record *series, struct error *err)
{
    struct known_series parent = {0};
    int64_t row;
    if (series->parent != 0 && !find_series(a, series->parent, &parent, err))
        return error_at(err, "the parent of \"%.80s\"", series->name);
    if (parent.depth >= MODEL_MAX_DEPTH)
        return error_limit(err, "series can be nested at most %d deep", MODEL_MAX_DEPTH);
    if (!find_or_add_series(a, series, &parent, &row, err))
        return false;

    int64_t numbered = db_int(a->db,
                              "INSERT INTO writer_series VALUES (?, ?, ?) "
                              "ON CONFLICT DO UPDATE SET series = series RETURNING series",
                              ARGS(sql_int(a->writer.row), sql_int(series->number), sql_int(row)));
    return numbered == row ||
           error_input(err, "number %" PRIu32 " already names another series", series->number);
}

static bool shift(int64_t *time_ns, int64_t offset_ns, struct error *err)
{
    if (*time_ns == TIME_UNKNOWN)
        return true;
    if (__builtin_add_overflow(*time_ns, offset_ns, time_ns) || *time_ns > MODEL_MAX_VALUE ||
        *time_ns < -MODEL_MAX_VALUE)
        return error_limit(err, "a time lies more than 104 days from the run's start; check this "
                                "writer's clock record");
    return true;
}

static bool apply_samples(struct applying *a, struct samples_record *record, struct error *err)
{
    struct known_series series;
    struct samples *samples = &record->columns;
    if (!find_series(a, record->series, &series, err) ||
        !count_within(&a->samples, (int64_t)samples->count, MODEL_MAX_SAMPLES, "samples", err))
        return false;

    if (a->next_packed) {
        chunks_append_packed(a->db, a->codec, series.row, a->next_packed++);
        return true;
    }
    int64_t offset_ns = series.flags & SERIES_OWN_CLOCK ? 0 : a->writer.offset_ns;
    for (size_t i = 0; offset_ns != 0 && samples->starts_ns && i < samples->count; i++) {
        if (!shift(&samples->starts_ns[i], offset_ns, err))
            return false;
    }
    chunks_append(a->db, a->codec, series.row, samples);
    return true;
}

static bool apply_reading(struct applying *a, struct reading *reading, struct error *err)
{
    if (!shift(&reading->start_ns, a->writer.offset_ns, err) ||
        !shift(&reading->end_ns, a->writer.offset_ns, err))
        return false;
    db_run(a->db, "REPLACE INTO readings (run, start_ns, field, end_ns, value) VALUES (?,?,?,?,?)",
           ARGS(sql_int(a->writer.run), sql_int(reading->start_ns), sql_int(reading->field),
                sql_time(reading->end_ns), sql_real(reading->value)));
    return count_within(&a->readings, 1, MODEL_MAX_READINGS, "state readings", err);
}

static void apply_clock(struct applying *a, int64_t origin_unix_ns)
{
    int64_t started_at_ns = db_int(a->db,
                                   "UPDATE runs SET started_at_ns = coalesce(started_at_ns, ?) "
                                   "WHERE id = ? RETURNING started_at_ns",
                                   ARGS(sql_int(origin_unix_ns), sql_int(a->writer.run)));
    a->writer.offset_ns = origin_unix_ns - started_at_ns;
}

static bool apply_shader(struct applying *a, const struct shader_record *shader, struct error *err)
{
    struct sql_value run = sql_int(a->writer.run);
    db_run(
        a->db,
        "INSERT INTO shaders (run, name, language, hash, source) "
        "VALUES (?, ?, nullif(?, ''), nullif(?, ''), nullif(?, '')) ON CONFLICT DO UPDATE SET "
        "language = coalesce(excluded.language, language), hash = coalesce(excluded.hash, hash), "
        "source = coalesce(excluded.source, source)",
        ARGS(run, sql_text(shader->name), sql_text(shader->language), sql_text(shader->hash),
             sql_text(shader->source)));
    int64_t count = db_int(a->db, "SELECT count(*) FROM shaders WHERE run = ?", ARGS(run));
    return count_within(&count, 0, MODEL_MAX_SHADERS, "shaders", err);
}

static bool apply_uses(struct applying *a, const struct uses_record *uses, struct error *err)
{
    struct known_series series;
    if (!find_series(a, uses->series, &series, err))
        return false;
    db_run(a->db, "INSERT OR IGNORE INTO series_shaders (series, arm, shader) VALUES (?, ?, ?)",
           ARGS(sql_int(series.row), sql_int(uses->arm), sql_text(uses->shader)));
    return true;
}

static bool apply_attach(struct applying *a, uint64_t target, struct error *err)
{
    if (!a->writer.importing)
        return error_input(err, "only an import can attach; a live writer names the run itself");
    db_run(a->db, "UPDATE runs SET attach_to = ? WHERE id = ?",
           ARGS(sql_text(wire_id_text(target).text), sql_int(a->writer.run)));
    return true;
}

static bool apply_end(struct applying *a, enum outcome outcome, struct error *err)
{
    a->end_refused = !writers_end(a->db, a->codec, &a->writer, outcome, err);
    if (a->end_refused)
        a->end_cause = *err;
    return !a->end_refused;
}

static bool apply_record(void *context, struct record *record, struct error *err)
{
    struct applying *a = context;
    if (a->writer.ended)
        return error_input(err, "this writer has ended; go on as a new writer");
    switch (record->type) {
    case RECORD_FIELD:
        return edit_field(a->db, a->writer.run, record->field.key, record->field.value, err);
    case RECORD_CLOCK:
        apply_clock(a, record->origin_unix_ns);
        break;
    case RECORD_SERIES:
        return apply_series(a, &record->series, err);
    case RECORD_SHADER:
        return apply_shader(a, &record->shader, err);
    case RECORD_USES:
        return apply_uses(a, &record->uses, err);
    case RECORD_SAMPLES:
        return apply_samples(a, &record->samples, err);
    case RECORD_READING:
        return apply_reading(a, &record->reading, err);
    case RECORD_LOST:
        return count_within(&a->lost, (int64_t)record->lost, MODEL_MAX_VALUE, "lost samples", err);
    case RECORD_WARNING:
        edit_warn(a->db, a->writer.run, record->warning);
        break;
    case RECORD_END:
        return apply_end(a, record->outcome, err);
    case RECORD_ATTACH:
        return apply_attach(a, record->attach_run, err);
    case RECORD_UNKNOWN:
        edit_warn(a->db, a->writer.run,
                  "a newer client sent records that this daemon skipped; update samegear");
        break;
    }
    return true;
}

static void load_counts(struct applying *a)
{
    struct rows *row = db_query(
        a->db, "SELECT sample_count, series_count, reading_count, lost FROM runs WHERE id = ?",
        ARGS(sql_int(a->writer.run)));
    if (!db_next(a->db, row))
        return;
    a->samples = row_int(row, 0);
    a->series = row_int(row, 1);
    a->readings = row_int(row, 2);
    a->lost = row_int(row, 3);
}

static void save_progress(struct applying *a)
{
    db_run(a->db,
           "UPDATE runs SET sample_count = ?, series_count = ?, reading_count = ?, lost = ?, "
           "revision = revision + 1 WHERE id = ?",
           ARGS(sql_int(a->samples), sql_int(a->series), sql_int(a->readings), sql_int(a->lost),
                sql_int(a->writer.run)));
    db_run(
        a->db, "UPDATE writers SET sequence = ?, offset_ns = ? WHERE id = ?",
        ARGS(sql_int(++a->writer.sequence), sql_int(a->writer.offset_ns), sql_int(a->writer.row)));
}

static bool apply_records(struct applying *a, struct batch_reader *reader,
                          const struct message *message, struct error *err)
{
    /* Prepacked starts are as they were sent, so they serve only a writer on the run's clock. */
    if (message->prepack.count == 0 || a->writer.offset_ns != 0)
        return batch_read(reader, message->bytes, message->size, apply_record, a, err);
    a->next_packed = message->prepack.chunks;
    return batch_skim(reader, message->bytes, message->size, apply_record, a, err);
}

bool apply_batch(struct db *db, struct batch_reader *reader, struct chunk_codec *codec,
                 const struct message *message, struct writer *writer, struct error *err)
{
    struct applying a = {.db = db, .codec = codec, .writer = *writer};
    struct wire_header header;
    db_run(db, "SAVEPOINT batch", NULL);
    load_counts(&a);
    bool ok = batch_header(message->bytes, message->size, &header, err) &&
              (a.writer.row != 0 || writers_add(db, &header, &a.writer, err)) &&
              apply_records(&a, reader, message, err);
    if (ok) {
        save_progress(&a);
        *writer = a.writer;
    } else {
        db_run(db, "ROLLBACK TO batch", NULL);
    }
    db_run(db, "RELEASE batch", NULL);

    if (a.end_refused)
        *err = a.end_cause;
    if (!ok && writer->row != 0 && writer->importing) {
        edit_delete(db, writer->run);
        writer->ended = true;
    }
    return ok;
}
