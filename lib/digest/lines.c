#include "digest/lines.h"

#include "digest/phrases.h"
#include "guard/match.h"

static const struct section *section_of(const struct digest *digest,
                                        const struct instance *instance)
{
    return digest->diff->sections.at[instance->section];
}

/* NULL unless the step is a guard of two sets that were matched. */
static const struct guard *guard_at(const struct section *section, const struct step *step,
                                    enum side side)
{
    if (section->kind != ITEM_GUARDS || !section->data || step->element[side] == NONE ||
        section->item[side]->guards->len == 0)
        return NULL;
    const struct guard_match *match = section->data;
    return &section->item[side]->guards->at[match->guard[side][step->element[side]]];
}

static struct slice subject_of(const struct section *section, const struct step *step,
                               enum side side)
{
    const struct guard *guard = guard_at(section, step, side);
    if (guard && guard->role == GUARD_LEAF)
        guard = guard->parent == NONE ? NULL : &section->item[side]->guards->at[guard->parent];
    return guard ? guard->code : SLICE("");
}

static enum side newest_side(const struct step *step)
{
    return step->element[ACTUAL] != NONE ? ACTUAL : EXPECTED;
}

struct slice lines_subject(const struct digest *digest, const struct instance *instance)
{
    const struct step *step = change_step(digest, instance->changes.at[0]);
    return subject_of(section_of(digest, instance), step, newest_side(step));
}

/* Lines of text go by runs. A guard stands alone, but for those under a manager that came or went
 * with them. */
bool lines_go_on(const struct digest *digest, uint32_t change)
{
    const struct change *at = &digest->changes.at[change];
    const struct section *section = digest->diff->sections.at[at->section];
    const struct step *step = change_step(digest, change);
    if (at[-1].step + 1 != at->step || section->kind == ITEM_TEXT)
        return at[-1].step + 1 == at->step;
    const struct step *first =
        change_step(digest, digest->instances.at[at[-1].instance].changes.at[0]);
    const struct guard *guard = guard_at(section, step, newest_side(step)),
                       *top = guard_at(section, first, newest_side(step));
    return guard && top && step->kind == first->kind && step->kind != STEP_CHANGE && guard > top &&
           guard < section->item[newest_side(step)]->guards->at + top->end;
}

/* Without the subject, which is the place, and without what changes from run to run. */
static void key_guard(struct arena *arena, struct slice text, struct slice subject, struct buf *key)
{
    const struct guard_options options = {0};
    struct canon canon = {&options, {.arena = arena}};
    canon_add(&canon, slice_trim(text));
    struct slice rest = buf_slice(&canon.text);
    for (size_t at; subject.len > 0 && (at = slice_find_slice(rest, subject)) != NOT_FOUND;) {
        key_text(key, slice_upto(rest, at));
        rest = slice_from(rest, at + subject.len);
    }
    key_text(key, rest);
    buf_byte(key, '\n');
}

void lines_key(const struct digest *digest, const struct instance *instance, struct buf *family,
               struct buf *key)
{
    const struct section *section = section_of(digest, instance);
    const struct step *first = change_step(digest, instance->changes.at[0]);
    const struct guard *guard = guard_at(section, first, newest_side(first));
    buf_byte(family, (char)section->kind);
    buf_byte(family, (char)first->kind);
    key_text(family, guard ? guard->kind : SLICE(""));
    struct arena scratch = {0};
    struct buf text = {.arena = &scratch};
    for (size_t i = 0; i < instance->changes.len; i++) {
        const struct step *step = change_step(digest, instance->changes.at[i]);
        buf_byte(key, (char)step->kind);
        for (int side = 0; side < SIDES; side++) {
            if (step->element[side] == NONE)
                continue;
            text.len = 0;
            section->view->text(section, side, step->element[side], &text);
            if (section->kind == ITEM_TEXT) {
                key_number(key, (uint32_t)text.len);
                buf_add(key, buf_slice(&text));
            } else {
                key_guard(&scratch, buf_slice(&text), subject_of(section, first, side), key);
            }
        }
        if (section->view->explain)
            section->view->explain(section, step, key);
    }
    arena_free(&scratch);
}

static struct slice text_of(const struct digest *digest, const struct section *section,
                            const struct step *step, enum side side)
{
    struct buf text = {.arena = digest->arena};
    section->view->text(section, side, step->element[side], &text);
    return slice_trim(buf_slice(&text));
}

static void summarise_change(const struct digest *digest, const struct section *section,
                             const struct step *step, struct buf *out)
{
    const struct guard *guard = guard_at(section, step, ACTUAL);
    struct buf words = {.arena = digest->arena};
    if (section->view->explain)
        section->view->explain(section, step, &words);
    if (words.len == 0) {
        const struct slice older = text_of(digest, section, step, EXPECTED),
                           newer = text_of(digest, section, step, ACTUAL);
        /* The subject is the place, and another in each repeat. */
        const struct slice subject = subject_of(section, step, ACTUAL);
        const size_t at = subject.len > 0 ? slice_find_slice(newer, subject) : NOT_FOUND;
        const size_t end = at == NOT_FOUND ? 0 : at + subject.len + 1;
        const size_t shared = end > 0 && slice_starts(slice_from(newer, end - 1), " ") &&
                                      slice_equal(slice_upto(older, end), slice_upto(newer, end))
                                  ? end
                                  : 0;
        buf_add(out, slice_upto(newer, shared > 0 ? at : 0));
        phrase_change(out, slice_from(older, shared), slice_from(newer, shared));
        return;
    }
    if (guard && guard->kind.len > 0)
        buf_printf(out, "%.*s ", SLICE_ARGS(guard->kind));
    buf_add(out, buf_slice(&words));
}

void lines_summary(const struct digest *digest, const struct instance *instance, struct buf *out)
{
    const struct section *section = section_of(digest, instance);
    const struct step *step = change_step(digest, instance->changes.at[0]);
    if (section->is_finding) {
        buf_add(out, text_of(digest, section, step, newest_side(step)));
    } else if (step->kind == STEP_CHANGE) {
        summarise_change(digest, section, step, out);
    } else {
        const struct slice text = text_of(digest, section, step, newest_side(step));
        buf_text(out, step->kind == STEP_MOVE     ? "moved "
                      : step->kind == STEP_INSERT ? "added "
                                                  : "removed ");
        phrase_value(out, text.len > 0 ? text : SLICE("a blank line"));
    }
    if (instance->changes.len > 1) {
        buf_text(out, ", and ");
        buf_count(out, instance->changes.len - 1, "more line");
    }
}
