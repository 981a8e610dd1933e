#include "compare/report/layouts.h"

#include "base/render/page.h"

enum { ROWS_AT_FOLD_EDGE = 12, LINKED_OPERANDS = 16 };

/* The names of the values that the text of one element may hold. */
struct mentions {
    struct intern names;
    index_vec steps; /* by name */
};

static void add_name(struct mentions *mentions, const struct wiring *wiring, enum side side,
                     uint32_t element)
{
    const struct slice name = wiring->section->view->name(wiring->section, side, element);
    if (intern_borrow(&mentions->names, name) == mentions->steps.len)
        VEC_PUSH(mentions->names.arena, mentions->steps, wiring->step_of[side][element]);
}

/* An operand without a name is spelled out, so its own operands are mentioned. */
static struct mentions mentions_in(struct table_writer *writer, uint32_t step, enum side side)
{
    const struct wiring *wiring = &writer->wiring;
    const struct section *section = wiring->section;
    struct mentions mentions = {.names.arena = &writer->row_arena};
    if (!wiring->counting)
        return mentions;
    const struct operands operands = wiring_operands(wiring, step, side);
    for (size_t i = 0; i < operands.len; i++) {
        struct operands named = {&operands.elements[i], 1};
        if (section->view->name(section, side, operands.elements[i]).len == 0)
            named = wiring_operands(wiring, wiring->step_of[side][operands.elements[i]], side);
        for (size_t j = 0; j < named.len; j++)
            add_name(&mentions, wiring, side, named.elements[j]);
    }
    add_name(&mentions, wiring, side, section->steps.at[step].element[side]);
    return mentions;
}

/* The longest start of `x.weight.t` that names a value; else its first word, and NONE. */
static struct slice take_name(const struct mentions *mentions, struct slice *text, uint32_t *name)
{
    struct slice rest = *text, path = slice_take(&rest, is_word_or_dot);
    while ((*name = intern_find(&mentions->names, path)) == NONE && slice_contains(path, "."))
        path = slice_upto(path, slice_find_last(path, "."));
    return slice_advance(text, path.len);
}

/* By byte: the step of the value whose name it is part of, or NONE. An attribute, a keyword or a
 * word in a string is no mention: `mul` in `aten.mul.Tensor`. */
static const uint32_t *find_mentions(const struct mentions *mentions, struct slice line)
{
    uint32_t *steps = arena_nones(mentions->names.arena, line.len);
    char quote = '\0';
    for (struct slice text = line; text.len > 0;) {
        const size_t at = line.len - text.len;
        const char c = text.ptr[0];
        if (!is_word(c)) {
            if (quote ? c == quote : c == '\'' || c == '"')
                quote = quote ? '\0' : c;
            slice_advance(&text, 1);
        } else if (quote || (at > 0 && line.ptr[at - 1] == '.')) {
            slice_take(&text, is_word);
        } else {
            uint32_t name = NONE;
            const size_t len = take_name(mentions, &text, &name).len;
            const bool is_keyword =
                slice_starts(text, "=") || (at > 0 && slice_starts(text, " = "));
            for (size_t i = 0; name != NONE && !is_keyword && i < len; i++)
                steps[at + i] = mentions->steps.at[name];
        }
    }
    return steps;
}

/* A mark may cover part of a dotted name, so names are found in the whole line. */
static void write_spans(struct table_writer *writer, uint32_t step, enum side side, span_vec spans)
{
    const struct mentions mentions = mentions_in(writer, step, side);
    struct buf line = {.arena = &writer->row_arena};
    for (size_t i = 0; i < spans.len; i++)
        buf_add(&line, spans.at[i].text);
    const uint32_t *values = find_mentions(&mentions, buf_slice(&line));
    for (size_t i = 0; i < spans.len; i++) {
        fputs(spans.at[i].marked ? "<mark>" : "", writer->out);
        for (struct slice rest = spans.at[i].text; rest.len > 0;) {
            const uint32_t value = *values;
            size_t len = 1;
            while (len < rest.len && values[len] == value)
                len++;
            if (value != NONE)
                fprintf(writer->out, "<var%s data-v=%u>", value == step ? " class=def" : "", value);
            page_text(writer->out, slice_advance(&rest, len));
            fputs(value != NONE ? "</var>" : "", writer->out);
            values += len;
        }
        fputs(spans.at[i].marked ? "</mark>" : "", writer->out);
    }
}

static const char *side_class(const struct step *step, enum side side, bool is_change)
{
    if (step->element[side] == NONE)
        return " class=none";
    if (step->kind == STEP_SAME)
        return "";
    if (step->kind == STEP_MOVE)
        return " class=moved";
    if (!is_change)
        return " class=follows";
    return side == EXPECTED ? " class=old" : " class=new";
}

static void write_step(struct table_writer *writer, uint32_t index, bool is_change)
{
    const struct section *section = writer->wiring.section;
    const struct step *step = &section->steps.at[index];
    FILE *out = writer->out;
    span_vec spans[SIDES];
    step_spans(&writer->row_arena, section, step, writer->options->expand, spans);
    fputs("<tr", out);
    if (is_change && writer->anchor)
        fprintf(out, " %s=%c%u-%u", writer->owns_page ? "id" : "data-id", writer->anchor,
                writer->section, index);
    fputc('>', out);
    for (int side = 0; side < SIDES; side++) {
        fprintf(out, "<th%s>%.0u<td>", side_class(step, side, is_change),
                section_line(section, step, side));
        if (step->element[side] != NONE)
            write_spans(writer, index, side, spans[side]);
    }
    fputs("</tr>\n", out);
    arena_free(&writer->row_arena);
}

/* Under the right side, unless only the left one has the step. */
static void write_aside(FILE *out, const char *kind, const struct step *step, struct slice text)
{
    const bool left = step->element[ACTUAL] == NONE;
    fprintf(out, "<tr class=%s><th><td>", kind);
    page_text(out, left ? text : SLICE(""));
    fputs("<th><td>", out);
    page_text(out, left ? SLICE("") : text);
    fputs("</tr>\n", out);
}

static void write_change(struct table_writer *writer, const struct row *row)
{
    const struct section *section = writer->wiring.section;
    const struct step *step = &section->steps.at[row->step];
    if (step_names_new_source(section, step, &writer->source))
        write_aside(writer->out, "source", step, buf_slice(&writer->source));
    write_step(writer, row->step, true);
    struct buf remarks = {.arena = &writer->row_arena};
    row_remarks(section, row, &remarks);
    for (struct slice rest = buf_slice(&remarks), line; slice_next_line(&rest, &line);)
        write_aside(writer->out, "remark", step, line);
}

static void write_left_out(FILE *out, size_t count)
{
    if (count > 0)
        fprintf(out, "<tr class=gap><td colspan=4>%zu left out of this page</tr>\n", count);
}

static void write_fold(struct table_writer *writer, const struct row *gap, bool whole)
{
    const struct section *section = writer->wiring.section;
    const uint32_t end = gap->step + gap->count;
    struct buf label = {.arena = &writer->row_arena};
    gap_label(section, gap, &label);
    fputs("<tbody><tr class=gap><td colspan=4><button aria-expanded=false>", writer->out);
    page_text(writer->out, buf_slice(&label));
    fputs("</button></tr>\n<tbody hidden>\n", writer->out);
    size_t left_out = 0;
    for (uint32_t i = gap->step; i < end; i++) {
        const bool near = (gap->step > 0 && i - gap->step < ROWS_AT_FOLD_EDGE) ||
                          (end < section->steps.len && end - i <= ROWS_AT_FOLD_EDGE);
        if (!whole && (!(near || writer->linked[i]) || writer->folded_rows_left == 0)) {
            left_out++;
            continue;
        }
        write_left_out(writer->out, left_out);
        left_out = 0;
        writer->folded_rows_left--;
        write_step(writer, i, false);
    }
    write_left_out(writer->out, left_out);
    writer->source.len = 0;
}

static bool *linked_steps(struct arena *arena, const struct wiring *wiring, struct rows rows)
{
    const size_t len = wiring->section->steps.len;
    bool *linked = ARENA_NEW(arena, bool, len), *visible = ARENA_NEW(arena, bool, len);
    uint8_t *uses_left = ARENA_NEW(arena, uint8_t, len);
    for (size_t i = 0; i < rows.len; i++) {
        visible[rows.at[i].step] = !rows.at[i].is_gap;
        uses_left[rows.at[i].step] = rows.at[i].is_change ? LINKED_OPERANDS : 0;
    }
    for (uint32_t step = 0; step < len; step++) {
        for (int side = 0; side < SIDES; side++) {
            const struct operands operands = wiring_operands(wiring, step, side);
            for (size_t i = 0; i < operands.len; i++) {
                const uint32_t operand = wiring->step_of[side][operands.elements[i]];
                linked[operand] |= visible[step] && i < LINKED_OPERANDS;
                if (uses_left[operand] > 0 && !linked[step]) {
                    uses_left[operand]--;
                    linked[step] = true;
                }
            }
        }
    }
    return linked;
}

/* Each run of changes is a <tbody> that the keys stop at. */
static void write_rows(struct table_writer *writer, struct rows rows)
{
    size_t folded = 0;
    for (size_t i = 0; i < rows.len; i++)
        folded += rows.at[i].is_gap ? rows.at[i].count : 0;
    const bool whole = folded <= writer->folded_rows_left;
    for (size_t i = 0; i < rows.len; i++) {
        const struct row *row = &rows.at[i];
        if (writer->changes_left == 0) {
            writer->changes_left_out += row->is_change;
            continue;
        }
        if (row->is_gap) {
            write_fold(writer, row, whole);
            continue;
        }
        if (i == 0 || row[-1].is_gap || row[-1].is_change != row->is_change)
            fputs(row->is_change ? "<tbody class=stop>\n" : "<tbody>\n", writer->out);
        if (row->is_change)
            write_change(writer, row);
        else
            write_step(writer, row->step, false);
        writer->changes_left -= row->is_change;
    }
}

void table_write(struct table_writer *writer, const struct diff *diff, uint32_t section,
                 struct rows rows, struct slice caption)
{
    if (rows.len == 0 || writer->changes_left == 0) {
        write_rows(writer, rows);
        return;
    }
    if (writer->wiring.section != diff->sections.at[section]) {
        arena_free(&writer->section_arena);
        writer->wiring = wiring_of(&writer->section_arena, diff->sections.at[section]);
    }
    bool has_folds = false;
    for (size_t i = 0; i < rows.len; i++)
        has_folds |= rows.at[i].is_gap;
    writer->section = section;
    writer->linked = has_folds ? linked_steps(&writer->section_arena, &writer->wiring, rows) : NULL;
    writer->source = (struct buf){.arena = &writer->section_arena};

    fputs("<div class=\"card diff\"><table>", writer->out);
    if (caption.len > 0)
        page_element(writer->out, "caption", NULL, caption);
    fputs("<col><col><col><col>\n<thead><tr>", writer->out);
    for (int side = 0; side < SIDES; side++) {
        fputs("<th colspan=2>", writer->out);
        page_text(writer->out, slice_of(diff->name[side]));
    }
    fputs("</tr>\n", writer->out);
    write_rows(writer, rows);
    if (rows.left_out > 0)
        fprintf(writer->out, "<tbody><tr class=gap><td colspan=4>… and %zu more</tr>\n",
                rows.left_out);
    fputs("</table></div>\n", writer->out);
}

void table_writer_free(struct table_writer *writer)
{
    arena_free(&writer->row_arena);
    arena_free(&writer->section_arena);
}
