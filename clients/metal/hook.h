/* hook: the watching half's state. A replaced method is handed no context, so this is a global.
 *
 * Wrappers. Validation and capture wrap each object, and forward to the real one. Only objects
 * that the app itself gets from an attached device have records. Calls on all others pass straight
 * through, whatever their class and thread, so nothing counts twice. */
#ifndef GEAR_METAL_HOOK_H
#define GEAR_METAL_HOOK_H
#include "clients/hook/lexicon.h"
#include "clients/metal/frames.h"
#include "clients/metal/registry.h"
#include "clients/metal/steer.h"

enum pass_type {
    PASS_RENDER,
    PASS_COMPUTE,
    PASS_BLIT,
    PASS_ACCELERATION,
    PASS_RESOURCE,
    PASS_TYPES
};

enum phase {
    PHASE_IDLE,
    PHASE_RECORDING,
    PHASE_FINISHED
};

struct metal_hook {
    pthread_mutex_t attach_lock, patch_lock;
    _Atomic(enum phase) phase;
    int process;                     /* the one that is recording */
    _Atomic(struct device *) first;  /* the device that the run began with */
    _Atomic(struct device *) worker; /* the first that was given work */
    atomic_size_t in_flight;         /* commits whose readings are still to come */
    _Atomic(uintptr_t) tickets;      /* given to Metal 4 commits */
    atomic_bool captured;
    _Atomic(uint64_t) queue_numbers;           /* a bit for each that a live queue has */
    _Atomic(id) blank_descriptors[PASS_TYPES]; /* kept between passes; NULL while in use */
    id capture_manager;
    struct frames frames;

    struct registry devices, queues, buffers, encoders, commits, libraries, functions, pipelines;
    struct interned patches, sources, shaders;
    struct lexicon lexicon;
};

extern struct metal_hook metal;

/* Watches a device that the app was just given, if this library was injected. With `chosen` false
 * the app may never use it, so the run begins only when it does. */
void hook_found_device(id device, bool chosen);
void hook_found_devices(id array);

/* The record of an attached device while recording, which this may begin. Else NULL. */
struct device *hook_use_device(id object);

bool hook_is_recording(void);

/* Shows a message with the run, once. */
void hook_warn(const char *text);

#endif
