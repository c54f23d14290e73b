# A tag such as v0.1.0 builds the three installers and attaches them to a draft release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The package needs the C library that it was built on, or a newer one.
          - { runner: ubuntu-latest, container: "debian:12", format: deb }
          - { runner: macos-latest, container: "", format: dmg }
          - { runner: windows-latest, container: "", format: msi }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    steps:
      - if: matrix.container != ''
        run: apt-get update && apt-get install -y curl git
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: dtolnay/rust-toolchain@stable
      - run: npm run package -- --yes
        shell: bash
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.format }}
          path: target/release/bundle/${{ matrix.format }}/*.${{ matrix.format }}
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes ./*.deb ./*.dmg ./*.msi
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
