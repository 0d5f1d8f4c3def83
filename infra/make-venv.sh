#!/bin/sh
# Makes a virtual environment in the named folder, with Python 3.11 or later.
set -eu

apt_install="$(dirname "$0")/apt-install.sh"
suits() { "$1" -c 'import sys, ensurepip; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; }

python=python3
suits $python || "$apt_install" python3 python3-venv ca-certificates
if ! suits $python; then
    python=python3.11 # Ubuntu 22.04 has it beside its 3.10
    "$apt_install" python3.11 python3.11-venv
fi
echo "Creating $1 with $($python --version)"
$python -m venv "$1"
