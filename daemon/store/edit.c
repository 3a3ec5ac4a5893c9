#include "daemon/store/edit.h"

#include <stdio.h>
#include <string.h>

#include "common/buffer.h"
#include "common/config/config.h"
#include "common/fields.h"
#include "common/model.h"
#include "common/units.h"
#include "daemon/analysis/device.h"
#include "daemon/store/load.h"
#include "daemon/store/retention.h"

static int64_t find_or_add_device(struct db *db, const char *gpu, const char *machine)
{
    struct buffer gpu_key = {0}, machine_key = {0};
    device_gpu_key(gpu, &gpu_key);
    device_machine_key(machine, &machine_key);
    db_checked(db, gpu_key.failed || machine_key.failed ? NULL : db);

    struct sql_value gpu_value = sql_text(buffer_text(&gpu_key));
    struct sql_value machine_value = sql_text(buffer_text(&machine_key));
    int64_t device = db_int(db, "SELECT id FROM devices WHERE gpu_key = ? AND machine_key = ?",
                            ARGS(gpu_value, machine_value));
    if (device == 0)
        device = db_int(db,
                        "INSERT INTO devices (gpu_key, machine_key, gpu, machine) "
                        "VALUES (?, ?, ?, ?) RETURNING id",
                        ARGS(gpu_value, machine_value, sql_text(gpu), sql_text(machine)));
    buffer_free(&gpu_key);
    buffer_free(&machine_key);
    return device;
}

static void forget_device_if_unused(struct db *db, int64_t device)
{
    db_run(
        db,
        "DELETE FROM devices WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM runs WHERE device = ?1)",
        ARGS(sql_int(device)));
}

static void assign_device(struct db *db, int64_t run)
{
    struct rows *row =
        db_query(db, "SELECT gpu, machine, device FROM runs WHERE id = ?", ARGS(sql_int(run)));
    if (!db_next(db, row))
        return;
    const char *gpu = row_text(row, 0), *machine = row_text(row, 1);
    int64_t old = row_int(row, 2);
    int64_t device = gpu || machine ? find_or_add_device(db, gpu, machine) : 0;
    db_run(db, "UPDATE runs SET device = nullif(?, 0) WHERE id = ?",
           ARGS(sql_int(device), sql_int(run)));
    forget_device_if_unused(db, old);
}

static void set_field(struct db *db, int64_t run, enum field field, const char *value)
{
    /* In one zone, so that queries can order commits by it. */
    int64_t unix_ns;
    struct short_text in_utc;
    if (field == FIELD_COMMITTED_AT && timestamp_parse(value, &unix_ns, &(struct error){0})) {
        in_utc = timestamp_text(unix_ns);
        value = in_utc.text;
    }
    /* OR REPLACE puts a column's default in place of a NULL that it does not allow. */
    char sql[96];
    snprintf(sql, sizeof sql, "UPDATE OR REPLACE runs SET \"%s\" = nullif(?, '') WHERE id = ?",
             field_name(field));
    db_run(db, sql, ARGS(sql_text(value), sql_int(run)));
    if (field == FIELD_GPU || field == FIELD_MACHINE)
        assign_device(db, run);
}

static bool set_condition(struct db *db, int64_t run, const char *name, const char *value,
                          struct error *err)
{
    if (*value)
        db_run(db, "REPLACE INTO conditions (run, name, value) VALUES (?, ?, ?)",
               ARGS(sql_int(run), sql_text(name), sql_text(value)));
    else
        db_run(db, "DELETE FROM conditions WHERE run = ? AND name = ?",
               ARGS(sql_int(run), sql_text(name)));
    int64_t count = db_int(db, "SELECT count(*) FROM conditions WHERE run = ?", ARGS(sql_int(run)));
    return count <= MODEL_MAX_LABELS ||
           error_limit(err, "a run can have at most %d conditions", MODEL_MAX_LABELS);
}

static bool add_tag(struct db *db, int64_t run, const char *name, struct error *err)
{
    if (*name)
        db_run(db, "INSERT OR IGNORE INTO tags (run, name) VALUES (?, ?)",
               ARGS(sql_int(run), sql_text(name)));
    int64_t count = db_int(db, "SELECT count(*) FROM tags WHERE run = ?", ARGS(sql_int(run)));
    return count <= MODEL_MAX_LABELS ||
           error_limit(err, "a run can have at most %d tags", MODEL_MAX_LABELS);
}

bool edit_field(struct db *db, int64_t run, const char *key, const char *value, struct error *err)
{
    enum field field;
    if (strcmp(key, field_name(FIELD_CONFIG)) == 0 && !config_check(value, err))
        return false;
    if (field_find(key, &field)) {
        set_field(db, run, field, value);
        return true;
    }
    if (field_condition(key))
        return set_condition(db, run, field_condition(key), value, err);
    if (field_key_is_known(key))
        return add_tag(db, run, value, err);

    struct error warning;
    error_input(&warning, "the unknown field \"%.80s\" was ignored", key);
    edit_warn(db, run, warning.message);
    return true;
}

void edit_clear_tags(struct db *db, int64_t run)
{
    db_run(db, "DELETE FROM tags WHERE run = ?", ARGS(sql_int(run)));
}

void edit_pin(struct db *db, int64_t run, bool pinned)
{
    db_run(db, "UPDATE runs SET pinned = ? WHERE id = ?", ARGS(sql_int(pinned), sql_int(run)));
}

void edit_warn(struct db *db, int64_t run, const char *message)
{
    db_run(db,
           "INSERT OR IGNORE INTO warnings (run, message) "
           "SELECT ?1, ?2 WHERE (SELECT count(*) FROM warnings WHERE run = ?1) < ?3",
           ARGS(sql_int(run), sql_text(message), sql_int(MODEL_MAX_WARNINGS)));
}

void edit_touch(struct db *db, int64_t run)
{
    db_run(db, "UPDATE runs SET revision = revision + 1 WHERE id = ?", ARGS(sql_int(run)));
}

static bool find_shift(struct db *db, int64_t import, int64_t target, int64_t *shift_ns,
                       struct error *err)
{
    struct rows *row = db_query(
        db,
        "SELECT a.started_at_ns, b.started_at_ns FROM runs a, runs b WHERE a.id = ? AND b.id = ?",
        ARGS(sql_int(import), sql_int(target)));
    *shift_ns = 0;
    if (!db_next(db, row) || row_time(row, 0) == TIME_UNKNOWN)
        return true;
    if (row_time(row, 1) == TIME_UNKNOWN)
        return error_input(err, "the run has no started_at, so readings cannot be joined to it by "
                                "wall clock; import it again with --started-at");
    *shift_ns = row_int(row, 0) - row_int(row, 1);
    int64_t reach_ns = db_int(db,
                              "SELECT max(max(abs(start_ns), abs(coalesce(end_ns, 0)))) "
                              "FROM readings WHERE run = ?",
                              ARGS(sql_int(import)));
    if (*shift_ns > MODEL_MAX_VALUE - reach_ns || *shift_ns < reach_ns - MODEL_MAX_VALUE)
        return error_input(err, "the readings were taken more than 104 days from the run's start; "
                                "check that the file belongs to this run");
    return true;
}

/* A wrong time zone or a wrong file would otherwise give the whole run its last reading. */
static bool check_overlap(struct db *db, int64_t import, int64_t target, int64_t shift_ns,
                          struct error *err)
{
    const int64_t slack_ns = INT64_C(60000000000);
    bool apart =
        db_int(db,
               "SELECT r.first + ?3 > s.last + ?4 OR r.last + ?3 < s.first - ?4 FROM "
               "(SELECT min(start_ns) first, max(coalesce(end_ns, start_ns)) last "
               " FROM readings WHERE run = ?1) r, "
               "(SELECT min(start_ns) first, max(end_ns) last FROM chunks "
               " WHERE series IN (SELECT id FROM series WHERE run = ?2 AND NOT flags & ?5)) s",
               ARGS(sql_int(import), sql_int(target), sql_int(shift_ns), sql_int(slack_ns),
                    sql_int(SERIES_OWN_CLOCK)));
    return !apart || error_input(err, "no reading lies within a minute of the run's samples; check "
                                      "the file, its time zone and the run's started_at");
}

bool edit_attach(struct db *db, int64_t import, const char *target_id, struct error *err)
{
    int64_t target, shift_ns;
    if (!load_find_run(db, target_id, &target, err) || !retention_has_samples(db, target, err) ||
        !find_shift(db, import, target, &shift_ns, err) ||
        !check_overlap(db, import, target, shift_ns, err))
        return false;

    db_run(db,
           "REPLACE INTO readings (run, start_ns, field, end_ns, value) "
           "SELECT ?2, start_ns + ?3, field, end_ns + ?3, value FROM readings WHERE run = ?1",
           ARGS(sql_int(import), sql_int(target), sql_int(shift_ns)));
    db_run(db,
           "INSERT OR IGNORE INTO warnings (run, message) SELECT ?2, message FROM warnings "
           "WHERE run = ?1 ORDER BY id LIMIT ?3 - (SELECT count(*) FROM warnings WHERE run = ?2)",
           ARGS(sql_int(import), sql_int(target), sql_int(MODEL_MAX_WARNINGS)));
    edit_touch(db, target);
    int64_t count = db_int(db,
                           "UPDATE runs SET reading_count = (SELECT count(*) FROM readings "
                           "WHERE run = ?1) WHERE id = ?1 RETURNING reading_count",
                           ARGS(sql_int(target)));
    return count <= MODEL_MAX_READINGS ||
           error_limit(err, "a run can have at most %d state readings", MODEL_MAX_READINGS);
}

/* Without its writers, a client that still records cannot bring the run back. */
void edit_hide(struct db *db, int64_t run)
{
    db_run(db, "UPDATE runs SET status = 'importing', revision = revision + 1 WHERE id = ?",
           ARGS(sql_int(run)));
    db_run(db, "DELETE FROM writers WHERE run = ?", ARGS(sql_int(run)));
}

void edit_delete(struct db *db, int64_t run)
{
    int64_t device =
        db_int(db, "DELETE FROM runs WHERE id = ? RETURNING device", ARGS(sql_int(run)));
    forget_device_if_unused(db, device);
    db_run(db, "PRAGMA incremental_vacuum", NULL);
}
