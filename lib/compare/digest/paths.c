#include "compare/digest/digest.h"

#include "base/core/intern.h"
#include "base/render/clip.h"
#include "base/syntax/dotted.h"

enum { DEEPEST = 12 };

/* Paths in groups that share something, in the order of their first members. */
struct groups {
    struct intern shared;
    VEC(slice_list) members;
};

static void add_to_group(struct groups *groups, struct slice shared, struct slice member)
{
    const uint32_t id = intern_borrow(&groups->shared, shared);
    if (id == groups->members.len)
        VEC_PUSH(groups->shared.arena, groups->members, (slice_list){0});
    VEC_PUSH(groups->shared.arena, groups->members.at[id], member);
}

void ranges_print(struct buf *out, const uint32_t *numbers, size_t count, size_t most_runs)
{
    for (size_t first = 0, runs = 0; first < count; runs++) {
        buf_text(out, first > 0 ? "," : "");
        if (runs == most_runs) {
            buf_printf(out, ELLIPSIS " %zu in all", count);
            return;
        }
        const uint32_t step = first + 1 < count ? numbers[first + 1] - numbers[first] : 1;
        size_t last = first;
        while (last + 1 < count && numbers[last + 1] - numbers[last] == step)
            last++;
        last = last - first < (step == 1 ? 2U : 3U) ? first : last;
        buf_printf(out, "%u", numbers[first]);
        if (last > first)
            buf_printf(out, "..%u", numbers[last]);
        if (last > first && step != 1)
            buf_printf(out, "..%u", step);
        first = last + 1;
    }
}

/* False, with nothing written, unless all are numbers. */
static bool put_ranges(struct buf *out, slice_list words)
{
    uint32_t *numbers = ARENA_NEW(out->arena, uint32_t, words.len);
    for (size_t i = 0; i < words.len; i++)
        if (!slice_to_u32(words.at[i], &numbers[i]))
            return false;
    sort_array(numbers, words.len, sizeof *numbers, compare_numbers);
    ranges_print(out, numbers, words.len, SIZE_MAX);
    return true;
}

static void put_words(struct buf *out, slice_list words, bool braced, bool is_top)
{
    buf_text(out, braced ? "{" : "");
    if (words.len == 1 || !put_ranges(out, words))
        for (size_t i = 0; i < words.len; i++)
            buf_printf(out, "%s%.*s",
                       i == 0              ? ""
                       : is_top && !braced ? ", "
                                           : ",",
                       SLICE_ARGS(words.at[i]));
    buf_text(out, braced ? "}" : "");
}

/* First words whose rests read alike share their braces. */
static struct slice braced(struct arena *arena, slice_list paths, int depth, bool is_top)
{
    if (paths.len == 1 && !slice_has_byte(paths.at[0], '.'))
        return paths.at[0];
    struct groups by_head = {{.arena = arena}}, by_tail = by_head;
    bool is_cut = false;
    for (size_t i = 0; i < paths.len; i++)
        is_cut |= depth == 1 && !is_top && slice_has_byte(paths.at[i], '.');
    for (size_t i = 0; i < paths.len; i++) {
        const struct slice head = path_first(paths.at[i]);
        const bool ends = is_cut || head.len == paths.at[i].len;
        /* With its dot, a head is told from the path that ends there. */
        add_to_group(&by_head, slice_upto(paths.at[i], head.len + !ends),
                     slice_from(paths.at[i], head.len + 1));
    }
    for (size_t i = 0; i < by_head.members.len; i++) {
        struct slice head = by_head.shared.keys.at[i];
        const slice_list rests = by_head.members.at[i];
        const bool goes_on = is_cut || slice_eat_suffix(&head, ".");
        const struct slice tail = !goes_on     ? SLICE("")
                                  : depth == 1 ? SLICE("*")
                                               : braced(arena, rests, depth - 1, false);
        add_to_group(&by_tail, tail, head);
    }
    struct buf out = {.arena = arena};
    const bool forks = by_tail.members.len > 1;
    for (size_t i = 0; i < by_tail.members.len; i++) {
        const struct slice tail = by_tail.shared.keys.at[i];
        buf_text(&out, i ? (is_top ? ", " : ",") : forks && !is_top ? "{" : "");
        const slice_list heads = by_tail.members.at[i];
        uint32_t index = 0;
        /* A range needs braces of its own. */
        put_words(&out, heads,
                  heads.len > 1 && (!forks || tail.len > 0 || slice_to_u32(heads.at[0], &index)),
                  is_top);
        buf_text(&out, tail.len > 0 ? "." : "");
        buf_add(&out, tail);
    }
    buf_text(&out, forks && !is_top ? "}" : "");
    return buf_slice(&out);
}

static bool has_nested_braces(struct slice text)
{
    size_t open = 0;
    for (size_t i = 0; i < text.len && open < 2; i++)
        open = text.ptr[i] == '}' ? 0 : open + (text.ptr[i] == '{');
    return open == 2;
}

struct slice paths_abridge(struct arena *arena, slice_list paths, size_t columns)
{
    if (paths.len == 1)
        return paths.at[0];
    struct arena scratch = {0};
    struct slice text = braced(&scratch, paths, DEEPEST, true);
    /* One fork hides nothing and is easy to read, however long the names. */
    const bool is_plain =
        slice_count_byte(text, '{') == 1 && text.len <= paths.at[0].len + columns / 2;
    for (int depth = DEEPEST / 2 + 1;
         !is_plain &&
         (text.len > columns || (slice_contains(text, "*") && has_nested_braces(text))) &&
         depth > 0;
         depth--)
        text = braced(&scratch, paths, depth, true);
    const struct slice kept = is_plain ? text : clip_bytes(text, columns);
    text = arena_printf(arena, "%.*s%s", SLICE_ARGS(kept), kept.len < text.len ? ELLIPSIS : "");
    arena_free(&scratch);
    return text;
}
