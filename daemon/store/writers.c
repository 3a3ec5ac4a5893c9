#include "daemon/store/writers.h"

#include <stdlib.h>

#include "common/system.h"
#include "daemon/store/chunks.h"
#include "daemon/store/edit.h"
#include "daemon/store/retention.h"

void writers_recover(struct db *db, int64_t deadline_ns)
{
    /* In memory, so that a ping costs no write to disk. */
    db_script(db, "CREATE TEMP TABLE awaited (writer INTEGER PRIMARY KEY, deadline_ns INTEGER)");
    db_run(db, "INSERT INTO awaited SELECT id, ? FROM writers WHERE status = 'active'",
           ARGS(sql_int(deadline_ns)));
}

struct writer writers_find(struct db *db, const struct wire_header *header)
{
    struct run_id id = wire_id_text(header->run);
    struct rows *row =
        db_query(db,
                 "SELECT w.id, r.id, w.sequence, w.offset_ns, "
                 "w.status IN ('complete', 'interrupted'), r.status = 'importing' "
                 "FROM runs r LEFT JOIN writers w ON w.run = r.id AND w.uid = ? WHERE r.uid = ?",
                 ARGS(sql_int((int64_t)header->writer), sql_text(id.text)));
    if (!db_next(db, row))
        return (struct writer){0};
    return (struct writer){
        .row = row_int(row, 0),
        .run = row_int(row, 1),
        .sequence = (uint32_t)row_int(row, 2),
        .offset_ns = row_int(row, 3),
        .ended = row_int(row, 4),
        .importing = row_int(row, 5),
    };
}

static void update_run_status(struct db *db, int64_t run)
{
    db_run(db,
           "UPDATE runs SET revision = revision + 1, status = (SELECT CASE "
           "WHEN max(status = 'active') THEN 'recording' "
           "WHEN min(status = 'complete') THEN 'complete' ELSE 'interrupted' END "
           "FROM writers WHERE run = ?1) WHERE id = ?1",
           ARGS(sql_int(run)));
}

bool writers_add(struct db *db, const struct wire_header *header, struct writer *writer,
                 struct error *err)
{
    struct run_id id = wire_id_text(header->run);
    bool import = header->flags & WIRE_IMPORT;
    if (writer->run != 0 && (import || writer->importing))
        return error_input(err, "run %s has another writer, and an import must have only one",
                           id.text);
    if (writer->run != 0 && retention_dropped_at(db, writer->run) != TIME_UNKNOWN)
        return error_input(err, "the samples of run %s were dropped; start a new run", id.text);
    if (writer->run == 0)
        writer->run = db_int(
            db, "INSERT INTO runs (uid, status, received_at_ns) VALUES (?, ?, ?) RETURNING id",
            ARGS(sql_text(id.text), sql_text(import ? "importing" : "recording"),
                 sql_int(system_unix_ns())));
    writer->importing = import;
    writer->row =
        db_int(db, "INSERT INTO writers (run, uid, status) VALUES (?, ?, 'active') RETURNING id",
               ARGS(sql_int(writer->run), sql_int((int64_t)header->writer)));
    if (!import)
        update_run_status(db, writer->run);
    return true;
}

void writers_note_origin(struct db *db, int64_t run, const char *origin)
{
    db_run(db, "UPDATE runs SET origin = ? WHERE id = ?", ARGS(sql_text(origin), sql_int(run)));
}

bool writers_made_by(struct db *db, int64_t run, const char *origin)
{
    return db_int(db, "SELECT origin IS ? FROM runs WHERE id = ?",
                  ARGS(sql_text(origin), sql_int(run)));
}

void writers_heard(struct db *db, const struct writer *writer, int64_t deadline_ns)
{
    if (writer->row == 0 || writer->ended)
        return;
    db_run(db, "REPLACE INTO awaited VALUES (?, ?)",
           ARGS(sql_int(writer->row), sql_int(deadline_ns)));
    if (db_run(db, "UPDATE writers SET status = 'active' WHERE id = ? AND status = 'silent'",
               ARGS(sql_int(writer->row))))
        update_run_status(db, writer->run);
}

static void stop(struct db *db, struct chunk_codec *codec, int64_t writer, int64_t run,
                 const char *status)
{
    db_run(db, "UPDATE writers SET status = ? WHERE id = ?",
           ARGS(sql_text(status), sql_int(writer)));
    chunks_merge_run(db, codec, run);
    update_run_status(db, run);
}

static char *attach_target(struct db *db, int64_t run)
{
    struct rows *row = db_query(db, "SELECT attach_to FROM runs WHERE id = ?", ARGS(sql_int(run)));
    return db_next(db, row) ? db_copy_text(db, row, 0) : NULL;
}

/* A silent writer may still be heard again: the program can have left a child running. */
static void end_the_others(struct db *db, const struct writer *writer, enum outcome outcome)
{
    bool stopped = outcome == OUTCOME_PROGRAM_STOPPED;
    db_run(db, "DELETE FROM awaited WHERE writer IN (SELECT id FROM writers WHERE run = ?)",
           ARGS(sql_int(writer->run)));
    if (stopped)
        db_run(db,
               "DELETE FROM writer_series WHERE writer IN (SELECT id FROM writers WHERE run = ?)",
               ARGS(sql_int(writer->run)));
    db_run(db, "UPDATE writers SET status = ? WHERE run = ? AND status IN ('active', 'silent')",
           ARGS(sql_text(stopped ? "complete" : "silent"), sql_int(writer->run)));
}

bool writers_end(struct db *db, struct chunk_codec *codec, struct writer *writer,
                 enum outcome outcome, struct error *err)
{
    writer->ended = true;
    db_run(db, "DELETE FROM awaited WHERE writer = ?", ARGS(sql_int(writer->row)));
    db_run(db, "DELETE FROM writer_series WHERE writer = ?", ARGS(sql_int(writer->row)));

    if (outcome == OUTCOME_PROGRAM_STOPPED || outcome == OUTCOME_PROGRAM_GONE) {
        end_the_others(db, writer, outcome);
        outcome = OUTCOME_COMPLETE;
    }
    bool discard = writer->importing && outcome == OUTCOME_DISCARD;
    char *target = writer->importing && !discard ? attach_target(db, writer->run) : NULL;
    bool ok = !target || edit_attach(db, writer->run, target, err);
    if (discard || target)
        edit_delete(db, writer->run);
    else
        stop(db, codec, writer->row, writer->run,
             outcome == OUTCOME_COMPLETE ? "complete" : "interrupted");
    free(target);
    return ok;
}

static void silence(struct db *db, struct chunk_codec *codec, int64_t writer)
{
    int64_t run = db_int(db, "SELECT run FROM writers WHERE id = ? AND status = 'active'",
                         ARGS(sql_int(writer)));
    if (db_int(db, "SELECT status = 'importing' FROM runs WHERE id = ?", ARGS(sql_int(run))))
        edit_delete(db, run);
    else if (run != 0)
        stop(db, codec, writer, run, "silent");
}

int64_t writers_expire(struct db *db, struct chunk_codec *codec, int64_t now_ns)
{
    int64_t count = 0, writer;
    while ((writer = db_int(db, "SELECT writer FROM awaited WHERE deadline_ns < ?",
                            ARGS(sql_int(now_ns)))) != 0) {
        db_run(db, "DELETE FROM awaited WHERE writer = ?", ARGS(sql_int(writer)));
        silence(db, codec, writer);
        count++;
    }
    return count;
}

bool writers_any_awaited(struct db *db)
{
    return db_int(db, "SELECT EXISTS (SELECT 1 FROM awaited)", NULL);
}
