#include "daemon/report/history_warnings.h"

#include <math.h>

#include "common/commit.h"
#include "daemon/analysis/history/causes.h"
#include "daemon/report/labels.h"
#include "daemon/report/values.h"

static struct series_label label_strand(const struct chronicle *chronicle,
                                        const struct strand *strand)
{
    return strand->series == CHRONICLE_TOTAL ? (struct series_label){LABEL_OF_TOTAL}
                                             : label_series(chronicle->outline, strand->series);
}

static const enum field PLATFORM[] = {FIELD_DRIVER, FIELD_HOST, FIELD_OS, FIELD_API, FIELD_BROWSER};

json_t *history_also_changed(const struct chronicle *chronicle, const struct strand *strand,
                             const struct step *step)
{
    json_t *names = json_array();
    for (size_t i = 0; i < COUNT_OF(PLATFORM); i++) {
        if (causes_find_change(chronicle, strand, step, PLATFORM[i], &(struct field_change){0}))
            value_append(&names, json_string(field_name(PLATFORM[i])));
    }
    return names;
}

static void warn_of_platform(const struct chronicle *chronicle, enum field field, json_t **list)
{
    const struct commit *newest = NULL;
    struct field_change change, told = {0};
    for (size_t i = 0; i < chronicle->strand_count; i++) {
        const struct strand *strand = &chronicle->strands[i];
        for (size_t k = 0; k < strand->steps.count; k++) {
            const struct step *step = &strand->steps.items[k];
            const struct commit *commit = chronicle_commit(chronicle, strand, step->to);
            if ((!newest || commit > newest) &&
                causes_find_change(chronicle, strand, step, field, &change)) {
                newest = commit;
                told = change;
            }
        }
    }
    if (newest)
        value_append(
            list, json_sprintf(
                      "At %.*s, the runs' %s also changed, from %s to %s. The step there may not "
                      "be the code's: run the commit before it again, and compare.",
                      commit_shown_size(newest->id), newest->id, field_name(field), told.before,
                      told.after));
}

static void warn_of_newcomers(const struct chronicle *chronicle, json_t **list)
{
    const struct strand *newest = NULL;
    for (size_t i = 0; i < chronicle->strand_count; i++) {
        const struct strand *strand = &chronicle->strands[i];
        if (strand->points->commit > (newest ? newest->points->commit : 0))
            newest = strand;
    }
    const char *id = newest ? chronicle_commit(chronicle, newest, 0)->id : NULL;
    if (newest)
        value_append(list,
                     json_sprintf("Not every series goes back to the first commit. The last "
                                  "to begin is \"%s\", at %.*s. A renamed pass starts afresh, "
                                  "so only its parents and the total can show a step there.",
                                  label_strand(chronicle, newest).text, commit_shown_size(id), id));
}

static void warn_of_last_spike(const struct chronicle *chronicle, json_t **list)
{
    const struct strand *worst = NULL;
    double most = 0;
    size_t count = 0;
    for (size_t i = 0; i < chronicle->strand_count; i++) {
        const struct strand *strand = &chronicle->strands[i];
        const struct point *last = &strand->points[strand->point_count - 1];
        double rise = last->spike && !strand->ignored ? last->value - last->level : 0;
        count += rise > 0;
        worst = rise > most ? strand : worst;
        most = fmax(rise, most);
    }
    if (worst)
        value_append(
            list, json_sprintf("The newest commit is out of line in %zu series, most of all in "
                               "\"%s\", by %+.1f%%. The next commit will tell a step from a spike.",
                               count, label_strand(chronicle, worst).text, 100 * expm1(most)));
}

static void warn_of_evidence(const struct history_report *report, json_t **list)
{
    const struct chronicle *chronicle = report->chronicle;
    if (chronicle->commits.count < STEPS_LEAST_POINTS)
        value_append(list, json_sprintf("Steps are looked for from %d commits on; this history has "
                                        "%zu.",
                                        STEPS_LEAST_POINTS, chronicle->commits.count));
    if (chronicle->reference->stays.count == 0)
        value_append(list, json_string("The GPU's state was not measured, so costs are as run, and "
                                       "a lasting change of state would look like a step. Add the "
                                       "probe, or record the clock."));
    if (report->line->device == 0)
        value_append(list, json_string("These runs name no device, so they may come from different "
                                       "GPUs. Give them one with --gpu."));
}

static void warn_of_omissions(const struct history_report *report, json_t **list)
{
    const struct chronicle *chronicle = report->chronicle;
    if (chronicle->unlike)
        value_append(list, json_sprintf("Left out, for other conditions, timing or state readings: "
                                        "%zu of the runs. The newest is %s.",
                                        chronicle->unlike_count, chronicle->unlike->run.head.id));
    if (chronicle->replaced.count > 0)
        value_append(list, json_sprintf("Left out, as replaced by a force push or not on the line "
                                        "of first parents: %zu of the commits. The newest is %.*s.",
                                        chronicle->replaced.count,
                                        commit_shown_size(chronicle->replaced.newest),
                                        chronicle->replaced.newest));
    if (report->runs->pending > 0)
        value_append(list, json_sprintf("Left out until the daemon has analysed them: %zu of the "
                                        "runs.",
                                        report->runs->pending));
    if (report->runs->cut)
        value_append(list, json_sprintf("Only the newest %d runs are used.", CHRONICLE_MAX_RUNS));
}

json_t *history_warnings(const struct history_report *report)
{
    json_t *list = json_array();
    warn_of_last_spike(report->chronicle, &list);
    warn_of_evidence(report, &list);
    for (size_t i = 0; i < COUNT_OF(PLATFORM); i++)
        warn_of_platform(report->chronicle, PLATFORM[i], &list);
    warn_of_newcomers(report->chronicle, &list);
    warn_of_omissions(report, &list);
    return list;
}
