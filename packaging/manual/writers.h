/* writers: each appends the text of one file to `out`. */
#ifndef GEAR_WRITERS_H
#define GEAR_WRITERS_H
#include "packaging/manual/topic.h"

void write_man_page(const struct topic *topic, struct buffer *out);

/* `topics` are those of one program: the daemon's, or the overview and then the commands. Bash's
 * file is to be followed by complete.bash. */
void write_bash(const struct topic *topics, size_t count, struct buffer *out);
void write_zsh(const struct topic *topics, size_t count, struct buffer *out);
void write_fish(const struct topic *topics, size_t count, struct buffer *out);

#endif
