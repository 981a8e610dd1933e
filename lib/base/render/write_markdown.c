/* A document as GitHub's Markdown, for a pull request or the summary of a job.
 *
 * A comment holds 65,536 characters, so the blocks are gathered first. At the end they are kept in
 * the order of their importance, and a note says what was cut. */
#include "base/core/escape.h"
#include "base/render/clip.h"
#include "base/render/document.h"
#include "base/render/markdown.h"

/* Bytes, which are never fewer than characters. The rest is for the notes on what was cut, and for
 * a few words of the user's own. */
enum { MOST_BYTES = 64000 };
enum { SHEET_COLUMNS = 100 };

#define FOLD_CLOSE "</details>\n\n"

enum importance { VERDICT, IN_VIEW, DETAIL, IMPORTANCES };

/* A run of blocks of one kind. Each gives a line, and a table one for each row. */
struct part {
    enum block_kind kind;
    enum importance importance;
    bool is_folded;
    struct slice head, tail;
    VEC(struct slice) lines; /* all but those that were certain to be cut */
    size_t total, kept;
};

struct markdown {
    struct arena arena;
    VEC(struct part) parts;
    size_t stored[IMPORTANCES]; /* bytes */
    bool in_fold;
    size_t shortened; /* texts that lost their end */
    struct buf line, text;
};

static struct markdown *state_of(struct document *document)
{
    if (!document->state) {
        struct arena arena = {0};
        struct markdown *markdown = document->state = ARENA_NEW(&arena, struct markdown, 1);
        markdown->arena = arena;
        markdown->line.arena = markdown->text.arena = &markdown->arena;
    }
    return document->state;
}

/* The part that takes `block`: the last one if it `continues`. */
static struct part *part_for(struct markdown *markdown, const struct block *block, bool continues)
{
    const enum importance importance = block->is_verdict || block->kind == BLOCK_TITLE  ? VERDICT
                                       : markdown->in_fold || block->kind == BLOCK_CODE ? DETAIL
                                                                                        : IN_VIEW;
    if (!continues)
        VEC_PUSH(&markdown->arena, markdown->parts,
                 (struct part){block->kind, importance, markdown->in_fold, .tail = SLICE("\n")});
    return &VEC_LAST(markdown->parts);
}

/* Counts one more line, and says whether it is worth building. */
static bool begin_line(struct markdown *markdown, struct part *part)
{
    part->total++;
    markdown->line.len = 0;
    return markdown->stored[part->importance] <= MOST_BYTES;
}

static void end_line(struct markdown *markdown, struct part *part)
{
    buf_byte(&markdown->line, '\n');
    VEC_PUSH(&markdown->arena, part->lines,
             arena_copy(&markdown->arena, buf_slice(&markdown->line)));
    markdown->stored[part->importance] += markdown->line.len;
}

/* As markdown.h takes it. Valid until the next call. */
static struct slice text_of(struct markdown *markdown, const struct piece *pieces, size_t count)
{
    struct buf *text = &markdown->text;
    text->len = 0;
    for (size_t i = 0; i < count; i++)
        escape_append(text, pieces[i].text, ESCAPE_CELLS);
    if (text->len > MARKDOWN_MOST_TEXT_BYTES) {
        text->len = clip_bytes(buf_slice(text), MARKDOWN_MOST_TEXT_BYTES - strlen(ELLIPSIS)).len;
        buf_text(text, ELLIPSIS);
        markdown->shortened++;
    }
    return buf_slice(text);
}

static struct slice plain_text(struct markdown *markdown, struct slice text)
{
    return text_of(markdown, &(struct piece){STYLE_PLAIN, text}, 1);
}

static void add_notes(struct markdown *markdown, struct slice notes)
{
    for (struct slice line; slice_next_line(&notes, &line);) {
        buf_text(&markdown->line, "<br>");
        if (markdown->line.len > MARKDOWN_MOST_TEXT_BYTES) {
            buf_text(&markdown->line, ELLIPSIS);
            markdown->shortened++;
            return;
        }
        markdown_words(&markdown->line, plain_text(markdown, line), IN_PROSE);
    }
}

static void write_words(struct document *document, const struct block *block)
{
    static const char *const openings[BLOCK_KINDS] = {
        [BLOCK_TITLE] = "### ", [BLOCK_HEADING] = "#### ", [BLOCK_PARAGRAPH] = "",
        [BLOCK_NOTE] = "> ",    [BLOCK_ENTRY] = "- ",      [BLOCK_SECTION] = "---"};
    struct markdown *markdown = state_of(document);
    struct part *part =
        part_for(markdown, block, document->continues && block->kind == BLOCK_ENTRY);
    struct buf *line = &markdown->line;
    if (!begin_line(markdown, part))
        return;
    buf_text(line, openings[block->kind]);
    if (block->badge.words) {
        buf_text(line, "**");
        markdown_words(line, slice_of(block->badge.words), IN_PROSE);
        buf_text(line, "**: ");
    }
    markdown_words(line, text_of(markdown, block->pieces, block->piece_count), IN_PROSE);
    add_notes(markdown, block->notes);
    end_line(markdown, part);
}

static void write_code(struct document *document, const struct block *block)
{
    struct markdown *markdown = state_of(document);
    struct part *part = part_for(markdown, block, document->continues);
    if (!document->continues) {
        part->head = SLICE("```text\n");
        part->tail = SLICE("```\n\n");
    }
    if (!begin_line(markdown, part))
        return;
    const struct slice text = text_of(markdown, block->pieces, block->piece_count);
    if (slice_starts(text, "- ") || slice_starts(text, "+ "))
        part->head = SLICE("```diff\n");
    markdown_fenced(&markdown->line, text);
    end_line(markdown, part);
}

static struct slice table_head(struct arena *arena, const struct table *table)
{
    struct buf head = {.arena = arena};
    for (size_t i = 0; i < table->column_count; i++)
        buf_printf(&head, "| %s ", table->columns[i].title);
    buf_text(&head, "|\n");
    for (size_t i = 0; i < table->column_count; i++)
        buf_text(&head, table->columns[i].is_number ? "|--:" : "|---");
    buf_text(&head, "|\n");
    return buf_slice(&head);
}

static void write_table(struct document *document, const struct block *block)
{
    struct markdown *markdown = state_of(document);
    struct part *part = part_for(markdown, block, document->continues);
    const struct table *table = block->table;
    if (!document->continues)
        part->head = table_head(&markdown->arena, table);
    for (size_t row = 0; row < table->cells.len; row += table->column_count) {
        if (!begin_line(markdown, part))
            continue;
        for (size_t i = 0; i < table->column_count; i++) {
            buf_text(&markdown->line, i == 0 ? "| " : " | ");
            (table->columns[i].is_code ? markdown_code : markdown_words)(
                &markdown->line, plain_text(markdown, table->cells.at[row + i].text), IN_TABLE);
        }
        buf_text(&markdown->line, " |");
        end_line(markdown, part);
    }
}

static void write_fold(struct document *document, const struct block *block)
{
    struct markdown *markdown = state_of(document);
    markdown->in_fold = block->kind == BLOCK_FOLD;
    if (!markdown->in_fold)
        return;
    struct part *part = part_for(markdown, block, false);
    if (!begin_line(markdown, part))
        return;
    buf_text(&markdown->line, "<details><summary>");
    markdown_words(&markdown->line, text_of(markdown, block->pieces, block->piece_count), IN_HTML);
    buf_text(&markdown->line, "</summary>");
    end_line(markdown, part);
}

/* Keeps lines, the most important first, up to the first that does not fit. */
static void choose_lines(struct markdown *markdown)
{
    size_t bytes = 0;
    for (enum importance importance = 0; importance < IMPORTANCES; importance++) {
        VEC_EACH (struct part, part, markdown->parts) {
            if (part->importance != importance)
                continue;
            bytes += part->head.len + part->tail.len;
            bytes += part->kind == BLOCK_FOLD ? strlen(FOLD_CLOSE) : 0;
            while (part->kept < part->lines.len &&
                   (bytes += part->lines.at[part->kept].len) <= MOST_BYTES)
                part->kept++;
            if (part->kept < part->total)
                return;
        }
    }
}

static void print_part(FILE *out, const struct part *part)
{
    fprintf(out, "%.*s", SLICE_ARGS(part->head));
    for (size_t i = 0; i < part->kept; i++)
        fputs(part->lines.at[i].ptr, out);
    fputs(part->tail.ptr, out);
    if (part->kept < part->total)
        fprintf(out, "… and %zu more, cut here.\n\n", part->total - part->kept);
}

static void print_what_was_cut(FILE *out, struct markdown *markdown)
{
    enum { ROWS, CODE, FOLDS, OTHERS, ENDS, SORTS };
    static const char *const nouns[SORTS] = {"table row", "code line", "fold", "other line",
                                             "overlong line's end"};
    size_t counts[SORTS] = {[ENDS] = markdown->shortened};
    VEC_EACH (const struct part, part, markdown->parts)
        counts[part->kind == BLOCK_TABLE  ? ROWS
               : part->kind == BLOCK_CODE ? CODE
               : part->kind == BLOCK_FOLD ? FOLDS
                                          : OTHERS] +=
            part->kind == BLOCK_SECTION ? 0 : part->total - part->kept;
    struct buf list = {.arena = &markdown->arena};
    for (int sort = 0; sort < SORTS; sort++) {
        if (counts[sort] == 0)
            continue;
        buf_text(&list, list.len > 0 ? ", " : "");
        buf_count(&list, counts[sort], nouns[sort]);
    }
    if (list.len > 0)
        fprintf(out,
                "> **Cut to fit GitHub's 65,536 characters**: %.*s. `--format=text` has no such "
                "limit.\n\n",
                SLICE_ARGS(buf_slice(&list)));
}

/* The verdict goes to the top, wherever the report came to it. */
static void write_end(struct document *document, const struct block *block)
{
    (void)block;
    struct markdown *markdown = state_of(document);
    const struct part *const parts = markdown->parts.at;
    choose_lines(markdown);
    for (size_t i = 0; i < markdown->parts.len; i++)
        if (parts[i].importance == VERDICT && parts[i].kept > 0)
            print_part(document->out, &parts[i]);
    print_what_was_cut(document->out, markdown);
    bool in_fold = false;
    for (size_t i = 0; i < markdown->parts.len; i++) {
        if (parts[i].importance == VERDICT || parts[i].kept == 0)
            continue;
        if (in_fold && (!parts[i].is_folded || parts[i].kind == BLOCK_FOLD))
            fputs(FOLD_CLOSE, document->out);
        in_fold = parts[i].is_folded;
        print_part(document->out, &parts[i]);
    }
    fputs(in_fold ? FOLD_CLOSE : "", document->out);
    struct arena arena = markdown->arena;
    arena_free(&arena);
    document->state = NULL;
}

const struct writer markdown_writer = {
    "markdown",
    {
        [BLOCK_TITLE] = write_words,
        [BLOCK_HEADING] = write_words,
        [BLOCK_PARAGRAPH] = write_words,
        [BLOCK_NOTE] = write_words,
        [BLOCK_ENTRY] = write_words,
        [BLOCK_CODE] = write_code,
        [BLOCK_TABLE] = write_table,
        [BLOCK_SECTION] = write_words,
        [BLOCK_FOLD] = write_fold,
        [BLOCK_FOLD_END] = write_fold,
        [BLOCK_END] = write_end,
    },
    .width = SHEET_COLUMNS,
};
