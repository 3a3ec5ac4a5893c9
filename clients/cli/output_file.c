#include "clients/cli/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "clients/cli/interrupt.h"
#include "common/system.h"
#include "common/wire.h"

bool output_file_is_stdout(const char *path)
{
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

bool output_file_same(const char *path, const char *other)
{
    struct stat a, b;
    if (stat(path, &a) != 0 || stat(other, &b) != 0)
        return strcmp(path, other) == 0;
    return S_ISREG(a.st_mode) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static bool cannot_write(const struct output_file *file, struct error *err)
{
    return error_set(err, "cannot write %s: %s", file->name, strerror(errno));
}

/* The draft lies beside the target, as a rename cannot cross file systems. */
static bool open_draft(struct output_file *file, struct error *err)
{
    char *resolved = realpath(file->name, NULL); /* to write through a link, not over it */
    const char *target = resolved ? resolved : file->name, *slash = strrchr(target, '/');
    buffer_print(&file->target, "%s", target);
    buffer_print(&file->draft, "%.*s.samegear-%s", slash ? (int)(slash + 1 - target) : 0, target,
                 wire_id_text(system_random_id()).text);
    free(resolved);
    if (file->target.failed || file->draft.failed)
        return error_memory(err);
    file->fd = open(file->draft.bytes, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return file->fd >= 0 || cannot_write(file, err);
}

bool output_file_open(const char *path, struct output_file *out, struct error *err)
{
    *out = (struct output_file){.name = path, .fd = -1};
    struct stat status;
    if (stat(path, &status) != 0)
        return open_draft(out, err);
    if (S_ISREG(status.st_mode))
        return (access(path, W_OK) == 0 || cannot_write(out, err)) && open_draft(out, err) &&
               (fchmod(out->fd, status.st_mode & 0777) == 0 || cannot_write(out, err));
    out->fd = open(path, O_WRONLY | O_CLOEXEC);
    return out->fd >= 0 || cannot_write(out, err);
}

/* Unlike system_write_all, this gives up at an interrupt: a pipe's reader may never read. */
bool output_file_write(void *output_file, const char *bytes, size_t size, struct error *err)
{
    const struct output_file *file = output_file;
    for (size_t done = 0; done < size;) {
        if (!interrupt_check(err))
            return false;
        ssize_t written = write(file->fd, bytes + done, size - done);
        if (written < 0)
            return cannot_write(file, err);
        done += (size_t)written;
    }
    return true;
}

bool output_file_commit(struct output_file *file, struct error *err)
{
    if (file->draft.size == 0)
        return true;
    if (fsync(file->fd) != 0 || rename(file->draft.bytes, buffer_text(&file->target)) != 0)
        return cannot_write(file, err);
    buffer_clear(&file->draft);
    return true;
}

void output_file_close(struct output_file *file)
{
    if (file->fd >= 0) {
        close(file->fd);
        if (file->draft.size > 0)
            unlink(file->draft.bytes);
    }
    buffer_free(&file->target);
    buffer_free(&file->draft);
}
