# The site.

.PHONY: site-picture

site-picture: $(INSTALLED_DEV) ## Redo the README's picture of the demo's site (needs chromium)
	$(PYTHON) -m tests.site.picture docs/images/site.png
