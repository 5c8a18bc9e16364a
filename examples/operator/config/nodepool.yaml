apiVersion: example.poolwright.io/v1alpha1
kind: NodePool
metadata:
  name: gpu
  namespace: default
spec:
  autoscaling: {min: 0, max: 6}
  taints:
  - {key: nvidia.com/gpu, effect: NoSchedule}
  rollingUpdate: {maxSurge: 1}
  healthCheck: {}
  platform:
    aws:
      type: g5.2xlarge
