#include <string.h>

#include "tests/metal/mock/gpu.h"

#define INDEX_PROPERTY(getter, setter, position)                                                   \
    -(NSUInteger)getter                                                                            \
    {                                                                                              \
        return indices[position];                                                                  \
    }                                                                                              \
    -(void)setter : (NSUInteger)index                                                              \
    {                                                                                              \
        indices[position] = index;                                                                 \
    }

@implementation MockSampleAttachment
@synthesize sampleBuffer;

- (void)dealloc
{
    [sampleBuffer release];
    [super dealloc];
}
@end

@implementation MTLRenderPassSampleBufferAttachmentDescriptor
INDEX_PROPERTY(startOfVertexSampleIndex, setStartOfVertexSampleIndex, 0)
INDEX_PROPERTY(endOfVertexSampleIndex, setEndOfVertexSampleIndex, 1)
INDEX_PROPERTY(startOfFragmentSampleIndex, setStartOfFragmentSampleIndex, 2)
INDEX_PROPERTY(endOfFragmentSampleIndex, setEndOfFragmentSampleIndex, 3)
@end

@implementation MTLComputePassSampleBufferAttachmentDescriptor
INDEX_PROPERTY(startOfEncoderSampleIndex, setStartOfEncoderSampleIndex, 0)
INDEX_PROPERTY(endOfEncoderSampleIndex, setEndOfEncoderSampleIndex, 1)
@end

@implementation MockSampleAttachments
- (id)objectAtIndexedSubscript:(NSUInteger)index
{
    REQUIRE(index < MOCK_ATTACHMENTS, "there is no sample buffer attachment %lu", index);
    if (!slots[index])
        slots[index] = [kind new];
    return slots[index];
}

- (void)dealloc
{
    for (int i = 0; i < MOCK_ATTACHMENTS; i++)
        [slots[i] release];
    [super dealloc];
}
@end

@implementation MockPassDescriptor
- (Class)attachmentClass
{
    return [MTLComputePassSampleBufferAttachmentDescriptor class];
}

- (MockSampleAttachments *)sampleBufferAttachments
{
    if (!attachments) {
        attachments = [MockSampleAttachments new];
        attachments->kind = [self attachmentClass];
    }
    return attachments;
}

- (id)copy
{
    MockPassDescriptor *copy = [[self class] new];
    for (NSUInteger i = 0; attachments && i < MOCK_ATTACHMENTS; i++) {
        MockSampleAttachment *from = attachments->slots[i];
        if (!from)
            continue;
        MockSampleAttachment *to = [[copy sampleBufferAttachments] objectAtIndexedSubscript:i];
        to.sampleBuffer = from->sampleBuffer;
        memcpy(to->indices, from->indices, sizeof to->indices);
    }
    return copy;
}

- (void)dealloc
{
    [attachments release];
    [super dealloc];
}
@end

@implementation MTLRenderPassDescriptor
+ (id)renderPassDescriptor
{
    return [[self new] autorelease];
}

- (Class)attachmentClass
{
    return [MTLRenderPassSampleBufferAttachmentDescriptor class];
}
@end

@implementation MTLComputePassDescriptor
@synthesize dispatchType;

+ (id)computePassDescriptor
{
    return [[self new] autorelease];
}

- (id)copy
{
    MTLComputePassDescriptor *copy = [super copy];
    copy->dispatchType = dispatchType;
    return copy;
}
@end

@implementation MTLBlitPassDescriptor
+ (id)blitPassDescriptor
{
    return [[self new] autorelease];
}
@end

@implementation MTLCounterSampleBufferDescriptor
@synthesize counterSet, label, sampleCount, storageMode;

- (void)dealloc
{
    [counterSet release];
    [label release];
    [super dealloc];
}
@end

@implementation MTLCommandBufferDescriptor
@synthesize retainedReferences;

- (id)init
{
    retainedReferences = YES;
    return self;
}
@end

@implementation MTLCompileOptions
- (id)preprocessorMacros
{
    return nil;
}

- (void)setFastMathEnabled:(BOOL)enabled
{
    isPrecise = !enabled;
}

- (id)copy
{
    MTLCompileOptions *copy = [MTLCompileOptions new];
    copy->isPrecise = isPrecise;
    return copy;
}
@end

@implementation MTLFunctionConstantValues
- (void)setConstantValue:(const void *)value type:(NSUInteger)type atIndex:(NSUInteger)index
{
    if (index == 0)
        memcpy(&first, value, sizeof first);
}

- (id)copy
{
    MTLFunctionConstantValues *copy = [MTLFunctionConstantValues new];
    copy->first = first;
    return copy;
}
@end

@implementation MTLFunctionDescriptor
@synthesize name, specializedName, constantValues;

- (id)copy
{
    MTLFunctionDescriptor *copy = [MTLFunctionDescriptor new];
    copy.name = name;
    copy.specializedName = specializedName;
    copy.constantValues = constantValues;
    return copy;
}

- (void)dealloc
{
    [name release];
    [specializedName release];
    [constantValues release];
    [super dealloc];
}
@end

@implementation MTLRenderPipelineDescriptor
@synthesize label, vertexFunction, fragmentFunction;

- (id)copy
{
    MTLRenderPipelineDescriptor *copy = [MTLRenderPipelineDescriptor new];
    copy.label = label;
    copy.vertexFunction = vertexFunction;
    copy.fragmentFunction = fragmentFunction;
    return copy;
}

- (void)dealloc
{
    [label release];
    [vertexFunction release];
    [fragmentFunction release];
    [super dealloc];
}
@end

@implementation MTLTileRenderPipelineDescriptor
@synthesize tileFunction;

- (id)copy
{
    MTLTileRenderPipelineDescriptor *copy = [MTLTileRenderPipelineDescriptor new];
    copy.tileFunction = tileFunction;
    return copy;
}

- (void)dealloc
{
    [tileFunction release];
    [super dealloc];
}
@end

@implementation MTLComputePipelineDescriptor
@synthesize label, computeFunction;

- (id)copy
{
    MTLComputePipelineDescriptor *copy = [MTLComputePipelineDescriptor new];
    copy.label = label;
    copy.computeFunction = computeFunction;
    return copy;
}

- (void)dealloc
{
    [label release];
    [computeFunction release];
    [super dealloc];
}
@end
