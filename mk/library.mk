# libsamegear, with its example, test programs and benchmarks.

LIBRARY_OBJECTS := $(call objects,$(call sources,clients/lib))
STATIC_LIBRARY := $(OUT)/libsamegear.a

# The 0 changes only when programs built against an earlier release would break.
ifeq ($(SYSTEM),darwin)
SHARED_NAME := libsamegear.0.dylib
SHARED_LIBRARY := $(OUT)/libsamegear.dylib
SHARED_FLAGS := -dynamiclib -install_name @rpath/$(SHARED_NAME)
LOCALIZE := true # Apple's linker has already done it
else
SHARED_NAME := libsamegear.so.0
SHARED_LIBRARY := $(OUT)/libsamegear.so
# now: no symbol is looked up while recording. nodelete: dlclose cannot pull a thread's code away.
SHARED_FLAGS := -shared -Wl,-soname,$(SHARED_NAME),-z,now,-z,nodelete
OBJCOPY ?= objcopy
LOCALIZE := $(OBJCOPY) --localize-hidden
endif

# One object in which only the gear_ names are global, so that none of ours clashes with a host's.
$(OUT)/obj/libsamegear.o: $(LIBRARY_OBJECTS) $(COMMON)
	@$(CC) -r -nostdlib -o $@ $^
	@$(LOCALIZE) $@

$(STATIC_LIBRARY): $(OUT)/obj/libsamegear.o
	@echo "  AR    $@"
	@rm -f $@
	@$(AR) rcs $@ $^

$(OUT)/$(SHARED_NAME): $(OUT)/obj/libsamegear.o
	@echo "  LINK  $@"
	@$(LINK) $(SHARED_FLAGS) -o $@ $^ $(call libs,libzmq)

$(SHARED_LIBRARY): $(OUT)/$(SHARED_NAME)
	@ln -sf $(SHARED_NAME) $@

$(OUT)/examples/%: $(OUT)/obj/examples/%.o $(STATIC_LIBRARY)
	$(call link,libzmq)

all: $(STATIC_LIBRARY) $(SHARED_LIBRARY) $(OUT)/examples/record
