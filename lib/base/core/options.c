#include "base/core/options.h"

#include "base/core/nearest.h"

static const struct place nowhere;

struct parser {
    struct option_table table;
    char **next, **end;
    char *settings;
    struct arena *arena;
    struct command_line *line;
    struct error *err;
};

static uint32_t choice_index(const char *choices, struct slice word)
{
    uint32_t index = 0;
    for (const char *at = choices;; index++) {
        const size_t len = strcspn(at, "|");
        if (slice_equal(word, (struct slice){at, len}))
            return index;
        if (at[len] == '\0')
            return NONE;
        at += len + 1;
    }
}

static bool store_choices(const struct option_spec *spec, const char *value, uint32_t *field,
                          struct error *err)
{
    for (const char *at = value;;) {
        const struct slice word = {at, strcspn(at, spec->kind == OPTION_SET ? "," : "")};
        const uint32_t index = choice_index(spec->value, word);
        if (index == NONE)
            return error_set(err, nowhere, "--%s takes %s, not '%.*s'", spec->name, spec->value,
                             SLICE_ARGS(word));
        *field = spec->kind == OPTION_SET ? *field | 1U << index : index;
        if (at[word.len] == '\0')
            return true;
        at += word.len + 1;
    }
}

/* If the last value won, a second --rules or --from-log would leave the first file unchecked. */
static bool store_text(const struct parser *parser, const struct option_spec *spec,
                       const char *value, const char **field)
{
    const struct command_line *line = parser->line;
    for (size_t i = 0; i + 1 < line->given.len; i++)
        if (line->given.at[i].name == spec->name && strcmp(*field, value) != 0)
            return error_set(parser->err, nowhere, "--%s takes one value, not both '%s' and '%s'",
                             spec->name, *field, value);
    *field = value;
    return true;
}

static bool store_command(struct parser *parser, const char *first, const char ***field)
{
    operand_vec words = {0};
    VEC_PUSH(parser->arena, words, first);
    while (parser->next < parser->end)
        VEC_PUSH(parser->arena, words, *parser->next++);
    VEC_PUSH(parser->arena, words, NULL);
    *field = words.at;
    return true;
}

/* `value` is the part attached to the option, or NULL. */
static bool store(struct parser *parser, const struct option_spec *spec, const char *value)
{
    void *field = parser->settings + spec->offset;
    VEC_PUSH(parser->arena, parser->line->given, (struct given_option){spec->name});
    if (spec->kind == OPTION_FLAG)
        *(bool *)field = true;
    if (!spec->value)
        return !value || error_set(parser->err, nowhere, "--%s takes no value", spec->name);
    if (spec->kind == OPTION_COMMAND && !value && parser->next < parser->end)
        parser->next += strcmp(*parser->next, "--") == 0;
    if (!value && parser->next == parser->end)
        return error_set(parser->err, nowhere, "--%s needs a value: %s", spec->name, spec->value);
    if (!value)
        value = *parser->next++;
    if (spec->kind == OPTION_COMMAND)
        return store_command(parser, value, field);
    if (spec->kind == OPTION_TEXT)
        return store_text(parser, spec, value, field);
    if (spec->kind == OPTION_NUMBER)
        return slice_to_u32(slice_of(value), field) ||
               error_set(parser->err, nowhere, "--%s takes a whole number, not '%s'", spec->name,
                         value);
    if (spec->kind != OPTION_WORD)
        return store_choices(spec, value, field, parser->err);
    *(const char **)field = VEC_LAST(parser->line->given).choice = value;
    return store_choices(spec, value, &(uint32_t){0}, parser->err);
}

static bool parse_long(struct parser *parser, const char *word)
{
    const struct slice name = {word, strcspn(word, "=")};
    struct nearest nearest = {.typed = name};
    VEC_EACH (const struct option_spec, spec, parser->table)
        if (spec->name && slice_is(name, spec->name))
            return store(parser, spec, word[name.len] ? word + name.len + 1 : NULL);
    VEC_EACH (const struct option_spec, spec, parser->table)
        if (spec->name)
            nearest_offer(&nearest, spec->name);
    if (nearest.best && nearest.distance <= 3)
        return error_set(parser->err, nowhere, "unknown option --%.*s; did you mean --%s?",
                         SLICE_ARGS(name), nearest.best);
    return error_set(parser->err, nowhere, "unknown option --%.*s; see --help", SLICE_ARGS(name));
}

static bool parse_letters(struct parser *parser, const char *letters)
{
    for (; *letters; letters++) {
        const struct option_spec *spec = NULL;
        for (size_t i = 0; i < parser->table.len; i++)
            if (parser->table.at[i].letter == *letters)
                spec = &parser->table.at[i];
        if (!spec)
            return error_set(parser->err, nowhere, "unknown option -%c; see --help", *letters);
        if (spec->value)
            return store(parser, spec, letters[1] ? letters + 1 : NULL);
        store(parser, spec, NULL);
    }
    return true;
}

bool options_parse(struct option_table table, int argc, char **argv, void *settings,
                   struct arena *arena, struct command_line *line, struct error *err)
{
    struct parser parser = {table, argv + (argc > 0), argv + argc, settings, arena, line, err};
    bool only_operands = false;
    while (parser.next < parser.end) {
        const char *word = *parser.next++;
        if (only_operands || word[0] != '-' || word[1] == '\0')
            VEC_PUSH(arena, line->operands, word);
        else if (strcmp(word, "--") == 0)
            only_operands = true;
        else if (!(word[1] == '-' ? parse_long(&parser, word + 2)
                                  : parse_letters(&parser, word + 1)))
            return false;
    }
    return true;
}

void options_help(struct option_table table, FILE *out)
{
    enum { HELP_COLUMN = 26 };
    VEC_EACH (const struct option_spec, spec, table) {
        if (spec->kind == OPTION_HEADING) {
            fprintf(out, "\n%s:\n", spec->help);
            continue;
        }
        int used = spec->letter ? fprintf(out, "  -%c, ", spec->letter) : fprintf(out, "      ");
        used += fprintf(out, "--%s%s%s", spec->name, spec->value ? "=" : "",
                        spec->value ? spec->value : "");
        if (used > HELP_COLUMN - 2) {
            fputc('\n', out);
            used = 0;
        }
        fprintf(out, "%*s%s\n", HELP_COLUMN - used, "", spec->help);
    }
}
