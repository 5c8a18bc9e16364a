# envtest starts and stops the servers itself, so this only provides the programs.
if [[ -z ${KUBEBUILDER_ASSETS:-} ]]; then
	need_conda kubernetes kubernetes-server=1.34.3 etcd=3.4.16
	export KUBEBUILDER_ASSETS=$TOOLS/kubernetes/bin
fi
