/* sysfs_find: lists the GPUs that Linux knows of. Nothing that it reads wakes one. */
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "clients/state/attribute.h"
#include "clients/state/finders.h"
#include "clients/state/sysfs_driver.h"
#include "common/buffer.h"

enum {
    MOST_CARDS = 64
};

#define USE_PROBES "record probes, or interleave the shaders; neither needs a clock"

struct card {
    int folder, device;
    char driver[32];
    char pci_id[16]; /* "1002:73BF", or "" on another bus */
};

/* A line of the list reads "73BF,\tC1,\tAMD Radeon RX 6800 XT". Mesa takes its names from it. */
static bool look_up_amdgpu(const struct card *card, const char *list, char *name, size_t size)
{
    char revision[8], key[32], line[256];
    attribute_text(card->device, "revision", revision, sizeof revision);
    const char *product = strchr(card->pci_id, ':');
    FILE *file = product && strlen(revision) > 2 ? fopen(list, "r") : NULL;
    if (!file)
        return false;
    size_t key_size = (size_t)snprintf(key, sizeof key, "%s,\t%s,\t", product + 1, revision + 2);
    bool found = false;
    while (!found && fgets(line, sizeof line, file))
        found = strncasecmp(line, key, key_size) == 0;
    if (found)
        snprintf(name, size, "%.*s", (int)strcspn(line + key_size, "\n"), line + key_size);
    fclose(file);
    return found;
}

static void name_card(const struct card *card, const char *amdgpu_names, char *name, size_t size)
{
    static const char *const MAKERS[][2] = {
        {"amdgpu", "AMD"}, {"i915", "Intel"}, {"xe", "Intel"}, {"nvidia", "NVIDIA"}};
    if (strcmp(card->driver, "amdgpu") == 0 && look_up_amdgpu(card, amdgpu_names, name, size))
        return;
    const char *maker = card->driver;
    for (size_t i = 0; i < COUNT_OF(MAKERS); i++) {
        if (strcmp(card->driver, MAKERS[i][0]) == 0)
            maker = MAKERS[i][1];
    }
    snprintf(name, size, "%s GPU%s%s", maker, *card->pci_id ? " " : "", card->pci_id);
}

/* A server's console and a display controller are cards too, but they have no render node. On a
 * system on a chip, the card and the devfreq device are often two faces of one GPU. */
static bool is_unread_gpu(const struct survey *survey, const struct card *card)
{
    int node = attribute_folder_like(card->device, "drm", "renderD");
    attribute_folder_close(node);
    if (strcmp(card->driver, "nvidia") == 0)
        return !survey_has(survey, "nvml");
    return node >= 0 && (*card->pci_id || !survey_has(survey, "devfreq"));
}

static void add_card(struct survey *survey, const struct card *card, struct sampler *sampler)
{
    const struct sysfs_driver *driver = sysfs_driver_named(card->driver);
    if (driver && sysfs_driver_open(driver, card->folder, sampler))
        survey_add(survey, sampler);
    else if (driver)
        survey_lacks(survey, "sysfs", sampler->gpu, USE_PROBES, "%s shows no clock for %s",
                     card->driver, sampler->id);
    else if (is_unread_gpu(survey, card))
        survey_lacks(survey, "sysfs", sampler->gpu, USE_PROBES,
                     "the %s driver shows no clock in sysfs", card->driver);
}

static void find_card(struct survey *survey, int drm, int number, const char *amdgpu_names)
{
    struct sampler sampler = {0};
    snprintf(sampler.id, sizeof sampler.id, "card%d", number);
    struct card card = {.folder = attribute_folder(drm, sampler.id)};
    if (card.folder < 0)
        return;
    card.device = attribute_folder(card.folder, "device");
    attribute_of_device(card.device, "DRIVER=", card.driver, sizeof card.driver);
    attribute_of_device(card.device, "PCI_ID=", card.pci_id, sizeof card.pci_id);
    attribute_of_device(card.device, "PCI_SLOT_NAME=", sampler.address, sizeof sampler.address);
    name_card(&card, amdgpu_names, sampler.gpu, sizeof sampler.gpu);
    add_card(survey, &card, &sampler);
    attribute_folder_close(card.device);
    attribute_folder_close(card.folder);
}

/* Memory buses and codecs use devfreq too, some under names such as "soc:qcom,gpubw". */
static bool is_gpu_name(const char *name)
{
    static const char *const PATTERNS[] = {"gpu",       "*.gpu", "*.mali",
                                           "*kgsl-3d0", "*.g3d", "*.g[mpva][12][01]b"};
    for (size_t i = 0; i < COUNT_OF(PATTERNS); i++) {
        if (fnmatch(PATTERNS[i], name, 0) == 0)
            return true;
    }
    return false;
}

static void find_devfreq(struct survey *survey, int parent, const char *name)
{
    struct sampler sampler = {0};
    char driver[32];
    int folder = attribute_folder(parent, name), device = attribute_folder(folder, "device");
    attribute_of_device(device, "DRIVER=", driver, sizeof driver);
    snprintf(sampler.id, sizeof sampler.id, "%.63s", name);
    snprintf(sampler.gpu, sizeof sampler.gpu, "%s GPU", *driver ? driver : sampler.id);
    if (sysfs_driver_open(sysfs_driver_named("devfreq"), folder, &sampler))
        survey_add(survey, &sampler);
    else
        survey_lacks(survey, "devfreq", sampler.gpu, "run as a user who may read it",
                     "cur_freq of %s cannot be read", sampler.id);
    attribute_folder_close(device);
    attribute_folder_close(folder);
}

void sysfs_find(struct survey *survey, const struct survey_options *options)
{
    size_t before = survey->sampler_count + survey->absence_count;
    int root = attribute_folder(AT_FDCWD, options->sysfs);
    DIR *list = attribute_list(root, "class/devfreq");
    for (const struct dirent *entry; list && (entry = readdir(list));) {
        if (is_gpu_name(entry->d_name))
            find_devfreq(survey, dirfd(list), entry->d_name);
    }
    if (list)
        closedir(list);

    int drm = attribute_folder(root, "class/drm");
    for (int number = 0; number < MOST_CARDS; number++)
        find_card(survey, drm, number, options->amdgpu_names);
    attribute_folder_close(drm);
    attribute_folder_close(root);
    if (survey->sampler_count + survey->absence_count == before)
        survey_lacks(survey, "sysfs", "", "", "%s shows no amdgpu, i915, xe or devfreq GPU",
                     options->sysfs);
}
