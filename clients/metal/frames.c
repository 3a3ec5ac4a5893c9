#include "clients/metal/frames.h"

#include "clients/metal/conditions.h"
#include "clients/metal/hook.h"
#include "clients/metal/patch.h"

/* A driver may present by a private method, which leaves the debt unpaid. */
enum {
    MAX_OWED = 16
};

static _Thread_local bool is_in_handler;

static void end_frame(struct frames *frames)
{
    frames->open = false;
    frames->has_untold = true;
    frames->untold = frames->current;
}

static bool is_full(const struct frames *frames, struct buffer_name name)
{
    if (frames->presenting)
        return frames->buffer_count >= FRAMES_MAX_BUFFERS;
    for (size_t i = 0; i < frames->buffer_count && i < FRAMES_MAX_NAMES; i++) {
        if (frames->names[i].track == name.track && frames->names[i].label == name.label)
            return true;
    }
    return frames->buffer_count >= FRAMES_MAX_NAMES;
}

struct stamp frames_join(struct buffer_name name)
{
    struct frames *frames = &metal.frames;
    pthread_mutex_lock(&frames->lock);
    if (frames->open && is_full(frames, name)) {
        end_frame(frames);
        frames->presenting = false;
        frames->presented_ns = 0;
    }
    bool begins = !frames->open;
    if (begins) {
        frames->current = steer_frame_begin();
        frames->open = frames->begun = true;
        frames->buffer_count = 0;
    }
    if (frames->buffer_count < FRAMES_MAX_NAMES)
        frames->names[frames->buffer_count] = name;
    frames->buffer_count++;
    struct stamp stamp = frames->current;
    pthread_mutex_unlock(&frames->lock);
    if (begins)
        conditions_check_capture();
    return stamp;
}

struct stamp frames_current(void)
{
    struct frames *frames = &metal.frames;
    pthread_mutex_lock(&frames->lock);
    struct stamp stamp = frames->begun ? frames->current : STAMP_NONE;
    pthread_mutex_unlock(&frames->lock);
    return stamp;
}

/* A present with no work since the last one is another window's part of the same frame. */
static void present_frame(struct frames *frames)
{
    frames->presenting = true;
    frames->has_drawable = false;
    if (!frames->open)
        return;
    end_frame(frames);
    int64_t start_ns = frames->presented_ns;
    frames->presented_ns = metal_now_ns();
    if (start_ns)
        session_frame(steer_session(), frames->current, start_ns, frames->presented_ns - start_ns);
}

void frames_will_commit(unsigned presents, bool has_scheduled_handler)
{
    if (!presents && !has_scheduled_handler)
        return;
    struct frames *frames = &metal.frames;
    pthread_mutex_lock(&frames->lock);
    if (!presents && frames->presents_late && frames->has_drawable)
        presents = 1;
    frames->owed = frames->owed + presents < MAX_OWED ? frames->owed + presents : MAX_OWED;
    if (presents)
        present_frame(frames);
    pthread_mutex_unlock(&frames->lock);
}

void frames_did_commit(id queue)
{
    struct frames *frames = &metal.frames;
    pthread_mutex_lock(&frames->lock);
    struct stamp ended = frames->untold;
    bool tell = frames->has_untold;
    frames->has_untold = false;
    pthread_mutex_unlock(&frames->lock);
    if (tell)
        steer_frame_end(ended, queue);
}

/* ---- Drawables ---- */

static void present(id self, SEL selector);
static void present_at(id self, SEL selector, double time);
static void present_after(id self, SEL selector, double duration);

void frames_note_handler(bool enters)
{
    is_in_handler = enters;
}

/* Metal presents a command buffer's drawables by these same methods, later and on any thread. */
static void saw_present(const struct call *call)
{
    any_function outer = call->outer.replacement;
    if (!hook_is_recording() || outer == (any_function)present ||
        outer == (any_function)present_at || outer == (any_function)present_after)
        return;
    struct frames *frames = &metal.frames;
    pthread_mutex_lock(&frames->lock);
    frames->presents_late |= is_in_handler;
    if (frames->owed)
        frames->owed--;
    else if (call->from_app)
        present_frame(frames);
    pthread_mutex_unlock(&frames->lock);
}

static void present(id self, SEL selector)
{
    ENTER(self, present);
    saw_present(&call);
    ORIGINAL(present)(self, selector);
}

static void present_at(id self, SEL selector, double time)
{
    ENTER(self, present_at);
    saw_present(&call);
    ORIGINAL(present_at)(self, selector, time);
}

static void present_after(id self, SEL selector, double duration)
{
    ENTER(self, present_after);
    saw_present(&call);
    ORIGINAL(present_after)(self, selector, duration);
}

static const struct patch DRAWABLE_PATCHES[] = {
    PATCH("present", present),
    PATCH("presentAtTime:", present_at),
    PATCH("presentAfterMinimumDuration:", present_after),
    {0},
};

void frames_watch_drawable(id drawable)
{
    patch_class(object_getClass(drawable), DRAWABLE_PATCHES);
}

static id next_drawable(id self, SEL selector)
{
    ENTER(self, next_drawable);
    id drawable = ORIGINAL(next_drawable)(self, selector);
    if (drawable && call.from_app) {
        frames_watch_drawable(drawable);
        pthread_mutex_lock(&metal.frames.lock);
        metal.frames.presenting = metal.frames.has_drawable = true;
        pthread_mutex_unlock(&metal.frames.lock);
    }
    return drawable;
}

static const struct patch LAYER_PATCHES[] = {PATCH("nextDrawable", next_drawable), {0}};

void frames_watch_layers(void)
{
    patch_class((Class)objc_class_named("CAMetalLayer"), LAYER_PATCHES);
}
