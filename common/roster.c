#include "common/roster.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/roster_text.h"
#include "common/system.h"
#include "common/units.h"

enum {
    MAX_FILE_BYTES = 1 << 20,
};

static bool read_text(int fd, struct buffer *text, struct error *err)
{
    struct stat status;
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > MAX_FILE_BYTES)
        return error_input(err, "it is not a plain file of at most 1 MiB");
    size_t size = (size_t)status.st_size, got;
    char *bytes = buffer_reserve(text, size);
    if (!bytes)
        return error_memory(err);
    if (!system_read_all(fd, bytes, size, &got))
        return error_set(err, "%s", strerror(errno));
    buffer_grew(text, got);
    return strlen(bytes) == got || error_input(err, "it is not text");
}

bool roster_load(const char *path, struct roster *out, struct error *err)
{
    *out = (struct roster){0};
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0 && errno == ENOENT)
        return error_of(err, ERROR_NOT_FOUND,
                        "there is no access file %s; `samegear token create` makes it", path);
    if (fd < 0)
        return error_set(err, "cannot read the access file %s: %s", path, strerror(errno));
    struct buffer text = {0};
    bool ok = read_text(fd, &text, err) && roster_parse(text.bytes, out, err);
    close(fd);
    buffer_free(&text);
    if (!ok)
        roster_free(out);
    return ok || error_at(err, "the access file %s", path);
}

void roster_free(struct roster *roster)
{
    free(roster->entries);
    *roster = (struct roster){0};
}

static const struct roster_entry *find_id(const struct roster *roster, bool key, const uint8_t *id)
{
    for (size_t i = 0; i < roster->count; i++) {
        const struct roster_entry *entry = &roster->entries[i];
        if ((entry->kind == ROSTER_KEY) == key &&
            sodium_memcmp(entry->id, id, sizeof entry->id) == 0)
            return entry;
    }
    return NULL;
}

const struct roster_entry *roster_find_token(const struct roster *roster,
                                             const uint8_t hash[ROSTER_ID_BYTES])
{
    return find_id(roster, false, hash);
}

const struct roster_entry *roster_find_key(const struct roster *roster,
                                           const uint8_t key[ROSTER_ID_BYTES])
{
    return find_id(roster, true, key);
}

static bool is_named(const struct roster_entry *entry, bool key, const char *name)
{
    return (entry->kind == ROSTER_KEY) == key && strcmp(entry->name, name) == 0;
}

struct edit {
    const char *path;
    char *resolved; /* so as to write through a link, not over it */
    int folder_fd;  /* holds the lock, since the file itself is replaced */
    struct roster roster;
};

static bool cannot_write(const struct edit *edit, struct error *err)
{
    return error_set(err, "cannot write the access file %s: %s", edit->path, strerror(errno));
}

static bool edit_open(const char *path, struct edit *out, struct error *err)
{
    *out = (struct edit){.resolved = realpath(path, NULL), .folder_fd = -1};
    out->path = out->resolved ? out->resolved : path;
    char *copy = strdup(out->path);
    if (copy)
        out->folder_fd = open(dirname(copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool ok =
        (out->folder_fd >= 0 && flock(out->folder_fd, LOCK_EX) == 0) || cannot_write(out, err);
    free(copy);
    return ok;
}

static void edit_close(struct edit *edit)
{
    if (edit->folder_fd >= 0)
        close(edit->folder_fd);
    free(edit->resolved);
    roster_free(&edit->roster);
}

/* An edit under sudo must leave a file that the daemon's user can read. For a new file, that is
 * taken to be the folder's owner. */
static bool keep_owner_and_mode(const struct edit *edit, int fd)
{
    struct stat old;
    if (stat(edit->path, &old) == 0)
        return fchown(fd, old.st_uid, old.st_gid) == 0 && fchmod(fd, old.st_mode & 0777) == 0;
    return geteuid() != 0 || fstat(edit->folder_fd, &old) != 0 ||
           fchown(fd, old.st_uid, old.st_gid) == 0 || errno == EPERM ||
           errno == EINVAL; /* a container's root may not give files away */
}

static bool replace(const struct edit *edit, char *draft, const struct buffer *text,
                    struct error *err)
{
    int fd = mkstemp(draft);
    if (fd < 0)
        return cannot_write(edit, err);
    bool ok = (keep_owner_and_mode(edit, fd) && system_write_all(fd, text->bytes, text->size) &&
               fsync(fd) == 0 && rename(draft, edit->path) == 0) ||
              cannot_write(edit, err);
    close(fd);
    if (ok)
        fsync(edit->folder_fd); /* or a power cut could bring a revoked token back */
    else
        unlink(draft);
    return ok;
}

static bool edit_save(const struct edit *edit, struct error *err)
{
    struct buffer text = {0}, draft = {0};
    roster_print(&edit->roster, &text);
    buffer_print(&draft, "%s.XXXXXX", edit->path);
    bool ok =
        text.failed || draft.failed ? error_memory(err) : replace(edit, draft.bytes, &text, err);
    buffer_free(&text);
    buffer_free(&draft);
    return ok;
}

static bool check_is_new(const struct roster *roster, const char *name,
                         const struct roster_entry *entry, struct error *err)
{
    bool key = entry->kind == ROSTER_KEY;
    const char *what = key ? "key" : "token";
    for (size_t i = 0; i < roster->count; i++) {
        if (is_named(&roster->entries[i], key, name))
            return error_input(
                err, "there is already a %s named %s; revoke it, or use another name", what, name);
    }
    const struct roster_entry *twin = find_id(roster, key, entry->id);
    return !twin || error_input(err, "that %s is already listed, as %s", what, twin->name);
}

bool roster_add(const char *path, enum roster_kind kind, const char *name,
                const uint8_t id[ROSTER_ID_BYTES], struct error *err)
{
    struct roster_entry entry = {.kind = kind,
                                 .created_ns = system_unix_ns() / NS_PER_S * NS_PER_S};
    memcpy(entry.id, id, sizeof entry.id);
    struct edit edit;
    bool ok = edit_open(path, &edit, err) &&
              (roster_load(path, &edit.roster, err) || err->kind == ERROR_NOT_FOUND) &&
              check_is_new(&edit.roster, name, &entry, err) &&
              roster_push(&edit.roster, name, entry, err) && edit_save(&edit, err);
    edit_close(&edit);
    return ok;
}

/* Every line of that name goes, in case a hand edit made two. */
static bool drop_named(struct roster *roster, bool key, const char *name, struct error *err)
{
    size_t before = roster->count;
    roster->count = 0;
    for (size_t i = 0; i < before; i++) {
        if (!is_named(&roster->entries[i], key, name))
            roster->entries[roster->count++] = roster->entries[i];
    }
    const char *what = key ? "key" : "token";
    return roster->count < before ||
           error_of(err, ERROR_NOT_FOUND, "no %s has that name; `samegear %s list` shows the names",
                    what, what);
}

static bool remove_named(const char *path, bool key, const char *name, struct error *err)
{
    struct edit edit;
    bool ok = edit_open(path, &edit, err) && roster_load(path, &edit.roster, err) &&
              drop_named(&edit.roster, key, name, err) && edit_save(&edit, err);
    edit_close(&edit);
    return ok;
}

bool roster_remove_token(const char *path, const char *name, struct error *err)
{
    return remove_named(path, false, name, err);
}

bool roster_remove_key(const char *path, const char *name, struct error *err)
{
    return remove_named(path, true, name, err);
}
