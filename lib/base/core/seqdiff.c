#include "base/core/seqdiff.h"

#include "base/core/arena.h"

/* Myers' search keeps a row for each edit. At the cap it commits to the furthest path and starts
 * again from there with half the cap. */
enum { FIRST_CAP = 2048, LAST_CAP = 64, WORTH_FILTERING = 64 };

struct sequence {
    const uint32_t *values;
    const uint32_t *origins; /* each value's index in the caller's array; NULL for `base + i` */
    uint32_t base;
    size_t len;
};

struct search {
    struct sequence a, b;
    size_t a_at, b_at; /* where the next round starts */
    uint32_t *partner;
    struct arena *arena;
    VEC(int64_t) reach; /* row d holds the furthest x on diagonals -d, -d+2 .. d; -1 if none */
};

static uint32_t origin(const struct sequence *sequence, size_t i)
{
    return sequence->origins ? sequence->origins[i] : sequence->base + (uint32_t)i;
}

/* Where the path to cell `i` of row `d` starts its run of matches, or -1. */
static int64_t run_start(const struct search *search, int64_t d, int64_t i, bool *from_delete)
{
    if (d == 0)
        return 0;
    const int64_t *above = search->reach.at + (d - 1) * d / 2;
    const int64_t width = (int64_t)(search->a.len - search->a_at);
    const int64_t height = (int64_t)(search->b.len - search->b_at);
    const int64_t by_delete =
        i > 0 && above[i - 1] >= 0 && above[i - 1] < width ? above[i - 1] + 1 : -1;
    const int64_t by_insert = i < d && above[i] - (2 * i - d) <= height ? above[i] : -1;
    *from_delete = by_delete > by_insert;
    return *from_delete ? by_delete : by_insert;
}

static void commit_path(struct search *search, int64_t d, int64_t i)
{
    const int64_t end = search->reach.at[d * (d + 1) / 2 + i], end_diagonal = 2 * i - d;
    for (; d >= 0; d--) {
        bool from_delete = false;
        const int64_t stop = search->reach.at[d * (d + 1) / 2 + i];
        for (int64_t x = run_start(search, d, i, &from_delete); x < stop; x++)
            search->partner[origin(&search->a, search->a_at + (size_t)x)] =
                origin(&search->b, search->b_at + (size_t)(x - (2 * i - d)));
        i -= from_delete;
    }
    search->a_at += (size_t)end;
    search->b_at += (size_t)(end - end_diagonal);
}

static void search_round(struct search *search, int64_t cap)
{
    const uint32_t *a = search->a.values + search->a_at, *b = search->b.values + search->b_at;
    const int64_t width = (int64_t)(search->a.len - search->a_at);
    const int64_t height = (int64_t)(search->b.len - search->b_at);
    for (int64_t d = 0;; d++) {
        VEC_RESERVE(search->arena, search->reach, (size_t)((d + 1) * (d + 2) / 2));
        int64_t *row = search->reach.at + d * (d + 1) / 2;
        int64_t best = 0, best_progress = -1;
        for (int64_t i = 0; i <= d; i++) {
            bool from_delete = false;
            int64_t x = run_start(search, d, i, &from_delete), y = x - (2 * i - d);
            while (x >= 0 && x < width && y < height && a[x] == b[y]) {
                x++;
                y++;
            }
            row[i] = x;
            if (x >= 0 && x + y > best_progress) {
                best = i;
                best_progress = x + y;
            }
        }
        if (best_progress == width + height || d == cap) {
            commit_path(search, d, best);
            return;
        }
    }
}

/* Drops values that `other` lacks. They are ids or hashes, so their low bits tell them apart; a
 * collision only keeps a value. */
static struct sequence shared_values(struct arena *arena, struct sequence from,
                                     struct sequence other)
{
    size_t size = 64;
    while (size < other.len * 4)
        size *= 2;
    bool *present = arena_sparse(arena, size, sizeof *present);
    for (size_t i = 0; i < other.len; i++)
        present[other.values[i] & (size - 1)] = true;

    uint32_t *values = ARENA_NEW(arena, uint32_t, from.len);
    uint32_t *origins = ARENA_NEW(arena, uint32_t, from.len);
    size_t len = 0;
    for (size_t i = 0; i < from.len; i++) {
        values[len] = from.values[i];
        origins[len] = origin(&from, i);
        len += present[from.values[i] & (size - 1)];
    }
    return (struct sequence){values, origins, 0, len};
}

void seqdiff(const uint32_t *a, size_t a_len, const uint32_t *b, size_t b_len, uint32_t *partner)
{
    uint32_t head = 0;
    for (; head < a_len && head < b_len && a[head] == b[head]; head++)
        partner[head] = head;
    while (a_len > head && b_len > head && a[a_len - 1] == b[b_len - 1])
        partner[--a_len] = (uint32_t)--b_len;
    for (size_t i = head; i < a_len; i++)
        partner[i] = NONE;
    if (a_len == head || b_len == head)
        return;

    struct arena arena = {0};
    struct search search = {.a = {a + head, NULL, head, a_len - head},
                            .b = {b + head, NULL, head, b_len - head},
                            .partner = partner,
                            .arena = &arena};
    if (search.a.len + search.b.len >= WORTH_FILTERING) {
        search.a = shared_values(&arena, search.a, search.b);
        search.b = shared_values(&arena, search.b, search.a);
    }
    for (int64_t cap = FIRST_CAP; search.a_at < search.a.len && search.b_at < search.b.len;) {
        search_round(&search, cap);
        if (cap > LAST_CAP)
            cap /= 2;
    }
    arena_free(&arena);
}

void longest_increasing(const uint32_t *values, size_t len, bool *keep)
{
    bool sorted = true;
    uint32_t least = 0;
    for (size_t i = 0; i < len; i++) {
        keep[i] = values[i] != NONE;
        if (keep[i]) {
            sorted = sorted && values[i] >= least;
            least = values[i] + 1;
        }
    }
    if (sorted)
        return;

    /* Patience sorting: tails[k] ends the best subsequence of k + 1 elements. */
    struct arena arena = {0};
    uint32_t *tails = arena_nones(&arena, len), *previous = arena_nones(&arena, len);
    size_t longest = 0;
    for (uint32_t i = 0; i < len; i++) {
        keep[i] = false;
        if (values[i] == NONE)
            continue;
        size_t low = longest;
        if (longest > 0 && values[tails[longest - 1]] >= values[i])
            BISECT(low, longest, values[tails[low]] < values[i]);
        previous[i] = low > 0 ? tails[low - 1] : NONE;
        tails[low] = i;
        longest += low == longest;
    }
    for (uint32_t i = tails[longest - 1]; i != NONE; i = previous[i])
        keep[i] = true;
    arena_free(&arena);
}
