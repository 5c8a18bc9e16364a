# Starts moto, which emulates EC2 with AWS's real instance types and offerings, on loopback.

need_apt curl
need_conda moto moto=5.1.22

export E2E_MOTO_URL=http://127.0.0.1:15555
background moto "$TOOLS/moto/bin/moto_server" --host 127.0.0.1 --port "${E2E_MOTO_URL##*:}"
wait_for_url "$E2E_MOTO_URL/moto-api/"
