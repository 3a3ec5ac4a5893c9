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

static int64_t find_reach(struct db *db, enum lead_kind kind, const char *text,
                          const struct lead *best)
{
    if (kind == LEAD_COMMIT || best->reach_ns == ALL_THE_WAY)
        return ALL_THE_WAY;
    struct rows *row = db_query(db, kind == LEAD_FACET ? FACET_REACH : SEARCH_REACH,
                                ARGS(sql_text(text), sql_int(best->until_ns)));
    return db_next(db, row) ? row_int(row, 0) : ALL_THE_WAY;
}

/* It takes `text`. */
static void offer(struct db *db, enum lead_kind kind, struct buffer text, struct lead *best)
{
    db_checked(db, text.failed ? NULL : text.bytes);
    int64_t reach_ns = find_reach(db, kind, text.bytes, best);
    if (best->kind == LEAD_NONE || reach_ns < best->reach_ns) {
        buffer_free(&best->text);
        *best = (struct lead){best->until_ns, kind, text, reach_ns};
    } else {
        buffer_free(&text);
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
    best->kind = LEAD_NONE;
    offer(db, LEAD_COMMIT, text, best);
}
