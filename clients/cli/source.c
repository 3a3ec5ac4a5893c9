#include "clients/cli/source.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "clients/cli/instruments.h"

static bool is_stdin(const char *path)
{
    return strcmp(path, "-") == 0;
}

static bool cannot_open(const char *path, struct error *err)
{
    return error_input(err, "cannot open %s: %s", path, strerror(errno));
}

static bool refuse_folder(const char *path, struct error *err)
{
    if (strstr(path, ".gputrace"))
        return error_input(err,
                           "%s is an Xcode GPU capture, which only Xcode can read; type in its "
                           "figures with `samegear add --capture`",
                           path);
    return error_input(err, "%s is a folder; name the files in it", path);
}

bool source_open(const char *path, struct source *out, struct error *err)
{
    struct source source = {.name = path, .title = path};
    if (is_stdin(path))
        source = (struct source){.fd = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), .name = "stdin"};
    else
        source.fd = open(path, O_RDONLY | O_CLOEXEC);
    if (source.fd < 0)
        return cannot_open(source.name, err);

    struct stat status = {0};
    fstat(source.fd, &status);
    if (S_ISDIR(status.st_mode)) {
        source_close(&source);
        if (!instruments_is_bundle(path))
            return refuse_folder(source.name, err);
        if (!instruments_export(path, &source.fd, err))
            return false;
        fstat(source.fd, &status);
    }
    source.size_bytes = S_ISREG(status.st_mode) ? status.st_size : 0;
    *out = source;
    return true;
}

void source_close(struct source *source)
{
    close(source->fd);
}

bool source_exists(const char *path)
{
    return is_stdin(path) || access(path, F_OK) == 0;
}

bool sources_check(const char *const *paths, size_t count, struct error *err)
{
    for (size_t i = 0, from_stdin = 0; i < count; i++) {
        if (!source_exists(paths[i]))
            return cannot_open(paths[i], err);
        if (is_stdin(paths[i]) && ++from_stdin > 1)
            return error_input(err, "stdin can be read only once; save the other input to a file");
    }
    return true;
}
