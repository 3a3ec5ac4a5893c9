#include <string.h>

#include "tests/metal/mock/driver.h"

enum {
    LAUNCH_NS = 2000,
    ROUND_NS = 3,
    THREADS_AT_ONCE = 4096,
    MOST_GROUP_THREADS = 1024
};

static NSUInteger volume(MTLSize size)
{
    return size.width * size.height * size.depth;
}

@implementation _MTLCommandEncoder
+ (id)encoderFor:(MockWork *)owner descriptor:(id)descriptor
{
    _MTLCommandEncoder *encoder = [[self new] autorelease];
    bool renders = [descriptor isKindOfClass:[MTLRenderPassDescriptor class]];
    encoder->work = [owner retain];
    encoder->pass = [owner beginPass:descriptor stages:renders ? 2 : 1];
    return encoder;
}

- (void)requireOpen
{
    REQUIRE(!ended, "used an encoder after endEncoding");
}

- (id)bind:(id)object ofClass:(const char *)name
{
    [self requireOpen];
    [work use:mock_expect(object, name)];
    return object;
}

- (void)addCost:(uint64_t)cost_ns toStage:(int)stage faults:(bool)faults
{
    [self requireOpen];
    pass->cost_ns[stage] += cost_ns;
    pass->has_work = true;
    if (faults)
        pass->faults = true;
}

- (void)pushDebugGroup:(NSString *)name
{
    [self requireOpen];
    groups++;
}

- (void)popDebugGroup
{
    REQUIRE(groups-- > 0, "popped a debug group that was not pushed");
}

- (void)leavePass
{
    work->encoding = false;
}

- (void)endEncoding
{
    [self requireOpen];
    ended = true;
    [self leavePass];
}

- (void)dealloc
{
    REQUIRE(ended, "Command encoder released without endEncoding");
    [work release];
    [super dealloc];
}
@end

@implementation AGXG99ZFamilyRenderContext
+ (id)partOf:(struct pass *)whole work:(MockWork *)owner siblings:(atomic_int *)open
{
    AGXG99ZFamilyRenderContext *part = [[self new] autorelease];
    part->work = [owner retain];
    part->pass = whole;
    part->siblings = open;
    ++*open;
    return part;
}

- (void)leavePass
{
    if (siblings)
        --*siblings;
    else
        [super leavePass];
}

- (void)setRenderPipelineState:(id)state
{
    pipeline = [self bind:state ofClass:"AGXG99ZFamilyRenderPipeline"];
}

- (void)drawPrimitives:(NSUInteger)type vertexStart:(NSUInteger)start vertexCount:(NSUInteger)count
{
    REQUIRE(pipeline, "drew without a pipeline");
    for (int i = 0; i < 2; i++)
        [self addCost:pipeline->stages[i].cost_ns toStage:i faults:pipeline->stages[i].faults];
}
@end

@implementation AGXG99ZFamilyParallelContext
- (id)renderCommandEncoder
{
    [self requireOpen];
    return [AGXG99ZFamilyRenderContext partOf:pass work:work siblings:&parts];
}

- (void)endEncoding
{
    REQUIRE(parts == 0, "ended a parallel encoder before its parts");
    [super endEncoding];
}
@end

@implementation AGXG99ZFamilyComputeContext
+ (id)encoderFor:(MockWork *)owner descriptor:(id)descriptor
{
    AGXG99ZFamilyComputeContext *encoder = [super encoderFor:owner descriptor:descriptor];
    encoder->dispatchType = [(MTLComputePassDescriptor *)descriptor dispatchType];
    return encoder;
}

- (NSUInteger)dispatchType
{
    return dispatchType;
}

- (void)setComputePipelineState:(id)state
{
    pipeline = [self bind:state ofClass:"AGXG99ZFamilyComputePipeline"];
}

- (void)setBuffer:(id)buffer offset:(NSUInteger)offset atIndex:(NSUInteger)index
{
    [self bind:buffer ofClass:"AGXG99ZFamilyBuffer"];
    if (index == 0)
        pass->output = buffer;
}

- (void)setBytes:(const void *)bytes length:(NSUInteger)length atIndex:(NSUInteger)index
{
    [self requireOpen];
    memcpy(&rounds, bytes, length < sizeof rounds ? length : sizeof rounds);
}

- (void)dispatchThreads:(MTLSize)threads threadsPerThreadgroup:(MTLSize)group
{
    REQUIRE(pipeline, "dispatched without a pipeline");
    REQUIRE(volume(threads) > 0, "dispatched no threads");
    REQUIRE(volume(group) > 0 && volume(group) <= MOST_GROUP_THREADS,
            "a threadgroup cannot have %lu threads", volume(group));
    struct behaviour kernel = pipeline->stages[0];
    uint64_t each = rounds ? rounds : kernel.constant ? kernel.constant : 1;
    uint64_t waves = (volume(threads) + THREADS_AT_ONCE - 1) / THREADS_AT_ONCE;
    uint64_t by_size_ns = LAUNCH_NS + waves * each * ROUND_NS;
    [self addCost:kernel.cost_ns ? kernel.cost_ns : by_size_ns toStage:0 faults:kernel.faults];
}

- (void)dispatchThreadgroups:(MTLSize)count threadsPerThreadgroup:(MTLSize)group
{
    MTLSize threads = {volume(count) * volume(group), 1, 1};
    [self dispatchThreads:threads threadsPerThreadgroup:group];
}

/* An override that calls its base, so that a hook on both would see the call twice. */
- (void)endEncoding
{
    pipeline = nil;
    [super endEncoding];
}
@end

@implementation AGXG99ZFamilyBlitContext
- (void)fillBuffer:(id)object range:(NSRange)range value:(uint8_t)value
{
    AGXG99ZFamilyBuffer *buffer = [self bind:object ofClass:"AGXG99ZFamilyBuffer"];
    REQUIRE(range.location + range.length <= buffer->length, "filled beyond a buffer's end");
    [self addCost:range.length toStage:0 faults:false];
}
@end
