# The sentence for each paper, and the hits that a feed missed. All read ../shared/data.

.PHONY: sentence-chooser summaries missed

sentence-chooser: $(INSTALLED) ## Learn the weights that choose each paper's sentence again
	PYTHONPATH=. $(PYTHON) make/sentence_chooser.py

summaries: $(INSTALLED) ## Measure the chosen sentences against people's summaries
	$(PYTHON) -m benchmarks.summaries

missed: $(INSTALLED_DEV) ## Replay four months, and count the much-voted papers seen in time
	$(PYTHON) -m benchmarks.missed
