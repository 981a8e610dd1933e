#include "read/dialect/extent.h"

#include "read/dialect/parsers.h"
#include "read/graph/nesting.h"

/* Sets the dialect, and returns the index of the line that its parser starts at. */
static size_t find_heading(struct program *program)
{
    enum dialect dialect = DIALECT_CODE;
    if (headless_find(slice_trim_left(program->lines.at[0].text), &dialect) == 0) {
        program->dialect = dialect;
        program->lacks_heading = true;
        return 0;
    }
    for (size_t i = 0;; i++) {
        const struct slice text = slice_trim_left(program->lines.at[i].text);
        struct slice name;
        if (slice_is(text, "ExportedProgram:")) {
            program->dialect = DIALECT_EXPORTED;
        } else if (i == 0 && graph_starts_signature(text)) {
            program->dialect = DIALECT_EXPORTED;
            program->lacks_code = true;
            return i;
        } else if (graph_class_heading(text, &name)) {
            if (program->dialect != DIALECT_EXPORTED)
                program->dialect = DIALECT_READABLE;
            return i;
        } else if (graph_is_ir_heading(text) || graph_is_ir_node(text)) {
            program->dialect = DIALECT_GRAPH;
            return i;
        } else if (graph_is_table_heading(text)) {
            program->dialect = DIALECT_TABULAR;
            return i;
        } else if (graph_function_heading(text, &name) || graph_is_wrap_line(text) ||
                   i + 1 == program->lines.len) {
            program->dialect = DIALECT_CODE;
            return i;
        }
    }
}

static const char *missing_part(const struct program *program, const struct graph *graph)
{
    if (!graph->returns)
        return graph == program->root ? "the return is missing" : "a nested graph lacks its return";
    const char *missing = NULL;
    for (size_t i = 0; !missing && i < graph->children.len; i++)
        missing = missing_part(program, graph->children.at[i]);
    if (!missing && dialect_is_verbose(program->dialect) && nesting_lacks_body(program, graph))
        missing = "the body of a nested graph is missing";
    return missing;
}

/* A node says that the graph is cut off, so that it never equals a whole one. */
static void finish(struct builder *builder)
{
    struct program *program = builder->program;
    if (program->root->children.len > 0)
        program->facets |= FACET_BIT(FACET_NESTED_BODIES);
    const char *missing = missing_part(program, program->root);
    if (missing)
        program->cut_off = missing;
    if (!program->cut_off)
        return;
    builder->line = program->lines.at[program->lines.len - 1].number;
    builder_add(builder, SLICE(""),
                builder_plain_form(builder, OP_CUT_OFF, slice_of(program->cut_off)), NO_ANNOTATION);
}

bool program_parse(struct arena *arena, struct lines lines, const struct program **out,
                   struct error *err)
{
    struct program *program = ARENA_NEW(arena, struct program, 1);
    struct builder builder;
    builder_begin(&builder, arena, program, lines);
    const size_t first = find_heading(program);
    builder.line = lines.at[first].number;
    bool parsed = true;
    if (program->dialect == DIALECT_GRAPH)
        parsed = ir_parse(&builder, first, err);
    else if (program->dialect == DIALECT_TABULAR)
        tabular_parse(&builder, first);
    else if (program->lacks_code)
        signature_parse_alone(&builder);
    else
        parsed = code_parse(&builder, first, err);
    if (parsed && builder.too_deep_at)
        parsed = error_too_deep(err, place_at(lines.file, builder.too_deep_at), "brackets");
    if (parsed)
        finish(&builder);
    arena_free(&builder.scratch);
    *out = program;
    return parsed;
}
