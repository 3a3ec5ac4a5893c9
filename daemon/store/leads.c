#include "daemon/store/leads.h"

#include <string.h>

#include "common/fields.h"
#include "daemon/store/catalog.h"

#define PAST_FIRST_RUNS " DESC LIMIT 1 OFFSET 200"
#define ALL_THE_WAY INT64_MIN /* the reach of a lead that has no more runs than that */

enum {
    SHORTEST_PHRASE = 3, /* in characters; the index holds trigrams */
};

static const char FACET_REACH[] = "SELECT at_ns FROM facets WHERE term = " CATALOG_TERM(
    "?1") " AND at_ns <= ?2 ORDER BY 1" PAST_FIRST_RUNS;

static const char SEARCH_REACH[] =
    "SELECT rowid FROM search WHERE search MATCH ?1"
    " AND rowid <= ?2 | " CATALOG_RUN_BITS " ORDER BY 1" PAST_FIRST_RUNS;

/* Finding it can cost as much as the list, so a lead without a rival is never asked. */
static int64_t reach_of(struct db *db, struct lead *lead)
{
    if (!lead->has_reach) {
        struct rows *row = db_query(db, lead->kind == LEAD_FACET ? FACET_REACH : SEARCH_REACH,
                                    ARGS(sql_text(lead->text.bytes), sql_int(lead->until_ns)));
        lead->reach_ns = db_next(db, row) ? row_int(row, 0) : ALL_THE_WAY;
        lead->has_reach = true;
    }
    return lead->reach_ns;
}

static bool is_better(struct db *db, struct lead *lead, struct lead *best)
{
    if (best->kind == LEAD_NONE || lead->kind == LEAD_COMMIT)
        return true;
    return best->kind != LEAD_COMMIT && reach_of(db, best) != ALL_THE_WAY &&
           reach_of(db, lead) < best->reach_ns;
}

/* It takes `text`. */
static void offer(struct db *db, enum lead_kind kind, struct buffer text, struct lead *best)
{
    struct lead lead = {.until_ns = best->until_ns, .kind = kind, .text = text};
    if (db_checked(db, text.failed ? NULL : text.bytes) && is_better(db, &lead, best)) {
        buffer_free(&best->text);
        *best = lead;
    } else {
        buffer_free(&lead.text);
    }
}

static bool is_filed(const char *key, const char *value)
{
    enum field field;
    if (strcmp(key, "pinned") == 0)
        return strcmp(value, "true") == 0;
    if (!field_find(key, &field))
        return true;
    if (field == FIELD_COMMIT) /* a part of any other text may end inside a character */
        return strspn(value, "0123456789abcdefABCDEF") >= CATALOG_COMMIT_DIGITS;
    return field != FIELD_NOTES && field != FIELD_BUDGET_NS && field != FIELD_CONFIG;
}

void leads_offer_facet(struct db *db, const char *key, const char *value, struct lead *best)
{
    if (!*value || !is_filed(key, value))
        return;
    struct buffer term = {0};
    bool is_commit = strcmp(key, field_name(FIELD_COMMIT)) == 0;
    buffer_print(&term, "%s=%.*s", key, is_commit ? CATALOG_COMMIT_DIGITS : (int)strlen(value),
                 value);
    offer(db, LEAD_FACET, term, best);
}

void leads_offer_search(struct db *db, const char *words, struct lead *best)
{
    if (db_int(db, "SELECT length(?)", ARGS(sql_text(words))) < SHORTEST_PHRASE)
        return;
    struct buffer phrase = {0};
    buffer_print(&phrase, "\"");
    for (const char *at = words; *at; at++)
        buffer_append(&phrase, *at == '"' ? "\"\"" : at, *at == '"' ? 2 : 1);
    buffer_print(&phrase, "\"");
    offer(db, LEAD_SEARCH, phrase, best);
}

void leads_take_commit(struct db *db, const char *commit, struct lead *best)
{
    struct buffer text = {0};
    buffer_print(&text, "%s", commit);
    offer(db, LEAD_COMMIT, text, best);
}
