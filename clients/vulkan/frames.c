#include "clients/vulkan/frames.h"

#include "clients/vulkan/layer.h"

static struct stamp end_frame(struct frames *frames)
{
    struct stamp ended = session_stamp(layer_session(), frames->number++);
    int64_t now_ns = gear_now();
    if (frames->began_ns)
        session_frame(layer_session(), ended, frames->began_ns, now_ns - frames->began_ns);
    frames->began_ns = now_ns;
    frames->submit_count = 0;
    return ended;
}

static bool is_full(const struct frames *frames, gear_series opening)
{
    if (frames->is_presenting)
        return frames->submit_count >= FRAMES_MAX_SUBMITS;
    for (size_t i = 0; i < frames->submit_count && i < FRAMES_MAX_OPENINGS; i++) {
        if (frames->openings[i] == opening)
            return true;
    }
    return frames->submit_count >= FRAMES_MAX_OPENINGS;
}

struct stamp frames_join(gear_series opening, struct stamp *ended)
{
    struct frames *frames = &layer.frames;
    *ended = STAMP_NONE;
    pthread_mutex_lock(&frames->lock);
    if (is_full(frames, opening)) {
        *ended = end_frame(frames);
        frames->is_presenting = false;
    }
    if (frames->submit_count < FRAMES_MAX_OPENINGS)
        frames->openings[frames->submit_count] = opening;
    frames->submit_count++;
    struct stamp stamp = session_stamp(layer_session(), frames->number);
    pthread_mutex_unlock(&frames->lock);
    return stamp;
}

void frames_expect_presents(void)
{
    pthread_mutex_lock(&layer.frames.lock);
    layer.frames.is_presenting = true;
    pthread_mutex_unlock(&layer.frames.lock);
}

/* A present with no work since the last one is another window's part of the same frame. */
struct stamp frames_present(void)
{
    struct frames *frames = &layer.frames;
    pthread_mutex_lock(&frames->lock);
    frames->is_presenting = true;
    struct stamp ended = frames->submit_count ? end_frame(frames) : STAMP_NONE;
    pthread_mutex_unlock(&frames->lock);
    return ended;
}

struct stamp frames_current(void)
{
    struct frames *frames = &layer.frames;
    pthread_mutex_lock(&frames->lock);
    bool has_begun = frames->number || frames->submit_count;
    struct stamp stamp = has_begun ? session_stamp(layer_session(), frames->number) : STAMP_NONE;
    pthread_mutex_unlock(&frames->lock);
    return stamp;
}
