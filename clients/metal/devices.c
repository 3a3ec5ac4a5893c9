#include "clients/metal/devices.h"

#include <stdlib.h>

#include "clients/metal/conditions.h"
#include "clients/metal/hook.h"
#include "clients/metal/libraries.h"
#include "clients/metal/names.h"
#include "clients/metal/patch.h"
#include "clients/metal/queues.h"

enum {
    COUNTER_ERROR_OUT_OF_MEMORY = 0
};

/* A process gets few sample buffers, and the app must not go without because of ours. */
static id new_sample_buffer(id self, SEL selector, id descriptor, id *error)
{
    ENTER(self, new_sample_buffer);
    id failure = NULL;
    id samples = ORIGINAL(new_sample_buffer)(self, selector, descriptor, &failure);
    struct device *device = !samples && call.from_app ? registry_get(&metal.devices, self) : NULL;
    if (device && SEND(long, failure, "code") == COUNTER_ERROR_OUT_OF_MEMORY &&
        counters_give_up(&device->counters))
        return ORIGINAL(new_sample_buffer)(self, selector, descriptor, error);
    if (error && failure)
        *error = failure;
    return samples;
}

static const struct patch DEVICE_PATCHES[] = {
    PATCH("newCounterSampleBufferWithDescriptor:error:", new_sample_buffer),
    {0},
};

static struct device *add_device(id object)
{
    struct device *device = calloc(1, sizeof *device);
    if (!device)
        return NULL;
    device->object = object;
    device->name = name_of(objc_text(SEND(id, object, "name")));
    if (!registry_add(&metal.devices, object, device)) {
        free(device);
        return NULL;
    }
    objc_hold(object);
    return device;
}

struct device *devices_watch(id object)
{
    pthread_mutex_lock(&metal.attach_lock);
    struct device *device = registry_get(&metal.devices, object);
    if (!device && (device = add_device(object))) {
        counters_init(&device->counters, object);
        patch_class(object_getClass(object), DEVICE_PATCHES);
        queues_watch_device(object);
        libraries_watch_device(object);
        pipelines_watch_device(object);
    }
    pthread_mutex_unlock(&metal.attach_lock);
    return device;
}

bool devices_note_work(struct device *device)
{
    struct device *worker = atomic_load(&metal.worker);
    if (!worker && atomic_compare_exchange_strong(&metal.worker, &worker, device)) {
        if (device != atomic_load(&metal.first)) {
            session_set(steer_session(), "gpu", device->name);
            conditions_describe(device);
        }
        return true;
    }
    if (worker != device)
        hook_warn("The app used several GPUs. The run is filed under the first, and the queues of "
                  "the others bear their names.");
    return worker == device;
}
