#include "daemon/service/service.h"

#include <stdlib.h>

#include "daemon/service/overflow.h"
#include "daemon/store/load.h"

enum {
    MAX_ANALYSES = 4,
};

bool service_open(const char *db_path, struct service **out, struct error *err)
{
    struct service *service = calloc(1, sizeof *service);
    if (!service)
        return error_memory(err);
    recall_init(&service->comparisons);
    recall_init(&service->charts);
    turnstile_init(&service->analyses, MAX_ANALYSES);
    bool opened = store_open(db_path, &service->store, err);
    if (opened)
        overflow_begin(service->store);
    if (!opened || !shelf_open(service->store, &service->shelf, err) ||
        !summarizer_open(service->store, &service->analyses, &service->summarizer, err)) {
        service_close(service);
        return false;
    }
    *out = service;
    return true;
}

void service_close(struct service *service)
{
    if (!service)
        return;
    summarizer_close(service->summarizer);
    shelf_close(service->shelf);
    overflow_end();
    store_close(service->store);
    recall_destroy(&service->comparisons);
    recall_destroy(&service->charts);
    turnstile_destroy(&service->analyses);
    free(service);
}

bool service_find_run(struct service *service, const char *id, int64_t *run, struct error *err)
{
    struct db *db;
    if (!store_read(service->store, &db, err))
        return false;
    bool found = load_find_run(db, id, run, err);
    return store_end_read(service->store, db, err) && found;
}

bool service_finish_read(struct service *service, struct db *db, bool ok, json_t *value,
                         json_t **out, struct error *err)
{
    if (!store_end_read(service->store, db, err) || !ok) {
        json_decref(value);
        return false;
    }
    *out = value;
    return value || error_memory(err);
}
