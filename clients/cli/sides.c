#include "clients/cli/sides.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "clients/cli/flags.h"
#include "clients/cli/output_file.h"
#include "clients/cli/reply.h"
#include "clients/cli/selection.h"
#include "clients/cli/upload.h"
#include "clients/cli/views/prose.h"
#include "common/system.h"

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

static bool add_list(struct sides *sides, const char *operand, struct error *err)
{
    const char *separators = source_exists(operand) ? "" : ",";
    for (bool more = true; more;) {
        size_t size = strcspn(operand, separators);
        if (!add_member(sides, operand, size, err))
            return false;
        more = operand[size] && operand[size + 1]; /* a list made by `tr` ends with a comma */
        operand += size + more;
    }
    return true;
}

bool sides_add_repeats(struct sides *sides, const char *const *operands, size_t count,
                       struct error *err)
{
    for (size_t i = 0; i < count; i++) {
        if (!add_list(sides, operands[i], err))
            return false;
    }
    sides->side_count++;
    return true;
}

/* A lone id goes this way too, since it could as well be a commit. */
bool sides_add(struct sides *sides, const char *operand, struct error *err)
{
    if (!*operand || source_exists(operand) ||
        (strchr(operand, ',') && !selection_is_spelt_out(operand)))
        return sides_add_repeats(sides, &operand, 1, err);
    struct member *member = ARRAY_PUSH(sides->members, sides->member_count);
    if (!member || !(member->name = strdup(operand)))
        return error_memory(err);
    member->side = sides->side_count++;
    member->is_selector = true;
    return true;
}

static bool connect_for_runs(const struct sides *sides, struct invocation *call, struct error *err)
{
    for (size_t i = 0; i < sides->member_count; i++) {
        if (!sides->members[i].is_file && !invocation_connect(call, err))
            return member_fail_to_select(&sides->members[i], err);
    }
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
static bool copy_run(struct api *from, const char *id, struct upload upload, struct error *err)
{
    struct output_file export = {.name = "a temporary file"};
    if (!scratch_file(&export.fd, err))
        return false;
    struct buffer path = {0};
    api_path_run(&path, id);
    buffer_print(&path, "/export");
    const struct source source = {.fd = export.fd, .name = id};
    const struct run_settings none = {0};
    upload.source = &source;
    upload.settings = &none;
    wire_id_parse(id, &upload.run);
    bool ok = api_download(from, &path, output_file_write, &export, err);
    lseek(export.fd, 0, SEEK_SET);
    ok = ok && upload_run(&upload, err);
    buffer_free(&path);
    close(export.fd);
    return ok;
}

static bool complete_ids(struct sides *sides, struct api *api, struct error *err)
{
    for (size_t i = 0; i < sides->member_count; i++) {
        struct member *member = &sides->members[i];
        if (!member->is_file && !member->is_selector &&
            !api_find_run(api, member->name, &member->id, err))
            return false;
    }
    return true;
}

static bool is_named(const struct sides *sides, const char *id)
{
    for (size_t i = 0; i < sides->member_count; i++) {
        if (strcmp(sides->members[i].id.text, id) == 0)
            return true;
    }
    return false;
}

/* The other side is loaded by now, and says which benchmark and device are meant. */
static bool copy_selected(const struct sides *sides, struct member *member, struct api *from,
                          struct upload upload, struct error *err)
{
    const struct member *other = member == sides->members ? member + 1 : sides->members;
    json_t *like = NULL;
    bool ok = api_get_head(upload.daemon, other->id.text, &like, err) &&
              (selection_find(from, member->name, like, &member->selected, err) ||
               member_fail_to_select(member, err));
    const char *id;
    for (size_t i = 0; ok && (id = member_selected_id(member, i)); i++)
        ok = is_named(sides, id) || copy_run(from, id, upload, err);
    json_decref(like);
    return ok;
}

static bool load_members(struct sides *sides, struct api *from, struct upload upload,
                         struct error *err)
{
    bool ok = true;
    struct member *selector = NULL;
    for (size_t i = 0; ok && i < sides->member_count; i++) {
        struct member *member = &sides->members[i];
        if (member->is_selector)
            selector = member;
        else if (member->is_file)
            ok = load_file(member, upload, upload.daemon, err);
        else
            ok = is_copied(sides, member) || copy_run(from, member->id.text, upload, err);
    }
    return ok && (!selector || copy_selected(sides, selector, from, upload, err));
}

static bool load_privately(struct sides *sides, struct invocation *call, struct error *err)
{
    struct run_settings settings = {0};
    bool ok = run_settings_gather(&settings, call->arguments, err) &&
              connect_for_runs(sides, call, err) && complete_ids(sides, call->api, err) &&
              scratch_daemon_open(&sides->private_daemon, err);
    const struct upload upload = {
        .daemon = sides->private_daemon.api, .settings = &settings, .notes = call->notes};
    ok = ok && load_members(sides, call->api, upload, err);
    run_settings_free(&settings);
    return ok;
}

static bool has_named_selector(const struct sides *sides)
{
    for (size_t i = 0; i < sides->member_count; i++) {
        const struct member *member = &sides->members[i];
        if (member->is_selector && !reply_is_id(member->name))
            return true;
    }
    return false;
}

/* `compare --benchmark x A B` on stored runs must not look as if it had done something. */
static bool check_no_file_flags(const struct sides *sides, const struct arguments *arguments,
                                struct error *err)
{
    for (size_t i = 0; i < arguments->flag_count; i++) {
        const struct given_flag *flag = &arguments->flags[i];
        if (flag->group & (FLAGS_OWN | FLAGS_COMMON | FLAGS_GIT) ||
            (has_named_selector(sides) && selection_takes_flag(flag->key)))
            continue;
        return error_input(err, "%s describes a file, and these are stored runs; leave it out",
                           flag_spelling(flag->key).text);
    }
    return true;
}

bool sides_load(struct sides *sides, struct invocation *call, struct api **out, struct error *err)
{
    bool ok = sides->has_files ? load_privately(sides, call, err)
                               : check_no_file_flags(sides, call->arguments, err) &&
                                     connect_for_runs(sides, call, err);
    *out = sides->has_files ? sides->private_daemon.api : call->api;
    return ok;
}

bool sides_store(struct sides *sides, struct invocation *call, struct error *err)
{
    struct run_settings settings = {0};
    bool ok = (sides->has_files ? run_settings_gather(&settings, call->arguments, err)
                                : check_no_file_flags(sides, call->arguments, err)) &&
              invocation_connect(call, err) && complete_ids(sides, call->api, err);
    const struct upload upload = {.daemon = call->api, .settings = &settings, .notes = call->notes};
    for (size_t i = 0; ok && i < sides->member_count; i++) {
        struct member *member = &sides->members[i];
        ok = !member->is_file || load_file(member, upload, call->api, err);
        if (ok && member->is_file)
            print_paragraph(call->notes, STYLE_DIM, "", "Stored %s as run %s", member->name,
                            member->id.text);
    }
    run_settings_free(&settings);
    return ok;
}

void sides_free(struct sides *sides)
{
    scratch_daemon_close(&sides->private_daemon);
    for (size_t i = 0; i < sides->member_count; i++) {
        free(sides->members[i].name);
        json_decref(sides->members[i].selected);
    }
    free(sides->members);
}
