name: CI

on:
  push:
    branches: [main]
  pull_request:
  # Advisories appear whether or not the code changes.
  schedule:
    - cron: "17 5 * * 1"

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 25
          cache: maven
      - run: .ci/run

  image:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: docker build --tag tabletalk .
      - run: docker run --rm tabletalk demo "Revenue by month" --chart /tmp/chart.png

  dependency-audit:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 25
          cache: maven
      - name: List the libraries that ship, at the versions that Maven resolves
        run: >-
          ./mvnw --batch-mode --no-transfer-progress -Dquick -Dmaven.test.skip
          package org.cyclonedx:cyclonedx-maven-plugin:2.9.3:makeAggregateBom
      - uses: google/osv-scanner-action/osv-scanner-action@v2.3.8
        with:
          scan-args: --lockfile=target/bom.json

  secret-scan:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - run: docker run --rm --volume "$PWD:/repository:ro" zricethezav/gitleaks:v8.28.0 git --redact --verbose /repository
