#include "daemon/service/sides.h"

#include <string.h>

#include "daemon/report/values.h"
#include "daemon/service/selectors.h"
#include "daemon/store/load.h"

/* Spells out the ids, and loads the first run's head. */
static bool load_side(struct db *db, struct id_list *runs, struct run_head *first,
                      struct error *err)
{
    for (size_t i = runs->count; i-- > 0;) {
        int64_t row;
        if (!load_find_run(db, runs->ids[i], &row, err))
            return false;
        run_head_free(first);
        load_head(db, row, first);
        memcpy(runs->ids[i], first->id, sizeof first->id);
    }
    return db_ok(db, err);
}

/* The other side's variant is the likeliest wish, but "baseline" against "modified" is common. */
static bool select_any_variant(struct db *db, struct search *search, struct selection *out,
                               struct error *err)
{
    search->same_variant = true;
    if (!selector_resolve(db, search, out, err))
        return false;
    if (out->runs.count > 0 || !search->like)
        return true;
    search->same_variant = false;
    buffer_clear(&out->text);
    return selector_resolve(db, search, out, err);
}

static bool refuse_empty(const struct selector *selector, const char *why, struct error *err)
{
    if (selector->kind != SELECT_WORD)
        return error_of(err, ERROR_NOT_FOUND, "%s", why);
    return error_of(err, ERROR_NOT_FOUND,
                    "there is no run \"%.80s\", and as a branch, commit or variant, %s `samegear "
                    "runs` lists them",
                    selector->name, why);
}

static json_t *selected_value(const struct side_query *side, const struct selection *found)
{
    struct buffer text = {0};
    buffer_print(&text, "\"%s\" is %s", side->selector, buffer_text(&found->text));
    json_t *value = json_pack("{s:s, s:o, s:o}", "side", side->name, "asked",
                              value_text(side->selector), "text", value_text(buffer_text(&text)));
    buffer_free(&text);
    return value;
}

static bool select_side(struct db *db, const struct side_query *side, struct search *search,
                        json_t **selected, struct error *err)
{
    struct selection found = {0};
    bool ok =
        selector_parse(side->selector, &search->selector, err) &&
        selector_identify(db, search, err) && select_any_variant(db, search, &found, err) &&
        (found.runs.count > 0 || refuse_empty(&search->selector, buffer_text(&found.text), err));
    *side->runs = found.runs;
    if (ok && search->selector.kind != SELECT_RUN)
        value_append(selected, selected_value(side, &found));
    selection_free(&found);
    return ok;
}

static bool blame(const struct side_query *side, struct error *err)
{
    return side->is_alone ? false : error_at(err, "%s", side->name);
}

static bool resolve_side(struct db *db, const struct sides_query *query,
                         const struct side_query *side, const struct side_query *other,
                         json_t **selected, struct error *err)
{
    if (!side->selector)
        return true;
    struct run_head like = {0};
    struct search search = {.like = other->runs->count > 0 ? &like : NULL,
                            .others = other->runs,
                            .scope = query->scope,
                            .scope_count = query->scope_count};
    bool ok = load_side(db, other->runs, &like, err) &&
              (select_side(db, side, &search, selected, err) || blame(side, err));
    run_head_free(&like);
    return ok;
}

static bool names_a_run(struct db *db, const char *text)
{
    struct selector selector;
    struct error ignored;
    return text && selector_parse(text, &selector, &ignored) && selector.kind <= SELECT_RUN &&
           load_find_run(db, selector.name, &(int64_t){0}, &ignored);
}

bool sides_resolve(struct service *service, const struct sides_query *query, json_t **selected,
                   struct error *err)
{
    struct db *db;
    if (!store_read(service->store, &db, err))
        return false;
    bool baseline_leads = names_a_run(db, query->baseline.selector);
    const struct side_query *first = baseline_leads ? &query->baseline : &query->candidate;
    const struct side_query *second = baseline_leads ? &query->candidate : &query->baseline;
    json_t *list = json_array();
    bool ok = resolve_side(db, query, first, second, &list, err) &&
              resolve_side(db, query, second, first, &list, err);
    if (!service_finish_read(service, db, ok, list, selected, err))
        return false;
    if (json_array_size(list) == 0) {
        json_decref(list);
        *selected = NULL;
    }
    return true;
}
