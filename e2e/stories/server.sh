source e2e/apiserver/server.sh
