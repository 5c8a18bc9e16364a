# Starts Keystone and Nova's API from Debian's packages, on SQLite and loopback.
# There is no scheduler or hypervisor, so add_server.py stands in for a boot.

need_apt python3-nova python3-keystone sqlite3 jq curl

export E2E_KEYSTONE_URL=http://127.0.0.1:15000/v3
export E2E_NOVA_CONFIG=$WORK/nova.conf
nova_url=http://127.0.0.1:18774/v2.1

prepare_keystone() {
	mkdir tokens credentials
	cat >keystone.conf <<-EOF
		[database]
		connection = sqlite:///$WORK/keystone.db
		[identity]
		password_hash_rounds = 4
		[fernet_tokens]
		key_repository = $WORK/tokens
		[fernet_receipts]
		key_repository = $WORK/tokens
		[credential]
		key_repository = $WORK/credentials
	EOF
	local manage=(keystone-manage --config-file keystone.conf)
	local owner=(--keystone-user "$(id -un)" --keystone-group "$(id -gn)")
	"${manage[@]}" db_sync
	"${manage[@]}" fernet_setup "${owner[@]}"
	"${manage[@]}" credential_setup "${owner[@]}"
	"${manage[@]}" bootstrap --bootstrap-password test --bootstrap-region-id RegionOne --bootstrap-public-url "$E2E_KEYSTONE_URL"
}

prepare_nova() {
	# Installing nova-common would set up system services; only its files are needed.
	apt-get download nova-common || { $( ((EUID == 0)) || echo sudo) apt-get update -qq && apt-get download nova-common; }
	dpkg-deb --extract nova-common_*.deb nova-common
	cp nova-common/usr/share/nova-common/api-paste.ini .
	cat >nova.conf <<-EOF
		[DEFAULT]
		host = test
		my_ip = 127.0.0.1
		state_path = $WORK
		transport_url = fake:/
		[api]
		auth_strategy = keystone
		# A small page makes paging faults show with a dozen groups.
		max_limit = 5
		[api_database]
		connection = sqlite:///$WORK/api.db
		[database]
		connection = sqlite:///$WORK/cell1.db
		[oslo_concurrency]
		lock_path = $WORK
		[keystone_authtoken]
		auth_type = password
		auth_url = $E2E_KEYSTONE_URL
		www_authenticate_uri = $E2E_KEYSTONE_URL
		interface = public
		username = admin
		password = test
		user_domain_id = default
		project_name = admin
		project_domain_id = default
	EOF
	local manage=(/usr/bin/python3 nova-common/usr/bin/nova-manage --config-file nova.conf)
	"${manage[@]}" api_db sync
	"${manage[@]}" cell_v2 map_cell0 --database_connection "sqlite:///$WORK/cell0.db"
	"${manage[@]}" cell_v2 create_cell --name cell1
	"${manage[@]}" db sync
	# Nova refuses max_server_per_host above 1 until a compute service is registered.
	sqlite3 cell1.db "INSERT INTO services (host, binary, topic, version, report_count, disabled, forced_down, deleted)
		VALUES ('compute-0', 'nova-compute', 'compute', 64, 0, 0, 0, 0)"
}

# keystone_post PATH BODY [CURL_FLAG...]
keystone_post() {
	curl --silent --show-error --fail --noproxy '*' --json "$2" "${@:3}" "$E2E_KEYSTONE_URL/$1"
}

add_nova_to_catalog() {
	local token service
	token=$(keystone_post auth/tokens '{"auth": {
		"identity": {"methods": ["password"], "password": {"user": {"name": "admin", "password": "test", "domain": {"id": "default"}}}},
		"scope": {"project": {"name": "admin", "domain": {"id": "default"}}}}}' \
		--output /dev/null --write-out '%header{x-subject-token}')
	local as_admin=(--header "X-Auth-Token: $token")
	service=$(keystone_post services '{"service": {"type": "compute", "name": "nova"}}' "${as_admin[@]}" | jq -r .service.id)
	keystone_post endpoints "$(jq -n --arg service "$service" --arg url "$nova_url" \
		'{endpoint: {service_id: $service, url: $url, interface: "public", region_id: "RegionOne"}}')" \
		"${as_admin[@]}" --output /dev/null
}

cd "$WORK"
prepare_keystone >prepare-keystone.log 2>&1
prepare_nova >prepare-nova.log 2>&1

# Without --host, both listen on every address.
background keystone env OS_KEYSTONE_CONFIG_DIR="$WORK" keystone-wsgi-public --host 127.0.0.1 --port 15000
background nova env OS_NOVA_CONFIG_DIR="$WORK" /usr/bin/python3 nova-common/usr/bin/nova-api-wsgi --host 127.0.0.1 --port 18774
wait_for_url "$E2E_KEYSTONE_URL"
wait_for_url "$nova_url/"
add_nova_to_catalog
