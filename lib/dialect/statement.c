#include "dialect/parsers.h"

#include "dialect/heading.h"
#include "syntax/scan.h"

/* PyTorch writes comments only beside the parameters and the outputs. In any other brackets, a #
 * may belong to a repr of several lines. */
static bool may_hold_comments(struct slice text)
{
    return slice_starts(text, "def ") || slice_is(slice_take(&text, is_word), "return");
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
        statement.text = scan_without_comment(statement.text);
        return statement;
    }

    struct buf joined = {.arena = builder->arena};
    for (size_t i = *index; i <= last; i++) {
        struct slice piece = slice_trim_left(lines.at[i].text);
        if (may_hold_comments(statement.text))
            piece = scan_without_comment(piece);
        buf_text(&joined, joined.len > 0 && joined.at[joined.len - 1] != '(' ? " " : "");
        buf_add(&joined, piece);
        VEC_PUSH(&builder->scratch, statement.pieces,
                 (struct joined_line){joined.len, lines.at[i].number});
    }
    statement.text = buf_slice(&joined);
    *index = last;
    return statement;
}

uint32_t statement_line(const struct statement *statement, struct slice part)
{
    if (statement->pieces.len == 0)
        return statement->line;
    const size_t offset = (size_t)(part.ptr - statement->text.ptr);
    size_t low = 0;
    for (size_t high = statement->pieces.len - 1; low < high;) {
        const size_t middle = (low + high) / 2;
        if (statement->pieces.at[middle].end <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return statement->pieces.at[low].line;
}
