/* Cuts lines of Python or C++ into nodes, without parsing either. Only this folder uses it.
 *
 * A generated name is a variable from where it is first declared. That line is its node, and every
 * later mention, assignments too, is a hole that reads that node. So two codes have equal nodes
 * only if one renaming of variables turns one into the other, whatever their loops and branches do.
 * Where a name also stands in text that is compared as it is, it is pinned: its spelling counts. */
#ifndef KERNEL_CUTTER_H
#define KERNEL_CUTTER_H
#include "read/dialect/builder.h"
#include "read/kernel/code.h"

struct word {
    uint32_t node;   /* of the variable, or NONE */
    uint32_t block;  /* in which it was declared: braces, or a function of the wrapper */
    uint32_t kernel; /* of that name, or NONE */
    bool pinned;
};

struct open_block {
    uint32_t block;
    size_t brackets; /* that were open around it */
};

struct cutter {
    struct builder builder;
    struct code *code;
    enum language language;
    struct intern names;
    VEC(struct word) words; /* by name */
    VEC(bool) closed;       /* by block */
    VEC(struct open_block) blocks;
    size_t brackets;
    const char *closer; /* of the string or comment that an earlier line opened, or NULL */
    size_t indent;      /* that the next line has, unless a block ends */
    bool in_function;   /* of the wrapper; a global may be set from outside, by its name */
    bool in_def, in_decorator;

    /* Of the line being cut. */
    struct slice line;
    const char *targets_end; /* of `a, b = ...`, or NULL */
    struct slice last_string;
    struct buf pattern;
    index_vec operands;
    uint32_t declared; /* the word whose node the line is, or NONE */
    uint32_t kernel;   /* that it launches, or NONE */
    bool in_doubt;     /* a part of it could not be cut into tokens */
};

/* `cutter` must stay where it is until cutter_end. */
void cutter_begin(struct cutter *cutter, struct arena *arena, struct code *code,
                  struct lines lines);
/* Adds the node of a line, and returns what is known of it; NULL if it is only a comment. */
struct code_line *cutter_add(struct cutter *cutter, struct line line);
/* Ends the scope of the variables so far, where a Python function ends. */
void cutter_end_scope(struct cutter *cutter);
/* Makes `name` a variable whose spelling means nothing at all, as a kernel's name does. */
void cutter_declare_name(struct cutter *cutter, struct slice name, uint32_t line);
/* Valid until the next call. */
struct word *cutter_word(struct cutter *cutter, struct slice name);
/* `cut_off` says what is missing, or is NULL. */
void cutter_end(struct cutter *cutter, const char *cut_off);

/* harness.c. `text` is a line without its indentation. */
bool harness_opens(struct slice text);
/* Whether Inductor writes such a line in the harness of the wrapper that has been cut. */
bool harness_has(const struct cutter *cutter, struct slice text);

/* names.c. Each appends to the pattern of the line. */

/* What stands between two of these in a pattern is no text of the line, which cannot hold one. */
#define MARK "\n"

/* `word` is a part of the line, outside any string. */
void names_cut_word(struct cutter *cutter, struct slice word);
/* `string` is a part of the line, with its quotes. */
void names_cut_string(struct cutter *cutter, struct slice string);
/* Text that is compared as it stands. */
void names_keep_text(struct cutter *cutter, struct slice text);
#endif
