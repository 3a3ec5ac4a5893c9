# The state samplers.

$(STATE): $(call objects,$(call sources,clients/state))
