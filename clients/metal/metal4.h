/* metal4: times Metal 4's commits. Its command buffers have no times or handlers of their own, so
 * all those of one commit are one span, named after the first. Any thread. */
#ifndef GEAR_METAL_METAL4_H
#define GEAR_METAL_METAL4_H
#include "clients/metal/objc.h"

bool metal4_is_supported(id device);

/* Does nothing to a queue of the older kind. */
void metal4_watch_queue(id queue);

#endif
