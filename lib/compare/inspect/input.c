#include "compare/inspect/query.h"

#include "read/item/address.h"

bool inspect_input_open(struct inspect_input *input, const char *operand,
                        const struct selection *selection, struct error *err)
{
    *input = (struct inspect_input){0};
    struct arena *arena = &input->files.arena;
    struct slice log;
    uint32_t line = 0;
    const bool names_item = address_split(operand, &log, &line);
    const struct doc *whole = &input->whole;
    const char *path = names_item ? arena_copy(arena, log).ptr : operand;
    const bool opened = names_item ? run_files_add(&input->files, path, err)
                                   : run_files_open(&input->files, &path, 1, err);
    if (!opened || !run_files_parse(&input->files, err))
        return false;
    input->whole = run_files_join(&input->files, path);

    size_t first = 0;
    if (names_item && !doc_find_item(whole, line, &first, err))
        return false;
    input->doc =
        (struct doc){.name = operand, .skipped_lines = names_item ? 0 : whole->skipped_lines};
    for (size_t i = first; i < (names_item ? first + 1 : whole->items.len); i++)
        VEC_PUSH(arena, input->doc.items, whole->items.at[i]);
    if (!doc_select(&input->doc, selection, err))
        return false;
    input->landings = landings_of(arena, &input->doc);
    return true;
}
