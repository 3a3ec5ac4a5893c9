# Scores the verdicts on recorded runs whose true changes are known. SCENARIOS="probe clock" picks.

.PHONY: accuracy
accuracy: $(OUT)/samegeard
	@tests/accuracy/run.sh $< $(SCENARIOS)
