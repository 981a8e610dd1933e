#include "compare/inspect/inspect.h"

#include "compare/inspect/listing.h"

/* Fewer casts than this are their own summary. */
enum { MANY_CASTS = 8 };

struct printer {
    struct document *document;
    const struct query *query;
    const struct answer *answer;
    struct buf text;
    struct slice *sizes; /* by annotation, once one has been spelled */
    size_t line_columns, size_columns;
};

static void end_line(struct printer *printer, enum block_kind kind, enum style style)
{
    document_text(printer->document, kind, style, buf_slice(&printer->text));
    printer->text.len = 0;
}

static struct slice size_text(struct printer *printer, uint32_t id)
{
    const struct tensor_size *size = answer_size(printer->answer, id);
    struct slice *known = &printer->sizes[size - printer->answer->sizes];
    if (size->known && known->len == 0) {
        struct buf text = {.arena = printer->text.arena};
        size_print(&text, size);
        *known = buf_slice(&text);
    }
    return *known;
}

static void add_right_aligned(struct buf *out, struct slice text, size_t columns)
{
    for (size_t i = text.len; i < columns; i++)
        buf_byte(out, ' ');
    buf_add(out, text);
    buf_text(out, "  ");
}

/* Without printf, which would take a third of the time of a long list. */
static void add_number(struct buf *out, uint32_t number, size_t columns)
{
    char digits[sizeof "4294967295"];
    char *const end = digits + sizeof digits;
    char *start = end;
    do
        *--start = (char)('0' + number % 10);
    while ((number /= 10) > 0);
    add_right_aligned(out, slice_between(start, end), columns);
}

static bool same_place(const struct node_index *index, uint32_t a, uint32_t b)
{
    const struct node_ref *x = &index->refs[a], *y = &index->refs[b];
    if (x->scope != y->scope || (x->op == OP_INPUT) != (y->op == OP_INPUT))
        return false;
    return x->op == OP_INPUT || (x->node->comment == y->node->comment &&
                                 slice_equal(index->modules[a], index->modules[b]));
}

/* @ model.layers.0.mlp  model.py:11  x = x + 1 */
static void print_place(struct printer *printer, uint32_t id, bool is_first)
{
    const struct node_index *index = printer->answer->index;
    const struct slice graph = index->scopes.at[index->refs[id].scope].name;
    const bool is_input = index->refs[id].op == OP_INPUT;
    struct buf *text = &printer->text;
    buf_text(text, "@ ");
    if (graph.len > 0)
        buf_printf(text, "in %.*s  ", SLICE_ARGS(graph));
    buf_add(text, is_input ? SLICE("inputs") : index->modules[id]);
    buf_text(text, !is_input && index->modules[id].len > 0 ? "  " : "");
    list_source(index, text, id, true);
    text->len = slice_trim_right(buf_slice(text)).len;
    const bool is_known = text->len > 1;
    buf_text(text, is_known ? "" : " no source line");
    if (is_known || !is_first)
        end_line(printer, BLOCK_CODE, STYLE_INFO);
    text->len = 0;
}

static void add_cast(struct buf *out, const struct node_index *index, uint32_t id)
{
    buf_add(out, cast_from(index, id));
    buf_text(out, " → ");
    buf_add(out, index_annotation(index, id)->dtype);
}

static void print_node(struct printer *printer, uint32_t id)
{
    const struct node_index *index = printer->answer->index;
    const bool matches = printer->answer->picks[id] == PICK_MATCH;
    const bool marked = matches && query_widens(printer->query);
    struct buf *text = &printer->text;
    buf_text(text, marked ? "> " : "  ");
    add_number(text, index->refs[id].node->line, printer->line_columns);
    if (printer->size_columns > 0)
        add_right_aligned(text, size_text(printer, id), printer->size_columns);
    list_statement(printer->answer->index, text, id);
    if (index->refs[id].op == OP_INPUT && index_member(index, id).len > 0) {
        buf_text(text, "  # ");
        buf_add(text, index_member(index, id));
    } else if (printer->query->casts && matches) {
        buf_text(text, "  # ");
        add_cast(text, index, id);
    }
    list_metadata(index, text, id, "  # ");
    end_line(printer, BLOCK_CODE, marked ? STYLE_BOLD : STYLE_PLAIN);
}

struct cast_site {
    uint32_t count, first;
    struct slice text;
};

static int commonest_first(const void *a, const void *b)
{
    const struct cast_site *x = a, *y = b;
    return x->count != y->count ? ORDER(y->count, x->count) : ORDER(x->first, y->first);
}

/* Every layer repeats the casts that are meant, so a stray one ends up on the last line. */
static void print_cast_sites(struct printer *printer)
{
    const struct answer *answer = printer->answer;
    struct buf *text = &printer->text;
    struct intern keys = {.arena = text->arena};
    VEC(struct cast_site) sites = {0};
    for (size_t i = 0; i < answer->nodes.len; i++, text->len = 0) {
        const uint32_t id = answer->nodes.at[i];
        if (answer->picks[id] != PICK_MATCH)
            continue;
        add_cast(text, answer->index, id);
        buf_text(text, "  ");
        list_source(answer->index, text, id, false);
        const uint32_t site = intern_copy(&keys, slice_trim_right(buf_slice(text)));
        if (site == sites.len)
            VEC_PUSH(text->arena, sites, (struct cast_site){0, id, keys.keys.at[site]});
        sites.at[site].count++;
    }
    VEC_SORT(sites, commonest_first);
    document_mark(printer->document, BLOCK_GAP);
    document_text(printer->document, BLOCK_PARAGRAPH, STYLE_PLAIN, SLICE("Casts by source line:"));
    VEC_EACH (const struct cast_site, site, sites) {
        const struct slice module = answer->index->modules[site->first];
        buf_printf(text, "  %*u  %.*s", snprintf(NULL, 0, "%u", sites.at[0].count), site->count,
                   SLICE_ARGS(site->text));
        if (site->count == 1)
            buf_printf(text, "  %.*s%s%.*s",
                       SLICE_ARGS(answer->index->refs[site->first].node->name),
                       module.len > 0 ? " in " : "", SLICE_ARGS(module));
        end_line(printer, BLOCK_CODE, STYLE_PLAIN);
    }
}

static void add_total(struct buf *text, const struct answer *answer, bool ranked)
{
    struct size_sum sum = {{.arena = text->arena}};
    answer_sum(answer, &sum);
    if (sum.terms.len == 0)
        return;
    const bool symbolic = sum.terms.len > 1 || sum.terms.at[0].symbols.len > 0;
    buf_printf(text, ", %.*s bytes", SLICE_ARGS(size_sum_text(&sum)));
    if (!symbolic && sum.terms.at[0].factor >= 1024) {
        buf_text(text, " (");
        size_print(text, sum.terms.at);
        buf_byte(text, ')');
    }
    buf_text(text, " in all");
    if (symbolic && ranked)
        buf_printf(text, "; ranked with each symbol as %d", NOMINAL_SYMBOL);
}

static void print_summary(struct printer *printer)
{
    const struct answer *answer = printer->answer;
    size_t matches = 0;
    for (size_t i = 0; i < answer->nodes.len; i++)
        matches += answer->picks[answer->nodes.at[i]] == PICK_MATCH;
    if (printer->query->casts && matches >= MANY_CASTS)
        print_cast_sites(printer);
    buf_count(&printer->text, matches, "node");
    buf_text(&printer->text, printer->query->saved ? " saved for backward" : " selected");
    if (query_weighs(printer->query))
        add_total(&printer->text, answer, printer->query->largest || !query_widens(printer->query));
    if (query_widens(printer->query))
        buf_printf(&printer->text, ", and %zu more by --up or --down", answer->nodes.len - matches);
    buf_byte(&printer->text, '.');
    end_line(printer, BLOCK_PARAGRAPH, STYLE_PLAIN);
}

static void print_answer(struct printer *printer)
{
    const struct answer *answer = printer->answer;
    const struct lines *lines = &answer->item->lines;
    index_find_modules(answer->index);
    printer->sizes =
        ARENA_NEW(printer->text.arena, struct slice, answer->index->program->annotations.len);
    printer->line_columns = (size_t)snprintf(NULL, 0, "%u", lines->at[lines->len - 1].number);
    for (size_t i = 0; query_weighs(printer->query) && i < answer->nodes.len; i++)
        printer->size_columns =
            larger(printer->size_columns, size_text(printer, answer->nodes.at[i]).len);
    list_heading(printer->document, printer->text.arena, answer->item);
    for (size_t i = 0; i < answer->nodes.len; i++) {
        if (i == 0 || !same_place(answer->index, answer->nodes.at[i - 1], answer->nodes.at[i]))
            print_place(printer, answer->nodes.at[i], i == 0);
        print_node(printer, answer->nodes.at[i]);
    }
    print_summary(printer);
}

void answers_report(struct document *document, const struct answers *answers)
{
    bool any = false;
    VEC_EACH (const struct answer, answer, answers->graphs) {
        if (answer->nodes.len == 0)
            continue;
        any = true;
        print_answer(
            &(struct printer){document, answers->query, answer, {.arena = answers->arena}});
    }
    found_works_report(document, answers->arena, answers->work);
    if (!any && answers->work.len == 0)
        document_text(document, BLOCK_PARAGRAPH, STYLE_PLAIN, SLICE("No node is selected."));
}
