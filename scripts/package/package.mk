# Installing and packaging.
.PHONY: install uninstall completions static dist deb check-install check-macos wheel \
	check-wheel install-without-module

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
ZSHDIR ?= $(DATADIR)/zsh/site-functions
# Where this Python looks for modules under PREFIX.
PYTHONDIR ?= $(shell $(PYTHON) scripts/package/python_dir.py '$(PREFIX)' 2>/dev/null || \
	echo '$(DATADIR)/graphdiff/python')
# Completions are made by running the programs, so a cross build sets this to nothing.
SHELLS ?= bash zsh fish

NAMES := $(notdir $(PROGRAMS))
COMPLETIONS := $(foreach shell,$(SHELLS),$(NAMES:%=$(BUILD)/completions/%.$(shell)))
bash_completion = $(DATADIR)/bash-completion/completions/$(1)
zsh_completion = $(ZSHDIR)/_$(1)
fish_completion = $(DATADIR)/fish/vendor_completions.d/$(1).fish

MODULE_FILES := $(patsubst scripts/python/%,%,scripts/python/pytest_graphdiff.py \
	$(wildcard scripts/python/graphdiff/*.py) scripts/python/graphdiff/py.typed)
# pytest finds its plugins through this folder.
DIST_INFO = $(PYTHONDIR)/graphdiff-$(VERSION).dist-info

# Each calls $(1) with the mode, the file and the destination of what is installed.
each_installed = $(call each_but_module,$(1)) $(call each_of_module,$(1))
each_but_module = \
	$(foreach name,$(NAMES),$(call $(1),755,$(BUILD)/bin/$(name),$(BINDIR)/$(name)) \
	    $(foreach shell,$(SHELLS),$(call $(1),644,$(BUILD)/completions/$(name).$(shell),$(call \
	        $(shell)_completion,$(name))))) \
	$(foreach page,$(wildcard man/*.[1-9]),$(call $(1),644,$(page),$(MANDIR)/man$(subst \
	    .,,$(suffix $(page)))/$(notdir $(page)))) \
	$(call $(1),644,README.md,$(DATADIR)/doc/graphdiff/README.md) \
	$(call $(1),644,testdata/rules/export-variants.yaml,$(DATADIR)/graphdiff/export-variants.yaml)
each_of_module = \
	$(foreach file,$(MODULE_FILES),$(call $(1),644,scripts/python/$(file),$(PYTHONDIR)/$(file))) \
	$(call $(1),644,scripts/python/entry_points.txt,$(DIST_INFO)/entry_points.txt) \
	$(call $(1),644,$(BUILD)/METADATA,$(DIST_INFO)/METADATA)

define install_file
@file='$(DESTDIR)$(3)'; echo "install $$file"; \
    umask 022 && mkdir -p "$${file%/*}" && install -m $(1) $(2) "$$file"

endef

define remove_file
rm -f '$(DESTDIR)$(3)'

endef

install: all completions $(BUILD)/METADATA
	$(call each_installed,install_file)

install-without-module: all completions
	$(call each_but_module,install_file)

$(BUILD)/METADATA: Makefile
	@mkdir -p $(@D)
	@printf '%s\n' 'Metadata-Version: 2.1' 'Name: graphdiff' 'Version: $(VERSION)' >$@

uninstall:
	$(call each_installed,remove_file)
	rm -rf '$(DESTDIR)$(PYTHONDIR)/graphdiff/__pycache__'
	rm -f '$(DESTDIR)$(PYTHONDIR)'/__pycache__/pytest_graphdiff.*
	@rmdir '$(DESTDIR)$(PYTHONDIR)/graphdiff' '$(DESTDIR)$(DIST_INFO)' \
	    '$(DESTDIR)$(DATADIR)/doc/graphdiff' 2>/dev/null || :

completions: $(COMPLETIONS)

$(COMPLETIONS): $(BUILD)/completions/%: $(PROGRAMS) scripts/package/completions.awk
	@mkdir -p $(@D)
	$(BUILD)/bin/$(basename $*) --help | awk -v program=$(basename $*) \
	    -v shell=$(subst .,,$(suffix $*)) -f scripts/package/completions.awk >$@

# What is handed to others holds a library only together with its notices.
FOR_PACKAGE = UNISTRING_LIBS=-lunistring
STATICALLY = BUILD=$(BUILD)/static LDFLAGS='$(LDFLAGS) -static -s' PKG_CONFIG_FLAGS=--static \
	$(FOR_PACKAGE)

static:
	@$(MAKE) -s $(SUBMAKE_FLAGS) $(STATICALLY) all
	@echo "These need no library at run time: $(NAMES:%=$(BUILD)/static/bin/%)"

# What scripts/python/setup.py asks for. It links statically where that works, unless STATIC=0.
.PHONY: links-statically wheel-static wheel-dynamic link-nothing notices

links-statically:
	@[ '$(STATIC)' != 0 ] && $(MAKE) -s $(STATICALLY) link-nothing

wheel-static:
	@$(MAKE) -s $(SUBMAKE_FLAGS) $(STATICALLY) install-without-module notices

wheel-dynamic:
	@$(MAKE) -s $(SUBMAKE_FLAGS) BUILD=$(BUILD)/dynamic $(FOR_PACKAGE) install-without-module

link-nothing:
	@mkdir -p $(BUILD)
	@echo 'int main(void) { return 0; }' | \
	    $(CC) $(LDFLAGS) -x c - $(LIBS) $(CURSES_LIBS) $(LDLIBS) -o $(BUILD)/nothing

notices:
	@scripts/package/print_notices $(call quoted,$(CC) $(LDFLAGS)) $(LIBS) $(CURSES_LIBS) -lc -lgcc \
	    >$(BUILD)/NOTICES
	$(call install_file,644,$(BUILD)/NOTICES,$(DATADIR)/doc/graphdiff/NOTICES)

# The backend leaves its work beside the package, and would pack stale files from there.
WHEEL_LEFTOVERS := scripts/python/build scripts/python/graphdiff.egg-info

wheel: static
	@rm -rf $(WHEEL_LEFTOVERS) $(BUILD)/wheel
	@python=$$(scripts/package/python_with build.env,setuptools,wheel) && \
	    "$$python" -m build --no-isolation --sdist --wheel --outdir $(BUILD)/wheel scripts/python \
	    >$(BUILD)/wheel.log 2>&1 || { cat $(BUILD)/wheel.log; exit 1; }
	@rm -rf $(WHEEL_LEFTOVERS)
	@ls $(BUILD)/wheel/*

check-wheel: wheel
	scripts/package/check_wheel $(VERSION) $(BUILD)/wheel

# The tarball holds the last commit, not the working tree.
dist:
	@mkdir -p $(BUILD)
	git archive --prefix=graphdiff-$(VERSION)/ --output=$(BUILD)/graphdiff-$(VERSION).tar.gz HEAD

deb:
	@rm -rf $(BUILD)/deb/root
	@$(MAKE) -s $(SUBMAKE_FLAGS) BUILD=$(BUILD)/deb DESTDIR='$(abspath $(BUILD))/deb/root' \
	    CFLAGS='-O2 -fstack-protector-strong -D_FORTIFY_SOURCE=2' LDFLAGS='-s -Wl,-z,relro' \
	    PREFIX=/usr PYTHONDIR=/usr/lib/python3/dist-packages $(FOR_PACKAGE) \
	    ZSHDIR=/usr/share/zsh/vendor-completions install >/dev/null
	scripts/package/build_deb $(VERSION) $(BUILD)/deb/root $(BUILD)

check-install: dist deb static
	scripts/package/check_install $(VERSION) $(BUILD)

# Compiles every source for a Mac, and links and runs nothing. zig brings the system's headers;
# those of the libraries are this machine's, in a folder that holds no other.
ZIG ?= zig
LIBRARY_HEADERS := yaml.h pcre2.h jansson.h jansson_config.h zlib.h zconf.h expat.h \
	expat_external.h unistr.h uniwidth.h unitypes.h unistring curses.h ncurses_dll.h unctrl.h cmocka.h
HEADER_FOLDER ?= /usr/include

check-macos:
	@mkdir -p $(BUILD)/macos/include
	@ln -sf $(LIBRARY_HEADERS:%=$(HEADER_FOLDER)/%) $(BUILD)/macos/include
	@$(MAKE) -s $(SUBMAKE_FLAGS) BUILD=$(BUILD)/macos CC='$(ZIG) cc -target aarch64-macos' \
	    CFLAGS='-O0 -Werror' CPPFLAGS='-isystem $(BUILD)/macos/include' PACKAGE_CFLAGS= \
	    $(SOURCES:%.c=$(BUILD)/macos/obj/%.o)
	@echo "$(words $(SOURCES)) files compile for aarch64-macos without a warning."
