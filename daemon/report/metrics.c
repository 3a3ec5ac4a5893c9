#include "daemon/report/metrics.h"

#include <jansson.h>
#include <math.h>
#include <string.h>

#include "common/units.h"
#include "common/utf8.h"

static const char *const RESULT_LABELS[RESULT_LABEL_COUNT] = {
    "project", "benchmark", "gpu", "machine", "branch",
    "variant", "timing",    "run", "commit",  "state",
};
static const char *const PASS_LABELS[PASS_LABEL_COUNT] = {"pass", "kind", "track"};

static const struct {
    const char *name, *help;
} PASS_FIGURES[PASS_FIGURE_COUNT] = {
    {"samegear_pass_median_seconds", "Median time of a pass in the newest run, as run."},
    {"samegear_pass_mean_seconds", "Mean time of a pass in the newest run, as run."},
    {"samegear_pass_p95_seconds", "95th percentile of a pass's time in the newest run, as run."},
    {"samegear_pass_per_frame_seconds", "Time in a pass for each frame of the newest run, as run."},
};

void metrics_family(struct buffer *out, const char *name, const char *help)
{
    bool counts = strcmp(strrchr(name, '_'), "_total") == 0;
    buffer_print(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name,
                 counts ? "counter" : "gauge");
}

void metrics_sample(struct buffer *out, const char *name, const char *labels, double value)
{
    if (!isnan(value))
        buffer_print(out, "%s%s%s%s %.15g\n", name, *labels ? "{" : "", labels, *labels ? "}" : "",
                     value);
}

void metrics_single(struct buffer *out, const char *name, const char *help, double value)
{
    metrics_family(out, name, help);
    metrics_sample(out, name, "", value);
}

/* FNV-1a. It keeps apart long names, such as those of CUDA kernels, that differ only at the end. */
static uint32_t checksum(const char *text)
{
    uint64_t sum = 2166136261U;
    for (; *text; text++)
        sum = ((sum ^ (unsigned char)*text) * 16777619U) & UINT32_MAX;
    return (uint32_t)sum;
}

static void print_value(struct buffer *out, const char *value)
{
    char kept[METRICS_MAX_LABEL_BYTES];
    size_t whole = strlen(value), size = utf8_repair(value, whole, kept, sizeof kept);
    for (size_t i = 0; i < size; i++) {
        if (strchr("\\\"\n", kept[i]))
            buffer_append(out, "\\", 1);
        buffer_append(out, kept[i] == '\n' ? "n" : &kept[i], 1);
    }
    if (size < whole)
        buffer_print(out, "~%08x", (unsigned)checksum(value));
}

/* To Prometheus an empty label is the same as none. */
static void print_labels(struct buffer *out, const char *const *names, char *const *values,
                         size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!values[i] || !*values[i])
            continue;
        buffer_print(out, "%s%s=\"", out->size ? "," : "", names[i]);
        print_value(out, values[i]);
        buffer_append(out, "\"", 1);
    }
}

/* A family's samples must stand together, so each is gathered apart. */
struct families {
    struct buffer info, started, gpu, passes[PASS_FIGURE_COUNT];
    struct buffer labels;
    json_t *seen;
    size_t twins;
};

/* Prometheus refuses a repeat, as when a pass named "a / b" stands beside a "b" inside an "a". */
static bool label_anew(struct families *families, const struct result *result,
                       const struct pass_result *pass)
{
    buffer_clear(&families->labels);
    print_labels(&families->labels, RESULT_LABELS, result->labels, RESULT_KEY_COUNT);
    if (pass)
        print_labels(&families->labels, PASS_LABELS, pass->labels, PASS_LABEL_COUNT);
    const char *labels = buffer_text(&families->labels);
    return !json_object_get(families->seen, labels) &&
           json_object_set_new_nocheck(families->seen, labels, json_true()) == 0;
}

static void add_pass(struct families *families, const struct result *result,
                     const struct pass_result *pass)
{
    if (!label_anew(families, result, pass)) {
        families->twins++;
        return;
    }
    for (size_t i = 0; i < PASS_FIGURE_COUNT; i++)
        metrics_sample(&families->passes[i], PASS_FIGURES[i].name, buffer_text(&families->labels),
                       pass->figures_ns[i] / (double)NS_PER_S);
}

#define RUN_INFO "samegear_run_info"
#define RUN_STARTED "samegear_run_timestamp_seconds"
#define RUN_GPU "samegear_run_gpu_per_frame_seconds"

static void add_result(struct families *families, const struct result *result)
{
    struct buffer *labels = &families->labels;
    if (!label_anew(families, result, NULL))
        return;
    metrics_sample(&families->started, RUN_STARTED, buffer_text(labels),
                   (double)result->listed_at_ns / (double)NS_PER_S);
    metrics_sample(&families->gpu, RUN_GPU, buffer_text(labels),
                   result->gpu_per_frame_ns / (double)NS_PER_S);
    print_labels(labels, RESULT_LABELS + RESULT_KEY_COUNT, result->labels + RESULT_KEY_COUNT,
                 RESULT_LABEL_COUNT - RESULT_KEY_COUNT);
    metrics_sample(&families->info, RUN_INFO, buffer_text(labels), 1);
    for (size_t i = 0; i < result->pass_count; i++)
        add_pass(families, result, &result->passes[i]);
}

static void finish_family(struct buffer *out, const char *name, const char *help,
                          struct buffer *samples)
{
    metrics_family(out, name, help);
    buffer_append(out, buffer_text(samples), samples->size);
    out->failed |= samples->failed;
    buffer_free(samples);
}

void metrics_results(struct buffer *out, const struct results *results)
{
    struct families families = {.seen = json_object()};
    for (size_t i = 0; i < results->count; i++)
        add_result(&families, &results->items[i]);
    finish_family(out, RUN_INFO, "The newest run: its id, its commit and its longest state.",
                  &families.info);
    finish_family(out, RUN_STARTED, "When the newest run started.", &families.started);
    finish_family(out, RUN_GPU, "Time that the GPU was busy for each frame of the newest run.",
                  &families.gpu);
    for (size_t i = 0; i < PASS_FIGURE_COUNT; i++)
        finish_family(out, PASS_FIGURES[i].name, PASS_FIGURES[i].help, &families.passes[i]);
    metrics_single(out, "samegear_omitted_runs", "Newest runs that this scrape had no room for.",
                   (double)results->runs_left_out);
    metrics_single(out, "samegear_omitted_passes", "Passes of the runs shown that are left out.",
                   (double)(results->passes_left_out + families.twins));
    out->failed |= families.labels.failed || !families.seen;
    buffer_free(&families.labels);
    json_decref(families.seen);
}
