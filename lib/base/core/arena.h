/* Memory that is freed all at once, and vectors that live in it. A zeroed arena is ready for use,
 * may be moved by assignment, and belongs to one thread at a time. Allocation does not fail:
 * without memory the program ends with status 2. */
#ifndef CORE_ARENA_H
#define CORE_ARENA_H
#include "base/core/slice.h"

#include <stdarg.h>

struct arena {
    struct arena_block *blocks;
    char *free;
    size_t room;
    size_t chunks;
};

/* Says so on stderr and exits with status 2. Files are replaced atomically, so none is damaged. */
_Noreturn void out_of_memory(void);

/* Zeroed room for `count` elements of `size` bytes. Never NULL. */
void *arena_array(struct arena *arena, size_t count, size_t size);
/* The same for an array that is mostly never touched, and then mostly takes no memory. A page that
 * is read before it is written costs two faults. */
void *arena_sparse(struct arena *arena, size_t count, size_t size);
/* Says that an allocation of `size` bytes is no longer used. A large one is freed at once. */
void arena_release(struct arena *arena, void *start, size_t size);
/* The copy is followed by a NUL, so its `ptr` is also a C string. */
struct slice arena_copy(struct arena *arena, struct slice text);
__attribute__((format(printf, 2, 3))) struct slice arena_printf(struct arena *arena,
                                                                const char *format, ...);
__attribute__((format(printf, 2, 0))) struct slice arena_vprintf(struct arena *arena,
                                                                 const char *format, va_list args);
/* `count` indexes, all NONE. */
uint32_t *arena_nones(struct arena *arena, size_t count);
/* Makes all that `from` holds part of `arena`, and leaves `from` empty. */
void arena_absorb(struct arena *arena, struct arena *from);
/* Frees everything and leaves the arena ready for use. */
void arena_free(struct arena *arena);

#define ARENA_NEW(arena, type, count) ((type *)arena_array(arena, count, sizeof(type)))

/* A growable array, empty when zeroed. Pass the same arena every time; growing moves `at`.
 * The macros evaluate `vec` more than once. */
#define VEC(type)                                                                                  \
    struct {                                                                                       \
        type *at; /* NOLINT(bugprone-macro-parentheses) */                                         \
        size_t len, cap;                                                                           \
    }
#define VEC_RESERVE(arena, vec, wanted)                                                            \
    ((vec).cap < (wanted)                                                                          \
         ? (void)((vec).at = vec_grow(arena, (vec).at, &(vec).cap, wanted, sizeof *(vec).at))      \
         : (void)0)
#define VEC_PUSH(arena, vec, ...)                                                                  \
    (VEC_RESERVE(arena, vec, (vec).len + 1), (vec).at[(vec).len] = (__VA_ARGS__), (void)(vec).len++)
#define VEC_LAST(vec) ((vec).at[(vec).len - 1])
#define VEC_SORT(vec, compare) sort_array((vec).at, (vec).len, sizeof *(vec).at, compare)
#define VEC_BYTES(vec) ((struct slice){(const char *)(vec).at, (vec).len * sizeof *(vec).at})

/* A loop in which `each` points to one element after another. It must not grow the vector. */
#define VEC_EACH(type, each, vec) /* NOLINTNEXTLINE(bugprone-macro-parentheses) */                 \
    for (type *each = (vec).at; each && each < (vec).at + (vec).len; each++)

/* Sets `index` to the first of `count` places at which `is_before`, an expression of `index`, is
 * false; or to `count`. It must be true up to some place, and false from there on. */
#define BISECT(index, count, is_before)                                                            \
    for (size_t low_ = 0, high_ = (count); ((index) = low_ + (high_ - low_) / 2) < high_;)         \
    (is_before) ? (low_ = (index) + 1) : (high_ = (index))

typedef VEC(uint32_t) index_vec;
typedef VEC(struct slice) slice_list;

__attribute__((returns_nonnull)) void *vec_grow(struct arena *arena, void *at, size_t *cap,
                                                size_t wanted, size_t size);
/* qsort that accepts an empty array at NULL. */
void sort_array(void *at, size_t count, size_t size, int (*compare)(const void *, const void *));
/* Sorts, and drops repeats. */
void slices_sort_unique(slice_list *list, int (*compare)(const void *, const void *));
#endif
