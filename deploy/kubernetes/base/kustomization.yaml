apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: codedrill
labels:
  - pairs:
      app.kubernetes.io/name: codedrill
    includeSelectors: true
resources:
  - namespace.yaml
  - deployment.yaml
  - service.yaml
  - autoscaler.yaml
  - disruption-budget.yaml
  - network-policy.yaml
images:
  # Name the image that you built and pushed.
  - name: codedrill
    newName: registry.example/codedrill
    newTag: 0.1.0
