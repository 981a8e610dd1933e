#include "compare/report/rows.h"

#include "base/core/seqdiff.h"
#include "base/render/clip.h"
#include "base/syntax/scan.h"

enum { LONG_LINE = 200, KEPT_NEAR_MARK = 40, KEPT_OF_MARK = 120, KEPT_OF_UNMARKED_LINE = 150 };

/* Gives each node name in the expected text the id of its partner's, so that renumbering is not
 * marked and rewiring is. Attributes, keywords and functions are no node names. */
static void follow_renames(struct intern *table, const struct section *section, uint32_t element,
                           const struct tokens *tokens)
{
    const struct section_view *view = section->view;
    const uint32_t *operands = NULL;
    const size_t count = view->operands(section, EXPECTED, element, &operands);
    struct intern names = {.arena = table->arena};
    uint32_t *named = arena_nones(table->arena, count + 1);
    for (size_t k = 0; k < count; k++)
        named[intern_borrow(&names, view->name(section, EXPECTED, operands[k]))] = operands[k];
    const struct slice own = view->name(section, EXPECTED, element), *texts = tokens->texts.at;
    for (size_t i = 0, len = tokens->texts.len; i < len; i++) {
        const bool defines =
            (i == 0 || (i == 2 && slice_is(texts[0], "input"))) && slice_equal(texts[i], own);
        const bool is_other = (i > 0 && slice_is(texts[i - 1], ".")) ||
                              (i + 1 < len && slice_is(texts[i + 1], "(")) ||
                              (i + 2 < len && slice_is(texts[i + 2], "="));
        const uint32_t id = is_other ? NONE : intern_find(&names, texts[i]);
        if (defines || id != NONE)
            tokens->ids.at[i] =
                intern_borrow(table, view->partner_name(section, defines ? element : named[id]));
    }
}

static void mark_differences(struct arena *arena, const struct section *section,
                             const struct step *step, const struct slice texts[SIDES],
                             span_vec spans[SIDES])
{
    struct intern table = {.arena = arena};
    const struct tokens tokens[SIDES] = {tokens_of(&table, texts[EXPECTED]),
                                         tokens_of(&table, texts[ACTUAL])};
    if (section->view->partner_name)
        follow_renames(&table, section, step->element[EXPECTED], &tokens[EXPECTED]);
    uint32_t *partner[SIDES] = {arena_nones(arena, tokens[EXPECTED].ids.len),
                                arena_nones(arena, tokens[ACTUAL].ids.len)};
    seqdiff(tokens[EXPECTED].ids.at, tokens[EXPECTED].ids.len, tokens[ACTUAL].ids.at,
            tokens[ACTUAL].ids.len, partner[EXPECTED]);
    for (uint32_t e = 0; e < tokens[EXPECTED].ids.len; e++)
        if (partner[EXPECTED][e] != NONE)
            partner[ACTUAL][partner[EXPECTED][e]] = e;

    for (int side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < tokens[side].texts.len; i++) {
            const struct span span = {tokens[side].texts.at[i], partner[side][i] == NONE};
            if (spans[side].len > 0 && VEC_LAST(spans[side]).marked == span.marked)
                VEC_LAST(spans[side]).text.len += span.text.len;
            else
                VEC_PUSH(arena, spans[side], span);
        }
    }
}

void step_spans(struct arena *arena, const struct section *section, const struct step *step,
                bool whole, span_vec spans[SIDES])
{
    struct slice texts[SIDES];
    for (int side = 0; side < SIDES; side++) {
        struct buf text = {.arena = arena};
        if (step->element[side] != NONE)
            section->view->text(section, side, step->element[side], &text);
        texts[side] = buf_slice(&text);
        spans[side] = (span_vec){0};
        if (step->kind != STEP_CHANGE && text.len > 0)
            VEC_PUSH(arena, spans[side], (struct span){texts[side], false});
    }
    if (step->kind == STEP_CHANGE)
        mark_differences(arena, section, step, texts, spans);
    for (int side = 0; side < SIDES; side++) {
        const size_t head = spans[side].len == 1 ? KEPT_OF_UNMARKED_LINE : KEPT_NEAR_MARK;
        if (!whole && texts[side].len > LONG_LINE)
            VEC_EACH (struct span, span, spans[side])
                span->text = clip_middle(arena, span->text, span->marked ? KEPT_OF_MARK : head,
                                         KEPT_NEAR_MARK);
    }
}
