apiVersion: example.poolwright.io/v1alpha1
kind: NodePool
metadata:
  name: gpu
  namespace: default
spec:
  autoscaling: {min: 0, max: 6}
  taints:
  - {key: nvidia.com/gpu, effect: NoSchedule}
  image:
    id: ami-0123456789abcdef0
  platform:
    aws:
      type: g5.2xlarge
      zones: [eu-west-1a, eu-west-1b]
