#include "clients/importer/run_file/run_file.h"

#include "clients/importer/run_file/document.h"
#include "common/fields.h"
#include "common/units.h"

static bool take_string(struct document *document, const char **out)
{
    uint32_t text;
    if (!document_take_text(document, &text))
        return false;
    *out = document_text(document, text);
    return true;
}

static bool read_field(struct document *document, const char *key, void *object)
{
    (void)object;
    const char *value;
    return take_string(document, &value) &&
           (builder_field(document->builder, key, value, document->in.err) ||
            scan_blame(&document->in));
}

static bool take_count(struct document *document, const char *key, int64_t *out)
{
    struct decimal number;
    return scan_number(&document->in, &number) &&
           ((decimal_whole(number, out) && *out >= 0) ||
            scan_refuse(&document->in, "\"%s\" must be a whole number, 0 or more", key));
}

static bool read_version(struct document *document, const char *key, void *object)
{
    (void)object;
    int64_t version;
    return take_count(document, key, &version) &&
           (version == 1 || scan_refuse(&document->in,
                                        "this samegear reads version 1 of the run "
                                        "file, not %lld; update it",
                                        (long long)version));
}

static bool read_lost(struct document *document, const char *key, void *object)
{
    (void)object;
    int64_t lost;
    if (!take_count(document, key, &lost))
        return false;
    builder_lost(document->builder, (uint64_t)lost);
    return true;
}

static bool read_unit(struct document *document, const char *key, void *object)
{
    (void)object;
    struct view name;
    if (!scan_string(&document->in, &name))
        return false;
    document->unit = time_unit_named(name);
    return document->unit != UNIT_UNKNOWN ||
           scan_refuse(&document->in, "%s is \"%.*s\"; use ns, us, ms or s", key,
                       VIEW_QUOTED(name));
}

static bool read_started_at(struct document *document, const char *key, void *object)
{
    (void)object;
    const char *text;
    int64_t unix_ns;
    if (!take_string(document, &text))
        return false;
    if (!timestamp_parse(text, &unix_ns, document->in.err)) {
        error_prepend(document->in.err, "%s", key);
        return scan_blame(&document->in);
    }
    builder_clock(document->builder, unix_ns);
    return true;
}

static bool read_status(struct document *document, const char *key, void *object)
{
    (void)object;
    struct view status;
    if (!scan_string(&document->in, &status))
        return false;
    if (view_is(status, "interrupted"))
        builder_interrupt(document->builder);
    else if (!view_is(status, "complete"))
        return scan_refuse(&document->in, "%s is \"%.*s\"; use complete or interrupted", key,
                           VIEW_QUOTED(status));
    return true;
}

static bool read_device(struct document *document, const char *key, void *object)
{
    (void)key;
    static const struct member MEMBERS[] = {{"gpu", read_field}, {"machine", read_field}};
    return document_object(document, MEMBERS, COUNT_OF(MEMBERS), "in \"device\"", object);
}

static bool read_tags(struct document *document, const char *key, void *object)
{
    (void)key;
    for (scan_enter(&document->in, SCAN_ARRAY); scan_item(&document->in);)
        read_field(document, FIELD_TAG_KEY, object);
    return !document->in.failed;
}

static bool read_warnings(struct document *document, const char *key, void *object)
{
    (void)key, (void)object;
    struct view text;
    scan_enter(&document->in, SCAN_ARRAY);
    while (scan_item(&document->in) && scan_string(&document->in, &text))
        builder_warn(document->builder, "%.*s", (int)text.size, text.bytes);
    return !document->in.failed;
}

static bool read_conditions(struct document *document, const char *key, void *object)
{
    (void)key;
    struct buffer field = {0};
    struct dictionary seen = {0};
    scan_enter(&document->in, SCAN_OBJECT);
    for (struct view name; scan_key(&document->in, &name); buffer_clear(&field)) {
        buffer_print(&field, FIELD_CONDITION_PREFIX);
        view_append_utf8(name, &field);
        if (name.size == 0)
            scan_refuse(&document->in, "a condition needs a name");
        else if (document_key_is_new(document, &seen, name, "in \"conditions\"") &&
                 !scan_null(&document->in))
            read_field(document, buffer_text(&field), object);
    }
    buffer_free(&field);
    dictionary_free(&seen);
    return !document->in.failed;
}

static bool read_shader_part(struct document *document, const char *key, void *object)
{
    struct shader_record *shader = object;
    if (strcmp(key, "source") == 0)
        return take_string(document, &shader->source);
    return take_string(document, strcmp(key, "hash") == 0 ? &shader->hash : &shader->language);
}

static bool take_shaders(struct document *document, struct dictionary *seen)
{
    static const struct member MEMBERS[] = {
        {"language", read_shader_part},
        {"source", read_shader_part},
        {"hash", read_shader_part},
    };
    struct scanner *in = &document->in;
    struct view spelt;
    uint32_t name;
    scan_enter(in, SCAN_OBJECT);
    while (scan_key(in, &spelt) && document_key_is_new(document, seen, spelt, "in \"shaders\"") &&
           document_keep(document, spelt, &name)) {
        struct shader_record shader = {.name = document_text(document, name)};
        if (!document_object(document, MEMBERS, COUNT_OF(MEMBERS), "in a shader", &shader) ||
            (!builder_shader(document->builder, &shader, in->err) && !scan_blame(in)))
            return error_at(in->err, "shader \"%.80s\"", shader.name);
    }
    return !in->failed;
}

static bool read_shaders(struct document *document, const char *key, void *object)
{
    (void)key, (void)object;
    struct dictionary seen = {0};
    bool ok = take_shaders(document, &seen);
    dictionary_free(&seen);
    return ok;
}

static bool skip_member(struct document *document, const char *key, void *object)
{
    (void)key, (void)object;
    return scan_skip(&document->in);
}

static bool read_top_level(struct document *document)
{
    static const struct member OWN[] = {
        {"version", read_version},        {"unit", read_unit},
        {"series", document_read_series}, {"states", document_read_states},
        {"device", read_device},          {"started_at", read_started_at},
        {"conditions", read_conditions},  {"tags", read_tags},
        {"shaders", read_shaders},        {"lost", read_lost},
        {"status", read_status},          {"warnings", read_warnings},
        {"$schema", skip_member},
    };
    struct member members[COUNT_OF(OWN) + FIELD_COUNT];
    memcpy(members, OWN, sizeof OWN);
    for (enum field field = 0; field < FIELD_COUNT; field++)
        members[COUNT_OF(OWN) + field] = (struct member){field_name(field), read_field};
    if (!document_object(document, members, COUNT_OF(members), "at the top level", NULL))
        return false;
    enum scan_type next = scan_peek(&document->in);
    return next == SCAN_END ||
           (!document->in.failed &&
            scan_refuse(&document->in, "more follows the closing brace; a file holds one run"));
}

static bool check_required(struct document *document, const struct import *import,
                           struct error *err)
{
    if (!document->has_series && document->reading_count == 0)
        return error_input(
            err, "this JSON has neither \"series\", as a run file does, nor "
                 "\"traceEvents\", as a trace does. The smallest run file is {\"unit\": "
                 "\"ms\", \"series\": [{\"name\": \"blur\", \"durations\": [1.5, 1.4]}]}");
    if (!document->has_series) /* the export of a run of readings has an empty list */
        builder_require_timings(document->builder);
    const char *setting = import_setting(import, "unit");
    enum time_unit asked = setting ? time_unit_named(view_of(setting)) : UNIT_UNKNOWN;
    if (document->unit == UNIT_UNKNOWN)
        document->unit = asked;
    else if (setting && asked != document->unit)
        builder_warn(document->builder, "The file gives its own unit, so %s was not used.",
                     setting);
    return document->unit != UNIT_UNKNOWN ||
           error_input(err, "the run file has no \"unit\"; add \"unit\": \"ms\" (or ns, us, s) at "
                            "the top level");
}

/* JSON under a comment or in a Markdown fence is claimed too, to be refused as broken JSON. */
bool run_file_recognises(struct view head)
{
    head = view_trim(head);
    while (view_starts(head, "//") || view_starts(head, "/*") || view_starts(head, "#") ||
           view_starts(head, "```")) {
        const char *newline = memchr(head.bytes, '\n', head.size);
        head = view_trim(view_after(head, newline ? (size_t)(newline - head.bytes) : head.size));
    }
    return view_starts(head, "{");
}

bool run_file_read(struct import *import, struct error *err)
{
    struct document document = {
        .in = {.input = import->input, .err = err},
        .builder = import->builder,
        .unit = UNIT_UNKNOWN,
    };
    input_expect_columns(import->input);
    bool ok = read_top_level(&document) && check_required(&document, import, err) &&
              document_link_series(&document, err) && document_send_samples(&document, err) &&
              document_send_states(&document, err);
    document_free(&document);
    return ok;
}
