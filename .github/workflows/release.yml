name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          # The oldest image gives the binary that runs on the most systems.
          - { runner: ubuntu-22.04, name: linux-x86-64, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-22.04-arm, name: linux-arm64, target: aarch64-unknown-linux-gnu }
          - { runner: macos-latest, name: macos-arm64, target: aarch64-apple-darwin }
          - { runner: macos-latest, name: macos-x86-64, target: x86_64-apple-darwin }
          - { runner: windows-latest, name: windows-x86-64, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      PACKAGE: gerenuk-${{ matrix.name }}
      # Players need not have the Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - name: Install Rust
        run: |
          rustup toolchain install stable --profile minimal --target "$TARGET"
          rustup default stable
      - name: Build
        run: cargo build --release --locked --target "$TARGET" --package gerenuk --package gerenuk-lab
      - name: Run the bench
        if: matrix.name != 'macos-x86-64'
        run: |
          "target/$TARGET/release/gerenuk" bench
      - name: Pack
        run: |
          mkdir "$PACKAGE" packed
          cp -R LICENSE README.md docs "$PACKAGE"
          if [ "$RUNNER_OS" = Windows ]; then
            cp "target/$TARGET/release/"gerenuk{,-lab}.exe "$PACKAGE"
            7z a "packed/$PACKAGE.zip" "$PACKAGE"
          else
            cp "target/$TARGET/release/"gerenuk{,-lab} "$PACKAGE"
            tar -czf "packed/$PACKAGE.tar.gz" "$PACKAGE"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: packed/*

  web:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 26
      - name: Build
        run: |
          rustup toolchain install stable --profile minimal --target wasm32-unknown-unknown
          rustup default stable
          cargo xtask dist
          mkdir packed site
          (cd dist && zip -r ../packed/gerenuk-dist.zip .)
          cp dist/gerenuk.html packed
          cp dist/gerenuk.html site/index.html
      - uses: actions/upload-artifact@v4
        with:
          name: web
          path: packed/*
      - uses: actions/upload-pages-artifact@v3
        with:
          path: site

  pages:
    if: startsWith(github.ref, 'refs/tags/')
    needs: web
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment: github-pages
    steps:
      - uses: actions/deploy-pages@v4

  publish:
    if: startsWith(github.ref, 'refs/tags/')
    needs: [build, web]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: "{linux-*,macos-*,windows-*,web}"
          path: packed
          merge-multiple: true
      - name: Publish the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" packed/* --repo "$GITHUB_REPOSITORY" --generate-notes
