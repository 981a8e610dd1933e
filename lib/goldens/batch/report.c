#include "goldens/batch/reports.h"

#include "compare/prove/marks.h"

/* On a terminal. */
enum { LISTED_GOLDENS = 10, LISTED_GROUPS = 40 };
/* So that the page of a suite in which everything broke still opens. */
enum { MAX_DIFFS = 200 };

static void put_lines(struct document *document, enum block_kind kind, struct slice text)
{
    for (struct slice line; slice_next_line(&text, &line);)
        document_text(document, kind, STYLE_PLAIN, line);
}

static void put_golden(struct document *document, const struct golden *golden, bool is_stop)
{
    struct arena arena = {0};
    struct buf heading = {.arena = &arena}, notes = heading;
    golden_heading(golden, &heading);
    golden_notes(golden, &notes);
    const enum style style = golden_has_diff(golden) ? STYLE_BOLD : STYLE_PLAIN;
    document_put(document, (struct block){BLOCK_ENTRY, STYLED(style, buf_slice(&heading)),
                                          .badge = golden_badge(golden), .notes = buf_slice(&notes),
                                          .is_stop = is_stop});
    arena_free(&arena);
}

void golden_report_line(struct document *document, const struct golden *golden)
{
    put_golden(document, golden, false);
}

/* All of the golden's diff, or with a `group` just the edits of that. */
static void put_diff(struct document *document, const struct golden *golden,
                     const struct edit_group *group, const struct report_options *options)
{
    struct opened opened;
    struct error err;
    if (!golden_open(golden, &opened, &err)) {
        put_lines(document, BLOCK_NOTE, slice_of(err.text));
    } else if (group) {
        const struct digest digest = digest_of(&opened.arena, &opened.comparison.diff, NULL);
        index_vec edits = {0};
        for (uint32_t i = 0; i < digest.edits.len; i++)
            if (intern_find(&group->keys, golden_edit_key(&digest, &digest.edits.at[i])) != NONE)
                VEC_PUSH(&opened.arena, edits, i);
        report_edits(document, &digest, edits, options);
    } else {
        if (options->side_by_side)
            document_mark(document, BLOCK_GAP);
        report_diff(document, &opened.comparison.diff, options);
    }
    opened_close(&opened);
}

void golden_report_diff(struct document *document, const struct golden *golden,
                        const struct report_options *options)
{
    put_diff(document, golden, NULL, options);
}

/* The goldens of a group other than its example, and what they share with it. */
static void put_sharers(struct document *document, const struct batch *batch,
                        const struct edit_groups *groups, const struct edit_group *group,
                        bool expand)
{
    if (group->goldens.len == 1)
        return;
    const bool folds = document_folds(document);
    struct buf sharing = {.arena = groups->arena};
    buf_printf(&sharing, "The same %s in %zu goldens", group->edits.len > 1 ? "edits" : "edit",
               group->goldens.len);
    VEC_EACH (const uint32_t, edit, group->edits)
        if (groups->edits.at[*edit].is_family)
            buf_printf(&sharing, " (%.*s)", SLICE_ARGS(groups->edits.at[*edit].summary));
    document_text(document, BLOCK_FOLD, STYLE_PLAIN, buf_slice(&sharing));
    size_t listed = 1;
    for (size_t i = 0; i < group->goldens.len; i++) {
        const struct golden *golden = &batch->goldens.at[group->goldens.at[i]];
        if (golden != group->example &&
            (listed < LISTED_GOLDENS || folds || expand || golden->outcome == OUTCOME_REFUSED)) {
            golden_report_line(document, golden);
            listed++;
        }
    }
    if (listed < group->goldens.len)
        document_text(document, BLOCK_ENTRY, STYLE_PLAIN,
                      arena_printf(groups->arena, "… and %zu more (--expand lists them)",
                                   group->goldens.len - listed));
    document_mark(document, BLOCK_FOLD_END);
    buf_text(&sharing, ", shown for the first:");
    if (!folds)
        document_text(document, BLOCK_PARAGRAPH, STYLE_PLAIN, buf_slice(&sharing));
}

void edit_group_report(struct document *document, const struct batch *batch,
                       const struct edit_groups *groups, const struct edit_group *group,
                       const struct report_options *options)
{
    const bool has_room = !document_folds(document) || group - groups->list.at < MAX_DIFFS;
    put_golden(document, group->example, !has_room);
    put_sharers(document, batch, groups, group, options->expand);
    if (has_room) {
        /* Side by side, there is only the whole. */
        const bool whole = group->edits.len == group->example->edits.len || options->side_by_side;
        put_diff(document, group->example, whole ? NULL : group, options);
        return;
    }
    for (size_t i = 0; i < group->edits.len; i++)
        document_text(document, BLOCK_CODE, STYLE_PLAIN,
                      groups->edits.at[group->edits.at[i]].summary);
    document_text(document, BLOCK_PARAGRAPH, STYLE_DIM, SLICE("--expand shows this diff too."));
}

static struct slice group_anchor(const struct edit_groups *groups, size_t index)
{
    return arena_printf(groups->arena, "group%zu", index);
}

/* "added self._guards_fn, and 2 more edits" */
static struct slice group_summary(const struct edit_groups *groups, const struct edit_group *group)
{
    const struct shared_edit *first = &groups->edits.at[group->edits.at[0]];
    struct buf out = {.arena = groups->arena};
    buf_add(&out, first->summary);
    if (first->forms > 1)
        buf_printf(&out, " (form %u of %u)", first->form, first->forms);
    if (group->edits.len > 1)
        buf_printf(&out, ", and %s", counted(out.arena, group->edits.len - 1, "more edit"));
    if (group->mark.word != NOT_PROVED)
        buf_printf(&out, "  [%.*s]", SLICE_ARGS(proved_mark_words(out.arena, group->mark, 0)));
    return buf_slice(&out);
}

static void put_group_table(struct document *document, const struct edit_groups *groups)
{
    static const struct column columns[] = {{"in", .is_number = true}, {"edit", .is_code = true}};
    struct table table = {columns, COUNT_OF(columns)};
    for (size_t i = 0; i < groups->list.len; i++) {
        const struct edit_group *group = &groups->list.at[i];
        table_add(groups->arena, &table, STYLE_PLAIN,
                  slice_of(counted(groups->arena, group->goldens.len, "golden")));
        table_add(groups->arena, &table, STYLE_PLAIN, group_summary(groups, group));
        VEC_LAST(table.cells).anchor = group_anchor(groups, i);
    }
    document_put(document, (struct block){BLOCK_TABLE, .table = &table});
}

/* Of a long list just the two ends: the odd ones, and those that explain most goldens. */
static void put_group_lines(struct document *document, const struct edit_groups *groups)
{
    const size_t count = groups->list.len, half = LISTED_GROUPS / 2;
    const int digits = snprintf(NULL, 0, "%zu", VEC_LAST(groups->list).goldens.len);
    for (size_t i = 0; i < count; i++) {
        if (i == half && count > LISTED_GROUPS + 1) {
            put_lines(
                document, BLOCK_PARAGRAPH,
                arena_printf(groups->arena, "  … and %zu more, all below", count - LISTED_GROUPS));
            i = count - half;
        }
        const size_t goldens = groups->list.at[i].goldens.len;
        const int indent = 2 + digits - snprintf(NULL, 0, "%zu", goldens);
        const struct slice summary = group_summary(groups, &groups->list.at[i]);
        put_lines(document, BLOCK_PARAGRAPH,
                  arena_printf(groups->arena, "%*s%s: %.*s", indent, "",
                               counted(groups->arena, goldens, "golden"), SLICE_ARGS(summary)));
    }
}

static void put_group_list(struct document *document, const struct edit_groups *groups)
{
    struct buf count = {.arena = groups->arena};
    buf_count(&count, groups->edits.len, "edit");
    size_t harmless = 0;
    VEC_EACH (const struct shared_edit, edit, groups->edits)
        harmless += harmless_word(edit->mark) != NOT_PROVED;
    if (harmless > 0)
        buf_printf(&count, ", %zu of them proved harmless", harmless);
    const struct piece pieces[] = {{STYLE_BOLD, buf_slice(&count)},
                                   {STYLE_PLAIN, SLICE(", the rarest first:")}};
    document_mark(document, BLOCK_GAP);
    document_put(document, (struct block){BLOCK_PARAGRAPH, PIECES(pieces)});
    (document_folds(document) ? put_group_table : put_group_lines)(document, groups);
}

/* These three return how many goldens or groups they showed. */
static size_t put_groups(struct document *document, const struct batch *batch,
                         const struct report_options *options)
{
    struct arena arena = {0};
    const struct edit_groups groups = edit_groups_of(&arena, batch, batch_has_group_for);
    if (groups.list.len > 1)
        put_group_list(document, &groups);
    for (size_t i = 0; i < groups.list.len; i++) {
        document_put(document, (struct block){BLOCK_SECTION, .anchor = group_anchor(&groups, i)});
        edit_group_report(document, batch, &groups, &groups.list.at[i], options);
    }
    arena_free(&arena);
    return groups.list.len;
}

static size_t put_every_diff(struct document *document, const struct batch *batch,
                             const struct report_options *options)
{
    size_t shown = 0;
    for (size_t i = 0; i < batch->goldens.len; i++) {
        if (!golden_has_diff(&batch->goldens.at[i]) && !batch->goldens.at[i].is_proved)
            continue;
        document_mark(document, BLOCK_SECTION);
        golden_report_line(document, &batch->goldens.at[i]);
        golden_report_diff(document, &batch->goldens.at[i], options);
        shown++;
    }
    return shown;
}

static size_t put_goldens_without_diff(struct document *document, const struct batch *batch,
                                       bool expand)
{
    size_t shown = 0;
    VEC_EACH (const struct golden, golden, batch->goldens) {
        if (!batch_lists(batch, golden, expand))
            continue;
        if (shown++ == 0)
            document_mark(document, BLOCK_SECTION);
        put_golden(document, golden, golden_fails(golden));
    }
    return shown;
}

/* Those that a terminal only counts. */
static void fold_equal_goldens(struct document *document, const struct batch *batch, bool proved)
{
    struct arena arena = {0};
    index_vec equal = {0};
    for (uint32_t i = 0; i < batch->goldens.len; i++)
        if (golden_is_equal(&batch->goldens.at[i]) && batch->goldens.at[i].is_proved == proved &&
            !batch_lists(batch, &batch->goldens.at[i], false))
            VEC_PUSH(&arena, equal, i);
    if (equal.len == 0)
        return;
    document_mark(document, BLOCK_SECTION);
    document_text(document, BLOCK_FOLD, STYLE_PLAIN,
                  arena_printf(&arena, "%zu %s", equal.len,
                               proved ? "proved equivalent" : "with the same program"));
    for (size_t i = 0; i < equal.len; i++)
        golden_report_line(document, &batch->goldens.at[equal.at[i]]);
    document_mark(document, BLOCK_FOLD_END);
    arena_free(&arena);
}

void batch_report_summary(struct document *document, const struct batch *batch)
{
    struct arena arena = {0};
    struct buf summary = {.arena = &arena}, caveats = summary;
    batch_summary(batch, &summary);
    batch_caveats(batch, &caveats);
    const struct badge badge = batch_count_failures(batch) ? (struct badge){"failed", STYLE_BAD}
                                                           : (struct badge){"passed", STYLE_GOOD};
    document_put(document, (struct block){BLOCK_PARAGRAPH, STYLED(STYLE_BOLD, buf_slice(&summary)),
                                          .badge = badge, .is_verdict = true});
    for (struct slice rest = buf_slice(&caveats), line; slice_next_line(&rest, &line);)
        document_verdict(document, BLOCK_NOTE, STYLE_PLAIN, line);
    arena_free(&arena);
}

static bool has_caveats(const struct batch *batch)
{
    VEC_EACH (const struct golden, golden, batch->goldens)
        if (golden->fired.len > 0 || golden->not_compared || golden->is_proved)
            return true;
    return false;
}

/* A page or a review opens with its summary; a test run ends with it, where a log is read first. */
void batch_report(struct document *document, const struct batch *batch,
                  const struct report_options *options)
{
    const bool summary_first = document_folds(document) || batch->kind == BATCH_VERSIONS;
    if (document_folds(document))
        document_text(document, BLOCK_TITLE, STYLE_PLAIN, slice_of(batch->title));
    if (summary_first)
        batch_report_summary(document, batch);
    size_t shown = (options->expand ? put_every_diff : put_groups)(document, batch, options);
    shown += put_goldens_without_diff(document, batch, options->expand);
    if (document_folds(document) && !options->expand) {
        fold_equal_goldens(document, batch, true);
        fold_equal_goldens(document, batch, false);
    }
    if (summary_first || (batch->kind == BATCH_FOLDERS && shown == 0 && !has_caveats(batch)))
        return;
    document_mark(document, BLOCK_GAP);
    batch_report_summary(document, batch);
}
