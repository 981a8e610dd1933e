# The contributor's checks. Each variant of the build has its own folder under $(BUILD).
.PHONY: format lint lint-format lint-tidy lint-headers lint-includes lint-shell lint-python \
	lint-calls lint-man warnings every-object sanitize coverage fuzz fuzzers bench check-remedies \
	check-proofs

JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
SUBMAKE_FLAGS = --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS))
HEADERS := $(wildcard lib/*/*/*.h cmd/*/*.h)

format:
	@clang-format -i $(SOURCES) $(HEADERS)

lint:
	@$(MAKE) -s $(SUBMAKE_FLAGS) --keep-going lint-format lint-includes lint-shell lint-python \
	    lint-man lint-headers lint-calls lint-tidy

lint-format:
	@clang-format --dry-run --Werror $(SOURCES) $(HEADERS)

lint-includes:
	@$(PYTHON) scripts/checks/check_includes.py

lint-calls: $(call objects,$(LIB_SOURCES))
	@$(PYTHON) scripts/checks/check_calls.py $^

lint-shell:
	shellcheck $$(grep -rlE '^#(!.*sh$$| shellcheck shell)' .ci scripts)

lint-python:
	flake8 .
	mypy --config-file .mypy.ini --cache-dir $(BUILD)/mypy

lint-man:
	@for page in $(wildcard man/*.[1-9]); do mandoc -Tlint -Wwarning $$page || exit; done

# Each header compiles alone, and beside all the others of lib/.
lint-headers: $(BUILD)/flags
	@for header in $(HEADERS); do \
	    echo 'typedef int not_empty;' | $(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -Werror -fsyntax-only \
	        -include $$header -include $$header -x c - || exit; \
	done
	@printf '#include "%s"\n' $(filter-out %/testing.h,$(filter lib/%,$(HEADERS))) | \
	    $(CC) -I. $(ALL_CPPFLAGS) $(ALL_CFLAGS) -Werror -fsyntax-only -x c -

# A file is checked again when its object is rebuilt, which follows its headers.
lint-tidy: $(patsubst %.c,$(BUILD)/tidy/%,$(SOURCES))

$(BUILD)/tidy/%: $(BUILD)/obj/%.o .clang-tidy
	@mkdir -p $(@D)
	@clang-tidy --quiet $*.c -- $(ALL_CPPFLAGS) -std=c11 >$@.log 2>&1 || \
	    { grep -A2 'error:' $@.log; echo "The whole report is in $@.log"; exit 1; }
	@mv $@.log $@

every-object: all $(call objects,$(SOURCES))

warnings:
	@$(MAKE) -s $(SUBMAKE_FLAGS) BUILD=$(BUILD)/gcc CC=gcc CFLAGS='-O2 -Werror' every-object
	@$(MAKE) -s $(SUBMAKE_FLAGS) BUILD=$(BUILD)/clang CC=clang CFLAGS='-Werror' every-object
	@$(MAKE) -s $(SUBMAKE_FLAGS) BUILD=$(BUILD)/no-curses CURSES=0 CFLAGS='-Werror' every-object

# A finding exits with 99, since 1 means "different".
SANITIZE := -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all \
	-DSANITIZED
SANITIZER_OPTIONS := ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1

sanitize:
	@$(SANITIZER_OPTIONS) $(MAKE) -s $(SUBMAKE_FLAGS) BUILD=$(BUILD)/sanitize CC=clang \
	    CFLAGS='$(SANITIZE)' test

COVERAGE_FLOOR := 90

coverage:
	@rm -f $(BUILD)/coverage/obj/cmd/*/*.gcda $(BUILD)/coverage/obj/lib/*/*/*.gcda
	@$(MAKE) -s $(SUBMAKE_FLAGS) BUILD=$(BUILD)/coverage CC=gcc \
	    CFLAGS='-O0 --coverage -fprofile-update=atomic' test
	gcovr --root . --filter lib/ --exclude '.*(_test.c|_fuzz.c|testing.h)' --txt - --print-summary \
	    --fail-under-line $(COVERAGE_FLOOR) $(patsubst %,$(BUILD)/coverage/obj/%,lib cmd)

# make fuzz FUZZ='--seconds 600 compare' fuzzes one target at length; see scripts/checks/fuzz.py --help.
FUZZERS := $(patsubst lib/%.c,$(BUILD)/fuzzers/%,$(filter %_fuzz.c,$(SOURCES)))

# Tracing every comparison of integers costs more time than it finds in parsers of text.
fuzz:
	@$(MAKE) -s $(SUBMAKE_FLAGS) BUILD=$(BUILD)/fuzz CC=clang \
	    CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp' fuzzers
	@$(PYTHON) scripts/checks/fuzz.py --build $(BUILD)/fuzz $(FUZZ)

fuzzers: $(FUZZERS)

$(FUZZERS): $(BUILD)/fuzzers/%: $(BUILD)/obj/lib/%.o $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -fsanitize=fuzzer

# make bench BENCH='edited scale/' runs the rows whose names hold one of those words.
bench: PROGRAM_FOLDER = $(BUILD)/bench/bin
bench: all
	@mkdir -p $(PROGRAM_FOLDER) && install $(PROGRAMS) $(PROGRAM_FOLDER)
	@$(WITH_PROGRAMS) PYTHONPATH=scripts $(PYTHON) -m bench --inputs $(BUILD)/bench $(BENCH)

# PYTHON must have PyTorch. REMEDIES='stride dtype' runs the programs whose names hold those words.
check-remedies: all
	@$(WITH_PROGRAMS) PYTHONPATH=scripts $(PYTHON) -m remedies $(REMEDIES)

# PYTHON must have PyTorch. PROOFS='--pairs 500 --seed 1' makes another, shorter run.
check-proofs: all $(BUILD)/list_laws
	@$(WITH_PROGRAMS) PYTHONPATH=scripts $(PYTHON) -m proofs --laws $(BUILD)/list_laws $(PROOFS)

$(BUILD)/list_laws: scripts/proofs/list_laws.c $(LIBRARY)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) $(LDFLAGS) $^ $(LIBS) $(LDLIBS) -o $@
