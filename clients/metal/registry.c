#include "clients/metal/registry.h"

void registry_init(struct registry *registry)
{
    pthread_mutex_init(&registry->lock, NULL);
}

void *registry_get(struct registry *registry, const void *object)
{
    pthread_mutex_lock(&registry->lock);
    void *record = table_get(&registry->table, object);
    pthread_mutex_unlock(&registry->lock);
    return record;
}

void *registry_take(struct registry *registry, const void *object)
{
    pthread_mutex_lock(&registry->lock);
    void *record = table_take(&registry->table, object);
    pthread_mutex_unlock(&registry->lock);
    return record;
}

bool registry_add(struct registry *registry, const void *object, void *record)
{
    pthread_mutex_lock(&registry->lock);
    bool added =
        !table_get(&registry->table, object) && table_put(&registry->table, object, record);
    pthread_mutex_unlock(&registry->lock);
    return added;
}
