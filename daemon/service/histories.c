#include "daemon/service/histories.h"

#include <string.h>
#include <strings.h>

#include "daemon/report/history_json.h"
#include "daemon/store/load.h"

enum {
    SHORTEST_COMMIT = 4,
};

/* Zero is empty. */
struct study {
    int64_t like;
    struct lines_found lines; /* the one that was chosen */
    struct line_runs runs;
    struct run outline;
    struct chronicle chronicle;
    const struct strand *named;
};

static void study_free(struct study *study)
{
    chronicle_free(&study->chronicle);
    run_free(&study->outline);
    line_runs_free(&study->runs);
    lines_found_free(&study->lines);
}

bool histories_index(struct service *service, json_t **out, struct error *err)
{
    struct db *db;
    struct lines_found lines;
    if (!store_read(service->store, &db, err))
        return false;
    histories_list(db, &(struct line_filter){0}, HISTORIES_MAX_LINES, &lines);
    json_t *value = report_history_lines(&lines);
    lines_found_free(&lines);
    return service_finish_read(service, db, true, value, out, err);
}

static bool choose_line(struct service *service, const struct history_query *query,
                        struct study *study, struct error *err)
{
    struct db *db;
    struct line_filter filter = query->filter;
    if ((query->like && !service_find_run(service, query->like, &filter.run, err)) ||
        !store_read(service->store, &db, err))
        return false;
    study->like = filter.run;
    histories_list(db, &filter, 1, &study->lines);
    return store_end_read(service->store, db, err) &&
           (study->lines.count > 0 ||
            error_of(err, ERROR_NOT_FOUND,
                     "no history matches; one is made of complete runs that name a commit and are "
                     "not dirty. `samegear history --list` shows those that there are"));
}

/* The answer must not depend on how far the background thread has got. */
static bool summarize_line(struct service *service, const struct history_line *line,
                           struct error *err)
{
    int64_t run = INT64_MAX;
    for (size_t i = 0; run != 0 && i < CHRONICLE_MAX_RUNS; i++) {
        struct db *db;
        if (!store_read(service->store, &db, err))
            return false;
        run = histories_next_stale(db, line, run, SUMMARIZER_SMALL_RUN_SAMPLES);
        if (!store_end_read(service->store, db, err))
            return false;
        if (run != 0)
            summarizer_refresh(service->summarizer, run);
    }
    return true;
}

static bool refuse_empty(const struct history_query *query, const struct line_runs *runs,
                         struct error *err)
{
    if (runs->pending > 0)
        return error_of(err, ERROR_BUSY, "this history's runs are still being analysed; try again");
    if (query->state && runs->state_count > 0)
        return error_of(err, ERROR_NOT_FOUND,
                        "no run of this history was mostly in the state \"%.80s\"; its states have "
                        "labels such as \"%s\"",
                        query->state, runs->states[0]);
    return error_of(err, ERROR_NOT_FOUND,
                    "all of this history's runs are interleaved; it needs runs of one shader");
}

static bool load_runs(struct db *db, const struct history_query *query, struct study *study,
                      struct error *err)
{
    histories_load(db, study->lines.items, query->state, &study->runs);
    if (!db_ok(db, err))
        return false;
    if (study->runs.count == 0)
        return refuse_empty(query, &study->runs, err);
    if (!chronicle_open(study->runs.entries, study->runs.count, study->like, &study->chronicle))
        return error_memory(err);
    load_outline(db, chronicle_newest(&study->chronicle)->run.head.row, &study->outline);
    return true;
}

static bool find_series(const char *name, struct study *study, struct error *err)
{
    const struct chronicle *chronicle = &study->chronicle;
    for (size_t i = 0; name && i < chronicle->strand_count; i++) {
        if (!report_strand_is_named(chronicle, &chronicle->strands[i], name))
            continue;
        if (study->named)
            return error_input(err, "several series are called \"%.80s\"; give a path or an id",
                               name);
        study->named = &chronicle->strands[i];
    }
    return !name || study->named ||
           error_of(err, ERROR_NOT_FOUND,
                    "this history has no series \"%.80s\"; leave it out to see those that it has",
                    name);
}

static bool study_open(struct service *service, const struct history_query *query,
                       struct study *study, struct error *err)
{
    struct db *db;
    if (!choose_line(service, query, study, err) ||
        !summarize_line(service, study->lines.items, err))
        return false;
    turnstile_enter(&service->analyses);
    bool ok = store_read(service->store, &db, err);
    if (ok) {
        ok = load_runs(db, query, study, err);
        ok = store_end_read(service->store, db, err) && ok;
    }
    ok = ok && (chronicle_follow(&study->chronicle, &study->outline, query->threshold) ||
                error_memory(err));
    turnstile_leave(&service->analyses);
    return ok && find_series(query->series, study, err);
}

bool histories_show(struct service *service, const struct history_query *query, json_t **out,
                    struct error *err)
{
    struct study study = {0};
    bool ok = study_open(service, query, &study, err);
    if (ok) {
        *out = report_history(&(struct history_report){study.lines.items, &study.runs,
                                                       &study.chronicle, study.named, query->site});
        ok = *out || error_memory(err);
    }
    study_free(&study);
    return ok;
}

static bool find_commit(const struct commits *commits, const char *start, size_t *out,
                        struct error *err)
{
    size_t matches = 0, size = strlen(start);
    if ((*out = lineage_find(commits, start)) < commits->count)
        return true;
    for (size_t i = 0; size >= SHORTEST_COMMIT && i < commits->count; i++) {
        if (strncasecmp(commits->items[i].id, start, size) == 0 && matches++ == 0)
            *out = i;
    }
    if (matches > 1)
        return error_input(err, "several commits start with \"%.80s\"; give more of it", start);
    return matches == 1 ||
           error_of(err, ERROR_NOT_FOUND,
                    "this history has no run at commit \"%.80s\"; name one that a step lists",
                    start);
}

static void decide_step(struct db *db, const struct study *study, const struct strand *strand,
                        const struct step *step, const struct step_decision *decision)
{
    const struct chronicle *chronicle = &study->chronicle;
    for (size_t i = 0; i < study->runs.acceptance_count; i++) {
        if (chronicle_accepts(chronicle, &study->runs.acceptances[i], strand, step))
            histories_withdraw(db, study->runs.acceptances[i].row);
    }
    if (decision->accept)
        histories_accept(db, study->lines.items,
                         &(struct accepted_step){
                             .series = strand->key,
                             .from = chronicle_commit(chronicle, strand, step->from)->id,
                             .to = chronicle_commit(chronicle, strand, step->to)->id,
                             .note = decision->note,
                             .slower = step->after > step->before,
                         });
}

static size_t decide_steps(struct db *db, const struct study *study, size_t commit,
                           const struct step_decision *decision)
{
    size_t decided = 0;
    for (size_t i = 0; i < study->chronicle.strand_count; i++) {
        const struct strand *strand = &study->chronicle.strands[i];
        for (size_t k = 0; k < strand->steps.count; k++) {
            const struct step *step = &strand->steps.items[k];
            if ((study->named && study->named != strand) ||
                commit <= strand->points[step->from].commit ||
                commit > strand->points[step->to].commit)
                continue;
            decide_step(db, study, strand, step, decision);
            decided++;
        }
    }
    return decided;
}

bool histories_decide(struct service *service, const struct history_query *query,
                      const struct step_decision *decision, struct error *err)
{
    struct study study = {0};
    size_t commit;
    bool ok = study_open(service, query, &study, err) &&
              find_commit(&study.chronicle.commits, decision->commit, &commit, err);
    if (ok) {
        size_t decided = decide_steps(store_write(service->store), &study, commit, decision);
        ok =
            store_commit(service->store, err) &&
            (decided > 0 || error_of(err, ERROR_NOT_FOUND,
                                     "there is no step at commit \"%.80s\"; name the commit that a "
                                     "step's range ends with",
                                     decision->commit));
    }
    study_free(&study);
    return ok;
}
