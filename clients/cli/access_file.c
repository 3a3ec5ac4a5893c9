#include "clients/cli/access_file.h"

#include <stdlib.h>

#include "clients/cli/arguments.h"

bool access_file_path(const struct invocation *call, const char **out, struct error *err)
{
    const char *path = arguments_value(call->arguments, "access");
    *out = path ? path : getenv("SAMEGEAR_ACCESS");
    return (*out && **out) ||
           error_input(err, "name the access file with --access FILE or SAMEGEAR_ACCESS; it is "
                            "the one that samegeard is started with, on the daemon's machine");
}
