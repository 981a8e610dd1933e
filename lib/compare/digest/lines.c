/* The edits of guard sets, failures and text. */
#include "compare/digest/passes.h"

#include "read/guard/match.h"
#include "read/item/kinds.h"

enum { LINES_OF_COMMON_PATTERN = 3, MOST_RARE_PATTERNS = 4, SHORT_LINE = 40 };

/* NULL unless the step is a guard of two sets that were matched. */
static const struct guard *guard_at(const struct section *section, const struct step *step,
                                    enum side side)
{
    const struct item *item = section->item[side];
    if (!item || !item->guards || item->guards->len == 0 || !section->data ||
        step->element[side] == NONE)
        return NULL;
    const struct guard_match *match = section->data;
    return &item->guards->at[match->guard[side][step->element[side]]];
}

static struct slice subject_of(const struct section *section, const struct step *step,
                               enum side side)
{
    const struct guard *guard = guard_at(section, step, side);
    if (guard && guard->role == GUARD_LEAF)
        guard = guard->parent == NONE ? NULL : &section->item[side]->guards->at[guard->parent];
    return guard ? guard->code : SLICE("");
}

struct slice lines_subject(const struct digest *digest, const struct instance *instance)
{
    const struct step *step = change_step(digest, instance->changes.at[0]);
    return subject_of(instance_section(digest, instance), step, step_side(step));
}

/* They borrow from `texts`. None for anything but a changed line of text. */
static struct substitutions substitutions_at(const struct section *section, const struct step *step,
                                             struct buf texts[SIDES])
{
    if (!kind_is_text(section->kind) || step->kind != STEP_CHANGE)
        return (struct substitutions){0};
    for (int side = 0; side < SIDES; side++) {
        texts[side].len = 0;
        section->view->text(section, side, step->element[side], &texts[side]);
    }
    return substitutions_of(
        (struct slice[]){buf_slice(&texts[EXPECTED]), buf_slice(&texts[ACTUAL])});
}

/* The changed lines of a section that have the same substitutions. */
struct pattern {
    uint32_t lines;    /* 0 for those that have none */
    uint32_t last_run; /* in which it was counted */
};

/* By change of the section. */
static struct pattern **find_patterns(struct arena *arena, const struct digest *digest,
                                      uint32_t section)
{
    const uint32_t first = digest->first_change[section],
                   count = digest->first_change[section + 1] - first;
    struct intern keys = {.arena = arena};
    struct buf key = {.arena = arena}, texts[SIDES] = {key, key};
    struct pattern *by_key = ARENA_NEW(arena, struct pattern, count),
                   **patterns = ARENA_NEW(arena, struct pattern *, count);
    for (uint32_t i = 0; i < count; i++, key.len = 0) {
        const struct substitutions found = substitutions_at(digest->diff->sections.at[section],
                                                            change_step(digest, first + i), texts);
        substitutions_key(&found, &key);
        patterns[i] = &by_key[intern_copy(&keys, buf_slice(&key))];
        patterns[i]->lines += found.len > 0;
    }
    return patterns;
}

/* Adjacent changed lines are one instance, but a line in which a few tokens were substituted is one
 * of its own, so that it can repeat others. A run with many rare substitutions was rewritten, and
 * there only the common ones stand alone. */
static void join_lines(const struct digest *digest, uint32_t section, bool *goes_on)
{
    const struct change *changes = &digest->changes.at[digest->first_change[section]];
    const uint32_t count = digest->first_change[section + 1] - digest->first_change[section];
    struct arena arena = {0};
    struct pattern **patterns = find_patterns(&arena, digest, section);
    for (uint32_t start = 0, end = 0, run = 1; start < count; start = end, run++) {
        uint32_t rare = 0;
        for (; end < count && changes[end].step - changes[start].step == end - start; end++) {
            rare +=
                patterns[end]->lines < LINES_OF_COMMON_PATTERN && patterns[end]->last_run != run;
            patterns[end]->last_run = run;
        }
        const uint32_t needed = rare <= MOST_RARE_PATTERNS ? 1 : LINES_OF_COMMON_PATTERN;
        for (uint32_t i = start + 1; i < end; i++)
            goes_on[i] = patterns[i - 1]->lines < needed && patterns[i]->lines < needed;
    }
    arena_free(&arena);
}

/* A guard stands alone, but for those under a manager that came or went with them. */
static void join_guards(const struct digest *digest, uint32_t index, bool *goes_on)
{
    const struct section *section = digest->diff->sections.at[index];
    const uint32_t first = digest->first_change[index];
    for (uint32_t i = first + 1, leader = first; i < digest->first_change[index + 1]; i++) {
        const struct step *step = change_step(digest, i), *lead = change_step(digest, leader);
        const enum side side = step_side(step);
        const struct guard *guard = guard_at(section, step, side),
                           *top = guard_at(section, lead, side);
        goes_on[i - first] = change_step(digest, i - 1) + 1 == step && guard && top &&
                             step->kind == lead->kind && step->kind != STEP_CHANGE && guard > top &&
                             guard < section->item[side]->guards->at + top->end;
        leader = goes_on[i - first] ? leader : i;
    }
}

const bool *lines_go_on(const struct digest *digest, uint32_t section)
{
    const uint32_t count = digest->first_change[section + 1] - digest->first_change[section];
    bool *goes_on = ARENA_NEW(digest->arena, bool, count);
    if (count > 1 && kind_is_text(digest->diff->sections.at[section]->kind))
        join_lines(digest, section, goes_on);
    else
        join_guards(digest, section, goes_on);
    return goes_on;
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

static void key_whole_line(const struct section *section, const struct step *first,
                           const struct step *step, struct buf *text, struct buf *key)
{
    for (int side = 0; side < SIDES; side++) {
        if (step->element[side] == NONE)
            continue;
        text->len = 0;
        section->view->text(section, side, step->element[side], text);
        if (kind_is_text(section->kind))
            key_bytes(key, buf_slice(text));
        else
            key_guard(text->arena, buf_slice(text), subject_of(section, first, side), key);
    }
}

void lines_key(const struct digest *digest, const struct instance *instance,
               struct instance_key *key)
{
    const struct section *section = instance_section(digest, instance);
    const struct step *first = change_step(digest, instance->changes.at[0]);
    const struct guard *guard = guard_at(section, first, step_side(first));
    key_text(&key->family, slice_of(section->kind->name));
    buf_byte(&key->family, (char)first->kind);
    key_text(&key->family, guard ? guard->kind : SLICE(""));
    struct buf texts[SIDES] = {{.arena = &key->scratch}, {.arena = &key->scratch}};
    VEC_EACH (const uint32_t, change, instance->changes) {
        const struct step *step = change_step(digest, *change);
        const struct substitutions found = substitutions_at(section, step, texts);
        buf_byte(&key->rest, (char)step->kind);
        buf_byte(&key->rest, (char)found.len);
        substitutions_key(&found, &key->rest);
        if (found.len == 0)
            key_whole_line(section, first, step, texts, &key->rest);
        if (section->view->explain)
            section->view->explain(section, step, &key->rest);
    }
}

static struct slice text_of(struct arena *arena, const struct section *section,
                            const struct step *step, enum side side)
{
    struct buf text = {.arena = arena};
    section->view->text(section, side, step->element[side], &text);
    return slice_trim(buf_slice(&text));
}

static void summarise_change(const struct section *section, const struct step *step, bool repeats,
                             struct buf *out)
{
    const struct guard *guard = guard_at(section, step, ACTUAL);
    struct buf words = {.arena = out->arena}, texts[SIDES] = {words, words};
    if (section->view->explain)
        section->view->explain(section, step, &words);
    const struct substitutions found = substitutions_at(section, step, texts);
    /* A short line that changed alone says more as a whole. */
    const bool is_shown_whole =
        !repeats && texts[EXPECTED].len <= SHORT_LINE && texts[ACTUAL].len <= SHORT_LINE;
    if (words.len == 0 && found.len > 0 && !is_shown_whole) {
        substitutions_describe(&found, out);
        return;
    }
    if (words.len == 0) {
        const struct slice older = text_of(out->arena, section, step, EXPECTED),
                           newer = text_of(out->arena, section, step, ACTUAL);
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

void lines_describe_verb(const struct step *step, struct slice line, struct buf *out)
{
    buf_text(out, step->kind == STEP_MOVE     ? "moved "
                  : step->kind == STEP_INSERT ? "added "
                                              : "removed ");
    phrase_value(out, line);
}

void lines_describe_rest(const struct instance *instance, struct buf *out)
{
    if (instance->changes.len > 1)
        buf_printf(out, ", and %s", counted(out->arena, instance->changes.len - 1, "more line"));
}

void lines_summary(const struct digest *digest, const struct instance *instance, struct buf *out)
{
    const struct section *section = instance_section(digest, instance);
    const struct step *step = change_step(digest, instance->changes.at[0]);
    if (section->is_finding) {
        buf_add(out, text_of(out->arena, section, step, step_side(step)));
    } else if (step->kind == STEP_CHANGE) {
        summarise_change(section, step, instance->next != NONE || digest->stands_for_other_diffs,
                         out);
    } else {
        const struct slice text = text_of(out->arena, section, step, step_side(step));
        lines_describe_verb(step, text.len > 0 ? text : SLICE("a blank line"), out);
    }
    lines_describe_rest(instance, out);
}
