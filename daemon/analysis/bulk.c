#include "daemon/analysis/bulk.h"

#include <stdlib.h>
#include <sys/mman.h>

void *bulk_allocate(size_t size)
{
#ifdef MADV_HUGEPAGE
    const size_t huge_page_bytes = (size_t)2 << 20;
    void *bytes;
    if (size >= huge_page_bytes && posix_memalign(&bytes, huge_page_bytes, size) == 0) {
        madvise(bytes, size, MADV_HUGEPAGE);
        return bytes;
    }
#endif
    return malloc(size);
}
