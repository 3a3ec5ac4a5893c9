#include "daemon/analysis/profile/ledger.h"

#include <stdlib.h>

struct clerk {
    struct ledger *ledger;
    bool timed;
    size_t page; /* the first that the last sample could reach; the next is seldom far on */
    /* The furthest that any page so far reaches, which ascends even if frames overlap. */
    int64_t reach_ns[2 * BUDGET_MAX_LISTED], reach_frame[2 * BUDGET_MAX_LISTED];
};

static void add_page(struct clerk *clerk, struct page page)
{
    size_t at = clerk->ledger->count++;
    clerk->ledger->pages[at] = page;
    clerk->reach_ns[at] = at ? most_of(clerk->reach_ns[at - 1], page.to_ns) : page.to_ns;
    clerk->reach_frame[at] =
        at ? most_of(clerk->reach_frame[at - 1], page.last_frame) : page.last_frame;
}

static void add_pages(struct clerk *clerk, const struct pace *pace, const struct miss *miss)
{
    struct sample first = pace->frames[miss->position - miss->lead_in], frame = miss->frame;
    int64_t end_ns = clerk->timed ? sample_end(frame) : TIME_UNKNOWN;
    add_page(clerk,
             (struct page){NULL, 0, first.start_ns, frame.start_ns, first.frame, frame.frame - 1});
    add_page(clerk, (struct page){NULL, 0, frame.start_ns, end_ns, frame.frame, frame.frame});
}

static bool enter(struct page *page, size_t series, int64_t ns)
{
    if (ns <= 0)
        return true;
    if (page->count == 0 || page->entries[page->count - 1].series != series) {
        struct entry *entry = ARRAY_PUSH(page->entries, page->count);
        if (!entry)
            return false;
        entry->series = series;
    }
    page->entries[page->count - 1].ns += (double)ns;
    return true;
}

static bool enter_by_time(struct clerk *clerk, size_t series, struct sample sample)
{
    struct ledger *ledger = clerk->ledger;
    int64_t end_ns = sample_end(sample);
    bool ok = true;
    size_t at = clerk->page;
    if ((at > 0 && clerk->reach_ns[at - 1] > sample.start_ns) ||
        (at < ledger->count && clerk->reach_ns[at] <= sample.start_ns))
        clerk->page = count_below(clerk->reach_ns, ledger->count, sample.start_ns + 1);
    for (size_t i = clerk->page; ok && i < ledger->count && ledger->pages[i].from_ns < end_ns;
         i++) {
        struct page *page = &ledger->pages[i];
        ok = enter(page, series,
                   least_of(end_ns, page->to_ns) - most_of(sample.start_ns, page->from_ns));
    }
    return ok;
}

static bool enter_by_frame(struct clerk *clerk, size_t series, struct sample sample)
{
    size_t at = count_below(clerk->reach_frame, clerk->ledger->count, sample.frame);
    if (sample.frame < 0 || at == clerk->ledger->count)
        return true;
    struct page *page = &clerk->ledger->pages[at];
    return page->first_frame > sample.frame || enter(page, series, sample.duration_ns);
}

static bool enter_series(struct clerk *clerk, const struct series *one, size_t series)
{
    bool timed = clerk->timed && series_on_run_clock(one), ok = true;
    for (size_t i = 0; ok && i < one->samples.count; i++) {
        struct sample sample = sample_at(one, i);
        ok = timed && sample.start_ns != TIME_UNKNOWN ? enter_by_time(clerk, series, sample)
                                                      : enter_by_frame(clerk, series, sample);
    }
    return ok;
}

bool ledger_make(const struct profile *profile, const struct pace *pace,
                 const struct budget *budget, struct ledger *out, struct error *err)
{
    const struct series *all = profile->run->series;
    struct clerk clerk = {.ledger = out};
    clerk.timed = pace->series != NO_SERIES && profile->figures[pace->series].timed &&
                  series_on_run_clock(&all[pace->series]);
    out->count = 0;
    for (size_t i = 0; i < budget->listed_count; i++)
        add_pages(&clerk, pace, &budget->listed[i]);
    for (size_t i = 0; i < profile->run->series_count; i++)
        if (all[i].kind != KIND_FRAME && all[i].kind != KIND_PROBE &&
            !enter_series(&clerk, &all[i], i))
            return error_memory(err);
    return true;
}

void ledger_free(struct ledger *ledger)
{
    for (size_t i = 0; i < ledger->count; i++)
        free(ledger->pages[i].entries);
    ledger->count = 0;
}
