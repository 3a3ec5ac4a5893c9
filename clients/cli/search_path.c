#include "clients/cli/search_path.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool search_path_is_program(const struct buffer *path)
{
    struct stat status;
    return stat(buffer_text(path), &status) == 0 && S_ISREG(status.st_mode) &&
           access(buffer_text(path), X_OK) == 0;
}

bool search_path_find(const char *name, struct buffer *path)
{
    for (const char *at = getenv("PATH"); at && *at; at += *at == ':') {
        size_t size = strcspn(at, ":");
        buffer_clear(path);
        buffer_print(path, "%.*s/%s", (int)size, at, name);
        if (size > 0 && search_path_is_program(path))
            return true;
        at += size;
    }
    return false;
}
