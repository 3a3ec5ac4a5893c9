/* Draws the example's scene until SIGTERM, with one of the habits that bear on a swap. At SIGUSR1
 * it makes its pipelines again, from a layout and a render pass that it destroys at once.
 *     habits HABIT */
#include <signal.h>
#include <string.h>

#include "examples/vulkan/scene.h"
#include "examples/vulkan/shaders.h"

static const struct habit {
    const char *name;
    bool records_once;
    bool records_ahead;  /* the next frame, before it submits this one */
    bool is_in_parts;    /* a submit for each pass, from a new buffer */
    unsigned keeps_pass; /* a bit for a pass that it records once, in a secondary buffer */
} HABITS[] = {
    {.name = "once", .records_once = true},
    {.name = "ahead", .records_ahead = true},
    {.name = "plain"},
    {.name = "in-parts", .is_in_parts = true},
    {.name = "keeps-lighting", .keeps_pass = 1 << PASS_LIGHTING},
    {.name = "keeps-blur", .keeps_pass = 1 << PASS_BLUR},
};

struct app {
    struct habit habit;
    struct gpu gpu;
    struct scene scene;
    VkCommandBuffer commands[2], kept;
};

static volatile sig_atomic_t interrupted, must_remake;

static void interrupt(int number)
{
    *(number == SIGUSR1 ? &must_remake : &interrupted) = true;
}

static void open_scene(struct scene *scene, const struct gpu *gpu)
{
    scene_open(scene, gpu, &(struct scene_options){.size = {16, 8}, .lighting = lighting_comp});
}

static void remake_pipelines(struct app *app)
{
    struct scene other;
    must_remake = false;
    open_scene(&other, &app->gpu);
    for (enum pass pass = 0; pass < PASS_COUNT; pass++) {
        VkPipeline old = app->scene.pipelines[pass];
        app->scene.pipelines[pass] = other.pipelines[pass];
        other.pipelines[pass] = old;
    }
    scene_close(&other, &app->gpu);
}

static void keep_pass(struct app *app)
{
    const VkCommandBufferAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = app->gpu.pool,
        .level = VK_COMMAND_BUFFER_LEVEL_SECONDARY,
        .commandBufferCount = 1,
    };
    const VkCommandBufferInheritanceInfo nothing = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO};
    const VkCommandBufferBeginInfo usage = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                            .pInheritanceInfo = &nothing};
    CHECK(vkAllocateCommandBuffers(app->gpu.device, &info, &app->kept));
    CHECK(vkBeginCommandBuffer(app->kept, &usage));
    scene_record(&app->scene, app->kept, (enum pass)__builtin_ctz(app->habit.keeps_pass), 0);
    CHECK(vkEndCommandBuffer(app->kept));
}

static void begin(VkCommandBuffer commands)
{
    CHECK(vkBeginCommandBuffer(
        commands,
        &(VkCommandBufferBeginInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
}

static void record(const struct app *app, uint64_t frame)
{
    VkCommandBuffer commands = app->commands[frame % 2];
    begin(commands);
    for (enum pass pass = 0; pass < PASS_COUNT; pass++) {
        gpu_barrier(commands);
        if (app->habit.keeps_pass >> pass & 1)
            vkCmdExecuteCommands(commands, 1, &app->kept);
        else
            scene_record(&app->scene, commands, pass, frame);
    }
    CHECK(vkEndCommandBuffer(commands));
}

static void draw(struct app *app, uint64_t frame)
{
    if (must_remake)
        remake_pipelines(app);
    if (!app->habit.records_once || frame < 2)
        record(app, frame + app->habit.records_ahead);
    const VkSubmitInfo submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .commandBufferCount = 1,
        .pCommandBuffers = &app->commands[frame % 2],
    };
    CHECK(vkQueueSubmit(app->gpu.queue, 1, &submit, VK_NULL_HANDLE));
    CHECK(vkQueueWaitIdle(app->gpu.queue));
}

static void draw_in_parts(struct app *app, uint64_t frame)
{
    for (enum pass pass = 0; pass < PASS_COUNT; pass++) {
        VkCommandBuffer commands = gpu_commands(&app->gpu, "scene");
        begin(commands);
        gpu_barrier(commands);
        scene_record(&app->scene, commands, pass, frame);
        gpu_submit(&app->gpu, commands, VK_NULL_HANDLE);
        CHECK(vkQueueWaitIdle(app->gpu.queue));
        vkFreeCommandBuffers(app->gpu.device, app->gpu.pool, 1, &commands);
    }
}

static struct habit habit_named(const char *name)
{
    for (size_t i = 0; name && i < sizeof HABITS / sizeof *HABITS; i++) {
        if (strcmp(name, HABITS[i].name) == 0)
            return HABITS[i];
    }
    die("name one of the habits in " __FILE__);
}

int main(int argc, char **argv)
{
    struct app app = {.habit = habit_named(argc == 2 ? argv[1] : NULL)};
    signal(SIGTERM, interrupt);
    signal(SIGUSR1, interrupt);
    gpu_open(&app.gpu, NULL);
    open_scene(&app.scene, &app.gpu);
    for (int i = 0; i < 2; i++)
        app.commands[i] = gpu_commands(&app.gpu, "scene");
    if (app.habit.keeps_pass)
        keep_pass(&app);
    if (app.habit.records_ahead)
        record(&app, 0);
    for (uint64_t frame = 0; !interrupted; frame++)
        (app.habit.is_in_parts ? draw_in_parts : draw)(&app, frame);
    scene_close(&app.scene, &app.gpu);
    gpu_close(&app.gpu);
    return 0;
}
