#include "daemon/os.h"

#include <stdlib.h>

void os_tune_memory(void)
{
    /* The system's allocator returns large blocks by itself. */
}

bool os_data_folder(struct buffer *path)
{
    const char *home = getenv("HOME");
    if (!home || !home[0])
        return false;
    buffer_print(path, "%s/Library/Application Support", home);
    return true;
}
