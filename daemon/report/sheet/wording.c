#include "daemon/report/sheet/wording.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "common/commit.h"
#include "daemon/report/values.h"

#define UNKNOWN "–"

const char *member_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

double member_number(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

bool member_is(const json_t *object, const char *key, const char *text)
{
    return strcmp(member_text(object, key), text) == 0;
}

bool member_is_true(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_true(value);
}

struct short_text wording_change(double fraction)
{
    struct short_text out = {UNKNOWN};
    double size = fmin(100 * fabs(fraction), 1e9);
    const char *sign = size < 0.05 ? "" : fraction < 0 ? "−" : "+";
    if (isfinite(fraction))
        snprintf(out.text, sizeof out.text, "%s%.*f%%", sign, size < 99.95, size);
    return out;
}

struct short_text wording_duration(double ns)
{
    return isfinite(ns) ? duration_text(ns) : (struct short_text){UNKNOWN};
}

/* A bare "same" beside +10% would read as a fault of ours. */
static struct short_text marked_verdict(const struct sheet *sheet, const json_t *series)
{
    struct short_text out;
    const char *verdict = member_text(series, "verdict");
    double own = member_number(series, "threshold");
    if (member_is_true(series, "ignored"))
        snprintf(out.text, sizeof out.text, "%.20s (ignored)", verdict);
    else if (member_is_true(series, "excused"))
        snprintf(out.text, sizeof out.text, "%.20s (excused)", verdict);
    else if (isfinite(own) && own != member_number(sheet->document, "threshold"))
        snprintf(out.text, sizeof out.text, "%.16s (at %g%%)", verdict, 100 * own);
    else
        snprintf(out.text, sizeof out.text, "%.20s", verdict);
    return out;
}

struct row_figures wording_figures(const struct sheet *sheet, const json_t *series)
{
    struct row_figures out = {
        .verdict = marked_verdict(sheet, series),
        .change = wording_change(member_number(series, "change")),
        .interval = {UNKNOWN},
        .baseline = wording_duration(member_number(series, "baseline_ns")),
        .candidate = wording_duration(member_number(series, "candidate_ns")),
        .as_run = wording_change(member_number(series, "raw_change")),
    };
    double low = member_number(series, "low"), high = member_number(series, "high");
    if (isfinite(low) && isfinite(high))
        snprintf(out.interval.text, sizeof out.interval.text, "%.17s to %.17s",
                 wording_change(low).text, wording_change(high).text);
    return out;
}

const json_t *wording_gate(const struct sheet *sheet)
{
    return json_object_get(sheet->document, "gate");
}

const char *wording_verdict(const struct sheet *sheet)
{
    bool alone = json_array_size(json_object_get(sheet->document, "baseline")) == 0;
    return alone ? "no baseline" : member_text(sheet->document, "verdict");
}

const char *wording_outcome(const struct sheet *sheet)
{
    const json_t *gate = wording_gate(sheet);
    if (member_is(gate, "status", "pass"))
        return "The gate passes.";
    if (member_is(gate, "status", "fail"))
        return "The gate fails.";
    if (member_is(gate, "status", "undecided"))
        return sheet->options.strict ? "The gate is undecided, which counts as a failure."
                                     : "The gate is undecided.";
    return "The gate cannot judge this.";
}

const char *wording_url(const struct sheet *sheet)
{
    return sheet->options.links ? member_text(sheet->document, "url") : "";
}

static bool is_said(const json_t *sentences, const char *text)
{
    for (size_t i = 0; i < json_array_size(sentences); i++) {
        if (strstr(json_string_value(json_array_get(sentences, i)), text))
            return true;
    }
    return !*text;
}

json_t *wording_lead(const struct sheet *sheet)
{
    const json_t *document = sheet->document, *settled = json_object_get(document, "settled");
    const char *sentences[] = {
        member_text(document, "summary"),
        member_text(document, "reason"),
        member_text(json_object_get(document, "against"), "text"),
        json_is_false(settled) ? "This is not settled yet." : "",
    };
    json_t *lead = json_array();
    for (size_t i = 0; i < COUNT_OF(sentences); i++) {
        if (!is_said(lead, sentences[i]))
            value_append(&lead, value_text(sentences[i]));
    }
    const json_t *selected = json_object_get(document, "selected");
    for (size_t i = 0; i < json_array_size(selected); i++)
        value_append(&lead, value_text(member_text(json_array_get(selected, i), "text")));
    return lead;
}

json_t *wording_reasons(const struct sheet *sheet)
{
    const json_t *all = json_object_get(wording_gate(sheet), "reasons");
    json_t *lead = wording_lead(sheet), *reasons = lead ? json_array() : NULL;
    for (size_t i = 0; i < json_array_size(all); i++) {
        json_t *reason = json_array_get(all, i);
        if (json_is_string(reason) && !is_said(lead, json_string_value(reason)))
            value_append(&reasons, json_incref(reason));
    }
    json_decref(lead);
    return reasons;
}

const char *wording_name(const json_t *series, struct buffer *scratch)
{
    const json_t *path = json_object_get(series, "path");
    buffer_clear(scratch);
    for (size_t i = 0; i < json_array_size(path); i++)
        buffer_print(scratch, "%s%s", i ? " › " : "", json_string_value(json_array_get(path, i)));
    if (*member_text(series, "track"))
        buffer_print(scratch, " (%s)", member_text(series, "track"));
    return buffer_text(scratch);
}

/* The device is the candidate's. If the baseline's differs, the summary or a warning says so. */
const char *wording_setting(const struct sheet *sheet, struct buffer *scratch)
{
    const json_t *run = json_array_get(json_object_get(sheet->document, "candidate"), 0);
    if (!run)
        run = json_array_get(json_object_get(sheet->document, "baseline"), 0);
    const json_t *device = json_object_get(run, "device");
    const char *benchmark = member_text(run, "benchmark"), *gpu = member_text(device, "gpu"),
               *machine = member_text(device, "machine");
    buffer_clear(scratch);
    buffer_print(scratch, "%s",
                 *benchmark && strcmp(benchmark, "default") != 0 ? benchmark : "GPU time");
    if (*gpu || *machine)
        buffer_print(scratch, " on %s%s%s", gpu, *gpu && *machine ? ", " : "", machine);
    return buffer_text(scratch);
}

/* Its title, and then its commit, or else its id, since titles repeat. */
static void name_run(const struct sheet *sheet, const json_t *run, struct buffer *out)
{
    const char *id = member_text(run, "id"), *label = member_text(sheet->options.labels, id);
    const char *title = member_text(run, *member_text(run, "title") ? "title" : "variant");
    const char *branch = member_text(run, "branch"), *commit = member_text(run, "commit");
    char short_id[9];
    snprintf(short_id, sizeof short_id, "%s", id);
    buffer_print(out, "%s", *label ? label : *title ? title : short_id);
    if (*commit)
        buffer_print(out, " (%s%s%.*s%s)", branch, *branch ? " " : "", commit_shown_size(commit),
                     commit, member_is_true(run, "dirty") ? ", dirty" : "");
    else if (!*label && *title && sheet->options.links)
        buffer_print(out, " (%s)", short_id);
}

static void name_side(const struct sheet *sheet, const char *before, const json_t *runs,
                      struct buffer *out)
{
    size_t count = json_array_size(runs);
    buffer_print(out, "%s%s", before, count ? "" : "none");
    for (size_t i = 0; i < count && i < SHEET_NAMED_RUNS; i++) {
        buffer_print(out, "%s", i ? ", " : "");
        name_run(sheet, json_array_get(runs, i), out);
    }
    if (count > SHEET_NAMED_RUNS)
        buffer_print(out, " and %zu more", count - SHEET_NAMED_RUNS);
}

const char *wording_runs(const struct sheet *sheet, struct buffer *scratch)
{
    const json_t *candidate = json_object_get(sheet->document, "candidate");
    bool of_arms = json_array_size(candidate) == 0;
    buffer_clear(scratch);
    name_side(sheet,
              of_arms ? "The arms of " : "Baseline: ", json_object_get(sheet->document, "baseline"),
              scratch);
    if (!of_arms)
        name_side(sheet, "; candidate: ", candidate, scratch);
    return buffer_text(scratch);
}

const char *wording_terms(const struct sheet *sheet, struct buffer *scratch)
{
    int64_t from_ns = sheet->options.from_ns, to_ns = sheet->options.to_ns;
    double threshold = member_number(sheet->document, "threshold");
    buffer_clear(scratch);
    if (isfinite(threshold))
        buffer_print(scratch, "; threshold %g%%", 100 * threshold);
    const json_t *rules = json_object_get(wording_gate(sheet), "rules");
    if (member_number(rules, "count") > 0)
        buffer_print(scratch, "; %.0f of %.0f rules applied", member_number(rules, "applied"),
                     member_number(rules, "count"));
    if (from_ns != TIME_UNKNOWN || to_ns != TIME_UNKNOWN)
        buffer_print(scratch, "; only from %s to %s",
                     from_ns == TIME_UNKNOWN ? "the start" : duration_text((double)from_ns).text,
                     to_ns == TIME_UNKNOWN ? "the end" : duration_text((double)to_ns).text);
    buffer_print(scratch, ".");
    return buffer_text(scratch);
}

const char *wording_left_out(const struct sheet *sheet, size_t shown, struct buffer *scratch)
{
    size_t count = sheet->row_count - shown + sheet->omitted, slower = 0;
    for (size_t i = shown; i < sheet->row_count; i++)
        slower += member_is(sheet->rows[i].series, "verdict", "slower");
    buffer_clear(scratch);
    if (slower > 0)
        buffer_print(scratch, "Left out: %zu more series, %zu of them slower.", count, slower);
    else if (count > 0)
        buffer_print(scratch, "Left out: %zu more series, none of them slower.", count);
    return buffer_text(scratch);
}
