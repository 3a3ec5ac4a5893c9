#include "clients/metal/queues.h"

#include <stdio.h>
#include <stdlib.h>

#include "clients/metal/buffers.h"
#include "clients/metal/hook.h"
#include "clients/metal/metal4.h"
#include "clients/metal/names.h"
#include "clients/metal/patch.h"

enum {
    LAST_NUMBER = 64, /* shared by any further queues */
    USUAL_BUFFERS = 64,
    SPARE_BUFFERS = 32, /* the probes have at most 24 in flight */
};

static unsigned take_number(void)
{
    unsigned number = 1;
    for (uint64_t bit = 1; number < LAST_NUMBER; number++, bit <<= 1) {
        if (!(atomic_fetch_or(&metal.queue_numbers, bit) & bit))
            break;
    }
    return number;
}

struct queue_record *queues_hold(struct queue_record *record)
{
    atomic_fetch_add(&record->holds, 1);
    return record;
}

void queues_drop(struct queue_record *record)
{
    if (record && atomic_fetch_sub(&record->holds, 1) == 1)
        free(record);
}

bool queues_has_spare_room(const struct queue_record *record)
{
    return record->room >= USUAL_BUFFERS &&
           atomic_load(&record->holds) + SPARE_BUFFERS <= record->room;
}

static void free_record(struct queue_record *record)
{
    if (record && record->number)
        atomic_fetch_and(&metal.queue_numbers, ~(UINT64_C(1) << (record->number - 1)));
    queues_drop(record);
}

static void add_record(id queue, struct device *device, ns_uint buffers)
{
    struct queue_record *record = calloc(1, sizeof *record);
    if (record && device) {
        record->device = device;
        record->room = buffers;
        record->number = take_number();
        record->unlabelled = name_numbered("queue", record->number);
    }
    if (record && !registry_add(&metal.queues, queue, queues_hold(record)))
        free_record(record);
}

/* For a queue that was made unseen. Apple's drivers answer this, though no header lists it. */
static ns_uint guess_buffers(id queue)
{
    return RESPONDS(queue, "maxCommandBufferCount") ? SEND(ns_uint, queue, "maxCommandBufferCount")
                                                    : USUAL_BUFFERS;
}

struct queue_record *queues_find(id queue)
{
    if (!hook_is_recording())
        return NULL;
    struct queue_record *record = registry_get(&metal.queues, queue);
    if (!record) {
        void *pool = objc_pool_open();
        add_record(queue, hook_use_device(SEND(id, queue, "device")), guess_buffers(queue));
        objc_pool_close(pool);
        record = registry_get(&metal.queues, queue);
    }
    return record && record->device ? record : NULL;
}

const char *queues_track(const struct queue_record *record, id queue)
{
    const char *label = name_of_label(queue);
    const char *track = label ? label : record->unlabelled;
    if (devices_note_work(record->device) || !record->device->name)
        return track;
    char text[NAMES_MAX_BYTES + 1];
    snprintf(text, sizeof text, "%s: %s", record->device->name, track);
    return name_of(text);
}

/* ---- A queue's methods ---- */

static id made_buffer(const struct call *call, id queue, id buffer)
{
    struct queue_record *record = buffer && call->from_app ? queues_find(queue) : NULL;
    if (record)
        buffers_watch(buffer, queue, record);
    return buffer;
}

static id command_buffer(id self, SEL selector)
{
    ENTER(self, command_buffer);
    return made_buffer(&call, self, ORIGINAL(command_buffer)(self, selector));
}

static id unretained_buffer(id self, SEL selector)
{
    ENTER(self, unretained_buffer);
    return made_buffer(&call, self, ORIGINAL(unretained_buffer)(self, selector));
}

static id described_buffer(id self, SEL selector, id descriptor)
{
    ENTER(self, described_buffer);
    return made_buffer(&call, self, ORIGINAL(described_buffer)(self, selector, descriptor));
}

static void dealloc(id self, SEL selector)
{
    ENTER(self, dealloc);
    free_record(registry_take(&metal.queues, self));
    ORIGINAL(dealloc)(self, selector);
}

static const struct patch QUEUE_PATCHES[] = {
    PATCH("dealloc", dealloc),
    PATCH("commandBuffer", command_buffer),
    PATCH("commandBufferWithUnretainedReferences", unretained_buffer),
    PATCH("commandBufferWithDescriptor:", described_buffer),
    {0},
};

static bool watch_class(id queue)
{
    metal4_watch_queue(queue);
    return patch_class(object_getClass(queue), QUEUE_PATCHES);
}

/* ---- A device's methods ---- */

static id made_queue(const struct call *call, id device, id queue, ns_uint buffers)
{
    if (!queue || !registry_get(&metal.devices, device) || !watch_class(queue))
        return queue;
    /* The driver's own queues get a record too, or they would pass for ones made before attaching.
     * So has this one, if the app's call went on to another form of the method. */
    free_record(registry_take(&metal.queues, queue));
    add_record(queue, call->from_app ? hook_use_device(device) : NULL, buffers);
    return queue;
}

static id new_queue(id self, SEL selector)
{
    ENTER(self, new_queue);
    return made_queue(&call, self, ORIGINAL(new_queue)(self, selector), USUAL_BUFFERS);
}

static id new_bounded_queue(id self, SEL selector, ns_uint count)
{
    ENTER(self, new_bounded_queue);
    return made_queue(&call, self, ORIGINAL(new_bounded_queue)(self, selector, count), count);
}

static id new_described_queue(id self, SEL selector, id descriptor)
{
    ENTER(self, new_described_queue);
    id queue = ORIGINAL(new_described_queue)(self, selector, descriptor);
    return made_queue(&call, self, queue, SEND(ns_uint, descriptor, "maxCommandBufferCount"));
}

static id new_queue4(id self, SEL selector)
{
    ENTER(self, new_queue4);
    return made_queue(&call, self, ORIGINAL(new_queue4)(self, selector), 0);
}

static id new_described_queue4(id self, SEL selector, id descriptor, id *error)
{
    ENTER(self, new_described_queue4);
    id queue = ORIGINAL(new_described_queue4)(self, selector, descriptor, error);
    return made_queue(&call, self, queue, 0);
}

static const struct patch DEVICE_PATCHES[] = {
    PATCH("newCommandQueue", new_queue),
    PATCH("newCommandQueueWithMaxCommandBufferCount:", new_bounded_queue),
    PATCH("newCommandQueueWithDescriptor:", new_described_queue),
    PATCH("newMTL4CommandQueue", new_queue4),
    PATCH("newMTL4CommandQueueWithDescriptor:error:", new_described_queue4),
    {0},
};

void queues_watch_device(id device)
{
    patch_class(object_getClass(device), DEVICE_PATCHES);
}

void queues_watch_earlier(id device)
{
    objc_drop(SEND(id, device, "newCommandQueue"));
    if (metal4_is_supported(device))
        objc_drop(SEND(id, device, "newMTL4CommandQueue"));
}
