/* Linked into a copy of the example with --wrap=vkQueueSubmit, to take turns with the heater.
 *
 * A GPU slices its time between processes, so a load that ran beside a frame would be counted in
 * the frame's timestamps. Before each submit, the example therefore lets its queue run dry, sends a
 * byte to the socket that PROOF_TURNS names, and waits for a byte back. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "examples/vulkan/gpu.h"

__typeof__(vkQueueSubmit) __real_vkQueueSubmit, __wrap_vkQueueSubmit;

static int connect_to_heater(void)
{
    const char *path = getenv("PROOF_TURNS");
    if (!path)
        die("this copy is for tests/gpu/prove.py to start");
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    int heater = socket(AF_UNIX, SOCK_STREAM, 0);
    if (heater < 0 || connect(heater, (struct sockaddr *)&address, sizeof address) != 0)
        die("cannot reach the heater at %s", path);
    return heater;
}

VkResult __wrap_vkQueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *submits,
                              VkFence fence)
{
    static int heater = -1;
    if (heater < 0)
        heater = connect_to_heater();

    char turn = 0;
    CHECK(vkQueueWaitIdle(queue));
    if (send(heater, &turn, 1, MSG_NOSIGNAL) != 1 || read(heater, &turn, 1) != 1)
        die("the heater has gone");
    return __real_vkQueueSubmit(queue, count, submits, fence);
}
