apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: codedrill
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: codedrill
  minReplicas: 2
  maxReplicas: 16
  metrics:
    - type: Resource
      resource:
        name: cpu
        target:
          type: Utilization
          # Under half: steps that need no sandbox can fill only one of a replica's two cores.
          averageUtilization: 40
  behavior:
    scaleDown:
      # A trainer falls silent while it updates its weights, then needs every replica again.
      stabilizationWindowSeconds: 900
