#include "golden/likeness.h"

#include "base/intern.h"
#include "report/marks.h"

/* The names of an element and of what it reads. */
static void gather_names(const struct section *section, enum side side, uint32_t element,
                         struct intern *names)
{
    const struct section_view *view = section->view;
    if (!view->name)
        return;
    intern_borrow(names, view->name(section, side, element));
    const uint32_t *operands = NULL;
    const size_t count = view->operands ? view->operands(section, side, element, &operands) : 0;
    for (size_t i = 0; i < count; i++)
        intern_borrow(names, view->name(section, side, operands[i]));
}

static bool is_not_word(char c)
{
    return !is_word(c);
}

/* `aten.mul` keeps its word even where a node is called `mul`. */
static void add_without_names(struct buf *out, struct slice text, const struct intern *names)
{
    while (text.len > 0) {
        const struct slice gap = slice_take(&text, is_not_word), word = slice_take(&text, is_word);
        const bool is_name =
            word.len > 0 && !slice_ends(gap, ".") && intern_find(names, word) != NONE;
        buf_add(out, gap);
        buf_add(out, is_name ? SLICE("_") : word);
    }
}

/* What a change applies to: a node's operator, or all of a guard or a line. */
static struct slice subject_of(struct arena *arena, const struct section *section, span_vec spans)
{
    struct buf line = {.arena = arena};
    for (size_t i = 0; i < spans.len; i++)
        buf_add(&line, spans.at[i].text);
    struct slice text = buf_slice(&line), name;
    if (!section->view->operands)
        return text;
    if (!slice_cut(text, " = ", &name, &text))
        return slice_take(&text, is_word);
    const size_t call = slice_find_byte(text, '(');
    return call > 0 ? slice_upto(text, call) : text;
}

static void describe(const struct section *section, const struct step *step, struct buf *out)
{
    struct arena scratch = {0};
    buf_printf(out, "%d %d ", section->kind, step->kind);
    if (section->view->explain && step->kind != STEP_MOVE)
        section->view->explain(section, step, out);
    span_vec spans[SIDES];
    step_spans(&scratch, section, step, true, spans);
    struct intern names = {.arena = &scratch};
    for (int side = 0; side < SIDES; side++)
        if (step->element[side] != NONE)
            gather_names(section, side, step->element[side], &names);
    for (int side = 0; side < SIDES; side++) {
        if (step->kind == STEP_CHANGE && !step->only_annotations) {
            buf_byte(out, '\3');
            add_without_names(out, subject_of(&scratch, section, spans[side]), &names);
        }
        for (size_t i = 0; i < spans[side].len; i++) {
            if (step->kind == STEP_CHANGE && !spans[side].at[i].marked)
                continue;
            buf_byte(out, side == EXPECTED ? '\1' : '\2');
            add_without_names(out, spans[side].at[i].text, &names);
        }
    }
    arena_free(&scratch);
}

static int by_bytes(const void *a, const void *b)
{
    return slice_compare(*(const struct slice *)a, *(const struct slice *)b);
}

struct slice edit_key(struct arena *arena, const struct diff *diff)
{
    struct arena scratch = {0};
    struct intern changes = {.arena = &scratch};
    struct buf text = {.arena = &scratch};
    for (size_t i = 0; i < diff->sections.len; i++) {
        const struct section *section = diff->sections.at[i];
        for (size_t j = 0; j < section->steps.len; j++) {
            const struct step *step = &section->steps.at[j];
            if (step->kind == STEP_SAME || (step->only_annotations && step->cause != NONE))
                continue;
            text.len = 0;
            describe(section, step, &text);
            intern_copy(&changes, buf_slice(&text));
        }
    }
    sort_array(changes.keys.at, changes.keys.len, sizeof *changes.keys.at, by_bytes);
    text.len = 0;
    for (size_t i = 0; i < changes.keys.len; i++) {
        buf_add(&text, changes.keys.at[i]);
        buf_byte(&text, '\0');
    }
    const struct slice key = arena_copy(arena, buf_slice(&text));
    arena_free(&scratch);
    return key;
}

uint32_t edit_line(const struct diff *diff)
{
    uint32_t latest = 0;
    for (size_t i = 0; i < diff->sections.len; i++) {
        const struct section *section = diff->sections.at[i];
        for (size_t j = 0; j < section->steps.len; j++) {
            const uint32_t line = section_line(section, &section->steps.at[j], EXPECTED);
            latest = line ? line : latest;
            if (section->steps.at[j].kind != STEP_SAME)
                return latest;
        }
    }
    return latest;
}
