#include "clients/vulkan/layer.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "clients/hook/deputy.h"
#include "clients/vulkan/aside.h"
#include "clients/vulkan/physical.h"
#include "clients/vulkan/readback.h"
#include "clients/vulkan/steer.h"

enum {
    DRAIN_PATIENCE_MS = 2000
};

struct layer layer = {
    .frames.lock = PTHREAD_MUTEX_INITIALIZER,
    .lock = PTHREAD_RWLOCK_INITIALIZER,
};

static struct {
    pthread_mutex_t lock;
    pid_t process; /* 0 until the first device */
    char gpu[VK_MAX_PHYSICAL_DEVICE_NAME_SIZE], address[PHYSICAL_ADDRESS_BYTES];
    struct deputy drainer, ender;
} run = {.lock = PTHREAD_MUTEX_INITIALIZER};

struct session *layer_session(void)
{
    return layer.lexicon.session;
}

void layer_warn(const char *text)
{
    lexicon_warn(&layer.lexicon, text);
}

void *layer_get(const struct table *table, const void *key)
{
    pthread_rwlock_rdlock(&layer.lock);
    void *value = table_get(table, key);
    pthread_rwlock_unlock(&layer.lock);
    return value;
}

bool layer_put(struct table *table, const void *key, void *value)
{
    pthread_rwlock_wrlock(&layer.lock);
    bool ok = table_put(table, key, value);
    pthread_rwlock_unlock(&layer.lock);
    return ok;
}

void *layer_take(struct table *table, const void *key)
{
    pthread_rwlock_wrlock(&layer.lock);
    void *value = table_take(table, key);
    pthread_rwlock_unlock(&layer.lock);
    return value;
}

/* Many programs exit without destroying their device. */
static void drain(void)
{
    pthread_rwlock_rdlock(&layer.lock);
    for (size_t i = 0; i < layer.devices.capacity; i++) {
        struct device *device = layer.devices.slots[i].value;
        if (device && device->is_timed)
            readback_drain(device);
    }
    pthread_rwlock_unlock(&layer.lock);
}

static void end_run(void)
{
    if (!run.drainer.is_done) {
        layer_warn("The app exited in the middle of a Vulkan call, so its last readings are left "
                   "out.");
        session_end(layer_session(), NULL); /* first, since the worker may be stuck too */
    }
    steer_finish();
    session_end(layer_session(), NULL);
}

/* In two steps, so that the run ends even if the device's or the driver's lock is never freed. */
static void finish(void)
{
    deputy_run(&run.drainer, DRAIN_PATIENCE_MS);
    deputy_run(&run.ender, session_patience_ms(layer_session()));
}

static void start(const struct device *device)
{
    run.process = getpid();
    layer.lexicon.session = aside_is_due() ? NULL : session_open(NULL);
    if (!layer_session())
        return;
    memcpy(run.gpu, device->properties.deviceName, sizeof run.gpu);
    physical_address(device, run.address);
    physical_describe(device, layer_session());
    steer_start();
    deputy_start(&run.drainer, drain);
    deputy_start(&run.ender, end_run);
    atexit(finish);
}

static bool is_on_the_runs_gpu(const struct device *device)
{
    char address[PHYSICAL_ADDRESS_BYTES], text[2 * VK_MAX_PHYSICAL_DEVICE_NAME_SIZE];
    physical_address(device, address);
    if (strcmp(run.gpu, device->properties.deviceName) == 0 && strcmp(run.address, address) == 0)
        return true;
    snprintf(text, sizeof text, "The app also uses a second GPU, %s, whose work is left out.",
             device->properties.deviceName);
    layer_warn(text);
    return false;
}

bool layer_admits(const struct device *device)
{
    pthread_mutex_lock(&run.lock);
    if (!run.process)
        start(device);
    bool admits = layer_session() && run.process == getpid() && is_on_the_runs_gpu(device);
    pthread_mutex_unlock(&run.lock);
    return admits;
}
