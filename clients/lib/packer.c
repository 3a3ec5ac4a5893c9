#include "clients/lib/packer.h"

#include <stdlib.h>

#include "clients/lib/screen.h"
#include "common/buffer.h"
#include "common/samples.h"

enum {
    CACHED_ENTRIES = 2048,      /* are sifted while they are still in the processor's cache */
    LACKS_ARM = COLUMN_ALL + 1, /* among a pile's columns: some sample has none */
};

_Static_assert(PACKER_SLICE_ENTRIES % CACHED_ENTRIES == 0, "a slice is taken in equal parts");

struct pile {
    struct series_record series; /* without its texts */
    unsigned arms_seen;          /* COLUMN_ARMS and LACKS_ARM */
    /* The series' share of the current slice. */
    unsigned columns;
    size_t count, end;
};

struct packer {
    struct packer_options options;
    struct screen screen;
    struct packer_counts counts;
    uint64_t lost_told;
    gear_series frame_series; /* named at the first frame, so that other runs do not show it */

    struct pile *piles; /* for each series that has been packed, by its number less one */
    size_t pile_count;

    struct entry *entries;
    uint32_t *active; /* the piles that are not empty */
    size_t entry_count, active_count;
    struct samples sorted;
};

struct packer *packer_new(const struct packer_options *options)
{
    struct packer *packer = calloc(1, sizeof *packer);
    if (!packer)
        return NULL;
    packer->options = *options;
    packer->screen = (struct screen){.catalog = options->catalog, .origin_ns = options->origin_ns};
    packer->entries = malloc(PACKER_SLICE_ENTRIES * sizeof *packer->entries);
    packer->active = malloc(PACKER_SLICE_ENTRIES * sizeof *packer->active);
    struct error err;
    if (!packer->entries || !packer->active ||
        !samples_new(PACKER_SLICE_ENTRIES, COLUMN_ALL, &packer->sorted, &err)) {
        packer_free(packer);
        return NULL;
    }
    return packer;
}

void packer_free(struct packer *packer)
{
    if (!packer)
        return;
    free(packer->piles);
    free(packer->entries);
    free(packer->active);
    samples_free(&packer->sorted);
    free(packer);
}

static bool add(struct packer *packer, const struct record *record, size_t entry_count)
{
    if (!batcher_add(packer->options.batcher, record))
        return false;
    packer->counts.packed += entry_count;
    return true;
}

static bool add_pile(struct packer *packer, const struct series_record *series, struct error *err)
{
    struct pile *pile = ARRAY_PUSH(packer->piles, packer->pile_count);
    if (!pile)
        return error_memory(err);
    pile->series = (struct series_record){.number = series->number, .flags = series->flags};
    return true;
}

static bool pack_notes(struct packer *packer, struct error *err)
{
    struct notes notes = catalog_take(packer->options.catalog);
    bool ok = true;
    for (size_t i = 0; ok && i < notes.count; i++) {
        const struct record *record = &notes.items[i]->record;
        ok = add(packer, record, 0) &&
             (record->type != RECORD_SERIES || add_pile(packer, &record->series, err));
    }
    notes_free(&notes);
    return ok;
}

static bool name_frames(struct packer *packer, struct error *err)
{
    static const struct gear_series_options FRAME = {.name = "frame", .kind = GEAR_FRAME};
    packer->frame_series = catalog_name(packer->options.catalog, &FRAME);
    return pack_notes(packer, err);
}

static bool pack_reading(struct packer *packer, const struct entry *entry)
{
    struct record record = {.type = RECORD_READING};
    if (screen_reading(&packer->screen, entry, &record.reading))
        return add(packer, &record, 1);
    packer->counts.rejected++;
    return true;
}

static inline void count_into(struct packer *packer, uint32_t index, const struct entry *entry,
                              unsigned columns)
{
    struct pile *pile = &packer->piles[index];
    if (pile->count++ == 0)
        packer->active[packer->active_count++] = index;
    pile->columns |= columns | (entry->label.arm == GEAR_NO_ARM ? LACKS_ARM : COLUMN_ARMS);
}

/* Counts a sample into its pile, packs a reading, or drops either. */
static bool sift_any(struct packer *packer, struct entry *entry, bool *kept, struct error *err)
{
    *kept = false;
    if (entry->label.type == ENTRY_READING)
        return pack_reading(packer, entry);
    if (entry->label.type == ENTRY_FRAME) {
        if (!packer->frame_series && !name_frames(packer, err))
            return false;
        entry->label.subject = packer->frame_series;
    }
    uint32_t index = entry->label.subject - 1;
    const struct pile *pile = index < packer->pile_count ? &packer->piles[index] : NULL;
    *kept = screen_sample(&packer->screen, pile ? &pile->series : NULL, entry) && pile;
    if (*kept)
        count_into(packer, index, entry,
                   (entry->start_ns != TIME_UNKNOWN ? COLUMN_STARTS : 0U) |
                       (entry->frame != FRAME_NONE ? COLUMN_FRAMES : 0U));
    else
        packer->counts.rejected++;
    return true;
}

/* Of `count` new entries after the slice, adds the sound samples to it. */
static bool sift(struct packer *packer, size_t count, struct error *err)
{
    struct entry *to = packer->entries + packer->entry_count;
    for (struct entry *entry = to, *end = to + count; entry < end; entry++) {
        uint32_t index = entry->label.subject - 1;
        bool kept = true;
        if (entry->label.type == ENTRY_SPAN && index < packer->pile_count &&
            screen_sound_sample(&packer->screen, &packer->piles[index].series, entry))
            count_into(packer, index, entry, COLUMN_STARTS | COLUMN_FRAMES);
        else if (!sift_any(packer, entry, &kept, err))
            return false;
        if (kept && to++ != entry)
            to[-1] = *entry;
    }
    packer->entry_count = (size_t)(to - packer->entries);
    return true;
}

/* A series is named before it is recorded, so notes taken after some entries cover them all. */
static bool take_slice(struct packer *packer, bool *done, struct error *err)
{
    packer->entry_count = 0;
    *done = false;
    for (size_t taken = 0; taken < PACKER_SLICE_ENTRIES && !*done; taken += CACHED_ENTRIES) {
        size_t count = queue_take(packer->options.queue, packer->entries + packer->entry_count,
                                  CACHED_ENTRIES);
        packer->counts.taken += count;
        *done = count < CACHED_ENTRIES;
        if (!pack_notes(packer, err) || !sift(packer, count, err))
            return false;
    }
    return true;
}

/* A counting sort, which keeps each series in the order recorded. */
static void sort_into_piles(struct packer *packer)
{
    for (size_t i = 0, first = 0; i < packer->active_count; i++) {
        struct pile *pile = &packer->piles[packer->active[i]];
        pile->end = first;
        first += pile->count;
    }
    struct samples sorted = packer->sorted;
    struct pile *piles = packer->piles;
    for (const struct entry *entry = packer->entries, *end = entry + packer->entry_count;
         entry < end; entry++) {
        size_t at = piles[entry->label.subject - 1].end++;
        sorted.durations_ns[at] = entry->duration_ns;
        sorted.starts_ns[at] = entry->start_ns;
        sorted.frames[at] = entry->frame;
        sorted.arms[at] = entry->label.arm == GEAR_MODIFIED;
    }
}

/* The wire has only two arms, so a warm-up that was recorded without one joins the baseline. */
static void note_arms(struct packer *packer, struct pile *pile)
{
    unsigned before = pile->arms_seen, both = COLUMN_ARMS | LACKS_ARM;
    pile->arms_seen |= pile->columns & both;
    if (pile->arms_seen == both && before != both)
        catalog_complain(packer->options.catalog,
                         "a series has samples with an arm and without one, which count as the "
                         "baseline; give every sample its arm, and do not record the warm-up");
}

/* One record at a time, so that each lies within one batch and the counts stay exact. */
static bool pack_pile(struct packer *packer, struct pile *pile)
{
    note_arms(packer, pile);
    while (pile->count > 0) {
        size_t count =
            pile->count < WIRE_MAX_RECORD_SAMPLES ? pile->count : WIRE_MAX_RECORD_SAMPLES;
        struct samples part = samples_slice(&packer->sorted, pile->end - pile->count, count);
        part.starts_ns = pile->columns & COLUMN_STARTS ? part.starts_ns : NULL;
        part.frames = pile->columns & COLUMN_FRAMES ? part.frames : NULL;
        part.arms = pile->columns & COLUMN_ARMS ? part.arms : NULL;
        struct record record = {.type = RECORD_SAMPLES, .samples = {pile->series.number, part}};
        if (!add(packer, &record, count))
            return false;
        pile->count -= count;
    }
    pile->columns = 0;
    return true;
}

static bool pack_samples(struct packer *packer)
{
    sort_into_piles(packer);
    for (size_t i = 0; i < packer->active_count; i++) {
        if (!pack_pile(packer, &packer->piles[packer->active[i]]))
            return false;
    }
    packer->active_count = 0;
    return true;
}

static bool pack_lost(struct packer *packer)
{
    uint64_t lost = queue_counts(packer->options.queue).dropped + packer->counts.rejected;
    struct record record = {.type = RECORD_LOST, .lost = lost - packer->lost_told};
    packer->lost_told = lost;
    return record.lost == 0 || add(packer, &record, 0);
}

bool packer_pack(struct packer *packer, bool *done, struct error *err)
{
    /* The last notes hold the complaints about these entries. */
    return take_slice(packer, done, err) && pack_samples(packer) && pack_lost(packer) &&
           pack_notes(packer, err);
}

struct packer_counts packer_counts(const struct packer *packer)
{
    return packer->counts;
}
