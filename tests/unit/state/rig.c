#include "tests/unit/state/rig.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void rig_empty_survey(struct rig *rig)
{
    survey_close(rig->survey);
    rig->survey = calloc(1, sizeof *rig->survey);
    assert_non_null(rig->survey);
}

int rig_set_up(void **state)
{
    struct rig *rig = *state = test_calloc(1, sizeof *rig);
    snprintf(rig->root, sizeof rig->root, "/tmp/samegear-XXXXXX");
    assert_non_null(mkdtemp(rig->root));
    snprintf(rig->amdgpu_names, sizeof rig->amdgpu_names, "%s/amdgpu.ids", rig->root);
    rig->options = (struct survey_options){.sysfs = rig->root, .amdgpu_names = rig->amdgpu_names};
    rig_empty_survey(rig);
    unsetenv("CUDA_VISIBLE_DEVICES");
    unsetenv("CUDA_DEVICE_ORDER");
    return 0;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

int rig_tear_down(void **state)
{
    struct rig *rig = *state;
    survey_close(rig->survey);
    int failure = nftw(rig->root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    test_free(rig);
    return failure;
}

void rig_write(struct rig *rig, const char *path, const char *line)
{
    char whole[256];
    snprintf(whole, sizeof whole, "%s/%s", rig->root, path);
    for (char *slash = whole + strlen(rig->root); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(whole, 0700);
        *slash = '/';
    }
    FILE *file = fopen(whole, "w");
    assert_non_null(file);
    fprintf(file, "%s\n", line);
    assert_int_equal(fclose(file), 0);
}

const char *rig_pick(struct rig *rig, const char *chosen, const char *reported)
{
    const struct sampler *sampler;
    struct gpu_clues clues = {.chosen = chosen, .reported = reported};
    return survey_pick(rig->survey, clues, &sampler, &rig->err) ? sampler->id : "none";
}
