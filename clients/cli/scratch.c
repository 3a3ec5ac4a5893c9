#include "clients/cli/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "clients/cli/interrupt.h"
#include "common/system.h"

enum {
    OPEN_FOLDERS = 4,
};

static bool make_template(struct buffer *path, const char *suffix, struct error *err)
{
    const char *folder = getenv("TMPDIR");
    buffer_print(path, "%s/samegear-XXXXXX%s", folder && *folder ? folder : "/tmp", suffix);
    return !path->failed || error_memory(err);
}

static bool cannot_make(const struct buffer *path, struct error *err)
{
    return error_set(err, "cannot make %s: %s; set TMPDIR to a folder that can be written",
                     path->bytes, strerror(errno));
}

bool scratch_file(int *fd, struct error *err)
{
    struct buffer path = {0};
    bool ok = make_template(&path, "", err) &&
              ((*fd = mkstemp(path.bytes)) >= 0 || cannot_make(&path, err));
    if (ok)
        unlink(path.bytes);
    buffer_free(&path);
    return ok;
}

static bool copy_file(int from, int to)
{
    char bytes[16384];
    bool ok = lseek(from, 0, SEEK_SET) == 0;
    for (size_t got = sizeof bytes; ok && got == sizeof bytes;)
        ok = system_read_all(from, bytes, sizeof bytes, &got) && system_write_all(to, bytes, got);
    return ok;
}

bool scratch_file_keep(int fd, const char *suffix, struct buffer *path, struct error *err)
{
    if (!make_template(path, suffix, err))
        return false;
    int copy = mkstemps(path->bytes, (int)strlen(suffix));
    if (copy < 0)
        return cannot_make(path, err);
    bool ok = copy_file(fd, copy) || cannot_make(path, err);
    close(copy);
    if (!ok)
        unlink(path->bytes);
    return ok;
}

bool scratch_file_append(int fd, const char *path, struct error *err)
{
    int from = open(path, O_RDONLY | O_CLOEXEC);
    bool ok = (from >= 0 && copy_file(from, fd)) ||
              error_set(err, "cannot copy %s: %s; make room in TMPDIR", path, strerror(errno));
    if (from >= 0)
        close(from);
    return ok;
}

bool scratch_folder(struct buffer *folder, struct error *err)
{
    bool ok =
        make_template(folder, "", err) && (mkdtemp(folder->bytes) || cannot_make(folder, err));
    if (!ok)
        buffer_free(folder);
    return ok;
}

static bool start(struct scratch_daemon *daemon, struct error *err)
{
    char program[PATH_MAX], db[PATH_MAX];
    snprintf(db, sizeof db, "%s/runs.db", daemon->folder.bytes);
    const char *const argv[] = {
        program,
        "--db",
        daemon->kept_db ? daemon->kept_db : db,
        "--http=127.0.0.1:0",
        "--zmq=tcp://127.0.0.1:*",
        "--until-stdin-closes",
        NULL,
    };
    const struct child_options options = {
        .argv = argv, .streams = {CHILD_PIPE, CHILD_PIPE, CHILD_INHERIT}, .own_group = true};
    return child_find_sibling("samegeard", program, sizeof program, err) &&
           child_start(&options, &daemon->child, err);
}

static bool connect_when_ready(struct scratch_daemon *daemon, struct error *err)
{
    char line[256] = "";
    for (size_t size = 0; !strchr(line, '\n') && size < sizeof line - 1 && !interrupt_came();) {
        ssize_t got = read(daemon->child.pipes[STDOUT_FILENO], line + size, sizeof line - 1 - size);
        if (got <= 0)
            break;
        size += (size_t)got;
    }
    char *url = strstr(line, "http://");
    if (!url)
        return error_set(err, "the private daemon did not start");
    url[strcspn(url, " \n")] = '\0';
    return api_open(url, &daemon->api, err);
}

bool scratch_daemon_open(struct scratch_daemon *daemon, struct error *err)
{
    return scratch_folder(&daemon->folder, err) && start(daemon, err) &&
           connect_when_ready(daemon, err);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    remove(path);
    return 0;
}

void scratch_folder_remove(struct buffer *folder)
{
    if (folder->bytes)
        nftw(folder->bytes, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    buffer_free(folder);
}

void scratch_daemon_close(struct scratch_daemon *daemon)
{
    api_close(daemon->api);
    /* A clean stop leaves a database as one file. For a scratch one, nobody wants that work. */
    if (daemon->child.pid > 0)
        child_finish(&daemon->child, daemon->kept_db ? SIGTERM : SIGKILL);
    scratch_folder_remove(&daemon->folder);
    *daemon = (struct scratch_daemon){0};
}
