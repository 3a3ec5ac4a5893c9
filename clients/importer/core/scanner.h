/* scanner: pulls JSON values from an input, one at a time, and builds no tree.
 *
 *     scan_enter(in, SCAN_OBJECT);
 *     for (struct view key; scan_key(in, &key);)
 *         view_is(key, "name") ? scan_string(in, &name) : scan_skip(in);
 *     return !in->failed;
 *
 * The first fault fills the error, with its line and column, and makes every later call false.
 * A view lives until the next call. Strings are not checked for valid UTF-8. */
#ifndef GEAR_SCANNER_H
#define GEAR_SCANNER_H
#include "clients/importer/core/decimal.h"
#include "clients/importer/core/input.h"
#include "clients/importer/core/quick.h"

enum {
    SCAN_MAX_DEPTH = 200
};

enum scan_type {
    SCAN_OTHER, /* no value starts here */
    SCAN_END,   /* of the input */
    SCAN_OBJECT,
    SCAN_ARRAY,
    SCAN_STRING,
    SCAN_NUMBER,
    SCAN_BOOLEAN,
    SCAN_NULL,
};

/* Fill in the first group and leave the rest zero. */
struct scanner {
    struct input *input;
    struct error *err;
    bool lenient; /* takes trailing commas, control bytes, unknown escapes and, to skip, NaN */

    bool failed;
    bool malformed; /* the fault is in the JSON itself, and not one of reading or of meaning */
    bool cut_off;   /* that fault is that the input ended */
    bool at_first;
    int64_t control_count, first_control_offset; /* control bytes kept in texts that were read */
    const char *token;                           /* where the latest key or value starts */
    struct place token_place;                    /* stands in for it once the window has moved */
    struct buffer text;
};

void scan_free(struct scanner *in);

enum scan_type scan_peek(struct scanner *in);

/* Each takes one value, and fails on another type. */
bool scan_enter(struct scanner *in, enum scan_type object_or_array);
bool scan_string(struct scanner *in, struct view *out);
bool scan_number(struct scanner *in, struct decimal *out);
bool scan_boolean(struct scanner *in, bool *out);
bool scan_skip(struct scanner *in);

/* A string, or a number or boolean as it is spelt. */
bool scan_text(struct scanner *in, struct view *out);

/* Takes a null if that is next, and says whether it was. */
bool scan_null(struct scanner *in);

/* Enters if the next value has that type. Otherwise it skips the value, and is false. */
bool scan_enter_or_skip(struct scanner *in, enum scan_type object_or_array);

/* True if another member or item follows, whose value the caller must then take. Otherwise it
 * has left the object or array, or failed. */
bool scan_item(struct scanner *in);
bool scan_any_key(struct scanner *in, struct view *key);

/* The same, and much faster for a plain key. */
static inline bool scan_key(struct scanner *in, struct view *key)
{
    const char *at = in->input->at;
    if (*at == '}' && !in->failed) {
        in->input->at++;
        return in->at_first = false;
    }
    if (in->failed || (!in->at_first && *at++ != ','))
        return scan_any_key(in, key);
    while (*at == ' ' || *at == '\n')
        at++;
    if (*at != '"')
        return scan_any_key(in, key);
    const char *end = quick_string_end(at + 1);
    if (end[0] != '"' || end[1] != ':')
        return scan_any_key(in, key);
    *key = (struct view){at + 1, (size_t)(end - at - 1)};
    in->input->at = end + 2;
    in->token = at;
    in->at_first = false;
    return true;
}

/* Takes up to `most` further items of an array, as long as they are plain numbers: digits, and
 * perhaps a point, for a value of at most `largest` without that point. Gives how many. It never
 * fails, and leaves anything else to scan_item. */
size_t scan_plain_items(struct scanner *in, bool fractions, uint64_t largest, struct decimal *out,
                        size_t most);

/* Fails with the message that is already in the error, placed at the latest key or value. */
bool scan_blame(struct scanner *in);
#define scan_refuse(in, ...) (error_format((in)->err, ERROR_INPUT, __VA_ARGS__), scan_blame(in))

/* Forgets a malformed stretch, once the caller has moved the input to an array's next item. */
void scan_resume(struct scanner *in);

/* For recognising formats: whether `head` opens an object that has, at its top level and within
 * those bytes, one of the keys in a list such as "unit|series". */
bool scan_head_has_key(struct view head, const char *keys);

#endif
