#include <math.h>

#include "common/markup.h"
#include "common/version.h"
#include "daemon/report/sheet/plots.h"
#include "daemon/report/sheet/wording.h"

enum {
    ROWS = 500, /* but every row that fails */
};

/* The colours are those of web/styles/theme.css. */
static const char STYLE[] =
    ":root{color-scheme:light dark;--page:#f7f8fa;--surface:#fefefe;--grid:#e9ecf0;--line:#d5dae1;"
    "--text:#1a1f27;--faint:#5b6573;--baseline:#2563c9;--candidate:#bf4f0a;--good:#13733d;"
    "--bad:#c0262d;--warn:#805600}\n"
    "@media screen and (prefers-color-scheme:dark){:root{--page:#111418;--surface:#181c22;"
    "--grid:#262c35;--line:#363e4a;--text:#e4e8ee;--faint:#9aa5b4;--baseline:#6ea5f7;"
    "--candidate:#f59b52;--good:#56c986;--bad:#ff8581;--warn:#e0b957}}\n"
    "body{max-width:1100px;margin:0 auto;padding:24px 16px;background:var(--page);"
    "color:var(--text);font:14px/1.5 system-ui,sans-serif;overflow-wrap:anywhere}\n"
    "h1{margin:0;font-size:22px}h2{margin:28px 0 8px;font-size:16px}h3{margin:0;font-size:14px}\n"
    "p,ul{margin:8px 0}a,.baseline{color:var(--baseline)}.candidate{color:var(--candidate)}\n"
    ".slower,.fail{color:var(--bad)}.faster,.pass{color:var(--good)}.faint{color:var(--faint)}\n"
    ".inconclusive,.incomparable,.undecided,.error{color:var(--warn)}\n"
    ".card{padding:12px 16px;border:1px solid var(--line);border-radius:6px;"
    "background:var(--surface)}.wide{overflow-x:auto;padding:4px 8px}\n"
    ".cards{display:grid;gap:12px;grid-template-columns:repeat(auto-fill,minmax(300px,1fr))}\n"
    ".cards .card{break-inside:avoid}.cards p{font-size:13px}\n"
    "table{width:100%;border-collapse:collapse;font-variant-numeric:tabular-nums}\n"
    "th,td{padding:5px 8px;text-align:right;white-space:nowrap}\n"
    "thead th{color:var(--faint);font-weight:500}tbody tr{border-top:1px solid var(--grid)}\n"
    "tr>:is(:nth-child(-n+2),:last-child){text-align:left}tr>:nth-child(5){text-align:center}\n"
    "tbody th{min-width:10em;font-weight:500;white-space:normal}\n"
    "svg{display:block;fill:currentcolor}.axis{stroke:var(--faint)}\n"
    ".bar{width:140px;margin:auto}.bar rect{fill:var(--grid)}\n"
    ".span{stroke:currentcolor;stroke-width:2}.plot text{fill:var(--faint);font-size:13px}\n"
    ".plot :is(.baseline,.candidate){fill-opacity:.2;stroke:currentcolor;stroke-width:1.5}\n"
    ".plot .baseline{stroke-dasharray:4 2}\n";

static void print_text(const char *opening, const char *text, const char *closing,
                       struct buffer *out)
{
    if (!text || !*text)
        return;
    buffer_print(out, "%s", opening);
    markup_xml(out, text);
    buffer_print(out, "%s", closing);
}

static void print_list(const char *heading, const json_t *items, struct buffer *out)
{
    if (json_array_size(items) == 0)
        return;
    print_text("<h2>", heading, "</h2>\n", out);
    buffer_print(out, "<ul>\n");
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i);
        print_text("<li>",
                   json_is_string(item) ? json_string_value(item) : member_text(item, "text"),
                   "</li>\n", out);
    }
    buffer_print(out, "</ul>\n");
}

static void print_opening(const struct sheet *sheet, struct buffer *scratch, struct buffer *out)
{
    buffer_print(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                      "<meta http-equiv=\"Content-Security-Policy\" content=\"" SHEET_HTML_POLICY
                      "\">\n<link rel=\"icon\" href=\"data:,\">\n");
    print_text("<title>", wording_setting(sheet, scratch), ": ", out);
    buffer_print(out, "%s</title>\n<style>\n%s</style>\n</head>\n<body>\n<main>\n",
                 wording_verdict(sheet), STYLE);
}

static void print_head(const struct sheet *sheet, struct buffer *scratch, struct buffer *out)
{
    const char *verdict = member_text(sheet->document, "verdict");
    json_t *lead = wording_lead(sheet), *reasons = wording_reasons(sheet);
    out->failed |= !lead || !reasons;
    print_text("<h1>", wording_setting(sheet, scratch), ": ", out);
    buffer_print(out, "<span class=\"%s\">%s</span></h1>\n", verdict, wording_verdict(sheet));
    print_text("<p class=\"faint\">", wording_runs(sheet, scratch), "", out);
    buffer_print(out, "%s", wording_terms(sheet, scratch));
    print_text(" <a href=\"", wording_url(sheet), "\">Open the comparison</a>", out);
    buffer_print(out, "</p>\n<div class=\"card\">\n<p class=\"%s\"><strong>%s</strong></p>\n",
                 member_text(wording_gate(sheet), "status"), wording_outcome(sheet));
    for (size_t i = 0; i < json_array_size(lead); i++)
        print_text("<p>", json_string_value(json_array_get(lead, i)), "</p>\n", out);
    print_list(NULL, reasons, out);
    buffer_print(out, "</div>\n");
    json_decref(lead);
    json_decref(reasons);
}

static const char *tone_of(const json_t *series)
{
    return member_is_true(series, "ignored") ? "faint" : member_text(series, "verdict");
}

static void print_row(const struct sheet *sheet, const json_t *series, double reach,
                      struct buffer *scratch, struct buffer *out)
{
    struct row_figures is = wording_figures(sheet, series);
    const char *tone = tone_of(series);
    buffer_print(out, "<tr><th scope=\"row\">");
    markup_xml(out, wording_name(series, scratch));
    buffer_print(out, "</th><td class=\"%s\"", tone);
    print_text(" title=\"", member_text(series, "reason"), "\"", out);
    buffer_print(out, ">%s</td><td class=\"%s\">%s</td><td>%s</td><td class=\"%s\">",
                 is.verdict.text, tone, is.change.text, is.interval.text, tone);
    plot_interval(series, reach, out);
    buffer_print(out, "</td><td>%s</td><td>%s</td><td>%s</td><td>%s</td></tr>\n", is.baseline.text,
                 is.candidate.text, is.as_run.text, member_text(series, "evidence"));
}

/* One scale for all rows, set by those that decide. A wild interval runs off its end. */
static double reach_of(const struct sheet *sheet, size_t shown)
{
    double reach = fmax(0.01, 2 * member_number(sheet->document, "threshold"));
    for (size_t i = 0; i < shown; i++) {
        if (member_is_true(sheet->rows[i].series, "decides"))
            reach = fmax(reach, 1.25 * fabs(member_number(sheet->rows[i].series, "change")));
    }
    return fmin(1, ceil(100 * reach) / 100);
}

static void print_table(const struct sheet *sheet, struct buffer *scratch, struct buffer *out)
{
    size_t shown = 0;
    while (shown < sheet->row_count && (shown < ROWS || sheet->rows[shown].fails))
        shown++;
    double reach = reach_of(sheet, shown);
    buffer_print(out,
                 "<h2>Passes</h2>\n<div class=\"card wide\" tabindex=\"0\"><table>\n<thead><tr>"
                 "<th>Pass</th><th>Verdict</th><th>Change</th><th>95%% interval</th>"
                 "<th>±%.0f%%</th><th>Baseline</th><th>Candidate</th><th>As run</th>"
                 "<th>Evidence</th></tr></thead>\n<tbody>\n",
                 100 * reach);
    for (size_t i = 0; i < shown; i++)
        print_row(sheet, sheet->rows[i].series, reach, scratch, out);
    if (sheet->total.series)
        print_row(sheet, sheet->total.series, reach, scratch, out);
    buffer_print(out,
                 "</tbody></table></div>\n<p class=\"faint\">" WORDING_LEGEND
                 " A change within the grey band is too small to count. %s</p>\n",
                 wording_left_out(sheet, shown, scratch));
}

static void print_side(const char *name, const json_t *side, struct buffer *out)
{
    double frames = member_number(side, "frames");
    if (frames > 0)
        buffer_print(out, "<span class=\"%s\">%s</span>: median %s, p99 %s, n&#160;=&#160;%.0f<br>",
                     name, name, wording_duration(member_number(side, "median_ns")).text,
                     wording_duration(member_number(side, "p99_ns")).text, frames);
}

static void print_card(const struct sheet *sheet, const struct sheet_row *row,
                       struct buffer *scratch, struct buffer *out)
{
    const json_t *sides = json_object_get(row->distribution, "sides");
    if (!row->distribution)
        return;
    buffer_print(out, "<section class=\"card\"><h3>");
    markup_xml(out, wording_name(row->series, scratch));
    buffer_print(out, ": <span class=\"%s\">%s</span></h3>\n", tone_of(row->series),
                 wording_figures(sheet, row->series).verdict.text);
    plot_distribution(row->distribution, out);
    buffer_print(out, "<p>");
    print_side("baseline", json_array_get(sides, 0), out);
    print_side("candidate", json_array_get(sides, 1), out);
    buffer_print(out, "</p>\n");
    print_text("<p class=\"faint\">", member_text(row->series, "reason"), "</p>", out);
    buffer_print(out, "</section>\n");
}

static void print_cards(const struct sheet *sheet, struct buffer *scratch, struct buffer *out)
{
    buffer_print(out, "<h2>Cost per frame, as run</h2>\n<div class=\"cards\">\n");
    for (size_t i = 0; i < sheet->row_count; i++)
        print_card(sheet, &sheet->rows[i], scratch, out);
    print_card(sheet, &sheet->total, scratch, out);
    buffer_print(out, "</div>\n");
}

void sheet_html(const struct sheet *sheet, struct buffer *out)
{
    struct buffer scratch = {0};
    print_opening(sheet, &scratch, out);
    print_head(sheet, &scratch, out);
    if (sheet->row_count > 0)
        print_table(sheet, &scratch, out);
    print_list("Budgets", json_object_get(wording_gate(sheet), "budgets"), out);
    print_list("Warnings", json_object_get(sheet->document, "warnings"), out);
    print_list("Advice", json_object_get(sheet->document, "advice"), out);
    if (sheet->row_count > 0)
        print_cards(sheet, &scratch, out);
    buffer_print(out, "<p class=\"faint\">Made by samegear " SAMEGEAR_VERSION
                      ".</p>\n</main>\n</body>\n</html>\n");
    out->failed |= scratch.failed;
    buffer_free(&scratch);
}
