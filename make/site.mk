# The site.

.PHONY: site-picture

site-picture: $(INSTALLED_DEV) ## Redo the README's picture of the demo's site (needs chromium)
	$(PYTHON) -m make.site_picture docs/images/site.png
