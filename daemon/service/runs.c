#include "daemon/service/runs.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "common/wire.h"
#include "daemon/log.h"
#include "daemon/report/document.h"
#include "daemon/report/run_json.h"
#include "daemon/report/values.h"
#include "daemon/service/benchmarks.h"
#include "daemon/store/edit.h"
#include "daemon/store/load.h"
#include "daemon/store/purge.h"
#include "daemon/store/retention.h"
#include "daemon/store/room.h"

static json_t *labels_value(const struct labels *labels, const char *amount_key)
{
    json_t *array = json_array();
    for (size_t i = 0; i < labels->count; i++)
        value_append(&array, json_pack("{s:o, s:o}", "label", value_text(labels->items[i].label),
                                       amount_key, value_number(labels->items[i].amount)));
    return array;
}

/* `state` is the label that the run spent most of its time in. */
static json_t *listed_run(struct db *db, const struct run_head *head)
{
    struct labels states;
    struct run_figures figures = list_run_figures(db, head->row);
    list_run_states(db, head->row, &states);
    json_t *more =
        json_pack("{s:b, s:o, s:o, s:o, s:o, s:o}", "interleaved", figures.interleaved, "state",
                  value_text(states.count > 0 ? states.items[0].label : NULL), "states",
                  labels_value(&states, "share"), "frames", value_number(figures.frames),
                  "gpu_per_frame_ns", value_number(figures.gpu_per_frame_ns), "samples_dropped_at",
                  value_timestamp(retention_dropped_at(db, head->row)));
    labels_free(&states);
    return value_merge(report_run_head(head), more);
}

/* A list can do without the newest runs' states, so it does not queue behind others' analyses. */
static void catch_up_unless_busy(struct service *service)
{
    if (turnstile_waiting(&service->analyses) == 0)
        summarizer_catch_up(service->summarizer);
}

bool runs_list(struct service *service, const struct run_query *query, json_t **out,
               struct error *err)
{
    struct db *db;
    catch_up_unless_busy(service);
    if (!store_read(service->store, &db, err))
        return false;

    struct run_page page;
    bool ok = list_runs(db, query, &page, err);
    json_t *runs = json_array();
    for (size_t i = 0; i < page.count; i++) {
        struct run_head head;
        load_head(db, page.rows[i], &head);
        if (db_ok(db, err))
            value_append(&runs, listed_run(db, &head));
        run_head_free(&head);
    }
    free(page.rows);
    json_t *list = json_pack("{s:o, s:s?}", "runs", runs, "next", page.next[0] ? page.next : NULL);
    return service_finish_read(service, db, ok, list, out, err);
}

static json_t *device_value(const struct device_entry *device)
{
    json_t *benchmarks = json_array();
    for (size_t i = 0; i < device->benchmark_count; i++) {
        const struct benchmark_entry *entry = &device->benchmarks[i];
        value_append(&benchmarks,
                     json_pack("{s:o, s:o, s:I}", "project", value_text(entry->project),
                               "benchmark", value_text(entry->benchmark), "runs",
                               (json_int_t)entry->runs));
    }
    return json_pack("{s:o, s:o, s:o, s:I, s:o, s:o, s:o}", "id",
                     device->row ? value_id(device->row) : json_string("none"), "gpu",
                     value_text(device->gpu), "machine", value_text(device->machine), "runs",
                     (json_int_t)device->runs, "latest_at", value_timestamp(device->latest_at_ns),
                     "states", labels_value(&device->states, "runs"), "benchmarks", benchmarks);
}

bool runs_list_devices(struct service *service, json_t **out, struct error *err)
{
    struct db *db;
    catch_up_unless_busy(service);
    if (!store_read(service->store, &db, err))
        return false;
    struct device_list list;
    list_devices(db, &list);
    json_t *devices = json_array();
    for (size_t i = 0; i < list.count; i++)
        value_append(&devices, device_value(&list.items[i]));
    device_list_free(&list);
    return service_finish_read(service, db, true, json_pack("{s:o}", "devices", devices), out, err);
}

static bool describe(struct service *service, int64_t row, json_t **out, struct error *err)
{
    struct db *db;
    if (!store_read(service->store, &db, err))
        return false;
    struct run run = {0};
    load_head(db, row, &run.head);
    load_warnings(db, &run);
    json_t *value = db_ok(db, err) ? listed_run(db, &run.head) : NULL;
    value_set(&value, "config", value_text(run.head.fields[FIELD_CONFIG]));
    value_set(&value, "warnings", value_texts(run.warnings, run.warning_count));
    run_free(&run);
    return service_finish_read(service, db, true, value, out, err);
}

bool runs_describe(struct service *service, const char *id, json_t **out, struct error *err)
{
    int64_t row;
    return service_find_run(service, id, &row, err) && describe(service, row, out, err);
}

static bool read_summary(struct service *service, int64_t row, json_t **out, struct buffer *members,
                         struct error *err)
{
    struct buffer text = {0};
    bool ok =
        summarizer_show(service->summarizer, row, &text, err) &&
        ((*out = document_read(&text, members)) || error_set(err, "cannot read the run's summary"));
    buffer_free(&text);
    return ok;
}

bool runs_show(struct service *service, const char *id, json_t **out, struct buffer *members,
               struct error *err)
{
    /* The head comes first and last. A run that ends in between would otherwise be shown as
     * complete beside a summary that lacks its last samples. */
    int64_t row;
    json_t *before = NULL, *summary = NULL, *after = NULL, *findings = NULL;
    bool ok = service_find_run(service, id, &row, err) && describe(service, row, &before, err) &&
              read_summary(service, row, &summary, members, err) &&
              benchmarks_findings(service, row, &findings, err) &&
              describe(service, row, &after, err);
    if (ok && json_array_extend(json_object_get(summary, "findings"), findings) == 0 &&
        json_object_set(before, "state", json_object_get(after, "state")) == 0 &&
        json_object_set(before, "gpu_per_frame_ns", json_object_get(after, "gpu_per_frame_ns")) ==
            0 &&
        json_object_update(before, summary) == 0)
        *out = json_incref(before);
    else if (ok)
        ok = error_memory(err);
    json_decref(before);
    json_decref(summary);
    json_decref(after);
    json_decref(findings);
    return ok;
}

bool runs_shaders(struct service *service, const char *id, json_t **out, struct error *err)
{
    struct db *db;
    if (!store_read(service->store, &db, err))
        return false;
    struct run run = {0};
    bool found = load_find_run(db, id, &run.head.row, err);
    load_shaders(db, &run);
    json_t *value = db_ok(db, err) ? json_pack("{s:o}", "shaders", report_shaders(&run)) : NULL;
    run_free(&run);
    return service_finish_read(service, db, found, value, out, err);
}

static bool write_file(const struct run *run, run_writer *write, int fd, struct error *err)
{
    int copy = dup(fd);
    FILE *file = copy >= 0 ? fdopen(copy, "w") : NULL;
    if (!file) {
        error_set(err, "cannot write the export: %s", strerror(errno));
        if (copy >= 0)
            close(copy);
        return false;
    }
    bool ok =
        write(run, file, err) && ((fflush(file) == 0 && !ferror(file)) ||
                                  room_explain(errno, "write the export beside the database", err));
    fclose(file);
    return ok;
}

static bool export_run(struct service *service, const char *id, run_writer *write, int fd,
                       struct error *err)
{
    struct db *db;
    if (!store_read(service->store, &db, err))
        return false;
    int64_t row;
    struct run run = {0};
    bool ok = load_find_run(db, id, &row, err);
    ok = store_end_read(service->store, db, err) && ok &&
         load_shared(service->store, row, LOAD_EVERYTHING, &run, err) &&
         write_file(&run, write, fd, err);
    run_free(&run);
    return ok;
}

bool runs_export(struct service *service, const char *id, run_writer *write, int *fd,
                 struct error *err)
{
    if (!store_scratch_file(service->store, fd, err))
        return false;
    turnstile_enter(&service->analyses);
    bool ok = export_run(service, id, write, *fd, err);
    turnstile_leave(&service->analyses);
    if (!ok)
        close(*fd);
    return ok;
}

static bool apply_changes(struct db *db, int64_t run, const struct run_changes *changes,
                          struct error *err)
{
    if (changes->pinned)
        edit_pin(db, run, *changes->pinned);
    if (changes->replace_tags)
        edit_clear_tags(db, run);
    for (size_t i = 0; i < changes->field_count; i++) {
        const struct setting *field = &changes->fields[i];
        if (!field_check(field->key, field->value, err) ||
            !edit_field(db, run, field->key, field->value, err))
            return false;
        if (!field_shapes_analysis(field->key))
            continue;
        if (!retention_has_samples(db, run, err))
            return error_at(err, "%s shapes the summary, so it cannot change now", field->key);
        edit_touch(db, run);
    }
    return true;
}

bool runs_edit(struct service *service, const char *id, const struct run_changes *changes,
               struct error *err)
{
    int64_t run;
    struct db *db = store_write(service->store);
    if (load_find_run(db, id, &run, err) && apply_changes(db, run, changes, err))
        return store_commit(service->store, err);
    store_rollback(service->store);
    return false;
}

bool runs_delete(struct service *service, const char *id, struct error *err)
{
    return purge_run(service->store, id, err);
}

void runs_discard(struct service *service, uint64_t run)
{
    struct error err;
    if (!purge_import(service->store, wire_id_text(run).text, &err))
        log_error("removing a failed import", &err);
}
