#include "daemon/analysis/verdict/budgets.h"

#include <math.h>

#include "daemon/analysis/verdict/judge.h"
#include "daemon/analysis/verdict/sequential.h"

#define UNSEEN_TICKS 3 /* in all, of a series that never spanned one: see judge_zero */

static bool has_budget(const struct row *row)
{
    return !isnan(row->budget.limit_ns) && row->sides[CANDIDATE].runs > 0;
}

/* Stray outliers may count for anything from nothing to all. */
static struct range cost_interval(const struct row_side *side, double risk)
{
    if (side->mean_ns == 0)
        return (struct range){0, UNSEEN_TICKS * side->step_ns / side->frames};
    struct range interval =
        estimate_interval((struct estimate){{-side->stray, 0}, side->mean_error}, risk);
    return (struct range){side->mean_ns * exp(interval.low), side->mean_ns * exp(interval.high)};
}

static void judge_budget(const struct comparison *comparison, double budgets, struct row *row)
{
    const struct row_side *side = &row->sides[CANDIDATE];
    struct budget *budget = &row->budget;
    budget->status = BUDGET_UNDECIDED;
    budget->cost_ns = budget->low_ns = budget->high_ns = NAN;
    if (side->frames == 0)
        return;
    /* Looking again and again at a growing run gives chance more tries, as many budgets do. */
    struct row alone = {.sides = {*side, *side}};
    struct range cost =
        cost_interval(side, sequential_risk(comparison, &alone, ESTIMATE_RISK / budgets));
    cost.low /= exp(judge_doubted_spikes(comparison, row, CANDIDATE));
    /* Without the ignored work, a frame might last just as long. */
    double saved_ns = row->kind == KIND_FRAME ? 0 : row->ignored_ns;
    budget->cost_ns = fmax(side->mean_ns - saved_ns, 0);
    budget->low_ns = fmax(cost.low - row->ignored_ns, 0);
    budget->high_ns = fmax(cost.high - saved_ns, 0);
    budget->has_hole = row == &comparison->total && comparison->unread &&
                       !comparison->unread->ignored &&
                       comparison->unread->sides[CANDIDATE].runs_unread > 0;
    bool is_over = budget->low_ns > budget->limit_ns;
    budget->has_rival = is_over && comparison->shared[CANDIDATE] && kind_follows_state(row->kind);
    if (is_over && !budget->has_rival)
        budget->status = BUDGET_OVER;
    else if (budget->high_ns <= budget->limit_ns && !budget->has_hole)
        budget->status = BUDGET_WITHIN;
}

void budgets_judge(struct comparison *comparison)
{
    double budgets = 0;
    for (size_t i = 0; i <= comparison->row_count; i++)
        budgets += has_budget(row_at(comparison, i));
    for (size_t i = 0; i <= comparison->row_count; i++) {
        if (has_budget(row_at(comparison, i)))
            judge_budget(comparison, budgets, row_at(comparison, i));
    }
}
