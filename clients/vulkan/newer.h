/* newer: commands that the layer must see, and that Debian 12's headers lack. */
#ifndef GEAR_VULKAN_NEWER_H
#define GEAR_VULKAN_NEWER_H
#include <vulkan/vulkan_core.h>

#ifndef VK_EXT_shader_object
VK_DEFINE_NON_DISPATCHABLE_HANDLE(VkShaderEXT)
typedef void (*PFN_vkCmdBindShadersEXT)(VkCommandBuffer, uint32_t, const VkShaderStageFlagBits *,
                                        const VkShaderEXT *);
#endif

#ifndef VK_EXT_device_generated_commands
typedef struct VkGeneratedCommandsInfoEXT VkGeneratedCommandsInfoEXT;
typedef void (*PFN_vkCmdExecuteGeneratedCommandsEXT)(VkCommandBuffer, VkBool32,
                                                     const VkGeneratedCommandsInfoEXT *);
#endif

#endif
