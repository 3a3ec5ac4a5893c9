/* fields: the text that describes a run. One table serves flags, environment variables, query
 * parameters, the wire and the database, so a field has the same name everywhere. */
#ifndef GEAR_FIELDS_H
#define GEAR_FIELDS_H
#include "common/error.h"

enum field {
    FIELD_PROJECT,
    FIELD_BENCHMARK,
    FIELD_TITLE,
    FIELD_VARIANT,
    FIELD_BRANCH,
    FIELD_COMMIT,
    FIELD_DIRTY,  /* "true" or "false" */
    FIELD_TIMING, /* "live" or "capture" */
    FIELD_GPU,
    FIELD_MACHINE,
    FIELD_HOST,
    FIELD_OS,
    FIELD_DRIVER,
    FIELD_API,
    FIELD_BROWSER,
    FIELD_NOTES,
    FIELD_BUDGET_NS, /* the frame budget, as decimal digits */
    FIELD_COUNT,
};

/* Two keys set no single field: "tag" adds a tag, and "condition.NAME" sets one condition. */
#define FIELD_TAG_KEY "tag"
#define FIELD_CONDITION_PREFIX "condition."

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

/* Checks the value for any known key. An empty value is valid, and clears the field. */
bool field_check(const char *key, const char *value, struct error *err);

#endif
