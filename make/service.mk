# The service: pinned requirements, the container image and the simulated year.

.PHONY: requirements image image-base test-image year

PIN := uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-header --no-annotate
BUILDAH := STORAGE_DRIVER=vfs BUILDAH_ISOLATION=chroot buildah
HOST_CERTS := --volume /etc/ssl/certs:/etc/ssl/certs:ro --build-arg PIP_CERT=/etc/ssl/certs/ca-certificates.crt

requirements: ## Pin the dependencies in requirements/ (needs uv; UPGRADE=1 takes the newest)
	$(PIN) $(if $(UPGRADE),--upgrade) --output-file requirements/base.txt
	$(PIN) --extra cnn --constraint requirements/base.txt $(if $(UPGRADE),--upgrade) --output-file requirements/cnn.txt
	$(PIN) --extra cnn --extra dev --constraint requirements/cnn.txt $(if $(UPGRADE),--upgrade) --output-file requirements/dev.txt

image-base: ## Make a Debian base image without an image registry (needs root, mmdebstrap, buildah)
	set -e; folder=$$(mktemp -d); trap 'rm -r "$$folder"' EXIT; \
	mmdebstrap --variant=minbase --include=python3,python3-venv,ca-certificates bookworm "$$folder/base.tar"; \
	container=$$($(BUILDAH) from scratch); \
	$(BUILDAH) add "$$container" "$$folder/base.tar" /; \
	$(BUILDAH) commit --rm "$$container" brundage-base

image: ## Build the image with buildah, on the base that `make image-base` made
	$(BUILDAH) build --format docker --build-arg BASE=localhost/brundage-base $(HOST_CERTS) --tag brundage .

test-image: $(INSTALLED_DEV) ## Run a day in that image, as its own user, against a fake arXiv
	$(PYTHON) -m pytest tests/service/image_check.py

# pytest would keep every log record, and through a logged error the model of each failed run.
# The fixed threshold makes glibc give back freed arrays, so that what is measured is in use.
# The second worker is a thread here, and with an arena of its own would leave 15 MB of free heap.
year: $(INSTALLED_DEV) ## Run the service through a simulated year, on both databases
	OPENBLAS_NUM_THREADS=1 MALLOC_MMAP_THRESHOLD_=131072 MALLOC_ARENA_MAX=1 \
	$(PYTHON) -m pytest -p no:logging tests/service/year_check.py -s
