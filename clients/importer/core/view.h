/* view: borrowed bytes, which need not end with a NUL. */
#ifndef GEAR_VIEW_H
#define GEAR_VIEW_H
#include <string.h>

#include "common/buffer.h"

struct view {
    const char *bytes;
    size_t size;
};

/* The arguments of a "%.*s" that quotes a user's text in a message. */
#define VIEW_QUOTED(view) (int)((view).size < 80 ? (view).size : 80), (view).bytes

static inline struct view view_of(const char *text)
{
    return (struct view){text, strlen(text)};
}

static inline struct view view_of_buffer(const struct buffer *buffer)
{
    return (struct view){buffer->bytes ? buffer->bytes : "", buffer->size};
}

/* What follows the first `count` bytes, of which there must be that many. */
static inline struct view view_after(struct view view, size_t count)
{
    return (struct view){view.bytes + count, view.size - count};
}

static inline bool view_equals(struct view one, struct view other)
{
    return one.size == other.size && memcmp(one.bytes, other.bytes, other.size) == 0;
}

static inline bool view_is(struct view view, const char *text)
{
    return view.size == strlen(text) && memcmp(view.bytes, text, strlen(text)) == 0;
}

static inline bool view_starts(struct view view, const char *prefix)
{
    return view.size >= strlen(prefix) && memcmp(view.bytes, prefix, strlen(prefix)) == 0;
}

static inline bool view_starts_with_digit(struct view view)
{
    return view.size > 0 && view.bytes[0] >= '0' && view.bytes[0] <= '9';
}

/* Consumes and gives what comes before the first `stop`, or all of it. The stop is consumed too. */
static inline struct view view_take_part(struct view *rest, char stop)
{
    const char *found = memchr(rest->bytes, stop, rest->size);
    struct view part = {rest->bytes, found ? (size_t)(found - rest->bytes) : rest->size};
    *rest = view_after(*rest, part.size + (found != NULL));
    return part;
}

bool view_contains(struct view view, const char *text);

/* Whether it is one of the words in a list such as "t|time|elapsed", ignoring ASCII case. */
bool view_among(struct view view, const char *words);

/* Without white space at either end, no-break spaces included. */
struct view view_trim(struct view view);

/* Appends it as valid UTF-8. A byte that is not part of a character is read as Windows-1252,
 * which is what older Windows programs save. */
void view_append_utf8(struct view view, struct buffer *out);
void append_code_point(struct buffer *out, unsigned code_point);

/* Whether one slip of the finger, or a change of case, turns `word` into it. */
bool view_resembles(struct view view, const char *word);

#endif
