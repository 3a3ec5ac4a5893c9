/* survey_pick: strikes out the GPUs that a program cannot be using, until one is left. */
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "clients/state/survey.h"
#include "common/buffer.h"

/* A GPU that cannot be read is a candidate too: the program may be using that one. */
struct candidate {
    const char *gpu;
    const struct sampler *sampler; /* or */
    const struct absence *absence;
};

struct candidates {
    struct candidate items[SURVEY_MAX_SAMPLERS + SURVEY_MAX_ABSENCES];
    size_t count;
};

enum {
    SOFTWARE = 0, /* the first of MAKERS */
    UNKNOWN_MAKER = -1,
};

/* APIs and the kernel spell a GPU differently, but its maker shows in both. */
static const char *const MAKERS[][5] = {
    {"llvmpipe", "lavapipe", "softpipe", "swiftshader"},
    {"nvidia", "geforce", "quadro", "tegra", "nouveau"},
    {"amd", "radeon", "radv"},
    {"intel"},
    {"mali", "panfrost", "panthor", "immortalis"},
    {"adreno", "kgsl"},
    {"apple"},
};

static int maker_of(const char *gpu)
{
    for (size_t maker = 0; maker < COUNT_OF(MAKERS); maker++) {
        for (size_t i = 0; i < COUNT_OF(MAKERS[0]) && MAKERS[maker][i]; i++) {
            if (strcasestr(gpu, MAKERS[maker][i]))
                return (int)maker;
        }
    }
    return UNKNOWN_MAKER;
}

static struct candidates every_gpu(const struct survey *survey)
{
    struct candidates all = {0};
    for (size_t i = 0; i < survey->sampler_count; i++) {
        const struct sampler *sampler = &survey->samplers[i];
        if (sampler->gpu[0])
            all.items[all.count++] = (struct candidate){sampler->gpu, sampler, NULL};
    }
    for (size_t i = 0; i < survey->absence_count; i++) {
        const struct absence *absence = &survey->absences[i];
        if (absence->gpu[0])
            all.items[all.count++] = (struct candidate){absence->gpu, NULL, absence};
    }
    return all;
}

static struct candidates those(const struct candidates *from,
                               bool (*fits)(const struct candidate *, const char *),
                               const char *clue)
{
    struct candidates kept = {0};
    for (size_t i = 0; i < from->count; i++) {
        if (fits(&from->items[i], clue))
            kept.items[kept.count++] = from->items[i];
    }
    return kept;
}

static bool has_id(const struct candidate *one, const char *clue)
{
    return one->sampler && (strcasecmp(one->sampler->id, clue) == 0 ||
                            strcasecmp(one->sampler->address, clue) == 0 ||
                            strcasecmp(one->sampler->name, clue) == 0);
}

static bool has_address(const struct candidate *one, const char *clue)
{
    return clue && *clue && one->sampler && strcasecmp(one->sampler->address, clue) == 0;
}

static bool has_in_name(const struct candidate *one, const char *clue)
{
    return strcasestr(one->gpu, clue) != NULL;
}

/* Drivers add to a name, as in "NAME (RADV NAVI21)" and "NAME/PCIe/SSE2". Another word, as in
 * "NAME Ti", makes it another product. */
static bool has_name(const struct candidate *one, const char *clue)
{
    size_t size = strlen(one->gpu);
    if (strncasecmp(one->gpu, clue, size) != 0)
        return false;
    return clue[size] == '\0' || clue[size] == '/' || strncmp(clue + size, " (", 2) == 0;
}

static bool may_be_used(const struct candidate *one, const char *reported)
{
    int wanted = reported ? maker_of(reported) : UNKNOWN_MAKER, maker = maker_of(one->gpu);
    if (wanted == SOFTWARE || (one->sampler && one->sampler->hidden))
        return false;
    return wanted == UNKNOWN_MAKER || maker == UNKNOWN_MAKER || maker == wanted;
}

static struct candidates by_choice(const struct candidates *all, const char *chosen)
{
    struct candidates left = those(all, has_id, chosen);
    if (left.count == 0)
        left = those(all, has_name, chosen);
    return left.count ? left : those(all, has_in_name, chosen);
}

/* The program's own word outranks the environment, which binds only some APIs. */
static struct candidates by_report(const struct candidates *all, struct gpu_clues clues)
{
    const char *reported = clues.reported;
    struct candidates placed = those(all, has_address, clues.address);
    if (placed.count == 1)
        return placed;
    struct candidates named = reported ? those(all, has_name, reported) : (struct candidates){0};
    return named.count == 1 ? named : those(named.count ? &named : all, may_be_used, reported);
}

static void list_choices(const struct candidates *all, struct buffer *text)
{
    for (size_t i = 0; i < all->count; i++) {
        const struct candidate *one = &all->items[i];
        if (one->sampler)
            buffer_print(text, "%s%s (%s)", text->size ? ", " : "", one->sampler->id, one->gpu);
    }
}

static void explain(const struct candidates *left, struct gpu_clues clues, struct error *err)
{
    if (left->count == 1)
        error_prepend(err, "the state of %s cannot be read, as %s", left->items[0].gpu,
                      left->items[0].absence->reason);
    else if (clues.chosen)
        error_prepend(err, "--sampler \"%.80s\" fits %s", clues.chosen,
                      left->count ? "several GPUs" : "no GPU here");
    else if (left->count || !clues.reported)
        error_prepend(err, "no clock is recorded, since the program may use any of %zu GPUs",
                      left->count);
    else
        error_prepend(err, "no clock is recorded, since no sampler reads \"%.128s\"",
                      clues.reported);
}

bool survey_pick(const struct survey *survey, struct gpu_clues clues, const struct sampler **out,
                 struct error *err)
{
    clues.chosen = clues.chosen && *clues.chosen ? clues.chosen : NULL;
    struct candidates all = every_gpu(survey);
    struct candidates left = clues.chosen ? by_choice(&all, clues.chosen) : by_report(&all, clues);
    if (left.count == 1 && left.items[0].sampler) {
        *out = left.items[0].sampler;
        return true;
    }

    struct buffer choices = {0};
    list_choices(&all, &choices);
    if (choices.size)
        error_input(err, "give --sampler one of %s", buffer_text(&choices));
    else
        error_format(err, clues.chosen ? ERROR_INPUT : ERROR_NOT_FOUND,
                     "no GPU's state can be read here; `samegear doctor` says why");
    if (choices.size || clues.chosen)
        explain(&left, clues, err);
    buffer_free(&choices);
    return false;
}
