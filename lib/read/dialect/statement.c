#include "read/dialect/parsers.h"

#include "read/dialect/heading.h"

/* PyTorch writes comments only beside the parameters and the outputs. In any other brackets, a #
 * may belong to a repr of several lines. */
static bool may_hold_comments(struct slice text)
{
    return slice_starts(text, "def ") || slice_is(slice_take(&text, is_word), "return");
}

/* Removes the comment from a line, and returns what follows its `#`. */
static struct slice cut_comment(struct slice *line)
{
    const struct slice whole = *line;
    *line = scan_without_comment(whole);
    return slice_trim(slice_from(slice_trim_left(slice_from(whole, line->len)), 1));
}

struct statement statement_join(struct builder *builder, size_t *index)
{
    const struct lines lines = builder->program->lines;
    struct statement statement = {slice_trim_left(lines.at[*index].text),
                                  .line = lines.at[*index].number};
    size_t last = *index;
    long depth = graph_is_whole_def(statement.text) ? 0 : scan_bracket_balance(statement.text);
    while (depth > 0 && ++last < builder->closes_before)
        depth += scan_bracket_balance(lines.at[last].text);
    if (depth > 0)
        builder->closes_before = 0;
    if (depth > 0 || last == *index) {
        statement.comment = cut_comment(&statement.text);
        return statement;
    }

    struct buf joined = {.arena = builder->arena};
    for (size_t i = *index; i <= last; i++) {
        struct slice piece = slice_trim_left(lines.at[i].text);
        const struct slice comment =
            may_hold_comments(statement.text) ? cut_comment(&piece) : SLICE("");
        buf_text(&joined, joined.len > 0 && joined.at[joined.len - 1] != '(' ? " " : "");
        buf_add(&joined, piece);
        VEC_PUSH(&builder->scratch, statement.pieces,
                 (struct joined_line){joined.len, lines.at[i].number, comment});
    }
    statement.text = buf_slice(&joined);
    *index = last;
    return statement;
}

/* Which of the joined lines holds the byte `at`. */
static size_t piece_at(const struct statement *statement, const char *at)
{
    const size_t offset = (size_t)(at - statement->text.ptr);
    size_t low = 0;
    BISECT(low, statement->pieces.len - 1, statement->pieces.at[low].end <= offset);
    return low;
}

uint32_t statement_line(const struct statement *statement, struct slice part)
{
    return statement->pieces.len == 0 ? statement->line
                                      : statement->pieces.at[piece_at(statement, part.ptr)].line;
}

struct slice statement_comment(struct builder *builder, const struct statement *statement,
                               struct slice part)
{
    if (statement->pieces.len == 0)
        return part.len == statement->text.len ? statement->comment : SLICE("");
    /* Of several parts on one line, the last has the comment. */
    const struct slice text = statement->text;
    struct slice after = slice_trim_left(slice_between(slice_end(part), slice_end(text)));
    slice_eat(&after, ",");
    after = slice_trim_left(after);
    const bool is_last = after.len == 0 || is_closing(after.ptr[0]);
    const size_t end = is_last ? statement->pieces.len : piece_at(statement, after.ptr);
    struct buf comments = {.arena = builder->arena};
    for (size_t i = piece_at(statement, part.ptr); i < end; i++) {
        const struct slice comment = statement->pieces.at[i].comment;
        buf_text(&comments, comments.len > 0 && comment.len > 0 ? " # " : "");
        buf_add(&comments, comment);
    }
    return buf_slice(&comments);
}
