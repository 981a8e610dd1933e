#include "read/item/select.h"

#include "read/item/kinds.h"

/* A log shows "[0/1_1]" for what is called "0/1". Empty if `typed` is no id. */
static struct slice compile_id_of(const char *typed)
{
    struct slice rest = slice_of(typed);
    slice_eat(&rest, "[");
    const struct slice id = slice_take(&rest, is_id_byte);
    if (slice_eat(&rest, "_"))
        slice_take(&rest, is_digit);
    slice_eat(&rest, "]");
    return slice_upto(id, rest.len == 0 ? id.len : 0);
}

bool selection_is_valid(const struct selection *selection, struct error *err)
{
    uint32_t rank = 0;
    if (selection->rank && (!slice_to_u32(slice_of(selection->rank), &rank) || rank == NONE))
        return error_set(err, (struct place){0}, "--rank takes a number, not '%s'",
                         selection->rank);
    if (selection->compile_id && compile_id_of(selection->compile_id).len == 0)
        return error_set(err, (struct place){0},
                         "--compile-id takes an id such as 0/1, or a frame such as 0, not '%s'",
                         selection->compile_id);
    return true;
}

bool selection_holds(const struct selection *selection, const struct origin *origin)
{
    uint32_t rank = NONE;
    if (selection->rank && slice_to_u32(slice_of(selection->rank), &rank) && rank != origin->rank)
        return false;
    if (!selection->compile_id)
        return true;
    const struct slice wanted = compile_id_of(selection->compile_id), id = origin->compile_id;
    return slice_starts_slice(id, wanted) && (id.len == wanted.len || id.ptr[wanted.len] == '/');
}

bool selection_has_kind(const struct selection *selection, const struct item_kind *kind)
{
    return !selection->only || selection->only == EVERY_KIND || (selection->only & kind->only);
}

uint32_t selection_passes_over(const struct selection *selection, const struct doc *doc)
{
    uint32_t facets = 0;
    bool has_others = false;
    for (size_t i = 0; doc->is_log && !selection->only && i < doc->items.len; i++) {
        const enum facet facet = doc->items.at[i].kind->facet_in_log;
        facets |= facet ? FACET_BIT(facet) : 0;
        has_others |= !facet;
    }
    return has_others ? facets : 0;
}

bool doc_select(struct doc *doc, const struct selection *selection, struct error *err)
{
    size_t kept = 0;
    VEC_EACH (struct item, item, doc->items)
        if (selection_holds(selection, &item->origin) && selection_has_kind(selection, item->kind))
            doc->items.at[kept++] = *item;
    doc->items.len = kept;
    return kept > 0 || !selection_narrows(selection) || selection_is_empty(selection, err);
}

/* "item", or what --only chose: "graph or guard". */
static void name_kinds(const struct selection *selection, struct buf *out)
{
    struct slice choices = SLICE(ONLY_CHOICES "|"), choice;
    for (uint32_t bit = 1; slice_cut(choices, "s|", &choice, &choices); bit <<= 1)
        if (selection->only & bit)
            buf_printf(out, "%s%.*s", out->len > 0 ? " or " : "", SLICE_ARGS(choice));
    buf_text(out, out->len > 0 ? "" : "item");
}

bool selection_is_empty(const struct selection *selection, struct error *err)
{
    const char *rank = selection->rank, *id = selection->compile_id;
    struct arena arena = {0};
    struct buf text = {.arena = &arena};
    name_kinds(selection, &text);
    buf_text(&text, rank || id ? " has" : "");
    if (rank)
        buf_printf(&text, " rank %s%s", rank, id ? " and" : "");
    if (id)
        buf_printf(&text, " compile id %s", id);
    error_set(err, (struct place){0}, "%sno %.*s", rank || id ? "" : "there is ",
              SLICE_ARGS(buf_slice(&text)));
    arena_free(&arena);
    return false;
}
