#include <string.h>

#include "clients/cli/access_file.h"
#include "clients/cli/arguments.h"
#include "clients/cli/reply.h"
#include "clients/cli/terminal/grid.h"
#include "clients/cli/views/prose.h"
#include "common/token.h"
#include "common/units.h"

static const struct flag FLAGS[] = {
    ACCESS_FILE_FLAG,
    {"write", NULL, "with create: the token may also store, edit and delete runs", 0},
    {0},
};

static const struct grid_column COLUMNS[] = {
    {"name", GRID_WORD, 0},
    {"may", GRID_WORD, 0},
    {"created", GRID_WORD, 0},
};

static bool print_result(struct invocation *call, json_t *result, struct error *err)
{
    if (!result)
        return error_memory(err);
    print_json(call->out, result);
    json_decref(result);
    return true;
}

static bool show_secret(struct invocation *call, const char *name, bool write,
                        const struct token *token, struct error *err)
{
    if (call->json)
        return print_result(
            call, json_pack("{s:s, s:b, s:s}", "name", name, "write", write, "token", token->text),
            err);
    print_paragraph(call->notes, STYLE_PLAIN, "",
                    "The token %s may %s. Keep it now: only its hash is stored.", name,
                    write ? "read and write" : "read");
    print_text(call->out, STYLE_PLAIN, "%s", token->text);
    print_newline(call->out);
    return true;
}

static bool create(struct invocation *call, const char *path, const char *name, struct error *err)
{
    bool write = arguments_switch(call->arguments, "write");
    struct token token;
    uint8_t hash[ROSTER_ID_BYTES];
    if (!token_make(&token, err))
        return false;
    token_hash(token.text, hash);
    if (!roster_add(path, write ? ROSTER_WRITE : ROSTER_READ, name, hash, err))
        return false;
    if (show_secret(call, name, write, &token, err) && printer_flush(call->out, err))
        return true;
    /* A token that nobody has seen would only hold on to its name. */
    roster_remove_token(path, name, &(struct error){0});
    return false;
}

static bool revoke_named(struct invocation *call, const char *path, const char *name,
                         struct error *err)
{
    if (!roster_remove_token(path, name, err))
        return false;
    if (call->json)
        return print_result(call, json_pack("{s:s}", "revoked", name), err);
    print_paragraph(call->out, STYLE_PLAIN, "", "Revoked %s", name);
    return true;
}

static json_t *describe(const struct roster *roster)
{
    json_t *tokens = json_array();
    for (size_t i = 0; i < roster->count; i++) {
        const struct roster_entry *entry = &roster->entries[i];
        if (entry->kind != ROSTER_KEY)
            json_array_append_new(tokens, json_pack("{s:s, s:b, s:s}", "name", entry->name, "write",
                                                    entry->kind == ROSTER_WRITE, "created_at",
                                                    timestamp_text(entry->created_ns).text));
    }
    return tokens;
}

static void print_table(struct printer *printer, const json_t *tokens)
{
    struct grid grid = {.columns = COLUMNS, .column_count = COUNT_OF(COLUMNS)};
    for (size_t i = 0; i < json_array_size(tokens); i++) {
        const json_t *token = json_array_get(tokens, i);
        grid_text(&grid, reply_text(token, "name"));
        grid_text(&grid, reply_is_true(token, "write") ? "write" : "read");
        grid_text(&grid, prose_time(reply_text(token, "created_at")).text);
    }
    grid_finish(&grid, printer);
}

static bool list(struct invocation *call, const char *path, struct error *err)
{
    struct roster roster;
    if (!roster_load(path, &roster, err))
        return false;
    json_t *tokens = describe(&roster);
    roster_free(&roster);
    if (call->json)
        return print_result(call, json_pack("{s:o}", "tokens", tokens), err);
    if (json_array_size(tokens) > 0)
        print_table(call->out, tokens);
    else
        print_paragraph(call->notes, STYLE_PLAIN, "", "There are no tokens, so nobody gets in.");
    json_decref(tokens);
    return true;
}

static bool run_token(struct invocation *call, struct error *err)
{
    const struct arguments *arguments = call->arguments;
    const char *verb = arguments->operands[0], *path;
    const char *name = arguments->operand_count > 1 ? arguments->operands[1] : NULL;
    if (name && strcmp(verb, "create") == 0)
        return access_file_path(call, &path, err) && create(call, path, name, err);
    if (arguments_value(arguments, "write"))
        return error_input(err, "--write goes with `samegear token create NAME`");
    if (name && strcmp(verb, "revoke") == 0)
        return access_file_path(call, &path, err) && revoke_named(call, path, name, err);
    if (!name && strcmp(verb, "list") == 0)
        return access_file_path(call, &path, err) && list(call, path, err);
    return error_input(err,
                       "use `samegear token create NAME`, `token list` or `token revoke NAME`");
}

const struct command COMMAND_TOKEN = {
    .name = "token",
    .operands = "create NAME | list | revoke NAME",
    .least_operands = 1,
    .most_operands = 2,
    .summary = "manage who may use a shared daemon",
    .about = "Edits the access file of a shared daemon, so run it on that daemon's machine. A "
             "change holds from the next request on, with no restart.\n"
             "create prints the new token, this once. It may only read, unless you add --write. "
             "Give it to the command line as SAMEGEAR_TOKEN, or log in to the dashboard with it.",
    .examples = "samegear token create ci --write --access team.access\n"
                "samegear token list --access team.access\n"
                "samegear token revoke ci --access team.access",
    .flags = FLAGS,
    .run = run_token,
};
