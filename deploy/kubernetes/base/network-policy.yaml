apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: codedrill
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: codedrill
  # A replica opens no connection, not even to DNS, so Egress has no rule and nothing gets out.
  policyTypes: [Ingress, Egress]
  ingress:
    - ports:
        - port: 7860
