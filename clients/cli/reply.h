/* reply: reads the daemon's JSON. A member that is missing, null or of another type is unknown, so
 * replies from older and newer daemons still print. */
#ifndef GEAR_REPLY_H
#define GEAR_REPLY_H
#include <jansson.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

/* "" if unknown. */
static inline const char *reply_string(const json_t *value)
{
    return json_is_string(value) ? json_string_value(value) : "";
}

static inline const char *reply_text(const json_t *object, const char *key)
{
    return reply_string(json_object_get(object, key));
}

static inline bool reply_says(const json_t *object, const char *key, const char *text)
{
    return strcmp(reply_text(object, key), text) == 0;
}

/* NAN if unknown. */
static inline double reply_number(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static inline bool reply_is_true(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_true(value);
}

/* Whether the text could be a run's id, or the start of one. */
static inline bool reply_is_id(const char *text)
{
    size_t size = strspn(text, "0123456789abcdefABCDEF");
    return size > 0 && size <= 16 && !text[size];
}

#endif
