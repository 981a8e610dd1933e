/* What the renaming of generated names must forgive, and what it must never hide. */
#include "base/core/random.h"
#include "compare/diff/testing.h"

#define IMPORTS                                                                                    \
    "# AOT ID: ['0_inference']\nfrom ctypes import c_void_p, c_long, c_int\n"                      \
    "from torch._inductor.async_compile import AsyncCompile\n"
#define CALL(lines) "def call(args):\n    arg0_1, arg1_1 = args\n" lines "    return (arg0_1, )\n"
#define WRAPPER(lines) IMPORTS CALL(lines)
#define CPP_KERNEL(name, body)                                                                     \
    name " = async_compile.cpp_pybinding(['float*'], r'''\n" body "''')\n"
#define CPP(body) IMPORTS CPP_KERNEL("cpp_fused_0", body) CALL("    cpp_fused_0(arg0_1)\n")
#define TRITON_KERNEL(name, defined, body)                                                         \
    name " = async_compile.triton('" defined "', '''\n" body "''', device_str='cuda')\n"
#define LAUNCHED(body, arguments)                                                                  \
    IMPORTS TRITON_KERNEL("k_0", "k", body) CALL("    k_0.run(" arguments ")\n")
#define TRITON(body) LAUNCHED(body, "arg0_1, arg1_1")
#define TWO(first, second, launches)                                                               \
    IMPORTS CPP_KERNEL("cpp_fused_a_0", first) CPP_KERNEL("cpp_fused_a_1", second) CALL(launches)
#define META(entries) "@heuristics(\n    meta={" entries "}\n)\n"
#define WAIT "async_compile.wait(globals())\n"
#define BOTH "    cpp_fused_a_0(arg0_1)\n    cpp_fused_a_1(arg0_1)\n"

struct example {
    const char *a, *b;
};

static void assert_examples(const struct example *examples, size_t count, bool equal)
{
    for (size_t i = 0; i < count; i++) {
        assert_verdict(examples[i].a, examples[i].b, (struct diff_options){0}, equal);
        assert_verdict(examples[i].a, examples[i].b, (struct diff_options){.unordered = true},
                       equal);
    }
}

TEST(numbers_comments_and_hashes_are_no_difference)
{
    static const struct example examples[] = {
        {WRAPPER("    buf0 = f()\n    g(buf0)  # a\n"), WRAPPER("    buf7 = f()\n    g(buf7)\n")},
        {WRAPPER("    u0 = f()\n    raise RuntimeError('u0 >= 0')\n"),
         WRAPPER("    u3 = f()\n    raise RuntimeError('u3 >= 0')\n")},
        {IMPORTS "def call(args):\n    relu, mm_2 = args\n    return (aten.relu(relu, mm_2), )\n",
         IMPORTS "def call(args):\n    relu_1, mm = args\n    return (aten.relu(relu_1, mm), )\n"},
        {IMPORTS "def f():\n    buf0 = 1\n" CALL("    buf0 = f()\n"),
         IMPORTS "def f():\n    buf0 = 1\n" CALL("    buf1 = f()\n")},
        {WRAPPER(""), WRAPPER("") "def benchmark_compiled_module(times=10):\n    arg0_1 = 8\n"},
        {CPP("{\nauto tmp0 = 1;\nf(tmp0);\n}\n{\nauto tmp0 = 2;\nf(tmp0);\n}\n"),
         CPP("{\nauto tmp0 = 1;\nf(tmp0);\n}\n{\nauto tmp4 = 2;\nf(tmp4);\n}\n")},
        {CPP("int x0 = 1;\nif(LIKELY(x0<cast<int>(4)))\n"),
         CPP("int x1 = 1;\nif(LIKELY(x1<cast<int>(4)))\n")},
        {CPP("f(1); // a\n/* b\n c */\ng(/* d */ 2);\n"), CPP("f(1);\ng( 2);\n")},
        {CPP("auto tmp0 = 1;\nCHECK(tmp0, \"index out of bounds: tmp0 < 4\");\n"),
         CPP("auto tmp1 = 1;\nCHECK(tmp1, \"index out of bounds: tmp1 < 4\");\n")},
        {TRITON(META("'signature': {'in_ptr0': '*fp32'}") "def k(in_ptr0):\n    f(in_ptr0)\n"),
         TRITON(META("'signature': {'in_ptr3': '*fp32'}") "def k(in_ptr3):\n    f(in_ptr3)\n")},
        {TRITON(META("'backend_hash': 'AB12'")), TRITON(META("'backend_hash': 'CD34'"))},
        {TRITON("def k():\n    pass\n"), IMPORTS TRITON_KERNEL("j_4", "j", "def j():\n    pass\n")
                                             CALL("    j_4.run(arg0_1, arg1_1)\n")},
        {TWO("f();\n", "g();\n", BOTH),
         TWO("g();\n", "f();\n", "    cpp_fused_a_1(arg0_1)\n    cpp_fused_a_0(arg0_1)\n")},
    };
    assert_examples(examples, COUNT_OF(examples), true);
}

TEST(a_wrapper_differs_in_what_it_reads_frees_and_nests)
{
    static const struct example examples[] = {
        {WRAPPER("    f(arg0_1, arg1_1)\n"), WRAPPER("    f(arg1_1, arg0_1)\n")},
        {WRAPPER("    buf0 = arg1_1; del arg1_1\n"), WRAPPER("    buf0 = arg1_1\n")},
        {WRAPPER("    f(arg1_1)\n    del arg1_1\n"), WRAPPER("    del arg1_1\n    f(arg1_1)\n")},
        {WRAPPER("    buf0 = f()\n    buf1 = g()\n"), WRAPPER("    buf1 = g()\n    buf0 = f()\n")},
        {WRAPPER("    if c:\n        buf0 = f()\n    else:\n        buf0 = g()\n    h(buf0)\n"),
         WRAPPER("    if c:\n        buf1 = f()\n    else:\n        buf0 = g()\n    h(buf0)\n")},
        {WRAPPER("    if c:\n        f()\n        g()\n"),
         WRAPPER("    if c:\n        f()\n    g()\n")},
        {WRAPPER("    s0 = f()\n"), WRAPPER("    u0 = f()\n")},
        {WRAPPER("    f(_frozen_param0)\n"), WRAPPER("    f(_frozen_param1)\n")},
        {IMPORTS "_constant0 = None\n" CALL("    f(_constant0)\n"),
         IMPORTS "_constant1 = None\n" CALL("    f(_constant1)\n")},
        {WRAPPER("    buf0 = f()\n    buf1 = f()\n    g(f'{buf0}')\n"),
         WRAPPER("    buf1 = f()\n    buf0 = f()\n    g(f'{buf0}')\n")},
        {WRAPPER("    f('# a')\n"), WRAPPER("    f('# b')\n")},
        {WRAPPER("    f(\"\"\"\n# a\n\"\"\")\n"), WRAPPER("    f(\"\"\"\n# b\n\"\"\")\n")},
        {IMPORTS "def f():\n    w0 = 1\n" CALL("    g(w0)\n"),
         IMPORTS "def f():\n    w1 = 1\n" CALL("    g(w1)\n")},
        {WRAPPER("    f(x0=1)\n"), WRAPPER("    f(x1=1)\n")},
    };
    assert_examples(examples, COUNT_OF(examples), false);
}

TEST(launches_must_run_the_same_kernels)
{
    static const struct example examples[] = {
        {TWO("f();\n", "g();\n", BOTH), TWO("g();\n", "f();\n", BOTH)},
        {TWO("f();\n", "g();\n", BOTH "    cpp_fused_a_0(arg0_1)\n"),
         TWO("f();\n", "g();\n", BOTH "    cpp_fused_a_1(arg0_1)\n")},
        {TWO("f();\n", "g();\n", ""), TWO("f();\n", "h();\n", "")},
        {TWO("f();\n", "g();\n", "    pick(cpp_fused_a_0)\n"),
         IMPORTS CPP_KERNEL("cpp_fused_a_1", "f();\n") CPP_KERNEL("cpp_fused_a_0", "g();\n")
             CALL("    pick(cpp_fused_a_0)\n")},
        {IMPORTS CPP_KERNEL("cpp_fused_0", "") WAIT CALL(""),
         IMPORTS WAIT CPP_KERNEL("cpp_fused_0", "") CALL("")},
        {CPP("}''')\nn = 8 // 2\ns = ('''\n"), CPP("}''')\nn = 8 // 4\ns = ('''\n")},
        {WRAPPER("    cpp_fused_0(arg0_1)\n"), WRAPPER("    cpp_fused_1(arg0_1)\n")},
        {LAUNCHED("def k(in_ptr0, in_ptr1):\n    f(in_ptr0)\n", "in_ptr0=arg0_1, in_ptr1=arg1_1"),
         LAUNCHED("def k(in_ptr1, in_ptr0):\n    f(in_ptr1)\n", "in_ptr0=arg0_1, in_ptr1=arg1_1")},
        {IMPORTS TRITON_KERNEL("sin", "sin", "def sin():\n    tl.sin()\n") CALL("    sin.run(1)\n"),
         IMPORTS TRITON_KERNEL("cos", "cos", "def cos():\n    tl.cos()\n")
             CALL("    cos.run(1)\n")},
    };
    assert_examples(examples, COUNT_OF(examples), false);
}

TEST(a_body_differs_in_all_but_its_local_numbers)
{
    static const struct example examples[] = {
        {CPP("void kernel(float* in_ptr0, float* in_ptr1)\n{\nf(in_ptr0);\n}\n"),
         CPP("void kernel(float* in_ptr0, float* in_ptr1)\n{\nf(in_ptr1);\n}\n")},
        {CPP("auto tmp0 = 1;\n{\nauto tmp0 = 2;\n}\nf(tmp0);\n"),
         CPP("auto tmp1 = 1;\n{\nauto tmp0 = 2;\n}\nf(tmp0);\n")},
        {CPP("auto tmp0 = 1;\n{\nauto tmp0 = 2;\nf(tmp0);\n}\n"),
         CPP("auto tmp0 = 1;\n{\nauto tmp1 = 2;\nf(tmp0);\n}\n")},
        {CPP("const int64_t ks0;\n"), CPP("const int32_t ks0;\n")},
        {CPP("f(2 * tmp0);\n"), CPP("f(2 * tmp1);\n")},
        {CPP("#pragma unroll x4\n"), CPP("#pragma unroll x8\n")},
        {CPP("#include <a//b>\n"), CPP("#include <a//c>\n")},
        {CPP("/* // */ f();\n"), CPP("/* // */ g();\n")},
        {CPP("int x0 = 1;\nf(\"x0\");\n"), CPP("int x1 = 1;\nf(\"x1\");\n")},
        {CPP("f(\"// a\");\n"), CPP("f(\"// b\");\n")},
        {CPP("int x0 = 1;\nint x1 = 2;\nf(s.x0);\n"), CPP("int x1 = 1;\nint x0 = 2;\nf(s.x0);\n")},
        {TRITON("def k():\n    tmp0 = a // 2\n"), TRITON("def k():\n    tmp0 = a // 3\n")},
        {TRITON("def k():\n    f()  # \\n    g()\n"), TRITON("def k():\n    f()  # \\n    h()\n")},
        {TRITON("def k():\n    f(\\'# a\\')\n"), TRITON("def k():\n    f(\\'# b\\')\n")},
        {TRITON("def k():\n    for i in r:\n        f()\n        g()\n"),
         TRITON("def k():\n    for i in r:\n        f()\n    g()\n")},
        {TRITON("def k(R0_BLOCK, r0_numel):\n"), TRITON("def k(R1_BLOCK, r0_numel):\n")},
        {TRITON("def k(R0_BLOCK, r0_numel):\n"), TRITON("def k(R0_BLOCK, r1_numel):\n")},
        {TRITON("def h(x0, x1):\n    return x0\ndef k():\n    h(x0=1, x1=2)\n"),
         TRITON("def h(x1, x0):\n    return x1\ndef k():\n    h(x0=1, x1=2)\n")},
        {TRITON(META("'s': {'in_ptr0': '*i8', 'in_ptr1': '*i8'}, 'mutated': ['in_ptr0']")),
         TRITON(META("'s': {'in_ptr0': '*i8', 'in_ptr1': '*i8'}, 'mutated': ['in_ptr1']"))},
        {TRITON(META("'constants': {'key_hash': 'crc'}")),
         TRITON(META("'constants': {'key_hash': 'xxh'}"))},
        {TRITON(META("'names': ['a_hash', 'b']")), TRITON(META("'names': ['a_hash', 'c']"))},
    };
    assert_examples(examples, COUNT_OF(examples), false);
}

TEST(a_listing_that_is_cut_anywhere_differs_and_equals_itself)
{
    static const char whole[] = CPP("auto tmp0 = 1;\n");
    for (size_t len = 0; len + 2 < sizeof whole; len++) {
        char cut[sizeof whole] = {0};
        memcpy(cut, whole, len);
        assert_verdict(whole, cut, (struct diff_options){0}, false);
        assert_verdict(cut, cut, (struct diff_options){0}, true);
    }
}

enum { BUFFERS = 6, STATEMENTS = 12, ROUNDS = 300 };

/* Statement i assigns to buffer uses[2 * i], and from BUFFERS on reads uses[2 * i + 1]. */
static const char *print_wrapper(struct arena *arena, const uint32_t *uses, const uint32_t *numbers)
{
    struct buf out = {.arena = arena};
    buf_text(&out, IMPORTS "def call(args):\n");
    for (size_t i = 0; i < STATEMENTS; i++) {
        buf_printf(&out, "    buf%u = f(", numbers[uses[2 * i]]);
        if (i >= BUFFERS)
            buf_printf(&out, "buf%u", numbers[uses[2 * i + 1]]);
        buf_text(&out, ")\n");
    }
    buf_text(&out, "    return ()\n");
    return arena_copy(arena, buf_slice(&out)).ptr;
}

TEST(any_renumbering_is_equal_and_any_other_buffer_is_not)
{
    struct random random = {21};
    for (int round = 0; round < ROUNDS; round++) {
        struct arena arena = {0};
        uint32_t uses[2 * STATEMENTS], plain[BUFFERS], shuffled[BUFFERS];
        for (uint32_t i = 0; i < 2 * STATEMENTS; i++)
            uses[i] = i < 2 * BUFFERS ? i / 2 : random_below(&random, BUFFERS);
        for (uint32_t i = 0; i < BUFFERS; i++) {
            const uint32_t other = random_below(&random, i + 1);
            plain[i] = shuffled[i] = i;
            shuffled[i] = shuffled[other];
            shuffled[other] = i;
        }
        const char *original = print_wrapper(&arena, uses, plain);
        assert_verdict(original, print_wrapper(&arena, uses, shuffled), (struct diff_options){0},
                       true);
        uint32_t *use = &uses[2 * BUFFERS + random_below(&random, 2 * (STATEMENTS - BUFFERS))];
        *use = (*use + 1) % BUFFERS;
        assert_verdict(original, print_wrapper(&arena, uses, shuffled), (struct diff_options){0},
                       false);
        arena_free(&arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_comments_and_hashes_are_no_difference),
        cmocka_unit_test(a_wrapper_differs_in_what_it_reads_frees_and_nests),
        cmocka_unit_test(launches_must_run_the_same_kernels),
        cmocka_unit_test(a_body_differs_in_all_but_its_local_numbers),
        cmocka_unit_test(a_listing_that_is_cut_anywhere_differs_and_equals_itself),
        cmocka_unit_test(any_renumbering_is_equal_and_any_other_buffer_is_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
