/* A printed FX graph as a dataflow graph, whatever its dialect.
 *
 * What a node does is its form: a target and arguments, with a HOLE wherever another node is used.
 * Layers repeat, so many nodes share a form, and everything costly is done once per form. Two
 * forms may still be alike; only their labels tell. */
#ifndef GRAPH_GRAPH_H
#define GRAPH_GRAPH_H
#include "base/core/error.h"
#include "base/input/line.h"
#include "base/syntax/value.h"
#include "read/graph/facet.h"
#include "read/graph/metadata.h"
#include "read/graph/op.h"

enum dialect { DIALECT_CODE, DIALECT_READABLE, DIALECT_EXPORTED, DIALECT_GRAPH, DIALECT_TABULAR };

struct argument {
    struct slice key; /* empty if positional */
    struct slice value;
    uint32_t first_hole;
};

struct form {
    enum op op;
    struct slice target;
    VEC(struct argument) arguments; /* the positional ones first */
    uint32_t holes;
    uint32_t uses; /* how many nodes have it */
    /* The `graph` dialect cannot be split into arguments with certainty. Then this is the text of
     * the positional ones, and their entries above are a guess, good for display only. */
    struct slice bare;
    bool is_bare;
    uint32_t plain_length;    /* of a plain call's text, if its arguments were left for later */
    struct slice pinned_name; /* the node's name, where text that is not understood may use it */
};

/* An annotation. A part that is not printed is empty. */
struct annotation {
    struct slice text; /* as printed, without quotes */
    struct slice dtype, shape, stride, device;
    struct slice wrapper; /* a tensor subclass, with whatever else it prints */
    struct slice type;    /* the Python type, in one spelling */
    bool hides_type;      /* the printer would not have shown one */
};
enum { NO_ANNOTATION, ANNOTATION_HIDDEN_TYPE };

struct node {
    struct slice name;
    uint32_t name_hash; /* so that counting renames need not read the input again */
    uint32_t form, annotation;
    uint32_t first_operand; /* one for each hole of the form */
    uint32_t line;
    uint32_t comment; /* the source comment above it, as an index into the lines; or NONE */
};

struct input {
    struct slice parameter; /* L_x_, where the node is l_x_ */
    /* For batch_mask, if the code unpacks it from its parameter batch: "mask", and the position of
     * that parameter. Empty for any other input. */
    struct slice leaf;
    uint32_t container;
    uint32_t node;
    /* These count from 1, and are 0 where the text does not say. */
    uint32_t source_parameter; /* for L_x_, the position of the printed parameter x */
    uint32_t sorted_position;  /* for xs_1, its position if the leaves of xs were in order */
};

struct graph {
    struct slice name; /* of its class */
    uint32_t line;
    VEC(struct node) nodes; /* operands come before their users */
    index_vec operands;
    index_vec metadata;       /* by node, as far as any has some; read it through graph_metadata */
    index_vec block_metadata; /* the same for what the blocks of FX_GRAPH_SHOW_META=1 hold */
    VEC(struct input) inputs;
    VEC(struct graph *) children;
    index_vec unused; /* the nodes printed with num_users=0, in order */
    bool returns;
};

/* More that only some releases print; these extend enum value_detail. */
enum program_detail {
    DETAIL_PERSISTENCE = 4,      /* of a buffer in an export signature */
    DETAIL_ARGUMENT_CLASSES = 8, /* there too, with the values of constants */
    DETAIL_OUTPUT_FIELDS = 16,   /* of a named tuple that is returned */
};

/* One top-level graph. */
struct program {
    enum dialect dialect;
    struct lines lines;
    struct graph *root;
    VEC(struct form) forms; /* their arguments are there only when read through program_form */
    VEC(struct annotation) annotations;
    VEC(struct metadata) metadata; /* empty if no node has any */
    uint32_t facets;               /* that it prints anywhere */
    unsigned details;              /* of its signature */
    bool has_descriptors;
    bool has_blocks, has_block_metadata; /* it was printed with FX_GRAPH_SHOW_META=1 */
    size_t unparsed_lines;
    bool lacks_heading;  /* it starts with a node */
    bool lacks_code;     /* it is an export signature on its own */
    bool lacks_reprs;    /* it is generated code, in which <b> or Box(b) is no printed object */
    const char *cut_off; /* what is missing, or NULL */
};

const char *dialect_name(enum dialect dialect);
/* Whether the dialect is code; the others list nodes. */
static inline bool dialect_is_python(enum dialect dialect)
{
    return dialect != DIALECT_GRAPH && dialect != DIALECT_TABULAR;
}

/* Whether the dialect prints nested graphs and comments. */
static inline bool dialect_is_verbose(enum dialect dialect)
{
    return dialect == DIALECT_READABLE || dialect == DIALECT_EXPORTED;
}

/* Use program_form. */
void form_split(struct form *form);

/* A program with very many forms splits a plain call into arguments when it is first asked for. So
 * only one thread at a time may use this on a program. */
static inline const struct form *program_form(const struct program *program, size_t index)
{
    struct form *form = &program->forms.at[index];
    if (form->plain_length > 0 && form->arguments.len == 0)
        form_split(form);
    return form;
}

static inline const struct form *form_of(const struct program *program, const struct node *node)
{
    return program_form(program, node->form);
}

/* For a pass over all nodes that does not read `arguments`. */
static inline const struct form *form_head_of(const struct program *program,
                                              const struct node *node)
{
    return &program->forms.at[node->form];
}

static inline const uint32_t *operands_of(const struct graph *graph, const struct node *node)
{
    return graph->operands.len ? graph->operands.at + node->first_operand : NULL;
}

/* An index into the program's metadata, or NO_METADATA. */
static inline uint32_t metadata_at(index_vec by_node, size_t node)
{
    return node < by_node.len ? by_node.at[node] : NO_METADATA;
}

static inline uint32_t graph_metadata(const struct graph *graph, const struct node *node)
{
    return metadata_at(graph->metadata, (size_t)(node - graph->nodes.at));
}

/* Gives the graph's last node its entry in `by_node`, one of the graph's two lists of metadata. */
void graph_set_metadata(struct arena *arena, const struct graph *graph, index_vec *by_node,
                        uint32_t metadata);
/* `before`, and then the node's metadata as PyTorch prints it. Nothing if it has none. */
void graph_print_metadata(struct buf *out, const char *before, const struct program *program,
                          const struct graph *graph, const struct node *node);

/* Makes a node's name count, for when text that is not understood may use it. */
void program_pin_name(struct arena *arena, struct program *program, struct node *node);

void form_add(struct arena *arena, struct form *form, struct slice key, struct slice value);
/* How many arguments are positional. */
size_t form_positional(const struct form *form);
/* The first argument with that key, or NULL. */
const struct argument *form_argument(const struct form *form, struct slice key);
#endif
