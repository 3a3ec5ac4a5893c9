#include "clients/metal/metal4.h"

#include "clients/metal/buffers.h"
#include "clients/metal/patch.h"

enum {
    FAMILY_METAL4 = 5002
};

/* The app may commit with the same options again, and the handlers in them may then run again.
 * So a handler holds a ticket, which finds its work only once. */
struct feedback_handler {
    struct block block;
    const void *ticket;
};

static void on_feedback(struct feedback_handler *handler, id feedback)
{
    struct work *work = registry_take(&metal.commits, handler->ticket);
    if (work)
        buffers_complete(work, feedback);
}

static void expect_feedback(id queue, struct queue_record *record, id first, id options)
{
    struct work *work = work_new(queue, record);
    if (!work)
        return;
    void *pool = objc_pool_open();
    work_place(work, first);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): it is only a key */
    const void *ticket = (const void *)(atomic_fetch_add(&metal.tickets, 1) + 1);
    if (registry_add(&metal.commits, ticket, work)) {
        atomic_fetch_add(&metal.in_flight, 1);
        struct feedback_handler handler = {BLOCK(struct feedback_handler, on_feedback), ticket};
        SEND(void, options, "addFeedbackHandler:", &handler);
    } else {
        work_free(work);
    }
    objc_pool_close(pool);
}

static struct queue_record *record_of(const struct call *call, id queue, const id *buffers,
                                      ns_uint count)
{
    return call->from_app && buffers && count ? queues_find(queue) : NULL;
}

static void commit_with_options(id self, SEL selector, const id *buffers, ns_uint count, id options)
{
    ENTER(self, commit_with_options);
    struct queue_record *record = options ? record_of(&call, self, buffers, count) : NULL;
    if (record)
        expect_feedback(self, record, buffers[0], options);
    ORIGINAL(commit_with_options)(self, selector, buffers, count, options);
}

static void commit(id self, SEL selector, const id *buffers, ns_uint count)
{
    ENTER(self, commit);
    struct queue_record *record = record_of(&call, self, buffers, count);
    id options = record ? objc_make("MTL4CommitOptions") : NULL;
    if (!options) {
        ORIGINAL(commit)(self, selector, buffers, count);
        return;
    }
    expect_feedback(self, record, buffers[0], options);
    SEND(void, self, "commit:count:options:", buffers, count, options);
    objc_drop(options);
}

static const struct patch QUEUE_PATCHES[] = {
    PATCH("commit:count:", commit),
    PATCH("commit:count:options:", commit_with_options),
    {0},
};

void metal4_watch_queue(id queue)
{
    patch_class(object_getClass(queue), QUEUE_PATCHES);
}

bool metal4_is_supported(id device)
{
    return RESPONDS(device, "newMTL4CommandQueue") &&
           SEND(BOOL, device, "supportsFamily:", (long)FAMILY_METAL4);
}
