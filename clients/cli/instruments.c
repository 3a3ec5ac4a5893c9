#include "clients/cli/instruments.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "clients/cli/scratch.h"
#include "clients/importer/xctrace/xctrace.h"
#include "common/system.h"

#define TABLE_PATH "/trace-toc/run[@number=\"%zu\"]/data/table[@schema=\"%s\"]"
#define INTERVALS "metal-gpu-intervals"

bool instruments_is_bundle(const char *path)
{
    size_t size = strlen(path);
    while (size > 0 && path[size - 1] == '/')
        size--;
    return size > 6 && strncmp(path + size - 6, ".trace", 6) == 0;
}

typedef bool content_reader(struct input *input, void *context, struct error *err);

static bool read_path(const char *path, content_reader *reader, void *context, struct error *err)
{
    struct input_options source = {.fd = open(path, O_RDONLY | O_CLOEXEC)};
    struct input *input = NULL;
    if (source.fd < 0)
        return error_input(err, "cannot open %s: %s", path, strerror(errno));
    bool ok = input_open(&source, &input, err) && reader(input, context, err);
    input_close(input);
    close(source.fd);
    return ok || error_at(err, "%s", path);
}

static bool count_intervals(struct input *input, void *count, struct error *err)
{
    if (!input_need(input, FORMAT_HEAD_BYTES, err) || !xctrace_recognises(input_view(input)))
        return false;
    *(size_t *)count += view_contains(input_view(input), "<schema name=\"" INTERVALS "\"");
    return true;
}

/* Looking into a pipe would use it up. */
bool instruments_are_tables(const char *const *paths, size_t count)
{
    struct error ignored = {0};
    size_t intervals = 0;
    for (size_t i = 0; count > 1 && i < count; i++) {
        struct stat status;
        if (stat(paths[i], &status) != 0 || !S_ISREG(status.st_mode) ||
            !read_path(paths[i], count_intervals, &intervals, &ignored))
            return false;
    }
    return count > 1 && intervals <= 1;
}

static bool copy(struct input *input, void *fd, struct error *err)
{
    for (; input_need(input, 1, err); input->at = input->end) {
        if (input_size(input) == 0)
            return true;
        if (!system_write_all(*(int *)fd, input->at, input_size(input)))
            return error_set(err, "cannot write a temporary file: %s", strerror(errno));
    }
    return false;
}

static bool finish(int fd, bool ok)
{
    if (ok)
        lseek(fd, 0, SEEK_SET);
    else
        close(fd);
    return ok;
}

bool instruments_join(const char *const *paths, size_t count, int *fd, struct error *err)
{
    if (!scratch_file(fd, err))
        return false;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = read_path(paths[i], copy, fd, err);
    return finish(*fd, ok);
}

/* Appends the table at `xpath`, or the table of contents if that is NULL. */
static bool export_part(const char *bundle, const char *xpath, int fd, struct error *err)
{
    const char *argv[] = {
        "xcrun", "xctrace", "export", "--input", bundle, xpath ? "--xpath" : "--toc", xpath, NULL,
    };
    struct child_options options = {.argv = argv, .streams = {CHILD_INHERIT, fd, CHILD_INHERIT}};
    struct child child;
    if (!child_start(&options, &child, err))
        return error_input(err,
                           "%s is an Instruments trace, which needs Xcode's xcrun. On a Mac, run "
                           "xcrun xctrace export --input FILE.trace --output gpu.xml --xpath "
                           "'" TABLE_PATH "' and import gpu.xml",
                           bundle, (size_t)1, INTERVALS);
    return child_finish(&child, 0) == 0 ||
           error_input(err,
                       "xctrace could not export %s; check that Instruments opens it, and "
                       "that `xcode-select -p` names a full Xcode",
                       bundle);
}

/* Leaves in *latest the contents from the last run on, and counts the runs. */
static size_t find_latest_run(struct view contents, struct view *latest)
{
    size_t count = 0;
    *latest = contents;
    for (const char *at; (at = memmem(latest->bytes, latest->size, "<run ", 5)); count++)
        *latest = view_after(*latest, (size_t)(at - latest->bytes) + 1);
    return count;
}

static bool export_tables(const char *bundle, struct view contents, int fd, struct error *err)
{
    static const char *const SCHEMAS[] = {
        INTERVALS,
        "metal-application-encoders-list",
        "gpu-performance-state-intervals",
        "gpu-performance-state-info",
        "device-thermal-state-intervals",
    };
    struct view latest;
    size_t run = find_latest_run(contents, &latest);
    for (size_t i = 0; i < COUNT_OF(SCHEMAS); i++) {
        char xpath[160];
        snprintf(xpath, sizeof xpath, TABLE_PATH, run, SCHEMAS[i]);
        if (view_contains(latest, SCHEMAS[i]) && !export_part(bundle, xpath, fd, err))
            return false;
    }
    return true;
}

bool instruments_export(const char *bundle, int *fd, struct error *err)
{
    struct input *contents = NULL;
    if (!scratch_file(fd, err))
        return false;
    bool ok = export_part(bundle, NULL, *fd, err) && lseek(*fd, 0, SEEK_SET) == 0 &&
              input_open(&(struct input_options){.fd = *fd}, &contents, err) &&
              input_need(contents, INPUT_MAX_WINDOW_BYTES, err) &&
              export_tables(bundle, input_view(contents), *fd, err);
    input_close(contents);
    return finish(*fd, ok);
}
