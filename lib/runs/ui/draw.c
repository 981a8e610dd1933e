#include "runs/ui/internal.h"

#include "base/core/utf8.h"
#include "base/render/clip.h"
#include "runs/explain/why.h"

void draw_heading(struct sheet *sheet, struct slice title, bool focused, struct slice note)
{
    sheet_line(sheet);
    sheet_put(sheet, STYLE_DIM, focused ? SLICE("━━ ") : SLICE("── "));
    sheet_put(sheet, STYLE_BOLD, title);
    sheet_put(sheet, STYLE_DIM, SLICE(" "));
    const size_t edge = sheet->width > utf8_width(note) ? sheet->width - utf8_width(note) : 0;
    sheet_clip(sheet, edge);
    struct buf rule = {.arena = sheet->arena};
    for (size_t width = VEC_LAST(sheet->lines).width; width < edge; width++)
        buf_text(&rule, focused ? "━" : "─");
    buf_add(&rule, note);
    sheet_put(sheet, STYLE_DIM, buf_slice(&rule));
    screen_end_line(sheet, false);
}

void draw_scrolled(struct sheet *sheet, struct slice title, bool focused, const struct sheet *text,
                   size_t *top, size_t rows)
{
    draw_heading(sheet, title, focused,
                 *top + rows < text->lines.len ? SLICE(" J more ") : SLICE(""));
    screen_copy_lines(sheet, text, top, rows);
}

/* The values matter most, so the function is cut short, and a long source loses its start. */
void draw_finding(struct sheet *sheet, const struct finding *finding, const char *suffix)
{
    const struct slice name = function_resumed(finding->function->name);
    struct buf side = {.arena = sheet->arena};
    if (suffix) {
        clip_window(&side, name, 0, sheet->width / 5);
        buf_text(&side, suffix);
    }
    const struct slice where = buf_slice(&side);
    const size_t room = larger(room_left(sheet, utf8_width(where) + 2), 1);
    sheet_put(sheet, suffix ? STYLE_PLAIN : STYLE_DIM,
              shorten_source(sheet->arena, why_headline(sheet->arena, finding),
                             finding->reading.subject, room));
    screen_put_right(sheet, STYLE_DIM, where);
}

static void put_failure(const struct list_row *row, struct sheet *sheet)
{
    const struct origin *origin = &row->finding->recompile->origin;
    if (row->is_other) {
        sheet_put(sheet, STYLE_DIM, SLICE("  other: "));
        draw_finding(sheet, row->finding, NULL);
        return;
    }
    if (origin->compile_id.len > 0)
        sheet_printf(sheet, STYLE_INFO, "%-4.*s ", SLICE_ARGS(origin->compile_id));
    if (row->finding->recompile->limit)
        sheet_put(sheet, STYLE_BAD, SLICE("limit: "));
    draw_finding(sheet, row->finding,
                 origin->rank == NONE ? ""
                                      : arena_printf(sheet->arena, " rank %u", origin->rank).ptr);
}

static void put_entry(const struct findings *findings, uint32_t entry, struct sheet *sheet)
{
    const bool is_first = findings->history->entries.at[entry].previous == NONE;
    sheet_put(sheet, STYLE_PLAIN, is_first ? SLICE("") : SLICE("  "));
    sheet_put(sheet, is_first ? STYLE_BOLD : STYLE_PLAIN,
              entry_title(sheet->arena, findings->history, entry));
    if (entry_has_failed(findings, entry))
        screen_put_right(sheet, STYLE_BAD, SLICE("failed"));
}

static void draw_list(struct browser *browser, struct sheet *sheet, size_t rows)
{
    struct list *list = browser->list;
    screen_keep_in_view(&list->top, list->cursor, rows, list->rows.len);
    for (size_t i = list->top; i < list->top + rows; i++) {
        sheet_line(sheet);
        sheet_put(sheet, STYLE_BOLD, i == list->cursor ? SLICE("▶ ") : SLICE("  "));
        if (list->rows.at[i].finding)
            put_failure(&list->rows.at[i], sheet);
        else
            put_entry(browser->findings, list->rows.at[i].entry, sheet);
        screen_end_line(sheet, i == list->cursor && browser->focus == PANE_LIST);
    }
}

static void draw_tree_row(const struct tree *tree, uint32_t index, struct sheet *sheet)
{
    const struct outline_row *row = &tree->outline.rows.at[index];
    const bool has_children = row->end > index + 1, is_folded = has_children && !tree->open[index];
    sheet_line(sheet);
    sheet_put(sheet, STYLE_BOLD, index == tree->cursor ? SLICE("▶") : SLICE(" "));
    sheet_put(sheet, STYLE_BAD,
              row->failed || (is_folded && row->holds_failure) ? SLICE("✗") : SLICE(" "));
    sheet_pad(sheet, 2 + (size_t)row->depth * (row->depth > 8 ? 1 : 2) + (row->depth > 8 ? 8 : 0));
    sheet_put(sheet, STYLE_DIM,
              is_folded      ? SLICE(" ▸ ")
              : has_children ? SLICE(" ▾ ")
                             : SLICE("   "));
    const struct slice place = outline_put_row(sheet, &tree->outline, index);
    screen_put_right(sheet, is_folded ? STYLE_DIM : STYLE_INFO,
                     is_folded ? slice_of(counted(sheet->arena, row->leaves, "guard")) : place);
}

static void draw_tree(struct browser *browser, struct sheet *sheet, size_t rows)
{
    struct tree *tree = browser_tree(browser);
    const struct slice title = tree ? outline_title(sheet->arena, browser->findings->history,
                                                    browser->entry, &tree->outline)
                                    : SLICE("the input does not show which cache entry failed");
    draw_heading(sheet, title, browser->focus == PANE_TREE, SLICE(""));
    if (!browser_rows(browser) || rows == 0)
        return;
    tree_scroll(tree, rows);
    for (uint32_t row = tree->top; row != NONE && rows-- > 0; row = tree_next(tree, row)) {
        draw_tree_row(tree, row, sheet);
        screen_end_line(sheet, row == tree->cursor && browser->focus == PANE_TREE);
    }
}

static void describe_line(struct sheet *detail, const struct guard_set *set, uint32_t index,
                          bool with_place)
{
    const struct guard *guard = &set->at[index];
    const struct user_line at = user_line_of(guard->comment);
    if (with_place && at.line > 0) {
        label_line(detail, 1, "at");
        sheet_flow(detail, STYLE_INFO,
                   arena_printf(detail->arena, "%.*s:%u  ", SLICE_ARGS(at.file), at.line));
        sheet_flow(detail, STYLE_PLAIN, at.code);
    }
    label_line(detail, 1, "printed");
    const bool has_comment = guard->comment.len > 0 && guard->code.len > 0;
    sheet_flow(detail, STYLE_PLAIN,
               has_comment ? slice_between(guard->text.ptr, slice_end(guard->code)) : guard->text);
    if (has_comment)
        sheet_flow(detail, STYLE_DIM,
                   arena_printf(detail->arena, "  # %.*s", SLICE_ARGS(guard->comment)));
}

static void draw_detail(struct browser *browser, struct sheet *sheet, size_t rows)
{
    const struct finding *finding = browser_finding(browser, sheet->arena);
    const struct tree *tree = browser_rows(browser);
    struct sheet detail = {sheet->arena, sheet->width};
    struct slice title =
        browser->entry != NONE ? SLICE("no guard passes the filters") : SLICE("nothing failed");
    if (finding) {
        title = why_headline(sheet->arena, finding);
        why_details(&detail, browser->findings, finding, finding, 1);
        if (finding->guard != NONE && browser->detail_is_of_tree)
            describe_line(&detail, entry_set(browser->findings->history, finding->entry),
                          finding->guard, false);
    } else if (tree) {
        const uint32_t guard = tree->outline.rows.at[tree->cursor].guard;
        title = arena_printf(sheet->arena, "line %u", tree->outline.set->at[guard].line);
        describe_line(&detail, tree->outline.set, guard, true);
    }
    draw_scrolled(sheet, title, browser->focus == PANE_DETAIL, &detail, &browser->detail_top, rows);
}

void draw_panes(struct browser *browser, struct sheet *sheet)
{
    const struct layout layout = browser_layout(browser);
    draw_list(browser, sheet, layout.rows[PANE_LIST]);
    if (browser->findings->history->entries.len > 0)
        draw_tree(browser, sheet, layout.rows[PANE_TREE]);
    screen_fill_to(sheet, screen_lead_rows(browser) + layout.top[PANE_DETAIL] - 1);
    draw_detail(browser, sheet, layout.rows[PANE_DETAIL]);
}
