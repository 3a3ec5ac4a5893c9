#include "clients/importer/core/csv.h"

#include <inttypes.h>
#include <stdlib.h>

/* Gives the next line as UTF-8. */
static bool next_line(struct csv *csv, struct view *out, struct error *err)
{
    struct view line;
    if (!input_line(csv->input, &line, err))
        return false;
    *out = line;
    if (!line.bytes)
        return true;
    csv->lines_read++;
    csv->terminated = csv->input->at != line.bytes + line.size;
    if (line.size + csv->text.size > CSV_MAX_ROW_BYTES)
        return error_limit(err, "the row is longer than the limit of %d MiB; is a quote left open?",
                           CSV_MAX_ROW_BYTES >> 20);
    buffer_clear(&csv->raw);
    view_append_utf8(line, &csv->raw);
    *out = view_of_buffer(&csv->raw);
    return !csv->raw.failed || error_memory(err);
}

/* Consumes `rest` up to the first `stop`, and says whether there was one. */
static bool take_until(struct csv *csv, struct view *rest, char stop)
{
    const char *found = memchr(rest->bytes, stop, rest->size);
    size_t size = found ? (size_t)(found - rest->bytes) : rest->size;
    buffer_append(&csv->text, rest->bytes, size);
    *rest = view_after(*rest, size + (found != NULL));
    return found != NULL;
}

static bool take_quoted(struct csv *csv, struct view *rest, struct error *err)
{
    for (*rest = view_after(*rest, 1);;) {
        if (take_until(csv, rest, '"')) {
            if (!view_starts(*rest, "\""))
                return true;
            buffer_append(&csv->text, "\"", 1);
            *rest = view_after(*rest, 1);
            continue;
        }
        buffer_append(&csv->text, " ", 1); /* a line break inside a cell only wraps its text */
        if (!next_line(csv, rest, err))
            return false;
        if (!rest->bytes)
            return error_input(err, "a quote opens here and never closes; remove or close it");
    }
}

static bool split(struct csv *csv, struct view rest, struct error *err)
{
    for (bool more = true; more;) {
        if (csv->count == CSV_MAX_COLUMNS)
            return error_limit(err, "too many columns; the limit is %d", CSV_MAX_COLUMNS);
        size_t start = csv->text.size;
        while (view_starts(rest, " ") || view_starts(rest, "=\""))
            rest = view_after(rest, 1);
        if (view_starts(rest, "\"") && !take_quoted(csv, &rest, err))
            return false;
        more = take_until(csv, &rest, csv->delimiter);
        csv->cells[csv->count++].size = csv->text.size - start;
        buffer_append(&csv->text, "", 1);
    }
    return !csv->text.failed || error_memory(err);
}

/* The text has stopped moving, so the cells can point into it. False if all are empty. */
static bool place_cells(struct csv *csv)
{
    bool filled = false;
    char *at = csv->text.bytes;
    for (size_t i = 0; i < csv->count; i++) {
        size_t size = csv->cells[i].size;
        struct view cell = csv->cells[i] = view_trim((struct view){at, size});
        at[(size_t)(cell.bytes - at) + cell.size] = '\0';
        filled = filled || cell.size > 0;
        at += size + 1;
    }
    return filled;
}

bool csv_next(struct csv *csv, struct error *err)
{
    if (!csv->cells && !(csv->cells = malloc(CSV_MAX_COLUMNS * sizeof *csv->cells)))
        return error_memory(err);
    for (struct view line;;) {
        csv->count = 0;
        csv->line = csv->lines_read + 1;
        buffer_clear(&csv->text);
        if (!next_line(csv, &line, err) || (line.bytes && !split(csv, line, err)))
            return error_at(err, "line %" PRId64, csv->line);
        if (csv->count == 0 || place_cells(csv))
            return true;
    }
}

void csv_free(struct csv *csv)
{
    free(csv->cells);
    buffer_free(&csv->raw);
    buffer_free(&csv->text);
}
