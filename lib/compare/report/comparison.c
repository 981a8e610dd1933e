#include "compare/report/comparison.h"

#include "compare/report/layouts.h"

/* What keeps the web page of a large diff small. --expand lifts the first two. */
enum { MAX_CHANGES = 2000, MAX_FOLDED_ROWS = 1000, MAX_EXAMPLES = 200, MAX_LINKS = 256 };
/* A place that is wider than this does not move the others' summaries. */
enum { ALIGNED_COLUMNS = 44 };
enum { EXAMPLES_OF_SOME_EDITS = 4, HARMLESS_ON_SCREEN = 16 };

/* The letters that name a change on a web page: in the listing, and in an example. */
enum { IN_LISTING = 'c', IN_EXAMPLE = 'e' };

struct report {
    struct document *document;
    const struct digest *digest;
    const struct report_options *options;
    bool is_web_page;
    struct table_writer page;
    int digits; /* of the largest line number, side by side */
};

static struct report report_start(struct document *document, const struct digest *digest,
                                  const struct report_options *options)
{
    return (struct report){document, digest, options, document->writer == &html_writer,
                           .page = {document->out, options, SIZE_MAX}};
}

static struct slice anchor_of(const struct digest *digest, char letter, uint32_t change)
{
    return arena_printf(digest->arena, "%c%u-%u", letter, digest->changes.at[change].section,
                        digest->changes.at[change].step);
}

/* How many of the changes the listing of a web page has room for. */
static uint32_t listed_changes(const struct report *report)
{
    const struct digest *digest = report->digest;
    uint32_t change = 0;
    for (size_t rows = 0;
         change < digest->changes.len && (report->options->expand || rows < MAX_CHANGES); change++)
        rows += digest->changes.at[change].cause == NONE;
    return change;
}

static void link_instances(const struct digest *digest, const struct edit *edit, uint32_t listed,
                           struct table_cell *place)
{
    uint32_t left = edit->times;
    for (uint32_t i = edit->first; i != NONE && place->links.len < MAX_LINKS;
         i = digest->instances.at[i].next) {
        const struct instance *instance = &digest->instances.at[i];
        const uint32_t change = instance_lead(digest, instance);
        if (change >= listed)
            break;
        left -= 1 + instance->repeats;
        VEC_PUSH(
            digest->arena, place->links,
            (struct link){instance_place(digest, instance), anchor_of(digest, IN_LISTING, change)});
    }
    if (left > 0)
        VEC_PUSH(digest->arena, place->links,
                 (struct link){arena_printf(digest->arena, "%u not listed on this page", left)});
}

enum { TIMES, PLACE, SUMMARY, EDIT_COLUMNS };

static struct table new_edit_table(void)
{
    static const struct column columns[EDIT_COLUMNS] = {
        [TIMES] = {"times", .is_number = true, .least = 3, .most = SIZE_MAX},
        [PLACE] = {"place", .is_code = true, .most = ALIGNED_COLUMNS},
        [SUMMARY] = {"edit", .is_code = true}};
    return (struct table){columns, EDIT_COLUMNS, .indent = 1, .wraps = true};
}

/* Returns the new row. */
static struct table_cell *add_edit(struct table *table, const struct digest *digest,
                                   const struct edit *edit)
{
    struct arena *arena = digest->arena;
    table_add(arena, table, STYLE_BOLD, arena_printf(arena, "%u×", edit->times));
    table_add(arena, table, STYLE_INFO, edit_place(digest, edit));
    table_add(arena, table, edit->standing == STANDING_HARMLESS ? STYLE_DIM : STYLE_PLAIN,
              edit_words(digest, edit));
    return &table->cells.at[table->cells.len - EDIT_COLUMNS];
}

/* How many edits the report opens with. On a terminal, many harmless ones wait for its end. */
static size_t listed_edits(const struct report *report)
{
    const struct digest *digest = report->digest;
    const size_t others = digest->edits.len - digest->harmless;
    if (document_folds(report->document))
        return digest->edits.len;
    if (digest->diff->options.equivalent)
        return others;
    return others > 0 && digest->harmless > HARMLESS_ON_SCREEN ? others : digest->edits.len;
}

/* `whole` says that the listing follows, and no examples. Returns the lines on a terminal. */
static size_t put_edit_list(const struct report *report, bool whole)
{
    const struct digest *digest = report->digest;
    const size_t count = listed_edits(report);
    if (count == 0 || (report->options->expand && !document_folds(report->document)))
        return 0;
    const uint32_t listed = report->is_web_page ? listed_changes(report) : 0;
    struct table table = new_edit_table();
    for (size_t i = 0; i < count; i++) {
        const struct edit *edit = &digest->edits.at[i];
        struct table_cell *row = add_edit(&table, digest, edit);
        if (!report->is_web_page || (!whole && i >= MAX_EXAMPLES))
            continue;
        row[SUMMARY].anchor = anchor_of(digest, whole ? IN_LISTING : IN_EXAMPLE,
                                        instance_lead(digest, &digest->instances.at[edit->first]));
        if (edit->times > 1 && edit_is_difference(digest, edit))
            link_instances(digest, edit, listed, &row[PLACE]);
    }
    document_put(report->document, (struct block){BLOCK_TABLE, .table = &table});
    return report->document->table_lines;
}

/* Unless --equivalent excuses it, a harmless edit still has a line of its own. */
static void put_remaining_edits(const struct report *report)
{
    const struct digest *digest = report->digest;
    const size_t first = listed_edits(report);
    if (first == digest->edits.len || digest->diff->options.equivalent)
        return;
    struct table table = new_edit_table();
    for (size_t i = first; i < digest->edits.len; i++)
        add_edit(&table, digest, &digest->edits.at[i]);
    document_mark(report->document, BLOCK_GAP);
    document_put(report->document, (struct block){BLOCK_TABLE, .table = &table});
}

/* Some rows of section `index`, in the layout that suits the document. */
static void put_rows(struct report *report, uint32_t index, struct rows rows, struct slice heading)
{
    struct document *document = report->document;
    const struct section *section = report->digest->diff->sections.at[index];
    if (rows.len == 0)
        return;
    if (report->is_web_page) {
        document_stream(document);
        table_write(&report->page, report->digest->diff, index, rows, heading);
    } else if (report->options->side_by_side) {
        side_rows(document, section, rows, heading, report->digits, report->options->expand);
    } else if (document_folds(document)) {
        document_text(document, BLOCK_FOLD, STYLE_PLAIN,
                      heading.len > 0 ? heading : SLICE("The changes"));
        unified_rows(document, section, rows, report->options->expand);
        document_mark(document, BLOCK_FOLD_END);
    } else {
        document_mark(document, BLOCK_GAP);
        if (heading.len > 0)
            document_text(document, BLOCK_HEADING, STYLE_BOLD, heading);
        unified_rows(document, section, rows, report->options->expand);
    }
}

static void put_example(struct report *report, const struct example *example)
{
    put_rows(report, report->digest->instances.at[example->edit->first].section, example->rows,
             example_heading(report->digest, example));
}

static struct example full_example(const struct report *report, const struct edit *edit)
{
    return example_of(report->digest, edit, report->options->context,
                      report->options->expand ? SIZE_MAX : EXAMPLE_ROWS);
}

/* `used` is the lines that the list of edits took on a terminal. */
static void put_examples(struct report *report, size_t used)
{
    const struct digest *digest = report->digest;
    if (!document_folds(report->document)) {
        const example_vec examples = examples_for_screen(digest, used, report->options);
        for (size_t i = 0; i < examples.len && i < listed_edits(report); i++)
            put_example(report, &examples.at[i]);
        put_remaining_edits(report);
        return;
    }
    report->page.anchor = IN_EXAMPLE;
    for (size_t i = 0; i < digest->edits.len && (!report->is_web_page || i < MAX_EXAMPLES); i++) {
        const struct example example = full_example(report, &digest->edits.at[i]);
        put_example(report, &example);
    }
}

static void put_listing(struct report *report)
{
    const struct diff *diff = report->digest->diff;
    report->page.anchor = IN_LISTING;
    report->page.changes_left = report->options->expand ? SIZE_MAX : MAX_CHANGES;
    report->page.folded_rows_left = report->options->expand ? SIZE_MAX : MAX_FOLDED_ROWS;
    for (uint32_t i = 0; i < diff->sections.len; i++) {
        const struct section *section = diff->sections.at[i];
        struct arena arena = {0};
        struct buf heading = {.arena = &arena};
        if (report->is_web_page || diff->sections.len > 1 || section_is_one_sided(section))
            section_heading(section, &heading);
        put_rows(report, i, rows_plan(&arena, report->digest, i, report->options),
                 buf_slice(&heading));
        arena_free(&arena);
    }
    if (report->page.changes_left_out > 0)
        document_text(report->document, BLOCK_NOTE, STYLE_PLAIN,
                      arena_printf(report->digest->arena, "… and %zu more (--expand lists them)",
                                   report->page.changes_left_out));
}

static void put_changes(struct report *report)
{
    struct document *document = report->document;
    const bool whole = lists_every_change(report->digest, report->options);
    /* page.js looks for the target of a link within this element. */
    if (report->is_web_page)
        fputs("<div class=digest>\n", document_stream(document));
    const size_t used = put_edit_list(report, whole);
    if (report->options->side_by_side) {
        if (used > 0)
            document_mark(document, BLOCK_GAP);
        report->digits = side_names(document, report->digest->diff);
    }
    if (whole)
        put_listing(report);
    else
        put_examples(report, used);
    if (report->is_web_page && !whole) {
        document_text(document, BLOCK_FOLD, STYLE_PLAIN, SLICE("Every change, in order"));
        put_listing(report);
        document_mark(document, BLOCK_FOLD_END);
    }
    if (report->is_web_page)
        fputs("</div>\n", document_stream(document));
    table_writer_free(&report->page);
}

/* "kernels 7 → 9, 2 edits" */
static void count_all(const struct digest *digest, struct buf *out)
{
    const size_t *kernels = digest->diff->kernels;
    if (kernels[EXPECTED] != kernels[ACTUAL])
        buf_printf(out, "kernels %zu → %zu, ", kernels[EXPECTED], kernels[ACTUAL]);
    edits_count(digest, out);
}

static void put_summary(const struct report *report, bool is_verdict)
{
    const struct digest *digest = report->digest;
    struct buf text = {.arena = digest->arena};
    if (document_folds(report->document) && digest->edits.len > 0) {
        count_all(digest, &text);
        buf_text(&text, ". ");
    }
    diff_summary(digest, &text);
    const bool is_all = report->is_web_page || lists_every_change(digest, report->options);
    const struct piece pieces[] = {
        {STYLE_BOLD, buf_slice(&text)},
        {STYLE_PLAIN, slice_of(is_all ? "" : " --expand lists every change.")}};
    const struct badge badge =
        diff_is_equal(digest->diff)
            ? (struct badge){digest->changes.len > 0 ? "equivalent" : "equal", STYLE_GOOD}
            : (struct badge){"different", STYLE_BAD};
    document_put(report->document,
                 (struct block){BLOCK_PARAGRAPH, PIECES(pieces), badge, .is_verdict = is_verdict});
    if (diff_is_only_reordered(digest->diff))
        document_put(report->document,
                     (struct block){BLOCK_NOTE, STYLED(STYLE_PLAIN, SLICE(ONLY_REORDERED)),
                                    .is_verdict = is_verdict});
}

/* "expected → actual", and on a terminal ": 2 edits". Side by side, each names its column. */
static void put_title(const struct report *report)
{
    const struct digest *digest = report->digest;
    const char *const *names = digest->diff->name;
    document_text(report->document, BLOCK_TITLE, STYLE_PLAIN,
                  arena_printf(digest->arena, "%s → %s", names[EXPECTED], names[ACTUAL]));
    if (document_folds(report->document) || report->options->side_by_side)
        return;
    struct buf count = {.arena = digest->arena};
    if (!report->options->expand) {
        buf_text(&count, ": ");
        count_all(digest, &count);
    }
    const struct piece pieces[] = {{STYLE_BOLD, slice_of(names[EXPECTED])},
                                   {STYLE_PLAIN, SLICE(" → ")},
                                   {STYLE_BOLD, slice_of(names[ACTUAL])},
                                   {STYLE_PLAIN, buf_slice(&count)}};
    document_put(report->document, (struct block){BLOCK_HEADING, PIECES(pieces)});
}

enum frame { BARE, WITH_SUMMARY, WITH_TITLE };

static void put_diff(struct document *document, const struct diff *diff,
                     const struct report_options *options, enum frame frame)
{
    struct arena arena = {0};
    const struct digest digest = digest_of(&arena, diff, options->module);
    struct report report = report_start(document, &digest, options);
    report.page.owns_page = frame == WITH_TITLE;
    if (frame == WITH_TITLE)
        put_title(&report);
    if (frame != BARE && document_folds(document))
        put_summary(&report, frame == WITH_TITLE);
    put_changes(&report);
    if (frame != BARE && !document_folds(document)) {
        document_mark(document, BLOCK_GAP);
        put_summary(&report, frame == WITH_TITLE);
    }
    arena_free(&arena);
}

void report_comparison(struct document *document, const struct diff *diff,
                       const struct report_options *options)
{
    if (document_folds(document) || !diff_is_equal(diff) ||
        (options->expand && diff_count(diff) > 0))
        put_diff(document, diff, options, WITH_TITLE);
}

void report_diff(struct document *document, const struct diff *diff,
                 const struct report_options *options)
{
    put_diff(document, diff, options, WITH_SUMMARY);
}

void report_changes(struct document *document, const struct diff *diff,
                    const struct report_options *options)
{
    put_diff(document, diff, options, BARE);
}

/* On a terminal the rarest of the most doubtful have their instance right under their line. */
void report_edits(struct document *document, const struct digest *digest, index_vec edits,
                  const struct report_options *options)
{
    struct report report = report_start(document, digest, options);
    const bool folds = document_folds(document);
    for (size_t i = 0; i < edits.len; i++) {
        const struct edit *edit = &digest->edits.at[edits.at[i]];
        struct table table = new_edit_table();
        add_edit(&table, digest, edit);
        document_put(document, (struct block){BLOCK_TABLE, .table = &table});
        const bool is_foremost = edit->standing == digest->edits.at[edits.at[0]].standing;
        if (!folds && ((is_foremost && i < EXAMPLES_OF_SOME_EDITS) || options->expand)) {
            const struct example example = full_example(&report, edit);
            unified_rows(document, example.section, example.rows, options->expand);
        }
    }
    for (size_t i = 0; folds && i < edits.len; i++) {
        const struct example example = full_example(&report, &digest->edits.at[edits.at[i]]);
        put_example(&report, &example);
    }
    table_writer_free(&report.page);
}
