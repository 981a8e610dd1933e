#include "compare/labels/form_table.h"

#include "compare/rules/apply_rules.h"
#include "read/graph/plain.h"
#include "read/graph/schema.h"

/* Facets are settled once for a pair of programs: a shape that one node lacks is a change. */
static void choose_facets(struct diff *diff, struct form_table *table)
{
    const struct program *const *programs = table->programs;
    const uint32_t printed = programs[EXPECTED]->facets | programs[ACTUAL]->facets;
    uint32_t shared = programs[EXPECTED]->facets & programs[ACTUAL]->facets;
    /* These dialects print whatever metadata there is, so its absence is a fact. */
    if (dialect_is_verbose(programs[EXPECTED]->dialect) &&
        dialect_is_verbose(programs[ACTUAL]->dialect))
        shared |= printed & FACET_BIT(FACET_METADATA);
    const bool blocks_matter =
        programs[EXPECTED]->has_blocks && programs[ACTUAL]->has_blocks &&
        (programs[EXPECTED]->has_block_metadata || programs[ACTUAL]->has_block_metadata);
    const uint32_t in_blocks = blocks_matter ? FACET_BIT(FACET_METADATA) : 0;
    const uint32_t ignored =
        diff->options.ignored | rules_ignored_facets(diff, printed | in_blocks);
    const uint32_t compared = (diff->options.strict ? printed : shared) & ~ignored;
    /* Dtypes come and go with shapes, so they are named only when they were asked to be ignored. */
    const uint32_t implied = FACET_BIT(FACET_DTYPES) & ~ignored;
    diff->not_compared |= (printed & ~compared & ~implied) | (in_blocks & ignored);
    for (int side = 0; side < SIDES; side++)
        diff->only_in[side] |= programs[side]->facets & ~compared & ~ignored & ~implied;
    table->facets = compared;
    table->compares_blocks = in_blocks & ~ignored;
}

static void intern_form(struct form_table *table, struct intern *labels,
                        struct interned_form *entry, struct slice identity, struct label *label)
{
    struct arena *arena = table->targets.arena;
    form_sort_keywords(&entry->form);
    if (op_names_member(entry->form.op)) {
        struct form unnamed = entry->form;
        unnamed.target = SLICE("\n");
        label_build(label, &unnamed);
        entry->body_label = intern_copy(labels, buf_slice(&label->text));
    }
    label_build(label, &entry->form);
    entry->label = intern_copy(labels, buf_slice(&label->text));
    entry->target = intern_borrow(&table->targets, entry->form.target);
    if (identity.len > 0)
        VEC_PUSH(label->text.arena, label->marks, identity);

    entry->hole_count = (uint32_t)label->holes.len;
    entry->mark_count = (uint32_t)label->marks.len;
    entry->holes = arena_nones(arena, entry->hole_count + entry->mark_count);
    entry->marks = entry->holes + entry->hole_count;
    for (size_t i = 0; i < entry->hole_count; i++)
        entry->holes[i] = label->holes.at[i];
    for (size_t i = 0; i < entry->mark_count; i++)
        entry->marks[i] = intern_borrow(&table->marks, label->marks.at[i]);
}

bool entry_is_pure(struct interned_form *entry)
{
    if (entry->purity == PURITY_UNKNOWN)
        entry->purity = form_is_pure(entry->printed) ? PURE : IMPURE;
    return entry->purity == PURE;
}

void form_table_fill(struct form_table *table, enum side side, uint32_t index)
{
    const struct form *form = program_form(table->programs[side], index);
    uint32_t *holes = arena_nones(table->targets.arena, form->holes);
    for (uint32_t i = 0; i < form->holes; i++)
        holes[i] = i;
    table->entries[side][index] =
        (struct interned_form){.form = *form,
                               .label = table->deferred[side][index],
                               .target = intern_borrow(&table->targets, form->target),
                               .holes = holes,
                               .hole_count = form->holes,
                               .marks = holes + form->holes,
                               .printed = form};
    table->deferred[side][index] = NONE;
}

/* Gives each plain call its own text as its label, which is what label_build would come to. */
static void defer_plain_calls(struct form_table *table, struct intern *labels, enum side side)
{
    const struct program *program = table->programs[side];
    uint32_t *deferred = table->deferred[side];
    /* Each look-up is a cache miss, so its slot is fetched while a few earlier ones are done. */
    enum { AHEAD = 8 };
    for (size_t i = MANY_FORMS; i < program->forms.len + AHEAD; i++) {
        if (i < program->forms.len)
            deferred[i] = intern_prefetch(labels, plain_text(&program->forms.at[i]));
        if (i < MANY_FORMS + AHEAD)
            continue;
        const size_t due = i - AHEAD;
        const struct slice text = plain_text(&program->forms.at[due]);
        deferred[due] = text.len ? intern_borrow_hashed(labels, text, deferred[due]) : NONE;
    }
}

static void add_entries(struct diff *diff, struct form_table *table, struct intern *labels,
                        enum side side, const struct spelling *style)
{
    struct arena *arena = &diff->arena;
    const struct program *program = table->programs[side];
    struct label label = {.text = {.arena = labels->arena}};
    for (size_t i = 0; i < program->forms.len; i++) {
        if (table->deferred[side][i] != NONE)
            continue;
        const struct form *form = program_form(program, i);
        struct interned_form *entry = &table->entries[side][i];
        struct slice identity;
        entry->form = form_restyle(arena, form, style, &identity);
        entry->printed = form;
        entry->left_out = (form->op == OP_SIGNATURE || form->op == OP_RANGES) &&
                          !(table->facets & FACET_BIT(FACET_SIGNATURE));
        rules_rewrite(diff, entry, form->uses, program->dialect == DIALECT_TABULAR || style->reprs);
        intern_form(table, labels, entry, identity, &label);
    }
}

struct form_table *form_table_build(struct diff *diff, const struct program *const programs[SIDES])
{
    struct arena *arena = &diff->arena;
    struct form_table *table = ARENA_NEW(arena, struct form_table, 1);
    struct spelling styles[SIDES];
    spelling_choose(arena, programs, styles);
    *table = (struct form_table){.programs = {programs[EXPECTED], programs[ACTUAL]},
                                 .restyled = styles[0].flat_targets || styles[0].prints_reprs ||
                                             styles[0].reprs,
                                 .targets = {.arena = arena},
                                 .marks = {.arena = arena}};
    choose_facets(diff, table);
    /* Another dialect or a rule may respell even a plain call. */
    const bool defers = !table->restyled && !has_rules(diff);
    /* Once the labels are numbers, their text is not needed. */
    struct arena scratch = {0};
    struct intern labels = {.arena = &scratch};
    intern_reserve(&labels, programs[EXPECTED]->forms.len * 9 / 8);
    for (int side = 0; side < SIDES; side++) {
        const size_t count = programs[side]->forms.len;
        table->entries[side] = arena_sparse(arena, count, sizeof(struct interned_form));
        table->deferred[side] = arena_nones(arena, count);
        if (defers)
            defer_plain_calls(table, &labels, side);
        add_entries(diff, table, &labels, side, &styles[side]);
    }
    table->label_count = (uint32_t)labels.keys.len;
    arena_free(&scratch);
    rules_drop_unread(diff, table);
    return table;
}
