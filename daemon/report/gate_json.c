#include "daemon/report/gate_json.h"

#include <math.h>

#include "daemon/report/comparison_json.h"
#include "daemon/report/comparison_words.h"
#include "daemon/report/labels.h"
#include "daemon/report/values.h"

enum {
    MOST_BUDGET_REASONS = 10, /* of each status */
    MOST_BUDGETS = 1000,      /* that are listed; the worst come first */
};

/* The last that has a reason holds. */
enum status {
    GATE_PASS,
    GATE_UNDECIDED,
    GATE_FAIL,
    GATE_ERROR,
    GATE_STATUSES,
};

struct findings {
    struct buffer reasons[GATE_STATUSES]; /* lists */
    json_t *budgets;
};

static void say_budget(const struct comparison *comparison, const struct row *row,
                       struct buffer *text)
{
    const struct budget *budget = &row->budget;
    struct short_text limit = duration_text(budget->limit_ns);
    buffer_print(text, "%s ", label_row(comparison, row).text);
    if (isnan(budget->cost_ns)) {
        buffer_print(text, "has no readings to hold against its budget of %s.", limit.text);
        return;
    }
    buffer_print(text, "costs %s a frame as run (%s to %s)%s, %s its budget of %s.",
                 duration_text(budget->cost_ns).text, duration_text(budget->low_ns).text,
                 duration_text(budget->high_ns).text,
                 row->ignored_ns > 0 && row->kind != KIND_FRAME ? " without ignored passes" : "",
                 budget->status == BUDGET_OVER     ? "over"
                 : budget->status == BUDGET_WITHIN ? "within"
                 : budget->has_rival ? "but another program on the GPU may be what puts it over"
                 : budget->has_hole  ? "but lost readings may put it over"
                                     : "too close to tell from",
                 limit.text);
}

static json_t *report_budget(const struct row *row, const char *text)
{
    static const char *const NAMES[] = {
        [BUDGET_WITHIN] = "pass", [BUDGET_UNDECIDED] = "undecided", [BUDGET_OVER] = "fail"};
    const struct budget *budget = &row->budget;
    return value_merge(report_row_identity(row),
                       json_pack("{s:s, s:o, s:o, s:o, s:o, s:o}", "status", NAMES[budget->status],
                                 "budget_ns", value_number(budget->limit_ns), "cost_ns",
                                 value_number(budget->cost_ns), "low_ns",
                                 value_number(budget->low_ns), "high_ns",
                                 value_number(budget->high_ns), "text", value_text(text)));
}

/* Lists the budgets with this status, and returns how many there are. */
static size_t list_budgets(const struct comparison *comparison, enum budget_status status,
                           struct buffer *reasons, json_t **budgets)
{
    size_t count = 0;
    for (size_t i = 0; i <= comparison->row_count; i++) {
        const struct row *row =
            i < comparison->row_count ? &comparison->rows[i] : &comparison->total;
        if (row->budget.status != status)
            continue;
        bool is_reason = ++count <= MOST_BUDGET_REASONS && reasons;
        bool is_listed = json_array_size(*budgets) < MOST_BUDGETS;
        if (!is_reason && !is_listed)
            continue;
        struct buffer text = {0};
        say_budget(comparison, row, &text);
        if (is_reason)
            WORDS_ITEM(reasons, "%s", buffer_text(&text));
        if (is_listed)
            value_append(budgets, text.failed ? NULL : report_budget(row, text.bytes));
        buffer_free(&text);
    }
    if (count > MOST_BUDGET_REASONS && reasons)
        WORDS_ITEM(reasons, "%zu more budgets are %s.", count - MOST_BUDGET_REASONS,
                   status == BUDGET_OVER ? "exceeded" : "undecided");
    return count;
}

static void find_in_config(const struct comparison *comparison, struct findings *found)
{
    struct buffer *reasons = found->reasons;
    if (comparison->config_broken)
        WORDS_ITEM(&reasons[GATE_ERROR], "The candidate's " CONFIG_FILE_NAME " cannot be read: %s.",
                   comparison->config_fault.message);
    list_budgets(comparison, BUDGET_OVER, &reasons[GATE_FAIL], &found->budgets);
    list_budgets(comparison, BUDGET_UNDECIDED, &reasons[GATE_UNDECIDED], &found->budgets);
    size_t within = list_budgets(comparison, BUDGET_WITHIN, NULL, &found->budgets);
    if (within > 0)
        WORDS_ITEM(&reasons[GATE_PASS], "%zu %s met.", within,
                   within == 1 ? "budget is" : "budgets are");
}

static json_t *report_rules(const struct comparison *comparison)
{
    json_int_t applied = 0;
    for (size_t i = 0; i < comparison->config.rule_count; i++)
        applied += comparison->rule_uses[i] == RULE_APPLIED;
    return comparison->config.json
               ? json_pack("{s:I, s:I}", "count", (json_int_t)comparison->config.rule_count,
                           "applied", applied)
               : json_null();
}

/* What is fine is a reason only for a pass. */
static json_t *finish(const struct comparison *comparison, struct findings *found)
{
    static const char *const NAMES[] = {"pass", "undecided", "fail", "error"};
    found->budgets = json_array();
    find_in_config(comparison, found);
    json_t *reasons = json_array();
    const char *status = NULL;
    for (size_t i = GATE_STATUSES; i-- > 0;) {
        struct buffer *list = &found->reasons[i];
        if (i != GATE_PASS || !status || list->failed)
            value_append_list(&reasons, list);
        status = !status && list->size > 0 ? NAMES[i] : status;
        buffer_free(list);
    }
    return json_pack("{s:s, s:o, s:o, s:o}", "status", status, "reasons", reasons, "budgets",
                     found->budgets, "rules", report_rules(comparison));
}

static enum status status_of(enum verdict verdict)
{
    if (verdict == VERDICT_SAME || verdict == VERDICT_FASTER)
        return GATE_PASS;
    if (verdict == VERDICT_INCONCLUSIVE)
        return GATE_UNDECIDED;
    return verdict == VERDICT_SLOWER ? GATE_FAIL : GATE_ERROR;
}

/* One pass may truly vanish, but hardly all of them. */
static bool has_dead_timer(const struct comparison *comparison)
{
    const struct row_side *sides = comparison->total.sides;
    return sides[CANDIDATE].frames > 0 && sides[CANDIDATE].mean_ns == 0 &&
           sides[BASELINE].mean_ns > 0;
}

json_t *report_gate(const struct comparison *comparison)
{
    struct findings found = {0};
    enum status status = status_of(comparison->verdict);
    if (status == GATE_PASS && comparison->sequential && !comparison->settled)
        status = GATE_UNDECIDED;
    words_summary(comparison, &found.reasons[status]);
    buffer_append(&found.reasons[status], "", 1);
    if (has_dead_timer(comparison))
        WORDS_ITEM(&found.reasons[GATE_UNDECIDED],
                   "The candidate measured no GPU time at all; check that its timer works.");
    return finish(comparison, &found);
}

json_t *report_gate_alone(const struct comparison *comparison, const char *why, bool allowed)
{
    struct findings found = {0};
    WORDS_ITEM(&found.reasons[allowed ? GATE_PASS : GATE_ERROR], "%s", why);
    return finish(comparison, &found);
}
