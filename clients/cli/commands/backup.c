#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "clients/cli/api.h"
#include "clients/cli/arguments.h"
#include "clients/cli/output_file.h"
#include "common/backup_target.h"
#include "common/child.h"
#include "common/system.h"

/* Of SQLite's file format. */
static const char MAGIC[] = "SQLite format 3";
enum {
    AT_PAGE_SIZE = 16,
    AT_PAGE_COUNT = 28,
    HEADER_BYTES = 32,
};

struct download {
    struct output_file file;
    unsigned char header[HEADER_BYTES];
    int64_t size_bytes;
};

static bool take_bytes(void *context, const char *bytes, size_t size, struct error *err)
{
    struct download *download = context;
    for (size_t i = 0, at = (size_t)download->size_bytes; i < size && at + i < HEADER_BYTES; i++)
        download->header[at + i] = (unsigned char)bytes[i];
    download->size_bytes += (int64_t)size;
    return output_file_write(&download->file, bytes, size, err);
}

static int64_t big_endian(const unsigned char *bytes, size_t size)
{
    int64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | bytes[i];
    return value;
}

/* The daemon has checked the pages. A proxy could still give a part of them, or its login page. */
static bool check_is_whole(const struct download *download, struct error *err)
{
    int64_t page_bytes = big_endian(download->header + AT_PAGE_SIZE, 2);
    int64_t bytes =
        (page_bytes == 1 ? 65536 : page_bytes) * big_endian(download->header + AT_PAGE_COUNT, 4);
    return (memcmp(download->header, MAGIC, sizeof MAGIC) == 0 && bytes == download->size_bytes) ||
           error_set(err,
                     "what arrived is not a whole database; check any proxy before the daemon");
}

static bool reach_daemon(struct invocation *call, struct error *err)
{
    if (invocation_connect(call, err))
        return true;
    struct error cause = *err;
    return cause.kind == ERROR_SYSTEM &&
           error_set(err, "%s. With the daemon stopped, name its database with --db",
                     cause.message);
}

static bool copy_from_daemon(struct invocation *call, const char *name, struct error *err)
{
    if (!backup_target_check(name, err) || !reach_daemon(call, err))
        return false;
    struct download download = {.file = {.name = "the output", .fd = STDOUT_FILENO}};
    struct buffer path = {0};
    buffer_print(&path, "/backup");
    bool to_file = !output_file_is_stdout(name);
    bool ok = (!to_file || output_file_open(name, &download.file, err)) &&
              api_download(call->api, &path, take_bytes, &download, err) &&
              check_is_whole(&download, err) && output_file_commit(&download.file, err);
    if (to_file)
        output_file_close(&download.file);
    buffer_free(&path);
    return ok;
}

static bool pass_on_complaint(char *text, struct error *err)
{
    static const char PREFIX[] = "samegeard: ";
    text[strcspn(text, "\n")] = '\0';
    text += strncmp(text, PREFIX, strlen(PREFIX)) == 0 ? strlen(PREFIX) : 0;
    return error_set(err, "%s", *text ? text : "samegeard was stopped before the backup was made");
}

/* Only samegeard knows SQLite. */
static bool copy_from_disk(const char *db, const char *name, struct error *err)
{
    char program[PATH_MAX], complaint[sizeof err->message] = "";
    const struct child_options options = {
        .argv = (const char *const[]){program, "--db", db, "--backup", name, NULL},
        .streams = {CHILD_INHERIT, CHILD_INHERIT, CHILD_PIPE}};
    struct child child;
    if (!child_find_sibling("samegeard", program, sizeof program, err) ||
        !child_start(&options, &child, err))
        return false;
    system_read_all(child.pipes[STDERR_FILENO], complaint, sizeof complaint - 1, &(size_t){0});
    return child_finish(&child, 0) == 0 || pass_on_complaint(complaint, err);
}

static void tell(struct invocation *call, const char *name)
{
    struct stat status;
    if (stat(name, &status) != 0 || !S_ISREG(status.st_mode))
        return;
    if (call->json) {
        json_t *result = json_pack("{s:o*, s:I}", "file", json_string(name), "size_bytes",
                                   (json_int_t)status.st_size);
        print_json(call->out, result);
        json_decref(result);
    } else {
        print_paragraph(call->out, STYLE_PLAIN, "", "Backed up to %s (%.1f MB, checked)", name,
                        (double)status.st_size / 1e6);
    }
}

static bool run_backup(struct invocation *call, struct error *err)
{
    const char *name = call->arguments->operands[0], *db = arguments_value(call->arguments, "db");
    bool to_stdout = output_file_is_stdout(name);
    if (db && arguments_value(call->arguments, "url"))
        return error_input(err, "give --db or --url, not both");
    if (to_stdout && (db || isatty(STDOUT_FILENO)))
        return error_input(err, "name a file; only a daemon's backup can go to stdout, and only "
                                "into a pipe");
    if (!(db ? copy_from_disk(db, name, err) : copy_from_daemon(call, name, err)))
        return false;
    if (!to_stdout)
        tell(call, name);
    return true;
}

static const struct flag FLAGS[] = {
    {"db", "FILE", "read this database itself, whether its daemon runs or not", 0},
    {0},
};

const struct command COMMAND_BACKUP = {
    .name = "backup",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "copy the whole database to a file",
    .about = "Writes the database as it is at one moment, while recording goes on. The copy is "
             "checked, and FILE is replaced whole or not at all. A shared daemon wants a token "
             "that may write. The access file and the daemon's key are not in it.\n"
             "To restore it, stop the daemon, move the database and its -wal and -shm files away, "
             "and copy FILE to its place.",
    .examples = "samegear backup monday.db\n"
                "samegear backup monday.db --db ~/.local/share/samegear/samegear.db",
    .flags = FLAGS,
    .run = run_backup,
};
