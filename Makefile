VERSION := 0.1.0

BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
PYTHON ?= python3
# CURSES=0 builds guardtree without its browser.
CURSES ?= $(shell $(PKG_CONFIG) --exists ncursesw 2>/dev/null && echo 1 || echo 0)

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wformat=2 \
	-Wno-missing-field-initializers -Wstrict-prototypes -Wmissing-prototypes -Wvla
PACKAGES := yaml-0.1 libpcre2-8 jansson zlib
CURSES_PACKAGE := $(if $(filter 1,$(CURSES)),ncursesw)
PACKAGE_CFLAGS := $(filter -I%,$(shell $(PKG_CONFIG) --cflags $(PACKAGES) $(CURSES_PACKAGE)))
LIBS := $(shell $(PKG_CONFIG) --libs $(PACKAGES))
CURSES_LIBS := $(if $(CURSES_PACKAGE),$(shell $(PKG_CONFIG) --libs $(CURSES_PACKAGE)))

ALL_CPPFLAGS := -Ilib -Icmd -D_GNU_SOURCE -DVERSION='"$(VERSION)"' -DHAVE_CURSES=$(CURSES) \
	$(PACKAGE_CFLAGS) $(CPPFLAGS)
ALL_CFLAGS := -std=c11 -pthread $(WARNINGS) $(CFLAGS)

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
TEST_SOURCES := $(wildcard lib/*/*_test.c)
LIB_SOURCES := $(filter-out %_test.c %_fuzz.c,$(wildcard lib/*/*.c))
LIBRARY := $(BUILD)/libgraphdiff.a
COMMON := $(call objects,$(wildcard cmd/common/*.c))
PROGRAMS := $(patsubst cmd/%/main.c,$(BUILD)/bin/%,$(wildcard cmd/*/main.c))
UNIT_TESTS := $(patsubst lib/%.c,$(BUILD)/test/%,$(TEST_SOURCES))

.PHONY: all test test-unit test-cases test-scripts format clean
.SECONDARY:
all: $(PROGRAMS)

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c $< -o $@

$(LIBRARY): $(call objects,$(LIB_SOURCES))
	@rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/bin/graphdiff: $(call objects,$(wildcard cmd/graphdiff/*.c)) $(COMMON) $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) $^ $(LIBS) $(LDLIBS) -o $@

$(BUILD)/bin/guardtree: $(call objects,$(wildcard cmd/guardtree/*.c)) $(COMMON) $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) $^ $(LIBS) $(CURSES_LIBS) $(LDLIBS) -o $@

$(BUILD)/test/%: $(BUILD)/obj/lib/%.o $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) $^ $(LIBS) $(shell $(PKG_CONFIG) --libs cmocka) $(LDLIBS) -o $@

test: test-unit test-cases test-scripts

test-unit: $(UNIT_TESTS)
	@set -e; for test in $^; do echo $$test; $$test; done

# Tests of whole programs find them on PATH.
WITH_PROGRAMS = PATH="$(abspath $(BUILD)/bin):$$PATH" PYTHONDONTWRITEBYTECODE=1

test-cases: all
	$(WITH_PROGRAMS) $(PYTHON) scripts/run_cases.py testdata

test-scripts: all
	$(WITH_PROGRAMS) $(PYTHON) -m unittest discover --start-directory scripts/tests

format:
	clang-format -i $(wildcard lib/*/*.[ch] cmd/*/*.[ch])

clean:
	rm -rf $(BUILD)

-include $(wildcard $(BUILD)/obj/*/*/*.d)
