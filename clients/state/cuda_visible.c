#include "clients/state/cuda_visible.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "clients/state/survey.h"

struct gpus {
    const struct sampler *samplers;
    const char *const *uuids;
    size_t count; /* also the answer that means no GPU */
};

/* CUDA numbers the fastest GPU first, by a guess of its own, and equals in the order of the bus. */
static bool numbers_follow_bus(const struct gpus *gpus)
{
    const char *order = getenv("CUDA_DEVICE_ORDER");
    bool alike = true, placed = true;
    for (size_t i = 0; i < gpus->count; i++) {
        alike &= strcmp(gpus->samplers[i].gpu, gpus->samplers[0].gpu) == 0;
        placed &= gpus->samplers[i].address[0] != '\0';
    }
    return placed && (alike || (order && strcmp(order, "PCI_BUS_ID") == 0));
}

static size_t find_by_number(const struct gpus *gpus, long number)
{
    for (size_t i = 0; i < gpus->count; i++) {
        long earlier = 0;
        for (size_t k = 0; k < gpus->count; k++)
            earlier += strcmp(gpus->samplers[k].address, gpus->samplers[i].address) < 0;
        if (earlier == number)
            return i;
    }
    return gpus->count;
}

static size_t find_by_uuid(const struct gpus *gpus, const char *start, size_t size)
{
    size_t found = gpus->count, matches = 0;
    for (size_t i = 0; i < gpus->count; i++) {
        if (strncasecmp(gpus->uuids[i], start, size) == 0) {
            found = i;
            matches++;
        }
    }
    return matches == 1 ? found : gpus->count;
}

/* False if the item cannot be interpreted here, as a MIG instance cannot. */
static bool find_item(const struct gpus *gpus, const char *item, size_t size, size_t *found)
{
    char *end;
    long number = strtol(item, &end, 10);
    if (size > 0 && end == item + size) {
        *found = find_by_number(gpus, number);
        return *found == gpus->count || numbers_follow_bus(gpus);
    }
    *found = find_by_uuid(gpus, item, size);
    return strncmp(item, "GPU-", 4) == 0;
}

void cuda_visible_mark(struct sampler *samplers, const char *const *uuids, size_t count)
{
    const struct gpus gpus = {samplers, uuids, count};
    bool visible[SURVEY_MAX_SAMPLERS] = {0}, any = false;
    for (const char *item = getenv("CUDA_VISIBLE_DEVICES"); item && *item;) {
        size_t size = strcspn(item, ","), found;
        if (!find_item(&gpus, item, size, &found))
            return;
        if (found == count)
            break; /* as CUDA does, at the first that names no GPU */
        any = visible[found] = true;
        item += size + (item[size] == ',');
    }
    for (size_t i = 0; any && i < count; i++)
        samplers[i].hidden = !visible[i];
}
