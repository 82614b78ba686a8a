# Topic feeds and retraining. All three read the real papers in ../shared/data.

.PHONY: topics topic-vectors replay

topics: $(INSTALLED_DEV) ## Measure topic feeds against a keyword filter, on hidden categories
	$(PYTHON) -m benchmarks.topics

topic-vectors: $(INSTALLED) ## Learn again the word vectors that topic feeds use
	$(PYTHON) -m make.topic_vectors $(foreach year,2017 2025,../shared/data/papers-$(year).jsonl.gz)

replay: $(INSTALLED_DEV) ## Replay nine months of weekly retraining against a frozen model
	OPENBLAS_NUM_THREADS=1 $(PYTHON) -m benchmarks.retraining
