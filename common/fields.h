/* fields: the text that describes a run. One table serves flags, environment variables, query
 * parameters, the wire and the database, so a field has the same name everywhere. */
#ifndef GEAR_FIELDS_H
#define GEAR_FIELDS_H
#include <stddef.h>

#include "common/error.h"
#include "common/model.h"

enum field {
    FIELD_PROJECT,
    FIELD_BENCHMARK,
    FIELD_TITLE,
    FIELD_VARIANT,
    FIELD_BRANCH,
    FIELD_COMMIT,
    FIELD_PARENT_COMMIT, /* the first parent */
    FIELD_COMMITTED_AT,  /* RFC 3339; the store keeps it in UTC */
    FIELD_DIRTY,         /* "true" or "false" */
    FIELD_TIMING,        /* "live" or "capture" */
    FIELD_GPU,
    FIELD_MACHINE,
    FIELD_HOST,
    FIELD_OS,
    FIELD_DRIVER,
    FIELD_API,
    FIELD_BROWSER,
    FIELD_NOTES,
    FIELD_BUDGET_NS, /* the frame budget, as decimal digits */
    FIELD_CONFIG,    /* the text of samegear.json */
    FIELD_COUNT,
};

/* Two keys set no single field: "tag" adds a tag, and "condition.NAME" sets one condition. */
#define FIELD_TAG_KEY "tag"
#define FIELD_CONDITION_PREFIX "condition."

/* The condition that says, with this value, that another program computed on the run's GPU. */
#define FIELD_SHARED_GPU "shared_gpu"
#define FIELD_SHARED_GPU_KEY FIELD_CONDITION_PREFIX FIELD_SHARED_GPU
#define FIELD_SHARED_GPU_YES "yes"

/* With an id after it, the tag on the runs that one `samegear ab` took in rounds. */
#define FIELD_ROUNDS_TAG_PREFIX "ab:"

/* A flag, a query parameter or a filter. Both texts are borrowed. */
struct setting {
    const char *key, *value;
};

const char *field_name(enum field field);     /* "project" */
const char *field_variable(enum field field); /* "SAMEGEAR_PROJECT" */
const char *field_help(enum field field);     /* a few words for --help */
bool field_find(const char *key, enum field *out);

/* The condition that `key` names, or NULL. */
const char *field_condition(const char *key);
bool field_key_is_known(const char *key);

/* False for mere labels, such as the title, whose change leaves a summary as it was. */
bool field_shapes_analysis(const char *key);

/* The most bytes in the value for any key. The overlay's core, which has no C library, uses it. */
static inline size_t field_limit(const char *key)
{
    static const char CONFIG[] = "config";
    size_t same = 0;
    while (key && same < sizeof CONFIG && key[same] == CONFIG[same])
        same++;
    return same == sizeof CONFIG ? MODEL_MAX_CONFIG_BYTES : MODEL_MAX_NAME_BYTES;
}

/* Whether two commit ids name one commit: they are equal, or one is an abbreviation of the other,
 * of at least FIELD_SHORTEST_COMMIT hex digits. False if either is NULL. */
enum {
    FIELD_SHORTEST_COMMIT = 7,
};

bool field_same_commit(const char *one, const char *other);

/* Checks the value for any known key. An empty value is valid, and clears the field. */
bool field_check(const char *key, const char *value, struct error *err);

#endif
