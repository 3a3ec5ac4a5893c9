#include "daemon/report/chrome_trace.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "common/names.h"
#include "common/units.h"
#include "daemon/analysis/chart/nesting.h"
#include "daemon/report/run_json.h"
#include "daemon/report/timeline_json.h"
#include "daemon/report/values.h"

/* Events are printed directly: as jansson values they would take twenty times the memory. */

struct tracer {
    FILE *out;
    const struct run *run;
    struct layout layout;
    struct pool pool;
    char **names;      /* of each series, as JSON */
    int64_t origin_ns; /* Perfetto drops what lies before time 0 */
    size_t threads, spans;
};

/* Takes the reference. */
static char *json_text(json_t *value)
{
    char *text = value ? json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT) : NULL;
    json_decref(value);
    return text;
}

static bool print_value(const struct tracer *tracer, const char *before, json_t *value)
{
    char *text = json_text(value);
    bool ok = text != NULL;
    if (ok)
        fprintf(tracer->out, "%s%s", before, text);
    free(text);
    return ok;
}

static void print_time(const struct tracer *tracer, const char *key, int64_t ns)
{
    fprintf(tracer->out, ",\"%s\":%" PRId64 ".%03d", key, ns / NS_PER_US, (int)(ns % NS_PER_US));
}

/* `name` is JSON. The caller adds further members and the closing brace. */
static void begin_event(const struct tracer *tracer, char phase, const char *name, size_t thread,
                        int64_t at_ns)
{
    fprintf(tracer->out, ",\n{\"ph\":\"%c\",\"name\":%s,\"pid\":1,\"tid\":%zu", phase, name,
            thread);
    print_time(tracer, "ts", at_ns - tracer->origin_ns);
}

/* A thread whose id is the process's would be shown as its main thread. */
static size_t thread_of(const struct tracer *tracer, size_t lane)
{
    return 2 + tracer->threads + lane;
}

static bool name_thread(const struct tracer *tracer, const struct layout_track *track, size_t lane)
{
    json_t *base = report_track_name(track);
    struct buffer name = {.failed = !base};
    buffer_print(&name, "%s", base ? json_string_value(base) : "");
    if (lane > 0)
        buffer_print(&name, " (overlap %zu)", lane);
    if (track->own_clock)
        buffer_print(&name, " (own clock; its place is an estimate)");
    json_int_t thread = (json_int_t)thread_of(tracer, lane);
    bool ok = !name.failed && print_value(tracer, ",\n",
                                          json_pack("{s:s, s:s, s:i, s:I, s:{s:s}}", "ph", "M",
                                                    "name", "thread_name", "pid", 1, "tid", thread,
                                                    "args", "name", buffer_text(&name)));
    json_decref(base);
    buffer_free(&name);
    return ok;
}

static void end_slice(const struct tracer *tracer, const struct nested_slice *slice)
{
    const struct series *series = &tracer->run->series[slice->series];
    int64_t frame = layout_frame(&tracer->layout, series, slice->index);
    fprintf(tracer->out, ",\"cat\":\"%s\",\"args\":{", kind_name(series->kind));
    if (frame != FRAME_NONE)
        fprintf(tracer->out, "\"frame\":%" PRId64 "%s", frame, series->samples.arms ? "," : "");
    if (series->samples.arms)
        fprintf(tracer->out, "\"arm\":%d", series->samples.arms[slice->index]);
    fputs("}}", tracer->out);
}

static void print_slice(struct tracer *tracer, const struct nested_slice *slice)
{
    const char *name = tracer->names[slice->series];
    if (slice->lane != NESTING_NO_LANE) {
        begin_event(tracer, 'X', name, thread_of(tracer, slice->lane), slice->start_ns);
        print_time(tracer, "dur", slice->end_ns - slice->start_ns);
        end_slice(tracer, slice);
        return;
    }
    tracer->spans++; /* an async span may overlap anything */
    for (int end = 0; end < 2; end++) {
        begin_event(tracer, "be"[end], name, thread_of(tracer, 0),
                    end ? slice->end_ns : slice->start_ns);
        fprintf(tracer->out, ",\"id2\":{\"local\":\"%#zx\"}", tracer->spans);
        end_slice(tracer, slice);
    }
}

static bool print_track(struct tracer *tracer, const struct layout_track *track)
{
    size_t used = tracer->pool.used;
    struct nesting nesting;
    bool ok = nesting_make(&tracer->layout, track, &tracer->pool, &nesting);
    for (size_t lane = 0; ok && lane < nesting.lanes; lane++)
        ok = name_thread(tracer, track, lane);
    for (size_t i = 0; ok && i < nesting.count; i++)
        print_slice(tracer, &nesting.slices[i]);
    tracer->threads += nesting.lanes;
    pool_rewind(&tracer->pool, used);
    return ok;
}

static void print_counter(const struct tracer *tracer, const char *name, const char *unit,
                          int64_t at_ns, double value)
{
    begin_event(tracer, 'C', name, 1, at_ns);
    fprintf(tracer->out, ",\"args\":{\"%s\":%.12g}}", unit, value);
}

static void print_readings(const struct tracer *tracer)
{
    for (size_t i = 0; i < tracer->run->reading_count; i++) {
        const struct reading *reading = &tracer->run->readings[i];
        if (!isnan(reading->value))
            print_counter(tracer, "\"state\"", state_name(reading->field), reading->start_ns,
                          reading->value);
    }
}

/* Counters of one name would be drawn as one, so the name is the whole path. */
static char *counter_name(const struct run *run, size_t series)
{
    const char *path[MODEL_MAX_DEPTH];
    struct buffer name = {0};
    for (size_t i = 0, depth = run_path(run, series, path); i < depth; i++)
        buffer_print(&name, "%s%s", i > 0 ? " / " : "", path[i]);
    if (*run->series[series].track)
        buffer_print(&name, " on %s", run->series[series].track);
    char *text = name.failed ? NULL : json_text(value_text(buffer_text(&name)));
    buffer_free(&name);
    return text;
}

static bool print_costs(struct tracer *tracer, size_t series)
{
    const struct view *view = tracer->layout.view;
    size_t used = tracer->pool.used;
    struct costs costs;
    char *name = counter_name(tracer->run, series);
    bool ok = name && view_costs(view, series, &VIEW_WHOLE_RUN, &tracer->pool, &costs);
    for (size_t i = 0; ok && i < costs.count; i++)
        print_counter(tracer, name, "ms", view->reel.starts_ns[costs.slots[i]],
                      costs.ns[i] / NS_PER_MS);
    pool_rewind(&tracer->pool, used);
    free(name);
    return ok;
}

static bool print_head(const struct tracer *tracer)
{
    const struct run_head *head = &tracer->run->head;
    const char *title = head->fields[head->fields[FIELD_TITLE] ? FIELD_TITLE : FIELD_BENCHMARK];
    json_t *about = report_run_fields(head);
    value_set(&about, "origin_ns", json_integer(tracer->origin_ns));
    value_set(&about, "samples_without_start",
              json_integer((json_int_t)tracer->layout.untimed_samples));
    return print_value(tracer, "{\"displayTimeUnit\":\"ns\",\"otherData\":", about) &&
           print_value(tracer, ",\"traceEvents\":[\n",
                       json_pack("{s:s, s:s, s:i, s:{s:o}}", "ph", "M", "name", "process_name",
                                 "pid", 1, "args", "name", value_text(title)));
}

static bool print_trace(struct tracer *tracer)
{
    const struct run *run = tracer->run;
    const struct layout *layout = &tracer->layout;
    tracer->origin_ns = least_of(layout->first_ns, 0);
    if (run->reading_count > 0)
        tracer->origin_ns = least_of(tracer->origin_ns, run->readings[0].start_ns);

    bool ok = print_head(tracer) && POOL_ZEROS(&tracer->pool, tracer->names, run->series_count);
    for (size_t i = 0; ok && i < run->series_count; i++)
        ok = (tracer->names[i] = json_text(value_text(run->series[i].name))) != NULL;
    for (size_t i = 0; ok && i < layout->track_count; i++)
        ok = print_track(tracer, &layout->tracks[i]);
    for (size_t i = 0; ok && layout->view->reel.starts_ns && i < run->series_count; i++) {
        if (!layout->placings[i].drawn && reel_holds(&layout->view->reel, &run->series[i]))
            ok = print_costs(tracer, i);
    }
    print_readings(tracer);
    fputs("\n]}\n", tracer->out);
    for (size_t i = 0; tracer->names && i < run->series_count; i++)
        free(tracer->names[i]);
    return ok;
}

bool report_chrome_trace(const struct run *run, FILE *out, struct error *err)
{
    struct view view;
    struct tracer tracer = {.out = out, .run = run};
    bool ok = (view_open(run, &view) && layout_make(&view, &tracer.pool, &tracer.layout)) ||
              error_memory(err);
    if (ok && tracer.layout.first_ns == TIME_UNKNOWN)
        ok = error_input(err, "run %s has no start times, so it makes no trace; use format=run",
                         run->head.id);
    ok = ok && (print_trace(&tracer) || error_memory(err));
    pool_free(&tracer.pool);
    view_close(&view);
    return ok;
}
