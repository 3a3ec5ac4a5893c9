#include "clients/importer/xctrace/xctrace.h"

#include <stdio.h>
#include <stdlib.h>

#include "clients/importer/core/decimal.h"
#include "clients/importer/xctrace/recording.h"

enum {
    DEPTH_NODE = 1,
    DEPTH_ROW,
    DEPTH_CELL,
    MAX_ID_GAP = 1024,
};

#define UNDEFINED UINT32_MAX

/* An element of a row that has not closed yet. */
struct open_value {
    struct cell cell;
    int64_t id;
    bool settled; /* by a ref or by its fmt */
};

struct reader {
    struct recording recording;
    bool in_contents, in_row;
    size_t cell_count;
    struct open_value open[XML_MAX_DEPTH];

    /* xctrace counts ids up from 1, so they index `values`. Any that jump ahead go to `strays`. */
    struct cell *values, *strays;
    size_t value_count, stray_count;
    struct dictionary stray_ids;
};

static int64_t whole_of(struct view text)
{
    struct decimal value;
    int64_t whole;
    return decimal_parse(text, &value) && decimal_scale(value, 0, &whole) ? whole : NO_NUMBER;
}

static bool keep_text(struct recording *recording, struct view text, uint32_t *out,
                      struct error *err)
{
    return dictionary_add(&recording->texts, text, out, err) &&
           ((*out < XCTRACE_MAX_TEXTS && recording->texts.key_bytes < XCTRACE_MAX_TEXT_BYTES) ||
            error_limit(err, "too many distinct labels; the limit is %d, and %d MiB of text",
                        XCTRACE_MAX_TEXTS, XCTRACE_MAX_TEXT_BYTES >> 20));
}

static bool define(struct reader *reader, int64_t id, struct cell cell, struct error *err)
{
    if (reader->value_count + 4 * reader->stray_count >= XCTRACE_MAX_VALUES)
        return error_limit(err, "too many values; the limit is %d, so export fewer tables",
                           XCTRACE_MAX_VALUES);
    if (id < 0 || id > (int64_t)reader->value_count + MAX_ID_GAP) {
        uint32_t index;
        if (!dictionary_add(&reader->stray_ids, DICTIONARY_KEY(id), &index, err) ||
            (index == reader->stray_count && !ARRAY_PUSH(reader->strays, reader->stray_count)))
            return error_memory(err);
        reader->strays[index] = cell;
        return true;
    }
    while (reader->value_count <= (size_t)id) {
        if (!ARRAY_PUSH(reader->values, reader->value_count))
            return error_memory(err);
        reader->values[reader->value_count - 1].text = UNDEFINED;
    }
    reader->values[id] = cell;
    return true;
}

static bool resolve(const struct reader *reader, struct view ref, struct cell *out,
                    struct error *err)
{
    int64_t id = whole_of(ref);
    uint32_t index;
    if (id >= 0 && (size_t)id < reader->value_count && reader->values[id].text != UNDEFINED)
        *out = reader->values[id];
    else if (reader->strays && dictionary_find(&reader->stray_ids, DICTIONARY_KEY(id), &index))
        *out = reader->strays[index];
    else
        return error_input(err,
                           "ref=\"%.*s\" names no earlier value; export the table again, and "
                           "remove no rows",
                           VIEW_QUOTED(ref));
    return true;
}

static void forget_values(struct reader *reader)
{
    free(reader->values);
    free(reader->strays);
    dictionary_free(&reader->stray_ids);
    reader->values = reader->strays = NULL;
    reader->value_count = reader->stray_count = 0;
}

/* "name (123)", where the name may hold brackets too. */
static struct view split_process(struct view text, int64_t *id)
{
    const char *open = strrchr(text.bytes, '(');
    if (!open || text.bytes[text.size - 1] != ')')
        return text;
    *id = whole_of((struct view){open + 1, strlen(open) - 2});
    return view_trim((struct view){text.bytes, (size_t)(open - text.bytes)});
}

/* fmt is rounded and localised, so it serves only for what is made of several parts. */
static bool open_value(struct reader *reader, const struct xml_element *element, struct error *err)
{
    struct open_value *value = &reader->open[element->depth];
    struct view ref = xml_attribute(element, "ref"), shown = xml_attribute(element, "fmt");
    struct view tag = view_of(element->name);
    bool named = view_is(tag, "process") || view_contains(tag, "label");
    *value = (struct open_value){{NO_NUMBER, 0},
                                 whole_of(xml_attribute(element, "id")),
                                 ref.size > 0 || (named && shown.size > 0)};
    if (ref.size > 0)
        return resolve(reader, ref, &value->cell, err);
    if (!value->settled)
        return true;
    shown = view_is(tag, "process") ? split_process(shown, &value->cell.number)
                                    : label_steady_part(shown);
    return keep_text(&reader->recording, shown, &value->cell.text, err);
}

static bool close_value(struct reader *reader, const struct xml_element *element, struct error *err)
{
    struct open_value *value = &reader->open[element->depth];
    struct decimal seconds;
    if (!value->settled && element->text.size > 0) {
        value->cell.number = whole_of(element->text);
        if (strcmp(element->name, "time-since-epoch") == 0 &&
            decimal_parse(element->text, &seconds))
            decimal_scale(seconds, UNIT_S, &value->cell.number);
        if (value->cell.number == NO_NUMBER && strcmp(element->name, "narrative-text") != 0 &&
            !keep_text(&reader->recording, element->text, &value->cell.text, err))
            return false;
    }
    if (element->depth > DEPTH_CELL && strcmp(element->name, "pid") == 0)
        value[-1].cell.number = value->cell.number;
    if (element->depth == DEPTH_CELL && reader->cell_count++ < XCTRACE_MAX_COLUMNS)
        reader->recording.cells[reader->cell_count - 1] = value->cell;
    return value->id == NO_NUMBER || define(reader, value->id, value->cell, err);
}

static bool open_node(struct recording *recording, struct view path, struct error *err)
{
    const char *at = strstr(path.bytes, "/run[");
    int64_t run = at ? strtoll(at + strlen("/run["), NULL, 10) : 0;
    if (run && recording->run && run != recording->run)
        return error_input(err, "the tables are from several runs of the trace; export one run");
    recording->run = run ? run : recording->run;
    return true;
}

/* A node without a schema goes on with the one before it. */
static bool on_open(void *context, const struct xml_element *element, struct error *err)
{
    struct reader *reader = context;
    struct recording *recording = &reader->recording;
    if (element->depth == 0) {
        forget_values(reader);
        reader->in_contents = strcmp(element->name, "trace-toc") == 0;
        recording->column_count = 0;
        recording->document++;
    }
    if (reader->in_contents)
        return contents_open(recording, element, err);
    if (reader->in_row)
        return open_value(reader, element, err);
    if (element->depth == DEPTH_NODE)
        return open_node(recording, xml_attribute(element, "xpath"), err);
    reader->in_row = element->depth == DEPTH_ROW && strcmp(element->name, "row") == 0;
    reader->cell_count = 0;
    if (strcmp(element->name, "schema") == 0) {
        snprintf(recording->schema, sizeof recording->schema, "%s",
                 xml_attribute(element, "name").bytes);
        recording->column_count = 0;
    }
    return true;
}

static bool on_close(void *context, const struct xml_element *element, struct error *err)
{
    struct reader *reader = context;
    struct recording *recording = &reader->recording;
    if (reader->in_contents) {
        contents_close(recording, element);
    } else if (!reader->in_row) {
        return strcmp(element->name, "mnemonic") != 0 ||
               recording->column_count == XCTRACE_MAX_COLUMNS ||
               keep_text(recording, element->text, &recording->mnemonics[recording->column_count++],
                         err);
    } else if (element->depth > DEPTH_ROW) {
        return close_value(reader, element, err);
    } else {
        reader->in_row = false;
        if (reader->cell_count == recording->column_count)
            return tables_take_row(recording, err);
        builder_tally(recording->import->builder, "Skipped rows that do not fit their schema", 1);
    }
    return true;
}

static bool send(struct recording *recording, struct error *err)
{
    const char *target;
    if (!recording->interval_count && !recording->showing_count && !recording->has_readings)
        return error_input(err, "the export has no GPU intervals; record a Metal System Trace and "
                                "run xctrace export --input FILE.trace --xpath '/trace-toc/run"
                                "[@number=\"1\"]/data/table[@schema=\"metal-gpu-intervals\"]'");
    return contents_send(recording, &target, err) && intervals_send(recording, target, err) &&
           showings_send(recording, err);
}

bool xctrace_recognises(struct view head)
{
    return view_starts(view_trim(head), "<") &&
           (view_contains(head, "<trace-query-result") || view_contains(head, "<trace-toc"));
}

bool xctrace_read(struct import *import, struct error *err)
{
    struct reader reader = {.recording.import = import};
    struct recording *recording = &reader.recording;
    uint32_t zero;
    bool ok = keep_text(recording, view_of(""), &zero, err) &&
              xml_read(import, on_open, on_close, &reader, err);
    forget_values(&reader);
    ok = ok && send(recording, err);
    dictionary_free(&recording->texts);
    dictionary_free(&recording->encoder_ids);
    processes_free(&recording->processes);
    free(recording->intervals);
    free(recording->showings);
    free(recording->encoders);
    free(recording->runs);
    return ok;
}
