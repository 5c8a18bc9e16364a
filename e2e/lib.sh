# Helpers for each suite's server.sh. WORK is an empty folder that goes when the
# suite ends; TOOLS keeps installed programs between runs.

# need_apt PACKAGE...: installs the Debian packages that are missing.
need_apt() {
	local missing=() package sudo=()
	for package; do
		dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
	done
	((${#missing[@]})) || return 0
	((EUID == 0)) || sudo=(sudo)
	"${sudo[@]}" apt-get update -qq
	"${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null
}

# need_conda NAME PACKAGE...: installs conda-forge packages into $TOOLS/NAME, once.
need_conda() {
	local prefix=$TOOLS/$1
	shift
	[[ $(cat "$prefix/.packages" 2>/dev/null) != "$*" ]] || return 0
	command -v micromamba >/dev/null || {
		echo "micromamba is needed to install $*: see https://mamba.readthedocs.io" >&2
		return 1
	}
	rm -rf "$prefix"
	micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@" >/dev/null
	echo "$*" >"$prefix/.packages"
}

# background NAME COMMAND...: runs a server until the suite ends, logging to $WORK/NAME.log.
background() {
	local name=$1
	shift
	"$@" >"$WORK/$name.log" 2>&1 &
	echo $! >>"$WORK/pids"
}

# wait_for_url URL: returns once the server answers at all, or fails after three minutes.
wait_for_url() {
	curl --silent --noproxy '*' --output /dev/null --retry 180 --retry-delay 1 --retry-connrefused "$1"
}

TOOLS=${POOLWRIGHT_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/poolwright}
