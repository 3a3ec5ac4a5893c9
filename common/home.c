#include "common/home.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#ifdef __APPLE__
#define DATA_VARIABLE NULL
#define DATA_FOLDER "Library/Application Support"
#else
#define DATA_VARIABLE "XDG_DATA_HOME"
#define DATA_FOLDER ".local/share"
#endif

bool home_folder(const char *variable, const char *fallback, struct buffer *path)
{
    const char *named = variable ? getenv(variable) : NULL, *home = getenv("HOME");
    if (named && named[0] == '/')
        buffer_print(path, "%s", named);
    else if (home && home[0])
        buffer_print(path, "%s/%s", home, fallback);
    else
        return false;
    return true;
}

bool home_database(struct buffer *path, struct error *err)
{
    if (!home_folder(DATA_VARIABLE, DATA_FOLDER, path))
        return error_set(err, "HOME is not set, so name the database with --db");
    buffer_print(path, "/samegear/samegear.db");
    return !path->failed || error_memory(err);
}

bool home_make_folders(const char *file, struct error *err)
{
    char *path = strdup(file);
    bool ok = path || error_memory(err);
    for (char *slash = path; ok && *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        ok = mkdir(path, 0700) == 0 || errno == EEXIST ||
             error_set(err, "cannot make the folder %s: %s", path, strerror(errno));
        *slash = '/';
    }
    free(path);
    return ok;
}
