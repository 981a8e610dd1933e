/* Which argument of a call is a golden: of a check that expecttest defines, or of a function that
 * hands a parameter on to one. Elsewhere the look of a string only suggests it. */
#ifndef PYTHON_PYHELPER_H
#define PYTHON_PYHELPER_H
#include "base/core/intern.h"
#include "goldens/python/outline.h"

/* The functions of one file. */
struct helpers {
    struct intern names;
    VEC(const struct pyscope *) latest; /* by name */
    struct intern wrappers;             /* the names of those that pass skip= to a check */
    struct slice alias;                 /* that assert_expected_inline is imported as */
};

/* What is known of the function that a call runs. */
struct callee {
    uint32_t position;            /* of the golden, for a check; otherwise NONE */
    const struct pyscope *helper; /* a function of the file whose goldens are known, or NULL */
};

/* Also marks the parameters that are goldens, and their functions. */
void helpers_read(struct helpers *helpers, struct arena *arena, const struct pyoutline *outline);
struct callee helpers_callee(const struct helpers *helpers, const struct pycall *call);
bool callee_takes_golden(struct callee callee, const struct pycall *call,
                         const struct pyargument *argument);
/* Which positional argument of a check of this name is the golden; NONE for any other name. */
uint32_t check_golden_position(struct slice name);

/* Whether a call of the parameter's function binds this argument to it. */
bool parameter_takes(const struct pyparameter *parameter, struct slice keyword, uint32_t position,
                     bool dotted);
/* The one parameter that an expression in `scope` names, besides self; or NULL. */
const struct pyparameter *parameter_named_in(const struct pyscope *scope, struct slice expression);
#endif
