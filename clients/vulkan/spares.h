/* spares: the layouts and render passes from which twins may yet be made. An app may destroy these
 * as soon as its pipelines exist, so that is put off until the pipelines go too. Any thread. */
#ifndef GEAR_VULKAN_SPARES_H
#define GEAR_VULKAN_SPARES_H
#include "clients/vulkan/blueprint.h"
#include "clients/vulkan/device.h"

extern const struct intercept SPARE_INTERCEPTS[];

struct spares *spares_new(struct device *device); /* NULL if out of memory */
void spares_free(struct spares *spares);          /* accepts NULL; once nothing is held */

/* False if the layer does not know the pipeline's render pass. */
bool spares_attachments(struct spares *spares, const VkGraphicsPipelineCreateInfo *info,
                        struct attachments *out);

/* Of all that the blueprint names. False if out of memory. */
bool spares_hold(struct spares *spares, const struct blueprint *blueprint);
void spares_drop(struct spares *spares, const struct blueprint *blueprint);

#endif
