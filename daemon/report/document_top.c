/* Chooses among a stored summary's series without parsing them all. The text is our own compact
 * JSON, where a quote within a string is escaped, so no name can pass for a key. */
#include <stdlib.h>
#include <string.h>

#include "common/names.h"
#include "daemon/report/document.h"
#include "daemon/report/values.h"

static const char OPENING[] = "{\"name\":";

struct record {
    const char *text;
    size_t omitted; /* children */
    double omitted_ns;
};

struct records {
    struct record *list;
    size_t count;
};

/* Ends each series with a NUL, in the place of the comma or bracket after it. */
static bool split(struct buffer *members, struct records *records)
{
    char *end = members->bytes + members->size - 1;
    *end = '\0';
    for (char *at = members->bytes; (at = memchr(at, '{', (size_t)(end - at))); at++) {
        if (strncmp(at, OPENING, strlen(OPENING)) != 0)
            continue;
        struct record *record = ARRAY_PUSH(records->list, records->count);
        if (!record)
            return false;
        record->text = at;
        at[-1] = '\0';
    }
    return true;
}

static const char *after(const char *text, const char *key)
{
    const char *found = strstr(text, key);
    return found ? found + strlen(key) : "";
}

static enum kind read_kind(const char *text)
{
    size_t size = strcspn(text, "\"");
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        if (strlen(kind_name(kind)) == size && strncmp(text, kind_name(kind), size) == 0)
            return kind;
    }
    return KIND_PASS;
}

static struct top_item read_item(const char *text, size_t index, const struct top *top)
{
    const char *kind = after(text, ",\"kind\":\""), *id = after(kind, ",\"id\":\"");
    const char *parent = after(id, ",\"parent\":"), *total = after(parent, ",\"total_ns\":");
    size_t parent_index = *parent == 'n' ? TOP_NONE : strtoul(parent, NULL, 10);
    return (struct top_item){.kind = read_kind(kind),
                             .parent = parent_index < index ? parent_index : TOP_NONE,
                             .weight = strtod(total, NULL), /* 0 for null */
                             .required = top_keeps(top, strtoll(id, NULL, 10)),
                             .with_parts = !strstr(total, "\"rest\":\"self\"")};
}

static size_t count_omitted(struct records *records, const struct top_item *items)
{
    size_t omitted = 0;
    for (size_t i = 0; i < records->count; i++) {
        omitted += items[i].place == TOP_NONE;
        if (items[i].place == TOP_NONE && items[i].parent != TOP_NONE) {
            records->list[items[i].parent].omitted++;
            records->list[items[i].parent].omitted_ns += items[i].weight;
        }
    }
    return omitted;
}

static json_t *series_json(const struct record *record, size_t parent)
{
    json_t *series = json_loads(record->text, 0, NULL);
    if (parent != TOP_NONE)
        value_set(&series, "parent", json_integer((json_int_t)parent));
    if (record->omitted > 0)
        value_set(&series, "children_omitted",
                  json_pack("{s:I, s:o}", "count", (json_int_t)record->omitted, "total_ns",
                            value_number(record->omitted_ns)));
    return series;
}

static json_t *chosen_json(struct records *records, const struct top_item *items)
{
    size_t omitted = count_omitted(records, items);
    json_t *list = json_array();
    for (size_t i = 0; list && i < records->count; i++) {
        size_t parent = items[i].parent == TOP_NONE ? TOP_NONE : items[items[i].parent].place;
        if (items[i].place != TOP_NONE)
            value_append(&list, series_json(&records->list[i], parent));
    }
    return json_pack("{s:I, s:o}", "series_omitted", (json_int_t)omitted, "series", list);
}

json_t *document_top(struct buffer *members, const struct top *top)
{
    struct records records = {0};
    struct top_item *items = members->size > 0 && split(members, &records)
                                 ? calloc(records.count + 1, sizeof *items)
                                 : NULL;
    for (size_t i = 0; items && i < records.count; i++)
        items[i] = read_item(records.list[i].text, i, top);
    json_t *chosen =
        items && top_choose(items, records.count, top->count) ? chosen_json(&records, items) : NULL;
    free(items);
    free(records.list);
    buffer_free(members);
    return chosen;
}
