#include "daemon/analysis/verdict/rulebook.h"

#include <math.h>

static char *const *fields_of(const struct comparison *comparison)
{
    return comparison->runs[CANDIDATE]->head.fields;
}

void rulebook_open(const struct compare_request *request, struct comparison *comparison)
{
    comparison->config_broken = !config_parse(fields_of(comparison)[FIELD_CONFIG],
                                              &comparison->config, &comparison->config_fault);
    double configured = config_threshold(&comparison->config, fields_of(comparison));
    if (request->threshold_yields && !isnan(configured))
        comparison->threshold = configured;
}

static struct ruling inherited(const struct comparison *comparison, const struct row *row)
{
    const struct row *parent = row_holder(comparison, row);
    if (!parent || row->kind == KIND_PROBE)
        return (struct ruling){comparison->threshold, NAN, IGNORE_NO};
    return (struct ruling){parent->threshold, NAN, parent->ignored ? IGNORE_YES : IGNORE_NO};
}

static void overlay_rules(struct comparison *comparison, const struct row *row,
                          struct ruling *ruling)
{
    const char *names[MODEL_MAX_DEPTH];
    size_t depth = row->run ? run_path(row->run, row->series, names) : 0;
    for (size_t i = 0; i < comparison->config.rule_count; i++) {
        const struct rule *rule = &comparison->config.rules[i];
        if (comparison->rule_uses[i] == RULE_FOR_OTHER_RUNS ||
            !(row->run ? rule_names_series(rule, names, depth) : rule->total))
            continue;
        ruling_overlay(ruling, &rule->ruling);
        if (row->sides[CANDIDATE].runs > 0 ||
            (isnan(rule->ruling.budget_ns) && row->sides[BASELINE].runs > 0))
            comparison->rule_uses[i] = RULE_APPLIED;
    }
}

static void rule_on(struct comparison *comparison, struct ruling ruling, struct row *row)
{
    if (comparison->config.rule_count > 0 && row->kind != KIND_PROBE)
        overlay_rules(comparison, row, &ruling);
    row->threshold = ruling.threshold;
    row->ignored = ruling.ignore == IGNORE_YES;
    row->budget.limit_ns = row->ignored ? NAN : ruling.budget_ns;
}

static bool sort_rules(struct comparison *comparison)
{
    size_t count = comparison->config.rule_count;
    if (count > 0 && !POOL_TAKE(&comparison->pool, comparison->rule_uses, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        const struct rule *rule = &comparison->config.rules[i];
        comparison->rule_uses[i] = !rule_covers_run(rule, fields_of(comparison))
                                       ? RULE_FOR_OTHER_RUNS
                                   : rule->pass || rule->total ? RULE_UNMATCHED
                                                               : RULE_APPLIED;
    }
    return true;
}

bool rulebook_apply(struct comparison *comparison)
{
    if (!sort_rules(comparison))
        return false;
    size_t parts = 0, ignored = 0;
    for (size_t i = 0; i < comparison->row_count; i++) {
        struct row *row = &comparison->rows[i];
        rule_on(comparison, inherited(comparison, row), row);
        parts += kind_is_gpu(row->kind);
        ignored += kind_is_gpu(row->kind) && row->ignored;
    }
    bool all_ignored = parts > 0 && ignored == parts;
    rule_on(comparison,
            (struct ruling){comparison->threshold, NAN, all_ignored ? IGNORE_YES : IGNORE_NO},
            &comparison->total);
    return true;
}
