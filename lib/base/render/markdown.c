#include "base/render/markdown.h"

#include "base/core/escape.h"

enum { SHORTEST_HASH = 7 };

static bool is_backtick(char c)
{
    return c == '`';
}

/* A code span ends at the next run of as many backticks as it began with. */
static size_t unused_run(struct slice text)
{
    uint64_t used = 0;
    _Static_assert(MARKDOWN_MOST_TEXT_BYTES < 63 * 64 / 2, "runs of 1 to 63 cannot all be there");
    while ((text = slice_from(text, slice_find_byte(text, '`'))).len > 0) {
        const size_t run = slice_take(&text, is_backtick).len;
        used |= run < 64 ? UINT64_C(1) << run : 0;
    }
    size_t run = 1;
    while (used >> run & 1)
        run++;
    return run;
}

static void add_backticks(struct buf *out, size_t count)
{
    while (count-- > 0)
        buf_byte(out, '`');
}

void markdown_code(struct buf *out, struct slice text, enum markdown_place place)
{
    if (slice_trim(text).len == 0)
        return;
    if (place == IN_HTML) {
        buf_text(out, "<code>");
        escape_append(out, text, ESCAPE_MARKUP);
        buf_text(out, "</code>");
        return;
    }
    /* The parser takes one blank off each end, if both have one. */
    const char first = text.ptr[0], last = text.ptr[text.len - 1];
    const bool pads = first == '`' || last == '`' || (first == ' ' && last == ' ');
    const size_t run = unused_run(text);
    add_backticks(out, run);
    buf_text(out, pads ? " " : "");
    for (size_t i = 0; i < text.len; i++) {
        buf_text(out, place == IN_TABLE && text.ptr[i] == '|' ? "\\" : "");
        buf_byte(out, text.ptr[i]);
    }
    buf_text(out, pads ? " " : "");
    add_backticks(out, run);
}

static bool is_of_english(char c)
{
    return is_letter(c) || c == '\'' || c == '-';
}

static bool is_of_number(char c)
{
    return is_digit(c) || c == '.' || c == ',';
}

static bool may_hold_hash(struct slice word)
{
    size_t run = 0;
    for (size_t i = 0; i < word.len && run < SHORTEST_HASH; i++)
        run = is_hex(word.ptr[i]) ? run + 1 : 0;
    return run == SHORTEST_HASH;
}

/* "node", "(PyTorch's", "0.25,", "+2" or "32×". */
static bool is_plain(struct slice word, bool starts_line)
{
    if (slice_among(word, "… →"))
        return true;
    const char last = word.ptr[word.len - 1];
    slice_eat(&word, "(");
    word = slice_trim_endings(word, ".,;:)");
    struct slice rest = word;
    if (word.len == 0 || may_hold_hash(word) || slice_is(word, "www"))
        return false;
    if (is_letter(word.ptr[0]))
        return slice_all(word, is_of_english);
    if (!starts_line && word.len > 1 && slice_has_byte(SLICE("+-"), word.ptr[0]))
        slice_advance(&rest, 1);
    /* "1." and "1)" would start a list. */
    if (!is_digit(rest.ptr[0]) || (starts_line && (last == '.' || last == ')')))
        return false;
    slice_take(&rest, is_of_number);
    return rest.len == 0 || slice_is(rest, "×");
}

/* Takes the words up to the next plain one that does not go on with a call, as in "f(a, b)". */
static struct slice take_code(struct slice *text, bool starts_line)
{
    struct slice code = {text->ptr, 0};
    size_t open = 0;
    for (struct slice rest = *text; rest.len > 0; rest = slice_trim_left(rest)) {
        const bool in_call = open > 0 && slice_has_byte(rest, ')');
        const struct slice word = slice_take(&rest, is_not_blank);
        if (!in_call && is_plain(word, starts_line && code.len == 0))
            break;
        for (size_t i = 0; i < word.len; i++) {
            open += word.ptr[i] == '(' && (open > 0 || i > 0);
            open -= word.ptr[i] == ')' && open > 0;
        }
        code = slice_between(text->ptr, rest.ptr);
    }
    return slice_advance(text, code.len);
}

/* A stop or comma after it, and a bracket that it does not need, belong to the sentence. */
static void add_code_in_sentence(struct buf *out, struct slice words, enum markdown_place place)
{
    struct slice code = words;
    code.len -= strchr(".,;:", code.ptr[code.len - 1]) != NULL;
    if (slice_find_last(code, "(") == 0 && slice_find_byte(code, ')') >= code.len - 1)
        slice_advance(&code, 1);
    if (slice_count_byte(code, '(') < slice_count_byte(code, ')'))
        slice_eat_suffix(&code, ")");
    if (code.len == 0 || slice_trim(code).len < code.len)
        code = words;
    buf_add(out, slice_between(words.ptr, code.ptr));
    markdown_code(out, code, place);
    buf_add(out, slice_between(slice_end(code), slice_end(words)));
}

void markdown_words(struct buf *out, struct slice text, enum markdown_place place)
{
    text = slice_trim(text);
    for (bool first = true; text.len > 0; first = false, text = slice_trim_left(text)) {
        buf_text(out, first ? "" : " ");
        const struct slice words = take_code(&text, first);
        if (words.len > 0)
            add_code_in_sentence(out, words, place);
        else
            buf_add(out, slice_take(&text, is_not_blank));
    }
}

/* A line that is indented by four closes no fence. */
void markdown_fenced(struct buf *out, struct slice text)
{
    buf_text(out, slice_starts(slice_trim_left(text), "```") ? "    " : "");
    buf_add(out, text);
}
