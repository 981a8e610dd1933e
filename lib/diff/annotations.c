#include "diff/annotations.h"

static void identify(struct notes *notes, struct compared_note *note, const uint32_t *meaning)
{
    for (int part = 0; part < PARTS; part++)
        note->ids[part] = note->terms[part]
                              ? symbolic_identity(&notes->ids, note->terms[part], meaning)
                          : note->text[part].len ? intern_borrow(&notes->ids, note->text[part])
                                                 : NONE;
}

static void select_parts(struct notes *notes, enum side side, const struct note *note,
                         struct compared_note *out)
{
    static const enum facet facets[PARTS] = {FACET_DTYPES,  FACET_SHAPES, FACET_STRIDES,
                                             FACET_DEVICES, FACET_SHAPES, FACET_PYTHON_TYPES};
    const struct slice parts[PARTS] = {note->dtype,  note->shape,   note->stride,
                                       note->device, note->wrapper, note->type};
    /* Only the range constraints have a shape that stands in for no Python type. */
    const bool is_ranges = note->shape.len > 0 && !note->hides_type;
    for (int part = 0; part < PARTS; part++) {
        if (!is_ranges && !(notes->lexicon->facets & FACET_BIT(facets[part])))
            continue;
        struct slice rest = out->text[part] = parts[part], symbol;
        if ((part == PART_SHAPE || part == PART_STRIDE) &&
            (next_symbol(&rest, &symbol) || is_ranges)) {
            out->terms[part] = symbolic_parse(&notes->symbols[side], parts[part]);
            out->symbolic = true;
        }
    }
}

struct notes *notes_prepare(struct diff *diff, const struct lexicon *lexicon)
{
    struct arena *arena = &diff->arena;
    struct notes *notes = ARENA_NEW(arena, struct notes, 1);
    notes->lexicon = lexicon;
    notes->strict = diff->options.strict;
    notes->ids.arena = notes->seen_pairs.arena = arena;
    for (int side = 0; side < SIDES; side++) {
        const struct program *program = lexicon->programs[side];
        notes->symbols[side].arena = arena;
        notes->of[side] = ARENA_NEW(arena, struct compared_note, program->notes.len);
        for (size_t i = 0; i < program->notes.len; i++)
            select_parts(notes, side, &program->notes.at[i], &notes->of[side][i]);

        const uint32_t *all_alike = ARENA_NEW(arena, uint32_t, notes->symbols[side].keys.len);
        for (size_t i = 0; i < program->notes.len; i++) {
            struct compared_note *note = &notes->of[side][i];
            identify(notes, note, all_alike);
            note->look = intern_copy(&notes->ids, (struct slice){(const char *)note->ids,
                                                                 PART_TYPE * sizeof *note->ids});
        }
    }
    return notes;
}

void notes_observe(struct notes *notes, uint32_t expected, uint32_t actual)
{
    static const struct term nothing = {.symbol = NONE};
    const struct compared_note *old = &notes->of[EXPECTED][expected],
                               *new = &notes->of[ACTUAL][actual];
    if (!old->symbolic || !new->symbolic)
        return;
    const uint32_t key[] = {expected, actual};
    const size_t id =
        intern_copy(&notes->seen_pairs, (struct slice){(const char *)key, sizeof key});
    for (size_t i = 0; i < 2; i++) {
        const enum note_part part = i == 0 ? PART_SHAPE : PART_STRIDE;
        if (2 * id + i == notes->equations.len)
            VEC_PUSH(notes->ids.arena, notes->equations,
                     (struct equation){{old->terms[part] ? old->terms[part] : &nothing,
                                        new->terms[part] ? new->terms[part] : &nothing}});
        notes->equations.at[2 * id + i].weight++;
    }
}

/* A symbol that also stands in an argument is compared by its spelling there, so it keeps it. */
static void pin_spelled_symbols(struct notes *notes)
{
    const struct program *program = notes->lexicon->programs[EXPECTED];
    for (size_t i = 0; i < program->forms.len; i++) {
        const struct form *form = &program->forms.at[i];
        for (size_t k = 0; k <= form->arguments.len && form->op != OP_SIGNATURE; k++) {
            struct slice text = k < form->arguments.len ? form->arguments.at[k].value
                                : form->op == OP_OPAQUE ? form->target
                                                        : SLICE("");
            for (struct slice symbol;
                 !value_string_inside(text, &symbol) && next_symbol(&text, &symbol);) {
                const uint32_t id = intern_find(&notes->symbols[EXPECTED], symbol);
                if (id != NONE &&
                    notes->renaming[id] != intern_find(&notes->symbols[ACTUAL], symbol))
                    notes->renaming[id] = NONE;
            }
        }
    }
}

void notes_settle(struct notes *notes)
{
    struct arena *arena = notes->ids.arena;
    notes->renaming =
        symbols_bind(arena, notes->symbols, notes->equations.at, notes->equations.len);
    if (notes->symbols[EXPECTED].keys.len > 0)
        pin_spelled_symbols(notes);
    for (int side = 0; side < SIDES; side++) {
        /* An expected symbol without a partner means something that no actual one does. */
        uint32_t *meaning = arena_nones(arena, notes->symbols[side].keys.len);
        for (uint32_t i = 0; i < notes->symbols[side].keys.len; i++)
            meaning[i] = side == ACTUAL               ? i
                         : notes->renaming[i] != NONE ? notes->renaming[i]
                                                      : NONE - 1;
        for (size_t i = 0; i < notes->lexicon->programs[side]->notes.len; i++)
            if (notes->of[side][i].symbolic)
                identify(notes, &notes->of[side][i], meaning);
    }
}

unsigned notes_differences(const struct notes *notes, uint32_t expected, uint32_t actual)
{
    const uint32_t *old = notes->of[EXPECTED][expected].ids, *new = notes->of[ACTUAL][actual].ids;
    if (memcmp(old, new, PARTS * sizeof *old) == 0)
        return 0;
    unsigned parts = 0;
    for (int part = 0; part < PARTS; part++)
        parts |= (unsigned)(old[part] != new[part]) << part;
    const struct program *const *programs = notes->lexicon->programs;
    if (parts & 1U << PART_TYPE && !notes->strict &&
        (programs[EXPECTED]->notes.at[expected].hides_type ||
         programs[ACTUAL]->notes.at[actual].hides_type))
        parts &= ~(1U << PART_TYPE);
    return parts;
}

void notes_print(const struct notes *notes, enum side side, struct slice text, struct buf *out)
{
    const char *pending = text.ptr, *end = slice_end(text);
    for (struct slice symbol; side == EXPECTED && next_symbol(&text, &symbol);) {
        const uint32_t id = intern_find(&notes->symbols[EXPECTED], symbol);
        if (id == NONE)
            continue;
        const uint32_t partner = notes->renaming[id];
        buf_add(out, slice_between(pending, symbol.ptr));
        buf_add(out, partner == NONE ? symbol : notes->symbols[ACTUAL].keys.at[partner]);
        /* The prime tells it from an actual symbol that merely has its name. */
        if (partner == NONE && intern_find(&notes->symbols[ACTUAL], symbol) != NONE)
            buf_text(out, "′");
        pending = text.ptr;
    }
    buf_add(out, slice_between(pending, end));
}
