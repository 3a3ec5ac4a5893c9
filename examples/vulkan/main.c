/* A small Vulkan renderer with no window, to try samegear on. It knows nothing of samegear: it
 * only labels its passes, as it would for a debugger.
 *     samegear record -- build/samegear-vulkan-example */
#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "options.h"
#include "shaders.h"
#include "stopwatch.h"

enum {
    WARM_UP_FRAMES = 8, /* left out of the mean, since a driver may compile shaders in them */
    MAX_SHADER_BYTES = 1 << 20,
    SPIRV_MAGIC = 0x07230203,
};

struct renderer {
    struct gpu gpu;
    struct scene scene;
    struct stopwatch watch;
    VkCommandBuffer commands[FRAMES_IN_FLIGHT];
    VkFence done[FRAMES_IN_FLIGHT];
};

static volatile sig_atomic_t interrupted;

static void interrupt(int number)
{
    interrupted = number;
}

static double now_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* A driver may crash on anything else. */
static bool is_whole_compute_shader(const uint32_t *words, size_t count)
{
    enum {
        HEADER_WORDS = 5,
        OP_ENTRY_POINT = 15,
        OP_FUNCTION_END = 56,
        MODEL_COMPUTE = 5
    };
    bool is_compute = false;
    uint32_t code = 0;
    for (size_t at = HEADER_WORDS, length; at < count; at += length) {
        code = words[at] & 0xffff;
        length = words[at] >> 16;
        if (length == 0 || length > count - at)
            return false;
        is_compute |= code == OP_ENTRY_POINT && length > 1 && words[at + 1] == MODEL_COMPUTE;
    }
    return is_compute && code == OP_FUNCTION_END;
}

/* The result lasts until the next call. */
static struct spirv read_spirv(const char *path)
{
    static uint32_t words[MAX_SHADER_BYTES / 4];
    FILE *file = fopen(path, "rb");
    if (!file)
        die("cannot read %s: %s", path, strerror(errno));
    size_t size_bytes = fread(words, 1, sizeof words, file);
    fclose(file);
    if (size_bytes == sizeof words)
        die("%s is too large: a shader must be under %d bytes", path, MAX_SHADER_BYTES);
    if (size_bytes % 4 || words[0] != SPIRV_MAGIC)
        die("%s is not SPIR-V; compile GLSL with glslangValidator -V", path);
    if (!is_whole_compute_shader(words, size_bytes / 4))
        die("%s is cut short, damaged, or not a compute shader", path);
    return (struct spirv){words, size_bytes};
}

static VkExtent2D default_size(VkPhysicalDeviceType type)
{
    if (type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU)
        return (VkExtent2D){2560, 1440};
    return type == VK_PHYSICAL_DEVICE_TYPE_CPU ? (VkExtent2D){32, 32} : (VkExtent2D){640, 360};
}

static void renderer_open(struct renderer *renderer, const struct options *options)
{
    struct gpu *gpu = &renderer->gpu;
    struct scene_options scene = {
        .lighting = options->shader ? read_spirv(options->shader) : lighting_comp,
        .lamps = options->work,
    };
    gpu_open(gpu, options->gpu);
    scene.size = options->size.width ? options->size : default_size(gpu->properties.deviceType);
    scene_open(&renderer->scene, gpu, &scene);
    stopwatch_open(&renderer->watch, gpu, options->timestamps);

    const VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    for (int i = 0; i < FRAMES_IN_FLIGHT; i++) {
        renderer->commands[i] = gpu_commands(gpu, "scene");
        CHECK(vkCreateFence(gpu->device, &fence, NULL, &renderer->done[i]));
    }
}

static void renderer_close(struct renderer *renderer)
{
    for (int i = 0; i < FRAMES_IN_FLIGHT; i++)
        vkDestroyFence(renderer->gpu.device, renderer->done[i], NULL);
    stopwatch_close(&renderer->watch, &renderer->gpu);
    scene_close(&renderer->scene, &renderer->gpu);
    gpu_close(&renderer->gpu);
}

static void submit_frame(const struct renderer *renderer, uint64_t frame)
{
    VkCommandBuffer commands = renderer->commands[frame % FRAMES_IN_FLIGHT];
    gpu_begin(commands);
    stopwatch_reset(&renderer->watch, commands, frame);
    for (enum pass pass = 0; pass < PASS_COUNT; pass++) {
        const VkDebugUtilsLabelEXT label = {
            .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT,
            .pLabelName = PASS_NAMES[pass],
        };
        gpu_barrier(commands);
        renderer->gpu.begin_label(commands, &label);
        stopwatch_mark(&renderer->watch, commands, frame, pass, false);
        scene_record(&renderer->scene, commands, pass, frame);
        stopwatch_mark(&renderer->watch, commands, frame, pass, true);
        renderer->gpu.end_label(commands);
    }
    gpu_submit(&renderer->gpu, commands, renderer->done[frame % FRAMES_IN_FLIGHT]);
}

static void await_frame(const struct renderer *renderer, uint64_t frame)
{
    const VkFence *done = &renderer->done[frame % FRAMES_IN_FLIGHT];
    CHECK(vkWaitForFences(renderer->gpu.device, 1, done, VK_TRUE, UINT64_MAX));
    CHECK(vkResetFences(renderer->gpu.device, 1, done));
    stopwatch_write(&renderer->watch, &renderer->gpu, frame);
}

static bool wants_more(const struct options *options, uint64_t frames, double elapsed_s)
{
    return !interrupted && (!options->frames || frames < options->frames) &&
           (options->seconds == 0 || elapsed_s < options->seconds);
}

/* Each frame is recorded while the GPU draws the one before. */
static void render(const struct renderer *renderer, const struct options *options)
{
    const double began_s = now_s();
    double timed_from_s = began_s;
    uint64_t frames = 0, untimed = 0;
    submit_frame(renderer, 0);
    for (bool more = true; more;) {
        if ((more = wants_more(options, frames + 1, now_s() - began_s)))
            submit_frame(renderer, frames + 1);
        await_frame(renderer, frames++);
        if (more && frames == WARM_UP_FRAMES) {
            timed_from_s = now_s();
            untimed = frames;
        }
    }
    printf("%" PRIu64 " frames of %ux%u on %s: %.4f ms a frame\n", frames,
           renderer->scene.size.width, renderer->scene.size.height,
           renderer->gpu.properties.deviceName,
           1e3 * (now_s() - timed_from_s) / (double)(frames - untimed));
}

int main(int argc, char **argv)
{
    const struct options options = options_parse(argc, argv);
    const struct sigaction finish = {.sa_handler = interrupt, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &finish, NULL);
    sigaction(SIGTERM, &finish, NULL);

    struct renderer renderer = {0};
    renderer_open(&renderer, &options);
    render(&renderer, &options);
    if (options.picture)
        picture_save(&renderer.scene.picture, &renderer.gpu, options.picture);
    renderer_close(&renderer);
    return 0;
}
