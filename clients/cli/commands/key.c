#include <string.h>

#include "clients/cli/access_file.h"
#include "clients/cli/api.h"
#include "clients/cli/arguments.h"
#include "clients/cli/reply.h"
#include "clients/cli/terminal/grid.h"
#include "clients/cli/views/prose.h"
#include "common/curve.h"
#include "common/roster.h"
#include "common/units.h"

struct action {
    const char *name, *operands;
    size_t operand_count;
    bool (*run)(struct invocation *call, const char *const *operands, struct error *err);
};

/* Prints the JSON, which it takes over, or else that member of it alone on a line. */
static bool show(struct invocation *call, json_t *result, const char *member, struct error *err)
{
    if (!result)
        return error_memory(err);
    if (call->json)
        print_json(call->out, result);
    else if (member) {
        print_text(call->out, STYLE_PLAIN, "%s", reply_text(result, member));
        print_newline(call->out);
    }
    json_decref(result);
    return printer_flush(call->out, err);
}

static json_t *pair_json(const char *name, const struct curve_pair *pair)
{
    return json_pack("{s:s*, s:s, s:s}", "name", name, "secret", curve_secret_text(pair).text,
                     "public_key", curve_public_text(&pair->public_key).text);
}

static bool admit(struct invocation *call, const char *name, const struct curve_key *key,
                  struct error *err)
{
    const char *path;
    return access_file_path(call, &path, err) &&
           roster_add(path, ROSTER_KEY, name, key->bytes, err);
}

static bool create(struct invocation *call, const char *const *operands, struct error *err)
{
    struct curve_pair pair;
    if (!curve_pair_new(&pair, err) || !admit(call, operands[0], &pair.public_key, err) ||
        !show(call, pair_json(operands[0], &pair), "secret", err))
        return false;
    print_paragraph(call->notes, STYLE_DIM, "",
                    "Give the client this secret as SAMEGEAR_KEY. It cannot be shown again.");
    return true;
}

static bool add(struct invocation *call, const char *const *operands, struct error *err)
{
    struct curve_key key;
    if (!curve_public_parse(operands[1], &key, err) || !admit(call, operands[0], &key, err))
        return false;
    if (!call->json)
        print_paragraph(call->out, STYLE_PLAIN, "", "Added %s", operands[0]);
    return show(
        call,
        json_pack("{s:s, s:s}", "name", operands[0], "public_key", curve_public_text(&key).text),
        NULL, err);
}

static bool revoke_key(struct invocation *call, const char *const *operands, struct error *err)
{
    const char *path;
    if (!access_file_path(call, &path, err) || !roster_remove_key(path, operands[0], err))
        return false;
    if (!call->json)
        print_paragraph(call->out, STYLE_PLAIN, "", "Revoked %s", operands[0]);
    return show(call, json_pack("{s:s}", "revoked", operands[0]), NULL, err);
}

static json_t *keys_json(const struct roster *roster)
{
    json_t *keys = json_array();
    for (size_t i = 0; i < roster->count; i++) {
        const struct roster_entry *entry = &roster->entries[i];
        struct curve_key key;
        memcpy(key.bytes, entry->id, sizeof key.bytes);
        if (entry->kind == ROSTER_KEY)
            json_array_append_new(keys,
                                  json_pack("{s:s, s:s, s:s}", "name", entry->name, "created_at",
                                            timestamp_text(entry->created_ns).text, "public_key",
                                            curve_public_text(&key).text));
    }
    return keys;
}

static void print_keys(struct printer *printer, const json_t *keys)
{
    static const struct grid_column COLUMNS[] = {
        {"name", GRID_WORD, 0}, {"created", GRID_WORD, 0}, {"public key", GRID_NAME, 1}};
    struct grid grid = {.columns = COLUMNS, .column_count = COUNT_OF(COLUMNS)};
    for (size_t i = 0; i < json_array_size(keys); i++) {
        const json_t *key = json_array_get(keys, i);
        grid_text(&grid, reply_text(key, "name"));
        grid_text(&grid, prose_time(reply_text(key, "created_at")).text);
        grid_text(&grid, reply_text(key, "public_key"));
    }
    grid_finish(&grid, printer);
}

static bool list(struct invocation *call, const char *const *operands, struct error *err)
{
    (void)operands;
    const char *path;
    struct roster roster;
    if (!access_file_path(call, &path, err) || !roster_load(path, &roster, err))
        return false;
    json_t *keys = keys_json(&roster);
    roster_free(&roster);
    if (!call->json && json_array_size(keys) > 0)
        print_keys(call->out, keys);
    else if (!call->json)
        print_paragraph(call->notes, STYLE_DIM, "",
                        "No keys. `samegear key create NAME` makes one.");
    return show(call, json_pack("{s:o}", "keys", keys), NULL, err);
}

static bool make_pair(struct invocation *call, const char *const *operands, struct error *err)
{
    (void)operands;
    struct curve_pair pair;
    if (!curve_pair_new(&pair, err) || !show(call, pair_json(NULL, &pair), "secret", err))
        return false;
    print_paragraph(call->notes, STYLE_DIM, "", "Keep that secret. On the daemon's machine, run:");
    print_text(call->notes, STYLE_PLAIN, "samegear key add NAME %s",
               curve_public_text(&pair.public_key).text);
    print_newline(call->notes);
    return true;
}

static bool show_public(struct invocation *call, const char *const *operands, struct error *err)
{
    (void)operands;
    struct curve_pair pair;
    return curve_pair_of_client(NULL, &pair, err) &&
           show(call, json_pack("{s:s}", "public_key", curve_public_text(&pair.public_key).text),
                "public_key", err);
}

static bool show_endpoint(struct invocation *call, const char *const *operands, struct error *err)
{
    (void)operands;
    return invocation_connect(call, err) &&
           show(call, json_pack("{s:s}", "endpoint", api_zmq_endpoint(call->api)), "endpoint", err);
}

static const struct action ACTIONS[] = {
    {"create", " NAME", 1, create},
    {"add", " NAME PUBLIC_KEY", 2, add},
    {"list", "", 0, list},
    {"revoke", " NAME", 1, revoke_key},
    {"pair", "", 0, make_pair},
    {"public", "", 0, show_public},
    {"endpoint", "", 0, show_endpoint},
};

static bool run_key(struct invocation *call, struct error *err)
{
    const char *const *words = call->arguments->operands;
    for (const struct action *action = ACTIONS; action < ACTIONS + COUNT_OF(ACTIONS); action++) {
        if (strcmp(words[0], action->name) != 0)
            continue;
        if (call->arguments->operand_count != action->operand_count + 1)
            return error_input(err, "write it as: samegear key %s%s", action->name,
                               action->operands);
        return action->run(call, words + 1, err);
    }
    return error_input(err,
                       "\"%.20s\" is not an action; use create, add, list, revoke, pair, public "
                       "or endpoint",
                       words[0]);
}

const struct command COMMAND_KEY = {
    .name = "key",
    .operands = "create NAME | add NAME PUBLIC_KEY | list | revoke NAME | pair | public | endpoint",
    .least_operands = 1,
    .most_operands = 3,
    .summary = "manage the keys of a shared daemon's live clients",
    .about = "A shared daemon takes live recordings only from clients whose keys its access file "
             "lists. Posting files needs no key, only a token.\n"
             "On the daemon's machine, `create NAME` lists a new key and prints its secret, `add "
             "NAME PUBLIC_KEY` lists one that was made elsewhere, and `list` shows them. `revoke "
             "NAME` takes effect at once, also on open connections.\n"
             "On a client, `pair` prints a new secret, `public` gives the public key of "
             "SAMEGEAR_KEY or SAMEGEAR_KEY_FILE, and `endpoint` asks the daemon what to put in "
             "SAMEGEAR_ENDPOINT.",
    .examples = "samegear key create iphone --access team.access\n"
                "export SAMEGEAR_ENDPOINT=$(samegear key endpoint)",
    .flags = (const struct flag[]){ACCESS_FILE_FLAG, {0}},
    .run = run_key,
};
