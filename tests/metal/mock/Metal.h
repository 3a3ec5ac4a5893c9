/* A strict mock of Metal, for tests: all that an app sees of it. gpu.h says how its GPU behaves.
 * A misuse that Metal or its validation layer would stop prints "mock Metal: ..." and aborts. */
#ifndef MOCK_METAL_H
#define MOCK_METAL_H
#include "tests/metal/mock/descriptors.h"

typedef struct {
    NSUInteger width, height, depth;
} MTLSize;

enum {
    MTLCommandBufferStatusNotEnqueued,
    MTLCommandBufferStatusEnqueued,
    MTLCommandBufferStatusCommitted,
    MTLCommandBufferStatusScheduled,
    MTLCommandBufferStatusCompleted,
    MTLCommandBufferStatusError,
};
enum {
    MTLFunctionTypeVertex = 1,
    MTLFunctionTypeFragment,
    MTLFunctionTypeKernel
};
enum {
    MTLDispatchTypeSerial,
    MTLDispatchTypeConcurrent
};
enum {
    MTLCounterSamplingPointAtStageBoundary
};
enum {
    MTLStorageModeShared
};
enum {
    MTLPrimitiveTypeTriangle = 3
};
#define MTLCounterDontSample ((NSUInteger)-1)
#define MTLCounterErrorValue (~0ULL)

typedef void (^MTLHandler)(id subject);
typedef void (^MTLResultHandler)(id result, NSError *error);
typedef void (^MTLReflectionHandler)(id result, id reflection, NSError *error);

@protocol MTLLabelled <NSObject>
- (NSString *)label;
- (void)setLabel:(NSString *)label;
- (id)device;
@end

@protocol MTLBuffer <MTLLabelled>
- (void *)contents;
- (NSUInteger)length;
@end

@protocol MTLCounterSampleBuffer <MTLLabelled>
- (NSUInteger)sampleCount;
- (NSData *)resolveCounterRange:(NSRange)range;
@end

@protocol MTLFunction <MTLLabelled>
- (NSString *)name;
- (NSUInteger)functionType;
@end

@protocol MTLLibrary <MTLLabelled>
- (NSArray *)functionNames;
- (id)newFunctionWithName:(NSString *)name;
- (id)newFunctionWithName:(NSString *)name constantValues:(id)values error:(NSError **)error;
- (void)newFunctionWithName:(NSString *)name
             constantValues:(id)values
          completionHandler:(MTLResultHandler)handler;
- (id)newFunctionWithDescriptor:(id)descriptor error:(NSError **)error;
- (void)newFunctionWithDescriptor:(id)descriptor completionHandler:(MTLResultHandler)handler;
@end

@protocol MTLCommandEncoder <MTLLabelled>
- (void)pushDebugGroup:(NSString *)name;
- (void)popDebugGroup;
- (void)endEncoding;
@end

@protocol MTLRenderCommandEncoder <MTLCommandEncoder>
- (void)setRenderPipelineState:(id)pipeline;
- (void)drawPrimitives:(NSUInteger)type vertexStart:(NSUInteger)start vertexCount:(NSUInteger)count;
@end

@protocol MTLParallelRenderCommandEncoder <MTLCommandEncoder>
- (id)renderCommandEncoder;
@end

@protocol MTLComputeCommandEncoder <MTLCommandEncoder>
- (NSUInteger)dispatchType;
- (void)setComputePipelineState:(id)pipeline;
- (void)setBuffer:(id)buffer offset:(NSUInteger)offset atIndex:(NSUInteger)index;
- (void)setBytes:(const void *)bytes length:(NSUInteger)length atIndex:(NSUInteger)index;
- (void)dispatchThreadgroups:(MTLSize)groups threadsPerThreadgroup:(MTLSize)group;
- (void)dispatchThreads:(MTLSize)threads threadsPerThreadgroup:(MTLSize)group;
@end

@protocol MTLBlitCommandEncoder <MTLCommandEncoder>
- (void)fillBuffer:(id)buffer range:(NSRange)range value:(uint8_t)value;
@end

@protocol MTLCommandBuffer <MTLLabelled>
- (id)commandQueue;
- (BOOL)retainedReferences;
- (NSUInteger)status;
- (NSError *)error;
- (double)GPUStartTime;
- (double)GPUEndTime;
- (void)addScheduledHandler:(MTLHandler)handler;
- (void)addCompletedHandler:(MTLHandler)handler;
- (void)encodeSignalEvent:(id)event value:(uint64_t)value;
- (void)encodeWaitForEvent:(id)event value:(uint64_t)value;
- (void)enqueue;
- (void)commit;
- (void)waitUntilScheduled;
- (void)waitUntilCompleted;
- (void)presentDrawable:(id)drawable;
- (void)presentDrawable:(id)drawable atTime:(double)time;
- (void)presentDrawable:(id)drawable afterMinimumDuration:(double)duration;
- (void)pushDebugGroup:(NSString *)name;
- (void)popDebugGroup;
- (id)renderCommandEncoderWithDescriptor:(id)descriptor;
- (id)parallelRenderCommandEncoderWithDescriptor:(id)descriptor;
- (id)computeCommandEncoder;
- (id)computeCommandEncoderWithDispatchType:(NSUInteger)type;
- (id)computeCommandEncoderWithDescriptor:(id)descriptor;
- (id)blitCommandEncoder;
- (id)blitCommandEncoderWithDescriptor:(id)descriptor;
@end

/* A request for a buffer waits while the queue has its limit of unfinished ones, 64 by default. */
@protocol MTLCommandQueue <MTLLabelled>
- (id)commandBuffer;
- (id)commandBufferWithUnretainedReferences;
- (id)commandBufferWithDescriptor:(id)descriptor;
@end

@protocol MTL4CommandBuffer <MTLLabelled>
- (void)beginCommandBufferWithAllocator:(id)allocator;
- (void)endCommandBuffer;
- (id)computeCommandEncoder;
@end

@protocol MTL4CommandQueue <MTLLabelled>
- (void)commit:(const id *)buffers count:(NSUInteger)count;
- (void)commit:(const id *)buffers count:(NSUInteger)count options:(id)options;
- (void)waitForDrawable:(id)drawable;
- (void)signalDrawable:(id)drawable;
@end

@protocol MTL4CommitFeedback <NSObject>
- (double)GPUStartTime;
- (double)GPUEndTime;
- (NSError *)error;
@end

@interface MTL4CommitOptions : NSObject {
  @public
    id handlers;
}
- (void)addFeedbackHandler:(MTLHandler)handler;
@end

@protocol MTLCompiling
- (id)newLibraryWithSource:(NSString *)source options:(id)options error:(NSError **)error;
- (void)newLibraryWithSource:(NSString *)source
                     options:(id)options
           completionHandler:(MTLResultHandler)handler;
- (id)newLibraryWithData:(dispatch_data_t)data error:(NSError **)error;
- (id)newLibraryWithURL:(NSURL *)url error:(NSError **)error;
- (id)newDefaultLibrary;
- (id)newRenderPipelineStateWithDescriptor:(id)descriptor error:(NSError **)error;
- (id)newRenderPipelineStateWithDescriptor:(id)descriptor
                                   options:(NSUInteger)options
                                reflection:(id *)reflection
                                     error:(NSError **)error;
- (void)newRenderPipelineStateWithDescriptor:(id)descriptor
                           completionHandler:(MTLResultHandler)handler;
- (void)newRenderPipelineStateWithDescriptor:(id)descriptor
                                     options:(NSUInteger)options
                           completionHandler:(MTLReflectionHandler)handler;
- (id)newRenderPipelineStateWithTileDescriptor:(id)descriptor
                                       options:(NSUInteger)options
                                    reflection:(id *)reflection
                                         error:(NSError **)error;
- (id)newComputePipelineStateWithFunction:(id)function error:(NSError **)error;
- (id)newComputePipelineStateWithFunction:(id)function
                                  options:(NSUInteger)options
                               reflection:(id *)reflection
                                    error:(NSError **)error;
- (void)newComputePipelineStateWithFunction:(id)function
                          completionHandler:(MTLResultHandler)handler;
- (id)newComputePipelineStateWithDescriptor:(id)descriptor
                                    options:(NSUInteger)options
                                 reflection:(id *)reflection
                                      error:(NSError **)error;
@end

@protocol MTLDevice <NSObject, MTLCompiling>
- (NSString *)name;
- (BOOL)supportsFamily:(NSInteger)family;
- (BOOL)supportsCounterSampling:(NSUInteger)point;
- (NSArray *)counterSets;
- (id)newCounterSampleBufferWithDescriptor:(id)descriptor error:(NSError **)error;
- (void)sampleTimestamps:(uint64_t *)cpu gpuTimestamp:(uint64_t *)gpu;
- (id)newBufferWithLength:(NSUInteger)length options:(NSUInteger)options;
- (id)newEvent;
- (id)newCommandQueue;
- (id)newCommandQueueWithMaxCommandBufferCount:(NSUInteger)count;
- (id)newMTL4CommandQueue;
- (id)newCommandBuffer;
- (id)newCommandAllocator;
@end

@protocol MTLDrawable <NSObject>
- (void)present;
- (void)presentAtTime:(double)time;
- (void)presentAfterMinimumDuration:(double)duration;
- (void)addPresentedHandler:(MTLHandler)handler;
- (double)presentedTime;
- (NSUInteger)drawableID;
@end

/* nextDrawable takes the virtual clock to the next refresh of a 60 Hz display. */
@interface CAMetalLayer : NSObject {
    id device;
    NSUInteger drawables;
}
@property(nonatomic, retain) id device;
- (id)nextDrawable;
@end

@interface MTLCaptureManager : NSObject
+ (id)sharedCaptureManager;
- (BOOL)isCapturing;
@end

extern NSString *const MTLCommonCounterSetTimestamp;

id MTLCreateSystemDefaultDevice(void);
NSArray *MTLCopyAllDevices(void);

#endif
