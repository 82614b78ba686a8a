.PHONY: buzzwords
buzzwords: $(INSTALLED_DEV) ## Replay 2020-2022 week by week, as it was and with shuffled dates
	$(PYTHON) -m benchmarks.buzzwords
