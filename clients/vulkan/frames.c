#include "clients/vulkan/frames.h"

#include "clients/vulkan/layer.h"

static struct stamp end_frame(struct frames *frames)
{
    struct stamp ended = session_stamp(layer_session(), frames->number++);
    ended.spoiled = frames->is_spoiled;
    int64_t now_ns = gear_now();
    if (frames->began_ns)
        session_frame(layer_session(), ended, frames->began_ns, now_ns - frames->began_ns);
    frames->began_ns = now_ns;
    frames->submit_count = frames->opening_count = 0;
    frames->is_spoiled = false;
    return ended;
}

static bool is_full(const struct frames *frames, struct opening opening)
{
    for (size_t i = 0; i < frames->opening_count; i++) {
        if (frames->openings[i].series == opening.series &&
            frames->openings[i].shaders == opening.shaders)
            return true;
    }
    return frames->opening_count == FRAMES_MAX_OPENINGS;
}

struct stamp frames_join(struct opening opening, struct stamp *ended)
{
    struct frames *frames = &layer.frames;
    *ended = STAMP_NONE;
    pthread_mutex_lock(&frames->lock);
    frames->has_shaded |= !opening.is_transfer;
    bool may_open = !frames->is_presenting && !(opening.is_transfer && frames->has_shaded);
    if (frames->submit_count == FRAMES_MAX_SUBMITS || (may_open && is_full(frames, opening))) {
        *ended = end_frame(frames);
        frames->is_presenting = false;
    }
    if (may_open)
        frames->openings[frames->opening_count++] = opening;
    frames->submit_count++;
    struct stamp stamp = session_stamp(layer_session(), frames->number);
    pthread_mutex_unlock(&frames->lock);
    return stamp;
}

void frames_spoil(int64_t number)
{
    pthread_mutex_lock(&layer.frames.lock);
    layer.frames.is_spoiled |= number == layer.frames.number;
    pthread_mutex_unlock(&layer.frames.lock);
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
