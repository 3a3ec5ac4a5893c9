#include "tests/metal/mock/gpu.h"

#include <Block.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "common/units.h"

enum {
    LANES = 2,
    CLOCK_LEAD_S = 1000
};

struct job {
    struct job *next;
    void (^run)(void);
};

struct lane {
    pthread_mutex_t lock;
    pthread_cond_t filled;
    struct job *first, *last;
    bool started;
};

static struct {
    uint64_t now_ns; /* clang 14 has no atomic_load in Objective-C, so built-ins guard it */
    _Atomic uint64_t draws;
    uint64_t overhead_ns, slow_from_ns;
    double slowdown, jitter;
    const char *counters;
    struct lane lanes[LANES];
    atomic_uint lanes_given;
} gpu;

double mock_setting(const char *name, double fallback)
{
    const char *text = getenv(name);
    return text ? strtod(text, NULL) : fallback;
}

__attribute__((constructor)) static void power_on(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    gpu.now_ns = (uint64_t)(now.tv_sec + CLOCK_LEAD_S) * NS_PER_S;
    gpu.overhead_ns = (uint64_t)(mock_setting("MOCK_METAL_OVERHEAD_US", 10) * NS_PER_US);
    gpu.slow_from_ns =
        gpu.now_ns + (uint64_t)(mock_setting("MOCK_METAL_SLOW_AFTER_S", 0) * NS_PER_S);
    gpu.slowdown = mock_setting("MOCK_METAL_SLOWDOWN", 1);
    gpu.jitter = mock_setting("MOCK_METAL_JITTER", 0);
    const char *counters = getenv("MOCK_METAL_COUNTERS");
    gpu.counters = counters ? counters : "";
    for (struct lane *lane = gpu.lanes; lane < gpu.lanes + LANES; lane++) {
        pthread_mutex_init(&lane->lock, NULL);
        pthread_cond_init(&lane->filled, NULL);
    }
}

/* Relaxed, so that reading the clock does not hide a race from TSan. */
uint64_t gpu_now_ns(void)
{
    return __atomic_load_n(&gpu.now_ns, __ATOMIC_RELAXED);
}

uint64_t clock_gettime_nsec_np(clockid_t clock)
{
    return gpu_now_ns();
}

void gpu_reach(uint64_t time_ns)
{
    uint64_t seen = gpu_now_ns();
    while (seen < time_ns && !__atomic_compare_exchange_n(&gpu.now_ns, &seen, time_ns, true,
                                                          __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
}

uint64_t gpu_overhead_ns(void)
{
    return gpu.overhead_ns;
}

/* From -1 to 1, in the same order in every run. */
static double next_noise(void)
{
    uint64_t bits = ++gpu.draws * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 31) * 0xbf58476d1ce4e5b9;
    return (double)(bits >> 11) / 0x1p52 - 1;
}

uint64_t gpu_duration_ns(uint64_t cost_ns, uint64_t start_ns)
{
    double factor = start_ns >= gpu.slow_from_ns ? gpu.slowdown : 1;
    if (gpu.jitter > 0)
        factor *= 1 + gpu.jitter * next_noise();
    return (uint64_t)__builtin_llround((double)cost_ns * factor);
}

bool gpu_samples_stages(void)
{
    return strcmp(gpu.counters, "none") != 0;
}

bool gpu_samples_zeros(void)
{
    return strcmp(gpu.counters, "zeros") == 0;
}

static struct job *take_job(struct lane *lane)
{
    pthread_mutex_lock(&lane->lock);
    while (!lane->first)
        pthread_cond_wait(&lane->filled, &lane->lock);
    struct job *job = lane->first;
    lane->first = job->next;
    pthread_mutex_unlock(&lane->lock);
    return job;
}

static void *serve(void *lane)
{
    for (;;) {
        struct job *job = take_job(lane);
        @autoreleasepool {
            job->run();
            Block_release(job->run);
        }
        free(job);
    }
}

void gpu_later(unsigned index, void (^run)(void))
{
    struct lane *lane = &gpu.lanes[index % LANES];
    struct job *job = malloc(sizeof *job);
    *job = (struct job){.run = Block_copy(run)};

    pthread_mutex_lock(&lane->lock);
    *(lane->first ? &lane->last->next : &lane->first) = job;
    lane->last = job;
    if (!lane->started) {
        pthread_t thread;
        REQUIRE(pthread_create(&thread, NULL, serve, lane) == 0, "cannot start a thread");
        pthread_detach(thread);
        lane->started = true;
    }
    pthread_mutex_unlock(&lane->lock);
    pthread_cond_signal(&lane->filled);
}

unsigned gpu_next_lane(void)
{
    return gpu.lanes_given++;
}
