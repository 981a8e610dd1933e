/* Follows the buffers through a wrapper, line by line. */
#include "compare/inspect/kernels.h"

#include "base/syntax/scan.h"
#include "read/graph/source_line.h"

/* Memory that the wrapper made. It lives while some name refers to it. */
struct storage {
    struct tensor_size size;
    uint32_t names;
    uint32_t born, died; /* nodes; NONE while it lives */
};

struct buffer {
    struct slice shape; /* "(8, 32)"; empty if no line gives it */
    uint32_t storage;   /* or NONE */
    bool is_result;     /* of a call, so it has memory of its own once its size is known */
};

struct walk {
    struct arena *arena;
    const struct output_code *code;
    struct kernel_stats *stats;
    struct intern names, callees;
    VEC(struct buffer) buffers; /* by name */
    VEC(struct storage) storages;
    kernel_parameters *parameters; /* by kernel */
    uint32_t node;
    double live, most; /* nominal bytes */
    uint32_t peak;
};

static struct buffer *buffer_named(struct walk *walk, struct slice name)
{
    const uint32_t id = intern_borrow(&walk->names, name);
    if (id == walk->buffers.len)
        VEC_PUSH(walk->arena, walk->buffers, (struct buffer){.storage = NONE});
    return &walk->buffers.at[id];
}

/* Argument `index`, from 0; empty if there are fewer. */
static struct slice argument_at(struct slice arguments, size_t index)
{
    struct slice argument;
    for (size_t i = 0; i <= index; i++)
        if (!scan_next_part(&arguments, ',', &argument))
            return SLICE("");
    return argument;
}

static struct slice inside(struct slice tuple)
{
    struct slice items = SLICE("");
    scan_group(&tuple, &items);
    return items;
}

static struct tensor_size size_of(struct walk *walk, struct slice shape, const struct dtype *dtype)
{
    return shape.len > 0 ? tensor_size_of(walk->arena, dtype, inside(shape))
                         : (struct tensor_size){0};
}

/* A name, reinterpret_tensor(name, shape, ...) or alloc_from_pool(name, offset, dtype, shape, ...).
 */
static struct buffer value_of(struct walk *walk, struct slice value)
{
    struct slice callee, arguments;
    const bool is_call = value_split_call(value, &callee, &arguments);
    if (!is_call && is_identifier(value))
        return *buffer_named(walk, value);
    if (!is_call || !slice_among(callee, "reinterpret_tensor alloc_from_pool copy_if_misaligned"))
        return (struct buffer){.storage = NONE, .is_result = true};
    struct buffer view = *buffer_named(walk, argument_at(arguments, 0));
    if (!slice_is(callee, "copy_if_misaligned"))
        view.shape = argument_at(arguments, slice_is(callee, "alloc_from_pool") ? 3 : 1);
    return view;
}

static void release(struct walk *walk, struct slice name)
{
    struct buffer *buffer = buffer_named(walk, name);
    struct storage *storage = buffer->storage == NONE ? NULL : &walk->storages.at[buffer->storage];
    buffer->storage = NONE;
    if (!storage || --storage->names > 0)
        return;
    storage->died = walk->node;
    walk->live -= storage->size.nominal_bytes;
}

static void give_storage(struct walk *walk, struct slice name, struct slice shape,
                         struct slice dtype)
{
    const struct tensor_size size = size_of(walk, shape, dtype_by_name(dtype));
    release(walk, name);
    *buffer_named(walk, name) = (struct buffer){shape, (uint32_t)walk->storages.len};
    VEC_PUSH(walk->arena, walk->storages, (struct storage){size, 1, walk->node, NONE});
    walk->live += size.nominal_bytes;
    if (walk->live > walk->most) {
        walk->most = walk->live;
        walk->peak = walk->node;
    }
}

static void assign(struct walk *walk, struct slice name, struct slice value)
{
    const struct buffer buffer = value_of(walk, value);
    if (buffer.storage != NONE)
        walk->storages.at[buffer.storage].names++;
    release(walk, name);
    *buffer_named(walk, name) = buffer;
}

/* The checks of inputs and of results are all that gives their shapes. */
static void read_check(struct walk *walk, const struct code_line *line)
{
    const struct slice arguments = code_line_arguments(line);
    struct slice name = argument_at(arguments, 0), shape = argument_at(arguments, 1);
    if (slice_is(line->callee, "assert_size_stride_grouped")) {
        for (struct slice names = inside(name), shapes = inside(shape);
             scan_next_part(&names, ',', &name) && scan_next_part(&shapes, ',', &shape);)
            buffer_named(walk, name)->shape = shape;
    } else if (slice_is(line->callee, "assert_tensor_metadata") &&
               buffer_named(walk, name)->is_result) {
        give_storage(walk, name, shape, argument_at(arguments, 3));
    } else if (slice_among(line->callee, "assert_size_stride assert_tensor_metadata")) {
        buffer_named(walk, name)->shape = shape;
    }
}

static void read_statements(struct walk *walk, const struct code_line *line)
{
    for (struct slice rest = line->text, statement, name, value;
         scan_next_part(&rest, ';', &statement);) {
        if (slice_eat(&statement, "del ")) {
            while (scan_next_part(&statement, ',', &name))
                release(walk, name);
        } else if (slice_cut(statement, " = ", &name, &value) && is_identifier(name)) {
            const struct slice arguments = code_line_arguments(line);
            if (line->action == ACTION_ALLOCATE)
                give_storage(walk, name, argument_at(arguments, 0), argument_at(arguments, 2));
            else
                assign(walk, name, value);
        }
    }
}

static void read_launch(struct walk *walk, const struct code_line *line, struct work_stats *work)
{
    const kernel_parameters parameters = walk->parameters[line->kernel];
    struct slice rest = code_line_arguments(line), argument;
    work->lacks_sizes |= parameters.len == 0;
    for (size_t i = 0; i < parameters.len && scan_next_part(&rest, ',', &argument); i++) {
        const struct kernel_parameter *parameter = &parameters.at[i];
        if (!parameter->read && !parameter->written)
            continue;
        const struct tensor_size size =
            size_of(walk, value_of(walk, argument).shape, parameter->dtype);
        work->lacks_sizes |= !size.known;
        if (parameter->read)
            size_sum_add(&work->read, &size);
        if (parameter->written)
            size_sum_add(&work->written, &size);
    }
}

struct slice work_name(const struct output_code *code, uint32_t line)
{
    const struct code_line *work = &code->wrapper.lines.at[line];
    struct slice name = work->kernel == NONE ? work->callee : code->kernels.at[work->kernel].name;
    slice_eat(&name, "extern_kernels.");
    slice_eat(&name, "torch.ops.");
    return name;
}

static void add_work(struct walk *walk, struct work_stats work)
{
    work.read.symbols.arena = work.written.symbols.arena = walk->arena;
    VEC_PUSH(walk->arena, walk->stats->work, work);
}

static struct work_stats *work_of(struct walk *walk, const struct code_line *line)
{
    if (line->kernel != NONE)
        return &walk->stats->work.at[line->kernel];
    const size_t index = walk->code->kernels.len + intern_borrow(&walk->callees, line->callee);
    if (index == walk->stats->work.len)
        add_work(walk, (struct work_stats){line->action, work_name(walk->code, walk->node),
                                           .line = work_line(walk->code, walk->node)});
    return &walk->stats->work.at[index];
}

/* 2.8 records no stacks. Without them, the nodes' own comments give the lines. */
static void add_places(struct walk *walk, const struct landings *landings, slice_list *places)
{
    const struct provenance *from = walk->code->wrapper.lines.at[walk->node].provenance;
    for (size_t i = 0; from && i < from->places.len; i++)
        VEC_PUSH(walk->arena, *places, from->places.at[i]);
    const landing_vec ended = landings_at(landings, &walk->code->wrapper.program, walk->node);
    for (size_t i = 0; (!from || from->places.len == 0) && i < ended.len; i++) {
        const struct program *program = ended.at[i].graph->program;
        struct buf place = {.arena = walk->arena};
        source_line_print(&place, program, &program->root->nodes.at[ended.at[i].node], false);
        if (place.len > 0)
            VEC_PUSH(walk->arena, *places, buf_slice(&place));
    }
}

static void read_line(struct walk *walk, const struct landings *landings)
{
    const struct code_line *line = &walk->code->wrapper.lines.at[walk->node];
    if (line->action == ACTION_CHECK)
        read_check(walk, line);
    else
        read_statements(walk, line);
    if (!action_computes(line->action))
        return;
    struct work_stats *work = work_of(walk, line);
    work->calls++;
    add_places(walk, landings, &work->places);
    if (line->kernel != NONE)
        read_launch(walk, line, work);
}

static void sum_peak(const struct walk *walk)
{
    struct kernel_stats *stats = walk->stats;
    if (walk->peak == NONE)
        return;
    stats->peak_line = work_line(walk->code, walk->peak);
    VEC_EACH (const struct storage, storage, walk->storages) {
        if (storage->born <= walk->peak && storage->died > walk->peak) {
            size_sum_add(&stats->peak, &storage->size);
            stats->peak_buffers++;
        }
    }
}

struct kernel_stats kernel_stats_of(struct arena *arena, const struct output_code *code,
                                    const struct landings *landings)
{
    struct kernel_stats stats = {.peak = {{.arena = arena}}};
    struct walk walk = {arena, code, &stats, {.arena = arena}, {.arena = arena}, .peak = NONE};
    walk.parameters = ARENA_NEW(arena, kernel_parameters, code->kernels.len);
    for (size_t i = 0; i < code->kernels.len; i++) {
        const struct kernel *kernel = &code->kernels.at[i];
        walk.parameters[i] = kernel_parameters_of(arena, kernel);
        add_work(&walk, (struct work_stats){ACTION_LAUNCH, kernel->name, kernel,
                                            kernel->lines.at[0].number});
    }
    for (; walk.node < code->wrapper.lines.len; walk.node++)
        read_line(&walk, landings);
    VEC_EACH (struct work_stats, work, stats.work)
        names_sort_unique(&work->places);
    sum_peak(&walk);
    return stats;
}
