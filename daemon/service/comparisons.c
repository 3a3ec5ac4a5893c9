#include "daemon/service/comparisons.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "daemon/report/comparison_json.h"
#include "daemon/report/run_json.h"
#include "daemon/report/values.h"
#include "daemon/store/list.h"
#include "daemon/store/load.h"
#include "daemon/store/summaries.h"
#include "daemon/store/writers.h"

enum {
    RECALLED_MOST_SERIES = 1000, /* each takes some kilobytes */
};

struct material {
    struct loans loans;
    struct past_run history[COMPARE_MAX_HISTORY];
    size_t history_count;
};

/* Keeps the rows of the small runs that lack a current summary. */
static void keep_stale(struct db *db, struct run_page *page)
{
    size_t kept = 0;
    for (size_t i = 0; i < page->count; i++) {
        int64_t row = page->rows[i];
        if (summaries_next_stale(db, row + 1, SUMMARIZER_SMALL_RUN_SAMPLES) == row)
            page->rows[kept++] = row;
    }
    page->count = kept;
}

/* Runs that have just arrived are history too, and a verdict must not depend on how far the
 * background thread has got. A fault here is met again, and reported, by gather. */
static void summarize_history(struct service *service, const struct comparison_query *query)
{
    struct db *db;
    struct error ignored;
    if (!store_read(service->store, &db, &ignored))
        return;
    struct run_head head = {0};
    struct run_page page = {0};
    if (load_find_run(db, query->baseline.ids[0], &head.row, &ignored)) {
        load_head(db, head.row, &head);
        list_history(db, &head, COMPARE_MAX_HISTORY + 2 * COMPARE_MAX_RUNS, &page);
        keep_stale(db, &page);
    }
    store_end_read(service->store, db, &ignored);
    for (size_t i = 0; i < page.count; i++)
        summarizer_refresh(service->summarizer, page.rows[i]);
    run_head_free(&head);
    free(page.rows);
}

static void find_history(struct db *db, struct material *material)
{
    struct run_page page;
    list_history(db, &material->loans.runs[0].head, COMPARE_MAX_HISTORY + material->loans.count,
                 &page);
    for (size_t i = 0; i < page.count && material->history_count < COMPARE_MAX_HISTORY; i++) {
        if (loans_hold(&material->loans, 0, page.rows[i]))
            continue;
        struct past_run *past = &material->history[material->history_count];
        if (summaries_load_digest(db, page.rows[i], &past->digest)) {
            load_head(db, page.rows[i], &past->head);
            material->history_count++;
        } else {
            buffer_free(&past->digest);
        }
    }
    free(page.rows);
}

/* Another's run and a missing one get the same answer. */
static bool check_owner(struct db *db, const struct id_list *side, const char *page,
                        struct error *err)
{
    for (size_t i = 0; page && i < side->count; i++) {
        uint64_t whole;
        int64_t row;
        if (!wire_id_parse(side->ids[i], &whole) || !load_find_run(db, side->ids[i], &row, err) ||
            !writers_made_by(db, row, page))
            return error_of(err, ERROR_NOT_FOUND,
                            "no page from %s has created a run \"%s\"; a page can compare only "
                            "its own runs, by all 16 digits of their ids",
                            page, side->ids[i]);
    }
    return true;
}

static bool gather(struct store *store, const struct comparison_query *query,
                   struct material *material, struct error *err)
{
    struct db *db;
    if (!store_read(store, &db, err))
        return false;
    bool ok = check_owner(db, &query->baseline, query->page, err) &&
              check_owner(db, &query->candidate, query->page, err) &&
              loans_add_side(db, &query->baseline, &material->loans, err) &&
              loans_add_side(db, &query->candidate, &material->loans, err);
    if (ok && !query->page && query->baseline.count > 0)
        find_history(db, material);
    return store_end_read(store, db, err) && ok;
}

static void free_material(struct service *service, struct material *material)
{
    loans_return(service, &material->loans);
    for (size_t i = 0; i < material->history_count; i++) {
        run_head_free(&material->history[i].head);
        buffer_free(&material->history[i].digest);
    }
    free(material);
}

/* The rest can hold what others wrote, such as the user's notes. */
static json_t *head_for_page(const struct run_head *head)
{
    return json_pack("{s:s, s:s, s:I, s:I}", "id", head->id, "status",
                     run_status_name(head->status), "samples", (json_int_t)head->sample_count,
                     "lost", (json_int_t)head->lost);
}

static json_t *heads_value(const struct run *runs, size_t count, bool for_page)
{
    json_t *heads = json_array();
    for (size_t i = 0; i < count; i++)
        value_append(&heads,
                     for_page ? head_for_page(&runs[i].head) : report_run_head(&runs[i].head));
    return heads;
}

static struct compare_request make_request(const struct comparison_query *query,
                                           const struct material *material)
{
    return (struct compare_request){
        .baseline = material->loans.runs,
        .baseline_count = query->baseline.count,
        .candidate = material->loans.runs + query->baseline.count,
        .candidate_count = query->candidate.count,
        .history = material->history,
        .history_count = material->history_count,
        .threshold = isnan(query->threshold) ? COMPARE_DEFAULT_THRESHOLD : query->threshold,
        .threshold_yields = isnan(query->threshold),
        .force = query->force,
        .sequential = query->sequential,
        .from_ns = query->from_ns,
        .to_ns = query->to_ns,
    };
}

static bool judge(const struct comparison_query *query, const struct material *material,
                  json_t **out, struct error *err)
{
    const struct compare_request request = make_request(query, material);
    struct comparison *comparison;
    if (!compare_runs(&request, &comparison, err))
        return false;
    *out = report_comparison_top(comparison, &query->top);
    comparison_free(comparison);
    return *out || error_memory(err);
}

static bool is_worth_recalling(const struct loans *loans, const json_t *report)
{
    return loans_samples(loans) >= RECALL_LEAST_SAMPLES &&
           json_array_size(json_object_get(report, "series")) <= RECALLED_MOST_SERIES;
}

static struct buffer make_question(const struct comparison_query *query,
                                   const struct material *material)
{
    struct buffer question = {0};
    buffer_print(&question, "%zu %zu %a %d %d %" PRId64 " %" PRId64 " %zu %zu;",
                 query->baseline.count, query->candidate.count, query->threshold, query->force,
                 query->sequential, query->from_ns, query->to_ns, query->top.count,
                 query->top.kept_count);
    buffer_append(&question, query->top.kept, query->top.kept_count * sizeof *query->top.kept);
    loans_name(&material->loans, &question);
    for (size_t i = 0; i < material->history_count; i++)
        recall_name_run(&material->history[i].head, &question);
    return question;
}

static bool recall_or_judge(struct service *service, const struct comparison_query *query,
                            struct material *material, json_t **out, struct error *err)
{
    const struct shelf_need need = {SHELF_CURRENT, LOAD_COSTS};
    struct buffer question = make_question(query, material);
    bool ok = (*out = recall_find(&service->comparisons, &question)) != NULL;
    if (!ok) {
        ok = loans_borrow(service, need, &material->loans, err) && judge(query, material, out, err);
        if (ok && is_worth_recalling(&material->loans, *out))
            recall_keep(&service->comparisons, &question, *out);
    }
    buffer_free(&question);
    return ok;
}

static bool add_heads(const struct comparison_query *query, const struct run *runs, json_t **out,
                      struct error *err)
{
    size_t baselines = query->baseline.count;
    value_set(out, "baseline", heads_value(runs, baselines, query->page));
    value_set(out, "candidate", heads_value(runs + baselines, query->candidate.count, query->page));
    return *out || error_memory(err);
}

bool comparisons_make(struct service *service, const struct comparison_query *query, json_t **out,
                      struct error *err)
{
    if (!query->page)
        summarize_history(service, query);
    struct material *material = calloc(1, sizeof *material);
    if (!material)
        return error_memory(err);
    turnstile_enter(&service->analyses);
    bool ok = gather(service->store, query, material, err) &&
              recall_or_judge(service, query, material, out, err) &&
              add_heads(query, material->loans.runs, out, err);
    free_material(service, material);
    turnstile_leave(&service->analyses);
    return ok;
}

static bool judge_alone(const struct comparison_query *query, const struct material *material,
                        bool allowed, const char *why, json_t **out, struct error *err)
{
    struct compare_request request = make_request(query, material);
    request.baseline_count = request.candidate_count;
    request.alone = true;
    struct comparison *comparison;
    if (!compare_runs(&request, &comparison, err))
        return false;
    *out = report_comparison_alone(comparison, why, allowed);
    comparison_free(comparison);
    return *out || error_memory(err);
}

bool comparisons_make_alone(struct service *service, const struct comparison_query *query,
                            bool allowed, const char *why, json_t **out, struct error *err)
{
    struct material *material = calloc(1, sizeof *material);
    if (!material)
        return error_memory(err);
    const struct shelf_need need = {SHELF_CURRENT, LOAD_COSTS};
    turnstile_enter(&service->analyses);
    bool ok = gather(service->store, query, material, err) &&
              loans_borrow(service, need, &material->loans, err) &&
              judge_alone(query, material, allowed, why, out, err) &&
              add_heads(query, material->loans.runs, out, err);
    free_material(service, material);
    turnstile_leave(&service->analyses);
    return ok;
}
