/* Makes the parts of an excerpt into two programs, which the prover reads like any others. */
#include "compare/prove/excerpt.h"

enum { INPUT_FORM, OUTPUT_FORM };

/* One side. The program has only the forms that it uses, since a proof looks at them all. */
struct builder {
    struct arena *arena;
    const struct excerpt *excerpt;
    enum side side;
    const struct flow *whole;
    struct program *program;
    VEC(struct interned_form) entries;
    struct intern forms;     /* their numbers in the whole program */
    uint32_t *first_operand; /* by part, among the excerpt's operands */
    uint32_t *node_of;       /* by part; it is also its element, since the inputs come first */
    index_vec results;       /* the nodes that return a PART_RESULT */
};

static void add_form(struct builder *builder, struct interned_form entry)
{
    VEC_PUSH(builder->arena, builder->program->forms, *entry.printed);
    VEC_PUSH(builder->arena, builder->entries, entry);
}

static void add_border_forms(struct builder *builder)
{
    static const struct form input = {OP_INPUT}, output = {OP_OUTPUT, .holes = 1};
    add_form(builder, (struct interned_form){input, .printed = &input});
    add_form(builder,
             (struct interned_form){output, .holes = ARENA_NEW(builder->arena, uint32_t, 1),
                                    .hole_count = 1, .printed = &output});
}

static uint32_t copy_form(struct builder *builder, uint32_t element)
{
    const uint32_t *form = &flow_node(builder->whole, element)->form;
    const uint32_t copy =
        OUTPUT_FORM + 1 +
        intern_borrow(&builder->forms, (struct slice){(const char *)form, sizeof *form});
    if (copy == builder->entries.len)
        add_form(builder, *flow_form(builder->whole, element));
    return copy;
}

/* A copy of the part's node, with that form. `operands` are parts. Returns its index. */
static uint32_t add_node(struct builder *builder, uint32_t part, uint32_t form,
                         const uint32_t *operands)
{
    struct graph *graph = builder->program->root;
    const struct graph *whole = builder->whole->graph;
    const uint32_t original =
        builder->whole->node[builder->excerpt->parts.at[part].element[builder->side]];
    struct node node = whole->nodes.at[original];
    node.form = form;
    node.first_operand = (uint32_t)graph->operands.len;
    VEC_PUSH(builder->arena, graph->nodes, node);
    VEC_PUSH(builder->arena, graph->metadata, metadata_at(whole->metadata, original));
    VEC_PUSH(builder->arena, graph->block_metadata, metadata_at(whole->block_metadata, original));

    const struct interned_form *entry = &builder->entries.at[form];
    for (uint32_t i = 0; i < entry->printed->holes; i++)
        VEC_PUSH(builder->arena, graph->operands, 0);
    for (uint32_t i = 0; i < entry->hole_count; i++)
        graph->operands.at[node.first_operand + entry->holes[i]] = builder->node_of[operands[i]];
    return (uint32_t)graph->nodes.len - 1;
}

static void copy_part(struct builder *builder, uint32_t part)
{
    const struct excerpt *excerpt = builder->excerpt;
    const uint32_t form = copy_form(builder, excerpt->parts.at[part].element[builder->side]);
    const index_vec *operands = &excerpt->operands[builder->side];
    builder->node_of[part] = add_node(
        builder, part, form, operands->len ? operands->at + builder->first_operand[part] : NULL);
}

/* Each region keeps the order that its statements have on this side. */
static void add_inputs_and_statements(struct builder *builder)
{
    const struct excerpt *excerpt = builder->excerpt;
    VEC(struct sort_entry) statements = {0};
    for (uint32_t i = 0, operands = 0; i < excerpt->parts.len; i++) {
        const struct part *part = &excerpt->parts.at[i];
        const uint32_t element = part->element[builder->side];
        if (element == NONE)
            continue;
        if (part->role == PART_INPUT) {
            builder->node_of[i] = add_node(builder, i, INPUT_FORM, NULL);
            VEC_PUSH(builder->arena, builder->program->root->inputs,
                     (struct input){.node = builder->node_of[i]});
            continue;
        }
        builder->first_operand[i] = operands;
        operands += flow_arity(builder->whole, element);
        if (part->role != PART_END)
            VEC_PUSH(builder->arena, statements,
                     (struct sort_entry){(uint64_t)part->first << 32 | element, i});
    }
    VEC_SORT(statements, compare_sort_entries);
    for (size_t i = 0; i < statements.len; i++)
        copy_part(builder, statements.at[i].index);
}

/* Both sides have the same ends, in the same order. */
static void add_ends(struct builder *builder)
{
    for (uint32_t i = 0; i < builder->excerpt->parts.len; i++) {
        if (builder->excerpt->parts.at[i].role == PART_END)
            copy_part(builder, i);
        else if (builder->excerpt->parts.at[i].role == PART_RESULT)
            VEC_PUSH(builder->arena, builder->results, add_node(builder, i, OUTPUT_FORM, &i));
    }
}

static struct builder build_side(struct arena *arena, const struct excerpt *excerpt, enum side side,
                                 struct form_table *table)
{
    struct builder builder = {arena,
                              excerpt,
                              side,
                              &excerpt->whole->flows[side],
                              ARENA_NEW(arena, struct program, 1),
                              .forms = {.arena = arena},
                              .first_operand = ARENA_NEW(arena, uint32_t, excerpt->parts.len),
                              .node_of = arena_nones(arena, excerpt->parts.len)};
    struct program *program = builder.program;
    *program = *table->programs[side];
    memset(&program->forms, 0, sizeof program->forms);
    program->root = ARENA_NEW(arena, struct graph, 1);
    program->root->returns = builder.whole->graph->returns;
    add_border_forms(&builder);
    add_inputs_and_statements(&builder);
    add_ends(&builder);
    table->programs[side] = program;
    table->entries[side] = builder.entries.at;
    table->deferred[side] = arena_nones(arena, builder.entries.len);
    return builder;
}

static void pair_parts(struct arena *arena, const struct builder sides[SIDES],
                       struct graph_pair *pair)
{
    const struct excerpt *excerpt = sides[EXPECTED].excerpt;
    struct match *match = &pair->match;
    match->pairing = pairing_new(arena, pair->flows);
    match->kinds = ARENA_NEW(arena, uint8_t, pair->flows[EXPECTED].len);
    pair->reasons = ARENA_NEW(arena, uint8_t, pair->flows[EXPECTED].len);
    pair->section = ARENA_NEW(arena, struct section, 1);
    for (size_t i = 0; i < excerpt->parts.len; i++) {
        const struct part *part = &excerpt->parts.at[i];
        const uint32_t e = sides[EXPECTED].node_of[i], a = sides[ACTUAL].node_of[i];
        VEC_PUSH(arena, pair->section->steps, (struct step){part->kind, .element = {e, a}});
        if (e == NONE || a == NONE)
            continue;
        pairing_join(&match->pairing, e, a);
        match->kinds[e] = part->kind;
        pair->reasons[e] = excerpt->whole->reasons[part->element[EXPECTED]];
    }
    for (size_t i = 0; i < sides[EXPECTED].results.len; i++)
        pairing_join(&match->pairing, sides[EXPECTED].results.at[i], sides[ACTUAL].results.at[i]);
}

void excerpt_make_claim(struct arena *arena, const struct claim *whole, struct excerpt *excerpt)
{
    struct form_table *table = ARENA_NEW(arena, struct form_table, 1);
    struct annotations *annotations = ARENA_NEW(arena, struct annotations, 1);
    struct graph_pair *pair = ARENA_NEW(arena, struct graph_pair, 1);
    *table = *whole->annotations->table;
    *annotations = *whole->annotations;
    annotations->table = table;
    const struct builder sides[SIDES] = {build_side(arena, excerpt, EXPECTED, table),
                                         build_side(arena, excerpt, ACTUAL, table)};
    *pair = (struct graph_pair){annotations, {sides[EXPECTED].program, sides[ACTUAL].program}};
    flows_build(
        arena, annotations,
        (const struct graph *[]){pair->programs[EXPECTED]->root, pair->programs[ACTUAL]->root},
        pair->flows);
    pair_parts(arena, sides, pair);
    excerpt->claim = (struct claim){.annotations = annotations, .renamed = whole->renamed};
    VEC_PUSH(arena, excerpt->claim.pairs, pair);
}
