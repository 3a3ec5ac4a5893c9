/* help: the text of --help, made from the commands' own descriptions. */
#ifndef GEAR_HELP_H
#define GEAR_HELP_H
#include "clients/cli/command.h"

/* The parts that the man pages repeat. */
extern const struct command HELP_OVERVIEW;
extern const struct flag HELP_VERSION_FLAG;
extern const char HELP_EXIT_STATUS[];

struct help_section {
    unsigned groups; /* of the flags under this heading */
    const char *heading;
};

/* Count up from 0, and stop where `groups` is 0. */
struct help_section help_section_at(const struct command *command, size_t index);

void help_overview(struct printer *printer);
void help_command(struct printer *printer, const struct command *command);

#endif
