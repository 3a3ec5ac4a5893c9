/* The driver's classes that several files need. As on a real system, their names say nothing
 * that a hook could rely on, and many of their methods are inherited. */
#ifndef MOCK_DRIVER_H
#define MOCK_DRIVER_H
#include <pthread.h>
#include <stdatomic.h>

#include "tests/metal/mock/gpu.h"

@interface _MTLObjectWithLabel : NSObject <MTLLabelled> {
    NSString *label;
}
@property(nonatomic, copy) NSString *label;
@end

@interface _MTLDevice : NSObject <MTLCompiling>
@end

@interface AGXG99ZFamilyBuffer : _MTLObjectWithLabel <MTLBuffer> {
  @public
    void *contents;
    NSUInteger length;
}
@end

@interface AGXMTLCounterSampleBuffer : _MTLObjectWithLabel <MTLCounterSampleBuffer> {
  @public
    uint64_t *samples;
    NSUInteger sampleCount, storageMode;
}
@end

@interface _MTLEvent : _MTLObjectWithLabel {
  @public
    _Atomic uint64_t value; /* the last that was encoded */
}
@end

struct behaviour {
    uint64_t cost_ns; /* 0 when the source gives none */
    uint32_t constant;
    bool faults, is_narrow, has_constants;
};

@interface MockPipeline : _MTLObjectWithLabel {
  @public
    struct behaviour stages[2];
}
@end

@interface MockHandlers : NSObject {
    MTLHandler *blocks;
    size_t count;
}
- (void)add:(MTLHandler)handler;
- (void)callWith:(id)subject;
- (id)copy;
@end

/* A render pass has two stages, and the others have only the first. */
struct pass {
    struct pass *next;
    unsigned stage_count;
    _Atomic uint64_t cost_ns[2];
    atomic_bool has_work, faults;
    uint64_t stamps[MOCK_STAMPS];
    AGXG99ZFamilyBuffer *output;
    struct {
        AGXMTLCounterSampleBuffer *buffer;
        NSUInteger indices[MOCK_STAMPS];
    } sampling[MOCK_ATTACHMENTS];
};

/* What one command buffer has encoded. */
@interface MockWork : NSObject {
  @public
    bool retains, closed, encoding;
  @private
    struct pass *first, *last;
    struct use *uses;
    pthread_mutex_t lock;
}
- (struct pass *)beginPass:(MockPassDescriptor *)descriptor stages:(unsigned)count;
- (void)use:(id)object;
- (uint64_t)scheduleAt:(uint64_t)start_ns; /* gives the end */
- (NSError *)finish;                       /* writes samples and output, and lets go of objects */
@end

@interface _MTLCommandEncoder : _MTLObjectWithLabel <MTLCommandEncoder> {
    MockWork *work;
    struct pass *pass;
    unsigned groups;
    bool ended;
}
+ (id)encoderFor:(MockWork *)owner descriptor:(id)descriptor;
@end

@interface AGXG99ZFamilyRenderContext : _MTLCommandEncoder <MTLRenderCommandEncoder> {
    MockPipeline *pipeline;
    atomic_int *siblings; /* open parts of the same parallel encoder, or NULL */
}
@end

@interface AGXG99ZFamilyParallelContext : _MTLCommandEncoder <MTLParallelRenderCommandEncoder> {
    atomic_int parts;
}
@end

@interface AGXG99ZFamilyComputeContext : _MTLCommandEncoder <MTLComputeCommandEncoder> {
    MockPipeline *pipeline;
    NSUInteger dispatchType;
    uint32_t rounds;
}
@end

@interface AGXG99ZFamilyBlitContext : _MTLCommandEncoder <MTLBlitCommandEncoder>
@end

@interface MockQueue : _MTLObjectWithLabel {
  @public
    pthread_mutex_t lock;
    pthread_cond_t changed;
    uint64_t free_ns;
    unsigned lane;
    NSUInteger room; /* for unfinished buffers */
}
- (uint64_t)nextStart;                   /* call with the lock held */
- (void)change:(void (^)(void))change;   /* runs it under the lock, and wakes those who wait */
- (void)waitUntil:(bool (^)(void))ready; /* asks under the lock */
@end

@interface AGXG99ZFamilyCommandQueue : MockQueue <MTLCommandQueue>
@end

id mock_new_metal4_queue(void);
id mock_new_metal4_buffer(void);

/* Takes over `device`, and gives it inside the layers that the environment asks for. */
id mock_wrap_device(id device);

#endif
