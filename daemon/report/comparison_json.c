#include "daemon/report/comparison_json.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/names.h"
#include "daemon/report/comparison_words.h"
#include "daemon/report/gate_json.h"
#include "daemon/report/labels.h"
#include "daemon/report/values.h"

typedef void speaker(const struct comparison *comparison, struct buffer *text);

static json_t *take_text(struct buffer *text)
{
    json_t *value = text->failed ? NULL : value_text(buffer_text(text));
    buffer_free(text);
    return value;
}

static json_t *said(const struct comparison *comparison, speaker *say)
{
    struct buffer text = {0};
    say(comparison, &text);
    return take_text(&text);
}

static json_t *listed(const struct comparison *comparison, speaker *say)
{
    struct buffer list = {0};
    say(comparison, &list);
    json_t *array = json_array();
    value_append_list(&array, &list);
    buffer_free(&list);
    return array;
}

struct member {
    const char *key;
    json_t *value;
};

/* Takes the object and the values, and is NULL if any is. For what is made once for each series,
 * this is much quicker than json_pack. */
static json_t *with_members(json_t *object, const struct member *members, size_t count)
{
    bool ok = true;
    for (size_t i = 0; i < count; i++)
        ok &= json_object_set_new_nocheck(object, members[i].key, members[i].value) == 0;
    if (!ok)
        json_decref(object);
    return ok ? object : NULL;
}

static json_t *report_state(const char *label, const struct shared_state *state)
{
    const struct member members[] = {
        {"label", json_string(label)},
        {"change", value_number(state->change)},
        {"low", value_number(state->low)},
        {"high", value_number(state->high)},
        {"baseline_ns", value_number(state->ns[BASELINE])},
        {"candidate_ns", value_number(state->ns[CANDIDATE])},
        {"baseline_frames", value_number(state->frames[BASELINE])},
        {"candidate_frames", value_number(state->frames[CANDIDATE])},
    };
    return with_members(json_object(), members, COUNT_OF(members));
}

/* Locked runs share just one state, and its result is the row's. */
static json_t *report_locked_state(const struct comparison *comparison, const struct row *row)
{
    const struct row_side *a = &row->sides[BASELINE], *b = &row->sides[CANDIDATE];
    char label[sizeof(struct short_text) + sizeof ", locked"];
    snprintf(label, sizeof label, "%s, locked", words_lock(comparison->fairness.locks).text);
    return report_state(label, &(struct shared_state){.change = row->change,
                                                      .low = row->low,
                                                      .high = row->high,
                                                      .ns = {a->mean_ns, b->mean_ns},
                                                      .frames = {a->frames, b->frames}});
}

static json_t *report_states(const struct comparison *comparison, const struct row *row)
{
    json_t *states = json_array();
    if (row->evidence == EVIDENCE_LOCKED && row->estimated)
        value_append(&states, report_locked_state(comparison, row));
    for (size_t i = 0; i < row->state_count; i++)
        value_append(&states, report_state(words_state(comparison, &row->states[i].state).text,
                                           &row->states[i]));
    return states;
}

static json_t *report_tail(const struct row *row)
{
    const struct row_side *a = &row->sides[BASELINE], *b = &row->sides[CANDIDATE];
    return json_pack("{s:o, s:o, s:o, s:o}", "baseline_p99_ns", value_number(a->p99_ns),
                     "candidate_p99_ns", value_number(b->p99_ns), "baseline_hitches",
                     value_number(a->hitches), "candidate_hitches", value_number(b->hitches));
}

/* The row in the store of one run's series, or 0 if that run lacks it. */
static int64_t stored_series(const struct comparison *comparison, const struct row *row,
                             enum side side, size_t run)
{
    uint32_t series =
        row->run ? comparison->series_of[side][run][row - comparison->rows] : SERIES_ABSENT;
    return series == SERIES_ABSENT ? 0 : comparison->runs[side][run].series[series].row;
}

static json_t *report_series_ids(const struct comparison *comparison, const struct row *row,
                                 enum side side)
{
    json_t *ids = json_array();
    for (size_t i = 0; i < comparison->run_counts[side]; i++)
        value_append(&ids, value_id(stored_series(comparison, row, side, i)));
    return ids;
}

json_t *report_row_identity(const struct row *row)
{
    const char *name = LABEL_OF_TOTAL;
    return row->run ? value_series_identity(row->run, row->series)
                    : json_pack("{s:s, s:[s], s:s, s:s}", "name", name, "path", name, "kind",
                                kind_name(row->kind), "track", "");
}

static json_t *report_row(const struct comparison *comparison, const struct row *row)
{
    const struct row_side *a = &row->sides[BASELINE], *b = &row->sides[CANDIDATE];
    struct buffer reason = {0};
    words_row_reason(comparison, row, &reason);
    const struct member members[] = {
        {"parent", row->parent == NO_ROW ? json_null() : json_integer((json_int_t)row->parent)},
        {"baseline_series", report_series_ids(comparison, row, BASELINE)},
        {"candidate_series", report_series_ids(comparison, row, CANDIDATE)},
        {"verdict", json_string_nocheck(words_verdict(row->verdict))},
        {"evidence", json_string_nocheck(words_evidence(row->evidence))},
        {"decides", json_boolean(row->decides)},
        {"swapped", json_boolean(row->tie == TIE_SWAPPED)},
        {"change", value_number(row->change)},
        {"low", value_number(row->low)},
        {"high", value_number(row->high)},
        {"raw_change", value_number(row->raw_change)},
        {"threshold", value_number(row->threshold)},
        {"ignored", json_boolean(row->ignored)},
        {"excused", json_boolean(row->excused && !row->ignored)},
        {"tolerance", value_number(row->tolerance)},
        {"reason", take_text(&reason)},
        {"baseline_ns", value_number(a->mean_ns)},
        {"candidate_ns", value_number(b->mean_ns)},
        {"baseline_frames", value_number(a->frames)},
        {"candidate_frames", value_number(b->frames)},
        {"states", report_states(comparison, row)},
        {"tail", report_tail(row)},
    };
    return with_members(report_row_identity(row), members, COUNT_OF(members));
}

static json_t *report_with_rows(const struct comparison *comparison, json_t *rows)
{
    bool refused = comparison->verdict == VERDICT_INCOMPARABLE;
    json_t *report = json_pack(
        "{s:s, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "verdict", words_verdict(comparison->verdict),
        "summary", said(comparison, words_summary), "reason",
        refused ? said(comparison, words_mismatch) : json_null(), "threshold",
        value_number(comparison->threshold), "warnings", listed(comparison, words_warnings),
        "advice", listed(comparison, words_advice), "total",
        comparison->has_total ? report_row(comparison, &comparison->total) : json_null(), "series",
        rows);
    value_set(&report, "gate", report_gate(comparison));
    if (comparison->sequential)
        value_set(&report, "settled", json_boolean(comparison->settled));
    return report;
}

json_t *report_comparison(const struct comparison *comparison)
{
    json_t *rows = json_array();
    for (size_t i = 0; rows && i < comparison->row_count; i++)
        value_append(&rows, report_row(comparison, &comparison->rows[i]));
    return report_with_rows(comparison, rows);
}

json_t *report_comparison_alone(const struct comparison *comparison, const char *why, bool allowed)
{
    return json_pack("{s:s, s:o, s:o, s:o, s:o, s:[], s:n, s:[], s:o}", "verdict",
                     words_verdict(VERDICT_INCOMPARABLE), "summary", value_text(why), "reason",
                     value_text(why), "threshold", value_number(comparison->threshold), "warnings",
                     listed(comparison, words_config_warnings), "advice", "total", "series", "gate",
                     report_gate_alone(comparison, why, allowed));
}

/* Real changes outrank doubtful ones, and then the time gained or lost decides. The dashboard
 * orders its rows in the same way. */
static double effect(const struct row *row)
{
    static const double RANKS[] = {
        [VERDICT_SLOWER] = 4,  [VERDICT_FASTER] = 4,       [VERDICT_ADDED] = 3,
        [VERDICT_REMOVED] = 3, [VERDICT_INCONCLUSIVE] = 2, [VERDICT_INCOMPARABLE] = 2,
        [VERDICT_SAME] = 1,
    };
    const double rank_ns = 1e12;
    double before = fmax(row->sides[BASELINE].mean_ns, 0);
    double after = fmax(row->sides[CANDIDATE].mean_ns, 0);
    double ns = isfinite(row->change) ? row->change * before : after - before;
    return RANKS[row->verdict] * rank_ns + fmin(fabs(ns), rank_ns - 1);
}

static struct top_item top_item_of(const struct comparison *comparison, const struct row *row,
                                   const struct top *top)
{
    struct top_item item = {.kind = row->kind,
                            .parent = row->parent == NO_ROW ? TOP_NONE : row->parent,
                            .weight = effect(row),
                            .required = row->verdict == VERDICT_SLOWER || row->tie == TIE_SWAPPED};
    for (enum side side = BASELINE; side < SIDES; side++) {
        for (size_t i = 0; i < comparison->run_counts[side]; i++)
            item.required |= top_keeps(top, stored_series(comparison, row, side, i));
    }
    return item;
}

static json_t *report_top_rows(const struct comparison *comparison, const struct top *top)
{
    size_t count = comparison->row_count;
    struct top_item *items = calloc(count + 1, sizeof *items);
    for (size_t i = 0; items && i < count; i++)
        items[i] = top_item_of(comparison, &comparison->rows[i], top);
    json_t *rows = items && top_choose(items, count, top->count) ? json_array() : NULL;
    for (size_t i = 0; items && rows && i < count; i++) {
        if (items[i].place == TOP_NONE)
            continue;
        json_t *row = report_row(comparison, &comparison->rows[i]);
        if (items[i].parent != TOP_NONE)
            value_set(&row, "parent", json_integer((json_int_t)items[items[i].parent].place));
        value_append(&rows, row);
    }
    free(items);
    return rows;
}

json_t *report_comparison_top(const struct comparison *comparison, const struct top *top)
{
    if (top->count == 0)
        return report_comparison(comparison);
    json_t *rows = report_top_rows(comparison, top);
    size_t omitted = comparison->row_count - json_array_size(rows);
    json_t *report = report_with_rows(comparison, rows);
    value_set(&report, "series_omitted", json_integer((json_int_t)omitted));
    return report;
}
