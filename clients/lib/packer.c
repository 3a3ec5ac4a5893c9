#include "clients/lib/packer.h"

#include <stdlib.h>

#include "clients/lib/screen.h"
#include "common/buffer.h"
#include "common/samples.h"

struct pile {
    struct series_record series; /* without its texts */
    bool had_arm, had_no_arm;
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

static void name_frames(struct packer *packer)
{
    static const struct gear_series_options FRAME = {.name = "frame", .kind = GEAR_FRAME};
    for (size_t i = 0; !packer->frame_series && i < packer->entry_count; i++) {
        if (packer->entries[i].label.type == ENTRY_FRAME)
            packer->frame_series = catalog_name(packer->options.catalog, &FRAME);
    }
}

static bool pack_reading(struct packer *packer, const struct entry *entry)
{
    struct record record = {.type = RECORD_READING};
    if (screen_reading(&packer->screen, entry, &record.reading))
        return add(packer, &record, 1);
    packer->counts.rejected++;
    return true;
}

/* The wire has only two arms, so a warm-up that was recorded without one joins the baseline. */
static void note_arm(struct packer *packer, struct pile *pile, bool has_arm)
{
    bool *had = has_arm ? &pile->had_arm : &pile->had_no_arm;
    if (*had)
        return;
    *had = true;
    if (pile->had_arm && pile->had_no_arm)
        catalog_complain(packer->options.catalog,
                         "a series has samples with an arm and without one, which count as the "
                         "baseline; give every sample its arm, and do not record the warm-up");
}

/* Counts the sample into its pile, which its subject then indexes. False if it is dropped. */
static bool count_sample(struct packer *packer, struct entry *entry)
{
    entry->label.subject =
        (entry->label.type == ENTRY_FRAME ? packer->frame_series : entry->label.subject) - 1;
    struct pile *pile =
        entry->label.subject < packer->pile_count ? &packer->piles[entry->label.subject] : NULL;
    if (!screen_sample(&packer->screen, pile ? &pile->series : NULL, entry) || !pile) {
        packer->counts.rejected++;
        return false;
    }
    note_arm(packer, pile, entry->label.arm != GEAR_NO_ARM);
    if (pile->count++ == 0)
        packer->active[packer->active_count++] = entry->label.subject;
    pile->columns |= (entry->start_ns != TIME_UNKNOWN ? COLUMN_STARTS : 0U) |
                     (entry->frame != FRAME_NONE ? COLUMN_FRAMES : 0U) |
                     (entry->label.arm != GEAR_NO_ARM ? COLUMN_ARMS : 0U);
    return true;
}

/* Packs the readings, and leaves only the sound samples among the entries. */
static bool sift(struct packer *packer)
{
    size_t kept = 0;
    for (size_t i = 0; i < packer->entry_count; i++) {
        struct entry *entry = &packer->entries[i];
        if (entry->label.type == ENTRY_READING) {
            if (!pack_reading(packer, entry))
                return false;
        } else if (count_sample(packer, entry) && kept++ != i) {
            packer->entries[kept - 1] = *entry;
        }
    }
    packer->entry_count = kept;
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
    for (size_t i = 0; i < packer->entry_count; i++) {
        const struct entry *entry = &packer->entries[i];
        size_t at = packer->piles[entry->label.subject].end++;
        sorted.durations_ns[at] = entry->duration_ns;
        sorted.starts_ns[at] = entry->start_ns;
        sorted.frames[at] = entry->frame;
        sorted.arms[at] = entry->label.arm == GEAR_MODIFIED;
    }
}

/* One record at a time, so that each lies within one batch and the counts stay exact. */
static bool pack_pile(struct packer *packer, struct pile *pile)
{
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
    packer->entry_count = queue_take(packer->options.queue, packer->entries, PACKER_SLICE_ENTRIES);
    packer->counts.taken += packer->entry_count;
    *done = packer->entry_count < PACKER_SLICE_ENTRIES;
    name_frames(packer);
    /* A series is named before it is recorded, so notes taken after the entries cover them all.
     * The second helping of notes holds the complaints about those entries. */
    return pack_notes(packer, err) && sift(packer) && pack_samples(packer) && pack_lost(packer) &&
           pack_notes(packer, err);
}

struct packer_counts packer_counts(const struct packer *packer)
{
    return packer->counts;
}
