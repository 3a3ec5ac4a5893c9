/* roster_text: the lines of an access file. Private to roster. No I/O. */
#ifndef GEAR_ROSTER_TEXT_H
#define GEAR_ROSTER_TEXT_H
#include "common/buffer.h"
#include "common/roster.h"

/* Cuts `text` up as it reads. Free *out even after a failure. */
bool roster_parse(char *text, struct roster *out, struct error *err);
void roster_print(const struct roster *roster, struct buffer *out);

/* Adds a copy, unless the list is full or the name is bad. */
bool roster_push(struct roster *roster, const char *name, struct roster_entry entry,
                 struct error *err);

#endif
