# The shipped models and the quality table. Both read the real papers in ../shared/data.

.PHONY: models yardstick thumbs

DATA := ../shared/data

models: $(INSTALLED) ## Train the two shipped models again
	$(call ship,daily-papers,daily-papers.csv,papers-2025.jsonl.gz papers-2026.jsonl.gz)
	$(call ship,brundage-2017,brundage.csv,papers-2017.jsonl.gz)

yardstick: $(INSTALLED) ## Measure pick quality beside the peers; KIND=cnn for that kind
	$(PYTHON) -m benchmarks.yardstick $(if $(KIND),--kind $(KIND))

thumbs: $(INSTALLED) ## Replay four readers who give thumbs
	@set -e; for task in rosinality-20 astronomer-20 lm-security-20 humanoid-20; do \
	for marks in none likes both; do \
	$(PYTHON) ../shared/tools/steer.py $$task $(BIN)/brundage --marks $$marks; done; done

# The model's name, its picks and its papers. It is trained in a throwaway database, and without
# the encoder, so that it needs no download.
define ship
	@set -e; folder=$$(mktemp -d); trap 'rm -rf "$$folder"' EXIT; touch "$$folder/config.toml"; \
	brundage() { DATABASE_URL="sqlite:///$$folder/db" $(BIN)/brundage --config "$$folder/config.toml" "$$@"; }; \
	export BRUNDAGE_TRAINING__USE_ENCODER=false; \
	brundage import $(addprefix $(DATA)/,$(3)); \
	brundage picks add $(1) $(DATA)/picks/$(2) --no-fetch; \
	brundage train $(1) --prior none --no-fetch; \
	brundage models export $(1) "$$folder/new.model"; \
	install -m 644 "$$folder/new.model" bot/brundage/scoring/models/$(1).model
endef
