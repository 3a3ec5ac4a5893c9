#include "clients/cli/launch/environment.h"

#include <stdlib.h>
#include <string.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): macOS does not declare it */

static void push(struct environment *environment, const char *entry)
{
    char **slot = ARRAY_PUSH(environment->entries, environment->count);
    if (slot && entry)
        *slot = strdup(entry);
    environment->failed |= !slot || (entry && !*slot);
}

/* The value in an entry of this name, or NULL. */
static const char *value_in(const char *entry, const char *name)
{
    size_t size = strlen(name);
    return entry && strncmp(entry, name, size) == 0 && entry[size] == '=' ? entry + size + 1 : NULL;
}

void environment_inherit(struct environment *environment)
{
    for (char **at = environ; *at; at++)
        push(environment, *at);
}

/* The array cannot shrink, so a removed entry leaves a hole until environment_finish. */
void environment_set(struct environment *environment, const char *name, const char *value)
{
    for (size_t i = 0; i < environment->count; i++) {
        if (value_in(environment->entries[i], name)) {
            free(environment->entries[i]);
            environment->entries[i] = NULL;
        }
    }
    if (!value)
        return;
    struct buffer entry = {0};
    buffer_print(&entry, "%s=%s", name, value);
    push(environment, buffer_text(&entry));
    environment->failed |= entry.failed;
    buffer_free(&entry);
}

void environment_extend(struct environment *environment, const char *name, const char *item)
{
    struct buffer list = {0};
    for (size_t i = 0; i < environment->count && list.size == 0; i++) {
        const char *value = value_in(environment->entries[i], name);
        if (value && *value)
            buffer_print(&list, "%s:", value);
    }
    buffer_print(&list, "%s", item);
    environment_set(environment, name, buffer_text(&list));
    environment->failed |= list.failed;
    buffer_free(&list);
}

const char *const *environment_finish(struct environment *environment)
{
    push(environment, NULL);
    for (size_t i = 0, kept = 0; i < environment->count; i++) {
        char *entry = environment->entries[i];
        environment->entries[i] = NULL;
        if (entry)
            environment->entries[kept++] = entry;
    }
    return environment->failed ? NULL : (const char *const *)environment->entries;
}

void environment_free(struct environment *environment)
{
    for (size_t i = 0; i < environment->count; i++)
        free(environment->entries[i]);
    free((void *)environment->entries);
    *environment = (struct environment){0};
}
