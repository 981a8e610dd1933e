#include "compare/prove/binding.h"

#include "read/graph/operator_name.h"
#include "read/graph/schema.h"

#include <pthread.h>

/* A law for a name, perhaps by way of a synonym. */
struct candidate {
    const struct law *law;
    struct slice name;
    law_parameters parameters;
    law_parameters synonym; /* empty if the law's own apply */
};

typedef VEC(struct candidate) candidates;

/* A target as the table spells it: `prefix` + `stem`, and if `is_torchs` also the bare stem. */
struct table_name {
    const char *prefix;
    struct slice stem;
    bool is_torchs;
};

/* print_tabular() prints a function's repr without its module, so only these are certain. */
static struct table_name name_of_repr(const struct interned_form *entry)
{
    struct slice repr = entry->form.target;
    const bool is_method = slice_eat(&repr, "<built-in method ");
    const bool is_built_in = slice_eat(&repr, "<built-in function ");
    const bool is_function = slice_eat(&repr, "<function ");
    const struct slice stem = slice_take(&repr, is_word);
    if (is_method && (slice_is(repr, ">") || slice_starts(repr, " of type object")))
        return (struct table_name){"", stem, true};
    if (is_built_in && slice_among(stem, "gelu linear softplus scaled_dot_product_attention"))
        return (struct table_name){"", stem, true};
    if (is_built_in)
        return (struct table_name){"operator.", stem};
    return (struct table_name){is_function && form_is_pure(entry->printed) ? "F." : NULL, stem};
}

static struct table_name table_name_of(const struct interned_form *entry)
{
    static const struct {
        const char *spaces, *prefix;
    } prefixes[] = {{"aten torch torch._C torch._C._nn torch.functional", ""},
                    {"torch.nn.functional", "F."},
                    {"operator", "operator."},
                    {"prims", "prims."},
                    {"higher_order", "higher_order."}};
    const struct form *form = &entry->form;
    if (form->op == OP_METHOD || form->op == OP_MODULE)
        return (struct table_name){form->op == OP_METHOD ? "Tensor." : "self.", form->target,
                                   form->op == OP_METHOD};
    if (slice_starts(form->target, "<"))
        return name_of_repr(entry);
    if (slice_is(form->target, "getattr"))
        return (struct table_name){"", form->target, true};
    const struct operator_name name = operator_name_split(form->target);
    for (size_t i = 0; i < COUNT_OF(prefixes) && name.space.len > 0; i++)
        if (slice_among(name.space, prefixes[i].spaces))
            return (struct table_name){prefixes[i].prefix, name.stem, i == 0};
    return (struct table_name){NULL};
}

static void add_laws(struct arena *arena, struct slice name, const struct synonym *synonym,
                     candidates *list)
{
    for (const struct law *law = laws; law->names; law++) {
        if (!slice_among(name, law->names) || (synonym && !law->parameters))
            continue;
        struct candidate candidate = {law, name};
        if (law->parameters)
            candidate.parameters = parameters_parse(arena, law->parameters);
        if (synonym && synonym->parameters)
            candidate.synonym = parameters_parse(arena, synonym->parameters);
        VEC_PUSH(arena, *list, candidate);
    }
}

/* A search of the table costs more than a small proof, so all proofs of a process share them. */
static candidates candidates_for(struct slice name)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct arena arena;
    static struct intern names = {.arena = &arena};
    static VEC(candidates) known; /* by name */
    pthread_mutex_lock(&lock);
    const uint32_t id = intern_copy(&names, name);
    if (id == known.len) {
        VEC_PUSH(&arena, known, (candidates){0});
        for (const struct synonym *synonym = synonyms; synonym->names; synonym++)
            if (slice_among(name, synonym->names))
                add_laws(&arena, slice_of(synonym->means), synonym, &known.at[id]);
        add_laws(&arena, names.keys.at[id], NULL, &known.at[id]);
    }
    const candidates list = known.at[id];
    pthread_mutex_unlock(&lock);
    return list;
}

static bool read_arguments(struct binder *binder, const struct interned_form *entry)
{
    struct arena *arena = binder->arena;
    uint32_t *operand_of_hole = arena_nones(arena, entry->printed->holes);
    for (uint32_t i = 0; i < entry->hole_count; i++)
        operand_of_hole[entry->holes[i]] = i;
    binder->call.len = 0;
    for (size_t i = 0; i < entry->form.arguments.len; i++) {
        const struct argument *argument = &entry->form.arguments.at[i];
        const uint32_t *operands = operand_of_hole + argument->first_hole;
        struct given given = {argument->key, .is_square = slice_starts(argument->value, "[")};
        if (!literal_parse(binder->terms, argument->value, &operands, &given.arg))
            return false;
        VEC_PUSH(arena, binder->call, given);
    }
    return true;
}

static bool has_parameter(const law_parameters *parameters, struct slice name)
{
    for (size_t i = 0; i < parameters->len; i++)
        if (slice_equal(parameters->at[i].name, name))
            return true;
    return false;
}

/* Turns the call of a synonym into keywords for its law. A parameter that counts is passed on even
 * if the law lacks it, so that the call then does not fit. */
static bool rename_arguments(struct binder *binder, const struct candidate *candidate)
{
    givens *renamed = &binder->renamed;
    if (!parameters_bind(binder->terms, &candidate->synonym, &binder->call, renamed))
        return false;
    renamed->len = 0;
    for (size_t i = 0; i < candidate->synonym.len; i++)
        if (parameter_counts(&candidate->synonym.at[i]) ||
            has_parameter(&candidate->parameters, renamed->at[i].key))
            renamed->at[renamed->len++] = renamed->at[i];
    return true;
}

static bool bind_parameters(struct binder *binder, const struct candidate *candidate,
                            struct binding *binding)
{
    const law_parameters *parameters = &candidate->parameters;
    const bool renames = candidate->synonym.len > 0;
    if ((renames && !rename_arguments(binder, candidate)) ||
        !parameters_bind(binder->terms, parameters, renames ? &binder->renamed : &binder->call,
                         &binder->bound))
        return false;
    binding->args = ARENA_NEW(binder->arena, struct arg, parameters->len);
    binding->types = ARENA_NEW(binder->arena, enum parameter_type, parameters->len);
    for (size_t i = 0; i < parameters->len; i++) {
        if (!parameter_counts(&parameters->at[i]))
            continue;
        binding->types[binding->count] = parameters->at[i].type;
        binding->args[binding->count++] = binder->bound.at[i].arg;
    }
    return true;
}

/* Checks, random draws and higher-order operators are never pure by the schemas. For those, this
 * looks for an argument that would make them write. */
static bool fits_without_parameters(const struct law *law, const struct form *form,
                                    const struct binding *binding)
{
    if (law->result != RESULT_CHECK && law->result != RESULT_RANDOM && !binding->takes_graphs)
        return binding_is_pure(binding);
    for (size_t i = 0; i < form->arguments.len; i++) {
        const struct argument *argument = &form->arguments.at[i];
        if (!value_is_inert(argument->value) || slice_starts(argument->value, "*") ||
            slice_starts(argument->key, "out") || slice_among(argument->key, "inplace **"))
            return false;
    }
    return true;
}

/* Some overloads share only the name: TorchScript's on numbers and lists, view as a dtype, and max
 * along a dimension. */
static bool is_namesake(const struct law *law, const struct form *form)
{
    struct slice overload = operator_name_split(form->target).overload;
    if (law->rewrite == law_reshape)
        return slice_is(overload, "dtype") ||
               (form->arguments.len > 0 && dtype_by_name(VEC_LAST(form->arguments).value));
    return law->rewrite == law_pointwise &&
           (slice_ends(overload, "_list") ||
            (!slice_is(overload, "Tensor") && schema_is_for_numbers(form->target)) ||
            slice_among(slice_take(&overload, is_lower), "bool int float complex str t dim"));
}

static bool works_in_place(const struct law *law)
{
    return law->parameters && (law->result == RESULT_NEW || law->result == RESULT_DETACHED ||
                               law->rewrite == law_same);
}

static bool bind_named(struct binder *binder, const struct interned_form *entry, struct slice name,
                       bool is_read, struct binding *binding)
{
    const candidates list = candidates_for(name);
    VEC_EACH (const struct candidate, candidate, list) {
        const struct law *law = candidate->law;
        if (is_namesake(law, &entry->form) || (binding->writes_first && !works_in_place(law)))
            continue;
        if (law->parameters ? is_read && bind_parameters(binder, candidate, binding)
                            : fits_without_parameters(law, &entry->form, binding)) {
            binding->law = law;
            binding->name = term_text(binder->terms, candidate->name);
            return true;
        }
    }
    return false;
}

static bool bind_call(struct binder *binder, const struct interned_form *entry,
                      struct table_name name, bool is_read, struct binding *binding)
{
    if (name.prefix[0] != '\0') {
        const struct slice full =
            arena_printf(binder->arena, "%s%.*s", name.prefix, SLICE_ARGS(name.stem));
        if (!name.is_torchs || candidates_for(full).len > 0)
            return bind_named(binder, entry, full, is_read, binding);
    }
    return bind_named(binder, entry, name.stem, is_read, binding);
}

/* Turns add_, operator.iadd and F.relu(x, inplace=True) into the call that gives a new tensor. */
static bool take_out_of_place(struct binder *binder, const struct form *form,
                              struct table_name *name, bool is_operator)
{
    givens *call = &binder->call;
    if (call->len == 0 || call->at[0].key.len > 0 || call->at[0].arg.operand != 0)
        return false;
    if (is_operator) {
        const bool is_logical = slice_among(name->stem, "iand ior");
        const struct python_operator *symbol = operator_by_target(
            arena_printf(binder->arena, "operator.%.*s", SLICE_ARGS(name->stem)));
        name->stem = arena_printf(binder->arena, "%.*s%s", SLICE_ARGS(slice_from(name->stem, 1)),
                                  is_logical ? "_" : "");
        /* Tensor has no __imatmul__, so `a @= b` leaves the old `a` as it is. */
        return symbol && symbol->fixity == FIXITY_IN_PLACE && !slice_is(name->stem, "matmul");
    }
    for (size_t i = 0; i < call->len; i++) {
        struct parameter parameter = {call->at[i].key};
        if (parameter.name.len == 0 && !schema_positional(form->target, i, i + 1, &parameter))
            continue;
        if (slice_is(parameter.name, "inplace") && call->at[i].arg.term == TERM_TRUE) {
            call->at[i].arg.term = TERM_FALSE;
            return true;
        }
    }
    return slice_eat_suffix(&name->stem, "_");
}

/* is_set_to writes nothing, but tells one tensor from another that was made in the same way. */
bool binding_is_pure(const struct binding *binding)
{
    return entry_is_pure(binding->entry) &&
           !slice_contains(binding->entry->form.target, "is_set_to");
}

struct binding binding_of(struct binder *binder, struct interned_form *entry)
{
    struct binding binding = {entry};
    struct table_name name = table_name_of(entry);
    if (!name.prefix || !op_is_call(entry->form.op))
        return binding;
    binding.is_operator = slice_is(slice_of(name.prefix), "operator.");
    binding.takes_graphs = slice_is(slice_of(name.prefix), "higher_order.");
    const bool is_read = read_arguments(binder, entry);
    if (bind_call(binder, entry, name, is_read, &binding)) {
        binding.is_getitem = binding.law->rewrite == law_getitem && binding.args[0].operand == 0 &&
                             term_is_integer(binding.args[1].term);
    } else if (is_read && take_out_of_place(binder, &entry->form, &name, binding.is_operator)) {
        binding.writes_first = true;
        bind_call(binder, entry, name, is_read, &binding);
    }
    return binding;
}
