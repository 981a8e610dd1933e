#include "graph/source_line.h"

bool source_line_of(const struct program *program, const struct node *node, struct source_line *out)
{
    *out = (struct source_line){0};
    struct slice before, place;
    if (node->comment == NONE ||
        !slice_cut(program->lines.at[node->comment].text, "File: ", &before, &place) ||
        slice_starts(place, "<eval_with_key>"))
        return false;
    slice_cut(place, ", code: ", &place, &out->code);
    const size_t in = slice_find_last(place, " in ");
    if (in != NOT_FOUND)
        out->function = slice_from(place, in + strlen(" in "));
    out->file = place = slice_upto(place, in);
    const size_t colon = slice_find_last(place, ":");
    if (colon != NOT_FOUND && slice_to_u32(slice_from(place, colon + 1), &out->line))
        out->file = slice_upto(place, colon);
    return true;
}
