#include "clients/metal/buffers.h"

#include "clients/metal/encoders.h"
#include "clients/metal/names.h"
#include "clients/metal/patch.h"

struct completion {
    struct block block;
    struct work *work;
};

void buffers_complete(struct work *work, id timed)
{
    metal_own_begin();
    void *pool = objc_pool_open();
    work_record(work, timed);
    work_free(work);
    objc_pool_close(pool);
    metal_own_end();
    atomic_fetch_sub(&metal.in_flight, 1);
}

static void on_completed(struct completion *completion, id buffer)
{
    buffers_complete(completion->work, buffer);
}

static void commit(id self, SEL selector)
{
    ENTER(self, commit);
    struct work *work = registry_take(&metal.buffers, self);
    if (!work) {
        ORIGINAL(commit)(self, selector);
        return;
    }
    void *pool = objc_pool_open();
    work_place(work, self);
    bool may_probe = queues_has_spare_room(work->queue_record) && !metal.captured;
    /* Once committed, the work is freed and the buffer released on another thread. */
    id queue = may_probe ? objc_hold(work->queue) : NULL;
    atomic_fetch_add(&metal.in_flight, 1);
    struct completion completion = {BLOCK(struct completion, on_completed), work};
    SEND(void, self, "addCompletedHandler:", &completion);
    frames_will_commit(work->presents, work->has_scheduled_handler);
    ORIGINAL(commit)(self, selector);
    frames_did_commit(queue);
    objc_drop(queue);
    objc_pool_close(pool);
}

static struct work *work_of(const struct call *call, id buffer)
{
    return call->from_app ? registry_get(&metal.buffers, buffer) : NULL;
}

static void push_group(id self, SEL selector, id name)
{
    ENTER(self, push_group);
    ORIGINAL(push_group)(self, selector, name);
    struct work *work = work_of(&call, self);
    if (!work)
        return;
    void *pool = objc_pool_open();
    work_push_group(work, name_of(objc_text(name)));
    objc_pool_close(pool);
}

static void pop_group(id self, SEL selector)
{
    ENTER(self, pop_group);
    ORIGINAL(pop_group)(self, selector);
    struct work *work = work_of(&call, self);
    if (work)
        work_pop_group(work);
}

static void will_present(const struct call *call, id buffer, id drawable)
{
    struct work *work = drawable ? work_of(call, buffer) : NULL;
    if (!work)
        return;
    work->presents++;
    frames_watch_drawable(drawable);
}

static void present(id self, SEL selector, id drawable)
{
    ENTER(self, present);
    will_present(&call, self, drawable);
    ORIGINAL(present)(self, selector, drawable);
}

static void present_at(id self, SEL selector, id drawable, double time)
{
    ENTER(self, present_at);
    will_present(&call, self, drawable);
    ORIGINAL(present_at)(self, selector, drawable, time);
}

static void present_after(id self, SEL selector, id drawable, double duration)
{
    ENTER(self, present_after);
    will_present(&call, self, drawable);
    ORIGINAL(present_after)(self, selector, drawable, duration);
}

struct bracket {
    struct block block;
    bool opens;
};

static void on_bracket(struct bracket *bracket, id buffer)
{
    (void)buffer;
    frames_note_handler(bracket->opens);
}

/* Metal calls a buffer's handlers in order, on one thread. Two of ours around the app's show
 * whether that one presents, and unlike a wrapper they own nothing if the buffer is dropped. */
static void add_scheduled_handler(id self, SEL selector, void *handler)
{
    ENTER(self, add_scheduled_handler);
    struct work *work = handler ? work_of(&call, self) : NULL;
    if (!work) {
        ORIGINAL(add_scheduled_handler)(self, selector, handler);
        return;
    }
    work->has_scheduled_handler = true;
    struct bracket before = {BLOCK(struct bracket, on_bracket), true};
    struct bracket after = {BLOCK(struct bracket, on_bracket), false};
    ORIGINAL(add_scheduled_handler)(self, selector, &before);
    ORIGINAL(add_scheduled_handler)(self, selector, handler);
    ORIGINAL(add_scheduled_handler)(self, selector, &after);
}

/* Only a buffer that was never committed still has its record. */
static void dealloc(id self, SEL selector)
{
    ENTER(self, dealloc);
    work_free(registry_take(&metal.buffers, self));
    ORIGINAL(dealloc)(self, selector);
}

static const struct patch BUFFER_PATCHES[] = {
    PATCH("dealloc", dealloc),
    PATCH("commit", commit),
    PATCH("addScheduledHandler:", add_scheduled_handler),
    PATCH("pushDebugGroup:", push_group),
    PATCH("popDebugGroup", pop_group),
    PATCH("presentDrawable:", present),
    PATCH("presentDrawable:atTime:", present_at),
    PATCH("presentDrawable:afterMinimumDuration:", present_after),
    {0},
};

void buffers_watch(id buffer, id queue, struct queue_record *record)
{
    if (!patch_class(object_getClass(buffer), BUFFER_PATCHES))
        return;
    encoders_watch_buffer(buffer);
    struct work *work = work_new(queue, record);
    if (!work || registry_add(&metal.buffers, buffer, work))
        return;
    /* A driver that pools its buffers hands one out again without deallocating it. */
    work_free(registry_take(&metal.buffers, buffer));
    if (!registry_add(&metal.buffers, buffer, work))
        work_free(work);
}
