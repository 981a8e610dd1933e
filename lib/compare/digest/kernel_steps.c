/* What one step of output code says, whatever stands around it. */
#include "compare/digest/kernels.h"

struct slice step_pattern(struct arena *arena, const struct section *section,
                          const struct step *step, enum side side)
{
    const struct graph_pair *graphs = graphs_of(section);
    struct buf out = {.arena = arena};
    if (step->element[side] != NONE)
        code_print_pattern(&out, program_code(graphs->programs[side]),
                           graphs->flows[side].node[step->element[side]]);
    return buf_slice(&out);
}

struct substitutions step_substitutions(struct arena *arena, const struct section *section,
                                        const struct step *step)
{
    if (step->kind != STEP_CHANGE)
        return (struct substitutions){0};
    struct substitutions found = substitutions_of((struct slice[]){
        step_pattern(arena, section, step, EXPECTED), step_pattern(arena, section, step, ACTUAL)});
    /* In `tmp1 = 0.5` the name says nothing, and a summary names the callee already. */
    for (size_t i = 0; i < found.len; i++) {
        struct slice *label = &found.at[i].label;
        if (slice_among(*label, "_ kernel") ||
            slice_equal(*label, step_code_line(section, step, ACTUAL)->callee))
            label->len = 0;
        else if (slice_is(*label, "for"))
            *label = SLICE("loop");
    }
    return found;
}

bool substitutions_are_plain(const struct substitutions *found)
{
    for (size_t i = 0; i < found->len; i++) {
        const struct substitution *at = &found->at[i];
        if (at->left_before + at->left_after > 0 || at->text[EXPECTED].len == 0 ||
            at->text[ACTUAL].len == 0)
            return false;
    }
    return found->len > 0;
}

enum action step_action(const struct section *section, const struct step *step, enum side side)
{
    const struct code_line *line = step_code_line(section, step, side);
    return line ? line->action : ACTION_OTHER;
}

void step_key(struct arena *arena, const struct section *section, const struct step *step,
              struct buf *key)
{
    buf_byte(key, (char)step->kind);
    const struct substitutions found = step_substitutions(arena, section, step);
    substitutions_key(&found, key);
    for (int side = 0; found.len == 0 && side < SIDES; side++)
        key_text(key, step_pattern(arena, section, step, side));
}

static bool is_numeral(char c)
{
    return is_digit(c) || c == '.' || c == '-' || c == '+' || c == 'e';
}

/* Removes a number, or else a word or a byte, which it returns. */
static struct slice take_unless_number(struct slice *text)
{
    const size_t sign = slice_starts(*text, "-");
    if (text->len > sign && is_digit(text->ptr[sign]))
        return slice_upto(slice_take(text, is_numeral), 0);
    return is_word(text->ptr[0]) ? slice_take_word(text, false) : slice_advance(text, 1);
}

bool step_changes_numbers(const struct section *section, const struct step *step)
{
    if (step->kind != STEP_CHANGE || step_reads_other_values(section, step))
        return false;
    struct arena arena = {0};
    struct slice older = step_pattern(&arena, section, step, EXPECTED),
                 newer = step_pattern(&arena, section, step, ACTUAL);
    bool only = !slice_equal(older, newer);
    while (only && older.len > 0 && newer.len > 0)
        only = slice_equal(take_unless_number(&older), take_unless_number(&newer));
    only &= older.len == newer.len;
    arena_free(&arena);
    return only;
}

bool step_makes_value(const struct section *section, const struct step *step, enum side side)
{
    return step->element[side] != NONE &&
           slice_starts(section->view->name(section, side, step->element[side]), "tmp");
}

enum chore chore_of(const struct code_line *line)
{
    static const enum chore chores[ACTION_FALLBACK + 1] = {[ACTION_INPUT] = CHORE_ARGUMENTS,
                                                           [ACTION_ALLOCATE] = CHORE_BUFFERS,
                                                           [ACTION_REUSE] = CHORE_BUFFERS,
                                                           [ACTION_FREE] = CHORE_BUFFERS,
                                                           [ACTION_CHECK] = CHORE_CHECKS};
    /* A dynamic size is an argument under a second name: s77 = arg0_1. */
    const bool names_size = line->text.len > 1 && line->text.ptr[0] == 's' &&
                            is_digit(line->text.ptr[1]) && !slice_contains(line->text, "(");
    return names_size || slice_ends(line->text, " = args") ? CHORE_ARGUMENTS : chores[line->action];
}

enum chore step_chore(const struct section *section, const struct step *step)
{
    const enum chore chore = chore_of(step_line(section, step));
    if (step->kind != STEP_CHANGE || chore == CHORE_NONE || chore == CHORE_ARGUMENTS)
        return chore;
    const struct code_line *older = step_code_line(section, step, EXPECTED);
    struct arena arena = {0};
    const struct substitutions found = step_substitutions(&arena, section, step);
    const bool is_edit = older->action == step_action(section, step, ACTUAL) &&
                         (step_changes_numbers(section, step) || substitutions_are_plain(&found));
    arena_free(&arena);
    return is_edit || chore_of(older) != chore ? CHORE_NONE : chore;
}

uint32_t step_body(const struct section *section, const struct step *step, enum side side)
{
    const struct code_line *line = step_code_line(section, step, side);
    const struct code_pair *pair = section->data;
    return line && line->kernel != NONE ? pair->section_of[side][line->kernel] : NONE;
}

slice_list missing_from(struct arena *arena, slice_list all, slice_list others)
{
    struct intern seen = {.arena = arena};
    slice_list missing = {0};
    VEC_EACH (const struct slice, name, others)
        intern_borrow(&seen, *name);
    VEC_EACH (const struct slice, name, all) {
        if (intern_find(&seen, *name) == NONE)
            VEC_PUSH(arena, missing, *name);
        intern_borrow(&seen, *name);
    }
    return missing;
}

bool body_is_regrouped(const struct section *body)
{
    const struct kernel *const *kernels = kernels_of(body);
    return !kernels[EXPECTED] || !kernels[ACTUAL] ||
           !slice_equal(kernel_stem(kernels[EXPECTED]), kernel_stem(kernels[ACTUAL])) ||
           kernels[EXPECTED]->loop_nests != kernels[ACTUAL]->loop_nests;
}
