#include "clients/state/attribute.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/system.h"

int attribute_folder(int parent, const char *path)
{
    return parent == -1 ? -1 : openat(parent, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

void attribute_folder_close(int folder)
{
    if (folder >= 0)
        close(folder);
}

DIR *attribute_list(int parent, const char *path)
{
    int folder = attribute_folder(parent, path);
    DIR *list = folder >= 0 ? fdopendir(folder) : NULL;
    if (!list)
        attribute_folder_close(folder);
    return list;
}

int attribute_folder_like(int parent, const char *path, const char *prefix)
{
    DIR *list = attribute_list(parent, path);
    if (!list)
        return -1;
    int folder = -1;
    for (const struct dirent *entry; folder < 0 && (entry = readdir(list));) {
        if (strncmp(entry->d_name, prefix, strlen(prefix)) == 0)
            folder = attribute_folder(dirfd(list), entry->d_name);
    }
    closedir(list);
    return folder;
}

bool attribute_readable(int folder, const char *path)
{
    return folder >= 0 && faccessat(folder, path, R_OK, 0) == 0;
}

void attribute_text(int folder, const char *path, char *text, size_t size)
{
    size_t got = 0;
    int file = folder >= 0 ? openat(folder, path, O_RDONLY | O_CLOEXEC) : -1;
    if (file >= 0) {
        if (!system_read_all(file, text, size - 1, &got))
            got = 0;
        close(file);
    }
    text[got > 0 && text[got - 1] == '\n' ? got - 1 : got] = '\0';
}

double attribute_number(int folder, const char *path)
{
    char text[32], *end;
    attribute_text(folder, path, text, sizeof text);
    errno = 0;
    long long number = strtoll(text, &end, strncmp(text, "0x", 2) == 0 ? 16 : 10);
    return end == text || *end || errno ? NAN : (double)number;
}

void attribute_of_device(int device, const char *key, char *text, size_t size)
{
    char lines[2048], *rest;
    text[0] = '\0';
    attribute_text(device, "uevent", lines, sizeof lines);
    for (char *line = strtok_r(lines, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        if (strncmp(line, key, strlen(key)) == 0)
            snprintf(text, size, "%s", line + strlen(key));
    }
}

bool attribute_device_sleeps(int device)
{
    char status[16];
    attribute_text(device, "power/runtime_status", status, sizeof status);
    return strcmp(status, "suspended") == 0 || strcmp(status, "suspending") == 0;
}
