/* Usage: app SCENE FRAMES SHADERS.metal
 *
 * With FRAMES 0 it draws, a little more slowly, until its input ends. APP_LOADS says how it gets
 * its shaders: from "source" (the default), "async", "data" or "url". With APP_HOLDS it waits
 * after its first frame until its input ends. */
#include <poll.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/metal/app/app.h"

enum {
    SCRATCH_BYTES = 40000,
    PAUSE_MS = 1
};

static int loads(const char *way)
{
    const char *chosen = getenv("APP_LOADS");
    return chosen && strcmp(chosen, way) == 0;
}

static id await(void (^start)(MTLResultHandler))
{
    id result = nil, *slot = &result;
    sem_t storage, *done = &storage;
    sem_init(done, 0, 0);
    start(^(id made, NSError *error) {
      *slot = [made retain];
      sem_post(done);
    });
    sem_wait(done);
    sem_destroy(done);
    return result;
}

static id new_library(id<MTLDevice> device, NSString *path, NSError **error)
{
    NSData *data = [NSData dataWithContentsOfFile:path];
    if (!data || loads("url"))
        return [device newLibraryWithURL:[NSURL fileURLWithPath:path] error:error];
    if (loads("data"))
        return [device newLibraryWithData:data error:error];
    char *text = strndup([data bytes], [data length]);
    NSString *source = [NSString stringWithUTF8String:text];
    free(text);
    if (!loads("async"))
        return [device newLibraryWithSource:source options:nil error:error];
    return await(^(MTLResultHandler handler) {
      [device newLibraryWithSource:source options:nil completionHandler:handler];
    });
}

static id new_render_pipeline(id<MTLLibrary> library, id<MTLDevice> device, NSString *vertex,
                              NSString *fragment)
{
    MTLRenderPipelineDescriptor *wanted = [[MTLRenderPipelineDescriptor new] autorelease];
    wanted.vertexFunction = [[library newFunctionWithName:vertex] autorelease];
    wanted.fragmentFunction = [[library newFunctionWithName:fragment] autorelease];
    if (!loads("async"))
        return [device newRenderPipelineStateWithDescriptor:wanted error:NULL];
    return await(^(MTLResultHandler handler) {
      [device newRenderPipelineStateWithDescriptor:wanted completionHandler:handler];
    });
}

static id new_compute_pipeline(id<MTLLibrary> library, id<MTLDevice> device, NSString *name)
{
    id function = [[library newFunctionWithName:name] autorelease];
    if (!loads("async"))
        return [device newComputePipelineStateWithFunction:function error:NULL];
    return await(^(MTLResultHandler handler) {
      [device newComputePipelineStateWithFunction:function completionHandler:handler];
    });
}

static void open_app(struct app *app, const char *shaders)
{
    id<MTLDevice> device = app->device = MTLCreateSystemDefaultDevice();
    NSError *error = nil;
    id library = [new_library(device, [NSString stringWithUTF8String:shaders], &error) autorelease];
    if (!library) {
        fprintf(stderr, "%s: %s\n", shaders, [error.localizedDescription UTF8String]);
        exit(2);
    }
    app->shadows = new_render_pipeline(library, device, @"shadow_vertex", @"shadow_fragment");
    app->lighting = new_render_pipeline(library, device, @"scene_vertex", @"lighting");
    app->blur = new_compute_pipeline(library, device, @"blur");
    app->reduce = new_compute_pipeline(library, device, @"reduce");
    app->scan = new_compute_pipeline(library, device, @"scan");
    app->stray = new_compute_pipeline(library, device, @"stray");

    app->queue = [device newCommandQueue];
    [app->queue setLabel:@"render"];
    app->layer = [CAMetalLayer new];
    app->layer.device = device;
    app->total = [device newBufferWithLength:sizeof(uint64_t) options:0];
    app->scratch = [device newBufferWithLength:SCRATCH_BYTES options:0];
    app->target = [MTLRenderPassDescriptor new];
}

static void close_app(struct app *app)
{
    id slot = [[app->target sampleBufferAttachments] objectAtIndexedSubscript:0];
    printf("completed %ld, failed %ld, GPU %ld ns, total %lu, descriptor %s\n", app->completed,
           app->failed, app->gpu_ns, *(unsigned long *)[app->total contents],
           [slot sampleBuffer] ? "changed" : "untouched");

    id owned[] = {app->target, app->scratch, app->total, app->layer,    app->queue,   app->stray,
                  app->scan,   app->reduce,  app->blur,  app->lighting, app->shadows, app->device};
    for (size_t i = 0; i < sizeof owned / sizeof(id); i++)
        [owned[i] release];
}

static const struct scene *find_scene(const struct scene *scene, const char *name)
{
    while (scene->name && strcmp(scene->name, name) != 0)
        scene++;
    return scene->name ? scene : NULL;
}

static int input_ended(void)
{
    char byte;
    return poll(&(struct pollfd){.events = POLLIN}, 1, PAUSE_MS) > 0 && !fread(&byte, 1, 1, stdin);
}

int main(int argc, char **argv)
{
    const struct scene *scene = NULL;
    if (argc != 4 ||
        !((scene = find_scene(SCENES, argv[1])) || (scene = find_scene(MISUSES, argv[1])))) {
        fputs("usage: app SCENE FRAMES SHADERS.metal\n", stderr);
        return 2;
    }
    long frames = strtol(argv[2], NULL, 10);
    struct app app = {0};
    @autoreleasepool {
        open_app(&app, argv[3]);
    }
    for (long number = 0; frames ? number < frames : !input_ended(); number++) {
        @autoreleasepool {
            scene->frame(&app, number);
        }
        while (number == 0 && getenv("APP_HOLDS") && !input_ended())
            continue;
    }
    close_app(&app);
    return 0;
}
