#include "clients/importer/run_file/document.h"
#include "common/names.h"

/* Why a column cannot hold the value, or NULL if it can. */
typedef const char *value_fault(const struct decimal *value);

struct column_rule {
    value_fault *fault_of; /* may be NULL */
    /* The numbers without a sign in which it would find no fault. */
    bool fractions;
    uint64_t largest;
};

static const char *duration_fault(const struct decimal *value)
{
    return value && value->negative ? "a duration is negative; write null for a lost reading"
                                    : NULL;
}

static const char *frame_fault(const struct decimal *value)
{
    int64_t frame;
    if (!value || (decimal_whole(*value, &frame) && frame >= 0 && frame <= MODEL_MAX_VALUE))
        return NULL;
    return "a frame is a whole number from 0 to 2^53, or null outside any frame";
}

static const char *arm_fault(const struct decimal *value)
{
    int64_t arm;
    if (value && decimal_whole(*value, &arm) && (arm == 0 || arm == 1))
        return NULL;
    return "an arm is 0 for the baseline or 1 for the modified shader";
}

static bool take_number(struct document *document, struct numbers *column, value_fault *fault_of)
{
    struct scanner *in = &document->in;
    struct decimal number;
    const struct decimal *value = scan_null(in) ? NULL : &number;
    if (value && !scan_number(in, &number))
        return false;
    const char *fault = fault_of ? fault_of(value) : NULL;
    if (fault)
        return scan_refuse(in, "%s", fault);
    if (document->sample_count + column->count >= MODEL_MAX_SAMPLES) {
        error_limit(in->err, "too many samples; the limit is %d", MODEL_MAX_SAMPLES);
        return scan_blame(in);
    }
    if (value)
        numbers_add(column, value, 1);
    else
        numbers_add_null(column);
    return !column->packed.failed || error_memory(in->err);
}

static bool take_plain_numbers(struct document *document, struct numbers *column,
                               struct column_rule rule)
{
    struct decimal values[256];
    for (size_t count = 1; count > 0 && !column->packed.failed;) {
        size_t room = MODEL_MAX_SAMPLES - document->sample_count - column->count;
        count = scan_plain_items(&document->in, rule.fractions, rule.largest, values,
                                 room < COUNT_OF(values) ? room : COUNT_OF(values));
        numbers_add(column, values, count);
    }
    return !column->packed.failed || error_memory(document->in.err);
}

static bool take_column(struct document *document, const char *key, struct numbers *column,
                        struct column_rule rule)
{
    column->given = true;
    if (!scan_enter(&document->in, SCAN_ARRAY))
        return error_at(document->in.err, "%s", key);
    while (scan_item(&document->in)) {
        if (!take_number(document, column, rule.fault_of) ||
            !take_plain_numbers(document, column, rule))
            return error_at(document->in.err, "%s[%zu]", key, column->count);
    }
    return !document->in.failed;
}

static bool read_column(struct document *document, const char *key, void *object)
{
    struct listed_series *series = object;
    if (strcmp(key, "durations") == 0)
        return take_column(document, key, &series->durations,
                           (struct column_rule){duration_fault, true, UINT64_MAX});
    if (strcmp(key, "starts") == 0)
        return take_column(document, key, &series->starts,
                           (struct column_rule){NULL, true, UINT64_MAX});
    if (strcmp(key, "frames") == 0)
        return take_column(document, key, &series->frames,
                           (struct column_rule){frame_fault, false, MODEL_MAX_VALUE});
    return take_column(document, key, &series->arms, (struct column_rule){arm_fault, false, 1});
}

static bool read_label(struct document *document, const char *key, void *object)
{
    struct listed_series *series = object;
    return document_take_text(document, strcmp(key, "name") == 0 ? &series->name : &series->track);
}

static bool read_kind(struct document *document, const char *key, void *object)
{
    (void)key;
    struct listed_series *series = object;
    uint32_t name;
    return document_take_text(document, &name) &&
           (kind_parse(document_text(document, name), &series->kind, document->in.err) ||
            scan_blame(&document->in));
}

static bool read_flag(struct document *document, const char *key, void *object)
{
    struct listed_series *series = object;
    bool value;
    if (!scan_boolean(&document->in, &value))
        return false;
    if (strcmp(key, "own_clock") == 0)
        series->flags |= value ? SERIES_OWN_CLOCK : 0U;
    else
        series->flags |= value ? 0U : SERIES_NOT_MEASURABLE;
    return true;
}

static bool push_text(struct document *document, struct text_list *list)
{
    uint32_t *item = ARRAY_PUSH(list->items, list->count);
    return item ? document_take_text(document, item) : error_memory(document->in.err);
}

static bool take_texts(struct document *document, struct text_list *list)
{
    for (scan_enter(&document->in, SCAN_ARRAY); scan_item(&document->in);) {
        if (!push_text(document, list))
            return false;
    }
    return !document->in.failed;
}

static bool read_uses(struct document *document, const char *key, void *object)
{
    struct listed_series *series = object;
    return take_texts(document, &series->shaders[strcmp(key, "shaders") != 0]);
}

static bool take_parent_index(struct scanner *in, size_t *out)
{
    struct decimal number;
    int64_t index;
    if (!scan_number(in, &number))
        return false;
    if (!decimal_whole(number, &index) || index < 0 || index >= MODEL_MAX_SERIES)
        return scan_refuse(in, "a parent's index counts the series from 0");
    *out = (size_t)index;
    return true;
}

static bool read_parent(struct document *document, const char *key, void *object)
{
    (void)key;
    struct listed_series *series = object;
    switch (scan_peek(&document->in)) {
    case SCAN_NUMBER:
        series->parent_form = PARENT_INDEX;
        return take_parent_index(&document->in, &series->parent);
    case SCAN_ARRAY:
        if (!take_texts(document, &series->parent_names))
            return false;
        series->parent_form = series->parent_names.count ? PARENT_PATH : PARENT_NONE;
        return true;
    default:
        series->parent_form = PARENT_NAME;
        return push_text(document, &series->parent_names);
    }
}

static bool check_length(const struct listed_series *series, const char *key,
                         const struct numbers *column, struct error *err)
{
    return !column->given || column->count == series->durations.count ||
           error_input(err,
                       "\"%s\" has length %zu and \"durations\" has length %zu; give each "
                       "column one value for each sample",
                       key, column->count, series->durations.count);
}

static bool check_series(const struct listed_series *series, struct error *err)
{
    if (series->name == NO_TEXT)
        return error_input(err, "it has no \"name\"; every series needs one");
    if (!series->durations.given)
        return error_input(err, "it has no \"durations\"; give an array of times, or [] for a "
                                "series that only groups others");
    return check_length(series, "starts", &series->starts, err) &&
           check_length(series, "frames", &series->frames, err) &&
           check_length(series, "arms", &series->arms, err);
}

static bool take_series(struct document *document, struct error *err)
{
    static const struct member MEMBERS[] = {
        {"name", read_label},      {"track", read_label},      {"kind", read_kind},
        {"parent", read_parent},   {"durations", read_column}, {"starts", read_column},
        {"frames", read_column},   {"arms", read_column},      {"own_clock", read_flag},
        {"measurable", read_flag}, {"shaders", read_uses},     {"modified_shaders", read_uses},
    };
    if (document->series_count == MODEL_MAX_SERIES) {
        error_limit(err, "too many series; the limit is %d", MODEL_MAX_SERIES);
        return scan_blame(&document->in);
    }
    struct listed_series *series = ARRAY_PUSH(document->series, document->series_count);
    if (!series)
        return error_memory(err);
    *series = (struct listed_series){.name = NO_TEXT, .track = NO_TEXT, .kind = KIND_PASS};
    if (!document_object(document, MEMBERS, COUNT_OF(MEMBERS), "in a series", series) ||
        !check_series(series, err))
        return document_blame_series(document, document->series_count - 1, err);
    document->sample_count += series->durations.count;
    return true;
}

bool document_read_series(struct document *document, const char *key, void *object)
{
    (void)object;
    document->has_series = true;
    if (!scan_enter(&document->in, SCAN_ARRAY))
        return error_at(document->in.err, "%s", key);
    while (scan_item(&document->in)) {
        if (!take_series(document, document->in.err))
            return false;
    }
    return !document->in.failed;
}
