/* notes: a list of records that own their text, waiting to be sent. Use from one thread at a time.
 * The text is repaired and cut as the wire needs it. */
#ifndef GEAR_NOTES_H
#define GEAR_NOTES_H
#include "common/record.h"

struct note {
    struct record record;
    char texts[];
};

/* Zero is empty. */
struct notes {
    struct note **items;
    size_t count;
};

/* Copies a field, series, shader, uses or warning record. NULL when out of memory. Use free(). */
struct note *note_new(const struct record *record);

/* Takes the note, even when it fails for want of memory. A NULL note is such a failure. */
bool notes_push(struct notes *notes, struct note *note);
void notes_free(struct notes *notes); /* leaves it empty */

#endif
