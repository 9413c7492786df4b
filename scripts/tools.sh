# shellcheck shell=bash
# Installs the pinned tools under .tools/. Sourced from the project's root.

TOOLS="$PWD/.tools"
RATTLER=py-rattler==0.30.0
OPENTOFU=opentofu=1.11.5
AWS_CLI=awscli=2.36.47
AXE=axe-core@4.14.1

TEST_PYTHON_PACKAGES=("$RATTLER" grpcio==1.85.1 'moto[server]==5.2.7' ruff==0.17.8 mypy==2.5.0 pytest==9.2.0 pytest-xdist==3.9.0 check-jsonschema==0.39.0 playwright==1.66.1 selenium==4.51.0)
TEST_PROGRAMS=(
  "$OPENTOFU"
  terraform=1.15.5
  terragrunt=1.0.6
  shellcheck=0.11.0
  actionlint=1.7.12
  cargo-deny=0.19.0
  conftest=0.68.0
  bicep=0.29.47
  go-sops=3.13.1
  age=1.3.1
  nvim=0.12.2
  firefox=157.0
  geckodriver=0.37.1
  terraform-provider-aws=6.46.0
  terraform-provider-azuread=3.8.0
  terraform-provider-azurerm=4.74.0
  terraform-provider-google=7.33.0
  terraform-provider-local=2.9.0
  terraform-provider-null=3.3.0
  terraform-provider-random=3.9.0
  terraform-provider-time=0.14.0
  terraform-provider-tls=4.3.0
)

# Whether folder $1 was last installed from exactly the remaining arguments.
is_current() {
  local folder=$1
  shift
  [[ -f "$folder/.installed" && "$(cat "$folder/.installed")" == "$folder $*" ]]
}

# install_python NAME PACKAGE...
install_python() {
  local folder="$TOOLS/$1"
  shift
  is_current "$folder" "$@" && return
  echo "Installing $*" >&2
  python3 -m venv --clear "$folder"
  "$folder/bin/pip" install --quiet "$@"
  echo "$folder $*" >"$folder/.installed"
}

# install_programs NAME PYTHON_NAME SPEC...
install_programs() {
  local folder="$TOOLS/$1" python="$TOOLS/$2/bin/python"
  shift 2
  is_current "$folder" "$@" && return
  echo "Installing $*" >&2
  "$python" scripts/install_tools.py "$folder" "$@"
  echo "$folder $*" >"$folder/.installed"
}

# Sets CHROMIUM, unless it is set. conda-forge has no Chromium, so this one is the system's.
# Without one, only the tests in tests/site fail.
use_chromium() {
  CHROMIUM=${CHROMIUM:-$(command -v chromium || command -v chromium-browser || command -v google-chrome || true)}
  if [[ -z "$CHROMIUM" && $EUID -eq 0 ]] && command -v apt-get >/dev/null; then
    echo "Installing chromium" >&2
    apt-get update -qq >&2
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends chromium fonts-dejavu-core >&2
    CHROMIUM=$(command -v chromium)
  fi
  export CHROMIUM
}

# The rules of the site's accessibility tests. Without npm, only those tests fail.
install_axe() {
  local folder="$TOOLS/axe"
  if is_current "$folder" "$AXE" || ! command -v npm >/dev/null; then return; fi
  echo "Installing $AXE" >&2
  npm install --silent --no-audit --no-fund --ignore-scripts --prefix "$folder" "$AXE" >&2
  echo "$folder $AXE" >"$folder/.installed"
}

# Puts OpenTofu on PATH, and nothing else.
use_opentofu() {
  install_python installer "$RATTLER"
  install_programs opentofu installer "$OPENTOFU"
  export PATH="$TOOLS/opentofu/bin:$PATH"
}

# Puts every tool that the tests and linters need on PATH.
use_test_tools() {
  install_python python "${TEST_PYTHON_PACKAGES[@]}"
  install_programs programs python "${TEST_PROGRAMS[@]}"
  # In a folder of its own, as it brings a Python that must not hide the tests' one.
  install_programs aws python "$AWS_CLI"
  use_chromium
  export PATH="$TOOLS/programs/bin:$TOOLS/python/bin:$TOOLS/aws/bin:$PATH"
  install_axe
  export TF_CLI_CONFIG_FILE="$TOOLS/programs/tofurc" CHECKPOINT_DISABLE=1
}

# After use_test_tools, offers each provider as a script that starts it. The engine hashes a
# provider's package on every command, and AWS's holds over a gigabyte. Not for benchmarks.
use_provider_launchers() {
  local programs="$TOOLS/programs" provider launcher
  export TF_CLI_CONFIG_FILE="$programs/launchers.tofurc"
  is_current "$programs/launchers" "${TEST_PROGRAMS[@]}" && return
  rm -rf "$programs/launchers"
  for provider in "$programs"/mirror/*/*/*/*/*/terraform-provider-*; do
    launcher="$programs/launchers/${provider#"$programs/mirror/"}"
    mkdir -p "${launcher%/*}"
    # A provider otherwise logs every call in full, for the engine to parse and drop.
    printf '#!/bin/sh\nTF_LOG_SDK=off TF_LOG_PROVIDER_AWS=off exec "%s" "$@"\n' "$provider" >"$launcher"
    chmod +x "$launcher"
  done
  sed 's|/mirror"$|/launchers"|' "$programs/tofurc" >"$TF_CLI_CONFIG_FILE"
  echo "$programs/launchers ${TEST_PROGRAMS[*]}" >"$programs/launchers/.installed"
}
