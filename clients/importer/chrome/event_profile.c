#include <stdlib.h>

#include "clients/importer/chrome/event.h"

struct node {
    int64_t id, parent;
    struct event_numbers children;
    struct buffer function, url;
};

static void take_numbers(struct scanner *in, int power, struct event_numbers *out)
{
    for (bool listed = scan_enter_or_skip(in, SCAN_ARRAY); listed && scan_item(in);) {
        int64_t number = event_take_number(in, power);
        event_push_number(in, out, number == EVENT_NO_NUMBER ? 0 : number);
    }
}

static void take_call_frame(struct scanner *in, struct node *node)
{
    for (struct view key; scan_key(in, &key);) {
        if (view_is(key, "functionName"))
            event_take_text(in, &node->function);
        else if (view_is(key, "url"))
            event_take_text(in, &node->url);
        else
            scan_skip(in);
    }
}

/* A line number would tell more, but it changes with every edit, and names must match across runs.
 */
static void name_anonymous(struct node *node)
{
    const char *url = buffer_text(&node->url);
    size_t end = view_starts(view_of(url), "data:") ? 0 : strcspn(url, "?#;"), start = end;
    while (start > 0 && url[start - 1] != '/' && url[start - 1] != '@')
        start--;
    struct view file = {url + start, end - start};
    buffer_print(&node->function, "(anonymous%s%.*s)", file.size ? " in " : "", VIEW_QUOTED(file));
}

static void link_nodes(struct scanner *in, struct event_profile *profile, int64_t parent,
                       int64_t child)
{
    if (parent != EVENT_NO_NUMBER && event_push_number(in, &profile->links, parent))
        event_push_number(in, &profile->links, child);
}

static void take_node(struct scanner *in, struct event_profile *profile)
{
    struct node node = {.id = EVENT_NO_NUMBER, .parent = EVENT_NO_NUMBER};
    for (struct view key; scan_key(in, &key);) {
        if (view_is(key, "id"))
            node.id = event_take_number(in, 0);
        else if (view_is(key, "parent"))
            node.parent = event_take_number(in, 0);
        else if (view_is(key, "children"))
            take_numbers(in, 0, &node.children);
        else if (!view_is(key, "callFrame"))
            scan_skip(in);
        else if (scan_enter_or_skip(in, SCAN_OBJECT))
            take_call_frame(in, &node);
    }
    if (node.function.size == 0)
        name_anonymous(&node);
    if (event_push_number(in, &profile->ids, node.id))
        event_push_text(in, &profile->names, buffer_text(&node.function));
    link_nodes(in, profile, node.parent, node.id);
    for (size_t i = 0; i < node.children.count; i++)
        link_nodes(in, profile, node.id, node.children.items[i]);
    free(node.children.items);
    buffer_free(&node.function);
    buffer_free(&node.url);
}

static void take_nodes(struct scanner *in, struct event_profile *profile)
{
    for (bool listed = scan_enter_or_skip(in, SCAN_ARRAY); listed && scan_item(in);) {
        if (scan_enter_or_skip(in, SCAN_OBJECT))
            take_node(in, profile);
    }
}

void event_take_profile_part(struct scanner *in, struct view key, struct event_profile *profile)
{
    if (view_is(key, "nodes"))
        take_nodes(in, profile);
    else if (view_is(key, "samples"))
        take_numbers(in, 0, &profile->samples);
    else if (view_is(key, "timeDeltas"))
        take_numbers(in, UNIT_US, &profile->deltas_ns);
    else if (view_is(key, "startTime"))
        profile->start_ns = event_take_number(in, UNIT_US);
    else
        scan_skip(in);
}

void event_profile_free(struct event_profile *profile)
{
    free(profile->ids.items);
    free(profile->links.items);
    free(profile->samples.items);
    free(profile->deltas_ns.items);
    buffer_free(&profile->names);
    *profile = (struct event_profile){.start_ns = EVENT_NO_NUMBER};
}
