#include "clients/cli/config_file.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/config/config.h"

enum {
    MOST_FILE_BYTES = 256 * 1024,
};

/* A dangling link counts, so that it is reported and not passed over. */
static bool holds(const char *folder, const char *name)
{
    struct buffer path = {0};
    struct stat status;
    buffer_print(&path, "%s/%s", folder, name);
    bool found = lstat(buffer_text(&path), &status) == 0;
    buffer_free(&path);
    return found;
}

/* Outside a repository, a file further up may be anyone's. */
static void find(struct buffer *path)
{
    char folder[PATH_MAX];
    if (holds(".", CONFIG_FILE_NAME)) {
        buffer_print(path, CONFIG_FILE_NAME);
        return;
    }
    if (!getcwd(folder, sizeof folder))
        return;
    while (!holds(folder, ".git")) {
        char *slash = strrchr(folder, '/');
        if (!slash) {
            buffer_clear(path);
            return;
        }
        *slash = '\0';
        if (path->size == 0 && holds(folder, CONFIG_FILE_NAME))
            buffer_print(path, "%s/" CONFIG_FILE_NAME, folder);
    }
}

static bool load(const char *path, struct buffer *out, struct error *err)
{
    char *room = buffer_reserve(out, MOST_FILE_BYTES + 1);
    if (!room)
        return error_memory(err);
    FILE *file = fopen(path, "rb");
    if (!file)
        return error_input(err, "cannot open it: %s", strerror(errno));
    buffer_grew(out, fread(room, 1, MOST_FILE_BYTES + 1, file));
    int fault = ferror(file) ? errno : 0;
    fclose(file);
    if (fault)
        return error_input(err, "cannot read it: %s", strerror(fault));
    if (out->size > MOST_FILE_BYTES)
        return error_limit(err, "it is over %d KiB; is it the right file?", MOST_FILE_BYTES / 1024);
    if (out->size == 0)
        return error_input(err, "it is empty; write {} for no rules");
    return strlen(out->bytes) == out->size ||
           error_input(err, "it is not UTF-8 text (UTF-16, perhaps); save it as UTF-8");
}

static bool compact(const char *whole, struct buffer *text, struct error *err)
{
    struct config config;
    if (!config_parse(whole, &config, err))
        return false;
    char *dumped = json_dumps(config.json, JSON_COMPACT | JSON_REAL_PRECISION(15));
    config_free(&config);
    if (!dumped)
        return error_memory(err);
    buffer_print(text, "%s", dumped);
    free(dumped);
    return text->failed ? error_memory(err)
                        : field_check(field_name(FIELD_CONFIG), text->bytes, err);
}

bool config_file_read(const char *named, struct buffer *text, struct error *err)
{
    /* That is how `record` hands it to its program, which may be a script that runs samegear. */
    if (named && *named == '{')
        return compact(named, text, err) || error_at(err, "config");
    struct buffer path = {0}, whole = {0};
    if (named)
        buffer_print(&path, "%s", named);
    else
        find(&path);
    bool ok = path.failed
                  ? error_memory(err)
                  : path.size == 0 ||
                        (load(path.bytes, &whole, err) && compact(whole.bytes, text, err)) ||
                        error_at(err, "%s", path.bytes);
    buffer_free(&path);
    buffer_free(&whole);
    return ok;
}
