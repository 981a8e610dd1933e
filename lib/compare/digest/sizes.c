#include "compare/digest/passes.h"

#include "base/syntax/scan.h"
#include "read/graph/operator_name.h"

enum { ANY_LATER = 255 };

/* Positions count a method's receiver. */
static const struct {
    enum sizing sizing;
    uint8_t first, last;
    const char *stems;
} size_arguments[] = {
    {SIZING_RESHAPES, 1, ANY_LATER, "view reshape _unsafe_view view_copy _reshape_alias"},
    {SIZING_RESHAPES, 2, 2, "unflatten"},
    {SIZING_FILLS, 1, ANY_LATER, "expand expand_copy broadcast_to new_zeros new_ones new_empty"},
    {SIZING_FILLS, 0, ANY_LATER, "zeros ones empty rand randn"},
    {SIZING_FILLS, 0, 0, "full iota"},
    {SIZING_FILLS, 0, 1, "arange empty_strided"},
    {SIZING_FILLS, 1, 1,
     "new_full slice_backward select_backward broadcast_in_dim layer_norm native_layer_norm "
     "rms_norm"},
    {SIZING_FILLS, 1, 2, "as_strided new_empty_strided _assert_tensor_metadata"},
    {SIZING_FILLS, 2, 2, "native_layer_norm_backward embedding_dense_backward"},
    {SIZING_FILLS, 3, 5, "native_group_norm"},
    {SIZING_CUTS, 2, 3, "slice slice_copy narrow"},
    {SIZING_CUTS, 1, 1, "split split_with_sizes"},
};

enum sizing sizing_of(const struct form *form, size_t position)
{
    if (!op_names_operator(form->op) || position >= form->arguments.len)
        return SIZING_NONE;
    const struct slice stem = form_stem(form), key = form->arguments.at[position].key;
    for (size_t i = 0; i < COUNT_OF(size_arguments); i++) {
        const bool in_place =
            key.len > 0 ? slice_among(key, "size shape")
                        : position >= size_arguments[i].first && position <= size_arguments[i].last;
        if (in_place && slice_among(stem, size_arguments[i].stems))
            return size_arguments[i].sizing;
    }
    return SIZING_NONE;
}

bool sizes_next(struct slice *rest, struct slice *size)
{
    if (rest->len > 0 && is_opening(rest->ptr[0]))
        slice_advance(rest, 1);
    *size = slice_trim(slice_advance(rest, scan_until(*rest, ",")));
    *rest = slice_from(*rest, 1);
    return size->len > 0 || rest->len > 0;
}

bool add_size_deltas(struct arena *arena, const struct slice shapes[SIDES], delta_vec *out)
{
    const size_t start = out->len;
    struct slice rest[SIDES] = {shapes[EXPECTED], shapes[ACTUAL]};
    for (struct annotation_delta size = {PART_SHAPE};; size.axis++) {
        const bool more = sizes_next(&rest[EXPECTED], &size.value[EXPECTED]);
        if (more != sizes_next(&rest[ACTUAL], &size.value[ACTUAL])) {
            out->len = start;
            return false;
        }
        if (!more)
            return out->len > start;
        if (!slice_equal(size.value[EXPECTED], size.value[ACTUAL]))
            VEC_PUSH(arena, *out, size);
    }
}

void step_deltas(const struct graph_changes *changes, const struct step *step, unsigned parts,
                 delta_vec *out)
{
    if (parts & 1U << PART_SHAPE)
        parts &= ~(1U << PART_STRIDE);
    out->len = 0;
    for (int part = 0; parts >> part; part++) {
        if (!(parts & 1U << part))
            continue;
        const struct compared_annotation *older =
            flow_annotation(&changes->flows[EXPECTED], step->element[EXPECTED]);
        struct annotation_delta delta = {
            part, NONE, {older->text[part], step_annotation(changes, step, ACTUAL)[part]}};
        if (older->symbolic) {
            struct buf renamed = {.arena = changes->arena};
            renaming_print(changes->pair->annotations, EXPECTED, older->text[part], &renamed);
            delta.value[EXPECTED] = buf_slice(&renamed);
        }
        if (part != PART_SHAPE || !add_size_deltas(changes->arena, delta.value, out))
            VEC_PUSH(changes->arena, *out, delta);
    }
}
