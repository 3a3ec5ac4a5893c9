#include "daemon/service/loans.h"

#include "daemon/store/load.h"
#include "daemon/store/retention.h"

#define MAX_LENT_SAMPLES (2 * (int64_t)MODEL_MAX_SAMPLES)

bool loans_hold(const struct loans *loans, size_t first, int64_t row)
{
    for (size_t i = first; i < loans->count; i++) {
        if (loans->runs[i].head.row == row)
            return true;
    }
    return false;
}

static bool add(struct db *db, const char *id, size_t side_first, struct loans *loans,
                struct error *err)
{
    int64_t row;
    if (!load_find_run(db, id, &row, err) || !retention_has_samples(db, row, err))
        return false;
    /* It would pass for a repeat that agrees perfectly. */
    if (loans_hold(loans, side_first, row))
        return error_input(err, "run %s is named twice on one side", id);
    load_head(db, row, &loans->runs[loans->count++].head);
    return db_ok(db, err);
}

bool loans_add(struct db *db, const char *id, struct loans *loans, struct error *err)
{
    return add(db, id, loans->count, loans, err);
}

bool loans_add_side(struct db *db, const struct id_list *side, struct loans *loans,
                    struct error *err)
{
    bool ok = true;
    for (size_t i = 0, first = loans->count; ok && i < side->count; i++)
        ok = add(db, side->ids[i], first, loans, err);
    return ok;
}

int64_t loans_samples(const struct loans *loans)
{
    int64_t samples = 0;
    for (size_t i = 0; i < loans->count; i++)
        samples += loans->runs[i].head.sample_count;
    return samples;
}

void loans_name(const struct loans *loans, struct buffer *question)
{
    for (size_t i = 0; i < loans->count; i++)
        recall_name_run(&loans->runs[i].head, question);
}

static bool check_size(const struct loans *loans, struct error *err)
{
    int64_t samples = loans_samples(loans);
    return samples <= MAX_LENT_SAMPLES ||
           error_input(err,
                       "these runs hold %lld samples, and a comparison takes at most %lld; "
                       "name fewer runs",
                       (long long)samples, (long long)MAX_LENT_SAMPLES);
}

bool loans_borrow(struct service *service, struct shelf_need need, struct loans *loans,
                  struct error *err)
{
    if (!check_size(loans, err))
        return false;
    for (size_t i = 0; i < loans->count; i++) {
        struct run_head head = loans->runs[i].head;
        if (!shelf_borrow(service->shelf, &head, need, &loans->items[i], err))
            return false;
        loans->runs[i] = *shelved_run(loans->items[i]);
        loans->runs[i].head = head;
    }
    return true;
}

void loans_return(struct service *service, struct loans *loans)
{
    for (size_t i = 0; i < loans->count; i++) {
        run_head_free(&loans->runs[i].head);
        shelf_return(service->shelf, loans->items[i]);
    }
    loans->count = 0;
}
