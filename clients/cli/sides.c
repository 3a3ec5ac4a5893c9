#include "clients/cli/sides.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "clients/cli/flags.h"
#include "clients/cli/output_file.h"
#include "clients/cli/reply.h"
#include "clients/cli/upload.h"
#include "clients/cli/views/prose.h"
#include "common/system.h"

static const char *const KEYS[] = {"baseline", "candidate"};

static bool is_same_file(const char *one, const char *other)
{
    struct stat a, b;
    return stat(one, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

static bool check_repeat(const struct sides *sides, const struct member *member, struct error *err)
{
    for (const struct member *earlier = sides->members; earlier < member; earlier++) {
        if (strcmp(earlier->name, "-") == 0 && strcmp(member->name, "-") == 0)
            return sources_check((const char *[]){earlier->name, member->name}, 2, err);
        /* It would pass for a repeat that agrees perfectly. */
        if (earlier->side == member->side && is_same_file(earlier->name, member->name))
            return error_input(err, "%s is named twice on one side", member->name);
    }
    return true;
}

static bool add_member(struct sides *sides, const char *name, size_t size, struct error *err)
{
    struct member *member = ARRAY_PUSH(sides->members, sides->member_count);
    if (!member || !(member->name = strndup(name, size)))
        return error_memory(err);
    member->side = sides->side_count;
    member->is_file = source_exists(member->name);
    sides->has_files |= member->is_file;
    if (!member->is_file && !reply_is_id(member->name))
        return error_of(err, ERROR_NOT_FOUND,
                        "\"%.200s\" is neither a file nor a run's id; `samegear runs` lists those",
                        member->name);
    if (!member->is_file)
        snprintf(member->id.text, sizeof member->id.text, "%s", member->name);
    return check_repeat(sides, member, err);
}

bool sides_add(struct sides *sides, const char *operand, struct error *err)
{
    const char *separators = source_exists(operand) ? "" : ",";
    for (bool more = true; more;) {
        size_t size = strcspn(operand, separators);
        if (!add_member(sides, operand, size, err))
            return false;
        more = operand[size] && operand[size + 1]; /* a list made by `tr` ends with a comma */
        operand += size + more;
    }
    sides->side_count++;
    return true;
}

static bool tell_warnings(struct api *daemon, const struct member *member, struct printer *notes,
                          struct error *err)
{
    json_t *run;
    if (!api_get_head(daemon, member->id.text, &run, err))
        return false;
    prose_warnings(notes, member->name, json_object_get(run, "warnings"));
    json_decref(run);
    return true;
}

static bool load_file(struct member *member, struct upload upload, struct api *daemon,
                      struct error *err)
{
    struct source source;
    if (!source_open(member->name, &source, err))
        return false;
    upload.source = &source;
    upload.run = system_random_id();
    bool ok = upload_run(&upload, err);
    member->id = wire_id_text(upload.run);
    source_close(&source);
    return ok && tell_warnings(daemon, member, upload.notes, err);
}

static bool is_copied(const struct sides *sides, const struct member *member)
{
    for (const struct member *earlier = sides->members; earlier < member; earlier++) {
        if (strcmp(earlier->id.text, member->id.text) == 0)
            return true;
    }
    return false;
}

/* The copy keeps its id and its own fields: flags describe only the files. */
static bool copy_run(struct api *from, const struct member *member, struct upload upload,
                     struct error *err)
{
    struct output_file export = {.name = "a temporary file"};
    if (!scratch_file(&export.fd, err))
        return false;
    struct buffer path = {0};
    api_path_run(&path, member->id.text);
    buffer_print(&path, "/export");
    const struct source source = {.fd = export.fd, .name = member->id.text};
    const struct run_settings none = {0};
    upload.source = &source;
    upload.settings = &none;
    wire_id_parse(member->id.text, &upload.run);
    bool ok = api_download(from, &path, output_file_write, &export, err);
    lseek(export.fd, 0, SEEK_SET);
    ok = ok && upload_run(&upload, err);
    buffer_free(&path);
    close(export.fd);
    return ok;
}

static bool complete_ids(struct sides *sides, struct invocation *call, struct error *err)
{
    for (size_t i = 0; i < sides->member_count; i++) {
        struct member *member = &sides->members[i];
        if (!member->is_file && !(invocation_connect(call, err) &&
                                  api_find_run(call->api, member->name, &member->id, err)))
            return false;
    }
    return true;
}

static bool load_privately(struct sides *sides, struct invocation *call, struct error *err)
{
    struct run_settings settings = {0};
    bool ok = run_settings_gather(&settings, call->arguments, err) &&
              complete_ids(sides, call, err) && scratch_daemon_open(&sides->private_daemon, err);
    struct api *daemon = sides->private_daemon.api;
    const struct upload upload = {.daemon = daemon, .settings = &settings, .notes = call->notes};
    for (size_t i = 0; ok && i < sides->member_count; i++) {
        struct member *member = &sides->members[i];
        ok = member->is_file ? load_file(member, upload, daemon, err)
                             : is_copied(sides, member) || copy_run(call->api, member, upload, err);
    }
    run_settings_free(&settings);
    return ok;
}

/* `compare --benchmark x A B` on stored runs must not look as if it had done something. */
static bool check_no_file_flags(const struct arguments *arguments, struct error *err)
{
    for (size_t i = 0; i < arguments->flag_count; i++) {
        if (!(arguments->flags[i].group & (FLAGS_OWN | FLAGS_COMMON)))
            return error_input(err, "%s describes a file, and these are stored runs; leave it out",
                               flag_spelling(arguments->flags[i].key).text);
    }
    return true;
}

bool sides_load(struct sides *sides, struct invocation *call, struct api **out, struct error *err)
{
    bool ok = sides->has_files
                  ? load_privately(sides, call, err)
                  : check_no_file_flags(call->arguments, err) && invocation_connect(call, err);
    *out = sides->has_files ? sides->private_daemon.api : call->api;
    return ok;
}

void sides_add_parameters(const struct sides *sides, struct buffer *path)
{
    for (size_t i = 0; i < sides->member_count; i++) {
        const struct member *member = &sides->members[i];
        if (i > 0 && member[-1].side == member->side)
            buffer_print(path, ",%s", member->id.text);
        else
            api_path_parameter(path, sides->side_count == 1 ? "run" : KEYS[member->side > 0],
                               member->id.text);
    }
}

void sides_name_files(const struct sides *sides, json_t *comparison)
{
    size_t counts[COUNT_OF(KEYS)] = {0};
    for (size_t i = 0; i < sides->member_count; i++) {
        const struct member *member = &sides->members[i];
        size_t side = member->side > 0;
        json_t *run = json_array_get(json_object_get(comparison, KEYS[side]), counts[side]++);
        if (!member->is_file)
            continue;
        json_object_del(run, "id");
        json_object_set_new(run, "title",
                            json_string(strcmp(member->name, "-") == 0 ? "stdin" : member->name));
    }
}

void sides_reword(const struct sides *sides, struct error *err)
{
    for (size_t i = 0; i < sides->member_count; i++) {
        const struct member *member = &sides->members[i];
        const struct error said = *err;
        const char *at = member->is_file ? strstr(said.message, member->id.text) : NULL;
        if (at)
            error_format(err, said.kind, "%.*s%s%s", (int)(at - said.message), said.message,
                         member->name, at + strlen(member->id.text));
    }
}

void sides_free(struct sides *sides)
{
    scratch_daemon_close(&sides->private_daemon);
    for (size_t i = 0; i < sides->member_count; i++)
        free(sides->members[i].name);
    free(sides->members);
}
