apiVersion: apps/v1
kind: Deployment
metadata:
  name: codedrill
spec:
  template:
    spec:
      containers:
        - name: codedrill
          env:
            # Your packs, with commas between them.
            - name: CODEDRILL_PACK
              value: /data/fix.pack
          volumeMounts:
            - name: packs
              mountPath: /data
              readOnly: true
      volumes:
        # Your claim, on a volume that many nodes can mount (ReadOnlyMany or ReadWriteMany).
        - name: packs
          persistentVolumeClaim:
            claimName: codedrill-packs
            readOnly: true
