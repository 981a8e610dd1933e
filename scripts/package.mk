# Installing and packaging.
.PHONY: install uninstall completions static dist deb check-install check-macos

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
ZSHDIR ?= $(DATADIR)/zsh/site-functions
# Where this Python looks for modules under PREFIX.
PYTHONDIR ?= $(shell $(PYTHON) scripts/python_dir.py '$(PREFIX)' 2>/dev/null || \
	echo '$(DATADIR)/graphdiff/python')
# Completions are made by running the programs, so a cross build sets this to nothing.
SHELLS ?= bash zsh fish

NAMES := $(notdir $(PROGRAMS))
COMPLETIONS := $(foreach shell,$(SHELLS),$(NAMES:%=$(BUILD)/completions/%.$(shell)))
bash_completion = $(DATADIR)/bash-completion/completions/$(1)
zsh_completion = $(ZSHDIR)/_$(1)
fish_completion = $(DATADIR)/fish/vendor_completions.d/$(1).fish

# Calls $(1) with the mode, the file and the destination of everything that is installed.
each_installed = \
	$(foreach name,$(NAMES),$(call $(1),755,$(BUILD)/bin/$(name),$(BINDIR)/$(name)) \
	    $(foreach shell,$(SHELLS),$(call $(1),644,$(BUILD)/completions/$(name).$(shell),$(call \
	        $(shell)_completion,$(name))))) \
	$(foreach page,$(wildcard man/*.[1-9]),$(call $(1),644,$(page),$(MANDIR)/man$(subst \
	    .,,$(suffix $(page)))/$(notdir $(page)))) \
	$(call $(1),644,README.md,$(DATADIR)/doc/graphdiff/README.md) \
	$(call $(1),644,testdata/rules/export-variants.yaml,$(DATADIR)/graphdiff/export-variants.yaml) \
	$(call $(1),644,scripts/graphdiff.py,$(PYTHONDIR)/graphdiff/__init__.py) \
	$(call $(1),644,/dev/null,$(PYTHONDIR)/graphdiff/py.typed)

define install_file
@file='$(DESTDIR)$(3)'; echo "install $$file"; \
    umask 022 && mkdir -p "$${file%/*}" && install -m $(1) $(2) "$$file"

endef

define remove_file
rm -f '$(DESTDIR)$(3)'

endef

install: all completions
	$(call each_installed,install_file)

uninstall:
	$(call each_installed,remove_file)
	rm -rf '$(DESTDIR)$(PYTHONDIR)/graphdiff/__pycache__'
	@rmdir '$(DESTDIR)$(PYTHONDIR)/graphdiff' '$(DESTDIR)$(DATADIR)/doc/graphdiff' 2>/dev/null || :

completions: $(COMPLETIONS)

$(COMPLETIONS): $(BUILD)/completions/%: $(PROGRAMS) scripts/completions.awk
	@mkdir -p $(@D)
	$(BUILD)/bin/$(basename $*) --help | awk -v program=$(basename $*) \
	    -v shell=$(subst .,,$(suffix $*)) -f scripts/completions.awk >$@

static:
	@$(MAKE) -s $(SUBMAKE_FLAGS) BUILD=$(BUILD)/static LDFLAGS='$(LDFLAGS) -static -s' \
	    PKG_CONFIG_FLAGS=--static all
	@echo "These need no library at run time: $(NAMES:%=$(BUILD)/static/bin/%)"

# The tarball holds the last commit, not the working tree.
dist:
	@mkdir -p $(BUILD)
	git archive --prefix=graphdiff-$(VERSION)/ --output=$(BUILD)/graphdiff-$(VERSION).tar.gz HEAD

deb:
	@rm -rf $(BUILD)/deb/root
	@$(MAKE) -s $(SUBMAKE_FLAGS) BUILD=$(BUILD)/deb DESTDIR='$(abspath $(BUILD))/deb/root' \
	    CFLAGS='-O2 -fstack-protector-strong -D_FORTIFY_SOURCE=2' LDFLAGS='-s -Wl,-z,relro' \
	    PREFIX=/usr PYTHONDIR=/usr/lib/python3/dist-packages \
	    ZSHDIR=/usr/share/zsh/vendor-completions install >/dev/null
	scripts/build_deb $(VERSION) $(BUILD)/deb/root $(BUILD)

check-install: dist deb static
	scripts/check_install $(VERSION) $(BUILD)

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
