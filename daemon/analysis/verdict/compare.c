#include "daemon/analysis/compare.h"

#include <math.h>
#include <stdlib.h>

#include "daemon/analysis/verdict/budgets.h"
#include "daemon/analysis/verdict/judge.h"
#include "daemon/analysis/verdict/leeway.h"
#include "daemon/analysis/verdict/measure.h"
#include "daemon/analysis/verdict/rows.h"
#include "daemon/analysis/verdict/rulebook.h"
#include "daemon/analysis/verdict/sequential.h"
#include "daemon/analysis/verdict/swapped.h"

static bool has_arms(const struct run *run)
{
    for (size_t i = 0; i < run->series_count; i++) {
        if (run->series[i].samples.arms)
            return true;
    }
    return false;
}

/* The first look at an interleaved run can come before its first samples. */
static bool awaits_arms(const struct compare_request *request)
{
    return request->sequential && request->candidate_count == 0 &&
           request->baseline->head.status == RUN_RECORDING && !has_arms(request->baseline);
}

static bool check_request(const struct compare_request *request, struct error *err)
{
    if (request->baseline_count == 0)
        return error_input(err, "there is no baseline; name at least one run");
    if (request->baseline_count > COMPARE_MAX_RUNS || request->candidate_count > COMPARE_MAX_RUNS)
        return error_limit(err, "a side has more than %d runs; name fewer", COMPARE_MAX_RUNS);
    if (!(request->threshold >= 0) || isinf(request->threshold))
        return error_input(err,
                           "the threshold must be a fraction of 0 or more, such as 0.02 for 2%%");
    if (request->to_ns != TIME_UNKNOWN && request->to_ns <= request->from_ns)
        return error_input(err, "the part to compare ends before it starts; give a later end");
    if (request->candidate_count == 0 && request->baseline_count > 1)
        return error_input(err, "there is no candidate; name one, or a single interleaved run");
    if (request->candidate_count == 0 && !has_arms(request->baseline) && !awaits_arms(request))
        return error_input(err,
                           "run %s is not interleaved, so it has no arms to compare; name a "
                           "baseline and a candidate",
                           request->baseline->head.id);
    return true;
}

static bool measure_all(const struct compare_request *request, struct comparison *comparison)
{
    struct plan plan;
    bool ok = plan_open(request, comparison, &plan) && rows_line_up(comparison, plan.scratch) &&
              measure_rows(&plan);
    plan_close(&plan);
    return ok;
}

static void judge_all(struct comparison *comparison)
{
    swapped_find(comparison);
    judge_disturbance(comparison);
    for (size_t i = 0; i < comparison->row_count; i++)
        judge_row(comparison, &comparison->rows[i]);
    judge_row(comparison, &comparison->total);
    leeway_find(comparison);
    judge_whole(comparison);
    budgets_judge(comparison);
    comparison->settled = comparison->sequential && sequential_is_settled(comparison);
}

bool compare_runs(const struct compare_request *request, struct comparison **out, struct error *err)
{
    if (!check_request(request, err))
        return false;
    struct comparison *comparison = malloc(sizeof *comparison);
    if (!comparison)
        return error_memory(err);
    bool of_arms = request->candidate_count == 0;
    *comparison = (struct comparison){
        .threshold = request->threshold,
        .runs = {request->baseline, of_arms ? request->baseline : request->candidate},
        .run_counts = {request->baseline_count, of_arms ? 1 : request->candidate_count},
        .of_arms = of_arms,
        .alone = request->alone,
        .forced = request->force,
        .sequential = request->sequential,
    };
    rulebook_open(request, comparison);
    if (!(awaits_arms(request) || measure_all(request, comparison)) ||
        !rulebook_apply(comparison)) {
        comparison_free(comparison);
        return error_memory(err);
    }
    judge_all(comparison);
    *out = comparison;
    return true;
}

void comparison_free(struct comparison *comparison)
{
    if (!comparison)
        return;
    config_free(&comparison->config);
    pool_free(&comparison->pool);
    for (size_t i = 0; i < CREW_MAX_WORKERS; i++)
        pool_free(&comparison->state_pools[i]);
    free(comparison->rows);
    free(comparison);
}
