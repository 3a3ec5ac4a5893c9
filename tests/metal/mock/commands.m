/* Queues and command buffers. A queue's lock also guards the progress of its buffers. */
#include "common/units.h"
#include "tests/metal/mock/driver.h"

@interface _MTLCommandBuffer : _MTLObjectWithLabel {
  @public
    MockQueue *queue;
    MockWork *work;
    MockHandlers *scheduled, *completed;
    NSError *error;
    _Atomic NSUInteger status;
    uint64_t start_ns, end_ns;
    unsigned groups;
    bool was_scheduled, was_completed; /* and their handlers have returned */
}
@end

@implementation _MTLCommandBuffer
- (id)commandQueue
{
    return queue;
}

- (BOOL)retainedReferences
{
    return work->retains;
}

- (NSUInteger)status
{
    return status;
}

- (NSError *)error
{
    return status == MTLCommandBufferStatusError ? error : nil;
}

- (double)GPUStartTime
{
    return status >= MTLCommandBufferStatusCompleted ? (double)start_ns / NS_PER_S : 0;
}

- (double)GPUEndTime
{
    return status >= MTLCommandBufferStatusCompleted ? (double)end_ns / NS_PER_S : 0;
}

- (void)addScheduledHandler:(MTLHandler)handler
{
    REQUIRE(!work->closed, "Scheduled handler provided after commit call");
    [scheduled add:handler];
}

- (void)addCompletedHandler:(MTLHandler)handler
{
    REQUIRE(!work->closed, "Completed handler provided after commit call");
    [completed add:handler];
}

- (void)presentDrawable:(id)drawable
{
    [self addScheduledHandler:^(id buffer) {
      [drawable present];
    }];
}

- (void)presentDrawable:(id)drawable atTime:(double)time
{
    [self addScheduledHandler:^(id buffer) {
      [drawable presentAtTime:time];
    }];
}

- (void)presentDrawable:(id)drawable afterMinimumDuration:(double)duration
{
    [self addScheduledHandler:^(id buffer) {
      [drawable presentAfterMinimumDuration:duration];
    }];
}

- (void)pushDebugGroup:(NSString *)name
{
    groups++;
}

- (void)popDebugGroup
{
    REQUIRE(groups-- > 0, "popped a debug group that was not pushed");
}

- (_MTLEvent *)useEvent:(id)event
{
    REQUIRE(!work->encoding && !work->closed, "encoded an event inside a pass, or after commit");
    [work use:mock_expect(event, "_MTLEvent")];
    return event;
}

- (void)encodeSignalEvent:(id)event value:(uint64_t)value
{
    [self useEvent:event]->value = value;
}

/* Events take no time: within a queue, which is all that they order here, buffers run in turn. */
- (void)encodeWaitForEvent:(id)event value:(uint64_t)value
{
    REQUIRE([self useEvent:event]->value >= value, "waits for a value that nothing signals");
}

- (void)enqueue
{
    REQUIRE(status == MTLCommandBufferStatusNotEnqueued, "enqueued a command buffer twice");
    status = MTLCommandBufferStatusEnqueued;
}

- (void)commit
{
    REQUIRE(!work->closed, "commit an already committed command buffer");
    REQUIRE(!work->encoding, "commit command buffer with uncommitted encoder");
    work->closed = true;
    status = MTLCommandBufferStatusCommitted;
}

- (void)waitUntilScheduled
{
    REQUIRE(work->closed, "waited for a command buffer that is not committed");
    [queue waitUntil:^{
      return was_scheduled;
    }];
}

- (void)waitUntilCompleted
{
    REQUIRE(work->closed, "waited for a command buffer that is not committed");
    [queue waitUntil:^{
      return was_completed;
    }];
}

- (void)dealloc
{
    [scheduled release];
    [completed release];
    if (!was_completed) {
        [queue change:^{
          queue->room++;
        }];
    }
    [queue release];
    [work release];
    [error release];
    [super dealloc];
}
@end

@interface IOGPUMetalCommandBuffer : _MTLCommandBuffer
@end

@implementation IOGPUMetalCommandBuffer
/* Handlers are dropped once they have run, since they often hold their own buffer. */
- (void)callHandlers:(MockHandlers **)handlers
{
    [*handlers callWith:self];
    [*handlers release];
    *handlers = nil;
}

- (void)execute
{
    status = MTLCommandBufferStatusScheduled;
    [self callHandlers:&scheduled];
    [queue change:^{
      was_scheduled = true;
    }];

    gpu_reach(end_ns);
    error = [[work finish] retain];
    status = error ? MTLCommandBufferStatusError : MTLCommandBufferStatusCompleted;
    [self callHandlers:&completed];
    [queue change:^{
      was_completed = true;
      queue->room++;
    }];
}

- (void)commit
{
    [super commit];
    pthread_mutex_lock(&queue->lock);
    start_ns = [queue nextStart];
    end_ns = queue->free_ns = [work scheduleAt:start_ns];
    gpu_later(queue->lane, ^{
      [self execute];
    });
    pthread_mutex_unlock(&queue->lock);
}
@end

@interface AGXG99ZFamilyCommandBuffer : IOGPUMetalCommandBuffer
@end

@implementation AGXG99ZFamilyCommandBuffer
- (id)renderCommandEncoderWithDescriptor:(id)descriptor
{
    mock_expect(descriptor, "MTLRenderPassDescriptor");
    return [AGXG99ZFamilyRenderContext encoderFor:work descriptor:descriptor];
}

- (id)parallelRenderCommandEncoderWithDescriptor:(id)descriptor
{
    mock_expect(descriptor, "MTLRenderPassDescriptor");
    return [AGXG99ZFamilyParallelContext encoderFor:work descriptor:descriptor];
}

- (id)computeCommandEncoder
{
    return [self computeCommandEncoderWithDispatchType:MTLDispatchTypeSerial];
}

- (id)computeCommandEncoderWithDispatchType:(NSUInteger)type
{
    MTLComputePassDescriptor *descriptor = [MTLComputePassDescriptor computePassDescriptor];
    descriptor.dispatchType = type;
    return [self computeCommandEncoderWithDescriptor:descriptor];
}

- (id)computeCommandEncoderWithDescriptor:(id)descriptor
{
    mock_expect(descriptor, "MTLComputePassDescriptor");
    return [AGXG99ZFamilyComputeContext encoderFor:work descriptor:descriptor];
}

- (id)blitCommandEncoder
{
    return [self blitCommandEncoderWithDescriptor:[MTLBlitPassDescriptor blitPassDescriptor]];
}

- (id)blitCommandEncoderWithDescriptor:(id)descriptor
{
    mock_expect(descriptor, "MTLBlitPassDescriptor");
    return [AGXG99ZFamilyBlitContext encoderFor:work descriptor:descriptor];
}
@end

@implementation AGXG99ZFamilyCommandQueue
- (id)bufferRetaining:(bool)retains
{
    [self waitUntil:^{
      return (bool)(room > 0 && room--);
    }];
    _MTLCommandBuffer *buffer = [AGXG99ZFamilyCommandBuffer new];
    buffer->queue = [self retain];
    buffer->work = [MockWork new];
    buffer->work->retains = retains;
    buffer->scheduled = [MockHandlers new];
    buffer->completed = [MockHandlers new];
    return [buffer autorelease];
}

- (id)commandBuffer
{
    return [self bufferRetaining:true];
}

- (id)commandBufferWithUnretainedReferences
{
    return [self bufferRetaining:false];
}

- (id)commandBufferWithDescriptor:(id)descriptor
{
    MTLCommandBufferDescriptor *wanted = mock_expect(descriptor, "MTLCommandBufferDescriptor");
    return wanted.retainedReferences ? [self commandBuffer]
                                     : [self commandBufferWithUnretainedReferences];
}
@end
