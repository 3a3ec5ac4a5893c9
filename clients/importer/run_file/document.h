/* document: a run file while it is read. Fields and shaders go straight to the builder. Series
 * and states wait here, since the unit, or a series' parent, may come last. */
#ifndef GEAR_DOCUMENT_H
#define GEAR_DOCUMENT_H
#include "clients/importer/core/dictionary.h"
#include "clients/importer/core/scanner.h"
#include "clients/importer/format.h"
#include "clients/importer/run_file/numbers.h"

#define NO_TEXT UINT32_MAX

/* Numbers in the document's `texts`. */
struct text_list {
    uint32_t *items;
    size_t count;
};

enum parent_form {
    PARENT_NONE,
    PARENT_NAME,
    PARENT_PATH,
    PARENT_INDEX,
};

struct listed_series {
    uint32_t name, track; /* or NO_TEXT */
    enum kind kind;
    unsigned flags;
    enum parent_form parent_form;
    struct text_list parent_names;
    size_t parent;               /* an index, once it is known */
    struct text_list shaders[2]; /* for each arm */
    struct numbers durations, starts, frames, arms;
    uint32_t number; /* in the builder */
};

struct document {
    struct scanner in;
    struct builder *builder;
    enum time_unit unit;
    struct dictionary texts;
    struct listed_series *series;
    size_t series_count, sample_count;
    bool has_series;
    struct listed_reading *readings;
    size_t reading_count;
};

/* One key of an object. Its function takes the value, which is never null. */
struct member {
    const char *key;
    bool (*read)(struct document *document, const char *key, void *object);
};

/* Reads an object. An unknown key gets a warning that says `where` it is; a repeated one fails.
 * There may be up to 64 members. */
bool document_object(struct document *document, const struct member *members, size_t count,
                     const char *where, void *object);
void document_unknown_key(struct document *document, struct view key, const char *where,
                          const char *similar);

/* For objects that document_object does not read. Adds `key` to `seen`, and fails if it is there.
 */
bool document_key_is_new(struct document *document, struct dictionary *seen, struct view key,
                         const char *where);
bool document_refuse_repeat(struct document *document, struct view key, const char *where);

/* Takes a string, or a number or boolean as it is spelt, and keeps it in `texts`. */
bool document_keep(struct document *document, struct view text, uint32_t *out);
bool document_take_text(struct document *document, uint32_t *out);
const char *document_text(const struct document *document, uint32_t text);

/* Converts a time in the document's unit. */
bool document_time(const struct document *document, struct decimal time, int64_t *ns,
                   struct error *err);
bool document_refuse_time(struct error *err); /* as one that is too large; always false */

/* Members of the top level. */
bool document_read_series(struct document *document, const char *key, void *object);
bool document_read_states(struct document *document, const char *key, void *object);

/* Puts the series' index and name before the message. */
bool document_blame_series(const struct document *document, size_t index, struct error *err);

/* After the whole file is read, in this order. The first gives each series its `number`. */
bool document_link_series(struct document *document, struct error *err);
bool document_send_samples(struct document *document, struct error *err);
bool document_send_states(struct document *document, struct error *err);

void document_free(struct document *document);

#endif
