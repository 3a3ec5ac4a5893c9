#include "clients/metal/hook.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "clients/hook/deputy.h"
#include "clients/metal/conditions.h"
#include "clients/metal/devices.h"
#include "clients/metal/patch.h"
#include "clients/metal/queues.h"
#include "clients/metal/samegear_metal.h"
#include "common/buffer.h"

#ifdef __APPLE__
#define PRELOAD_VARIABLE "DYLD_INSERT_LIBRARIES"
#else
#define PRELOAD_VARIABLE "LD_PRELOAD"
#endif

enum {
    LAST_WORK_MS = 500
};

struct metal_hook metal;
static struct deputy finisher;

static void init_locks(void)
{
    struct registry *registries[] = {&metal.devices,   &metal.queues,   &metal.buffers,
                                     &metal.encoders,  &metal.commits,  &metal.libraries,
                                     &metal.functions, &metal.pipelines};
    for (size_t i = 0; i < COUNT_OF(registries); i++)
        registry_init(registries[i]);
    pthread_mutex_init(&metal.attach_lock, NULL);
    pthread_mutex_init(&metal.patch_lock, NULL);
    pthread_mutex_init(&metal.frames.lock, NULL);
}

/* Not a constructor: the app's own may run first, and make a device. */
static void init(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, init_locks);
}

/* An app that links the library has its calls interposed too, but attaches when it chooses. */
static bool is_injected(void)
{
    Dl_info self;
    const char *preloaded = getenv(PRELOAD_VARIABLE);
    if (!preloaded || !dladdr(&metal, &self) || !self.dli_fname)
        return getenv("SAMEGEAR_RUN") != NULL;
    const char *slash = strrchr(self.dli_fname, '/');
    return strstr(preloaded, slash ? slash + 1 : self.dli_fname) || getenv("SAMEGEAR_RUN");
}

int64_t metal_now_ns(void)
{
#ifdef __APPLE__
    return (int64_t)clock_gettime_nsec_np(CLOCK_UPTIME_RAW);
#else
    /* Only the device knows its clock here. On Apple's systems this call can be slow. */
    const struct device *device = atomic_load(&metal.first);
    uint64_t cpu_ns = 0, gpu = 0;
    if (device)
        SEND(void, device->object, "sampleTimestamps:gpuTimestamp:", &cpu_ns, &gpu);
    return (int64_t)cpu_ns;
#endif
}

bool hook_is_recording(void)
{
    return atomic_load(&metal.phase) == PHASE_RECORDING;
}

void hook_warn(const char *text)
{
    lexicon_warn(&metal.lexicon, text);
}

static void finish(void)
{
    gear_metal_finish(NULL);
}

static void finish_at_exit(void)
{
    deputy_run(&finisher, session_patience_ms(steer_session()));
}

static void start(struct device *device, const struct gear_options *options, bool injected)
{
    pthread_mutex_lock(&metal.attach_lock);
    if (atomic_load(&metal.phase) == PHASE_IDLE) {
        metal.process = getpid();
        atomic_store(&metal.first, device);
        steer_start(device->object, options, injected);
        metal.lexicon.session = steer_session();
        conditions_describe(device);
        conditions_watch_capture();
        frames_watch_layers();
        atomic_store(&metal.phase, steer_session() ? PHASE_RECORDING : PHASE_FINISHED);
        deputy_start(&finisher, finish);
        atexit(finish_at_exit);
    }
    pthread_mutex_unlock(&metal.attach_lock);
}

struct device *hook_use_device(id object)
{
    struct device *device = registry_get(&metal.devices, object);
    if (device && atomic_load(&metal.phase) == PHASE_IDLE) {
        void *pool = objc_pool_open();
        start(device, NULL, true);
        objc_pool_close(pool);
    }
    return hook_is_recording() ? device : NULL;
}

void hook_found_device(id device, bool chosen)
{
    if (!device || patch_is_nested() || !is_injected())
        return;
    init();
    metal_own_begin();
    void *pool = objc_pool_open();
    if (devices_watch(device) && chosen)
        hook_use_device(device);
    objc_pool_close(pool);
    metal_own_end();
}

void hook_found_devices(id array)
{
    ns_uint count = SEND(ns_uint, array, "count");
    for (ns_uint i = 0; i < count; i++)
        hook_found_device(SEND(id, array, "objectAtIndex:", i), count == 1);
}

bool gear_metal_attach(void *device, const struct gear_options *options)
{
    id object = device;
    if (!RESPONDS(object, "newCommandQueue"))
        return false;
    init();
    metal_own_begin();
    void *pool = objc_pool_open();
    struct device *record = devices_watch(object);
    if (record) {
        start(record, options, false);
        queues_watch_earlier(object);
    }
    objc_pool_close(pool);
    metal_own_end();
    return record && hook_is_recording();
}

void gear_metal_set(const char *key, const char *value)
{
    if (hook_is_recording() && metal.process == getpid())
        session_set(steer_session(), key, value);
}

static void wait_for_last_work(void)
{
    for (int ms = 0; ms < LAST_WORK_MS && atomic_load(&metal.in_flight) > 0; ms++)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    if (atomic_load(&metal.in_flight) > 0)
        hook_warn("Some command buffers had not completed when the run ended, and are left out.");
}

bool gear_metal_finish(struct gear_stats *stats)
{
    enum phase expected = PHASE_RECORDING;
    /* A forked child has none of the threads, and its copies of the locks may be held. */
    if (!hook_is_recording() || metal.process != getpid() ||
        !atomic_compare_exchange_strong(&metal.phase, &expected, PHASE_FINISHED))
        return gear_close(NULL, stats);
    wait_for_last_work();
    metal_own_begin();
    void *pool = objc_pool_open();
    bool stored = steer_finish(stats);
    objc_pool_close(pool);
    metal_own_end();
    return stored;
}
