/* The side of a swap that runs as the app records and submits. */
#include "clients/vulkan/swap_state.h"

/* Until a twin is built and has run once, both arms lose their readings, so that the loss favours
 * neither. */
static bool steer(struct twin *twin, struct stamp frame, VkPipeline *pipeline)
{
    if (twin && frame.arm == GEAR_MODIFIED) {
        *pipeline = twin->handle;
        twin->first_frame = frame.frame < twin->first_frame ? frame.frame : twin->first_frame;
    }
    return twin && frame.frame > twin->first_frame;
}

bool swap_bind(struct swap *swap, struct recording *recording, const struct program *program,
               struct original *original, VkPipeline *pipeline)
{
    if (!swap)
        return false;
    struct stamp frame = recording_forecast(recording);
    if (!frame.experiment)
        return false;
    pthread_mutex_lock(&swap->lock);
    bool is_steered =
        frame.experiment == swap->trial.experiment && shaders_find(program, swap->trial.target);
    bool is_fair = is_steered && steer(swap_twin(swap, original), frame, pipeline);
    pthread_mutex_unlock(&swap->lock);
    if (is_steered)
        recording_steer(recording, !is_fair);
    return is_steered;
}

void swap_generated(struct swap *swap, struct recording *recording)
{
    const struct take *take = &recording->take;
    const struct binding *bound =
        shaders_binding(take->is_rendering ? take->graphics : take->compute);
    if (!swap || !bound)
        return;
    pthread_mutex_lock(&swap->lock);
    swap->trial.is_generated |= shaders_find(bound->program, swap->trial.target) != NULL;
    pthread_mutex_unlock(&swap->lock);
    if (bound->is_steered)
        recording_steer(recording, true);
}

static void note_habit(struct habit *habit, int64_t frame, bool is_reused)
{
    if (frame != habit->frame) {
        habit->fresh_frames = habit->is_reused ? 0 : habit->fresh_frames + 1;
        habit->reused_frames = habit->is_reused ? habit->reused_frames + 1 : 0;
        habit->frame = frame;
        habit->is_reused = false;
    }
    habit->is_reused |= is_reused;
}

/* A buffer that was recorded before the experiment, or a secondary of it, runs the app's own
 * shader in both arms. So does every frame while the app has no pipeline with that shader. */
bool swap_submit(struct swap *swap, const struct recording *recording, struct stamp frame)
{
    if (!swap)
        return true;
    const struct mark *marks = (const void *)recording->marks.bytes;
    bool has_target = false, is_steered = true;
    pthread_mutex_lock(&swap->lock);
    struct trial *trial = &swap->trial;
    for (size_t i = 0; i < recording->marks.size / sizeof *marks; i++) {
        const struct binding *binding = shaders_binding(marks[i].shading);
        if (binding && !swap->has_drawn)
            swap->has_drawn = true;
        if (binding && shaders_find(binding->program, trial->target)) {
            has_target = true;
            is_steered &= binding->is_steered;
        }
    }
    bool is_stale = frame.experiment && !is_steered;
    if (has_target)
        note_habit(&trial->habit, frame.frame, is_stale || recording->take.submit_count > 1);
    bool is_fair = !frame.experiment ||
                   (frame.experiment == trial->experiment && trial->twin_count > 0 && !is_stale);
    pthread_mutex_unlock(&swap->lock);
    return is_fair;
}
