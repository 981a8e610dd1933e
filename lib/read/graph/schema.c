#include "read/graph/schema.h"

#include "base/syntax/scan.h"
#include "read/graph/operator_name.h"

#include <pthread.h>

/* Sorted lines, in pages of text so that nothing is relocated or built when the program starts, and
 * the offset of each in those pages.
 *
 *     row       = NAME ( " pure" | " effect" ) [ " " ( "..." | "=" PACKET | parameters ) ]
 *     parameter = "*" | NAME [ "!" ] [ "=" DEFAULT ]
 *
 * "..." stands for parameters that are not known, and "=" for those of the packet that Python
 * binds. "!" marks a parameter that is written; a pure row is pure while those are None or False.
 * A name has several rows where releases disagree. */
#include "read/graph/schema_table.inc"

struct row {
    struct slice parameters;
    bool pure;
};

/* The rows of a name, or of every overload of a packet. */
struct rows {
    struct slice name;
    size_t next;
    bool is_packet;
};

static const char *row_text(size_t index)
{
    return (const char *)pages + row_starts[index];
}

/* Orders a row by as much of it as `name` is long. A blank sorts before all bytes of a name. */
static int compare_start(size_t index, struct slice name)
{
    return name.len > 0 ? strncmp(row_text(index), name.ptr, name.len) : 1;
}

static struct rows rows_of(struct slice name)
{
    const size_t dot = slice_find_byte(name, '.');
    struct rows rows = {name, .is_packet = !slice_starts(name, "torch.") && dot != NOT_FOUND &&
                                           !slice_has_byte(slice_from(name, dot + 1), '.')};
    BISECT(rows.next, COUNT_OF(row_starts), compare_start(rows.next, name) < 0);
    return rows;
}

/* A dot sorts before every byte of a name, so a packet's overloads come right after its name. */
static bool next_row(struct rows *rows, struct row *row)
{
    while (rows->next < COUNT_OF(row_starts) && compare_start(rows->next, rows->name) == 0) {
        const char *text = row_text(rows->next++);
        struct slice line = slice_between(text, strchr(text, '\n'));
        if (!slice_starts(slice_from(line, rows->name.len), rows->is_packet ? "." : " "))
            return false;
        if (rows->is_packet && slice_ends(line, " ...")) /* an overload for plain numbers */
            continue;
        line = slice_from(line, slice_find_byte(line, ' ') + 1);
        row->pure = slice_is(slice_take(&line, is_word), "pure");
        row->parameters = slice_trim_left(line);
        return true;
    }
    return false;
}

struct parameters {
    struct slice rest;
    size_t taken;
    bool keyword_only; /* the one that was taken last */
};

static bool next_parameter(struct parameters *list, struct parameter *parameter)
{
    struct slice text;
    list->keyword_only |= slice_eat(&list->rest, "*,");
    if (!scan_next_part(&list->rest, ',', &text))
        return false;
    list->rest = slice_trim_left(list->rest);
    list->taken++;
    parameter->name = slice_take(&text, is_word);
    parameter->written = slice_eat(&text, "!");
    parameter->default_value = slice_from(text, strlen("="));
    return true;
}

static bool takes_positional(const struct row *row, size_t count)
{
    struct parameters list = {row->parameters};
    for (struct parameter parameter; list.taken < count;)
        if (!next_parameter(&list, &parameter) || list.keyword_only)
            return false;
    return true;
}

/* What is asked: the parameter called `key`, or without a key the one at `index`. */
struct question {
    struct slice key;
    size_t index, count;
};

static bool find_parameter(const struct row *row, struct question asked, struct parameter *out)
{
    for (struct parameters list = {row->parameters}; next_parameter(&list, out);)
        if (asked.key.len > 0 ? slice_equal(out->name, asked.key) : list.taken == asked.index + 1)
            return true;
    return false;
}

static bool agree_on_parameter(struct rows rows, struct question asked, struct parameter *out)
{
    bool found = false;
    for (struct row row; next_row(&rows, &row);) {
        struct parameter parameter;
        if (slice_is(row.parameters, "..."))
            return false;
        if (!takes_positional(&row, asked.count) || !find_parameter(&row, asked, &parameter))
            continue;
        if (!found)
            *out = parameter;
        else if (!slice_equal(out->name, parameter.name))
            return false;
        if (!slice_equal(out->default_value, parameter.default_value))
            out->default_value = SLICE("");
        out->written |= parameter.written;
        found = true;
    }
    return found;
}

/* Python calls `self` input, and still takes the old order torch.add(input, alpha, other). */
static bool answer(struct slice target, struct question asked, struct parameter *out)
{
    const struct rows rows = rows_of(target_short(target));
    struct rows rest = rows;
    struct row row;
    if (!next_row(&rest, &row) || !slice_eat(&row.parameters, "="))
        return agree_on_parameter(rows, asked, out);
    if (asked.count > 2 && slice_among(row.parameters, "aten.add aten.sub"))
        return false;
    struct question as_self = asked;
    as_self.key = slice_is(asked.key, "input") ? SLICE("self") : asked.key;
    const struct rows packet = rows_of(row.parameters);
    if (!agree_on_parameter(packet, as_self, out) && !agree_on_parameter(packet, asked, out))
        return false;
    if (slice_is(out->name, "self"))
        out->name = SLICE("input");
    return true;
}

/* The edits of many goldens ask the same, and reading a row costs more than wording an edit. So all
 * threads share the answers. */
static bool remembered_answer(struct slice target, struct question asked, struct parameter *out)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct arena arena;
    static struct buf key = {&arena};
    static struct intern questions = {&arena};
    static VEC(struct parameter) answers; /* by question; without a name if there is none */
    const size_t numbers[] = {asked.index, asked.count, asked.key.len};
    pthread_mutex_lock(&lock);
    key.len = 0;
    buf_add(&key, BYTES_OF(numbers));
    buf_add(&key, asked.key);
    buf_add(&key, target);
    const uint32_t id = intern_copy(&questions, buf_slice(&key));
    if (id == answers.len)
        VEC_PUSH(&arena, answers, answer(target, asked, out) ? *out : (struct parameter){0});
    *out = answers.at[id];
    pthread_mutex_unlock(&lock);
    return out->name.len > 0;
}

bool schema_positional(struct slice target, size_t index, size_t count, struct parameter *out)
{
    return index < count &&
           remembered_answer(target, (struct question){.index = index, .count = count}, out);
}

bool schema_keyword(struct slice target, struct slice key, size_t count, struct parameter *out)
{
    return key.len > 0 &&
           remembered_answer(target, (struct question){.key = key, .count = count}, out);
}

struct binding {
    bool fits;   /* every argument has a parameter, and every keyword that is required is there */
    bool writes; /* a written parameter is set */
};

static struct binding bind_call(const struct row *row, const struct form *call)
{
    struct binding binding = {.fits = true};
    struct parameters list = {row->parameters};
    const size_t positional = form_positional(call);
    size_t bound = 0;
    for (struct parameter parameter; next_parameter(&list, &parameter);) {
        const bool by_position = !list.keyword_only && list.taken <= positional;
        const struct argument *argument =
            by_position ? &call->arguments.at[list.taken - 1] : form_argument(call, parameter.name);
        bound += argument != NULL;
        binding.fits &= argument || !list.keyword_only || parameter.default_value.len > 0;
        binding.writes |=
            parameter.written && argument && !slice_among(argument->value, "None False");
    }
    binding.fits &= bound == call->arguments.len;
    return binding;
}

/* A packet is as pure as the overloads that could take the call. */
bool schema_call_is_pure(struct slice target, const struct form *call)
{
    struct rows rows = rows_of(target_short(target));
    bool found = false;
    for (struct row row; next_row(&rows, &row);) {
        const bool may_write = slice_has_byte(row.parameters, '!');
        const struct binding binding =
            rows.is_packet || may_write ? bind_call(&row, call) : (struct binding){.fits = true};
        if (binding.fits && (!row.pure || binding.writes))
            return false;
        found |= binding.fits;
    }
    return found;
}

bool schema_knows(struct slice target)
{
    struct rows rows = rows_of(target);
    struct row row;
    return next_row(&rows, &row);
}

bool schema_is_for_numbers(struct slice target)
{
    struct rows rows = rows_of(target_short(target));
    struct row row;
    return slice_starts(rows.name, "aten.") && next_row(&rows, &row) &&
           slice_is(row.parameters, "...");
}
