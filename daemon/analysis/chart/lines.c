#include "daemon/analysis/chart/lines.h"

#include <math.h>

#include "daemon/analysis/profile/timeline.h"

struct drawing {
    const struct view *view;
    const int64_t *axis; /* for each slot */
    size_t *bounds;      /* point i holds the slots from bounds[i] until bounds[i + 1] */
    struct pool *pool;
    struct lines *out;
};

static void choose_lines(const struct run *run, const struct lines_request *request,
                         struct lines *out)
{
    for (; out->series_count < request->series_count; out->series_count++)
        out->series[out->series_count].series = request->series[out->series_count];
    for (size_t i = 0; i < run->series_count && out->probe_count < LINES_MAX_PROBES; i++) {
        if (run->series[i].kind == KIND_PROBE)
            out->probes[out->probe_count++].series = i;
    }
    bool read[STATE_FIELD_COUNT] = {0};
    for (size_t i = 0; out->timed && i < run->reading_count; i++)
        read[run->readings[i].field] |= !isnan(run->readings[i].value);
    for (enum state_field field = 0; field < STATE_FIELD_COUNT; field++) {
        if (read[field])
            out->readings[out->reading_count++].field = field;
    }
}

static size_t affordable_points(const struct lines *lines, size_t wanted)
{
    size_t columns = 2 + 4 * (lines->series_count + lines->probe_count) + 3 * lines->reading_count;
    return wanted < LINES_MAX_VALUES / columns ? wanted : LINES_MAX_VALUES / columns;
}

/* Points are equally wide on the axis, as pixels are. Those without a frame are left out. */
static size_t end_of_point(const int64_t *axis, struct slot_range range, size_t point, size_t most)
{
    if (range.end - range.first <= most)
        return range.first + point + 1;
    if (point + 1 == most)
        return range.end;
    double width = (double)(axis[range.end - 1] - axis[range.first] + 1) / (double)most;
    int64_t edge = axis[range.first] + (int64_t)ceil(width * (double)(point + 1));
    return range.first + count_below(axis + range.first, range.end - range.first, edge);
}

static bool cut_into_points(struct drawing *drawing, struct slot_range range, size_t most)
{
    struct lines *out = drawing->out;
    if (!POOL_TAKE(drawing->pool, drawing->bounds, most + 1) ||
        !POOL_TAKE(drawing->pool, out->places, most) ||
        !POOL_TAKE(drawing->pool, out->first_frames, most))
        return false;
    drawing->bounds[0] = range.first;
    for (size_t i = 0; drawing->bounds[out->points] < range.end; i++) {
        size_t first = drawing->bounds[out->points];
        size_t end = end_of_point(drawing->axis, range, i, most);
        if (end == first)
            continue;
        out->places[out->points] = drawing->axis[first];
        out->first_frames[out->points] = drawing->view->reel.frames[first];
        drawing->bounds[++out->points] = end;
    }
    return true;
}

static bool take_columns(const struct drawing *drawing, struct line *line)
{
    size_t points = drawing->out->points;
    if (!POOL_TAKE(drawing->pool, line->mean, points) ||
        !POOL_TAKE(drawing->pool, line->min, points) ||
        !POOL_TAKE(drawing->pool, line->max, points))
        return false;
    for (size_t i = 0; i < points; i++)
        line->mean[i] = line->min[i] = line->max[i] = NAN;
    return true;
}

/* Fills a point from costs `first` until `end`, each divided by `calls`. */
static void reduce(const struct drawing *drawing, const struct costs *costs, size_t first,
                   size_t end, double calls, struct line *line, size_t point)
{
    double sum = 0, least = INFINITY;
    size_t worst = first;
    for (size_t i = first; i < end; i++) {
        sum += costs->ns[i];
        least = costs->ns[i] < least ? costs->ns[i] : least;
        worst = costs->ns[i] > costs->ns[worst] ? i : worst;
    }
    line->mean[point] = sum / (double)(end - first) / calls;
    line->min[point] = least / calls;
    line->max[point] = costs->ns[worst] / calls;
    line->max_frames[point] = drawing->view->reel.frames[costs->slots[worst]];
}

static bool draw_costs(const struct drawing *drawing, const struct view_part *part, bool per_call,
                       struct line *line)
{
    if (!take_columns(drawing, line) ||
        !POOL_TAKE(drawing->pool, line->max_frames, drawing->out->points))
        return false;
    size_t used = drawing->pool->used;
    struct costs costs;
    if (!view_costs(drawing->view, line->series, part, drawing->pool, &costs))
        return false;
    line->frames = costs.count;
    for (size_t point = 0, first = 0, end = 0; point < drawing->out->points; point++, first = end) {
        while (end < costs.count && costs.slots[end] < drawing->bounds[point + 1])
            end++;
        line->max_frames[point] = FRAME_NONE;
        if (end > first)
            reduce(drawing, &costs, first, end, per_call ? costs.calls : 1, line, point);
    }
    pool_rewind(drawing->pool, used);
    return true;
}

/* A point lasts until the next one, and the last until its last frame has begun. */
static int64_t point_end_ns(const struct drawing *drawing, size_t point)
{
    int64_t last_ns = drawing->axis[drawing->bounds[point + 1] - 1];
    bool more = point + 1 < drawing->out->points && drawing->out->places[point + 1] > last_ns;
    return more ? drawing->out->places[point + 1] : last_ns + 1;
}

struct sweep {
    struct line *line;
    double *weights;
    size_t point; /* the first that later readings can reach */
};

static void add_reading(const struct drawing *drawing, const struct reading *reading,
                        int64_t end_ns, struct sweep *sweep)
{
    const struct lines *out = drawing->out;
    struct line *line = sweep->line;
    if (reading->end_ns != TIME_UNKNOWN && reading->end_ns < end_ns)
        end_ns = reading->end_ns;
    if (isnan(reading->value) || end_ns <= reading->start_ns)
        return;
    while (sweep->point < out->points && point_end_ns(drawing, sweep->point) <= reading->start_ns)
        sweep->point++;
    for (size_t i = sweep->point; i < out->points && out->places[i] < end_ns; i++) {
        double weight = fmin((double)end_ns, (double)point_end_ns(drawing, i)) -
                        fmax((double)reading->start_ns, (double)out->places[i]);
        double before = sweep->weights[i] > 0 ? line->mean[i] : reading->value;
        sweep->weights[i] += weight;
        line->mean[i] = before + (reading->value - before) * weight / sweep->weights[i];
        line->min[i] = fmin(line->min[i], reading->value);
        line->max[i] = fmax(line->max[i], reading->value);
    }
}

static bool draw_readings(const struct drawing *drawing, struct line *line)
{
    const struct run *run = drawing->view->run;
    struct sweep sweep = {.line = line};
    if (!take_columns(drawing, line) ||
        !POOL_ZEROS(drawing->pool, sweep.weights, drawing->out->points))
        return false;
    const struct reading *holding = NULL;
    for (size_t i = 0; i < run->reading_count; i++) {
        if (run->readings[i].field != line->field)
            continue;
        if (holding)
            add_reading(drawing, holding, run->readings[i].start_ns, &sweep);
        holding = &run->readings[i];
    }
    if (holding)
        add_reading(drawing, holding, INT64_MAX, &sweep);
    return true;
}

static bool draw_all(const struct drawing *drawing, struct view_part part)
{
    struct lines *out = drawing->out;
    bool ok = true;
    for (size_t i = 0; ok && i < out->series_count; i++)
        ok = draw_costs(drawing, &part, false, &out->series[i]);
    part.arm = ARM_BOTH; /* the arms share one state */
    for (size_t i = 0; ok && i < out->probe_count; i++)
        ok = draw_costs(drawing, &part, true, &out->probes[i]);
    for (size_t i = 0; ok && i < out->reading_count; i++)
        ok = draw_readings(drawing, &out->readings[i]);
    return ok;
}

bool lines_make(const struct view *view, const struct lines_request *request, struct pool *pool,
                struct lines *out)
{
    const struct reel *reel = &view->reel;
    const struct view_part *part = &request->part;
    const int64_t *axis = reel->starts_ns ? reel->starts_ns : reel->frames;
    struct slot_range range = view_slots(view, part);
    *out = (struct lines){
        .timed = reel->starts_ns != NULL,
        .first = reel->count ? axis[0] : TIME_UNKNOWN,
        .last = reel->count ? axis[reel->count - 1] : TIME_UNKNOWN,
        .range_ignored =
            !reel->starts_ns && (part->from_ns != TIME_UNKNOWN || part->to_ns != TIME_UNKNOWN),
        .frames = range.end - range.first,
    };
    choose_lines(view->run, request, out);
    struct drawing drawing = {.view = view, .axis = axis, .pool = pool, .out = out};
    return cut_into_points(&drawing, range, affordable_points(out, request->points)) &&
           draw_all(&drawing, *part);
}
