#include "clients/state/thermal.h"

#include <dlfcn.h>
#include <math.h>
#include <stddef.h>

enum {
    CRITICAL = 3
};

/* The few calls that Apple's and GCC's Objective-C runtimes share. They are looked up, so that the
 * command line links no runtime. */
struct runtime {
    void *(*find_class)(const char *name);
    const void *(*selector)(const char *name);
    void *(*class_method)(void *type, const void *selector);
    void *(*instance_method)(void *type, const void *selector);
    void *(*implementation)(void *method);
};

static bool find_runtime(struct runtime *runtime)
{
    runtime->find_class = dlsym(RTLD_DEFAULT, "objc_lookUpClass");
    runtime->selector = dlsym(RTLD_DEFAULT, "sel_registerName");
    runtime->class_method = dlsym(RTLD_DEFAULT, "class_getClassMethod");
    runtime->instance_method = dlsym(RTLD_DEFAULT, "class_getInstanceMethod");
    runtime->implementation = dlsym(RTLD_DEFAULT, "method_getImplementation");
    return runtime->find_class && runtime->selector && runtime->class_method &&
           runtime->instance_method && runtime->implementation;
}

/* How to send the message, or NULL if the class does not answer it. Apple's classes are set up by
 * their first message, and may hand out a subclass, so their dispatcher must do the sending. */
static void *sender_of(const struct runtime *runtime, void *method)
{
    void *dispatcher = dlsym(RTLD_DEFAULT, "objc_msgSend");
    if (!method)
        return NULL;
    return dispatcher ? dispatcher : runtime->implementation(method);
}

bool thermal_open(struct thermal_reader *out)
{
    struct runtime runtime;
    *out = (struct thermal_reader){0};
    void *type = find_runtime(&runtime) ? runtime.find_class("NSProcessInfo") : NULL;
    if (!type)
        return false;
    const void *shared = runtime.selector("processInfo");
    void *(*get_shared)(void *, const void *) =
        sender_of(&runtime, runtime.class_method(type, shared));
    if (!get_shared || !(out->process_info = get_shared(type, shared)))
        return false;

    out->state_selector = runtime.selector("thermalState");
    out->low_power_selector = runtime.selector("isLowPowerModeEnabled"); /* since macOS 12 */
    out->state = sender_of(&runtime, runtime.instance_method(type, out->state_selector));
    out->low_power = sender_of(&runtime, runtime.instance_method(type, out->low_power_selector));
    return out->state != NULL;
}

double thermal_state(const struct thermal_reader *thermal)
{
    long state = -1;
    if (thermal->state)
        state = thermal->state(thermal->process_info, thermal->state_selector);
    return state >= 0 && state <= CRITICAL ? (double)state : NAN;
}

double thermal_low_power(const struct thermal_reader *thermal)
{
    if (!thermal->low_power)
        return NAN;
    return thermal->low_power(thermal->process_info, thermal->low_power_selector) != 0;
}
