# Any Debian-like image with Python 3.11 or later, and its venv module, will do.
ARG BASE=python:3.11-slim-bookworm

FROM ${BASE} AS build
# "cnn" adds Keras and JAX, which only training the CNN needs.
ARG REQUIREMENTS=base
# For a build behind a proxy with a certificate of its own.
ARG PIP_CERT
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /source
COPY requirements/ requirements/
RUN python3 -m venv /opt/brundage \
    && /opt/brundage/bin/pip install --no-deps --requirement "requirements/${REQUIREMENTS}.txt"
COPY . .
RUN /opt/brundage/bin/pip install --no-deps . \
    && /opt/brundage/bin/pip check \
    && /opt/brundage/bin/pip uninstall --yes pip \
    && find /opt/brundage -type d -name tests \
        \( -path '*/scipy/*' -o -path '*/sklearn/*' \) \
        -prune -exec rm -r {} +

FROM ${BASE}
RUN useradd --uid 1000 --user-group --home-dir /bot --no-create-home bot \
    && install --directory --owner bot --group bot /bot
COPY --from=build /opt/brundage /opt/brundage
ENV PATH=/opt/brundage/bin:/usr/local/bin:/usr/bin:/bin \
    HOME=/bot \
    PYTHONUNBUFFERED=1 \
    BRUNDAGE_IN_CONTAINER=1 \
    BRUNDAGE_SERVICE__HOST=0.0.0.0
USER 1000:1000
# The config, if there is one, the SQLite database and the caches. Railway refuses a VOLUME line,
# so `serve` checks that one is mounted here.
WORKDIR /bot
EXPOSE 8080
# Fails only for what a restart could mend, which an outage of arXiv or a network is not.
HEALTHCHECK --interval=1m --timeout=20s --start-period=2m CMD ["brundage", "health"]
# Dokku hands over the Procfile's whole line, which starts with the program's name.
ENTRYPOINT ["sh", "-c", "[ \"$1\" != brundage ] || shift; exec brundage \"$@\"", "sh"]
CMD ["serve"]
