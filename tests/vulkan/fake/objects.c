/* What the fake knows of each handle. */
#include <assert.h>
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "fake.h"

static int compare_objects(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(void *));
}

struct object *object_of(const void *handle)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static void *tree;
    struct object *fresh = calloc(1, sizeof *fresh);
    assert(fresh);
    fresh->handle = handle;
    pthread_mutex_lock(&lock);
    struct object *found = *(struct object **)tsearch(fresh, &tree, compare_objects);
    pthread_mutex_unlock(&lock);
    if (found != fresh)
        free(fresh);
    return found;
}
