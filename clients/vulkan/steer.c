#include "clients/vulkan/steer.h"

#include <stdlib.h>
#include <string.h>

#include "clients/hook/worker.h"
#include "clients/vulkan/layer.h"
#include "clients/vulkan/pipelines.h"
#include "clients/vulkan/probes.h"
#include "clients/vulkan/spares.h"
#include "clients/vulkan/steer_state.h"
#include "clients/vulkan/swap.h"

/* The first three are set before any device is opened. */
static struct {
    bool has_probes;
    struct swap *swap;
    struct worker *worker;
    atomic_bool is_finished;

    pthread_mutex_t stepping; /* guards `devices`, and keeps each alive through a step */
    struct table devices;
} steer = {.stepping = PTHREAD_MUTEX_INITIALIZER};

static void step(void *unused)
{
    (void)unused;
    pthread_mutex_lock(&steer.stepping);
    for (size_t i = 0; i < steer.devices.capacity; i++) {
        const struct steering *steering = steer.devices.slots[i].value;
        if (steering)
            probes_step(steering->probes);
    }
    swap_step(steer.swap);
    pthread_mutex_unlock(&steer.stepping);
    session_tidy(layer_session());
}

void steer_start(void)
{
    const char *probes = getenv("SAMEGEAR_PROBES"), *path = getenv("SAMEGEAR_SWAP");
    steer.has_probes = !probes || strcmp(probes, "0") != 0;
    steer.swap = path && *path ? swap_new(layer_session(), path) : NULL;
    if (steer.has_probes || steer.swap)
        steer.worker = worker_start(step, NULL);
}

void steer_finish(void)
{
    steer.is_finished = true;
    worker_stop(steer.worker);
    swap_finish(steer.swap);
}

bool steer_open(struct device *device, const VkDeviceCreateInfo *info)
{
    struct steering *steering = device->steering = calloc(1, sizeof *steering);
    if (!steering)
        return false;
    pthread_rwlock_init(&steering->lock, NULL);
    steering->probes = steer.has_probes ? probes_new(device) : NULL;
    if (steer.swap && (steering->spares = spares_new(device))) {
        steering->swap = steer.swap;
        steering->abilities = twin_abilities(device, info);
    }
    pthread_mutex_lock(&steer.stepping);
    table_put(&steer.devices, device, steering);
    pthread_mutex_unlock(&steer.stepping);
    return true;
}

void steer_close(struct device *device)
{
    struct steering *steering = device->steering;
    if (!steering)
        return;
    pthread_mutex_lock(&steer.stepping);
    table_take(&steer.devices, device);
    pipelines_close(device);
    pthread_mutex_unlock(&steer.stepping);
    probes_free(steering->probes);
    spares_free(steering->spares);
    pthread_rwlock_destroy(&steering->lock);
    free(steering);
    device->steering = NULL;
}

void steer_name(struct device *device, const VkDebugUtilsObjectNameInfoEXT *info)
{
    pipelines_name(device, info);
}

void steer_generated(struct recording *recording)
{
    swap_generated(steer.swap, recording);
}

bool steer_submit(const struct recording *recording, struct stamp frame)
{
    return swap_submit(steer.swap, recording, frame);
}

/* Interleaving cancels the GPU's state, so in an experiment probes would only add noise. */
void steer_frame_end(struct queue *queue, struct stamp frame)
{
    if (!frame.experiment && !steer.is_finished)
        probes_frame_end(queue->device->steering->probes, queue, frame);
}

void steer_gpu_time(struct device *device, struct probe_interval work)
{
    probes_gpu_time(device->steering->probes, work);
}
