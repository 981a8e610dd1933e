#include "runs/ui/tree.h"

const struct guard *tree_guard(const struct tree *tree, size_t row)
{
    return &tree->outline.set->at[tree->outline.rows.at[row].guard];
}

uint32_t tree_next(const struct tree *tree, uint32_t row)
{
    const uint32_t next = tree->open[row] ? row + 1 : tree->outline.rows.at[row].end;
    return next < tree->outline.rows.len ? next : NONE;
}

/* The row itself, or the outermost folded row around it. */
static uint32_t visible_row(const struct tree *tree, uint32_t row)
{
    const struct outline_row *rows = tree->outline.rows.at;
    for (uint32_t up = rows[row].parent; up != NONE; up = rows[up].parent)
        if (!tree->open[up])
            row = up;
    return row;
}

uint32_t tree_previous(const struct tree *tree, uint32_t row)
{
    return row == 0 ? NONE : visible_row(tree, row - 1);
}

uint32_t tree_last(const struct tree *tree)
{
    return visible_row(tree, (uint32_t)tree->outline.rows.len - 1);
}

void tree_reveal(struct tree *tree, uint32_t row)
{
    const struct outline_row *rows = tree->outline.rows.at;
    for (uint32_t up = rows[row].parent; up != NONE; up = rows[up].parent)
        tree->open[up] = true;
    tree->cursor = row;
}

void tree_scroll(struct tree *tree, size_t rows)
{
    uint32_t row = tree->cursor;
    size_t above = 0;
    for (; row != NONE && row > tree->top && above <= rows; above++)
        row = tree_previous(tree, row);
    if (row == tree->top && above < rows)
        return;
    const bool stepped_up = tree->top > tree->cursor && tree_next(tree, tree->cursor) == tree->top;
    const size_t wanted = stepped_up ? 0 : row == tree->top && above == rows ? rows - 1 : rows / 2;
    tree->top = tree->cursor;
    for (above = 0; above < wanted && tree->top > 0; above++)
        tree->top = tree_previous(tree, tree->top);
}
