#include "clients/cli/service/manager.h"

#include <stdio.h>
#include <string.h>

#include "clients/cli/search_path.h"

static bool locate(const struct manager *manager, struct service_files *files, struct error *err)
{
    if (!manager->locate(files))
        return error_set(err, "HOME is not set, so there is no folder for the service's files");
    bool failed = files->log.failed;
    for (size_t i = 0; i < files->count; i++)
        failed |= files->paths[i].failed;
    return !failed || error_memory(err);
}

bool manager_find(const struct manager **out, struct service_files *files, struct error *err)
{
    static const struct manager *const MANAGERS[] = {&MANAGER_LAUNCHD, &MANAGER_SYSTEMD};
    *files = (struct service_files){0};
    struct buffer path = {0};
    *out = NULL;
    for (size_t i = 0; i < COUNT_OF(MANAGERS) && !*out; i++)
        *out = search_path_find(MANAGERS[i]->program, &path) ? MANAGERS[i] : NULL;
    buffer_free(&path);
    if (*out)
        return locate(*out, files, err);
    return error_set(err, "neither systemctl nor launchctl is on PATH. Have this system's own "
                          "service manager run `samegeard`, which stays in the foreground");
}

void manager_free_files(struct service_files *files)
{
    for (size_t i = 0; i < MANAGER_MOST_FILES; i++)
        buffer_free(&files->paths[i]);
    buffer_free(&files->log);
}

void manager_read_line(const char *text, const char *start, char *out, size_t capacity)
{
    const char *line = text;
    while (line && strncmp(line, start, strlen(start)) != 0)
        line = (line = strchr(line, '\n')) ? line + 1 : NULL;
    const char *rest = line ? line + strlen(start) : "";
    snprintf(out, capacity, "%.*s", (int)strcspn(rest, "\n"), rest);
}
