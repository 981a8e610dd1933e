/* Follows the values of one launch through its kernel. No operator is known by name: a value is
 * the text of its line, with each variable and each formula replaced by what it stands for. */
#include "compare/digest/kernel_run.h"

#include "base/syntax/scan.h"

enum { MOST_BLOCKS = 200 };

/* The entries of a Triton header that Inductor derives from the body, for the autotuner. */
#define DERIVED_SETTINGS                                                                           \
    "size_hints reduction_hint tile_hint min_elem_per_thread configs grid_type autotune_hints "    \
    "kernel_name mutated_arg_names no_x_dim num_load num_store num_reduction tiling_scores "       \
    "backend_hash add_persistent_rblock has_loadstore_with_contiguous_rdim kernel_num_gb "         \
    "kernel_flop"

static void add_token(struct computed *value, uint64_t token)
{
    value->label = hash_mix(value->label, token);
}

static void add_formula(struct computed *value, struct formula formula)
{
    add_token(value, formula.value);
    value->reads_counter |= formula.loops != 0;
    value->varies |= formula.loops != 0;
}

static void add_operand(struct kernel_run *run, struct computed *value, uint32_t operand)
{
    if (operand == NONE)
        return;
    VEC_PUSH(run->arena, value->operands, operand);
    value->varies |= run->values->at[operand].varies;
}

static void read_word(struct kernel_run *run, struct computed *value, struct slice word)
{
    const struct scope_entry entry = code_scope_find(&run->scope, word);
    if (entry.number.is_known)
        add_formula(value, entry.number);
    else
        add_token(value, hash_bytes(entry.cell || is_variable(word) ? SLICE("_") : word));
    if (entry.dtype)
        add_token(value, hash_bytes(slice_of(entry.dtype->name)));
    if (entry.cell) {
        add_operand(run, value, entry.cell->value);
        add_token(value, value->operands.len);
        entry.cell->was_read = true;
    }
}

/* A loop and its tail pass different numbers of lanes to one operation. */
static struct computed read_text(struct kernel_run *run, enum computed_kind kind, struct slice rest)
{
    const struct loop *loop = vector_loop(run->block, NULL);
    struct computed value = {kind, .origin = run->origin};
    for (bool is_argument = false; (rest = slice_trim_left(rest)).len > 0;) {
        const struct formula group = code_scope_take_group(&run->scope, &rest);
        const bool is_comma = !group.is_known && rest.ptr[0] == ',';
        if (group.is_known && is_argument && loop && formulas_agree(group, loop->lanes))
            add_token(&value, hash_bytes(SLICE("the lanes")));
        else if (group.is_known)
            add_formula(&value, group);
        else if (is_word(rest.ptr[0]))
            read_word(run, &value, slice_take_word(&rest, is_digit(rest.ptr[0])));
        else
            add_token(&value, hash_bytes(slice_advance(&rest, 1)));
        is_argument = is_comma;
    }
    return value;
}

static uint32_t value_of(struct kernel_run *run, struct slice text)
{
    text = form_respelled(run->arena, text);
    const struct scope_entry copied = code_scope_find(&run->scope, text);
    if (copied.cell && copied.cell->value != NONE && !copied.dtype)
        return copied.cell->value;
    struct access load;
    const uint32_t loaded = access_find_load(run, text, &load) ? access_load(run, &load) : NONE;
    if (loaded != NONE)
        return loaded;
    const struct formula formula = code_scope_formula(&run->scope, text);
    struct computed value = read_text(run, COMPUTED_OPERATION, formula.loops ? SLICE("") : text);
    if (formula.loops)
        add_formula(&value, formula);
    value.trail = value.reads_counter ? run->block->trail : NULL;
    return computation_add(run->arena, run->values, value);
}

static struct cell *declare(struct kernel_run *run, struct slice name, bool is_mutable)
{
    return code_scope_declare(
        &run->scope, name, (struct scope_entry){.is_mutable = is_mutable, .block = run->block->id});
}

/* What a statement does also depends on how often it runs. */
static uint32_t add_statement(struct kernel_run *run, struct slice text, bool counts_steps)
{
    struct computed value = read_text(run, COMPUTED_STATEMENT, text);
    add_operand(run, &value, run->block->condition);
    if (counts_steps) {
        add_formula(&value, run->block->steps);
        add_formula(&value, block_share(run->block));
        value.reads_counter = value.varies = true;
    }
    value.kind = counts_steps || value.operands.len > 0 ? value.kind : COMPUTED_FRAME;
    value.trail = value.reads_counter ? run->block->trail : NULL;
    return computation_add(run->arena, run->values, value);
}

/* It may change the variables left of its `=`, or without one all that can change. */
static uint32_t run_statement(struct kernel_run *run, struct slice text)
{
    struct slice targets = slice_upto(text, scan_until(text, "="));
    const bool assigns = !run->is_cpp && targets.len < text.len;
    slice_list changed = {0};
    while (slice_take(&targets, is_not_word), targets.len > 0) {
        const struct slice name = slice_take_word(&targets, false);
        const struct scope_entry entry = code_scope_find(&run->scope, name);
        if (entry.cell ? entry.is_mutable || assigns : is_variable(name))
            VEC_PUSH(run->arena, changed, name);
    }
    const uint32_t statement = add_statement(run, text, changed.len > 0);
    for (size_t i = 0; i < changed.len; i++) {
        struct computed part = {COMPUTED_STATEMENT, i, .origin = run->origin};
        add_operand(run, &part, statement);
        const uint32_t value = i == 0 ? statement : computation_add(run->arena, run->values, part);
        struct cell *cell = code_scope_find(&run->scope, changed.at[i]).cell;
        cell = cell ? cell : declare(run, changed.at[i], run->is_cpp);
        cell->value = value;
        cell->was_read = false;
    }
    return statement;
}

/* The next line may be the head of a block. */
static void start_head(struct kernel_run *run)
{
    run->next = *run->block;
    run->next.id = (uint32_t)run->scope.has_ended.len;
}

static void open_block(struct kernel_run *run, size_t indent)
{
    run->next.indent = indent;
    VEC_PUSH(run->arena, run->scope.has_ended, false);
    VEC_PUSH(run->arena, run->blocks, run->next);
    run->block = &VEC_LAST(run->blocks);
}

static void close_block(struct kernel_run *run)
{
    run->scope.has_ended.at[run->block->id] = true;
    run->block = &run->blocks.at[--run->blocks.len - 1];
    start_head(run);
    if (run->block->depth == 0)
        access_end_loops(run);
}

static void run_code(struct kernel_run *run, struct slice text)
{
    struct holes holes;
    struct access store;
    struct slice stored;
    const enum fit fit = frame_read(run, text);
    if (fit == FITS || (run->is_cpp && access_run(run, text)))
        return;
    if (fit == DOES_NOT_FIT) {
        const uint32_t misfit = add_statement(run, text, true);
        run->values->at[misfit].kind = COMPUTED_FRAME;
    } else if (form_matches(run->is_cpp ? "auto %v = %l" : "%v = %l", text, &holes) &&
               (run->is_cpp || !code_scope_find(&run->scope, holes.at[0]).cell)) {
        const uint32_t value = value_of(run, holes.at[1]);
        run->next.lambda = declare(run, holes.at[0], false);
        run->next.lambda->value = value;
    } else if (access_find_store(run, text, &store, &stored)) {
        access_store(run, &store, value_of(run, stored));
    } else if (slice_starts(text, "return ") && run->block->lambda) {
        const uint32_t value = add_statement(run, text, false);
        add_operand(run, &run->values->at[value], run->block->lambda->value);
        run->block->lambda->value = value;
    } else {
        run->next.condition = run_statement(run, text);
    }
}

/* Whether a brace on the next line belongs to it. Inductor puts each on a line of its own. */
static bool is_head(struct slice text)
{
    return ((slice_starts(text, "for") || slice_starts(text, "if")) && slice_ends(text, ")")) ||
           slice_is(text, "else") || slice_ends(text, "[&]") || slice_ends(text, "=");
}

static void run_line(struct kernel_run *run, struct slice text, size_t indent)
{
    while (!run->is_cpp && run->blocks.len > 1 && indent <= run->block->indent)
        close_block(run);
    if (slice_is(text, "{") && run->blocks.len < MOST_BLOCKS)
        open_block(run, indent);
    else if (slice_is(text, "}") && run->blocks.len > 1)
        close_block(run);
    else if (!slice_is(text, "[&]"))
        run_code(run, text);
    if (!run->is_cpp && slice_ends(text, ":") && run->blocks.len < MOST_BLOCKS)
        open_block(run, indent);
    if (!run->is_cpp || !is_head(text))
        start_head(run);
}

static bool is_separator(char c)
{
    return c == ',' || is_opening(c) || is_closing(c);
}

/* Outside the body, each piece between commas and brackets counts by itself, since a split
 * deals out the parameters and the settings anew. */
static void read_header(struct kernel_run *run, const struct kernel *kernel, struct slice rest)
{
    while (slice_take(&rest, is_separator), rest.len > 0) {
        struct computed piece = {COMPUTED_FRAME, .origin = run->origin};
        while ((rest = slice_trim_left(rest)).len > 0 && !is_separator(rest.ptr[0])) {
            const struct slice word =
                is_word(rest.ptr[0]) ? slice_take_word(&rest, false) : slice_advance(&rest, 1);
            /* The type of a Triton pointer goes into its loads and stores. */
            if (slice_among(word, DERIVED_SETTINGS) ||
                (slice_contains(word, "_ptr") && slice_starts(rest, "': "))) {
                slice_eat(&rest, "'");
                slice_advance(&rest, scan_until(rest, ","));
                piece.label = 0;
            } else if (!slice_equal(word, kernel->name) && !slice_contains(word, "_ptr") &&
                       !slice_starts(word, "ks") && !slice_ends(word, "numel") &&
                       !slice_ends(word, "BLOCK") &&
                       !slice_among(word, "const pointwise reduction persistent_reduction")) {
                add_token(&piece, hash_bytes(word));
            }
        }
        if (piece.label != 0)
            computation_add(run->arena, run->values, piece);
    }
}

/* The parameters may stand on several lines. Returns the index of the line after them. */
static size_t bind(struct kernel_run *run, const struct kernel *kernel, size_t line,
                   const struct scope_entry *arguments, size_t count)
{
    struct slice rest = kernel->lines.at[line].text;
    rest = slice_from(rest, slice_find_byte(rest, '(') + 1);
    for (size_t i = 0;; rest = kernel->lines.at[line].text) {
        struct slice names = slice_upto(rest, scan_until(rest, "")), name;
        while (i < count && scan_next_part(&names, ',', &name))
            code_scope_define(&run->scope, slice_take_last(&name, is_word), arguments[i++]);
        if (++line == kernel->lines.len || !slice_ends(rest, ","))
            return line;
    }
}

/* Returns the statement at `*line`, which in Python goes on while a bracket is open. */
static struct slice take_statement(struct kernel_run *run, struct lines lines, size_t *line)
{
    struct buf text = {.arena = run->arena};
    long open = 0;
    do {
        const struct slice next = slice_trim(lines.at[(*line)++].text);
        buf_add(&text, !run->is_cpp               ? scan_without_comment(next)
                       : slice_starts(next, "//") ? SLICE("")
                                                  : slice_trim_endings(next, ";"));
        open += run->is_cpp ? 0 : scan_bracket_balance(next);
    } while (open > 0 && *line + 1 < lines.len);
    return buf_slice(&text);
}

void computation_run_kernel(struct arena *arena, computation *values, const struct kernel *kernel,
                            uint32_t launch, const struct scope_entry *arguments, size_t count)
{
    struct kernel_run run = {arena,
                             values,
                             kernel->language == LANGUAGE_CPP,
                             {.names.arena = arena},
                             {launch},
                             .next = {.steps = formula_literal(1), .condition = NONE},
                             .layout.arena = arena};
    open_block(&run, 0);
    start_head(&run);
    const struct lines lines = kernel->lines;
    size_t body = lines.len;    /* its first line */
    bool has_signature = false; /* a Triton kernel's own def is the first after that */
    for (size_t i = 0; i < lines.len;) {
        const struct slice line = lines.at[i].text;
        run.origin.line = lines.at[i].number;
        has_signature |= slice_contains(line, "'signature': ");
        if (body == lines.len &&
            slice_starts(slice_trim_left(line), has_signature ? "def " : "extern \"C\""))
            body = bind(&run, kernel, i, arguments, count);
        if (i < body || i + 1 == lines.len) {
            read_header(&run, kernel, lines.at[i++].text);
            continue;
        }
        const struct slice text = take_statement(&run, lines, &i);
        if (text.len > 0)
            run_line(&run, text, slice_indent(line));
    }
    if (run.is_cpp && run.blocks.len > 1)
        add_statement(&run, SLICE("a block is open"), false);
    access_end_loops(&run);
}
