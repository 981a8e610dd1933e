#include "compare/report/rows.h"

#include "compare/prove/marks.h"
#include "read/graph/operator_name.h"
#include "read/item/kinds.h"

/* Of an item that only one side has, this many rows say enough. */
enum { ONE_SIDED_ROWS = 8 };

/* What blocks every proof of a graph is said once. Unless a proof was asked for, an obstacle is
 * also left out where it would only repeat the edit. */
static bool obstacle_is_news(const struct digest *digest, const struct edit *edit)
{
    const struct obstacle *obstacle = &edit->mark.obstacle;
    const enum edit_kind kind = digest->instances.at[edit->first].kind;
    if (obstacle->kind >= OBSTACLE_BUDGET && edit > digest->edits.at &&
        edit[-1].mark.obstacle.kind == obstacle->kind)
        return false;
    if (obstacle->kind == OBSTACLE_NONE || digest->diff->options.equivalent)
        return obstacle->kind != OBSTACLE_NONE;
    if (obstacle->kind == OBSTACLE_INPUTS || kind == EDIT_INPUT || kind == EDIT_BLOCK)
        return false;
    if (obstacle->kind != OBSTACLE_STRIDES && obstacle->kind != OBSTACLE_UNKNOWN)
        return true;
    const struct slice stem = operator_name_split(obstacle->subject).stem;
    return !slice_contains(edit_summary(digest, edit), arena_copy(digest->arena, stem).ptr);
}

struct slice proved_mark_words(struct arena *arena, struct proof_mark mark, unsigned waivers)
{
    static const char *const touched[] = {[WAIVE_DETACH] = "only gradients",
                                          [WAIVE_CHECKS] = "only checks",
                                          [WAIVE_ALL] = "only gradients and checks"};
    return mark_is_harmless(mark, waivers)
               ? arena_printf(arena, "harmless: %s", harmless_name(mark.word))
               : slice_of(touched[mark.waivers]);
}

/* Also "not proved: no shapes are printed"; or empty. */
static struct slice edit_mark_words(const struct digest *digest, const struct edit *edit)
{
    if (edit->mark.word != NOT_PROVED)
        return proved_mark_words(digest->arena, edit->mark, digest->diff->options.waivers);
    struct buf out = {.arena = digest->arena};
    if (obstacle_is_news(digest, edit)) {
        buf_text(&out, "not proved: ");
        obstacle_print(&out, edit->mark.obstacle);
    }
    return buf_slice(&out);
}

/* One row for each change of the section. */
static struct row *fold_followers(struct arena *arena, const struct digest *digest, uint32_t index,
                                  bool expand)
{
    const struct section *section = digest->diff->sections.at[index];
    const uint32_t first = digest->first_change[index], end = digest->first_change[index + 1];
    struct row *rows = ARENA_NEW(arena, struct row, end - first);
    for (uint32_t i = first; i < end; i++) {
        const struct change *change = &digest->changes.at[i];
        struct row *row = &rows[i - first];
        const bool follows = !expand && change->cause != NONE;
        const bool cut = !expand && change->step >= ONE_SIDED_ROWS && section_is_one_sided(section);
        row->step = change->step;
        if (change->edit == NONE || (change->outside && change->cause != NONE) ||
            (!expand && change_is_excused(digest, change)))
            continue;
        row->is_change = !follows && !cut;
        if (expand)
            row->mark = edit_mark_words(digest, &digest->edits.at[change->edit]);
        if (!follows || change->cause < first || change->cause >= end)
            continue;
        struct row *cause = &rows[change->cause - first];
        if (cause->count++ == 0)
            cause->follower = change->step;
        cause->folds_literals |= !section->steps.at[change->step].only_annotations;
    }
    return rows;
}

/* The steps from `next` up to `end`, of which the first `head` and the last `tail` are context. */
static void add_unchanged(struct arena *arena, struct rows *rows, uint32_t next, uint32_t end,
                          size_t head, size_t tail)
{
    for (uint32_t step = next, count = 0; step < end; step += count ? count : 1) {
        count = step - next == head && end - step > tail ? end - step - (uint32_t)tail : 0;
        VEC_PUSH(arena, *rows, (struct row){.is_gap = count > 0, .step = step, .count = count});
    }
}

struct rows rows_plan(struct arena *arena, const struct digest *digest, uint32_t index,
                      const struct report_options *options)
{
    const struct section *section = digest->diff->sections.at[index];
    const size_t context = section_is_one_sided(section) ? 0 : options->context;
    const struct row *changes = fold_followers(arena, digest, index, options->expand);
    struct rows rows = {0};
    uint32_t next = 0;
    for (uint32_t i = 0; i < digest->first_change[index + 1] - digest->first_change[index]; i++) {
        if (!changes[i].is_change)
            continue;
        add_unchanged(arena, &rows, next, changes[i].step, next > 0 ? context : 0, context);
        VEC_PUSH(arena, rows, changes[i]);
        next = changes[i].step + 1;
    }
    if (next > 0)
        add_unchanged(arena, &rows, next, (uint32_t)section->steps.len, context, 0);
    return rows;
}

struct step row_step_once(const struct section *section, const struct row *row)
{
    struct step step = section->steps.at[row->step];
    if (!row->is_change && step.element[ACTUAL] != NONE)
        step = (struct step){STEP_SAME, .element = {NONE, step.element[ACTUAL]}};
    return step;
}

void row_remarks(const struct section *section, const struct row *row, struct buf *out)
{
    if (!section->view->explain || section_is_one_sided(section))
        return;
    const size_t start = out->len;
    section->view->explain(section, &section->steps.at[row->step], out);
    if (row->mark.len > 0)
        buf_printf(out, "%s[%.*s]", out->len > start ? "  " : "", SLICE_ARGS(row->mark));
    if (row->count == 0)
        return;
    buf_text(out, out->len > start ? "\n" : "");
    buf_count(out, row->count, row->folds_literals ? "later change" : "later annotation");
    const struct step *follower = &section->steps.at[row->follower];
    buf_text(out, row->count == 1 ? " follows" : " follow");
    if (follower->kind == STEP_CHANGE) {
        buf_text(out, row->count == 1 ? ": " : ", first ");
        section->view->explain(section, follower, out);
    }
    buf_text(out, " (--expand lists them)");
}

void gap_label(const struct section *section, const struct row *gap, struct buf *out)
{
    size_t annotations = 0, changes = 0;
    for (uint32_t i = 0; i < gap->count && !section_is_one_sided(section); i++) {
        annotations += section->steps.at[gap->step + i].only_annotations;
        changes += section->steps.at[gap->step + i].kind != STEP_SAME;
    }
    const char *state = section_is_one_sided(section) ? "more " : changes ? "" : "unchanged ";
    buf_printf(out, "%u %s%s%s", gap->count, state, section->kind->element,
               gap->count == 1 ? "" : "s");
    if (changes > annotations)
        buf_printf(out, ", %zu of them changed", changes);
    else if (annotations > 0)
        buf_printf(out, ", %zu with another annotation", annotations);
}

bool step_names_new_source(const struct section *section, const struct step *step, struct buf *last)
{
    const enum side side = step_side(step);
    const size_t old_len = last->len;
    if (section->view->source)
        section->view->source(section, side, step->element[side], last);
    const struct slice source = slice_from(buf_slice(last), old_len);
    const bool is_new =
        source.len > 0 && !slice_equal(source, slice_upto(buf_slice(last), old_len));
    if (is_new)
        memmove(last->at, source.ptr, source.len);
    last->len = is_new ? source.len : old_len;
    return is_new;
}

static void separate(struct buf *out, size_t start)
{
    buf_text(out, out->len > start ? ", " : "");
}

size_t excused_changes(const struct digest *digest)
{
    size_t count = 0;
    for (size_t i = 0; i < digest->changes.len; i++)
        count += change_is_excused(digest, &digest->changes.at[i]);
    return count;
}

void edits_count(const struct digest *digest, struct buf *out)
{
    buf_count(out, digest->edits.len, "edit");
    if (digest->module)
        buf_printf(out, " in %s", digest->module);
    if (digest->harmless == 0)
        return;
    if (digest->harmless < digest->edits.len)
        buf_printf(out, ", %zu of them proved harmless", digest->harmless);
    else
        buf_text(out, digest->harmless == 1 ? ", proved harmless" : ", all proved harmless");
}

struct slice edit_words(const struct digest *digest, const struct edit *edit)
{
    struct slice summary = edit_summary(digest, edit);
    if (edit->followers > 0)
        summary = arena_printf(digest->arena, "%.*s (%u more follow%s)", SLICE_ARGS(summary),
                               edit->followers, edit->followers == 1 ? "s" : "");
    const struct slice mark = edit_mark_words(digest, edit);
    return mark.len == 0
               ? summary
               : arena_printf(digest->arena, "%.*s  [%.*s]", SLICE_ARGS(summary), SLICE_ARGS(mark));
}

void section_heading(const struct section *section, struct buf *out)
{
    const size_t start = out->len;
    const struct item *item = section_item(section);
    buf_add(out, section->title);
    if (item && item->origin.artifact.len > 0) {
        separate(out, start);
        buf_add(out, item->origin.artifact);
    }
    if (item && item->origin.compile_id.len > 0) {
        separate(out, start);
        buf_printf(out, "compile %.*s", SLICE_ARGS(item->origin.compile_id));
    }
    if (item && item->origin.rank != NONE) {
        separate(out, start);
        buf_printf(out, "rank %u", item->origin.rank);
    }
    if (section_is_one_sided(section)) {
        separate(out, start);
        buf_text(out, section->item[ACTUAL] ? "only in the actual" : "only in the expected");
    }
}

void facets_list(uint32_t facets, struct buf *out)
{
    const size_t start = out->len;
    for (int facet = 0; facet < FACETS; facet++) {
        if (facets & FACET_BIT(facet)) {
            separate(out, start);
            buf_text(out, facet_name(facet));
        }
    }
}

void fired_rules_list(const struct diff *diff, struct buf *out)
{
    for (size_t i = 0; i < diff->fired.len; i++)
        buf_printf(out, "%s%.*s (%zu)", i > 0 ? ", " : "", SLICE_ARGS(diff->fired.at[i].name),
                   diff->fired.at[i].times);
}

/* A whole item counts as one change here, and so does an annotation that nothing explains. */
static void summarise_changes(const struct digest *digest, struct buf *out)
{
    static const struct {
        enum step_kind kind;
        const char *word;
    } words[] = {{STEP_CHANGE, "changed"},
                 {STEP_INSERT, "inserted"},
                 {STEP_DELETE, "deleted"},
                 {STEP_MOVE, "moved"}};
    size_t counts[STEP_KINDS] = {0}, total = 0, followers = 0;
    for (uint32_t i = 0; i < digest->changes.len; i++) {
        const struct change *change = &digest->changes.at[i];
        const struct step *step = change_step(digest, i);
        const bool follows = step->only_annotations && change->cause != NONE;
        if (change->outside || change_is_excused(digest, change) ||
            (change->step > 0 && section_is_one_sided(change_section(digest, i))))
            continue;
        followers += follows;
        counts[step->kind] += !follows;
        total += !follows;
    }
    buf_count(out, total, excused_changes(digest) > 0 ? "unproved change" : "change");
    buf_text(out, total ? ": " : "");
    const size_t start = out->len;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (counts[words[i].kind] > 0) {
            separate(out, start);
            buf_printf(out, "%zu %s", counts[words[i].kind], words[i].word);
        }
    }
    if (followers > 0)
        buf_printf(out, ", and %s downstream", counted(out->arena, followers, "annotation"));
    buf_byte(out, '.');
}

static void mention(struct buf *out, size_t count, const char *noun, const char *rest)
{
    if (count > 0)
        buf_printf(out, " %s%s", counted(out->arena, count, noun), rest);
}

void diff_summary(const struct digest *digest, struct buf *out)
{
    const struct diff *diff = digest->diff;
    summarise_changes(digest, out);
    if (digest->module && digest->changes.len > 0)
        buf_printf(out, " %s %s outside %s.", counted(out->arena, digest->outside, "change"),
                   digest->outside == 1 ? "lies" : "lie", digest->module);
    mention(out, excused_changes(digest), "change", " proved harmless.");
    mention(out, diff->renamed, "renamed node", " ignored.");
    mention(out, diff->unparsed_lines, "line", " not understood, and compared as text.");
    for (int side = 0; side < SIDES; side++)
        if (diff->lines_end_in_cr[side] && !diff_is_equal(diff))
            buf_printf(
                out, " The lines of %s end in CR alone, and were read as one; convert them to LF.",
                diff->name[side]);
    mention(out, diff->skipped_lines, "log line", " skipped.");
    if (diff->not_compared) {
        buf_text(out, " Not compared: ");
        facets_list(diff->not_compared, out);
        buf_byte(out, '.');
    }
    if (diff->fired.len > 0) {
        buf_text(out, " Rules fired: ");
        fired_rules_list(diff, out);
        buf_byte(out, '.');
    }
}
