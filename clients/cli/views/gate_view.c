#include "clients/cli/views/gate_view.h"

#include "clients/cli/reply.h"
#include "clients/cli/terminal/grid.h"
#include "clients/cli/views/prose.h"

static const struct grid_column COLUMNS[] = {
    {"budget of", GRID_NAME, 0}, {"status", GRID_WORD, 0},     {"limit", GRID_FIGURE, 0},
    {"as run", GRID_FIGURE, 0},  {"interval", GRID_FIGURE, 1},
};

static enum style style_of(const json_t *judged)
{
    if (reply_says(judged, "status", "pass"))
        return STYLE_PLAIN;
    return reply_says(judged, "status", "undecided") ? STYLE_UNSURE : STYLE_BAD;
}

void gate_view_print_reasons(struct printer *printer, const json_t *comparison)
{
    const json_t *gate = json_object_get(comparison, "gate"),
                 *reasons = json_object_get(gate, "reasons");
    const char *banner = reply_says(gate, "status", "fail")        ? "GATE FAILED: "
                         : reply_says(gate, "status", "undecided") ? "GATE UNDECIDED: "
                                                                   : "GATE ERROR: ";
    struct buffer text = {0};
    for (size_t i = 0; i < json_array_size(reasons); i++) {
        const char *reason = reply_string(json_array_get(reasons, i));
        if (!reply_says(comparison, "summary", reason))
            buffer_print(&text, "%s%s", text.size ? " " : "", reason);
        else if (i == 0) /* the verdict itself is the worst, and the table has the budgets */
            break;
    }
    if (text.size > 0 && !reply_says(gate, "status", "pass"))
        print_paragraph(printer, style_of(gate), banner, "%s", text.bytes);
    buffer_free(&text);
}

static void add_budget(struct grid *grid, const json_t *budget)
{
    grid_text(grid, reply_text(budget, "name"));
    grid_cell(grid, style_of(budget), "%s", reply_text(budget, "status"));
    grid_text(grid, prose_duration(reply_number(budget, "budget_ns")).text);
    grid_text(grid, prose_duration(reply_number(budget, "cost_ns")).text);
    double low = reply_number(budget, "low_ns"), high = reply_number(budget, "high_ns");
    if (isfinite(low) && isfinite(high))
        grid_cell(grid, STYLE_PLAIN, "%s to %s", prose_duration(low).text,
                  prose_duration(high).text);
    else
        grid_text(grid, "");
}

void gate_view_print_budgets(struct printer *printer, const json_t *comparison, size_t limit)
{
    const json_t *budgets = json_object_get(json_object_get(comparison, "gate"), "budgets");
    size_t count = json_array_size(budgets);
    if (count == 0)
        return;
    struct grid grid = {.columns = COLUMNS, .column_count = COUNT_OF(COLUMNS)};
    for (size_t i = 0; i < count && i < limit; i++)
        add_budget(&grid, json_array_get(budgets, i));
    print_newline(printer);
    grid_finish(&grid, printer);
    if (count > limit)
        print_paragraph(printer, STYLE_DIM, "", "and %zu more; --verbose shows them",
                        count - limit);
}
