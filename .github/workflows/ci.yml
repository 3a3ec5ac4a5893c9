name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, ubuntu-24.04]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false

      - name: Install packages
        run: scripts/setup.sh build test browser

      - name: Build
        id: build
        run: make -j"$(getconf _NPROCESSORS_ONLN)"

      # A macOS runner's virtual GPU can show that the hook loads and attaches, but not real timings.
      - name: Doctor
        run: |
          build/samegeard --db "$RUNNER_TEMP/runs.db" &
          trap 'kill $!' EXIT
          curl --silent --show-error --retry 10 --retry-connrefused --retry-delay 1 \
            http://127.0.0.1:4327/api/v1/health
          build/samegear doctor

      - name: Build the kit for iOS
        if: ${{ !cancelled() && runner.os == 'macOS' }}
        run: |
          make ios-kit
          xcrun --sdk iphoneos clang -target arm64-apple-ios15.0 -Werror -dynamiclib -lobjc \
            build/ios-kit/*.c -o build/ios-kit.dylib

      - name: Test
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        run: make test
