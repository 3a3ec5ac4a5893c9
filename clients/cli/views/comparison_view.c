#include "clients/cli/views/comparison_view.h"

#include <errno.h>

#include "clients/cli/reply.h"
#include "clients/cli/text.h"
#include "clients/cli/views/gate_view.h"
#include "clients/cli/views/outline.h"
#include "clients/cli/views/prose.h"
#include "common/naming.h"

enum {
    MOST_REASONS = 8,
    MOST_NAMES = 4, /* of runs on a side, or of series that share a reason */
};

/* From the most to the least pressing. The last also stands for any that a later daemon adds. */
static const struct look {
    const char *verdict, *banner;
    enum style style;
} LOOKS[] = {
    {"slower", "SLOWER: ", STYLE_BAD},
    {"faster", "FASTER: ", STYLE_GOOD},
    {"added", "ADDED: ", STYLE_BOLD},
    {"removed", "REMOVED: ", STYLE_BOLD},
    {"inconclusive", "INCONCLUSIVE: ", STYLE_UNSURE},
    {"incomparable", "INCOMPARABLE: ", STYLE_UNSURE},
    {"same", "SAME: ", STYLE_PLAIN},
    {"other", "", STYLE_PLAIN},
};

static const struct grid_column COLUMNS[] = {
    {"series", GRID_NAME, 0},         {"verdict", GRID_WORD, 0},    {"change", GRID_FIGURE, 0},
    {"95% interval", GRID_FIGURE, 1}, {"baseline", GRID_FIGURE, 2}, {"candidate", GRID_FIGURE, 2},
    {"as run", GRID_FIGURE, 0},       {"p99", GRID_FIGURE, 4},      {"evidence", GRID_WORD, 3},
};

static const struct look *look_of(const json_t *judged)
{
    const struct look *look = LOOKS;
    while (look + 1 < LOOKS + COUNT_OF(LOOKS) && !reply_says(judged, "verdict", look->verdict))
        look++;
    return look;
}

static bool is_probe(const json_t *row)
{
    return reply_says(row, "kind", "probe");
}

/* What was swapped comes first; then by verdict, and then by cost. */
static double weigh(const json_t *row)
{
    if (is_probe(row))
        return 0;
    if (reply_is_true(row, "ignored"))
        return 0.5;
    double ns = fmax(fmax(reply_number(row, "baseline_ns"), reply_number(row, "candidate_ns")), 0);
    size_t urgency = COUNT_OF(LOOKS) - (size_t)(look_of(row) - LOOKS);
    urgency += reply_is_true(row, "swapped") ? COUNT_OF(LOOKS) : 0;
    return (double)urgency + ns / (ns + (double)NS_PER_MS);
}

/* Whether `item` is one of those that ", " separates in `list`. */
static bool is_listed(const char *list, const char *item)
{
    size_t size = strlen(item);
    while (strncmp(list, item, size) != 0 || (list[size] && list[size] != ',')) {
        if (!(list = strstr(list, ", ")))
            return false;
        list += strlen(", ");
    }
    return true;
}

static void describe_run(const json_t *run, struct buffer *out)
{
    struct buffer revision = {0};
    prose_revision(run, &revision);
    prose_join(out, reply_text(run, "id"));
    prose_join(out, reply_text(run, "title"));
    if (!is_listed(reply_text(run, "title"), reply_text(run, "variant")))
        prose_join(out, reply_text(run, "variant"));
    prose_join(out, buffer_text(&revision));
    buffer_free(&revision);
}

static void describe_side(const json_t *runs, struct buffer *out)
{
    size_t count = json_array_size(runs);
    if (count == 1) {
        describe_run(json_array_get(runs, 0), out);
        return;
    }
    for (size_t i = 0; i < count && i < MOST_NAMES; i++) {
        const json_t *run = json_array_get(runs, i);
        prose_join(out, reply_text(run, *reply_text(run, "id") ? "id" : "title"));
    }
    if (count > MOST_NAMES)
        buffer_print(out, " and %zu more", count - MOST_NAMES);
}

static void print_side(struct printer *printer, const json_t *comparison, const char *key,
                       const char *label)
{
    const json_t *runs = json_object_get(comparison, key);
    struct buffer text = {0}, device = {0};
    describe_side(runs, &text);
    prose_device(json_object_get(json_array_get(runs, 0), "device"), &device);
    print_paragraph(printer, STYLE_DIM, label, "%s%s%s", buffer_text(&text),
                    device.size ? ", on " : "", buffer_text(&device));
    buffer_free(&text);
    buffer_free(&device);
}

static bool has_baseline(const json_t *comparison)
{
    return json_array_size(json_object_get(comparison, "baseline")) > 0;
}

/* Which runs a branch or another selector stood for. */
static void print_choices(struct printer *printer, const json_t *comparison)
{
    const json_t *against = json_object_get(comparison, "against");
    const json_t *selected = json_object_get(comparison, "selected");
    if (reply_is_true(against, "found"))
        print_paragraph(printer, STYLE_DIM, "against    ", "%s",
                        text_without(reply_text(against, "text"), "Baseline: "));
    for (size_t i = 0; i < json_array_size(selected); i++)
        print_paragraph(printer, STYLE_DIM, "selected   ", "%s",
                        reply_text(json_array_get(selected, i), "text"));
}

static void print_setting(struct printer *printer, const json_t *comparison)
{
    bool of_arms = json_array_size(json_object_get(comparison, "candidate")) == 0;
    print_newline(printer);
    if (has_baseline(comparison))
        print_side(printer, comparison, "baseline", of_arms ? "arms of    " : "baseline   ");
    if (!of_arms)
        print_side(printer, comparison, "candidate", "candidate  ");
    print_choices(printer, comparison);
    print_paragraph(printer, STYLE_DIM, "threshold  ", "%g%%",
                    100 * reply_number(comparison, "threshold"));
    const json_t *rules = json_object_get(json_object_get(comparison, "gate"), "rules");
    if (reply_number(rules, "count") > 0)
        print_paragraph(printer, STYLE_DIM, "rules      ", "%.0f of %.0f in samegear.json applied",
                        reply_number(rules, "applied"), reply_number(rules, "count"));
    if (*reply_text(comparison, "url"))
        print_paragraph(printer, STYLE_DIM, "page       ", "%s", reply_text(comparison, "url"));
}

static void add_interval(struct grid *grid, const json_t *row)
{
    double low = reply_number(row, "low"), high = reply_number(row, "high");
    if (isfinite(low) && isfinite(high))
        grid_cell(grid, STYLE_PLAIN, "%s to %6s", prose_change(low).text, prose_change(high).text);
    else
        grid_text(grid, "");
}

/* Why the row cannot fail the gate, or NULL. */
static const char *exemption(const json_t *row)
{
    return reply_is_true(row, "ignored")   ? "ignored"
           : reply_is_true(row, "excused") ? "excused"
                                           : NULL;
}

static void add_verdict(struct grid *grid, enum style style, const json_t *row, double threshold)
{
    const char *verdict = reply_text(row, "verdict");
    double own = reply_number(row, "threshold");
    if (is_probe(row)) /* "same" would mislead beside a probe that slowed with the GPU */
        grid_cell(grid, STYLE_DIM, "(probe)");
    else if (exemption(row))
        grid_cell(grid, style, "%s (%s)", verdict, exemption(row));
    else if (isfinite(own) && own != threshold)
        grid_cell(grid, style, "%s (at %g%%)", verdict, 100 * own);
    else
        grid_cell(grid, style, "%s", verdict);
}

static void add_row(struct grid *grid, const struct outline_line *line, double threshold)
{
    const json_t *row = line->series, *tail = json_object_get(row, "tail");
    enum style style = exemption(row) ? STYLE_DIM : look_of(row)->style;
    double change = reply_number(row, "change");
    outline_cell(line, grid);
    add_verdict(grid, style, row, threshold);
    grid_cell(grid, style, "%s", prose_change(change).text);
    add_interval(grid, row);
    grid_text(grid, prose_duration(reply_number(row, "baseline_ns")).text);
    grid_text(grid, prose_duration(reply_number(row, "candidate_ns")).text);
    grid_text(grid, prose_change(reply_number(row, "raw_change")).text);
    double p99_ratio =
        reply_number(tail, "candidate_p99_ns") / reply_number(tail, "baseline_p99_ns");
    grid_text(grid, prose_change(p99_ratio - 1).text);
    grid_text(grid, isfinite(change) ? reply_text(row, "evidence") : "");
}

static void print_left_out(struct printer *printer, const struct outline *outline)
{
    size_t counts[COUNT_OF(LOOKS)] = {0};
    for (size_t i = outline->shown; i < outline->count; i++)
        counts[look_of(outline->lines[i].series) - LOOKS]++;
    struct buffer list = {0};
    for (size_t i = 0; i < COUNT_OF(LOOKS); i++) {
        if (counts[i] == 0)
            continue;
        prose_join(&list, prose_count((double)counts[i]).text);
        buffer_print(&list, " %s", LOOKS[i].verdict);
    }
    if (list.size > 0)
        print_paragraph(printer, STYLE_DIM, "", "Not shown: %s; --verbose shows them.", list.bytes);
    buffer_free(&list);
}

static void print_table(struct printer *printer, const json_t *comparison,
                        const struct outline *outline)
{
    const json_t *total = json_object_get(comparison, "total");
    double threshold = reply_number(comparison, "threshold");
    struct grid grid = {.columns = COLUMNS, .column_count = COUNT_OF(COLUMNS)};
    for (size_t i = 0; i < outline->shown; i++)
        add_row(&grid, &outline->lines[i], threshold);
    if (json_is_object(total) && outline->count > 1)
        add_row(&grid, &(struct outline_line){.series = total}, threshold);
    print_newline(printer);
    grid_finish(&grid, printer);
}

static void print_footnotes(struct printer *printer, const struct outline *outline)
{
    bool any_change = false;
    for (size_t i = 0; i < outline->shown; i++)
        any_change |= isfinite(reply_number(outline->lines[i].series, "change"));
    print_left_out(printer, outline);
    if (any_change)
        print_paragraph(
            printer, STYLE_DIM, "",
            "Times are means per frame, as run. \"change\" allows for the GPU's state.");
}

static void identify(const json_t *row, struct identity *out)
{
    const json_t *path = json_object_get(row, "path");
    out->kind = reply_text(row, "kind");
    out->track = reply_text(row, "track");
    for (out->depth = 0; out->depth + 1 < json_array_size(path) && out->depth + 1 < MODEL_MAX_DEPTH;
         out->depth++)
        out->path[out->depth] = reply_string(json_array_get(path, out->depth));
    out->path[out->depth++] = reply_text(row, "name");
}

static void join_name(struct buffer *list, const struct outline *outline, const json_t *row)
{
    struct naming naming = {0};
    struct identity other;
    identify(row, &naming.own);
    for (size_t i = 0; i < outline->count; i++) {
        if (!reply_says(outline->lines[i].series, "name", reply_text(row, "name")))
            continue;
        identify(outline->lines[i].series, &other);
        naming_meet(&naming, &other);
    }
    prose_join(list, naming_label(&naming).text);
}

/* Maps each reason to the series that it is given for, in the order of the table. */
static json_t *group_reasons(const struct outline *outline, bool all)
{
    json_t *groups = json_object();
    for (size_t i = 0; i < outline->shown; i++) {
        const json_t *row = outline->lines[i].series;
        const char *reason = reply_text(row, "reason");
        bool is_routine =
            reply_says(row, "verdict", "same") || reply_says(row, "verdict", "incomparable");
        if (!*reason || (is_routine && !all))
            continue;
        if (!json_object_get(groups, reason))
            json_object_set_new(groups, reason, json_array());
        json_array_append(json_object_get(groups, reason), (json_t *)row);
    }
    return groups;
}

static void print_reason(struct printer *printer, const struct outline *outline, const char *reason,
                         const json_t *rows)
{
    size_t count = json_array_size(rows);
    struct buffer list = {0};
    for (size_t i = 0; i < count && i < MOST_NAMES; i++)
        join_name(&list, outline, json_array_get(rows, i));
    if (count > MOST_NAMES)
        buffer_print(&list, " and %zu more", count - MOST_NAMES);
    print_paragraph(printer, STYLE_PLAIN, "  - ", "%s: %s", buffer_text(&list), reason);
    buffer_free(&list);
}

static void print_reasons(struct printer *printer, const struct outline *outline, bool all)
{
    json_t *groups = group_reasons(outline, all);
    size_t count = json_object_size(groups), shown = 0;
    if (count > 0)
        print_heading(printer, "Reasons");
    for (void *at = json_object_iter(groups); at && (all || shown < MOST_REASONS);
         at = json_object_iter_next(groups, at), shown++)
        print_reason(printer, outline, json_object_iter_key(at), json_object_iter_value(at));
    if (shown < count)
        print_paragraph(printer, STYLE_DIM, "", "  and %zu more; --verbose shows them",
                        count - shown);
    json_decref(groups);
}

static void print_verdict(struct printer *printer, const json_t *comparison)
{
    const struct look *look = look_of(comparison);
    const char *summary = reply_text(comparison, "summary"),
               *reason = reply_text(comparison, "reason");
    gate_view_print_reasons(printer, comparison);
    print_paragraph(printer, look->style == STYLE_PLAIN ? STYLE_BOLD : look->style,
                    has_baseline(comparison) ? look->banner : "NO BASELINE: ", "%s",
                    text_without(summary, "No baseline: "));
    if (!strstr(summary, reason))
        print_paragraph(printer, STYLE_PLAIN, "", "%s", reason);
    const json_t *settled = json_object_get(comparison, "settled");
    if (settled)
        print_paragraph(printer, STYLE_PLAIN, "", "%s",
                        json_is_true(settled) ? "This is settled: there is no need to record more."
                                              : "This is not settled yet.");
}

/* The caller frees the outline. */
static struct outline print_result(struct printer *printer, const json_t *comparison, size_t limit)
{
    print_verdict(printer, comparison);
    struct outline outline;
    if (!outline_make(json_object_get(comparison, "series"), weigh, limit, &outline))
        printer->failure = ENOMEM;
    if (has_baseline(comparison))
        print_table(printer, comparison, &outline);
    return outline;
}

void comparison_view_print_brief(struct printer *printer, const json_t *comparison, size_t limit)
{
    struct outline outline = print_result(printer, comparison, limit);
    outline_free(&outline);
    prose_bullets(printer, "Warnings", json_object_get(comparison, "warnings"));
    print_paragraph(printer, STYLE_DIM, "", "%s", reply_text(comparison, "url"));
}

void comparison_view_print(struct printer *printer, const json_t *comparison, size_t limit)
{
    struct outline outline = print_result(printer, comparison, limit);
    print_footnotes(printer, &outline);
    gate_view_print_budgets(printer, comparison, limit);
    print_reasons(printer, &outline, limit == SIZE_MAX);
    outline_free(&outline);
    prose_bullets(printer, "Warnings", json_object_get(comparison, "warnings"));
    prose_bullets(printer, "Advice", json_object_get(comparison, "advice"));
    print_setting(printer, comparison);
}
