# `make lint` and `make format`. ONLY names the files or folders to cover; the default is all.

LINTED := $(sort $(patsubst ./%,%,$(shell find $(or $(ONLY:%/=%),.) \
    \( -path ./build -o -path ./prebuilt -o -path '*tests/data' -o -name .git -o -name node_modules \) -prune \
    -o -type f -print 2>/dev/null)))
linted = $(filter $(1),$(LINTED))

NPM_BIN := build/node_modules/.bin
PRETTIER_FILES := $(call linted,%.js %.css %.html)

# Runs the command $(1) on the files $(2), unless there are none.
over = $(if $(2),@echo "  LINT  $(notdir $(firstword $(1)))"; $(1) $(2),@:)

LINTERS := $(addprefix lint-,clang-format c prettier eslint types css html shell python \
    python-types sql)
.PHONY: lint format $(LINTERS)

require_only = $(foreach path,$(ONLY),$(if $(wildcard $(path)),,$(error ONLY: there is no $(path))))

lint:
	@$(require_only) $(call setup,build lint)
	@$(MAKE) $(PARALLEL) --keep-going $(if $(filter output-sync,$(.FEATURES)),-Otarget) $(LINTERS)

format:
	@$(require_only) $(call setup,build lint)
	$(if $(PRETTIER_FILES),@$(MAKE) dev-packages)
	$(call over,clang-format -i,$(call linted,%.c %.h %.m))
	$(call over,$(NPM_BIN)/prettier --write --log-level warn,$(PRETTIER_FILES))

lint-clang-format:
	$(call over,clang-format --dry-run --Werror,$(call linted,%.c %.h %.m))

# Each C file gets a stamp from gcc, then each folder one from clang-tidy, which also gives clang's own
# warnings. So only changed files are checked again. gcc has to optimise, since some of its warnings
# come from the optimiser.
GCC_STAMPS := $(patsubst %.c,build/lint/%.gcc,$(filter-out $(FOREIGN_SOURCES),$(call linted,%.c)))
TIDY_STAMPS := $(addsuffix tidy.ok,$(sort $(dir $(GCC_STAMPS))))
$(foreach stamp,$(GCC_STAMPS),$(eval $(dir $(stamp))tidy.ok: $(stamp)))
lint-c: $(TIDY_STAMPS)
	@:

LINT_FLAGS = $(PROJECT_FLAGS) $(WARNINGS) $(CPPFLAGS) -Werror
build/lint/%.gcc: %.c mk/compile.mk
	@mkdir -p $(@D)
	@gcc $(LINT_FLAGS) -O2 -MMD -MP -MT $@ -MF $(@:.gcc=.d) -S $< -o /dev/null
	@touch $@

# A plain build by gcc with WERROR=1 has made the same check, so it leaves the same stamp.
ifeq ($(OUT) $(lastword $(CC)) $(lastword $(filter -O%,$(CFLAGS))) $(WERROR),build gcc -O2 1)
note_for_lint = @mkdir -p build/lint/$(*D) && \
    sed '1s|^[^:]*|build/lint/$*.gcc|' $(@:.o=.d) >build/lint/$*.d && touch build/lint/$*.gcc
endif

# The files whose stamps are newer than their folder's, or all of them if the settings are.
untidied = $(patsubst build/lint/%.gcc,%.c,$(filter %.gcc,$(if $(filter-out %.gcc,$?),$^,$?)))

# ONLY may cover a part of a folder, so it leaves no stamp.
$(TIDY_STAMPS): .clang-tidy scripts/tidy.sh
	@scripts/tidy.sh '$(LINT_FLAGS)' $(untidied) >$(@:.ok=.log) 2>&1 || \
	    { grep -A2 'error:' $(@:.ok=.log); echo "In full: $(@:.ok=.log)"; exit 1; }
	@$(if $(ONLY),:,touch $@)

-include $(wildcard $(GCC_STAMPS:.gcc=.d))

lint-prettier lint-eslint lint-types lint-css lint-html: $(if $(PRETTIER_FILES),$(NPM_DEV))

lint-prettier:
	$(call over,$(NPM_BIN)/prettier --check --log-level warn,$(PRETTIER_FILES))

lint-eslint:
	$(call over,$(NPM_BIN)/eslint --max-warnings 0,$(call linted,%.js))

LINTED_WEBGPU := $(call linted,clients/%.js examples/webgpu/%.js)
lint-types: $(if $(call linted,web/%.js),build/vendor/uplot.d.ts) \
    $(if $(LINTED_WEBGPU),build/overlay/core.js)
	$(call over,$(NPM_BIN)/tsc --project,$(if $(LINTED_WEBGPU),clients/overlay/tsconfig.json))
	$(call over,$(NPM_BIN)/tsc --project,$(if $(call linted,web/%.js),tsconfig.json))
	$(call over,$(NPM_BIN)/tsc --project,$(if $(call linted,scripts/%.js),scripts/tsconfig.json))

build/vendor/uplot.d.ts: $(NPM_DEV)
	@mkdir -p $(@D)
	@cp build/node_modules/uplot/dist/uPlot.d.ts $@

lint-css:
	$(call over,$(NPM_BIN)/stylelint --config-basedir $(CURDIR)/build,$(call linted,%.css))

lint-html:
	$(call over,$(NPM_BIN)/html-validate --max-warnings 0,$(call linted,%.html))

lint-shell:
	$(call over,shellcheck,$(call linted,%.sh %.bash %/postinst %/prerm %/postrm .ci/run))

# Not part of `make lint`, since Debian has no actionlint.
.PHONY: lint-workflows
lint-workflows:
	@actionlint=$$($(FIND_ACTIONLINT)) && "$$actionlint" .github/workflows/*.yml

lint-python:
	$(call over,flake8,$(call linted,%.py))

lint-python-types:
	$(call over,mypy --strict --no-error-summary --cache-dir build/lint/mypy,$(call linted,%.py))

# Debian 12's SQLFluff cannot parse SQLite's dialect, so SQLite itself reads the migrations.
MIGRATION_READS = $(patsubst %,'.read %',$(sort $(wildcard schema/*.sql)))
lint-sql:
	$(call over,sqlite3 -bail :memory:,$(if $(call linted,schema/%.sql),$(MIGRATION_READS)))
