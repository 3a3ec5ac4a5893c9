/* What the app can draw. Each frame's work has completed when its function returns. */
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdio.h>

#include "tests/metal/app/app.h"

enum {
    THREADS = 3,
    BUFFERS_EACH = 20,
    CROWD = 9000,
    RESERVED_BUFFERS = 62, /* of a queue's 64 */
};

static id<MTLCommandBuffer> encode_game(struct app *app)
{
    id<MTLCommandBuffer> buffer = app_begin(app, @"main");
    [buffer pushDebugGroup:@"scene"];
    app_render(app, buffer, @"shadows", app->shadows);
    app_render(app, buffer, @"lighting", app->lighting);
    [buffer popDebugGroup];
    app_dispatch(app, [buffer computeCommandEncoder], @"blur", app->blur);

    id<MTLBlitCommandEncoder> blit = [buffer blitCommandEncoder];
    [blit setLabel:@"clear"];
    [blit fillBuffer:app->scratch range:(NSRange){0, [app->scratch length]} value:0];
    [blit endEncoding];
    return buffer;
}

static void game(struct app *app, long number)
{
    id drawable = [app->layer nextDrawable];
    id<MTLCommandBuffer> buffer = encode_game(app);
    [buffer presentDrawable:drawable];
    app_finish(app, buffer);
}

/* Presents through the drawable itself. */
static void direct(struct app *app, long number)
{
    id<MTLDrawable> drawable = [app->layer nextDrawable];
    id<MTLCommandBuffer> buffer = encode_game(app);
    app_commit(app, buffer);
    [buffer waitUntilScheduled];
    [drawable present];
    [buffer waitUntilCompleted];
}

/* Two frames that present from their scheduled handlers, which run once both are committed. */
static void late(struct app *app, long number)
{
    sem_t storage, *committed = &storage;
    sem_init(committed, 0, 0);
    id<MTLCommandBuffer> buffer = nil;
    for (int i = 0; i < 2; i++) {
        id<MTLDrawable> drawable = [app->layer nextDrawable];
        buffer = encode_game(app);
        [buffer addScheduledHandler:^(id scheduled) {
          sem_wait(committed);
          [drawable present];
        }];
        app_commit(app, buffer);
    }
    sem_post(committed);
    sem_post(committed);
    [buffer waitUntilCompleted];
    sem_destroy(committed);
}

/* Keeps its queue all but full of buffers that it has yet to commit. */
static void reserving(struct app *app, long number)
{
    for (int i = 0; i < RESERVED_BUFFERS; i++)
        [app->queue commandBuffer];
    game(app, number);
}

static void compute(struct app *app, long number)
{
    id<MTLCommandBuffer> buffer = app_begin(app, @"sum");
    app_dispatch(app, [buffer computeCommandEncoder], @"reduce", app->reduce);
    id encoder = [buffer computeCommandEncoderWithDispatchType:MTLDispatchTypeConcurrent];
    if ([encoder dispatchType] != MTLDispatchTypeConcurrent)
        puts("the dispatch type was lost");
    app_dispatch(app, encoder, @"scan", app->scan);
    app_finish(app, buffer);
}

static void unlabelled(struct app *app, long number)
{
    id<MTLCommandBuffer> buffer = [app->queue commandBufferWithUnretainedReferences];
    app_dispatch(app, [buffer computeCommandEncoder], nil, app -> reduce);
    app_dispatch(app, [buffer computeCommandEncoder], nil, app -> scan);
    app_finish(app, buffer);
}

/* "scan" has work in one frame of three, so its slots hold zeros or an earlier frame's stamps. */
static void sparse(struct app *app, long number)
{
    id<MTLCommandBuffer> buffer = app_begin(app, @"sum");
    app_dispatch(app, [buffer computeCommandEncoder], @"reduce", app->reduce);
    app_dispatch(app, [buffer computeCommandEncoder], @"scan", number % 3 == 1 ? app->scan : nil);
    app_finish(app, buffer);
}

static void failing(struct app *app, long number)
{
    id<MTLCommandBuffer> buffer = app_begin(app, @"sum");
    id pipeline = number % 4 == 1 ? app->stray : app->reduce;
    app_dispatch(app, [buffer computeCommandEncoder], @"reduce", pipeline);
    app_finish(app, buffer);
}

static void parallel(struct app *app, long number)
{
    id<MTLCommandBuffer> buffer = app_begin(app, @"main");
    id<MTLParallelRenderCommandEncoder> whole =
        [buffer parallelRenderCommandEncoderWithDescriptor:app->target];
    [whole setLabel:@"world"];
    id first = [whole renderCommandEncoder], second = [whole renderCommandEncoder];
    app_draw(second, nil, app->lighting);
    app_draw(first, nil, app->shadows);
    [whole endEncoding];
    app_finish(app, buffer);
}

/* Encodes a buffer and drops it, then runs another. */
static void abandoning(struct app *app, long number)
{
    encode_game(app);
    compute(app, number);
}

/* Times its own pass, in the first attachment. */
static void profiling(struct app *app, long number)
{
    id<MTLCounterSampleBuffer> samples = app_sample_buffer(app, 2);
    id<MTLCommandBuffer> buffer = app_begin(app, @"sum");
    id encoder = [buffer computeCommandEncoderWithDescriptor:app_sampled_pass(samples, 0, 1)];
    app_dispatch(app, encoder, @"reduce", app->reduce);
    app_finish(app, buffer);
    const uint64_t *stamps = [[samples resolveCounterRange:(NSRange){0, 2}] bytes];
    printf("reduce took %lu ns\n", (unsigned long)(stamps[1] - stamps[0]));
}

/* After its first frame, holds every sample buffer that the device will give. */
static void hoarding(struct app *app, long number)
{
    int held = 0;
    while (number > 0 && app_sample_buffer(app, 1))
        held++;
    printf("holds %d sample buffers\n", held);
    compute(app, number);
}

/* More passes in one buffer than a few sample buffers can time. */
static void crowded(struct app *app, long number)
{
    id<MTLCommandBuffer> buffer = app_begin(app, @"crowd");
    for (int i = 0; i < CROWD; i++)
        app_dispatch(app, [buffer computeCommandEncoder], @"scan", app->scan);
    app_finish(app, buffer);
}

static void *encode_on_own_queue(void *argument)
{
    struct app *app = argument;
    @autoreleasepool {
        id<MTLCommandQueue> queue = [[app->device newCommandQueue] autorelease];
        [queue setLabel:@"workers"];
        id<MTLCommandBuffer> buffer = nil;
        for (int i = 0; i < BUFFERS_EACH; i++) {
            buffer = [queue commandBuffer];
            [buffer setLabel:@"job"];
            app_dispatch(app, [buffer computeCommandEncoder], @"reduce", app->reduce);
            app_commit(app, buffer);
        }
        [buffer waitUntilCompleted];
    }
    return NULL;
}

static void threaded(struct app *app, long number)
{
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, encode_on_own_queue, app);
    game(app, number);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

static id encode_metal4(struct app *app, id pipeline)
{
    id<MTL4CommandBuffer> buffer = [[app->device newCommandBuffer] autorelease];
    [buffer beginCommandBufferWithAllocator:[[app->device newCommandAllocator] autorelease]];
    app_dispatch(app, [buffer computeCommandEncoder], nil, pipeline);
    [buffer endCommandBuffer];
    return buffer;
}

/* Two commits: one buffer without options, then two with a feedback handler. */
static void metal4(struct app *app, long number)
{
    id<MTL4CommandQueue> queue = [[app->device newMTL4CommandQueue] autorelease];
    id buffers[] = {encode_metal4(app, app->blur), encode_metal4(app, app->reduce),
                    encode_metal4(app, app->scan)};
    MTL4CommitOptions *options = [[MTL4CommitOptions new] autorelease];
    [options addFeedbackHandler:^(id<MTL4CommitFeedback> feedback) {
      app_count(app, [feedback GPUStartTime], [feedback GPUEndTime], [feedback error]);
    }];
    [queue commit:buffers count:1];
    [queue commit:buffers + 1 count:2 options:options];
    while (app->completed <= number)
        sched_yield();
}

const struct scene SCENES[] = {
    {"game", game},           {"direct", direct},
    {"compute", compute},     {"unlabelled", unlabelled},
    {"sparse", sparse},       {"failing", failing},
    {"parallel", parallel},   {"abandoning", abandoning},
    {"profiling", profiling}, {"hoarding", hoarding},
    {"crowded", crowded},     {"threaded", threaded},
    {"metal4", metal4},       {"late", late},
    {"reserving", reserving}, {NULL, NULL},
};
