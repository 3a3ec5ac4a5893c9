/* topic: a program, or one command of samegear, as its man page and its completions need it. */
#ifndef GEAR_TOPIC_H
#define GEAR_TOPIC_H
#include "clients/cli/flags.h"
#include "common/buffer.h"

enum topic_kind {
    TOPIC_OVERVIEW, /* samegear, before a command is named */
    TOPIC_COMMAND,
    TOPIC_DAEMON,
};

struct topic {
    enum topic_kind kind;
    char name[64]; /* of its man page, such as "samegear-compare" */
    struct command command;
    struct flags flags;
};

/* With `command` NULL, the overview. */
void topic_of_command(const struct command *command, struct topic *out);

/* Reads the text of `samegeard --help`. *out borrows from `help`, which is cut up, and from
 * `about`. */
bool topic_of_daemon(char *help, struct buffer *about, struct topic *out, struct error *err);

/* The words that can be its first operand, such as "create list revoke". Often there are none. */
void topic_print_actions(const struct topic *topic, struct buffer *out);

bool topic_takes_files(const struct topic *topic);
bool topic_runs_program(const struct topic *topic); /* what follows "--" is a command line */
bool flag_takes_file(const struct flag *flag);

#endif
