#include "daemon/analysis/device.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

struct span {
    const char *text;
    size_t size;
};

/* Words that APIs add or leave out at will. The model's own name already implies its maker. */
static const char *const FILLER[] = {
    "amd",   "apple", "arm",    "ati",      "corporation", "geforce", "gpu",
    "intel", "mesa",  "nvidia", "qualcomm", "r",           "series",  "tm",
};

/* Where drivers start to describe themselves rather than the GPU. */
static const char *const DRIVER_TAILS[] = {
    "/PCIe", "/PCI/", "/SSE2", " Direct3D", " OpenGL Engine", " (0x", " (RADV ", " (radeonsi",
};

static const char *find(struct span span, const char *needle)
{
    size_t size = strlen(needle);
    for (size_t i = 0; i + size <= span.size; i++) {
        if (strncasecmp(span.text + i, needle, size) == 0)
            return span.text + i;
    }
    return NULL;
}

static struct span after(struct span span, const char *needle)
{
    const char *at = find(span, needle);
    size_t skipped = at ? (size_t)(at - span.text) + strlen(needle) : 0;
    return (struct span){span.text + skipped, span.size - skipped};
}

static struct span before(struct span span, const char *needle)
{
    const char *at = find(span, needle);
    return (struct span){span.text, at ? (size_t)(at - span.text) : span.size};
}

/* "ANGLE (vendor, renderer, driver)", whose renderer may be "Vulkan 1.3 (name (0x1234))". */
static struct span unwrap_angle(struct span name)
{
    if (find(name, "ANGLE (") != name.text)
        return name;
    name = before(after(after(name, "ANGLE ("), ", "), ", ");
    name = after(name, "ANGLE Metal Renderer: ");
    return find(name, "Vulkan ") == name.text ? after(name, "(") : name;
}

static bool is_filler(struct span word)
{
    for (size_t i = 0; i < COUNT_OF(FILLER); i++) {
        if (strlen(FILLER[i]) == word.size && strncasecmp(FILLER[i], word.text, word.size) == 0)
            return true;
    }
    return false;
}

/* The size of the separator at `text`, or 0 inside a word. A plus tells "8 Gen 1" from "8+". */
static size_t separator_size(const char *text)
{
    if (strncmp(text, "®", 2) == 0 || strncmp(text, "\u00A0", 2) == 0)
        return 2;
    if (strncmp(text, "™", 3) == 0)
        return 3;
    unsigned char c = (unsigned char)*text;
    return c < 0x80 && !isalnum(c) && c != '+';
}

static void append_words(struct span name, bool skip_filler, struct buffer *key)
{
    size_t first = key->size;
    for (const char *at = name.text, *end = at + name.size; at < end; at += separator_size(at)) {
        struct span word = {at, 0};
        for (; at < end && separator_size(at) == 0; at++)
            word.size++;
        if (word.size == 0 || (skip_filler && is_filler(word)))
            continue;
        if (key->size > first)
            buffer_append(key, " ", 1);
        for (size_t i = 0; i < word.size; i++)
            buffer_append(key, &(char){(char)tolower((unsigned char)word.text[i])}, 1);
    }
}

void device_machine_key(const char *machine, struct buffer *key)
{
    if (!machine)
        return;
    size_t first = key->size;
    append_words((struct span){machine, strlen(machine)}, false, key);
    if (key->size == first)
        buffer_append(key, machine, strlen(machine));
}

void device_gpu_key(const char *gpu, struct buffer *key)
{
    if (!gpu)
        return;
    struct span name = unwrap_angle((struct span){gpu, strlen(gpu)});
    /* Many integrated GPUs share this name, and only the chip in the driver's tail tells which. */
    bool generic = find(name, "Radeon Graphics") || find(name, "Radeon(TM) Graphics");
    for (size_t i = 0; !generic && i < COUNT_OF(DRIVER_TAILS); i++)
        name = before(name, DRIVER_TAILS[i]);

    size_t first = key->size;
    append_words(name, true, key);
    /* In "Intel Graphics" or "Apple GPU", the maker is all there is to go by. */
    if (key->size == first || strcmp(buffer_text(key) + first, "graphics") == 0) {
        key->size = first;
        device_machine_key(gpu, key);
    }
}
