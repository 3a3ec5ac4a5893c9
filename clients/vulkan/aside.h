/* aside: a program that links libsamegear times itself. Where SAMEGEAR_RUN gives both one run, each
 * frame and all GPU time would count twice, so the layer leaves such a program alone. */
#ifndef GEAR_VULKAN_ASIDE_H
#define GEAR_VULKAN_ASIDE_H
#include <stdbool.h>

/* True if the layer should record nothing in this process; `record` is then told. Any thread. */
bool aside_is_due(void);

#endif
