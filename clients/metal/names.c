#include "clients/metal/names.h"

#include <stdio.h>
#include <string.h>

#include "clients/metal/hook.h"
#include "common/utf8.h"

static const char OTHER[] = "other";

static const char *add(const char *text, size_t size)
{
    const char *name = interned_find(&metal.names, text, size);
    if (name)
        return name;
    if (atomic_load(&metal.names.count) >= NAMES_MAX) {
        hook_warn("The app uses over 10,000 labels, so later ones are all named \"other\".");
        return OTHER;
    }
    char whole[NAMES_MAX_BYTES + 1];
    size_t whole_size = utf8_repair(text, size, whole, NAMES_MAX_BYTES);
    whole[whole_size] = '\0';
    name = interned_add(&metal.names, text, size, whole, whole_size + 1);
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

static bool joins_family(const char *family, size_t size)
{
    atomic_size_t *members = interned_find(&metal.families, family, size);
    if (!members && atomic_load(&metal.families.count) < NAMES_MAX)
        members = interned_add(&metal.families, family, size, &(size_t){0}, sizeof *members);
    return !members || atomic_fetch_add(members, 1) < NAMES_MAX_NUMBERED;
}

const char *name_of(const char *text)
{
    size_t size = strnlen(text, NAMES_MAX_BYTES);
    const char *name = size ? interned_find(&metal.names, text, size) : NULL;
    if (name || !size)
        return name;
    /* A label with the frame's number in it would make a new series in every frame. */
    char family[NAMES_MAX_BYTES];
    size_t family_size = fold_digits(text, size, family);
    if (joins_family(family, family_size))
        return add(text, size);
    hook_warn("Over 64 labels differ only in their numbers, so later ones have # in their place.");
    return add(family, family_size);
}

const char *name_of_label(id object)
{
    id label = SEND(id, object, "label");
    return label ? name_of(objc_text(label)) : NULL;
}

const char *name_numbered(const char *stem, size_t number)
{
    if (number == 1)
        return name_of(stem);
    char text[NAMES_MAX_BYTES + 1];
    snprintf(text, sizeof text, "%s %zu", stem, number);
    return name_of(text);
}
