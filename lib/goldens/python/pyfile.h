/* The places in a Python file where an inline golden stands, or may stand. */
#ifndef PYTHON_PYFILE_H
#define PYTHON_PYFILE_H
#include "base/input/source.h"
#include "goldens/python/literal.h"
#include "goldens/python/outline.h"

/* The keywords of PyTorch's assertExpectedInline that drop lines from both texts. */
enum { IGNORE_COMMENTS = 1, IGNORE_EMPTY_LINES = 2 };

/* The golden argument of a call that expecttest defines, or a string argument of any other. */
struct site {
    struct slice callee, keyword;
    const struct pycall *call; /* NULL for a string outside calls, which no pyfile lists */
    const struct pyscope *owner;
    struct slice assigned;     /* the name that its statement assigns to; may be empty */
    uint32_t line, first_line; /* of the callee's name, and of the dotted name that it ends */
    uint32_t position;         /* among the positional arguments; NONE if a * hides it */
    struct place start;        /* of the argument */
    struct slice source;       /* the argument as written, without parentheses around it */
    struct slice value;
    const char *problem; /* what the argument is, if not a plain literal: "an f-string" */
    struct literal_style style;
    unsigned filters;
    bool is_last;     /* of the positional arguments; for a helper of this file, same as `passed` */
    bool is_whole;    /* its statement assigns just this string */
    bool well_placed; /* its keyword, or its place among the arguments, is a golden's */
    bool known;       /* the callee is expecttest's or PyTorch's */
    bool passed; /* the callee is a function of this file that checks this argument as a golden */
    bool ruled_out; /* another argument is the golden, of this call or of one inside it */
    bool crowded;   /* another statement of its line is also a call that may check a golden */
    bool wrapped;   /* the callee is a function of this file that hands on a golden with skip= */
};

/* Its slices borrow from the source's text and from the arena that it was read into. */
struct pyfile {
    const char *name;
    struct slice text;
    bool ascii_only;        /* it declares an encoding other than UTF-8 */
    VEC(struct site) sites; /* in the order of their calls */
    struct pyoutline outline;
};

bool pyfile_read(struct pyfile *file, struct arena *arena, const struct source *source,
                 struct error *err);
/* The index of the first site whose callee is at `line` or below, or the number of sites. */
size_t pyfile_first_from(const struct pyfile *file, uint32_t line);
/* The calls that a traceback shows at `line`, and maybe some that end a dotted name begun above. */
pycall_vec pyfile_calls_at(const struct pyfile *file, uint32_t line);
/* The golden of the call at `line`; with a `column`, the literal that starts just there. Fails
 * with the reason if there is none, several, or one that is not a plain literal. */
bool pyfile_find(const struct pyfile *file, uint32_t line, uint32_t column,
                 const struct site **found, struct error *err);

/* Whether another argument of its call may be the golden, for all that the file shows. */
bool pyfile_is_ambiguous_at(const struct pyfile *file, const struct site *site);

/* Whether it is a statement with arguments enough for an actual and a golden. */
bool call_may_check(const struct pycall *call);
/* expect... or golden... */
bool keyword_names_golden(struct slice keyword);

/* Fills in where the tokens start, their source, and their value or problem. */
void site_read(struct site *site, struct arena *arena, const struct pyfile *file,
               struct pyspan span);
/* False for a string that is more likely a name, a mode or a part of the actual text. */
bool site_may_be_golden(const struct site *site);
/* Whether the string holds a graph or guards. An f-string is read as it is written. */
bool site_holds_item(const struct site *site);
/* Orders pointers to sites as their strings stand in the file, for sort_array. */
int sites_by_position(const void *a, const void *b);
/* Says why a site with a problem cannot be used. Returns false. */
bool site_refuse(const struct site *site, const char *file, struct error *err);
/* The line of the file on which the value's first line stands. */
uint32_t site_value_line(const struct site *site);
/* `text` without the lines that `filters` drop, exactly as PyTorch drops them. */
struct slice filter_lines(struct arena *arena, struct slice text, unsigned filters);
#endif
