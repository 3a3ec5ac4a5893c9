#include "tests/unit/state/nvml/fake.h"

#include <stdio.h>

/* Declares a function for export, and begins its definition. */
#define EXPORT(...)                                                                                \
    __attribute__((visibility("default"))) __VA_ARGS__;                                            \
    __VA_ARGS__

enum {
    UNINITIALIZED = 1,
    INVALID_ARGUMENT = 2,
    NOT_SUPPORTED = 3,
};

struct pci_info {
    char legacy_bus_id[16];
    unsigned numbers[5]; /* domain, bus, device, and two ids */
    char bus_id[32];
};

__attribute__((visibility("default"))) struct fake_nvml fake_nvml;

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

/* Under its older name. */
EXPORT(int nvmlDeviceGetCurrentClocksThrottleReasons(struct fake_gpu *gpu, unsigned long long *out))
{
    *out = gpu->reasons;
    return status_of(gpu);
}
