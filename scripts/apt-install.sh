#!/usr/bin/env bash
# Installs whichever of Debian's Chromium and the fonts that the text tests draw with are missing. Needs root.
set -euo pipefail
missing=()
for package in chromium fonts-noto-core fonts-noto-cjk fonts-noto-color-emoji fonts-dejavu-core; do
  [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
done
if ((${#missing[@]})); then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
fi
