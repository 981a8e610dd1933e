#include "base/core/arena.h"

#include <errno.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* An allocation of LARGE bytes or more is a block of its own, so it can grow without a copy. For
 * the sanitizers each one is, or they would not see its ends. */
#ifdef SANITIZED
enum { LARGE = 1 };
#else
enum { LARGE = 8 * 1024 };
#endif
enum {
    FIRST_CHUNK = 1008,
    CHUNK = 32 * 1024,
    HUGE_PAGE = 2 * 1024 * 1024,
    ALIGN = alignof(max_align_t)
};

struct arena_block {
    alignas(max_align_t) struct arena_block *next;
    struct arena_block *previous;
};

#ifdef __APPLE__
#define PROGRAM_NAME getprogname()
#else
#define PROGRAM_NAME program_invocation_short_name
#endif

_Noreturn void out_of_memory(void)
{
    fprintf(stderr, "%s: out of memory\n", PROGRAM_NAME);
    _exit(2);
}

static void *link_block(struct arena *arena, struct arena_block *block)
{
    if (!block)
        out_of_memory();
    *block = (struct arena_block){arena->blocks, NULL};
    if (arena->blocks)
        arena->blocks->previous = block;
    arena->blocks = block;
    return block + 1;
}

static void unlink_block(struct arena *arena, const struct arena_block *block)
{
    if (block->next)
        block->next->previous = block->previous;
    if (block->previous)
        block->previous->next = block->next;
    else
        arena->blocks = block->next;
}

/* Page faults are a fifth of the time on a large graph, unless the pages are huge. A block gets
 * each one that it fills by three quarters. */
static struct arena_block *new_block(size_t size)
{
    size += sizeof(struct arena_block);
#ifdef MADV_HUGEPAGE
    void *start = NULL;
    const size_t rounded = (size + HUGE_PAGE / 4) / HUGE_PAGE * HUGE_PAGE;
    if (rounded > 0 && posix_memalign(&start, HUGE_PAGE, rounded > size ? rounded : size) == 0) {
        madvise(start, rounded, MADV_HUGEPAGE);
        return start;
    }
#endif
    return malloc(size);
}

/* Most arenas are scratch for a few bytes, and malloc is quickest up to 1 KiB. One that has taken
 * many chunks goes on in huge pages. */
__attribute__((noinline)) static void add_chunk(struct arena *arena, size_t wanted)
{
    enum { SMALL_CHUNKS = 3 * HUGE_PAGE / CHUNK };
    arena->room = arena->chunks == 0 && wanted <= FIRST_CHUNK ? FIRST_CHUNK : CHUNK;
    if (arena->chunks++ >= SMALL_CHUNKS)
        arena->room = HUGE_PAGE - sizeof(struct arena_block);
    arena->free = link_block(arena, new_block(arena->room));
}

static inline void *allocate(struct arena *arena, size_t size)
{
    if (size >= LARGE)
        return link_block(arena, new_block(size));
    size = (size + ALIGN - 1) / ALIGN * ALIGN;
    if (arena->room < size || !arena->free)
        add_chunk(arena, size);
    void *start = arena->free;
    arena->free += size;
    arena->room -= size;
    return start;
}

/* Text needs no alignment, so it fills the chunk from the other end. */
static char *allocate_text(struct arena *arena, size_t size)
{
    if (size >= LARGE || arena->room < size)
        return allocate(arena, size);
    arena->room -= size;
    return arena->free + arena->room;
}

static size_t array_size(size_t count, size_t size)
{
    size_t total = 0;
    if (__builtin_mul_overflow(count, size, &total) || total > SIZE_MAX / 2)
        out_of_memory();
    return total;
}

/* Asking for the pages of a large array at once costs less than a fault for each. */
static inline void *allocate_filled(struct arena *arena, size_t size, int byte)
{
    char *start = allocate(arena, size);
#ifdef MADV_POPULATE_WRITE
    if (size >= 2 * (size_t)CHUNK) {
        const size_t into_page = (uintptr_t)start % (size_t)getpagesize();
        madvise(start - into_page, into_page + size, MADV_POPULATE_WRITE);
    }
#endif
    return memset(start, byte, size);
}

void *arena_array(struct arena *arena, size_t count, size_t size)
{
    return allocate_filled(arena, array_size(count, size), 0);
}

void *arena_sparse(struct arena *arena, size_t count, size_t size)
{
    const size_t total = array_size(count, size);
    if (total >= LARGE)
        return link_block(arena, calloc(1, sizeof(struct arena_block) + total));
    return arena_array(arena, count, size);
}

void arena_release(struct arena *arena, void *start, size_t size)
{
    if (size < LARGE)
        return;
    unlink_block(arena, (struct arena_block *)start - 1);
    free((struct arena_block *)start - 1);
}

/* The first huge pages are worth a copy. Later growth only remaps. */
__attribute__((noinline)) static void *grow_block(struct arena *arena, void *old, size_t old_size,
                                                  size_t new_size)
{
    if (new_size >= HUGE_PAGE / 2 && old_size <= 2 * (size_t)HUGE_PAGE) {
        void *moved = memcpy(allocate(arena, new_size), old, old_size);
        arena_release(arena, old, old_size);
        return moved;
    }
    struct arena_block *block = (struct arena_block *)old - 1;
    unlink_block(arena, block);
    return link_block(arena, realloc(block, sizeof *block + new_size));
}

struct slice arena_copy(struct arena *arena, struct slice text)
{
    char *copy = allocate_text(arena, text.len + 1);
    if (text.len)
        memcpy(copy, text.ptr, text.len);
    copy[text.len] = '\0';
    return (struct slice){copy, text.len};
}

struct slice arena_vprintf(struct arena *arena, const char *format, va_list args)
{
    char start[256]; /* most texts fit, and are formatted just once */
    va_list first;
    va_copy(first, args);
    const int len = vsnprintf(start, sizeof start, format, first);
    va_end(first);
    if (len < 0)
        out_of_memory();
    if ((size_t)len < sizeof start)
        return arena_copy(arena, (struct slice){start, (size_t)len});
    char *text = allocate_text(arena, (size_t)len + 1);
    vsnprintf(text, (size_t)len + 1, format, args);
    return (struct slice){text, (size_t)len};
}

struct slice arena_printf(struct arena *arena, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const struct slice text = arena_vprintf(arena, format, args);
    va_end(args);
    return text;
}

uint32_t *arena_nones(struct arena *arena, size_t count)
{
    return allocate_filled(arena, array_size(count, sizeof(uint32_t)), 0xff);
}

void arena_absorb(struct arena *arena, struct arena *from)
{
    while (from->blocks) {
        struct arena_block *block = from->blocks;
        unlink_block(from, block);
        link_block(arena, block);
    }
    *from = (struct arena){0};
}

void arena_free(struct arena *arena)
{
    for (struct arena_block *block = arena->blocks; block;) {
        struct arena_block *next = block->next;
        free(block);
        block = next;
    }
    *arena = (struct arena){0};
}

void *vec_grow(struct arena *arena, void *at, size_t *cap, size_t wanted, size_t size)
{
    enum { FIRST_BYTES = 32 };
    const size_t old_size = *cap * size;
    *cap = larger(wanted, *cap ? *cap * 2 : FIRST_BYTES / size + 2);
    const size_t new_size = array_size(*cap, size);
    if (old_size >= LARGE)
        return grow_block(arena, at, old_size, new_size);
    void *grown = allocate(arena, new_size);
    return old_size ? memcpy(grown, at, old_size) : grown;
}

void sort_array(void *at, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    if (count > 1)
        qsort(at, count, size, compare);
}

void slices_sort_unique(slice_list *list, int (*compare)(const void *, const void *))
{
    VEC_SORT(*list, compare);
    size_t kept = 0;
    for (size_t i = 0; i < list->len; i++)
        if (kept == 0 || !slice_equal(list->at[kept - 1], list->at[i]))
            list->at[kept++] = list->at[i];
    list->len = kept;
}
