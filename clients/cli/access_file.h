/* access_file: which access file the commands that manage tokens and keys work on. */
#ifndef GEAR_ACCESS_FILE_H
#define GEAR_ACCESS_FILE_H
#include "clients/cli/command.h"

/* A row for a command's flags. */
#define ACCESS_FILE_FLAG                                                                           \
    {                                                                                              \
        "access", "FILE", "the daemon's access file (SAMEGEAR_ACCESS)", 0                          \
    }

/* From that flag, or else from the variable. */
bool access_file_path(const struct invocation *call, const char **out, struct error *err);

#endif
