/* What the parsers of all dialects share: names in scope, the cache of forms, and adding nodes.
 *
 * To add a node: builder_start, cut its text into `pattern` and operands, get the form of that
 * pattern, builder_add. */
#ifndef DIALECT_BUILDER_H
#define DIALECT_BUILDER_H
#include "base/core/intern.h"
#include "read/graph/graph.h"

struct name_binding {
    uint32_t node; /* or NONE */
    bool freed;
    bool spelled; /* some text uses the name itself, so a later node of this name keeps it */
};

struct scope {
    struct graph *graph;
    struct intern names;
    VEC(struct name_binding) bindings; /* by name */
    uint32_t next_parameter;           /* a guess at the name that an operand has */
};

struct builder {
    struct program *program;
    struct arena *arena; /* the program's */
    struct arena scratch;
    struct scope *scope;
    struct intern patterns, annotations;
    struct slice last_annotation;
    uint32_t last_annotation_id;
    index_vec pattern_forms; /* by pattern */
    size_t node_count;
    struct buf pattern;
    struct argument *spare_arguments; /* untouched room for those of plain calls */
    size_t spare_count;
    struct slice plain_target; /* of the last plain call */
    uint32_t first_operand;    /* of the node in the making */
    index_vec used_names;      /* by that node */
    struct slice expected_name;
    uint32_t expected_hash;
    uint32_t line, comment;
    uint32_t metadata;       /* of the last comment, which holds for the nodes up to the next one */
    uint32_t block_metadata; /* of the last block, which holds for the next node alone */
    struct intern metadata_texts;
    size_t closes_before; /* the line index past which a bracket is known never to close */
    uint32_t too_deep_at; /* a line, or 0 */
};

/* How far builder_cut got. */
struct cut {
    struct slice rest; /* from the `;` or `#` that stopped it */
    bool balanced;     /* every string and bracket closed */
};

/* Starts an empty `program`. Free `builder->scratch` at the end; until then it must not move. */
void builder_begin(struct builder *builder, struct arena *arena, struct program *program,
                   struct lines lines);
/* Makes a new graph the current one. */
struct scope *builder_open(struct builder *builder, struct slice name, size_t expected_nodes);
/* A hint that a node of this name is about to be added. */
void builder_expect_name(struct builder *builder, struct slice name);
/* `kind` sets the pattern apart from those that are parsed in another way. */
void builder_start(struct builder *builder, char kind);
/* Appends Python text to the pattern, with a hole for each name of a node. */
struct cut builder_cut(struct builder *builder, struct slice text);
/* Appends a hole if `name` is a node's, and says so. */
bool builder_use(struct builder *builder, struct slice name);
void builder_use_node(struct builder *builder, uint32_t node);

/* Fills a form from a pattern, or returns false if it is not understood. */
typedef bool form_parser(struct arena *arena, struct slice pattern, struct form *form);
/* The form of the pattern, parsed when it is first seen. If that fails its op is OP_OPAQUE. */
uint32_t builder_form(struct builder *builder, form_parser *parse);
/* The same for a form with no arguments. */
uint32_t builder_plain_form(struct builder *builder, enum op op, struct slice target);
/* Notes the current line if the brackets of `text` are nested past the limit. */
void builder_check_depth(struct builder *builder, struct slice text);
uint32_t builder_annotation(struct builder *builder, struct slice text);

/* Reads the comment that has line `index` to itself. `text` starts at its `#`. */
void builder_read_comment(struct builder *builder, size_t index, struct slice text);
/* Takes note of a block of FX_GRAPH_SHOW_META=1, given as the comment that would say the same. */
void builder_read_block(struct builder *builder, const struct comment *block);
/* Gives the last node, which has this `op`, the metadata that stands above it. */
void builder_attach_metadata(struct builder *builder, enum op op);
/* The nodes from here on stand under no comment. */
void builder_end_comment(struct builder *builder);
/* Gives the last node the descriptor that was printed beside it, which may be empty. */
void builder_describe(struct builder *builder, struct slice descriptor);

/* `name` and `annotation` may be empty. Returns the node. */
uint32_t builder_add(struct builder *builder, struct slice name, uint32_t form,
                     uint32_t annotation);
/* `parameter` may start with stars. An empty `name` is the parameter's. */
void builder_add_input(struct builder *builder, struct slice name, struct slice parameter,
                       uint32_t form, uint32_t annotation);
/* The form of an input whose default, in Python's syntax, may be empty. */
uint32_t builder_input_form(struct builder *builder, struct slice parameter, struct slice fallback);
/* Adds text that is not understood. It is compared as it stands, and each name in it must also
 * stand for the same node. If it `assigns`, those names mean nothing that we know afterwards. */
void builder_add_text(struct builder *builder, struct slice name, struct slice text, bool assigns);

/* The node of that name, freed or not; or NONE. */
uint32_t builder_lookup(const struct builder *builder, struct slice name);
/* Whether text that is compared as it stands uses the name. */
bool builder_is_spelled(struct builder *builder, struct slice name);
void builder_bind(struct builder *builder, struct slice name, uint32_t node);
void builder_free_name(struct builder *builder, struct slice name);
/* A line mostly frees what it has just used, in that order. This frees and removes each such
 * `name = ` that starts `text`, which saves scanning and look-ups. False if there is none. */
bool builder_free_used(struct builder *builder, struct slice *text);
#endif
