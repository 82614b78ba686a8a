#!/bin/bash
# Installs Bluesky's official PDS and snac2 into the folder given, and changes nothing outside it.
# Needs Debian 12, a C++ compiler, and Node 22 or micromamba. What is already there is kept.
set -euo pipefail
mkdir -p "$1" && cd "$1"
here=$PWD

install_node() {
    echo "Setting up Node 22." >&2
    if node --version 2>/dev/null | grep -q '^v22\.'; then
        ln -sfn "$(dirname "$(dirname "$(readlink -f "$(command -v node)")")")" node
    elif command -v micromamba >/dev/null; then
        micromamba create --yes --quiet --prefix "$here/node" --channel conda-forge nodejs=22
    else
        echo "The PDS needs Node 22. Put it on PATH, or install micromamba." >&2
        exit 1
    fi
}

install_pds() (
    echo "Installing Bluesky's PDS; the first time takes a few minutes." >&2
    export PATH="$here/node/bin:$PATH"
    mkdir -p pds && cd pds
    npm init --yes >/dev/null
    # The date pins its dependencies too: later ones do not start together.
    npm install --ignore-scripts --no-audit --no-fund --before 2026-09-12 @atproto/dev-env@0.6.7
    echo "Compiling the PDS's SQLite, which prints nothing for a few minutes." >&2
    npm_config_build_from_source=true npm_config_nodedir="$here/node" npm rebuild better-sqlite3
    touch installed
)

# snac2's Mastodon API is recent enough only in backports. These package lists are private.
install_snac() (
    echo "Installing snac2." >&2
    mkdir -p snac/lists/partial snac/parts && cd snac
    mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' 'Release: bookworm' | sed -n 1p)
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror bookworm-backports main" >sources.list
    apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o "Dir::Etc::SourceParts=$PWD/parts"
        -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD")
    "${apt[@]}" update
    "${apt[@]}" download snac2
    dpkg-deb --extract snac2_*.deb .
)

[ -x snac/usr/bin/snac ] || install_snac
[ -x node/bin/node ] || install_node
[ -e pds/installed ] || install_pds
