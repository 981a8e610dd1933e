#include "common/modes.h"

#include "base/render/document.h"

static const struct place nowhere;

struct request {
    const struct interface *interface;
    struct command_line line;
    struct arena *arena;
    struct error err;
};

/* `list` with the names that DOCUMENTS stands for, and `separator` between those. */
static const char *with_documents(struct arena *arena, const char *list, const char *separator)
{
    struct slice before, after;
    if (!slice_cut(slice_of(list), DOCUMENTS, &before, &after))
        return list;
    struct buf names = {.arena = arena};
    buf_add(&names, before);
    for (size_t row = 1; writers[row]; row++) {
        buf_text(&names, writers[row]->name);
        buf_text(&names, writers[row + 1] ? separator : after.ptr);
    }
    return arena_copy(arena, buf_slice(&names)).ptr;
}

static struct option_table options_with_documents(struct arena *arena, struct option_table table)
{
    struct option_spec *specs = ARENA_NEW(arena, struct option_spec, table.len);
    for (size_t i = 0; i < table.len; i++) {
        specs[i] = table.at[i];
        if (specs[i].kind == OPTION_WORD)
            specs[i].value = with_documents(arena, specs[i].value, "|");
    }
    return (struct option_table){specs, table.len};
}

/* Of several choices for one option, the last counts. */
static bool is_overridden(const struct command_line *line, size_t index)
{
    for (size_t i = index + 1; i < line->given.len; i++)
        if (line->given.at[i].name == line->given.at[index].name)
            return true;
    return false;
}

/* The first of `list` that was given, or NULL. */
static const char *first_given(const struct request *request, const char *list)
{
    for (size_t i = 0; i < request->line.given.len; i++) {
        const struct given_option *given = &request->line.given.at[i];
        if (slice_among(slice_of(given->name), list))
            return given->name;
        if (!given->choice || is_overridden(&request->line, i))
            continue;
        const struct slice whole =
            arena_printf(request->arena, "%s=%s", given->name, given->choice);
        if (slice_among(whole, with_documents(request->arena, list, " format=")))
            return whole.ptr;
    }
    return NULL;
}

/* "--a, --b or --c" */
static const char *in_words(struct arena *arena, const char *list, const char *mark)
{
    struct buf words = {.arena = arena};
    for (struct slice rest = slice_trim(slice_of(list)); rest.len > 0;) {
        const struct slice word = slice_take(&rest, is_not_blank);
        rest = slice_trim_left(rest);
        if (words.len > 0)
            buf_text(&words, rest.len > 0 ? ", " : " or ");
        buf_printf(&words, "%s%.*s", mark, SLICE_ARGS(word));
    }
    return arena_copy(arena, buf_slice(&words)).ptr;
}

static const char *mode_name(const struct request *request, const struct mode *mode)
{
    if (mode->name)
        return mode->name;
    const char *given = first_given(request, mode->option);
    return arena_printf(request->arena, "--%s", given ? given : mode->option).ptr;
}

static bool mode_uses(const struct mode *mode, const char *option)
{
    return slice_among(slice_of(option), mode->options) || strcmp(option, "format") == 0 ||
           (mode->option && strcmp(option, mode->option) == 0);
}

/* An option that only one mode uses tells the user which mode they meant. */
static bool refuse_option(struct request *request, const struct mode *chosen, const char *option)
{
    const struct interface *interface = request->interface;
    const struct mode *user = NULL;
    size_t users = 0;
    for (size_t i = 0; i < interface->mode_count; i++) {
        if (slice_among(slice_of(option), interface->modes[i].options)) {
            user = &interface->modes[i];
            users++;
        }
    }
    const char *name = mode_name(request, chosen);
    if (users == 1)
        return error_set(&request->err, nowhere, "--%s goes with %s, not with %s", option,
                         mode_name(request, user), name);
    return error_set(&request->err, nowhere, "--%s does not go with %s", option, name);
}

static bool check_options(struct request *request, const struct mode *mode)
{
    for (size_t i = 0; i < request->line.given.len; i++) {
        const struct given_option *given = &request->line.given.at[i];
        if (!mode_uses(mode, given->name))
            return refuse_option(request, mode, given->name);
        if (!given->choice || is_overridden(&request->line, i))
            continue;
        const char *formats = with_documents(request->arena, mode->formats, " ");
        if (!slice_among(slice_of(given->choice), formats))
            return error_set(&request->err, nowhere, "with %s, --format takes %s",
                             mode_name(request, mode), in_words(request->arena, formats, ""));
    }
    return true;
}

static bool check_constraints(struct request *request)
{
    for (size_t i = 0; i < request->interface->constraint_count; i++) {
        const struct option_constraint *constraint = &request->interface->constraints[i];
        const char *option = first_given(request, constraint->options);
        const char *other = option ? first_given(request, constraint->others) : NULL;
        if (other && constraint->relation == EXCLUDES)
            return error_set(&request->err, nowhere, "--%s does not go with --%s", option, other);
        if (option && !other && constraint->relation == NEEDS)
            return error_set(&request->err, nowhere, "--%s goes with %s", option,
                             in_words(request->arena, constraint->others, "--"));
    }
    return true;
}

static bool check_operands(struct request *request, const struct mode *mode)
{
    const size_t count = request->line.operands.len;
    if (count >= mode->operands.least && count <= mode->operands.most)
        return true;
    return error_set(&request->err, nowhere, "too %s operands; the usage is: %s %s",
                     count < mode->operands.least ? "few" : "many", program_name(),
                     mode->usage ? mode->usage : mode_name(request, mode));
}

/* The table goes from the special to the general, and the usage the other way. */
static void print_help(const struct interface *interface, struct option_table options)
{
    const char *label = "Usage:";
    for (size_t i = interface->mode_count; i-- > 0;) {
        if (!interface->modes[i].usage)
            continue;
        printf("%6s %s [OPTION]... %s\n", label, program_name(), interface->modes[i].usage);
        label = "";
    }
    fputs(interface->about, stdout);
    options_help(options, stdout);
    fputs(interface->examples, stdout);
}

const struct mode *mode_choose(const struct interface *interface, int argc, char **argv,
                               struct settings *settings, struct arena *arena,
                               operand_vec *operands, enum status *status)
{
    struct request request = {interface, .arena = arena};
    const struct option_table options = options_with_documents(arena, interface->options);
    const bool parsed =
        options_parse(options, argc, argv, settings, arena, &request.line, &request.err);
    *operands = request.line.operands;
    *status = STATUS_OK;
    if (parsed && first_given(&request, "help")) {
        print_help(interface, options);
        return NULL;
    }
    if (parsed && first_given(&request, "version")) {
        printf("%s %s\n", program_name(), VERSION);
        return NULL;
    }
    const struct mode *mode = interface->modes;
    while ((mode->option && !first_given(&request, mode->option)) ||
           (mode->fits && !mode->fits(settings)))
        mode++;
    if (parsed && check_options(&request, mode) && check_constraints(&request) &&
        check_operands(&request, mode))
        return mode;
    *status = program_usage("%s", request.err.text);
    return NULL;
}
