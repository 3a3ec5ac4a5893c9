/* Mistakes that the mock must stop, or the tests on it would prove little. */
#include "tests/metal/app/app.h"

static void late_handler(struct app *app, long number)
{
    id<MTLCommandBuffer> buffer = app_begin(app, nil);
    [buffer commit];
    [buffer addCompletedHandler:^(id done){
    }];
}

static void open_encoder(struct app *app, long number)
{
    id<MTLCommandBuffer> buffer = app_begin(app, nil);
    [buffer computeCommandEncoder];
    [buffer commit];
}

static void sample(struct app *app, id samples, NSUInteger start, NSUInteger end)
{
    id pass = app_sampled_pass(samples, start, end);
    [[app_begin(app, nil) computeCommandEncoderWithDescriptor:pass] endEncoding];
}

static void index_beyond(struct app *app, long number)
{
    sample(app, app_sample_buffer(app, 2), 1, 2);
}

static void equal_indices(struct app *app, long number)
{
    sample(app, app_sample_buffer(app, 2), 1, 1);
}

static void early_release(struct app *app, long number)
{
    id<MTLCommandBuffer> buffer = app_begin(app, nil);
    @autoreleasepool {
        id pass = app_sampled_pass(app_sample_buffer(app, 2), 0, 1);
        app_dispatch(app, [buffer computeCommandEncoderWithDescriptor:pass], nil, app -> scan);
    }
}

static void over_release(struct app *app, long number)
{
    /* NOLINTNEXTLINE(clang-analyzer-osx.cocoa.RetainCount): that is the mistake */
    [[MTLRenderPassDescriptor renderPassDescriptor] release];
}

static void unknown_selector(struct app *app, long number)
{
    [(id)app->queue commit];
}

const struct scene MISUSES[] = {
    {"late-handler", late_handler},         {"open-encoder", open_encoder},
    {"index-beyond", index_beyond},         {"equal-indices", equal_indices},
    {"early-release", early_release},       {"over-release", over_release},
    {"unknown-selector", unknown_selector}, {NULL, NULL},
};
