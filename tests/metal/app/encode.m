#include <math.h>

#include "tests/metal/app/app.h"

id<MTLCommandBuffer> app_begin(struct app *app, NSString *label)
{
    id<MTLCommandBuffer> buffer = [app->queue commandBuffer];
    [buffer setLabel:label];
    return buffer;
}

void app_draw(id<MTLRenderCommandEncoder> encoder, NSString *label, id pipeline)
{
    [encoder setLabel:label];
    [encoder setRenderPipelineState:pipeline];
    [encoder drawPrimitives:MTLPrimitiveTypeTriangle vertexStart:0 vertexCount:3];
    [encoder endEncoding];
}

void app_render(struct app *app, id<MTLCommandBuffer> buffer, NSString *label, id pipeline)
{
    app_draw([buffer renderCommandEncoderWithDescriptor:app->target], label, pipeline);
}

void app_dispatch(struct app *app, id<MTLComputeCommandEncoder> encoder, NSString *label,
                  id pipeline)
{
    [encoder setLabel:label];
    if (pipeline) {
        [encoder setComputePipelineState:pipeline];
        [encoder setBuffer:app->total offset:0 atIndex:0];
        [encoder dispatchThreadgroups:(MTLSize){8, 8, 1} threadsPerThreadgroup:(MTLSize){8, 8, 1}];
    }
    [encoder endEncoding];
}

void app_count(struct app *app, double start_s, double end_s, NSError *error)
{
    app->gpu_ns += lround((end_s - start_s) * 1e9);
    app->failed += error != nil;
    app->completed++;
}

void app_commit(struct app *app, id<MTLCommandBuffer> buffer)
{
    [buffer addCompletedHandler:^(id<MTLCommandBuffer> done) {
      app_count(app, [done GPUStartTime], [done GPUEndTime], [done error]);
    }];
    [buffer commit];
}

void app_finish(struct app *app, id<MTLCommandBuffer> buffer)
{
    app_commit(app, buffer);
    [buffer waitUntilCompleted];
}

id<MTLCounterSampleBuffer> app_sample_buffer(struct app *app, NSUInteger count)
{
    MTLCounterSampleBufferDescriptor *wanted = [[MTLCounterSampleBufferDescriptor new] autorelease];
    NSArray *sets = [app->device counterSets];
    for (NSUInteger i = 0; i < [sets count]; i++) {
        if ([[[sets objectAtIndex:i] name] isEqualToString:MTLCommonCounterSetTimestamp])
            wanted.counterSet = [sets objectAtIndex:i];
    }
    wanted.sampleCount = count;
    return [[app->device newCounterSampleBufferWithDescriptor:wanted error:NULL] autorelease];
}

MTLComputePassDescriptor *app_sampled_pass(id samples, NSUInteger start, NSUInteger end)
{
    MTLComputePassDescriptor *pass = [MTLComputePassDescriptor computePassDescriptor];
    MTLComputePassSampleBufferAttachmentDescriptor *slot =
        [[pass sampleBufferAttachments] objectAtIndexedSubscript:0];
    slot.sampleBuffer = samples;
    slot.startOfEncoderSampleIndex = start;
    slot.endOfEncoderSampleIndex = end;
    return pass;
}
