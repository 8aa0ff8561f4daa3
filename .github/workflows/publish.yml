# Publishes every package to npm when a version's tag is pushed. docs/releasing.md has the steps before that.
name: Publish

on:
  push:
    tags: ['v[0-9]*']

permissions:
  contents: read
  id-token: write # for npm's trusted publishing and provenance

concurrency: publish

jobs:
  publish:
    runs-on: ubuntu-latest
    environment: npm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 26
          registry-url: https://registry.npmjs.org
          package-manager-cache: false
      - name: Check that the tag is the packages' version
        run: test "$GITHUB_REF_NAME" = "v$(node --print "require('./apps/trainer/package.json').version")"
      - run: npm ci
      - run: npm run typecheck
      - run: npm test
      - run: npm run check-packages
      - name: Name this repository in each manifest, for provenance and the READMEs' links
        run: |
          for folder in packages/* apps/*; do
            npm pkg set --workspace "$folder" repository.type=git repository.directory="$folder" \
              repository.url="git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
          done
      - name: Publish, under the tag "next" if it is a prerelease
        run: npx nx release publish --tag "$DIST_TAG"
        env:
          DIST_TAG: ${{ contains(github.ref_name, '-') && 'next' || 'latest' }}
          NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}
          NPM_CONFIG_PROVENANCE: ${{ !github.event.repository.private }}
