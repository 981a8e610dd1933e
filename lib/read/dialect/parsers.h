/* The parsers of the dialects and of their parts. Only this folder uses them. */
#ifndef DIALECT_PARSERS_H
#define DIALECT_PARSERS_H
#include "base/syntax/scan.h"
#include "read/dialect/builder.h"

/* Whether all of `text` is one pair of brackets that starts with `opening`. */
static inline bool is_group(struct slice text, const char *opening, struct slice *inside)
{
    return slice_starts(text, opening) && scan_group(&text, inside) && text.len == 0;
}

struct joined_line {
    size_t end; /* in the joined text */
    uint32_t line;
    struct slice comment;
};

/* A statement that may span lines, joined without its comments. */
struct statement {
    struct slice text;
    VEC(struct joined_line) pieces; /* if it was joined */
    uint32_t line;
    struct slice comment; /* if it was not; without the `#` */
};

/* Joins the line at `*index` with the next ones until its brackets close, and moves `*index` to the
 * last. If they never do, it stays one line. */
struct statement statement_join(struct builder *builder, size_t *index);
/* The line on which `part` of the text stands. */
uint32_t statement_line(const struct statement *statement, struct slice part);
/* The comments beside `part` of the text, without their `#`. */
struct slice statement_comment(struct builder *builder, const struct statement *statement,
                               struct slice part);

/* What builder_form gives with expression_parse, or a form like it. */
uint32_t expression_form(struct builder *builder);

/* Each takes one statement of code, with the frees after it, or returns false. */
bool assignment_take(struct builder *builder, struct slice text);
bool assignment_take_in_place(struct builder *builder, struct slice text);
bool assignment_take_frees(struct builder *builder, struct slice text);

/* If the line at `*index` builds a list that only the next call takes, sets `*text` to that call
 * with the list in its place, and moves `*index` to the call. */
bool boxed_inline(struct builder *builder, size_t *index, struct slice *text);
/* Whether the line at `*index` starts what an option of the printer adds beside the nodes: a
 * profiler's marker or a block of metadata. Moves `*index` to its last line. */
bool remark_skip(struct builder *builder, size_t *index, struct slice text);

/* Each starts at line `first`, its heading or its first node, and opens the root graph. */
bool code_parse(struct builder *builder, size_t first, struct error *err);
bool ir_parse(struct builder *builder, size_t first, struct error *err);
void tabular_parse(struct builder *builder, size_t first);

/* What comes before a function's first node. */
struct prologue {
    VEC(struct declaration) declarations; /* x: "f32[3]" */
    struct slice packing; /* a statement that packs the parameters, until they are unpacked */
    struct slice leaves;  /* what it packs them into */
    uint32_t packing_line, return_annotation;
    bool open, boxed;
};
void prologue_parse_def(struct builder *builder, struct prologue *prologue,
                        const struct statement *def);
/* Takes a statement that only declares or unpacks inputs. */
bool prologue_take(struct builder *builder, struct prologue *prologue,
                   const struct statement *statement);
void prologue_close(struct builder *builder, struct prologue *prologue);

/* Adds the outputs of `value`, a part of the statement. False if it is not understood. */
bool outputs_parse(struct builder *builder, const struct statement *statement, struct slice value,
                   uint32_t annotation);
/* Takes the `return` of code, which may go through a pytree. */
bool epilogue_take(struct builder *builder, const struct prologue *prologue,
                   const struct statement *statement);
/* Adds, as text, those of the wrap lines at these indexes whose function no node calls. */
void wraps_add_unexplained(struct builder *builder, index_vec wraps);
/* An export signature without its graph, from the first line on. It opens the root graph. */
void signature_parse_alone(struct builder *builder);
/* The export signature and the ranges, from line `first` to the end. False if they are cut off. */
bool signature_parse(struct builder *builder, size_t first);

/* `text` is as printed, with its quotes if it has any. The result borrows from it. */
struct annotation annotation_parse(struct arena *arena, struct slice text);
uint32_t annotation_facets(const struct annotation *annotation);

/* What stands right of `name =`. */
bool expression_parse(struct arena *arena, struct slice pattern, struct form *form);
/* x += y, or x[i] = y */
bool expression_parse_in_place(struct arena *arena, struct slice pattern, struct form *form);
/* Whether Python text binds or hides names in ways that cutting them out cannot follow: a lambda,
 * a comprehension, an f-string, the walrus. */
bool expression_has_own_names(struct slice text);

struct keys {
    VEC(struct slice) list;   /* with their quotes */
    VEC(struct slice) values; /* the parameter that each passes on */
    bool printed;
};

/* Reads the keys of `([x], {'mask':mask})`, and leaves `[x]`. Anything else prints none. */
struct keys keys_read(struct arena *arena, struct slice *packed);
/* Gives the keys to the inputs, which are the graph's only nodes and at least as many. */
void keys_assign(struct builder *builder, const struct keys *keys);
/* Finds the inputs that are named after one of the positional parameters in `containers`. */
void leaves_assign(struct graph *graph, const struct intern *containers);
#endif
