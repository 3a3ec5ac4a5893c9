# The service files that `samegear service install` fills in, compiled into the command.

$(CLI): $(call objects,build/service_templates.c)

embed_text = echo 'const unsigned char $(1)[] = {'; \
    od -A n -v -t u1 $(2) | sed 's/[0-9][0-9]*/&,/g'; echo '0};'

build/service_templates.c: systemd/user/samegear.service.in systemd/samegear.socket \
    launchd/local.samegear.plist.in
	@echo "  EMBED service files"
	@mkdir -p $(@D)
	@{ echo '#include "clients/cli/service/templates.h"'; \
	    $(call embed_text,TEMPLATE_SERVICE,$(word 1,$^)); \
	    $(call embed_text,TEMPLATE_SOCKET,$(word 2,$^)); \
	    $(call embed_text,TEMPLATE_PLIST,$(word 3,$^)); } >$@
