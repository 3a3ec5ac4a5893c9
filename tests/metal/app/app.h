/* A Metal program that knows nothing of samegear. */
#ifndef METAL_APP_H
#define METAL_APP_H
#include <stdatomic.h>

#include "tests/metal/mock/Metal.h"

struct app {
    id<MTLDevice> device;
    id<MTLCommandQueue> queue;
    CAMetalLayer *layer;
    id shadows, lighting, blur, reduce, scan, stray; /* pipelines */
    id<MTLBuffer> total, scratch;
    MTLRenderPassDescriptor *target; /* shared by every render pass */

    /* What the app sees of Metal, printed at the end. */
    atomic_long completed, failed, gpu_ns;
};

struct scene {
    const char *name;
    void (*frame)(struct app *app, long number); /* called inside a pool */
};

/* Each table ends with an empty row. */
extern const struct scene SCENES[], MISUSES[];

/* A nil label leaves the object without one. */
id<MTLCommandBuffer> app_begin(struct app *app, NSString *label);
void app_draw(id<MTLRenderCommandEncoder> encoder, NSString *label, id pipeline);
void app_render(struct app *app, id<MTLCommandBuffer> buffer, NSString *label, id pipeline);
void app_dispatch(struct app *app, id<MTLComputeCommandEncoder> encoder, NSString *label,
                  id pipeline); /* a nil pipeline leaves the pass empty */
void app_commit(struct app *app, id<MTLCommandBuffer> buffer);
void app_finish(struct app *app, id<MTLCommandBuffer> buffer); /* commits, and waits */
void app_count(struct app *app, double start_s, double end_s, NSError *error);

/* Autoreleased, or nil when the device has no more. */
id<MTLCounterSampleBuffer> app_sample_buffer(struct app *app, NSUInteger count);
MTLComputePassDescriptor *app_sampled_pass(id samples, NSUInteger start, NSUInteger end);

#endif
