#include "daemon/report/history_json.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "common/names.h"
#include "daemon/analysis/history/causes.h"
#include "daemon/report/history_warnings.h"
#include "daemon/report/labels.h"
#include "daemon/report/values.h"

enum {
    LINKED_RUNS = 20, /* of one commit, the newest */
};

static struct short_text strand_id(const struct strand *strand)
{
    struct short_text id = {"total"};
    if (strand->series != CHRONICLE_TOTAL)
        snprintf(id.text, sizeof id.text, "%016" PRIx64, strand->key);
    return id;
}

bool report_strand_is_named(const struct chronicle *chronicle, const struct strand *strand,
                            const char *name)
{
    if (strcmp(name, strand_id(strand).text) == 0)
        return true;
    if (strand->series == CHRONICLE_TOTAL)
        return strcmp(name, LABEL_OF_TOTAL) == 0;
    const char *names[MODEL_MAX_DEPTH];
    size_t left = strlen(name);
    for (size_t i = run_path(chronicle->outline, strand->series, names); i-- > 0; left--) {
        size_t size = strlen(names[i]);
        if (size > left || strncmp(name + (left -= size), names[i], size) != 0)
            return false;
        if (left == 0 || name[left - 1] != '/')
            return left == 0;
    }
    return false;
}

static json_t *identity_value(const struct chronicle *chronicle, const struct strand *strand)
{
    if (strand->series != CHRONICLE_TOTAL)
        return value_series_identity(chronicle->outline, strand->series);
    return json_pack("{s:s, s:[s], s:s, s:s}", "name", LABEL_OF_TOTAL, "path", LABEL_OF_TOTAL,
                     "kind", kind_name(KIND_GROUP), "track", "");
}

static json_t *cost_value(double level)
{
    return value_number(round(exp(level)));
}

static json_t *strand_value(const struct chronicle *chronicle, const struct strand *strand)
{
    double first = strand->points[0].level, last = strand->points[strand->point_count - 1].level;
    return value_merge(identity_value(chronicle, strand),
                       json_pack("{s:s, s:f, s:b, s:I, s:o, s:o}", "id", strand_id(strand).text,
                                 "threshold", strand->threshold, "ignored", strand->ignored,
                                 "commits", (json_int_t)strand->point_count, "level_ns",
                                 cost_value(last), "change", value_number(expm1(last - first))));
}

static size_t first_linked(const struct commit *commit)
{
    return commit->entry_count > LINKED_RUNS ? commit->entry_count - LINKED_RUNS : 0;
}

static json_t *commit_value(const struct commit *commit)
{
    json_t *runs = json_array();
    for (size_t i = first_linked(commit); i < commit->entry_count; i++)
        value_append(&runs, json_string(commit->entries[i]->run.head.id));
    return json_pack("{s:o, s:o, s:o, s:o}", "commit", value_text(commit->id), "at",
                     value_timestamp(commit->at_ns), "state",
                     value_text(commit->entries[commit->entry_count - 1]->state), "runs", runs);
}

static void print_runs(struct buffer *url, const char *key, const struct commit *commit)
{
    for (size_t first = first_linked(commit), i = first; i < commit->entry_count; i++)
        buffer_print(url, "%s%s", i == first ? key : ",", commit->entries[i]->run.head.id);
}

static json_t *link_value(const char *site, const struct commit *from, const struct commit *to)
{
    struct buffer url = {0};
    buffer_print(&url, "%s/compare", site);
    print_runs(&url, "?baseline=", from);
    print_runs(&url, "&candidate=", to);
    json_t *value = url.failed ? NULL : value_text(url.bytes);
    buffer_free(&url);
    return value;
}

static const struct acceptance *find_acceptance(const struct history_report *report,
                                                const struct strand *strand,
                                                const struct step *step)
{
    for (size_t i = 0; i < report->runs->acceptance_count; i++) {
        if (chronicle_accepts(report->chronicle, &report->runs->acceptances[i], strand, step))
            return &report->runs->acceptances[i];
    }
    return NULL;
}

static json_t *acceptance_value(const struct acceptance *acceptance)
{
    if (!acceptance)
        return json_null();
    return json_pack("{s:o, s:o}", "note", value_text(acceptance->note), "at",
                     value_timestamp(acceptance->accepted_at_ns));
}

static json_t *standing_value(const struct history_report *report, const struct strand *strand,
                              const struct step *step)
{
    const struct chronicle *chronicle = report->chronicle;
    const struct step *undoing = causes_undoing(strand, step);
    return json_pack(
        "{s:b, s:b, s:o, s:o, s:o}", "ignored", strand->ignored, "excused",
        causes_excuse(chronicle, strand, step), "undone_at",
        value_text(undoing ? chronicle_commit(chronicle, strand, undoing->to)->id : NULL),
        "also_changed", history_also_changed(chronicle, strand, step), "accepted",
        acceptance_value(find_acceptance(report, strand, step)));
}

static bool is_open(const struct history_report *report, const struct strand *strand,
                    const struct step *step)
{
    return !strand->ignored && !find_acceptance(report, strand, step) &&
           !causes_undoing(strand, step) && !causes_excuse(report->chronicle, strand, step);
}

static json_t *step_value(const struct history_report *report, const struct strand *strand,
                          const struct step *step)
{
    const struct commit *from = chronicle_commit(report->chronicle, strand, step->from),
                        *to = chronicle_commit(report->chronicle, strand, step->to);
    json_t *place = json_pack(
        "{s:s, s:o, s:o, s:o, s:b, s:o}", "series", strand_id(strand).text, "commit",
        value_text(chronicle_commit(report->chronicle, strand, step->at)->id), "from",
        value_text(from->id), "to", value_text(to->id), "exact",
        field_same_commit(to->parent, from->id), "url", link_value(report->site, from, to));
    json_t *size = json_pack("{s:s, s:o, s:o, s:o, s:o, s:o}", "verdict",
                             step->after > step->before ? "slower" : "faster", "change",
                             value_number(expm1(step->after - step->before)), "low",
                             value_number(expm1(step->interval.low)), "high",
                             value_number(expm1(step->interval.high)), "before_ns",
                             cost_value(step->before), "after_ns", cost_value(step->after));
    return value_merge(value_merge(identity_value(report->chronicle, strand), place),
                       value_merge(size, standing_value(report, strand, step)));
}

/* Newest first. `pressing` becomes the strand of the newest regression that is still open,
 * the largest at that commit. */
static json_t *steps_value(const struct history_report *report, const struct strand **pressing)
{
    const struct chronicle *chronicle = report->chronicle;
    json_t *steps = json_array();
    for (size_t commit = chronicle->commits.count; commit-- > 0;) {
        double worst = *pressing ? INFINITY : 0;
        for (size_t i = 0; i < chronicle->strand_count; i++) {
            const struct strand *strand = &chronicle->strands[i];
            for (const struct step *step = strand->steps.items;
                 step && step < strand->steps.items + strand->steps.count; step++) {
                if (strand->points[step->at].commit != commit)
                    continue;
                value_append(&steps, step_value(report, strand, step));
                if (step->after - step->before <= worst || !is_open(report, strand, step))
                    continue;
                worst = step->after - step->before;
                *pressing = strand;
            }
        }
    }
    return steps;
}

/* Columns with a value for each commit. */
static json_t *trend_value(const struct chronicle *chronicle, const struct strand *strand)
{
    json_t *costs = json_array(), *raws = json_array(), *levels = json_array(),
           *spikes = json_array();
    for (size_t commit = 0, i = 0; commit < chronicle->commits.count; commit++) {
        bool measured = i < strand->point_count && strand->points[i].commit == commit;
        struct point point =
            measured ? strand->points[i++] : (struct point){.value = NAN, .raw = NAN, .level = NAN};
        value_append(&costs, cost_value(point.value));
        value_append(&raws, cost_value(point.raw));
        value_append(&levels, cost_value(point.level));
        if (point.spike)
            value_append(&spikes, json_integer((json_int_t)commit));
    }
    return json_pack("{s:s, s:o, s:o, s:o, s:o}", "series", strand_id(strand).text, "cost_ns",
                     costs, "raw_ns", raws, "level_ns", levels, "spikes", spikes);
}

static json_t *line_value(const struct history_line *line)
{
    json_t *device = line->device == 0
                         ? json_null()
                         : json_pack("{s:o, s:o, s:o}", "id", value_id(line->device), "gpu",
                                     value_text(line->gpu), "machine", value_text(line->machine));
    return json_pack("{s:o, s:o, s:o, s:o, s:o}", "project", value_text(line->project), "benchmark",
                     value_text(line->benchmark), "device", device, "branch",
                     value_text(line->branch), "variant", value_text(line->variant));
}

json_t *report_history_lines(const struct lines_found *lines)
{
    json_t *list = json_array();
    for (size_t i = 0; i < lines->count; i++)
        value_append(
            &list, value_merge(line_value(&lines->items[i]),
                               json_pack("{s:I}", "commits", (json_int_t)lines->items[i].commits)));
    return json_pack("{s:o}", "histories", list);
}

static json_t *setup_value(const struct history_report *report)
{
    const struct entry *reference = report->chronicle->reference,
                       *unlike = report->chronicle->unlike;
    const char *evidence = reference->stays.by_probe ? "probe" : "clock";
    bool measured = reference->stays.count > 0;
    return json_pack("{s:s, s:o, s:o, s:s?, s:o, s:o}", "evidence", measured ? evidence : "none",
                     "reference_state", value_text(measured ? reference->state : NULL), "states",
                     value_texts(report->runs->states, report->runs->state_count), "unlike_run",
                     unlike ? unlike->run.head.id : NULL, "warnings", history_warnings(report),
                     "url",
                     json_sprintf("%s/history?like=%s", report->site,
                                  chronicle_newest(report->chronicle)->run.head.id));
}

json_t *report_history(const struct history_report *report)
{
    const struct chronicle *chronicle = report->chronicle;
    const struct strand *shown = report->shown;
    json_t *commits = json_array(), *series = json_array(), *steps = steps_value(report, &shown);
    for (size_t i = 0; i < chronicle->commits.count; i++)
        value_append(&commits, commit_value(&chronicle->commits.items[i]));
    for (size_t i = 0; i < chronicle->strand_count; i++)
        value_append(&series, strand_value(chronicle, &chronicle->strands[i]));
    json_t *trend = chronicle->strand_count == 0
                        ? json_null()
                        : trend_value(chronicle, shown ? shown : chronicle->strands);
    return value_merge(value_merge(line_value(report->line), setup_value(report)),
                       json_pack("{s:o, s:o, s:o, s:o}", "steps", steps, "series", series,
                                 "commits", commits, "trend", trend));
}
