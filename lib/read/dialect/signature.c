/* The signature and range constraints of an ExportedProgram. Its three layouts all become one node
 * for each input and output, written as the newest prints it: `x: BUFFER target='b'`. */
#include "read/dialect/parsers.h"

#include "read/dialect/heading.h"

struct entry {
    bool is_input;
    struct slice name; /* empty for a constant */
    struct slice kind, target, persistent;
    struct slice class, value; /* of the argument */
};

typedef VEC(struct entry) entry_vec;

/* The pattern is a kind, then one argument to a line. */
static bool parse_entry(struct arena *arena, struct slice pattern, struct form *form)
{
    *form = (struct form){OP_SIGNATURE};
    slice_next_line(&pattern, &form->target);
    for (struct slice value; slice_next_line(&pattern, &value);) {
        struct slice key = SLICE("");
        value_split_keyword(value, &key, &value);
        form_add(arena, form, key, value);
    }
    return true;
}

static void put_field(struct builder *builder, const char *key, struct slice value)
{
    if (value.len > 0 && (!slice_is(value, "None") || strcmp(key, "value") == 0))
        buf_printf(&builder->pattern, "\n%s=%.*s", key, SLICE_ARGS(value));
}

static void put_name(struct builder *builder, const char *key, struct slice name)
{
    const uint32_t node = builder_lookup(builder, name);
    buf_printf(&builder->pattern, "\n%s", key);
    if (node != NONE)
        builder_use_node(builder, node);
    else
        buf_printf(&builder->pattern, "'%.*s'", SLICE_ARGS(name));
}

static bool is_constant(struct slice name)
{
    return is_digit(name.ptr[0]) || slice_among(name, "None True False");
}

/* Without its graph, a name stands for a node of which nothing else is known. */
static void declare(struct builder *builder, const struct entry *entry)
{
    if (entry->name.len == 0
            ? !entry->is_input
            : is_constant(entry->name) || builder_lookup(builder, entry->name) != NONE)
        return;
    if (entry->is_input) {
        builder_add_input(builder, SLICE(""), entry->name,
                          builder_input_form(builder, entry->name, SLICE("")), NO_ANNOTATION);
        return;
    }
    builder_start(builder, 'e');
    buf_text(&builder->pattern, "<not printed>");
    builder_add(builder, entry->name, builder_form(builder, expression_parse), NO_ANNOTATION);
}

static void add_entries(struct builder *builder, entry_vec entries)
{
    const struct graph *graph = builder->scope->graph;
    for (size_t i = 0; i < entries.len; i++) {
        const struct entry *entry = &entries.at[i];
        struct slice mutated;
        if (builder->program->lacks_code)
            declare(builder, entry);
        builder_start(builder, 's');
        buf_add(&builder->pattern, entry->kind);
        if (entry->name.len > 0) {
            put_name(builder, "", entry->name);
        } else if (entry->is_input && slice_is(entry->class, "ConstantArgument") &&
                   i < graph->inputs.len) {
            /* Some releases give a constant input no name. */
            buf_byte(&builder->pattern, '\n');
            builder_use_node(builder, graph->inputs.at[i].node);
        }
        if (slice_contains(entry->kind, "USER_INPUT") &&
            value_string_inside(entry->target, &mutated))
            put_name(builder, "target=", mutated);
        else
            put_field(builder, "target", entry->target);
        put_field(builder, "persistent", entry->persistent);
        put_field(builder, "class", entry->class);
        put_field(builder, "value", entry->value);
        builder_add(builder, SLICE(""), builder_form(builder, parse_entry), NO_ANNOTATION);
    }
}

/* Fills `values` from `key=value, ...`. False if there is any other argument, or one twice. */
static bool read_fields(struct slice inside, const char *const *keys, struct slice *values,
                        size_t count)
{
    memset(values, 0, count * sizeof *values);
    for (struct slice part, key, value; scan_next_part(&inside, ',', &part);) {
        if (!value_split_keyword(part, &key, &value))
            return false;
        size_t i = 0;
        while (i < count && !slice_is(key, keys[i]))
            i++;
        if (i == count || values[i].len > 0 || value.len == 0)
            return false;
        values[i] = value;
    }
    return true;
}

/* <InputKind.BUFFER: 3>, or InputKind.BUFFER. The number must be the one that the name implies. */
static bool read_kind(struct arena *arena, struct slice text, struct entry *entry)
{
    static const char *const numbered[] = {
        "USER_OUTPUT:1 LOSS_OUTPUT:2 BUFFER_MUTATION:3 GRADIENT_TO_PARAMETER:4 "
        "GRADIENT_TO_USER_INPUT:5 USER_INPUT_MUTATION:6 TOKEN:7",
        "USER_INPUT:1 PARAMETER:2 BUFFER:3 CONSTANT_TENSOR:4 CUSTOM_OBJ:5 TOKEN:6"};
    const bool is_repr = slice_eat(&text, "<");
    if (!slice_eat(&text, entry->is_input ? "InputKind." : "OutputKind."))
        return false;
    entry->kind = slice_take(&text, is_word);
    if (!is_repr)
        return text.len == 0;
    return slice_eat(&text, ": ") && slice_eat_suffix(&text, ">") &&
           slice_among(arena_join(arena, entry->kind, ":", text), numbered[entry->is_input]);
}

/* The fake of a custom object shows only its address. */
static bool is_mute_fake(struct slice text)
{
    if (!slice_eat(&text, "<torch._library.fake_class_registry.FakeScriptObject object at 0x"))
        return text.len == 0 || slice_is(text, "None");
    slice_take(&text, is_hex);
    return slice_is(text, ">");
}

/* InputSpec(kind=<InputKind.BUFFER: 3>, arg=TensorArgument(name='b'), target='b', persistent=True)
 */
static bool read_spec(struct arena *arena, struct slice text, struct entry *entry)
{
    static const char *const keys[] = {"kind", "arg", "target", "persistent"};
    static const char *const argument_keys[] = {"name", "value", "class_fqn", "fake_val"};
    struct slice name, inside, fields[COUNT_OF(keys)], argument[COUNT_OF(argument_keys)];
    if (!value_split_call(text, &name, &inside) ||
        !slice_is(name, entry->is_input ? "InputSpec" : "OutputSpec") ||
        !read_fields(inside, keys, fields, COUNT_OF(keys)) || !read_kind(arena, fields[0], entry) ||
        !value_split_call(fields[1], &entry->class, &inside) ||
        !read_fields(inside, argument_keys, argument, COUNT_OF(argument_keys)) ||
        !is_mute_fake(argument[3]) || (argument[1].len > 0 && argument[2].len > 0) ||
        (argument[0].len > 0 && !value_string_inside(argument[0], &entry->name)))
        return false;
    entry->target = fields[2];
    entry->persistent = fields[3];
    entry->value = argument[1].len > 0 ? argument[1] : argument[2];
    return true;
}

/* 2.3 and 2.5: input_specs=[...], output_specs=[...] */
static bool read_specs(struct builder *builder, struct slice inside, entry_vec *entries)
{
    static const char *const keys[] = {"input_specs", "output_specs"};
    struct slice lists[COUNT_OF(keys)];
    if (!read_fields(inside, keys, lists, COUNT_OF(keys)))
        return false;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (!is_group(lists[i], "", &inside))
            return false;
        for (struct slice text; scan_next_part(&inside, ',', &text);) {
            VEC_PUSH(&builder->scratch, *entries, (struct entry){.is_input = i == 0});
            if (!read_spec(&builder->scratch, text, &VEC_LAST(*entries)))
                return false;
        }
    }
    builder->program->details |= DETAIL_PERSISTENCE | DETAIL_ARGUMENT_CLASSES;
    return true;
}

/* One list or dict of 2.1. `targets` is the list that must repeat the dict's values, if any. */
static bool read_names(struct builder *builder, struct slice group, struct entry entry,
                       struct slice targets, entry_vec *entries)
{
    struct slice inside, repeated = SLICE(""), part, name;
    if (!is_group(group, "", &inside) || (targets.len > 0 && !is_group(targets, "", &repeated)))
        return false;
    while (scan_next_part(&inside, ',', &part)) {
        entry.name = SLICE("");
        if (scan_string(&part, &name))
            value_string_inside(name, &entry.name);
        entry.target = slice_eat(&part, ": ") ? part : SLICE("");
        if (entry.target.len == 0 && part.len > 0 && !slice_is(part, "None"))
            return false;
        if (targets.len > 0 &&
            !(scan_next_part(&repeated, ',', &name) && slice_equal(name, entry.target)))
            return false;
        VEC_PUSH(&builder->scratch, *entries, entry);
    }
    return repeated.len == 0;
}

/* 2.1: lists of names, and dicts from names to attribute paths. */
static bool read_lists(struct builder *builder, struct slice inside, entry_vec *entries)
{
    static const char *const keys[] = {
        "inputs_to_parameters", "inputs_to_buffers", "user_inputs", "buffers_to_mutate",
        "user_outputs",         "parameters",        "buffers",     "backward_signature",
        "assertion_dep_token"};
    static const char *const kinds[] = {"PARAMETER", "BUFFER", "USER_INPUT", "BUFFER_MUTATION",
                                        "USER_OUTPUT"};
    enum { INPUT_KINDS = 3, TARGET_LISTS = 5, OTHERS = 7 };
    struct slice fields[COUNT_OF(keys)];
    entries->len = 0;
    if (!read_fields(inside, keys, fields, COUNT_OF(keys)) || !slice_is(fields[OTHERS], "None") ||
        !slice_is(fields[OTHERS + 1], "None"))
        return false;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const struct entry entry = {.is_input = i < INPUT_KINDS, .kind = slice_of(kinds[i])};
        const struct slice targets =
            TARGET_LISTS + i < OTHERS ? fields[TARGET_LISTS + i] : SLICE("");
        if (!read_names(builder, fields[i], entry, targets, entries))
            return false;
    }
    return true;
}

/* The string as Python would quote it, which is how the other layouts have it. */
static struct slice requote(struct arena *arena, struct slice raw)
{
    struct buf string = {.arena = arena};
    buf_byte(&string, '\'');
    for (size_t i = 0; i < raw.len; i++) {
        buf_text(&string, raw.ptr[i] == '\'' || raw.ptr[i] == '\\' ? "\\" : "");
        buf_byte(&string, raw.ptr[i]);
    }
    buf_byte(&string, '\'');
    return buf_slice(&string);
}

/* From 2.8: [ name ] ": " kind [ " target='" text "'" ] [ " persistent=" bool ]
 * Nothing in the text is escaped, so the last quote ends it. */
static bool read_line(struct builder *builder, struct slice text, bool is_input, entry_vec *entries)
{
    struct entry entry = {is_input, .name = slice_take(&text, is_word)};
    if (!slice_eat(&text, ": ") || (entry.kind = slice_take(&text, is_word)).len == 0)
        return false;
    if (slice_eat(&text, " target='")) {
        const size_t end = slice_find_last(text, "'");
        if (end == NOT_FOUND)
            return false;
        entry.target = requote(&builder->scratch, slice_upto(text, end));
        text = slice_from(text, end + 1);
    }
    if (slice_eat(&text, " persistent="))
        entry.persistent = slice_take(&text, is_word);
    builder->program->details |= DETAIL_PERSISTENCE;
    VEC_PUSH(&builder->scratch, *entries, entry);
    return text.len == 0;
}

/* VR[2, 64], ValueRanges(lower=2, upper=64, is_bool=False), RangeConstraint(min_val=2, max_val=64)
 */
static bool put_bounds(struct buf *out, struct slice text)
{
    static const char *const keys[] = {"lower", "upper", "min_val", "max_val", "is_bool"};
    struct slice name, inside, fields[COUNT_OF(keys)];
    if (slice_eat(&text, "VR") && is_group(text, "", &inside)) {
        buf_add(out, inside);
        return true;
    }
    if (!value_split_call(text, &name, &inside) ||
        !slice_among(name, "ValueRanges RangeConstraint") ||
        !read_fields(inside, keys, fields, COUNT_OF(keys)))
        return false;
    buf_printf(out, "%.*s%.*s, %.*s%.*s", SLICE_ARGS(fields[0]), SLICE_ARGS(fields[2]),
               SLICE_ARGS(fields[1]), SLICE_ARGS(fields[3]));
    return fields[4].len == 0 || slice_is(fields[4], "False");
}

/* The ranges become one symbolic term, Set([s0, 2, 64], ...), so that symbols are renamed in it. */
static void add_ranges(struct builder *builder, struct slice text)
{
    struct buf term = {.arena = builder->arena};
    struct slice inside, part;
    bool understood = is_group(text, "", &inside);
    buf_text(&term, "Set(");
    for (size_t i = 0; understood && scan_next_part(&inside, ',', &part); i++) {
        const size_t colon = scan_until(part, ":");
        buf_printf(&term, "%s[%.*s, ", i ? ", " : "", SLICE_ARGS(slice_upto(part, colon)));
        understood = put_bounds(&term, slice_trim(slice_from(part, colon + 1)));
        buf_byte(&term, ']');
    }
    buf_byte(&term, ')');
    struct program *program = builder->program;
    VEC_PUSH(builder->arena, program->annotations,
             (struct annotation){.text = text, .shape = understood ? buf_slice(&term) : text});
    builder_add(builder, SLICE(""), builder_plain_form(builder, OP_RANGES, SLICE("")),
                (uint32_t)program->annotations.len - 1);
}

/* The layouts of one line, with or without "Graph signature:" in front. */
static bool read_call(struct builder *builder, struct slice text, entry_vec *entries)
{
    struct slice name, inside;
    return value_split_call(text, &name, &inside) && slice_is(name, "ExportGraphSignature") &&
           (read_specs(builder, inside, entries) || read_lists(builder, inside, entries));
}

bool signature_parse(struct builder *builder, size_t first)
{
    const struct lines lines = builder->program->lines;
    const size_t unparsed_before = builder->program->unparsed_lines;
    bool has_ranges = false, in_inputs = true;
    builder->program->facets |= FACET_BIT(FACET_SIGNATURE);
    for (size_t i = first; i < lines.len; i++) {
        const struct slice text = slice_trim_left(lines.at[i].text);
        const struct slice after_colon =
            slice_trim(slice_from(text, slice_find_byte(text, ':') + 1));
        entry_vec entries = {0};
        in_inputs &= !slice_is(text, "# outputs");
        builder->line = lines.at[i].number;
        builder_check_depth(builder, text);
        /* After a line that is not understood, a # may be inside a target. */
        if ((text.ptr[0] == '#' && builder->program->unparsed_lines == unparsed_before) ||
            (i == first && slice_ends(text, ":") && after_colon.len == 0) ||
            slice_is(text, "Equality constraints: []"))
            continue;
        if (graph_is_ranges_line(text) && !has_ranges) {
            add_ranges(builder, after_colon);
            has_ranges = slice_ends(text, "}");
        } else if (i > first
                       ? read_line(builder, text, in_inputs, &entries)
                       : read_call(builder, graph_is_signature_heading(text) ? after_colon : text,
                                   &entries)) {
            add_entries(builder, entries);
        } else {
            builder_add_text(builder, SLICE(""), text, false);
        }
    }
    return has_ranges;
}

void signature_parse_alone(struct builder *builder)
{
    struct program *program = builder->program;
    program->root = builder_open(builder, SLICE("signature"), program->lines.len)->graph;
    program->root->returns = true;
    signature_parse(builder, 0);
}
