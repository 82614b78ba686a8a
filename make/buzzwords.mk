.PHONY: buzzwords
buzzwords: $(INSTALLED_DEV) ## Replay the real papers week by week, as they came and with shuffled dates
	$(PYTHON) -m benchmarks.buzzwords
