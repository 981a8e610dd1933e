#include "runs/history/writes.h"

#include "read/dialect/extent.h"
#include "read/graph/dynamo.h"
#include "read/graph/operator_name.h"
#include "read/graph/schema.h"

struct graph_writes {
    slice_list inputs; /* as from key_of */
};

/* A node, and whether each value of its graph is written to. */
struct visit {
    const struct form *form;
    const uint32_t *operands;
    bool *is_written;
};

static void mark_argument(const struct visit *visit, size_t index)
{
    const struct form *form = visit->form;
    if (index >= form->arguments.len)
        return;
    const uint32_t end =
        index + 1 < form->arguments.len ? form->arguments.at[index + 1].first_hole : form->holes;
    for (uint32_t hole = form->arguments.at[index].first_hole; hole < end; hole++)
        visit->is_written[visit->operands[hole]] = true;
}

static bool is_in_place(const struct form *form)
{
    const struct python_operator *symbol = operator_by_target(form->target);
    const struct slice stem = form_stem(form);
    return symbol ? symbol->fixity == FIXITY_IN_PLACE
                  : slice_among(stem, "setitem __setitem__") ||
                        (slice_ends(stem, "_") && !slice_ends(stem, "__"));
}

/* Marks what `out=`, `inplace=True` and their like write to. */
static void mark_by_schema(const struct visit *visit)
{
    const struct form *form = visit->form;
    const size_t count = form_positional(form);

    for (size_t i = 0; i < form->arguments.len; i++) {
        const struct argument *argument = &form->arguments.at[i];
        struct parameter parameter = {argument->key, .written = true};
        if (!slice_among(argument->key, "out inplace") &&
            !(i < count ? schema_positional(form->target, i, count, &parameter)
                        : schema_keyword(form->target, argument->key, count, &parameter)))
            continue;
        /* Some schemas of batch_norm do not declare its write. */
        if (!(parameter.written || slice_starts(parameter.name, "running_")) ||
            slice_among(argument->value, "None False"))
            continue;
        mark_argument(visit, slice_is(parameter.name, "inplace") ? 0 : i);
    }
}

static bool is_view(const struct form *form)
{
    const struct slice stem = form_stem(form);
    /* An index that is a tensor makes a copy. */
    return form_is_getitem(form) || slice_is(stem, "getattr")
               ? form->holes == 1
               : operator_family(stem) == FAMILY_VIEW ||
                     slice_among(stem, "chunk detach diagonal flatten narrow split unbind view_as");
}

/* `is_written` says that a node below writes to this one's value. */
static void visit_node(const struct visit *visit, bool is_written)
{
    const struct form *form = visit->form;
    const bool is_pure = form->op == OP_VALUE || form_is_pure(form);
    if (!is_pure && op_names_operator(form->op) && is_in_place(form)) {
        mark_argument(visit, 0);
        return;
    }
    if (!is_pure)
        mark_by_schema(visit);
    if (is_written && is_view(form))
        mark_argument(visit, 0);
}

/* The words of a source. Dynamo names the input for L['d']['k'] L_d_k_, and reasons drop the L. */
static struct slice key_of(struct arena *arena, struct slice source)
{
    struct buf key = {.arena = arena};
    while (source.len > 0) {
        size_t len = 0;
        while (len < source.len && is_word(source.ptr[len]) && source.ptr[len] != '_')
            len++;
        const struct slice word = slice_advance(&source, len > 0 ? len : 1);
        if (len > 0 && !slice_among(word, "L G"))
            buf_printf(&key, "%.*s ", SLICE_ARGS(word));
    }
    return buf_slice(&key);
}

static const struct program *parse_payload(struct arena *arena, struct slice text)
{
    VEC(struct line) lines = {0};
    for (struct slice line; slice_next_line(&text, &line);) {
        slice_eat(&line, "\t");
        const struct line kept = {slice_trim_right(line), (uint32_t)lines.len + 1};
        if (kept.text.len > 0)
            VEC_PUSH(arena, lines, kept);
    }
    const struct program *program = NULL;
    struct error err = {""};
    return lines.len > 0 &&
                   program_parse(arena, (struct lines){"", lines.at, lines.len}, &program, &err) &&
                   program->unparsed_lines == 0 && !program->cut_off && program->root->returns
               ? program
               : NULL;
}

static void find_writes(struct arena *arena, struct arena *scratch, const struct program *program,
                        struct graph_writes *writes)
{
    const struct graph *graph = program->root;
    bool *is_written = ARENA_NEW(scratch, bool, graph->nodes.len);
    for (size_t i = graph->nodes.len; i-- > 0;) {
        const struct node *node = &graph->nodes.at[i];
        const struct visit visit = {form_of(program, node), operands_of(graph, node), is_written};
        if (!op_returns(visit.form->op) && visit.form->holes > 0)
            visit_node(&visit, is_written[i]);
    }
    VEC_EACH (const struct input, input, graph->inputs) {
        const struct slice name =
            input->parameter.len > 0 ? input->parameter : graph->nodes.at[input->node].name;
        if (is_written[input->node])
            VEC_PUSH(arena, writes->inputs, key_of(arena, dynamo_source(scratch, name)));
    }
}

const struct graph_writes *writes_of_graph(struct arena *arena, struct slice graph)
{
    struct graph_writes *writes = ARENA_NEW(arena, struct graph_writes, 1);
    struct arena scratch = {0};
    const struct program *program = parse_payload(&scratch, graph);
    if (program)
        find_writes(arena, &scratch, program, writes);

    arena_free(&scratch);
    return writes;
}

bool writes_to(const struct graph_writes *writes, struct arena *scratch, struct slice source)
{
    const struct slice key = key_of(scratch, source);
    VEC_EACH (const struct slice, input, writes->inputs)
        if (slice_equal(*input, key))
            return true;
    return false;
}
