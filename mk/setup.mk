# What the project needs from elsewhere: the system packages in scripts/packages.txt, and the npm
# packages in package.json, which go under build/.

# Homebrew keeps clang-tidy off the PATH.
ifeq ($(SYSTEM),darwin)
export PATH := $(PATH):/opt/homebrew/opt/llvm/bin:/usr/local/opt/llvm/bin
endif

# Installs the given groups of packages. make has read pkg-config by then, so whatever follows it
# in a recipe must be a new make.
setup = CC='$(CC)' scripts/setup.sh $(1)

# Each prints the path of a program that Debian lacks, and installs it first if need be.
FIND_ZIG := scripts/tool.sh zig=0.15
FIND_ACTIONLINT := scripts/tool.sh actionlint=1.7

.PHONY: tools
tools:
	@$(FIND_ACTIONLINT) >/dev/null
	@$(FIND_ZIG) >/dev/null

# The servers that some tests run. `make test` skips those tests where it finds none.
.PHONY: test-servers
test-servers:
	@scripts/unpack.sh nginx >/dev/null
	@scripts/unpack.sh prometheus >/dev/null

.PHONY: setup require-packages dev-packages
setup:
	@$(call setup,build test browser lint)
	@$(MAKE) dev-packages

# Under `sudo make install`, the PATH may lack tools that the finished build no longer needs.
INSTALLING_BUILT := $(if $(filter install,$(MAKECMDGOALS)),$(wildcard $(OUT)/manual/written))
require-packages:
	@$(if $(ZIG)$(INSTALLING_BUILT),:,$(call setup,--check build))

dev-packages: $(NPM_DEV)

# Installs the locked packages into the folder of $@.
define npm_install
@mkdir -p $(@D)
@cp package.json package-lock.json .npmrc $(@D)
@echo "  NPM   $(@D)/node_modules"
@cd $(@D) && npm ci --loglevel=error $(1) >/dev/null
@touch $@
endef

$(NPM_RUNTIME): package-lock.json | require-packages
	$(call npm_install,--omit=dev)
$(NPM_DEV): package-lock.json | require-packages
	$(call npm_install,--include=dev)

# Much of what needs no package of the bundle group. CI builds it while those are installed.
.PHONY: c-parts
c-parts: $(OUT)/samegear $(OUT)/samegear-importer $(ANALYSIS) $(STORE) metal-hook
