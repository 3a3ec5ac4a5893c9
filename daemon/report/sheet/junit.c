#include "common/markup.h"
#include "daemon/report/sheet/wording.h"

enum {
    ROWS = 1000, /* but every row that fails */
};

enum result {
    RESULT_PASSED,
    RESULT_FAILURE,
    RESULT_ERROR,
    RESULT_SKIPPED,
    RESULT_COUNT,
};

struct suite {
    const struct sheet *sheet;
    struct buffer title, cases, scratch;
    struct buffer details; /* of the case to come, escaped */
    size_t counts[RESULT_COUNT];
};

static void add_detail(struct suite *suite, const char *text)
{
    if (!text || !*text)
        return;
    markup_xml(&suite->details, text);
    buffer_print(&suite->details, "\n");
}

static void add_details(struct suite *suite, const json_t *texts)
{
    for (size_t i = 0; i < json_array_size(texts); i++)
        add_detail(suite, json_string_value(json_array_get(texts, i)));
}

/* Viewers take a class and a name as a test's identity, and series may differ in kind alone. */
static void add_case(struct suite *suite, const char *kind, const char *name, enum result result,
                     const char *message)
{
    static const char *const TAGS[] = {"system-out", "failure", "error", "skipped"};
    struct buffer *out = &suite->cases;
    suite->counts[result]++;
    buffer_print(out, "    <testcase classname=\"%s.%s\" name=\"", buffer_text(&suite->title),
                 kind);
    markup_xml(out, name);
    buffer_print(out, "\" time=\"0\">\n      <%s", TAGS[result]);
    if (result != RESULT_PASSED) {
        buffer_print(out, " message=\"");
        markup_xml(out, message);
        buffer_print(out, "\"");
    }
    buffer_print(out, ">%s</%s>\n    </testcase>\n", buffer_text(&suite->details), TAGS[result]);
    buffer_clear(&suite->details);
}

static enum result result_of(const json_t *judged)
{
    if (member_is(judged, "status", "pass"))
        return RESULT_PASSED;
    if (member_is(judged, "status", "fail"))
        return RESULT_FAILURE;
    return member_is(judged, "status", "undecided") ? RESULT_SKIPPED : RESULT_ERROR;
}

/* This case alone follows the exit status. */
static void add_gate(struct suite *suite)
{
    const struct sheet *sheet = suite->sheet;
    json_t *lead = wording_lead(sheet), *reasons = wording_reasons(sheet);
    suite->cases.failed |= !lead || !reasons;
    add_details(suite, lead);
    add_details(suite, reasons);
    add_details(suite, json_object_get(sheet->document, "warnings"));
    add_details(suite, json_object_get(sheet->document, "advice"));
    markup_xml(&suite->details, wording_runs(sheet, &suite->scratch));
    add_detail(suite, wording_terms(sheet, &suite->scratch));
    add_detail(suite, wording_url(sheet));
    enum result result = result_of(wording_gate(sheet));
    if (result == RESULT_SKIPPED && sheet->options.strict)
        result = RESULT_FAILURE;
    const char *why = json_string_value(json_array_get(reasons, 0));
    add_case(suite, "gate", "gate", result, why ? why : member_text(sheet->document, "summary"));
    json_decref(lead);
    json_decref(reasons);
}

static void add_budgets(struct suite *suite)
{
    const json_t *budgets = json_object_get(wording_gate(suite->sheet), "budgets");
    for (size_t i = 0; i < json_array_size(budgets); i++) {
        const json_t *budget = json_array_get(budgets, i);
        add_detail(suite, member_text(budget, "text"));
        add_case(suite, "budget", wording_name(budget, &suite->scratch), result_of(budget),
                 member_text(budget, "text"));
    }
}

/* Only a row that is known to be no slower passes. */
static void add_row(struct suite *suite, const struct sheet *sheet, const struct sheet_row *row)
{
    const json_t *series = row->series;
    struct row_figures is = wording_figures(sheet, series);
    bool fine = member_is(series, "verdict", "same") || member_is(series, "verdict", "faster");
    enum result result =
        fine && !member_is_true(series, "ignored") ? RESULT_PASSED : RESULT_SKIPPED;
    struct buffer message = {0};
    buffer_print(&message, "%s: %s (95%% interval %s); as run, %s to %s", is.verdict.text,
                 is.change.text, is.interval.text, is.baseline.text, is.candidate.text);
    add_detail(suite, buffer_text(&message));
    add_detail(suite, member_text(series, "reason"));
    add_case(suite, row == &suite->sheet->total ? "total" : member_text(series, "kind"),
             wording_name(series, &suite->scratch), row->fails ? RESULT_FAILURE : result,
             buffer_text(&message));
    suite->cases.failed |= message.failed;
    buffer_free(&message);
}

static void print_opening(const struct suite *suite, const char *tag, const char *name,
                          struct buffer *out)
{
    const size_t *counts = suite->counts;
    size_t tests = 0;
    for (enum result result = 0; result < RESULT_COUNT; result++)
        tests += counts[result];
    buffer_print(out, "<%s name=\"%s\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" time=\"0\"",
                 tag, name, tests, counts[RESULT_FAILURE], counts[RESULT_ERROR]);
}

static void print_suite(const struct suite *suite, const char *left_out, struct buffer *out)
{
    buffer_print(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    print_opening(suite, "testsuites", "samegear", out);
    buffer_print(out, ">\n  ");
    print_opening(suite, "testsuite", buffer_text(&suite->title), out);
    buffer_print(out, " skipped=\"%zu\">\n", suite->counts[RESULT_SKIPPED]);
    buffer_append(out, buffer_text(&suite->cases), suite->cases.size);
    if (*left_out)
        buffer_print(out, "    <system-out>%s</system-out>\n", left_out);
    buffer_print(out, "  </testsuite>\n</testsuites>\n");
}

void sheet_junit(const struct sheet *sheet, struct buffer *out)
{
    struct suite suite = {.sheet = sheet};
    markup_xml(&suite.title, wording_setting(sheet, &suite.scratch));
    add_gate(&suite);
    add_budgets(&suite);
    size_t shown = 0;
    for (; shown < sheet->row_count && (shown < ROWS || sheet->rows[shown].fails); shown++)
        add_row(&suite, sheet, &sheet->rows[shown]);
    if (sheet->total.series)
        add_row(&suite, sheet, &sheet->total);
    print_suite(&suite, wording_left_out(sheet, shown, &suite.scratch), out);

    struct buffer *buffers[] = {&suite.title, &suite.cases, &suite.scratch, &suite.details};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        out->failed |= buffers[i]->failed;
        buffer_free(buffers[i]);
    }
}
