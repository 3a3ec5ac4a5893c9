#include "tests/unit/state/nvml/fake.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* Declares a function for export, and begins its definition. */
#define EXPORT(...)                                                                                \
    __attribute__((visibility("default"))) __VA_ARGS__;                                            \
    __VA_ARGS__

enum {
    UNINITIALIZED = 1,
    INVALID_ARGUMENT = 2,
    NOT_SUPPORTED = 3,
    NOT_FOUND = 6,
};

struct pci_info {
    char legacy_bus_id[16];
    unsigned numbers[5]; /* domain, bus, device, and two ids */
    char bus_id[32];
};

struct process_info {
    unsigned pid;
    unsigned long long memory;
    unsigned instances[2];
};

struct usage {
    unsigned pid;
    unsigned long long unix_us;
    unsigned percents[4];
};

__attribute__((visibility("default"))) struct fake_nvml fake_nvml;

__attribute__((constructor)) static void read_environment(void)
{
    const char *rival = getenv("FAKE_NVML_RIVAL");
    if (rival)
        fake_nvml = (struct fake_nvml){
            .count = 1,
            .gpus = {{.name = "NVIDIA H100", .uuid = "GPU-aa11", .mhz = 1980}},
            .processes = {{(unsigned)getpid(), true, true, 50},
                          {(unsigned)strtoul(rival, NULL, 10), true, false, 50}}};
}

static int status_of(const struct fake_gpu *gpu)
{
    return fake_nvml.starts > 0 ? gpu->status : UNINITIALIZED;
}

/* A failed call leaves 0, which a careless caller would record. */
static int answer(const struct fake_gpu *gpu, unsigned value, unsigned *out)
{
    int status = value == FAKE_UNSUPPORTED ? NOT_SUPPORTED : status_of(gpu);
    *out = status ? 0 : value;
    return status;
}

EXPORT(int nvmlInit_v2(void))
{
    fake_nvml.starts += fake_nvml.init_status == 0;
    return fake_nvml.init_status;
}

EXPORT(int nvmlShutdown(void))
{
    fake_nvml.starts--;
    return 0;
}

EXPORT(const char *nvmlErrorString(int status))
{
    return status == 18 ? "Driver/library version mismatch" : "Unknown Error";
}

EXPORT(int nvmlDeviceGetCount_v2(unsigned *count))
{
    return answer(&(struct fake_gpu){0}, fake_nvml.count, count);
}

EXPORT(int nvmlDeviceGetHandleByIndex_v2(unsigned index, struct fake_gpu **gpu))
{
    return index < fake_nvml.count ? status_of(*gpu = &fake_nvml.gpus[index]) : INVALID_ARGUMENT;
}

EXPORT(int nvmlDeviceGetName(struct fake_gpu *gpu, char *text, unsigned size))
{
    snprintf(text, size, "%s", gpu->name);
    return status_of(gpu);
}

EXPORT(int nvmlDeviceGetUUID(struct fake_gpu *gpu, char *text, unsigned size))
{
    snprintf(text, size, "%s", gpu->uuid);
    return status_of(gpu);
}

EXPORT(int nvmlDeviceGetPciInfo_v3(struct fake_gpu *gpu, struct pci_info *info))
{
    *info = (struct pci_info){.numbers = {0, gpu->bus}};
    return status_of(gpu);
}

EXPORT(int nvmlDeviceGetClockInfo(struct fake_gpu *gpu, int type, unsigned *mhz))
{
    return answer(gpu, type == 0 ? gpu->mhz : type == 2 ? gpu->memory_mhz : FAKE_UNSUPPORTED, mhz);
}

EXPORT(int nvmlDeviceGetTemperature(struct fake_gpu *gpu, int sensor, unsigned *celsius))
{
    return sensor == 0 ? answer(gpu, gpu->celsius, celsius) : INVALID_ARGUMENT;
}

EXPORT(int nvmlDeviceGetPowerUsage(struct fake_gpu *gpu, unsigned *milliwatts))
{
    return answer(gpu, gpu->milliwatts, milliwatts);
}

static void list_processes(bool drawing, unsigned *count, struct process_info *out)
{
    *count = 0;
    for (const struct fake_process *one = fake_nvml.processes; one->pid; one++) {
        if (drawing ? one->draws : one->computes)
            out[(*count)++] = (struct process_info){.pid = one->pid};
    }
}

EXPORT(int nvmlDeviceGetComputeRunningProcesses_v3(struct fake_gpu *gpu, unsigned *count,
                                                   struct process_info *out))
{
    list_processes(false, count, out);
    return status_of(gpu);
}

EXPORT(int nvmlDeviceGetGraphicsRunningProcesses_v3(struct fake_gpu *gpu, unsigned *count,
                                                    struct process_info *out))
{
    if (fake_nvml.drawing_status)
        return fake_nvml.drawing_status;
    list_processes(true, count, out);
    return status_of(gpu);
}

EXPORT(int nvmlDeviceGetProcessUtilization(struct fake_gpu *gpu, struct usage *out, unsigned *count,
                                           unsigned long long since_us))
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    unsigned long long unix_us =
        fake_nvml.unix_us ? fake_nvml.unix_us
                          : (unsigned long long)(now.tv_sec * 1000000LL + now.tv_nsec / 1000);
    *count = 0;
    for (const struct fake_process *one = fake_nvml.processes; one->pid; one++) {
        if (one->percent > 0 && unix_us > since_us)
            out[(*count)++] = (struct usage){one->pid, unix_us, {one->percent}};
    }
    return *count ? status_of(gpu) : NOT_FOUND;
}

/* Under its older name. */
EXPORT(int nvmlDeviceGetCurrentClocksThrottleReasons(struct fake_gpu *gpu, unsigned long long *out))
{
    *out = gpu->reasons;
    return status_of(gpu);
}
