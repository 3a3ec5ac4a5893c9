#include "common/roster_text.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>

#include "common/units.h"

#define BLANKS " \t\r"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define NAME_BYTES "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.@"

static const char *const KINDS[] = {
    [ROSTER_READ] = "read", [ROSTER_WRITE] = "write", [ROSTER_KEY] = "key"};

const char *roster_kind_name(enum roster_kind kind)
{
    return KINDS[kind];
}

bool roster_push(struct roster *roster, const char *name, struct roster_entry entry,
                 struct error *err)
{
    size_t size = strspn(name, NAME_BYTES);
    if (size == 0 || size > ROSTER_MAX_NAME_BYTES || name[size])
        return error_input(err, "a name must be 1 to %d letters, digits, or any of - _ . @",
                           ROSTER_MAX_NAME_BYTES);
    if (roster->count == ROSTER_MAX_ENTRIES)
        return error_limit(err, "an access file holds at most %d tokens and keys; revoke some",
                           ROSTER_MAX_ENTRIES);
    struct roster_entry *slot = ARRAY_PUSH(roster->entries, roster->count);
    if (!slot)
        return error_memory(err);
    *slot = entry;
    snprintf(slot->name, sizeof slot->name, "%s", name);
    return true;
}

static bool parse_kind(const char *word, enum roster_kind *out)
{
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        *out = (enum roster_kind)i;
        if (strcmp(word, KINDS[i]) == 0)
            return true;
    }
    return false;
}

static bool parse_id(const char *hex, uint8_t out[ROSTER_ID_BYTES])
{
    size_t size = 0;
    return sodium_hex2bin(out, ROSTER_ID_BYTES, hex, strlen(hex), NULL, &size, NULL) == 0 &&
           size == ROSTER_ID_BYTES;
}

/* No message quotes the line: someone may have pasted a token there. */
static bool parse_line(char *line, struct roster *out, struct error *err)
{
    char *rest;
    const char *kind = strtok_r(line, BLANKS, &rest);
    if (!kind || kind[0] == '#')
        return true;
    const char *name = strtok_r(NULL, BLANKS, &rest);
    const char *created = name ? strtok_r(NULL, BLANKS, &rest) : NULL;
    const char *hex = created ? strtok_r(NULL, BLANKS, &rest) : NULL;
    struct roster_entry entry = {0};
    if (!hex || strtok_r(NULL, BLANKS, &rest) || !parse_kind(kind, &entry.kind) ||
        !timestamp_parse(created, &entry.created_ns, err) || !parse_id(hex, entry.id))
        return error_input(err, "expected read, write or key, then a name, a time and 64 hex "
                                "digits; mend the line or delete it");
    return roster_push(out, name, entry, err);
}

bool roster_parse(char *text, struct roster *out, struct error *err)
{
    if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        text += strlen(BYTE_ORDER_MARK);
    for (size_t number = 1; text; number++) {
        if (!parse_line(strsep(&text, "\n"), out, err))
            return error_at(err, "line %zu", number);
    }
    return true;
}

void roster_print(const struct roster *roster, struct buffer *out)
{
    buffer_print(out,
                 "# Who may use samegeard. Edit it with `samegear token` and `samegear key`.\n");
    for (size_t i = 0; i < roster->count; i++) {
        const struct roster_entry *entry = &roster->entries[i];
        char hex[2 * ROSTER_ID_BYTES + 1];
        buffer_print(out, "%s %s %s %s\n", KINDS[entry->kind], entry->name,
                     timestamp_text(entry->created_ns).text,
                     sodium_bin2hex(hex, sizeof hex, entry->id, sizeof entry->id));
    }
}
