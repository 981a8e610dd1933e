/* An edit in one line. */
#include "compare/digest/passes.h"

#include "read/graph/operator_name.h"
#include "read/item/kinds.h"

enum { LISTED_IN_ORDER = 6, MOST_OPERATORS = 12, MOST_PARAMETERS = 4, MOST_ARGUMENT_EDITS = 3 };

struct summary_writer {
    struct graph_changes *changes;
    struct instance_terms terms;
    struct instance_terms sibling; /* the same operators in another edit; or empty */
    slice_list leaf_names[SIDES];
    bool shows_floats;
    bool looks_closer; /* for a difference: also at sizes, and at what the sibling leaves out */
    bool told_apart;   /* from the sibling */
    struct buf *out;
};

static const struct term_literal *literal_at(const struct node_term *term,
                                             const struct term_literal *like)
{
    for (size_t i = 0; i < term->literals.len; i++)
        if (like->name.len > 0 ? slice_equal(term->literals.at[i].name, like->name)
                               : term->literals.at[i].position == like->position)
            return &term->literals.at[i];
    return NULL;
}

static bool differs_from_sibling(const struct summary_writer *writer, enum side side, size_t index,
                                 const struct term_literal *literal)
{
    if (index >= writer->sibling.of[side].len)
        return false;
    const struct term_literal *other = literal_at(&writer->sibling.of[side].at[index], literal);
    if ((!other || literal->role != LITERAL_COUNTS) && !writer->looks_closer)
        return false;
    return !other || !slice_equal(other->value, literal->value) || other->role != literal->role;
}

/* Whether no nearby node with the same operator has this value, and the next two share another. */
static bool stands_out(const term_vec *terms, size_t index, const struct term_literal *literal)
{
    const struct term_literal *others[2];
    size_t found = 0;
    if (literal->role != LITERAL_COUNTS || op_is_leaf(terms->at[index].form->op) ||
        literal->sizing != SIZING_NONE)
        return false;
    for (size_t i = 1; i < terms->len && i < 256; i++) {
        const struct node_term *term = &terms->at[(index + i) % terms->len];
        const struct term_literal *other =
            slice_equal(term->name, terms->at[index].name) ? literal_at(term, literal) : NULL;
        if (other && slice_equal(other->value, literal->value))
            return false;
        if (other && found < 2)
            others[found++] = other;
    }
    return found == 2 && slice_equal(others[0]->value, others[1]->value);
}

/* The annotation is all that there is to say of an input that came or went alone. */
static bool is_lone_leaf(const struct summary_writer *writer, enum side side,
                         const struct term_literal *literal)
{
    return literal->position == NONE && writer->terms.operators[side] == 0;
}

/* The arguments of Dynamo's x.to(torch.float32) have no names. */
static bool is_cast(const struct node_term *term, const struct term_literal *literal)
{
    return (literal->name.len > 0 ? slice_is(literal->name, "dtype")
                                  : slice_starts(literal->value, "torch.")) &&
           operator_family(form_stem(term->form)) == FAMILY_CAST;
}

/* "(eps=3e-05)": the floats, what changed with the operator, and whatever sets it apart from the
 * sibling edit, or from the same operator nearby. */
static void put_literals(struct summary_writer *writer, enum side side, size_t index,
                         struct buf *out)
{
    const struct node_term *term = &writer->terms.of[side].at[index];
    size_t shown = 0;
    VEC_EACH (const struct term_literal, literal, term->literals) {
        const bool differs = differs_from_sibling(writer, side, index, literal);
        const bool is_float = literal->role == LITERAL_COUNTS && writer->shows_floats &&
                              literal_is_float(literal->value);
        const bool is_new = literal->role == LITERAL_COUNTS &&
                            (literal->changed || (side == ACTUAL && is_cast(term, literal)));
        if (!differs && !is_float && !is_new && !is_lone_leaf(writer, side, literal) &&
            !stands_out(&writer->terms.of[side], index, literal))
            continue;
        writer->told_apart |= differs;
        buf_text(out, shown++ ? ", " : "(");
        if (literal->name.len > 0 && !slice_among(literal->name, "other size shape dims"))
            buf_printf(out, "%.*s=", SLICE_ARGS(literal->name));
        phrase_value(out, literal->value);
    }
    buf_text(out, shown ? ")" : "");
}

/* Phrases, each once and with its count. */
struct tally {
    struct intern phrases;
    struct buf next; /* the one being written */
    index_vec counts, order;
};

static void tally_add(struct tally *tally)
{
    const uint32_t id = intern_copy(&tally->phrases, buf_slice(&tally->next));
    if (id == tally->counts.len)
        VEC_PUSH(tally->phrases.arena, tally->counts, 0);
    tally->counts.at[id]++;
    VEC_PUSH(tally->phrases.arena, tally->order, id);
    tally->next.len = 0;
}

/* Where there are too many, those with literals are the last to go. */
static void tally_print(const struct tally *tally, size_t most, struct buf *out)
{
    const struct slice *phrases = tally->phrases.keys.at;
    size_t special = 0, shown = 0;
    for (size_t i = 0; i < tally->counts.len; i++)
        special += slice_ends(phrases[i], ")");
    size_t plain_left = special < most ? most - special : 0;
    for (size_t i = 0; i < tally->counts.len && shown < 2 * most; i++) {
        if (!slice_ends(phrases[i], ")") && plain_left == 0)
            continue;
        plain_left -= !slice_ends(phrases[i], ")");
        buf_printf(out, "%s%.*s", shown++ ? ", " : "", SLICE_ARGS(phrases[i]));
        if (tally->counts.at[i] > 1)
            buf_printf(out, " ×%u", tally->counts.at[i]);
    }
    if (shown < tally->counts.len)
        buf_printf(out, " and %zu more", tally->counts.len - shown);
}

static void put_operators(struct summary_writer *writer, enum side side)
{
    const term_vec *terms = &writer->terms.of[side];
    const size_t count = writer->terms.operators[side];
    struct tally tally = {{.arena = writer->out->arena}, {.arena = writer->out->arena}};
    for (size_t i = 0; i < terms->len; i++) {
        if (!term_computes(&terms->at[i]))
            continue;
        const bool is_brief = count > 1 && terms->at[i].form->op == OP_FUNCTION;
        phrase_operator(&tally.next, is_brief ? form_stem(terms->at[i].form) : terms->at[i].name);
        put_literals(writer, side, i, &tally.next);
        tally_add(&tally);
    }
    if (count > LISTED_IN_ORDER) {
        tally_print(&tally, MOST_OPERATORS, writer->out);
        return;
    }
    for (size_t i = 0; i < count; i++)
        buf_printf(writer->out, "%s%.*s", i ? ", " : "",
                   SLICE_ARGS(tally.phrases.keys.at[tally.order.at[i]]));
}

/* Inputs and attributes; or, if there is nothing else, outputs and the like. */
static void put_others(struct summary_writer *writer, enum side side, const char *lead)
{
    const term_vec *terms = &writer->terms.of[side];
    struct tally tally = {{.arena = writer->out->arena}, {.arena = writer->out->arena}};
    for (size_t i = 0, leaves = 0; i < terms->len; i++) {
        const struct node_term *term = &terms->at[i];
        const bool is_leaf = op_is_leaf(term->form->op);
        if (term_computes(term) || (!is_leaf && i > 0 && term->form->op != OP_OUTPUT))
            continue;
        if (is_leaf && writer->terms.operators[side] == 0 && tally.order.len == 0)
            buf_text(&tally.next, term->form->op == OP_INPUT ? "input " : "attribute ");
        buf_add(&tally.next, is_leaf ? writer->leaf_names[side].at[leaves++] : term->name);
        put_literals(writer, side, i, &tally.next);
        tally_add(&tally);
    }
    buf_text(writer->out, tally.order.len > 0 ? lead : "");
    tally_print(&tally, MOST_PARAMETERS, writer->out);
}

static bool has_floats(const term_vec *terms)
{
    for (size_t i = 0; i < terms->len; i++)
        VEC_EACH (const struct term_literal, literal, terms->at[i].literals)
            if (literal->role == LITERAL_COUNTS && literal_is_float(literal->value))
                return true;
    return false;
}

static void put_rewrite(struct summary_writer *writer, enum edit_kind kind)
{
    const term_vec *terms = writer->terms.of;
    const bool loses = writer->terms.operators[EXPECTED] > 0,
               gains = writer->terms.operators[ACTUAL] > 0;
    const char *const verbs[SIDES] = {"removed ", kind == EDIT_MOVE ? "moved " : "added "};
    const char *const leads[SIDES] = {"; removed ", kind == EDIT_MOVE ? "; moved " : "; added "};
    const size_t start = writer->out->len;
    writer->shows_floats = has_floats(&terms[ACTUAL]);
    buf_text(writer->out, loses == gains ? "" : verbs[gains]);
    put_operators(writer, EXPECTED);
    buf_text(writer->out, loses && gains ? " → " : "");
    put_operators(writer, ACTUAL);
    for (int side = 0; side < SIDES; side++) {
        const bool same_verb = loses != gains && side == (gains ? ACTUAL : EXPECTED);
        put_others(writer, side,
                   writer->out->len == start ? verbs[side]
                   : same_verb               ? ", with "
                                             : leads[side]);
    }
}

static void put_argument_edits(struct summary_writer *writer, const struct instance *instance)
{
    struct tally tally = {{.arena = writer->out->arena}, {.arena = writer->out->arena}};
    for (size_t i = 0; i < instance->changes.len; i++) {
        const struct node_finding *finding =
            finding_of_change(writer->changes, instance->changes.at[i]);
        if (!keeps_operator(finding))
            continue;
        kept_node_summary(writer->changes, finding, false, &tally.next);
        tally_add(&tally);
    }
    size_t left = tally.order.len;
    for (size_t i = 0; i < tally.counts.len && i < MOST_ARGUMENT_EDITS; i++) {
        buf_printf(writer->out, "; %.*s", SLICE_ARGS(tally.phrases.keys.at[i]));
        if (tally.counts.at[i] > 1)
            buf_printf(writer->out, " (×%u)", tally.counts.at[i]);
        left -= tally.counts.at[i];
    }
    if (left > 0)
        buf_printf(writer->out, "; %s with other arguments",
                   counted(writer->out->arena, left, "more node"));
}

/* What is left to set an edit apart from its sibling, if none of its own literals does. */
static void put_lack(const struct summary_writer *writer)
{
    for (int side = SIDES; side-- > 0;) {
        for (size_t i = 0; i < writer->sibling.of[side].len && i < writer->terms.of[side].len;
             i++) {
            const struct node_term *other = &writer->sibling.of[side].at[i];
            VEC_EACH (const struct term_literal, literal, other->literals) {
                if (literal_at(&writer->terms.of[side].at[i], literal))
                    continue;
                buf_printf(writer->out, ", without %.*s%s", SLICE_ARGS(literal->name),
                           literal->name.len ? "=" : "");
                phrase_value(writer->out, literal->value);
                return;
            }
        }
    }
    buf_text(writer->out, ", with other operands");
}

/* If the sibling's summary has a note or another mark, that already tells the two edits apart. */
static bool sibling_has_note(struct summary_writer *writer, const struct digest *digest,
                             const struct edit *edit)
{
    struct buf note = {.arena = writer->out->arena};
    const struct instance *sibling = &digest->instances.at[digest->edits.at[edit->sibling].first];
    notes_describe(digest, sibling, &note);
    return note.len > 0 || sibling->deviation != NONE ||
           digest->edits.at[edit->sibling].standing != edit->standing;
}

static void summarise_rewrite(const struct digest *digest, const struct edit *edit, struct buf *out)
{
    const struct instance *instance = &digest->instances.at[edit->first];
    struct summary_writer writer = {.changes = digest->graphs[instance->section], .out = out};
    writer.terms = terms_of(out->arena, writer.changes, instance);
    for (int side = 0; side < SIDES; side++)
        writer.leaf_names[side] = leaves_name(out->arena, digest, edit, side);
    if (edit->sibling != NONE) {
        const struct instance *other = &digest->instances.at[digest->edits.at[edit->sibling].first];
        writer.sibling = terms_of(out->arena, digest->graphs[other->section], other);
    }
    put_rewrite(&writer, instance->kind);
    const bool is_rarer = edit->sibling != NONE && instance->deviation == NONE &&
                          edit_is_rarer(edit, &digest->edits.at[edit->sibling]);
    if (is_rarer && !writer.told_apart) {
        out->len = 0;
        writer.looks_closer = true;
        put_rewrite(&writer, instance->kind);
    }
    const size_t rewrite_end = out->len;
    leaves_describe_output(digest, edit, out);
    notes_describe(digest, instance, out);
    put_argument_edits(&writer, instance);
    if (is_rarer && !writer.told_apart && out->len == rewrite_end &&
        !sibling_has_note(&writer, digest, edit))
        put_lack(&writer);
}

static void put_extent(const struct graph_changes *changes, const struct instance *instance,
                       const char *leaf_noun, struct buf *out)
{
    size_t nodes = 0, leaves = 0;
    for (size_t i = 0; i < instance->changes.len; i++) {
        const struct node_finding *finding = finding_of_change(changes, instance->changes.at[i]);
        const enum op op = step_form(changes, finding->step, step_side(finding->step))->op;
        leaves += finding_is_one_sided(finding) && op_is_leaf(op);
        nodes += finding_is_one_sided(finding) && op_computes(op);
    }
    buf_count(out, nodes, "node");
    buf_text(out, ", ");
    buf_count(out, leaves, leaf_noun);
}

/* A block that repeats has other layers in each instance, so it names none. */
static void summarise_block(struct graph_changes *changes, const struct instance *instance,
                            bool repeats, struct buf *out)
{
    const slice_list names = block_names(changes, instance);
    enum change_kind kind = CHANGE_ARGUMENTS;
    for (size_t i = 0; kind == CHANGE_ARGUMENTS; i++)
        kind = finding_of_change(changes, instance->changes.at[i])->kind;
    if (names.len == 0)
        buf_text(out, "a block");
    else if (repeats)
        buf_text(out, names.len > 1 ? "layers" : "a layer");
    else
        buf_add(out, paths_abridge(changes->arena, names, PLACE_COLUMNS));
    buf_printf(out, " %s, like the %s: ", kind == CHANGE_ADDED ? "added" : "removed",
               names.len > 0 ? "other layers" : "code around it");
    put_extent(changes, instance, names.len > 0 ? "parameter" : "input", out);
}

static void summarise_whole(const struct digest *digest, const struct instance *instance,
                            struct buf *out)
{
    const struct section *section = instance_section(digest, instance);
    buf_printf(out, "%s %s%s: ", section->item[ACTUAL] ? "added" : "removed",
               section->depth > 0 ? "nested " : "", section->kind->noun);
    struct summary_writer writer = {.changes = digest->graphs[instance->section], .out = out};
    if (!writer.changes) {
        buf_count(out, instance->changes.len, "line");
        return;
    }
    const enum side side = section->item[ACTUAL] ? ACTUAL : EXPECTED;
    writer.terms = terms_of(out->arena, writer.changes, instance);
    writer.shows_floats = true;
    if (writer.terms.operators[side] == 0)
        put_extent(writer.changes, instance, "input", out);
    put_operators(&writer, side);
}

static bool shapes_vary(const struct digest *digest, const struct edit *edit)
{
    struct slice first = {0};
    for (uint32_t i = edit->first; i != NONE; i = digest->instances.at[i].next) {
        const struct instance *instance = &digest->instances.at[i];
        const struct slice shape =
            step_annotation(digest->graphs[instance->section],
                            change_step(digest, instance->changes.at[0]), ACTUAL)[PART_SHAPE];
        if (i != edit->first && !slice_equal(shape, first))
            return true;
        first = shape;
    }
    return false;
}

struct slice edit_summary(const struct digest *digest, const struct edit *edit)
{
    const struct instance *instance = &digest->instances.at[edit->first];
    struct graph_changes *changes = digest->graphs[instance->section];
    struct arena scratch = {0};
    struct buf out = {.arena = &scratch};
    switch (instance->kind) {
    case EDIT_OPERATORS:
    case EDIT_MOVE:
        summarise_rewrite(digest, edit, &out);
        break;
    case EDIT_BLOCK:
        summarise_block(changes, instance, edit->times > 1, &out);
        break;
    case EDIT_WRAPPER:
        wrapping_describe(changes, instance, &out);
        break;
    case EDIT_ARGUMENT:
    case EDIT_INPUT:
        if (edit->series.len > 0)
            buf_add(&out, edit->series);
        else
            kept_node_summary(changes, finding_of_change(changes, instance->changes.at[0]),
                              shapes_vary(digest, edit), &out);
        notes_describe(digest, instance, &out);
        break;
    case EDIT_WHOLE:
        summarise_whole(digest, instance, &out);
        break;
    case EDIT_LINES:
        lines_summary(digest, instance, &out);
        break;
    case EDIT_KERNELS:
        kernels_summary(digest, instance, &out);
        break;
    case EDIT_METADATA:
        buf_add(&out, edit->series);
        break;
    }
    metadata_summary(digest, edit, &out);
    deviations_describe(digest, edit, &out);
    const struct slice summary = arena_copy(digest->arena, buf_slice(&out));
    arena_free(&scratch);
    return summary;
}
