# samegeard, with the migrations of schema/ compiled in.

MIGRATIONS := $(sort $(wildcard schema/[0-9]*.sql))

# Each line becomes a C string. A whole file is longer than the strings that C promises, but not
# than those of any compiler that we use.
build/migrations.c: $(MIGRATIONS) mk/daemon.mk
	@mkdir -p $(@D)
	@{ echo '#include "daemon/store/migrate.h"'; \
	    echo 'const char *const MIGRATIONS[] = {'; \
	    for file in $(MIGRATIONS); do sed 's/[\\"?]/\\&/g; s/.*/"&\\n"/' $$file; echo ','; done; \
	    echo '};'; \
	    echo 'const size_t MIGRATION_COUNT = $(words $(MIGRATIONS));'; } >$@

STORE := $(call objects,$(call sources,daemon/store) daemon/lull.c daemon/os_$(SYSTEM).c \
    build/migrations.c)
UNIT_LINKS_store = $(STORE) $(ANALYSIS)
UNIT_LINKS_access = $(call objects,daemon/http/sessions.c)

DAEMON_PARTS = $(STORE) $(WEB_ASSETS) $(ANALYSIS) $(COMMON) \
    $(call objects,$(call sources,daemon daemon/http daemon/ingest daemon/service))
DAEMON_PACKAGES := libzmq libmicrohttpd jansson sqlite3 libzstd zlib libsodium

$(OUT)/samegeard: $(call objects,daemon/main.c) $(DAEMON_PARTS)
	$(call link,$(DAEMON_PACKAGES))

all: $(OUT)/samegeard
