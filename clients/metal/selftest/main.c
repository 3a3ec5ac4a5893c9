/* samegear-metal-selftest: an ordinary Metal program, for `samegear doctor` to record. */
#include <stdio.h>
#include <stdlib.h>

#include "clients/metal/objc.h"
#include "clients/metal/selftest/selftest.h"

id MTLCreateSystemDefaultDevice(void);

enum {
    GROUPS = 1024,
    GROUP_THREADS = 64,
    ROUNDS = 4096, /* a few hundred microseconds, which dwarfs a buffer's own cost */
    STATUS_COMPLETED = 4,
    SAMPLING_AT_STAGE_BOUNDARY = 0,
    STORAGE_PRIVATE = 2 << 4,
};

static const char SOURCE[] =
    "#include <metal_stdlib>\n"
    "kernel void churn(constant uint &rounds [[buffer(0)]], device float *out [[buffer(1)]],\n"
    "                  uint index [[thread_position_in_grid]]) {\n"
    "    float x = float(index) * 1e-5f;\n"
    "    for (uint i = 0; i < rounds; i++) x = metal::fract(x * x + 0.37f);\n"
    "    out[index] = x;\n"
    "}\n";

struct bench {
    id queue, pipeline, results;
};

static void label(id object, const char *text)
{
    id string = objc_string(text);
    SEND(void, object, "setLabel:", string);
    objc_drop(string);
}

static id make_pipeline(id device)
{
    id source = objc_string(SOURCE), name = objc_string("churn"), error = NULL, pipeline = NULL;
    id library = SEND(id, device, "newLibraryWithSource:options:error:", source, (id)NULL, &error);
    id function = SEND(id, library, "newFunctionWithName:", name);
    if (function)
        pipeline = SEND(id, device, "newComputePipelineStateWithFunction:error:", function, &error);
    if (!pipeline)
        fprintf(stderr, "Metal cannot compile a kernel: %s\n", objc_error_text(error));
    objc_drop(function);
    objc_drop(library);
    objc_drop(name);
    objc_drop(source);
    return pipeline;
}

static void encode(const struct bench *bench, id buffer)
{
    const uint32_t rounds = ROUNDS;
    const struct mtl_size groups = {GROUPS, 1, 1}, threads = {GROUP_THREADS, 1, 1};
    id encoder = SEND(id, buffer, "computeCommandEncoder");
    label(encoder, SELFTEST_ENCODER_LABEL);
    SEND(void, encoder, "setComputePipelineState:", bench->pipeline);
    SEND(void, encoder, "setBytes:length:atIndex:", &rounds, (ns_uint)sizeof rounds, (ns_uint)0);
    SEND(void, encoder, "setBuffer:offset:atIndex:", bench->results, (ns_uint)0, (ns_uint)1);
    SEND(void, encoder, "dispatchThreadgroups:threadsPerThreadgroup:", groups, threads);
    SEND(void, encoder, "endEncoding");
}

static bool run_buffer(const struct bench *bench, double *total_s)
{
    void *pool = objc_pool_open();
    id buffer = SEND(id, bench->queue, "commandBuffer");
    label(buffer, SELFTEST_BUFFER_LABEL);
    encode(bench, buffer);
    SEND(void, buffer, "commit");
    SEND(void, buffer, "waitUntilCompleted");
    bool ok = SEND(ns_uint, buffer, "status") == STATUS_COMPLETED;
    if (ok)
        *total_s += SEND(double, buffer, "GPUEndTime") - SEND(double, buffer, "GPUStartTime");
    else
        fprintf(stderr, "A command buffer failed: %s\n",
                objc_error_text(SEND(id, buffer, "error")));
    objc_pool_close(pool);
    return ok;
}

static bool has_counters(id device)
{
    return RESPONDS(device, "supportsCounterSampling:") &&
           SEND(BOOL, device, "supportsCounterSampling:", (ns_uint)SAMPLING_AT_STAGE_BOUNDARY);
}

static bool exercise(id device)
{
    const ns_uint bytes = sizeof(float) * GROUPS * GROUP_THREADS;
    const struct bench bench = {
        .queue = SEND(id, device, "newCommandQueue"),
        .pipeline = make_pipeline(device),
        .results =
            SEND(id, device, "newBufferWithLength:options:", bytes, (ns_uint)STORAGE_PRIVATE),
    };
    double total_s = 0;
    bool ok = bench.queue && bench.pipeline && bench.results;
    for (int i = 0; ok && i < SELFTEST_BUFFERS; i++)
        ok = run_buffer(&bench, &total_s);
    if (ok)
        printf(SELFTEST_ACCOUNT_OPENING " %.0f, \"has_counters\": %s}\n", total_s * 1e9,
               has_counters(device) ? "true" : "false");
    objc_drop(bench.results);
    objc_drop(bench.pipeline);
    objc_drop(bench.queue);
    return ok;
}

int main(void)
{
    void *pool = objc_pool_open();
    id device = MTLCreateSystemDefaultDevice();
    int status = SELFTEST_NO_DEVICE;
    if (device)
        status = exercise(device) ? EXIT_SUCCESS : EXIT_FAILURE;
    objc_drop(device);
    objc_pool_close(pool);
    return status;
}
