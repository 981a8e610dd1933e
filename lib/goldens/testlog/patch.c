/* Rebuilds an actual text from its failure message and its golden. */
#include "goldens/testlog/testlog.h"

#include "base/core/utf8.h"
#include "base/input/source.h"
#include "goldens/python/literal.h"

#include <zlib.h>

enum { UNIFIED_CONTEXT = 3, MAX_GUESSES = 32 };

/* One side of a diff is known, and the other is being rebuilt. */
struct patch {
    struct slice diff, known; /* what is left of each */
    char known_sign, other_sign;
    struct buf *other;
};

/* The length of the line end that starts `text`, by Python's str.splitlines; or 0. */
static size_t line_break(struct slice text)
{
    if (slice_starts(text, "\r\n") || slice_starts(text, "\xc2\x85"))
        return 2;
    if (slice_starts(text, "\xe2\x80\xa8") || slice_starts(text, "\xe2\x80\xa9"))
        return 3;
    return text.len > 0 && text.ptr[0] && strchr("\n\r\v\f\x1c\x1d\x1e", text.ptr[0]);
}

/* With its end. */
static struct slice take_line(struct slice *text)
{
    size_t len = 0, end = 0;
    while (len < text->len && !(end = line_break(slice_from(*text, len))))
        len++;
    return slice_advance(text, len + end);
}

/* Consumes the mark of an entry: the sign, and for ndiff a blank. A log may have lost the blanks
 * at the end of a line, and those of the mark with them. */
static bool take_mark(struct slice *diff, char sign, size_t width)
{
    const char mark[] = {sign, ' '};
    const struct slice whole = {mark, width};
    struct slice rest = *diff;
    if (!slice_eat_slice(&rest, whole) &&
        !(slice_eat_slice(&rest, slice_trim_right(whole)) && slice_starts(rest, "\n")))
        return false;
    *diff = rest;
    return true;
}

/* A last line without a newline runs into the next entry, so the known text says where it ends. */
static bool take_known(struct patch *patch, char sign, size_t width)
{
    struct slice diff = patch->diff, known = patch->known;
    if (known.len == 0 || !take_mark(&diff, sign, width))
        return false;
    const struct slice line = take_line(&known);
    struct slice bare = line;
    if (!slice_eat_slice(&diff, line) &&
        !(slice_eat_suffix(&bare, "\n") && slice_eat_slice(&diff, slice_trim_right(bare)) &&
          slice_eat(&diff, "\n")))
        return false;
    if (sign == ' ')
        buf_add(patch->other, line);
    patch->diff = diff;
    patch->known = known;
    return true;
}

static void skip_characters(struct slice *text, uint32_t count)
{
    uint32_t code = 0;
    for (; count > 0 && text->len > 0; count--) {
        const size_t len = utf8_decode(*text, &code);
        *text = slice_from(*text, len ? len : 1);
    }
}

/* Consumes the repr of `value`, in which unittest may have put "[N chars]" for N characters. */
static bool take_repr(struct slice *heading, struct slice value)
{
    struct arena arena = {0};
    struct buf whole = {.arena = &arena};
    literal_repr(&whole, value);
    struct slice repr = buf_slice(&whole);
    bool closed = false;
    while (repr.len > 0 && heading->len > 0) {
        struct slice after = *heading;
        uint32_t count = 0;
        const bool elided = slice_eat(&after, "[") &&
                            slice_to_u32(slice_take(&after, is_digit), &count) &&
                            slice_eat(&after, " chars]");
        const struct slice piece = slice_upto(*heading, elided ? heading->len - after.len : 1);
        closed = slice_eat_slice(&repr, piece);
        if (!closed && !elided)
            break;
        if (!closed)
            skip_characters(&repr, count);
        *heading = slice_from(*heading, piece.len);
    }
    arena_free(&arena);
    return closed && repr.len == 0;
}

/* The heading gives the length and both ends of each text, which settles what the diff leaves
 * open, and shows a line that the log has lost. */
static bool heading_agrees(struct slice heading, struct slice known, const struct patch *patch)
{
    const struct slice other = buf_slice(patch->other);
    const bool forward = patch->known_sign == '-';
    return take_repr(&heading, forward ? known : other) && slice_eat(&heading, " != ") &&
           take_repr(&heading, forward ? other : known) && slice_trim(heading).len == 0;
}

/* unittest may have added a newline to the text before it made the diff. */
static bool heading_agrees_loosely(struct slice heading, struct slice known, struct patch *patch)
{
    if (heading_agrees(heading, known, patch))
        return true;
    if (!slice_ends(buf_slice(patch->other), "\n"))
        return false;
    patch->other->len--;
    return heading_agrees(heading, known, patch);
}

/* Reads entries until something else comes. One of the other side ends early if it holds `cut`.
 * Returns the last of those. */
static struct slice read_ndiff(struct patch *patch, const char *cut)
{
    struct slice last = {0}, hint;
    patch->other->len = 0;
    for (;;) {
        if (take_known(patch, ' ', 2) || take_known(patch, patch->known_sign, 2))
            continue;
        if (slice_starts(patch->diff, "? ") && slice_next_line(&patch->diff, &hint))
            continue;
        if (!take_mark(&patch->diff, patch->other_sign, 2))
            return last;
        last = take_line(&patch->diff);
        if (cut && cut >= last.ptr && cut < slice_end(last)) {
            patch->diff = slice_between(cut, slice_end(patch->diff));
            last = slice_between(last.ptr, cut);
        }
        buf_add(patch->other, last);
    }
}

/* Up to Python 3.11 the other side's last line may run into a hint or a known line too. */
static bool try_ndiff(struct patch start, struct slice heading, struct slice known)
{
    struct patch patch = start;
    const struct slice last = read_ndiff(&patch, NULL);
    if (patch.known.len == 0 && heading_agrees_loosely(heading, known, &patch))
        return true;
    for (size_t at = 0, guesses = 0; at + 1 < last.len && guesses < MAX_GUESSES; at++) {
        if ((last.ptr[at] != '?' && last.ptr[at] != start.known_sign) || last.ptr[at + 1] != ' ')
            continue;
        guesses++;
        patch = start;
        read_ndiff(&patch, last.ptr + at);
        if (patch.known.len == 0 && heading_agrees(heading, known, &patch))
            return true;
    }
    return false;
}

/* Up to Python 3.11, against a golden of one line, the whole actual is one entry. */
static bool try_single_entry(struct patch patch, struct slice heading, struct slice known)
{
    struct slice hint, after;
    const bool known_first = take_known(&patch, patch.known_sign, 2);
    if (slice_starts(patch.diff, "? "))
        slice_next_line(&patch.diff, &hint);
    if (!take_mark(&patch.diff, patch.other_sign, 2))
        return false;
    struct slice text = patch.diff;
    for (size_t guess = 0, end = 0;
         guess < MAX_GUESSES && (end = slice_find_last(text, "\n")) != NOT_FOUND; guess++) {
        text.len = end;
        after = slice_from(patch.diff, end + 1);
        patch.other->len = 0;
        buf_add(patch.other, text);
        if ((known_first ||
             (take_mark(&after, patch.known_sign, 2) && slice_eat_slice(&after, known))) &&
            heading_agrees(heading, known, &patch))
            return true;
    }
    return false;
}

static bool apply_ndiff(struct patch patch, struct slice heading)
{
    const struct slice known = patch.known;
    if (try_ndiff(patch, heading, known))
        return true;
    struct arena arena = {0};
    patch.known = arena_printf(&arena, "%.*s\n", SLICE_ARGS(known));
    const bool applied = try_ndiff(patch, heading, known) ||
                         (!slice_contains(known, "\n") && try_single_entry(patch, heading, known));
    arena_free(&arena);
    return applied;
}

struct range {
    uint32_t skipped, count; /* lines before the hunk, and in it */
};

/* range = start [ "," count ] */
static bool take_range(struct slice *text, struct range *range)
{
    range->count = 1;
    if (!slice_to_u32(slice_take(text, is_digit), &range->skipped) ||
        (slice_eat(text, ",") && !slice_to_u32(slice_take(text, is_digit), &range->count)))
        return false;
    range->skipped -= range->count > 0;
    return true;
}

static bool apply_hunk(struct patch *patch, uint32_t known, uint32_t other)
{
    size_t context = 0;
    while (known > 0 || other > 0) {
        if (known > 0 && other > 0 && take_known(patch, ' ', 1)) {
            known--;
            other--;
            context++;
            continue;
        }
        context = 0;
        if (known > 0 && take_known(patch, patch->known_sign, 1)) {
            known--;
        } else if (other > 0 && take_mark(&patch->diff, patch->other_sign, 1)) {
            other--;
            buf_add(patch->other, take_line(&patch->diff));
        } else {
            return false;
        }
    }
    /* Less context than usual means that the text ended there. */
    return context >= UNIFIED_CONTEXT || patch->known.len == 0;
}

static bool apply_unified(struct patch patch)
{
    patch.other->len = 0;
    if (!slice_eat(&patch.diff, "\n--- expect.txt\n+++ actual.txt\n") ||
        !slice_eat_suffix(&patch.diff, "\n\n"))
        return false;
    const bool forward = patch.known_sign == '-';
    for (uint32_t passed = 0, added = 0; slice_eat(&patch.diff, "@@ -");) {
        struct range ranges[2];
        if (!take_range(&patch.diff, &ranges[!forward]) || !slice_eat(&patch.diff, " +") ||
            !take_range(&patch.diff, &ranges[forward]) || !slice_eat(&patch.diff, " @@\n"))
            return false;
        for (; passed < ranges[0].skipped && patch.known.len > 0; passed++)
            buf_add(patch.other, take_line(&patch.known));
        if (passed != ranges[0].skipped || passed + added != ranges[1].skipped ||
            !apply_hunk(&patch, ranges[0].count, ranges[1].count))
            return false;
        passed += ranges[0].count;
        added += ranges[1].count - ranges[0].count;
    }
    buf_add(patch.other, patch.known);
    return patch.diff.len == 0;
}

#define PACKED_NAME "the actual text in the log"

static bool unpack(struct slice base64, struct buf *out, struct error *err)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    struct arena arena = {0};
    struct buf packed = {.arena = &arena};
    uint32_t bits = 0, held = 0;
    for (size_t i = 0; i < base64.len; i++) {
        const char *digit = memchr(digits, base64.ptr[i], sizeof digits - 1);
        if (!digit)
            break;
        bits = (bits & 0xff) << 6 | (uint32_t)(digit - digits);
        held += 6;
        if (held >= 8)
            buf_byte(&packed, (char)(bits >> (held -= 8)));
    }
    struct source source;
    out->len = 0;
    const bool whole = source_from_bytes(&source, PACKED_NAME, buf_slice(&packed), err) &&
                       ((source.compressed && source_encode(out, source.text, source.encoding)) ||
                        error_set(err, place_at(PACKED_NAME, 0), "it is damaged"));
    source_close(&source);
    arena_free(&arena);
    return whole;
}

static bool apply(const struct mismatch *mismatch, struct patch patch)
{
    return mismatch->form == MISMATCH_NDIFF ? apply_ndiff(patch, mismatch->heading)
                                            : apply_unified(patch);
}

bool patch_apply(const struct mismatch *mismatch, struct slice golden, struct buf *actual)
{
    if (mismatch->form != MISMATCH_PACKED)
        return apply(mismatch, (struct patch){mismatch->body, golden, '-', '+', actual});
    struct error ignored;
    actual->len = 0;
    buf_printf(actual, "%08lx", crc32_z(0, (const Bytef *)golden.ptr, golden.len));
    return slice_equal(buf_slice(actual), mismatch->heading) &&
           unpack(mismatch->body, actual, &ignored);
}

const char *packed_problem(struct arena *arena, struct slice base64)
{
    struct arena scratch = {0};
    struct buf text = {.arena = &scratch};
    struct error err;
    const bool whole = unpack(base64, &text, &err);
    arena_free(&scratch);
    return whole ? NULL : arena_printf(arena, "%s", err.text).ptr;
}

bool patch_is_applied(const struct mismatch *mismatch, struct slice text)
{
    struct arena arena = {0};
    struct buf other = {.arena = &arena};
    struct error ignored;
    const bool found =
        mismatch->form == MISMATCH_PACKED
            ? unpack(mismatch->body, &other, &ignored) && slice_equal(buf_slice(&other), text)
            : apply(mismatch, (struct patch){mismatch->body, text, '+', '-', &other});
    arena_free(&arena);
    return found;
}
