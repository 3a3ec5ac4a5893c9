/* values: the JSON spellings that every report shares. Each returns a new reference, or NULL when
 * out of memory. */
#ifndef GEAR_VALUES_H
#define GEAR_VALUES_H
#include <jansson.h>

#include "daemon/analysis/run.h"

/* null for NAN and infinities, which jansson would drop, and an integer where that is exact. */
json_t *value_number(double number);
json_t *value_id(int64_t row);        /* ids are strings; null for 0 */
json_t *value_time(int64_t ns);       /* null for TIME_UNKNOWN */
json_t *value_text(const char *text); /* null for NULL; bad UTF-8 is repaired */
json_t *value_texts(char *const *texts, size_t count);

json_t *value_timestamp(int64_t unix_ns); /* RFC 3339; null for TIME_UNKNOWN */
json_t *value_path(const struct run *run, size_t series);

/* {"name", "path", "kind", "track"} */
json_t *value_series_identity(const struct run *run, size_t series);

/* Appends `item`, whose reference it takes. If that fails, *array is freed and becomes NULL, so
 * a list is whole or absent. */
void value_append(json_t **array, json_t *item);

/* The same for each text of a list in which every one is followed by a NUL. */
void value_append_list(json_t **array, const struct buffer *list);

/* The same for a member of an object. */
void value_set(json_t **object, const char *key, json_t *value);

/* Moves the members of `more` into `object`, taking both references. NULL if either is. */
json_t *value_merge(json_t *object, json_t *more);

/* Appends the value as replies spell it, on one line. A failure sets out->failed. */
void value_print(const json_t *value, struct buffer *out);

#endif
