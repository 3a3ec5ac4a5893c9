# libsamegear, with its example, test programs and benchmarks.

LIBRARY_OBJECTS := $(call objects,$(filter-out %_no_zmq.c,$(call sources,clients/lib)))
FILE_LIBRARY_OBJECTS := $(LIBRARY_OBJECTS:%_zmq.o=%_no_zmq.o)
FILE_LIBRARY := $(OUT)/libsamegear-file.a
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
$(OUT)/obj/libsamegear-file.o: $(FILE_LIBRARY_OBJECTS) $(COMMON)
$(OUT)/obj/libsamegear.o $(OUT)/obj/libsamegear-file.o:
	@$(LINKER) -r -nostdlib -o $@ $^
	@$(LOCALIZE) $@

$(STATIC_LIBRARY) $(FILE_LIBRARY): $(OUT)/%.a: $(OUT)/obj/%.o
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

all: $(STATIC_LIBRARY) $(FILE_LIBRARY) $(SHARED_LIBRARY) $(OUT)/examples/record

# With its inner names too, since `samegear record` uses the transports.
$(LIBRARY_PARTS): $(LIBRARY_OBJECTS)

UNIT_LINKS_library = $(LIBRARY_OBJECTS)

# Through the shared library, which the example leaves untested.
$(OUT)/tests/programs/recorder: $(OUT)/obj/tests/programs/recorder.o $(SHARED_LIBRARY)
	@mkdir -p $(@D)
	@echo "  LINK  $@"
	@$(LINK) -o $@ $< -L$(OUT) -lsamegear -Wl,-rpath,$(abspath $(OUT))

$(OUT)/tests/programs/record-to-file: $(OUT)/obj/examples/record.o $(FILE_LIBRARY)
	$(call link)

test-programs: $(OUT)/tests/programs/record-to-file $(OUT)/tests/programs/recorder $(OUT)/examples/record

LIBRARY_BENCHES := $(addprefix $(OUT)/tests/bench/,client fill prepare replay send)
$(LIBRARY_BENCHES): $(OUT)/%: $(call objects,%.c tests/bench/recorded.c) $(STATIC_LIBRARY) $(COMMON)
	$(call link,libzmq)

.PHONY: bench-client bench-victoria
bench: bench-client bench-victoria

bench-client: $(OUT)/tests/bench/client
	@rm -f $<.gear
	@tar -xzOf tests/data/h100.tar.gz | $< file:$<.gear
	@rm -f $<.gear

bench-victoria: $(OUT)/samegeard $(OUT)/samegear-importer $(OUT)/tests/programs/recorder \
    $(addprefix $(OUT)/tests/bench/,prepare replay send) dev-packages
	@VICTORIA_METRICS=$$(scripts/unpack.sh victoria-metrics) && export VICTORIA_METRICS && \
	    SAMEGEAR_BUILD=$(OUT) node tests/bench/victoria/main.js
