.PHONY: servers run-servers test-servers faults all-titles

servers: ## Install Bluesky's PDS and snac2 in .servers (Debian 12; Node 22 or micromamba)
	tests/servers/install.sh .servers

run-servers: servers $(INSTALLED_DEV) ## Start both on loopback, and print a config for them
	@$(PYTHON) -m tests.support.servers

test-servers: servers $(INSTALLED_DEV) ## Install and start both, and run the tests that use them
	$(PYTHON) -m pytest -m servers

faults: $(INSTALLED_DEV) ## 1,000 fault schedules on each kind of channel and database
	FAULT_SCHEDULES=1000 $(PYTHON) -m pytest -n auto --timeout 0 tests/posting/test_faults.py -k survives

all-titles: $(INSTALLED_DEV) ## Compose every title and abstract of the test data for each network
	PAPER_STEP=1 $(PYTHON) -m pytest -n auto --timeout 0 tests/posting/test_compose.py -k real_papers
