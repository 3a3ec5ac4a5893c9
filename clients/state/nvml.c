/* NVIDIA's GPUs, through the management library that comes with the driver. */
#include <dlfcn.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "clients/state/attribute.h"
#include "clients/state/cuda_visible.h"
#include "clients/state/finders.h"
#include "common/throttle.h"
#include "common/units.h"

/* As in nvml.h. */
enum {
    NVML_SUCCESS = 0,
    NVML_CLOCK_GRAPHICS = 0,
    NVML_CLOCK_MEM = 2,
    NVML_TEMPERATURE_GPU = 0,
    NVML_TEXT_BYTES = 96, /* enough for a name or a UUID */
};

struct nvml_pci_info {
    char legacy_bus_id[16];
    unsigned domain, bus, device, device_id, subsystem_id;
    char bus_id[32];
};

struct nvml_process {
    unsigned pid;
    unsigned long long memory_bytes;
    unsigned gpu_instance, compute_instance;
};

struct nvml_usage {
    unsigned pid;
    unsigned long long unix_us;
    unsigned sm_percent, memory_percent, encoder_percent, decoder_percent;
};

struct nvml {
    int (*init)(void);
    int (*shutdown)(void);
    const char *(*error_string)(int status);
    int (*count)(unsigned *count);
    int (*handle)(unsigned index, void **device);
    int (*name)(void *device, char *text, unsigned size);
    int (*uuid)(void *device, char *text, unsigned size);
    int (*pci_info)(void *device, struct nvml_pci_info *info);
    int (*clock)(void *device, int type, unsigned *mhz);

    /* These may be NULL. */
    int (*temperature)(void *device, int sensor, unsigned *celsius);
    int (*power)(void *device, unsigned *milliwatts);
    int (*reasons)(void *device, unsigned long long *bits);
    int (*computing)(void *device, unsigned *count, struct nvml_process *processes);
    int (*drawing)(void *device, unsigned *count, struct nvml_process *processes);
    int (*usage)(void *device, struct nvml_usage *usages, unsigned *count,
                 unsigned long long since_us);
};

struct gpu {
    struct nvml nvml;
    unsigned index;
    char uuid[NVML_TEXT_BYTES];
    int folder; /* in sysfs */
    bool tried, started;
    void *device; /* NULL until the first reading */
};

static bool find_functions(void *library, struct nvml *nvml)
{
    nvml->init = dlsym(library, "nvmlInit_v2");
    nvml->shutdown = dlsym(library, "nvmlShutdown");
    nvml->error_string = dlsym(library, "nvmlErrorString");
    nvml->count = dlsym(library, "nvmlDeviceGetCount_v2");
    nvml->handle = dlsym(library, "nvmlDeviceGetHandleByIndex_v2");
    nvml->name = dlsym(library, "nvmlDeviceGetName");
    nvml->uuid = dlsym(library, "nvmlDeviceGetUUID");
    nvml->pci_info = dlsym(library, "nvmlDeviceGetPciInfo_v3");
    nvml->clock = dlsym(library, "nvmlDeviceGetClockInfo");
    nvml->temperature = dlsym(library, "nvmlDeviceGetTemperature");
    nvml->power = dlsym(library, "nvmlDeviceGetPowerUsage");
    nvml->reasons = dlsym(library, "nvmlDeviceGetCurrentClocksEventReasons");
    if (!nvml->reasons) /* its name before driver 535 */
        nvml->reasons = dlsym(library, "nvmlDeviceGetCurrentClocksThrottleReasons");
    nvml->computing = dlsym(library, "nvmlDeviceGetComputeRunningProcesses_v3");
    nvml->drawing = dlsym(library, "nvmlDeviceGetGraphicsRunningProcesses_v3");
    nvml->usage = dlsym(library, "nvmlDeviceGetProcessUtilization");
    return nvml->init && nvml->shutdown && nvml->error_string && nvml->count && nvml->handle &&
           nvml->name && nvml->uuid && nvml->pci_info && nvml->clock;
}

/* Gives the fields that it read. */
static unsigned read_device(const struct nvml *nvml, void *device, double *values)
{
    unsigned number;
    unsigned long long bits;
    unsigned fields = 0;
    for (enum state_field field = 0; field < STATE_FIELD_COUNT; field++)
        values[field] = NAN;
    if (nvml->clock(device, NVML_CLOCK_GRAPHICS, &number) == NVML_SUCCESS)
        values[STATE_CLOCK_MHZ] = number;
    if (nvml->clock(device, NVML_CLOCK_MEM, &number) == NVML_SUCCESS)
        values[STATE_MEMORY_MHZ] = number;
    if (nvml->temperature &&
        nvml->temperature(device, NVML_TEMPERATURE_GPU, &number) == NVML_SUCCESS)
        values[STATE_TEMPERATURE_C] = number;
    if (nvml->power && nvml->power(device, &number) == NVML_SUCCESS)
        values[STATE_POWER_W] = number / 1e3;
    if (nvml->reasons && nvml->reasons(device, &bits) == NVML_SUCCESS)
        values[STATE_THROTTLE] = throttle_from_nvml(bits);
    for (enum state_field field = 0; field < STATE_FIELD_COUNT; field++)
        fields |= isnan(values[field]) ? 0 : SAMPLER_FIELD(field);
    return fields;
}

/* A laptop's second GPU cannot sleep while the library is started, so only reading starts it. */
static void read_gpu(void *context, struct sampler_reading *reading)
{
    struct gpu *gpu = context;
    if ((reading->clock_gated = attribute_device_sleeps(gpu->folder)))
        return;
    if (!gpu->tried) {
        gpu->tried = true;
        gpu->started = gpu->nvml.init() == NVML_SUCCESS;
        if (gpu->started && gpu->nvml.handle(gpu->index, &gpu->device) != NVML_SUCCESS)
            gpu->device = NULL;
    }
    if (gpu->device)
        read_device(&gpu->nvml, gpu->device, reading->values);
}

static void add_user(struct gpu_users *users, struct gpu_user news)
{
    struct gpu_user *user = users->items;
    while (user < users->items + users->count && user->pid != news.pid)
        user++;
    if (user < users->items + users->count) {
        user->computes |= news.computes;
        user->draws |= news.draws;
        user->share = fmax(user->share, news.share);
    } else if (users->count < SAMPLER_MAX_USERS) {
        users->items[users->count++] = news;
    }
}

/* Without the list of those that draw, they would pass for programs that only compute. */
static bool add_processes(const struct gpu *gpu, struct gpu_users *users)
{
    struct nvml_process computing[SAMPLER_MAX_USERS], drawing[SAMPLER_MAX_USERS];
    unsigned computing_count = SAMPLER_MAX_USERS, drawing_count = SAMPLER_MAX_USERS;
    if (gpu->nvml.computing(gpu->device, &computing_count, computing) != NVML_SUCCESS ||
        gpu->nvml.drawing(gpu->device, &drawing_count, drawing) != NVML_SUCCESS)
        return false;
    for (unsigned i = 0; i < drawing_count; i++)
        add_user(users, (struct gpu_user){.pid = drawing[i].pid, .draws = true});
    for (unsigned i = 0; i < computing_count; i++)
        add_user(users, (struct gpu_user){.pid = computing[i].pid, .computes = true});
    return true;
}

/* Asking for the usage also fails when the driver has taken no sample since then. */
static void list_users(void *context, int64_t since_ns, struct gpu_users *users)
{
    const struct gpu *gpu = context;
    struct nvml_usage usages[SAMPLER_MAX_USERS];
    unsigned count = SAMPLER_MAX_USERS;
    unsigned long long since_us = (unsigned long long)(since_ns / NS_PER_US);
    if (!gpu->device || attribute_device_sleeps(gpu->folder) || !add_processes(gpu, users) ||
        gpu->nvml.usage(gpu->device, usages, &count, since_us) != NVML_SUCCESS)
        return;
    for (const struct nvml_usage *one = usages; one < usages + count; one++) {
        if (one->unix_us <= since_us || one->unix_us > INT64_MAX / NS_PER_US ||
            one->sm_percent > 100)
            continue;
        add_user(users, (struct gpu_user){.pid = one->pid, .share = one->sm_percent / 100.0});
        if ((int64_t)one->unix_us * NS_PER_US > users->until_ns)
            users->until_ns = (int64_t)one->unix_us * NS_PER_US;
    }
}

static void close_gpu(void *context)
{
    struct gpu *gpu = context;
    if (gpu->started)
        gpu->nvml.shutdown();
    attribute_folder_close(gpu->folder);
    free(gpu);
}

static void place_gpu(struct gpu *gpu, void *device, const char *sysfs, struct sampler *sampler)
{
    struct nvml_pci_info pci;
    char path[128];
    if (gpu->nvml.uuid(device, gpu->uuid, sizeof gpu->uuid) != NVML_SUCCESS)
        gpu->uuid[0] = '\0';
    if (gpu->nvml.pci_info(device, &pci) != NVML_SUCCESS)
        return;
    snprintf(sampler->address, sizeof sampler->address, "%04x:%02x:%02x.0", pci.domain, pci.bus,
             pci.device);
    snprintf(path, sizeof path, "bus/pci/devices/%s", sampler->address);
    int root = attribute_folder(AT_FDCWD, sysfs);
    gpu->folder = attribute_folder(root, path);
    attribute_folder_close(root);
}

static void add_gpu(struct survey *survey, const struct nvml *nvml, unsigned index,
                    const char *sysfs)
{
    struct sampler sampler = {.name = "nvml", .period_ms = 25, .read = read_gpu};
    void *device;
    int status = nvml->handle(index, &device);
    if (status == NVML_SUCCESS)
        status = nvml->name(device, sampler.gpu, NVML_TEXT_BYTES);
    struct gpu *gpu = status == NVML_SUCCESS ? malloc(sizeof *gpu) : NULL;
    if (!gpu) {
        survey_lacks(survey, "nvml", "NVIDIA GPU", "see what nvidia-smi says of it",
                     "NVML cannot open GPU %u (%s)", index, nvml->error_string(status));
        return;
    }
    *gpu = (struct gpu){.nvml = *nvml, .index = index, .folder = -1};
    place_gpu(gpu, device, sysfs, &sampler);
    snprintf(sampler.id, sizeof sampler.id, "nvml:%u", index);
    sampler.fields = read_device(nvml, device, (double[STATE_FIELD_COUNT]){0});
    if (!(sampler.fields & SAMPLER_FIELD(STATE_CLOCK_MHZ)))
        snprintf(sampler.caveat, sizeof sampler.caveat, "the driver does not tell its clock");
    if (nvml->computing && nvml->drawing && nvml->usage)
        sampler.list_users = list_users;
    sampler.close = close_gpu;
    sampler.context = gpu;
    survey_add(survey, &sampler);
}

static void add_gpus(struct survey *survey, const struct nvml *nvml, const char *sysfs)
{
    unsigned count = 0;
    if (nvml->count(&count) != NVML_SUCCESS || count == 0) {
        survey_lacks(survey, "nvml", "", "in a container, pass the GPU in", "NVML sees no GPU");
        return;
    }
    size_t first = survey->sampler_count;
    for (unsigned index = 0; index < count; index++)
        add_gpu(survey, nvml, index, sysfs);

    const char *uuids[SURVEY_MAX_SAMPLERS];
    for (size_t i = first; i < survey->sampler_count; i++)
        uuids[i - first] = ((const struct gpu *)survey->samplers[i].context)->uuid;
    if (survey->sampler_count - first == count) /* or CUDA's numbers would not be ours */
        cuda_visible_mark(survey->samplers + first, uuids, count);
}

void nvml_find(struct survey *survey, const struct survey_options *options)
{
    struct nvml nvml;
    void *library = dlopen(options->nvml, RTLD_LAZY); /* for good, as it may own threads */
    if (!library) {
        survey_lacks(survey, "nvml", "", "for an NVIDIA GPU, install the driver's NVML library",
                     "%s", dlerror());
        return;
    }
    if (!find_functions(library, &nvml)) {
        survey_lacks(survey, "nvml", "", "update NVIDIA's driver", "%s lacks functions of NVML",
                     options->nvml);
        return;
    }
    int status = nvml.init();
    if (status != NVML_SUCCESS) {
        survey_lacks(survey, "nvml", "", "make nvidia-smi work; after a driver update, reboot",
                     "NVML does not start (%s)", nvml.error_string(status));
        return;
    }
    add_gpus(survey, &nvml, options->sysfs);
    nvml.shutdown();
}
