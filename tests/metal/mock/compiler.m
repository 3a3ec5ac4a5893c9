/* The device's libraries and pipelines. The short forms call the long ones, as a driver's may. */
#include <stdlib.h>
#include <string.h>

#include "tests/metal/mock/library.h"

enum {
    FILE_NOT_FOUND = 6
};

@implementation MockPipeline
- (NSUInteger)maxTotalThreadsPerThreadgroup
{
    return stages[0].is_narrow ? 512 : 1024;
}
@end

@interface AGXG99ZFamilyRenderPipeline : MockPipeline
@end

@implementation AGXG99ZFamilyRenderPipeline
@end

@interface AGXG99ZFamilyComputePipeline : MockPipeline
@end

@implementation AGXG99ZFamilyComputePipeline
- (NSUInteger)threadExecutionWidth
{
    return 32;
}
@end

static struct behaviour behaviour_of(id object, NSUInteger type)
{
    _MTLFunctionInternal *function = mock_expect(object, "_MTLFunctionInternal");
    REQUIRE(function->type == type, "%s is of the wrong stage", [function->name UTF8String]);
    return function->behaviour;
}

static MockPipeline *new_pipeline(Class kind, NSString *label, id *reflection)
{
    gpu_reach(gpu_now_ns() + PIPELINE_COMPILE_NS);
    if (reflection)
        *reflection = nil;
    MockPipeline *pipeline = [kind new];
    pipeline.label = label;
    return pipeline;
}

@implementation _MTLDevice
- (id)newLibraryWithSource:(NSString *)source options:(id)options error:(NSError **)error
{
    mock_expect(source, "NSString");
    gpu_reach(gpu_now_ns() + LIBRARY_COMPILE_NS);
    const char *text = [source UTF8String];
    _MTLLibrary *library = [_MTLLibrary newWithText:text length:strlen(text) error:error];
    if (options && ((MTLCompileOptions *)options)->isPrecise)
        [library doubleCosts];
    return library;
}

- (void)newLibraryWithSource:(NSString *)source
                     options:(id)options
           completionHandler:(MTLResultHandler)handler
{
    NSError *error = nil;
    id library = [self newLibraryWithSource:source options:options error:&error];
    mock_deliver(library, error, handler);
}

- (id)newLibraryWithData:(dispatch_data_t)data error:(NSError **)error
{
    return [_MTLLibrary newWithText:[data bytes] length:[data length] error:error];
}

- (id)newLibraryWithURL:(NSURL *)url error:(NSError **)error
{
    NSData *data = [NSData dataWithContentsOfFile:url.path];
    return data ? [self newLibraryWithData:data error:error]
                : mock_fail(error, FILE_NOT_FOUND, "library not found");
}

- (id)newDefaultLibrary
{
    const char *path = getenv("MOCK_METAL_LIBRARY");
    if (!path)
        return nil;
    NSURL *url = [NSURL fileURLWithPath:[NSString stringWithUTF8String:path]];
    return [self newLibraryWithURL:url error:NULL];
}

- (id)newRenderPipelineStateWithDescriptor:(id)descriptor error:(NSError **)error
{
    return [self newRenderPipelineStateWithDescriptor:descriptor
                                              options:0
                                           reflection:NULL
                                                error:error];
}

- (id)newRenderPipelineStateWithDescriptor:(id)descriptor
                                   options:(NSUInteger)options
                                reflection:(id *)reflection
                                     error:(NSError **)error
{
    MTLRenderPipelineDescriptor *wanted = mock_expect(descriptor, "MTLRenderPipelineDescriptor");
    MockPipeline *made =
        new_pipeline([AGXG99ZFamilyRenderPipeline class], wanted.label, reflection);
    made->stages[0] = behaviour_of(wanted.vertexFunction, MTLFunctionTypeVertex);
    if (wanted.fragmentFunction)
        made->stages[1] = behaviour_of(wanted.fragmentFunction, MTLFunctionTypeFragment);
    return made;
}

- (void)newRenderPipelineStateWithDescriptor:(id)descriptor
                           completionHandler:(MTLResultHandler)handler
{
    mock_deliver([self newRenderPipelineStateWithDescriptor:descriptor error:NULL], nil, handler);
}

- (void)newRenderPipelineStateWithDescriptor:(id)descriptor
                                     options:(NSUInteger)options
                           completionHandler:(MTLReflectionHandler)handler
{
    [self newRenderPipelineStateWithDescriptor:descriptor
                             completionHandler:^(id pipeline, NSError *error) {
                               handler(pipeline, nil, error);
                             }];
}

- (id)newRenderPipelineStateWithTileDescriptor:(id)descriptor
                                       options:(NSUInteger)options
                                    reflection:(id *)reflection
                                         error:(NSError **)error
{
    MTLTileRenderPipelineDescriptor *wanted =
        mock_expect(descriptor, "MTLTileRenderPipelineDescriptor");
    MockPipeline *made = new_pipeline([AGXG99ZFamilyRenderPipeline class], nil, reflection);
    made->stages[0] = behaviour_of(wanted.tileFunction, MTLFunctionTypeKernel);
    return made;
}

- (id)newComputePipelineStateWithFunction:(id)function error:(NSError **)error
{
    return [self newComputePipelineStateWithFunction:function
                                             options:0
                                          reflection:NULL
                                               error:error];
}

- (id)newComputePipelineStateWithFunction:(id)function
                                  options:(NSUInteger)options
                               reflection:(id *)reflection
                                    error:(NSError **)error
{
    MTLComputePipelineDescriptor *descriptor = [[MTLComputePipelineDescriptor new] autorelease];
    descriptor.computeFunction = function;
    return [self newComputePipelineStateWithDescriptor:descriptor
                                               options:options
                                            reflection:reflection
                                                 error:error];
}

- (void)newComputePipelineStateWithFunction:(id)function completionHandler:(MTLResultHandler)handler
{
    mock_deliver([self newComputePipelineStateWithFunction:function error:NULL], nil, handler);
}

- (id)newComputePipelineStateWithDescriptor:(id)descriptor
                                    options:(NSUInteger)options
                                 reflection:(id *)reflection
                                      error:(NSError **)error
{
    MTLComputePipelineDescriptor *wanted = mock_expect(descriptor, "MTLComputePipelineDescriptor");
    MockPipeline *made =
        new_pipeline([AGXG99ZFamilyComputePipeline class], wanted.label, reflection);
    made->stages[0] = behaviour_of(wanted.computeFunction, MTLFunctionTypeKernel);
    return made;
}
@end
