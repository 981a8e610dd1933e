#include "ui/model.h"

#include "base/utf8.h"
#include "explain/why.h"

static void end_line(struct sheet *screen, bool inverted)
{
    sheet_clip(screen, screen->width);
    if (inverted)
        sheet_pad(screen, screen->width);
    VEC_LAST(screen->lines).inverted = inverted;
}

/* Puts `text` at the right edge, unless that would leave the rest of the line too little. */
static void put_right(struct sheet *screen, enum style style, struct slice text)
{
    const size_t width = utf8_width(text);
    if (width == 0 || width > screen->width / 3)
        return;
    sheet_clip(screen, screen->width - width - 1);
    sheet_pad(screen, screen->width - width);
    sheet_put(screen, style, text);
}

static void fill_to(struct sheet *screen, size_t lines)
{
    while (screen->lines.len < lines)
        sheet_line(screen);
}

static void draw_heading(struct sheet *screen, struct slice title, bool focused, struct slice note)
{
    sheet_line(screen);
    sheet_put(screen, STYLE_DIM, focused ? SLICE("━━ ") : SLICE("── "));
    sheet_put(screen, STYLE_BOLD, title);
    sheet_put(screen, STYLE_DIM, SLICE(" "));
    const size_t edge = screen->width > utf8_width(note) ? screen->width - utf8_width(note) : 0;
    sheet_clip(screen, edge);
    struct buf rule = {.arena = screen->arena};
    for (size_t width = VEC_LAST(screen->lines).width; width < edge; width++)
        buf_text(&rule, focused ? "━" : "─");
    buf_add(&rule, note);
    sheet_put(screen, STYLE_DIM, buf_slice(&rule));
    end_line(screen, false);
}

static void draw_title(const struct browser *browser, struct sheet *screen)
{
    /* A long path must not push the counts off the screen. */
    struct slice summary = browser->summary;
    const size_t slash = slice_find_last(slice_upto(summary, slice_find_last(summary, ": ")), "/");
    sheet_line(screen);
    sheet_printf(screen, STYLE_BOLD, " %.*s", SLICE_ARGS(slice_from(summary, slash + 1)));
    sheet_put(screen, STYLE_BAD, browser->caveat);
    if (browser->overlay == OVERLAY_NONE && browser->list->rows.len > 0)
        put_right(screen, STYLE_PLAIN,
                  arena_printf(screen->arena, "%s %zu of %zu ",
                               browser->list == &browser->lists[LIST_ENTRIES] ? "entry" : "failure",
                               browser->list->cursor + 1, browser->list->rows.len));
    end_line(screen, true);
}

static void put_failure(const struct history *history, const struct list_row *row,
                        struct sheet *screen)
{
    const struct recompile *recompile = row->finding->recompile;
    struct buf text = {.arena = screen->arena}, where = text;
    if (row->older)
        buf_text(&text, "  older: ");
    else if (recompile->origin.compile_id.len > 0)
        sheet_printf(screen, STYLE_INFO, "%-4.*s ", SLICE_ARGS(recompile->origin.compile_id));
    if (recompile->limit && !row->older)
        sheet_put(screen, STYLE_BAD, SLICE("limit: "));
    why_headline(&text, &row->finding->diagnosis);
    sheet_put(screen, row->older ? STYLE_DIM : STYLE_PLAIN, buf_slice(&text));
    struct slice name = history->frames.at[recompile->frame].function.name;
    slice_eat(&name, "torch_dynamo_resume_in_");
    buf_add(&where, utf8_fit(name, screen->width / 5));
    if (recompile->origin.rank != NONE)
        buf_printf(&where, " rank %u", recompile->origin.rank);
    put_right(screen, STYLE_DIM, row->older ? SLICE("") : buf_slice(&where));
}

static void put_entry(const struct findings *findings, uint32_t entry, struct sheet *screen)
{
    const struct cache_entry *cached = &findings->history->entries.at[entry];
    struct buf text = {.arena = screen->arena};
    entry_title(&text, findings->history, entry);
    sheet_put(screen, STYLE_PLAIN, cached->previous == NONE ? SLICE("") : SLICE("  "));
    sheet_put(screen, cached->previous == NONE ? STYLE_BOLD : STYLE_PLAIN, buf_slice(&text));
    if (cached->misses.len > 0 || findings->inferred_in[entry])
        put_right(screen, STYLE_BAD, SLICE("failed"));
}

static void draw_list(struct browser *browser, struct sheet *screen, size_t rows)
{
    struct list *list = browser->list;
    if (list->cursor >= list->top + rows)
        list->top = list->cursor + 1 - rows;
    if (list->top + rows > list->rows.len)
        list->top = list->rows.len - rows;
    if (list->cursor < list->top)
        list->top = list->cursor;
    for (size_t i = list->top; i < list->top + rows; i++) {
        sheet_line(screen);
        sheet_put(screen, STYLE_BOLD, i == list->cursor ? SLICE("▶ ") : SLICE("  "));
        if (list->rows.at[i].finding)
            put_failure(browser->findings->history, &list->rows.at[i], screen);
        else
            put_entry(browser->findings, list->rows.at[i].entry, screen);
        end_line(screen, i == list->cursor && browser->focus == PANE_LIST);
    }
}

/* Keeps the cursor on the screen; after a jump, in its middle. */
static void scroll_tree(struct tree *tree, size_t rows)
{
    uint32_t row = tree->cursor;
    size_t above = 0;
    for (; row != NONE && row > tree->top && above <= rows; above++)
        row = tree_previous(tree, row);
    if (row == tree->top && above < rows)
        return;
    const bool stepped_up = tree->top > tree->cursor && tree_next(tree, tree->cursor) == tree->top;
    const size_t wanted = stepped_up ? 0 : row == tree->top && above == rows ? rows - 1 : rows / 2;
    tree->top = tree->cursor;
    for (above = 0; above < wanted && tree->top > 0; above++)
        tree->top = tree_previous(tree, tree->top);
}

static void draw_tree_row(const struct tree *tree, uint32_t index, struct sheet *screen)
{
    const struct outline_row *row = &tree->outline.rows.at[index];
    const bool has_children = row->end > index + 1, is_folded = has_children && !tree->open[index];
    sheet_line(screen);
    sheet_put(screen, STYLE_BOLD, index == tree->cursor ? SLICE("▶") : SLICE(" "));
    sheet_put(screen, STYLE_BAD,
              row->failed || (is_folded && row->holds_failure) ? SLICE("✗") : SLICE(" "));
    sheet_pad(screen, 2 + (size_t)row->depth * (row->depth > 8 ? 1 : 2) + (row->depth > 8 ? 8 : 0));
    sheet_put(screen, STYLE_DIM,
              is_folded      ? SLICE(" ▸ ")
              : has_children ? SLICE(" ▾ ")
                             : SLICE("   "));
    const struct slice place = outline_put_row(screen, &tree->outline, index);
    struct buf count = {.arena = screen->arena};
    buf_count(&count, row->leaves, "guard");
    put_right(screen, is_folded ? STYLE_DIM : STYLE_INFO, is_folded ? buf_slice(&count) : place);
}

static void draw_tree(struct browser *browser, struct sheet *screen, size_t rows)
{
    struct tree *tree = browser_tree(browser);
    struct buf title = {.arena = screen->arena};
    if (tree) {
        entry_title(&title, browser->findings->history, browser->entry);
        outline_hidden(&title, &tree->outline);
    } else {
        buf_text(&title, "the input does not show which cache entry failed");
    }
    draw_heading(screen, buf_slice(&title), browser->focus == PANE_TREE, SLICE(""));
    if (!browser_rows(browser) || rows == 0)
        return;
    scroll_tree(tree, rows);
    for (uint32_t row = tree->top; row != NONE && rows-- > 0; row = tree_next(tree, row)) {
        draw_tree_row(tree, row, screen);
        end_line(screen, row == tree->cursor && browser->focus == PANE_TREE);
    }
}

static void describe_line(struct sheet *detail, const struct guard_set *set, uint32_t index,
                          bool with_place)
{
    const struct guard *guard = &set->at[index];
    const struct user_line at = user_line_of(guard->comment);
    if (with_place && at.line > 0) {
        why_label(detail, 1, "at");
        sheet_flow(detail, STYLE_INFO,
                   arena_printf(detail->arena, "%.*s:%u  ", SLICE_ARGS(at.file), at.line));
        sheet_flow(detail, STYLE_PLAIN, at.code);
    }
    why_label(detail, 1, "printed");
    const bool has_comment = guard->comment.len > 0 && guard->code.len > 0;
    sheet_flow(detail, STYLE_PLAIN,
               has_comment ? slice_between(guard->text.ptr, slice_end(guard->code)) : guard->text);
    if (has_comment)
        sheet_flow(detail, STYLE_DIM,
                   arena_printf(detail->arena, "  # %.*s", SLICE_ARGS(guard->comment)));
}

static void copy_lines(struct sheet *screen, const struct sheet *from, size_t *top, size_t rows)
{
    if (*top + rows > from->lines.len)
        *top = from->lines.len > rows ? from->lines.len - rows : 0;
    for (size_t i = *top; i < from->lines.len && i < *top + rows; i++) {
        sheet_line(screen);
        const struct sheet_line *line = &from->lines.at[i];
        for (size_t j = 0; j < line->pieces.len; j++)
            VEC_PUSH(screen->arena, VEC_LAST(screen->lines).pieces, line->pieces.at[j]);
        VEC_LAST(screen->lines).width = line->width;
        end_line(screen, false);
    }
}

static void draw_detail(struct browser *browser, struct sheet *screen, size_t rows)
{
    struct history *history = browser->findings->history;
    const struct finding *finding = browser_finding(browser, screen->arena);
    const struct tree *tree = browser_rows(browser);
    struct sheet detail = {screen->arena, screen->width};
    struct buf title = {.arena = screen->arena};
    if (finding) {
        const struct diagnosis *diagnosis = &finding->diagnosis;
        why_headline(&title, diagnosis);
        why_card(&detail, history, finding, 1);
        if (diagnosis->guard != NONE && browser->detail_is_of_tree)
            describe_line(&detail, history->entries.at[diagnosis->entry].set, diagnosis->guard,
                          false);
    } else if (tree) {
        const uint32_t guard = tree->outline.rows.at[tree->cursor].guard;
        buf_printf(&title, "line %u", tree->outline.set->at[guard].line);
        describe_line(&detail, tree->outline.set, guard, true);
    } else {
        buf_text(&title, browser->entry != NONE ? "no guard passes the filters" : "nothing failed");
    }
    const bool has_more = browser->detail_top + rows < detail.lines.len;
    draw_heading(screen, buf_slice(&title), browser->focus == PANE_DETAIL,
                 has_more ? SLICE(" J more ") : SLICE(""));
    copy_lines(screen, &detail, &browser->detail_top, rows);
}

static void draw_status(const struct browser *browser, struct sheet *screen)
{
    static const char *const prompts[PROMPTS] = {"", "/", "kind: ", "source: "};
    const struct guard_filter *filter = &browser->filter;
    sheet_line(screen);
    if (browser->prompt != PROMPT_NONE) {
        sheet_printf(screen, STYLE_BOLD, "%s%.*s_  ", prompts[browser->prompt],
                     SLICE_ARGS(buf_slice(&browser->typed[browser->prompt])));
    } else if (browser->message[0] == '\0' && browser->overlay != OVERLAY_NONE) {
        sheet_put(screen, STYLE_DIM, SLICE(" q back  j k scroll"));
    } else if (browser->message[0] == '\0') {
        sheet_printf(screen, STYLE_INFO, "%s%s%s%s%s", filter->failing ? " [failing]" : "",
                     filter->kind ? " [kind]" : "", filter->source ? " [source]" : "",
                     filter->internal ? " [all]" : "", filter->expand ? " [expanded]" : "");
        sheet_put(
            screen, STYLE_DIM,
            SLICE(" ? help  q quit  Tab pane  f next failure  d diff  w why  e edit  / search"));
    }
    sheet_printf(screen, STYLE_BAD, "%s%s", browser->message[0] ? " " : "", browser->message);
    end_line(screen, false);
}

void browser_draw(struct browser *browser, struct sheet *screen)
{
    const struct layout layout = browser_layout(browser);
    const size_t last = browser->height > 0 ? browser->height - 1 : 0;
    screen->width = browser->width;
    draw_title(browser, screen);
    if (browser->overlay != OVERLAY_NONE) {
        copy_lines(screen, &browser->overlay_sheet, &browser->overlay_top, last > 0 ? last - 1 : 0);
    } else {
        draw_list(browser, screen, layout.rows[PANE_LIST]);
        if (browser->findings->history->entries.len > 0)
            draw_tree(browser, screen, layout.rows[PANE_TREE]);
        fill_to(screen, layout.top[PANE_DETAIL] - 1);
        draw_detail(browser, screen, layout.rows[PANE_DETAIL]);
    }
    fill_to(screen, last);
    screen->lines.len = last;
    if (browser->height > 0)
        draw_status(browser, screen);
}
