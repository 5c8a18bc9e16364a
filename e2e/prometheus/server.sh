# Starts Debian's Prometheus on loopback, holding the samples in testdata/metrics.txt.
# An API server then shows that the results fit a ClusterVersion.

source e2e/apiserver/server.sh
need_apt curl

export E2E_PROMETHEUS_URL=http://127.0.0.1:19090
programs=$TOOLS/prometheus/usr/bin

# unpack PACKAGE: installing it would start a service that listens on every address.
unpack() (
	cd "$WORK"
	apt-get download -qq "$1" || { $( ((EUID == 0)) || echo sudo) apt-get update -qq && apt-get download -qq "$1"; }
	dpkg-deb --extract "$1"_*.deb "$TOOLS/prometheus"
)

mkdir -p "$TOOLS"
[[ -x $programs/prometheus ]] || unpack prometheus
[[ -x $programs/promtool ]] || unpack promtool # a package of its own in newer releases

{
	sed "/^#/d; s/\$/ $(($(date +%s) - 5))/" e2e/prometheus/testdata/metrics.txt
	echo '# EOF'
} >"$WORK/metrics.txt"
"$programs/promtool" tsdb create-blocks-from openmetrics "$WORK/metrics.txt" "$WORK/data" >"$WORK/promtool.log"
echo '{}' >"$WORK/prometheus.yml"

# The long look-back keeps the samples current while the tests compile.
background prometheus "$programs/prometheus" --config.file "$WORK/prometheus.yml" --storage.tsdb.path "$WORK/data" \
	--web.listen-address "${E2E_PROMETHEUS_URL#http://}" --query.lookback-delta 2h
curl --silent --fail --noproxy '*' --output /dev/null --retry 180 --retry-delay 1 --retry-connrefused "$E2E_PROMETHEUS_URL/-/ready"
