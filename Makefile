# Builds and tests; scripts/checks/checks.mk and scripts/package/package.mk hold the other targets.
# Nothing here fetches a package; scripts/bootstrap does that.
VERSION := 0.3.0

BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
PYTHON ?= python3
# CURSES=0 builds guardtree without its browser.
ifndef CURSES
CURSES := $(shell $(PKG_CONFIG) --exists ncursesw 2>/dev/null && echo 1 || echo 0)
endif

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wformat=2 \
	-Wno-missing-field-initializers -Wstrict-prototypes -Wmissing-prototypes -Wvla
PACKAGES := yaml-0.1 libpcre2-8 jansson zlib expat
CURSES_PACKAGE := $(if $(filter 1,$(CURSES)),ncursesw)

package_flags = $(if $(2),$(shell $(PKG_CONFIG) $(PKG_CONFIG_FLAGS) $(1) $(2) 2>/dev/null))
# libunistring has no pkg-config module, and a compiler does not look in Homebrew's folders.
UNISTRING_PREFIX ?= $(HOMEBREW_PREFIX:%=%/opt/libunistring)
UNISTRING_CFLAGS := $(UNISTRING_PREFIX:%=-I%/include)
# Five of its functions are used, and loading all of it is a fifteenth of a small comparison. So its
# archive is linked where there is one. Packages set UNISTRING_LIBS=-lunistring.
UNISTRING_LIBS := $(or $(filter /%,$(shell $(CC) -print-file-name=libunistring.a 2>/dev/null)),-lunistring)
PACKAGE_CFLAGS := $(filter -I%,$(call package_flags,--cflags,$(PACKAGES) $(CURSES_PACKAGE))) \
	$(UNISTRING_CFLAGS)
LIBS := $(call package_flags,--libs,$(PACKAGES)) $(UNISTRING_PREFIX:%=-L%/lib) $(UNISTRING_LIBS)
CURSES_LIBS := $(call package_flags,--libs,$(CURSES_PACKAGE))

ALL_CPPFLAGS := -Ilib -Icmd -I$(BUILD)/embedded -D_GNU_SOURCE -DVERSION='"$(VERSION)"' \
	-DHAVE_CURSES=$(CURSES) $(PACKAGE_CFLAGS) $(CPPFLAGS)
ALL_CFLAGS := -std=c11 -pthread $(WARNINGS) $(CFLAGS)
LINK = $(CC) $(ALL_CFLAGS) $(LDFLAGS) $(filter %.o,$^) $(LIBRARY) $(LIBS) $(LDLIBS) -o $@

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
SOURCES := $(sort $(wildcard lib/*/*/*.c cmd/*/*.c))
TEST_SOURCES := $(filter %_test.c,$(SOURCES))
LIB_SOURCES := $(filter-out %_test.c %_fuzz.c cmd/%,$(SOURCES))
EMBEDDED := $(patsubst lib/%,$(BUILD)/embedded/%.inc,$(wildcard lib/*/*/*.css lib/*/*/*.js lib/*/*/*.py))
LIBRARY := $(BUILD)/libgraphdiff.a
COMMON := $(call objects,$(wildcard cmd/common/*.c))
PROGRAMS := $(patsubst cmd/%/main.c,$(BUILD)/bin/%,$(wildcard cmd/*/main.c))
UNIT_TESTS := $(patsubst lib/%.c,$(BUILD)/test/%,$(TEST_SOURCES))

.PHONY: all test test-unit test-cases test-scripts clean needs-libraries needs-cmocka always
.DELETE_ON_ERROR:
all: $(PROGRAMS)

# Building

quoted = '$(subst ','\'',$(1))'

needs-libraries:
	@scripts/bootstrap check $(call quoted,$(CC) $(UNISTRING_CFLAGS) $(CPPFLAGS)) '$(PKG_CONFIG)' \
	    $(addprefix pc:,$(PACKAGES) $(CURSES_PACKAGE)) h:unistr.h

needs-cmocka:
	@scripts/bootstrap check $(call quoted,$(CC)) '$(PKG_CONFIG)' pc:cmocka

# Rewrites the target only when the text changes, so that what depends on it is then rebuilt.
record = mkdir -p $(@D); text=$(call quoted,$(1)); \
	[ "$$text" = "$$(cat $@ 2>/dev/null)" ] || printf '%s\n' "$$text" >$@

$(BUILD)/flags: needs-libraries
	@$(call record,$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) $(LDFLAGS) $(LIBS) $(LDLIBS))

$(BUILD)/sources: always
	@$(call record,$(SOURCES))

# A style sheet or script becomes the bytes of an array's initialiser, with a NUL after them.
$(EMBEDDED): $(BUILD)/embedded/%.inc: lib/%
	@mkdir -p $(@D)
	@{ od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g'; echo 0; } >$@

$(call objects,$(SOURCES)): $(BUILD)/obj/%.o: %.c $(BUILD)/flags | $(EMBEDDED)
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c $< -o $@

$(call objects,$(TEST_SOURCES)): | needs-cmocka

$(LIBRARY): $(call objects,$(LIB_SOURCES)) $(BUILD)/sources
	@rm -f $@
	@$(AR) qcs $@ $(filter %.o,$^)

$(BUILD)/bin/graphdiff: $(call objects,$(wildcard cmd/graphdiff/*.c)) $(COMMON) $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK)

$(BUILD)/bin/guardtree: $(call objects,$(wildcard cmd/guardtree/*.c)) $(COMMON) $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $(CURSES_LIBS)

$(UNIT_TESTS): $(BUILD)/test/%: $(BUILD)/obj/lib/%.o $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $(call package_flags,--libs,cmocka)

clean:
	rm -rf $(BUILD)

# Testing

test: test-unit test-cases test-scripts

test-unit: $(UNIT_TESTS)
	@for test in $^; do \
	    $$test >$$test.log 2>&1 || { cat $$test.log; echo "FAILED: $$test"; exit 1; }; \
	    echo "$$test: $$(grep -c '  OK ]' $$test.log) passed"; \
	done

# Tests of whole programs find them on PATH.
PROGRAM_FOLDER = $(BUILD)/bin
WITH_PROGRAMS = PATH="$(abspath $(PROGRAM_FOLDER)):$$PATH" PYTHONDONTWRITEBYTECODE=1

test-cases: all
	@$(WITH_PROGRAMS) $(PYTHON) scripts/tests/run_cases.py testdata

test-scripts: all
	@$(WITH_PROGRAMS) $(PYTHON) scripts/tests/run_tests.py

include scripts/checks/checks.mk scripts/package/package.mk
-include $(wildcard $(BUILD)/obj/cmd/*/*.d $(BUILD)/obj/lib/*/*/*.d)
