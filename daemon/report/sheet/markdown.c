#include <string.h>

#include "common/markup.h"
#include "daemon/report/sheet/wording.h"

/* GitHub refuses a comment of over 65,536 characters. What is not a row stays under 50 KB. */
enum {
    MOST_BYTES = 60000,
    NAME_BYTES = 300,
    SENTENCE_BYTES = 800,
    PARAGRAPH_BYTES = 1500,
    URL_BYTES = 4000,
    LIST_ITEMS = 10,
    ROWS = 50, /* but every row that fails, while there is room */
    UNFOLDED_ROWS = 10,
};

static const char TABLE_HEAD[] =
    "| Pass | Verdict | Change | 95% interval | Baseline | Candidate | As run | Evidence |\n"
    "|---|---|--:|--:|--:|--:|--:|---|\n";

/* Items are strings, or objects with a `text`. */
static void print_list(const char *heading, const json_t *items, struct buffer *out)
{
    size_t count = json_array_size(items);
    if (count > 0 && heading)
        buffer_print(out, "**%s**\n\n", heading);
    for (size_t i = 0; i < count && i < LIST_ITEMS; i++) {
        const json_t *item = json_array_get(items, i);
        buffer_print(out, "- ");
        markup_markdown(out,
                        json_is_string(item) ? json_string_value(item) : member_text(item, "text"),
                        SENTENCE_BYTES);
        buffer_print(out, "\n");
    }
    if (count > LIST_ITEMS)
        buffer_print(out, "- and %zu more\n", count - LIST_ITEMS);
    if (count > 0)
        buffer_print(out, "\n");
}

static void print_head(const struct sheet *sheet, struct buffer *scratch, struct buffer *out)
{
    json_t *lead = wording_lead(sheet), *reasons = wording_reasons(sheet);
    out->failed |= !lead || !reasons;
    buffer_print(out, "**Verdict: %s. %s** (", wording_verdict(sheet), wording_outcome(sheet));
    markup_markdown(out, wording_setting(sheet, scratch), NAME_BYTES);
    buffer_print(out, ")\n\n");
    for (size_t i = 0; i < json_array_size(lead); i++) {
        const char *text = json_string_value(json_array_get(lead, i));
        buffer_print(out, "%s", *text == '/' ? "\\" : ""); /* a command, to GitLab */
        markup_markdown(out, text, PARAGRAPH_BYTES);
        buffer_print(out, "\n\n");
    }
    print_list(NULL, reasons, out);
    json_decref(lead);
    json_decref(reasons);
}

static void print_row(const struct sheet *sheet, const struct sheet_row *row,
                      struct buffer *scratch, struct buffer *out)
{
    struct row_figures is = wording_figures(sheet, row->series);
    const char *name = wording_name(row->series, scratch);
    buffer_print(out, "| ");
    if (scratch->size > NAME_BYTES) { /* the end of a path says most */
        buffer_print(out, "… ");
        name = member_text(row->series, "name");
    }
    markup_markdown(out, name, NAME_BYTES);
    buffer_print(out, " | %s | %s | %s | %s | %s | %s | %s |\n", is.verdict.text, is.change.text,
                 is.interval.text, is.baseline.text, is.candidate.text, is.as_run.text,
                 member_text(row->series, "evidence"));
}

/* Gives the index after the last row that was printed. */
static size_t print_rows(const struct sheet *sheet, size_t first, size_t end, size_t until_size,
                         struct buffer *scratch, struct buffer *out)
{
    buffer_print(out, "%s", TABLE_HEAD);
    size_t i = first;
    for (; i < end && (i < ROWS || sheet->rows[i].fails) && out->size < until_size; i++)
        print_row(sheet, &sheet->rows[i], scratch, out);
    return i;
}

/* What is news stands open. In a long list the rest is folded away. */
static void print_tables(const struct sheet *sheet, size_t until_size, struct buffer *scratch,
                         struct buffer *out)
{
    size_t count = sheet->row_count, open = count < UNFOLDED_ROWS ? count : UNFOLDED_ROWS;
    while (open < count && sheet->rows[open].notable)
        open++;
    size_t shown = print_rows(sheet, 0, open, until_size, scratch, out);
    if (sheet->total.series)
        print_row(sheet, &sheet->total, scratch, out);
    if (shown == open && shown < count && shown < ROWS && out->size < until_size) {
        buffer_print(out, "\n<details><summary>More series</summary>\n\n");
        shown = print_rows(sheet, shown, count, until_size, scratch, out);
        buffer_print(out, "\n</details>\n");
    }
    const char *left_out = wording_left_out(sheet, shown, scratch);
    buffer_print(out, "\n%s%s" WORDING_LEGEND "\n\n", left_out, *left_out ? " " : "");
}

/* The others are among the gate's reasons. */
static void print_budgets_met(const struct sheet *sheet, struct buffer *out)
{
    const json_t *budgets = json_object_get(wording_gate(sheet), "budgets");
    json_t *met = json_array();
    for (size_t i = 0; i < json_array_size(budgets); i++) {
        json_t *budget = json_array_get(budgets, i);
        if (member_is(budget, "status", "pass"))
            out->failed |= json_array_append(met, budget) != 0;
    }
    print_list("Budgets met", met, out);
    json_decref(met);
}

static void print_foot(const struct sheet *sheet, struct buffer *scratch, struct buffer *out)
{
    print_budgets_met(sheet, out);
    print_list("Warnings", json_object_get(sheet->document, "warnings"), out);
    print_list("Advice", json_object_get(sheet->document, "advice"), out);
    markup_markdown(out, wording_runs(sheet, scratch), PARAGRAPH_BYTES);
    buffer_print(out, "%s", wording_terms(sheet, scratch));
    const char *url = wording_url(sheet);
    if (*url && strlen(url) <= URL_BYTES && !strpbrk(url, "<>\\"))
        buffer_print(out, " [Open the comparison](<%s>)", url);
    buffer_print(out, "\n");
}

void sheet_markdown(const struct sheet *sheet, struct buffer *out)
{
    const size_t last_rows_bytes = 2000; /* the row that crosses the line, the total and a note */
    struct buffer scratch = {0}, foot = {0};
    size_t until_size = out->size + MOST_BYTES - last_rows_bytes;
    print_head(sheet, &scratch, out);
    print_foot(sheet, &scratch, &foot);
    if (sheet->row_count > 0)
        print_tables(sheet, until_size - foot.size, &scratch, out);
    buffer_append(out, buffer_text(&foot), foot.size);
    out->failed |= scratch.failed || foot.failed;
    buffer_free(&scratch);
    buffer_free(&foot);
}
