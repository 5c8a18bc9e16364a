# The fields of OpenShift's MachineAutoscaler that the library writes, with the
# bounds that the real API enforces. No Go module that we depend on ships its CRD.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: machineautoscalers.autoscaling.openshift.io
spec:
  group: autoscaling.openshift.io
  scope: Namespaced
  names:
    kind: MachineAutoscaler
    plural: machineautoscalers
  versions:
    - name: v1beta1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [minReplicas, maxReplicas, scaleTargetRef]
              properties:
                minReplicas: {type: integer, format: int32, minimum: 0}
                maxReplicas: {type: integer, format: int32, minimum: 1}
                scaleTargetRef:
                  type: object
                  required: [kind, name]
                  properties:
                    apiVersion: {type: string}
                    kind: {type: string, minLength: 1}
                    name: {type: string, minLength: 1}
