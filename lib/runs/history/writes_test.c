#include "base/core/testing.h"

#include "runs/history/writes.h"

static bool is_written(const char *body, const char *source)
{
    struct arena arena = {0};
    const struct slice graph =
        arena_printf(&arena,
                     "\tclass GraphModule(torch.nn.Module):\n"
                     "\t    def forward(self, L_x_: \"f32[4][1]cpu\", L_d_k_: \"f32[4][1]cpu\", "
                     "L_self_buffers_n_: \"f32[4][1]cpu\"):\n"
                     "\t        l_x_ = L_x_\n\t        l_d_k_ = L_d_k_\n"
                     "\t        l_self_buffers_n_ = L_self_buffers_n_\n"
                     "\t        s = l_x_.sum()\n\t        %s\n\t        return (s,)\n",
                     body);
    const bool found = writes_to(writes_of_graph(&arena, graph), &arena, slice_of(source));
    arena_free(&arena);
    return found;
}

#define THEN "\n\t        "

static void assert_writes(const char *const *bodies, size_t count, bool expected)
{
    for (size_t i = 0; i < count; i++)
        if (is_written(bodies[i], "L['x']") != expected)
            fail_msg("not %d: %s", (int)expected, bodies[i]);
}

TEST(a_write_is_found_through_views)
{
    static const char *const bodies[] = {
        "a = l_x_.add_(1)",
        "l_x_ += 1;  a = l_x_",
        "l_x_[0] = 3;  setitem = l_x_",
        "v = l_x_[0]" THEN "w = v.view(2, 2)" THEN "a = w.zero_()",
        "v = l_x_.detach()" THEN "a = torch.add(s, s, out = v)",
        "v = l_x_.T" THEN "a = torch.nn.functional.relu(v, inplace = True)",
        "a = torch.nn.functional.dropout(l_x_, 0.1, True, True)",
        "a = torch.nn.functional.batch_norm(s, l_x_, s, None, None, True, 0.1, 1e-05)",
        "a = torch._foreach_add_([s, l_x_], 1)",
    };
    assert_writes(bodies, COUNT_OF(bodies), true);
}

TEST(only_a_certain_write_counts)
{
    static const char *const bodies[] = {
        "a = torch.ops.mylib.add(l_x_)",
        "a = torch.ops.mylib.fill_(s, l_x_)",
        "v = l_x_.float()" THEN "a = v.mul_(2)",
        "v = l_x_.contiguous()" THEN "a = v.mul_(2)",
        "v = torch.nn.functional.dropout(l_x_, 0.1, False, False)" THEN "a = v.mul_(2)",
        "s = l_x_[0]",        /* which is returned */
        "a = l_d_k_.add_(1)", /* of which x may be a view */
        "what is this?",
    };
    assert_writes(bodies, COUNT_OF(bodies), false);
}

TEST(a_write_to_a_new_tensor_leaves_the_input_alone)
{
    static const char *const bodies[] = {
        "v = l_x_ * 2" THEN "a = v.add_(l_x_)",
        "v = l_x_.clone()" THEN "v[0] = l_x_;  setitem = v",
        "v = torch._C._nn.linear(l_x_, s, None)" THEN "v += l_x_;  a = v",
        "a = torch.nn.functional.dropout(l_x_, 0.1, True, False)",
        "a = torch._C._nn.scaled_dot_product_attention(l_x_, l_x_, l_x_, is_causal = True)",
        "a = l_self_buffers_n_.add_(l_x_)",
    };
    assert_writes(bodies, COUNT_OF(bodies), false);
}

TEST(a_source_is_found_as_a_guard_or_a_reason_names_it)
{
    assert_true(is_written("a = l_d_k_.add_(1)", "L['d']['k']"));
    assert_true(is_written("a = l_d_k_.add_(1)", "d['k']"));
    assert_false(is_written("a = l_d_k_.add_(1)", "other"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_write_is_found_through_views),
        cmocka_unit_test(only_a_certain_write_counts),
        cmocka_unit_test(a_write_to_a_new_tensor_leaves_the_input_alone),
        cmocka_unit_test(a_source_is_found_as_a_guard_or_a_reason_names_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
