#include "compare/digest/passes.h"

#include "base/core/seqdiff.h"
#include "base/syntax/scan.h"

/* In bytes: from the first difference to the last, and from a literal back to its label. */
enum { LONGEST_STRETCH = 16384, LABEL_REACH = 256 };

static bool may_be_in_token(char c)
{
    return is_word_or_dot(c) || c == '-' || c == '+';
}

/* Cuts off most of what both lines begin and end with, and no token in two. */
static void narrow_to_difference(struct slice lines[SIDES])
{
    const struct slice older = lines[EXPECTED];
    struct common_ends same = slice_common_ends(older, lines[ACTUAL]);
    while (same.head > 0 && may_be_in_token(older.ptr[same.head - 1]))
        same.head--;
    while (same.tail > 0 && may_be_in_token(older.ptr[older.len - same.tail]))
        same.tail--;
    for (int side = 0; side < SIDES; side++)
        lines[side] = slice_from(slice_upto(lines[side], lines[side].len - same.tail), same.head);
}

/* Up to the innermost bracket that is still open; empty if none is. */
static struct slice before_bracket(struct slice text)
{
    for (size_t depth = 1; text.len > 0 && depth > 0; text.len--) {
        depth += is_closing(text.ptr[text.len - 1]);
        depth -= is_opening(text.ptr[text.len - 1]);
    }
    return text;
}

/* The word in front of a literal, or else in front of the brackets around it. A name with a digit
 * is likely numbered, and so another on each line. */
static struct slice label_of(struct slice before)
{
    before = slice_from(before, before.len > LABEL_REACH ? before.len - LABEL_REACH : 0);
    for (; before.len > 0; before = before_bracket(before)) {
        struct slice bare = slice_trim_endings(before, " =:'\""),
                     word = slice_take_last(&bare, is_word);
        const struct slice letters = slice_take(&word, is_not_digit);
        if (letters.len > 0 || word.len > 0)
            return word.len > 0 ? SLICE("") : letters;
    }
    return before;
}

static bool is_literal(struct slice text)
{
    slice_eat(&text, "-");
    return (text.len > 0 && is_digit(text.ptr[0])) ||
           slice_among(text, "True False None true false null");
}

/* Counts where the new line still has the old token, under the same label. */
static void count_left(struct slice line, struct substitution *found)
{
    const struct slice token = found->text[EXPECTED];
    const bool goes_by_label = is_literal(token);
    bool (*const is_part)(char) = goes_by_label ? is_word_or_dot : is_word;
    for (struct slice rest = line; rest.len > 0; rest = slice_from(rest, 1)) {
        const struct slice word = slice_take(&rest, is_part);
        const bool is_new =
            word.ptr >= found->text[ACTUAL].ptr && word.ptr < slice_end(found->text[ACTUAL]);
        if (!is_new && slice_equal(word, token) &&
            (!goes_by_label ||
             slice_equal(label_of(slice_between(line.ptr, word.ptr)), found->label)))
            ++*(word.ptr < found->text[ACTUAL].ptr ? &found->left_before : &found->left_after);
    }
}

/* A new argument takes its comma from the left or from the right. */
static struct slice without_separators(struct slice text)
{
    struct slice inner = slice_trim_endings(text, ", ");
    slice_eat(&inner, ",");
    return inner.len > 0 ? slice_trim_left(inner) : text;
}

/* `text` holds a part of each line. */
static struct substitution substitution_at(const struct slice lines[SIDES],
                                           const struct slice text[SIDES])
{
    struct substitution found = {{text[EXPECTED], text[ACTUAL]}};
    for (int side = 0; side < SIDES; side++) {
        if (text[!side].len == 0)
            found.text[side] = without_separators(text[side]);
        else if (is_literal(text[side]) &&
                 slice_ends(slice_between(lines[side].ptr, text[side].ptr), "-"))
            found.text[side] = slice_between(text[side].ptr - 1, slice_end(text[side]));
    }
    if (is_literal(text[EXPECTED]) && text[ACTUAL].len > 0)
        found.label = label_of(slice_between(lines[EXPECTED].ptr, found.text[EXPECTED].ptr));
    return found;
}

/* False if there is no room. */
static bool add_once(struct substitutions *all, struct substitution one)
{
    for (const struct substitution *at = all->at; at < all->at + all->len; at++)
        if (slice_equal(at->text[EXPECTED], one.text[EXPECTED]) &&
            slice_equal(at->text[ACTUAL], one.text[ACTUAL]) && slice_equal(at->label, one.label))
            return true;
    if (all->len == MOST_SUBSTITUTIONS)
        return false;
    all->at[all->len++] = one;
    return true;
}

/* By expected token: the actual one, or NONE. A lone dot or blank between two changes counts as
 * changed, so that tl.abs → math.fabs is one substitution. */
static uint32_t *align_tokens(struct arena *arena, const struct tokens tokens[SIDES])
{
    const size_t count = tokens[EXPECTED].ids.len;
    uint32_t *partner = arena_nones(arena, count);
    seqdiff(tokens[EXPECTED].ids.at, count, tokens[ACTUAL].ids.at, tokens[ACTUAL].ids.len, partner);
    const struct slice *texts = tokens[EXPECTED].texts.at;
    for (size_t e = 1; e + 1 < count; e++)
        if (partner[e - 1] == NONE && partner[e + 1] == NONE &&
            (slice_is(texts[e], ".") || slice_is(texts[e], " ")))
            partner[e] = NONE;
    return partner;
}

/* Returns how many bytes of the old line changed, or SIZE_MAX for too many substitutions. */
static size_t collect(struct arena *arena, const struct slice lines[SIDES],
                      const struct slice stretch[SIDES], struct substitutions *all)
{
    struct intern table = {.arena = arena};
    const struct tokens tokens[SIDES] = {tokens_of(&table, stretch[EXPECTED]),
                                         tokens_of(&table, stretch[ACTUAL])};
    const uint32_t *partner = align_tokens(arena, tokens);
    const char *start[SIDES] = {stretch[EXPECTED].ptr, stretch[ACTUAL].ptr};
    size_t changed = 0;
    for (size_t e = 0, count = tokens[EXPECTED].ids.len; e <= count; e++) {
        if (e < count && partner[e] == NONE)
            continue;
        struct slice text[SIDES];
        for (int side = 0; side < SIDES; side++) {
            const struct slice kept = e == count
                                          ? slice_from(stretch[side], stretch[side].len)
                                          : tokens[side].texts.at[side == ACTUAL ? partner[e] : e];
            text[side] = slice_between(start[side], kept.ptr);
            start[side] = slice_end(kept);
        }
        changed += text[EXPECTED].len;
        if (text[EXPECTED].len + text[ACTUAL].len > 0 &&
            !add_once(all, substitution_at(lines, text)))
            return SIZE_MAX;
    }
    return changed;
}

struct substitutions substitutions_of(const struct slice lines[SIDES])
{
    struct substitutions all = {0};
    struct slice stretch[SIDES] = {lines[EXPECTED], lines[ACTUAL]};
    narrow_to_difference(stretch);
    if (lines[EXPECTED].len == 0 || lines[ACTUAL].len == 0 ||
        stretch[EXPECTED].len > LONGEST_STRETCH || stretch[ACTUAL].len > LONGEST_STRETCH)
        return all;
    struct arena arena = {0};
    const size_t changed = collect(&arena, lines, stretch, &all);
    arena_free(&arena);
    if (all.len > 1 && changed > lines[EXPECTED].len / 2)
        all.len = 0;
    VEC_EACH (struct substitution, at, all)
        if (at->text[EXPECTED].len > 0 && at->text[ACTUAL].len > 0)
            count_left(lines[ACTUAL], at);
    return all;
}

void substitutions_key(const struct substitutions *all, struct buf *key)
{
    for (const struct substitution *at = all->at; at < all->at + all->len; at++) {
        key_bytes(key, at->text[EXPECTED]);
        key_bytes(key, at->text[ACTUAL]);
        key_text(key, at->label);
        key_number(key, at->left_before);
        key_number(key, at->left_after);
    }
}

void substitutions_describe(const struct substitutions *all, struct buf *out)
{
    for (const struct substitution *at = all->at; at < all->at + all->len; at++) {
        buf_text(out, at > all->at ? "; " : "");
        if (at->text[EXPECTED].len == 0 || at->text[ACTUAL].len == 0) {
            buf_text(out, at->text[ACTUAL].len > 0 ? "added `" : "removed `");
            phrase_value(out, at->text[at->text[ACTUAL].len > 0]);
            buf_text(out, "` within the line");
            continue;
        }
        buf_printf(out, "%.*s%s", SLICE_ARGS(at->label), at->label.len > 0 ? ": " : "");
        phrase_change(out, at->text[EXPECTED], at->text[ACTUAL]);
        buf_text(out, at->left_before + at->left_after > 0 ? " in only a part of the line" : "");
    }
}
