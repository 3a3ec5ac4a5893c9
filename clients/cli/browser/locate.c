#include "clients/cli/browser/locate.h"

#include <stdlib.h>
#include <string.h>

#include "clients/cli/search_path.h"

#define REMEDY "name its program with --chrome or SAMEGEAR_CHROME"

/* In "NAME.app", the program is "Contents/MacOS/NAME". */
static bool is_at(const char *folder, const char *place, struct buffer *path)
{
    buffer_clear(path);
    buffer_print(path, "%s%s", folder, place);
    const char *suffix = strstr(place, ".app");
    if (search_path_is_program(path) || !suffix)
        return search_path_is_program(path);
    const char *name = suffix;
    while (name > place && name[-1] != '/')
        name--;
    buffer_print(path, "/Contents/MacOS/%.*s", (int)(suffix - name), name);
    return search_path_is_program(path);
}

static bool is_installed(struct buffer *path)
{
    static const char *const NAMES[] = {"google-chrome", "google-chrome-stable", "chromium",
                                        "chromium-browser"};
    static const char *const APPLICATIONS[] = {"/Applications/Google Chrome.app",
                                               "/Applications/Chromium.app"};
    const char *home = getenv("HOME");
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        if (search_path_find(NAMES[i], path))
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
    return (strchr(wanted, '/') ? is_at("", wanted, path) : search_path_find(wanted, path)) ||
           error_input(err, "cannot find the browser \"%.300s\"; " REMEDY, wanted);
}
