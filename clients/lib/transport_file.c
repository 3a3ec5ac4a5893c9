#include "clients/lib/transport.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/system.h"
#include "common/units.h"
#include "common/wire.h"

enum {
    LOCK_PATIENCE_S = 5,
};

struct file {
    int fd;
    off_t whole_bytes; /* the file is known to hold whole batches up to here */
    uint32_t stored;
    char path[];
};

static bool failed(const struct file *file, struct error *err)
{
    return error_set(err, "cannot write %s: %s", file->path, strerror(errno));
}

/* On a file system without locks, appending alone has to keep writers apart. */
static bool lock(const struct file *file, struct error *err)
{
    int64_t deadline_ns = system_monotonic_ns() + LOCK_PATIENCE_S * NS_PER_S;
    while (flock(file->fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        if (system_monotonic_ns() > deadline_ns)
            return error_set(err, "another program has kept %s locked for %d s", file->path,
                             LOCK_PATIENCE_S);
        poll(NULL, 0, 1);
    }
    return true;
}

/* The size of the batch that follows the whole ones. If its header is cut off, a size that is more
 * than the file has left. 0 for anything else, which is not ours to cut or to add to. */
static off_t next_batch_bytes(const struct file *file)
{
    uint8_t bytes[WIRE_HEADER_BYTES];
    struct wire_header header;
    ssize_t got = pread(file->fd, bytes, sizeof bytes, file->whole_bytes);
    if (got <= 0)
        return 0;
    if (got < WIRE_HEADER_BYTES) {
        bool ours = file->whole_bytes > 0 && bytes[0] == WIRE_MAGIC[0];
        return ours ? WIRE_HEADER_BYTES : 0;
    }
    bool sound = wire_header_read(bytes, sizeof bytes, &header) && header.type == WIRE_BATCH &&
                 header.size >= WIRE_HEADER_BYTES && header.size <= WIRE_MAX_MESSAGE_BYTES;
    return sound ? (off_t)header.size : 0;
}

/* Steps over other writers' batches. One that was killed in mid-write left a stump, which would
 * hide all that follows it. */
static bool find_end(struct file *file, struct error *err)
{
    struct stat status;
    if (fstat(file->fd, &status) != 0)
        return failed(file, err);
    if (status.st_size < file->whole_bytes)
        return error_set(err, "%s was cut short while the run was being recorded", file->path);
    while (file->whole_bytes < status.st_size) {
        off_t size = next_batch_bytes(file);
        if (size == 0)
            return error_input(
                err, "%s holds something other than samegear batches; name a new file", file->path);
        if (size > status.st_size - file->whole_bytes)
            return ftruncate(file->fd, file->whole_bytes) == 0 || failed(file, err);
        file->whole_bytes += size;
    }
    return true;
}

static bool append(struct file *file, const uint8_t *batch, size_t size, struct error *err)
{
    if (!system_write_all(file->fd, batch, size)) {
        struct error ignored;
        failed(file, err);
        find_end(file, &ignored); /* leaves a file that can be imported */
        return false;
    }
    file->stored++;
    return true;
}

static bool send_batch(void *self, const uint8_t *batch, size_t size, struct error *err)
{
    struct file *file = self;
    bool ok = lock(file, err) && find_end(file, err) && append(file, batch, size, err);
    flock(file->fd, LOCK_UN);
    return ok;
}

static bool poll_file(void *self, struct transport_state *out, struct error *err)
{
    (void)err;
    *out = (struct transport_state){.stored = ((struct file *)self)->stored, .connected = true};
    return true;
}

static void close_file(void *self)
{
    struct file *file = self;
    if (file->fd >= 0)
        close(file->fd);
    free(file);
}

/* Writing to a pipe or a terminal could block for ever, and with it the host's exit. */
static bool open_regular(struct file *file, struct error *err)
{
    struct stat status;
    file->fd =
        open(file->path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC | O_NONBLOCK | O_NOCTTY, 0666);
    if (file->fd < 0 || fstat(file->fd, &status) != 0)
        return failed(file, err);
    return S_ISREG(status.st_mode) ||
           error_input(err, "%s is not an ordinary file; name one, as in file:run.gear",
                       file->path);
}

bool transport_open_file(const char *path, struct transport *out, struct error *err)
{
    size_t path_size = strlen(path) + 1;
    struct file *file = calloc(1, sizeof *file + path_size);
    if (!file)
        return error_memory(err);
    memcpy(file->path, path, path_size);
    if (!open_regular(file, err)) {
        close_file(file);
        return false;
    }
    *out = (struct transport){file, send_batch, poll_file, NULL, close_file};
    return true;
}
