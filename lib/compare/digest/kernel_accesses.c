/* The loads and stores of a kernel. A split stores a value and loads it again, so a load that is
 * sure to get what was stored stands for that value. Any other is a value of its own. */
#include "compare/digest/kernel_run.h"

#include "base/syntax/scan.h"

/* A value that is loaded at other indices is copied, operation by operation, up to this many. */
enum { MOST_COPIED = 512 };
enum { MOST_PERMUTED = 5, MOST_PARTIAL = 256 };

/* A gather has variables in its index. Nothing says along which ranges those vary. */
static struct formula read_index(struct kernel_run *run, struct slice index, index_vec *gathered)
{
    struct buf text = {.arena = run->arena};
    while (buf_add(&text, slice_take(&index, is_not_word)), index.len > 0) {
        struct slice word = slice_take_word(&index, false);
        const struct scope_entry entry = code_scope_find(&run->scope, word);
        if (entry.cell && entry.cell->value != NONE && !entry.dtype) {
            VEC_PUSH(run->arena, *gathered, entry.cell->value);
            struct formula symbol = formula_symbol(gathered->len);
            symbol.loops = UINT8_MAX;
            word = arena_printf(run->arena, "gathered%zu", gathered->len);
            code_scope_define(&run->scope, word, (struct scope_entry){NULL, symbol});
        }
        buf_add(&text, word);
    }
    return code_scope_formula(&run->scope, form_respelled(run->arena, buf_slice(&text)));
}

static bool locate(struct kernel_run *run, struct slice pointer, struct slice index,
                   struct access *access)
{
    const struct code_block *block = run->block;
    *access = (struct access){code_scope_find(&run->scope, pointer)};
    if (!access->pointer.cell || !access->pointer.dtype || block->condition != NONE)
        return false;
    struct formula offset = access->pointer.number;
    /* A local buffer holds one row at a time, and its number is its size. Here the rows stand one
     * after the other. */
    if (slice_starts(pointer, "local_buffer") && block->depth > 0) {
        const struct loop *row = &block->loops[block->depth - 1];
        offset = formula_apply(formula_position(block->steps), '-', row->counter);
        if (!formulas_agree(row->length, access->pointer.number))
            return false;
    }
    access->index = formula_apply(read_index(run, index, &access->gathered), '+', offset);
    return access->index.is_known;
}

/* `count` is empty for a whole vector. */
static bool locate_vector(struct kernel_run *run, const struct slice *parts, struct slice count,
                          struct access *access)
{
    const struct loop *loop = vector_loop(run->block, NULL);
    if (!loop || !locate(run, parts[0], parts[1], access))
        return false;
    access->index = formula_apply(access->index, '+', loop->lane);
    return formulas_agree(count.len > 0 ? code_scope_formula(&run->scope, count) : loop->step,
                          loop->lanes);
}

/* The mask must be those of ranges, and of all that the index reads. */
static bool locate_masked(struct kernel_run *run, const struct slice *parts, struct slice mask,
                          struct access *access)
{
    if (!locate(run, parts[0], parts[1], access))
        return false;
    unsigned needed = 0;
    for (size_t i = 0; i < run->block->depth; i++)
        needed |= (unsigned)run->block->loops[i].needs_mask << i & access->index.loops;
    for (struct slice part; !slice_is(mask, "None") && scan_next_part(&mask, '&', &part);) {
        size_t i = 0;
        while (i < run->block->depth && !slice_equal(run->block->loops[i].name, part))
            i++;
        if (i == run->block->depth || !code_scope_find(&run->scope, part).number.is_known)
            return false;
        needed &= ~(1U << i);
    }
    return needed == 0;
}

/* Triton computes with 16-bit floats in 32 bits, and keeps a bool in a byte. */
static bool find_triton_load(struct kernel_run *run, struct slice text, struct access *access)
{
    const bool widens = slice_eat_suffix(&text, ".to(tl.float32)");
    const bool narrows = !widens && slice_eat_suffix(&text, ".to(tl.int1)");
    struct holes holes;
    struct slice mask = SLICE(""), option;
    if (!form_matches("tl.load(%w + (%l), %l)", text, &holes) &&
        !form_matches("tl.load(%w + (%l))", text, &holes))
        return false;
    scan_next_part(&holes.at[2], ',', &mask);
    while (scan_next_part(&holes.at[2], ',', &option))
        if (!slice_among(option,
                         "other=0.0 eviction_policy='evict_first' eviction_policy='evict_last'"))
            return false;
    if (!locate_masked(run, holes.at, mask, access))
        return false;
    const struct slice dtype = slice_of(access->pointer.dtype->name);
    return widens == slice_ends(dtype, "float16") && (!narrows || slice_is(dtype, "bool"));
}

bool access_find_load(struct kernel_run *run, struct slice text, struct access *access)
{
    struct holes holes;
    if (!run->is_cpp)
        return find_triton_load(run, text, access);
    if (form_matches("at::vec::Vectorized<float>::loadu(%w + %t, %t)", text, &holes) ||
        form_matches("at::vec::VectorizedN<float,2>::loadu(%w + %t, %t)", text, &holes))
        return locate_vector(run, holes.at, holes.at[2], access);
    return form_matches("%w[%t]", text, &holes) && locate(run, holes.at[0], holes.at[1], access);
}

bool access_find_store(struct kernel_run *run, struct slice text, struct access *access,
                       struct slice *stored)
{
    struct holes holes;
    if (form_matches("tl.store(%w + (%l), %v, %t)", text, &holes)) {
        *stored = holes.at[2];
        return locate_masked(run, holes.at, holes.at[3], access);
    }
    if (form_matches("%v.store(%w + %t, %t)", text, &holes) ||
        form_matches("%v.store(%w + %t)", text, &holes)) {
        *stored = holes.at[0];
        return locate_vector(run, holes.at + 1, holes.at[3], access);
    }
    if (!form_matches("%w[%t] = %l", text, &holes))
        return false;
    *stored = holes.at[2];
    return locate(run, holes.at[0], holes.at[1], access);
}

/* What an index under `store` is for the element that it writes at `to`. */
static struct formula moved(struct formula index, const struct computed *store, struct formula to)
{
    if (formulas_agree(index, store->index))
        return to;
    return formulas_agree(store->index, formula_position(store->elements))
               ? formula_at(index, store->elements, to)
               : (struct formula){0};
}

/* A copy of a value under `store`, for the element that `load` reads; or NONE. */
static uint32_t reindexed(struct kernel_run *run, uint32_t index, const struct computed *store,
                          const struct computed *load, index_vec *copied)
{
    struct computed value = run->values->at[index];
    if (!value.varies)
        return index;
    if (value.kind == COMPUTED_LOAD) {
        value.index = moved(value.index, store, load->index);
        value.trail = trail_add(run->arena, store->origin, value.trail, store->trail);
        value.trail = trail_add(run->arena, load->origin, value.trail, load->trail);
    }
    if (value.reads_counter || copied->len == MOST_COPIED ||
        (value.kind == COMPUTED_LOAD &&
         (!value.index.is_known || (value.operands.len > 1 && load->operands.len > 1))))
        return NONE;
    VEC_PUSH(run->arena, *copied, index);
    const index_vec operands = value.operands;
    value.operands = (index_vec){0};
    VEC_EACH (const uint32_t, operand, operands) {
        const uint32_t copy = reindexed(run, *operand, store, load, copied);
        if (copy == NONE)
            return NONE;
        VEC_PUSH(run->arena, value.operands, copy);
    }
    for (size_t k = 1; value.kind == COMPUTED_LOAD && k < load->operands.len; k++)
        VEC_PUSH(run->arena, value.operands, load->operands.at[k]);
    value.is_passed_on = false;
    return computation_add(run->arena, run->values, value);
}

/* What `load` gets from the store that it reads, or NONE if that is in doubt. */
static uint32_t stored_value(struct kernel_run *run, const struct cell *cell,
                             const struct computed *load)
{
    const struct computed store = run->values->at[cell->value];
    const bool fills_buffer = formulas_agree(store.elements, cell->elements);
    if (store.kind != COMPUTED_STORE || !store.elements.is_known || store.label != load->label ||
        (cell->elements.is_known && !fills_buffer))
        return NONE;
    uint32_t value = store.operands.at[0];
    if (!formulas_agree(store.index, load->index)) {
        const size_t known = run->values->len;
        index_vec copied = {0};
        value = fills_buffer ? reindexed(run, value, &store, load, &copied) : NONE;
        if (value == NONE) {
            run->values->len = known;
            return NONE;
        }
        VEC_EACH (const uint32_t, original, copied)
            run->values->at[*original].is_passed_on = true;
    }
    run->values->at[cell->value].is_passed_on = true;
    return value;
}

static struct computed value_of_access(const struct kernel_run *run, enum computed_kind kind,
                                       const struct access *access, uint32_t operand)
{
    struct computed value = {kind, hash_bytes(slice_of(access->pointer.dtype->name)),
                             .origin = run->origin, .trail = run->block->trail,
                             .index = access->index};
    VEC_PUSH(run->arena, value.operands, operand);
    VEC_EACH (const uint32_t, gathered, access->gathered)
        VEC_PUSH(run->arena, value.operands, *gathered);
    return value;
}

uint32_t access_load(struct kernel_run *run, const struct access *access)
{
    struct cell *cell = access->pointer.cell;
    if (cell->value == NONE)
        return NONE;
    /* The tail of a loop reads what the buffer held before, but a line after the store does not. */
    VEC_EACH (const struct partial_store, partial, run->partial)
        if (partial->cell == cell && partial->block == run->block->id)
            return NONE;
    cell->was_read = true;
    struct computed load = value_of_access(run, COMPUTED_LOAD, access, cell->value);
    load.varies = !formula_is(access->index, 0);
    const uint32_t stored = stored_value(run, cell, &load);
    return stored != NONE ? stored : computation_add(run->arena, run->values, load);
}

/* If `index` counts the steps of the loops in `left`, in any order and by `stride`: up to where. */
static struct formula counted_up(const struct code_block *block, unsigned left,
                                 struct formula index, struct formula stride)
{
    struct formula end = left == 0 && formula_is(index, 0) ? stride : (struct formula){0};
    for (size_t i = block->depth; !end.is_known && i-- > 0;) {
        const struct loop *loop = &block->loops[i];
        if (left >> i & 1)
            end = counted_up(block, left & ~(1U << i),
                             formula_apply(index, '-', formula_apply(stride, '*', loop->counter)),
                             formula_apply(stride, '*', loop->length));
    }
    return end;
}

/* Unknown unless each step writes the next element. Triton stores a sum within its range. */
static struct formula elements_written(const struct kernel_run *run, struct formula index)
{
    size_t depth = run->block->depth;
    if (!run->is_cpp && depth > 0 && run->block->loops[depth - 1].name.ptr[0] == 'r')
        depth -= !(index.loops >> (depth - 1) & 1);
    return depth > MOST_PERMUTED
               ? (struct formula){0}
               : counted_up(run->block, (1U << depth) - 1, index, formula_literal(1));
}

/* A store that nothing has read stays a part of the buffer, as in a concatenation. */
static void end_store(struct kernel_run *run, size_t index)
{
    struct partial_store *partial = &run->partial.at[index];
    struct computed *store = &partial->store;
    struct cell *cell = partial->cell;
    const bool adds = cell->value != NONE && !cell->was_read;
    if (adds)
        VEC_PUSH(run->arena, store->operands, cell->value);
    if (!formula_is(partial->share, 1))
        store->label = hash_mix(store->label, partial->share.value);
    store->elements.is_known &= !adds;
    cell->value = computation_add(run->arena, run->values, *store);
    cell->was_read = false;
    *partial = run->partial.at[--run->partial.len];
}

void access_store(struct kernel_run *run, const struct access *access, uint32_t value)
{
    if (run->partial.len == MOST_PARTIAL)
        access_end_loops(run);
    /* A tile lives within one part of its loops. */
    const bool is_tile = access->pointer.is_tile;
    size_t i = 0;
    while (i < run->partial.len && (run->partial.at[i].cell != access->pointer.cell ||
                                    !formulas_agree(run->partial.at[i].store.index, access->index)))
        i++;
    if (i == run->partial.len) {
        struct computed store = value_of_access(run, COMPUTED_STORE, access, value);
        store.elements = is_tile ? formula_literal(0) : elements_written(run, access->index);
        VEC_PUSH(run->arena, run->partial,
                 (struct partial_store){access->pointer.cell, store, formula_literal(0)});
    } else {
        struct computed either = value_of_access(run, COMPUTED_EITHER, access, value);
        VEC_EACH (const uint32_t, operand, run->partial.at[i].store.operands)
            VEC_PUSH(run->arena, either.operands, *operand);
        computation_add(run->arena, run->values, either);
    }
    struct partial_store *partial = &run->partial.at[i];
    partial->block = run->block->id;
    partial->share =
        formula_apply(partial->share, '+', is_tile ? formula_literal(1) : block_share(run->block));
    if (formula_is(partial->share, 1))
        end_store(run, i);
}

void access_end_loops(struct kernel_run *run)
{
    while (run->partial.len > 0)
        end_store(run, 0);
}

/* `holes` are a pointer with its index, and the stride of its rows. */
static bool locate_tile(struct kernel_run *run, const struct slice *holes, const struct loop *row,
                        const struct loop *column, struct access *access)
{
    struct slice pointer = holes[0], index = SLICE("0");
    slice_cut(holes[0], " + ", &pointer, &index);
    if (!locate(run, pointer, index, access))
        return false;
    const struct formula start =
        formula_apply(row->lane, '*', code_scope_formula(&run->scope, holes[1]));
    access->index = formula_apply(formula_apply(access->index, '+', start), '+', column->lane);
    return access->index.is_known;
}

/* Its rows are the lanes of one loop and its columns those of the other. Only the right choice
 * makes up for the lanes that the counters lack, and so leaves fewer terms. */
static bool transposes(struct kernel_run *run, const struct holes *holes)
{
    const struct loop *inner = vector_loop(run->block, NULL);
    const struct loop *loops[] = {inner, inner ? vector_loop(run->block, inner) : NULL};
    struct access from[2], to[2];
    for (size_t i = 0; i < 2; i++)
        if (!loops[1] || !locate_tile(run, holes->at + 2, loops[i], loops[!i], &from[i]) ||
            !locate_tile(run, holes->at + 4, loops[!i], loops[i], &to[i]))
            return false;
    const bool i =
        from[1].index.count + to[1].index.count < from[0].index.count + to[0].index.count;
    const uint32_t value =
        formulas_agree(code_scope_formula(&run->scope, holes->at[0]), loops[i]->lanes) &&
                formulas_agree(code_scope_formula(&run->scope, holes->at[1]), loops[!i]->lanes)
            ? access_load(run, &from[i])
            : NONE;
    if (value != NONE)
        access_store(run, &to[i], value);
    return value != NONE;
}

static void declare_array(struct kernel_run *run, struct slice name, struct formula number,
                          bool is_tile)
{
    code_scope_declare(&run->scope, name,
                       (struct scope_entry){NULL, number, dtype_by_name(SLICE("float32")), is_tile,
                                            true, run->block->id});
}

bool access_run(struct kernel_run *run, struct slice text)
{
    struct holes holes;
    if (form_matches("transpose_mxn<float,%t,%t,false>(%t, %t, %t, %t)", text, &holes))
        return transposes(run, &holes);
    if (form_matches("alignas(std::max(std::size_t(%w), alignof(float))) float %v[%w*%w]", text,
                     &holes)) {
        const struct loop *loop = vector_loop(run->block, NULL);
        declare_array(run, holes.at[1], formula_literal(0), true);
        return loop && formulas_agree(code_scope_formula(&run->scope, holes.at[0]), loop->step) &&
               slice_equal(holes.at[0], holes.at[2]) && slice_equal(holes.at[0], holes.at[3]);
    }
    if (form_matches("std::unique_ptr<float []> %w = std::make_unique<float []>(%t)", text,
                     &holes)) {
        declare_array(run, holes.at[0], code_scope_formula(&run->scope, holes.at[1]), false);
        return code_scope_find(&run->scope, holes.at[0]).number.is_known;
    }
    if (!(form_matches("float* %w = %w.get()", text, &holes) ||
          form_matches("auto %w = %w", text, &holes)) ||
        !code_scope_find(&run->scope, holes.at[1]).dtype)
        return false;
    code_scope_define(&run->scope, holes.at[0], code_scope_find(&run->scope, holes.at[1]));
    return true;
}
