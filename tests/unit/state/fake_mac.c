#include "tests/unit/state/fake_mac.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ITERATOR = 100,
    PMGR = 2, /* of three devices */
};

struct channel {
    const char *name;
    struct fake_counters counters;
};

/* Every kind of object. Its text comes first, so that any C string can pass for a string. */
struct object {
    char text[64];
    struct channel channels[2];
};

struct fake_mac fake_mac;

static const char *text_of(cf_ref string)
{
    return string;
}

static struct object *create(const char *text)
{
    struct object *object = calloc(1, sizeof *object);
    if (!object)
        abort();
    snprintf(object->text, sizeof object->text, "%s", text);
    fake_mac.objects++;
    return object;
}

static void CFRelease(cf_ref object)
{
    if (!object)
        abort();
    fake_mac.objects--;
    free((void *)object);
}

static cf_ref CFStringCreateWithCString(cf_ref allocator, const char *text, uint32_t encoding)
{
    return !allocator && encoding == 0x08000100 ? create(text) : NULL;
}

static unsigned char CFStringGetCString(cf_ref string, char *text, long size, uint32_t encoding)
{
    return encoding == 0x08000100 && snprintf(text, (size_t)size, "%s", text_of(string)) < size;
}

static cf_ref CFDictionaryGetValue(cf_ref sample, cf_ref key)
{
    return strcmp(key, "IOReportChannels") == 0 ? ((const struct object *)sample)->channels : NULL;
}

static long CFArrayGetCount(cf_ref channels)
{
    return channels ? 2 : 0;
}

static cf_ref CFArrayGetValueAtIndex(cf_ref channels, long index)
{
    return (const struct channel *)channels + index;
}

static long CFDataGetLength(cf_ref table)
{
    return table ? fake_mac.table_count * 8 : 0;
}

static const uint8_t *CFDataGetBytePtr(cf_ref table)
{
    return table ? (const uint8_t *)fake_mac.table : NULL;
}

static cf_ref IOServiceMatching(const char *class_name)
{
    return create(class_name);
}

static int IOServiceGetMatchingServices(unsigned port, cf_ref matching, unsigned *iterator)
{
    int failure = port != 0 || strcmp(matching, "AppleARMIODevice") != 0;
    CFRelease(matching);
    fake_mac.objects++;
    fake_mac.last_device = 0;
    *iterator = ITERATOR;
    return failure;
}

static unsigned IOIteratorNext(unsigned iterator)
{
    if (iterator != ITERATOR || fake_mac.last_device == 3)
        return 0;
    fake_mac.objects++;
    return ++fake_mac.last_device;
}

static int IORegistryEntryGetName(unsigned entry, char name[128])
{
    snprintf(name, 128, "%s", entry == PMGR ? "pmgr" : "uart0");
    return 0;
}

static cf_ref IORegistryEntryCreateCFProperty(unsigned entry, cf_ref key, cf_ref allocator,
                                              uint32_t options)
{
    bool asked = entry == PMGR && strcmp(key, "voltage-states9") == 0 && !allocator && !options;
    return asked && fake_mac.table_count ? create("table") : NULL;
}

static int IOObjectRelease(unsigned object)
{
    fake_mac.objects--;
    return object == 0;
}

static cf_ref IOReportCopyChannelsInGroup(cf_ref group, cf_ref subgroup, uint64_t a, uint64_t b,
                                          uint64_t c)
{
    return fake_mac.has_no_channels || a || b || c ? NULL : create(subgroup ? subgroup : group);
}

static cf_ref IOReportCreateSubscription(void *a, cf_ref channels, cf_ref *subscribed, uint64_t b,
                                         cf_ref c)
{
    *subscribed = create(channels);
    return a || b || c ? NULL : create(channels);
}

/* In each group the wanted channel comes after one with a like name. */
static cf_ref IOReportCreateSamples(cf_ref subscription, cf_ref channels, cf_ref unused)
{
    if (fake_mac.fails_to_sample || strcmp(subscription, channels) != 0 || unused)
        return NULL;
    bool states = strcmp(channels, "GPU Performance States") == 0;
    struct object *sample = create("sample");
    sample->channels[0].name = states ? "BSTGPUPH" : "CPU Energy";
    sample->channels[1] = (struct channel){states ? "GPUPH" : "GPU Energy", fake_mac.counters};
    return sample;
}

static cf_ref IOReportCreateSamplesDelta(cf_ref earlier, cf_ref later, cf_ref unused)
{
    const struct fake_counters *from = &((const struct object *)earlier)->channels[1].counters;
    struct object *change = create("change");
    *change = *(const struct object *)later;
    for (int i = 0; i < FAKE_STATES; i++)
        change->channels[1].counters.residency[i] -= from->residency[i];
    change->channels[1].counters.energy -= from->energy;
    (void)unused;
    return change;
}

static cf_ref IOReportChannelGetChannelName(cf_ref channel)
{
    return ((const struct channel *)channel)->name;
}

static cf_ref IOReportChannelGetUnitLabel(cf_ref channel)
{
    return channel ? fake_mac.energy_unit : NULL;
}

static int32_t IOReportStateGetCount(cf_ref channel)
{
    return channel ? FAKE_STATES : 0;
}

static cf_ref IOReportStateGetNameForIndex(cf_ref channel, int32_t index)
{
    static const char *const NAMES[FAKE_STATES] = {"OFF", "P1",  "P2",  "P3", "P4",  "P5",
                                                   "P6",  "P7",  "P8",  "P9", "P10", "P11",
                                                   "P12", "P13", "P14", "P15"};
    return channel ? NAMES[index] : NULL;
}

static int64_t IOReportStateGetResidency(cf_ref channel, int32_t index)
{
    return ((const struct channel *)channel)->counters.residency[index];
}

static int64_t IOReportSimpleGetIntegerValue(cf_ref channel, int32_t index)
{
    return index == 0 ? ((const struct channel *)channel)->counters.energy : 0;
}

static int64_t now_ns(void)
{
    return fake_mac.now_ns;
}

#define ENTRY(result, name, ...) name,
const struct ioreport_system FAKE_MAC_SYSTEM = {IOREPORT_FUNCTIONS(ENTRY) now_ns};
