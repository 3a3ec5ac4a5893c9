#include "clients/cli/browser/locate.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define REMEDY "name its program with --chrome or SAMEGEAR_CHROME"

static bool is_program(const struct buffer *path)
{
    struct stat status;
    return stat(buffer_text(path), &status) == 0 && S_ISREG(status.st_mode) &&
           access(buffer_text(path), X_OK) == 0;
}

static bool is_on_path(const char *name, struct buffer *path)
{
    for (const char *at = getenv("PATH"); at && *at; at += *at == ':') {
        size_t size = strcspn(at, ":");
        buffer_clear(path);
        buffer_print(path, "%.*s/%s", (int)size, at, name);
        if (size > 0 && is_program(path))
            return true;
        at += size;
    }
    return false;
}

/* In "NAME.app", the program is "Contents/MacOS/NAME". */
static bool is_at(const char *folder, const char *place, struct buffer *path)
{
    buffer_clear(path);
    buffer_print(path, "%s%s", folder, place);
    const char *suffix = strstr(place, ".app");
    if (is_program(path) || !suffix)
        return is_program(path);
    const char *name = suffix;
    while (name > place && name[-1] != '/')
        name--;
    buffer_print(path, "/Contents/MacOS/%.*s", (int)(suffix - name), name);
    return is_program(path);
}

static bool is_installed(struct buffer *path)
{
    static const char *const NAMES[] = {"google-chrome", "google-chrome-stable", "chromium",
                                        "chromium-browser"};
    static const char *const APPLICATIONS[] = {"/Applications/Google Chrome.app",
                                               "/Applications/Chromium.app"};
    const char *home = getenv("HOME");
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        if (is_on_path(NAMES[i], path))
            return true;
    }
    for (size_t i = 0; i < COUNT_OF(APPLICATIONS); i++) {
        if (is_at("", APPLICATIONS[i], path) || (home && is_at(home, APPLICATIONS[i], path)))
            return true;
    }
    return false;
}

bool locate_browser(const char *wanted, struct buffer *path, struct error *err)
{
    if (!wanted || !*wanted)
        return is_installed(path) ||
               error_set(err, "cannot find Chrome or Chromium; install one, or " REMEDY);
    return (strchr(wanted, '/') ? is_at("", wanted, path) : is_on_path(wanted, path)) ||
           error_input(err, "cannot find the browser \"%.300s\"; " REMEDY, wanted);
}
