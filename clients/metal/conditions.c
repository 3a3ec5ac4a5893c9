#include "clients/metal/conditions.h"

#include <stdlib.h>
#include <string.h>

#include "clients/metal/hook.h"

static bool is_on(const char *variable)
{
    const char *value = getenv(variable);
    return value && *value && strcmp(value, "0") != 0;
}

static const char *validation(const char *class_name)
{
    bool shaders = is_on("MTL_SHADER_VALIDATION") || strstr(class_name, "GPUDebug");
    bool api = is_on("MTL_DEBUG_LAYER") || strstr(class_name, "MTLDebug");
    return api && shaders ? "api and shaders" : api ? "api" : shaders ? "shaders" : "off";
}

void conditions_describe(const struct device *device)
{
    struct session *session = steer_session();
    const char *class_name = class_getName(object_getClass(device->object));
    bool can_capture = is_on("MTL_CAPTURE_ENABLED") || strstr(class_name, "Capture");
    session_set(session, "condition.validation", validation(class_name));
    session_set(session, "condition.capture", can_capture ? "enabled" : "off");
    session_set(session, "condition.instrumentation",
                device->counters.descriptor ? "passes" : "command buffers");
    if (is_on("MTL_HUD_ENABLED"))
        session_set(session, "condition.hud", "on");
}

void conditions_watch_capture(void)
{
    id type = objc_class_named("MTLCaptureManager");
    metal.capture_manager = objc_hold(SEND(id, type, "sharedCaptureManager"));
}

void conditions_check_capture(void)
{
    if (atomic_load(&metal.captured) || !SEND(BOOL, metal.capture_manager, "isCapturing"))
        return;
    atomic_store(&metal.captured, true);
    session_set(steer_session(), "condition.capture", "capturing");
    hook_warn("A GPU capture was taken during this run, which changes its timings.");
}
