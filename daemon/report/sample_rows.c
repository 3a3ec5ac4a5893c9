#include "daemon/report/sample_rows.h"

#include <inttypes.h>
#include <string.h>

#include "common/names.h"
#include "daemon/report/values.h"

#define ABSENT TIME_UNKNOWN

enum {
    NUMBER_COLUMNS = 5,
    MOST_BYTES_AFTER_PREFIX = 256,
};

static const struct spelling {
    const char *before[NUMBER_COLUMNS], *absent, *lost, *kept;
} SPELLINGS[] = {
    [ROWS_CSV] = {{",", ",", ",", ",", ","}, "", ",true\n", ",false\n"},
    [ROWS_NDJSON] = {{",\"sample\":", ",\"frame\":", ",\"arm\":", ",\"start_ns\":",
                      ",\"duration_ns\":"},
                     "null",
                     ",\"lost\":true}\n",
                     ",\"lost\":false}\n"},
};

void sample_rows_header(enum rows_format format, struct buffer *out)
{
    if (format == ROWS_CSV)
        buffer_print(
            out, "run,series,name,path,kind,track,sample,frame,arm,start_ns,duration_ns,lost\n");
}

/* Text is always quoted, since readers guess the dialect from the first rows alone. A spreadsheet
 * would run a cell such as "=cmd", so that gets an apostrophe, as does one that opens with its own.
 */
static void print_cell(const char *text, struct buffer *out)
{
    buffer_print(out, ",\"%s", *text && strchr("=+-@\t\r'", *text) ? "'" : "");
    for (; *text; text++) {
        buffer_append(out, text, 1);
        if (*text == '"')
            buffer_append(out, text, 1);
    }
    buffer_append(out, "\"", 1);
}

static void join_path(const struct run *run, size_t series, struct buffer *out)
{
    const char *names[MODEL_MAX_DEPTH];
    size_t depth = run_path(run, series, names);
    for (size_t i = 0; i < depth; i++) {
        buffer_append(out, "/", i > 0);
        for (const char *at = names[i]; *at; at++) {
            buffer_append(out, "\\", *at == '/' || *at == '\\');
            buffer_append(out, at, 1);
        }
    }
}

static void print_csv_prefix(const struct run *run, size_t index, struct buffer *out)
{
    const struct series *series = &run->series[index];
    struct buffer path = {0};
    join_path(run, index, &path);
    buffer_print(out, "%s,%" PRId64, run->head.id, series->row);
    print_cell(series->name, out);
    print_cell(buffer_text(&path), out);
    buffer_print(out, ",%s", kind_name(series->kind));
    print_cell(series->track, out);
    out->failed |= path.failed;
    buffer_free(&path);
}

static void print_json_prefix(const struct run *run, size_t series, struct buffer *out)
{
    json_t *members = value_merge(
        json_pack("{s:s, s:o}", "run", run->head.id, "series", value_id(run->series[series].row)),
        value_series_identity(run, series));
    out->failed |= !members;
    if (members)
        value_print(members, out);
    if (!out->failed)
        out->bytes[--out->size] = '\0'; /* the object stays open */
    json_decref(members);
}

void sample_rows_prefix(enum rows_format format, const struct run *run, size_t series,
                        struct buffer *out)
{
    (format == ROWS_CSV ? print_csv_prefix : print_json_prefix)(run, series, out);
}

static char *put_text(char *at, const char *text)
{
    while (*text)
        *at++ = *text++;
    return at;
}

/* printf would take most of an export's time. */
static char *put_number(char *at, int64_t number)
{
    char digits[20];
    size_t count = 0;
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do {
        digits[count++] = (char)('0' + rest % 10);
    } while (rest /= 10);
    if (number < 0)
        *at++ = '-';
    while (count > 0)
        *at++ = digits[--count];
    return at;
}

static char *put_sample(char *at, const struct spelling *spelling, int64_t place,
                        const struct samples *samples, size_t i)
{
    bool lost = samples->durations_ns[i] == DURATION_LOST;
    int64_t frame = samples->frames ? samples->frames[i] : place;
    const int64_t numbers[NUMBER_COLUMNS] = {
        place,
        frame == FRAME_NONE ? ABSENT : frame,
        samples->arms ? samples->arms[i] : ABSENT,
        samples->starts_ns ? samples->starts_ns[i] : ABSENT,
        lost ? ABSENT : samples->durations_ns[i],
    };
    for (size_t column = 0; column < NUMBER_COLUMNS; column++) {
        at = put_text(at, spelling->before[column]);
        at = numbers[column] == ABSENT ? put_text(at, spelling->absent)
                                       : put_number(at, numbers[column]);
    }
    return put_text(at, lost ? spelling->lost : spelling->kept);
}

void sample_rows_print(enum rows_format format, const struct buffer *prefix, int64_t first,
                       const struct samples *samples, struct buffer *out)
{
    char *start = buffer_reserve(out, samples->count * (prefix->size + MOST_BYTES_AFTER_PREFIX));
    if (!start)
        return;
    char *at = start;
    for (size_t i = 0; i < samples->count; i++) {
        memcpy(at, buffer_text(prefix), prefix->size);
        at = put_sample(at + prefix->size, &SPELLINGS[format], first + (int64_t)i, samples, i);
    }
    buffer_grew(out, (size_t)(at - start));
}
