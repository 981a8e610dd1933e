/* The definitions, calls and strings of a Python file. It knows nothing of goldens. */
#ifndef PYTHON_OUTLINE_H
#define PYTHON_OUTLINE_H
#include "base/core/arena.h"
#include "base/core/error.h"

/* pytoken.c: Python source as tokens: just enough to tell strings, comments and brackets apart. */

enum pytoken_kind { PYTOKEN_WORD, PYTOKEN_STRING, PYTOKEN_OPEN, PYTOKEN_CLOSE, PYTOKEN_OTHER };

struct pytoken {
    struct slice text;     /* a string's includes its prefix and quotes */
    uint32_t line, column; /* from 1; columns count bytes */
    uint32_t partner;      /* of an opening bracket: the token that closes it */
    uint8_t kind;          /* an enum pytoken_kind */
    bool starts_line;      /* the first of a logical line */
};

typedef VEC(struct pytoken) pytoken_vec;

/* Leaves out comments and blanks. Fails on a string or bracket that is not closed. */
bool pytokens_read(struct arena *arena, const char *name, struct slice text, pytoken_vec *tokens,
                   struct error *err);
/* The length of the LF, CRLF or CR that starts `text`, or 0. */
size_t python_line_end(struct slice text);
/* Whether a string's prefix, of at most two letters, has one of `letters`. */
bool string_prefix_has(struct slice prefix, const char *letters);

/* outline.c: what those tokens make up. */

struct pyparameter {
    const struct pyscope *function;
    struct slice name;
    uint32_t position; /* NONE after a * */
    bool is_golden;    /* set by pyhelper */
};

/* The module, a class or a function. */
struct pyscope {
    struct slice name, path;      /* "test_mlp" and "ModelTests.test_mlp"; empty for the module */
    const struct pyscope *parent; /* NULL for the module */
    uint32_t line, column;        /* the line is that of its first decorator */
    bool is_function;
    VEC(struct pyparameter) parameters;
    /* Set by pyhelper, for a function: */
    bool has_golden;
    bool unclear;                   /* it also checks a golden that is no parameter */
    const struct pyscope *namesake; /* the previous function of this name, or NULL */
};

/* The tokens [first, end). */
struct pyspan {
    uint32_t first, end;
};

struct pyargument {
    struct slice keyword, source; /* the latter without parentheses around it */
    struct pyspan span;
    uint32_t position; /* NONE if a * hides it */
};

struct pycall {
    struct slice callee;
    struct pyscope *scope;
    uint32_t name, close;      /* the tokens of the callee and of the last parenthesis */
    uint32_t line, first_line; /* of the callee, and of the dotted name that it ends */
    uint32_t statement_line;   /* 0 unless the call starts a statement */
    struct slice assigned;     /* as for a string */
    bool dotted;               /* a dot stands before the callee */
    bool nested;               /* inside the arguments of another */
    struct pyargument *arguments;
    uint32_t count;
};

typedef VEC(struct pycall) pycall_vec;

/* Strings that stand side by side. */
struct pystring {
    struct pyspan span;
    const struct pyscope *scope;
    struct slice assigned; /* the name that its statement assigns to; may be empty */
    bool is_whole;         /* the statement assigns just this string */
};

struct pyoutline {
    pytoken_vec tokens;
    VEC(struct pyscope *) scopes;
    pycall_vec calls; /* in the order of their callees */
    VEC(struct pystring) strings;
};

/* The outline borrows from `text` and lives in `arena`. */
bool outline_read(struct pyoutline *outline, struct arena *arena, const char *name,
                  struct slice text, struct error *err);
bool outline_is_strings(const struct pyoutline *outline, struct pyspan span);
struct slice outline_source(const struct pyoutline *outline, struct pyspan span);
/* A hash of the call without its strings, which no accept changes. */
uint32_t outline_shape(const struct pyoutline *outline, const struct pycall *call);

static inline bool outline_token_is(const struct pyoutline *outline, size_t index, const char *text)
{
    return index < outline->tokens.len && slice_is(outline->tokens.at[index].text, text);
}
#endif
