/* Metal 4: buffers have no handlers or times, and each commit gets one feedback. */
#include "common/units.h"
#include "tests/metal/mock/driver.h"

enum {
    MOST_COMMITTED = 16
};

@implementation MTL4CommitOptions
- (id)init
{
    handlers = [MockHandlers new];
    return self;
}

- (void)addFeedbackHandler:(MTLHandler)handler
{
    [handlers add:handler];
}

- (void)dealloc
{
    [handlers release];
    [super dealloc];
}
@end

@interface _MTL4CommitFeedback : NSObject <MTL4CommitFeedback> {
  @public
    uint64_t start_ns, end_ns;
    NSError *error; /* lives as long as the pool around the handlers */
}
@end

@implementation _MTL4CommitFeedback
- (double)GPUStartTime
{
    return (double)start_ns / NS_PER_S;
}

- (double)GPUEndTime
{
    return (double)end_ns / NS_PER_S;
}

- (NSError *)error
{
    return error;
}
@end

@interface AGXG99ZFamilyCommandBuffer_mtlnext : _MTLObjectWithLabel <MTL4CommandBuffer> {
    MockWork *work;
}
@end

@implementation AGXG99ZFamilyCommandBuffer_mtlnext
- (void)beginCommandBufferWithAllocator:(id)allocator
{
    REQUIRE(!work, "began a command buffer twice");
    work = [MockWork new];
}

- (id)computeCommandEncoder
{
    REQUIRE(work, "encoded before beginCommandBufferWithAllocator:");
    return
        [AGXG99ZFamilyComputeContext encoderFor:work
                                     descriptor:[MTLComputePassDescriptor computePassDescriptor]];
}

- (void)endCommandBuffer
{
    REQUIRE(work && !work->encoding, "ended a command buffer that is not begun, or still encodes");
    work->closed = true;
}

- (MockWork *)takeWork
{
    REQUIRE(work && work->closed, "committed a command buffer before endCommandBuffer");
    MockWork *taken = work;
    work = nil;
    return [taken autorelease];
}

- (void)dealloc
{
    [work release];
    [super dealloc];
}
@end

static void complete(NSArray *works, _MTL4CommitFeedback *feedback, MockHandlers *handlers)
{
    gpu_reach(feedback->end_ns);
    for (NSUInteger i = 0; i < [works count]; i++) {
        NSError *error = [[works objectAtIndex:i] finish];
        feedback->error = feedback->error ? feedback->error : error;
    }
    [handlers callWith:feedback];
}

@interface AGXG99ZFamilyCommandQueue_mtlnext : MockQueue <MTL4CommandQueue>
@end

@implementation AGXG99ZFamilyCommandQueue_mtlnext
- (void)commit:(const id *)buffers count:(NSUInteger)count
{
    [self commit:buffers count:count options:[[MTL4CommitOptions new] autorelease]];
}

- (void)commit:(const id *)buffers count:(NSUInteger)count options:(id)object
{
    MTL4CommitOptions *options = mock_expect(object, "MTL4CommitOptions");
    REQUIRE(count > 0 && count <= MOST_COMMITTED, "committed %lu command buffers", count);
    id taken[MOST_COMMITTED];
    for (NSUInteger i = 0; i < count; i++)
        taken[i] = [mock_expect(buffers[i], "AGXG99ZFamilyCommandBuffer_mtlnext") takeWork];
    NSArray *works = [NSArray arrayWithObjects:taken count:count];
    MockHandlers *handlers = [[options->handlers copy] autorelease];
    _MTL4CommitFeedback *feedback = [[_MTL4CommitFeedback new] autorelease];

    pthread_mutex_lock(&lock);
    feedback->start_ns = free_ns = [self nextStart];
    for (NSUInteger i = 0; i < count; i++)
        feedback->end_ns = free_ns = [taken[i] scheduleAt:free_ns];
    gpu_later(lane, ^{
      complete(works, feedback, handlers);
    });
    pthread_mutex_unlock(&lock);
}

- (void)waitForDrawable:(id)drawable
{
    mock_expect(drawable, "CAMetalDrawable");
}

- (void)signalDrawable:(id)drawable
{
    mock_expect(drawable, "CAMetalDrawable");
}
@end

id mock_new_metal4_queue(void)
{
    return [AGXG99ZFamilyCommandQueue_mtlnext new];
}

id mock_new_metal4_buffer(void)
{
    return [AGXG99ZFamilyCommandBuffer_mtlnext new];
}
