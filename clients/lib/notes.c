#include "clients/lib/notes.h"

#include <stdlib.h>
#include <string.h>

#include "common/buffer.h"
#include "common/fields.h"
#include "common/utf8.h"

/* Where a record keeps its texts. The list ends with NULL. */
struct text_members {
    const char **at[5];
};

static struct text_members text_members(struct record *record)
{
    struct shader_record *shader = &record->shader;
    switch (record->type) {
    case RECORD_FIELD:
        return (struct text_members){{&record->field.key, &record->field.value}};
    case RECORD_SERIES:
        return (struct text_members){{&record->series.track, &record->series.name}};
    case RECORD_SHADER:
        return (struct text_members){
            {&shader->name, &shader->language, &shader->hash, &shader->source}};
    case RECORD_USES:
        return (struct text_members){{&record->uses.shader}};
    default:
        return (struct text_members){{&record->warning}};
    }
}

/* With `out` NULL it only measures. */
static size_t copy_text(const struct record *record, const char *const *member, char *out)
{
    bool is_source = record->type == RECORD_SHADER && member == &record->shader.source;
    size_t limit = is_source ? MODEL_MAX_SOURCE_BYTES : MODEL_MAX_NAME_BYTES;
    if (record->type == RECORD_FIELD && member == &record->field.value)
        limit = field_limit(record->field.key);
    const char *text = *member ? *member : "";
    size_t size = utf8_repair(text, strnlen(text, limit + 4), out, limit);
    if (out)
        out[size] = '\0';
    return size + 1;
}

struct note *note_new(const struct record *record)
{
    struct record copy = *record;
    struct text_members members = text_members(&copy);
    size_t size = 0;
    for (size_t i = 0; members.at[i]; i++)
        size += copy_text(&copy, members.at[i], NULL);

    struct note *note = malloc(sizeof *note + size);
    if (!note)
        return NULL;
    char *out = note->texts;
    for (size_t i = 0; members.at[i]; i++) {
        size = copy_text(&copy, members.at[i], out);
        *members.at[i] = out;
        out += size;
    }
    note->record = copy;
    return note;
}

bool notes_push(struct notes *notes, struct note *note)
{
    struct note **item =
        note ? array_push((void *)&notes->items, &notes->count, sizeof(struct note *)) : NULL;
    if (item)
        *item = note;
    else
        free(note);
    return item != NULL;
}

void notes_free(struct notes *notes)
{
    for (size_t i = 0; i < notes->count; i++)
        free(notes->items[i]);
    free((void *)notes->items);
    *notes = (struct notes){0};
}
