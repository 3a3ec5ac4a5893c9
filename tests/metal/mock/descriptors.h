/* Metal's descriptors. `copy` is deep, as far as the attachments. */
#ifndef MOCK_DESCRIPTORS_H
#define MOCK_DESCRIPTORS_H
#include "tests/metal/mock/Foundation.h"

enum {
    MOCK_ATTACHMENTS = 4,
    MOCK_STAMPS = 4
};

/* Each index starts as 0, so one that is left unset clashes with another. */
@interface MockSampleAttachment : NSObject {
  @public
    id sampleBuffer;
    NSUInteger indices[MOCK_STAMPS];
}
@property(nonatomic, retain) id sampleBuffer;
@end

@interface MTLRenderPassSampleBufferAttachmentDescriptor : MockSampleAttachment
@property(nonatomic) NSUInteger startOfVertexSampleIndex, endOfVertexSampleIndex;
@property(nonatomic) NSUInteger startOfFragmentSampleIndex, endOfFragmentSampleIndex;
@end

@interface MTLComputePassSampleBufferAttachmentDescriptor : MockSampleAttachment
@property(nonatomic) NSUInteger startOfEncoderSampleIndex, endOfEncoderSampleIndex;
@end

@interface MockSampleAttachments : NSObject {
  @public
    Class kind;
    MockSampleAttachment *slots[MOCK_ATTACHMENTS];
}
- (id)objectAtIndexedSubscript:(NSUInteger)index;
@end

@interface MockPassDescriptor : NSObject {
  @public
    MockSampleAttachments *attachments;
}
- (MockSampleAttachments *)sampleBufferAttachments;
- (id)copy;
@end

@interface MTLRenderPassDescriptor : MockPassDescriptor
+ (id)renderPassDescriptor;
@end

@interface MTLComputePassDescriptor : MockPassDescriptor {
    NSUInteger dispatchType;
}
+ (id)computePassDescriptor;
@property(nonatomic) NSUInteger dispatchType;
@end

@interface MTLBlitPassDescriptor : MockPassDescriptor
+ (id)blitPassDescriptor;
@end

@interface MTLCounterSampleBufferDescriptor : NSObject {
    id counterSet;
    NSString *label;
    NSUInteger sampleCount, storageMode;
}
@property(nonatomic, retain) id counterSet;
@property(nonatomic, copy) NSString *label;
@property(nonatomic) NSUInteger sampleCount, storageMode;
@end

@interface MTLCommandBufferDescriptor : NSObject {
    BOOL retainedReferences;
}
@property(nonatomic) BOOL retainedReferences;
@end

@interface MTLCompileOptions : NSObject {
  @public
    BOOL isPrecise;
}
- (void)setFastMathEnabled:(BOOL)enabled; /* without it, stated costs double */
- (id)preprocessorMacros;                 /* always nil */
- (id)copy;
@end

/* Keeps the constant at index 0, as a 32-bit number. */
@interface MTLFunctionConstantValues : NSObject {
  @public
    uint32_t first;
}
- (void)setConstantValue:(const void *)value type:(NSUInteger)type atIndex:(NSUInteger)index;
- (id)copy;
@end

@interface MTLFunctionDescriptor : NSObject {
    NSString *name, *specializedName;
    MTLFunctionConstantValues *constantValues;
}
@property(nonatomic, copy) NSString *name, *specializedName;
@property(nonatomic, copy) MTLFunctionConstantValues *constantValues;
- (id)copy;
@end

@interface MTLRenderPipelineDescriptor : NSObject {
    NSString *label;
    id vertexFunction, fragmentFunction;
}
@property(nonatomic, copy) NSString *label;
@property(nonatomic, retain) id vertexFunction, fragmentFunction;
- (id)copy;
@end

@interface MTLTileRenderPipelineDescriptor : NSObject {
    id tileFunction;
}
@property(nonatomic, retain) id tileFunction;
- (id)copy;
@end

@interface MTLComputePipelineDescriptor : NSObject {
    NSString *label;
    id computeFunction;
}
@property(nonatomic, copy) NSString *label;
@property(nonatomic, retain) id computeFunction;
- (id)copy;
@end

#endif
