/* devices: what `samegear doctor` knows of the program that lists Vulkan's devices. It prints
 *
 *     {"loader": "1.3.239", "layer": PATH,
 *      "devices": [{"name", "api", "timestamp_bits", "tick_ns", "calibrated"}]}
 *
 * without spaces. `layer` is the copy of our layer that the loader took, if it took one. */
#ifndef GEAR_VULKAN_DEVICES_H
#define GEAR_VULKAN_DEVICES_H

#define DEVICES_PROGRAM "samegear-vulkan-devices"
#define DEVICES_OPENING "{\"loader\":"
#define DEVICES_LAYER "libsamegear-vulkan.so"

#endif
