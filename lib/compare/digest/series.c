/* One argument that changes in hundreds of places, each to a number of its own, as the scales of a
 * quantized model do. Those are one edit, which is told by its range and its outliers. */
#include "compare/digest/passes.h"

#include "compare/diff/wording.h"

#include <math.h>
#include <stdlib.h>

/* An outlier lies this many interquartile ranges from the median. */
enum { FENCE = 6, MOST_OUTLIERS = 5, LONGEST_NUMBER = 40 };

/* One family changes the same arguments, or entries of metadata, so its numbers are a table. Its
 * members are the instances that change only numbers. */
struct table {
    const struct digest *digest;
    struct arena arena;
    index_vec members;
    bool *is_outlier; /* by member */
    size_t arguments;
    VEC(double) numbers; /* by member, then by argument, then by side */
};

static bool read_number(struct slice text, double *number)
{
    char digits[LONGEST_NUMBER] = {0}, *end = NULL;
    uint32_t whole = 0;
    if (slice_to_u32(text, &whole)) {
        *number = whole;
        return true;
    }
    if (text.len == 0 || text.len >= sizeof digits)
        return false;
    memcpy(digits, text.ptr, text.len);
    *number = strtod(digits, &end);
    return end == digits + text.len;
}

static double value_of(const struct table *table, size_t member, size_t argument, enum side side)
{
    return table->numbers.at[(member * table->arguments + argument) * SIDES + side];
}

/* Does nothing unless all the values are numbers. */
static void add_member(struct table *table, uint32_t instance, argument_changes arguments)
{
    const size_t start = table->numbers.len;
    if (arguments.len == 0 || (start > 0 && arguments.len != table->arguments))
        return;
    for (size_t i = 0; i < arguments.len * SIDES; i++) {
        double number = 0;
        if (!read_number(arguments.at[i / SIDES].value[i % SIDES], &number)) {
            table->numbers.len = start;
            return;
        }
        VEC_PUSH(&table->arena, table->numbers, number);
    }
    table->arguments = arguments.len;
    table->members.at[table->members.len++] = instance;
}

/* None, unless they are all that the instance changes. */
static argument_changes arguments_of(const struct digest *digest, uint32_t id)
{
    const struct instance *instance = &digest->instances.at[id];
    if ((instance->kind != EDIT_ARGUMENT && instance->kind != EDIT_METADATA) ||
        instance->changes.len > 1)
        return (argument_changes){0};
    const struct graph_changes *changes = digest->graphs[instance->section];
    const struct node_finding *finding = finding_of_change(changes, instance->changes.at[0]);
    if (instance->kind == EDIT_METADATA)
        return metadata_as_arguments(changes, finding->step);
    return kept_node_is_unusual(changes, finding)
               ? (argument_changes){0}
               : (argument_changes){finding->arguments.at, finding->arguments.len};
}

static const struct slice *texts_of(const struct table *table, size_t member, size_t argument)
{
    return arguments_of(table->digest, table->members.at[member]).at[argument].value;
}

enum measure { BY_DIFFERENCE, BY_RATIO };

/* A ratio counts by its logarithm, roughly. Infinite where the measure does not apply. */
static double change_of(const struct table *table, size_t member, size_t argument,
                        enum measure measure)
{
    const double older = value_of(table, member, argument, EXPECTED),
                 newer = value_of(table, member, argument, ACTUAL);
    if (measure == BY_DIFFERENCE)
        return isfinite(newer - older) ? newer - older : INFINITY;
    if (older == 0 || !isfinite(newer / older) || newer / older <= 0)
        return INFINITY;
    int exponent = 0;
    const double mantissa = frexp(newer / older, &exponent);
    return exponent + 2 * mantissa - 2;
}

static int compare_doubles(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;
    return ORDER(x, y);
}

struct spread {
    double median, width;
    bool applies; /* to nearly all */
};

static struct spread spread_of(const struct table *table, size_t argument, enum measure measure)
{
    struct arena scratch = {0};
    const size_t len = table->members.len;
    double *changes = ARENA_NEW(&scratch, double, len);
    for (size_t i = 0; i < len; i++)
        changes[i] = change_of(table, i, argument, measure);
    sort_array(changes, len, sizeof *changes, compare_doubles);
    const struct spread spread = {changes[len / 2], changes[len - len / 4] - changes[len / 4],
                                  isfinite(changes[len - 1 - len / 20])};
    arena_free(&scratch);
    return spread;
}

static bool is_far(struct spread spread, double change)
{
    const double rounding = 1e-6 * fabs(spread.median);
    return !(fabs(change - spread.median) <= FENCE * spread.width + rounding);
}

/* Scales change by a factor. Offsets, which may be zero or change their sign, do so by a term. */
static void mark_outliers(struct table *table, size_t argument)
{
    const struct spread by_difference = spread_of(table, argument, BY_DIFFERENCE);
    const bool is_shift = by_difference.width <= 1e-6 * fabs(by_difference.median);
    const struct spread by_ratio =
        is_shift ? (struct spread){0} : spread_of(table, argument, BY_RATIO);
    for (size_t i = 0; i < table->members.len; i++)
        table->is_outlier[i] |=
            by_ratio.applies ? is_far(by_ratio, change_of(table, i, argument, BY_RATIO))
                             : is_far(by_difference, change_of(table, i, argument, BY_DIFFERENCE));
}

/* "1.25 to 300.25", of those that are no outliers. */
static void put_range(const struct table *table, size_t argument, enum side side, struct buf *out)
{
    size_t least = NONE, most = NONE;
    for (size_t i = 0; i < table->members.len; i++) {
        if (table->is_outlier[i])
            continue;
        const double value = value_of(table, i, argument, side);
        least = least == NONE || value < value_of(table, least, argument, side) ? i : least;
        most = most == NONE || value > value_of(table, most, argument, side) ? i : most;
    }
    if (least == NONE)
        return;
    phrase_value(out, texts_of(table, least, argument)[side]);
    buf_text(out, least == most ? "" : " to ");
    if (least != most)
        phrase_value(out, texts_of(table, most, argument)[side]);
}

static struct slice summary_of(const struct digest *digest, const struct table *table)
{
    struct buf out = {.arena = digest->arena};
    const struct instance *lead = &digest->instances.at[table->members.at[0]];
    const struct form *form =
        step_form(digest->graphs[lead->section], change_step(digest, lead->changes.at[0]), ACTUAL);
    if (lead->kind == EDIT_ARGUMENT)
        phrase_operator(&out, operator_of(digest->arena, form));
    for (size_t i = 0; i < table->arguments; i++) {
        buf_text(&out, i > 0 ? "; " : out.len > 0 ? " " : "");
        argument_name(form->op, &arguments_of(digest, table->members.at[0]).at[i], &out);
        for (int side = 0; side < SIDES; side++) {
            buf_text(&out, side == EXPECTED ? ": " : " → ");
            put_range(table, i, side, &out);
        }
    }
    buf_text(&out, ", each to its own value");
    for (size_t i = 0, shown = 0; i < table->members.len && shown < MOST_OUTLIERS; i++) {
        if (!table->is_outlier[i])
            continue;
        buf_text(&out, shown++ ? "; " : "; outliers: ");
        for (size_t k = 0; k < table->arguments; k++) {
            const struct slice *value = texts_of(table, i, k);
            buf_text(&out, k > 0 ? ", " : "");
            phrase_change(&out, value[EXPECTED], value[ACTUAL]);
        }
        const struct slice place =
            instance_place(digest, &digest->instances.at[table->members.at[i]]);
        buf_printf(&out, " (%.*s)", SLICE_ARGS(place));
    }
    return buf_slice(&out);
}

struct slice series_of(const struct digest *digest, index_vec *family)
{
    struct table table = {digest, .members = {family->at}};
    VEC_RESERVE(&table.arena, table.numbers, SIDES * family->len);
    VEC_EACH (const uint32_t, instance, *family)
        add_member(&table, *instance, arguments_of(digest, *instance));
    table.is_outlier = ARENA_NEW(&table.arena, bool, table.members.len);
    for (size_t i = 0; table.members.len >= SHORTEST_SERIES && i < table.arguments; i++)
        mark_outliers(&table, i);
    const struct slice summary =
        table.members.len >= SHORTEST_SERIES ? summary_of(digest, &table) : SLICE("");
    family->len = 0;
    for (size_t i = 0, outliers = 0; i < table.members.len; i++)
        if (!table.is_outlier[i] || ++outliers <= MOST_OUTLIERS)
            family->at[family->len++] = table.members.at[i];
    arena_free(&table.arena);
    return family->len >= SHORTEST_SERIES ? summary : SLICE("");
}
