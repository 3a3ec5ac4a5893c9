#include "daemon/report/timeline_json.h"

#include <stdlib.h>

#include "common/names.h"
#include "common/utf8.h"
#include "daemon/report/columns.h"
#include "daemon/report/finding.h"
#include "daemon/report/values.h"

#define ALL_IN_EXPORT "The export for Perfetto has them all."

enum {
    MAX_LISTED_FRAMES = 500,
    TRACK_NAME_BYTES = 160,
};

json_t *report_track_name(const struct layout_track *track)
{
    static const char *const DEFAULTS[] = {
        [SORT_FRAMES] = "Frames", [SORT_CPU] = "CPU", [SORT_JS] = "JavaScript", [SORT_GPU] = "GPU"};
    char name[TRACK_NAME_BYTES];
    int size = (int)utf8_repair(track->name, strlen(track->name), name, sizeof name);
    if (size == 0)
        return json_string(DEFAULTS[track->sort]);
    if (track->sort == SORT_JS)
        return json_sprintf("%.*s: %s", size, name, DEFAULTS[track->sort]);
    return json_stringn(name, (size_t)size);
}

static json_t *series_value(const struct run *run, size_t series)
{
    return json_pack("{s:o, s:o, s:s}", "id", value_id(run->series[series].row), "name",
                     value_text(finding_name(run, series).text), "kind",
                     kind_name(run->series[series].kind));
}

/* The series that slices refer to, each named once. */
struct legend {
    const struct run *run;
    json_t *series;
    size_t *numbers; /* for each of the run's series: its place there, from 1 */
};

static json_t *legend_index(struct legend *legend, size_t series)
{
    if (series == NO_SERIES)
        return json_null();
    if (legend->numbers[series] == 0) {
        value_append(&legend->series, series_value(legend->run, series));
        legend->numbers[series] = json_array_size(legend->series);
    }
    return json_integer((json_int_t)legend->numbers[series] - 1);
}

/* Takes the slices of one row from *next. */
static json_t *row_value(const struct flame *flame, size_t *next, struct legend *legend)
{
    const struct flame_slice *first = &flame->slices[*next], *slice = first;
    json_t *starts = json_array(), *durations = json_array(), *series = json_array();
    json_t *counts = json_array(), *frames = json_array();
    for (; *next < flame->count && slice->track == first->track && slice->depth == first->depth &&
           slice->lane == first->lane;
         ++*next, slice++) {
        value_append(&starts, json_integer(slice->start_ns));
        value_append(&durations, json_integer(slice->end_ns - slice->start_ns));
        value_append(&series, legend_index(legend, slice->series));
        value_append(&counts, json_integer((json_int_t)slice->count));
        value_append(&frames, finding_frame(slice->frame));
    }
    return json_pack("{s:i, s:o, s:o, s:o, s:o, s:o}", "depth", (int)first->depth, "start_ns",
                     starts, "duration_ns", durations, "series", series, "count", counts, "frame",
                     frames);
}

static json_t *slices_value(const struct layout *layout, const struct flame *flame)
{
    const struct run *run = layout->view->run;
    struct legend legend = {run, NULL, calloc(run->series_count + 1, sizeof *legend.numbers)};
    if (!legend.numbers)
        return NULL;
    legend.series = json_array();
    json_t *tracks = json_array();
    for (size_t i = 0, next = 0; flame && i < layout->track_count; i++) {
        const struct layout_track *track = &layout->tracks[i];
        if (!flame->shown[i])
            continue;
        json_t *rows = json_array();
        while (next < flame->count && flame->slices[next].track == i)
            value_append(&rows, row_value(flame, &next, &legend));
        value_append(&tracks, json_pack("{s:o, s:b, s:b, s:o}", "name", report_track_name(track),
                                        "gpu", track->sort == SORT_GPU, "own_clock",
                                        track->own_clock, "rows", rows));
    }
    free(legend.numbers);
    return json_pack("{s:o, s:o}", "series", legend.series, "tracks", tracks);
}

/* Without frame numbers, samples stand for frames only if every series has as many. */
static bool has_frames(const struct reel *reel)
{
    bool alike = true;
    for (size_t i = 0; !reel->numbered && i < reel->run->series_count; i++)
        alike &= reel->run->series[i].samples.count == reel->count;
    return reel->starts_ns && alike;
}

static json_t *frames_value(const struct view *view, const struct flame_request *request)
{
    const struct reel *reel = &view->reel;
    struct view_part part = VIEW_WHOLE_RUN;
    part.from_ns = request->from_ns;
    part.to_ns = request->to_ns;
    struct slot_range range = view_slots(view, &part);
    size_t count = range.end - range.first;
    if (!has_frames(reel) || count > MAX_LISTED_FRAMES)
        return json_pack("{s:[], s:[]}", "number", "start_ns");
    return json_pack("{s:o, s:o}", "number",
                     column_of_integers(reel->frames + range.first, count, FRAME_NONE), "start_ns",
                     column_of_integers(reel->starts_ns + range.first, count, TIME_UNKNOWN));
}

static json_t *focus_value(const struct run *run, const struct focus *focus)
{
    if (!focus)
        return json_pack("{s:n, s:[]}", "frame", "untimed");
    json_t *untimed = json_array();
    for (size_t i = 0; i < focus->untimed_count; i++) {
        const char *path[MODEL_MAX_DEPTH];
        json_t *item = series_value(run, focus->untimed[i].series);
        size_t depth = run_path(run, focus->untimed[i].series, path) - 1;
        value_set(&item, "depth", json_integer((json_int_t)depth));
        value_set(&item, "duration_ns", value_number(focus->untimed[i].duration_ns));
        value_append(&untimed, item);
    }
    return json_pack("{s:{s:I, s:o, s:o, s:o}, s:o}", "frame", "number", (json_int_t)focus->frame,
                     "previous", finding_frame(focus->previous), "next", finding_frame(focus->next),
                     "start_ns", value_time(focus->start_ns), "untimed", untimed);
}

static void note_clocks(const struct layout *layout, json_t **notes)
{
    if (layout->track_count == 0 && layout->untimed_samples > 0)
        value_append(notes, json_string("This run has durations but no start times, so the order "
                                        "of its work within a frame is not known."));
    else if (layout->untimed_samples > 0)
        value_append(notes, json_sprintf("Samples without a start time are not drawn: %zu.",
                                         layout->untimed_samples));
    else if (layout->track_count == 0)
        value_append(notes, json_string("This run holds no timed work."));
    if (layout->estimated)
        value_append(notes,
                     json_string("A track with its own clock cannot be tied to the others. "
                                 "Times within it are exact, but its place is an estimate."));
}

static json_t *notes_value(const struct layout *layout, const struct flame *flame,
                           const struct focus *focus)
{
    json_t *notes = json_array();
    size_t hidden = 0;
    for (size_t i = 0; flame && i < layout->track_count; i++)
        hidden += !flame->shown[i];
    note_clocks(layout, &notes);
    if (hidden > 0)
        value_append(&notes,
                     json_sprintf("Tracks left out for lack of room: %zu. " ALL_IN_EXPORT, hidden));
    if (flame && flame->omitted > 0)
        value_append(&notes, json_sprintf("Slices left out for lack of room: %zu. " ALL_IN_EXPORT,
                                          flame->omitted));
    if (focus && focus->untimed_omitted > 0)
        value_append(&notes,
                     json_sprintf("Only %d of the %zu series in this frame are listed.",
                                  FOCUS_MAX_UNTIMED, FOCUS_MAX_UNTIMED + focus->untimed_omitted));
    return notes;
}

json_t *report_timeline(const struct layout *layout, const struct flame_request *request,
                        const struct flame *flame, const struct focus *focus)
{
    json_t *head = json_pack(
        "{s:o, s:o, s:o, s:o, s:o, s:I, s:I, s:o}", "from_ns", value_time(request->from_ns),
        "to_ns", value_time(request->to_ns), "first_ns", value_time(layout->first_ns), "last_ns",
        value_time(layout->last_ns), "notes", notes_value(layout, flame, focus), "merged_below_ns",
        (json_int_t)(flame ? flame->merged_below_ns : 0), "omitted",
        (json_int_t)(flame ? flame->omitted : 0), "frames", frames_value(layout->view, request));
    head = value_merge(head, focus_value(layout->view->run, focus));
    return value_merge(head, slices_value(layout, flame));
}

static json_t *found_value(const struct run *run, const struct search_series *found)
{
    const struct sample *longest = &found->longest.sample;
    json_t *figures =
        json_pack("{s:o, s:I, s:o, s:{s:I, s:I, s:o}}", "track",
                  report_track_name(&(struct layout_track){
                      .name = run->series[found->longest.series].track,
                      .sort = layout_sort(&run->series[found->longest.series])}),
                  "count", (json_int_t)found->count, "total_ns", value_number(found->total_ns),
                  "longest", "start_ns", (json_int_t)longest->start_ns, "duration_ns",
                  (json_int_t)longest->duration_ns, "frame", finding_frame(longest->frame));
    return value_merge(series_value(run, found->longest.series), figures);
}

json_t *report_search(const struct run *run, const struct search *search)
{
    json_t *series = json_array(), *ids = json_array();
    json_t *starts = json_array(), *durations = json_array(), *frames = json_array();
    for (size_t i = 0; i < search->series_count; i++)
        value_append(&series, found_value(run, &search->series[i]));
    for (const struct search_hit *hit = search->hits; hit < search->hits + search->hit_count;
         hit++) {
        value_append(&starts, json_integer(hit->sample.start_ns));
        value_append(&durations, json_integer(hit->sample.duration_ns));
        value_append(&frames, finding_frame(hit->sample.frame));
        value_append(&ids, value_id(run->series[hit->series].row));
    }
    return json_pack("{s:I, s:I, s:o, s:{s:o, s:o, s:o, s:o}}", "count", (json_int_t)search->count,
                     "before", (json_int_t)search->before, "series", series, "hits", "start_ns",
                     starts, "duration_ns", durations, "frame", frames, "id", ids);
}
