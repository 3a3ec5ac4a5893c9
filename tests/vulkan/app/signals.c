/* An exit from a signal handler, at a moment of our choosing. */
#include <signal.h>
#include <stdlib.h>

#include "app.h"

static _Thread_local bool is_armed;

static void *allocate(void *context, size_t size, size_t alignment, VkSystemAllocationScope scope)
{
    (void)context;
    (void)scope;
    if (is_armed) {
        is_armed = false;
        raise(SIGTERM);
    }
    return aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
}

static void *reallocate(void *context, void *old, size_t size, size_t alignment,
                        VkSystemAllocationScope scope)
{
    return old ? realloc(old, size) : allocate(context, size, alignment, scope);
}

static void release(void *context, void *memory)
{
    (void)context;
    free(memory);
}

static void quit(int number)
{
    (void)number;
    exit(0); /* NOLINT(bugprone-signal-handler,cert-sig30-c): as many games do */
}

/* A device's first dispatch has the layer make a query pool, with the device's lock held. The
 * signal comes when the driver allocates that. */
void interrupted(const struct app *app)
{
    (void)app;
    static const VkAllocationCallbacks ALLOCATOR = {
        .pfnAllocation = allocate, .pfnReallocation = reallocate, .pfnFree = release};
    static struct app own = {.allocator = &ALLOCATOR};
    app_open(&own);
    VkCommandBuffer commands = primary(&own, "interrupted", ONCE);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, own.compute);
    signal(SIGTERM, quit);
    is_armed = true;
    vkCmdDispatch(commands, 1, 1, 1);
    die("the driver allocated nothing, so no signal came");
}
