#include "daemon/report/chart_json.h"

#include "common/names.h"
#include "daemon/report/columns.h"
#include "daemon/report/finding.h"
#include "daemon/report/values.h"

static json_t *series_id(const struct run *run, size_t series)
{
    if (series == VIEW_TOTAL)
        return json_string("total");
    return series == VIEW_ABSENT ? json_null() : value_id(run->series[series].row);
}

static json_t *band_value(const struct line *line, size_t points, double parts)
{
    return json_pack("{s:o, s:o, s:o}", "mean", column_of_numbers(line->mean, points, parts), "min",
                     column_of_numbers(line->min, points, parts), "max",
                     column_of_numbers(line->max, points, parts));
}

static json_t *costs_value(const struct run *run, const struct line *lines, size_t count,
                           size_t points)
{
    json_t *array = json_array();
    for (const struct line *line = lines; line < lines + count; line++) {
        json_t *name = line->series == VIEW_TOTAL
                           ? json_string("Total GPU time")
                           : value_text(finding_name(run, line->series).text);
        json_t *head = json_pack("{s:o, s:o, s:I, s:o}", "id", series_id(run, line->series), "name",
                                 name, "frames", (json_int_t)line->frames, "max_frame",
                                 column_of_integers(line->max_frames, points, FRAME_NONE));
        value_append(&array, value_merge(head, band_value(line, points, COLUMN_WHOLE)));
    }
    return array;
}

static json_t *words_value(enum state_field field)
{
    if (state_type(field) == STATE_NUMBER)
        return json_null();
    if (state_type(field) == STATE_BOOLEAN)
        return json_pack("[s, s]", "no", "yes");
    json_t *words = json_array();
    for (int value = 0; state_word(field, value); value++)
        value_append(&words, json_string(state_word(field, value)));
    return words;
}

static json_t *readings_value(const struct lines *lines)
{
    json_t *array = json_array();
    for (size_t i = 0; i < lines->reading_count; i++) {
        const struct line *line = &lines->readings[i];
        json_t *head = json_pack("{s:s, s:o}", "field", state_name(line->field), "words",
                                 words_value(line->field));
        value_append(&array, value_merge(head, band_value(line, lines->points, COLUMN_HUNDREDTHS)));
    }
    return array;
}

json_t *report_lines(const struct run *run, const struct lines *lines)
{
    size_t points = lines->points;
    json_t *head =
        json_pack("{s:s, s:o, s:o, s:I, s:b, s:b}", "axis", lines->timed ? "time" : "frame",
                  "first", value_time(lines->first), "last", value_time(lines->last), "frames",
                  (json_int_t)lines->frames, "reduced", lines->frames > points, "range_ignored",
                  lines->range_ignored);
    value_set(&head, "x", column_of_integers(lines->places, points, TIME_UNKNOWN));
    value_set(&head, "frame", column_of_integers(lines->first_frames, points, FRAME_NONE));
    value_set(&head, "series", costs_value(run, lines->series, lines->series_count, points));
    value_set(&head, "probes", costs_value(run, lines->probes, lines->probe_count, points));
    value_set(&head, "readings", readings_value(lines));
    return head;
}

static json_t *histogram_value(const struct histogram *histogram)
{
    json_t *edges = json_array(), *sides = json_array();
    for (size_t i = 0; histogram->bins > 0 && i <= histogram->bins; i++)
        value_append(&edges, value_number(histogram->first_ns + histogram->width_ns * (double)i));
    for (size_t i = 0; i < histogram->side_count; i++) {
        const struct histogram_side *side = &histogram->sides[i];
        value_append(
            &sides,
            json_pack("{s:I, s:o, s:o, s:o, s:o, s:o, s:o}", "frames", (json_int_t)side->frames,
                      "mean_ns", value_number(side->mean_ns), "median_ns",
                      value_number(side->median_ns), "p99_ns", value_number(side->p99_ns), "shares",
                      column_of_numbers(side->shares, histogram->bins, COLUMN_MILLIONTHS), "below",
                      value_number(side->below), "above", value_number(side->above)));
    }
    return json_pack("{s:o, s:o}", "edges_ns", edges, "sides", sides);
}

static json_t *scatter_value(const struct scatter *scatter, size_t side_count)
{
    json_t *sides = json_array();
    for (size_t i = 0; i < side_count; i++) {
        const struct scatter_side *side = &scatter->sides[i];
        value_append(
            &sides,
            json_pack("{s:o, s:o, s:o, s:o, s:o}", "x",
                      column_of_numbers(side->states, side->count, COLUMN_HUNDREDTHS), "mean_ns",
                      column_of_numbers(side->mean_ns, side->count, COLUMN_WHOLE), "low_ns",
                      column_of_numbers(side->low_ns, side->count, COLUMN_WHOLE), "high_ns",
                      column_of_numbers(side->high_ns, side->count, COLUMN_WHOLE), "frames",
                      column_of_numbers(side->frames, side->count, COLUMN_WHOLE)));
    }
    return json_pack("{s:s, s:o, s:o}", "by", scatter->probe ? "probe" : state_name(scatter->field),
                     "name", value_text(scatter->probe), "sides", sides);
}

json_t *report_spread(const struct side_runs *sides, const struct histogram *histogram,
                      const struct scatters *scatters)
{
    json_t *ids = json_array(), *against = json_array();
    for (const struct side_runs *side = sides; side < sides + histogram->side_count; side++) {
        json_t *of_side = json_array();
        for (size_t i = 0; i < side->count; i++)
            value_append(&of_side, series_id(side->runs[i].view->run, side->runs[i].series));
        value_append(&ids, of_side);
    }
    for (size_t i = 0; i < scatters->count; i++)
        value_append(&against, scatter_value(&scatters->items[i], scatters->side_count));
    return json_pack("{s:o, s:o, s:o}", "series_ids", ids, "distribution",
                     histogram_value(histogram), "against", against);
}
