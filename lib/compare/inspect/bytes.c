#include "compare/inspect/bytes.h"

#include "base/syntax/scan.h"
#include "base/syntax/symbolic.h"

#include <inttypes.h>

enum { HIGHEST_POWER = 16 };

static double combine(struct slice token, double left, double right)
{
    if (slice_is(token, "+"))
        return left + right;
    if (slice_is(token, "*"))
        return left * right;
    if (slice_among(token, "// CeilDiv( CleanDiv( IntTrueDiv("))
        return right != 0 ? left / right : left;
    if (slice_is(token, "**")) {
        double power = 1;
        for (int i = 0; i < right && i < HIGHEST_POWER; i++)
            power *= left;
        return power;
    }
    /* Min and Mod are at most their smaller operand. */
    return (left > right) == slice_among(token, "Max( max(") ? left : right;
}

/* A value for ranking. What it cannot read counts as one symbol. */
static double estimate(const struct term *term)
{
    uint32_t number = 0;
    if (term->children.len == 0)
        return slice_to_u32(term->token, &number) ? number : NOMINAL_SYMBOL;
    double value = estimate(term->children.at[0]);
    for (size_t i = 1; i < term->children.len; i++)
        value = combine(term->token, value, estimate(term->children.at[i]));
    if (slice_is(term->token, "/"))
        return value != 0 ? 1 / value : 1;
    return slice_starts(term->token, "-") ? -value : value;
}

static double estimate_dimension(struct arena *arena, struct slice text)
{
    uint32_t number = 0;
    if (slice_to_u32(text, &number))
        return number;
    const double value = estimate(symbolic_parse(&(struct intern){.arena = arena}, text));
    return value >= 0 ? value : NOMINAL_SYMBOL;
}

static bool is_product_byte(char c)
{
    return is_word(c) || c == '*';
}

/* A number that would overflow stays a factor of its own. */
static void multiply(struct arena *arena, struct tensor_size *size, slice_list *factors,
                     struct slice factor)
{
    uint32_t number = 0;
    if (slice_to_u32(factor, &number) && (number == 0 || size->factor <= INT64_MAX / number))
        size->factor *= number;
    else
        VEC_PUSH(arena, *factors, factor);
}

static void add_dimension(struct arena *arena, struct tensor_size *size, slice_list *factors,
                          struct slice dimension)
{
    size->nominal_bytes *= estimate_dimension(arena, dimension);
    struct slice rest = dimension, factor;
    slice_take(&rest, is_product_byte);
    if (rest.len > 0 || slice_contains(dimension, "**")) {
        VEC_PUSH(arena, *factors,
                 rest.len > 0 ? arena_printf(arena, "(%.*s)", SLICE_ARGS(dimension)) : dimension);
        return;
    }
    while (slice_cut(dimension, "*", &factor, &dimension))
        multiply(arena, size, factors, factor);
    multiply(arena, size, factors, dimension);
}

struct tensor_size tensor_size_of(struct arena *arena, const struct dtype *dtype,
                                  struct slice dimensions)
{
    struct slice dimension;
    if (!dtype)
        return (struct tensor_size){0};
    const uint64_t bytes = dtype->bytes;
    struct tensor_size size = {true, bytes, bytes, .nominal_bytes = (double)bytes};
    slice_list factors = {0};
    while (scan_next_part(&dimensions, ',', &dimension))
        if (dimension.len > 0)
            add_dimension(arena, &size, &factors, dimension);
    VEC_SORT(factors, compare_slices);
    struct buf symbols = {.arena = arena};
    if (size.factor > 0)
        buf_join(&symbols, factors, "*");
    size.symbols = buf_slice(&symbols);
    size.nominal_bytes = size.nominal_bytes >= 0 ? size.nominal_bytes : 0; /* infinity times zero */
    return size;
}

const struct tensor_size *tensor_sizes(struct arena *arena, const struct program *program)
{
    struct tensor_size *sizes = ARENA_NEW(arena, struct tensor_size, program->annotations.len);
    for (size_t i = 0; i < program->annotations.len; i++) {
        struct slice shape = program->annotations.at[i].shape;
        if (slice_eat(&shape, "[") && slice_eat_suffix(&shape, "]"))
            sizes[i] =
                tensor_size_of(arena, dtype_by_printed(program->annotations.at[i].dtype), shape);
    }
    return sizes;
}

void size_print_exact(struct buf *out, const struct tensor_size *size)
{
    if (size->factor != 1 || size->symbols.len == 0)
        buf_printf(out, "%" PRIu64 "%s", size->factor, size->symbols.len > 0 ? "*" : "");
    buf_add(out, size->symbols);
}

void size_print(struct buf *out, const struct tensor_size *size)
{
    static const char *const units[] = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    if (size->symbols.len > 0 || size->factor < 1024) {
        size_print_exact(out, size);
        buf_text(out, " B");
        return;
    }
    double amount = (double)size->factor / 1024;
    size_t unit = 0;
    for (; amount >= 1024 && unit + 1 < COUNT_OF(units); unit++)
        amount /= 1024;
    buf_printf(out, "%.1f %s", amount, units[unit]);
}

void size_sum_add(struct size_sum *sum, const struct tensor_size *size)
{
    if (!size->known)
        return;
    const uint32_t id = intern_borrow(&sum->symbols, size->symbols);
    if (id == sum->terms.len)
        VEC_PUSH(sum->symbols.arena, sum->terms,
                 (struct tensor_size){true, .symbols = size->symbols});
    uint64_t *total = &sum->terms.at[id].factor;
    *total = *total > UINT64_MAX - size->factor ? UINT64_MAX : *total + size->factor;
}

struct slice size_sum_text(const struct size_sum *sum)
{
    struct buf out = {.arena = sum->symbols.arena};
    for (int constant = 0; constant < 2; constant++) {
        VEC_EACH (const struct tensor_size, term, sum->terms) {
            if ((term->symbols.len == 0) != constant || term->factor == 0)
                continue;
            buf_text(&out, out.len > 0 ? " + " : "");
            size_print_exact(&out, term);
        }
    }
    return out.len > 0 ? buf_slice(&out) : SLICE("0");
}
