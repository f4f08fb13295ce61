#!/usr/bin/env bash
# Installs Debian's Chromium, and a font for it to start with, if they are missing. Needs root.
set -euo pipefail
missing=()
for package in chromium fonts-dejavu-core; do
  [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
done
if ((${#missing[@]})); then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
fi
