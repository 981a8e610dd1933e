#include "read/guard/extent.h"

#include "base/syntax/scan.h"
#include "read/guard/tensor.h"

/* PyTorch pads code to 60 columns, and adds "  # source line  # file:line in function". */
enum { PADDED_COLUMN = 62, MARKS_OF_A_COMMENT = 2 };

bool guard_is_comment_mark(struct slice text, size_t at)
{
    return at < text.len && text.ptr[at] == '#' && (at == 0 || is_blank(text.ptr[at - 1])) &&
           (at + 1 == text.len || is_blank(text.ptr[at + 1]));
}

static bool follows_padding(struct slice text, size_t mark)
{
    return mark < 2 || is_blank(text.ptr[mark - 2]);
}

/* The marks that are still ahead. */
struct marks {
    size_t count, padded;
    struct slice last; /* from the last one on */
};

static struct marks count_marks(struct slice text)
{
    struct marks marks = {0};
    for (size_t skipped, at = 0;
         (skipped = slice_find_byte(slice_from(text, at), '#')) != NOT_FOUND; at++) {
        at += skipped;
        if (guard_is_comment_mark(text, at)) {
            marks.count++;
            marks.padded += follows_padding(text, at);
            marks.last = slice_from(text, at);
        }
    }
    return marks;
}

static bool name_a_place(struct marks marks)
{
    return (slice_contains(marks.last, ":") && slice_contains(marks.last, " in ")) ||
           slice_contains(marks.last, "<unknown>");
}

/* Whether `code` compares with a repr of the user's, of which nothing tells the end. */
static bool ends_in_free_text(struct slice code)
{
    struct slice source, value, repr;
    if (!slice_cut(code, " == ", &source, &value) || mentions_shape(value) ||
        slice_starts(value, "L[") || slice_starts(value, "G[") || slice_starts(value, "torch."))
        return false;
    value = slice_trim(value);
    if (value.len == 0 || value.ptr[0] == '#' || value.ptr[0] == '<')
        return !scan_angled(&value, &repr) || value.len > 0;
    return scan_name(&value, &repr) && !slice_among(repr, "None True False inf nan");
}

/* After free text, a comment must look just as PyTorch prints one. */
static bool is_certain_comment(struct slice text, size_t at, struct marks ahead)
{
    if (at <= PADDED_COLUMN && guard_is_comment_mark(text, PADDED_COLUMN) &&
        follows_padding(text, PADDED_COLUMN) && is_blank(text.ptr[PADDED_COLUMN - 3]))
        return at == PADDED_COLUMN;
    return name_a_place(ahead) && ahead.count <= MARKS_OF_A_COMMENT;
}

static size_t find_comment(struct slice text)
{
    struct marks ahead = count_marks(text);
    const size_t newline = slice_has_byte(text, '\n') ? slice_find_last(text, "\n") : 0;
    size_t depth = 0;
    enum { UNKNOWN, FREE_TEXT, CODE } before = UNKNOWN;
    for (struct slice rest = text, token; ahead.count > 0 && rest.len > 0;) {
        if (slice_take(&rest, is_word).len > 0 || slice_take(&rest, is_blank).len > 0)
            continue;
        const size_t start = text.len - rest.len;
        const char c = rest.ptr[0];
        if (is_quote(c) && !scan_string(&rest, &token))
            break;
        if (!is_quote(c) && (c != '<' || !scan_angled(&rest, &token)))
            token = slice_advance(&rest, 1);
        depth += is_opening(c);
        depth -= depth > 0 && is_closing(c);
        if (depth == 0 && start >= newline && guard_is_comment_mark(text, start)) {
            if (before == UNKNOWN)
                before = ends_in_free_text(slice_upto(text, start)) ? FREE_TEXT : CODE;
            /* One blank will do only where a web page collapsed them all. */
            if ((follows_padding(text, start) || ahead.padded == 0) &&
                (before == CODE || is_certain_comment(text, start, ahead)))
                return start;
        }
        for (size_t at = start; at < start + token.len; at++) {
            if (guard_is_comment_mark(text, at)) {
                ahead.count--;
                ahead.padded -= follows_padding(text, at);
            }
        }
    }
    return NOT_FOUND;
}

struct slice guard_split_comment(struct slice text, struct slice *comment)
{
    const size_t at = find_comment(text);
    *comment = at == NOT_FOUND ? (struct slice){0} : slice_trim(slice_from(text, at + 1));
    return slice_trim_right(slice_upto(text, at));
}

long guard_bracket_balance(struct slice code)
{
    long balance = 0;
    for (struct slice string; code.len > 0;) {
        const char c = code.ptr[0];
        balance += is_opening(c) - is_closing(c);
        if (!is_quote(c))
            slice_advance(&code, 1);
        else if (!scan_string(&code, &string))
            break;
    }
    return balance;
}

long guard_open_after_first_line(struct slice text)
{
    struct slice before, value;
    if (!(slice_cut(text, "), type=", &before, &value) ||
          slice_cut(text, " == ", &before, &value) ||
          slice_cut(text, "Accessor", &before, &value)) ||
        name_a_place(count_marks(text)) || find_comment(text) != NOT_FOUND)
        return 0;
    const long brackets = guard_bracket_balance(value);
    if (brackets > 0)
        return brackets;
    const bool is_free = slice_contains(before, "___check_obj_id(") ? !slice_ends(value, ">")
                                                                    : ends_in_free_text(text);
    return is_free ? OPEN_TEXT : 0;
}

long guard_open_after_line(long open, struct slice text)
{
    if (open == 0 || name_a_place(count_marks(text)))
        return 0;
    if (open == OPEN_TEXT)
        return open;
    open += guard_bracket_balance(text);
    return open > 0 ? open : 0;
}
