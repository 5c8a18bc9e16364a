# All that the operator needs. Bind it to the pod's service account for -in-cluster.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: nodepool-operator
rules:
- apiGroups: [example.poolwright.io]
  resources: [nodepools]
  verbs: [list, watch, patch]
- apiGroups: [example.poolwright.io]
  resources: [nodepools/status]
  verbs: [update]
- apiGroups: [machine.openshift.io, autoscaling.openshift.io, cluster.x-k8s.io, infrastructure.cluster.x-k8s.io]
  resources:
  - machinesets
  - machineautoscalers
  - machinedeployments
  - awsmachinetemplates
  - azuremachinetemplates
  - openstackmachinetemplates
  verbs: [list, watch, create, update, delete]
