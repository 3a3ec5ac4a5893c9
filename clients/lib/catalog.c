#include "clients/lib/catalog.h"

#include <stdlib.h>
#include <string.h>

#include "clients/lib/guard.h"
#include "clients/lib/keys.h"
#include "common/buffer.h"
#include "common/fields.h"
#include "common/utf8.h"

enum topic {
    TOPIC_SERIES,
    TOPIC_FIELD,
    TOPIC_TAG,
    TOPIC_CONDITION,
    TOPIC_SHADER,
    TOPIC_USES,
    TOPIC_WARNING,
    TOPIC_COUNT,
};

static const struct {
    const char *plural;
    size_t limit;
} TOPICS[TOPIC_COUNT] = {
    [TOPIC_SERIES] = {"series", MODEL_MAX_SERIES},
    [TOPIC_FIELD] = {"fields", FIELD_COUNT},
    [TOPIC_TAG] = {"tags", MODEL_MAX_LABELS},
    [TOPIC_CONDITION] = {"conditions", MODEL_MAX_LABELS},
    [TOPIC_SHADER] = {"shaders", MODEL_MAX_SHADERS},
    [TOPIC_USES] = {"pairs of a series and a shader", MODEL_MAX_SERIES},
    [TOPIC_WARNING] = {"warnings", MODEL_MAX_WARNINGS},
};

static const enum kind KINDS[] = {
    [GEAR_PASS] = KIND_PASS,   [GEAR_COMMAND_BUFFER] = KIND_COMMAND_BUFFER,
    [GEAR_GROUP] = KIND_GROUP, [GEAR_DRAW] = KIND_DRAW,
    [GEAR_PROBE] = KIND_PROBE, [GEAR_FRAME] = KIND_FRAME,
    [GEAR_CPU] = KIND_CPU,     [GEAR_COMPILE] = KIND_COMPILE,
    [GEAR_JS] = KIND_JS,
};

/* What a series hands down to those nested in it. */
struct ancestry {
    const char *track; /* inside the series' key */
    unsigned depth;
    bool own_clock;
};

struct catalog {
    struct guard lock;
    struct keys keys[TOPIC_COUNT];
    struct buffer key; /* the one being looked up */
    struct ancestry *series;
    size_t series_count;
    struct notes waiting;
    uint64_t notes_taken;
    struct error first_complaint;
};

struct catalog *catalog_new(void)
{
    struct catalog *catalog = calloc(1, sizeof *catalog);
    if (catalog && !guard_init(&catalog->lock)) {
        free(catalog);
        return NULL;
    }
    return catalog;
}

void catalog_free(struct catalog *catalog)
{
    if (!catalog)
        return;
    for (enum topic topic = 0; topic < TOPIC_COUNT; topic++)
        keys_free(&catalog->keys[topic]);
    buffer_free(&catalog->key);
    free(catalog->series);
    notes_free(&catalog->waiting);
    guard_destroy(&catalog->lock);
    free(catalog);
}

static void append_text(struct buffer *key, const char *text)
{
    buffer_append(key, text, strnlen(text, MODEL_MAX_NAME_BYTES));
    buffer_append(key, "", 1);
}

/* Finds or adds the key made of two texts and a number. It begins with the first text. */
static bool intern(struct catalog *catalog, enum topic topic, const char *first, const char *second,
                   uint64_t number, struct key **out, struct error *err)
{
    struct buffer *key = &catalog->key;
    struct keys *keys = &catalog->keys[topic];
    buffer_clear(key);
    append_text(key, first);
    append_text(key, second);
    buffer_append(key, &number, sizeof number);
    if (key->failed)
        return error_memory(err);
    if ((*out = keys_find(keys, key->bytes, key->size)))
        return true;
    if (keys->count == TOPICS[topic].limit)
        return error_limit(err, "a run holds at most %zu %s, so the rest were left out",
                           TOPICS[topic].limit, TOPICS[topic].plural);
    return (*out = keys_add(keys, key->bytes, key->size)) || error_memory(err);
}

/* Takes the note. If the key's last note is still waiting, this one replaces it. */
static bool say(struct catalog *catalog, struct key *key, struct note *note, struct error *err)
{
    if (note && key->number > catalog->notes_taken) {
        struct note **stale = &catalog->waiting.items[key->number - catalog->notes_taken - 1];
        free(*stale);
        *stale = note;
        return true;
    }
    if (!notes_push(&catalog->waiting, note))
        return error_memory(err);
    key->number = catalog->notes_taken + catalog->waiting.count;
    return true;
}

static bool say_once(struct catalog *catalog, enum topic topic, const char *text, uint64_t number,
                     const struct record *record, struct error *err)
{
    struct key *key;
    return intern(catalog, topic, text, "", number, &key, err) &&
           (key->number || say(catalog, key, note_new(record), err));
}

void catalog_warn(struct catalog *catalog, const char *text)
{
    if (!text || !*text)
        return;
    struct error ignored; /* there is nowhere to warn of too many warnings */
    guard_lock(&catalog->lock);
    say_once(catalog, TOPIC_WARNING, text, 0,
             &(struct record){.type = RECORD_WARNING, .warning = text}, &ignored);
    guard_unlock(&catalog->lock);
}

void catalog_complain(struct catalog *catalog, const char *text)
{
    guard_lock(&catalog->lock);
    if (!catalog->first_complaint.message[0])
        error_format(&catalog->first_complaint, ERROR_INPUT, "%s", text);
    guard_unlock(&catalog->lock);
    catalog_warn(catalog, text);
}

void catalog_first_complaint(struct catalog *catalog, char *out, size_t capacity)
{
    guard_lock(&catalog->lock);
    const char *text = catalog->first_complaint.message;
    out[utf8_repair(text, strlen(text), out, capacity - 1)] = '\0';
    guard_unlock(&catalog->lock);
}

/* Ends a call that holds the lock. */
static void finish(struct catalog *catalog, bool ok, const char *call, struct error *err)
{
    guard_unlock(&catalog->lock);
    if (ok)
        return;
    error_prepend(err, "%s", call);
    catalog_complain(catalog, err->message);
}

static bool check_series(const struct catalog *catalog, const struct gear_series_options *options,
                         struct error *err)
{
    if (!options || !options->name || !options->name[0])
        return error_input(err, "a series needs a name");
    if ((unsigned)options->kind >= COUNT_OF(KINDS))
        return error_input(err, "\"%.80s\" has kind %d; use one of enum gear_kind", options->name,
                           (int)options->kind);
    if (options->parent > catalog->series_count)
        return error_input(err, "a parent is not a series of this run, so its children were "
                                "left out; use a handle that gear_name gave");
    if (options->parent && catalog->series[options->parent - 1].depth == MODEL_MAX_DEPTH)
        return error_limit(err, "series nest at most %d deep, so deeper ones were left out",
                           MODEL_MAX_DEPTH);
    return true;
}

static bool add_series(struct catalog *catalog, struct key *key, struct series_record series,
                       unsigned depth, struct error *err)
{
    struct ancestry *ancestry = ARRAY_PUSH(catalog->series, catalog->series_count);
    if (!ancestry)
        return error_memory(err);
    *ancestry = (struct ancestry){key->bytes, depth, series.flags & SERIES_OWN_CLOCK};
    series.number = (uint32_t)catalog->series_count;
    struct record record = {.type = RECORD_SERIES, .series = series};
    if (!notes_push(&catalog->waiting, note_new(&record))) {
        catalog->series_count--;
        return error_memory(err);
    }
    key->number = series.number;
    return true;
}

static bool name_series(struct catalog *catalog, const struct gear_series_options *options,
                        gear_series *out, struct error *err)
{
    struct ancestry parent =
        options->parent ? catalog->series[options->parent - 1] : (struct ancestry){.track = ""};
    const char *track = options->track ? options->track : parent.track;
    bool own_clock = options->own_clock || (parent.own_clock && strcmp(track, parent.track) == 0);
    struct series_record series = {
        .parent = options->parent,
        .kind = KINDS[options->kind],
        .flags = (own_clock ? SERIES_OWN_CLOCK : 0U) |
                 (options->not_measurable ? SERIES_NOT_MEASURABLE : 0U),
        .track = track,
        .name = options->name,
    };
    struct key *key;
    uint64_t place = (uint64_t)series.parent * KIND_COUNT + series.kind;
    if (!intern(catalog, TOPIC_SERIES, track, series.name, place, &key, err) ||
        (!key->number && !add_series(catalog, key, series, parent.depth + 1, err)))
        return false;
    *out = (gear_series)key->number;
    return true;
}

gear_series catalog_name(struct catalog *catalog, const struct gear_series_options *options)
{
    gear_series series = GEAR_UNNAMED;
    struct error err;
    guard_lock(&catalog->lock);
    bool ok = check_series(catalog, options, &err) && name_series(catalog, options, &series, &err);
    finish(catalog, ok, "gear_name", &err);
    return series;
}

static bool set_field(struct catalog *catalog, const struct record *record, struct error *err)
{
    const struct field_record *field = &record->field;
    if (!field_key_is_known(field->key))
        return error_input(err, "\"%.80s\" is not a field; samegear.h lists them", field->key);
    if (!field_check(field->key, field->value, err))
        return false;
    if (strcmp(field->key, FIELD_TAG_KEY) == 0)
        return !*field->value || say_once(catalog, TOPIC_TAG, field->value, 0, record, err);

    struct key *key;
    enum topic topic = field_condition(field->key) ? TOPIC_CONDITION : TOPIC_FIELD;
    return intern(catalog, topic, field->key, "", 0, &key, err) &&
           say(catalog, key, note_new(record), err);
}

void catalog_set(struct catalog *catalog, const char *key, const char *value)
{
    if (!value)
        return;
    /* It is the repaired text that must pass the checks. */
    struct note *repaired = note_new(&(struct record){.type = RECORD_FIELD, .field = {key, value}});
    struct error err;
    guard_lock(&catalog->lock);
    bool ok = repaired ? set_field(catalog, &repaired->record, &err) : error_memory(&err);
    finish(catalog, ok, "a field was left out", &err);
    free(repaired);
}

static bool check_shader(const struct catalog *catalog, gear_series series,
                         const struct gear_shader_options *options, struct error *err)
{
    if (!options || !options->name || !options->name[0])
        return error_input(err, "a shader needs a name");
    if (series == 0 || series > catalog->series_count)
        return error_input(err, "that is not a series of this run; use a handle from gear_name");
    if ((unsigned)options->arm > GEAR_MODIFIED)
        return error_input(err, "\"%.80s\" has arm %d; use one of enum gear_arm", options->name,
                           (int)options->arm);
    return true;
}

static bool add_shader(struct catalog *catalog, const struct gear_shader_options *options,
                       uint64_t source_hash, struct error *err)
{
    struct key *key;
    if (!intern(catalog, TOPIC_SHADER, options->name, "", 0, &key, err))
        return false;
    if (key->number && (!source_hash || source_hash == key->content_hash))
        return true;
    if (key->content_hash)
        return error_input(err, "\"%.80s\" has two sources; give each a name of its own",
                           options->name);
    key->content_hash = source_hash;
    struct shader_record shader = {options->name, options->language, options->hash,
                                   options->source};
    struct record record = {.type = RECORD_SHADER, .shader = shader};
    return say(catalog, key, note_new(&record), err);
}

static bool add_uses(struct catalog *catalog, gear_series series,
                     const struct gear_shader_options *options, struct error *err)
{
    struct uses_record uses = {series, options->arm == GEAR_MODIFIED, options->name};
    return say_once(catalog, TOPIC_USES, uses.shader, (uint64_t)series * 2 + uses.arm,
                    &(struct record){.type = RECORD_USES, .uses = uses}, err);
}

void catalog_shader(struct catalog *catalog, gear_series series,
                    const struct gear_shader_options *options)
{
    const char *source = options && options->source ? options->source : "";
    uint64_t source_hash = *source ? keys_hash(source, strlen(source)) : 0;
    struct error err;
    guard_lock(&catalog->lock);
    bool ok = check_shader(catalog, series, options, &err) &&
              add_shader(catalog, options, source_hash, &err) &&
              add_uses(catalog, series, options, &err);
    finish(catalog, ok, "gear_shader", &err);
}

struct notes catalog_take(struct catalog *catalog)
{
    guard_lock(&catalog->lock);
    struct notes notes = catalog->waiting;
    catalog->waiting = (struct notes){0};
    catalog->notes_taken += notes.count;
    guard_unlock(&catalog->lock);
    return notes;
}
