// librdkafka allocates for every record and has no allocator hook, so the program replaces malloc itself.
#include <mimalloc.h>

#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
extern "C" {
void* malloc(size_t size) noexcept { return mi_malloc(size); }
void* calloc(size_t count, size_t size) noexcept { return mi_calloc(count, size); }
void* realloc(void* block, size_t size) noexcept { return mi_realloc(block, size); }
void* memalign(size_t alignment, size_t size) noexcept { return mi_memalign(alignment, size); }
void* aligned_alloc(size_t alignment, size_t size) noexcept { return mi_aligned_alloc(alignment, size); }
int posix_memalign(void** block, size_t alignment, size_t size) noexcept {
    return mi_posix_memalign(block, alignment, size);
}
size_t malloc_usable_size(void* block) noexcept { return mi_usable_size(block); }
void free(void* block) noexcept { mi_free(block); }
}
#endif
