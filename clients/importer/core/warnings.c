#include "clients/importer/core/warnings.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/model.h"

struct tally {
    const char *what;
    int64_t count, first_line;
};

static void add_within(struct warnings *warnings, struct view text, size_t limit)
{
    uint32_t number;
    struct error ignored;
    if (text.size == 0 || dictionary_find(&warnings->texts, text, &number))
        return;
    if (warnings->texts.count >= limit ||
        !dictionary_add(&warnings->texts, text, &number, &ignored))
        warnings->left_out++;
}

void warnings_add(struct warnings *warnings, const char *text)
{
    add_within(warnings, view_of(text), MODEL_MAX_WARNINGS - 1);
}

void warnings_tally(struct warnings *warnings, const char *what, int64_t count, int64_t line)
{
    for (size_t i = 0; i < warnings->tally_count; i++) {
        struct tally *tally = &warnings->tallies[i];
        if (tally->what == what || strcmp(tally->what, what) == 0) {
            tally->count += count;
            return;
        }
    }
    struct tally *tally = ARRAY_PUSH(warnings->tallies, warnings->tally_count);
    if (tally)
        *tally = (struct tally){what, count, line};
    else
        warnings->left_out++;
}

void warnings_finish(struct warnings *warnings)
{
    struct buffer text = {0};
    for (size_t i = 0; i < warnings->tally_count; i++) {
        const struct tally *tally = &warnings->tallies[i];
        buffer_print(&text, "%s: %" PRId64, tally->what, tally->count);
        if (tally->first_line)
            buffer_print(&text, ", %son line %" PRId64, tally->count > 1 ? "the first " : "",
                         tally->first_line);
        buffer_print(&text, ".");
        if (tally->count > 0)
            warnings_add(warnings, buffer_text(&text));
        buffer_clear(&text);
    }
    if (warnings->left_out > 0)
        buffer_print(&text, "Warnings left out: %" PRId64 ".", warnings->left_out);
    add_within(warnings, view_of_buffer(&text), MODEL_MAX_WARNINGS);
    buffer_free(&text);
}

void warnings_free(struct warnings *warnings)
{
    dictionary_free(&warnings->texts);
    free(warnings->tallies);
    *warnings = (struct warnings){0};
}
