#include "clients/vulkan/aside.h"

#include <link.h>
#include <stdlib.h>
#include <string.h>

#include "clients/hook/report.h"
#include "clients/lib/mark.h"

static const struct mark MARK = MARK_VALUE;

static bool holds(const struct dl_phdr_info *object, const void *address)
{
    for (const ElfW(Phdr) *at = object->dlpi_phdr; at < object->dlpi_phdr + object->dlpi_phnum;
         at++) {
        if (at->p_type == PT_LOAD &&
            (uintptr_t)address - object->dlpi_addr - at->p_vaddr < at->p_memsz)
            return true;
    }
    return false;
}

static bool is_marked(const struct dl_phdr_info *object)
{
    for (const ElfW(Phdr) *at = object->dlpi_phdr; at < object->dlpi_phdr + object->dlpi_phnum;
         at++) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers */
        const void *notes = (const void *)(object->dlpi_addr + at->p_vaddr);
        if (at->p_type == PT_NOTE && holds(object, notes) &&
            memmem(notes, at->p_memsz, &MARK, sizeof MARK))
            return true;
    }
    return false;
}

/* The layer has a copy of the library too. */
static int is_another_copy(struct dl_phdr_info *object, size_t size, void *context)
{
    (void)size;
    (void)context;
    return is_marked(object) && !holds(object, &MARK);
}

bool aside_is_due(void)
{
    const char *alongside = getenv(REPORT_ALONGSIDE_VARIABLE);
    const char *shared_run = getenv("SAMEGEAR_RUN");
    if (!shared_run || !*shared_run || (alongside && strcmp(alongside, "1") == 0) ||
        !dl_iterate_phdr(is_another_copy, NULL))
        return false;
    report_append(getenv(REPORT_VARIABLE), REPORT_ASIDE, "");
    return true;
}
