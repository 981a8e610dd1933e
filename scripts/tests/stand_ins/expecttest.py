"""Stands in for expecttest: the same calls, which compare text and can accept nothing."""

import os
import unittest

ACCEPT = os.environ.get("EXPECTTEST_ACCEPT")


def assert_eq(expect, actual, *, msg):
    if expect != actual:
        raise AssertionError(f"{msg}: {expect!r} and {actual!r}")


def assert_expected_inline(actual, expect, skip=0, *, pos=None, expect_filters=None,
                           assert_eq=assert_eq, debug_id=""):
    if os.environ.get("EXPECTTEST_ACCEPT"):
        raise RuntimeError("expecttest was left to write a test file")
    for pattern, replacement in (expect_filters or {}).items():
        actual = actual.replace(pattern, replacement)
    assert_eq(expect, actual, msg="compared as text")


class Expect:
    def __init__(self, expected, *, skip=0):
        self.expected = expected

    def assert_expected(self, actual):
        assert_expected_inline(actual, self.expected, pos=self)


class TestCase(unittest.TestCase):
    filters = None

    def substituteExpected(self, pattern, replacement):
        self.filters = {pattern: replacement}

    def assertMultiLineEqualMaybeCppStack(self, expect, actual, msg):
        assert_eq(expect, actual.partition("\nException raised from")[0], msg=msg)

    def assertExpectedInline(self, actual, expect, skip=0):
        assert_expected_inline(actual, expect, skip=skip + 1, expect_filters=self.filters,
                               assert_eq=self.assertMultiLineEqualMaybeCppStack)
