#include "daemon/os.h"

#include <fcntl.h>
#include <mach/mach.h>
#include <math.h>
#include <unistd.h>

void os_tune_memory(void)
{
    /* The system's allocator returns large blocks by itself. */
}

void os_release_memory(void)
{
    /* The system takes freed pages back when it needs them. */
}

double os_resident_bytes(void)
{
    struct mach_task_basic_info info;
    mach_msg_type_number_t count = MACH_TASK_BASIC_INFO_COUNT;
    if (task_info(mach_task_self(), MACH_TASK_BASIC_INFO, (task_info_t)&info, &count) != 0)
        return NAN;
    return (double)info.resident_size;
}

bool os_reserve_file(int fd, size_t size)
{
    fstore_t order = {
        .fst_flags = F_ALLOCATEALL, .fst_posmode = F_PEOFPOSMODE, .fst_length = (off_t)size};
    return fcntl(fd, F_PREALLOCATE, &order) != -1 && ftruncate(fd, (off_t)size) == 0;
}
