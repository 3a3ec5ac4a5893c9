#include "daemon/store/backup.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/backup_target.h"
#include "daemon/store/chunks.h"
#include "daemon/store/inspect.h"
#include "daemon/store/lock.h"
#include "daemon/store/migrate.h"
#include "daemon/store/summaries.h"

struct path {
    char text[PATH_MAX + 32];
};

static struct path path_with(const char *start, const char *suffix)
{
    struct path path;
    snprintf(path.text, sizeof path.text, "%.*s%.31s", PATH_MAX, start, suffix);
    return path;
}

static bool check_copy(const char *path, struct error *err)
{
    struct db *copy;
    if (!inspect_open(path, &copy, err))
        return false;
    inspect_pages(copy, true);
    chunks_check_all(copy);
    summaries_check_frozen(copy);
    bool ok = db_ok(copy, err);
    db_close(copy);
    return ok;
}

/* `draft` is an empty file, and `fd` is open on it. Whoever keeps the copy syncs it. */
static bool copy_into(struct db *db, const char *draft, int fd, bool (*stops)(void),
                      struct error *err)
{
    struct db *copy;
    if (!db_open(draft, true, &copy, err))
        return false;
    db_script(copy, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF");
    db_copy(db, copy, stops);
    bool ok = db_ok(copy, err) || error_at(err, "writing %.400s", draft);
    db_close(copy);
    return ok && inspect_mark_logless(fd, err) && check_copy(draft, err);
}

#define SCRATCH_SUFFIX ".backup-draft"

void backup_sweep(const char *db_path)
{
    unlink(path_with(db_path, SCRATCH_SUFFIX).text);
}

bool backup_to_scratch(const char *db_path, int *fd, struct error *err)
{
    struct path draft = path_with(db_path, SCRATCH_SUFFIX);
    int made = open(draft.text, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (made < 0 && errno == EEXIST)
        return error_of(err, ERROR_BUSY, "another backup is being made; try again when it is done");
    if (made < 0)
        return error_set(err, "cannot make a file beside the database: %s", strerror(errno));
    struct db *db = NULL;
    bool ok = db_open(db_path, false, &db, err) && copy_into(db, draft.text, made, NULL, err);
    db_close(db);
    unlink(draft.text);
    if (ok)
        *fd = made;
    else
        close(made);
    return ok;
}

/* A daemon's log is shared, and read as by its own readers. Without a daemon, the lock keeps one
 * from starting while the file is read with no locks of SQLite's. */
static bool open_source(const char *path, int *lock_fd, struct db **out, struct error *err)
{
    bool opened = lock_take(path, false, lock_fd, err)
                      ? inspect_file(path, err) && inspect_open(path, out, err)
                      : err->kind == ERROR_BUSY && db_open(path, false, out, err);
    size_t version;
    return opened && migrate_read_version(*out, &version, err) &&
           (version > 0 || error_input(err, "it is empty; name the database with --db"));
}

static bool check_target(const char *source, const char *target, struct error *err)
{
    struct stat status;
    if (stat(target, &status) == 0 && !S_ISREG(status.st_mode))
        return error_input(err, "%.400s is not a file; name the file to write", target);
    return (strcmp(source, target) != 0 ||
            error_input(err, "%.400s is the database itself; name another file", target)) &&
           backup_target_check(target, err);
}

static void sync_folder_of(const char *path)
{
    struct path copy = path_with(path, "");
    int fd = open(dirname(copy.text), O_RDONLY | O_CLOEXEC);
    if (fd >= 0) {
        fsync(fd); /* some file systems cannot, and the file itself is safe */
        close(fd);
    }
}

static bool write_whole(struct db *db, const char *target, bool (*stops)(void), struct error *err)
{
    struct path draft = path_with(target, ".draft-XXXXXX");
    int fd = mkostemp(draft.text, O_CLOEXEC);
    if (fd < 0)
        return error_set(err, "cannot write %.400s: %s", target, strerror(errno));
    char full[PATH_MAX]; /* SQLite may take a name that starts with "file:" for a URI */
    bool ok = (realpath(draft.text, full) || error_set(err, "%s", strerror(errno))) &&
              copy_into(db, full, fd, stops, err) &&
              ((fsync(fd) == 0 && rename(draft.text, target) == 0) ||
               error_set(err, "cannot write %.400s: %s", target, strerror(errno)));
    close(fd);
    if (ok)
        sync_folder_of(target);
    else
        unlink(draft.text);
    return ok;
}

bool backup_to_file(const char *db_path, const char *target, bool (*stops)(void), struct error *err)
{
    db_start();
    char source[PATH_MAX], resolved[PATH_MAX];
    if (realpath(target, resolved))
        target = resolved;
    int lock_fd = -1;
    struct db *db = NULL;
    bool ok = (realpath(db_path, source) || error_set(err, "%s", strerror(errno))) &&
              check_target(source, target, err) && open_source(source, &lock_fd, &db, err) &&
              write_whole(db, target, stops, err);
    db_close(db);
    if (lock_fd >= 0)
        close(lock_fd);
    return ok || error_at(err, "%.400s", db_path);
}
