/* All that an app adds to use the iOS kit. Linked with the mock's app, it attaches at the start. */
#include <stdlib.h>

#include "clients/metal/samegear_metal.h"

void *MTLCreateSystemDefaultDevice(void);

/* The kit uses this name inside, and must leave it to the app. */
int queue_new;

__attribute__((constructor)) static void attach(void)
{
    if (!gear_metal_attach(MTLCreateSystemDefaultDevice(), NULL))
        abort();
}
