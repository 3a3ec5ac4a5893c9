/* Encodes command buffers on the mock of Metal, and prints the CPU time that each one took.
 * Usage: metal BUFFERS COMPUTE_PASSES RENDER_PASSES */
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/units.h"
#include "tests/metal/mock/Metal.h"

enum {
    BATCH = 50,
    WARM_UP_BATCHES = 10,
    MOST_PASSES = 8
};

struct bench {
    id<MTLCommandQueue> queue;
    id compute, render;
    MTLRenderPassDescriptor *target;
    long compute_passes, render_passes;
};

static NSString *const SOURCE = @"kernel void blur()\n"
                                 "// cost: 1us\nvertex float4 place()\n"
                                 "// cost: 1us\nfragment float4 shade()\n";
static NSString *const LABELS[MOST_PASSES] = {@"depth",    @"shadows", @"opaque", @"sky",
                                              @"lighting", @"bloom",   @"tone",   @"interface"};

static double cpu_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)(now.tv_sec * NS_PER_S + now.tv_nsec);
}

static void open_bench(struct bench *bench)
{
    id<MTLDevice> device = MTLCreateSystemDefaultDevice();
    id<MTLLibrary> library = [[device newLibraryWithSource:SOURCE options:nil
                                                     error:NULL] autorelease];
    id blur = [[library newFunctionWithName:@"blur"] autorelease];
    MTLRenderPipelineDescriptor *wanted = [[MTLRenderPipelineDescriptor new] autorelease];
    wanted.vertexFunction = [[library newFunctionWithName:@"place"] autorelease];
    wanted.fragmentFunction = [[library newFunctionWithName:@"shade"] autorelease];
    bench->compute = [device newComputePipelineStateWithFunction:blur error:NULL];
    bench->render = [device newRenderPipelineStateWithDescriptor:wanted error:NULL];
    bench->queue = [device newCommandQueue];
    bench->target = [MTLRenderPassDescriptor new];
}

static id<MTLCommandBuffer> encode(const struct bench *bench)
{
    id<MTLCommandBuffer> buffer = [bench->queue commandBuffer];
    [buffer setLabel:@"main"];
    for (long i = 0; i < bench->compute_passes; i++) {
        id<MTLComputeCommandEncoder> encoder = [buffer computeCommandEncoder];
        [encoder setLabel:LABELS[i % MOST_PASSES]];
        [encoder setComputePipelineState:bench->compute];
        [encoder dispatchThreads:(MTLSize){1, 1, 1} threadsPerThreadgroup:(MTLSize){1, 1, 1}];
        [encoder endEncoding];
    }
    for (long i = 0; i < bench->render_passes; i++) {
        id encoder = [buffer renderCommandEncoderWithDescriptor:bench->target];
        [encoder setLabel:LABELS[i % MOST_PASSES]];
        [encoder setRenderPipelineState:bench->render];
        [encoder drawPrimitives:MTLPrimitiveTypeTriangle vertexStart:0 vertexCount:3];
        [encoder endEncoding];
    }
    return buffer;
}

/* The GPU is held back until the batch is committed. Waking it for each buffer would cost more
 * than the hook does, and vary more. */
static void run_batch(const struct bench *bench)
{
    sem_t storage, *gate = &storage;
    sem_init(gate, 0, 0);
    @autoreleasepool {
        id<MTLCommandBuffer> buffer = encode(bench);
        [buffer addScheduledHandler:^(id first) {
          sem_wait(gate);
        }];
        [buffer commit];
        for (int i = 1; i < BATCH; i++)
            [buffer = encode(bench) commit];
        sem_post(gate);
        [buffer waitUntilCompleted];
    }
    sem_destroy(gate);
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        fputs("usage: metal BUFFERS COMPUTE_PASSES RENDER_PASSES\n", stderr);
        return 2;
    }
    long batches = strtol(argv[1], NULL, 10) / BATCH;
    struct bench bench = {.compute_passes = strtol(argv[2], NULL, 10),
                          .render_passes = strtol(argv[3], NULL, 10)};
    @autoreleasepool {
        open_bench(&bench);
    }
    for (int i = 0; i < WARM_UP_BATCHES; i++)
        run_batch(&bench);

    double thread_ns = cpu_ns(CLOCK_THREAD_CPUTIME_ID);
    double process_ns = cpu_ns(CLOCK_PROCESS_CPUTIME_ID);
    for (long i = 0; i < batches; i++)
        run_batch(&bench);
    double buffers = (double)(batches * BATCH);
    printf("{\"committed\": %ld, \"thread\": %.1f, \"process\": %.1f}\n",
           (batches + WARM_UP_BATCHES) * BATCH,
           (cpu_ns(CLOCK_THREAD_CPUTIME_ID) - thread_ns) / buffers,
           (cpu_ns(CLOCK_PROCESS_CPUTIME_ID) - process_ns) / buffers);
    return 0;
}
