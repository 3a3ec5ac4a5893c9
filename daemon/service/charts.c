#include "daemon/service/charts.h"

#include <inttypes.h>

#include "daemon/analysis/crew.h"
#include "daemon/report/chart_json.h"
#include "daemon/report/overview.h"
#include "daemon/report/timeline_json.h"
#include "daemon/store/load.h"
#include "daemon/store/summaries.h"

/* One request's runs and memory. It holds a place in the turnstile. */
struct job {
    struct service *service;
    struct loans loans;
    const struct view *views[2 * COMPARE_MAX_RUNS];
    struct pool pool;
};

/* The runs to draw: one `id`, or else two sides. */
struct subject {
    const char *id;
    const struct id_list *baseline, *candidate;
};

static bool find_runs(struct job *job, struct subject subject, struct error *err)
{
    struct db *db;
    if (!store_read(job->service->store, &db, err))
        return false;
    bool ok = subject.id ? loans_add(db, subject.id, &job->loans, err)
                         : loans_add_side(db, subject.baseline, &job->loans, err) &&
                               loans_add_side(db, subject.candidate, &job->loans, err);
    return store_end_read(job->service->store, db, err) && ok;
}

/* End the job even after a failure. */
static bool begin_job(struct service *service, struct subject subject, struct job *job,
                      struct error *err)
{
    *job = (struct job){.service = service};
    turnstile_enter(&service->analyses);
    return find_runs(job, subject, err);
}

static bool open_view(void *context, size_t worker, size_t index)
{
    (void)worker;
    struct job *job = context;
    return (job->views[index] = shelved_view(job->loans.items[index])) != NULL;
}

static bool open_views(struct job *job, enum load_depth depth, struct error *err)
{
    struct crew_work work = {open_view, job, job->loans.count, (size_t)loans_samples(&job->loans)};
    return loans_borrow(job->service, (struct shelf_need){SHELF_RECENT, depth}, &job->loans, err) &&
           (crew_do(work) || error_memory(err));
}

/* With `ok`, a NULL value means that memory ran out. */
static bool end_job(struct job *job, bool ok, json_t *value, json_t **out, struct error *err)
{
    pool_free(&job->pool);
    loans_return(job->service, &job->loans);
    turnstile_leave(&job->service->analyses);
    *out = value;
    return ok && (value || error_memory(err));
}

/* Gives the series' index, in the first of the job's runs that has it. */
static bool find_series(const struct job *job, int64_t id, const struct run **run, size_t *series,
                        struct error *err)
{
    for (size_t i = 0; i < job->loans.count; i++) {
        *run = job->views[i]->run;
        *series = id == CHARTS_TOTAL ? VIEW_TOTAL : run_find_series(*run, id);
        if (*series != SERIES_NO_PARENT)
            return true;
    }
    return error_of(err, ERROR_NOT_FOUND,
                    "there is no series %" PRId64 " in %s; GET /api/v1/runs/ID lists their ids", id,
                    job->loans.count > 1 ? "these runs" : "this run");
}

static bool check_arm(const struct view *view, int arm, struct error *err)
{
    return arm != 1 || view->reel.arms ||
           error_input(err, "run %s is not interleaved, so it has no modified arm",
                       view->run->head.id);
}

static bool is_whole_run(const struct view_part *part)
{
    return part->from_ns == TIME_UNKNOWN && part->to_ns == TIME_UNKNOWN &&
           part->from_frame == TIME_UNKNOWN && part->to_frame == TIME_UNKNOWN &&
           part->arm == ARM_BOTH;
}

/* NULL unless a stored overview answers the query. */
static json_t *find_overview(struct service *service, const char *id,
                             const struct lines_query *query)
{
    struct db *db;
    struct error ignored; /* drawing the chart meets the same fault, and reports it */
    if (query->points != OVERVIEW_POINTS || !is_whole_run(&query->part) ||
        !store_read(service->store, &db, &ignored))
        return NULL;
    int64_t row;
    struct buffer text = {0};
    bool found = load_find_run(db, id, &row, &ignored) && summaries_load_overview(db, row, &text);
    found = store_end_read(service->store, db, &ignored) && found;
    json_t *chart = found ? overview_read(&text, query->series, query->series_count) : NULL;
    buffer_free(&text);
    return chart;
}

bool charts_lines(struct service *service, const char *id, const struct lines_query *query,
                  json_t **out, struct error *err)
{
    if ((*out = find_overview(service, id, query)))
        return true;
    struct job job;
    const struct run *run = NULL;
    struct lines_request request = {
        .series_count = query->series_count, .part = query->part, .points = query->points};
    bool ok = begin_job(service, (struct subject){.id = id}, &job, err) &&
              open_views(&job, LOAD_COSTS, err) && check_arm(job.views[0], query->part.arm, err);
    for (size_t i = 0; ok && i < query->series_count; i++)
        ok = find_series(&job, query->series[i], &run, &request.series[i], err);
    struct lines lines;
    bool made = ok && lines_make(job.views[0], &request, &job.pool, &lines);
    return end_job(&job, ok, made ? report_lines(run, &lines) : NULL, out, err);
}

/* Which of the job's runs make up a side. */
struct side_plan {
    size_t first, count;
    int arm;
};

struct spread_chart {
    struct pool *pool;
    size_t side_count, bins;
    struct side_runs sides[SIDES];
    struct histogram histogram;
    struct scatters scatters;
};

static bool fill_side(struct job *job, struct side_plan plan, struct view_part part,
                      const struct run *like, size_t series, struct side_runs *out)
{
    part.arm = plan.arm;
    for (out->count = 0; out->count < plan.count; out->count++) {
        struct side_run *one = &out->runs[out->count];
        one->view = job->views[plan.first + out->count];
        if (!view_match(like, series, one->view->run, &job->pool, &one->series) ||
            !view_costs(one->view, one->series, &part, &job->pool, &one->costs))
            return false;
    }
    return true;
}

static bool draw_half(void *context, size_t worker, size_t half)
{
    (void)worker;
    struct spread_chart *chart = context;
    if (half == 0)
        return scatters_make(chart->sides, chart->side_count, &chart->scatters);
    return histogram_make(chart->sides, chart->side_count, chart->bins, chart->pool,
                          &chart->histogram);
}

static bool draw_spread(struct job *job, const struct side_plan *plans, size_t side_count,
                        const struct spread_query *query, json_t **out, struct error *err)
{
    const struct run *like;
    size_t series;
    struct spread_chart *chart;
    if (!check_arm(job->views[0], plans[side_count - 1].arm, err) ||
        !find_series(job, query->series, &like, &series, err))
        return false;
    if (!POOL_TAKE(&job->pool, chart, 1))
        return error_memory(err);
    chart->pool = &job->pool;
    chart->side_count = side_count;
    chart->bins = query->bins;
    bool ok = true;
    for (size_t i = 0; ok && i < side_count; i++)
        ok = fill_side(job, plans[i], query->part, like, series, &chart->sides[i]);
    if (!ok ||
        !crew_do((struct crew_work){draw_half, chart, 2, (size_t)loans_samples(&job->loans)}))
        return error_memory(err);
    *out = report_spread(chart->sides, &chart->histogram, &chart->scatters);
    return true;
}

bool charts_spread(struct service *service, const char *id, const struct spread_query *query,
                   json_t **out, struct error *err)
{
    struct job job;
    json_t *value = NULL;
    const struct side_plan plan = {0, 1, query->part.arm};
    bool ok = begin_job(service, (struct subject){.id = id}, &job, err) &&
              open_views(&job, LOAD_COSTS, err) && draw_spread(&job, &plan, 1, query, &value, err);
    return end_job(&job, ok, value, out, err);
}

/* A run that is still recording may be drawn as it was a moment ago, which must not be kept. */
static bool is_worth_recalling(const struct job *job)
{
    for (size_t i = 0; i < job->loans.count; i++) {
        if (job->views[i]->run->head.revision != job->loans.runs[i].head.revision)
            return false;
    }
    return loans_samples(&job->loans) >= RECALL_LEAST_SAMPLES;
}

static bool recall_or_draw(struct job *job, const struct side_plan plans[SIDES],
                           const struct spread_query *query, json_t **out, struct error *err)
{
    const struct view_part *part = &query->part;
    const int64_t asked[] = {query->series,
                             part->from_ns,
                             part->to_ns,
                             part->from_frame,
                             part->to_frame,
                             (int64_t)query->bins,
                             (int64_t)plans[CANDIDATE].first};
    struct buffer question = {0};
    buffer_append(&question, asked, sizeof asked);
    loans_name(&job->loans, &question);
    bool ok = (*out = recall_find(&job->service->charts, &question)) != NULL;
    if (!ok) {
        ok = open_views(job, LOAD_COSTS, err) && draw_spread(job, plans, SIDES, query, out, err);
        if (ok && is_worth_recalling(job))
            recall_keep(&job->service->charts, &question, *out);
    }
    buffer_free(&question);
    return ok;
}

bool charts_compare(struct service *service, const struct id_list *baseline,
                    const struct id_list *candidate, const struct spread_query *query, json_t **out,
                    struct error *err)
{
    /* Between runs, a comparison takes only the baseline arm of an interleaved one. */
    const struct side_plan arms[SIDES] = {{0, 1, 0}, {0, 1, 1}};
    const struct side_plan runs[SIDES] = {{0, baseline->count, 0},
                                          {baseline->count, candidate->count, 0}};
    struct job job;
    json_t *value = NULL;
    bool ok = begin_job(service, (struct subject){NULL, baseline, candidate}, &job, err) &&
              recall_or_draw(&job, candidate->count ? runs : arms, query, &value, err);
    return end_job(&job, ok, value, out, err);
}

static bool open_layout(struct job *job, const struct layout **layout, struct error *err)
{
    return open_views(job, LOAD_EVERYTHING, err) &&
           ((*layout = shelved_layout(job->loans.items[0])) || error_memory(err));
}

bool charts_timeline(struct service *service, const char *id, const struct timeline_query *query,
                     json_t **out, struct error *err)
{
    struct job job;
    const struct layout *layout = NULL;
    json_t *value = NULL;
    bool ok = begin_job(service, (struct subject){.id = id}, &job, err);
    const struct run_head *head = &job.loans.runs[0].head;
    if (ok && !shelf_has(service->shelf, head, (struct shelf_need){SHELF_RECENT, LOAD_EVERYTHING}))
        value = timelines_from_store(service->store, head->row, query);
    if (ok && !value)
        ok = open_layout(&job, &layout, err) &&
             timelines_draw(layout, query, &job.pool, &value, err);
    return end_job(&job, ok, value, out, err);
}

bool charts_search(struct service *service, const char *id, const char *text,
                   struct search_place place, json_t **out, struct error *err)
{
    struct job job;
    const struct layout *layout = NULL;
    struct search search;
    bool ok = begin_job(service, (struct subject){.id = id}, &job, err) &&
              open_layout(&job, &layout, err);
    bool made = ok && search_make(layout, text, place, &job.pool, &search);
    return end_job(&job, ok, made ? report_search(layout->view->run, &search) : NULL, out, err);
}
