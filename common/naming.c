#include "common/naming.h"

#include <string.h>

#include "common/utf8.h"

#define CUT "…"

enum {
    MOST_NAME_BYTES = 124,
    MOST_PART_BYTES = 64,    /* of a parent's name, a kind or a track */
    MOST_PARENT_BYTES = 140, /* together; those nearest to the series are left out first */
};

/* `up` is 0 for its own name, 1 for its parent's, and so on. */
static const char *name_above(const struct identity *identity, size_t up)
{
    return identity->path[identity->depth - 1 - up];
}

void naming_meet(struct naming *naming, const struct identity *other)
{
    const struct identity *own = &naming->own;
    size_t alike = 0;
    while (alike < own->depth && alike < other->depth &&
           strcmp(name_above(own, alike), name_above(other, alike)) == 0)
        alike++;
    if (alike == 0)
        return;
    if (strcmp(own->kind, other->kind) != 0)
        naming->needs_kind = true;
    else if (alike < own->depth || alike < other->depth)
        naming->needed_parents = alike > naming->needed_parents ? alike : naming->needed_parents;
    else if (strcmp(own->track, other->track) != 0)
        naming->needs_track = true;
}

/* Leaves the label's last byte alone, and what does not fit out. */
static void put(struct series_label *label, const char *text, size_t most_bytes)
{
    size_t used = strlen(label->text), room = sizeof label->text - used, size = strlen(text);
    if (room <= sizeof CUT)
        return;
    room -= sizeof CUT;
    size_t kept =
        utf8_repair(text, size, label->text + used, room < most_bytes ? room : most_bytes);
    if (kept < size)
        memcpy(label->text + used + kept, CUT, sizeof CUT);
}

static void put_between(struct series_label *label, const char *before, const char *text,
                        const char *after)
{
    put(label, before, MOST_PART_BYTES);
    put(label, text, MOST_PART_BYTES);
    put(label, after, MOST_PART_BYTES);
}

struct series_label naming_label(const struct naming *naming)
{
    const struct identity *own = &naming->own;
    struct series_label label = {{0}};
    size_t up = naming->needed_parents;
    for (; up > 0 && strlen(label.text) < MOST_PARENT_BYTES; up--)
        put_between(&label, "", up < own->depth ? name_above(own, up) : "", "/");
    if (up > 0)
        put_between(&label, "", CUT, "/");
    put(&label, name_above(own, 0), MOST_NAME_BYTES);
    if (naming->needs_kind)
        put_between(&label, " (", own->kind, ")");
    if (naming->needs_track)
        put_between(&label, " [", *own->track ? own->track : "default track", "]");
    return label;
}
