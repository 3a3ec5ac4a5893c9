#include "daemon/service/sample_stream.h"

#include <stdlib.h>
#include <string.h>

#include "common/samples.h"
#include "daemon/analysis/bulk.h"
#include "daemon/store/chunks.h"
#include "daemon/store/load.h"
#include "daemon/store/retention.h"

enum {
    PIECE_BYTES = 64 << 10, /* about how much text is made at a time */
    TYPICAL_NUMBERS_BYTES = 64,
};

struct sample_stream {
    struct store *store;
    struct chunk_codec *codec;
    enum rows_format format;
    struct run run;             /* an outline */
    struct chunk_order *orders; /* for each series, all that it held at the start */

    size_t series; /* the next row is of this series, */
    int64_t next;  /* and of this sample */
    struct buffer prefix;
    struct samples chunk;
    int64_t chunk_first;
    struct buffer text;
    size_t text_given;
};

static bool load_plan(struct sample_stream *stream, const char *id, struct error *err)
{
    struct db *db;
    int64_t row;
    if (!store_read(stream->store, &db, err))
        return false;
    bool found = load_find_run(db, id, &row, err) && retention_has_samples(db, row, err);
    if (found) {
        load_outline(db, row, &stream->run);
        size_t count = stream->run.series_count;
        stream->orders = db_checked(db, calloc(count + 1, sizeof *stream->orders));
        for (size_t i = 0; stream->orders && i < count; i++)
            stream->orders[i] = chunks_of_series(db, stream->run.series[i].row);
    }
    return store_end_read(stream->store, db, err) && found;
}

bool sample_stream_open(struct service *service, const struct sample_stream_options *options,
                        struct sample_stream **out, struct error *err)
{
    struct sample_stream *stream = calloc(1, sizeof *stream);
    if (!stream)
        return error_memory(err);
    stream->store = service->store;
    stream->format = options->format;
    stream->codec = chunk_codec_new();
    if (options->header)
        sample_rows_header(stream->format, &stream->text);
    bool ok = (stream->codec || error_memory(err)) && load_plan(stream, options->id, err);
    if (ok)
        *out = stream;
    else
        sample_stream_close(stream);
    return ok;
}

void sample_stream_close(struct sample_stream *stream)
{
    if (!stream)
        return;
    chunk_codec_free(stream->codec);
    run_free(&stream->run);
    free(stream->orders);
    bulk_free_samples(&stream->chunk);
    buffer_free(&stream->prefix);
    buffer_free(&stream->text);
    free(stream);
}

/* A live run's chunks are merged meanwhile, so the next one may begin before the next sample. */
static bool load_chunk(struct sample_stream *stream, struct error *err)
{
    const struct chunk_order *whole = &stream->orders[stream->series];
    struct db *db;
    if (!store_read(stream->store, &db, err))
        return false;
    struct chunk_order order =
        chunks_at_sample(db, stream->run.head.row, whole->series, stream->next);
    order.columns = whole->columns;
    bulk_free_samples(&stream->chunk);
    chunks_load(db, stream->codec, order, &stream->chunk);
    stream->chunk_first = order.first_sample;
    return store_end_read(stream->store, db, err) &&
           (order.count > 0 ||
            error_of(err, ERROR_NOT_FOUND, "run %s was deleted meanwhile", stream->run.head.id));
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Appends some rows of the current series, which has more. */
static bool print_rows(struct sample_stream *stream, struct error *err)
{
    if (stream->next == 0) {
        buffer_clear(&stream->prefix);
        sample_rows_prefix(stream->format, &stream->run, stream->series, &stream->prefix);
    }
    bool used_up = stream->next == stream->chunk_first + (int64_t)stream->chunk.count;
    if ((stream->next == 0 || used_up) && !load_chunk(stream, err))
        return false;
    size_t skip = (size_t)(stream->next - stream->chunk_first);
    size_t left = least(stream->chunk.count - skip,
                        stream->orders[stream->series].count - (size_t)stream->next);
    size_t count = least(left, 1 + PIECE_BYTES / (stream->prefix.size + TYPICAL_NUMBERS_BYTES));
    struct samples part = samples_slice(&stream->chunk, skip, count);
    sample_rows_print(stream->format, &stream->prefix, stream->next, &part, &stream->text);
    stream->next += (int64_t)count;
    return !(stream->prefix.failed || stream->text.failed) || error_memory(err);
}

static bool make_piece(struct sample_stream *stream, struct error *err)
{
    buffer_clear(&stream->text);
    stream->text_given = 0;
    while (stream->series < stream->run.series_count && stream->text.size < PIECE_BYTES / 2) {
        if ((size_t)stream->next == stream->orders[stream->series].count) {
            stream->series++;
            stream->next = 0;
        } else if (!print_rows(stream, err)) {
            return false;
        }
    }
    return true;
}

bool sample_stream_read(struct sample_stream *stream, char *bytes, size_t capacity, size_t *size,
                        struct error *err)
{
    if (stream->text.failed)
        return error_memory(err);
    if (stream->text_given == stream->text.size && !make_piece(stream, err))
        return false;
    *size = least(capacity, stream->text.size - stream->text_given);
    memcpy(bytes, buffer_text(&stream->text) + stream->text_given, *size);
    stream->text_given += *size;
    return true;
}
