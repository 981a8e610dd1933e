/* Both texts of a failure from its message alone. */
#include "goldens/testlog/testlog.h"

enum { MAX_TRAILING_NEWLINES = 4, MAX_CUTS = 16 };

/* Each guess at the golden is checked by rebuilding the actual from it. */
struct guesses {
    struct arena *arena, scratch;
    const struct mismatch *mismatch;
    struct buf tried, rebuilt;
    struct slice golden, actual;
    size_t fitting;
    bool gave_up;
};

static void guess(struct guesses *guesses, struct slice start, struct slice end)
{
    struct buf *tried = &guesses->tried;
    tried->len = 0;
    buf_add(tried, start);
    buf_add(tried, end);
    if ((guesses->fitting > 0 && slice_equal(buf_slice(tried), guesses->golden)) ||
        !patch_apply(guesses->mismatch, buf_slice(tried), &guesses->rebuilt))
        return;
    guesses->fitting++;
    guesses->golden = arena_copy(guesses->arena, buf_slice(tried));
    guesses->actual = arena_copy(guesses->arena, buf_slice(&guesses->rebuilt));
    /* A unified diff that fits a longer text too has left out the end. */
    buf_byte(tried, '!');
    guesses->gave_up |= patch_apply(guesses->mismatch, buf_slice(tried), &guesses->rebuilt);
}

/* A last line without a newline runs into the next entry of the diff. */
static void guess_cuts(struct guesses *guesses, struct slice start, struct slice last)
{
    size_t cuts = 0;
    for (size_t at = 0; at < last.len && !guesses->gave_up; at++) {
        if (last.ptr[at] != '+' && last.ptr[at] != '?')
            continue;
        guess(guesses, start, slice_upto(last, at));
        guesses->gave_up |= ++cuts > MAX_CUTS;
    }
    guess(guesses, start, last);
}

/* The golden's side of the diff, and the last entry of the actual's. */
static struct slice read_entries(const struct mismatch *mismatch, struct buf *golden)
{
    const size_t width = mismatch->form == MISMATCH_NDIFF ? 2 : 1;
    struct slice rest = mismatch->body, added = SLICE(""), line;
    if (mismatch->form == MISMATCH_UNIFIED && !slice_cut(rest, " @@\n", &line, &rest))
        return added;
    while (slice_next_line(&rest, &line)) {
        const char sign = (char)(line.len > 0 ? line.ptr[0] : ' ');
        if (!strchr(" -+?", sign) || (width == 2 && line.len > 1 && line.ptr[1] != ' '))
            break;
        added = sign == '+' ? line : added;
        if (sign == ' ' || sign == '-')
            buf_printf(golden, "%.*s\n", SLICE_ARGS(slice_from(line, width)));
    }
    return added;
}

bool texts_from_message(struct arena *arena, const struct mismatch *mismatch, struct slice *golden,
                        struct slice *actual)
{
    if (mismatch->problem || mismatch->form == MISMATCH_PACKED)
        return false;
    struct guesses guesses = {.arena = arena, .mismatch = mismatch};
    struct buf side = {.arena = &guesses.scratch};
    guesses.tried = guesses.rebuilt = side;
    struct slice added = read_entries(mismatch, &side), text = buf_slice(&side), before;
    for (size_t cuts = 0; cuts < MAX_CUTS && mismatch->form == MISMATCH_NDIFF &&
                          slice_cut(added, "- ", &before, &added);
         cuts++)
        guess_cuts(&guesses, text, added);
    for (size_t dropped = 0; dropped < MAX_TRAILING_NEWLINES && slice_ends(text, "\n"); dropped++) {
        guess(&guesses, text, SLICE(""));
        text.len--;
    }
    const size_t last = slice_find_last(text, "\n") + 1;
    guess_cuts(&guesses, slice_upto(text, last), slice_from(text, last));
    arena_free(&guesses.scratch);
    *golden = guesses.golden;
    *actual = guesses.actual;
    return guesses.fitting == 1 && !guesses.gave_up && !slice_equal(*golden, *actual);
}
