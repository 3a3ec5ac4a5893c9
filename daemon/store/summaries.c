#include "daemon/store/summaries.h"

#include <stdlib.h>
#include <zstd.h>

#include "daemon/analysis/digest.h"
#include "daemon/store/layouts.h"
#include "daemon/store/seal.h"

#define SUMMARY_COLUMNS "uid, frozen_analysis, digest"
enum {
    AT_UID,
    AT_FROZEN_ANALYSIS, /* 0 while the run has its samples */
    AT_DIGEST,
    AT_DOCUMENT, /* where it is asked for */
};

void summaries_check_version(struct db *db)
{
    if (db_int(db, "SELECT value FROM settings WHERE name = 'analysis'", NULL) == ANALYSIS_VERSION)
        return;
    db_run(db, "UPDATE runs SET summary_revision = 0 WHERE samples_dropped_at_ns IS NULL", NULL);
    db_run(db, "REPLACE INTO settings VALUES ('analysis', ?)", ARGS(sql_int(ANALYSIS_VERSION)));
}

static void save_figures(struct db *db, const struct run *run, const struct summary *summary)
{
    for (size_t i = 0; i < run->series_count; i++) {
        const struct series_summary *s = &summary->series[i];
        db_run(db,
               "UPDATE series SET total_ns = ?, mean_ns = ?, median_ns = ?, p95_ns = ?, "
               "p99_ns = ?, per_frame_ns = ?, unaccounted_share = ? WHERE id = ?",
               ARGS(sql_real(s->total_ns), sql_real(s->mean_ns), sql_real(s->median_ns),
                    sql_real(s->p95_ns), sql_real(s->p99_ns), sql_real(s->per_frame_ns),
                    sql_real(coverage_unaccounted_share(&summary->coverage[i])),
                    sql_int(run->series[i].row)));
    }
}

static void save_states(struct db *db, int64_t run, const struct states *states)
{
    db_run(db, "DELETE FROM states WHERE run = ?", ARGS(sql_int(run)));
    for (size_t i = 0; i < states->count; i++) {
        const struct stretch *stretch = &states->stretches[i];
        db_run(db,
               "INSERT INTO states (run, number, label, start_ns, end_ns, share) "
               "VALUES (?, ?, ?, ?, ?, coalesce(?, 0))",
               ARGS(sql_int(run), sql_int((int64_t)i), sql_text(stretch->label),
                    sql_time(stretch->start_ns), sql_time(stretch->end_ns),
                    sql_real(stretch->share)));
    }
}

/* With a checksum, since the text goes into replies unread. A damaged summary is then made anew. */
static size_t compress_checked(char *room, size_t bound, const struct buffer *text)
{
    ZSTD_CCtx *packer = ZSTD_createCCtx();
    if (!packer)
        return 0;
    ZSTD_CCtx_setParameter(packer, ZSTD_c_compressionLevel, 1);
    ZSTD_CCtx_setParameter(packer, ZSTD_c_checksumFlag, 1);
    size_t size = ZSTD_compress2(packer, room, bound, text->bytes, text->size);
    ZSTD_freeCCtx(packer);
    return ZSTD_isError(size) ? 0 : size;
}

static struct buffer compress(struct db *db, const struct buffer *text)
{
    struct buffer packed = {0};
    if (text->size == 0)
        return packed;
    size_t bound = ZSTD_compressBound(text->size);
    char *room = buffer_reserve(&packed, bound);
    size_t size = room ? compress_checked(room, bound, text) : 0;
    if (db_checked(db, size > 0 ? room : NULL))
        buffer_grew(&packed, size);
    return packed;
}

/* As stored: u8 DIGEST_FORMAT, the digest, and a seal. */
static struct buffer wrap_digest(struct db *db, const struct buffer *digest)
{
    struct buffer stored = {0};
    buffer_append(&stored, &(uint8_t){DIGEST_FORMAT}, 1);
    buffer_append(&stored, digest->bytes, digest->size);
    seal_append(&stored, 0);
    db_checked(db, stored.failed ? NULL : stored.bytes);
    return stored;
}

/* Of a row that starts with SUMMARY_COLUMNS. NULL if it is damaged. */
static const void *unwrap_digest(struct rows *row, size_t *size)
{
    const uint8_t *stored = row_blob(row, AT_DIGEST, size);
    if (!seal_holds(stored, *size, 0) || stored[0] != DIGEST_FORMAT)
        return NULL;
    *size -= 1 + SEAL_BYTES;
    return stored + 1;
}

static struct sql_value blob_or_null(const struct buffer *bytes)
{
    return bytes->size > 0 ? sql_blob(bytes->bytes, bytes->size) : sql_text(NULL);
}

static void save_texts(struct db *db, int64_t run, const struct summary *summary,
                       struct summary_extras extras)
{
    struct buffer digest = wrap_digest(db, extras.digest), document = compress(db, extras.document),
                  overview = compress(db, extras.overview),
                  timeline = compress(db, extras.timeline);
    db_run(db,
           "REPLACE INTO summaries (run, frames, interleaved, gpu_per_frame_ns, digest, document, "
           "overview, timeline) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
           ARGS(sql_int(run), sql_int(summary->frame_count), sql_int(summary->interleaved),
                sql_real(summary->gpu.per_frame_ns), sql_blob(digest.bytes, digest.size),
                sql_blob(document.bytes, document.size), blob_or_null(&overview),
                blob_or_null(&timeline)));
    buffer_free(&digest);
    buffer_free(&document);
    buffer_free(&overview);
    buffer_free(&timeline);
}

void summaries_save(struct db *db, const struct run *run, const struct summary *summary,
                    struct summary_extras extras)
{
    if (!db_run(db, "UPDATE runs SET summary_revision = ? WHERE id = ?",
                ARGS(sql_int(run->head.revision), sql_int(run->head.row))))
        return;
    save_figures(db, run, summary);
    save_states(db, run->head.row, &summary->states);
    save_texts(db, run->head.row, summary, extras);
    layouts_save(db, run->head.row, extras.layout);
}

#define CURRENT                                                                                    \
    "FROM summaries JOIN runs ON runs.id = run WHERE run = ? AND summary_revision = revision"

bool summaries_is_current(struct db *db, int64_t run)
{
    return db_int(db, "SELECT 1 " CURRENT, ARGS(sql_int(run)));
}

static bool decompress(struct db *db, struct rows *row, int column, struct buffer *out)
{
    size_t packed_size;
    const void *packed = row_blob(row, column, &packed_size);
    size_t size = (size_t)ZSTD_getFrameContentSize(packed, packed_size);
    if (size > INT32_MAX) /* damaged, and so made anew */
        return false;
    char *room = db_checked(db, buffer_reserve(out, size));
    if (!room || ZSTD_decompress(room, size, packed, packed_size) != size)
        return false;
    buffer_grew(out, size);
    return true;
}

static bool decompress_row(struct db *db, struct rows *row, struct buffer *out)
{
    return db_next(db, row) && decompress(db, row, 0, out);
}

static void tell_of_damage(struct db *db, struct rows *row)
{
    struct error err;
    error_set(&err, "the stored summary of run %.32s is damaged; %s", row_text(row, AT_UID),
              row_int(row, AT_FROZEN_ANALYSIS)
                  ? "its samples were dropped, so delete that run, or restore a backup"
                  : "open its page, or give it to samegear show, and it is made anew");
    db_fail(db, &err);
}

static bool read_document(struct db *db, struct rows *row, struct buffer *out)
{
    bool whole = unwrap_digest(row, &(size_t){0}) && decompress(db, row, AT_DOCUMENT, out);
    if (!whole && row_int(row, AT_FROZEN_ANALYSIS))
        tell_of_damage(db, row);
    return whole;
}

void summaries_check_frozen(struct db *db)
{
    struct rows *rows = db_query(db,
                                 "SELECT " SUMMARY_COLUMNS ", document FROM runs "
                                 "JOIN summaries ON run = runs.id WHERE frozen_analysis NOTNULL",
                                 NULL);
    struct buffer text = {0};
    while (db_next(db, rows) && read_document(db, rows, &text))
        buffer_clear(&text);
    buffer_free(&text);
}

bool summaries_load_document(struct db *db, int64_t run, bool may_lag, struct buffer *out)
{
    struct rows *row =
        db_query(db,
                 "SELECT " SUMMARY_COLUMNS ", document FROM summaries JOIN runs ON runs.id = run "
                 "WHERE run = ? AND (summary_revision = revision OR (? AND status = 'recording'))",
                 ARGS(sql_int(run), sql_int(may_lag)));
    return db_next(db, row) && read_document(db, row, out);
}

bool summaries_is_whole(struct db *db, int64_t run)
{
    struct buffer text = {0};
    bool whole = summaries_load_document(db, run, false, &text);
    buffer_free(&text);
    return whole;
}

bool summaries_load_overview(struct db *db, int64_t run, struct buffer *out)
{
    return decompress_row(
        db, db_query(db, "SELECT overview " CURRENT " AND overview NOTNULL", ARGS(sql_int(run))),
        out);
}

bool summaries_load_timeline(struct db *db, int64_t run, struct buffer *out)
{
    return decompress_row(
        db, db_query(db, "SELECT timeline " CURRENT " AND timeline NOTNULL", ARGS(sql_int(run))),
        out);
}

bool summaries_load_digest(struct db *db, int64_t run, struct buffer *out)
{
    struct rows *row = db_query(db, "SELECT " SUMMARY_COLUMNS " " CURRENT, ARGS(sql_int(run)));
    if (!db_next(db, row))
        return false;
    size_t size;
    const void *bytes = unwrap_digest(row, &size);
    if (!bytes) {
        tell_of_damage(db, row);
        return false;
    }
    buffer_append(out, bytes, size);
    return db_checked(db, out->failed ? NULL : out->bytes);
}

int64_t summaries_next_stale(struct db *db, int64_t before, int64_t most_samples)
{
    return db_int(db,
                  "SELECT id FROM runs INDEXED BY runs_to_summarize "
                  "WHERE summary_revision != revision AND id < ? AND sample_count <= ? "
                  "AND status IN ('complete', 'interrupted') ORDER BY id DESC LIMIT 1",
                  ARGS(sql_int(before), sql_int(most_samples)));
}
