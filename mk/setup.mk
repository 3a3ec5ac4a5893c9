# What the project needs from elsewhere: npm packages, which go under build/.

# Installs the locked packages into the folder of $@.
define npm_install
@mkdir -p $(@D)
@cp package.json package-lock.json .npmrc $(@D)
@echo "  NPM   $(@D)/node_modules"
@cd $(@D) && npm ci --loglevel=error $(1) >/dev/null
@touch $@
endef

$(NPM_RUNTIME): package-lock.json
	$(call npm_install,--omit=dev)
$(NPM_DEV): package-lock.json
	$(call npm_install,--include=dev)

.PHONY: dev-packages
dev-packages: $(NPM_DEV)
