#include "read/item/kinds.h"

const struct item_kind *const item_kinds[] = {&failure_kind, &guards_kind, &kernels_kind,
                                              &graph_kind, NULL};
_Static_assert(COUNT_OF(item_kinds) - 1 <= MOST_KINDS, "the splitter has room for their readers");

static void describe_text(const struct item *item, struct buf *out)
{
    buf_text(out, ", ");
    buf_count(out, item->lines.len, "line");
}

const struct item_kind text_kind = {"text", "text", "line", .describe = describe_text};

/* A few bytes that the first line of an item always has, and other lines rarely. */
struct mark {
    char bytes[MARK_BYTES + 1]; /* at least two; each more costs time */
    bool any_case;              /* then it is in lower case */
};

static inline bool is_mark(const char *at, const struct mark *mark)
{
    const char fold = mark->any_case ? 'a' ^ 'A' : 0, *bytes = mark->bytes;
    return (bytes[0] != 0) & ((at[0] | fold) == bytes[0]) & ((at[1] | fold) == bytes[1]) &
           (!bytes[2] | ((at[2] | fold) == bytes[2])) & (!bytes[3] | ((at[3] | fold) == bytes[3]));
}

/* The marks are constants. Unrolled, the loop over a block has no branch, and the compiler
 * vectorises it; memmem for each mark is five times slower. */
__attribute__((always_inline)) static inline bool has_mark(const char *block)
{
    /* Bytes from a trace's record, and from the words that start an event or a cost: Graph break,
     * Break Reason, WON'T CONVERT, (most recent call, _dynamo.exc., C/C++ extension, backend='x'
     * raised, cudagraph, Runtimes (s), __output_code. Then those of the items that guardtree reads:
     * Recompiling and [__recompiles], hit config, and any guard. */
    static const struct mark marks[] = {{TRACE_MARK}, {"h b"},  {"k R"},  {"N'"},        {"(mos"},
                                        {"xc."},      {"++"},   {"' r"},  {"agr", true}, {"(s)"},
                                        {"__ou"},     {"ecom"}, {"hit "}, {"uard", true}};
    unsigned char found = 0;
    for (size_t i = 0; i < MARK_BLOCK; i++) {
        bool here = false;
#pragma GCC unroll 64
        for (size_t slot = 0; slot < COUNT_OF(marks); slot++)
            here |= is_mark(block + i, &marks[slot]);
        found |= here;
    }
    return found;
}

__attribute__((always_inline)) static inline size_t skip_unmarked(struct slice text)
{
    size_t len = 0;
    while (len + MARK_BLOCK + MARK_BYTES <= text.len && !has_mark(text.ptr + len))
        len += MARK_BLOCK;
    return len;
}

#ifdef __x86_64__
#if __has_include(<sys/platform/x86.h>)
#include <sys/platform/x86.h>
#endif
/* The builtin asks the processor at every start, which a virtual machine is slow to answer. */
#ifndef CPU_FEATURE_ACTIVE
#define HAS_AVX2 __builtin_cpu_supports("avx2")
#else
#define HAS_AVX2 CPU_FEATURE_ACTIVE(AVX2)
#endif

/* The same code with vectors twice as wide. */
__attribute__((target("avx2"))) static size_t skip_unmarked_avx2(struct slice text)
{
    return skip_unmarked(text);
}
#endif

size_t unmarked_length(struct slice text)
{
#ifdef __x86_64__
    if (HAS_AVX2)
        return skip_unmarked_avx2(text);
#endif
    return skip_unmarked(text);
}
