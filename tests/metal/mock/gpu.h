/* The mock's GPU: a script on a virtual clock, so that timings are exact and 30 s pass at once.
 *
 * Costs.  A draw or dispatch costs what the comment `// cost: 50us` before its function says.
 *         A kernel without one costs 2 µs, and 3 ns a round for each 4,096 threads. Rounds are
 *         the first uint32 given to setBytes, or else the first function constant. A fill costs
 *         1 ns a byte. `// fault` fails the buffer, and `#error TEXT` the compilation.
 *         `// narrow` halves the threads that a kernel allows in a threadgroup.
 *         `// constants` says that a function has function constants.
 * Output. A dispatch adds its cost to the first uint64 of buffer 0, which shows what really ran.
 * Order.  A queue's buffers run in turn, and queues overlap. A vertex stage runs alongside the
 *         fragment stage before it. An encoder without work is dropped, and samples nothing.
 * Clock.  It moves when work completes, when a shader compiles, and at nextDrawable.
 *
 * The environment sets up the device:
 *     MOCK_METAL_OVERHEAD_US   spent in each buffer before its first pass: 10
 *     MOCK_METAL_SLOWDOWN      a factor on every cost: 1
 *     MOCK_METAL_SLOW_AFTER_S  when that factor begins to apply: 0
 *     MOCK_METAL_JITTER        each cost varies by up to this fraction: 0
 *     MOCK_METAL_COUNTERS      "none" cannot sample at stage boundaries; "zeros" samples zeros
 *     MOCK_METAL_THERMAL, MOCK_METAL_LOW_POWER     what NSProcessInfo answers: 0
 *     MOCK_METAL_CAPTURING     what MTLCaptureManager answers: 0
 *     MOCK_METAL_LIBRARY       the source file that stands for the app's default library
 *     MOCK_METAL_CENSUS        a file that gets the number of objects alive at exit
 *     MTL_DEBUG_LAYER, MTL_CAPTURE_ENABLED         wrap the device and all that it makes */
#ifndef MOCK_GPU_H
#define MOCK_GPU_H
#include <stdbool.h>

#include "tests/metal/mock/Metal.h"

enum {
    LIBRARY_COMPILE_NS = 5000000,
    PIPELINE_COMPILE_NS = 3000000
};

_Noreturn void mock_abort(const char *format, ...) __attribute__((format(printf, 1, 2)));
#define REQUIRE(condition, ...) ((condition) ? (void)0 : mock_abort(__VA_ARGS__))

/* Aborts unless `object` is of the named class, and gives it back. */
id mock_expect(id object, const char *class_name);

/* Sets *error, if it is wanted, and gives nil. */
id mock_fail(NSError **error, NSInteger code, const char *text);

/* Counts the GPU's uses of an object. Its last release during one aborts. */
void mock_pin(id object, int change);

double mock_setting(const char *name, double fallback);

uint64_t gpu_now_ns(void);
void gpu_reach(uint64_t time_ns); /* moves the clock on, never back */
uint64_t gpu_overhead_ns(void);
uint64_t gpu_duration_ns(uint64_t cost_ns, uint64_t start_ns);
bool gpu_samples_stages(void);
bool gpu_samples_zeros(void);

/* Calls `run` in a pool on one of the driver's threads. Jobs of one lane index run in order. */
void gpu_later(unsigned index, void (^run)(void));
unsigned gpu_next_lane(void);

#endif
