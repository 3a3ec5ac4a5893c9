/* ioreport: an Apple silicon GPU's clock and power, from macOS's private IOReport library.
 * The system's functions come in a table, so that this builds and is tested anywhere. */
#ifndef GEAR_IOREPORT_H
#define GEAR_IOREPORT_H
#include <stdint.h>

#include "clients/state/survey.h"

typedef const void *cf_ref; /* any Core Foundation object */

/* Each is X(result, name, parameters...). A CFIndex is a long, and an io_object_t an unsigned. */
/* clang-format off */
#define IOREPORT_FUNCTIONS(X) \
    X(void, CFRelease, cf_ref) \
    X(cf_ref, CFStringCreateWithCString, cf_ref allocator, const char *, uint32_t encoding) \
    X(unsigned char, CFStringGetCString, cf_ref, char *, long size, uint32_t encoding) \
    X(cf_ref, CFDictionaryGetValue, cf_ref, cf_ref key) \
    X(long, CFArrayGetCount, cf_ref) \
    X(cf_ref, CFArrayGetValueAtIndex, cf_ref, long) \
    X(long, CFDataGetLength, cf_ref) \
    X(const uint8_t *, CFDataGetBytePtr, cf_ref) \
    X(cf_ref, IOServiceMatching, const char *class_name) \
    X(int, IOServiceGetMatchingServices, unsigned port, cf_ref consumed, unsigned *iterator) \
    X(unsigned, IOIteratorNext, unsigned iterator) \
    X(int, IORegistryEntryGetName, unsigned entry, char name[128]) \
    X(cf_ref, IORegistryEntryCreateCFProperty, unsigned entry, cf_ref key, cf_ref, uint32_t) \
    X(int, IOObjectRelease, unsigned) \
    X(cf_ref, IOReportCopyChannelsInGroup, cf_ref group, cf_ref sub, uint64_t, uint64_t, uint64_t) \
    X(cf_ref, IOReportCreateSubscription, void *, cf_ref channels, cf_ref *got, uint64_t, cf_ref) \
    X(cf_ref, IOReportCreateSamples, cf_ref subscription, cf_ref channels, cf_ref) \
    X(cf_ref, IOReportCreateSamplesDelta, cf_ref earlier, cf_ref later, cf_ref) \
    X(cf_ref, IOReportChannelGetChannelName, cf_ref) \
    X(cf_ref, IOReportChannelGetUnitLabel, cf_ref) \
    X(int32_t, IOReportStateGetCount, cf_ref) \
    X(cf_ref, IOReportStateGetNameForIndex, cf_ref, int32_t) \
    X(int64_t, IOReportStateGetResidency, cf_ref, int32_t) \
    X(int64_t, IOReportSimpleGetIntegerValue, cf_ref, int32_t)
/* clang-format on */

/* NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration cannot be put in them */
#define IOREPORT_MEMBER(result, name, ...) result (*name)(__VA_ARGS__);

struct ioreport_system {
    IOREPORT_FUNCTIONS(IOREPORT_MEMBER)
    int64_t (*now_ns)(void);
};

/* Adds the sampler of the GPU with this name, or says why not. The table is copied. */
void ioreport_find(struct survey *survey, const struct ioreport_system *system, const char *gpu);

#endif
