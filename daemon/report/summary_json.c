#include "daemon/report/summary_json.h"

#include <math.h>

#include "daemon/report/finding.h"
#include "daemon/report/values.h"

static json_t *figures_json(const struct series_summary *figures)
{
    return json_pack(
        "{s:I, s:I, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "count", (json_int_t)figures->count,
        "lost", (json_int_t)figures->lost, "total_ns", value_number(figures->total_ns), "mean_ns",
        value_number(figures->mean_ns), "median_ns", value_number(figures->median_ns), "p95_ns",
        value_number(figures->p95_ns), "p99_ns", value_number(figures->p99_ns), "min_ns",
        value_number(figures->min_ns), "max_ns", value_number(figures->max_ns), "per_frame_ns",
        value_number(figures->per_frame_ns));
}

static json_t *shaders_json(const struct series *series, uint8_t arm)
{
    json_t *names = json_array();
    for (size_t i = 0; i < series->use_count; i++)
        if (series->uses[i].arm == arm)
            value_append(&names, value_text(series->uses[i].shader));
    if (!names || json_array_size(names) > 0)
        return json_pack("{s:o}", arm ? "modified_shaders" : "shaders", names);
    json_decref(names);
    return json_object();
}

static json_t *breakdown_json(const struct coverage *coverage)
{
    static const char *const REMAINDERS[] = {
        [REMAINDER_UNACCOUNTED] = "unaccounted",
        [REMAINDER_SELF] = "self",
        [REMAINDER_NOT_MEASURABLE] = "not_measurable",
    };
    return json_pack(
        "{s:s, s:I, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "rest",
        REMAINDERS[coverage->remainder], "count", (json_int_t)coverage->instances, "total_ns",
        value_number(coverage->total_ns), "children_ns", value_number(coverage->children_ns),
        "rest_ns", value_number(coverage->total_ns - coverage->children_ns), "before_ns",
        value_number(coverage->before_ns), "between_ns", value_number(coverage->between_ns),
        "after_ns", value_number(coverage->after_ns), "childless_ns",
        value_number(coverage->childless_ns), "unaccounted_share",
        value_number(coverage_unaccounted_share(coverage)));
}

static json_t *coverage_json(const struct coverage *coverage)
{
    if (coverage->remainder == REMAINDER_NONE)
        return json_object();
    if (coverage->remainder == REMAINDER_UNKNOWN)
        return json_pack("{s:n}", "unaccounted_ns");
    bool measurable = coverage->remainder != REMAINDER_NOT_MEASURABLE;
    return json_pack("{s:o, s:o}", "unaccounted_ns",
                     value_number(measurable ? coverage->total_ns - coverage->children_ns : NAN),
                     "breakdown", breakdown_json(coverage));
}

static json_t *series_json(const struct run *run, const struct summary *summary, size_t index)
{
    const struct series *series = &run->series[index];
    bool outermost = series->parent == SERIES_NO_PARENT;
    json_t *place =
        json_pack("{s:o, s:o, s:o*, s:o*}", "id", value_id(series->row), "parent",
                  outermost ? json_null() : json_integer((json_int_t)series->parent), "measurable",
                  series->flags & SERIES_NOT_MEASURABLE ? json_false() : NULL, "own_clock",
                  series->flags & SERIES_OWN_CLOCK ? json_true() : NULL);
    json_t *object = value_merge(value_series_identity(run, index), place);
    object = value_merge(object, figures_json(&summary->series[index]));
    object = value_merge(object, coverage_json(&summary->coverage[index]));
    for (uint8_t arm = 0; series->use_count > 0 && arm < 2; arm++)
        object = value_merge(object, shaders_json(series, arm));
    return object;
}

static json_t *detail_json(const struct states *states, double speed)
{
    if (!isfinite(speed))
        return json_null();
    if (states->speed_source == SPEED_FROM_TIMINGS)
        return speed < 1 ? json_sprintf("timings %.0f%% longer", 100 / speed - 100)
                         : json_string("shortest timings");
    const char *gauge = states->speed_source == SPEED_FROM_PROBE ? "probe" : "clock";
    return json_sprintf("%s at %.0f%% speed", gauge, 100 * speed);
}

static json_t *states_json(const struct states *states)
{
    json_t *list = json_array();
    for (size_t i = 0; i < states->count; i++) {
        const struct stretch *one = &states->stretches[i];
        value_append(&list, json_pack("{s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "label",
                                      value_text(one->label), "detail",
                                      detail_json(states, one->speed), "start_ns",
                                      value_time(one->start_ns), "end_ns", value_time(one->end_ns),
                                      "first_frame", finding_frame(one->first_frame), "end_frame",
                                      finding_frame(one->end_frame), "share",
                                      value_number(one->share), "speed", value_number(one->speed)));
    }
    return list;
}

static json_t *gpu_json(const struct gpu_time *gpu)
{
    return json_pack("{s:o, s:o, s:o}", "sum_ns", value_number(gpu->sum_ns), "busy_ns",
                     value_number(gpu->busy_ns), "span_ns", value_number(gpu->span_ns));
}

static json_t *findings_json(const struct run *run, const struct summary *summary)
{
    json_t *list = json_array();
    finding_drift(run, summary, &list);
    finding_budget(run, summary, &list);
    finding_compiles(run, summary, &list);
    finding_unaccounted(run, summary, &list);
    finding_bound(run, summary, &list);
    return list;
}

json_t *report_summary(const struct run *run, const struct summary *summary)
{
    static const char *const SOURCES[] = {
        [SOURCE_LOCKED] = "locked",
        [SOURCE_PROBE] = "probe",
        [SOURCE_READINGS] = "readings",
        [SOURCE_TIMINGS] = "timings",
    };
    json_t *series = json_array();
    for (size_t i = 0; series && i < run->series_count; i++)
        value_append(&series, series_json(run, summary, i));
    return json_pack(
        "{s:I, s:o, s:b, s:o, s:s, s:o, s:o, s:o, s:o, s:o}", "frames",
        (json_int_t)summary->frame_count, "duration_ns", value_time(summary->duration_ns),
        "interleaved", summary->interleaved, "gpu", gpu_json(&summary->gpu), "state_source",
        SOURCES[summary->states.source], "states", states_json(&summary->states), "findings",
        findings_json(run, summary), "budget", finding_budget_data(run, &summary->budget), "bound",
        finding_bound_data(&summary->bound), "series", series);
}
