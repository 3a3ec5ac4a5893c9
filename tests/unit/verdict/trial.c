#include "tests/unit/verdict/trial.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/samples.h"
#include "daemon/report/comparison_json.h"

static struct run *add(struct run *runs, size_t *count, struct script script, struct dice *dice)
{
    assert_true(*count < TRIAL_MAX_RUNS);
    runs[*count] = simulate(&script, dice);
    return &runs[(*count)++];
}

struct run *trial_baseline(struct trial *trial, struct script script)
{
    return add(trial->baseline, &trial->baseline_count, script, &trial->dice);
}

struct run *trial_candidate(struct trial *trial, struct script script)
{
    return add(trial->candidate, &trial->candidate_count, script, &trial->dice);
}

struct run *trial_history(struct trial *trial, struct script script)
{
    return add(trial->history, &trial->history_count, script, &trial->dice);
}

/* No sentence may show a number that was not known. */
static void check_words(const json_t *reply)
{
    char *text = json_dumps(reply, 0);
    assert_non_null(text);
    assert_true(text && !strstr(text, "nan%") && !strstr(text, "inf%") && !strstr(text, " nan") &&
                !strstr(text, "(null)"));
    free(text);
}

void trial_twins(struct trial *trial, size_t passes)
{
    struct script script = {
        .passes = passes, .probe_share = 0.25, .probe_noise = 0.001, .noise = 0.002};
    trial_baseline(trial, script);
    trial_candidate(trial, script);
}

struct series *run_add_steady(struct run *run, const char *name, enum kind kind, int64_t ns,
                              int64_t every)
{
    struct series *series = run_add_series(run, name, kind, 600, COLUMN_FRAMES);
    for (int64_t frame = 0; frame < 600; frame += every)
        samples_append(&series->samples,
                       &(struct samples){.count = 1, .durations_ns = &ns, .frames = &frame});
    return series;
}

json_t *trial_compare(struct trial *trial)
{
    struct error err;
    struct past_run history[TRIAL_MAX_RUNS] = {0};
    for (size_t i = 0; i < trial->history_count; i++) {
        history[i].head = trial->history[i].head;
        assert_true(digest_make(&trial->history[i], &history[i].digest, &err));
    }
    struct compare_request request = {
        .baseline = trial->baseline,
        .baseline_count = trial->baseline_count,
        .candidate = trial->candidate,
        .candidate_count = trial->candidate_count,
        .history = history,
        .history_count = trial->history_count,
        .threshold = COMPARE_DEFAULT_THRESHOLD,
        .force = trial->force,
        .sequential = trial->sequential,
        .from_ns = trial->from_ns ? trial->from_ns : TIME_UNKNOWN,
        .to_ns = trial->to_ns ? trial->to_ns : TIME_UNKNOWN,
    };
    struct comparison *comparison = NULL;
    assert_true(compare_runs(&request, &comparison, &err));
    json_decref(trial->reply);
    trial->reply = report_comparison(comparison);
    comparison_free(comparison);
    for (size_t i = 0; i < trial->history_count; i++)
        buffer_free(&history[i].digest);
    check_words(trial->reply);
    return json_array_get(json_object_get(trial->reply, "series"), 0);
}

json_t *trial_row(const struct trial *trial, const char *name)
{
    const json_t *rows = json_object_get(trial->reply, "series");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        if (strcmp(text_at(json_array_get(rows, i), "name"), name) == 0)
            return json_array_get(rows, i);
    }
    return NULL;
}

void trial_clear(struct trial *trial)
{
    for (size_t i = 0; i < TRIAL_MAX_RUNS; i++) {
        run_free(&trial->baseline[i]);
        run_free(&trial->candidate[i]);
        run_free(&trial->history[i]);
    }
    json_decref(trial->reply);
    *trial = (struct trial){.dice = trial->dice};
}

int trial_open(void **state)
{
    *state = calloc(1, sizeof(struct trial));
    return *state ? 0 : -1;
}

int trial_close(void **state)
{
    trial_clear(*state);
    free(*state);
    return 0;
}

double number_at(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    assert_true(json_is_number(value) || json_is_null(value));
    return json_is_null(value) ? NAN : json_number_value(value);
}

const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "(no text)";
}

bool covers(const json_t *row, double truth)
{
    return number_at(row, "low") <= truth && truth <= number_at(row, "high");
}

bool mentions(const json_t *object, const char *key, const char *words)
{
    char *text = json_dumps(json_object_get(object, key), JSON_ENCODE_ANY);
    bool found = text && strstr(text, words);
    free(text);
    return found;
}

double known(double value)
{
    assert_true(isfinite(value));
    return value;
}
