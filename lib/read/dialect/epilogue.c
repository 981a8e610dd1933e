/* The calls that put a function's flat outputs back into their containers. They are no nodes. */
#include "read/dialect/parsers.h"

/* pytree.tree_unflatten(flat, self._out_spec), self._dynamo_bytecode_unflatten(flat, _fn_args) */
static struct slice without_unflattening(struct slice value)
{
    struct slice flat = value;
    const bool unflattens = slice_eat(&flat, "pytree.tree_unflatten(")
                                ? slice_eat_suffix(&flat, ", self._out_spec)")
                                : slice_eat(&flat, "self._dynamo_bytecode_unflatten(") &&
                                      slice_eat_suffix(&flat, ", _fn_args)");
    return unflattens && value_is_atom(flat) ? flat : value;
}

/* 2.10 passes the leaves of the inputs first: self._out_shuffle_graph(_tree_leaf_0, a, b) */
static bool split_shuffle(struct slice value, struct slice leaves, struct slice *outputs)
{
    struct slice callee;
    if (leaves.len == 0 || !value_split_call(value, &callee, outputs) ||
        !slice_is(callee, "self._out_shuffle_graph") || !slice_starts_slice(*outputs, leaves))
        return false;
    *outputs = slice_from(*outputs, leaves.len);
    return slice_eat(outputs, ",");
}

bool epilogue_take(struct builder *builder, const struct prologue *prologue,
                   const struct statement *statement)
{
    struct slice value = statement->text, outputs;
    if (!slice_is(slice_take(&value, is_word), "return"))
        return false;
    value = without_unflattening(slice_trim_left(value));
    if (!split_shuffle(value, prologue->leaves, &outputs))
        return outputs_parse(builder, statement, value, prologue->return_annotation);
    outputs = slice_trim(outputs);
    const struct statement tuple = {
        arena_printf(builder->arena, "(%.*s%s)", SLICE_ARGS(outputs), outputs.len ? "," : ""),
        .line = statement->line};
    return outputs_parse(builder, &tuple, tuple.text, prologue->return_annotation);
}
