#include "read/dialect/parsers.h"

#include "read/dialect/heading.h"

struct declaration {
    struct slice name, annotation, descriptor;
    uint32_t line;
    bool used;
};

struct parameter {
    struct slice name; /* with its stars */
    struct slice annotation, fallback;
};

/* parameter = [ "*" | "**" ] name [ ":" annotation ] [ "=" default ] */
static bool parse_parameter(struct slice text, struct parameter *parameter)
{
    *parameter = (struct parameter){0};
    struct slice rest = text, name;
    if (!slice_eat(&rest, "**"))
        slice_eat(&rest, "*");
    if (!scan_name(&rest, &name))
        return false;
    parameter->name = slice_between(text.ptr, rest.ptr);
    rest = slice_trim_left(rest);
    if (slice_eat(&rest, ":")) {
        const size_t end = scan_until(rest, "=");
        parameter->annotation = slice_trim(slice_upto(rest, end));
        rest = slice_from(rest, end);
    }
    if (slice_eat(&rest, "=")) {
        parameter->fallback = slice_trim(rest);
        return parameter->fallback.len > 0;
    }
    return rest.len == 0;
}

static void add_parameter(struct builder *builder, const struct parameter *parameter,
                          uint32_t missing_annotation)
{
    const uint32_t annotation = builder_annotation(builder, parameter->annotation);
    builder_add_input(builder, SLICE(""), parameter->name,
                      builder_input_form(builder, parameter->name, parameter->fallback),
                      annotation == NO_ANNOTATION ? missing_annotation : annotation);
}

/* def = "def " name "(" [ "self" ] { "," parameter } ")" [ "->" annotation ] ":" */
void prologue_parse_def(struct builder *builder, struct prologue *prologue,
                        const struct statement *def)
{
    *prologue = (struct prologue){0};
    struct slice rest = slice_from(def->text, slice_find_byte(def->text, '(')), inside = {0}, text;
    /* Without a return type the last bracket closes the list, or a parameter will not parse. */
    const bool plain = graph_is_whole_def(def->text) && !slice_has_byte(rest, '>');
    if (plain) {
        inside = (struct slice){rest.ptr + 1, rest.len - strlen("():")};
        rest = SLICE(":");
    }
    const bool whole = (plain || scan_group(&rest, &inside)) && slice_eat_suffix(&rest, ":");
    struct slice after_self = inside;
    if (scan_next_part(&after_self, ',', &text) && slice_is(text, "self"))
        inside = after_self;
    rest = slice_trim(rest);
    if (!whole || (rest.len > 0 && !slice_eat(&rest, "->"))) {
        builder_add_text(builder, SLICE(""), def->text, true);
        builder_describe(builder, statement_comment(builder, def, def->text));
        return;
    }
    prologue->return_annotation = builder_annotation(builder, slice_trim(rest));
    prologue->open = true;
    /* Colons count the annotated parameters; commas would also count the sizes in their shapes. */
    enum { MOST_RESERVED = 1 << 16 };
    const size_t annotated = smaller(slice_count_byte(inside, ':'), MOST_RESERVED);
    VEC_RESERVE(builder->arena, builder->scope->graph->inputs, annotated);
    while (scan_next_part(&inside, ',', &text)) {
        struct parameter parameter;
        builder->line = statement_line(def, text);
        if (parse_parameter(text, &parameter))
            add_parameter(builder, &parameter, NO_ANNOTATION);
        else
            builder_add_text(builder, SLICE(""), text, false);
        if (def->pieces.len > 0)
            builder_describe(builder, statement_comment(builder, def, text));
    }
}

/* Whether the graph holds only parameters without defaults, shapes or descriptors, which unpacking
 * may replace. */
static bool has_plain_parameters(const struct builder *builder)
{
    const struct graph *graph = builder->scope->graph;
    for (size_t i = 0; i < graph->nodes.len; i++)
        if (form_of(builder->program, &graph->nodes.at[i])->arguments.len > 0 ||
            builder->program->annotations.at[graph->nodes.at[i].annotation].shape.len > 0)
            return false;
    return graph->inputs.len == graph->nodes.len && graph->metadata.len == 0;
}

static void drop_parameters(struct builder *builder)
{
    struct graph *graph = builder->scope->graph;
    for (size_t i = 0; i < graph->inputs.len; i++)
        builder_bind(builder, graph->inputs.at[i].parameter, NONE);
    graph->inputs.len = graph->nodes.len = 0;
}

/* declarations = name ":" annotation { ";" name ":" annotation } [ ";" ] */
static bool take_declarations(struct builder *builder, struct prologue *prologue,
                              const struct statement *statement)
{
    struct slice text = statement->text;
    const size_t before = prologue->declarations.len;
    for (struct slice part; scan_next_part(&text, ';', &part);) {
        struct parameter parameter;
        if (!parse_parameter(part, &parameter) || parameter.annotation.len == 0 ||
            parameter.fallback.len > 0 ||
            scan_until(parameter.annotation, ",") < parameter.annotation.len) {
            prologue->declarations.len = before;
            return false;
        }
        VEC_PUSH(&builder->scratch, prologue->declarations,
                 (struct declaration){parameter.name, parameter.annotation, .line = builder->line});
    }
    if (prologue->declarations.len == before)
        return false;
    VEC_LAST(prologue->declarations).descriptor = statement->comment;
    return true;
}

/* `list` must name the parameters from `*next` on, in order. */
static bool takes_parameters(const struct graph *graph, struct slice list, size_t *next)
{
    for (struct slice name; scan_next_part(&list, ',', &name); ++*next) {
        if (!slice_eat(&name, "**"))
            slice_eat(&name, "*");
        if (*next == graph->inputs.len || !slice_equal(name, graph->inputs.at[*next].parameter))
            return false;
    }
    return true;
}

/* The `positional` list, and then the keys, must pass on every parameter in order. */
static bool passes_parameters_on(const struct graph *graph, struct slice positional,
                                 const struct keys *keys)
{
    size_t next = 0;
    bool passes = takes_parameters(graph, positional, &next);
    for (size_t i = 0; passes && i < keys->values.len; i++)
        passes = takes_parameters(graph, keys->values.at[i], &next);
    return passes && next == graph->inputs.len;
}

/* Whether the list holds only names, and one for each key at least. */
static bool are_leaves(struct slice list, size_t keys)
{
    struct parameter parameter;
    size_t count = 0;
    for (struct slice text; scan_next_part(&list, ',', &text); count++)
        if (!parse_parameter(text, &parameter) ||
            (keys > 0 && (parameter.fallback.len > 0 || slice_starts(text, "*"))))
            return false;
    return count >= keys;
}

/* Dynamo's capture for export first packs the parameters:
 * _fn_args = (x, y), or earlier _tree_leaf_0, _tree_leaf_1, = pytree.tree_leaves((self, x,)) */
static bool take_packing(struct builder *builder, struct prologue *prologue, struct slice text)
{
    struct slice leaves = SLICE("*_fn_args"), packed = text;
    if (prologue->packing.len > 0 ||
        !(slice_eat(&packed, "_fn_args = (") ||
          (slice_cut(text, ", = pytree.tree_leaves((", &leaves, &packed) &&
           slice_eat_suffix(&packed, ")"))))
        return false;
    slice_eat(&packed, "self,");
    if (!slice_eat_suffix(&packed, ")") || !has_plain_parameters(builder) ||
        !passes_parameters_on(builder->scope->graph, packed, &(struct keys){0}))
        return false;
    prologue->packing = text;
    prologue->packing_line = builder->line;
    prologue->leaves = leaves;
    return true;
}

/* x, pair_0, = fx_pytree.tree_flatten_spec(([x, pair], {}), self._in_spec)
 * L_x_ , = self._dynamo_bytecode_flatten(*_fn_args), or self._in_shuffle_graph(the leaves) */
static bool split_flattening(struct builder *builder, const struct prologue *prologue,
                             struct slice text, struct slice *names, struct keys *keys)
{
    struct slice packed;
    if (prologue->packing.len == 0) {
        if (!slice_cut(text, "= fx_pytree.tree_flatten_spec(", names, &packed) ||
            !slice_eat_suffix(&packed, ", self._in_spec)"))
            return false;
        *keys = keys_read(&builder->scratch, &packed);
        return slice_eat(&packed, "[") && slice_eat_suffix(&packed, "]") &&
               passes_parameters_on(builder->scope->graph, packed, keys);
    }
    return (slice_cut(text, "= self._dynamo_bytecode_flatten(", names, &packed) ||
            slice_cut(text, "= self._in_shuffle_graph(", names, &packed)) &&
           slice_eat_suffix(&packed, ")") && slice_equal(packed, prologue->leaves);
}

static bool take_flattening(struct builder *builder, struct prologue *prologue, struct slice text)
{
    struct slice names;
    struct keys keys = {0};
    if (!split_flattening(builder, prologue, text, &names, &keys) ||
        !has_plain_parameters(builder) || !are_leaves(names, keys.list.len))
        return false;
    prologue->packing = SLICE("");
    struct graph *graph = builder->scope->graph;
    struct intern containers = {.arena = &builder->scratch};
    for (size_t i = 0; i + keys.list.len < graph->inputs.len; i++)
        intern_borrow(&containers, graph->inputs.at[i].parameter);
    drop_parameters(builder);
    const uint32_t line = builder->line;
    size_t next = 0;
    struct parameter parameter;
    while (scan_next_part(&names, ',', &text) && parse_parameter(text, &parameter)) {
        struct slice descriptor = SLICE("");
        builder->line = line;
        if (next < prologue->declarations.len && parameter.annotation.len == 0 &&
            slice_equal(prologue->declarations.at[next].name, parameter.name)) {
            struct declaration *declaration = &prologue->declarations.at[next++];
            declaration->used = true;
            parameter.annotation = declaration->annotation;
            descriptor = declaration->descriptor;
            builder->line = declaration->line;
        }
        add_parameter(builder, &parameter, ANNOTATION_HIDDEN_TYPE);
        builder_describe(builder, descriptor);
    }
    leaves_assign(graph, &containers);
    /* An input that is too deeply nested is no input, and the program is refused. */
    if (!builder->too_deep_at)
        keys_assign(builder, &keys);
    return true;
}

/* Boxed code: args_iter = iter(args_list); x = next(args_iter); args_list.clear() */
static bool take_unboxing(struct builder *builder, struct prologue *prologue, struct slice text)
{
    const struct graph *graph = builder->scope->graph;
    struct parameter parameter;
    if (!prologue->boxed) {
        prologue->boxed = slice_is(text, "args_iter = iter(args_list)") &&
                          has_plain_parameters(builder) && graph->inputs.len == 1 &&
                          slice_is(graph->inputs.at[0].parameter, "args_list");
        if (prologue->boxed)
            drop_parameters(builder);
        return prologue->boxed;
    }
    if (slice_eat_suffix(&text, " = next(args_iter)") && parse_parameter(text, &parameter)) {
        add_parameter(builder, &parameter, ANNOTATION_HIDDEN_TYPE);
        return true;
    }
    prologue->boxed = false;
    return slice_is(text, "args_list.clear()");
}

bool prologue_take(struct builder *builder, struct prologue *prologue,
                   const struct statement *statement)
{
    const struct slice text = statement->text;
    return take_unboxing(builder, prologue, text) || take_flattening(builder, prologue, text) ||
           take_packing(builder, prologue, text) ||
           (slice_has_byte(text, ':') && take_declarations(builder, prologue, statement));
}

void prologue_close(struct builder *builder, struct prologue *prologue)
{
    const uint32_t line = builder->line;
    builder->line = prologue->packing_line;
    if (prologue->packing.len > 0)
        builder_add_text(builder, SLICE(""), prologue->packing, true);
    VEC_EACH (const struct declaration, left, prologue->declarations) {
        builder->line = left->line;
        if (left->used)
            continue;
        builder_add_text(builder, SLICE(""),
                         slice_between(left->name.ptr, slice_end(left->annotation)), false);
        builder_describe(builder, left->descriptor);
    }
    builder->line = line;
    *prologue = (struct prologue){.leaves = prologue->leaves,
                                  .return_annotation = prologue->return_annotation};
}
