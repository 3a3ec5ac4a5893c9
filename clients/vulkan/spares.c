#include "clients/vulkan/spares.h"

#include <stdlib.h>

#include "clients/vulkan/steer_state.h"

struct spare {
    size_t made;  /* render passes: less those destroyed; equal ones may share a handle */
    size_t holds; /* by blueprints */
    size_t owed;  /* the app's calls to destroy it that have been put off */
    bool has_allocator;
    VkAllocationCallbacks allocator;

    uint32_t subpass_count;
    struct attachments subpasses[];
};

struct spares {
    struct device *device;
    pthread_mutex_t lock; /* guards the rest */
    struct table layouts, passes;
};

struct spares *spares_new(struct device *device)
{
    struct spares *spares = calloc(1, sizeof *spares);
    if (spares) {
        spares->device = device;
        pthread_mutex_init(&spares->lock, NULL);
    }
    return spares;
}

void spares_free(struct spares *spares)
{
    if (!spares)
        return;
    for (size_t i = 0; i < spares->passes.capacity; i++)
        free(spares->passes.slots[i].value);
    table_free(&spares->passes);
    table_free(&spares->layouts);
    pthread_mutex_destroy(&spares->lock);
    free(spares);
}

/* The record of a handle, made if there is none. NULL if out of memory. */
static struct spare *obtain(struct table *table, const void *key, uint32_t subpass_count)
{
    struct spare *spare = table_get(table, key);
    if (spare || !(spare = calloc(1, sizeof *spare + subpass_count * sizeof *spare->subpasses)))
        return spare;
    spare->subpass_count = subpass_count;
    if (table_put(table, key, spare))
        return spare;
    free(spare);
    return NULL;
}

static void destroy(const struct device *device, bool is_layout, const void *key,
                    const VkAllocationCallbacks *allocator)
{
    if (is_layout)
        device->next.DestroyPipelineLayout(device->handle, (VkPipelineLayout)key, allocator);
    else
        device->next.DestroyRenderPass(device->handle, (VkRenderPass)key, allocator);
}

static void settle(struct spares *spares, struct table *table, const void *key)
{
    struct spare *spare = table_get(table, key);
    if (spare->holds > 0)
        return;
    for (; spare->owed > 0; spare->owed--)
        destroy(spares->device, table == &spares->layouts, key,
                spare->has_allocator ? &spare->allocator : NULL);
    if (spare->made == 0)
        free(table_take(table, key));
}

bool spares_hold(struct spares *spares, const struct blueprint *blueprint)
{
    pthread_mutex_lock(&spares->lock);
    struct spare *layout = obtain(&spares->layouts, HANDLE_KEY(blueprint->graphics.layout), 0);
    struct spare *pass = table_get(&spares->passes, HANDLE_KEY(blueprint->graphics.renderPass));
    if (layout)
        layout->holds++;
    if (layout && pass)
        pass->holds++;
    pthread_mutex_unlock(&spares->lock);
    return layout != NULL;
}

static void drop(struct spares *spares, struct table *table, const void *key)
{
    struct spare *spare = table_get(table, key);
    if (spare) {
        spare->holds--;
        settle(spares, table, key);
    }
}

void spares_drop(struct spares *spares, const struct blueprint *blueprint)
{
    pthread_mutex_lock(&spares->lock);
    drop(spares, &spares->layouts, HANDLE_KEY(blueprint->graphics.layout));
    drop(spares, &spares->passes, HANDLE_KEY(blueprint->graphics.renderPass));
    pthread_mutex_unlock(&spares->lock);
}

bool spares_attachments(struct spares *spares, const VkGraphicsPipelineCreateInfo *info,
                        struct attachments *out)
{
    pthread_mutex_lock(&spares->lock);
    const struct spare *pass = table_get(&spares->passes, HANDLE_KEY(info->renderPass));
    bool is_known = pass && info->subpass < pass->subpass_count;
    *out = is_known ? pass->subpasses[info->subpass] : (struct attachments){0};
    pthread_mutex_unlock(&spares->lock);
    return is_known || !info->renderPass;
}

/* ---- The app's calls ---- */

static void destroy_when_free(VkDevice handle, bool is_layout, const void *key,
                              const VkAllocationCallbacks *allocator)
{
    struct device *device = device_of(handle);
    struct spares *spares = device->steering->spares;
    struct spare *spare = NULL;
    if (spares) {
        struct table *table = is_layout ? &spares->layouts : &spares->passes;
        pthread_mutex_lock(&spares->lock);
        if ((spare = table_get(table, key))) {
            spare->made -= spare->made > 0;
            spare->owed++;
            if ((spare->has_allocator = allocator != NULL))
                spare->allocator = *allocator;
            settle(spares, table, key);
        }
        pthread_mutex_unlock(&spares->lock);
    }
    if (!spare)
        destroy(device, is_layout, key, allocator);
}

static void destroy_layout(VkDevice handle, VkPipelineLayout layout,
                           const VkAllocationCallbacks *allocator)
{
    destroy_when_free(handle, true, HANDLE_KEY(layout), allocator);
}

static void destroy_pass(VkDevice handle, VkRenderPass pass, const VkAllocationCallbacks *allocator)
{
    destroy_when_free(handle, false, HANDLE_KEY(pass), allocator);
}

#define IS_ATTACHED(reference) ((reference) && (reference)->attachment != VK_ATTACHMENT_UNUSED)

/* One of the two is NULL. */
static struct attachments attachments_of(const VkSubpassDescription *first,
                                         const VkSubpassDescription2 *second)
{
    struct attachments used = {.has_depth = first ? IS_ATTACHED(first->pDepthStencilAttachment)
                                                  : IS_ATTACHED(second->pDepthStencilAttachment)};
    for (uint32_t i = 0; first && i < first->colorAttachmentCount; i++)
        used.has_color |= first->pColorAttachments[i].attachment != VK_ATTACHMENT_UNUSED;
    for (uint32_t i = 0; second && i < second->colorAttachmentCount; i++)
        used.has_color |= second->pColorAttachments[i].attachment != VK_ATTACHMENT_UNUSED;
    return used;
}

static void note_pass(struct spares *spares, VkRenderPass handle, uint32_t count,
                      const VkSubpassDescription *first, const VkSubpassDescription2 *second)
{
    pthread_mutex_lock(&spares->lock);
    struct spare *pass = obtain(&spares->passes, HANDLE_KEY(handle), count);
    if (pass && pass->made++ == 0) {
        for (uint32_t i = 0; i < count && i < pass->subpass_count; i++)
            pass->subpasses[i] =
                attachments_of(first ? first + i : NULL, first ? NULL : second + i);
    }
    pthread_mutex_unlock(&spares->lock);
}

static VkResult create_pass(VkDevice handle, const VkRenderPassCreateInfo *info,
                            const VkAllocationCallbacks *allocator, VkRenderPass *out)
{
    struct device *device = device_of(handle);
    VkResult result = device->next.CreateRenderPass(handle, info, allocator, out);
    if (result == VK_SUCCESS && device->steering->spares)
        note_pass(device->steering->spares, *out, info->subpassCount, info->pSubpasses, NULL);
    return result;
}

static VkResult create_pass2(VkDevice handle, const VkRenderPassCreateInfo2 *info,
                             const VkAllocationCallbacks *allocator, VkRenderPass *out)
{
    struct device *device = device_of(handle);
    VkResult result = device->next.CreateRenderPass2(handle, info, allocator, out);
    if (result == VK_SUCCESS && device->steering->spares)
        note_pass(device->steering->spares, *out, info->subpassCount, NULL, info->pSubpasses);
    return result;
}

const struct intercept SPARE_INTERCEPTS[] = {
    INTERCEPT(CreateRenderPass, create_pass),
    INTERCEPT(CreateRenderPass2, create_pass2),
    INTERCEPT(DestroyRenderPass, destroy_pass),
    INTERCEPT(DestroyPipelineLayout, destroy_layout),
    {0},
};
