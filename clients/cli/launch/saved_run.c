#include "clients/cli/launch/saved_run.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "common/batch.h"

static bool cannot_use(const char *path, struct error *err)
{
    return error_set(err, "cannot use %s: %s", path, strerror(errno));
}

static bool header_at(int fd, off_t offset, struct wire_header *out)
{
    uint8_t bytes[WIRE_HEADER_BYTES];
    struct error ignored;
    return pread(fd, bytes, sizeof bytes, offset) == WIRE_HEADER_BYTES &&
           batch_header(bytes, sizeof bytes, out, &ignored);
}

static bool note_samples(void *found, struct record *record, struct error *err)
{
    (void)err;
    *(bool *)found |= record->type == RECORD_SAMPLES;
    return true;
}

static bool note_field(void *fields, struct record *record, struct error *err)
{
    return record->type != RECORD_FIELD ||
           run_settings_add(fields, record->field.key, record->field.value, err);
}

struct visit {
    uint64_t run;
    bool (*note)(void *context, struct record *record, struct error *err);
    void *context;
    const bool *enough; /* may be NULL */
};

static bool visit_batches(int fd, const struct visit *visit, struct error *err)
{
    struct batch_reader *reader = batch_reader_new();
    uint8_t *batch = malloc(WIRE_MAX_MESSAGE_BYTES);
    bool ok = (reader && batch) || error_memory(err);
    struct wire_header header;
    for (off_t at = 0; ok && header_at(fd, at, &header); at += header.size) {
        if (header.run == visit->run && pread(fd, batch, header.size, at) == (ssize_t)header.size)
            ok = batch_read(reader, batch, header.size, visit->note, visit->context, err);
        if (visit->enough && *visit->enough)
            break;
    }
    free(batch);
    batch_reader_free(reader);
    return ok;
}

static bool visit_file(const char *path, const struct visit *visit, struct error *err)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return cannot_use(path, err);
    bool ok = visit_batches(fd, visit, err) || error_at(err, "%s", path);
    close(fd);
    return ok;
}

bool saved_run_has_samples(const char *path, uint64_t run, bool *out, struct error *err)
{
    *out = false;
    return visit_file(path, &(struct visit){run, note_samples, out, out}, err);
}

bool saved_run_fields(const char *path, uint64_t run, struct run_settings *out, struct error *err)
{
    return visit_file(path, &(struct visit){run, note_field, out, NULL}, err);
}

/* Where the run's first batch is, or -1 if it has none or another run's follows. */
static off_t find_cut(int fd, uint64_t run)
{
    off_t first = -1;
    struct wire_header header;
    for (off_t at = 0; header_at(fd, at, &header); at += header.size) {
        if (header.run != run && first >= 0)
            return -1;
        if (header.run == run && first < 0)
            first = at;
    }
    return first;
}

bool saved_run_cut(const char *path, uint64_t run, struct error *err)
{
    int fd = open(path, O_RDWR | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return cannot_use(path, err);
    bool is_shared = flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    off_t cut = is_shared ? -1 : find_cut(fd, run);
    bool ok = cut < 0 || (ftruncate(fd, cut) == 0 && (cut > 0 || unlink(path) == 0)) ||
              cannot_use(path, err);
    close(fd);
    return ok;
}
