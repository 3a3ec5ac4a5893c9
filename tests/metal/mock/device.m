/* The device, its buffers and its counters. */
#include <stdlib.h>

#include "tests/metal/mock/driver.h"

enum {
    MOST_SAMPLES = 4096,
    MOST_SAMPLE_BUFFERS = 32,
    DEFAULT_QUEUE_ROOM = 64,
    FAMILY_APPLE_1 = 1001,
    FAMILY_APPLE_9 = 1009,
    FAMILY_METAL_3 = 5001,
    FAMILY_METAL_4 = 5002,
};
enum {
    COUNTERS_OUT_OF_MEMORY,
    COUNTERS_INVALID
};

NSString *const MTLCommonCounterSetTimestamp = @"timestamp";

static struct {
    pthread_once_t once;
    id driver, outermost;
    atomic_int sample_buffers;
} machine = {.once = PTHREAD_ONCE_INIT};

@implementation _MTLObjectWithLabel
@synthesize label;

- (id)device
{
    return machine.driver;
}

- (void)dealloc
{
    [label release];
    [super dealloc];
}
@end

@implementation _MTLEvent
@end

@implementation AGXG99ZFamilyBuffer
- (void *)contents
{
    return contents;
}

- (NSUInteger)length
{
    return length;
}

- (void)dealloc
{
    free(contents);
    [super dealloc];
}
@end

@implementation AGXMTLCounterSampleBuffer
- (NSUInteger)sampleCount
{
    return sampleCount;
}

- (NSData *)resolveCounterRange:(NSRange)range
{
    REQUIRE(storageMode == MTLStorageModeShared, "resolved a sample buffer that is not shared");
    REQUIRE(range.location + range.length <= sampleCount, "resolved %lu samples from %lu of %lu",
            range.length, range.location, sampleCount);
    return [NSData dataWithBytes:samples + range.location length:range.length * sizeof *samples];
}

- (void)dealloc
{
    machine.sample_buffers--;
    free(samples);
    [super dealloc];
}
@end

@interface MTLCounterSetInternal : NSObject {
  @public
    NSString *name; /* a constant */
}
@end

@implementation MTLCounterSetInternal
- (NSString *)name
{
    return name;
}
@end

static id counter_set(NSString *name)
{
    MTLCounterSetInternal *set = [[MTLCounterSetInternal new] autorelease];
    set->name = name;
    return set;
}

@interface AGXG99ZDevice : _MTLDevice <MTLDevice>
@end

@implementation AGXG99ZDevice
- (NSString *)name
{
    return @"Apple M99 Mock";
}

- (BOOL)supportsFamily:(NSInteger)family
{
    return (family >= FAMILY_APPLE_1 && family <= FAMILY_APPLE_9) || family == FAMILY_METAL_3 ||
           family == FAMILY_METAL_4;
}

- (BOOL)supportsCounterSampling:(NSUInteger)point
{
    return (point == MTLCounterSamplingPointAtStageBoundary) == gpu_samples_stages();
}

- (NSArray *)counterSets
{
    id sets[] = {counter_set(@"statistic"), counter_set(MTLCommonCounterSetTimestamp)};
    return [NSArray arrayWithObjects:sets count:2];
}

- (id)newCounterSampleBufferWithDescriptor:(id)descriptor error:(NSError **)error
{
    MTLCounterSampleBufferDescriptor *wanted =
        mock_expect(descriptor, "MTLCounterSampleBufferDescriptor");
    MTLCounterSetInternal *set = mock_expect(wanted.counterSet, "MTLCounterSetInternal");
    REQUIRE(set->name == MTLCommonCounterSetTimestamp, "sampled a set other than timestamps");
    if (wanted.sampleCount < 1 || wanted.sampleCount > MOST_SAMPLES)
        return mock_fail(error, COUNTERS_INVALID, "Invalid sample buffer length");
    if (++machine.sample_buffers > MOST_SAMPLE_BUFFERS) {
        machine.sample_buffers--;
        return mock_fail(error, COUNTERS_OUT_OF_MEMORY, "Cannot allocate sample buffer");
    }
    AGXMTLCounterSampleBuffer *buffer = [AGXMTLCounterSampleBuffer new];
    buffer->sampleCount = wanted.sampleCount;
    buffer->storageMode = wanted.storageMode;
    buffer->samples = calloc(buffer->sampleCount, sizeof *buffer->samples);
    return buffer;
}

- (void)sampleTimestamps:(uint64_t *)cpu gpuTimestamp:(uint64_t *)gpu
{
    *cpu = *gpu = gpu_now_ns();
}

- (id)newBufferWithLength:(NSUInteger)length options:(NSUInteger)options
{
    REQUIRE(length > 0, "made a buffer of no length");
    AGXG99ZFamilyBuffer *buffer = [AGXG99ZFamilyBuffer new];
    buffer->contents = calloc(1, length + sizeof(uint64_t));
    buffer->length = length;
    return buffer;
}

- (id)newEvent
{
    return [_MTLEvent new];
}

- (id)newCommandQueue
{
    return [self newCommandQueueWithMaxCommandBufferCount:DEFAULT_QUEUE_ROOM];
}

- (id)newCommandQueueWithMaxCommandBufferCount:(NSUInteger)count
{
    MockQueue *queue = [AGXG99ZFamilyCommandQueue new];
    queue->room = count;
    return queue;
}

- (id)newMTL4CommandQueue
{
    return mock_new_metal4_queue();
}

- (id)newCommandBuffer
{
    return mock_new_metal4_buffer();
}

- (id)newCommandAllocator
{
    return [_MTLObjectWithLabel new];
}
@end

@implementation MTLCaptureManager
+ (id)sharedCaptureManager
{
    return [[self new] autorelease];
}

- (BOOL)isCapturing
{
    return mock_setting("MOCK_METAL_CAPTURING", 0) != 0;
}
@end

static void find_device(void)
{
    machine.driver = [AGXG99ZDevice new];
    machine.outermost = mock_wrap_device(machine.driver);
}

id MTLCreateSystemDefaultDevice(void)
{
    pthread_once(&machine.once, find_device);
    return [machine.outermost retain];
}

NSArray *MTLCopyAllDevices(void)
{
    pthread_once(&machine.once, find_device);
    @autoreleasepool {
        return [[NSArray arrayWithObjects:&machine.outermost count:1] retain];
    }
}
