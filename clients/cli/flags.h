/* flags: every flag of one command, gathered from its own table, the run's fields and the
 * importer's options. */
#ifndef GEAR_FLAGS_H
#define GEAR_FLAGS_H
#include "clients/cli/command.h"
#include "common/units.h"

enum {
    FLAGS_MAX = 96,
};

struct known_flag {
    struct flag flag;
    enum flag_group group;
};

struct flags {
    struct known_flag items[FLAGS_MAX];
    size_t count;
};

/* With `command` NULL, only the common flags. A command's own flag hides a shared one. */
void flags_gather(const struct command *command, struct flags *out);

/* For a word such as "--started-at=X" or "-o". NULL if there is none. */
const struct known_flag *flags_find(const struct flags *flags, const char *word);

struct short_text flag_spelling(const char *key); /* "--started-at" */

#endif
