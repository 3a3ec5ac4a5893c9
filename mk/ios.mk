# `make ios-kit`: the Metal hook as sources for an Xcode project. An app that holds the hook attaches
# it with a call, so the code for injection stays out.

KIT_SOURCES := $(filter-out clients/metal/interpose%,$(wildcard clients/lib/*.c clients/metal/*.c))

.PHONY: ios-kit
ios-kit:
	@scripts/ios-kit.sh build/ios-kit $(KIT_SOURCES)
	@echo "The kit is in build/ios-kit/. Its README.md has the steps."
