#include "clients/metal/encoders.h"

#include "clients/metal/names.h"
#include "clients/metal/patch.h"
#include "clients/metal/work.h"

enum {
    ATTACHMENT_COUNT = 4,
    DISPATCH_SERIAL = 0
};

static const char *const DESCRIPTOR_CLASSES[PASS_TYPES] = {
    [PASS_COMPUTE] = "MTLComputePassDescriptor",
    [PASS_BLIT] = "MTLBlitPassDescriptor",
    [PASS_ACCELERATION] = "MTLAccelerationStructurePassDescriptor",
    [PASS_RESOURCE] = "MTLResourceStatePassDescriptor",
};

/* ---- An encoder's methods ---- */

static void end_encoding(id self, SEL selector)
{
    ENTER(self, end_encoding);
    struct work *work = call.from_app ? registry_take(&metal.encoders, self) : NULL;
    if (work && work->encoder == self) {
        work->passes[work->pass_count - 1].label = name_of_label(self);
        work->encoder = NULL;
    } else if (work) {
        atomic_fetch_sub(&work->open_children, 1);
    }
    ORIGINAL(end_encoding)(self, selector);
}

static id state_to_bind(const struct call *call, id encoder, id state)
{
    struct work *work = call->from_app ? registry_get(&metal.encoders, encoder) : NULL;
    struct pipeline *pipeline = work ? pipeline_find(state) : NULL;
    if (!pipeline)
        return state;
    work_bind(work, pipeline);
    return steer_bind(&work->steering, pipeline, state);
}

static void set_render_pipeline(id self, SEL selector, id state)
{
    ENTER(self, set_render_pipeline);
    ORIGINAL(set_render_pipeline)(self, selector, state_to_bind(&call, self, state));
}

static void set_compute_pipeline(id self, SEL selector, id state)
{
    ENTER(self, set_compute_pipeline);
    ORIGINAL(set_compute_pipeline)(self, selector, state_to_bind(&call, self, state));
}

static bool watch_encoder(id encoder, struct work *work);

/* The children of a parallel encoder are all one pass. */
static id child_encoder(id self, SEL selector)
{
    ENTER(self, child_encoder);
    id child = ORIGINAL(child_encoder)(self, selector);
    struct work *work = call.from_app ? registry_get(&metal.encoders, self) : NULL;
    if (work && watch_encoder(child, work))
        atomic_fetch_add(&work->open_children, 1);
    return child;
}

static const struct patch ENCODER_PATCHES[] = {
    PATCH("endEncoding", end_encoding),
    PATCH("setRenderPipelineState:", set_render_pipeline),
    PATCH("setComputePipelineState:", set_compute_pipeline),
    PATCH("renderCommandEncoder", child_encoder),
    {0},
};

static bool watch_encoder(id encoder, struct work *work)
{
    return patch_class(object_getClass(encoder), ENCODER_PATCHES) &&
           registry_add(&metal.encoders, encoder, work);
}

/* ---- Opening a pass ---- */

/* The app may use any of the attachments for counters of its own. */
static id free_attachment(id descriptor)
{
    id attachments = SEND(id, descriptor, "sampleBufferAttachments");
    for (ns_uint i = 0; i < ATTACHMENT_COUNT; i++) {
        id attachment = SEND(id, attachments, "objectAtIndexedSubscript:", i);
        if (attachment && !SEND(id, attachment, "sampleBuffer"))
            return attachment;
    }
    return NULL;
}

static void attach_slots(id attachment, const struct pass *pass)
{
    ns_uint first = pass->range->first + pass->slot;
    SEND(void, attachment, "setSampleBuffer:", pass->range->samples);
    if (pass->type == PASS_RENDER) {
        SEND(void, attachment, "setStartOfVertexSampleIndex:", first);
        SEND(void, attachment, "setEndOfVertexSampleIndex:", first + 1);
        SEND(void, attachment, "setStartOfFragmentSampleIndex:", first + 2);
        SEND(void, attachment, "setEndOfFragmentSampleIndex:", first + 3);
    } else {
        SEND(void, attachment, "setStartOfEncoderSampleIndex:", first);
        SEND(void, attachment, "setEndOfEncoderSampleIndex:", first + 1);
    }
}

struct opening {
    struct work *work; /* NULL if the pass is not recorded */
    id descriptor;     /* ours, or NULL */
    id attachment;     /* in that, with the slots; NULL if the pass is not timed */
    _Atomic(id) *home; /* where the descriptor waits for its next use, or NULL */
};

/* Takes a copy of the app's `descriptor`, or a blank one if that is NULL. The encoder will be
 * autoreleased, so the app has a pool, and none of ours may be open. */
static struct opening open_pass(const struct call *call, id buffer, enum pass_type type,
                                id descriptor)
{
    struct work *work = call->from_app ? registry_get(&metal.buffers, buffer) : NULL;
    if (!work || work->encoder)
        return (struct opening){0};
    if (!work->has_frame)
        work_place(work, buffer);
    struct opening opening = {0};
    if (work->device->counters.descriptor && descriptor) {
        opening.descriptor = objc_copy(descriptor);
    } else if (work->device->counters.descriptor) {
        opening.home = &metal.blank_descriptors[type];
        if (!(opening.descriptor = atomic_exchange(opening.home, NULL)))
            opening.descriptor = objc_make(DESCRIPTOR_CLASSES[type]);
    }
    id attachment = free_attachment(opening.descriptor);
    const struct pass *pass = work_add_pass(work, type, attachment != NULL);
    opening.work = pass ? work : NULL;
    opening.attachment = pass && pass->range ? attachment : NULL;
    if (opening.attachment)
        attach_slots(attachment, pass);
    return opening;
}

static id opened(struct opening opening, id encoder)
{
    if (opening.home) {
        SEND(void, opening.attachment, "setSampleBuffer:", (id)NULL);
        opening.descriptor = atomic_exchange(opening.home, opening.descriptor);
    }
    if (opening.descriptor)
        objc_drop(opening.descriptor);
    if (opening.work && !encoder)
        opening.work->pass_count--;
    else if (opening.work && watch_encoder(encoder, opening.work))
        opening.work->encoder = encoder;
    return encoder;
}

/* ---- A command buffer's methods. If Metal refuses our descriptor, the app's call is made. ---- */

static id described(const struct call *call, id self, SEL selector, enum pass_type type,
                    id descriptor)
{
    id (*original)(id, SEL, id) = (id(*)(id, SEL, id))call->original;
    if (!descriptor || !call->from_app)
        return original(self, selector, descriptor);
    struct opening opening = open_pass(call, self, type, descriptor);
    id encoder = opening.attachment ? original(self, selector, opening.descriptor) : NULL;
    return opened(opening, encoder ? encoder : original(self, selector, descriptor));
}

#define DESCRIBED(name, type)                                                                      \
    static id name(id self, SEL selector, id descriptor)                                           \
    {                                                                                              \
        ENTER(self, name);                                                                         \
        return described(&call, self, selector, type, descriptor);                                 \
    }

DESCRIBED(render, PASS_RENDER)
DESCRIBED(parallel_render, PASS_RENDER)
DESCRIBED(described_compute, PASS_COMPUTE)
DESCRIBED(described_blit, PASS_BLIT)
DESCRIBED(described_acceleration, PASS_ACCELERATION)
DESCRIBED(described_resource, PASS_RESOURCE)

/* Slots can be given only in a descriptor, so the forms without one are sent to those with.
 * Each descriptor's class came in the same release as the method that takes it. */
#define PLAIN(name, type, described_selector)                                                      \
    static id name(id self, SEL selector)                                                          \
    {                                                                                              \
        ENTER(self, name);                                                                         \
        struct opening opening = open_pass(&call, self, type, NULL);                               \
        id encoder =                                                                               \
            opening.attachment ? SEND(id, self, described_selector, opening.descriptor) : NULL;    \
        return opened(opening, encoder ? encoder : ORIGINAL(name)(self, selector));                \
    }

PLAIN(blit, PASS_BLIT, "blitCommandEncoderWithDescriptor:")
PLAIN(acceleration, PASS_ACCELERATION, "accelerationStructureCommandEncoderWithDescriptor:")
PLAIN(resource, PASS_RESOURCE, "resourceStateCommandEncoderWithDescriptor:")

static id timed_compute(id self, const struct opening *opening, ns_uint type)
{
    if (!opening->attachment)
        return NULL;
    SEND(void, opening->descriptor, "setDispatchType:", type);
    return SEND(id, self, "computeCommandEncoderWithDescriptor:", opening->descriptor);
}

static id compute(id self, SEL selector)
{
    ENTER(self, compute);
    struct opening opening = open_pass(&call, self, PASS_COMPUTE, NULL);
    id encoder = timed_compute(self, &opening, DISPATCH_SERIAL);
    return opened(opening, encoder ? encoder : ORIGINAL(compute)(self, selector));
}

static id typed_compute(id self, SEL selector, ns_uint type)
{
    ENTER(self, typed_compute);
    struct opening opening = open_pass(&call, self, PASS_COMPUTE, NULL);
    id encoder = timed_compute(self, &opening, type);
    return opened(opening, encoder ? encoder : ORIGINAL(typed_compute)(self, selector, type));
}

static const struct patch BUFFER_PATCHES[] = {
    PATCH("renderCommandEncoderWithDescriptor:", render),
    PATCH("parallelRenderCommandEncoderWithDescriptor:", parallel_render),
    PATCH("computeCommandEncoder", compute),
    PATCH("computeCommandEncoderWithDispatchType:", typed_compute),
    PATCH("computeCommandEncoderWithDescriptor:", described_compute),
    PATCH("blitCommandEncoder", blit),
    PATCH("blitCommandEncoderWithDescriptor:", described_blit),
    PATCH("accelerationStructureCommandEncoder", acceleration),
    PATCH("accelerationStructureCommandEncoderWithDescriptor:", described_acceleration),
    PATCH("resourceStateCommandEncoder", resource),
    PATCH("resourceStateCommandEncoderWithDescriptor:", described_resource),
    {0},
};

void encoders_watch_buffer(id buffer)
{
    patch_class(object_getClass(buffer), BUFFER_PATCHES);
}
