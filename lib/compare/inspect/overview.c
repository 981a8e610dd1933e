#include "compare/inspect/listing.h"

#include "compare/digest/digest.h"
#include "read/graph/operator_name.h"

#include <inttypes.h>
#include <stdlib.h>

/* With the lines around it, so many rows fill a screen of 24. */
enum { MOST_ROWS = 16, SCREEN_COLUMNS = 80, LEAST_OPERATOR_COLUMNS = 24 };
enum { MOST_RUNS = 5, MOST_OPERATORS = 4, ASSERTION = 2 };

struct overview_row {
    const struct model_part *part;  /* the first of those that it stands for */
    const struct model_part *model; /* the part that it differs from, or NULL */
    size_t depth;
    struct slice label;
};

struct layout {
    const struct part_tree *tree;
    struct arena *arena;
    bool expand;
    struct model_part rest; /* what lies in no other row */
    size_t deepest, most_rows;
    bool cut; /* something lies deeper */
    VEC(struct overview_row) rows;
};

/* Siblings of one kind. */
struct fold {
    const struct model_part *first;
    index_vec numbers; /* of layers */
};
typedef VEC(struct fold) fold_vec;

static fold_vec fold_children(const struct layout *layout, const struct model_part *parent)
{
    struct intern keys = {.arena = layout->arena};
    fold_vec folds = {0};
    for (uint32_t i = 0, number = 0; i < parent->children.len; i++) {
        const struct model_part *child = part_child(layout->tree, parent, i);
        const uint32_t key[] = {child->kind, slice_to_u32(child->name, &number) ? NONE : i};
        const uint32_t id = intern_copy(&keys, BYTES_OF(key));
        if (id == folds.len)
            VEC_PUSH(layout->arena, folds, (struct fold){child});
        VEC_PUSH(layout->arena, folds.at[id].numbers, number);
    }
    return folds;
}

static void print_fold(const struct layout *layout, struct buf *out, const struct fold *fold)
{
    if (fold->numbers.len == 1) {
        buf_add(out, fold->first->name);
        return;
    }
    buf_byte(out, '{');
    ranges_print(out, fold->numbers.at, fold->numbers.len, layout->expand ? SIZE_MAX : MOST_RUNS);
    buf_byte(out, '}');
}

static const struct model_part *child_named(const struct part_tree *tree,
                                            const struct model_part *parent, size_t hint,
                                            struct slice name)
{
    enum { MOST_TRIED = 64 };
    for (size_t i = 0; i < parent->children.len && i < MOST_TRIED; i++) {
        const struct model_part *child =
            part_child(tree, parent, (hint + i) % parent->children.len);
        if (slice_equal(child->name, name))
            return child;
    }
    return NULL;
}

/* Under a layer that stands apart, only what differs is shown, at any depth. */
static void add_differences(struct layout *layout, struct overview_row row)
{
    for (size_t i = 0; i < row.part->children.len && layout->rows.len <= layout->most_rows; i++) {
        const struct model_part *child = part_child(layout->tree, row.part, i);
        const struct model_part *twin = child_named(layout->tree, row.model, i, child->name);
        if (twin && twin->kind == child->kind)
            continue;
        VEC_PUSH(layout->arena, layout->rows,
                 (struct overview_row){child, twin, row.depth + 1, child->name});
        if (twin && row.depth + 1 < layout->deepest)
            add_differences(layout, VEC_LAST(layout->rows));
    }
}

/* A container that computes nothing needs no row of its own, if it holds one part or a list. */
static bool joins_children(const struct part_tree *tree, const struct model_part *part)
{
    return !tree->by_source && part->own.len == 0 && part->children.len > 0 &&
           (part->children.len == 1 || part_is_numbered(part_child(tree, part, 0)));
}

static void add_children(struct layout *layout, const struct model_part *parent, struct slice lead,
                         size_t depth)
{
    const fold_vec folds = fold_children(layout, parent);
    for (size_t i = 0; i < folds.len && layout->rows.len <= layout->most_rows; i++) {
        const struct model_part *part = folds.at[i].first;
        struct buf label = {.arena = layout->arena};
        buf_add(&label, lead);
        print_fold(layout, &label, &folds.at[i]);
        if (!part->unlike && joins_children(layout->tree, part)) {
            buf_byte(&label, '.');
            add_children(layout, part, buf_slice(&label), depth);
            continue;
        }
        VEC_PUSH(layout->arena, layout->rows,
                 (struct overview_row){part, part->unlike, depth, buf_slice(&label)});
        if (depth == layout->deepest)
            layout->cut |= part->children.len > 0;
        else if (part->unlike && !layout->expand)
            add_differences(layout, VEC_LAST(layout->rows));
        else
            add_children(layout, part, SLICE(""), depth + 1);
    }
}

static void lay_out(struct layout *layout, size_t deepest)
{
    layout->deepest = deepest;
    layout->cut = false;
    layout->rows.len = 0;
    add_children(layout, layout->tree->parts.at, SLICE(""), 0);
    bool computes = false;
    for (size_t i = 0; i < layout->rest.own.len && !computes; i++)
        computes = op_is_call(layout->tree->index->refs[layout->rest.own.at[i]].op);
    if (computes)
        VEC_PUSH(layout->arena, layout->rows,
                 (struct overview_row){&layout->rest, .label = SLICE("(the rest)")});
}

/* The deepest outline that fits. One level below the top is shown even if it has to be cut short,
 * since many a model is a single module. */
static void choose_depth(struct layout *layout)
{
    lay_out(layout, layout->expand ? SIZE_MAX : 0);
    while (layout->cut && layout->rows.len <= layout->most_rows) {
        const size_t fitting = layout->rows.len;
        lay_out(layout, layout->deepest + 1);
        if (layout->rows.len > layout->most_rows && fitting > 3) {
            lay_out(layout, layout->deepest - 1);
            return;
        }
    }
}

struct slice part_members_text(struct arena *arena, const struct model_part *part)
{
    static const char units[] = "kMBT";
    struct buf out = {.arena = arena};
    if (part->elements == 0 && part->members > 0)
        buf_count(&out, part->members, "tensor");
    if (part->elements > 0 && part->elements < 1000)
        buf_printf(&out, "%" PRIu64, part->elements);
    if (part->elements < 1000)
        return buf_slice(&out);
    double amount = (double)part->elements / 1000;
    size_t unit = 0;
    for (; amount >= 999.95 && units[unit + 1]; unit++)
        amount /= 1000;
    return arena_printf(arena, "%.1f%c", amount, units[unit]);
}

/* Takes the most telling operator that is left in `counts`, or returns NONE. */
static uint32_t take_operator(const struct part_tree *tree, const uint8_t *minor, int64_t *counts,
                              int64_t *count)
{
    uint32_t best = NONE;
    for (uint32_t i = 0; i < tree->operators.keys.len; i++)
        if (counts[i] != 0 && (best == NONE || minor[i] < minor[best] ||
                               (minor[i] == minor[best] && llabs(counts[i]) > llabs(counts[best]))))
            best = i;
    if (best != NONE) {
        *count = counts[best];
        counts[best] = 0;
    }
    return best;
}

struct columns {
    size_t label, nodes, members, operators;
    uint8_t *minor;  /* by operator: 1 if it computes nothing, or ASSERTION; those are named last */
    int64_t *counts; /* by operator */
};

static struct slice operators_text(const struct layout *layout, const struct overview_row *row,
                                   const struct columns *columns)
{
    const struct part_tree *tree = layout->tree;
    const bool differs = row->model != NULL;
    memset(columns->counts, 0, tree->operators.keys.len * sizeof *columns->counts);
    part_count_operators(tree, row->part, 1, columns->counts);
    if (differs)
        part_count_operators(tree, row->model, -1, columns->counts);
    struct buf text = {.arena = layout->arena};
    buf_text(&text, differs ? "differs: " : "");
    int64_t count = 0;
    size_t shown = 0;
    for (uint32_t id = 0;
         (id = take_operator(tree, columns->minor, columns->counts, &count)) != NONE; shown++) {
        const struct slice name = tree->operators.keys.at[id];
        if (shown > 0 && columns->minor[id] == ASSERTION)
            break;
        if (shown == MOST_OPERATORS ||
            (shown > 0 && !layout->expand && text.len + name.len + 6 > columns->operators)) {
            buf_text(&text, differs ? ", …" : "");
            break;
        }
        buf_printf(&text, differs ? "%s%+" PRId64 " %.*s" : "%s%" PRId64 " %.*s", shown ? ", " : "",
                   count, SLICE_ARGS(name));
    }
    buf_text(&text, differs && shown == 0 ? "arguments, types or wiring" : "");
    return buf_slice(&text);
}

/* The root without its children. */
static struct model_part rest_of(const struct part_tree *tree)
{
    struct model_part rest = tree->parts.at[0];
    while (rest.children.len > 0) {
        const struct model_part *child = part_child(tree, &rest, --rest.children.len);
        rest.nodes -= child->nodes;
        rest.members -= child->members;
        rest.elements -= child->elements;
    }
    return rest;
}

static struct columns measure(const struct layout *layout, const char *title)
{
    const struct part_tree *tree = layout->tree;
    const size_t operators = tree->operators.keys.len;
    struct columns columns = {
        strlen(title), larger(strlen("nodes"), (size_t)snprintf(NULL, 0, "%u", tree->index->count)),
        .minor = ARENA_NEW(layout->arena, uint8_t, operators),
        .counts = ARENA_NEW(layout->arena, int64_t, operators)};
    for (size_t i = 0; i < operators; i++) {
        const enum operator_family family = operator_family(tree->operators.keys.at[i]);
        columns.minor[i] = family == FAMILY_ASSERTION ? ASSERTION : family != FAMILY_OTHER;
    }
    VEC_EACH (const struct overview_row, row, layout->rows) {
        const size_t members = part_members_text(layout->arena, row->part).len;
        columns.label = larger(columns.label, 2 * row->depth + row->label.len);
        columns.members =
            larger(columns.members, members ? larger(members, strlen("params")) + 2 : 0);
    }
    const size_t taken = 2 + columns.label + 2 + columns.nodes + columns.members + 2;
    columns.operators = larger(SCREEN_COLUMNS, taken + LEAST_OPERATOR_COLUMNS) - taken;
    return columns;
}

static void put_table(struct document *document, const struct layout *layout)
{
    struct arena *arena = layout->arena;
    const char *title = layout->tree->by_source ? "source" : "module";
    const struct columns widths = measure(layout, title);
    const struct column operators = {"main operators"};
    const struct column members = {"params", .is_number = true, .most = SIZE_MAX};
    const struct column columns[] = {{title, .is_code = true, .least = widths.label},
                                     {"nodes", .is_number = true, .least = widths.nodes},
                                     widths.members ? members : operators,
                                     operators};
    struct table table = {columns, COUNT_OF(columns) - !widths.members, .indent = 2,
                          .shows_titles = true};
    VEC_EACH (const struct overview_row, row, layout->rows) {
        const bool differs = row->model != NULL;
        table_add(arena, &table, differs ? STYLE_WARN : STYLE_PLAIN,
                  arena_printf(arena, "%*s%.*s", 2 * (int)row->depth, "", SLICE_ARGS(row->label)));
        table_add(arena, &table, STYLE_PLAIN, arena_printf(arena, "%" PRIu64, row->part->nodes));
        if (widths.members)
            table_add(arena, &table, STYLE_PLAIN, part_members_text(layout->arena, row->part));
        table_add(arena, &table, differs ? STYLE_WARN : STYLE_DIM,
                  operators_text(layout, row, &widths));
    }
    document_put(document, (struct block){BLOCK_TABLE, .table = &table});
}

void overview_put(struct document *document, const struct part_tree *tree, bool expand)
{
    if (tree->parts.len == 1)
        return;
    struct arena arena = {0};
    struct layout layout = {tree, &arena, expand, rest_of(tree),
                            .most_rows = expand ? SIZE_MAX : MOST_ROWS};
    choose_depth(&layout);
    const bool overflows = layout.rows.len > layout.most_rows;
    layout.rows.len = overflows ? layout.most_rows - 1 : layout.rows.len;
    put_table(document, &layout);
    if (overflows)
        document_text(document, BLOCK_PARAGRAPH, STYLE_DIM,
                      SLICE("  … and more; --expand lists them"));
    arena_free(&arena);
}
