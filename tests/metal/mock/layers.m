/* The validation and capture layers. Each wraps the device, queues, command buffers and encoders
 * in classes of its own, which exist only while it is on and inherit all their methods. */
#include <stdio.h>

#include "tests/metal/mock/driver.h"

#define CONSUMED __attribute__((ns_consumed))

@interface MTLToolsObject : NSObject <MTLLabelled> {
    id inner;
    MTLToolsObject *parent;
    const char *prefix; /* of the layer's class names */
}
@end

static const char *const WRAPPED[] = {
    "Device",
    "CommandQueue",
    "CommandBuffer",
    "RenderCommandEncoder",
    "ParallelRenderCommandEncoder",
    "ComputeCommandEncoder",
    "BlitCommandEncoder",
};

static Class layer_class(const char *prefix, const char *kind)
{
    char name[64];
    snprintf(name, sizeof name, "%s%s", prefix, kind);
    return objc_getClass(name);
}

/* The formatter takes these macros for statements. */
/* clang-format off */
#define PASS0(R, a) -(R)a { return [inner a]; }
#define PASS1(R, a, A) -(R)a:(A)p { return [inner a:p]; }
#define PASS2(R, a, A, b, B) -(R)a:(A)p b:(B)q { return [inner a:p b:q]; }
#define PASS3(R, a, A, b, B, c, C) -(R)a:(A)p b:(B)q c:(C)r { return [inner a:p b:q c:r]; }
#define PASS_PIPELINE(a) \
    -(id)a:(id)p options:(NSUInteger)q reflection:(id *)r error:(NSError **)s \
    { return [inner a:p options:q reflection:r error:s]; }
#define WRAP0(kind, a) -(id)a { return [self wrap:[inner a] as:kind]; }
#define WRAP1(kind, a, A) -(id)a:(A)p { return [self wrap:[inner a:p] as:kind]; }
/* clang-format on */

@implementation MTLToolsObject
+ (id)newAround:(id)CONSUMED object prefix:(const char *)layer parent:(id)owner
{
    MTLToolsObject *wrapper = [self new];
    wrapper->inner = object;
    wrapper->prefix = layer;
    wrapper->parent = [owner retain];
    return wrapper;
}

- (id)newWrapper:(id)CONSUMED object as:(const char *)kind
{
    return [layer_class(prefix, kind) newAround:object prefix:prefix parent:self];
}

- (id)wrap:(id)object as:(const char *)kind
{
    return [[self newWrapper:[object retain] as:kind] autorelease];
}

- (id)device
{
    return parent ? [parent device] : self;
}

- (void)dealloc
{
    [inner release];
    [parent release];
    [super dealloc];
}

PASS0(NSString *, label)
PASS1(void, setLabel, NSString *)
@end

@interface MTLToolsDevice : MTLToolsObject <MTLDevice>
@end

@implementation MTLToolsDevice
- (id)newCommandQueue
{
    return [self newWrapper:[inner newCommandQueue] as:"CommandQueue"];
}

- (id)newCommandQueueWithMaxCommandBufferCount:(NSUInteger)count
{
    return [self newWrapper:[inner newCommandQueueWithMaxCommandBufferCount:count]
                         as:"CommandQueue"];
}

PASS0(NSString *, name)
PASS1(BOOL, supportsFamily, NSInteger)
PASS1(BOOL, supportsCounterSampling, NSUInteger)
PASS0(NSArray *, counterSets)
PASS2(id, newCounterSampleBufferWithDescriptor, id, error, NSError **)
PASS2(void, sampleTimestamps, uint64_t *, gpuTimestamp, uint64_t *)
PASS2(id, newBufferWithLength, NSUInteger, options, NSUInteger)
PASS0(id, newEvent)
PASS0(id, newMTL4CommandQueue)
PASS0(id, newCommandBuffer)
PASS0(id, newCommandAllocator)
PASS3(id, newLibraryWithSource, NSString *, options, id, error, NSError **)
PASS3(void, newLibraryWithSource, NSString *, options, id, completionHandler, MTLResultHandler)
PASS2(id, newLibraryWithData, dispatch_data_t, error, NSError **)
PASS2(id, newLibraryWithURL, NSURL *, error, NSError **)
PASS0(id, newDefaultLibrary)
PASS2(id, newRenderPipelineStateWithDescriptor, id, error, NSError **)
PASS2(void, newRenderPipelineStateWithDescriptor, id, completionHandler, MTLResultHandler)
PASS3(void, newRenderPipelineStateWithDescriptor, id, options, NSUInteger, completionHandler,
      MTLReflectionHandler)
PASS2(id, newComputePipelineStateWithFunction, id, error, NSError **)
PASS2(void, newComputePipelineStateWithFunction, id, completionHandler, MTLResultHandler)
PASS_PIPELINE(newRenderPipelineStateWithDescriptor)
PASS_PIPELINE(newRenderPipelineStateWithTileDescriptor)
PASS_PIPELINE(newComputePipelineStateWithFunction)
PASS_PIPELINE(newComputePipelineStateWithDescriptor)
@end

@interface MTLToolsCommandQueue : MTLToolsObject <MTLCommandQueue>
@end

@implementation MTLToolsCommandQueue
WRAP0("CommandBuffer", commandBuffer)
WRAP0("CommandBuffer", commandBufferWithUnretainedReferences)
WRAP1("CommandBuffer", commandBufferWithDescriptor, id)
@end

@interface MTLToolsCommandBuffer : MTLToolsObject <MTLCommandBuffer>
@end

@implementation MTLToolsCommandBuffer
- (id)commandQueue
{
    return parent;
}

- (void)addScheduledHandler:(MTLHandler)handler
{
    [inner addScheduledHandler:^(id buffer) {
      handler(self);
    }];
}

- (void)addCompletedHandler:(MTLHandler)handler
{
    [inner addCompletedHandler:^(id buffer) {
      handler(self);
    }];
}

PASS0(BOOL, retainedReferences)
PASS0(NSUInteger, status)
PASS0(NSError *, error)
PASS0(double, GPUStartTime)
PASS0(double, GPUEndTime)
PASS2(void, encodeSignalEvent, id, value, uint64_t)
PASS2(void, encodeWaitForEvent, id, value, uint64_t)
PASS0(void, enqueue)
PASS0(void, commit)
PASS0(void, waitUntilScheduled)
PASS0(void, waitUntilCompleted)
PASS1(void, presentDrawable, id)
PASS2(void, presentDrawable, id, atTime, double)
PASS2(void, presentDrawable, id, afterMinimumDuration, double)
PASS1(void, pushDebugGroup, NSString *)
PASS0(void, popDebugGroup)
WRAP1("RenderCommandEncoder", renderCommandEncoderWithDescriptor, id)
WRAP1("ParallelRenderCommandEncoder", parallelRenderCommandEncoderWithDescriptor, id)
WRAP0("ComputeCommandEncoder", computeCommandEncoder)
WRAP1("ComputeCommandEncoder", computeCommandEncoderWithDispatchType, NSUInteger)
WRAP1("ComputeCommandEncoder", computeCommandEncoderWithDescriptor, id)
WRAP0("BlitCommandEncoder", blitCommandEncoder)
WRAP1("BlitCommandEncoder", blitCommandEncoderWithDescriptor, id)
@end

@interface MTLToolsCommandEncoder : MTLToolsObject <MTLCommandEncoder>
@end

@implementation MTLToolsCommandEncoder
PASS1(void, pushDebugGroup, NSString *)
PASS0(void, popDebugGroup)
PASS0(void, endEncoding)
@end

@interface MTLToolsRenderCommandEncoder : MTLToolsCommandEncoder <MTLRenderCommandEncoder>
@end

@implementation MTLToolsRenderCommandEncoder
PASS1(void, setRenderPipelineState, id)
PASS3(void, drawPrimitives, NSUInteger, vertexStart, NSUInteger, vertexCount, NSUInteger)
@end

@interface MTLToolsParallelRenderCommandEncoder
    : MTLToolsCommandEncoder <MTLParallelRenderCommandEncoder>
@end

@implementation MTLToolsParallelRenderCommandEncoder
WRAP0("RenderCommandEncoder", renderCommandEncoder)
@end

@interface MTLToolsComputeCommandEncoder : MTLToolsCommandEncoder <MTLComputeCommandEncoder>
@end

@implementation MTLToolsComputeCommandEncoder
PASS0(NSUInteger, dispatchType)
PASS1(void, setComputePipelineState, id)
PASS3(void, setBuffer, id, offset, NSUInteger, atIndex, NSUInteger)
PASS3(void, setBytes, const void *, length, NSUInteger, atIndex, NSUInteger)
PASS2(void, dispatchThreadgroups, MTLSize, threadsPerThreadgroup, MTLSize)
PASS2(void, dispatchThreads, MTLSize, threadsPerThreadgroup, MTLSize)
@end

@interface MTLToolsBlitCommandEncoder : MTLToolsCommandEncoder <MTLBlitCommandEncoder>
@end

@implementation MTLToolsBlitCommandEncoder
PASS3(void, fillBuffer, id, range, NSRange, value, uint8_t)
@end

static id add_layer(id device, const char *setting, const char *prefix)
{
    if (mock_setting(setting, 0) == 0)
        return device;
    for (size_t i = 0; i < sizeof WRAPPED / sizeof *WRAPPED; i++) {
        char name[64];
        snprintf(name, sizeof name, "%s%s", prefix, WRAPPED[i]);
        objc_registerClassPair(
            objc_allocateClassPair(layer_class("MTLTools", WRAPPED[i]), name, 0));
    }
    return [layer_class(prefix, "Device") newAround:device prefix:prefix parent:nil];
}

id mock_wrap_device(id device)
{
    id validated = add_layer(device, "MTL_DEBUG_LAYER", "MTLDebug");
    return add_layer(validated, "MTL_CAPTURE_ENABLED", "CaptureMTL");
}
