# Needs the secret NPM_TOKEN, and Pages set to deploy from GitHub Actions, with tags allowed in its environment.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions:
  contents: read

jobs:
  release:
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - name: Check that the tag is the version of both manifests
        run: |
          test "v$(npm pkg get version | tr -d '"')" = "$GITHUB_REF_NAME"
          grep -qx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: .ci/run
      - name: Attach the artifacts
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          npm pack
          tar -czf planelog-linux-x86_64.tar.gz -C target/release planelog
          gh release create "$GITHUB_REF_NAME" --generate-notes dist/* planelog-*.tgz planelog-linux-x86_64.tar.gz
      - name: Publish to npm
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          registry=$(npm config get registry)
          npm config set "${registry#https:}:_authToken" "$NPM_TOKEN"
          npm publish ./planelog-*.tgz
      - run: mkdir site && cp dist/planelog.html site/index.html
      - uses: actions/upload-pages-artifact@v3
        with:
          path: site

  pages:
    needs: release
    runs-on: ubuntu-latest
    permissions:
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
