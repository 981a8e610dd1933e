/* A program's modes, as a table. An option that the chosen mode does not use is a usage error, so
 * none is passed over in silence. A list of options holds their long names between blanks. */
#ifndef COMMON_MODES_H
#define COMMON_MODES_H
#include "base/core/options.h"
#include "common/program.h"

struct settings; /* each program has its own */

/* Among the choices of --format, it stands for every format of a document besides text. */
#define DOCUMENTS "*"

/* The first row whose `option` is given and that `fits` is chosen; either may be NULL. The last
 * row has neither. */
struct mode {
    const char *option;
    bool (*fits)(const struct settings *);
    const char *name;  /* in messages; NULL to go by `option` */
    const char *usage; /* its line in --help; NULL if only other programs use the mode */
    struct {
        size_t least, most;
    } operands;
    const char *options; /* that it uses, besides `option` and --format */
    const char *formats; /* that it writes */
    enum status (*run)(const struct settings *);
};

/* In every mode, each of `options` needs one of `others`, or goes with none of them. Both lists
 * may name a single choice: "format=json". */
struct option_constraint {
    const char *options;
    enum { NEEDS, EXCLUDES } relation;
    const char *others;
};

struct interface {
    struct option_table options; /* with "format", "help" and "version" */
    const struct mode *modes;
    size_t mode_count;
    const struct option_constraint *constraints;
    size_t constraint_count;
    const char *about, *examples; /* in --help, before and after the options */
};

/* Parses the command line into `settings` and `operands`. It returns NULL and sets `status` if
 * nothing is left to do: after --help, --version or a usage error. */
const struct mode *mode_choose(const struct interface *interface, int argc, char **argv,
                               struct settings *settings, struct arena *arena,
                               operand_vec *operands, enum status *status);
#endif
