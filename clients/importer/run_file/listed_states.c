#include <math.h>

#include "clients/importer/run_file/document.h"
#include "common/names.h"

struct listed_reading {
    struct decimal start, end;
    double value;
    uint32_t state; /* the index in "states" */
    uint8_t field;
    bool has_end;
};

struct listed_state {
    struct decimal start, end;
    bool has_start, has_end;
    bool given[STATE_FIELD_COUNT];
    double values[STATE_FIELD_COUNT];
};

static bool take_flag(struct scanner *in, double if_true, double *out)
{
    bool flag;
    if (!scan_boolean(in, &flag))
        return false;
    *out = flag ? if_true : 0;
    return true;
}

static bool take_word(struct document *document, enum state_field field, double *out)
{
    uint32_t number;
    if (!document_take_text(document, &number))
        return false;
    const char *word = document_text(document, number);
    return strcmp(word, "unknown") == 0 || state_parse_word(field, word, out, document->in.err) ||
           scan_blame(&document->in);
}

static bool take_value(struct document *document, enum state_field field, double *out)
{
    struct scanner *in = &document->in;
    struct decimal number;
    *out = NAN;
    if (scan_null(in))
        return true;
    if (field == STATE_THROTTLE && scan_peek(in) == SCAN_BOOLEAN)
        return take_flag(in, THROTTLE_OTHER, out);
    if (state_type(field) == STATE_BOOLEAN)
        return take_flag(in, 1, out);
    if (state_type(field) == STATE_WORD)
        return take_word(document, field, out);
    if (!scan_number(in, &number))
        return false;
    *out = decimal_real(number);
    return true;
}

static const char *similar_key(struct view key)
{
    for (enum state_field field = 0; field < STATE_FIELD_COUNT; field++) {
        if (view_resembles(key, state_name(field)) ||
            (key.size > 3 && strncmp(state_name(field), key.bytes, key.size) == 0))
            return state_name(field);
    }
    return view_resembles(key, "start") ? "start" : NULL;
}

static bool is_given(const struct listed_state *state, struct view key)
{
    for (enum state_field field = 0; field < STATE_FIELD_COUNT; field++) {
        if (state->given[field] && view_is(key, state_name(field)))
            return true;
    }
    return (state->has_start && view_is(key, "start")) || (state->has_end && view_is(key, "end"));
}

/* Null means "unknown" here, and not "left out", so document_object does not serve. */
static bool take_member(struct document *document, struct view key, struct listed_state *state)
{
    struct scanner *in = &document->in;
    if (is_given(state, key))
        return document_refuse_repeat(document, key, "in a state");
    if (view_is(key, "start"))
        return state->has_start = scan_number(in, &state->start);
    if (view_is(key, "end"))
        return scan_null(in) || (state->has_end = scan_number(in, &state->end));
    for (enum state_field field = 0; field < STATE_FIELD_COUNT; field++) {
        if (view_is(key, state_name(field)))
            return (state->given[field] = take_value(document, field, &state->values[field])) ||
                   error_at(in->err, "%s", state_name(field));
    }
    document_unknown_key(document, key, "in a state", similar_key(key));
    return !in->failed;
}

static bool keep_readings(struct document *document, const struct listed_state *state,
                          uint32_t index, struct error *err)
{
    for (enum state_field field = 0; field < STATE_FIELD_COUNT; field++) {
        if (!state->given[field])
            continue;
        if (document->reading_count == MODEL_MAX_READINGS)
            return error_limit(err, "too many state readings; the limit is %d", MODEL_MAX_READINGS);
        struct listed_reading *reading = ARRAY_PUSH(document->readings, document->reading_count);
        if (!reading)
            return error_memory(err);
        *reading = (struct listed_reading){
            state->start, state->end, state->values[field], index, (uint8_t)field, state->has_end,
        };
    }
    return true;
}

static bool take_state(struct document *document, uint32_t index)
{
    struct scanner *in = &document->in;
    struct listed_state state = {0};
    struct view key;
    for (scan_enter(in, SCAN_OBJECT); scan_key(in, &key);)
        take_member(document, key, &state);
    if (in->failed)
        return false;
    if (!state.has_start)
        return scan_refuse(in, "it has no \"start\"; use 0 for the whole run");
    return keep_readings(document, &state, index, in->err);
}

bool document_read_states(struct document *document, const char *key, void *object)
{
    (void)object;
    scan_enter(&document->in, SCAN_ARRAY);
    for (uint32_t i = 0; scan_item(&document->in); i++) {
        if (!take_state(document, i))
            return error_at(document->in.err, "%s[%u]", key, i);
    }
    return !document->in.failed;
}

bool document_send_states(struct document *document, struct error *err)
{
    for (size_t i = 0; i < document->reading_count; i++) {
        const struct listed_reading *listed = &document->readings[i];
        struct reading reading = {0, TIME_UNKNOWN, listed->value, (enum state_field)listed->field};
        if (!document_time(document, listed->start, &reading.start_ns, err) ||
            (listed->has_end && !document_time(document, listed->end, &reading.end_ns, err)) ||
            !builder_reading(document->builder, reading, err))
            return error_at(err, "states[%u]", listed->state);
    }
    return true;
}
