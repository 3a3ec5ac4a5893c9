/* help: the text of --help, made from the commands' own descriptions. */
#ifndef GEAR_HELP_H
#define GEAR_HELP_H
#include "clients/cli/command.h"

void help_overview(struct printer *printer);
void help_command(struct printer *printer, const struct command *command);

#endif
