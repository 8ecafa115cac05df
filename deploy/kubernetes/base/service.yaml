apiVersion: v1
kind: Service
metadata:
  name: codedrill
spec:
  # Headless: the name resolves to every ready replica, and clients spread episodes over them.
  clusterIP: None
  ports:
    - name: api
      port: 7860
      targetPort: api
