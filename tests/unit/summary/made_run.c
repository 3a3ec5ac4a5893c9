#include "tests/unit/summary/made_run.h"

#include <math.h>
#include <stdlib.h>

#include "daemon/report/summary_json.h"

size_t add_series(struct run *run, const char *name, enum kind kind, size_t parent,
                  unsigned columns)
{
    struct series *series = ARRAY_PUSH(run->series, run->series_count);
    struct error err;
    *series = (struct series){.row = (int64_t)run->series_count,
                              .name = strdup(name),
                              .track = strdup(""),
                              .kind = kind,
                              .parent = parent};
    assert_true(samples_new(1, columns, &series->samples, &err));
    return run->series_count - 1;
}

void set_track(struct run *run, size_t series, const char *track)
{
    free(run->series[series].track);
    run->series[series].track = strdup(track);
}

void add_sample(struct run *run, size_t series, int64_t frame, int64_t start_ns,
                int64_t duration_ns)
{
    struct samples *samples = &run->series[series].samples, larger;
    struct error err;
    if (samples->count && !(samples->count & (samples->count - 1))) {
        assert_true(samples_new(2 * samples->count, samples_columns(samples), &larger, &err));
        samples_append(&larger, samples);
        samples_free(samples);
        *samples = larger;
    }
    samples_append(samples, &(struct samples){1, &duration_ns, &start_ns, &frame, NULL});
}

void add_reading(struct run *run, int64_t start_ns, enum state_field field, double value)
{
    struct reading *reading = ARRAY_PUSH(run->readings, run->reading_count);
    *reading = (struct reading){start_ns, TIME_UNKNOWN, value, field};
}

json_t *summarise(struct run *run)
{
    static json_t *reply;
    struct summary summary;
    struct error err;
    assert_true(summary_make(run, &summary, &err));
    json_decref(reply);
    reply = report_summary(run, &summary);
    assert_non_null(reply);
    summary_free(&summary);
    run_free(run);
    return reply;
}

json_t *at(json_t *reply, const char *path)
{
    while (*path) {
        size_t size = strcspn(path, ".");
        reply = json_is_array(reply) ? json_array_get(reply, strtoul(path, NULL, 10))
                                     : json_object_getn(reply, path, size);
        path += size + (path[size] == '.');
    }
    return reply;
}

double number_at(json_t *reply, const char *path)
{
    if (!json_is_number(at(reply, path)))
        fail_msg("%s is not a number", path);
    return json_number_value(at(reply, path));
}

const char *text_at(json_t *reply, const char *path)
{
    if (!json_is_string(at(reply, path)))
        fail_msg("%s is not text", path);
    return json_string_value(at(reply, path));
}

json_t *finding(json_t *reply, const char *type)
{
    json_t *findings = at(reply, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++)
        if (strcmp(text_at(json_array_get(findings, i), "type"), type) == 0)
            return json_array_get(findings, i);
    return NULL;
}

void check_near(json_t *reply, const char *path, double expected, double margin)
{
    if (fabs(number_at(reply, path) - expected) > margin)
        fail_msg("%s is %.17g, not %.17g", path, number_at(reply, path), expected);
}

void assert_says(json_t *reply, const char *type, const char *words)
{
    if (!finding(reply, type))
        fail_msg("no %s finding", type);
    const char *text = text_at(finding(reply, type), "text");
    if (!strstr(text, words))
        fail_msg("\"%s\" lacks \"%s\"", text, words);
}

void assert_no_finding(json_t *reply, const char *type)
{
    if (finding(reply, type))
        fail_msg("unexpected: %s", text_at(finding(reply, type), "text"));
}

double uniform(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return ((double)(*seed >> 11) + 0.5) / 0x1p53;
}

double normal(uint64_t *seed)
{
    double radius = sqrt(-2 * log(uniform(seed)));
    return radius * cos(2 * M_PI * uniform(seed));
}
