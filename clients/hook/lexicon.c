#include "clients/hook/lexicon.h"

#include <stdio.h>

#include "common/model.h"
#include "common/utf8.h"

/* Series and their uses of shaders share one set. */
enum {
    MAX_REMEMBERED = 2 * MODEL_MAX_SERIES
};

static const char OTHER[] = "other";

void lexicon_warn(struct lexicon *lexicon, const char *text)
{
    size_t size = strlen(text);
    if (atomic_load(&lexicon->warnings.count) >= MODEL_MAX_WARNINGS ||
        interned_find(&lexicon->warnings, text, size))
        return;
    interned_add(&lexicon->warnings, text, size, "", 1);
    session_warn(lexicon->session, text);
}

static const char *add(struct lexicon *lexicon, const char *text, size_t size)
{
    const char *name = interned_find(&lexicon->names, text, size);
    if (name)
        return name;
    if (atomic_load(&lexicon->names.count) >= NAMES_MAX) {
        lexicon_warn(lexicon,
                     "The app uses over 10,000 labels, so later ones are all named \"other\".");
        return OTHER;
    }
    char whole[NAMES_MAX_BYTES + 1];
    size_t whole_size = utf8_repair(text, size, whole, NAMES_MAX_BYTES);
    whole[whole_size] = '\0';
    name = interned_add(&lexicon->names, text, size, whole, whole_size + 1);
    return name ? name : OTHER;
}

/* Writes the text with # for each run of digits, and returns the size of that. */
static size_t fold_digits(const char *text, size_t size, char *out)
{
    size_t used = 0;
    bool in_number = false;
    for (size_t i = 0; i < size; i++) {
        bool is_digit = text[i] >= '0' && text[i] <= '9';
        if (!is_digit)
            out[used++] = text[i];
        else if (!in_number)
            out[used++] = '#';
        in_number = is_digit;
    }
    return used;
}

static bool joins_family(struct lexicon *lexicon, const char *family, size_t size)
{
    atomic_size_t *members = interned_find(&lexicon->families, family, size);
    if (!members && atomic_load(&lexicon->families.count) < NAMES_MAX)
        members = interned_add(&lexicon->families, family, size, &(size_t){0}, sizeof *members);
    return !members || atomic_fetch_add(members, 1) < NAMES_MAX_NUMBERED;
}

const char *lexicon_name(struct lexicon *lexicon, const char *text)
{
    size_t size = strnlen(text, NAMES_MAX_BYTES);
    const char *name = size ? interned_find(&lexicon->names, text, size) : NULL;
    if (name || !size)
        return name;
    /* A label with the frame's number in it would make a new series in every frame. */
    char family[NAMES_MAX_BYTES];
    size_t family_size = fold_digits(text, size, family);
    if (joins_family(lexicon, family, family_size))
        return add(lexicon, text, size);
    lexicon_warn(
        lexicon,
        "Over 64 labels differ only in their numbers, so later ones have # in their place.");
    return add(lexicon, family, family_size);
}

const char *lexicon_family(struct lexicon *lexicon, const char *text)
{
    char family[NAMES_MAX_BYTES];
    size_t size = fold_digits(text, strnlen(text, NAMES_MAX_BYTES), family);
    return size ? add(lexicon, family, size) : NULL;
}

const char *lexicon_numbered(struct lexicon *lexicon, const char *stem, size_t number)
{
    if (number == 1)
        return lexicon_name(lexicon, stem);
    char text[NAMES_MAX_BYTES + 1];
    snprintf(text, sizeof text, "%s %zu", stem, number);
    return lexicon_name(lexicon, text);
}

static bool has_room(struct lexicon *lexicon)
{
    return atomic_load(&lexicon->series.count) < MAX_REMEMBERED;
}

gear_series lexicon_series(struct lexicon *lexicon, const struct gear_series_options *options)
{
    uint64_t key[] = {(uintptr_t)options->name, (uintptr_t)options->track,
                      (uint64_t)options->parent << 32 | options->kind};
    const gear_series *known = interned_find(&lexicon->series, key, sizeof key);
    if (known)
        return *known;
    gear_series series = session_name(lexicon->session, options);
    if (has_room(lexicon))
        interned_add(&lexicon->series, key, sizeof key, &series, sizeof series);
    return series;
}

bool lexicon_is_new_use(struct lexicon *lexicon, gear_series series, const void *shader)
{
    uintptr_t key[] = {series, (uintptr_t)shader};
    if (series == GEAR_UNNAMED || interned_find(&lexicon->series, key, sizeof key) ||
        !has_room(lexicon))
        return false;
    interned_add(&lexicon->series, key, sizeof key, "", 1);
    return true;
}
