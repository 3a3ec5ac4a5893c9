#include "clients/importer/chrome/event.h"

#include <stdlib.h>

/* The first six make up EVENT_KEYS_OF_WGPU_PROFILER. */
enum event_key {
    KEY_PID = 1,
    KEY_TID,
    KEY_TS,
    KEY_DUR,
    KEY_PH,
    KEY_NAME,
    KEY_CAT,
    KEY_ARGS,
    KEY_ID,
    KEY_ID2,
    KEY_OTHER
};

static inline bool take_scalar(struct scanner *in, struct view *out)
{
    const char *end = in->failed ? NULL : quick_scalar(in->input->at, out);
    if (end) {
        in->input->at = end;
        return true;
    }
    enum scan_type type = scan_peek(in);
    if (type == SCAN_STRING || type == SCAN_NUMBER)
        return scan_text(in, out);
    scan_skip(in);
    return false;
}

void event_take_text(struct scanner *in, struct buffer *out)
{
    struct view text;
    if (!take_scalar(in, &text))
        text = view_of("");
    out->size = 0;
    if (text.size >= out->capacity && !buffer_reserve(out, text.size)) {
        in->failed = !error_memory(in->err);
        return;
    }
    memcpy(out->bytes, text.bytes, text.size);
    out->bytes[out->size = text.size] = '\0';
}

int64_t event_take_number(struct scanner *in, int power)
{
    struct view text;
    struct decimal value = {0};
    const char *end = in->failed ? NULL : quick_integer(in->input->at, &value.digits);
    if (end)
        in->input->at = end;
    else if (!take_scalar(in, &text) || !decimal_parse(text, &value))
        return EVENT_NO_NUMBER;
    int64_t number;
    return decimal_scale(value, power, &number) ? number : EVENT_NO_NUMBER;
}

bool event_push_number(struct scanner *in, struct event_numbers *numbers, int64_t number)
{
    int64_t *added = ARRAY_PUSH(numbers->items, numbers->count);
    if (added)
        *added = number;
    else
        in->failed = !error_memory(in->err);
    return added != NULL;
}

void event_push_text(struct scanner *in, struct buffer *texts, const char *text)
{
    buffer_append(texts, text, strlen(text) + 1);
    if (texts->failed)
        in->failed = !error_memory(in->err);
}

static void take_page_frame(struct scanner *in, struct event *event)
{
    struct buffer url = {0};
    int64_t pid = EVENT_NO_NUMBER;
    for (struct view key; scan_key(in, &key);) {
        if (view_is(key, "url"))
            event_take_text(in, &url);
        else if (view_is(key, "processId"))
            pid = event_take_number(in, 0);
        else
            scan_skip(in);
    }
    if (pid != EVENT_NO_NUMBER && event_push_number(in, &event->frame_pids, pid))
        event_push_text(in, &event->frame_urls, buffer_text(&url));
    buffer_free(&url);
}

static void take_page_frames(struct scanner *in, struct event *event)
{
    while (scan_item(in)) {
        if (scan_enter_or_skip(in, SCAN_OBJECT))
            take_page_frame(in, event);
    }
}

static void take_profile(struct scanner *in, struct view key, struct event *event)
{
    if (!event->has_profile)
        event_profile_free(&event->profile);
    event->has_profile = true;
    if (!view_is(key, "cpuProfile")) {
        event_take_profile_part(in, key, &event->profile);
    } else if (scan_enter_or_skip(in, SCAN_OBJECT)) {
        while (scan_key(in, &key))
            event_take_profile_part(in, key, &event->profile);
    }
}

static void take_data(struct scanner *in, struct event *event)
{
    for (struct view key; scan_key(in, &key);) {
        if (view_is(key, "url"))
            event_take_text(in, &event->url);
        else if (view_is(key, "processId"))
            event->page_pid = event_take_number(in, 0);
        else if (view_is(key, "cpuProfile") || view_is(key, "timeDeltas") ||
                 view_is(key, "startTime"))
            take_profile(in, key, event);
        else if (!view_is(key, "frames"))
            scan_skip(in);
        else if (scan_enter_or_skip(in, SCAN_ARRAY))
            take_page_frames(in, event);
    }
}

static void take_args(struct scanner *in, struct event *event)
{
    for (struct view key; scan_key(in, &key);) {
        if (view_is(key, "name") || view_is(key, "labels"))
            event_take_text(in, &event->given_name);
        else if (view_is(key, "label"))
            event_take_text(in, &event->label);
        else if (view_is(key, "layerTreeId"))
            event->layer_tree = event_take_number(in, 0);
        else if (view_is(key, "device"))
            event->device = event_take_number(in, 0);
        else if (!view_is(key, "data"))
            scan_skip(in);
        else if (scan_enter_or_skip(in, SCAN_OBJECT))
            take_data(in, event);
    }
}

static void take_id2(struct scanner *in, struct event *event)
{
    for (struct view key; scan_key(in, &key);) {
        event->id_is_local = view_is(key, "local");
        event_take_text(in, &event->id);
    }
}

static enum event_key key_of(struct view key)
{
    if (key.size == 2)
        return view_is(key, "ts")   ? KEY_TS
               : view_is(key, "ph") ? KEY_PH
               : view_is(key, "id") ? KEY_ID
                                    : KEY_OTHER;
    if (key.size == 4)
        return view_is(key, "name") ? KEY_NAME : view_is(key, "args") ? KEY_ARGS : KEY_OTHER;
    if (view_is(key, "pid") || view_is(key, "tid"))
        return key.bytes[0] == 'p' ? KEY_PID : KEY_TID;
    if (view_is(key, "cat"))
        return KEY_CAT;
    return view_is(key, "dur") ? KEY_DUR : view_is(key, "id2") ? KEY_ID2 : KEY_OTHER;
}

static void take_member(struct scanner *in, enum event_key key, struct event *event)
{
    struct view text;
    switch (key) {
    case KEY_PID:
    case KEY_TID:
        event_take_text(in, key == KEY_PID ? &event->pid : &event->tid);
        break;
    case KEY_NAME:
    case KEY_CAT:
        event_take_text(in, key == KEY_NAME ? &event->name : &event->category);
        break;
    case KEY_TS:
    case KEY_DUR:
        *(key == KEY_TS ? &event->start_ns : &event->duration_ns) = event_take_number(in, UNIT_US);
        break;
    case KEY_PH:
        if (take_scalar(in, &text) && text.size == 1)
            event->phase = text.bytes[0];
        break;
    case KEY_ID:
        event_take_text(in, &event->id);
        break;
    case KEY_ID2:
    case KEY_ARGS:
        if (scan_enter_or_skip(in, SCAN_OBJECT))
            (key == KEY_ARGS ? take_args : take_id2)(in, event);
        break;
    case KEY_OTHER:
        scan_skip(in);
        break;
    }
}

static inline void for_each_text(struct event *event, void (*act)(struct buffer *))
{
    act(&event->name);
    act(&event->category);
    act(&event->pid);
    act(&event->tid);
    act(&event->id);
    act(&event->given_name);
    act(&event->label);
    act(&event->url);
    act(&event->frame_urls);
}

static inline void forget(struct buffer *text)
{
    if (text->size > 0)
        text->bytes[text->size = 0] = '\0';
}

bool event_read(struct scanner *in, struct event *event)
{
    for_each_text(event, forget);
    event->phase = '\0';
    event->id_is_local = event->has_profile = false;
    event->start_ns = event->duration_ns = event->device = event->page_pid = EVENT_NO_NUMBER;
    event->frame_pids.count = 0;
    event->layer_tree = 0;
    bool is_object = scan_enter_or_skip(in, SCAN_OBJECT);
    event->key_order = is_object ? 0 : KEY_OTHER;
    for (struct view text; is_object && scan_key(in, &text);) {
        enum event_key key = key_of(text);
        event->key_order = event->key_order << 4 | key;
        take_member(in, key, event);
    }
    return !in->failed;
}

void event_free(struct event *event)
{
    for_each_text(event, buffer_free);
    free(event->frame_pids.items);
    event_profile_free(&event->profile);
}
