# Runs the bot with no server. docs/how-to/github-actions.md says how to turn it on.
name: Brundage Bot

# Never on a push or a pull request, so that nobody else's code meets the secrets.
on:
  schedule:
    # Once arXiv's listing has settled, and again for the weekly edition and whatever was late.
    - cron: 23 5,15 * * *
  workflow_dispatch:
    inputs:
      first_run:
        description: First run (start afresh if there is no saved state)
        type: boolean
        default: false
      held:
        description: Held posts, which may have gone out already
        type: choice
        options: [leave, send, drop]
        default: leave

permissions: {}

concurrency:
  group: brundage
  cancel-in-progress: false

jobs:
  run:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    permissions:
      contents: write # The state is a file of a draft release.
    env:
      # A copy that nobody has set up stays idle.
      WANTED: ${{ secrets.CONFIG != '' || secrets.STATE_KEY != '' || github.event_name != 'schedule' }}
    outputs:
      has_site: ${{ steps.site.outcome == 'success' }}
    steps:
      - uses: actions/checkout@v6
        if: env.WANTED == 'true'
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        if: env.WANTED == 'true'
        id: python
        with:
          python-version-file: .python-version
      # Public packages only. If the cache is evicted, they are installed again.
      - uses: actions/cache/restore@v5
        if: env.WANTED == 'true'
        id: packages
        with:
          path: .venv
          # The cache outlasts a renaming of the repository, but the paths in it do not.
          key: packages-${{ github.repository }}-${{ steps.python.outputs.python-version }}-${{ hashFiles('pyproject.toml', 'requirements/base.txt') }}
      - name: Install
        if: env.WANTED == 'true' && steps.packages.outputs.cache-hit != 'true'
        run: make install
      - uses: actions/cache/save@v5
        if: env.WANTED == 'true' && steps.packages.outputs.cache-hit != 'true'
        with:
          path: .venv
          key: ${{ steps.packages.outputs.cache-primary-key }}
      - name: Do what is due
        if: env.WANTED == 'true'
        env:
          CONFIG: ${{ secrets.CONFIG }}
          STATE_KEY: ${{ secrets.STATE_KEY }}
          DATABASE_URL: ${{ secrets.DATABASE_URL }}
          GITHUB_TOKEN: ${{ github.token }}
          FIRST_RUN: ${{ inputs.first_run && '--first-run' || '' }}
          HELD: ${{ inputs.held || 'leave' }}
          SITE: ${{ vars.PAGES == 'true' && 'public' || '' }}
          BRUNDAGE_DATABASE__KEEP_PAPERS_DAYS: 45
          BRUNDAGE_TRAINING__KEEP_VERSIONS: 2
        run: |
          : "${CONFIG:?Add the secret CONFIG, as docs/how-to/github-actions.md says.}"
          printenv CONFIG > "$RUNNER_TEMP/config.toml"
          exec .venv/bin/brundage --config "$RUNNER_TEMP/config.toml" actions run \
            ${FIRST_RUN:+"$FIRST_RUN"} --held "$HELD" ${SITE:+--site "$SITE"}
      # A channel's trouble is no reason to keep the site from its readers.
      - uses: actions/upload-pages-artifact@v5
        id: site
        if: ${{ !cancelled() && hashFiles('public/index.html') != '' }}
        with:
          path: public

  publish:
    needs: run
    if: ${{ !cancelled() && needs.run.outputs.has_site == 'true' }}
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - uses: actions/deploy-pages@v5
        id: pages
