/* Command lines, parsed and documented from one table. */
#ifndef CORE_OPTIONS_H
#define CORE_OPTIONS_H
#include "base/core/arena.h"
#include "base/core/error.h"

#include <stdio.h>

enum option_kind {
    OPTION_HEADING, /* only `help`: a heading in --help */
    OPTION_NAME,    /* sets nothing, and is only listed as given */
    OPTION_FLAG,    /* sets a bool */
    OPTION_TEXT,    /* sets a const char *; a second, other value is an error */
    OPTION_NUMBER,  /* sets a uint32_t */
    OPTION_CHOICE,  /* sets a uint32_t to the value's place in `value`, which is "a|b|c" */
    OPTION_WORD,    /* the same, but sets a const char * to the value itself */
    OPTION_SET,     /* takes "a,c" and sets the bits of those places in a uint32_t */
    OPTION_COMMAND, /* takes all the words after it, and sets a const char ** that ends in NULL */
};

struct option_spec {
    enum option_kind kind;
    char letter;       /* or 0 */
    const char *name;  /* without the dashes */
    const char *value; /* how --help names the value; NULL if it takes none */
    size_t offset;     /* of the field in the settings */
    const char *help;
};

struct option_table {
    const struct option_spec *at;
    size_t len;
};

typedef VEC(const char *) operand_vec;

struct given_option {
    const char *name;
    const char *choice; /* of an OPTION_WORD, or NULL */
};

struct command_line {
    operand_vec operands;
    VEC(struct given_option) given; /* as typed, in order */
};

/* Options and operands may be mixed; `--` ends the options and `-` is an operand. Long names must
 * be whole, so that a new option never breaks a script. */
bool options_parse(struct option_table table, int argc, char **argv, void *settings,
                   struct arena *arena, struct command_line *line, struct error *err);
void options_help(struct option_table table, FILE *out);
#endif
