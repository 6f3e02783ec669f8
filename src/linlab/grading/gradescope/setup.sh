#!/usr/bin/env bash
# Gradescope runs this once, to build the image. Its own Python is too old for linlab, so uv brings one.
set -euo pipefail
cd "$(dirname "$0")"

export DEBIAN_FRONTEND=noninteractive
missing=()
command -v octave-cli >/dev/null || missing+=(octave)
python3 -m pip --version >/dev/null 2>&1 || missing+=(python3-pip)
if [ ${#missing[@]} -gt 0 ]; then
  apt-get update -qq
  apt-get install -y -qq --no-install-recommends "${missing[@]}"
fi

python3 -m pip install --quiet --target ../uv uv
../uv/bin/uv venv --quiet --python "$(cat python-version)" ../environment
../uv/bin/uv pip install --quiet --python ../environment --requirement requirements.txt
PYTHONPATH="$PWD" ../environment/bin/python -c "import linlab.grading.gradescope.autograder"
